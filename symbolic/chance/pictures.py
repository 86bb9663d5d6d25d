"""The picture of an exercise: a mass or density with its event shaded, or the draws of two variables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from symbolic.chance import events, sampling
from symbolic.chance.model import Model
from symbolic.chance.question import Question, questions
from symbolic.chance.tables import Tabled
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.notation.printing.text import text
from symbolic.pages.charts import Chart, Series

DRAWS, DOTS, BARS = 20_000, 1500, 2000
_WORDS = "values that are words cannot be plotted: ask about a count of them"


def _event(e: Expr) -> Expr | None:
    """What the first question asks the chance of, or takes as given."""
    q = Question.of(questions(e)[0])
    return events.both(q.subject, *filter(None, [q.given])) if q.name == "P" else q.given


def _one(
    x: Random, drawn: Any, event: Expr | None, letters: Mapping[str, float], model: Model
) -> list[Series]:
    seen = drawn if x.has_mass else drawn[drawn != sampling.NEVER]
    if not len(seen):
        raise InputError(f"{x.name} was infinite in every draw")
    low, high = np.quantile(seen, [0.0005, 0.9995] if x.law else [0.0005, 0.99])
    if x.is_discrete:
        stride = (high - low) // BARS + 1
        if stride > 1 and (model.parents(x) or not x.has_mass):
            return _atoms(x, seen, np.full(len(seen), 1 / len(drawn)), event, letters)
        xs = np.arange(low.round(), high.round() + 1, stride)
        # Evenly spaced values might all be multiples of 5, or all miss them.
        xs[:-1] += np.random.default_rng(0).integers(stride, size=len(xs) - 1)
    else:
        ends = [
            float(sampling.values_of(end, letters))
            if end.free <= set(letters) and not tree.is_infinite(end)
            else None
            for end in (x.low, x.high)
        ]
        near = [
            end if end is not None and abs(end - q) < high - low else q
            for end, q in zip(ends, (low, high), strict=True)
        ]
        xs = np.linspace(near[0], near[1], 402)[1:-1]
    if model.parents(x) or not x.has_mass:  # it has no formula, or only a conditional one
        step = 1 if x.is_discrete else 8 * (xs[1] - xs[0])
        xs = xs if x.is_discrete else xs[4::8]
        ys = np.histogram(drawn, np.append(xs, xs[-1] + step) - step / 2)[0] / (len(drawn) * step)
    else:
        ys = np.nan_to_num(sampling.pointwise(x.mass, {**letters, x.name: xs}) * np.ones(len(xs)))
    series = [
        Series(
            "mass" if x.is_discrete else "density",
            list(xs),
            list(ys),
            "bars" if x.is_discrete else "line",
        )
    ]
    if event is not None and model.among(event) == [x]:
        inside = sampling.values_of(event, {**letters, x.name: xs}) == 1
        shaded = np.where(inside, ys, 0 if x.is_discrete else np.nan)
        series.append(
            Series(text(event)[:50], list(xs), list(shaded), "bars" if x.is_discrete else "area")
        )
    return series


def _atoms(
    x: Random, values: Any, chances: Any, event: Expr | None, letters: Mapping[str, float]
) -> list[Series]:
    """For values that need not be whole or close together, as those of a table or of a mean of dice."""
    xs, places = np.unique(values.round(9), return_inverse=True)
    ys = np.bincount(places, chances)
    series = [Series("mass", list(xs), list(ys), "bars")]
    if event is not None and event.free <= {x.name, *letters}:
        inside = sampling.values_of(event, {**letters, x.name: xs}) == 1
        series.append(Series(text(event)[:50], list(xs), list(np.where(inside, ys, 0)), "bars"))
    return series


def _of_table(x: Tabled, event: Expr | None, letters: Mapping[str, float]) -> list[Series]:
    """From its own chances, since the draws may miss a rare prize."""
    pairs = [(row.values[x.name], row.chance) for row in x.rows]
    values, chances = np.array([[sampling.values_of(e, letters) for e in pair] for pair in pairs]).T
    return _atoms(x, values, chances, event, letters)


def _check_numbers(shown: list[Random], model: Model, draws: sampling.Draws) -> None:
    """A word is drawn as a number of its own, which would mean nothing on an axis."""
    args = tree.Add(tuple(e for x in model.variables.values() for e in x.args))
    codes = [sampling.values_of(word, {}) for word in args.find(tree.Words)]
    if any(np.isin(draws[x.name], codes).any() for x in shown):
        raise InputError(_WORDS)


@np.errstate(all="ignore")
def chart(model: Model, e: Expr, letters: Mapping[str, float]) -> Chart:
    if e.has(tree.Words):
        raise InputError(_WORDS)
    size = min(DRAWS, 10 * sampling.MAX_CELLS // sampling.width(model, e, letters))
    if size < DOTS:
        raise InputError("the sample is too large to plot")
    draws, event = sampling.draw(model, e, np.random.default_rng(0), letters, size), _event(e)
    where = "".join(f", {name} = {x:g}" for name, x in letters.items())
    if event is not None and len(pair := model.among(event)) == 2:
        _check_numbers(pair, model, draws)
        inside = (sampling.values_of(event, draws) == 1)[:DOTS]
        xs, ys = (draws[x.name][:DOTS] for x in pair)
        parts = (("otherwise", ~inside), (text(event)[:50], inside))
        series = tuple(
            Series(label, list(xs[kept]), list(ys[kept]), "dots")
            for label, kept in parts
            if kept.any()
        )
        alt = f"1,500 draws of {pair[0].name} and {pair[1].name}, with those in the event {text(event)} marked."
        return Chart(f"1,500 draws{where}", pair[0].name, pair[1].name, series, alt)
    x = model.among(event or e)[-1]
    _check_numbers([x], model, draws)
    drawn = draws[x.name]
    has_atoms = not (x.is_discrete or x.has_mass) and len(np.unique(drawn.round(9))) < size / 10
    kind = "mass" if x.is_discrete or has_atoms else "density"
    how = ", by simulation" if model.parents(x) or not x.has_mass else ""
    alt = f"The {kind} of {x.name}" + (f", with {text(event)} shaded." if event else ".")
    if isinstance(x, Tabled):
        how, series = "", tuple(_of_table(x, event, letters))
    elif has_atoms:
        series = tuple(_atoms(x, drawn, np.full(size, 1 / size), event, letters))
    else:
        series = tuple(_one(x, drawn, event, letters, model))
    return Chart(
        f"The {kind} of {x.name}{where}{how}",
        x.name,
        "probability" if kind == "mass" else "density",
        series,
        alt,
    )
