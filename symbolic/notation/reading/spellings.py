"""Recurring decimals, intervals and "not", which people write in their own ways."""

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
_COMPLEMENT = "~ is not read as 'not': write not A, or leave it out"
_TILDE = "this ~ may mean 'about' or 'not': write = or !="
_JOIN = r"[(\[|∩∪∧∨]|\b(?:and|or|given)|\\(?:cap|cup|mid|land|lor|wedge|vee)"
_NEGATIONS = {  # group 1 would be read as a space, or as a factorial
    r"(=!)(?!=)": "write != for 'not equal', or = !n for derangements",
    r"\s(![<>])=?\s": "write >= for 'not less' and <= for 'not greater', or n! for a factorial",
    r"\s(~)=(?!\s*~)": _TILDE,
    rf"(?<!~)(?:{_JOIN})\s*(~)(?=~?[A-Z(])(?![^()]{{0,40}}~[)\]])": _COMPLEMENT,
}
_PLAIN_NEGATIONS = {
    r"(~)=(?!\s*~)": _TILDE,
    r"(?<!~)=(~)\s": _TILDE,
    r"[A-Z')]\s*(~)[A-Z]\b": _COMPLEMENT,
}


def lost_negation(text: str, latex: bool) -> tuple[str, int] | None:
    """The cause and the place of a sign for "not" that would be passed over. In LaTeX, ~ is a space."""
    for pattern, cause in (_NEGATIONS if latex else _NEGATIONS | _PLAIN_NEGATIONS).items():
        if found := re.search(pattern, text):
            return cause, found.start(1)
    return None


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
