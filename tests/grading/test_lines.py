"""Working marked line by line, keys that are sets of solutions, and marks for method."""

import csv
import json
import zipfile

import pytest

from symbolic import InputError, check, mark, mark_class, mark_working, worksheet
from symbolic.cli.main import main
from tests.grading import planted

EVENTS = ["X ~ Binomial(4, 1/2)"]


def statuses(lines, assume=()):
    return [line.status for line in mark_working(lines, assume).lines]


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_slip_is_found(seed):
    status, said = planted.outcome(seed)
    assert status == "found", said


@pytest.mark.parametrize(
    ("lines", "assume", "named"),
    [
        (["2x + 3 = 7", "2x = 10"], [], "sign was not changed"),
        (["3(x - 2) = 9", "3x - 2 = 9"], [], "not multiplied through"),
        (["-2x > 4", "x > -2"], [], "not turned"),
        (["2 + 3*4", "5*4", "20"], [], "Multiplying comes before adding"),
        (["5 - 2(x + 1) = 9", "3(x + 1) = 9"], [], "Multiplying comes before subtracting"),
        (["20 - 8÷4", "12÷4"], [], "Dividing comes before subtracting"),
        (["2×3^2", "6^2"], [], "A power comes before multiplying"),
        (["10 - 4 + 2", "10 - 6"], [], "Adding does not come before subtracting"),
        (["2x + 30° = 90°", "2x = 120°"], [], "With x = 30 the line before holds"),
        (["3x - x", "= 3"], [], "does not cancel in a difference: 3x − x is 2x"),
        (["7y - 2y", "5"], [], "does not cancel"),
        (["x^3 + x = 20", "x = 4"], [], "With x ≈ 2.5917 the line before holds"),
        (["x^2 = 5x", "x = 5"], [], "lost by dividing by x"),
        (["(a + b)^2", "= a^2 + b^2"], [], "cross terms"),
        (["diff(sin(x^2), x)", "= cos(x^2)"], [], "chain rule"),
        (["Var(3X)", "= 3 Var(X)"], EVENTS, "squared"),
        (["P(X = 4 | X >= 3)", "= 1"], EVENTS, "reversed"),
        (["2x + 3 = 7", "2x = 11"], [], "With x = 2 the line before holds"),
    ],
)
def test_feedback(lines, assume, named):
    marked = mark_working(lines, assume)
    assert marked.first_wrong == 2 and named in marked.lines[1].feedback


def test_no_slip_is_named_unless_it_gives_the_line():
    assert mark_working(["2x + 3 = 7", "2x = 11"]).lines[1].feedback.startswith("With")


@pytest.mark.parametrize(
    "lines",
    [
        "5x - 2x = 9; x = 9/7",
        "3x = 10 - 4; 3x = 14",
        "x + 2 = 10 - 4; x = 12",
        "2x + 5 - 3 = 8; 2x + 8 = 8",
    ],
)
def test_a_term_that_stays_is_not_said_to_cross(lines):
    assert mark_working(lines.split("; ")).lines[1].feedback.startswith("With")


def test_a_system_is_not_named_by_a_line_that_holds():
    lines = ["y = x^2", "y = x + 2", "x^2 = x + 2", "x = 2, y = 4", "x = -2, y = 0"]
    assert mark_working(lines).lines[-1].feedback.endswith("but the system does not.")


def test_a_slip_in_a_list_of_cases_is_shown_by_a_root_that_it_loses():
    line = mark_working(["x^2 = 5x", "x = 0, x + 5 = 0"]).lines[1]
    assert line.status == "wrong"
    assert "With x = 5 " in line.feedback


def test_a_line_after_a_dead_end_is_judged_against_the_problem():
    lines = ["(2x + 1)(x - 3) = 0", "2x = -1 and x = 3", "x = 1/2, 3"]
    assert statuses(lines) == ["right", "unclear", "wrong"]


