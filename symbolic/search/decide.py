"""Settle a claim: a quick look for a counterexample, the search for a proof, and a longer hunt."""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import Expr, Sym, lift, substitute
from symbolic.kernel import verdict as kernel
from symbolic.kernel.calculus import Calculus
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.logic.statement import Claim, Condition, needs
from symbolic.kernel.normal.defined import defined, holds
from symbolic.kernel.rewriting import rewritten
from symbolic.kernel.verdict import PROVED, Certificate, Counterexample, Verdict
from symbolic.notation.reading.assumptions import facts, tacit
from symbolic.search.closed import candidates
from symbolic.search.hunt import Hunt, points, poles
from symbolic.search.primitives import antiderivatives, rewritings
from symbolic.search.prover import Prover, Stop

FOREVER = float("inf")


class Decision(NamedTuple):
    verdict: Verdict
    repair: tuple[tree.Rel, Verdict] | None = None  # a narrower domain where the claim is proved


def is_defined(e: Expr, domain: Domain) -> bool:
    with suppress(Rejected, Unsure):
        return defined(e, domain)
    return False


def needed_conditions(claim: Claim) -> tuple[Condition, ...]:
    """The denominators, roots and logarithms that the domain leaves in doubt."""
    domain, conditions = claim.domain, list[Condition]()
    if not claim.fact.expr.free or is_defined(claim.fact.expr, domain):
        return ()
    for node, ranges, each in needs(claim.fact.expr):
        fact, inside = each.fact, domain
        for whole in ranges:
            inside = inside.inside(whole)[1]
        if each in conditions or not fact.expr.free or not _is_lacking(node, fact, inside):
            continue
        if each.ranges:
            conditions += [each] if fact.expr.free & domain.names - domain.integers else []
        elif is_defined(fact.expr, domain):
            narrower = domain.given(fact)
            if next(points(replace(claim, domain=narrower), thorough=True), None) is not None:
                conditions.append(each)
                domain = narrower
    return _without_implied(conditions, claim.domain)


def _without_implied(conditions: list[Condition], domain: Domain) -> tuple[Condition, ...]:
    """x > 0 makes x^2 > 0 needless."""
    for each in [c for c in conditions if not c.ranges]:
        others = domain.given(*(c.fact for c in conditions if c != each and not c.ranges))
        with suppress(Rejected, Unsure):
            if defined(each.fact.expr, others) and holds(each.fact, others):
                conditions.remove(each)
    return tuple(conditions)


def _is_lacking(node: Expr, fact: Fact, domain: Domain) -> bool:
    """A power needs a sign only if its exponent may be fractional, and no 0 only if it may be negative."""
    if isinstance(node, tree.Pow):
        probe = (lift(-1) if fact.op == ">=" else tree.ZERO) ** node.exponent
        if is_defined(probe, domain):
            return False
    with suppress(Rejected, Unsure):
        return not (
            is_defined(node, domain) or (defined(fact.expr, domain) and holds(fact, domain))
        )
    return True


def _generic_letters(claim: Claim, certificate: Certificate) -> frozenset[str]:
    """The real letters in which an equation is rational."""
    if claim.op == "=":
        with suppress(Rejected, Unsure):
            domain = claim.domain.given(*(c.fact for c in certificate.conditions if not c.ranges))
            e = rewritten(claim.fact.expr, claim.domain, certificate.rewritings)
            e = Calculus(certificate.antiderivatives).eliminate(e, domain)
            return frozenset(x for x in e.free if kernel.can_be_generic(e, x, domain))
    return frozenset()


def attempt(claim: Claim, certificate: Certificate, deadline: float = FOREVER) -> Verdict:
    """Search for the proof that completes a certificate, and hand it to the kernel."""
    reason = ""
    for letters in dict.fromkeys((_generic_letters(claim, certificate), frozenset[str]())):
        each = replace(certificate, generic=letters)
        try:
            proof = Prover(deadline).prove(kernel.opening(claim, each)[0])
        except (Rejected, Unsure) as error:
            reason = str(error)
        except Stop as error:
            return Verdict(claim, reason=str(error))
        else:
            return kernel.prove(claim, replace(each, proof=proof))
    return Verdict(claim, reason=reason)


