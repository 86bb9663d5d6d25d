"""A document as plain Unicode text."""

import re
import textwrap
from collections.abc import Iterator

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.text import spell
from symbolic.notation.prose import Prose, words
from symbolic.pages import arrange
from symbolic.pages import model as m
from symbolic.pages.charts import Chart

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")  # a title must not steer the terminal


def _length(box: L.Box) -> float:
    return len(spell(box)) or 1


def _wrapped(parts: Prose, columns: int) -> list[str]:
    """A short formula is kept on one line."""
    texts = [words((part,)) for part in parts]
    glued = (
        t if isinstance(part, str) or len(t) > columns else t.replace(" ", "\0")
        for t, part in zip(texts, parts, strict=True)
    )
    return [
        line.replace("\0", " ")
        for line in textwrap.wrap("".join(glued), columns, break_on_hyphens=False)
    ]


def _equations(block: m.Equations, columns: int) -> Iterator[str]:
    rows = arrange.rows(
        block, columns - (30 if any(line.reason for line in block.lines) else 4), _length
    )
    indent = max(len(spell(row.left)) if row.left else 0 for row in rows)
    formulas = [
        "  "
        + (spell(row.left) if row.left else "").rjust(indent)
        + "  " * row.continued
        + spell(row.body)
        for row in rows
    ]
    start = max((len(f) for f in formulas if len(f) <= columns - 32), default=columns - 32) + 4
    for formula, row in zip(formulas, rows, strict=True):
        reason = _wrapped(row.reason, columns - start)
        beside = reason.pop(0) if reason and len(formula) + 4 <= start else ""
        yield (formula.ljust(start) + beside).rstrip()
        yield from (" " * start + line for line in reason)


def _result(block: m.Result, columns: int) -> Iterator[str]:
    lines = [
        ",   ".join(map(spell, line)) for line in arrange.boxed_lines(block, columns - 12, _length)
    ]
    wide = max(map(len, lines))
    yield f"  ┌─{'─' * wide}─┐"
    yield from (f"  │ {line.ljust(wide)} │" for line in lines)
    yield f"  └─{'─' * wide}─┘"


def _table(block: m.Table) -> Iterator[str]:
    rows = [list(map(words, row)) for row in (block.header, *block.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * wide for wide in widths])
    yield from (("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)


def _tree(tree: m.Tree) -> Iterator[str]:
    for (*above, last), branch, text in arrange.outline(tree):
        prefix, stroke = (
            "".join("     " if each else "│    " for each in above),
            "━" if branch.heavy else "─",
        )
        edge = f"{'└' if last else '├'}{stroke} {words((branch.chance,))} {stroke}"
        yield f"  {prefix}{edge} {words(text)}"


def _block(block: m.Block, columns: int) -> Iterator[str]:
    match block:
        case m.Heading(text, level):
            yield from (text, "=-"[level - 1] * min(len(text), columns))
        case m.Paragraph(text, lead):
            yield from _wrapped((f"{lead}. " * bool(lead), *text), columns)
        case m.Equations():
            yield from _equations(block, columns)
        case m.Result():
            yield from _result(block, columns)
        case m.Display(formula):
            yield from (
                f"  {spell(line)}" for line in arrange.displayed(formula, columns - 4, _length)
            )
        case m.Space(count):
            yield from [""] * count or ["─" * columns]
        case m.Table():
            yield from _table(block)
        case m.Tree():
            yield from _tree(block)
        case Chart():
            yield from textwrap.wrap(f"[Plot: {block.alt}]", columns)


def whole(document: m.Document, columns: int = 100) -> str:
    title = document.title
    parts = [f"{title}\n{'=' * min(len(title), columns)}"] if title else []
    parts += ["\n".join(_block(block, columns)) for block in document.blocks]
    return _CONTROL.sub(" ", "\n\n".join(parts)) + "\n"
