"""Slips of a set's author. Each is made in one good set, and is an error at its own line."""

import re

import pytest

from symbolic import InputError, worksheet

GOOD = r"""# Quiz

## Throws

```symbolic
vary n: 4, 6
vary p: 0.5, 0.25
let q = 1 - p
require n > 3
given X ~ Binomial(n, p)
```

A player takes {@n@} throws,
and misses each with chance ${@q@}$.
Let $X$ be the number made.

1. Find $E[X]$. [2 marks] `find E[X]`
2. How likely is it
   that all are made? [3 marks]
   `find P(X = n)`

## Area

```symbolic
vary a: 2..5
given t > 0
```

A curve is drawn.
$$y = x^2 +
  {@a@}$$
Find $\int_0^t {@a@}x \, dx$. [4 marks] `find integral(a x, x, 0, t)`

## Last

Show that $(x + 1)^2 = x^2 + 2x + 1$. [1 mark] `prove (x + 1)^2 = x^2 + 2x + 1`
"""

# line | what stood there | what was typed | a word of the message. ⏎ is a new line.
SLIPS = r"""
3 | ## Throws | ##Throws | space
3 | Throws | Throws [7 marks] | outside
3 | Throws | Throws `find n` | heading
5 | ```symbolic | ``` | block
5 | ```symbolic | ```symbolc | block
5 | ```symbolic | ``symbolic | three backticks
5 | ```symbolic | '''symbolic | three backticks
6 | vary | very | not one of
6 | 4, 6 | 4-6 | range
6 | 4, 6 | 4 – 6 | range
6 | 4, 6 | 4-6, 8 | range
6 | 4, 6 | 4, 6, ..., 10 | range
6 | 4, 6 | 4:6 | range
6 | 4, 6 | 4..10 step 2 | range
6 | 4, 6 | 6..4 | range
6 | 4, 6 | 4 6 | two numbers
6 | 4, 6 | 4, six | six
6 | 4, 6 | [4, 6] |
6 | 4, 6 | 4, 6.5 | whole
6 | 4, 6 | 4, 6/0 | no value
6 | 4, 6 | 4, 8p | let
6 | n: | n | letter
7 | 0.25 | 0.25, 2.5 | out of range
7 | 0.25 | -0.25, 0.3 | out of range
7 | 0.5, 0.25 | 0.1..0.5 | range
7 | 0.5, 0.25 | 0,5; 0,25 | comma
7 | vary p | vary n | already
8 | 1 - p | 1 - q | before
8 | 1 - p | 1 - r⏎let r = p | before
8 | 1 - p | 1 - |
8 | 1 - p | 1 - {@p@} |
9 | n > 3 | n > 30⏎require p < 1 | no combination
9 | n > 3 | N > 3 | N has no value
10 | Binomial | Binomal | not known
10 | (n, p) | (n) | 2 parameters
10 | (n, p) | (p, n) | whole
10 | (n, p) | (n, p |
10 | (n, p) | (n, 100p) | out of range
10 | (n, p) | (n, r) | no line gives
10 | (n, p) | (n, P) | is it p?
10 | ~ | = | ~
10 | X ~ Binomial(n, p) | X ~ Density(x, x, 0, n) | total
10 | X ~ | n ~ | already
13 | {@n@} | {n@} | {@n@}
13 | {@n@} | {@n} | @}
13 | {@n@} | {@n@ | @}
13 | {@n@} | @n@ | {@n@}
13 | {@n@} | { @n@ } | {@n@}
13 | {@n@} | {n} | {@n@}
13 | {@n@} | {{n}} | {@n@}
13 | {@n@} | {@N@} | N has no value
13 | {@n@} | {@@} | empty
13 | {@n@} | 6 | in place of this 6
13 | {@n@} | 2{@n@} | digit
13 | throws, | throws (4 marks), | outside
13 | A player | <!-- A player | -->
14 | ${@q@}$ | ${@q@}x | $
14 | ${@q@}$ | ${q@}$ | {@n@}
14 | ${@q@}$ | ${@q}$ | {@n@}
14 | ${@q@}$ | $0.{@q@}$ | digits
14 | ${@q@}$ | \frac{1}{2} | between $
14 | ${@q@}$ | \({@q@} | \)
15 | $X$ | $X | $
15 | $X$ | X$ | $
15 | $X$ | $ X $ | $
15 | $X$ be the number made | $X be the number made ($Y$) | runs on
15 | $X$ | \textbf{X} | Markdown
15 | $X$ | $2^10$ | braces
15 | $X$ | $e^-x$ | braces
15 | $X$ | $\sqrt(x)$ | braces
15 | $X$ | $\frac{1}{2$ |
15 | Let | \begin{tikzpicture}⏎\draw (0,0);⏎\end{tikzpicture}⏎Let | pictures
15 | Let | \includegraphics{a.png} Let | pictures
15 | Let | <img src="a.png"> Let | pictures
15 | Let | \begin{itemize} x \end{itemize} Let | environment
15 | Let | ```tikz⏎\node {a};⏎```⏎Let | pictures
17 | `find E[X]` | `find E[X] | not closed
17 | `find E[X]` | find E[X]` | `
17 | `find E[X]` | find E[X] | backticks
17 | `find E[X]` | 'find E[X]' | backticks
17 | `find E[X]` | `fnd E[X]` | find or prove
17 | `find E[X]` | `find E[X` |
17 | [2 marks] | [2 marks | [2 marks]
17 | [2 marks] | 2 marks] | [2 marks]
17 | [2 marks] | 2 marks | [2 marks]
17 | [2 marks] | [2 bodov] | [2 marks]
17 | [2 marks] | (2 Punkte) | [2 marks]
17 | [2 marks] | [2 makrs] | [2 marks]
17 | [2 marks] | [two marks] | [2 marks]
17 | [2 marks] | [1/2 mark] | [2 marks]
17 | [2 marks] | [-2 marks] | [2 marks]
17 | [2 marks] | [2 marks each] | [2 marks]
17 | [2 marks] | [marks: 2] | [2 marks]
17 | [2 marks] | [{@n@} marks] | [2 marks]
17 | [2 marks] | [**2 marks**] | [2 marks]
17 | [2 marks] | {2 marks} | [2 marks]
17 | [2 marks] | [2] | [2 marks]
18 | 2. How | 2.How | space
17 | `find E[X]` | "find E[X]" | backticks
13 | {@n@} | $n = 4$ | one value
6 | 4, 6 | 4, 1O | letter
32 | Find $\int_0^t {@a@}x \, dx$ | Differentiate ${@a@}t^3$ | the paper asks
19 | [3 marks] | [3 marks] [1 mark] | one [marks]
20 | P(X = n) | P(X) |
20 | P(X = n) | n*p*r | no line gives
20 | P(X = n) | P(X = {@n@}) |
20 | P(X = n) | P(x = n) | write X
20 | P(X = n) | P(Y = n) | random
20 | P(X = n) | P(X = N) | is it n?
20 | find | prove | equation
22 | ## Area | ### Area | ##
22 | ## Area | # Area | ##
25 | 2..5 | 2-5 | 2..5
25 | 2..5 | 10%-20% | with commas
25 | 2..5 | 1/2-3/2 | with commas
25 | 2..5 | 0.1-0.5 | with commas
25 | 2..5 | -3 -2 -1 | with commas
25 | 2..5 | -2 +2 | with commas
25 | 2..5 | 2/3/4 | with commas
25 | 2..5 | -3..-1, 1..3 | two whole numbers alone
26 | t > 0 | t > 0, t < 0 | no values
26 | t > 0 | t >> 0 | assumption
26 | t > 0 | a > 9 | false
26 | t > 0 | u(n) = 2u(n - 1) | initial
31 | {@a@} | {@b@} | b has no value
31 | {@a@} | \fraq12 | fraq
32 | {@a@}x | {@a@}x^2 | the paper asks
32 | a x, x, 0, t | a x, a, 0, t | varied
36 | 2x + 1$ | 2x + 2$ | the paper asks
36 | 2x + 1` | x + 1` | fails at x = 1
"""


