"""What a paper prints is compared with what its key solves. A ; starts a new line of the block."""

import json

import pytest

from symbolic import InputError, worksheet

# the block ¦ the text ¦ a word of the message
SLIPS = r"""
vary a: 3 ¦ Calculate $1/30$. Give your answer to 2 decimal places. `find 0.04` ¦ asks about
vary a: 30 ¦ Find $\sin {@a@}$. `find cos(a*pi/180)` ¦ asks about
given X ~ Poisson(3) ¦ Find the value of $P(X > 1)$. `find P(X >= 1)` ¦ asks about
given X ~ Poisson(3) ¦ Find $P(X > 1)$, to 3 decimal places. `find P(X >= 1)` ¦ asks about
given X ~ Poisson(3) ¦ If $X$ has mean 3, find $P(X > 1)$. `find P(X >= 1)` ¦ asks about
vary a: 3 ¦ Evaluate the integral $\int_0^{@a@} x\,dx$. `find integral(x^2, x, 0, a)` ¦ asks about
vary a: 3 ¦ **Find** $\int_0^{@a@} x\,dx$. `find integral(x^2, x, 0, a)` ¦ asks about
vary a: 3 ¦ $\int_0^{@a@} x\,dx$ `find integral(x^2, x, 0, a)` ¦ asks about
vary a: 3 ¦ Differentiate $x^{@a@}$ with respect to $x$. `find diff(x^4, x)` ¦ asks about
vary a: 3 ¦ Find the derivative of $x^{@a@}$. `find diff(x^4, x)` ¦ asks about
vary a: 3 ¦ Find $\int {@a@}t\,dt$. `find integral(a x, x)` ¦ asks about
vary a: 3 ¦ Let $f(x) = {@a@}x^3$. Find $f'(x)$. `find diff(a x^2, x)` ¦ asks about
given f(x) = x^2 ¦ Let $f(x) = x^3$. Find $f(3)$. `find f(3)` ¦ asks about
given X ~ Binomial(5, 1/2) ¦ Let $X \sim B(5, 1/3)$. Find its mean. `find E[X]` ¦ paper says
given X ~ Normal(0, 3) ¦ Let $X \sim N(0, 3^2)$. Find its mean. `find E[X]` ¦ paper says
given x > 0 ¦ For $x < 0$, simplify $\sqrt{x^2}$. `find sqrt(x^2)` ¦ rules out
vary a: 2;given X ~ Poisson(a) ¦ Calls average {@a@}. Find the mean. `find E[X] + x` ¦ x is in
vary a: -1 ¦ Find the slope of $\tan^{@a@} x$. `find diff(tan(x)^a, x)` ¦ inverse
vary a: 3 ¦ Differentiate $x^{@a@}$. `find integral(x^a, x)` ¦ asks about
vary a: 3 ¦ Differentiate $y = x^{@a@} + x$. `find diff(x^a, x)` ¦ asks about
vary a: 3 ¦ Differentiate $f(x) = x^{@a@} + x$ with respect to $x$. `find diff(x^a, x)` ¦ asks about
vary a: 3 ¦ Find $\int {@a@}x\,dx$. `find integral(a x, x, 0, 1)` ¦ asks about
vary a: 3 ¦ Find ${@a@} + 2$. Show your working. `find 2a` ¦ asks about
given X ~ Poisson(3) ¦ Find $P(X = 1)$. `find P(X = 1 | X > 0)` ¦ asks about
vary a: 3 ¦ Berechne $\int_0^1 x^{@a@}\,dx$. `find integral(x^a, x, 0, 2)` ¦ asks about
given X ~ Poisson(3) ¦ Let $X \sim \mathrm{Geometric}(1/3)$. Find its mean. `find E[X]` ¦ paper says
vary a: 0.5 ¦ Take {@a@},000 of them. ¦ digits
vary a: 1,500 ¦ Halve {@a@}. `find a/2` ¦ one number
vary a: 3 ¦ a) Find ${@a@} + 1$. `find a + 1`⏎b) Find ${@a@} + 2$. ¦ listed as
"""
# the block ¦ the text ¦ how the part ends
FINE = r"""
given X ~ Poisson(3) ¦ $X$ counts calls. Find $E(X - 3)^2$. `find E[(X - 3)^2]` ¦ 3)^2.
given X ~ Poisson(3) ¦ $X$ counts calls. Find P(X < 3). `find P(X <= 2)` ¦ P(X < 3).
vary a: 3 ¦ Work out ${@a@} \times 4 =$ `find 4a` ¦ 4 =
vary a: 20 ¦ Find $n$ if $n(n-1) = {@a@}$. `find 5` ¦ = 20.
vary a: 3 ¦ Integrate $2x$ between {@a@} and 1. `find integral(2x, x, 1, a)` ¦ and 1.
vary a: 3 ¦ Work out {@a@}/4 / 1/2. `find a/2` ¦ 1/2.
given X ~ Poisson(2) ¦ Find $E[X]$. `find E[X]` ¦ Find E[X]. Suppose that X ∼ Poisson(2).
given X ~ Density(2x, x, 0, 1) ¦ Find $E[X]$. `find E[X]` ¦ density 2x for x from 0 to 1.
vary a: 3;given u(0) = a, u(n) = a u(n-1) ¦ Find $u(2)$. `find u(2)` ¦ u(0) = 3 and u(n) = 3u(n − 1).
given X ~ Poisson(2) ¦ $X$ counts calls. Find $E[X]$. `find E[X]` ¦ Find E[X].
given u(0) = 1, u(n) = 2u(n-1) ¦ Each doubles the last. Let $u(0) = 1$. Find $u(5)$. `find u(5)` ¦ Find u(5).
given X ~ Normal(0, 9) ¦ Let $X \sim N(0, 3)$. Find its mean. `find E[X]` ¦ its mean.
given X ~ Poisson(2) ¦ If $X$ is positive, find $P(X = 1)$. `find P(X = 1 | X > 0)` ¦ P(X = 1).
given X ~ Normal(50, 25) ¦ Approximating $X$, find $P(X > 55)$. `find P(X > 55.5)` ¦ P(X > 55).
vary a: 1 ¦ With one trapezium, find $\int_0^1 x^2\,dx$. `find 1/2` ¦ dx.
vary a: 2 ¦ Differentiate ${@a@}xy^2$ with respect to $y$. `find diff(a x y^2, y)` ¦ to y.
vary a: 2 ¦ Find $\frac{{@a@}}{7}$. Give it as a percentage. `find 100a/7` ¦ percentage.
given X ~ Poisson(2) ¦ $X$ counts calls, and one has come. Find $P(X = 1)$. `find P(X = 1 | X > 0)` ¦ P(X = 1).
vary a: 2 ¦ Integrate ${@a@}x$. Use the limits 0 and 1. `find integral(a x, x, 0, 1)` ¦ and 1.
vary a: 2 ¦ Differentiate $y = x^{@a@}$ with respect to $x$. `find diff(x^a, x)` ¦ to x.
vary a: 2 ¦ Halve {@a@}. (5 minutes) `find a/2` ¦ (5 minutes)
vary a: 2 ¦ Find the total if Ann scored {@a@} and Bo scored 5 marks. `find a + 5` ¦ 5 marks.
vary a: 3 ¦ Given that $y = x^{@a@}$, find $\frac{dy}{dx}$ at $x = 2$. `find 12` ¦ x = 2.
vary a: 3 ¦ A side is $x$ cm. Solve $x^2 = {@a^2@}$ for $x$. `find a` ¦ for x.
vary a: 3 ¦ Solve $7x = {@a@}$ for $x$. `find 0.43` ¦ for x.
vary a: 3 ¦ Work modulo 5. Work out {@a@} × 4. `find 2` ¦ 3 × 4.
vary a: 60 ¦ Evaluate $\cos x$ when $x = {@a@}$. `find 1/2` ¦ x = 60.
given X ~ Normal(50, 25) ¦ Approximate $X$. Find the probability that $X > 55$. `find P(X > 55.5)` ¦ X > 55.
vary a: 1 ¦ It weighs ${@a@} kg$. ¦ 1kg.
vary a: -3 ¦ Work out {@a@}². `find a^2` ¦ (−3)².
"""
# the block ¦ the text
DOUBTS = r"""
given X ~ Poisson(3) ¦ $X$ counts calls. Find $E(X - 3)^2$. `find E(X - 3)^2`
vary a: 3 ¦ Find $\lim_{x \to 0^-} {@a@}|x|/x$. `find limit(a abs(x)/x, x, 0)`
vary a: 3 ¦ Calculate: $$ {@a@} \times 4 = $$ `find 5a`
vary a: 3 ¦ Work out ${@a@} \times 4 = ?$ `find 5a`
given X ~ Poisson(3) ¦ $X$ counts calls. Find P(X < 3). `find P(X <= 3)`
given X ~ Poisson(3) ¦ $X$ counts calls. Find Var(2X). `find Var(X)`
vary a: 3 ¦ Solve $x^2 + b^2 = c^2$ for $x$. `find c - b`
vary a: 3 ¦ Solve $A = \pi r^2$ for $r$. `find A/pi`
vary a: 12 ¦ Write {@a@} as a product of primes. `find 2*3`
vary a: 3 ¦ Find $\frac{dy}{dx}$ when $y = x^{@a@}$. `find diff(x^4, x)`
vary a: 3 ¦ If $f(x) = x^{@a@}$, find $f(2)$. `find 2a`
vary a: 3 ¦ Find the second derivative of $x^{@a@}$. `find diff(x^a, x)`
vary a: 3 ¦ Factorise fully $x^2 - {@a^2@}$. `find (x - a)^2`
vary a: 3 ¦ Solve the inequality $2x < {@a@}$. `find solve(2x > a, x)`
vary a: 3 ¦ Find $x$ if $2x + {@a@} = 1$. `find (1 + a)/2`
vary a: 20 ¦ Find $n$ if $n(n-1) = {@a@}$. `find 4`
given X ~ Poisson(3) ¦ Find $m$ if $2m = 8$. `find E[X]`
vary a: 3 ¦ Factorise 60. `find 20 + a`
vary a: 3 ¦ Integrate $x^{@a@}$ from 0 to 1. `find integral(x^a, x, 0, 2)`
vary a: 3 ¦ Use the chain rule to differentiate $\sin {@a@}x$. `find diff(cos(a x), x)`
vary a: 3 ¦ Differentiate:⏎⏎1. $x^{@a@}$ `find diff(x^4, x)`
vary a: 3 ¦ Work out {@a@} + 4. `find a + 5`
vary a: 30 ¦ Find $\sin({@a@})$, in degrees. `find sin(a)`
given X ~ Poisson(3) ¦ $X$ counts calls. Find the variance of $X$. `find E[X^2]`
"""


