"""Sums and recurrences, from SymPy."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import MAX_TERMS, integer, rational
from symbolic.expr.tree import Expr, Sym
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.search.asking.algebra import evaluated
from symbolic.search.asking.calculus import derivative
from symbolic.search.asking.session import Session, asked, asked_tree

MAX_ADDED = 40


@cache
def binomial_formula(differentiated: bool) -> Expr:
    """The sum of C(n, k) x^k y^(n-k), or of k times that, for positive x and y."""
    n, k, x, y = map(Sym, "nkxy")
    domain = Domain(frozenset("nkxy"), frozenset("nk"), tuple(Fact(e, ">") for e in (n, x, y)))
    if differentiated:
        return x * derivative(binomial_formula(False), "x", domain)
    term = tree.call("binomial", n, k) * x**k * y ** (n - k)
    return asked_tree(
        domain,
        lambda s: s.sympy.expand_power_base(s.sympy.together(_hypergeometric(s, s(term), s(k)))),
    )


def _term_ratio(s: Session, term: Any, k: Any) -> Any:
    return s.sympy.cancel(s.sympy.combsimp(term.subs(k, k + 1) / term).powsimp())


def _hypergeometric(s: Session, term: Any, k: Any) -> Any:
    """The sum from k = 0 to its natural end, where (k + 1) t(k + 1) = (a k + b) t(k).

    Its generating function has (1 - a z) f' = b f. `summation` would first build a table of all
    such functions, which takes as long as importing SymPy.
    """
    ratio = s.sympy.Poly(s.sympy.cancel(_term_ratio(s, term, k) * (k + 1)), k)
    if ratio.degree() > 1:
        raise Unsure("SymPy found no closed form")
    a, b = ratio.nth(1), ratio.nth(0)
    return term.subs(k, 0) * (s.sympy.exp(b) if a == 0 else (1 - a) ** s.sympy.cancel(-b / a))


@cache
def power_series(term: Expr) -> Expr:
    """The sum over k from 0 of a term in k and x, such as x^k or x^k/k!."""
    domain = Domain(frozenset("kx"), frozenset("k"))
    return asked_tree(domain, lambda s: _hypergeometric(s, s(term), s("k")))


@lru_cache(maxsize=500)
def summation(e: tree.Sum, domain: Domain) -> Expr:
    k, inside = domain.with_name(e.var, integer=True)
    found = asked_tree(inside, lambda s: s.sympy.summation(s(e.at(k)), (s(k), s(e.low), s(e.high))))
    if found.has(tree.Sum):
        raise Unsure("SymPy found no closed form")
    return found


@lru_cache(maxsize=100)
def _fitted(s: Session, trial: Any, weights: Any, balance: Any) -> Any:
    """Undetermined coefficients: the weights make `balance` vanish, and any left free are 0."""
    (solved,) = s.sympy.linsolve(balance.coeffs(), weights)
    return trial.subs(dict(zip(weights, solved, strict=True))).subs(dict.fromkeys(weights, 0))


def antidifference(e: Expr, k: str, domain: Domain) -> Expr:
    """The R for which G = R e has G(k + 1) - G(k) = e, by Gosper's algorithm."""

    def work(s: Session) -> Any:
        from sympy.concrete.gosper import gosper_normal

        # `gosper_term` goes this way too, but spends most of its time in `simplify`.
        sympy, term, index = s.sympy, s(e), s(k)
        a, b, c = gosper_normal(*sympy.fraction(_term_ratio(s, term, index)), index, polys=False)
        b, weights = b.subs(index, index - 1), sympy.symbols(f"#c:{sympy.degree(c, index) + 2}")
        x = sympy.Add(*(w * index**j for j, w in enumerate(weights)))
        balance = sympy.Poly(a * x.subs(index, index + 1) - b * x - c, index)
        return sympy.factor(b * _fitted(s, x, weights, balance) / c)

    return asked_tree(domain, work)


