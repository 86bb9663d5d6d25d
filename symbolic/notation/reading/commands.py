"""The whole reader: letters, fractions and the other commands, in LaTeX and in plain text."""

import re
from collections.abc import Callable

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, factorial
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Num, Sym, call
from symbolic.notation.letters import FUNCTION_LETTERS
from symbolic.notation.reading import (
    binders,
    conditions,
    course,
    derivatives,
    integrals,
    reach,
    sets,
)
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.functions import (
    arguments,
    cases,
    function,
    has_comma,
    in_order,
    known,
)
from symbolic.notation.reading.parser import RELATIONS, Parser
from symbolic.notation.reading.tokens import HEADS, NAMES, Token, UnknownFunction

_TWO_INDICES = "the order of these indices varies by country: write \\binom{n}{k}, or ff(n, k) for arrangements"


def _has_two_indices(p: Parser, name: str) -> bool:
    """As C^2_5 has."""
    if name not in ("A", "C", "P", "V") or not p.sees("^") or p.peek().text == "**":
        return False
    return p.peek(4 if p.peek(1).kind == "{" else 2).kind == "_"


def _is_lone(p: Parser) -> bool:
    """Does a bracket open here that holds one letter or number?"""
    is_single = p.peek(1).kind in ("letter", "number") and p.peek(2).kind in (")", "]")
    return p.sees("(", "[") and is_single


def _sequence(p: Parser, letter: str, index: Expr) -> Expr:
    if letter == "F":
        return call("fibonacci", index)
    if [p.peek(i).kind for i in range(3)] == ["^", "{", "("]:
        p.take()
        return call("harmonic", index, p.argument())
    return call("harmonic", index)


def _school_notation(p: Parser) -> Expr | None:
    """{}_nC_k, {}^nP_k and ³√x"""
    empty = 2 * (p.sees("{") and p.peek(1).kind == "}")
    if p.peek(empty).kind not in ("_", "^"):
        return None
    p.at += empty + 1
    n, letter = p.script(), p.take()
    if letter.text == "√":
        return _indexed_root(p, letter, n)
    if letter.text not in ("C", "P") or not p.accept("_"):
        raise p.error("a superscript or subscript has nothing to stand on", letter)
    return call("binomial" if letter.text == "C" else "ff", n, p.script())


def _fraction(p: Parser, token: Token) -> Expr:
    if p.sees("{") and p.peek(1).kind == "}":
        raise p.error("a fraction with nothing in it", token)
    return p.argument() / p.argument()


def _binomial(p: Parser, token: Token) -> Expr:
    """With a list below, the multinomial coefficient."""
    top = p.argument()
    if not (p.sees("{") and has_comma(p)):
        return binomial(top, p.argument())
    parts = arguments(p)
    if tidy(top - tree.total(parts)) != tree.ZERO and rational(top - tree.total(parts)) != 0:
        raise p.error("the parts of a multinomial coefficient must add up to its top", token)
    return factorial(top) / tree.product(map(factorial, parts))


def _indexed_root(p: Parser, sign: Token, index: Expr) -> Expr:
    is_bare = p.sees("number", "letter")
    radicand = reach.of_radical(p, sign)
    if is_bare and p.sees("letter") and p.starts_factor():
        inside, rest = p.since(sign)[1:].strip(), p.peek().text
        ways = f"root({inside}*{rest}, {index}) or root({inside}, {index})*{rest}"
        raise p.error(f"is {rest} under the root? Write {ways}", sign)
    return call("root", radicand, index)


def _root(p: Parser, token: Token) -> Expr:
    if token.text in ("∛", "∜"):
        return _indexed_root(p, token, Num(3 if token.text == "∛" else 4))
    if p.sees("["):
        index = p.bracket()
        return call("root", p.argument(), index)
    if token.kind == "√":
        return call("sqrt", reach.of_radical(p, token))
    if p.sees("(") or (p.sees("number") and len(p.peek().text) > 1):
        raise p.error("LaTeX puts only one character under the root: add braces")
    radicand = p.argument()
    is_index = isinstance(radicand, tree.Num) and not radicand.places and radicand.digits > 1
    if is_index and p.sees("{") and p.follows(Convention.ROOT_INDEX, token):
        return call("root", p.argument(), radicand)
    return call("sqrt", radicand)


