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
        "Solve" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\begin{exercise}\begin{solution}" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\begin{questions}\question\begin{solutionorbox}" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\textbf{Solution.}" + rows("3x + 4 &= 19", "3x &= 23"),
        r"Solve $3x + 4 = 19$. \textit{Solution:} We have" + rows("3x + 4 &= 19", "3x &= 23"),
        "We solve for $x$:" + rows("3(x + 2) &= 12", "3x + 2 &= 12"),
        "Example 2. Solve the inequality: " + rows("-2x &> 6", "x &> -3"),
        "We now solve the inequality: " + rows("-2x &> 6", "x &> -3"),
        "Solve the inequality: " + rows("5 - 2x &> 11", "-2x &> 6", "x &> -3"),
        rows(r"2 - 3x &\ge 14", r"-3x &\ge 12", r"x &\ge -4"),
        rows("& 2x + 3 = 7", r"\Rightarrow & 2x = 4", r"\Rightarrow & x = 8"),
        r"$2x + 3 = 7 \iff x = 5$",
        r"Solve $2x + 3 = 7 \implies 2x = 4 \implies x = 3$.",
        r"We have $-2x > 6 \implies x > -3$.",
        r"$2x = 48 \implies x = 20$",
        r"$2x = 500 \implies x = 240$",
        rows(r"-x^2 + 5x - 6 &\ge 0", r"x^2 - 5x + 6 &\ge 0"),
    ],
)
def test_only_the_last_step_is_a_mistake(text):
    *before, last = statuses(text)
    assert last == "refuted" and "refuted" not in before


