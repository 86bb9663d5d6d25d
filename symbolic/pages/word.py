"""A document as a Word file with native equations. Pandoc converts them from our LaTeX."""

import tempfile
from pathlib import Path

from symbolic.notation import layout as L
from symbolic.notation.breaking import width
from symbolic.notation.latex import spell
from symbolic.pages import arrange, drawing, markdown, pdf
from symbolic.pages import model as m
from symbolic.pages.charts import Chart
from symbolic.pages.extra import library

_PAGE = 36.0  # ems across Word's default page, at its 12 points
_READER = "markdown_strict+all_symbols_escapable+pipe_tables+tex_math_dollars-raw_html"


def _math(box: L.Box) -> str:
    """Word takes a formula that starts with a sign to be missing its left operand."""
    first = L.items_of(box)[0]
    bare = isinstance(first, L.Mark) and first.kind in ("relation", "operator")
    return ("\\text{\u200b}" * bare + spell(box).strip()).replace("\\Bigl", "").replace("\\Bigr", "")


def _equations(block: m.Equations) -> str:
    rows = arrange.rows(block, 0.68 * _PAGE)
    boxes = [L.row(row.left, row.body) if row.left else row.body for row in rows]
    share = min(max(round(100 * (max(map(width, boxes)) + 2) / _PAGE), 35), 72)
    cells = [[f"$${_math(box)}$$", markdown.prose(row.reason)] for box, row in zip(boxes, rows, strict=True)]
    return markdown.table([" " * 80, ""], cells, [":" + "-" * share, ":" + "-" * (100 - share)])


def _block(block: m.Block) -> str:
    match block:
        case m.Equations():
            return _equations(block)
        case m.Result():
            lines = arrange.boxed_lines(block, _PAGE - 3)
            return "\n\n".join("$$" + ",\\qquad ".join(map(_math, line)) + "$$" for line in lines)
        case m.Table(header, rows):
            widths = [w + 1.5 for w in arrange.column_widths(block)]
            rules = [":" + "-" * round(300 * w / sum(widths)) + ":" for w in widths]
            cells = [list(map(markdown.prose, row)) for row in (header, *rows)]
            return markdown.table(cells[0], cells[1:], rules)
        case m.Tree():
            return markdown.embedded(drawing.description(block), pdf.png(drawing.svg(block)))
        case Chart():
            return markdown.embedded(block.alt, block.image("png"))
    return markdown.block(block)


def whole(document: m.Document) -> bytes:
    pandoc = library("pypandoc", "Word output")
    title = [f"# {markdown.escape(document.title)}"] if document.title else []
    text = "\n\n".join([*title, *map(_block, document.blocks)])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document.docx")
        pandoc.convert_text(text, "docx", _READER, ["--fail-if-warnings"], outputfile=str(path))
        return path.read_bytes()
