"""Lines that a rule about solutions alone would misjudge."""

import json

import pytest

from symbolic import mark, mark_class, mark_working, steps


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
        ("x^(1/3)=-2 | x=-6", "widens", 2),
        ("x^(1/3)=2 | x=±8", "widens", 2),
        ("x^3=y | x=y^(1/3)", "unclear", None),
        ("y=x^3+1 | x=(y+1)^(1/3)", "wrong", 2),
        ("(-8)^(2/3) | =4", "unclear", None),
        ("(-8)^(2/3) | =-4", "wrong", 2),
        ("x^2=200 | x≈14 | x≈-14", "unclear", None),
        ("x^2=200 | x≈14", "wrong", 2),
        ("n<-11 or n>10 | n=11", "unclear", None),
        ("n<-11 or n>10 | n=12", "wrong", 2),
        ("x^2-2x-1=0 | x=2.4 or x=-0.41 (2dp)", "unclear", None),
        ("x^2-2x-1=0 | x=2.4 | or x=-0.41 (2dp)", "unclear", None),
        ("x^2-2x-1<0 | -0.4<x<2.41 (2dp)", "unclear", None),
        ("x^2-2x-1=0 | x=2.41 or x=-0.41 (2dp)", "right", None),
        ("x^2-2x-1=0 | x=2.5 or x=-0.41 (2dp)", "wrong", 2),
        ("(2x-1)(3x-4)=0 | x=0.5 or x=1.33 (2dp)", "right", None),
        ("x^2-20x+5=0 | x≈20 or x≈0.25", "unclear", None),
        ("3x^2=1000 | x^2≈333 | x≈±18.3", "unclear", None),
        ("x^3+x=3000 | x≈14", "unclear", None),
        ("7x>1000 | x>143", "unclear", None),
        ("2x>24 | x>13", "wrong", 2),
        ("2(x+3)=2x+5 | 2x-2x=5+6", "unclear", None),
        ("x^2+2x+5=0 | (x+2)^2+1=0", "unclear", None),
        ("x^2+2x+5=0 | (x+1)^2=-4", "right", None),
        ("2(x+3)>2x | 2x+3>2x", "unclear", None),
        ("2(x+2)=2x+6 | x+2=x+3", "right", None),
        ("1/(x-1)=1/(x+1) | x+1=x-1", "right", None),
    ],
)
def test_the_second_line(working, status, first_wrong):
    marked = mark_working(working.split(" | "))
    assert (marked.lines[1].status, marked.first_wrong) == (status, first_wrong)


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("3.3 (2 d.p.)", "10/3", "unclear"),
        ("33.3% (2 d.p.)", "1/3", "unclear"),
        ("33.33% (2 d.p.)", "1/3", "rounded"),
        ("33% (1 d.p.)", "1/3", "unclear"),
        ("33 (3 s.f.)", "100/3", "unclear"),
        ("33 (2 s.f.)", "100/3", "rounded"),
        ("3.3 (2 decimal places)", "10/3", "unclear"),
        ("3.3×10^2 (2 s.f.)", "1000/3", "rounded"),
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


@pytest.mark.parametrize(
    ("ending", "first_wrong"),
    [
        ("x≈43.3, y≈13.3", None),
        ("x=43.3, y=13.3", None),
        ("x≈43, y≈13", None),
        ("3x=130 | x≈43.3 | y≈13.3", None),
        ("3x=130 | x≈43.3 | y=13.4", None),
        ("3x=130 | x≈43 | 86+y=100 | y=14", None),
        ("x≈43.3, y≈15.3", 3),
    ],
)
def test_a_system_may_end_in_rounded_values(ending, first_wrong):
    assert mark_working(["2x+y=100", "x-y=30", *ending.split(" | ")]).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("-8", "solve(x^(1/3) = -2, x)", "unclear"),
        ("-6", "solve(x^(1/3) = -2, x)", "wrong"),
        ("4", "(-8)^(2/3)", "unclear"),
        ("x=±141", "solve(x^2 = 20000, x)", "unclear"),
        ("x=±142", "solve(x^2 = 20000, x)", "wrong"),
        ("x>10", "x >= 10", "wrong"),
        ("5 percent", "5", "unclear"),
        ("5 Per Cent", "5", "unclear"),
        ("5.2% (1 d.p.)", "5.2", "unclear"),
        ("6 percent", "5", "wrong"),
    ],
)
def test_an_answer_that_is_right_by_another_convention(answer, key, status):
    assert mark(answer, key).status == status


