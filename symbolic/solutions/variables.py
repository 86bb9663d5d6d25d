"""What the solution of an exercise in probability can do besides: be simulated, and be plotted."""

import itertools
from collections.abc import Mapping
from functools import partial
from typing import Any

from flint import fmpq

from symbolic.chance.model import Model
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr
from symbolic.kernel import in_domain
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.reading import reader
from symbolic.notation.reading.setting import setting
from symbolic.pages.charts import Chart
from symbolic.pages.derivation import Derivation
from symbolic.pages.simulation import Simulation
from symbolic.search.points import witness
from symbolic.search.tactics import approximately

Values = Mapping[Any, object]
_EXAMPLES = {
    True: (10, 4, 6, 2, 20, 1),
    False: ((3, 10), (2, 1), (1, 1), (3, 1), (1, 2), (5, 1), (0, 1)),
}


def _domain(d: Derivation, model: Model, e: Expr) -> Domain:
    letters = tree.total(map(tree.Sym, sorted(model.letters(e))))
    return setting(letters, model.assumed | d.working.context.assumed).domain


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


def _example(domain: Domain) -> dict[str, fmpq]:
    """Values that make a telling picture."""
    names = sorted(domain.names, key=lambda name: (name not in "nm", name))
    choices = (
        [fmpq(*x) if isinstance(x, tuple) else fmpq(x) for x in _EXAMPLES[n in domain.integers]]
        for n in names
    )
    points = (
        dict(zip(names, each, strict=True))
        for each in itertools.islice(itertools.product(*choices), 3000)
    )
    found = next(
        (p for p in points if len(set(p.values())) == len(p) and in_domain(domain, p)), None
    ) or witness(domain)
    return _point(domain, found or {})


def _simulate(
    d: Derivation, model: Model, e: Expr, trials: int, seed: int, values: Values
) -> Simulation:
    from symbolic.chance.sampling import estimate

    point, result = _point(_domain(d, model, e), values), d.working.results.get("value")
    exact = None if result is None or tree.is_infinite(result) else approximately(result, point)
    if exact is None:
        raise InputError("there is no finite value to compare a simulation with")
    found = estimate(model, e, exact, {name: float(x) for name, x in point.items()}, trials, seed)
    return Simulation(trials, seed, {"value": found}, "The variables were drawn by NumPy.")


def _chart(d: Derivation, model: Model, e: Expr, values: Values | None = None) -> Chart:
    from symbolic.chance.pictures import chart

    domain = _domain(d, model, e)
    point = _point(domain, values) if values else _example(domain)
    return chart(model, e, {name: float(x) for name, x in point.items()})


def equip(d: Derivation, model: Model, e: Expr) -> None:
    if model.used:
        d.simulator = partial(_simulate, d, model, e)
        d.handout.charts["distribution"] = partial(_chart, d, model, e)
        if (
            any(each.name == "P" for each in e.find(tree.Head))
            and len(model.used) == 1
            and not model.letters(e)
        ):
            d.include_plot(optional=True)
