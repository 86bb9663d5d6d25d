"""The sentences that surely ask for a rounding. Only stock ones do: any other may be about the data, or the working."""

import re
from collections.abc import Sequence

_FORM = re.compile(
    r"\b(?:decimals?|significant figures?|sig\.? figs?|nearest|fractions?|surds?|in terms of)\b"
    r"|(?<![a-z])(?:d\.? ?p|s\.? ?f)\b|\bexact(?!ly \w)|lowest terms|simplest form"
    r"|\b(?:un)?round(?:ed|ing)\b|(?:not|never|n't) round\b|\bround (?:up|down)\b|\btruncat"
    r"|\b(?:to|use|keep) \w+ (?:places?|figures?|digits?)\b|\bto within\b|\baccuracy\b",
    re.IGNORECASE,
)
_SCOPE = re.compile(
    r"\b(?:questions?|parts?|sections?) \(?(?:\d+|[a-z])\b|\b(?:applies|not apply|except)\b",
    re.IGNORECASE,
)
_ROUNDING = (
    r"(?:\w+ ?(?:decimal places?|places of decimals|significant figures?|sig\.? figs?|d\.? ?p|s\.? ?f)"
    r"|the nearest (?:whole )?[\w£$€.,]+)"
)
_PROVISO = (
    r"(?:(?:where|if|when) (?:necessary|appropriate|needed)"
    r"|(?:unless|except where) (?:otherwise (?:stated|specified|told)|(?:stated|told) otherwise))"
)
_KIND = (
    r"(?:(?:all|each|your|the|of|final|numerical|non-exact) )*"
    r"(?:answers?|results?|(?P<chances>probabilit(?:y|ies)))"
)
_STOCK = re.compile(
    rf"(?:{_PROVISO},? |show (?:all )?your work(?:ing)?,? and |please )?"
    rf"(?:round|(?P<verb>(?:give|round|write|state|express) )?{_KIND}(?(verb)| (?:should|must) be(?: given)?))"
    rf"(?: as fractions,? or as decimals)?(?: correct| rounded| accurate)? to {_ROUNDING}\.?(?:,? {_PROVISO})?\.?",
    re.IGNORECASE,
)
_TO = rf"(?:correct |rounded |accurate )?to {_ROUNDING}\.?"
_REQUEST = re.compile(
    rf"(?:(?P<request>.*?)(?:(?P<apart>,? (?:and give|giving) {_KIND} |, | ?\()| ))?"
    rf"(?:{_TO}|(?<=\(){_ROUNDING}\.?)\)?[.?]?|{_TO}, (?P<after>.*)",
    re.IGNORECASE,
)
_BARE = re.compile(rf"give (?!the ){_ROUNDING}\.?", re.IGNORECASE)
ASKS = re.compile(
    r"(?i)\b(?:find|calculate|compute|evaluate|estimate|work out|solve|determine"
    r"|give|write|state|express|round|answers?|what|how)\b"
)
_OF_DATA = re.compile(r"(?i)\b(?:that|if|which|whose|given|when|where|bounds?|not)\b|\.\d+ ?\w*$")
_EVENT = re.compile(
    r"(?i)\b(?:probability|chances?|likel(?:y|ihood)|odds|proportion|how many)(?: [a-z]+){2}"
)
_QUALIFIED = re.compile(
    r"(?i)\b(?:of|in|from|for|by|on)\b.*"
    r"\b(?:\w+[^\We]ed|\w{3,}ing|accurate|(?:is|are|be) \w+(?: \w+)?|read|known|shown|taken|written)$"
)
_OF_A_NUMBER = re.compile(r"(?i)(?:write|round|give|express) [-−]?[\d,]*\.\d+")
_OF_MEANS = re.compile(r"(?i)\b(?:us(?:e|ing)|tak(?:e|ing)|with)\b|[,;(] ?[a-z]{3,}ing\b")
_OF_OTHERS = re.compile(  # "round each number" may be the first step of an estimate
    r"(?i)\bround (?:each|all|both|every|the|them|these|your)\b(?!.*\b(?:answer|result)s?$)"
    r"|\b(?:each|every|both|all) (?:of the )?numbers?$"
)
_GOES_ON = re.compile(
    r"(?i)^(?:(?:hence|then|now|so)\b|use (?:it|this|these|your)\b)"
    r"|\b(?:find|calculate|compute|evaluate|estimate|work out|solve|determine|what is|how m(?:any|uch))\b"
)
_GIVING = r"(?:giv(?:e|ing)|round|writ(?:e|ing)|stat(?:e|ing)|express(?:ing)?)"
_LAST_CLAUSE = re.compile(rf"(?i)(.*(?:[,;:(] ?|\b(?:and|but) ))({_GIVING}\b.*)")
_OF_ANSWER = re.compile(
    rf"(?i)(?:please )?(?:work|answer|{_GIVING}(?: off)?(?: it| this| {_KIND})?)?,?"
    r"(?: ?(?:as an?|in) [\w£$€%]+)?"
)


