"""The sum or integral that an expectation or a probability is, by definition."""

import itertools
import math
from collections.abc import Iterator, Sequence

from flint import fmpq

from symbolic.chance import events
from symbolic.chance.model import Model, Random
from symbolic.chance.regions import Regions, Span
from symbolic.derivation.moves import gap
from symbolic.expr import tree
from symbolic.expr.evaluate import Evaluator, integer, rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sym, lift
from symbolic.kernel.logic.domain import Domain
from symbolic.search.tactics import approximately
from symbolic.worked.forms import merged

MAX_OUTCOMES = 50_000
MAX_WRITTEN = 3
MAX_VALUES = 24  # terms in the sum that lists them


def _letters(variables: Sequence[Random], taken: frozenset[str]) -> dict[str, Expr]:
    """x for X, and k for the first count."""
    found: dict[str, Expr] = {}
    for x in variables:
        choices = [*"kjil"] if x.is_discrete else [x.name.lower(), *"xyzuvw"]
        used = taken | {str(each) for each in found.values()} | {"e"}
        found[x.name] = Sym(next((c for c in choices if c not in used), tree.fresh("x", used)))
    return found


def _term(body: Expr, x: Random, value: Expr) -> Expr:
    """One value's share. A lone binomial coefficient is left to be seen."""
    mass, rest = (tree.substitute(e, {x.name: value}) for e in (x.mass, body))
    if body == ONE and not mass.free and uses(mass, "binomial", "factorial"):
        return _bracket_free(mass)
    factors = [computed(each, 1000) for each in (mass, *tree.factors_of(rest))]
    return ZERO if ZERO in factors else tree.product(factors)


def _bracket_free(e: Expr) -> Expr:
    return computed(e) if isinstance(e, tree.Add) else e.map(_bracket_free)


def _nested(body: Expr, cell: Sequence[Span], letters: dict[str, Expr]) -> Expr:
    for span in reversed(cell):
        x, index = span.variable, letters[span.variable.name]
        count = (
            gap(span.high + 1, span.low) if x.is_discrete and span.high != tree.INFINITY else None
        )
        if count is not None and (count == 1 or count <= MAX_WRITTEN and not body.has(tree.Binder)):
            values = (tidy(span.stride * (span.low + i) + span.offset) for i in range(count))
            body = tree.total(_term(body, x, value) for value in values)
            continue
        parts = (x.mass, body) if body.has(tree.Binder) else (body, x.mass)
        term = tidy(
            tree.substitute(tree.Mul(parts), {x.name: tidy(span.stride * index + span.offset)})
        )
        term = term if x.is_discrete else merged(term)
        body = (tree.Sum if x.is_discrete else tree.Integral)(term, str(index), span.low, span.high)
    return body


def defined_as(
    model: Model, g: Expr, event: Expr | None, known: Domain, taken: frozenset[str]
) -> Expr:
    """The mean of g, counting only the outcomes in the event."""
    random, whole = frozenset(model.variables), tree.Add((g, event or ZERO))
    variables = model.with_parents(g.free) + model.with_parents(whole.free)
    variables = list(dict.fromkeys(variables))
    counts_first = sorted(variables, key=lambda x: not x.is_discrete)
    variables = variables if any(map(model.parents, variables)) else counts_first
    regions, letters = Regions(model, variables, known), _letters(variables, taken | known.names)
    terms = [
        _nested(form, cell, letters)
        for (form, where), alternative in itertools.product(
            events.pieces(g, random), events.alternatives(event, random) if event else [[]]
        )
        for cell in sorted(
            regions.cells([*where, *alternative]),
            key=lambda c: approximately(c[0].low) or 0 if c else 0,
        )
    ]
    return tree.total(terms)


def _outcomes(
    variables: Sequence[Random], point: dict[str, fmpq], chance: fmpq
) -> Iterator[tuple[dict[str, fmpq], fmpq]]:
    if not variables:
        yield point, chance
        return
    x, evaluator = variables[0], Evaluator(1000)
    low, high = (int(evaluator.value(end, point)) for end in (x.low, x.high))  # type: ignore[arg-type]
    for k in range(low, high + 1):
        here = {**point, x.name: fmpq(k)}
        mass = evaluator.value(x.mass, here)
        assert isinstance(mass, fmpq)
        yield from _outcomes(variables[1:], here, chance * mass) if mass else ()


def _holds(event: Expr, point: dict[str, fmpq]) -> bool:
    event = events.spelled_out(event)
    if event.ops[0] in ("and", "or"):
        return (all if event.ops[0] == "and" else any)(_holds(side, point) for side in event.sides)
    return Evaluator(1000).is_true(event, point)


def by_listing(model: Model, g: Expr, event: Expr | None) -> Expr | None:
    """For a few independent variables with few values: each value of g times its chance."""
    whole = tree.Add((g, event or ZERO))
    variables = model.with_parents(whole.free)
    counts = [
        integer(x.high - x.low + 1) if x.is_discrete and x.high != tree.INFINITY else None
        for x in variables
    ]
    exact = all(
        x.mass.free <= {x.name} and rational(tree.substitute(x.mass, {x.name: x.low})) is not None
        for x in variables
    )
    plain = whole.free <= set(model.variables) and not uses(g, "sqrt", "exp", "log", "sin", "cos")
    if (
        len(variables) < 2
        or not all(counts)
        or math.prod(filter(None, counts)) > MAX_OUTCOMES
        or not exact
        or not plain
    ):
        return None
    found: dict[tuple[fmpq, fmpq], int] = {}
    for point, chance in _outcomes(variables, {}, fmpq(1)):
        if event is None or _holds(event, point):
            value = Evaluator(1000).value(g, point)
            if not isinstance(value, fmpq):
                return None
            found[value, chance] = found.get((value, chance), 0) + 1
    if g == ONE and len(found) <= MAX_VALUES:
        return tree.total(
            tree.product((lift(count), lift(chance))) for (_, chance), count in found.items()
        )
    masses: dict[fmpq, fmpq] = {}
    for (value, chance), count in sorted(found.items()):
        masses[value] = masses.get(value, fmpq(0)) + count * chance
    if len(masses) > MAX_VALUES:
        return lift(sum((value * mass for value, mass in masses.items()), fmpq(0)))
    below = math.lcm(*(int(chance.q) for _, chance in found))
    return tree.total(
        tree.Mul((lift(x), lift(mass * below) / below)) for x, mass in masses.items() if x
    )
