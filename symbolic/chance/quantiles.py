"""Quantiles and medians: the least x with P(X ≤ x) ≥ p."""

import bisect
import itertools
import math
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from flint import fmpq

from symbolic.chance.defined import check_defined
from symbolic.chance.model import Model
from symbolic.chance.question import ask
from symbolic.chance.solver import Solver
from symbolic.chance.tables import Tabled
from symbolic.chance.topic import Topic
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Head, Rel, lift, relation
from symbolic.methods import cases
from symbolic.methods.forms import simplify
from symbolic.methods.solving import single
from symbolic.methods.solving.unknown import Unknown
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.numeric import digits
from symbolic.search.tactics import approximately

MAX_ADDED = 20_000  # masses, on the way to a quantile
MAX_LISTED = 5000  # outcomes, of a quantity that is not whole
MAX_PLACES = 10
HALF = tree.ONE / tree.TWO


def _steps_over(before: Expr, p: Expr, at: Expr) -> Iterator[Hypothesis]:
    """The chances of being below a value, and of being at most that value."""
    yield Hypothesis(relation(before, "<", p))
    yield Hypothesis(relation(p, "<=", at))


def _inside(p: Expr) -> Iterator[Hypothesis]:
    yield from (Hypothesis(link) for link in relation(0, "<", p, "<", 1).links())


STEP = Law("the least value with {}", "the definition of a quantile", _steps_over, defines=True)
ROOT = Law("the only value with {}", "the definition of a quantile", _inside, defines=True)


def _guess(model: Model, e: Expr, p: Expr) -> int | None:
    """Where the masses of a plain count first add up to p."""
    x, level = model.variable(e), approximately(p)
    if x is None or level is None or not x.has_mass or x.mass.free - {x.name}:
        return None
    if (low := integer(x.low)) is None:
        return None
    values = range(low, low + MAX_ADDED)
    totals = itertools.accumulate(approximately(x.mass, {x.name: fmpq(k)}) or 0 for k in values)
    return next(
        (k for k, total in zip(values, totals, strict=True) if total >= level - 1e-12), None
    )


def _outcomes(x: Random) -> list[Mapping[str, Expr]]:
    values = x.values() if x.has_mass else None
    if values is None or values.stop - values.start > MAX_LISTED:
        return x.outcomes()
    return [{x.name: lift(k)} for k in values]


def _fractions(model: Model, e: Expr) -> list[fmpq]:
    """In order, the values that it may take, if they are few and not all whole."""
    each = [_outcomes(x) for x in model.among(e)]
    if math.prod(map(len, each)) > MAX_LISTED:
        return []
    points = (dict(ChainMap(*map(dict, at))) for at in itertools.product(*each))
    values = {x for at in points if (x := rational(tree.substitute(e, at))) is not None}
    return sorted(values) if any(x.q > 1 for x in values) else []


def _searched(solver: Solver, e: Expr, p: Expr) -> int | fmpq:
    """By doubling and halving, with working that is then rubbed out."""
    w, level = solver.w, approximately(p)

    def reaches(k: int | fmpq) -> bool:
        before = w.copy()
        chance = approximately(solver.answer(ask("P", relation(e, "<=", lift(k)))))
        w.restore(before)
        if chance is None or level is None:
            raise NotApplicable("a quantile of a count needs numbers")
        return chance >= level - 1e-12

    if values := _fractions(solver.model, e):
        return values[bisect.bisect_left(values[:-1], True, key=reaches)]
    low, high = -1, 1
    while reaches(low):
        low, high = 2 * low, low
    while not reaches(high):
        low, high = high, 2 * high + 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    return high


def _beside(w: Working, chance: Head, op: str, p: Expr) -> Rel:
    """With enough places to show on which side of the level it is, or else exactly."""
    value = w.context.expanded(chance)
    if w.holds(relation(value, "=", p)):
        return relation(chance, "=", p)
    if value in (tree.ZERO, tree.ONE):
        return relation(chance, "=", value)
    for places in range(4, MAX_PLACES + 1):
        if w.holds(relation(rounded := digits.fixed(value, places), op, p)):
            return relation(chance, "~=", rounded)
    return relation(chance, "=", value)


