"""A document as Markdown with LaTeX mathematics. A calculation is a table, so its reasons wrap."""

import base64
import itertools
import re
from collections.abc import Iterator

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.latex import spell
from symbolic.notation.prose import Emphasis, Prose, Strong
from symbolic.pages import arrange
from symbolic.pages import model as m
from symbolic.pages.charts import Chart


def escape(text: str) -> str:
    safe = re.sub(r"[\\`*_\[\]<>#$&|~^{}@]|(?<=-)-", r"\\\g<0>", re.sub(r"[\x00-\x1f]", " ", text))
    return re.sub(r"^(\s*\d*)([-+=:.)])(?=\s|$)", r"\1\\\2", safe)  # or it would start a list


# GitHub reads Markdown before mathematics, so a formula must hold nothing that Markdown would change.
_SAFE = {
    r"\\operatorname": r"\\mathrm",
    r"\\\\": r"\\cr ",
    r"\\,": r"\\thinspace ",
    r"\*": r"\\ast ",
    r"(?<![A-Za-z0-9])_": " _ ",
    r"<": r"\\lt ",
    r">": r"\\gt ",
    r"\|": r"\\vert ",
    r"\](?=[(\[:])": "] ",
    r"\\([%&#${}])": lambda match: chr(ord(match[1]) + 0xFEE0),  # their full-width forms
}


def math(box: L.Box) -> str:
    text = spell(box).replace(r"\_", "＿")
    for pattern, safe in _SAFE.items():
        text = re.sub(pattern, safe, text)  # type: ignore[call-overload]
    return text.strip()


def _prose(parts: Prose) -> str:
    text = ""
    for part, after in itertools.zip_longest(parts, parts[1:]):
        if isinstance(part, str):
            mark = {Strong: "**", Emphasis: "*"}.get(type(part), "")
            text += re.sub(r"\S(.*\S)?", rf"{mark}\g<0>{mark}", escape(part))
        else:  # GitHub wants a formula to stand apart from the words round it
            text += " " * (text[-1:] not in ("", " ", "("))
            text += f"${math(L.layout(part, inline=True))}$" + " " * str(after or "")[:1].isalnum()
    return text


def table(header: list[str], rows: list[list[str]], rules: list[str]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rules, *rows))


def _equations(block: m.Equations) -> str:
    def cell(box: L.Box | None, start: str = "") -> str:
        return f"$\\displaystyle {start}{math(box)}$" if box else ""

    rows = [
        [cell(row.left), cell(row.body, "\\quad{}" * row.continued), _prose(row.reason)]
        for row in arrange.rows(block)
    ]
    return table(["", "", ""], rows, ["--:", ":--", ":--"])


def _tree(tree: m.Tree) -> Iterator[str]:
    for lasts, branch, text in arrange.outline(tree):
        mark = "**" * branch.heavy
        yield f"{'  ' * (len(lasts) - 1)}- {mark}With chance{mark} {_prose((branch.chance,))}: {_prose(text)}"


def block(each: m.Block) -> str:
    match each:
        case m.Heading(text, level):
            return f"{'#' * level} {escape(text)}"
        case m.Paragraph(text, lead):
            return (f"**{escape(lead)}.** " * bool(lead) + _prose(text)).strip()
        case m.Equations():
            return _equations(each)
        case m.Result():
            lines = [",\\qquad ".join(map(math, line)) for line in arrange.boxed_lines(each)]
            body = " \\cr ".join(lines)
            body = f"\\begin{{gathered}}{body}\\end{{gathered}}" if len(lines) > 1 else body
            return f"$$\\boxed{{{body}}}$$"
        case m.Display(formula):
            return f"$${math(L.layout(formula))}$$"
        case m.Space(count):
            return "\n\n".join(["&nbsp;"] * (count // 2)) if count else "---"
        case m.Table(header, rows):
            cells = [list(map(_prose, row)) for row in rows]
            return table(list(map(_prose, header)), cells, [":-:"] * len(header))
        case m.Tree():
            return "\n".join(_tree(each))
        case Chart():
            data = base64.b64encode(each.image("png")).decode()
            return f"![{escape(each.alt)}](data:image/png;base64,{data})"


def whole(document: m.Document, images: dict[str, Chart] | None = None, stem: str = "plot") -> str:
    """`images` receives the file name of each plot. Without it, plots are held in the text."""
    parts = [f"# {escape(document.title)}"] if document.title else []
    for each in document.blocks:
        if isinstance(each, Chart) and images is not None:
            images[name := f"{stem}-{len(images) + 1}.png"] = each
            parts.append(f"![{escape(each.alt)}]({name})")
        else:
            parts.append(block(each))
    return "\n\n".join(parts) + "\n"
