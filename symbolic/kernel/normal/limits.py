"""Limits, from Taylor's theorem: truncated series in a small t > 0 with exact coefficients."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

from symbolic.expr import tree
from symbolic.expr.functions import unfolded
from symbolic.expr.tree import INFINITY, Expr
from symbolic.kernel.logic.domain import Domain, Rejected, require
from symbolic.kernel.normal import elementary, special
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.normal.growth import decays, limit_at_infinity
from symbolic.kernel.normal.ratio import Ratio

SEQUENCE_LETTERS = frozenset("ijklmnMN")  # these tend to infinity through the integers
_LOG_T = tree.Words("log t")
_EULER = tree.Words("Euler’s constant")  # no claim can name it, so it has to cancel


def is_sequence(e: tree.Limit) -> bool:
    return e.to == INFINITY and e.var in SEQUENCE_LETTERS


@dataclass(frozen=True)
class _Series:
    """t^order (c_0 + c_1 t + ... + O(t^len(terms))), up to powers of log t in each place."""

    order: Ratio
    terms: list[Ratio]


class _Expansion:
    def __init__(self, alg: Algebra, e: tree.Limit, direction: int, length: int) -> None:
        self.alg, self.var, self.length, self.sequence = alg, e.var, length, is_sequence(e)
        roots = any(call.name == "sqrt" for call in e.body.find(tree.Call))
        step = alg.number(2 if roots else 1)
        if e.to == INFINITY:
            self.variable = _Series(-step, self.constant(alg.one).terms)
        else:
            offset = _Series(step, self.constant(alg.number(direction)).terms)
            self.variable = self.add(self.of(e.to, constant=True), offset)

    def constant(self, value: Ratio) -> _Series:
        return self.trim(self.alg.zero, [value] + [self.alg.zero] * (self.length - 1))

    def steady(self, c: Ratio) -> Ratio:
        require(_LOG_T not in self.alg.expr(c).walk(), "a leading coefficient is a constant")
        return c

    def trim(self, order: Ratio, terms: list[Ratio]) -> _Series:
        while terms and self.alg.is_zero(terms[0]):
            order, terms = order + 1, terms[1:]
        return _Series(order, terms)

    def padded(self, s: _Series, order: Ratio) -> list[Ratio]:
        gap = (s.order - order).constant()
        if gap is None or gap.q != 1 or not 0 <= gap <= 1000:
            raise Rejected("a limit has no series in whole powers")
        return [self.alg.zero] * int(gap) + s.terms

    def add(self, a: _Series, b: _Series) -> _Series:
        order = a.order if self.alg.holds(b.order - a.order, ">=") else b.order
        pairs = zip(self.padded(a, order), self.padded(b, order), strict=False)
        return self.trim(order, [x + y for x, y in pairs])

    def times(self, a: _Series, b: _Series) -> _Series:
        terms = [
            sum((a.terms[i] * b.terms[n - i] for i in range(n + 1)), self.alg.zero)
            for n in range(min(len(a.terms), len(b.terms)))
        ]
        return self.trim(a.order + b.order, terms)

    def taylor(self, s: _Series, coefficient: Callable[[Ratio, int], Ratio]) -> _Series:
        """f(s), where coefficient(c, j) is the j-th Taylor coefficient of f at c."""
        terms = self.padded(s, self.alg.zero)[: self.length]
        if not terms:
            raise Rejected("a limit needs more terms")
        small = self.trim(self.alg.zero, [self.alg.zero, *terms[1:]])
        result = _Series(self.alg.zero, [])  # O(1): the remainder, before its factors of `small`
        centre = self.steady(terms[0])
        for j in reversed(range(len(terms))):
            result = self.add(self.times(result, small), self.constant(coefficient(centre, j)))
        return result

    def power(self, s: _Series, e: Ratio) -> _Series:
        alg, n = self.alg, e.constant()
        if n is not None and n.q == 1 and 0 <= n <= 12:
            return reduce(self.times, [s] * int(n), self.constant(alg.one))
        sign = "!=" if alg.is_integer(e) else ">"
        require(s.terms and alg.holds(s.terms[0], sign), "a base keeps its sign near the limit")

        def coefficient(c: Ratio, j: int) -> Ratio:
            falling = math.prod((e - i for i in range(j)), start=alg.one)
            return elementary.power(alg, c, e - j) * falling / math.factorial(j)

        unit = self.taylor(_Series(alg.zero, s.terms), coefficient)
        return _Series(unit.order + s.order * e, unit.terms)

    def logarithm(self, s: _Series) -> _Series:
        unit = self.taylor(_Series(self.alg.zero, s.terms), self._log)
        return self.add(self.constant(s.order * self.alg.new(_LOG_T)), unit) if s.order else unit

    def exponential(self, s: _Series) -> _Series:
        """exp(a log t + u) = t^a exp(u)"""
        alg, log_t = self.alg, self.alg.new(_LOG_T)
        first = self.padded(s, alg.zero)[:1] or [alg.zero]
        a = self.steady(Ratio(first[0].num.derivative(log_t.generators()[0])) / Ratio(first[0].den))
        unit = self.taylor(self.add(s, self.constant(-a * log_t)) if a else s, self._exp)
        return _Series(unit.order + a, unit.terms)

    def harmonic(self, e: tree.Call) -> _Series:
        """H_n = log n + gamma + 1/(2n) + O(1/n^2)"""
        alg, n = self.alg, self.of(e.args[0])
        k, far = alg.domain.eventually(self.var)
        whole = self.sequence and defined(tree.substitute(e, {self.var: k}), far)
        require(whole and alg.holds(-n.order, ">"), "a harmonic number has a large whole index")
        half = self.of(1 / (2 * e.args[0]))
        parts = (self.logarithm(n), self.constant(alg.new(_EULER)), half, _Series(n.order * -2, []))
        return reduce(self.add, parts)

    def _log(self, c: Ratio, j: int) -> Ratio:
        require(self.alg.holds(c, ">"), "a logarithm has a positive limit")
        return -((-c) ** -j) / j if j else elementary.logarithm(self.alg, c)

    def _exp(self, c: Ratio, j: int) -> Ratio:
        return elementary.power(self.alg, self.alg.new(elementary.E), c) / math.factorial(j)

    def _sin(self, c: Ratio, j: int) -> Ratio:
        cos, sin = elementary.cosine_and_sine(self.alg, c)
        return (sin, cos, -sin, -cos)[j % 4] / math.factorial(j)

    def _atan(self, c: Ratio, j: int) -> Ratio:
        real, imaginary = self.alg.one, self.alg.zero
        for _ in range(j):  # (-(c + i) / (1 + c^2))^j
            real, imaginary = (
                (a / -(c * c + 1)) for a in (real * c - imaginary, imaginary * c + real)
            )
        return -imaginary / j if j else elementary.arctangent(self.alg, c)

    def of(self, e: Expr, constant: bool = False) -> _Series:
        alg = self.alg
        if constant or self.var not in e.free:
            defined(e, alg.domain)
            return self.constant(alg.of(e))
        match e:
            case tree.Sym():
                return self.variable
            case tree.Add(parts) | tree.Mul(parts):
                return reduce(
                    self.add if isinstance(e, tree.Add) else self.times, map(self.of, parts)
                )
            case tree.Neg(arg):
                return self.times(self.constant(-alg.one), self.of(arg))
            case tree.Div(top, bottom):
                return self.times(self.of(top), self.power(self.of(bottom), -alg.one))
            case tree.Poly():
                return self.of(e.written())
            case tree.Pow(base, exponent) if self.var in exponent.free:
                return self.of(tree.call("exp", exponent * tree.call("log", base)))
            case tree.Pow(base, exponent):
                defined(exponent, alg.domain)
                return self.power(self.of(base), alg.of(exponent))
            case tree.Call() if (definition := unfolded(e)) is not None:
                return self.of(definition)
            case tree.Call("atan", (x,)) if alg.holds(-(s := self.of(x)).order, ">") and s.terms:
                side = 1 if alg.decide(s.terms[0], ">") else -1
                return self.of(side * tree.PI / 2 - tree.call("atan", 1 / x))
            case tree.Call("log", (x,)):
                return self.logarithm(self.of(x))
            case tree.Call("harmonic", (_,)):
                return self.harmonic(e)
            case tree.Call("exp", (x,)):
                return self.exponential(self.of(x))
            case tree.Call("sin" | "atan" as name, (x,)):
                return self.taylor(self.of(x), getattr(self, f"_{name}"))
            case tree.Call("cos", (x,)):
                return self.of(tree.call("sin", x + tree.PI / 2))
            case tree.Call("binomial", (u, v)) if self.var not in v.free and defined(v, alg.domain):
                upper, k = self.of(u), alg.of(v)
                if alg.is_integer(k) and alg.holds(k, ">=") and alg.holds(-upper.order - 1, ">="):
                    lead = self.times(self.power(upper, k), self.constant(special.rho(alg, k)))
                    return _Series(lead.order, lead.terms[:1])  # u^k/k! (1 + O(1/u))
        raise Rejected(f"no rule expands {e}")

    def limit(self, e: Expr) -> Ratio:
        s = self.of(e)
        if self.alg.holds(s.order, ">"):
            return self.alg.zero
        require(s.terms and not s.order, "a limit is finite")
        return self.steady(s.terms[0])


def _by_series(e: tree.Limit, domain: Domain, length: int) -> Expr:
    def task(alg: Algebra) -> Expr:
        directions = (1,) if e.to == INFINITY else {"+": (1,), "-": (-1,), "": (1, -1)}[e.side]
        values = [_Expansion(alg, e, each, length).limit(e.body) for each in directions]
        require(alg.is_zero(values[0] - values[-1]), "a limit is the same from both sides")
        return alg.expr(values[0])

    return run(domain, task)


def _by_growth(e: tree.Limit, domain: Domain) -> Expr:
    if e.to != INFINITY:
        raise Rejected("no rule finds this limit")
    integer = is_sequence(e)
    n, far = domain.eventually(e.var, integer)
    defined(e.at(n), far)
    with suppress(Rejected):
        if decays(e.body, e.var, domain, summable=False, integer=integer):
            return tree.ZERO
    return run(far, lambda alg: alg.expr(limit_at_infinity(alg, alg.of(e.at(n)), n.name)))


def _by_parts(e: tree.Limit, domain: Domain) -> Expr:
    """The limit of a sum is the sum of the limits, and so on; and partial sums tend to a series."""
    body = e.body
    if e.side and e.to != INFINITY:  # growth can be compared at infinity
        t = tree.Sym(tree.fresh("t", domain.names | e.body.free | SEQUENCE_LETTERS))
        return limit(
            tree.Limit(e.at(e.to + (1 if e.side == "+" else -1) / t), t.name, INFINITY), domain
        )
    if isinstance(body, tree.Pow) and e.var in body.exponent.free:
        body = tree.call("exp", body.exponent * tree.call("log", body.base))
    continuous = isinstance(body, tree.Call) and body.name in ("exp", "log", "sin", "cos", "abs")
    if continuous or isinstance(body, tree.Add | tree.Neg | tree.Mul | tree.Div):
        return body.map(lambda part: limit(tree.Limit(part, e.var, e.to, e.side), domain))
    if isinstance(body, tree.Sum) and is_sequence(e):
        series = tree.Sum(body.body, body.var, body.low, INFINITY)
        if body.high == tree.Sym(e.var) and e.var not in series.free:
            return series
    raise Rejected("no rule finds this limit")


def limit(e: tree.Limit, domain: Domain) -> Expr:
    """An expression that equals the limit wherever the expression is defined."""
    if e.var not in e.body.free:
        return e.body
    if e.to == -INFINITY:
        return limit(tree.Limit(e.at(-tree.Sym(e.var)), e.var, INFINITY), domain)
    methods: list[Callable[[], Expr]] = [
        lambda: _by_series(e, domain, 4),
        lambda: _by_series(e, domain, 9),
        lambda: _by_growth(e, domain),
    ]
    for method in methods:
        try:
            return method()
        except Rejected:
            continue
    return _by_parts(e, domain)
