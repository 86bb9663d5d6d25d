"""The errors that every layer shares."""


class InputError(ValueError):
    """Bad input. The message names the cause and the place."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of the frames, which are ours and not the user's."""
        return f"{type(self).__name__}: {self}".splitlines()


class Undefined(ArithmeticError):
    """The expression certainly has no real value at this point."""


class Unsure(ArithmeticError):
    """The value could not be established; more precision may or may not help."""


class TooLarge(Unsure):
    """The work would pass a stated limit."""
