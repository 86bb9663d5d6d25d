"""The checked steps of a derivation: lines kept as a person would write them, with their verdicts."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from symbolic.derivation import wording
from symbolic.derivation.context import Context
from symbolic.derivation.moves import Contextual, Procedure, Rule
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.normal.defined import is_integer
from symbolic.notation.printing.latex import latex
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.tactics import Hints

MODEL, CITED, CONJECTURED = "model", "cited", "conjectured"


class StepError(InputError):
    """A step that is false, or that could not be proved."""


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    relation: Rel
    why: Prose
    status: str  # proved, model, cited, conjectured, refuted or undecided
    context: Context
    left: Expr | None = None  # what its printed line starts with; None goes on from the one above
    shown: bool = True
    rule: Rule | None = None

    @property
    def latex(self) -> str:
        return latex(self.relation)

    @property
    def reason(self) -> str:
        return words(self.why)

    def __repr__(self) -> str:
        return f"Step(latex={self.latex!r}, reason={self.reason!r}, status={self.status!r})"


class Remark(NamedTuple):
    text: Prose
    lead: str = ""


class Answer(NamedTuple):
    """Names and their values, to stand in a box."""

    pairs: tuple[tuple[Expr, Expr], ...]
    context: Context


class Working:
    """`entries` holds the steps, remarks and answers in order, with whatever a page adds to them."""

    def __init__(self, context: Context, strict: bool = True) -> None:
        self.context, self.strict = context, strict
        self.entries: list[object] = []
        self.results: dict[str, Expr] = {}
        self.domain: list[str] = []  # what the results assume
        self.outcome = (
            ""  # for an answer that is no value: proved, refuted, undecided or "no value"
        )
        self.first: Expr | None = None  # of the calculation in hand
        self.label: Expr | None = None  # what that stands for
        self._line: Expr | None = None
        self._left: Expr | None = None
        self._kept: Context | None = None  # what the line was proved under

    @property
    def steps(self) -> list[Step]:
        return [each for each in self.entries if isinstance(each, Step)]

    @property
    def line(self) -> Expr:
        if self._line is None:
            raise InputError("there is no line yet: begin with start(...) or model(...)")
        return self._line

    @property
    def current(self) -> Context:
        """The context with what the line still rests on, though its block has ended."""
        kept, now = self._kept, self.context
        if kept is None or kept is now:
            return now
        definitions = {**kept.definitions, **now.definitions}
        return replace(now, assumed=kept.assumed | now.assumed, definitions=definitions)

    def copy(self) -> Self:
        other = copy.copy(self)
        other.entries, other.results = list(self.entries), dict(self.results)
        return other

    def restore(self, earlier: Self) -> None:
        vars(self).update(vars(earlier))

    def say(self, text: str | Prose, *values: str | Prose | Expr | int, lead: str = "") -> Self:
        self.entries.append(Remark(prose(text, *values), lead))
        return self

    def know(self, e: Expr) -> Expr:
        self.context = self.context.knowing(e)
        return e

    # Letters

    def let(self, letter: Expr, e: Expr, provided: bool = False) -> Rel:
        """With `provided`, what the value needs is assumed. Otherwise it must be proved."""
        before = self.current
        if not isinstance(letter, Sym) or letter.name in before.expanded(e).free:
            raise InputError(f"cannot define {letter} as {e}: a new letter is needed")
        name = letter.name
        if name in self.context.definitions:
            raise InputError(f"{name} is already defined")
        about = [r for r in before.assumed.relations if name in before.expanded(r).free]
        others = tuple(r for r in before.assumed.relations if r not in about)
        definitions = {**before.definitions, name: e}
        alone = replace(
            before, assumed=before.assumed._replace(relations=others), definitions=definitions
        )
        if dict(before.assumed.kinds).get(name) and not _is_whole(e, alone):
            raise InputError(f"{name} must be a whole number, and {e} may not be one")
        for each in about:  # a relation that still has other letters goes on binding those
            rests = alone.expanded(each).free - alone.expanded(e).free
            if not (rests or (provided and e.free)) and not alone.holds(each):
                raise InputError(f"{name} = {e} breaks the assumption {each}")
        self.context = replace(self.context, definitions={**self.context.definitions, name: e})
        return tree.relation(letter, "=", e)

    def forget(self, name: str) -> None:
        """End an abbreviation that the line no longer holds."""
        context = self.current
        kept = {key: e for key, e in context.definitions.items() if key != name}
        self.context, self._kept = replace(context, definitions=kept), None

    @contextmanager
    def assuming(self, extra: Assumptions) -> Iterator[None]:
        outer = self.context
        self.context = replace(outer, assumed=outer.assumed | extra)
        try:
            yield
        finally:
            self.context = outer

    def given(self, *relations: Rel) -> AbstractContextManager[None]:
        return self.assuming(Assumptions((), relations))

    # Steps

    def start(self, e: Expr, label: Expr | None = None) -> Self:
        if label is not None:
            self.check_label(label, self.know(e))
        self.first = self._line = self.know(e)
        self.label = self._left = e if label is None else label
        self._kept = None
        return self

    def abbreviate(self) -> None:
        """From the next line on, write each part with a brace as its letter."""
        braces = (
            each for each in self.line.find(tree.Shown) if each.label in self.current.definitions
        )
        self._line = tree.replaced(self.line, {each: Sym(each.label) for each in braces})

    def check_label(self, label: Expr, e: Expr) -> None:
        """A label is only a name, unless it is mathematics in letters that already have a meaning."""
        context = self.context
        known = e.free.union(context.definitions, *(r.free for r in context.assumed.relations))
        is_formula = not label.has(tree.Head, tree.Words) and label.free <= known
        if is_formula and context.expanded(label) != context.expanded(e):
            self._step(tree.relation(label, "=", e), ("the label",), shown=not self.strict)

    def unchecked(
        self, relation: Rel, why: Prose, status: str = MODEL, follows: bool = False
    ) -> Self:
        """A step that the kernel does not check, and that is marked so."""
        left = self._left if follows else relation.sides[0]
        self.entries.append(Step(relation, why, status, self.current, left))
        if not follows:
            self.first = self.label = left
            self._kept = None
        self._left, self._line = None, relation.sides[-1]
        return self

    def model(self, label: Expr, e: Expr, reason: Prose = ()) -> Self:
        marked = prose("model: {}", reason) if reason else ("model",)
        self.unchecked(tree.relation(label, "=", self.know(e)), marked)
        self._kept = self.context
        return self

    def equals(
        self,
        e: Expr,
        reason: str | Prose = (),
        hints: Hints | None = None,
        op: str = "=",
        rule: Rule | None = None,
    ) -> Self:
        relation = tree.relation(self.line, op, self.know(e))
        self._kept = self._step(
            relation, prose(reason), self._left, True, hints, rule, self.current
        )
        self._line, self._left = e, None
        return self

    def tends(self, e: Expr, reason: Prose, end: Expr, hints: Hints | None = None) -> Self:
        """The next line of a calculation whose value is infinite: each line is proved to be that."""
        for side in {self.line, e} - {end}:
            self.fact(tree.relation(side, "=", end), hints)
        self.entries.append(
            Step(tree.relation(self.line, "=", e), reason, PROVED, self.context, self._left)
        )
        self._line, self._left = e, None
        return self

    def then(self, rule: Rule | Procedure) -> Self:
        if isinstance(rule, Procedure):
            rule.run(self)
            return self
        if not callable(rule):
            raise InputError(f"a rule is a function of a line, not {type(rule).__name__}")
        move = (
            rule.apply(self.line, self.current) if isinstance(rule, Contextual) else rule(self.line)
        )
        if not (isinstance(move, tuple) and len(move) == 2):
            raise InputError("a rule must return the next line and a reason")
        return self.equals(
            reader.expression(move[0], self.context.assumed.scope), prose(move[1]), rule=rule
        )

    def claim(self, chain: Rel, reason: Prose = (), hints: Hints | None = None) -> Self:
        self.know(chain)
        links = chain.links()
        for i, link in enumerate(links):
            self._kept = self._step(link, reason, None if i else link.sides[0], True, hints)
        self.first = self.label = chain.sides[0]
        self._line, self._left = chain.sides[-1] if chain.ops[-1] == "=" else None, None
        return self

    def chain(self, chain: Rel, reason: Prose = (), hints: Hints | None = None) -> Self:
        """Prove each link, and show them all on one line."""
        self.fact(chain, hints)
        self.entries.append(Step(chain, reason, PROVED, self.context, chain.sides[0]))
        return self

    def fact(self, chain: Rel, hints: Hints | None = None, provided: bool = False) -> Rel:
        """Prove a relation for use in a sentence. With `provided`, what it needs is assumed from here on."""
        self.know(chain)
        for link in chain.links():
            verdict = self.context.check(link, conditional=provided, hints=hints)
            if verdict.status != PROVED:
                raise self.error(link, verdict)
            self.context = _with_conditions(self.context, verdict)
            self.entries.append(
                Step(link, ("used in the text",), PROVED, self.context, shown=False)
            )
        return chain

    def _step(
        self,
        relation: Rel,
        reason: Prose,
        left: Expr | None = None,
        shown: bool = True,
        hints: Hints | None = None,
        rule: Rule | None = None,
        context: Context | None = None,
    ) -> Context:
        """Check and record a step. Returns its context, with any conditions that it needed."""
        context = context or self.context
        verdict, note = context.check(relation, hints=hints), prose("")
        if verdict.status == PROVED and verdict.conditions:
            note = ("provided ", *wording.provisos(verdict))
            context = _with_conditions(context, verdict)
        elif verdict.status != PROVED:
            if self.strict:
                raise self.error(relation, verdict)
            note = (
                ("FALSE: ", *wording.failure(verdict))
                if verdict.status == REFUTED
                else ("NOT PROVED",)
            )
        why = (*reason, *["; "] * bool(reason and note), *note)
        self.entries.append(Step(relation, why, verdict.status, context, left, shown, rule))
        return context

    def proved(self, verdict: Verdict, reason: Prose, shown: Rel | None = None) -> Self:
        """Record a verdict that the kernel has already given."""
        relation = shown or verdict.claim.statement
        self.entries.append(Step(relation, reason, verdict.status, self.context, relation.sides[0]))
        self._line, self._left = relation.sides[-1], None
        return self

    def portable(self) -> Self:
        """Without its rules and its prover, which do not cross processes."""
        for i, entry in enumerate(self.entries):
            if isinstance(entry, Step):
                self.entries[i] = replace(
                    entry, rule=None, context=replace(entry.context, prover=None)
                )
            elif isinstance(entry, Answer):
                self.entries[i] = entry._replace(context=replace(entry.context, prover=None))
        self.context, self._kept = replace(self.current, prover=None), None
        return self

    def error(self, relation: Rel, verdict: Verdict) -> StepError:
        what = f"could not be proved ({verdict.reason})"
        if verdict.status == REFUTED:
            what = f"is false: {words(wording.failure(verdict))}"
        return StepError(f"step {len(self.steps) + 1}, {relation}, {what}")

    # Results

    def keep(self, name: str, e: Expr) -> None:
        """Record a result, and what it assumes."""
        context = self.current
        self.results[name] = context.expanded(e)
        whole = tree.Add((e, *(x for x in (self.first,) if x and not x.has(tree.Head, tree.Words))))
        stated = wording.domain_texts(context.setting(whole))
        self.domain = list(dict.fromkeys([*self.domain, *stated]))

    def box(self, *pairs: tuple[Expr, Expr]) -> Self:
        self.entries.append(Answer(pairs, self.context))
        return self

    def result(self, name: str, label: Expr) -> Self:
        self.keep(name, self.line)
        current, letters = self.current, self.line.free | (self.first or self.line).free
        kept = (r for r in current.assumed.relations if r not in self.context.assumed.relations)
        if needed := [r for r in kept if r.free & letters]:
            self.say("For {},", listed(needed))
        self.entries.append(Answer(((label, self.line),), current))
        return self


def _with_conditions(context: Context, verdict: Verdict) -> Context:
    pairs = wording.condition_words(verdict.conditions, verdict.claim.domain)
    needed = [relation for relation, ranges in pairs if not ranges]
    return replace(context, assumed=context.assumed.given(*needed)) if needed else context


def _is_whole(e: Expr, context: Context) -> bool:
    with suppress(Rejected, Unsure):
        return is_integer(context.expanded(e), context.setting(e).domain)
    return False
