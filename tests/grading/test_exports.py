"""Answers, laid out as each system exports them."""

import json

import openpyxl
import pytest

from symbolic import InputError, mark_class

PARTS = {"1a": {"answer": "-1/2", "marks": 2}, "1b": {"answer": "7", "marks": 1}}


def marked(text, parts=PARTS):
    key = {"version": 1, "papers": [{"paper": 1, "parts": parts}]}
    return mark_class(("a.csv", text), ("k.json", json.dumps(key)))


EXPORTS = {
    "Moodle": "Last name,First name,ID number,Grade/3.00,Question 1,Response 1,Right answer 1,Question 2,Response 2\n"
    "Li,Ann,17,0,Find it,'-1/2,-0.5,And this,7\nOz,Ben,18,0,Find it,-,-0.5,And this,7\nOverall average,,,0,,,,,\n",
    "a cloze": "Surname,First name,ID number,Response 1\n"
    "Li,Ann,17,part 1: -0.5; part 2: 7\nOz,Ben,18,part 1: ; part 2: 7\n",
    "Canvas": "name,id,attempt,905: Find it,2.0,906: And this,1.0,score\n"
    "Ann Li,17,1,-1/2,0.0,7,0.0,0\nBen Oz,18,1,,0.0,7,0.0,0\n",
    "Google": "Timestamp,Username,Name,1b. And this,1b. And this [Score],1(a) Find it\n"
    "now,17,Ann Li,7,0 / 1,-.5\nnow,18,Ben Oz,7,0 / 1,\n",
    "a numbered name": "Timestamp,1. What is your name?,2. Student ID,3. Find it,4. And this\n"
    "now,Ann Li,17,-1/2,7\nnow,Ben Oz,18,,7\n",
    "beside an empty name": "Start time,Name,1. What's your name?,Student ID,2. Find it,3. And this\n"
    "now,,Ann Li,17,-1/2,7\nnow,,Ben Oz,18,,7\n",
    "a name at the end": "Timestamp,Student ID,1b. And this,1a. Find it,2. Your name\n"
    "now,17,7,-1/2,Ann Li\nnow,18,7,,Ben Oz\n",
    "forenames": "Surname,Forename,ID,1a,1b\nLi,Ann,17,-1/2,7\nOz,Ben,18,,7\n",
    "Microsoft": "ID,Start time,Email,Name,Student name,Student ID,Find it,Points - Find it,And this\n"
    "1,now,anonymous,,Ann Li,17,-1/2,0,7\n2,now,anonymous,,Ben Oz,18,,0,7\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_no_editing(name):
    marks = marked(EXPORTS[name])
    assert [row[:-1] for row in marks.rows] == [
        ["student", "id", "paper", "1a", "1b", "total"],
        ["Ann Li", "17", 1, 2, 1, 3],
        ["Ben Oz", "18", 1, 0, 1, 1],
    ]
    assert marks.data()["columns"]["1b"] in str(marks)
    assert [each for each in marks.warnings if "skipped" not in each] == []


def test_what_may_be_misread_is_warned_of():
    marks = marked("name,1a,1b,1c\nAnn,1,7,3\nann ,-1/2,7,\nBen,-0,5,7,4\nTotal,2,2,\n")
    assert [row[2:5] for row in marks.rows[1:]] == [[0, 1, 1], [2, 1, 3], [None, None, 0]]
    for said in (
        "'1c' matches no part",
        "Row 3 is a second attempt",
        "Row 4 has more",
        "Row 5, 'Total'",
    ):
        assert said in str(marks)


def test_an_interval_is_read_as_students_write_it():
    parts = {
        "1": {"answer": None, "results": {"lower": "1/3", "upper": "2/3"}, "precision": "2 places"}
    }
    cells = (
        "(0.33, 0.67)",
        "[0,33; 0,67]",
        "1/3 to 2/3",
        "0.33 < p < 0.67",
        "0.5 ± 0.17",
        "(0.3, 0.7)",
        "0.33",
    )
    marks = marked("student,1\n" + "".join(f'S{i},"{x}"\n' for i, x in enumerate(cells)), parts)
    assert [row[2] for row in marks.rows[1:]] == [1, 1, 1, 1, 1, 0, None]


INTERVAL = {"1a": {"answer": None, "results": {"lower": "1/5", "upper": "2/5"}}, "1b": PARTS["1b"]}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Response 1\nAnn,part 1: 0.2; part 2: 0.4; part 3: 7\n",
        "Name,Response 1,Response 2,Response 3\nAnn,0.2,0.4,7\n",
        "Name,Response 1,Response 2\nAnn,0.2 to 0.4,7\n",
        "name,attempt,41: Lower,0.5,42: Upper,0.5,43: And this,1.0\nAnn,1,0.2,0,0.4,0,7,0\n",
    ],
)
def test_a_quiz_has_a_box_for_each_end_of_an_interval(text):
    assert marked(text, INTERVAL).rows[1][2:] == [1, 1, 2, ""]