def test_widening_is_a_fault_only_if_it_stays():
    lines = ["sqrt(x + 2) = x", "x + 2 = x^2", "x = 2 or x = -1"]
    assert mark_working(lines[:2]).first_wrong is None
    assert mark_working(lines).first_wrong == 2
    assert mark_working([*lines, "x = 2"]).first_wrong is None
    assert statuses([*lines, "x = 2"]) == ["right", "widens", "right", "right"]


@pytest.mark.parametrize(
    "lines",
    [
        ["x^2 = 2", "so x = +-sqrt(2)", "x ≈ ±1.41"],
        ["4^x - 3*2^x + 2 = 0", "let u = 2^x", "u^2 - 3u + 2 = 0", "u = 1, 2", "x = 0, x = 1"],
        ["x + y = 3, x - y = 1", "2x = 4", "x = 2, y = 1"],
        ["(2x + 1)(x - 3) = 0", "2x = -1, x = 3", "x = -1/2, 3"],
        ["x^3 = 4x", "x = 0, x^2 = 4", "x = 0, ±2"],
        ["2x = 10", "x = 10/2 = 5", "check: 2*5 = 10"],
        ["x + 1 = x + 2", "1 = 2", "no solution"],
        ["integral(2(x + 1), x)", "= (x + 1)^2 + C", "= x^2 + 2x + C"],
    ],
)
def test_right_working_as_students_write_it(lines):
    assert statuses(lines) == ["right"] * len(lines)


def test_a_line_that_cannot_be_read_spoils_no_other():
    assert statuses(["2x = 4", "x = )", "x = 2"]) == ["right", "unclear", "right"]
    with pytest.raises(InputError, match="from 1 to 60 lines"):
        mark_working([" "])


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("x = -2, x = 3", "x = 3 or x = -2", "right"),
        ("3 and -2", "solve(x^2 = x + 6, x)", "right"),
        ("{3, -2}", "-2, 3", "right"),
        ("3", "x = 3 or x = -2", "wrong"),
        ("x^2 = x + 6", "x = 3 or x = -2", "unclear"),
        ("1 ± sqrt(2)", "solve(x^2 = 2x + 1, x)", "right"),
        ("x = ±1.41", "x = ±sqrt(2)", "rounded"),
        ("(2, 5]", "2 < x <= 5", "right"),
        ("2 < t < 5", "(2, 5]", "wrong"),
        ("(-oo, 1) U (3, oo)", "x < 1 or x > 3", "right"),
        ("no solution", "solve(x^2 = -1, x)", "right"),
        ("y = 1, x = 2", "x = 2 and y = 1", "right"),
        ("(y, x) = (1, 2)", "x = 2 and y = 1", "right"),
        ("(y, x) = (2, 1)", "x = 2 and y = 1", "wrong"),
        ("3 -2", "x = 3 or x = -2", "unclear"),
        ("[2,3]", "x = 2 or x = 3", "unclear"),
        ("[2,4]", "2 <= x <= 3", "wrong"),
        ("x > 3!", "x > 3", "unclear"),
        ("2x = 4\nx = 2", "x = 2", "right"),
    ],
)
def test_keys_that_are_sets(answer, key, status):
    assert mark(answer, key).status == status


def test_a_root_that_is_ruled_out_is_wrong():
    assert mark("±1, 2", "x = 1 or x = 2", ["x > 0"]).status == "wrong"


def test_a_problem_set_may_ask_for_solutions():
    made = worksheet(
        text="## Roots\n\nFind the roots of $x^2 = x + 6$. `find solve(x^2 = x + 6, x)`\n"
    )
    key = made.key.printed("json")
    (part,) = json.loads(key)["papers"][0]["parts"]
    marks = mark_class(("a.csv", f"student,{part}\nAda,3 or -2\nBo,3\n"), ("key.json", key))
    assert [row[2] for row in marks.rows[1:]] == [1, 0]


