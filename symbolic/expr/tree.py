"""An expression as a person writes it: order, subtraction, division and literals are kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from flint import fmpq, fmpz

Operand: TypeAlias = "Expr | int | Fraction | fmpq"
Node = TypeVar("Node", bound="Expr")


class Expr:
    """A node. The operators build trees and never simplify."""

    __match_args__: tuple[str, ...] = ()
    free: frozenset[str]  # the names that no sum, product, integral or limit binds
    _key: tuple[Any, ...]
    _hash: int

    def __post_init__(self) -> None:
        state = self.__dict__
        state["_key"] = key = tuple(state.values())
        state["_hash"] = hash((type(self).__name__, key))
        state["free"] = self._free()

    def _free(self) -> frozenset[str]:
        names = _NO_NAMES
        for child in self.children:
            if not child.free <= names:  # most nodes can share a child's set
                names = names | child.free if names else child.free
        return names

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return self

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        old = self.children
        new = tuple([change(child) for child in old])
        return self if new == old else self.rebuilt(new)

    def walk(self) -> Iterator[Expr]:
        """Every node, parents first and left to right."""
        stack: list[Expr] = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def find(self, kind: type[Node]) -> list[Node]:
        return [node for node in self.walk() if isinstance(node, kind)]

    def has(self, *kinds: type[Expr]) -> bool:
        return any(isinstance(node, kinds) for node in self.walk())

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self) and self._hash == other._hash and self._key == other._key
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._key  # a stored hash would be wrong in another process

    def __add__(self, other: Operand) -> Expr:
        return Add((*terms_of(self), lift(other)))

    def __radd__(self, other: Operand) -> Expr:
        return lift(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return self + Neg(lift(other))

    def __rsub__(self, other: Operand) -> Expr:
        return lift(other) - self

    def __mul__(self, other: Operand) -> Expr:
        return Mul((*factors_of(self), lift(other)))

    def __rmul__(self, other: Operand) -> Expr:
        return lift(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return Div(self, lift(other))

    def __rtruediv__(self, other: Operand) -> Expr:
        return Div(lift(other), self)

    def __pow__(self, other: Operand) -> Expr:
        return Pow(self, lift(other))

    def __rpow__(self, other: Operand) -> Expr:
        return Pow(lift(other), self)

    def __neg__(self) -> Expr:
        return Neg(self)


_NO_NAMES: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False, repr=False)
class Num(Expr):
    """The literal digits / 10^places, never negative."""

    digits: int
    places: int = 0

    @property
    def value(self) -> fmpq:
        return fmpq(self.digits, 10**self.places)

    @property
    def text(self) -> str:
        text = str(fmpz(self.digits)).zfill(self.places + 1)  # Python's str stops at 4,300 digits
        return f"{text[: -self.places]}.{text[-self.places :]}" if self.places else text


@dataclass(frozen=True, eq=False, repr=False)
class Sym(Expr):
    name: str

    def _free(self) -> frozenset[str]:
        return frozenset((self.name,))


@dataclass(frozen=True, eq=False, repr=False)
class Const(Expr):
    name: str  # "pi", "oo" or "EulerGamma"; e is exp(1)


@dataclass(frozen=True, eq=False, repr=False)
class Words(Expr):
    """Text inside a formula, as in P(switching wins)."""

    text: str


class _Listed(Expr):
    """A node whose last field lists its children."""

    @property
    def children(self) -> tuple[Expr, ...]:
        children: tuple[Expr, ...] = self._key[-1]
        return children

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        make: Callable[..., Expr] = type(self)
        return make(*self._key[:-1], children)


class _Fixed(Expr):
    """A node whose fields are all children."""

    @property
    def children(self) -> tuple[Expr, ...]:
        return self._key

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(*children)


@dataclass(frozen=True, eq=False, repr=False)
class Add(_Listed):
    terms: tuple[Expr, ...]  # a later Neg is a subtraction


@dataclass(frozen=True, eq=False, repr=False)
class Mul(_Listed):
    factors: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Call(_Listed):
    name: str  # a key of functions.FUNCTIONS
    args: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Poly(_Listed):
    """An expanded polynomial in `args`. Certificates have thousands of terms: this is one node."""

    terms: tuple[tuple[tuple[int, ...], int], ...]  # (exponents, coefficient)
    args: tuple[Expr, ...]

    def written(self) -> Expr:
        def term(exponents: tuple[int, ...], coefficient: int) -> Expr:
            powers = zip(self.args, exponents, strict=True)
            factors = [a if e == 1 else a**e for a, e in powers if e]
            size = product([Num(abs(coefficient)), *factors])
            return Neg(size) if coefficient < 0 else size

        return total(term(*each) for each in self.terms)


@dataclass(frozen=True, eq=False, repr=False)
class Rel(_Listed):
    """A chain such as 0 < p <= 1. The ops ("==", "mod") make a congruence."""

    ops: tuple[str, ...]  # = != < <= > >=; in events: and or |; for display: ~= ~ -> <=>
    sides: tuple[Expr, ...]

    def links(self) -> list[Rel]:
        """The single relations that all hold. Alternatives stay together."""
        if self.ops[0] == "or":
            return [self]
        if self.ops[0] == "and":
            return [link for side in self.sides if isinstance(side, Rel) for link in side.links()]
        return [Rel((op,), self.sides[i : i + 2]) for i, op in enumerate(self.ops)]


@dataclass(frozen=True, eq=False, repr=False)
class Head(_Listed):
    """A name for something outside the algebra: P(A), E[X], f(p)."""

    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Cases(_Listed):
    """The value of the first case whose condition holds. The last may have no condition."""

    parts: tuple[Expr, ...]  # value, condition, value, condition, ...

    def pairs(self) -> list[tuple[Expr, Rel | None]]:
        conditions = [each for each in self.parts[1::2] if isinstance(each, Rel)]
        return list(zip(self.parts[::2], [*conditions, None], strict=False))


@dataclass(frozen=True, eq=False, repr=False)
class Neg(_Fixed):
    arg: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Div(_Fixed):
    top: Expr
    bottom: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Pow(_Fixed):
    base: Expr
    exponent: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Shown(Expr):
    """`body` with a labelled brace beneath it or, with no label, a sum written with dots."""

    body: Expr
    label: str = ""

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        (body,) = children
        return Shown(body, self.label) if self.label or isinstance(body, Sum) else body


@dataclass(frozen=True, eq=False, repr=False)
class Binder(Expr):
    """A node that binds `var` in `body`, its first child."""

    body: Expr
    var: str

    def _free(self) -> frozenset[str]:
        return (self.body.free - {self.var}).union(*[c.free for c in self.children[1:]])

    def at(self, value: Operand) -> Expr:
        return substitute(self.body, {self.var: lift(value)})


@dataclass(frozen=True, eq=False, repr=False)
class Ranged(Binder):
    low: Expr
    high: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.low, self.high)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(children[0], self.var, children[1], children[2])


class Sum(Ranged):
    pass


class Product(Ranged):
    pass


class Integral(Ranged):
    pass


class Bar(Ranged):
    """[F(x)] between two limits. It is short for a difference of one-sided limits."""

    def limits(self) -> Expr:
        def end(to: Expr, side: str) -> Expr:
            return Limit(self.body, self.var, to, "" if is_infinite(to) else side)

        return Add((end(self.high, "-"), -end(self.low, "+")))


@dataclass(frozen=True, eq=False, repr=False)
class Pointed(Binder):
    """A function made from `body`, and taken at `point`. Usually that is the variable itself."""

    point: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.point)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return type(self)(children[0], self.var, children[1])


class Derivative(Pointed):
    pass


class Indefinite(Pointed):
    """An antiderivative, which is fixed only up to a constant."""


@dataclass(frozen=True, eq=False, repr=False)
class Term(Binder):
    """A term of a sequence. After the initial values, term `var` is `body`: see `earlier`."""

    name: str
    start: int
    index: Expr
    initial: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.index, *self.initial)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return Term(children[0], self.var, self.name, self.start, children[1], children[2:])

    def step(self, n: Expr, before: Callable[[int], Expr]) -> Expr:
        """Term n, given the one j places before it."""

        def put(e: Expr) -> Expr:
            return values.get(e) or (e if isinstance(e, Term) else e.map(put))

        values = {earlier(j + 1): before(j + 1) for j in range(len(self.initial))}
        return put(self.at(n))


@dataclass(frozen=True, eq=False, repr=False)
class Limit(Binder):
    to: Expr
    side: str = ""  # "+" or "-" for a one-sided limit
    whole: bool = False  # the variable runs to infinity through the integers

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.to)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return Limit(children[0], self.var, children[1], self.side, self.whole)


@dataclass(frozen=True, eq=False, repr=False)
class Enclosed(Expr):
    """The number called `name`: the only zero of a continuous `body` between two rationals."""

    name: str
    body: Expr
    var: str
    low: Expr
    high: Expr


@dataclass(frozen=True, eq=False, repr=False)
class Solutions(Expr):
    """The set of the values of some unknowns that meet a condition."""

    condition: Expr
    unknowns: tuple[str, ...]
    whole: bool = False

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.condition,)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return Solutions(children[0], self.unknowns, self.whole)

    def _free(self) -> frozenset[str]:
        return self.condition.free.difference(self.unknowns)


ZERO, ONE, TWO = Num(0), Num(1), Num(2)
PI, INFINITY, EULER = Const("pi"), Const("oo"), Const("EulerGamma")
TRUE, FALSE = Rel(("=",), (ZERO, ZERO)), Rel(("!=",), (ZERO, ZERO))
SEQUENCE_LETTERS = frozenset("ijklmnMN")  # unless declared real, these count


def is_infinite(e: Expr) -> bool:
    return e in (INFINITY, -INFINITY)


def ends_in_zero(e: Expr) -> bool:
    """As 1 - 0 does, which under a limit gives the side."""
    return isinstance(e, Add) and e.terms[-1] in (ZERO, Neg(ZERO))


def earlier(places: int) -> Expr:
    """In the body of a Term, the term so many places before."""
    return Head("earlier", (Num(places),))


def derivative(body: Expr, var: str) -> Derivative:
    return Derivative(body, var, Sym(var))


def lift(value: Operand) -> Expr:
    """A number as a tree; a tree as it is."""
    if isinstance(value, Expr):
        return value
    top, bottom = int(value.numerator), int(value.denominator)
    size = Num(abs(top)) if bottom == 1 else Div(Num(abs(top)), Num(bottom))
    return Neg(size) if top < 0 else size


def call(name: str, *args: Operand) -> Call:
    return Call(name, tuple(map(lift, args)))


def relation(left: Operand, *rest: Operand | str) -> Rel:
    """relation(0, "<", p, "<=", 1)"""
    ops = tuple(part for part in rest if isinstance(part, str))
    return Rel(ops, (lift(left), *(lift(part) for part in rest if not isinstance(part, str))))


def joined(word: str, conditions: Iterable[Expr]) -> Expr:
    """Conditions joined by "and" or by "or". With none, that is true or false."""
    parts = tuple(part for each in conditions for part in parted(word, each))
    if not parts:
        return TRUE if word == "and" else FALSE
    return Rel((word,) * (len(parts) - 1), parts) if parts[1:] else parts[0]


def parted(word: str, condition: Expr) -> list[Expr]:
    """The conditions that this one joins with a word."""
    if isinstance(condition, Rel) and condition.ops[0] == word:
        return [part for side in condition.sides for part in parted(word, side)]
    return [condition]


def terms_of(e: Expr) -> tuple[Expr, ...]:
    return e.terms if isinstance(e, Add) else (e,)


def factors_of(e: Expr) -> tuple[Expr, ...]:
    return e.factors if isinstance(e, Mul) else (e,)


def total(terms: Iterable[Expr]) -> Expr:
    kept = tuple(term for term in terms if term != ZERO)
    return Add(kept) if len(kept) > 1 else kept[0] if kept else ZERO


def product(factors: Iterable[Expr]) -> Expr:
    kept = tuple(factor for factor in factors if factor != ONE)
    return Mul(kept) if len(kept) > 1 else kept[0] if kept else ONE


def fresh(name: str, taken: Iterable[str]) -> str:
    """`name`, or another index letter if it is taken."""
    used = set(taken)
    names = (name, *"kjil", *(f"k_{i}" for i in range(1, len(used) + 2)))
    return next(each for each in names if each not in used)


def substitute(e: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free names, renaming any bound one that would capture."""
    if e.free.isdisjoint(values):
        return e
    if isinstance(e, Sym):
        return values[e.name]
    if isinstance(e, Binder):
        inner = {name: values[name] for name in e.body.free if name in values and name != e.var}
        incoming = _NO_NAMES.union(*[value.free for value in inner.values()])
        if e.var in incoming:
            var = fresh(e.var, incoming | e.body.free)
            inner[e.var] = Sym(var)
            e = replace(e, var=var)
        limits = [substitute(child, values) for child in e.children[1:]]
        return e.rebuilt((substitute(e.body, inner), *limits))
    return e.map(lambda child: substitute(child, values))


