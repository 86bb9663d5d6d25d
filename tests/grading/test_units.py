"""A question's words give its answer a unit and a rounding, from the set to the feedback."""

import io
import json

import pypdf
import pytest

from symbolic import InputError, mark_class, worksheet


def made(words, task):
    return worksheet(text=f"## Q\n\n{words} `find {task}`\n", seed=1)


def marks_of(words, task, answers, student="S"):
    rows = "".join(f'{student}{i},"{each}"\n' for i, each in enumerate(answers))
    key = json.dumps(made(words, task).key.data())
    return mark_class(("a.csv", f"student,1\n{rows}"), ("k.json", key))


@pytest.mark.parametrize(
    "words, task, statuses",
    [
        (
            "Share £100 by 3. Find a share, to the nearest penny.",
            "100/3",
            {"£33.33": "right", "£34": "wrong", "3333": "unclear", "$33.33": "unclear"},
        ),
        ("Find the cost in pence, to the nearest penny.", "22/3", {"7": "right", "£7": "unclear"}),
        ("Find the loss in pounds.", "-25/2", {"-£12.50": "right", "£12.50": "wrong"}),
        ("Find the cost in thousands of pounds.", "12", {"£12000": "unclear"}),
        ("How many come, to the nearest hundred?", "1234", {"1200": "right", "1300": "wrong"}),
        ("Find it to the nearest 0.1.", "2/3", {"0.7": "right"}),
        ("Find the time to the nearest minute.", "22/3", {"7": "right"}),
        ("It takes hours. Find it to the nearest minute.", "22/3", {"7": "unclear"}),
        ("It goes at 7 mph. Find the time to the nearest minute.", "10/7", {"1": "unclear"}),
        ("It goes at 7 km/h. Find the time to the nearest minute.", "10/7", {"1": "unclear"}),
        ("It goes at 7 m/s. Find the time to the nearest second.", "100/7", {"14": "right"}),
        ("Find the area, taking pi to 2 decimal places.", "1/7", {"0.14": "rounded"}),
        (
            "Round each number to 1 significant figure. Hence estimate it.",
            "1260",
            {"1000": "unclear"},
        ),
        ("Estimate it (round each to 1 significant figure).", "1800", {"2000": "unclear"}),
        ("Find the radius to 1 decimal place. Hence find the area.", "1/7", {"0.1": "unclear"}),
        ("Find the area using pi (to 2 decimal places).", "1/7", {"0.14": "rounded"}),
        ("Find the area using pi, to 2 decimal places.", "1/7", {"0.14": "right"}),
        ("Use the table to find it to 2 decimal places.", "1/7", {"0.14": "right"}),
        ("Find it in standard form, to 2 decimal places.", "1/7000", {"9e-4": "unclear"}),
        ("Find it in standard form, to 2 significant figures.", "1/7000", {"0.00014": "right"}),
        ("Find it. Give three significant figures.", "1/7", {"0.143": "right"}),
        ("Find the radius. Give 1 decimal place. Hence find the area.", "1/7", {"0.1": "unclear"}),
        ("Find it to the nearest 5.", "22/3", {"5": "unclear", "10": "wrong"}),
        ("Find the upper bound of 7 cm, to the nearest cm.", "15/2", {"8": "unclear"}),
        ("Give costs to the nearest penny. Find the chance.", "1/6", {"0.17": "rounded"}),
        (
            "A £2 ticket wins £50 with chance 1/30. Find the mean profit to the nearest penny.",
            "50/30 - 2",
            {"-£0.33": "right", "-0.34": "wrong"},
        ),
        (
            "Find the wait that has a chance of 1 in 20, to the nearest minute.",
            "22/3",
            {"7": "right"},
        ),
        ("The chance is $p$. Find $p$. Work to the nearest minute.", "1/9", {"0": "unclear"}),
        ("What percentage of 30 is 7?", "7/30", {"23.3": "unclear", "24.3": "wrong"}),
        ("Find it to the nearest percent.", "1/21", {"5%": "right", "5": "unclear"}),
        ("Find the chance.", "7/30", {"23.3": "wrong"}),
        ("Find it, rounded up to the nearest integer.", "20/9", {"3": "unclear", "4": "wrong"}),
        ("Find it, truncated to 2 decimal places.", "5/3", {"1.66": "unclear", "1.65": "wrong"}),
        ("Find it, rounded up to the nearest integer.", "3", {"3": "right", "2": "wrong"}),
    ],
)
def test_an_answer_is_marked_in_the_unit_of_its_question(words, task, statuses):
    found = marks_of(words, task, statuses).found
    assert [each["1"].status for each in found] == list(statuses.values())


def test_a_quiz_says_how_to_type_a_percentage():
    (quiz,) = made("What percentage of 30 is 7?", "7/30").sheet.contents("q.xml").values()
    assert b"25% is 0.25" in quiz


