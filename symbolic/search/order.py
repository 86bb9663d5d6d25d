"""Tactics for inequalities between real numbers. Each is a gamble, so false subgoals are weeded out."""

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import Unsure
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ONE, PI, ZERO, Expr, Sym, call, lift, substitute
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import at_most, holds
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio, coefficients
from symbolic.search import propose
from symbolic.search.tactics import edges, is_defined, is_true
from symbolic.search.written import written

_LANDMARKS = (ZERO, ONE, -ONE, PI / 2, PI, -PI / 2, call("exp", 1))


def _signed_terms(alg: Algebra, value: Ratio) -> tuple[Ratio, Ratio]:
    """value = first - second, by the signs of its coefficients."""
    terms = [Ratio(alg.context.from_dict({m: c})) for m, c in value.num.terms()]
    rising = sum((t for t in terms if t.num.leading_coefficient() > 0), alg.zero)
    return rising / Ratio(value.den), (rising - Ratio(value.num)) / Ratio(value.den)


def _as_factors(alg: Algebra, value: Ratio, op: str) -> Iterator[Rule]:
    """Take out the factors whose signs are known."""
    known = alg.one
    for poly, m in value.factors()[1]:
        for side in (1, -1):
            if alg.holds(Ratio(poly) * side, op if m > 0 else ">="):
                known *= (Ratio(poly) * side) ** m
                break
        else:
            known *= Ratio(poly) ** (m - m % 2) if op == ">=" or m < 0 else 1
    if known.constant() is None:
        yield rules.Factors((alg.expr(known), alg.expr(value / known)))


def _as_powers(goal: Goal) -> Iterator[Rule]:
    """u a^n - v b^n, with each constant taken into a base."""
    exponents = [p.exponent for p in goal.expr.find(tree.Pow) if p.exponent.free and p.base.free]

    def task(n: Expr, alg: Algebra) -> Rule | None:
        powers = [p for p in goal.expr.find(tree.Pow) if not alg.of(p.exponent) - alg.of(n)]
        bases = list(dict.fromkeys(p.base for p in powers))
        if len(bases) != 2:
            return None
        a, b = bases
        u, v = (
            alg.of(tree.replaced(goal.expr, {p: ONE if p.base == x else ZERO for p in powers}))
            for x in bases
        )
        if not alg.holds(u, ">"):
            a, b, u, v = b, a, v, u
        return rules.Powers(written(alg, -v), written(alg, -u / v) ** (1 / n) * a, b, n)

    for n in dict.fromkeys(exponents):
        with suppress(Rejected, Unsure):
            yield from filter(None, [run(goal.domain, partial(task, n))])


