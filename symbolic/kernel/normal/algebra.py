"""The normal form: a rational function of atoms such as n, 2^n, 1/(n-k)! and log(x).

The expression must be defined on the domain. Then every atom has a real value at each point, no
denominator vanishes, and each rewriting keeps the value, so a zero numerator proves the value zero.
A nonzero numerator shows nothing: atoms may be related in ways that are not known here.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from flint import fmpq, fmpq_mpoly_ctx

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import SIGNS, Domain, Fact, Rejected, Remainders, Unsettled
from symbolic.kernel.logic.linear import collected_terms
from symbolic.kernel.normal import algebraic, elementary, signs, special
from symbolic.kernel.normal.ratio import Polynomial, Ratio, collected, generators

T = TypeVar("T")
MAX_ATOMS = 640
MAX_PASSES = 6
MAX_EXPANDED_TERMS = 2000
SHORT = 6  # a range of at most this many terms is taken case by case


@dataclass(frozen=True)
class Atom:
    expr: Expr
    kind: str = "other"  # variable, rho, power, sign, log, harmonic, sin, cos, atan, floor or other
    arg: Ratio | None = None  # for a power, the exponent
    base: Ratio | None = None
    relation: tuple[int, Ratio] | None = None  # atom^degree = value, in earlier atoms


class _Full(Exception):
    pass


def run(domain: Domain, task: Callable[[Algebra], T]) -> T:
    """Do the task, and again if it learned of better atoms on the way (2^(n/2) for 2^n)."""
    size, passes = 10, 1
    hints: dict[Hashable, int] = {}
    while size <= MAX_ATOMS:
        algebra = Algebra(domain, size + len(domain.names), hints)
        try:
            result = task(algebra)
            if not algebra.improvable or passes == MAX_PASSES:
                return result
        except _Full:
            size *= 2
            continue
        except Rejected:
            if not algebra.improvable or passes == MAX_PASSES:
                raise
        passes += 1
    raise TooLarge("too many different functions in one expression")


class Algebra:
    def __init__(self, domain: Domain, size: int, hints: dict[Hashable, int]) -> None:
        self.domain = domain
        self.context = fmpq_mpoly_ctx.get(("x", size), "lex")
        self.atoms: list[Atom] = []
        self.hints = hints
        self.improvable = False
        self.zero, self.one = self.number(0), self.number(1)
        self.known: dict[Expr, Ratio] = {}
        self.signs = signs.Signs(self)
        self._atoms: dict[Expr, Ratio] = {}
        self._short: dict[str, Expr] = {}
        for name in sorted(domain.names):
            self.atom(Atom(tree.Sym(name), "variable"))

    def number(self, value: fmpq | int) -> Ratio:
        return Ratio(self.context.constant(value))

    def generator(self, i: int) -> Ratio:
        return Ratio(self.context.gen(i))

    def index(self, name: str) -> int:
        return sorted(self.domain.names).index(name)

    def atom(self, atom: Atom) -> Ratio:
        if atom.expr not in self._atoms:
            if len(self.atoms) == self.context.nvars():
                raise _Full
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

    def improve(self, key: Hashable, hint: int) -> None:
        self.improvable |= self.hints.setdefault(key, hint) != hint
        self.hints[key] = hint

    def of(self, e: Expr) -> Ratio:
        result = self.known.get(e)
        if result is None:
            result = self.known[e] = self._of(e)
        return result

    def _of(self, e: Expr) -> Ratio:
        if not e.free and (number := rational(e)) is not None:
            return self.number(number)
        match e:
            case tree.Sym(name) if name in self.domain.names:
                return self._atoms[e]
            case tree.Add(terms):
                return sum(map(self.of, terms), self.zero)
            case tree.Neg(arg):
                return -self.of(arg)
            case tree.Mul(factors):
                return math.prod(map(self.of, factors), start=self.one)
            case tree.Div(top, bottom):
                return self.of(top) / self.of(bottom)
            case tree.Pow(base, exponent):
                return elementary.power(self, self.of(base), self.of(exponent))
            case tree.Call():
                return special.function(self, e)
            case tree.Poly(terms, args):
                parts = [self.of(arg) for arg in args]
                if not all(part.den.is_one() for part in parts):
                    return self.of(e.written())
                poly = fmpq_mpoly_ctx.get(("y", len(args)), "lex").from_dict(dict(terms))
                return Ratio(poly.compose(*(part.num for part in parts), ctx=self.context))
            case tree.Sum() | tree.Product():
                return self._ranged(e)
            case tree.Const("pi") | tree.Integral() if not e.free:
                return self.new(e)
        raise Rejected(f"{e} is outside the kernel's algebra")

    def _ranged(self, e: tree.Ranged) -> Ratio:
        low, high = self.simplified(e.low), e.high
        if high != tree.INFINITY:
            high = self.simplified(high)
            length = self.of(high) - self.of(low) + 1
            count = 0 if self.holds(-length, ">=") else length.constant()
            if count is not None and count <= MAX_EXPANDED_TERMS:
                terms = [e.at(low + i) for i in range(int(count))]
                return self.of(
                    tree.total(terms) if isinstance(e, tree.Sum) else tree.product(terms)
                )
            most = self.signs.interval(length).high
            if most is not None and most <= SHORT:
                raise Unsettled(Fact(self.expr(length - most), ">="))
        var = tree.fresh("k", self.domain.names | e.free)
        return self.new(
            replace(e, body=collected_terms(e.at(tree.Sym(var))), var=var, low=low, high=high)
        )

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

    def is_zero(self, value: Ratio) -> bool:
        poly = self.reduced(Ratio(value.num)).num
        if poly.is_zero():
            return True
        used = generators(poly)
        if any(self.atoms[i].kind in ("log", "atan") for i in used) and len(poly) < 200:
            with suppress(TooLarge):
                if any(elementary.cancels(self, Ratio(f)) for f, _ in poly.factor()[1]):
                    return True
        others = [i for i in used if not algebraic.is_algebraic(self.atoms[i].expr)]
        return len(others) < len(used) and all(
            algebraic.is_zero(self._polynomial(part)) for part in collected(poly, others).values()
        )

    def holds(self, value: Ratio, op: str) -> bool:
        return self.signs.of(value) <= SIGNS[op]

    def decide(self, value: Ratio, op: str) -> bool:
        """Is `value op 0` true throughout, or false throughout? Otherwise ask for the cases."""
        possible = self.signs.of(value)
        if possible <= SIGNS[op] or not possible & SIGNS[op]:
            return possible <= SIGNS[op]
        for factor, _ in value.factors()[1]:  # a factor makes a simpler question
            part = self.signs.of(Ratio(factor))
            if op != "!=" and {-1, 1} <= part:
                raise Unsettled(Fact(self._polynomial(factor), ">="))
        for factor, _ in Ratio(value.num).factors()[1]:
            if 0 in self.signs.of(Ratio(factor)):
                raise Unsettled(Fact(self._polynomial(factor), "!="))
        raise Unsettled(Fact(self.expr(value), op))

    def _is_integer_atom(self, i: int) -> bool:
        atom = self.atoms[i]
        if atom.kind == "power" and atom.base is not None and atom.arg is not None:
            return all(map(self.is_integer, (atom.base, atom.arg))) and self.holds(atom.arg, ">=")
        named = isinstance(atom.expr, tree.Sym) and atom.expr.name in self.domain.integers
        return named or atom.kind in ("floor", "sign")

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
        return all(value.num(*point).q == 1 for point in itertools.product(*axes))

    def is_not_integer(self, value: Ratio) -> bool:
        if not value.den.is_one():
            return False
        return self.signs.is_transcendental(value.num) or (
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
