"""Lines that a book would print in one way only."""

import pytest

from symbolic import steps


def printed(problem, assume=()):
    return " ".join(str(steps(problem, list(assume), timeout=60)).split())


@pytest.mark.parametrize(
    "problem, assume, part",
    [
        ("2/3*3/4", [], "(2/3)·(3/4) = 1/2"),
        ("1/2*3/4*5/6", [], "(1/2)·(3/4)·(5/6) = 5/16"),
        ("(2/3*3/4)^2", [], "((2/3)·(3/4))^2 = 1/4"),
        ("integral(1/(5 - 4*sin(x)), x)", [], "= 2 arctan([5 tan(x/2) − 4]/3)/3 + C"),
        ("integral(1/(sqrt(x) + root(x, 3)), x)", [], "2√x − 3 ∛x"),
        ("Var(X)", ["X ~ Exponential(a)", "a > 0"], "= [−x e^(−ax) − e^(−ax)/a]_0^∞"),
        (
            "Var(X)",
            ["X ~ NegativeBinomial(r, p)", "r integer", "r >= 1", "0 < p < 1"],
            "r(r + 1) ∑[k=r..∞] C(k + 1, r + 1)",
        ),
        (
            "Var(X)",
            ["U ~ Uniform(0, 1)", "X ~ Uniform(0, U)"],
            "Given U, X has the mean U/2 and the variance U^2/12.",
        ),
    ],
)
def test_a_line_has_the_form_of_a_book(problem, assume, part):
    assert part in printed(problem, assume)


@pytest.mark.parametrize(
    "problem",
    ["1/0", "0/0", "x/(x - x)", "log(0)", "sqrt(-4)", "tan(pi/2)", "asin(2)", "expand(1/(2 - 2))"],
)
def test_a_formula_with_no_value_is_called_undefined(problem):
    d = steps(problem)
    assert "is undefined" in str(d) and "simple" not in str(d)
    assert d.working.outcome == "no value" and "value" not in d.results


@pytest.mark.parametrize("problem", ["1/x", "sqrt(-x)", "root(-8, 3)", "limit(1/x^2, x, 0)"])
def test_a_formula_with_a_value_somewhere_is_not(problem):
    assert "undefined" not in printed(problem)
