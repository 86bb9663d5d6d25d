"""Answer a question about random variables: by the laws of chance, and then from the definition."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from symbolic.chance import (
    chances,
    closure,
    conditioning,
    generating,
    laws,
    means,
    normal,
    shown,
    solved_events,
    symmetry,
)
from symbolic.chance.model import Model
from symbolic.chance.moments import has_moments
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.variable import Random
from symbolic.derivation.driver import advance
from symbolic.derivation.law import Hypothesis, Move, NotApplicable
from symbolic.derivation.step import Cited, Step
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Unsettled, require
from symbolic.methods import divergence
from symbolic.methods.cases import Impossible, NoValue
from symbolic.methods.forms import without_ones
from symbolic.methods.optimum import Range
from symbolic.methods.solver import Stuck, work_out
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.pages.model import Table
from symbolic.search.written import size

Method = Callable[[Model, Question], Move | None]
KNOWN: tuple[Method, ...] = (*means.KNOWN, *normal.KNOWN)  # each gives a value in one step
METHODS: tuple[Method, ...] = (
    *KNOWN,
    *conditioning.ON_A_CONDITION,
    *symmetry.METHODS,
    generating.quoted,
    *means.METHODS,
    *conditioning.BY_CONDITIONING,
    *means.FORMULAS,
    closure.by_family,
    *normal.METHODS,
    *chances.METHODS,
    *chances.DEFINITIONS,
)
MAX_DEPTH = 12
MAX_ROUTINE = 3  # lines of a standard integral


def _brought_in(move: Move) -> list[Random]:
    parts = move.certificate if type(move.certificate) is tuple else ()
    return [x for x in parts if isinstance(x, Random)]


class Solver:
    def __init__(self, w: Working, model: Model, boxed: Expr | None = None) -> None:
        self.w, self._model, self.boxed = w, model, boxed
        self.open: list[Head] = []
        self.quoted: dict[Head, Step] = {}  # not printed, so each use gives the reason

    @property
    def model(self) -> Model:
        sums = (step.move for step in self.w.steps if step.move.law is closure.FAMILY_SUM)
        taken = self._model.taken.union(move.certificate[0].name for move in sums)
        brought = (x for step in self.w.steps for x in _brought_in(step.move))
        taken |= {x.name for x in brought if x.is_statistic}  # one page, one meaning
        return replace(self._model, context=self.w.context, taken=taken)

    @property
    def is_last(self) -> bool:
        """Is the calculation in hand the one that will be boxed?"""
        return self.open == [self.boxed] == [self.w.calculation.label]

    def remember(self, question: Head, value: Expr) -> Expr:
        found = {**self.w.context.found, question: value}
        self.w.context = replace(self.w.context, found=found)
        return value

    def answer(self, question: Head) -> Expr:
        if question in self.w.context.found:
            return self.w.context.found[question]
        if question in self.open or len(self.open) > MAX_DEPTH:
            raise NotApplicable("the laws went round in a circle")
        self.open.append(question)
        try:
            values = (topic(self, question) for topic in self._model.topics)
            value = next((each for each in values if each is not None), None)
            return self.remember(question, value or self.by_methods(question))
        finally:
            self.open.pop()

    def by_methods(self, question: Head, methods: Sequence[Method] = ()) -> Expr:
        """If every method fails, the page keeps the first definition that could not be worked out."""
        if question.name not in NAMES:
            raise NotApplicable("no method applies")
        q, stops = Question.of(question), list[tuple[Working, Stuck]]()

        def follow(move: Move) -> None:
            try:
                self.follow(q, move)
                require(self.w.calculation.label == question, "the line in hand is the answer")
            except Stuck as stuck:
                stops.append((self.w.copy(), stuck))
                raise

        tries = (partial(self.propose, method, q) for method in methods or self.methods(q))
        if advance(self.w, tries, follow):
            return self.w.line
        if not stops:
            raise NotApplicable("no method applies")
        own = (stop for stop in stops if stop[0].calculation.label == question)
        working, stuck = next(own, stops[0])
        self.w.restore(working)
        raise stuck

    def methods(self, q: Question) -> Sequence[Method]:
        if inner_questions(q.head):
            return [self.with_values]
        fixed = conditioning.fixed_value(self.model, q)
        if fixed is not None and not fixed[0].is_discrete:
            return [conditioning.with_parent_fixed]  # to any other, its chance of 0 is a fault
        generating.require_finite(self.w, self.model, q)
        return METHODS

    def propose(self, method: Method, q: Question) -> Move | None:
        self.w.check_time()
        return method(self.model, q)

    def with_values(self, _: Model, q: Question) -> Move:
        """A mean or a chance inside another is a number."""
        values = {each: self.answer(each) for each in inner_questions(q.head)}
        line = q.head.map(lambda e: tree.replaced(e, values))
        return Move(line, laws.VALUES_PUT_IN, listed(values))

    # One move

    def follow(self, q: Question, move: Move) -> None:
        assert move.law.hypotheses is not None
        hypotheses = list(move.law.hypotheses(self.model, q, move))
        if move.law is conditioning.PARENT_FIXED:
            return self.on_condition(q, move, hypotheses)
        try:
            if move.law is laws.TAILS:
                return self.by_tails(q, move, hypotheses)
            with self.adding(move):
                self.prepare(q, move, hypotheses)
        except NoValue as lacking:
            follows, end = laws.without_value(move.law, q, lacking.question, lacking.end)
            raise (
                NoValue(q.head, end) if follows else NotApplicable("a part has no value")
            ) from None
        is_mean = move.law is laws.DEFINITION and q.name == "E"
        if is_mean:
            means.absorb(self.w)
            if generating.derive(self.w, self.model, q):
                return None
        if q.name == "E" and move.law.defines and shown.common_factor(self.w):
            return None
        if move.law is conditioning.TOTAL_VARIANCE and shown.is_collected(self.w):
            return None
        is_aside = q.name == "P" and isinstance(self.w.line, tree.Integral) and not self.is_last
        start = len(self.w.entries)
        self.finish(q if is_mean and not has_moments(self.model, q.subject) else None)
        written = [x.move.line for x in self.w.entries[start:] if isinstance(x, Step)]
        is_routine = len(written) <= MAX_ROUTINE and any(x.has(tree.Bar) for x in written)
        if is_aside and not self.model.derives and is_routine:
            self.w.condense(start, "integrate")  # it is not what the question is about
        return shown.simplify_once(self.w)

    def adding(self, move: Move) -> AbstractContextManager[None]:
        """The questions of a line may be about a variable that its law brings in."""
        new = [x for x in _brought_in(move) if x.name not in self._model.variables]
        return self.including(*new) if new else nullcontext()

    @contextmanager
    def including(self, *new: Random) -> Iterator[None]:
        before, w, names = self._model, self.w, {x.name for x in new}
        self._model = before.with_variables([*before.variables.values(), *new])
        try:
            yield
        finally:  # a letter may come to mean something else
            kept = {e: value for e, value in w.context.found.items() if names.isdisjoint(e.free)}
            self._model, w.context = before, replace(w.context, found=kept)

    def prepare(self, q: Question, move: Move, hypotheses: list[Hypothesis]) -> None:
        """Answer the questions that a move leads to, cite its law, and put their values in."""
        w, parts = self.w, questions(move.line)
        for hypothesis in hypotheses:
            self.look_into(hypothesis.relation, parts)
        if move.law is conditioning.TOTAL_VARIANCE:  # citing the law proves both
            variance, mean = move.certificate
            said = "Given {}, {} has the mean {} and the variance {}."
            w.say(said, *move.bindings, q.subject, mean, variance)
        known: dict[Expr, Step] = {}
        start = len(w.entries)
        for part in sorted(parts, key=lambda x: (x.name == "P", x.name != "E", size(x))):
            if (step := self.at_once(part)) is not None:
                known[part] = step
            start = len(w.entries)
            self.answer(part)
        for each in (head for hypothesis in hypotheses for head in questions(hypothesis.relation)):
            self.answer(each)
        inner = w.entries[start:]
        if isinstance(move.certificate, Table):
            w.entries.append(move.certificate)
        totals = self.numerator(q, move)
        w.cite(q.head, move, hypotheses)
        if move.law is laws.DEFINITION and q.name == "P":
            solved_events.insert(w, self.model, q, move.certificate)
        if totals:
            values = totals | {part: w.context.found[part] for part in parts}
            w.equals(_with_values(w.line, values), "put in the values")
        elif (
            len(parts) == 1
            and _is_one_calculation(inner, parts[0])
            and size(move.line) < size(parts[0]) + 6
        ):
            self.go_on_with(parts[0], start)
        elif parts:
            self.put_in(known)

    def numerator(self, q: Question, move: Move) -> dict[Expr, Expr]:
        """That of a conditional mean is worked out first, or every line would carry the divisor."""
        w, total = self.w, tree.factors_of(move.line)[-1]
        is_ratio = move.law is laws.DEFINITION and q.given is not None
        if is_ratio and total.has(tree.Binder) and has_moments(self.model, q.subject):
            with w.trial():
                work_out(w.say("The numerator of {} is {}.", q.head, total).start(total))
                w.prove(relation(total, "=", w.line))
                return {total: w.line}
        return {}

    def look_into(self, hypothesis: Rel, printed: list[Head]) -> None:
        """A chance that is 0, or a mean that does not exist, is an answer and no mere failure."""
        part, (op,) = hypothesis.sides[0], hypothesis.ops
        if not isinstance(part, Head) or hypothesis not in (
            relation(part, ">", 0),
            relation(part, "<", INFINITY),
        ):
            return
        start = len(self.w.entries)
        value = self.answer(part)
        divisors = (ask("P", q.given) for q in map(Question.of, printed) if q.given is not None)
        if op == ">" and part not in (*printed, *divisors):
            self.w.hide(start)
        if op == ">":
            what = "the condition {} has chance 0" if part.name == "P" else "{} has variance 0"
            if part.name != "P" and not part.args[0].free:
                what = "one quantity is always {}, and so has variance 0"
            self.require(relation(value, ">", 0), prose(what, part.args[0]))

    def require(self, need: Rel, cause: Prose) -> None:
        """Where it fails, the question makes no sense."""
        if self.w.holds(need):
            return
        opposite = fact_of(need).negated()
        if self.w.holds(relation(opposite.expr, opposite.op, 0)):
            typed = (self.model.as_typed(x) if isinstance(x, Expr) else x for x in cause)
            raise Impossible(tuple(typed))
        raise Unsettled(fact_of(need))

    def at_once(self, question: Head) -> Step | None:
        """A known value, for a line that uses it to cite."""
        q, w = Question.of(question), self.w
        if question in w.context.found:
            step = self.quoted.get(question)
            is_current = step in w.entries and step and step.move.line == w.context.found[question]
            return step if is_current else None

        def cite(move: Move) -> None:
            assert move.law.hypotheses is not None
            w.cite(question, move, move.law.hypotheses(self.model, q, move))

        start = len(w.entries)
        methods = (*KNOWN, symmetry.by_equal_shares, *self._model.known_values)
        tries = (partial(self.propose, method, q) for method in methods)
        if inner_questions(question) or not advance(w, tries, cite):
            return None
        w.hide(start)
        self.remember(question, w.line)
        self.quoted[question] = w.steps[-1]
        return w.steps[-1]

    def put_in(self, known: dict[Expr, Step] | None = None) -> None:
        w, parts = self.w, questions(self.w.line)
        line = _with_values(w.line, {part: w.context.found[part] for part in parts})
        if not known:
            w.equals(line, "put in the values" if parts[1:] else "put in the value")
            return
        reasons = dict.fromkeys(step.move.reason for step in known.values())
        said: list[Prose] = [*reasons]
        letters = self._model.lettered.values()  # such a letter is only another name
        valued = (part for part in parts if w.context.found[part] not in letters)
        if earlier := [part for part in valued if part not in known]:
            said.append(prose("put in {}", listed(earlier)))
        w.equals(line, listed(said, "; ") if earlier else listed(said))
        if cited := [step.evidence for step in known.values() if isinstance(step.evidence, Cited)]:
            w.lean_on(each for evidence in cited for each in evidence.verdicts)

    def by_name(self, question: Head, move: Move, start: int) -> None:
        """The question is another name for the line of a move, which was answered from `start` on."""
        w, own = self.w, move.line
        assert isinstance(own, Head)
        if _is_one_calculation(w.entries[start:], own):
            w.cite(question, move, ())
            self.go_on_with(own, start)
        else:
            w.say("So").cite(question, move.but(line=w.context.found[own]), ())

    def go_on_with(self, part: Head, start: int) -> None:
        """The working of the only question in a line is written within that line."""
        w = self.w
        *inner, parent = w.entries[start:]
        around = w.line
        w.entries[start:] = [parent]
        for step in inner:
            assert isinstance(step, Step)
            sides = tuple(tree.replaced(around, {part: side}) for side in step.relation.sides)
            within = replace(step, relation=Rel(step.relation.ops, sides), left=None)
            w.entries.append(within if step.shown else step)
        w.resume(
            w.calculation._replace(line=tree.replaced(around, {part: w.context.found[part]})), False
        )

    def finish(self, mean: Question | None = None) -> None:
        """Work out the sums and integrals. A finite sum with no closed form is an answer as it stands."""
        w = self.w
        if uses(w.line, "Phi") and not w.line.has(tree.Binder):
            normal.tidy_phi(w)
            return shown.look_up(w) if self.is_last else None
        with w.trial():
            shown.add_up(w, self.is_last)
        shown.rectangles(w)
        before = w.copy()
        if mean:
            self.check_convergence(mean, divergence.seems_divergent)
        try:
            work_out(w, shown.simplest)
        except Unsettled:
            raise
        except FAILURES:
            if all(map(_is_finite_sum, w.line.find(tree.Binder))):
                return None
            if mean:
                stopped = w.copy()
                w.restore(before)
                self.check_convergence(mean, lambda *_: True)
                w.restore(stopped)
            raise
        return None

    def check_convergence(self, q: Question, is_suspect: Callable[..., bool]) -> None:
        """If the sum or integral over one cell diverges, and that cell has a mass, there is no mean."""
        w, line = self.w, self.w.line
        parts: dict[Expr, Expr] = dict.fromkeys(tree.outermost(line, tree.Sum, tree.Integral), ZERO)
        for part in parts:
            domain = w.where(part)
            if _is_finite_sum(part) or not is_suspect(part, domain):
                continue
            weight = computed(tree.replaced(line, parts | {part: ONE}) - tree.replaced(line, parts))
            if not (end := divergence.explained(w, part, domain)):
                continue
            if not w.holds(has_mass := relation(weight, "!=", 0)):
                raise Unsettled(fact_of(has_mass))
            if not tree.is_infinite(end) and part.children[0].has(tree.Binder):
                raise NotApplicable("what diverges may be an inner sum of mass 0")
            signs = ((INFINITY, ">="), (-INFINITY, "<="))
            ends = (far for far, op in signs if self.model.surely(q.subject, op))
            raise NoValue(q.head, next(ends, None))

    # Laws whose line is asked somewhere else

    def on_condition(self, q: Question, move: Move, hypotheses: list[Hypothesis]) -> None:
        w, found = self.w, conditioning.fixed_value(self.model, q)
        assert found is not None and q.given is not None and isinstance(move.line, Head)
        for hypothesis in hypotheses:
            self.require(hypothesis.relation, prose("the condition {} has chance 0", q.given))
        after = replace(self.model.at({found[0].name: found[1]}), derives=False)
        w.say(conditioning.opening(self.model, q, after))
        known, w.context = w.context.found, replace(w.context, found={})
        try:
            value = Solver(w, after).answer(move.line)
        except NoValue as lacking:
            raise NoValue(q.head, lacking.end) from None
        finally:
            w.context = replace(w.context, found=known)
        w.say("So").cite(q.head, move.but(line=value), hypotheses)

    def by_tails(self, q: Question, move: Move, hypotheses: list[Hypothesis]) -> None:
        w, (g, _, t, top) = self.w, move.certificate
        tail, inside = ask("P", relation(g, ">", t)), Range(ZERO, top).inside().of(t)
        with w.assuming(Assumptions(((t.name, False),), tuple(inside))):
            w.say("For {},", *inside)
            try:
                value = self.answer(tail)
            except Unsettled:
                raise NotApplicable("the tail has cases") from None
        w.say("So").cite(q.head, move.but(line=tree.replaced(move.line, {tail: value})), hypotheses)
        self.finish()


def _with_values(line: Expr, values: dict[Expr, Expr]) -> Expr:
    """One over a fraction is written the right way up."""
    inverses = {ONE / e: x.bottom / x.top for e, x in values.items() if isinstance(x, tree.Div)}
    return tree.replaced(line, values | {e: without_ones(x) for e, x in inverses.items()})


def _is_finite_sum(e: Expr) -> bool:
    return isinstance(e, tree.Sum) and not any(map(tree.is_infinite, (e.low, e.high)))


def _is_one_calculation(entries: list[object], label: Head) -> bool:
    printed = [each for each in entries if not isinstance(each, Step) or each.shown]
    lefts = [each.left if isinstance(each, Step) else ZERO for each in printed]
    return lefts[:1] == [label] and set(lefts[1:]) <= {None}
