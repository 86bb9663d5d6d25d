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
from symbolic.worksheets.instructions import ASKS, holding, requesting, speaks_of_form
from symbolic.worksheets.printed import pieces
from symbolic.worksheets.solving import Solution

Named = tuple[tuple[str, Expr], ...]
_LEAST = re.compile(r"\b(?:least|smallest|fewest|minimum|how many)\b", re.IGNORECASE)
_PERCENTAGE = re.compile(r"\b(?:as a|in|what|find the) per ?cent(?:age)?\b", re.IGNORECASE)
_MANTISSA = re.compile(r"(?i)\b(?:standard (?:index )?form|scientific (?:notation|form))\b")
_MEASURED = re.compile(
    r"(?i)(?!.*\b(?:answer|give|round|find)).*\b(?:is|are|was|were) (?:measured|recorded)\b"
)


def said(blocks: Sequence[m.Block]) -> str:
    return " ".join(words(tuple(pieces([block]))) for block in blocks)


def _sentences(blocks: Sequence[m.Block]) -> list[str]:
    """Without those that only say how the data were measured."""
    ending = r"(?<!sig\.)(?<=[.?!])\s+(?=[A-Z(])"
    found = (x for block in blocks for x in re.split(ending, said([block])))
    return [each.strip() for each in found if not _MEASURED.match(each)]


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
    if speaks_of_form(" ".join(own := _sentences(text))):
        # Where the key is surely no chance, one that the part mentions is only its story.
        asked = "" if is_chance is False else " ".join(own)
        found = _named(requesting(own), story, asked, True)
    else:
        nearest = (x for x in map(_sentences, contexts) if any(map(speaks_of_form, x)))
        found = _named(holding(next(nearest, []), is_chance), story, said(text), False)
    if _MANTISSA.search(story) and any(each.kind == precision.PLACES for each in found):
        return None  # 1.43 × 10⁻⁴ has 2 places, but the key would be 0.00
    return found.pop() if len(found) == 1 else None


def mentioned(story: list[m.Block]) -> tuple[Precision, ...]:
    """Every rounding in a question, whatever it is meant for."""
    return tuple(sorted(_named(_sentences(story), said(story), "", True)))


def may_count_other_places(
    wanted: Precision, values: Sequence[Expr], text: list[m.Block], context: str
) -> bool:
    """The places may be a percentage's, though no stock phrase of the part says so."""
    is_stock = units.PERCENTAGE.search(said(text))
    return wanted.kind == precision.PLACES and not is_stock and is_percentage(values, text, context)


def counts_other_places(wanted: Precision, values: Sequence[Expr], text: list[m.Block]) -> bool:
    """33.3% has one place, but the chance that the key holds needs three."""
    return wanted.kind == precision.PLACES and (
        bool(units.PERCENTAGE.search(said(text))) and _has_share(values)
    )


def is_percentage(values: Sequence[Expr], text: list[m.Block], context: str = "") -> bool:
    """The words may ask for a percentage, where the key may hold a chance."""
    return units.may_be_percentage(said(text), context) and _has_share(values)


def _has_share(values: Sequence[Expr]) -> bool:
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


def sentence(
    wanted: Precision | None, values: Sequence[Expr], text: list[m.Block], question: str
) -> Prose:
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
    if _is_chance(question) and wanted.kind == precision.PLACES and is_percentage(values, text):
        return (f"Give your answer as a decimal, not a percentage, {wanted.words}.",)
    if wanted in named or (not is_rounded and re.search(r"\bexact(?!ly \w)", said(text))):
        return ()
    return (f"Give your answer {wanted.words}.",)


def _asks_for(named: set[Precision], text: list[m.Block]) -> bool:
    """The story's own data may be "measured to 1 decimal place"."""
    return any(ASKS.search(each) and precision.stated(each) & named for each in _sentences(text))
