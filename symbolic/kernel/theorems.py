"""The classical sums and series that the kernel takes on trust. Each is cited by name in a verdict."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, exp, factorial, log
from symbolic.expr.tree import INFINITY, PI, ZERO, Expr, call, lift, total
from symbolic.kernel.logic.domain import Fact, Rejected

_MINUS_ONE = lift(-1)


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


THEOREMS: dict[str, Callable[..., Series]] = {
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
    "Gauss’s digamma theorem": lambda k, a: Series(1 / (k + a) - 1 / (k + 1), _digamma_gap(a)),
    "Gauss’s digamma theorem, alternating": lambda k, a: Series(
        _MINUS_ONE**k / (k + a),
        (_digamma_gap(a / 2) - _digamma_gap((a + 1) / 2)) / 2,
    ),
}