def test_a_wrong_power_of_a_negative_number_is_compared_with_the_real_root():
    assert " is 4" in mark_working(["(-8)^(2/3)", "=-4"]).lines[1].feedback


@pytest.mark.parametrize(
    ("answer", "blamed"),
    [("x=2.42 or x=-0.41", "x = 2.42"), ("x=2.41", "leaves out x = 1 − √2")],
)
def test_a_root_that_is_rightly_rounded_is_not_blamed(answer, blamed):
    assert blamed in mark(answer, "solve(x^2 - 2x - 1 = 0, x)").feedback


def test_a_line_is_not_blamed_for_a_root_that_it_rounds_rightly():
    assert "x = 2.42" in mark_working(["x^2-2x-1=0", "x≈2.42 or x≈-0.41"]).lines[1].feedback


@pytest.mark.parametrize(
    ("working", "method", "status"),
    [
        ("3x+5=17 | 3x=22 | x=7.33", 0.5, "unclear"),
        ("3x+5=17 | 3x=22 | x=7.33", 0, "wrong"),
        ("3x+5=17 | take 5 from both sides | 3x=12 | x=36", 0.5, "unclear"),
        ("3x+5=18 | 3x=13 | x=4.33", 0.5, "wrong"),
        ("3x+5=18 | 3x=13 | x=13/3", 0.5, "wrong"),
        ("y=x^2-8x | dy/dx=2x-8 | 2x-8=0 | 2x=-8 | x=-4", 0.5, "unclear"),
        ("3n+2>11 | 3n>13 | n>13/3 | n=5", 0.5, "unclear"),
        ("x+y=7 | x-y=1 | 2x=6 | x=3", 0.5, "unclear"),
        ("x+y=7 | x-y=1 | 2x=6 | x=3", 0, "wrong"),
        ("3x+5=17 | x=7.33", 0.5, "wrong"),
    ],
)
def test_method_marks_that_are_in_doubt_are_left_to_the_teacher(working, method, status):
    parts = {"1": {"answer": "4", "marks": 2, "assume": []}}
    key = json.dumps({"version": 1, "papers": [{"paper": 1, "values": {}, "parts": parts}]})
    cell = working.replace(" | ", "\n")
    answers = f'student,paper,1\nAda,1,"{cell}"\n'
    marks = mark_class(("a.csv", answers.encode()), ("k.json", key.encode()), method=method)
    assert marks.found[0]["1"].status == status


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("3n+2>20 | 3n>22 | n>22/3 | n=8", 2),
        ("4n-5<50 | 4n<55 | n<12.75 | n=12", 3),
        ("2(n+3)>21 | 2n+3>21 | n>9 | n=10", 2),
        ("n^2>50 | n>7.07 | n=8", None),
        ("n(n+1)/2>100 | n^2+n-200>0 | n>13.65 | n=14", None),
    ],
)
def test_a_whole_number_is_judged_by_the_students_last_inequality(working, first_wrong):
    marked = mark_working(working.split(" | "))
    assert (marked.first_wrong, marked.lines[-1].status) == (first_wrong, "right")


@pytest.mark.parametrize(
    ("problem", "answer", "is_said"),
    [("3x>=10", "x>3.33", True), ("3x<=20", "x<6.67", True), ("3x>=20", "x>6.67", False)],
)
def test_feedback_says_when_it_takes_a_rounded_bound_as_exact(problem, answer, is_said):
    for found in (mark_working([problem, answer]).lines[1], mark(answer, f"solve({problem}, x)")):
        assert (found.status, "stands for the exact" in found.feedback) == ("wrong", is_said)


def test_a_slip_that_lands_near_the_key_is_not_taken_for_a_rounding():
    assert mark("2x+1=6\n2x=6\nx=3", "5/2").feedback.startswith("If it is a rounding")


