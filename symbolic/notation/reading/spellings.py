"""Recurring decimals and intervals, which each country writes in its own way."""

import re

from flint import fmpz

_DOT = r"\\dot\s*(?:\{\d\}|\d)"
_PERIODS = (
    r"\\(?:overline|bar)\s*(?:\{\d+\}|\d)",
    rf"{_DOT}(?:\d*{_DOT})?",
    r"\d\u0307(?:\d*\d\u0307)?",  # a combining dot
    r"(?:\d[\u0304\u0305])+",  # a combining bar
    r"(?<=\b0\.)\(\d+\)",  # but 2.(3) may be a product
)
_RECURRING = re.compile(
    rf"(\d+)(?:\.|\{{,\}})(\d*?)({'|'.join(_PERIODS)})(?!\d|\\dot(?![a-z]))", re.ASCII
)
_INTERVAL = re.compile(
    r"(?P<member>(?:(?<![A-Za-z])(?:not)?in|[∈∊∉])\s*(?:\\left\s*)?)"
    r"(?P<opening>[\[\]])(?P<ends>[^\[\],;]+(?:(?<=\\)[,;][^\[\],;]*)*[,;][^\[\]<>=]+)(?P<closing>[\[\]])"
)


def recurring(text: str, at: int) -> tuple[str, str, int] | None:
    """The top and the bottom of the fraction for the decimal that starts here, and its end."""
    found = _RECURRING.match(text, at)
    if found is None:
        return None
    whole, fixed, period = found[1], found[2], re.sub(r"[^0-9]", "", found[3])
    top = fmpz(whole + fixed + period) - fmpz(whole + fixed)
    return str(top), "9" * len(period) + "0" * len(fixed), found.end()


def with_round_brackets(text: str) -> str:
    """x in ]2, 5] as x in (2, 5]. Every sign keeps its place."""

    def respelled(found: re.Match[str]) -> str:
        ends = found["ends"]
        if ends.count("(") != ends.count(")"):  # it has ended already, as [0, 1) does
            return found[0]
        opening, closing = found["opening"].replace("]", "("), found["closing"].replace("[", ")")
        return found["member"] + opening + ends + closing

    return _INTERVAL.sub(respelled, text)
