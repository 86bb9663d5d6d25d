"""Layout that is typed by hand: gaps of small spaces or \\hspace, and rows that only name a step."""

import itertools
import re
from collections.abc import Collection

from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled

# In eighteenths of a quad.
_WIDTHS = {" ": 0, "\\,": 3, "\\:": 4, "\\;": 5, "\\ ": 6, "~": 6, "\\enspace": 9, "\\hspace": 18}
_WIDTHS["\\\n"] = 18  # the end of a row that has lost a backslash
_UNITS = {"mu": 1, "pt": 1.8, "mm": 5, "ex": 8, "em": 18, "cm": 51, "in": 130}
QUAD = 18
NARROW = "\\narrowgap"  # less than a quad, so it may only set off a factor
WIDE = 10  # more than any one small space, which only sets off a factor
_DIFFERENTIAL = re.compile(r"(d|\\mathrm\s*\{d\})\s*\\?[a-z]")


def space_for(argument: str) -> str:
    r"""What \hspace with this argument counts as."""
    found = re.fullmatch(r"[\s*]*\{\s*(-?\d*\.?\d+)\s*([a-z]{2})\s*\}", argument)
    is_small = found and float(found[1]) * _UNITS.get(found[2], QUAD) < WIDE
    return "\\," if is_small else "\\hspace"


def _names_a_step(row: list[Token]) -> bool:
    cells = re.sub(r"\\(q?quad|hspace|hline|underline|[,;: ])|[\s{}~]", "", spelled(row)).split("&")
    terms = [cell for cell in cells if cell]
    is_operation = terms and re.match(r"[-+/]|\\(div|times|cdot)", terms[0])
    return bool(is_operation) and terms == terms[:1] * 2


def without_step_rows(tokens: list[Token]) -> list[Token]:
    """The row -3 & -3 under 2x + 3 &= 7 says what is done to each side, and goes on with neither."""
    rows = (list(row) for _, row in itertools.groupby(tokens, lambda each: each.text == "\\\\"))
    return [token for row in rows if not _names_a_step(row) for token in row]


def _stands_between(tokens: list[Token], start: int, end: int, signs: Collection[str]) -> bool:
    """Has its row a sign before it, and another after it?"""
    rows = [at for at, token in enumerate(tokens) if token.text == "\\\\"]
    first = max((at for at in rows if at < start), default=0)
    last = min((at for at in rows if at >= end), default=len(tokens))
    parts = (tokens[first:start], tokens[end:last])
    return all(any(token.text in signs for token in part) for part in parts)


def with_quads(tokens: list[Token], signs: Collection[str]) -> list[Token]:
    r"""With \quad for each such gap outside brackets. \hspace comes without its argument."""
    out, at, depth = list[Token](), 0, 0
    while at < len(tokens):
        end = next(
            (i for i in range(at, len(tokens)) if tokens[i].text not in _WIDTHS), len(tokens)
        )
        run = tokens[at : max(end, at + 1)]
        depth += (run[0].text in ("{", "(", "[")) - (run[0].text in ("}", ")", "]"))
        width = sum(_WIDTHS.get(token.text, 0) for token in run)
        if (
            depth <= 0
            and width >= WIDE
            and not _DIFFERENTIAL.match(spelled(tokens[end : end + 8]))
            and _stands_between(tokens, at, end, signs)
        ):
            out.append(run[0]._replace(text="\\quad" if width >= QUAD else NARROW))
        else:
            out += [token for token in run if token.text != "\\hspace"]
        at += len(run)
    return out