@pytest.mark.parametrize(
    "story",
    [
        "A team wins (3 points) with chance $p$ or draws (1 point).",
        "A team wins (3 points)\nor draws (1 point).",
        "A team draws (1 point) $n$ times or wins (3 points) *twice*.",
    ],
)
def test_a_score_in_a_story_is_no_mark_whatever_stands_between(story):
    sheet = made(f"{story} Find it. [2 marks]", "2")
    assert "(1 point)" in str(sheet.sheet) and "(3 points)" in str(sheet.sheet)
    assert sheet.key.data()["papers"][0]["parts"]["1"]["marks"] == 2


NO_FONT_HAS = "\U00030000"


def test_feedback_has_a_decimal_and_shows_what_no_font_has():
    marks = marks_of("Find it.", "2/9", ["1"], student=NO_FONT_HAS)
    (data,) = marks.feedback_contents("f.pdf").values()
    text = pypdf.PdfReader(io.BytesIO(data)).pages[0].extract_text()
    assert "Row 2: [U+30000]" in text and "0.222222" in text.partition("Worked")[0]
    assert "no installed font" in marks.warnings[0]


def test_a_paper_shows_what_no_font_has_and_warns_once(caplog):
    words = f"Find {NO_FONT_HAS}, or $x_{{\\text{{{NO_FONT_HAS}}}}}$."
    (data,) = made(words, "2").sheet.contents("p.pdf").values()
    assert pypdf.PdfReader(io.BytesIO(data)).pages[0].extract_text().count("30000") == 2
    assert [NO_FONT_HAS in each for each in caplog.messages] == [True]
    marks_of(words, "2", ["1", "2"]).feedback_contents("f.zip")
    assert len(caplog.messages) == 2


def test_feedback_shows_the_pictures_that_the_key_holds():
    text = "## Q\n\n`plot x from 0 to 1`\n\n1. Find it. `find 2`\n\n`plot x^2 from 0 to 1`\n"
    key = worksheet(text=text, seed=1).key.data()

    def page(key):
        marks = mark_class(("a.csv", "student,1a\nS,1"), ("k.json", json.dumps(key)))
        return b"".join(marks.feedback_contents("f.html").values()).decode()

    assert page(key).count("<img") == 2
    assert page(key | {"pictures": {}}).count("[Picture: The graph of x") == 2
    cut = {name: each | {"data": each["data"][:40]} for name, each in key["pictures"].items()}
    with pytest.raises(InputError, match='"pictures" is damaged'):
        page(key | {"pictures": cut})


KINDS = (
    "```symbolic\ngiven X ~ DiscreteUniform(1, 6)\n```\n\nFind the chance of a six. `find P(X = 6)`",
    "The probability is 0.2. Find the mean. `find 7/3`",
    "A pen is £2. Find the cost of a third of one. `find 2/3`",
    "Find the size of angle A. `find 100/3`",
)


@pytest.mark.parametrize(
    "instruction, places",
    [
        ("Give your answers to 2 decimal places.", [2, 2, 2, 2]),
        ("All answers should be given correct to 3 s.f., where necessary.", [3, 3, 3, 3]),
        ("Give answers as fractions, or as decimals to 3 decimal places.", [3, 3, 3, 3]),
        ("Show your working, and give all non-exact answers correct to 2 d.p.", [2, 2, 2, 2]),
        ("Unless otherwise stated, round to two decimal places.", [2, 2, 2, 2]),
        ("Give answers to 1 decimal place, except where stated otherwise.", [1, 1, 1, 1]),
        ("Give probabilities to 3 decimal places.", [3, 0, 0, 0]),
        ("Give probabilities to 4 d.p. Give answers to 1 d.p.", [4, 1, 0, 1]),
        ("Give answers to 1 d.p. Write probabilities to 4 d.p.", [4, 1, 0, 1]),
        ("Give answers to 1 d.p. Probabilities should be given to 4 d.p.", [4, 1, 0, 1]),
        ("Give answers to 1 d.p. In question 1, use 4 decimal places.", [0, 0, 0, 0]),
        ("Give answers to 1 d.p. This does not apply to question 1.", [0, 0, 0, 0]),
        ("Masses are measured to 1 d.p. Give answers to 2 d.p.", [2, 2, 2, 2]),
        ("Give angles to 1 decimal place.", [0, 0, 0, 0]),
        ("In question 2, give your answer to 1 decimal place.", [0, 0, 0, 0]),
        ("Give answers to 1 decimal place, except probabilities.", [0, 0, 0, 0]),
        ("Give probabilities as fractions. Give all answers to 1 d.p.", [0, 0, 0, 0]),
        ("Do not round your answers to 1 decimal place.", [0, 0, 0, 0]),
        ("Some answers are angles. Round them to 1 decimal place.", [0, 0, 0, 0]),
    ],
)
def test_an_instruction_rounds_only_the_answers_that_it_names(instruction, places):
    text = "".join((f"{instruction}\n\n", *(f"## Q\n\n{each}\n\n" for each in KINDS)))
    parts = worksheet(text=text, seed=1).key.data()["papers"][0]["parts"].values()
    assert [int(each.get("rounding", "0").split()[0]) for each in parts] == places


