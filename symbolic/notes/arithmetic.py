"""Decide a relation between numbers: exactly, or as a rounding where it is written as one."""

import re
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr, Num
from symbolic.kernel import PROVED, REFUTED, UNDECIDED
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.logic.statement import Claim
from symbolic.notes import numbers
from symbolic.notes.numbers import Shown
from symbolic.notes.question import SKIPPED, Cause, Finding, Question, found, sides_without_value
from symbolic.numeric.digits import decimal
from symbolic.search.decide import decide


def judge(q: Question, seconds: float) -> Finding:
    roughly, sides = q.op == "~=", (q.left, q.right)
    infinite = [e for e in sides if any(map(tree.is_infinite, tree.terms_of(e)))]
    if infinite and (
        roughly
        or infinite[1:]
        or not tree.is_infinite(infinite[0])
        or not q.statement.has(tree.Binder)
    ):
        return Finding(SKIPPED, "a side is infinite")
    verdict = decide(
        Claim(q.left, "=" if roughly else q.op, q.right, Domain()), seconds / 2
    ).verdict
    if verdict.status == PROVED and roughly and _is_left_unrounded(q):
        return Finding(SKIPPED, "exact, but not rounded as the text says", cause=Cause.ROUNDING)
    if verdict.status == PROVED or infinite:
        return found(verdict)
    if sides_without_value(verdict) == 2 and all(e.has(tree.Binder) for e in sides):
        return Finding(SKIPPED, "neither side converges, which may be what the text is showing")
    is_bare = all(isinstance(e, Num) and not e.places for e in sides)
    if is_bare and not (roughly or q.precision or q.is_computed):
        reason = "two bare numbers, as in a proof by contradiction"
        return Finding(SKIPPED, reason, cause=Cause.BARE_NUMBERS)
    if excuse := _other_sense(q):
        return Finding(SKIPPED, excuse)
    q = _in_degrees(q)
    if roughly or any(map(numbers.has_decimals, sides)) or _is_whole_rounding(q, seconds):
        return _by_digits(q, seconds)
    return found(verdict)


def _is_left_unrounded(q: Question) -> bool:
    """As in 23 + 24 ≈ 47 to the nearest 10."""
    if not (q.precision and q.is_last and isinstance(q.right, Num)):
        return False
    number = numbers.shown(q.right, True, q.precision)
    step = q.precision.step or (number and number.promised)
    return bool(step and (q.right.value / step).q != 1)


def _is_percentage(e: Expr) -> bool:
    return isinstance(e, tree.Div) and e.bottom == Num(100)


def _scaled_margin(q: Question) -> float:
    """As a share of the right side. 1 million may be a rounding of much more than 1,030,000."""
    number = numbers.shown(q.right, q.op == "~=" or q.precision is not None, q.precision)
    if not q.scaled or number is None or not number.value:
        return 0.03
    return max(0.03, float(number.unit / abs(number.value)) / 2)


def _other_sense(q: Question) -> str:
    """Why these numbers may not be meant to be equal."""
    sides, ratio = (q.left, q.right), numbers.ratio(q.left, q.right)
    names_constant = any(e in (tree.PI, exp(1)) for e in sides) and not q.statement.has(tree.Binder)
    if names_constant and not (ratio and 0.95 < ratio < 1.05):
        return "a definition: this letter is not the usual constant"
    has_percentage = any(map(_is_percentage, q.statement.walk()))
    is_scaled = q.scaled or has_percentage
    scales = (ratio**s / 10**n for s in (1, -1) for n in (2, 3, 6, 9, 12) if ratio)
    if is_scaled and any(abs(each - 1) < _scaled_margin(q) for each in scales):
        return "the sides are in different units"
    left, right = map(rational, sides)
    if q.has_remainder and left is not None and left.q != 1 and right == left.floor():
        return "a quotient, with its remainder in the text"
    return ""


def _in_degrees(q: Question) -> Question:
    """The digits of 26.6° are those of a number of degrees."""
    if isinstance(q.right, tree.Call) and q.right.name == "degrees":
        return replace(q, left=q.left * 180 / tree.PI, right=q.right.args[0])
    return q


def _is_whole_rounding(q: Question, seconds: float) -> bool:
    """With no decimals and no ≈, a whole number is exact unless something says otherwise."""
    number, value = numbers.shown(q.right, False), rational(q.left)
    if q.op != "=" or number is None:
        return False
    if q.precision or _is_percentage(q.right):
        return True
    is_long = abs(number.value) >= (10 if value is None else 100) * number.unit
    is_whole = value is not None and (value / number.unit).q == 1
    return is_long and not is_whole and _near(q, number.unit / 2, seconds) == PROVED


def _near(q: Question, tolerance: fmpq | None, seconds: float) -> str:
    if tolerance is None:
        return UNDECIDED
    return decide(numbers.within(q.left, q.right, tolerance), seconds / 4).verdict.status


def _result(q: Question) -> tuple[Expr, Shown] | None:
    """The exact side, and the written number that may be its rounding. Of two, that is the coarser."""
    roughly = q.op == "~=" or q.precision is not None
    options = [
        (exact, number)
        for exact, written in ((q.left, q.right), (q.right, q.left))
        if (number := numbers.shown(written, roughly, q.precision))
    ]
    if options[1:] and q.op == "=":
        return options[0]
    return max(options, key=lambda each: each[1].unit, default=None)


