"""LaTeX that is only shown keeps its meaning in plain text."""

import pytest

from symbolic.expr.tree import Words
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.text import text
from symbolic.notation.typeset import typeset


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"1{,}5 + 1{,}000{,}000", "1,5 + 1,000,000"),
        (r"2\frac34", "2 3/4"),
        (r"2\frac{x}{4}", "2(x/4)"),
        (r"\frac12\frac34", "(1/2)(3/4)"),
        (r"\frac12\sqrt3", "(1/2)√3"),
        (r"6\div\frac12", "6 ÷ (1/2)"),
        (r"-\frac12 + \frac13", "−1/2 + 1/3"),
    ],
)
def test_digits_and_fractions_do_not_run_together(typed, shown):
    assert text(typeset(typed, Words)) == shown


def test_a_comma_in_braces_stays_inside_its_number():
    assert latex(typeset("1{,}5", Words)) == "1{,}5"
