"""A function of one letter, worked out on each of some open intervals that fill the line."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.chance.restating import settled
from symbolic.chance.transforms.cuts import stairs
from symbolic.derivation.law import NotApplicable
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import Domain, Fact, Unsettled
from symbolic.methods.cases import Impossible
from symbolic.methods.forms import known
from symbolic.methods.optimum import Range
from symbolic.notation.prose import prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import propose

MAX_DEPTH = 12  # cuts, one inside another
MAX_STAIRS = 4  # of a floor, for each to have a case of its own
_CHANGES = "the density changes its formula at {}, and has no one value there"


class Piece(NamedTuple):
    low: Expr
    high: Expr
    value: Expr

    def range(self, y: Expr) -> list[Rel]:
        return Range(self.low, self.high).inside().of(y)

    def links(self, y: Expr) -> list[Rel]:
        return [link for chain in self.range(y) for link in chain.links()]


@contextmanager
def within(w: Working, relations: Sequence[Rel]) -> Iterator[None]:
    """No calculation goes in or out, as it would carry along what it assumed."""
    w.calculations = ()
    try:
        with w.given(*relations):
            yield
    finally:
        w.calculations = ()


@contextmanager
def anywhere(w: Working, y: Sym) -> Iterator[None]:
    """The letter is any real number, whatever the problem assumes of it."""
    outer, assumed = w.context, w.context.assumed
    links = (x for r in assumed.relations for x in (r.links() if y.name in r.free else [r]))
    free = assumed._replace(relations=tuple(r for r in links if y.name not in r.free))
    found = {q: e for q, e in outer.found.items() if y.name not in q.free}
    w.context = replace(outer, assumed=free | Assumptions(((y.name, False),)), found=found)
    try:
        with within(w, ()):
            yield
    finally:
        w.context = outer


def _cut(w: Working, fact: Fact, y: Sym, low: Expr, high: Expr) -> Expr | None:
    """A place between two others at which a fact may change."""
    for e in (*(need.expr for need in necessities(fact.expr)), fact.expr):
        roots: Sequence[Expr] = ()
        with suppress(Unsure):
            roots = propose.roots(e, y.name, Domain(e.free)) if y.name in e.free else ()
        for root in (computed(x) for x in roots if w.holds(relation(x, "=", x))):
            if all(settled(w, link) for link in Piece(low, high, ZERO).links(root)):
                return root
    return None


def _stair_cut(piece: Piece, y: Sym) -> Expr | None:
    """A place inside at which a floor steps, if it has only a few."""
    for stair in stairs(piece.value, y):
        first, last = (rational(tree.substitute(stair.args[0], {y.name: e})) for e in piece[:2])
        if first is None or last is None:
            continue
        steps = range(int(min(first, last).floor()) + 1, int(max(first, last).ceil()))
        if steps and steps.stop - steps.start <= MAX_STAIRS:
            share = (steps[len(steps) // 2] - first) / (last - first)
            return computed(piece.low + tree.lift(share) * (piece.high - piece.low))
    return None


def _written(w: Working, label: Expr, where: Sequence[Rel], work: Callable[[], Expr]) -> Expr:
    """A book only states what happens outside the range."""
    start = len(w.entries)
    for each in where:
        w.say("For {},", each)
    value = work()
    if where and (
        value == ZERO or (value == ONE and isinstance(label, Head) and label.name == "P")
    ):
        w.hide(start)
        w.say("For {}, {}.", *where, relation(label, "=", value))
    return value


def in_pieces(w: Working, label: Expr, y: Sym, work: Callable[[], Expr]) -> list[Piece]:
    """Where the work meets a question about the letter, its interval is cut in two."""

    def explored(low: Expr, high: Expr, facts: tuple[Rel, ...], depth: int) -> list[Piece]:
        before, span = w.copy(), Piece(low, high, ZERO)
        try:
            with within(w, [*span.links(y), *facts]):
                found = span._replace(value=_written(w, label, span.range(y), work))
        except Unsettled as unsettled:
            w.restore(before)
            fact = unsettled.question
            if not isinstance(fact, Fact) or y.name not in fact.expr.free:
                raise
        except NotApplicable:  # a root often needs the sign of the letter, and does not ask for it
            if depth:
                raise
            w.restore(before)
            fact = Fact(y, ">")
        else:
            if depth >= MAX_DEPTH or (cut := _stair_cut(found, y)) is None:
                return [found]
            w.restore(before)
            return explored(low, cut, facts, depth + 1) + explored(cut, high, facts, depth + 1)
        if depth < MAX_DEPTH and (cut := _cut(w, fact, y, low, high)) is not None:
            return explored(low, cut, facts, depth + 1) + explored(cut, high, facts, depth + 1)
        with within(w, span.links(y)):
            sides = (relation(e, op, 0) for e, op in (fact, fact.negated()))
            true = next((each for each in sides if each not in facts and w.holds(each)), None)
        if true is None or depth >= MAX_DEPTH:
            raise NotApplicable("the line could not be cut into pieces")
        return explored(low, high, (*facts, true), depth + 1)

    w.calculations = ()
    return explored(-INFINITY, INFINITY, (), 0)


def alone(low: Expr, high: Expr, value: Expr) -> list[Piece]:
    """A formula on one interval, and 0 elsewhere."""
    found = (Piece(-INFINITY, low, ZERO), Piece(low, high, value), Piece(high, INFINITY, ZERO))
    return [each for each in found if each.low != each.high]


def value_at(w: Working, piece: Piece, y: Sym, place: Expr) -> Expr | None:
    """That of its formula, if the formula is continuous there."""
    e = piece.value
    jumps = e.has(tree.Cases, tree.Binder) or uses(e, "floor", "ceiling", "mod", "sign")
    value = tree.substitute(e, {y.name: place})
    return None if jumps or not w.holds(relation(value, "=", value)) else value


def limit_at(w: Working, piece: Piece, y: Sym, place: Expr) -> Expr:
    """At one of its ends, from inside."""
    side = "+" if place == piece.low else "-"
    return value_at(w, piece, y, place) or tree.Limit(piece.value, y.name, place, side)


def joined(w: Working, pieces: Sequence[Piece], y: Sym) -> list[Piece]:
    """With neighbours that have one formula as one."""
    found = [pieces[0]]
    for piece in pieces[1:]:
        if piece.value == found[-1].value and value_at(w, piece, y, piece.low) is not None:
            found[-1] = found[-1]._replace(high=piece.high)
        else:
            found.append(piece)
    return found


def in_cases(pieces: Sequence[Piece], y: Expr, owners: Sequence[int | None]) -> Expr:
    """`owners` has the piece that takes in each cut. A cut that none takes in has the value 0."""
    parts: list[Expr] = []
    ends = [None, *owners, None]
    for i, piece in enumerate(pieces):
        span = Range(piece.low, piece.high, (ends[i] == i, ends[i + 1] == i)).of(y)
        if piece.value != ZERO:
            parts += [piece.value, *span]
    is_all = None not in owners and all(piece.value != ZERO for piece in pieces)
    if not pieces[1:]:
        return pieces[0].value
    return tree.Cases(tuple(parts[:-1]) if is_all else (*parts, ZERO))


def density(w: Working, pieces: Sequence[Piece], y: Sym) -> Expr:
    """A cut inside the range goes with a formula that has a value there. Any value would do."""
    owners: list[int | None] = []
    for i, pair in enumerate(itertools.pairwise(pieces)):
        is_inside = all(piece.value != ZERO for piece in pair)
        able = (j for j in (i + 1, i) if is_inside and value_at(w, pieces[j], y, pair[0].high))
        owners.append(next(able, None))
    return in_cases(pieces, y, owners)


def _check_stairs(w: Working, e: Expr, y: Sym, place: Expr) -> None:
    """Where the inside of a floor is whole, the formula must have one limit from both sides."""
    left, right = dict[Expr, Expr](), dict[Expr, Expr]()
    for stair in stairs(e, y):
        inside = computed(tree.substitute(stair.args[0], {y.name: place}))
        if not w.context.is_whole(inside):
            continue
        slope = tree.derivative(stair.args[0], y.name)
        ends = (inside - 1, inside) if stair.name == "floor" else (inside, inside + 1)
        if w.holds(relation(slope, ">", 0)):
            left[stair], right[stair] = ends
        elif w.holds(relation(slope, "<", 0)):
            right[stair], left[stair] = ends
        else:
            raise NotApplicable("the density may jump there")
    if not left:
        return
    below, above = (tree.substitute(tree.replaced(e, at), {y.name: place}) for at in (left, right))
    if w.holds(relation(below, "!=", above)):
        raise Impossible(prose(_CHANGES, place))
    at_place = tree.substitute(e, {y.name: place})
    if not all(w.holds(relation(at_place, "=", each)) for each in (below, above)):
        raise NotApplicable("the density may jump there")


def density_at(w: Working, pieces: Sequence[Piece], y: Sym, place: Expr) -> Expr:
    """At a place of which something is known. It has no value at a jump."""
    for piece in pieces:
        if all(map(w.holds, piece.links(place))):
            _check_stairs(w, piece.value, y, place)
            value = tree.substitute(piece.value, {y.name: place})
            if place.free or w.holds(relation(value, "=", value)):
                return value
            raise Impossible(prose("the density has no value at {}", place))
    for pair in itertools.pairwise(pieces):
        if w.holds(relation(place, "=", pair[0].high)):
            left, right = (limit_at(w, piece, y, pair[0].high) for piece in pair)
            if w.holds(relation(left, "=", right)) and not (
                left.has(tree.Limit) and right.has(tree.Limit)
            ):
                return known(computed(right if left.has(tree.Limit) else left))
            raise Impossible(prose(_CHANGES, place))
    return tree.substitute(density(w, pieces, y), {y.name: place})
