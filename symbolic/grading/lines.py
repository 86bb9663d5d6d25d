"""A student's lines, one after another. After a wrong one, the next is judged against the student's own."""

import itertools
from contextlib import suppress
from typing import NamedTuple

from symbolic.chance.problems import without_questions
from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import FALSE, TRUE, Expr, Rel, Sym, relation
from symbolic.grading import endings
from symbolic.grading.calculations import CHECKING, worst
from symbolic.grading.explaining import GIVEN
from symbolic.grading.findings import RIGHT, UNCLEAR, WIDENS, WRONG, Finding
from symbolic.grading.reading_lines import (
    Typed,
    as_cases,
    as_roots,
    values_in,
)
from symbolic.grading.shapes import is_bare_answer, is_linear, is_number, is_solved
from symbolic.grading.side_lines import CHECKED, SideLines
from symbolic.grading.statements import FAILURES, FOLLOWS, UNDECIDED
from symbolic.grading.threads import SECONDS, Role
from symbolic.grading.trials import TRIAL
from symbolic.workers.clock import limited

AFTER_UNREAD = Finding(UNCLEAR, "It cannot be checked: a line above it could not be read.")
_ESTIMATE = Finding(UNCLEAR, "It is an approximation, and does not say how close it should be.")
_OTHER_POINT = Finding(UNCLEAR, "It is not shown to be the value at a point that you have found.")
_OTHER_CASE = Finding(UNCLEAR, "It gives the letter a second value, and may be of another case.")


class Judged(NamedTuple):
    finding: Finding
    reading: Expr | None = None
    is_fault: bool = False  # it is wrong, or lets in false solutions that stay to the end
    is_one_case: bool = False  # it ends the working, but the answer, or some of it, stands earlier
    is_check: bool = False  # it puts the answer back in


def _is_denial(e: Expr | None) -> bool:
    return isinstance(e, Rel) and "!=" in e.ops and not e.free and e != FALSE


