"""Sums, products, limits, the evaluation bar, and in plain text integrals too."""

import re
from collections.abc import Callable

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import FUNCTIONS, uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, Expr, Num, Sym, call
from symbolic.notation.prose import Customary
from symbolic.notation.reading import dependence
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.parser import Parser
from symbolic.notation.reading.tokens import Token

AFTER_TERM = ("+", "-", ",", "=", "!=", "<", "<=", ">", ">=")
_OPERATORS = ("\\sum", "\\prod", "\\frac", "\\lim")
_MULTIPLE = re.compile(r"\d(?P<letter>[mnN](?![A-Za-z_^])|[A-Za-z](?= +[\w(]))")
BRACES = "is this part of the upper limit? Put the whole limit in braces"
_RANGED: dict[str, type[tree.Ranged]] = {
    "sum": tree.Sum,
    "product": tree.Product,
    "integral": tree.Integral,
}


def index(p: Parser) -> str:
    token = p.expect("letter", "the letter of an index")
    if token.text == "e":
        raise p.error("e is the constant, so it cannot be an index", token)
    return f"{token.text}_{p.script()}" if p.accept("_") else token.text


def plain_binder(p: Parser, name: str, token: Token) -> Expr:
    """sum(f, k, 1, n), sum(f, k=1..n), Sum(f, (k, 1, n)), and the same for the others."""
    opening = p.expect("(", f"a bracket, as in {token.text}(k^2, k, 1, n)")
    with p.nested(bars=False, integral=False):
        e = p.group()
        p.expect(",", "a comma and a variable")
        while True:
            inner = p.accept("(")
            e = _bind(p, name, e, index(p), token)
            if inner:
                p.close(")", inner)
            if not p.accept(","):
                break
    p.close(")", opening)
    return e


def _bind(p: Parser, name: str, body: Expr, var: str, token: Token) -> Expr:
    if name == "derivative":
        order = p.peek(1).text if p.sees(",") and p.peek(1).kind == "number" else ""
        if order not in ("", *"123456789"):
            raise p.error("the order of a derivative is from 1 to 9", p.peek(1))
        p.at += 2 * bool(order)
        return differentiated(p, body, [var] * int(order or 1), token, token.text == "Derivative")
    if name == "integral" and p.sees(")"):
        return tree.Indefinite(body, var, Sym(var))
    if not p.accept(",", "=", "->"):
        raise p.error(f"this {name} needs its limits")
    if name == "limit":
        _mark_side(p)
    first, low = p.peek(), p.sum()
    if name in _RANGED:
        if not p.accept(",", ".."):
            raise p.error(f"this {name} needs an upper limit")
        return _RANGED[name](body, var, low, p.sum())
    low, side = _signed_zero(first, low)
    if mark := p.accept("side"):
        side = mark.text
    elif p.sees(",") and p.peek(1).kind == "'" and p.peek(2).kind in ("+", "-"):
        side, p.at = p.peek(2).kind, p.at + 3
        p.expect("'", "a closing quote")
    elif p.sees(",") and p.peek(1).kind == "'" and p.peek(2).kind == "kind":
        side, p.at = p.peek(2).text, p.at + 3
        p.expect("'", "a closing quote")
    return _limit_of(p, body, var, low, side)


def differentiated(
    p: Parser, body: Expr, variables: list[str], token: Token, is_partial: bool
) -> Expr:
    """Unless the derivative is partial, a y that nothing is said of may be a function of x."""
    var = variables[0]
    inside = dependence.resolved(tree.derivative(body, var), p.scope).children[0]
    unknown = inside.free & dependence.DEPENDENT_LETTERS - p.scope.letters - set(variables)
    if unknown and not is_partial:
        name = min(unknown)
        if var not in inside.free:
            advice = f'assume "{name} = {var}^2" or the like, or "{name} real" for a constant'
            raise p.error(f"how does {name} depend on {var}? Say so: {advice}", token)
        p.notes.append((Sym(name), " is held constant"))
    for each in variables:
        body = tree.derivative(body, each)
    return body


def scripts(p: Parser, below: Callable[[], None]) -> Expr | None:
    """Read the two scripts in either order, and return the upper one."""
    high = p.script() if p.accept("^") else None
    p.expect("_", "a range, as in \\sum_{k=1}^{n}")
    below()
    if high is None and p.accept("^"):
        unbraced = not p.sees("{")
        high = p.script()
        if unbraced and p.sees("+", "-") and not tree.is_infinite(high):
            raise p.error(BRACES)
    return high


def bare_limit(p: Parser, pattern: re.Pattern[str]) -> re.Match[str] | None:
    """The text from the upper limit that was just read, if that is one token with no braces."""
    is_bare = p.at >= 2 and p.tokens[p.at - 2].kind == "^"
    return pattern.match(p.text, p.tokens[p.at - 1].start) if is_bare else None


