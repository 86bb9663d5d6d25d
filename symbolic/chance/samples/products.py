"""One way for the draws to fall, as the product that a book writes, and what its factors count."""

from collections.abc import Sequence
from typing import NamedTuple

from symbolic.chance.samples.classes import Class, weight_of_all
from symbolic.chance.samples.urn import Item, population
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, factorial
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, ZERO, Expr, call
from symbolic.notation.prose import Prose, listed, prose


class Fall(NamedTuple):
    """The class of each member that has a place, and how many of the rest each class has."""

    placed: Sequence[Class] = ()
    rest: Sequence[tuple[Class, Expr]] = ()


def _less(e: Expr, count: Expr | int) -> Expr:
    return e if count in (0, ZERO) else computed(e - count)


def _power(base: Expr, n: Expr) -> Expr:
    if n == ZERO or base == ONE:
        return ONE
    return base if n == ONE else base**n


def _values(fall: Fall) -> Expr | None:
    """The values that were drawn, if each class has one and they are few."""
    found: list[Expr] = []
    for c, count in fall.rest:
        if c.value is None or not isinstance(count, tree.Num) or len(found) + count.digits > 6:
            return None
        found += [c.value for _ in range(count.digits)]
    return tree.Head("list", tuple(found))


def all_outcomes(x: Random, size: Expr, name: str = "ways", drawn: int = 0) -> Expr:
    """How many ways or hands there are, after some items have been drawn."""
    items, size = weight_of_all(x), _less(size, drawn)
    if population(x) is None:
        return _power(items, size)
    items = _less(items, drawn)
    if name == "hands":
        return binomial(items, size)
    if size == ZERO:
        return ONE
    return factorial(items) if items == size else call("ff", items, size)


class Products(NamedTuple):
    """Of the draws of x. `name` is ways, hands, or P for a chance."""

    x: Random
    size: Expr
    name: str

    def share(self, weight: Expr, drawn: int = 0) -> Expr:
        if self.name != "P" or not isinstance(self.x, Item):
            return weight
        return weight / _less(self.x.total, drawn)

    def term(self, fall: Fall) -> Expr:
        """Without `common`."""
        if population(self.x) is not None:
            left = [_less(c.weight, fall.placed[:i].count(c)) for i, c in enumerate(fall.placed)]
            firsts = [self.share(weight, i) for i, weight in enumerate(left)]
            if ZERO in left:  # the items of a kind have run out, so no later draw matters
                return tree.product(firsts[: left.index(ZERO) + 1])
            hands = (binomial(_less(c.weight, fall.placed.count(c)), k) for c, k in fall.rest)
            return tree.product((*firsts, *hands))
        places, free = [], _less(self.size, len(fall.placed))
        for _, count in fall.rest[:-1]:
            places.append(binomial(free, count))
            free = _less(free, count)
        powers = (_power(self.share(c.weight), count) for c, count in fall.rest)
        return tree.product((*(self.share(c.weight) for c in fall.placed), *places, *powers))

    def total(self, falls: Sequence[Fall], values: Sequence[Expr] = ()) -> Expr:
        """Each term may have a value beside it."""
        is_choice = isinstance(self.x, Item) and self.x.is_replaced
        if self.name == "P" and is_choice and falls[1:] and falls[0].rest:
            return self._replace(name="ways").total(falls, values) / all_outcomes(self.x, self.size)
        terms = [self.term(fall) for fall in falls]
        if values:
            terms = [
                tree.product((v, *tree.factors_of(t))) for v, t in zip(values, terms, strict=True)
            ]
        if not terms:
            return ZERO
        found, drawn = tree.total(terms), len(falls[0].placed)
        if not falls[0].rest:
            others = all_outcomes(self.x, self.size, drawn=drawn) if self.name == "ways" else ONE
            return tree.product((*tree.factors_of(found), others))
        if population(self.x) is None or self.name == "hands":
            return found
        if self.name == "ways":
            return found * factorial(_less(self.size, drawn))
        return found / all_outcomes(self.x, self.size, "hands", drawn)

    def reason(self, falls: Sequence[Fall]) -> Prose:
        if not falls:
            return ("no outcome is of this kind",)
        first, said = falls[0], list[Prose]()
        is_chance = self.name == "P"
        if is_chance and len(first.placed) == 1 and not first.rest and isinstance(self.x, Item):
            alike = "each of the {} items is equally likely to come at this draw"
            by_symmetry = prose(f"by symmetry, {alike}", self.x.total)
            said.append(("there is only one item",) if self.x.total == ONE else by_symmetry)
        elif first.placed and population(self.x) is not None:
            said.append(("the product rule: a factor for each named draw, from the items left",))
        elif first.placed:
            said.append(("the product rule: a factor for each named member",))
        if first.rest:
            said.append(self.choosing(falls))
        elif self.name == "ways" and computed(self.size - len(first.placed)) != ZERO:
            said.append(("the other draws are free",))
        return listed(said, "; ")

    def choosing(self, falls: Sequence[Fall]) -> Prose:
        kinds = list(dict.fromkeys(c for fall in falls for c, _ in fall.rest))

        def told(c: Class) -> Prose:
            return c.said if kinds[1:] else c.alone or c.said

        def those(c: Class) -> Prose:
            return prose("those {}" if told(c)[1:] else "the {}", told(c))

        def items(c: Class) -> Prose:
            is_plain = (
                isinstance(self.x, Item) and not falls[0].placed and not c.weight.has(tree.Head)
            )
            return prose("the {} {}", c.weight, told(c)) if is_plain else those(c)

        if len(kinds) > 3 and (sets := [_values(fall) for fall in falls]) and all(sets):
            counted = "hands" if population(self.x) is not None else "orders"
            return prose("a term for the {} of each of {}", counted, listed(filter(None, sets)))
        among = listed(map(items, kinds)) if len(kinds) <= 4 else ("each value",)
        opening = "in each term, " if falls[1:] else ""
        if population(self.x) is None and not kinds[1:]:
            return prose("fill each {}place from {}", "other " if falls[0].placed else "", among)
        if population(self.x) is None:  # an item may come again, so a count is of places, not items
            each = listed(prose("{} from {}", count, items(c)) for c, count in falls[0].rest)
            filled = prose("them from {}", among) if falls[1:] else each
            return prose("{}choose the places, and fill {}", opening, filled)
        for c, count in () if falls[1:] else falls[0].rest:
            if (rational(c.weight - falls[0].placed.count(c) - count) or 0) < 0:
                return prose("there are too few items to choose {} of {}", count, those(c))
        each = listed(prose("{} of {}", count, items(c)) for c, count in falls[0].rest)
        chosen = prose("some of {}", among) if falls[1:] else each
        ending = {"P": ", out of all hands", "ways": ", and put them in order", "hands": ""}
        return prose("{}choose {}{}", opening, chosen, ending[self.name])
