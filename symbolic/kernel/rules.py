"""The rules of proof. A certificate chooses them; each rule computes its own subgoals.

A goal says that an expression is zero, or has some sign, on a domain. Every goal is defined on its
domain: each rule checks that for the terms it brings in.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from symbolic.expr import tree
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sum, Sym, substitute, swapped
from symbolic.kernel.logic.domain import SIGNS, Domain, Fact, Goal, Rejected, Remainders, require
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.defined import defined, holds, is_integer, simplified
from symbolic.kernel.normal.growth import decays
from symbolic.kernel.normal.ratio import Ratio
from symbolic.kernel.theorems import THEOREMS


@dataclass(frozen=True)
class Zero:
    """The domain is empty, or the normal form is zero or has the sign that is claimed."""

    def subgoals(self, goal: Goal) -> list[Goal]:
        def test(alg: Algebra) -> bool:
            return alg.is_zero(alg.of(goal.expr)) or any(
                not alg.signs.of(Ratio(poly)) & SIGNS[op] for poly, op in alg.signs.facts()
            )

        if goal.op != "=":
            require(holds(Fact(goal.expr, goal.op), goal.domain), "the relation holds")
        elif not goal.domain.is_empty():
            require(run(goal.domain, test), "the terms cancel")
        return []


@dataclass(frozen=True)
class Simplify:
    """Go on with the normal form."""

    def subgoals(self, goal: Goal) -> list[Goal]:
        return [goal.rewritten(simplified(goal.expr, goal.domain))]


@dataclass(frozen=True)
class Split:
    """Take the cases of a question."""

    question: Fact | Remainders

    def subgoals(self, goal: Goal) -> list[Goal]:
        if isinstance(self.question, Fact):
            require(defined(self.question.expr, goal.domain), "a case distinction is defined")
        return list(goal.cases(self.question))


@dataclass(frozen=True)
class Lemma:
    """Prove old = new, and replace the one by the other."""

    old: Expr
    new: Expr

    def subgoals(self, goal: Goal) -> list[Goal]:
        difference = tree.Add((self.old, -self.new))
        require(defined(difference, goal.domain), "a lemma is defined")
        return [Goal(difference, goal.domain), _with(goal, self.old, self.new)]


@dataclass(frozen=True)
class Cut:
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
class Reindex:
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
class Swap:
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
class Telescope:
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
            same = _equal(each.low, low, domain) and _equal(each.high, high, domain)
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
class Cite:
    """Subtract a multiple of (series - value), which a theorem of the table says is zero."""

    theorem: str
    args: tuple[Expr, ...]
    multiplier: Expr = ONE

    def subgoals(self, goal: Goal) -> list[Goal]:
        k = goal.domain.with_name("k", integer=True)[0]
        given = tree.Add((self.multiplier, *self.args))
        require(defined(given, goal.domain), "a theorem is applied to defined values")
        term, value, hypotheses, high = THEOREMS[self.theorem](k, *self.args)
        require(all(holds(f, goal.domain) for f in hypotheses), "a theorem's hypotheses hold")
        zero = Sum(term, k.name, ZERO, high) - value
        return [goal.rewritten(goal.expr - self.multiplier * zero)]


@dataclass(frozen=True)
class Induct:
    """The sum of c_j E(n+j) is zero where the guards hold; every other point has its own proof.

    For an inequality the sum is at least zero, and only the last coefficient is positive.
    """

    name: str
    coefficients: tuple[Expr, ...]
    guards: tuple[Fact, ...] = ()

    def subgoals(self, goal: Goal) -> list[Goal]:
        n, domain, order = self.name, goal.domain, len(self.coefficients) - 1
        require(n in domain.integers, "induction is on an integer")
        bounded = any(dict(row.terms).get(n, 0) > 0 for row in domain.rows)
        require(bounded, "the variable of induction is bounded below")
        shifts = [{n: tree.total((Sym(n), tree.Num(j)))} for j in range(order + 1)]
        moving = [fact for fact in domain.facts if n in fact.expr.free]
        needs = [*(fact.at(shift) for fact in moving for shift in shifts), *self.guards]
        step = domain.given(*needs)
        pairs = zip(self.coefficients, shifts, strict=True)
        recurrence = tree.total(c * substitute(goal.expr, shift) for c, shift in pairs)
        if not step.is_empty():
            require(defined(tree.Add(self.coefficients), step), "the recurrence is defined")
            leading = Fact(self.coefficients[-1], "!=")
            require(holds(leading, step), "the leading coefficient is never zero")
            require(goal.op == "=" or self._keeps(goal.op, step), "a step keeps the sign")
        subgoals = [Goal(recurrence, step, "=" if goal.op == "=" else ">=").given()]
        # A point n is reached from n - order unless one of the needs fails there.
        for need in needs:
            need = need.at({n: Sym(n) - order})
            require(defined(need.expr, domain), "the range of the recurrence is defined")
            if not holds(need, domain):
                subgoals.append(Goal(goal.expr, domain, goal.op).given(need.negated()))
                domain = domain.given(need)
        return subgoals

    def _keeps(self, op: str, step: Domain) -> bool:
        *earlier, last = self.coefficients
        signs = [Fact(last, ">"), *(Fact(-c, op) for c in earlier)]
        return op != "!=" and bool(earlier) and all(holds(each, step) for each in signs)


Rule = Zero | Simplify | Split | Lemma | Cut | Reindex | Swap | Telescope | Cite | Induct


@dataclass(frozen=True)
class Proof:
    rule: Rule
    parts: tuple[Proof, ...] = ()  # one for each subgoal

    def rules(self) -> Iterator[Rule]:
        yield self.rule
        for part in self.parts:
            yield from part.rules()


AT_ONCE = Proof(Zero())


def _with(goal: Goal, old: Expr, new: Expr) -> Goal:
    return goal.rewritten(swapped(goal.expr, old, new))


def _equal(a: Expr, b: Expr, domain: Domain) -> bool:
    return a == b or (INFINITY not in (a, b) and holds(Fact.of(a, "=", b), domain))


@lru_cache(maxsize=2000)
def subgoals(rule: Rule, goal: Goal) -> tuple[Goal, ...]:
    require(type(rule) in Rule.__args__, "a rule is one of the kernel's")
    return tuple(rule.subgoals(goal))


def check(proof: Proof, goal: Goal) -> None:
    """Returns only if the proof shows the goal."""
    remaining = subgoals(proof.rule, goal)
    require(len(remaining) == len(proof.parts), "every subgoal has a proof")
    for part, subgoal in zip(proof.parts, remaining, strict=False):
        check(part, subgoal)
