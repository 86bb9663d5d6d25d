"""Lines that stand beside the solving: checks, identities and tests of a root."""

import pytest

from symbolic import mark, mark_working

SYSTEM = "2x+y=7 | x-y=2 | 3x=9 | x=3 | y=1"
SQUARED = "sqrt(x+7)=x-5 | x+7=(x-5)^2 | x=2 or x=9"


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("2x+3=7 | x=2 | 2(2)+3=7 and 4+3=7", None),
        ("x^2=2 | x=±√2 | 1.41^2=1.99, 1.42^2=2.02", None),
        ("2^n>100 | 2^6=64, 2^7=128 | n=7", None),
        ("2^(n+1)>100 | 2^(n+1)=2*2^n | n=6", None),
        (f"{SYSTEM} | 6+1=8, 3-1=2", 6),
        ("3^2+4^2 | 3^2=6, 4^2=8 | 6+8=14", 2),
        ("2(x+1)=2x+3 | 2(x+1)=2x+2 | 0=0", 2),
        ("(x+1)^2=9 | (x+1)^2=(x+1)(x+1) | =x^2+1", 3),
        ("sqrt(x+3)=x+1 | x+3=(x+1)^2 | x=-2 or x=1 | x=1", None),
        ("x^2=5x-6 | x=1 or x=-1 | x=-1", 2),
        (f"{SQUARED} | sqrt(2+7)=3 | sqrt(9+7)=4 | x=9", None),
        (f"{SQUARED} | 3=-3 or 4=4 | x=9", None),
        ("2x+y=3 | 2x+y=4 | 3=4 | no solution", None),
        ("2x+3=7 | 2x=10 | no solution", 2),
        ("3x=10 | 10/3=3.33 | x=3.33", None),
        ("2x+y=8 | x-y=2 | 3x=10 | 10/3=3.33 | x=10/3 | y=4/3", None),
        ("3x+1=11 | 11-1=10 | 10/3=3.33", None),
        ("x^2=20 | √20=4.47 | x=±√20", None),
        ("x+3+2=x+7 | 3+2=7 | no solution", None),
    ],
)
def test_first_fault(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong


@pytest.mark.parametrize(
    "working",
    [
        "x^2+5x+6=0 | 2*3=6, 2+3=5 | (x+2)(x+3)=0",
        "(x+1)^2=9 | (x+1)^2=x^2+2x+1 | x^2+2x-8=0",
        "x^2+6x+2=0 | x^2+6x=(x+3)^2-9 | (x+3)^2=7",
        "5x-3=2x+9 | 5x-2x=3x | 9+3=12 | x=4",
        "5x-3=2x+9 | 5x-2x=3x, 9+3=12 | 3x=12",
    ],
)
def test_a_true_side_line_does_not_widen(working):
    assert {line.status for line in mark_working(working.split(" | ")).lines} == {"right"}


@pytest.mark.parametrize(
    ("working", "key", "status"),
    [
        (f"{SYSTEM} | check: 6+1=7, 3-1=2", "x=3, y=1", "right"),
        ("x^2-5x+6=0 | x=2 or x=3 | 4-10+6=0; 9-15+6=0", "x=2 or x=3", "right"),
        (f"{SYSTEM} | 6+1=8, 3-1=2", "x=3, y=1", "unclear"),
        ("2x+y=7 | x-y=2 | 3x=5 | x=3 | y=1", "x=3, y=1", "unclear"),
        ("2x+y=7 | x-y=2 | 3x=9 | x=3 | y=2", "x=3, y=1", "wrong"),
        ("2x+y=7 | x-y=2 | 3x=9 | x=3 | y=2 | y=1", "x=3, y=1", "unclear"),
        ("2x+3=7 | x=2 | 2(2)+3=8", "2", "unclear"),
        ("2x=4 | x=2 | 3(2)+1=7", "7", "unclear"),
        ("2x=4 | x=2 | 3(2)+1=8", "7", "wrong"),
    ],
)
def test_the_answer_above_a_check(working, key, status):
    assert mark(working.replace(" | ", "\n"), key).status == status


@pytest.mark.parametrize(
    ("working", "said"),
    [
        ("3(x+2)=21 | 3(x+2)=3x+2 | 3x+2=21 | x=19/3", "A bracket was not multiplied"),
        ("4x+2x+1=19 | 4x+2x=8x | 8x+1=19 | x=9/4", "but 8x is"),
        ("5x+1-2x=19 | 5x-2x=7x | 7x+1=19 | x=18/7", "but 7x is"),
        ("5x-3=2x+9 | 5x-2x=7x | 9+3=12 | 7x=12 | x=12/7", "but 7x is"),
        ("3(x+2)+2(x-1)=19 | 3(x+2)=3x+2 | 2(x-1)=2x-2 | 5x=19", "A bracket was not multiplied"),
        ("x^2+3x-x=8 | 3x-x=3 | x^2+3=8 | x^2=5", "A letter does not cancel"),
        ("2x+3=11 | 11-3=9 | 2x=9 | x=4.5", "11 − 3 is 8"),
        ("2x+3=11 | 11-3=9 | 9/2=4.5 | x=4.5", "11 − 3 is 8"),
        ("2x+3=11 | 11-3=9 | 2x=8 | x=4", "11 − 3 is 8"),
        ("2x+3=7 | 7-3=2 | 2x=2 | x=1", "7 − 3 is 4"),
        ("x^2=49 | √49=8 | x=±8", "is 7"),
        ("(x+1)^2=9 | (x+1)^2=x^2+1 | x^2+1=9 | x^2=8", "the cross terms are missing"),
        ("x^2+5x+6=0 | x^2+5x+6=(x+1)(x+6) | x=-1 or x=-6", "(x + 1)(x + 6) is"),
    ],
)
def test_a_slip_at_the_side_counts_once(working, said):
    _, slip, *rest = mark_working(working.split(" | ")).lines
    assert (slip.status, {line.status for line in rest}) == ("wrong", {"right"})
    assert said in slip.feedback


@pytest.mark.parametrize(
    ("working", "said"),
    [
        ("5x-3=2x+9 | 5x-2x=3x | x=5", "With x = 4 line 1 holds"),
        ("2x+3=7 | 2x=4 so x=2", "start a new line at 'so'"),
        ("∫ x^3 dx | = 3x^2 + C", "different derivatives at x = 1."),
    ],
)
def test_feedback_on_the_last_line(working, said):
    assert said in mark_working(working.split(" | ")).lines[-1].feedback


@pytest.mark.parametrize("sign", "⩾≧")
def test_the_answer_may_have_any_form_of_a_sign(sign):
    assert mark_working([f"2x {sign} 6", f"x {sign} 3"], key="x >= 3").answer.status == "right"


@pytest.mark.parametrize("word", ["so", "hence"])
def test_a_check_of_an_unread_answer_is_not_the_answer(word):
    assert mark_working([f"2x+3=7 {word} x=2", "2(2)+3=7"], key="2").answer.status == "unclear"


@pytest.mark.parametrize(
    ("working", "said"),
    [
        ("x=3", "The value of y is missing."),
        ("x=4", "The value of y is missing. It leaves out x = 3 and y = 1."),
        ("2x+y=7 | x-y=2 | 3x=9 | x=3", "The value of y is missing."),
        ("2x+y=7 | x-y=2 | 3x=12 | x=4 | 3y=3 | y=1", "These are not the solutions."),
    ],
)
def test_a_letter_of_a_system_is_missing_only_if_no_line_gives_it(working, said):
    answer = mark_working(working.split(" | "), key="x=3, y=1").answer
    assert (answer.status, answer.feedback) == ("wrong", said)


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("v=u+at | at=v-u | t=(v-u)/a", "right right right"),
        ("v = u + at | v + u = at | a=(v+u)/t", "right wrong right"),
        ("v^2=u^2+2as | v^2-u^2=2as", "right right"),
        ("s = ut + 0.5 at^2 | s - ut = 0.5 at^2", "right right"),
        ("ax+by=c | by=c-ax", "right right"),
        ("x+y=5 | y=2 at x=3", "right unclear"),
    ],
)
def test_a_product_may_spell_a_word(working, statuses):
    assert [line.status for line in mark_working(working.split(" | ")).lines] == statuses.split()


