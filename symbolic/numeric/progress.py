"""A progress bar on standard error, which appears only when the work turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from symbolic.workers.watch import check_cancelled, watcher

DELAY = 2.0  # seconds before anything is shown
_LOG_EVERY = 5.0  # where standard error is no terminal, a line is printed this often


@contextmanager
def progress(what: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the amount done so far."""
    due = time.monotonic() + DELAY
    with ExitStack() as stack:
        draw: Callable[[int], None] | None = None

        def update(done: int) -> None:
            nonlocal due, draw
            check_cancelled()
            if listener := watcher.get().progress:
                listener(what, done, total)
            elif draw is not None:
                draw(done)
            elif time.monotonic() >= due and sys.stderr is not None:
                if sys.stderr.isatty() or "ipykernel" in sys.modules:
                    draw = _bar(stack, what, total)
                else:
                    due = time.monotonic() + _LOG_EVERY
                    print(f"{what}: {done:,} of {total:,} ({done / total:.0%})", file=sys.stderr)

        yield update


def _bar(stack: ExitStack, what: str, total: int) -> Callable[[int], None]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
    task = bar.add_task(escape(what), total=total)
    return lambda done: bar.update(task, completed=done)
