"""A student's expressions: each goes on from the one before, or stands beside the working."""

import itertools

from symbolic.chance.question import questions
from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr, Rel, Sym, relation
from symbolic.grading.conditions import Conditions
from symbolic.grading.explaining import GIVEN
from symbolic.grading.findings import RIGHT, UNCLEAR, WIDENS, WRONG, Finding
from symbolic.grading.reading_lines import Typed, values_in
from symbolic.grading.shapes import is_number, is_solved
from symbolic.grading.statements import FOLLOWS, IS_RIGHT, Judge
from symbolic.grading.threads import SECONDS
from symbolic.grading.typed import decimal
from symbolic.notation.reading.assumptions import Assumptions

CHECKING = Finding(UNCLEAR, "It may begin a check of the answer.")
_APART = Finding(
    UNCLEAR, "It does not equal the line before, and may be a new calculation. Begin a step with =."
)
_GENERAL = Finding(
    UNCLEAR, "It may use a general formula, whose letters have not been given values."
)
_VALUES_PUT = Finding(UNCLEAR, "It may put in values for the letters, which are not written down.")
_CONSTANTS = frozenset("CcKk")  # of integration
_RANKS = (WRONG, UNCLEAR, WIDENS, RIGHT)


def worst(findings: list[Finding]) -> Finding:
    return min(findings, key=lambda each: (_RANKS.index(each.status), each == IS_RIGHT))


