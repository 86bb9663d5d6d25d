"""What a part takes as its answer, and to what precision. The paper says the same as the key."""

import re
from collections.abc import Sequence
from decimal import Decimal

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.grading import precision, units
from symbolic.grading.precision import EXACTLY, Precision
from symbolic.notation.prose import Prose, words
from symbolic.numeric import digits
from symbolic.pages import model as m
from symbolic.worksheets.instructions import holding, speaks_of_form
from symbolic.worksheets.readback import pieces
from symbolic.worksheets.solving import Solution

Named = tuple[tuple[str, Expr], ...]
_LEAST = re.compile(r"\b(?:least|smallest|fewest|minimum|how many)\b", re.IGNORECASE)
_PERCENTAGE = re.compile(r"\b(?:as a|in|what|find the) per ?cent(?:age)?\b", re.IGNORECASE)
_REQUEST = re.compile(r"(?i)\b(?:how (?:many|much|long|far)|work out|estimate)\b|^to the nearest")
_ASKS = re.compile(
    r"\b(?:answers?|give|round|find|calculate|compute|evaluate|what)\b", re.IGNORECASE
)
_OF_DATA = re.compile(r"\b(?:is|are|was|were) (?:measured|recorded|reported|rounded)\b")
_MEASURED = re.compile(r"\b(?:is|are|was|were) (?:measured|recorded)\b")
_DIRECTS = re.compile(r"(?i)\b(?:to|answers?)\b|^\W*(?:find|give|use|keep|round)\b|^[(\[\d]")
_OF_WORKING = re.compile(
    r"\b(?:(?:in|during) (?:your|the) (?:working|calculations?)|intermediate"
    r"|z\W*(?:value|score)s?\b.*\b(?:before|tables?))\b",
    re.IGNORECASE,
)
_PREMISE = re.compile(
    r"(?:[=≈]|\bis) *[-−]?\d*\.(\d+) \(?(?:correct )?to (\d) (?:decimal places?|d\.? ?p)"
)
_OF_RESULT = re.compile(r"\b(?:answers?|find|calculate|compute|evaluate)\b", re.IGNORECASE)
_FORBIDDEN = re.compile(
    r"(?i)\b(?:(?:\w+ )?(?:not|never)|\w+n't) (?:be )?(?:round(?:ed)?|given?)\b(?:(?! and | but | then )[^,;])*"
    r"|\b(?:not|rather than|instead of) (?:as |a |decimal |correct |rounded )*to [^,;]*"
)
_OF_STORY = re.compile(  # within a request, as in "Find the chance that X, rounded to 1 d.p., is 2"
    r"(?i)\b(?:that|if|whose)\b[^,;]*?\b(?:is|are|was|were|rounds?)"
    r" (?:given |measured |recorded |rounded |correct |accurate )*to \w+ ?(?=[ds])"
    r"|\b(?:that|if|which)\b[^;]*?\bto \w+ ?"
    r"(?=(?:decimal places?|significant figures?|[ds]\. ?[pf]\.),? (?:is|are|equals)\b)"
)
_ORDERS = re.compile(
    r"(?i)\b(?:solve|determine|state|write|express|obtain|approximate|work|use)\b|\?|^\W*(?:correct )?to\b"
)


def said(blocks: Sequence[m.Block]) -> str:
    return " ".join(words(tuple(pieces([block]))) for block in blocks)


def _sentences(text: list[m.Block]) -> list[str]:
    return re.split(r"(?<=[.?!])\s+(?=[A-Z])", said(text))


def answer_of(solution: Solution, text: list[m.Block]) -> tuple[Expr | None, Named]:
    """One answer, or several values that go together."""
    named = dict(solution.results)
    if solution.answer is not None:
        return solution.answer, ()
    if "least" in named and ("solutions" not in named or _LEAST.search(said(text))):
        return named["least"], ()
    if "solutions" in named and named.keys() <= {"solutions", "least"}:
        return named["solutions"], ()
    return None, tuple(pair for pair in solution.results if pair[0] != "solutions")


def which(solution: Solution, text: list[m.Block]) -> Prose:
    """A test has a statistic too, which a student may take for the answer."""
    is_test = "statistic" in dict(solution.results)
    if is_test and not re.search(r"\bp\W*value", said(text), re.IGNORECASE):
        return ("Give the p-value as your answer.",)
    return ()


def _of_answer(sentence: str) -> str:
    """Without a rounding that is forbidden, or of the working, or as in "ln 2 = 0.7 to 1 d.p."."""
    sentence = _OF_STORY.sub("", _FORBIDDEN.sub("", sentence))
    sentence = _PREMISE.sub(lambda x: "" if len(x[1]) == int(x[2]) else x[0], sentence)
    if not _OF_WORKING.search(sentence):
        return sentence
    clauses = re.split(r"[,;]| and | but ", sentence)
    return " ".join(x for x in clauses if _OF_RESULT.search(x) and not _OF_WORKING.search(x))


