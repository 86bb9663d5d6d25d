"""Limits. Each function is first put in terms of exp, log and bounded unknowns, for large values."""

from contextlib import suppress
from functools import partial

from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS, integer
from symbolic.expr.functions import exp, factorial, log, sqrt, unfolded
from symbolic.expr.tree import INFINITY, ONE, PI, Expr, Sym, call
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, Unsettled, require
from symbolic.kernel.logic.linear import collected_terms, linear
from symbolic.kernel.normal.defined import defined, holds, is_integer
from symbolic.kernel.normal.expansion import TooShort
from symbolic.kernel.normal.form import run_in
from symbolic.kernel.normal.hardy import Hardy, X


class _Full(Exception):
    """More unknowns are needed."""


class _Eventually:
    """Rewrites an expression in X, and shows on the way that it is defined for large X."""

    def __init__(self, alg: Hardy, domain: Domain, whole: bool) -> None:
        self.alg, self.domain = alg, domain
        self.free = sorted(alg.bounded)
        self.known: dict[Expr, Expr] = {}
        self.unknowns: dict[Expr, Expr] = {}
        self.counting = domain.with_name(X.name, whole)[1].given(Fact.of(X, ">=", 1000))

    def unknown(self, of: Expr) -> Expr:
        if of not in self.unknowns:
            if not self.free:
                raise _Full
            self.unknowns[of] = Sym(self.free.pop())
        return self.unknowns[of]

    def positive(self, e: Expr) -> Expr:
        require(self.alg.sign(e) > 0, "a root or logarithm is of something positive in the end")
        return e

    def nonzero(self, e: Expr) -> Expr:
        require(self.alg.sign(e), "a denominator is not 0 in the end")
        return e

    def large(self, e: Expr) -> Expr:
        require(self.side(e) == 1, "an asymptotic formula is used for a large argument")
        return e

    def is_whole(self, e: Expr) -> bool:
        return defined(e, self.counting) and is_integer(e, self.counting)

    def side(self, e: Expr) -> int | None:
        """The sign of an infinite limit, 0 for a bounded one, and None if neither is known."""
        try:
            found = self.alg.limit(e)
        except (Unsettled, TooShort):
            raise
        except Rejected:
            return None
        return found if isinstance(found, int) else 0

    def of(self, e: Expr) -> Expr:
        if e not in self.known:
            fixed = X.name not in e.free and defined(e, self.domain)
            self.known[e] = e if fixed else self._of(collected_terms(e) if _is_line(e) else e)
        return self.known[e]

    def _of(self, e: Expr) -> Expr:
        match e:
            case tree.Num() | tree.Sym() | tree.Add() | tree.Mul() | tree.Neg() | tree.Poly():
                return e.map(self.of)
            case tree.Div(top, bottom):
                return self.of(top) / self.nonzero(self.of(bottom))
            case tree.Pow(base, exponent):
                return self._power(e, self.of(base), self.of(exponent))
            case tree.Cases():
                for value, condition in e.pairs():
                    facts = Fact.each(condition) if condition else ()
                    if all(self.alg.sign(self.of(x)) in SIGNS[op] for x, op in facts):
                        return self.of(value)
            case tree.Call():
                definition = unfolded(e)
                return self._call(e) if definition is None else self.of(definition)
        raise Rejected(f"no rule expands {e}")

    def _power(self, e: tree.Pow, base: Expr, exponent: Expr) -> Expr:
        if X.name in e.exponent.free:
            if self.alg.sign(base) < 0 and self.is_whole(e.exponent):
                return self.unknown((-ONE) ** e.exponent) * exp(exponent * log(-base))
            return exp(exponent * log(self.positive(base)))
        if not is_integer(exponent, self.domain):
            return self.positive(base) ** exponent
        natural = holds(Fact(exponent, ">="), self.domain)
        return (base if natural else self.nonzero(base)) ** exponent

    def _call(self, e: tree.Call) -> Expr:
        u, *others = map(self.of, e.args)
        match e.name:
            case "exp":
                return exp(u)
            case "log":
                return log(self.positive(u))
            case "abs":
                return self.alg.sign(u) * u
            case "root":
                side = self.alg.sign(u)
                return side * self.positive(side * u) ** (1 / others[0])
            case "sin" | "cos":
                return call(e.name, u) if self.side(u) == 0 else self.unknown(e)
            case "atan" | "erf":
                return self._levelling(e, u)
            case "floor":
                return self._floor(e, u)
            case "factorial":  # Stirling's formula
                rest = 1 / (12 * self.large(u)) + self.unknown(e) / u**3
                return sqrt(2 * PI) * exp((u + ONE / 2) * log(u) - u + rest)
            case "rho":
                return 1 / self.of(factorial(e.args[0]))
            case "binomial":
                top, bottom = e.args
                below = (call("rho", collected_terms(x)) for x in (bottom, top - bottom))
                self.large(u)
                return self.of(tree.Mul((factorial(top), *below)))
            case "fibonacci":
                golden, n = (1 + sqrt(5)) / 2, e.args[0]
                return self.of((golden**n - (1 - golden) ** n) / sqrt(5))
            case "harmonic":
                return self._harmonic(e, self.large(u))
        raise Rejected(f"no rule expands {e}")

    def _levelling(self, e: tree.Call, u: Expr) -> Expr:
        side = self.side(u)
        if side is None:
            return self.unknown(e) * (PI / 2 if e.name == "atan" else ONE)
        if not side:
            return call(e.name, u)
        if e.name == "atan":
            return side * PI / 2 - call("atan", 1 / u)
        return side - exp(-(u**2)) / (sqrt(PI) * u) * (1 + self.unknown(e) / u**2)

    def _floor(self, e: tree.Call, u: Expr) -> Expr:
        alg = self.alg
        end = alg.limit(u) if self.side(u) == 0 else 1
        if isinstance(end, int) or alg.names(end) & alg.bounded:
            return u - (1 + self.unknown(e)) / 2
        below = call("floor", alg.expr(end))
        if alg.decide(end - alg.of(below), "!="):
            return below
        return below - 1 if alg.sign(u - below) < 0 else below

    def _harmonic(self, e: tree.Call, n: Expr) -> Expr:
        m = integer(e.args[-1]) if e.args[1:] else 1
        require(self.is_whole(e.args[0]), "a harmonic number has a whole index")
        if m is None or m < 1:
            raise Rejected("a harmonic number needs a fixed positive order")
        if m == 1:
            return log(n) + tree.EULER + 1 / (2 * n) - 1 / (12 * n**2) + self.unknown(e) / n**4
        return call("zeta", m) - 1 / ((m - 1) * n ** (m - 1)) + self.unknown(e) / n**m


