"""SymPy derives each result, mpmath gives its digits, and the thin simulator plays the story."""

import subprocess
import sys

import numpy as np
import pytest
import sympy

import symbolic
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.numeric import digits, estimate, players, stories
from symbolic.search import propose

PUZZLES = ["escape", "bridge", "monty_hall"]


@pytest.mark.parametrize("name", PUZZLES)
def test_no_puzzle_runs_without_sympy(name):
    program = f"import sys; sys.modules['sympy'] = None; import symbolic; symbolic.{name}()"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.returncode and "sympy" in run.stderr.splitlines()[-1]


def sympy_calls(name, monkeypatch):
    """For each function of `propose`, the trees that SymPy gave it."""
    found = {}

    def recorded(work, key):
        def call(*args):
            answer = work(*args)
            found.setdefault(key, []).extend(answer if isinstance(answer, tuple) else [answer])
            return answer

        return call

    for key in (
        "binomial_formula",
        "derivative",
        "roots",
        "rewritten",
        "simplest",
        "limit",
        "added_up",
    ):
        monkeypatch.setattr(propose, key, recorded(getattr(propose, key), key))
    return getattr(symbolic, name)(), found


@pytest.mark.parametrize(
    "name, call, answer",
    [
        ("escape", "binomial_formula", "(x + y)**n"),
        ("escape", "derivative", "N*(1 - p)**(N - 1) - N*t*(1 - p*t)**(N - 1)"),
        ("escape", "roots", "(1 - r)/(t - r)"),
        ("escape", "limit", "-2*log(2)"),
        ("escape", "rewritten", "1/4"),
        ("bridge", "binomial_formula", "n*x*(x + y)**(n - 1)"),
        ("bridge", "rewritten", "7 + 20/T"),
        ("monty_hall", "simplest", "2/3"),
    ],
)
def test_the_sympy_call_behind_each_headline_result(name, call, answer, monkeypatch):
    _, found = sympy_calls(name, monkeypatch)
    wanted = sympy.sympify(answer, {x: sympy.Symbol(x) for x in "NT"})
    given = [sympy.sympify(str(e), {x: sympy.Symbol(x) for x in "NT"}) for e in found[call]]
    assert any(
        sympy.expand(each - wanted) == 0 or sympy.cancel(each - wanted) == 0 for each in given
    ), given


@pytest.mark.parametrize("text", ["7 + 20/2^18", "2/3", "(1 + 2^(1/3))^4"])
def test_digits_come_from_mpmath_and_a_wrong_one_is_not_confirmed(text, monkeypatch):
    e, value = symbolic.read(text), estimate.Estimator.value
    assert digits.decimal(e, 30) == str(to_sympy(e).evalf(30))
    monkeypatch.setattr(estimate.Estimator, "value", lambda *args: value(*args) * 1.001)
    monkeypatch.setattr(digits, "MAX_EXTRA_BITS", 1000)
    with pytest.raises(symbolic.InputError, match="cannot evaluate"):
        digits.decimal(e, 29)


GAMES = 40_000


def close(packed, thin, spread):
    return abs(packed - thin) < 5 * spread * (2 / GAMES) ** 0.5


def test_the_packed_escape_agrees_with_the_story():
    story = stories.escape(np.random.default_rng(1), GAMES, 5, 0.4, 0.3)
    (free,) = players.tally(players.escape(5, 0.4, 0.3), GAMES, 2, 5)
    assert close(free / GAMES, story.mean(), 0.5)


def test_the_packed_bridge_agrees_with_the_story():
    story = stories.bridge(np.random.default_rng(1), GAMES, 6, 11, 0.4)
    across, nobody = players.tally(players.bridge(6, 11, 0.4), GAMES, 2, 11)
    assert close(across / GAMES, story.mean(), 2) and close(
        nobody / GAMES, (story == 0).mean(), 0.5
    )


@pytest.mark.parametrize(
    "case", [(5, 2, 2, "knows", 0), (5, 1, 2, "ignorant", 0), (3, 1, 1, "biased", 0.8)]
)
def test_the_packed_monty_hall_agrees_with_the_story(case):
    seen, stays, switches = stories.monty_hall(np.random.default_rng(1), GAMES, *case)
    packed = players.tally(players.monty_hall(*case), GAMES, 2, case[0])
    for count, story in zip(packed, (seen, seen & stays, seen & switches), strict=True):
        assert close(count / GAMES, story.mean(), 0.5)