def added_up(e: tree.Sum) -> Expr:
    """A sum of numbers. A long one is added by binary splitting, which SymPy lacks."""
    count = integer(e.high - e.low) or 0
    if not 0 <= count <= MAX_ADDED or any(rational(p.base) == 0 for p in e.find(tree.Pow)):
        return evaluated(e, Domain())
    terms = [e.at(e.low + i) for i in range(count + 1)]
    return asked_tree(Domain(), lambda s: s.sympy.Add(*map(s, terms)))


def arithmetic(e: Expr, terms: int = MAX_TERMS) -> fmpq | None:
    """The value of a line that is plainly rational. The evaluator first sees that it is affordable."""
    if (own := rational(e, terms)) is None:
        return None
    with suppress(Unsure, InputError):
        sums = {each: added_up(each) for each in tree.outermost(e, tree.Sum)}
        found = asked(Domain(), lambda s: s(tree.replaced(e, sums)))
        if found.is_Rational:
            return fmpq(int(found.p), int(found.q))
    return own  # SymPy leaves a few, such as a product of many factors, unworked


@lru_cache(maxsize=100)
def solution(e: tree.Term, domain: Domain) -> Expr:
    """A formula for a sequence, in its own letter."""
    n, line = domain.with_name(e.var, integer=True)

    def work(s: Session) -> Any:
        a = s.sympy.Function("a")
        step = s(e.step(n, lambda j: tree.Head("a", (n - j,))))
        initial = {a(e.start + i): s(x) for i, x in enumerate(e.initial)}
        return s.sympy.rsolve(a(s(n)) - step, a(s(n)), initial)

    return tree.substitute(asked_tree(line, work), {n.name: Sym(e.var)})


def in_basis(e: Expr, basis: list[Expr], n: str, domain: Domain) -> tuple[list[Expr], Expr]:
    """The constant multiple of each sequence that a formula holds, and what is left."""

    def work(s: Session) -> tuple[list[Expr], Expr]:
        sympy, index = s.sympy, s(n)
        weights, rest = [sympy.S.Zero] * len(basis), sympy.S.Zero
        for term in sympy.Add.make_args(sympy.expand_mul(s(e), deep=False)):
            for part in sympy.Add.make_args(sympy.expand_mul(term, deep=False)):
                ratios = [
                    [sympy.simplify((part / s(b)).subs(index, j)) for j in (2, 3)] for b in basis
                ]
                at = next((i for i, (a, b) in enumerate(ratios) if sympy.expand(a - b) == 0), None)
                if at is None:
                    rest += part
                else:
                    weights[at] += ratios[at][0]
        return [from_sympy(w) for w in weights], from_sympy(rest)

    found: tuple[list[Expr], Expr] = asked(domain, work)
    return found


def two_ends(
    balance: Expr,
    name: str,
    k: str,
    basis: list[Expr],
    ends: list[tuple[Expr, Expr]],
    domain: Domain,
) -> tuple[Expr, dict[str, Expr]]:
    """The general solution of balance = 0, with a polynomial for its particular part, and its constants."""

    def work(s: Session) -> tuple[Expr, dict[str, Expr]]:
        sympy, index, u = s.sympy, s(k), s.sympy.Function(name)
        weights = sympy.symbols("#c:6")
        trial = sympy.Add(*(c * index**j for j, c in enumerate(weights)))
        left = s(balance).replace(u, lambda at: trial.subs(index, at))
        particular = _fitted(s, trial, weights, sympy.Poly(sympy.expand(left), index))
        constants = sympy.symbols("#A #B")
        general = sympy.factor(particular) + sum(
            c * s(b) for c, b in zip(constants, basis, strict=True)
        )
        (found,) = sympy.solve(
            [general.subs(index, s(at)) - s(x) for at, x in ends],
            constants,
            dict=True,
            simplify=False,
        )
        return from_sympy(general), {c.name: from_sympy(found[c]) for c in constants}

    result: tuple[Expr, dict[str, Expr]] = asked(domain, work)
    return result
