"""Where a side, an argument or a sentence ends when no sign says so. The rows are model-labelled."""

import pytest

from symbolic import check


def relations(text):
    return check("notes.tex", text=text, timeout=20).relations


def statuses(text):
    return [each.status for each in relations(text)]


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{d}{dx} e^{\sin x} = \cos x e^{\sin x}$",
        r"$\frac{d}{dt} e^{\sin 3t} = 3 \cos 3t \, \mathrm{e}^{\sin 3t}$",
        r"$\frac{d}{dx} e^{\tan x} = \sec^2 x e^{\tan x}$",
        r"$x \sin x + x \sin x = 2 \sin x x$",
        r"Let $y = x^2$. Then $\frac{d}{dx} \sin y = \cos y y'$.",
    ],
)
def test_an_argument_may_end_before_a_factor(text):
    last = relations(text)[-1]
    assert last.status == "proved"
    assert "the argument ends before the next factor" in last.reason


def test_an_argument_may_take_in_the_factor():
    (found,) = relations(r"$\ln 5 e^x = \ln 5 + x$")
    assert found.status == "proved"
    assert "the argument takes in the next factor" in found.reason


def test_a_mistake_fails_wherever_the_argument_ends():
    assert statuses(r"$\frac{d}{dx} e^{\cos x} = \sin x e^{\cos x}$") == ["refuted"]


def test_nothing_rests_on_an_argument_in_doubt():
    text = r"Let $f(x) = \sin x e^x$. Then $f'(x) = e^x (\sin x + \cos x)$."
    assert "refuted" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{align} g &= & h &= t^3 \\ g' &= 5 & h' &= 3t^2 \end{align}",
        r"\[ g = \qquad h = t^3 \] So $g' = 5$ and $h' = 3t^2$.",
    ],
)
def test_a_blank_is_not_filled_from_the_next_column(text):
    assert statuses(text) == ["skipped", "skipped", "skipped", "proved"]


def test_a_chain_may_run_through_the_columns_of_an_eqnarray():
    text = r"\begin{eqnarray} 2x - x &=& x &=& 3x - 2x \end{eqnarray}"
    assert statuses(text) == ["proved", "proved"]


def test_a_label_starts_a_new_statement():
    text = r"\[ 7 > 5, \text{so it rises.} \\ \text{Slope: } m = 4 \]"
    assert relations(text)[0].latex == "7 > 5"


@pytest.mark.parametrize(
    "text",
    [
        r"If $c = 2$: \[ y = 1 \] If $c \ne 2$: \[ y = 0 \] Here $c - 2 \ne 0$.",
        r"If $c = 2$: \[ y = 1 \] When $c - 2 > 0$, it grows.",
        r"Let $c = 2$. If $c - 2 > 0$, it grows.",
    ],
)
def test_a_new_case_ends_the_value(text):
    assert "refuted" not in statuses(text)


def test_a_case_after_a_display_is_not_the_condition_of_that_display():
    text = r"For $t > 0$: \[ |t| = -t \] For $t < 0$: \[ |t| = -t \]"
    first, second = (each for each in relations(text) if "|t|" in each.latex)
    assert first.status != "proved"
    assert second.status == "proved"


def test_an_inequality_that_is_asserted_still_meets_the_value():
    assert statuses(r"Let $c = 2$. Then $c - 2 > 0$.")[-1] == "refuted"


@pytest.mark.parametrize("gap", [r"\;\;\;\;", r"\ \ ", "~~~", r"\hspace{2em}", r"\hspace*{1cm}"])
def test_small_spaces_may_add_up_to_a_gap(gap):
    assert statuses(rf"\[ (t^4)' = 4t^3 {gap} (t^5)' = 5t^4 \]") == ["proved", "proved"]
    assert statuses(rf"\[ (t^4)' = 4t^3 {gap} (t^5)' = 4t^4 \]") == ["proved", "refuted"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ t + t = 2 \; t = 3t - t \]",
        r"\[ t + t = 3t \;\;\; - \;\;\; t \;\;\; = \hspace{1em} 2t \]",
        r"\[ 2 = \int_0^2 t \;\; dt = \frac42 \]",
    ],
)
def test_spaces_inside_a_side_are_no_gap(text):
    assert statuses(text) == ["proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ t + t = 2 \hspace{1pt} t = 3t - t \]",
        r"\[ 12000 = 12\hspace{2pt}000 = 12 \times 1000 \]",
        "\\[ (t+1)^2 = t^2+2t+1 \\\n(t-1)^2 = t^2-2t+1 \\]",
    ],
)
def test_the_width_of_a_space_says_whether_it_is_a_gap(text):
    assert statuses(text) == ["proved", "proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"\[ P = \binom{4}{2} \;\; (0.5)^4 = 0.375 \]",
        r"\begin{align*} (1)\ \ 2+3 &= 5 \\ (2)\ \ 4+3 &= 7 \end{align*}",
    ],
)
def test_a_small_gap_may_follow_a_factor_or_a_label(text):
    assert statuses(text) == ["skipped", "skipped"]


@pytest.mark.parametrize(("result", "status"), [(4, "proved"), (10, "refuted")])
def test_a_row_that_names_the_step_is_no_term(result, status):
    rows = rf"2x + 3 &= 7 \\ -3 &\quad -3 \\ 2x &= {result}"
    assert statuses(rf"Solve \begin{{align*}} {rows} \end{{align*}}")[-1] == status
