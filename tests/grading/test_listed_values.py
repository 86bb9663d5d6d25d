"""Lists of solutions whose values may be paired, or read, in more than one way."""

import pytest

from symbolic import mark, mark_working

POINTS = "solve([x*y = 6, x + y = 5], [x, y])"
ANGLES = "x = pi/6 or x = 5pi/6"


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("x = 2, y = 3 or x = 3, y = 2", POINTS, "right"),
        ("x = 2, y = 3; x = 3, y = 2", POINTS, "right"),
        ("x = 2, y = 2 or x = 3, y = 3", POINTS, "wrong"),
        ("x = 2 and y = 2 or x = 3 and y = 3", POINTS, "wrong"),
        ("x = 2 or 3, y = 3 or 2", POINTS, "unclear"),
        ("x = 2, 3, y = 3, 2", POINTS, "unclear"),
        ("x = 2 or x = 3 and y = 3 or y = 2", POINTS, "unclear"),
        ("x = 2 and y = 3 and x = 3 and y = 2", POINTS, "unclear"),
        ("x = 1,5 or x = 2", "x = 3/2 or x = 2", "unclear"),
        ("x = 1,6 or x = 2", "x = 3/2 or x = 2", "wrong"),
        ("1±1.41", "1±sqrt(2)", "unclear"),
        ("1±1.51", "1±sqrt(2)", "wrong"),
        ("(1±2.24)/2", "(1±sqrt(5))/2", "unclear"),
        ("x > 1 + 1.41", "x > 1 + sqrt(2)", "unclear"),
        ("x < 1 + 1.41", "x > 1 + sqrt(2)", "wrong"),
        ("30, 150", ANGLES, "unclear"),
        ("30, 120", ANGLES, "wrong"),
        ("(0, 90)", "0 < x < pi/2", "unclear"),
        ("log 100, 3", "x = 2 or x = 3", "unclear"),
        ("x=2,2", "solve((x - 2)^2 = 0, x)", "unclear"),
        ("{2,2}", "x = 2", "unclear"),
        ("-3 -3", "x = -3", "unclear"),
        ("3,3", "solve((x - 2)^2 = 0, x)", "wrong"),
        ("1±√5/2", "solve(x^2 - x - 1 = 0, x)", "unclear"),
    ],
)
def test_status(answer, key, status):
    assert mark(answer, key).status == status


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        (["2x + 3 = 7", "x = 2", "LHS = 2(2) + 3 = 7", "RHS = 7"], "right"),
        (["7 - 3 = 4", "4/2 = 2", "2*2 + 3 = 7"], "unclear"),
        (["7 + 3 = 10", "10/2 = 5"], "wrong"),
    ],
)
def test_a_check_is_not_taken_for_the_answer(lines, status):
    assert mark_working(lines, key="2").answer.status == status
