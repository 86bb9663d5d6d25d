"""The classical sums, series and integrals that the kernel takes on trust. Each is cited by name in a verdict."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from flint import fmpq, fmpz

from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, cos, exp, factorial, log, sin, sqrt
from symbolic.expr.tree import INFINITY, ONE, PI, ZERO, Expr, call, lift, total
from symbolic.kernel.logic.domain import Fact, Rejected

GAMMA_INTEGRAL = "Euler’s gamma integral"
GAUSSIAN_INTEGRAL = "the Gaussian integral"
_MINUS_ONE = lift(-1)
T = TypeVar("T")


class Series(NamedTuple):
    """Under the hypotheses, the sum of `term` from k = 0 to `high` is `value`."""

    term: Expr
    value: Expr
    hypotheses: tuple[Fact, ...] = ()
    high: Expr = INFINITY


def _number(e: Expr, test: Callable[[fmpq], bool]) -> fmpq:
    number = rational(e)
    if number is None or not test(number):
        raise Rejected("a cited theorem does not cover this number")
    return number


def _zeta(s: Expr) -> Expr:
    n = int(_number(s, lambda x: 0 < x <= 100 and (x / 2).q == 1))
    return lift(abs(fmpq.bernoulli(n))) * (2 * PI) ** n / (2 * factorial(n))


def _dirichlet_beta(s: Expr) -> Expr:
    n = int(_number(s, lambda x: 0 < x < 100 and ((x + 1) / 2).q == 1))
    return abs(int(fmpz.euler_number(n - 1))) * (PI / 2) ** n / (2 * factorial(n - 1))


def _digamma_gap(a: Expr) -> Expr:
    """digamma(1) - digamma(a), for a rational in (0, 1]."""
    x = _number(a, lambda x: 0 < x <= 1 and x.q <= 24)
    m = int(x.q)
    if m == 1:
        return ZERO
    waves = total(
        call("cos", lift(2 * j * x) * PI) * log(call("sin", j * PI / m))
        for j in range(1, (m + 1) // 2)
    )
    return log(2 * m) + PI / 2 * call("cos", a * PI) / call("sin", a * PI) - 2 * waves


def _inside_unit(x: Expr, low: str = ">") -> tuple[Fact, ...]:
    return Fact.of(x, low, -1), Fact.of(x, "<", 1)


def _difference(k: Expr, n: Expr, m: Expr, a: Expr, b: Expr, excess: int = 0) -> Series:
    """The nth difference of (a + bk)^m, where m is at most n or, with `excess`, is n + 1."""
    term = _MINUS_ONE**k * binomial(n, k) * (a + b * k) ** m
    value = (-b) ** n * (
        factorial(m) * (a + b * n / 2) if excess else factorial(n) * binomial(m, n)
    )
    whole = [Fact.of(call("floor", x), "=", x) for x in (n, m)]
    degree = Fact.of(m, "=", n + 1) if excess else Fact.of(m, "<=", n)
    return Series(term, value, (*whole, Fact(n, ">="), Fact(m, ">="), degree), n)


_SERIES: dict[str, Callable[..., Series]] = {
    "the nth difference of a power": _difference,
    "the nth difference of a power of degree n + 1": partial(_difference, excess=1),
    "the exponential series": lambda k, x: Series(x**k / factorial(k), exp(x)),
    "the series of cosh": lambda k, x: Series(x ** (2 * k) / factorial(2 * k), call("cosh", x)),
    "the series of sinh": lambda k, x: Series(
        x ** (2 * k + 1) / factorial(2 * k + 1), call("sinh", x)
    ),
    "the series of cos": lambda k, x: Series(
        _MINUS_ONE**k * x ** (2 * k) / factorial(2 * k), call("cos", x)
    ),
    "the series of sin": lambda k, x: Series(
        _MINUS_ONE**k * x ** (2 * k + 1) / factorial(2 * k + 1), call("sin", x)
    ),
    "the logarithmic series": lambda k, x: Series(
        x ** (k + 1) / (k + 1), -log(1 - x), _inside_unit(x, ">=")
    ),
    "the series of artanh": lambda k, x: Series(
        x ** (2 * k + 1) / (2 * k + 1), (log(1 + x) - log(1 - x)) / 2, _inside_unit(x)
    ),
    "the series of arctan": lambda k, x: Series(
        _MINUS_ONE**k * x ** (2 * k + 1) / (2 * k + 1), call("atan", x), _inside_unit(x)
    ),
    "Newton’s binomial series": lambda k, a, x: Series(
        binomial(a + k - 1, k) * x**k, (1 - x) ** -a, _inside_unit(x)
    ),
    "the binomial series": lambda k, a, x: Series(
        binomial(a, k) * x**k, (1 + x) ** a, _inside_unit(x)
    ),
    "the central binomial series": lambda k, x: Series(
        binomial(2 * k, k) * (x / 4) ** k, 1 / call("sqrt", 1 - x), _inside_unit(x)
    ),
    "Euler’s formula for zeta(2m)": lambda k, s: Series(1 / (k + 1) ** s, _zeta(s)),
    "Euler’s formula for zeta(2m), odd terms": lambda k, s: Series(
        1 / (2 * k + 1) ** s, (1 - 1 / 2**s) * _zeta(s)
    ),
    "Euler’s formula for zeta(2m), alternating": lambda k, s: Series(
        _MINUS_ONE**k / (k + 1) ** s, (1 - 2 / 2**s) * _zeta(s)
    ),
    "the definition of zeta": lambda k, s: Series(
        1 / (k + 1) ** s, call("zeta", s), (Fact.of(s, ">", 1),)
    ),
    "the alternating series of zeta": lambda k, s: Series(
        _MINUS_ONE**k / (k + 1) ** s, (1 - 2 / 2**s) * call("zeta", s), (Fact.of(s, ">", 1),)
    ),
    "the odd terms of zeta": lambda k, s: Series(
        1 / (2 * k + 1) ** s, (1 - 1 / 2**s) * call("zeta", s), (Fact.of(s, ">", 1),)
    ),
    "Euler’s formula for alternating odd powers": lambda k, s: Series(
        _MINUS_ONE**k / (2 * k + 1) ** s, _dirichlet_beta(s)
    ),
    "the partial fractions of coth": lambda k, a: Series(
        1 / (k**2 + a**2), (1 + PI * a * call("coth", PI * a)) / (2 * a**2), (Fact(a, ">"),)
    ),
    "Gauss’s digamma theorem": lambda k, a: Series(1 / (k + a) - 1 / (k + 1), _digamma_gap(a)),
    "Gauss’s digamma theorem, alternating": lambda k, a: Series(
        _MINUS_ONE**k / (k + a),
        (_digamma_gap(a / 2) - _digamma_gap((a + 1) / 2)) / 2,
    ),
}


SERIES = MappingProxyType(_SERIES)


class Area(NamedTuple):
    """Under the hypotheses, the integral of `body` from `low` to `high` is `value`."""

    body: Expr
    high: Expr
    value: Expr
    positive: tuple[Expr, ...] = ()  # the hypotheses
    low: Expr = ZERO
    counting: tuple[Expr, ...] = ()  # these are whole and not negative


def _gamma(x: Expr) -> Expr:
    return factorial(x - 1)


def _beta(a: Expr, b: Expr) -> Expr:
    return _gamma(a) * _gamma(b) / _gamma(a + b)


def _gamma_integral(x: Expr, a: Expr, r: Expr, d: Expr) -> Area:
    s = (a + 1) / d
    return Area(x**a * exp(-r * x**d), INFINITY, _gamma(s) / (d * r**s), (a + 1, r, d))


def _second_beta(x: Expr, a: Expr, b: Expr, c: Expr, d: Expr) -> Area:
    s = (a + 1) / d
    value = c ** (s - b) * _beta(s, b - s) / d
    return Area(x**a / (c + x**d) ** b, INFINITY, value, (a + 1, c, d, b * d - a - 1))


def _reflection(x: Expr, a: Expr, c: Expr, d: Expr) -> Area:
    s = (a + 1) / d
    value = c ** (s - 1) * PI / (d * sin(PI * s))
    return Area(x**a / (c + x**d), INFINITY, value, (a + 1, c, d, d - a - 1))


def _gaussian(x: Expr, j: Expr, r: Expr, m: Expr) -> Area:
    s = (j + 1) / 2
    value = (1 + _MINUS_ONE**j) / 2 * _gamma(s) / r**s
    return Area((x - m) ** j * exp(-r * (x - m) ** 2), INFINITY, value, (r,), -INFINITY, (j,))


def _frullani(f: Callable[[Expr], Expr], drop: Expr, x: Expr, a: Expr, b: Expr) -> Area:
    return Area((f(a * x) - f(b * x)) / x, INFINITY, drop * log(b / a), (a, b))


_INTEGRALS: dict[str, Callable[..., Area]] = {
    GAMMA_INTEGRAL: _gamma_integral,
    "Euler’s gamma integral, with logarithms": lambda x, a, b: Area(
        x**a * (-log(x)) ** b, ONE, factorial(b) / (a + 1) ** (b + 1), (a + 1, b + 1)
    ),
    "Euler’s beta integral": lambda x, a, b, d: Area(
        x**a * (1 - x**d) ** b, ONE, _beta((a + 1) / d, b + 1) / d, (a + 1, b + 1, d)
    ),
    "Euler’s reflection formula": _reflection,
    "Euler’s beta integral, to infinity": _second_beta,
    "Wallis’s integral": lambda x, a, b: Area(
        sin(x) ** a * cos(x) ** b, PI / 2, _beta((a + 1) / 2, (b + 1) / 2) / 2, (a + 1, b + 1)
    ),
    GAUSSIAN_INTEGRAL: _gaussian,
    "the Gaussian integral, with a cosine": lambda x, r, b: Area(
        exp(-r * x**2) * cos(b * x), INFINITY, sqrt(PI / r) * exp(-(b**2) / (4 * r)) / 2, (r,)
    ),
    "Dirichlet’s integral": lambda x, b: Area(sin(b * x) / x, INFINITY, PI / 2, (b,)),
    "Dirichlet’s integral, damped": lambda x, r, b: Area(
        exp(-r * x) * sin(b * x) / x, INFINITY, call("atan", b / r), (r,)
    ),
    "Dirichlet’s integral, by parts": lambda x, b: Area(
        sin(b * x) ** 2 / x**2, INFINITY, PI * b / 2, (b,)
    ),
    "Laplace’s cosine integral": lambda x, a, b: Area(
        cos(b * x) / (x**2 + a**2), INFINITY, PI * exp(-a * b) / (2 * a), (a, b)
    ),
    "Laplace’s sine integral": lambda x, a, b: Area(
        x * sin(b * x) / (x**2 + a**2), INFINITY, PI * exp(-a * b) / 2, (a, b)
    ),
    "Fresnel’s sine integral": lambda x, b: Area(sin(b * x**2), INFINITY, sqrt(PI / (8 * b)), (b,)),
    "Fresnel’s cosine integral": lambda x, b: Area(
        cos(b * x**2), INFINITY, sqrt(PI / (8 * b)), (b,)
    ),
    "Frullani’s integral": partial(_frullani, lambda u: exp(-u), ONE),
    "Frullani’s integral of cosines": partial(_frullani, cos, ONE),
    "Frullani’s integral of arctangents": partial(_frullani, partial(call, "atan"), -PI / 2),
    "Euler’s log-sine integral": lambda x: Area(log(sin(x)), PI / 2, -PI * log(2) / 2),
    "Euler’s log-cosine integral": lambda x: Area(log(cos(x)), PI / 2, -PI * log(2) / 2),
    "Riemann’s integral for zeta": lambda x, a, r: Area(
        x**a / (exp(r * x) - 1),
        INFINITY,
        factorial(a) * call("zeta", a + 1) / r ** (a + 1),
        (a, r),
    ),
    "Riemann’s integral for zeta, alternating": lambda x, a, r: Area(
        x**a / (exp(r * x) + 1),
        INFINITY,
        (1 - 2**-a) * factorial(a) * call("zeta", a + 1) / r ** (a + 1),
        (a, r),
    ),
}
INTEGRALS = MappingProxyType(_INTEGRALS)
del _SERIES, _INTEGRALS  # the tables cannot be added to


def theorem(table: Mapping[str, Callable[..., T]], name: str) -> Callable[..., T]:
    if name not in table:
        raise Rejected(f"there is no theorem '{name}'")
    return table[name]
