"""The label of an exercise or an equation, pasted with it: (a) 3 + 4 = 7, or 3 + 4 = 7 (2)."""

import re

_GAP = r"(?:\s|~|\\[,;: ]|\\q?quad\b)+"
_NUMBER = r"\d|\\[dt]?frac"
_FIRST = re.compile(
    rf"\s*\((?P<name>[a-z]|i{{2,3}}|iv|vi{{1,3}}|ix|[1-9]\d?[a-h]?)\)"
    rf"(?:{_GAP}|(?={_NUMBER})|(?<=[a-i]\))(?=[a-z]))"
    r"(?![\s*×·⋅/÷^=<>!]|\\(?:cdot|times|div)|\(\w+\))"  # (3) (4) is a product
)
_COUNT = r"[1-9]\d?(?:\.\d\d?)?"
_LAST = re.compile(rf"(?<=\S){_GAP}(?:\({_COUNT}\)|\[{_COUNT}\])\s*$")  # [2] may be the marks
CAUSE = "is the bracket at its edge a label? Then leave it out; for a product write *"


def _letters(text: str) -> str:
    return re.sub(r"\\[A-Za-z]+|[A-Za-z]{3,}", "", text)


def _first(text: str) -> re.Match[str] | None:
    """A late letter is more often a variable: (x) (x + 1) has no label."""
    found = _FIRST.match(text)
    if found and re.fullmatch("[j-z]", found["name"]):
        return None if found["name"] in _letters(text[found.end() :]) else found
    return found


def unlabelled(text: str) -> str:
    """Without the brackets at its ends that are set apart as labels are."""
    found = _first(text)
    return _LAST.sub("", text[found.end() :] if found else text)


def seems_labelled(text: str, declared: frozenset[str]) -> bool:
    """(a) 3 + 4 does. (2) (3), (2)3, (a) (a + 1) and (p) (1 - q) are products."""
    if (last := _LAST.search(text)) and re.search(r"\s\s|quad", last[0].rstrip()):
        return True
    found = _first(text)
    if found is None or found["name"] in declared:
        return False
    name, rest = found["name"], text[found.end() :]
    is_apart = not found[0].endswith(")")
    if name.isdecimal():
        return is_apart and not _letters(rest).startswith(("(", "+", "-", "−"))
    if (re.fullmatch("[j-z]", name) or not is_apart) and not re.match(_NUMBER, rest):
        return False
    is_roman = name.isalpha() and len(name) > 1
    return is_roman or name[-1] not in _letters(rest)
