"""What the words around a formula, and the rest of the document, say about how to read it."""

import re
from collections.abc import Iterable

from symbolic.notes.chains import Chain
from symbolic.notes.formulas import Formula

_FALSE = re.compile(
    r"\b(is|are|was|be|clearly|obviously)\s+(clearly |obviously |not true|not correct)?"
    r"(false|wrong|absurd|incorrect|impossible|nonsense)\b"
    r"|not (true|correct|hold|the case)|contradict|true or false"
    r"|\bmodul[oau]|\bmod\b|\bbase[ -](\d|two|eight)|\bbinary\b"
    r"|remainder|tempt|erroneous|mistake|fallac|disprove|counterexample|\berror in|find the error|wrongly|incorrectly",
    re.IGNORECASE,
)
_TO_SOLVE = re.compile(
    r"\bsolv|\bsolutions? (of|to|is|are)|\bequat(e|ing)\b|\bsetting\b|such that|\bsatisf"
    r"|\broots?\b|for (what|which)|\bfind (all|the value|@)",
    re.IGNORECASE,
)
_SUPPOSED = re.compile(
    r"\b(if|iff|when|whenever|suppose|assume|assuming|let|set|put|where|given|unless|need|want|require|condition|equation|define|hypothesis|must)\b",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(
    r"\b(then|we have|we get|we obtain|hence|thus|therefore|so|gives|yields)\b", re.IGNORECASE
)
_REFERS_BACK = re.compile(r"\b(this|that|it|which|but|however|here|above|mod\w*)\b", re.IGNORECASE)
_SCALE = re.compile(r"\s*(\\?%|per ?cent|thousand|million|billion|trillion)")
_APPLIED = re.compile(
    r"(?<![a-zA-Z\\])([a-zA-Z])\s*(?:\\left)?\(\s*(?:[a-zA-Z]|\d+|[^()]*,[^()]*)\s*(?:\\right)?\)"
)


def _sentence(formula: Formula) -> tuple[str, str]:
    before = re.split(r"[.?!]\s+(?=\S)", formula.before)[-1]
    after = re.split(r"[.?!]\s", formula.after + " ")[0]
    if re.match(r"[\s.]*[A-Z]", after):  # a new sentence speaks of its own formula, if it has one
        opening, own, _ = after.partition("@")
        after = "" if own and not _REFERS_BACK.search(opening) else after
    return before, after


def is_scaled(formula: Formula) -> bool:
    return bool(_SCALE.match(formula.after))


def hypothesis(formula: Formula, chain: Chain) -> str:
    """A word that marks an equation as supposed."""
    clause = _CONCLUDES.split(_sentence(formula)[0])[-1]
    found = _SUPPOSED.search(clause) or _TO_SOLVE.search(formula.after[:40])
    return "⇒" if chain.implied else found[0] if found else ""


class Conventions:
    """Names that this document uses in its own way."""

    def __init__(self, formulas: Iterable[tuple[Formula, str]]) -> None:
        self.functions: set[str] = set()
        self.mentions: set[str] = set()
        for formula, text in formulas:
            self.functions.update(_APPLIED.findall(text))
            self.mentions.update(
                re.findall("fibonacci|harmonic", (formula.before + formula.after).lower())
            )

    def doubt(self, formula: Formula, chain: Chain, text: str, has_letters: bool) -> str:
        """Why the relation may be true as the author meant it, though false as we read it."""
        before, after = _sentence(formula)
        if formula.suspect:
            return "the reader is asked to find a flaw here"
        if found := _FALSE.search(f"{before} {chain.remark} {after}"):
            return f"the text says '{found[0]}'"
        if has_letters and (found := _TO_SOLVE.search(before)):
            return f"it may be an equation to solve ('{found[0]}')"
        for name in re.findall(
            r"(?<![\\a-zA-Z])([a-zA-Z])(?:_\w|_\{\w+\})?\s*(?:\\left)?[(\[]", text
        ):
            if name in self.functions or (name.isupper() and name not in "CNM"):
                return f"{name} may be a function"
        if text.endswith("%") and after.lstrip().startswith("of "):
            return "the percentage is of something in the text"
        patterns = {
            r"\\log(?!\s*_|[a-z])": "the base of log is not stated",
            r"\\\{|(^|=)\s*\[[\d.]+\]\s*($|=)": "these brackets may not be for grouping",
            r"F_": "" if "fibonacci" in self.mentions else "F may not be the Fibonacci numbers",
            r"H_": "" if "harmonic" in self.mentions else "H may not be the harmonic numbers",
            r"\d_|\\(sin|cos|tan)\s*\(?\d\d": "the numbers may be in another base or unit",
            r"\d,\d": "a comma may not mark thousands",
        }
        if re.match(r"\s*[-+×*/](?!-)\s*[@\d]", formula.after) or re.search(
            r"[@\d]\s*[+×*/]\s*$", formula.before
        ):
            return "the formula seems to go on in the text"
        return next(
            (why for pattern, why in patterns.items() if why and re.search(pattern, text)), ""
        )
