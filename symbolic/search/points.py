"""Points of a domain at which to try a claim: simple ones first, then those that it points to."""

import itertools
import math
import random
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import SIGNS, Evaluator, rational
from symbolic.expr.tree import Expr
from symbolic.expr.values import ends, precision, sign, whole
from symbolic.kernel import in_domain
from symbolic.kernel.logic.domain import ENDLESS, Domain, Goal, Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio
from symbolic.search.tactics import approximately, has_calculus

Place = dict[str, fmpq]


_REALS = [
    fmpq(*x) for x in ((0, 1), (1, 1), (1, 2), (2, 1), (-1, 1), (1, 3), (-1, 2), (3, 1), (3, 4))
]


_REALS += [fmpq(*x) for x in ((-2, 1), (7, 3), (1, 10), (-7, 5), (9, 10), (10, 1), (-10, 1))]


def _roots(e: tree.Expr, name: str) -> list[fmpq]:
    """Where a part of the claim that depends on this letter alone is zero."""

    def task(alg: Algebra) -> list[fmpq]:
        forms = (linear(alg.expr(Ratio(f))) for f, _ in alg.of(e).factors()[1])
        return [-form.get("", fmpq(0)) / form[name] for form in forms if form and name in form]

    with suppress(Rejected, Unsure):
        return run(Domain(frozenset((name,))), task)
    return []


def _near_whole(claim: Claim) -> list[fmpq]:
    """Under a floor, n c is nearly whole at the denominators of the convergents of c."""
    found = []
    rounded = (c for c in claim.fact.expr.find(tree.Call) if c.name in ("floor", "ceiling"))
    for arg in (c.args[0] for c in rounded if len(c.free) == 1):
        with suppress(Unsure, Undefined), precision(256):
            first, second = (
                Evaluator(100).value(arg, dict.fromkeys(arg.free, fmpq(n))) for n in (1, 2)
            )
            x, older, old = abs(ends(second - first)[0]), 0, 1
            while (x := x - x.floor()) and old < 10**18:
                x = 1 / x
                older, old = old, int(x.floor()) * old + older
                found.append(fmpq(old))
    return found


def _landmarks(claim: Claim, name: str) -> list[fmpq]:
    parts = [claim.left, claim.right, *(fact.expr for fact in claim.domain.facts)]
    nodes = list(dict.fromkeys(node for part in parts for node in part.walk()))
    marks = [x for node in nodes if isinstance(node, tree.Num | tree.Pow) and (x := rational(node))]
    marks = [x for x in marks if x.height_bits() < 64]
    marks += [x * s for x in marks for s in (-1, 2, fmpq(1, 2))]
    marks += _near_whole(claim)
    constants = (node for node in nodes if not node.free and node.has(tree.Const, tree.Call))
    near = (y for node in constants if (y := approximately(node)) is not None and abs(y) < 1e6)
    marks += [fmpq(round(x * 100) + d, 100) for x in near for d in (-1, 1)]
    sums = [node for node in nodes if isinstance(node, tree.Add) and node.free == {name}]
    return marks + [
        x for node in sums[:30] if len(list(node.walk())) < 40 for x in _roots(node, name)
    ]


def axis(claim: Claim, name: str, thorough: bool) -> list[fmpq]:
    """Values to try for one letter, the simplest first."""
    low, high, open_low, open_high = claim.domain.bounds({name: fmpq(1)})
    marks = sorted(set(_landmarks(claim, name))) if thorough else []
    if name in claim.domain.integers:
        start = low if low is not None and low > 0 else high if high is not None and high < 0 else 0
        near = [start + s * fmpq(i) for i in range(13) for s in (1, -1)]
        far = {fmpq(x.floor() + d) for x in marks for d in range(-2, 4)}
        values = near + sorted(far, key=lambda x: (abs(x), x < 0))
    else:
        marks = sorted({*marks, *(end for end in (low, high) if end is not None)})
        between = [(a + b) / 2 for a, b in itertools.pairwise(marks)]
        beyond = [x + s for x in marks[:1] + marks[-1:] for s in (1, -1)]
        values = _REALS + sorted(marks + between + beyond, key=lambda x: x.height_bits())
    return [
        x
        for x in dict.fromkeys(values)
        if (low is None or x > low or (x == low and not open_low))
        and (high is None or x < high or (x == high and not open_high))
    ]


