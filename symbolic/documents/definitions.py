"""The macros that Markdown defines on lines of their own, which pandoc obeys."""

import re
from collections.abc import Iterator

from symbolic.notes import lexer
from symbolic.notes.lexer import Token

_DEFINITION = re.compile(r"\\((re)?newcommand|providecommand|DeclareMathOperator|def|let)\b")


def _definition(file: str, lines: list[tuple[int, str]]) -> list[Token]:
    """That on the first line, up to the line where its braces close."""
    depth = 0
    for count, (_, line) in enumerate(lines, 1):
        bare = re.sub(r"\\.|%.*", "", line)
        depth += bare.count("{") - bare.count("}")
        if depth <= 0:
            return lexer.latex_tokens(file, lines[:count])
    return []


def with_definitions(file: str, lines: list[tuple[int, str]]) -> Iterator[Token]:
    """The tokens of Markdown, with each definition in its place. Code and comments define nothing."""
    starts = {n: at for at, (n, line) in enumerate(lines) if _DEFINITION.match(line)}
    waiting, in_formula = list[Token](), False
    for token in lexer.markdown_tokens(file, lines):
        if token.line in starts and token.text != lexer.PARAGRAPH:
            waiting += _definition(file, lines[starts.pop(token.line) :])
        yield token
        if token.text in ("\\(", "\\[", "\\)", "\\]"):
            in_formula = token.text in ("\\(", "\\[")
        if not in_formula:  # a definition outlasts the formula that holds it
            yield from waiting
            waiting = []