def with_slip(line, old, new):
    lines = GOOD.split("\n")
    assert old in lines[line - 1]
    lines[line - 1] = lines[line - 1].replace(old, new.replace("⏎", "\n"), 1)
    return "\n".join(lines)


def error_in(text, papers=1):
    with pytest.raises(InputError) as error:
        worksheet(text=text, papers=papers, seed=1)
    line, cause = re.fullmatch(
        r"the problem set, line (\d+): (.*)", str(error.value), re.S
    ).groups()
    return int(line), cause


@pytest.mark.parametrize(
    ("old", "new"), [("`find E[X]`", "`find E[X^2]`"), ("$E[X]$", r"$\operatorname{Var}(X)$")]
)
def test_a_slip_after_a_story_is_a_warning_that_names_its_line(old, new, caplog):
    sheet = worksheet(text=with_slip(17, old, new), seed=1)
    assert "line 17" in caplog.text and "seems to ask about" in caplog.text
    assert "Check line 17" in str(sheet.key)


@pytest.mark.parametrize("slip", SLIPS.strip().splitlines())
def test_a_slip_names_its_own_line(slip):
    line, old, new, word = (slip + " ").split(" | ")
    at, cause = error_in(with_slip(int(line), old, new))
    assert at == int(line), cause
    assert word.strip() in cause


