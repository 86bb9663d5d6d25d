"""Boxes as one line of Unicode text, for terminals and for labels in pictures."""

import re

from symbolic.expr.tree import Expr
from symbolic.notation.printing import layout as L
from symbolic.notation.printing.layout import Box, Mark
from symbolic.notation.printing.symbols import COMBINING

_DIVIDED = Mark("operator", "÷")


def _closed(box: Box) -> str:
    """Bracketed unless it already reads as one thing."""
    items = L.items_of(box)
    applied = len(items) == 2 and (isinstance(items[1], L.Fence) or items[1] == Mark("sign", "!"))
    single = len(items) == 1 and not _is_quotient(box)
    return (
        spell(box) if single or (applied and items[0] != Mark("sign", "−")) else f"({spell(box)})"
    )


def _is_quotient(box: Box) -> bool:
    return isinstance(box, L.Fraction) and not box.is_binomial


def _is_name(box: Box) -> bool:
    base = box.base if isinstance(box, L.Script) else box
    return isinstance(base, Mark) and base.kind == "name"


def _starts_with_name(box: Box) -> bool:
    """As sin, lim and SD(X)^2 do."""
    if isinstance(box, L.Script) and isinstance(box.base, L.Row):
        return _is_name(box.base.items[0])
    return _is_name(box) or (isinstance(box, L.Big) and box.symbol == "lim")


def _is_open_name(item: Box, within: Box) -> bool:
    """As in sin x, which would swallow a slash."""
    return _is_name(item) and isinstance(L.items_of(within)[-1], Mark)


def _groups_digits(before: tuple[Box, ...], after: Box) -> bool:
    """As the thin space of 12 000 does."""
    follows_number = any(isinstance(box, Mark) and box.kind == "number" for box in before)
    return follows_number and bool(re.match(r"\d{3}(?!\d)", spell(after)))


def _is_monomial(first: Box, second: Box) -> bool:
    """As in xy^3. A power of e stands apart, as a function does."""
    if not isinstance(second, L.Script) or second.below is not None:
        return False
    kinds = [box.kind for box in (first, second.base, second.above) if isinstance(box, Mark)]
    return kinds == ["letter", "letter", "number"] and second.base != Mark("letter", "e")


def _is_mixed_number(whole: Box, part: Box) -> bool:
    if not isinstance(part, L.Fraction) or part.is_binomial:
        return False
    return all(isinstance(x, Mark) and x.kind == "number" for x in (whole, part.top, part.bottom))


def _binds(box: Box) -> bool:
    """Would it take in the top or the bottom of a fraction that it touches?"""
    if box in (L.TIMES, L.THIN, L.DOT, L.SLASH):
        return True
    if isinstance(box, Mark):
        return box.kind in ("number", "letter", "name")
    return isinstance(box, L.Script | L.Fence | L.Root | L.Fraction)


def _ends_factor(box: Box) -> bool:
    """After a sign, a comma or sin, a space before a number stands for no product."""
    return not _is_name(box) and bool(re.search(r"[^\s,;:=<>+−·×÷/(\[{]$", spell(box)))


def _row(items: tuple[Box, ...]) -> str:
    parts = []
    for i, item in enumerate(items):
        before, after = items[max(i - 1, 0) : i], items[i + 1 : i + 2]
        if item == L.TIMES and before and after:
            simple = isinstance(before[0], Mark | L.Fence) and isinstance(after[0], Mark | L.Fence)
            named = _starts_with_name(after[0])
            number = isinstance(before[0], Mark) and before[0].kind == "number"
            is_close = simple or number or _is_monomial(before[0], after[0])
            parts.append("" if is_close and not named else " ")
        elif item == L.THIN and after and spell(after[0])[:1].isdigit():
            last = next((x for x in reversed(items[:i]) if x != L.THIN), None)
            if last is not None and _ends_factor(last):
                parts.append(" " if _groups_digits(before, after[0]) else "·")
        elif before and _is_mixed_number(before[0], item):
            parts.append(f" {spell(item)}")
        elif _is_quotient(item) and (any(map(_binds, (*before, *after))) or _DIVIDED in before):
            parts.append(f"({spell(item)})")
        elif _is_name(item) and after:
            parts.append(spell(item) + ("" if isinstance(after[0], L.Fence) else " "))
        else:
            parts.append(spell(item))
    return "".join(parts)


def _radicand(box: Box) -> str:
    return f"({spell(box)})" if isinstance(box, L.Script) else _closed(box)


def _script(box: Box) -> str:
    return _radicand(box).replace(" + ", "+").replace(" − ", "−")


def spell(box: Box) -> str:
    match box:
        case Mark("operator" | "relation", text):
            return text if text == "·" else f" {text.replace('∣', '|')} "
        case Mark(_, text):
            return f"{text} " if text in (",", ";") else text
        case L.Row(items):
            return _row(items)
        case L.Fraction(top, bottom, True):
            return f"C({spell(top)}, {spell(bottom)})"
        case L.Fraction(top, L.Row((first, _)) as bottom) if top == first == Mark("letter", "d"):
            return f"d/{spell(bottom)}"
        case L.Fraction(top, bottom):
            loose = {L.PLUS, L.MINUS, L.SLASH} & set(L.items_of(top)) or any(
                isinstance(item, L.Big) or _is_quotient(item) or _is_open_name(item, top)
                for item in L.items_of(top)
            )
            return f"{_closed(top) if loose else spell(top)}/{_closed(bottom)}"
        case L.Script(base, below, above):
            text = spell(base) + ("" if below is None else f"_{_script(below)}")
            if isinstance(above, Mark) and above.kind == "sign":
                return text + above.text.replace("∗", "*").replace("∘", "°")
            return text + ("" if above is None else f"^{_script(above)}")
        case L.Fence(left, body, right):
            return left + spell(body) + right
        case L.Root(body, None):
            return f"√{_radicand(body)}"
        case L.Root(body, index):
            assert index is not None
            if spell(index) == "3":
                return f"∛{_radicand(body)}"
            return f"{_radicand(body)}^(1/{_script(index)})"
        case L.Choices(rows):
            return "{" + "; ".join(f"{spell(a)}, {spell(b)}" for a, b in rows) + "}"
        case L.Grid(rows, _, is_lines):
            gap = "" if is_lines else ", "
            return "; ".join(gap.join(map(spell, row)).strip() for row in rows)
        case L.Big(symbol, below, above):
            if below is None:
                return f"{symbol} "
            span = spell(below) + ("" if above is None else f"..{spell(above)}")
            return f"{symbol}[{span.replace(' ', '')}] "
        case L.Accent(body, mark):
            return "".join(c + COMBINING[mark] for c in spell(body))
        case L.Brace(body, label):
            return f"{{{spell(label)}: {spell(body)}}}"


def text(e: Expr) -> str:
    return spell(L.layout(e))
