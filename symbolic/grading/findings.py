"""What is found of one reading of an answer, and the values that the feedback quotes."""

from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel import Verdict
from symbolic.methods.marking import quoting
from symbolic.notation.prose import words

RIGHT, ROUNDED, WRONG, UNCLEAR = "right", "rounded", "wrong", "unclear"
WIDENS = "widens"  # of a line that keeps every solution, and lets in more
_INFINITE = {"oo": "infinite", "-oo": "minus infinity"}


class Finding(NamedTuple):
    status: str
    feedback: str
    has_value: bool = True  # 1/0 has none


def approximately(x: fmpq | str) -> float | None:
    with suppress(ValueError, OverflowError):
        return float(x) if isinstance(x, str) else int(x.p) / int(x.q)
    return None


def is_value(x: fmpq | str) -> bool:
    """The kernel records a side as a fraction, as digits or as an infinity, or else says why not."""
    return isinstance(x, fmpq) or x in _INFINITE or approximately(x) is not None


def has_values(refutation: Verdict) -> bool:
    return all(map(is_value, refutation.values))


def short(x: fmpq | str, verdict: Verdict) -> str:
    if not is_value(x):
        return str(x)
    if isinstance(x, str) and x in _INFINITE:
        return _INFINITE[x]
    if isinstance(x, fmpq) and x.height_bits() < 60:
        return words((quoting.number(x, verdict),))
    rough = approximately(x)
    return "very large" if rough is None else f"about {rough:.10g}".replace("-", "−")
