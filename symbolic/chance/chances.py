"""Methods for the chance of an event, and the definitions that every question comes down to."""

import math
from collections import Counter
from functools import partial

from flint import fmpq

from symbolic.chance import events, laws, listing, shown
from symbolic.chance.means import groups
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.chance.regions import partition
from symbolic.chance.variable import Random
from symbolic.derivation.law import Move
from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, Expr, Rel, lift, relation

MAX_COMPLEMENT = 5  # terms
MAX_COMPARED = 1500  # outcomes
MAX_TERMS = 24  # in a sum that lists the values
MAX_PATHS = 6  # that are written as products
MAX_WITH_LETTERS = 200  # outcomes


def by_independence(model: Model, q: Question) -> Move | None:
    if not q.is_plain("P"):
        return None
    found = groups(model, tree.parted("and", events.spelled_out(q.subject)))
    if len(found) < 2:
        return None
    return Move(
        tree.product(ask("P", events.both(*each)) for each in found), laws.INDEPENDENT_EVENTS
    )


def _has_short_complement(model: Model, event: Rel) -> bool:
    (op, *more), (a, b, *_) = event.ops, event.sides
    if isinstance(a, tree.Add) and not model.among(shift := tree.Add(a.terms[1:])):
        a, b = a.terms[0], b - shift
    x = model.variable(a)
    if more or x is None or not x.is_discrete or op not in (">", ">=", "!=") or model.among(b):
        return False
    if op == "!=":
        return True
    if x.law is not None and x.high == INFINITY:
        return x.law.name != "Geometric"
    below, above = integer(b - x.low), None if x.high == INFINITY else integer(x.high - b)
    return below is not None and below < (MAX_COMPLEMENT if above is None else above)


def _is_most_outcomes(model: Model, q: Question) -> bool:
    """Are the outcomes outside the event few enough to show, and those in it not?"""
    variables = model.with_parents(q.head.free)
    if len(variables) < 2 or model.letters(q.head) or not model.has_masses(q.head):
        return False
    if listing.size(variables) > MAX_COMPARED:
        return False
    sides = (q.subject, events.negated(q.subject))
    inside, outside = (len(listing.outcomes(tuple(variables), ONE, each)) for each in sides)
    return 0 < outside <= shown.MAX_COLUMNS < inside


def _as_one_value(model: Model, event: Expr) -> Expr:
    """X = 0, for X < 1."""
    x = model.variable(event.children[0]) if isinstance(event, Rel) else None
    if x is None or x.law is None or not x.is_discrete or integer(x.low) is None:
        return event
    lowest = (relation(x.letter, "<", computed(x.low + 1)), relation(x.letter, "<=", x.low))
    return relation(x.letter, "=", x.low) if event in lowest else event


def by_complement(model: Model, q: Question) -> Move | None:
    if not q.is_plain("P"):
        return None
    event = events.spelled_out(q.subject)
    is_union = event.ops[0] == "or" and len(groups(model, list(event.sides))) > 1
    if not (is_union or _has_short_complement(model, event) or _is_most_outcomes(model, q)):
        return None
    other = _as_one_value(model, events.negated(event))
    return Move(1 - ask("P", other), laws.COMPLEMENT, certificate=other)


def _listed(found: list[listing.Outcome], g: Expr) -> Expr:
    """Each value times its chance; or, for an event, each chance times how many outcomes have it."""
    weights = listing.weights(found)
    if any(others or not isinstance(value, fmpq) for value, others in weights):
        terms = (
            (lift(weight), lift(value), *others) for (value, others), weight in weights.items()
        )
        return tree.total(tree.product(map(computed, factors)) for factors in terms)
    counts = Counter(each.chance.number for each in found)
    if g == ONE and len(counts) == 1 and (chance := next(iter(counts))).p == 1:
        return lift(len(found)) / int(chance.q)
    if g == ONE and len(counts) <= MAX_TERMS:
        return tree.total(tree.product((lift(n), lift(chance))) for chance, n in counts.items())
    if len(weights) > MAX_TERMS:
        return listing.mean(found)
    below = math.lcm(*(int(chance.q) for chance in counts))
    masses = sorted((value, weight) for (value, _), weight in weights.items() if value)
    return tree.total(tree.Mul((lift(x), lift(mass * below) / below)) for x, mass in masses)


