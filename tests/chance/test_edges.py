"""Questions aimed at the edges of the laws, each with its answer by hand."""

from pathlib import Path

import pytest
import sympy

from symbolic import Derivation, InputError, StepError, mark, steps, verify

FILES = sorted(Path(__file__).parent.glob("edges*.txt"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_an_edge(line):
    problem, expected = line.split(" => ")
    question, _, given = problem.partition(" ## ")
    assume = given.split("; ") if given else []
    if expected.startswith("error: "):
        with pytest.raises(InputError, match=expected.removeprefix("error: ")):
            (verify if question.startswith("?") else steps)(question.lstrip("?"), assume)
    elif question.startswith("?"):
        assert verify(question[1:], assume, timeout=30).status == expected
    elif expected == "not solved":
        assert not steps(question, assume).results
    elif expected == "no value":
        assert steps(question, assume, timeout=30).results.get("value", sympy.oo).is_infinite
    else:
        found, value = steps(question, assume, timeout=30).results["value"], sympy.sympify(expected)
        at = dict.fromkeys(found.free_symbols | value.free_symbols, sympy.Rational(3))
        assert found == value or abs(sympy.N((found - value).subs(at), 30)) < 1e-20


@pytest.mark.parametrize("label, value", [("y", "5"), ("y + 1", "4"), ("2y", "5")])
def test_a_box_is_true_of_what_was_calculated(label, value):
    d = Derivation().model("y", "2 + 2").equals("4")
    with pytest.raises(StepError):
        d.box((label, value))


def test_a_label_that_is_a_formula_in_a_result_is_checked():
    d = Derivation().model("E[X]", "2 + 2").equals("4").box(("E[X] + 1", "5"))
    with pytest.raises(StepError):
        d.result("r", "E[X] + 1")


def test_a_claim_on_the_side_is_not_boxed():
    d = Derivation().model("y", "2 + 2").equals("4").claim("1 + 1 = 2").result("y")
    assert d.results == {"y": 4}


def test_a_box_that_was_not_proved_is_listed_as_a_model():
    assert Derivation().start("2 + 2").equals("4").box(("x^2 + 1", "4")).rests_on
    assert Derivation().start("2 + 2").equals("4").result("r", "sin(x)").rests_on
    assert not Derivation().start("2 + 2").equals("4").result("r", "s").rests_on
    assert (
        Derivation(assume=["X ~ Bernoulli(1/2)"])
        .start("1 + 1")
        .equals("2")
        .result("r", "E[X]")
        .rests_on
    )
    assert (
        Derivation()
        .start("1 + 1")
        .equals("2")
        .start("2 + 3")
        .equals("5")
        .box(("z", "5"), ("z", "2"))
        .rests_on
    )


def test_a_line_is_not_rounded_until_it_divides_by_0():
    given = ["X ~ Normal(0, 2)"]
    assert "0.7071" in str(steps("P(X < 1)", given))
    assert "0.7071" not in str(steps("P(1 < X < 1.00001 | 1 < X < 1.00002)", given))


def test_an_infinite_generating_function_is_cited():
    given = ["X ~ Exponential(1)"]
    assert "finite only for" in str(steps("E(exp(X))", given))
    assert verify("E(exp(X)) != 3", given).rests_on


def test_a_value_at_one_point_is_not_the_general_answer():
    value = steps("E(a*X)", ["X ~ StudentT(1)"], timeout=30).results["value"]
    assert [value.subs(*value.free_symbols, a) for a in (0, 1)] == [0, sympy.nan]


@pytest.mark.parametrize(
    "given, reason",
    [
        (["P(A) = 0.5", "A, B independent"], "diagram, the givens and independence"),
        (["P(A) = 0.5", "P(B | A) = 0.4"], "diagram, and the givens"),
    ],
)
def test_a_bound_names_what_it_needs(given, reason):
    assert reason in " ".join(str(steps("bounds(P(A or B))", given)).split())


def test_a_sample_is_independent_given_its_random_parameter():
    page = str(steps("E(sum(X))", ["Q ~ Uniform(0, 1)", "X[1..3] ~ Bernoulli(Q)"]))
    assert "Given Q, X_1, X_2 and X_3 are independent" in " ".join(page.split())


@pytest.mark.parametrize(
    "question, given, said",
    [
        ("P(min(X) >= 3)", "X[1..2] ~ Choice(1..6)", "fill each place from the 4 with X ≥ 3"),
        ("P(min(X) >= 3)", "X[1..2] ~ Draw(1..6)", "choose 2 of the 4 with X ≥ 3"),
        ("P(distinct(X) = 6)", "X[1..6] ~ Choice(1..3)", "more draws than values"),
        ("P(time(X = key) = 2)", "X[1..3] ~ Draw(key: 1, other: 2)", "the only item with X = key"),
        ("ways(X[1] = ace)", "X[1..2] ~ Draw(ace: 4, other: 48)", "the product rule"),
        ("Var(mean(X))", "X[1..1] iid; Var(X) = 4", "the sample has only one member"),
        ("P(A | A)", "P(B) = 1/2", "cited: cancel"),
        ("P(A | B)", "A, B independent", "It turns on P(A), which"),
        ("c", "X ~ Table(0: c)", "So c = 1."),
        ("c", "X ~ Density(c*x, x, 0, b)", "Find c, where 0 < b."),
        ("E(X)", "E(X | A) = 3; E(X | not A) = 5", "not found from what is given."),
        ("E(2X + 1 | X > 1)", "X ~ Uniform(0, 3)", "P(X > 1) = ∫"),
        ("P(order(X, 2) = 1)", "X[1..n] ~ Bernoulli(1/2); n >= 2", "K ∼ Binomial(n, 1/2)"),
        ("E(X[1])", "X[1..2] ~ Draw(0: 2, 1: 1, 3: 2)", "2 marked 0, 1 marked 1, 2 marked 3"),
        ("Corr(X, -X)", "X random", "turns on a moment that is not given"),
    ],
)
def test_a_reason_is_true_at_an_edge(question, given, said):
    assert said in " ".join(str(steps(question, given.split("; "))).split())


def test_a_verdict_says_what_its_letters_stand_for():
    assert "Write a = P(A)." in str(verify("P(A | B) = P(A)", ["P(B) = 1"]))


def test_a_case_that_the_assumptions_rule_out_is_not_followed():
    given = ["0 <= X <= 1", "0 <= Y <= 1", "X random", "Y random"]
    page = " ".join(str(verify("Cov(X, Y) <= 1", given, timeout=60)).split())
    assert "The assumptions rule out the case c_XY ≥ 1." in page and "each factor" not in page


@pytest.mark.parametrize(
    "question, given, boxed",
    [
        ("Var(sum(X))", ["X[1..n] iid", "Var(X) = 29"], "= 29n │"),
        ("Var(aX + bY)", ["Var(X) = 3", "Var(Y) = 5", "X, Y independent"], "= 3a^2 + 5b^2 │"),
    ],
)
def test_a_number_stands_first_in_a_boxed_product(question, given, boxed):
    assert boxed in str(steps(question, given))


@pytest.mark.parametrize(
    "question",
    ["markov(P(X >= 3))", "chebyshev(P(|X - 1| >= 2))", "median(X)", "quantile(X, 0.9)"],
)
def test_only_a_mean_or_a_chance_is_simulated(question):
    with pytest.raises(InputError, match="cannot be simulated"):
        steps(question, ["X ~ Exponential(1)"]).simulate(trials=2000, seed=1)


@pytest.mark.parametrize(
    "question, given",
    [
        ("E(X)", "X ~ Density(k x^2, x, 0, 2)"),
        ("E(X)", "X ~ Table(1: k, 2: 3k)"),
        ("P(X = 1)", "X ~ Binomial(4, p); E(X) = 1"),
    ],
)
def test_a_constant_that_was_found_is_simulated_at_its_value(question, given):
    assert steps(question, given.split("; ")).simulate(trials=20000, seed=1).agrees


@pytest.mark.parametrize("question", ["P(X < 1)", "pdf(X, y)"])
def test_a_constant_that_was_found_is_plotted_at_its_value(question):
    d = steps(question, ["X ~ Density(k x^2, x, 0, 2)"])
    assert d.plot().axes[0].get_title() == "The density of X"
    with pytest.raises(InputError, match="makes k = 3/8"):
        d.plot(values={"k": 1})


@pytest.mark.parametrize(
    "given, masses",
    [
        ("X ~ Table(-1: 0.9989, 10: 0.001, 5000: 0.0001)", {-1: 0.9989, 10: 0.001, 5000: 0.0001}),
        ("X ~ Table(-2: 5k, 10000: 3k, 5000: 2k)", {-2: 0.5, 5000: 0.2, 10000: 0.3}),
        ("(Y, X) ~ Table([[0.1, 0.2], [0.3, 0.4]])", {1: 0.4, 2: 0.6}),
    ],
)
def test_a_table_is_plotted_with_its_own_chances(given, masses):
    bars = steps("P(X > 1)", [given]).handout.chart("distribution").series[0]
    assert dict(zip(bars.x, bars.y, strict=True)) == pytest.approx(masses)


@pytest.mark.parametrize(
    "question, given",
    [
        ("E(X)", "X ~ DiscreteUniform(1, 10000)"),
        ("E(sum(X))", "X[1..2] ~ Table(0: 1/2, 5000: 1/2)"),
    ],
)
def test_a_wide_mass_is_plotted_to_its_end(question, given):
    assert max(steps(question, [given]).handout.chart("distribution").series[0].x) > 9900


@pytest.mark.parametrize(
    "question, given",
    [
        ("P(X = Y)", "X, Y ~ Table(H: 0.3, T: 0.7)"),
        ("P(X[1] = X[2])", "X[1..2] ~ Draw(R: 3, B: 2)"),
    ],
)
def test_words_are_not_plotted_as_numbers(question, given):
    with pytest.raises(InputError, match="words cannot be plotted"):
        steps(question, [given]).plot()


@pytest.mark.parametrize(
    "law", ["Table(-1: 0.899999, 5: 0.1, 1000000: 0.000001)", "Bernoulli(0.000001)"]
)
def test_a_prize_that_was_never_drawn_is_no_disagreement(law):
    with pytest.raises(InputError, match="may miss a rare value"):
        steps("E(X)", [f"X ~ {law}"]).simulate(trials=2000, seed=1)


@pytest.mark.parametrize(
    "question, given",
    [
        ("1000000P(count(X <= 6) = 6) + P(count(X <= 6) = 3)", ["X[1..6] ~ Draw(1..49)"]),
        ("E(1000000X + Y)", ["X ~ Bernoulli(0.000001)", "Y ~ Normal(0, 1)"]),
        (
            "E(1000000 count(X = win) + count(X = small))",
            ["X[1..3] ~ Draw(win: 1, small: 100000, lose: 999999)"],
        ),
    ],
)
def test_a_missed_prize_beside_common_ones_is_no_disagreement(question, given):
    with pytest.raises(InputError, match="may miss a rare value"):
        steps(question, given).simulate(trials=20000, seed=1)


def test_a_simulation_with_no_estimate_does_not_agree():
    d = steps("Corr(X, Y)", ["X ~ Bernoulli(0.0000001)", "Y ~ Bernoulli(1/2)"])
    with pytest.raises(InputError, match="no estimate"):
        d.simulate(trials=2000, seed=1)


@pytest.mark.parametrize(
    "question, law",
    [("Var(X)", "Normal(10^8, 1)"), ("SD(X)", "Table(1000000.1: 0.5, 1000000.2: 0.5)")],
)
def test_a_small_spread_far_from_0_is_simulated(question, law):
    found = steps(question, [f"X ~ {law}"]).simulate(seed=2)
    assert found.agrees and "inf" not in str(found)


def test_a_total_with_nothing_to_work_out_has_no_line():
    page = str(steps("E(X)", ["X ~ Table(-1: a, 0: b, 2: .3)"]))
    assert page.count("a + b + 0.3") == 1


@pytest.mark.parametrize(
    "answer, status",
    [("k + 0", "unclear"), ("1*k", "unclear"), ("k = 1/4", "right"), ("2*k", "wrong")],
)
def test_a_constant_is_no_answer_to_itself(answer, status):
    assert mark(answer, "k", ["X ~ Table(1: k, 2: 3k)"]).status == status


@pytest.mark.parametrize(
    "question, name, value", [("E(X)", "X", "-1/2"), ("E(sum(X))", "X[1..10]", "-5")]
)
def test_a_rare_prize_does_not_stop_the_mean(question, name, value):
    d = steps(question, [f"{name} ~ Table(-1: 0.999999, 499999: 0.000001)"])
    assert str(d.results["value"]) == value


def test_a_rare_ticket_does_not_stop_the_mean():
    assert steps("E(sum(X))", ["X[1..2] ~ Draw(500000: 1, 0: 999999)"]).results["value"] == 1


@pytest.mark.parametrize(
    "answer, key, status",
    [("b = 0.2", "a", "unclear"), ("a = 0.2", "a", "right")],
)
def test_constants_that_are_found_are_told_apart(answer, key, status):
    assert mark(answer, key, ["X ~ Table(-1: a, 0: b, 2: 0.3)", "E(X) = 0.4"]).status == status


def test_bars_that_lie_far_apart_can_be_seen():
    axes = steps("E(X)", ["X ~ Table(-1: 0.9, 10: 0.09, 5000: 0.01)"]).plot().axes[0]
    assert min(bar.get_width() for bar in axes.patches) > 25


@pytest.mark.parametrize("remainder", range(5))
def test_a_wide_mass_is_shaded_in_proportion(remainder):
    d = steps(f"P(Mod(X, 5) = {remainder})", ["X ~ DiscreteUniform(1, 10000)"])
    mass, shaded = d.handout.chart("distribution").series
    assert sum(shaded.y) / sum(mass.y) == pytest.approx(1 / 5, abs=0.04)
