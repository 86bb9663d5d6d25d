"""Named functions and cases, with their arguments."""

import re

from symbolic.expr import tree
from symbolic.expr.functions import FUNCTIONS, uses
from symbolic.expr.tree import Expr, Num, call
from symbolic.notation.prose import Customary
from symbolic.notation.reading import binders, course, reach
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.parser import RELATIONS, Parser
from symbolic.notation.reading.tokens import NAMES, TASKS, Token

_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
_INVERSES = {name: NAMES[f"arc{name}"] for stem in _CIRCULAR for name in (stem, f"{stem}h")}
_JOINED_BASE = re.compile(r"\\?log(\d+)\s")  # as in log10 x
_LOST_POWER = re.compile(rf"({'|'.join(_CIRCULAR)})h?([2-9])\s")  # as in sin2 x, pasted from sin² x
# Letters that stand first in an angle, as in sin ωt and cos nx, and are seldom a whole one.
_MULTIPLIERS = {*"abcfkmnpqw", "omega", "Omega", "lamda", "mu", "nu"}
_RANGES = {
    "arccot": ("arccot takes its values between 0 and ", tree.PI),
    "asec": ("arcsec takes its values between 0 and ", tree.PI),
}


def arguments(p: Parser, events: bool = False, is_event: bool = False) -> list[Expr]:
    opening = p.take()
    with p.nested(bars=False, integral=False):
        args = [p.event(is_event) if events else p.group()]
        while p.accept(","):
            args.append(p.event(is_event) if events else p.group())
    p.close({"(": ")", "[": "]", "{": "}"}[opening.kind], opening)
    return args


def has_comma(p: Parser) -> bool:
    """Does the bracket that opens here hold a list?"""
    depth = 0
    for token in p.tokens[p.at :]:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        if depth == 0 or (depth == 1 and token.kind == ","):
            break
    return depth == 1 and token.kind == ","


def known(p: Parser, name: str, args: list[Expr], token: Token) -> Expr:
    if len(args) not in FUNCTIONS[name].arity:
        count = FUNCTIONS[name].arity[0]
        raise p.error(f"{token.text} takes {count} argument{'s' * (count > 1)}", token)
    return tree.Call(name, tuple(args))


def in_order(p: Parser, args: list[Expr], convention: Convention, token: Token) -> list[Expr]:
    """Two numbers with the smaller first, as in C(2, 5) or root(3, 8), may be the other way round."""
    match args:
        case [Num(a, 0), Num(b, 0)] if a < b and p.follows(convention, token):
            return args[::-1]
    return args


def function(p: Parser, token: Token) -> Expr:
    if token.text in TASKS:
        return tree.Head(TASKS[token.text], tuple(arguments(p)))
    name = NAMES[token.text]
    is_statistic = name in ("sum", "min", "max") and p.sees("(") and not has_comma(p)
    if is_statistic and course.has_samples(p):
        return course.call(p, token, name)
    if name == "cases":
        return _listed_cases(p, token)
    if name in ("maximise", "minimise"):
        return tree.Head(name, tuple(arguments(p) if p.sees("(") else ()))
    if name not in FUNCTIONS and name != "lg":
        return course.whole_sample(p, binders.plain_binder(p, name, token))
    base = [p.script()] if name == "log" and p.accept("_") else []
    if token.text in ("log", "lg") and not base:
        name, base = "log", _unstated_base(p, token)
    power = _power(p) if p.accept("^") else None
    if power == -tree.ONE and name in _INVERSES:
        name, power = _INVERSES[name], None
    if isinstance(power, tree.Neg):
        advice = f"write 1/{token.text}(x) for a reciprocal"
        raise p.error(f"an inverse function or a reciprocal? Name the inverse, or {advice}", token)
    if p.sees("(", "["):
        args = arguments(p)
        if power is None and len(args) == 1 and p.sees("^"):
            args = [_with_power(p, name, args[0], token)]
    elif p.sees("{"):
        args = [p.primary()]
        if FUNCTIONS[name].short and p.sees("^") and p.follows(Convention.POWER_INSIDE, token):
            args = [p.power(args[0], token)]
        elif p.tokens[p.at - 2].kind != ")":
            args = [reach.of_argument(p, args[0], token, is_angle=name in _CIRCULAR)]
    else:
        bare = _bare_argument(p, name, token)
        args = [reach.of_argument(p, bare, token, is_angle=name in _CIRCULAR)]
    if token.text == "log" and len(args + base) == 1:
        if isinstance(args[0], Num) and p.sees("{", "number"):
            advice = "Write \\log_2 8 or log(8, 2), or * for a product"
            raise p.error(f"is {args[0]} the base of the logarithm? {advice}", token)
        p.notes.append(Customary(("log is the natural logarithm",)))
    if token.text == "log" and len(args) == 2 and p.follows(Convention.BASE_FIRST, token):
        args.reverse()
    if name == "root":
        args = in_order(p, args, Convention.INDEX_FIRST, token)
    e = _by_convention(p, known(p, name, args + base, token), token)
    return e if power is None else e**power


