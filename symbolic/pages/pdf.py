"""A document as PDF, through Typst, with no TeX installed."""

import io
import itertools
import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.typst import spell, string
from symbolic.notation.prose import Emphasis, Prose, Strong
from symbolic.numeric.progress import progress
from symbolic.pages import arrange, drawing
from symbolic.pages import model as m
from symbolic.pages.charts import Chart
from symbolic.pages.extra import library
from symbolic.pages.style import POINTS, Style

VOLUME = 120  # blocks
_warned: ContextVar[set[str]] = ContextVar("warned")
_SETUP = """#set page(margin: (x: 21mm, top: 21mm, bottom: 24mm), numbering: "1")
#set text(font: "New Computer Modern", size: 10pt)
#set par(justify: true)
#show math.equation.where(block: true): set block(spacing: 0pt)
#let steps(lines, below) = context {
  let wide(e) = measure(math.equation(block: true, e.body)).width
  let rows = lines.join()
  let indent = calc.max(..rows.map(row => wide(row.at(0))))
  let formula(row) = box($ #h(indent - wide(row.at(0))) #row.at(0).body #row.at(1).body $)
  let widest = calc.max(..rows.map(row => measure(formula(row)).width))
  // A line stays whole, and the first stays with the second.
  for (i, line) in lines.enumerate() {
    block(breakable: line.len() > 25, sticky: i in (0, lines.len() - 2) and lines.len() > 1,
      inset: (left: 1em), spacing: 0.9em, grid(
      columns: if below { (1fr,) } else { (widest + 1pt, 1fr) },
      column-gutter: 1.8em, row-gutter: 0.9em, align: left + horizon,
      ..line.map(row => {
        let why = par(justify: false, row.at(2))
        if not below { (formula(row), why) }
        else if row.at(2) == [] { (formula(row),) }
        else { (formula(row), pad(left: indent + 2em, text(0.85em, why))) }
      }).flatten(),
    ))
  }
}
#let fit(body) = layout(room => {
  let factor = calc.min(1, room.width / measure(body).width) * 100%
  align(center, if factor < 100% { scale(factor, reflow: true, box(width: measure(body).width, body)) } else { body })
})
"""


def _prose(parts: Prose, room: float = 18) -> str:
    def piece(part: str | L.Box) -> str:
        if not isinstance(part, str):
            return f"${spell(part)}$"
        style = {Strong: "strong", Emphasis: "emph"}.get(type(part), "")
        return f"#{style}({string(part)});"

    return "".join(
        piece(part)
        if isinstance(part, str)
        else "#h(0pt);".join(map(piece, arrange.inline(part, room)))
        for part in parts
    )


def _calculation(calculation: arrange.Calculation) -> str:
    rows = []
    for row in calculation.rows:
        left = f"${spell(row.left)}$" if row.left else "$zws$"
        body = f"${'quad ' * row.continued}zws {spell(row.body)}$"
        rows.append(f"({left}, {body}, [{_prose(row.reason, 12)}])," + "),(" * row.last)
    return "#steps(((" + "\n".join(rows).removesuffix("(") + f"), {str(calculation.below).lower()})"


def _result(block: m.Result, room: float) -> str:
    lines = [" \\, wide ".join(map(spell, line)) for line in arrange.boxed_lines(block, room - 4)]
    body = ", ".join(f"[$ {line} $]" for line in lines)
    frame = f"breakable: {str(arrange.is_long(block)).lower()}, stroke: 0.5pt, inset: 8pt"
    return f"#align(center, block({frame}, stack(spacing: 0.8em, {body})))"


def _table(block: m.Table) -> str:
    def row(cells: tuple[Prose, ...]) -> str:
        return "".join(f"[{_prose(cell, 200)}], " for cell in cells)

    table = (
        f"table(columns: {len(block.header)}, stroke: none, align: center, inset: (x: 7pt, y: 4pt),"
        f" table.hline(), table.header({row(block.header)}), table.hline(stroke: 0.4pt),"
        f" {''.join(map(row, block.rows))} table.hline())"
    )
    return f"#block(width: 100%, breakable: {str(len(block.rows) > 25).lower()}, fit({table}))"


def _image(svg: str, alt: str, size: str) -> str:
    return f'#align(center, image(bytes({string(svg)}), format: "svg", alt: {string(alt)}, width: {size}))'


def _picture(block: m.Picture, ems: float) -> str:
    """Inside an SVG, since a source holds no bytes."""
    size = "width='{}' height='{}'".format(*block.pixels)
    svg = f"<svg xmlns='http://www.w3.org/2000/svg' {size}><image {size} href='{block.address}'/></svg>"
    return f'#align(center, image(bytes("{svg}"), format: "svg", alt: {string(block.alt)}, width: {ems:.1f}em))'


def _footer(label: str) -> str:
    text = f"{string(f'{label}, page ')} + counter(page).display()"
    return f"#set page(footer: context align(center, {text}))\n#counter(page).update(1)"


