"""What the words say that a letter is. One that is no plain real number limits what can be judged."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr
from symbolic.notes import unknowns
from symbolic.notes.formulas import Formula

_NAME = r"\\?[A-Za-z]+"
_LISTED = re.compile(rf"\s*({_NAME}(?:\s*,\s*{_NAME})*)[\s.,]*")
_COMPLEX = re.compile(rf"\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\\in\s*\\math(?:bb|bf)\s*\{{?C\b")
_NO_COUNT = re.compile(  # it is in a set that has more than counts, or is ±1
    rf"\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*(?:=\s*\\pm|\\in\s*(?:\\math(?:bb|bf)\s*\{{?[QZ]\}}?(?!\}}|\^\{{?\+|_)|\\\{{\s*-|[(\[]))"
)
_MADE_RANDOM = re.compile(r"\s*([a-z])\s*=[^a-z]*[XYZ][^a-z]*$")
_DRAWN = re.compile(rf"\s*({_NAME})\s*\\sim\s*(?:\\(?:math|text|op)\w+\s*\{{?\s*)?[A-Z]")
_MORE = r"(?:,? (?:and )?@)*"  # the other letters of a list


class Kind(NamedTuple):
    name: str
    nouns: str  # as in "the noun x", or "x is a noun"
    matters: Callable[[str, Expr], bool]  # to this letter in this relation?
    after: str = "$^"  # other words that may follow the letter


def _is_free(name: str, e: Expr) -> bool:
    return name in e.free


def _needs_order(name: str, e: Expr) -> bool:
    is_inequality = isinstance(e, tree.Rel) and e.ops[0][0] in "<>"
    return name in e.free and (is_inequality or uses(e, "abs", "sqrt", "log"))


def _is_held_fixed(name: str, e: Expr) -> bool:
    moving = (each for each in e.walk() if isinstance(each, tree.Binder | tree.Derivative))
    return any(name in each.body.free and name != each.var for each in moving)


def _is_taken_as_constant(name: str, e: Expr) -> bool:
    return not unknowns.is_random(name) and any(name in each.free for each in questions(e))


MEASURE = Kind(
    "no count",
    r"negative( \w+)?|real( number)?s?|(?<=any )numbers?|fraction|(ir)?rational( number)?"
    r"|constant|gradient|slope|mass|mean|median|rate|ratio",
    lambda name, e: False,  # the judge asks for these, as only a guessed domain is in doubt
)
COMPLEX = Kind("a complex number", "complex( numbers?| roots?)?", _needs_order)
RANDOM = Kind("random", r"random( variables?)?|noise", _is_taken_as_constant)
_KINDS = (
    MEASURE,
    COMPLEX,
    RANDOM,
    Kind(
        "no number",
        r"(function|map|mapping|operator|transformation|vector|permutation|quaternion)s?(?! of\b)"
        r"|matri(x|ces)|elements? of (a|the) (group|ring)",
        _is_free,
    ),
    Kind("a digit", "digits?", _is_free),
    Kind(
        "a function",
        r"functions? of",
        _is_held_fixed,
        after=r"(depends?|varies|vary|changes?) (on|with)\b|(be|is) the (\w+ ){1,2}at (time|@)",
    ),
)


def _names(listed: str) -> list[str]:
    names = re.findall(r"\\(?:var)?([a-zA-Z]+)|\b([a-zA-Z])\b", listed)
    return [greek.replace("lambda", "lamda") or letter for greek, letter in names]


def _is_called(kind: Kind, formula: Formula) -> bool:
    before = " ".join(f"{formula.before[-80:]}@".lower().split())
    after = " ".join(f"@{formula.after}".lower().split())
    is_a = r"(be|is|are|denotes?) ((an?|the|any|two|three|its) )?(\w+ )?"
    return bool(
        re.search(rf"(?<![\w-])({kind.nouns})(?<! of) @{_MORE}$", before)
        or re.match(rf"@{_MORE} ({is_a}(?<!-)({kind.nouns})\b|{kind.after})", after)
    )


class Descriptions:
    """By section. What is said before the first one holds throughout."""

    def __init__(self, formulas: Iterable[tuple[Formula, str]]) -> None:
        self.said: dict[tuple[int, ...], dict[tuple[str, Kind], None]] = defaultdict(dict)
        for formula, text in formulas:
            if listed := _LISTED.fullmatch(text):
                kinds = [kind for kind in _KINDS if _is_called(kind, formula)]
            elif listed := _COMPLEX.match(text):
                kinds = [COMPLEX]
            elif listed := _NO_COUNT.match(text):
                kinds = [MEASURE]
            elif listed := _DRAWN.match(text) or _MADE_RANDOM.match(text):
                kinds = [RANDOM]
            else:
                continue
            pairs = ((name, kind) for name in _names(listed[1]) for kind in kinds)
            self.said[formula.place[:1]] |= dict.fromkeys(pairs)

    def _at(self, formula: Formula) -> Iterable[tuple[str, Kind]]:
        return self.said[()] | self.said[formula.place[:1]]

    def against_verdict(self, formula: Formula, claim: Expr) -> Iterator[str]:
        for name, kind in self._at(formula):
            if kind.matters(name, claim):
                yield f"the text says that {name} is {kind.name}"

    def not_counts(self, formula: Formula) -> frozenset[str]:
        """The letters that need not be 0, 1, 2, ..., whatever their names suggest."""
        return frozenset(name for name, kind in self._at(formula) if kind is MEASURE)
