"""A homogeneous linear recurrence for a sum, proved like any other claim."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import cast

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Sym
from symbolic.kernel import PROVED, Certificate, Verdict, opening, prove, rules
from symbolic.kernel.logic.domain import Domain, Goal, Rejected
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio
from symbolic.kernel.rules.core import can_be_generic
from symbolic.search import zeilberger
from symbolic.search.antidifference import Antidifference, as_terms, shift
from symbolic.search.closed import right_side
from symbolic.search.decide import attempt
from symbolic.search.gosper import (
    cleared,
    is_plain,
    monomial,
    moving_part,
    shifted,
    telescope,
    term_ratio,
)
from symbolic.search.hunt import Hunt
from symbolic.search.prover import Prover, Stop
from symbolic.search.ranges import Family, Shape, by_certificate, join
from symbolic.search.written import written

MAX_ORDER = 8


def _homogeneous(alg: Algebra, rule: rules.Induct, extra: Expr) -> rules.Induct:
    """Raise the order by one for each term on the right side."""
    n, weights = rule.name, [alg.of(c) for c in rule.coefficients]
    rest = alg.of(extra)
    while rest and len(weights) < MAX_ORDER + 4:
        term = groups(alg, rest, n)[0]
        ratio = alg.of(shift(alg.expr(term), n, 1)) / term
        if not is_plain(alg, ratio, n):
            break
        later = [alg.zero, *(alg.of(shift(alg.expr(w), n, 1)) for w in weights)]
        weights = [a - b * ratio for a, b in zip(later, [*weights, alg.zero], strict=True)]
        rest = alg.of(shift(alg.expr(rest), n, 1)) - rest * ratio
    return zeilberger.induction(alg, n, weights)


def find(
    e: Expr, n: str, domain: Domain, seconds: float
) -> tuple[tuple[Expr, ...], Verdict] | None:
    deadline = time.monotonic() + seconds
    wide = replace(domain, generic=frozenset(x for x in e.free if can_be_generic(e, x, domain)))

    def claim_for(rule: rules.Induct) -> Claim:
        left = tree.total(c * shift(e, n, j) for j, c in enumerate(rule.coefficients))
        return Claim(left, "=", ZERO, zeilberger.stepping(domain, n, len(rule.coefficients) - 1))

    with suppress(Rejected, Unsure, Stop):
        if isinstance(e, tree.Sum) and not wide.generic and (found := _certificate(e, n, domain)):
            coefficients, g = found
            claim = claim_for(rules.Induct(n, coefficients))
            families: list[Family] = []
            for j, c in enumerate(coefficients):
                join(families, c, cast(tree.Sum, shift(e, n, j)))
            for plan in by_certificate(families[0], claim.domain, Antidifference(g, ZERO, ())):
                proof = Prover(deadline).follow(plan, opening(claim), credit=0)
                if (verdict := prove(claim, Certificate(proof))).status == PROVED:
                    return coefficients, verdict
    with suppress(Rejected, Unsure):
        rule = _zeilberger(e, n, wide)
        for candidate in _candidates(e, wide, rule):
            # Where it fails at the very start, a factor that vanishes there mends it.
            for _ in range(4):
                claim = claim_for(candidate)
                failure = Hunt(claim, (), deadline).quick()
                if failure is None or failure.point is None:
                    verdict = attempt(claim, (), Prover(deadline))
                    if verdict.status == PROVED:
                        return candidate.coefficients, verdict
                    break
                factor = tidy(Sym(n) - failure.point[n])
                candidate = replace(
                    candidate, coefficients=tuple(tidy(factor * c) for c in candidate.coefficients)
                )
    return None


def _certificate(e: tree.Sum, n: str, domain: Domain) -> tuple[tuple[Expr, ...], Expr] | None:
    """For one hypergeometric term, the coefficients and G come from a single solution."""
    k, inside = domain.inside(e)

    def task(alg: Algebra) -> tuple[tuple[Expr, ...], Expr] | None:
        terms, i = [alg.of(e.at(k))], alg.index(n)
        atoms = moving_part(alg, terms[0], n)
        plain = terms[0] / monomial(alg, atoms)
        step = (
            term_ratio(alg, atoms, n)
            * Ratio(shifted(plain.num, i, 1))
            / Ratio(shifted(plain.den, i, 1))
            / plain
        )
        for j in range(MAX_ORDER):
            terms.append(
                terms[-1] * Ratio(shifted(step.num, i, j)) / Ratio(shifted(step.den, i, j))
            )
            if found := telescope(alg, terms, k.name):
                weights = cleared(found[0])
                if not weights[0]:
                    break
                g = as_terms(alg, found[1] * weights[-1], k.name)
                return tuple(written(alg, w) for w in weights), g
        return None

    return run(inside, task)


def _zeilberger(e: Expr, n: str, domain: Domain) -> rules.Induct:
    """Order 0 if the sum telescopes as it stands. Rounding a limit does not change the recurrence."""
    for each in e.find(tree.Sum):
        if isinstance(each.high, tree.Call) and each.high.name in ("floor", "ceiling"):
            e = tree.swapped(e, each.high, each.high.args[0])
    families = Shape.of(Goal(e, domain)).families
    for order in range(1, MAX_ORDER + 1) if families else ():
        if rule := zeilberger.for_sums(families[0], domain, n, order, least=False):
            lowest = next(j for j, c in enumerate(rule.coefficients) if c != ZERO)
            return rules.Induct(n, (tree.ONE,)) if lowest else rule
    if families:
        raise Rejected("no recurrence of low order")
    return rules.Induct(n, (tree.ONE,))


def _candidates(e: Expr, domain: Domain, rule: rules.Induct) -> Iterator[rules.Induct]:
    yield rule
    extra = right_side(e, domain, rule)
    yield run(domain, lambda alg: _homogeneous(alg, rule, extra))
