"""Tactics for sums and products, and for induction."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import INFINITY, ONE, ZERO, Product, Sum
from symbolic.kernel import rules
from symbolic.kernel.logic import linear as lin
from symbolic.kernel.logic.domain import Fact, Goal, Rejected
from symbolic.kernel.logic.rule import ORDERS
from symbolic.search import ranges, zeilberger
from symbolic.search.classical import citations, differences
from symbolic.search.closed import candidates
from symbolic.search.ranges import Plan, Shape
from symbolic.search.tactics import Guide

MAX_ORDER = 6
CREDIT = 5


def certain(goal: Goal, shape: Shape) -> Plan | None:
    """Steps that can only help."""
    if plan := enumerated(goal, 4):
        return plan
    if not shape.ranged:
        return [rules.Split(shape.questions[0])] if shape.questions else None
    same = ranges.cut_to_match(shape, goal.domain, same_body=True)
    return same or ranges.smooth(shape, goal.domain)


def plans(goal: Goal, shape: Shape, credit: int, guide: Guide) -> Iterator[tuple[Plan, int]]:
    domain = goal.domain
    if goal.op in ORDERS and credit == CREDIT:  # an induction inside another seldom helps
        with suppress(Rejected, Unsure):
            yield from _grow(goal, shape)
    with suppress(Rejected, Unsure):
        yield from ((plan, 1) for plan in _inner_sums(goal, shape, credit) if credit > 0)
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
    for method in (_series, _reindex, partial(_induct, guide), _last):
        with suppress(Rejected, Unsure):
            yield from ((plan, 1) for plan in method(goal, shape, credit))


def _series(goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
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


def _reindex(goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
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


def _inner_sums(goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
    """Replace a sum inside a sum, a power or a product by its closed form."""
    for each in shape.ranged:
        if not isinstance(each, Sum):
            continue
        k, inside = goal.domain.inside(each)
        for inner in tree.outermost(each.at(k), Sum, Product):
            for value in candidates(inner, inside, quick=True):
                body = tree.swapped(each.at(k), inner, value)
                yield [rules.Telescope(((ONE, each),), k.name, ZERO, body)]
        if not shape.families:
            for value in candidates(each, goal.domain, quick=True):
                yield [rules.Lemma(each, value)]


def _induct(guide: Guide, goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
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
            guide.check_budget()
            if not any(n in each.free for _, each in family.members):
                continue
            if rule := zeilberger.for_sums(family, goal.domain, n, order):
                pending.remove((n, family))
                yield [rule]
    for n, family in pending:  # whatever the summand is, a step in n may only add a few terms
        if n in family.high.free and not any(n in each.body.free for _, each in family.members):
            yield [rules.Induct(n, (-ONE, ONE))]


def _grow(goal: Goal, shape: Shape) -> Iterator[tuple[Plan, int]]:
    """An inequality follows from the closed forms of its sums, or by induction."""
    for each in shape.ranged:
        for value in itertools.islice(candidates(each, goal.domain, quick=True), 1):
            if not any(call.name == "harmonic" for call in value.find(tree.Call)):
                yield [rules.Lemma(each, value)], 0
    for n in zeilberger.variables(goal, shape.ranged):
        for rule in zeilberger.for_inequality(goal, n):
            yield [rule], 1


def _last(goal: Goal, shape: Shape, credit: int) -> Iterator[Plan]:
    if plan := ranges.cut_to_match(shape, goal.domain, same_body=False):
        yield plan
    for each in shape.ranged if credit > 3 else ():
        if isinstance(each, Sum):
            yield from ranges.swapping(each, goal.domain)
    if plan := enumerated(goal, 200):
        yield plan


def enumerated(goal: Goal, most: int) -> Plan | None:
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
