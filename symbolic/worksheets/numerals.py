"""Places where the number that a paper prints may not be the one that its key uses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, product
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from symbolic.expr.errors import InputError
from symbolic.expr.tree import Add, Div, Neg, Num, Sym
from symbolic.grading import precision
from symbolic.notation.reading.ellipsis import seem_different
from symbolic.notation.typeset import VALUE
from symbolic.worksheets import text
from symbolic.worksheets.markup import found, is_formula, line_of, paragraph_of
from symbolic.worksheets.sentences import is_joined, is_torn
from symbolic.worksheets.values import Settings, Values

Doubt = tuple[int, str]  # with its line
MOST = 200  # combinations that are looked at, spread over all
_WHOLE = r"(?:\d|@\})"
_DECIMALS = re.compile(rf"{_WHOLE}(?:\.0*|\{{,\}})$")
_TWO_DIGITS = re.compile(r"(?:[£€$]\s?(?:\d+|\{@[^@]*@\})\.|\bat (?:\d\d?|\{@[^@]*@\}):)$")
_GAP = r"(?:\s|\\[,;: ]|~)*"
_UNIT = rf"{_GAP}(?:\\(?:text\w*|mathrm)\{{[^{{}}]*\}}|\\?%)?\s*"
_FORMULAS = {  # with □ for each value
    rf"\s*(?:[1-9][\d.]*(?<![.0])|0\.\d*[1-9]|[\d□]+\.□)□+{_UNIT}$": (
        "this is printed as a product: for one number, work it out inside {@ @}"
    ),
    rf"\s*□{_GAP}\\[dt]?frac\s*(?:\d\d|(?:\{{?□\}}?|\{{\d+\}}){{2}}){_UNIT}$": (
        "this is printed as a product: for a mixed number, write + before the fraction"
    ),
    r".*/\s*□ *(?!d[a-z]\b)(?:[a-z(]|\\sqrt|\\left\()": (
        "is the next factor a part of the divisor? Write \\frac, or add brackets"
    ),
}
_FACTORS = re.compile(  # two formulas, a line each, with no sign or unit where they meet
    r"(?!\(\w\)\n).*(?:[\d)}□]|(?<![\\a-zA-Z])[a-z]+|\\pi)\n(?:[\w(□]|\\(?:[dt]?frac|sqrt|pi|left)).*"
)
_RELATION = re.compile(r"[=<>]|\\(?:[lgn]eq?|text\w*)\b")


class _Slot(NamedTuple):
    line: int
    before: str
    inside: str
    after: str


def _slots(printed: list[Node]) -> Iterator[_Slot]:
    """Each {@...@}, with the text round it."""
    for node in found(printed, "value", "math_inline", "math_inline_double", "fence"):
        if node.type == "value":
            whole, at = paragraph_of(node).content, node.meta["at"]
            end = at + len(node.content) + len("{@@}")
            yield _Slot(line_of(node), whole[:at], node.content, whole[end:])
        elif is_formula(node):
            for (line, _), slot in zip(
                text.slots(node), VALUE.finditer(node.content), strict=False
            ):
                yield _Slot(line, node.content[: slot.start()], slot[1], node.content[slot.end() :])


def _as_decimals(place: _Slot, settings: Settings, tried: list[Values]) -> str:
    """After a point, 5 and 25 are not both hundredths."""
    _, before, slot, after = place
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
    if len(widths) > 1 or (needs_two and widths == {1} and not after.startswith(("0", "{@"))):
        return f"{{@{slot}@}} may lack a leading zero: list 5 as 05, or vary the whole number"
    if is_padded and slot.strip() not in settings.padded:
        return f"{{@{slot}@}} is worked out, so it has no leading zero: vary the whole number"
    return ""


def _rounded(
    slots: list[_Slot], settings: Settings, tried: list[Values], used: frozenset[str]
) -> Iterator[Doubt]:
    """A letter that is only shown rounded, though the key has its exact value."""
    exact = (settings.slot(x).free for _, _, x, _ in slots if precision.split(x)[1] is None)
    shown = settings.sources(frozenset().union(*exact))
    for line, _, slot, _ in slots:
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


def _lost_signs(printed: list[Node]) -> Iterator[Doubt]:
    """A sentence that runs on to a line with - 3 or > 3 loses its sign to Markdown."""
    for node in found(printed, "bullet_list", "blockquote"):
        above = node.previous_sibling
        if above is None or above.type != "paragraph" or node.children[1:]:
            continue
        is_cut = above.map and above.map[1] + 1 == line_of(node)
        if is_cut and re.search(r"[\w$)}]$", above.children[0].content):
            kind = "a list" if node.type == "bullet_list" else "a quotation"
            cause = (
                f"this {node.markup} starts {kind}: if it is a sign, join the line to the one above"
            )
            yield line_of(node), cause


def _side_by_side(printed: list[Node], *kinds: str) -> Iterator[list[Node]]:
    """Each two of these kinds with only blanks between them. Three in a row are a list."""
    for inline in found(printed, "inline"):
        seen = (x for x in inline.children if x.type != "text" or x.content.strip())
        for is_row, group in groupby(seen, lambda x: x.type in kinds):
            if is_row and len(row := list(group)) == 2:
                yield row


def _pairs(printed: list[Node], settings: Settings, tried: list[Values]) -> Iterator[Doubt]:
    """$4$ ${@a@}$ may be a product, a sum or a list."""
    for row in _side_by_side(printed, "math_inline"):
        first, slot = VALUE.sub("1", row[0].content), VALUE.fullmatch(row[1].content)
        if not first.isdecimal() or not slot:
            continue
        is_apart = row[0].next_sibling is not row[1]  # otherwise -2 is bracketed
        shown = (settings.shown(slot[1], values) for values in tried)
        if any(isinstance(e, Div) or (is_apart and isinstance(e, Neg)) for e in shown):
            cause = "these two numbers print side by side: put a sign or a comma between them"
            yield line_of(row[1]), cause


def _loose_sums(printed: list[Node], settings: Settings, tried: list[Values]) -> Iterator[Doubt]:
    """$2x$ ${@x + a@}$ prints as 2x x + 3. It may be a list, so it gets no brackets."""
    for row in _side_by_side(printed, "math_inline", "value"):
        if row[0].next_sibling is row[1]:
            continue
        first, second = (x.content if is_formula(x) else f"{{@{x.content}@}}" for x in row)
        left, right = (VALUE.sub("□", x).strip() for x in (first, second))
        if not _FACTORS.fullmatch(f"{left}\n{right}") or _RELATION.search(left + right):
            continue
        facing = [(x[1], "", f" {right}") for x in VALUE.finditer(first) if x.end() == len(first)]
        facing += [(x[1], f"{left} ", "") for x in VALUE.finditer(second) if x.start() == 0]
        for (inside, before, after), values in product(facing, tried):
            e = settings.shown(inside, values)
            is_whole = is_torn(before, e, after) or is_joined(before, e, after)
            if isinstance(e, Add) and not is_whole:
                cause = "a sum prints beside another formula: put brackets round it, or a comma between them"
                yield line_of(row[1]), cause
                break


def doubts(
    printed: list[Node], settings: Settings, combinations: list[Values], used: frozenset[str]
) -> Iterator[Doubt]:
    """`used` holds the letters that the keys depend on."""
    tried = combinations[:: 1 + len(combinations) // MOST] + combinations[-1:]
    slots = list(_slots(printed))
    for slot in slots:
        with suppress(InputError):  # it is reported for a paper that draws it
            if cause := _as_decimals(slot, settings, tried):
                yield slot.line, cause
            typed = precision.split(slot.inside)[0]
            for cause in settings.misreadings(typed, settings.slot(typed), settings.scope):
                yield slot.line, f"in {{@{slot.inside}@}}, {cause}"
    with suppress(InputError):
        yield from _rounded(slots, settings, tried, used)
    with suppress(InputError):
        yield from _pairs(printed, settings, tried)
    with suppress(InputError):
        yield from _loose_sums(printed, settings, tried)
    for node in found(printed, "math_inline", "math_inline_double"):
        shape = VALUE.sub("□", node.content)
        yield from ((line_of(node), x) for each, x in _FORMULAS.items() if re.match(each, shape))
    yield from _thousands(settings)
    yield from _lost_signs(printed)
    yield from settings.doubts
