"""Which values each paper gets."""

import itertools
import math
import random
from collections.abc import Iterator

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.worksheets.values import Values


def dealt(choices: list[list[Values]], count: int, rng: random.Random) -> Iterator[list[Values]]:
    """Each question goes through all its values before any comes again, and so does the whole paper."""
    decks: list[list[int]] = [[] for _ in choices]
    seen: set[tuple[int, ...]] = set()
    for _ in range(count):
        for deck, each in zip(decks, choices, strict=True):
            deck += [] if deck else rng.sample(range(len(each)), len(each))
        if len(seen) == math.prod(map(len, choices)):
            seen.clear()
        left = itertools.product(*decks)
        everything = itertools.product(*(range(len(each)) for each in choices))
        hand = next(each for each in itertools.chain(left, everything) if each not in seen)
        seen.add(hand)
        for deck, card in zip(decks, hand, strict=True):
            deck.remove(card if card in deck else deck[0])
        yield [each[card] for each, card in zip(choices, hand, strict=True)]


def dealt_together(
    shared: list[Values], choices: list[list[Values]], count: int, rng: random.Random
) -> Iterator[list[Values]]:
    """Every question of a paper has the same values of the letters that the whole set varies."""
    names = dict(shared[0])
    groups: dict[frozenset[tuple[str, Expr]], list[list[Values]]] = {
        frozenset(each): [[] for _ in choices] for each in shared
    }
    for at, combinations in enumerate(choices):
        for each in combinations:
            common = frozenset(pair for pair in each if pair[0] in names)
            if common in groups:
                groups[common][at].append(each)
    dealers = [dealt(group, count, rng) for group in groups.values() if all(group)]
    if not dealers:
        raise InputError("no values of the set's own letters meet what every question requires")
    order = rng.sample(dealers, len(dealers)) if dealers[1:] else dealers
    for dealer in itertools.islice(itertools.cycle(order), count):
        yield next(dealer)
