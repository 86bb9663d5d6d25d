"""The blocks of a document. Text is always plain text; mathematics is always a tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symbolic.expr.tree import Expr
from symbolic.notation.prose import Prose
from symbolic.pages.charts import Chart


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: Prose
    lead: str = ""  # a bold run-in heading


@dataclass(frozen=True)
class Line:
    left: Expr | None  # None continues the line above
    op: str
    right: Expr
    reason: Prose = ()


@dataclass(frozen=True)
class Equations:
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Result:
    """Formulas in a box."""

    formulas: tuple[Expr, ...]
    meaning: Callable[[Expr], Expr] | None = None  # spells out abbreviations, for a decimal


@dataclass(frozen=True)
class Table:
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Branch:
    label: Prose
    chance: Expr
    children: tuple["Branch", ...] = ()
    notes: tuple[Prose, ...] = ()  # the cells to the right of a leaf
    heavy: bool = False

    def leaves(self) -> Iterator["Branch"]:
        yield from (
            (leaf for child in self.children for leaf in child.leaves())
            if self.children
            else [self]
        )


@dataclass(frozen=True)
class Tree:
    levels: tuple[str, ...]  # a heading for each depth
    columns: tuple[str, ...]  # and for each note
    branches: tuple[Branch, ...]


Block: TypeAlias = Heading | Paragraph | Equations | Result | Table | Tree | Chart


@dataclass(frozen=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
