"""Which parts an instruction such as "Give angles to 1 decimal place" is meant for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic.grading import precision, units

_LETTER = r"(?:\([a-z]\)|(?<![\w(])[a-z]\))"
_NAME = rf"(?:q?\d{{1,3}}(?: ?\([a-z]\)|[a-z]\b|\b)|{_LETTER})"
_THROUGH = r"(?: to | ?[-–] ?)"
_PLACES = re.compile(
    rf"(?:\b(?:question|problem|exercise|part|q)s? ?|(?={_LETTER}))"
    rf"({_NAME}(?:(?:,? (?:and|&) |,? ?(?:parts? )?|{_THROUGH}){_NAME})*)"
)
_NEAREST = re.compile(r"nearest (?:whole )?[£$€]?[\d.,]* ?(?:per cent|[a-z]+|%)?")
_ROUNDING, _PLACE = "≈", "§"  # stand for those, while the rest is read
_FORM = re.compile(rf"{_ROUNDING}|(?<!non-)(?<!not )\bexact|\bas (?:an? )?(?:fraction|surd)")
_EXCEPT = re.compile(r"\b(?:except|apart from|other than|but not|unless|excluding)\b")
_REST = re.compile(r"\b(?:other|remaining) (?:answer|value|result|question|part)s?\b")
_OTHER_ORDER = re.compile(
    r"\s*(?:do not|don't|never|show(?:ing)?|us(?:e|ing)|answer|you may|calculators?)\b"
)
# Words that single out no kind of answer.
_GENERAL = re.compile(
    r"(?:answer|result|value|number|decimal|fraction|question|part|solution)s?|giv(?:e|en|ing)|round(?:ed|ing)?"
    r"|writ(?:e|ten)|stated?|express(?:ed)?|leave|correct(?:ly)?|accura(?:te|cy)|final|numeric(?:al)?"
    r"|(?:in|non-)?exact(?:ly)?|non-(?:integer|terminating)|non|not|all|any|each|every(?:thing)?|both"
    r"|other(?:wise)?|remaining|appropriate|sensible|necessary|needed|required|told|asked|says|specified"
    r"|different|level|possible|please|always|should|must|be|is|are|where|when|if|that|which|you|your"
    r"|the|this|these|them|they|it|an?|to|in|as|at|of|for|on|off|with|least|throughout|below|following"
    r"|paper|sheet|test|remember|involving|and|or|but|then"
)
_ASKED = re.compile(
    r"\b(?:find|calculate|compute|evaluate|estimate|work out|what|give|solve for|(?=how ))\s*"
    r"(?=(?:is |are )?(?:the )?(?:size of |values? of (?=[a-z]\b))?((?:\S+\s*){1,5}))"
)
# What follows these only describes what is asked for, as in "the sine of angle A".
_DESCRIBING = re.compile(r" (?:of|opposite|adjacent|for|at|with|when|if|given|is|are|from|in)\b.*")
_CHANCE = r"probabilit(?:y|ies)|chances?"
_MONEY = r"money|monetary|amounts?|sums?|costs?|prices?"


class Asked(NamedTuple):
    """A part, as far as an instruction may single it out."""

    name: str
    text: str
    story: str
    is_chance: bool  # by its task


class _Order(NamedTuple):
    """What stands with one form of answer, and the questions or parts that it lists."""

    clauses: list[str]
    places: list[str]

    @property
    def subjects(self) -> list[list[str]]:
        """The words of each kind of answer that it singles out."""
        found = (re.findall(r"\w+(?:-\w+)*", clause) for clause in self.clauses)
        kinds = ([x for x in each if not _GENERAL.fullmatch(x)] for each in found)
        return list(filter(None, kinds))


def _with_plain_names(text: str) -> str:
    """Both "part b of question 2" and "question 2, part b" become "question 2 (b)"."""
    text = re.sub(r"\bpart ([a-z])\b(?!\))", r"part (\1)", text)
    text = re.sub(r"\bparts? (.{1,20}?) of (question \d+)", r"\2 \1", text)
    return re.sub(r"(?<=\d),? parts? (?=\()", " ", text)


def _orders(sentence: str) -> Iterator[_Order]:
    """There are two in "Give probabilities as fractions, and angles to 1 decimal place"."""
    text = _NEAREST.sub(_ROUNDING, precision.IN_WORDS.sub(_ROUNDING, sentence.lower()))
    text = _with_plain_names(text)
    places = iter(_PLACES.findall(text))
    clauses = re.split(r"[,;:] |\b(?=(?:and|or|but|then)\b)", _PLACES.sub(_PLACE, text))
    order = _Order([], [])
    for at, clause in enumerate(clauses):
        own = [next(places) for _ in range(clause.count(_PLACE))]
        if not _FORM.search(clause) and _OTHER_ORDER.match(re.sub(r"^(and|but|then)", "", clause)):
            continue
        order.clauses.append(clause)
        order.places.extend(own)
        rest = " ".join(clauses[at + 1 :]).strip()
        goes_on = re.match(r"or\b|and (?:also )?(?:to|as|correct)\b", rest)
        if _FORM.search(clause) and _FORM.search(rest) and not goes_on:
            yield order
            order = _Order([], [])
    yield order


def _is_listed(places: list[str], name: str) -> bool:
    """Among such as "1(a) and 2b", "2 to 4" or "(a) to (c)"."""

    def split(each: str) -> tuple[int, str]:
        return int(re.sub(r"\D", "", each) or 0), re.sub(r"q(?=\d)|[^a-z]", "", each)

    number, letter = split(name)
    question = 0
    for first, last in re.findall(rf"({_NAME})(?:{_THROUGH}({_NAME}))?", ", ".join(places)):
        (low, start), (high, end) = split(first), split(last or first)
        question = low or question  # a bare letter goes with the number before it
        if (
            (question or number, start)
            <= (number, letter)
            <= (high or question or number, end or "z")
        ):
            return True
    return False


def _is_asked(word: str, part: Asked) -> bool:
    asked = " ".join(_DESCRIBING.sub("", x) for x in _ASKED.findall(part.text.lower()))
    is_chance = part.is_chance or bool(re.match(rf"(?:{_CHANCE}|how likely)\b", asked))
    if re.fullmatch(_CHANCE, word):
        return is_chance
    if re.fullmatch(_MONEY, word) and units.is_money(asked, part.story):
        return not is_chance
    is_named = bool(re.search(rf"\b{word.removesuffix('s') or word}s?\b", asked))
    return is_named and (not is_chance or word.startswith("percent"))


def _is_within(order: _Order, part: Asked) -> bool:
    if order.places and not _is_listed(order.places, part.name):
        return False
    fits = (all(_is_asked(word, part) for word in each) for each in order.subjects)
    return not order.subjects or any(fits)


def _is_outside(order: _Order, part: Asked) -> bool:
    """Only of a chance can we tell that a part asks for none: "Find AB" may be a length."""
    if order.places:
        return not _is_listed(order.places, part.name)
    words = [word for each in order.subjects for word in each]
    return all(re.fullmatch(_CHANCE, word) and not _is_asked(word, part) for word in words)


def _without_exception(sentence: str) -> tuple[str, str]:
    """An exception runs to the end, or to the rounding that it stands before."""
    found = _EXCEPT.search(sentence)
    if found is None:
        return sentence, ""
    before, after = sentence[: found.start()], sentence[found.end() :]
    if precision.IN_WORDS.search(before) or _NEAREST.search(before):
        return before, after
    end = re.search(r"\b(?:give|round)\b|\bto (?:the nearest|\w+ ?(?:dec|sig|d\.?p|s\.?f))", after)
    at = end.start() if end else len(after)
    return before + after[at:], after[:at]


def _is_for(sentence: str, others: Sequence[_Order], part: Asked) -> bool:
    rule, exception = _without_exception(sentence.lower())
    if re.search(r"\b(?:give|round) (?:these|them|those|it)(?: correct| off)? to\b", rule):
        is_said = re.search(r"\b(?:answers?|results?)\b.*\b(?:give|round) (?:th|it)", rule)
        if not is_said:  # what they are is in another sentence
            return False
    orders = list(_orders(rule))
    own = [each for each in orders if _ROUNDING in "".join(each.clauses)]
    excepted = list(_orders(exception))
    if _REST.search(rule):
        excepted += (each for each in others if each not in own)
    elif not any(each.subjects or each.places for each in own):
        excepted += (each for each in orders if each not in own)
    return any(_is_within(x, part) for x in own) and all(_is_outside(x, part) for x in excepted)


def holding(sentences: Sequence[str], part: Asked) -> list[str]:
    """One that singles out a kind of answer holds only for a part that plainly asks for that kind."""
    orders = [x for each in sentences for x in _orders(each) if _FORM.search("".join(x.clauses))]
    return [each for each in sentences if _is_for(each, orders, part)]
