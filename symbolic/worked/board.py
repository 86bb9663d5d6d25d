"""The blackboard: one line that is rewritten a step at a time, and rubbed out if a method fails."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from symbolic.derivation.context import Context
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Rel
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.rule import Rule
from symbolic.notation.prose import Prose, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.prover import MAX_GOALS, Prover, Stop
from symbolic.search.tactics import Hints
from symbolic.worked.forms import forms, merged, unordered

FAILURES = (InputError, Rejected, Unsure, Undefined, Stop)


class OutOfTime(Exception):
    pass


class Board:
    def __init__(self, assumed: Assumptions, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.prover = Prover(self.deadline)
        self.w = Working(Context(assumed, prover=self.prover))
        self.end: Expr | None = None  # the infinity that each line is, if it is one
        self.hints: tuple[Rule, ...] = ()

    @property
    def line(self) -> Expr:
        return self.w.line

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    def domain(self, e: Expr | None = None) -> Domain:
        return self.w.current.domain(self.line if e is None else e)

    def letter(self, choices: str, *others: Expr) -> tree.Sym:
        """The first of these letters that has no use yet."""
        context = self.w.context
        shown = [step.relation for step in self.w.steps]
        whole = tree.Add((*others, *shown, *context.assumed.relations))
        taken = (
            {e.name for e in whole.find(tree.Sym)}
            | context.assumed.names
            | set(context.definitions)
        )
        return tree.Sym(next((c for c in choices if c not in taken), tree.fresh(choices[0], taken)))

    def hint(self, *rules: Rule) -> None:
        self.hints += rules
        self.prover.forget_failures()

    def value(self, e: Expr, domain: Domain) -> Expr | None:
        """What the prover makes of a part, to choose a method by."""
        self.prover.hints, self.prover.goals_left = Hints(self.hints), MAX_GOALS
        with suppress(*FAILURES):
            return self.prover.route(e, domain)[1]
        return None

    def holds(self, relation: Rel) -> bool:
        with suppress(*FAILURES):
            return self.w.current.holds(relation)
        return False

    def equals(
        self, e: Expr, reason: str | Prose, *values: Prose | Expr | int, op: str = "="
    ) -> None:
        """Write the next line, unless it is the same."""
        if self.seconds < 0:
            raise OutOfTime
        if e != self.line and self.end is not None:
            self.w.tends(e, prose(reason, *values), self.end, Hints(self.hints))
        elif e != self.line:
            self.w.equals(e, prose(reason, *values), Hints(self.hints), op)

    def put(
        self, parts: dict[Expr, Expr], reason: str | Prose, *values: Prose | Expr | int
    ) -> None:
        self.equals(merged(tidy(tree.replaced(self.line, parts))), reason, *values)

    def claim(self, relation: Rel, reason: str | Prose = (), *values: Prose | Expr | int) -> None:
        self.w.claim(relation, prose(reason, *values), Hints(self.hints))

    def fact(self, relation: Rel) -> Rel:
        return self.w.fact(relation, Hints(self.hints))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """If the block fails, what it wrote is taken back, and the next method can be tried."""
        before = self.w.copy()
        try:
            yield
        except FAILURES:
            self.w.restore(before)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """A calculation of its own, after which the one in hand is taken up again."""
        w = self.w
        line, label = w.line, w.label
        yield
        w.start(line)
        w.label = label

    def simplify(self, reason: str = "simplify") -> None:
        for form in forms(tree.bare(self.line), self.w.current):
            if unordered(form) == unordered(self.line):
                break  # only the order differs
            with self.trial():
                return self.equals(form, reason)
        return None

    def assume(self, *relations: Rel) -> None:
        self.w.context = replace(self.w.context, assumed=self.w.context.assumed.given(*relations))
