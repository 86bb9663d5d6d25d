"""A program that was written for a release keeps running."""

import subprocess
import sys

import pytest

from tests.support import DATA


@pytest.mark.parametrize("path", sorted(DATA.glob("program_for_*.py")), ids=lambda path: path.stem)
def test_the_program_runs(path):
    run = subprocess.run([sys.executable, path], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-2000:]
