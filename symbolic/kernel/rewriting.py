"""Put a proved simpler form under a limit or an infinite sum, before its convergence is judged."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.tree import INFINITY, Expr, Sym
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Goal, require
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.normal.limits import is_sequence

START = 10  # the first terms of a sequence do not affect its limit


@dataclass(frozen=True)
class Rewriting:
    """The body of `whole` equals `body`. With `partial`, `whole` is first read as a limit."""

    whole: tree.Binder
    partial: bool = False
    body: Expr = tree.ZERO
    proof: rules.Proof = rules.AT_ONCE

    @property
    def binder(self) -> tree.Binder:
        e = self.whole
        if self.partial and isinstance(e, tree.Sum | tree.Product) and e.high == INFINITY:
            n = tree.fresh("n", e.free | {e.var})
            return tree.Limit(replace(e, high=tree.total((Sym(n), e.low))), n, INFINITY)
        return e

    def inside(self, domain: Domain) -> Domain:
        e = self.binder
        known = is_sequence(e) if isinstance(e, tree.Limit) else isinstance(e, tree.Sum)
        require(known and e.var not in domain.names, "a rewritten body has a new whole index")
        if isinstance(e, tree.Sum):
            return domain.inside(e)[1]
        return domain.with_name(e.var, integer=True)[1].given(Fact.of(Sym(e.var), ">=", START))

    def goal(self, domain: Domain) -> Goal:
        gap, inside = tree.Add((self.binder.body, -self.body)), self.inside(domain)
        require(defined(gap, inside), "a rewritten body is defined")
        return Goal(gap, inside)


def rewritten(e: Expr, domain: Domain, rewritings: Iterable[Rewriting]) -> Expr:
    for each in rewritings:
        rules.check(each.proof, each.goal(domain))
        e = tree.swapped(e, each.whole, replace(each.binder, body=each.body))
    return e
