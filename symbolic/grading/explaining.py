"""The readings of a condition that can be proved. Each that fits gives it a place among the threads.

Whether cases and halves add up to the whole is known only at the end: see `endings`.
"""

import itertools

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Rel
from symbolic.grading import figures, solution_sets
from symbolic.grading.findings import RIGHT, UNCLEAR, Finding
from symbolic.grading.reading_lines import Typed, values_in
from symbolic.grading.shapes import (
    both,
    boundary,
    branches,
    critical,
    either,
    is_equation,
    is_inequality,
    is_linear,
    is_solved,
    suppositions,
    with_ends,
)
from symbolic.grading.statements import FOLLOWS, IS_RIGHT
from symbolic.grading.threads import Role, Thread, Threads
from symbolic.kernel.logic.condition import atoms
from symbolic.methods.marking import following
from symbolic.notation.reading.assumptions import Assumptions

GIVEN = Finding(RIGHT, "Taken as given.")
CASE = Finding(RIGHT, "Right: it is one of the cases.")
_STRAY = Finding(UNCLEAR, "It has only some of the solutions, and may be a case or a slip.")
_MAX_CHOICES = 16  # of the equations that a student's own value may have been put into


class Explainer(Threads):
    def __init__(self, lines: list[Typed | Finding], assumed: Assumptions) -> None:
        super().__init__(assumed)
        self.lines = lines

    @property
    def condition(self) -> Expr | None:
        """The last one, as the student wrote it."""
        return (self.current.rounded or self.current.now) if self.threads else None

    def later(self) -> list[Typed]:
        return [line for line in self.lines[self.at + 1 :] if isinstance(line, Typed)]

    def later_conditions(self) -> list[Expr]:
        found = (line.expr for line in self.later() if not line.goes_on)
        return [e for e in found if isinstance(e, Rel) and e.free and not e.has(tree.Head)]

    def has_unknown_sequel(self) -> bool:
        """Could a later line not be read? It may be the one that explains this."""
        return any(not isinstance(line, Typed) for line in self.lines[self.at + 1 :])

    def restated(self, new: Expr) -> Finding | None:
        for thread in reversed(self.threads):
            forms = (e for e in (thread.now, thread.rounded) if e is not None)
            is_near = thread in self.current.lineage() or thread.letters & new.free
            if (
                is_near
                and not self.is_of_other_case(thread)
                and any(self.are_same(e, new) for e in forms)
            ):
                left = [t for t in self.current.lineage() if thread in t.lineage()[1:]]
                wider = [t for t in left if t.role is Role.WIDER and is_equation(t.start)]
                self.go_on(thread, new)
                if wider:
                    return Finding(
                        RIGHT, f"Right: it drops what line {wider[-1].first + 1} let in."
                    )
                return IS_RIGHT
        return None

    def is_of_other_case(self, thread: Thread) -> bool:
        """The y that went with one value of x says nothing of the next."""
        case = self.current
        if case.role is not Role.CASE or case.parent is None or thread.letters & case.letters:
            return False
        return any(t is not case and t in thread.lineage() for t in case.parent.under(Role.CASE))

    def gathered(self, new: Expr) -> Finding | None:
        """The student's own cases or halves, which after a slip are not the true ones."""
        for whole in self.current.lineage()[1:]:
            cases = whole.under(Role.CASE)
            if not (cases[1:] or whole.under(Role.WIDER)[1:]):
                continue
            is_sound = all(t.is_own or self.implies(t.now, whole.now) for t in cases)
            if is_sound and self.are_same(whole.outcome(), new):
                self.begin(Role.GATHERED, new, whole, is_own=True)
                return FOLLOWS
        return None

    def narrowed(self, new: Expr) -> Finding | None:
        """It drops some of what an earlier line let in, and no solution."""
        for wider in self.current.lineage():
            if wider.role is not Role.WIDER or wider.parent is None or not is_equation(new):
                continue
            if self.implies(new, wider.now) and self.implies(wider.parent.now, new):
                self.go_on(wider, new)
                return Finding(
                    RIGHT, f"Right: it drops some of what line {wider.first + 1} let in."
                )
        return None

    def consequence(self, new: Expr) -> Finding | None:
        """Of a system, in the case in hand."""
        source = self.source(new)
        if len(new.free) == 1 and source.letters == new.free and not is_solved(new):
            return None  # it goes on from that line alone
        for thread in self.current.lineage():
            known = both(*thread.grounds())
            if len(tree.parted("and", known)) < 2 or not new.free <= known.free:
                continue
            if self.is_part(known, new) and self.implies(known, new) and not self.is_empty(known):
                self.begin(Role.PART, new, thread)
                if any(each.is_own for each in thread.lineage()):
                    return FOLLOWS
                return Finding(RIGHT, "Right: it follows from the system.")
        return None

    def put_back(self, new: Expr) -> Finding | None:
        """After a slip, the student's own value goes into some of the equations, but not all."""
        letters = frozenset().union(*(t.letters for t in self.threads))
        own = [t for t in self.threads if any(each.is_own for each in t.lineage())]
        if len(letters) < 2 or not own or not new.free:
            return None
        facts = dict.fromkeys(e for t in reversed(self.threads) for e in tree.parted("and", t.now))
        for thread in reversed(own):
            if len(thread.now.free) == 1 and new.free == thread.now.free:
                continue
            others = [e for e in facts if e != thread.now]
            sizes = range(1, len(letters))
            choices = (c for size in sizes for c in itertools.combinations(others, size))
            for choice in itertools.islice(choices, _MAX_CHOICES):
                known = both(thread.now, *choice)
                if self.implies(known, new) and not self.is_empty(known):
                    self.begin(Role.PART, new, thread, is_own=True)
                    return FOLLOWS
        return None

    def case(self, new: Expr) -> Finding | None:
        if not new.free:
            return None
        for whole in self.current.lineage():
            is_alike = is_inequality(whole.forms[0]) == is_inequality(new)
            is_alike = is_alike or self.is_end_left_open(whole, new)
            if not new.free <= whole.letters or not is_alike or whole.role is Role.RESTRICTION:
                continue
            if is_inequality(new) and self.implies(whole.now, new):
                continue  # a half, and not a case
            if self.is_summing_up(whole, new):
                continue
            written = dict.fromkeys(each for e in whole.forms for each in branches(e))
            if self.is_within(whole, new) or any(self.is_branch(e, new) for e in written):
                is_stray = self.is_stray(whole, new)
                self.begin(Role.CASE, new, whole)
                self.current.is_stray = is_stray
                return _STRAY if is_stray else CASE
        return None

    def is_stray(self, whole: Thread, new: Expr) -> bool:
        """x > 5 lies within 4x > 3, but nothing there gives such a case, so it may be a slip."""
        if not is_inequality(new):
            return False
        if any(self.are_same(each, new) for e in whole.forms for each in branches(e)):
            return False
        if is_linear(whole.now) or self.drops_an_end(whole, new):
            return True
        if list(atoms(new))[1:] and any(f.name != "abs" for f in whole.now.find(tree.Call)):
            return False  # a case may also end where a function has no value
        edges = (critical(each) for e in whole.forms for each in (e, *suppositions(e)))
        return not self.implies(critical(new), either(*edges))

    def drops_an_end(self, whole: Thread, new: Expr) -> bool:
        """x > 2 after x^2 >= 4. Only where cases meet may an end be left to the other one."""
        joints = (boundary(each) for e in whole.forms for each in suppositions(e))
        others = (*(t.now for t in whole.under(Role.CASE)), *self.later_conditions())
        apart = (e for e in others if e.free == new.free and self.is_empty(e, new))
        beside = (e for e in apart if self.implies(e, whole.now))
        return not self.implies(both(with_ends(new), whole.now), either(new, *joints, *beside))

    def is_end_left_open(self, whole: Thread, new: Expr) -> bool:
        """x = 2, as a case of its own beside x > 2."""
        cases = [t.start for t in whole.under(Role.CASE) if is_inequality(t.start)]
        if not cases or not is_equation(new) or not self.is_empty(new, either(*cases)):
            return False
        return self.implies(new, both(whole.now, either(*map(boundary, cases))))

    def is_summing_up(self, whole: Thread, new: Expr) -> bool:
        """A last line that adds nothing to the finished cases is the answer, and must have them all."""
        done = [t.now for t in whole.under(Role.CASE) if t.supposed is not None or is_solved(t.now)]
        if self.later() or len(done) < 2 or not list(atoms(new))[1:]:
            return False
        return self.implies(new, either(*done))

    def is_within(self, whole: Thread, new: Expr) -> bool:
        """Does it have some of the solutions, and no others?"""
        if new.free == whole.letters:
            return self.implies(new, whole.now) and not self.is_empty(new)
        # y = 4, of a system's solutions. Straight after one value of x, it must go with that.
        last, equations = self.current, tree.parted("and", whole.now)
        if last.role is Role.CASE and last.parent and last.letters != new.free:
            cases = last.parent.under(Role.CASE)
            if not cases[1:] or any(each.children for each in cases):
                return False
        is_value = values_in(new).keys() == new.free
        if not is_value or len(equations) < len(whole.letters):
            return False
        return not self.is_empty(whole.now, new) and not self.may_be_empty(whole.now, new)

    def is_branch(self, branch: Expr, new: Expr) -> bool:
        """All lines with no solutions are the same, so such a one must be written like its case."""
        if not self.are_same(branch, new):
            return False
        return not self.is_empty(new) or following.has_same_sides(branch, new, self.domain(new))

    def half(self, new: Expr) -> Finding | None:
        """x - 1 > -3 after x - 1 < 3, where both come from |x - 1| < 3."""
        for thread in self.current.lineage():
            whole = thread.parent
            if thread.role is not Role.WIDER or whole is None or not is_inequality(new):
                continue
            halves = whole.under(Role.WIDER)
            if self.implies(whole.now, new) and not any(self.implies(t.now, new) for t in halves):
                self.begin(Role.WIDER, new, whole)
                return Finding(RIGHT, f"Right: it follows from line {whole.last + 1}.")
        return None

    def critical_value(self, new: Expr) -> Finding | None:
        whole = next((t for t in self.current.lineage() if is_inequality(t.now)), None)
        if whole is None or not is_equation(new) or whole.role is Role.RESTRICTION:
            return None
        is_resumed = any(map(is_inequality, self.later_conditions()))
        may_resume = is_resumed or self.has_unknown_sequel()
        if (is_solved(new) and not may_resume) or new.free != whole.now.free:
            return None
        edges = either(*map(critical, whole.forms))
        if not self.implies(new, edges) or (self.is_empty(new) and not self.is_empty(edges)):
            return None
        self.begin(Role.CRITICAL, new, whole)
        if is_resumed:
            return Finding(RIGHT, "Right: it gives critical values.")
        if may_resume:
            return Finding(UNCLEAR, "It gives critical values, but a later line could not be read.")
        return Finding(UNCLEAR, "It gives critical values, but no line returns to the inequality.")

    def restriction(self, new: Expr) -> Finding | None:
        """An inequality beside an equation."""
        source = self.source(new)
        if not is_inequality(new) or not is_equation(source.now) or new.free != source.now.free:
            return None
        if not is_solved(self.current.now) and not any(map(is_equation, self.later_conditions())):
            return None
        met = next((t for t in self.current.lineage()[::-1] if self.implies(t.now, new)), None)
        if met is None and not self.later():
            return None
        self.begin(Role.RESTRICTION, new, source)
        if met is not None and met.role is not Role.CASE and not met.is_own:
            return Finding(RIGHT, "Right: every solution meets this.")
        return Finding(UNCLEAR, "It may be a restriction, or a case.")

    def completed(self, new: Expr) -> Finding | None:
        """A system with one equation to a line, where the working goes on to find every letter."""
        old = self.current.now
        equations = (*tree.parted("and", old), new)
        if not all(isinstance(each, Rel) and each.ops == ("=",) for each in equations):
            return None
        ends = (new, *(line.expr for line in self.later() if not line.goes_on))
        found = {name for e in ends for part in tree.parted("or", e) for name in values_in(part)}
        if not self.is_opening() or len(equations) > len(old.free) or not old.free <= found:
            return None
        self.add_given(new)
        return GIVEN

    def second_inequality(self, new: Expr) -> Finding | None:
        """Two that must hold together: the answer has two ends, and the first gives only one."""
        later = self.later_conditions()
        if not later or len(list(atoms(later[-1]))) != 2 or not self.may_be_second_inequality(new):
            return None
        self.add_given(new)
        return GIVEN

    def may_be_second_inequality(self, new: Expr) -> bool:
        old = self.current.now
        if not self.is_opening() or len(both(old, new).free) != 1 or is_solved(new):
            return False
        if not is_inequality(both(old, new)) or not is_linear(old):
            return False
        return not self.implies(old, new) and not self.is_empty(old, new)

    def is_opening(self) -> bool:
        return not self.threads[1:] and not self.current.forms[1:] and not self.current.is_own

    def add_given(self, new: Expr) -> None:
        self.current.forms, self.current.last = [both(self.current.now, new)], self.at
        self.posed = self.at

    def explained(self, new: Expr) -> Finding | None:
        readings = (
            self.restated, self.completed, self.second_inequality, self.gathered, self.narrowed,
            self.consequence, self.put_back, self.half, self.case, self.critical_value,
            self.restriction,
        )  # fmt: skip
        return next(filter(None, (reading(new) for reading in readings)), None)

    def rounding(self, new: Expr, line: Typed) -> Finding | None:
        """It is explained once its decimals are taken for the values that they round."""
        lineage = self.current.lineage()
        for old in (e for t in lineage for e in (t.now, t.rounded) if e is not None):
            exact = solution_sets.unrounded(new, old, line.is_approximate)
            if exact != new and (found := self.explained(exact)):
                self.current.rounded = new
                if self.current.first == self.at:
                    self.current.rounded_start = new
                if found.status != RIGHT:
                    return found
                if line.is_approximate or is_inequality(new):
                    return Finding(RIGHT, "Right, but rounded.")
                return Finding(UNCLEAR, "It is rounded: write ≈, or the exact value.")
        return self.rounded_figures(new, line.is_approximate)

    def rounded_figures(self, new: Expr, is_stated: bool) -> Finding | None:
        """x = 1 ± 1.41 after (x - 1)^2 = 2, and the lines that go on from it."""
        last = self.current
        if last.rounded is not None and self.are_same(last.rounded, new):
            last.rounded, last.last = new, self.at
            return FOLLOWS
        for thread in last.lineage():
            for exact in figures.exact_readings(new, thread.now, is_stated, is_inequality(new)):
                if not self.are_same(exact, new) and self.explained(exact):
                    self.current.rounded = new
                    return Finding(UNCLEAR, figures.CLOSE)
        return None
