"""Settle a claim: a quick look for a counterexample, the search for a proof, and a longer hunt."""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import INFINITY, Expr, Sym, lift
from symbolic.kernel import PROVED, REFUTED, Certificate, Verdict, opening, prove
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.logic.statement import Claim, Condition, needs
from symbolic.kernel.normal.defined import defined, holds, is_continuous, is_integer
from symbolic.notation.reading.setting import facts, tacit
from symbolic.search import propose
from symbolic.search.differences import told_apart
from symbolic.search.hunt import Hunt
from symbolic.search.points import points, witness
from symbolic.search.prover import Prover, Stop
from symbolic.search.tactics import Hints, has_calculus, is_defined, is_true
from symbolic.workers import clock

FOREVER = float("inf")


class Decision(NamedTuple):
    verdict: Verdict
    repair: tuple[tree.Rel, Verdict] | None = None  # a narrower domain where the claim is proved


def needed_conditions(claim: Claim) -> tuple[Condition, ...]:
    """The denominators, roots and logarithms that the domain leaves in doubt."""
    domain, conditions = claim.domain, list[Condition]()
    e = claim.goal.given().expr if domain.residue() else claim.goal.expr
    if not e.free or is_defined(e, claim.goal.given().domain if domain.residue() else domain):
        return ()
    found = list(needs(claim.goal.expr))
    for node, ranges, each in found:
        fact, inside = each.fact, domain
        for whole in ranges:
            inside = inside.inside(whole)[1]
        if each in conditions or not fact.expr.free or has_calculus(fact.expr):
            continue
        if fact.op == ">" and (node, ranges, Condition(Fact(fact.expr, ">="))) in found:
            if is_defined(node, claim.domain) or not _reaches_edge(node, inside):
                continue
        elif not _is_lacking(node, fact, inside):
            continue
        if each.ranges:
            conditions += [each] if fact.expr.free & domain.names - domain.integers else []
        elif is_defined(fact.expr, domain):
            narrower = domain.given(fact)
            if next(points(replace(claim, domain=narrower), thorough=True), None) is not None:
                conditions.append(each)
                domain = narrower
    return without_implied(conditions, claim.domain)


def without_implied(conditions: list[Condition], domain: Domain) -> tuple[Condition, ...]:
    """x > 0 makes x^2 > 0 needless."""
    for each in [c for c in conditions if not c.ranges]:
        others = domain.given(*(c.fact for c in conditions if c != each and not c.ranges))
        with suppress(Rejected, Unsure):
            if defined(each.fact.expr, others) and holds(each.fact, others):
                conditions.remove(each)
    return tuple(conditions)


def _reaches_edge(node: Expr, domain: Domain) -> bool:
    """May a root or an arcsine be taken at a point with undefined ones beside it?"""
    with suppress(Rejected, Unsure):
        defined(node, domain)
        return not all(is_continuous(node, x, domain, nearby=True) for x in node.free)
    return True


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


def attempt(
    claim: Claim, conditions: tuple[Condition, ...] = (), prover: Prover | None = None
) -> Verdict:
    """Search for a proof, and hand it to the kernel."""
    try:
        proof = (prover or Prover()).prove(opening(claim, conditions))
    except (Rejected, Unsure, Stop) as error:
        return Verdict(claim, str(error))
    return prove(claim, Certificate(proof, conditions))


def _repair(verdict: Verdict, hunt: Hunt) -> tuple[tree.Rel, Verdict] | None:
    """If the claim fails only at the start of some integer's range, prove the rest."""
    claim = verdict.claim

    def soon(narrower: Claim) -> Verdict:
        return attempt(narrower, hunt.conditions, Prover(min(hunt.deadline, time.monotonic() + 1)))

    for each in tacit(claim.fact.expr, claim.domain):
        narrower = replace(claim, domain=claim.domain.given(*facts(each)))
        if not replace(hunt, claim=narrower).quick():
            proved = soon(narrower)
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
                proved = soon(later)
                if proved.status == PROVED:
                    return tree.relation(Sym(name), ">=", start), proved
                break
            assert failure.point is not None
            start = int(failure.point[name]) + 1
    return None


def compare(claim: Claim, seconds: float = FOREVER, hints: Hints | None = None) -> Verdict:
    """Do two conditions hold at the same points?"""
    now, letter = time.monotonic(), hints.letter if hints else ""
    with clock.uncounted():
        if verdict := told_apart(claim, now + 0.3 * seconds, letter):
            return verdict
    overruns = clock.state.overruns
    verdict = attempt(claim, (), Prover(now + 0.75 * seconds, hints))
    if verdict.status != PROVED:
        with clock.uncounted():
            deadline = time.monotonic() + 0.2 * seconds
            verdict = told_apart(claim, deadline, letter, thorough=True) or verdict
    if verdict.status in (PROVED, REFUTED):
        clock.state.overruns = overruns  # more time would have changed nothing
    return verdict


def decide(
    claim: Claim,
    seconds: float = FOREVER,
    hunting: bool = True,
    repairing: bool = False,
    conditional: bool = True,
    hints: Hints | None = None,
) -> Decision:
    if claim.op == SAME and hunting:
        return Decision(compare(claim, seconds, hints))
    now, e = time.monotonic(), claim.fact.expr
    conditions = needed_conditions(claim) if conditional else ()
    prover = Prover(now + 0.6 * seconds, hints)
    hunt = Hunt(claim, conditions, now + 0.88 * seconds, prover)
    infinite = INFINITY in e.walk()
    slow = (infinite and not conditions) or has_calculus(e)
    verdict = hunt.quick() if hunting and not slow else None
    if verdict is None:
        verdict = attempt(claim, conditions, prover)
        if verdict.status != PROVED and hunting:
            found = hunt.quick() if slow else None
            if not found and infinite:  # a slow series is compared through its closed form
                summing = replace(hunt, summing=True, unclear=[])
                found = summing.first(itertools.islice(points(claim), 3), bits=700)
            verdict = found or hunt.thorough() or verdict
    if verdict.status == REFUTED and repairing and not slow:
        return Decision(verdict, _repair(verdict, hunt))
    return Decision(verdict)


def has_point(domain: Domain) -> bool | None:
    """True if a point of the domain is found, and False if it is proved that there is none."""
    if witness(domain) is not None:
        return True
    for name, fact in itertools.product(sorted(domain.names), domain.facts):
        with suppress(Rejected, Unsure):  # an equation may have only irrational solutions
            for root in propose.roots(fact.expr, name, domain) if fact.op == "=" else ():
                rest = Domain(domain.names - {name}, domain.integers - {name})
                rest = rest.given(
                    *(f for f in domain.at({name: root}).facts if not is_true(f, rest))
                )
                whole = name not in domain.integers or is_integer(root, rest)
                if is_defined(root, rest) and whole and witness(rest) is not None:
                    return True
    return False if any(_always_fails(fact, domain) for fact in domain.facts) else None


def _always_fails(fact: Fact, domain: Domain) -> bool:
    """Does one assumption fail wherever the others hold and it is defined?"""
    others = replace(domain, facts=tuple(each for each in domain.facts if each != fact))
    expr, op = fact.negated()
    claim = Claim(expr, op, tree.ZERO, others)
    verdict = attempt(claim, needed_conditions(claim), Prover(time.monotonic() + 0.3))
    return verdict.status == PROVED
