"""What is said of a student's row and answer is no more than is known."""

import json
from pathlib import Path

import pytest

import symbolic

PARTS = {"1": {"answer": "1/4"}, "2": {"answer": None}}
KEY = "key.json", json.dumps({"version": 1, "papers": [{"paper": 1, "parts": PARTS}]}).encode()


@pytest.mark.parametrize(
    ("row", "shown"),
    [
        ("2026-01-04,", "2026-01-04"),
        ("1/4/2026,", "1/4/2026"),
        ("04-Jan,", "04-Jan"),
        ("N/A,", "N/A"),
        ("1/4,No it is not", "No it is not"),
    ],
)
def test_what_was_not_read_is_shown_as_typed(row: str, shown: str, tmp_path: Path) -> None:
    marks = symbolic.mark_class(("a.csv", f"Name,1,2\nBo,{row}".encode()), KEY)
    marks.save_feedback(tmp_path / "feedback.html")
    assert f" {shown}</p>" in (tmp_path / "feedback.html").read_text("utf-8")


@pytest.mark.parametrize("headings", ["Name,Initial", "Surname,First", "Name,Seat"])
def test_a_column_that_matches_no_part_may_tell_namesakes_apart(headings: str) -> None:
    marks = symbolic.mark_class(("a.csv", f"{headings},1\nLi,B,1/4\nLi,C,1/2".encode()), KEY)
    assert str(marks.rows[2][-1]).startswith("The same name as row 2")