def _block(block: m.Block, following: m.Block | None, style: Style) -> str:
    match block:
        case m.Heading(text, 1):
            return f"#heading(level: 1, text(17pt, {string(text)}))\n#v(0.6em)"
        case m.Heading(text):
            return f"#heading(level: 2, {string(text)})"
        case m.Paragraph(text, lead):
            body = f"#strong({string(lead + '.')}) " * bool(lead) + _prose(text)
            stays = not isinstance(following, m.Paragraph | m.Heading | None)
            return f"#block(sticky: {str(stays).lower()})[#par[{body}]]"
        case m.Equations():
            return "\n\n".join(map(_calculation, arrange.placed(block, style)))
        case m.Result():
            return _result(block, style.room)
        case m.Display(formula):
            lines = ", ".join(
                f"[$ {spell(line)} $]" for line in arrange.displayed(formula, style.room - 4)
            )
            return f"#align(center, block(breakable: false, stack(spacing: 0.8em, {lines})))"
        case m.Space(count):
            return (
                f"#block(height: {1.4 * count}em, breakable: false)"
                if count
                else "#pagebreak(weak: true)"
            )
        case m.Table():
            return _table(block)
        case m.Tree():
            wide = min(drawing.drawn(block).size[0], style.room)
            return _image(drawing.svg(block), drawing.description(block), f"{wide:.1f}em")
        case m.Picture():
            return _picture(block, min(block.ems, style.room))
        case m.Section(label):
            return f"#pagebreak(weak: true)\n{_footer(label)}"
        case Chart():
            return _image(block.image("svg").decode(), block.alt, "62%")


def source(document: m.Document) -> str:
    title, style = string(document.title), document.style
    paper = "us-letter" if document.paper == "letter" else "a4"
    parts = [_SETUP, f'#set page(paper: "{paper}")', f"#set document(title: {title}, date: none)"]
    if style.width:
        margin = max((210 if paper == "a4" else 215.9) - style.width / POINTS["mm"], 20) / 2
        parts.append(f"#set page(margin: (x: {margin:.1f}mm))")
    if document.label:
        parts.append(_footer(document.label))
    parts += [_block(m.Heading(document.title, 1), None, style)] * bool(document.title)
    start = len(parts)
    for block, following in itertools.zip_longest(document.unbroken, document.unbroken[1:]):
        parts.append(_block(block, following, style))
        if isinstance(block, m.Section):
            start = len(parts)
        if isinstance(block, m.Space):  # a question stays on one page with the room to answer it
            if block.lines and len(parts) - start <= 10:
                parts[start:] = ["#block(width: 100%, breakable: false)[", *parts[start:], "]"]
            start = len(parts)
    return "\n\n".join(parts) + "\n"


@cache
def _has_font(characters: str) -> bool:
    """Typst leaves a gap in silence, unless it is making a PDF for archives."""
    typst = library("typst", "PDF output")
    try:
        typst.compile(f"#{string(' '.join(characters))}".encode(), pdf_standards=["a-2b"])
    except RuntimeError:
        return False
    return True


def unprintable(text: str) -> Iterator[str]:
    """The characters that no installed font has. Typst brings its own for Latin letters."""
    rare = (c for c in dict.fromkeys(text) if c > "\u017f" and unicodedata.category(c)[0] in "LNPS")
    if (characters := "".join(rare)) and not _has_font(characters):
        yield from itertools.filterfalse(_has_font, characters)


def code(character: str) -> str:
    return f"[U+{ord(character):04X}]"


@contextmanager
def warning_once() -> Iterator[None]:
    """Of each character, however many PDFs are made meanwhile."""
    token = _warned.set(_warned.get(set()))
    try:
        yield
    finally:
        _warned.reset(token)


def _warn(character: str) -> None:
    warned = _warned.get(set())
    if character not in warned:
        warned.add(character)
        logging.getLogger("symbolic").warning(
            "warning: no installed font has '%s', so the PDF shows %s."
            " Install one that does, such as Noto, or write .docx or .html.",
            character,
            code(character),
        )


def _compiled(document: m.Document) -> bytes:
    text = source(document)
    unescaped = re.sub(r"\\u\{([0-9a-f]+)\}", lambda found: chr(int(found[1], 16)), text)
    for missing in unprintable(unescaped):
        _warn(missing)
        text = f"#show {string(missing)}: {string(code(missing))}\n{text}"
    return bytes(library("typst", "PDF output").compile(text.encode()))


def _volumes(document: m.Document) -> list[m.Document]:
    """Runs of whole sections. Typst holds the layout of all that it is given at once."""
    starts = [0]
    for at, block in enumerate(document.blocks):
        if isinstance(block, m.Section) and at - starts[-1] > VOLUME:
            starts.append(at)
    return [
        replace(document, blocks=document.blocks[a:b], title="" if a else document.title)
        for a, b in itertools.pairwise([*starts, len(document.blocks)])
    ]


def whole(document: m.Document) -> bytes:
    volumes = _volumes(document)
    if len(volumes) == 1:
        return _compiled(document)
    joined, out = library("pypdf", "a long PDF").PdfWriter(), io.BytesIO()
    with warning_once(), progress("Typesetting", len(volumes)) as update:
        for done, volume in enumerate(volumes, 1):
            joined.append(io.BytesIO(_compiled(volume)))
            update(done)
    joined.add_metadata({"/Title": document.title})
    joined.write(out)
    return out.getvalue()


def png(svg: str) -> bytes:
    page = f'#set page(width: auto, height: auto, margin: 4pt)\n#image(bytes({string(svg)}), format: "svg")'
    return bytes(
        library("typst", "a picture in Word").compile(page.encode(), format="png", ppi=200)
    )
