from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from symbolic import InputError, read
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import substitute
from symbolic.notation.reading.from_sympy import from_sympy, simple_fraction
from tests.support import brute_force


@given(
    st.integers(201, 260),
    st.integers(-3, 30),
    st.integers(240, 270),
    st.integers(-3, 3).filter(bool),
)
def test_long_binomial_sums_match_adding_the_terms(n, low, high, r):
    text = f"Sum((k - 7)*binomial({n}, k)*({r}/5)**k*(2/3)**({n} - k), (k, {low}, {high}))"
    assert Fraction(str(rational(read(text)))) == brute_force(text, {})


@pytest.mark.parametrize(
    "text, value",
    [
        ("0^0", 1),
        ("sum(k, k, 5, 2)", 0),
        ("C(-2, 3)", -4),
        ("C(3, -1)", 0),
        ("F_{-2}", -1),
        ("root(-8, 3)", -2),
        ("7!!", 105),
    ],
)
def test_conventions(text, value):
    assert rational(read(text)) == value


def test_substitution_does_not_capture_an_index():
    e = substitute(read("sum(k*x, k, 1, 3)"), {"x": read("k")})
    assert rational(substitute(e, {"k": read("10")})) == 60


def test_tidying_keeps_order_and_powers():
    assert str(tidy(read("1*(i + 2) - 2 + 0*x - k + 18*2^17"))) == "i - k + 18*2**17"


def test_sympy_round_trip():
    n, k = sympy.symbols("n k")
    e = sympy.Sum(-sympy.binomial(n, k) / (3 * sympy.sqrt(k + 1)), (k, 0, n)) + sympy.E**n
    assert sympy.sympify(from_sympy(e)) == e


def test_floats_mean_what_was_typed():
    assert [simple_fraction(x) for x in (0.3, 1 / 3, 1e-9)] == [
        Fraction(3, 10),
        Fraction(1, 3),
        Fraction(1, 10**9),
    ]
    with pytest.raises(InputError, match="Fraction"):
        simple_fraction(2**0.5)
