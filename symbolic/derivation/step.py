"""A step carries its evidence, and its status is read off that."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from symbolic.derivation import wording
from symbolic.derivation.context import Context
from symbolic.derivation.law import Move
from symbolic.derivation.rule import Rule
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Rel
from symbolic.kernel import PROVED, REFUTED, UNDECIDED, Verdict
from symbolic.notation.printing.latex import latex
from symbolic.notation.prose import Prose, listed, words

MODEL, CITED, CONJECTURED = "model", "cited", "conjectured"


class StepError(InputError):
    """A step that is false, or that could not be proved."""


@dataclass(frozen=True)
class Checked:
    """The kernel's verdict on the step, or on each link of it."""

    verdicts: tuple[Verdict, ...]

    @property
    def status(self) -> str:
        found = {each.status for each in self.verdicts}
        if REFUTED in found:
            return REFUTED
        return PROVED if found == {PROVED} else UNDECIDED


@dataclass(frozen=True)
class Cited:
    """A law that is taken on trust, with the kernel's verdict on each of its hypotheses."""

    verdicts: tuple[Verdict, ...]

    @property
    def status(self) -> str:
        return CITED if _all_proved(self.verdicts) else UNDECIDED


@dataclass(frozen=True)
class Model:
    """A question put as mathematics. A definition has hypotheses too; a teacher's own step has none."""

    verdicts: tuple[Verdict, ...] = ()

    @property
    def status(self) -> str:
        return MODEL if _all_proved(self.verdicts) else UNDECIDED


@dataclass(frozen=True)
class Conjecture:
    """A guess that fits the cases tried."""

    status = CONJECTURED


Evidence: TypeAlias = Checked | Cited | Model | Conjecture


def _all_proved(verdicts: Iterable[Verdict]) -> bool:
    return all(each.status == PROVED and not each.conditions for each in verdicts)


def _remark(verdict: Verdict) -> Prose:
    if verdict.status == REFUTED:
        return ("FALSE: ", *wording.failure(verdict))
    if verdict.status != PROVED:
        return ("NOT PROVED",)
    provisos = wording.provisos(verdict)
    return ("provided ", *provisos) if provisos else ()


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    relation: Rel
    move: Move
    evidence: Evidence
    context: Context
    left: Expr | None = None  # what its printed line starts with; None goes on from the one above
    shown: bool = True
    rule: Rule | None = None  # that made the move, so that it can be tried on another line

    @property
    def status(self) -> str:
        return self.evidence.status

    @property
    def warns(self) -> bool:
        """Does its reason say that it is false, unproved, or true only on a condition?"""
        if isinstance(self.evidence, Checked):
            return any(map(_remark, self.evidence.verdicts))
        return self.status not in (CITED, MODEL)

    @property
    def why(self) -> Prose:
        """The law's wording, with whatever the evidence adds to it."""
        said = self.move.reason
        if isinstance(self.evidence, Cited) and not self.move.law.is_premise:
            return ("cited: ", *said)
        if isinstance(self.evidence, Model) and not self.move.law.defines:
            return ("model: ", *said) if said else ("model",)
        if isinstance(self.evidence, Checked):
            remarks = dict.fromkeys(map(_remark, self.evidence.verdicts))
            return listed(filter(None, (said, *remarks)), "; ")
        return said

    @property
    def latex(self) -> str:
        return latex(self.relation)

    @property
    def reason(self) -> str:
        return words(self.why)

    def __repr__(self) -> str:
        return f"Step(latex={self.latex!r}, reason={self.reason!r}, status={self.status!r})"


def rests_on(steps: Iterable[Step]) -> list[str]:
    """The cited laws and the modelling steps, in words."""

    def named(step: Step) -> str:
        if step.move.law.name:
            return step.move.law.name
        said = words(step.move.reason)
        if isinstance(step.evidence, Cited):
            return said
        return f"{step.reason}, for {words(step.relation.sides[:1])}"

    trusted = (step for step in steps if not isinstance(step.evidence, Checked))
    return list(dict.fromkeys(map(named, trusted)))


class Remark(NamedTuple):
    text: Prose
    lead: str = ""


class Spelling(NamedTuple):
    """Letters that only the kernel needs. The page writes what each stands for."""

    meanings: tuple[tuple[Expr, Expr], ...]


class Reminder(Remark):
    """A sentence of the problem that the working needs. It is printed where the problem is not, as in a key."""


class Answer(NamedTuple):
    """Names and their values, to stand in a box."""

    pairs: tuple[tuple[Expr, Expr], ...]
    context: Context
    is_exact: bool = True  # or else the values come from an approximate law
