"""Which parts an instruction such as "Give angles to 1 decimal place" is meant for."""

import re
from collections.abc import Iterator

from symbolic.grading import precision, units

_PART = re.compile(r"(?:(?<![\w)])\(|\b[Pp]art )([a-z])(?:\)|\b(?<!\(.))")
_QUESTIONS = re.compile(r"(?i)\b(?:questions?|q) ?(\d+(?:(?:,? and |, | to | ?[-–] ?)q?\d+)*)")
_NEAREST = re.compile(r"nearest (?:whole )?[£$€]?[\d.,]* ?(?:per cent|[a-z]+|%)?")
_OTHER_ORDER = re.compile(
    r"\s*(?:do not|don't|never|show(?:ing)?|us(?:e|ing)|answer|you may|calculators?)\b"
)
# Words that single out no kind of answer.
_GENERAL = re.compile(
    r"(?:answer|result|value|number|decimal|fraction|question|part|solution)s?|giv(?:e|en|ing)|round(?:ed|ing)?"
    r"|writ(?:e|ten)|stated?|express(?:ed)?|leave|correct(?:ly)?|accura(?:te|cy)|final|numeric(?:al)?"
    r"|(?:in|non-)?exact|non-(?:integer|terminating)|non|not|all|any|each|every(?:thing)?|both|other(?:wise)?|unless|except|apart|from"
    r"|appropriate|necessary|needed|required|told|asked|says|specified|different|level|possible"
    r"|please|always|should|must|be|is|are|where|when|if|that|which|you|your|the|this|these|them|it"
    r"|an|to|in|as|at|of|for|on|off|with|least|throughout|below|following|paper|sheet|test|remember"
    r"|involving|[a-z]"
)
_ASKED = re.compile(
    r"\b(?:find|calculate|compute|evaluate|estimate|work out|what|give|(?=how ))\s*((?:\S+\s*){1,5})"
)
_CHANCE = r"probabilit(?:y|ies)|chances?"
_MONEY = r"money|monetary|amounts?|sums?|costs?|prices?"


def _names(sentence: str, name: str) -> bool:
    """It may name the questions or parts that it holds for, or those that it does not."""
    numbers = set[int]()
    for listed in _QUESTIONS.findall(sentence):
        for low, high in re.findall(r"(?i)(\d{1,3})(?:(?: to | ?[-–] ?)q?(\d{1,3}))?", listed):
            numbers.update(range(int(low), int(high or low) + 1))
    letters = _PART.findall(sentence)
    if not numbers and not letters:
        return True
    has_number = not numbers or re.sub(r"\D", "", name) in map(str, numbers)
    is_named = has_number and (not letters or name[-1] in letters)
    return is_named != bool(re.search(r"(?i)\b(?:except|apart from)\b", sentence))


def _subjects(sentence: str) -> Iterator[list[str]]:
    """The words of each kind of answer that it singles out."""
    for clause in re.split(r"[,;:] |\b(?:and|or|but|then)\b", sentence.lower()):
        rest = _NEAREST.sub(" ", precision.IN_WORDS.sub(" ", clause))
        if rest == clause and _OTHER_ORDER.match(clause):
            continue
        if own := [
            x for x in re.findall(r"[^\W\d]+(?:-[^\W\d]+)*", rest) if not _GENERAL.fullmatch(x)
        ]:
            yield own


def _is_asked(word: str, asked: str, story: str, is_chance: bool) -> bool:
    if re.fullmatch(_CHANCE, word):
        return is_chance
    if re.fullmatch(_MONEY, word) and units.is_money(asked, story):
        return not is_chance
    is_named = bool(re.search(rf"\b{word.removesuffix('s')}s?\b", asked))
    return is_named and (not is_chance or word.startswith("percent"))


def is_for(sentence: str, name: str, part: str, story: str, is_chance: bool) -> bool:
    """One that singles out a kind of answer holds only for a `part` that plainly asks for that kind."""
    asked = " ".join(_ASKED.findall(part.lower()))
    is_chance = is_chance or bool(re.match(rf"(?:is )?the (?:{_CHANCE})\b", asked))
    subjects = list(_subjects(sentence))
    fits = (all(_is_asked(x, asked, story, is_chance) for x in each) for each in subjects)
    return _names(sentence, name) and (not subjects or any(fits))
