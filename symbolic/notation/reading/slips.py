"""Signs that a formula which could be read is not what its author meant."""

import itertools
import re
from collections.abc import Iterator

from symbolic.expr import tree
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr, Sym
from symbolic.notation.reading.lookalikes import is_cross
from symbolic.notation.reading.parser import RELATIONS, Parser
from symbolic.notation.reading.tokens import ReadError, Token

_SHARING = (tree.Integral, tree.Pointed, tree.Bar, tree.Term)  # their letter may stand outside too
_VARIABLES = frozenset(("x", "y", "z", "t", "u", "v", "theta"))
_UNITS = re.compile(
    r"[mck]m|[mk]g|[mcd][lL]|ft|yd|mi|lb|oz|hr|ms|ha|k?Hz|k[WJN]|(?P<short>[mgshlL])"
)
_PREFIXED = re.compile(
    r"(?<![A-Za-z\\])(?P<prefix>arc|inv|ar(?=\W+[a-z]{3}h)|co(?=\W+(?:sec|tan)))"
    r"[\s\\,;!]+(?P<name>(?:sin|cos|tan|cot|sec|csc)h?)"
)
_SCIENTIFIC = re.compile(r"(?<![\w.^])(?:[\d.]+[eE]|(?:1|\d*\.\d+)[eE][+-])\d+")
_PRESCRIPT = re.compile(  # after a space that was typed to be seen, or after another such count
    r"(?:\\[,;: ]|\\q?quad|~|\^(?:\w|\{[^{}]*\})\s*[CP]_(?:\w|\{[^{}]*\}))"
    r"\s*(?P<caret>\^)(?:\w|\{[^{}]*\})\s*(?P<name>[CP])_"
)
_MEANS = {"E": "E", "V": "Var", "D": "Var"}
_AFTER_TERM = ("+", "-", "*", "/", ",", ")", "]", "head", "given", "and", "or", *RELATIONS)
_OPERANDS = ("letter", "function", "(", "[", "{")


def imaginary(unit: str) -> str:
    return (
        f"{unit} may be the imaginary unit, which is not supported, or a real letter:"
        f' for a letter assume "{unit} real"'
    )


def _places(p: Parser, name: str) -> list[int]:
    stem = name.rstrip("'*").partition("_")[0]
    return [at for at, token in enumerate(p.tokens) if token.text == stem]


def _at(p: Parser, name: str, cause: str) -> ReadError:
    return p.error(cause, p.tokens[max(_places(p, name), default=0)])


def _scopes(p: Parser, e: Expr) -> Iterator[ReadError]:
    bound = {node.var for node in e.find(tree.Binder)}
    for side in e.sides if isinstance(e, tree.Rel) else (e,):
        for node in side.find(tree.Binder):
            if node.var in side.free and not isinstance(node, _SHARING):
                kind = type(node).__name__.lower()
                cause = f"{node.var} is used outside its {kind}, which ends at + or -: add brackets"
                yield _at(p, node.var, cause)
    for name in sorted({node.name for node in e.find(tree.Sym)}):
        if name.partition("_")[2] in bound | e.free:
            yield _at(p, name, f"the sequence {name} is not known")


def _miscased(p: Parser, e: Expr) -> Iterator[ReadError]:
    """diff(x^2, X) is 0, but nobody means that."""
    for node in e.find(tree.Binder):
        letters, other = node.children[0].free, node.var.swapcase()
        is_limit = any(other in each.free for each in node.children[1:])
        if node.var not in letters and other in letters - p.scope.letters and not is_limit:
            advice = f'write it in one way, or for two letters assume "{other} real"'
            yield _at(p, other, f"is {other} the variable {node.var}? Then {advice}")


def _crosses(p: Parser, e: Expr) -> Iterator[ReadError]:
    """Beside an x, 2×+1 is no product. 3×-2 may be one, unless it is a function of x."""
    lacks_x = any(x.var == "x" and "x" not in x.children[0].free for x in e.find(tree.Binder))
    signs = ("+", "-") if lacks_x else ("+",) if _places(p, "x") else ()
    for token, following in itertools.pairwise(p.tokens):
        if token.kind == "*" and is_cross(p, token) and following.kind in signs:
            yield p.error("is this × the letter x? Type the letter, or * for times", token)


def _constants(p: Parser, e: Expr, loose: frozenset[str]) -> Iterator[ReadError]:
    for unit in {"i", "I"} & e.free - set(p.scope.kinds):
        turns = (c.args[0] for c in e.find(tree.Call) if c.name == "exp")
        if any(unit in x.free and (len(x.free) > 1 or tree.PI in x.walk()) for x in turns):
            yield _at(p, unit, imaginary(unit))
    is_raised = any(x.base == Sym("E") and x.exponent.free for x in e.find(tree.Pow))
    is_logged = tree.call("log", Sym("E")) in e.walk()
    if "E" in loose and (is_raised or is_logged) and not p.scope.chance:
        yield _at(p, "E", 'the constant is written e; for a letter assume "E real"')


