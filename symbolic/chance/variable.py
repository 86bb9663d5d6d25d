"""A random variable: its mass or density, and its range."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from symbolic.chance.distributions import BY_SPELLING, DISTRIBUTIONS, OWN, Distribution
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import Expr, Head, Rel, Sym, lift, relation
from symbolic.notation.prose import Prose
from symbolic.notation.reading.givens import Variable

MAX_TRIMMED = 1000
_BY_ONE_CHANCE = (BY_SPELLING["bernoulli"], BY_SPELLING["binomial"])


@dataclass(frozen=True)
class Random:
    """`mass` is in the variable's own letter, and may hold those of its parents. Nothing is tidied.

    A topic's own kind of variable is a subclass. Its parents are the variables in its `args`.
    """

    name: str
    law: Distribution | None  # None for the teacher's own
    args: tuple[Expr, ...]
    is_discrete: bool
    mass: Expr
    low: Expr
    high: Expr

    has_mass: ClassVar[bool] = True  # if not, only laws that need no sum or integral apply to it
    has_law: ClassVar[bool] = True  # if not, it is independent of others only if that is said
    is_statistic: ClassVar[bool] = False  # if so, it follows from a sample of its parent

    @staticmethod
    def named(name: str, law: Distribution, args: tuple[Expr, ...]) -> "Random":
        mass, low, high = (_put(law, text, name, args) for text in (law.mass, law.low, law.high))
        return Random(name, law, args, law.is_discrete, mass, low, high).trimmed()

    @property
    def is_full(self) -> bool:
        """Does it plainly take every value in its range? That spares working out a huge power."""
        return self.law in _BY_ONE_CHANCE and rational(self.args[-1]) not in (0, 1)

    def trimmed(self) -> "Random":
        """Without the values at either end whose mass is 0."""
        if (values := self.values()) is None or self.mass.free != {self.name} or self.is_full:
            return self

        def first(tried: range) -> int | None:
            masses = ((k, tree.substitute(self.mass, {self.name: lift(k)})) for k in tried)
            return next((k for k, mass in masses if rational(mass) != 0), None)

        low, high = first(values[:MAX_TRIMMED]), first(values[::-1][:MAX_TRIMMED])
        if low is None or high is None or (low, high) == (values[0], values[-1]):
            return self
        return replace(self, low=lift(low), high=lift(high))

    @staticmethod
    def of(v: Variable) -> "Random":
        spelled = v.law.lower()
        if spelled in OWN:
            if len(v.args) != 4 or not isinstance(index := v.args[1], Sym):
                example = f"{v.law}(2x, x, 0, 1)"
                raise InputError(
                    f"{v.law} takes a formula, its letter and two ends, as in {example}"
                )
            mass = tree.substitute(v.args[0], {index.name: Sym(v.name)})
            return Random(v.name, None, (mass, *v.args[2:]), OWN[spelled], mass, *v.args[2:])
        if spelled not in BY_SPELLING:
            known = ", ".join([*(law.name for law in DISTRIBUTIONS), "Mass", "Density"])
            raise InputError(f"the distribution {v.law} is not known: choose from {known}")
        law = BY_SPELLING[spelled]
        if len(v.args) != (count := len(law.parameters.split())):
            takes = f"{count} parameters" if count > 1 else "1 parameter"
            raise InputError(f"{law.name} takes {takes}, but {v.name} is given {len(v.args)}")
        return Random.named(v.name, law, v.args)

    def __hash__(self) -> int:
        return hash((self.name, self.args))

    @property
    def letter(self) -> Sym:
        return Sym(self.name)

    @property
    def as_typed(self) -> Expr:
        """What the user wrote for it."""
        return self.letter

    @property
    def described(self) -> Expr:
        return Head(self.law.name, self.args) if self.law else self.mass

    @property
    def counts(self) -> list[Expr]:
        """What must be whole."""
        if self.law is None:
            ends = (self.low, self.high) if self.is_discrete else ()
            return [end for end in ends if not tree.is_infinite(end)]
        pairs = zip(self.law.parameters.split(), self.args, strict=True)
        return [arg for name, arg in pairs if name in self.law.whole]

    @property
    def is_bounded(self) -> bool:
        return not tree.is_infinite(self.low) and not tree.is_infinite(self.high)

    def formula(self, text: str) -> Expr:
        """One of its distribution's, with its parameters put in."""
        assert self.law is not None
        return _put(self.law, text, self.name, self.args)

    def _moment(self, text: str, order: int) -> Expr:
        """The formula is undefined where the moment does not exist."""
        assert self.law is not None
        if not self.law.order or (rational(self.formula(self.law.order)) or 0) > order:
            return self.formula(text)
        return tree.Cases((self.formula(text), relation(self.formula(self.law.order), ">", order)))

    @property
    def mean(self) -> Expr:
        assert self.law is not None
        return self._moment(self.law.mean, 1)

    @property
    def variance(self) -> Expr:
        assert self.law is not None
        return self._moment(self.law.variance, 2)

    def at(self, values: Mapping[str, Expr]) -> "Random":
        mass, low, high, *args = (
            tree.substitute(e, values) for e in (self.mass, self.low, self.high, *self.args)
        )
        return replace(self, args=tuple(args), mass=mass, low=low, high=high)

    def statement(self) -> Prose | None:
        """A sentence for the problem, where the usual one will not do."""
        return None

    def needs(self) -> list[Rel]:
        """What its parameters must meet."""
        if self.law is not None:
            read = (self.formula(each) for each in self.law.needs.split(","))
            return [link for each in read if isinstance(each, Rel) for link in each.links()]
        op = "<=" if self.is_discrete else "<"
        return [relation(self.low, op, self.high)] if self.is_bounded else []

    def shares(self) -> list[Expr]:
        """The chances of the numbers that it lists, which may lie any distance apart."""
        return []

    def outcomes(self) -> list[Mapping[str, Expr]]:
        """Values to put in, which together cover all that it can be."""
        return [{}]

    def scales(self) -> list[Expr] | None:
        """If every power of these has a mean, so has every power of it. None if that is not known."""
        if self.is_bounded:
            return [self.low, self.high]
        if self.law is None or self.law.order:
            return None
        return [self.formula(x) for x in self.law.scales.split()]

    def width(self) -> Expr:
        """How many numbers are drawn for one value of it."""
        return tree.ONE

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        """For one with no mass: NumPy's values of it, given those of its parents and letters."""
        raise InputError(f"what is given does not fix the distribution of {self.name}")

    def values(self) -> range | None:
        """Those of a count whose ends are numbers."""
        low, high = integer(self.low), integer(self.high)
        if not self.is_discrete or low is None or high is None:
            return None
        return range(low, high + 1)

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        """A count may be at either end, and a continuous variable at neither."""
        op, x = "<=" if self.is_discrete else "<", letter or self.letter
        ends = ((low, x, -tree.INFINITY), (x, high, tree.INFINITY))
        return [relation(a, op, b) for a, b, far in ends if far not in (a, b)]

    def support(self) -> list[Rel]:
        return self.between(self.low, self.high)


def _put(law: Distribution, text: str, name: str, args: tuple[Expr, ...]) -> Expr:
    values = dict(zip(law.parameters.split(), args, strict=True))
    return tree.substitute(law.formula(text), values | {"k" if law.is_discrete else "x": Sym(name)})
