"""Signs that are typed for others of the same shape: × for x, and a point for times."""

import re
from collections.abc import Iterator

from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.cursor import Cursor
from symbolic.notation.reading.tokens import Token

_PRODUCT = re.compile(r"([1-9]\d*)\.([1-9]\d*)")


def is_cross(p: Cursor, token: Token) -> bool:
    """A phone has × on its keypad of digits, and x elsewhere."""
    return p.text[token.start : token.end] == "×"


def respelled(p: Cursor) -> Iterator[Token]:
    """The tokens, with such signs replaced if that convention has been chosen."""
    has_x = any(token.kind == "letter" and token.text == "x" for token in p.tokens)
    for token, following in zip(p.tokens, [*p.tokens[1:], p.tokens[-1]], strict=True):
        is_letter = has_x and is_cross(p, token) and following.kind != "number"
        is_operand = token.kind == "number" and following.kind in ("^", "!", "/")
        factors = _PRODUCT.fullmatch(token.text) if is_operand else None
        if is_letter and p.follows(Convention.CROSS, token):
            yield token._replace(kind="letter", text="x")
        elif factors and factors[1] != "1" and p.follows(Convention.POINT_FOR_TIMES, token):
            point = token.start + len(factors[1])
            yield Token("number", factors[1], token.start, point)
            yield Token("*", "*", point, point + 1)
            yield Token("number", factors[2], point + 1, token.end)
        else:
            yield token