def summed_series(e: Expr, deadline: float) -> list[tuple[Expr, Expr, Certificate]]:
    """Proved closed forms of the infinite series without letters in an expression."""
    found: list[tuple[Expr, Expr, Certificate]] = []
    for series in dict.fromkeys(s for s in e.find(tree.Sum) if s.high == tree.INFINITY):
        if series.free or not is_defined(series, Domain()):
            continue
        for value in itertools.islice(candidates(series, Domain()), 2):
            lemma = attempt(Claim(series, "=", value, Domain()), Certificate(), deadline)
            if lemma.certificate:
                found.append((series, value, lemma.certificate))
                break
    return found


def _through_closed_forms(hunt: Hunt) -> Verdict | None:
    """A series that converges slowly is compared through its proved closed form."""
    for point in itertools.islice(points(hunt.claim), 3):
        e = substitute(hunt.claim.fact.expr, {name: lift(x) for name, x in point.items()})
        if series := summed_series(e, hunt.deadline):
            other = replace(hunt, evidence=replace(hunt.evidence, series=tuple(series)))
            if verdict := other.at(point, bits=700):
                return verdict
    return None


def _repair(verdict: Verdict, hunt: Hunt, base: Certificate) -> tuple[tree.Rel, Verdict] | None:
    """If the claim fails only at the start of some integer's range, prove the rest."""
    claim = verdict.claim
    for each in tacit(claim.fact.expr, claim.domain):
        narrower = replace(claim, domain=claim.domain.given(*facts(each)))
        if not replace(hunt, claim=narrower).quick():
            proved = attempt(narrower, base, min(hunt.deadline, time.monotonic() + 1))
            if proved.status == PROVED:
                return each, proved
    for name in sorted(claim.domain.integers):
        assert verdict.point is not None
        start = int(verdict.point[name]) + 1
        for _ in range(5):
            later = replace(claim, domain=claim.domain.given(Fact.of(Sym(name), ">=", start)))
            if next(points(later), None) is None:
                break
            failure = replace(hunt, claim=later).quick()
            if failure is None:
                proved = attempt(later, base, min(hunt.deadline, time.monotonic() + 1))
                if proved.status == PROVED:
                    return tree.relation(Sym(name), ">=", start), proved
                break
            assert failure.point is not None
            start = int(failure.point[name]) + 1
    return None


def decide(
    claim: Claim,
    seconds: float = FOREVER,
    hunting: bool = True,
    repairing: bool = False,
    conditional: bool = True,
) -> Decision:
    now = time.monotonic()
    e = claim.fact.expr
    conditions = needed_conditions(claim) if conditional else ()
    hints = antiderivatives(e, claim.domain)
    simpler = rewritings(e, claim.domain, now + 0.3 * seconds)
    base = Certificate(conditions=conditions, antiderivatives=hints, rewritings=simpler)
    evidence = Counterexample({}, antiderivatives=hints, rewritings=simpler, poles=tuple(poles(e)))
    hunt = Hunt(claim, conditions, now + 0.85 * seconds, evidence)
    infinite = any(each.high == tree.INFINITY for each in e.find(tree.Ranged)) or e.find(tree.Limit)
    verdict = hunt.quick() if hunting and (conditions or not infinite) else None
    if verdict is None:
        verdict = attempt(claim, base, now + 0.5 * seconds)
        if verdict.status != PROVED and hunting:
            found = hunt.quick() if infinite else None
            if not found and infinite and not e.find(tree.Derivative):
                found = _through_closed_forms(hunt)
            verdict = found or hunt.thorough() or verdict
    if verdict.status == kernel.REFUTED and repairing and not infinite:
        return Decision(verdict, _repair(verdict, hunt, base))
    return Decision(verdict)
