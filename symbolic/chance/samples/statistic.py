"""A statistic of a sample, as a random variable.

The sample's own letter stands for any one member, and is a parent of each of its statistics. So no law
takes two statistics of one sample to be independent.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from symbolic.chance.events import MIRROR
from symbolic.chance.model import Model
from symbolic.chance.samples.urn import Item, population, spelled
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, Words, relation
from symbolic.kernel.logic.domain import require
from symbolic.notation.printing.layout import OVERLINE
from symbolic.notation.prose import Prose, prose

TOTALS = ("sum", "mean", "count")
RANKED = ("min", "max", "order")
PLACED = ("member", "time")  # these depend on the order of the draws
LETTERS = {
    "sum": "STW",
    "mean": "MAW",
    "count": "NKJ",
    "min": "LMW",
    "max": "MGW",
    "order": "RQW",
    "distinct": "DKJ",
    "time": "TUW",
    "member": "UVW",
}
_ORDINALS = dict(
    enumerate(
        ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"], 2
    )
)


@dataclass(frozen=True, eq=False)
class Statistic(Random):
    """`args` has the body, the size of the sample, and the rank or index."""

    kind: str = "sum"
    members: tuple[Random, ...] = ()  # one for each sample in the body

    has_mass: ClassVar[bool] = False
    is_statistic: ClassVar[bool] = True

    @property
    def body(self) -> Expr:
        """A quantity or an event, for one member."""
        return self.args[0]

    @property
    def size(self) -> Expr:
        return self.args[1]

    @property
    def rank(self) -> Expr:
        return self.size if self.kind == "max" else self.args[2]

    @property
    def samples(self) -> frozenset[str]:
        return frozenset(x.name for x in self.members)

    @property
    def is_of_members(self) -> bool:
        """Is its body just the member?"""
        return self.body == self.members[0].letter

    @property
    def population(self) -> Expr | None:
        return population(self.members[0])

    @property
    def formula_as_typed(self) -> Head:
        is_ranked = self.kind in ("member", "order") or self.args[2] != ONE
        return Head(self.kind, (self.body, self.rank) if is_ranked else (self.body,))

    @property
    def as_typed(self) -> Expr:
        return self.formula_as_typed

    @property
    def counts(self) -> list[Expr]:
        return [e for e in self.args[1:] if e != INFINITY]

    @property
    def has_notation(self) -> bool:
        return self.name == _notation(self.kind, self.body, self.rank)

    def meaning(self) -> Prose:
        x = spelled(self.members[0].name, self.size)
        if self.kind == "count":
            what = "draws" if isinstance(self.members[0], Item) else "trials"
            return prose(f"the number of {what} with {{}}", self.body)
        if self.kind == "time" and self.rank == ONE:
            return prose("the first index at which {}", self.body)
        if self.kind == "time":
            if nth := _ORDINALS.get(integer(self.rank) or 0):
                return prose("the index at which {} for the {} time", self.body, nth)
            return prose("the index of occurrence number {} of {}", self.rank, self.body)
        if self.kind in ("sum", "distinct") and not self.is_of_members:
            what = "total" if self.kind == "sum" else "number of different values"
            return prose(f"the {what} of {{}} over the sample", self.body)
        if self.kind == "member" or not self.is_of_members:
            return (self.formula_as_typed,)
        return {
            "sum": prose("the sum of {}", x),
            "mean": prose("the mean {}", self.formula_as_typed),
            "min": prose("the minimum of {}", x),
            "max": prose("the maximum of {}", x),
            "order": prose("the order statistic {}", self.formula_as_typed),
            "distinct": prose("the number of different values among {}", x),
        }[self.kind]

    def at(self, values: Mapping[str, Expr]) -> Random:
        changed = super().at(values)
        assert isinstance(changed, Statistic)
        return replace(changed, members=tuple(x.at(values) for x in self.members))

    def needs(self) -> list[Rel]:
        found = [relation(self.args[2], ">=", 1)]
        if self.size != INFINITY:
            least = ONE if self.kind == "time" else self.args[2]
            found.append(relation(self.size, ">=", least))
        return found

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        """It may be at either end, though it is not whole."""
        return [Rel(("<=",), each.sides) for each in super().between(low, high, letter)]

    def scales(self) -> list[Expr] | None:
        if self.kind == "time":
            return None
        return [self.size] if self.kind in ("count", "distinct") else [self.body, *self.counts]

    def width(self) -> Expr:
        return self.rank if self.size == INFINITY and self.kind == "member" else self.size

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        from symbolic.chance.samples import drawing

        samples = {
            x.name: x.sample if isinstance(x, Item) else partial(drawing.members, x)
            for x in self.members
        }
        recipe = drawing.Recipe(
            self.name, self.kind, self.body, self.width(), self.args[2], samples
        )
        return drawing.statistic(recipe, rng, draws, size)


@dataclass(frozen=True, eq=False)
class RandomTotal(Statistic):
    """Of a sample whose size is random, and may be 0."""

    def needs(self) -> list[Rel]:
        return [relation(self.size, ">=", 0)]


def _range(kind: str, args: tuple[Expr, ...], x: Random) -> tuple[bool, Expr, Expr]:
    """Whether it is whole, and its ends."""
    body, size, rank = args
    if kind in ("count", "distinct"):
        return True, ZERO if kind == "count" else ONE, size
    if kind == "time":
        return True, rank, INFINITY
    if body != x.letter:
        return False, -INFINITY, INFINITY
    ends = [x.low, x.high]
    if kind == "sum":
        ends = [end if tree.is_infinite(end) else computed(size * end) for end in ends]
    return x.is_discrete and kind != "mean", ends[0], ends[1]


def new_capital(model: Model, choices: str) -> str:
    names = (each.text for x in model.variables.values() for e in x.args for each in e.find(Words))
    used = model.taken.union(model.variables, model.events, model.context.assumed.names, names)
    numbered = (f"{choices[0]}_{i}" for i in itertools.count(1))
    return next(name for name in itertools.chain(choices, numbered) if name not in used)


def _notation(kind: str, body: Expr, rank: Expr) -> str | None:
    """A book's own name for a statistic, which then needs no letter."""
    is_short = integer(rank) is not None or (isinstance(rank, Sym) and len(rank.name) == 1)
    if not is_short or not isinstance(body, Sym) or "_" in body.name:
        return None
    names = {
        "member": f"{body.name}_{computed(rank)}",
        "order": f"{body.name}_({computed(rank)})",
        "mean": body.name + OVERLINE,
    }
    return names.get(kind)