def _rounded(bound: Expr, how: str) -> Expr:
    """A bound such as n/2 need not be whole."""
    loose = any(number.places for number in bound.find(Num)) or bound.has(tree.Div, tree.Const)
    if isinstance(bound, tree.Call) and bound.name in ("floor", "ceiling"):
        return bound
    return call(how, bound) if loose or uses(bound, "sqrt", "root", "log") else bound


def _first(bound: Expr, op: str) -> Expr:
    if tree.is_infinite(bound):
        return bound
    return _rounded(bound, "ceiling") if "=" in op else tidy(_rounded(bound, "floor") + 1)


def _last(bound: Expr, op: str) -> Expr:
    if tree.is_infinite(bound):
        return bound
    return _rounded(bound, "floor") if "=" in op else tidy(_rounded(bound, "ceiling") - 1)


def _ranges(
    p: Parser, chain: Expr, high: Expr | None, token: Token
) -> list[tuple[str, Expr, Expr]]:
    """Innermost first."""
    if isinstance(chain, tree.Rel):
        ops, sides = chain.ops, chain.sides
        if isinstance(sides[0], Sym) and ops == ("=",) and high is not None:
            return [(sides[0].name, sides[1], high)]
        if isinstance(sides[0], Sym) and ops in ((">=",), (">",)):
            return [(sides[0].name, _first(sides[1], ops[0]), high or INFINITY)]
        names = [side.name for side in sides[1:-1] if isinstance(side, Sym)]
        if set(ops) <= {"<", "<="} and high is None and len(ops) - 1 == len(names) > 0:
            low = _first(sides[0], ops[0])
            return [
                (name, low, _last(side, op))
                for name, op, side in zip(names, ops[1:], sides[2:], strict=True)
            ]
    raise p.error("this needs a range, as in \\sum_{k=1}^{n}", token)


def big(p: Parser, token: Token) -> Expr:
    chains: list[Expr] = []

    def below() -> None:
        opening = p.accept("{", "(")
        if opening is None:
            raise p.error("this needs a range, as in \\sum_{k=1}^{n}", token)
        with p.nested(bars=False, integral=False):
            chains.append(p.relation())
        p.close("}" if opening.kind == "{" else ")", opening)

    high = scripts(p, below)
    ranges = _ranges(p, chains[0], high, token)
    multiple = bare_limit(p, _MULTIPLE)
    if multiple and all(var != multiple["letter"] for var, _, _ in ranges):
        raise p.error(BRACES)
    kind = _RANGED["sum" if token.kind == "\\sum" else "product"]

    def bind(e: Expr) -> Expr:
        for var, low, end in ranges:
            e = kind(e, var, low, end)
        return e

    return over_term(p, bind, {var for var, _, _ in ranges}, tree.Ranged)


def limit(p: Parser, token: Token) -> Expr:
    p.expect("_", "a subscript, as in \\lim_{n \\to \\infty}")
    opening = p.expect("{", "a subscript, as in \\lim_{n \\to \\infty}")
    var = index(p)
    p.expect("->", "\\to")
    _mark_side(p)
    to, side = _signed_zero(p.peek(), p.sum())
    if mark := p.accept("side"):
        side = mark.text
    elif tree.ends_in_zero(to) and p.tokens[p.at - 1].kind == "number":
        side = "+" if to.children[-1] == tree.ZERO else "-"  # x → 1 - 0 is from the left
        to = tree.total(to.children[:-1])
    p.close("}", opening)
    return over_term(p, lambda body: _limit_of(p, body, var, to, side), {var}, tree.Limit)


def _mark_side(p: Parser) -> None:
    """A sign that ends the point of a limit is its side, as in x → 0-."""
    for at in range(p.at + 1, len(p.tokens) - 1):
        token, following = p.tokens[at : at + 2]
        if token.kind in ("+", "-") and following.kind in ("}", ")"):
            if p.tokens[at - 1].kind in ("number", "letter", "pi", ")", "}"):
                p.tokens[at] = token._replace(kind="side", text=token.kind)
            return


def _signed_zero(first: Token, to: Expr) -> tuple[Expr, str]:
    """The point of a limit, and its side if it has a sign: x → +0 is from the right."""
    is_signed = first.kind in ("+", "-") and to in (tree.ZERO, tree.Neg(tree.ZERO))
    return (tree.ZERO, first.kind) if is_signed else (to, "")


def _limit_of(p: Parser, body: Expr, var: str, to: Expr, side: str) -> Expr:
    """It is settled here whether a limit runs through the integers."""
    if to != INFINITY:
        return tree.Limit(body, var, to, "" if to == -INFINITY else side)
    declared = {"integer": True, "real": False}.get(side, p.scope.kinds.get(var))
    counts = var in tree.SEQUENCE_LETTERS or var in whole_letters(body)
    whole = counts if declared is None else declared
    said = (Sym(var), f" runs through the {'integers' if whole else 'real numbers'}")
    p.notes.append(said if whole else Customary(said))
    return tree.Limit(body, var, to, "", whole)


