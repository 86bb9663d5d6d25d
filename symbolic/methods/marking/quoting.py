"""The values that feedback quotes from a refutation: as decimals, if the lines have them."""

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Sym, lift, relation
from symbolic.kernel import Verdict
from symbolic.methods.solving.unknown import as_decimal
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search.tactics import approximately

MAX_PARTS = 24  # of a value that the feedback quotes exactly
MAX_PLACES = 15


def number(x: fmpq, verdict: Verdict) -> Expr:
    """6.58 and not 329/50, unless the claim is all in fractions. 1/3 stays as it is."""
    has_decimals = any(n.places for side in verdict.claim.sides for n in side.find(tree.Num))
    return (as_decimal(x, MAX_PLACES) if has_decimals else None) or lift(x)


def place(verdict: Verdict) -> Prose:
    """A root of a cubic is known to a student by its digits, and not by Cardano's formula."""
    if len(verdict.place) == 1:
        ((name, value),) = verdict.place.items()
        if len(list(value.walk())) > MAX_PARTS and (rough := approximately(value)) is not None:
            return prose(f"{{}} ≈ {rough:.6g}".replace("-", "−"), Sym(name))
    values = {
        name: e if (x := rational(e)) is None else number(x, verdict)
        for name, e in verdict.place.items()
    }
    return listed(relation(Sym(name), "=", e) for name, e in sorted(values.items()))