def _decorated(p: Parser, token: Token) -> Expr:
    """A box or a brace changes nothing, whatever its label says."""
    e = p.argument()
    if token.kind != "\\boxed" and p.accept("_", "^"):
        depth = int(p.take().kind == "{")
        while depth and not p.sees("end"):
            depth += p.sees("{") - p.sees("}")
            p.take()
    return e


def _is_of_events(p: Parser) -> bool:
    """Does the bracket that opens here hold a capital, and no relation?"""
    inside = p.tokens[p.at : p.closing()]
    has_capital = any(t.kind == "letter" and t.text.isupper() for t in inside)
    return has_capital and not any(t.kind in RELATIONS for t in inside)


def _big(p: Parser, token: Token) -> Expr:
    if token.kind == "\\sum" and course.has_samples(p) and not p.sees("_", "^"):
        return course.unlimited_sum(p, token)
    return course.whole_sample(p, binders.big(p, token))


def _head(p: Parser, token: Token) -> Expr:
    name = HEADS[token.text]
    if not (p.scope.chance or p.heads or (name == "P" and p.scope.events and _is_of_events(p))):
        advice = 'give a distribution, as in assume "X ~ Binomial(n, p)"'
        raise p.error(f"{name}(...) takes its value from a model: {advice}", token)
    if not p.sees("(", "[", "{"):
        raise p.error(f"{name} needs its argument in brackets", token)
    args = arguments(p, events=True, is_event=name == "P")
    if name == "P" and len(args) == 2 and not tree.Add(tuple(args)).has(tree.Rel) and not p.heads:
        if all(str(x)[0].isupper() or x.has(tree.Head) for x in args) and not p.names & {
            str(args[0])
        }:
            raise p.error("permutations, or two events? Write ff(N, K), or P(A and B)", token)
        return call("ff", *args)
    if len(args) != 1 + (name in ("Cov", "Corr")) and not p.heads:
        raise p.error(f"{name} has the wrong number of arguments", token)
    if name == "E" and _may_be_raised(p, args) and p.follows(Convention.MEAN_OF_POWER, token):
        args = [p.power(args[0], token)]
    return tree.Head(name, tuple(args))


def _may_be_raised(p: Parser, args: list[Expr]) -> bool:
    """Many books write E(X + Y)^2, or E[X - μ]^2, for the mean of the square."""
    if not p.sees("^") or len(args) != 1 or not isinstance(args[0], tree.Add):
        return False
    return p.tokens[p.at - 1].kind == ")" or isinstance(args[0].terms[-1], tree.Neg)


def _defined(p: Parser, name: str, args: list[Expr], token: Token) -> Expr:
    """A function or sequence of the user's own; each prime is a derivative."""
    definition = p.scope.functions[name.rstrip("'")]
    if definition is None:
        return tree.Head(name, tuple(args))
    if len(args) != len(definition.letters):
        raise p.error(f"{name} takes {len(definition.letters)} argument(s)", token)
    body = definition.body
    for _ in range(name.count("'")):
        body = tree.derivative(body, definition.letters[0])
    return definition._replace(body=body).at(*args)


def _applied(p: Parser, name: str, token: Token) -> Expr:
    """A letter before a bracket: a factor, unless it looks like a function."""
    if name.rstrip("'") in p.scope.functions:
        return _defined(p, name, arguments(p), token)
    if name.rstrip("'") in ("Gamma", "Phi", "zeta") and "'" in name:
        raise p.error(f"write the derivative of {name[:-1]} with \\frac{{d}}{{dx}}", token)
    if name == "Gamma" or (name in ("Phi", "zeta") and name not in p.names):
        return known(p, NAMES[name], arguments(p), token)
    if p.heads:
        return tree.Head(name, tuple(arguments(p, events=True)))
    listed = has_comma(p)
    if (
        name in ("E", "P")
        and name not in p.names
        and (p.scope.chance or (name == "E" or not listed))
    ):
        return _head(p, token)
    if listed and name in ("C", "P"):
        args = in_order(p, arguments(p), Convention.LOWER_FIRST, token)
        return known(p, "binomial" if name == "C" else "ff", args, token)
    lone = _is_lone(p)
    named = name[0] in FUNCTION_LETTERS and name not in p.names and name[1:2] in ("", "_")
    if listed or named or "'" in name or lone:
        advice = "" if listed else f"; for a product write {name}*(...)"
        error = UnknownFunction(f"{name}(...) is not a known function{advice}", p.text, token.start)
        error.name = name.rstrip("'")
        raise error
    return p.symbol(name)


