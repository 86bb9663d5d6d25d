"""The words around a formula can take a verdict away. The rows are model-labelled."""

import pytest

from symbolic import check


def last(text):
    return check("notes.tex", text=text, timeout=20).relations[-1]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Solve $x^2=9$, where $x$ is negative. So $x=3$.", "skipped"),
        ("Solve $x^2=3x$. Dividing by $x$, $x=3$.", "skipped"),
        ("Solve $x^2-5x+6=0$. The larger root is $x=2$.", "skipped"),
        ("Solve $x^3-x=0$. The solutions are $x=0$ and $x=1$.", "skipped"),
        (r"Solve $\sin x = 1/2$ in the second quadrant. So $x=\pi/6$.", "skipped"),
        ("Solve $x^2=9$. So $x=3$ or $x=-3$.", "proved"),
        ("Solve $x^2=9$ for $x>0$. So $x=3$.", "proved"),
        ("Solve $x^2=9$. One solution is $x=3$.", "proved"),
        (r"Solve $\sqrt{x+2}=x$. So $x+2=x^2$. So $x=2$.", "proved"),
        (r"Solve $ax+b=c$. So $x=\frac{c-b}{a}$.", "proved"),
    ],
)
def test_a_root_is_proved_only_with_all_the_others(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("If $n$ is negative then $|n| = n$.", "skipped"),
        (r"Let $n$ be a fraction. Then $\sin(n\pi)=0$.", "skipped"),
        (r"Here $m$ is the gradient. Then $\sin(m\pi)=0$.", "skipped"),
        ("Here $m$ is the gradient. Then $m(m+1)=m^2+m$.", "proved"),
        (r"Let $n$ be the number of turns. Then $\sin(n\pi)=0$.", "proved"),
        (r"With $\log$ to base 10, $\log e = 1$.", "skipped"),
        (r"Logarithms are to base 10. Then $\frac{d}{dx}\log x = \frac1x$.", "skipped"),
        (r"Logarithms are to base 10. Then $\ln e = 1$.", "proved"),
        (r"Angles are in degrees. Then $\frac{d}{dx}\sin x = \cos x$.", "skipped"),
        (r"Angles are in degrees. Then $\sin 30^\circ = \frac12$.", "proved"),
        (r"Let $\pi$ be the chance of success. Then $\pi > 1$.", "skipped"),
        (r"The eccentricity is $e = 0.5$. So $\ln e = 1$.", "skipped"),
        ("Let $e$ be the number of edges. Then $4 - e + 4 = 2$.", "skipped"),
        (r"Let $e$ be the base of natural logarithms. Then $\ln e = 1$.", "proved"),
        (r"Take $\pi$ as 3. The area is $\pi \times 7^2 = 147$.", "skipped"),
        ("In base 8, $7+3=10$.", "skipped"),
        ("It is false that $2+2=4$.", "skipped"),
    ],
)
def test_a_sign_with_a_meaning_of_its_own(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"Let $X\sim \mathrm{Exp}(2)$. Then $E(X)=\frac12$.", "proved"),
        (r"Let $X\sim \mathrm{Exp}(2)$. Then $E(X)=2$.", "skipped"),
        (r"Let $X\sim \mathrm{Geom}(1/4)$. Then $E(X)=5$.", "refuted"),
        (r"Let $X\sim \mathrm{Exp}(2)$, with mean 2. Then $E(X)=\frac12$.", "skipped"),
        (r"Let $X\sim N(0,4)$. Then $\mathrm{Var}(X)=16$.", "skipped"),
        (r"Let $X\sim \mathrm{Geom}(1/4)$ count the failures. Then $E(X)=4$.", "skipped"),
        (r"Let $X\sim U(1,6)$. Then $P(X=3)=\frac16$.", "skipped"),
        (r"Let $X\sim U(1,6)$. Then $P(X=3)=\frac15$.", "refuted"),
    ],
)
def test_only_the_usual_convention_for_a_distribution_proves(text, status):
    assert last(text).status == status


def test_a_proof_names_the_convention():
    assert "the rate" in last(r"Let $X\sim \mathrm{Exp}(2)$. Then $E(X)=\frac12$.").reason


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"Rounding down, $\frac23 = 0.67$.", "skipped"),
        (r"Rounding up, $\frac13 \approx 0.33$.", "skipped"),
        (r"Rounding up, $\frac23 \approx 0.67$.", "proved"),
        (r"The exact value is $\sqrt2 = 1.414$.", "skipped"),
        (r"So $\frac34 \times 100\% = 75$.", "skipped"),
        (r"So $\frac34 \times 100\% = 70$.", "refuted"),
        (r"The percentage is $\frac{15}{60} = 25$.", "skipped"),
        ("We need $50/12 = 5$ buses.", "skipped"),
        ("We need $50/12 = 6$ buses.", "refuted"),
        ("The loss is $30 - 50 = 20$ pounds.", "skipped"),
        ("The profit is $30 - 50 = 20$ pounds.", "refuted"),
        (r"The bearing is $300^\circ + 90^\circ = 30^\circ$.", "skipped"),
        ("It is $9 + 5 = 2$ pm.", "skipped"),
        ("To first order, $(1+x)^2 = 1+2x$.", "skipped"),
        ("Spot the slip: $2^3=6$.", "skipped"),
        (r"Ben calculates $3+4\times2=14$.", "skipped"),
        (r"Here is a sum: $3+4\times2=14$. Is it right?", "skipped"),
        (r"Insert brackets: $3+4\times 2 = 14$.", "skipped"),
        (r"We got $3+4\times2=14$.", "refuted"),
    ],
)
def test_a_result_in_the_sense_of_its_words(text, status):
    assert last(text).status == status