def _is_line(e: Expr) -> bool:
    return isinstance(e, tree.Add) and linear(e) is not None


def limit(body: Expr, domain: Domain, whole: bool, length: int) -> Expr:
    """The limit, which may be infinite, as X tends to infinity. The body is defined in the end."""

    def task(bounded: frozenset[str], alg: Hardy) -> Expr:
        alg.length, alg.bounded = length, bounded
        found = alg.limit(_Eventually(alg, domain, whole).of(body))
        if isinstance(found, int):
            return INFINITY if found > 0 else -INFINITY
        require(bounded.isdisjoint(alg.names(found)), "a limit does not oscillate")
        return alg.expr(found)

    for count in (0, 3, 12):
        bounded = frozenset(f"#{i}" for i in range(count))
        facts = [Fact(1 + side * Sym(name), ">=") for name in sorted(bounded) for side in (1, -1)]
        wide = Domain(domain.names | bounded | X.free, domain.integers, (*domain.facts, *facts))
        with suppress(_Full):
            return run_in(Hardy, wide, partial(task, bounded))
    raise Rejected("a limit has too many oscillating parts")


def at_infinity(e: tree.Limit, side: str) -> Expr:
    """The body in X, which tends to infinity as the variable comes from one side."""
    if tree.is_infinite(e.to):
        return e.at(X if e.to == INFINITY else -X)
    return e.at(e.to + 1 / X if side == "+" else e.to - 1 / X)
