"""Pandoc's tables that are drawn by alignment, in which a longer cell runs into the next."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

_GRID = re.compile(r" *\+([-=:]+\+)+ *")
_RULER = re.compile(r" *(-+ +)*--+( +-+)* *")
_COLUMN = re.compile(r"-+")
_FENCES = ("```", "~~~", ":::")


def _paragraph(lines: list[str], at: int) -> range:
    def is_text(n: int) -> bool:
        text = lines[n].strip() if 0 <= n < len(lines) else ""
        return bool(text) and not text.startswith(_FENCES)

    start, stop = at, at + 1
    while is_text(start - 1):
        start -= 1
    while is_text(stop):
        stop += 1
    return range(start, stop)


def _rows(lines: list[str], ruler: int) -> range:
    """A table with a border above and below may have blank lines between its rows."""
    rows = _paragraph(lines, ruler)
    if rows.stop > ruler + 1 and _RULER.fullmatch(lines[rows.start]):
        for at in range(ruler + 1, len(lines)):
            if lines[at].lstrip().startswith(_FENCES):
                break
            if _RULER.fullmatch(lines[at]):
                return range(rows.start, at)
    return rows


def _fixed(lines: list[str]) -> Iterator[tuple[int, float]]:
    for at, line in enumerate(lines):
        if _GRID.fullmatch(line):
            rows = _paragraph(lines, at)
            yield from ((n + 1, math.inf) for n in rows if lines[n].lstrip().startswith("|"))
        elif _RULER.fullmatch(line) and (columns := list(_COLUMN.finditer(line))[1:]):
            yield from ((n + 1, columns[-1].start()) for n in _rows(lines, at))


@lru_cache(maxsize=8)
def fixed_columns(text: str) -> dict[int, float]:
    """For each line of such a table, how many characters must stay. With no wall, the last cell can grow."""
    unquoted = re.sub(r"(?m)^[ >]+", lambda x: " " * len(x[0]), text.expandtabs(4))
    return dict(_fixed(unquoted.split("\n")))
