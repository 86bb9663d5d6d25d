"""The working of a derivation: lines kept as a person would write them, each step with its evidence."""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple, Self

from symbolic.derivation import wording
from symbolic.derivation.context import Context
from symbolic.derivation.law import Binding, Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.rule import Contextual, Procedure, Rule
from symbolic.derivation.step import Checked, Cited, Evidence, Model, Remark, Step, StepError
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel import PROVED, REFUTED, Verdict
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.rule import Rule as KernelRule
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, prose, words
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.prover import MAX_GOALS, Prover, Stop
from symbolic.search.tactics import Hints

FAILURES = (InputError, Rejected, Unsure, Undefined, Stop)
Reason = Law | str | Prose
IN_THE_TEXT = Law("used in the text")


class OutOfTime(Exception):
    pass


class Calculation(NamedTuple):
    """A chain of equal lines."""

    label: Expr  # what it stands for
    first: Expr
    line: Expr
    kept: Context | None = None  # what the line was proved under
    is_claim: bool = False  # it is one displayed relation, and was taken no further


class Working:
    """`entries` holds the steps, remarks and answers in order, with whatever a page adds to them."""

    _SEARCH = ("deadline", "hints", "end")  # these outlive a method that is rubbed out

    def __init__(self, context: Context, strict: bool = True) -> None:
        self.context, self.strict = context, strict
        self.entries: list[object] = []
        self.results: dict[str, Expr] = {}
        self.domain: list[str] = []  # what the results assume
        self.outcome = ""  # in place of a value: proved, refuted, undecided or "no value"
        self.is_open = False  # it has no value because too little is given
        self.calculations: tuple[Calculation, ...] = ()  # the last is the one in hand
        self.deadline = math.inf
        self.hints: tuple[KernelRule, ...] = ()
        self.end: Expr | None = None  # the infinity that each line is, if it is one
        self._left: Expr | None = None

    @classmethod
    def searching(cls, assumed: Assumptions, seconds: float) -> Self:
        """For methods that look for their own route, in this process."""
        deadline = time.monotonic() + seconds
        w = cls(Context(assumed, prover=Prover(deadline)))
        w.deadline = deadline
        return w

    @property
    def steps(self) -> list[Step]:
        return [each for each in self.entries if isinstance(each, Step)]

    @property
    def calculation(self) -> Calculation:
        if not self.calculations:
            raise InputError("there is no line yet: begin with start(...) or model(...)")
        return self.calculations[-1]

    @property
    def line(self) -> Expr:
        return self.calculation.line

    @property
    def current(self) -> Context:
        """The context with what the line still rests on, though its block has ended."""
        return self.context.after(self.calculations[-1].kept if self.calculations else None)

    def say(self, text: str | Prose, *values: Binding, lead: str = "") -> Self:
        self.entries.append(Remark(prose(text, *values), lead))
        return self

    # Trying, and rubbing out

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def prover(self) -> Prover:
        assert self.context.prover is not None
        return self.context.prover

    def copy(self) -> Self:
        other = copy.copy(self)
        other.entries, other.results = list(self.entries), dict(self.results)
        return other

    def restore(self, earlier: Working) -> None:
        prover, state = self.context.prover, vars(earlier.copy())
        vars(self).update({name: x for name, x in state.items() if name not in self._SEARCH})
        self.context = replace(self.context, prover=prover)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """If the block fails, what it wrote is taken back."""
        before = self.copy()
        try:
            yield
        except FAILURES:
            self.restore(before)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A calculation of its own, after which the one in hand is taken up again."""
        before, (label, _, line, *_) = self.copy(), self.calculation
        try:
            yield
        except FAILURES:
            self.restore(before)  # or its last line would be taken for the one in hand
            raise
        self._begin(Calculation(label, line, line), line)

    def hint(self, *hints: KernelRule) -> None:
        self.hints += hints
        self.prover.forget_failures()

    def value(self, e: Expr, domain: Domain) -> Expr | None:
        """What the prover makes of a part, to choose a method by."""
        self.prover.hints, self.prover.goals_left = Hints(self.hints), MAX_GOALS
        with suppress(*FAILURES):
            return self.prover.route(e, domain)[1]
        return None

    def holds(self, relation: Rel) -> bool:
        with suppress(*FAILURES):
            return self.current.holds(relation)
        return False

    def portable(self) -> Self:
        """Without its rules, which do not cross processes."""
        self.entries = [replace(x, rule=None) if isinstance(x, Step) else x for x in self.entries]
        self.context, self.hints, self.deadline = self.current, (), math.inf
        return self

    # Letters

    def where(self, e: Expr | None = None) -> Domain:
        """The domain of a part, or of the line."""
        return self.current.domain(self.line if e is None else e)

    def letter(self, choices: str, *others: Expr) -> Sym:
        """The first of these letters that has no use yet."""
        context = self.context
        shown = [step.relation for step in self.steps]
        whole = tree.Add((*others, *shown, *context.assumed.relations))
        taken = {e.name for e in whole.find(Sym)}.union(context.assumed.names, context.definitions)
        return Sym(next((c for c in choices if c not in taken), tree.fresh(choices[0], taken)))

    def know(self, e: Expr) -> Expr:
        self.context = self.context.knowing(e)
        return e

    def let(self, letter: Expr, e: Expr, provided: bool = False) -> Rel:
        """With `provided`, what the value needs is assumed. Otherwise it must be proved."""
        if str(letter) in self.context.definitions:
            raise InputError(f"{letter} is already defined")
        self.current.check_definition(letter, e, provided)
        definitions = {**self.context.definitions, str(letter): e}
        self.context = replace(self.context, definitions=definitions)
        return tree.relation(letter, "=", e)

    def forget(self, name: str) -> None:
        """End an abbreviation that the line no longer holds."""
        context = self.current
        kept = {key: e for key, e in context.definitions.items() if key != name}
        self.context = replace(context, definitions=kept)
        self._go_on(kept=None)

    def assume(self, *relations: Rel) -> None:
        self.context = replace(self.context, assumed=self.context.assumed.given(*relations))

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

    # Calculations

    def _begin(self, calculation: Calculation, left: Expr | None = None) -> None:
        self.calculations, self._left = (*self.calculations, calculation), left

    def _go_on(self, **changes: Expr | Context | bool | None) -> None:
        changed = self.calculation._replace(**changes)  # type: ignore[arg-type]
        self.calculations = (*self.calculations[:-1], changed)

    def start(self, e: Expr, label: Expr | None = None) -> Self:
        self.know(e)
        if label is not None:
            self.check_label(label, e)
        self._begin(Calculation(label or e, e, e), label or e)
        return self

    def resume(self, earlier: Calculation, afresh: bool = True) -> None:
        self._begin(earlier, earlier.line if afresh else None)

    def hide(self, start: int) -> None:
        """What was written from this entry on is kept as evidence, and not printed."""
        steps = (each for each in self.entries[start:] if isinstance(each, Step))
        self.entries[start:] = [replace(step, shown=False) for step in steps]

    def condense(self, start: int, law: Reason, *bindings: Binding) -> None:
        """Of the proved lines of one calculation from this entry on, print only the last."""
        written = self.entries[start:]
        steps = [x for x in written if isinstance(x, Step) and x.shown]
        is_plain = all(isinstance(x.evidence, Checked) and not x.warns for x in steps)
        is_one_run = steps == written and all(x.left is None for x in steps[1:])
        if steps[1:] and is_plain and is_one_run:
            move = Move(steps[-1].move.line, law, *bindings)
            self.hide(start)
            self.entries[-1] = replace(steps[-1], move=move, left=steps[0].left)

    def abbreviate(self) -> None:
        """From the next line on, write each part with a brace as its letter."""
        braces = (x for x in self.line.find(tree.Shown) if x.label in self.current.definitions)
        self._go_on(line=tree.replaced(self.line, {each: Sym(each.label) for each in braces}))

    def check_label(self, label: Expr, e: Expr) -> bool:
        """A label is only a name, unless it is mathematics in letters that already have a meaning."""
        context, stated = self.context, label
        if label not in (found := {each.label: each.line for each in self.calculations}):
            label = tree.replaced(label, found)  # y + 1, after a calculation of y
        known = e.free.union(
            label.free - stated.free,
            context.definitions,
            *(r.free for r in context.assumed.relations),
        )
        is_formula = not label.has(tree.Head, tree.Words) and label.free <= known
        if is_formula and context.expanded(label) != context.expanded(e):
            self.check(tree.relation(label, "=", e), Move(e, "the label"), shown=not self.strict)
        return is_formula

    # Steps that the kernel proves

    def check(
        self,
        relation: Rel,
        move: Move,
        left: Expr | None = None,
        shown: bool = True,
        context: Context | None = None,
        rule: Rule | None = None,
    ) -> Context:
        """Check and record a step. Returns its context, with any conditions that it needed."""
        context = context or self.context
        verdict = context.check(relation, hints=self._hints())
        if verdict.status != PROVED and self.strict:
            raise self.error(relation, verdict)
        context = context.provided(verdict)
        self.entries.append(Step(relation, move, Checked((verdict,)), context, left, shown, rule))
        return context

    def _hints(self) -> Hints | None:
        return Hints(self.hints) if self.hints else None

    def make(self, move: Move, op: str = "=", rule: Rule | None = None) -> Self:
        """Go on to the line of a move."""
        for relation, given, hints in move.facts:
            with self.assuming(given):
                self.fact(relation, hints)
        relation = tree.relation(self.line, op, self.know(move.line))
        kept = self.current
        if self.end is None:
            kept = self.check(relation, move, self._left, context=kept, rule=rule)
        else:  # each line is proved to be that infinity
            sides = [side for side in relation.sides if side != self.end]
            verdicts = [self.prove(tree.relation(side, "=", self.end)) for side in sides]
            self.entries.append(Step(relation, move, Checked(tuple(verdicts)), kept, self._left))
        self._go_on(line=move.line, kept=kept, is_claim=False)
        self._left = None
        return self

    def equals(self, e: Expr, law: Reason = "", *bindings: Binding, op: str = "=") -> Self:
        return self.make(Move(e, law, *bindings), op)

    def write(self, e: Expr, law: Reason, *bindings: Binding) -> None:
        """For a method: the next line, unless it is the same."""
        self.check_time()
        if e != self.line:
            looks_same = self._left is None and text(e) == text(self.line)
            self.equals(e, law, *bindings)
            if looks_same:
                self.hide(len(self.entries) - 1)

    def check_time(self) -> None:
        if self.seconds < 0:
            raise OutOfTime

    def then(self, rule: Rule | Procedure) -> Self:
        if isinstance(rule, Procedure):
            rule.run(self)
            return self
        if not callable(rule):
            raise InputError(f"a rule is a function of a line, not {type(rule).__name__}")
        found: object = (
            rule.apply(self.line, self.current) if isinstance(rule, Contextual) else rule(self.line)
        )
        if isinstance(found, tuple) and len(found) == 2:
            found = Move(reader.expression(found[0], self.context.assumed.scope), prose(found[1]))
        if not isinstance(found, Move):
            raise InputError("a rule must return the next line and a reason")
        return self.make(found, rule=rule)

    def claim(self, chain: Rel, law: Reason = "", *bindings: Binding) -> Self:
        """Display a relation. A calculation can go on from it, if it ends in an equation."""
        self.know(chain)
        for i, link in enumerate(chain.links()):
            move = Move(link.sides[1], law, *bindings)
            kept = self.check(link, move, None if i else link.sides[0])
        if chain.ops[-1] == "=":
            first = chain.sides[0 if set(chain.ops) == {"="} else -2]
            self._begin(Calculation(first, first, chain.sides[-1], kept, is_claim=True))
        elif self.calculations:
            self._left = self._left or self.line
        return self

    def chain(self, chain: Rel, law: Reason = "") -> Self:
        """Prove each link, and show them all on one line."""
        evidence = Checked(tuple(map(self.prove, chain.links())))
        move = Move(chain.sides[-1], law)
        self.entries.append(Step(chain, move, evidence, self.context, chain.sides[0]))
        return self

    def prove(self, relation: Rel, hints: Hints | None = None, provided: bool = False) -> Verdict:
        self.know(relation)
        verdict = self.context.check(relation, conditional=provided, hints=hints or self._hints())
        if verdict.status != PROVED:
            raise self.error(relation, verdict)
        self.context = self.context.provided(verdict)
        return verdict

    def fact(self, chain: Rel, hints: Hints | None = None, provided: bool = False) -> Rel:
        """Prove a relation for use in a sentence. With `provided`, what it needs is assumed from here on."""
        self.know(chain)
        for link in chain.links():
            self.record(self.prove(link, hints, provided), IN_THE_TEXT, link, shown=False)
        return chain

    def record(
        self, verdict: Verdict, law: Reason, relation: Rel | None = None, shown: bool = True
    ) -> Self:
        """A verdict that the kernel has already given, with its claim as it is to be written."""
        relation = relation or verdict.claim.statement
        left, right = relation.sides[0], relation.sides[-1]
        step = Step(relation, Move(right, law), Checked((verdict,)), self.context, left, shown)
        self.entries.append(step)
        if shown:
            self._begin(Calculation(left, left, right))
        return self

    def error(self, relation: Rel, verdict: Verdict) -> StepError:
        what = f"could not be proved ({verdict.reason})"
        if verdict.status == REFUTED:
            what = f"is false: {words(wording.failure(verdict))}"
        return StepError(f"step {len(self.steps) + 1}, {relation}, {what}")

    # Steps that are taken on trust

    def trust(self, label: Expr, move: Move, evidence: Evidence, op: str = "=") -> Self:
        """Begin a calculation with a step that is marked as not proved."""
        relation = tree.relation(label, op, move.line)
        self.entries.append(Step(relation, move, evidence, self.context, label))
        self._begin(Calculation(label, label, move.line, self.context))
        return self

    def model(self, label: Expr, e: Expr, reason: Prose = ()) -> Self:
        return self.trust(label, Move(self.know(e), reason), Model())

    def cite(
        self, label: Expr, move: Move, hypotheses: Iterable[Hypothesis], op: str = "="
    ) -> Self:
        """Use the law of a move, once the kernel has proved its hypotheses."""
        verdicts = []
        for relation, given, hints in hypotheses:
            self.check_time()
            context = replace(self.context, assumed=self.context.assumed | given)
            verdicts.append(context.check(relation, conditional=False, hints=hints))
            if verdicts[-1].status != PROVED:
                raise NotApplicable("a hypothesis of a law could not be proved")
        kind = Model if move.law.defines else Cited
        return self.trust(label, move, kind(tuple(verdicts)), op)

    def lean_on(self, verdicts: Iterable[Verdict]) -> None:
        """The last step put in values that were cited, and so is cited too."""
        last = self.entries[-1]
        assert isinstance(last, Step) and isinstance(last.evidence, Checked)
        self.entries[-1] = replace(last, evidence=Cited((*verdicts, *last.evidence.verdicts)))
