"""Signs that a whole problem or claim, which could be read, is not the one that was meant.

A side of an equation in notes, or a student's answer, has something to be compared with. A problem
has not, so it is asked about wherever the text itself speaks for another reading.
"""

import ast
import re
from collections.abc import Callable, Iterator, Mapping

from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import Call, Div, Expr, Neg, Num, Pow, Sym
from symbolic.notation.reading import labels
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.ellipsis import seem_different
from symbolic.notation.reading.slips import imaginary

_COUNTS = "write C(n, k) for selections, ff(n, k) for arrangements, or n!"
_NUMBERED = re.compile(r"([A-Za-z]+)_(\d{1,9}|[mn])")
_LOOKALIKES = {  # in each, the letter is group 1
    r"(?:(?<![A-Za-z])[nmN]|\))\s?([CP])_?\d": f"is this a count? Then {_COUNTS}",
    r"(?<![\w^])\d+([nmk])[CP][a-z]\b": "is the number a factor, or part of the top? Write C(2n, n) or 2*C(n, n)",
    r"(?<![A-Za-z\\])(?:s|c|c?t)(h)(?:\^\{?\d\}?|²)?(?:\s|\\[,; ])+\w": (
        "is this a hyperbolic function? Write sinh, cosh or tanh, or * for a product"
    ),
    r"\d([oO])(?![A-Za-z_])": "is this letter a zero or a degree sign? Write 0 or °, or * for a product",
    r"(?:°|\\circ\}?)\s?([CF])\b": "units are not read: give each side in one unit, and leave it out",
    r"=\s*\d+ ?([rR]) ?\d+\s*$": "is this a remainder? Write 7 = 2*3 + 1",
    r"^[^A-Za-z]*\.\d+(r)\b[^A-Za-z]*$": "does this decimal recur? Write 0.\\overline{3}, or * for a product",
}
_NUMERALS = {
    r"\b(?:ln\s*\(\d+|log\s*\([01]),(?!10\))\d+\)": "is this comma a decimal point? Write 2.5, or log(x, b) for a base",
    r"(?i)\b(?:max|min)\s*\((?=[^()]*, )[^()]*\d,\d": (
        "is a comma a decimal point here? Write 2.5, or a space after each comma"
    ),
    r"\blog(?:2|10)[a-z]\b": "is the number the base of the logarithm? Write log(x, 2) or log(2x)",
    r"\d\^\d+\.\d+\^": "is this point a product? Write *, or put the exponent in brackets",
    r"\d[¼-¾⅐-⅞]\s*[\^²³]": "is the power of the whole mixed number? Write (2 + 1/2)^2 or 2*(1/2)^2",
    r"\^inf(?![A-Za-z])": "is inf infinity? Write \\infty, or for a product write i n f",
    r"\^(?:[Ii]nfty|[Ii]nfinity|Inf)\b|\\(?:int|sum|prod).*\^oo\b": "is this limit infinity? Write \\infty",
    r"\d[³⁴⁵]√": "a power, or the index of the root? Write root(x, 3), or * before √",
    r"\s\+-\s|(?:^|[=(,])\s*\+-|\+-\s*(?:\\?sqrt|√)": (
        "is +- the sign ±? Then state each value on its own; if not, leave out the +"
    ),
    r"(?:, |\\to ?|-> ?|\^\{)[-+]?00(?![\w.])": "is 00 infinity? Write oo or \\infty, or one 0",
}


def _stem(name: str) -> str:
    return name.partition("_")[0]


def _is_count(e: Expr) -> bool:
    """A_5^2 and V_n^k count arrangements."""
    match e:
        case Pow(Sym(name), k) if (found := _NUMBERED.fullmatch(name)) and found[1] in ("A", "V"):
            return not found[2].isdigit() or (integer(k) or 0) <= int(found[2])
    return False


