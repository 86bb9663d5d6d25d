"""Put values into a teacher's LaTeX, so that it means what it would with a letter in each place.

A value is bracketed unless its neighbours are known to leave it whole.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from symbolic.expr import tree
from symbolic.expr.functions import FUNCTIONS
from symbolic.expr.tree import Expr
from symbolic.notation.printing import symbols
from symbolic.notation.printing.latex import latex
from symbolic.notation.reading.parser import MAX_NESTING
from symbolic.notation.reading.tokens import ReadError
from symbolic.notation.typeset import VALUE, typeset
from symbolic.worksheets.sentences import Value, as_signs, digits_of, in_words, is_atom, is_torn
from symbolic.worksheets.signs import TOKEN, Kind, kind_of

_FRACTIONS = ("\\frac", "\\dfrac", "\\tfrac")
_BINOMIALS = ("\\binom", "\\dbinom", "\\tbinom")
_ENCLOSING = [f"\\{name}" for name in (*symbols.ACCENTS, "sqrt", "bar", "widehat", "widetilde")]
_DERIVATIVE = re.compile(r"\\.?frac\s*\{\s*(?:d|\\mathrm\s*\{?d\}?|\\partial)\s*(?:\^\S+?)?\}")
_SPLIT_SCRIPT = re.compile(r"(?<!\\)[_^]\s*(?:\d\d|[-(][\w({\\])|\\sqrt\s*(?:\(|\d\d)")
_ROUND_ARGUMENT = re.compile(r"\\[dt]?(frac|binom)\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}\s*)?(?=[-+=(/])")
_CIRCULAR = re.compile(r"\\(?:sin|cos|tan|sec|csc|cot)h?\s*$")
_UNIT = re.compile(
    r"[kcm]?[mg]|m?[sl]|h|hr|min|ft|in|lb|oz|st|p|[LN]|yr|yd|mi|mph|k?Hz|k[JNW]|USD|EUR|GBP"
)
_POINT = re.compile(r"(?:\d|@\})(?:[.,:]|\{[.,:]\})$|\d\.\d*\\(?:overline|bar)\{$")
_UPRIGHT_VALUE = re.compile(r"\\(?:text|mbox|math)[a-z]*\s*\{\s*\{@([^@]*)@\}\s*\}")
_UNSEEN = (Kind.SPACE, Kind.BRACE)
_LOOSE_BEFORE = (Kind.OPEN, Kind.BREAK, Kind.WORDS)
_LOOSE_AFTER = (Kind.CLOSE, Kind.BREAK, Kind.WORDS, Kind.PLUS, Kind.MINUS)
_SIMPLE = (Kind.SLOT, Kind.NUMBER, Kind.LETTER, Kind.FRACTION, Kind.FACTOR)
_STARTS = (*_SIMPLE, Kind.FUNCTION, Kind.OPEN, Kind.OPERATOR, Kind.DERIVATIVE)
_ENDS = (*_SIMPLE, Kind.CLOSE, Kind.SUFFIX)


@dataclass
class _Item:
    kind: Kind
    text: str
    value: Expr = tree.ZERO  # of a slot


class _Scanner:
    """Cuts a formula into rows. The argument of a command is a row of its own, filled at once."""

    def __init__(self, text: str, value: Value) -> None:
        self.text, self.value, self.at = text, value, 0

    def peek(self) -> str:
        token = TOKEN.match(self.text, self.at)
        return token[0] if token else ""

    def take(self) -> str:
        token = self.peek()
        self.at += len(token)
        return token

    def slot(self, token: str) -> Expr:
        return self.value(token[2:-2])

    def row(self, inline: bool, depth: int, end: str = "}") -> list[_Item]:
        if depth > MAX_NESTING:
            raise ReadError(
                f"the formula is nested more than {MAX_NESTING} deep", self.text, self.at
            )
        items: list[_Item] = []
        while self.peek() not in ("", end):
            items += self.items(inline, depth)
        return items

    def binds(self, start: int, e: Expr) -> bool:
        r"""Would a neighbour of the \text{...} just taken get only a part of its value?"""
        before, after = self.text[:start], self.text[self.at :]
        if after.startswith("^") or before[-1:].isalnum():
            return not is_atom(e)
        return isinstance(e, tree.Add) and is_torn(as_signs(before), e, as_signs(after))

    def items(self, inline: bool, depth: int) -> list[_Item]:
        start = self.at
        token = self.take()
        if VALUE.fullmatch(token):
            return [_Item(Kind.SLOT, "", self.slot(token))]
        upright = _UPRIGHT_VALUE.fullmatch(token)
        if upright and self.binds(start, e := self.value(upright[1])):
            return [_Item(Kind.SLOT, "", e)]
        if token == "{":
            inner = self.row(inline, depth + 1)
            if any(item.text in ("\\over", "\\choose") for item in inner):
                return [_Item(Kind.FRACTION, "{" + _written(inner, True) + self.take())]
            return [_Item(Kind.BRACE, "{"), *inner, _Item(Kind.BRACE, self.take())]
        if token in ("^", "_"):
            script = token + self.argument(True, depth)
            is_inverse = re.sub(r"[{}\s]", "", script) == "^-1"
            has_value = VALUE.search(self.text, start, self.at)
            if is_inverse and has_value and _CIRCULAR.search(self.text, 0, start):
                cause = "a power of -1 here means the inverse function: write (\\sin x)^{@n@}"
                raise ReadError(cause, self.text, start)
            return [_Item(Kind.SUFFIX, script)]
        if token in (*_FRACTIONS, *_BINOMIALS):
            kind = Kind.FRACTION if token in _FRACTIONS else Kind.FACTOR
            if _DERIVATIVE.match(self.text, start):
                kind = Kind.DERIVATIVE
            return [_Item(kind, token + self.argument(True, depth) + self.argument(True, depth))]
        if token == "\\sqrt" and self.peek() == "[":
            token += self.take() + _written(self.row(True, depth + 1, "]"), True) + self.take()
            return [_Item(Kind.FACTOR, token + self.argument(inline, depth))]
        if token in _ENCLOSING:
            return [_Item(Kind.FACTOR, token + self.argument(inline, depth))]
        if token == "\\pmod":
            return [_Item(Kind.BREAK, token + self.argument(inline, depth))]
        if token == "@":
            raise ReadError("a value is written {@n@}", self.text, start)
        return [_Item(kind_of(token), in_words(token, self.value))]

    def argument(self, inline: bool, depth: int) -> str:
        space = self.take() if self.peek().isspace() else ""
        if self.peek() in ("", "}"):
            return space
        if self.peek() == "{":
            return space + self.take() + _written(self.row(inline, depth + 1), inline) + self.take()
        if depth > MAX_NESTING:
            return space
        is_slot = VALUE.fullmatch(self.peek())
        alone = _written(self.items(inline, depth + 1), inline)
        return f"{space}{{{alone}}}" if is_slot else space + alone


def _pair_bars(items: list[_Item]) -> None:
    bars = [item for item in items if item.kind == Kind.BAR]
    if len(bars) % 2:  # one of them means "given" or "divides", and which is not known
        for bar in bars:
            bar.kind = Kind.OTHER if bars[1:] else Kind.BREAK
        return
    for at, bar in enumerate(bars):
        bar.kind = Kind.CLOSE if at % 2 else Kind.OPEN


def _argument_end(items: list[_Item], start: int, is_term: bool) -> int:
    """Where the argument of a function ends if it has no brackets; or the term of a derivative."""
    depth = 0
    for at, item in enumerate(items[start:], start):
        depth += (item.kind == Kind.OPEN) - (item.kind == Kind.CLOSE)
        if is_term:
            ends = depth < 0 or (not depth and item.kind in _LOOSE_AFTER[1:])
        else:
            is_differential = item.text in ("d", "\\mathrm{d}")
            ends = is_differential or item.kind not in (*_SIMPLE, Kind.SUFFIX, Kind.BRACE)
        if ends:
            return at
    return len(items)


def _bracket_arguments(items: list[_Item]) -> None:
    """sin ax becomes sin(-2x), since sin(-2)x is something else."""
    for at in reversed(range(len(items))):
        if items[at].kind not in (Kind.FUNCTION, Kind.DERIVATIVE):
            continue
        start = at + 1
        while start < len(items) and items[start].kind in (Kind.SUFFIX, *_UNSEEN):
            if items[start].text == "{":
                break
            start += 1
        end = _argument_end(items, start, items[at].kind == Kind.DERIVATIVE)
        while end > start and _braces(items[start:end]):
            end -= 1
        seen = [item for item in items[start:end] if item.kind not in _UNSEEN]
        slots = [item for item in seen if item.kind == Kind.SLOT]
        if not slots or seen[0].kind == Kind.OPEN:
            continue
        if len(slots) == 1 and slots[0] is seen[0] and is_atom(slots[0].value):
            continue
        items[start:end] = [_Item(Kind.OPEN, "("), *items[start:end], _Item(Kind.CLOSE, ")")]


def _braces(items: list[_Item]) -> int:
    return sum((item.text == "{") - (item.text == "}") for item in items)


def _swallows(e: Expr) -> bool:
    """Would a factor after it be taken into it, as it is by sin x?"""
    last = tree.factors_of(e)[-1]
    if isinstance(last, tree.Pow):
        last = last.base
    is_function = isinstance(last, tree.Call) and FUNCTIONS[last.name].short
    return isinstance(last, tree.Binder) or (is_function and not latex(last).endswith(")"))


def _needs_brackets(e: Expr, before: Kind, after: Kind) -> bool:
    if is_atom(e):
        return False
    if after in (Kind.SUFFIX, Kind.OTHER) or before in (Kind.OTHER, Kind.FUNCTION):
        return True
    if isinstance(e, tree.Neg):
        return before not in _LOOSE_BEFORE or _needs_brackets(e.arg, Kind.MINUS, after)
    is_remainder = isinstance(e, tree.Call) and e.name == "mod"
    if isinstance(e, tree.Add | tree.Cases) or is_remainder:
        is_added = before == Kind.PLUS and not isinstance(e.children[0], tree.Neg)
        is_free = before in _LOOSE_BEFORE or is_added
        return not is_free or after not in _LOOSE_AFTER or after == Kind.WORDS
    if before == Kind.SLASH and isinstance(e, tree.Mul | tree.Div | tree.Binder):
        return True
    if after == Kind.SLASH and e.has(tree.Div):
        return True
    return _swallows(e) and after not in _LOOSE_AFTER


def _spelled(e: Expr, before: Kind, after: Kind, inline: bool) -> str:
    if _needs_brackets(e, before, after):
        return f"\\left({latex(e, inline and after not in _STARTS)}\\right)"
    stands_alone = before in (*_LOOSE_BEFORE, Kind.PLUS, Kind.MINUS) and after in _LOOSE_AFTER
    return latex(e, inline and stands_alone)


def _joint(left: _Item, right: _Item, is_touching: bool) -> str:
    """What keeps two factors apart, where one is a value: 2·3 and 2·½ are not 23 and 2½."""
    if left.kind not in _ENDS or right.kind not in _STARTS:
        return ""
    if re.match(r"\d|\\.?frac", right.text) and right.kind != Kind.DERIVATIVE:
        return " \\cdot "
    if right.text.startswith(("(", "\\left(")) and re.search(r"(?<![A-Za-z])[fgPE]\s*$", left.text):
        return " \\cdot "
    is_fraction = re.search(r"\\.?frac", left.text) and left.text.endswith("}")
    if is_fraction and is_touching and right.kind == Kind.LETTER and "-" not in left.text:
        return ""
    return "\\," if left.text.endswith(("}", "!")) else ""


def _written(items: list[_Item], inline: bool) -> str:
    """One row, with its values in it."""
    _pair_bars(items)
    _bracket_arguments(items)
    seen = [_Item(Kind.BREAK, "")]
    for item in items:
        if item.kind == Kind.SUFFIX and seen[-1].kind in (Kind.FUNCTION, Kind.OPERATOR):
            continue  # its limits or its power
        if item.kind not in _UNSEEN:
            seen.append(item)
    seen.append(_Item(Kind.BREAK, ""))
    _join_digits(seen)
    for at, (before, item, after) in enumerate(zip(seen, seen[1:], seen[2:], strict=False)):
        if item.kind == Kind.SLOT:
            is_coefficient = _is_next(items, item, after) and not _is_unit(seen[at + 2 : at + 6])
            _put(before, item, after, inline, is_coefficient)
    for left, right in pairwise(seen):
        if Kind.SLOT in (left.kind, right.kind) and left.text:
            left.text += _joint(left, right, _is_next(items, left, right))
    return "".join(_apart(items))


def _join_digits(seen: list[_Item]) -> None:
    """A whole value is a part of a number in 0.{@d@}, {@a@}.5 and {@a@}00."""
    for at, item in enumerate(seen):
        if item.kind != Kind.SLOT:
            continue
        before = "".join(each.text or "?" for each in seen[max(at - 8, 0) : at])
        after = "".join(each.text or "?" for each in seen[at + 1 : at + 4] if each is not seen[-1])
        is_decimals = re.search(r"\d\.\d*$", before)
        if is_decimals and before[-1] not in ".0":
            continue  # 0.5{@a@} is a product
        if is_decimals or re.match(r"0(?!\.[\d?])|\.\d", after):
            item.kind, item.text = Kind.NUMBER, digits_of(item.value)


def with_zeros(text: str, spelled: Callable[[str], str]) -> str:
    """The value 05 keeps its zero where that matters: in 1.{@a@}, 1,{@a@} and 9:{@a@}."""

    def put(slot: re.Match[str]) -> str:
        return (follows_point(text[: slot.start()]) and spelled(slot[1])) or slot[0]

    return VALUE.sub(put, text)


def follows_point(before: str) -> bool:
    return bool(_POINT.search(before[-40:]))


def _is_next(items: list[_Item], first: _Item, second: _Item) -> bool:
    """Is there nothing but blanks between them?"""
    shown = (item for item in items if not item.text.isspace())
    return any(a is first and b is second for a, b in pairwise(shown))


def _is_unit(items: list[_Item]) -> bool:
    """1 kg keeps its 1."""
    letters = takewhile(lambda item: item.kind == Kind.LETTER, items)
    return bool(_UNIT.fullmatch("".join(item.text for item in letters)))


def _put(before: _Item, slot: _Item, after: _Item, inline: bool, is_coefficient: bool) -> None:
    e = slot.value
    if isinstance(e, tree.Neg) and before.kind == Kind.PLUS and after.kind != Kind.SUFFIX:
        before.kind, before.text, e = Kind.MINUS, "-", e.arg
    is_coefficient &= after.kind == Kind.LETTER and after.text.isalpha()
    starts_term = before.kind in (Kind.OPEN, Kind.BREAK, Kind.PLUS, Kind.MINUS)
    if e == tree.ONE and starts_term and is_coefficient and after.text not in "dCP":
        return  # 1x is x
    is_ratio = isinstance(e, tree.Add) and ":" in (before.text, after.text)
    slot.text = _spelled(e, Kind.SLASH if is_ratio else before.kind, after.kind, inline)
    if slot.text.startswith("-") and before.text not in "([=":
        slot.text = "{-}" + slot.text[1:]  # a sign, and no subtraction


def _apart(items: list[_Item]) -> Iterator[str]:
    """A command must not run into a letter."""
    for item in items:
        yield f" {item.text} " if item.kind == Kind.SLOT else item.text


def formula(text: str, value: Value, inline: bool = True) -> Expr:
    """The teacher's LaTeX as it is to be shown."""
    if split := _SPLIT_SCRIPT.search(VALUE.sub(lambda slot: "x" * len(slot[0]), text)):
        cause = "LaTeX takes only one character here: put the whole of it in braces"
        raise ReadError(cause, text, split.start())
    if lost := _ROUND_ARGUMENT.search(text):
        raise ReadError(f"this is written \\{lost[1]}{{5}}{{2}}, with braces", text, lost.end())
    typeset(text, value, inline)  # its errors point into the text as it was typed
    scanner = _Scanner(text, value)
    return typeset(_written(scanner.row(inline, 0), inline), value, inline)