def whole_letters(e: Expr, strictly: bool = True) -> frozenset[str]:
    """The free letters in a limit of summation or an index; if not `strictly`, in a factorial too."""
    counted = range(len(e.children))[:0]
    if isinstance(e, tree.Sum | tree.Product | tree.Term):
        counted = range(1, 2 if isinstance(e, tree.Term) else 3)
    elif isinstance(e, tree.Call) and not (strictly and e.name in ("factorial", "binomial")):
        counted = range(len(e.args))[FUNCTIONS[e.name].counts]
    found: frozenset[str] = frozenset()
    for i, child in enumerate(e.children):
        inner = child.free if i in counted else whole_letters(child, strictly)
        found |= inner - {e.var} if isinstance(e, tree.Binder) and i == 0 else inner
    return found


def over_term(p: Parser, bind: Callable[[Expr], Expr], letters: set[str], kind: type[Expr]) -> Expr:
    """An operator takes the term after it, up to another of its kind that does not use its letters."""
    bracketed, closing = p.sees("(", "["), p.closing()
    start = p.at
    if Convention.WHOLE_SUM in p.scope.chosen and not bracketed:
        return bind(p.sum())
    if Convention.FIRST_FACTOR in p.scope.chosen and kind is tree.Derivative:
        touching = [p.operand()]
        while p.starts_factor():
            touching += p.adjacent(touching.pop())
        return bind(tree.product(touching))
    term = p.signed() if p.sees("-") else p.term()
    if kind is tree.Derivative and any(t.kind == "*" for t in p.tokens[start : p.at]):
        p.follows(Convention.FIRST_FACTOR, p.tokens[start])
    if p.sees("+", "-") and not bracketed:
        p.follows(Convention.WHOLE_SUM, p.tokens[start])

    def is_apart(e: Expr) -> bool:
        first = tree.factors_of(e)[0]
        return isinstance(first, kind) and (kind is tree.Derivative or letters.isdisjoint(e.free))

    if bracketed and not any(t.kind in _OPERATORS for t in p.tokens[closing : p.at]):
        return bind(term)
    is_stacked = all(t.kind != "/" for t in p.tokens[start : p.at])
    if isinstance(term, tree.Div) and is_apart(term.bottom) and not is_stacked:
        return bind(term.top) / term.bottom
    factors = tree.factors_of(term)
    at = next((i for i, e in enumerate(factors) if i and is_apart(e)), len(factors))
    return (
        tree.Mul((bind(tree.product(factors[:at])), *factors[at:])) if factors[at:] else bind(term)
    )


def _goes_on(p: Parser) -> bool:
    """As the limit of [F]_0^2π may."""
    is_one = p.tokens[p.at - 1].text == "1"
    return not is_one and p.starts_factor() and p.sees("letter", "pi", "√", "\\sqrt")


def between(p: Parser, terms: list[Expr], token: Token, whole: bool) -> list[Expr]:
    """[F]_a^b, F|_a^b and F|_{x=a}. A bar reaches back to the first term that has its variable."""
    ends: dict[str, Expr] = {}
    while len(ends) < 2 and (mark := p.accept(*{"_", "^"} - set(ends))):
        opening = p.accept("{")
        with p.nested(bars=False, integral=False):
            ends[mark.kind] = p.relation() if opening else p.script()
        if opening:
            p.close("}", opening)
        elif p.tokens[p.at - 1].end == p.peek().start and (p.sees("/") or _goes_on(p)):
            raise p.error("is this part of the limit? Put the whole limit in braces")
    if "_" not in ends:
        raise p.error("this needs a lower limit", token)
    low, high = _value(p, ends["_"]), _value(p, ends["^"]) if "^" in ends else None
    var = str(ends["_"].children[0]) if isinstance(ends["_"], tree.Rel) else None
    start = max((i + 1 for i, e in enumerate(terms[:-1]) if e.has(tree.Ranged)), default=0)
    letters = tree.Add(tuple(terms[start:])).free - low.free - (high.free if high else set())
    if var is None and (high is None or not (len(letters) == 1 or "x" in letters)):
        raise p.error("this needs two limits and one plain variable", token)
    var = var or ("x" if "x" in letters else min(letters))
    if not whole:
        start = next((i for i in range(start, len(terms)) if var in terms[i].free), start)
    body = tree.total(terms[start:])
    if high is None:
        return [*terms[:start], tree.substitute(body, {var: low})]
    p.notes.append(("the brackets are evaluated between two values of ", Sym(var)))
    backwards = (gap := rational(high - low)) is not None and gap < 0
    bar = -tree.Bar(body, var, high, low) if backwards else tree.Bar(body, var, low, high)
    return [*terms[:start], bar]


def _value(p: Parser, e: Expr) -> Expr:
    """The a of x = a."""
    if not isinstance(e, tree.Rel):
        return e
    if e.ops != ("=",) or not isinstance(e.sides[0], Sym):
        raise p.error("a limit is a value, such as 0 or x = 0")
    return e.sides[1]