def _counts(e: Expr, loose: frozenset[str]) -> Iterator[str]:
    """An index may be a part of a book's sign for a number, as in P_5 = 120 or 5c2 = 10."""
    numbered = sorted(name for name in loose if _NUMBERED.fullmatch(name))
    if not numbered or e.has(tree.Binder):
        return
    advice = f'if it is a count, {_COUNTS}; for a letter assume "{numbered[0]} real"'
    powers = [each for each in e.walk() if _is_count(each)]
    whole = e.args[0] if isinstance(e, tree.Head) and e.name == "solve" else e
    if powers and tree.replaced(whole, dict.fromkeys(powers, tree.ONE)).free.isdisjoint(numbered):
        yield f"{powers[0].children[0]} has two indices, or a power: {advice}"
    if not isinstance(e, tree.Rel) or e.ops != ("=",) or e.free != set(numbered):
        return
    stems = set(map(_stem, numbered))
    is_value = not all(side.free for side in e.sides) and stems.isdisjoint("xyz")
    if (is_value or stems <= set("ACPV")) and seem_different(*e.sides):
        yield f"nothing is known of {numbered[0]}: {advice}"


def _lost_powers(text: str, e: Expr, loose: frozenset[str]) -> Iterator[str]:
    """a2 and b2, with no other numbered a or b, are squares that were pasted."""
    numbered = sorted(name for name in e.free if "_" in name)
    is_pasted = (re.fullmatch("[a-z]_[2-9]", x) and x.replace("_", "") in text for x in numbered)
    is_sequence = len(set(map(_stem, numbered))) < len(numbered)
    if numbered and all(is_pasted) and not is_sequence and loose.issuperset(numbered):
        stem, _, index = numbered[0].partition("_")
        yield f"write {stem}^{index}, {stem}*{index} or {numbered[0]}: this may be any"


def of_letters(text: str, e: Expr, declared: frozenset[str]) -> Iterator[str]:
    """Letters that were most likely typed as something else."""
    loose = e.free - declared
    stems = set(map(_stem, loose))
    for pattern, cause in _LOOKALIKES.items():
        if any(found[1] in stems for found in re.finditer(pattern, text)):
            yield cause
    yield from _counts(e, loose)
    yield from _lost_powers(text, e, loose)
    if loose == e.free == {"i"} and _is_product_of_sums(e):
        yield imaginary("i")


def _is_product_of_sums(e: Expr) -> bool:
    """As (2 + 3i)(2 - 3i) is."""
    is_algebra = not e.has(tree.Rel, tree.Binder, tree.Head, Call, tree.Term)
    has_brackets = any(x.has(tree.Add) for x in e.walk() if isinstance(x, Pow | Div | tree.Mul))
    return is_algebra and has_brackets


def of_numerals(text: str) -> Iterator[str]:
    return (cause for pattern, cause in _NUMERALS.items() if re.search(pattern, text))


def _new(rival: Expr, e: Expr) -> list[Expr]:
    old = set(e.walk())
    return [each for each in rival.walk() if each not in old]


def _calls(parts: list[Expr], name: str) -> list[Call]:
    return [each for each in parts if isinstance(each, Call) and each.name == name]


def _in_degrees(text: str, e: Expr, rival: Expr) -> bool:
    """sin 1 and sin 2 are in radians, but hardly sin 30 or sin(-22.5). An idle 0 says radians."""
    for each in _calls(_new(rival, e), "degrees"):
        angle = rational(each.args[0], terms=0)
        has_idle_zero = any(x.places and x.digits % 10 == 0 for x in each.find(Num))
        if angle is not None and 10 <= abs(angle) <= 720 and not has_idle_zero:
            return True
    return False


def _is_root(text: str, e: Expr, rival: Expr) -> bool:
    """4^1/2 has an idle power as it is read, and 8^2/3 comes out whole as a root."""
    for each in _new(rival, e):
        match each:
            case Pow(base, Div(Num(top, 0) | Neg(Num(top, 0)), Num(index, 0)) as power):
                is_exact = base != tree.ONE and _has_root(base, index)
                if index > 1 and integer(power) is None and (top == 1 or is_exact):
                    return True
            case Call("exp", (Div(Num(1, 0) | Neg(Num(1, 0)), Num()),)):
                return True
    return False


