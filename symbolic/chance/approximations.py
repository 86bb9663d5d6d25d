"""The normal and the Poisson approximation to a chance. Each is cited, and no bound on its error is claimed."""

import functools
from typing import NamedTuple

from flint import fmpq

from symbolic.chance import closure, listing, means
from symbolic.chance.defined import check_defined
from symbolic.chance.definition import makes_up
from symbolic.chance.distributions import BY_SPELLING, NORMAL
from symbolic.chance.laws import always
from symbolic.chance.model import Model
from symbolic.chance.multivariate.multinomial import Category
from symbolic.chance.question import Question, ask, inner_questions
from symbolic.chance.regions import partition
from symbolic.chance.restating import one_quantity, with_letter
from symbolic.chance.samples import families, known
from symbolic.chance.samples.statistic import RANKED, Statistic
from symbolic.chance.solver import Solver
from symbolic.chance.tables import Tabled
from symbolic.chance.topic import Topic
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.working import FAILURES
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Num, Rel, Sym, call, lift, relation
from symbolic.kernel.logic.condition import atoms
from symbolic.methods.cases import Impossible, NoValue
from symbolic.notation.prose import Prose, prose
from symbolic.numeric import digits

BY_NORMAL = Law(
    "the normal approximation{}", "the normal approximation, with no bound on its error"
)
BY_POISSON = Law(
    "the Poisson approximation", "the Poisson approximation, with no bound on its error"
)
MAX_EXACT = 3000  # values, for the exact chance to be worked out too
PLACES = 4


class Grid(NamedTuple):
    """Every value is the offset plus a whole multiple of the step."""

    step: Expr = ONE
    offset: Expr = ZERO


def _kind(question: Head) -> str:
    chance, *options = question.args
    if not isinstance(chance, Head) or chance.name != "P" or Question.of(chance).given is not None:
        raise InputError("approx takes a chance with no condition, such as P(X <= 40)")
    kinds = [
        str(x.children[0]).lower() if x.children[:1] == x.children != () else "" for x in options
    ]
    if not set(kinds) <= {"corrected", "poisson"}:
        raise InputError("after its chance, approx may have the word corrected or Poisson")
    return kinds[0] if kinds else "normal"


def is_corrected(e: Expr) -> bool:
    """Does it ask for a continuity correction?"""
    return any(x.name == "approx" and _kind(x) == "corrected" for x in e.find(Head))


def phrase(question: Head) -> Prose:
    """How a problem asks for it."""
    wording = {
        "normal": "Use the normal approximation to estimate {}",
        "corrected": "Use the normal approximation, with the continuity correction, to estimate {}",
        "poisson": "Use the Poisson approximation to estimate {}",
    }
    return prose(wording[_kind(question)], question.args[0])


def _gcd(numbers: list[fmpq]) -> fmpq:
    return functools.reduce(lambda a, b: a.gcd(b), numbers, fmpq(0))


def _grid(model: Model, g: Expr) -> Grid | None:
    """None if the quantity is not known to have one. A variable with no law is taken to be whole."""
    x = model.variable(g)
    if isinstance(x, Statistic) and x.kind in ("sum", "mean", "member", *RANKED):
        if (one := _grid(model, x.body)) is None or x.kind in ("member", *RANKED):
            return one
        if x.kind == "sum":
            return Grid(one.step, computed(x.size * one.offset))
        return Grid(computed(one.step / x.size), one.offset)
    variables = model.among(g)
    tables = {y.names if isinstance(y, Tabled) else y.name for y in variables}
    outcomes = variables[0].outcomes() if len(tables) == 1 else []
    values = [rational(tree.substitute(g, at)) for at in outcomes]
    numbers = [each for each in values if each is not None]
    if len(values) == len(numbers) > 0:
        return Grid(lift(_gcd([each - numbers[0] for each in numbers])), lift(numbers[0]))
    if x is not None:
        return Grid() if x.is_discrete or not x.has_law else None
    parts = means.combination(model, g)
    if list(parts.multiples) == [g]:
        return Grid() if Context(model.context.assumed | model.support(g)).is_whole(g) else None
    for y in variables:
        if isinstance(y, Category) and g.free.issuperset(y.names):  # their total is fixed
            rest = y.trials - tree.total(Sym(name) for name in y.names if name != y.name)
            return _grid(model, computed(tree.substitute(g, {y.name: rest})))
    tallies = [y.letter for y in variables if isinstance(y, Statistic) and y.kind == "count"]
    if len({parts.multiples.get(y) for y in tallies}) > 1 and not model.are_independent(*tallies):
        return None  # so may be theirs, which widens the gaps
    grids = [(c, grid) for term, c in parts.multiples.items() if (grid := _grid(model, term))]
    steps = [step for c, grid in grids if (step := rational(c * grid.step)) is not None]
    if len(steps) < len(parts.multiples):
        return None
    offset = tree.total((parts.constant, *(c * grid.offset for c, grid in grids)))
    return Grid(lift(_gcd(steps)), computed(offset))


