"""What a student's equations and inequalities have said so far: a tree of threads.

A thread is a run of lines that restate one another. A line that restates none begins a thread of
its own, under the one that it comes from.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from symbolic.expr import tree
from symbolic.expr.tree import FALSE, Expr
from symbolic.grading.findings import WRONG, Finding
from symbolic.grading.shapes import both, either, is_inequality, is_solved, signs
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.marking import following
from symbolic.methods.marking.slips import Slip
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import setting

SECONDS = 8.0  # for one line


class Role(Enum):
    """How a thread stands to the one above it."""

    GIVEN = auto()  # the problem, or a side calculation
    CASE = auto()  # it has some of the solutions
    WIDER = auto()  # it has them all, and more: a squared equation, or half of an inequality
    PART = auto()  # one consequence of a system
    GATHERED = auto()  # the student's own cases or halves, put together
    CRITICAL = auto()  # an equation for the critical values of an inequality
    RESTRICTION = auto()  # an inequality beside an equation


@dataclass(eq=False)
class Thread:
    role: Role
    start: Expr
    first: int  # the line that began it
    origin: Expr  # what the thread above it said then
    parent: "Thread | None" = None
    last: int = 0  # the line that it has come to
    forms: list[Expr] = field(default_factory=list)  # all with the same solutions
    rounded: Expr | None = None  # what the last line says, if that rounds the last form
    rounded_start: Expr | None = None  # and what the first says, if that rounds the start
    is_own: bool = False  # a line did not follow, so that it may no longer stand as its role says
    is_stray: bool = False  # a case that the problem does not give, so that it may be a slip
    supposed: Expr | None = None  # the sign that a case supposes, which its lines leave unsaid
    children: list["Thread"] = field(default_factory=list)

    @property
    def now(self) -> Expr:
        return self.forms[-1]

    @property
    def letters(self) -> frozenset[str]:
        return self.now.free.union(*(each.free for each in self.forms)) or self.start.free

    def lineage(self) -> list["Thread"]:
        return [self, *(self.parent.lineage() if self.parent else ())]

    def family(self) -> Iterator["Thread"]:
        yield self
        for child in self.children:
            yield from child.family()

    def under(self, *roles: Role) -> list["Thread"]:
        return [child for child in self.children if child.role in roles]

    def grounds(self) -> list[Expr]:
        """All that holds here, back to the last slip."""
        above = self.parent
        if above is None or self.is_own or self.role is Role.CRITICAL:
            return [self.now]
        return [self.now, *(e for e in above.grounds() if e.free)]

    def outcome(self) -> Expr:
        """What the student has made of it."""
        if cases := self.under(Role.CASE):
            return either(*(each.outcome() for each in cases))
        halves = self.under(Role.WIDER)
        return both(*(each.outcome() for each in halves)) if halves else self.now


class Threads:
    is_about_sizes = False  # so a negative root may not be wanted

    def __init__(self, assumed: Assumptions) -> None:
        self.assumed, self.at = assumed, 0
        self.threads: list[Thread] = []  # the one in hand is last
        self.is_unsure = False  # a comparison for this line was neither proved nor refuted
        self.posed: int | None = None  # the last line of a system that is given over several
        self._empty: dict[Expr, Verdict] = {}

    @property
    def current(self) -> Thread:
        return self.threads[-1]

    def begin(self, role: Role, e: Expr, parent: Thread | None, is_own: bool = False) -> None:
        origin = parent.now if parent else e
        thread = Thread(role, e, self.at, origin, parent, self.at, [e], is_own=is_own)
        if parent is not None:
            parent.children.append(thread)
        self.threads.append(thread)

    def go_on(self, thread: Thread, e: Expr, follows: bool = True) -> None:
        thread.forms = [*thread.forms, e] if follows else [e]
        thread.last, thread.rounded = self.at, None
        thread.is_own |= not follows
        self.threads.remove(thread)
        self.threads.append(thread)

    def source(self, new: Expr) -> Thread:
        """The thread that a line most likely goes on from."""
        lineage = self.current.lineage()
        wide = [t for t in lineage if new.free <= t.letters]
        kind = [t for t in wide if is_inequality(t.forms[0]) == is_inequality(new)]
        main = [t for t in kind or wide if t.role not in (Role.PART, Role.RESTRICTION)]
        exact = [t for t in kind if new.free in (t.letters, t.now.free)]
        found = (exact or main or lineage)[0] if new.free else self.current
        if found.role is Role.CASE and is_inequality(found.now) and not is_inequality(new):
            return found  # n = 8 goes on from n > 7.07, whether or not that has every solution
        is_half = found.role is Role.WIDER and is_inequality(new)
        if found.parent is None or not (is_half or found.role is Role.CASE):
            return found
        # Cases and halves may be worked side by side, and then each is finished in its turn.
        beside = (t for t in found.parent.under(found.role) if t.supposed is None)
        waiting = [t for t in beside if not is_solved(t.now)]
        alike = [t for t in waiting if signs(t.now) == signs(new)]
        return (alike or (waiting if is_solved(new) else []) or [found.parent])[0]

    def name(self, line: int) -> str:
        return "the line before" if line == self.at - 1 else f"line {line + 1}"

    # What the kernel says

    def domain(self, *conditions: Expr) -> Domain:
        return setting(tree.Add(conditions), self.assumed).domain

    def _is_proved(self, verdict: Verdict) -> bool:
        self.is_unsure |= verdict.status not in (PROVED, REFUTED)
        return verdict.status == PROVED

    def are_same(self, old: Expr, new: Expr) -> bool:
        return self._is_proved(following.same(old, new, self.domain(old, new), SECONDS / 8))

    def implies(self, old: Expr, new: Expr) -> bool:
        return self._is_proved(following.implies(old, new, self.domain(old, new), SECONDS / 8))

    def _emptiness(self, e: Expr) -> Verdict:
        if e not in self._empty:
            self._empty[e] = following.same(e, FALSE, self.domain(e), SECONDS / 16)
        return self._empty[e]

    def is_empty(self, *conditions: Expr) -> bool:
        return self._is_proved(self._emptiness(both(*conditions)))

    def may_be_empty(self, *conditions: Expr) -> bool:
        return self._emptiness(both(*conditions)).status != REFUTED

    def is_part(self, system: Expr, new: Expr) -> bool:
        """Of a consequence: it is less than the system, and offers no value that this rules out."""
        if len(system.free) < 2 or not new.free:
            return False
        if len(tree.parted("and", new)) >= len(tree.parted("and", system)):
            return new.free < system.free and not tree.parted("or", new)[1:]
        options = tree.parted("or", new)
        return not options[1:] or not any(self.is_empty(system, each) for each in options)

    def fault(self, verdict: Verdict, slip: Slip | None, line: int) -> Finding:
        # A system may fail by any of its lines, and not only by the last.
        is_system = line == self.posed and verdict.values[0] != "true"
        shown = following.shown_by(verdict, "the system" if is_system else self.name(line))
        return Finding(WRONG, words((*slip.said, " ", *shown) if slip else shown))
