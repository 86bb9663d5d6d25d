"""A document as LaTeX that needs only amsmath, amssymb, booktabs, graphicx and TikZ."""

import itertools

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.breaking import width
from symbolic.notation.printing.latex import escape, spell
from symbolic.notation.prose import Emphasis, Prose, Strong
from symbolic.pages import arrange, drawing
from symbolic.pages import model as m
from symbolic.pages.charts import Chart

PREAMBLE = r"""\documentclass[10pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[a4paper,margin=21mm,bottom=24mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,graphicx,tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt plus 1pt}
\setlength{\fboxsep}{5pt}
\setlength{\emergencystretch}{6em}
\addtolength{\jot}{1.5pt}
\allowdisplaybreaks
"""


def _math(box: L.Box) -> str:
    return spell(box).strip()


def _words(text: str) -> str:
    command = {Strong: "textbf", Emphasis: "emph"}.get(type(text))
    return f"\\{command}{{{escape(text)}}}" if command else escape(text)


def _title(text: str) -> str:
    return f"{{\\raggedright\\LARGE\\bfseries {escape(text)}\\par}}\\medskip\n\n"


def _prose(parts: Prose, room: float = 18) -> str:
    return "".join(
        _words(part)
        if isinstance(part, str)
        else "$" + "\\allowbreak ".join(map(_math, arrange.inline(part, room))) + "$"
        for part in parts
    )


def _equations(block: m.Equations) -> str:
    has_reasons = any(line.reason for line in block.lines)
    rows = arrange.rows(block, arrange.FORMULA if has_reasons else arrange.PAGE - 2)
    used = max(width(row.left) for row in rows) + max(width(r.body) + r.continued for r in rows)
    longest = max(arrange.measured(row.reason) for row in rows) + 1
    share = min(arrange.PAGE - 1 - used, longest) / (arrange.PAGE + 2)
    lines = []
    for row in rows:
        left = _math(row.left) + " " if row.left else ""
        line = left + "&" + "\\quad{}" * row.continued + _math(row.body)
        if row.reason:
            reason = _prose(row.reason, 12)
            line += f"\n  && \\parbox{{{share:.2f}\\linewidth}}{{\\raggedright {reason}}}"
        lines.append(line)
    body, run = lines[0], 1
    for (above, row), line in zip(itertools.pairwise(rows), lines[1:], strict=True):
        # A page breaks only between short calculations, or else after a whole line.
        run = 1 if (above.last and (row.left or run >= 8)) or run >= 30 else run + 1
        body += " \\\\" + "*" * (run > 1) + "\n" + line
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


def _result(block: m.Result) -> str:
    if arrange.is_long(block):
        body = " \\\\\n".join("&" + _math(line) for line in arrange.unboxed(block))
        return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"
    lines = [",\\qquad ".join(map(_math, line)) for line in arrange.boxed_lines(block)]
    body = lines[0]
    if len(lines) > 1:
        body = "\\begin{gathered}\n" + " \\\\\n".join(lines) + "\n\\end{gathered}"
    return f"\\[\n\\boxed{{\\;{body}\\;}}\n\\]"


def _fitted(body: str, wide: float) -> str:
    if wide > arrange.PAGE:
        body = f"\\resizebox{{\\linewidth}}{{!}}{{%\n{body}}}"
    return f"\\begin{{center}}\n{body}\n\\end{{center}}"


def _table(block: m.Table) -> str:
    def row(cells: tuple[Prose, ...]) -> str:
        line = " & ".join(_prose(cell, 200) for cell in cells)
        return "{}" * line.startswith("*") + line + " \\\\\n"  # a row break would swallow the star

    parts = []
    for start in range(0, len(block.rows), 36):  # a tabular cannot run over a page
        body = "".join(map(row, block.rows[start : start + 36]))
        tabular = (
            f"\\renewcommand{{\\arraystretch}}{{1.2}}%\n\\begin{{tabular}}{{{'c' * len(block.header)}}}\n"
            f"\\toprule\n{row(block.header)}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}"
        )
        parts.append(_fitted(tabular, sum(w + 1.2 for w in arrange.column_widths(block))))
    return "\n".join(parts)


def _tree(block: m.Tree) -> str:
    picture = drawing.drawn(block)
    styles = {
        "heading": "[font=\\small\\itshape]",
        "chance": "[fill=white,inner sep=1.5pt,font=\\small]",
        "node": "",
    }

    def at(position: drawing.Position) -> str:
        return f"({position[0]:.2f},{position[1]:.2f})"

    lines = [f"\\fill {at(picture.root)} circle (2pt);"]
    lines += [
        f"\\draw{'[very thick]' * heavy} {at(a)} -- {at(b)};" for a, b, heavy in picture.edges
    ]
    lines += [
        f"\\node{styles[kind]} at {at(p)} {{{_prose(label, 200)}}};"
        for p, label, kind in picture.labels
    ]
    body = "\\begin{tikzpicture}[x=1em,y=-0.9em]\n" + "\n".join(lines) + "\n\\end{tikzpicture}"
    return _fitted(body, picture.size[0])


def fragment(
    document: m.Document, images: dict[str, Chart] | None = None, stem: str = "plot"
) -> str:
    """`images` receives the file name of each plot that the text includes."""
    images = {} if images is None else images
    out = ""
    for block in document.blocks:
        match block:
            case m.Heading(text, 1):
                out += "\n" + _title(text)
            case m.Heading(text):
                out += f"\n\\subsection*{{{escape(text)}}}\n"
            case m.Paragraph(text, lead):
                out += "\n" + (f"\\smallskip\\textbf{{{escape(lead)}.}} " if lead else "")
                out += _prose(text) + "\n"
            case m.Equations():
                out += _equations(block) + "\n"
            case m.Result():
                out += _result(block) + "\n"
            case m.Display(formula):
                shown = " \\\\\n".join(map(_math, arrange.displayed(formula)))
                out += f"\\begin{{gather*}}\n{shown}\n\\end{{gather*}}\n"
            case m.Space(count):
                out += (
                    f"\\par\\nopagebreak\\vspace*{{{count}\\baselineskip}}\\filbreak\n"
                    if count
                    else "\\newpage\n"
                )
            case m.Table():
                out += _table(block) + "\n"
            case m.Tree():
                out += _tree(block) + "\n"
            case Chart():
                name = f"{stem}-{len(images) + 1}.pdf"
                images[name] = block
                out += _fitted(f"\\includegraphics[width=0.62\\linewidth]{{{name}}}", 0) + "\n"
    return out.lstrip("\n")


def whole(document: m.Document, images: dict[str, Chart] | None = None, stem: str = "plot") -> str:
    body = _title(document.title) * bool(document.title) + fragment(document, images, stem)
    preamble = PREAMBLE.replace("a4paper", f"{document.paper}paper")
    return f"{preamble}\\begin{{document}}\n\n{body}\n\\end{{document}}\n"
