"""The unit that a question's words give its answer: money, a percentage, or one to round to."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG
from symbolic.grading.judge import Key
from symbolic.grading.mark import marked
from symbolic.grading.one_answer import Mark
from symbolic.grading.precision import MOST, PLACES, Precision, allowing, is_number, stated
from symbolic.search.tactics import approximately

PERCENTAGE = re.compile(
    r"\b(?:as an?|in|what|which|(?:find|calculate|give|what is|work out) the"
    r"|nearest(?: whole| [\d.]+| tenth of a)?) ?(?:per ?cent(?:age)?\b|%)",
    re.IGNORECASE,
)
_AS_PERCENTAGES = re.compile(
    r"(?i)\b(?:as|in) percentages\b"
    r"|\b(?:answers?|results?|probabilities|chances) (?:as an?|in) (?:per ?cent|%)"
)
_PER_CENT = re.compile(r"(?i)(?P<datum>\d[ $\\]*)?(?:per ?cent(?:ages?)?\b|%)")
ONE_WAY = re.compile(
    r"\bround(?:ed|ing)? (?:it |(?:your|the) answer )?(?:up|down)(?:wards)?\b|\btruncat",
    re.IGNORECASE,
)
_CANVAS_UNIT = 1e-4  # its boxes keep four places
_CURRENCIES = ("£|pounds?|GBP", r"\$|dollars?|USD", "€|euros?|EUR")
_SIGNS = (r"£|\bpounds?\b|\bpenny\b", r"\$|\bdollars?\b|\bcent\b", r"€|\beuros?\b|\bcent\b")
_MAJOR = r"[£$€]|\b(?:pound|dollar|euro)s?\b"
_MINOR = r"\b(?:pence|pennies|cents)\b|(?<![\w.])\d+[p¢](?!\w)"
_SCALED = r"\b(?:hundred|thousand|million|billion)s\b|\d ?(?:million|billion)|[£$€][\d.]* ?[km]\b|[£$€]'?000"
_MEASURES = (
    ("seconds?|secs?", "minutes?|mins?", "hours?|hrs?", "days?", "weeks?", "months?", "years?"),
    (
        *(f"{x}met(?:re|er)s?|{x[:1]}m" for x in ("milli", "centi", "", "kilo")),
        *("inch(?:es)?", "foot|feet", "yards?", "miles?"),
    ),
    ("milligrams?|mg", "grams?|g", "kilograms?|kg", "tonnes?"),
    ("millilit(?:re|er)s?|ml", "lit(?:re|er)s?"),
)
_IMPLIED = {  # a rate or a letter names a unit too
    "miles hours": r"\bmph\b",
    "km hours": r"\bk[mp]h\b|\bkmph\b",
    "hours": r"[\d/] ?h\b|\bhourly\b|\bknots?\b",
    "minutes": r"\b[rb]pm\b",
    "seconds": r"[\d/] ?s\b",
}
_POWERS = {"ten": 1, "hundred": 2, "thousand": 3, "million": 6, "billion": 9}
_NEAREST = re.compile(
    rf"nearest (?:whole )?(?P<step>[£$€]?\d+(?:[, ]000)*(?:\.\d+)?|(?:(?:{'|'.join(_POWERS)})\b[ -]?)+)?"
    r" ?(?P<unit>[a-z]+|%)?(?P<rest> of\b)?"
)
_CHANCE = "probabilit|chance"
_MONEY = r"[£$€]|\b(?:cost|price|amount|profit|loss|pay|bill|value|interest|winnings|how much)"
_OF_DATA = re.compile(  # as in "a rod is 5 cm to the nearest cm"
    r"\bbounds?\b|\b(?:measured|recorded|given)\b[^,.]* nearest"
    r"|\b(?:is|are|was|were|as) [£$€]?[\d.,]+ ?[a-z]*,? \(?(?:correct )?to the nearest"
)


def _has(pattern: str, words: str) -> bool:
    return bool(re.search(pattern, words.replace("per cent", "percent"), re.IGNORECASE))


def may_be_percentage(own: str, context: str) -> bool:
    """A part speaks of one in any way but as a datum, such as 5%; or the words round it ask for one."""
    is_asked = PERCENTAGE.search(own) or _AS_PERCENTAGES.search(context)
    return bool(is_asked) or any(not x["datum"] for x in _PER_CENT.finditer(own))


def _is_in_pence(words: str) -> bool | None:
    """None, where the words leave it open."""
    asked = set(re.findall(r"\bin (?:(pence|cents)|pounds|dollars|euros)\b", words.lower()))
    if len(asked) == 1:
        return bool(asked.pop())
    return None if _has(_MINOR, words) and _has(_MAJOR, words) else _has(_MINOR, words)


def _places_of_step(step: str) -> int | None:
    """Of 100, 0.1 or ten thousand. The nearest 5 is no number of places."""
    if step[0].isalpha():
        return -sum(_POWERS[word] for word in re.findall("[a-z]+", step))
    found = re.fullmatch(r"1(0*)|0\.(0*1)", re.sub(r"[£$€, ]", "", step))
    if found is None:
        return None
    return len(found[2]) if found[2] else -len(found[1])


def _places_of_unit(unit: str, words: str) -> int | None:
    """The key is in that unit only if the question names no other of its kind."""
    if unit in ("penny", "cent", "p") or _has(_MAJOR, unit):
        is_in_pence = _is_in_pence(words)
        return None if is_in_pence is None else 2 * (not _has(_MAJOR, unit)) - 2 * is_in_pence
    words = " ".join([words, *(name for name, x in _IMPLIED.items() if _has(x, words))])
    for kind in _MEASURES:
        if any(re.fullmatch(each, unit) for each in kind):
            named = [each for each in kind if _has(rf"(?<![a-z])(?:{each})\b", words)]
            return None if named[1:] else 0
    return 0 if unit in ("person", "percent", "%") else None


def _suits(unit: str, part: str) -> bool:
    """An instruction for every part, such as "give costs to the nearest penny", is only for some."""
    if unit in ("percent", "%"):
        return bool(PERCENTAGE.search(part))
    if _has(_CHANCE, part):
        return False
    is_coin = unit in ("penny", "cent", "p") or _has(_MAJOR, unit)
    return unit == "person" or _has(_MONEY if is_coin else rf"\b{unit}", part)


def nearest(sentence: str, words: str, part: str, is_own: bool) -> Iterator[Precision]:
    """Roundings such as "the nearest penny". `words` are the whole question's, and fix the unit.

    `part` is what the part asks, and the sentence is its own or one round it.
    """
    text = sentence.lower().replace("per cent", "percent")
    if _has(_SCALED, words) or _OF_DATA.search(text):
        return
    for found in _NEAREST.finditer(text):
        step, unit = (found["step"] or "").strip(" -"), found["unit"] or ""
        if step and unit in ("", "and", "if", "in", "people", "what", "how", "find", "the"):
            unit = step[0] if _has(_MAJOR, step) else "person"  # a plain count
        is_event = _has(_CHANCE, part) and unit not in ("percent", "%", "person")
        if found["rest"] or is_event or not (is_own or _suits(unit, part)):
            continue
        places = _places_of_step(step) if step else 0, _places_of_unit(unit, words)
        if places[0] is not None and places[1] is not None and abs(places[0] + places[1]) <= MOST:
            yield Precision(PLACES, places[0] + places[1])


class Unit(NamedTuple):
    currency: str = ""  # a pattern for the signs and names of the key's own
    hundredth: str = ""  # how an answer that is 100 times the key may be meant
    step: float = 0  # of a rounding that the words name, though perhaps not for the answer
    is_one_way: bool = False  # that rounding is up or down

    def bare(self, text: str) -> str:
        """£12.50 is 12.50, where the key is in pounds."""
        if not self.currency:
            return text
        sign, number = f"(?:{self.currency})", r"([-−]?\.?\d[\d., ]{0,40}?)"
        found = re.fullmatch(rf"(?i)([-−]?){sign} ?{number}|{number} ?{sign}", text)
        return "".join(filter(None, found.groups())) if found else text


def _step(own: str) -> float:
    """Of "the nearest 5". For "the nearest degree" it is 1."""
    found = re.search(r"nearest (?:[£$€]?(\d{1,9}(?:\.\d+)?)|(half))?", own)
    return float(found[1] or (0.5 if found[2] else 1)) if found else 0


def unit_in(own: str, words: str) -> Unit:
    """`own` are a part's words, and `words` those of its whole question."""
    unit = Unit() if PERCENTAGE.search(own) else _measure_in(own, words)
    return unit._replace(hundredth="with a percent sign") if may_be_percentage(own, words) else unit