def _has_root(e: Expr, index: int) -> bool:
    value = rational(e, terms=0)
    if value is None or not 1 < index < 100:
        return False
    return all(abs(x).root(index) ** index == abs(x) for x in (value.p, value.q))


def _is_exact_root(text: str, e: Expr, rival: Expr) -> bool:
    roots = (each.args for each in _calls(_new(rival, e), "root"))
    return any(_has_root(x, integer(index) or 0) for x, index in roots)


def _is_square(text: str, e: Expr, rival: Expr) -> bool:
    """√3/2 and √2/2 are familiar numbers, but √4/9 is not."""
    radicands = (each.args[0] for each in _calls(_new(rival, e), "sqrt"))
    return any(all(_has_root(part, 2) for part in x.children) for x in radicands)


def _is_whole_log(text: str, e: Expr, rival: Expr) -> bool:
    """log(2, 8) comes out whole with its base first."""
    for each in _calls(_new(rival, e), "log"):
        match each.args:
            case Num(x, 0), Num(base, 0) if 1 < base < x < 10**18:
                if any(base**n == x for n in range(60)):
                    return True
    return False


def _is_decimal_lg(text: str, e: Expr, rival: Expr) -> bool:
    """In most schools lg has base 10. Only a power of 2 speaks for base 2."""
    logs = (each.args for each in _calls(_new(e, rival), "log") if each.args[1:] == (tree.TWO,))
    values = (x.value for x, _ in logs if isinstance(x, Num))
    return any(n & (n - 1) for x in values for n in (int(x.p), int(x.q)))


def _is_idle_bracket(text: str, e: Expr, rival: Expr) -> bool:
    """Round one number or letter, square brackets group nothing."""
    inside = (each.args[0] for each in _calls(_new(rival, e), "floor"))
    lone = (x.arg if isinstance(x, Neg) else x for x in inside)
    is_lone = any(
        isinstance(x, Sym | tree.Const) or (isinstance(x, Num) and x.places) for x in lone
    )
    return is_lone and not e.has(tree.Derivative)


# Nobody multiplies on from a factor 0, or starts two factors with a power 0: 0·6^2·0·4, 2^0·5.
_RAISED_DECIMAL = r"(?<![\d.^])0·[1-9]\d*(?:\^\d+)?\s*[·×]|^[\s\d]+\^0·\d+\s*$"
_RAISED_PRODUCT = "|".join(
    (
        r"(?:·\d+/\d.*){2}",  # values with their chances
        r"[1-9]·(\d+)\^.*·\1\^|·10\^|·100\b.*·10\b",  # digits in their places
        r"\^\d+·",  # prime factors
    )
)


def _is_raised_point(text: str, e: Expr, rival: Expr) -> bool:
    """0·5 is a decimal, unless the formula shows that its dots are products."""
    if re.search(_RAISED_DECIMAL, text) and "/" not in text:
        return True
    is_product = re.search(_RAISED_PRODUCT, text)
    return not is_product and bool(re.search(r"(?<![\d.])0·\d+(?![\d.])|·0\d|×", text))


def _typed(pattern: str) -> Callable[[str, Expr, Expr], bool]:
    return lambda text, e, rival: bool(re.search(pattern, text))


