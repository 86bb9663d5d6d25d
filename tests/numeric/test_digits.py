import decimal
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import symbolic
from symbolic import InputError, evaluate


@given(st.fractions(-1000, 1000, max_denominator=2000).filter(bool), st.integers(1, 12))
def test_rationals_round_as_the_decimal_module_does(x, digits):
    expected = decimal.Context(digits).divide(x.numerator, x.denominator)
    assert decimal.Decimal(evaluate(x, digits)) == expected


@given(st.integers(2, 500), st.integers(1, 60))
def test_roots_round_as_the_decimal_module_does(n, digits):
    assert decimal.Decimal(evaluate(f"sqrt({n})", digits)) == decimal.Context(digits).sqrt(n)


@pytest.mark.parametrize(
    "text, reference",
    [
        (
            "exp(pi*sqrt(163)) - 262537412640768744",
            lambda m: m.exp(m.pi * m.sqrt(163)) - 262537412640768744,
        ),
        ("sqrt(10^200 + 1) - 10^100", lambda m: m.sqrt(10**200 + 1) - 10**100),
        ("sum(1/k^2, k, 1, oo)", lambda m: m.zeta(2)),
        ("sum(1/k!^2, k, 0, oo)", lambda m: m.besseli(0, 2)),
        ("sum(e^(-100)*100^k/k!, k, 0, oo) / 3", lambda m: m.mpf(1) / 3),
        ("limit((1 + 2/n)^n, n, oo)", lambda m: m.exp(2)),
        ("integral(exp(-x^2), x, 0, 1)", lambda m: m.sqrt(m.pi) * m.erf(1) / 2),
        ("acos(1/3)", lambda m: m.acos(m.mpf(1) / 3)),
        ("gamma(1/3) - 2^(10^9)/2^(10^9)", lambda m: m.gamma(m.mpf(1) / 3) - 1),
    ],
)
def test_cancellation_and_series(text, reference):
    context = mpmath.mp.clone()
    context.dps = 400
    assert decimal.Decimal(evaluate(text, 30)) == decimal.Decimal(
        context.nstr(reference(context), 30)
    )


@pytest.mark.parametrize(
    "text, digits, expected",
    [
        ("sqrt(2)*sqrt(3) - sqrt(6)", 50, "0"),
        ("log(6) - log(2) - log(3)", 50, "0"),
        ("sqrt(2)^2/8", 1, "0.2"),
        ("sqrt(2)^2*7/40", 1, "0.4"),
        ("sqrt(2)^2 * 5", 3, "10.0"),
        ("9.996", 3, "10.0"),
        ("1/2^100", 3, "7.89e-31"),
    ],
)
def test_zeros_ties_and_carries(text, digits, expected):
    assert evaluate(text, digits) == expected


def test_many_digits_leave_global_settings_alone():
    before = mpmath.mp.prec
    text = evaluate(symbolic.escape().results["best_chance"], 20_000)
    assert text.startswith("0.28484236891979732538") and len(text) == 20_002
    assert mpmath.mp.prec == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("1/0",),
        ("x + 1",),
        ("sum(2^k, k, 0, oo)",),
        ("sqrt(-1)",),
        ("1", 0),
        ("1", 10**6 + 1),
        ([],),
        (Fraction(1), 2.5),
    ],
)
def test_what_has_no_digits_is_refused(arguments):
    with pytest.raises(InputError):
        evaluate(*arguments)


@pytest.mark.parametrize("s", ["3", "3/2"])
def test_a_slow_series_to_a_thousand_digits(s):
    with mpmath.workdps(1020):
        expected = mpmath.nstr(mpmath.zeta(mpmath.mpmathify(s)), 1000, strip_zeros=False)
    assert symbolic.evaluate(f"sum(1/k^({s}), k, 1, oo)", 1000) == expected
