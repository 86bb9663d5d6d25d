"""Convergence, from the size of a term for large k.

By Stirling's formula a product of factorials, powers and a rational function is at most a constant
times k^(alpha k) |rate|^k k^beta. A logarithm is smaller than any power, so it fits in a strict bound.
"""

import math

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain, Goal, Rejected, require
from symbolic.kernel.normal.algebra import Algebra, Atom
from symbolic.kernel.normal.elementary import E, power
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio, coefficients, collected, generators


def decays(term: Expr, var: str, domain: Domain, summable: bool, integer: bool = True) -> bool:
    """Does the term tend to 0 at every point of the domain; with `summable`, does its series converge?"""

    def test(limit: Expr, domain: Domain) -> bool:
        assert isinstance(limit, tree.Limit)
        k, far = domain.eventually(limit.var, integer)
        return run(far, lambda alg: _decays(alg, alg.of(limit.at(k)), k.name, summable))

    return Goal(tree.Limit(term, var, tree.INFINITY, "", integer), domain).everywhere(test)


def groups(alg: Algebra, value: Ratio, k: str) -> list[Ratio]:
    """Split a value into terms, each with one product of the atoms that depend on k."""
    moving = [i for i in generators(value.num) if is_moving(alg, i, k)]
    result = []
    for powers, part in collected(value.num, moving).items():
        for i, n in zip(moving, powers, strict=True):
            part *= alg.context.gen(i) ** n
        result.append(Ratio(part) / Ratio(value.den))
    return result if value else []


def is_moving(alg: Algebra, i: int, k: str) -> bool:
    return alg.atoms[i].kind != "variable" and k in alg.atoms[i].expr.free


def _decays(alg: Algebra, value: Ratio, k: str, summable: bool) -> bool:
    value = alg.reduced(Ratio(value.num)) / Ratio(value.den)
    return all(_Size(alg, k, term).decays(summable) for term in groups(alg, value, k))


class _Size:
    """If `exact`, the term is asymptotic to a constant times the bound."""

    def __init__(self, alg: Algebra, k: str, term: Ratio) -> None:
        self.alg, self.k = alg, k
        self.alpha, self.rate, self.exact, self.monotone = fmpq(0), alg.one, True, True
        moving = [i for i in term.generators() if is_moving(alg, i, k)]
        counts = {
            i: int(term.num.degrees()[i] - term.den.term_content().degrees()[i]) for i in moving
        }
        plain = math.prod((alg.generator(i) ** -n for i, n in counts.items()), start=term)
        self.beta = alg.number(self._leading(plain, certain=False)[0])
        for i, count in counts.items():
            self._include(alg.atoms[i], count)

    def _leading(self, x: Ratio, certain: bool = True) -> tuple[int, Ratio]:
        """The degree and leading coefficient of a rational function of k."""
        alg = self.alg
        top, bottom = (coefficients(poly, alg.index(self.k)) for poly in (x.num, x.den))
        leads = [Ratio(bottom[-1]), *([Ratio(top[-1])] if certain else [])]
        plain = not any(is_moving(alg, i, self.k) for i in x.generators())
        require(
            plain and all(alg.decide(lead, "!=") for lead in leads), "a term has a known degree"
        )
        return len(top) - len(bottom), Ratio(top[-1]) / Ratio(bottom[-1])

    def _line(self, x: Ratio) -> tuple[Ratio, Ratio]:
        """x = slope * k + rest"""
        i = self.alg.index(self.k)
        slope = Ratio(x.num.derivative(i)) / Ratio(x.den)
        rest = x - slope * self.alg.generator(i)
        if self.k in self.alg.names(slope) | self.alg.names(rest):
            raise Rejected("an exponent or factorial is not linear in the index")
        return slope, rest

    def _include(self, atom: Atom, count: int) -> None:
        alg, x = self.alg, atom.arg
        if x is not None and atom.base is not None:
            self._power(atom.base, x * count)
        elif x is not None and atom.kind == "rho":
            slope, rest = self._line(x)
            a = slope.constant()
            if a is None or (a < 0 and count < 0):  # with a < 0 the formula is only an upper bound
                raise Rejected("the size of a factorial is not known")
            self.alpha -= a * count
            self.rate *= power(alg, alg.number(abs(a)) / alg.new(E), slope * -count)
            self.beta -= (rest + fmpq(1, 2)) * count
            self.exact &= a > 0
        elif x is not None and count > 0 and atom.kind in ("sin", "cos", "atan", "log", "harmonic"):
            if atom.kind in ("log", "harmonic"):
                self._leading(x)
            self.exact = False
        else:
            raise Rejected("the size of a term is not known")

    def _power(self, base: Ratio, exponent: Ratio) -> None:
        alg, (slope, rest) = self.alg, self._line(exponent)
        if self.k not in alg.names(base):
            self.rate *= power(alg, base, slope)
            return
        degree, lead = self._leading(base)
        self.beta += rest * degree
        if slope:  # (a k + b)^(s k) is asymptotic to a constant times (a k)^(s k)
            s = slope.constant()
            if s is None or not self._line(base)[0]:
                raise Rejected("the size of a power is not known")
            self.alpha += s
            self.rate *= power(alg, lead, slope)
            self.monotone = False

    def decays(self, summable: bool) -> bool:
        alg = self.alg
        if self.alpha:
            return self.alpha < 0
        margin = alg.one - self.rate**2
        if not alg.holds(margin, ">="):
            return False
        if alg.holds(self.beta * -1 - int(summable), ">") or alg.decide(margin, "!="):
            return True
        alternating = self.exact and self.monotone and alg.is_zero(self.rate + 1)
        return alternating and alg.holds(-self.beta, ">")  # Leibniz's test
