"""Read a whole formula, or refuse it. Text is never guessed at, partly read or run as code."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, call, relation
from symbolic.notation.reading import conditions, dependence, exclamation, labels, meant, slips
from symbolic.notation.reading.commands import Reader
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.ellipsis import seem_different, seem_equal
from symbolic.notation.reading.from_sympy import from_sympy, is_sympy, simple_fraction
from symbolic.notation.reading.parser import Note, Parser
from symbolic.notation.reading.scope import NOTHING, Scope
from symbolic.notation.reading.tokens import HEADS, ReadError

MAX_DEPTH = 100
_LABEL = re.compile(r"x(?:(_x|_\{x\})|\(x(?:,x)?\))=")  # x is any letter or number
_TAKEN = frozenset(("C", "E", "F", "H", "P", "e", "Gamma", "Phi", "zeta"))  # these have a meaning
_DELIMITERS = re.compile(r"\s*(\$\$?|\\\[|\\\()(.*?)(\$\$?|\\\]|\\\))\s*", re.DOTALL)
_REMARK = re.compile(r"\s*(\(.*\)|(by|since|using)\b.*)[\s.]*", re.DOTALL)
_RESTRICTION = re.compile(r"\b(if|for|when|where|even|odd|mod|prime|integer)\b|[<>=$]")
_N = tree.Sym("n")
_CONVENTIONS: dict[str, Note] = {
    "harmonic": (
        call("harmonic", _N),
        " is the harmonic number ",
        tree.ONE + tree.ONE / 2 + tree.Words("⋯") + 1 / _N,
    ),
    "fibonacci": (
        call("fibonacci", _N),
        " is the Fibonacci number, with ",
        relation(call("fibonacci", 0), "=", 0),
        " and ",
        relation(call("fibonacci", 1), "=", 1),
    ),
}


class Reading(NamedTuple):
    expr: Expr
    notes: tuple[Note, ...] = ()  # the conventions that were used


def _is_latex(text: str, notation: str) -> bool:
    if notation not in ("auto", "latex", "plain"):
        raise InputError(f"notation is 'auto', 'latex' or 'plain', not {notation!r}")
    if notation != "auto":
        return notation == "latex"
    groups = "{" in re.sub(r"(in|[∈∊∉])\s*\{", "", text)
    return "\\" in text or (groups and not re.search(r"[A-Za-z]{3}\(|\*\*|\^\(", text))


def _reader(text: str, notation: str, scope: Scope) -> Reader:
    if not isinstance(text, str):
        raise InputError(f"expected text, not {type(text).__name__}")
    if (
        control := re.search(r"[\a\b\f\v]|\t(?=imes|ext|frac|binom|an|heta)|\r(?=ight)", text)
    ) is not None:
        cause = "a backslash was lost to a string escape: write the text as r'...'"
        raise ReadError(cause, text, control.start())
    latex = _is_latex(text, notation)
    if inner := _DELIMITERS.fullmatch(text):
        latex, text = notation != "plain", " " * inner.start(2) + inner[2]
    return Reader(text, latex, scope)


def _again(parser: Parser, convention: Convention) -> Reader:
    return Reader(parser.text, parser.latex, parser.scope.choosing(convention), parser.heads)


def parse(text: str, notation: str = "auto", scope: Scope = NOTHING) -> Reading:
    parser = _reader(text, notation, scope)
    if parser.exclamations and not scope.supposed:
        return _factorial_or_unequal(parser)
    found = _whole(parser)
    if not scope.supposed:
        _check_rivals(parser, found.expr)
    return found


def _factorial_or_unequal(parser: Parser) -> Reading:
    factorial = _whole(_again(parser, Convention.FACTORIAL))
    unequal = _whole(parser)
    e = exclamation.meant(unequal.expr, factorial.expr, parser.latex)
    if e is None:
        cause = "a factorial, or 'not equal'? Write n! = k or n != k, with the space"
        raise parser.error(cause, parser.exclamations[0])
    return unequal if e is unequal.expr else factorial


def _rivals(parser: Parser) -> Iterator[tuple[Convention, Expr]]:
    for convention in parser.doubts:
        with suppress(InputError):
            yield convention, _whole(_again(parser, convention)).expr


def rivals(text: str, notation: str = "auto", scope: Scope = NOTHING) -> dict[Convention, Expr]:
    """What a formula that can be read would mean under each less usual convention."""
    parser = _reader(text, notation, scope)
    e = _whole(parser).expr
    return {convention: rival for convention, rival in _rivals(parser) if rival != e}


def _seems_true(e: Expr) -> bool | None:
    """Of an equation, or of an inequality between numbers. None if it is not clear."""
    match e:
        case tree.Rel(("=",), (a, b)):
            pass
        case tree.Rel(("<" | "<=",), (x, y)) | tree.Rel((">" | ">=",), (y, x)) if not e.free:
            if seem_equal(x, y):
                return "=" in e.ops[0]
            a, b = call("abs", y - x), y - x
        case _:
            return None
    return False if seem_different(a, b) else seem_equal(a, b) or None


def _check_rivals(parser: Parser, e: Expr) -> None:
    """A claim that fails as it is read, but holds as some people write, gets no verdict."""
    if not parser.doubts or not isinstance(e, tree.Rel):
        return
    is_undefined = Convention.REAL_ROOT in parser.doubts and e.ops == ("=",)
    if not is_undefined and _seems_true(e) is not False:
        return
    for convention, rival in _rivals(parser):
        if _seems_true(rival):
            cause = f"this seems to hold only if {convention.supposition}: {convention.mend}"
            raise parser.error(cause, parser.doubts[convention])


def _whole(parser: Parser) -> Reading:
    if parser.sees("end"):
        raise InputError("the formula is empty")
    label = _label(parser)
    try:
        e = _up_to_end(parser)
    except ReadError as error:
        raise slips.unclosed(parser) or error from None
    check_depth(e)
    if label and not _is_named(label, e):  # so it is the left side of a claim
        parser.at = 0
        e, label = _up_to_end(parser), None
        check_depth(e)
    e = dependence.resolved(e, parser.scope)
    slips.check(parser, e)
    notes = [_CONVENTIONS[c.name] for c in e.find(tree.Call) if c.name in _CONVENTIONS]
    return Reading(
        relation(label, "=", e) if label else e, tuple(dict.fromkeys(parser.notes + notes))
    )


def _up_to_end(parser: Parser) -> Expr:
    e = conditions.statement(parser) if parser.scope.conditions else parser.relation()
    parser.accept(",", ".", ";") if parser.peek(1).kind in ("end", "text") else None
    remark = parser.peek().text
    if parser.sees("text") and _REMARK.fullmatch(remark) and not _RESTRICTION.search(remark):
        parser.take()
        parser.accept(",", ".", ";")
    if not parser.sees("end"):
        raise parser.unexpected()
    return e


def _label(parser: Parser) -> Expr | None:
    """Takes the "S_n =" or "I(a) =" that a named problem starts with."""
    shape = "".join("x" if t.kind in ("letter", "number") else t.kind for t in parser.tokens[:9])
    found, name = _LABEL.match(shape), parser.peek().text
    if not found or not parser.sees("letter") or name in parser.names or name in _TAKEN:
        return None
    inside = parser.tokens[2 : found.end() - 1]
    parts = [t.text for t in inside if t.kind in ("letter", "number")]
    parser.at = found.end()
    if found[1]:
        return tree.Sym(f"{name}_{parts[0]}")
    return tree.Head(name, tuple(map(tree.Sym, parts)))


def _is_named(name: Expr, e: Expr) -> bool:
    stem = name.name if isinstance(name, tree.Sym | tree.Head) else ""
    return bool(stem) and stem not in e.free and e.has(tree.Binder) and not isinstance(e, tree.Rel)


def problem(value: object, scope: Scope = NOTHING) -> Reading:
    """In I = ∫ ..., where nothing else is said of I, the integral is the problem."""
    e, notes = reading(value, scope)
    if (name := name_of(e, scope)) is not None:
        return Reading(e.children[1], (*notes, (name, " stands for this value")))
    return Reading(e, notes)


def _of_means(text: str, e: Expr, scope: Scope) -> Iterator[str]:
    """E(X - 1)^2 has two readings, unless the formula also spells out E[(X - 1)^2]."""
    if not any(isinstance(power.base, tree.Head) for power in e.find(tree.Pow)):
        return
    custom = Convention.MEAN_OF_POWER
    rival = rivals(text, scope=scope).get(custom)
    if rival is not None and not set(rival.find(tree.Head)) <= set(e.find(tree.Head)):
        yield f"is the power inside the mean? To say which, {custom.mend}"


def _of_reach(e: Expr, others: dict[Convention, Expr]) -> Iterator[str]:
    """In 6 ÷ 1/2, or d/dx x^2 + 3x, there is no other side to show how far the sign reaches."""
    if Convention.WHOLE_DIVISOR in others:
        yield "is the divisor the whole fraction, or only its top? Add brackets"
    first, *rest = tree.terms_of(e)
    if not isinstance(first, tree.Derivative):
        return
    is_loose = any(first.var in each.free and not each.has(tree.Derivative) for each in rest)
    if is_loose and Convention.WHOLE_SUM in others:
        yield "is the derivative of the whole sum, or of its first term? Add brackets"


def _other_readings(text: str, e: Expr, scope: Scope) -> dict[Convention, Expr]:
    """Those that may be meant. sin 30 < sin 20 may hold by chance, but an equation hardly does."""
    if not isinstance(e, tree.Rel):
        return rivals(text, scope=scope)
    if e.ops == ("=",) or e.free:
        return {}
    others = rivals(text, scope=scope)
    false = {each: rival for each, rival in others.items() if _seems_true(rival) is False}
    return false if false and _seems_true(e) else {}


def _of_extent(text: str, e: Expr, scope: Scope, others: dict[Convention, Expr]) -> Iterator[str]:
    yield from _of_means(text, e, scope)
    if not isinstance(e, tree.Rel):
        yield from _of_reach(e, others)


def _of_spelling(text: str, e: Expr, scope: Scope, others: dict[Convention, Expr]) -> Iterator[str]:
    if (bare := labels.unlabelled(text)) != text and _seems_true(e) is False:
        with suppress(InputError):
            if _seems_true(parse(bare, scope=scope).expr):
                yield labels.CAUSE
    yield from meant.of_numerals(text)
    yield from meant.of_letters(text, e, scope.letters)
    yield from meant.of_conventions(text, e, others)


def doubts(text: str, e: Expr, scope: Scope) -> list[str]:
    """Why a problem or a claim, which was read as e, may not be the one that was meant."""
    others = _other_readings(text, e, scope)
    causes = [*_of_spelling(text, e, scope, others), *_of_extent(text, e, scope, others)]
    return causes or list(meant.suspicions(text, others, scope.letters))


def check_reach(text: str, e: Expr, scope: Scope) -> None:
    """Refuses a problem that is in doubt. But a program that writes sin(30) may well mean radians."""
    others = _other_readings(text, e, scope)
    for cause in _of_spelling(text, e, scope, others):
        if isinstance(e, tree.Rel) or not meant.is_code(text):
            raise InputError(cause)
        logging.getLogger("symbolic").warning("warning: %s", cause)
    for cause in _of_extent(text, e, scope, others):
        raise InputError(cause)
    for cause in meant.suspicions(text, others, scope.letters):
        logging.getLogger("symbolic").warning("warning: %s", cause)


def check_means(text: str, e: Expr, scope: Scope) -> None:
    """The same for a claim. What is no claim at all has a plainer fault."""
    if isinstance(e, tree.Rel):
        check_reach(text, e, scope)


def name_of(e: Expr, scope: Scope) -> Expr | None:
    """The left side, if it only names the right."""
    if not isinstance(e, tree.Rel) or e.ops != ("=",) or not _is_named(*e.sides):
        return None
    name, value = e.sides
    if isinstance(name, tree.Head) and (name.name in HEADS or name.name in scope.functions):
        return None
    is_known = str(name) in scope.letters or value.has(tree.Head, tree.Term)
    return None if is_known else name


def check_depth(e: Expr) -> None:
    level = [e]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children]
    if level:
        raise InputError(f"the formula is nested more than {MAX_DEPTH} deep")


def read(text: str, notation: str = "auto") -> Expr:
    """Read LaTeX or plain text. `sympy.sympify` converts the result."""
    return parse(text, notation).expr


def reading(value: object, scope: Scope = NOTHING) -> Reading:
    """Whatever a public function takes as a formula: text, a number, a tree or a SymPy object."""
    if isinstance(value, str):
        return parse(value, scope=scope)
    if isinstance(value, Expr):
        return Reading(value)
    if is_sympy(value):
        try:
            e = from_sympy(value)
        except RecursionError:
            raise InputError(f"the formula is nested more than {MAX_DEPTH} deep") from None
        check_depth(e)
        return Reading(dependence.resolved(e, scope))
    if isinstance(value, float):
        return Reading(tree.lift(simple_fraction(value)))
    if (
        hasattr(value, "denominator")
        and hasattr(value, "numerator")
        and not isinstance(value, bool)
    ):
        return Reading(tree.lift(Fraction(int(value.numerator), int(value.denominator))))
    raise InputError(f"expected text, a number or a SymPy expression, not {type(value).__name__}")


def expression(value: object, scope: Scope = NOTHING) -> Expr:
    e = problem(value, scope).expr
    if isinstance(e, tree.Rel):
        raise InputError(f"expected an expression, but {e} is a relation")
    if isinstance(e, tree.Head) and e.name == "solve":
        raise InputError("solve(...) gives a set of solutions: ask for its steps")
    return e


def label(value: str | Expr) -> Expr:
    """A name such as P(X = 1) or E[X]. What is not mathematics is kept as words."""
    if isinstance(value, Expr):
        return value
    if named := re.fullmatch(r"([PE])[(\[]([^=<>|]*[A-Za-z]{2}[^=<>|]*)[)\]]", value):
        return tree.Head(named[1], (tree.Words(named[2]),))
    if named := re.fullmatch(r"P\(([A-Za-z ]{4,}?) *\| *([A-Za-z ]{4,})\)", value):
        return tree.Head("P", (tree.Rel(("|",), tuple(map(tree.Words, named.groups()))),))
    try:
        parser = Reader(value, latex="\\" in value, heads=True)
        e = parser.sum()
    except InputError:
        return tree.Words(value)
    is_word = isinstance(e, tree.Mul) and re.search(r"[A-Za-z]{3}|^[A-Za-z ]+$", value)
    return e if parser.sees("end") and not is_word else tree.Words(value)


def shown(text: str, scope: Scope = NOTHING) -> Expr:
    """Mathematics that is only displayed, so P(A), f(x), ~ and ≈ are allowed."""
    if match := re.fullmatch(r"(.+?)(\\sim(?![a-z])|∼| ~ )(.+)", text, re.DOTALL):
        name, args = law(match[3])
        if name:
            return tree.relation(
                shown(match[1], scope), "~", tree.Head(name, arguments(args, scope))
            )
    sides = re.split(r"\\approx(?![a-z])|≈", text)
    if sides[1:]:
        return tree.Rel(("~=",) * len(sides[1:]), tuple(shown(side, scope) for side in sides))
    latex = _is_latex(text, "auto")
    parser = Reader(text, latex, scope, heads=True)
    e = _event(parser)
    if not parser.exclamations:
        return e
    factorial = _event(_again(parser, Convention.FACTORIAL))
    return exclamation.meant(e, factorial, latex) or e


def _event(parser: Parser) -> Expr:
    e = parser.event()
    if not parser.sees("end"):
        raise parser.unexpected()
    return e


def law(text: str) -> tuple[str, str]:
    """The name and the arguments of something like \\mathrm{Bin}(n, p)."""
    match = re.fullmatch(
        r"(.*?)(?:\\left|\\big\w*)?\s*[(\[](.*?)(?:\\right|\\big\w*)?[)\]][\s.]*", text, re.DOTALL
    )
    if match is None:
        return "", ""
    name = re.sub(r"\\(math|text|operator)\w*|[^A-Za-z0-9χ²]", "", match[1])
    return name, match[2]


def arguments(text: str, scope: Scope = NOTHING) -> tuple[Expr, ...]:
    parser = Reader(text, _is_latex(text, "auto"), scope)
    args = [parser.group()]
    while parser.accept(",", ";"):
        args.append(parser.group())
    if not parser.sees("end"):
        raise parser.unexpected()
    return tuple(args)


def condition(text: str, scope: Scope = NOTHING) -> Expr:
    """An expression, or relations joined by "and" and "or"."""
    return _event(Reader(text, _is_latex(text, "auto"), scope._replace(supposed=True)))


def is_name(word: str, scope: Scope) -> bool:
    """Is a word one letter, such as theta, or a constant?"""
    with suppress(InputError):
        return isinstance(parse(word, scope=scope).expr, tree.Sym | tree.Const)
    return False