def test_marks_for_method_and_pages_of_feedback(tmp_path):
    key = {"version": 1, "papers": [{"paper": 1, "parts": {"1": {"answer": "2", "marks": 4}}}]}
    cells = {
        "Right": "2x + 3 = 7\n2x = 4\nx = 2",
        "One slip": "2x + 3 = 7\n2x = 10\nx = 5",
        "Two slips": "2x + 3 = 7\n2x = 10\nx = 6",
        "../Another sum": "1 + 2\n= 4",
        "Lucky": "2x + 3 = 7\n2x = 10\nx = 2",
        "Two guesses": "x = 2\nx = 5",
        "Two bare guesses": "2\n7",
    }
    answers, stored, marks, pages = (tmp_path / n for n in ("a.csv", "k.json", "m.csv", "f.zip"))
    stored.write_text(json.dumps(key))
    with answers.open("w", newline="") as file:
        csv.writer(file).writerows([("student", "1"), *cells.items()])
    options = ["--method", "0.5", "-o", str(marks), "--feedback", str(pages)]
    assert main(["mark", str(answers), "--key", str(stored), *options]) == 0
    rows = list(csv.reader(marks.read_text(encoding="utf-8-sig").splitlines()))
    assert [row[2] for row in rows[1:]] == ["4", "2", "0", "0", "", "", ""]
    names = zipfile.ZipFile(pages).namelist()
    assert len(names) == 7 and "Another-sum-5.pdf" in names


@pytest.mark.parametrize(
    ("cell", "key", "earns"),
    [
        ("2x+3=7 | x=9", "2", False),
        ("2x+3=7 | x=5", "2", False),
        ("2x+3=7 | 7=3+2x | x=9", "2", False),
        ("2x+3=7 | 1+1=2 | x=9", "2", False),
        ("2x+3=7 | x+x=2x | x=9", "2", False),
        ("2x+3=7 | x*x=x^2 | x=9", "2", False),
        ("3(x+2)=18 | 3(x+2)=3x+6 | x=9", "4", True),
        ("5x-3=2x+9 | 5x-2x=3x | x=9", "4", True),
        ("5x-3=2x+9 | 2x=x+x | x=9", "4", False),
        ("5x-3=2x+9 | 2x+9=2x+4+5 | x=9", "4", False),
        ("5x-3=2x+9 | 9=4+5 | x=9", "4", False),
        ("x^2-5x+6=0 | x^2-5x+6=(x-2)(x-3) | x=-2 or x=-3", "x=2 or x=3", True),
        ("2x+3=7 | x=9 | 2x=18 | x=9", "2", False),
        ("1/(x-2)=3 | x!=2 | x=9", "7/3", False),
        ("3*4+2 | =2+4*3 | =99", "14", False),
        ("P(X=2)=0.9 | =9/10", "P(X=2)", False),
        ("x+y=5, x-y=1 | x+y=5 | x=7, y=9", "x=3 and y=2", False),
        ("2x+3=7 | 2x=4 | x=9", "2", True),
        ("2x+3=7 | x=(7+3)/2 | x=5", "2", True),
        ("3*4+2 | =12+2 | =15", "14", True),
        ("P(X=2)=6*(1/2)^4 | =6/8", "P(X=2)", True),
        ("E(X)=3 | Var(X)=5-3^2 | =-4", "Var(X)", True),
        ("x+y=5 | x-y=1 | 2x=4 | x=2 | y=3", "x=3 and y=2", True),
    ],
)
def test_method_needs_a_right_step_of_the_students_own(cell, key, earns):
    found = mark(cell.replace(" | ", "\n"), key, EVENTS)
    assert (found.status, found.earns_method) == ("wrong", earns)


