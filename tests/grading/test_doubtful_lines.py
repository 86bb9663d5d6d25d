"""Lines of working that may be meant in two ways, and sets that are given over several lines."""

import pytest

from symbolic import mark, mark_working
from symbolic.grading.explaining import Explainer
from symbolic.grading.rereading import judged_lines
from symbolic.notation.reading.assumptions import assumptions
from symbolic.workers import clock


@pytest.mark.parametrize(
    ("working", "statuses"),
    [
        ("x^2-x-1=0 | x=1±√5/2", "unclear"),
        ("x^2-x-1=0 | x=1+-sqrt(5)/2", "unclear"),
        (r"x^2-x-1=0 | x=1\pm\sqrt{5}/2", "unclear"),
        ("x^2-x-1=0 | x=1±√3/2", "wrong"),
        ("x^2-x-1=0 | x=(1+-sqrt(5))/2", "unclear"),
        ("x^2-x-1=0 | x=1+√5/2 | or x=1-√5/2", "unclear right"),
        ("x^2-x-1<0 | 1-√5/2<x<1+√5/2", "unclear"),
        ("x^2-5x+6=0 | x=5±√25-24/2 | x=5±1/2 | x=3 or x=2", "unclear unclear unclear"),
        ("x^2-4x+1=0 | x=4±√12/2 | x=2±√6", "unclear wrong"),
        ("2x-1=4 | x=4+1/2 | x=2.5", "unclear unclear"),
        ("2x-1=4 | x=4+1/2 | x=4.5", "wrong right"),
        ("x-1/x+1=2 | x-1=2(x+1) | x=-3", "unclear right"),
        ("y=ln(x^2+1) | dy/dx=2x/x^2+1", "unclear"),
        ("y=ln(x^2+1) | dy/dx=1/x^2+1", "wrong"),
        ("4x-1>2 | x>5 | x>3/4", "unclear right"),
        ("4x-1>2 | x>5", "wrong"),
        ("x^2-5x+6=0 | -2 x -3 = 6 | (x-2)(x-3)=0", "unclear unclear"),
        ("x^2-5x+6=0 | (-2)x(-3)=6 | (x+2)(x+3)=0", "unclear wrong"),
        ("4x-2=10 | 4 x -2 = 11", "wrong"),
        ("y=x^3-3x | dy/dx=3x^2-3 | 3x^2-3=0 | x=±1 | y=-2 | y=2", "right " * 5),
        ("y=x^2-2x | dy/dx=2x-2 | 2x-2=0 | x=1 | y=1+2=3", "right right right unclear"),
        ("y=x^2-2x | dy/dx=2x-2 | 2x-2=0 | x=1 | y=1-2=1", "right right right wrong"),
        ("x^2=4 | x=±2 | y=3 | y=-1", "right right unclear"),
        ("4x-1>=2 | 4x>3 | x>=3/4", "unclear right"),
        ("x^2<9 | -2<x<2 | -3<x<3", "unclear right"),
        ("|x-1|<3 | -1<x<4 | -2<x<4", "unclear right"),
        ("|x-1|<3 | 1<=x<4 | -2<x<1 | -2<x<4", "right right right"),
        ("x^2>4 | x>4 | x>2 or x<-2", "unclear right"),
        ("x^2>4 | x>2 | x>2 or x<-2", "right right"),
        ("x^2>=4 | x>2 | x<=-2 | x>=2 or x<=-2", "unclear right right"),
        ("x^2>=4 | x>=2 | x<=-2 | x>=2 or x<=-2", "right right right"),
        ("x^2>=4 | x>2 | x<=-2", "wrong right"),
        ("|x-1|<=3 | 1<x<=4 | -2<=x<=1 | -2<=x<=4", "right right right"),
        ("x^2>=4 | x>2 or x<-2 | x=±2", "right right"),
        ("sqrt(x+2)>x | -2<=x<0 | 0<=x<2 | -2<=x<2", "right right right"),
        ("2x+)3=7 | 2x=10 | x=5", "unclear right"),
        ("2x+)3=7 | 2x=7+3=10 | x=5", "unclear right"),
        ("2(x+)3 | =2x+3", "unclear"),
        ("2x+)y=7 | x-y=2 | x+y=4 | x=3 | y=1", "unclear unclear right right"),
        ("4^x+)=2 | let u=2^x | u^2=2", "right unclear"),
        ("2+)3 | 2+3=5", "right"),
        ("(x+3)(x-2)=0 | x=-3 x=2", "unclear"),
        ("(x+3)(x-2)=0 | x=2    -3", "unclear"),
        ("(x+3)(x-2)=0 | x = 3  or  x = -2", "wrong"),
        ("(x+3)(x-2)=0 | (x+3)=0 (x-2)=0", "unclear"),
        ("x^2>4 | x>2 x<-2", "unclear"),
        ("2x+3=7    -3 | 2x=4", "unclear"),
        ("2x+3=7 (-3) | 2x=4", "unclear"),
        ("2x+3=7 | 2x=4  x=2 | x=2 | x=3", "unclear right wrong"),
        ("2x + 3 = 7 | 2x = 7 + 3 = 10", "wrong"),
        ("1 < 2 x + 1 < 5 | 0 < 2 x < 6", "wrong"),
        ("-2<x<=3 | x=-1, 0, 1, 2, 3", "unclear"),
        ("-2<x<=3 | x=-2, -1, 0, 1, 2, 3", "wrong"),
        ("-2<x<=3 | x=0, 1, 3", "wrong"),
        ("2x<7 | x=1, 2, 3", "unclear"),
        ("1<x<4 | x=2 and x=3", "unclear"),
        ("1<x<4 | x=2, 2.5, 3", "wrong"),
        ("1<x<5 | x=2 | x=3 | x=4", "unclear unclear unclear"),
        ("2 | 7", "unclear"),
        ("4+6+8=18 | 18/3 | 6", "unclear right"),
        ("1/2+1/3 | 6 | 3/6+2/6", "unclear unclear"),
        ("3*4 | 13", "wrong"),
        ("2+3*4 | 3*4 | 14", "unclear unclear"),
        ("2+3*4 | 3*4 | 13", "unclear wrong"),
        ("x+5=12 | x=12+5 | x=17", "wrong right"),
        ("x+5=12 | x=12-5 | x=8", "right wrong"),
        ("4x=160 | x=40°", "unclear"),
        ("x+50=180 | 2x=260° | x=130", "unclear unclear"),
        ("2x+30°=90° | 2x=60 | x=30", "unclear right"),
        ("180-50-60 | =70°", "unclear"),
        ("180-50-60 | =80°", "wrong"),
        ("4x=100 | x=25%", "unclear"),
        ("2m=10 | m=5m", "unclear"),
        ("2x=5 | x=2·5", "unclear"),
        ("2x=5 | x=2(1/2)", "unclear"),
        ("x-1/2=2 | x=2-1/2", "wrong"),
        ("8^(2/3) | =(8^1/3)^2 | =4", "unclear unclear"),
        ("∛27 | =3√27 | =3", "unclear unclear"),
        ("π×7^2 | =22/7×49 | =154", "unclear right"),
        ("π×7^2 | =22/7×14", "wrong"),
        ("2πr=44 | 2×22/7×r=44 | r=7", "unclear right"),
        ("π×7^2 | =154", "unclear"),
        ("6x=100 | x≈16.67 | x=17", "right unclear"),
        ("6x=100 | x≈16.67 | x=18", "right wrong"),
        ("7x=100 | x=14", "unclear"),
        ("2x+1=9 | 2x=8 /2 | x=4", "unclear right"),
        ("2x=8 | x=9 / 2", "wrong"),
        ("3+5/2 | 8/2 | 4", "unclear right"),
        ("3x=1 | x=0.333...", "right"),
        ("x=0.777... | 10x=7.777... | 9x=7 | x=7/9", "right right right"),
        ("100/7 | =14.2857... | =14.3", "right right"),
        ("√10 | =3.1622...", "unclear"),
        ("2 1/2 × 1 1/3 | =5/2×4/3 | =3⅓", "right right"),
        ("2+3*4 | 5*4 | 20", "wrong right"),
        ("2+3*4 | 10*2", "unclear"),
        ("2+3*4 | 3*4 | 12 | 14", "unclear right unclear"),
        ("6-3*2 | 3*2", "unclear"),
        ("7y-2y | 5 | 5y", "unclear unclear"),
        ("x=1 | 7x-2x | =5", "right right"),
        ("3^2+4^2 | 9+16 | sqrt(25) | 5", "right unclear right"),
        ("x^3+x=20 | x=2: 10 | x=3: 30 | x=2.6", "unclear " * 3),
        ("x^3+x=20 | x=2, 10 | x=3, 30 | x=2.6", "unclear " * 3),
        ("x^3+x=20 | x=2 | too small | x=3 | too big | x=2.6", "unclear " * 5),
        ("x^3+x=20 | 2^3+2=10 | 3^3+3=30 | 2<x<3 | x=2.5", "right right unclear unclear"),
        ("3(x+1)=9 | x=1 | 3(1+1)=6 | x=2", "unclear right right"),
        ("2x+3=7 | x=5 | 2*5+3=13", "wrong right"),
        ("x+5=12 | 12+5=17 | x=17", "right wrong"),
        ("x^3+x=20 | x=2.6", "unclear"),
        ("x^3+x=20 | x=2.7", "wrong"),
        ("2/3÷4/5 | =2/3×5/4 | =5/6", "unclear right"),
        ("6÷1/2 | =3", "unclear"),
        ("6÷(1/2) | =3", "wrong"),
        ("4×10^3 ÷ 2×10^2 | =20", "unclear"),
        ("120%=60 | 1%=0.5 | 100%=50", "unclear unclear"),
        ("10%=8 | 5%=8/2=5", "wrong"),
        ("50%=0.5 | 5%=0.5", "wrong"),
        ("2/3+1/4 | 8/12+3/12 | 12/12", "right wrong"),
        ("3(x+2)+x | 3x+6+x | 4x+7", "right wrong"),
        ("3(x+2)+2(x-1) | 3x+6 | 2x-2 | 5x+4", "unclear unclear unclear"),
        ("(x+2)(x+3) | x^2 | 5x | 6", "unclear unclear unclear"),
        ("x^3+2x | 3x^2+2", "unclear"),
        ("b^2-4ac | =25-24 | =1", "unclear right"),
        ("(2x+4)/(x+2) | =4", "wrong"),
        ("5*4 | =20m", "unclear"),
        ("x^2+5x+6=0 | =(x+2)(x+3) | x=-2 or x=-3", "unclear right"),
        ("y=2x+4 | x=0 | y=4 | y=0 | x=-2", "right right unclear unclear"),
        ("y=2x+4 | x=0 | y=5", "right wrong"),
        ("y=2x+1 | m=2 | m=-1/2", "right unclear"),
        ("y=2x+1 | x=2y+1 | y=(x-1)/2", "unclear right"),
        ("x^2-4>0 | x=±2 | x=0 | x<-2 or x>2", "right unclear right"),
        ("a^2+b^2=c^2 | 3^2+4^2=c^2 | c=5", "unclear unclear"),
        ("3x+5=20 | 20-5=15/3=5 | x=5", "wrong right"),
        ("0.35*100 | =35%", "unclear"),
        ("7/20 | =0.35%", "wrong"),
        ("2x=48 | x=24!", "unclear"),
        ("x^2-5x+6=0 | 25-24=1 | x=2,3", "right right"),
        ("2x=5 | x=2,5", "unclear"),
        ("(x-2)^2=0 | x=±2", "widens"),
        ("σ^2=2.5 | σ=1.58", "unclear"),
        ("σ^2=4 | σ=-2", "wrong"),
        ("πr^2=154 | r=7", "unclear"),
        ("πr^2=154 | r=8", "wrong"),
        ("2πr=31.4 | r=5", "unclear"),
        ("2πr=44 | r=14", "wrong"),
    ],
)
def test_the_lines_after_the_problem(working, statuses):
    marked = mark_working(working.split(" | "))
    assert [line.status for line in marked.lines[1:]] == statuses.split()


