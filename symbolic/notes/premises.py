"""A verdict states what it took from other lines, so that it is true even if the words have moved on."""

from collections.abc import Collection
from typing import NamedTuple

from symbolic.expr.tree import Expr, relation
from symbolic.notation.prose import listed, prose, words
from symbolic.notation.reading.givens import Variable


class Premise(NamedTuple):
    line: int
    fact: str = ""  # none for a range, since a proof names its domain anyway


def value(name: Expr, e: Expr, line: int) -> Premise:
    return Premise(line, words(prose(relation(name, "=", e))))


def distribution(variable: Variable, line: int) -> Premise:
    return Premise(line, f"{variable.name} ~ {variable.law}({words(listed(variable.args, ', '))})")


def lines(premises: Collection[Premise]) -> tuple[int, ...]:
    return tuple(sorted({each.line for each in premises} - {0}))


def stated(premises: Collection[Premise]) -> str:
    """As in "; given p = 1/6 (using line 4)"."""
    facts, used = (
        words(listed(each.fact for each in sorted(premises) if each.fact)),
        lines(premises),
    )
    place = f" (using line{'s' * (len(used) > 1)} {', '.join(map(str, used))})" if used else ""
    return f"; given {facts}{place}" if facts else place
