"""The normal form: a rational function of atoms such as n, 2^n, 1/(n-k)! and log(x).

The expression must be defined on the domain. Then every atom has a real value at each point, no
denominator vanishes, and each rewriting keeps the value, so a zero numerator proves the value zero.
A nonzero numerator shows nothing: atoms may be related in ways that are not known here.
"""

import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

from flint import fmpq_mpoly_ctx

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, Unsettled
from symbolic.kernel.logic.linear import collected_terms
from symbolic.kernel.normal import algebraic, elementary, special
from symbolic.kernel.normal.algebra import Algebra, Full
from symbolic.kernel.normal.ratio import Polynomial, Ratio, collected, generators
from symbolic.kernel.normal.signs import Signs

T = TypeVar("T")
MAX_ATOMS = 640
MAX_PASSES = 6
MAX_EXPANDED_TERMS = 2000
SHORT = 6  # a range of at most this many terms is taken case by case


@lru_cache(maxsize=16)
def _polynomial(terms: tuple[tuple[tuple[int, ...], int], ...], count: int) -> Polynomial:
    """Remembered, since a certificate is taken at k, at k + 1 and at each end."""
    return fmpq_mpoly_ctx.get(("y", count), "lex").from_dict(dict(terms))


class NormalForm(Algebra):
    def __init__(self, domain: Domain, size: int, hints: dict[Hashable, Any]) -> None:
        super().__init__(domain, size, hints)
        self.order = Signs(self)

    def signs(self, value: Ratio) -> frozenset[int]:
        return self.order.of(value)

    def is_transcendental(self, poly: Polynomial) -> bool:
        return self.order.is_transcendental(poly)

    def is_contradictory(self) -> bool:
        """Does an assumption have a sign that it cannot have?"""
        return any(self.order.is_impossible(poly, op) for poly, op in self.order.facts())

    def normal_form(self, e: Expr) -> Ratio:
        if not e.free and (number := rational(e)) is not None:
            return self.number(number)
        match e:
            case tree.Sym(name) if name in self.domain.names:
                return self._atoms[e]
            case tree.Add(terms):
                return sum(map(self.of, terms), self.zero)
            case tree.Neg(arg):
                return -self.of(arg)
            case tree.Mul(factors):
                return math.prod(map(self.of, factors), start=self.one)
            case tree.Div(top, bottom):
                return self.of(top) / self.of(bottom)
            case tree.Pow(base, exponent):
                return elementary.power(self, self.of(base), self.of(exponent))
            case tree.Call():
                return special.function(self, e)
            case tree.Poly(terms, args):
                parts = [self.of(arg) for arg in args]
                if not all(part.den.is_one() for part in parts):
                    return self.of(e.written())
                poly = _polynomial(terms, len(args))
                return Ratio(poly.compose(*(part.num for part in parts), ctx=self.context))
            case tree.Sum() | tree.Product():
                return self._ranged(e)
            case tree.Cases():
                for value, condition in e.pairs():
                    facts = Fact.each(condition) if condition else ()
                    if all(self.decide(self.of(x), op) for x, op in facts):
                        return self.of(value)
            case tree.Integral():
                var = tree.Sym(tree.fresh("x", self.domain.names | e.free))
                ends = (x if tree.is_infinite(x) else self.simplified(x) for x in (e.low, e.high))
                return self.new(tree.Integral(collected_terms(e.at(var)), var.name, *ends))
            case tree.Term():
                return self.new(replace(e, index=self.simplified(e.index)))
            case tree.Const("pi" | "EulerGamma"):
                return self.new(e)
        raise Rejected("a part of this is outside the algebra that can be checked")

    def _ranged(self, e: tree.Ranged) -> Ratio:
        low, high = self.simplified(e.low), e.high
        if high != tree.INFINITY:
            high = self.simplified(high)
            length = self.of(high) - self.of(low) + 1
            count = 0 if self.holds(-length, ">=") else length.constant()
            if count is not None and count <= MAX_EXPANDED_TERMS:
                terms = [e.at(low + i) for i in range(int(count))]
                return self.of(
                    tree.total(terms) if isinstance(e, tree.Sum) else tree.product(terms)
                )
            most = self.interval(length).high
            if most is not None and most <= SHORT:
                raise Unsettled(Fact(self.expr(length - most), ">="))
        var = tree.fresh("k", self.domain.names | e.free)
        return self.new(
            replace(e, body=collected_terms(e.at(tree.Sym(var))), var=var, low=low, high=high)
        )

    def is_zero(self, value: Ratio) -> bool:
        poly = self.reduced(Ratio(value.num)).num
        if poly.is_zero():
            return True
        used = generators(poly)
        if any(self.atoms[i].kind in ("log", "atan") for i in used) and len(poly) < 200:
            with suppress(TooLarge):
                if any(elementary.cancels(self, Ratio(f)) for f, _ in poly.factor()[1]):
                    return True
        others = [i for i in used if not algebraic.is_algebraic(self.atoms[i].expr)]
        return len(others) < len(used) and all(
            algebraic.is_zero(self.expr(Ratio(part))) for part in collected(poly, others).values()
        )


Form = TypeVar("Form", bound=NormalForm)


def run_in(kind: type[Form], domain: Domain, task: Callable[[Form], T]) -> T:
    """Do the task, and again if it learned of better atoms on the way (2^(n/2) for 2^n)."""
    size, passes = 10, 1
    hints: dict[Hashable, Any] = {}
    while size <= MAX_ATOMS:
        algebra = kind(domain, size + len(domain.names), hints)
        try:
            result = task(algebra)
            if not algebra.improvable or passes == MAX_PASSES:
                return result
        except Full:
            size *= 2
            continue
        except Rejected:
            if not algebra.improvable or passes == MAX_PASSES:
                raise
        passes += 1
    raise TooLarge("too many different functions in one expression")


def run(domain: Domain, task: Callable[[NormalForm], T]) -> T:
    return run_in(NormalForm, domain, task)
