"""Rules that replace a sum by a known formula. SymPy sums the standard one, and ours is put in."""

from functools import cache

from symbolic.derivation.law import Move
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import binomial, factorial
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sum, Sym, relation
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.methods import forms, laws
from symbolic.methods.sum_rules import falling
from symbolic.methods.summand import Summand, gap, on_sums
from symbolic.notation.prose import prose
from symbolic.search import propose
from symbolic.search.written import oriented, size

_K, _N, _X = map(Sym, "knx")


def _binomial_parts(s: Summand) -> tuple[Expr, Expr, Expr, Expr] | None:
    """n, x, y and c, if the sum is over 0..n and its term holds c C(n, k) x^k y^(n-k)."""
    if s.binomials != [(s.high, s.k)] or s.low != ZERO:
        return None
    n = s.high
    x = s.raised(lambda e: s.slope(e) or ONE, falling=False)
    y = s.raised(lambda e: -(s.slope(e) or ONE), falling=True)
    left_over = s.raised(lambda e: s.at(e, 0), falling=False) * s.raised(
        lambda e: s.at(e, n), falling=True
    )
    return n, x, y, s.constant * left_over


def _expansion(n: Expr, x: Expr, y: Expr, differentiated: bool) -> Expr:
    """SymPy's formula in letters of its own, with ours put in afterwards."""

    def shown(e: Expr) -> Expr:
        if isinstance(e, tree.Add) and e.free == {"x", "y"}:
            return forms.merged(computed(tree.substitute(tree.Add(e.terms[::-1]), values)))
        return values.get(e.name, e) if isinstance(e, Sym) else e.map(shown)

    values = {"n": n, "x": x, "y": y}
    scale, above, below = split(propose.binomial_formula(differentiated))
    return shown(joined(scale, sorted(above, key=lambda e: (size(e), str(e))), below))


@cache
def _series(term: Expr, low: Expr, high: Expr) -> Expr:
    """SymPy's value for a sum over k, in a natural n and a real x."""
    domain = Domain(frozenset("nx"), frozenset("n"), (Fact(_N, ">"),))
    found = propose.summation(Sum(term, "k", low, high), domain)
    return found if found.has(tree.Call) else propose.rewritten("factor", found, domain)


@on_sums
def binomial_theorem(s: Summand) -> Move | None:
    """The sum of C(n, k) x^k y^(n-k) is (x + y)^n."""
    if not s.has_only("binomials", "powers") or not (parts := _binomial_parts(s)):
        return None
    n, x, y, c = parts
    value, written = _expansion(n, x, y, differentiated=False), tree.Add((x, y))
    base = computed(y + x)
    merged = written.free and len(tree.terms_of(base)) < len(tree.terms_of(x) + tree.terms_of(y))
    remark = prose(", with {}", relation(written, "=", base)) if merged else ()
    return Move(c * value, "binomial theorem{}", remark)


@on_sums
def binomial_derivative(s: Summand) -> Move | None:
    """The sum of k C(n, k) x^k y^(n-k) is n x (x + y)^(n-1)."""
    shaped = s.polynomial == [s.k] and s.has_only("polynomial", "binomials", "powers")
    if not shaped or not (parts := _binomial_parts(s)):
        return None
    n, x, y, c = parts
    return Move(
        c * _expansion(n, x, y, differentiated=True), "the binomial theorem, differentiated"
    )


@on_sums
def vandermonde(s: Summand) -> Move | None:
    """The sum of C(a, k) C(b, n-k) is C(a + b, n)."""
    if len(s.binomials) != 2 or not s.has_only("binomials") or s.low != ZERO:
        return None
    (a, j), (b, rest) = sorted(s.binomials, key=lambda pair: pair[1] != s.k)
    if j != s.k or gap(rest + j, s.high) != 0 or s.moves(a + b):
        return None
    return Move(s.constant * binomial(tidy(a + b), s.high), "Vandermonde’s identity")


@on_sums
def hockey_stick(s: Summand) -> Move | None:
    """The sum of C(k, m) up to n is C(n + 1, m + 1)."""
    if len(s.binomials) != 1 or not s.has_only("binomials") or s.high == INFINITY:
        return None
    u, v = s.binomials[0]
    m = tidy(u - v) if s.moves(v) else v
    if s.slope(u) != ONE or s.moves(m):
        return None
    start = s.at(u, s.low)
    before = ZERO if start in (m, ZERO) else binomial(start, m + 1)
    return Move(
        s.constant * (binomial(s.at(u, s.high + 1), m + 1) - before), "the hockey-stick identity"
    )


