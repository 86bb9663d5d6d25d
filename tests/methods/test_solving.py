"""solve(...): the solutions, the working, and the conditions that `verify` compares."""

import math

import pytest
import sympy
from scipy import optimize, stats
from sympy import FiniteSet, Interval, Rational, S, oo, sqrt

from symbolic import InputError, evaluate, steps, verify
from tests.methods import equations


@pytest.mark.parametrize("seed", range(16))
def test_generated_relations(seed):
    status, said = equations.outcome(seed)
    assert status == "agrees", said


@pytest.mark.parametrize(
    ("relation", "assume", "solutions"),
    [
        ("x/(x - 2) = 2/(x - 2) + 3", [], S.EmptySet),
        ("(x^2 - 4)/(x - 2) = x + 2", [], S.Reals - FiniteSet(2)),
        ("(x + 1)/(x - 2) <= 3", [], Interval.open(-oo, 2) | Interval(Rational(7, 2), oo)),
        ("sqrt(2x + 3) - sqrt(x + 1) = 1", [], FiniteSet(-1, 3)),
        ("sqrt(x - 5) + sqrt(2 - x) = 1", [], S.EmptySet),
        ("x^4 - 2x^2 - 3 = 0", [], FiniteSet(-sqrt(3), sqrt(3))),
        ("x^(2/3) = 4", [], FiniteSet(8)),
        ("x e^x = 2x", [], FiniteSet(0, sympy.log(2))),
        ("-3 < 2x - 1 <= 5", [], Interval.Lopen(-1, 3)),
        ("x^2 = 9", ["x > 0"], FiniteSet(3)),
        ("x^2 < 10", ["x integer"], sympy.Range(-3, 4)),
        ("2x = 5", ["x integer"], S.EmptySet),
        ("C(x, 2) = 45", ["x natural"], FiniteSet(10)),
        ("integral(x*t^2, t, 0, 2) = 1", [], FiniteSet(Rational(3, 8))),
    ],
)
def test_solutions(relation, assume, solutions):
    d = steps(f"solve({relation}, x)", assume)
    assert d.results["solutions"] == solutions
    assert {step.status for step in d.steps} == {"proved"}
    assert ("value" in d.results) == (solutions.is_FiniteSet and len(solutions) == 1)


def test_a_false_root_is_dropped_with_its_reason():
    page = " ".join(str(steps("solve(sqrt(x + 7) = x - 5, x)")).split())
    assert "Drop x = 2" in page and "is 3, and the right is −3" in page


def test_letters_have_cases():
    a, b = sympy.symbols("a b")
    found = steps("solve(a x > b, x)").results["solutions"]
    assert found.subs({a: -2, b: 4}) == Interval.open(-oo, -2)
    assert found.subs({a: 0, b: -1}) == S.Reals
    value = steps("solve(a x = b, x)").results["value"]
    assert value.subs({a: 2, b: 6}) == 3


@pytest.mark.parametrize("quadratic", ["x**2 + k*x + 4", "x**2 + k*x + k", "x**2 + 2*x + k**2"])
def test_a_discriminant_that_factorises_has_cases(quadratic):
    k, x = sympy.symbols("k x")
    found = steps(f"solve({quadratic} = 0, x)").results["solutions"]
    for value in range(-5, 6):
        roots = sympy.solveset(sympy.sympify(quadratic).subs(k, value), x, S.Reals)
        assert set(map(sympy.expand, found.subs(k, value))) == set(roots)


def test_the_answer_gives_every_case():
    page = " ".join(str(steps("solve(abs(x) = a, x)")).split())
    answer = "If a ≥ 0, then x = −a or x = a. If a < 0, then there is no solution."
    assert page.partition("Answer. ")[2] == answer


def test_a_solved_chain_is_not_turned_and_turned_back():
    assert "x > −2" not in str(steps("solve(-2 < x < 3, x)"))


def test_systems():
    assert steps("solve([2x + y = 7, x - y = -1], [x, y])").results["y"] == 3
    found = steps("solve([x + y = 3, x y = 2], [x, y])").results
    assert found == {"solutions": FiniteSet((1, 2), (2, 1))}
    assert steps("solve([x + y = 1, x + y = 2], [x, y])").results == {"solutions": S.EmptySet}


@pytest.mark.parametrize(
    ("relation", "f"),
    [("x^5 = x + 1", lambda x: x**5 - x - 1), ("x e^x = 1", lambda x: x * math.exp(x) - 1)],
)
def test_a_root_with_no_closed_form(relation, f):
    d = steps(f"solve({relation}, x)")
    assert float(sympy.N(d.results["value"], 30)) == pytest.approx(optimize.brentq(f, 0.1, 2))
    assert any("intermediate value" in law for law in d.rests_on)


def test_infinitely_many_roots_are_not_passed_off_as_a_few():
    assert steps("solve(sin(x) = 1/2, x)", timeout=2).results == {}


def test_least_whole_number():
    given = ["X ~ Binomial(n, 0.1)", "n positive integer"]
    least = next(n for n in range(1, 99) if stats.binom.sf(1, n, 0.1) >= 0.9)
    assert steps("solve(P(X >= 2) >= 0.9, n)", given).results["least"] == least


