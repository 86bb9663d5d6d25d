"""Sets in the notation of a probability course, followed to their keys, marks and feedback."""

import math

import pytest
from scipy import stats

from symbolic import InputError, mark_class, worksheet
from symbolic.grading.worked import typed
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions
from tests.support import ROOT

POISSON = "given X ~ Poisson(2)"


def made(settings, text):
    return worksheet(text=f"## Q\n\n```symbolic\n{settings}\n```\n\n{text}\n", seed=1)


def marks(sheet, *rows):
    key = sheet.key.printed("json")
    lines = [["student", *sheet.key.data()["papers"][0]["parts"]]]
    lines += [[f"s{i}", *map(str, row)] for i, row in enumerate(rows)]
    return mark_class(("a.tsv", "\n".join(map("\t".join, lines))), ("k.json", key))


def example(name):
    return worksheet(ROOT / "docs" / "examples" / name, seed=1)


def test_the_first_half_has_the_textbooks_answers():
    one_ace = 1 - math.comb(48, 4) / math.comb(52, 4)
    row = [0.059, f"{0.0095 / 0.059:.3f}", 6 * math.comb(48, 2), f"{one_ace:.3f}", "0.3/0.4"]
    row += ["0.7 - 0.6", "3/8", "12/5 - 9/4", f"{math.sqrt(9 + 16 - 12):.2f}", "1 - 64/400"]
    sheet = example("course-1.md")
    assert marks(sheet, row).rows[1][-2:] == [24, ""]
    assert "Let N be the number of draws" in " ".join(str(sheet.key).split())


def test_the_second_half_has_them_too_and_feedback_works_each_part():
    low, high = stats.t.interval(0.95, 15, 998, 5 / 4)
    row = ["1/(2 sqrt(y))", "1/3", f"{stats.poisson.pmf(3, 6):.4f}", "10/32", 0.24, "1/4", "3/6"]
    row += [f"({low:.1f}, {high:.1f})", f"{stats.t.cdf(-1.6, 15):.3f}"]
    found = marks(example("course-2.md"), row, [7] * len(row))
    assert found.rows[1][-2:] == [29, ""]
    (page,) = found.feedback_contents("f.txt").values()
    assert page.decode().count("Worked solution") == len(row)


@pytest.mark.parametrize(
    "question, given",
    [
        ("P(X[2] = red | X[1] = red)", "X[1..2] ~ Draw(red: 2, blue: 3)"),
        ("E(N(2)^2)", "N ~ PoissonProcess(3)"),
        ("test(independent([[1, 2], [3, 4]]), level = 0.01)", ()),
        ("test(fit([43, 21], [1/3, 2/3]))", ()),
    ],
)
def test_a_stored_question_reads_back(question, given):
    scope = assumptions(given).scope._replace(events=True, conditions=True)
    e = reader.problem(question, scope).expr
    assert reader.problem(typed(e), scope).expr == e


@pytest.mark.parametrize(
    "settings, task, cause",
    [
        ("given P(A) = 0.3; P(B) = 0.4", "find P(A and B)", "does not fix"),
        ("given E(X) = 3", "find Var(X)", "does not fix"),
        ("given P(A) = 0.3; P(A and B) = 0.4", "find P(B | A)", "contradict"),
        ("given P(A) = 0.3; P(B) = 0.4", "prove P(A and B) = 0.12", "does not follow"),
    ],
)
def test_an_open_or_contradictory_part_is_an_error(settings, task, cause):
    with pytest.raises(InputError, match=f"line 7: part 1: .*{cause}"):
        made(settings, f"Do it. `{task}`")


def solved(solution):
    return made(POISSON, f"Do it. `find P(X >= 2)`\n\n```solution\n{solution}\n```")


@pytest.mark.parametrize(
    "solution, right, wrong",
    [
        (r"So $P(X \ge 2) \approx @$.", "0.594", "0.694"),
        ("Use $E[X] = @$.", "2", "3"),
        ("$$P(X > 1) = 1 - P(X < 2)$$\n\n$$= 1 - @e^{-2}$$", "3", "2"),
        (r"Now $P(X = 0) = e^{-2}, \quad P(X = 1) = @e^{-2}$.", "2", "4"),
    ],
)
def test_a_false_line_of_a_solution_is_an_error(solution, right, wrong):
    assert "was not proved" not in " ".join(str(solved(solution.replace("@", right)).key).split())
    with pytest.raises(InputError, match=r"line 1\d: .* is false"):
        solved(solution.replace("@", wrong))


def test_what_a_solution_supposes_is_no_error():
    assert "was not proved" in " ".join(str(solved("Suppose that $E[X] = 3$.").key).split())


def test_a_rounding_that_the_words_name_earns_the_marks():
    sheet = made("", "Give the share to one decimal place. `find 2/3`")
    found = marks(sheet, [0.7], [0.667], [0.6]).found
    assert [each["1"].status for each in found] == ["right", "right", "wrong"]


def test_the_places_of_a_percentage_are_not_those_of_the_chance():
    sheet = made("", "Give it as a percentage, to one decimal place. `find 1/3`")
    (quiz,) = sheet.sheet.contents("q.xml").values()
    assert b"<text>0.333<" in quiz and b"<tolerance>0.0005<" in quiz
    with pytest.raises(InputError, match="line 7: .*percentage"):
        made("", "Give it as a percentage. `find 1/3 to 1 place`")


@pytest.mark.parametrize(
    "words",
    [
        "Find the probability (%) of none, to 1 decimal place.",
        "Determine the percentage of hours with none, to 1 decimal place.",
        "Compute the percentage of hours with none. Round to 2 decimal places.",
        "Find the chance of none. Convert it to a percentage. Round to 1 decimal place.",
        "Give chances as percentages.\n\n1. Find the chance of none, to 1 decimal place.",
    ],
)
def test_places_that_may_be_those_of_a_percentage_are_not_followed(words):
    sheet = made(POISSON, f"{words} `find P(X = 0)`")
    (quiz,) = sheet.sheet.contents("q.xml").values()
    assert b"<tolerance>0.000051<" in quiz and b"takes no percentage" in quiz
    found = marks(sheet, ["13.5%"], [13.5], [0.1]).found
    statuses = [mark.status for each in found for mark in each.values()]
    assert statuses[:2] == ["rounded", "unclear"] and statuses[2] != "right"


@pytest.mark.parametrize(
    ("words", "is_added"),
    [
        ("Estimate the percentage of hours with none.", True),
        ("Only 5% of calls are long. Find the chance of no call.", False),
    ],
)
def test_a_part_says_when_its_places_are_not_those_of_a_percentage(words, is_added):
    sheet = made(POISSON, f"{words} `find P(X = 0) to 2 places`")
    assert ("as a decimal, not a percentage" in " ".join(str(sheet.key).split())) == is_added


def test_only_zero_has_the_figures_of_zero():
    found = marks(made("", "Do it. `find 1 - 1 to 1 figure`"), [0], [0.1]).found
    assert [each["1"].status for each in found] == ["right", "wrong"]


def test_a_picture_that_is_a_loop_of_links(tmp_path):
    (tmp_path / "a.png").symlink_to("a.png")
    (tmp_path / "s.md").write_text("## Q\n\n![a](a.png) Add. `find 1 + 1`")
    with pytest.raises(InputError, match="line 3: cannot read"):
        worksheet(tmp_path / "s.md")
