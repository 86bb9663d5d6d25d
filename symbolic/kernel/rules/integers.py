"""The rules for divisibility, and for sequences that a recurrence defines."""

from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.functions import unfolded
from symbolic.expr.tree import Expr, Sym, swapped
from symbolic.kernel.logic.domain import Domain, Fact, Goal, claiming, having, require
from symbolic.kernel.logic.linear import collected_terms
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import has_index, holds


@dataclass(frozen=True)
class Floor(Rule):
    """A whole value that is at most x, and less than 1 below it, is the floor of x."""

    x: Expr
    value: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        gap, domain, floor = self.x - self.value, goal.domain, tree.call("floor", self.x)

        def put(e: Expr) -> Expr:
            if isinstance(e, tree.Call) and e.name in ("mod", "ceiling"):
                e = unfolded(e) or e
            return self.value if e == floor else e if isinstance(e, tree.Binder) else e.map(put)

        return [
            claiming(gap, ">=", domain),
            claiming(1 - gap, ">", domain),
            claiming(self.value, "whole", domain),
            goal.rewritten(put(goal.expr)),
        ]


def _later(e: tree.Term, domain: Domain) -> tuple[Sym, Domain]:
    require(isinstance(e, tree.Term) and has_index(e, domain), "a term is one of its sequence")
    n, inside = domain.with_name(e.var, integer=True)
    return n, inside.given(Fact.of(n, ">=", e.start + len(e.initial)))


@dataclass(frozen=True)
class Solve(Rule):
    """A formula in the sequence's own letter has its initial values, and obeys its recurrence."""

    whole: tree.Term
    formula: Expr
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        n, inside = _later(e, domain)
        f = replace(e, body=self.formula).at
        return [
            *(having(f(e.start + i), x, domain) for i, x in enumerate(e.initial)),
            having(f(n), e.step(n, lambda j: f(n - j)), inside),
            goal.evaluated(e, f(e.index)),
        ]


@dataclass(frozen=True)
class Invariant(Rule):
    """Every term has some properties, since the first do and each step keeps them.

    The facts are about the sequence's own letter and `earlier(0)`, the term. Go on with a new letter
    that has them.
    """

    whole: tree.Term
    facts: tuple[Fact, ...]
    opens = True

    def _of(self, n: Expr, term: Expr) -> list[Fact]:
        bodies = ((replace(self.whole, body=e).at(n), op) for e, op in self.facts)
        return [Fact(swapped(e, tree.earlier(0), term), op) for e, op in bodies]

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        n, inside = _later(e, domain)
        before: list[Sym] = []
        for j in range(len(e.initial)):
            y, inside = inside.with_name("y", integer=False)
            inside, before = inside.given(*self._of(n - (j + 1), y)), [*before, y]
        term = e.step(n, lambda j: before[j - 1])
        first = [f for i, x in enumerate(e.initial) for f in self._of(tree.lift(e.start + i), x)]
        y, known = domain.with_name("y", integer=False)
        return [
            *(claiming(*fact, domain) for fact in first),
            claiming(0 * term, "=", inside),
            *(claiming(*fact, inside) for fact in self._of(n, term)),
            claiming(swapped(goal.expr, e, y), goal.op, known.given(*self._of(e.index, y))),
        ]


@dataclass(frozen=True)
class Unroll(Rule):
    """Write a term by its recurrence, or as its initial value."""

    whole: tree.Term
    opens = True

    def subgoals(self, goal: Goal) -> list[Goal]:
        e, domain = self.whole, goal.domain
        _later(e, domain)
        for i, x in enumerate(e.initial):
            if holds(Fact.of(e.index, "=", e.start + i), domain):
                return [goal.evaluated(e, x)]
        later = holds(Fact.of(e.index, ">=", e.start + len(e.initial)), domain)
        require(later, "a recurrence is used after the initial values")
        step = e.step(e.index, lambda j: replace(e, index=collected_terms(e.index - j)))
        return [goal.evaluated(e, step)]
