"""The rules for integrals. One may be improper at finitely many points, but is no principal value."""

from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.tree import ZERO, Expr, Integral, Limit
from symbolic.kernel.logic.domain import Domain, Fact, Goal, claiming, having, require
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import (
    at_most,
    defined,
    holds,
    is_continuous,
    is_integer,
    is_same,
    slope,
    span,
)
from symbolic.kernel.rules.theorems import INTEGRALS, Area, theorem


def _ends(e: Integral, domain: Domain, *others: Expr) -> None:
    finite = [end for end in (e.low, e.high, *others) if not tree.is_infinite(end)]
    known = isinstance(e, Integral) and defined(tree.total(finite), domain)
    require(known, "the limits of an integral are defined")


def _ordered(low: Expr, high: Expr, domain: Domain, op: str = "<") -> None:
    require(at_most(low, high, domain, op), "the limits of an integral are in order")


def _towards(e: Integral, end: Expr, side: str) -> Limit:
    return Limit(e.body, e.var, end, "" if tree.is_infinite(end) else side)


@dataclass(frozen=True)
class Reverse(Rule):
    """Exchange the limits. Between equal ones the integral is 0."""

    whole: Integral
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        _ends(e, domain)
        if at_most(e.low, e.high, domain) and at_most(e.high, e.low, domain):
            return [goal.evaluated(e, ZERO)]
        return [goal.evaluated(e, -replace(e, low=e.high, high=e.low))]


@dataclass(frozen=True)
class Break(Rule):
    """Cut the range at a point."""

    whole: Integral
    at: Expr
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e = self.whole
        _ends(e, goal.domain, self.at)
        require(not tree.is_infinite(self.at), "a range is cut at a finite point")
        return [goal.evaluated(e, replace(e, high=self.at) + replace(e, low=self.at))]


@dataclass(frozen=True)
class Antiderivative(Rule):
    """The integrand is G' plus multiples of other integrands.

    With no others this is the fundamental theorem; with G = uv, integration by parts; and with
    G = 0, linearity. With `closed`, G is continuous up to the ends, so no limits are needed.
    """

    whole: Integral
    g: Expr
    rest: tuple[tuple[Expr, Expr], ...] = ()  # multiplier, integrand
    closed: bool = False
    opens = True

    def cited(self) -> tuple[str, ...]:
        return ("the fundamental theorem of calculus",) if self.g != ZERO else ()

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        _ends(e, domain)
        g, others = replace(e, body=self.g), [(c, replace(e, body=f)) for c, f in self.rest]
        require(defined(tree.total(c for c, _ in others), domain), "a multiplier is a constant")
        ends: Expr
        if self.closed:
            x, whole = span(e, domain, closed=True)
            smooth = defined(g.at(x), whole) and is_continuous(g.at(x), x.name, whole)
            require(smooth, "an antiderivative is continuous up to the ends")
            ends = g.at(e.high) - g.at(e.low)
        else:
            _ordered(e.low, e.high, domain)
            ends = _towards(g, e.high, "-") - _towards(g, e.low, "+")
        x, inside = span(e, domain, closed=False)
        rate = ZERO if inside.is_empty() else slope(g.at(x), x.name, inside)
        integrand = tree.total([rate, *(c * each.at(x) for c, each in others)])
        value = tree.total([ZERO if self.g == ZERO else ends, *(c * each for c, each in others)])
        return [having(e.at(x), integrand, inside), goal.evaluated(e, value)]


@dataclass(frozen=True)
class Substitute(Rule):
    """Put x = path.body, which moves one way through the range as its variable runs through `path`."""

    whole: Integral
    path: Integral
    rising: bool = True
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, path, domain = self.whole, self.path, goal.domain
        _ends(e, domain)
        _ends(path, domain)
        _ordered(path.low, path.high, domain)
        t, inside = domain.between(path.var, path.low, path.high, closed=False)
        rate = slope(path.at(t), t.name, inside)
        rate = rate if self.rising else -rate
        first, last = (e.low, e.high) if self.rising else (e.high, e.low)
        return [
            claiming(rate, ">", inside),
            having(_towards(path, path.low, "+"), first, domain),
            having(_towards(path, path.high, "-"), last, domain),
            goal.evaluated(e, Integral(e.at(path.at(t)) * rate, t.name, path.low, path.high)),
        ]


@dataclass(frozen=True)
class Average(Rule):
    """A proper integral equals another over its range, and so the integral of their mean."""

    whole: Integral
    path: Integral
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, path = self.whole, self.path
        same = (e.low, e.high) == (path.low, path.high)
        require(same and defined(e, goal.domain), "a reflection keeps the range")
        *conditions, mirror = Substitute(e, path, rising=False).subgoals(goal.rewritten(e))
        other = mirror.expr
        assert isinstance(other, Integral)
        mean = replace(other, body=(other.body + e.at(tree.Sym(other.var))) / 2)
        return [*conditions, goal.evaluated(e, mean)]


@dataclass(frozen=True)
class Classical(Rule):
    """The integrand is a combination of integrands from the table."""

    whole: Integral
    terms: tuple[tuple[Expr, str, tuple[Expr, ...]], ...]  # multiplier, theorem, arguments
    opens = True

    def cited(self) -> tuple[str, ...]:
        return tuple(name for _, name, _ in self.terms)

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        _ends(e, domain)
        x, inside = span(e, domain, closed=False)
        bodies, values = [], []
        for multiplier, name, args in self.terms:
            require(defined(tree.total((multiplier, *args)), domain), "a theorem is given numbers")
            area = theorem(INTEGRALS, name)(x, *args)
            ends = ((area.low, e.low), (area.high, e.high))
            require(all(is_same(*pair, domain) for pair in ends), "a theorem has the same range")
            require(meets(area, domain), "an integral meets its theorem's hypotheses")
            bodies.append(multiplier * area.body)
            values.append(multiplier * area.value)
        return [having(e.at(x), tree.total(bodies), inside), goal.evaluated(e, tree.total(values))]


def meets(area: Area, domain: Domain) -> bool:
    counts = (is_integer(n, domain) and holds(Fact(n, ">="), domain) for n in area.counting)
    return all(holds(Fact(x, ">"), domain) for x in area.positive) and all(counts)
