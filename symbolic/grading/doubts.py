"""What a student may have meant by an answer that is wrong as it is read."""

import datetime
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr, Num, Sym, call
from symbolic.grading import brackets
from symbolic.grading.typed import DIVISOR, STATED_PRECISION, decimal, readings
from symbolic.notation.reading import labels, reader
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.scope import Scope

# A date that is then formatted as text shows its count of days.
_EPOCH, _SERIALS = datetime.date(1899, 12, 30), range(43_831, 54_789)  # 2020 to 2049
REAL_ROOT = "a power such as 1/3 is the real root"
COMMON_LOG = (r"\b(?:log|lg)(?![_a-z])", "log_10 ")
DECIMAL_COMMA = (r"(?<=\d),(?=\d)", ".")
EXCLAIMED = (r"(?<=[^\s!])\s*!+\s*$", "")
BOTH_SIGNS = (r"\+/?-|\\pm(?![a-z])", "±")
WHOLE_DIVISOR = (r"(?:÷|\\div| / ) ?([-−]?[\w.]+/[\w.]+)", r"/(\1)")
SCALED_DIVISOR = (r"(?:÷|\\div) ?([\d.]+ ?[×*x] ?10(?:\^[-−]?\d+|[⁻⁰¹²³⁴-⁹]+))", r"/(\1)")
_HYPHENED = (r"^(\d+)-(\d+/\d+)$", r"\1+\2")
_REPEATED = (r"^[(\[{]?(.+?)(?:(?:,\s*|\s+(?=[-−]))\1)+[)\]}]?$", r"\1")
_EVENS = (r"^50 ?%? ?[-–−/] ?50 ?%?$", "1/2")
UNIT_SIGN = (rf"(?i)(?<=\d)\s*(?:[%°]|per ?cent)(?=\.?$|{STATED_PRECISION})", "")
_RESPELLINGS = {
    "the whole fraction is the divisor": WHOLE_DIVISOR,
    "the power of ten is part of the divisor": SCALED_DIVISOR,
    "the point marks thousands": (r"^([1-9]\d{0,2})\.(\d{3})$", r"\1\2"),
    "log is to base 10": COMMON_LOG,
    "the number after log is its base": (r"\blog ?(\d+)(?:\s+|(?=[a-z(]))", r"log_\1 "),
    "the base of the logarithm comes first": (r"\blog\((\w+), ?([^(),]+)\)", r"log(\2, \1)"),
    "the last fraction is a factor": (r"([A-Za-z√)]\s*\d+)\s+(?=\d+/\d)", r"\1*"),
    "it lists a repeated root": _REPEATED,
    "it means an even chance": _EVENS,
    "it is a binomial coefficient": (r"^\((\d+),\s*(\d+)\)$", r"binomial(\1, \2)"),
    "the number in brackets is a label": (r"^\(\d\d?\)\s+", ""),
    "the power of e is the whole fraction": (r"e\^([-−]?[\w^]+/\w+)", r"e^(\1)"),
    "the letter l or I is a one": (r"\b[lI](?=[/.]\d)", "1"),
    "the number before the root is its index": (r"\^?(\d)\^?√\s*(\d+|\([^()]*\))", r"root(\2, \1)"),
    "it is a mixed number": (r"^(\d+)\s*\((\d+/\d+)\)$", r"\1+\2"),
    "the hyphen joins a mixed number": _HYPHENED,
    "the point or comma joins a mixed number": (r"^(-?)(\d+)[.,](\d+/\d+)$", r"\1(\2+\3)"),
    "a point stands for times": (
        r"(?<![\d.])([1-9]\d*)\.(?=[1-9][\d.]*[\^!/²³ⁿ])",  # 2.5 alone is never 10
        r"\1*",
    ),
    "the sign × is the letter x": (r"×(?!\s*\d)", "x"),
    "the letter χ is x": ("χ", "x"),
    "e is Euler's number": (r"(?<=\d) ?[eE](?= ?[+-] ?\d)", "*e"),
    "E is a calculator's power of ten": (
        r"(?<=\d)\s*(?:[x×*]\s*(?:10\s*)?)?[eE]\s*\+?\s*([-−]?)\s*(\d{1,3})$",
        r"*10^(\1\2)",
    ),
    "e is Euler's number, with a power": (r"(?<=\d)e(-?\d+)", r"*e^(\1)"),
    "the raised point is a decimal point": (r"(?<=\d)[·⋅∙](?=\d)", "."),
    "the digits in brackets repeat": (r"^(-?\d+)[.,](\d*)\((\d+)\)$", r"\1.\2\\overline{\3}"),
    "the next factor is under the line": (rf"{DIVISOR}\s+([A-Za-z(√π]\S*)", r"/(\1 \2)"),
    "all that follows is under the line": (
        rf"{DIVISOR}\s+([A-Za-z(√π].*?)(?= [+-] |$)",
        r"/(\1 \2)",
    ),
    "the root covers the next factor": (r"(?:√|sqrt ?)(\d+ ?(?:[a-zπ]|pi))\b", r"sqrt(\1)"),
    "the root covers only the number": (r"(?i)sqrt ?([\d.]+) ?(?=[a-zπ])", r"sqrt(\1) "),
    "the power is of a mixed number": (
        r"(?<![\d.^])(\d+)\s*(\\[dt]?frac(?:\{\d+\}|\d){2})(?=\^)",
        r"(\1+\2)",
    ),
    "the power is of the whole function": (r"(sin|cos|tan|ln) ?([a-z])(\^\d|[²³])", r"(\1(\2))\3"),
    "the sign at its end is only a unit": UNIT_SIGN,
    "the whole fraction is the exponent": (r"\^(-?\d+/\d+)", r"^(\1)"),
    "the power of ten has lost its ^": (r"([x×*] ?10)([-−]?\d+)$", r"\1^\2"),
    "the power of e has lost its ^": (r"e([-−]?(?:\d+[xt]?|[xt]))(?![a-z])", r"e^(\1)"),
    "the power of the function has lost its ^": (
        r"(sin|cos|tan|sec|csc|cot)([23]) ?(?=[a-zθ(])",
        r"\1^\2 ",
    ),
    "the number after the bracket is a power": (r"\)(\d+)(?![\d.^])", r")^(\1)"),
    "the ! is an exclamation mark": EXCLAIMED,
    "the exponent takes in the letter": (r"\^(-?\d+[a-z])(?![a-z^])", r"^(\1)"),
    "the raised 0 is a degree sign": (r"(?<=\d\d)(?:\^0|⁰)(?![\d.])", "°"),
    "the raised 0 is only a unit": (r"(?<=\d\d)(?:\^0|⁰)$", ""),
    "In or 1n is ln": (r"\b[I1]n ?(?=[a-z(|\d])", "ln "),
    "the letter O is a zero": (r"\b[Oo](?=\.\d)|(?<=\d)O", "0"),
}

