"""A plot as data, drawn with matplotlib when it is asked for."""

import io
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from symbolic.expr.errors import InputError
from symbolic.pages.extra import library

# Okabe and Ito's colours, safe for colour-blind readers. Lines also differ in their dashes.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#F0E442")
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "osD^v"
STYLES = ("line", "marked", "points", "dots", "bars", "stacked", "area", "guide")
_settings_lock = threading.Lock()


class Series(NamedTuple):
    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: str = "line"


def _checked(series: Series) -> Series:
    if series.style not in STYLES:
        raise InputError(f"a series is drawn as {', '.join(STYLES)}, not {series.style!r}")
    if len(series.x) != len(series.y):
        raise InputError(f"the series '{series.label}' needs as many ys as xs")
    return series._replace(x=list(map(float, series.x)), y=list(map(float, series.y)))


@dataclass(frozen=True)
class Chart:
    """A plot. Each series is (label, xs, ys), and may end in a style. `alt` says what it shows."""

    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    alt: str
    ticks: Sequence[str] = ()  # names for x = 0, 1, 2, ...
    log_x: bool = False
    draw: Callable[[Any], None] | None = None  # a picture that is no graph fills the axes itself

    def __post_init__(self) -> None:
        series = tuple(_checked(Series(*each)) for each in self.series)
        if not series and self.draw is None:
            raise InputError("a chart needs a series")
        object.__setattr__(self, "series", series)

    def figure(self) -> Any:
        """A matplotlib Figure. Its label holds the alt text."""
        figure = library("matplotlib.figure", "a plot").Figure((6.4, 3.9), layout="constrained")
        axes = figure.subplots()
        figure.set_label(self.alt)
        axes.set_title(self.title, parse_math=False, wrap=True)
        if self.draw is not None:
            self.draw(axes)
            return figure
        floor = [0.0] * len(self.series[0].x)
        for i, each in enumerate(self.series):
            style = {"color": COLOURS[i % len(COLOURS)], "label": each.label}
            if each.style == "stacked":
                step = each.x[1] - each.x[0]
                axes.bar(
                    each.x, each.y, 0.85 * step, floor, edgecolor="white", linewidth=0.4, **style
                )
                floor = [a + b for a, b in zip(floor, each.y, strict=True)]
            elif each.style == "bars":
                gaps = [b - a for a, b in zip(each.x, each.x[1:], strict=False)]
                seen = sum(gaps) / max(150, len(each.x))  # a far value would leave no width
                width = 0.8 * max(min(gaps, default=1), seen)
                # Snapped to pixels, thin bars would leave holes where no value is missing.
                axes.bar(each.x, each.y, width, snap=len(each.x) <= 150, **style)
            elif each.style == "area":
                axes.plot(each.x, each.y, color=style["color"])
                axes.fill_between(each.x, each.y, alpha=0.3, linewidth=0, **style)
            elif each.style == "dots":
                axes.plot(each.x, each.y, ".x"[i % 2], markersize=3, **style)
            elif each.style == "guide":
                axes.plot(each.x, each.y, ":", linewidth=1.2, **style | {"color": "#444444"})
            elif each.style == "points":
                axes.plot(each.x, each.y, "o", markersize=5.5, markeredgecolor="white", **style)
            else:
                marker = _MARKERS[i % 5] if each.style == "marked" and len(each.x) < 70 else ""
                axes.plot(
                    each.x, each.y, linestyle=_DASHES[i % 4], marker=marker, markersize=3.5, **style
                )
        self._label(figure, axes)
        return figure

    def _label(self, figure: Any, axes: Any) -> None:
        axes.set_xlabel(self.x_label, parse_math=False)
        axes.set_ylabel(self.y_label, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_ylim(bottom=min((y for each in self.series for y in each.y if y < 0), default=0))
        if self.ticks:
            slanted = sum(map(len, self.ticks)) > 50
            turn = {"rotation": 45, "ha": "right"} if slanted else {}
            axes.set_xticks(range(len(self.ticks)), self.ticks, parse_math=False, **turn)
        elif self.log_x:
            axes.set_xscale("log")
        elif all(x == int(x) for x in self.series[0].x):
            axes.xaxis.get_major_locator().set_params(integer=True)
        if len(self.series) > 1:
            columns = min(
                len(self.series), 70 // (8 + max(len(each.label) for each in self.series))
            )
            legend = figure.legend(loc="outside lower center", ncols=max(columns, 1), frameon=False)
            for entry in legend.get_texts():
                entry.set_parse_math(False)

    def image(self, format: str) -> bytes:
        """PNG, SVG or PDF, with the alt text in its metadata and no date."""
        figure, out = self.figure(), io.BytesIO()
        metadata = {
            "png": {"Title": self.title, "Description": self.alt},
            "svg": {"Title": self.title, "Description": self.alt, "Date": None},
            "pdf": {"Title": self.title, "Subject": self.alt, "CreationDate": None},
        }[format]
        import matplotlib

        with _settings_lock, matplotlib.rc_context({"svg.hashsalt": self.title}):
            figure.savefig(out, format=format, dpi=170, metadata=metadata)
        return out.getvalue()
