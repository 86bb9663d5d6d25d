"""One line after another, each proved to hold at the same points, until every atom is solved."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.step import Checked, Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import FALSE, TRUE, Expr, Rel, Words, relation
from symbolic.kernel.logic.condition import SAME, atoms, folded, joints, necessities
from symbolic.kernel.rules.restating import with_atoms
from symbolic.methods.solving import rearranging, undoing
from symbolic.methods.solving.unknown import Atom, Method, Unknown, both, fact_as_atom
from symbolic.notation.prose import listed, prose
from symbolic.pages.model import Table
from symbolic.search.restating import open_needs
from symbolic.search.tactics import Hints

MAX_LINES = 40
METHODS: tuple[Method, ...] = (
    undoing.in_cases,
    rearranging.without_unknown,
    rearranging.swap_sides,
    rearranging.move_constants,
    rearranging.divide,
    undoing.whole_power,
    undoing.absolute_value,
    undoing.radical,
    undoing.exponential,
    undoing.real_power,
    undoing.logarithm,
    undoing.normal,
    rearranging.collect,
    rearranging.zero_product,
    undoing.symmetry,
    undoing.one_logarithm,
    undoing.one_exponential,
    undoing.two_exponentials,
    undoing.open_bars,
    rearranging.sign_of_product,
    rearranging.clear_fractions,
    rearranging.standard_form,
    rearranging.factorise,
    rearranging.quadratic_formula,
    undoing.isolate_root,
)


class Line(NamedTuple):
    move: Move
    guards: tuple[Rel, ...]  # which every solution meets, and which are assumed from here on
    tables: tuple[Table, ...]


def is_solved(x: Unknown, atom: Rel) -> bool:
    left, right = atom.sides
    return left == x.letter and not x.is_in(right) and not right.has(tree.Cases)


def _move(x: Unknown, atom: Rel) -> Move:
    for method in METHODS:
        x.w.check_time()
        move = method(x, Atom.of(atom))
        if move is not None and move.line != atom:
            return move
    raise NotApplicable("no method solves this")


def conjuncts(condition: Expr) -> list[Rel]:
    """The atoms that every solution meets."""
    word, parts = joints(condition)
    if word == "and":
        return [each for part in parts for each in conjuncts(part)]
    return [] if word else list(parts)


def odd_root_bases(e: Expr) -> list[Expr]:
    """The x of x^(2/3), which some books allow to be negative."""
    powers = ((p.base, rational(p.exponent)) for p in e.find(tree.Pow) if p.base.free)
    return [base for base, r in powers if r is not None and r.q > 1 and r.q % 2]


def needs_of(x: Unknown, atom: Rel) -> list[Rel]:
    return [fact_as_atom(need) for need in open_needs(atom, x.domain(atom))]


def _next(x: Unknown, condition: Expr, may_assume: bool) -> Line | None:
    open_ = [atom for atom in dict.fromkeys(atoms(condition)) if not is_solved(x, atom)]
    moves, guards, new = {atom: _move(x, atom) for atom in open_}, list[Rel](), {}
    for atom, move in moves.items():
        kept = [set(map(fact_as_atom, necessities(each))) for each in atoms(move.line)] or [set()]
        needs = [need for need in needs_of(x, atom) if not all(need in each for each in kept)]
        if isinstance(move.certificate, list):
            needs += move.certificate
        if may_assume and conjuncts(condition) == [atom]:
            guards, needs = needs, []
        new[atom] = both(*needs, move.line)
    if not moves:
        return None
    reasons = list(dict.fromkeys(move.reason for move in moves.values()))
    reason = listed(reasons, "; ") if len(reasons) < 3 else prose("solve each part")
    tables = (move.certificate for move in moves.values() if isinstance(move.certificate, Table))
    return Line(Move(folded(with_atoms(condition, new), {}), reason), tuple(guards), tuple(tables))


def lines(x: Unknown, condition: Expr, may_assume: bool = True) -> Iterator[Line]:
    seen = {condition}
    while (line := _next(x, condition, may_assume)) is not None:
        condition = line.move.line
        if condition in seen or len(seen) > MAX_LINES:
            raise NotApplicable("the working went round in a circle")
        seen.add(condition)
        yield line


def _in_words(condition: Expr) -> Expr:
    if condition in (TRUE, FALSE):
        return Words("always" if condition == TRUE else "never")
    return condition


def write(w: Working, old: Expr, move: Move, letter: str, shown: bool = True) -> Expr:
    """A step from one condition to another that holds at the same points."""
    w.check_time()
    verdict = w.prove(relation(old, SAME, move.line), Hints(letter=letter))
    stated = relation(_in_words(old), SAME, _in_words(move.line))
    last = w.entries[-1] if w.entries else None
    goes_on = isinstance(last, Step) and last.shown and last.move.line == old
    left = None if goes_on else stated.sides[0]
    w.entries.append(Step(stated, move, Checked((verdict,)), w.context, left, shown))
    return move.line


def confirm(x: Unknown, first: Expr, second: Expr) -> None:
    """The same, for a step that is not printed."""
    if first != second:
        write(x.w, first, Move(second, "the same solutions"), x.letter.name, shown=False)
