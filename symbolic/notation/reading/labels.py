"""The label of an exercise or an equation, pasted with it: (a) 3 + 4 = 7, or 3 + 4 = 7 (2)."""

import re

_GAP = r"(?:\s|~|\\[,;: ]|\\q?quad\b)+"
_NUMBER = r"\d|\\[dt]?frac"
_COUNT = r"[1-9]\d?(?:\.\d\d?)?"
_ROMAN = r"i{2,3}|iv|vi{1,3}|ix|xi{1,3}|xiv"
_PART = rf"\((?:[a-i]|{_ROMAN})\)"
_SUBPART = rf" ?\((?:i|v|{_ROMAN})\)"
_FIRST = re.compile(
    rf"\s*(?:[1-9]\d? ?(?={_PART}(?:{_SUBPART})?{_GAP}[-−]?[^-+−\s]))?"  # the 2 of 2(a)
    rf"(?:\(|\[(?=(?:\d+|[a-h])\]))(?P<name>[A-Za-z]|{_ROMAN}|{_COUNT}[a-h]?)[)\]]"
    rf"(?:(?<=[a-h\d]\)){_SUBPART})?"
    rf"(?:{_GAP}|(?={_NUMBER})|(?<=[a-i]\))(?=[-−(a-z√∛¼-¾|\\]))"
    r"(?![\s*×·⋅/÷^=<>!]|\\(?:cdot|times|div)|\(\w+\))"  # (3) (4) is a product
)
_LAST = re.compile(rf"(?<=\S){_GAP}(?:\((?P<name>{_COUNT}[a-h]?|{_ROMAN})\)|\[{_COUNT}\])\s*$")
_LAST_PART = re.compile(rf"(?<=\S){_GAP}\((?P<name>[a-i])\)\s*$")
_MARKS = re.compile(r"(?:(?<=\d)|(?<=\))\s)\s*\[[1-9]\d?\]\s*$")
CAUSE = "is the bracket at its edge a label? Then leave it out; for a product write *"


def _letters(text: str) -> str:
    return re.sub(r"\\[A-Za-z]+|[A-Za-z]{3,}", "", text)


def _may_be_variable(name: str) -> bool:
    """A capital or a late letter is more often one."""
    return re.fullmatch("[j-zA-Z]", name) is not None


def _first(text: str) -> re.Match[str] | None:
    """(x) (x + 1) and (a)(a + 1) have no label."""
    found = _FIRST.match(text)
    if found is None:
        return None
    name, rest = found["name"], text[found.end() :]
    is_joined = found[0].endswith(")") and rest.startswith(("(", "-", "−"))
    if (is_joined or _may_be_variable(name)) and name in _letters(rest):
        return None
    return found


def unlabelled(text: str) -> str:
    """Without the brackets at its ends that are set apart as labels are."""
    found = _first(text)
    rest = text[found.end() :] if found else text
    last = _LAST_PART.search(rest)
    if last and last["name"] not in _letters(rest[: last.start()]):
        return rest[: last.start()]
    return _LAST.sub("", rest) if _LAST.search(rest) else _MARKS.sub("", rest)


def ends_in_marks(text: str) -> bool:
    """As a + 4[3] may, where marks are expected. In 2[a + 1] - 4[3], such brackets multiply."""
    found = _MARKS.search(text)
    return found is not None and not re.search(r"\d\[", text[: found.start()])


def _ends_in_label(text: str) -> bool:
    """3 + 4 [2] may end in its marks. 3 (2a) is a product, however wide the gap."""
    last = _LAST.search(text)
    if last is None or re.search("[a-h]", last["name"] or ""):
        return False
    return bool(_MARKS.search(text) or re.search(r"\s\s|quad", last[0].rstrip()))


def seems_labelled(text: str, declared: frozenset[str]) -> bool:
    """(a) 3 + 4 does. (2) (3), (2)3, (1.5) 4, (a) (a + 1) and (p) (1 - q) are products."""
    if _ends_in_label(text):
        return True
    found = _first(text)
    if found is None or found["name"] in declared or "." in found["name"]:
        return False
    name, rest = found["name"], text[found.end() :]
    is_apart = not found[0].endswith((")", "]"))
    if name.isdecimal():
        return is_apart and not _letters(rest).startswith(("(", "+", "-", "−"))
    is_numbered = found[0].lstrip()[0].isdecimal()
    is_likely_factor = _may_be_variable(name) or is_numbered or not is_apart
    if is_likely_factor and not re.match(_NUMBER, rest):
        return False
    is_roman = name.isalpha() and len(name) > 1
    return is_roman or name[-1] not in _letters(rest)
