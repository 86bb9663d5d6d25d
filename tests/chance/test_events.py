"""Named events: aimed and generated questions, forgeries of their laws, and each way in."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from symbolic import InputError, check, evaluate, mark, monty_hall, read, steps, verify, worksheet
from symbolic.chance.conditioning import BAYES
from symbolic.chance.given import given
from symbolic.chance.solver import Solver
from symbolic.chance.venn import laws
from symbolic.chance.venn.study import Study
from symbolic.derivation.law import Law
from symbolic.derivation.working import Working
from symbolic.expr.tree import TRUE, ZERO, lift
from symbolic.kernel.logic.domain import Fact
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from tests.chance.generated_events import case, outcome
from tests.chance.test_laws import DIE, e, event, takes

LINES = Path(__file__).with_name("events.txt").read_text(encoding="utf-8").splitlines()
TEST = ["P(D) = 0.01", "P(T | D) = 0.95", "P(T | not D) = 0.05"]
PAIR = ["P(A) = 0.3", "P(B) = 0.5"]
APART, FREE = [*PAIR, "A, B disjoint"], [*PAIR, "A, B independent"]


def is_same(found, expected):
    found = found.subs({x: sympy.Symbol(x.name) for x in found.free_symbols})
    return sympy.simplify(found - expected) == 0


@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
def test_an_edge(line):
    problem, expected = line.split(" => ")
    question, _, stated = problem.partition(" ## ")
    assume = stated.split("; ") if stated else []
    if expected.startswith("error: "):
        with pytest.raises(InputError, match=expected.removeprefix("error: ")):
            (verify if question.startswith("?") else steps)(question.lstrip("?"), assume)
    elif question.startswith("?"):
        assert verify(question[1:], assume, timeout=30).status == expected
    elif expected in ("open", "not solved"):
        d = steps(question, assume, timeout=30)
        assert not d.results and (d.working.outcome == "no value") == (expected == "open")
    else:
        found = steps(question, assume, timeout=30).results.values()
        assert all(
            is_same(*pair) for pair in zip(found, sympy.sympify(f"[{expected}]"), strict=True)
        )


def test_generated_questions_agree_with_listing():
    found = [outcome(case(seed)) for seed in range(30)]
    assert set(found) == {"right"}


# Forgeries

COIN = ["X ~ Bernoulli(1/2)", "P(A | X = 0) = 1/4", "P(A | X = 1) = 1/2"]
PARTS = (event("A"), event("B"))
FORGERIES = [
    (laws.ADDITION, ("P(A or B)", APART, "P(A) + P(B)"), {"assume": FREE}, {"line": "P(A)"}),
    (laws.TOTAL_PROBABILITY, ("P(T)", TEST, "P(T | D) P(D) + P(T | not D) P(not D)"),
        {"line": "P(T | D) P(D)"}, {"line": "P(T | D) P(not D) + P(T | not D) P(D)"}),
    (laws.SAME_EVENT, ("P(A | A)", PAIR, "1"), {"assume": ["P(A) = 0"]}),
    (laws.NEVER, ("P(A and X > 6)", [DIE, *PAIR], "0", (event("X > 6"),)),
        {"question": "P(A and X > 5)", "certificate": (event("X > 5"),)}),
    (laws.GIVEN, ("P(A)", PAIR, "0.3"), {"line": "0.5"}, {"assume": ["P(A) >= 0.3"]}),
    (laws.INDEPENDENCE, ("P(A and B)", FREE, "P(A) P(B)", PARTS), {"assume": APART},
        {"line": "P(A) (1 - P(B))"}, {"question": "P(A or B)"},
        {"assume": [*PAIR, "A, C independent", "B, C independent"]}),
    (laws.IRRELEVANT, ("P(A | B)", FREE, "P(A)"), {"assume": APART}, {"question": "P(A | A or B)"},
        {"line": "P(B)"}, {"assume": ["P(A) = 0.3", "P(B) = 0", "A, B independent"]}),
    (laws.UNAFFECTED, ("E(X | A)", [DIE, *PAIR, "X, A independent"], "E(X)"),
        {"assume": [DIE, *PAIR]}, {"line": "E(2X)"}, {"question": "E(X | A and X > 2)"},
        {"assume": [DIE, "P(A) = 0", "X, A independent"]}),
    (laws.FRECHET, ("P(A or B)", PAIR, lambda *_: laws.frechet(event("A or B"))[0], ">="),
        {"certificate": "<="}, {"question": "P(A and B)"}),
    (laws.MEAN_BY_VALUES, ("E(X | A)", COIN, "0 P(X = 0 | A) + 1 P(X = 1 | A)"),
        {"line": "1 P(X = 1 | A) + 1 P(X = 0 | A)"}, {"question": "E(2X | A)"}),
    (BAYES, ("P(D | T)", TEST, "P(T | D) P(D)/P(T)"), {"line": "P(T | D) P(T)/P(D)"}),
]  # fmt: skip


def test_every_kind_of_law_has_a_forgery():
    trusted = {x.hypotheses for x in vars(laws).values() if isinstance(x, Law)}
    forged = {law.hypotheses for law, *_ in FORGERIES}
    assert trusted - forged == {laws.FROM_GIVENS.hypotheses}  # whose plans are forged below


@pytest.mark.parametrize("row", FORGERIES, ids=lambda row: row[0].wording)
def test_a_law_takes_an_honest_move_and_no_forgery(row):
    law, honest, *forgeries = row
    honest = dict(zip(("question", "assume", "line", "certificate"), honest, strict=False))
    assert takes(law, **honest)
    assert [changes for changes in forgeries if takes(law, **honest | changes)] == []


def study_of(assume):
    model = given(assumptions(assume), e("P(A or B)")).model
    return Study(Solver(Working.searching(model.context.assumed, 30), model), e("P(A or B)"))


def test_a_forged_plan_is_refused():
    study, honest = study_of(PAIR), study_of(PAIR).system().plan()

    def shows(plan, claim):
        return study.holds(laws.follows(study.model, plan, e(claim)))

    def then(*more):
        return honest._replace(steps=(*honest.steps, *more))

    meet, is_zero = e("P(A and B)"), e("P(A and B) = 0")
    solved = laws.Solved(is_zero, lift(1), lift(1), "x_1", ZERO)
    assert shows(honest, "P(A or B) + P(A and B) = 0.8")
    forgeries = [
        honest,
        study_of(APART).system().plan(),
        honest._replace(givens=honest.givens.supposing(is_zero), steps=(*honest.steps, solved)),
        then(solved),
        then(laws.Squeezed(meet, -meet), solved),
        then(laws.Squeezed(meet, e("P(A)")), solved),
        then(laws.Solved(TRUE, lift(1), ZERO, "x_1", ZERO)),
        then(laws.Signed(Fact(e("x_1"), "="), meet)),
    ]
    assert [plan for plan in forgeries if shows(plan, "P(A or B) = 0.8")] == []
    assert not study.holds(laws.contradict(study.model, honest))
    assert not study.holds(laws.contradict(study.model, then(laws.Solved(TRUE, lift(1), meet))))


def test_a_forged_case_is_refused():
    study = study_of(PAIR)
    system, free = study.system(), study_of(FREE).givens

    def is_case(givens, a, meet):
        values = {"a": e(a), "b": e("0.5"), "p_AB": e(meet)}
        return study.holds(laws.is_case(study.model, givens, system.space, values, Assumptions()))

    assert is_case(system.givens, "0.3", "0.1") and is_case(free, "0.3", "0.15")
    assert not is_case(system.givens, "0.3", "0.4") and not is_case(system.givens, "0.4", "0.1")
    assert not is_case(replace(system.givens, sentences=free.sentences), "0.3", "0.1")


# As a teacher sees it


def test_bayes_rule_reads_as_in_a_book():
    d = steps("P(D | T)", TEST)
    text = " ".join(str(d).split())
    assert "P(T) = P(T | D) P(D) + P(T | D^c) P(D^c) cited: total probability" in text
    assert "0.0095/0.059" in text and d.plots == ["tree"]
    assert steps("P(A or B)", FREE).plots == ["venn"]


def test_many_events_are_not_listed():
    names = [f"A_{{{i}}}" for i in range(1, 31)]
    chances = [f"P({x}) = 1/30" for x in names]
    d = steps(f"P({' or '.join(names)})", [f"{', '.join(names)} independent", *chances], 30)
    assert d.results["value"] == 1 - Fraction(29, 30) ** 30 and len(d.steps) < 10
    causes = [f"P(D | {x}) = {i}/30" for i, x in enumerate(names, 1)]
    d = steps("P(A_2 | D)", [f"{', '.join(names)} partition", *chances, *causes], 30)
    assert d.results["value"] == Fraction(2, sum(range(31))) and len(d.steps) < 10


def test_a_claim_says_what_it_needs_and_where_it_fails():
    assert verify("P(A | B) P(B) = P(A and B)").conditions == ["P(B) > 0"]
    assert steps("P(B | A) > P(B)", ["P(A | B) > P(A)"]).working.outcome == "proved"
    case = verify("P(A or B) = P(A) + P(B)").counterexample
    assert sum(case.values()) == 1 and min(case.values()) >= 0 and case["P(A and B)"] > 0


def test_events_are_simulated_where_the_givens_fix_them():
    assert steps("P(D | T)", TEST).simulate(10**5, seed=1).agrees
    lettered = steps("P(A or B)", ["A, B independent", "P(A) = P(B) = p"])
    assert lettered.simulate(10**5, seed=1, values={"p": "1/3"}).agrees
    with pytest.raises(InputError, match="does not fix"):
        steps("P(A or B)", ["P(A or B) = 1/2"]).simulate(100)


def test_each_way_in_reads_events():
    assert str(read("P(A or not B)")) == str(read(r"P(A \cup B^c)"))
    assert evaluate("P(D | T)", 4, TEST) == "0.1610"
    assert evaluate("P(A or B) + P(A and B)", 2, PAIR) == "0.80"
    assert [mark(x, "P(D | T)", TEST).status for x in ("19/118", "0.95")] == ["right", "wrong"]
    with pytest.raises(InputError, match="does not fix"):
        evaluate("P(A or B)", assume=PAIR)
    with pytest.raises(InputError, match="no value"):
        mark("0.65", "P(A or B)", PAIR)


PROBLEM_SET = """# Events