@on_sums
def power_sum(s: Summand) -> Move | None:
    """The sum of 1, of k, of k^2, and so on."""
    if not s.has_only("polynomial") or s.high == INFINITY:
        return None
    if not s.polynomial:
        return Move(s.constant * tidy(s.high - s.low + 1), "count the equal terms")
    (term, *others), n = s.polynomial, Sym(tree.fresh("n", {s.k.name}))
    if others or not (term == s.k or (isinstance(term, tree.Pow) and term.base == s.k)):
        return None
    formula = _series(tree.substitute(term, {s.k.name: _K}), ONE, _N)
    upper, lower, stated = (
        tidy(tree.substitute(formula, {"n": e})) for e in (s.high, s.low - 1, n)
    )
    formula = relation(Sum(term, s.k.name, ONE, n), "=", stated)
    return Move(s.constant * (upper - computed(lower)), "{}", formula)


@on_sums
def geometric_series(s: Summand) -> Move | None:
    """A geometric sum or series, or a derivative of the series."""
    if not s.powers or not s.has_only("polynomial", "powers"):
        return None
    x, order = s.ratio(), len(s.polynomial)
    if not order and s.high != INFINITY:
        count = tidy(s.high - s.low + 1)
        rising = (integer(x) or 0) > 1
        formula = (x**count - 1) / (x - 1) if rising else (1 - x**count) / (1 - x)
        return Move(s.constant * s.first_power(s.low) * formula, "a geometric sum with ratio {}", x)
    if s.high != INFINITY or s.polynomial != falling(s.k, order):
        return None
    if order and gap(s.low, ZERO) not in range(order + 1):
        return None
    first = s.first_power(tree.lift(order) if order else s.low)
    formula = propose.power_series(_X**_K)
    for _ in range(order):
        formula = propose.derivative(formula, "x", Domain(_X.free))
    formula = oriented(formula, lambda e: e == _X - 1)
    value = s.constant * first * tree.replaced(formula, {1 - _X: computed(1 - x)})
    times = ("", ", differentiated", ", differentiated twice", f", differentiated {order} times")
    return Move(value, f"the geometric series with ratio {{}}{times[min(order, 3)]}", x)


@on_sums
def exponential_series(s: Summand) -> Move | None:
    """The sum of x^k/k! is e^x."""
    if (
        s.factorials != [s.k]
        or not s.has_only("factorials", "powers")
        or (s.low, s.high) != (ZERO, INFINITY)
    ):
        return None
    value = tree.substitute(propose.power_series(_X**_K / factorial(_K)), {"x": s.ratio()})
    return Move(s.constant * s.first_power(ZERO) * value, "the exponential series")


@on_sums
def harmonic_number(s: Summand) -> Move | None:
    """The sum of 1/k up to n is H_n."""
    if not s.has_only("divisors") or len(s.divisors) != 1 or s.high == INFINITY:
        return None
    first, last = (s.at(s.divisors[0], end) for end in (s.low, s.high))
    if s.slope(s.divisors[0]) == -ONE:
        first, last = last, first
    elif s.slope(s.divisors[0]) != ONE:
        return None
    before = computed(tree.call("harmonic", tidy(first - 1)))
    return Move(
        s.constant * (tree.call("harmonic", last) - before), "the definition of harmonic numbers"
    )


@on_sums
def telescope(s: Summand) -> Move | None:
    """Each term g(k) - g(k + d) cancels against a later one, and only the ends are left."""
    body = s.with_factors(s.above, s.below).body
    if not isinstance(body, tree.Add) or len(body.terms) != 2:
        return None
    for g, other in (body.terms, body.terms[::-1]):
        for d in range(1, 5):
            if tidy(-s.at(g, s.k + d)) == tidy(other):
                ends = [computed(s.at(g, s.low + i)) for i in range(d)]
                ends += [-s.at(g, s.high + i + 1) for i in range(d) if s.high != INFINITY]
                return Move(s.constant * tidy(tree.total(ends)), laws.TELESCOPE)
    return None
