"""The values that a `vary` line lists."""

import re

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, rational
from symbolic.expr.tree import Expr
from symbolic.expr.values import precision
from symbolic.notation.reading import reader

MAX_COMBINATIONS = 10_000  # beyond this, so many are drawn at random
_NUMBER = r"-?\d*\.?\d+(?:/\d+|\s*%)?"
_SIGNED_RUN = re.compile(rf"{_NUMBER}(?:\s*[-–—−+]\s*{_NUMBER})+")
_RANGE = re.compile(r"(-?\d{1,9})\s*(?:\.\.\.?|…|to)\s*(-?\d{1,9})")


def listed(text: str) -> list[Expr]:
    if span := _RANGE.fullmatch(text):
        numbers = range(int(span[1]), int(span[2]) + 1)
        if not 0 < len(numbers) <= MAX_COMBINATIONS:
            raise InputError(f"a range holds from 1 to {MAX_COMBINATIONS:,} numbers")
        return list(map(tree.lift, numbers))
    for item in re.split("[,;]", text.replace("−", "-")):
        item = item.strip()
        if dashed := re.fullmatch(r"(-?[1-9]\d*|0\d?)\s*[-–—]\s*(-?\d+)", item):
            raise InputError(
                f"is {item} a range? Write {dashed[1]}..{dashed[2]}, or list the values"
            )
        if _SIGNED_RUN.fullmatch(item):
            raise InputError("a sign between numbers would add them: list the values, with commas")
        if re.fullmatch(r"-?[\d.]+(?:\s*/\s*-?[\d.]+){2,}", item):
            raise InputError(
                "a slash between numbers would divide them: list the values, with commas"
            )
    if unit := re.search(r"\d\s*([cmk]m|[km]g|ml)\b", text):
        raise InputError(f"{unit[1]} would be a product of letters: put the unit in the text")
    if re.search(r"\d[Oo]\b|\b[Ool]\.?\d", text):
        raise InputError("there is a letter among these digits")
    if re.search(r"\.\.|…|\bto\b|\d\s*:\s*\d", text):
        raise InputError(
            "a range is two whole numbers alone, as in 2..6: list other values in full"
        )
    if re.fullmatch(r"[1-9],\d{3}", text):
        raise InputError(f"is {text} one number? Leave out its comma, or put a space after it")
    outside = re.sub(r"\w\([^()]*\)", "", text)
    if re.search(r"\d,\d", outside) and re.search(r";|, |(?<![\d.])0,\d+(?![\d.,])|,0\d", outside):
        raise InputError(
            "a comma may be a decimal point here: write decimals as 0.5, and list them with ', '"
        )
    values = reader.arguments(text)
    for value in values:
        if not has_value(value):
            raise InputError(f"{value} has no value")
    return list(values)


def padded(text: str, values: list[Expr]) -> dict[Expr, str]:
    """The values of a list that were typed with leading zeros, such as 05, and how."""
    typed = re.findall(r"(?<![^\s,;])0\d{1,8}(?![^\s,;])", text)
    if (span := _RANGE.fullmatch(text)) and re.fullmatch(r"0\d+", span[1]):
        typed = [str(each).zfill(len(span[1])) for each in values]
    return {tree.Num(int(each)): each for each in typed if each[0] == "0" and each[1:]}


def has_value(e: Expr) -> bool:
    """False if a part with no letters is certainly undefined, or a divisor has a factor 0."""
    if isinstance(e, tree.Cases):
        return True
    if not e.free and not e.has(tree.Binder, tree.Head, tree.Rel) and tree.INFINITY not in e.walk():
        try:
            with precision(200):
                Evaluator(1000).value(e, {})
        except Undefined:
            return False
        except Unsure:
            pass
        return True
    if isinstance(e, tree.Div) and any(
        rational(x, terms=0) == 0 for x in tree.factors_of(e.bottom)
    ):
        return False
    return all(map(has_value, e.children))
