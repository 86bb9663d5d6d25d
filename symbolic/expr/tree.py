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
        return _NO_NAMES.union(*[child.free for child in self.children])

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

    def __repr__(self) -> str:
        from symbolic.expr.plain import plain

        return plain(self)

    def _sympy_(self) -> Any:
        from symbolic.notation.printing.to_sympy import to_sympy

        return to_sympy(self)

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
    name: str  # "pi" or "oo"; e is exp(1)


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
    name: str  # a key of functions.ARITY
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
    """A chain such as 0 < p <= 1."""

    ops: tuple[str, ...]  # = != < <= > >=, and for display only ~= ~ | -> <=>
    sides: tuple[Expr, ...]

    def links(self) -> list[Rel]:
        return [Rel((op,), self.sides[i : i + 2]) for i, op in enumerate(self.ops)]


@dataclass(frozen=True, eq=False, repr=False)
class Head(_Listed):
    """A name for something outside the algebra: P(A), E[X], f(p)."""

    name: str
    args: tuple[Expr, ...]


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
        return Shown(children[0], self.label)


@dataclass(frozen=True, eq=False, repr=False)
class Derivative(Expr):
    body: Expr
    var: str

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return Derivative(children[0], self.var)

    def _free(self) -> frozenset[str]:
        return self.body.free | {self.var}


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


@dataclass(frozen=True, eq=False, repr=False)
class Limit(Binder):
    to: Expr
    side: str = ""  # "+" or "-" for a one-sided limit

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body, self.to)

    def rebuilt(self, children: tuple[Expr, ...]) -> Expr:
        return Limit(children[0], self.var, children[1], self.side)


ZERO, ONE, TWO = Num(0), Num(1), Num(2)
PI, INFINITY = Const("pi"), Const("oo")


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
    if isinstance(e, Derivative) and any(
        name == e.var or e.var in values[name].free for name in e.free if name in values
    ):
        raise ValueError(f"differentiate with respect to {e.var} before substituting for it")
    return e.map(lambda child: substitute(child, values))


def swapped(e: Expr, old: Expr, new: Expr) -> Expr:
    """Replace `old` wherever it stands outside the body of a binder or derivative."""
    if e == old:
        return new
    if isinstance(e, Binder):
        return e.rebuilt((e.body, *(swapped(child, old, new) for child in e.children[1:])))
    return e if isinstance(e, Derivative) else e.map(lambda child: swapped(child, old, new))


def bare(e: Expr) -> Expr:
    """Without the marks that only affect display."""
    return bare(e.body) if isinstance(e, Shown) else e.map(bare)
