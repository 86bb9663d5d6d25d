"""Numbers as a book shows them: decimals where the question has them, and none too long to read.

Every change is exact, except in a line that is then joined by ≈.
"""

from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Num, Rel
from symbolic.kernel import PROVED
from symbolic.notation.prose import listed
from symbolic.numeric import digits
from symbolic.pages import model as m
from symbolic.pages.handout import has_decimal
from symbolic.pages.rewriting import Rewriting, calculations
from symbolic.pages.style import Style

MAX_DIGITS = 12
SHORT = 6  # places of a decimal that stands for a fraction
TIE_PLACE = 200  # beyond any that a style may ask for
PLACES = 4  # of a rounding in the working


def _is_fraction(e: Expr) -> bool:
    """In its lowest terms. One such as 27/216 is a step of the working."""
    match e:
        case tree.Div(Num(top, 0), Num(bottom, 0)) if top and bottom > 1:
            return int((Num(top).value / bottom).q) == bottom
    return False


def _decimal(e: Expr, most: int) -> Num | None:
    """The decimal that a fraction is exactly."""
    match e:
        case tree.Div(Num(top), Num(bottom)) if _is_fraction(e) and not 10**most % bottom:
            places = next(i for i in range(most + 1) if not 10**i % bottom)
            return Num(top * 10**places // bottom, places)
    return None


def _as_fractions(e: Expr) -> Expr:
    if isinstance(e, Rel) and "~=" in e.ops:
        return e
    return tree.lift(e.value) if isinstance(e, Num) else e.map(_as_fractions)


def _past_a_half(e: Expr) -> Expr:
    """A book rounds a half away from 0. So a decimal that ends gets a far digit, which settles the tie."""
    exact = rational(e)
    if exact is None or not exact or 10 ** (2 * MAX_DIGITS) % exact.q:
        return e
    return tree.lift(exact + exact / abs(exact) / 10**TIE_PLACE)


def _rounded(e: Expr, places: int) -> Expr:
    size = abs(digits.approximate(e))
    e = _past_a_half(e)
    if size >= 10**9 or size < 10 ** (1 - places):
        return digits.significant(e, max(places, 2)) if size else digits.fixed(e)
    return digits.fixed(e, places)


def _is_number(e: Expr) -> bool:
    return not e.has(tree.Binder, Rel) and has_decimal(e)


def _rounded_terms(e: Expr, places: int) -> Expr:
    """Term by term, unless they cancel so far that their roundings would say nothing."""
    terms = tree.terms_of(e)
    whole = abs(digits.approximate(e))
    if any(abs(digits.approximate(term)) > 1000 * whole for term in terms):
        return _rounded(e, places)
    plain = (x if _is_whole(x) else _rounded(x, places) for x in terms)
    return tree.total(plain)


def _is_whole(e: Expr) -> bool:
    size = e.arg if isinstance(e, tree.Neg) else e
    return isinstance(size, Num) and not size.places and size.digits < 10**MAX_DIGITS


class Numbers:
    """Rewrites the blocks of one document, in order."""

    def __init__(self, exercise: m.Exercise, style: Style) -> None:
        self.exercise, self.style = exercise, style
        self.typed = {node for e in exercise.typed for node in e.walk()}
        has_decimals = any(isinstance(x, Num) and x.places for x in self.typed)
        self.in_decimals = style.numbers == "decimals" or (
            style.numbers == "given" and has_decimals
        )
        self.written: dict[Expr, Expr] = {}  # each long value, and the form that it stays in

    def is_long(self, e: Expr) -> bool:
        numbers = (x for x in e.find(Num) if x not in self.typed)
        return self.exercise.is_calculation and any(
            x.digits >= 10**MAX_DIGITS or x.places > MAX_DIGITS for x in numbers
        )

    def decimals(self, e: Expr) -> Expr:
        if not self.in_decimals or (self.style.numbers == "given" and e in self.typed):
            return e
        if isinstance(e, tree.Pow):
            return tree.Pow(self.decimals(e.base), e.exponent)
        fractions = list(filter(_is_fraction, e.terms)) if isinstance(e, tree.Add) else []
        if self.style.numbers == "given" and not all(_decimal(x, SHORT) for x in fractions):
            return e.map(lambda x: x if x in fractions else self.decimals(x))  # 1/12 + 1/10
        found = _decimal(e, SHORT)
        return found if found and not self.is_long(found) else e.map(self.decimals)

    def exact(self, e: Expr) -> Expr:
        shown = self.decimals(e)
        return tree.replaced(shown, self.written) if self.written else shown

    def value(self, e: Expr) -> Expr:
        return _as_fractions(self.exact(e)) if self.style.numbers == "fractions" else self.exact(e)

    def block(self, block: m.Block) -> m.Block:
        if isinstance(block, m.Equations):
            runs = (self.calculation(run) for run in calculations(block))
            return m.Equations(tuple(line for run in runs for line in run))
        if isinstance(block, m.Result):
            return m.Result(tuple(map(self.boxed, block.formulas)))
        return Rewriting(self.exact, self.exact).block(block)

    # Calculations

    def calculation(self, run: tuple[m.Line, ...]) -> list[m.Line]:
        lines: list[m.Line] = []
        for before, old in zip((None, *run), run, strict=False):
            line = Rewriting(self.exact, self.exact).line(old)
            if line.op != "~=":
                line = replace(line, right=self.value(old.right))
            repeats = (
                before and before.right != old.right and str(lines[-1].right) == str(line.right)
            )
            if repeats and before and _is_fraction(before.right) and isinstance(old.right, Num):
                lines[-1], repeats = replace(lines[-1], right=before.right), False  # 18/5 = 3.6
            if not (repeats and line.op == "=" and _says_no_more(line)):
                lines.append(line)
        return self.readable(lines) if all(map(_is_plain, lines)) else lines

    def readable(self, lines: list[m.Line]) -> list[m.Line]:
        """A long line is left out on the way to a short one. At the end, it is rounded."""
        left, end = lines[0].left, lines[-1].right
        short = [i for i, line in enumerate(lines) if not self.is_long(line.right)]
        forms = [lines[i].right for i in short if not lines[i].right.has(tree.Head, tree.Words)]
        if not forms and left and not left.free and not left.has(tree.Head, tree.Words):
            forms = [left]
        if self.is_long(end) and forms:
            self.written[end] = forms[-1]
        if self.is_long(end) and not _is_number(end):
            return _kept(lines, short) if forms and short else lines
        last = short[-1] if short else -1
        ending = [i for i in range(last + 1, len(lines)) if _is_number(lines[i].right)]
        return self.rounded(_kept(lines, short + ending))

    def is_awkward(self, e: Expr) -> bool:
        """Does it hold a fraction where the reader expects a decimal?"""
        if not self.in_decimals:
            return False
        if self.style.numbers == "decimals":
            return any(_is_fraction(x) for x in e.walk()) and not e.has(tree.Call)
        return any(_decimal(x, 10 * MAX_DIGITS) and not _decimal(x, SHORT) for x in e.walk())

    def rounded(self, lines: list[m.Line]) -> list[m.Line]:
        """From the first line that needs it, since = cannot follow a rounding."""

        def needs(at: int) -> bool:
            e = lines[at].right
            is_total = isinstance(e, tree.Add) or at == len(lines) - 1
            wants = self.is_long(e) or (is_total and self.is_awkward(e))
            return wants and all(_is_number(line.right) for line in lines[at:])

        start = next(filter(needs, range(len(lines))), len(lines))
        shown, places = lines[:start], self.style.places or PLACES
        for line in lines[start:]:
            rounding = _rounded_terms(line.right, places)
            if shown and isinstance(shown[-1].right, tree.Pow) and _is_number(shown[-1].right):
                line = replace(line, reason=("work it out",))
            if len(shown) == start or rounding != shown[-1].right:
                shown.append(replace(line, op="~=", right=rounding))
        if start < len(lines) and isinstance(shown[-1].right, tree.Add):
            shown.append(m.Line(None, "~=", _rounded(lines[-1].right, places)))
        return shown

    # Boxes

    def wants_rounding(self, box: Rel) -> bool:
        """Is its decimal missing, too long, or to other places than the style's?"""
        last, places = box.sides[-1], self.style.places
        if len(box.sides) == 2:
            return self.is_long(last)
        if self.exercise.has_digits:
            return False
        if places and (box.ops[-1] == "~=" or last.find(Num)[0].places > places):
            return True
        return self.exercise.is_calculation and last.find(Num)[0].value >= 10**9

    def boxed(self, formula: Expr) -> Expr:
        """A box is a name, its exact value, and perhaps a decimal."""
        if isinstance(formula, Rel) and formula.ops in (("<=", "="), (">=", "=")):
            name, bound, number = map(self.exact, formula.sides)
            if bound == number:
                return Rel(formula.ops[:1], (name, bound))
        if not isinstance(formula, Rel) or formula.ops not in (("=",), ("=", "="), ("=", "~=")):
            return self.exact(formula)
        name, value, *decimal = formula.sides
        shown = self.value(value)
        op = formula.ops[-1]
        if self.wants_rounding(formula) and has_decimal(value):
            decimal = [_rounded(value, self.style.places or SHORT)]
            op = "=" if rational(decimal[0]) == rational(value) else "~="
        size = shown.arg if isinstance(shown, tree.Neg) else shown
        is_unwanted = self.style.numbers == "decimals" and _is_fraction(size)
        is_unwanted |= self.is_awkward(size) and _is_fraction(size) and len(str(size)) > MAX_DIGITS
        is_repeated = shown in (self.exact(name), *decimal)
        if decimal and (self.is_long(shown) or is_unwanted or is_repeated):
            return tree.relation(self.decimals(name), op, decimal[0])
        ending = (op, decimal[0]) if decimal else ()
        return tree.relation(self.decimals(name), "=", shown, *ending)


def _is_plain(line: m.Line) -> bool:
    """Only an equation that carries no warning may be rounded or left out."""
    return (
        line.op == "=" and not isinstance(line.right, Rel) and not (line.step and line.step.warns)
    )


def _says_no_more(line: m.Line) -> bool:
    return line.step is None or (line.step.status == PROVED and not line.step.warns)


def _kept(lines: list[m.Line], places: list[int]) -> list[m.Line]:
    """A line takes over the reasons of those left out before it."""
    kept = []
    for start, at in zip((-1, *places), places, strict=False):
        reasons = dict.fromkeys(line.reason for line in lines[start + 1 : at + 1] if line.reason)
        line = lines[at]
        if at > start + 1:
            line = replace(line, left=lines[start + 1].left, reason=listed(reasons, ", then "))
        kept.append(line)
    return kept
