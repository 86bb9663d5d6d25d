"""The mass or the distribution function of a discrete quantity: as a table, or in cases."""

import itertools
from collections import ChainMap, defaultdict
from collections.abc import Mapping

from flint import fmpq

from symbolic.chance import listing
from symbolic.chance.definition import with_sums_worked
from symbolic.chance.model import Model
from symbolic.chance.question import ask
from symbolic.chance.restating import confirm
from symbolic.chance.shown import MAX_COLUMNS
from symbolic.chance.solver import Solver
from symbolic.chance.transforms import naming
from symbolic.chance.transforms.densities import Asked
from symbolic.chance.transforms.pieces import Piece
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, TRUE, ZERO, Expr, Head, lift, relation
from symbolic.methods import cases
from symbolic.methods.forms import forms
from symbolic.pages.model import Table
from symbolic.search.tactics import edges

MAX_VALUES = 40
MAX_OUTCOMES = 5000
LISTED = Law("definition, {}", "the definition of a mass or a distribution function", defines=True)

Chances = dict[fmpq, Expr]


def _choices(x: Random) -> list[Mapping[str, Expr]]:
    if (
        x.has_mass
        and (values := x.values()) is not None
        and len(values[: MAX_VALUES + 1]) <= MAX_VALUES
    ):
        return [{x.name: lift(k)} for k in values]
    return x.outcomes()


def _values(model: Model, g: Expr) -> list[fmpq]:
    """Those that it seems to take, if they are few."""
    choices = itertools.product(*map(_choices, model.among(g)))
    points = list(itertools.islice(choices, MAX_OUTCOMES + 1))
    found = {rational(tree.substitute(g, dict(ChainMap(*map(dict, at))))) for at in points}
    if None in found or len(found) > MAX_VALUES or len(points) > MAX_OUTCOMES:
        return []
    return sorted(x for x in found if x is not None)


def _by_listing(solver: Solver, asked: Asked) -> Chances | None:
    model, about = solver.model, tree.Add((asked.g, asked.given or TRUE))
    variables = model.with_parents(about.free)
    if not model.has_masses(about) or not about.free <= set(model.variables):
        return None
    if listing.size(variables) > MAX_OUTCOMES:
        return None
    groups = defaultdict(list)
    for each in listing.outcomes(tuple(variables), asked.g, asked.given or TRUE):
        groups[each.value].append(each._replace(value=fmpq(1)))
    values = sorted(x for x in groups if isinstance(x, fmpq))
    if not len(values) == len(groups) <= MAX_VALUES:
        return None
    below = solver.answer(ask("P", asked.given)) if asked.given else ONE
    return {x: listing.mean(groups[x]) / below for x in values}


def _each_value(solver: Solver, asked: Asked) -> Table | None:
    """For a function of one named variable: its mass at each value, with the numbers put in."""
    w, (x, *others) = solver.w, solver.model.with_parents(asked.g.free)
    values = x.values() if x.law and x.has_mass and not others and not asked.given else None
    if values is None or values[MAX_COLUMNS:] or not uses(x.mass, "binomial"):
        return None
    columns = list(dict.fromkeys((x.letter, asked.g)))
    with w.trial():
        rows = []
        for at in ({x.name: lift(k)} for k in values):
            mass = with_sums_worked(tree.substitute(x.mass, at))
            chance = w.fact(relation(mass, "=", forms(mass, w.context)[0]))
            cells = (computed(tree.substitute(e, at)) for e in columns)
            rows.append((*((e,) for e in cells), (chance,)))
        return Table((*((e,) for e in columns), ("Chance",)), tuple(rows))
    return None