@pytest.mark.parametrize(
    ("text", "mistakes"),
    [
        (r"Solve $2x + 3 = 7$. Then $2x = 10$.", 1),
        (r"\begin{align*} 2x + 3 &= 7 \\ 2x &= 10 \end{align*}", 1),
        (r"We have $2x + 3 = 7$, so $2x = 11$.", 1),
        (r"We have $2x + 3 = 7$, so $2x = 4$.", 0),
        (r"Solve $2x + 3 = 7$ and $2x = 10$.", 0),
        (r"We have $x^2 = 5x$, so $x - 5 = 0$.", 0),
    ],
)
def test_check_follows_a_solution(text, mistakes):
    found = [each.status for each in check("notes.tex", text=text).relations]
    assert found.count("refuted") == mistakes


@pytest.mark.parametrize(
    ("lines", "first_wrong"),
    [
        ("x + y = 3; x - y = 1; 2x = 4; x = 2; y = 1", None),
        ("x + y = 3, x - y = 1; (x = 2 and y = 1) or (x = 5 and y = 7)", 2),
        ("x + y = 3, x - y = 1; x = 2 or x = 5; y = 1", 2),
        ("x y = 6, x + y = 5, x > y; x = 2 or x = 3; x = 3; y = 2", None),
        ("2x + 3y = 6; 3y = 6 + 2x; y = 2 + 2x/3", 2),
        ("x^2 - 5x + 6 = 0; x = 2; or x = 3", None),
        ("x^2 - 5x + 6 = 0; x_1 = 2, x_2 = 3", None),
        ("x^2 - 5x + 6 = 0; x_1 = 2, x_2 = 4", 2),
        ("2x = 4; x = 2; y = 3x = 6", None),
        ("2x = 4; x = 2; y = 3x = 7", 3),
        ("2x = 4; x = 2; 3x + 1; = 7", None),
        ("3x = x + 4 + 2; = x + 6; x = 3", None),
        ("(x + 1)^2 = x^2 + 1; = 1 + x^2", 1),
        ("2x = 4; 2", None),
        ("2x = 4; x = 2; all x", 3),
        ("2x = 4; x = 2; 2*2 = 4; = 4", None),
        ("3x = 1; x = 1/3 ≈ 0.33; x = 1/3", None),
        ("integral(c x^2, x, 0, 2) = 1; 8c/3 = 1; c = 3/8; 8*3/8/3 = 1", None),
        ("diff(x^3, x) = 12x; 3x^2 = 12x", None),
        ("2x < 6; -oo < x < 3", None),
    ],
)
def test_the_kind_of_each_line(lines, first_wrong):
    marked = mark_working(lines.split("; "))
    assert marked.first_wrong == first_wrong
    assert "unclear" not in [line.status for line in marked.lines]


def test_a_slip_is_followed_through_a_system():
    assert statuses(["x + y = 3, x - y = 1", "x = 3", "y = 0"]) == ["right", "wrong", "right"]


@pytest.mark.parametrize(
    "lines",
    [
        ["2x > 4", "2 > x"],
        ["x^2 = 4", "2x = 4"],
        ["x^2 - 4 = 0", "x^2 + 9 = 0"],
        ["2x = 4", "x = -2"],
        ["x^2 + x - 6 = 0", "(x - 3)(x + 2) = 0"],
        ["x^2 + x - 12 = 0", "x = 3"],
        ["(x + 3)^2 = 25", "x = ±4"],
    ],
)
def test_sharing_the_solutions_of_a_slip_does_not_name_it(lines):
    assert mark_working(lines).lines[1].feedback.startswith("With")


def test_an_infinite_end_must_be_on_its_own_side():
    assert mark("-oo < x < 3", "x < 3").status == "right"
    assert mark("oo < x < 3", "x < 3").status == "wrong"


def test_a_key_with_a_comma_in_a_number_is_no_list():
    with pytest.raises(InputError, match="thousands"):
        mark("1000", "1,000")


def test_a_root_with_no_closed_form_may_be_rounded():
    found = [mark(x, "solve(cos(x) = x, x)").status for x in ("0.739", "0.749")]
    assert found == ["rounded", "wrong"]


