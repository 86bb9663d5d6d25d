"""The cross-check: draw the variables with NumPy, and estimate each mean and chance from the draws."""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sympy
from numpy.random import Generator

from symbolic.chance import events
from symbolic.chance.model import Model, Random, questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head, Rel
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.numeric import agreement
from symbolic.numeric.agreement import Estimate
from symbolic.numeric.progress import progress

BATCHES, MAX_BATCH = 40, 10**6
GRID = 200_000  # points at which a teacher's own distribution is tabulated
Draws = dict[str, Any]
_GAMMA = np.vectorize(lambda x: math.gamma(x) if x < 171 else math.inf, otypes=[float])
_FUNCTIONS = {"gamma": _GAMMA, "factorial": lambda x: _GAMMA(x + 1), "erf": np.vectorize(math.erf)}


def values_of(e: Expr, draws: Mapping[str, Any]) -> Any:
    """An expression, or whether an event happens, for each draw."""
    if isinstance(e, Rel):
        event = events.spelled_out(e)
        sides = [values_of(side, draws) for side in event.sides]
        tests: dict[str, Callable[[Any, Any], Any]] = {
            "and": np.logical_and,
            "or": np.logical_or,
            "=": np.isclose,
            "!=": lambda a, b: ~np.isclose(a, b),
        }
        tests |= {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
        return functools.reduce(tests[event.ops[0]], sides)
    names = sorted(e.free)
    with np.errstate(all="ignore"):
        return _compiled(e, tuple(names))(*(draws[name] for name in names))


@functools.lru_cache(maxsize=200)
def _compiled(e: Expr, names: tuple[str, ...]) -> Callable[..., Any]:
    """From the tree, with nameless letters: no text of the user's reaches the code that SymPy writes."""
    letters = {name: sympy.Dummy() for name in names}
    function: Callable[..., Any] = sympy.lambdify(
        list(letters.values()), to_sympy(e, letters), [_FUNCTIONS, "numpy"]
    )
    return function


def table(x: Random, draws: Draws) -> tuple[Any, Any]:
    """Values of a variable, with the chance at or around each."""
    low, high = (
        float(values_of(end, draws))
        if not tree.is_infinite(end)
        else math.inf * (1 if end == tree.INFINITY else -1)
        for end in (x.low, x.high)
    )
    if x.is_discrete:
        widths = np.ones(1)
        points = np.arange(max(low, -GRID), min(high, max(low, 0) + GRID) + 1)
    else:  # fine at the ends, where a density may have a pole or a long tail
        u = (1 - np.cos(np.linspace(0, np.pi, GRID + 1)[1:-1])) / 2
        centre = low if math.isfinite(low) else high if math.isfinite(high) else 0
        a, b = (math.atan(end - centre) for end in (low, high))
        edges = (
            low + (high - low) * u
            if math.isfinite(high - low)
            else centre + np.tan(a + (b - a) * u)
        )
        points, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    chances = np.nan_to_num(
        values_of(x.mass, {**draws, x.name: points}) * widths * np.ones(len(points)), posinf=0
    )
    return points, chances / chances.sum()


def draw(model: Model, rng: Generator, letters: Mapping[str, float], size: int) -> Draws:
    draws: Draws = dict(letters)
    for x in model.used:
        if x.law is not None:
            args = [values_of(arg, draws) for arg in x.args]
            whole = [
                np.rint(a).astype(int) if name in x.law.whole else a
                for name, a in zip(x.law.parameters.split(), args, strict=True)
            ]
            draws[x.name] = x.law.draw(rng, *whole, size).astype(float)
        elif model.parents(x):
            raise InputError(
                f"{x.name} cannot be drawn: its own formula depends on another variable"
            )
        else:
            points, chances = table(x, draws)
            draws[x.name] = rng.choice(points, size, p=chances)
    return draws


def _sums(question: Head, draws: Draws, size: int) -> Any:
    """The count of draws that meet the condition, and their totals of g, h, gh, g^2 and h^2."""
    last, given = events.condition(question.args[-1])
    kept = np.broadcast_to(True if given is None else values_of(given, draws), size)
    g, h = (
        np.broadcast_to(values_of(e, draws), size)[kept].astype(float)
        for e in ((*question.args[:-1], last)[0], last)
    )
    return np.array([kept.sum(), g.sum(), h.sum(), g @ h, g @ g, h @ h])


def _estimate(question: Head, sums: Any) -> Any:
    with np.errstate(all="ignore"):
        g, h, gh, gg, hh = sums[1:] / sums[0]
        spread = {"Var": gg - g * g, "Cov": gh - g * h}
        spread |= {
            "SD": np.sqrt(spread["Var"]),
            "Corr": spread["Cov"] / np.sqrt(spread["Var"] * (hh - h * h)),
        }
    return spread.get(question.name, g)


def estimate(
    model: Model, e: Expr, exact: float, letters: Mapping[str, float], trials: int, seed: int
) -> Estimate:
    """A chance has the usual bound. Anything else is judged by how much its batches differ."""
    rng, asked = np.random.default_rng(seed), questions(e)
    count = min(max(BATCHES, -(-trials // MAX_BATCH)), trials)
    totals = np.zeros((min(count, BATCHES), len(asked), 6))
    with progress("Drawing", count) as update:
        for i in range(count):
            size = trials // count + (i < trials % count)
            draws = draw(model, rng, letters, size)
            totals[i % BATCHES] += [_sums(question, draws, size) for question in asked]
            update(i + 1)
    level, whole = agreement.level(1), totals.sum(axis=0)
    if asked == [e] and asked[0].name == "P":
        return agreement.of_chance(int(whole[0, 1]), int(whole[0, 0]), exact, level)
    named = tree.replaced(e, {q: tree.Sym(f"#{i}") for i, q in enumerate(asked)})

    def combined(sums: Any) -> float:
        found = {f"#{i}": _estimate(q, sums[i]) for i, q in enumerate(asked)}
        return float(values_of(named, {**letters, **found}))

    batches = [x for x in map(combined, totals) if math.isfinite(x)]
    error = float(np.std(batches)) / math.sqrt(len(batches)) if len(batches) > 9 else math.inf
    value, resolution = combined(whole), 1.3 * math.sqrt(2 * level) * error + 1e-9 * abs(exact)
    return Estimate(value, resolution, exact, not abs(value - exact) > resolution)
