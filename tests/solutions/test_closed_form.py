import pytest
import sympy

from symbolic import InputError, closed_form, read, verify
from symbolic.expr.tree import Sum
from tests.support import brute_force, rows

SUMS = [
    (*row["claim"].split(" = "), row["assume"])
    for row in rows("claims.jsonl")
    if row["true"]
    and isinstance(read(row["claim"]).sides[0], Sum)
    and row["claim"].split(" = ")[1].count("Sum") == 0
]


@pytest.mark.parametrize("part", range(4))
def test_most_of_the_cases_are_found_and_none_is_wrong(part):
    found = 0
    for left, right, assume in SUMS[part::4]:
        d = closed_form(left, assume)
        if d.results:
            found += 1
            assert {step.status for step in d.steps} == {"proved"}
            assert not d.results["sum"].has(sympy.gamma, sympy.hyper, sympy.Sum)
            assert verify(f"{d.working.results['sum']} = {right}", assume).status != "refuted"
    assert found >= 0.8 * len(SUMS[part::4])


@pytest.mark.parametrize(
    "text, assume, value, rule",
    [
        (
            "sum(C(N,k)*p^k*(1-p)^(N-k)/2^k, k, 1, N)",
            [],
            "(1 - p/2)**N - (1 - p)**N",
            "binomial theorem",
        ),
        ("sum(k*C(n,k)*p^k*(1-p)^(n-k), k, 0, n)", [], "n*p", "absorption"),
        ("sum(k*p*(1-p)^(k-1), k, 1, oo)", ["0 < p < 1"], "1/p", "geometric"),
        ("sum(k*e^(-mu)*mu^k/k!, k, 0, oo)", [], "mu", "exponential"),
        (
            "sum(k*C(K,k)*C(N-K,n-k)/C(N,n), k, 0, n)",
            ["K <= N", "n <= N", "N >= 1"],
            "K*n/N",
            "Vandermonde",
        ),
        ("sum(1/(k(k+1)), k, 1, n)", [], "n/(n + 1)", "telescopes"),
        ("sum(N, n, 1, N)", [], "N**2", "equal terms"),
        ("sum(2n, k, 1, n)", [], "2*n**2", "equal terms"),
        ("sum(C(k,m), k, m, n)", ["m <= n"], "binomial(n + 1, m + 1)", "hockey"),
    ],
)
def test_classroom_rules(text, assume, value, rule):
    d = closed_form(text, assume)
    assert str(d.working.results["sum"]) == value
    reasons = " ".join(step.reason for step in d.steps)
    assert rule in reasons and "Gosper" not in reasons and "proved below" not in reasons


def test_exceptional_cases_are_listed():
    assert "For x = 1 the sum is n + 1" in str(closed_form("sum(x^k, k, 0, n)"))
    assert "For n = 0 the sum is 1" in str(closed_form("sum((-1)^k*C(n,k), k, 0, n)"))
    assert "needs m ≤ n" in str(closed_form("sum(k, k, m, n)"))
    assert "division by zero) at n = 3" in str(closed_form("sum(1/(k-3), k, 0, n)"))
    assert "−1 < x < 1" in str(closed_form("sum(x^k, k, 0, oo)"))


def test_without_a_closed_form_the_recurrence_is_given():
    d = closed_form("sum(C(n,k)^3, k, 0, n)")
    assert d.results == {} and "8(n + 1)^2 S(n)" in str(d)
    assert closed_form("sum(1/k, k, 1, oo)").results == {"sum": sympy.oo}


def test_only_a_sum_is_taken():
    with pytest.raises(InputError, match="expected a sum"):
        closed_form("n + 1")


@pytest.mark.parametrize(
    "text, value",
    [
        ("Sum(binomial(n,k)*binomial(k,m), (k,0,n))", "2**(n - m)*binomial(n, m)"),
        ("Sum(k**2*binomial(n,k)**2, (k,0,n))", "n**2*binomial(2*n - 2, n - 1)"),
        ("Sum(binomial(m,k)/binomial(n,k), (k,0,m))", "(n + 1)/(n - m + 1)"),
        ("Sum(binomial(n-k,k), (k,0,n))", "fibonacci(n + 1)"),
        ("Product(1 - 1/k**2, (k,2,n))", "(n + 1)/(2*n)"),
        ("Product(2*k - 1, (k,1,n))", "factorial(2*n)/(2**n*factorial(n))"),
    ],
)
def test_answers_are_written_as_a_textbook_has_them(text, value):
    assert str(closed_form(text).working.results["sum"]) == value
    for point in ({"n": 5, "m": 2}, {"n": 8, "m": 3}):
        assert brute_force(text, point) == brute_force(value, point)


def test_a_series_states_where_it_converges():
    assert "−1/4 < x < 1/4" in str(closed_form("sum(C(2k,k)*x^k, k, 0, oo)"))
    assert "−1 < x < 1" in str(closed_form("sum(C(n+k,k)*x^k, k, 0, oo)"))
    mean = closed_form("sum(k*C(k-1,r-1)*p^r*(1-p)^(k-r), k, r, oo)")
    assert str(mean.results["sum"]) == "r/p" and "0 < p < 1 and r ≥ 1" in str(mean)
    assert closed_form("product(1 - 1/k^2, k, 2, oo)").results["sum"] == sympy.Rational(1, 2)
