"""Match an integral against the kernel's table of classical ones."""

import math
from collections.abc import Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import unfolded, uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sym, lift, substitute
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Rejected, Unsettled
from symbolic.kernel.normal.defined import is_same, span
from symbolic.kernel.rules.integrals import meets
from symbolic.kernel.rules.theorems import INTEGRALS
from symbolic.search.written import neat

MAX_TERMS = 60
Powers = list[tuple[Expr, Expr]]  # base, exponent
Instance = tuple[str, tuple[Expr, ...]]


def _terms(e: Expr, x: str, depth: int) -> list[Powers]:
    """As a sum of products of powers. Sums are multiplied out down to a depth."""
    if x not in e.free:
        return [[(e, ONE)]]
    parts: list[Expr] = []
    match e:
        case tree.Poly():
            return _terms(e.written(), x, depth)
        case tree.Add(terms) if depth:
            return [each for term in terms for each in _terms(term, x, depth - 1)]
        case tree.Neg(arg):
            parts = [-ONE, arg]
        case tree.Mul(factors):
            parts = list(factors)
        case tree.Div(top, bottom):
            parts = [top, bottom**-1]
        case tree.Call("sqrt" | "tan" | "sec" | "csc" | "cot" | "sinh" | "cosh"):
            return _terms(unfolded(e) or e, x, depth)
        case tree.Pow(base, exponent) if x in exponent.free:
            return [[(tree.call("exp", exponent * tree.call("log", base)), ONE)]]
        case tree.Pow(base, exponent):
            n = integer(exponent)
            if n is None and isinstance(base, tree.Neg):
                return [[(base, exponent)]]
            if n is None or not 0 <= n <= 8 or len(_terms(base, x, depth)) == 1:
                return [[(b, tidy(m * exponent)) for b, m in _terms(base, x, 0)[0]]]
            parts = [base] * n
        case _:
            return [[(e, ONE)]]
    result: list[Powers] = [[]]
    for part in parts:
        result = [a + b for a in result for b in _terms(part, x, depth)]
        if len(result) > MAX_TERMS:
            raise Rejected("an integrand has too many terms")
    return result


