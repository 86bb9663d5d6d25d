"""The plot that helps a solution: the area under an integrand, or a function with its optimum."""

import math
from functools import partial

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head
from symbolic.notation.printing.text import text
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import setting
from symbolic.pages.charts import Chart, Series
from symbolic.pages.derivation import Derivation
from symbolic.search.tactics import approximately, edges

SAMPLES = 240


def curve(f: Expr, x: str, low: float, high: float) -> tuple[list[float], list[float]]:
    """Points of a graph, without those next to a pole."""
    xs = [low + (high - low) * (i + 0.5) / SAMPLES for i in range(SAMPLES)]
    pairs = [(t, approximately(f, {x: fmpq(*t.as_integer_ratio())})) for t in xs]
    known = [(t, y) for t, y in pairs if y is not None and math.isfinite(y)]
    if not known:
        raise InputError("there is nothing to plot")
    usual = 6 * sorted(abs(y) for _, y in known)[int(0.97 * (len(known) - 1))]
    return [t for t, _ in known], [
        y if abs(y) <= usual or not usual else math.nan for _, y in known
    ]


def _window(low: float, high: float, centre: float = 0) -> tuple[float, float]:
    """A finite part of a range."""
    if math.isinf(low) and math.isinf(high):
        return centre - 4, centre + 4
    reach = max(6, 3 * abs(centre - (high if math.isinf(low) else low)))
    return (high - reach if math.isinf(low) else low), (low + reach if math.isinf(high) else high)


def _area(e: tree.Integral) -> Chart:
    low, high = _window(*sorted(approximately(end) or 0.0 for end in (e.low, e.high)))
    xs, ys = curve(e.body, e.var, low, high)
    name = text(e.body)
    alt = f"The graph of {name}, shaded from {text(e.low)} to {text(e.high)}."
    return Chart("The integral as an area", e.var, name[:40], (Series(name, xs, ys, "area"),), alt)


def _optimum(f: Expr, x: str, ends: list[float], at: Expr, value: Expr) -> Chart:
    place, height = (approximately(e) or 0.0 for e in (at, value))
    low, high = (
        max((a for a in ends if a <= place and a != max(ends) or a < place), default=-math.inf),
        min(
            (a for a in ends if a > place or a == place == max(ends) and ends[1:]), default=math.inf
        ),
    )
    if ends == [place]:
        low, high = (
            (place, math.inf)
            if approximately(f, {x: fmpq(*(place + 1).as_integer_ratio())}) is not None
            else (-math.inf, place)
        )
    xs, ys = curve(f, x, *_window(low, high, place))
    best = f"{height:.4g} at {x} = {place:.4g}"
    series = (Series(text(f)[:40], xs, ys), Series(best, [place], [height], "points"))
    return Chart(
        "The optimum", x, f"f({x})", series, f"The graph of {text(f)}, with the optimum {best}."
    )


def add(d: Derivation, e: Expr, assumed: Assumptions) -> None:
    results = d.working.results
    if isinstance(e, tree.Integral) and not e.free and not e.body.has(tree.Binder):
        d.handout.charts["area"] = partial(_area, e)
    elif isinstance(e, Head) and "at" in results and len(e.free) == 1:
        (x,) = e.free
        marks = (approximately(m) for m in edges(setting(e, assumed).domain, x))
        ends = sorted(m for m in marks if m is not None)
        d.handout.charts["optimum"] = partial(
            _optimum, e.args[0], x, ends, results["at"], results["value"]
        )
    if d.handout.charts:
        d.include_plot(optional=True)