def _asking(text: list[m.Block]) -> list[str]:
    """A part's sentences, without the story that leads up to its request: that rounds only data."""
    sentences = _sentences(text)
    asks = (any(x.search(each) for x in (_ASKS, _REQUEST, _ORDERS)) for each in sentences)
    start = next((at for at, is_request in enumerate(asks) if is_request), 0)
    request, *later = sentences[start:]  # after which "Tables give 4 decimal places" is a remark
    kept = (request, *(x for x in later if _DIRECTS.search(x) or not precision.stated(x)))
    return [x for x in kept if _ASKS.search(x) or not _OF_DATA.search(x)]


def _instructions(context: Sequence[m.Block]) -> list[str]:
    ending = r"(?:(?<=[a-z]{2}[.?!])|(?<=[sd]\.[fp]\.))\s+(?=[A-Z])"
    sentences = (x for block in context for x in re.split(ending, said([block])))
    return [x for x in sentences if _ASKS.search(x) or not _MEASURED.search(x)]


def _named(sentences: Sequence[str], story: str, part: str, is_own: bool) -> set[Precision]:
    nearest = (each for x in sentences for each in units.nearest(x, story, part, is_own))
    return precision.stated(" ".join(sentences)).union(nearest)


def in_words(
    text: list[m.Block], contexts: Sequence[Sequence[m.Block]], story: str, is_chance: bool | None
) -> Precision | None:
    """The one rounding that a part names, or else that the nearest instruction round it does.

    The `story` is all that the question says, down to this part.
    """
    if units.ONE_WAY.search(said(text)):
        return None
    own = list(map(_of_answer, _asking(text)))
    requests = [x for x in own if _ASKS.search(x) or _REQUEST.search(x)]
    found = precision.stated(" ".join(own)) | _named(requests, story, " ".join(requests), True)
    is_own = any(re.search(r"\bto the nearest\b", x) for x in requests)
    if not found and not is_own and not speaks_of_form(said(text)):
        nearest = (x for x in map(_instructions, contexts) if any(map(speaks_of_form, x)))
        found = _named(holding(next(nearest, []), is_chance), story, said(text), False)
    return found.pop() if len(found) == 1 else None


def mentioned(story: list[m.Block]) -> tuple[Precision, ...]:
    """Every rounding in a question, whatever it is meant for."""
    return tuple(sorted(_named(_sentences(story), said(story), "", True)))


def counts_other_places(wanted: Precision, values: Sequence[Expr], text: list[m.Block]) -> bool:
    """33.3% has one place, but the chance that the key holds needs three."""
    return wanted.kind == precision.PLACES and is_percentage(values, text)


def is_percentage(values: Sequence[Expr], text: list[m.Block]) -> bool:
    """The words ask for a percentage, where the key may hold a chance."""
    if not units.PERCENTAGE.search(said(text)):
        return False
    return any(abs(Decimal(digits.decimal(e, 15))) <= 1 for e in values if precision.is_number(e))


def is_in_percent(question: str | None) -> bool:
    """The key to `find 100 P(X = 0)` is a percentage already."""
    return not _is_chance(question) and bool(
        re.search(r"\b100\s*[*(A-Za-z]|\*\s*100\b", question or "")
    )


def _is_chance(question: str | None) -> bool:
    return bool(re.fullmatch(r"P\(.*\)", question or ""))


def chance_or_not(question: str | None, values: Sequence[Expr]) -> bool | None:
    """None for such as `find (1/6)^3`, where only the story tells."""
    if _is_chance(question):
        return True
    if re.fullmatch(r"(?:E|Var)\(.*\)", question or ""):
        return False
    numbers = (Decimal(digits.decimal(e, 15)) for e in values if precision.is_number(e))
    return None if any(0 <= x <= 1 for x in numbers) else False


def is_proportion(question: str | None, story: str) -> bool:
    """Where the data are percentages, the key may be one too."""
    has_percentages = "%" in re.sub(r"nearest [\d.]* ?%", "", story)
    return _is_chance(question) or not (is_in_percent(question) or has_percentages)


def sentence(wanted: Precision | None, values: Sequence[Expr], text: list[m.Block]) -> Prose:
    """What a part must add, to ask for the precision of its key."""
    if wanted is None:
        return ()
    is_rounded = wanted != EXACTLY
    if is_rounded and not (values and all(map(precision.is_number, values))):
        letters = ", ".join(sorted(tree.Add(tuple(values)).free))
        cause = f"it holds {letters}" if letters else "it is not a number"
        raise InputError(f"the answer cannot be given {wanted.words}: {cause}")
    if counts_other_places(wanted, values, text) and _PERCENTAGE.search(said(text)):
        raise InputError(
            "the paper asks for a percentage, whose places are not those of a chance:"
            " ask for figures, as in `to 3 figures`"
        )
    named = precision.stated(said(text))
    if named and wanted not in named and _asks_for(named, text):
        other = min(named).words
        raise InputError(f"the paper asks for an answer {other}, but `find` says {wanted}")
    if wanted in named or (not is_rounded and re.search(r"\bexact(?!ly \w)", said(text))):
        return ()
    return (f"Give your answer {wanted.words}.",)


def _asks_for(named: set[Precision], text: list[m.Block]) -> bool:
    """The story's own data may be "measured to 1 decimal place"."""
    return any(_ASKS.search(each) and precision.stated(each) & named for each in _sentences(text))
