"""Which variables or events a sentence calls independent. The word has to be said of their names."""

import re

from symbolic.notes.formulas import Formula
from symbolic.notes.macros import spelled

_NAME = r"[A-Z](?:_\w|_\{\w+\})?"
_DOTS = r"\\[lc]?dots|\.\.\."
_NAMES = re.compile(rf"\s*{_NAME}(?:\s*,\s*(?:{_NAME}|{_DOTS}))*[\s.,]*")
_LIST = r"@(?:,? (?:and )?@)*"
_WORD = r"(?:independent|i\.i\.d\.?|iid)"
_NOUN = r"(?:(?:\w+ ){0,2}(?:variables|events) )?"
_ARE = r"(?:are|be) (?:(?:two|three|mutually|\w+ and|also|assumed|known|to be|statistically) )*"
_SAID = re.compile(
    rf"(?P<listed>{_LIST}),? {_ARE}{_WORD}(?! (?:of|given|conditional))"
    rf"|(?<!conditionally )(?<!linearly )(?<!pairwise )(?<![\w-]){_WORD} {_NOUN}(?P<named>{_LIST})"
    rf"|(?P<pair>@,? (?:is |be )?independent(?:ly)? of @)(?!,? (?:and @|given))"
    rf"|(?P<drawn>{_LIST}),? \(?independent(?:ly)?\)?(?=[.,;]|$)"
    rf"|(?P<them>{_LIST})[^@.]*\. (?:\w+ ){{0,2}}(?:they|these|the (?:two )?(?:variables|events)) {_ARE}{_WORD}(?! of)",
    re.IGNORECASE,
)
_IN_DOUBT = re.compile(
    r"\b(not|non|never|wrong|whether|unless|without|(show|check|test|decide|determine|verify)\w*)\b|n't\b",
    re.IGNORECASE,
)
_WEAKENED = re.compile(r"[\s,(]*(only|given|conditional\w*|pairwise|in pairs|iff?|(\w+ly )?when)\b")


def _names(formula: Formula) -> list[str]:
    """X_1, ..., X_n names each X with a subscript, which is written "X_"."""
    subject = spelled(formula.tokens).partition("\\sim")[0]
    if not _NAMES.fullmatch(subject):
        return []
    names = [re.sub("[{}]", "", each) for each in re.findall(_NAME, subject)]
    is_family = re.search(rf"{_DOTS}|_\{{?[ijk]", subject)
    return [name[:2] if is_family else name for name in names]


def stated(sentence: list[Formula], words: str) -> set[str]:
    """`words` has an @ for each formula of the sentence, and goes on into the next."""
    found = _SAID.search(words)
    if found is None or _IN_DOUBT.search(re.split(r"[,;]", words[: found.end()])[-1]):
        return set()
    if re.match(r"[^.]*\?", words[found.end() :]) or _WEAKENED.match(words, found.end()):
        return set()
    first = words[: found.start(found.lastgroup or 0)].count("@")
    formulas = sentence[first : first + found[found.lastgroup or 0].count("@")]
    return {name for formula in formulas for name in _names(formula)}
