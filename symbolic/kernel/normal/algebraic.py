"""Equality of algebraic numbers, by a bound on how small a nonzero one can be.

Write the number as U/L with algebraic integers whose conjugates are at most u and l in size. If U is
not zero its norm is at least 1, so |U/L| >= 1/(l u^(D-1)) in a field of degree D. A ball inside that
gap can only hold 0. This is the bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt.
"""

import math
from functools import lru_cache

from flint import arb

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, rational
from symbolic.expr.tree import Expr
from symbolic.expr.values import precision
from symbolic.kernel.logic.linear import linear

MAX_BITS = 400_000


class _Field:
    def __init__(self) -> None:
        self.radicals: dict[tuple[Expr, int], int] = {}
        self.turn = 1  # sines and cosines lie in the field of cos(pi / turn)

    def degree(self) -> int:
        return math.prod(self.radicals.values()) * self.turn

    def sizes(self, e: Expr) -> tuple[int, int]:
        """Upper bounds on log2(u) and log2(l)."""
        if (number := rational(e)) is not None:
            return int(number.p.bit_length()), int(number.q.bit_length())
        match e:
            case tree.Poly():
                return self.sizes(e.written())
            case tree.Neg(arg):
                return self.sizes(arg)
            case tree.Add(terms):
                parts = [self.sizes(term) for term in terms]
                below = sum(low for _, low in parts)
                return max(u - low for u, low in parts) + below + len(parts).bit_length(), below
            case tree.Mul(factors):
                parts = [self.sizes(factor) for factor in factors]
                return sum(u for u, _ in parts), sum(low for _, low in parts)
            case tree.Div(top, bottom):
                (a, b), (c, d) = self.sizes(top), self.sizes(bottom)
                return a + d, b + c
            case tree.Pow(base, exponent) if (power := rational(exponent)) is not None:
                (u, low), p, q = self.sizes(base), int(power.p), int(power.q)
                self.radicals[base, q] = q
                u = -(-(u + (q - 1) * low) // q)  # the root of U L^(q-1), over L
                return (p * u, p * low) if p >= 0 else (-p * low, -p * u)
            case tree.Call("sin" | "cos", (angle,)) if not angle.free:
                form = linear(tree.swapped(angle, tree.PI, tree.Sym("pi")))
                if form is not None and set(form) == {"pi"}:
                    self.turn = math.lcm(self.turn, 2 * int(form["pi"].q))
                    return 1, 1
        raise Unsure("not an algebraic number")


@lru_cache(maxsize=2000)
def is_algebraic(e: Expr) -> bool:
    try:
        return not e.free and bool(_Field().sizes(e))
    except Unsure:
        return False


def is_zero(e: Expr) -> bool:
    field = _Field()
    u, low = field.sizes(e)
    gap = low + (field.degree() - 1) * u + 1
    for bits in (64, gap + u + low + 64):
        if bits > MAX_BITS:
            break
        with precision(bits):
            try:
                size = abs(arb(Evaluator().value(e, {})))
            except (Unsure, Undefined):
                continue
            if size > 0:
                return False
            if size < arb(2) ** -gap:
                return True
    return False
