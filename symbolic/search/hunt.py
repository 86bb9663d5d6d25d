"""The hunt for a counterexample: simple points first, then those that the claim itself points to."""

import itertools
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge, Undefined, Unsure
from symbolic.expr.tree import INFINITY, Expr
from symbolic.kernel import REFUTED, Counterexample, Evaluation, Verdict, refute
from symbolic.kernel.logic.domain import Domain, Rejected, having
from symbolic.kernel.logic.statement import Claim, Condition
from symbolic.search.closed import candidates
from symbolic.search.points import Place, axis, dips, points
from symbolic.search.prover import MAX_GOALS, Prover, Stop
from symbolic.search.tactics import has_calculus, is_defined, pending


def _is_direct(e: Expr) -> bool:
    """Can the evaluator do without proofs?"""
    endless = any(each.low == -INFINITY for each in e.find(tree.Sum))
    endless |= any(each.high == INFINITY for each in e.find(tree.Product))
    return not endless and not e.has(tree.Pointed, tree.Limit, tree.Integral)


def _values(part: tree.Binder, prover: Prover) -> Iterator[Expr]:
    with suppress(Rejected, Unsure):
        value = prover.value(part, Domain())
        if value.has(tree.Ranged):
            yield from itertools.islice(candidates(value, Domain()), 2)
        if value != part:
            yield value
        return
    if not is_defined(part, Domain()):
        yield from (INFINITY, -INFINITY, tree.Words("no value"), tree.Words("no finite value"))


def evaluations(e: Expr, prover: Prover) -> Iterator[Evaluation]:
    """The proved value, or lack of one, of each limit, series and integral without letters."""
    for part in dict.fromkeys(tree.outermost(e, tree.Binder)):
        if isinstance(part, tree.Term) or not (has_calculus(part) or INFINITY in part.walk()):
            continue
        with suppress(Stop):
            for value in _values(part, prover):
                with suppress(Rejected, Unsure):
                    yield Evaluation(part, value, prover.prove(having(part, value, Domain())))
                    break


@dataclass
class Hunt:
    claim: Claim
    conditions: tuple[Condition, ...]
    deadline: float
    prover: Prover = field(default_factory=Prover)
    summing: bool = False  # look for the closed form or the fate of each series too
    unclear: list[Place] = field(default_factory=list)

    def at(self, point: Place, bits: int = 128, terms: int = 20_000) -> Verdict | None:
        attempt = Counterexample(point, self.conditions, (), bits, terms)
        try:
            if self._needs_work:
                screen = self._screen and refute(self._screen, attempt)
                if screen and screen.status != REFUTED:
                    return None
                attempt = replace(attempt, evaluations=self._evaluations(point))
            verdict = refute(self.claim, attempt)
        except (TooLarge, Undefined):
            return None
        except Unsure:
            self.unclear.append(point)
            return None
        return verdict if verdict.status == REFUTED else None

    @cached_property
    def _needs_work(self) -> bool:
        return self.summing or any(
            next(pending(e, self.claim.domain), None) is not None and not _is_direct(e)
            for e in self.claim.sides
        )

    @cached_property
    def _screen(self) -> Claim | None:
        """The claim with its calculus worked out once, to pick the points that are worth a proof."""
        if not self.claim.domain.names or self.summing:
            return None
        with suppress(Rejected, Unsure, Stop):
            left, right = (self.prover.route(e, self.claim.domain)[1] for e in self.claim.sides)
            return replace(self.claim, left=left, right=right)
        return None

    def _evaluations(self, point: Place) -> tuple[Evaluation, ...]:
        values = {name: tree.lift(x) for name, x in point.items()}
        sides = tree.Add(tuple(tree.substitute(e, values) for e in self.claim.sides))
        self.prover.deadline, self.prover.goals_left = self.deadline, MAX_GOALS
        return tuple(evaluations(sides, self.prover))

    def first(
        self, candidates: Iterator[Place], bits: int = 128, terms: int = 20_000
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
        if ">" in self.claim.fact.op and not (verdict or self._needs_work):
            verdict = self.first(dips(self.claim, self.claim.fact.expr), bits=256)
        if not self.claim.domain.names:
            return verdict or self.at({}, terms=10**6)
        verdict = verdict or self.first(self._along_axes(), bits=256)
        return verdict and self._smallest(verdict)

    def _along_axes(self) -> Iterator[Place]:
        """Move one letter at a time away from a few simple points, and then leap and walk the integers."""
        domain = self.claim.domain
        starts = list(itertools.islice(points(self.claim), 0, 60, 15))
        axes = {name: axis(self.claim, name, thorough=True) for name in sorted(domain.names)}
        for start, name in itertools.product(starts, axes):
            yield from ({**start, name: x} for x in axes[name])
        for x in max(axes.values(), key=len):
            yield from ({**start, **dict.fromkeys(domain.integers, x)} for start in starts[-1:])
        for power, name in itertools.product(range(4, 21), sorted(domain.integers)):
            if power < 17 - 6 * len(
                self.claim.fact.expr.find(tree.Ranged)[1:]
            ) or not self.claim.fact.expr.find(tree.Ranged):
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
