"""Where a paper may differ from its key, it is still made, with a warning at the line."""

import pytest

from symbolic import worksheet

CALLS = "given X ~ Poisson(3)"
# the block ¦ the text ¦ the line ¦ words of the warning
WARNED = r"""
CALLS ¦ Find P(X=2) and E[X]. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find $P(X=2)$, $E[X]$ and $Var(X)$. `find P(X=2)` ¦ 7 ¦ 3 things
CALLS ¦ Find (i) $E[X]$, (ii) $P(X=2)$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ What are $P(X \le 2)$ and $P(X \ge 2)$? `find P(X <= 2)` ¦ 7 ¦ 2 things
CALLS ¦ Berechne $E[X]$ und $P(X=2)$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find the mean and variance of $X$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find $E[X]$ and the variance of $X$. `find E[X]` ¦ 7 ¦ 2 things
CALLS ¦ Find the chance of no call. Also find the mean. `find E[X]` ¦ 7 ¦ 2 things
vary a: 3 ¦ Show that $x^2 \ge 0$ and $x^2 + {@a@} < 0$. `prove x^2 >= 0` ¦ 7 ¦ 2 things
vary a: 3 ¦ Solve $x + y = {@a@}$ and $x - y = 1$. `find solve([x + y = a, x - y = 2], [x, y])` ¦ 7 ¦ does not meet
vary a: 3 ¦ Solve $x + y = {@a@}$ and $x - y = 1$. `find 2` ¦ 7 ¦ several unknowns
vary a: 30 ¦ A ladder of 5 m makes {@a@}° with the ground. How high is it? `find 5 sin(a)` ¦ 7 ¦ radians
vary a: 3 ¦ A ramp rises {@a@} m in 4 m. Find its angle in degrees. `find atan(a/4)` ¦ 7 ¦ radians
vary a: 100 ¦ Find $\lg {@a@}$. `find lg(a)` ¦ 7 ¦ base 10
vary a: 10 ¦ Find {@a@}% of 50. `find 50a` ¦ 7 ¦ seems to ask about
vary a: 3 ¦ How many halves are in {@a@}? `find a ÷ 1/2` ¦ 7 ¦ whole fraction
vary a: 5, 25 ¦ It is 1.{@a@} m. Give it in cm. `find 100 + a` ¦ 7 ¦ leading zero
vary a: 5 ¦ It leaves at 9:{@a@}. How long is it to 10:00? `find 60 - a` ¦ 7 ¦ leading zero
vary a: 05 ¦ It is 1.{@a + 1@} m. Give it in cm. `find 101 + a` ¦ 7 ¦ leading zero
vary a: 3;vary b: 0.5 ¦ It is {@a@}.{@b@} m. Double it. `find 2a + b/5` ¦ 8 ¦ among the digits
vary a: 3 ¦ It is $1{@a@}$ m. Double it. `find 2(10 + a)` ¦ 7 ¦ one number
vary a: 3 ¦ It is ${@a@}\frac{1}{2}$ m. Double it. `find 2a + 1` ¦ 7 ¦ mixed number
vary a: 2 ¦ Differentiate $1/{@a@}x$. `find diff(1/(a x), x)` ¦ 7 ¦ divisor
vary a: 2.345 ¦ It is {@a to 1 places@} m. Double it. `find 2a` ¦ 7 ¦ is rounded
vary a: 1.500, 2.500 ¦ It costs {@a@} €. Add 500. `find a + 500` ¦ 4 ¦ thousands
"""
# the block ¦ the text ¦ what is printed
QUIET = r"""
vary a: 05 ¦ It costs £1.{@a@}. What do 100 cost? `find 100 + a` ¦ £1.05.
vary a: 05 ¦ Work out $1.{@a@}\times100$. `find 100 + a` ¦ 1.05 × 100
vary a: 07..07 ¦ It leaves at 9:{@a@}, which is {@a@} past. Halve that. `find a/2` ¦ 9:07, which is 7 past
vary a: 050;vary b: 2 ¦ Halve {@b@},{@a@}. `find 500b + a/2` ¦ 2,050
vary a: 3 ¦ Write $0.{@a@}$ as a fraction. `find a/10` ¦ 0.3
vary a: x + 1 ¦ Simplify 2 – {@a@}. `find 2 - a` ¦ 2 – (x + 1)
vary a: x + 1 ¦ Simplify $6 : {@a@}$. `find 6/a` ¦ 6 : (x + 1)
vary a: x + 1 ¦ Differentiate sin {@a@}. `find diff(sin(a), x)` ¦ sin (x + 1)
vary a: x + 1 ¦ Simplify {@a@} (x - 1). `find a(x - 1)` ¦ (x + 1) (x - 1)
vary a: 1 ¦ It lasts ${@a@}yr$. Double it. `find 2a` ¦ 1yr
vary a: 3 ¦ Find $x$ and $y$ if $x + y = {@a@}$ and $x - y = 1$. `find solve([x + y = a, x - y = 1], [x, y])` ¦ x and y
vary a: 3 ¦ Find the sum of $x$ and ${@a@}x$. `find x + a x` ¦ x and 3x
vary a: 3 ¦ Find the gap between the mean and the median of 1, 2, {@a@}. `find 0a` ¦ 1, 2, 3
CALLS ¦ $X$ counts calls. Find $P(X = 1)$, using $P(X = 0)$. `find P(X = 1)` ¦ using
vary a: 30 ¦ A ladder of 5 m makes {@a@}° with the ground. How high is it? `find 5 sin(a°)` ¦ 30°
vary a: 100 ¦ Find $\log_2 {@a@}$. `find log(a, 2)` ¦ 100
"""


def made(block, text):
    block = block.replace("CALLS", CALLS).replace(";", "\n")
    return worksheet(text=f"## Q\n\n```symbolic\n{block}\n```\n\n{text}\n", seed=1)


@pytest.mark.parametrize("row", WARNED.strip().splitlines())
def test_a_doubt_is_a_warning_at_its_line(row, caplog):
    block, text, line, words = row.split(" ¦ ")
    key = made(block, text).key
    assert words in caplog.text and f"Check line {line}" in " ".join(str(key).split())


@pytest.mark.parametrize("row", QUIET.strip().splitlines())
def test_a_paper_that_agrees_has_no_warning(row, caplog):
    block, text, printed = row.split(" ¦ ")
    assert printed in " ".join(str(made(block, text).sheet).split())
    assert not caplog.text
