"""What a tactic is given: a prover to consult, and hints from whoever asked."""

import math
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

from flint import arb

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, Point
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, Expr
from symbolic.expr.values import precision
from symbolic.kernel.logic import linear
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, Remainders
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import defined, holds


class Hints(NamedTuple):
    rules: tuple[Rule, ...] = ()  # to try first on the part that each is about
    letter: str = ""
    anchors: tuple[Expr, ...] = ()  # its values from which to follow the derivative


class Guide(Protocol):
    def value(self, e: Expr, domain: Domain) -> Expr:
        """The expression without calculus, in the main case."""

    def check_budget(self) -> None: ...


def is_defined(e: Expr, domain: Domain) -> bool:
    with suppress(Rejected, Unsure):
        return defined(e, domain)
    return False


def is_true(fact: Fact, domain: Domain) -> bool:
    with suppress(Rejected, Unsure):
        return defined(fact.expr, domain) and holds(fact, domain)
    return False


def has_calculus(e: Expr) -> bool:
    return e.has(tree.Pointed, tree.Limit, tree.Integral, tree.Term)


def pending(e: Expr, domain: Domain) -> Iterator[tree.Binder]:
    """The parts that must be worked out before algebra can begin."""
    for each in dict.fromkeys(tree.outermost(e, tree.Binder)):
        endless = any(map(tree.is_infinite, each.children[1:]))
        if has_calculus(each) or (endless and not is_defined(each, domain)):
            yield each


def main_case(domain: Domain, question: Fact | Remainders) -> Domain:
    """The wider of the two cases."""
    if not isinstance(question, Fact) or not question.expr.free <= domain.names:
        raise Rejected("the answer depends on a case that cannot be taken")
    if question in domain.facts or question.negated() in domain.facts:
        raise Rejected("a case distinction did not help")
    first, second = domain.given(question), domain.given(question.negated())
    return second if first.is_empty() or first.forced() else first


def edges(domain: Domain, name: str) -> list[Expr]:
    """The values of a letter at which an assumption is tight."""
    found = (linear.root(e, name) for e, _ in domain.facts if name in e.free)
    return [tidy(x) for x in dict.fromkeys(found) if x is not None]


def approximately(e: Expr, point: Point | None = None) -> float | None:
    if tree.is_infinite(e):
        return math.inf if e == INFINITY else -math.inf
    with suppress(Unsure, Undefined, KeyError), precision(100):
        return float(arb(Evaluator(2000).value(e, point or {})))
    return None
