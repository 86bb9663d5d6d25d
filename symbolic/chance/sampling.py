"""Draw the variables with NumPy, and evaluate a quantity or an event for each draw."""

import functools
import itertools
import math
import operator
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from flint import fmpq
from numpy.random import Generator

from symbolic.chance.model import Model
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import unfolded
from symbolic.expr.tree import Expr, Rel
from symbolic.kernel import in_domain
from symbolic.kernel.logic.domain import Domain
from symbolic.search.points import witness
from symbolic.search.tactics import approximately

Draws = dict[str, Any]
MAX_POINTWISE = 3000  # different values at which a function that NumPy lacks is evaluated
MAX_CELLS = 10**6  # numbers that are drawn at once
FEW = 30  # draws of a value, below which they say little of its weight
NEVER = 1e8  # for a time that does not come
NEAR = 1e-9  # what rounding may have done
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "min": lambda *args: functools.reduce(np.minimum, args),
    "max": lambda *args: functools.reduce(np.maximum, args),
    "log": lambda x, base=math.e: np.log(x) / np.log(base),
    "erf": np.vectorize(math.erf, otypes=[float]),
}
_SIGNS = {
    "=": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}
_EXAMPLES = {
    True: [fmpq(n) for n in (10, 4, 6, 2, 20, 1)],
    False: [fmpq(*x) for x in ((3, 10), (2, 1), (1, 1), (3, 1), (1, 2), (5, 1), (0, 1))],
}


def example(domain: Domain) -> dict[str, fmpq] | None:
    """Values of the letters that are all different, and tell more than 0 or 1 would."""
    names = sorted(domain.names, key=lambda name: (name not in "nm", name))
    kinds = [name in domain.integers for name in names]
    starts = (
        kinds[:i].count(kind) for i, kind in enumerate(kinds)
    )  # so that the first ones differ
    lists = (
        _EXAMPLES[kind][at:] + _EXAMPLES[kind][:at] for kind, at in zip(kinds, starts, strict=True)
    )
    choices = itertools.product(*lists)
    distinct = (each for each in itertools.islice(choices, 3000) if len(set(each)) == len(each))
    points = (dict(zip(names, each, strict=True)) for each in itertools.islice(distinct, 300))
    found = next((point for point in points if in_domain(domain, point)), None)
    return witness(domain) if found is None else found


def pointwise(e: Expr, draws: Mapping[str, Any]) -> Any:
    """By the exact evaluator, once for each different value of its letters."""
    names = sorted(e.free)
    columns = np.broadcast_arrays(*(np.asarray(draws[name], float) for name in names), np.zeros(()))
    rows, places = np.unique(np.stack([c.ravel() for c in columns], 1), axis=0, return_inverse=True)
    found = np.full(len(rows), np.nan)
    for i, row in enumerate(rows if len(rows) <= MAX_POINTWISE else ()):
        if np.isfinite(row).all():
            point = {name: fmpq(*x.as_integer_ratio()) for name, x in zip(names, row, strict=False)}
            value = approximately(e, point)
            found[i] = np.nan if value is None else value
    return found[places].reshape(columns[0].shape)


def _happens(event: Rel, draws: Mapping[str, Any], doubting: bool) -> Any:
    if event.ops[0] in ("and", "or") or event.ops[1:]:
        is_union = event.ops[0] == "or"
        parts = [
            values_of(x, draws, doubting) for x in (event.sides if is_union else event.links())
        ]
        decisive = functools.reduce(operator.or_, (part == is_union for part in parts))
        return np.where(decisive, float(is_union), sum(0 * part for part in parts) + (not is_union))
    a, b = (values_of(side, draws, doubting) for side in event.sides)
    gap = np.where(np.abs(a - b) <= NEAR * (np.abs(a) + np.abs(b) + 1e-3), 0.0, a - b)
    found = _SIGNS[event.ops[0]](gap, 0).astype(float)
    is_close = (gap == 0) & ((a != b) | (np.abs(a) > 1 / NEAR))
    return np.where(~np.isfinite(gap) | is_close, np.nan, found) if doubting else found


