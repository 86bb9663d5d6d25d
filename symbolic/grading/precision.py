"""The precision that a question asks for. The key, the quizzes and the marking share one rule."""

import re
from dataclasses import replace
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr
from symbolic.grading import typed
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG
from symbolic.grading.judge import SECONDS, Key
from symbolic.grading.one_answer import Mark
from symbolic.numeric import digits
from symbolic.pages.handout import has_decimal
from symbolic.workers import pool

PLACES, FIGURES = "places", "figures"
MOST, GUARD = 12, 30  # digits that may be asked for, and those found beyond them
_COUNTS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNT = rf"\b(?P<count>\d{{1,9}}|{'|'.join(_COUNTS)})[\s-]*"
_PLACES = r"decimal(?:\s+place)?s?|d\.?\s?p\b\.?"
_FIGURES = r"sig(?:nificant|\.)?\s*(?:figures?|figs?\b\.?|digits?)|s\.?\s?f\b\.?"
_TYPED = rf"{_COUNT}(?:(?P<places>{_PLACES}|places?)|{_FIGURES}|figures?)"
_ENDING = re.compile(rf"[\s,]+(?:exactly|to\s+{_TYPED})\s*$", re.IGNORECASE)
IN_WORDS = re.compile(
    rf"{_COUNT}(?:(?P<places>{_PLACES}|places? of decimals)|{_FIGURES})", re.IGNORECASE
)
_NEAREST = {"whole number": 0, "integer": 0, "tenth": 1, "hundredth": 2, "thousandth": 3}


class Precision(NamedTuple):
    kind: str  # PLACES, FIGURES or "exactly"
    digits: int = 0  # the nearest hundred is -2 places

    def __str__(self) -> str:
        if self.digits < 0:
            return f"nearest {10**-self.digits}"
        unit = self.kind.removesuffix("s") if self.digits == 1 else self.kind
        return self.kind if self == EXACTLY else f"{self.digits} {unit}"

    @property
    def words(self) -> str:
        if self == EXACTLY:
            return "exactly"
        if self.digits < 0:
            return f"to the {self}"
        if not self.digits:
            return "to the nearest whole number"
        unit = "decimal place" if self.kind == PLACES else "significant figure"
        return f"to {self.digits} {unit}{'s' * (self.digits > 1)}"


EXACTLY = Precision("exactly")


def _matched(found: re.Match[str]) -> Precision:
    count = found["count"].lower()
    size = _COUNTS.index(count) if count in _COUNTS else int(count)
    return Precision(PLACES if found["places"] else FIGURES, size)


def _is_possible(precision: Precision) -> bool:
    return (precision.kind == FIGURES) <= precision.digits <= MOST


def split(task: str) -> tuple[str, Precision | None]:
    """A task without its ending, such as "to 3 places", and what that asks for."""
    found = _ENDING.search(task, max(len(task) - 100, 0))
    if found is None:
        if re.search(r"\sto\s+\S+\s*(?:places?|figures?|digits|decimals?)\b|\sexact$", task):
            raise InputError("a `find` may end in: to 3 places, to 3 figures, or exactly")
        return task, None
    precision = _matched(found) if found["count"] else EXACTLY
    if not _is_possible(precision):
        raise InputError(
            f"an answer is given to at most {MOST} places, or from 1 to {MOST} figures"
        )
    return task[: found.start()], precision


def read(text: object) -> Precision:
    """As a key stores it."""
    if found := re.fullmatch(rf"nearest 1(0{{1,{MOST}}})", str(text)):
        return Precision(PLACES, -len(found[1]))
    rest, precision = split(" exactly" if text == "exactly" else f" to {text}")
    if rest or precision is None:
        raise InputError('"precision" is such as "3 places", "3 figures" or "exactly"')
    return precision


def stated(words: str) -> set[Precision]:
    """The roundings that a question's words name."""
    found = set(map(_matched, IN_WORDS.finditer(words)))
    for name in re.findall(rf"nearest ({'|'.join(_NEAREST)})\b(?! of)", words.lower()):
        found.add(Precision(PLACES, _NEAREST[name]))
    return set(filter(_is_possible, found))


