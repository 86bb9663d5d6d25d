"""The hunt for a counterexample: simple points first, then those that the claim itself points to."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, ends, precision, rational
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Claim, Condition
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.ratio import Ratio
from symbolic.kernel.verdict import REFUTED, Counterexample, Verdict, in_domain, refute

Point = dict[str, fmpq]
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


def poles(e: tree.Expr) -> Iterator[tree.Expr]:
    """Where an integral may diverge: its ends, and the zeros of its denominators."""
    for each in e.find(tree.Integral):
        yield from (end for end in (each.low, each.high) if end != -tree.INFINITY and not end.free)
        below = [part.bottom for part in each.body.find(tree.Div)]
        below += [part.base for part in each.body.find(tree.Pow)]
        for part in below:
            yield from map(tree.lift, _roots(part, each.var) if part.free == {each.var} else ())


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
    sums = [node for node in nodes if isinstance(node, tree.Add) and node.free == {name}]
    return marks + [
        x for node in sums[:30] if len(list(node.walk())) < 40 for x in _roots(node, name)
    ]


def _axis(claim: Claim, name: str, thorough: bool) -> list[fmpq]:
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


def points(claim: Claim, thorough: bool = False, most: int = 3000) -> Iterator[Point]:
    domain = claim.domain
    names = sorted(domain.names)
    axes = [_axis(claim, name, thorough) for name in names]
    sizes = [len(axis) for axis in axes]
    indices = (index for weight in range(sum(sizes) + 1) for index in _indices(sizes, weight))
    for index in itertools.islice(indices, most):
        point = {name: axis[i] for name, axis, i in zip(names, axes, index, strict=True)}
        with suppress(Unsure):
            if in_domain(domain, point):
                yield point


@dataclass
class Hunt:
    claim: Claim
    conditions: tuple[Condition, ...]
    deadline: float
    evidence: Counterexample = field(default_factory=lambda: Counterexample({}))
    unclear: list[Point] = field(default_factory=list)
    tried: int = 0

    def at(self, point: Point, bits: int = 128, terms: int = 20_000) -> Verdict | None:
        self.tried += 1
        try:
            attempt = replace(self.evidence, point=point, conditions=self.conditions)
            verdict = refute(self.claim, replace(attempt, bits=bits, terms=terms))
        except TooLarge:
            return None
        except Unsure:
            self.unclear.append(point)
            return None
        return verdict if verdict.status == REFUTED else None

    def first(
        self, candidates: Iterator[Point], bits: int = 128, terms: int = 20_000
    ) -> Verdict | None:
        for point in candidates:
            if time.monotonic() > self.deadline:
                break
            if verdict := self.at(point, bits, terms):
                return verdict
        return None

    def quick(self) -> Verdict | None:
        count = min(5 * 2 ** len(self.claim.domain.names) // 2, 24)
        return self.first(itertools.islice(points(self.claim, most=400), count), terms=3000)

    def thorough(self) -> Verdict | None:
        verdict = self.first(itertools.islice(points(self.claim, thorough=True), 300))
        for bits, count in ((700, 20), (8000, 2)):
            unclear, self.unclear = self.unclear, []
            verdict = verdict or self.first(iter(unclear[:count]), bits)
        if not self.claim.domain.names:
            return verdict or self.at({}, terms=10**6)
        verdict = verdict or self.first(self._along_axes(), bits=256)
        return verdict and self._smallest(verdict)

    def _along_axes(self) -> Iterator[Point]:
        """Move one letter at a time away from a few simple points, and then leap and walk the integers."""
        domain = self.claim.domain
        starts = list(itertools.islice(points(self.claim), 0, 60, 15))
        axes = {name: _axis(self.claim, name, thorough=True) for name in sorted(domain.names)}
        for start, name in itertools.product(starts, axes):
            yield from ({**start, name: x} for x in axes[name])
        for x in max(axes.values(), key=len):
            yield from ({**start, **dict.fromkeys(domain.integers, x)} for start in starts[-1:])
        for power, name in itertools.product(range(4, 21), sorted(domain.integers)):
            if power < 11 or not self.claim.fact.expr.find(tree.Ranged):
                yield from ({**start, name: start[name] + 2**power} for start in starts[:1])
        reach = 300 if self.claim.fact.expr.find(tree.Ranged) else 10_000
        for step, name in itertools.product(range(reach), sorted(domain.integers)):
            yield from ({**start, name: start[name] + step} for start in starts[:1] + starts[3:])

    def _smallest(self, verdict: Verdict) -> Verdict:
        """Halve the distance to 0 in each integer while the claim still fails."""
        for name in sorted(self.claim.domain.integers):
            assert verdict.point is not None
            step = int(verdict.point[name]) // 2
            while abs(step) > 0 and time.monotonic() < self.deadline:
                assert verdict.point is not None
                point = {**verdict.point, name: verdict.point[name] - step}
                found = (
                    self.at(point, bits=700)
                    if abs(point[name]) < abs(verdict.point[name])
                    else None
                )
                verdict, step = (found, step) if found else (verdict, int(step / 2))
        return verdict
