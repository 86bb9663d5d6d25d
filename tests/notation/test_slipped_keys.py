"""A lost brace, a stray capital or a shop's percentage gets no verdict."""

import pytest

from symbolic import InputError, evaluate, mark, read, steps


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\frac 10 2", "first digit"),
        (r"\frac{1}20", "first digit"),
        (r"\binom 10 2", "first digit"),
        (r"\sqrt[3]27", "first digit"),
        ("50 + 10%", "amount before"),
        ("2*40 + 10%", "amount before"),
        ("(30 + 20) - 10%", "amount before"),
        ("160/2 + 10%", "amount before"),
        (r"\log{2}{8}", "the base"),
        ("log(2)8", "the base"),
        (r"\sqrt{3}{8} = 2", "index of the root"),
        ("√4/9 = 2/3", "whole fraction"),
        ("sqrt 2x = x*sqrt(2)", "only the number"),
        ("sqrt3pi = pi*sqrt(3)", "only the number"),
        ("1½² = 2.25", "mixed number"),
        (r"2\frac{1}{2}^2 = 6.25", "mixed number"),
        (r"2{1 \over 2}^2 = 6.25", "mixed number"),
        (r"\sin x / 2", "where does the argument"),
        (r"\sin x / \ln 2", "where does the argument"),
        ("sin(30)°", "degree sign"),
        (r"\cos 60^0", "degree sign"),
        (r"2\,^5C_2", "first index"),
        (r"{}^5C_2\,^4C_1", "first index"),
        (r"\cos^2(90 - x)^\circ", "degree sign"),
        ("3/4 / 1/2 = 3/2", "whole fraction"),
        ("x + 10% = 1.1x", "amount before"),
        ("(x+1)^2 = X^2 + 2X + 1", "capital"),
        ("x²+2×+1 = (x+1)^2", "letter x"),
        ("3×-2 = 3x-2", "letter x"),
        ("2×(x+1) = 2x^2 + 2x", "letter x"),
        ("diff(3×-2, x)", "letter x"),
        ("2.3^2 = 18", "for times"),
        (r"3.2^{n} + 2^n = 2^{n+2}", "for times"),
        ("5.4/2 = 10", "for times"),
        ("diff(x^2, X)", "the variable"),
        (r"\sum_{K=1}^{5} k", "the variable"),
    ],
)
def test_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"\frac 12 2^n", "(1/2)*2^n"),
        (r"\binom52", "C(5, 2)"),
        ("1/2 + 25%", "1/2 + 25/100"),
        ("2*80% + 5%", "2*(80/100) + 5/100"),
        (r"\tan x = \sin x / \cos x", "tan(x) = sin(x)/cos(x)"),
        (r"\ln 8/\ln 2", "ln(8)/ln(2)"),
        ("√3/2", "sqrt(3)/2"),
        ("-3 × +2", "-3*2"),
        ("3×-2x = -6x", "3*-2x = -6x"),
        ("2.5^2 = 6.25", "(2.5)^2 = 6.25"),
        ("1 - 25%", "1 - 25/100"),
        (r"\sum_{n=1}^N N", "sum(N, n, 1, N)"),
    ],
)
def test_read(text, plain):
    assert read(text) == read(plain)


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("sec2x", "sec(x)^2", "unclear"),
        ("cos2x", "cos(2x)", "right"),
        ("sin(30)°", "1/2", "unclear"),
        ("(x+1)2", "(x+1)^2", "unclear"),
        ("1-(5/6)4", "1 - (5/6)^4", "unclear"),
        ("(x+1)3", "(x+1)^2", "wrong"),
        ("log2x", "log(x, 2)", "unclear"),
        ("√3/2", "sqrt(3)/2", "right"),
        ("√3/3", "sqrt(3)/2", "wrong"),
        ("3^√8", "2", "unclear"),
        ("3^√8", "5", "wrong"),
        ("2×+1", "2x + 1", "unclear"),
        ("(2×+1)(3×-2)", "(2x + 1)(3x - 2)", "unclear"),
        ("2×cos(x²)", "2x cos(x^2)", "unclear"),
        ("2×+c", "2x + C", "unclear"),
        ("2χ+1", "2x + 1", "unclear"),
        ("3×-2", "-6", "right"),
        ("2×x", "2x", "right"),
        ("3.2^n", "3*2^n", "unclear"),
        ("4.5!", "480", "unclear"),
        ("5.4/2", "10", "unclear"),
        ("2.5", "10", "wrong"),
        ("1.1/2", "3/2", "unclear"),
        ("2,1/2", "5/2", "unclear"),
        ("2 halfs", "2", "unclear"),
        ("3 forths", "3", "unclear"),
    ],
)
def test_marked(answer, key, status):
    assert mark(answer, key).status == status


@pytest.mark.parametrize("text", ["EX^2", "E X", "E|X|", "VX", "E2X", "E a X", r"E\frac{X}{3}"])
def test_a_mean_without_brackets(text):
    with pytest.raises(InputError, match="needs brackets"):
        steps(text, assume=["X ~ Poisson(2)"])


@pytest.mark.parametrize(
    ("answer", "key", "status"),
    [
        ("sqrt3x+1", "sqrt(3)*x + 1", "unclear"),
        ("Sqrt 2pi", "sqrt(2)*pi", "unclear"),
        ("sqrt2x", "sqrt(2*x)", "right"),
        ("sqrt2x", "x", "wrong"),
        (r"1\frac{1}{2}^2", "9/4", "unclear"),
        (r"10\frac12^5", "5/16", "right"),
        (r"1\frac12^2", "3", "wrong"),
    ],
)
def test_a_root_or_a_power_with_two_reaches(answer: str, key: str, status: str) -> None:
    assert mark(answer, key).status == status


@pytest.mark.parametrize("typed", ["2².5", "x².3x", "(x + 1).5", r"\sqrt{2}.5"])
def test_a_point_after_a_factor_is_not_taken_for_a_decimal(typed):
    with pytest.raises(InputError, match="is this point a product"):
        read(typed)


@pytest.mark.parametrize("typed", ["0·5 + 1", "3·05 + 1", "2·5 × 4"])
def test_a_raised_dot_that_looks_like_a_decimal_point_is_asked_about(typed):
    with pytest.raises(InputError, match="raised dot is a decimal point"):
        evaluate(typed)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2^3·3^2 × 5", 360),
        ("0·1/4 + 1·1/2 + 2·1/4", 1),
        ("1·2^2 + 0·2^1 + 1", 5),
        ("3·100 + 0·10 + 7", 307),
    ],
)
def test_a_raised_dot_in_a_weighted_sum_is_a_product(typed, value):
    assert float(evaluate(typed)) == value


def test_a_point_between_two_powers_is_asked_about(caplog):
    evaluate("2^3.3^2")
    assert "is this point a product" in caplog.text


def test_inf_in_latex_is_not_three_letters():
    assert read(r"\lim_{x->inf} 1/x") == read(r"\lim_{x\to\infty} 1/x")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("0·5·10^3", "raised dot"),
        ("0·6^2·0·4", "raised dot"),
        ("2^0·5", "raised dot"),
        ("2½^2", "mixed number"),
        (r"\int_0^inf e^{-x}\,dx", "is inf infinity"),
        (r"\sum_{n=1}^inf 1/2^n", "is inf infinity"),
    ],
)
def test_a_value_that_was_hardly_meant_is_asked_about(typed, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(typed)


def test_inf_may_have_capitals():
    assert read(r"\int_0^{Inf} x\,dx") == read(r"\int_0^\infty x\,dx")
