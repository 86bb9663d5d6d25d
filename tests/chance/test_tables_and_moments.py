"""Tables and variables known by their moments: generated questions, and forgeries of their laws."""

import pytest

from symbolic import steps
from symbolic.chance import rows
from symbolic.chance.unknown import laws
from symbolic.derivation.law import Law
from tests.chance.generated import outcome
from tests.chance.generated_tables import case
from tests.chance.test_laws import e, sum_of, takes

TABLE, SPREADS = "X ~ Table(1: 1/4, 3: 3/4)", ["SD(X) = 2", "SD(Y) = 3"]
TIED = [*SPREADS, "Corr(X, Y) = 1/2"]
FORGERIES = [
    (rows.ROWS, ("E(X)", [TABLE], "5/2"), {"line": "2"},
        {"question": "E(X | X > 5)", "line": "0"},
        {"question": "E(Y)", "assume": [TABLE, "Y ~ Poisson(X)"], "line": "E(Y)"}),
    (laws.STATED, ("SD(X)", SPREADS, "2"), {"line": "3"}, {"question": "Var(X)"}),
    (laws.WITHIN_BOUNDS, ("P(X = 0)", ["X > 0", "E(X) = 2"], "0"), {"line": "1"}, {"line": "1/2"},
        {"assume": ["X >= 0", "E(X) = 2"]}, {"question": "P(X = 1)"}),
    (laws.SQUARE, ("Var(X)", SPREADS, "SD(X)^2"), {"line": "SD(X)"}),
    (laws.FROM_CORRELATION, ("Cov(X, Y)", TIED, "Corr(X, Y)*SD(X)*SD(Y)"), {"line": "Corr(X, Y)*SD(X)"}),
    (laws.RESCALED, ("Corr(2X, -Y)", TIED, "-Corr(X, Y)", (sum_of(X="2"), sum_of(Y="-1"))),
        {"line": "Corr(X, Y)"}, {"question": "Corr(2X, Y)"}, {"question": "Cov(2X, -Y)"},
        {"question": "Corr(0X, -Y)", "certificate": (sum_of(X="0"), sum_of(Y="-1"))}),
    (laws.MEAN_PRODUCT, ("E(X*Y)", TIED, "Cov(X, Y) + E(X)*E(Y)", (e("X"), e("Y"))),
        {"line": "E(X)*E(Y)"}, {"question": "E(X^2)"}),
    (laws.VARIANCE_OF_ANY_SUM, ("Var(X + Y)", TIED, "Var(X) + Var(Y) + 2Cov(X, Y)", sum_of(X="1", Y="1")),
        {"line": "Var(X) + Var(Y)"}, {"question": "Var(X - Y)"}),
    (laws.TOTAL_MEAN, ("E(X)", ["P(A) = 1/4", "E(X | A) = 4", "E(X | not A) = 8"], "7"), {"line": "6"},
        {"assume": ["P(A) = 1/4", "P(B) = 3/4", "E(X | A) = 4", "E(X | B) = 8"]}),
    (laws.NAMED, ("E(X)", SPREADS, "mu_X"), {"line": "mu_Y"}, {"line": "0"}),
]  # fmt: skip


def test_every_law_has_a_forgery():
    found = (x for module in (rows, laws) for x in vars(module).values() if isinstance(x, Law))
    assert {x for x in found if x.hypotheses} == {row[0] for row in FORGERIES}


@pytest.mark.parametrize("row", FORGERIES, ids=lambda row: row[0].name or row[0].wording)
def test_a_law_takes_an_honest_move_and_no_forgery(row):
    law, honest, *forgeries = row
    honest = dict(zip(("question", "assume", "line", "certificate"), honest, strict=False))
    assert takes(law, **honest)
    assert [changes for changes in forgeries if takes(law, **honest | changes)] == []


def test_generated_questions_get_the_value_by_listing():
    found = [outcome(case(seed)) for seed in range(25)]
    assert set(found) <= {"right", "unsolved"} and found.count("right") >= 22


def test_an_open_answer_names_what_is_missing_and_two_cases():
    d = steps("Var(X + Y)", SPREADS)
    text = " ".join(str(d).split())
    assert not d.results and "Cov(X, Y) would be needed" in text
    assert "it is 13" in text and "it is 15" in text


def test_a_table_can_be_simulated():
    law = "(X, Y) ~ Table([[0.1, 0.4], [0.3, 0.2]])"
    assert steps("E(X*Y)", [law]).simulate(50_000, seed=1).agrees


def test_a_chance_that_a_mean_needs_is_named_only_if_it_is_open():
    strict, closed = (steps("E(1/X)", [bound, "E(X) = 2"]) for bound in ("X > 0", "X >= 0"))
    assert not strict.results and "P(X = 0)" not in str(strict)
    assert not closed.results and "E[1/X] turns on P(X = 0)" in str(closed)


@pytest.mark.parametrize("rows", ["1: k, 2: 3k", "0.5: k, 1.5: 3k", "red: k, blue: 3k"])
def test_a_table_is_never_called_a_density(rows):
    page = str(steps("k", [f"X ~ Table({rows})"]))
    assert "The chances have total 1" in page and "density" not in page


@pytest.mark.parametrize(
    ("question", "given"),
    [
        ("P(X = 2)", ["E(X) = 2", "Var(X) = 0"]),
        ("P(sum(X) > 0)", ["X[1..3] iid", "X > 0", "E(X) = 1"]),
        ("E(X | X > 0)", ["X > 0", "E(X) = 2"]),
    ],
)
def test_what_the_moments_fix_is_not_said_to_be_open(question, given):
    page = " ".join(str(steps(question, given)).split())
    assert "was not found from the moments" in page
    assert ("markov" in page) == question.startswith("P")


def test_a_table_of_fractions_is_plotted_as_a_mass():
    d = steps("P(X > 1)", ["X ~ Table(0.5: 1/4, 1.5: 3/4)"])
    chart = d.handout.chart(next(iter(d.plots)))
    assert chart.title.startswith("The mass of X") and list(chart.series[0].x) == [0.5, 1.5]


def test_a_bound_that_is_a_decimal_is_boxed_once():
    d = steps("chebyshev(P(abs(mean(X) - 1/2) >= 0.1))", ["X[1..100] ~ Bernoulli(1/2)"])
    assert "≤ 0.25" in str(d) and "0.25 = 0.25" not in str(d)
