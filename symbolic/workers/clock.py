"""A time limit for one call inside a child, so that a slow proposal leaves time for the next."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace

from symbolic.expr.errors import Unsure

state = SimpleNamespace(
    in_child=False,  # a user's own process keeps its signals
    overruns=0,  # the searches for a proof that were cut short, which a quieter machine might have finished
)


class _Alarm(BaseException):
    """Not an Exception, which a library might swallow."""


def _ring(*_: object) -> None:
    raise _Alarm


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    if not state.in_child or not hasattr(signal, "setitimer"):
        yield
        return
    signal.signal(signal.SIGALRM, _ring)
    start, outer = time.monotonic(), signal.getitimer(signal.ITIMER_REAL)[0]
    try:
        try:
            signal.setitimer(signal.ITIMER_REAL, max(min(seconds, outer or seconds), 1e-3))
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except _Alarm:
        state.overruns += 1
        raise Unsure("a search took too long") from None
    finally:
        if outer:
            signal.setitimer(signal.ITIMER_REAL, max(outer - time.monotonic() + start, 1e-3))


def is_past(deadline: float) -> bool:
    is_late = time.monotonic() > deadline
    state.overruns += is_late
    return is_late


@contextmanager
def uncounted() -> Iterator[None]:
    """For a hunt for counterexamples, which ends at its deadline whenever there is none."""
    overruns = state.overruns
    try:
        yield
    finally:
        state.overruns = overruns