@pytest.mark.parametrize(
    ("cell", "key", "status"),
    [
        ("x^2-5x+6=0\nx=2\nor x=3", "x = 2 or x = 3", "right"),
        ("x^2-5x+6=0\nx=2\nor x=4", "x = 2 or x = 3", "wrong"),
        ("x=2\nx=3", "x = 2 or x = 3", "right"),
        ("x=2\nx=3\nx=4", "x = 2 or x = 3", "wrong"),
        ("x^2=4\nx=2\nx=-2\nx=2", "±2", "unclear"),
        ("x+y=5\nx-y=1\nx=3\ny=2", "x = 3 and y = 2", "right"),
        ("x=2\nx=3\ny=3\ny=2", "x = 2, y = 3 or x = 3, y = 2", "unclear"),
        ("(2x-5)(x-3)=0\nx=2 1/2\nx=3", "x = 2.5 or x = 3", "unclear"),
        ("2x3=6\nx=2,3", "x = 2 or x = 3", "right"),
        ("2\n7", "2", "unclear"),
        ("x+1\n___\n2", "(x+1)/2", "unclear"),
        ("36\n—\n2", "18", "unclear"),
        ("1\n-\n2", "1/2", "unclear"),
        ("c^2=34\nc=√34", "sqrt(34)", "right"),
        ("2x+3=7\n2x=4\nx=2 ✓", "2", "right"),
        ("2x+3=7\nx=3 ✓", "2", "wrong"),
        ("2/3÷4/5", "5/6", "unclear"),
        ("x=7\nx=2", "2", "unclear"),
        ("3\n7", "2", "wrong"),
        ("x=2\nx=4", "x = 2 or x = 3", "wrong"),
        ("x>2\nx<-2", "x < -2 or x > 2", "unclear"),
        ("x>2\nx<5", "2 < x < 5", "unclear"),
        ("x=1+-sqrt(2)", "1 ± sqrt(2)", "unclear"),
    ],
)
def test_a_set_in_a_cell(cell, key, status):
    assert mark(cell, key).status == status


