"""An answer as a student types it, and each formula that it may mean."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import Expr, Num
from symbolic.notation.reading import reader
from symbolic.notation.reading.scope import Scope
from symbolic.notation.reading.tokens import NAMES
from symbolic.search.tactics import approximately

MAX_LENGTH = 2000
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"(?:\d{{1,2}}\.?[-/ ]?{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:,? \d{{4}})?"
    r"|\d{4}([-/])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{4}|\d\d/\d\d/\d\d|\d\d?\.\d\d?\.\d\d)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
FUNCTIONS = "arcsin|arccos|arctan|sinh|cosh|tanh|sqrt|cosec|sin|cos|tan|sec|csc|cot|exp|log|ln|pi"
_MEASURE = re.compile(  # plurals that count no things: a number changes with them, or has a unit
    r"\w*(?:ill?ion|thousand|hundred|dozen|hal(?:f|ve)|third|quar?ter|month|met(?:re|er)|lit(?:re|er)"
    r"|gram|gramme|second|byte|watt|joule|newton|volt|cent)s"
    r"|\w*(?:fou?r|fif|five|six|en|eight?|nine?|twel(?:f|ve?)?|tie|hundred|thousand|illion)ths"
    r"|(?:two|three|four|five|sixe|seven|eight|nine|ten|score|lakh|crore|pair|minute|min|sec|hour|week|year|decade|centurie|degree|deg|radian"
    r"|rad|inche|yard|mile|acre|hectare|pound|ounce|ton|tonne|kilo|gallon|pint|dollar|euro|pennie"
    r"|rupee|buck|grand|thou|mil|factorial|root|square|cube|plu|minu|les|perhap|gues|toe|onward|upward|ha|wa)s"
)
_PLURAL = r"[a-z]{3,}(?<!s)s|people|men|women|children|dice|sheep|fish"
_THINGS = re.compile(
    rf"(?<=[\d)!])\s+(?:(?:different|distinct|possible|total)\s+)*({_PLURAL})(?: in (?:all|total))?\.?$",
    re.IGNORECASE,
)
STATED_PRECISION = (
    r"\s*\(?(?:to\s+)?(?<=[\s(])(?P<count>\d+)\s*"
    r"(?P<kind>d\.?\s?p|s\.?\s?f|sig\.? ?figs?|decimal places?)\.?\)?$"
)
_ROUNDED = re.compile(
    r"(?i)(?<![\w.,^/])(?<!\d )(?<![\^e]-)(?P<number>\d*[.,]?\d+)"
    rf"(?=\s*(?:%|[x×*]\s*10\^\S+?)?{STATED_PRECISION})"
)
_SAID = (
    (
        r"^(?:(?:the |final |my )?ans(?:wer)?(?: is\b|\b)\s*:?|there (?:are|is)\b|it(?: i|['’])s\b)\s*",
        "",
    ),
    (r"^the (?:probability|chance|mean|variance|sum|limit|total|value|area) is\s+", ""),
    (r"^(?:about|approx(?:imately)?\.?|roughly|exactly|ca\.)\s*", ""),
    (rf"(?<=[\d%]){STATED_PRECISION}", ""),
    (r"(?<=\d)\s*per ?cent$", "%"),
    (r"^([\d.,]+)\s+(?:out of|in)\s+([\d.,]+)$", r"\1/\2"),
    (r"(?<![\w.,)^·⋅∙*])(0[·⋅∙]|\d+[·⋅∙](?=0\d))(?=\d+(?![\d.·⋅∙]))", lambda x: f"{x[0][:-1]}."),
    (r"(?<![\d.,^/])(\d+)\s+(\d+)\s*/\s*(\d+)(?![\d.,^!])", r"(\1+\2/\3)"),
    (r"(?<![\d.,^/])(\d+)\s*([¼-¾⅐-⅞])", r"(\1+\2)"),
    (r"^(-?[\d.,]+)e\+?(-?\d{1,3})$", r"\1*10^(\2)"),
    (r"(?<=\d)\s+([CP])\s+(?=\d)", r"\1"),
    (r"(?<=\d)\s*n([CP])r\s*(?=\d)", r"\1"),
    (r"(\(\s*\w+\s*);(?=\s*\w+\s*\))", r"\1,"),
    (r"(?<=\+)\s*(?:const(?:ant)?\.?|C_?[01])$", "C"),
    (r"∛\s*([\d.]+|[a-z]|\([^()]*\))", r"root(\1, 3)"),
)
_LABEL = re.compile(r"\(?\d?([a-h])\)\s+(?=[\w(-])")
_UNIT = r"[A-Za-z]{1,2}(?:\^-?\d|[²³23])?(?:\s?/\s?[A-Za-z]{1,2}(?:\^\d|[²³])?)?"
DIVISOR = r"/(\d+|\((?:[^()]|\([^()]*\))*\))"
_SPACED_FRACTION = re.compile(rf"(?<=\S){DIVISOR}\s+(?=[A-Za-z(√π|\\])(?!(?:or|and|mod|choose)\b)")
_SPACED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[ '’\u202f\u2009]\d{3})+(?![\d/])")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_INFIX = re.compile(
    r"(?<![\w.^\\])(?!nCr\s*\(|nPr\s*\()(\d+|[a-z]|\([^()]+\))([CP])(\d+|[a-z]\b|\([^(),]+\))"
)
_BRACKETED = re.compile(r"(.*\S)\s+\((-?[\d.]+(?:/\d+|\s?%)?)\)")
_COMPOUND = re.compile(
    r"-?[\d.,]+\s*(?!pi|ln|lg|[CPeE])[A-Za-z]{1,2}\.?\s*\d[\d./]*"
)  # 3 r 1, 1h30
_LISTING = re.compile(r"[A-Za-z]\w*\s*\($")


class Reading(NamedTuple):
    expr: Expr
    goes_on: bool = False  # digits followed by dots
    if_: str = ""  # what is supposed, where there is another reading


class Decimal(NamedTuple):
    """A number written out in digits, which may have been rounded."""

    value: fmpq
    unit: fmpq  # of its last digit
    digits: int  # the significant ones, as a whole number


def decimal(e: Expr) -> Decimal | None:
    match e:
        case Num(digits, places):
            return Decimal(e.value, fmpq(1, 10**places), digits)
        case tree.Neg(inner) if found := decimal(inner):
            return found._replace(value=-found.value)
        case tree.Mul((Num() as first, tree.Pow(Num(10, 0), exponent))):
            power = integer(exponent)
            if power is not None and abs(power) < 1000 and (found := decimal(first)):
                scale = fmpq(10) ** power
                return Decimal(found.value * scale, found.unit * scale, found.digits)
    return None


def padded(number: str, count: int, kind: str) -> str:
    """0.3 (2 d.p.) claims to be 0.30, which 1/3 is not."""
    whole, point, places = number.partition("," if "," in number else ".")
    digits = places if kind.lower().startswith("d") else (whole + places).lstrip("0")
    zeros = "0" * (min(count, MAX_LENGTH) - len(digits))
    return f"{whole}{point or '.'}{places}{zeros}" if zeros else number


def to_stated_precision(answer: str) -> str:
    """3.30 (2 d.p.) for 3.3 (2 d.p.)."""
    return _ROUNDED.sub(lambda x: padded(x["number"], int(x["count"]), x["kind"]), answer)


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text.strip()))


def _commas(text: str) -> dict[str, str]:
    """The text with no commas in its numbers, under what each spelling supposes."""
    spellings = {"the comma marks thousands": "", "the comma is a decimal point": ""}
    lists: list[bool] = []  # for each open bracket, is it a function's?
    for token in re.finditer(r"\d[\d.]*(?:,\d[\d.]*)+|.", text):
        word = thousands = point = token[0]
        if word in "()":
            is_function = bool(_LISTING.search(text[: token.end()]))
            lists = [*lists, is_function] if word == "(" else lists[:-1]
        elif len(word) > 1 and not any(lists[-1:]):
            if re.fullmatch(r"(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+", word):
                thousands = point = word.replace(".", "").replace(",", ".")
            if _THOUSANDS.fullmatch(word):
                thousands = word.replace(",", "")
                point = thousands if point == word or "/" in text else point
        for name, piece in zip(spellings, (thousands, point), strict=True):
            spellings[name] += piece
    return spellings if len(set(spellings.values())) > 1 else {"": spellings.popitem()[1]}


def _spaced(word: str, letters: frozenset[str]) -> str:
    """Students run letters and functions together: npq, xsinx."""
    pieces = re.findall(f"{FUNCTIONS}|.", word)
    is_product = word not in NAMES and all(len(x) > 1 or x in letters or x == "e" for x in pieces)
    return " ".join(pieces) if is_product and letters else word


def _read(text: str, scope: Scope) -> Expr:
    """A percentage is a decimal, which may have been rounded; a fraction over 100 is not."""
    e = reader.expression(text.rstrip(".;"), scope)
    size = e.arg if isinstance(e, tree.Neg) else e
    if text.endswith("%") and isinstance(size, tree.Div) and isinstance(size.top, Num):
        return tree.swapped(e, size, Num(size.top.digits, size.top.places + 2))
    return e


def _dotted(text: str) -> Iterator[Reading]:
    """0.666… may repeat for ever, or just go on."""
    found = re.fullmatch(r"(-?)(\d*)\.(\d+)(?:…|\.{2,})\s*(%?)", text)
    if found is None:
        return
    sign, whole, digits, percent = found.groups()
    if repeats := re.fullmatch(r"(\d*?)(\d+?)\2+", digits * 2 if len(digits) == 1 else digits):
        exact = reader.read(rf"{sign}{whole or 0}.{repeats[1]}\overline{{{repeats[2]}}}")
        yield Reading(exact / 100 if percent else exact)
    yield Reading(_read(f"{sign}{whole}.{digits}{percent}", Scope()), goes_on=True)


def _restated(text: str, scope: Scope) -> list[Reading]:
    """5/36 (0.139) may be one value twice. 0.5 (0.5), spelled alike, is a product."""
    found = _BRACKETED.fullmatch(text)
    if found is None or found[1].strip("()") == found[2]:
        return []
    try:
        first, second = _read(found[1], scope), _read(found[2], scope)
    except InputError:
        return []
    if first.free:
        return []
    a, b = approximately(first), approximately(second)
    if a is None or b is None or not math.isclose(a, b, rel_tol=0.05):
        return []
    return [
        Reading(first, if_="the brackets only repeat the value"),
        Reading(first * second, if_="the brackets are a factor"),
    ]


def _without_things(text: str, letters: frozenset[str]) -> str:
    """168 committees is 168."""
    found = _THINGS.search(text)
    if found is None:
        return text
    word = found[1].lower()
    if _MEASURE.fullmatch(word) or word in NAMES or _spaced(word, letters) != word:
        return text
    return text[: found.start()]


def _has_unit(text: str, letters: frozenset[str]) -> bool:
    gap = r"\s+" if letters else r"\s*"
    found = re.search(rf"(?:(?:[\d)π!]|pi){gap}({_UNIT})|^([A-Za-z]{{2}}|[nN]/[aA]))\.?$", text)
    if found is None:
        return False
    word = found[1] or found[2]
    is_known = set(re.findall("[A-Za-z]", re.sub("pi|oo|ln", "", word))) <= letters | {"e"}
    return not is_known and not re.match(r"[CP]\d", word)


def _plain(side: str, letters: frozenset[str]) -> str:
    """Without the words round it, and in the spelling that the reader knows."""
    text = _SPACED.sub(lambda number: re.sub(r"\D", "", number[0]), side.replace("−", "-"))
    text = re.sub(rf"(?i)(?<![a-z\\])({FUNCTIONS})(?![a-z])", lambda name: name[0].lower(), text)
    if (label := _LABEL.match(text)) and label[1] not in letters | {"e"}:
        text = text[label.end() :]
    text = _without_things(text, letters)
    if "E" not in letters and re.fullmatch(r"-?[\d.,]+\s*E\s*[-+]?\s*\d{1,3}", text):
        text = "".join(text.split())  # 2.5 E-3, as a calculator shows it
    for pattern, spelling in _SAID:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    if "x" not in letters and "X" not in letters:
        text = re.sub(r"(?<=[\d)!%])\s*[xX]\s*(?=[\d(.])", "*", text)
    if not any(name[0] in "CP" for name in letters):
        text = _INFIX.sub(r"(\2(\1,\3))", text)
    text = re.sub(r"(?<![\\A-Za-z])[A-Za-z]{3,}", lambda word: _spaced(word[0], letters), text)
    if not letters:
        text = re.sub(r"(?<=\d)[cp](?=\d)", lambda letter: letter[0].upper(), text)
    return text


def readings(side: str, scope: Scope, letters: frozenset[str]) -> list[Reading]:
    """`letters` are those of the key. Raises InputError if there is no reading."""
    text = _plain(side, letters)
    if re.search(r"(?i)(?<![a-z])or(?![a-z])", text):
        raise InputError("it may give more than one answer")
    if _has_unit(text, letters):
        raise InputError("it has a word or a unit")
    if not letters and _COMPOUND.fullmatch(text):
        raise InputError("a letter between its numbers may be a unit, or mark a remainder")
    if re.search(r"^(?:\+ ?-|- ?\+)| \+- ", text):
        raise InputError("it has both signs")
    if restated := _restated(text, scope):
        return restated
    text = _SPACED_FRACTION.sub(r"/\1*", text)  # 1/2 x, as books print it
    found = []
    for supposed, spelling in _commas(text).items():
        dotted = list(_dotted(spelling))
        found += [r._replace(if_=supposed) for r in dotted] or [
            Reading(_read(spelling, scope), if_=supposed)
        ]
    for name in sorted(frozenset[str]().union(*(each.expr.free for each in found)) - letters):
        if "_" in name or name in ("C", "P") and re.search(r"[\w)][CP][\w(]", text):
            raise InputError(f"what is {name.replace('_', '')}? Write * or ^ or C(n, k)")
    return found


def with_plain_signs(text: str) -> str:
    return text.translate(str.maketrans("⩽⩾≦≧＝＜＞", "≤≥≤≥=<>"))