def _binomial_squares(alg: Algebra, value: Ratio) -> Iterator[Rule]:
    """Pay for each term that may be negative with two squares: 2|ab| <= a^2 + b^2."""
    left, squares = dict(value.num.terms()), []
    for powers, c in list(left.items()):
        if c > 0 and alg.holds(Ratio(alg.context.from_dict({powers: 1})), ">="):
            continue
        even = [m for m, size in left.items() if size > 0 and not any(n % 2 for n in m)]
        pairs = itertools.combinations(sorted(even, key=left.__getitem__, reverse=True), 2)
        halves = (
            p for p in pairs if all(x + y == 2 * n for x, y, n in zip(*p, powers, strict=True))
        )
        pair = next(halves, None)
        if pair is None or min(left[m] for m in pair) < abs(c) / 2:
            return
        a, b = (Ratio(alg.context.from_dict({tuple(n // 2 for n in m): 1})) for m in pair)
        squares.append((abs(c) / 2, a + b if c > 0 else a - b))
        for m in pair:
            left[m] -= abs(c) / 2
    rest = value - sum((root**2 * c for c, root in squares), alg.zero)
    if squares:
        yield rules.Terms((alg.expr(rest), *(lift(c) * alg.expr(root) ** 2 for c, root in squares)))


def _completed_square(alg: Algebra, value: Ratio) -> Iterator[Rule]:
    for i in value.generators():
        parts = [Ratio(part) for part in coefficients(value.num, i)]
        if len(parts) == 3 and parts[1] and alg.holds(parts[2], ">"):
            root = alg.generator(i) + parts[1] / (parts[2] * 2)
            square = tree.product((written(alg, parts[2]), written(alg, root) ** 2))
            yield rules.Terms((written(alg, value - parts[2] * root**2), square))
            return


def ordered(goal: Goal) -> Iterator[list[Rule]]:
    """Put the letters in order, and write each as the one below it and a gap."""
    domain = goal.domain
    names = [Sym(name) for name in sorted(goal.expr.free - domain.integers)]
    if not 2 <= len(names) <= 4 or not all(holds(Fact(x, ">="), domain) for x in names):
        return
    below = {x: [y for y in names if y != x and holds(Fact.of(x, ">=", y), domain)] for x in names}
    for x, y in itertools.combinations(names, 2):
        if y not in below[x] and x not in below[y]:
            yield [rules.Split(Fact.of(x, ">=", y))]
            return
    names.sort(key=lambda x: -len(below[x]))
    yield [rules.Put(x.name, x + y, x - y) for x, y in itertools.pairwise(names)]


def squares(e: Expr, domain: Domain) -> list[Rule]:
    """Ways to write a polynomial as some squares and a rest."""
    return run(domain, lambda alg: _squares(alg, alg.reduced(alg.of(e))))


def _squares(alg: Algebra, value: Ratio) -> list[Rule]:
    if not value.den.is_one() or len(value.num) >= 200:
        return []
    return [*_binomial_squares(alg, value), *_completed_square(alg, value)]


def algebraic(goal: Goal) -> Iterator[Rule]:
    def task(alg: Algebra) -> list[Rule]:
        value = alg.reduced(alg.of(goal.expr))
        if factored := list(_as_factors(alg, value, goal.op)):
            return factored
        found = _squares(alg, value)
        roots = [
            a for i in value.generators() if (a := alg.atoms[i]).kind == "power" and a.relation
        ]
        for atom in roots:
            if isinstance(x := atom.expr.children[0], Sym) and atom.relation:
                n = atom.relation[0]
                found.append(rules.Put(x.name, x**n, x ** (ONE / n), (Fact(x, ">="),)))
                break
        if any(atom.expr.free for atom in roots):
            big, small = (alg.expr(alg.reduced(side**2)) for side in _signed_terms(alg, value))
            found.append(rules.Powers(ONE, big, small, ONE / 2))
        return found

    yield from _as_powers(goal)
    yield from run(goal.domain, task)


def _anchors(goal: Goal, x: Sym) -> Iterator[Expr]:
    """Places where the expression is 0 or turns, and then the ends of the range."""
    domain = goal.domain
    own = [
        at for name in sorted(domain.names) for at in edges(domain, name) if x.name not in at.free
    ]
    marks = [at for at in dict.fromkeys((*_LANDMARKS, *own)) if is_defined(at, domain)]
    marks += [Sym(name) for name in sorted(goal.expr.free - {x.name})]
    yield from (a for a in marks if is_true(Fact(substitute(goal.expr, {x.name: a}), "="), domain))
    yield from (at for at in edges(domain, x.name) if at.free <= goal.expr.free)
    low, high, *_ = domain.bounds({x.name: ONE.value})
    yield from (-INFINITY if low is None else lift(low), INFINITY if high is None else lift(high))
    if goal.op == "=":
        yield from (ZERO, ONE)
        return
    if any(each.exponent.free for each in goal.expr.find(tree.Pow) if x.name in each.base.free):
        return  # SymPy takes minutes over such powers
    growing = any(x.name in each.exponent.free for each in goal.expr.find(tree.Pow))
    if x.name in domain.integers and (growing or uses(goal.expr, "fibonacci")):
        return  # and over these, which are induction's business
    with suppress(Unsure):
        line = Domain(domain.names, domain.integers - {x.name}, domain.facts)
        turns = propose.roots(differentiate(goal.expr, x.name), x.name, line, 0.5)
        yield from (at for at in turns if is_defined(at, domain))


def from_anchors(goal: Goal, x: Sym, anchors: Iterable[Expr]) -> Iterator[Rule]:
    domain, tried = goal.domain, set()
    for at in anchors:
        if at in tried:
            continue
        tried.add(at)
        upward = at_most(at, x, domain)
        if not upward and not at_most(x, at, domain):
            yield rules.Split(Fact.of(x, ">=", at))
            continue
        closed = is_defined(substitute(goal.expr, {x.name: at}), domain)
        for steep in (True, False) if goal.op == ">" else (False,):
            yield rules.MeanValue(x.name, at, upward, closed, steep)


def by_derivative(goal: Goal) -> Iterator[Rule]:
    for name in sorted(goal.expr.free, key=lambda name: (name in goal.domain.integers, name)):
        with suppress(Unsure):
            differentiate(goal.expr, name)
            yield from from_anchors(goal, Sym(name), _anchors(goal, Sym(name)))


def halved(goal: Goal) -> Iterator[Rule]:
    """Cut the range of a single letter, so that each piece has one kind of proof."""
    for name in goal.expr.free if len(goal.expr.free) == 1 else ():
        low, high, *_ = goal.domain.bounds({name: ONE.value})
        if low is None or high is None:
            end = low if low is not None else high if high is not None else fmpq(0)
            at = end + (abs(end) + 1) * ((high is None) - (low is None))
        else:
            at = (low + high) / 2
        yield rules.Split(Fact.of(Sym(name), ">=", at))


def termwise(goal: Goal) -> Iterator[Rule]:
    """Compare two sums or integrals over one range term by term."""
    parts = list(dict.fromkeys(tree.outermost(goal.expr, tree.Sum, tree.Integral)))
    if goal.op == ">=" and parts and len({(p.var, p.low, p.high) for p in parts}) == 1:
        whole = replace(parts[0], body=tree.replaced(goal.expr, {p: p.body for p in parts}))
        if isinstance(whole, tree.Sum | tree.Integral):
            yield rules.Termwise(whole)


def strengthened(goal: Goal) -> Iterator[Rule]:
    """An induction may need a stronger claim: one with a little to spare."""
    if len(goal.expr.free) != 1 or not goal.expr.free <= goal.domain.integers:
        return
    (n,) = map(Sym, goal.expr.free)
    spares = (1 / n, 1 / (n + 1), 1 / 2**n, 1 / n**2, 1 / call("sqrt", n), 1 / call("factorial", n))
    for spare, scale in itertools.product(spares, (ONE, tree.TWO, ONE / 2)):
        yield rules.Terms((tidy(scale * spare), goal.expr - tidy(scale * spare)))