def test_a_cloze_question_beside_one_that_a_proof_has_split():
    parts = PARTS | {"2a": {"answer": "5"}, "2b": {"answer": None}}
    text = "Name,Response 1,Response 2,Response 3\nAnn,part 1: -0.5; part 2: 7,5,By induction\n"
    assert marked(text, parts).rows[1][2:-1] == [2, 1, 1, None, 4]


def test_a_number_that_starts_a_sentence_names_no_part():
    text = "Timestamp,Name,2 coins are tossed,1 die is rolled\nnow,Ann,1/4,1/6\n"
    assert marked(text, {"1": {"answer": "1/4"}, "2": {"answer": "1/6"}}).rows[1][2:4] == [1, 1]


def test_a_name_keeps_its_surname():
    marks = marked("Name,Surname,1a,1b\nAnn,Li,1,7\nAnn,Wu,1,7\n")
    assert [row[0] for row in marks.rows[1:]] == ["Ann Li", "Ann Wu"] and not marks.warnings


@pytest.mark.parametrize("titles", ["2 + x = 4,1 + y = 8", "2 - x = 0,Find y"])
def test_a_title_that_begins_with_a_sum_names_no_part(titles):
    parts = {"1": {"answer": "2"}, "2": {"answer": "7"}}
    assert marked(f"Timestamp,Name,{titles}\nnow,Ann,2,7\n", parts).rows[1][2:5] == [1, 1, 2]


def test_no_student_is_taken_for_a_total_or_for_another():
    marks = marked("First name,Last name,ID,1a,1b\nMe,An,n/a,1,7\nBen,Oz,n/a,1,7\n")
    assert len(marks.rows) == 3 and not marks.warnings


def test_a_percentage_without_its_sign_is_left_for_the_teacher():
    parts = {"1": {"answer": "4/9", "precision": "3 figures"}}
    marks = marked("student,1\nA,44.4\nB,44.4%\nC,45.4\n", parts)
    assert [row[2] for row in marks.rows[1:]] == [None, 1, 0]


THREE = {
    "1": {"answer": "12/5", "marks": 2},
    "2": {"answer": "-3/4", "marks": 3},
    "3": {"answer": "7"},
}


@pytest.mark.parametrize(
    "text",
    [
        "Timestamp,Name,1. Class,2. Var,3. Slope,4. Count\nt,Ann,10,2.4,-0.75,7",
        "Timestamp,1. Name,2. Which set are you in?,3. Var,4. Slope,5. Count\nt,Ann,2,2.4,-0.75,7",
        "Timestamp,Name,1. Paper,2. Var,3. Slope,4. Count\nt,Ann,1,2.4,-0.75,7",
        "Timestamp,Pupil name,Var,Slope,Count,Any comments?\nt,Ann,2.4,-0.75,7,no",
        "Start time,Email,Name,Name2,Var,Slope,Count\nt,anonymous,,Ann,2.4,-0.75,7",
        "Name,Q1 answer,Q1 mark,Q2 answer,Q3 answer\nAnn,2.4,2,-0.75,7",
        "Name,1. Mean,2. Score,3. Total\nAnn,2.4,-0.75,7",
        "name,attempt,8: Class,0.0,9: Var,2.0,10: Slope,3.0,11: Count,1.0\nAnn,1,5,0,2.4,0,-0.75,0,7,0",
    ],
)
def test_a_column_that_holds_no_answers_is_no_part(text):
    marks = marked(text, THREE)
    assert marks.rows[1:] == [["Ann", 1, 2, 3, 1, 6, ""]] and not marks.warnings


@pytest.mark.parametrize(
    "titles, cells, message",
    [
        ("1. Class,2. Var,3. Slope", "10,2.4,-0.75", "about the student: '1. Class'"),
        ("1. Var,2. Slope,3. Any comments?", "2.4,-0.75,5", "no column is headed '3'"),
        ("1. Bus,2. Var,3. Slope,4. Count", "10,2.4,-0.75,7", "seem to be in '2. Var'"),
        ("Slope,Var,Count", "-0.75,2.4,7", "seem to be in 'Var'"),
        ("Response 1,Response 2,Response 3", "-0.75,2.4,7", "seem to be in 'Response 2'"),
    ],
)
def test_columns_that_do_not_fit_the_parts_are_refused(titles, cells, message):
    with pytest.raises(InputError, match=message):
        marked(f"Timestamp,Name,{titles}\nt,Ann,{cells}", THREE)


@pytest.mark.parametrize("titles", ["Var,Slope,Rate us", "1. Var,2. Slope,3. Rate us"])
def test_a_column_with_no_right_answer_is_named(titles):
    (warning,) = marked(f"Timestamp,Name,{titles}\nt,Ann,2.4,-0.75,4", THREE).warnings
    assert "Rate us' to part 3" in warning


