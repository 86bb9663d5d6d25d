"""The errors that every layer shares."""


class InputError(ValueError):
    """Bad input. The message names the cause and the place."""


class Undefined(ArithmeticError):
    """The expression certainly has no real value at this point."""


class Unsure(ArithmeticError):
    """The value could not be established; more precision may or may not help."""


class TooLarge(Unsure):
    """The work would pass a stated limit."""