@pytest.mark.parametrize(
    ("question", "law", "expected"),
    [
        ("solve(P(X > c) = 0.1, c)", "Normal(50, 4^2)", stats.norm.ppf(0.9, 50, 4)),
        ("quantile(X, 0.25)", "Exponential(2)", stats.expon.ppf(0.25, scale=0.5)),
        ("quantile(X, 0.95)", "Poisson(3)", stats.poisson.ppf(0.95, 3)),
        ("median(X)", "Binomial(3, 1/2)", 1),
    ],
)
def test_quantiles(question, law, expected):
    assert float(steps(question, [f"X ~ {law}"]).results["value"]) == pytest.approx(expected)


def test_the_inverse_of_phi():
    assert float(evaluate(r"\Phi^{-1}(0.975)", 15)) == pytest.approx(stats.norm.ppf(0.975))
    assert verify(r"\Phi(\Phi^{-1}(p)) = p", ["0 < p < 1"]).status == "proved"
    assert verify(r"\Phi^{-1}(0.1) = \Phi^{-1}(0.9)").status == "refuted"


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"x^2 < 9 \iff -3 < x < 3", "proved"),
        ("x^2 = 2 <=> x = ±sqrt(2)", "proved"),
        ("x > 0 or x <= 0", "proved"),
        ("x > 0 or x < 0", "refuted"),
        ("(x^2 - 2)/(x^2 - 2) = 1 <=> x = x", "refuted"),
        ("log(x^2) = 0 <=> 2 log(x) = 0", "refuted"),
        ("sqrt(x) != -1 <=> x >= 0", "proved"),
    ],
)
def test_conditions(claim, status):
    assert verify(claim).status == status


def test_a_counterexample_may_be_irrational():
    assert verify("x^2 = 2 <=> x = sqrt(2)").counterexample == {"x": -sqrt(2)}


def test_a_refuted_equation_suggests_solve():
    assert "solve(" in str(verify("2x + 3 = 7"))


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        ("solve(2x + 3, x)", "expected an equation"),
        ("solve(2x = a)", "say what to solve for"),
        ("solve(2x = 4, y)", "no unknown"),
        ("1 + solve(2x = 4, x)", "whole problem"),
        ("(a ± b)^2 = a^2 + 2a b + b^2", "two values"),
    ],
)
def test_bad_input(problem, cause):
    with pytest.raises(InputError, match=cause):
        steps(problem)


def test_whole_solutions_of_a_system():
    found = steps("solve([x + y = 3, x - y = 1], [x, y])", assume=["x, y integer"]).results
    assert found["solutions"] == FiniteSet((2, 1))
    assert "x" not in steps("solve([2x = a, y = x], [x, y])", assume=["x, y integer"]).results


def test_whole_solutions_beyond_a_letter():
    found = steps("solve(n > a, n)", assume=["n integer"]).results["solutions"]
    at = found.subs(dict.fromkeys(found.free_symbols, Rational(5, 2)))
    assert 3 in at and 2 not in at


def test_a_comparison_with_an_exponential_ends():
    assert (
        steps("solve(exp(x) = x + 2, x)", assume=["x integer"]).results["solutions"] == S.EmptySet
    )


def test_a_case_that_fails_takes_no_values():
    found = steps("solve(x^2 < k, x)").results["solutions"]
    assert found.subs("k", -1) == S.EmptySet
    assert found.subs("k", 4) == Interval.open(-2, 2)


@pytest.mark.parametrize(
    ("problem", "values", "name", "value"),
    [
        ("solve(1/f = 1/u + 1/v, v)", {"f": 2, "u": 3}, "value", 6),
        ("solve((x - m)/s = z, x)", {"m": 1, "s": 2, "z": 3}, "value", 7),
        ("solve(x/(a - 1) = x + 1, x)", {"a": 3}, "value", -2),
        ("solve([x/a + y = 1, x - y = 0], [x, y])", {"a": 1}, "x", Rational(1, 2)),
    ],
)
def test_no_case_divides_by_zero(problem, values, name, value):
    found = steps(problem)
    result = found.results[name]
    assert result.subs({x: values[x.name] for x in result.free_symbols}) == value
    assert "/0" not in str(found)


@pytest.mark.parametrize(
    ("relation", "assume", "turns"),
    [
        ("log(x, 1/2) > 2", [], True),
        ("log(x, 0.5) <= log(3, 0.5)", [], True),
        ("log(x, a) > 2", ["0 < a < 1"], True),
        ("x^p > 2", ["x > 0", "p < 0"], True),
        ("log(x, 2) > 2", [], False),
        ("log(x, 1/2) = 2", [], False),
    ],
)
def test_an_inequality_is_not_turned_in_silence(relation, assume, turns):
    working = " ".join(str(steps(f"solve({relation}, x)", assume=assume)).split())
    assert ("so the sign turns" in working) == turns


def test_a_double_sign_is_two_equations():
    assert set(steps("solve(2x + 1 = ±3)").results["solutions"]) == {-2, 1}
