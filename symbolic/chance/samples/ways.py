"""Counting by formula, so that the size does not matter. This is trusted."""

from functools import partial

from flint import fmpq

from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.chance.samples.classes import classes, listed_classes
from symbolic.chance.samples.formula import Derived, Formula
from symbolic.chance.samples.naming import COUNTED
from symbolic.chance.samples.products import Fall, Products, all_outcomes
from symbolic.chance.samples.statistic import (
    Statistic,
    apart,
    compared,
    conjuncts,
    require_plain,
    the_statistic,
)
from symbolic.chance.samples.tally import MAX_DRAWS
from symbolic.chance.samples.urn import Item, so_many
from symbolic.derivation.law import Hypothesis
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Rel, Sym, call, lift, relation
from symbolic.kernel.logic.domain import require
from symbolic.kernel.rules.conditions import holds_at
from symbolic.notation.prose import prose

MAX_FACTORS = 8


def _given_counts(model: Model, q: Question) -> Derived:
    """The event says how many members are of each of some kinds, and perhaps of which kinds some named
    members are. Any number may be a letter."""
    require(q.name in ("P", *COUNTED) and not q.given, "it can be counted")
    counts: list[tuple[Statistic, Expr]] = []
    named: dict[Statistic, Expr] = {}
    for part in conjuncts(q.subject):
        if (pin := compared(model, part)) and pin[0].kind == "count" and pin[1] == "=":
            counts.append((pin[0], pin[2]))
            continue
        require(len(about := model.among(part)) == 1, "a part is about one member")
        s = the_statistic(model, about[0].letter, "member")
        require(s not in named, "a member is named once")
        named[s] = tree.substitute(part, {s.name: s.body})
    require(counts, "some count is given")
    found = [*(s for s, _ in counts), *named]
    x, size = model.variables[min(found[0].samples)], found[0].size
    require_plain(model, *found)
    require(all(s.samples == {x.name} for s in found), "they are of one sample")
    require(found[1:] or isinstance(x, Item), "it is no binomial law")
    told = classes(model, x, (*(s.body for s, _ in counts), *named.values()))
    own = [[c for c in told if c.features[i]] for i in range(len(found))]
    require(all(len(each) == 1 for each in own), "each kind is one class")
    counted, placed = (
        [each[0] for each in some] for some in (own[: len(counts)], own[len(counts) :])
    )
    others = [c for c in told if c not in counted]
    require(len(set(counted)) == len(counted) and not others[1:], "the counts settle every class")
    left = size - tree.total(count for _, count in counts)
    totals = zip((*counted, *others), (*(count for _, count in counts), left), strict=False)
    rest = [(c, computed(total - placed.count(c))) for c, total in totals]
    needs = [relation(count, ">=", 0) for _, count in rest]
    needs += [relation(call("floor", count), "=", count) for _, count in counts]
    if not others:
        needs.append(relation(left, "=", 0))
    fall = Fall(placed, [(c, count) for c, count in rest if count != ZERO])
    products = Products(x, size, q.name)
    hypotheses = (*map(Hypothesis, needs), *apart(found))
    return Derived(products.total([fall]), products.reason([fall]), hypotheses)


def _over_counts(model: Model, q: Question) -> Derived:
    """A sum over the values of one count that are in the event."""
    require(q.name in ("P", *COUNTED) and not q.given and len(q.subject.free) == 1, "no letters")
    s = the_statistic(model, Sym(min(q.subject.free)), "count")
    require_plain(model, s)
    x, n = s.members[0], integer(s.size)
    require(isinstance(x, Item) and not s.members[1:] and n and n <= MAX_DRAWS, "draws are few")
    require(s.population or q.name == "ways", "it is no binomial law")
    told = listed_classes(x, (s.body,))
    require(len(told) == 2 and not model.letters(s.letter), "there are two classes, with numbers")
    assert n is not None
    good, bad = (n if s.population is None else integer(c.weight) or 0 for c in told)
    possible = range(max(0, n - bad), min(n, good) + 1)
    inside = [j for j in possible if holds_at(q.subject, {s.name: fmpq(j)})]
    outside = sorted(set(possible).difference(inside))
    shown = outside if 0 < len(outside) < len(inside) else inside
    require(shown and shown[-1] - shown[0] < len(shown), "the values are in one run")
    k, products = model.new_letter("kji"), Products(x, s.size, q.name)
    fall = Fall((), [(told[0], k), (told[1], s.size - k)])
    line = tree.Sum(products.total([fall]), k.name, lift(shown[0]), lift(shown[-1]))
    if shown is inside:
        return Derived(line, products.reason([fall]))
    whole = ONE if q.name == "P" else all_outcomes(x, s.size, q.name)
    return Derived(whole - line, prose("the complement: {}", products.reason([fall])))


def outcomes(model: Model, question: Head) -> Expr:
    """How many ways or hands there are in all."""
    urns = (x for x in model.with_parents(question.free) if isinstance(x, Item))
    return tree.product(all_outcomes(x, x.size, question.name) for x in urns)


def as_chances(model: Model, e: Expr) -> Expr:
    """With each number of ways or hands as a chance times the number of all."""
    if not isinstance(e, Head) or e.name not in COUNTED:
        return e.map(partial(as_chances, model))
    (event,) = e.args
    event = event if isinstance(event, Rel) else relation(event, "=", event)
    return tree.Mul((ask("P", event), outcomes(model, e)))


def _all_outcomes(model: Model, q: Question) -> Derived:
    x = model.variable(q.subject)
    require(q.name in COUNTED and isinstance(x, Item), "all the outcomes are counted")
    assert isinstance(x, Item)
    choices = so_many(x.total, "choice")
    if x.size == ONE:
        reason = prose("the only draw has {}", choices)
    elif x.is_replaced:
        reason = prose("each of the {} draws has {}", x.size, choices)
    elif q.name == "ways":
        reason = prose("{} for the first draw, and one fewer for each next", choices)
    else:
        reason = prose("choose {} of the {} items", x.size, x.total)
    return Derived(_written_out(outcomes(model, q.head)), reason)


def _written_out(e: Expr) -> Expr:
    """A short falling factorial, factor by factor."""
    if isinstance(e, tree.Call) and e.name == "ff":
        n, k = map(integer, e.args)
        if n is not None and k is not None and 1 <= k <= min(n, MAX_FACTORS):
            return tree.product(lift(n - i) for i in range(k))
    return e


def _by_chance(model: Model, q: Question) -> Derived:
    require(q.name in COUNTED and isinstance(q.subject, Rel), "an event is counted")
    return Derived(as_chances(model, q.head), "all the outcomes are equally likely")


COUNTING = "counting the outcomes of draws"
ALL_OUTCOMES = Formula(_all_outcomes, COUNTING)
GIVEN_COUNTS = Formula(_given_counts, COUNTING)
OVER_COUNTS = Formula(_over_counts, COUNTING)
BY_CHANCE = Formula(_by_chance, COUNTING)
