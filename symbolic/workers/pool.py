"""Run open-ended search in one reusable child process, which is killed at the deadline.

A signal would wait for a C call to return, and GMP aborts the process when memory runs out. The child
is started as a module, so a user's script needs no `__main__` guard.
"""

import atexit
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from symbolic.expr.errors import InputError, Unsure

T = TypeVar("T")
MEMORY = 3 * 2**30
_STARTUP_SECONDS = 60
_DIED = ("died", None)


class Unfinished(Unsure):
    """The child ran out of time or memory."""


class _Child:
    def __init__(self) -> None:
        paths = os.pathsep.join(path for path in sys.path if path and path != os.getcwd())
        here = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={
                **os.environ,
                "PYTHONPATH": paths + os.pathsep + here,
                "OPENBLAS_NUM_THREADS": "1",
            },
        )
        self.owner = os.getpid()
        self.replies: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with suppress(Exception), self.process.stdout:
            while True:
                self.replies.put(pickle.load(self.process.stdout))
        self.replies.put(_DIED)

    def stop(self) -> None:
        if self.owner == os.getpid():
            self.process.kill()
            self.process.wait()
            with suppress(OSError):
                assert self.process.stdin
                self.process.stdin.close()


_lock = threading.Lock()
_child: _Child | None = None


@atexit.register
def stop() -> None:
    global _child
    if _child is not None:
        _child.stop()
    _child = None


def _send(stream: IO[bytes] | None, message: object) -> None:
    assert stream
    stream.write(pickle.dumps(message))
    stream.flush()


def bounded(seconds: float, function: Callable[..., T], *args: object) -> T:
    """function(*args) in the child. Raises Unfinished after `seconds`, not counting its start."""
    global _child
    with _lock:
        try:
            if _child is None or _child.owner != os.getpid() or _child.process.poll() is not None:
                stop()
                _child = _Child()
                _child.replies.get(timeout=_STARTUP_SECONDS)
            _send(_child.process.stdin, (seconds, function, args))
            kind, value = _child.replies.get(timeout=min(seconds, threading.TIMEOUT_MAX))
        except queue.Empty:
            stop()
            raise Unfinished(f"the time limit of {seconds:g} s passed") from None
        except OSError:
            kind, value = _DIED
        except BaseException:  # after an interrupt, the next reply would answer the wrong question
            stop()
            raise
        if kind == "died":
            stop()
            raise Unfinished("the search ran out of memory")
    if kind == "error":
        raise value
    result: T = value
    return result


def _answer(function: Callable[..., object], args: tuple[object, ...]) -> tuple[str, object]:
    try:
        return "value", function(*args)
    except (InputError, ArithmeticError) as error:
        return "error", error
    except (MemoryError, RecursionError):
        return "error", Unfinished("the search ran out of memory")
    except Exception as error:  # a fault in the search is no verdict
        return "error", Unfinished(f"the search failed with {type(error).__name__}: {error}")


def serve() -> None:
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries that print must not write into the replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    sys.setrecursionlimit(4000)
    import symbolic.search.decide  # noqa: F401 (loaded before the clock starts)

    alarm = getattr(signal, "alarm", lambda _: 0)
    _send(channel, ("ready", None))
    while True:
        try:
            seconds, function, args = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        alarm(math.ceil(min(seconds, 10**6)) + 2)  # ends the child even if its parent was killed
        reply = _answer(function, args)
        alarm(0)
        _send(channel, reply)
