"""Clocks and processes, shared by the benchmarks."""

import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]


PEAK = "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"  # kilobytes


def best(work, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*args):
    command = [sys.executable, *args]
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def cold(setup, code, repeats=3):
    """Seconds for some code in a fresh process, so that no cache helps."""
    timed = f"import time\n{setup}\nt = time.perf_counter()\n{code}\nprint(time.perf_counter() - t)"
    return min(float(python("-c", timed)) for _ in range(repeats))


def report(name, ours, peer, theirs):
    print(f"{name:34} {ours:9.4g} s   {peer:22} {theirs:9.4g} s   {theirs / ours:7.2f}x as fast")
    return theirs / ours


def _expire(*_):
    raise TimeoutError


def once(work, seconds=0):
    """Its time and its result, which is None if it fails or takes longer than `seconds`."""
    signal.signal(signal.SIGALRM, _expire)
    start = time.perf_counter()
    signal.alarm(seconds)
    try:
        result = work()
    except Exception:
        result = None
    signal.alarm(0)
    return time.perf_counter() - start, result
