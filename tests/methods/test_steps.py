"""Worked solutions: the value agrees with mpmath or brute force, and the method is the book's."""

import mpmath
import pytest
import sympy

from symbolic import InputError, steps, verify
from symbolic.expr.tree import relation
from tests.support import DATA

EXERCISES = [line.split(" ; ") for line in (DATA / "exercises.txt").read_text().splitlines()]
x = sympy.Symbol("x")


def reasons(d):
    return " / ".join(step.reason for step in d.steps if step.shown)


def text(d):
    return " ".join(str(d).split())


@pytest.mark.parametrize("claim, assume", [(c, a) for c, *a in EXERCISES[::2]], ids=str)
def test_an_exercise_gets_its_answer_and_only_proved_steps(claim, assume):
    problem, is_equation, answer = claim.partition(" = ")
    d = steps(problem if is_equation else claim, assume, timeout=30)
    assert {step.status for step in d.steps} == {"proved"}
    if is_equation:
        assert verify(f"{d.working.results['value']} = {answer}", assume).status == "proved"


@pytest.mark.parametrize(
    "integrand, low, high, method",
    [
        ("x*cos(x)", 0, 2, "by parts, with u = x and dv = cos x dx"),
        ("x^2*(1 + 2*x^3)^5", 0, 1, "u runs from 1 to 3"),
        ("x/(x^2 - 3*x + 2)", 3, 5, "partial fractions"),
        ("1/(x^2 + x + 1)", 0, 1, "complete the square"),
        ("sin(x)^3*cos(x)^2", 0, 1, "since sin^2 x = 1 − cos^2 x"),
        ("sin(x)^6", 0, 1, "reduction formula"),
        ("sqrt(9 - x^2)", 0, 2, "substitute x = 3 sin θ"),
        ("abs(x^2 - 1)", 0, 2, "split the range at 1"),
        ("exp(-x)*cos(x)", 0, "oo", "solve for the integral"),
        ("log(x)/sqrt(x)", 0, 1, "an improper end is a limit"),
    ],
)
def test_an_integral_by_its_method(integrand, low, high, method):
    d = steps(f"integral({integrand}, x, {low}, {high})", timeout=30)
    ends = [low, mpmath.inf] if high == "oo" else [low, (low + high) / 2, high]
    expected = mpmath.quad(sympy.lambdify(x, sympy.sympify(integrand), "mpmath"), ends)
    assert float(d.results["value"]) == pytest.approx(float(expected), rel=1e-7)
    assert method in reasons(d) and "]_" in text(d)


@pytest.mark.parametrize(
    "integrand", ["x^2*sin(x)", "tan(x)", "sec(x)^3", "1/(x*log(x))", "x*sqrt(x + 1)"]
)
def test_an_antiderivative_has_its_constant_and_the_right_slope(integrand):
    d = steps(f"integral({integrand}, x)", timeout=30)
    slope = mpmath.diff(sympy.lambdify(x, d.results["value"], "mpmath"), 0.4)
    assert float(slope) == pytest.approx(
        float(sympy.sympify(integrand).subs(x, 0.4))
    ) and "+ C" in text(d)


@pytest.mark.parametrize(
    "problem, value, method",
    [
        ("diff(x^2*sin(x), x)", "x*(x*cos(x) + 2*sin(x))", "the product rule"),
        ("diff(sin(x)/x, x)", "(x*cos(x) - sin(x))/x**2", "the quotient rule"),
        ("diff(sin(cos(7x)), x)", "-7*sin(7*x)*cos(cos(7*x))", "the chain rule"),
        ("limit((x^2 - 9)/(x - 3), x, 3)", "6", "cancel"),
        ("limit((sqrt(x + 4) - 2)/x, x, 0)", "1/4", "multiply top and bottom by √(x + 4) + 2"),
        ("limit(sin(5x)/tan(3x), x, 0)", "5/3", "standard limit"),
        ("limit((3^x - 2^x)/x, x, 0)", "log(3/2)", "l’Hôpital’s rule, for the form 0/0"),
        ("limit(x^2*sin(1/x), x, 0)", "0", "squeeze"),
        ("limit((sin(x) - tan(x))/x^3, x, 0)", "-1/2", "Taylor series"),
        ("limit(e^x/x, x, oo)", "oo", "the form ∞/∞"),
        ("integral(1/x, x, 0, 1)", "oo", "standard integral"),
    ],
)
def test_the_rule_is_named(problem, value, method):
    d = steps(problem, timeout=30)
    got, expected = d.results["value"], sympy.sympify(value)
    assert (got == expected or sympy.simplify(got - expected) == 0) and method in reasons(d)


def test_each_line_is_really_checked():
    for step in steps("integral(x*e^x, x, 0, 1)").steps:
        left, right = step.relation.sides
        assert step.context.check(relation(left, "=", right + 1)).status == "refuted"


