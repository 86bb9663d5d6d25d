"""Recurrences for a goal: Zeilberger's for its sums, and first-order ones for its other terms."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Product, Sym
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected, Unsettled
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups, is_moving
from symbolic.kernel.normal.ratio import Ratio
from symbolic.search.antidifference import constant_gap, peeled, shift
from symbolic.search.gosper import (
    NotHypergeometric,
    cleared,
    is_plain,
    monomial,
    moving_part,
    telescope_all,
)
from symbolic.search.ranges import Family
from symbolic.search.written import rationalised, size, written

T = TypeVar("T")


def stepping(domain: Domain, n: str, order: int) -> Domain:
    """Where n, n + 1, ..., n + order are all in the domain."""
    moving = [fact for fact in domain.facts if n in fact.expr.free]
    return domain.given(*(Fact(shift(e, n, order), op) for e, op in moving))


def _usually(domain: Domain, task: Callable[[Algebra], T]) -> T | None:
    """Run a search in the widest of the cases that it asks for."""
    for _ in range(6):
        try:
            return run(domain, task)
        except Unsettled as open_:
            if not isinstance(open_.question, Fact):
                return None
            wider = domain.given(open_.question)
            domain = domain.given(open_.question.negated()) if wider.forced() else wider
        except Rejected:
            return None
    return None


def induction(alg: Algebra, n: str, weights: list[Ratio]) -> rules.Induct:
    weights = cleared([rationalised(alg, w) for w in weights])
    zeros = (Ratio(factor) for factor, _ in weights[-1].num.factor()[1])
    guards = tuple(Fact(alg.expr(z), "!=") for z in zeros)
    return rules.Induct(n, tuple(written(alg, w) for w in weights), guards)


def for_sums(
    family: Family, domain: Domain, n: str, order: int, least: bool = True
) -> rules.Induct | None:
    """With `least`, a recurrence that is only a shifted one of lower order does not count."""
    k, inside = family.inside(domain)
    f = family.summand(k)

    def hardest(alg: Algebra) -> list[Expr]:
        terms = groups(alg, alg.of(peeled(f)), k.name)
        inners = [_inner(alg, term, k.name) for term in terms]
        pairs = zip(terms, inners, strict=True)
        return [alg.expr(t / monomial(alg, i)) for t, i in pairs if len(i) == max(map(len, inners))]

    def task(alg: Algebra) -> rules.Induct | None:
        classes = [[alg.of(shift(e, n, j)) for j in range(order + 1)] for e in outer]
        ratios = [terms[1] / terms[0] for terms in classes]
        if order == 1 and not any(k.name in alg.names(r) or r - ratios[0] for r in ratios):
            return induction(alg, n, [-ratios[0], alg.one])
        weights = telescope_all(alg, classes, k.name)
        return induction(alg, n, weights) if weights and (weights[0] or not least) else None

    outer = _usually(inside, hardest) or []
    return _usually(stepping(inside, n, order), task) if outer else None


def _inner(alg: Algebra, term: Ratio, k: str) -> dict[int, int]:
    """The harmonic numbers and inner sums of a term, which summation by parts removes."""
    degrees = term.num.degrees()
    return {
        i: int(degrees[i])
        for i in term.generators()
        if is_moving(alg, i, k) and alg.atoms[i].kind in ("harmonic", "other")
    }


def _product_steps(e: Product, n: str) -> tuple[Expr, Expr]:
    """The factors that a product gains and loses as n grows by 1."""
    gaps = [constant_gap(shift(end, n, 1), end) for end in (e.high, e.low)]
    if n in e.body.free or any(gap is None or not 0 <= gap <= 6 for gap in gaps):
        raise NotHypergeometric
    gained = tree.product(e.at(e.high + i + 1) for i in range(gaps[0] or 0))
    return gained, tree.product(e.at(e.low + i) for i in range(gaps[1] or 0))


def _term_ratios(goal: Goal, n: str, use: Callable[[Algebra, Ratio], T]) -> Iterator[T]:
    """Use t(n+1)/t(n), for each term t of a goal where that is simple."""

    def parts(alg: Algebra) -> list[tuple[Expr, Expr]]:
        """Each term without its products, and the factor by which those grow."""
        value, found = alg.of(goal.expr), []
        for term in groups(alg, Ratio(value.num), n):
            growth = []
            for i, count in moving_part(alg, term, n).items():
                if isinstance(e := alg.atoms[i].expr, Product):
                    growth.append(tree.Div(*_product_steps(e, n)) ** count)
                    term /= alg.generator(i) ** count
            found.append((alg.expr(term / Ratio(value.den)), tree.product(growth)))
        return sorted(found, key=lambda each: each[1] == tree.ONE)

    def task(term: Expr, growth: Expr, alg: Algebra) -> T | None:
        ratio = alg.of(shift(term, n, 1)) / alg.of(term)
        usable = is_plain(alg, ratio, n) or growth != tree.ONE
        return use(alg, ratio * alg.of(growth)) if usable else None

    domain = stepping(goal.domain, n, 1)
    terms = _usually(domain, parts) or []
    found = (_usually(domain, partial(task, *each)) for each in terms if len(terms) > 1)
    return (each for each in found if each is not None)


def for_terms(goal: Goal, n: str) -> rules.Induct | None:
    """A first-order recurrence that removes one of the terms of a goal without sums."""
    return next(_term_ratios(goal, n, lambda alg, r: induction(alg, n, [-r, alg.one])), None)


def for_inequality(goal: Goal, n: str) -> Iterator[rules.Induct]:
    """E(n+1) >= c E(n), where c is 1 or the growth of one of the terms. The first values may lag."""
    low = goal.domain.bounds({n: tree.ONE.value}).low
    factors = sorted({*_term_ratios(goal, n, written), tree.ONE}, key=lambda c: (size(c), str(c)))
    steps: list[tuple[Expr, ...]] = [(-c, tree.ONE) for c in factors]
    if any(call.name in ("fibonacci", "lucas") for call in goal.expr.find(tree.Call)):
        steps.insert(0, (-tree.ONE, -tree.ONE, tree.ONE))
    later = [] if low is None else [(Fact.of(Sym(n), ">=", low + 4),)]
    for guards, coefficients in itertools.product([(), *later], steps):
        yield rules.Induct(n, coefficients, guards)


def freeing(e: Product, domain: Domain) -> Iterator[rules.Reindex]:
    """Shift a product so that its factors, like n + k, no longer mention n."""
    k = domain.inside(e)[0]
    for n in sorted(e.body.free & (e.low.free | e.high.free) - {e.var}):
        for reverse, offset in ((False, -Sym(n)), (False, Sym(n)), (True, Sym(n))):
            body = e.at(offset - k if reverse else k + offset)
            if (form := linear(body)) is not None and n not in form:
                yield rules.Reindex(e, offset, reverse)


def variables(goal: Goal, ranged: tuple[tree.Ranged, ...]) -> list[str]:
    """The letters to try for induction: those in upper limits first."""
    domain = goal.domain
    bounded = {name for row in domain.rows for name, c in row.terms if c > 0}
    limits = frozenset[str]().union(*(each.high.free for each in ranged))
    lower = frozenset[str]().union(*(each.low.free for each in ranged))
    names = goal.expr.free & domain.integers & bounded
    return sorted(names, key=lambda n: (n not in limits, n not in lower, n != "n", n))
