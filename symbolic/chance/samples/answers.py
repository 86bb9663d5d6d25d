"""Which law of samples is tried when: formulas first, then a statistic's own law, then counting."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from symbolic.chance import chances, conditioning, means
from symbolic.chance.defined import check_defined
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.samples import (
    counting,
    distinct,
    extremes,
    families,
    known,
    naming,
    sums,
    ways,
)
from symbolic.chance.samples.formula import Formula
from symbolic.chance.samples.statistic import RANKED, Statistic, apart, statistics
from symbolic.chance.samples.tally import MAX_DRAWS, MAX_STEPS
from symbolic.chance.samples.urn import Item
from symbolic.chance.solver import Method, Solver
from symbolic.chance.topic import Topic
from symbolic.chance.unknown.facts import NotFixed
from symbolic.chance.unknown.variable import unknowns
from symbolic.derivation.driver import advance
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, Expr, Head, Rel, Words, relation
from symbolic.kernel.logic.condition import atoms, fact_of
from symbolic.kernel.logic.domain import Unsettled, require
from symbolic.methods.cases import Impossible, NoValue
from symbolic.notation.prose import prose
from symbolic.search.tactics import is_defined

MAX_SIZE, LONG = 100_000, 10**12
FORMULAS: tuple[Method, ...] = (
    ways.ALL_OUTCOMES,
    sums.ONLY_MEMBER,
    sums.MEAN_OF_SQUARES,
    sums.MEAN_OF_TOTAL,
    sums.SPREAD_OF_TOTALS,
    sums.RANDOM_TOTAL,
    sums.SHARE_OF_TOTAL,
    families.BY_GAPS,
    distinct.BY_INDICATORS,
    distinct.ALL_DIFFERENT,
    distinct.ALL_SEEN,
    distinct.BY_GROUPS,
    ways.GIVEN_COUNTS,
    counting.IN_FEW_TERMS,
    ways.OVER_COUNTS,
    extremes.EVERY_MEMBER,
    extremes.BY_DIFFERENCE,
    extremes.BY_COUNT,
    sums.ONE_MEMBER,
    sums.INDEPENDENT_MEMBERS,
    means.by_definition_of_spread,
    means.by_linearity,
    means.variance_of_sum,
    sums.MEAN_OF_PRODUCT,
    extremes.OVER_VALUES,
    families.RESCALED_ORDER,
)
LATER: tuple[Method, ...] = (
    *conditioning.ON_A_CONDITION,
    means.by_independence,
    chances.by_independence,
    sums.VARIANCE_WITH_COVARIANCES,
    means.by_bilinearity,
    families.REST_OF_TOTAL,
    counting.BY_COUNTING,
    families.RESCALED,
    ways.BY_CHANCE,
    means.by_products,
)
# These leave the events alone, so the kernel need not read the names of items.
_KEEPING_EVENTS = (conditioning.as_a_ratio, conditioning.without_condition)
SAME_MEMBER = Law("the two are the same member", "a member of a sample")
NEVER = Law("it may never come", "a time that may be infinite has an infinite mean")


def _check_size(question: Head, found: list[Statistic]) -> None:
    """An exact chance has about as many digits as there are draws. A mean or a variance has few."""
    counted = (s for s in found if s.kind != "member" and (s.is_discrete or s.kind in RANKED))
    is_large = any((integer(s.size) or 0) > MAX_SIZE for s in counted)
    if is_large and question.name in ("P", *naming.COUNTED):
        raise Impossible(prose(f"an exact chance is found for at most {MAX_SIZE:,} draws"))


def _check_bodies(solver: Solver, found: list[Statistic]) -> None:
    """What is summed or counted has a value for every member."""
    for s in found:
        sides = [s.body]
        if isinstance(s.body, Rel):
            sides = [x for atom in atoms(s.body) for x in atom.sides if not isinstance(x, Words)]
        if all(is_defined(e, solver.model.domain(e)) for e in sides):
            continue
        require(not statistics(solver.model, s.body), "a statistic of statistics is defined")
        event = s.body
        if not isinstance(s.body, Rel):
            check_defined(solver, ask("E", s.body))
            event = relation(s.body, "=", s.body)
        check_defined(solver, ask("P", event))


def _check_times(solver: Solver, question: Head, found: list[Statistic]) -> None:
    """A time that may be infinite does not cancel, as T - T would."""
    times = {s.name for s in found if s.kind == "time" and s.size != INFINITY}
    for e in Question.of(question).args if question.name in NAMES else ():
        if not isinstance(e, Rel) and times & e.free:
            terms = tree.Add(tuple(means.combination(solver.model, e).multiples))
            require(times & e.free <= computed(e).free & terms.free, "no time cancels")


def _with_values(solver: Solver, question: Head, found: list[Statistic]) -> Expr:
    """A mean or a chance inside a statistic is a number."""
    values = {each: solver.answer(each) for s in found for each in questions(s.body)}
    put = (replace(s, args=(tree.replaced(s.body, values), *s.args[1:])) for s in found)
    return known.beside(solver, put).answer(question)


def _same_member(solver: Solver, question: Head, found: list[Statistic]) -> Expr | None:
    """Two indices in letters may or may not be one."""
    w = solver.w
    for s, t in itertools.combinations((x for x in found if x.kind == "member"), 2):
        if not any(apart([s, t])):
            continue
        if w.holds(relation(s.rank, "!=", t.rank)):
            continue
        if not w.holds(same := relation(s.rank, "=", t.rank)):
            raise Unsettled(fact_of(same))
        require(question.free >= {s.name, t.name}, "the members stand in the question")
        line = tree.substitute(question, {t.name: s.letter})
        assert isinstance(line, Head)
        value = solver.answer(line)
        return w.cite(question, Move(value, SAME_MEMBER), [Hypothesis(same)]).line
    return None


def _never(solver: Solver, q: Question) -> None:
    hypothesis = families.never(solver.model, q)
    for each in questions(hypothesis.relation):
        solver.answer(each)
    solver.w.cite(q.head, Move(INFINITY, NEVER), [hypothesis])
    raise NoValue(q.head, INFINITY)


def _stays_as_written(formula: Formula, line: Expr) -> bool:
    """No form of a product of counts is plainer than the book's, and a long number is no simpler."""
    if questions(line):
        return False
    if (value := rational(line)) is not None:
        return max(abs(value.p), value.q) >= LONG
    return formula is ways.GIVEN_COUNTS and bool(line.free)


