"""Compare one formula with the key. "Right" and "rounded" are proved, and "wrong" is refuted."""

import itertools
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from symbolic.chance.transforms import cuts
from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import SEQUENCE_LETTERS, Expr, lift, relation
from symbolic.expr.values import precision
from symbolic.grading import constants, figures, ranges
from symbolic.grading.findings import (
    RIGHT,
    ROUNDED,
    UNCLEAR,
    WRONG,
    Finding,
    approximately,
    has_values,
    is_value,
    short,
)
from symbolic.grading.tables import from_tables
from symbolic.grading.typed import Decimal, Reading, decimal
from symbolic.kernel import PROVED, REFUTED, Claim, Verdict, in_domain
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.rules.conditions import holds_at
from symbolic.methods.marking import quoting
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.search import propose
from symbolic.search.decide import attempt, decide, needed_conditions
from symbolic.search.hunt import Hunt
from symbolic.search.points import points
from symbolic.search.prover import Prover

BOUNDS = ("markov", "chebyshev")  # whose chance does not equal them
SECONDS = 4.0
_IS_RIGHT = Finding(RIGHT, "Right.")
_UNDECIDED = Finding(UNCLEAR, "It could be neither proved nor refuted.")


def _text(x: object) -> str:
    return str(x).replace("**", "^")


def _only_where(relations: Iterable[Expr], elsewhere: str = "may have no value") -> Finding:
    where = " and ".join(map(_text, relations))
    return Finding(UNCLEAR, f"It is right where {where}, but {elsewhere} elsewhere.")


