"""One relation of a document as it is put to the judge, and what is found of it."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from symbolic.derivation import wording
from symbolic.expr import tree
from symbolic.expr.tree import Expr, relation
from symbolic.kernel import REFUTED, Verdict
from symbolic.notation.prose import words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notes.letters import Equation
from symbolic.notes.numbers import Precision
from symbolic.notes.premises import Premise
from symbolic.notes.solving import Earlier

SKIPPED = "skipped"
_NUMBER = re.compile(r"-?(\d|oo)")


class Cause(Enum):
    """The reasons that later judgements depend on."""

    BARE_NUMBERS = auto()
    TO_SOLVE = auto()
    UNDEFINED = auto()  # a side has no value at the counterexample
    ROUNDING = auto()  # it is nearly true


class Finding(NamedTuple):
    status: str
    reason: str
    correct: str = ""  # what the left side of a mistake is
    premises: frozenset[Premise] = frozenset()
    is_step: bool = False  # it is proved only to follow from the relation before it
    cause: Cause | None = None
    statement: tree.Rel | None = None  # the reading that was judged, where there are several


@dataclass(frozen=True)
class Question:
    left: Expr
    op: str
    right: Expr
    assumed: Assumptions = Assumptions()
    doubt: str = ""  # why a failure would not be a mistake, whatever the relation is
    hypothesis: str = ""  # words which suggest that an equation in letters is supposed, not claimed
    to_solve: str = ""  # and those which suggest that it is to be solved
    precision: Precision | None = None  # the rounding that the text states
    has_remainder: bool = False  # the text speaks of what is left over
    scaled: bool = False  # a word such as "million" follows
    in_calculation: bool = False  # another link of its chain is proved
    elsewhere: tuple[Equation, ...] = ()
    is_of_any_events: bool = False  # the text says so, and nothing more of them
    has_percent_sign: bool = False  # 33% and 33/100 are read alike, but only the first has digits
    cuts_endless: bool = False  # its sides are written as 0.\overline{45} and 0.45 are
    is_drawn: bool = False  # an arrow leads to it
    names_a_value: bool = False  # a side is only a name, so the relation may define it
    universal: bool = False  # the sentence says "for all"
    quantified: frozenset[str] = frozenset()  # the letters that it says so of, with no restriction
    ranged: frozenset[str] = frozenset()  # the letters whose range its own sentence states
    concluded: bool = False  # it is drawn from the definitions just before it
    rounded: frozenset[tree.Num] = frozenset()  # the decimals on the left that the text has rounded
    exact: frozenset[tree.Num] = frozenset()  # the decimals that the text gave as data
    modulus: Expr | None = None
    earlier: tuple[Earlier, ...] = ()  # the relations just before it, which it may follow from
    told: Assumptions = Assumptions()  # the ranges that the text gives
    is_exact: bool = False  # the text says "exactly"
    is_last: bool = False  # of the links of its chain, so a stated rounding is due here
    described: frozenset[str] = frozenset()  # letters with a range that is not in `told`
    not_counts: frozenset[str] = frozenset()  # letters that the words call something else
    is_computed: bool = False  # a distribution has given a side its value
    proving: bool = False  # only a proof is of interest

    @property
    def statement(self) -> tree.Rel:
        if self.modulus is not None:
            return tree.Rel(("==", "mod"), (self.left, self.right, self.modulus))
        return relation(self.left, self.op, self.right)


def sides_without_value(verdict: Verdict) -> int:
    return sum(isinstance(x, str) and not _NUMBER.match(x) for x in verdict.values)


def found(verdict: Verdict) -> Finding:
    if verdict.status != REFUTED:
        return Finding(verdict.status, verdict.reason or "exact")
    cause = Cause.UNDEFINED if sides_without_value(verdict) else None
    return Finding(REFUTED, words(wording.failure(verdict)), cause=cause)
