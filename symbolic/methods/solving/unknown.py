"""The letter to solve for: how it stands in a formula, and the arithmetic of what is free of it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from flint import fmpq

from symbolic.derivation.law import Move
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr, Rel, Sym, lift, relation
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import Domain, Fact, Unsettled
from symbolic.kernel.normal.form import run
from symbolic.search import propose
from symbolic.search.tactics import is_defined, is_true
from symbolic.search.written import size

MAX_PLACES = 8
_PART = Sym("#u")


def turned(op: str, sign: int = -1) -> str:
    """The sign between two sides, once they are multiplied by something of this sign."""
    return op.translate(str.maketrans("<>", "><")) if sign < 0 else op


class Atom(NamedTuple):
    left: Expr
    op: str
    right: Expr

    @staticmethod
    def of(link: Rel) -> "Atom":
        return Atom(link.sides[0], link.ops[0], link.sides[1])

    @property
    def gap(self) -> Expr:
        return self.left if self.right == tree.ZERO else tree.Add((self.left, -self.right))

    @property
    def is_order(self) -> bool:
        return self.op not in ("=", "!=")


def as_decimal(x: fmpq, most: int = MAX_PLACES) -> Expr | None:
    for places in range(most + 1):
        if (digits := abs(x) * 10**places).q == 1:
            number = tree.Num(int(digits.p), places)
            return -number if x < 0 else number
    return None


@dataclass(frozen=True)
class Unknown:
    w: Working
    letter: Sym
    has_decimals: bool = False  # the question has, so the working keeps them

    def is_in(self, e: Expr) -> bool:
        return self.letter.name in e.free

    def domain(self, e: Expr) -> Domain:
        return self.w.context.setting(e).domain

    # Questions. One that turns on another letter raises Unsettled.

    def holds(self, e: Expr, op: str) -> bool:
        """Is `e op 0` true? It is free of the unknown."""
        domain = self.domain(e)
        for need in necessities(e):
            if not self.holds(*need):
                return False
        fact = Fact.of(e, op, 0)
        if is_true(fact, domain):
            return True
        if is_true(fact.negated(), domain):
            return False
        if op == "=":
            return not self.holds(e, "!=")
        if not is_defined(e, domain) or fact.op == ">=":
            raise Unsettled(fact)
        return run(domain, lambda alg: alg.decide(alg.reduced(alg.of(fact.expr)), fact.op))

    def sign(self, e: Expr) -> int:
        if (number := rational(e)) is not None:
            return (number > 0) - (number < 0)
        if not self.holds(e, "!="):
            return 0
        return 1 if self.holds(e, ">") else -1

    def divisor_sign(self, e: Expr, atom: Atom) -> int:
        """In an equation it matters only whether this is 0."""
        return self.sign(e) if atom.is_order else int(self.holds(e, "!="))

    def surely(self, e: Expr, op: str) -> bool:
        return is_true(Fact.of(e, op, 0), self.domain(e))

    # Arithmetic

    def written(self, e: Expr) -> Expr:
        """With decimals, if the question has them."""
        if not self.has_decimals or isinstance(e, tree.Binder):
            return e
        if isinstance(e, tree.Div) and (number := rational(e, 0)) is not None:
            return as_decimal(number) or e
        if isinstance(e, tree.Pow):
            return self.written(e.base) ** e.exponent
        return e.map(self.written)

    def by_sympy(self, how: str, e: Expr) -> Expr:
        """Logarithms, Φ and the like are left as they stand."""
        masks: dict[Expr, Expr] = {}

        def masked(part: Expr) -> Expr:
            is_call = isinstance(part, tree.Call) and part.name not in ("sqrt", "binomial")
            if is_call or (isinstance(part, tree.Pow) and part.exponent.free):
                return masks.setdefault(part, Sym(f"#{len(masks)}"))
            return part.map(masked)

        found = propose.rewritten(how, masked(e), Domain())
        return self.written(tree.replaced(found, {mask: part for part, mask in masks.items()}))

    def simple(self, e: Expr) -> Expr:
        number = rational(e)
        if number is None:
            with suppress(*FAILURES):
                number = run(self.domain(e), lambda alg: alg.reduced(alg.of(e)).constant())
        if number is not None and number.height_bits() < 200:
            return self.written(lift(number))
        e = self.written(computed(e))
        forms = [e]
        for how in ("factor", "expand") if size(e) < 120 else ():
            with suppress(*FAILURES):
                forms.append(self.by_sympy(how, e))
        with suppress(*FAILURES):  # √8 is 2√2, though that is no shorter
            if any(not c.free for c in e.find(tree.Call) if c.name == "sqrt") and forms[1:]:
                forms[:1] = [self.by_sympy("radsimp", e)]
        return min(forms, key=size)

    # Shapes

    def _parts(self, e: Expr, is_open: Callable[[Expr], bool]) -> Iterator[Expr]:
        if self.is_in(e) and is_open(e):
            for child in e.children:
                yield from self._parts(child, is_open)
        elif self.is_in(e):
            yield e

    def outer_parts(self, e: Expr) -> list[Expr]:
        """The formula is a sum of multiples of these, and a constant."""

        def is_linear(part: Expr) -> bool:
            if isinstance(part, tree.Mul):
                return sum(map(self.is_in, part.factors)) == 1
            is_scaled = isinstance(part, tree.Div) and not self.is_in(part.bottom)
            return is_scaled or isinstance(part, tree.Add | tree.Neg)

        return list(dict.fromkeys(self._parts(e, is_linear)))

    def inner_parts(self, e: Expr) -> list[Expr]:
        """The formula is a rational function of these."""

        def is_rational(part: Expr) -> bool:
            if isinstance(part, tree.Pow):
                return integer(part.exponent) is not None
            return isinstance(part, tree.Add | tree.Neg | tree.Mul | tree.Div)

        return list(dict.fromkeys(self._parts(e, is_rational)))

    def coefficients(self, e: Expr, part: Expr) -> list[Expr] | None:
        """Those of a polynomial in a part, from the constant one up."""
        if not self.is_in(e):
            return [self.simple(e)]
        masked = tree.replaced(e, {part: _PART})
        others = {each: Sym(f"#{i}") for i, each in enumerate(self._closed(masked))}
        with suppress(*FAILURES):
            found = propose.coefficients(tree.replaced(masked, others), _PART.name, Domain())
            back = {mask: each for each, mask in others.items()}
            return [self.written(tree.replaced(c, back)) for c in found]
        return None

    def _closed(self, e: Expr) -> list[Expr]:
        calls = (c for c in e.find(tree.Call) if c.name != "sqrt" and _PART.name not in c.free)
        return list(dict.fromkeys(calls))

    def polynomial(self, coefficients: list[Expr], part: Expr) -> Expr:
        terms = (tidy(c * part**n) for n, c in reversed(list(enumerate(coefficients))))
        return tree.total(each for term in terms for each in tree.terms_of(term))


Method = Callable[[Unknown, Atom], Move | None]


def either(*atoms: Expr) -> Expr:
    return tree.joined("or", dict.fromkeys(atoms))


def both(*atoms: Expr) -> Expr:
    return tree.joined("and", dict.fromkeys(atoms))


def truth(value: bool) -> Rel:
    return tree.TRUE if value else tree.FALSE


def fact_as_atom(fact: Fact) -> Rel:
    return relation(fact.expr, fact.op, 0)
