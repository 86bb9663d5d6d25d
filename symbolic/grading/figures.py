"""Formulas and conditions that are worked with rounded figures, as x = 1 ± 1.41 is. All unproved."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import Point, integer
from symbolic.expr.tree import Expr, Num, Rel
from symbolic.grading.typed import decimal
from symbolic.kernel import Claim
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.rules.restating import with_atoms
from symbolic.search.differences import in_order
from symbolic.search.points import points
from symbolic.search.restating import cuts
from symbolic.search.tactics import approximately

CLOSE = "It is close, and may differ only by rounding."
MAX_RUN = 8  # factors or terms, of which each run of neighbours is tried


def levels(exact: Expr) -> list[Expr]:
    """Its sides that are numbers, and the values at which its truth may change."""
    found = [side for atom in atoms(exact) for side in atom.sides if not side.free]
    if len(exact.free) == 1 and not exact.has(tree.Enclosed):
        places = in_order(cuts(exact, min(exact.free), Domain(exact.free))[0])
        found += [level for _, level in places]
    return found


def _pieces(e: Expr) -> Iterator[Expr]:
    """What may be worked out first, such as the π·12² of π·12²·5."""
    for part in e.walk():
        yield part
        if isinstance(part, tree.Mul | tree.Add) and len(part.children) <= MAX_RUN:
            ends = itertools.combinations(range(len(part.children) + 1), 2)
            yield from (type(part)(part.children[i:j]) for i, j in ends if j - i > 1)


def _whole_figures(new: Expr, exact: Expr) -> set[Num]:
    """Its new whole numbers, from 10 up, that round a piece of the exact line."""
    numbers = {n for n in new.find(Num) if not n.places and n.digits >= 10} - set(exact.find(Num))
    pieces = [e for e in _pieces(exact) if not e.free and integer(e) is None] if numbers else []
    return {n for n in numbers if any(rounds(e, n) for e in pieces if not isinstance(e, Rel))}


def _figures(atom: Rel, exact: Expr) -> set[Num]:
    """Its new roundings. Beside a letter, a decimal of two digits is more likely to be exact."""
    found = (n for e in atom.sides for n in e.find(Num) if n.digits >= (100 if e.free else 10))
    inside = _whole_figures(atom, exact) - plain_numbers(atom)
    return ({n for n in found if n.places} - set(exact.find(Num))) | inside


def plain_numbers(condition: Expr) -> set[Num]:
    """The sides that are only a number, without their signs."""
    sides = (side for atom in atoms(condition) if atom.free for side in atom.sides)
    sizes = (side.arg if isinstance(side, tree.Neg) else side for side in sides)
    return {n for n in sizes if isinstance(n, Num) and n.digits}


def half_unit_above(n: Num, is_stated: bool) -> Num:
    """After ≈, the last zeros of a whole number may be a rounding."""
    written = str(n.digits)
    zeros = (
        len(written) - len(written.rstrip("0")) if is_stated and n.digits and not n.places else 0
    )
    return Num(10 * n.digits + 5 * 10**zeros, n.places + 1)


def rounds(exact: Expr, written: Expr) -> bool:
    """At the written number's own last digit: 6327 for 6326.6, 0.06 for 0.0595, 850 for 851.8."""
    number = decimal(written)
    x = None if number is None or exact.free else approximately(exact)
    if number is None or x is None or (value := approximately(written)) is None:
        return False
    _, unit, digits = number
    while unit >= 1 and digits % 10 == 0 and digits >= 100:  # final zeros may only hold places
        unit, digits = unit * 10, digits // 10
    miss = abs(x - value)
    return miss > 1e-12 * abs(x) and miss * int(unit.q) <= (0.5 + 1e-9) * int(unit.p)


def rough_readings(answer: Expr, exact: Expr) -> Iterator[Expr]:
    """x = 33 under 3x = 100, with each number put back to a value that it rounds."""
    written = list(dict.fromkeys(e for a in atoms(answer) for e in a.sides if decimal(e)))
    places = dict.fromkeys(levels(exact)) if written else {}
    choices = ([*(e for e in places if rounds(e, n)), n] for n in written)
    for values in itertools.islice(itertools.product(*choices), 8):
        meant = dict(zip(written, values, strict=True))
        if list(values) != written:
            new = {a: Rel(a.ops, tuple(meant.get(e, e) for e in a.sides)) for a in atoms(answer)}
            yield with_atoms(answer, new)