def swapped(e: Expr, old: Expr, new: Expr) -> Expr:
    """Replace `old` wherever it stands outside the body of a binder."""
    if e == old:
        return new
    if isinstance(e, Binder):
        return e.rebuilt((e.body, *(swapped(child, old, new) for child in e.children[1:])))
    return e.map(lambda child: swapped(child, old, new))


def bare(e: Expr) -> Expr:
    """Without the marks that only affect display."""
    if isinstance(e, Bar):
        return bare(e.limits())
    return bare(e.body) if isinstance(e, Shown) else e.map(bare)


def outermost(e: Expr, *kinds: type[Node]) -> Iterator[Node]:
    """The nodes of these kinds that are in no binder's body. A binder's limits come before it."""
    for child in e.children[isinstance(e, Binder) :]:
        yield from outermost(child, *kinds)
    if isinstance(e, kinds):
        yield e


def renamed(e: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace letters everywhere, bound ones too."""
    if isinstance(e, Sym):
        return values.get(e.name, e)
    if isinstance(e, Binder) and isinstance(var := values.get(e.var), Sym):
        e = replace(e, var=var.name)
    return e.map(lambda child: renamed(child, values))


def replaced(e: Expr, parts: Mapping[Any, Expr]) -> Expr:
    """Replace parts wherever they stand, with no care for what is bound."""
    return parts[e] if e in parts else e.map(lambda child: replaced(child, parts))
