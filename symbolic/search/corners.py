"""The places inside the range of an integral where a formula may break or change its form."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr
from symbolic.kernel.logic import linear
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.normal.defined import span
from symbolic.search import propose
from symbolic.search.tactics import approximately, is_defined, is_true

MAX_CORNERS = 40


def _suspects(e: Expr) -> Iterator[Expr]:
    """Expressions at whose zeros something happens."""
    for node in e.walk():
        match node:
            case tree.Div(_, bottom):
                yield from tree.factors_of(bottom)
            case tree.Pow(base, exponent) if not isinstance(exponent, tree.Num):
                yield base
            case tree.Rel():
                yield from (fact.expr for fact in Fact.each(node))
            case tree.Call("abs" | "log" | "sqrt" | "root", (x, *_)):
                yield x
            case tree.Call("min" | "max", args):
                yield from (a - b for a, b in itertools.combinations(args, 2))
            case tree.Call("floor" | "ceiling", (x,)):
                yield tree.call("sin", tree.PI * x)
            case tree.Call("tan" | "sec", (x,)):
                yield tree.call("cos", x)
            case tree.Call("cot" | "csc", (x,)):
                yield tree.call("sin", x)


def _zeros(f: Expr, e: tree.Integral, x: str, inside: Domain) -> Iterator[Expr]:
    if isinstance(f, tree.Pow) and x not in f.exponent.free:
        f = f.base
    if x not in f.free or is_true(Fact(f, "!="), inside):
        return
    if (root := linear.root(f, x)) is not None:
        yield tidy(root)
    elif f.free == {x} and not e.low.free | e.high.free:
        yield from propose.zeros(
            f, x, *sorted((e.low, e.high), key=lambda a: approximately(a) or 0)
        )
    else:
        yield from propose.roots(f, x, inside, 1)


def corners(e: tree.Integral, domain: Domain, *bodies: Expr) -> list[Expr]:
    """Those of the integrand, or of other bodies, that are not plainly outside the open range."""
    x, inside = span(e, domain, closed=False)
    found: list[Expr] = []
    for body in bodies or (e.body,):
        for f in dict.fromkeys(_suspects(replace(e, body=body).at(x))):
            with suppress(Rejected, Unsure):
                found += _zeros(f, e, x.name, inside)

    def is_inside(at: Expr) -> bool:
        return is_defined(at, domain) and not is_true(Fact.of(x, "!=", at), inside)

    return list(filter(is_inside, dict.fromkeys(found)))[:MAX_CORNERS]