@pytest.mark.parametrize(
    ("working", "status", "first_wrong"),
    [
        ("x=2 | x=3", "right", None),
        ("2 | 3", "unclear", None),
        ("x=4 | x=2", "wrong", None),
        ("x=(5±1)/2 | x=3 or x=1", "wrong", 2),
        ("x=7 | x=2 or x=3", "right", 2),
    ],
)
def test_a_piece_of_a_set_is_no_step(working, status, first_wrong):
    lines, key = working.split(" | "), "x = 2 or x = 3"
    marked = mark_working(lines, key=key)
    assert (marked.answer.status, marked.first_wrong) == (status, first_wrong)
    assert ("Line" in mark("\n".join(lines), key).feedback) == (first_wrong is not None)


def test_a_case_that_could_not_be_decided_is_no_lost_root(monkeypatch):
    is_within = Explainer.is_within

    def undecided_for_the_first_point(self, whole, new):
        self.is_unsure |= self.at == 3
        return self.at != 3 and is_within(self, whole, new)

    monkeypatch.setattr(Explainer, "is_within", undecided_for_the_first_point)
    texts = ["y=x^2, y=2x+3", "x^2-2x-3=0", "x=3 or x=-1", "x=3, y=9", "x=-1, y=1"]
    found = judged_lines(texts, assumptions(()))
    assert found[3].finding.status == "unclear"
    assert not any(each.is_fault for each in found)


