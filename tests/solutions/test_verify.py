import math

import pytest
import sympy

import symbolic
from symbolic import InputError, verify

n, k, x = sympy.symbols("n k x")


def test_a_proof_shows_recurrence_certificate_and_base_cases():
    v = verify(r"\sum_{k=0}^n \binom{n}{k} \binom{2k}{k} (-1/4)^k = \binom{2n}{n}/4^n")
    assert (v.status, v.conditions, v.counterexample) == ("proved", [], None)
    for text in (str(v), v.latex(), v.markdown(), v.html()):
        assert all(
            part in text for part in ("Recurrence", "Certificate", "Base cases", "is an integer")
        )


def test_an_inequality_shows_its_induction_step():
    text = " ".join(str(verify("2^n >= n^2", ["n integer", "n >= 4"])).split())
    assert "≥ 2k^2 the induction hypothesis" in text and "16 ≥ 16" in text


def test_a_factorial_that_may_not_exist_refutes_and_is_repaired():
    v = verify("C(n,k) = n!/(k!(n-k)!)")
    assert v.counterexample == {"k": 1, "n": 0} and "true for k ≤ n" in " ".join(str(v).split())
    assert verify("k*C(n,k)/C(n,k) = k").conditions == ["n >= k"]


def test_a_refutation_offers_the_proved_repair():
    v = verify("sum((-1)^k*C(n,k), k, 0, n) = 0")
    assert v.counterexample == {"n": 0}
    assert "true for n ≥ 1" in " ".join(str(v).split())


@pytest.mark.parametrize(
    "claim, conditions",
    [
        ("sum(x^k, k, 0, n) = (1 - x^(n+1))/(1 - x)", ["x != 1"]),
        ("log(x^2) = 2*log(x)", ["x > 0"]),
        ("sum(1/((x+k)(x+k+1)), k, 0, n) = 1/x - 1/(x+n+1)", None),
        ("sqrt(x)^2 = x", ["x >= 0"]),
    ],
)
def test_conditions_only_make_the_claim_defined(claim, conditions):
    v = verify(claim)
    assert v.status == "proved" and v.conditions
    assert conditions is None or set(v.conditions) <= set(conditions)


def test_a_condition_never_steps_round_a_difference():
    assert verify("sum(k*x^k, k, 0, n)*0 + 0^(x^2) + 0*x^(n-1) = 0", ["n >= 0"]).status == "refuted"
    assert verify("sum(x^k, k, 0, oo) = 1/(1 - x)").status == "refuted"
    assert verify("1/(x - x) = 1").status == "refuted"


def test_domains():
    assert verify("C(n,k) = C(n,n-k)", ["k <= n"]).status == "proved"
    assert verify("C(n,k) = C(n,n-k)", ["n integer"]).status == "refuted"
    assert verify("sqrt(x^2) = x", "x > 0").status == "proved"
    assert verify("sum(x^k, k, 0, oo) = 1/(1 - x)", ["|x| < 1"]).status == "proved"
    assert verify("rate + rate = 2*rate", ["rate real"]).status == "proved"


def test_conventions_and_theorems_are_named():
    assert "harmonic number" in str(verify("H_2 = 3/2")) and "natural" in str(verify("log(1) = 0"))
    assert "natural" not in str(verify("log(8, 2) = 3"))
    assert "$H_{n}$ is the harmonic" in verify("H_2 = 3/2").latex()
    assert "Euler" in str(verify("sum(1/k^2, k, 1, oo) = pi^2/6"))


@pytest.mark.parametrize(
    "claim, theorem",
    [
        ("integral(x*e^x, x, 0, 1) = 1", "fundamental theorem"),
        ("sum(sum(x^j/j!, j, 0, oo)/2^k, k, 0, oo) = 2*exp(x)", "exponential series"),
        ("sum(sum(k^j/j!, j, 0, oo)/3^k, k, 0, oo) = 3/(3 - e)", "exponential series"),
        ("sum(1/k!, k, 0, oo) = e", "exponential series"),
    ],
)
def test_a_theorem_is_named_once_wherever_it_is_used(claim, theorem):
    assert " ".join(str(verify(claim)).split()).count(theorem) == 1


def test_sympy_objects_with_their_assumptions():
    assert verify(sympy.Eq(sympy.Sum(k, (k, 1, n)), n * (n + 1) / 2)).status == "proved"
    positive = sympy.Symbol("y", positive=True)
    assert (
        verify(
            sympy.Eq(positive / (positive + 1), 1 - 1 / (positive + 1), evaluate=False)
        ).conditions
        == []
    )


def test_inequalities_and_constants():
    assert verify("x^2 + 1 > 0").status == "proved"
    assert verify("pi < 3").counterexample == {}
    assert verify("5!=120").status == "proved"


@pytest.mark.parametrize(
    "arguments",
    [
        ("n + 1",),
        ("1 = 1 = 1",),
        ("n! = 1", ["n < 0"]),
        ("x = 1", ["x is big"]),
        ("x = x", [], 0),
        (None,),
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InputError):
        verify(*arguments)


@pytest.mark.parametrize(
    "text, term",
    [
        ("sum(C(n,k)^3, k, 0, n)", lambda m: sum(math.comb(m, j) ** 3 for j in range(m + 1))),
        ("sum(C(n,k)^6, k, 0, n)", lambda m: sum(math.comb(m, j) ** 6 for j in range(m + 1))),
        ("sum(C(2n,k), k, 0, n)", lambda m: sum(math.comb(2 * m, j) for j in range(m + 1))),
        ("sum(1/k, k, 1, n)", lambda m: sum(sympy.Rational(1, j) for j in range(1, m + 1))),
        ("sum((-1)^k*C(n,k), k, 0, n)", lambda m: int(m == 0)),
        ("sum(C(n,2k), k, 0, n)", lambda m: sum(math.comb(m, 2 * j) for j in range(m + 1))),
        (
            "sum(C(n,k)^2*x^k, k, 0, n)",
            lambda m: sum(math.comb(m, j) ** 2 * x**j for j in range(m + 1)),
        ),
    ],
)
def test_recurrences_hold_for_the_values(text, term):
    r = symbolic.recurrence(text, "n")
    assert r.status == "proved" and r.coefficients[-1] != 0
    for m in range(8):
        assert (
            sympy.expand(sum(c.subs(n, m) * term(m + j) for j, c in enumerate(r.coefficients))) == 0
        )


def test_no_recurrence_is_undecided():
    assert symbolic.recurrence("sum(k^n, k, 0, n)").status == "undecided"
