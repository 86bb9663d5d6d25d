import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symbolic
from symbolic import InputError, solve, solve_process
from symbolic.games import chain
from tests.data.classic_games import CASES

p = sympy.Symbol("p", positive=True)


@pytest.mark.parametrize("name", CASES)
def test_classics(name):
    got, expected = CASES[name](symbolic)
    assert not got.has(sympy.Float) and sympy.simplify(got - expected) == 0


@given(st.integers(2, 14), st.integers(0, 10**6))
def test_random_chains_match_the_fundamental_matrix(size, seed):
    """The last three columns are: win, lose, and ruled out."""
    rng = random.Random(seed)
    weights = [
        [rng.choice((0, 1, 2, 5)) for _ in range(size)] + [1, rng.randint(0, 2), rng.randint(0, 1)]
        for _ in range(size)
    ]

    def step(g, i):
        j = g.choice(range(size + 3), weights[i])
        g.observe(j != size + 2)
        return j

    moves = sympy.Matrix([[sympy.Rational(w, sum(row)) for w in row] for row in weights])
    visits = (sympy.eye(size) - moves[:, :size]).inv()
    kept = visits * (moves[:, size] + moves[:, size + 1])
    result = solve_process(step, 0, until=lambda i: i >= size)
    assert result.probability(size) == (visits * moves[:, size])[0] / kept[0]
    assert result.expected_steps() == (visits * kept)[0] / kept[0]


def test_dice_and_draws_match_counting():
    counts = Counter(map(max, itertools.product(range(1, 5), repeat=3)))
    assert dict(solve(lambda g: max(g.dice(3, 4))).items()) == {
        x: Fraction(n, 64) for x, n in counts.items()
    }
    assert solve(lambda g: g.draw("aabbb", 2).count("a")).variance() == Fraction(9, 25)
    assert solve(lambda g: g.die()).probability(lambda x: x > 4) == Fraction(1, 3)


def test_weights_repeats_and_equal_outcomes():
    mixed = solve(
        lambda g: g.choice(
            [Fraction(1, 2), sympy.Rational(1, 2), "x", None, "x"], [1, 1, 0.5, 0, 1.5]
        )
    )
    assert mixed.items() == [(Fraction(1, 2), Fraction(1, 2)), ("x", Fraction(1, 2))]
    assert solve(lambda g: (g.flip(1 / 3), g.flip(0.3))).probability((True, True)) == Fraction(
        1, 10
    )
    assert solve(lambda g: g.choice("ab", [p, 2])).probability("a") == p / (p + 2)


def test_until_and_rounds_together():
    result = solve_process(lambda g, s: g.flip(), False, until=bool, rounds=3)
    assert (result.probability(True), result.expected_steps()) == (Fraction(7, 8), Fraction(7, 4))
    assert solve_process(lambda g, s: s, 5, until=bool).expected_steps() == 0


def test_the_escape_threshold_falls_out_of_its_game():
    def game(g):
        coins = [g.flip() for _ in range(4) if g.flip(p)]
        return bool(coins) and all(coins)

    at, value = solve(game).best(True)
    results = symbolic.escape().results
    for ours, theirs in ((at, results["threshold"]), (value, results["best_chance"])):
        assert symbolic.verify(sympy.Eq(ours, theirs, evaluate=False)).status == "proved"


def forever(g):
    count = 0
    while g.flip():
        count += 1
    return count


