"""Draws and samples: generated questions, forged uses of their laws, and their simulation."""

import pytest
from flint import fmpq

from symbolic import InputError, steps
from symbolic.chance import opinion
from symbolic.chance.given import given
from symbolic.chance.question import Question, ask
from symbolic.chance.samples import counting, distinct, extremes, families, known, sums, ways
from symbolic.chance.solver import Solver
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import lift, relation
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions
from tests.chance.generated import outcome
from tests.chance.generated_samples import case

DICE, CARDS = "X[1..3] ~ Choice(1..6)", "X[1..3] ~ Draw(1..6)"
MIXED = "U ~ Uniform(0, 1); X[1..3] ~ Bernoulli(U)"


def posed(question, assume):
    assumed = assumptions(assume.split("; "))
    problem = given(assumed, reader.problem(question, assumed.scope)[0])
    return Solver(
        Working.searching(problem.model.context.assumed, 30), problem.model
    ), problem.asked


def takes(formula, question, assume, shift=0):
    solver, asked = posed(question, assume)
    try:
        move = formula(solver.model, Question.of(asked))
        solver.follow(Question.of(asked), move.but(line=move.line + shift) if shift else move)
    except FAILURES:
        return False
    return True


def test_generated_questions_get_the_value_of_a_listing():
    cases = {seed: case(seed) for seed in range(80)}
    found = {seed: outcome(each) for seed, each in cases.items()}
    assert set(found.values()) <= {"right", "unsolved"}, found
    assert all(found[seed] == "right" for seed, each in cases.items() if not each.letters)


@pytest.mark.parametrize(
    "formula, fitting, forged",
    [
        (sums.MEAN_OF_TOTAL, ("E(count(X = max(X)))", DICE), ("E(count(X = X[2]))", DICE)),
        (sums.SPREAD_OF_TOTALS, ("Var(sum(X))", CARDS), ("Var(sum(X))", MIXED)),
        (sums.SPREAD_OF_TOTALS, ("Cov(X[1], X[2])", DICE), ("Cov(X[i], X[2])", DICE)),
        (sums.MEAN_OF_SQUARES, ("E(sum((X - mean(X))^2))", DICE), ("E(sum((X - min(X))^2))", DICE)),
        (sums.SHARE_OF_TOTAL, ("E(X[1] | sum(X) = 7)", DICE), ("E(X[1] | sum(X^2) = 6)", DICE)),
        (sums.ONLY_MEMBER, ("E(max(X))", "X[1..1] ~ Draw(1..4)"), ("E(max(X))", DICE)),
        (sums.ONE_MEMBER, ("E(X[2])", CARDS), ("E(X[1] X[2])", DICE)),
        (sums.INDEPENDENT_MEMBERS, ("E(X[1] X[2])", DICE), ("E(X[1] X[2])", CARDS)),
        (sums.INDEPENDENT_MEMBERS, ("E(X[1] X[2])", DICE), ("E(X[1] X[2])", MIXED)),
        (
            sums.RANDOM_TOTAL,
            ("E(sum(X))", "N ~ Poisson(1); X[1..N] ~ Poisson(2)"),
            ("E(sum(X))", "N ~ Poisson(1); X[1..N] ~ Poisson(N)"),
        ),
        (extremes.EVERY_MEMBER, ("P(max(X) < 3)", DICE), ("P(max(X) > 3)", DICE)),
        (extremes.OVER_VALUES, ("E(max(X))", DICE), ("E(max(X))", CARDS)),
        (extremes.BY_COUNT, ("P(order(X, 2) < 3)", DICE), ("P(order(X, 2) = 3)", DICE)),
        (families.BY_GAPS, ("E(time(X > 2))", CARDS), ("E(time(X > 3))", CARDS)),
        (families.BY_GAPS, ("E(max(X))", CARDS), ("E(max(X))", "X[1..3] ~ Draw(1..6: 2)")),
        (distinct.ALL_DIFFERENT, ("P(distinct(X) > 2)", DICE), ("P(distinct(X) > 1)", DICE)),
        (
            distinct.BY_GROUPS,
            ("P(distinct(X) = 2)", DICE),
            ("P(distinct(X) = 2)", "X[1..3] ~ Choice(a: 1, b: 2)"),
        ),
        (
            ways.GIVEN_COUNTS,
            ("P(count(X < 3) = 1 and count(X > 3) = 1)", CARDS),
            ("P(count(X < 5) = 1 and count(X > 3) = 1)", CARDS),
        ),
        (ways.OVER_COUNTS, ("P(count(X > 2) > 1)", CARDS), ("P(count(X > X[1]) > 1)", CARDS)),
        (counting.BY_COUNTING, ("P(X[1] < X[2])", DICE), ("P(X[i] < X[2])", DICE)),
    ],
)
def test_a_formula_is_used_only_where_it_fits(formula, fitting, forged):
    assert takes(formula, *fitting)
    assert not takes(formula, *fitting, shift=1)
    assert not takes(formula, *forged)


