"""One link of a calculation: is it true, or does it follow from the student's own earlier values?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from symbolic.chance.problems import without_questions
from symbolic.chance.question import ask, questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Head, Rel, relation
from symbolic.grading.figures import CLOSE, half_unit_above, may_be_worked_with, rounds
from symbolic.grading.findings import RIGHT, UNCLEAR, WRONG, Finding, has_values, short
from symbolic.grading.shapes import is_number, rounds_to_whole
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.methods.marking import following, quoting, slips
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.search.decide import decide
from symbolic.search.tactics import approximately

FAILURES = (InputError, Unsure, Undefined, Rejected)
NEAR = 0.03  # of a value, by which rounded figures in a calculation may move it
IS_RIGHT = Finding(RIGHT, "Right.")
FOLLOWS = Finding(RIGHT, "It follows from your earlier values.")
TO_WHOLE = Finding(UNCLEAR, "It may be rounded to a whole number.")
UNDECIDED = Finding(UNCLEAR, "It could be neither proved nor refuted.")


def _formulas(e: Expr) -> Iterator[Expr]:
    """What a student may work a mean or a chance out from. None is used until it is proved."""
    match e:
        case Head("Var", (g,)) if not isinstance(g, Rel):
            yield ask("E", g**2) - ask("E", g) ** 2
            terms = [slips.scaled(term) for term in tree.terms_of(g)]
            yield tree.total(a**2 * ask("Var", x) for a, x in terms if x != tree.ONE)
        case Head("SD", (g,)):
            yield tree.call("sqrt", ask("Var", g))
        case Head("E", (g,)) if not isinstance(g, Rel):
            terms = [slips.scaled(term) for term in tree.terms_of(g)]
            yield tree.total(a if x == tree.ONE else a * ask("E", x) for a, x in terms)
        case Head("P", (Rel(("|",), (a, b)),)):
            yield ask("P", b, given=a) * ask("P", a) / ask("P", b)
            yield from (ask("P", tree.joined("and", x)) / ask("P", b) for x in ((a, b), (b, a)))


@dataclass
class Judge:
    assumed: Assumptions
    seconds: float
    own: dict[Expr, Expr] = field(default_factory=dict)  # the student's value of each E, Var and P

    def verdict(self, link: Rel, seconds: float = 0) -> Verdict:
        seconds, assumed, resolved = seconds or self.seconds / 2, self.assumed, None
        e: Expr = link
        if questions(link):
            resolved = without_questions(link, assumed, seconds)
            e, assumed = resolved.expr, resolved.working.context.assumed
        verdict = decide(claim_of(e, setting(e, assumed).domain), seconds).verdict
        return resolved.trusted(verdict) if resolved else verdict

    def is_proved(self, left: Expr, op: str, right: Expr) -> bool:
        with suppress(*FAILURES):
            return self.verdict(relation(left, op, right), self.seconds / 8).status == PROVED
        return False

    def value(self, e: Expr) -> Expr:
        return without_questions(e, self.assumed, self.seconds / 4).expr if questions(e) else e

    def _with_own_values(self, link: Rel) -> Iterator[Rel]:
        """Each is true if the link follows from what the student found before."""
        left, right = link.sides
        if any(head in self.own for head in questions(link)):
            yield Rel(link.ops, tuple(tree.replaced(side, self.own) for side in link.sides))
        mended: dict[
            Expr, Expr
        ] = {}  # a number that was copied down stands for what it was said to be
        for head, value in self.own.items():
            copies = (
                e for e in right.walk() if e == value or rational(e) == rational(value) is not None
            )
            mended |= {e: head for e in copies if e != right}
        if questions(left):
            for e, head in mended.items():
                yield relation(left, link.ops[0], tree.replaced(right, {e: head}))
            if len(mended) > 1:
                yield relation(left, link.ops[0], tree.replaced(right, mended))
        chances = (1 - head for head in self.own if isinstance(head, Head) and head.name == "P")
        for formula in (*_formulas(left), *(chances if isinstance(left, Head) else ())):
            if any(head in self.own for head in questions(formula)) and self.is_proved(
                left, "=", formula
            ):
                yield relation(tree.replaced(formula, self.own), link.ops[0], right)

    def _is_rounded(self, link: Rel, is_stated: bool) -> bool:
        with suppress(*FAILURES):
            exact = self.value(link.sides[0])
            return link.ops == ("=",) and following.is_rounding(
                link.sides[1], exact, Domain(), self.seconds / 8, is_stated
            )
        return False

    def link(self, link: Rel, is_approximate: bool = False) -> Finding:
        verdict, others = None, list[Rel]()
        with suppress(*FAILURES):
            verdict = self.verdict(link)
        if verdict is not None and verdict.status == PROVED:
            return IS_RIGHT
        for other in self._with_own_values(link) if self.own else ():
            if self.is_proved(other.sides[0], other.ops[0], other.sides[1]):
                return FOLLOWS
            others.append(other)
        if verdict is None or verdict.status != REFUTED:
            return UNDECIDED
        if any(self._is_rounded(x, is_approximate) for x in (verdict.claim.statement, *others)):
            return Finding(RIGHT, "Right, but rounded.")
        if verdict.point and not has_values(verdict):
            return Finding(UNCLEAR, f"A side has no value at {words(quoting.place(verdict))}.")
        pairs = (verdict.claim.sides, *(x.sides for x in (link, *others)))
        if link.ops == ("=",) and any(rounds(*pair) for pair in pairs):
            return Finding(UNCLEAR, CLOSE)
        if link.ops == ("=",) and (said := self.slip(*link.sides)):
            return Finding(WRONG, said)
        if self._may_be_rounding(verdict, link, is_approximate):
            return Finding(UNCLEAR, CLOSE)
        if link.ops == ("=",) and rounds_to_whole(*link.sides):
            return TO_WHOLE
        return Finding(WRONG, _shown(link, verdict))

    def _may_be_rounding(self, verdict: Verdict, link: Rel, is_approximate: bool) -> bool:
        """A calculation with figures from a table is not exact."""
        left, right = (approximately(side, verdict.point) for side in verdict.claim.sides)
        if left is None or right is None:
            return False
        is_whole = is_number(link.sides[1]) and not link.sides[1].has(tree.Div) and right % 1 == 0
        numbers = link.sides[1].find(tree.Num)
        halves = (float(half_unit_above(n, True).value - n.value) for n in numbers)
        if is_approximate and is_whole and right and abs(left - right) <= max([0.5, *halves]):
            return True  # to the nearest whole number or ten, as in 10/3 ≈ 3 or 180.3 ≈ 200
        if may_be_worked_with(verdict.claim.left, verdict.claim.right, verdict.point):
            return True
        if abs(left - right) > NEAR * abs(left):
            return False
        figures = [n for n in link.sides[1].find(tree.Num) if n.places > 1]
        if link.sides[1] in figures and not is_approximate:
            return False
        return is_approximate or abs(left - right) <= sum(10.0**-n.places for n in figures) * max(
            1, abs(left)
        )

    def slip(self, left: Expr, right: Expr) -> str:
        shown = (None, *right.walk())
        likely = (x for x in slips.of_expression(left) if x.keeps in shown or is_number(right))
        found = [x for x in likely if self.is_proved(x.line, "=", right)]
        return words(found[0].said) if found and not following.is_in_doubt(found) else ""


def _constants(link: Rel) -> set[str]:
    """The letters that stand only as a term of their own, and not in an integral."""
    terms = [
        t for side in link.sides for t in (side.children if isinstance(side, tree.Add) else (side,))
    ]
    used = (t.free for t in terms if not isinstance(t, tree.Sym))
    return set(link.free.difference(*used))


def _shown(link: Rel, verdict: Verdict) -> str:
    if link.has(tree.Indefinite):  # the verdict is about the derivatives, which have no + C
        point = {n: x for n, x in (verdict.point or {}).items() if n not in _constants(link)}
        at = " and ".join(f"{n} = {words((quoting.number(x, verdict),))}" for n, x in point.items())
        return f"The two sides have different derivatives{f' at {at}' if at else ''}."
    at = words(quoting.place(verdict)) if verdict.point else ""
    sides = zip(link.sides, (short(x, verdict) for x in verdict.values), strict=True)
    said = [f"{words((e,))} is {x}" for e, x in sides if not _is_own_value(e, x)]
    if not said:
        return f"{words((link,))} is false."
    text = ", but ".join(said) if said[1:] else f"{said[0]}, so this is false"
    return f"At {at}, {text}." if at else f"{text}."


def _is_own_value(e: Expr, value: str) -> bool:
    return isinstance(e, tree.Num) or words((e,)) == value
