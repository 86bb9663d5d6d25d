"""Each piece of working in layouts.txt, once right and once with a slip."""

import re
from pathlib import Path

import pytest

from symbolic import mark_working

TEXT = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8")
ROWS = [row for row in TEXT.splitlines() if not row.startswith("#")]
CHOICE = re.compile(r"<<(?!<[^~])(.*?)~(.*?)>>(?!>)")


def versions(row):
    working, _, assume = row.partition(" @ ")
    right, slipped = (CHOICE.sub(which, working).split(" | ") for which in (r"\1", r"\2"))
    at = next(at for at, (a, b) in enumerate(zip(right, slipped, strict=False)) if a != b)
    return right, slipped, at, assume.split("; ") if assume else []


@pytest.mark.parametrize("row", ROWS)
def test_only_the_slip_is_a_fault(row):
    right, slipped, at, assume = versions(row)
    assert mark_working(right, assume).first_wrong is None
    marked = mark_working(slipped, assume)
    statuses = [line.status for line in marked.lines]
    assert marked.first_wrong == at + 1
    assert "wrong" not in statuses[at + 1 :]
