"""What a verdict rests on, and where it must not reach. The rows are model-labelled; ¶ is a new line."""

import pytest

from symbolic import check


def last(text, name="notes.tex"):
    return check(name, text=text.replace("¶", "\n"), timeout=20).relations[-1]


@pytest.mark.parametrize(
    "text, fact, lines",
    [
        ("Let $x>0$.¶Solve $x^2=9$.¶So $x=3$.", "x > 0", (1,)),
        ("Let $n$ be a positive integer.¶We solve $n^2=9$.¶So $n=3$.", "n > 0", (1,)),
        ("Let $x>0$.¶Solve $2x=6$.¶So $x=3$.", "in line 2", ()),
        ("Let $f(x)=2x+1$.¶We solve $f(x)+1=8$.¶So $2x=6$.", "f(x) = 2x + 1", (1,)),
        ("Let $f(x)=2x+1$.¶We solve $f(x)+1=8$.¶So $2x=10$.", "f(x) = 2x + 1", (1,)),
        ("Let $f(x)=x^2$.¶Let $y=f(3)$.¶Then $y+1=10$.", "f(x) = x^2", (1, 2)),
        ("Let $f(x)=x^2$.¶Let $g(x)=2f(x)$.¶Let $h(x)=g(x)+1$.¶So $h(1)=3$.", "f(x)", (1, 2, 3)),
        (r"Let $y=x^2$.¶Let $z=\frac{dy}{dx}$.¶Then $z+1=2x+1$.", "y = x^2", (1, 2)),
        ("Let $f(x)=x^2$.¶Now let $f(x)=x^3$.¶Then $f(2)=8$.", "f(x) = x^3", (2,)),
        (
            r"Let $A$ and $B$ be independent.¶Let $P(A\cap B)=0.2$ and $P(A)=0.5$.¶So $P(B)=0.4$.",
            "independence",
            (1, 2),
        ),
    ],
)
def test_a_verdict_names_what_it_used_at_one_remove(text, fact, lines):
    found = last(text)
    assert fact in found.reason
    assert found.relies_on == lines


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{frame}Let $A$ and $B$ be independent.\end{frame} $P(A\cap B)=P(A)P(B)$",
        r"\begin{frame}Let $x$ be an integer.\end{frame} $\lceil x\rceil=x$",
        r"(a) Let $x>0$ \\ (b) $\sqrt{x^2}=x$",
        r"(1) Let $x>0$.¶¶(2) We have $\sqrt{x^2}=x$.",
        r"The real number $x$ satisfies $x^2=9$, so $x=3$.",
        r"Differentiating implicitly, $\frac{d}{dx}(xy)=y$.",
        r"$\frac{d}{dt}(\pi r^2)=0$",
        r"Let $X\sim Bin(1000,0.002)$. Using the Poisson, $P(X=0)\approx 0.1353$.",
        r"Let $X\sim Bin(100,0.5)$. By the central limit theorem, $P(X\le 60)\approx 0.9772$.",
        r"Check $x=2$: $2^2+1=6$? No.",
    ],
)
def test_no_verdict_is_given_on_what_may_not_be_meant(text):
    assert last(text).status == "skipped"


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{\partial}{\partial x}(xy)=y$",
        r"$\frac{d}{dx}(c)=0$",
        r"Let $y=x^2$. Then $\frac{d}{dx}(xy)=3x^2$.",
        r"$x^2=9$. Note that $x=3$ satisfies it.",
    ],
)
def test_the_plain_cases_are_still_proved(text):
    assert last(text).status == "proved"


@pytest.mark.parametrize(
    "text, status",
    [
        (r"Positive¶===¶Let $x>0$.¶¶Any number¶===¶We have $\sqrt{x^2}=x$.", "skipped"),
        ("Squares¶---¶Let $f(x)=x^2$.¶¶Cubes¶---¶Here $f(2)=8$.", "skipped"),
        ("---¶title: Notes¶---¶Let $x>0$.¶¶# One¶¶Then $|x|=x$.", "proved"),
        (r"Let $x>0$.¶¶<hr>¶¶We have $\sqrt{x^2}=x$.", "skipped"),
        ("## Common errors¶¶- $1+1=3$", "skipped"),
        ("## True or false¶¶Decide for each.¶¶1. $2^3=6$", "skipped"),
        ("## Common errors¶¶$1+1=3$¶¶## Sums¶¶$1+1=3$", "refuted"),
    ],
)
def test_markdown_headings_and_rules_bound_what_is_said(text, status):
    assert last(text, "notes.md").status == status
