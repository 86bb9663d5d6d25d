"""The working for one unknown, in one case of the other letters."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.wording import solved
from symbolic.derivation.working import FAILURES
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import FALSE, Expr, Rel, lift, relation, substitute
from symbolic.kernel.logic.condition import atoms, fact_of, necessities
from symbolic.kernel.logic.domain import Unsettled
from symbolic.kernel.rules.conditions import MAX_LISTED
from symbolic.methods.solving import enclosing, searched, sets
from symbolic.methods.solving.lines import (
    confirm,
    conjuncts,
    lines,
    needs_of,
    odd_root_bases,
    write,
)
from symbolic.methods.solving.sets import Piece
from symbolic.methods.solving.unknown import Atom, Unknown, both, fact_as_atom
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric import digits
from symbolic.search.prover import Prover

BRIEFLY = 1.5  # seconds to show that every number after the least is a solution too


class Found(NamedTuple):
    pieces: list[Piece]
    is_all: bool = True  # or else only the least solution is known


def is_whole(x: Unknown) -> bool:
    return x.letter.name in x.domain(x.letter).integers


def _assumed(x: Unknown) -> list[Rel]:
    return [link for r in x.w.context.assumed.relations if x.is_in(r) for link in r.links()]


@contextmanager
def _anywhere(x: Unknown, is_real: bool = False) -> Iterator[None]:
    """Without what is assumed of the unknown."""
    w, outer = x.w, x.w.context
    links = (link for r in outer.assumed.relations for link in r.links())
    assumed = outer.assumed._replace(relations=tuple(r for r in links if not x.is_in(r)))
    if is_real:
        assumed = assumed._replace(
            kinds=(*(k for k in assumed.kinds if k[0] != x.letter.name), (x.letter.name, False))
        )
    w.context = replace(outer, assumed=assumed)
    try:
        yield
    finally:
        w.context = outer


def _quietly(x: Unknown, condition: Expr) -> list[Piece]:
    """A proposal, with no working."""
    with _anywhere(x):
        if condition.free <= {x.letter.name}:
            with suppress(*FAILURES):
                return searched.between_cuts(x, condition)
        for line in lines(x, condition, may_assume=False):
            condition = line.move.line
        return sets.pieces_of(x, condition)


def _fails(x: Unknown, link: Rel, root: Expr) -> bool:
    atom = Atom.of(link)
    with _anywhere(x):
        return not x.holds(substitute(atom.gap, {x.letter.name: root}), atom.op)


def _why_false(x: Unknown, root: Expr, asked: Expr, assumed: list[Rel], broken: Rel) -> Prose:
    if broken in assumed:
        return prose("it does not meet {}", broken)
    for atom in conjuncts(asked):
        for part in reversed(list(atom.walk())):
            if any(_fails(x, fact_as_atom(need), root) for need in necessities(part)):
                return prose("there {} has no value", part)
        if _fails(x, atom, root):
            left, right = (substitute(side, {x.letter.name: root}) for side in atom.sides)
            with _anywhere(x):
                values = [x.w.fact(relation(e, "=", x.simple(e))).sides[1] for e in (left, right)]
            return prose("there the left side of {} is {}, and the right is {}", atom, *values)
    return prose("it does not meet {}", broken)


def _plainly(guard: Rel) -> Rel:
    return solved(fact_of(guard))


def _narrowed(
    x: Unknown, pieces: list[Piece], asked: Expr, assumed: list[Rel], guards: list[Rel]
) -> list[Piece]:
    """With only what meets the assumptions and the guards. Each false root is named."""
    kept = []
    for piece in pieces:
        if not piece.is_point:
            allowed = _quietly(x, both(*assumed, *guards))
            with _anywhere(x):
                kept += sets.intersection(x, [piece], allowed)
        elif broken := next((r for r in (*assumed, *guards) if _fails(x, r, piece.low)), None):
            why = _why_false(x, piece.low, asked, assumed, broken)
            x.w.say("Drop {}: {}.", relation(x.letter, "=", piece.low), why)
        else:
            kept.append(piece)
    return kept


def _whole_ones(x: Unknown, pieces: list[Piece]) -> tuple[list[Piece], Prose]:
    ends = dict.fromkeys(end for piece in pieces for end in piece[:2] if isinstance(end, Expr))
    loose = [e for e in ends if not (e.free or tree.is_infinite(e) or integer(e) is not None)]
    near = [relation(e, "~=", digits.fixed(e, 4)) for e in loose if e.has(tree.Call, tree.Enclosed)]
    reason = prose("{} is whole", x.letter)
    with _anywhere(x):
        return sets.whole_pieces(x, pieces), prose(
            "{}, and {}", reason, listed(near)
        ) if near else reason


def _conclude(x: Unknown, asked: Expr, pieces: list[Piece], reason: Prose | None) -> Found:
    """The kernel proves that these are the solutions, and that they meet the assumptions."""
    answer, assumed = sets.condition_of(pieces, x.letter), _assumed(x)
    if reason is None:
        confirm(x, asked, answer)
    else:
        write(x.w, asked, Move(answer, reason), x.letter.name)
    with _anywhere(x):
        confirm(x, both(answer, *assumed), answer)
    return Found(pieces)


def _is_only_turned(x: Unknown, line: Expr) -> bool:
    """-2 < x and x < 3 is put together as it stands, with no step to x > -2 and back."""
    found = list(atoms(line))
    is_solved = all(x.letter in a.sides and sum(map(x.is_in, a.sides)) == 1 for a in found)
    return is_solved and len(found) > 1 and not line.has(tree.Cases)


def by_book(x: Unknown, asked: Expr) -> Found:
    w, name, assumed, outer = x.w, x.letter.name, _assumed(x), x.w.context
    guards = [r for atom in conjuncts(asked) for r in needs_of(x, atom) if x.is_in(r)]
    guards, line, last = list(dict.fromkeys(guards)), asked, asked
    if guards:
        if any(map(x.is_in, odd_root_bases(asked))):
            w.say("A fractional power is taken only of a base that is at least 0.")
        w.say("This has a meaning only if {}.", listed(map(_plainly, guards)))
        if both(*guards).free == {name} and not _quietly(x, both(*assumed, *guards)):
            w.say("That is never so.")
            return _conclude(x, asked, [], None)
        w.assume(*guards)
    for move, more, tables in lines(x, asked):
        if more:
            w.say("Any solution has {}.", listed(map(_plainly, more)))
            w.assume(*more)
            guards += more
        w.entries += tables
        last = move.line
        if not _is_only_turned(x, line):
            line = write(w, line, move, name)
    with _anywhere(x):
        pieces = sets.pieces_of(x, last)
    tidied = sets.condition_of(pieces, x.letter)
    if set(tree.parted("or", tidied)) != set(tree.parted("or", line)):
        line = write(w, line, Move(tidied, "put the parts together"), name)
    is_equation = all(piece.is_point for piece in pieces)
    if is_whole(x) and (whole := _whole_ones(x, pieces))[0] != pieces:
        pieces = whole[0]
        line = write(w, line, Move(sets.condition_of(pieces, x.letter), whole[1]), name)
    inner, w.context = w.context, outer
    kept = _narrowed(x, pieces, asked, assumed, guards)
    kept = _whole_ones(x, kept)[0] if is_whole(x) else kept
    answer = sets.condition_of(kept, x.letter)
    if not is_equation and kept != pieces:
        w.context = inner
        write(w, line, Move(answer, "since {}", listed([*assumed, *map(_plainly, guards)])), name)
        w.context = outer
    return _conclude(x, asked, kept, None) if guards or assumed else Found(kept)


def by_cuts(x: Unknown, asked: Expr) -> Found:
    return _between(x, asked, has_all=True)


def by_guessed_cuts(x: Unknown, asked: Expr) -> Found:
    with _briefly(x, x.w.seconds / 3):
        return _between(x, asked, has_all=False)


def _between(x: Unknown, asked: Expr, has_all: bool) -> Found:
    pieces = searched.between_cuts(x, both(asked, *_assumed(x)), has_all)
    if not has_all and enclosing.misses_root(x, asked, pieces):
        raise NotApplicable("a root has no closed form")
    pieces = _whole_ones(x, pieces)[0] if is_whole(x) else pieces
    return _conclude(
        x, asked, pieces, prose("find where it may change, and try it at and between those points")
    )


@contextmanager
def _briefly(x: Unknown, seconds: float) -> Iterator[None]:
    prover: Prover = x.w.prover
    deadline = prover.deadline
    prover.deadline = min(deadline, deadline - x.w.seconds + seconds)
    try:
        yield
    finally:
        prover.deadline = deadline


def _show_values(x: Unknown, asked: Expr, values: list[int]) -> None:
    atom = next(atoms(asked))
    for n in values if asked == atom else ():
        sides = [substitute(side, {x.letter.name: lift(n)}) for side in atom.sides if x.is_in(side)]
        with suppress(*FAILURES):
            shown = [x.simple(e) if integer(e) is not None else digits.fixed(e, 4) for e in sides]
            ops = ["=" if integer(e) is not None else "~=" for e in sides]
            names = (side for side in atom.sides if x.is_in(side))
            said = (relation(*each) for each in zip(names, ops, shown, strict=True))
            x.w.say("At {}, {}.", relation(x.letter, "=", n), listed(said))


def by_trying(x: Unknown, asked: Expr) -> Found:
    """Try each whole number, from the first that is allowed."""
    w, (low, high) = x.w, searched.whole_range(x)
    if not is_whole(x) or asked.free != {x.letter.name}:
        raise NotApplicable("only whole numbers are tried")
    if low is not None and high is not None and high - low < MAX_LISTED:
        runs = searched.listed_runs(x, both(asked, *_assumed(x)), range(low, high + 1))
        return _conclude(x, asked, runs, prose("try each value"))
    if low is None:
        low = min(
            [
                0,
                *(
                    integer(e) or 0
                    for c in asked.find(tree.Cases)
                    for r in c.parts[1::2]
                    for e in r.children
                ),
            ]
        )
        with w.given(relation(x.letter, "<", low)):
            confirm(x, asked, FALSE)
    least = searched.first_whole(x, both(asked, *_assumed(x)), low)
    _show_values(x, asked, list(range(max(low, least - 1), least + 1)))
    with w.given(relation(low, "<=", x.letter, "<=", least)):
        w.say("Try each whole number up to {}.", least)
        write(w, asked, Move(relation(x.letter, "=", least), "up to {}", least), x.letter.name)
    is_equation = all(atom.ops == ("=",) for atom in atoms(asked))
    later = relation(x.letter, ">", least)
    with w.trial(), _briefly(x, BRIEFLY), w.given(later):
        confirm(x, asked, FALSE if is_equation else tree.TRUE)
        w.say("It {} for every {}.", "fails" if is_equation else "holds", later)
        pieces = [Piece.point(lift(least)) if is_equation else Piece(lift(least), has_low=True)]
        answer = pieces[0].condition(x.letter)
        assumed = [r for r in _assumed(x) if r != later]
        with _anywhere(x):
            confirm(x, both(answer, *assumed), answer)
        return Found(pieces)
    return Found([Piece.point(lift(least))], is_all=False)


def by_enclosing(x: Unknown, asked: Expr) -> Found:
    pieces = enclosing.enclosed(x, asked, _assumed(x))
    if is_whole(x):
        pieces, reason = _whole_ones(x, pieces)
        x.w.say("Now {}.", reason)
    return Found(pieces)


ROUTES: tuple[Callable[[Unknown, Expr], Found], ...] = (
    by_book,
    by_cuts,
    by_trying,
    by_enclosing,
    by_guessed_cuts,
)


def solve(x: Unknown, asked: Expr) -> Found:
    """Raises Unsettled where the answer turns on another letter."""
    w = x.w
    for atom in conjuncts(asked):
        for need in necessities(atom):
            if need.expr.free and not x.is_in(need.expr) and not x.holds(*need):
                w.say("This needs {}.", solved(need))
                return _conclude(x, asked, [], None)
    for route in ROUTES:
        before = w.copy()
        try:
            return route(x, asked)
        except Unsettled as unsettled:
            if unsettled.names and x.letter.name not in unsettled.names:
                raise
            w.restore(before)
        except FAILURES:
            w.restore(before)
    raise NotApplicable("no method solves this")
