"""What is said of a sample, as in `p: Sample(n = 21, count = 19)`, checked."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from symbolic.chance.model import Model
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tree import Expr, Head, Sym, Words, lift, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose

MAX_PLACES = 8
_FORMS = (
    "n with count or proportion, or n and mean with sd or sigma, or a list of values,"
    " as in Sample(n = 6, mean = 3.1, sd = 0.4)"
)


def written(x: fmpq) -> Expr:
    """As a decimal, if it is a short one."""
    for places in range(1, MAX_PLACES + 1) if x.q > 1 else ():
        if (scaled := x * 10**places).q == 1:
            size = tree.Num(abs(int(scaled.p)), places)
            return size if x > 0 else -size
    return lift(x)


def number(e: Expr, what: str) -> fmpq:
    if (x := rational(e)) is None:
        raise InputError(f"{what} must be a decimal or a fraction, not {text(e)}")
    return x


def count(e: Expr, what: str, least: int = 0) -> int:
    if (n := integer(e)) is None or n < least:
        raise InputError(f"{what} must be a whole number from {least}, not {text(e)}")
    return n


def items(e: Expr, what: str) -> tuple[Expr, ...]:
    if not isinstance(e, Head) or e.name != "list":
        raise InputError(f"{what} must be a list in square brackets, not {text(e)}")
    return e.args


def options(args: Sequence[Expr], allowed: str, owner: str) -> dict[str, Expr]:
    """A word that stands alone has itself as its value."""
    found: dict[str, Expr] = {}
    for each in args:
        is_option = isinstance(each, Head) and each.name == "option"
        word = each.children[0] if is_option else each
        if not is_option or not isinstance(word, Words) or word.text not in allowed.split():
            raise InputError(f"{owner} may have {', '.join(allowed.split())}, but not {text(each)}")
        if word.text in found:
            raise InputError(f"{owner} has {word.text} twice")
        found[word.text] = each.children[-1]
    return found


def symbol(name: str, beside: Expr) -> Sym:
    """The textbook's letter, with a prime if the question has another use for it."""
    return Sym(f"{name}'" if name in beside.free else name)


class Proportion(NamedTuple):
    letter: Sym
    size: int
    estimate: Expr  # as it was typed, or the count over the size

    def statement(self) -> Prose:
        return prose(
            "A sample of size {}, from a population with proportion {}, has proportion {}. ",
            self.size,
            self.letter,
            self.estimate,
        )


class Mean(NamedTuple):
    letter: Sym
    size: int
    estimate: Expr
    spread: Expr  # the deviation as it was typed, or that of the values
    is_known: bool  # it is the population's
    values: tuple[Expr, ...] = ()

    @property
    def has_spread(self) -> bool:
        return rational(_under_root(self.spread)) != 0

    def statement(self) -> Prose:
        said = prose(
            "A sample of size {}, from a population with mean {}, has ", self.size, self.letter
        )
        if self.values:
            said += prose("the values {}", listed(self.values, ", "))
        else:
            said += prose("the mean {}", self.estimate)
        if self.is_known:
            known = relation(symbol("sigma", self.letter), "=", self.spread)
            return said + prose(", and it is known that {}. ", known)
        if self.values:
            return (*said, ". ")
        return said + prose(" and the standard deviation {}. ", self.spread)


Sample = Proportion | Mean


def _under_root(e: Expr) -> Expr:
    return e.args[0] if isinstance(e, tree.Call) and e.name == "sqrt" else e


def _spread(typed: Expr, what: str) -> Expr:
    """A number, or the root of one."""
    if number(_under_root(typed), what) < 0:
        raise InputError(f"{what} cannot be negative")
    return typed


def _proportion(letter: Sym, size: int, said: dict[str, Expr]) -> Proportion:
    if "count" in said:
        estimate: Expr = tree.Div(lift(count(said["count"], f"the count for {letter}")), lift(size))
    else:
        estimate = said["proportion"]
    if not 0 <= number(estimate, f"the proportion for {letter}") <= 1:
        raise InputError(
            f"the sample for {letter} has the proportion {text(estimate)}, outside 0 to 1"
        )
    return Proportion(letter, size, estimate)


def _of_values(letter: Sym, values: tuple[Expr, ...], said: dict[str, Expr]) -> Mean:
    xs = [number(x, f"a value for {letter}") for x in values]
    size, mean = len(xs), sum(xs, fmpq(0)) / len(xs)
    if "n" in said and integer(said["n"]) != size:
        raise InputError(f"the sample for {letter} has {size} values, but n = {text(said['n'])}")
    if "sigma" in said:
        return Mean(letter, size, written(mean), _spread(said["sigma"], "sigma"), True, values)
    squares = sum(((x - mean) ** 2 for x in xs), fmpq(0))
    spread = tree.call("sqrt", written(squares / max(size - 1, 1)))
    return Mean(letter, size, written(mean), spread, False, values)


def _sample(letter: Sym, args: Sequence[Expr]) -> Sample:
    has_values = isinstance(args[0], Head) and args[0].name == "list"
    said = options(args[has_values:], "n count proportion mean sd sigma", "a Sample")
    if has_values and set(said) <= {"n", "sigma"}:
        return _of_values(letter, args[0].children, said)
    kinds = ({"count"}, {"proportion"}, {"mean", "sd"}, {"mean", "sigma"})
    if has_values or "n" not in said or set(said) - {"n"} not in kinds:
        raise InputError(f"the Sample for {letter} takes {_FORMS}")
    size = count(said["n"], f"the size of the sample for {letter}", 1)
    if "mean" not in said:
        return _proportion(letter, size, said)
    number(said["mean"], f"the mean for {letter}")
    word = "sd" if "sd" in said else "sigma"
    return Mean(letter, size, said["mean"], _spread(said[word], word), word == "sigma")


def samples(model: Model) -> dict[str, Sample]:
    found: dict[str, Sample] = {}
    for each in model.stated:
        if isinstance(each, Head) and each.name == "data":
            letter, *args = each.args
            if not isinstance(letter, Sym) or letter.name in model.variables:
                raise InputError("a Sample is about an unknown constant, with no value and no law")
            if letter.name in found:
                raise InputError(f"{letter} has two samples: give each its own letter")
            found[letter.name] = _sample(letter, args)
    return found


def settings(args: Sequence[Expr], allowed: str, owner: str) -> dict[str, Expr]:
    """The options of an interval or a test."""
    found = options(args, allowed, owner)
    if "df" in found and number(found["df"], "df") <= 0:
        raise InputError(f"df must be positive, not {text(found['df'])}")
    if "level" in found and not 0 < number(found["level"], "the level of a test") < 1:
        raise InputError("the level of a test is between 0 and 1, as 0.05 is")
    return found