def test_the_answer_of_working_may_have_a_product_that_spells_a_word():
    assert mark_working(["v=u+at", "u=v-at"], key="v - a*t").answer.status == "right"


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("7+2=8 | 3x=8 | x=8/3 | y=2/3", "wrong unclear right right"),
        ("2-7=-4 | -3x=-4 | x=4/3 | y=-2/3", "wrong unclear right right"),
        ("7+2=8 | 3x=10 | x=10/3 | y=4/3", "wrong wrong right right"),
        ("7+2=8 | 3x=8 | x=8 | y=6", "wrong unclear wrong right"),
        ("7+2=8 | 3x=9 | x=3 | y=1", "wrong right right right"),
        ("2x+x=2x | 2x=9 | x=4.5 | y=2.5", "wrong unclear right right"),
    ],
)
def test_a_slip_beside_a_system_counts_once(working, statuses):
    marked = mark_working(["2x+y=7", "x-y=2", *working.split(" | ")])
    assert [line.status for line in marked.lines[2:]] == statuses.split()
    assert marked.first_wrong == 3


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("1/x+1/2=3/4 | 3/4-1/2=2/2 | 1/x=1 | x=1", "right wrong unclear right"),
        ("x/2+x/3=10 | 1/2+1/3=2/5 | 2x/5=10 | x=25", "right wrong unclear right"),
        ("2^x=32 | 2^4=32 | x=4", "right wrong unclear"),
        ("x^2=50 | 50=25*3 | x=±5√2", "right wrong right"),
        ("3x+2=14 | 11=14 | x=4", "right wrong right"),
        ("3x+2=3x+x | 2=0 | no solution", "right wrong right"),
        ("2x=7 | 7/2=3 r 1 | x=3.5", "right unclear right"),
    ],
)
def test_the_solving_goes_on_past_a_line_at_the_side(working, statuses):
    assert [line.status for line in mark_working(working.split(" | ")).lines] == statuses.split()


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("x^2+x+1=0 | 1-4=3 | no real roots", "right unclear right"),
        ("x^2+2x+5=0 | 4-20>0 | no solution", "right unclear right"),
        ("3x-1=3x+4 | 4+1=6 | no solution", "right unclear right"),
        ("2x+6=2x+5 | 6-5=0 | 1=0 | no solution", "right right right right"),
        ("2x+3>2x+5 | 3-5>0 | no solution", "right right right"),
    ],
)
def test_false_arithmetic_does_not_follow_from_having_no_solution(working, statuses):
    assert [line.status for line in mark_working(working.split(" | ")).lines] == statuses.split()


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("3x+2>11 | 3(2)+2>11 | 3(4)+2>11 | x>3", "right unclear right right"),
        ("2x+3=11 | 2(3)+3=11 | 9=11 | 2(4)+3=11 | x=4", "right unclear unclear right right"),
        ("x^2-5x+6=0 | 1-5+6=0 | 4-10+6=0 | x=2, 3", "right unclear right right"),
        ("2x=12 | 2×5=12 | x=5", "right wrong unclear"),
    ],
)
def test_a_number_that_is_tried_and_given_up_is_no_slip(working, statuses):
    assert [line.status for line in mark_working(working.split(" | ")).lines] == statuses.split()


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("2(x+3)=2x+3 | 2x+3=3+2x | x=x", "right wrong right"),
        ("4(x+1)=4x+1 | 4x+1=4x+1 | 4x=4x | x=1", "right wrong right wrong"),
        ("2(x+3)=2x+3 | 2(x+3)=2x+6 | 2x+6=2x+3", "right right right"),
        ("3(x+2)=21 | 3×x=3x | 3×2=6 | 3x+6=21 | x=5", "right right right right right"),
        ("3(x+2)=20 | 3×x=3x | 3×2=5 | 3x+5=20 | x=5", "right right wrong right right"),
        ("x=3^2+4^2-x | 3^2=6 | 4^2=8 | 2x=14 | x=7", "right wrong wrong right right"),
    ],
)
def test_pieces_may_be_worked_out_one_by_one(working, statuses):
    assert [line.status for line in mark_working(working.split(" | ")).lines] == statuses.split()


