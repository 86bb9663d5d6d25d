"""A document as Markdown with LaTeX mathematics. A calculation is a table, so its reasons wrap."""

import base64
import re
from collections.abc import Iterator

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.latex import latex, spell
from symbolic.notation.prose import Prose
from symbolic.pages import arrange
from symbolic.pages import model as m
from symbolic.pages.charts import Chart


def escape(text: str) -> str:
    safe = re.sub(r"[\\`*_\[\]<>#$&|~^{}@]|(?<=-)-", r"\\\g<0>", re.sub(r"[\x00-\x1f]", " ", text))
    return re.sub(r"^(\s*\d*)([-+=:.)])(?=\s|$)", r"\1\\\2", safe)  # or it would start a list


def _prose(parts: Prose) -> str:
    return "".join(escape(p) if isinstance(p, str) else f"${latex(p, inline=True)}$" for p in parts)


def table(header: list[str], rows: list[list[str]], rules: list[str]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rules, *rows))


def _equations(block: m.Equations) -> str:
    def math(box: L.Box | None, start: str = "") -> str:
        return f"$\\displaystyle {start}{spell(box).strip()}$" if box else ""

    rows = [
        [math(row.left), math(row.body, "\\quad{}" * row.continued), _prose(row.reason)]
        for row in arrange.rows(block)
    ]
    return table(["", "", ""], rows, ["--:", ":--", ":--"])


def _tree(tree: m.Tree) -> Iterator[str]:
    for lasts, branch, text in arrange.outline(tree):
        mark = "**" * branch.heavy
        yield f"{'  ' * (len(lasts) - 1)}- {mark}With chance{mark} {_prose((branch.chance,))}: {_prose(text)}"


def block(each: m.Block) -> str:
    match each:
        case m.Heading(text):
            return f"## {escape(text)}"
        case m.Paragraph(text, lead):
            return (f"**{escape(lead)}.** " * bool(lead) + _prose(text)).strip()
        case m.Equations():
            return _equations(each)
        case m.Result():
            lines = [
                ",\\qquad ".join(spell(b).strip() for b in line)
                for line in arrange.boxed_lines(each)
            ]
            body = " \\\\ ".join(lines)
            body = f"\\begin{{gathered}}{body}\\end{{gathered}}" if len(lines) > 1 else body
            return f"$$\\boxed{{{body}}}$$"
        case m.Table(header, rows):
            cells = [list(map(_prose, row)) for row in rows]
            return table(list(map(_prose, header)), cells, [":-:"] * len(header))
        case m.Tree():
            return "\n".join(_tree(each))
        case Chart():
            data = base64.b64encode(each.image("png")).decode()
            return f"![{escape(each.alt)}](data:image/png;base64,{data})"


def whole(document: m.Document) -> str:
    title = [f"# {escape(document.title)}"] if document.title else []
    return "\n\n".join([*title, *map(block, document.blocks)]) + "\n"
