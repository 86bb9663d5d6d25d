"""Evidence on whether a failing equation in letters is a slip, or was never meant as an identity."""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import arb, fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import FUNCTIONS, uses
from symbolic.expr.tree import Expr, Sym, lift, substitute
from symbolic.expr.values import precision
from symbolic.kernel import PROVED, in_domain
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.series import SeriesEvaluator
from symbolic.methods.forms import unordered
from symbolic.notation.printing.text import text
from symbolic.notation.reading.binders import whole_letters
from symbolic.numeric.digits import worked_out
from symbolic.search import propose
from symbolic.search.closed import candidates
from symbolic.search.decide import decide
from symbolic.search.prover import Prover, Stop
from symbolic.search.tactics import has_calculus

Equation = tuple[Expr, Expr]
_SCALES = (fmpq(-1), fmpq(-9_000_001), fmpq(9_000_001), fmpq(1, 9001))
_WHOLE = ((12, 7, 5, 3), (13, 4, 9, 2), (18, 6, 2, 11), (11, 8, 3, 5))
_REAL: tuple[tuple[fmpq, ...], ...] = (
    (fmpq(2, 7), fmpq(3, 11), fmpq(1, 13), fmpq(2, 17)),
    (fmpq(13, 3), fmpq(17, 7), fmpq(6), fmpq(9, 5)),
)
_REAL += (
    (fmpq(5, 7), fmpq(1, 11), fmpq(2, 13), fmpq(1, 19)),
    (fmpq(-3, 7), fmpq(5), fmpq(3), fmpq(8)),
)


def _values(sides: Equation, point: dict[str, fmpq]) -> list[arb] | None:
    with suppress(Unsure, Undefined, Rejected, ValueError), precision(200):
        if any(map(has_calculus, sides)):
            fixed = {name: lift(x) for name, x in point.items()}
            left, right = (worked_out(substitute(e, fixed)) for e in sides)
            sides = left, right
        return [arb(SeriesEvaluator(5000).value(e, point)) for e in sides]
    return None


