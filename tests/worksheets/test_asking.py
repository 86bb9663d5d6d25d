"""A paper asks the question that its key answers."""

import itertools
import re

import pytest
from flint import fmpq

from symbolic import worksheet
from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.notation.printing.latex import latex
from symbolic.notation.reading.reader import read
from symbolic.search.tactics import approximately
from symbolic.worksheets.filling import formula

# A and B stand for {@a@} and {@b@}.
PLACES = r"""
A  ¦  A^2  ¦  {A}^2  ¦  {{A}}^{3}  ¦  A\,e^x  ¦  Ae^x  ¦  Ax  ¦  xA  ¦  2A  ¦  A2
A\frac{1}{2}  ¦  A\frac12  ¦  A \frac{x}{2}  ¦  \frac{1}{2}A  ¦  \frac{A}{B}  ¦  \frac AB
x-A  ¦  x+A  ¦  x+Ay  ¦  x + A^2  ¦  x - Ay  ¦  -A  ¦  -A^2  ¦  -Ax  ¦  x^A  ¦  2^{A}
2^{-A}  ¦  2^{Ax}  ¦  2^{x-A}  ¦  x^2A  ¦  x^A y  ¦  A!  ¦  2A!  ¦  (A)!  ¦  x/A  ¦  A/x
A/B  ¦  x \div A  ¦  A\cdot x  ¦  x\times A  ¦  AB  ¦  A\,B  ¦  A B^2  ¦  A(x+1)  ¦  (x+1)A
A\left(x+1\right)  ¦  \left(x+1\right)A  ¦  \sqrt{A}  ¦  \sqrt A  ¦  \sqrt{x-A}  ¦  A\sqrt{x}
A\sqrt[3]{x}  ¦  \sqrt{x}A  ¦  \sin A  ¦  \sin Ax  ¦  \sin 2A  ¦  \sin^2 Ax  ¦  \sin A^2
\sin Ax \cos Bx  ¦  A\sin x  ¦  A\ln x  ¦  \ln A  ¦  A\pi  ¦  A\theta  ¦  \pi A  ¦  |A|
|x|A  ¦  A|x|  ¦  |x-A|  ¦  A\%  ¦  A\binom{4}{2}  ¦  \binom{A}{2}  ¦  \int_0^1 A\,dx
\int_0^1 (x + A) dx  ¦  \int_0^1 A dx  ¦  \sum_{k=1}^3 A k  ¦  \sum_{k=1}^3 A
\frac{d}{dx} A  ¦  \frac{d}{dx} Ax  ¦  \frac{d}{dx} A\sin x  ¦  {A \over x}  ¦  2{A}  ¦  {A}{B}
A\mathrm{e}^x  ¦  A\displaystyle\frac12  ¦  \lfloor A \rfloor  ¦  0.5A  ¦  A^{B}  ¦  A\;x
A~x  ¦  x\,A
"""
VALUES = [
    "2",
    "1",
    "0",
    "-3",
    "-1",
    "1/2",
    "-2/3",
    "0.5",
    "2x+1",
    "-x+4",
    "3x",
    "-3x",
    "x^2",
    "x/2",
    "sqrt(2)",
    "ln(2)",
    "2ln(3)",
    "e^2",
    "3!",
    "-(x+1)",
    "pi",
    "m",
    "(x+1)/3",
]
POINT = {"x": fmpq(7, 5), "y": fmpq(3, 7), "m": fmpq(5, 11), "theta": fmpq(2, 9)}


def at_a_point(e):
    def plain(e):
        e = e.map(plain)
        if isinstance(e, tree.Derivative):
            return differentiate(e.body, e.var)
        return e.at(tree.ONE / 3) if isinstance(e, tree.Integral) else e

    return approximately(plain(e), POINT)


@pytest.mark.parametrize("place", re.split(r"\s*[¦\n]\s*", PLACES.strip()))
def test_what_is_printed_reads_back_as_the_formula_with_its_values(place):
    with_letters = re.sub(r"A(?=\(|\\left|2)", r"A\\cdot ", place)
    meant = read(with_letters.replace("A", " a ").replace("B", " b "), "latex")
    typed = place.replace("A", "{@a@}").replace("B", "{@b@}")
    for a, b in itertools.product(VALUES, VALUES[::3] if "B" in place else ["1"]):
        printed = latex(formula(typed, {"a": read(a), "b": read(b)}.get))
        expected = at_a_point(tree.renamed(meant, {"a": read(a), "b": read(b)}))
        assert at_a_point(read(printed, "latex")) == pytest.approx(expected), (a, b, printed)