def values_of(e: Expr, draws: Mapping[str, Any], doubting: bool = False) -> Any:
    """A quantity for each draw, or 1 where an event happens. If `doubting`, NaN where rounding may decide."""
    if isinstance(e, Rel):
        return _happens(e, draws, doubting)
    if isinstance(e, tree.Sym):
        return np.asarray(draws[e.name], float)
    if isinstance(e, tree.Words):  # a value such as "heads": any number of its own will do
        return np.float64(zlib.crc32(e.text.encode()) % 10**8 + 0.25)
    if not e.free:
        value = approximately(e)
        return np.float64(np.nan if value is None else value)
    if isinstance(e, tree.Call) and e.name not in (*_FUNCTIONS, "floor"):
        definition = unfolded(e)
        return pointwise(e, draws) if definition is None else values_of(definition, draws, doubting)
    if isinstance(e, tree.Binder | tree.Poly):
        return pointwise(e, draws)
    parts = [values_of(child, draws, doubting) for child in e.children]
    match e:
        case tree.Neg():
            return -parts[0]
        case tree.Call("floor"):
            above = np.floor(parts[0] + NEAR)
            return np.where(doubting & (above != np.floor(parts[0])), np.nan, above)
        case tree.Call(name):
            return _FUNCTIONS[name](*parts)
        case tree.Cases():
            tests = [*(test != 0 for test in parts[1::2]), np.True_]
            values = (
                value + 0 * test for value, test in zip(parts[::2], [*parts[1::2], 0], strict=False)
            )
            return np.select(tests[: len(parts[::2])], list(values), np.nan)
    combine = {tree.Add: np.add, tree.Mul: np.multiply, tree.Div: np.divide, tree.Pow: np.power}
    return functools.reduce(combine.get(type(e), np.add), parts)


def ends(x: Random, draws: Mapping[str, Any]) -> tuple[Any, Any]:
    return values_of(x.low, draws), values_of(x.high, draws)


def table(x: Random, draws: Draws, grid: int) -> tuple[Any, Any, Any]:
    """Values of a variable, with the width and the chance around each."""
    low, high = map(float, ends(x, draws))
    if x.is_discrete:
        points = np.arange(max(low, -grid), min(high, max(low, 0) + grid) + 1)
        widths = np.zeros(len(points))
    else:  # fine at the ends, where a density may have a pole or a long tail
        u = (1 - np.cos(np.linspace(0, np.pi, grid + 1)[1:-1])) / 2
        centre = next(filter(math.isfinite, (low, high)), 0)
        a, b = (math.atan(end - centre) for end in (low, high))
        edges = (
            low + (high - low) * u
            if math.isfinite(high - low)
            else centre + np.tan(a + (b - a) * u)
        )
        points, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    with np.errstate(all="ignore"):
        masses = values_of(x.mass, {**draws, x.name: points}) * np.ones(len(points))
    return points, widths, np.nan_to_num(masses if x.is_discrete else masses * widths, posinf=0)


def draw_one(model: Model, x: Random, rng: Generator, draws: Draws, size: int, grid: int) -> Any:
    if not x.has_mass:
        return x.drawn(rng, draws, size)
    if x.law is not None:
        args = [values_of(arg, draws) for arg in x.args]
        pairs = zip(x.law.parameters.split(), args, strict=True)
        whole = [np.rint(a).astype(int) if name in x.law.whole else a for name, a in pairs]
        return x.law.draw(rng, *whole, size).astype(float)
    if model.parents(x):
        raise InputError(f"{x.name} cannot be drawn: its own formula depends on another variable")
    points, widths, chances = table(x, draws, grid)
    places = rng.choice(len(points), size, p=chances / chances.sum())
    return points[places] + widths[places] * (rng.random(size) - 0.5)


def width(model: Model, e: Expr, letters: Mapping[str, float]) -> int:
    """About how many numbers one outcome takes. A sample of random or endless size is taken for 50."""
    sizes = (x.width() for x in model.with_parents(e.free))
    fixed = (50 if model.among(n) or tree.is_infinite(n) else values_of(n, letters) for n in sizes)
    return max(map(int, fixed), default=1)


def may_miss(model: Model, letters: Mapping[str, float], size: int) -> bool:
    """Has a table or an urn a value, such as the prize of a lottery, that is too rare for so many draws?"""
    shares = (share for x in model.variables.values() for share in x.shares())
    chances = (values_of(share, letters) for share in shares if share.free <= set(letters))
    return any(0 < chance * size < FEW for chance in chances)


def draw(
    model: Model,
    e: Expr,
    rng: Generator,
    letters: Mapping[str, float],
    size: int,
    grid: int = 200_000,
) -> Draws:
    """The variables behind an expression. A teacher's own distribution is tabulated at `grid` points."""
    draws: Draws = dict(letters)
    for x in model.with_parents(e.free):
        draws[x.name] = draw_one(model, x, rng, draws, size, grid)
    return draws
