"""Once every line is read: do the cases cover the whole, and is what was let in dropped again?"""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.grading import conventions
from symbolic.grading.findings import RIGHT, UNCLEAR, WIDENS, WRONG, Finding
from symbolic.grading.shapes import both, either, finished, is_inequality, is_solved
from symbolic.grading.solution_sets import with_caveat
from symbolic.grading.threads import SECONDS, Role, Thread, Threads
from symbolic.kernel import PROVED, REFUTED
from symbolic.methods.marking import following, quoting
from symbolic.notation.prose import prose, words

_UNFINISHED = Finding(UNCLEAR, "It is one of the cases, but these are not shown to be complete.")
_HALF = Finding(RIGHT, "Right: it is one part of the inequality.")
_FALSE_CASE = Finding(UNCLEAR, "It is one of the cases, but no later line drops its false roots.")


class Ending(NamedTuple):
    line: int
    finding: Finding  # one that widens is a fault


def _is_resumed(whole: Thread, after: int) -> bool:
    """Does a later line restate it, or something that it came from?"""
    return any(t.last > after and not t.is_own for t in whole.lineage())


def _wanted(whole: Thread, origin: Expr) -> Expr:
    """The solutions that its cases must find: none that the problem or a restriction rules out."""
    lineage = whole.lineage()
    above = [t.now for t in lineage[1:] if t.letters == whole.letters and t.role is not Role.CASE]
    if any(t.is_own and t.role is not Role.WIDER for t in lineage):
        above = []
    notes = [t for t in lineage[-1].family() if t.role is Role.RESTRICTION and not t.is_own]
    return both(origin, *above, *(t.start for t in notes))


def _found(logic: Threads, whole: Thread, origin: Expr) -> Expr:
    """Its cases, and whatever else recovers some of its solutions later on."""
    lineage = whole.lineage()
    others = [t for t in logic.threads if t not in lineage]
    cases = [t.start for t in others if t.role is Role.CASE]
    later = [t.now for t in lineage[1:] if t.last > whole.first and not t.is_own]
    later += [
        t.now
        for t in others
        if t.role is Role.PART and t.first > whole.first and logic.implies(t.now, origin)
    ]
    return either(*cases, *later, *finished("or", origin))


def of_cases(logic: Threads, whole: Thread, unread: list[int], end: int) -> Iterator[Ending]:
    cases = whole.under(Role.CASE)
    if not cases or _is_resumed(whole, max(t.last for t in cases)):
        return
    origin, last = cases[0].origin, cases[-1]
    wanted, found = _wanted(whole, origin), _found(logic, whole, origin)
    verdict = following.implies(wanted, found, logic.domain(wanted, found), SECONDS / 4)
    sound = [t for t in cases if not t.is_own and t.letters == whole.letters]
    false = [t for t in sound if not logic.implies(t.start, t.origin)]
    if verdict.status == PROVED or (is_solved(origin) and false == cases):
        yield from (Ending(t.first, _FALSE_CASE) for t in false)
        return
    is_open = any(at > whole.first for at in unread) or whole.last > cases[0].first
    has_slip = any(t.is_own and t.role is Role.CASE for t in whole.family() if t is not whole)
    is_put_to_use = is_solved(origin) and is_solved(last.start) and last.first < end
    if verdict.status != REFUTED or is_open or has_slip or is_put_to_use:
        yield from (Ending(t.first, _UNFINISHED) for t in cases)
    elif doubt := conventions.of_loss(logic, whole, origin, last.start):
        yield Ending(last.first, doubt)
    elif cases[1:]:
        said = words(prose("The cases leave out {}.", quoting.place(verdict)))
        blamed = next((t for t in cases if t.is_stray), last)
        written = either(*(t.rounded_start or t.start for t in cases))
        exact = either(*(t.start for t in cases))
        yield Ending(blamed.first, with_caveat(Finding(WRONG, said), written, exact, verdict))
    else:
        yield Ending(last.first, _loss(logic, whole, last))


def _loss(logic: Threads, whole: Thread, line: Thread) -> Finding:
    """What seemed a case is the only one, so it is a step that loses solutions."""
    old, new, logic.at = line.origin, line.start, line.first
    done = finished("or", old)
    old = either(*(part for part in tree.parted("or", old) if part not in done))
    verdict = following.compared(old, new, logic.domain(old, new), SECONDS / 4).verdict
    if verdict.status != REFUTED:
        return _UNFINISHED
    found = logic.fault(verdict, following.slip_behind(old, new, verdict, SECONDS / 4), whole.last)
    return with_caveat(found, line.rounded_start or new, new, verdict)


def of_widenings(logic: Threads, whole: Thread, unread: list[int]) -> Iterator[Ending]:
    wider = whole.under(Role.WIDER)
    if not wider:
        return
    halves = [*(t.start for t in wider), *finished("and", wider[0].origin)]
    if halves[1:] and is_inequality(whole.now) and logic.implies(both(*halves), wider[0].origin):
        yield from (Ending(t.first, _HALF) for t in wider)
        return
    below = [t for each in wider for t in each.family()]
    is_replaced = whole.is_own and whole.last > wider[-1].first
    if is_replaced or _is_resumed(whole, max(t.last for t in below)):
        return
    if any(t.is_own and t.role is not Role.GATHERED for t in below):
        return
    if not is_solved(logic.current.now) or any(at > wider[0].first for at in unread):
        return
    if len(whole.letters) > 2 and not whole.letters <= logic.current.now.free:
        return  # it may be an identity whose coefficients are found, as in partial fractions
    if logic.current not in below and logic.are_same(whole.now, logic.current.now):
        return  # it ends with just the solutions, on a line that was taken for a case
    limits = [t.now for t in whole.family() if t.role is Role.RESTRICTION]
    kept = both(*(t.outcome() for t in wider), *limits)
    if logic.is_part(whole.now, kept) or not logic.implies(whole.now, kept):  # a case is at fault
        return
    # After a slip, what the student's own line rules out may yet solve the problem.
    problem = whole.lineage()[-1].start
    true = either(whole.now, problem) if problem.free == kept.free else whole.now
    verdict = following.implies(kept, true, logic.domain(kept, true), SECONDS / 4)
    if verdict.status == REFUTED:
        said = "It lets in false solutions, such as {}. No later line drops them."
        yield Ending(wider[-1].first, Finding(WIDENS, words(prose(said, quoting.place(verdict)))))
