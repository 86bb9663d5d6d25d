"""Truncated series in a small positive w, with any real powers and exact coefficients."""

import math
from collections.abc import Callable
from functools import cmp_to_key, reduce
from typing import NamedTuple

from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.ratio import Ratio


class TooShort(Rejected):
    """Every term that was kept has cancelled."""


class Series(NamedTuple):
    """The sum of coefficient * w^order, by rising order, and O(w^error) unless it is exact."""

    terms: tuple[tuple[Ratio, Ratio], ...]
    error: Ratio | None = None

    def order(self) -> Ratio | None:
        """None for an exact 0."""
        return self.terms[0][0] if self.terms else self.error


class Ring:
    """Arithmetic that keeps `length` terms. `settle` tidies a coefficient, so that a 0 shows."""

    def __init__(self, alg: Algebra, length: int, settle: Callable[[Ratio], Ratio]) -> None:
        self.alg, self.length, self.settle = alg, length, settle

    def compare(self, a: Ratio, b: Ratio) -> int:
        gap = a - b
        if (number := gap.constant()) is not None:
            return (number > 0) - (number < 0)
        return 0 if not self.alg.decide(gap, "!=") else 1 if self.alg.decide(gap, ">") else -1

    def least(self, *orders: Ratio | None) -> Ratio | None:
        known = [each for each in orders if each is not None]
        return reduce(lambda a, b: a if self.compare(a, b) <= 0 else b, known) if known else None

    def collected(self, terms: list[tuple[Ratio, Ratio]], error: Ratio | None) -> Series:
        merged: list[tuple[Ratio, Ratio]] = []
        rank = cmp_to_key(self.compare)
        for order, c in sorted(terms, key=lambda term: rank(term[0])):
            if error is not None and self.compare(order, error) >= 0:
                break
            if merged and not self.compare(merged[-1][0], order):
                c += merged.pop()[1]
            merged.append((order, c))
        kept: list[tuple[Ratio, Ratio]] = []
        for order, c in merged:
            if c := self.settle(c):
                if len(kept) == self.length:
                    return Series(tuple(kept), order)
                kept.append((order, c))
        return Series(tuple(kept), error)

    def term(self, c: Ratio, order: Ratio | None = None) -> Series:
        return self.collected([(order or self.alg.zero, c)], None)

    def add(self, *parts: Series) -> Series:
        terms = [term for part in parts for term in part.terms]
        return self.collected(terms, self.least(*(part.error for part in parts)))

    def times(self, a: Series, b: Series) -> Series:
        first, second = a.order(), b.order()
        if first is None or second is None:
            return Series(())
        errors = [e + order for e, order in ((a.error, second), (b.error, first)) if e is not None]
        terms = [(p + q, c * d) for p, c in a.terms for q, d in b.terms]
        return self.collected(terms, self.least(*errors))

    def centred(self, s: Series) -> tuple[Ratio, Series]:
        """The term of order 0, and the rest, which is small."""
        zero = self.alg.zero
        if s.terms and self.compare(s.terms[0][0], zero) < 0:
            raise Rejected("a function is expanded where its argument is unbounded")
        if s.error is not None and self.compare(s.error, zero) <= 0:
            raise TooShort("a limit needs more terms")
        if s.terms and not self.compare(s.terms[0][0], zero):
            return s.terms[0][1], Series(s.terms[1:], s.error)
        return zero, s

    def factored(self, s: Series) -> tuple[Ratio, Ratio, Series]:
        """s = c w^order (1 + small). The caller shows that c is not 0."""
        if not s.terms:
            raise TooShort("a limit needs more terms")
        (order, c), rest = s.terms[0], Series(s.terms[1:], s.error)
        return order, c, self.times(rest, Series(((-order, c**-1),)))

    def taylor(self, small: Series, coefficient: Callable[[int], Ratio]) -> Series:
        order = small.order()
        if order is None:
            return self.term(coefficient(0))
        result = Series((), self.alg.zero)  # the remainder, before its factors of `small`
        for j in reversed(range(self.length)):
            result = self.add(self.times(result, small), self.term(coefficient(j)))
        return result

    def binomial(self, small: Series, exponent: Ratio) -> Series:
        """(1 + small)^exponent"""

        def coefficient(j: int) -> Ratio:
            falling = math.prod((exponent - i for i in range(j)), start=self.alg.one)
            return falling / math.factorial(j)

        return self.taylor(small, coefficient)
