"""The rules for sums and products."""

from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sum, Sym, swapped
from symbolic.kernel.logic.domain import Fact, Goal, Rejected, require
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import defined, holds, is_integer, is_same
from symbolic.kernel.normal.growth import decays
from symbolic.kernel.rules.theorems import SERIES, theorem


@dataclass(frozen=True)
class Cut(Rule):
    """Cut a sum or product in two after the index `last`."""

    whole: tree.Sum | tree.Product
    last: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        whole, last, domain = self.whole, self.last, goal.domain
        require(defined(last, domain) and is_integer(last, domain), "a cut is at an integer")
        require(holds(Fact.of(last + 1, ">=", whole.low), domain), "a cut is not before the range")
        inside = whole.high == INFINITY or holds(Fact.of(last, "<=", whole.high), domain)
        require(inside, "a cut is not after the range")
        first, second = replace(whole, high=last), replace(whole, low=last + 1)
        return [_with(goal, whole, first + second if isinstance(whole, Sum) else first * second)]


@dataclass(frozen=True)
class Reindex(Rule):
    """Replace the index k by offset + k or, to reverse the order, by offset - k."""

    whole: tree.Sum | tree.Product
    offset: Expr
    reverse: bool = False

    def subgoals(self, goal: Goal) -> list[Goal]:
        whole, offset, domain = self.whole, self.offset, goal.domain
        require(defined(offset, domain) and is_integer(offset, domain), "a shift is an integer")
        require(whole.high != INFINITY or not self.reverse, "a reversed range is finite")
        k = domain.with_name(whole.var, integer=True)[0]
        if self.reverse:
            body, low, high = whole.at(offset - k), offset - whole.high, offset - whole.low
        else:
            body, low = whole.at(k + offset), whole.low - offset
            high = INFINITY if whole.high == INFINITY else whole.high - offset
        return [_with(goal, whole, type(whole)(body, k.name, low, high))]


@dataclass(frozen=True)
class Swap(Rule):
    """Change the order of a finite double sum; `other` has the same body over the same points."""

    whole: Sum
    other: Sum

    def subgoals(self, goal: Goal) -> list[Goal]:
        domain, (outer, inner), (new_outer, new_inner) = (
            goal.domain,
            *map(_double, (self.whole, self.other)),
        )
        same = (inner.body, inner.var, outer.var) == (new_inner.body, new_outer.var, new_inner.var)
        require(
            same and len({outer.var, inner.var} - domain.names) == 2, "a swap keeps the summand"
        )
        require(defined(new_outer, domain), "a swapped sum is defined")
        old = domain.inside(outer)[1].inside(inner)[1]
        new = domain.inside(new_outer)[1].inside(new_inner)[1]
        pairs = [(f, b) for a, b in ((old, new), (new, old)) for f in a.facts if f not in b.facts]
        equal = all(defined(fact.expr, b) and holds(fact, b) for fact, b in pairs)
        require(equal, "a swap keeps the points summed over")
        return [_with(goal, outer, new_outer)]


def _double(e: Expr) -> tuple[Sum, Sum]:
    if isinstance(e, Sum) and isinstance(e.body, Sum) and INFINITY not in (e.high, e.body.high):
        return e, e.body
    raise Rejected("only a finite double sum can be swapped")


@dataclass(frozen=True)
class Telescope(Rule):
    """The sums over one range, with their multipliers, have the summand G(k+1) - G(k) + rest(k)."""

    sums: tuple[tuple[Expr, Sum], ...]
    index: str
    antidifference: Expr
    rest: Expr = ZERO

    def subgoals(self, goal: Goal) -> list[Goal]:
        domain, g, k = goal.domain, self.antidifference, Sym(self.index)
        low, high = self.sums[0][1].low, self.sums[0][1].high
        require(k.name not in domain.names, "the index of a certificate is a new letter")
        before = tree.total(multiplier * each for multiplier, each in self.sums)
        require(defined(before, domain), "the telescoped sums are defined")
        for _, each in self.sums:
            same = is_same(each.low, low, domain) and is_same(each.high, high, domain)
            require(same and isinstance(each, Sum), "the telescoped sums share their range")
        rest = Sum(self.rest, k.name, low, high)
        require(defined(rest, domain), "the remaining sum is defined")
        reach = Sum(g, k.name, low, high if high == INFINITY else high + 1)
        require(defined(g, domain.inside(reach)[1]), "the certificate has no pole in the range")
        if high == INFINITY:
            require(decays(g, k.name, domain, summable=False), "the certificate tends to 0")
            ends = -reach.at(low)
        elif g == ZERO:
            ends = ZERO
        else:
            require(holds(Fact.of(low, "<=", high + 1), domain), "the range is not reversed")
            ends = reach.at(high + 1) - reach.at(low)
        summand = tree.total(multiplier * each.at(k) for multiplier, each in self.sums)
        termwise = tree.Add((summand, -reach.at(k + 1), g, -self.rest))
        after = tree.total((goal.expr, -before, ends, ZERO if self.rest == ZERO else rest))
        return [Goal(termwise, domain.inside(rest)[1]), goal.rewritten(after)]


@dataclass(frozen=True)
class Cite(Rule):
    """Subtract a multiple of (series - value), which a theorem of the table says is zero."""

    theorem: str
    args: tuple[Expr, ...]
    multiplier: Expr = ONE

    def cited(self) -> tuple[str, ...]:
        return (self.theorem,)

    def subgoals(self, goal: Goal) -> list[Goal]:
        k = goal.domain.with_name("k", integer=True)[0]
        given = tree.Add((self.multiplier, *self.args))
        require(defined(given, goal.domain), "a theorem is applied to defined values")
        term, value, hypotheses, high = theorem(SERIES, self.theorem)(k, *self.args)
        require(all(holds(f, goal.domain) for f in hypotheses), "a theorem's hypotheses hold")
        zero = Sum(term, k.name, ZERO, high) - value
        return [goal.rewritten(goal.expr - self.multiplier * zero)]


def _with(goal: Goal, old: Expr, new: Expr) -> Goal:
    return goal.rewritten(swapped(goal.expr, old, new))


@dataclass(frozen=True)
class Interleave(Rule):
    """A series as several, one for each remainder of its index."""

    whole: Sum
    modulus: int
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, m = self.whole, self.modulus
        endless = isinstance(e, Sum) and e.high == INFINITY and m > 0
        require(endless and defined(e.low, goal.domain), "only a series is interleaved")
        require(is_integer(e.low, goal.domain), "an interleaved series starts at an integer")
        k = goal.domain.with_name(e.var, integer=True)[0]
        parts = (Sum(e.at(m * k + r + e.low), k.name, ZERO, INFINITY) for r in range(m))
        return [goal.evaluated(e, tree.total(parts))]
