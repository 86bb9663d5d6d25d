"""The rules for inequalities."""

from dataclasses import dataclass

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Sym, substitute
from symbolic.kernel.logic.domain import Domain, Fact, Goal, claiming, having, require
from symbolic.kernel.logic.rule import ORDERS, Rule
from symbolic.kernel.normal.defined import at_most, defined, is_continuous, slope, span


@dataclass(frozen=True)
class Terms(Rule):
    """The expression is a sum of terms that are not negative, or are whole. The first may be strict."""

    terms: tuple[Expr, ...]
    ops = (*ORDERS, "whole")

    def subgoals(self, goal: Goal) -> list[Goal]:
        require(self.terms, "a sum has a term")
        weak = ">=" if goal.op in ORDERS else goal.op
        first, *others = self.terms
        return [
            having(goal.expr, tree.total(self.terms), goal.domain),
            *(claiming(term, weak, goal.domain) for term in others),
            claiming(first, goal.op, goal.domain),
        ]


@dataclass(frozen=True)
class Factors(Rule):
    """The expression is a product of factors that each have its sign."""

    factors: tuple[Expr, ...]
    ops = (*ORDERS, "!=")

    def subgoals(self, goal: Goal) -> list[Goal]:
        each = (claiming(factor, goal.op, goal.domain) for factor in self.factors)
        return [having(goal.expr, tree.product(self.factors), goal.domain), *each]


@dataclass(frozen=True)
class Signed(Rule):
    """What is positive, or negative, is not 0."""

    positive: bool
    ops = ("!=",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        return [Goal(goal.expr if self.positive else -goal.expr, goal.domain, ">")]


@dataclass(frozen=True)
class Powers(Rule):
    """The expression is factor * (a^n - b^n), and so has the sign of a - b."""

    factor: Expr
    a: Expr
    b: Expr
    exponent: Expr
    ops = ORDERS

    def subgoals(self, goal: Goal) -> list[Goal]:
        a, b, n, domain = self.a, self.b, self.exponent, goal.domain
        return [
            *(claiming(x, ">", domain) for x in (self.factor, n)),
            claiming(b, ">=", domain),
            having(goal.expr, self.factor * (a**n - b**n), domain),
            claiming(a - b, goal.op, domain),
        ]


@dataclass(frozen=True)
class Termwise(Rule):
    """The expression is a sum or an integral of something that is never negative."""

    whole: tree.Sum | tree.Integral
    ops = (">=",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        same = having(goal.expr, e, domain)
        if isinstance(e, tree.Sum):
            x, inside = domain.inside(e)
        else:
            forward = isinstance(e, tree.Integral) and at_most(e.low, e.high, domain)
            require(forward, "an integral of a sign runs forwards")
            x, inside = span(e, domain, closed=False)
        return [same, claiming(e.at(x), ">=", inside)]


@dataclass(frozen=True)
class MeanValue(Rule):
    """Start at an anchor, and follow the sign of the derivative up or down to the letter.

    With `closed` the start is the value at the anchor, and otherwise the limit there. For a strict
    inequality the start is strict or, if `steep`, the derivative is.
    """

    name: str
    anchor: Expr
    upward: bool
    closed: bool = True
    steep: bool = False
    ops = ("=", *ORDERS)

    def cited(self) -> tuple[str, ...]:
        return ("the mean value theorem",)

    def subgoals(self, goal: Goal) -> list[Goal]:
        x, a, domain = Sym(self.name), self.anchor, goal.domain
        low, high = (a, x) if self.upward else (x, a)
        known = x.name in domain.names and (tree.is_infinite(a) or defined(a, domain))
        apart = "<" if self.steep or not self.closed else "<="
        require(known and at_most(low, high, domain, apart), "an anchor lies to one side")
        t, inside = domain.between("t", low, high, closed=False)
        f = substitute(goal.expr, {x.name: t})
        whole = domain.between("t", low, high, closed=True)[1]
        if not self.closed and not tree.is_infinite(a):
            whole = whole.given(Fact.of(t, ">" if self.upward else "<", a))
        joined = defined(f, whole) and is_continuous(f, t.name, whole)
        require(joined, "a function is continuous back to its anchor")
        side = "" if tree.is_infinite(a) else "+" if self.upward else "-"
        start = substitute(f, {t.name: a}) if self.closed else tree.Limit(f, t.name, a, side)
        rate = slope(f, t.name, inside)
        weak = "=" if goal.op == "=" else ">="
        return [
            claiming(start, weak if self.steep else goal.op, domain),
            claiming(rate if self.upward else -rate, goal.op if self.steep else weak, inside),
        ]


@dataclass(frozen=True)
class Put(Rule):
    """Change a real letter: the old one is `value`, and the new one is `inverse` of the old."""

    name: str
    value: Expr
    inverse: Expr
    facts: tuple[Fact, ...] = ()  # what is known of the new one

    def subgoals(self, goal: Goal) -> list[Goal]:
        x, domain = self.name, goal.domain
        require(x in domain.names - domain.integers, "only a real letter is changed")
        back, forth = {x: self.inverse}, {x: self.value}
        changed = Domain(domain.names, domain.integers, domain.at(forth).facts).given(*self.facts)
        return [
            claiming(0 * self.inverse, "=", domain),
            having(substitute(self.value, back), Sym(x), domain),
            *(claiming(*fact.at(back), domain) for fact in self.facts),
            claiming(substitute(goal.expr, forth), goal.op, changed),
        ]