@pytest.mark.parametrize(
    ("working", "status"),
    [
        ("|x+1|=-3; x+1=-3; x=-4; |-4+1|=-3", "unclear"),
        ("sqrt(x)=-2; x=4; sqrt(4)=-2", "unclear"),
        ("|x-1|=-2; x=-1 or x=3; 2=-2", "unclear"),
        ("|x+1|=-3; x+1=-3; x=-4; |-4+1|=-3; no solution", "right"),
        ("2x+6=2x+5; 6=5", "right"),
        ("2+2=5", "unclear"),
        ("x^2+x+1=0; 1-4=3", "unclear"),
        ("sqrt(x)=-2; x=4; 2≠-2", "unclear"),
        ("sqrt(2x+1)=-3; 2x+1=9; x=4; sqrt(9)=3; 3≠-3", "unclear"),
        ("sqrt(2x+1)=-3; 2x+1=9; x=4; sqrt(9)=3", "wrong"),
        ("∅", "right"),
        ("x^2+4=0; 4=0", "unclear"),
        ("(x+1)^2=x^2+2x; 1=0", "right"),
        ("x^2+4=0; x=sqrt(-4)", "unclear"),
        ("x=5/0", "unclear"),
        ("x=∞", "unclear"),
        ("3<x<2", "unclear"),
    ],
)
def test_a_line_in_numbers_may_not_say_that_there_is_no_solution(working, status):
    lines = working.split("; ")
    assert mark_working(lines, key="no solution").answer.status == status
    assert mark("\n".join(lines), "no solution").status == status


def test_feedback_has_one_kind_of_minus_sign():
    assert mark_working(["4-20=16"]).lines[0].feedback == "4 − 20 is −16, so this is false."
    assert mark("2x", "-2x").feedback.endswith("it is 2, but should be −2.")
    assert mark("x", "abs(x)").feedback == "At x = −1 it is −1, but should be 1."


