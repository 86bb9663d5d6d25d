"""What the words around a formula say of how exact it is."""

import re

from flint import fmpq

from symbolic.notes.chains import Chain
from symbolic.notes.cues import around
from symbolic.notes.formulas import Formula
from symbolic.notes.numbers import Precision
from symbolic.notes.units import is_unit

_NUMBERS = {
    word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)
}
_STEPS = {
    "whole|integer|unit|degree|per ?cent|dollar|pound|euro|day|year|person": fmpq(1),
    "tenth": fmpq(1, 10),
    "hundredth|cent|penny": fmpq(1, 100),
    "thousandth": fmpq(1, 1000),
    "half": fmpq(1, 2),
    "quarter": fmpq(1, 4),
    "five": fmpq(5),
    "ten": fmpq(10),
    "twenty": fmpq(20),
    "fifty": fmpq(50),
    "hundred": fmpq(100),
    "thousand": fmpq(1000),
}
_GOES_ON = r"[ ,.-]?(\d|th(ou|\b)|hun|mil|five\b)"  # as in "twenty-five" or "5 hundred"
_NEAREST = re.compile(
    r"(?:\bto the |(?<!\bthe ))"  # "the nearest 3 points" is no rounding
    r"\bnearest (?:multiple of )?[£$€]?(?=[0.]*[1-9])(\d+(?:,\d{3})*)(?:\.(\d+))?\b"
    rf"(?!{_GOES_ON}| ?(cents|pence|p)\b)"
)
_SUBUNIT = re.compile(r"\bnearest (cent|penny|p|[cm]m|(centi|milli)\w+)\b")
_COUNTED = re.compile(r"\bnearest (multiple|[£$€]? ?[@\d]|(two|five|twenty|fifty)\b)")
_USUAL_STEPS = (fmpq(1), fmpq(2), fmpq(5, 2), fmpq(5))
_FIGURES = re.compile(rf"\b([1-9]|{'|'.join(_NUMBERS)}) ?(s\.? ?f\b|sig(nificant|\.|\b))")
_PLACES = re.compile(rf"\b([1-9]|{'|'.join(_NUMBERS)}) ?(d\.? ?p\b|decimal places?\b)")
_ROUNDED = re.compile(
    r"\b(nearest|round(ed|ing)|rounds? (\w+ ){0,2}(to|off)|decimal places?|(\d ?|\w )d\.? ?p|to \w+ places)\b"
)
_DIRECTED = re.compile(r"\b(round(s|ed|ing)? (\w+ )?((?P<up>up)|down)|truncat\w+)\b")
_VAGUE = re.compile(r"\b(approx\w*|about|around|roughly|nearly|almost)\b")
_ESTIMATED = re.compile(r"\bestimat(e[sd]?|ing)\b")
_SCALE = re.compile(
    r"(\s*(\\?%|per ?cent|thousand|lakhs?|crores?|[mb]illion|trillion|bn)|[kKM])(?![a-z])"
)


def is_scaled(formula: Formula) -> bool:
    return bool(_SCALE.match(formula.after))


def changes_value(formula: Formula) -> bool:
    """After these words, "x = 5" does not make x the number 5."""
    words = r"[\s,(]*(°|deg(ree)?s?\b|(correct )?to (the nearest|\w+ (dec|sig|[ds]\.)))"
    return is_scaled(formula) or bool(re.match(words, formula.after))


def says_exact(formula: Formula) -> bool:
    """But not "exactly two heads"."""
    is_after = re.match(r"[\s,(]*(exactly|precisely)\s*([.,;)]|$)", formula.after)
    before = r"\b((exactly|precisely)|exact (value|answer|form)( is)?)[\s,:]*$"
    return bool(is_after or re.search(before, formula.before, re.IGNORECASE))


def says_rounded(formula: Formula, chain: Chain) -> bool:
    """May the decimals that go into it be rounded?"""
    return bool(precision(formula, chain) or re.search(r"\btables?\b", around(formula, chain)))


