"""Keep a value whole where a sentence, or another formula, puts a sign beside it."""

import re
from collections.abc import Callable

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import exp, uses
from symbolic.expr.tree import Expr, Num
from symbolic.notation.prose import words
from symbolic.notation.typeset import VALUE

Value = Callable[[str], Expr]

_FUNCTION = r"\b(?:sin|cos|tan|sec|csc|cot|ln|log)"
_POWER = r"[\^⁰¹²³⁴-⁹⁻ⁿ]"
_LETTER = r"(?<![A-Za-z])[b-z]"
_BINDS_BEFORE = re.compile(  # a value among words
    rf"(?:[-+−*×·⋅/÷^√∛]\s*|[\w)]|\d |(?:\d|@\}}|\b[b-z]) ?– ?|{_FUNCTION} )$"
)
_BINDS_AFTER = re.compile(rf"\s*[*×·⋅/÷^]|[\w(!%]|{_POWER}|\{{@")
_SUM_BEFORE = re.compile(r"(?:\d|@\})(?::| : )$")  # these bind only a sum
_SUM_AFTER = re.compile(r"(?::| : )(?:\d|\{@)| \((?![^()]*(?:[A-Za-z]{2}|[=<>≤≥≠]))[^()]*[-+−]")
# A formula is set off from its sentence, so only what is plainly mathematics binds it.
_TAKES_BEFORE = re.compile(
    "(?:{})$".format(
        "|".join(
            (
                r"[*×·⋅÷^√−∓]\s*|[\d)/π¼-¾⅐-⅞]|[\d)□] / ?|[\w)□] ?± ?",
                rf"(?:[\d)□]|{_LETTER}) ?- *|(?:^|[\s(=])-|\d[ntxyz] ?– ?",
                rf"{_FUNCTION} *|\d x |(?:\bd/d[a-z]|\\[dt]?frac\{{d\}}\{{d[a-z]\}}) *",
            )
        )
    )
)
_TAKES_AFTER = re.compile(
    rf"[(°π√]|\s*[×·⋅÷]|\s*[*/]\s*[\d(□]| x \d|[abcnrtxyz]\b| ?\\?{_FUNCTION}(?:\(| [xtθ]\b)"
)
_MINUS = re.compile(  # after a request, the number is no label and the dash is a sign
    r"(?i)(\b(?:solve|expand|simplify|find|evaluate|differentiate|factori[sz]e) \d+ )[-–] $"
)
_FACTOR_BEFORE = re.compile(rf"(?:{_LETTER}|□)$")
_TIGHT_BEFORE = re.compile(r"(?:[\d)□] ?/ ?|[\^√∛])$")  # these take less than a product
_SUFFIX = re.compile(rf"{_POWER}|!(?= [a-z=]|[.,?/])")  # a last ! may end the sentence
_SIGNS = {"times": "×", "cdot": "·", "div": "÷", "pm": "±", "mp": "∓"}


def as_signs(typed: str) -> str:
    """A sign binds the value beside it, even from a formula of its own."""
    typed = re.sub(r"\\([a-z]+)", lambda name: _SIGNS.get(name[1], name[0]), typed)
    return typed.replace("$", "")


def with_minus(before: str) -> str:
    return _MINUS.sub(r"\1− ", before)


def is_joined(before: str, e: Expr, after: str) -> bool:
    """Would a value run into a formula next to its own? $2$${@a@}$ is neither 23 nor 2 - 3."""
    if isinstance(e, tree.Add):
        return bool(re.fullmatch(r"−?\d+ ", before))
    if isinstance(e, tree.Neg):
        return bool(re.search(r"[\d)]$", before))
    if not isinstance(e, Num):
        return False
    follows_number = re.search(r"(?:(?<![\d.,])\d+|\.\d*[1-9]|□)$", before)  # but 0.0 takes digits
    return bool(follows_number or re.match(r"[1-9](?!\d*/)", after))


def is_atom(e: Expr) -> bool:
    return isinstance(e, Num | tree.Sym | tree.Const) or e == exp(1)


def digits_of(e: Expr) -> str:
    if not isinstance(e, Num) or e.places:
        raise InputError(
            f"{e} cannot stand among the digits of a number: work it out inside {{@ @}}"
        )
    return e.text


def in_words(text: str, value: Value) -> str:
    """Plain text with its values in it."""

    def put(slot: re.Match[str]) -> str:
        return words(among_words(text[: slot.start()], value(slot[1]), text[slot.end() :]))

    return VALUE.sub(put, text)


def _check_degrees(e: Expr, after: str) -> None:
    if after.startswith("°") and uses(e, "degrees"):
        raise InputError("this value already has its degree sign: leave one of them out")


def among_words(before: str, e: Expr, after: str) -> tuple[str | Expr, ...]:
    """A value in a sentence, bracketed if the text beside it is mathematics."""
    if re.search(r"\d\.0*$", before) or re.match(r"0(?!\.[\d{])|\.\d|[, ]000\b", after):
        return (digits_of(e),)
    if re.search(r"(?:\d|@\})$", before) or after[:1].isdecimal():
        raise InputError(
            "a value touches a digit or another value: put the product between $ and $"
        )
    if isinstance(e, Num):
        return (e.text,)
    _check_degrees(e, after)
    is_bound = _BINDS_BEFORE.search(before) or _BINDS_AFTER.match(after)
    if isinstance(e, tree.Add):
        is_bound = is_bound or _SUM_BEFORE.search(before) or _SUM_AFTER.match(after)
        is_bound = is_bound or _TAKES_BEFORE.search(before[-40:]) or _TAKES_AFTER.match(after)
    return ("(", e, ")") if is_bound and not is_atom(e) else (e,)


def is_torn(before: str, e: Expr, after: str) -> bool:
    """Would the text beside a formula take only a part of the value at its edge? ${@x+3@}$(x - 1)"""
    _check_degrees(e, after)
    before = before[-40:]
    if _SUFFIX.match(after):
        return not is_atom(e)
    if isinstance(e, tree.Neg):
        return bool(_FACTOR_BEFORE.search(before))
    if isinstance(e, tree.Mul | tree.Div):
        return bool(_TIGHT_BEFORE.search(before))
    is_taken = _TAKES_BEFORE.search(before) or _FACTOR_BEFORE.search(before)
    is_bound = is_taken or _TAKES_AFTER.match(after) or _SUM_AFTER.match(after)
    return isinstance(e, tree.Add) and bool(is_bound)
