"""That a limit or an integral without letters has no finite value."""

from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.functions import exp
from symbolic.expr.tree import INFINITY, Expr, Sym
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.normal.defined import defined, holds
from symbolic.kernel.normal.limits import is_sequence, limit


def _value(e: tree.Limit) -> Expr | None:
    with suppress(Rejected, Unsure):
        value = limit(e, Domain())
        return value if defined(value, Domain()) else None
    return None


def has_no_limit(e: tree.Limit) -> bool:
    """The size grows without bound, or two ways of approach lead to different values."""
    if is_sequence(e):
        ways = [replace(e, body=e.at(2 * Sym(e.var) + r)) for r in (0, 1)]
    else:
        ways = [replace(e, side=side) for side in e.side or "+-"]
    for way in ways:
        for body in (1 / way.body, exp(way.body), exp(-way.body)):
            small = _value(replace(way, body=body))
            if small is not None and holds(Fact(small, "="), Domain()):
                return True
    first, last = _value(ways[0]), _value(ways[-1])
    return first is not None and last is not None and holds(Fact.of(first, "!=", last), Domain())


def diverges_at(e: tree.Integral, pole: Expr) -> bool:
    """Near the pole the integrand is at least a multiple of 1/(x - pole), or of 1/x at infinity."""
    if pole == INFINITY:
        sides, distance = [""] * (e.high == INFINITY != e.low), Sym(e.var) + 0
    else:
        defined(pole, Domain())
        orders = {"+": ("<=", "<"), "-": ("<", "<=")}
        sides = [
            side
            for side, (first, second) in orders.items()
            if _ordered(e.low, first, pole) and _ordered(pole, second, e.high)
        ]
        distance = Sym(e.var) - pole
    inverse = replace(e, body=1 / (distance * e.body)).at(Sym("t"))
    return any(_value(tree.Limit(inverse, "t", pole, side)) is not None for side in sides)


def _ordered(a: Expr, op: str, b: Expr) -> bool:
    return (
        a == -INFINITY
        or b == INFINITY
        or (defined(a - b, Domain()) and holds(Fact.of(a, op, b), Domain()))
    )
