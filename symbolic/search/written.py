"""Write a normal form as a person would: factored, with binomials, factorials and merged powers."""

import itertools
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.functions import binomial, exp, factorial, sqrt
from symbolic.expr.tidy import joined, split, tidy
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.elementary import E
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Polynomial, Ratio, collected, generators


def neat(e: Expr, domain: Domain) -> Expr:
    def task(alg: Algebra) -> Expr:
        for each in e.find(tree.Call):  # the first harmonic number met names the rest: prefer H_n
            if each.name == "harmonic" and each.free <= domain.names:
                index = alg.of(each.args[0])
                index -= alg.offset(index)
                if alg.holds(index, ">="):
                    alg.of(tree.call("harmonic", alg.expr(index), *each.args[1:]))
        return written(alg, alg.reduced(alg.of(e)))

    return run(domain, task)


def size(e: Expr) -> int:
    return sum(1 + len(n.text) // 4 if isinstance(n, tree.Num) else 1 for n in e.walk())


def written(alg: Algebra, value: Ratio) -> Expr:
    """One fraction or a sum of terms, whichever is shorter."""
    value = rationalised(alg, value)
    if len(value.num) > 80:
        return alg.expr(value)
    terms = _terms(alg, value)
    forms = [_Term(alg, value).expr()]
    if 1 < len(terms) <= 8:
        forms.insert(0, _sum([_Term(alg, term).expr() for term in terms]))
    return min(forms, key=size)


def rationalised(alg: Algebra, value: Ratio) -> Ratio:
    for i in reversed(generators(value.den)):
        relation = alg.atoms[i].relation
        if relation and relation[0] == 2 and alg.atoms[i].kind == "power" and len(value.den) > 1:
            mirror = list(alg.context.gens())
            mirror[i] = -mirror[i]
            other = value.den.compose(*mirror)
            below = alg.reduced(Ratio(value.den * other))
            if alg.holds(below, "!="):
                value = alg.reduced(Ratio(value.num * other)) / below
    return value


def _terms(alg: Algebra, value: Ratio) -> list[Ratio]:
    special = [i for i in generators(value.num) if alg.atoms[i].kind != "variable"]
    terms = []
    for powers, part in sorted(collected(value.num, special).items(), reverse=True):
        for i, n in zip(special, powers, strict=True):
            part *= alg.context.gen(i) ** n
        terms.append(Ratio(part) / Ratio(value.den))
    return terms


def _sum(terms: list[Expr]) -> Expr:
    flat = [part for term in terms for part in tree.terms_of(term)]
    return tree.total(sorted(flat, key=lambda term: isinstance(term, tree.Neg)))


def polynomial(alg: Algebra, poly: Polynomial) -> Expr:
    if all(alg.atoms[i].kind == "variable" for i in generators(poly)) or len(poly) > 80:
        e = alg.expr(Ratio(poly))
        return e if len(poly) > 80 else tidy(e)
    return _sum([_Term(alg, term).expr() for term in _terms(alg, Ratio(poly))])


@dataclass
class _Term:
    """A product, taken apart and put together again."""

    alg: Algebra
    rest: Ratio
    above: list[Expr] = field(default_factory=list)
    below: list[Expr] = field(default_factory=list)

    def expr(self) -> Expr:
        alg = self.alg
        if not self.rest:
            return tree.ZERO
        counts = {
            i: int(self.rest.num.term_content().degrees()[i])
            - int(self.rest.den.term_content().degrees()[i])
            for i in self.rest.generators()
            if alg.atoms[i].kind in ("rho", "power", "sign")
        }
        for i, n in counts.items():
            self.rest /= alg.generator(i) ** n
        self._factorials({i: n for i, n in counts.items() if alg.atoms[i].kind == "rho"})
        factorials, self.above, self.below = (self.above, self.below), [], []
        self._powers({i: n for i, n in counts.items() if n and alg.atoms[i].kind != "rho"})
        self.above, self.below = self.above + factorials[0], self.below + factorials[1]
        unit, factors = self.rest.factors()
        unit *= math.prod(-1 for poly, m in factors if m % 2 and self._flips(Ratio(poly)))
        plain: tuple[list[Expr], list[Expr]] = ([], [])
        for poly, m in sorted(
            factors, key=lambda f: (len(f[0]), abs(f[0].leading_coefficient()), str(f[0]))
        ):
            poly = -poly if self._flips(Ratio(poly)) else poly
            mixed = min(poly.coeffs()) < 0 < max(poly.coeffs()) and not alg.holds(Ratio(poly), ">=")
            if unit < 0 and m % 2 and mixed:  # n - m, not -(m - n)
                poly, unit = -poly, -unit
            base = tidy(alg.expr(Ratio(poly))) if len(poly) == 1 else polynomial(alg, poly)
            plain[m < 0].append(base if abs(m) == 1 else base ** abs(m))
        above, below = _grouped(plain[0] + self.above), _grouped(plain[1] + self.below)
        large = [e for e in above if _is_large(e)]
        if large and (below or unit.q != 1) and len(large) < len(above):  # (n+1)/2 C(2n, n)
            front = joined(abs(unit), [e for e in above if e not in large], below)
            whole = tree.product([*tree.factors_of(front), *large])
            return -whole if unit < 0 else whole
        return joined(unit, above, below)

    def _flips(self, factor: Ratio) -> bool:
        alg = self.alg
        if len(factor.num) == 1:
            return False
        if alg.holds(factor, ">=") or alg.holds(-factor, ">="):
            return not alg.holds(factor, ">=")
        return alg.offset(factor) < 0 and not alg.names(factor) <= alg.domain.integers

    def _divides(self, factor: Ratio, poly: Polynomial) -> bool:
        return not factor.num.is_constant() and divmod(poly, factor.num)[1].is_zero()

    def _powers(self, counts: dict[int, int]) -> None:
        alg = self.alg
        bases: dict[tuple[str, str], tuple[Ratio, Ratio]] = {}
        for i, n in counts.items():
            base, exponent = alg.atoms[i].base, alg.atoms[i].arg
            assert base is not None and exponent is not None
            bases[base.key()] = base, bases.get(base.key(), (base, alg.zero))[1] + exponent * n
        merged: dict[tuple[str, str], tuple[Ratio, Ratio]] = {}
        for base, exponent in bases.values():
            exponent += self._absorbed(base, exponent)
            number = base.constant()
            if number is not None and number > 0 and alg.has_integer_terms(exponent):
                step = math.gcd(*(int(c.p) for c in exponent.num.coeffs()))  # 2^(2n) is 4^n
                base, exponent = (base**step, exponent / step) if step < 5 else (base, exponent)
            if number is None:
                self._place(base, exponent)
            else:
                other = merged.get(exponent.key(), (alg.one, exponent))[0]
                merged[exponent.key()] = base * other, exponent
        for base, exponent in merged.values():
            self._place(base, exponent)

    def _absorbed(self, base: Ratio, exponent: Ratio) -> int:
        """Move whole powers of the base into the exponent: 2^n / 2 is 2^(n-1)."""
        number, moved = base.constant(), 0
        if exponent.constant() is not None:
            return 0
        if number == -1:
            moved = int(self.rest.num.leading_coefficient() < 0)
        elif number is not None:
            unit = self.rest.factors()[0]
            for side, part in ((1, unit.p), (-1, unit.q)):
                while number > 1 and part % number.p == 0:
                    moved, part = moved + side, part // number.p
        else:
            for side, poly in ((1, self.rest.num), (-1, self.rest.den)):
                while self._divides(base, poly):
                    moved, poly = moved + side, poly / base.num
        self.rest /= base**moved
        return moved

    def _place(self, base: Ratio, exponent: Ratio) -> None:
        alg = self.alg
        b = polynomial(alg, base.num)
        if b == E:
            self.above.append(exp(written(alg, exponent)))
            return
        lead = exponent - alg.offset(exponent) if exponent.constant() is None else exponent
        down = all(c < 0 for c in lead.num.coeffs())
        e = -exponent if down else exponent
        shown = polynomial(alg, e.num) if e.den.is_one() else written(alg, e)
        (self.below if down else self.above).append(
            sqrt(b) if e.constant() == fmpq(1, 2) else b**shown
        )

    def _factorials(self, counts: dict[int, int]) -> None:
        tops: list[Ratio] = []
        bottoms: list[Ratio] = []
        for i, n in counts.items():
            arg = self.alg.atoms[i].arg
            assert arg is not None
            (bottoms if n > 0 else tops).extend([arg] * abs(n))
        while self._binomial(tops, bottoms) or self._binomial(bottoms, tops, inverse=True):
            pass
        for args, side, out in ((tops, 1, self.above), (bottoms, -1, self.below)):
            for arg in args:
                options = [
                    (self._moved(arg, s) ** side * self.rest, s) for s in (0, 1, -1, 2, -2, 3, 4)
                ]
                options = [o for o in options if o[1] >= 0 or self.alg.holds(arg + o[1], ">=")]
                self.rest, s = min(options, key=lambda option: self._cost(option[0]))
                x = polynomial(self.alg, (arg + s).num)
                safe = side > 0 or not self.alg.is_integer(arg) or self.alg.holds(arg + s, ">=")
                (out if safe else self.above).append(factorial(x) if safe else tree.call("rho", x))

    def _moved(self, arg: Ratio, s: int) -> Ratio:
        """arg! / (arg + s)!"""
        steps = (arg + j for j in range(min(s, 0) + 1, max(s, 0) + 1))
        return math.prod(steps, start=self.alg.one) ** (-1 if s > 0 else 1)

    def _cost(self, value: Ratio) -> int:
        """Short is good, and a denominator that may vanish is bad."""
        pole = not self.alg.holds(Ratio(value.den), "!=")
        return int(value.num.total_degree() + value.den.total_degree()) + 10 * pole

    def _binomial(self, tops: list[Ratio], bottoms: list[Ratio], inverse: bool = False) -> bool:
        alg = self.alg
        for u, (v, w) in itertools.product(tops, itertools.combinations(bottoms, 2)):
            gap = (u - v - w).constant()
            if gap is None or gap.q != 1 or abs(gap) > 8:
                continue
            if (not alg.is_integer(v), len(v.num)) > (not alg.is_integer(w), len(w.num)):
                v, w = w, v
            options: list[tuple[fmpq, int, Ratio, int, int]] = []
            for s, t in itertools.product((0, 1, -1, 2, -2), repeat=2):
                r = int(gap) + s - t
                change = self._moved(u, s) / (self._moved(v, t) * self._moved(w, r))
                rest = self.rest / change if inverse else self.rest * change
                if alg.holds(u + s, ">=") or s >= 0:
                    offsets = abs(alg.offset(u + s)) + abs(alg.offset(v + t))
                    options.append((self._cost(rest) * 4 + offsets, len(options), rest, s, t))
            _, _, self.rest, s, t = min(options)
            e = binomial(polynomial(alg, (u + s).num), polynomial(alg, (v + t).num))
            (self.below if inverse else self.above).append(e)
            tops.remove(u)
            bottoms.remove(v)
            bottoms.remove(w)
            return True
        return False


def _is_large(e: Expr) -> bool:
    base = e.base if isinstance(e, tree.Pow) else e
    return isinstance(base, tree.Ranged) or (
        isinstance(base, tree.Call) and base.name == "binomial"
    )


def _grouped(factors: list[Expr]) -> list[Expr]:
    return [e if n == 1 else e**n for e, n in Counter(factors).items()]


def oriented(e: Expr, is_negative: Callable[[Expr], bool | None]) -> Expr:
    """With each bracket turned so that it is positive: (1 - t)/(r - t), not (t - 1)/(t - r)."""
    e = e.map(lambda child: oriented(child, is_negative))
    if not isinstance(e, tree.Mul | tree.Div | tree.Neg):
        return e
    scale, *sides = split(e)
    for side in sides:
        for i, factor in enumerate(side):
            base, n = factor.children if isinstance(factor, tree.Pow) else (factor, tree.ONE)
            if not isinstance(base, tree.Add) or not isinstance(n, tree.Num) or n.places:
                continue
            mixed = any(isinstance(term, tree.Neg) for term in base.terms)
            known = is_negative(base) if mixed else False
            if known or (known is None and scale < 0 and n.digits % 2):
                side[i], scale = tidy(tidy(-base) ** n), scale * (-1) ** n.digits
    return joined(scale, *sides)