class Rounding(NamedTuple):
    """A decimal from `low` to `high` is right, since it rounds to what the key does."""

    value: Decimal
    low: Decimal
    high: Decimal
    places: int  # negative where tens or hundreds are the last figure

    @property
    def shown(self) -> Expr:
        sign, figures, _ = self.value.as_tuple()
        size, power = int("".join(map(str, figures))), self.value.adjusted()
        number: Expr = tree.Num(size * 10 ** max(-self.places, 0), max(self.places, 0))
        if size and (power < -6 or self.places < -6):
            number = tree.Num(size, len(figures) - 1) * tree.Num(10) ** power
        return -number if sign and size else number


def is_number(e: Expr) -> bool:
    return not (tree.is_infinite(e) or e.has(tree.Solutions)) and has_decimal(e)


def rounding(e: Expr, precision: Precision) -> Rounding:
    """A half is rounded away from 0, as at school, but either way is accepted."""
    rough = Decimal(digits.decimal(e, GUARD))
    if not rough and precision.kind == FIGURES:  # no other number has the figures of 0
        return Rounding(Decimal(0), Decimal(0), Decimal(0), 0)
    first = rough.adjusted()
    places = precision.digits if precision.kind == PLACES else precision.digits - 1 - first
    count = max(first + places, 0) + GUARD
    with localcontext(prec=count + GUARD):
        exact = Decimal(digits.decimal(e, count))
        unit = Decimal(1).scaleb(-places)
        value = abs(exact).quantize(unit, ROUND_HALF_UP)
        low, high = value - unit / 2, value + unit / 2
        if abs(exact).quantize(unit, ROUND_HALF_DOWN) != value:
            low = value - unit * Decimal("1.1")
        if precision.kind == FIGURES and value.adjusted() > first:  # 0.0996 has become 0.10
            places -= 1
            value = value.quantize(unit.scaleb(1))
        elif precision.kind == FIGURES and value == Decimal(1).scaleb(first):
            low = value - unit / 20  # just below a power of ten, the figures reach further
        if exact < 0:
            return Rounding(-value, -high, -low, places)
        return Rounding(value, low, high, places)


def _fraction(x: Decimal) -> fmpq:
    return fmpq(*x.as_integer_ratio())


def _to_precision(mark: Mark, key: Key, precision: Precision) -> Mark:
    number = typed.decimal(mark.reading) if mark.reading is not None else None
    if number is None or not is_number(key.expr):
        return mark
    wanted = rounding(key.expr, precision)
    low, high = _fraction(wanted.low), _fraction(wanted.high)
    is_inside = low < number.value < high
    if is_inside and key.is_between(low, high):
        return replace(mark, status=RIGHT, feedback=f"Right, {precision.words}.")
    if is_inside:
        return replace(mark, status=UNCLEAR, feedback="It could be neither proved nor refuted.")
    if 0 < low < number.value / 100 < high < 1:
        return replace(mark, status=UNCLEAR, feedback="It would be right with a percent sign.")
    if mark.status == WRONG:
        return mark
    return replace(
        mark, status=WRONG, feedback=f"It is not correct {precision.words}, as was asked."
    )


def obeying(mark: Mark, key: Key, precision: Precision | None) -> Mark:
    """A mark in the light of what was asked for. The exact value is always right."""
    has_fault = any(line.status == WRONG for line in mark.lines)
    if precision is None or mark.status == RIGHT or has_fault:
        return mark
    if precision == EXACTLY:
        rounded = replace(
            mark, status=WRONG, feedback="It is rounded, and the exact value was asked for."
        )
        return rounded if mark.status == ROUNDED else mark
    try:
        return pool.bounded(SECONDS, _to_precision, mark, key, precision)
    except Unsure:
        return Mark(UNCLEAR, "It is too large or too hard to check.")


def allowing(mark: Mark, key: Key, named: Precision | None) -> Mark:
    """A rounding that only the words name makes an answer right, and never wrong."""
    strict = obeying(mark, key, named)
    return strict if strict.status == RIGHT else mark


def doubting(mark: Mark, key: Key, mentioned: tuple[Precision, ...]) -> Mark:
    """An answer is not wrong for following a rounding that may have been meant for it."""
    if mark.status == WRONG and any(allowing(mark, key, x).status == RIGHT for x in mentioned):
        return replace(mark, status=UNCLEAR, feedback="It may be rounded as the question asks.")
    return mark
