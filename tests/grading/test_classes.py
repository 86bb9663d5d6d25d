import csv
import datetime
import io
import json

import openpyxl
import pytest

from symbolic import InputError, mark_class
from symbolic.cli.main import main
from tests.support import DATA

KEY = DATA / "stored" / "key-1.json"
ANSWERS = (DATA / "stored" / "answers.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(ANSWERS)))
MARKS = [
    ["student", "paper", "1a", "1b", "2", "3", "total"],
    ["Zoë", 1, 2, 3, 1, None, 6],
    ["=cmd()", 2, 2, 0, 0, None, 2],
    ["Chen", 1, 2, None, 0, None, 2],
]


def as_csv(rows, delimiter=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return "a.csv", text.getvalue().encode(encoding)


def as_excel(rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes, on a sheet of their own"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data := io.BytesIO())
    return "a.XLSX", data.getvalue()


@pytest.mark.parametrize(
    "heading, cell, delimiter",
    [("total", "25", ","), ("notes", "2 days late", ","), ("", "25", ";")],
)
def test_a_column_after_the_answers_is_no_spilled_number(heading, cell, delimiter):
    rows = [["student", "paper", "1a", "1b", "2"], ["A", "1", "0", "25", "3"]]
    wider = as_csv([[*rows[0], heading], [*rows[1], cell]], delimiter)
    assert mark_class(wider, KEY).rows == mark_class(as_csv(rows), KEY).rows


HEADINGS = [" Student ", "PAPER", "Q1 (a)", "1B", "2", "3"]
SAVED = {
    "clean": as_csv(ROWS),
    "semicolons and a BOM": as_csv(ROWS, ";", "utf-8-sig"),
    "tabs in UTF-16": as_csv(ROWS, "\t", "utf-16"),
    "a Windows code page": as_csv(ROWS, ";", "cp1252"),
    "a title and gaps": as_csv([["Quiz; week 4"], [], HEADINGS, ROWS[1], [""] * 6, *ROWS[2:], []]),
    "other columns": as_csv([["email", *row[::-1]] for row in ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_stored_key_marks_the_answers_however_they_are_saved(name):
    assert [row[:-1] for row in mark_class(SAVED[name], KEY).rows] == MARKS


def test_cells_of_a_workbook():
    rows = [["Quiz"], HEADINGS, ["Zoë", 1.0, "=12/5", 452709 / 9765625, "x^2/2"]]
    rows += [["Chen", "1", 2.4, datetime.datetime(2026, 1, 2), "=B2"], ["Absent"]]
    marks = mark_class(as_excel(rows), KEY)
    assert [row[2:-1] for row in marks.rows[1:]] == [
        [2, 3, 1, None, 6],
        [2, None, None, None, 2],
        [None] * 5,
    ]
    assert "Row 4, Chen, 1b" in str(marks) and "date" in str(marks)


def test_the_command_writes_text_as_text_and_summarises(tmp_path, capsys):
    answers = DATA / "stored" / "answers.csv"
    for name in ("m.csv", "m.xlsx"):
        assert (
            main(
                [
                    "mark",
                    str(answers),
                    "--key",
                    str(KEY),
                    "-o",
                    str(tmp_path / name),
                    "--rounded",
                    "0.5",
                ]
            )
            == 0
        )
    assert "1/2 (1×)" in capsys.readouterr().out
    rows = list(csv.DictReader(io.StringIO((tmp_path / "m.csv").read_text("utf-8-sig"))))
    assert [row["student"] for row in rows] == ["Zoë", "'=cmd()", "Chen"]
    assert rows[0]["1b"] == "1.5" and rows[2]["1b"] == "" and "date" in rows[2]["feedback"]
    cell = openpyxl.load_workbook(tmp_path / "m.xlsx").active["A3"]
    assert (cell.value, cell.data_type) == ("=cmd()", "s")


def test_the_answers_are_never_overwritten(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text(ANSWERS, encoding="utf-8")
    assert main(["mark", str(path), "--key", str(KEY), "-o", str(path)]) == 2
    with pytest.raises(InputError, match="never overwritten"):
        mark_class(path, KEY).save(tmp_path / "." / "a.csv")
    assert path.read_text(encoding="utf-8") == ANSWERS


def test_one_huge_answer_does_not_stop_the_class():
    rows = [*ROWS, ["Big", "1", "9" * 500_000, "(9^9^9)!", "(" * 900 + "x" + ")" * 900, ""]]
    *others, big = mark_class(as_csv(rows), KEY).rows
    assert [row[:-1] for row in others] == MARKS
    assert big[2:6] == [None] * 4 and len(big[-1]) < 600


@pytest.mark.parametrize(
    "text, message",
    [
        ("name;score\nA;1\n", "no row has the headings student, paper, 1a"),
        ("student,paper,1a,2\nA,1,2,x\n", "row 1: no column is headed '1b'"),
        ("student,paper,1a,1A,1b,2\n", "2 columns are headed '1a'"),
        ("student,paper,1a,1b,2\nA,7,2,1,x\n", "row 2: there is no paper '7'"),
        ("student,paper,1a,1b,2\nA,B,1,4,1,x\n", "row 2 has more cells"),
        ('student,paper,1a,1b,2\nA,1,"2,1,x\nB,1,2,1,x\n', "row 2: a quotation mark"),
        ("student,paper,1a,1b,2,\nA,1,0,25,1,2x\n", "row 2: 0,25 may be one answer"),
        ("student,paper,1a,1b,2,Notes\nA,1,x,x,0,25\n", "row 2: 0,25 may be one answer"),
        ("student,paper,1a,1b,2,Total\nA,1,0,25,-3/4,2\nB,1,2,1,x\n", "row 2: 0,25 may be one"),
        ("student,paper,1a,1b,2\n", "no students"),
    ],
)
def test_bad_answers_name_their_place(text, message):
    with pytest.raises(InputError, match=message):
        mark_class(("a.csv", text), KEY)


@pytest.mark.parametrize(
    "text, is_askew",
    [
        ("student,paper,1a,1b,2,Class\nA,1,0,25,1,2,\nB,1,2,1,x,7B\n", True),
        ("student,paper,1a,1b,2\nA,1,0,25,1,\nB,1,2,1,x\n", True),
        ("student,paper,1a,1b,2\nA,1,0,25,1,\nB,1,2,1,x,\n", False),
        ("student,paper,1a,1b,2,Total\nA,1,0,25,1,2\nB,1,2,1,x,\n", False),
    ],
)
def test_a_split_number_may_push_an_empty_cell_past_the_headings(text, is_askew):
    marks = mark_class(("a.csv", text), KEY)
    assert (marks.rows[1][2] is None) == is_askew
    assert any("more cells" in each for each in marks.warnings) == is_askew


@pytest.mark.parametrize(
    "key, message",
    [
        ("{", "not a JSON key"),
        ({"version": 2}, "later release"),
        ([], "not a key"),
        (
            {"version": 1, "papers": [{"paper": 1, "parts": {"1": {"answer": "1", "marks": "x"}}}]},
            "part 1",
        ),
        (
            {"version": 1, "papers": [{"paper": 1, "parts": {"1": {"answer": "1 +"}}}]},
            "part 1: in the key",
        ),
    ],
)
def test_a_bad_key_names_its_place(key, message):
    with pytest.raises(InputError, match=message):
        mark_class(
            ("a.csv", "student,1\nA,1"),
            ("k.json", key if isinstance(key, str) else json.dumps(key)),
        )