def speaks_of_form(text: str) -> bool:
    """Of an answer: its rounding, or that it is to be exact."""
    return bool(_FORM.search(text))


def holding(sentences: Sequence[str], is_chance: bool | None) -> list[str]:
    """`is_chance` is None for an answer that may or may not be one.

    Any other sentence on the form of answers, or on some questions only, may be an exception.
    """
    bearing = (each for each in sentences if speaks_of_form(each) or _SCOPE.search(each))
    found = [_STOCK.fullmatch(each.strip()) for each in bearing]
    stock = list(filter(None, found))
    if len(stock) < len(found):
        return []
    for_chances = [each[0] for each in stock if each["chances"]]
    if for_chances and is_chance is not False:
        return for_chances if is_chance else []
    return [each[0] for each in stock if not each["chances"]]


def _start(request: str) -> int:
    """What stands before the verb, as in "Use the table to find", is not what is rounded."""
    return found.start() if (found := ASKS.search(request)) else 0


def _may_own_rounding(request: str, sentence: str) -> bool:
    """An event in words may end in one, as may a noun: "of a mass recorded to 1 d.p."."""
    start, before = _start(request), sentence.rpartition(" to ")[0]
    return bool(
        _OF_DATA.search(request)
        or _OF_MEANS.search(request, start)
        or (_EVENT.search(request, start) and "(" not in sentence[len(request) :])
        or _QUALIFIED.search(before, start)
    )


def _is_request(sentence: str) -> bool:
    """With no comma, the rounding in "Find the chance that it is 0.5 to 1 d.p." is the story's.

    That in "Find the area, taking π to 2 d.p." is the working's.
    """
    if (found := _REQUEST.fullmatch(sentence)) is None:
        return bool(_STOCK.fullmatch(sentence) or _BARE.fullmatch(sentence))
    request = found["request"] or found["after"] or ""
    if request.lower() in ("", "work", "give it") or _STOCK.fullmatch(sentence):
        return True
    if _OF_OTHERS.search(request):
        return False
    is_apart = found["after"] or (found["apart"] and "(" not in found["apart"])
    is_plain = (
        is_apart or _OF_A_NUMBER.fullmatch(request) or not _may_own_rounding(request, sentence)
    )
    return bool(is_plain and ASKS.search(request) and not speaks_of_form(request))


def _is_step(sentence: str, later: Sequence[str]) -> bool:
    """In "Find the radius to 1 d.p. Hence find the area", what is rounded is not the answer."""
    if _STOCK.fullmatch(sentence) or not (verb := ASKS.search(sentence)):
        return False
    return bool(later) if verb[0].lower() == "round" else any(map(_GOES_ON.search, later))


def _is_aside(sentence: str, earlier: Sequence[str]) -> bool:
    """Once something is asked for, a further rounding must name the answer: "Round z" does not."""
    if _STOCK.fullmatch(sentence) or not (found := _REQUEST.fullmatch(sentence)):
        return False
    request = found["request"] or found["after"] or ""
    if clauses := _LAST_CLAUSE.fullmatch(request):
        earlier, request = [*earlier, clauses[1]], clauses[2]
    has_asked = any(ASKS.search(each) or each.endswith("?") for each in earlier)
    return has_asked and not _OF_ANSWER.fullmatch(request)


def requesting(sentences: Sequence[str]) -> list[str]:
    """Of a part's own: those on the form of its answer, if each is a request for a rounding."""
    bearing = list(filter(speaks_of_form, sentences))
    if bearing and _is_step(bearing[-1], sentences[sentences.index(bearing[-1]) + 1 :]):
        return []
    if any(_is_aside(each, sentences[: sentences.index(each)]) for each in bearing):
        return []
    return bearing if all(map(_is_request, bearing)) else []