def test_an_answer_that_only_a_doubtful_instruction_explains_is_unclear():
    text = "Give angles to 1 decimal place.\n\n## Q\n\nFind A. `find 1/3`\n"
    key = json.dumps(worksheet(text=text, seed=1).key.data())
    found = mark_class(("a.csv", "student,1\nA,0.3\nB,0.4\nC,0.33"), ("k.json", key)).found
    assert [each["1"].status for each in found] == ["unclear", "wrong", "rounded"]


@pytest.mark.parametrize(
    "words, is_rounded",
    [
        ("The masses, correct to 1 decimal place, are 0.1, 0 and 0. Find their mean.", False),
        ("A length is 5.3 cm to 1 decimal place. Find its upper bound.", False),
        ("Find the chance that a number, rounded to 1 decimal place, is 0.5.", False),
        ("Find the chance that it rounds to 1 decimal place.", False),
        ("Find the exact mean, given that the data are to 1 decimal place.", False),
        ("Find the chance that it is red, to 1 decimal place.", True),
        ("Find the probability the two readings agree to 1 decimal place.", False),
        ("Find the chance of two clocks agreeing to 1 decimal place.", False),
        ("Find the variance of a number recorded to 1 decimal place.", False),
        ("Find the mean error of a scale accurate to 1 decimal place.", False),
        ("How many readings agree to 1 decimal place?", False),
        ("Find the chance of two heads (to 1 decimal place).", True),
        ("Find the mean rounded to 1 decimal place.", True),
        ("Work to 1 decimal place. Find the mean.", True),
        ("Round 0.13 and 0.26 to 1 decimal place. Multiply them.", False),
        ("Find the mean. Round it to 1 decimal place.", True),
        ("Find the chance. Round z-scores to 2 decimal places.", False),
        ("Find the chance. Round intermediate calculations to 2 decimal places.", False),
        ("Find the chance. Give z to 2 decimal places.", False),
        ("What is the chance? Calculate z to 2 decimal places.", False),
        ("Find the chance, and round z to 2 decimal places.", False),
        ("Find the chance (round z to 2 decimal places).", False),
        ("Find the chance; state the z-value to 2 decimal places.", False),
        ("Find the chance. Answer to 2 decimal places.", True),
        ("Find the mean. Give your answer in minutes, to 2 decimal places.", True),
        ("A die is thrown. Give the mean to 2 decimal places.", True),
        ("Find the mean, and round your answer to 1 decimal place.", True),
        ("Find the mean. (1 d.p.)", True),
        ("Write 0.0333 to 2 significant figures.", True),
        ("Find the mean. Tables give 4 decimal places.", False),
        ("Find the mean as a fraction, not to 2 decimal places.", False),
        ("Find the mean, rounded down to 1 decimal place.", False),
        ("How likely is it, to 1 decimal place? Give a reason.", True),
    ],
)
def test_a_rounding_of_the_data_is_not_one_of_the_answer(words, is_rounded):
    assert ("rounding" in made(words, "1/30").key.data()["papers"][0]["parts"]["1"]) == is_rounded


@pytest.mark.parametrize(
    "words",
    [
        "Exact values are required here.\n\n1. Find it.",
        "Work to 3 significant figures.\n\n1. Find it.",
        "Leave your answers unrounded.\n\n1. Find it.",
        "Find it. Do not round.",
        "Find it, to 3 places.",
        "Find it to within 0.001.",
    ],
)
def test_a_question_overrides_the_instruction_of_its_set(words):
    text = f"Give your answers to 1 decimal place.\n\n## Q\n\n{words} `find 5/3`\n"
    (part,) = worksheet(text=text, seed=1).key.data()["papers"][0]["parts"].values()
    assert "rounding" not in part


def test_an_answer_scaled_for_canvas_is_not_wrong():
    key = json.dumps(made("Find it.", "125/6718464").key.data())
    rows = "name,attempt,7: Find it.,1.0\nA,1,0.0186,1\nB,1,0.019,0\nC,1,-0.0186,0"
    found = mark_class(("a.csv", rows), ("k.json", key)).found
    assert [each["1"].status for each in found] == ["unclear", "wrong", "wrong"]


def test_a_quiz_follows_the_places_of_a_percentage():
    words = "Find the chance as a percentage, to 1 decimal place."
    (quiz,) = made(words, "7/30").sheet.contents("q.xml").values()
    assert b"to 3 decimal places" in quiz and b"0.233" in quiz