@dataclass(frozen=True)
class Key:
    expr: Expr
    assumed: Assumptions
    question: Expr | None = None  # which is no answer to itself

    @cached_property
    def variable(self) -> str | None:
        """Of an antiderivative, which is written as an integral or ends in + C."""
        for e in filter(None, (self.question, self.expr)):
            for each in e.find(tree.Indefinite):
                return each.var
        return None if self.question else constants.variable(self.expr, self.assumed.names)

    @cached_property
    def range(self) -> Assumptions:
        return ranges.of_key(self.expr, self.assumed)

    def within(self, more: Assumptions) -> "Key":
        return replace(self, assumed=self.assumed | more)

    def claim(self, left: Expr, op: str, right: Expr) -> Claim:
        e = relation(left, op, right)
        claim = claim_of(e, setting(e, self.range).domain)
        if isinstance(place := cuts.place_of(self.question), tree.Sym):
            inside = claim.domain.given(*(Fact(place - cut, "!=") for cut in cuts.cuts(e, place)))
            claim = claim if inside.is_empty() else replace(claim, domain=inside)
        return ranges.interior(claim) if self.variable or right.has(tree.Pointed) else claim

    def holds(self, left: Expr, op: str, right: Expr) -> bool:
        return _is_proved(self.claim(left, op, right))

    def judge(self, reading: Reading) -> Finding:
        answer, key = reading.expr, self.expr
        unworked = self.unworked(answer)
        if unworked and (self.variable or answer.has(tree.Indefinite, tree.Head)):
            return Finding(UNCLEAR, unworked)
        if key.has(tree.Head):
            return Finding(UNCLEAR, "The value of the key was not found.")
        if self.variable:
            return self.antiderivative(answer, self.variable)
        has_constant = constants.without(answer, set("Cc") - key.free) != answer
        if has_constant and any(self.antiderivative(answer, x).status != WRONG for x in key.free):
            return Finding(
                UNCLEAR, "It has a constant added, and the key is not an antiderivative."
            )
        if tree.is_infinite(answer) and tree.is_infinite(key):
            return _IS_RIGHT if answer == key else Finding(WRONG, "The sign is wrong.")
        found = self.in_main_case(reading) or self.compare(answer, key)
        if found.status == WRONG:
            return self.as_trivial_bound(answer) or self.nearly(reading) or found
        return Finding(UNCLEAR, unworked) if unworked else found

    def as_trivial_bound(self, answer: Expr) -> Finding | None:
        """Where an inequality gives P ≤ 2, a book may give P ≤ 1."""
        if isinstance(self.question, tree.Head) and self.question.name in BOUNDS:
            for end, op in ((tree.ZERO, "<"), (tree.ONE, ">")):
                if rational(answer) == rational(end) and self.holds(self.expr, op, end):
                    return Finding(UNCLEAR, "It is true of every chance, and the key says no more.")
        return None

    def unworked(self, answer: Expr) -> str:
        names = {tree.Sum: "a sum", tree.Product: "a product", tree.Limit: "a limit"}
        names |= {tree.Derivative: "a derivative", tree.Integral: "an integral"}
        is_copy = answer == self.question or (answer == self.expr and answer.has(tree.Binder))
        if is_copy and (self.question != self.expr or answer.has(tree.Binder)):
            return "This copies what is asked for, and does not work it out."
        if (
            isinstance(self.question, tree.Sym)
            and self.question.name in answer.free - self.expr.free
        ):
            return f"This leaves {self.question} to be worked out."
        for head in answer.find(tree.Head):
            return f"This leaves {_text(head)} to be worked out."
        for part in answer.find(tree.Binder):
            if not (isinstance(part, tree.Sum | tree.Product) and self.expr.has(type(part))):
                return f"This leaves {names.get(type(part), 'an integral')} to be worked out."
        return ""

    def antiderivative(self, whole: Expr, x: str) -> Finding:
        key = constants.without(self.expr, set("Cc"))
        answer = constants.without(whole, constants.LETTERS - key.free)
        slope = key.body if isinstance(key, tree.Indefinite) else tree.derivative(key, x)
        found = self.compare(tree.derivative(answer, x), slope, "its derivative")
        if found.status == WRONG:
            return found._replace(feedback=f"Differentiate it to check. {found.feedback}")
        if found.status != RIGHT:
            return found
        if strangers := answer.free - key.free - constants.LETTERS - {x}:
            return Finding(UNCLEAR, f"It is right if {min(strangers)} is a constant.")
        plain = slope if isinstance(key, tree.Indefinite) else key
        place = ranges.jump(answer, plain, x, self.claim(answer, "=", slope).domain)
        if place is not None:
            return Finding(UNCLEAR, f"Its derivative is right, but it jumps at {x} = {place}.")
        may_be_line = self.question is None and constants.may_be_intercept(self.expr, x)
        if may_be_line and not self.holds(whole, "=", self.expr):
            return Finding(UNCLEAR, "It is right if the key's c is a constant of integration.")
        return found

    def in_main_case(self, reading: Reading) -> Finding | None:
        """A mass function is asked for at the values that its variable takes."""
        answer, case = reading.expr, ranges.main_case(self.expr)
        if case is None or answer.has(tree.Cases):
            return None
        value, where = case
        domain = setting(self.expr, self.range).domain
        try:
            inside = ranges.with_whole(Assumptions().given(*where), domain.integers)
            found = replace(self, expr=value).within(inside).judge(reading)
        except InputError:  # what is assumed leaves this case out
            return None
        is_chance = isinstance(self.question, tree.Head) and self.question.name == "P"
        if found.status in (WRONG, UNCLEAR) or is_chance or self.holds(answer, "=", self.expr):
            return found
        totals = ranges.totals(value, where, domain)
        if any(self.holds(total, "=", tree.ONE) for total in totals):
            return found
        return _only_where(where[:2], "the key has another formula")

    def compare(self, answer: Expr, key: Expr, subject: str = "it") -> Finding:
        whole = ranges.whole_powers(answer, self.range) & SEQUENCE_LETTERS
        if whole:
            return self.within(ranges.with_whole(Assumptions(), whole)).compare(
                answer, key, subject
            )
        verdict = decide(self.claim(answer, "=", key), SECONDS).verdict
        if verdict.status == PROVED:
            return self.accepted(verdict)
        if verdict.status != REFUTED:
            return _IS_RIGHT if _are_equal_surds(answer, key) else _UNDECIDED
        if decimal(answer) is None and figures.may_explain(verdict.claim):
            return Finding(UNCLEAR, figures.CLOSE)
        if verdict.point and not has_values(verdict):
            return self.with_gaps(verdict, subject)
        return self.by_custom(verdict) or self.wrong(verdict, subject)

    def with_gaps(self, verdict: Verdict, subject: str) -> Finding:
        """A side has no value somewhere. That alone does not make an answer wrong."""
        claim = verdict.claim
        hunt = Hunt(claim, (), time.monotonic() + SECONDS / 4)
        is_ever_equal = False
        for point in itertools.islice(points(claim), 60):
            failure = hunt.at(point)
            if failure and has_values(failure):
                return self.by_custom(failure) or self.wrong(failure, subject)
            is_ever_equal |= failure is None
        if _is_proved(replace(claim, left=ranges.with_reciprocals(claim.left))):
            return _IS_RIGHT
        if needs := ranges.factorial_needs(claim.left, claim.domain):
            narrower = self.within(ranges.with_whole(Assumptions(), claim.domain.integers))
            if narrower.within(Assumptions().given(*needs)).holds(claim.left, "=", claim.right):
                return _only_where(needs, "has no value")
        if not is_ever_equal and is_value(verdict.values[1]):
            return self.wrong(verdict, subject)
        if claim.left == claim.right:
            return _IS_RIGHT
        return Finding(
            UNCLEAR, f"It may be right, but it or the key has no value at {_at(verdict)}."
        )

    def by_custom(self, verdict: Verdict) -> Finding | None:
        """A failure at n = 1/2 or p = -1 may only show what the key left unsaid."""
        claim, custom = verdict.claim, ranges.customary(self.expr.free, self.range)
        if not custom.relations or verdict.point is None:
            return None
        usual = self.within(custom).claim(claim.left, "=", claim.right)
        if in_domain(usual.domain, verdict.point) or not _is_proved(usual):
            return None
        said = [
            *(f"{name} is whole" for name in sorted(custom.names)),
            *map(_text, custom.relations),
        ]
        return Finding(UNCLEAR, f"It is right if {' and '.join(said)}, which the key does not say.")

    def accepted(self, verdict: Verdict) -> Finding:
        """Equal only on a part of the key's range, as ln x is to ln |x|, is for the teacher."""
        claim = verdict.claim
        own = needed_conditions(Claim(claim.right, "=", tree.ZERO, claim.domain))
        domain = claim.domain.given(*(each.fact for each in own if not each.ranges))
        narrowing = []
        for each in verdict.conditions:
            if each in own or each.ranges or ranges.follows(each.fact, domain):
                continue
            if each.fact.op != "!=" or ranges.has_gap(each.fact.expr, domain):
                narrowing.append(each)
        if narrowing:
            return _only_where(r for r, _ in wording.condition_words(narrowing, domain))
        return _IS_RIGHT

    def nearly(self, reading: Reading) -> Finding | None:
        """For a number that is not the key: is one of them the other, rounded?"""
        answer, key = reading.expr, self.expr
        if key.free or answer.free or tree.is_infinite(key) or tree.is_infinite(answer):
            return None
        number, typed = decimal(answer), decimal(key)
        if typed and not self.question and typed.unit < 1 and typed.digits >= 100:
            is_finer = number is None or number.unit < typed.unit
            if is_finer and Key(answer, self.assumed).is_rounding(*typed):
                return Finding(UNCLEAR, "It is right if the key is rounded, and wrong if not.")
        if number is None:
            return None
        found = self.rounding(number, reading.goes_on)
        if (found is None or found.status == WRONG) and self.is_from_tables(number):
            return Finding(ROUNDED, "Right, to the accuracy of four-figure tables.")
        return found

    def is_from_tables(self, number: Decimal) -> bool:
        keys = (Key(e, self.assumed) for e in from_tables(self.expr))
        return number.digits >= 10 and any(key.is_rounding(*number) for key in keys)

    def is_between(self, low: fmpq, high: fmpq) -> bool:
        key = self.expr
        if (exact := rational(key)) is not None and not low <= exact <= high:
            return False
        if key.has(tree.Enclosed):  # no proof speaks of such a root, but it can be evaluated
            with suppress(Unsure), precision(128):
                return holds_at(relation(low, "<=", key, "<=", high), {})
        return self.holds(lift(low), "<=", key) and self.holds(key, "<=", lift(high))

    def is_rounding(self, value: fmpq, unit: fmpq, digits: int) -> bool:
        """Just below a power of ten, two digits reach one place further."""
        inward = unit / (20 if digits == 10 else 2)
        below, above = (inward, unit / 2) if value > 0 else (unit / 2, inward)
        return self.is_between(value - below, value + above)

    def rounding(self, number: Decimal, goes_on: bool) -> Finding | None:
        value, unit, digits = number
        if not digits:
            return None
        if digits >= 10 and self.is_rounding(value, unit, digits):
            return Finding(ROUNDED, "Right, but rounded.")
        further = value + (unit if value > 0 else -unit)
        if digits >= 10 and goes_on and self.is_between(*sorted((value, further))):
            return Finding(ROUNDED, "Right, as far as the digits go.")
        if digits < 10 and self.is_rounding(value, unit / 10, digits * 10):
            return Finding(UNCLEAR, "It is a right rounding only if a final 0 was dropped.")
        while unit >= 1 and digits % 10 == 0 and digits >= 100:
            unit, digits = unit * 10, digits // 10
            if self.is_rounding(value, unit, digits):
                return Finding(
                    UNCLEAR, "It is right if its final zeros are a rounding, and wrong if exact."
                )
        if digits < 10 and self.is_between(value - unit / 2, value + unit / 2):
            beyond = (value + further) / 2  # 0.25 rounds to 0.3, so 0.2 came another way
            if not self.is_between(beyond, beyond):
                said = "If it is a rounding, it is too rough: give the exact value, or more digits."
                return Finding(WRONG, said)
        if digits >= 100 and self.is_between(value - unit * 2, value + unit * 2):
            return Finding(
                WRONG, "It is close, but the last digit is wrong: round only at the end."
            )
        return None

    def slips(self, verdict: Verdict) -> Iterator[tuple[Expr, str]]:
        """What the answer may be instead of the key, as the values at the failure suggest."""
        key = verdict.claim.right
        got, wanted = (approximately(x) for x in verdict.values)
        if got is None or wanted is None or not wanted:
            return
        if abs(got + wanted) < 1e-8:
            yield -key, "The sign is wrong."
        if abs(got + wanted - 1) < 1e-8 and (key.free or 0 < wanted < 1):
            yield 1 - key, "This is the complement: 1 minus the right answer."
        if abs(got * wanted - 1) < 1e-8:
            yield 1 / key, "This is upside down."
        what = "It" if wanted > 0 else "Its size"  # -4 is not larger than -1
        for k in (*range(2, 13), 100):
            if abs(got - k * wanted) < 1e-8 * abs(got):
                yield k * key, f"{what} is too large by a factor of {k}."
            if abs(k * got - wanted) < 1e-8 * abs(wanted):
                yield key / k, f"{what} is too small by a factor of {k}."

    def wrong(self, verdict: Verdict, subject: str = "it") -> Finding:
        answer, key = verdict.claim.left, verdict.claim.right
        said = []
        with suppress(InputError, Unsure):
            slips = (text for e, text in self.slips(verdict) if self.holds(answer, "=", e))
            if slip := next(slips, ""):
                said.append(slip)
        strangers = sorted(answer.free - key.free - {self.variable})
        if verdict.point:
            got, wanted = (short(x, verdict) for x in verdict.values)
            said.append(f"At {_at(verdict)} {subject} is {got}, but should be {wanted}.")
        if {name.swapcase() for name in strangers} & key.free:
            said.append("Capital and small letters differ.")
        elif strangers:
            said.append(f"The answer should not depend on {', '.join(strangers)}.")
        return Finding(WRONG, " ".join(said) or self.wrong_number(verdict), has_values(verdict))

    def wrong_number(self, verdict: Verdict) -> str:
        got, wanted = (approximately(x) for x in verdict.values)
        if got is None or wanted is None:
            return f"It is {short(verdict.values[0], verdict)}, which is not the answer."
        number = decimal(verdict.claim.left)
        if number and number.digits >= 10 and 0 < wanted < 1:
            rest, margin = 1 - number.value, number.unit / 2
            if self.is_between(rest - margin, rest + margin):
                return "This is the complement: 1 minus the right answer."
        if got == wanted:
            return "It is close, but not exact."
        return f"It is too {'large' if got > wanted else 'small'}."


def _at(verdict: Verdict) -> str:
    point = sorted((verdict.point or {}).items())
    return ", ".join(f"{name} = {words((quoting.number(x, verdict),))}" for name, x in point)


def _is_proved(claim: Claim) -> bool:
    prover = Prover(time.monotonic() + SECONDS / 8)
    return attempt(claim, needed_conditions(claim), prover).status == PROVED


def _are_equal_surds(answer: Expr, key: Expr) -> bool:
    """Angles too many for one proof are turned into roots, each with a proof of its own."""
    difference, nowhere = answer - key, Domain()
    if difference.free:
        return False
    roots = {}
    with suppress(Rejected, Unsure):
        for part in difference.find(tree.Call):
            if tree.PI in part.walk():
                value = propose.evaluated(part, nowhere)
                if _is_proved(Claim(part, "=", value, nowhere)):
                    roots[part] = value
    return bool(roots) and _is_proved(
        Claim(tree.replaced(difference, roots), "=", tree.ZERO, nowhere)
    )
