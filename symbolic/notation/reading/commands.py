"""Functions, fractions, sums, limits and integrals, in LaTeX and in plain text."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import ARITY, binomial, factorial
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, Expr, Num, Sym, call
from symbolic.notation.letters import FUNCTION_LETTERS
from symbolic.notation.reading.tokens import FUNCTIONS, Token

if TYPE_CHECKING:
    from symbolic.notation.reading.parser import Parser

_RANGED: dict[str, type[tree.Ranged]] = {
    "sum": tree.Sum,
    "product": tree.Product,
    "integral": tree.Integral,
}


def _arguments(p: Parser) -> list[Expr]:
    opening = p.take()
    with p.nested(bars=False, integral=False):
        args = [p.relation() if p.heads else p.group()]
        while p.accept(","):
            args.append(p.relation() if p.heads else p.group())
    p.close({"(": ")", "[": "]", "{": "}"}[opening.kind], opening)
    return args


def _has_comma(p: Parser) -> bool:
    """Does the bracket that opens here hold a list?"""
    depth = 0
    for token in p.tokens[p.at :]:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth == 0 or (depth == 1 and token.kind == ","):
            break
    return depth == 1 and token.kind == ","


def applied(p: Parser, name: str, token: Token) -> Expr:
    """A letter before a bracket: a factor, unless it looks like a function."""
    if name == "Gamma":
        return _known(p, "gamma", _arguments(p), token)
    if p.heads:
        return tree.Head(name, tuple(_arguments(p)))
    listed = _has_comma(p)
    if listed and name in ("C", "P"):
        return _known(p, "binomial" if name == "C" else "ff", _arguments(p), token)
    lone = p.peek(1).kind in ("letter", "number") and p.peek(2).kind in (")", "]")
    named = name[0] in FUNCTION_LETTERS and name not in p.names and name[1:2] in ("", "_")
    if listed or named or "'" in name or lone:
        advice = "" if listed else f"; for a product write {name}*(...)"
        raise p.error(f"{name}(...) is not a known function{advice}", token)
    return p.symbol(name)


def _known(p: Parser, name: str, args: list[Expr], token: Token) -> Expr:
    if len(args) not in ARITY[name]:
        count = ARITY[name][0]
        raise p.error(f"{token.text} takes {count} argument{'s' * (count > 1)}", token)
    return tree.Call(name, tuple(args))


def sequence(p: Parser, letter: str, index: Expr) -> Expr:
    if letter == "F":
        return call("fibonacci", index)
    if [p.peek(i).kind for i in range(3)] == ["^", "{", "("]:
        p.take()
        return call("harmonic", index, p.argument())
    return call("harmonic", index)


def school_notation(p: Parser) -> Expr | None:
    """{}_nC_k and {}^nP_k"""
    empty = 2 * (p.sees("{") and p.peek(1).kind == "}")
    if p.peek(empty).kind not in ("_", "^"):
        return None
    p.at += empty + 1
    n, letter = p.script(), p.take()
    if letter.text not in ("C", "P") or not p.accept("_"):
        raise p.error("a superscript or subscript has nothing to stand on", letter)
    return call("binomial" if letter.text == "C" else "ff", n, p.script())


def _function(p: Parser, token: Token) -> Expr:
    name = FUNCTIONS[token.text]
    if name not in ARITY:
        return _plain_binder(p, name, token)
    base = [p.script()] if name == "log" and p.accept("_") else []
    power = p.script() if p.accept("^") else None
    if isinstance(power, tree.Neg):
        raise p.error("an inverse function or a reciprocal? Neither is read this way", token)
    if p.sees("(", "["):
        args = _arguments(p)
    elif p.sees("{"):
        args = [p.primary()]
    else:
        args = [_bare_argument(p, name, token)]
    if token.text == "log" and len(args + base) == 1:
        p.notes.append(("log is the natural logarithm",))
    e = _known(p, name, args + base, token)
    return e if power is None else e**power


def _bare_argument(p: Parser, name: str, token: Token) -> Expr:
    factors = [p.factor()]
    while p.sees("letter", "pi") and p.starts_factor():
        factors.append(p.factor())
    angle = name in ("sin", "cos", "tan") or (len(factors) == 2 and isinstance(factors[0], Num))
    if p.sees("/", "(", "number") or (len(factors) > 1 and not angle):
        raise p.error(f"where does the argument of {token.text} end? Add brackets", token)
    return tree.product(factors) if len(factors) > 1 else factors[0]


def _index(p: Parser) -> str:
    token = p.expect("letter", "the letter of an index")
    if token.text == "e":
        raise p.error("e is the constant, so it cannot be an index", token)
    return f"{token.text}_{p.script()}" if p.accept("_") else token.text


def _plain_binder(p: Parser, name: str, token: Token) -> Expr:
    """sum(f, k, 1, n), sum(f, k=1..n), Sum(f, (k, 1, n)), and the same for the others."""
    opening = p.expect("(", f"a bracket, as in {token.text}(k^2, k, 1, n)")
    with p.nested(bars=False, integral=False):
        e = p.group()
        p.expect(",", "a comma and a variable")
        while True:
            inner = p.accept("(")
            e = _bind(p, name, e, _index(p))
            if inner:
                p.close(")", inner)
            if not p.accept(","):
                break
    p.close(")", opening)
    return e


def _bind(p: Parser, name: str, body: Expr, var: str) -> Expr:
    if name == "derivative":
        order = p.peek(1).text if p.sees(",") and p.peek(1).kind == "number" else ""
        if order not in ("", *"123456789"):
            raise p.error("the order of a derivative is from 1 to 9", p.peek(1))
        p.at += 2 * bool(order)
        for _ in range(int(order or 1)):
            body = tree.Derivative(body, var)
        return body
    if not p.accept(",", "=", "->"):
        raise p.error(f"this {name} needs its limits")
    low = p.sum()
    if name in _RANGED:
        if not p.accept(",", ".."):
            raise p.error(f"this {name} needs an upper limit")
        return _RANGED[name](body, var, low, p.sum())
    side = ""
    if p.sees(",") and p.peek(1).kind == "'" and p.peek(2).kind in ("+", "-"):
        side, p.at = p.peek(2).kind, p.at + 3
        p.expect("'", "a closing quote")
    return tree.Limit(body, var, low, side)


def _fraction(p: Parser, token: Token) -> Expr:
    words = [p.peek(i).text.replace("\\partial", "d") for i in range(10)]
    if words[:5] == ["{", "d", "}", "{", "d"] and p.peek(5).kind == "letter" and words[6] == "}":
        p.at += 7
        return tree.Derivative(p.term(), words[5])
    if [words[i] for i in (0, 1, 3, 4, 5, 7)] == ["{", "d", "}", "{", "d", "}"]:
        cause = "a derivative or a quotient? Write \\frac{d}{dx} before a formula, or use \\cdot"
        raise p.error(cause, token)
    if "".join(words[:7]) == "{d^2}{d" and "".join(words[8:]) == "^2" and p.peek(10).kind == "}":
        p.at += 11
        return tree.Derivative(tree.Derivative(p.term(), words[7]), words[7])
    if words[:2] == ["{", "}"]:
        raise p.error("a fraction with nothing in it", token)
    return p.argument() / p.argument()


def _binomial(p: Parser, token: Token) -> Expr:
    """With a list below, the multinomial coefficient."""
    top = p.argument()
    if not (p.sees("{") and _has_comma(p)):
        return binomial(top, p.argument())
    parts = _arguments(p)
    if tidy(top - tree.total(parts)) != tree.ZERO and rational(top - tree.total(parts)) != 0:
        raise p.error("the parts of a multinomial coefficient must add up to its top", token)
    return factorial(top) / tree.product(map(factorial, parts))


def _root(p: Parser, token: Token) -> Expr:
    if p.sees("["):
        index = p.bracket()
        return call("root", p.argument(), index)
    if token.kind == "√":
        return call("sqrt", p.primary())
    if p.sees("(") or (p.sees("number") and len(p.peek().text) > 1):
        raise p.error("LaTeX puts only one character under the root: add braces")
    return call("sqrt", p.argument())


def _scripts(p: Parser, below: Callable[[], None]) -> Expr | None:
    """Read the two scripts in either order, and return the upper one."""
    high = p.script() if p.accept("^") else None
    p.expect("_", "a range, as in \\sum_{k=1}^{n}")
    below()
    if high is None and p.accept("^"):
        unbraced = not p.sees("{")
        high = p.script()
        if unbraced and p.sees("+", "-"):
            raise p.error("is this part of the upper limit? Put the whole limit in braces")
    return high


def _ranges(
    p: Parser, chain: Expr, high: Expr | None, token: Token
) -> list[tuple[str, Expr, Expr]]:
    """Innermost first."""
    if isinstance(chain, tree.Rel):
        ops, sides = chain.ops, chain.sides
        if isinstance(sides[0], Sym) and ops == ("=",) and high is not None:
            return [(sides[0].name, sides[1], high)]
        if isinstance(sides[0], Sym) and ops in ((">=",), (">",)):
            low = sides[1] if ops == (">=",) else tidy(sides[1] + 1)
            return [(sides[0].name, low, high or INFINITY)]
        names = [side.name for side in sides[1:-1] if isinstance(side, Sym)]
        if set(ops) <= {"<", "<="} and high is None and len(ops) - 1 == len(names) > 0:
            low = sides[0] if ops[0] == "<=" else tidy(sides[0] + 1)
            return [
                (name, low, side if op == "<=" or side == INFINITY else tidy(side - 1))
                for name, op, side in zip(names, ops[1:], sides[2:], strict=True)
            ]
    raise p.error("this needs a range, as in \\sum_{k=1}^{n}", token)


def _big(p: Parser, token: Token) -> Expr:
    chains: list[Expr] = []

    def below() -> None:
        opening = p.accept("{", "(")
        if opening is None:
            raise p.error("this needs a range, as in \\sum_{k=1}^{n}", token)
        with p.nested(bars=False, integral=False):
            chains.append(p.relation())
        p.close("}" if opening.kind == "{" else ")", opening)

    high = _scripts(p, below)
    ranges = _ranges(p, chains[0], high, token)
    e = p.signed() if p.sees("-") else p.term()
    for var, low, end in ranges:
        e = _RANGED["sum" if token.kind == "\\sum" else "product"](e, var, low, end)
    return e


def _differential_on_top(p: Parser) -> tuple[Expr, str] | None:
    """The integrand and the variable of \\frac{x dx}{1 + x^2}."""
    if not p.sees("\\frac") or p.peek(1).kind != "{":
        return None
    depths = itertools.accumulate((t.kind == "{") - (t.kind == "}") for t in p.tokens[p.at + 1 :])
    end = 1 + next((i for i, depth in enumerate(depths) if depth == 0), 0)
    if (
        p.peek(end - 2).text != "d"
        or p.peek(end - 1).kind != "letter"
        or p.peek(end + 2).text == "d"
    ):
        return None
    p.at += 2
    with p.nested(integral=True):
        top = p.sum() if p.starts_factor() or p.sees("-") else tree.ONE
    p.expect("letter", "the end of the integral, such as dx")
    var = _index(p)
    p.expect("}", "a closing brace")
    return top / p.argument(), var


def _integral(p: Parser, token: Token) -> Expr:
    lows: list[Expr] = []
    high = _scripts(p, lambda: lows.append(p.script()))
    if high is None:
        raise p.error("this integral needs an upper limit", token)
    if (e := _differential_on_top(p)) is not None:
        return tree.Integral(*e, lows[0], high)
    with p.nested(integral=True):
        body = p.sum() if p.starts_factor() or p.sees("-") else tree.ONE
    if p.peek().text != "d":
        raise p.error("expected the end of the integral, such as dx")
    p.take()
    return tree.Integral(body, _index(p), lows[0], high)


def between(p: Parser, body: Expr, token: Token) -> Expr:
    """[F]_a^b. Its ends are limits, since F may have no value there."""
    lows: list[Expr] = []
    high = _scripts(p, lambda: lows.append(p.script()))
    letters = body.free - lows[0].free - (high.free if high else frozenset())
    if high is None or not (len(letters) == 1 or "x" in letters):
        raise p.error("these brackets need two limits and one plain variable", token)
    var = "x" if "x" in letters else min(letters)
    p.notes.append(("the brackets are evaluated between two values of ", Sym(var)))
    top, bottom = (
        tree.Limit(body, var, end, "" if INFINITY in end.walk() else side)
        for end, side in ((high, "-"), (lows[0], "+"))
    )
    return top - bottom


def _limit(p: Parser, token: Token) -> Expr:
    p.expect("_", "a subscript, as in \\lim_{n \\to \\infty}")
    opening = p.expect("{", "a subscript, as in \\lim_{n \\to \\infty}")
    var, side = _index(p), ""
    p.expect("->", "\\to")
    to = p.sum()
    if mark := p.accept("side"):
        side = mark.text
    p.close("}", opening)
    return tree.Limit(p.signed() if p.sees("-") else p.term(), var, to, side)


def _decorated(p: Parser, token: Token) -> Expr:
    """A box or a brace changes nothing, whatever its label says."""
    e = p.argument()
    if token.kind != "\\boxed" and p.accept("_", "^"):
        depth = int(p.take().kind == "{")
        while depth and not p.sees("end"):
            depth += p.sees("{") - p.sees("}")
            p.take()
    return e


STARTERS: dict[str, Callable[[Parser, Token], Expr]] = {
    "function": _function,
    "\\frac": _fraction,
    "\\binom": _binomial,
    "\\int": _integral,
    "\\lim": _limit,
    **dict.fromkeys(("\\sqrt", "√"), _root),
    **dict.fromkeys(("\\sum", "\\prod"), _big),
    **dict.fromkeys(("\\boxed", "\\underbrace", "\\overbrace"), _decorated),
}