def _corrected(model: Model, grid: Grid, event: Expr, y: Sym) -> tuple[Expr, list[Hypothesis]]:
    """Each run of values is widened by half a step at either end."""
    index = Random(y.name, None, (), True, ONE, -INFINITY, INFINITY)
    model = model.with_variables([*model.variables.values(), index])

    def value(j: Expr) -> Expr:
        return tree.total((tree.product((grid.step, j)), grid.offset))

    within = tree.substitute(event, {y.name: value(y)})
    cells, runs = partition(model, [index], ONE, within), []
    for (span,) in (cell.spans for cell in cells.cells):
        if span.stride > 1:
            raise Impossible(prose("a correction needs runs of values, but {} has gaps", event))
        sides: list[Expr] = [y]
        if span.low != -INFINITY:
            sides.insert(0, _decimal(value(span.low - ONE / 2)))
        if span.high != INFINITY:
            sides.append(_decimal(value(span.high + ONE / 2)))
        if sides[1:] == [y]:
            runs.append(relation(y, ">", sides[0]))
        else:
            runs.append(Rel(("<",) * (len(sides) - 1), tuple(sides)) if sides[1:] else tree.TRUE)
    return tree.joined("or", runs), list(makes_up(model, cells, within, y))


def _decimal(e: Expr) -> Expr:
    """44.5, and not 89/2."""
    number = rational(e)
    if number is None or number.q != 2:
        return computed(e)
    size = Num(5 * abs(int(number.p)), 1)
    return size if number > 0 else -size


class _Unworked(Solver):
    """A finite sum of numbers is left as it stands."""

    def finish(self, mean: Question | None = None) -> None:
        sums = self.w.line.find(tree.Binder)
        if not all(isinstance(x, tree.Sum) and not tree.is_infinite(x.high) for x in sums):
            super().finish(mean)


def _is_quick(model: Model, g: Expr) -> bool:
    """The exact law is a named count with a short sum, or there are few outcomes."""
    x = model.variable(g) or closure.law_of_sum(model, means.combination(model, g), "#")
    if isinstance(x, Statistic):
        try:
            x = families.family(model, x).random
        except FAILURES:
            return False
    if x is None or x.law is None or model.parents(x):
        return model.has_masses(g) and listing.size(model.with_parents(g.free)) <= MAX_EXACT
    size = rational(x.high - x.low if x.is_bounded else x.mean)
    return x.law is NORMAL or (x.is_discrete and (size or 0) <= MAX_EXACT)


def _say_exact(solver: Solver, chance: Head, g: Expr) -> None:
    w, model, start = solver.w, solver.model, len(solver.w.entries)
    if model.letters(chance) or not _is_quick(model, g):
        return
    with w.trial():
        x = model.variable(g)
        law = known.law_of(solver, x) if isinstance(x, Statistic) else None
        variables = [*model.variables.values(), *filter(None, [law])]
        exact = _Unworked(w, model.with_variables(variables)).answer(chance)
        rounded = digits.fixed(exact, PLACES)
        w.fact(relation(call("abs", exact - rounded), "<=", Num(5, PLACES + 1)))
        w.hide(start)
        # A tiny chance is written with a power of ten.
        unit = "places" if isinstance(rounded, Num) else "significant figures"
        w.say(f"For comparison, the exact chance is {{}} to four {unit}.", rounded)


def _moment(solver: Solver, name: str, g: Expr) -> Expr:
    try:
        return solver.answer(ask(name, g))
    except NoValue:
        raise Impossible(
            prose("the approximation needs {}, which is not finite", ask(name, g))
        ) from None


def _as_typed(model: Model, g: Expr) -> Expr:
    """An error has no page on which a statistic's letter is explained."""
    found = (x for x in model.among(g) if isinstance(x, Statistic))
    return tree.substitute(g, {x.name: x.formula_as_typed for x in found})


def _is_count(model: Model, g: Expr) -> bool:
    """A Poisson variable takes every whole value from 0, so there may be no gaps."""
    if (grid := _grid(model, g)) is None or not all(map(model.context.is_whole, grid)):
        return False
    return integer(grid.step) in (0, 1) and model.surely(g, ">=")


