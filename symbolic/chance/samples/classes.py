"""The members that a question cannot tell apart, with how many or how likely they are. This is trusted."""

import itertools
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from flint import fmpq

from symbolic.chance import events
from symbolic.chance.model import Model
from symbolic.chance.question import ask
from symbolic.chance.samples.urn import Item
from symbolic.chance.tables import Tabled
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.evaluate import Evaluator, integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import FALSE, ONE, ZERO, Expr, Rel, Words, lift, relation
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import Rejected, require
from symbolic.kernel.rules.conditions import holds_at
from symbolic.notation.prose import Prose, prose

Number: TypeAlias = int | Fraction  # these hash faster than FLINT's
Key: TypeAlias = tuple[Number, ...]  # the value of each feature
MAX_VALUES = 2000  # that are tried one by one
MAX_EVENTS = 4  # that are told apart where the values cannot be listed


class Class(NamedTuple):
    features: tuple[Number, ...]  # the value of each quantity, or 1 for an event that holds
    weight: Expr  # how many items it has, or else its chance
    said: Prose  # such as "with X = ace"
    value: Expr | None = None  # if it has only one
    alone: Prose = ()  # for "others", where no other class is named beside it


def coded(e: Expr) -> Expr:
    """With a number for each name. Names are only ever compared for being the same."""
    codes = {x: lift(-(10**40) - int.from_bytes(x.text.encode())) for x in e.find(Words)}
    return tree.replaced(e, codes)


def value_at(e: Expr, point: dict[str, fmpq]) -> Number:
    if isinstance(e, Rel):
        return int(holds_at(e, point))
    value = Evaluator(1000).value(e, point)
    require(isinstance(value, fmpq), "a value is rational")
    assert isinstance(value, fmpq)
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def exact(x: Number) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def _values(x: Random) -> list[tuple[Expr, Expr]] | None:
    """Each value with its weight, if they are few."""
    if isinstance(x, Tabled):
        return [(row.values[x.name], row.chance) for row in x.rows]
    if not isinstance(x, Item):
        values = x.values() if x.has_mass else None
        if values is None or values.stop - values.start > MAX_VALUES:
            return None
        return [(lift(k), computed(tree.substitute(x.mass, {x.name: lift(k)}))) for k in values]
    found: list[tuple[Expr, Expr]] = []
    for kind in x.kinds:
        if not kind.ends:
            found.append((kind.key, kind.copies))
            continue
        low, high = map(integer, kind.ends)
        if low is None or high is None or high - low + len(found) >= MAX_VALUES:
            return None
        found += [(lift(k), kind.copies) for k in range(low, high + 1)]
    return found


def _meeting(true: Sequence[Expr], false: Sequence[Expr]) -> Prose:
    return prose("with {}", events.both(*true, *false)) if true else ("others",)


def _failing(features: Sequence[Expr], key: Key) -> Prose:
    """The class of which nothing holds."""
    false = (events.negated(e) if isinstance(e, Rel) else relation(e, "=", 0) for e in features)
    return () if any(key) or not key else prose("with {}", events.both(*dict.fromkeys(false)))


def _said(
    x: Random, values: list[Expr], features: Sequence[Expr], key: Key, keys: Iterable[Key]
) -> Prose:
    """What holds of a class, and what fails if another class would meet that too."""
    pairs = dict(zip(features, key, strict=True))
    wider = [
        other
        for other in keys
        if other != key and all(a == b for a, b in zip(key, other, strict=True) if a)
    ]
    is_plain = all(isinstance(e, Rel) for e in pairs) and not features[1:]
    if x.letter in pairs or not (values[1:] or is_plain):
        return prose("with {}", relation(x.letter, "=", values[0]))
    true = [e if isinstance(e, Rel) else relation(e, "=", v) for e, v in pairs.items() if v]
    failing = (e for i, e in enumerate(features) if not key[i] and any(each[i] for each in wider))
    false = [events.negated(e) if isinstance(e, Rel) else relation(e, "=", 0) for e in failing]
    return _meeting(true, false)


@lru_cache(maxsize=64)
def _listed(x: Random, features: tuple[Expr, ...]) -> tuple[Class, ...] | None:
    values = _values(x) if tree.Add(features).free <= {x.name} else None
    if values is None:
        return None
    groups: dict[tuple[Number, ...], list[tuple[Expr, Expr]]] = {}
    tried = {e: coded(e) for e in features}
    for value, weight in values:
        if (number := rational(coded(value))) is None:
            return None
        if rational(weight) != 0:
            at = {e: value_at(plain, {x.name: number}) for e, plain in tried.items()}
            groups.setdefault(tuple(at[e] for e in features), []).append((value, weight))
    found = []
    for key, group in groups.items():
        weights = [weight for _, weight in group]
        weight = computed(tree.total(weights), 10**100) if weights[1:] else weights[0]
        own = [value for value, _ in group]
        said = _said(x, own, features, key, groups)
        found.append(Class(key, weight, said, None if own[1:] else own[0], _failing(features, key)))
    return tuple(sorted(found, key=lambda each: not any(each.features)))


def _by_events(model: Model, x: Random, features: tuple[Expr, ...]) -> tuple[Class, ...]:
    """Each way in which some events may hold or fail, but for those that the kernel rules out."""
    different = list(dict.fromkeys(features))
    require(all(isinstance(e, Rel) for e in different), "only events are told apart")
    require(len(different) <= MAX_EVENTS, "there are few events")
    context = Context(model.context.assumed | model.support(x.letter))

    def is_empty(*parts: Expr) -> bool:
        claim = relation(events.both(*parts), SAME, FALSE)
        return bool(parts[1:]) and context.check(claim, conditional=False).status == "proved"

    found = []
    for truths in itertools.product((1, 0), repeat=len(different)):
        true = [e for e, holds in zip(different, truths, strict=True) if holds]
        if is_empty(*true):
            continue
        false = [events.negated(e) for e in different if e not in true and not is_empty(*true, e)]
        if true and is_empty(*true, *false):
            continue
        weight = tree.product((weight_of_all(x), ask("P", events.both(*true, *false))))
        key = tuple(int(e in true) for e in features)
        found.append(Class(key, weight, _meeting(true, false), None, _failing(features, key)))
    return tuple(found)


def weight_of_all(x: Random) -> Expr:
    return x.total if isinstance(x, Item) else ONE


def listed_classes(x: Random, features: tuple[Expr, ...]) -> tuple[Class, ...]:
    if (found := _listed(x, features)) is None:
        raise Rejected("the values of a member can be listed")
    return found


def classes(model: Model, x: Random, features: tuple[Expr, ...]) -> tuple[Class, ...]:
    return _listed(x, features) or _by_events(model, x, features)


def how_many(model: Model, x: Random, event: Expr) -> Expr:
    """The number of items that meet an event."""
    return next((c.weight for c in classes(model, x, (event,)) if c.features == (1,)), ZERO)
