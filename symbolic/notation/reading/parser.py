"""The grammar that LaTeX and plain text share: relations, sums, products, powers and letters."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from flint import fmpz

from symbolic.expr import tree
from symbolic.expr.functions import binomial, exp
from symbolic.expr.tree import Expr, Num, Sym, call
from symbolic.notation.reading import commands
from symbolic.notation.reading.cursor import Cursor
from symbolic.notation.reading.ellipsis import pattern
from symbolic.notation.reading.tokens import Token, tokenize

Note: TypeAlias = tuple[str | Expr, ...]  # words and formulas
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
MAX_NESTING = 50
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|(": "|)", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_ENCLOSED = {"|(": "abs", "|": "abs", "⌊": "floor", "⌈": "ceiling"}
_DOTS = tree.Words("...")


class Parser(Cursor):
    def __init__(self, text: str, latex: bool, names: Collection[str] = (), heads: bool = False):
        super().__init__(text, tokenize(text, latex, names))
        self.latex, self.names = latex, names
        self.heads = heads  # allow labels such as P(X = 1)
        self.notes: list[Note] = []  # conventions used, to be echoed
        self.depth = 0
        self.in_bars = self.in_integral = False

    @contextmanager
    def nested(self, bars: bool | None = None, integral: bool | None = None) -> Iterator[None]:
        outer = self.depth, self.in_bars, self.in_integral
        if self.depth >= MAX_NESTING:
            raise self.error(f"the formula is nested more than {MAX_NESTING} deep")
        self.depth += 1
        self.in_bars = self.in_bars if bars is None else bars
        self.in_integral = self.in_integral if integral is None else integral
        yield
        self.depth, self.in_bars, self.in_integral = outer

    def relation(self) -> Expr:
        sides, ops = [self.group()], []
        while op := self.accept(*RELATIONS, *("|",) * self.heads):
            ops.append(op.kind)
            sides.append(self.group())
        return tree.Rel(tuple(ops), tuple(sides)) if ops else sides[0]

    def group(self) -> Expr:
        top = self.sum()
        if self.accept("\\over"):
            return top / self.sum()
        if not self.sees("\\choose"):
            return top
        token, bottom = self.take(), self.sum()
        if not self.latex and any(isinstance(e, tree.Add | tree.Mul) for e in (top, bottom)):
            before, after = self.tokens[self.tokens.index(token) - 1], self.tokens[self.at - 1]
            if (isinstance(top, tree.Add | tree.Mul) and before.kind != ")") or (
                isinstance(bottom, tree.Add | tree.Mul) and after.kind != ")"
            ):
                raise self.error("how far does 'choose' reach? Write C(n, k)", token)
        return binomial(top, bottom)

    def sum(self) -> Expr:
        first, terms = self.peek(), list[Expr]()
        while (sign := self.accept("+", "-")) or not terms:
            if self.sees("...") and self.peek(1).kind in ("+", "-", "end", *RELATIONS) and terms:
                self.take()
                terms.append(_DOTS)
                continue
            term = self.signed() if sign and self.sees("+", "-") else self.term()
            terms.append(-term if sign and sign.kind == "-" else term)
        terms = self.without_dots(tree.Sum, terms, first)
        return terms[0] if len(terms) == 1 else tree.Add(tuple(terms))

    def signed(self) -> Expr:
        return -self.term() if self.take().kind == "-" else self.term()

    def without_dots(self, kind: type[tree.Ranged], parts: list[Expr], first: Token) -> list[Expr]:
        if _DOTS not in parts:
            return parts
        at = parts.index(_DOTS)
        after = parts[at + 1 :]
        taken = {token.text for token in self.tokens}
        whole = None if _DOTS in after else pattern(kind, parts[:at], [*after, None][0], taken)
        if whole is None:
            raise self.error("the terms around the dots do not fix a pattern: write a sum", first)
        self.notes.append(("the dots are read as ", whole))
        return [whole, *after[1:]]

    def starts_factor(self) -> bool:
        token = self.peek()
        if self.in_integral and token.text == "d" and self.peek(1).kind == "letter":
            return False
        if token.kind == "|":
            return not (self.in_bars or self.heads)
        return token.kind in (*_BRACKETS, *commands.STARTERS, "number", "letter", "pi")

    def term(self) -> Expr:
        first = self.peek()
        factors = [self.factor()]
        while True:
            if self.accept("*"):
                factors.append(_DOTS if self.accept("...") else self.operand())
            elif self.sees("/"):
                self.take()
                top, below = self.product(factors, first), self.peek()
                factors = [top / self.operand()]
                if self.starts_factor():
                    head, bottom, following = self.since(first), self.since(below), self.peek()
                    self.factor()
                    start, rest = head.removesuffix(bottom), self.since(following)
                    cause = f"write ({head})*{rest} or {start}({bottom}*{rest}): this may be either"
                    raise self.error(cause, following)
            elif len(factors) > 1 and self.accept("..."):
                factors.append(_DOTS)
            elif self.starts_factor():
                factors.append(self.adjacent(factors[-1]))
            else:
                return self.product(factors, first)

    def product(self, factors: list[Expr], first: Token) -> Expr:
        factors = self.without_dots(tree.Product, factors, first)
        return factors[0] if len(factors) == 1 else tree.Mul(tuple(factors))

    def operand(self) -> Expr:
        sign = self.accept("+", "-")
        return -self.factor() if sign and sign.kind == "-" else self.factor()

    def adjacent(self, previous: Expr) -> Expr:
        """A factor with no sign before it."""
        before, token = self.tokens[self.at - 1], self.peek()
        factor = self.factor()
        if isinstance(previous, Num) and before.kind == "number":
            if token.kind == "number":
                raise self.error("two numbers in a row: put + or * between them", token)
            fraction = isinstance(factor, tree.Div) and token.kind == "\\frac"
            if fraction and all(isinstance(part, Num) for part in factor.children):
                cause = f"a mixed number or a product? Write {previous} + {factor} or {previous} * {factor}"
                raise self.error(cause, token)
        return factor

    def factor(self) -> Expr:
        with self.nested():
            first = self.peek()
            e = self.primary()
            while True:
                if self.sees("^"):
                    e = self.power(e, first)
                elif self.accept("!"):
                    e = call("factorial2" if self.accept("!") else "factorial", e)
                elif self.accept("%"):
                    e = e / 100
                elif infix := self.accept("infix C", "infix P"):
                    e = call("binomial" if infix.text == "C" else "ff", e, self.primary())
                else:
                    return e

    def power(self, base: Expr, first: Token) -> Expr:
        is_e = base == exp(1) and self.tokens[self.at - 1] is first
        self.take()
        if self.latex or self.sees("{"):
            for mark, name in (("\\underline", "ff"), ("\\overline", "rf")):
                if self.peek(1).kind == mark and (opening := self.accept("{")):
                    self.take()
                    count = self.argument()
                    self.close("}", opening)
                    return call(name, base, count)
            exponent = self.script()
            if self.sees("^"):
                raise self.error("a double superscript: add braces to say which power comes first")
        else:
            exponent, last = self.operand(), self.tokens[self.at - 1]
            touching = (
                last.kind == "number" and self.sees("letter") and self.peek().start == last.end
            )
            if touching and not base.free:
                raise self.error("is this letter part of the exponent? Add brackets, or write *")
        return exp(exponent) if is_e else base**exponent

    def script(self) -> Expr:
        """A superscript or subscript: in LaTeX it is one character unless it is in braces."""
        token = self.peek()
        if token.kind == "number" and len(token.text) > 1 and self.latex:
            cause = f"LaTeX raises or lowers only the first digit of {token.text}: write {{{token.text}}}"
            raise self.error(cause)
        if self.latex and self.sees("(", "-"):
            raise self.error("LaTeX raises or lowers only this one character: add braces")
        return self.argument()

    def argument(self) -> Expr:
        """A braced group or a single character, as a LaTeX command takes it."""
        token = self.peek()
        if token.kind == "number" and self.latex and token.text[1:].isdigit():
            self.tokens[self.at] = token._replace(text=token.text[1:], start=token.start + 1)
            self.tokens.insert(self.at, token._replace(text=token.text[0], end=token.start + 1))
        if token.kind == "letter":
            return self.symbol(self.take().text)
        if self.sees("end", "}"):
            raise self.error("an argument is missing")
        with self.nested():
            return self.primary()

    def primary(self) -> Expr:
        token = self.peek()
        if token.kind == "number":
            return self.number(self.take())
        if token.kind == "letter":
            return self.letter(self.take())
        if token.kind in ("pi", "oo"):
            return tree.Const(self.take().kind)
        if (school := commands.school_notation(self)) is not None:
            return school
        if token.kind in _BRACKETS:
            return self.bracket()
        if token.kind in commands.STARTERS:
            return commands.STARTERS[token.kind](self, self.take())
        raise self.unexpected()

    def bracket(self) -> Expr:
        opening = self.take()
        if self.sees(_BRACKETS[opening.kind]) and opening.kind != "|":
            raise self.error("there is nothing in these brackets", opening)
        with self.nested(bars=opening.kind == "|", integral=False):
            e = self.group()
        self.close(_BRACKETS[opening.kind], opening)
        if opening.kind == "[" and self.sees("_"):
            return commands.between(self, e, opening)
        return call(_ENCLOSED[opening.kind], e) if opening.kind in _ENCLOSED else e

    def number(self, token: Token) -> Expr:
        text = token.text.replace("\\,", "")
        thousands = re.fullmatch(r"[1-9]\d{0,2}(\{,\}\d{3})+(\.\d+)?", text)
        text, _, scale = text.replace("{,}", "" if thousands else ".").lower().partition("e")
        if len(scale.lstrip("+-")) > 4:
            raise self.error("the exponent of this number is too large", token)
        whole, _, decimals = text.partition(".")
        digits, places = int(fmpz(whole + decimals)), len(decimals) - int(scale or 0)
        return Num(digits * 10 ** max(-places, 0), max(places, 0))

    def symbol(self, name: str) -> Expr:
        return exp(1) if name == "e" and name not in self.names else Sym(name)

    def letter(self, token: Token) -> Expr:
        name = token.text
        if self.accept("_"):
            index = self.script()
            if name in ("H", "F") and f"{name}_{index}" not in self.names:
                return commands.sequence(self, name, index)
            if name in ("C", "P") and self.sees("^"):
                raise self.error(
                    "the order of these indices varies by country: write \\binom", token
                )
            if not isinstance(index, Sym | Num):
                raise self.error(f"the sequence {self.since(token)} is not known", token)
            name = f"{name}_{index}"
        for star in (("^", "*"), ("^", "{", "*", "}")):
            if tuple(self.peek(i).kind for i in range(len(star))) == star:
                self.at, name = self.at + len(star), f"{name}*"
        while self.accept("'"):
            name += "'"
        if self.sees("(", "["):
            return commands.applied(self, name, token)
        return self.symbol(name)
