"""`watch`: follow long work from a front end, and stop it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

Listener = Callable[[str, int, int], object]


class Watcher(NamedTuple):
    progress: Listener | None = None
    cancel: threading.Event | None = None


class Cancelled(BaseException):
    """Like an interrupt, this is no result."""


watcher: ContextVar[Watcher] = ContextVar("watcher", default=Watcher())  # noqa: B039 (it is a tuple)


def check_cancelled() -> None:
    if (cancel := watcher.get().cancel) is not None and cancel.is_set():
        raise Cancelled


@contextmanager
def watch(
    progress: Listener | None = None, cancel: threading.Event | None = None
) -> Iterator[None]:
    """In this block, long work calls `progress(what, done, total)`. Setting `cancel` ends the block."""
    token = watcher.set(Watcher(progress, cancel))
    try:
        yield
    except Cancelled:
        pass
    finally:
        watcher.reset(token)
