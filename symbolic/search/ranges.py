"""Plans that cut, align and telescope the sums of a goal.

A plan is a list of rules. Each applies to the main subgoal of the one before.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from symbolic.expr import tree
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ZERO, Expr, Product, Sum, Sym
from symbolic.kernel import rules
from symbolic.kernel.logic import linear as lin
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected, Remainders, Unsettled
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import defined, holds
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio, collected, generators
from symbolic.search.antidifference import Antidifference, antidifference, constant_gap

Plan = list[Rule]
_SHRINKS = ((0, 0), (0, 1), (1, 0), (1, 1), (0, 2), (2, 0), (2, 2), (0, 3), (3, 3))


@dataclass(frozen=True)
class Family:
    """Sums that stand linearly in a goal, over ranges that differ by a few terms."""

    members: tuple[tuple[Expr, Sum], ...]  # with their multipliers
    low: Expr
    high: Expr  # of the common range

    def inside(self, domain: Domain) -> tuple[Sym, Domain]:
        return domain.inside(replace(self.members[0][1], low=self.low, high=self.high))

    def summand(self, k: Expr) -> Expr:
        return tree.total(tree.product((m, each.at(k))) for m, each in self.members)


@dataclass(frozen=True)
class Shape:
    """What is left of a goal in normal form."""

    ranged: tuple[Sum | Product, ...]
    families: tuple[Family, ...]
    questions: tuple[Fact, ...]  # arguments of rho whose signs are open

    @staticmethod
    def of(goal: Goal) -> "Shape":
        return run(goal.domain, lambda alg: _shape(alg, alg.of(goal.expr)))


def _shape(alg: Algebra, value: Ratio) -> Shape:
    atoms = {i: alg.atoms[i] for i in value.generators()}
    ranged = {i: a.expr for i, a in atoms.items() if isinstance(a.expr, Sum | Product)}
    sums = [i for i, e in ranged.items() if isinstance(e, Sum)]
    families: list[Family] = []
    parts = collected(value.num, sums)
    if all(sum(key) <= 1 for key in parts) and not set(sums) & set(generators(value.den)):
        for key, part in sorted(parts.items(), reverse=True):
            each = ranged[sums[key.index(1)]] if any(key) else None
            if isinstance(each, Sum):
                join(families, alg.expr(Ratio(part) / Ratio(value.den)), each)
    questions = [
        Fact(alg.expr(a.arg), ">=")
        for a in atoms.values()
        if a.kind == "rho" and a.arg and alg.is_integer(a.arg) and not alg.holds(a.arg, ">=")
    ]
    for factor, _ in value.num.factor()[1] if len(value.num) < 200 else ():
        form = lin.linear(alg.expr(Ratio(factor)))
        span = alg.interval(Ratio(factor))
        if form and span.low is not None and span.high is not None and span.high - span.low < 3:
            questions.append(Fact(lin.written(form), "!="))
    return Shape(tuple(ranged.values()), tuple(families), tuple(questions))


def join(families: list[Family], multiplier: Expr, each: Sum) -> None:
    for i, family in enumerate(families):
        low, high = constant_gap(each.low, family.low), constant_gap(each.high, family.high)
        if low is not None and high is not None and max(abs(low), abs(high)) <= 24:
            families[i] = Family(
                (*family.members, (multiplier, each)),
                each.low if low > 0 else family.low,
                each.high if high < 0 else family.high,
            )
            return
    families.append(Family(((multiplier, each),), each.low, each.high))


def _unless_known(fact: Fact, domain: Domain) -> Plan:
    return [] if holds(fact, domain) else [rules.Split(fact)]


def cut(whole: Sum | Product, last: Expr, domain: Domain) -> Plan:
    """Cut after `last`, or first ask whether that lies in the range."""
    last = tidy(last)
    inside = [Fact.of(last + 1, ">=", whole.low)]
    inside += [] if whole.high == INFINITY else [Fact.of(last, "<=", whole.high)]
    open_ = [rule for fact in inside for rule in _unless_known(fact, domain)]
    return open_[:1] or [rules.Cut(whole, last)]


def cut_to_match(shape: Shape, domain: Domain, same_body: bool) -> Plan | None:
    """Make the overlapping parts of two ranges the same range."""
    for a, b in itertools.permutations(shape.ranged, 2):
        if type(a) is not type(b) or (same_body and a.body != b.body):
            continue
        pairs = [(x.high, y.low) for x, y in ((a, b), (b, a)) if x.high != INFINITY]
        if any(holds(Fact.of(high, "<", low), domain) for high, low in pairs):
            continue
        if constant_gap(a.high, b.high) != 0 and b.high != INFINITY:
            longer, last = Fact.of(a.high, ">=", b.high), b.high
            if a.high == INFINITY or holds(longer, domain):
                return cut(a, last, domain)
            if not holds(Fact.of(a.high, "<=", b.high), domain):
                return [rules.Split(longer)]
        elif constant_gap(a.high, b.high) == 0 and constant_gap(a.low, b.low) != 0:
            if holds(Fact.of(a.low, "<=", b.low), domain):
                return cut(a, b.low - 1, domain)
            if not holds(Fact.of(a.low, ">=", b.low), domain):
                return [rules.Split(Fact.of(a.low, "<=", b.low))]
    return None


def turning_point(question: Fact | Remainders, k: str, whole: tree.Ranged, domain: Domain) -> Expr:
    """The index after which the answer to a linear question changes."""
    form = lin.linear(question.expr) if isinstance(question, Fact) else None
    if form is None or not isinstance(question, Fact):
        raise Rejected("a summand changes its form in a way that no cut follows")
    root = lin.written(lin.combined([(-1 / form[k], {**form, k: 0 * form[k]})]))
    if question.op == "!=":  # isolate the root: first the part before it, then the root itself
        before = holds(Fact.of(root, ">", whole.low), domain) or not holds(
            Fact.of(root, "<=", whole.low), domain
        )
    else:
        before = (form[k] > 0) == (question.op == ">=")
    last = tree.call("ceiling", root) - 1 if before else tree.call("floor", root)
    return run(domain, lambda alg: alg.simplified(last))


def smooth(shape: Shape, domain: Domain) -> Plan | None:
    """Cut each sum where its summand changes form, as |k - n| does at k = n."""
    for each in shape.ranged:
        k, inside = domain.inside(each)
        try:
            run(inside, lambda alg: alg.of(each.at(k)))  # noqa: B023 (called at once)
        except Unsettled as open_:
            if k.name not in open_.names:
                return [rules.Split(open_.question)]
            if isinstance(open_.question, Remainders) or lin.linear(open_.question.expr) is None:
                continue
            try:
                last = turning_point(open_.question, k.name, each, domain)
            except Unsettled as parity:
                return [rules.Split(parity.question)]
            useless = constant_gap(last, each.high) == 0 or constant_gap(last + 1, each.low) == 0
            if not useless:
                return cut(each, last, domain)
    return None


def _trimmed(family: Family, low: Expr, high: Expr) -> tuple[Plan, list[tuple[Expr, Sum]]]:
    plan: Plan = []
    members = []
    for multiplier, each in family.members:
        if constant_gap(each.high, high):
            plan.append(rules.Cut(each, high))
            each = replace(each, high=high)
        if constant_gap(each.low, low):
            last = tidy(low - 1)
            plan.append(rules.Cut(each, last))
            each = replace(each, low=last + 1)
        members.append((multiplier, each))
    return plan, members


def telescoping(family: Family, domain: Domain) -> Iterator[Plan]:
    k, inside = family.inside(domain)
    f, finite = family.summand(k), family.high != INFINITY
    found = run(inside, lambda alg: antidifference(alg, f, k.name, finite))
    if found.g == ZERO != found.rest:

        def count(e: Expr) -> int:
            return run(inside, lambda alg: len(groups(alg, alg.of(e), k.name)))

        apart = sum(count(each.at(k)) for _, each in family.members)
        if count(found.rest) >= apart:  # nothing telescopes, and nothing merges
            return
    if found.divisors:
        yield [rules.Split(Fact(found.divisors[0], "!="))]
    else:
        yield from by_certificate(family, domain, found)


def by_certificate(family: Family, domain: Domain, found: Antidifference) -> Iterator[Plan]:
    """Cut the sums to a range on which the certificate has no pole, and telescope."""
    k, finite = family.inside(domain)[0], family.high != INFINITY
    for before, after in _SHRINKS:
        low = tidy(family.low + before)
        high = tidy(family.high - after) if finite else INFINITY
        room = [Fact.of(low, "<=", high + 1)] if finite else []
        wide = domain.given(*room)
        reach = Sum(found.g, k.name, low, high + 1 if finite else high)
        try:
            defined(found.g, wide.inside(reach)[1])
            defined(found.rest, wide.inside(replace(reach, high=high))[1])
        except Rejected:
            continue
        cuts, members = _trimmed(family, low, high)
        step = rules.Telescope(tuple(members), k.name, found.g, found.rest)
        yield [*(rule for fact in room for rule in _unless_known(fact, domain)), *cuts, step]
        return


def reindexing(shape: Shape) -> Iterator[Plan]:
    """Shift or reverse one range so that it lies on another."""
    for a, b in itertools.combinations(shape.ranged, 2):
        if INFINITY in (a.high, b.high):
            if a.high == b.high and constant_gap(a.low, b.low) != 0:
                yield [rules.Reindex(a, tidy(a.low - b.low))]
        elif constant_gap(a.high - a.low, b.high - b.low) is not None:
            if constant_gap(a.low, b.low) != 0:
                yield [rules.Reindex(a, tidy(a.low - b.low))]
            yield [rules.Reindex(a, tidy(a.high + b.low), reverse=True)]


def swapping(whole: Sum, domain: Domain) -> Iterator[Plan]:
    """Change the order of a double sum over a rectangle or a triangle."""
    inner, k = whole.body, Sym(whole.var)
    if not isinstance(inner, Sum) or INFINITY in (whole.high, inner.high):
        return
    j = Sym(inner.var)
    lows, highs = [whole.low], [whole.high]
    for end, upper in ((inner.low, False), (inner.high, True)):
        form = lin.linear(end)
        if form is not None and abs(form.get(k.name, 0)) == 1:
            bound = tidy(int(form[k.name]) * (j - tree.substitute(end, {k.name: ZERO})))
            (lows if (form[k.name] > 0) == upper else highs).insert(0, bound)
    starts, stops = (
        dict.fromkeys(tidy(tree.substitute(e, {k.name: x})) for x in (whole.low, whole.high))
        for e in (inner.low, inner.high)
    )
    for start, stop in itertools.product(starts, stops):
        other = Sum(Sum(inner.body, k.name, lows[0], highs[0]), j.name, start, stop)
        yield [rules.Swap(whole, other)]
