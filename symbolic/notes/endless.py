r"""Decimals whose digits go on, as those of 0.\overline{45} and 3.14\ldots do."""

import re

from flint import fmpq

from symbolic.expr.evaluate import rational
from symbolic.notes.sides import Read

_DOTTED = re.compile(r"\.(\d+)\s*(?:\\[lc]?dots|\.\.\.|…)$")
_RECURRING = re.compile(
    r"(?:\.|\{,\})\d*(?:(?:\s*\\(?:overline|bar|dot)[\s\d{}]+)+(?:\\%)?|\(\d+\)"
    r"|(\d\d?)\1{2,}\s*(?:\\[lc]?dots|\.\.\.|…))"
)
_ENDING = re.compile(r"-?(?:[\d.]|\{,\})*\d\s*(?:\\%)?")


def is_cut_off(texts: list[str]) -> bool:
    """Has one side a recurring decimal, while the other is a decimal that ends?"""
    return any(map(_RECURRING.search, texts)) and any(map(_ENDING.fullmatch, texts))


def hidden_digits_decide(texts: list[str], op: str, left: Read, right: Read) -> bool:
    r"""As in 3.14\ldots = 314/100 and 0.99\ldots < 1, which hold with the dots left off."""
    dotted = [found for text in texts if (found := _DOTTED.search(text))]
    first, second = (rational(side.forms[0].expr) for side in (left, right))
    if len(dotted) != 1 or first is None or second is None or op == "~=":
        return False
    if left.forms[0].supposed or right.forms[0].supposed:
        return False  # they repeat, so they are known
    if op == "=":
        return first == second
    return abs(first - second) <= fmpq(1, 10 ** len(dotted[0][1]))
