"""Look for a point at which only one of two conditions holds. It may be irrational."""

import itertools
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Rel, lift, substitute
from symbolic.kernel import REFUTED, Claim, Counterexample, Verdict, refute
from symbolic.kernel.logic.condition import fact_of, joints
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.linear import root
from symbolic.kernel.rules.restating import atom_of
from symbolic.search import propose
from symbolic.search.points import points
from symbolic.search.restating import cuts, main_letter
from symbolic.search.tactics import approximately
from symbolic.search.written import neat

Values = Mapping[str, Expr]
MAX_SYSTEMS = 8


def simplest_between(low: float, high: float) -> fmpq:
    """A short decimal that lies strictly between two numbers."""
    if low < 0 < high:
        return fmpq(0)
    if high <= 0:
        return -simplest_between(-high, -low)
    for places in range(300):
        x = fmpq((fmpq(*low.as_integer_ratio()) * 10**places).floor() + 1, 10**places)
        if low < float(x) < high:
            return x
    raise Unsure("two cuts are too close to tell apart")


def in_order(levels: list[Expr]) -> list[tuple[float, Expr]]:
    """Those that have a value, each once and simply written."""
    found: dict[float, Expr] = {}
    for level in levels:
        with suppress(Rejected, Unsure):
            if approximately(level) is not None:
                level = neat(level, Domain()) if rational(level) is None else level
                exact, at = rational(level), approximately(level)
                if at is not None and math.isfinite(at):
                    found.setdefault(at, level if exact is None else lift(exact))
    return sorted(found.items())


def _along(both: Expr, x: str, domain: Domain, thorough: bool) -> Iterator[Expr]:
    """Each cut of a condition in one letter, and a point between each two."""
    line = Domain(frozenset((x,)))
    levels, unsolved = cuts(both, x, line)
    for atom in unsolved[:3] if thorough else ():
        with suppress(Unsure):
            levels += propose.roots(fact_of(atom).expr, x, line, 0.5)
    marks = in_order(levels)
    ends = [at for at, _ in marks]
    if x in domain.integers:
        yield from (lift(math.floor(at) + step) for step in (0, 1, -1) for at in ends)
        return
    yield from (level for _, level in marks if rational(level) is not None)
    for low, high in itertools.pairwise([-math.inf, *ends, math.inf]):
        with suppress(Unsure):
            yield lift(simplest_between(low, high))
    yield from (level for _, level in marks if rational(level) is None)


def _systems(condition: Expr) -> list[list[Rel]]:
    """The equations that hold together, for each way in which the condition can hold."""
    word, parts = joints(condition)
    if not word:
        return [[each for each in parts if each.ops == ("=",)]]
    inner = [_systems(part) for part in parts]
    if word == "or":
        return [each for part in inner for each in part]
    ways = itertools.islice(itertools.product(*inner), MAX_SYSTEMS)
    return [[atom for part in each for atom in part] for each in ways]


def _named_points(claim: Claim) -> Iterator[Values]:
    """Such as x = 3 and 2y = 18, which no walk along one letter would meet."""
    for system in (each for side in claim.sides[::-1] for each in _systems(side)):
        gaps = (fact_of(atom).expr for atom in system if len(atom.free) == 1)
        roots = ((min(gap.free), root(gap, min(gap.free))) for gap in gaps)
        point = {name: x for name, x in roots if x is not None}
        if point.keys() == claim.domain.names:
            yield point


def _candidates(claim: Claim, letter: str, thorough: bool) -> Iterator[Values]:
    domain = claim.domain
    names = sorted(domain.names)
    both = tree.joined("or", (*claim.sides, *map(atom_of, domain.facts)))
    count = 40 if thorough else 6
    simple = itertools.islice(points(claim, thorough, most=400), count)
    starts = [{name: lift(x) for name, x in point.items()} for point in simple]
    if not names:
        yield {}
        return
    if names[1:] and not thorough:
        yield from _named_points(claim)
    if thorough and names[1:]:
        yield from _of_systems(claim, starts)
    first = main_letter((claim.left + claim.right).free or names, letter)
    for x in [first, *(name for name in names if name != first and thorough)]:
        others = ({name: e for name, e in start.items() if name != x} for start in starts or [{}])
        for fixed in {tuple(each.items()): each for each in others}.values():
            if len(fixed) == len(names) - 1:
                line = _along(substitute(both, fixed), x, domain, thorough and not fixed)
                yield from ({**fixed, x: level} for level in line)
    yield from starts


def _of_systems(claim: Claim, starts: list[dict[str, Expr]]) -> Iterator[Values]:
    domain, names = claim.domain, sorted(claim.domain.names)
    systems = (each for side in claim.sides for each in _systems(side) if each[1:])
    for system in itertools.islice(systems, MAX_SYSTEMS):
        with suppress(Unsure):
            gaps = tuple(fact_of(each).expr for each in system)
            for found in propose.common_roots(gaps, tuple(names), Domain(domain.names)):
                for start in starts[:1] if len(found) == len(names) else starts[:6]:
                    yield start | {name: substitute(e, start) for name, e in found.items()}


def told_apart(
    claim: Claim, deadline: float, letter: str = "", thorough: bool = False
) -> Verdict | None:
    for values in _candidates(claim, letter, thorough):
        if time.monotonic() > deadline:
            break
        point = {name: x for name, e in values.items() if (x := rational(e)) is not None}
        surds = {name: e for name, e in values.items() if name not in point}
        with suppress(Unsure, Undefined):
            verdict = refute(claim, replace(Counterexample(point, bits=128), surds=surds))
            if verdict.status == REFUTED:
                return verdict
    return None
