"""Read one side of a relation whole. What algebra cannot hold, such as P(rain), becomes one unknown."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import FUNCTIONS
from symbolic.expr.tree import Expr, Head, Rel, Sym, Words
from symbolic.notation.reading.reader import parse
from symbolic.notation.reading.scope import Definition, Scope

INDEXED = "\u2064"  # invisible; it starts the name of an unknown that depends on an index
_FONT = r"\\(?:text(?:rm|sf|it|bf|normal|up)?|math(?:rm|bb|bf|sf|it|cal|op)|operatorname|mbox)"
_SIZE = r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])"
_HEAD = re.compile(
    rf"(?:{_FONT}\s*\{{\s*(?P<styled>Pr?(?:ob)?|E|V(?:ar)?|var|Cov|cov|SD)\s*\}}|\\(?P<command>Pr)|(?<![A-Z\\])(?<![a-z]{{2}})(?P<plain>Pr?|E|Var|Cov|SD))"
    rf"(?:\s|\\[,!])*(?:{_SIZE}\s*)?(?=[(\[]|\\\{{)"
)
_NAMES = {"pr": "P", "prob": "P", "v": "Var", "sd": "SD"}
_NAMED = re.compile(rf"{_FONT}\s*\{{\s*([A-Za-z]+)\s*\}}(?=\s*(?:{_SIZE})?\()")
_DECORATED = re.compile(
    r"\\(?:hat|bar|tilde|widehat|overline)\s*(?=\{?\s*\\?[A-Za-z])|\\Delta\s+(?=[a-z](?![a-z]))"
)
_SUBSCRIPTED = re.compile(
    r"(?:(?<![a-zA-Z\\])[A-Za-z]|\\(?!sum|prod|int|lim|log|max|min|[bB]ig|right|sup|inf)[a-zA-Z]+)\s*_\s*"
)
_TEXT = re.compile(r"\\(?:text(?:rm|sf|it|bf|normal)?|mbox)\s*(?=\{)")
_UNIT = re.compile(
    rf"(?<=[\d}})])(?:\s|\\[,;: ]|~)*(?:{_FONT})\s*\{{[ ~\\,]*[A-Za-z/ .]{{1,20}}\}}(?:\^\{{?\d\}}?)?$"
)
_MIXED = re.compile(r"(?<![\d.^_])(\d+)\s*(\\[dt]?frac\s*(?:\{\d+\}|\d)\s*(?:\{\d+\}|\d))")
_OVERLINE = re.compile(
    r"\\(?:overline|bar)\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([A-Z]))(?!\s*(?:[<>=+-]|\\[lg]e))"
)
# Some books write E(X - m)^2 for the mean of the square.
_MEAN_OF_POWER = re.compile(
    r"(E\}?)\s*((?:\\left)?\((?=[^()]*[-+])(?:[^()]|\([^()]*\))*\)\s*\^\s*(?:\w|\{\w+\}))"
)
_UPRIGHT = re.compile(r"\\(?:mathrm|operatorname)\s*\{([A-Za-z]+)\}")
_UNKNOWN_FUNCTION = re.compile(r"([A-Za-z]\w*)'*\(\.\.\.\) is not a known function")


class Context(NamedTuple):
    """What the names of a side mean. It is hashable, so that readings can be remembered."""

    declared: frozenset[str] = frozenset()
    functions: tuple[tuple[str, Definition], ...] = ()
    random: frozenset[str] = frozenset()  # the letters whose distributions are known


class Read(NamedTuple):
    forms: tuple[Expr, ...]  # more than one if the side is ambiguous
    doubt: str = ""
    earlier: Expr | None = None  # what f(x) meant until this relation defined it afresh


def _group(text: str, at: int) -> int:
    """The end of the bracketed group, or of the one token, that starts here."""
    if not re.match(r"[(\[{]|\\\{", text[at:]):
        return at + len(next(iter(re.findall(r"\\[a-zA-Z]+|.", text[at : at + 20])), ""))
    depth = 0
    for mark in re.finditer(r"[(\[{]|[)\]}]", text[at:]):
        depth += 1 if mark[0] in "([{" else -1
        if not depth:
            return at + mark.end()
    raise InputError("a bracket is never closed")


def _complement(match: re.Match[str]) -> str:
    return f"({match[1] or match[2]})^c"


def letters_in(source: str) -> set[str]:
    """Every name that a phrase may depend on. Inside words, only a letter that stands alone counts."""
    source = re.sub(r"\\text\w*\s*\{[^}]*\}", lambda m: re.sub("[a-zA-Z]{2,}", " ", m[0]), source)
    names = re.findall(r"\\(?:var)?([a-zA-Z]+)|([a-zA-Z])", source)
    return {"l" if name == "ell" else name or letter for name, letter in names}


def plain_words(text: str) -> str:
    """One spelling for each phrase. Braces stay where they group, as in a_{n+1}."""
    text, count = re.sub(rf"{_FONT}|{_SIZE}|\\[,;:! ]|\$", " ", text), 1
    while count:
        text, count = re.subn(r"(?<!\\)\{([^{}+\-^]*)(?<!\\)\}", r" \1 ", text)
    return re.sub(r"\s*([()\[\]{}_|,+-])\s*", r"\1", " ".join(text.split())).replace("__", "_")


class _Unknowns:
    """Takes the unknowns out of a text, and leaves a letter for each."""

    def __init__(self, context: Context, multiplying: bool) -> None:
        self.context = context
        self.multiplying = multiplying  # is a_n(1 + x) a product?
        self.found: dict[Expr, int] = {}
        self.letters: dict[Expr, set[str]] = {}  # those that stand inside each unknown

    def hide(self, e: Expr, source: str) -> str:
        self.letters[e] = letters_in(source)
        return rf" \Xi_{{{self.found.setdefault(e, len(self.found))}}} "

    def head(self, match: re.Match[str], inside: str) -> Expr:
        name = match["styled"] or match["command"] or match["plain"]
        name = _NAMES.get(name.lower(), name.title())
        inside = re.sub(rf"^(\\\{{|.)|(?:{_SIZE}\s*)?(\\\}}|.)$", "", inside)
        with suppress(InputError):
            e = parse(rf"\operatorname{{{name}}}({inside})", "latex", Scope(chance=True)).expr
            capitals = {x for x in e.free if x[0].isupper()}
            is_event = name == "P" and e.has(Rel) and capitals and capitals <= self.context.random
            if isinstance(e, Head) and (is_event or (name != "P" and not e.has(Rel))):
                return e
            if (
                name == "P" and not isinstance(e, Head) and not e.free
            ):  # P(5, 2) counts permutations
                return e
        return Words(f"{name}({plain_words(_OVERLINE.sub(_complement, inside))})")

    def spans(self, text: str) -> Iterator[tuple[int, int, Expr]]:
        for match in _HEAD.finditer(text):
            end = _group(text, match.end())
            yield match.start(), end, self.head(match, text[match.end() : end])
        for match in _NAMED.finditer(text):
            if match[1] not in FUNCTIONS and _UPRIGHT.match(match[0]) and len(match[1]) == 1:
                end = _group(text, text.index("(", match.end()))
                yield match.start(), end, Words(plain_words(text[match.start() : end]))
        for pattern in (_DECORATED, _SUBSCRIPTED, _TEXT):
            for match in pattern.finditer(text):
                end = _group(text, match.end())
                end = _group(text, end + 1) if text[end : end + 1] == "_" else end
                usual = re.fullmatch(r"[FH]\s*_.*|.*_\s*\{?\d+\}?", text[match.start() : end])
                is_case = pattern is _TEXT and "\\begin{cases}" in text
                if (pattern is not _SUBSCRIPTED or not usual) and not is_case:
                    yield match.start(), end, Words(plain_words(text[match.start() : end]))

    def without(self, text: str) -> str:
        parts, at = [], 0
        for start, end, e in sorted(self.spans(text), key=lambda span: (span[0], -span[1])):
            if start >= at:
                applied = (
                    isinstance(e, Words)
                    and not self.multiplying
                    and not _HEAD.match(text, start)
                    and re.match(rf"\s*({_SIZE})?\(", text[end:])
                )
                if applied:
                    end = _group(text, end + applied.end() - 1)
                    e = Words(plain_words(text[start:end]))
                parts += [text[at:start], self.hide(e, text[start + (text[start] != "\\") : end])]
                at = end
        return "".join([*parts, text[at:]])


def _stem(name: str) -> str:
    return name.partition("_")[0].removeprefix("var").replace("lamda", "lambda")


def _filled(e: Expr, unknowns: _Unknowns, bound: frozenset[str] = frozenset()) -> Expr:
    """With each unknown back in its place. One that holds an index is a function of it."""
    for each, i in unknowns.found.items() if isinstance(e, Sym) else ():
        if e == Sym(f"Xi_{i}"):
            indices = sorted(x for x in bound if _stem(x) in unknowns.letters[each])
            return Head(INDEXED + str(each), tuple(map(Sym, indices))) if indices else each
    inner = bound | {e.var} if isinstance(e, tree.Binder) else bound
    return e.map(lambda child: _filled(child, unknowns, inner))


def as_written(e: Expr) -> Expr:
    is_indexed = isinstance(e, Head) and e.name.startswith(INDEXED)
    return Words(e.name[1:]) if isinstance(e, Head) and is_indexed else e.map(as_written)


def _parsed(text: str, context: Context, multiplying: bool = False) -> Expr:
    unknowns = _Unknowns(context, multiplying)
    hidden, functions = unknowns.without(text), dict[str, Definition | None](context.functions)
    while True:
        try:
            scope = Scope(
                dict.fromkeys(
                    (*context.declared, *(f"Xi_{i}" for i in range(len(unknowns.found)))), False
                ),
                functions,
            )
            e = parse(hidden, "latex", scope).expr
            break
        except InputError as error:
            name = _UNKNOWN_FUNCTION.match(str(getattr(error, "cause", "")))
            if name is None or name[1] in functions:
                raise
            functions[name[1]] = None
    moving = {_stem(each.var) for each in e.find(tree.Derivative)}
    if moving := moving & set().union(*unknowns.letters.values()):
        raise InputError(f"something that is not known depends on {min(moving)}")
    if e.has(Rel) and not e.has(tree.Cases):
        raise InputError("a side holds a relation")
    return _filled(e, unknowns)


def differentials(left: str, right: str) -> tuple[str, str] | None:
    """du = 2x dx, as a derivative."""
    d = r"(?:\\[,; ]|[\s~])*(?<![a-zA-Z\\])(?:d|\\mathrm\s*\{d\})\s*\{?\s*([a-z]|\\theta)\s*\}?\s*"
    top, bottom = re.fullmatch(d, left), re.fullmatch(rf"(.*?){d}", right)
    if not top or not bottom or "\\int" in right:
        return None
    return rf"\frac{{d}}{{d{bottom[2]}}}({top[1]})", bottom[1] + "1" * (
        bottom[1].strip() in ("", "-")
    )


def _prepared(text: str) -> str:
    text = re.sub(r"(\.\d+)\s*(\\[lc]?dots|\.\.\.|…)$", r"\1", text).replace("\\$", "")
    text = re.sub(r"(\+\s*\\[lc]?dots)\s*(?=\\frac|\d)", r"\1+", text)
    text = re.sub(
        r"((?<![a-zA-Z\\])d|\\mathrm\s*\{d\})\s*\{\s*(\\?[a-zA-Z]+)\s*\}", r"\1 \2 ", text
    )
    if "(" not in text:
        text = re.sub(
            r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", lambda m: m[0].replace(",", "{,}"), text
        )
    return _NAMED.sub(lambda m: rf"\operatorname{{{m[1]}}}" if m[1] in FUNCTIONS else m[0], text)


@lru_cache(maxsize=4096)
def read(text: str, context: Context) -> Read | str:
    """The side, or why it cannot be read."""
    recurring = re.sub(
        r"(\.\d*?)(\d{1,2}?)\2{2,}\s*(\\[lc]?dots|\.\.\.|…)$", r"\1\\overline{\2}", text
    )
    others = [recurring] * (recurring != text)
    text, units = _UNIT.subn("", _prepared(text))
    if not text:
        return "a side is missing"
    doubt = "the sides may be in different units" * units
    texts = list(dict.fromkeys([*others, text, _MEAN_OF_POWER.sub(r"\1[\2]", text)]))
    for _ in range(2):
        try:
            forms = [_parsed(each, context) for each in texts]
            if re.search(r"_(\w|\{\w+\})\s*(\\left)?\((?=[^(),]*([-+]|\\frac))", text):
                with suppress(InputError):
                    forms.append(_parsed(texts[0], context, multiplying=True))
            return Read(tuple(dict.fromkeys(forms)), doubt)
        except InputError as error:
            cause = str(getattr(error, "cause", error))
            texts = (
                [_MIXED.sub(form, text) for form in (r"(\1+\2)", r"\1\\cdot\2")]
                if "mixed number" in cause
                else []
            )
        if not texts:
            break
    return cause.replace("Xi_", "unknown ")
