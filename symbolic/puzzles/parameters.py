"""Reading a puzzle's parameters, each a number or an expression in letters."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, rational
from symbolic.expr.tree import Expr, Sym, lift
from symbolic.expr.values import precision, sign
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.normal.defined import defined, is_integer
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions


def _read(name: str, value: object) -> Expr:
    try:
        e = reader.expression(value)
    except InputError as error:
        raise InputError(f"{name}: {str(error).splitlines()[0]}") from None
    if e.has(tree.Binder, tree.Derivative) or len(list(e.walk())) > 60:
        raise InputError(f"{name} must be a number, a letter or a short formula")
    number = rational(e)
    if number is not None and number.height_bits() > 200:
        raise InputError(f"{name} has more than 60 digits")
    return e if number is None else lift(number)


def count(name: str, value: object, least: int, most: int) -> Expr:
    e = _read(name, value)
    if not e.free and not (isinstance(e, tree.Num) and least <= e.digits <= most):
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {e}")
    with suppress(Rejected, Unsure):
        domain = Domain(e.free, e.free)
        if defined(e, domain) and is_integer(e, domain):
            return e
    raise InputError(f"{name} must be whole for whole values of its letters, and {e} may not be")


def chance(name: str, value: object) -> Expr:
    e = _read(name, value)
    if e.free and linear(e) is None:
        raise InputError(
            f"{name} must be a number, a letter or a linear formula such as 1 - q, not {e}"
        )
    with suppress(Undefined, Unsure), precision(256):
        if e.free or all(sign(Evaluator().value(x, {})) >= 0 for x in (e, 1 - e)):
            return e
    raise InputError(f"{name} is a chance, so it must lie between 0 and 1, not {e}")


class Letters:
    """The letters of a general argument: the user's own where they gave one, and never a clash."""

    def __init__(self, parameters: Mapping[str, Expr], others: str) -> None:
        taken = set[str]().union(*(value.free for value in parameters.values()))
        self.written: dict[str, Expr] = {}  # for `Derivation(letters=...)`
        self.values: dict[str, Expr] = {}  # to be put in at the end
        for name in (*parameters, *others.split()):
            value = parameters.get(name)
            if isinstance(value, Sym) and value not in self.written.values():
                self.written[name] = value
                continue
            options = (name, *"adsuvz", *(f"{name[0]}_{i}" for i in range(1, 99)))
            self.written[name] = Sym(next(each for each in options if each not in taken))
            taken |= self.written[name].free
            self.values |= {} if value is None else {name: value}


def whole(*values: Expr) -> Assumptions:
    """That every letter in these counts is an integer."""
    return Assumptions(tuple((name, True) for value in values for name in sorted(value.free)))


def plural(number: Expr, noun: str) -> tuple[str | Expr, ...]:
    return (number, f" {noun}" + "s" * (number != tree.ONE))


def number(e: Expr) -> Fraction | None:
    """A parameter's value, if it is rational."""
    x = rational(e)
    return None if x is None else Fraction(int(x.p), int(x.q))
