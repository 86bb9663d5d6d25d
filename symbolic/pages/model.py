"""The blocks of a document. Text is always plain text; mathematics is always a tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, lift
from symbolic.pages.charts import Chart

Prose: TypeAlias = tuple[str | Expr, ...]


def prose(text: "str | Prose | Expr", *values: "str | Prose | Expr | int") -> Prose:
    """Text with each {} replaced by a value. Without values, braces are just braces."""
    if not isinstance(text, str):
        return text if isinstance(text, tuple) else (text,)
    first, *others = text.split("{}") if values else [text]
    if len(others) != len(values):
        raise InputError(f"{text!r} has {len(others)} places for {len(values)} values")
    parts: list[str | Expr] = [first]
    for value, after in zip(values, others, strict=True):
        parts += [*prose(lift(value) if isinstance(value, int) else value), after]
    return tuple(part for part in parts if part != "")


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
