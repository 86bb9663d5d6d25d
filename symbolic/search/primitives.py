"""Proposals that let the kernel remove calculus: antidifferences, partial products, antiderivatives."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from symbolic.expr import tree
from symbolic.expr.convert import from_sympy, to_sympy
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import INFINITY, Expr
from symbolic.kernel.algebra import run
from symbolic.kernel.calculus import Calculus
from symbolic.kernel.domain import Domain, Rejected
from symbolic.search.antidifference import antidifference
from symbolic.search.closed import partial_product

Found = Iterator[tuple[tree.Ranged, Expr]]


def antiderivatives(e: Expr, domain: Domain) -> dict[tree.Ranged, Expr]:
    return dict((*_for_sums(e, domain), *_for_products(e, domain), *_for_integrals(e, domain)))


def _for_sums(e: Expr, domain: Domain) -> Found:
    """Gosper's, for the sums in limits. The kernel knows the growth of H_n, but no higher order."""
    for limit in e.find(tree.Limit):
        for whole in (each for each in limit.body.find(tree.Sum) if each.high != INFINITY):
            with suppress(Rejected, Unsure):
                k, inside = domain.eventually(limit.var)[1].inside(whole)
                task = partial(antidifference, f=whole.at(k), k=k.name, finite=True)
                g, rest, _ = run(inside, task)
                higher = any(c.name == "harmonic" and c.args[1:] for c in g.find(tree.Call))
                if rest == tree.ZERO and not higher and k.name == whole.var:
                    yield whole, g


def _for_products(e: Expr, domain: Domain) -> Found:
    for whole in (each for each in e.find(tree.Product) if each.high == INFINITY):
        with suppress(Rejected, Unsure):
            yield whole, partial_product(whole, domain)


def _for_integrals(e: Expr, domain: Domain) -> Found:
    """SymPy's, for the integrals that are not in the kernel's table."""
    for each in e.find(tree.Integral):
        with suppress(Rejected, Unsure):
            if Calculus().eliminate(each, domain) != each:
                continue
        if each.high == INFINITY and each.body.find(tree.Ranged):
            continue
        import sympy

        with suppress(Exception):  # whatever goes wrong in SymPy, there is just no candidate
            g = sympy.integrate(to_sympy(each.body), sympy.Symbol(each.var), conds="none")
            yield each, from_sympy(g)
