"""Signs that a formula starts before its dollars, or goes on after them."""

import re

from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled

_OPERATOR = r"(?:[+×·]|\\(?:times|cdot|div)(?![a-z]))"
_STARTS_OPEN = re.compile(rf"(?:[\s&]|\{{\}}|\\q?quad)*(?:{_OPERATOR}|\^(?!\{{?\\circ))")
_ENDS_OPEN = re.compile(rf"(?:{_OPERATOR}|-)\s*$")
_GOES_ON = re.compile(r"\s*[+×]\s*[@\d]|\^\s*[-@\d]|<sup>|[²³⁰⁴-⁹⁻ⁿ]|\s*(?:‰|per ?mil(?:le)?\b)")
_REST_OF_NUMBER = re.compile(r"[.,]?\d| ?[¼-¾⅐-⅞]| \d+/\d")
_NUMERIC_FRACTION = r"\s*\\[dt]?frac\s*(?:\{\d+\}|\d){2}"
_LABEL = re.compile(  # as in = 15 \; (2)
    r"(?:[\d})]|(?<![a-zA-Z\\])[a-z])\s*(?:(?:\\[,;: ]|~|\\hspace\*?\{[^{}]*\})\s*)+\(\d\d?\)[\s.,]*$"
)


def is_cut(formula: Formula) -> bool:
    return bool(
        re.match(r"\s*[-+×*/](?!-)\s*[@\d]", formula.after)
        or re.search(r"[@\d]\s*[+×*/]\s*$", formula.before)
    )


def starts_earlier(formula: Formula) -> bool:
    r"""As in 3$\frac12$, sin $x$, or the second of two formulas that are one sum."""
    text = spelled(formula.tokens)
    if formula.previous:
        is_whole = re.fullmatch(r"\s*-?\d+\s*", formula.previous)
        if is_whole and not formula.display and re.match(_NUMERIC_FRACTION, text):
            return True
        return bool(_ENDS_OPEN.search(formula.previous) or _STARTS_OPEN.match(text))
    gap = " ?" if re.match(r"\s*\\[dt]?frac\s*\{?\d", text) else ""
    if text[:1].isdecimal() and not formula.display and re.search(r"\b0[.,]$", formula.before):
        return True  # after any other number, the point may end the label of an item
    leads = rf"(\d{gap}|(√|\b(arc)?(sin|cos|tan|sec|csc|cot|log|ln|exp)) ?)$"
    return not formula.display and bool(re.search(leads, formula.before))


def _ends_inside_number(formula: Formula) -> bool:
    r"""As in $1$,024 or $3$ $\frac17$."""
    if formula.display or not spelled(formula.tokens).rstrip()[-1:].isdecimal():
        return False
    has_fraction = re.fullmatch(rf"{_NUMERIC_FRACTION}[\s.,]*", formula.following)
    return bool(has_fraction or _REST_OF_NUMBER.match(formula.after))


def ends_later(formula: Formula) -> bool:
    """With a term, a power or the rest of a number, in the text or in the next formula."""
    is_term = re.match(r"[\s&]*-(?!.*(=|<|>|\\[lg]e|\\approx))", formula.following)
    if is_term or _STARTS_OPEN.match(formula.following) or _ends_inside_number(formula):
        return True
    return not formula.display and bool(_GOES_ON.match(formula.after))


def may_start_with_label(first_side: str) -> bool:
    r"""As in (2)\ \ 4 + 3 = 7."""
    return bool(
        re.match(r"\((\d\d?|[a-h])\)\s*((\\[;: ]|~)\s*)+([\w(]|\\(?!times|cdot|div))", first_side)
    )


def may_end_in_label(formula: Formula, last_side: str) -> bool:
    """With the number of the equation, which would be read as a factor."""
    is_last = bool(_LABEL.search(spelled(formula.tokens))) and last_side.endswith(")")
    return formula.display and (is_last or bool(_LABEL.search(last_side)))
