"""The second opinion: NumPy plays a question as it was typed. It can stop an answer, and never proves one.

It shares only the tree with the derivation. A small space is listed, and any other is sampled with a
fixed seed. The bounds allow for chance, for rounding and for a tail that the draws have not reached;
where those cannot be bounded, there is no opinion.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from symbolic.chance import sampling
from symbolic.chance.conditioning import fixed_value
from symbolic.chance.model import Model
from symbolic.chance.moments import has_moments
from symbolic.chance.question import Question
from symbolic.chance.sampling import Draws, values_of
from symbolic.expr import tree
from symbolic.expr.errors import InputError, TooLarge, Unsure
from symbolic.expr.tree import Expr, Head
from symbolic.kernel.logic.condition import necessities
from symbolic.numeric import agreement
from symbolic.search.tactics import approximately

DRAWS, PROBES, GRID, MAX_LISTED = 50_000, 256, 2500, 100_000
LEVEL = math.log(2e12)  # chance alone trips a bound once in 10^12 times


class Space(NamedTuple):
    draws: Draws
    weights: Any  # the chance of each outcome if they are listed, and otherwise None
    size: int
    slack: float = 0  # how far a table may have moved any chance
    near: Draws | None = None  # outcomes somewhat beyond those drawn
    far: Draws | None = None


def _listed(model: Model, e: Expr, letters: Mapping[str, float]) -> Space | None:
    draws: Draws = dict(letters)
    weights, variables = np.ones(1), model.with_parents(e.free)
    if not all(x.has_mass for x in variables):
        return None
    for i, x in enumerate(variables):
        low, high = (
            float(f(end)) for f, end in zip((np.min, np.max), sampling.ends(x, draws), strict=True)
        )
        if (
            not x.is_discrete
            or not (high - low + 1) * len(weights) <= MAX_LISTED
            or high - low > 300
        ):
            return None
        values = np.arange(low, high + 1)
        for y in variables[:i]:
            draws[y.name] = np.repeat(draws[y.name], len(values))
        draws[x.name] = np.tile(values, len(weights))
        low, high = sampling.ends(x, draws)
        inside = (low <= draws[x.name]) & (draws[x.name] <= high)
        if model.parents(x):
            masses = np.where(inside, sampling.pointwise(x.mass, draws), 0)
        else:
            masses = np.tile(
                sampling.pointwise(x.mass, {**draws, x.name: values}) + 0 * values, len(weights)
            )
        weights = np.repeat(weights, len(values)) * masses
        if np.isnan(weights).any():
            return None
        for y in variables[: i + 1]:
            draws[y.name] = draws[y.name][weights > 0]
        weights = weights[weights > 0]
    return Space(draws, weights, len(weights))


def _beyond(model: Model, e: Expr, drawn: Draws, stretch: float, rng: np.random.Generator) -> Draws:
    """Outcomes in which variables lie further out than any draw, or at their ends."""
    probes = {name: x for name, x in drawn.items() if name not in model.variables}
    for x in model.with_parents(e.free):
        seen, own = drawn[x.name], drawn[x.name][:PROBES]
        with suppress(ValueError):
            own = (
                sampling.draw_one(model, x, rng, probes, PROBES, GRID) if model.parents(x) else own
            )
        middle = np.median(seen[:PROBES])
        reach = stretch if stretch < 2 or has_moments(model, x.letter) else 1e12
        spare = reach * 10 if np.mean(seen[:PROBES] == middle) > 0.9 else 0  # it has hardly moved
        below = np.minimum(middle + reach * (seen.min() - middle) - spare, own)
        above = np.maximum(middle + reach * (seen.max() - middle) + spare, own)
        chosen = np.choose(rng.integers(3, size=PROBES), (own, below, above))
        probes[x.name] = np.clip(
            np.rint(chosen) if x.is_discrete else chosen, *sampling.ends(x, probes)
        )
    return probes


def _sampled(model: Model, q: Question, letters: Mapping[str, float]) -> Space:
    rng, e, slack = np.random.default_rng(0), q.head, 0.0
    width = sampling.width(model, e, letters)
    size = min(DRAWS, sampling.MAX_CELLS // width)
    if size < PROBES:
        raise TooLarge("the sample is too large for a second opinion")
    draws = sampling.draw(model, e, rng, letters, size, GRID)
    for x in model.with_parents(e.free):
        if x.law is None and x.has_mass:
            chances = sampling.table(x, draws, GRID)[2]
            slack += 3 * abs(1 - chances.sum()) + (0 if x.is_discrete else 4 * chances.max())
        if x.has_mass and not x.is_discrete:  # a draw that has been rounded to an end
            slack += float(np.mean([draws[x.name] == end for end in sampling.ends(x, draws)])) * 4
    if q.name == "P":
        return Space(draws, None, size, slack * width)
    near, far = (_beyond(model, e, draws, stretch, rng) for stretch in (1.5, 4))
    return Space(draws, None, size, slack * width, near, far)


def _chance_agrees(space: Space, q: Question, claimed: float) -> bool:
    """Outcomes that rounding may decide are counted whichever way suits the claim."""
    happens, kept = (
        np.broadcast_to(values_of(e or tree.TRUE, space.draws, True), space.size)
        for e in (q.subject, q.given)
    )
    weights = np.ones(space.size) if space.weights is None else space.weights
    yes, no = (weights[(kept == 1) & (happens == side)].sum() for side in (1, 0))
    doubtful = weights[kept != 0].sum() - yes - no + space.slack * weights.sum()
    total = yes + no + doubtful
    if not 0 - 1e-9 <= claimed <= 1 + 1e-9 or not total:
        return not total
    shifted = space.slack * weights.sum()
    nearest = min(max(claimed * total, yes - shifted), yes + doubtful + shifted)
    if space.weights is not None:
        return bool(abs(nearest / total - claimed) <= 1e-9)
    margin = min(max(claimed, 1e-12), 1 - 1e-12)
    return agreement.of_chance(round(max(nearest, 0)), round(total), margin, LEVEL).agrees


def _near_a_pole(g: Expr, draws: Draws) -> bool:
    sizes = (np.abs(values_of(need.expr, draws)) for need in necessities(g) if need.op != ">=")
    return any(np.min(each) < 1e-2 * np.median(each) for each in sizes)


def _mean(space: Space, g: Expr, kept: Any) -> tuple[float, float]:
    """The estimate, and how far off it may be: by the empirical Bernstein bound, with more for the tail."""
    values = np.broadcast_to(values_of(g, space.draws, True), space.size)[kept]
    if space.weights is not None:
        weights = space.weights[kept] / space.weights[kept].sum()
        return float(values @ weights), 1e-9 * float(np.abs(values) @ weights)
    assert space.near is not None and space.far is not None
    if len(values) < 100 or _near_a_pole(g, space.draws):
        return 0.0, math.inf
    mean, rare = float(values.mean()), LEVEL / len(values)
    near, far = (
        np.nanmax(np.abs(values_of(g, x) - mean), initial=0) for x in (space.near, space.far)
    )
    reach = float(np.ptp(values))
    by_chance = values.std() * math.sqrt(2 * rare) + 7 / 3 * reach * rare
    by_table = space.slack * space.size / len(values) * max(reach, far)
    return mean, by_chance + rare * (near + far / 1000) + by_table + 1e-9 * (1 + abs(mean))


def _moment_agrees(space: Space, q: Question, claimed: float) -> bool:
    kept = np.broadcast_to(values_of(q.given or tree.TRUE, space.draws, True), space.size)
    if np.isnan(kept).any():
        return True
    means = [_mean(space, g, kept == 1) for g in q.args]
    (value, error), (other, its_error) = means[0], means[-1]
    if q.name != "E" and math.isfinite(value + other + error + its_error):
        for each in (x for x in (space.draws, space.near, space.far) if x is not None):
            each |= {"#g": value, "#h": other}
        product = (q.args[0] - tree.Sym("#g")) * (q.args[-1] - tree.Sym("#h"))
        value, more = _mean(space, tree.Mul(tree.factors_of(product)), kept == 1)
        error = more + error * its_error + 1e-12 * abs(means[0][0] * other)
    elif q.name != "E":
        return True
    return not abs(value - claimed) > error


def agrees(model: Model, question: Head, value: Expr) -> bool:
    """With an answer for E, Var, Cov or P, at one example of its letters."""
    q = Question.of(question)
    if (fixed := fixed_value(model, q)) is not None and not fixed[0].is_discrete:
        at = {fixed[0].name: fixed[1]}
        model, q = model.at(at), Question(q.name, tuple(tree.substitute(e, at) for e in q.args))
    with suppress(Unsure, InputError, ValueError, OverflowError, FloatingPointError):
        point = sampling.example(model.known(q.head + value))
        claimed = None if point is None else approximately(value, point)
        if point is None or claimed is None or not math.isfinite(claimed):
            return True
        letters = {name: float(x) for name, x in point.items()}
        with np.errstate(all="ignore"):
            space = _listed(model, q.head, letters) or _sampled(model, q, letters)
            if q.name != "P" and sampling.may_miss(model, letters, space.size):
                return True
            with np.errstate(under="raise" if q.name == "P" or q.given else "ignore"):
                return (_chance_agrees if q.name == "P" else _moment_agrees)(space, q, claimed)
    return True
