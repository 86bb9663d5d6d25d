"""The teacher's Markdown as blocks, with one paper's values in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.expr.tree import Expr
from symbolic.notation.prose import Emphasis, Prose, Strong, words
from symbolic.notation.reading.tokens import ReadError
from symbolic.notation.typeset import VALUE
from symbolic.pages import model as m
from symbolic.worksheets.filling import follows_point, formula, with_zeros
from symbolic.worksheets.markup import (
    PLOT,
    TASK,
    at_line,
    blaming,
    is_formula,
    is_ours,
    line_of,
    paragraph_of,
    without_marks,
)
from symbolic.worksheets.sentences import (
    Value,
    among_words,
    as_signs,
    in_words,
    is_joined,
    is_torn,
    with_minus,
)

_COMMENT = re.compile(r"<!--.*?(-->|$)", re.DOTALL)
_ARGUMENT = re.compile(r"(?:[_^]|\\sqrt(?:\[.*\])?|\\[dt]?(?:frac|binom)(?:\w|\{.*\}))\s*$")
_STYLES: dict[str, type[str]] = {"strong": Strong, "em": Emphasis}


Piece = str | Expr | m.Display | m.Picture


class Filling(NamedTuple):
    """What stands for a value, for a `plot`, and for the address of a picture."""

    value: Value
    spelled: Callable[[str], str]  # a value's digits, if they were typed with leading zeros
    plot: Callable[[str], m.Picture]
    picture: Callable[[str], m.Picture]
    keeps_marks: bool = False  # in a solution or a hint they are the teacher's mark scheme


def slots(node: Node) -> Iterator[tuple[int, str]]:
    """The line and the inside of each {@...@} in a node."""
    for each in node.walk():
        if each.type == "value":
            yield line_of(each), each.content
        elif not each.children and not is_ours(each) and not _is_task(each):
            text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), each.content)
            for slot in VALUE.finditer(text):
                yield _line_within(each, text[: slot.start()]), slot[1]


def _line_within(node: Node, before: str) -> int:
    return line_of(node) + (node.type == "fence") + before.count("\n")


def _is_task(node: Node) -> bool:
    return node.type == "code_inline" and bool(TASK.fullmatch(node.content))


def _filled(node: Node, fill: Filling) -> str:
    return in_words(with_zeros(_COMMENT.sub("", node.content), fill.spelled), fill.value)


def _outline(node: Node) -> str:
    if node.type == "math_inline":
        return as_signs(VALUE.sub("□", node.content)).replace("-", "−")  # it is no dash
    return node.content if node.type == "text" else "□" if node.type == "value" else " "


def _formula_beside(nodes: list[Node]) -> list[str]:
    """The outlines up to the first formula, if only blanks come before it."""
    for count, each in enumerate(nodes, 1):
        if each.type == "math_inline":
            return [_outline(x) for x in nodes[:count]]
        if _outline(each).strip():
            break
    return []


def _kept_whole(node: Node, typed: str, fill: Filling) -> str:
    """With brackets round a value at an edge of the formula, if what stands outside would tear it."""
    edges = [x for x in VALUE.finditer(typed) if x.start() == 0 or x.end() == len(typed)]
    if node.type != "math_inline" or not edges:
        return typed
    row = [x for x in paragraph_of(node).walk() if not x.children]
    outlines, at = [_outline(x) for x in row], row.index(node)
    for slot in reversed(edges):
        before = "" if slot.start() else with_minus("".join(outlines[:at]))
        after = "".join(outlines[at + 1 :]) if slot.end() == len(slot.string) else ""
        if slot.start() and (after.startswith(" (") or _ARGUMENT.search(typed, 0, slot.start())):
            continue  # a remark on the whole formula, or a value that is a script or an argument
        if before.endswith((" - ", " – ")) and "=" in typed:
            continue  # a dash after a label, as in Line 1 - $x + 3 = 0$
        left = "".join(_formula_beside(row[:at][::-1])[::-1]) if before else ""
        right = "".join(_formula_beside(row[at + 1 :])) if after else ""
        if left.endswith(" ") and "=" in typed:
            left = ""  # the number of an equation
        e = fill.value(slot[1])
        if is_torn(before, e, after) or is_joined(left, e, right):
            typed = f"{typed[: slot.start()]}({slot[0]}){typed[slot.end() :]}"
    return typed


def _formula(node: Node, fill: Filling) -> Expr | m.Display:
    typed = _kept_whole(node, with_zeros(node.content, fill.spelled), fill)
    try:
        e = formula(typed, fill.value, inline=node.type == "math_inline")
    except ReadError as error:
        before = typed[: error.position] if error.text == typed else ""
        raise at_line(_line_within(node, before), error) from None
    return e if node.type == "math_inline" else m.Display(e)


def _among_words(node: Node, fill: Filling) -> Prose:
    text, at = paragraph_of(node).content, node.meta["at"]
    before, after = text[:at], text[at + len(node.content) + len("{@@}") :]
    if node.parent and node.parent.type in _STYLES:
        before, after = before.rstrip("*_"), after.lstrip("*_")
    if follows_point(before) and (digits := fill.spelled(node.content)):
        return (digits,)
    if re.search(r"(?:[-*/]|\\(?:times|cdot|div|pm|mp|sin|cos|tan|ln|log))\s*\$\s*$", before):
        before = as_signs(before)
    if re.match(r"\s*\$\s*\\(?:times|cdot|div)", after):
        after = as_signs(after)
    return among_words(before.rstrip("$"), fill.value(node.content), after.lstrip("$"))


def _piece(node: Node, fill: Filling, style: type[str]) -> Iterator[Piece]:
    if node.type == "image":
        yield replace(fill.picture(str(node.attrs["src"])), alt=_filled(node, fill))
    elif node.type == "code_inline" and (plot := PLOT.fullmatch(node.content)):
        yield fill.plot(plot[1].strip())
    elif node.type == "value":
        yield from (style(x) if isinstance(x, str) else x for x in _among_words(node, fill))
    elif is_formula(node):
        yield _formula(node, fill)
    elif node.type in ("softbreak", "hardbreak"):
        yield " "
    elif not _is_task(node):
        text = _filled(node, fill)
        yield style((text if fill.keeps_marks else without_marks(text)).replace("\n", " "))


def _pieces(node: Node, fill: Filling, style: type[str] = str) -> Iterator[Piece]:
    for child in node.children:
        if child.children and child.type != "image":
            yield from _pieces(child, fill, _STYLES.get(child.type, style))
        elif child.type != "inline":
            with blaming(line_of(child)):
                yield from _piece(child, fill, style)
        if child.type == "link" and child.markup != "autolink":
            yield f" ({child.attrs['href']})"


def _trimmed(parts: list[str | Expr]) -> Prose:
    kept = [part for part in parts if part != ""]
    for at, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while kept and isinstance(end := kept[at], str) and strip(end) != end:
            kept[at] = type(end)(strip(end))
            kept = [part for part in kept if part != ""]
    return tuple(kept)


def _is_mixed_number(before: list[str | Expr], piece: str | Expr) -> bool:
    r"""As text, 3$\frac12$ would be 31/2."""
    if not isinstance(piece, Expr) or not re.search(r"\d$", words(tuple(before[-2:]))):
        return False
    return bool(re.match(r"\d+/\d", words((piece,))))


def _paragraphs(node: Node, fill: Filling) -> Iterator[m.Block]:
    run: list[str | Expr] = []
    for piece in (*_pieces(node, fill), None):
        if isinstance(piece, str | Expr):
            run += [" "] * _is_mixed_number(run, piece)
            run.append(piece)
            continue
        yield from [m.Paragraph(text)] if (text := _trimmed(run)) else []
        yield from [piece] if piece else []
        run = []


def line(node: Node, fill: Filling) -> Prose:
    """A heading or a cell."""
    parts = []
    for each in _pieces(node, fill):
        if isinstance(each, m.Picture):
            raise at_line(line_of(node), "a picture cannot stand in a heading or a table")
        parts.append(each.formula if isinstance(each, m.Display) else each)
    return _trimmed(parts)


def heading(node: Node, fill: Filling) -> str:
    return re.sub(r"\^([23])\b", lambda power: "²³"[int(power[1]) - 2], words(line(node, fill)))


def labelled(label: str, text: list[m.Block]) -> list[m.Block]:
    first = text[0] if text else None
    if isinstance(first, m.Paragraph):
        return [m.Paragraph((label, " ", *first.text)), *text[1:]]
    return [m.Paragraph((label,)), *text]


def _blocks(node: Node, fill: Filling) -> Iterator[m.Block]:
    match node.type:
        case "paragraph":
            yield from _paragraphs(node, fill)
        case "heading":
            yield m.Paragraph((Strong(heading(node, fill)),))
        case "bullet_list" | "ordered_list":
            for i, item in enumerate(node.children, 1):
                label = "•" if node.type == "bullet_list" else f"{i}."
                yield from labelled(label, blocks(item.children, fill))
        case "table":
            rows = (row for group in node.children for row in group.children)
            header, *cells = (tuple(line(cell, fill) for cell in row.children) for row in rows)
            yield m.Table(header, tuple(cells))
        case "fence" if is_formula(node):
            shown = _formula(node, fill)
            assert isinstance(shown, m.Display)
            yield shown
        case "fence" | "code_block" | "html_block" if not is_ours(node):
            text = _filled(node, fill)
            yield from (m.Paragraph((each,)) for each in text.splitlines() if each.strip())
        case _:
            yield from blocks(node.children, fill)


def blocks(nodes: list[Node], fill: Filling) -> list[m.Block]:
    found: list[m.Block] = []
    for node in nodes:
        with blaming(line_of(node)):
            found += _blocks(node, fill)
    return found