def test_no_fault_stands_after_a_search_was_cut_short(monkeypatch):
    texts, is_past = ["2x+3=7", "2x=10", "x=5"], clock.is_past
    assert judged_lines(texts, assumptions(()))[1].is_fault
    monkeypatch.setattr(clock, "is_past", lambda _: not is_past(0))  # late, but it goes on
    assert judged_lines(texts, assumptions(()))[1].finding.status == "unclear"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["3x = 10", "x = 3.33", "x = 3.43"], "With x = 3.33 the line before holds"),
        (["2x + 3 = 7", "= 2x = 10", "= x = 5"], "A sign was not changed"),
    ],
)
def test_feedback_is_true_of_the_line_as_it_is_written(lines, said):
    marked = mark_working(lines)
    assert marked.lines[marked.first_wrong - 1].feedback.startswith(said)


@pytest.mark.parametrize(
    "cell",
    [
        "2x-3=7 | +3 +3 | 2x=10 | /2 /2 | x=5",
        "2x-3=7 | +3 | 2x=10 | /2 | x=5",
        "2x=10 | x=10 | /2 | x=5",
        "2x-3 | +1=8 | x=5",
    ],
)
def test_a_note_in_a_cell_is_no_part_of_the_line_above(cell):
    assert mark(cell.replace(" | ", "\n"), "5").status == "right"