def test_an_optimum_has_its_place_and_its_plot():
    d = steps("maximise(x(10-2x)(16-2x), x)", ["0 < x < 5"])
    best = max(range(1, 500), key=lambda i: i * (1000 - 2 * i) * (1600 - 2 * i))
    assert d.results == {"value": 144, "at": best // 100} and d.plot().axes


@pytest.mark.parametrize(
    "rule, first, later",
    [
        ("2a(n-1) + 1", [0], lambda a, n: 2 * a[-1] + 1),
        ("a(n-1) + a(n-2)", [0, 1], lambda a, n: a[-1] + a[-2]),
        ("4a(n-1) - 4a(n-2) + n", [1, 3], lambda a, n: 4 * a[-1] - 4 * a[-2] + n),
        ("n*a(n-1)", [1], lambda a, n: n * a[-1]),
    ],
)
def test_a_recurrence(rule, first, later):
    d = steps(
        "a(n)", [f"a(n) = {rule}", *(f"a({i}) = {v}" for i, v in enumerate(first))], timeout=30
    )
    terms = list(first)
    while len(terms) < 9:
        terms.append(later(terms, len(terms)))
    assert sympy.expand(d.results["value"].subs("n", 8)) == terms[8]
    assert ("Characteristic equation" in text(d)) == (rule != "n*a(n-1)")


def test_the_ruin_from_its_two_ends():
    d = steps(
        "u(k)", ["u(k) = p*u(k+1) + (1-p)*u(k-1)", "u(0) = 0", "u(N) = 1", "0 < p < 1"], timeout=30
    )
    assert d.results["value"].subs({"p": sympy.Rational(1, 3), "k": 2, "N": 4}) == sympy.Rational(
        3, 15
    )
    assert "p != 1/2" in d.data()["domain"]
    fair = ["t(k) = 1 + (t(k+1) + t(k-1))/2", "t(0) = 0", "t(N) = 0"]
    assert [verify(f"t(k) = {f}", fair).status for f in ("k*(N - k)", "k*N")] == [
        "proved",
        "refuted",
    ]


@pytest.mark.parametrize(
    "claim, assume",
    [
        ("sum(k^2, k, 1, n) = n(n+1)(2n+1)/6", []),
        ("product(1 - 1/k^2, k, 2, n) = (n+1)/(2n)", ["n >= 2"]),
        ("2^n > n^2", ["n integer", "n >= 5"]),
        ("sum(1/k^2, k, 1, n) < 2", ["n >= 1"]),
        ("7 | 3^(2n+1) + 2^(n+2)", ["n natural"]),
        ("F_{n-1}F_{n+1} - F_n^2 = (-1)^n", ["n >= 1"]),
        ("a(n) = 2^n - 1", ["a(n) = 2a(n-1) + 1", "a(0) = 0"]),
    ],
)
def test_an_induction_has_every_part_in_steps_and_in_verify(claim, assume):
    parts = (
        "Statement.",
        "Base case",
        "Induction hypothesis.",
        "the induction hypothesis",
        "Conclusion.",
    )
    for page in (steps(claim, assume, timeout=30), verify(claim, assume, timeout=30)):
        assert all(part in " ".join(page.printed("text", 200).split()) for part in parts)


def test_no_induction_hides_the_theorem_in_its_step():
    assert "binomial theorem" in reasons(steps("sum(C(n,k), k, 0, n) = 2^n"))


@pytest.mark.parametrize(
    "claim, words",
    [("e^x >= 1 + x", "f′(x) = e^x − 1"), ("10a <= 28a^2 + 1", "a square is never negative")],
)
def test_an_inequality_in_real_letters(claim, words):
    assert words in text(steps(claim, timeout=30))


def test_a_false_claim_gets_a_refuted_step():
    (step,) = steps("2^n > n^2", ["n integer", "n >= 2"]).steps
    assert step.status == "refuted" and "n = 2" in step.reason


@pytest.mark.parametrize(
    "problem, words",
    [
        ("limit(abs(x)/x, x, 0)", "does not exist"),
        ("sum((-1)^k, k, 0, oo)", "diverges"),
        ("integral(sin(x), x, 0, oo)", "diverges"),
    ],
)
def test_having_no_value_is_an_answer(problem, words):
    d = steps(problem)
    assert not d.results and d.data()["outcome"] == "no value" and words in text(d)


def test_conditions_and_cases_are_stated():
    assert "a > 0" in steps("integral(e^(-a*x), x, 0, oo)", timeout=30).data()["domain"]
    value = steps("integral(abs(x - a), x, 0, 1)", timeout=30).results["value"]
    assert [value.subs("a", a) for a in (-1, sympy.S.Half, 3)] == [
        sympy.S(x) for x in ("3/2", "1/4", "5/2")
    ]


def test_without_a_solution_there_are_digits():
    d = steps("integral(x^x, x, 0, 1)")
    assert not d.results and "0.783430" in text(d)


def test_bad_input_is_an_error_at_its_place():
    with pytest.raises(InputError, match="column"):
        steps(r"\int_0^1 x e^{x \,dx")


def test_a_case_that_cannot_occur_is_not_said_to_hold():
    page = " ".join(str(verify("m < 1", ["v >= 0", "v + m^2 < 1"])).split())
    assert "rule out the case m ≥ 1" in page and "holds at m = 1" not in page