def _of_count(solver: Solver, question: Head, e: Expr, p: Expr) -> Expr:
    w, guess = solver.w, _guess(solver.model, e, p)
    k = _searched(solver, e, p) if guess is None else guess
    chances = [ask("P", relation(e, op, lift(k))) for op in ("<", "<=")]
    for chance in chances:
        solver.answer(chance)
    below, up_to = map(w.context.expanded, chances)
    if not all(w.holds(each.relation) for each in _steps_over(below, p, up_to)):
        raise NotApplicable("the chance does not step over the level at that value")
    before, at = _beside(w, chances[0], "<", p), _beside(w, chances[1], ">=", p)
    w.say("So {} is below {}, and {} is not.", before, p, at)
    move = Move(
        lift(k),
        STEP,
        relation(ask("P", relation(e, "<=", solver.model.new_letter("xkc"))), ">=", p),
    )
    return w.cite(question, move, _steps_over(chances[0], p, chances[1])).line


def _chance(solver: Solver, question: Head, values: object) -> Expr:
    return solver.answer(question)


def _only_rising(x: Unknown, start: int, found: list[cases.Case], goal: Rel, root: Rel) -> None:
    """Print only the case that holds the root. The others, which show it is the only one, stay as evidence."""
    w, at = x.w, {str(root.sides[0]): root.sides[1]}

    def holds_root(case: cases.Case) -> bool:
        put = (Rel(r.ops, tuple(tree.substitute(e, at) for e in r.sides)) for r in case.conditions)
        return all(map(w.holds, put))

    case = next((each for each in found if not each.joined and holds_root(each)), None)
    if case is None or not isinstance(case.value, Expr) or case.value.free.isdisjoint(at):
        raise NotApplicable("no one case holds the root")
    w.hide(start)
    w.say("For {},", listed(cases.described(case)))
    w.entries += case.working.entries[start:]
    w.say("Now solve {}.", goal)
    roots = single.solve(x, relation(case.value, "=", goal.sides[1])).pieces
    if not all(each.is_point for each in roots):
        raise NotApplicable("the formula has no plain roots")
    if roots[1:]:
        w.say("Only {} lies in the range above.", root)


def _of_continuous(solver: Solver, question: Head, e: Expr, p: Expr) -> Expr:
    """If P(X ≤ c) = p at just one c, then no smaller value reaches p, since the chance never falls."""
    w, c, outer = solver.w, solver.model.new_letter("cmxt"), solver.w.context
    chance, start = ask("P", relation(e, "<=", c)), len(w.entries)
    w.context = replace(outer, assumed=outer.assumed | Assumptions(((c.name, False),)))
    found = cases.in_cases(
        w,
        cases.Task(
            partial(_chance, solver, chance), frozenset((c.name,)).union(solver.model.letters(e))
        ),
    )
    if not all(case.is_solved and not case.is_narrowed for case in found):
        raise NotApplicable("the distribution function was not found")
    context = w.context
    if len(found) == 1 and not found[0].joined:
        w.restore(found[0].working)
    else:
        cases.present_all(w, chance, found)
    w.context = context
    w.say("Now solve {}.", relation(chance, "=", p))
    x = Unknown(w, c, any(number.places for number in p.find(tree.Num)))
    roots = single.solve(x, relation(cases.formula(found), "=", p)).pieces
    if len(roots) != 1 or not roots[0].is_point:
        raise NotApplicable("the quantile is not one root")
    if found[1:]:
        with w.trial():
            _only_rising(x, start, found, relation(chance, "=", p), relation(c, "=", roots[0].low))
    w.context = outer
    w.cite(question, Move(roots[0].low, ROOT, relation(chance, "=", p)), _inside(p))
    if uses(w.line, "log"):
        simplify(w)
    return w.line


def answers(solver: Solver, question: Head) -> Expr | None:
    if question.name not in ("quantile", "median"):
        return None
    e, p = (*question.args, HALF)[:2]
    variables = solver.model.among(e)
    if isinstance(e, tree.Rel) or not variables or solver.model.among(p):
        raise InputError(f"{question.name} takes a random quantity, as in quantile(X, 0.9)")
    for link in relation(0, "<", p, "<", 1).links():
        solver.require(
            link,
            prose("there is no quantile: its level {} must lie strictly between 0 and 1", p),
        )
    check_defined(solver, ask("E", e))
    if all(x.is_discrete or isinstance(x, Tabled) for x in variables):
        return _of_count(solver, question, e, p)
    return _of_continuous(solver, question, e, p)


TOPIC = Topic(answers=answers)
