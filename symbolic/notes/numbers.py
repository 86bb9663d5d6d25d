"""Relations between numbers, judged by the digits shown."""

from contextlib import suppress
from typing import NamedTuple

from flint import arb, fmpq, fmpz

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Num, Sym, lift
from symbolic.expr.values import ends, precision
from symbolic.kernel.logic.domain import Domain
from symbolic.kernel.logic.statement import Claim
from symbolic.kernel.normal.series import SeriesEvaluator


class Shown(NamedTuple):
    """A side that is one written number, such as -0.05, 12% or 1.5 x 10^3."""

    value: fmpq
    unit: fmpq  # of its last digit
    promised: fmpq | None = None  # that of the last digit which the text says is right


class Precision(NamedTuple):
    """What the text says of how a result is rounded."""

    is_stated: bool = False  # it says that this one is, and not just "about"
    figures: int = 0  # the significant ones, if it counts them
    step: fmpq | None = None  # or what it is rounded to the nearest multiple of
    direction: int = 0  # 1 for up and -1 for down, so that it may be out by almost a unit
    places: int = 0  # the decimal ones, if it counts them
    possible: tuple[fmpq, ...] = ()  # steps that it may mean, in a unit that is not known


def shown(e: Expr, roughly: bool, stated: Precision | None = None) -> Shown | None:
    """If `roughly`, the zeros that end a whole number are not significant, unless `stated` says so."""
    scale = fmpq(1)
    match e:
        case tree.Neg(arg):
            inner = shown(arg, roughly, stated)
            return inner and inner._replace(value=-inner.value)
        case tree.Div(Num() as number, Num(100, 0)):
            scale = fmpq(1, 100)
        case tree.Mul((Num() as number, tree.Pow(Num(10, 0), _) as power)):
            scale = rational(power) or fmpq(0)
        case Num() as number:
            pass
        case _:
            return None
    unit = fmpq(1, 10**number.places)
    if roughly and not number.places and number.digits:
        unit = fmpq(10) ** (len(number.text) - len(number.text.rstrip("0")))
        if stated and stated.figures:
            unit = min(unit, fmpq(10) ** max(len(number.text) - stated.figures, 0))
    if stated and stated.step and (number.value / stated.step).q == 1:
        unit = stated.step
    promised = _promised(number, stated) if stated else None
    return (
        Shown(number.value * scale, unit * scale, promised and promised * scale) if scale else None
    )


def _promised(number: Num, stated: Precision) -> fmpq | None:
    if stated.figures and number.digits:
        return fmpq(10) ** (len(str(fmpz(number.digits))) - number.places - stated.figures)
    return fmpq(1, 10**stated.places) if stated.places else None


def may_be_nearest(e: Expr, number: Shown, steps: tuple[fmpq, ...]) -> bool:
    """Is the number the multiple of one of these steps that is nearest to e?"""
    with suppress(Unsure, Undefined), precision(200):
        gap = abs(arb(SeriesEvaluator().value(e, {})) - number.value)
        fitting = (step for step in steps if number.value and (number.value / step).q == 1)
        return any(not gap > step / 2 for step in fitting)
    return False


def has_decimals(e: Expr) -> bool:
    return any(number.places for number in e.find(Num))


def within(left: Expr, right: Expr, tolerance: fmpq) -> Claim:
    return Claim(tree.Add((left, -right)) ** 2, "<=", lift(tolerance) ** 2, Domain())


def input_error(e: Expr, exact: set[Num]) -> fmpq | None:
    """How far the value can move if each decimal in it was rounded. None if that is unbounded."""
    balls: dict[str, arb] = {}

    def blur(node: Expr) -> Expr:
        if not isinstance(node, Num) or not node.places or node in exact:
            return node.map(blur)
        balls[node.text] = arb(node.value, fmpq(1, 2 * 10**node.places))
        return Sym(node.text)

    with suppress(Unsure, Undefined), precision(200):
        blurred = blur(e)
        if not balls:
            return fmpq(0)
        low, high = ends(SeriesEvaluator().value(blurred, balls) - SeriesEvaluator().value(e, {}))
        return max(abs(low), abs(high))
    return None


def from_tables(e: Expr) -> frozenset[Num]:
    """Four significant digits, as in 0.8413, come from a table or a calculator."""
    return frozenset(n for n in e.find(Num) if n.places and len(str(n.digits).rstrip("0")) >= 4)


def is_cut_short(e: Expr, number: Shown) -> bool:
    with suppress(Unsure, Undefined), precision(200):
        return bool(abs(arb(SeriesEvaluator().value(e, {}))) > abs(number.value))
    return False


def ratio(left: Expr, right: Expr) -> float | None:
    if left.free or right.free:
        return None
    with suppress(Unsure, Undefined), precision(64):
        return float(arb(SeriesEvaluator().value(left / right, {})))
    return None
