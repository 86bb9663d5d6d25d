"""Tests of one or two means or proportions."""

from collections.abc import Mapping
from typing import NamedTuple

from symbolic.chance.inference import data, decision, pictures, procedure
from symbolic.chance.inference.data import Sample, written
from symbolic.chance.inference.decision import NULL
from symbolic.chance.inference.procedure import ERROR, Procedure
from symbolic.chance.inference.sheet import MAX_SHORT, P_VALUE, Sheet
from symbolic.derivation.law import Law, Move
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import binomial, sqrt
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, call, lift, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, prose
from symbolic.numeric import digits

MAX_EXACT = 20_000  # trials
FAR = 8  # beyond this, Φ is within 10^-15 of 0 or 1
UNDER_THE_NULL = Law("under {}, {}", "the law of a statistic under the null hypothesis")
_TAILS = {"<": "the lower tail", ">": "the upper tail", "!=": "both tails"}


class Test(NamedTuple):
    claim: Rel
    about: Procedure

    def request(self) -> Prose:
        return prose("Test whether {}{}", self.claim, decision.at_level(self.about.options))

    def work(self, s: Sheet) -> dict[str, Expr]:
        decision.hypotheses(s, Rel(("=",), self.claim.sides), self.claim)
        statistic, chance = self.exactly(s) if "exact" in self.about.options else self.by_error(s)
        return decision.conclude(s, statistic, chance, self.about.options, self.claim)

    def by_error(self, s: Sheet) -> tuple[Expr, Expr]:
        p, (op,) = self.about, self.claim.ops
        x = data.symbol("t" if p.uses_t else "z", p.quantity)
        s.define(x, procedure.estimate(s, p) / ERROR, "the statistic", ERROR)
        size = digits.approximate(s.value(x))
        is_upper = op == ">" or (op == "!=" and size > 0)
        if p.uses_t:
            tail: Expr = call("tcdf", -x if is_upper else x, procedure.freedom(s, p))
            law = prose("a {} distribution", Sym("t"))
        elif abs(size) > FAR:  # this form keeps its digits in SymPy too
            tail = call("erfc", (x if is_upper else -x) / sqrt(2)) / 2
            law = prose("the standard normal distribution")
        else:
            tail = 1 - call("Phi", x) if is_upper else call("Phi", x)
            law = prose("the standard normal distribution")
        how = prose(
            f"{{}} has {'' if p.is_exact else 'approximately '}{{}}; take {_TAILS[op]}", x, law
        )
        move = Move(tree.Mul((tree.TWO, tail)) if op == "!=" else tail, UNDER_THE_NULL, NULL, how)
        s.cite(P_VALUE, move, relation(ERROR, ">", 0), is_exact=p.is_exact)
        freedom = digits.approximate(s.value(p.nu)) if p.uses_t else None
        s.w.entries.append(pictures.bell(x.name, size, op, freedom))
        return x, move.line

    def exactly(self, s: Sheet) -> tuple[Expr, Expr]:
        w, p, (sample,) = s.w, self.about, self.about.samples
        n, seen, k = sample.size, _successes(sample), Sym("k")
        op = (
            self.claim.ops[0]
            if p.sign > 0
            else self.claim.ops[0].translate(str.maketrans("<>", "><"))
        )
        w.say(
            "We take on trust that the trials are independent, with one chance of success.",
            lead="Conditions",
        )
        law = Head("Binomial", (lift(n), written(p.null)))
        w.say("The statistic is the count, {}. Under {} it has the law {}.", seen, NULL, law)
        term = binomial(n, k) * written(p.null) ** k * written(1 - p.null) ** (lift(n) - k)
        tails = {
            "<": tree.Sum(term, k.name, ZERO, lift(seen)),
            ">": tree.Sum(term, k.name, lift(seen), lift(n)),
        }
        side = op if op != "!=" else min(tails, key=lambda each: data.number(tails[each], ""))
        chance: Expr = tails[side]
        if op == "!=":
            chance = 2 * chance if 2 * data.number(chance, "") <= 1 else call("min", 1, 2 * chance)
        how = "take twice the smaller tail, or at most 1" if op == "!=" else f"take {_TAILS[op]}"
        w.cite(P_VALUE, Move(chance, UNDER_THE_NULL, NULL, f"it is binomial; {how}"), ())
        if (value := data.number(chance, "")).q < MAX_SHORT:
            w.write(written(value), "add up the terms")
        s.round()
        w.entries.append(pictures.counts(n, float(p.null), seen, side))
        return lift(seen), w.line


def _successes(sample: Sample) -> int:
    seen = sample.size * data.number(sample.estimate, "")
    if seen.q != 1:
        raise InputError(
            f"an exact test needs the count, but the proportion gives {text(written(seen))}"
        )
    if sample.size > MAX_EXACT:
        raise InputError(f"an exact test takes at most {MAX_EXACT:,} trials")
    return int(seen.p)


def test(question: Head, known: Mapping[str, Sample]) -> Test:
    claim, *rest = question.args
    if not isinstance(claim, Rel) or claim.ops not in (("<",), (">",), ("!=",)):
        raise InputError(
            f"test takes the alternative, with <, > or !=, as in test(p != 1/2); {text(claim)} is none"
        )
    options = data.settings(rest, "exact pooled df level", "a test")
    left, right = claim.sides
    quantity = left if right == ZERO else tree.Add((left, tree.Neg(right)))
    about = procedure.procedure(quantity, known, True, options)
    if "exact" in options:
        _successes(about.samples[0])
    return Test(claim, about)