def _paths(model: Model, variables: list[Random], found: list[listing.Outcome]) -> Expr | None:
    """Where one variable depends on another, each outcome's chance as a product."""
    if not any(map(model.parents, variables)) or not 0 < len(found) <= MAX_PATHS:
        return None
    terms = []
    for each in found:
        at = {x.name: lift(k) for x, k in zip(variables, each.point, strict=True)}
        masses = [rational(tree.substitute(x.mass, at)) for x in variables]
        if None in masses:
            return None
        terms.append(tree.Mul(tuple(lift(mass) for mass in masses if mass is not None)))
    return tree.total(terms)


def by_listing(model: Model, q: Question) -> Move | None:
    """For several variables with few values, or for one and a formula in cases."""
    variables = model.with_parents(q.head.free)
    if q.name not in ("E", "P") or not variables or q.head.free.difference(model.variables):
        return None
    has_cases = q.subject.has(tree.Cases) or uses(q.subject, "abs", "min", "max")
    if not variables[1:] and not (has_cases and listing.size(variables) <= shown.MAX_COLUMNS):
        return None
    if not model.has_masses(q.head):
        return None
    most = MAX_WITH_LETTERS if model.letters(q.head) else listing.MAX_OUTCOMES
    if listing.size(variables) > most:
        return None
    g, event = laws.as_mean(q)
    found = listing.outcomes(tuple(variables), g, event)
    if q.is_plain("P") and (paths := _paths(model, variables, found)):
        how = "by total probability" if found[1:] else "by the product rule"
        return Move(paths, laws.LISTING, how)
    line = (
        _listed(found, g)
        if q.given is None
        else tree.Mul((1 / ask("P", q.given), _listed(found, g)))
    )
    table = (
        shown.outcomes(variables, found) if q.name == "P" else shown.distribution(g, found, q.given)
    )
    few = {0: "as no outcome is of this kind", 1: "from the only outcome"}
    how = "from the table" if table else few.get(len(found), f"over the {len(found):,} outcomes")
    return Move(line, laws.LISTING, how, certificate=table)


def _in_order(model: Model, q: Question) -> list[Random]:
    """The outermost first: parents, then those of the quantity, and counts before the rest."""
    g, event = laws.as_mean(q)
    found = list(dict.fromkeys(model.with_parents(g.free) + model.with_parents((g + event).free)))
    if any(map(model.parents, found)):
        return found
    return sorted(found, key=lambda x: not x.is_discrete)


def by_definition(
    model: Model, q: Question, by_values: bool = False, backwards: bool = False
) -> Move | None:
    if q.name not in ("E", "P") or (q.name == "P" and q.given) or not model.has_masses(q.head):
        return None
    variables = _in_order(model, q)
    is_mixture = any(map(model.parents, variables))
    if (by_values or backwards) and len(variables) < 2 or (backwards and is_mixture):
        return None
    cells = partition(
        model, variables[::-1] if backwards else variables, *laws.as_mean(q), by_values
    )
    how = ", by total probability" if is_mixture and q.name == "P" else ""
    if q.name == "P" and len(variables) == 1 and (law := variables[0].law):
        how = f", for {law.noun}"
    if q.name == "P" and variables[1:] and not is_mixture:
        is_apart = model.are_independent(*(x.letter for x in variables))
        how = ", by independence" if is_apart else ""
    return Move(laws.definition_of(model, q, cells)[0], laws.DEFINITION, how, certificate=cells)


METHODS = (by_independence, by_complement)
DEFINITIONS = (
    by_listing,
    by_definition,
    partial(by_definition, by_values=True),
    partial(by_definition, backwards=True),
)
