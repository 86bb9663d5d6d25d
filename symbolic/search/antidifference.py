"""Indefinite summation: find G and a simpler rest with f(k) = G(k+1) - G(k) + rest(k)."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Sym, substitute
from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio, coefficients
from symbolic.search.gosper import NotHypergeometric, is_plain, monomial, moving_part, telescope
from symbolic.search.written import polynomial, rationalised, written


class Antidifference(NamedTuple):
    g: Expr
    rest: Expr
    divisors: tuple[Expr, ...]  # factors of G's denominator that are free of k


def constant_gap(a: Expr, b: Expr) -> int | None:
    """a - b, if it is plainly an integer."""
    if a == b or tree.INFINITY in (a, b):
        return 0 if a == b else None
    form = linear(tidy(a - b))
    if form is None or any(form) or any(c.q != 1 for c in form.values()):
        return None
    return int(form[""]) if form else 0


def peeled(e: Expr) -> Expr:
    """Write inner sums that differ by a few end terms as the shortest of them plus those terms."""
    sums = e.find(tree.Sum)

    def change(node: Expr) -> Expr:
        if not isinstance(node, tree.Sum):
            return node.map(change)
        alike = [s for s in sums if (s.body, s.var) == (node.body, node.var)]
        top = max(constant_gap(node.high, s.high) or 0 for s in alike)
        bottom = max(constant_gap(s.low, node.low) or 0 for s in alike)
        if not 0 < top + bottom < 8:
            return node
        ends = [node.at(node.low + i) for i in range(bottom)]
        ends += [node.at(node.high - i) for i in range(top)]
        high = tidy(node.high - top) if top else node.high
        return tree.total([replace(node, low=tidy(node.low + bottom), high=high), *ends])

    return change(e) if len(sums) > 1 else e


def as_terms(alg: Algebra, value: Ratio, k: str) -> Expr:
    """A hypergeometric term with its poles absorbed, as in rho(n-k)/(n-k+1) = rho(n-k+1)."""
    factors: list[Expr] = []
    for i, count in moving_part(alg, value, k).items():
        atom = alg.atoms[i]
        if atom.kind != "rho" or atom.arg is None:
            continue
        value /= alg.generator(i) ** count
        for _ in range(abs(count)):
            arg = atom.arg
            while divmod(value.den if count > 0 else value.num, (arg + 1).num)[1].is_zero():
                arg += 1
                value = value * arg if count > 0 else value / arg
            factors.append(tree.call("rho" if count > 0 else "factorial", polynomial(alg, arg.num)))
    powers = [f if (n := factors.count(f)) == 1 else f**n for f in dict.fromkeys(factors)]
    return tree.product([written(alg, value), *powers])


def _harmonic_basis(alg: Algebra, term: Ratio, k: str) -> list[Expr]:
    """Harmonic numbers whose differences have the poles of a rational term."""
    basis: list[Expr] = []
    for factor, multiplicity in term.den.factor()[1]:
        parts = coefficients(factor, alg.index(k))
        slope = Ratio(parts[-1]).constant()
        if len(parts) != 2 or slope is None or not alg.has_integer_terms(Ratio(factor)):
            continue
        x = Ratio(factor) if alg.holds(Ratio(factor), ">") else -Ratio(factor)
        rises = (slope > 0) == (x.num == factor)
        indices = [x - 1 if rises else x]
        if abs(slope) == 2 and alg.is_integer((x - 1) / 2):
            indices.append((x - 1) / 2)
        for index in (polynomial(alg, each.num) for each in indices):
            basis.append(tree.call("harmonic", index))
            basis += [tree.call("harmonic", index, m) for m in range(2, min(multiplicity, 4) + 1)]
    return basis


def shift(e: Expr, n: str, by: int) -> Expr:
    return substitute(e, {n: Sym(n) + by if by > 0 else Sym(n) - -by}) if by else e


def _difference(g: Expr, k: str) -> Expr:
    return shift(g, k, 1) - g


def _one_group(alg: Algebra, term: Ratio, k: str, finite: bool) -> tuple[Expr, Ratio, bool] | None:
    """G, its value without inner sums, and whether it leaves nothing over."""
    powers = moving_part(alg, term, k)
    inner = {i: n for i, n in powers.items() if alg.atoms[i].kind in ("harmonic", "other")}
    sums = [e for i in inner for e in alg.atoms[i].expr.find(tree.Ranged)]
    if any(n < 0 for n in inner.values()) or any(k in e.body.free - {e.var} for e in sums):
        return None
    outer = term / monomial(alg, inner)
    if found := telescope(alg, [outer], k):
        g = found[1]
        if not finite and is_plain(alg, g, k):
            g -= _at_infinity(alg, g, k)
        by_parts = tree.product([as_terms(alg, g, k), alg.expr(monomial(alg, inner))])
        return by_parts, g, not inner
    if not finite or not is_plain(alg, outer, k):
        return None
    if len(inner) == 1 and alg.atoms[i := next(iter(inner))].kind == "harmonic":
        higher = alg.atoms[i].expr ** (inner[i] + 1)  # H^m / k comes from H^(m+1)
        lead = groups(alg, alg.of(_difference(higher, k)), k)
        lead = [each for each in lead if moving_part(alg, each, k) == powers]
        found = telescope(alg, [lead[0] / monomial(alg, inner), outer], k) if lead else None
        if found:
            g_expr = (
                as_terms(alg, found[1], k) * alg.atoms[i].expr ** inner[i] if found[1] else ZERO
            )
            return g_expr - written(alg, found[0][0]) * higher, found[1], False
    basis = [] if inner else _harmonic_basis(alg, outer, k)
    steps = [alg.of(_difference(each, k)) for each in basis]
    if basis and (found := telescope(alg, [*steps, outer], k)):
        parts = [written(alg, -w) * each for w, each in zip(found[0], basis, strict=False) if w]
        return tree.total([written(alg, found[1]), *parts]), found[1], True
    return None


def _own_difference(alg: Algebra, term: Ratio, rest: Ratio, k: str) -> Expr | None:
    """In a plain telescoping sum, like that of log(k+1) - log(k), one term is G itself."""
    count = len(groups(alg, rest, k))
    for g in (written(alg, -term), shift(written(alg, term), k, -1)) if count > 1 else ():
        with suppress(Rejected):
            if len(groups(alg, rest - alg.of(_difference(g, k)), k)) < count - 1:
                return g
    return None


def _at_infinity(alg: Algebra, value: Ratio, k: str) -> Ratio:
    top, bottom = (coefficients(poly, alg.index(k)) for poly in (value.num, value.den))
    return Ratio(top[-1]) / Ratio(bottom[-1]) if len(top) == len(bottom) else alg.zero


def antidifference(alg: Algebra, f: Expr, k: str, finite: bool) -> Antidifference:
    parts: list[Expr] = []
    divisors: list[Expr] = []
    rest = alg.reduced(rationalised(alg, alg.of(peeled(f))))
    stuck: list[Ratio] = []
    for _ in range(12):
        rest = alg.reduced(Ratio(rest.num)) / Ratio(rest.den)
        pending = [t for t in groups(alg, rest, k) if all(t - other for other in stuck)]
        if not pending or alg.improvable:  # with better atoms on the way, this pass is discarded
            break
        term = max(pending, key=lambda t: sum(t.num.degrees()[len(alg.domain.names) :]))
        try:
            found = _one_group(alg, term, k, finite)
        except NotHypergeometric:
            found = None
        if found is None and (g := _own_difference(alg, term, rest, k)) is not None:
            found = g, alg.zero, False
        if found is None:
            stuck.append(term)
            continue
        g, value, complete = found
        parts.append(g)
        below = (Ratio(factor) for factor, _ in value.den.factor()[1])
        divisors += [alg.expr(d) for d in below if k not in alg.names(d) and not alg.holds(d, "!=")]
        rest = rest - term if complete else alg.of(peeled(f - _difference(tree.total(parts), k)))
    remaining = ZERO if alg.is_zero(rest) else written(alg, rest)
    return Antidifference(tree.total(parts), remaining, tuple(dict.fromkeys(divisors)))
