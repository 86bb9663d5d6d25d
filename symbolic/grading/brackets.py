"""On paper a fraction, a power and a root need no brackets, so a student may type none."""

import re
from collections.abc import Iterator

MAX_LENGTH, MAX_SPELLINGS = 80, 24
_SIGN = re.compile(r"/|\^|√|sqrt")
_JOINS = "+-−±*×·/"
_BREAK = re.compile(r"[=<>≤≥≠≈;]|(?<!\d),|,(?!\d)")  # no group runs past one


def _edges(text: str, start: int, step: int, is_spaced: bool) -> Iterator[int]:
    """Where a group that runs from `start`, forwards or backwards, may end beyond its first term."""
    opening, closing = ("([{", ")]}")[::step]
    at, depth, is_long = start, 0, False
    while 0 <= at < len(text):
        letter = text[at]
        depth += (letter in opening) - (letter in closing)
        is_break = _BREAK.match(text, at) or (letter == " " and not is_spaced)
        if depth < 0 or (not depth and is_break):
            break
        if not depth and letter in _JOINS and text[start:at:step].strip():
            if is_long:
                yield at
            is_long = True
        at += step
    if is_long:
        yield at


def _round_sign(text: str, sign: re.Match[str]) -> Iterator[str]:
    """A space ends a group, so 1/x + 1 is a sum, unless the sign itself has a space after it."""
    start, end = sign.span()
    is_spaced = text[end : end + 1] == " "
    heads, tails = [text[:start]], [text[end:]]
    if sign[0] == "/":
        tops = (at + 1 for at in _edges(text, start - 1, -1, is_spaced))
        heads += [f"{text[:at]}({text[at:start].strip()})" for at in tops]
    is_number_power = sign[0] == "^" and not re.match(r" ?-?\d*[A-Za-z]", tails[0])  # no x^(2+1)
    if not is_number_power and not tails[0].lstrip().startswith(("(", "{")):
        ends = _edges(text, end, 1, is_spaced)
        tails += [f"({text[end:at].strip()}){text[at:]}" for at in ends]
    return (head + sign[0] + tail for head in heads for tail in tails)


def _once(text: str, powers: bool) -> list[str]:
    signs = (sign for sign in _SIGN.finditer(text) if powers or sign[0] != "^")
    return [x for sign in signs for x in _round_sign(text, sign) if x != text]


def spellings(text: str) -> list[str]:
    """The text with brackets round a longer top, bottom, exponent or radicand, at one sign or two."""
    # 2^n-1 is an everyday formula, so an exponent is doubted only once other brackets are missing.
    first = _once(text, powers=False)[:MAX_SPELLINGS] if len(text) <= MAX_LENGTH else []
    second = (x for each in first for x in _once(each, powers=True))
    return list(dict.fromkeys([*first, *second]))[:MAX_SPELLINGS]