def broken(g):
    return 1 / (g.die() - 3)


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: solve(lambda g: g.observe(False)), "impossible"),
        (lambda: solve(lambda g: g.choice("ab", [1, -1])), "negative"),
        (lambda: solve(lambda g: g.choice("ab", [0, 0])), "every weight is 0"),
        (lambda: solve(lambda g: g.choice([])), "options"),
        (lambda: solve(lambda g: g.flip(2)), "between 0 and 1"),
        (lambda: solve(lambda g: g.flip(2**-0.5)), "Fraction"),
        (lambda: solve(lambda g: [g.flip()]), "hashable"),
        (lambda: solve(lambda g: random.random() < 2), "take all chance from g"),
        (lambda: solve(lambda g: random.SystemRandom().random()), "take all chance from g"),
        (lambda: solve(forever), "solve_process"),
        (lambda: solve(broken), r"test_games.py:\d+: ZeroDivisionError.*\n.*g.die\(\) - 3"),
        (
            lambda: solve_process(lambda g, s: s or g.choice([1, 2, 2]), 0, lambda s: s == 1),
            "never ends with chance 2/3",
        ),
        (lambda: solve_process(lambda g, s: s + g.choice([-1, 1]), 0, lambda s: s == 1), "states"),
        (lambda: solve_process(lambda g, s: s, 0), "until"),
        (lambda: solve(lambda g: g.choice("ab")).mean(), "no number"),
    ],
)
def test_clear_ends(attempt, message, monkeypatch):
    monkeypatch.setattr(chain, "MAX_STATES", 1000)
    with pytest.raises(InputError, match=message):
        attempt()


class Deriving:
    """Stands in for the package, and also derives and plays each game that a case solves."""

    def __getattr__(self, name):
        def solved(*args, **kwargs):
            result = getattr(symbolic, name)(*args, **kwargs)
            if len(result.solution.chain.states) < 300:
                outcome, chance = result.items()[0]
                d = result.derivation(outcome)
                assert sympy.simplify(d.results["probability"] - chance) == 0
                for each in (d, result.derivation()):
                    assert {step.status for step in each.steps} <= {"model", "proved"}
                    assert each.latex() and each.html() and each.markdown() and str(each)
                values = dict.fromkeys("pqab", "2/5")
                assert result.simulate(300, seed=1, values=values).agrees
            return result

        return solved


@pytest.mark.parametrize(
    "name", [name for name in CASES if name not in ("gamblers_ruin_roulette", "bridge_200_by_400")]
)
def test_classics_are_derived_and_simulated(name):
    CASES[name](Deriving())


def test_a_wrong_solution_disagrees_with_play():
    result = solve(lambda g: g.die())
    result.solution.masses[1] += 1
    assert not result.simulate(20_000, seed=1).agrees


@pytest.mark.parametrize(
    "choose",
    [
        lambda g: g.choice([1, 2], {2: 1, 1: 3}),
        lambda g: g.choice({1: 3, 2: 1}),
        lambda g: g.choice(Counter([1, 1, 1, 2])),
        lambda g: g.choice([1, 2, 3], Counter([1, 1, 1, 2])),
        lambda g: g.draw({1: 3, 2: 1}, 1)[0],
    ],
)
def test_a_mapping_gives_the_weight_of_each_option(choose):
    assert symbolic.solve(choose).probability(1) == sympy.Rational(3, 4)


def test_a_decimal_finds_the_outcome_that_it_spells():
    result = symbolic.solve(lambda g: Fraction(g.die(10), 10))
    assert result.probability(0.3) == sympy.Rational(1, 10)


@pytest.mark.parametrize(
    "game, cause",
    [
        (lambda g: sum(g.dice(12)), "too many ways"),
        (lambda g: g.choice("ab", {"a": 1}), "'b' has no weight"),
        (lambda g: g.choice("ab", {1, 2}), "no order"),
    ],
)
def test_a_game_that_cannot_be_listed_is_refused(game, cause):
    with pytest.raises(symbolic.InputError, match=cause):
        symbolic.solve(game)


@pytest.mark.parametrize(
    "chances, at, value",
    [
        ("2*p", "1/2", "1"),
        ("p, 1 - 3*p", "1/6", "1/12"),
        ("p - 1", "2", "1"),
        ("p, p, 1 - p", "2/3", "4/27"),
    ],
)
def test_the_best_value_keeps_every_chance_between_0_and_1(chances, at, value):
    flips = sympy.sympify(f"[{chances}]")
    result = symbolic.solve(lambda g: all(map(g.flip, flips)))
    assert result.best(True) == (sympy.sympify(at), sympy.sympify(value))
