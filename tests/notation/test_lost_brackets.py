"""Typing that has lost a bracket or a raised index gets no verdict. The rows are model-labelled."""

import pytest

from symbolic import InputError, mark, steps, verify


@pytest.mark.parametrize("text", ["d/dx x^2 + 3x", r"\frac{d}{dx} x^3 - x"])
def test_an_operator_that_may_take_the_whole_sum(text):
    with pytest.raises(InputError, match="whole sum"):
        steps(text)


@pytest.mark.parametrize(
    ("text", "value"), [("d/dx(x^2 + 3x)", "2*x + 3"), ("d/dx(x^2) + 3x", "5*x")]
)
def test_brackets_settle_it(text, value):
    assert str(steps(text).results["value"]) == value


@pytest.mark.parametrize("text", ["3√8 = 2", "2^n+1 = 2*2^n", "3^n-1 = (3^n)/3", "3(1/2) = 3.5"])
def test_true_only_as_some_people_type(text):
    with pytest.raises(InputError, match="seems to hold only if"):
        verify(text)


def test_the_usual_reading_stands():
    claims = ("3√4 = 6", "2^n+1 = 1 + 2^n", "3√8 = 5")
    assert [verify(each).status for each in claims] == ["proved", "proved", "refuted"]


def test_a_fraction_in_brackets_is_a_factor():
    assert [verify(f"3(1/2) = {x}").status for x in ("1.5", "2")] == ["proved", "refuted"]


def test_a_denominator_without_its_brackets():
    answers = ("1/x+1", "1/x + 1", "1/x+2")
    assert [mark(each, "1/(x+1)").status for each in answers] == ["unclear", "wrong", "wrong"]
