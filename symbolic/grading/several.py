"""An answer that is several values, such as the ends of an interval."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG
from symbolic.grading.one_answer import Mark
from symbolic.grading.typed import MAX_LENGTH

ENDS = ("lower", "upper")
_SEPARATORS = (";", r"\n", r"\s(?:to|and)\s", r"<=?\s*[^\W\d]\w*\s*<=?|≤\s*\w+\s*≤", ", ", ",")
_MARGIN = re.compile(r"(-?\d*\.?\d+)\s*(%?)\s*(?:±|\+/?-)\s*(\d*\.?\d+)\s*\2")


def described(name: str) -> str:
    return f"the {name} end" if name in ENDS else name


def _cut(text: str, separator: str) -> list[str]:
    """Outside all brackets. It is empty if one is closed that was not opened."""
    pieces, depth, start = [], 0, 0
    for found in re.finditer(rf"([(\[{{])|([)\]}}])|{separator}", text):
        depth += bool(found[1]) - bool(found[2])
        if depth < 0:
            return []
        if not depth and not found[2]:
            pieces.append(text[start : found.start()].strip())
            start = found.end()
    return [*pieces, text[start:].strip()]


def _cuts(text: str) -> Iterator[list[str]]:
    inside = re.fullmatch(r"[(\[](.*)[)\]]", text, re.DOTALL)
    for each in (text, inside[1]) if inside else (text,):
        yield from (_cut(each, separator) for separator in _SEPARATORS)


def values_in(text: str, names: Sequence[str]) -> list[str] | None:
    """In the order of the names, if it holds one for each."""
    if len(text) > MAX_LENGTH:
        return None
    if tuple(names) == ENDS and (found := _MARGIN.fullmatch(text)):
        centre, margin = Decimal(found[1]), Decimal(found[3])
        return [f"{centre - margin:f}{found[2]}", f"{centre + margin:f}{found[2]}"]
    pieces = next((each for each in _cuts(text) if len(each) == len(names) and all(each)), None)
    if pieces is None:
        return None
    named = (re.fullmatch(r"(\w+)\s*[=:](.+)", each) for each in pieces)
    values = {each[1]: each[2].strip() for each in named if each}
    if values.keys() == set(names):
        return [values[name] for name in names]
    return None if values else pieces


def unreadable(names: Sequence[str]) -> Mark:
    return Mark(UNCLEAR, f"It was not found to give {' and '.join(map(described, names))}.")


def together(names: Sequence[str], marks: Sequence[Mark]) -> Mark:
    """It is as good as its worst value."""
    status = max((each.status for each in marks), key=[RIGHT, ROUNDED, UNCLEAR, WRONG].index)
    pairs = zip(names, marks, strict=True)
    said = (f"For {described(x)}: {each.feedback}" for x, each in pairs if each.status != RIGHT)
    return Mark(status, " ".join(said) or "Right.")
