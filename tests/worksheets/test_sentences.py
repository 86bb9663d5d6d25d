"""A value stays whole beside a sign that stands outside its formula."""

import pytest

from symbolic import InputError, worksheet

BLOCK = "## Q\n\n```symbolic\nvary a: 3\nlet m = 1 - a\nlet h = 1/a\nlet s = x + a\n```\n\n"


def printed(typed):
    return " ".join(str(worksheet(text=BLOCK + typed, seed=1).sheet).split())


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("${@m@}$²", "(−2)²"),
        ("{@m@}⁻¹", "(−2)⁻¹"),
        ("${@s@}$! ways", "(x + 3)! ways"),
        ("${@s@}$x", "(x + 3)x"),
        ("x${@m@}$", "x(−2)"),
        ("12/${@h@}$", "12/(1/3)"),
        ("12 / ${@s@}$", "12 / (x + 3)"),
        ("-${@s@}$", "-(x + 3)"),
        (r"$2 \times$ ${@s@} = 10$", "2 × (x + 3) = 10"),
        (r"$y = {@s@}$ $\times 3$", "y = (x + 3) × 3"),
        (r"$\ln$ ${@s@}$", "ln (x + 3)"),
        (r"$\sin$ {@s@}", "sin (x + 3)"),
        ("{@s@}°", "(x + 3)°"),
        (r"$3 - \text{{@s@}}$", "3 − (x + 3)"),
        ("x ± {@s@}", "x ± (x + 3)"),
        ("5x – {@s@}", "5x – (x + 3)"),
        ("3 x {@s@}", "3 x (x + 3)"),
        ("$2$${@a@}$", "2(3)"),
        ("${@a@}$${@a@}$", "3(3)"),
        ("${@a@}$$2^3$", "(3)2"),
        ("$5$${@m@}$", "5(−2)"),
        ("$2$ ${@s@}$", "2 (x + 3)"),
        ("$10 -$ ${@s@} + 1$", "(x + 3) + 1"),
        ("$10 -$ {@s@}", "10 − (x + 3)"),
        ("$0.5$${@a@}$", "0.5(3)"),
        ("$0.0$${@a@}$", "0.03"),
        ("2^${@h@}$", "2^(1/3)"),
        ("√${@h@}$", "√(1/3)"),
        ("½${@s@}$", "½(x + 3)"),
        ("${@s@}$π", "(x + 3)π"),
        ("${@s@}$ sin x", "(x + 3) sin x"),
        (r"$\frac{d}{dx}$ ${@s@}$", "d/dx (x + 3)"),
        ("and solve 10 - ${@s@} = 2$", "10 - (x + 3) = 2"),
        ("and expand 10 – ${@s@}$", "10 – (x + 3)"),
    ],
)
def test_a_value_is_bracketed(typed, shown):
    assert shown in printed(f"Take {typed} now.")


@pytest.mark.parametrize(
    "typed",
    [
        "Take ${@s@}$ (x > -1).",
        "Line 1 - ${@s@} = 0$.",
        "It is ${@s@}$! Halve it.",
        "Take ${@s@}$cm.",
        "Take:\\\n${@s@}$.",
        r"Take $\sqrt{@s@}$ × 2.",
        r"Take $\text{{@s@}} + 1$.",
        "Take ${@m@}$x.",
        "The data are ${@a@}$ ${@m@}$ $4$.",
        "Line $1$ ${@s@} = 0$.",
    ],
)
def test_a_value_that_is_whole_gets_no_brackets(typed):
    shown = printed(typed).replace("√(x + 3)", "")
    assert "(x + 3)" not in shown
    assert "(−2)" not in shown


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Take 2${@m@}$.", "a digit touches"),
        ("It costs $5-${@a@}.", "runs on into words"),
        ("Add 2 and 2. [2\nmarks] `find 2 + 2`", "marks are written"),
        ("Add 2 and 2. 【2 marks】 `find 2 + 2`", "marks are written"),
        ("Add.\n\n```Lösung\nIt is 4.\n```", "would be printed"),
        ("Add.\n\n```olution\nIt is 4.\n```", "would be printed"),
    ],
)
def test_a_slip_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        printed(typed)


@pytest.mark.parametrize(
    ("typed", "is_warned"),
    [
        ("$4$${@h@}$", True),
        ("${@a@}$ ${@m@}$", True),
        ("${@a@}$${@m@}$", False),
        ("${@a@}$, ${@m@}$", False),
        ("$4$ ${@m@}$ $5$", False),
    ],
)
def test_two_numbers_side_by_side_are_warned_of(typed, is_warned, caplog):
    printed(f"Take {typed} now.")
    assert ("side by side" in caplog.text) == is_warned


@pytest.mark.parametrize(
    ("typed", "is_warned"),
    [
        ("$2x$ ${@s@}$", True),
        ("$2x$ {@s@}", True),
        (r"$\frac12$ ${@s@}$", True),
        ("${@a@}$ ${@s@}$", True),
        ("${@s@}$ $x$", True),
        ("$2$ ${@s@}$", False),
        ("${@s@}$ $(x - 1)$", False),
        ("$x$, ${@s@}$", False),
        ("$y =$ ${@s@}$", False),
        ("${@s@}$ $+ 1$", False),
        (r"${@s@}$ $\text{cm}$", False),
    ],
)
def test_a_sum_beside_a_formula_is_warned_of(typed, is_warned, caplog):
    printed(f"Take {typed} now.")
    assert ("a sum prints beside" in caplog.text) == is_warned
