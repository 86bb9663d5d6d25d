"""One step towards an antiderivative."""

from typing import NamedTuple

from symbolic.expr.tree import ONE, ZERO, Add, Expr, Sym, product, relation
from symbolic.notation.prose import Prose, prose


def differential_of(name: Expr, rate: Expr, x: Expr) -> Prose:
    """Such as du = 2x dx."""
    dx = Sym("d") * x
    if rate == ONE or isinstance(rate, Add):
        return (relation(name, "=", product((rate, *dx.children))),)
    return relation(name, "=", rate), " ", dx


class Change(NamedTuple):
    """A new variable: `letter` is `forth` in the old one, and the old one may be given as `back`."""

    letter: Sym
    forth: Expr
    back: Expr | None = None

    def idea(self, integrand: Expr, x: str, rate: Expr) -> "Idea":
        new, old = (Sym(x), self.letter) if self.back else (self.letter, Sym(x))
        d = Sym("d")
        differential = differential_of(d * new, rate, old)
        reason = prose(
            "substitute {}, so {}", relation(new, "=", self.back or self.forth), differential
        )
        return Idea(reason, rest=((ONE, integrand),), change=self)


class Idea(NamedTuple):
    """The integral is `outside`, plus each multiplier times the integral of its integrand."""

    reason: Prose
    outside: Expr = ZERO
    rest: tuple[tuple[Expr, Expr], ...] = ()
    change: Change | None = None
