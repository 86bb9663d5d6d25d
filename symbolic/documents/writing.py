"""Derive what a block asks for, and write it in the language of its document."""

import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symbolic.derivation.step import CITED
from symbolic.documents.blocks import Block, Request
from symbolic.documents.values import with_values
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Neg, Num, Rel, Sym
from symbolic.kernel import REFUTED
from symbolic.notation.printing.latex import escape
from symbolic.notation.printing.latex import latex as formula
from symbolic.notation.prose import words
from symbolic.pages import latex, markdown
from symbolic.pages import model as m
from symbolic.pages.derivation import Derivation
from symbolic.pages.handout import has_decimal
from symbolic.pages.model import Images
from symbolic.pages.style import Style
from symbolic.pages.styling import styled
from symbolic.puzzles import catalogue
from symbolic.solutions.steps import is_solved, worked

_PUNCTUATION = {"’": "'", "‘": "`", "“": "``", "”": "''", "–": "--", "—": "---", "…": r"\dots{}"}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308", "`'^~\"", strict=True))
_FORMULA_OR_SIGN = re.compile(
    r"\\.|(\$\$?)(?:\\.|[^\\])*?\1|\]\([^)]*\)|(?P<sign>[^\0-\xff])", re.DOTALL
)


class Written(NamedTuple):
    text: str
    plots: dict[Path, bytes]
    warning: str = ""


def _solution(request: Request, seconds: float) -> Derivation:
    d = worked(*with_values(request.text, request.assume), seconds, request.style.detail)
    if d.working.outcome == REFUTED:
        failed = next((step.reason for step in d.steps if step.status == REFUTED), "")
        raise InputError(f"the claim is refuted. {failed}".strip())
    if not is_solved(d.working):
        raise InputError("no solution was found: `symbolic steps` shows how far the working goes")
    return d


def _unmarked(block: m.Block) -> m.Block:
    """With no legend to explain the mark, a cited law is simply named."""
    if not isinstance(block, m.Equations):
        return block
    lines = (
        replace(x, reason=x.step.move.reason) if x.step and x.step.status == CITED else x
        for x in block.lines
    )
    return m.Equations(tuple(lines))


def _working(request: Request, seconds: float) -> m.Document:
    d = _solution(request, seconds)
    results = d.working.results
    if request.kind == "answer" and results and "value" not in results:
        raise InputError("this has no single value to name: use steps for it")
    whole = d.document()
    return replace(whole, blocks=tuple(map(_unmarked, whole.blocks[1:])), illustrations=())


def _puzzle(request: Request, folder: Path) -> m.Document:
    whole = catalogue.asked_for(request.text, folder).document().illustrated()
    blocks = [m.Heading(whole.title), *whole.blocks] if whole.title else list(whole.blocks)
    if request.is_slide:  # a frame cannot hold a section
        blocks = [m.Paragraph((), x.text) if isinstance(x, m.Heading) else x for x in blocks]
    return replace(whole, title="", blocks=tuple(blocks))


def _wants_decimal(style: Style) -> bool:
    return style.numbers == "decimals" or (bool(style.places) and style.numbers != "fractions")


def _roundable(block: m.Block) -> m.Block:
    """A style rounds only the decimal that follows a value, so a plain decimal follows itself."""
    if not isinstance(block, m.Result) or not isinstance(box := block.formulas[-1], Rel):
        return block
    value = box.sides[-1]
    size = value.arg if isinstance(value, Neg) else value
    if box.ops != ("=",) or not isinstance(size, Num) or not size.places:
        return block
    return m.Result((*block.formulas[:-1], Rel(("=", "="), (*box.sides, value))))


def _exact(block: m.Block) -> m.Block:
    """A page shortens 1/3 = 1/3 ≈ 0.33 to its ends. Under another name the exact value stays."""
    if not isinstance(block, m.Result) or not isinstance(box := block.formulas[-1], Rel):
        return block
    if formula(box.sides[0]) != formula(box.sides[1]):
        return block
    return m.Result((*block.formulas[:-1], Rel(box.ops, (Sym("answer"), *box.sides[1:]))))


def _is_unexplained(plain: m.Document) -> bool:
    """Such as P(T ≤ t), whose letters are in the working. Ask before a style typesets the value."""
    boxes = [x.formulas[-1] for x in plain.blocks if isinstance(x, m.Result)]
    return not any(isinstance(x, Rel) and has_decimal(x.sides[1]) for x in boxes[-1:])


def _value(document: m.Document, is_unexplained: bool) -> tuple[Expr, str]:
    """What is in the box, with a warning if it is rounded or holds on a condition."""
    at = max((i for i, x in enumerate(document.blocks) if isinstance(x, m.Result)), default=None)
    box = None if at is None else document.blocks[at]
    if at is None or not isinstance(box, m.Result) or not isinstance(box.formulas[-1], Rel):
        raise InputError("this has no value to name: use steps for it")
    is_worked = any(isinstance(x, m.Equations) for x in document.blocks)  # or it only says so
    beside = document.blocks[at - is_worked : at + 2]
    said = [words(x.text) for x in beside if isinstance(x, m.Paragraph)]
    warnings = [f"the working adds to this answer: {' '.join(said).rstrip(',')}"] if said else []
    ops, (_, value, *decimal) = box.formulas[-1].ops, box.formulas[-1].sides
    takes_decimal = bool(decimal) and (is_unexplained or _wants_decimal(document.style))
    value = decimal[-1] if takes_decimal else value
    if "~=" in (ops if takes_decimal else ops[:1]):
        warnings.insert(0, "this answer is rounded, so write ≈ before it, and not =")
    return value, "; ".join(warnings)


def _in_ascii(text: str) -> str:
    """So that it reads the same under any inputenc, and with no fontenc."""
    text = unicodedata.normalize("NFD", text).replace(r"\textquotedbl{}", "''")
    text = re.sub(rf"(\w)([{''.join(_ACCENTS)}])", lambda x: f"\\{_ACCENTS[x[2]]}{{{x[1]}}}", text)
    return unicodedata.normalize("NFC", text).translate(str.maketrans(_PUNCTUATION))


def _for_pandoc(text: str) -> str:
    """Its PDF is made by pdflatex, which stops at a sign such as ≈ among words."""

    def command(sign: str) -> str:
        found = re.fullmatch(r"\\ensuremath\{(.*)\}", escape(sign))
        return found[1] if found else ""

    def between_words(sign: re.Match[str]) -> str:
        return f"}}{name}\\text{{" if (name := command(sign[0])) else sign[0]

    def change(found: re.Match[str]) -> str:
        if not found["sign"]:
            return re.sub(
                r"\\text\{[^{}]*", lambda x: re.sub(r"[^\0-\xff]", between_words, x[0]), found[0]
            )
        if not (name := command(found[0])):
            return found[0]
        before, after = text[found.start() - 1 : found.start()], text[found.end() :][:1]
        is_crowded = after.isdigit() or after == "$" or bool(after and command(after))
        return " " * (before == "$") + f"${name}$" + " " * is_crowded

    return _FORMULA_OR_SIGN.sub(change, text.replace("’", "'"))


def written(block: Block, request: Request, seconds: float) -> Written:
    path, is_latex = block.source.path, block.source.is_latex
    found = (
        _puzzle(request, path.parent) if request.kind == "derive" else _working(request, seconds)
    )
    if request.kind == "answer":
        prepared = _roundable if _wants_decimal(request.style) else _exact
        found = replace(found, blocks=tuple(map(prepared, found.blocks)))
    document = styled(found, request.style)
    if request.kind == "answer":
        value, warning = _value(document, _is_unexplained(found))
        text = f"\\newcommand{{{request.name}}}{{\\ensuremath{{{formula(value)}}}}}%"
        return Written(text if is_latex else f"${formula(value)}$", {}, warning)
    images: Images = {}
    stem = path.with_name(f"{block.stem}-plot-{request.key}")
    seen = Path(os.path.relpath(stem, block.folder)).as_posix()
    if is_latex:
        text = _in_ascii(latex.fragment(document, images, seen))
    else:
        text = _for_pandoc(markdown.whole(document, images, seen, dialect=str.strip))
    plots = {path.with_name(Path(name).name): x.image(name[-3:]) for name, x in images.items()}
    return Written(text.strip(), plots)
