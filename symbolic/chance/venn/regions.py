"""The regions of a Venn diagram, and the literal meaning of a chance. This is trusted.

An event is a set of regions. Its chance is written in the chances of intersections, one letter each:

>>> a, b = Sym("A"), Sym("B")
>>> print(Space((a, b)).literal(ask("P", either(a, b))))
a + b - x_1
"""

import functools
import itertools
import operator
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbolic.chance.events import OPPOSITE
from symbolic.chance.question import Question, ask, questions
from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.tree import FALSE, ONE, TRUE, Expr, Head, Rel, Sym

MAX_REGIONS = 128
MAX_BRANCHES = 4000


def both(*events: Expr) -> Expr:
    return tree.joined("and", events)


def either(*events: Expr) -> Expr:
    return tree.joined("or", events)


def parts(event: Expr) -> tuple[str, tuple[Expr, ...]]:
    """Its word "and", "or" or "not", and what that joins. A leaf, such as A or X > 2, has no word."""
    if event in (TRUE, FALSE):
        return "and" if event == TRUE else "or", ()
    if isinstance(event, Head) and event.name == "not":
        return "not", event.args
    if not isinstance(event, Rel):
        return "", ()
    if event.ops[0] in ("and", "or"):
        return event.ops[0], event.sides
    if event.ops[1:]:
        return "and", tuple(event.links())
    if event.ops[0] in ("!=", "<", "<="):
        return "not", (Rel((OPPOSITE[event.ops[0]],), event.sides),)
    return "", ()


def negated(event: Expr) -> Expr:
    """By De Morgan's laws."""
    word, sides = parts(event)
    if word == "not":
        return sides[0]
    if word:
        return tree.joined("or" if word == "and" else "and", map(negated, sides))
    if isinstance(event, Rel):
        return Rel((OPPOSITE[event.ops[0]],), event.sides)
    return Head("not", (event,))


def leaves(*events: Expr) -> tuple[Expr, ...]:
    found: list[Expr] = []
    for event in events:
        word, sides = parts(event)
        found += leaves(*sides) if word else [event]
    return tuple(dict.fromkeys(found))


def events_in(*formulas: Expr) -> tuple[Expr, ...]:
    """Those whose chances stand in them, and the conditions."""
    asked = (Question.of(head) for e in formulas for head in questions(e))
    return tuple(dict.fromkeys(e for q in asked for e in (q.subject, q.given) if e is not None))


def folded(event: Expr, known: Mapping[Expr, Expr]) -> Expr:
    """What is left of it once some leaves are TRUE or FALSE."""
    word, sides = parts(event)
    if not word:
        return known.get(event, event)
    left = [folded(side, known) for side in sides]
    if word == "not":
        return negated(left[0])
    decisive, idle = (TRUE, FALSE) if word == "or" else (FALSE, TRUE)
    if decisive in left:
        return decisive
    return tree.joined(word, (side for side in left if side != idle))


class Rules(NamedTuple):
    """What rules a region out."""

    sure: Expr = TRUE
    disjoint: tuple[tuple[Expr, ...], ...] = ()

    def given(self, leaf: Expr) -> dict[Expr, Expr]:
        others = (other for group in self.disjoint if leaf in group for other in group)
        return {**dict.fromkeys(others, FALSE), leaf: TRUE}


NO_RULES = Rules()


def _regions(events: tuple[Expr, ...], rules: Rules) -> set[int]:
    """Each way that these events can fall together, with a bit for each that happens."""
    found: set[int] = set()
    waiting = [tuple(folded(e, {}) for e in (*events, rules.sure))]
    seen = set(waiting)
    while waiting:
        state = waiting.pop()
        if state[-1] == FALSE:
            continue
        undecided = next((e for e in state if e not in (TRUE, FALSE)), None)
        if undecided is None:
            found.add(sum(1 << i for i, e in enumerate(state[:-1]) if e == TRUE))
        else:
            leaf = leaves(undecided)[0]
            for known in (rules.given(leaf), {leaf: FALSE}):
                branch = tuple(e if e in (TRUE, FALSE) else folded(e, known) for e in state)
                if branch not in seen:
                    seen.add(branch)
                    waiting.append(branch)
        if len(found) > MAX_REGIONS or len(seen) > MAX_BRANCHES:
            raise TooLarge(f"they make more than {MAX_REGIONS} regions of a Venn diagram")
    return found