## A test

```symbolic
vary p: 0.01, 0.02
given P(D) = p
given P(T | D) = 0.95, P(T | not D) = 0.05
```

A patient is ill with chance {@p@}. A test finds 95% of the ill, and flags 5% of the others.

1. How likely is a flagged patient to be ill? `find P(D | T)`
2. How likely is a patient to be ill or flagged? `find P(D or T)`
3. Prove the product rule for these events. `prove P(D and T) = P(T) P(D | T)`
"""


def test_a_problem_set_reads_events(tmp_path):
    worksheet(text=PROBLEM_SET, papers=2, seed=1).save(tmp_path / "a.html", tmp_path / "key.json")
    key = json.dumps(json.loads((tmp_path / "key.json").read_text(encoding="utf-8")))
    assert "19/118" in key and "19/68" in key


@pytest.mark.parametrize("union", [r"A \cup B", r"A \text{ or } B"])
def test_notes_read_events(union, tmp_path):
    notes = tmp_path / "notes.tex"
    for value, mistakes in (("0.7", 0), ("0.8", 1)):
        given = r"Suppose $P(A) = 0.3$, $P(B) = 0.5$ and $P(A \cap B) = 0.1$."
        notes.write_text(f"{given} Then $P({union}) = {value}$.", encoding="utf-8")
        assert json.dumps(check(notes).data()).count('"status": "refuted"') == mistakes


def test_monty_hall_is_derived_from_its_events():
    d = monty_hall(extras=False)
    assert d.results["switch"] == Fraction(2, 3)
    assert {"Bayes’ rule", "total probability"} <= set(d.rests_on)
