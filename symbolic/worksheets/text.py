"""The teacher's Markdown as blocks, with one paper's values in it."""

import re
from collections.abc import Callable, Iterator

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Num
from symbolic.notation.prose import Emphasis, Prose, Strong, words
from symbolic.notation.typeset import VALUE, typeset
from symbolic.pages import model as m
from symbolic.worksheets.source import MARKS, TASK, is_ours, line_of
from symbolic.worksheets.values import blaming

Value = Callable[[str], Expr]
_COMMENT = re.compile(r"<!--.*?(-->|$)", re.DOTALL)
_STYLES: dict[str, type[str]] = {"strong": Strong, "em": Emphasis}


def _filled(node: Node, value: Value) -> str:
    return VALUE.sub(lambda found: str(value(found[1])), _COMMENT.sub("", node.content))


def _piece(node: Node, value: Value, style: type[str]) -> str | Expr | m.Display:
    match node.type:
        case "value":
            e = value(node.content)
            return style(e.text) if isinstance(e, Num) else e
        case "math_inline":
            return typeset(node.content, value)
        case "math_inline_double":
            return m.Display(typeset(node.content, value, inline=False))
        case "softbreak" | "hardbreak":
            return " "
        case "code_inline" if TASK.fullmatch(node.content):
            return ""
        case "image":
            raise InputError("a problem set cannot hold pictures")
    if "{@" in VALUE.sub("", node.content):
        raise InputError("{@ has no @} after it")
    return style(MARKS.sub("", _filled(node, value)))


def _pieces(node: Node, value: Value, style: type[str] = str) -> Iterator[str | Expr | m.Display]:
    for child in node.children:
        if child.children and child.type != "image":
            yield from _pieces(child, value, _STYLES.get(child.type, style))
        elif child.type != "inline":
            with blaming(line_of(child)):
                yield _piece(child, value, style)
        if child.type == "link" and child.markup != "autolink":
            yield f" ({child.attrs['href']})"


def _trimmed(parts: list[str | Expr]) -> Prose:
    kept = [part for part in parts if part != ""]
    for at, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while kept and isinstance(end := kept[at], str) and strip(end) != end:
            kept[at] = type(end)(strip(end))
            kept = [part for part in kept if part != ""]
    return tuple(kept)


def _paragraphs(node: Node, value: Value) -> Iterator[m.Block]:
    run: list[str | Expr] = []
    for piece in (*_pieces(node, value), None):
        if isinstance(piece, str | Expr):
            run.append(piece)
            continue
        yield from [m.Paragraph(text)] if (text := _trimmed(run)) else []
        yield from [piece] if piece else []
        run = []


def line(node: Node, value: Value) -> Prose:
    """A heading or a cell."""
    pieces = _pieces(node, value)
    return _trimmed([each.formula if isinstance(each, m.Display) else each for each in pieces])


def heading(node: Node, value: Value) -> str:
    return re.sub(r"\^([23])\b", lambda power: "²³"[int(power[1]) - 2], words(line(node, value)))


def labelled(label: str, text: list[m.Block]) -> list[m.Block]:
    first = text[0] if text else None
    if isinstance(first, m.Paragraph):
        return [m.Paragraph((label, " ", *first.text)), *text[1:]]
    return [m.Paragraph((label,)), *text]


def _blocks(node: Node, value: Value) -> Iterator[m.Block]:
    match node.type:
        case "paragraph":
            yield from _paragraphs(node, value)
        case "heading":
            yield m.Paragraph((Strong(heading(node, value)),))
        case "bullet_list" | "ordered_list":
            for i, item in enumerate(node.children, 1):
                label = "•" if node.type == "bullet_list" else f"{i}."
                yield from labelled(label, blocks(item.children, value))
        case "table":
            rows = (row for group in node.children for row in group.children)
            header, *cells = (tuple(line(cell, value) for cell in row.children) for row in rows)
            yield m.Table(header, tuple(cells))
        case "fence" if node.info.strip() == "math":
            yield m.Display(typeset(node.content, value, inline=False))
        case "fence" | "code_block" | "html_block" if not is_ours(node):
            text = _filled(node, value)
            yield from (m.Paragraph((each,)) for each in text.splitlines() if each.strip())
        case _:
            yield from blocks(node.children, value)


def blocks(nodes: list[Node], value: Value) -> list[m.Block]:
    found: list[m.Block] = []
    for node in nodes:
        with blaming(line_of(node)):
            found += _blocks(node, value)
    return found