class Space:
    """The regions that some events make. A mask has a bit for each region in an event.

    Region i has the letter of the intersection of the events that happen in it. That intersection
    holds no earlier region, so the letters and the regions' chances determine each other. The first
    region has the sure event instead, whose chance is 1.
    """

    def __init__(
        self, events: Iterable[Expr], rules: Rules = NO_RULES, taken: frozenset[str] = frozenset()
    ) -> None:
        self.events = tuple(events)
        found = sorted(_regions(self.events, rules), key=lambda r: (r.bit_count(), r))
        if found:  # of a partition, the last part is the one that the others fix
            first = max(r for r in found if r.bit_count() == found[0].bit_count())
            found.insert(0, found.pop(found.index(first)))
        self.regions = found
        self.everything = (1 << len(found)) - 1
        self._meets = [0, *found[1:]]
        self._masks = {
            e: sum(1 << i for i, region in enumerate(found) if region >> bit & 1)
            for bit, e in enumerate(self.events)
        }
        self.letters = self._lettered(taken.union("deijklmno", *(e.free for e in self.events)))

    def _lettered(self, taken: frozenset[str]) -> list[Expr]:
        spare = (name for i in itertools.count(1) if (name := f"x_{i}") not in taken)
        found: list[Expr] = [ONE]
        for event in map(self.intersection, range(1, len(self.regions))):
            names = [e.name if isinstance(e, Sym) else "" for e in tree.parted("and", event)]
            own = ""
            if all(len(name) == 1 and name.isupper() for name in names):
                own = f"p_{''.join(names)}" if names[1:] else names[0].lower()
            found.append(Sym(own if own and own not in taken else next(spare)))
        return found

    def intersection(self, i: int) -> Expr:
        """The event whose chance is letter i."""
        return both(*(e for bit, e in enumerate(self.events) if self._meets[i] >> bit & 1))

    def region(self, i: int, among: Iterable[Expr] | None = None) -> Expr:
        """Region i as an event, told by all the events or by some."""
        told = self.events if among is None else among
        return both(*(e if self.mask(e) >> i & 1 else negated(e) for e in told))

    def mask(self, event: Expr) -> int:
        if event not in self._masks:
            word, sides = parts(event)
            masks = [self.mask(side) for side in sides]
            self._masks[event] = {
                "and": functools.reduce(operator.and_, masks, self.everything),
                "or": functools.reduce(operator.or_, masks, 0),
                "not": self.everything ^ sum(masks),
            }[word]
        return self._masks[event]

    def form(self, mask: int) -> dict[int, int]:
        """The multiple of each intersection that makes up an event, by inclusion and exclusion."""
        found: dict[int, int] = {}
        for i, region in enumerate(self.regions):
            counted = sum(n for j, n in found.items() if not self._meets[j] & ~region)
            if missing := (mask >> i & 1) - counted:
                found[i] = missing
        return found

    def chance(self, mask: int) -> Expr:
        terms = (
            (n, tree.product((tree.Num(abs(n)), self.letters[i])))
            for i, n in self.form(mask).items()
        )
        return tree.total(term if n > 0 else -term for n, term in terms)

    def literal(self, e: Expr) -> Expr:
        """With each chance in letters, and each conditional one a quotient."""
        if not isinstance(e, Head) or e.name != "P":
            return e.map(self.literal)
        q = Question.of(e)
        if q.given is None:
            return self.chance(self.mask(q.subject))
        condition = self.mask(q.given)
        return self.chance(self.mask(q.subject) & condition) / self.chance(condition)

    def spelled(self, e: Expr) -> Expr:
        """With P(A and B) for its letter."""
        places = (i for i in range(1, len(self.regions)) if str(self.letters[i]) in e.free)
        return tree.replaced(e, {self.letters[i]: ask("P", self.intersection(i)) for i in places})