class Attempt:
    """The methods for one question. It notes whether counting was stopped by its limit."""

    def __init__(self, solver: Solver, q: Question) -> None:
        self.solver, self.q, self.is_too_large = solver, q, False

    def by(self, method: Method) -> None:
        try:
            move = self.solver.propose(method, self.q)
        except TooLarge:
            self.is_too_large |= method is counting.BY_COUNTING
            raise
        if move is None:
            return
        if isinstance(method, Formula) and _stays_as_written(method, move.line):
            assert move.law.hypotheses is not None
            self.solver.w.cite(
                self.q.head, move, move.law.hypotheses(self.solver.model, self.q, move)
            )
        else:
            self.solver.follow(self.q, move)

    def fits(self, method: Method) -> bool:
        if isinstance(method, Formula):
            return True
        has_names = self.q.head.has(Words)
        is_safe = method in _KEEPING_EVENTS or self.q.name != "P" or not has_names
        return self.q.name in NAMES and is_safe

    def tries(self) -> Iterator[Callable[[], None]]:
        solver, q = self.solver, self.q
        fixed = conditioning.fixed_value(solver.model, q)
        if fixed is not None and not fixed[0].is_discrete:
            yield partial(self.by, conditioning.with_parent_fixed)
            return
        yield from (partial(self.by, method) for method in FORMULAS if self.fits(method))
        yield partial(_never, solver, q)
        for x in solver.model.among(q.head) if q.name in NAMES else ():
            if isinstance(x, Statistic | Item):
                yield partial(known.by_law, solver, q, x)
        yield from (partial(self.by, method) for method in LATER if self.fits(method))


def answers(solver: Solver, question: Head) -> Expr | None:
    behind = solver.model.with_parents(question.free)
    if not any(isinstance(x, Statistic | Item) for x in behind):
        return None
    if question.name not in (*NAMES, *naming.COUNTED) or question.free & solver.model.events:
        return None
    if inner_questions(question):
        return solver.by_methods(question)
    found = [x for x in behind if isinstance(x, Statistic)]
    if any(questions(s.body) for s in found):
        return _with_values(solver, question, found)
    _check_size(question, found)
    _check_bodies(solver, found)
    _check_times(solver, question, found)
    if question.name in naming.COUNTED and isinstance(question.args[0], Rel):
        check_defined(solver, ask("P", question.args[0]))
    if (value := _same_member(solver, question, found)) is not None:
        return value
    attempt = Attempt(solver, Question.of(question))
    if advance(solver.w, attempt.tries()):
        return solver.w.line
    if attempt.is_too_large:
        limit = f"{MAX_DRAWS:,} draws and {MAX_STEPS:,} steps"
        raise Impossible(prose("{} has no formula, and counting stops at {}", question, limit))
    if question.name == "P" and unknowns(solver.model, question):
        raise NotFixed(question)
    raise NotApplicable("no method applies")


TOPIC = Topic(answers=answers)
