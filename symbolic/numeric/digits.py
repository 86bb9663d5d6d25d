"""Correctly rounded digits: mpmath finds them, and the precision rises until a ball confirms them."""

import math
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import arb, fmpq, fmpz

from symbolic.expr import tree
from symbolic.expr.errors import InputError, TooLarge, Undefined, Unsure
from symbolic.expr.functions import TABULATED
from symbolic.expr.tree import Expr
from symbolic.expr.values import Value, precision
from symbolic.kernel import PROVED, Claim
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.normal.series import SeriesEvaluator
from symbolic.numeric.estimate import Estimator
from symbolic.search.decide import attempt
from symbolic.search.hunt import evaluations
from symbolic.search.prover import Prover
from symbolic.search.tactics import has_calculus
from symbolic.workers import pool

MAX_DIGITS = 1_000_000
MAX_EXTRA_BITS = 2_000_000  # lost to cancellation
SECONDS = 120
Rounded = tuple[fmpz, int]  # the digits as an integer, and the power of ten of the first


def check_digits(digits: object) -> int:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MAX_DIGITS:,}, not {digits!r}")
    return digits


def evaluated(e: Expr, digits: int) -> str:
    """The value to so many significant digits, correctly rounded; an exact tie goes to even."""
    digits = check_digits(digits)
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
    e = _unless_short(e)
    rough, power = _rounded(tree.bare(e), 25)
    if rough and not -4 <= power < 15:
        size, power = _rounded(tree.bare(e), 4)
        result = tree.Num(abs(int(size)), 3) * tree.Num(10) ** power
    else:
        size, first = _rounded(tree.bare(e), max(power + 1 + places, 1))
        result = tree.Num(abs(int(size)) * 10 ** (first - power), places)
    return -result if rough < 0 else result


def significant(e: Expr, digits: int) -> Expr:
    return _written(*_rounded(tree.bare(_unless_short(e)), digits), digits)


def _unless_short(e: Expr) -> Expr:
    """A tail of t may be 5/32, a tie that the kernel cannot prove. For a reader, 40 digits settle it."""
    if not any(call.name in TABULATED for call in e.find(tree.Call)):
        return e
    size, power = _rounded(tree.bare(e), 40)
    is_short = size % 10**25 == 0 and -4 <= power < 0
    return tree.lift(size * fmpq(10) ** (power - 39)) if is_short else e


def _written(size: fmpz, power: int, digits: int) -> Expr:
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


def _carried(size: fmpz, power: int, digits: int) -> Rounded:
    """9.99 may round to 10.0"""
    return (size // 10, power + 1) if abs(size) == fmpz(10) ** digits else (size, power)


def worked_out(e: Expr) -> Expr:
    """With the proved value in place of each limit, derivative, integral and series that has one."""
    if not has_calculus(e) and tree.INFINITY not in e.walk():
        return e
    for part, value, _ in evaluations(e, Prover(time.monotonic() + 8)):
        if tree.is_infinite(value) or isinstance(value, tree.Words):
            raise Undefined(f"{part} {'tends to' if tree.is_infinite(value) else 'has'} {value}")
        e = tree.swapped(e, part, value)
    return e


@lru_cache(maxsize=256)
def _rounded(e: Expr, digits: int) -> Rounded:
    e = worked_out(e)
    needed, extra = math.ceil(digits * math.log2(10)), 48
    tried: set[fmpq] = set()
    reason = "the value is too close to 0 or to a tie, and equality could not be proved"
    while extra <= (MAX_EXTRA_BITS if not e.find(tree.Ranged) else 20_000):
        try:
            with precision(needed + extra):
                found = _at_precision(e, digits, needed + extra)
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
            if attempt(claim, (), Prover(time.monotonic() + 5)).status == PROVED:
                return _rounded(tree.lift(found), digits)
        extra *= 6
    raise Unsure(reason)


def _at_precision(e: Expr, digits: int, bits: int) -> Rounded | fmpq | None:
    """The digits; or the 0 or tie that the ball straddles; or None if the two do not yet agree."""
    x = SeriesEvaluator().value(e, {})
    if x == 0:
        return fmpz(0), 0
    if not abs(arb(x)) > 0:
        return fmpq(0)
    if abs(sum(map(int, arb(x).mid().man_exp()[1:]))) > 10**15:
        raise TooLarge("the value is beyond 10^(10^14)")
    for trusting in (False, True):  # mpmath's quadrature and sums give no bound, and may be off
        estimator = Estimator(bits, trusting)
        with suppress(ZeroDivisionError, ValueError, TypeError):
            if found := _confirmed(estimator.mp, estimator.value(e, {}), x, digits):
                return found
    return None


def _confirmed(mp: Any, estimate: Any, x: Value, digits: int) -> Rounded | fmpq | None:
    with mp.workprec(80):
        rough = int(mp.floor(mp.log10(abs(+estimate))))
    for power in (rough, rough - 1, rough + 1):
        shift = digits - 1 - power
        scaled: Any = x * (fmpq(10) if isinstance(x, fmpq) else arb(10)) ** shift
        if abs(scaled) < fmpz(10) ** (digits - 1):
            continue
        size = fmpz(int(mp.nint(estimate * mp.mpf(10) ** shift)))
        gap = 2 * (scaled - size)
        if abs(size) > fmpz(10) ** digits:
            continue
        if isinstance(gap, fmpq) and abs(gap) == 1:
            return _carried(size + gap.p * (size % 2), power, digits)
        # Just below a power of ten, the digits are one place finer.
        if abs(gap) < 1 and abs(scaled) > fmpz(10) ** (digits - 1) - fmpq(1, 20):
            return _carried(size, power, digits)
        if abs(gap) < fmpq(101, 100) and isinstance(gap, arb) and abs(power) < 10**6:
            return (size + fmpq(1 if gap > 0 else -1, 2)) / fmpq(10) ** shift
    return None


def numerically(e: Expr, digits: int) -> tuple[Expr, bool]:
    """The digits of a number whose exact value was not found, and whether a ball confirms them."""
    with suppress(Unsure, Undefined), precision(100):
        if isinstance(found := _at_precision(tree.bare(e), digits, 100), tuple):
            return _written(*found, digits), True
    try:
        rough, fine = (Estimator(bits, False).value(tree.bare(e), {}) for bits in (60, 120))
        if abs(rough - fine) < 1e-9 * abs(fine):
            return significant(tree.lift(fmpq(*float(fine).as_integer_ratio())), digits - 2), False
    except (ZeroDivisionError, ValueError, TypeError):
        pass
    raise Unsure("its digits could not be found")
