"""Proposals that let the kernel remove calculus: simpler bodies, and antiderivatives."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tree import INFINITY, Expr
from symbolic.kernel.calculus import Calculus
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.rewriting import Rewriting
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.search.closed import candidates
from symbolic.search.prover import Prover, Stop


def _in_doubt(e: Expr, domain: Domain) -> Iterator[tree.Binder]:
    """The limits and infinite sums and products that the kernel cannot judge as they stand."""
    if not isinstance(e, tree.Binder | tree.Derivative):
        for child in e.children:
            yield from _in_doubt(child, domain)
    elif isinstance(e, tree.Limit | tree.Sum | tree.Product) and e.children[-1] == INFINITY:
        try:
            defined(Calculus().eliminate(e, domain), domain)
        except (Rejected, Unsure):
            yield e


def _closed(start: Rewriting, domain: Domain, deadline: float) -> Rewriting | None:
    body = start.binder.body
    with suppress(Rejected, Unsure, Stop):
        values = candidates(body, start.inside(domain), quick=True) if body.has(tree.Ranged) else ()
        for value in itertools.islice(values, 1):
            found = replace(start, body=value)
            return replace(found, proof=Prover(deadline).prove(found.goal(domain)))
    return None


def rewritings(e: Expr, domain: Domain, deadline: float) -> tuple[Rewriting, ...]:
    """Closed forms for inner sums and products, or else for partial ones."""
    found: list[Rewriting] = []
    for whole in dict.fromkeys(_in_doubt(e, domain)):
        ways = (False,) if isinstance(whole, tree.Limit) else (False, True)
        tries = (_closed(Rewriting(whole, partial), domain, deadline) for partial in ways)
        found += itertools.islice(filter(None, tries), 1)
    return tuple(found)


def antiderivatives(e: Expr, domain: Domain) -> dict[tree.Ranged, Expr]:
    """SymPy's, for the integrals that are not in the kernel's table."""
    found: dict[tree.Ranged, Expr] = {}
    for each in e.find(tree.Integral):
        with suppress(Rejected, Unsure):
            if Calculus().eliminate(each, domain) != each:
                continue
        if each.high == INFINITY and each.body.find(tree.Ranged):
            continue
        import sympy

        with suppress(Exception):  # whatever goes wrong in SymPy, there is just no candidate
            body = to_sympy(each.body)
            body = body.doit(conds="none") if each.body.has(tree.Integral) else body
            found[each] = from_sympy(sympy.integrate(body, sympy.Symbol(each.var), conds="none"))
    return found