# In working, a usual slip gives the same text: a sign for the hyphen, or 0.35% for 0.35.
_OF_ANSWERS_ONLY = (_HYPHENED, _REPEATED, _EVENS, UNIT_SIGN)
_BETWEEN_SIDES = re.compile(r"(\s*(?:[=<>≤≥≠≈;]|, |\bor\b|\band\b)\s*)")
# Where a letter is given its value, a % or that same letter may be the unit: h = 2h.
_OWN_UNIT = re.compile(r"^(([A-Za-z]) ?[=≈] ?[-−]?[\d.]+) ?(?:%|\2)$")
DEGREE_SIGN = (r"\s*(?:°|\^\{?\\circ\}?)", "")


def _by_side(line: str, pattern: str, plain: str) -> str:
    return "".join(re.sub(pattern, plain, part) for part in _BETWEEN_SIDES.split(line))


def respellings(line: str) -> list[str]:
    """What else a line of working may mean, as an answer may."""
    rules = (rule for rule in _RESPELLINGS.values() if rule not in _OF_ANSWERS_ONLY)
    found = [_by_side(line, *rule) for rule in (*rules, DEGREE_SIGN)]
    return [each for each in dict.fromkeys((*found, _OWN_UNIT.sub(r"\1", line))) if each != line]