def _unstated_base(p: Parser, token: Token) -> list[Expr]:
    if p.sees("(") and has_comma(p):
        return []
    if p.follows(Convention.BASE_10, token):
        return [Num(10)]
    if token.text == "lg":
        p.notes.append(("lg is the logarithm to base 2",))
    return [tree.TWO] if token.text == "lg" or p.follows(Convention.BASE_2, token) else []


def _power(p: Parser) -> Expr:
    """That of sin^2 x. There is no doubt what sin^-1 x means, with braces or without."""
    if p.sees("-") and p.peek(1).text == "1":
        p.at += 2
        return -tree.ONE
    power = p.script()
    if p.tokens[p.at - 2].kind == ")" and p.latex and not isinstance(power, tree.Neg):
        raise p.error(
            "a power in brackets may be a derivative: write \\frac{d}{dx}, or no brackets"
        )
    return power


def _with_power(p: Parser, name: str, inside: Expr, token: Token) -> Expr:
    """The argument of ln(1 + x)^2: books mean the power to be inside, and programs outside."""
    if not FUNCTIONS[name].short:
        return inside
    if p.latex and name == "log" and isinstance(inside, tree.Add | tree.Div):
        cause = "is the power inside the logarithm? Write \\ln((1 + x)^2) or (\\ln(1 + x))^2"
        chosen = p.choice(cause, token, Convention.POWER_INSIDE, Convention.POWER_OUTSIDE)
        is_inside = chosen is Convention.POWER_INSIDE
    else:
        is_inside = bool(inside.children) and p.follows(Convention.POWER_INSIDE, token)
    return p.power(inside, token) if is_inside else inside


def _in_degrees(x: Expr) -> Expr:
    """With a degree sign on 30, or on the 90 of 90 - x."""
    if isinstance(x, tree.Add) and (x.free or uses(x, "degrees")):
        return x.map(_in_degrees)
    is_plain = not x.free and not x.has(tree.Const) and not uses(x, "degrees")
    return call("degrees", x) if is_plain else x


def _by_convention(p: Parser, e: Expr, token: Token) -> Expr:
    """In degrees, or with the other range of an inverse, if that has been chosen."""
    assert isinstance(e, tree.Call)
    x = e.args[0]
    if e.name in _RANGES:
        p.notes.append(_RANGES[e.name])
        if p.follows(Convention.OTHER_RANGE, token):
            turned = e + (1 - x / call("abs", x)) * (tree.PI - e)
            return call("atan", 1 / x) if e.name == "arccot" else turned
    if e.name in _CIRCULAR and (angle := _in_degrees(x)) != x:
        return call(e.name, angle) if p.follows(Convention.DEGREES, token) else e
    is_angle = e.name in (_INVERSES[name] for name in _CIRCULAR)
    if is_angle and not x.free and p.follows(Convention.DEGREES, token):
        return e * 180 / tree.PI
    return e


def _divides_by_its_kind(p: Parser, name: str) -> bool:
    """Nobody means the sine of x/cos x by sin x / cos x."""
    below = NAMES.get(p.peek(1).text) if p.peek(1).kind == "function" else None
    return below == name == "log" or {below, name} <= set(_INVERSES)


def _exponent_ahead(p: Parser) -> set[str]:
    """The names in the exponent of the next letter."""
    depth, names = 0, set()
    for token in p.tokens[p.at + 2 :]:
        depth += (token.kind in ("(", "{")) - (token.kind in (")", "}"))
        names.add(token.text.lstrip("\\"))
        if depth <= 0 and token.kind != "-":
            break
    return names


def _stands_apart(p: Parser, factors: list[Expr]) -> bool:
    r"""Is the next letter set off from a whole angle? It is in sin x\,y, but not in sin n\,x."""
    if p.sees("pi"):
        return False
    if uses(factors[-1], "degrees"):
        return p.peek().text not in ("k", "n")  # 360° k counts turns
    gap = p.text[p.tokens[p.at - 1].end : p.peek().start]
    above = (each.children[0] if isinstance(each, tree.Div) else each for each in factors)
    stems = {name.partition("_")[0] for each in above for name in each.free}
    return bool(re.search(r"~|\\(?!!)", gap)) and not stems <= _MULTIPLIERS


