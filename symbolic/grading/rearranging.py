"""Is one relation another, with terms moved or both sides scaled? Sampled, so it proves nothing."""

import math

from flint import fmpq

from symbolic.expr.tree import Mul, Rel
from symbolic.grading.shapes import divisors
from symbolic.search.tactics import approximately

_PLACES = (fmpq(7, 19), fmpq(37, 11), fmpq(-23, 13), fmpq(131, 7), fmpq(-109, 9))


def _samples(old: Rel, new: Rel) -> list[list[float]]:
    """The four sides, wherever they all have values."""
    letters = sorted(old.free | new.free)
    points = ({x: place + fmpq(i, 17) for i, x in enumerate(letters)} for place in _PLACES)
    rows = ([approximately(side, at) for side in (*old.sides, *new.sides)] for at in points)
    return [[x for x in row if x is not None] for row in rows if None not in row]


def _are_close(x: float, y: float) -> bool:
    return math.isclose(x, y, rel_tol=1e-7, abs_tol=1e-9)


def is_rearranged(old: Rel, new: Rel) -> bool:
    """It may be cleared of fractions first."""
    bottoms = list(dict.fromkeys(divisors(old)))
    factors = [*bottoms, Mul(tuple(bottoms))] if bottoms[1:] else bottoms
    cleared = (Rel(old.ops, tuple(side * factor for side in old.sides)) for factor in factors)
    return any(_is_moved_or_scaled(each, new) for each in (old, *cleared))


def _is_moved_or_scaled(old: Rel, new: Rel) -> bool:
    if not (rows := _samples(old, new)):
        return False
    gaps = [(a - b, c - d) for a, b, c, d in rows]
    if all(_are_close(abs(before), abs(after)) for before, after in gaps):
        return True
    # Any two constants are in proportion, so only a gap that varies shows a common factor.
    first, second = gaps[0]
    varies = not all(_are_close(before, first) for before, _ in gaps)
    if varies and all(_are_close(before * second, after * first) for before, after in gaps):
        return True
    if not all(a and b for a, b, _, _ in rows):
        return False
    is_scaled = all(_are_close(a * d, b * c) for a, b, c, d in rows)
    return is_scaled or all(_are_close(a * c, b * d) for a, b, c, d in rows)