def test_a_root_that_is_shown_to_fail_is_not_kept():
    working = mark_working([*SQUARED.split(" | "), "3≠-3"], key="9")
    assert (working.first_wrong, working.answer.status) == (None, "unclear")


def test_an_estimate_to_the_nearest_whole_number_is_not_wrong():
    assert mark_working(["10/3", "≈ 3"]).lines[1].status == "unclear"


def test_a_root_with_no_value_does_not_pass_unseen():
    assert mark("2, -3, 1/0", "x = 2 or x = -3").status == "unclear"


@pytest.mark.parametrize(
    ("line", "status"),
    [("≈ 0.3", "right"), ("= 0.3 (1 d.p.)", "right"), ("≈ 0.4", "wrong"), ("≈ 1", "wrong")],
)
def test_one_digit_is_a_rounding_if_the_line_says_so(line, status):
    assert mark_working(["1/3", line]).lines[1].status == status


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("x=2 (reject) or x=9", "right"),
        ("x=9, x=2 (rejected)", "right"),
        ("x=2 (reject) | x=9", "right"),
        ("x=9 | x=2 (reject)", "right"),
        ("x=2 or x=9 (reject)", "unclear"),
        ("x=3 (reject) or x=9", "unclear"),
        ("x=9 | LHS = sqrt(16) = 4 | RHS = 9-5 = 4 | LHS = RHS", "right"),
        ("x=9 | LHS = 4 | RHS = 5", "unclear"),
    ],
)
def test_a_root_may_be_rejected_or_checked_in_words(ending, status):
    lines = f"sqrt(x+7)=x-5 | x+7=(x-5)^2 | (x-2)(x-9)=0 | {ending}".split(" | ")
    working = mark_working(lines, key="9")
    assert working.first_wrong is None
    assert working.lines[-1].status == working.answer.status == status
    assert mark("\n".join(lines), "9").status == status


@pytest.mark.parametrize(
    ("working", "status"),
    [
        ("3x-4=2 | RHS=2", "unclear"),
        ("3x-4=2 | 3x=6 | LHS=2", "unclear"),
        ("3x-4=2 | 3x=-2 | x=-2/3 | LHS=2 | RHS=2", "wrong"),
        ("5x-3=2x+3 | x=2 | LHS=5(2)-3 | =10-3 | =7 | RHS=2(2)+3 | =7", "right"),
        ("sqrt(x+2)=x | x+2=x^2 | x=2 | LHS=2 | RHS=2 | x=-1 | LHS=1 | RHS=-1", "unclear"),
    ],
)
def test_the_value_of_a_side_is_not_the_answer(working, status):
    lines = working.split(" | ")
    assert mark_working(lines, key="2").answer.status == status
    assert mark("\n".join(lines), "2").status == status


@pytest.mark.parametrize(
    ("working", "is_right"),
    [
        ("1/3 | = 0.3 (2 d.p.)", False),
        ("2/3 | = 0.67 (3 s.f.)", False),
        ("3x=10 | x=3.3 (2 d.p.)", False),
        ("3x=10 | x=3.3 (2 s.f.)", True),
        ("1/30 | = 0.033 (2 s.f.)", True),
        ("0.301 | = 0.3 (2 d.p.)", True),
        ("2x=1 | x=0.5 (3 s.f.)", True),
    ],
)
def test_a_stated_precision_is_held_to(working, is_right):
    assert (mark_working(working.split(" | ")).lines[1].status == "right") == is_right


@pytest.mark.parametrize(
    ("line", "status"), [("x≈14", "unclear"), ("x≈15", "wrong"), ("x=14", "unclear")]
)
def test_a_root_may_be_estimated_to_the_nearest_whole_number(line, status):
    assert mark_working(["7x=100", line]).lines[1].status == status


@pytest.mark.parametrize(
    "working",
    [
        "5x=3x+2x+1 | 3x+2x=5x | 0=1",
        "2x+3x-4=5x | 2x+3x=5x | no solution",
        "x^2+2x+5=(x+1)^2 | (x+1)^2=x^2+2x+1 | 5=1",
    ],
)
def test_a_piece_may_be_worked_out_just_before_the_letters_cancel(working):
    assert {line.status for line in mark_working(working.split(" | ")).lines} == {"right"}


@pytest.mark.parametrize(
    ("working", "status"),
    [
        ("1/x^2+4=0 | 4=0", "unclear"),
        ("x^2+y^2=-1 | 0=-1", "unclear"),
        ("3/x=0 | 3=0", "right"),
        ("x/(x+1)=1 | 0=1", "right"),
    ],
)
def test_the_letters_of_a_fraction_have_to_cancel_too(working, status):
    assert mark_working(working.split(" | "), key="no solution").answer.status == status
