"""The unit that the text puts after a formula, and what a change of unit would explain."""

import math
import re
from collections.abc import Iterable, Iterator

from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Num
from symbolic.notes import numbers
from symbolic.notes.formulas import Formula

# The spellings of each unit, and its size among those that are converted to one another.
_FAMILIES: tuple[dict[str, float], ...] = (
    {
        "mm|millimet(re|er)s?": 1,
        "cm|centimet(re|er)s?": 10,
        "m|met(re|er)s?": 1e3,
        "km|kilomet(re|er)s?": 1e6,
    },
    {"inch(es)?": 1, "ft|foot|feet": 12, "yd|yards?": 36},
    {"mg|milligrams?": 1, "g|gram(me)?s?": 1e3, "kg|kilo(gram)?s?": 1e6, "tonnes?": 1e9},
    {"oz|ounces?": 1, "lbs?": 16},
    {"m[lL]|millilit(re|er)s?": 1, "[lL]|lit(re|er)s?": 1e3},
    {"s|secs?|seconds?": 1, "mins?|minutes?": 60, "h|hrs?|hours?": 3600},
    {"h|hrs?|hours?": 1, "days?": 24, "weeks?": 168},
    {"°|deg(ree)?s?": 1, "rad(ian)?s?": 180 / math.pi},
    {"months?": 1, "years?": 12},
    {"p|pence|cents?": 1, "pounds?|dollars?|euros?": 100},
    {"": 1, "dozens?": 12},
    {"": 1, "pairs?": 2},
    {"": 1, "tens": 10},
    {"": 1, "hundreds?": 100},
    {"": 1, "lakhs?": 1e5, "crores?": 1e7},
    {"": 1, "tenths?": 0.1},
    {"": 1, "hundredths?": 0.01},
    {"": 1, "half|halves": 1 / 2},
    {"": 1, "thirds?": 1 / 3},
    {"": 1, "quarters?": 1 / 4},
)
_POWERS = {"square": 2, "sq": 2, "2": 2, "²": 2, "cubic": 3, "3": 3, "³": 3}
_UNIT = re.compile(
    r"[\s~]*(?:(?P<word>square|sq|cubic)\.? )?(?P<unit>[A-Za-z]+|°)(?P<power>[²³@]| ?[23]\b)?"
    r"(?:(?: ?/ ?| per )(?P<per>[A-Za-z]+))?"
)
_THINGS = re.compile(r" (each|whole|full|complete|people|(?!(is|as|was|has|thus)\b)[a-z]+s)\b")
_SIGNED = re.compile(r"\b(less|fewer|below|loss|lose|fall|drop|decrease|debt|owe)s?\b")
_CLOCK = re.compile(r" ?([ap]\.?m\b|o.clock)")
_TIME = re.compile(r"[\s~]*(h|hrs?|hours?|mins?|minutes?)\b")
_DAY = 24 * 60
_READING = r"(?:[0-2]?\d\.|[0-2]\d)[0-5]\d"
_SUM_OF_TIMES = re.compile(rf"\s*{_READING}\s*[-+−][-+−\d.\s]+=\s*{_READING}\s*")


def after(formula: Formula, text: str = "") -> str:
    """The word that ends the formula's `text`, or else follows it."""
    inside = re.search(r"\\(?:text|mathrm)\s*\{[\s~]*([A-Za-z]+)\s*\}\s*$", text)
    found = inside or re.match(r"[\s~]*([A-Za-z]+)\b", formula.after)
    return found[1] if found else ""


def _size(unit: str, family: dict[str, float]) -> float | None:
    return next((size for name, size in family.items() if unit and re.fullmatch(name, unit)), None)


def is_unit(word: str) -> bool:
    return any(_size(word, family) for family in _FAMILIES)


def _factors(unit: str) -> set[float]:
    """Its size in each unit of its kind, itself among them."""
    sizes = ((size, family) for family in _FAMILIES if (size := _size(unit, family)))
    return {1, *(size / other for size, family in sizes for other in family.values())}


def _conversions(said: str) -> set[float]:
    """Of the unit that the words start with, which may be an area, a volume or a rate."""
    if (found := _UNIT.match(said)) is None:
        return set()
    mark = (found["word"] or found["power"] or "").strip()
    highest = 3 if mark == "@" else _POWERS.get(mark, 1)  # m$^2$ has a formula of its own
    powers = range(1, highest + 1)  # only some of the lengths may be in the other unit
    rates = _factors(found["per"] or "")
    return {x**n / rate for x in _factors(found["unit"]) for n in powers for rate in rates} - {1}


def may_be_converted(formula: Formula, text: str, left: Expr, right: Expr) -> bool:
    """As in 3 × 50 = 1.50 pounds, where the 50 is in pence."""
    said = "dollars" if re.fullmatch(r"[^$]*=\s*\\\$[\d.]+", text) else formula.after
    factors = _conversions(said)
    if isinstance(left, Num) and isinstance(right, Num) and factors:
        return True  # nothing is worked out, so it states a rate: £1 = 1.2 euros
    ratio = numbers.ratio(left, right) if factors and not (left + right).free else None
    return ratio is not None and any(math.isclose(ratio, x, rel_tol=0.005) for x in factors)


def are_mixed(units: Iterable[str]) -> bool:
    """Are two of them different units of one thing?"""
    named = set(units)
    return any(len({_size(unit, family) for unit in named} - {None}) > 1 for family in _FAMILIES)


def _in_sixtieths(e: Expr, scale: int) -> Expr:
    """Each number as a clock shows it, once it is scaled to four digits: 1045 is 645 minutes."""
    if not isinstance(e, Num):
        return e.map(lambda child: _in_sixtieths(child, scale))
    hours: int = e.digits * scale // 10 ** (e.places + 2)
    return e * scale - 40 * hours


def _holds_on_a_clock(left: Expr, right: Expr) -> bool:
    """As 19.40 + 1.30 = 21.10 and 1045 + 30 = 1115 do, and 22.30 + 3.00 = 1.30 past midnight."""
    gaps = (rational(_in_sixtieths(left - right, scale)) for scale in (1, 100))
    return any(gap in (0, _DAY, -_DAY) for gap in gaps)


def _may_be_times(formula: Formula, text: str) -> bool:
    """By its unit, or else by its digits, since the words for a time are not all known."""
    if _TIME.match(formula.after) or _CLOCK.match(formula.after):
        return True
    return bool(_SUM_OF_TIMES.fullmatch(text)) and not is_unit(after(formula))


def other_senses(formula: Formula, said: str, text: str, left: Expr, right: Expr) -> Iterator[str]:
    """What the words make of a result that is not the value of its sum."""
    value, result = rational(left), rational(right)
    if value is None or result is None:
        return
    is_next = value > 1 and value.q != 1 and result in (value.floor(), value.ceil())
    if is_next and _THINGS.match(formula.after):
        yield "it may be rounded to a whole number of things"
    if result == -value > 0 and _SIGNED.search(said):
        yield "the words may give the sign"
    if result == 100 * value and re.search(r"\bper ?cent", said):
        yield "a percent sign may be left out"
    if _may_be_times(formula, text) and _holds_on_a_clock(left, right):
        yield "the last two digits may be sixtieths, as on a clock"
    if not _CLOCK.match(formula.after):
        return
    if ((value - result) / 12).q == 1:
        yield "the hours start again at 12"
    elif value.q != 1 or result.q != 1:
        yield "the digits after the point may be minutes"