@pytest.mark.parametrize(
    "line, old, new, blamed",
    [
        (11, "```", "", 5),
        (11, "```", "``", 5),
        (27, "```", "", 24),
        (5, "```symbolic", "", 6),
        (31, "$$", "", 30),
        (10, "p)", "p)\ngiven X ~ Poisson(2)", 11),
        (26, "t > 0", "a < 5", 25),
        (26, "given t > 0", "let b = 1/(a - 5)", 25),
        (31, "{@a@}", "{@sqrt(4 - a)@}", 25),
        (32, "a x, x", "x/(a - 2), x", 25),
        (13, "{@n@}", "ten", 6),
        (26, "t > 0", "u(n) = 2u(n - 1)\ngiven u(0) = 1 +", 27),
        (29, "A curve", "Let `a\nb` $x$ be\n{@b@} curve", 31),
        (31, "{@a@}", "+ {@a@}", 30),
        (30, "$$y", "y", 31),
        (36, "Show", "\n    Show", 37),
    ],
)
def test_a_slip_with_two_ends(line, old, new, blamed):
    text = with_slip(line, old, new)
    assert error_in(text)[0] == blamed


@pytest.mark.parametrize(
    "typed, printed",
    [
        ("It costs $5, or $6.50 with tax.", "It costs $5, or $6.50 with tax."),
        ("It costs 7$ a day or ${@n@} each.", "It costs 7$ a day or $4 each."),
        (r"Give it in \$ or in US$.", "Give it in $ or in US$."),
        ("A win (3 points) beats a draw.", "A win (3 points) beats a draw."),
        ("Work with 2*3*4 and *care*.", "Work with 2*3*4 and care."),
        ("Write to a@b.org about {1, 2}.", "Write to a@b.org about {1, 2}."),
        ("Some {@n@}00 people, or 0.0{@n@}.", "Some 400 people, or 0.04."),
        ("Take {@-n@}^2 and x - {@-n@}, at {@-n@}.", "Take (−4)^2 and x - (−4), at −4."),
        ("The marks [5 marks] are a total.", "The marks are a total."),
        ("Use [0, 1] and *{@n/8@}* here.", "Use [0, 1] and 1/2 here."),
    ],
)
def test_what_is_no_slip_is_printed(typed, printed):
    text = with_slip(15, "Let", f"{typed} Let").replace("4, 6", "4")
    assert printed in " ".join(str(worksheet(text=text, seed=1).sheet).split())


def test_a_percent_sign_is_not_doubled():
    text = "## Q\n\n```symbolic\nvary p: 10%\n```\n\nFind {@p@}% of 200. `find 200*p`"
    with pytest.raises(InputError, match="line 7: p already has its percent sign"):
        worksheet(text=text, seed=1)
    assert "10% of 200" in str(worksheet(text=text.replace("{@p@}", "{@100*p@}"), seed=1).sheet)


def test_a_thin_space_among_digits_is_no_product():
    assert "12 000" in str(worksheet(text="## Q\n\nHalve $12\\,000$. `find 12000/2`", seed=1).sheet)


@pytest.mark.parametrize(
    ("block", "part", "error"),
    [
        ("vary p: 15%\nlet q = 1 - p", "Find {@q@}% of 2. `find 2q`", "line 8: q already"),
        ("vary a: 2cm, 3cm", "Double {@a@}. `find 2a`", "line 4: cm would be"),
        ("vary a: 3", "Solve $x + {@a@} = 5$. `find 5 + a`", "line 7: .* no solution"),
    ],
)
def test_a_key_for_another_question(block, part, error):
    with pytest.raises(InputError, match=error):
        worksheet(text=f"## Q\n\n```symbolic\n{block}\n```\n\n{part}", seed=1)


def test_a_root_is_accepted_as_the_key():
    made = worksheet(text="## Q\n\nSolve $x + 3 = 5$. `find 5 - 3`", seed=1)
    assert made.key.data()["papers"][0]["parts"]["1"]["answer"] == "2"
