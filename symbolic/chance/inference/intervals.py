"""Confidence intervals: Wald's for proportions, and t or z for means."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from symbolic.chance import shown
from symbolic.chance.inference import data, procedure
from symbolic.chance.inference.data import Sample, written
from symbolic.chance.inference.procedure import ERROR, Procedure
from symbolic.chance.inference.sheet import DEFINED, Sheet
from symbolic.derivation.law import Law, Move
from symbolic.derivation.step import Answer
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Sym, Words, call, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, prose
from symbolic.numeric import digits
from symbolic.search.tactics import approximately

FROM_EXACT = Law("to {} decimal places, from the unrounded values")
CRITICAL = Law("the critical value: the {} quantile of {}", "the sampling law of an estimate")


def _rounded(end: Expr, width: Expr) -> Expr:
    """To four places, or with more digits if those would not show two of the width."""
    size, gap = abs(digits.approximate(end)), digits.approximate(width)
    if not size or not 0 < gap < 10 ** (1 - shown.PLACES):
        return digits.fixed(end, shown.PLACES)
    needed = math.floor(math.log10(size)) - math.floor(math.log10(gap)) + 2
    return digits.significant(end, max(needed, shown.PLACES))


class Interval(NamedTuple):
    about: Procedure
    level: Expr

    @property
    def percent(self) -> str:
        return f"{text(written(100 * data.number(self.level, '')))}%"

    def request(self) -> Prose:
        return prose(
            "Find a confidence interval for {} at the level {}", self.about.quantity, self.percent
        )

    def work(self, s: Sheet) -> dict[str, Expr]:
        w, p = s.w, self.about
        centre = procedure.estimate(s, p)
        share = written((1 + data.number(self.level, "")) / 2)
        if p.uses_t:
            critical, law = Sym("t*"), prose("the {} distribution", Sym("t"))
            quantile = call("tinv", share, procedure.freedom(s, p))
        else:
            critical, law = Sym("z*"), prose("the standard normal distribution")
            quantile = call("Phiinv", share)
        law = law if p.is_exact else (*law, ", as an approximation")
        move = Move(quantile, CRITICAL, share, law)
        s.name(critical, s.cite(critical, move, relation(ERROR, ">", 0)))
        ends = {"lower": centre - critical * ERROR, "upper": centre + critical * ERROR}
        w.say("The interval is the estimate, give or take {}.", critical * ERROR)
        for name, end in ends.items():
            w.cite(Words(name), Move(end, DEFINED, f"the {name} end"), ())
            s.put_in(critical, ERROR)
            shown.with_rounded(w, critical, ERROR)
            shown.rounded(w, FROM_EXACT)
        w.entries.append(Answer(tuple((Words(name), e) for name, e in ends.items()), w.context))
        values = {name: s.value(e) for name, e in ends.items()}
        self.conclude(s, *values.values())
        return values

    def conclude(self, s: Sheet, low: Expr, high: Expr) -> None:
        p = self.about
        said = prose(
            "The interval for {} runs from {} to {}. If the conditions hold, {} of the intervals"
            " that are made in this way hold the true value. This one may or may not.",
            p.quantity,
            *(_rounded(end, high - low) for end in (low, high)),
            self.percent if p.is_exact else f"about {self.percent}",
        )
        least = -1 if p.samples[1:] else 0
        is_outside = (approximately(low) or 0) < least or (approximately(high) or 0) > 1
        if not p.means and p.null == 0 and p.sign > 0 and is_outside:
            said += (" It reaches values that are impossible, so the approximation is poor.",)
        if 2 * (level := data.number(self.level, "")) < 1:
            said += prose(
                " That level is very low: if it is the chance of a miss, ask for {}.",
                written(1 - level),
            )
        s.w.say(said, lead="Conclusion")


def interval(question: Head, known: Mapping[str, Sample]) -> Interval:
    quantity, level, *rest = question.args
    if not 0 < data.number(level, "the level of an interval") < 1:
        raise InputError(
            f"the level of an interval is between 0 and 1, as 0.95 is, not {text(level)}"
        )
    options = data.settings(rest, "pooled df", "an interval")
    return Interval(procedure.procedure(quantity, known, False, options), level)
