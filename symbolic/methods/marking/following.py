"""How a condition stands to the one before it. Every answer but "unclear" is the kernel's."""

import time
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Rel, substitute
from symbolic.expr.values import precision
from symbolic.kernel import PROVED, REFUTED, Claim, Verdict
from symbolic.kernel.logic.condition import SAME, atoms
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.normal.form import run
from symbolic.kernel.rules.conditions import holds_at
from symbolic.methods.marking import quoting, slips
from symbolic.methods.marking.slips import Slip
from symbolic.notation.prose import Prose, prose
from symbolic.search.decide import attempt, compare
from symbolic.search.prover import Prover
from symbolic.search.restating import multiples
from symbolic.search.tactics import approximately


class Standing(Enum):
    SAME = auto()
    WIDER = auto()  # it keeps every solution, and lets in more
    LOSES = auto()  # it lacks a solution, and may have false ones too
    UNCLEAR = auto()


class Comparison(NamedTuple):
    standing: Standing
    verdict: Verdict  # where they differ, its point shows that


def same(old: Expr, new: Expr, domain: Domain, seconds: float) -> Verdict:
    """Most lines are a multiple of the one before, which needs no hunt."""
    claim, found = Claim(old, SAME, new, domain), list(dict.fromkeys((*atoms(old), *atoms(new))))
    if len(found) <= 1 or (len(found) <= 8 and 2 * len(multiples(found, domain)) >= len(found)):
        verdict = attempt(claim, (), Prover(time.monotonic() + seconds / 4))
        if verdict.status == PROVED:
            return verdict
    return compare(claim, seconds)


def implies(old: Expr, new: Expr, domain: Domain, seconds: float) -> Verdict:
    return compare(Claim(old, SAME, tree.joined("and", (old, new)), domain), seconds)


def compared(old: Expr, new: Expr, domain: Domain, seconds: float) -> Comparison:
    verdict = same(old, new, domain, seconds)
    if verdict.status != REFUTED:
        return Comparison(Standing.SAME if verdict.status == PROVED else Standing.UNCLEAR, verdict)
    if verdict.values[0] == "true":
        return Comparison(Standing.LOSES, verdict)
    kept = implies(old, new, domain, seconds / 2)
    if kept.status == REFUTED:
        return Comparison(Standing.LOSES, kept)
    return Comparison(Standing.WIDER if kept.status == PROVED else Standing.UNCLEAR, verdict)


def shown_by(verdict: Verdict, other: str = "the line before") -> Prose:
    """The value that tells the two lines apart."""
    at = quoting.place(verdict)
    if not at:
        return prose(f"This line is {{}}, but {other} is {{}}.", *map(str, verdict.values[::-1]))
    if verdict.values[0] == "true":
        return prose(f"With {{}} {other} holds, but this one does not.", at)
    return prose(f"With {{}} this line holds, but {other} does not.", at)


def has_same_sides(a: Expr, b: Expr, domain: Domain) -> bool:
    """Is each atom the other's, with at most its terms collected?"""
    first, second = list(atoms(a)), list(atoms(b))

    def is_alike(x: Rel, y: Rel) -> bool:
        gaps = [each.sides[0] - each.sides[1] for each in (x, y)]
        signs = (1, -1) if x.ops == ("=",) else (1,)
        return x.ops == y.ops and any(
            run(domain, lambda alg: alg.is_zero(alg.of(gaps[0]) - alg.of(gaps[1]) * sign))  # noqa: B023
            for sign in signs
        )

    with suppress(Rejected, Unsure):
        return len(first) == len(second) and all(map(is_alike, first, second))
    return False


def agree_at(a: Expr, b: Expr, verdict: Verdict) -> bool:
    """Are both true, or both false, at the point of this refutation?"""
    with suppress(Rejected, Unsure, Undefined), precision(128):
        first, second = (holds_at(substitute(e, verdict.place), {}) for e in (a, b))
        return first == second
    return False


def slip_behind(
    old: Expr, new: Expr, verdict: Verdict, seconds: float, strictly: bool = False
) -> Slip | None:
    """One that gives this very line or, unless `strictly`, the only one that leads to this answer."""
    domain, end = verdict.claim.domain, time.monotonic() + seconds
    likely = [slip for slip in slips.of_condition(old, domain) if agree_at(slip.line, new, verdict)]
    if not _may_have_crossed(old, new):
        likely = [slip for slip in likely if not slip.crosses]
    alike = [slip for slip in likely if has_same_sides(slip.line, new, domain)]
    if strictly or not _is_answer(new):
        likely = []
    found = []
    for slip in alike or [each for each in likely if not each.is_unlikely]:
        if time.monotonic() > end:
            return None
        is_turned = slip.line.has(tree.Neg) and _directions(slip.line) != _directions(new)
        if not is_turned and same(slip.line, new, domain, seconds / 4).status == PROVED:
            found.append(slip)
    kinds = {slip.said[0] for slip in found}
    return found[0] if len(kinds) == 1 and not is_in_doubt(found) else None


def _may_have_crossed(old: Expr, new: Expr) -> bool:
    """No term changes sides in factorising, or in reading off the roots of what is set to 0."""
    before, after = list(atoms(old)), list(atoms(new))
    if len(before) == 1 and any(
        a == b for atom in after for a, b in zip(before[0].sides, atom.sides, strict=True)
    ):
        return False  # a term that crosses changes both sides
    if not all(atom.sides[1] == tree.ZERO for atom in before):
        return True
    return len(after) <= len(before) and any(atom.sides[1] != tree.ZERO for atom in after)


def is_in_doubt(found: list[Slip]) -> bool:
    """Slips in different places may come to the same line, and then neither is named."""
    return len({slip.said for slip in found}) > 1


def _is_answer(condition: Expr) -> bool:
    """Such as x = 2 or x > 3. Any other line may have a slip's solutions by chance."""
    found = list(atoms(condition))
    alone = (atom.sides if atom.ops == ("=",) else atom.sides[:1] for atom in found)
    return bool(found) and all(any(isinstance(e, tree.Sym) for e in sides) for sides in alone)


def _directions(condition: Expr) -> set[str]:
    return {atom.ops[0] for atom in atoms(condition)}


def is_rounding(
    number: Expr, exact: Expr, domain: Domain, seconds: float, is_stated: bool = False
) -> bool:
    """Is it within half a unit of its last place? One digit will do only if the rounding is stated."""
    size = number.arg if isinstance(number, tree.Neg) else number
    least = 1 if is_stated else 10
    if not isinstance(size, tree.Num) or not size.places or size.digits < least or exact.free:
        return False
    rough, half = approximately(exact - number), tree.Num(5, size.places + 1)
    if rational(exact - number) == 0 or (rough is not None and abs(rough) > 10.0**-size.places):
        return False
    claims = (Claim(gap, "<=", half, domain) for gap in (exact - number, number - exact))
    prover = Prover(time.monotonic() + seconds)
    return all(attempt(claim, (), prover).status == PROVED for claim in claims)