@pytest.mark.parametrize(
    "working",
    [
        rows("2x + 3 &= 7", "2x &= 10", "x &= 5"),
        rows("2x + 3 &= 7", "2x &= 10") + " Hence $x = 5$.",
        rows("2x + 3 &= 7", r"\implies 2x &= 10"),
        rows(r"2\theta + 3 &= 7", r"2\theta &= 10", r"\theta &= 5"),
    ],
)
def test_rows_after_solve_are_steps_if_they_are_worked_out(working):
    assert statuses("Solve: " + working)[1] == "refuted"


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
        "Solve the inequalities: " + rows("-2x &> 6", "x &> -3"),
        "For each of the following, solve the inequality: " + rows("-2x &> 6", "2x &> -6"),
        "For each of the following: Solve the inequality. " + rows("-2x &> 6", "2x &> -6"),
        "Answer both questions. Solve: " + rows("-2x &> 6", "2x &> -6"),
        r"\textbf{Exercises.} Solve: " + rows("-2x &> 6", "2x &> -6"),
        "\\section*{Exercises}\n\nSolve:" + rows("-3x &> 12", "3x &> -12"),
        "Homework for Monday. Solve:" + rows("2x + 3 &= 7", "2x &= 10", "5x - 1 &= 9"),
        "Warm-up. Solve" + rows("-2x &< 8", "2x &< -8", r"x/2 &\ge 3"),
        "Quiz 3. Solve the inequality:" + rows(r"-4x &\ge 20 \tag{a}", r"4x &\ge -20 \tag{b}"),
        "Solve:" + rows("2x + 3 &= 7", "2x &= 10", "5x - 1 &= 9"),
        "Homework. Solve:" + rows("2x + 3 &= 7", "2x &= 10", "x &= 3x - 8"),
        "Starter. Solve:" + rows("3(x + 2) &= 12", "3x + 2 &= 12", r"\sqrt{x + 6} &= x"),
        "Solve:" + rows("2x + 3 &= 7", "2x &= 10", "5x &= 9") + "Hence find the sum of the roots.",
        "\\section*{Quiz 3}\nSolve:" + rows("-3x &> 12", "3x &> -12"),
        "Try these at home.\n\nSolve:" + rows("-2x &< 8", "2x &< -8"),
        r"\begin{exercise}Solve:" + rows("-2x &< 8", "2x &< -8") + r"\end{exercise}",
        "\\section*{Homework}\nSolve:" + rows("2x + 3 &= 7", "2x &= 10"),
        "Warm-up. Solve:" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\begin{exercise}Solve:" + rows("2x + 3 &= 7", "2x &= 10") + r"\end{exercise}",
        "\\section*{Unit 3 Test}\nSolve:" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\begin{solveit}Solve:" + rows("2x + 3 &= 7", "2x &= 10"),
        r"\begin{example}\begin{tryit}Solve:" + rows("2x + 3 &= 7", "2x &= 10"),
        "Write two equations. Solution." + rows("2x + 3 &= 7", "2x &= 10"),
        "Here is an Incorrect Solution:" + rows("3x + 4 &= 19", "3x &= 23"),
        r"\begin{wrongsolution}" + rows("3x + 4 &= 19", "3x &= 23"),
        r"\begin{exer}Solve:" + rows("2x + 3 &= 7", "2x &= 10") + r"\end{exer}",
        r"\begin{questions}\question Solve:" + rows("2x + 3 &= 7", "2x &= 10") + r"\end{questions}",
        "\\section*{Assignment 2}\nSolve:" + rows("4(x - 1) &= 8", "4x - 1 &= 8"),
        "Solve:" + rows(r"3(x + 2) &= 12 \tag{a}", r"3x + 2 &= 12 \tag{b}"),
        "Solve:" + rows("3(x + 2) &= 12", "3x + 2 &= 12") + "Why do the answers differ?",
        "Find $x$:" + rows("2x + 3 &= 7", "2x &= 10", "5x - 1 &= 9"),
        "Solve for $x$:" + rows("2x + 3 &= 7", "2x &= 10", "5x - 1 &= 9"),
        "\\section*{Exercises}\n" + rows("-2x &> 6", "2x &> -6", "x + 1 &< 4"),
        "In each case solve: " + rows("-2x &> 6", "2x &> -6"),
        rows("2x + 3 &= 7 & 2x - 3 &= 7", "2x &= 4 & 2x &= 10", "x &= 2 & x &= 5"),
        r"$0.03N = 1000 \implies N = 33000$",
        r"Working in thousands, $2x = 10 \implies x = 5000$.",
        r"Case 1: $x - 3 = 4 \implies x = 7$. Case 2: $x - 3 = -4 \implies x = -1$.",
        r"Case 1: $x + 1 = 4 \implies x = 3$; Case 2: $x + 1 = -4 \implies x = -5$.",
        r"At the top, $x + 1 = 4 \implies x = 3$. At the bottom, $x + 1 = -4 \implies x = -5$.",
        r"In the first case $x = 3$. In the second, $x + 1 = -4$.",
        r"First case: $x = 7$. Second case: $x - 3 = -4$.",
        r"$5x = 2 \implies x = 40$p.",
        r"$4x = 3 \implies x = 75$\%.",
        r"$4x = 10 \implies x = 250$ (cm).",
        r"$4x = 10 \implies x = 2500$ Kg.",
        r"$2\theta = \pi \implies \theta = 90$",
        r"$x^2 + 2x = 8 \implies x + 4 = 0 \implies x - 2 = 0$",
        "$|2x - 3| = 7$, so " + rows("2x - 3 &= 7", "2x - 3 &= -7"),
        "One factor is zero, as $ab = 0$, so " + rows("x - 3 &= 0", "x + 3 &= 0"),
        "We have " + rows(r"x - 2 &\ge 0", r"2 - x &\ge 0"),
        rows("2(x + 1) &= 2x + 5", "2x + 2 &= 2x + 5", "2 &= 5") + " No solution.",
        rows("2(x + 1) &< 2x - 5", "2 &< -5") + " Hence the solution set is empty.",
        r"Check $x = -1$: $\sqrt{-1 + 2} = -1$, so reject it.",
    ],
)
def test_what_may_be_right_raises_no_alarm(text):
    found = statuses(text)
    assert found and "refuted" not in found