class _Term:
    """One product, sorted by the kind of each factor."""

    def __init__(self, powers: Powers, x: Sym, inside: Domain) -> None:
        self.x, self.inside = x, inside
        self.whole = tree.product(base**m for base, m in powers)
        self.a = self.tidied(tree.total(m for base, m in powers if base == x))
        moving = [(base, m) for base, m in powers if x.name in base.free and base != x]
        exponents = (b.children[0] * m for b, m in moving if _is_call(b, "exp"))
        self.u = self.tidied(tree.total(exponents))
        self.others = [(base, m) for base, m in moving if not _is_call(base, "exp")]

    def tidied(self, e: Expr) -> Expr:
        return neat(e, self.inside)

    def monomial(self, e: Expr) -> tuple[Expr, Expr]:
        """c and d, where the part of e that holds x is c x^d."""
        rate = differentiate(e, self.x.name)
        d = self.tidied(self.x * differentiate(rate, self.x.name) / rate + 1)
        c = self.tidied(rate / (d * self.x ** (d - 1)))
        if self.x.name in c.free | d.free:
            raise Rejected("this is no power of the variable")
        return c, d

    def power_of(self, name: str) -> Expr:
        return self.tidied(tree.total(m for base, m in self.others if _is_call(base, name)))

    def size(self, e: Expr) -> Expr:
        return self.tidied(tree.call("abs", e))

    def on_half_line(self) -> Iterator[Instance]:
        rates = [self.monomial(-self.u)] if self.u != ZERO else []
        if not self.others:
            yield from (("Euler’s gamma integral", (self.a, *rate)) for rate in rates)
        calls = [
            c for base, _ in self.others for c in base.find(tree.Call) if self.x.name in c.free
        ]
        speeds = [self.monomial(each.args[0])[0] for each in calls]
        if len(speeds) == 2:
            for name in (name for name in INTEGRALS if name.startswith("Frullani")):
                yield name, tuple(map(self.size, speeds))
        sums = [(base, m) for base, m in self.others if isinstance(base, tree.Add)]
        if len(sums) == 1 and not sums[0][0].has(tree.Call):
            (base, m), (scale, d) = sums[0], self.monomial(sums[0][0])
            c = self.tidied(base / scale - self.x**d)
            if speeds:
                for name in ("Laplace’s cosine integral", "Laplace’s sine integral"):
                    yield name, (self.tidied(tree.call("sqrt", c)), self.size(speeds[0]))
            else:
                yield "Euler’s reflection formula", (self.a, c, d)
                yield "Euler’s beta integral, to infinity", (self.a, tidy(-m), c, d)
        elif len(speeds) == 1:
            for name in INTEGRALS:
                if name.startswith("Riemann") and calls[0].name == "exp":
                    yield name, (self.a, self.size(speeds[0]))
                elif name.startswith(("Dirichlet", "Fresnel", "the Gaussian integral,")):
                    damped = name.endswith(("damped", "cosine"))
                    if damped == bool(rates):
                        yield name, (*(r for r, _ in rates), self.size(speeds[0]))

    def on_unit(self) -> Iterator[Instance]:
        if not self.others:
            yield "Euler’s beta integral", (self.a, ZERO, ONE)
        for base, m in self.others[:1]:
            total = self.tidied(tree.total(n for _, n in self.others))
            if uses(base, "log"):
                yield "Euler’s gamma integral, with logarithms", (self.a, total)
                continue
            with suppress(Rejected):
                yield "Euler’s beta integral", (self.a, total, self.monomial(base)[1])
            yield "Euler’s beta integral", (self.tidied(self.a + m), m, ONE)  # as in x - x^2

    def on_quarter_turn(self) -> Iterator[Instance]:
        yield "Wallis’s integral", (self.power_of("sin"), self.power_of("cos"))
        yield from ((f"Euler’s log-{name} integral", ()) for name in ("sine", "cosine"))

    def on_line(self) -> Iterator[tuple[Expr, str, tuple[Expr, ...]]]:
        """A polynomial times a Gaussian, in powers of the distance from its centre."""
        x, rate = self.x, differentiate(self.u, self.x.name)
        r = self.tidied(-differentiate(rate, x.name) / 2)
        centre = self.tidied(x + rate / (2 * r))
        rest = self.tidied(self.whole / tree.call("exp", -r * (x - centre) ** 2))
        for j in range(13):
            if x.name in r.free | centre.free or rest == ZERO:
                break
            weight = self.tidied(substitute(rest, {x.name: centre}) / math.factorial(j))
            yield weight, "the Gaussian integral", (lift(j), r, centre)
            rest = self.tidied(differentiate(rest, x.name))
        if rest != ZERO:
            raise Rejected("this is no polynomial times a Gaussian")


def _is_call(e: Expr, name: str) -> bool:
    return isinstance(e, tree.Call) and e.name == name


def _matched(
    term: _Term, e: tree.Integral, domain: Domain
) -> list[tuple[Expr, str, tuple[Expr, ...]]]:
    if e.low == -INFINITY:
        return list(term.on_line())
    ranges = {INFINITY: term.on_half_line, ONE: term.on_unit}
    for name, args in ranges.get(e.high, term.on_quarter_turn)():
        if term.x.name in tree.Add(args).free:
            continue
        area = INTEGRALS[name](term.x, *args)
        with suppress(Rejected, Unsure):
            weight = term.tidied(term.whole / area.body)
            if term.x.name not in weight.free and meets(area, domain):
                return [(weight, name, args)]
    raise Rejected("an integral is not in the table")


def is_standard(e: tree.Integral, domain: Domain) -> bool:
    if e.low == -INFINITY:
        return e.high == INFINITY
    return e.low == ZERO and (e.high in (ONE, INFINITY) or is_same(e.high, tree.PI / 2, domain))


def classical(e: tree.Integral, domain: Domain) -> Iterator[rules.Classical]:
    if not is_standard(e, domain) or e.body.has(tree.Binder, tree.Cases):
        return
    x, inside = span(e, domain, closed=False)
    tried: list[list[Powers]] = []
    for depth in (0, 1, 6):
        try:
            if (terms := _terms(e.at(x), x.name, depth)) not in tried:
                tried.append(terms)
                found = [m for each in terms for m in _matched(_Term(each, x, inside), e, domain)]
                yield rules.Classical(e, tuple(found))
        except Unsettled as open_:
            if x.name not in open_.names:
                raise
        except (Rejected, Unsure):
            continue
