"""Each kind of integral gets the book's method, and an answer whose slope mpmath confirms."""

import mpmath
import pytest
import sympy

from symbolic import steps, verify

x, a = sympy.symbols("x a")


def reasons(d):
    return " / ".join(step.reason for step in d.steps if step.shown)


@pytest.mark.parametrize(
    "integrand, places, method",
    [
        ("1/sqrt(x^2 - 4)", (3, -3), "x = 2 sec θ"),
        ("sqrt(4*x^2 - 25)/x^2", (3, -3), "sec θ"),
        ("sqrt(a^2 - x^2)", (1, -1), "x = a sin θ"),
        ("1/(a^2 + x^2)^(3/2)", (1, -3), "x = a tan θ"),
        ("x^2/sqrt(9 - x^2)", (1, -2), "x = 3 sin θ"),
        ("sqrt(6*x - x^2)", (1, 5), "complete the square"),
        ("1/(sqrt(x) + x^(1/3))", (2,), "x = u^6"),
        ("sqrt((2 + x)/(1 - x))", (-1, 0.5), "substitute u = √((2 + x)/(1 − x))"),
        ("sqrt(exp(x) - 4)", (2,), "substitute"),
        ("1/(5 + 13*sin(x))", (1, -1), "t = tan(x/2)"),
        ("cos(x)^3*sqrt(sin(x))", (1, 2), "u = sin x"),
        ("(x + 3)/(x^2 + 2*x + 5)^2", (1, -4), "the reduction formula"),
        ("(x^3 + 2)/((x^2 + 1)*(x^2 + 9))", (1,), "partial fractions"),
        ("1/(x^2 - 2*x - 2)", (1, 4), "complete the square"),
        ("x^2/(x^6 + 4)", (1, -1), "u = x^3"),
        ("cos(log(x))", (2,), "w = ln x"),
        ("(x^3 + x)*exp(2*x)", (1,), "by parts 3 times"),
    ],
)
def test_an_antiderivative_by_its_method(integrand, places, method):
    d = steps(f"integral({integrand}, x)", timeout=30)
    found, f = (e.subs(a, 2) for e in (d.results["value"], sympy.sympify(integrand)))
    for place in places:
        slope = mpmath.diff(sympy.lambdify(x, found, "mpmath"), place)
        assert float(slope) == pytest.approx(float(f.subs(x, place)))
    assert method in reasons(d) and "provided" not in reasons(d)
    assert {step.status for step in d.steps} == {"proved"}


def test_a_restriction_stays_only_where_the_answer_needs_it():
    assert "x > 2" not in steps("integral(1/sqrt(x^2 - 4), x)", timeout=30).data()["domain"]
    assert "a > 0" in steps("integral(1/sqrt(a^2 - x^2), x)", timeout=30).data()["domain"]


@pytest.mark.parametrize(
    "integrand, low, high",
    [("1/(x^2*sqrt(x^2 - 1))", -3, -2), ("1/(3 + cos(x))", 0, 6), ("1/(1 + x^(1/3))", 1, 8)],
)
def test_a_substitution_respects_the_range(integrand, low, high):
    d = steps(f"integral({integrand}, x, {low}, {high})", timeout=30)
    f = sympy.lambdify(x, sympy.sympify(integrand), "mpmath")
    expected = mpmath.quad(f, mpmath.linspace(low, high, 5))
    assert float(d.results["value"]) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    "integrand, antiderivative",
    [
        ("asin(x)", "x*asin(x) + sqrt(1 - x^2)"),
        ("1/sqrt(5 - 4x^2)", "asin(2x/sqrt(5))/2"),
        ("1/sqrt(x^2 - 4)", "ln(x + sqrt(x^2 - 4))"),
        ("1/sqrt(x^2 + a^2)", "ln(x + sqrt(x^2 + a^2))"),
        ("sqrt(x^2 - 9)/x", "sqrt(x^2 - 9) - 3*atan(sqrt(x^2 - 9)/3)"),
        ("sqrt((1 + x)/(1 - x))", "asin(x) - sqrt(1 - x^2)"),
    ],
)
def test_a_books_antiderivative_is_proved_and_its_negative_is_not(integrand, antiderivative):
    assert verify(f"integral({integrand}, x) = {antiderivative}").status == "proved"
    assert verify(f"integral({integrand}, x) = -({antiderivative})").status == "refuted"


@pytest.mark.parametrize(
    "claim, assume",
    [
        ("x > 0", ["x^2 - 4 > 0"]),
        ("x + 2 > 0", ["(x + 2)*y^2 >= 0"]),
        ("x != 2", ["x^2 - 4 >= 0"]),
        ("sin(x) != 0", ["cos(x) != 0"]),
        ("sin(x) != 1", ["1 + cos(x) != 0"]),
        ("floor(x) < x", []),
        ("floor(x) > x - 1/2", []),
        ("integral(1/(x*sqrt(x^2 - 1)), x) = asec(x)", []),
        ("diff(asin(x), x) = 1/sqrt(1 - x^2)", ["-1 <= x <= 1", "x^2 = 1"]),
    ],
)
def test_an_assumption_gives_no_more_than_it_says(claim, assume):
    assert verify(claim, assume, timeout=2).status != "proved"


@pytest.mark.parametrize(
    "problem, present, absent",
    [
        ("limit(floor(x)/x, x, oo)", "squeeze", "Taylor"),
        ("sum(cos(1/n) - cos(1/(n+1)), n, 1, oo)", "telescope", "Taylor"),
        ("limit((2^x - 1)/x, x, 0)", "l’Hôpital", "/1"),
        ("integral(x^(-1/2)*e^(-x), x, 0, oo)", "√π", ")!"),
        ("diff(x^2*y^3, x)", "2xy^3", "y^3 x"),
    ],
)
def test_reasons_and_forms_are_a_books(problem, present, absent):
    page = steps(problem, timeout=30).printed("text", 200)
    assert present in page and absent not in page


@pytest.mark.parametrize(
    "problem, reason",
    [
        ("integral(x exp(-x^2), x, 0, oo)", "substitute"),
        ("integral(x^3 exp(-x^2), x, -oo, oo)", "is odd"),
        ("integral((x + 1) exp(-x^2), x, -oo, oo)", "Gaussian integral"),
        ("integral(x exp(-x^2) + (x - 1)^3 exp(-(x - 1)^2), x, -oo, oo)", "Gaussian integral"),
        ("integral(x^3 exp(-x^2), x, 0, oo)", "gamma integral"),
        ("integral(x^2 exp(-x^2), x, 0, oo)", "Gaussian integral"),
    ],
)
def test_a_reason_is_true_of_its_step(problem, reason):
    assert reason in " ".join(step.reason for step in steps(problem).steps)


def test_terms_that_are_collected_are_not_said_to_be_written_out():
    d = steps("E(X)", ["X ~ Mass(c k^2, k, 1, 4)"])
    assert d.steps[0].reason == "add up the terms"
