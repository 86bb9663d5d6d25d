"""Apply a style to a document: its numbers, its letters, its reasons and its notation."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Rel
from symbolic.notation.printing import layout as L
from symbolic.notation.printing.restyling import named, restyled
from symbolic.notation.prose import Figures
from symbolic.pages import model as m
from symbolic.pages.numbers import Numbers
from symbolic.pages.rewriting import Rewriting
from symbolic.pages.style import Style

_NUMBER = re.compile(r"[-±]?\d+\.\d+(e[-+]\d+)?")


def styled(document: m.Document, style: Style) -> m.Document:
    """The document as a writer takes it. Apply a style once, to a document that has none."""
    blocks = list(document.blocks)
    if document.exercise.typed or style.numbers != "given" or style.places:
        blocks = list(map(Numbers(document.exercise, style).block, blocks))
    if document.exercise.typed and not any(uses(e, "ff") for e in document.exercise.typed):
        blocks = list(map(Rewriting(_falling, _falling).block, blocks))
    for definition in document.exercise.letters:
        shorten = partial(_abbreviated, definition)
        blocks = list(map(Rewriting(shorten, shorten).block, blocks))
    if style.reasons == "none":
        blocks = list(map(_without_reasons, blocks))
    if style.probability or style.expectation or style.log != "ln" or style.decimal_mark != ".":
        blocks = list(map(_notation(style).block, blocks))
    return replace(document, blocks=tuple(blocks), style=style, exercise=m.Exercise())


def styled_blocks(
    blocks: Iterable[m.Block], style: Style, exercise: m.Exercise | None = None
) -> list[m.Block]:
    """For a document that holds many exercises, each with numbers of its own."""
    return list(
        styled(m.Document("", tuple(blocks), exercise=exercise or m.Exercise()), style).blocks
    )


def _falling(e: Expr) -> Expr:
    """365·364⋯343, for a teacher who has not named the falling factorial."""
    match e:
        case tree.Call("ff", (n, k)):
            count = integer(k)
            if count is not None and 0 <= count <= 4:
                return tree.product(computed(n - i) for i in range(count))
            if count is None or count > 0:
                return tree.Mul((n, computed(n - 1), tree.Words("⋯"), computed(n - k + 1)))
    return e.map(_falling) if uses(e, "ff") else e


def _abbreviated(definition: Rel, e: Expr) -> Expr:
    """With q for 1 - p."""
    letter, value = definition.sides
    if e == definition or (isinstance(e, tree.Binder) and e.var in definition.free):
        return e
    if Counter(tree.terms_of(e)) == Counter(tree.terms_of(value)):
        return letter
    return e.map(partial(_abbreviated, definition))


def _without_reasons(block: m.Block) -> m.Block:
    """A warning or a proviso is part of what the line says, so it stays."""
    if not isinstance(block, m.Equations):
        return block
    lines = (x if x.step and x.step.warns else replace(x, reason=()) for x in block.lines)
    return m.Equations(tuple(lines))


def _notation(style: Style) -> Rewriting:
    commands = {"P": style.probability, "E": style.expectation}
    names = {ours: named(command, ours) for ours, command in commands.items() if command}
    names["ln"] = L.Mark("name", style.log)

    def typeset(inline: bool) -> Callable[[Expr], Expr]:
        def change(e: Expr) -> Expr:
            if isinstance(e, Rel) and {"and", "or", "mod"}.isdisjoint(e.ops):
                return e.map(change)
            box = L.layout(e, inline)
            own = restyled(box, names, style.decimal_mark)
            return e if own == box else L.Typeset("", own)

        return change

    def words(text: str) -> str:
        if isinstance(text, Figures) and style.decimal_mark == ",":
            ungrouped = re.sub(r"(?<=\d),(?=\d{3})", "", text)  # or 10,000 would be ten
            return re.sub(r"(?<=\d)\.(?=\d)", ",", ungrouped)
        return text.replace(".", style.decimal_mark) if _NUMBER.fullmatch(text) else text

    return Rewriting(typeset(inline=False), typeset(inline=True), words)