def _is_plain_rounding(q: Question, exact: Expr, number: Shown) -> bool:
    """With =, 0.333 is plainly short for 1/3. But 0.2 for 1/4, or 0.3 for 1/3, may be a slip."""
    if q.op == "~=" or (q.precision and q.precision.is_stated):
        return True
    if _is_percentage(q.right if exact is q.left else q.left) and not q.has_percent_sign:
        return False  # a fraction is exact
    if q.cuts_endless:
        return False  # it may mistake the one for the other
    value = rational(exact)
    is_almost_whole = value is not None and (10 * value / number.unit).q == 1
    least = 100 if is_almost_whole or number.unit >= 1 else 10
    has_point = numbers.has_decimals(q.statement) or _is_percentage(q.right)
    return q.op == "=" and has_point and abs(number.value) >= least * number.unit


def _flaw_in_rounding(q: Question, exact: Expr, number: Shown, seconds: float) -> str:
    """Why a number that is right to the digits shown may still not be the rounding that is claimed."""
    value, finer = rational(exact), number.promised
    if value is not None and abs(value) - abs(number.value) == number.unit / 2:
        return "a half is rounded down here, which only some conventions do"
    if finer and finer < number.unit and _near(q, finer / 2, seconds) != PROVED:
        return "right to the digits shown, but not to as many as the text says"
    if finer and q.is_last and (number.value / finer).q != 1:
        return "right to the digits shown, but these are more than the text says"
    step = q.precision.step if q.precision else None
    if step and step > 1 and isinstance(q.right, Num) and (number.value / step).q != 1:
        return "right to the digits shown, but not rounded as the text says"
    way = q.precision.direction if q.precision else 0
    if way and numbers.is_cut_short(exact, number) != (way < 0):
        return "right to the digits shown, but not rounded in the direction that the text says"
    if q.is_exact:
        return "right to the digits shown, but the text says that it is exact"
    return ""


def _by_digits(q: Question, seconds: float) -> Finding:
    """Only a written number can be proved to be a rounding, and only of the other side as it stands."""
    roughly, result = q.op == "~=", _result(q)
    is_rounding = result and q.op in ("=", "~=") and _is_plain_rounding(q, *result)
    if result and is_rounding and _near(q, result[1].unit / 2, seconds) == PROVED:
        if flaw := _flaw_in_rounding(q, *result, seconds):
            return Finding(SKIPPED, flaw, cause=Cause.ROUNDING)
        remark = "" if roughly else ", so the = is read as ≈"
        return Finding(PROVED, f"right to the digits shown{remark}")
    if roughly and result is None:
        return Finding(SKIPPED, "an approximation by a formula, with no digits to judge")
    outcome = _near(q, _allowance(q, result), seconds)
    if outcome == PROVED:
        reason = "not exact, but rounded inputs or dropped digits would explain it"
        return Finding(SKIPPED, reason, cause=Cause.ROUNDING)
    if outcome == UNDECIDED:
        return Finding(UNDECIDED, "the digits could not be compared")
    if result and q.precision and numbers.may_be_nearest(*result, q.precision.possible):
        reason = "not exact, but it may be rounded to the multiple that the text names"
        return Finding(SKIPPED, reason, cause=Cause.ROUNDING)
    is_small = isinstance(q.right, Num) and not q.right.places and q.right.digits < 25
    if is_small and 0.98 < (numbers.ratio(q.left, q.right) or 0) < 1.02:
        reason = "not exact, but it may be rounded to a whole number"
        return Finding(SKIPPED, reason, cause=Cause.ROUNDING)
    return Finding(REFUTED, _digits(q))


def _allowance(q: Question, result: tuple[Expr, Shown] | None) -> fmpq | None:
    """How far apart rounding can put the sides. A decimal on the left is exact, unless the text rounded it."""
    exact = set(q.left.find(Num)) - q.rounded - numbers.from_tables(q.left)
    if result is None:
        exact |= q.exact - q.rounded
        if not 0.8 < (numbers.ratio(q.left, q.right) or 0) < 1.25:
            exact |= {n for n in q.right.find(Num) if n.digits < 10} - q.rounded
        errors = [numbers.input_error(e, exact) for e in (q.left, q.right)]
        return None if None in errors else sum(filter(None, errors), fmpq(0))
    side, number = result
    if side is q.right:
        exact = set(side.find(Num)) - numbers.from_tables(side)
    error = numbers.input_error(side, exact)
    is_loose = q.precision is not None and q.precision.direction
    if is_loose or numbers.is_cut_short(side, number):
        slack = number.unit * fmpq(10**9 - 1, 10**9)  # a whole unit is no dropped digit
    else:
        slack = number.unit / 2
    is_exact = not (q.op == "~=" or q.precision or number.unit < 1 or abs(number.value) >= 10)
    return None if error is None else error + (0 if is_exact else slack)


def _digits(q: Question) -> str:
    with suppress(InputError):
        left, right = (
            re.sub(r"\.?0+$", "", text)
            if "." in (text := decimal(e, 8)) and "e" not in text
            else text
            for e in (q.left, q.right)
        )
        return f"the left side is {left} and the right side is {right}, which rounding does not explain"
    return "the sides differ by more than rounding explains"
