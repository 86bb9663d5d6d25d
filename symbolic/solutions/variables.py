"""What the solution of an exercise in probability can do besides: be simulated, and be plotted."""

from collections.abc import Mapping
from functools import partial
from typing import Any, cast

from flint import fmpq

from symbolic.chance.constants import solved_in
from symbolic.chance.joint.variable import Jointly
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, questions
from symbolic.chance.samples.ways import as_chances
from symbolic.chance.transforms.topic import meaning
from symbolic.chance.venn import playing
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Head
from symbolic.kernel import in_domain
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions
from symbolic.notation.reading.setting import setting
from symbolic.pages import drawing
from symbolic.pages.charts import Chart
from symbolic.pages.derivation import Derivation
from symbolic.pages.model import Illustration, Tree
from symbolic.pages.simulation import Simulation
from symbolic.search.tactics import approximately

Values = Mapping[Any, object]


def _domain(d: Derivation, model: Model, e: Expr) -> Domain:
    letters = tree.total(map(tree.Sym, sorted(model.letters(e))))
    return setting(letters, model.context.assumed | d.working.context.assumed).domain


def _point(domain: Domain, values: Values) -> dict[str, fmpq]:
    given = {
        str(reader.expression(name)): rational(reader.expression(x)) for name, x in values.items()
    }
    if missing := sorted(name for name in domain.names if given.get(name) is None):
        raise InputError(
            f"this needs numbers: give a fraction or decimal for {', '.join(missing)}, "
            f"as in values={{'{missing[0]}': 1}}"
        )
    point = {name: x for name, x in given.items() if name in domain.names and x is not None}
    if not in_domain(domain, point):
        raise InputError("these values do not meet the conditions on the letters")
    return point


def _solved(d: Derivation, model: Model, e: Expr, values: Values | None) -> tuple[Model, Expr]:
    """A letter that the givens fix has its value, and no other."""
    solved = solved_in(assumptions(d.working.domain))
    for name, x in (values or {}).items():
        own = solved.get(str(reader.expression(name)))
        if own is not None and rational(own) != rational(reader.expression(x)):
            raise InputError(f"what is given makes {name} = {own}, so leave it out of the values")
    return (model.at(solved), tree.substitute(e, solved)) if solved else (model, e)


def _played(d: Derivation, e: Expr) -> Expr:
    """A mean inside an event is a number."""
    return tree.replaced(e, {each: each.map(d.working.context.expanded) for each in questions(e)})


def _simulate(
    d: Derivation, model: Model, e: Expr, trials: int, seed: int, values: Values
) -> Simulation:
    from symbolic.chance.estimate import estimate

    model, e = _solved(d, model, e, values)
    e = tree.replaced(e, {x: meaning(x) or x for x in questions(e)})
    if unplayed := next((x.name for x in questions(e) if x.name not in NAMES), None):
        raise InputError(f"{unplayed}(...) cannot be simulated: ask for a chance, such as P(X < 1)")
    point, result = _point(_domain(d, model, e), values), d.working.results.get("value")
    exact = None if result is None or tree.is_infinite(result) else approximately(result, point)
    if exact is None:
        raise InputError("there is no finite value to compare a simulation with")
    letters = {name: float(x) for name, x in point.items()}
    if e.free & model.events:
        at = {name: tree.lift(x) for name, x in point.items()}
        model, e = playing.as_variables(model.at(at), tree.substitute(e, at))
        found = estimate(model, e, exact, {}, trials, seed)
        return Simulation(trials, seed, {"value": found}, "The events were drawn by NumPy.")
    found = estimate(model, _played(d, e), exact, letters, trials, seed)
    return Simulation(trials, seed, {"value": found}, "The variables were drawn by NumPy.")


def _chart(d: Derivation, model: Model, e: Expr, values: Values | None = None) -> Chart:
    from symbolic.chance.pictures import chart

    model, e = _solved(d, model, e, values)
    e = tree.replaced(e, {x: x.args[0] for x in questions(e) if x.name == "approx"})
    return chart(model, _played(d, e), _numbers(d, model, e, values))


def _numbers(d: Derivation, model: Model, e: Expr, values: Values | None) -> dict[str, float]:
    from symbolic.chance.sampling import example

    domain = _domain(d, model, e)
    point = _point(domain, values or example(domain) or {})
    return {name: float(x) for name, x in point.items()}


def _graph(d: Derivation, model: Model, e: Head, values: Values | None = None) -> Chart:
    from symbolic.chance.transforms.picture import chart

    model, g = _solved(d, model, e.args[0], values)
    e = Head(e.name, (g, *e.args[1:]))
    return chart(model, e, d.working.results["value"], _numbers(d, model, g, values))


def _region(
    d: Derivation, model: Model, e: Expr, x: Jointly, values: Values | None = None
) -> Chart:
    from symbolic.chance.joint.picture import chart

    model, e = _solved(d, model, e, values)
    x = cast(Jointly, model.variables[x.name])
    q = Question.of(questions(e)[0])
    event = q.subject if q.name == "P" else None
    shown = tree.Add((x.formulas[1], event or x.letter)).free.difference(model.variables)
    return chart(x, event, _numbers(d, model, tree.total(map(tree.Sym, sorted(shown))), values))


def _is_function(d: Derivation, model: Model, e: Expr) -> bool:
    """Has a law been found, as a function of a letter that may be anything?"""
    if not isinstance(e, Head) or e.name not in ("pdf", "cdf", "pmf") or not d.working.results:
        return False
    y, bound = e.args[1], tree.Add(model.context.assumed.relations).free
    return isinstance(y, tree.Sym) and y.name not in bound | model.letters(e.args[0])


def equip(d: Derivation, model: Model, e: Expr) -> None:
    if any(each.name in ("stationary", "longrun", "mle") for each in questions(e)):
        return  # no single run shows these
    e = as_chances(model, e)
    if e.free & model.events:
        d.simulator = partial(_simulate, d, model, e)
        for entry in d.working.entries:
            if isinstance(entry, Tree):
                d.handout.charts["tree"] = partial(drawing.chart, entry, "The tree")
            elif isinstance(entry, Illustration):
                d.handout.charts["venn"] = entry.make
    elif used := model.with_parents(e.free):
        d.simulator = partial(_simulate, d, model, e)
        d.handout.charts["distribution"] = partial(_chart, d, model, e)
        pair = next((x for x in used if isinstance(x, Jointly) and len(x.names) == 2), None)
        if pair is not None and d.working.results:
            d.handout.charts = {"region": partial(_region, d, model, e, pair)} | d.handout.charts
            letters = pair.formulas[1].free.difference(pair.names)
            if letters <= d.working.context.assumed.names:  # none has been solved for
                d.include_plot(optional=True)
        elif isinstance(e, Head) and _is_function(d, model, e):
            d.handout.charts["distribution"] = partial(_graph, d, model, e)
            if not model.letters(e.args[0]):
                d.include_plot(optional=True)
        elif (
            any(each.name == "P" for each in e.find(tree.Head))
            and len(used) == 1
            and used[0].has_mass
            and not model.letters(e)
        ):
            d.include_plot(optional=True)