def _measure_in(own: str, words: str) -> Unit:
    if ONE_WAY.search(own):
        places = [each.digits for each in stated(own) if each.kind == PLACES]
        step = 10.0 ** -max(places) if places else _step(own) or 1
        return _measure_in("", words)._replace(step=step, is_one_way=True)
    if _has(_SCALED, words) or _is_in_pence(words) is not False:
        return Unit(step=_step(own))
    named = [at for at, each in enumerate(_SIGNS) if _has(each, words)]
    shown = [at for at in named if _has(_CURRENCIES[at], words)]
    currency = "" if shown[1:] else "|".join(_CURRENCIES[at] for at in shown or named)
    is_to_penny = _has(r"nearest (?:penny|cent)\b", own)
    return Unit(currency, "in pence or cents" if is_to_penny else "", _step(own))


def _is_rounded(e: tree.Expr, key: Key, unit: Unit) -> bool:
    given, wanted = approximately(e), approximately(key.expr)
    if given is None or wanted is None:
        return False
    step, gap = unit.step, abs(given - wanted)
    is_near = gap < step * (1 - 1e-6) if unit.is_one_way else gap <= step / 2
    return is_near and abs(math.remainder(given, step)) < step / 1e6


def doubting_scale(mark: Mark, key: Key) -> Mark:
    """Our Canvas quiz asks for an answer times a power of ten, where it needs more places."""
    e = mark.reading
    if mark.status != WRONG or e is None or e.free or not is_number(key.expr):
        return mark
    given, wanted = approximately(e), approximately(key.expr)
    if not given or not wanted or not 1e-300 < given / wanted < 1e300:
        return mark
    shift = round(math.log10(given / wanted))
    if not shift or abs(given - wanted * 10.0**shift) > 1.5 * _CANVAS_UNIT:
        return mark
    said = f"It would be right if the quiz asked for the answer times 10^{shift}."
    return replace(mark, status=UNCLEAR, feedback=said)


def doubting(mark: Mark, key: Key, unit: Unit, rounding: Precision | None) -> Mark:
    """23.3 may be meant as 23.3%, and 5 as the nearest 5. Neither is then called wrong."""
    e = mark.reading
    if mark.status != WRONG or e is None or e.free:
        return mark
    if unit.step and not rounding and is_number(key.expr) and _is_rounded(e, key, unit):
        return replace(mark, status=UNCLEAR, feedback="It may be rounded as the question asks.")
    if not unit.hundredth:
        return mark
    size = e.arg if isinstance(e, tree.Neg) else e
    if isinstance(size, tree.Num):  # which stays a decimal, since it may be rounded
        meant = tree.Num(size.digits, size.places + 2)
        other = marked(meant if size is e else tree.Neg(meant), key)
    else:
        other = marked(e / 100, key)
    if allowing(other, key, rounding).status not in (RIGHT, ROUNDED):
        return mark
    return replace(mark, status=UNCLEAR, feedback=f"It would be right {unit.hundredth}.")
