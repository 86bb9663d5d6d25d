"""Where the argument of a function ends, if no brackets show it."""

from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.parser import RELATIONS, Parser
from symbolic.notation.reading.tokens import Token

_FACTORS = ("letter", "pi", "number", "\\frac", "\\sqrt", "√", "(", "[", "|", "|(")
_ENDS = ("+", "-", ",", "function", "end", *RELATIONS)


def _rest_of_term(p: Parser) -> set[str]:
    """The kinds of token up to the next sign or function."""
    kinds, depth = set(), 0
    for token in p.tokens[p.at :]:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth < 0 or token.kind in _ENDS:
            break
        kinds.add(token.kind)
    return kinds


def _lacks_its_angle(p: Parser, argument: Expr, touches: bool) -> bool:
    """As in cos{2}x, sin n π/2 or sin 2 · 30°: hardly anyone means the cosine of 2."""
    if uses(argument, "degrees") or argument.has(tree.Div):
        return False
    rest = _rest_of_term(p)
    if not touches:
        return "°" in rest
    is_coefficient = isinstance(argument, tree.Num) or argument == tree.PI
    return is_coefficient or not rest.isdisjoint(("pi", "°"))


def of_argument(p: Parser, argument: Expr, function: Token, is_angle: bool = False) -> Expr:
    """It ends here, unless the longer reading has been chosen."""
    touches = p.sees(*_FACTORS) and p.starts_factor()
    if is_angle and (touches or p.sees("*")) and _lacks_its_angle(p, argument, touches):
        raise p.error(f"where does the argument of {function.text} end? Add brackets", function)
    if touches and p.follows(Convention.LONG_ARGUMENT, function):
        return argument * p.factor()
    return argument


def of_radical(p: Parser, sign: Token) -> Expr:
    """A typed √ has no bar to show what is under it."""
    if p.sees("(", "[", "{"):
        return p.primary()
    radicand = p.primary()
    if radicand.free and p.sees("^"):
        raise p.error("is the power under the root? Write √(x^2) or (√x)^2", sign)
    is_over = p.sees("/") and p.peek(1).kind in ("number", "letter", "pi")
    if is_over and p.follows(Convention.LONG_RADICAND, sign):
        p.take()
        return radicand / p.primary()
    return of_argument(p, radicand, sign)
