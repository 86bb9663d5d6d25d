"""Convergence, from the size of a term for large k.

By Stirling's formula a product of factorials, powers and a rational function is at most a constant
times k^(alpha k) |rate|^k k^beta. A logarithm is smaller than any power, so it fits in a strict bound.
"""

from dataclasses import dataclass

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.kernel.algebra import Algebra, run
from symbolic.kernel.domain import Domain, Goal, Rejected
from symbolic.kernel.elementary import power
from symbolic.kernel.ratio import Polynomial, Ratio, coefficients, collected, generators


def decays(term: Expr, var: str, domain: Domain, summable: bool, integer: bool = True) -> bool:
    """Does the term tend to 0 at every point of the domain; with `summable`, does its series converge?"""

    def test(limit: Expr, domain: Domain) -> bool:
        assert isinstance(limit, tree.Limit)
        k, far = domain.eventually(limit.var, integer)
        return run(far, lambda alg: _decays(alg, alg.of(limit.at(k)), k.name, summable))

    return Goal(tree.Limit(term, var, tree.INFINITY), domain).everywhere(test)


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


@dataclass
class _Size:
    alg: Algebra
    k: str
    term: Ratio

    def __post_init__(self) -> None:
        alg, num, den = self.alg, self.term.num, self.term.den
        self.alpha, self.rate, self.monotone = fmpq(0), alg.one, True
        for i in self.term.generators():
            if is_moving(alg, i, self.k):
                den = den / alg.context.gen(i) ** den.term_content().degrees()[i]
        self.beta = alg.number(int(num.degrees()[alg.index(self.k)]) - self._degree(den))
        for i in self.term.generators():
            if is_moving(alg, i, self.k):
                self._include(i, int(num.degrees()[i] - self.term.den.degrees()[i]))

    def _degree(self, poly: Polynomial) -> int:
        """The exact degree in k of a plain polynomial."""
        parts = coefficients(poly, self.alg.index(self.k))
        moving = any(is_moving(self.alg, i, self.k) for i in generators(poly))
        if moving or not self.alg.decide(Ratio(parts[-1]), "!="):
            raise Rejected("the size of a term is not known")
        return len(parts) - 1

    def _line(self, x: Ratio) -> tuple[Ratio, Ratio]:
        """x = slope * k + rest"""
        i = self.alg.index(self.k)
        slope = Ratio(x.num.derivative(i)) / Ratio(x.den)
        rest = x - slope * self.alg.generator(i)
        if self.k in self.alg.names(slope) | self.alg.names(rest):
            raise Rejected("the size of a term is not known")
        return slope, rest

    def _include(self, i: int, count: int) -> None:
        alg, atom = self.alg, self.alg.atoms[i]
        if atom.arg is None:
            raise Rejected("the size of a term is not known")
        if atom.base is not None and self.k in alg.names(atom.base):
            if self.k in alg.names(atom.arg):
                raise Rejected("the size of a term is not known")
            degree = self._degree(atom.base.num) - self._degree(atom.base.den)
            self.beta += atom.arg * (degree * count)
        elif atom.base is not None:
            self.rate *= power(alg, atom.base, self._line(atom.arg)[0]) ** count
        elif atom.kind == "rho":
            slope, rest = self._line(atom.arg)
            a = slope.constant()
            if a is None or (a < 0 and count < 0):  # with a < 0 the formula is only an upper bound
                raise Rejected("the size of a term is not known")
            self.alpha -= a * count
            self.rate *= power(alg, alg.number(abs(a)), slope * -count)
            self.beta -= (rest + fmpq(1, 2)) * count
            self.monotone &= a > 0
        elif count > 0 and atom.kind in ("sin", "cos", "log", "harmonic"):
            if atom.kind in ("log", "harmonic"):
                self._degree(atom.arg.num * atom.arg.den)
            self.monotone = False
        else:
            raise Rejected("the size of a term is not known")

    def decays(self, summable: bool) -> bool:
        alg = self.alg
        if self.alpha:
            return self.alpha < 0
        margin = alg.one - self.rate**2
        if not alg.holds(margin, ">="):
            return False
        if alg.holds(self.beta * -1 - int(summable), ">") or alg.decide(margin, "!="):
            return True
        alternating = self.monotone and alg.is_zero(self.rate + 1)
        return alternating and alg.holds(-self.beta, ">")  # Leibniz's test
