"""Conditioning: its laws, which are trusted as those of `laws` are, and the methods that use them."""

from symbolic.chance import events
from symbolic.chance.laws import (
    Hypotheses,
    always,
    has_mean,
    is_line,
    is_positive,
    require_independent,
    require_question,
)
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.expr import tree
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import ONE, Expr, Head, Rel, Sym, call, relation
from symbolic.kernel.logic.domain import Domain, require
from symbolic.methods.forms import merged, polynomial
from symbolic.notation.prose import Prose, listed, prose


def _conditional_chance(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "P", True)
    given = q.given or tree.TRUE
    yield is_positive(ask("P", given))
    yield is_line(move, ask("P", events.both(q.subject, given)) / ask("P", given))


def _irrelevant(model: Model, q: Question, move: Move) -> Hypotheses:
    given = q.given or tree.TRUE
    require_independent(model, (tree.Add(q.args), given))
    yield is_positive(ask("P", given))
    yield is_line(move, Head(q.name, q.args))


def fixed_value(model: Model, q: Question) -> tuple[Random, Expr] | None:
    """If the condition gives a constant value to a variable that depends on no other."""
    if isinstance(q.given, Rel) and q.given.ops == ("=",):
        for letter, value in (q.given.sides, q.given.sides[::-1]):
            x = model.variable(letter)
            if x is not None and x.has_mass and not model.parents(x) and not model.among(value):
                return x, value
    return None


def possible(x: Random, value: Expr) -> list[Rel]:
    """The value has a positive mass or density."""
    whole = [relation(call("floor", value), "=", value)] if x.is_discrete else []
    mass = tree.substitute(x.mass, {x.name: value})
    return [*x.between(x.low, x.high, value), *whole, relation(mass, ">", 0)]


def _parent_fixed(model: Model, q: Question, move: Move) -> Hypotheses:
    """The line is asked of the model in which the value has been put in."""
    found = fixed_value(model, q)
    require(found, "a condition fixes a variable that has no parents")
    assert found is not None
    x, value = found
    line = tree.substitute(Head(q.name, q.args), {x.name: value})
    require(move.line == line, "a fixed value is put into the question")
    yield from map(Hypothesis, possible(x, value))


def _is_last(model: Model, x: Random, others: Expr) -> bool:
    """Given the others and its parents, does it have its named distribution?"""
    return x.law is not None and x not in model.with_parents(others.free)


def _conditional_mean(x: Random, coefficients: tuple[Expr, ...]) -> Expr:
    moments = (ONE, x.mean, x.variance + x.mean**2)
    return tree.total(c * m for c, m in zip(coefficients, moments, strict=False))


def _tower(model: Model, q: Question, move: Move) -> Hypotheses:
    """For a quadratic in one variable, whose coefficients are known before it is drawn."""
    require_question(q, "E")
    x, coefficients, inner = move.certificate
    is_own = model.variable(x.letter) == x and len(coefficients) <= 3
    require(
        is_own and _is_last(model, x, tree.Add(coefficients)), "the rest is known before a variable"
    )
    yield always(
        model, q.subject, "=", tree.total(c * x.letter**j for j, c in enumerate(coefficients))
    )
    if not model.surely(q.subject, ">="):  # Tonelli's theorem serves for one sign
        yield from has_mean(model, q.subject)
    yield always(model, _conditional_mean(x, coefficients), "=", inner)
    yield is_line(move, ask("E", inner))


def _total_variance(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "Var")
    x, (within, between) = model.variable(q.subject), move.certificate
    require(x and x.law, "a variable has a named distribution, given its parents")
    assert x is not None
    yield always(model, x.variance, "=", within)
    yield always(model, x.mean, "=", between)
    yield is_line(move, ask("E", within) + ask("Var", between))


def _bayes(model: Model, q: Question, move: Move) -> Hypotheses:
    """Its numerator is the chance of both, or that by the product rule."""
    given = q.given or tree.TRUE
    if move.line != ask("P", given, given=q.subject) * ask("P", q.subject) / ask("P", given):
        yield from _conditional_chance(model, q, move)
        return
    require_question(q, "P", True)
    yield is_positive(ask("P", given))


CONDITIONAL_CHANCE = Law("the definition of conditional probability", "", _conditional_chance)
BAYES = Law("Bayes’ rule", "", _bayes)
IRRELEVANT = Law(
    "the condition is independent of it", "a condition that is independent", _irrelevant
)
PARENT_FIXED = Law("on the condition that {}", "the distributions given a value", _parent_fixed)
TOWER = Law("the tower rule: given {}, the mean of {} is {}", "the tower rule", _tower)
TOTAL_VARIANCE = Law(
    "the law of total variance, given {}", "the law of total variance", _total_variance
)


def _names(names: frozenset[str]) -> Prose:
    return listed(map(Sym, sorted(names)))


def with_parent_fixed(model: Model, q: Question) -> Move | None:
    if (found := fixed_value(model, q)) is None or q.given is None:
        return None
    line = tree.substitute(Head(q.name, q.args), {found[0].name: found[1]})
    return Move(line, PARENT_FIXED, q.given)


def opening(model: Model, q: Question, after: Model) -> Prose:
    """What is said before the question is asked afresh."""
    changed = [x for x in after.among(tree.Add(q.args)) if x.law and x != model.variables[x.name]]
    laws = listed(relation(x.letter, "~", computed(x.described)) for x in changed)
    assert q.given is not None
    return prose("Work on the condition that {}{}.", q.given, (", so that ", *laws) if laws else "")


def without_condition(model: Model, q: Question) -> Move | None:
    if q.given is None or not model.are_independent(tree.Add(q.args), q.given):
        return None
    return Move(Head(q.name, q.args), IRRELEVANT)


def as_a_ratio(model: Model, q: Question) -> Move | None:
    if q.name != "P" or q.given is None:
        return None
    causes = set(model.with_parents(q.given.free)) - set(model.among(q.given))
    is_effect = any(x.has_mass for x in model.among(q.given))  # a two-way table has no causes
    law = BAYES if is_effect and causes & set(model.among(q.subject)) else CONDITIONAL_CHANCE
    return Move(ask("P", events.both(q.subject, q.given)) / ask("P", q.given), law)


def _leaf(model: Model, g: Expr) -> Random | None:
    """A variable with parents, on which no other in g depends."""
    variables = model.among(g)
    above = {y for x in variables for y in model.with_parents(model.parents(x))}
    return next((x for x in variables if x.law and model.parents(x) and x not in above), None)


def by_tower(model: Model, q: Question) -> Move | None:
    g = q.subject
    if not q.is_plain("E") or (x := _leaf(model, g)) is None:
        return None
    coefficients = polynomial(g, x.name, Domain(g.free))
    if coefficients is None or len(coefficients) > 3:
        return None
    inner = merged(tidy(computed(_conditional_mean(x, coefficients), 10**6)))
    known = model.parents(x) | {y.name for y in model.among(g) if y != x}
    return Move(
        ask("E", inner), TOWER, _names(known), g, inner, certificate=(x, coefficients, inner)
    )


def by_total_variance(model: Model, q: Question) -> Move | None:
    x = model.variable(q.subject)
    if not q.is_plain("Var") or x is None or not x.law or not model.parents(x):
        return None
    within, between = (computed(e, 10**6) for e in (x.variance, x.mean))
    line = ask("E", within) + ask("Var", between)
    return Move(line, TOTAL_VARIANCE, _names(model.parents(x)), certificate=(within, between))


ON_A_CONDITION = (without_condition, with_parent_fixed, as_a_ratio)
BY_CONDITIONING = (by_tower, by_total_variance)