def test_a_solution_of_the_problem_is_not_called_false():
    last = mark_working(["x^2-4=0", "x^2=-4", "x=±2"]).lines[-1]
    assert last.feedback.startswith("It keeps every solution")


@pytest.mark.parametrize(
    "answer, status", [("x=2/-3", "unclear"), ("2 / -3", "unclear"), ("x=2/-4", "wrong")]
)
def test_a_slash_may_part_two_roots(answer, status):
    assert mark(answer, "x = 2 or x = -3").status == status


def test_a_root_that_is_left_off_a_list_was_not_divided_away():
    line = mark_working(["x^2 = 5x", "x = 0 or x = 5", "x = 5"]).lines[-1]
    assert line.feedback == "With x = 0 the line before holds, but this one does not."


def test_a_finished_half_need_not_be_copied_down():
    marked = mark_working(["1 < 2x + 3 < 9", "x > -1 and 2x < 6", "x < 3"], key="-1 < x < 3")
    assert (marked.first_wrong, marked.answer.status) == (None, "unclear")


def test_a_fault_is_not_shown_at_a_finished_root():
    line = mark_working(["x^2 = 5x", "x = 0 or x - 5 = 0", "x = 6"]).lines[-1]
    assert line.status == "wrong"
    assert "x = 0" not in line.feedback


def test_a_range_may_be_of_whole_numbers():
    assert [mark(x, "n > 25.26").status for x in ("n >= 26", "n >= 25")] == ["unclear", "wrong"]


def test_a_letter_of_a_definition_is_not_called_new():
    line = mark_working(["m = 2", "y = 2x + c", "3 = 2 + c", "c = 1", "y = 2x + 1"]).lines[2]
    assert (line.status, "brings in" in line.feedback) == ("unclear", False)


def test_a_first_line_that_comes_to_the_key_is_meant_as_typed():
    marked = mark_working(["20-8/4", "12/4", "3"], key="18")
    assert (marked.first_wrong, marked.answer.status) == (2, "wrong")
    assert "Dividing comes before subtracting" in marked.lines[1].feedback


def test_a_half_is_not_rounded_down():
    assert ["too rough" in mark(x, "1/4").feedback for x in ("0.2", "0.3")] == [False, True]


@pytest.mark.parametrize(
    ("working", "first_wrong"),
    [
        ("z = 5/4 = 1.25 | P(Z > 1.25) = 1 - 0.8944 | = 0.1056", None),
        ("z = 5/4 = 1.25 | P(Z > 1.25) = 1 - 0.8944 | = 0.2056", 3),
        ("z = 5/4 | P(X > 65) = P(Z > 1.25) | = 1 - 0.8944 | = 0.1056", None),
    ],
)
def test_a_line_goes_on_from_one_that_could_not_be_worked_out(working, first_wrong):
    assert mark_working(working.split(" | "), ["X ~ Normal(60, 16)"]).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("working", "key", "first_wrong"),
    [
        ("c^2 = 34 | c = √34", "sqrt(34)", None),
        ("c^2 = 34 | c = √34", "±sqrt(34)", 2),
        ("c^2 = 34 | c = -√34", "sqrt(34)", 2),
        ("x^2 = 5x | x = 5", "5", 2),
    ],
)
def test_a_positive_key_asks_for_no_negative_root(working, key, first_wrong):
    assert mark_working(working.split(" | "), key=key).first_wrong == first_wrong


@pytest.mark.parametrize(
    ("answer", "key", "said"),
    [
        ("110°", "70", "It is not the answer."),
        ("40%", "25", "It is not the answer."),
        ("30°", "70", "It is too small."),
        ("40%", "0.7", "It is too small."),
    ],
)
def test_a_larger_figure_is_not_called_too_small(answer, key, said):
    assert mark(answer, key).feedback == said
