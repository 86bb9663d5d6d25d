"""Has working that comes to a wrong answer earned marks for its method?"""

import itertools
from collections import Counter
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.grading.explaining import GIVEN
from symbolic.grading.findings import RIGHT, UNCLEAR
from symbolic.grading.judge import SECONDS, Key
from symbolic.grading.lines import Judged
from symbolic.grading.shapes import (
    both,
    is_bare_answer,
    is_equation,
    is_inequality,
    with_piece,
    wording,
)
from symbolic.grading.statements import FAILURES
from symbolic.kernel import PROVED
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.marking import following
from symbolic.notation.reading.setting import setting


def _starts_right(found: list[Judged], key: Key) -> bool:
    """Would the working have led to the key, but for its slip? Its first line is only taken as given."""
    first, wanted = found[0].reading, key.expr
    posed = [each.reading for each in itertools.takewhile(lambda x: x.finding == GIVEN, found)]
    if posed[1:] and isinstance(wanted, tree.Solutions):  # a system, with an equation to a line
        first = both(*(each for each in posed if isinstance(each, tree.Rel)))
    with suppress(*FAILURES):
        if first is None or first.has(tree.Head):
            subjects = (each.reading.children[:1] for each in found if each.reading is not None)
            return first == key.question or any(each == (key.question,) for each in subjects)
        if isinstance(first, tree.Rel) and first.free - wanted.free:
            letter = min(first.free - wanted.free)
            condition = tree.relation(tree.Sym(letter), "=", wanted)
            if isinstance(wanted, tree.Solutions):
                named = {"x": tree.Sym(letter)} if wanted.unknowns == ("",) else {}
                condition = tree.substitute(wanted.condition, named)  # type: ignore[assignment]
            domain = setting(first + condition, key.assumed).domain
            return following.same(first, condition, domain, SECONDS / 2).status == PROVED
        start = first.sides[0] if isinstance(first, tree.Rel) else first
        return start == key.question or key.holds(start, "=", wanted)
    return False


def _is_identity(line: tree.Rel) -> bool:
    with suppress(*FAILURES):
        return following.same(line, tree.TRUE, Domain(line.free), SECONDS / 8).status == PROVED
    return False


def _terms(*sides: Expr) -> Counter[Expr]:
    """Without their signs, which change as they cross over."""
    terms = (t for side in sides for t in (side.terms if isinstance(side, tree.Add) else (side,)))
    return Counter(t.children[0] if isinstance(t, tree.Neg) else t for t in terms)


def _is_piece(e: Expr, problem: tree.Rel) -> bool:
    """It stands in the problem, or gathers terms of it, as 5x - 2x does of 5x - 3 = 2x + 9."""
    return with_piece(problem, e, -e) != problem or _terms(e) <= _terms(*problem.sides)


def _works_out(piece: Expr, result: Expr) -> bool:
    """It shortens the piece, multiplies it out or factorises it. 2x = x + x does none of these."""
    if len(list(result.walk())) < len(list(piece.walk())):
        return True
    has_bracket = any(child.has(tree.Add) for child in piece.children)
    return has_bracket or (isinstance(piece, tree.Add) and not isinstance(result, tree.Add))


def _is_about(problem: Expr, line: Expr) -> bool:
    """A true remark, such as 1 + 1 = 2, x + x = 2x or x != 0, is no step towards the answer."""
    if not isinstance(line, tree.Rel) or line.has(tree.Head, tree.Binder):
        return True
    if not line.free:
        return line.sides[0] in problem.walk() and bool(line.sides[0].children)
    if isinstance(problem, tree.Rel) and not problem.has(tree.Head, tree.Binder):
        if line.ops[0] == "=" and _is_identity(line):
            piece, result = line.sides[0], line.sides[-1]
            return _is_piece(piece, problem) and _works_out(piece, result)
        return not (is_equation(problem) and is_inequality(line))
    return True


def _is_finished(line: Expr) -> bool:
    """A bare answer, or a calculation that has come to one."""
    is_chain = isinstance(line, tree.Rel) and line.has(tree.Head, tree.Binder)
    return is_bare_answer(line.children[-1] if is_chain else line)


def _is_reworded(line: Expr, earlier: list[Expr]) -> bool:
    """It copies a line or a part of one, or says again what a bare answer has said."""
    if isinstance(line, tree.Rel) and len(set(map(wording, line.sides))) == 1:
        return True
    parts = (part for e in earlier for part in (e, *tree.parted("and", e)))
    if wording(line) in map(wording, parts):
        return True
    is_plain = not line.has(tree.Head, tree.Binder)
    return is_plain and any(_is_finished(e) and line.free <= e.free for e in earlier)


def _own_steps(found: list[Judged], statuses: tuple[str, ...]) -> int:
    read = [(each.reading, each.finding) for each in found if each.reading is not None]
    lines = [line for line, _ in read]
    return sum(
        not _is_reworded(line, lines[:at]) and _is_about(lines[0], line)
        for at, (line, finding) in enumerate(read)
        if finding.status in statuses and finding != GIVEN
    )


def earns_method(found: list[Judged], key: Key) -> bool | None:
    """It starts from the question, has one slip, and shows a right step of the student's own.

    None if that turns on a line that is unclear, or on a start that is not shown to have the key's
    answer: the question may ask for the derivative of y = x^2, or the least n with 3n > 20.
    """
    first, faults = found[0].reading, sum(each.is_fault for each in found)
    if faults > 1 or (first is not None and is_bare_answer(first)):
        return False
    unread = sum(each.reading is None for each in found)
    if not unread and all(each.finding.status != UNCLEAR for each in found):
        if not faults or not _own_steps(found, (RIGHT,)):
            return False
        return True if _starts_right(found, key) else None
    steps = _own_steps(found, (RIGHT, UNCLEAR)) + sum(x.reading is None for x in found[1:])
    if faults:
        return None if steps else False
    # With no fault found, one of the unclear lines would have to be the slip.
    return None if steps >= 2 and (first is None or _starts_right(found, key)) else False
