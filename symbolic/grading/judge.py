"""Compare one formula with the key. "Right" and "rounded" are proved, and "wrong" is refuted."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq

from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Sym, lift, relation
from symbolic.grading.typed import Decimal, Reading, decimal
from symbolic.kernel import PROVED, REFUTED, Claim, Verdict
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.search.decide import attempt, decide, needed_conditions
from symbolic.search.prover import Prover
from symbolic.search.tactics import is_true

RIGHT, ROUNDED, WRONG, UNCLEAR = "right", "rounded", "wrong", "unclear"
SECONDS = 4.0
Finding = tuple[str, str]  # a status, and feedback
_CONSTANTS = ("C", "c", "K", "k")


def _text(x: object) -> str:
    return str(x).replace("**", "^")


def _constant(e: Expr, names: tuple[str, ...]) -> tuple[Expr, bool]:
    """Without a constant of integration at its end; and was there one?"""
    *terms, last = tree.terms_of(e)
    rest = tree.total(terms)
    has_one = bool(terms) and isinstance(last, Sym) and last.name in set(names) - rest.free
    return (rest, True) if has_one else (e, False)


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
        rest, has_constant = _constant(self.expr, ("C", "c"))
        if (
            has_constant
            and self.question is None
            and not self.expr.free - rest.free & self.assumed.names
        ):
            return "x" if "x" in rest.free else min(rest.free) if len(rest.free) == 1 else None
        return None

    def claim(self, left: Expr, op: str, right: Expr) -> Claim:
        e = relation(left, op, right)
        return claim_of(e, setting(e, self.assumed).domain)

    def holds(self, left: Expr, op: str, right: Expr) -> bool:
        claim = self.claim(left, op, right)
        prover = Prover(time.monotonic() + SECONDS / 8)
        return attempt(claim, needed_conditions(claim), prover).status == PROVED

    def judge(self, reading: Reading) -> Finding:
        answer, key = reading.expr, self.expr
        unworked = self.unworked(answer)
        if unworked and (self.variable or answer.has(tree.Indefinite)):
            return UNCLEAR, unworked
        if self.variable:
            return self.antiderivative(answer, self.variable)
        if _constant(answer, tuple(set("Cc") - key.free))[1] and key.free:
            return UNCLEAR, "It has a constant added, and the key is not an antiderivative."
        if tree.is_infinite(answer) and tree.is_infinite(key):
            return (RIGHT, "Right.") if answer == key else (WRONG, "The sign is wrong.")
        verdict = decide(self.claim(answer, "=", key), SECONDS).verdict
        if verdict.status != REFUTED:
            return (UNCLEAR, unworked) if unworked else self.accepted(verdict)
        if not key.free and not tree.is_infinite(key) and (number := decimal(answer)):
            return self.rounding(number, reading.goes_on) or self.wrong(verdict)
        return self.wrong(verdict)

    def unworked(self, answer: Expr) -> str:
        names = {tree.Sum: "a sum", tree.Product: "a product", tree.Limit: "a limit"}
        names |= {tree.Derivative: "a derivative", tree.Integral: "an integral"}
        is_copy = answer == self.question or (answer == self.expr and answer.has(tree.Binder))
        if is_copy and (self.question != self.expr or answer.has(tree.Binder)):
            return "This copies the question, and does not work it out."
        for part in answer.find(tree.Binder):
            if not (isinstance(part, tree.Sum | tree.Product) and self.expr.has(type(part))):
                return f"This leaves {names.get(type(part), 'an integral')} to be worked out."
        return ""

    def antiderivative(self, answer: Expr, x: str) -> Finding:
        key = _constant(self.expr, ("C", "c"))[0]
        answer = _constant(answer, tuple(set(_CONSTANTS) - key.free))[0]
        slope = key.body if isinstance(key, tree.Indefinite) else tree.derivative(key, x)
        claim = self.claim(tree.derivative(answer, x), "=", slope)
        verdict = decide(claim, SECONDS).verdict
        if verdict.status == REFUTED:
            return WRONG, f"Differentiate it to check. {self.wrong(verdict, 'its derivative')[1]}"
        return self.accepted(verdict)

    def accepted(self, verdict: Verdict) -> Finding:
        """Equal only on a part of the key's range, as ln x is to ln |x|, is for the teacher."""
        if verdict.status != PROVED:
            return UNCLEAR, "It could be neither proved nor refuted."
        claim = verdict.claim
        own = needed_conditions(Claim(claim.right, "=", tree.ZERO, claim.domain))
        domain = claim.domain.given(*(each.fact for each in own if not each.ranges))
        narrowing = [
            each
            for each in verdict.conditions
            if each.fact.op != "!=" and each not in own and not is_true(each.fact, domain)
        ]
        if narrowing:
            where = " and ".join(_text(r) for r, _ in wording.condition_words(narrowing, domain))
            return UNCLEAR, f"It is right where {where}, but may have no value elsewhere."
        return RIGHT, "Right."

    def is_between(self, low: fmpq, high: fmpq) -> bool:
        key = self.expr
        if (exact := rational(key)) is not None and not low <= exact <= high:
            return False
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
            return ROUNDED, "Right, but rounded."
        further = value + (unit if value > 0 else -unit)
        if digits >= 10 and goes_on and self.is_between(*sorted((value, further))):
            return ROUNDED, "Right, as far as the digits go."
        if digits < 10 and self.is_rounding(value, unit / 10, digits * 10):
            return UNCLEAR, "It is a right rounding only if a final 0 was dropped."
        while unit >= 1 and digits % 10 == 0 and digits >= 100:
            unit, digits = unit * 10, digits // 10
            if self.is_rounding(value, unit, digits):
                return UNCLEAR, "It is right if its final zeros are a rounding, and wrong if exact."
        if digits < 10 and self.is_between(value - unit / 2, value + unit / 2):
            return WRONG, "It is too rough: give the exact value, or more digits."
        if digits >= 100 and self.is_between(value - unit * 2, value + unit * 2):
            return WRONG, "It is close, but the last digit is wrong: round only at the end."
        return None

    def slips(self, verdict: Verdict) -> Iterator[tuple[Expr, str]]:
        """What the answer may be instead of the key, as the values at the failure suggest."""
        key = verdict.claim.right
        got, wanted = (_approximately(x) for x in verdict.values)
        if got is None or wanted is None or not wanted:
            return
        if abs(got + wanted) < 1e-8:
            yield -key, "The sign is wrong."
        if abs(got + wanted - 1) < 1e-8 and (key.free or 0 < wanted < 1):
            yield 1 - key, "This is the complement: 1 minus the right answer."
        if abs(got * wanted - 1) < 1e-8:
            yield 1 / key, "This is upside down."
        for k in (*range(2, 13), 100):
            if abs(got - k * wanted) < 1e-8 * abs(got):
                yield k * key, f"It is too large by a factor of {k}."
            if abs(k * got - wanted) < 1e-8 * abs(wanted):
                yield key / k, f"It is too small by a factor of {k}."

    def wrong(self, verdict: Verdict, subject: str = "it") -> Finding:
        answer, key = verdict.claim.left, verdict.claim.right
        said = []
        with suppress(InputError, Unsure):
            slips = (text for e, text in self.slips(verdict) if self.holds(answer, "=", e))
            if slip := next(slips, ""):
                said.append(slip)
        strangers = sorted(answer.free - key.free - {self.variable})
        if verdict.point:
            place = ", ".join(f"{name} = {x}" for name, x in sorted(verdict.point.items()))
            got, wanted = (_short(x) for x in verdict.values)
            said.append(f"At {place} {subject} is {got}, but should be {wanted}.")
        if {name.swapcase() for name in strangers} & key.free:
            said.append("Capital and small letters differ.")
        elif strangers:
            said.append(f"The answer should not depend on {', '.join(strangers)}.")
        return WRONG, " ".join(said) or self.wrong_number(verdict)

    def wrong_number(self, verdict: Verdict) -> str:
        got, wanted = (_approximately(x) for x in verdict.values)
        if got is None or wanted is None:
            return f"It is {_short(verdict.values[0])}, which is not the answer."
        number = decimal(verdict.claim.left)
        if number and number.digits >= 10 and 0 < wanted < 1:
            rest, margin = 1 - number.value, number.unit / 2
            if self.is_between(rest - margin, rest + margin):
                return "This is the complement: 1 minus the right answer."
        if got == wanted:
            return "It is close, but not exact."
        return f"It is too {'large' if got > wanted else 'small'}."


def _approximately(x: fmpq | str) -> float | None:
    with suppress(ValueError, OverflowError):
        return float(x) if isinstance(x, str) else int(x.p) / int(x.q)
    return None


def _short(x: fmpq | str) -> str:
    if isinstance(x, fmpq) and x.height_bits() < 60:
        return str(x)
    if isinstance(x, str) and _approximately(x) is None:
        return {"oo": "infinite", "-oo": "minus infinity"}.get(x, x.partition(":")[0])
    rough = _approximately(x)
    return "very large" if rough is None else f"about {rough:.10g}"
