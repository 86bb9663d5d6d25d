"""Guess a closed form as a person would: from the first values, or from the shape of the term."""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from flint import fmpq, fmpq_mat, fmpq_poly

from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, factorial
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import (
    INFINITY,
    ONE,
    Call,
    Expr,
    Product,
    Sum,
    Sym,
    call,
    lift,
    substitute,
    total,
)
from symbolic.kernel.logic.domain import Domain
from symbolic.search.written import neat

VALUES = 10


def _basis(n: Sym) -> list[Expr]:
    def f(index: Expr) -> Expr:
        return call("fibonacci", index)

    return [
        *(ONE, n, n**2, factorial(n), binomial(2 * n, n), n * 2**n),
        *(lift(base) ** n for base in (2, 3, 4, -1, -2, -3)),
        *(f(n + j) if j else f(n) for j in range(4)),
        *(f(2 * n + j) if j else f(2 * n) for j in range(3)),
        *(f(3 * n), f(n) * f(n + 1), f(n) ** 2, f(n + 1) ** 2, n * f(n + 1), n * f(n + 2)),
    ]


def guesses(e: Expr, domain: Domain) -> Iterator[Expr]:
    """The shortest combination of a few familiar sequences that fits."""
    if len(e.free) != 1 or not e.free <= domain.integers:
        return
    n = Sym(next(iter(e.free)))
    start = int(max(domain.bounds({n.name: fmpq(1)}).low or 0, 0)) + 1

    def values(x: Expr) -> list[Any]:
        return [rational(substitute(x, {n.name: lift(start + i)}), 5000) for i in range(VALUES)]

    target = values(e)
    if start > 50 or None in target:
        return
    table = {each: values(each) for each in _basis(n)}
    for count in (1, 2, 3):
        for chosen in itertools.combinations(table, count):
            rows, rank = fmpq_mat([*(table[each] for each in chosen), target]).transpose().rref()
            if rank == count and rows[count - 1, count - 1] == 1:
                yield tidy(total(lift(rows[i, count]) * each for i, each in enumerate(chosen)))
                return


def waves(e: Expr) -> Iterator[Expr]:
    """Sines or cosines of angles in arithmetic progression: the middle one, times a ratio of sines."""
    if not isinstance(e, Sum) or e.high == INFINITY:
        return
    match e.body:
        case Call("sin" | "cos" as name, (angle,)):
            first, second, last = (
                substitute(angle, {e.var: k}) for k in (e.low, e.low + 1, e.high)
            )
            half, middle = (second - first) / 2, (first + last) / 2
            parts = ((name, middle), ("sin", (e.high - e.low + 1) * half), ("sin", half))
            a, b, c = (call(f, neat(x, Domain(x.free))) for f, x in parts)
            yield (a**2 if a == b else a * b) / c


SPARE = 3  # values that a fitted formula must match beyond those that fix it


def _null_vector(columns: list[list[fmpq]]) -> list[fmpq] | None:
    """The weights of the one relation among the columns, if enough rows confirm it."""
    if len(columns[0]) < len(columns) - 1 + SPARE:
        return None
    rows, rank = fmpq_mat(columns).transpose().rref()
    last = len(columns) - 1
    if rank != last or (rank and rows[rank - 1, rank - 1] != 1):
        return None
    return [*(-rows[i, last] for i in range(last)), fmpq(1)]


def _polynomial(weights: Sequence[fmpq], n: Expr) -> Expr:
    return total(lift(c) * n**j for j, c in enumerate(weights) if c)


def _rational(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    places = [fmpq(start + i) for i in range(len(values))]
    for degree in range(len(values)):
        for below in range(degree + 1):
            above = degree - below + 1
            columns = [[x**j for x in places] for j in range(above)]
            columns += [
                [-v * x**j for x, v in zip(places, values, strict=True)] for j in range(below + 1)
            ]
            if weights := _null_vector(columns):
                return _polynomial(weights[:above], n) / _polynomial(weights[above:], n)
    return None


def _geometric(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    """Polynomials times powers: the values obey a recurrence with constant coefficients."""
    for order in range(1, len(values) // 2):
        weights = _null_vector([values[j : len(values) - order + j] for j in range(order + 1)])
        if weights is None:
            continue
        roots = [(r, m) for r, m in fmpq_poly(weights).roots() if r]
        basis = [n**j * lift(r) ** n for r, m in roots for j in range(m)]
        if len(basis) < order and not fmpq_poly(weights) % fmpq_poly([-1, -1, 1]):
            basis += [call("fibonacci", n), call("fibonacci", n + 1)]
        return _combination(basis, values, start, n)
    return None


@lru_cache(maxsize=5000)
def _value(e: Expr, n: str, at: int) -> fmpq | None:
    return rational(substitute(e, {n: lift(at)}))


def _combination(basis: Sequence[Expr], values: list[fmpq], start: int, n: Sym) -> Expr | None:
    columns = [[_value(each, n.name, start + i) for i in range(len(values))] for each in basis]
    known = [[x for x in column if x is not None] for column in columns]
    if not basis or any(len(column) < len(values) for column in known):
        return None
    weights = _null_vector([*known, values])
    return (
        weights and total(lift(-w) * b for w, b in zip(weights, basis, strict=False) if w) or None
    )


def _hypergeometric(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    """The ratio of neighbours is a rational function: of the values, or of their differences."""
    ratio = all(values) and _rational([b / a for a, b in itertools.pairwise(values)], start, n)
    if not ratio:
        return None
    k = Sym("k" if n.name != "k" else "j")
    return lift(values[0]) * Product(substitute(ratio, {n.name: k}), k.name, lift(start), n - 1)


def _summed(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    """The differences have a formula, as those of a harmonic number do."""
    gaps = [b - a for a, b in itertools.pairwise(values)]
    term = _rational(gaps, start, n) or _hypergeometric(gaps, start, n)
    k = Sym("i" if n.name != "i" else "l")
    return term and lift(values[0]) + Sum(substitute(term, {n.name: k}), k.name, lift(start), n - 1)


def _mixed(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    """A polynomial, and rational multiples of one or two familiar sequences."""
    h = call("harmonic", n)
    familiar = [h, call("harmonic", 2 * n), call("harmonic", n, 2), h**2, 1 / (n + 1), 1 / n]
    familiar += [binomial(2 * n, n) / 4**n, 4**n / binomial(2 * n, n), 1 / factorial(n)]
    familiar += [call("subfactorial", n) / factorial(n), h / n, h / (n + 1), ONE / 2**n]
    for count, degree in ((1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (2, 2)):
        for chosen in itertools.combinations(familiar, count):
            basis = [n**j * each for each in (ONE, *chosen) for j in range(degree + 1)]
            if found := _combination(basis, values, start, n):
                return found
    return None


def formula(values: list[fmpq], start: int, n: Sym) -> Expr | None:
    """A formula that gives these values from n = start, with values to spare. It is only a guess."""
    for method in (_rational, _geometric, _hypergeometric, _mixed, _summed):
        if (found := method(values, start, n)) is not None:
            return found
    return None