def _indices(sizes: list[int], weight: int) -> Iterator[tuple[int, ...]]:
    if not sizes:
        yield from [()] if weight == 0 else []
        return
    for first in range(max(0, weight - sum(sizes[1:])), min(weight + 1, sizes[0])):
        yield from ((first, *rest) for rest in _indices(sizes[1:], weight - first))


def points(claim: Claim, thorough: bool = False, most: int = 3000) -> Iterator[Place]:
    domain = claim.domain
    names = sorted(domain.names)
    axes = [axis(claim, name, thorough) for name in names]
    sizes = [len(each) for each in axes]
    indices = (index for weight in range(sum(sizes) + 1) for index in _indices(sizes, weight))
    for index in itertools.islice(indices, most):
        point = {name: each[i] for name, each, i in zip(names, axes, index, strict=True)}
        with suppress(Unsure):
            if in_domain(domain, point):
                yield point


@lru_cache(maxsize=500)
def _samples(domain: Domain) -> list[Place]:
    """A few simple points, and a few spread through the ranges of the letters."""
    found = list(itertools.islice(points(Claim(tree.ZERO, "=", tree.ZERO, domain), most=40), 8))
    rng, spans = (
        random.Random(0),
        {name: domain.bounds({name: fmpq(1)}) for name in sorted(domain.names)},
    )
    for _ in range(60 if spans else 0):
        point = {}
        for name, (low, high, *_) in spans.items():
            wide = rng.choice((2, 8, 40))
            low = low if low is not None else -fmpq(wide, 2) if high is None else high - wide
            x = low + ((low + wide if high is None else high) - low) * fmpq(
                rng.randrange(1, 97), 97
            )
            point[name] = fmpq(x.ceil()) if name in domain.integers else x
        with suppress(Unsure):
            found += [point] * in_domain(domain, point)
        if len(found) >= 20:
            break
    return found


def seems_false(goal: Goal) -> bool:
    """A cheap look, to save the search from a hopeless goal. It decides nothing."""
    if goal.op in ENDLESS or has_calculus(goal.expr) or tree.INFINITY in goal.expr.walk():
        return False
    with precision(100):
        for point in _samples(goal.domain):
            try:
                x = Evaluator(300).value(goal.expr, point)
                if whole(x) is None if goal.op == "whole" else sign(x) not in SIGNS[goal.op]:
                    return True
            except Undefined:
                return True
            except (Unsure, KeyError):
                continue
    return False


def witness(domain: Domain) -> Place | None:
    """A point of the domain, if one is found."""
    claim = Claim(tree.ZERO, "=", tree.ZERO, domain)
    found = itertools.chain(points(claim, most=200), points(claim, thorough=True))
    return next(itertools.chain(found, _samples(domain)), None)


def dips(claim: Claim, e: Expr) -> Iterator[Place]:
    """Where an expression in one real letter is locally least, by ternary search."""
    names = sorted(claim.domain.names)
    if len(names) != 1 or claim.domain.integers:
        return
    marks = {*axis(claim, names[0], thorough=True), *(p[names[0]] for p in _samples(claim.domain))}

    def height(x: fmpq) -> float:
        found = approximately(e, {names[0]: x})
        return math.inf if found is None else found

    grid = [(x, height(x)) for x in sorted(marks)]
    for (a, left), (_, middle), (b, right) in zip(grid, grid[1:], grid[2:], strict=False):
        if left > middle <= right:
            for _ in range(60):
                u, v = (fmpq(((a * (3 - j) + b * j) / 3 * 2**50).floor(), 2**50) for j in (1, 2))
                a, b = (a, v) if height(u) < height(v) else (u, b)
            yield from ({names[0]: fmpq((a * 10**j).round(), 10**j)} for j in range(1, 13))
