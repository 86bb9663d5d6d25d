"""What a book writes beside a calculation: a table of outcomes, or its terms as decimals."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from symbolic.chance.listing import Outcome, weights
from symbolic.chance.variable import Random
from symbolic.derivation.law import Law, Move
from symbolic.derivation.step import Checked, Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import INFINITY, ZERO, Expr, Num, call, lift, relation
from symbolic.methods.algebra import rewritten
from symbolic.methods.forms import forms, simplify
from symbolic.methods.laws import SIMPLIFY
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric import digits
from symbolic.pages.model import Table
from symbolic.search import propose
from symbolic.search.tactics import approximately

MAX_COLUMNS = 10
MAX_TERMS = 8
PLACES = 4
MAX_DRIFT = 0.05  # of a line whose parts are rounded, as a share of its value
ROUNDED = Law("to {} decimal places")


def _across(*rows: Sequence[Prose]) -> Table | None:
    return (
        Table(tuple(rows[0]), tuple(map(tuple, rows[1:])))
        if 1 < len(rows[0]) <= MAX_COLUMNS + 1
        else None
    )


def outcomes(variables: Sequence[Random], found: Sequence[Outcome]) -> Table | None:
    """Those of an event. If there are many and their order does not matter, each set of values is shown once."""
    names = listed((x.letter for x in variables), ", ")

    def shown(point: Sequence[int]) -> Prose:
        return listed(map(lift, point), ", ")

    if any(each.chance.others for each in found):
        return None
    sets = Counter((tuple(sorted(x.point, reverse=True)), x.chance.number) for x in found)
    is_whole = all(count == _orders(point) for (point, _), count in sets.items())
    if is_whole and len(sets) < len(found) > 4:
        columns = sorted(sets.items(), reverse=True)
        rows = [[("Values",), *(shown(point) for (point, _), _ in columns)]]
        rows += [[("Orders",), *(prose(lift(count)) for _, count in columns)]]
        chances = [chance for (_, chance), _ in columns]
    else:
        rows = [[names, *(shown(x.point) for x in found)]]
        chances = [x.chance.number for x in found]
    return _across(*rows, [("Chance of each",), *(prose(lift(x)) for x in chances)])


def _orders(point: Sequence[int]) -> int:
    repeats = math.prod(map(math.factorial, Counter(point).values()))
    return math.factorial(len(point)) // repeats


def distribution(g: Expr, found: Sequence[Outcome], given: Expr | None) -> Table | None:
    """Each value of a quantity, with its chance."""
    masses = weights(found)
    numbers = sorted(
        (x, mass) for (x, others), mass in masses.items() if isinstance(x, fmpq) and not others
    )
    if len(numbers) < len(masses):
        return None
    chance = prose("Chance, with {}", given) if given else ("Chance",)
    return _across(
        [(g,), *((lift(x),) for x, _ in numbers)], [chance, *((lift(m),) for _, m in numbers)]
    )


def _terms(e: tree.Sum) -> list[Expr]:
    low, high = integer(e.low), integer(e.high)
    if low is None or high is None or high - low >= MAX_TERMS:
        return []
    return [e.at(k) for k in range(low, high + 1)]


def _stays_close(w: Working, line: Expr) -> bool:
    """A difference of rounded numbers may have no digit right, or make a divisor 0."""
    exact, near = (approximately(w.context.expanded(e)) for e in (w.line, line))
    return exact is None or (near is not None and abs(near - exact) <= MAX_DRIFT * abs(exact))


def _approximate(w: Working, line: Expr, rounded: dict[Expr, Expr], law: Law = ROUNDED) -> None:
    """A line that is only shown. The kernel checks each rounding in it."""
    half = Num(5, PLACES + 1)
    claims = (relation(call("abs", e - x), "<=", half) for e, x in rounded.items())
    evidence = Checked(tuple(map(w.prove, claims)))
    is_tiny = any(x.has(tree.Pow) for x in rounded.values())  # shown to significant figures
    move = Move(line, "rounded") if is_tiny else Move(line, law, PLACES)
    w.entries.append(Step(relation(w.line, "~=", line), move, evidence, w.context))


def rounded(w: Working, law: Law = ROUNDED) -> None:
    """The line as a decimal, unless it is one."""
    value = w.context.expanded(w.line)
    if not value.free and not isinstance(
        w.line.arg if isinstance(w.line, tree.Neg) else w.line, Num
    ):
        with w.trial():
            number = digits.fixed(value, PLACES)
            if number.has(tree.Pow):  # the box shows a tiny number
                return
            _approximate(w, number, {w.line: number}, law)


def with_rounded(w: Working, *parts: Expr) -> None:
    """The line with these parts as decimals."""
    with w.trial():
        numbers = {e: digits.fixed(w.context.expanded(e), PLACES) for e in parts}
        line = tree.replaced(w.line, numbers)
        if not any(x.has(tree.Pow) for x in numbers.values()) and _stays_close(w, line):
            _approximate(w, line, numbers)


def add_up(w: Working, is_last: bool) -> None:
    """A short sum of fractions, term by term. Long ones are shown rounded, if nothing is to follow."""
    sums = list(tree.outermost(w.line, tree.Sum))
    terms = _terms(sums[0]) if len(sums) == 1 and not w.line.free else []
    values = [x for x in map(rational, terms) if x is not None]
    if not terms or len(values) < len(terms):
        return
    below = math.lcm(*(int(x.q) for x in values))
    if below <= 10**5:
        parts = (lift(x * below) / below if below > 1 else lift(x) for x in values if x)
        w.write(tree.replaced(w.line, {sums[0]: tree.total(parts)}), "work out each term")
    elif is_last and (total := propose.arithmetic(w.line)) is not None:
        rounded = {term: digits.fixed(term, PLACES) for term in terms}
        line = tree.replaced(w.line, {sums[0]: tree.Add(tuple(rounded.values()))})
        if not _stays_close(w, line):
            return
        _approximate(w, line, rounded)
        start = len(w.entries)
        w.write(lift(total), "add up the terms")
        w.hide(start)


def look_up(w: Working) -> None:
    """Each argument of Φ as a decimal, as tables need."""
    calls = [c for c in w.line.find(tree.Call) if c.name == "Phi" and not c.free]
    long = (
        c.args[0] for c in calls if (x := rational(c.args[0])) is None or (x * 10**PLACES).q != 1
    )
    rounded = {e: digits.fixed(e, PLACES) for e in long}
    if rounded:
        news = {c: call("Phi", rounded.get(c.args[0], c.args[0])) for c in calls}
        if _stays_close(w, line := tree.replaced(w.line, news)):
            _approximate(w, line, rounded)


def rectangles(w: Working) -> None:
    """The area under a constant density needs no antiderivative."""
    parts = w.line.find(tree.Integral)
    if any(e.var in e.body.free or e.body.has(tree.Binder) or INFINITY in e.walk() for e in parts):
        return

    def area(e: tree.Integral) -> Expr:
        return tree.product((e.body, e.high if e.low == ZERO else tree.Add((e.high, -e.low))))

    with w.trial():
        w.write(tree.replaced(w.line, {e: area(e) for e in parts}), "height × width")


def common_factor(w: Working) -> bool:
    """Brackets in different letters stay, since multiplying them out would collect nothing."""
    terms = tree.terms_of(w.line)
    inside = [tree.Add(tuple(term.find(tree.Add))).free for term in terms]
    are_apart = all(inside) and sum(map(len, inside)) == len(frozenset[str]().union(*inside))
    if not terms[1:] or not are_apart or w.line.has(tree.Binder, tree.Call):
        return False
    with w.trial():
        w.write(rewritten("factor_terms", w.line, w.current), SIMPLIFY)
        return True
    return False


def is_collected(w: Working) -> bool:
    """Would the simplest form of a sum only put the same brackets inside another?"""
    if w.line.has(tree.Binder) or not w.line.free or not isinstance(w.line, tree.Add):
        return False
    brackets = {x for term in w.line.terms for x in term.find(tree.Add) if x.free}
    innermost = {x for x in brackets if not any(term.has(tree.Add) for term in x.terms)}
    return len(innermost) > 1 and innermost <= set(forms(w.line, w.current)[0].find(tree.Add))


def _is_numeral(e: Expr) -> bool:
    return all(isinstance(x, Num | tree.Div) for x in e.walk())


def _numbers_first(e: Expr) -> Expr:
    e = e.map(_numbers_first)
    if not isinstance(e, tree.Mul) or not e.free:
        return e
    return tree.Mul(tuple(sorted(e.factors, key=lambda x: not _is_numeral(x))))


def simplest(w: Working) -> None:
    """29n, and not the n·29 that putting in a value leaves."""
    simplify(w)
    if (line := _numbers_first(w.line)) != w.line:
        with w.trial():
            w.write(line, SIMPLIFY)


def simplify_once(w: Working) -> None:
    """Of two lines in a row that only simplify, the first is not printed."""
    last = [x for x in w.entries[-2:] if isinstance(x, Step) and x.shown and x.left is None]
    if len(last) == 2 and all(step.move.law is SIMPLIFY for step in last):
        w.entries[-2] = replace(last[0], shown=False)
