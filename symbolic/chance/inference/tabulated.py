"""Chances for the t, chi-squared and F laws, and those moments of t and F that exist.

The laws are trusted as those of `laws` are.
"""

from dataclasses import replace

from symbolic.chance import shown
from symbolic.chance.definition import Partition, makes_up
from symbolic.chance.laws import Hypotheses, is_line, require_question
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, inner_questions
from symbolic.chance.regions import partition
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Topic
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.step import Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, call, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Unsettled, require
from symbolic.methods.cases import NoValue
from symbolic.notation.prose import Prose, listed, prose

MAX_POWER = 12
_INTEGRATED = (1, 2, 4, 6, 8)  # a chi-squared law with these has a short closed form
_FUNCTIONS = {"StudentT": "tcdf", "ChiSquared": "chisqcdf", "FisherF": "fcdf"}


def _only(model: Model, e: Expr) -> Random | None:
    """The one variable behind a question, if it has one of these laws."""
    behind = model.with_parents(e.free)
    if len(behind) != 1 or not model.events.isdisjoint(e.free):
        return None
    return behind[0] if behind[0].law and behind[0].law.name in _FUNCTIONS else None


# Chances


def _between(x: Random, low: Expr, high: Expr) -> Expr:
    assert x.law is not None
    name = _FUNCTIONS[x.law.name]
    if high == INFINITY and low != x.low and name == "tcdf":
        return call(name, computed(-low), *x.args)
    if high == INFINITY and low != x.low and name == "chisqcdf":
        return call("chisqtail", low, *x.args)
    upper = ONE if high == INFINITY else call(name, high, *x.args)
    return upper if low == x.low else upper - call(name, low, *x.args)


def _from_tables(x: Random, cells: Partition) -> Expr:
    return tree.total(_between(x, cell.spans[0].low, cell.spans[0].high) for cell in cells.cells)


def _looked_up(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "P")
    x, cells = _only(model, q.head), move.certificate
    require(x, "one variable has a law of the tables")
    assert x is not None
    require(move.line == _from_tables(x, cells), "each range is looked up")
    for cell in cells.cells:
        low, high = cell.spans[0].low, cell.spans[0].high
        if not tree.is_infinite(low) and not tree.is_infinite(high):
            yield Hypothesis(relation(low, "<=", high))
    yield from makes_up(model, cells, q.subject, q.head)


LOOKED_UP = Law(
    "the distribution function of {}", "the t, chi-squared and F distribution functions", _looked_up
)
FROM_TABLES = Law("from tables or a calculator, to {} decimal places")


def _described(x: Random) -> Prose:
    assert x.law is not None
    degrees = "degree" if x.args == (ONE,) else "degrees"
    return prose("{} with {} {} of freedom", x.law.noun, listed(x.args), degrees)


def by_tables(model: Model, q: Question) -> Move | None:
    if (x := _only(model, q.head)) is None or x.law is None:
        return None
    cells = partition(model, [x], ONE, q.subject)
    return Move(_from_tables(x, cells), LOOKED_UP, _described(x), certificate=cells)


# Moments


def _power(x: Random, q: Question) -> int | None:
    """The order of the moment that is asked."""
    if q.given is not None or q.name not in ("E", "Var"):
        return None
    if q.subject == x.letter:
        return 1 if q.name == "E" else 2
    is_power = q.name == "E" and isinstance(q.subject, tree.Pow) and q.subject.base == x.letter
    j = integer(q.subject.children[1]) if is_power else None
    return j if j and 0 < j <= MAX_POWER else None


