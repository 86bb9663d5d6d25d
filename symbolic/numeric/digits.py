"""Correctly rounded digits: raise the precision until both ends of an enclosure round alike."""

import math
import time
from contextlib import suppress

from flint import fmpq, fmpz

from symbolic.expr import tree
from symbolic.expr.errors import InputError, TooLarge, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, precision
from symbolic.expr.tree import Expr
from symbolic.kernel.calculus import has_calculus
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.series import SeriesEvaluator
from symbolic.kernel.rewriting import rewritten
from symbolic.kernel.verdict import PROVED, Certificate, closed_value
from symbolic.notation.reading import reader
from symbolic.search.decide import attempt, summed_series
from symbolic.search.primitives import antiderivatives, rewritings
from symbolic.workers import pool

MAX_DIGITS = 1_000_000
MAX_EXTRA_BITS = 2_000_000  # lost to cancellation
SECONDS = 120
Rounded = tuple[fmpz, int]  # the digits as an integer, and the power of ten of the first


def check_digits(digits: object) -> int:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits!r}")
    return digits


def evaluate(expression: object, digits: int = 50) -> str:
    """The value to so many significant digits, correctly rounded; an exact tie goes to even."""
    e, digits = reader.expression(expression), check_digits(digits)
    try:
        algebraic = all(call.name in ("sqrt", "root") for call in e.find(tree.Call))
        if algebraic and not e.find(tree.Binder) and digits * len(list(e.walk())) < 10**8:
            return decimal(e, digits)
        return pool.bounded(SECONDS, decimal, e, digits)
    except Unsure as error:
        raise InputError(f"cannot evaluate this: {error}") from None


def decimal(e: Expr, digits: int) -> str:
    if e.free:
        raise InputError(f"cannot evaluate this: {', '.join(sorted(e.free))} has no value")
    try:
        return _format(*_rounded(tree.bare(e), digits), digits)
    except Undefined as error:
        raise InputError(f"this has no value: {error}") from None
    except (Unsure, Rejected) as error:
        raise InputError(f"cannot evaluate this: {error}") from None


def fixed(e: Expr, places: int = 6) -> Expr:
    """A decimal for a reader: so many places, or 4 digits and a power of ten for a tiny value."""
    rough, power = _rounded(tree.bare(e), 25)
    if rough and not -4 <= power < 15:
        size, power = _rounded(tree.bare(e), 4)
        result = tree.Num(abs(int(size)), 3) * tree.Num(10) ** power
    else:
        size, first = _rounded(tree.bare(e), max(power + 1 + places, 1))
        result = tree.Num(abs(int(size)) * 10 ** (first - power), places)
    return -result if rough < 0 else result


def significant(e: Expr, digits: int) -> Expr:
    size, power = _rounded(tree.bare(e), digits)
    plain = -7 < power < digits
    result: Expr = tree.Num(abs(int(size)), digits - 1 - power * plain)
    result = result if plain else result * tree.Num(10) ** power
    return -result if size < 0 else result


def approximate(e: Expr) -> float:
    return float(decimal(e, 17))


def _format(size: fmpz, power: int, digits: int) -> str:
    if not size:
        return "0"
    sign, text = "-" * (size < 0), str(abs(size))
    if -7 < power < 0:
        return f"{sign}0.{'0' * (-power - 1)}{text}"
    point = power + 1 if 0 <= power < digits else 1
    suffix = "" if 0 <= power < digits else f"e{power:+d}"
    return f"{sign}{text[:point]}{'.' * (point < digits)}{text[point:]}{suffix}"


def _round_exact(x: fmpq, digits: int) -> Rounded:
    if not x:
        return fmpz(0), 0
    power = math.floor((x.p.bit_length() - x.q.bit_length() - 1) * math.log10(2)) - 1
    while abs(x) >= fmpq(10) ** (power + 1):
        power += 1
    return _carried(fmpz(round(x * fmpq(10) ** (digits - 1 - power))), power, digits)


def _carried(size: fmpz, power: int, digits: int) -> Rounded:
    """9.99 may round to 10.0"""
    return (size // 10, power + 1) if abs(size) == fmpz(10) ** digits else (size, power)


def _rounded(e: Expr, digits: int) -> Rounded:
    e = rewritten(e, Domain(), rewritings(e, Domain(), time.monotonic() + 5))
    if has_calculus(e):
        e = closed_value(e, antiderivatives(e, Domain()))
    known = {series: value for series, value, _ in summed_series(e, time.monotonic() + 5)}
    with suppress(Unsure), precision(64):
        value = SeriesEvaluator(known=known).value(e, {})
        if isinstance(value, fmpq):
            return _round_exact(value, digits)
    needed, extra = math.ceil(digits * math.log2(10)), 48
    tried: set[fmpq] = set()
    reason = "the value is too close to 0 or to a tie, and equality could not be proved"
    while extra <= (MAX_EXTRA_BITS if not e.find(tree.Ranged) else 20_000):
        try:
            found = _at_precision(e, digits, needed + extra, SeriesEvaluator(known=known))
        except TooLarge:
            raise
        except Unsure as error:
            found, reason = None, str(error)
        if isinstance(found, tuple):
            return found
        if found is None and e.has(tree.Sum) and extra > 1000:
            raise Unsure("the series converges too slowly for so many digits")
        if found is not None and found not in tried and extra > 48:
            tried.add(found)
            claim = Claim(e, "=", tree.lift(found), Domain())
            if attempt(claim, Certificate(), time.monotonic() + 5).status == PROVED:
                return _round_exact(found, digits)
        extra *= 6
    raise Unsure(reason)


def _at_precision(e: Expr, digits: int, bits: int, evaluator: Evaluator) -> Rounded | fmpq | None:
    """The digits; or the 0 or tie that the enclosure straddles; or None if it is too wide."""
    from mpmath import libmp

    from symbolic.numeric import intervals

    x = intervals.enclose(e, bits, evaluator)
    sign = libmp.mpf_sign(x[0])
    if sign * libmp.mpf_sign(x[1]) <= 0:
        return (fmpz(0), 0) if x[0] == x[1] else fmpq(0)
    x = libmp.mpi_abs(x)
    binary = int(x[0][2] + x[0][3]) - 1
    if abs(binary) > 10**15:
        raise TooLarge("the value is beyond 10^(10^14)")
    ten, top = intervals.from_value(fmpq(10), bits), fmpz(10) ** digits
    power = math.floor(binary * math.log10(2)) - 1
    x = libmp.mpi_mul(x, intervals.power(ten, digits - 1 - power, bits), bits)
    while libmp.mpf_ge(x[0], libmp.from_int(int(top))):
        x, power = libmp.mpi_div(x, ten, bits), power + 1
    if not libmp.mpf_lt(libmp.mpf_sub(x[1], x[0], 30), libmp.from_man_exp(1, -8)):
        return None
    half = libmp.from_man_exp(1, -1)
    low = libmp.to_int(libmp.mpf_sub(x[0], half), libmp.round_ceiling)
    high = libmp.to_int(libmp.mpf_add(x[1], half), libmp.round_floor)
    if low == high:
        return _carried(sign * fmpz(int(low)), power, digits)
    return (
        sign * fmpq(2 * int(low) + 1, 2) * fmpq(10) ** (power + 1 - digits)
        if abs(power) < 10**6
        else None
    )
