"""The numerical value of an infinite series: a finite expression, and a proved bound on its error."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from flint import arb, ctx, fmpq, fmpq_poly

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, Point
from symbolic.expr.tree import Expr, Sym, lift, substitute
from symbolic.expr.values import Value, ends, precision, whole
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.normal.elementary import power
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio, coefficients

SLOW_TERMS = 1000  # a slow series with no expansion in powers of k is summed only this far
MAX_ZETAS = 1500
Tail = tuple[Expr, Callable[[int], fmpq], bool]  # term; tail / |first term|; is it geometric?


class Divergent(Undefined):
    pass


class SeriesEvaluator(Evaluator):
    def series(self, e: tree.Ranged, point: Point) -> Value:
        exact = {name: lift(x) for name, x in point.items() if isinstance(x, fmpq)}
        finite, error = self.truncated(substitute(e, exact))
        return self.value(finite, {}) + arb(0, error)

    def truncated(self, e: Expr) -> tuple[Expr, arb]:
        """An expression with no series in it, and how far the series may be from it."""
        if not isinstance(e, tree.Sum) or e.free or e.low == -tree.INFINITY:
            raise Unsure("no rule bounds this infinite sum or product")
        low = whole(self.value(e.low, {}))
        if low is None:
            raise Undefined("a limit is not a whole number")
        for size in (16, 64, 256, 1024, 4096):
            start = max(low, 0) + size
            tails = _tails(e, start)
            if tails is not None:
                parts = [self._tail(e.var, start, *tail) for tail in tails]
                finite = tree.total([replace(e, high=lift(start - 1)), *(x for x, _ in parts)])
                return finite, sum((error for _, error in parts), arb(0)).upper()
        self.value(replace(e, high=lift(max(low, 0) + 16)), {})  # an early term may be undefined
        raise Unsure("no rule bounds the tail of this series")

    def _tail(
        self, k: str, start: int, term: Expr, factor: Callable[[int], fmpq], geometric: bool
    ) -> tuple[Expr, arb]:
        if not geometric and (found := _by_zetas(term, k, start)):
            return found

        def bound(n: int) -> arb:
            return (abs(arb(self.value(term, {k: fmpq(n)}))) * factor(n)).upper()

        small, stop = bound(start) * arb(2) ** -ctx.prec, start
        most = start + (
            self.terms_left // 2 if geometric else min(SLOW_TERMS, self.terms_left // 4)
        )
        while stop < most and not bound(stop) < small:
            stop = min(stop + 8 + (stop - start) // 4, most)
        return tree.Sum(term, k, lift(start), lift(stop - 1)), bound(stop)


def _as_powers(alg: Algebra, term: Expr, k: str) -> tuple[Expr, bool, list[tuple[fmpq_poly, fmpq]]]:
    """A constant, whether the sign alternates, and monic polynomials in k with their exponents."""
    unit, factors = alg.of(term).factors()
    constant, alternates, powers = alg.number(unit), False, []
    for poly, m in factors:
        part, exponent, atom = Ratio(poly), fmpq(m), alg.as_atom(Ratio(poly))
        if k not in alg.names(part):
            constant *= part**m
        elif atom and atom.expr == lift(-1) ** Sym(k):
            alternates ^= bool(m % 2)
        else:
            if atom and atom.base and atom.arg and (root := atom.arg.constant()) is not None:
                part, exponent = atom.base, exponent * root
            numbers = [Ratio(c).constant() for c in coefficients(part.num, alg.index(k))]
            if None in numbers or not part.den.is_one():
                raise Rejected("a term is no product of powers of polynomials")
            whole = fmpq_poly([c or 0 for c in numbers])
            constant *= power(alg, alg.number(whole.leading_coefficient()), alg.number(exponent))
            powers.append((whole / whole.leading_coefficient(), exponent))
    return alg.expr(constant), alternates, powers


def _by_zetas(term: Expr, k: str, start: int) -> tuple[Expr, arb] | None:
    """Write the term as k^-s h(1/k), expand h, and add each power of k by Hurwitz's zeta function.

    Where |k| >= radius, each monic polynomial is within half of its first term. So |h| <= `size`
    there, and by Cauchy's estimate the j-th coefficient of h is at most size * radius^j.
    """
    try:
        constant, alternates, powers = run(_beyond(k, start), lambda alg: _as_powers(alg, term, k))
    except Rejected:
        return None
    s = -sum((poly.degree() * e for poly, e in powers), fmpq(0))
    lower = max((sum(map(abs, poly.coeffs()[:-1]), fmpq(0)) for poly, _ in powers), default=0)
    radius = int((2 * fmpq(lower)).ceil())
    first = max(start, 16 * radius, ctx.prec if radius else 0)
    first += first % 2
    count = ctx.prec // ((first // radius).bit_length() - 1) + 2 if radius else 1
    if s <= 1 or count > MAX_ZETAS or first > start + 50_000:
        return None
    # h'/h is the sum of e p'/p, which gives each coefficient from those before it.
    flipped = [(fmpq_poly(poly.coeffs()[::-1]), e) for poly, e in powers]
    below = math.prod((p for p, _ in flipped), start=fmpq_poly([1]))
    above = sum((p.derivative() * e * (below // p) for p, e in flipped), fmpq_poly([0]))
    h = [fmpq(1)]
    for j in range(count - 1):
        reach = range(min(j, below.degree()) + 1)
        gain = sum((h[j - i] * (above[i] - below[i + 1] * (j - i)) for i in reach), fmpq(0))
        h.append(gain / (j + 1))

    def zeta(x: fmpq) -> Expr:
        if not alternates:
            return tree.call("zeta", x, first)
        even, odd = (tree.call("zeta", x, fmpq(first + r, 2)) for r in (0, 1))
        return (even - odd) / lift(2) ** x

    tail = tree.total(lift(c) * zeta(s + j) for j, c in enumerate(h) if c)
    size = arb(2) ** arb(sum((abs(e) for _, e in powers), fmpq(0))) * abs(
        arb(Evaluator().value(constant, {}))
    )
    error = 2 * size * arb(fmpq(radius, first)) ** count * arb(s).zeta(arb(first))
    return tree.Sum(term, k, lift(start), lift(first - 1)) + constant * tail, error.upper()


def _beyond(k: str, start: int) -> Domain:
    names = frozenset((k,))
    return Domain(names, names, (Fact.of(Sym(k), ">=", start),))


@lru_cache(maxsize=200)
def _tails(e: tree.Sum, start: int) -> list[Tail] | None:
    k, domain = Sym(e.var), _beyond(e.var, start)

    def task(alg: Algebra) -> list[Tail]:
        found = [_tail(alg, term, k, start) for term in groups(alg, alg.of(e.body), k.name)]
        if found.count(None) == 1:
            raise Divergent("the series diverges")
        if None in found:
            raise Rejected("several parts diverge, and they might cancel")
        return [each for each in found if each]

    try:
        return run(domain, task) if defined(e.body, domain) else None
    except Rejected:
        return None


def _tail(alg: Algebra, value: Ratio, k: Sym, start: int) -> Tail | None:
    """A bound on the tail by comparing ratios of terms, or None if the series diverges."""
    if not alg.holds(value, "!="):
        raise Rejected("a term may vanish")
    term, n = alg.expr(value), alg.of(k)
    with suppress(Rejected):
        powers = _as_powers(alg, term, k.name)[2]
        if sum((poly.degree() * e for poly, e in powers), fmpq(0)) < -1:
            return term, _no_bound, False
    ratio = alg.reduced(alg.of(substitute(term, {k.name: k + 1})) / value)
    size = ratio if alg.decide(ratio, ">") else -ratio
    if alg.holds(size - 1, ">=") or alg.holds(ratio - (n - start + 1) / (n - start + 2), ">="):
        return None  # the terms do not shrink, or shrink no faster than 1/k
    with precision(64):
        first = ends(Evaluator().value(alg.expr(size), {k.name: fmpq(start)}))[1]
    for q in (fmpq((first * 2**20).ceil() + 1, 2**20), (first + 1) / 2, (first + 7) / 8):
        if q < 1 and alg.holds(-size + q, ">="):
            return term, lambda _: 1 / (1 - q), True  # noqa: B023 (returned at once)
    if alg.holds(n / (n + fmpq(9, 8)) - size, ">="):  # Raabe: the tail of (8k + 1)|t_k| telescopes
        return term, lambda m: fmpq(8 * m + 1), False
    if alg.holds(-ratio, ">") and alg.holds(n / (n + fmpq(1, 8)) - size, ">="):  # Leibniz
        return term, lambda _: fmpq(1), False
    raise Rejected("no test applies")


def _no_bound(_: int) -> fmpq:
    raise Unsure("no rule bounds the tail of this series")