def _formula(x: Random, q: Question, j: int) -> Expr:
    assert x.law is not None
    if q.subject == x.letter:
        return x.formula(x.law.mean if q.name == "E" else x.law.variance)
    m, n = x.args[0], x.args[-1]
    if x.law.name == "FisherF":
        return (n / m) ** j * tree.product((m + 2 * i) / (n - (2 * i + 2)) for i in range(j))
    if j % 2:
        return ZERO
    return n ** (j // 2) * tree.product((2 * i + 1) / (n - (2 * i + 2)) for i in range(j // 2))


def _exists(x: Random, j: int) -> tree.Rel:
    assert x.law is not None
    return relation(x.formula(x.law.order), ">", j)


def _moment(model: Model, q: Question, move: Move) -> Hypotheses:
    x = _only(model, q.head)
    j = x and x.law and x.law.order and _power(x, q)
    require(j, "it is a moment of a t or an F variable")
    assert x is not None and isinstance(j, int)
    yield Hypothesis(_exists(x, j))
    yield is_line(move, _formula(x, q, j))


MOMENT = Law("a moment of {}, which exists as {}", "the moments of t and F", _moment)
QUANTILE = Law("the inverse of the distribution function of t", LOOKED_UP.name)
NO_MOMENT = Law("{} has no moment of order {}, as {}", "the moments of t and F")


def _has_moment(solver: Solver, x: Random, j: int) -> bool:
    """If not, the page says so."""
    assert x.law is not None
    w, need = solver.w, _exists(x, j)
    if w.holds(need):
        return True
    if not w.holds(lack := tree.Rel(("<=",), need.sides)):
        raise Unsettled(fact_of(need))
    size = call("abs", x.letter) if j % 2 and x.low != ZERO else x.letter
    move = Move(INFINITY, NO_MOMENT, x.law.noun, j, lack)
    w.cite(ask("E", size**j if j > 1 else size), move, [Hypothesis(lack)])
    return False


def _by_formula(solver: Solver, q: Question, x: Random, j: int) -> Expr:
    assert x.law is not None
    if q.name == "Var" and not _has_moment(solver, x, 1):
        raise NoValue(q.head, None)
    if not _has_moment(solver, x, j):
        raise NoValue(q.head, None if j % 2 and x.low != ZERO else INFINITY)
    solver.follow(q, Move(_formula(x, q, j), MOMENT, x.law.noun, _exists(x, j)))
    return solver.w.line


def _quantile(solver: Solver, question: Head, x: Random) -> Expr | None:
    subject, p = (*question.args, ONE / 2)[:2]
    inside = relation(0, "<", p, "<", 1)
    if subject != x.letter or x.name in p.free or not solver.w.holds(inside):
        return None
    line = ZERO if rational(2 * p) == 1 else call("tinv", p, *x.args)
    return solver.w.cite(question, Move(line, QUANTILE), map(Hypothesis, inside.links())).line


def _look_up_at_once(w: Working, start: int, q: Question, x: Random) -> None:
    """P(T > 2) is in the tables as it stands, so it is not written again in their letters."""
    match w.entries[start:]:
        case [Step() as cited, Step() as rounded] if (
            isinstance(cited.move.line, tree.Call)
            and x.letter in q.subject.children
            and rounded.relation.ops == ("~=",)
        ):
            reason = prose("{}, for {}", rounded.move.reason, _described(x))
            w.entries[start:] = [
                replace(cited, shown=False),
                replace(rounded, left=q.head, move=Move(rounded.move.line, reason)),
            ]


def _answers(solver: Solver, question: Head) -> Expr | None:
    x = _only(solver.model, question)
    if x and x.law and x.law.name == "StudentT" and question.name in ("quantile", "median"):
        return _quantile(solver, question, x)
    if x is None or x.law is None or question.name not in NAMES or inner_questions(question):
        return None
    q = Question.of(question)
    if x.law.order and (j := _power(x, q)):
        return _by_formula(solver, q, x, j)
    if q.is_plain("P") and (x.law.order or integer(x.args[0]) not in _INTEGRATED):
        start, value = len(solver.w.entries), solver.by_methods(question, [by_tables])
        if solver.is_last:
            shown.rounded(solver.w, FROM_TABLES)
            _look_up_at_once(solver.w, start, q, x)
        return value
    return None


TOPIC = Topic(answers=_answers)