@pytest.mark.parametrize(
    "typed, value, printed",
    [
        ("{@a@}x + {@a@}", "1", "x + 1"),
        ("x + {@a@}x - {@a@}", "-3", "x - 3x - (-3)"),
        ("2{@a@} + {@a@}^2", "3", r"2 \cdot 3 + 3^{2}"),
        ("{@a@}^2 = {@a@}x", "1/2", r"(1/2)^{2} = \frac{1}{2}x"),
        ("{@a@}x^{@a@}", "n+1", "(n + 1)x^{n+1}"),
        (r"{@a@}\frac{1}{2}", "2", r"2 \cdot \frac{1}{2}"),
        (r"\sin {@a@}x", "2", r"\sin2x"),
        ("0.{@a@} + {@a@}00", "7", "0.7 + 700"),
        (r"\{1, \dots, {@a@}\} \cup B^c", "6", r"\{1, \ldots, 6\} \cup B^{c}"),
        (r"\bar X \in \mathbb R, 5\%", "0", r"\overline{X} \in \mathbb{R}, 5\%"),
    ],
)
def test_no_more_is_added_than_a_person_would_write(typed, value, printed):
    shown = latex(formula(typed, lambda _: read(value)))
    assert shown.replace(" ", "") == printed.replace(" ", "")


@pytest.mark.parametrize(
    "settings, text, task, added",
    [
        (
            "",
            r"Find $\sum_{k=0}^\infty x^k$.",
            "find sum(x^k, k, 0, oo)",
            "Assume that −1 < x < 1.",
        ),
        ("", "Sum the series for $|x| < 1$.", "find sum(x^k, k, 0, oo)", ""),
        ("", "Sum it for $x < 1$.", "find sum(x^k, k, 0, oo)", "Assume that −1 < x < 1."),
        ("", r"Find $\int x^n dx$.", "find integral(x^n, x)", "Assume that n ≠ −1."),
        ("", "Find the area.", "find integral(exp(-x t), t, 0, oo)", "Assume that x > 0."),
        ("", r"Integrate $\arcsin x$.", "find integral(asin(x), x)", ""),
        ("", r"Find $\sum_{k=1}^n k$.", "find sum(k, k, 1, n)", ""),
        ("given x > 0", r"Simplify $\sqrt{x^2}$.", "find sqrt(x^2)", "Assume that x > 0."),
        ("given x > 1", "Show that $x > 0$.", "prove x > 0", "Assume that x > 1."),
        (
            "given n odd",
            r"Show that $8 \mid n^2 - 1$.",
            "prove 8 | n^2 - 1",
            "Assume that n is odd.",
        ),
        (
            "given t integer",
            r"Find $\sin(\pi t)$.",
            "find sin(pi t)",
            "Assume that t is a whole number.",
        ),
        ("given X ~ Density(k x, x, 0, 2)", "It is $kx$ on $(0, 2)$. Find $k$.", "find k", ""),
        ("given X ~ Table(1: k, 2: 3k)", "Find its mean.", "find E(X)", ""),
        ("vary n: 4, 5", "Square $n$.", "find n^2", "Take n = 4."),
        ("given X ~ Poisson(2)", "Find its masses.", "find P(X = k)", "Answer in terms of k."),
    ],
)
def test_a_paper_states_what_its_key_rests_on(settings, text, task, added):
    made = worksheet(text=f"## Q\n\n```symbolic\n{settings}\n```\n\n{text} `{task}`", seed=1)
    printed = " ".join(str(made.sheet).split())
    assert " ".join(re.findall(r"(?:Assume that|Take|Answer in) .*?\.", printed)) == added


def roundings(text):
    (paper,) = worksheet(text=f"## Q\n\n{text}", seed=1).key.data()["papers"]
    return [part.get("rounding") for part in paper["parts"].values()]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("Give your answers to 1 decimal place.", ["1 place"] * 2),
        ("Show your working, and give answers to 1 decimal place.", ["1 place"] * 2),
        ("Give your answer to part (b) to 1 decimal place.", [None] * 2),
        ("Give answers to 1 decimal place, except in part (b).", [None] * 2),
        (
            "Keep 5 decimal places in your working and give answers to 1 decimal place.",
            [None] * 2,
        ),
        ("Give answers to 3 s.f. Times are measured to 1 decimal place.", ["3 figures"] * 2),
        ("In your working, round to 1 decimal place.", [None] * 2),
        ("Round your z-values to 2 decimal places before using the tables.", [None] * 2),
    ],
)
def test_a_rounding_holds_for_what_it_names(words, wanted):
    assert roundings(f"{words}\n\n1. Divide. `find 2/9`\n2. Divide. `find 4/7`") == wanted


def test_the_rounding_of_a_premise_is_not_the_answers():
    assert roundings("Given that it is 0.7 to 1 decimal place, find this. `find 1/16`") == [None]


def test_scores_and_mark_schemes_stay_in_the_text():
    story = "A team loses (0 points) or wins (3 points)."
    made = worksheet(
        text=f"## Q\n\n{story} Find the mean. `find 3/2`\n\n```solution\nAdd. [1 mark]\n```", seed=1
    )
    assert story in " ".join(str(made.sheet).split())
    assert "Add. [1 mark]" in str(made.key)
    assert made.key.data()["papers"][0]["parts"]["1"]["marks"] == 1
