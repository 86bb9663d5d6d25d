"""The search for a proof: try each plan in turn, and let the kernel's rules say what is left."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, integer, precision, sign
from symbolic.expr.tree import INFINITY, ONE, ZERO, Product, Sum
from symbolic.kernel import rules
from symbolic.kernel.logic import linear as lin
from symbolic.kernel.logic.domain import Fact, Goal, Rejected, Unsettled
from symbolic.kernel.rules import Proof
from symbolic.search import ranges, zeilberger
from symbolic.search.classical import citations, differences
from symbolic.search.closed import candidates
from symbolic.search.ranges import Plan, Shape

MAX_GOALS = 4000
MAX_DEPTH = 70
MAX_ORDER = 6
CREDIT = 5


class Stop(Exception):
    """The search is over: the budget is spent, or a goal is false, and then so is the claim."""


class Prover:
    def __init__(self, deadline: float = float("inf")) -> None:
        self.deadline = deadline
        self.goals_left = MAX_GOALS
        self.open: list[Goal] = []

    def prove(self, goal: Goal, credit: int = CREDIT) -> Proof:
        """`credit` limits how many plans that may make a goal larger are nested."""
        self.goals_left -= 1
        self._check_budget()
        if goal in self.open or len(self.open) > MAX_DEPTH:
            raise Rejected("the search went round in a circle")
        self.open.append(goal)
        try:
            return self._prove(goal, credit)
        finally:
            self.open.pop()

    def _check_budget(self) -> None:
        if self.goals_left < 0 or time.monotonic() > self.deadline:
            raise Stop("the search for a proof ran out of time or steps")

    def _prove(self, goal: Goal, credit: int) -> Proof:
        try:
            if _is_plain(goal):
                return rules.AT_ONCE
            _stop_if_false(goal)
            shape = Shape.of(goal)
        except Unsettled as open_:
            if open_.question in goal.domain.facts:
                raise Rejected("a case distinction did not help") from None
            return self.follow([rules.Split(open_.question)], goal, credit)
        if set(shape.ranged) != set(_outermost(goal.expr)):
            return self.follow([rules.Simplify()], goal, credit)
        if plan := self._certain(goal, shape):
            return self.follow(plan, goal, credit)
        for plan, cost in self._plans(goal, shape, credit):
            with suppress(Rejected, Unsure):
                return self.follow(plan, goal, credit - cost)
        raise Rejected("no method applies")

    def follow(self, plan: Plan, goal: Goal, credit: int) -> Proof:
        rule, *later = plan
        subgoals = rules.subgoals(rule, goal)
        main = 0 if isinstance(rule, rules.Split) else len(subgoals) - 1
        parts: dict[int, Proof] = {}
        # Base cases are cheap, and a false one ends the search.
        for i in (
            reversed(range(len(subgoals)))
            if isinstance(rule, rules.Induct)
            else range(len(subgoals))
        ):
            if i == main and later and not subgoals[i].case and not subgoals[i].domain.is_empty():
                parts[i] = self.follow(later, subgoals[i], credit)
            else:
                parts[i] = self.prove(subgoals[i], credit)
        return Proof(rule, tuple(parts[i] for i in sorted(parts)))

    def _certain(self, goal: Goal, shape: Shape) -> Plan | None:
        """Steps that can only help."""
        if plan := _enumerate(goal, 4):
            return plan
        if not shape.ranged:
            return [rules.Split(shape.questions[0])] if shape.questions else None
        same = ranges.cut_to_match(shape, goal.domain, same_body=True)
        return same or ranges.smooth(shape, goal.domain)

    def _plans(self, goal: Goal, shape: Shape, credit: int) -> Iterator[tuple[Plan, int]]:
        domain = goal.domain
        if goal.op != "=" and credit == CREDIT:  # an induction inside another seldom helps
            with suppress(Rejected, Unsure):
                yield from self._grow(goal, shape)
        with suppress(Rejected, Unsure):
            yield from ((plan, 1) for plan in self._inner_sums(goal, shape, credit) if credit > 0)
        for family in shape.families:
            with suppress(Rejected, Unsure):
                yield from ((plan, 0) for plan in ranges.telescoping(family, domain))
        if plan := ranges.cut_to_match(shape, domain, same_body=False):
            yield (
                plan,
                credit,
            )  # sums that only overlap often match once they are cut, with no induction
        if credit <= 0:
            return
        for method in (self._series, self._reindex, self._induct, self._last):
            with suppress(Rejected, Unsure):
                yield from ((plan, 1) for plan in method(goal, shape, credit))

    def _series(self, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
        for family in shape.families:
            if family.high != INFINITY:
                for rule in differences(family, goal.domain) if credit == CREDIT else ():
                    yield [rule]
                continue
            start = integer(family.low)
            if start is None or not -3 <= start < 12:
                plan: Plan = [rules.Reindex(each, family.low) for _, each in family.members]
                yield plan
                yield ranges.cut(family.members[0][1], -ONE, goal.domain)
            elif plan := citations(family, goal.domain):
                yield plan

    def _reindex(self, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
        """Only where the two sums then merge, since nothing else is gained."""
        for plan in ranges.reindexing(shape):
            after = Shape.of(rules.subgoals(plan[0], goal)[0])
            merged = (f for f in after.families if len(f.members) > 1)
            with suppress(Rejected):
                if not after.ranged or any(any(ranges.telescoping(f, goal.domain)) for f in merged):
                    yield plan
        for each in shape.ranged:
            if isinstance(each, Product):
                for rule in zeilberger.freeing(each, goal.domain):
                    yield [rule]

    def _inner_sums(self, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
        """Replace a sum inside a sum, a power or a product by its closed form."""
        for each in shape.ranged:
            if not isinstance(each, Sum):
                continue
            k, inside = goal.domain.inside(each)
            for inner in _outermost(each.at(k)):
                for value in candidates(inner, inside, quick=True):
                    body = tree.swapped(each.at(k), inner, value)
                    yield [rules.Telescope(((ONE, each),), k.name, ZERO, body)]
            if not shape.families:
                for value in candidates(each, goal.domain, quick=True):
                    yield [rules.Lemma(each, value)]

    def _induct(self, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
        names = zeilberger.variables(goal, shape.ranged) if goal.op == "=" else []
        if not shape.families:
            for n in names:
                if any(isinstance(each, Sum) for each in shape.ranged):
                    yield [rules.Induct(n, (-ONE, ONE))]
                elif rule := zeilberger.for_terms(goal, n):
                    yield [rule]
            return
        pending = [(n, family) for n in names for family in shape.families[:2]]
        for order in range(1, (MAX_ORDER if len(goal.domain.names) < 3 else 3) + 1):
            for n, family in list(pending):
                self._check_budget()
                if not any(n in each.free for _, each in family.members):
                    continue
                if rule := zeilberger.for_sums(family, goal.domain, n, order):
                    pending.remove((n, family))
                    yield [rule]
        for n, family in pending:  # whatever the summand is, a step in n may only add a few terms
            if n in family.high.free and not any(n in each.body.free for _, each in family.members):
                yield [rules.Induct(n, (-ONE, ONE))]

    def _grow(self, goal: Goal, shape: Shape) -> Iterator[tuple[Plan, int]]:
        """An inequality follows from the closed forms of its sums, or by induction."""
        for each in shape.ranged:
            for value in itertools.islice(candidates(each, goal.domain, quick=True), 1):
                if not any(call.name == "harmonic" for call in value.find(tree.Call)):
                    yield [rules.Lemma(each, value)], 0
        for n in zeilberger.variables(goal, shape.ranged):
            for rule in zeilberger.for_inequality(goal, n):
                yield [rule], 1

    def _last(self, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
        if plan := ranges.cut_to_match(shape, goal.domain, same_body=False):
            yield plan
        for each in shape.ranged if credit > 3 else ():
            if isinstance(each, Sum):
                yield from ranges.swapping(each, goal.domain)
        if plan := _enumerate(goal, 200):
            yield plan


def _is_plain(goal: Goal) -> bool:
    try:
        return not rules.subgoals(rules.Zero(), goal)
    except Unsettled:
        raise
    except Rejected:
        return False


def _outermost(e: tree.Expr) -> Iterator[Sum | Product]:
    if isinstance(e, Sum | Product):
        yield e
    else:
        for child in e.children:
            yield from _outermost(child)


def _enumerate(goal: Goal, most: int) -> Plan | None:
    """Halve an integer form that takes only a few values."""
    domain = goal.domain
    for row in sorted(domain.rows):
        form = lin.combined((c, {name: ONE.value}) for name, c in row.terms)
        if form and domain.integers.issuperset(form) and goal.expr.free & set(form):
            low, high, *_ = domain.bounds(form)
            if low is not None and high is not None and 0 < high - low <= most:
                return [
                    rules.Split(Fact.of(lin.written(form), "<=", int(((low + high) / 2).floor())))
                ]
    return None


def _stop_if_false(goal: Goal) -> None:
    if goal.op == "=" and not goal.expr.free and not goal.domain.names:
        with suppress(Unsure, Undefined), precision(128):
            if sign(Evaluator(2000).value(goal.expr, {})):
                raise Stop("a special case of the claim is false")
