"""`evaluate`: correctly rounded digits."""

from symbolic.chance.problems import as_a_whole, is_of_chance
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Sym
from symbolic.notation.printing.text import text
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.numeric.digits import check_digits, evaluated
from symbolic.solutions.verify import check_meant
from symbolic.workers import pool

SECONDS = 30  # to work out E, Var and P


def _with_values(e: Expr, assumed: Assumptions) -> Expr:
    """An assumption such as n = 5 gives a letter its value."""
    for each in assumed.relations * 2:
        if each.ops == ("=",) and isinstance(letter := each.sides[0], Sym):
            e = tree.substitute(e, {letter.name: each.sides[1]})
    return e


def evaluate(expression: object, digits: int = 50, assume: object = ()) -> str:
    """The value to so many significant digits, correctly rounded; an exact tie goes to even."""
    assumed, count = assumptions(assume), check_digits(digits)
    scope = assumed.scope._replace(events=True)
    e = reader.expression(expression, scope)
    if isinstance(expression, str):
        reader.check_reach(expression, e, scope)
    check_meant(e, expression)
    if is_of_chance(e, assumed):
        try:
            found = pool.bounded(SECONDS, as_a_whole, e, assumed, SECONDS / 2)
        except Unsure as error:
            raise InputError(f"cannot evaluate this: {error}") from None
        if found.lacking is not None:
            raise InputError(f"{text(found.lacking)} has no finite value")
        if found.is_open:
            raise InputError("what is given does not fix this value")
        if found.provided:
            raise InputError(f"this has a value only if {text(found.provided[0])}: assume that")
        e = found.expr
    return evaluated(_with_values(e, assumed), count)
