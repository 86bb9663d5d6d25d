"""A student's equations and inequalities. One is wrong only if no fair reading explains it."""

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr
from symbolic.grading import conventions, figures
from symbolic.grading.explaining import CASE, GIVEN, Explainer
from symbolic.grading.findings import RIGHT, UNCLEAR, WIDENS, Finding
from symbolic.grading.reading_lines import Typed, values_in
from symbolic.grading.shapes import (
    both,
    boundary,
    branches,
    either,
    finished,
    is_bare_answer,
    is_equation,
    is_exchange,
    is_inequality,
    is_linear,
    is_solved,
    suppositions,
)
from symbolic.grading.solution_sets import unrounded, with_caveat
from symbolic.grading.statements import FAILURES, IS_RIGHT, UNDECIDED
from symbolic.grading.threads import SECONDS, Role, Thread
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.condition import atoms
from symbolic.methods.marking import following, quoting
from symbolic.methods.marking.following import Comparison, Standing
from symbolic.notation.prose import prose, words

_FURTHER_FACT = Finding(UNCLEAR, "It does not follow, but may be a further fact.")
_TEST_POINT = Finding(UNCLEAR, "It may be a value at which the inequality is tested.")
_CHOSEN = Finding(UNCLEAR, "It may choose a value, which need not follow from the line before.")
_IDENTITY = Finding(UNCLEAR, "It is always true, and may be a piece worked out at the side.")


def _is_whole_value(e: Expr) -> bool:
    """n = 12, or a bare 12."""
    values = list(values_in(e).values()) if isinstance(e, tree.Rel) else [e]
    return len(values) == 1 and integer(values[0]) is not None


