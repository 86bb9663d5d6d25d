"""The rules for limits and derivatives, and for what has no finite value.

A rule that replaces something shows that it exists and equals its replacement wherever that is defined.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import exp, log
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Limit, Sym, substitute
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected, claiming, having, require
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.rule import ANY, FINITE, Rule
from symbolic.kernel.normal import asymptotics
from symbolic.kernel.normal.defined import defined, holds, is_continuous, is_integer, is_same, slope
from symbolic.kernel.normal.growth import decays
from symbolic.kernel.normal.hardy import X

_CONTINUOUS = ("exp", "log", "sin", "cos", "abs", "atan")  # each on an open set


def check_target(e: Limit, domain: Domain) -> None:
    known = isinstance(e, Limit) and (tree.is_infinite(e.to) or defined(e.to, domain))
    require(known and (e.to == INFINITY or not e.whole), "a limit has a real or infinite target")


def _concluded(goal: Goal, e: Expr, value: Expr) -> list[Goal]:
    if goal.op in FINITE:
        require(not tree.is_infinite(value), "a limit is finite")
        return [goal.evaluated(e, value)]
    expected = goal.op in (str(value), "no finite value")
    require(goal.expr == e and tree.is_infinite(value) and expected, "a limit is that infinity")
    return []


@dataclass(frozen=True)
class Differentiate(Rule):
    whole: tree.Derivative
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e = self.whole
        require(isinstance(e, tree.Derivative), "a derivative is taken of a derivative's body")
        defined(e.point, goal.domain)
        x, there = goal.domain.with_name(e.var, integer=False)
        result = slope(e.at(x), x.name, there.given(Fact.of(x, "=", e.point)))
        return [goal.evaluated(e, substitute(result, {x.name: e.point}))]


@dataclass(frozen=True)
class Unfold(Rule):
    """Use the definition of a derivative, or of a sum, product or integral to infinity."""

    whole: tree.Binder
    ops, opens = ANY, True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        n = Sym(tree.fresh("n", domain.names | e.free | {e.var}))
        new: Expr
        if isinstance(e, tree.Derivative):
            new = Limit((e.at(e.point + n) - e.at(e.point)) / n, n.name, ZERO)
        elif isinstance(e, tree.Sum) and e.low == -INFINITY:
            mirrored = replace(e, body=e.at(-Sym(e.var)), low=ONE, high=INFINITY)
            both = e.high == INFINITY
            new = mirrored + replace(e, low=ZERO) if both else replace(mirrored, low=-e.high)
        elif isinstance(e, tree.Sum | tree.Product | tree.Integral):
            require(e.high == INFINITY and defined(e.low, domain), "only one end is infinite")
            counts = not isinstance(e, tree.Integral)
            new = Limit(replace(e, high=tree.total((n, e.low))), n.name, INFINITY, "", counts)
        else:
            raise Rejected("this has no definition to use")
        return [goal.evaluated(e, new)]


@dataclass(frozen=True)
class Continuous(Rule):
    """The body is continuous at the target, or does not depend on the variable."""

    whole: Limit
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e = self.whole
        check_target(e, goal.domain)
        if e.var not in e.body.free:
            return [goal.evaluated(e, e.body)]
        defined(e.to, goal.domain)
        x, there = goal.domain.with_name(e.var, integer=False)
        there = there.given(Fact.of(x, "=", e.to))
        fits = defined(e.at(x), there) and is_continuous(e.at(x), x.name, there, nearby=True)
        require(fits, "a function is continuous at the target")
        return [goal.evaluated(e, e.at(e.to))]


@dataclass(frozen=True)
class Expand(Rule):
    """Read the limit off an expansion with so many terms."""

    whole: Limit
    length: int
    ops, opens = ANY, True

    def cited(self) -> tuple[str, ...]:
        return ("Taylor’s theorem and the orders of growth",)

    def value(self, domain: Domain) -> Expr:
        check_target(self.whole, domain)
        return _expanded(self.whole, domain, max(self.length, 1))

    def subgoals(self, goal: Goal) -> list[Goal]:
        return _concluded(goal, self.whole, self.value(goal.domain))


@lru_cache(maxsize=2000)
def _expanded(e: Limit, domain: Domain, length: int) -> Expr:
    sides = "+" if tree.is_infinite(e.to) else e.side or "+-"
    first, *others = (
        asymptotics.limit(asymptotics.at_infinity(e, side), domain, e.whole, length)
        for side in sides
    )
    require(all(is_same(first, x, domain) for x in others), "a limit is the same from both sides")
    return first


@dataclass(frozen=True)
class Decay(Rule):
    """The size of the term shows that it tends to 0, whatever its sign does."""

    whole: Limit
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        n, far = domain.eventually(e.var, e.whole)
        small = e.to == INFINITY and defined(e.at(n), far)
        require(small and decays(e.body, e.var, domain, False, e.whole), "a term tends to 0")
        return [goal.evaluated(e, ZERO)]


@dataclass(frozen=True)
class Laws(Rule):
    """The limit of a sum is the sum of the limits, and so on; and partial sums tend to a series."""

    whole: Limit
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, body = self.whole, self.whole.body
        check_target(e, goal.domain)
        if isinstance(body, tree.Sum | tree.Product):
            series = replace(body, high=INFINITY)
            partial = e.whole and body.high == Sym(e.var) and e.var not in series.free
            require(partial, "only partial sums tend to their series")
            return [goal.evaluated(e, series)]
        if isinstance(body, tree.Pow):
            body = exp(body.exponent * log(body.base))
        known = isinstance(body, tree.Call) and body.name in _CONTINUOUS
        arithmetic = isinstance(body, tree.Add | tree.Neg | tree.Mul | tree.Div)
        require(known or arithmetic, "a limit passes only through a continuous function")
        return [goal.evaluated(e, body.map(lambda part: replace(e, body=part)))]


@dataclass(frozen=True)
class Squeeze(Rule):
    """Far enough out, a sequence lies between two others with one limit."""

    whole: Limit
    lower: Expr
    upper: Expr
    start: int = 1
    opens = True

    def cited(self) -> tuple[str, ...]:
        return ("the squeeze theorem",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        require(isinstance(e, Limit) and e.to == INFINITY, "a squeeze is at infinity")
        n, far = domain.with_name(e.var, e.whole)
        far = far.given(Fact.of(n, ">=", self.start))
        low, high = (replace(e, body=body) for body in (self.lower, self.upper))
        return [
            *(claiming(b.at(n) - a.at(n), ">=", far) for a, b in ((low, e), (e, high))),
            having(low, high, domain),
            goal.evaluated(e, low),
        ]


@dataclass(frozen=True)
class Riemann(Rule):
    """The sum of f(k/n)/n over a n <= k <= b n, but for a few end terms, tends to an integral."""

    whole: Limit
    area: tree.Integral
    opens = True

    def cited(self) -> tuple[str, ...]:
        return ("the convergence of Riemann sums",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, area, domain = self.whole, self.area, goal.domain
        n, far = domain.with_name(e.var, integer=True)
        each = e.at(n)
        if not (e.whole and isinstance(each, tree.Sum) and isinstance(area, tree.Integral)):
            raise Rejected("this is no limit of sums")
        low, high = integer(area.low), integer(area.high)
        spare = [linear(x) for x in (each.low - area.low * n, area.high * n - each.high)]
        fits = all(
            x is not None and set(x) <= {""} and (c := x.get("", fmpq(0))) == abs(c.p)
            for x in spare
        )
        whole = low is not None and high is not None and low < high
        require(whole and fits and defined(area, domain), "a Riemann sum spans its integral")
        far = far.given(Fact(n, ">"))
        k, inside = far.inside(each)
        return [
            claiming(each.at(k) - area.at(k / n) / n, "=", inside),
            goal.evaluated(e, area),
        ]


class Way(NamedTuple):
    """A way to the target: X runs through slope * n + offset, and the body tends to `value`."""

    value: Expr
    side: str = "+"
    slope: Expr | None = None  # None for every value of X
    offset: Expr = ZERO

    def limit(self, e: Limit, domain: Domain) -> Limit:
        n = Sym(tree.fresh("n", domain.names | e.free))
        require(self.side in list(e.side or "+-"), "a way comes from a side of the limit")
        if self.slope is None:
            return replace(e, side="" if tree.is_infinite(e.to) else self.side)
        steps = (self.slope, self.offset)
        fits = defined(tree.Add(steps), domain) and holds(Fact(self.slope, ">"), domain)
        whole = not e.whole or all(is_integer(x, domain) for x in steps)
        require(fits and whole, "a way leads to the target")
        body = asymptotics.at_infinity(e, self.side)
        far = substitute(body, {X.name: self.slope * n + self.offset})
        return Limit(far, n.name, INFINITY, "", whole=True)


@dataclass(frozen=True)
class Parities(Rule):
    """The even and the odd terms of a sequence have one limit."""

    whole: Limit
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e = self.whole
        require(e.whole and e.to == INFINITY, "only a sequence has even and odd terms")
        even, odd = (Way(ZERO, "+", tree.TWO, r).limit(e, goal.domain) for r in (ZERO, ONE))
        return [having(even, odd, goal.domain), goal.evaluated(e, even)]
