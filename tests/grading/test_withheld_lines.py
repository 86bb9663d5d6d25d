"""Lines that a rule about solutions alone would misjudge."""

import pytest

from symbolic import mark, mark_working, steps


@pytest.mark.parametrize(
    ("working", "status", "first_wrong"),
    [
        ("x^(1/3)=-2 | x=-8", "unclear", None),
        ("x^(2/3)=4 | x^2=64 | x=±8", "unclear", None),
        ("x^(2/3)=4 | x=6", "wrong", 2),
        ("x^(1/2)=-2 | x=4", "widens", 2),
        ("x^2=200 | x≈±14", "unclear", None),
        ("x^2-2x-1=0 | x≈2 or x≈0", "unclear", None),
        ("7x=1000 | x≈140", "unclear", None),
        ("7x=1000 | x≈150", "wrong", 2),
        ("x^2=200 | x≈±15", "wrong", 2),
        ("2(x+1)+x=3x | 2x+x=3x", "unclear", None),
        ("2(x+1)+x=9 | 2(x+1)=2x+2", "unclear", None),
        ("2x+3x=5x+1 | 2x+3x=5x | 0=0", "widens", 2),
        ("3(x+2)=3x+5 | 3(x+2)=3x+2 | 2=5", "unclear", None),
        ("3(x+2)=3x+5 | 3x+2=3x+5 | 2=5", "unclear", None),
        ("3(x+2)=3x+5 | 3x+6=3x+5 | 6=5", "right", None),
        ("2x^2+2=0 | x^2+1=0", "right", None),
    ],
)
def test_the_second_line(working, status, first_wrong):
    marked = mark_working(working.split(" | "))
    assert (marked.lines[1].status, marked.first_wrong) == (status, first_wrong)


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("3.3 (2 d.p.)", "10/3", "unclear"),
        ("3.33 (2 d.p.)", "10/3", "rounded"),
        ("3.3 (2 d.p.)", "3301/1000", "rounded"),
        ("0.5 (3 s.f.)", "1/2", "right"),
    ],
)
def test_an_answer_is_held_to_the_precision_that_it_states(answer, key, status):
    assert mark(answer, key).status == status


def test_solving_says_why_a_negative_base_is_left_out():
    assert "fractional power is taken only" in str(steps("solve(x^(2/3) = 4, x)"))
    assert "fractional power is taken only" not in str(steps("solve(sqrt(x) = 4, x)"))