def _rare_count(solver: Solver, whole: Expr, g: Expr, event: Expr, y: Sym) -> tuple[Expr, Expr]:
    """X and 20 - X give different approximations. The count of rare things has the least mean."""
    w, model, events = solver.w, solver.model, {g: event}
    for total in whole.find(tree.Add):
        if model.among(total) and not model.among(rest := with_letter(model, whole, total, y)):
            events[total] = rest
    counts = [each for each in events if _is_count(model, each)]
    if not counts:
        cause = "the Poisson approximation is for a count, and {} may not be one"
        raise Impossible(prose(cause, _as_typed(model, g)))
    least = counts[0]
    if counts[1:]:
        before = w.copy()
        mean = {each: _moment(solver, "E", each) for each in counts}
        w.restore(before)
        for each in counts[1:]:
            if w.holds(relation(mean[least], "<=", mean[each])):
                continue
            if not w.holds(relation(mean[each], "<=", mean[least])):
                cause = "the Poisson approximation is for the rarer of {} and {}: say whether {}"
                both = (_as_typed(model, x) for x in (least, each))
                raise Impossible(prose(cause, *both, relation(mean[each], "<", mean[least])))
            least = each
    return least, events[least]


def _poisson(solver: Solver, g: Expr, y: Sym) -> tuple[Random, list[Hypothesis]]:
    model, mean = solver.model, _moment(solver, "E", g)
    return Random.named(y.name, BY_SPELLING["poisson"], (mean,)), [always(model, g, ">=", ZERO)]


def _normal(solver: Solver, g: Expr, y: Sym) -> tuple[Random, list[Hypothesis]]:
    mean, variance = (_moment(solver, name, g) for name in ("E", "Var"))
    solver.require(spread := relation(variance, ">", 0), prose("{} has variance 0", g))
    return Random.named(y.name, NORMAL, (mean, variance)), [Hypothesis(spread)]


def _names_one_value(event: Expr) -> bool:
    """As X = 5 does, or 5 <= X <= 5."""
    found = list(atoms(event))
    weak = [each.sides[:: 1 if each.ops == ("<=",) else -1] for each in found if "=" in each.ops[0]]
    return any(x.ops in (("=",), ("!=",)) for x in found) or any(x[::-1] in weak for x in weak)


def _answers(solver: Solver, question: Head) -> Expr | None:
    if question.name != "approx":
        return None
    w, kind, chance = solver.w, _kind(question), question.args[0]
    assert isinstance(chance, Head)
    check_defined(solver, chance)
    values = {each: solver.answer(each) for each in inner_questions(chance)}
    model, whole = solver.model, tree.replaced(chance.args[0], values)
    y = model.new_letter("WVT", *whole.free)
    if whole.free & model.events or (found := one_quantity(model, whole, y)) is None:
        cause = "approx needs one variable or sum compared with constants, not {}"
        raise Impossible(prose(cause, whole))
    g, event = _rare_count(solver, whole, *found, y) if kind == "poisson" else found
    new, hypotheses = (_poisson if kind == "poisson" else _normal)(solver, g, y)
    if kind != "normal" and not all(x.has_law for x in model.with_parents(g.free)):
        w.say("This approximation takes each variable to have whole values.")
    if kind == "corrected":
        if (grid := _grid(model, g)) is None:
            cause = "{} is not known to go in equal steps, so it has no correction"
            raise Impossible(prose(cause, _as_typed(model, g)))
        event, runs = _corrected(model, grid, event, y)
        hypotheses += runs
    elif kind == "normal" and _names_one_value(event):
        cause = "one value needs the correction: write approx({}, corrected)"
        raise Impossible(prose(cause, chance))
    is_boxed = solver.open == [solver.boxed]
    if event in (tree.TRUE, tree.FALSE) and kind == "corrected":  # there is no end to move
        value: Expr = ONE if event == tree.TRUE else ZERO
        which = "every" if event == tree.TRUE else "no"
        reason = prose(f", as the event holds for {which} value of {{}}", g)
        w.cite(chance, Move(value, BY_NORMAL, reason), hypotheses, "~=")
    else:
        w.say(
            "Take {}, which has the same mean{}.",
            relation(y, "~", new.described),
            "" if kind == "poisson" else " and variance",
        )
        near = ask("P", event)
        move = Move(
            near, BY_NORMAL, ", with the continuity correction" if kind == "corrected" else ""
        )
        if kind == "poisson":
            move = Move(near, BY_POISSON)
        w.cite(chance, move, hypotheses, "~=")
        with solver.including(new):
            value = Solver(w, solver.model, near if is_boxed else None).answer(near)
    if is_boxed:
        _say_exact(solver, chance, g)
    w.start(value, question)
    return value


def boxed(asked: Expr, value: Expr) -> Rel | None:
    """An approximation is boxed as one."""
    if isinstance(asked, Head) and asked.name == "approx":
        return relation(asked.args[0], "~=", value)
    return None


TOPIC = Topic(answers=_answers)