@pytest.mark.parametrize(
    "label", ["Marks available", "Out of", "Max", "Max mark", "Answer key", ""]
)
def test_a_row_of_marks_is_no_student(label):
    marks = marked(f"Name,1,2,3\n{label},2,3,1\nMax,2.4,1,7\nMax Mark,1,1,7", THREE)
    assert [row[0] for row in marks.rows[1:]] == ["Max", "Max Mark"]
    assert "Row 2" in marks.warnings[0]


def test_a_row_goes_by_the_first_name_that_it_has():
    text = "Name,Name2,Email,1a,1b\nAnn,,a@x.org,1,7\n,Ben,anonymous,1,7\n,,c@x.org,1,7\n,,,1,7"
    marks = marked(text)
    assert [row[0] for row in marks.rows[1:]] == ["Ann", "Ben", "c@x.org", ""]
    assert marks.warnings == ["Row 5 has no name."]


def test_a_second_table_is_read_only_under_the_same_headings():
    text = "Name,1,2,3\nAnn,2.4,-0.75,7\n\n{}\nBo,2.4,-0.75,7"
    assert [row[0] for row in marked(text.format("NAME,Q1,Q2,Q3"), THREE).rows[1:]] == ["Ann", "Bo"]
    for headings in ("Name,3,2,1", "1,2,3,Name", "Name,ID,1,2,3"):
        with pytest.raises(InputError, match="row 4 has other headings than row 1"):
            marked(text.format(headings), THREE)


def test_a_sheet_that_is_not_marked_is_named(tmp_path):
    book = openpyxl.Workbook()
    for title in ("9A", "9B"):
        sheet = book.create_sheet(title)
        sheet.append(["Name", 1, 2, 3])
        sheet.append(["Ann", 2.4, -0.75, 7])
    book.save(tmp_path / "a.xlsx")
    key = {"version": 1, "papers": [{"paper": 1, "parts": {x: {"answer": "7"} for x in "123"}}]}
    (warning,) = mark_class(tmp_path / "a.xlsx", ("k.json", json.dumps(key))).warnings
    assert "Only the sheet '9A' is marked. To mark '9B'" in warning


@pytest.mark.parametrize(
    "label", ["Total correct", "Key", "Number wrong", "9A average", "SD", "Std. dev.", "Range"]
)
def test_a_row_that_may_be_a_summary_is_named(label):
    (warning,) = marked(f"Name,1,2,3\nAnn,2.4,-0.75,7\n{label},1,1,1", THREE).warnings
    assert label in warning and "no student" in warning


def test_two_names_at_one_address_may_be_two_students():
    marks = marked("Name,Email,1,2,3\nAnn,a@x.org,2.4,-0.75,7\nBo,a@x.org,2.4,-0.75,7", THREE)
    assert "under another name" in marks.warnings[0]
    assert marks.rows[2][-1] == "The same ID as row 2 of the answers."


ONE_PART = (
    "key.json",
    '{"version": 1, "papers": [{"paper": 1, "parts": {"1": {"answer": "4/3", "precision": "exactly"}}}]}',
)


@pytest.mark.parametrize(
    "text",
    [
        "Name,First name,1\nLi,Ann,4/3",
        "Student,Surname,1\nAnn,Li,4/3",
        "Name,Surname,1\nAnn Li,Li,4/3",
        "Name,First name,1\nAnn Li,Ann,4/3",
        "Name (First),Name (Last),1\nAnn,Li,4/3",
        "Name (teacher),Name (student),1\nMr T,Ann Li,4/3",
        "Name (parent),Full name,1\nMr Li,Ann Li,4/3",
        "Name (as on the register),1\nAnn Li,4/3",
    ],
)
def test_the_name_is_whole_and_the_students_own(text):
    assert mark_class(("a.csv", text), ONE_PART).rows[1][0] == "Ann Li"


def test_a_namesake_in_another_class_is_not_called_a_second_attempt():
    marks = mark_class(("a.csv", "Name,Class,1\nAnn,9A,4/3\nAnn,9B,4/3"), ONE_PART)
    assert marks.rows[2][-1] == "The same name as row 2 of the answers."
    assert "may be a second attempt" in marks.warnings[0]


@pytest.mark.parametrize(
    ("value", "format", "earned"),
    [(4 / 3, "# ?/?", 1), (1.333, "# ?/?", 0), (1.333, "General", 0), (-4 / 3, "# ??/??", 0)],
)
def test_a_cells_format_keeps_a_fraction_and_the_zeros_of_an_id(tmp_path, value, format, earned):
    book = openpyxl.Workbook()
    book.active.append(["Name", "ID", None, 1])
    book.active.append(["Ann", 7, None, value])
    book.active["B2"].number_format, book.active["D2"].number_format = "00000", format
    book.save(tmp_path / "a.xlsx")
    row = mark_class(tmp_path / "a.xlsx", ONE_PART).rows[1]
    assert row[:4] == ["Ann", "00007", 1, earned]
