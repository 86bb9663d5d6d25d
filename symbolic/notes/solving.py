"""A relation that is being solved is no identity. It is right if it follows from one just before it."""

from contextlib import suppress
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.kernel import PROVED
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.logic.statement import Claim
from symbolic.search import propose
from symbolic.search.decide import decide

_KINDS = {"=": ("=", 1), ">": (">", 1), ">=": (">=", 1), "<": (">", -1), "<=": (">=", -1)}


class Earlier(NamedTuple):
    relation: Rel
    line: int


def _against_zero(relation: Rel) -> tuple[Expr, str]:
    op, sign = _KINDS.get(relation.ops[0], ("", 1))
    left, right = relation.sides[::sign]
    return tree.Add((left, -right)), op


def _holds(left: Expr, op: str, right: Expr, seconds: float) -> bool:
    claim = Claim(left, op, right, Domain(left.free | right.free))
    return decide(claim, seconds, hunting=False).verdict.status == PROVED


def _is_equivalent(new: Rel, old: Rel, seconds: float) -> bool:
    """One is the other times a number; or, for equations, times the other's denominators."""
    (gap, op), (before, old_op) = _against_zero(new), _against_zero(old)
    if not op or op != old_op or gap == before or gap.free != before.free:
        return False
    domain = Domain(gap.free)
    factor = propose.rewritten("cancel", gap / before, domain)
    if factor.free and op != "=":
        factor = tree.ONE
    elif factor.free:
        below = tree.product(each.bottom for each in before.find(tree.Div))
        if propose.rewritten("cancel", factor / below, domain).free:
            return False
    is_nonzero = bool(factor.free) or _holds(factor, "!=" if op == "=" else ">", tree.ZERO, seconds)
    return is_nonzero and _holds(gap, "=", factor * before, seconds)


def _solves(new: Rel, old: Rel, seconds: float) -> bool:
    name, value = new.sides
    if not isinstance(name, Sym) or new.ops + old.ops != ("=", "=") or value in old.sides:
        return False
    if name.name not in old.free - value.free or not value.free <= old.free:
        return False
    left, right = (tree.substitute(side, {name.name: value}) for side in old.sides)
    return _holds(left, "=", right, seconds)


def reason(new: Rel, earlier: tuple[Earlier, ...], seconds: float) -> str:
    """How it follows, if that is proved."""
    for old, line in reversed(earlier):
        with suppress(Unsure, InputError):
            if _solves(new, old, seconds):
                return f"it solves the equation in line {line}"
            if _is_equivalent(new, old, seconds):
                kind = "equation" if old.ops == ("=",) else "inequality"
                return f"it is equivalent to the {kind} in line {line}"
    return ""
