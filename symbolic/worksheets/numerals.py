"""Places where the number that a paper prints may not be the one that its key uses."""

import re
from collections.abc import Iterator
from contextlib import suppress

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Num, Sym
from symbolic.grading import precision
from symbolic.notation.reading.ellipsis import seem_different
from symbolic.notation.typeset import VALUE
from symbolic.worksheets import text
from symbolic.worksheets.markup import found, is_formula, line_of, paragraph_of
from symbolic.worksheets.values import Settings, Values

Doubt = tuple[int, str]  # with its line
MOST = 200  # combinations that are looked at, spread over all
_WHOLE = r"(?:\d|@\})"
_DECIMALS = re.compile(rf"{_WHOLE}(?:\.0*|\{{,\}})$")
_TWO_DIGITS = re.compile(r"(?:[£€$]\s?(?:\d+|\{@[^@]*@\})\.|\bat (?:\d\d?|\{@[^@]*@\}):)$")
_FORMULAS = {  # with □ for each value
    r"\s*(?:[1-9][\d.]*(?<![.0])|0\.\d*[1-9]|[\d□]+\.□)□+\s*$": (
        "this is printed as a product: for one number, work it out inside {@ @}"
    ),
    r"\s*□\s*\\[dt]?frac\s*(?:\d\d|(?:\{?□\}?|\{\d+\}){2})\s*$": (
        "this is printed as a product: for a mixed number, write + before the fraction"
    ),
    r".*/\s*□[a-z(]": "is the next factor a part of the divisor? Write \\frac, or add brackets",
}


def _slots(printed: list[Node]) -> Iterator[tuple[int, str, str]]:
    """The line of each {@...@}, the text before it, and its inside."""
    for node in found(printed, "value", "math_inline", "math_inline_double", "fence"):
        if node.type == "value":
            yield line_of(node), paragraph_of(node).content[: node.meta["at"]], node.content
        elif is_formula(node):
            for (line, _), slot in zip(
                text.slots(node), VALUE.finditer(node.content), strict=False
            ):
                yield line, node.content[: slot.start()], slot[1]


def _as_decimals(before: str, slot: str, settings: Settings, tried: list[Values]) -> str:
    """After a point, 5 and 25 are not both hundredths."""
    needs_two = _TWO_DIGITS.search(before[-40:])
    if not needs_two and not _DECIMALS.search(before[-40:]):
        return ""
    widths = set()
    for values in tried:
        e = settings.shown(slot, values)
        if not isinstance(e, Num) or e.places:
            return f"{{@{slot}@}} stands among the digits of a number, but may be {e}"
        widths.add(len(settings.spelled(slot, values) or e.text))
    is_padded = any(settings.padded.get(x) for x in settings.sources(settings.slot(slot).free))
    if len(widths) > 1 or (needs_two and widths == {1}):
        return f"{{@{slot}@}} may lack a leading zero: list 5 as 05, or vary the whole number"
    if is_padded and slot.strip() not in settings.padded:
        return f"{{@{slot}@}} is worked out, so it has no leading zero: vary the whole number"
    return ""


def _rounded(
    slots: list[tuple[int, str, str]], settings: Settings, tried: list[Values], used: frozenset[str]
) -> Iterator[Doubt]:
    """A letter that is only shown rounded, though the key has its exact value."""
    exact = (settings.slot(x).free for _, _, x in slots if precision.split(x)[1] is None)
    shown = settings.sources(frozenset().union(*exact))
    for line, _, slot in slots:
        letter, bare = settings.slot(slot), precision.split(slot)[0]
        if not isinstance(letter, Sym) or letter.name not in used:
            continue
        if settings.sources(letter.free) <= shown:
            continue
        pairs = ((settings.shown(slot, x), settings.shown(bare, x)) for x in tried)
        if any(seem_different(*pair) for pair in pairs):
            yield line, f"{{@{slot}@}} is rounded, but the key uses its exact value"


def _thousands(settings: Settings) -> Iterator[Doubt]:
    for name, values in settings.varied.items():
        if all(isinstance(x, Num) and re.fullmatch(r"[1-9]\d{0,2}\.\d\d0", x.text) for x in values):
            cause = f"{values[0]} is read as a decimal: if the point marks thousands, leave it out"
            yield settings.lines[name], cause


def doubts(
    printed: list[Node], settings: Settings, combinations: list[Values], used: frozenset[str]
) -> Iterator[Doubt]:
    """`used` holds the letters that the keys depend on."""
    tried = combinations[:: 1 + len(combinations) // MOST] + combinations[-1:]
    slots = list(_slots(printed))
    for line, before, slot in slots:
        with suppress(InputError):  # it is reported for a paper that draws it
            if cause := _as_decimals(before, slot, settings, tried):
                yield line, cause
    with suppress(InputError):
        yield from _rounded(slots, settings, tried, used)
    for node in found(printed, "math_inline", "math_inline_double"):
        shape = VALUE.sub("□", node.content)
        yield from ((line_of(node), x) for each, x in _FORMULAS.items() if re.match(each, shape))
    yield from _thousands(settings)
