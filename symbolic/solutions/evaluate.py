"""`evaluate`: correctly rounded digits."""

from symbolic.notation.reading import reader
from symbolic.numeric.digits import evaluated


def evaluate(expression: object, digits: int = 50) -> str:
    """The value to so many significant digits, correctly rounded; an exact tie goes to even."""
    return evaluated(reader.expression(expression), digits)
