import os
import subprocess
import sys
import threading
import time

import pytest

import symbolic
from symbolic.workers import pool


def test_the_deadline_holds_inside_a_c_call():
    with pytest.raises(pool.Unfinished, match="time limit"):
        pool.bounded(0.3, pow, 7, 10**9)
    assert pool.bounded(30, abs, -2) == 2


def test_a_dead_child_is_undecided_and_replaced():
    with pytest.raises(pool.Unfinished, match="memory"):
        pool.bounded(30, os.abort)
    assert symbolic.verify("1 + 1 = 2").status == "proved"


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is enforced on Linux")
def test_memory_is_capped():
    with pytest.raises(pool.Unfinished, match="memory"):
        pool.bounded(30, bytearray, 4 * 2**30)


def test_threads_get_their_own_answers():
    found = {}

    def ask(i):
        found[i] = symbolic.verify(f"sum(k, k, 1, {i}) = 10").status

    threads = [threading.Thread(target=ask, args=(i,)) for i in range(8)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert found == {i: "proved" if i == 4 else "refuted" for i in range(8)}


def test_an_unguarded_script_runs_once_and_leaves_no_process(tmp_path):
    script = tmp_path / "flint_user.py"
    script.write_text(
        "import symbolic\nfrom symbolic.search import worker\n"
        "print(symbolic.verify('x = x').status, worker._child.process.pid)\n"
    )
    status, pid = subprocess.check_output([sys.executable, script], text=True).split()
    assert status == "proved"
    with pytest.raises(ProcessLookupError):
        for _ in range(100):
            os.kill(int(pid), 0)
            time.sleep(0.05)


@pytest.mark.parametrize(
    "text",
    [
        "9^(9^9) = 1",
        "(10^10)! = 1",
        "sum(1/k^k, k, 1, 10^12) = 1",
        "(x+y+z+1)^100000 = x^100000 + 10^10^10",
    ],
)
def test_huge_claims_are_not_proved(text):
    assert symbolic.verify(text, timeout=3).status != "proved"