def made(block, text):
    block, text = block.replace(";", "\n"), text.replace("⏎", "\n")
    return worksheet(text=f"## Q\n\n```symbolic\n{block}\n```\n\n{text}\n", seed=1)


@pytest.mark.parametrize("row", SLIPS.strip().splitlines())
def test_a_paper_that_differs_from_its_key_is_an_error(row):
    block, text, word = row.split(" ¦ ")
    with pytest.raises(InputError, match=word):
        made(block, text)


@pytest.mark.parametrize("row", DOUBTS.strip().splitlines())
def test_words_that_seem_to_differ_from_the_key_are_warned_of(row, caplog):
    key = made(*row.split(" ¦ ")).key
    assert "seems to ask about" in caplog.text and "Check line" in str(key)


@pytest.mark.parametrize("row", FINE.strip().splitlines())
def test_a_paper_that_agrees_is_printed(row):
    block, text, ending = row.split(" ¦ ")
    assert "Check line" not in str(made(block, text).key)
    assert f"{ending} [1 mark]" in " ".join(str(made(block, text).sheet).split())


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Factorise $x^2 - 9$. `find (x - a)*(x + a)`", "(x - 3)*(x + 3)"),
        ("Factorise:⏎⏎1. $x^2 - 9$ `find x^2 - a^2`", "(x - 3)*(x + 3)"),
        ("Factorise $x^2 - 3$. `find (x - sqrt(a))(x + sqrt(a))`", "(x - sqrt(3))*(x + sqrt(3))"),
        ("Expand and simplify $(x + 3)^2$. `find (x + a)^2`", "x**2 + 6*x + 9"),
        ("Write 12 as a product of primes. `find 2^2*a`", "2**2*3"),
        ("Factorise $4^x - 9$. `find (2^x - a)(2^x + a)`", "(2**x - 3)*(2**x + 3)"),
        (r"Expand $\ln(x^3 y)$. `find a ln(x) + ln(y)`", "3*log(x) + log(y)"),
        ("Calculate $1/30$. Give your answer to 2 decimal places. `find 0.03`", "3/100"),
        ("Solve $y = x^2$ for $x$. `find sqrt(y)`", "sqrt(y)"),
        ("Work out 12 ÷ 3/4. `find 12/(a/4)`", "16"),
        (r"Find $\sin 30$. `find sin(10a*pi/180)`", "1/2"),
        (r"Find $\sin^{-1}(0.5)$. `find 10a`", "30"),
        (r"Evaluate $\log 1000$. `find a`", "3"),
        ("Evaluate $(-27)^{1/3}$. `find -a`", "-3"),
    ],
)
def test_the_key_has_the_form_and_the_custom_of_the_question(text, answer, tmp_path):
    made("vary a: 3", text).save(tmp_path / "paper.md", tmp_path / "key.json")
    (paper,) = json.loads((tmp_path / "key.json").read_text())["papers"]
    assert [part["answer"] for part in paper["parts"].values()] == [answer]