class Marker(SideLines):
    has_chosen = False  # a letter was given a value that nothing led to, as in a table of values

    # Conditions

    def with_values(self, e: Expr) -> Expr:
        if not questions(e):
            return e
        resolved = without_questions(e, self.assumed, SECONDS / 2)
        if not resolved.is_complete or resolved.is_open or resolved.lacking or resolved.provided:
            raise Unsure("not every case could be worked out")
        self.assumed |= resolved.working.context.assumed
        return resolved.expr

    # Which kind of line is it?

    def is_definition(self, e: Rel, line: Typed) -> bool:
        """u = 2^x, where u is new."""
        if e.ops[0] == "and":
            return all(self.is_definition(link, line) for link in e.links())
        name = e.sides[0]
        if not isinstance(name, Sym) or e.ops[0] != "=" or name.name in e.sides[1].free:
            return False
        before = [each.expr for each in self.lines[: self.at] if isinstance(each, Typed)]
        if any(name.name in each.free for each in before):
            return False
        is_used = any(name.name in each.expr.free for each in self.later())
        return line.is_definition or (bool(before) and (is_used or bool(e.ops[1:])))

    def is_statement(self, e: Rel) -> bool:
        """One about what is given, or an identity; and not an equation to be solved."""
        if is_joined(e) or e in (TRUE, FALSE):
            return False
        first, second = e.sides[:2]
        is_first, is_plain = self.condition is None, not e.has(tree.Binder, tree.Head)
        if is_first and self.is_calculation(e):
            if is_plain and e.free and self.is_solved_later(e.free):
                return self.judge.is_proved(first, "=", second)
            return first.has(tree.Binder, tree.Head) or second.free == first.free or not first.free
        if is_plain:
            return is_first and not e.free
        if e.has(tree.Indefinite):
            return True
        if isinstance(first, tree.Derivative) and second.free and (is_first or e.ops[0] == "="):
            return not self.is_restated_next(e)
        if questions(e):
            if is_first and not self.may_be_solved():
                return True
            return not self.with_values(e).free
        is_identity = all(side.free for side in e.sides) or not self.may_be_solved()
        return not e.free or (is_first and is_identity)

    def is_calculation(self, e: Rel) -> bool:
        """Does it go on with more equals signs, on this line or the next?"""
        if e.ops[0] != "=" or isinstance(e.sides[0], Sym):
            return False
        is_chain = len(e.ops) > 1 and set(e.ops) == {"="}
        return is_chain or any(line.goes_on for line in self.later()[:1])

    def is_restated_next(self, e: Rel) -> bool:
        """Is the next line this one, taken as an equation?"""
        after = next((line.expr for line in self.later()), None)
        if not isinstance(after, Rel) or after.has(tree.Binder, tree.Head) or e.ops[1:]:
            return False
        return not self.judge.is_proved(e.sides[0], "=", e.sides[1]) and self.are_same(e, after)

    def is_solved_later(self, letters: frozenset[str]) -> bool:
        ends = (line.expr for line in self.later() if not line.goes_on)
        parts = (part for e in ends for part in tree.parted("or", e))
        return any(letters & set(values_in(part)) for part in parts)

    def may_be_solved(self) -> bool:
        """Does the working go on to a value of a letter, or end with a relation in plain letters?"""
        later = [line.expr for line in self.later()]
        if not later:
            return False
        last, pairs = later[-1], itertools.pairwise(later)
        if any(values_in(b).keys() & a.free for a, b in pairs if isinstance(a, Rel)):
            return True
        return isinstance(last, Rel) and bool(last.free) and not last.has(tree.Head, tree.Binder)

    def line(self, line: Typed) -> Finding:
        if line.is_trial and self.threads and not self.are_same(self.current.now, line.expr):
            self.subject = self.end = None
            return TRIAL
        may_split = not all(is_linear(thread.start) for thread in self.threads)
        if line.cases is not None and may_split and self.is_empty(line.expr):
            line = as_cases(line)  # its equations cannot hold at once, so they are a list
        if found := self.ordinate(line) or self.second_value(line):
            return found
        e = self.with_definitions(line.expr)
        if line.goes_on:
            return self.resumed(e, line) or self.going_on(e, line)
        if not isinstance(e, Rel):
            return self.expression(e, line)
        if self.subject is not None and self.end is not None and not self.is_after_check:
            self.paused = self.subject, self.end
        if self.condition is not None and (roots := as_roots(e, self.condition)) is not None:
            self.subject = self.end = None
            return self.following(roots, line)
        if isinstance(e.sides[0], tree.Derivative) and (found := self.rate(e, line)):
            return found
        if self.is_definition(e, line):
            for link in e.links() if e.ops[0] == "and" else [e]:
                self.definitions[str(link.sides[0])] = link.sides[-1]
            self.subject = None
            return GIVEN if is_joined(e) else self.calculation(e.sides[1:], e.ops[1:], line)
        if self.is_statement(e):
            return self.statement(e, line)
        if not line.is_in_words and (found := self.beside(e, line)):
            return found
        self.subject, self.end = None, None
        if len(e.ops) > 1 and set(e.ops) == {"="} and e.sides[1].free == e.sides[-1].free:
            return self.equation_worked_on(e, line)
        self.end = e.sides[1] if e.ops[1:] == () and not is_joined(e) else None
        return self.step(self.with_values(e), line)

    def ordinate(self, line: Typed) -> Finding | None:
        """A value of y, once the working on y = x^3 - 3x has come to values of x."""
        opening, e = self.lines[0], line.expr
        if not isinstance(opening, Typed) or not isinstance(e, Rel) or self.condition is None:
            return None
        if line.goes_on or is_joined(e) or set(values_in(e)) != {opening.curve}:
            return None
        if any(side.free for side in e.sides[1:]) or not is_solved(self.condition):
            return None
        points = (values_in(part) for t in self.threads for part in tree.parted("or", t.now))
        heights = (tree.substitute(opening.expr, point) for point in points if point)
        is_on_curve = any(self.judge.is_proved(y, "=", e.sides[1]) for y in heights)
        return self.value_worked_on(e, line, FOLLOWS if is_on_curve else _OTHER_POINT)

    def second_value(self, line: Typed) -> Finding | None:
        """y = 2 after y = -2, where each case, or each value that is chosen, may have its own y."""
        e = line.expr
        if line.goes_on or not isinstance(e, Rel) or is_joined(e):
            return None
        has_cases = any(t.role is Role.CASE or tree.parted("or", t.now)[1:] for t in self.threads)
        for name, value in values_in(e).items():
            old = self.definitions.get(name)
            if old is None or old.free or not (has_cases or is_number(old)):
                continue
            if not self.judge.is_proved(old, "=", value):
                self.definitions[name] = value
                return self.value_worked_on(e, line, _OTHER_CASE)
        for name, value in values_in(e).items() if self.has_chosen else ():
            old = self.known(Sym(name), tree.ZERO).get(name)
            if old is not None and is_number(old) and self.is_other(old, value, line):
                self.threads.clear()  # what held for the first value says nothing of this one
                self.begin(Role.GIVEN, relation(Sym(name), "=", value), None)
                return self.value_worked_on(e, line, _OTHER_CASE)
        return None

    def is_other(self, old: Expr, new: Expr, line: Typed) -> bool:
        return self.judge.link(relation(old, "=", new), line.is_approximate).status == WRONG

    def value_worked_on(self, e: Rel, line: Typed, finding: Finding) -> Finding:
        self.subject = e.sides[0]
        return worst([finding, self.calculation(e.sides[1:], e.ops[1:], line)])

    def rate(self, e: Rel, line: Typed) -> Finding | None:
        """A derivative that was found before: at a known point, or set to a value."""
        own = self.rates.get(e.sides[0])
        if own is None or is_joined(e) or e.sides[-1].free:
            return None
        if own.free and own.free <= self.known(own, tree.ZERO).keys():
            self.subject = e.sides[0]
            found = self.calculation((own, *e.sides[1:]), e.ops, line)
            self.rates[e.sides[0]] = own
            if found.status == WRONG and not e.ops[1:]:
                return Finding(
                    UNCLEAR, "It fails at your last value, but may be an equation to solve."
                )
            return found
        if not own.free or self.judge.is_proved(own, "=", e.sides[-1]):
            return None
        worked = self.calculation((own, *e.sides[1:-1]), e.ops[:-1], line)
        self.begin(Role.GIVEN, relation((own, *e.sides[1:])[-2], e.ops[-1], e.sides[-1]), None)
        self.subject, self.end, self.rates[e.sides[0]] = None, e.sides[-1], own
        return worked

    def statement(self, e: Rel, line: Typed) -> Finding:
        self.subject, self.variable = e.sides[0], ""
        finding = self.calculation(e.sides, e.ops, line)
        if finding.status != WRONG or (equation := self.to_be_solved(e)) is None:
            return finding
        found = [self.calculation(e.sides[:-1], e.ops[:-1], line), self.following(equation, line)]
        if isinstance(e.sides[0], tree.Derivative):
            found.append(Finding(UNCLEAR, "It is no identity, but may be an equation to solve."))
        self.judge.own.pop(e.sides[0], None)
        self.subject, self.end = None, e.sides[-1]
        return worst(found)

    def to_be_solved(self, e: Rel) -> Expr | None:
        """The last link, if it sets an integral, a sum or a chance to a number that it can be."""
        number = e.sides[-1]
        if self.condition is not None or number.free or number.has(tree.Head):
            return None
        if not e.sides[0].has(tree.Binder, tree.Head) or e.has(tree.Indefinite):
            return None
        with suppress(*FAILURES):
            equation = self.with_values(relation(e.sides[-2], e.ops[-1], number))
            if equation.free and not self.are_same(equation, FALSE):
                return equation
        return None

    def equation_worked_on(self, e: Rel, line: Typed) -> Finding:
        """Such as x = 10/2 = 5."""
        first, last = (self.with_values(relation(e.sides[0], "=", e.sides[i])) for i in (1, -1))
        worked = self.calculation(e.sides[1:], e.ops[1:], line)
        finding = self.following(first, line)
        self.worked_on(tree.replaced(self.current.now, {first: last}), worked)
        return worst([worked, finding])

    def is_taken_on_trust(self, line: Typed, finding: Finding, before: list[Judged]) -> bool:
        """It is taken for the problem, which may instead stand in a line that could not be read."""
        if finding.status != RIGHT or not before or before[0].reading is not None:
            return False
        read = [each.finding for each in before if each.reading is not None]
        if not set(read) <= {GIVEN, AFTER_UNREAD}:
            return False
        is_posed = any(t.parent is None and t.first == self.at for t in self.threads)
        return finding == GIVEN or is_posed or (line.goes_on and not read)

    def attempted(self, line: Typed) -> Finding:
        """If it cannot be worked out, a line that begins with = still goes on from it."""
        with suppress(*FAILURES), limited(SECONDS):
            finding = self.line(line)
            return _ESTIMATE if finding.status == WRONG and line.is_estimate else finding
        sides = line.expr.sides if isinstance(line.expr, Rel) else (line.expr,)
        self.end = None if is_joined(line.expr) else self.with_definitions(sides[-1])
        if not line.goes_on:
            self.subject = None if self.end is None else sides[0]
        return UNDECIDED

    def up_to(self, end: int) -> list[Judged]:
        found = []
        for self.at, line in enumerate(self.lines[:end]):  # noqa: B020
            if isinstance(line, Finding):
                found.append(Judged(line))
                continue
            defined = len(self.definitions)
            finding = self.counted_once(line, self.attempted(line))
            self.is_after_check = finding is CHECKED
            if finding == GIVEN and values_in(line.expr) and is_bare_answer(line.expr):
                self.has_chosen |= len(self.definitions) == defined
            if finding.status == WRONG and found and found[-1].reading is None:
                finding = Finding(UNCLEAR, "The line before it could not be read.")
            is_definition = len(self.definitions) > defined
            if not is_definition and self.is_taken_on_trust(line, finding, found):
                finding = AFTER_UNREAD
            is_fault = finding.status == WRONG
            is_check = finding is CHECKED or (is_fault and self.is_after_answer(line))
            found.append(Judged(finding, line.expr, is_fault, is_check=is_check))
        return found

    def judged(self) -> list[Judged]:
        found = self.up_to(len(self.lines))
        self.conclude(found)
        return found

    def conclude(self, found: list[Judged]) -> None:
        """Amend the lines that only the whole working can settle."""
        unread = [at for at, x in enumerate(found) if x.reading is None or x.finding is TRIAL]
        end = max((t.last for t in self.threads), default=0)
        # 3 ≠ -3 under the roots rejects one, though it does not say which.
        denials = [at for at, x in enumerate(found) if at > end and _is_denial(x.reading)]
        for whole in self.threads:
            with suppress(*FAILURES), limited(SECONDS):
                cases = endings.of_cases(self, whole, unread, len(found) - 1)
                widenings = endings.of_widenings(self, whole, [*unread, *denials])
                for at, finding in (*cases, *widenings):
                    is_fault = finding.status in (WRONG, WIDENS)
                    if not found[at].is_fault:
                        found[at] = Judged(finding, found[at].reading, is_fault)
        if self.threads:
            is_whole = self.current.role in (Role.GIVEN, Role.GATHERED)
            is_left = any(each.finding is CHECKING for each in found[self.current.last :])
            found[-1] = found[-1]._replace(is_one_case=not is_whole or is_left)
