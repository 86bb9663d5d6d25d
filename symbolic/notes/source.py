"""A file as numbered lines, whatever its encoding and line endings."""

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symbolic.expr.errors import InputError

MAX_BYTES = 50 * 2**20
Lines = list[tuple[int, str]]
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _decoded(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:2000].count(0) > len(data[:2000]) // 4:
        encoding = "utf-16-le" if data[1:2000:2].count(0) > data[:2000:2].count(0) else "utf-16-be"
    for each in (encoding,) if encoding else ("utf-8-sig", "cp1252"):
        try:
            return data.decode(each)
        except UnicodeDecodeError:
            continue
    return data.decode(encoding or "latin-1", errors="replace")


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"cannot read '{path}': it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"cannot read '{path}': it is larger than 50 MB")
        text = _decoded(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read '{path}': {error.strerror}") from None
    if "\0" in text:
        raise InputError(f"cannot read '{path}': it is not a text file")
    return re.sub(r"\r*\n|\r", "\n", text).replace("\xa0", " ").rstrip("\x1a")


def numbered(text: str) -> Lines:
    return list(enumerate(text.split("\n"), 1))


class _Placed(str):
    line: int


def _placed(node: object, lines: Iterator[int]) -> object:
    """The parsed JSON with each string knowing its line; strings are met in the file's order."""
    if isinstance(node, str):
        text = _Placed(node)
        text.line = next(lines)
        return text
    if isinstance(node, tuple):
        return {_placed(key, lines): _placed(value, lines) for key, value in node}
    return [_placed(each, lines) for each in node] if isinstance(node, list) else node


def markdown_cells(path: Path, text: str) -> list[Lines]:
    """Each Markdown cell of a notebook, numbered by the lines of the file."""
    strings = (
        n for n, line in numbered(text) for _ in re.finditer(r'"[^"\\]*(?:\\.[^"\\]*)*"', line)
    )
    try:
        notebook = _placed(json.loads(text, object_pairs_hook=tuple), strings)
        cells = []
        for cell in notebook["cells"]:  # type: ignore[index]
            if cell["cell_type"] == "markdown":
                pieces: list[Any] = (
                    [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
                )
                cells.append(
                    [
                        (p.line, line)
                        for p in pieces
                        for line in p.removesuffix("\n").replace("\r", "").split("\n")
                    ]
                )
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not a notebook: {error.msg}") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{path}: not a notebook: it has no list of cells with a type and a source"
        ) from None
    return cells
