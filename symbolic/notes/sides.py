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
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.reader import parse, rivals
from symbolic.notation.reading.scope import Definition, Scope
from symbolic.notation.reading.tokens import Ambiguous, UnknownFunction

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
    r"(?<=[\d})])(?:\s|\\[,;: ]|~)*\\(?:text(?:rm|sf|it|normal|up)?|mathrm|mbox)"
    r"\s*\{[ ~\\,]*[A-Za-z/ .]{1,20}\}(?:\^\{?\d\}?)?$"
)
_OVERLINE = re.compile(
    r"\\(?:overline|bar)\s*(?:\{((?:[^{}]|\{[^{}]*\})*)\}|([A-Z]))(?!\s*(?:[<>=+-]|\\[lg]e))"
)
# Some books write E(X - m)^2 for the mean of the square.
_MEAN_OF_POWER = re.compile(
    r"(E\}?)\s*((?:\\left)?(?:\((?=[^()]*[-+])(?:[^()]|\([^()]*\))*\)"
    r"|\[(?=[^\[\]]*-)(?:[^\[\]]|\[[^\[\]]*\])*\])\s*\^\s*(?:\w|\{\w+\}))"
)
# As in 1\mathrm{e}{-3}, which is read as 1e-3 is.
_POWER_OF_TEN = re.compile(r"(?<=\d)\\mathrm\s*\{([eE])\}(\{[-+]?\d+\}|\{[-+]\}\d+|\d+)")
_UPRIGHT = re.compile(r"\\(?:mathrm|operatorname)\s*\{([A-Za-z]+)\}")


class Context(NamedTuple):
    """What the names of a side mean. It is hashable, so that readings can be remembered."""

    declared: frozenset[str] = frozenset()
    functions: tuple[tuple[str, Definition], ...] = ()
    random: frozenset[str] = frozenset()  # the letters whose distributions are known
    formulas: tuple[Rel, ...] = ()  # such as y = x^2, for a derivative of y
    own_e: bool = False  # E(...) is a function of the author's, and no mean
    chosen: frozenset[Convention] = frozenset()


class Form(NamedTuple):
    """One reading of a side."""

    expr: Expr
    supposed: str = ""  # what it takes the text to mean, unless that goes without saying
    proves: bool = True  # or it only keeps an alarm from being raised


class Read(NamedTuple):
    forms: tuple[Form, ...]  # the likeliest first
    unit: str = ""

    def differs_in_unit(self, other: "Read") -> bool:
        """A dollar sign is often left off."""
        return self.unit != other.unit and {self.unit, other.unit} != {"$", ""}

    @property
    def sure(self) -> Expr | None:
        """What it means, if other lines may rest on that."""
        first, *others = self.forms
        return None if first.supposed or any(each.proves for each in others) else first.expr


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
            # With no capital, E(1) or Var(x) is no mean of a constant: it is something unknown.
            is_own = self.context.own_e and match["plain"] == "E"
            is_moment = name != "P" and capitals and not e.has(Rel) and not is_own
            if isinstance(e, Head) and (is_event or is_moment):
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
    for each, i in unknowns.found.items():
        if isinstance(e, Sym) and e.name.rstrip("'*") == f"Xi_{i}":
            marks = e.name.removeprefix(f"Xi_{i}")  # x_i^* is not x_i
            whole = Words(f"{each}{marks}") if marks else each
            indices = sorted(x for x in bound if _stem(x) in unknowns.letters[each])
            return Head(INDEXED + str(whole), tuple(map(Sym, indices))) if indices else whole
    inner = bound | {e.var} if isinstance(e, tree.Binder) else bound
    return e.map(lambda child: _filled(child, unknowns, inner))


def as_written(e: Expr) -> Expr:
    is_indexed = isinstance(e, Head) and e.name.startswith(INDEXED)
    return Words(e.name[1:]) if isinstance(e, Head) and is_indexed else e.map(as_written)


