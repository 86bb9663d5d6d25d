"""The signs to which a text gives a meaning of its own. What holds one of them gets no verdict."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbolic.notes.formulas import Formula


class Meaning(NamedTuple):
    said: str  # the words that give it, with an @ where the sign stands in them
    sign: str  # how a formula shows it
    why: str


_E = r"(?<![a-zA-Z\\{])e(?![a-zA-Z_])(?!\s*\^\s*\{?[\s\d.(-]*\\?[a-zA-Z])"  # but not that of e^x
_PI = r"\\pi(?![a-z_])|π"
_USUAL = (
    r"(\w+ ){0,3}(base|euler|napier|constant|irrational|transcendental|circumference|limit|about)"
)
_ITS_OWN = (
    rf"\b(let|where|write) @ (be|is|denotes?|for|stands? for) (?!{_USUAL})(the|an?|its)\b"
    r"|\b(take|taking|use|using) @ (as|to be)\b"
    r"|\b(restitution|eccentricity|proportion|probability|permutation|identity|edge|error|profit),? @"
)
_CONSTANTS = (
    Meaning(_ITS_OWN, _E, "the text has an e of its own"),
    Meaning(_ITS_OWN, _PI, "the text has a π of its own"),
)
_CONVENTIONS = (
    Meaning(
        r"(\blog(arithm)?s?|@) (\w+ ){0,4}?base[ -](?!@|e\b)|\b(common|binary|base[ -]\w+) log",
        r"(?<![a-zA-Z])log(?![a-z]|\s*_)",
        "the text gives log a base",
    ),
    Meaning(
        r"\b(angles? (\w+ ){0,3}|work(ing)? |^\W*)in degrees\b|\bdegree mode\b",
        r"^(?!.*(\\circ|°|\\deg)).*(?<![a-zA-Z])(arc)?(sin|cos|tan|sec|csc|cot)(?![a-z])",
        "the text has its angles in degrees",
    ),
)
_VALUE = re.compile(r"\s*(e|\\pi|π)\s*=\s*(?!2\.7|3\.1)[\d.]+[\s.,]*")


def _words_by(formula: Formula) -> str:
    """Those that stand between it and the formulas on each side, with an @ in its place."""
    before, after = formula.before.rpartition("@")[2], formula.after.partition("@")[0]
    return " ".join(f"{before}@{after}".lower().split())


class Meanings:
    """By section. What is said before the first one holds throughout."""

    def __init__(self, formulas: Iterable[tuple[Formula, str]]) -> None:
        self.own: dict[tuple[int, ...], set[Meaning]] = defaultdict(set)
        for formula, text in formulas:
            said, section = _words_by(formula), formula.place[:1]
            given = _VALUE.fullmatch(text)
            name = given[1] if given else text.strip(" .,")
            for each in _CONSTANTS:
                if re.fullmatch(each.sign, name) and (given or re.search(each.said, said)):
                    self.own[section].add(each)
            said = said if "log" in text else said.replace("@", "#")
            for words in (said, formula.titles):
                self.own[section].update(x for x in _CONVENTIONS if re.search(x.said, words))

    def against_verdict(self, formula: Formula, text: str) -> Iterator[str]:
        found = self.own[formula.place[:1]] | self.own[()]
        return (each.why for each in sorted(found) if re.search(each.sign, text))