def _raised(p: Parser, name: str, token: Token) -> Expr | None:
    """A letter under a power that is no plain power: f^{-1}(x), f^{(3)}(x) or Γ^2(x)."""
    start = p.at
    p.at += 1 + (p.peek(1).kind == "-")
    p.at = p.closing()
    mark = "".join(t.text for t in p.tokens[start + 1 : p.at])
    power = mark.strip("{}()")
    is_called = p.sees("(", "[") and p.tokens[p.at - 1].kind != "function"  # but not f^exp(1)
    is_special = name in ("Gamma", "Phi", "zeta") and name not in p.names
    is_function = name in p.scope.functions or (name in FUNCTION_LETTERS and name not in p.names)
    if re.fullmatch(r"\{\([1-9]\)\}", mark) and name in p.scope.functions and is_called:
        return _defined(p, name + "'" * int(power), arguments(p), token)
    if re.fullmatch(r"\{\(\w\)\}", mark) and name != "e" and p.latex:
        raise p.error(
            f"{name}^{mark} may be a derivative or a power: use primes, or no brackets", token
        )
    if power == "-1" and is_called and is_special and name == "Phi":
        return known(p, "Phiinv", arguments(p), token)
    if power == "-1" and is_called and (is_special or is_function or _is_lone(p)):
        advice = f"state it without the inverse, as in {name}(z) = p, or write 1/{name}"
        raise p.error(f"the inverse function of {name} is not read: {advice}", token)
    if is_special and is_called and power in tuple("23456789"):
        return known(p, NAMES[name], arguments(p), token) ** int(power)
    if is_called and (is_special or (is_function and _is_lone(p)) or p.scope.functions.get(name)):
        raise p.error(f"a power of {name}(...), or {name} applied again? Write {name}(x)^2", token)
    p.at = start
    return None


_STARTERS: dict[str, Callable[[Parser, Token], Expr]] = {
    "function": function,
    "head": _head,
    "begin": cases,
    "\\frac": _fraction,
    "\\binom": _binomial,
    "\\int": integrals.integral,
    "\\lim": binders.limit,
    **dict.fromkeys(("\\sqrt", "√"), _root),
    **dict.fromkeys(("\\sum", "\\prod"), _big),
    "course": course.call,
    "solve": conditions.solve,
    **dict.fromkeys(("\\boxed", "\\underbrace", "\\overbrace"), _decorated),
}


class Reader(Parser):
    def is_command(self, token: Token) -> bool:
        return token.kind in _STARTERS or (token.kind in course.BARS and course.has_samples(self))

    def command(self) -> Expr | None:
        if self.is_command(self.peek()):
            return _STARTERS.get(self.peek().kind, course.barred)(self, self.take())
        return _school_notation(self)

    def derivative(self) -> Expr | None:
        return None if self.heads else derivatives.leibniz(self)

    def between(self, terms: list[Expr], token: Token, whole: bool) -> list[Expr]:
        return binders.between(self, terms, token, whole)

    def membership(self, x: Expr, sign: Token) -> Expr:
        return sets.membership(self, x, sign)

    def named_event(self) -> Expr | None:
        return course.event(self)

    def letter(self, token: Token) -> Expr:
        name = token.text
        if self.scope.roles and (e := course.indexed(self, token)) is not None:
            return e
        if self.accept("_"):
            index = self.script()
            if name in self.scope.functions:
                return _defined(self, name, [index], token)
            if name in ("H", "F") and f"{name}_{index}" not in self.names:
                return _sequence(self, name, index)
            if name in ("C", "P") and self.sees("^"):
                raise self.error(_TWO_INDICES, token)
            if not isinstance(index, Sym | Num):
                raise self.error(f"the sequence {self.since(token)} is not known", token)
            name = f"{name}_{index}"
        for star in (("^", "*"), ("^", "{", "*", "}")):
            if tuple(self.peek(i).kind for i in range(len(star))) == star:
                self.at, name = self.at + len(star), f"{name}*"
        while self.accept("'"):
            name += "'"
        if _has_two_indices(self, name):
            raise self.error(_TWO_INDICES, token)
        if self.sees("^") and not self.heads and (e := _raised(self, name, token)) is not None:
            return e
        if self.sees("(", "["):
            return _applied(self, name, token)
        return derivatives.primed(self, name, token) or self.symbol(name)