def _parsed(
    text: str, context: Context, multiplying: bool = False
) -> tuple[Expr, dict[Convention, Expr]]:
    """The usual reading, and what the less usual conventions would make of it."""
    unknowns = _Unknowns(context, multiplying)
    hidden, functions = unknowns.without(text), dict[str, Definition | None](context.functions)
    names = (*context.declared, *(f"Xi_{i}" for i in range(len(unknowns.found))))
    scope = Scope(dict.fromkeys(names, False), functions)
    scope = scope._replace(relations=context.formulas, chosen=context.chosen)
    while True:
        try:
            e = parse(hidden, "latex", scope).expr
            break
        except UnknownFunction as error:
            if error.name in functions:
                raise
            functions[error.name] = None
    moving = {_stem(each.var) for each in e.find(tree.Derivative)}
    if moving := moving & set().union(*unknowns.letters.values()):
        raise InputError(f"something that is not known depends on {min(moving)}")
    if e.has(Rel) and not e.has(tree.Cases):
        raise InputError("a side holds a relation")
    others = rivals(hidden, "latex", scope)
    return _filled(e, unknowns), {each: _filled(x, unknowns) for each, x in others.items()}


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
    text = _POWER_OF_TEN.sub(lambda m: m[1] + re.sub("[{}]", "", m[2]), text)
    text = re.sub(r"(\+\s*\\[lc]?dots)\s*(?=\\frac|\d)", r"\1+", text)
    text = re.sub(
        r"((?<![a-zA-Z\\])d|\\mathrm\s*\{d\})\s*\{\s*(\\?[a-zA-Z]+)\s*\}", r"\1 \2 ", text
    )
    if "(" not in text:
        text = re.sub(
            r"(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])", lambda m: m[0].replace(",", "{,}"), text
        )
    return _NAMED.sub(lambda m: rf"\operatorname{{{m[1]}}}" if m[1] in FUNCTIONS else m[0], text)


def _forms(text: str, context: Context) -> list[Form]:
    """The likeliest first. Raises InputError if there is none."""
    try:
        e, unusual = _parsed(text, context)
    except Ambiguous as error:
        if context.chosen & set(error.conventions) or len(context.chosen) > 1:
            raise
        likely, other = (
            _forms(text, context._replace(chosen=context.chosen | {each}))[0]._replace(
                supposed=each.supposition
            )
            for each in error.conventions
        )
        # Few would read 2½ as a product, so that reading can excuse, but cannot prove.
        is_fair = error.conventions[1] is not Convention.PRODUCT
        return [likely, other._replace(proves=is_fair)]
    others = (Form(rival, each.supposition, proves=False) for each, rival in unusual.items())
    return [Form(e), *others]


def _without_unit(text: str) -> tuple[str, str]:
    found = _UNIT.search(text)
    unit = " ".join(re.sub(r"\\[a-z]+|\\.|[{}~]", " ", found[0]).split()) if found else ""
    if found and not re.match(r"[eid]\b", unit):  # an upright e is the constant
        return text[: found.start()], unit
    return text, "$" if "\\$" in text else ""


@lru_cache(maxsize=4096)
def read(text: str, context: Context) -> Read | str:
    """The side, or why it cannot be read."""
    text, unit = _without_unit(text)
    recurring = re.sub(
        r"(\.\d*?)(\d{1,2}?)\2{2,}\s*(\\[lc]?dots|\.\.\.|…)$", r"\1\\overline{\2}", text
    )
    prepared = _prepared(text)
    if not prepared:
        return "a side is missing"
    try:
        forms = _forms(prepared, context)
        if recurring != text:
            forms = [each._replace(proves=False) for each in forms]  # 0.999... is not below 1
            forms.insert(0, Form(_parsed(recurring, context)[0], "the digits repeat for ever"))
        if (raised := _MEAN_OF_POWER.sub(r"\1[\2]", prepared)) != prepared:
            forms[0] = forms[0]._replace(supposed="the power is of the mean")
            forms.append(Form(_parsed(raised, context)[0], "the power is inside the mean"))
    except InputError as error:
        return str(getattr(error, "cause", error)).replace("Xi_", "unknown ")
    if re.search(r"_(\w|\{\w+\})\s*(\\left)?\((?=[^(),]*([-+]|\\frac))", prepared):
        with suppress(InputError):
            product = _parsed(prepared, context, multiplying=True)[0]
            forms.append(Form(product, "the bracket after the subscript is a factor"))
    return Read(tuple({form.expr: form for form in forms[::-1]}.values())[::-1], unit)
