"""The rules that show a limit, series or integral to have no finite value."""

from dataclasses import dataclass

from symbolic.expr import tree
from symbolic.expr.functions import log
from symbolic.expr.tree import INFINITY, ONE, Expr, Limit
from symbolic.kernel.logic.domain import Fact, Goal, Rejected, claiming, having, require
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal import asymptotics
from symbolic.kernel.normal.defined import at_most, defined, holds, is_integer, span
from symbolic.kernel.normal.hardy import X
from symbolic.kernel.rules.limits import Way, check_target


@dataclass(frozen=True)
class Ways(Rule):
    """Two ways lead to different values; or one to infinity, and so no finite limit exists."""

    ways: tuple[Way, ...]
    ops, opens = ("no value", "no finite value"), True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = goal.expr, goal.domain
        if not isinstance(e, Limit) or not self.ways:
            raise Rejected("only a limit has ways to it")
        check_target(e, domain)
        first, last = self.ways[0].value, self.ways[-1].value
        if tree.is_infinite(first) or tree.is_infinite(last):
            apart = first != last or goal.op == "no finite value"
        else:
            apart = defined(first - last, domain) and holds(Fact.of(first, "!=", last), domain)
        known = not any(isinstance(way.value, tree.Words) for way in self.ways)
        require(apart and known, "two ways lead to different values")
        return [having(way.limit(e, domain), way.value, domain) for way in self.ways]


@dataclass(frozen=True)
class Unbounded(Rule):
    """Towards one end, a term or integrand is at least as large as 1/(X log X log log X).

    For an integral the end may be an inner point `at`, approached from `side`.
    """

    at: Expr = INFINITY
    side: str = "+"
    length: int = 4
    ops, opens = ("oo", "-oo", "no finite value"), True

    def cited(self) -> tuple[str, ...]:
        return ("the comparison test",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain, at = goal.expr, goal.domain, self.at
        if not isinstance(e, tree.Sum | tree.Integral):
            raise Rejected("only a series or an integral is compared")
        counts, towards = isinstance(e, tree.Sum), Limit(e.body, e.var, at)
        defined(tree.total(x for x in (e.low, e.high, at) if not tree.is_infinite(x)), domain)
        upward = at == -INFINITY or (at != INFINITY and self.side == "+")
        near, far = (e.low, e.high) if upward else (e.high, e.low)
        before, after = ((near, at), (at, far)) if upward else ((at, near), (far, at))
        reached = (near == at or at_most(*before, domain)) and at_most(*after, domain, "<")
        require(reached and (at == INFINITY or not counts), "a range reaches where it diverges")
        scale = X * log(X) * log(log(X)) / (ONE if tree.is_infinite(at) else X**2)
        body = asymptotics.at_infinity(towards, self.side) * scale
        found = asymptotics.limit(body, domain, counts, max(self.length, 1))
        sign = "-oo" if found == -INFINITY else "oo"
        require(tree.is_infinite(found) and goal.op in (sign, "no finite value"), "a term is large")
        if goal.op == "no finite value":
            return []
        if counts:  # the first terms only need values
            require(is_integer(e.low, domain), "a divergent series starts at an integer")
            k, inside = domain.inside(e)
            return [claiming(0 * e.at(k), "=", inside)]
        x, inside = span(e, domain, closed=False)
        inside = inside if tree.is_infinite(at) else inside.given(Fact.of(x, "!=", at))
        return [claiming(e.at(x) if sign == "oo" else -e.at(x), ">=", inside)]


@dataclass(frozen=True)
class TermTest(Rule):
    """Along some way the terms of a series do not tend to 0."""

    way: Way
    ops, opens = ("no finite value",), True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, value = goal.expr, self.way.value
        if not isinstance(e, tree.Sum) or e.high != INFINITY:
            raise Rejected("only a series has a term test")
        domain = goal.domain
        apart = tree.is_infinite(value) or (
            defined(value, domain) and holds(Fact(value, "!="), domain)
        )
        require(apart, "the terms do not tend to 0")
        terms = Limit(e.body, e.var, INFINITY, "", whole=True)
        return [having(self.way.limit(terms, domain), value, domain)]
