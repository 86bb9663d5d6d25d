"""The signs that a normal form can take on a domain. The answer may hold too many, never too few."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

from flint import arb, fmpq, fmpq_poly

from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS
from symbolic.expr.values import precision, sign
from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.logic.linear import Interval, linear
from symbolic.kernel.normal.algebra import Algebra, Atom
from symbolic.kernel.normal.ranges import atom_range, enclosure, sign_on_cover
from symbolic.kernel.normal.ratio import (
    Polynomial,
    Ratio,
    coefficients,
    collected,
    generators,
    homogeneous,
)

SignSet = frozenset[int]
ANY, POSITIVE, NONZERO = frozenset((-1, 0, 1)), frozenset((1,)), frozenset((-1, 1))
_ZERO, _ONE = fmpq(0), fmpq(1)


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


def _ties(e: tree.Expr) -> bool:
    """Is this a linear form in several letters?"""
    return len(e.free) > 1 and linear(e) is not None


class Signs:
    def __init__(self, algebra: Algebra) -> None:
        self.alg, self.domain = algebra, algebra.domain
        self._known: dict[str, SignSet] = {}
        self._ranges: dict[int, Interval] = {}
        self._nesting = 0
        self._floors: set[int] = set()  # those being compared with their arguments
        self._inverted: set[int] = set()  # those whose arguments are being compared with a level
        self._facts: list[tuple[Polynomial, str]] | None = None

    def of(self, value: Ratio) -> SignSet:
        if value.den.is_one():
            return self._polynomial(value.num)
        result = _product((self._polynomial(value.num), self._polynomial(value.den) - {0}))
        if result >= NONZERO and self.facts():  # a quotient has the sign of the product
            result &= self._assumed(value.num * value.den)
        return result

    def _polynomial(self, poly: Polynomial) -> SignSet:
        if poly.is_constant():
            return frozenset((sign(Ratio(poly).constant() or _ZERO),))
        key = str(poly)
        if key not in self._known:
            self._known[key] = ANY  # an argument that comes back to this question learns nothing
            result = ANY
            for method in (
                self._direct,
                self._eventual,
                self._assumed,
                self._indirect,
                self._as_factor,
                self._covered,
            ):
                if len(result) > 1:
                    result &= method(poly)
            self._known[key] = result
        return self._known[key]

    def _direct(self, poly: Polynomial) -> SignSet:
        form = self.alg.linear(poly)
        if form is not None:
            slopes = [c for name, c in form.items() if name]
            whole = self.domain.integers.issuperset(filter(None, form))
            misses = whole and (form.get("", _ZERO) / reduce(fmpq.gcd, slopes)).q != 1
            return self.domain.bounds(form).signs() - ({0} if misses else set())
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
                    self._known.clear()  # so that the earlier facts help to read this one
                    try:
                        value = self.alg.of(expr)
                    except Rejected:
                        continue
                    self._facts.append((value.num * value.den if ">" in op else value.num, op))
                    if 0 not in SIGNS[op]:
                        self._facts += [(poly, "!=") for poly in self._also_nonzero(value.num)]
            self._known.clear()  # answers found meanwhile lacked these facts
        return self._facts

    def _also_nonzero(self, poly: Polynomial) -> Iterator[Polynomial]:
        """What cannot be 0 where this is not: a power of a factor, or the same value respelled."""
        used = generators(poly)
        for i in used:
            atom = self.alg.atoms[i]
            if atom.relation and divmod(poly, poly.context().gen(i))[1].is_zero():
                yield atom.relation[1].num
            if atom.relation and atom.kind == "cos":
                yield homogeneous(poly, atom.relation[1].generators()[0], i)
        if (respelled := self._in_root(poly, used)) is not None:
            yield respelled

    def _as_factor(self, poly: Polynomial) -> SignSet:
        """A factor of an assumption has the sign that the other factors leave it."""
        result = ANY
        for fact, op in self.facts():
            cofactor, rest = divmod(fact, poly)
            if ">" in op and rest.is_zero() and not cofactor.is_constant():
                lead = cofactor.leading_coefficient()  # or its multiples could be asked for ever
                others = _product((frozenset((sign(lead),)), self._polynomial(cofactor / lead)))
                if op == ">" or 0 not in others:
                    result &= _product((frozenset(SIGNS[op]), others - {0}))
        return result

    def is_impossible(self, poly: Polynomial, op: str) -> bool:
        """For an assumption. Its own sign is taken as read, so its parts are asked too."""
        possible = self._polynomial(poly) & SIGNS[op]
        return not (possible if poly.is_constant() else possible & self._indirect(poly))

    def _assumed(self, poly: Polynomial) -> SignSet:
        result = ANY
        for fact, op in self.facts():
            if fact.is_constant():
                continue
            at_zero = Ratio(divmod(fact, poly)[1]).constant()  # the fact's value where poly is 0
            if at_zero is not None and sign(at_zero) not in SIGNS[op]:
                result &= NONZERO
            quotient, left = divmod(poly, fact)
            if op == "=" and not quotient.is_zero():
                result &= self._polynomial(left)
            scale = poly.leading_coefficient() / fact.leading_coefficient()
            rest = poly - fact * scale
            if rest.is_constant() or not self.alg.names(Ratio(rest)):
                multiple = frozenset(sign(scale) * s for s in SIGNS[op])
                result &= multiple if rest.is_zero() else _sum([multiple, self._polynomial(rest)])
        return result

    def _indirect(self, poly: Polynomial) -> SignSet:
        if len(poly) > 3000:
            return ANY
        if self.alg.linear(poly) is not None:
            return self._by_facts(poly) if self.facts() else ANY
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
        if len(result) > 1:
            result &= self._by_inverse(poly, used) & self._by_floor(poly, used[-1])
        if len(result) > 1 and len(poly) < 40:
            result &= self._by_facts(poly)
        return result

    def _by_facts(self, poly: Polynomial) -> SignSet:
        """Write it as a multiple of one assumption and a rest, and look at the signs of both."""
        if self._nesting >= 2:
            return ANY
        stated = [(self.alg.of(e).num, op) for e, op in self.domain.facts if _ties(e) and ">" in op]
        result = ANY
        self._nesting += 1
        try:
            for fact, op in (*stated, *self.facts()):
                for i in generators(fact) if ">" in op and len(result) > 1 else ():
                    result &= self._through(poly, fact, i, frozenset(SIGNS[op]))
        finally:
            self._nesting -= 1
        return result

    def _through(self, poly: Polynomial, fact: Polynomial, i: int, signs: SignSet) -> SignSet:
        """Eliminate atom i: lead * poly = slope * fact + rest."""
        parts, known = coefficients(poly, i), coefficients(fact, i)
        if len(parts) != 2 or len(known) != 2:
            return ANY
        lead, multiple = self._polynomial(known[1]), _product((self._polynomial(parts[1]), signs))
        if 0 in lead or len(lead) > 1 or multiple >= NONZERO:
            return ANY
        rest = self._polynomial(parts[0] * known[1] - known[0] * parts[1])
        return _product((lead, _sum([multiple, rest])))

    def _by_inverse(self, poly: Polynomial, used: list[int]) -> SignSet:
        """a f(x) + b, for an increasing f and numbers a and b: compare x with the inverse at -b/a."""
        alg = self.alg
        moving = [i for i in used if alg.atoms[i].expr.free]
        parts = coefficients(poly, moving[0]) if len(moving) == 1 else []
        if len(parts) != 2 or moving[0] in self._inverted:  # an assumption may bring it back
            return ANY
        self._inverted.add(moving[0])
        try:
            return self._against_level(moving[0], parts)
        finally:
            self._inverted.remove(moving[0])

    def _against_level(self, i: int, parts: list[Polynomial]) -> SignSet:
        alg, atom = self.alg, self.alg.atoms[i]
        if (x := atom.arg) is None:
            return ANY
        slope, level = self._polynomial(parts[1]), -Ratio(parts[0]) / Ratio(parts[1])
        if 0 in slope:
            return ANY
        at, half_turn = alg.expr(level), alg.new(tree.PI) / 2
        if atom.kind == "log":
            return _product((slope, self.of(x - alg.of(tree.call("exp", at)))))
        if atom.kind == "power" and atom.base is not None and not alg.names(atom.base):
            if alg.holds(atom.base, ">") and alg.holds(level, ">"):
                logs = [alg.of(tree.call("log", e)) for e in (alg.expr(atom.base), at)]
                return _product((slope, self.of(x * logs[0] - logs[1])))
        elif atom.kind == "atan":
            for side in (1, -1):
                if alg.holds(level * side - half_turn, ">="):
                    return _product((slope, frozenset((-side,))))
            if all(alg.holds(half_turn + level * side, ">") for side in (1, -1)):
                return _product((slope, self.of(x - alg.of(tree.call("tan", at)))))
        return ANY

    def _by_floor(self, poly: Polynomial, i: int) -> SignSet:
        """a floor(x) + b runs from a x + b towards a (x - 1) + b, which it does not reach."""
        atom = self.alg.atoms[i]
        if atom.kind != "floor" or atom.arg is None or len(parts := coefficients(poly, i)) != 2:
            return ANY
        if i in self._floors:  # an assumption has brought it back, and would do so for ever
            return ANY
        b, a = map(Ratio, parts)
        self._floors.add(i)
        try:
            start, end = (self.of(a * x + b) for x in (atom.arg, atom.arg - 1))
        finally:
            self._floors.remove(i)
        return start | _sum([start, end])

    def _covered(self, poly: Polynomial) -> SignSet:
        names = self.alg.names(Ratio(poly))
        if len(names) != 1 or len(poly) > 60 or self.alg.linear(poly) is not None:
            return ANY
        (name,) = names
        low, high, *_ = self.domain.bounds({name: _ONE})
        if low is None or high is None or name in self.domain.integers:
            return ANY
        found = sign_on_cover(self.alg.expr(Ratio(poly)), name, low, high)
        return frozenset((found,)) if found else ANY

    def _under_root(self, poly: Polynomial, used: list[int]) -> SignSet:
        respelled = self._in_root(poly, used)
        return ANY if respelled is None else self._polynomial(respelled)

    def _in_root(self, poly: Polynomial, used: list[int]) -> Polynomial | None:
        """If y is a root of a x + b, write x in terms of y."""
        for i in used:
            degree, base = self.alg.atoms[i].relation or (0, self.alg.zero)
            form = self.alg.linear(base.num) if base.den.is_one() else None
            for name in filter(None, form or ()):
                if form and len(set(form) - {""}) == 1 and (at := self.alg.index(name)) in used:
                    values = list(poly.context().gens())
                    values[at] += (values[i] ** degree - base.num) / form[name]
                    return poly.compose(*values)
        return None

    def _by_squaring(self, poly: Polynomial, i: int) -> SignSet:
        """For a square root or a cosine r, (a + b r)(a - b r) is free of r."""
        atom, parts = self.alg.atoms[i], coefficients(poly, i)
        if not atom.relation or atom.relation[0] != 2 or len(parts) != 2:
            return ANY
        if atom.kind != "power" and not (atom.kind == "cos" and self.facts()):
            return ANY
        plain, rooted = (self._polynomial(x) for x in (parts[0], parts[1] * poly.context().gen(i)))
        norm = self.of(
            self.alg.reduced(Ratio(parts[0]) ** 2 - Ratio(parts[1]) ** 2 * atom.relation[1])
        )
        if len(norm) == 1 and 0 not in norm:  # the larger part decides
            return (plain if norm == POSITIVE else rooted) - {0}
        side = _sum([plain, frozenset(-s for s in rooted)])
        if len(side) == 1 and 0 not in side:
            return _product((side, norm))
        return ANY if 0 in norm else NONZERO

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
        if atom.kind in ("atan", "erf"):
            return self.alg.holds(atom.arg, "!=")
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
            self._ranges[i] = atom_range(self.alg, self.alg.atoms[i])
        return self._ranges[i]
