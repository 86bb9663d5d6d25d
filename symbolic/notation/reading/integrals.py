"""An integral sign with its limits and its differential."""

import itertools
import re

from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Num, Sym
from symbolic.notation.reading.binders import AFTER_TERM, BRACES, bare_limit, index, scripts
from symbolic.notation.reading.parser import Parser
from symbolic.notation.reading.tokens import Token

# Two limits side by side, as in ∫01, ∫0π, ∫1e and \int{1}{2}
_PI = r"(?:π|\\?pi\b)"
_RUN_TOGETHER = re.compile(
    rf"0\s*(?:\d|{_PI})|1e\s|\{{-?\d+\}}\{{\\?\w+\}}|-?\d?{_PI}(?:/\d)?\^[{{(]?\d?{_PI}"
)
_FRACTION = r"\d*\.\d+|[¼-¾⅐-⅞]|\\[dt]?frac(?: ?\d|\{\d+\}){2}"
# A limit 2π, ½π, 2a, 2√2 or 2 ln 2 without its braces. Nobody writes 1π.
_SCALED = re.compile(
    rf"(?:[2-9²³⁴]|\d\d+|{_FRACTION})(?P<pi>{_PI})"
    r"|[2-9](?:(?P<letter>[A-Za-z])|(?:√|\\sqrt|\\ln) ?(?:\d|\{\d+\}))"
    r"(?= +(?!d[a-z]\b)(?:[\w(]|\\[a-z]))"
)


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
        or any(p.peek(i).kind == "\\int" for i in range(end))
    ):
        return None
    p.at += 2
    with p.nested(integral=True):
        top = p.sum() if p.starts_factor() or p.sees("-") else tree.ONE
    p.expect("letter", "the end of the integral, such as dx")
    var = index(p)
    p.expect("}", "a closing brace")
    return top / p.argument(), var


def _divides_differential(p: Parser, var: str) -> bool:
    """In \\int dx/x the divisor has the variable, so it cannot be meant to stand outside."""
    if not p.sees("/"):
        return False
    depth = 0
    for token in p.tokens[p.at + 1 :]:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth < 0 or token.kind == "\\int" or (not depth and token.kind in AFTER_TERM):
            return False
        if token.kind == "letter" and token.text == var:
            return True
    return False


def _opens_with_limits(body: Expr, var: str) -> bool:
    """Without its _, the 0^1 of ∫_0^1 is a power that nobody would write. But a^2 or 2^n is a constant."""
    is_negative = False
    while isinstance(body, tree.Add | tree.Mul | tree.Div | tree.Neg):
        is_negative |= isinstance(body, tree.Neg)
        body = body.children[0]
    if not isinstance(body, tree.Pow):
        return False
    low, high = body.children
    if low in (tree.ZERO, tree.ONE):
        return True
    is_pair = (low, high) == (Sym("a"), Sym("b")) or (is_negative and low == high)
    return var not in body.free and (is_pair or (isinstance(low, Num) and not high.free))


def _scaled_limit(p: Parser) -> re.Match[str] | None:
    """The upper limit that was just read, with a factor that may belong to it."""
    end = p.peek().start
    if p.text.endswith(tuple("²³⁴"), 0, end):  # there is no raised π to type after ∫₀²
        return _SCALED.match(p.text, end - 1)
    whole = _SCALED.match(p.text, p.text.rfind("^", 0, end) + 1)  # a fraction is several tokens
    return whole if whole and whole.start("pi") == end else bare_limit(p, _SCALED)


def _is_volume(body: Expr, var: str) -> bool:
    """π times a square, as in ∫_0^2 πx² dx."""
    is_of_angle = var in ("theta", "phi") or uses(body, "sin", "cos")
    last = tree.factors_of(body)[-1]
    return isinstance(last, tree.Pow) and last.children[1] == tree.TWO and not is_of_angle


def integral(p: Parser, token: Token) -> Expr:
    lows: list[Expr] = []
    high = scripts(p, lambda: lows.append(p.script())) if p.sees("_", "^") else None
    if lows and high is None:
        raise p.error("this integral needs an upper limit", token)

    def made(body: Expr, var: str) -> Expr:
        return (
            tree.Integral(body, var, lows[0], high)
            if high
            else tree.Indefinite(body, var, Sym(var))
        )

    if (e := _differential_on_top(p)) is not None:
        return made(*e)
    first, scaled = p.peek(), _scaled_limit(p)
    with p.nested(integral=True):
        body = p.sum() if p.starts_factor() or p.sees("-") else tree.ONE
    opening = p.accept("{")
    if p.peek().text != "d":
        raise p.error("expected the end of the integral, such as dx")
    p.take()
    var = index(p)
    if opening:
        p.close("}", opening)
    if p.sees("^") and not p.in_integral:
        raise p.error(f"a power of d{var} is not read: integrate in one letter, or add brackets")
    if _divides_differential(p, var):
        raise p.error(f"is this divisor inside the integral? Write \\frac{{d{var}}}{{...}}")
    if body is tree.ONE and p.starts_factor() and not p.sees("\\int"):
        raise p.error(f"is this inside the integral? Write it before d{var}, or use \\cdot")
    if scaled and scaled["letter"] != var and not (scaled["pi"] and _is_volume(body, var)):
        raise p.error(BRACES, first)
    is_bare = high is None and first.kind != "("
    if is_bare and (_opens_with_limits(body, var) or _RUN_TOGETHER.match(p.text, first.start)):
        advice = "Write \\int_0^1; if not, put the integrand in brackets"
        raise p.error(f"are these the limits of the integral? {advice}", first)
    return made(body, var)
