"""Enclose a constant with mpmath's interval arithmetic, at a precision passed in and never global.

mpmath does the arithmetic and the roots. It gives no error bound for series or for most functions,
so those parts come from the kernel's balls.
"""

from functools import reduce
from typing import Any

from flint import arb, fmpq
from mpmath import libmp

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import Evaluator, precision, rational
from symbolic.expr.functions import unfolded
from symbolic.expr.tree import Expr

Interval = tuple[Any, Any]  # of mpmath's raw numbers
_DOWN, _UP = libmp.round_floor, libmp.round_ceiling


def from_value(x: fmpq | arb, bits: int) -> Interval:
    if isinstance(x, fmpq):
        return tuple(libmp.from_rational(int(x.p), int(x.q), bits, r) for r in (_DOWN, _UP))
    middle, radius = (libmp.from_man_exp(*map(int, part.man_exp())) for part in (x.mid(), x.rad()))
    return libmp.mpf_sub(middle, radius, bits, _DOWN), libmp.mpf_add(middle, radius, bits, _UP)


def _divide(a: Interval, b: Interval, bits: int) -> Interval:
    if libmp.mpf_sign(b[0]) * libmp.mpf_sign(b[1]) <= 0:
        raise Unsure("a denominator is too close to 0")
    quotient: Interval = libmp.mpi_div(a, b, bits)
    return quotient


def power(x: Interval, n: int, bits: int) -> Interval:
    result: Interval = libmp.mpi_pow_int(x, abs(n), bits)
    return result if n >= 0 else _divide((libmp.fone, libmp.fone), result, bits)


def _root(x: Interval, n: int, bits: int) -> Interval | None:
    """One root, widened, and confirmed by raising its ends to the power again."""
    if libmp.mpf_sign(x[0]) <= 0:
        return None
    root = libmp.mpf_nthroot(x[0], n, bits)
    spread = libmp.mpf_div(libmp.mpf_sub(x[1], x[0], 30, _UP), x[0], 30, _UP)
    slack = libmp.mpf_mul(root, libmp.mpf_add(spread, libmp.from_man_exp(1, 6 - bits), 30), 30)
    low, high = libmp.mpf_sub(root, slack, bits, _DOWN), libmp.mpf_add(root, slack, bits, _UP)
    below = libmp.mpf_le(libmp.mpf_pow_int(low, n, bits, _UP), x[0]) and libmp.mpf_sign(low) > 0
    return (
        (low, high)
        if below and libmp.mpf_ge(libmp.mpf_pow_int(high, n, bits, _DOWN), x[1])
        else None
    )


def enclose(e: Expr, bits: int, evaluator: Evaluator) -> Interval:
    known: dict[Expr, Interval] = {}

    def of(e: Expr) -> Interval:
        if e not in known:
            known[e] = arithmetic(e) or ball(e)
        return known[e]

    def ball(e: Expr) -> Interval:
        with precision(bits):
            return from_value(evaluator.value(e, {}), bits)

    def arithmetic(e: Expr) -> Interval | None:
        match e:
            case tree.Add(parts) | tree.Mul(parts):
                combine = libmp.mpi_add if isinstance(e, tree.Add) else libmp.mpi_mul
                return reduce(lambda a, b: combine(a, b, bits), map(of, parts))
            case tree.Neg(arg):
                return tuple(libmp.mpi_neg(of(arg)))
            case tree.Div(top, bottom):
                return _divide(of(top), of(bottom), bits)
            case tree.Pow(base, exponent) if (x := rational(exponent)) is not None and x.q <= 64:
                root = of(base) if x.q == 1 else _root(of(base), int(x.q), bits)
                return root and power(root, int(x.p), bits)
            case tree.Call("root", (base, index)):
                return arithmetic(base ** (1 / index))
            case tree.Call("sqrt"):
                return of(unfolded(e) or e)
        return None

    return of(e)
