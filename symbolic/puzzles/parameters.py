"""Reading a puzzle's parameters, each a number or an expression in letters."""

from collections.abc import Iterable
from contextlib import suppress

from symbolic.derivation.steps import Derivation
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, precision, rational, sign
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Head, Sym, lift, relation
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.normal.defined import defined, is_integer
from symbolic.kernel.verdict import PROVED
from symbolic.notation.reading import reader
from symbolic.numeric.digits import approximate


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

    def __init__(self, values: Iterable[Expr]) -> None:
        self.given = frozenset[str]().union(*(value.free for value in values))
        self.used: set[str] = set()
        self.values: dict[Sym, Expr] = {}  # to be put in at the end

    def new(self, name: str) -> Sym:
        options = (name, *"abdsuvyz", *(f"{name}_{i}" for i in range(1, 99)))
        name = next(each for each in options if each not in self.given | self.used)
        self.used.add(name)
        return Sym(name)

    def of(self, name: str, value: Expr) -> Sym:
        if isinstance(value, Sym) and value.name not in self.used:
            self.used.add(value.name)
            return value
        letter = self.new(name)
        self.values[letter] = value
        return letter

    def put_in(self, d: Derivation) -> None:
        for letter, value in self.values.items():
            d.let(letter, value, show=False)

    def shown(self, letter: Sym) -> Expr:
        return self.values.get(letter, letter)


def whole(*values: Expr) -> list[str]:
    """Declarations that every letter in these counts is an integer."""
    return [f"{name} integer" for value in values for name in sorted(value.free)]


def puzzle(title: str) -> Derivation:
    d = Derivation(title, timeout=None)
    d._states_domain = False  # each section says what it assumes
    return d


def closing(d: Derivation) -> None:
    d.say(
        "Steps marked “model” turn the story into mathematics, and those marked “cited” use a named"
        " theorem. Every other step has been proved; rounded values carry ≈ or say so."
    )


def instance(d: Derivation, e: Expr, values: dict[Sym, Expr], form: Expr | None = None) -> Expr:
    """A formula at particular values, for a table. The kernel checks the tidied form."""
    general = tree.substitute(d._context.expanded(e), {k.name: v for k, v in values.items()})
    tidied = computed(general, most=10**4) if form is None else form
    verdict = d._context.check(claim := relation(general, "=", tidied))
    if verdict.status != PROVED:
        raise d._error(claim, verdict)
    return tidied


def numbers(purpose: str, *values: Expr) -> list[float]:
    letters = sorted(frozenset[str]().union(*(value.free for value in values)))
    if letters:
        raise InputError(f"{purpose} needs numbers, but {', '.join(letters)} has no value")
    return [approximate(value) for value in values]


def chance_of(*event: Expr | str) -> Head:
    """P(A), or P(A | B) for two events."""
    parts = tuple(tree.Words(part) if isinstance(part, str) else part for part in event)
    return Head("P", parts if len(parts) == 1 else (tree.Rel(("|",), parts),))


def plural(number: Expr, noun: str) -> tuple[str | Expr, ...]:
    return (number, f" {noun}" + "s" * (number != tree.ONE))