_Evidence = Callable[[str, Expr, Expr], bool]
# What speaks for each convention, and how to write the usual reading so that nothing does.
_EVIDENCE: dict[Convention, tuple[_Evidence, str]] = {
    Convention.DEGREES: (_in_degrees, "30.0 or 22.50 for radians"),
    Convention.BASE_10: (_is_decimal_lg, "log(x, 2)"),
    Convention.BASE_FIRST: (_is_whole_log, "log_8(2) for base 8"),
    Convention.INDEX_FIRST: (_is_exact_root, "3^(1/8)"),
    Convention.LONG_EXPONENT: (_is_root, "(x^3)/2"),
    Convention.LONG_RADICAND: (_is_square, "sqrt(4)/9"),
    Convention.FLOOR: (_is_idle_bracket, "round brackets"),
    Convention.STANDARD_FORM: (
        _typed(r"10\s*(?:\^|\*\*|[⁰¹²³⁴-⁹⁻]).*(?:[/÷]|\\div)"),
        "(a/b)*10^2",
    ),
    Convention.LONG_ARGUMENT: (_typed(r"√\d+[a-z]"), "√2*x"),
    Convention.SHORT_RADICAND: (_typed(r"sqrt ?\d"), "sqrt(2x)"),
    Convention.LOST_POWER: (_typed(r"[-+−][^()]*\)[2-9](?![\w.])"), "the number first"),
    Convention.THOUSANDS: (_typed(r"(?<![\d.])[1-9]\d{0,2}\.\d00(?!\d)"), "1.5 for 1.500"),
    Convention.DECIMAL_POINT: (_is_raised_point, "* for the dot"),
    Convention.RECURRING: (_typed(r"^\s*\d+\.\d+\(\d+\)\s*$"), "0.1*6"),
    Convention.BRACKETED_PART: (_typed(r"^\s*\d+ ?\(\d+/\d+\)\s*$"), "2*(1/2)"),
}
_MENDS = {  # where the convention's own mend is for both readings
    Convention.DEGREES: "write 30° or 30^\\circ",
    Convention.BASE_10: "write log(x, 10)",
    Convention.DECIMAL_POINT: "write 2.5",
    Convention.LOST_POWER: "write ^ before it",
    Convention.RECURRING: "write 0.1\\overline{6}",
}


def of_conventions(text: str, e: Expr, rivals: Mapping[Convention, Expr]) -> Iterator[str]:
    for convention, (speaks_for, usual) in _EVIDENCE.items():
        if convention in rivals and speaks_for(text, e, rivals[convention]):
            mend = _MENDS.get(convention, convention.mend)
            yield f"if {convention.supposition}, {mend}; if not, write {usual}"


# A sound formula may be typed so too, so these are only warned of.
_IDLE_POINT = (  # a factor 1, a power 0 or 1, or a product where one number is expected
    r"(?<![\d.])1·\d|\^-?0·\d|(?:√|sqrt ?[({]?|ln ?\(?)\d+·\d+(?![\d^])|\d·\d+ ?%|\b3·14"
)
_BRACED_POWER = r"\\(?:ln|log|lg|(?:arc)?(?:sin|cos|tan)|sec|csc|cot)(?:_\w|_\{\w+\}|\^\{-1\})?\s*\{[\w. \\]+\}\^"
_MIXED = (
    r"\d [¼-¾⅐-⅞]\s*[\^²³]|(?<![\^_\d])\d+\\[dt]?frac(?:\d\d|\{\d+\}\{\d+\})\^|[√∛]\d+ ?[¼-¾⅐-⅞]"
)


def suspicions(
    text: str, rivals: Mapping[Convention, Expr], declared: frozenset[str]
) -> Iterator[str]:
    if labels.seems_labelled(text, declared):
        yield labels.CAUSE
    if Convention.POWER_INSIDE in rivals and re.search(_BRACED_POWER, text):
        yield "braces do not print, so is the power inside the function? Write \\ln(x^2) or (\\ln x)^2"
    is_lone = text.count("·") == 1
    if Convention.DECIMAL_POINT in rivals and is_lone and re.search(_IDLE_POINT, text):
        yield "the raised dot is read as a product: for a decimal write 2.5, or else * for the dot"
    if re.search(_MIXED, text):
        yield "a number before a fraction is read as a factor: for a mixed number write (2 + 1/2)"


def is_code(text: str) -> bool:
    """Is it a formula as a program writes it, with every bracket and operator? It is never run."""
    try:
        nodes = list(ast.walk(ast.parse(text.strip(), mode="eval")))
    except (SyntaxError, ValueError, RecursionError):
        return False
    calls = (each.func for each in nodes if isinstance(each, ast.Call))
    is_foreign = any(isinstance(each, ast.List | ast.keyword) for each in nodes)
    return all(isinstance(each, ast.Name) for each in calls) and not is_foreign
