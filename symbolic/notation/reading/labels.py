"""The label of an exercise or an equation, pasted with it: (a) 3 + 4 = 7, or 3 + 4 = 7 (2)."""

import re

_GAP = r"(?:\s|~|\\[,;: ]|\\q?quad\b)+"
_FIRST = re.compile(
    rf"\s*\((?P<name>[a-i]|[1-9]\d?[a-h]?)\){_GAP}(?![\s*×·⋅/÷^=<>!]|\\(?:cdot|times|div))"
)
_LAST = re.compile(rf"{_GAP}\([1-9]\d?(?:\.\d\d?)?\)\s*$")
CAUSE = "is the bracket at its edge a label? Then leave it out; for a product write *"


def unlabelled(text: str) -> str:
    """Without the brackets at its ends that are set apart as labels are."""
    return _LAST.sub("", _FIRST.sub("", text, count=1) if _FIRST.match(text) else text)


def seems_labelled(text: str, declared: frozenset[str]) -> bool:
    """(a) 3 + 4 does. (2) (3) and (a) (a + 1) are products."""
    found = _FIRST.match(text)
    if found is None or found["name"] in declared:
        return False
    rest = re.sub(r"\\[A-Za-z]+|[A-Za-z]{3,}", "", text[found.end() :])
    if found["name"].isdecimal():
        return not rest.startswith(("(", "+", "-", "−"))
    return found["name"][-1] not in rest
