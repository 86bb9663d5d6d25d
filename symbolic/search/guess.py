"""Guess a closed form as a person would: from the first values, or from the shape of the term."""

import itertools
from collections.abc import Iterator
from typing import Any

from flint import fmpq, fmpq_mat

from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, factorial
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ONE, Call, Expr, Sum, Sym, call, lift, substitute, total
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
