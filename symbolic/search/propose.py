"""Everything that is asked of SymPy: trees go in, and trees come back for the kernel to check.

Equations are solved here. The other topics are in `asking`.
"""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.search.asking.algebra import (
    by_definition,
    coefficients,
    evaluated,
    expanded_logarithm,
    multiplied_out,
    one_fraction,
    one_logarithm,
    over_one_denominator,
    partial_fractions,
    product_to_sum,
    quotient,
    rewritten,
    root_of,
    simplest,
    top_and_bottom,
)
from symbolic.search.asking.calculus import (
    antiderivative,
    derivative,
    integration,
    limit,
    power_rule,
    series,
    substituted,
)
from symbolic.search.asking.discrete import (
    added_up,
    antidifference,
    arithmetic,
    binomial_formula,
    in_basis,
    power_series,
    solution,
    summation,
    two_ends,
)
from symbolic.search.asking.session import SECONDS, Session, asked

__all__ = [
    "Session",
    "added_up",
    "antiderivative",
    "antidifference",
    "arithmetic",
    "asked",
    "binomial_formula",
    "by_definition",
    "coefficients",
    "derivative",
    "evaluated",
    "expanded_logarithm",
    "in_basis",
    "integration",
    "limit",
    "multiplied_out",
    "one_fraction",
    "one_logarithm",
    "over_one_denominator",
    "partial_fractions",
    "power_rule",
    "power_series",
    "product_to_sum",
    "quotient",
    "repeated_roots",
    "rewritten",
    "root_of",
    "roots",
    "rough_roots",
    "series",
    "simplest",
    "solution",
    "substituted",
    "summation",
    "top_and_bottom",
    "two_ends",
    "zeros",
]


def _linear_root(f: Any, x: Any) -> list[Any]:
    """Of a quotient whose top is linear. `solve` finds the same, but first loads SymPy's physics."""
    top, bottom = f.as_numer_denom()
    if not (top.is_polynomial(x) and bottom.is_polynomial(x)):
        return []
    slope = top.diff(x)
    if slope.has(x) or not slope.is_rational_function() or slope.expand() == 0:
        return []
    root = -top.subs(x, 0) / slope
    return [] if bottom.subs(x, root).cancel() == 0 else [root]


@lru_cache(maxsize=500)
def roots(e: Expr, x: str, domain: Domain, seconds: float = SECONDS) -> tuple[Expr, ...]:
    """The real solutions of e = 0 that can be written as trees."""

    def work(s: Session) -> tuple[Expr, ...]:
        found = _linear_root(s(e), s(x)) or s.sympy.solve(s(e), s(x), simplify=False, check=False)
        trees = []
        for root in found:
            with suppress(InputError):
                trees.append(from_sympy(s.sympy.together(root) if root.free_symbols else root))
        return tuple(trees)

    found: tuple[Expr, ...] = asked(domain, work, seconds)
    return found


@lru_cache(maxsize=200)
def common_roots(
    gaps: tuple[Expr, ...], names: tuple[str, ...], domain: Domain
) -> tuple[dict[str, Expr], ...]:
    """The real solutions of a system. A letter that is left free has no entry."""

    def work(s: Session) -> tuple[dict[str, Expr], ...]:
        found = []
        for each in s.sympy.solve([*map(s, gaps)], [*map(s, names)], dict=True, simplify=False):
            with suppress(InputError):
                found.append({x.name: from_sympy(value) for x, value in each.items()})
        return tuple(found)

    result: tuple[dict[str, Expr], ...] = asked(domain, work)
    return result


def rough_roots(e: Expr, x: str, domain: Domain) -> tuple[Expr, ...]:
    """Places near the real zeros. Those of a polynomial need no formula."""

    def work(s: Session) -> tuple[Expr, ...] | None:
        poly = s(e).as_poly(s(x))
        if poly is None or not (poly.domain.is_ZZ or poly.domain.is_QQ):
            return None
        return tuple(from_sympy(ends[0]) for ends, _ in poly.intervals(eps=s.sympy.Rational(1, 4)))

    found: tuple[Expr, ...] | None = asked(domain, work)
    return roots(e, x, domain, 1) if found is None else found


@lru_cache(maxsize=500)
def zeros(e: Expr, x: str, low: Expr, high: Expr) -> tuple[Expr, ...]:
    """Every zero in a closed interval of numbers, if they are finitely many."""

    def work(s: Session) -> tuple[Expr, ...]:
        found = s.sympy.solveset(s(e), s(x), s.sympy.Interval(s(low), s(high)))
        return tuple(map(from_sympy, sorted(found.args))) if found.is_FiniteSet else ()

    found: tuple[Expr, ...] = asked(Domain(e.free), work, 1)
    return found


def repeated_roots(e: Expr, x: str, domain: Domain) -> list[tuple[Expr, int]]:
    """The real roots of a polynomial, each with its multiplicity."""

    def work(s: Session) -> list[tuple[Expr, int]]:
        found = s.sympy.roots(s(e), s.sympy.Symbol(x)).items()
        real = sorted(
            (pair for pair in found if not pair[0].has(s.sympy.I)),
            key=lambda p: s.sympy.default_sort_key(p[0]),
        )
        return [(from_sympy(s.sympy.together(root)), count) for root, count in real]

    found: list[tuple[Expr, int]] = asked(replace(domain, names=domain.names - {x}), work)
    return found