def _differentiated(e: Expr) -> Expr:
    """An antiderivative is compared by its derivative, which has digits only once it is found."""
    e = e.map(_differentiated)
    if isinstance(e, tree.Derivative) and e == tree.derivative(e.body, e.var):
        with suppress(Unsure):
            return differentiate(e.body, e.var)
    return e


def _is_within_rounding(
    gap: Expr, figures: set[Num], point: Point | None = None, is_stated: bool = False
) -> bool:
    """Could it be 0, with each figure moved by at most half a unit of its last place?"""
    miss, room = approximately(_differentiated(gap), point), 0.0
    for n in figures:
        higher = half_unit_above(n, is_stated)
        moved = approximately(_differentiated(tree.replaced(gap, {n: higher})), point)
        if miss is None or moved is None:
            return False
        room += abs(moved - miss)
    return miss is not None and abs(miss) <= room


def may_explain(claim: Claim) -> bool:
    """Do the sides differ only as rounded figures on the left allow, as 1 + 1.41 and 1 + √2 do?"""
    written = {n for n in claim.left.find(Num) if n.places and n.digits >= 10}
    figures = written - set(claim.right.find(Num))
    if not figures:
        return False
    gap = claim.left - claim.right
    plain = _differentiated(gap)
    tried = [x for x in itertools.islice(points(claim), 12) if approximately(plain, x) is not None]
    return bool(tried) and all(_is_within_rounding(gap, figures, x) for x in tried)


def may_be_worked_with(left: Expr, right: Expr, point: Point | None) -> bool:
    """0.0498 × 8.5 for 8.5/e³: a factor, a power or a difference magnifies a figure's rounding."""
    written = {n for n in right.find(Num) if n.places > 1 or (n.places and n.digits >= 10)}
    figures = (written | _whole_figures(right, left)) - {right, *left.find(Num)}
    return bool(figures) and _is_within_rounding(left - right, figures, point)


def _moved(atom: Rel, figures: set[Num], places: list[Expr], is_stated: bool) -> Expr:
    """So that its sides meet at the place which they miss only by rounding."""
    if len(atom.free) != 1 or not figures:
        return atom
    left, right = atom.sides
    for place in places:
        at_left, at_right = (tree.substitute(e, {min(atom.free): place}) for e in atom.sides)
        if not _is_within_rounding(at_left - at_right, figures, is_stated=is_stated):
            continue
        if not left.free:
            return Rel(atom.ops, (at_right, right))
        return Rel(atom.ops, (left, right + at_left - at_right if right.free else at_left))
    return atom


def exact_readings(
    condition: Expr, exact: Expr, is_stated: bool = False, may_be_whole: bool = False
) -> Iterator[Expr]:
    """What it may stand for, if it was found from the exact condition.

    A whole number may be a rounding where that is stated, or else, from 10 up, beside a decimal.
    """
    numbers = plain_numbers(condition) - plain_numbers(exact)
    if not is_stated:
        may_be_whole |= any(n.places for n in numbers)
        numbers = {n for n in numbers if may_be_whole and n.digits >= 10}
    figures = {
        atom: _figures(atom, exact) | (numbers & plain_numbers(atom)) for atom in atoms(condition)
    }
    if not any(figures.values()):
        return
    constants = [e for e in exact.walk() if not e.free and not isinstance(e, Num | Rel)]
    meant = {
        n: e
        for n in set().union(*figures.values())
        for e in constants
        if (x := approximately(e)) is not None and abs(x - float(n.value)) <= 10.0**-n.places / 2
    }
    if meant:
        yield tree.replaced(condition, meant)
    places = levels(exact)
    moved = {atom: _moved(atom, own, places, is_stated) for atom, own in figures.items()}
    if any(atom != new for atom, new in moved.items()):
        yield with_atoms(condition, moved)