class Conditions(Explainer):
    # An inequality, taken by the sign of a denominator or of the inside of |...|

    def supposition(self, new: Expr) -> Finding | None:
        """x > 2 after (x + 1)/(x - 2) > 2, where the working goes on."""
        if not is_inequality(new) or not self.later():
            return None
        for whole in self.current.lineage():
            if whole.supposed is not None or not is_inequality(whole.now):
                continue
            taken = (t.supposed for t in whole.children if t.supposed is not None)
            possible = dict.fromkeys(each for e in whole.forms for each in suppositions(e))
            is_sign = any(self.are_same(each, new) for each in possible)
            if is_sign and not any(self.are_same(each, new) for each in taken):
                self.begin(Role.CASE, both(new, whole.now), whole)
                self.current.supposed = new
                return CASE
        return None

    def under_supposition(self, new: Expr, line: Typed) -> Finding | None:
        """A line of such a case need hold only there. One that reaches beyond it gathers the cases."""
        case, supposed = self.current, self.current.supposed
        if supposed is None or case.parent is None or is_equation(new):
            return None
        within = both(supposed, new)
        is_last = not self.later() and len(case.parent.under(Role.CASE)) > 1
        is_gathering = is_last or (len(list(atoms(new))) > 1 and is_solved(new))
        if is_gathering and not self.implies(new, supposed):
            return None
        verdict = following.same(case.now, within, self.domain(case.now, within), SECONDS / 4)
        if verdict.status == PROVED:
            self.go_on(case, within)
            if self.is_empty(within):  # all such lines are the same, whatever slip is in them
                return Finding(UNCLEAR, "It may belong to this case, which has no solutions.")
            if not self.later() and not self.implies(new, supposed):
                return Finding(
                    UNCLEAR, words(prose("It is right only together with {}.", supposed))
                )
            return Finding(RIGHT, words(prose("Right, in the case {}.", supposed)))
        if found := self.rounding(new, line) or self.explained(new):
            return found
        before = case.last if case.last > case.first else case.parent.last
        found = self.fault(verdict, None, before) if verdict.status == REFUTED else UNDECIDED
        self.go_on(case, within, follows=False)
        return found

    # Readings that are only possible

    def aside(self, source: Thread, new: Expr) -> Finding | None:
        """A line that need not follow from any other."""
        old, known = source.now, both(*source.grounds())
        is_point = values_in(new).keys() == values_in(source.start).keys() == new.free
        if is_point and source.parent and new.free > source.parent.letters:
            source = source.parent  # another point, beside the last
        if strangers := new.free.difference(*(t.letters for t in source.lineage())):
            self.begin(Role.GIVEN, new, source)
            above = (x for x in self.lines[: self.at] if isinstance(x, Typed))
            unseen = strangers.difference(*({x.curve, *x.expr.free} for x in above))
            if not unseen:
                return _FURTHER_FACT
            said = f"It brings in the letter {min(unseen)}, and may be a side calculation."
            return Finding(UNCLEAR, said)
        may_resume = any(map(is_inequality, self.later_conditions())) or self.has_unknown_sequel()
        if is_inequality(old) and is_equation(new) and may_resume:
            self.begin(Role.CRITICAL, new, source, is_own=True)
            return Finding(UNCLEAR, "It is an equation, and may be for the critical values.")
        if may_resume and self.is_test_point(source, new):
            self.begin(Role.RESTRICTION, new, source, is_own=True)
            return _TEST_POINT
        if self.is_opening() and is_exchange(old, new):
            self.begin(Role.GIVEN, new, source, is_own=True)
            return Finding(
                UNCLEAR, "It exchanges the letters, and may be for the inverse function."
            )
        if not new.free or not self.is_further_fact(source, new):
            return None
        is_discriminant = new.free < old.free and is_equation(old) and is_inequality(new)
        is_at_odds = self.is_empty(known, new) and not self.ends_with_no_solution()
        if not is_discriminant and (is_at_odds or self.implies(old, new)):
            return None
        is_posed = is_equation(both(old, new)) or self.may_be_second_inequality(new)
        if self.is_opening() and new.free == old.free and is_posed:
            self.add_given(new)
        else:  # in the same letters it may be a slip, and later lines may go on from it alone
            self.begin(Role.GIVEN, new, source, is_own=new.free == old.free and is_posed)
        return _FURTHER_FACT

    def ends_with_no_solution(self) -> bool:
        """Then the equations that open the working may be meant to contradict each other."""
        ends = (line.expr for line in self.later()[-1:] if isinstance(line.expr, tree.Rel))
        return self.is_opening() and any(not e.free and self.is_empty(e) for e in ends)

    def is_test_point(self, source: Thread, new: Expr) -> bool:
        """One more value, once every critical value has been found."""
        if source.role is not Role.CRITICAL or not is_equation(new):
            return False
        is_bare = is_bare_answer(source.now) and is_bare_answer(new)
        return is_bare and self.implies(boundary(source.origin), source.now)

    def is_further_fact(self, source: Thread, new: Expr) -> bool:
        """A discriminant, values put into a formula, or more of a problem that is not yet posed."""
        old, problem = source.now, source.lineage()[-1].forms[0]
        if is_inequality(old) and is_equation(new):
            return self.is_opening() and is_solved(old) and not is_solved(new)
        if self.has_unknown_sequel() and self.may_be_second_inequality(new):
            return True
        letters = problem.free | old.free | new.free
        if len(tree.parted("and", problem)) >= len(letters) or is_solved(old):
            return False
        if new.free < old.free:
            return True
        if not is_equation(both(old, new)):
            return False
        # One equation of a system may be rearranged before the next is written down.
        later = self.later_conditions()
        if any(e.free < letters or is_solved(e) for e in later) or self.has_unknown_sequel():
            return True
        is_standard = all(not atom.sides[1].free for atom in atoms(both(old, new)))
        return self.is_opening() and is_standard

    def dead_end(self, new: Expr) -> Finding | None:
        """One with no solutions, which may be a case, or the test that rules a root out."""
        lineage = self.current.lineage()
        splits = any(True for t in lineage for e in t.forms for _ in branches(e))
        if is_joined(new) and is_inequality(new):  # a sign for each factor
            splits |= any(is_inequality(t.start) and not is_linear(t.start) for t in lineage)
        if not (
            splits and self.later() or self.may_have_false_root() and not new.free
        ) or not self.is_empty(new):
            return None
        self.begin(Role.RESTRICTION, new, self.current, is_own=True)
        return Finding(UNCLEAR, "It cannot hold, but may be a case or a root that is ruled out.")

    def may_have_false_root(self) -> bool:
        roles = (Role.WIDER, Role.CASE, Role.RESTRICTION, Role.CRITICAL)
        if any(t.role is Role.WIDER and is_equation(t.now) for t in self.threads):
            return True  # it may be tested after the true one is written down
        return any(t.role in roles for t in self.current.lineage())

    def other_root(self, new: Expr) -> Finding | None:
        """x = -1 under x = 4, where squaring gave both and the true one was written first."""
        if not new.free or not is_equation(new):
            return None
        for wider in self.threads:
            if wider.role is not Role.WIDER or not is_equation(wider.now):
                continue
            is_root = wider.letters == new.free and self.implies(new, wider.now)
            if is_root and not self.is_empty(new) and not self.are_same(wider.now, tree.TRUE):
                self.begin(Role.RESTRICTION, new, self.current, is_own=True)
                said = f"It may be another root of line {wider.first + 1}, still to be checked."
                return Finding(UNCLEAR, said)
        return None

    def towards_whole_number(self, source: Thread, new: Expr) -> Finding | None:
        """n = 11.75 and then n = 12 under 4n > 47: only the last value is offered as the answer."""
        whole = next((t for t in source.lineage() if is_inequality(t.now)), None)
        if whole is None or len(new.free) != 1 or new.free != whole.now.free:
            return None
        if not is_equation(new) or not is_solved(new):
            return None
        if source is not whole and not is_solved(source.now):
            return None  # it solves the equation above
        later = (line.expr for line in self.later() if not line.goes_on)
        rest = [e for e in later if e.free == new.free or not isinstance(e, tree.Rel)]
        ends = [e for e in rest[-1:] if _is_whole_value(e)]
        if any(not e.free or not self.are_same(e, new) for e in ends):
            self.begin(Role.CRITICAL, new, whole, is_own=True)
            return Finding(UNCLEAR, "It may be a critical value, or a value that is tried.")
        if source is whole or not _is_whole_value(new):
            return None
        found = conventions.whole_number(self, whole.rounded or whole.now, new)
        if found is None and source.is_own:
            found = Finding(UNCLEAR, "It may be a whole number that is found from the value above.")
        if found:
            self.begin(Role.GATHERED, new, whole, is_own=True)
        return found

    def tested(self, source: Thread, new: Expr, line: Typed) -> Finding | None:
        """x = 0 and then 3 < 12 under x < 4.5. Only a last value is offered as the answer."""
        if not is_equation(new) or not is_solved(new):
            return None
        solved = (t for t in source.lineage() if is_inequality(t.now) and is_solved(t.now))
        whole = next((t for t in solved if t.now.free == new.free), None)
        if whole is None or not (line.is_test or self.lines[self.at + 1 :]):
            return None
        self.begin(Role.RESTRICTION, new, whole, is_own=True)
        return _TEST_POINT

    def chosen(self, source: Thread, new: Expr, line: Typed) -> Finding | None:
        """x = 2 under 5 = A(x + 3) + B(x - 2): one equation in so many letters fixes none."""
        if len(new.free) != 1 or not values_in(new):
            return None
        is_loose = len(source.now.free) > 2 and len(list(atoms(source.now))) == 1
        if not line.is_definition and not (is_loose and self.later()):
            return None
        self.begin(Role.GIVEN, new, source, is_own=True)
        return _CHOSEN

    def rough(self, source: Thread, new: Expr) -> Finding | None:
        """x = 33 under 3x = 100. The line does not say how many digits were asked for."""
        if not is_bare_answer(new):
            return None
        for old in filter(None, (source.now, source.rounded)):
            for exact in figures.rough_readings(new, old):
                if self.are_same(old, exact):
                    self.go_on(source, new, follows=False)
                    return Finding(UNCLEAR, figures.CLOSE)
                if self.explained(exact):
                    self.current.rounded = new
                    return Finding(UNCLEAR, figures.CLOSE)
        return None

    def doubted(self, source: Thread, new: Expr) -> Finding | None:
        old, values = source.now, tree.parted("and", new)
        is_list = len(values) > 1 and len(new.free) == 1 and all(map(values_in, values))
        if is_list and not is_solved(old) and self.are_same(old, either(*values)):
            self.go_on(source, either(*values))
            return Finding(UNCLEAR, "These are the roots, but cannot hold at once: write 'or'.")
        edges = source.under(Role.CRITICAL) if is_inequality(new) else []
        has_slip = any(t.is_own for edge in edges for t in edge.family())
        if has_slip and self.are_same(either(*(t.outcome() for t in edges)), boundary(new)):
            self.go_on(source, new, follows=False)
            return Finding(UNCLEAR, "It uses your critical values, which may not be right.")
        doubts = (conventions.doubt(self, t.now, new) for t in source.lineage())
        found, last = next(filter(None, doubts), None), self.current
        is_restricted = last.role is Role.RESTRICTION and is_inequality(last.now)
        if not found and is_restricted and is_equation(new) and not self.implies(old, last.now):
            found = Finding(UNCLEAR, "It may belong to the case on the line before.")
        if found:
            self.begin(Role.GIVEN, new, source, is_own=True)
        return found

    # One line

    def following(self, new: Expr, line: Typed) -> Finding:
        if not self.threads:
            self.begin(Role.GIVEN, new, None)
            return GIVEN
        source = self.source(new)
        try:
            return self.against(source, new, line)
        except FAILURES:  # out of time: the next line still goes on from this one
            if self.current.last != self.at:
                self.depart(source, new)
            raise

    def against(self, source: Thread, new: Expr, line: Typed) -> Finding:
        old = source.now
        compared = following.compared(old, new, self.domain(old, new), SECONDS / 2)
        if compared.standing is Standing.SAME and source is self.current:
            self.go_on(source, new)
            return IS_RIGHT
        if found := self.supposition(new) or self.under_supposition(new, line):
            return found
        if found := conventions.proviso(self, old, new):
            self.go_on(source, new)
            return found
        self.is_unsure = compared.standing is Standing.UNCLEAR
        if found := self.rounding(new, line) or self.explained(new):
            return found
        found = conventions.whole_number(self, source.rounded or old, new)
        if found := found or conventions.estimate(self, source, new, line.is_approximate):
            self.begin(Role.GATHERED, new, source, is_own=True)
            return found
        is_unsure = self.is_unsure
        slip = None
        if compared.standing in (Standing.LOSES, Standing.WIDER):
            slip = following.slip_behind(old, new, compared.verdict, SECONDS / 4)
        is_rearranged = slip is not None and new.free == old.free and len(new.free) > 1
        found = None if is_rearranged else self.aside(source, new)
        found = found or self.dead_end(new) or self.doubted(source, new)
        found = found or self.other_root(new) or self.towards_whole_number(source, new)
        found = found or self.tested(source, new, line) or self.chosen(source, new, line)
        if found := found or self.rough(source, new):
            return found
        if compared.standing is Standing.WIDER and slip is None:
            if source.role is Role.RESTRICTION and source.parent and self.is_empty(old):
                return self.against(source.parent, new, line)  # anything is wider than a dead end
            return self.widening(source, new, compared)
        if is_unsure and slip is not None and slip.loses_root:
            self.begin(Role.CASE, new, source)  # it may be one: the ending shows if a root is lost
            return UNDECIDED
        found = UNDECIDED
        if slip is not None or not is_unsure:
            exact = unrounded(new, source.rounded or old, line.is_approximate)
            witness = None if slip and source.rounded is None else self.witness(source, new, exact)
            found = self.fault(witness or compared.verdict, slip, source.last)
            if witness:
                found = with_caveat(found, new, exact, witness)
        self.depart(source, new)
        return found

    def witness(self, source: Thread, written: Expr, new: Expr) -> Verdict | None:
        """A value that a right line in its place would not fail at too."""
        old = source.rounded or source.now  # the line as the student wrote it
        if any(t.role is Role.CASE and t.parent is source for t in self.current.lineage()):
            old = both(old, new)
        elif (defined := conventions.defined(old, new)) is not None:
            old, new = both(old, defined), both(new, defined)
        elif done := finished("or", old):
            new = either(new, *done)
        elif source.rounded is None and new == written:
            return None
        verdict = following.same(old, new, self.domain(old, new), SECONDS / 8)
        return verdict if verdict.status == REFUTED else None

    def widening(self, source: Thread, new: Expr, compared: Comparison) -> Finding:
        self.begin(Role.WIDER, new, source)
        if new.free and is_equation(new) and self.are_same(new, tree.TRUE):
            return _IDENTITY
        said = (
            "It keeps every solution, but lets in more, such as {}. Check the answers at the end."
        )
        return Finding(WIDENS, words(prose(said, quoting.place(compared.verdict) or "others")))

    def depart(self, source: Thread, new: Expr) -> None:
        """Place a line that does not follow, so that the next is judged against it."""
        beside = [t.role for t in self.current.lineage() if t.parent is source]
        is_single = len(list(atoms(new))) == 1
        if len(source.letters) > 1 and len(tree.parted("and", new)) < len(
            tree.parted("and", source.now)
        ):
            self.begin(Role.PART, new, source, is_own=True)
        elif is_single and beside in ([Role.CASE], [Role.WIDER]):
            self.begin(beside[0], new, source, is_own=True)
        else:
            self.go_on(source, new, follows=False)
