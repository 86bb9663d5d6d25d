"""A homogeneous linear recurrence for a sum, proved like any other claim."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Sym
from symbolic.kernel import PROVED, Verdict, rules
from symbolic.kernel.logic.domain import Domain, Goal, Rejected
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.rules.core import can_be_generic
from symbolic.search import zeilberger
from symbolic.search.antidifference import shift
from symbolic.search.closed import right_side
from symbolic.search.decide import attempt
from symbolic.search.gosper import is_plain
from symbolic.search.hunt import Hunt
from symbolic.search.prover import Prover
from symbolic.search.ranges import Shape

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
