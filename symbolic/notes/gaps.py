"""A gap between two statements of a row that is typed as a run of small spaces, or with \\hspace."""

import re
from collections.abc import Collection

from symbolic.notes.lexer import Token
from symbolic.notes.macros import spelled

# In eighteenths of a quad.
_WIDTHS = {" ": 0, "\\,": 3, "\\:": 4, "\\;": 5, "\\ ": 6, "~": 6, "\\enspace": 9, "\\hspace": 18}
WIDE = 10  # more than any one small space, which only sets off a factor
_DIFFERENTIAL = re.compile(r"(d|\\mathrm\s*\{d\})\s*\\?[a-z]")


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
        if (
            depth <= 0
            and sum(_WIDTHS.get(token.text, 0) for token in run) >= WIDE
            and not _DIFFERENTIAL.match(spelled(tokens[end : end + 8]))
            and _stands_between(tokens, at, end, signs)
        ):
            out.append(run[0]._replace(text="\\quad"))
        else:
            out += [token for token in run if token.text != "\\hspace"]
        at += len(run)
    return out
