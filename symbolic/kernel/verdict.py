"""The two ways to a verdict: a certificate that checks, or a point where the claim fails."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import MAX_TERMS, Value, precision, sign
from symbolic.expr.tree import Expr, lift, substitute
from symbolic.kernel import rules
from symbolic.kernel.calculus import Calculus, has_calculus
from symbolic.kernel.divergence import diverges_at, has_no_limit
from symbolic.kernel.logic.domain import SIGNS, Domain, Fact, Goal, Rejected, require
from symbolic.kernel.logic.statement import Claim, Condition, needs
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.normal.series import SeriesEvaluator
from symbolic.kernel.rewriting import Rewriting, rewritten

PROVED, REFUTED, UNDECIDED = "proved", "refuted", "undecided"
Antiderivatives = Mapping[tree.Ranged, Expr]


@dataclass(frozen=True)
class Certificate:
    proof: rules.Proof = rules.AT_ONCE
    conditions: tuple[Condition, ...] = ()
    generic: frozenset[str] = frozenset()
    antiderivatives: Antiderivatives = field(default_factory=dict)
    rewritings: tuple[Rewriting, ...] = ()


@dataclass(frozen=True)
class Counterexample:
    point: Mapping[str, fmpq]
    conditions: tuple[Condition, ...] = ()
    series: tuple[tuple[Expr, Expr, Certificate], ...] = ()  # series, value, and why they are equal
    antiderivatives: Antiderivatives = field(default_factory=dict)
    rewritings: tuple[Rewriting, ...] = ()
    poles: tuple[Expr, ...] = ()  # where an integral may diverge
    bits: int = 64
    terms: int = MAX_TERMS


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    status: str = UNDECIDED
    reason: str = ""
    conditions: tuple[Condition, ...] = ()
    certificate: Certificate | None = None
    cited: tuple[str, ...] = ()
    point: Mapping[str, fmpq] | None = None
    values: tuple[fmpq | str, ...] = ()  # of each side at the point: exact, as digits, or why none


def _rational_in(e: Expr, x: str) -> bool:
    """With the other letters fixed, is this a rational function of x?"""
    if x not in e.free or isinstance(e, tree.Sym):
        return True
    if isinstance(e, tree.Add | tree.Mul | tree.Neg | tree.Div | tree.Poly):
        return all(_rational_in(child, x) for child in e.children)
    counted = isinstance(e, tree.Call) and e.name in ("binomial", "rf", "ff")
    finite = isinstance(e, tree.Sum | tree.Product) and e.high != tree.INFINITY
    first, *others = e.children
    fixed = all(x not in other.free for other in others)
    return (counted or finite or isinstance(e, tree.Pow)) and fixed and _rational_in(first, x)


def can_be_generic(e: Expr, x: str, domain: Domain) -> bool:
    if x in domain.integers or not _rational_in(e, x):
        return False
    # A fractional power of something positive, or a binomial with a fractional count, is not rational.
    exponents = [node.exponent for node in e.find(tree.Pow) if x in node.base.free]
    exponents += [c.args[1] for c in e.find(tree.Call) if len(c.args) == 2 and x in c.args[0].free]
    whole = domain.integers | (frozenset(b.var for b in e.find(tree.Ranged)) - domain.names)
    return all(
        isinstance(node, tree.Add | tree.Mul | tree.Neg)
        or (isinstance(node, tree.Num) and not node.places)
        or (isinstance(node, tree.Sym) and node.name in whole)
        for exponent in exponents
        for node in exponent.walk()
    )


def opening(claim: Claim, certificate: Certificate) -> tuple[Goal, list[str]]:
    """Check that the claim is defined, and return the goal that is left with the theorems used."""
    e, conditions = claim.fact.expr, certificate.conditions
    allowed = not conditions or set(conditions) <= {each for _, _, each in needs(e)}
    require(allowed, "a condition only makes the claim defined")
    domain = claim.domain.given(*(each.fact for each in conditions if not each.ranges))
    granted = frozenset(each.fact.expr for each in conditions if each.ranges)
    calculus = Calculus(certificate.antiderivatives)
    e = calculus.eliminate(rewritten(e, claim.domain, certificate.rewritings), domain)
    require(defined(e, domain, granted), "both sides are defined")
    if certificate.generic or granted:
        # A rational function that is zero at transcendental points is zero wherever it is defined.
        generic = certificate.generic
        require(claim.op == "=" or not generic, "an inequality is shown at every point")
        require(all(can_be_generic(e, x, domain) for x in generic), "a generic letter is rational")
        facts = tuple(fact for fact in domain.facts if generic.isdisjoint(fact.expr.free))
        domain = replace(domain, facts=facts, generic=generic)
        require(defined(e, domain), "both sides are defined for generic values")
    return Goal(e, domain, claim.fact.op).given(), calculus.cited


def prove(claim: Claim, certificate: Certificate) -> Verdict:
    """Proved if the certificate checks, and otherwise undecided."""
    try:
        goal, cited = opening(claim, certificate)
        rules.check(certificate.proof, goal)
        proofs = (*(each.proof for each in certificate.rewritings), certificate.proof)
        cited += [r.theorem for each in proofs for r in each.rules() if isinstance(r, rules.Cite)]
    except (Rejected, Unsure) as error:
        return Verdict(claim, reason=str(error))
    return Verdict(claim, PROVED, "", certificate.conditions, certificate, (*dict.fromkeys(cited),))


def true_at(fact: Fact, point: Mapping[str, fmpq]) -> bool:
    try:
        return sign(SeriesEvaluator(1000).value(fact.expr, point)) in SIGNS[fact.op]
    except Undefined:
        return False


def in_domain(domain: Domain, point: Mapping[str, fmpq]) -> bool:
    return (
        set(point) == domain.names
        and all(point[name].q == 1 for name in domain.integers)
        and all(true_at(fact, point) for fact in domain.facts)
    )


def closed_value(e: Expr, antiderivatives: Antiderivatives) -> Expr:
    """An expression without letters, with its limits and integrals worked out."""
    e = Calculus(antiderivatives).eliminate(e, Domain())
    defined(e, Domain())
    return e


def _at(whole: tree.Ranged, g: Expr, values: Mapping[str, Expr]) -> tuple[Any, Expr]:
    return substitute(whole, values), substitute(replace(whole, body=g), values).children[0]


def _side(e: Expr, domain: Domain, at: Counterexample, known: dict[Expr, Expr]) -> Value | str:
    e = rewritten(e, domain, at.rewritings)
    values = {name: lift(x) for name, x in at.point.items()}
    if e.find(tree.Derivative):
        there = domain.given(*(Fact.of(tree.Sym(name), "=", x) for name, x in values.items()))
        e = Calculus(at.antiderivatives).eliminate(e, there)
        defined(e, there)
    elif has_calculus(e):
        e = substitute(e, values)
        try:
            hints = dict(_at(each, g, values) for each, g in at.antiderivatives.items())
            e = closed_value(e, hints)
        except Rejected:  # nothing is known about the value, but it may have none
            if isinstance(e, tree.Limit) and has_no_limit(e):
                return "undefined (it does not converge)"
            if isinstance(e, tree.Integral) and any(diverges_at(e, pole) for pole in at.poles):
                return "undefined (the integral diverges)"
            raise
    try:
        return SeriesEvaluator(at.terms, known).value(e, at.point)
    except Undefined as error:
        return f"undefined ({error})"


def refute(claim: Claim, at: Counterexample) -> Verdict:
    """Refuted if the claim fails at the point, undecided if it holds. Raises Unsure if unclear."""
    try:
        require(in_domain(claim.domain, at.point), "a counterexample is in the domain")
        for series, value, certificate in at.series:
            lemma = prove(Claim(series, "=", value, Domain()), replace(certificate, conditions=()))
            require(lemma.status == PROVED, "a series has the value given for it")
        known = {series: value for series, value, _ in at.series}
        with precision(at.bits):
            left, right = (_side(e, claim.domain, at, known) for e in claim.sides)
            conditions: tuple[Condition, ...] = ()
            if isinstance(left, str) or isinstance(right, str):
                conditions = at.conditions
                met = all(not c.ranges and true_at(c.fact, at.point) for c in conditions)
                require(met, "a counterexample meets the added conditions")
            else:
                gap = sign(right - left if "<" in claim.op else left - right)
                require(gap not in SIGNS[claim.fact.op], "the claim fails at the point")
            values = tuple(_recorded(x, left, right) for x in (left, right))
    except Rejected as error:
        return Verdict(claim, reason=str(error))
    return Verdict(claim, REFUTED, "", conditions, point=dict(at.point), values=values)


def _recorded(x: Value | str, left: Value | str, right: Value | str) -> fmpq | str:
    """A ball is kept as enough digits to tell the two sides apart."""
    if isinstance(x, fmpq | str):
        return x
    digits = 10
    while digits < 300 and not (isinstance(left, str) or isinstance(right, str)):
        if abs(left - right) * 10 ** (digits - 3) > abs(x):
            break
        digits += 5
    return str(x.str(digits, radius=False))