def _everywhere(e: Expr, change: Callable[[Expr], Expr]) -> Expr:
    return change(e.map(lambda child: _everywhere(child, change)))


def _in_degrees(e: Expr) -> Expr:
    match e:
        case tree.Call("sin" | "cos" | "tan" as name, (Num() as angle,)):
            return call(name, call("degrees", angle))
    return e


def in_degrees(e: Expr) -> Expr:
    return _everywhere(e, _in_degrees)


def _real_root(e: Expr) -> Expr:
    if not isinstance(e, tree.Pow) or isinstance(e.base, Num):
        return e
    power = rational(e.exponent)
    if power is None or power.q % 2 == 0 or not 1 < power.q < 100:
        return e
    root = call("root", e.base, int(power.q))
    return root if power.p == 1 else root ** int(power.p)


def with_real_roots(e: Expr) -> Expr:
    """x^(2/3) as the square of a cube root, which a negative x has too."""
    return _everywhere(e, _real_root)


def other_meanings(
    text: str, e: Expr, scope: Scope, letters: frozenset[str]
) -> Iterator[tuple[str, Expr]]:
    """Each with what it supposes. `letters` are those of the key."""
    found = {
        "the angle is in degrees": in_degrees(e),
        REAL_ROOT: with_real_roots(e),
    }
    if (angle := decimal(e)) and abs(angle.value) >= 10 and not letters:
        found["it is in degrees"] = call("degrees", e)
    if tree.PI in e.walk() and not letters:
        found["it is in radians"] = e * 180 / tree.PI
    if "E" not in letters:
        found["E is e"] = tree.substitute(e, {"E": exp(1)})
    capitals = {name: Sym(name.lower()) for name in e.free - letters if name.lower() in letters}
    found["its capitals stand for small letters"] = tree.substitute(e, capitals)  # as phones type
    if "p" in letters and "q" not in letters:
        found["q is 1 - p"] = tree.substitute(e, {"q": 1 - Sym("p")})
    if isinstance(e, Num) and (spare := min(len(str(e.digits)) - 15, e.places)) > 0:
        digits = (e.digits + 10**spare // 2) // 10**spare
        found["the digits after the 15th are a computer's noise"] = Num(digits, e.places - spare)
    if isinstance(e, Num) and not e.places and e.digits in _SERIALS:
        date = _EPOCH + datetime.timedelta(days=e.digits)
        for top, bottom in ((date.day, date.month), (date.month, date.day)):
            found[f"a spreadsheet made a date of {top}/{bottom}"] = Num(top) / Num(bottom)
    for supposed, (pattern, plain) in _RESPELLINGS.items():
        if re.search(pattern, text):
            with suppress(InputError):
                found[supposed] = readings(re.sub(pattern, plain, text), scope, letters)[0].expr
    if (bare := labels.unlabelled(text)) != text:
        with suppress(InputError):
            meant = readings(bare, scope, letters)[0].expr
            if meant not in found.values():
                found["the bracket at its edge is a label"] = meant
    with suppress(InputError):
        for convention, rival in reader.rivals(text, scope=scope).items():
            if convention is not Convention.SUM_EXPONENT:  # 2^n-1 is an everyday formula
                found.setdefault(convention.supposition, rival)
    for spelling in brackets.spellings(text):
        with suppress(InputError):
            found[f"it means {spelling}"] = readings(spelling, scope, letters)[0].expr
    return ((supposed, meant) for supposed, meant in found.items() if meant != e)