def precision(formula: Formula, chain: Chain) -> Precision | None:
    text = around(formula, chain)
    stated = _stated(text)
    return stated and stated._replace(possible=_possible_steps(text, stated.step))


def _possible_steps(text: str, step: fmpq | None) -> tuple[fmpq, ...]:
    """The nearest 5 cm is 0.05 in metres, and a step that was not read may be any usual one."""
    nearest = _NEAREST.search(text)
    if _SUBUNIT.search(text):
        steps: tuple[fmpq, ...] = (fmpq(1),)
    elif step and nearest and re.match(r" ?[a-z%\\]", text[nearest.end() :]):
        steps = (step,)
    elif step is None and _COUNTED.search(text):
        steps = _USUAL_STEPS
    else:
        steps = ()
    return tuple(each * fmpq(10) ** n for each in steps for n in range(-3, 7))


def _may_be_distance(text: str) -> bool:
    """In "the nearest shop" or "the nearest 10 shops", only other words can show a rounding."""
    found = re.search(r"\bnearest (?:\d+ (?=(?!is\b|gives\b)[a-z]+s\b))?([a-z]+)", text)
    if not found or re.search(r"\b(round(s|ed|ing)?|correct to)\b", text):
        return False
    is_step = re.fullmatch("|".join([*_STEPS, "multiple|[bm]illion|decimal"]), found[1])
    return not (is_step or is_unit(found[1]))


def _stated(text: str) -> Precision | None:
    if directed := _DIRECTED.search(text):
        step = fmpq(1) if "whole" in text.split() else None
        return Precision(step=step, direction=1 if directed["up"] else -1)
    if figures := _FIGURES.search(text):
        return Precision(True, figures=_NUMBERS.get(figures[1]) or int(figures[1]))
    if _may_be_distance(text) and not _PLACES.search(text):
        return Precision()
    for names, step in _STEPS.items():
        if re.search(rf"\bnearest ({names})\b(?!{_GOES_ON})", text):
            return Precision(True, step=step)
    if nearest := _NEAREST.search(text):
        whole, decimals = nearest[1].replace(",", ""), nearest[2] or ""
        return Precision(True, step=fmpq(int(whole + decimals), 10 ** len(decimals)))
    if places := _PLACES.search(text):
        return Precision(True, places=_NUMBERS.get(places[1]) or int(places[1]))
    if _ROUNDED.search(text):
        return Precision(True)
    return Precision() if _VAGUE.search(text) or _ESTIMATED.search(text) else None


def has_remainder(formula: Formula, chain: Chain) -> bool:
    words = r"\b(remainders?|rem|left ?over|to spare|quotient|integer division|r ?[@\d])"
    words += r"|\b(with|and) (@|\d+) (over|left|spare|remaining)\b(?! @)"
    is_abbreviated = re.match(r"\s*R(em)?\.? ?[@\d]", formula.after)  # no new sentence
    return bool(is_abbreviated or re.search(words, around(formula, chain)))


def adopts_value(formula: Formula) -> bool:
    """As in "Take π = 22/7"."""
    words = (
        r"\b(tak(e|ing)|us(e|ing)|assum(e|ing)|with|let)( that| the (value|approximation))?:?\s*$"
    )
    return bool(re.search(words, formula.before, re.IGNORECASE))


def names_approximation(said: str) -> bool:
    words = (
        r"\b(trapez\w+|simpson|stirling|midpoint rule|(euler|newton)\W?s method|tangent line"
        r"|(normal|poisson|linear|binomial|taylor) approximation"
        r"|central limit|clt\b|continuity correction|(using|by) (the|a) (normal|poisson)(?= ?[,:@])"
        r"|(first|second|leading)[ -]order\b(?! (linear|diff|ode|eq|deriv|rec))|lineari[sz]\w+"
        r"|(ignor|neglect|dropp)ing|up to (a )?(sign|constant|factor))"
    )
    return bool(re.search(words, said, re.IGNORECASE))
