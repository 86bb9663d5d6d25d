"""Rational functions of atoms on a domain, and the questions that can be asked of them."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain, Fact, Remainders, Unsettled
from symbolic.kernel.logic.linear import Interval, Linear
from symbolic.kernel.normal.ratio import Polynomial, Ratio, generators


@dataclass(frozen=True)
class Atom:
    expr: Expr
    kind: str = "other"  # variable, power, sign, other, or the name of a function
    arg: Ratio | None = None  # for a power, the exponent
    base: Ratio | None = None
    relation: tuple[int, Ratio] | None = None  # atom^degree = value, in earlier atoms


class Full(Exception):
    """There are more atoms than generators."""


class Algebra(ABC):
    def __init__(self, domain: Domain, size: int, hints: dict[Hashable, Any]) -> None:
        self.domain = domain
        self.context = fmpq_mpoly_ctx.get(("x", size), "lex")
        self.atoms: list[Atom] = []
        self.hints = hints
        self.improvable = False
        self.zero, self.one = self.number(0), self.number(1)
        self.known: dict[Expr, Ratio] = {}
        self._atoms: dict[Expr, Ratio] = {}
        self._short: dict[str, Expr] = {}
        self._indices = {name: i for i, name in enumerate(sorted(domain.names))}
        for name in self._indices:
            self.atom(Atom(tree.Sym(name), "variable"))

    @abstractmethod
    def normal_form(self, e: Expr) -> Ratio: ...

    @abstractmethod
    def is_zero(self, value: Ratio) -> bool: ...

    @abstractmethod
    def signs(self, value: Ratio) -> frozenset[int]:
        """The signs that the value may take: perhaps too many, but never too few."""

    @abstractmethod
    def is_transcendental(self, poly: Polynomial) -> bool: ...

    def linear(self, poly: Polynomial) -> Linear | None:
        if poly.total_degree() > 1:
            return None
        form = {}
        for powers, c in poly.terms():
            atom = self.atoms[powers.index(1)].expr if any(powers) else tree.Sym("")
            if not isinstance(atom, tree.Sym):
                return None
            form[atom.name] = c
        return form

    def interval(self, value: Ratio) -> Interval:
        form = self.linear(value.num) if value.den.is_one() else None
        return Interval() if form is None else self.domain.bounds(form)

    def as_atom(self, value: Ratio) -> Atom | None:
        used = value.generators()
        alone = len(used) == 1 and not value - self.generator(used[0])
        return self.atoms[used[0]] if alone else None

    def number(self, value: fmpq | int) -> Ratio:
        return Ratio(self.context.constant(value))

    def generator(self, i: int) -> Ratio:
        return Ratio(self.context.gen(i))

    def index(self, name: str) -> int:
        return self._indices[name]

    def atom(self, atom: Atom) -> Ratio:
        if atom.expr not in self._atoms:
            if len(self.atoms) == self.context.nvars():
                raise Full
            self._atoms[atom.expr] = self.generator(len(self.atoms))
            self.atoms.append(atom)
        return self._atoms[atom.expr]

    def new(
        self,
        expr: Expr,
        kind: str = "other",
        arg: Ratio | None = None,
        base: Ratio | None = None,
        relation: tuple[int, Ratio] | None = None,
    ) -> Ratio:
        return self.atom(Atom(expr, kind, arg, base, relation))

    def improve(self, key: Hashable, hint: int | fmpq) -> None:
        self.improvable |= self.hints.setdefault(key, hint) != hint
        self.hints[key] = hint

    def of(self, e: Expr) -> Ratio:
        result = self.known.get(e)
        if result is None:
            result = self.known[e] = self.normal_form(e)
        return result

    def expr(self, value: Ratio) -> Expr:
        """The way back: a tree with the same value."""
        top = self._polynomial(value.num)
        return top if value.den.is_one() else top / self._polynomial(value.den)

    def _polynomial(self, poly: Polynomial) -> Expr:
        if len(poly) > 3:
            return self._spelled(poly)
        key = str(poly)  # the same few arguments of factorials are asked for again and again
        if key not in self._short:
            self._short[key] = self._spelled(poly)
        return self._short[key]

    def _spelled(self, poly: Polynomial) -> Expr:
        used = generators(poly)
        if not used:
            return tree.lift(Ratio(poly).constant() or 0)
        scale = math.lcm(*(int(c.q) for c in poly.coeffs()))
        terms = tuple(
            (tuple([int(powers[i]) for i in used]), int(c.p))
            for powers, c in (poly * scale).terms()
        )
        node = tree.Poly(terms, tuple(self.atoms[i].expr for i in used))
        result = node.written() if len(terms) <= 3 else node
        return result if scale == 1 else result / scale

    def simplified(self, e: Expr) -> Expr:
        return self.expr(self.of(e))

    def names(self, value: Ratio) -> frozenset[str]:
        return frozenset().union(*(self.atoms[i].expr.free for i in value.generators()))

    def reduced(self, value: Ratio) -> Ratio:
        """With the relations among the atoms applied, such as sqrt(2)^2 = 2."""
        for i in reversed(range(len(self.atoms))):
            relation = self.atoms[i].relation
            if relation is not None:
                top, bottom = (self._reduce(p, i, *relation) for p in (value.num, value.den))
                value = top / bottom
        return value

    def _reduce(self, poly: Polynomial, i: int, degree: int, value: Ratio) -> Ratio:
        result, scale = self.zero, self.one
        while not poly.is_zero():
            poly, rest = divmod(poly, self.context.gen(i) ** degree)
            result, scale = result + scale * Ratio(rest), scale * value
        return result

    def holds(self, value: Ratio, op: str) -> bool:
        return self.signs(value) <= SIGNS[op]

    def decide(self, value: Ratio, op: str) -> bool:
        """Is `value op 0` true throughout, or false throughout? Otherwise ask for the cases."""
        possible = self.signs(value)
        if possible <= SIGNS[op] or not possible & SIGNS[op]:
            return possible <= SIGNS[op]
        for factor, _ in value.factors()[1]:  # a factor makes a simpler question
            part = self.signs(Ratio(factor))
            if op != "!=" and {-1, 1} <= part:
                raise Unsettled(Fact(self._polynomial(factor), ">="))
        for factor, _ in Ratio(value.num).factors()[1]:
            if 0 in self.signs(Ratio(factor)):
                raise Unsettled(Fact(self._polynomial(factor), "!="))
        raise Unsettled(Fact(self.expr(value), op))

    def _is_integer_atom(self, i: int) -> bool:
        atom = self.atoms[i]
        if atom.kind == "power" and atom.base is not None and atom.arg is not None:
            return all(map(self.is_integer, (atom.base, atom.arg))) and self.holds(atom.arg, ">=")
        named = isinstance(atom.expr, tree.Sym) and atom.expr.name in self.domain.integers
        return named or atom.kind in ("floor", "sign", "gcd")

    def in_integers(self, value: Ratio) -> bool:
        """Is this a polynomial, with any rational coefficients, in atoms that are integers?"""
        return value.den.is_one() and all(map(self._is_integer_atom, value.generators()))

    def has_integer_terms(self, value: Ratio) -> bool:
        return self.in_integers(value) and all(c.q == 1 for c in value.num.coeffs())

    def is_integer(self, value: Ratio) -> bool:
        if self.has_integer_terms(value):
            return True
        # A polynomial is integer-valued if it is so on a grid as wide as its degrees.
        axes = [range(max(int(degree), 0) + 1) for degree in value.num.degrees()]
        if not self.in_integers(value) or math.prod(map(len, axes)) > 1000:
            return False
        places = [self._places(i, axis) for i, axis in enumerate(axes)]
        return all(value.num(*point).q == 1 for point in itertools.product(*places))

    def _places(self, i: int, axis: range) -> list[fmpq]:
        """A whole power of b is 1 more than a multiple of b - 1."""
        base = self.atoms[i].base if len(axis) > 1 else None
        number = None if base is None else base.constant()
        return [fmpq(j) if number is None else 1 + (number - 1) * j for j in axis]

    def is_not_integer(self, value: Ratio) -> bool:
        if not value.den.is_one():
            return False
        return self.is_transcendental(value.num) or (
            self.offset(value).q != 1 and self.is_integer(value - self.offset(value))
        )

    def offset(self, value: Ratio) -> fmpq:
        """The constant term of a polynomial; 0 for any other ratio."""
        return value.num(*[0] * self.context.nvars()) if value.den.is_one() else fmpq(0)

    def ask_remainders(self, value: Ratio, period: int) -> None:
        """Ask for cases that fix an integer polynomial modulo `period`, if small ones would."""
        if not self.in_integers(value):
            return
        for powers, c in value.num.terms():
            modulus = int((c / period).q)
            for atom, power in zip(self.atoms, powers, strict=False):
                if power and 1 < modulus <= 24 and isinstance(atom.expr, tree.Sym):
                    raise Unsettled(Remainders(atom.expr.name, modulus))