def _ends_argument(p: Parser, factors: list[Expr], token: Token) -> bool:
    """cos x e^x, cos y y' and sin x x are likelier to be products than functions of products."""
    letters, following = tree.product(factors).free, p.peek().text.lstrip("\\")
    is_power = p.peek(1).kind == "^"
    is_exponential = is_power and (following == "e" or bool(letters & _exponent_ahead(p)))
    is_apart = _stands_apart(p, factors)
    touches = p.tokens[p.at - 1].end == p.peek().start
    is_factor = is_exponential or is_apart or p.peek(1).kind == "'" or following in letters
    if touches and not (letters and is_factor):  # sin 2x and ln 5e^x
        return False
    if not is_factor:  # ln 2 x is seldom x ln 2
        return not p.sees("pi") and p.follows(Convention.SHORT_ARGUMENT, token)
    cause = f"where does the argument of {token.text} end? Add brackets"
    chosen = p.choice(cause, token, Convention.SHORT_ARGUMENT, Convention.LONG_ARGUMENT)
    return chosen is Convention.SHORT_ARGUMENT


def _bare_argument(p: Parser, name: str, token: Token) -> Expr:
    factors = [p.factor()]
    is_surd = name == "sqrt" and isinstance(factors[0], Num) and p.sees("letter", "pi")
    if is_surd and p.starts_factor() and p.follows(Convention.SHORT_RADICAND, token):
        return factors[0]
    while p.sees("letter", "pi") and p.starts_factor() and not _ends_argument(p, factors, token):
        factors.append(p.factor())
    if factors[1:] and (joined := _JOINED_BASE.match(p.text, token.start)):
        advice = f"Write log(x, {joined[1]}), or log({joined[1]}x) for a product"
        raise p.error(f"is {joined[1]} the base of the logarithm? {advice}", token)
    if factors[1:] and (lost := _LOST_POWER.match(p.text, token.start)):
        advice = f"Write {name}(x)^{lost[2]}, or {name}({lost[2]}x) for a product"
        raise p.error(f"is {lost[2]} a power of {name}? {advice}", token)
    angle = (FUNCTIONS[name].short and name != "log") or (
        len(factors) == 2 and isinstance(factors[0], Num)
    )
    goes_on = p.sees("(", "number") or (p.sees("/") and not _divides_by_its_kind(p, name))
    if goes_on or (len(factors) > 1 and not angle):
        raise p.error(f"where does the argument of {token.text} end? Add brackets", token)
    return tree.product(factors) if len(factors) > 1 else factors[0]


def _checked_cases(p: Parser, parts: list[Expr], token: Token) -> Expr:
    conditions, values = parts[1::2], parts[::2]
    plain = all(isinstance(c, tree.Rel) and set(c.ops) <= set(RELATIONS) for c in conditions)
    if not conditions or not plain or any(isinstance(value, tree.Rel) for value in values):
        raise p.error("each case needs a value and a condition such as x < 0", token)
    return tree.Cases(tuple(parts))


def _listed_cases(p: Parser, token: Token) -> Expr:
    """Piecewise((a, x < 0), (b, True))"""
    opening, parts = p.expect("(", "a bracket"), list[Expr]()
    while not parts or (len(parts) % 2 == 0 and p.accept(",")):
        inner = p.expect("(", "a case, such as (-x, x < 0)")
        with p.nested(bars=False, integral=False):
            parts.append(p.group())
            p.expect(",", "a comma and a condition")
            parts += [] if p.accept("otherwise") else [p.relation()]
        p.close(")", inner)
    p.close(")", opening)
    return _checked_cases(p, parts, token)


def cases(p: Parser, token: Token) -> Expr:
    parts: list[Expr] = []
    while len(parts) % 2 == 0 and not p.sees("finish", "end"):
        with p.nested(bars=False, integral=False):
            parts.append(p.group())
            p.accept(",")
            p.expect("&", "& and a condition")
            said = p.take().text.strip(" ,.").lower() if p.sees("text") else "if"
            if said not in ("if", "for", "when", "otherwise", "else", "elsewhere"):
                raise p.error("a case has a condition such as x < 0, or 'otherwise'", token)
            parts += [p.relation()] if said in ("if", "for", "when") else []
        p.accept(",", ".", ";")
        p.accept("\\\\")
    p.close("finish", token)
    return _checked_cases(p, parts, token)
