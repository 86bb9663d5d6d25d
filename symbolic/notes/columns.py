"""Column vectors that are typed as binomial coefficients."""

import re

from symbolic.expr import tree
from symbolic.expr.tree import Expr
from symbolic.notation.reading.ellipsis import seem_equal

_STACKED = re.compile(r"\\(?:[dt]?binom|choose)")


def _binomials(e: Expr) -> list[tree.Call]:
    return [each for each in e.find(tree.Call) if each.name == "binomial"]


def _counts_nothing(e: tree.Call) -> bool:
    """Is it 0 or undefined as a count, by its numbers alone?"""
    match e.args:
        case _, tree.Neg(tree.Num()):
            return True
        case tree.Num(top, 0), tree.Num(bottom, 0):
            return top < bottom
    return False


def _row(e: Expr, at: int) -> Expr:
    if isinstance(e, tree.Call) and e.name == "binomial":
        return e.args[at]
    return e.map(lambda child: _row(child, at))


def are_likely(text: str, left: Expr, right: Expr, has_vectors: bool) -> bool:
    """By the words of the section, or since one of several would be an odd count."""
    found = _binomials(left) + _binomials(right)
    is_odd = len(found) > 1 and any(map(_counts_nothing, found))
    return bool(_STACKED.search(text)) and (has_vectors or is_odd)


def hold_by_rows(text: str, left: Expr, right: Expr) -> bool:
    """Is the equation true of the tops, and of the bottoms?"""
    if not (_STACKED.search(text) and _binomials(left) and _binomials(right)):
        return False
    return all(seem_equal(_row(left, at), _row(right, at)) for at in (0, 1))
