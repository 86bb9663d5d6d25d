"""What a line says with a word in it, as x = 2 (reject) and LHS = 2(2) + 3 = 7 do, in plain formulas."""

import re
from collections.abc import Sequence
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Rel
from symbolic.grading import solution_sets
from symbolic.grading.reading_lines import MAX_LENGTH, values_in
from symbolic.grading.shapes import is_equation
from symbolic.grading.statements import FAILURES
from symbolic.grading.threads import SECONDS
from symbolic.kernel import PROVED
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.marking import following
from symbolic.notation.reading.scope import Scope

_REJECTED = re.compile(r"(?i)\((?:reject(?:ed)?|rej\.?|extraneous)\)")
_ROOT = re.compile(r"(?:(?P<letter>[A-Za-z])\s*=)?(?P<value>[^=<>≤≥≠≈±]+)")
_BETWEEN_ROOTS = re.compile(r"\bor\b|;|,(?=\s|[-−A-Za-z])")
_SIDES = [re.compile(rf"(?i)(?<![a-z]){side}\.?H\.?S\.?(?![a-z])") for side in "LR"]


def _names_a_side(text: str) -> bool:
    return any(side.search(text) for side in _SIDES)


def has_remark(text: str) -> bool:
    return bool(_REJECTED.search(text)) or _names_a_side(text)


def about_sides(texts: Sequence[str]) -> set[int]:
    """The places of the lines with LHS or RHS, and of those that go on from them with =."""
    places = set[int]()
    for at, text in enumerate(texts):
        if _names_a_side(text) or (at - 1 in places and text.lstrip().startswith(("=", "≈"))):
            places.add(at)
    return places


def _roots(text: str) -> tuple[list[str], list[str]]:
    """Those that it keeps and those that it rejects, if it lists roots of one letter."""
    if len(text) > MAX_LENGTH or not _REJECTED.search(text):
        return [], []
    letter, kept, rejected = "", list[str](), list[str]()
    for part in _BETWEEN_ROOTS.split(solution_sets.bare(text)):
        value, *notes = _REJECTED.split(part.strip())
        root = _ROOT.fullmatch(value)
        letter = letter or (root and root["letter"]) or ""
        if not root or not letter or root["letter"] not in (letter, None) or any(notes):
            return [], []
        (rejected if notes else kept).append(f"{letter} = {root['value'].strip()}")
    return kept, rejected


def without_rejected(text: str) -> str:
    """The roots that it keeps or, if there are none, what it rules out."""
    kept, rejected = _roots(text)
    return " or ".join(kept) or " and ".join(x.replace("=", "!=") for x in rejected) or text


def rejects_only_roots(text: str, above: Sequence[Expr | None], scope: Scope) -> bool:
    """A value that solves no earlier equation is a slip, though it is rejected."""
    equations = [e for e in above if isinstance(e, Rel) and is_equation(e)]

    def is_root(root: Expr) -> bool:
        domain = Domain(root.free)
        alike = (e for e in reversed(equations) if e.free == root.free)
        return any(following.implies(root, e, domain, SECONDS / 8).status == PROVED for e in alike)

    with suppress(*FAILURES):
        return all(is_root(solution_sets.read(root, scope)) for root in _roots(text)[1])
    return False


def with_sides(text: str, above: Sequence[Expr | None]) -> str:
    """LHS and RHS are the sides of the problem, at the values that were found last."""
    problem = above[0] if above else None
    if not isinstance(problem, Rel) or problem.ops != ("=",):
        return text
    if not _names_a_side(text):
        return text
    values = {x: value for e in above[1:] if e is not None for x, value in values_in(e).items()}
    if not problem.free or not problem.free <= values.keys():
        return text
    for name, side in zip(_SIDES, problem.sides, strict=True):
        text = f"({tree.substitute(side, values)})".join(name.split(text))
    return text
