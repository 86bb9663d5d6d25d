"""The limit and the sign, as x tends to infinity, of a function made of arithmetic, exp and log.

This is Gruntz's method. Expand in w, the reciprocal of the part that grows fastest: 1/x, or exp(-g).
Every coefficient then grows and shrinks more slowly than any power of w, so the first term decides.
In the expansion in 1/x, the letter x in a coefficient stands for log x.

A letter in `bounded` stands for an unknown function with values from -1 to 1. That interval is closed,
so a sign that holds for all its values holds with room to spare.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial, reduce
from typing import Any

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.functions import exp, log
from symbolic.expr.tree import Expr, substitute
from symbolic.kernel.logic.domain import Domain, Rejected, Unsettled, require
from symbolic.kernel.normal import elementary
from symbolic.kernel.normal.defined import simplified
from symbolic.kernel.normal.elementary import E
from symbolic.kernel.normal.expansion import Ring, Series, TooShort
from symbolic.kernel.normal.form import NormalForm
from symbolic.kernel.normal.ratio import Polynomial, Ratio, collected

X = tree.Sym("#x")
MAX_DEPTH = 40
Extended = Ratio | int  # a finite limit, or the sign of an infinite one


class Hardy(NormalForm):
    """A normal form in which the sign of anything that holds X is its sign for large X."""

    length = 4
    bounded: frozenset[str] = frozenset()

    def __init__(self, domain: Domain, size: int, hints: dict[Hashable, Any]) -> None:
        super().__init__(domain, size, hints)
        self._series: dict[Expr, Series] = {}
        self._signs: dict[Expr, int] = {}
        self._depth = 0

    def moves(self, value: Ratio) -> bool:
        return X.name in self.names(value)

    def signs(self, value: Ratio) -> frozenset[int]:
        if self.moves(value):
            return frozenset((self.sign(self.expr(value)),))
        return super().signs(value)

    def normal_form(self, e: Expr) -> Ratio:
        if isinstance(e, tree.Call) and e.name == "exp" and X.name in e.free:
            return self.exponential(self.of(e.args[0]))
        return super().normal_form(e)

    def exponential(self, x: Ratio) -> Ratio:
        """Kept in one piece, since exp(a - b) may be far slower than exp(a) and exp(b)."""
        result, rest = self.one, self.zero
        for c, piece in elementary.pieces(x):
            logs = [i for i in piece.generators() if self.atoms[i].kind == "log"]
            moving = [i for i in logs if X.name in self.atoms[i].expr.free]
            exponent = piece * c / self.generator(moving[0]) if moving else piece * c
            if not self.moves(exponent):
                base = self.atoms[moving[0]].arg if moving else None
                result *= elementary.power(self, base or self.new(E), exponent)
            else:
                rest += piece * c
        return result * self.new(exp(self.expr(rest)), "exp", rest, self.new(E)) if rest else result

    def settle(self, value: Ratio) -> Ratio:
        """With each product of exponentials as one."""
        value = self.reduced(value) if value.constant() is None else value
        used = [i for i in value.generators() if self.atoms[i].kind == "exp"]
        if used:
            top, bottom = (collected(poly, used) for poly in (value.num, value.den))
            least = min(bottom)

            def merged(parts: dict[tuple[int, ...], Polynomial]) -> Ratio:
                total = self.zero
                for key, part in parts.items():
                    counts = zip(used, key, least, strict=True)
                    logs = ((self.atoms[i].arg or self.zero) * (a - b) for i, a, b in counts)
                    x = sum(logs, self.zero)
                    total += Ratio(part) * self.exponential(x)
                return total

            value = merged(top) / merged(bottom)
        return self.zero if value.constant() is None and self.is_zero(value) else value

    def limit(self, e: Expr) -> Extended:
        if X.name not in e.free:
            return self.of(e)
        with self._deeper():
            s = self.expanded(e)
            for order, c in s.terms:
                side = self.ring.compare(order, self.zero)
                if side >= 0:
                    return self.zero if side else self.limit(self.expr(c))
                if sign := self.sign(self.expr(c)):
                    return sign
            if s.error is not None and self.ring.compare(s.error, self.zero) <= 0:
                raise TooShort("a limit needs more terms")
            return self.zero

    def sign(self, e: Expr) -> int:
        """0 only for what is 0 throughout."""
        if e == X:
            return 1
        if X.name not in e.free:
            value = self.of(e)
            try:
                return self.ring.compare(value, self.zero)
            except Unsettled as open_:
                require(self.bounded.isdisjoint(open_.names), "an oscillating term keeps its sign")
                raise
        if e not in self._signs:
            with self._deeper():
                s = self.expanded(e)
                found = next(filter(None, (self.sign(self.expr(c)) for _, c in s.terms)), 0)
            if not found and s.error is not None:
                raise TooShort("a limit needs more terms")
            self._signs[e] = found
        return self._signs[e]

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth == MAX_DEPTH:
            raise Rejected("a limit goes round in a circle")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @cached_property
    def ring(self) -> Ring:
        return Ring(self, self.length, self.settle)

    def expanded(self, e: Expr) -> Series:
        if e not in self._series:
            self._series[e] = _Expansion(self, self._fastest(e)).of(e)
        return self._series[e]

    def _fastest(self, e: Expr) -> Expr | None:
        """The g of the fastest exp(g) that holds no other as fast; None if x itself is."""
        fastest = None
        for each in dict.fromkeys(reversed(e.find(tree.Call))):  # inner ones first
            if each.name == "exp" and X.name in each.free:
                g = each.args[0]
                side = 1 if g == X and fastest is None else self.limit(g / (fastest or log(X)))
                if isinstance(side, int):
                    fastest = g if side > 0 else -g
        return fastest


class _Expansion:
    def __init__(self, alg: Hardy, g: Expr | None) -> None:
        self.alg, self.ring, self.g = alg, alg.ring, g
        self.log_w = -alg.of(g or X)
        self.known: dict[Expr, Series] = {}

    def of(self, e: Expr) -> Series:
        if e not in self.known:
            self.known[e] = self._of(e)
        return self.known[e]

    def _of(self, e: Expr) -> Series:
        alg, ring = self.alg, self.ring
        if X.name not in e.free or (e == X and self.g is not None):
            return ring.term(alg.of(e))
        match e:
            case tree.Sym():
                return ring.term(alg.one, -alg.one)
            case tree.Add(terms):
                return ring.add(*map(self.of, terms))
            case tree.Mul(factors):
                return reduce(ring.times, map(self.of, factors))
            case tree.Neg(arg):
                return ring.times(ring.term(-alg.one), self.of(arg))
            case tree.Div(top, bottom):
                return ring.times(self.of(top), self._power(self.of(bottom), -alg.one))
            case tree.Poly():
                return self.of(e.written())
            case tree.Pow(base, exponent) if X.name not in exponent.free:
                return self._power(self.of(base), self._steady(alg.of(exponent)))
            case tree.Call("exp", (x,)):
                return self._exponential(self.of(x))
            case tree.Call("log", (x,)):
                order, c, small = self._factored(self.of(x))
                first = elementary.logarithm(alg, c) + order * self.log_w
                return ring.taylor(
                    small, lambda j: alg.number(-(fmpq(-1) ** j) / j) if j else first
                )
            case tree.Call("sin" | "cos" | "atan" | "erf" as name, (x,)):
                centre, small = ring.centred(self.of(x))
                return ring.taylor(small, partial(self._taylor, name, centre))
        raise Rejected(f"no rule expands {e}")

    def _steady(self, order: Ratio) -> Ratio:
        require(self.alg.bounded.isdisjoint(self.alg.names(order)), "an order of growth is fixed")
        return order

    def _factored(self, s: Series) -> tuple[Ratio, Ratio, Series]:
        while s.terms and not self.alg.sign(self.alg.expr(s.terms[0][1])):
            s = Series(s.terms[1:], s.error)
        return self.ring.factored(s)

    def _power(self, s: Series, e: Ratio) -> Series:
        alg, ring, n = self.alg, self.ring, e.constant()
        if n is not None and n.q == 1 and 0 <= n <= 12:
            return reduce(ring.times, [s] * int(n), ring.term(alg.one))
        order, c, small = self._factored(s)
        if alg.moves(c) and not (n is not None and n.q == 1):
            if not alg.holds(c, ">"):
                raise Rejected("a power of something negative has no expansion")
            lead = alg.exponential(elementary.logarithm(alg, c) * e)
        else:
            lead = elementary.power(alg, c, e)
        return ring.times(ring.term(lead, order * e), ring.binomial(small, e))

    def _exponential(self, s: Series) -> Series:
        """exp(c log w + u) = w^c exp(u)"""
        alg, ring = self.alg, self.ring
        centre, small = ring.centred(s)
        order = alg.limit(alg.expr(centre / self.log_w)) if alg.moves(centre) else alg.zero
        if isinstance(order, int):
            raise Rejected("an exponential is faster than the fastest")
        lead = ring.term(alg.exponential(centre - self._steady(order) * self.log_w), order)
        return ring.times(lead, ring.taylor(small, lambda j: alg.one / math.factorial(j)))

    def _taylor(self, name: str, centre: Ratio, j: int) -> Ratio:
        at = substitute(_derivative(name, j), {X.name: self.alg.expr(centre)})
        return self.alg.of(at) / math.factorial(j)


@cache
def _derivative(name: str, j: int) -> Expr:
    if not j:
        return tree.call(name, X)
    return simplified(differentiate(_derivative(name, j - 1), X.name), Domain(X.free))
