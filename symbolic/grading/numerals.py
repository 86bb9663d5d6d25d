"""Numbers in a line of working that the reader refuses: mixed numbers, and digits that go on."""

import re
from collections.abc import Callable

_MIXED = re.compile(r"(?<![\w.,^/)])(\d+)(?: +(\d+/\d+)(?![\d.^!])| ?([¼-¾⅐-⅞]))")
_DOTTED = re.compile(r"(?<![\d.])(\d+\.)(\d{1,30})(?:…|\.{3})")
_CUT_SHORT = re.compile(r"=(\s*[-−]?\d+\.\d+)(?:…|\.{3})\s*$")


def _mixed(text: str) -> str:
    return _MIXED.sub(r"(\1+\2\3)", text)


def _recurring(text: str) -> str:
    def barred(number: re.Match[str]) -> str:
        found = re.fullmatch(r"(\d*?)(\d+?)\2+", number[2])
        return rf"{number[1]}{found[1]}\overline{{{found[2]}}}" if found else number[0]

    return _DOTTED.sub(barred, text)


def _rounded(text: str) -> str:
    return _CUT_SHORT.sub(r"≈\1", text)


SPELLINGS: tuple[Callable[[str], str], ...] = (_mixed, _recurring, _rounded)