def table(solver: Solver, asked: Asked) -> tuple[Chances, list[Hypothesis]] | None:
    """Each value with its chance. The kernel proves that these total 1, so none is left out."""
    w, model = solver.w, solver.model
    literal = _by_listing(solver, asked)
    if literal is None:
        each = {x: relation(asked.g, "=", lift(x)) for x in _values(model, asked.g)}
        start = len(w.entries)
        literal = {x: solver.answer(ask("P", e, given=asked.given)) for x, e in each.items()}
        w.hide(start)
    if not literal:
        return None
    found = {x: forms(e, w.context)[0] for x, e in literal.items()}
    hypotheses = [Hypothesis(relation(literal[x], "=", e)) for x, e in found.items()]
    found = {x: e for x, e in found.items() if e != ZERO}
    w.calculations = ()
    w.fact(relation(tree.total(found.values()), "=", 1))
    worked = _each_value(solver, asked)
    w.entries += [worked] if worked else []
    if len(found) <= MAX_COLUMNS + 2 and not (worked and len(worked.rows) == len(found)):
        header = ((asked.subject,), *((lift(x),) for x in found))
        w.entries.append(Table(header, ((("Chance",), *((e,) for e in found.values())),)))
    return found, hypotheses


def from_table(solver: Solver, question: Head, asked: Asked) -> Expr | None:
    if (found := table(solver, asked)) is None:
        return None
    w, (chances, hypotheses), y = solver.w, found, asked.y
    parts: list[Expr] = []
    total: Expr = ZERO
    for x, chance in chances.items():
        if question.name == "pmf":
            parts += [chance, relation(y, "=", lift(x))]
            continue
        below = relation(y, "<", lift(x))
        parts += [
            total,
            relation(parts[-1].children[-1], "<=", y, "<", lift(x)) if parts else below,
        ]
        before, total = total, forms(total + chance, w.context)[0]
        hypotheses.append(Hypothesis(relation(before + chance, "=", total)))
    value = tree.Cases((*parts, ZERO if question.name == "pmf" else ONE))
    middle = list(chances)[len(chances) // 2]
    confirm(
        solver.model,
        ask("P", relation(asked.g, "=", lift(middle)), given=asked.given),
        chances[middle],
    )
    w.cite(question, Move(value, LISTED, "from the chance of each value"), hypotheses)
    return value


def _say_law(solver: Solver, asked: Asked, found: list[cases.Case]) -> None:
    positive = [case for case in found if case.value != ZERO]
    value, k = positive[0].value, asked.y
    if positive[1:] or not isinstance(value, Expr) or value.has(tree.Binder):
        return
    context = positive[0].working.current
    ends = edges(context.domain(value + k), k.name)
    low, high = (
        next((computed(e) for e in ends if context.holds(relation(k, op, e))), far)
        for op, far in ((">=", -INFINITY), ("<=", INFINITY))
    )
    tops = [x.args[0] for x in value.find(tree.Call) if x.name == "binomial" and x.args[1] == k]
    if tops and high == INFINITY and k.name not in tops[0].free:
        low, high = ZERO, tops[0]
    # A standard mass has total 1 on its range, so it need only be shown that all that range is in the case.
    inside = Random(k.name, None, (), True, value, low, high).support()
    with solver.w.given(*inside):
        is_all = all(map(solver.w.holds, positive[0].conditions))
    if is_all and low != -INFINITY:
        naming.say_law(solver.w, asked.subject, Piece(low, high, value), k, is_discrete=True)


def in_cases(solver: Solver, question: Head, asked: Asked) -> Expr:
    """From the chance of g = k or of g <= k, for each case of the letter."""
    w, op, y = solver.w, "=" if question.name == "pmf" else "<=", asked.y
    chance = ask("P", relation(asked.g, op, y), given=asked.given)

    def work(values: Mapping[str, Expr]) -> Expr:
        there = tree.substitute(chance, values)
        assert isinstance(there, Head)
        value = solver.answer(there)
        confirm(solver.model, there, value)
        return value

    w.calculations, outer = (), w.context
    letters = solver.model.letters(chance) | {y.name}
    found = cases.in_cases(w, cases.Task(work, letters))
    for case in found:
        if isinstance(case.value, Exception):
            raise case.value
        if case.is_narrowed:
            raise NotApplicable("not every case has been worked out")
    if len(found) == 1 and not found[0].joined:
        w.restore(found[0].working)
    else:
        cases.present_all(w, chance, found)
    w.context, w.calculations = outer, ()
    if question.name == "pmf" and w.context.is_whole(y) and any(x.value != ZERO for x in found):
        _say_law(solver, asked, found)
    return w.cite(question, Move(cases.formula(found), LISTED, "with the cases together"), ()).line
