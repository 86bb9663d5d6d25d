"""The table of integrals that a book quotes."""

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import sqrt, uses
from symbolic.expr.tidy import split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sym, call, substitute
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.methods import waves
from symbolic.methods.forms import constant_factor, degree, polynomial, powers
from symbolic.search import propose
from symbolic.search.integrals import real_logarithms
from symbolic.search.tactics import is_true

_U = Sym("u")
_STANDARD = {
    *(call(name, _U) for name in ("exp", "sin", "cos", "sinh", "cosh", "sec", "csc")),
    *(call(name, _U) ** 2 for name in ("sec", "csc")),
    *(1 / call(name, _U) ** 2 for name in ("cos", "sin")),
    *(1 / call(name, _U) for name in ("cos", "sin")),
    call("tan", _U) * call("sec", _U),
    call("cot", _U) * call("csc", _U),
}
_PAIRS = [set(e.factors) for e in _STANDARD if isinstance(e, tree.Mul)]
_HYPERBOLIC = {
    call("sech", _U) ** 2: call("tanh", _U),
    call("csch", _U) ** 2: -call("coth", _U),
    call("tanh", _U): call("log", call("cosh", _U)),
    call("coth", _U): call("log", call("sinh", _U)),
}


def standard(f: Expr, x: str, domain: Domain) -> Expr | None:
    """The antiderivative of c F(ax + b), for an F in every book's table."""
    c, f = constant_factor(f, x)
    if f == ONE:
        return tidy(c * Sym(x))
    lines = [e for e in f.walk() if x in e.free and degree(e, x, domain) == 1]
    shape = tree.replaced(f, {lines[0]: Sym("#")}) if lines else f
    if x in shape.free or not lines:
        return None
    u = Sym(tree.fresh("u", shape.free))
    shape = substitute(shape, {"#": u})
    known = Domain(
        shape.free,
        domain.integers & shape.free,
        tuple(f for f in domain.facts if f.expr.free <= shape.free - {u.name}),
    )
    g = _from_table(shape, u, known)
    if g is None or (isinstance(lines[0], tree.Add) and is_inverse_hyperbolic(g, u.name)):
        return None
    rate = (polynomial(lines[0], x, domain) or (ZERO, ONE))[1]
    if isinstance(rate, tree.Add) and all(isinstance(term, tree.Neg) for term in rate.terms):
        c, rate = -c, tree.Add(tuple(term.children[0] for term in rate.terms))  # not over -a - b
    line = lines[0]
    if uses(g, "atan", "asin") or (uses(g, "log") and g != call("log", u)):
        line = propose.rewritten("together", line, domain) if line.has(tree.Div) else line
    return tidy(c * real_logarithms(tidy(substitute(g, {u.name: line})), x, domain) / rate)


def is_inverse_hyperbolic(g: Expr, x: str) -> bool:
    """Such as ln(x + √(x² − 4)), which few students have by heart."""
    logarithms = (c for c in g.find(tree.Call) if c.name == "log")
    return any(r.name == "sqrt" and x in r.free for c in logarithms for r in c.find(tree.Call))


def _from_table(f: Expr, u: Sym, domain: Domain) -> Expr | None:
    factors = powers(f)
    (base, n), single = factors[0], len(factors) == 1
    if single and base == u and u.name not in n.free:
        return call("log", u) if rational(n) == -1 else propose.power_rule(u, n, domain)
    if single and u.name not in base.free and tidy(n) in (u, -u):
        return f / tidy(n / u * call("log", base))
    if single and rational(2 * n) in (-2, -1):
        found = polynomial(base, u.name, domain) or ()
        if len(found) == 3 and found[1] == ZERO:
            formula = _over_quadratic if rational(n) == -1 else _over_root
            return formula(base, found[0], found[2], u, domain)
    shape = substitute(f, {u.name: _U})
    if shape in _HYPERBOLIC:
        return substitute(_HYPERBOLIC[shape], {_U.name: u})
    if shape in _STANDARD or (len(factors) == 2 and set(tree.factors_of(shape)) in _PAIRS):
        return propose.antiderivative(waves.with_secants(f), u.name, Domain(u.free), True)
    return None


def _over_quadratic(base: Expr, c: Expr, a: Expr, u: Sym, domain: Domain) -> Expr | None:
    """Of 1/(a u^2 + c). One that has rational roots is left to partial fractions."""
    if not is_true(Fact(a, ">="), domain):
        if not is_true(Fact(-a, ">"), domain):
            return None
        turned = _over_quadratic(base, tidy(-c), tidy(-a), u, domain)
        return None if turned is None else -turned
    scale = propose.root_of(a, domain)
    if is_true(Fact(c, ">="), domain):
        size = propose.root_of(c, domain)
        rate, divisor = scale / size, scale * size
        if uses(scale, "sqrt") and uses(size, "sqrt") and not divisor.free:  # the surds combine
            rate, divisor = (propose.evaluated(e, domain) for e in (rate, divisor))
            return call("atan", tidy(rate * u)) / divisor
        return call("atan", tidy(scale * u / size)) / tidy(divisor)
    if not is_true(Fact(c, "!="), domain) or not is_true(Fact(-c, ">="), domain):
        return None
    size = propose.root_of(tidy(-c), domain)
    if not uses(propose.evaluated(size / scale, domain), "sqrt"):
        return None
    q = int(split(size)[0].q)
    ratio = tidy(q * scale * u - q * size) / tidy(q * scale * u + q * size)
    return call("log", ratio) / tidy(2 * scale * size)


def _over_root(base: Expr, c: Expr, a: Expr, u: Sym, domain: Domain) -> Expr | None:
    """Of 1/√(a u^2 + c)."""
    if is_true(Fact(a, ">="), domain):
        scale = propose.root_of(a, domain)
        return call("log", tidy(scale * u) + sqrt(base)) / scale
    if is_true(Fact(c, ">="), domain):
        scale, size = (propose.root_of(e, domain) for e in (tidy(-a), c))
        return call("asin", tidy(scale * u / size)) / scale
    return None
