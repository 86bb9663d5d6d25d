"""Relations joined by "and", "or" and "if and only if"; ±; and solve(...)."""

from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr, Head, Rel, Sym
from symbolic.notation.reading.parser import Parser
from symbolic.notation.reading.tokens import Token

MAX_UNKNOWNS = 6
_MINUS_PLUS = ("\\mp", "∓")


def _read_with(p: Parser, is_upper: bool) -> tuple[Expr, list[Token]]:
    """One relation with the upper or the lower of each double sign, and those signs."""
    start, double = p.at, {t.start: t for t in p.tokens[p.at :] if t.kind == "\\pm"}

    def chosen(token: Token) -> Token:
        if token.kind != "\\pm":
            return token
        return token._replace(kind="+" if is_upper != (token.text in _MINUS_PLUS) else "-")

    p.tokens[start:] = map(chosen, p.tokens[start:])
    e = p.relation()
    p.tokens[p.at :] = (double.get(t.start, t) for t in p.tokens[p.at :])
    return e, [double[t.start] for t in p.tokens[start : p.at] if t.start in double]


def _relation(p: Parser, signs: list[Token]) -> Expr:
    if p.sees("(") and p.holds_relation():
        opening = p.take()
        with p.nested(bars=False):
            e = _either(p)
        p.close(")", opening)
        return e
    start, tokens = p.at, list(p.tokens)
    upper, own = _read_with(p, True)
    if not own:
        return upper
    signs += own
    if signs[1:]:
        raise p.error("two ± may go together or apart: write out each case", signs[1])
    if not isinstance(upper, Rel) or upper.ops not in (("=",), ("!=",)):
        raise p.error("± stands for two values: state each on its own", own[0])
    p.at, p.tokens = start, tokens
    return tree.joined("or" if upper.ops == ("=",) else "and", (upper, _read_with(p, False)[0]))


def _checked(p: Parser, e: Expr, first: Token) -> Expr:
    if not isinstance(e, Rel) or not (is_joined(e) or set(e.ops) <= set(SIGNS)):
        raise p.error("expected an equation or an inequality, such as x = 2", first)
    return e


def _both(p: Parser) -> Expr:
    first, signs = p.peek(), list[Token]()
    e = _relation(p, signs)
    while p.accept("and"):
        following = p.peek()
        parts = _checked(p, e, first), _checked(p, _relation(p, signs), following)
        e = tree.joined("and", parts)
    return e


def _either(p: Parser) -> Expr:
    first, e = p.peek(), _both(p)
    while p.accept("or"):
        following, other = p.peek(), _both(p)
        last = tree.parted("or", _checked(p, e, first))[-1]
        if not isinstance(other, Rel) and isinstance(last, Rel) and last.ops == ("=",):
            other = tree.relation(last.sides[0], "=", other)  # x = 2 or 3
        e = tree.joined("or", (e, _checked(p, other, following)))
    return e


def statement(p: Parser) -> Expr:
    """A formula, a condition, or conditions that are said to hold at the same points."""
    has_parts = any(token.kind in ("and", "or", "iff", "\\pm") for token in p.tokens)
    if not has_parts or p.sees("solve"):  # which reads its own conditions
        return p.relation()
    starts, sides = [p.peek()], [_either(p)]
    while p.accept("iff"):
        starts.append(p.peek())
        sides.append(_either(p))
    if not sides[1:]:
        return sides[0]
    checked = (_checked(p, e, first) for e, first in zip(sides, starts, strict=True))
    return Rel(("<=>",) * len(sides[1:]), tuple(checked))


def _items(p: Parser) -> list[tuple[Expr, Token]]:
    """One argument, or a list of them."""
    is_list = p.sees("[", "{") and p.tokens[p.closing()].kind in (",", ")")
    opening = p.take() if is_list else None
    items = [(p.peek(), _either(p))]
    while opening and p.accept(","):
        items.append((p.peek(), _either(p)))
    if opening:
        p.close("]" if opening.kind == "[" else "}", opening)
    return [(e, first) for first, e in items]


def solve(p: Parser, token: Token) -> Expr:
    """Head("solve", (the condition, each unknown))"""
    if p.at != 1:
        raise p.error("solve(...) is a whole problem, and no part of a formula", token)
    opening = p.expect("(", "a bracket")
    with p.nested(bars=False, integral=False):
        condition = tree.joined("and", (_checked(p, *each) for each in _items(p)))
        unknowns = _items(p) if p.accept(",") else []
    p.close(")", opening)
    if not p.sees("end", "."):
        raise p.error("solve(...) is a whole problem, and no part of a formula")
    for e, first in unknowns:
        if not isinstance(e, Sym):
            raise p.error("an unknown is one letter, as in solve(2x + 3 = 7, x)", first)
    letters = tuple(dict.fromkeys(e for e, _ in unknowns))
    if not letters and (len(condition.free) != 1 or condition.has(Head)):
        raise p.error("say what to solve for, as in solve(2x + a = 7, x)", token)
    if len(letters) > MAX_UNKNOWNS:
        raise p.error(f"a system has at most {MAX_UNKNOWNS} unknowns", token)
    return Head("solve", (condition, *(letters or map(Sym, condition.free))))
