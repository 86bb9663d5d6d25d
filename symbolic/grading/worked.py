"""What a key keeps of a part for a student's feedback: what is given, its text and its own solution.

A paragraph is stored as a list in which words and LaTeX take turns, and a table as its rows of those.
A picture is stored once, under its digest, by which the parts name it.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from symbolic.derivation.step import Remark
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.layout import Typeset
from symbolic.notation.prose import Prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import UNKNOWN, Variable
from symbolic.notation.typeset import typeset
from symbolic.pages import model as m
from symbolic.pages.handout import plain_blocks
from symbolic.pages.style import OURS, Style

MOST_PICTURED = 3 * 10**6  # bytes of pictures, so that the key can still be uploaded to our page
_JOINTS = {"pair": ": ", "range": "..", "option": " = "}


class Worked(NamedTuple):
    given: tuple[str, ...]
    text: list[m.Block]
    solution: list[m.Block]


class Extras(NamedTuple):
    title: str
    style: Style
    parts: dict[tuple[int, str], Worked]  # by paper and part


def typed(e: Expr) -> str:
    """With lists, options, X[i] and N(t) spelled as the reader takes them."""

    def spelled(part: Expr) -> Expr:
        match part:
            case Head("list", items):
                return tree.Sym(f"[{', '.join(map(_argument, items))}]")
            case Head("pair" | "range" | "option" as kind, parts):
                return tree.Sym(_JOINTS[kind].join(map(_argument, parts)))
            case Head("member", (name, index)):
                return tree.Sym(f"{name}[{typed(index)}]")
            case Head("arrivals", (name, time)):
                return tree.Sym(f"{name}({typed(time)})")
        return part.map(spelled)

    return str(spelled(e))


def _argument(e: Expr) -> str:
    return e.text if isinstance(e, tree.Words) else typed(e)


def _named(x: Variable) -> str:
    if x.joint:
        return f"({', '.join(x.joint)})"
    return x.name if x.size is None else f"{x.name}[1..{x.size}]"


def _sentence(e: Expr, names: dict[str, str]) -> str:
    match e:
        case Head("observed", (x, values)):
            return f"{x} observed {_argument(values)}"
        case Head("data", (x, *arguments)):
            return f"{x}: Sample({', '.join(map(_argument, arguments))})"
        case Head(word, letters):
            subjects = (names.get(str(x), str(x)) if word == "iid" else str(x) for x in letters)
            return f"{', '.join(subjects)} {word}"
    return typed(e)


def as_typed(assumed: Assumptions) -> tuple[str, ...]:
    """Entries that read back as these assumptions. A function is already written into the question."""
    entries = [f"{name} {'integer' if is_whole else 'real'}" for name, is_whole in assumed.kinds]
    for x in assumed.variables:
        if x.law == UNKNOWN:
            entries.append(f"{_named(x)} {'random' if x.size is None else 'iid'}")
        else:
            entries.append(f"{_named(x)} ~ {x.law}({', '.join(map(_argument, x.args))})")
    entries += map(typed, (*assumed.relations, *assumed.equations))
    names = {x.name: _named(x) for x in assumed.variables}
    entries += (_sentence(each, names) for each in assumed.stated)
    return tuple(dict.fromkeys(entries))


def derived(working: Working, assumed: Assumptions) -> list[m.Block]:
    """Without our own wording of the problem, unless that names a sample's statistics."""
    problem, *rest = working.entries
    if isinstance(problem, Remark) and any(x.size is not None for x in assumed.variables):
        rest.insert(0, problem._replace(lead="In symbols"))
    return plain_blocks(rest)


def _turns(parts: Prose) -> list[str]:
    turns = [""]
    for part in parts:
        if isinstance(part, str):
            turns[-1] += part
        else:
            turns += [part.text if isinstance(part, Typeset) else latex(part, inline=True), ""]
    return turns


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def kept_pictures(blocks: Iterable[m.Block]) -> dict[str, object]:
    """Those for which there is room. The others are shown by their descriptions."""
    kept, room = dict[str, object](), MOST_PICTURED
    for each in dict.fromkeys(x for x in blocks if isinstance(x, m.Picture)):
        if (name := _digest(each.data)) not in kept and len(each.data) <= room:
            room -= len(each.data)
            data = base64.b64encode(each.data).decode()
            kept[name] = {"pixels": list(each.pixels), "ems": each.ems, "data": data}
    return kept


def _stored(blocks: Iterable[m.Block]) -> Iterator[object]:
    for block in blocks:
        match block:
            case m.Paragraph(text):
                yield _turns(text)
            case m.Display(formula):
                yield _turns((formula,))
            case m.Table(header, rows):
                yield [list(map(_turns, row)) for row in (header, *rows)]
            case m.Picture():
                yield {"picture": _digest(block.data), "alt": block.alt}


def entry(part: str, papers: list[int], worked: Worked) -> dict[str, object]:
    text, solution = list(_stored(worked.text)), list(_stored(worked.solution))
    return {
        "part": part,
        "papers": papers,
        "given": list(worked.given),
        "text": text,
        "solution": solution,
    }


def _formula(text: str, inline: bool) -> Expr:
    try:
        return typeset(text, tree.Words, inline)
    except InputError:
        return tree.Words(text)


def _texts(data: Any) -> list[str]:
    if not isinstance(data, list) or not all(isinstance(each, str) for each in data):
        raise TypeError
    return data


def _prose(turns: Any) -> Prose:
    return tuple(_formula(x, True) if at % 2 else x for at, x in enumerate(_texts(turns)) if x)


def _picture(name: str, stored: Any) -> m.Picture:
    match stored:
        case {"pixels": [int(wide), int(high)], "ems": int(ems) | float(ems), "data": str(text)}:
            with suppress(ValueError):
                data = base64.b64decode(text)
                if _digest(data) == name and all(0 < x < 10**4 for x in (wide, high, ems)):
                    format = "png" if data.startswith(b"\x89PNG") else "jpg"
                    return m.Picture(data, format, (wide, high), ems, "")
    raise InputError('"pictures" is damaged: make the key again, or delete that field')


def _pictures(stored: Any) -> dict[str, m.Picture]:
    if not isinstance(stored, dict):
        raise TypeError
    return {name: _picture(name, each) for name, each in stored.items()}


def _block(data: Any, pictures: dict[str, m.Picture]) -> m.Block:
    match data:
        case {"picture": str(name), "alt": str(alt)}:
            if name in pictures:
                return replace(pictures[name], alt=alt)
            return m.Paragraph((f"[Picture: {alt}]",))
        case ["", str(formula), ""]:
            return m.Display(_formula(formula, inline=False))
        case [list(first), *others] if all(len(row) == len(first) for row in others):
            header, *rows = (tuple(map(_prose, row)) for row in data)
            return m.Table(header, tuple(rows))
    return m.Paragraph(_prose(data))


def extras_in(key: str, name: object) -> Extras:
    """Of a key that has been read without error. One that was written by hand has none."""
    data, parts = json.loads(key), dict[tuple[int, str], Worked]()
    try:
        pictures = _pictures(data.get("pictures", {}))
        for each in data.get("worked", ()):
            text, solution = (
                [_block(x, pictures) for x in each[field]] for field in ("text", "solution")
            )
            worked = Worked(tuple(_texts(each["given"])), text, solution)
            parts |= {(paper, each["part"]): worked for paper in each["papers"]}
        return Extras(str(data.get("title", "")), OURS.updated(data.get("style")), parts)
    except (KeyError, TypeError):
        raise InputError(
            f'{name}: "worked" is damaged: make the key again, or delete that field'
        ) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
