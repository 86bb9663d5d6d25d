"""Numbers as people write them: 1{,}000, 2.5e3, 2·5 and 2½."""

import math
import re

from flint import fmpq, fmpz

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Num
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.cursor import Cursor

ONE_DIGIT = "LaTeX takes only the first digit of this number here: add braces"
# Of two whole numbers, in tokens that have a space after each.
_FRACTION = re.compile(
    r"(?:\{ )?\\frac (?:\{ (\d+) \} |(\d) ?)(?:\{ (\d+) \} |(\d) )"
    r"|\{ (\d+) \\over (\d+) \} "
)


def number(p: Cursor) -> Num:
    token = p.take()
    text = token.text.replace("\\,", "").replace(",\\!", "")
    dot, after = p.peek(), p.peek(1)
    is_dotted = dot.text == "·" and re.fullmatch(r"\d+·\d+", p.text[token.start : after.end])
    is_power = p.text.endswith("^", 0, token.start) and p.text.startswith("·0·", token.end)
    if is_dotted and not is_power and p.follows(Convention.DECIMAL_POINT, dot):  # 0·6^2·0·4
        p.at += 2
        text += f".{after.text}"
    elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) and p.follows(Convention.THOUSANDS, token):
        text = text.replace(".", "")
    signed = re.fullmatch(r"([\d.]+)e([+-])(\d+)", text)
    if signed and any(each.text in ("e", "exp") for each in p.tokens):
        a, sign, b = signed.groups()
        raise p.error(f"write {a}*e {sign} {b} or {a}*10^({sign}{b}): this may be either", token)
    thousands = re.fullmatch(r"[1-9]\d{0,2}(\{,\}\d{3})+(\.\d+)?", text)
    text, _, scale = text.replace("{,}", "" if thousands else ".").lower().partition("e")
    if len(scale.lstrip("+-")) > 4:
        raise p.error("the exponent of this number is too large", token)
    whole, _, decimals = text.partition(".")
    digits, places = int(fmpz(whole + decimals)), len(decimals) - int(scale or 0)
    return Num(digits * 10 ** max(-places, 0), max(places, 0))


def check_split(p: Cursor) -> None:
    r"""\frac12 is a half, but the spaces of \frac 12 5 set two numbers apart."""
    is_apart = p.text[: p.peek().start].endswith(" ")
    if is_apart and p.peek(1).kind == "number" and p.peek(2).kind != "^":
        raise p.error(ONE_DIGIT)


def sees_power_of_ten(p: Cursor) -> bool:
    """Does a number in standard form, such as 2 × 10^3, go on here?"""
    return p.sees("*") and p.peek(1).text == "10" and p.peek(2).kind == "^"


def _value(e: Expr) -> fmpq | None:
    """Of a formula that has only numbers and the four operations."""
    if isinstance(e, Num):
        return e.value
    values = [x for x in map(_value, e.children) if x is not None]
    if len(values) < len(e.children):
        return None
    match e:
        case tree.Neg():
            return -values[0]
        case tree.Add():
            return sum(values, fmpq(0))
        case tree.Mul():
            return math.prod(values, start=fmpq(1))
        case tree.Div() if values[1] and e.bottom != Num(100):
            return values[0] / values[1]
    return None


def is_amount(e: Expr) -> bool:
    """Too large for a share, and not itself made from a percentage."""
    value = _value(e)
    return value is not None and abs(value) > 1


def recurring(written: str) -> Expr | None:
    """The fraction that 0.1(6) stands for in some countries."""
    found = re.fullmatch(r"(\d+)(?:\.|\{,\})(\d+)\((\d+)\)", written, re.ASCII)
    if found is None:
        return None
    whole, fixed, period = found.groups()
    top = fmpz(whole + fixed + period) - fmpz(whole + fixed)
    return Num(int(top)) / Num((10 ** len(period) - 1) * 10 ** len(fixed))


def may_be_mixed(written: str) -> bool:
    """Some people type 3(1/2) for 3½."""
    found = re.fullmatch(r"\d+ ?\((\d+)/(\d+)\)", written, re.ASCII)
    return found is not None and fmpz(found[1]) < fmpz(found[2])


def is_mixed(p: Cursor, whole: Num) -> bool:
    """Is the fraction that comes next a part of this number?"""
    ahead = (p.peek(i) for i in range(10))
    text = "".join(f"{t.text if t.kind == 'number' else t.kind} " for t in ahead)
    found = _FRACTION.match(text)
    if found is None or whole.places:
        return False
    top, bottom = filter(None, found.groups())
    if text[found.end() :].startswith(("^", "} ^")):
        return fmpz(top) < fmpz(bottom) and p.follows(Convention.MIXED_BASE, p.peek())
    part = f"{top}/{bottom}"
    cause = f"a mixed number or a product? Write {whole} + {part} or {whole} * {part}"
    likely = [Convention.MIXED_NUMBER, Convention.PRODUCT]
    if fmpz(top) >= fmpz(bottom):
        likely.reverse()
    return p.choice(cause, p.peek(), *likely) is Convention.MIXED_NUMBER
