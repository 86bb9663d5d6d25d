"""The grammar that LaTeX and plain text share: relations, sums, products, powers and letters."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from symbolic.expr import tree
from symbolic.expr.functions import binomial, exp, uses
from symbolic.expr.tree import Expr, Num, Sym, call
from symbolic.notation.reading import exclamation, lookalikes, numerals, words
from symbolic.notation.reading.bars import sorted_out
from symbolic.notation.reading.conventions import Convention
from symbolic.notation.reading.cursor import Cursor
from symbolic.notation.reading.ellipsis import is_negative, patterns
from symbolic.notation.reading.scope import NOTHING, Scope
from symbolic.notation.reading.tokens import Token, tokenize, unbraced

Note: TypeAlias = tuple[str | Expr, ...]  # words and formulas
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
MAX_NESTING = 50
_STATING = (*RELATIONS, "in", "notin")
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|(": "|)", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_ENCLOSED = {"|(": "abs", "|": "abs", "⌊": "floor", "⌈": "ceiling"}
_APPLIED = ("letter", "head", "function", "course", "_")  # to a bracket after it
_TRIGONOMETRIC = ("sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan")
_DOTS = tree.Words("...")


class Parser(Cursor, ABC):
    def __init__(
        self,
        text: str,
        latex: bool,
        scope: Scope = NOTHING,
        heads: bool = False,
    ):
        self.latex, self.scope = latex, scope
        self.names = {*scope.kinds, *scope.functions, *scope.labels}
        tokens = tokenize(text, latex, self.names)
        if latex:
            tokens = unbraced(words.respelled(text, tokens, self.names))
        self.exclamations = exclamation.doubtful(text, tokens)
        if Convention.FACTORIAL in scope.chosen:
            tokens = exclamation.as_factorials(tokens, self.exclamations)
        super().__init__(text, sorted_out(text, tokens), scope.chosen)
        self.tokens = list(lookalikes.respelled(self))
        self.miscased = words.miscased(self.tokens, scope.letters)
        self.heads = heads  # allow labels such as P(X = 1)
        self.notes: list[Note] = []  # conventions used, to be echoed
        self.depth = 0
        self.in_bars = self.in_integral = False

    @abstractmethod
    def command(self) -> Expr | None:
        """A function, fraction, sum or the like, if one starts here."""

    @abstractmethod
    def derivative(self) -> Expr | None:
        """A derivative written with d above and below, if one starts here."""

    @abstractmethod
    def is_command(self, token: Token) -> bool: ...

    @abstractmethod
    def letter(self, token: Token) -> Expr: ...

    @abstractmethod
    def between(self, terms: list[Expr], token: Token, whole: bool) -> list[Expr]:
        """The terms with the limits after a bar or bracket applied: to all of them, if `whole`."""

    @abstractmethod
    def membership(self, x: Expr, sign: Token) -> Expr: ...

    @abstractmethod
    def named_event(self) -> Expr | None: ...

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

    def event(self, is_event: bool = False, commas: bool = True) -> Expr:
        """Relations joined by "or" and "and"; a comma is "and". Where only an event can stand, a
        capital may name one."""
        part = partial(self.condition, is_event)
        e = self._joined("or", lambda: self._joined("and", part, commas), False)
        return tree.Rel(("|",), (e, self.event(True, commas))) if self.accept("given") else e

    def _joined(self, word: str, part: Callable[[], Expr], commas: bool) -> Expr:
        parts = [part()]
        while self.accept(word) or (commas and isinstance(parts[0], tree.Rel) and self.accept(",")):
            parts.append(part())
        return tree.Rel((word,) * (len(parts) - 1), tuple(parts)) if parts[1:] else parts[0]

    def condition(self, is_event: bool = False) -> Expr:
        if is_event and not self.heads and (e := self.named_event()) is not None:
            return e
        if self.sees("(") and self.holds_relation():
            opening = self.take()
            with self.nested(bars=False):
                e = self.event(is_event)
            self.close(")", opening)
            return e
        return self.relation(divides=False)

    def holds_relation(self) -> bool:
        depth, applied = 0, list[bool]()
        for before, token in itertools.pairwise([self.peek(), *self.tokens[self.at :]]):
            if token.kind in ("(", "[", "{"):
                applied.append(bool(depth) and before.kind in _APPLIED)
                depth += 1
            elif token.kind in (")", "]", "}"):
                depth, applied = depth - 1, applied[:-1]
            if depth <= 0 or (token.kind in _STATING and not any(applied)):
                break
        return depth > 0 and token.kind in _STATING

    def relation(self, divides: bool = True) -> Expr:
        sides, ops = [self.group()], []
        if sign := self.accept("in", "notin"):
            return self.membership(sides[0], sign)
        while op := self.accept(*RELATIONS, "equiv", *("given", "!|") * divides):
            ops.append({"given": "|", "equiv": "=="}.get(op.kind, op.kind))
            sides.append(self.sum() if op.kind == "equiv" else self.group())
        if ops in (["=="], ["="]) and (mark := self.accept("\\pmod", "(mod", "mod")):
            modulus = self.argument() if mark.kind == "\\pmod" else self.sum()
            if mark.kind == "(mod":
                self.close(")", mark)
            return tree.Rel(("==", "mod"), (*sides, modulus))
        ops = ["=" if op == "==" else op for op in ops]  # with no modulus, an identity
        return tree.Rel(tuple(ops), tuple(sides)) if ops else sides[0]

    def group(self) -> Expr:
        top = self.sum()
        if self.sees("mod"):
            if isinstance(top, tree.Add) and self.tokens[self.at - 1].kind != ")":
                raise self.error(
                    "is the remainder of the whole sum, or of its last term? Add brackets"
                )
            self.take()
            return call("mod", top, self.term())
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
            if self.sees("...") and self.peek(1).kind in (*"+-)]}", "end", *RELATIONS) and terms:
                self.take()
                terms.append(-_DOTS if sign and sign.kind == "-" else _DOTS)
                continue
            term = self.signed() if sign and self.sees("+", "-") else self.term()
            if sign and terms and self.is_increase(terms[-1], sign):
                term = tree.total(terms) * term
            terms.append(-term if sign and sign.kind == "-" else term)
            if bar := self.accept("bar"):
                terms = self.between(terms, bar, whole=False)
        terms = self.without_dots(tree.Sum, terms, first)
        return terms[0] if len(terms) == 1 else tree.Add(tuple(terms))

    def is_increase(self, before: Expr, sign: Token) -> bool:
        """In a shop and on a calculator, 50 + 10% is 55."""
        is_amount = not (isinstance(before, tree.Div) and before.bottom == Num(100))
        is_share = self.tokens[self.at - 1].kind == "%"
        if is_share and numerals.is_amount(before):
            increase = Convention.INCREASE
            raise self.error(f"if {increase.supposition}, {increase.mend}; if not, a decimal", sign)
        return is_amount and is_share and self.follows(Convention.INCREASE, sign)

    def signed(self) -> Expr:
        return -self.term() if self.take().kind == "-" else self.term()

    def without_dots(self, kind: type[tree.Ranged], parts: list[Expr], first: Token) -> list[Expr]:
        places = [at for at, part in enumerate(parts) if part in (_DOTS, -_DOTS)]
        if not places:
            return parts
        at, taken = places[0], {token.text for token in self.tokens}
        after = parts[at + 1 :]
        found = [] if places[1:] else patterns(kind, parts[:at], [*after, None][0], taken)
        if parts[at] != _DOTS:
            found = [each for each in found if is_negative(each.at(each.low + at))]
        if found[1:]:
            raise self.error(f"the dots may mean {found[0]} or {found[1]}: write the sum", first)
        if not found:
            raise self.error("the terms around the dots do not fix a pattern: write a sum", first)
        self.notes.append(("the dots are read as ", found[0]))
        return [found[0], *after[1:]]

    def starts_factor(self) -> bool:
        token = self.peek()
        at = int(token.kind == "{" and self.peek(3).kind == "}")
        if self.in_integral and self.peek(at).text == "d" and self.peek(at + 1).kind == "letter":
            return False
        if token.kind == "|":
            return not self.in_bars
        plain = token.kind in (*_BRACKETS, "number", "letter", "pi", "EulerGamma")
        return plain or self.is_command(token)

    def term(self) -> Expr:
        first = self.peek()
        factors = [self.factor()]
        while True:
            if self.accept("*"):
                factors.append(_DOTS if self.accept("...") else self.operand())
            elif self.sees("/"):
                sign = self.take()
                top, below = self.product(factors, first), self.peek()
                factors = [top / self.divisor(sign)]
                if self.starts_factor():
                    head, bottom, following = self.since(first), self.since(below), self.peek()
                    self.factor()
                    start, rest = head.removesuffix(bottom), self.since(following)
                    if following.start == below.start:  # two letters of one word, as in v/bt
                        bottom, rest = bottom[0], rest[1:]
                        head = start + bottom
                    cause = f"write ({head})*{rest} or {start}({bottom}*{rest}): this may be either"
                    raise self.error(cause, following)
            elif len(factors) > 1 and self.accept("..."):
                factors.append(_DOTS)
            elif self.starts_factor():
                factors += self.adjacent(factors.pop())
            else:
                return self.product(factors, first)

    def product(self, factors: list[Expr], first: Token) -> Expr:
        factors = self.without_dots(tree.Product, factors, first)
        return factors[0] if len(factors) == 1 else tree.Mul(tuple(factors))

    def divisor(self, sign: Token) -> Expr:
        """At school, 6 ÷ 1/2 is 12."""
        e = self.operand()
        is_close = self.tokens[self.at - 1].end == self.peek().start
        is_set_apart = self.text[sign.end :].startswith(" ") and is_close  # as in 3/4 / 1/2
        is_fraction = (sign.text != "/" or is_set_apart) and self.peek().text == "/"
        if is_fraction and self.follows(Convention.WHOLE_DIVISOR, sign):
            self.take()
            return e / self.operand()
        is_scaled = isinstance(e, Num) and numerals.sees_power_of_ten(self)
        if is_scaled and self.follows(Convention.STANDARD_FORM, sign):
            self.take()
            return e * self.factor()
        return e

    def ends_sentence(self, mark: Token) -> bool:
        """Is this ! the last sign of an equation, and taken for an exclamation mark?"""
        is_last = self.sees("end") and self.tokens[self.at - 2].kind == "number"
        is_equation = is_last and any(token.kind == "=" for token in self.tokens)
        return is_equation and self.follows(Convention.EXCLAMATION, mark)

    def operand(self) -> Expr:
        sign = self.accept("+", "-")
        return -self.factor() if sign and sign.kind == "-" else self.factor()

    def adjacent(self, previous: Expr) -> list[Expr]:
        """The last factor, and the next, which has no sign before it."""
        before, token = self.tokens[self.at - 1], self.peek()
        is_broken = "\n" in self.text[before.end : token.start] and token.kind != "("
        if is_broken and not self.latex:
            raise self.error(
                "these lines would run together: put *, a comma or `and` between them", token
            )
        factor = self.factor()
        is_split = before.kind == token.kind == "number" and before.end == token.start
        if is_split and self.latex and token.text.isdigit():
            raise self.error(numerals.ONE_DIGIT, before)
        if isinstance(previous, Num) and before.kind == token.kind == "number":
            raise self.error("two numbers in a row: put + or * between them", token)
        if token.kind == "number" and token.text.startswith(".") and before.end == token.start:
            raise self.error("is this point a product? Write *, or 0 before a decimal", token)
        is_pasted = before.kind == ")" and token.kind == "number" and isinstance(factor, Num)
        if is_pasted and self.follows(Convention.LOST_POWER, token):
            return [previous**factor]
        is_raised = before.kind == "number" and token.kind == "√" and before.end == token.start
        if is_raised and before.text in tuple("3456789") and previous == Num(int(before.text)):
            is_root = isinstance(factor, tree.Call) and factor.name == "sqrt"
            if is_root and self.follows(Convention.ROOT_INDEX, before):
                return [call("root", factor.children[0], previous)]
        written = self.text[before.start : self.tokens[self.at - 1].end]
        recurring = numerals.recurring(written) if isinstance(previous, Num) else None
        if recurring is not None and self.follows(Convention.RECURRING, token):
            return [recurring]
        is_mixed = isinstance(previous, Num) and numerals.may_be_mixed(written)
        if is_mixed and self.follows(Convention.BRACKETED_PART, token):
            return [tree.Add((previous, factor))]
        return [previous, factor]

    def factor(self) -> Expr:
        with self.nested():
            first = self.peek()
            e = self.primary()
            if isinstance(e, Num) and first.kind == "number" and numerals.is_mixed(self, e):
                e = tree.Add((e, self.primary()))
            while True:
                if self.sees("^"):
                    e = self.power(e, first)
                elif mark := self.accept("!"):
                    if self.ends_sentence(mark):
                        return e
                    e = call("factorial2" if self.accept("!") else "factorial", e)
                elif percent := self.accept("%"):
                    if percent.text == "%" and self.starts_factor():
                        cause = f"a percentage or a remainder? Write {e}% * ... or Mod({e}, ...)"
                        raise self.error(cause, percent)
                    e = e / 100
                elif degree := self.accept("°"):
                    if first.kind not in _BRACKETS and uses(e, *_TRIGONOMETRIC):
                        cause = "is the degree sign the angle's? Write it inside, as in sin(30°)"
                        raise self.error(cause, degree)
                    e = call("degrees", e)
                elif self.sees("'") and e.free and self.tokens[self.at - 1].kind in (")", "]", "'"):
                    e = tree.derivative(e, self.variable_of(e, self.take()))
                elif infix := self.accept("infix C", "infix P"):
                    e = call("binomial" if infix.text == "C" else "ff", e, self.primary())
                else:
                    return e

    def variable_of(self, e: Expr, token: Token) -> str:
        if len(e.free) != 1 and "x" not in e.free:
            raise self.error("which letter is the variable here?", token)
        return "x" if "x" in e.free else min(e.free)

    def power(self, base: Expr, first: Token) -> Expr:
        is_e = base == exp(1) and self.tokens[self.at - 1] is first
        caret = self.take()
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
            exponent = self.plain_exponent(base)
        match base, exponent:
            case Num(), Num(0, 0) if base.value >= 10:
                if self.follows(Convention.RAISED_ZERO, caret):
                    return call("degrees", base)
            case tree.Neg(Num()), tree.Div(Num(top, 0), Num(index, 0)) if index % 2 and index > 1:
                if self.follows(Convention.REAL_ROOT, first):
                    return call("root", base, index) ** top
        return exp(exponent) if is_e else base**exponent

    def plain_exponent(self, base: Expr) -> Expr:
        exponent = self.operand()
        last, following = self.tokens[self.at - 1], self.peek()
        if last.kind not in ("number", "letter", "pi") or following.start > last.end:
            return exponent
        is_multiple = following.kind == "pi" or (last.kind, following.kind) == ("pi", "√")
        if is_multiple and base == exp(1):  # but 3^2π is an area
            name = "π" if following.kind == "pi" else "root"
            raise self.error(f"is this {name} part of the exponent? Add brackets, or write *")
        is_scaled = base == exp(1) and last.kind != "letter" and following.kind in ("(", "√")
        is_base = self.peek(1).kind == "^"  # as the y of x^ny^m
        if following.kind == "letter" and not is_base:
            if not base.free and not (self.in_integral and following.text == "d"):
                raise self.error("is this letter part of the exponent? Add brackets, or write *")
            if self.follows(Convention.LONG_EXPONENT, following):
                return exponent * self.factor()
        elif is_scaled or (following.kind == "function" and not base.free):  # e^2√x, e^2ln(x)
            if self.follows(Convention.LONG_EXPONENT, following):
                return exponent * self.factor()
        elif following.kind == "/" and self.peek(1).kind in ("number", "letter"):
            if exponent == tree.ONE and base.free:
                raise self.error("is the fraction the exponent? Write x^(1/2), with the brackets")
            if self.follows(Convention.LONG_EXPONENT, self.peek()):
                self.take()
                return exponent / self.primary()
        elif last.kind == "letter" and following.kind in ("+", "-"):
            shift = self.peek(1)
            is_touching = shift.kind == "number" and shift.start == following.end
            if is_touching and self.follows(Convention.SUM_EXPONENT, following):
                self.take()
                amount = self.primary()
                return exponent + amount if following.kind == "+" else exponent - amount
        return exponent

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
            numerals.check_split(self)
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
            return numerals.number(self)
        if (e := self.derivative()) is not None:
            return e
        if token.kind == "letter":
            return self.letter(self.take())
        if token.kind in ("pi", "oo", "EulerGamma"):
            return tree.Const(self.take().kind)
        if self.accept("!"):
            with self.nested():
                return call("subfactorial", self.primary())
        if (e := self.command()) is not None:
            return e
        if token.kind in _BRACKETS:
            return self.bracket()
        raise self.unexpected()

    def bracket(self) -> Expr:
        opening = self.take()
        if self.sees(_BRACKETS[opening.kind]) and opening.kind != "|":
            raise self.error("there is nothing in these brackets", opening)
        with self.nested(bars=opening.kind == "|", integral=False):
            e = self.group()
        self.close(_BRACKETS[opening.kind], opening)
        if opening.kind in ("[", "(") and (self.sees("_") or opening.text.endswith(".")):
            return self.between([e], opening, whole=True)[0]
        if opening.text == "\\{" and isinstance(e, Sym | Num):
            cause = f"a set, or a fractional part? For the fractional part write {e} - floor({e})"
            raise self.error(cause, opening)
        if opening.kind == "[" and self.follows(Convention.FLOOR, opening):
            return call("floor", e)
        return call(_ENCLOSED[opening.kind], e) if opening.kind in _ENCLOSED else e

    def symbol(self, name: str) -> Expr:
        if name in self.scope.labels:
            return tree.Words(name)
        if name in self.miscased and self.follows(Convention.SAME_LETTER, self.miscased[name]):
            name = name.lower()
        return exp(1) if name == "e" and name not in self.names else Sym(name)
