"""Lay a tree out as boxes. Brackets are decided here once, and each format only spells the boxes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import FUNCTIONS, exp
from symbolic.expr.plain import is_joined
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr
from symbolic.notation.letters import FUNCTION_LETTERS, GREEK


@dataclass(frozen=True)
class Mark:
    kind: str  # number, letter, name, text, sign, operator, relation, bracket, product or space
    text: str


@dataclass(frozen=True)
class Row:
    items: tuple[Box, ...]


@dataclass(frozen=True)
class Fraction:
    top: Box
    bottom: Box
    is_binomial: bool = False


@dataclass(frozen=True)
class Script:
    base: Box
    below: Box | None = None
    above: Box | None = None


@dataclass(frozen=True)
class Fence:
    left: str
    body: Box
    right: str


@dataclass(frozen=True)
class Root:
    body: Box
    index: Box | None = None


@dataclass(frozen=True)
class Big:
    symbol: str  # ∑ ∏ ∫ or lim
    below: Box | None
    above: Box | None = None


@dataclass(frozen=True)
class Brace:
    body: Box
    label: Box


@dataclass(frozen=True)
class Choices:
    """Values beside their conditions, behind one brace."""

    rows: tuple[tuple[Box, Box], ...]


@dataclass(frozen=True)
class Accent:
    body: Box
    mark: str  # a value of symbols.ACCENTS


@dataclass(frozen=True)
class Grid:
    """The entries of a matrix, or the lines of an aligned display. The rows are equally long."""

    rows: tuple[tuple[Box, ...], ...]
    columns: str  # l, c or r for each
    is_lines: bool = False  # each pair of columns is then one formula, in full size


Box: TypeAlias = (
    Mark | Row | Fraction | Script | Fence | Root | Big | Brace | Choices | Accent | Grid
)


@dataclass(frozen=True, eq=False, repr=False)
class Typeset(tree.Words):
    """A formula that is only shown, laid out as its author typed it."""

    box: Box


RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥", "~=": "≈", "~": "∼", "|": "∣", "->": "→", "<=>": "⟺"}
RELATIONS |= {"==": "≡", "!|": "∤"}
PLUS, MINUS, DOT = (Mark("operator", text) for text in "+−·")
TIMES, THIN, SLASH = Mark("product", ""), Mark("space", " "), Mark("sign", "/")
OVERLINE = "\u0305"  # ends the name of a sample's mean
_BIG = {tree.Sum: "∑", tree.Product: "∏", tree.Integral: "∫"}
_OF_A_LAW = {"pdf": "f", "cdf": "F", "pmf": "p", "mgf": "M"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceiling": "⌈⌉"}


def row(*parts: Box) -> Box:
    items = tuple(item for part in parts for item in items_of(part))
    return items[0] if len(items) == 1 else Row(items)


def items_of(box: Box) -> tuple[Box, ...]:
    return box.items if isinstance(box, Row) else (box,)


def relation_mark(op: str) -> Mark:
    return Mark("relation", RELATIONS.get(op, op))


def _joining(word: str, event: Expr) -> Mark:
    """Named events are joined as sets, and relations by words."""
    if any(isinstance(x, tree.Rel) and not is_joined(x) for x in event.walk()):
        return Mark("text", f" {word} ")
    return Mark("operator", "∩" if word == "and" else "∪")


def brackets(box: Box) -> Box:
    nested = any(isinstance(item, Fence) and item.left == "(" for item in items_of(box))
    return Fence("[", box, "]") if nested and len(items_of(box)) > 4 else Fence("(", box, ")")


def letter(name: str) -> Box:
    if name.endswith(OVERLINE):
        return Accent(letter(name.removesuffix(OVERLINE)), "‾")
    stem = name.rstrip("*'")
    marks = name[len(stem) :].replace("*", "∗").replace("'", "′")
    base, _, index = stem.partition("_")
    box: Box = Mark("number" if base.isdigit() else "letter", GREEK.get(base, base))
    if not index and not marks:
        return box
    return Script(box, letter(index) if index else None, Mark("sign", marks) if marks else None)


def layout(e: Expr, inline: bool = False) -> Box:
    """With `inline`, fractions are written with a slash."""
    return _Layout(inline).of(e)


@dataclass(frozen=True)
class _Layout:
    inline: bool

    def of(self, e: Expr) -> Box:
        match e:
            case tree.Num():
                return Mark("number", e.text)
            case tree.Sym(name) | tree.Enclosed(name):
                return letter(name)
            case tree.Solutions(condition):
                return Mark("letter", "∅") if condition == tree.FALSE else self.of(condition)
            case tree.Const(name):
                return Mark("letter", {"pi": "π", "oo": "∞", "EulerGamma": "γ"}[name])
            case Typeset(_, box):
                return box
            case tree.Words(text):
                return Mark("sign", "⋯") if text == "⋯" else Mark("text", text)
            case tree.Add((first, *others)):
                parts = [self.of(first) if isinstance(first, tree.Neg) else self.term(first)]
                for term in others:
                    minus = isinstance(term, tree.Neg)
                    parts += [
                        MINUS if minus else PLUS,
                        self.term(term.children[0] if minus else term),
                    ]
                return row(*parts)
            case tree.Neg(arg):
                return row(Mark("sign", "−"), self.term(arg))
            case tree.Mul(factors):
                return self.product(factors)
            case tree.Div() if fractions := _fractions(e):
                return self.product(fractions)
            case tree.Div(top, bottom) if self.inline:
                closed = self.term(top)
                if _is_open(tree.factors_of(top)[-1]):
                    closed = brackets(self.of(top))
                return row(closed, SLASH, self.factor(bottom, last=False, divisor=True))
            case tree.Div(top, bottom):
                return Fraction(layout(top, inline=True), layout(bottom, inline=True))
            case tree.Pow(tree.Call(name), tree.Num(n, 0)) if n > 1 and name in _WAVES:
                raised = Script(Mark("name", name), None, Mark("number", str(n)))
                return row(raised, self.argument(e.base))
            case tree.Pow(base, exponent):
                return self.raised(self.base(base), exponent)
            case tree.Call():
                return self.call(e)
            case tree.Rel(("==", "mod"), (left, right, modulus)):
                remark = Fence("(", row(Mark("text", "mod "), self.of(modulus)), ")")
                return row(self.of(tree.Rel(("==",), (left, right))), Mark("text", " "), remark)
            case tree.Rel(ops, sides):
                nested = ops[0] in ("and", "or")
                head, *rest = (
                    brackets(self.of(s)) if nested and is_joined(s) else self.of(s) for s in sides
                )
                marks = (_joining(op, e) if nested else relation_mark(op) for op in ops)
                return row(head, *(part for link in zip(marks, rest, strict=True) for part in link))
            case tree.Cases():
                other = Mark("text", "otherwise")
                return Choices(
                    tuple((self.of(x), self.of(c) if c else other) for x, c in e.pairs())
                )
            case tree.Term():
                return Script(letter(e.name), layout(e.index, inline=True))
            case tree.Head(name, (index,)) if name.endswith("_"):
                return Script(letter(name[:-1]), layout(index, inline=True))
            case tree.Head() if (special := self.of_course(e)) is not None:
                return special
            case tree.Head(name, args):
                upright = name in ("P", "E", "SD") or (len(name) > 2 and name.isalpha())
                pair = "[]" if name == "E" else "()"
                head = (
                    Mark("name", name)
                    if upright and (name not in GREEK or args[1:])
                    else letter(name)
                )
                return row(head, Fence(pair[0], self.listed(args), pair[1]))
            case tree.Poly():
                return self.of(e.written())
            case tree.Shown(tree.Sum() as whole, ""):
                return Fence("(", self.of(_term_by_term(whole)), ")")
            case tree.Shown(body, label):
                return Brace(self.term(body), letter(label))
        return self.binder(e)

    def of_course(self, e: tree.Head) -> Box | None:
        """Events, samples and lists."""
        match e.name, e.args:
            case "not", (event,):
                return Script(self.base(event), None, Mark("letter", "c"))
            case "member", (tree.Sym(name), index):
                return Script(letter(name), layout(index, inline=True))
            case "order", (tree.Sym(name), rank):
                return Script(letter(name), Fence("(", layout(rank, inline=True), ")"))
            case "derived", (tree.Sym(name), order, at):
                raised = Script(letter(name), None, Fence("(", layout(order, inline=True), ")"))
                return row(raised, Fence("(", self.of(at), ")"))
            case "mean", (tree.Sym(name),):
                return Accent(letter(name), "‾")
            case "Σ", (term,):
                return row(letter("Sigma"), self.factor(term, last=True))
            case "quantile", (x, level):
                symbol = Script(letter("q"), layout(level, inline=True))
                return row(symbol, Fence("(", self.of(x), ")"))
            case "stationary", (tree.Sym(name), state):
                return row(Script(letter("π"), letter(name)), Fence("(", self.of(state), ")"))
            case "bar" | "hat" | "mle", (tree.Sym(name),):
                stem, _, below = name.partition("_")
                marked = Accent(letter(stem), "‾" if e.name == "bar" else "^")
                return Script(marked, letter(below)) if below else marked
            case "chi-squared", ():
                return Script(letter("chi"), None, Mark("number", "2"))
            case "longrun", (question, tree.Words(n)):
                return self.of(tree.Limit(question, n, tree.INFINITY, "", True))
            case "arrivals", (tree.Sym(name), time):
                return row(letter(name), Fence("(", self.of(time), ")"))
            case "list", items:
                return Fence("[", self.listed(items), "]")
            case "range", (low, high):
                return row(self.of(low), Mark("text", " to "), self.of(high))
            case "pair", (key, value):
                return row(self.of(key), Mark("text", ": "), self.of(value))
            case "option", (name, *value):
                return self.of(tree.relation(name, "=", *value) if value else name)
            case "pdf" | "cdf" | "pmf" | "mgf" as kind, (x, at) if not _is_event(x):
                symbol = Script(letter(_OF_A_LAW[kind]), layout(x, inline=True))
                return row(symbol, Fence("(", self.of(at), ")"))
        return None

    def listed(self, args: tuple[Expr, ...]) -> Box:
        parts = [part for arg in args for part in (Mark("sign", ","), self.of(arg))]
        return row(*parts[1:])

    def term(self, e: Expr) -> Box:
        e = _written(e)
        loose = isinstance(e, tree.Add | tree.Neg) or _is_call(e, "mod")
        return brackets(self.of(e)) if loose else self.of(e)

    def factor(self, e: Expr, last: bool, divisor: bool = False) -> Box:
        e = _written(e)
        loose = isinstance(e, tree.Mul) or (self.inline and isinstance(e, tree.Div))
        is_open = _is_open(e) if divisor else isinstance(e, _OPERATORS) or _is_total(e)
        unended = not last and is_open
        return brackets(self.of(e)) if loose or unended else self.term(e)

    def product(self, factors: tuple[Expr, ...]) -> Box:
        factors = tuple(each for e in factors for each in _fractions(e) or (e,))
        parts: list[Box] = []
        for i, e in enumerate(factors):
            box = self.factor(e, last=i == len(factors) - 1)
            if parts:
                parts.append(_between(factors[i - 1], e, parts[-1], box))
            parts.append(box)
        return row(*parts)

    def base(self, e: Expr) -> Box:
        box = self.of(e)
        closed = isinstance(box, Fence) or (isinstance(box, Fraction) and box.is_binomial)
        lowered = isinstance(box, Script) and box.above is None
        simple = isinstance(e, tree.Num | tree.Sym | tree.Const | tree.Head) or e == exp(1)
        simple = simple and not _is_total(e)
        return (
            box
            if closed or simple or (lowered and not isinstance(e, tree.Pointed))
            else brackets(box)
        )

    def raised(self, base: Box, exponent: Expr) -> Box:
        above = layout(exponent, inline=True)
        if isinstance(base, Script) and base.above is None:
            if items_of(above)[0] == above and not isinstance(above, Fence):
                return Script(base.base, base.below, above)
            base = brackets(base)
        return Script(brackets(base) if isinstance(base, Script) else base, None, above)

    def call(self, e: tree.Call) -> Box:
        x, *others = e.args
        match e.name:
            case "binomial":
                return Fraction(self.of(x), self.of(others[0]), is_binomial=True)
            case "factorial" | "factorial2":
                return row(self.base(x), Mark("sign", "!" if e.name == "factorial" else "!!"))
            case "rho":
                return Fraction(self.of(tree.ONE), self.of(tree.call("factorial", x)))
            case "sqrt" | "root":
                return Root(self.of(x), layout(others[0], inline=True) if others else None)
            case "exp" if not x.has(tree.Binder):
                return Mark("letter", "e") if x == tree.ONE else self.raised(Mark("letter", "e"), x)
            case "abs" | "floor" | "ceiling":
                return Fence(_FENCES[e.name][0], self.of(x), _FENCES[e.name][1])
            case "harmonic" | "fibonacci":
                order = Fence("(", self.of(others[0]), ")") if others else None
                return Script(Mark("letter", e.name[0].upper()), layout(x, inline=True), order)
            case "log" if others:
                name = Script(Mark("name", "log"), layout(others[0], inline=True))
                return row(name, Fence("(", self.of(x), ")"))
            case "Phiinv":
                name = Script(letter("Phi"), None, self.of(-tree.ONE))
                return row(name, Fence("(", self.of(x), ")"))
            case "degrees":
                return Script(self.base(x), None, Mark("sign", "∘"))
            case "tcdf" if isinstance(x, tree.Neg):
                return self.tail(letter("T"), others, ">=", x.arg)
            case "tcdf" | "fcdf":
                return self.tail(letter(e.name[0].upper()), others, "<=", x)
            case "chisqtail" | "chisqcdf":
                squared = Script(letter("chi"), None, Mark("number", "2"))
                return self.tail(squared, others, ">=" if e.name == "chisqtail" else "<=", x)
            case "tinv":
                return Script(letter("t"), _Layout(True).listed(e.args))
            case "subfactorial":
                return Fence("(", row(Mark("sign", "!"), self.base(x)), ")")
            case "mod":
                whole = brackets(self.of(x)) if _is_total(x) else self.term(x)
                return row(whole, Mark("text", " mod "), self.factor(others[0], last=True))
        greek = {"gamma": "Gamma", "zeta": "zeta", "Phi": "Phi"}.get(e.name)
        head = letter(greek) if greek else Mark("name", FUNCTIONS[e.name].printed or e.name)
        return row(head, self.argument(e))

    def tail(self, name: Box, degrees: list[Expr], op: str, x: Expr) -> Box:
        """A chance from the tables, with the degrees of freedom as a subscript."""
        script = name if isinstance(name, Script) else Script(name)
        variable = Script(script.base, _Layout(True).listed(tuple(degrees)), script.above)
        return row(Mark("name", "P"), Fence("(", row(variable, relation_mark(op), self.of(x)), ")"))

    def argument(self, e: Expr) -> Box:
        only = e.children[0]
        bare = _is_open(e) or (_is_call(e, "log") and _is_call(only, "abs"))
        return self.of(only) if bare else Fence("(", self.listed(e.children), ")")

    def binder(self, e: Expr) -> Box:
        assert isinstance(e, tree.Binder)
        var, body, d = letter(e.var), self.term(e.body), Mark("letter", "d")
        loose = (tree.Mul, tree.Div) if self.inline else tree.Mul
        if isinstance(e, tree.Product | tree.Derivative) and isinstance(_written(e.body), loose):
            body = brackets(body)  # or its last factors might be taken to stand outside
        if isinstance(e, tree.Derivative):
            whole = row(Fraction(d, row(d, var)), TIMES, body)
            at = layout(tree.relation(tree.Sym(e.var), "=", e.point), inline=True)
            return whole if e.point == tree.Sym(e.var) else Script(Fence("[", whole, "]"), at)
        if isinstance(e, tree.Indefinite):  # the step that brings in a new letter says what it is
            return row(Big("∫", None), body, THIN, d, var)
        if isinstance(e, tree.Limit):
            to = layout(e.to, inline=True)
            to = brackets(to) if tree.ends_in_zero(e.to) else to
            if e.side:
                to = Script(self.base(e.to), None, Mark("sign", e.side.replace("-", "−")))
            return row(Big("lim", row(var, relation_mark("->"), to)), body)
        assert isinstance(e, tree.Ranged)
        low, high = layout(e.low, inline=True), layout(e.high, inline=True)
        if isinstance(e, tree.Bar):
            return Script(Fence("[", self.of(e.body), "]"), low, high)
        if isinstance(e, tree.Integral):
            return row(Big("∫", low, high), body, THIN, Mark("letter", "d"), var)
        return row(Big(_BIG[type(e)], row(var, relation_mark("="), low), high), body)


_OPERATORS = (tree.Sum, tree.Product, tree.Integral, tree.Limit, tree.Pointed)
_WAVES = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh")


def _is_call(e: Expr, name: str) -> bool:
    return isinstance(e, tree.Call) and e.name == name


def _is_total(e: Expr) -> bool:
    """That of a sample, which would swallow a factor or a power after it."""
    return isinstance(e, tree.Head) and e.name == "Σ"


def _is_event(e: Expr) -> bool:
    return isinstance(e, tree.Rel) and e.ops != ("|",)


def _fractions(e: Expr) -> tuple[Expr, ...]:
    """2/3*3/4 is read from the left, but is meant as a product of fractions, which has its value."""
    match e:
        case tree.Div(tree.Mul((tree.Div() as first, tree.Num(_, 0) as top)), tree.Num(_, 0) as n):
            is_plain = all(isinstance(part, tree.Num) for part in first.children)
            if before := (first,) if is_plain else _fractions(first):
                return (*before, tree.Div(top, n))
    return ()


def _written(e: Expr) -> Expr:
    if fractions := _fractions(e):
        return tree.Mul(fractions)
    return e.written() if isinstance(e, tree.Poly) else e


def _term_by_term(whole: tree.Sum) -> Expr:
    """Brackets are worked out, and the rest is left to show the pattern."""

    def work(e: Expr) -> Expr:
        return tidy(e) if isinstance(e, tree.Add) else e.map(work)

    count = integer(tidy(whole.high - whole.low + 1))
    short = count is not None and 0 < count <= 4
    first = [work(whole.at(tidy(whole.low + i))) for i in range(count if count and short else 2)]
    return tree.Add((*first,) if short else (*first, tree.Words("⋯"), work(whole.at(whole.high))))


def _is_open(e: Expr) -> bool:
    """Would this swallow what follows it, as a sum or ln x does?"""
    if isinstance(e, tree.Pow) and isinstance(e.base, tree.Call) and e.base.name in _WAVES:
        return isinstance(e.exponent, tree.Num) and _is_open(e.base)
    if isinstance(e, tree.Call) and FUNCTIONS[e.name].short and len(e.args) == 1:
        return isinstance(e.args[0], tree.Num | tree.Sym) or e.args[0] == tree.PI
    return isinstance(e, _OPERATORS)


def _between(previous: Expr, e: Expr, left: Box, right: Box) -> Box:
    first, end = items_of(right)[0], items_of(left)[-1]
    if tree.Words("⋯") in (previous, e):
        return TIMES
    if previous == tree.ONE and isinstance(first, Fence):
        return DOT
    while isinstance(first, Script):
        first = first.base
    stacked = isinstance(first, Fraction) and not first.is_binomial
    named = (
        isinstance(first, Mark) and first.kind == "name" and not isinstance(previous, _OPERATORS)
    )
    if (isinstance(first, Mark) and first.kind == "number") or (_is_open(previous) and not named):
        return DOT
    is_fraction = isinstance(first, Fraction) or isinstance(e, tree.Div)
    if is_fraction and isinstance(previous, tree.Num) and not e.free:
        return DOT
    if stacked and (isinstance(end, Fraction) or not previous.free):
        return DOT
    if isinstance(e, tree.Call) and e.name == "factorial" and e.args[0] == previous:
        return DOT
    name = previous.name if isinstance(previous, tree.Sym) else ""
    if isinstance(first, Fence) and (name[:1] in FUNCTION_LETTERS or name[-1:] == "'"):
        return DOT
    spaced = end in (Mark("sign", "!"), Mark("sign", "!!")) or (
        isinstance(first, Root) and first.index
    )
    return THIN if spaced else TIMES