@pytest.mark.parametrize(("ending", "first_wrong"), [(["2<x<5"], None), ([], 5)])
def test_working_that_ends_with_just_the_solutions_has_dropped_the_rest(ending, first_wrong):
    lines = ["(x+1)/(x-2)>2", "x>2", "x+1>2x-4", "x=5", "x<5", *ending]
    assert mark_working(lines).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("roots", "first_wrong"),
    [
        ("x=4 | x=-1 | x=4", None),
        ("x-4=0 | x=4 | x+1=0 | x=-1 | x=4", None),
        ("x=4 | x=-1 | sqrt(4)=-2 | x=4", None),
        ("x=4 | x=1 | x=4", 5),
    ],
)
def test_a_false_root_may_be_listed_after_the_true_one(roots, first_wrong):
    lines = ["sqrt(x+5)=x-1", "x+5=(x-1)^2", "(x-4)(x+1)=0", *roots.split(" | ")]
    assert mark_working(lines).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("4n+3>50 | n=47/4 | n=12", None),
        ("6n>101 | n=16.83 | 17", None),
        ("15n<=160 | n<=10.67 | n=10.67 | n=10", None),
        ("(n-10)(n+9)>0 | n=10 or n=-9 | n=11", None),
        ("(n-10)(n+9)>=0 | n=10 or n=-9 | n=10", None),
        ("3n>21 | 3n=21 | n=7 | n=8", None),
        ("2^n>500 | n=8 | 256<500 | n=9 | 512>500", None),
        ("3n>21 | 3n=21 | n=6 | n=7", 3),
        ("3n>21 | 3n=21 | n=7 | n=10", 4),
        ("4n+3>50 | 4n=53 | n=13.25 | n=14", 2),
        ("2x+3>7 | 2x>4 | x=2", 3),
        ("2x>6 | x=6/2 | x=3", 2),
    ],
)
def test_a_value_on_the_way_to_a_whole_number_is_not_taken_for_the_answer(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("answer", "problem", "status"),
    [
        ("x=3.56 or x=-0.56 (2 d.p.)", "x^2-3x-2=0", "rounded"),
        ("3.56, -0.562 to 3sf", "x^2-3x-2=0", "rounded"),
        ("x>=2.86 (2dp)", "7x>=20", "rounded"),
        ("x=3.6 or x=-0.56 (2 d.p.)", "x^2-3x-2=0", "unclear"),
        ("x=3.6 or x=-0.6 (1 d.p.)", "x^2-3x-2=0", "unclear"),
        ("x=140 or x=-1.4 (2sf)", "(x-100sqrt(2))(x+sqrt(2))=0", "unclear"),
        ("x=3.56 (2 d.p.)", "x^2-3x-2=0", "wrong"),
        ("x=3.57 or x=-0.56 (2 d.p.)", "x^2-3x-2=0", "wrong"),
    ],
)
def test_a_set_may_end_with_its_precision(answer, problem, status):
    assert mark(answer, f"solve({problem}, x)").status == status


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("a+(n-1)d | =3+(n-1)4 | =4n-1", None),
        ("A=xy | =x(20-x) | =20x-x^2", None),
        ("A=xy | =x*y=x(20-x)", None),
        ("x^2+6x+1=(x+a)^2+b | =(x+3)^2-8", None),
        (r"\int_0^2 pi y^2 dx | =\int_0^2 pi x^4 dx | =32pi/5", None),
        ("∫y dx | =∫x^2 dx | =x^3/3+c", None),
        (r"\sum_{r=1}^n r | =20*21/2", None),
        ("a+(n-1)d | =3+(n-1)4 | =4n+1", 3),
        ("A=xy | =x(20-x)=20x-x", 2),
        ("3a+2b-a+b | =2a+b", 2),
        ("∫2x dx | =2", 2),
    ],
)
def test_values_may_be_put_in_for_some_of_the_letters(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("e^(-3)*(1+3+4.5) | =0.0498*8.5 | =0.423", None),
        ("1/(1-e^(-0.1)) | =1/(1-0.905) | =10.5", None),
        ("100/3-(17/3)^2 | =33.33-5.67^2 | =1.18", None),
        ("e^(-3)*8.5 | =0.0598*8.5", 2),
        ("sin(x)/x | ≈x/x | =1", None),
        ("(1+2x)^5 | ≈1+10x+40x^2", None),
        ("39.2*4.6 | ≈40*5 | =200", None),
        ("39.2*4.6 | ≈200", None),
        ("39.2*4.6 | ≈40*5 | =240", 3),
        ("39.2*4.6 | ≈300", 2),
        ("17/3 | ≈6.67", 2),
    ],
)
def test_an_approximation_is_no_slip(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("2x+3<12 | x<4.5 | check x=0", None),
        ("2x+3<12 | x<4.5 | x=0 | 3<12 | x=6 | 15>12", None),
        ("x^2-x-6<0 | -2<x<3 | when x=0 | -6<0", None),
        ("2x+3<12 | x<7.5 | x=0 | 3<12", 2),
        ("2x+3<12 | x<4.5 | x=7", 3),
    ],
)
def test_a_solved_inequality_may_be_tested_at_a_value(working, first_wrong):
    assert mark_working(working.split(" | ")).first_wrong == first_wrong