def _acts_on_variable(p: Parser, at: int) -> bool:
    """Is this letter followed by x, or by a bracket or a function of x?"""
    if p.tokens[at + 1].kind == "^":
        at += 4 if p.tokens[at + 2].kind == "{" else 2
    following = p.tokens[at + 1 : at + 5]
    if not following or following[0].kind not in _OPERANDS:
        return False
    reach = following[:1] if following[0].kind == "letter" else following
    return any(token.text in _VARIABLES for token in reach)


def _operators(p: Parser, e: Expr, loose: frozenset[str]) -> Iterator[ReadError]:
    """d, D, Δ or Φ left over as a letter. Beside c or C, d and D are coefficients."""
    for name in sorted({"Phi", "Gamma"} & loose):
        yield _at(
            p, name, f'{name} needs its argument in brackets; for a letter assume "{name} real"'
        )
    for name in sorted({"Delta", "Sigma"} & loose):
        if any(p.tokens[at + 1].kind in _OPERANDS for at in _places(p, name)):
            yield _at(p, name, f"{name} before a letter is not read: use one letter, or write *")
    for name, neighbours in (("d", "c"), ("D", "BC")):
        places = _places(p, name) if name in loose and e.free.isdisjoint(neighbours) else []
        if places and all(_acts_on_variable(p, at) for at in places):
            advice = f'write \\frac{{d}}{{dx}} or diff(f, x); for a letter assume "{name} real"'
            yield _at(p, name, f"this {name} is part of no derivative or integral: {advice}")
    for each, name in itertools.product(e.find(tree.Div), sorted({"d", "delta"} & loose)):
        is_ratio = _starts_with(each.top, name) and _starts_with(each.bottom, name)
        if is_ratio and each.bottom.free & _VARIABLES:
            yield _at(p, name, "a derivative or a quotient? Write \\frac{d}{dx}, or diff(f, x)")
    for at in _places(p, "d") if "d" in e.free else ():
        if p.text[p.tokens[at].start : p.tokens[at].end] in ("\\partial", "∂"):
            yield _at(p, "d", "a partial derivative is written \\frac{\\partial}{\\partial x}")


def _bare_means(p: Parser, loose: frozenset[str]) -> Iterator[ReadError]:
    """Where X is random, neither EX nor E2X is a product."""
    for at, token in enumerate(p.tokens):
        stem = token.text.partition("_")[0]
        if token.kind != "letter" or stem not in _MEANS:
            continue
        names = sorted(name for name in loose - p.scope.random if name.partition("_")[0] == stem)
        term = itertools.takewhile(lambda t: t.kind not in _AFTER_TERM, p.tokens[at + 1 :])
        letter = next((t.text for t in term if t.text in (*p.scope.random, "E")), "E")
        if names and letter in p.scope.random and not _is_applied(p, at):
            advice = f'write {_MEANS[stem]}({letter}), or for a letter assume "{names[0]} real"'
            yield p.error(f"{stem} before {letter} needs brackets: {advice}", token)


def _is_applied(p: Parser, at: int) -> bool:
    return p.tokens[at].text == "E" and p.tokens[at + 1].kind in ("(", "[")


def _starts_with(e: Expr, name: str) -> bool:
    first = tree.factors_of(e)[0]
    return (first.base if isinstance(first, tree.Pow) else first) == Sym(name)


def _primes(p: Parser, e: Expr, loose: frozenset[str]) -> Iterator[ReadError]:
    for name in sorted(name for name in loose if name.endswith("'")):
        stem = name.rstrip("'")
        is_calculus = e.has(tree.Pointed, tree.Integral) and stem in e.free
        is_lone = stem in "yf" and stem not in e.free and "x" in e.free and "x'" not in e.free
        if is_calculus or is_lone:
            advice = f'say what {stem} is, as in assume "{stem} = x^2"'
            yield _at(p, name, f"{name} is the derivative of something that is not known: {advice}")


def _arithmetic(p: Parser, loose: frozenset[str]) -> Iterator[ReadError]:
    """Where every letter follows a number, it may be a unit, or a cross for times."""
    after = re.findall(r"(?<=[\d)!])(?:\s|\\[,;: ]|~)*([A-Za-z]+)(?=\s*(\d?))", p.text)
    letters = [token for token in p.tokens if token.kind == "letter"]
    if not letters or sum(len(word) for word, _ in after) != len(letters):
        return
    if not {token.text for token in letters} <= {name[0] for name in loose}:
        return
    if all(word in "xX" and digit for word, digit in after):
        yield p.error("x between numbers may be a letter or a cross: write * or ×", letters[0])
    if all(word in ("C", "P") and digit for word, digit in after):
        name = letters[0].text
        yield p.error(f"{name} between numbers: write {name}(n, k), or * for a letter", letters[0])
    units = [_UNITS.fullmatch(word) for word, _ in after]
    if all(units) and any(unit and not unit["short"] for unit in units):
        yield p.error(
            "units are not read: give each side in one unit, and leave it out", letters[0]
        )