@pytest.mark.parametrize(
    "statistic, assume, chance",
    [
        ("sum(X)", "X[1..3] ~ Binomial(2, 1/2)", fmpq(20, 64)),
        ("sum(X)", DICE, fmpq(1, 216)),
        ("max(X)", CARDS, fmpq(1, 20)),
    ],
)
def test_the_law_of_a_statistic(statistic, assume, chance):
    solver, asked = posed(f"E({statistic})", assume)
    x = known.law_of(solver, solver.model.variable(asked.args[0]))
    assert (
        rational(known.beside(solver, [x]).answer(ask("P", relation(x.letter, "=", 3)))) == chance
    )


@pytest.mark.parametrize(
    "question, assume, right, wrong",
    [
        ("Cov(X[1], X[2])", CARDS, fmpq(-7, 12), 0),
        ("P(distinct(X) = 3)", "X[1..3] ~ Draw(1..20)", 1, fmpq(342, 400)),
        ("P(time(X = a) > 2)", "X[1..2] ~ Draw(a: 1, b: 3)", fmpq(1, 2), fmpq(9, 16)),
    ],
)
def test_the_second_opinion_tells_draws_from_choices(question, assume, right, wrong):
    solver, asked = posed(question, assume)
    assert opinion.agrees(solver.model, asked, lift(right))
    assert not opinion.agrees(solver.model, asked, lift(wrong))


@pytest.mark.parametrize(
    "question, assume",
    [
        ("hands(count(X = ace) >= 2)", "X[1..5] ~ Draw(ace: 4, other: 48)"),
        ("SD(sum(X))", "X[1..120] ~ Table(0: 0.5, 25: 0.3, 60: 0.2)"),
        ("E(sum(X))", "N ~ Poisson(2); X[1..N] ~ Exponential(3)"),
        ("E(time(X = 6))", "X[1..oo] ~ Choice(1..6)"),
    ],
)
def test_a_simulation_agrees(question, assume):
    assert steps(question, assume.split("; ")).simulate(20_000).agrees


def test_a_sample_without_a_law_cannot_be_simulated():
    with pytest.raises(InputError, match="does not fix the distribution"):
        steps("E(mean(X))", ["X[1..4] iid", "E(X) = 2"]).simulate(100)


def test_a_class_is_told_from_the_others():
    d = steps("P(count(X > 2) = 2 and count(X < 5) = 2)", ["X[1..3] ~ Draw(1..8)"])
    reasons = " ".join(step.reason for step in d.steps)
    assert "of the 4 with X > 2 and X ≥ 5" in reasons


@pytest.mark.parametrize(
    "question, law, reason",
    [
        ("P(count(X = 6) = 3)", "Choice(1..6)", "fill 3 from the 1 with X = 6 and 2 from the 5"),
        ("P(count(X = ace) = 5)", "Draw(ace: 4, other: 48)", "too few items to choose 5 of those"),
    ],
)
def test_no_reason_takes_more_items_than_there_are(question, law, reason):
    assert any(reason in step.reason for step in steps(question, [f"X[1..5] ~ {law}"]).steps)


def test_no_draw_follows_the_one_that_runs_out():
    d = steps("P(X[1] = red and X[2] = red and X[3] = red)", ["X[1..3] ~ Draw(red: 1, blue: b)"])
    assert d.results["value"] == 0 and "−1/" not in str(d)