def _typical(names: frozenset[str], integers: frozenset[str]) -> Iterator[dict[str, fmpq]]:
    """Points away from every edge, with the integers in each order of size."""
    whole, real = sorted(names & integers), sorted(names - integers)
    for i, (counts, reals) in enumerate(zip(_WHOLE, _REAL, strict=True)):
        for order in itertools.islice(itertools.permutations(whole), 6):
            point = dict(zip(order, map(fmpq, itertools.cycle(counts)), strict=False))
            yield point | {name: reals[(j + i) % 4] + j // 4 for j, name in enumerate(real)}


def _outlying(point: dict[str, fmpq], domain: Domain) -> Iterator[dict[str, fmpq]]:
    """With each real letter in turn, and then all of them, negative, far from 0 or close to it."""
    real = sorted(domain.names - domain.integers)
    groups = [[name] for name in real] + [real] * (len(real) > 1)
    for group, scale in itertools.product(groups, _SCALES):
        yield point | {name: point[name] * scale for name in group}


def _is_inside(domain: Domain, point: dict[str, fmpq]) -> bool:
    with suppress(Unsure):
        return in_domain(domain, point)
    return False


def share(a: Expr, b: Expr) -> fmpq | None:
    """The number that a seems to be a multiple of b by."""
    points = itertools.islice(_typical(a.free, a.free), 0, None, 2)
    found = {
        rational(substitute(a / b, {name: lift(x) for name, x in at.items()}), 100) for at in points
    }
    return found.pop() or None if len(found) == 1 else None


def has_lost_a_letter(sides: Equation) -> bool:
    """One letter is missing on the right, and no value of it but 0 would explain that."""
    left, right = sides
    if len(lost := left.free - right.free) != 1 or not right.free < left.free or not right.free:
        return False
    with suppress(Unsure):
        roots = propose.roots(left - right, min(lost), Domain(left.free), 0.5)
        return not any(not root.free and root != tree.ZERO for root in roots)
    return False


def balances(claim: Claim) -> bool:
    """Several sums set against a number, as a condition is."""
    return not claim.right.free and len(list(tree.outermost(claim.left, tree.Binder))) > 1


def simplest(e: Expr, domain: Domain, seconds: float) -> str:
    """What a side comes to, if that is proved and is written differently."""
    with suppress(Rejected, Unsure, Stop, InputError):
        value = Prover(time.monotonic() + seconds).value(e, domain)
        for form in itertools.islice(candidates(value, domain, quick=True), 1):
            forms = (form, propose.rewritten("expand", form, domain))
            best = next(
                (f for f in forms if unordered(f) != unordered(e) and not uses(f, "rho")), None
            )
            if (
                best
                and decide(Claim(e, "=", best, domain), seconds, hunting=False).verdict.status
                == PROVED
            ):
                return text(best)
    return ""


def typically(sides: Equation, domain: Domain) -> tuple[int, list[dict[str, fmpq]]]:
    """At how many typical points the sides agree, and the points where they differ."""
    agreements, failures = 0, []
    every = list(_typical(domain.names, domain.integers))
    inside = [each for each in every if _is_inside(domain, each)]
    if uses(sides[0] + sides[1], "abs", "sqrt", "max", "min"):  # it may hold on a half-line
        inside += [each for each in _outlying(every[0], domain) if _is_inside(domain, each)]
    for point in inside or every:
        values = _values(sides, point)
        if values is not None and not (values[0] == 0 and values[1] == 0):
            if abs(values[0] - values[1]) > 0:
                failures.append(point)
            else:
                agreements += 1
    return agreements, failures


def evaluates_something(claim: Claim) -> bool:
    """A sum, product, limit or integral set equal to a formula is an identity, not a condition."""
    sides = (claim.left, claim.right)
    for whole, value in (sides, sides[::-1]):
        ends = (each.low.free | each.high.free for each in whole.find(tree.Integral))
        if len(whole.free) == 1 and whole.free in ends:  # it may ask for a median
            continue
        if whole.has(tree.Binder, tree.Derivative):
            moving = any(each.high.free for each in whole.find(tree.Ranged))
            moving = moving and (len(whole.free) > 1 or _is_steady(whole))  # or it asks for n
            if value.free == whole.free or (
                value.free < whole.free
                and (value.free or moving)
                and not whole.find(tree.Derivative)
            ):
                return True
    return False


def _is_steady(e: Expr) -> bool:
    first, second = (_values((e, e), dict.fromkeys(e.free, fmpq(n))) for n in (5, 6))
    return bool(first and second and first[0].overlaps(second[0]))


def _differ_by_one_term(claim: Claim) -> bool:
    """Nobody sets an equation whose only solution is 0."""
    names = claim.domain.names
    with suppress(Rejected, Unsure):
        return run(Domain(names, generic=names), lambda alg: len(alg.of(claim.fact.expr).num) == 1)
    return False


def looks_like_identity(claim: Claim) -> bool:
    """The sides are the same kind of thing: both count, or both grow alike in every letter."""
    sides = (claim.left, claim.right)
    if len(claim.left.free) > 1 and all(
        any(FUNCTIONS[c.name].counts != slice(0) for c in e.find(tree.Call)) for e in sides
    ):
        return True
    if _differ_by_one_term(claim) or (sides[0].free == sides[1].free and share(*sides)):
        return True
    base = next(_typical(claim.domain.names, claim.domain.integers))
    for name in claim.left.free:
        ratios = []
        for large in (2000, 4000):
            values = _values(sides, {**base, name: fmpq(large)})
            if values is None or not abs(values[1]) > 0:
                return False
            ratios.append(arb(values[0] / values[1]))
        curved = any(
            name in e.free and isinstance(e, tree.Pow | tree.Call)
            for side in sides
            for e in side.walk()
        )
        settled = abs(ratios[0] - ratios[1]) < abs(ratios[0]) / 50
        if not settled or not (abs(ratios[1] - 1) < 0.02 or (curved and _rearranges(sides))):
            return False
    return True


def _rearranges(sides: Equation) -> bool:
    """One side is a product and the other a sum, as in expanding or factoring."""
    return isinstance(sides[0], tree.Add) != isinstance(sides[1], tree.Add)


def follows_from(claim: Claim, others: Sequence[Equation]) -> Equation | None:
    """An equation stated elsewhere, given which this one holds."""
    sides = (claim.left, claim.right)
    definitions = [(a, b) for a, b in others if isinstance(a, Sym) and a.name not in b.free]
    for each in others:
        with suppress(Rejected, Unsure, ValueError):
            if each in definitions and _holds_given(sides, [each], claim.domain.integers):
                return each
            if each not in definitions and _share_a_factor(sides, each):
                return each
    for chosen in itertools.islice(
        itertools.chain(*(itertools.permutations(definitions[:8], n) for n in (2, 3))), 120
    ):
        if len({a for a, _ in chosen}) == len(chosen) and _holds_given(
            sides, chosen, claim.domain.integers
        ):
            return chosen[0]
    return None


def _totals(letters: frozenset[str]) -> Iterator[Equation]:
    """N = N_0 + N_1 often goes without saying."""
    for name in sorted(letters):
        parts = [Sym(each) for each in sorted(letters) if each.startswith(f"{name}_")]
        if len(parts) > 1:
            yield Sym(name), tree.total(parts)


def untold_definition(claim: Claim) -> Equation | None:
    """A letter that a sum or an integral loses may be one like q = 1 - p, given in words."""
    sides, letters = claim.sides, claim.left.free | claim.right.free
    for each in _totals(letters):
        if _holds_given(sides, [each], claim.domain.integers):
            return each
    if not claim.fact.expr.has(tree.Binder) or len(letters) > 5:
        return None
    for name in sorted(claim.left.free ^ claim.right.free):
        others = [Sym(each) for each in sorted(letters - {name})]
        pairs = itertools.permutations(others, 2)
        for value in (*(1 - a for a in others), *(e for a, b in pairs for e in (a - b, a + b))):
            if _holds_given(sides, [(Sym(name), value)], claim.domain.integers):
                return Sym(name), value
    return None


def _holds_given(
    sides: Equation, definitions: Sequence[Equation], integers: frozenset[str]
) -> bool:
    with suppress(ValueError):
        for name, value in definitions:
            if str(name) not in sides[0].free | sides[1].free:
                return False
            sides = (
                substitute(sides[0], {str(name): value}),
                substitute(sides[1], {str(name): value}),
            )
        points = _typical(
            sides[0].free | sides[1].free,
            integers | whole_letters(sides[0] - sides[1], strictly=False),
        )
        found = [
            values for point in itertools.islice(points, 3) if (values := _values(sides, point))
        ]
        rounded = any(n.places for _, value in definitions for n in value.find(tree.Num))
        return bool(found) and all(not abs(a - b) > abs(a) * int(rounded) / 50 for a, b in found)
    return False


def _share_a_factor(first: Equation, second: Equation) -> bool:
    names = frozenset[str]().union(*(e.free for e in (*first, *second)))

    def task(alg: Algebra) -> bool:
        a, b = (alg.of(left - right).num for left, right in (first, second))
        return len(a.gcd(b)) > 1 or a == b

    return run(Domain(names, generic=names), task)
