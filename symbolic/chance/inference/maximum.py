"""Where a likelihood is greatest, from the sign of the derivative of its logarithm. The two laws are trusted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.condition import fact_of, necessities
from symbolic.kernel.logic.domain import Unsettled
from symbolic.kernel.logic.linear import root
from symbolic.methods.cases import Impossible, NoValue
from symbolic.methods.forms import forms
from symbolic.methods.optimum import Range
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import propose

PEAK = Law(
    "the likelihood is greatest there, and nowhere else",
    "a function is greatest where it turns from rising to falling",
)
NO_PEAK = Law(
    "it keeps growing towards an end that is not in the range",
    "a function that rises throughout has no greatest value inside its range",
)


def _narrowed(w: Working, span: Range, end: Expr, is_lower: bool, is_closed: bool) -> Range:
    side, op = (0, ">") if is_lower else (1, "<")
    ends, closed = [span.low, span.high], list(span.closed)
    if tree.is_infinite(ends[side]) or w.holds(relation(end, op, ends[side])):
        ends[side], closed[side] = end, is_closed
    elif w.holds(relation(end, "=", ends[side])):
        closed[side] &= is_closed
    elif not w.holds(relation(ends[side], op + "=" * (is_closed or not closed[side]), end)):
        raise NotApplicable("two bounds on the parameter could not be compared")
    return Range(ends[0], ends[1], (closed[0], closed[1]))


def bound(w: Working, a: Sym, link: Rel) -> tuple[Expr, bool]:
    """The end that an inequality sets for a letter, and whether it is a lower one."""
    fact = fact_of(link)
    if fact.op in (">", ">=") and (end := root(fact.expr, a.name)) is not None:
        for op in (">", "<"):
            if w.holds(relation(tree.substitute(fact.expr, {a.name: end + 1}), op, 0)):
                return computed(end), op == ">"
    raise NotApplicable("the range of the parameter is not an interval")


def span_of(w: Working, a: Sym, relations: Sequence[Rel]) -> Range:
    """The interval on which they all hold."""
    span = Range(-INFINITY, INFINITY, (False, False))
    links = [each for r in relations for each in r.links() if a.name in each.free]
    curved = [each for each in links if root(fact_of(each).expr, a.name) is None]
    for link in (each for each in links if each not in curved):
        span = _narrowed(w, span, *bound(w, a, link), "=" in link.ops[0])
    if not tree.is_infinite(span.low) and not tree.is_infinite(span.high):
        if w.holds(relation(span.low, ">" if all(span.closed) else ">=", span.high)):
            raise Impossible(prose("no value of {} allows what was observed", a))
        if not w.holds(relation(span.low, "<", span.high)):
            raise NotApplicable("the range of the parameter may be one point")
    with w.given(*span.of(a)):
        if not all(map(w.holds, curved)):
            raise NotApplicable("the range of the parameter is not an interval")
    return span


class Slope(NamedTuple):
    """`score` is the derivative of the logarithm of the likelihood, inside the range."""

    a: Sym
    span: Range
    score: Expr
    is_whole: bool
    may_set_aside: bool = False  # extreme samples, for an estimator

    def sign(self, low: Expr, high: Expr, op: str) -> Hypothesis:
        between = (*self.span.inside().of(self.a), *Range(low, high).inside().of(self.a))
        return Hypothesis(relation(self.score, op, 0), Assumptions((), between))

    def around(self, peak: Expr) -> Iterator[tuple[Hypothesis, Prose]]:
        if peak != self.span.low:
            yield (
                self.sign(self.span.low, peak, ">"),
                prose("positive for {}", relation(self.a, "<", peak)),
            )
        if peak != self.span.high:
            yield (
                self.sign(peak, self.span.high, "<"),
                prose("negative for {}", relation(self.a, ">", peak)),
            )


def _holds(w: Working, hypothesis: Hypothesis) -> bool:
    with w.assuming(hypothesis.given):
        return w.holds(hypothesis.relation)


def _roots(w: Working, slope: Slope) -> list[Expr]:
    with suppress(*FAILURES):
        found = propose.roots(slope.score, slope.a.name, w.context.domain(slope.score))
        return [forms(each, w.context)[0] for each in found]
    return []


def peak(w: Working, label: Head, slope: Slope) -> Expr:
    """The likelihood is continuous on the range. So it is enough that it rises up to a point, and falls after it."""
    a, span = slope.a, slope.span
    ends = [end for end, is_closed in zip(span[:2], span.closed, strict=True) if is_closed]
    for place in dict.fromkeys([*_roots(w, slope), *ends]):
        assert isinstance(place, Expr)
        signs = list(slope.around(place))
        inside = [Hypothesis(link) for r in span.of(place) for link in r.links()]
        hypotheses = [*inside, *(each for each, _ in signs)]
        if all(_holds(w, each) for each in hypotheses):
            for need in necessities(place):
                if not w.holds(relation(need.expr, need.op, 0)):
                    raise Unsettled(need)
            if slope.is_whole and not w.context.is_whole(place):
                raise NotApplicable("the greatest value is not at a whole number")
            w.say("In the range this is {}. So", listed(said for _, said in signs))
            return w.cite(label, Move(place, PEAK), hypotheses).line
    for op, word, end in ((">", "positive", span.high), ("<", "negative", span.low)):
        throughout = slope.sign(span.low, span.high, op)
        if (
            end not in ends
            and (tree.is_infinite(end) or not slope.is_whole)
            and _holds(w, throughout)
        ):
            start = len(w.entries)
            w.cite(throughout.relation.sides[0], Move(tree.ZERO, NO_PEAK), [throughout], op)
            w.hide(start)
            w.say(
                f"This is {word} throughout. So the likelihood keeps growing as {{}}, and has no greatest value.",
                relation(a, "->", end),
            )
            raise NoValue(label, None)
    return _off_the_ends(w, label, slope)


def _off_the_ends(w: Working, label: Head, slope: Slope) -> Expr:
    """With a > 0, a Poisson sample of zeros has no estimate. Every other has, and a book gives that."""
    for place in _roots(w, slope) if slope.may_set_aside else ():
        links = (link for r in slope.span.of(place) for link in r.links())
        doubtful = [link for link in links if not w.holds(link)]
        if doubtful and all(w.holds(Rel((r.ops[0][0] + "=",), r.sides)) for r in doubtful):
            with w.trial():
                ends = listed((Rel(("=",), r.sides) for r in doubtful), " or ")
                w.say("We set aside a sample with {}, which is an end of the range.", ends)
                with w.given(*doubtful):
                    return peak(w, label, slope._replace(may_set_aside=False))
    raise NotApplicable("the likelihood was not shown to have one peak")
