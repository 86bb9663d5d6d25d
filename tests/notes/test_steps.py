"""Solutions that are written with arrows, or a step to a row. The rows are model-labelled."""

import pytest

from symbolic import check


def statuses(text):
    return [each.status for each in check("notes.tex", text=text, timeout=20).relations]


def rows(*lines):
    return r"\begin{align*}" + r"\\ ".join(lines) + r"\end{align*}"


@pytest.mark.parametrize(
    "text",
    [
        rows("-3x &> 12", "x &> -4"),
        rows(r"2 - 3x &\ge 14", r"-3x &\ge 12", r"x &\ge -4"),
        rows("& 2x + 3 = 7", r"\Rightarrow & 2x = 4", r"\Rightarrow & x = 8"),
        r"$2x + 3 = 7 \iff x = 5$",
        r"Solve $2x + 3 = 7 \implies 2x = 4 \implies x = 3$.",
        r"We have $-2x > 6 \implies x > -3$.",
    ],
)
def test_only_the_last_step_is_a_mistake(text):
    *before, last = statuses(text)
    assert last == "refuted" and "refuted" not in before


def test_a_row_that_opens_with_a_minus_has_its_own_sign():
    assert statuses(rows("2 - 3x &> 14", "-3x &> 12", "x &< -4")) == ["skipped", "proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"$x^2 = 4 \implies x = 2$",
        r"$(x - 2)(x - 3) = 0 \Rightarrow x - 2 = 0 \lor x - 3 = 0 \Rightarrow x = 2 \lor x = 3$",
        r"Write the contrapositive of $2x + 3 = 7 \Rightarrow x = 5$.",
        r"$2x + 3 = 7 \not\Rightarrow x = 5$",
        r"$7n = 100 \implies n = 15$",
        r"$3x = 100$, so $x = 33$.",
        rows(r"x + 5 &\ge 0", r"x &\le 5"),
        rows("2x + 3 &= 7 & 2x - 3 &= 7", "2x &= 4 & 2x &= 10", "x &= 2 & x &= 5"),
    ],
)
def test_what_may_be_right_raises_no_alarm(text):
    found = statuses(text)
    assert found and "refuted" not in found
