"""A text, or the Markdown cells of a notebook, as numbered lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symbolic.expr.errors import InputError

Lines = list[tuple[int, str]]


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