def statistic(
    model: Model, kind: str, body: Expr, members: Sequence[Random], size: Expr, rank: Expr = ONE
) -> Statistic:
    """The one that the model has, or else a new one under a letter that is free."""
    args = (body, size, rank)
    for x in model.variables.values():
        if isinstance(x, Statistic) and (x.kind, x.args) == (kind, args):
            return x
    own = _notation(kind, body, rank)
    name = own if own and own not in model.variables else new_capital(model, LETTERS[kind])
    is_whole, low, high = _range(kind, args, members[0])
    made = RandomTotal if model.among(size) else Statistic
    return made(name, None, args, is_whole, ONE, low, high, kind, tuple(members))


# What the laws ask of statistics


def statistics(model: Model, e: Expr) -> list[Statistic]:
    return [x for x in model.among(e) if isinstance(x, Statistic)]


def the_statistic(model: Model, e: Expr, *kinds: str) -> Statistic:
    """The one that an expression is."""
    x = model.variable(e)
    require(isinstance(x, Statistic) and x.kind in kinds, "a law is about this kind of statistic")
    assert isinstance(x, Statistic)
    return x


def is_plain(model: Model, s: Statistic) -> bool:
    """Is nothing random in it but its members, which have no parents and are drawn together?"""
    behind = {x.name for x in model.with_parents(tree.Add(s.args).free)}
    if behind != s.samples:
        return False
    if not s.members[1:]:
        return True
    are_replaced = all(population(x) is None for x in s.members)
    return are_replaced and model.are_independent(*(x.letter for x in s.members))


def require_plain(model: Model, *found: Statistic) -> None:
    require(all(is_plain(model, s) for s in found), "only the members of a sample are random")


def apart(found: Sequence[Statistic]) -> Iterator[Hypothesis]:
    """Members with different letters are different members."""
    for s, t in itertools.combinations((x for x in found if x.kind == "member"), 2):
        gap = integer(s.rank - t.rank)
        if s.samples == t.samples and not gap:
            yield Hypothesis(relation(s.rank, "!=", t.rank))


def compared(model: Model, atom: Expr) -> tuple[Statistic, str, Expr] | None:
    """If a relation sets one statistic against a constant: these, with the sign between them."""
    if not isinstance(atom, Rel) or atom.ops[1:] or atom.ops[0] in ("and", "or"):
        return None
    (op,), (a, b) = atom.ops, atom.sides
    for side, sign, bound in ((a, op, b), (b, op.translate(MIRROR), a)):
        x = model.variable(side)
        if isinstance(x, Statistic) and not model.among(bound):
            return x, sign, bound
    return None


def conjuncts(event: Expr) -> list[Expr]:
    """With each chain as its links."""
    found: list[Expr] = []
    for part in tree.parted("and", event):
        found += part.links() if isinstance(part, Rel) and part.ops[0] != "or" else [part]
    return found
