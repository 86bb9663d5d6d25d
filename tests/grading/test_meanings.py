"""A mark is for what the student meant. The rows are model-labelled."""

import json

import pytest

from symbolic import InputError, mark, mark_class, worksheet
from tests.support import DATA

# answer | key | the statuses that a teacher could accept | what is assumed
ROWS = (DATA / "typed-answers.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("row", ROWS)
def test_no_confident_wrong_mark(row):
    answer, key, statuses, *assume = row.split(" | ")
    found = mark(answer, key, assume)
    assert found.status in statuses.split(" or "), found.feedback


def test_a_mass_function_from_a_set_to_its_marks():
    block = "```symbolic\ngiven X ~ Geometric(1/3)\n```"
    made = worksheet(text=f"## Q\n\n{block}\n\nFind $P(X = k)$. `find P(X = k)`", seed=1)
    answers = "student,1\nA,(2/3)^(k-1)/3\nB,(2/3)^k/3\nC,P(X = k)\n"
    marks = mark_class(("a.csv", answers), ("key.json", json.dumps(made.key.data())))
    assert [row[2] for row in marks.rows[1:]] == [1, 0, None]


def test_a_bad_distribution_is_the_keys_error():
    with pytest.raises(InputError, match=r"in the key: .*Binomal"):
        mark("1/2", "P(X = 1)", "X ~ Binomal(2, 1/2)")


def test_angles_that_need_a_proof_each():
    """cot 9° - cot 18° is cosec 18°, which is 1 + √5."""
    key = "1 + sqrt(5) + 2 + sqrt(2) + sqrt(3) + sqrt(6)"
    assert mark("cot(pi/20) - cot(pi/10) + cot(pi/24)", key).status == "right"
    assert mark("cot(pi/20) - cot(pi/10) + cot(pi/12)", key).status == "wrong"


@pytest.mark.parametrize(
    ("answer", "status"), [("x ⩾ 3", "right"), ("x ≧ 3", "right"), ("x ⩽ 3", "wrong")]
)
def test_other_shapes_of_an_inequality_sign(answer, status):
    assert mark(answer, "x >= 3").status == status


@pytest.mark.parametrize("answer", ["50-50", "50/50", "50% - 50%"])
def test_fifty_fifty_may_be_a_half(answer):
    assert [mark(answer, key).status for key in ("1/2", "1/3")] == ["unclear", "wrong"]


@pytest.mark.parametrize("answer", ["(ii) 12", "(iv) 12", "(k) 12", "(a)12", "12 (2)", "12 [2]"])
def test_a_bracket_at_the_edge_may_be_a_label(answer):
    assert [mark(answer, key).status for key in ("12", "17")] == ["unclear", "wrong"]


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("(B) 12", "12"),
        ("[b] 14", "14"),
        ("14 (a)", "14"),
        ("(a)(ii) 14", "14"),
        ("1(b) 20", "20"),
        ("(xi) 12", "12"),
        ("[2] 12", "12"),
        ("12 (ii)", "12"),
        ("(c)-5", "-5"),
        ("(b)(x+1)(x+2)", "x^2+3x+2"),
    ],
)
def test_a_label_may_be_a_capital_or_touch_the_answer(answer, key):
    assert [mark(answer, each).status for each in (key, "17")] == ["unclear", "wrong"]