@pytest.mark.parametrize(
    "text",
    [
        r"We have $\log x = 2$, so $x = 100$.",
        r"We have $2t = 1$, so $t = 30$ minutes.",
        r"The first root satisfies $x + 3 = 7$. The second root satisfies $x = 10$.",
        r"The denominator vanishes when $x - 1 = 0$, so $x = 3$ is allowed.",
    ],
)
def test_check_takes_no_other_relation_for_a_step(text):
    assert "refuted" not in [each.status for each in check("notes.tex", text=text).relations]


@pytest.mark.parametrize(
    ("lines", "expected"),  # right, wrong or unclear, by its first letter
    [
        # Case by case
        ("(x - 2)(x - 3) = 0; x = 2; x = 3", "rrr"),
        ("(x - 2)(x - 3) = 0; x = 2; x = 4", "ruw"),
        ("(x - 2)(x - 3) = 0; x = 2 and x = 3", "ru"),
        ("x = 2 or x = 3; x = 2 and x = 3", "rw"),
        ("(x - 2)(x - 3) = 0; x = 2 and x = 4", "rw"),
        ("x^3 = x; x = 0; x = 1", "rrw"),
        ("|x - 1| = 3; x - 1 = 3; x = 4; x - 1 = -3; x = -2; x = 4 or x = -2", "rrrrrr"),
        ("|x - 1| = 3; x - 1 = 3; x = 2; x - 1 = -3; x = -2; x = 2 or x = -2", "rrwrrr"),
        ("|x - 1| = 2x + 4; x - 1 = 2x + 4; x = -5; x - 1 = -2x - 4; x = -1", "rrrrr"),
        ("|x - 1| = 2x + 4; x - 1 = -2x - 4; x = -1; x - 1 = 2x + 4; x = -5", "rrrur"),
        ("|x - 1| = 2x + 4; x - 1 = 2x + 4; x = -5", "rwr"),
        ("x^2 - 2x - 1 = 0; x = 1 + sqrt(2); x ≈ -0.41", "rrr"),
        ("|x - 1| < 3; x - 1 < 3; x - 1 > -3; x < 2; x > -2; -2 < x < 2", "rrrwrr"),
        ("x^2 = 4; x = ±2; x = 2, y = 5; x = -2, y = -3", "rruu"),
        # Critical values and restrictions
        ("x^2 = 16; x = 4; x > 0", "rru"),
        ("x > 0; x^2 = 16; x = 4", "rur"),
        ("1.05^n > 2; n > ln(2)/ln(1.05); n = 15", "rrr"),
        ("x^2 < 4x + 5; x^2 - 4x - 5 = 0; x = 5 or x = -1; -1 < x < 5", "rrrr"),
        ("x^2 < 4x + 5; x^2 - 4x - 5 = 0; x = 5 or x = -1; x < -1 or x > 5", "rrrw"),
        ("x^2 < 4x + 5; x^2 - 4x - 5 = 0; x = -5 or x = 1; -5 < x < 1", "rrwu"),
        ("2x < 6; x = 3", "rw"),
        ("x^2 - x - 6 > 0; x = 3, x = -2; x < -2, x > 3", "ruu"),
        ("x^2 < 9; x = 3; x = -3; between -3 and 3", "ruuu"),
        ("2x + 1 > 3; 3x - 2 < 10; x > 1; x < 4; x > 1, x < 4", "rurru"),
        ("-2x > 6; x > -3; all done", "rwu"),
        ("1/(x - 2) = 3; x != 2; 1 = 3x - 6; x = 7/3", "rrrr"),
        ("x^2 = 9; x = ±3; x > 0; x = 3", "rrur"),
        # Asides
        ("x^2 - 5x + 6 = 0; a = 1, b = -5, c = 6; x = (5 ± 1)/2", "rur"),
        ("x^2 - 5x + 6 = 0; b^2 - 4ac = 25 - 24 = 1; x = (-5 ± 1)/2", "ruw"),
        ("2x = 4; x = 2; 3y = 9; y = 4", "rruw"),
        ("2x + 3 = 7; -3 -3; 2x = 4", "rur"),
        ("x^2 + k x + 9 = 0; k^2 - 36 < 0; -6 < k < 6", "rur"),
        # Functions
        ("y = x^3; dy/dx = 3x^2", "rr"),
        ("f(x) = x^2 - 4; f(x) = 0; x = ±2", "rrr"),
        ("y = x^3 - 3x; dy/dx = 3x^2 - 3; dy/dx = 0; x = ±1; x = 1; d^2y/dx^2 = 6", "rrrrur"),
        # Systems and formulas
        ("V = IR; R = V/I", "rr"),
        ("2x + y = 7; x - y = 2; 3x = 9", "rur"),
        ("2x + 4y = 6; x + 2y = 4", "rw"),
        ("x + y = 10; y = 10 - x; xy = 21; x(10 - x) = 21; x = 3 or x = 7", "rrurr"),
        ("x + y = 10; y = 10 - x; x - y = 2; x = 6, y = 4", "rrur"),
        ("y = 2x + 1; 3x = y + 4; (5, 11)", "ruu"),
        ("2x + y = 7; 2x = 7 - y; x = 7 - y", "rrw"),
        ("2x + y = 7; 2x = 7 - y; x = 7 - y; x = 7 - 3; x = 4", "rruur"),
        ("y = m x + c; 5 = 2 + c; c = 3", "rur"),
        ("y = x + 1 (1); 2x + 3y = 13 (2); 5x = 10; x = 2; y = 3", "rrrrr"),
        ("y = 3 (2); y = 6", "rr"),
        # An equation, or a false identity
        ("integral(c x^2, x, 0, 2) = 1", "r"),
        ("integral(c x^2, x, 0, 2) = 8c/3 = 1; c = 3/8", "rr"),
        ("integral(c x^2, x, 0, 2) = 4c = 1; c = 1/4", "wr"),
        ("integral(c x^2, x, 0, 2) = 4c", "w"),
        ("integral(x^2, x, 0, 2) = 1", "w"),
        ("diff(x^2 - 4x, x) = 0", "u"),
        ("diff(3x, x) = 4", "w"),
        # Conventions
        ("log(x) = 2; x = 100", "ru"),
        ("log(x) = 2; x = 50", "rw"),
        ("10 sin(30); = 5", "ru"),
        ("10 sin(30); = 6", "rw"),
        ("sin(x) = 1/2; x = 30", "ru"),
        ("cos(x) = 1/2; x = 60; x = 300", "ruu"),
        ("1.05^n > 2; n >= 15", "ru"),
        ("1.05^n > 2; n >= 16", "rw"),
        ("2^x = 10; x = 3.32 (3 s.f.)", "rr"),
    ],
)
def test_a_line_need_not_restate_the_one_before(lines, expected):
    assert "".join(status[0] for status in statuses(lines.split("; "))) == expected


