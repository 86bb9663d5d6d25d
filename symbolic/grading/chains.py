"""An answer with equals signs in it: which side is a name, which is working, and which is neither."""

import re

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.grading.typed import FUNCTIONS
from symbolic.notation.reading import reader
from symbolic.notation.reading.tokens import NAMES

TICKS = "✓✔☑✅\ufe0f"
_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type
_DELIMITED = re.compile(r"^(\$+|\\[(\[])(.*?)(\$+|\\[)\]])$")
_THEREFORE = re.compile(r"^(?:∴|=+>|-+>|[⇒⟹→]|\\therefore\b)\s*")
_EQUALS = re.compile(r"[(\[{]|[)\]}]|\\approx(?![a-z])|(?<![<>])[=≈~≃]+")
_LETTERS = r"[A-Za-zÀ-ÖØ-öø-ʯ\u0300-\u036fΑ-ωµ𝔼ℙ#]"
_SYMBOL = rf"(?:\\[A-Za-z]+\s*(?:\{{\w+\}}|\w\b)?|{_LETTERS}+\d?)(?:_\w+|_\{{[^{{}}]+\}}|[₀-ₜᵢ]+)?"
_NAME = re.compile(
    rf"{_SYMBOL}(?:['′’*]+|\^c)?\s*(?:\(-?[^-+]*\)|\[.*\])?"
    r"|(?:Pr?|E|Var|\\Pr|\\mathbb\s*\{?[PE]\}?|[𝔼ℙ])\s*(?:\\left)?[(\[{].*[)\]}]"
    r"|(?:σ|s|χ|R|\\?sigma|\\?chi)(?:²|\^2|\^\{2\})"
    r"|(?:d(?:²|\^2)?\w/d\w(?:²|\^2)?|\\frac\{d\w\}\{d\w\})"
)
_PHRASE = re.compile(rf"(?:{_LETTERS}{{2,}}[.:,]?\s+|[aA]\s+)+(.+)")
_CHANGING = re.compile(  # words that deny an equation, or change its left side
    r"\b(?:not|never|no(?! of|\. of)|isn|minus|negative|plus|twice|half|double|squared?|cubed?|times"
    r"|over|root|less|more|than|or|if|either|maybe|two|three|greater)\b|\b(?:at least|at most|up to)$",
    re.IGNORECASE,
)
_APPLIED = re.compile(rf"(?i)\b(?:{FUNCTIONS})[a-zθ]?\b(?<!cost)|π|\\(?:neg|l?not)\b")
_PRODUCT = re.compile(r"([a-z])\s*(?:\1$|[(\[].*(?<![A-Za-z])\1(?![A-Za-z]))")  # xx, x(3x)
_DENIED = re.compile(r"\s!=|(?:\bnot|n't)\s*=")
_LISTED = re.compile(r"\b(?:or|and)\b|(?<!\d),|,(?!\d)|[;±∨&<>≤≥≠⇒⟹→]", re.IGNORECASE)
_OPERATOR = re.compile(r"[∫∑Σ∏]|\\(?:int|sum|prod|lim|frac\{d\})|lim|d/d\w")


def sides(text: str) -> list[str]:
    """The answer cut at each = or ≈ that is in no bracket."""
    text = _DELIMITED.sub(r"\2", " ".join(text.translate(_WIDE).split()).rstrip(TICKS + " "))
    text = _THEREFORE.sub("", text)
    found, depth, start = [], 0, 0
    for mark in _EQUALS.finditer(text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if not depth and mark[0] not in ")]}":
            found.append(text[start : mark.start()].strip())
            start = mark.end()
    return [side for side in (*found, text[start:].strip()) if side]


def is_denial(text: str) -> bool:
    """x != 5, but not 5! = 120."""
    return bool(_DENIED.search(_outside_brackets(text)))


def _outside_brackets(text: str) -> str:
    while (shorter := re.sub(r"[(\[{][^()\[\]{}]*[)\]}]", "□", text)) != text:
        text = shorter
    return text


def is_name(text: str) -> bool:
    """Such as x, P(A) or "the mean". -x and sin x are no names: their equations are still to solve."""
    if _CHANGING.search(_outside_brackets(text)):
        return False
    applied = re.match(r"\\?([A-Za-z]+)\s*[^A-Za-z]", text)
    if applied and applied[1] in (*NAMES, "C") and not re.match(r"[A-Za-z]+ [a-z]{2}", text):
        return False
    if text == "e" or _PRODUCT.match(text) or _APPLIED.search(_outside_brackets(text)):
        return False
    if _NAME.fullmatch(text):
        return True
    phrase = _PHRASE.fullmatch(text)
    return bool(phrase and is_name(phrase[1]))


def is_list(side: str, name: str) -> bool:
    """Does a second statement start in this side, as in x = 3 or x = 5?"""
    if _LISTED.search(_outside_brackets(side)) and not _OPERATOR.match(side):
        return True
    if name and re.search(rf"(?<![A-Za-z]){re.escape(name)}$", side):
        return True
    bare = re.sub(FUNCTIONS, "", side)
    after_number = re.search(r"(?:^[^A-Za-z]*[π)]|[\d%]\.?)\s+(\D.*)", bare)
    return bool(name and after_number and is_name(after_number[1]))


def is_working(side: str, letters: frozenset[str], is_named: bool) -> bool:
    """Can a side that has no value of its own stand before the answer? `letters` are the key's."""
    if side.endswith(tuple("+-*/^")):
        return False
    if _OPERATOR.match(side):
        return not side.endswith("!")
    if set(re.findall(_LETTERS, re.sub(rf"\\[a-z]+|{FUNCTIONS}|e", "", side))) <= letters:
        return True
    try:
        e = reader.shown(side)
    except InputError:
        return False
    if isinstance(e, tree.Rel):
        return False
    if is_named:
        return True
    quantities = [each for each in e.find(tree.Head) if each.name in ("P", "E", "Var", "Cov")]
    rest = tree.replaced(e, dict.fromkeys(quantities, tree.ZERO))
    is_rule = isinstance(e, tree.Add) or len(quantities) > 1  # as 1 - P(A) is, and 2P(A) is not
    return is_rule and rest.free <= letters and not rest.has(tree.Head)
