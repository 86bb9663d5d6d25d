"""The numerical value of an infinite series: its first terms, and a proved bound on the rest."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from flint import arb, ctx, fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import MAX_TERMS, Evaluator, Point, Value, ends, precision, whole
from symbolic.expr.tree import Expr, Sym, lift, substitute
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio

SLOW_TERMS = 1000  # a series that converges like a power of k is summed only this far
Tail = tuple[Expr, Callable[[int], fmpq], bool]  # term; tail / |first term|; is it geometric?


class Divergent(Undefined):
    pass


class SeriesEvaluator(Evaluator):
    def __init__(self, terms: int = MAX_TERMS, known: Mapping[Expr, Expr] | None = None) -> None:
        super().__init__(terms)
        self.known = known or {}  # series whose closed forms have been proved

    def series(self, e: tree.Ranged, point: Point) -> Value:
        exact = {name: lift(x) for name, x in point.items() if isinstance(x, fmpq)}
        closed = substitute(e, exact)
        if closed in self.known:
            return self.value(self.known[closed], {})
        if not isinstance(closed, tree.Sum) or closed.free:
            raise Unsure("no rule bounds this infinite sum or product")
        low = whole(self.value(closed.low, {}))
        if low is None:
            raise Undefined("a limit is not a whole number")
        for size in (16, 64, 256, 1024, 4096):
            start = max(low, 0) + size
            result = self.value(tree.Sum(closed.body, closed.var, closed.low, lift(start - 1)), {})
            tails = _tails(closed, start)
            if tails is not None:
                for tail in tails:
                    result = result + self._tail(closed.var, start, *tail)
                return result
        raise Unsure("no rule bounds the tail of this series")

    def _tail(
        self, k: str, start: int, term: Expr, factor: Callable[[int], fmpq], geometric: bool
    ) -> arb:
        result, n = arb(0), start
        while True:
            size = arb(self.value(term, {k: fmpq(n)}))
            bound = (abs(size) * factor(n)).upper()
            self.terms_left -= 1
            done = bound < abs(result).mid() * arb(2) ** -ctx.prec
            if done or self.terms_left < 0 or (not geometric and n > start + SLOW_TERMS):
                return result + arb(0, bound)
            result, n = result + size, n + 1


@lru_cache(maxsize=200)
def _tails(e: tree.Sum, start: int) -> list[Tail] | None:
    k, names = Sym(e.var), frozenset((e.var,))
    domain = Domain(names, names, (Fact.of(k, ">=", start),))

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
