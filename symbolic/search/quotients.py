"""Guess a quotient of polynomials in n and r^n, such as the gambler's (r - 1)/(r^n - 1)."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import sympy
from flint import nmod_mat
from sympy.polys.matrices import DomainMatrix

from symbolic.search.guess import SPARE

PRIME = 2**61 - 1
MAX_BASE = 100  # for the top of a rational r
# The powers of n and of r^n, above the line and below it
_SHAPES = (
    ([(0, 0), (0, 1)], [(0, 0)]),
    ([(0, 0), (0, 1)], [(0, 0), (0, 1)]),
    ([(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0)]),
    ([(0, 0), (1, 0), (0, 1), (1, 1)], [(0, 0), (0, 1)]),
    ([(0, 0), (1, 0), (2, 0)], [(0, 0), (1, 0)]),
    ([(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (1, 2)], [(0, 0), (0, 1), (0, 2)]),
)


def _bases(letters: Sequence[Any]) -> Iterator[Any]:
    for p in letters:
        yield from ((1 - p) / p, 1 - p, p, 1 - 2 * p, 1 - p / 2, p * (1 - p), 1 + p)
    if not letters:
        pairs = itertools.combinations(range(1, MAX_BASE + 1), 2)
        yield from (sympy.Rational(a, b) for b, a in sorted(pairs, key=sum) if math.gcd(a, b) == 1)


def _residue(x: Any, point: dict[Any, int]) -> int:
    x = x.subs(point) if point else x
    return int(x.p) * pow(int(x.q), -1, PRIME) % PRIME


def _rows(values: Sequence[Any], start: int, r: Any, shape: Any) -> list[list[Any]]:
    top, bottom = shape
    return [
        [*(n**i * r ** (j * n) for i, j in top), *(-v * n**i * r ** (j * n) for i, j in bottom)]
        for n, v in enumerate(values, start)
    ]


def quotient(values: Sequence[Any], start: int, n: Any) -> Any | None:
    """The values are SymPy's, and may be rational functions of letters. Each base is first tried modulo a prime."""
    letters = sorted(set().union(*(v.free_symbols for v in values)), key=str)
    point = {x: 1009 + 2 * i for i, x in enumerate(letters)}
    residues = [_residue(v, point) for v in values]
    shapes = [each for each in _SHAPES if len(values) >= sum(map(len, each)) - 1 + SPARE]
    for r in _bases(letters) if start >= 0 else ():
        for shape in shapes if letters or r < 4 and r.q < 4 else shapes[3:4]:
            rows = [
                [x % PRIME for x in row]
                for row in _rows(residues, start, _residue(r, point), shape)
            ]
            if nmod_mat(rows, PRIME).rank() < len(rows[0]):
                exact = DomainMatrix.from_Matrix(
                    sympy.Matrix(_rows(values[: len(rows[0]) + 1], start, r, shape))
                )
                for weights in exact.to_field().nullspace().to_Matrix().tolist():
                    power, terms = sympy.Dummy(), zip(weights, (*shape[0], *shape[1]), strict=True)
                    parts = [w * n**i * power**j for w, (i, j) in terms]
                    top, bottom = sum(parts[: len(shape[0])]), sum(parts[len(shape[0]) :])
                    if bottom != 0:
                        whole = sympy.factor(top / bottom)
                        forms = (whole, sympy.apart(whole, power))
                        return min(forms, key=sympy.count_ops).subs(
                            power, sympy.Pow(r, n, evaluate=False)
                        )
    return None