def test_roots_may_stand_on_several_lines():
    lines, key = ["(x - 2)(x - 3) = 0", "x = 2", "x = 3"], "x = 2 or x = 3"
    assert mark_working(lines, key=key).answer.status == "right"
    assert mark("\n".join(lines), key).status == "right"


def test_feedback_gives_an_indefinite_integral_no_value():
    said = mark_working(["integral(cos(2x), x)", "= 2 sin(2x) + C"]).lines[1].feedback
    assert said.startswith("The two sides have different derivatives")


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("x^2-4=0 | x^2=-4 | x=±2", 2),
        ("2x+3=7 | 2x+3=2x+7 | x=2", 2),
        ("x^2=9 | x=sqrt(-9) | x=3 | x=-3", 2),
        ("2x+3=7 | x=2 | 2(2)+3 | =7", None),
        ("2x+3=7 | x=2 | 2*2+3 | =4+3 | =8", 5),
        ("x+y=10 | x-y=2 | x=6 | y=4 | 6-4=2", None),
        ("y=x^2 | y=x+2 | x^2=x+2 | x=2 or x=-1 | x=2, y=4 | x=-1, y=1", None),
        ("y=x^2, y=x+2 | x^2-x-2=0 | x=2 | y=4 | x=-1 | y=1", None),
        ("abs(x-1)<3 | x-1<3 | x<4 | x-1>-3 | x>-2 | -2<x<4", None),
        ("abs(x-1)<3 | x-1<3 | x<4 | x-1>3", 4),
        ("x^2-x-6<0 | (x-3)(x+2)<0 | x>-2 | x<3 | -2<x<3", None),
        ("3x=2 | x≈0.7 | x≈0.67", None),
        ("(x^2+1)(x-2)=0 | x^2+1=0 | x-2=0 | x=2", None),
        ("(e^x+1)(e^x-2)=0 | e^x=2 | e^x=-1 | x=ln(2)", None),
        ("abs(x-1)<3 | x-1<3 | x<4 | x-1>-3 | x>-2", None),
        ("x^3=-27 | x=(-27)^(1/3) | x=-3", None),
        ("3x=2 | x≈0.6", 2),
        ("x^2-2x-1=0 | x≈2.41 | x≈-0.41", None),
        ("x^2-2x-1=0 | x≈2.41", 2),
        ("sqrt(x)=x-2 | x=x^2-4x+4 | x=1 or x=4 | x=4 since x>=2", None),
        ("tan(x)=0.1 | x≈5.71", None),
        ("x^3=-8 | x=(-8)^(1/3)", None),
    ],
)
def test_working_as_students_lay_it_out(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong


def test_a_check_is_not_taken_for_a_wrong_answer():
    assert mark_working(["2x+3=7", "x=2", "2(2)+3", "=7"], key="2").answer.status != "wrong"


@pytest.mark.parametrize("lines", [["{}", "= {}"], ["{} = 9", "{} = 9"]])
def test_a_slip_that_could_be_another_is_not_named(lines):
    typed = map(str.format, lines, ["3(x+2)-2(x-1)", "3x+6-2x-2"])
    last = mark_working(list(typed)).lines[-1]
    assert (
        last.status == "wrong" and "3(x + 2)," not in last.feedback and "in 3(" not in last.feedback
    )


@pytest.mark.parametrize(
    ("working", "key", "status"),
    [
        ("2x-3=1 | x=2 | 2(2)-3=1", "2", "right"),
        ("2x-3=1 | x=2 | 2(2)-3=1", "1", "wrong"),
        ("x^2=2 | x≈1.41 | x≈-1.41", "±sqrt(2)", "rounded"),
        ("x^2-x-6<0 | x>-2 | x<3", "-2<x<3", "unclear"),
    ],
)
def test_the_last_line_need_not_be_the_answer(working, key, status):
    assert mark_working(working.split(" | "), key=key).answer.status == status


@pytest.mark.parametrize(
    ("working", "quoted"),
    [
        ("3.29*2 | =6.48", "is 6.58,"),
        ("2x+1.42=8 | 2x=9.42", "x = 3.29 "),
        ("2.5x(x+1.2) | =2.5x^2+3.1x", "is 5.5, but"),
        ("0.25+1/3 | =0.75", "is 7/12,"),
        ("x+1/4=1 | x=5/4", "x = 3/4 "),
    ],
)
def test_feedback_keeps_the_students_decimals(working, quoted):
    assert quoted in mark_working(working.split(" | ")).lines[-1].feedback


def test_an_answers_decimals_are_quoted_as_typed():
    assert "x = −0.61," in mark("1.61, -0.61", "solve(x^2-x-1=0, x)").feedback
    assert "it is 0.5, but should be 0.25" in mark("0.5x", "0.25x").feedback
