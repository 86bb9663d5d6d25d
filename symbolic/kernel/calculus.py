"""Replace derivatives, limits and integrals by their values, checking that they exist."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import factorial, unfolded
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sym
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, require
from symbolic.kernel.logic.linear import collected_terms, combined, linear, written
from symbolic.kernel.normal.defined import defined, holds, is_integer, simplified
from symbolic.kernel.normal.limits import SEQUENCE_LETTERS, is_sequence, limit


def has_calculus(e: Expr) -> bool:
    return e.has(tree.Derivative, tree.Limit, tree.Integral)


class _Monomial(NamedTuple):
    """scale * x^a * (1 - x)^b * exp(u)"""

    scale: Expr = ONE
    a: Expr = ZERO
    b: Expr = ZERO
    u: Expr = ZERO


@dataclass
class Calculus:
    antiderivatives: Mapping[tree.Ranged, Expr] = field(default_factory=dict)
    cited: list[str] = field(default_factory=list)

    def eliminate(self, e: Expr, domain: Domain) -> Expr:
        """An expression without calculus that equals `e` wherever it is itself defined."""
        if not has_calculus(e):
            return e
        if isinstance(e, tree.Derivative):
            return derivative(self.eliminate(e.body, domain), e.var, domain)
        if not isinstance(e, tree.Binder):
            return e.map(lambda child: self.eliminate(child, domain))
        hint = self.antiderivatives.get(e) if isinstance(e, tree.Integral) else None
        e = e.rebuilt((e.body, *(self.eliminate(end, domain) for end in e.children[1:])))
        assert isinstance(e, tree.Binder)
        if has_calculus(e.body):
            k, inside = _under(e, domain)
            require(k.name == e.var, "an index is not also a free letter")
            e = replace(e, body=self.eliminate(e.body, inside))
        if isinstance(e, tree.Limit):
            self.cited.append("Taylor’s theorem and the laws of limits")
            return limit(e, domain)
        try:
            return self._integral(e, domain, hint) if isinstance(e, tree.Integral) else e
        except Rejected:
            if e.free or INFINITY in e.walk():
                raise
            return e  # a number that is known only by its enclosures

    def _integral(self, e: tree.Integral, domain: Domain, antiderivative: Expr | None) -> Expr:
        if antiderivative is not None:
            value = _by_antiderivative(e, domain, antiderivative)
            self.cited.append("the fundamental theorem of calculus")
            return value
        x, inside = domain.with_name(e.var, integer=False)
        if (e.low, e.high) == (-INFINITY, INFINITY):
            centre = _centre(e.at(x), x)
            defined(centre, domain)
            halves = (
                tree.Integral(collected_terms(e.at(centre + y)), x.name, ZERO, INFINITY)
                for y in (x, -x)
            )
            return tree.total(self._integral(half, domain, None) for half in halves)
        require(e.low == ZERO and e.high in (ONE, INFINITY), "an integral is of a known kind")
        beta = e.high == ONE
        inside = inside.given(Fact(x, ">"), *([Fact(1 - x, ">")] if beta else []))
        defined(e.at(x), inside)
        parts = _monomials(e.at(x), x, inside, beta)
        values = [_beta(m, domain) if beta else _gamma(m, x, domain, inside) for m in parts]
        self.cited.append(f"Euler’s {'beta' if beta else 'gamma'} integral")
        return tree.total(values)


def _under(e: tree.Binder, domain: Domain) -> tuple[Sym, Domain]:
    if isinstance(e, tree.Sum | tree.Product):
        return domain.inside(e)
    if isinstance(e, tree.Integral) and INFINITY not in e.low.walk():
        with suppress(Rejected):
            span = Fact.of(e.low, "<=", e.low if e.high == INFINITY else e.high)
            if defined(span.expr, domain) and holds(span, domain):
                return domain.inside(e)
    return domain.with_name(e.var, isinstance(e, tree.Limit) and is_sequence(e))


def _centre(e: Expr, x: Sym) -> Expr:
    """Any point will do to cut the real line at; the useful one is m in a square of x - m."""
    for square in e.find(tree.Pow):
        form = linear(square.base)
        if square.exponent == tree.TWO and form and form.get(x.name) == 1 and len(form) > 1:
            return written(combined([(-1, {**form, x.name: form[x.name] * 0})]))
    return ZERO


def derivative(e: Expr, x: str, domain: Domain) -> Expr:
    require(x not in domain.integers, "a derivative is with respect to a real letter")
    result = differentiate(e, x)
    smooth = defined(e, domain) and defined(result, domain) and _smooth(e, x, domain)
    require(smooth, "a function is differentiable")
    return result


def _smooth(e: Expr, x: str, domain: Domain) -> bool:
    """A root of 0 is the one way to be defined at a point and not near it."""
    if x not in e.free:
        return True
    if isinstance(e, tree.Ranged):
        k, inside = domain.inside(e)
        return _smooth(e.at(k), x, inside)
    if isinstance(e, tree.Call) and (definition := unfolded(e)) is not None:
        return _smooth(definition, x, domain)
    is_root = isinstance(e, tree.Pow) and not is_integer(e.exponent, domain)
    if is_root and not holds(Fact(e.children[0], ">"), domain):
        return False
    return all(_smooth(child, x, domain) for child in e.children)


def _by_antiderivative(e: tree.Integral, domain: Domain, g: Expr) -> Expr:
    finite = e.low != -INFINITY, e.high != INFINITY
    defined(
        tree.total(end for end, known in zip(e.children[1:], finite, strict=True) if known), domain
    )
    if all(finite) and not holds(Fact.of(e.low, "<=", e.high), domain):
        ordered = holds(Fact.of(e.low, ">=", e.high), domain)
        require(ordered, "the limits of an integral keep their order")
        return -_by_antiderivative(replace(e, low=e.high, high=e.low), domain, g)
    x, line = domain.with_name(e.var, integer=False)
    f, primitive = e.at(x), replace(e, body=g).at(x)

    def fits(*ops: str) -> bool:
        ends = zip(ops, (e.low, e.high), finite, strict=True)
        inside = line.given(*(Fact.of(x, op, end) for op, end, known in ends if known))
        defined(f, inside)
        return holds(Fact(derivative(primitive, x.name, inside) - f, "="), inside)

    closed = False
    with suppress(Rejected):
        closed = fits(">=", "<=")
    # An improper integral: the ends are left out, so they must be apart.
    improper = not closed and (not all(finite) or holds(Fact.of(e.low, "<", e.high), domain))
    require(closed or (improper and fits(">", "<")), "an antiderivative has the right derivative")
    t = tree.fresh("t", line.names | SEQUENCE_LETTERS)
    top, bottom = (
        tree.substitute(primitive, {x.name: end})
        if closed and known
        else limit(tree.Limit(tree.substitute(primitive, {x.name: Sym(t)}), t, end, side), domain)
        for end, known, side in ((e.high, finite[1], "-"), (e.low, finite[0], "+"))
    )
    return top - bottom


def _monomials(e: Expr, x: Sym, inside: Domain, beta: bool) -> list[_Monomial]:
    def times(parts: list[Expr]) -> list[_Monomial]:
        result = [_Monomial()]
        for part in parts:
            result = [
                _Monomial(m.scale * n.scale, m.a + n.a, m.b + n.b, m.u + n.u)
                for m in result
                for n in _monomials(part, x, inside, beta)
            ]
            if len(result) > 300:
                raise Rejected("an integrand has too many terms")
        return result

    match e:
        case _ if x.name not in e.free:
            return [_Monomial(e)]
        case tree.Sym():
            return [_Monomial(a=ONE)]
        case tree.Add() if beta and holds(Fact.of(e, "=", 1 - x), inside):
            return [_Monomial(b=ONE)]
        case tree.Add(terms):
            return [m for term in terms for m in _monomials(term, x, inside, beta)]
        case tree.Neg(arg):
            return times([-ONE, arg])
        case tree.Mul(factors):
            return times(list(factors))
        case tree.Div(top, bottom):
            return times([top, bottom**-1])
        case tree.Call("exp", (u,)) if not beta:
            return [_Monomial(u=u)]
        case tree.Call() if (definition := unfolded(e)) is not None:
            return _monomials(definition, x, inside, beta)
        case tree.Pow(base, p) if x.name not in p.free:
            m, *others = _monomials(base, x, inside, beta)
            if not others:
                return [_Monomial(m.scale**p, m.a * p, m.b * p, m.u * p)]
            if (n := integer(p)) is not None and 0 <= n <= 8:
                return times([base] * n)
    raise Rejected("an integral is not of a known kind")


def _beta(m: _Monomial, domain: Domain) -> Expr:
    converges = all(holds(Fact.of(p, ">", -1), domain) for p in (m.a, m.b))
    require(converges, "a beta integral converges")
    return m.scale * factorial(m.a) * factorial(m.b) / factorial(m.a + m.b + 1)


def _gamma(m: _Monomial, x: Sym, domain: Domain, inside: Domain) -> Expr:
    for degree in (1, 2):  # u = -rate * x^degree
        rate = simplified(-m.u / x**degree, inside)
        if x.name not in rate.free:
            converges = holds(Fact(rate, ">"), domain) and holds(Fact.of(m.a, ">", -1), domain)
            require(converges, "a gamma integral converges")
            s = (m.a + 1) / degree
            return m.scale * factorial(s - 1) / (degree * rate**s)
    raise Rejected("an integral is not of a known kind")
