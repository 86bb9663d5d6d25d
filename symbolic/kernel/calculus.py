"""Replace derivatives, limits and integrals by their values, checking that they exist."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import factorial, unfolded
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sym
from symbolic.kernel.defined import defined, holds, is_integer, simplified
from symbolic.kernel.domain import Domain, Fact, Rejected, require
from symbolic.kernel.limits import SEQUENCE_LETTERS, limit
from symbolic.kernel.linear import collected_terms, combined, linear, written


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
            whole = isinstance(e, tree.Sum | tree.Product)
            whole |= isinstance(e, tree.Limit) and e.var in SEQUENCE_LETTERS and e.to == INFINITY
            k, inside = (
                domain.inside(e)
                if isinstance(e, tree.Sum | tree.Product)
                else domain.with_name(e.var, whole)
            )
            require(k.name == e.var, "an index is not also a free letter")
            e = replace(e, body=self.eliminate(e.body, inside))
        if isinstance(e, tree.Limit):
            e = self._without_sums(e, domain)
            self.cited.append("Taylor’s theorem and the laws of limits")
            return limit(e, domain)
        return self._integral(e, domain, hint) if isinstance(e, tree.Integral) else e

    def _without_sums(self, e: tree.Limit, domain: Domain) -> tree.Limit:
        """In the limit of a sequence, a sum with a known antidifference telescopes."""
        for whole in (
            e.body.find(tree.Sum) if e.to == INFINITY and e.var in SEQUENCE_LETTERS else ()
        ):
            if whole in self.antiderivatives and e.var not in domain.names:
                g = replace(whole, body=self.antiderivatives[whole])
                far = replace(domain.eventually(e.var)[1], large=None)  # k may be as large as n
                k, inside = far.inside(whole)
                gap, value = g.at(k + 1) - g.at(k) - whole.at(k), g.at(g.high + 1) - g.at(g.low)
                sound = defined(whole + value, far) and holds(Fact.of(g.low, "<=", g.high + 1), far)
                require(
                    sound and defined(gap, inside) and holds(Fact(gap, "="), inside),
                    "a sum in a limit telescopes",
                )
                e = replace(e, body=tree.swapped(e.body, whole, value))
        return e

    def _integral(self, e: tree.Integral, domain: Domain, antiderivative: Expr | None) -> Expr:
        if antiderivative is not None:
            self.cited.append("the fundamental theorem of calculus")
            return _by_antiderivative(e, domain, antiderivative)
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
        self.cited.append(f"Euler’s {'beta' if beta else 'gamma'} integral")
        inside = inside.given(Fact(x, ">"), *([Fact(1 - x, ">")] if beta else []))
        defined(e.at(x), inside)
        parts = _monomials(e.at(x), x, inside, beta)
        return tree.total(_beta(m, domain) if beta else _gamma(m, x, domain, inside) for m in parts)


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
    defined(e.low if e.high == INFINITY else e.low + e.high, domain)
    if e.high != INFINITY and not holds(Fact.of(e.low, "<=", e.high), domain):
        ordered = holds(Fact.of(e.low, ">=", e.high), domain)
        require(ordered, "the limits of an integral keep their order")
        return -_by_antiderivative(replace(e, low=e.high, high=e.low), domain, g)
    x, inside = domain.inside(e)
    primitive = replace(e, body=g)
    defined(e.at(x), inside)
    gap = derivative(primitive.at(x), x.name, inside) - e.at(x)
    require(holds(Fact(gap, "="), inside), "an antiderivative has the right derivative")
    if e.high != INFINITY:
        return primitive.at(e.high) - primitive.at(e.low)
    t = tree.fresh("t", domain.names | SEQUENCE_LETTERS)
    return limit(tree.Limit(primitive.at(Sym(t)), t, INFINITY), domain) - primitive.at(e.low)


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
