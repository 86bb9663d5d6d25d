"""Questions with their values put in and their solutions found: what every format is made from."""

from typing import NamedTuple

from symbolic.expr.tree import Expr
from symbolic.grading.keys import Part
from symbolic.pages.model import Block


class Task(NamedTuple):
    """One part, or the whole of a question that has none."""

    name: str
    lead: list[Block]  # which the later parts need too
    text: list[Block]
    solution: list[Block]
    answer: Expr | None  # a proof has none
    key: Part


class Posed(NamedTuple):
    title: str
    values: dict[str, str]
    tasks: list[Task]
    closing: list[Block]


def worth(marks: float) -> str:
    return f"{marks:g} mark{'s' * (marks != 1)}"


def written(e: Expr) -> str:
    """As a teacher would type it."""
    return str(e).replace("**", "^")
