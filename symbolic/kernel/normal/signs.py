"""The signs that a normal form can take on a domain. The answer may hold too many, never too few."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq, fmpq_poly

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, ends, precision, sign
from symbolic.kernel.logic.domain import SIGNS, Rejected
from symbolic.kernel.logic.linear import Interval, Linear, linear
from symbolic.kernel.normal.ratio import Polynomial, Ratio, coefficients, collected, generators

if TYPE_CHECKING:
    from symbolic.kernel.normal.algebra import Algebra, Atom

SignSet = frozenset[int]
ANY, POSITIVE, NONZERO = frozenset((-1, 0, 1)), frozenset((1,)), frozenset((-1, 1))
_ZERO, _ONE = fmpq(0), fmpq(1)
_ARCTANGENTS = ((-1, fmpq(-4, 5)), (0, _ZERO), (1, fmpq(3, 4)))  # x, and a lower bound on atan x


def _product(parts: Iterable[SignSet]) -> SignSet:
    result = POSITIVE
    for part in parts:
        result = frozenset(a * b for a in result for b in part)
    return result


def _sum(parts: list[SignSet]) -> SignSet:
    seen = frozenset().union(*parts)
    if sum(part != {0} for part in parts) > 1 and seen >= NONZERO:
        return ANY
    return seen if all(0 in part for part in parts) else seen - {0}


def enclosure(e: tree.Expr, bits: int = 64) -> Interval:
    try:
        with precision(bits):
            return Interval(*ends(Evaluator().value(e, {})))
    except (Unsure, Undefined):
        return Interval()


class Signs:
    def __init__(self, algebra: Algebra) -> None:
        self.alg, self.domain = algebra, algebra.domain
        self._known: dict[str, SignSet] = {}
        self._ranges: dict[int, Interval] = {}
        self._facts: list[tuple[Polynomial, str]] | None = None

    def of(self, value: Ratio) -> SignSet:
        if value.den.is_one():
            return self._polynomial(value.num)
        return _product((self._polynomial(value.num), self._polynomial(value.den) - {0}))

    def interval(self, value: Ratio) -> Interval:
        form = self._linear(value.num) if value.den.is_one() else None
        return Interval() if form is None else self.domain.bounds(form)

    def _linear(self, poly: Polynomial) -> Linear | None:
        if poly.total_degree() > 1:
            return None
        form = {}
        for powers, c in poly.terms():
            atom = self.alg.atoms[powers.index(1)].expr if any(powers) else tree.Sym("")
            if not isinstance(atom, tree.Sym):
                return None
            form[atom.name] = c
        return form

    def _polynomial(self, poly: Polynomial) -> SignSet:
        if poly.is_constant():
            return frozenset((sign(Ratio(poly).constant() or _ZERO),))
        key = str(poly)
        if key not in self._known:
            self._known[key] = ANY  # an argument that comes back to this question learns nothing
            result = ANY
            for method in (self._direct, self._eventual, self._assumed, self._indirect):
                if len(result) > 1:
                    result &= method(poly)
            self._known[key] = result
        return self._known[key]

    def _direct(self, poly: Polynomial) -> SignSet:
        form = self._linear(poly)
        if form is not None:
            return self.domain.bounds(form).signs()
        if self.alg.names(Ratio(poly)):
            return ANY
        result = enclosure(self.alg.expr(Ratio(poly))).signs()
        if len(result) > 1 and self.alg.is_zero(Ratio(poly)):
            return frozenset((0,))
        return result if len(result) == 1 else enclosure(self.alg.expr(Ratio(poly)), 4096).signs()

    def _split(self, poly: Polynomial, names: frozenset[str]) -> dict[tuple[int, ...], Polynomial]:
        """The coefficients in the named variables, if they occur in no other atom."""
        used = [i for i in generators(poly) if self.alg.atoms[i].expr.free & names]
        simple = used and all(self.alg.atoms[i].kind == "variable" for i in used)
        return collected(poly, used) if simple else {}

    def is_transcendental(self, poly: Polynomial) -> bool:
        parts = self._split(poly, self.domain.generic)
        return any(any(key) and 0 not in self._polynomial(part) for key, part in parts.items())

    def _eventual(self, poly: Polynomial) -> SignSet:
        if self.domain.large and (parts := self._split(poly, frozenset((self.domain.large,)))):
            lead = self._polynomial(parts[max(parts)])
            return ANY if 0 in lead else lead
        if self.domain.generic:
            parts = self._split(poly, self.domain.generic)
            if any(0 not in self._polynomial(part) for part in parts.values()):
                return NONZERO
        return ANY

    def facts(self) -> list[tuple[Polynomial, str]]:
        """The assumptions that the linear rows leave out, as polynomials."""
        if self._facts is None:
            self._facts = []
            for expr, op in self.domain.facts:
                if op == "!=" or linear(expr) is None:
                    try:
                        value = self.alg.of(expr)
                    except Rejected:
                        continue
                    self._facts.append((value.num * value.den if ">" in op else value.num, op))
            self._known.clear()  # answers found meanwhile lacked these facts
        return self._facts

    def _assumed(self, poly: Polynomial) -> SignSet:
        result = ANY
        for fact, op in self.facts():
            if fact.is_constant():
                continue
            if 0 not in SIGNS[op] and divmod(fact, poly)[1].is_zero():
                result &= NONZERO
            scale = poly.leading_coefficient() / fact.leading_coefficient()
            rest = poly - fact * scale
            if rest.is_constant():
                multiple = frozenset(sign(scale) * s for s in SIGNS[op])
                result &= multiple if rest.is_zero() else _sum([multiple, self._polynomial(rest)])
        return result

    def _indirect(self, poly: Polynomial) -> SignSet:
        if self._linear(poly) is not None or len(poly) > 3000:
            return ANY
        unit, factors = poly.factor()
        if len(factors) > 1 or factors[0][1] > 1:
            parts = [frozenset(s ** int(m) for s in self._polynomial(f)) for f, m in factors]
            result = _product((frozenset((sign(unit),)), *parts))
            return result if len(result) == 1 else result & self._by_ranges(poly)
        result = self._by_ranges(poly) & self._two_powers(poly)
        used = generators(poly)
        if len(result) > 1:
            result &= self._under_root(poly, used)
        if len(result) > 1:
            result &= self._by_squaring(poly, used[-1])
        if len(used) == 1 and len(result) > 1:
            result &= self._one_atom(poly, used[0])
        return result

    def _under_root(self, poly: Polynomial, used: list[int]) -> SignSet:
        """If y is a root of a x + b, write x in terms of y."""
        for i in used:
            degree, base = self.alg.atoms[i].relation or (0, self.alg.zero)
            form = self._linear(base.num) if base.den.is_one() else None
            for name in filter(None, form or ()):
                if form and len(set(form) - {""}) == 1 and (at := self.alg.index(name)) in used:
                    values = list(poly.context().gens())
                    values[at] += (values[i] ** degree - base.num) / form[name]
                    return self._polynomial(poly.compose(*values))
        return ANY

    def _by_squaring(self, poly: Polynomial, i: int) -> SignSet:
        """For a square root r, (a + b r)(a - b r) is free of r."""
        atom, parts = self.alg.atoms[i], coefficients(poly, i)
        if atom.kind != "power" or not atom.relation or atom.relation[0] != 2 or len(parts) != 2:
            return ANY
        side = _sum(
            [self._polynomial(parts[0]), self._polynomial(-parts[1] * poly.context().gen(i))]
        )
        if len(side) > 1 or 0 in side:
            return ANY
        norm = Ratio(parts[0]) ** 2 - Ratio(parts[1]) ** 2 * atom.relation[1]
        return _product((side, self.of(self.alg.reduced(norm))))

    def _one_atom(self, poly: Polynomial, i: int) -> SignSet:
        """For an irreducible polynomial in one atom: look at its roots."""
        atom = self.alg.atoms[i]
        if poly.total_degree() == 1:
            return NONZERO if len(poly) == 1 and self._never_zero(atom) else ANY
        single = fmpq_poly([Ratio(c).constant() or _ZERO for c in coefficients(poly, i)])
        low, high, *_ = self._range(i)
        if single.degree() <= 100:
            with precision(64):
                found: list[Any] = single.numer().complex_roots()
                roots = [z.real for z, _ in found if z.imag.contains(0)]
                if all(
                    (low is not None and x < arb(low)) or (high is not None and x > arb(high))
                    for x in roots
                ):
                    inside = low if low is not None else high if high is not None else _ZERO
                    return frozenset((sign(single(inside)),))
        return NONZERO if self.alg.is_integer(self.alg.generator(i)) else ANY

    def _never_zero(self, atom: Atom) -> bool:
        if atom.base is not None:
            return self.alg.holds(atom.base, "!=")
        if atom.arg is None:
            return False
        if atom.kind == "log":
            return self.alg.holds(atom.arg - 1, "!=")
        return atom.kind == "rho" and self.alg.is_not_integer(atom.arg)

    def _two_powers(self, poly: Polynomial) -> SignSet:
        """u a^e + v b^e, by comparing a with b."""
        atoms = [self.alg.atoms[i] for i in generators(poly)]
        if len(poly) != 2:
            return ANY
        bases = [atom.base for atom in atoms if atom.base is not None]
        exponents = {atom.arg.key(): atom.arg for atom in atoms if atom.arg is not None}
        if len(bases) < len(atoms) or len(exponents) != 1:
            return ANY
        a, b = (
            math.prod(
                (base ** int(powers[i]) for i, base in zip(generators(poly), bases, strict=True)),
                start=self.alg.one,
            )
            for powers in poly.monoms()
        )
        (u, v), (e,) = poly.coeffs(), exponents.values()
        if u * v < 0 and all(self.alg.holds(base, ">") for base in bases):
            # u a^e + v b^e = u (a^e - b^e) + (u + v) b^e
            gap = _product((frozenset((sign(u),)), self.of(a - b), self.of(e)))
            return _sum([gap, frozenset((sign(u + v),))])
        apart = abs(u) == abs(v) and all(self.alg.holds(x, "!=") for x in (e, a - b, a + b))
        return NONZERO if apart else ANY

    def _by_ranges(self, poly: Polynomial) -> SignSet:
        """Map one atom's range onto t > 0, and look at the signs of the coefficients of t."""
        i = generators(poly)[-1]
        span = self._range(i)
        if span.low is None and span.high is None:
            return self._on(poly, i, Interval(low=_ZERO)) | self._on(poly, i, Interval(high=_ZERO))
        return self._on(poly, i, span)

    def _on(self, poly: Polynomial, i: int, span: Interval) -> SignSet:
        t, parts = poly.context().gen(i), coefficients(poly, i)
        low, high, open_low, open_high = span
        if low is not None and high is not None:
            top, bottom = t * high + low, t + 1
        elif low is not None:
            top, bottom, open_high = t + low, t**0, True
        elif high is not None:
            top, bottom, open_low, open_high = -t + high, t**0, open_high, True
        mapped, scale = poly * 0, t**0
        for part in reversed(parts):
            mapped, scale = mapped * top + part * scale, scale * bottom
        weights = coefficients(mapped, i)
        weights += [poly * 0] * (len(parts) - len(weights))
        signs: list[SignSet] = []
        for weight in weights:
            signs.append(self._polynomial(weight))
            if _sum(signs) == ANY:
                return ANY
        at_ends = [
            s for s, is_open in ((signs[0], open_low), (signs[-1], open_high)) if not is_open
        ]
        return _sum(signs).union(*at_ends)

    def _range(self, i: int) -> Interval:
        if i not in self._ranges:
            self._ranges[i] = Interval()
            self._ranges[i] = self._atom_range(self.alg.atoms[i])
        return self._ranges[i]

    def _atom_range(self, atom: Atom) -> Interval:
        alg, x = self.alg, atom.arg
        if isinstance(atom.expr, tree.Sym):
            return self.domain.bounds({atom.expr.name: _ONE})
        if not atom.expr.free:
            return enclosure(atom.expr)
        if x is None:
            return Interval()
        if atom.kind == "power" and atom.base is not None:
            return self._power_range(atom.base, x)
        if atom.kind in ("sin", "cos"):
            arch = x if atom.kind == "sin" else x + alg.new(tree.PI) / 2
            positive = alg.holds(arch, ">") and alg.holds(alg.new(tree.PI) - arch, ">")
            return Interval(_ZERO, _ONE, True) if positive else Interval(-_ONE, _ONE)
        if atom.kind == "atan":
            lows = [atan for at, atan in _ARCTANGENTS if alg.holds(x - at, ">=")]
            highs = [-atan for at, atan in _ARCTANGENTS if alg.holds(-x - at, ">=")]
            return Interval(max(lows, default=fmpq(-8, 5)), min(highs, default=fmpq(8, 5)))
        if atom.kind == "sign":
            return Interval(-_ONE, _ONE)
        if atom.kind == "rho" and (alg.holds(x + 1, ">") or alg.is_integer(x)):
            return Interval(_ZERO, None, alg.holds(x + 1, ">"))
        if atom.kind in ("harmonic", "floor") and alg.holds(x, ">="):
            return Interval(_ONE if alg.holds(x - 1, ">=") else _ZERO)
        if atom.kind == "log":
            side = self.of(x - 1)
            low, high = (None if s in side else _ZERO for s in (-1, 1))
            return Interval(low, high, 0 not in side, 0 not in side)
        return Interval()

    def _power_range(self, base: Ratio, exponent: Ratio) -> Interval:
        if not self.alg.holds(base, ">"):
            return Interval(_ZERO) if self.alg.holds(base, ">=") else Interval()
        side = _product((self.of(base - 1), self.of(exponent)))  # the sign of the power less 1
        low, high = _ZERO if -1 in side else _ONE, None if 1 in side else _ONE
        least = self.interval(exponent).low
        if len(side) == 1 and not self.alg.names(base) and least is not None and 0 < least < 10**4:
            start = enclosure(self.alg.expr(base) ** least)
            if side == POSITIVE and start.low is not None and start.low > 1:
                return Interval(start.low)
            if -1 in side and start.high is not None and start.high < 1:
                return Interval(_ZERO, start.high, True)
        return Interval(low, high, low == 0 or 0 not in side, 0 not in side)
