"""Estimate the width of boxes, and break a long formula into lines."""

from collections.abc import Callable, Iterator

from symbolic.notation.printing import layout as L
from symbolic.notation.printing.layout import Box, Mark

_SCRIPT = 0.72
_WIDE = frozenset("mwMWNHKXQ∞")
Measure = Callable[[Box], float]


def width(box: Box | None, small: bool = False) -> float:
    """In ems of Computer Modern, erring on the wide side."""
    match box:
        case Mark("operator" | "relation", text):
            return (1.9 if text == "⟺" else 0.3 if text in "·∣" else 0.8) + (0 if small else 0.55)
        case Mark("letter", text):
            return sum(0.95 if c in _WIDE else 0.8 if c.isupper() else 0.58 for c in text)
        case Mark("product" | "space", text):
            return 0.17 * len(text)
        case Mark("sign", "−" | "⋯"):
            return 0.8 if box.text == "−" else 1.2
        case Mark("text", text):
            return sum(0.78 if c.isupper() else 0.52 if c < "ſ" else 1.2 for c in text)
        case Mark(kind, text):
            return (0.56 if small else 0.5) * len(text) + 0.3 * (kind in ("name", "bracket"))
        case L.Row(items):
            return sum(width(item, small) for item in items)
        case L.Fraction(top, bottom, is_binomial):
            return max(width(top, small), width(bottom, small)) + (1.5 if is_binomial else 0.3)
        case L.Script(base, below, above):
            return width(base, small) + _SCRIPT * max(width(below, True), width(above, True)) + 0.1
        case L.Fence(_, body, _):
            return width(body, small) + (1.8 if is_tall(body) else 0.8)
        case L.Root(body, index):
            return width(body, small) + 1.0 + 0.3 * width(index, True)
        case L.Big(_, below, above):
            return max(1.5, _SCRIPT * width(below, True), _SCRIPT * width(above, True)) + 0.35
        case L.Choices(rows):
            return 2.5 + sum(max(width(row[i], small) for row in rows) for i in (0, 1))
        case L.Grid(rows):
            columns = zip(*rows, strict=True)
            return sum(1 + max(width(cell, small) for cell in column) for column in columns) - 0.6
        case L.Brace(body, _) | L.Accent(body, _):
            return width(body, small) + 0.3
    return 0.0


def is_tall(box: Box) -> bool:
    match box:
        case L.Row(items):
            return any(map(is_tall, items))
        case L.Fence(_, body, _) | L.Script(body) | L.Root(body) | L.Accent(body, _):
            return is_tall(body)
    return not isinstance(box, Mark)


def _closed(box: Box) -> Box:
    return box if len(L.items_of(box)) == 1 else L.Fence("(", box, ")")


def _narrow_cases(cases: L.Choices, room: float, measure: Measure) -> Iterator[tuple[Box, Box]]:
    """Each value and each condition on as many rows as it needs."""
    nothing = L.Row(())
    aside = min(max(measure(when) for _, when in cases.rows), room / 2)
    for value, when in cases.rows:
        *above, last = lines(value, room - aside, measure)
        first, *below = lines(when, aside + 2, measure)
        yield from ((line, nothing) for line in above)
        yield last, first
        yield from ((nothing, line) for line in below)


def _is_matrix(box: Box) -> bool:
    return isinstance(box, L.Fence) and isinstance(box.body, L.Grid)


def _pieces(box: Box, room: float, measure: Measure) -> Iterator[Box]:
    """The box as a run of pieces, opening up whatever is too wide for a line."""
    for item in L.items_of(box):
        if measure(item) <= room or _is_matrix(item):
            yield item
        elif isinstance(item, L.Fence):
            yield Mark("bracket", item.left)
            yield from _pieces(item.body, room, measure)
            yield Mark("bracket", item.right)
        elif isinstance(item, L.Fraction) and not item.is_binomial:
            top, bottom = _closed(item.top), _closed(item.bottom)
            yield from _pieces(L.row(top, L.SLASH, bottom), room, measure)
        elif isinstance(item, L.Script) and isinstance(item.base, L.Fence):
            *start, end = _pieces(item.base, room - 3, measure)
            yield from (*start, L.Script(end, item.below, item.above))
        elif isinstance(item, L.Root):
            power = L.row(Mark("number", "1"), L.SLASH, _closed(item.index or Mark("number", "2")))
            yield from _pieces(L.Script(L.Fence("(", item.body, ")"), None, power), room, measure)
        elif isinstance(item, L.Choices):
            yield L.Choices(tuple(_narrow_cases(item, room - 3, measure)))
        elif isinstance(item, L.Brace):
            yield from _pieces(item.body, room, measure)
        elif isinstance(item, Mark) and item.kind == "number":
            for at in range(0, len(item.text), 10):
                yield Mark("number", item.text[at : at + 10])
        else:
            yield item


def lines(box: Box, room: float, measure: Measure = width) -> list[Box]:
    """Break before a relation, + or - where possible, and otherwise between factors."""
    result: list[Box] = []
    line: list[Box] = []
    used = 0.0
    for piece in _pieces(box, room - 2, measure):
        line.append(piece)
        used += measure(piece)
        while used > room - 2 * bool(result) and len(line) > 1:
            places = [i for i in range(1, len(line)) if _may_break(line, i)]
            if not places:
                break
            at = max(places, key=lambda i: (_appeal(line[i], i / len(line)), i))
            if line[at] in (L.TIMES, L.THIN):
                line[at] = L.DOT
            result.append(L.row(*line[:at]))
            line = line[at:]
            used = sum(map(measure, line))
    return [*result, L.row(*line)]


def _may_break(line: list[Box], at: int) -> bool:
    """Not straight after a sign, which would be left without what it joins. Nor at a dx."""
    before, d = line[at - 1], Mark("letter", "d")
    ends_integral = line[at : at + 2] in ([L.THIN], [L.THIN, d]) or line[at - 2 : at] == [L.THIN, d]
    if ends_integral:
        return False
    joins = isinstance(before, Mark) and before.kind in ("operator", "relation", "product", "space")
    return not joins and before != L.SLASH and not isinstance(before, L.Big)


def _appeal(piece: Box, position: float) -> int:
    if not isinstance(piece, Mark):
        return 0
    if piece in (Mark("text", " and "), Mark("text", " or ")) and position > 0.2:
        return 4  # so that each relation stays whole
    if piece.kind == "relation" or piece in (L.PLUS, L.MINUS):
        return 3 if position > 0.2 else 1
    return 2 if piece in (L.TIMES, L.THIN, L.DOT, L.SLASH) and position > 0.2 else 0
