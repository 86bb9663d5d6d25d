"""What a student may have meant by an answer that is wrong as it is read."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr, Num, Sym, call
from symbolic.notation.reading import reader

_RESPELLINGS = {
    "the point marks thousands": (r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2"),
    "log is to base 10": (r"\b(?:log|lg)(?=\s*[(\d])", "log_10"),
    "the number before the root is its index": (r"(\d)√\s*(\d+|\([^()]*\))", r"root(\2, \1)"),
    "it is a mixed number": (r"^(\d+)\s*\((\d+/\d+)\)$", r"\1+\2"),
}


def _everywhere(e: Expr, change: Callable[[Expr], Expr]) -> Expr:
    return change(e.map(lambda child: _everywhere(child, change)))


def _in_degrees(e: Expr) -> Expr:
    match e:
        case tree.Call("sin" | "cos" | "tan" as name, (Num() as angle,)):
            return call(name, call("degrees", angle))
    return e


def _real_root(e: Expr) -> Expr:
    match e:
        case tree.Pow(base, tree.Div(Num(power, 0), Num(index, 0))) if index % 2 and index < 100:
            return call("root", base, index) ** power
    return e


def other_meanings(text: str, e: Expr, letters: frozenset[str]) -> Iterator[tuple[str, Expr]]:
    """Each with what it supposes. `letters` are those of the key."""
    found = {
        "the angle is in degrees": _everywhere(e, _in_degrees),
        "a power such as 1/3 is the real root": _everywhere(e, _real_root),
    }
    if "E" not in letters:
        found["E is e"] = tree.substitute(e, {"E": exp(1)})
    if "p" in letters and "q" not in letters:
        found["q is 1 - p"] = tree.substitute(e, {"q": 1 - Sym("p")})
    if isinstance(e, Num) and (spare := min(len(str(e.digits)) - 15, e.places)) > 0:
        digits = (e.digits + 10**spare // 2) // 10**spare
        found["the digits after the 15th are a computer's noise"] = Num(digits, e.places - spare)
    for supposed, (pattern, plain) in _RESPELLINGS.items():
        if re.search(pattern, text):
            with suppress(InputError):
                found[supposed] = reader.expression(re.sub(pattern, plain, text))
    return ((supposed, meant) for supposed, meant in found.items() if meant != e)