class Calculations(Conditions):
    def __init__(self, lines: list[Typed | Finding], assumed: Assumptions) -> None:
        read = [
            line.expr for line in lines if isinstance(line, Typed) and not line.expr.has(tree.Head)
        ]
        super().__init__(lines, Context(assumed).knowing(tree.Add((tree.ZERO, *read))).assumed)
        self.judge = Judge(self.assumed, SECONDS / 2)
        self.end: Expr | None = None  # the expression that a line beginning with = goes on from
        self.subject: Expr | None = None  # what that calculation is of
        self.variable = ""  # of an indefinite integral in it, so that a constant may change
        self.paused: tuple[Expr, Expr] | None = None  # the subject and end, before a substitution
        self.is_after_check = False
        self.set_aside: list[Expr] = []  # each calculation that a line with no = stood apart from
        self.stated = assumed.names.union(  # the letters of the givens
            *(e.free for e in (*assumed.relations, *assumed.stated)),
            *(each.parameters for each in assumed.variables),
        )
        self.general: set[str] = set()  # letters that a formula brought in, as in E(X) = np
        self.definitions: dict[str, Expr] = {}
        self.rates: dict[Expr, Expr] = {}  # what the student found for each derivative

    def link(self, left: Expr, op: str, right: Expr, line: Typed) -> Finding:
        link = relation(left, op, right)
        for each in left.find(tree.Indefinite):
            self.variable = each.var
        finding = self.judge.link(link, line.is_approximate)
        if finding.status == WRONG and (known := self.known(left, right)):
            put = relation(tree.substitute(left, known), op, right)
            finding = self.judge.link(put, line.is_approximate)
        own = self.with_own_rates(left)
        if finding.status == WRONG and own != left and self.judge.is_proved(own, op, right):
            finding = FOLLOWS
        if finding.status == WRONG and self.variable and not link.has(tree.Indefinite):
            rates = (tree.derivative(side, self.variable) for side in link.sides)
            if link.free & _CONSTANTS and self.judge.is_proved(next(rates), "=", next(rates)):
                finding = IS_RIGHT if right.free & _CONSTANTS else _VALUES_PUT
        return finding

    def step_of(self, left: Expr, op: str, right: Expr, line: Typed) -> Finding:
        """No slip makes a new letter, so a link that gains one may quote a formula or a form."""
        finding = self.link(left, op, right, line)
        if finding.status != WRONG:
            return finding
        fresh = right.free - left.free
        if self.at and not left.has(tree.Head, tree.Binder):  # D = b^2 - 4ac = 25 - 24
            before = (x.expr.free for x in self.lines[: self.at] if isinstance(x, Typed))
            fresh |= left.free.difference(*before)
        if self.variable or right.has(tree.Indefinite):
            fresh -= _CONSTANTS
        self.general |= fresh.difference(self.stated, *(t.letters for t in self.threads))
        return _GENERAL if self.general & (left.free ^ right.free) else finding

    def calculation(self, sides: tuple[Expr, ...], ops: tuple[str, ...], line: Typed) -> Finding:
        links = zip(sides, ops, sides[1:], strict=False)
        found = [self.step_of(left, op, right, line) for left, op, right in links]
        self.end = sides[-1]
        if isinstance(self.subject, tree.Head) and set(ops) == {"="} and not questions(self.end):
            self.judge.own[self.subject] = self.end
        if isinstance(self.subject, tree.Derivative) and self.end.free:
            self.rates[self.subject] = self.end
        return worst(found or [GIVEN])

    def with_own_rates(self, e: Expr) -> Expr:
        """With what the student found for each derivative in it, at whatever point it is taken."""
        own = {d: rate for d, rate in self.rates.items() if d != e}
        for d in e.find(tree.Derivative):
            if (rate := own.get(tree.derivative(d.body, d.var))) is not None:
                own[d] = tree.substitute(rate, {d.var: d.point})
        return tree.replaced(e, own)

    def known(self, left: Expr, right: Expr) -> dict[str, Expr]:
        """The values found so far, of the letters that a link does away with."""
        values: dict[str, Expr] = {}
        for thread in self.threads:
            values |= values_in(thread.rounded or thread.now)
        return {name: e for name, e in values.items() if name in left.free - right.free}

    def expression(self, e: Expr, line: Typed) -> Finding:
        """One on its own: a next step, the bare answer to an equation, or a new calculation."""
        old = self.condition
        is_after_condition = old is not None and self.subject is None
        if old is not None and is_after_condition and not e.free and len(old.free) == 1:
            answer = relation(Sym(min(old.free)), "=", e)
            if not e.has(tree.Head) and self.are_same(old, answer):
                self.go_on(self.current, answer)
                self.end = e
                return IS_RIGHT
            if self.end is None and not e.has(tree.Head, tree.Binder):
                self.end = self.subject = e
                return Finding(UNCLEAR, "It is a number on its own: say what it is the value of.")
            if values_in(old) and any(each.goes_on for each in self.later()[:1]):
                self.end = self.subject = e
                return CHECKING
            if isinstance(e, tree.Add) and not self.judge.is_proved(self.end or e, "=", e):
                return self.note(e, "It may be a note of what is done to both sides.")
        if self.subject is None and self.paused and self.judge.is_proved(self.paused[1], "=", e):
            (self.subject, self.end), self.paused = self.paused, None
        elif self.may_be_note(e):
            return self.note(e, "It stands alone, and may be a note or a side calculation.")
        is_done = old is not None and is_solved(old)
        if self.starts_afresh(e) or (
            is_after_condition and (self.end is None or (is_done and e.free))
        ):
            self.end = self.subject = e
            return GIVEN
        is_other = self.end is not None and self.link(self.end, "=", e, line).status == WRONG
        if self.end is not None and is_other and not self.is_meant_as_step(self.end, e):
            self.set_aside.append(self.end)
            self.end = self.subject = e
            return _APART
        return self.going_on(e, line)

    def is_meant_as_step(self, old: Expr, new: Expr) -> bool:
        """A line with no = claims nothing, unless it is plainly the one before, worked further."""
        later = (line.expr for line in self.later() if not isinstance(line.expr, Rel))
        if any(self.judge.is_proved(old, "=", e) for e in later):
            return False  # the calculation is taken up again, so this may be a piece of it
        if any(self.judge.is_proved(e, "=", new) for e in self.set_aside):
            return False  # it takes up an earlier one
        if self.judge.slip(old, new):
            return new not in old.walk() or is_number(new)  # 3·2 under 6 - 3·2 is only a piece
        if not new.free <= (old.free | _CONSTANTS if self.variable else old.free):
            return False
        if old.has(tree.Head, tree.Binder):
            return True
        if old.free:
            return not (self.set_aside or self.is_dropped(new) or self.is_rate(old, new))
        if not is_number(new) and self.uses_result(old, new):
            return False
        is_under_way = self.subject not in (None, old) and not self.set_aside
        return not is_number(old) and (is_number(new) or is_under_way)

    def uses_result(self, old: Expr, new: Expr) -> bool:
        """√25 under 9 + 16 is the next calculation."""
        return any(self.judge.is_proved(old, "=", each) for each in new.find(tree.Num))

    def is_dropped(self, e: Expr) -> bool:
        """Does the next line stand apart from it too, as the cells of a grid do?"""
        after = (x.expr for x in self.later()[:1] if not x.goes_on and not isinstance(x.expr, Rel))
        return any(not self.judge.is_proved(e, "=", each) for each in after)

    def is_rate(self, a: Expr, b: Expr) -> bool:
        """Is one the derivative of the other? What was asked is not always written down."""
        pairs = ((f, g, x) for f, g in ((a, b), (b, a)) for x in sorted(f.free))
        return any(self.judge.is_proved(tree.derivative(f, x), "=", g) for f, g, x in pairs)

    def changes_letters(self, old: Expr, new: Expr) -> Finding | None:
        """Values may have been put into a formula, or a unit written after a number."""
        if old.has(tree.Head, tree.Derivative) or new.has(tree.Head, tree.Derivative):
            return None
        is_plain = not (old.has(tree.Binder) or new.has(tree.Binder) or self.variable)
        if is_plain and not old.free and new.free:
            return Finding(
                UNCLEAR, f"It brings in the letter {min(new.free)}, which may be a unit."
            )
        unknown = old.free - new.free - self.known(old, new).keys()
        if self.variable:
            unknown -= {self.variable, *_CONSTANTS}
        if not unknown or self.judge.slip(old, new):
            return None
        if all(self.judge.is_proved(tree.derivative(old, x), "=", tree.ZERO) for x in unknown):
            return None
        return _VALUES_PUT

    def note(self, e: Expr, said: str) -> Finding:
        if any(each.goes_on for each in self.later()[:1]):
            self.end = self.subject = e
        return Finding(UNCLEAR, said)

    def may_be_note(self, e: Expr) -> bool:
        """(1) + (2), or a factor: with no = before it, it need not go on from an equation's side."""
        old, end = self.condition, self.end
        if end is None or self.starts_afresh(e):
            return False
        if old is None:  # after a definition that broke into a calculation
            if self.subject is not None or self.paused is None:
                return False
        elif not self.is_after_check:
            is_finished = decimal(end) is not None and decimal(e) is None and not e.free
            if self.subject is not None or (is_solved(old) and not is_finished):
                return False
        return not self.judge.is_proved(end, "=", e)

    def resumed(self, e: Expr, line: Typed) -> Finding | None:
        """A line that begins with = may go on from the calculation that u = x^2 + 1 broke into."""
        if self.paused is None or self.subject is not None:
            return None
        subject, end = self.paused
        first = e.sides[0] if isinstance(e, Rel) else e
        uses_name = not line.expr.free.isdisjoint(self.definitions)
        is_integral = all(x.has(tree.Integral, tree.Indefinite, tree.Bar) for x in (end, first))
        if not (uses_name or is_integral or self.judge.is_proved(end, "=", first)):
            return None
        if self.end is not None and self.judge.is_proved(self.end, "=", first):
            return None
        self.subject, self.end, self.paused = subject, end, None
        found = self.going_on(e, line)
        if found.status == WRONG and first.has(tree.Indefinite) and not first.free <= end.free:
            return Finding(UNCLEAR, "It changes the variable, and could not be checked.")
        return found

    def with_definitions(self, e: Expr) -> Expr:
        """An integral with respect to u = g(x) is one with respect to x, with the factor g'(x)."""
        changed: dict[Expr, Expr] = {}
        for each in e.find(tree.Indefinite):
            inner = self.definitions.get(each.var)
            if inner is not None and len(inner.free) == 1:
                x = min(inner.free)
                body = each.at(inner) * tree.derivative(inner, x)
                changed[each] = tree.Indefinite(body, x, Sym(x))
        return tree.substitute(tree.replaced(e, changed), self.definitions)

    def going_on(self, e: Expr, line: Typed) -> Finding:
        sides, ops = (e.sides, e.ops) if isinstance(e, Rel) else ((e,), ())
        if is_joined(e):
            return Finding(UNCLEAR, "It goes on from an expression, but is a condition.")
        if self.end is None:
            self.subject = sides[0]
            finding = self.calculation(sides, ops, line)
            if self.condition is not None:
                return worst(
                    [
                        finding,
                        Finding(UNCLEAR, "There is no expression before it to compare it with."),
                    ]
                )
            return finding
        before = self.end
        finding = self.calculation((before, *sides), ("=", *ops), line)
        for at, pair in enumerate(itertools.pairwise((before, *sides))):
            if finding.status == WRONG and (doubt := self.changes_letters(*pair)):
                head = self.calculation((before, *sides[:at]), ("=", *ops)[:at], line)
                return worst([doubt, head, self.calculation(sides[at:], ops[at:], line)])
        if (
            isinstance(self.condition, Rel)
            and self.condition.ops[1:] == ()
            and self.condition.sides[1] == before
        ):
            self.worked_on(Rel(self.condition.ops, (self.condition.sides[0], sides[-1])), finding)
        return finding

    def worked_on(self, e: Expr, finding: Finding) -> None:
        """The right side of the last condition has been calculated further."""
        if finding.status == RIGHT and not self.are_same(self.current.now, e):
            self.current.rounded, self.current.last = e, self.at
        else:
            self.go_on(self.current, e, follows=finding.status == RIGHT)

    def starts_afresh(self, e: Expr) -> bool:
        """A new question, after the value of another."""
        return (
            isinstance(e, tree.Head)
            and self.end is not None
            and not questions(self.end)
            and e != self.subject
        )
