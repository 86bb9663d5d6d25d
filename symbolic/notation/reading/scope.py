"""What the names in a formula are already known to mean."""

from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.notation.reading.conventions import Convention


class Definition(NamedTuple):
    """A function of some letters. A sequence is one too, with a Term as its body."""

    letters: tuple[str, ...]
    body: Expr

    def at(self, *args: Expr) -> Expr:
        return tree.substitute(self.body, dict(zip(self.letters, args, strict=True)))


class Role(Enum):
    VARIABLE = auto()
    SAMPLE = auto()
    PROCESS = auto()
    CHAIN = auto()


class Scope(NamedTuple):
    kinds: Mapping[str, bool] = MappingProxyType({})  # declared letters: is each an integer?
    functions: Mapping[str, Definition | None] = MappingProxyType({})  # None is only a name
    chance: bool = False  # are E, Var and P read as expectation, variance and probability?
    supposed: bool = False  # is the text a condition, so that n!=1 is "not equal"?
    relations: tuple[tree.Rel, ...] = ()  # those assumed, such as y = x^2
    chosen: frozenset[Convention] = frozenset()  # where the text alone leaves a doubt
    events: bool = False  # is P(A) read, though nothing has been given?
    roles: Mapping[str, Role] = MappingProxyType({})  # of the letters that are random
    sizes: Mapping[str, Expr] = MappingProxyType({})  # of the samples
    conditions: bool = False  # may the whole text be relations joined by words?
    labels: frozenset[str] = frozenset()  # words that a variable takes as values, such as ace
    parameters: Mapping[str, frozenset[str]] = MappingProxyType({})  # the letters of each law

    @property
    def random(self) -> frozenset[str]:
        """With the letters that are made from random ones, as in Y = X^2."""
        names = set(self.roles)
        for each in self.relations * 2:
            if each.ops == ("=",) and isinstance(each.sides[0], tree.Sym) and each.free & names:
                names.add(each.sides[0].name)
        return frozenset(names)

    @property
    def letters(self) -> frozenset[str]:
        """Those that the user has said something about."""
        return frozenset(self.kinds).union(*(each.free for each in self.relations))

    def choosing(self, convention: Convention) -> "Scope":
        return self._replace(chosen=self.chosen | {convention})


NOTHING = Scope()