def _numerals(p: Parser, e: Expr) -> Iterator[ReadError]:
    """One number that was read as several things."""
    if found := re.search(r"(?<=\d),0\d\d(?!\d)", p.text):
        cause = "this comma may mark thousands: write 1000, or put a space after it"
        yield ReadError(cause, p.text, found.start())
    pairs = (pair for each in e.find(tree.Mul) for pair in itertools.pairwise(each.children))
    has_e = any(isinstance(a, tree.Num) and b in (exp(1), Sym("E")) for a, b in pairs)
    if p.latex and has_e and (found := _SCIENTIFIC.search(p.text)):
        cause = f"is {found[0]} one number? Write the power of 10, or \\cdot before the letter"
        yield ReadError(cause, p.text, found.start())


def _lost_powers(p: Parser, e: Expr, loose: frozenset[str]) -> Iterator[ReadError]:
    """x2 beside x, with no x1, is a square that was pasted."""
    for name in sorted(loose):
        stem, _, index = name.partition("_")
        is_alone = index in tuple("23456789") and stem in e.free and f"{stem}_1" not in e.free
        if is_alone and stem + index in p.text:
            yield _at(p, name, f"write {stem}^{index}, {stem}*{index} or {name}: this may be any")


def _split_names(p: Parser, loose: frozenset[str]) -> Iterator[ReadError]:
    """arc sin x is no product of a, r and c."""
    for found in _PREFIXED.finditer(p.text):
        prefix, name = found["prefix"], found["name"]
        if set(prefix) <= loose:
            whole = ("arc" if prefix == "inv" else prefix) + name
            advice = f"write {whole} as one word, or for a product write {' '.join(prefix)}"
            yield ReadError(f"'{prefix}' may belong to {name}: {advice}", p.text, found.start())


def _false_powers(p: Parser, e: Expr, loose: frozenset[str]) -> Iterator[ReadError]:
    r"""Neither the 0 of cos 60^0 nor the 5 of 2\,^5C_2 is an exponent."""
    for each in e.find(tree.Call):
        match each:
            case tree.Call(
                "sin" | "cos" | "tan" | "cot" | "sec" | "csc",
                (tree.Pow(tree.Num() as angle, tree.Num(0, 0)),),
            ):
                cause = f"is the raised 0 a degree sign? Write {angle}° or {angle}^\\circ"
                yield ReadError(cause, p.text, max(p.text.find(f"{angle}^"), 0))
    for found in _PRESCRIPT.finditer(p.text):
        if any(name.startswith(f"{found['name']}_") for name in loose):
            cause = f"a power, or the first index of {found['name']}? Put \\times before an index"
            yield ReadError(cause, p.text, found.start("caret"))


def check(p: Parser, e: Expr) -> None:
    """Raises the first slip found."""
    loose = e.free - p.scope.letters
    found = itertools.chain(
        _scopes(p, e),
        _miscased(p, e),
        _crosses(p, e),
        _constants(p, e, loose),
        _operators(p, e, loose),
        _bare_means(p, loose),
        _primes(p, e, loose),
        _arithmetic(p, loose),
        _numerals(p, e),
        _lost_powers(p, e, loose),
        _split_names(p, loose),
        _false_powers(p, e, loose),
    )
    for error in found:
        raise error


_PAIRS = {"(": ")", "(mod": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_OPEN_INTERVAL = re.compile(r"\s*((?=\]|.*\[\s*$)[\[\]][^\[\],;]+[,;][^\[\]]+[\[\]])\s*")


def unclosed(p: Parser) -> ReadError | None:
    """A bracket without its partner explains whatever else went wrong."""
    if found := _OPEN_INTERVAL.fullmatch(p.text):
        return ReadError(f"an interval needs its letter: write x in {found[1]}", p.text, 0)
    stack: list[Token] = []
    for before, token in itertools.pairwise([p.tokens[-1], *p.tokens]):
        if token.kind in _PAIRS:
            is_interval = before.kind in ("in", "notin") and token.kind != "{"
            stack.append(token._replace(kind="interval") if is_interval else token)
        elif token.kind in _PAIRS.values():
            if not stack:
                return p.error(f"this '{token.text}' closes nothing", token)
            opening = stack.pop()
            if _PAIRS.get(opening.kind, token.kind) != token.kind:
                cause = f"this '{opening.text}' is never closed: '{token.text}' comes first"
                return p.error(cause, opening)
    bars = [token for token in p.tokens if token.kind in ("|", "|(", "|)")]
    if len(bars) % 2:
        stack.append(bars[-1])
    return p.error(f"this '{stack[-1].text}' is never closed", stack[-1]) if stack else None
