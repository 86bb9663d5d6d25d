"""Inequalities, and that an expression as written is defined at every point of a domain."""

from dataclasses import replace
from functools import lru_cache

from symbolic.expr import tree
from symbolic.expr.functions import unfolded
from symbolic.expr.tree import INFINITY, Expr
from symbolic.kernel.logic.domain import SIGNS, Domain, Fact, Goal, require
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.growth import decays
from symbolic.kernel.normal.signs import enclosure
from symbolic.kernel.normal.special import never_pole

_NOTHING: frozenset[Expr] = frozenset()


@lru_cache(maxsize=20_000)
def holds(fact: Fact, domain: Domain) -> bool:
    """Does a fact, whose expression is defined, hold throughout?"""
    e, op = fact
    form = linear(e)
    if fact in domain.facts or (form is not None and domain.bounds(form).signs() <= SIGNS[op]):
        return True
    if op == "!=" and isinstance(e, tree.Call) and e.name == "fibonacci":
        return holds(Fact(e.args[0], op), domain)
    if op == "!=" and isinstance(e, tree.Product) and e.high != INFINITY:
        k, inside = domain.inside(e)
        return holds(Fact(e.at(k), op), inside)
    if op == "!=" and isinstance(e, tree.Mul | tree.Neg | tree.Div | tree.Pow):
        parts = e.children if isinstance(e, tree.Mul) else e.children[:1]
        if all(holds(Fact(part, op), domain) for part in parts):
            return True

    def test(alg: Algebra, e: Expr) -> bool:
        value = alg.of(e)
        if op == "=":
            return alg.is_zero(value)
        return alg.holds(value, op) or alg.holds(alg.reduced(value), op)

    return Goal(e, domain).given().everywhere(lambda e, d: run(d, lambda alg: test(alg, e)))


@lru_cache(maxsize=20_000)
def is_integer(e: Expr, domain: Domain) -> bool:
    form = linear(e)
    if form is not None and all(c.q == 1 for c in form.values()):
        return domain.integers.issuperset(filter(None, form))
    return Goal(e, domain).everywhere(lambda e, d: run(d, lambda alg: alg.is_integer(alg.of(e))))


def _no_pole(e: Expr, domain: Domain) -> bool:
    return holds(Fact.of(e, ">", -1), domain) or Goal(e, domain).everywhere(
        lambda e, d: run(d, lambda alg: never_pole(alg, alg.of(e)))
    )


@lru_cache(maxsize=20_000)
def defined(e: Expr, domain: Domain, granted: frozenset[Expr] = _NOTHING) -> bool:
    """True, or raises Rejected. `granted` lists denominators that the claim assumes nonzero."""
    if isinstance(e, tree.Sum | tree.Product):
        for end in (e.low,) if e.high == INFINITY else (e.low, e.high):
            defined(end, domain, granted)
            require(is_integer(end, domain), "the limits of a sum or product are integers")
        return Goal(e, domain).everywhere(lambda e, d: _ranged(e, d, granted))
    if isinstance(e, tree.Call) and (definition := unfolded(e)) is not None:
        return defined(definition, domain, granted)
    if isinstance(e, tree.Integral) and not e.free:
        require(enclosure(e).low is not None, "an integral has a finite value")
        return True
    outside = tree.Binder | tree.Derivative | tree.Head | tree.Rel | tree.Words
    require(not isinstance(e, outside) and e != INFINITY, "each side is a real number")
    for child in e.children:
        defined(child, domain, granted)
    match e:
        case tree.Sym(name):
            require(name in domain.names, "every letter is one of the claim's")
        case tree.Div(_, bottom) if bottom not in granted:
            require(holds(Fact(bottom, "!="), domain), "a denominator is never zero")
        case tree.Pow(base, exponent):
            real = is_integer(exponent, domain) or holds(Fact(base, ">="), domain)
            require(real, "a root or real power has no negative base")
            if base not in granted and not holds(Fact(exponent, ">="), domain):
                negative = domain.given(Fact(-exponent, ">"))
                require(holds(Fact(base, "!="), negative), "0 is not raised to a negative power")
        case tree.Call("log", (x,)):
            require(holds(Fact(x, ">"), domain), "a logarithm has a positive argument")
        case tree.Call("factorial", (x,)):
            require(_no_pole(x, domain), "no factorial is of a negative integer")
        case tree.Call("binomial", (u, v)):
            require(is_integer(v, domain) or _no_pole(u, domain), "a binomial is defined")
        case tree.Call("fibonacci" | "harmonic" | "factorial2" as name, (n, *_)):
            require(
                all(is_integer(x, domain) for x in e.args), "the index of a sequence is an integer"
            )
            least = {"harmonic": 0, "factorial2": -1}.get(name)
            in_range = least is None or holds(Fact.of(n, ">=", least), domain)
            require(in_range, "the index of a sequence is in its range")
    return True


def _ranged(e: Expr, domain: Domain, granted: frozenset[Expr]) -> bool:
    assert isinstance(e, tree.Ranged)
    low, high = (
        end if end == INFINITY or linear(end) is not None else simplified(end, domain)
        for end in (e.low, e.high)
    )
    k, inside = domain.inside(replace(e, low=low, high=high))
    if not inside.is_empty():
        defined(e.at(k), inside, granted)
    if high == INFINITY:
        converges = isinstance(e, tree.Sum) and decays(e.body, e.var, domain, summable=True)
        require(converges, "a series converges")
    return True


def simplified(e: Expr, domain: Domain) -> Expr:
    return run(domain, lambda alg: alg.simplified(e))
