"""A claim, and the conditions that may be added to it so that it is defined."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import is_odd_root
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain, Fact

Ranges = tuple[tree.Ranged, ...]


@dataclass(frozen=True)
class Claim:
    """At every point of the domain both sides are defined, and `left op right`."""

    left: Expr
    op: str
    right: Expr
    domain: Domain

    @cached_property
    def sides(self) -> tuple[Expr, Expr]:
        return tree.bare(self.left), tree.bare(self.right)

    @property
    def fact(self) -> Fact:
        return Fact.of(self.sides[0], self.op, self.sides[1])

    @property
    def statement(self) -> tree.Rel:
        return tree.relation(self.left, self.op, self.right)


class Condition(NamedTuple):
    """A fact, for every index of the ranges if there are any."""

    fact: Fact
    ranges: Ranges = ()


def needs(e: Expr, ranges: Ranges = ()) -> Iterator[tuple[Expr, Ranges, Condition]]:
    """Each written denominator, root and logarithm, innermost first: where it stands, and its need."""
    if isinstance(e, tree.Limit | tree.Integral):
        return
    for i, child in enumerate(e.children):
        yield from needs(child, (*ranges, e) if isinstance(e, tree.Ranged) and i == 0 else ranges)
    for fact in _needs(e):
        moving = any(each.var in fact.expr.free for each in ranges)
        if not moving or fact.op == "!=":
            yield e, ranges, Condition(fact, ranges if moving else ())


def _needs(e: Expr) -> Iterator[Fact]:
    match e:
        case tree.Div(_, bottom):
            for each in tree.factors_of(bottom):
                if isinstance(each, tree.Call) and each.name == "binomial":  # or it would be 0
                    yield Fact.of(each.args[1], "<=", each.args[0])
            yield Fact(bottom, "!=")
        case tree.Pow(base, exponent) if integer(exponent) is not None:
            yield from [Fact(base, "!=")] if (integer(exponent) or 0) < 0 else []
        case tree.Pow(base, _):
            yield from (Fact(base, ">="), Fact(base, "!="))
        case tree.Call("sqrt", (x,)):
            yield Fact(x, ">=")
        case tree.Call("root", (x, _)) if not is_odd_root(e):
            yield Fact(x, ">=")
        case tree.Call("log", (x, *base)):
            yield Fact(x, ">")
            for b in base:
                yield from (Fact(b, ">"), Fact.of(b, "!=", 1))
        case tree.Call("asin" | "acos", (x,)):
            yield from (Fact.of(x, ">=", -1), Fact.of(x, "<=", 1))
        case tree.Call("tan", (x,)):
            yield Fact(tree.call("cos", x), "!=")
