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
        ("Solve $x+1=3$. Now solve $2x=10$. So $x=2$.", "skipped"),
        (r"Solve $4x=100$. So $x=25\%$.", "skipped"),
        ("Solve $2x=6$ and $x^2=4$. So $x=3$.", "skipped"),
        ("Solve $2n=7$ for whole $n$. So $n=3.5$.", "skipped"),
        (r"Solve $2\theta=60^\circ$, so $\theta=30$.", "skipped"),
        ("Solve $x^2=4$. Then $x-2=0$ or $x+2=0$. So $x=-2$ or $x=2$.", "proved"),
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
        ("The line $y=mx+c$ has $|m|=m$.", "skipped"),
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
        ("It is $9 + 5 = 3$ pm.", "refuted"),
        ("It ends at $9.45 + 0.30 = 10.15$ am.", "skipped"),
        ("It began at $3.00 - 0.20 = 2.40$ p.m.", "skipped"),
        ("The film ends at $19.40 + 1.30 = 21.10$ hours.", "skipped"),
        ("The bus leaves at $1045 + 30 = 1115$ hrs.", "skipped"),
        ("The lap took $1.45 + 0.30 = 2.15$ minutes.", "skipped"),
        ("The film ends at $19.40 + 1.30 = 22.10$ hours.", "refuted"),
        ("The train arrives at $0850 + 25 = 0915$.", "skipped"),
        ("The train arrives at $0850 + 25 = 0925$.", "refuted"),
        ("It lands at $22.30 + 3.00 = 1.30$ hours the next day.", "skipped"),
        ("Der Zug kommt um $9.50 + 0.25 = 10.15$ Uhr an.", "skipped"),
        ("So $50 + 25 = 115$.", "refuted"),
        (r"That is $50000 \times 4 = 2$ lakh.", "skipped"),
        (r"That is $50000 \times 4 = 3$ lakh.", "refuted"),
        ("It takes $2.5 + 1.5 = 5$ hours.", "refuted"),
        ("It weighs $19.40 + 1.30 = 21.10$ kg.", "refuted"),
        ("To first order, $(1+x)^2 = 1+2x$.", "skipped"),
        ("So $3+4 = 7 [2]$.", "skipped"),
        (r"So $7/2 = 3\cdot5$.", "skipped"),
        (r"So $7 \% 3 = 1$.", "skipped"),
        (r"So $\pi(10) = 4$.", "skipped"),
        (r"So $1 + 4 + \cdots + 100 = 385$.", "skipped"),
        ("In code, $n = n + 1$.", "skipped"),
        (r"Since $10\% = 8$, we add.", "skipped"),
        (r"So $25\% = 0.4$.", "refuted"),
        ("Spot the slip: $2^3=6$.", "skipped"),
        (r"Ben calculates $3+4\times2=14$.", "skipped"),
        (r"Here is a sum: $3+4\times2=14$. Is it right?", "skipped"),
        (r"Insert brackets: $3+4\times 2 = 14$.", "skipped"),
        (r"We got $3+4\times2=14$.", "refuted"),
    ],
)
def test_a_result_in_the_sense_of_its_words(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Suppose $x<-1$ or $x>0$. Then $|x|=x$.", "skipped"),
        (r"Let $f(x)=\frac{x^2-1}{x-1}=x+1$. Then $f(1)=2$.", "refuted"),
        ("If $X\\sim B(10,0.5)$ then $E(X)=5$.\n\nFor a die, $E(X)=3.5$.", "skipped"),
        ("Recall $\\ln(a^2)=2\\ln a$, where $a>0$.\n\nAlso $|a|=a$.", "skipped"),
        ("Let $a,b>0$. Then $|a|=a$.", "proved"),
        (r"Let $X\sim N(10,4)$. Given $X>10$, $P(X>10)=1$.", "skipped"),
        ("Unless $x>0$, we have $|x|=x$.", "skipped"),
        ("Let $x>0$. For the other case, $|x|=x$.", "skipped"),
        (r"Approximately, $X\sim N(50,25)$. Then $P(X=50)=0$.", "skipped"),
        ("Let $f(n)=n/2$ for even $n$ and $f(n)=3n+1$ for odd $n$. Then $f(4)=2$.", "skipped"),
        ("Let $f(x)=2x$ on $[0,1]$ and zero elsewhere. Then $f(2)=0$.", "skipped"),
        ("Let $f(x)=2x$ on $[0,1]$. Then $f(1/2)=1$.", "proved"),
        ("Let $f(x)=2x$, $0<x<1$. Then $f(2)=4$.", "skipped"),
        ("Let $f(x)=2x$ for all $x$. Then $f(2)=4$.", "proved"),
        ("Let $x=3$ or $4$. Then $x+1=5$.", "skipped"),
        ("Let $p=5$ percent. Then $1-p=0.95$.", "skipped"),
        (r"Let $\theta=30$ degrees. Then $2\sin\theta=1$.", "skipped"),
        ("Let $x=3$ to the nearest whole number. Then $100x=300$.", "skipped"),
    ],
)
def test_a_fact_is_kept_only_if_the_words_leave_it_whole(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("$X$ and $Y$ are independent.", "proved"),
        ("Take $X$ and $Y$. They are independent.", "proved"),
        ("$X$ and $Z$ are independent.", "skipped"),
        ("$X$ and $Y$ are conditionally independent.", "skipped"),
        ("The trials are independent. Let $X$ count the heads and $Y$ the tails.", "skipped"),
    ],
)
def test_independence_is_of_the_variables_that_are_named(said, status):
    assert last(f"{said} Then $E(XY)=E(X)E(Y)$.").status == status


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\epsilon\sim N(0,1)$. Then $\mathrm{Var}(X+\epsilon)=\mathrm{Var}(X)$.",
        "Let $x$ be a random variable. Then $E(xY)=xE(Y)$.",
        r"Let $y$ be a function of $x$. Then $\frac{d}{dx}(xy)=y$.",
        r"Let $v$ be the speed at time $t$. Then $\int_0^T v\,dt = vT$.",
        "For any function $h$, $h(x+1)=hx+h$.",
        "Let $a$ and $b$ be elements of a group. Then $ab=ba$.",
        r"Let $u$ and $v$ be vectors. Then $|u \cdot v|=|u||v|$.",
        r"In the triangle, $AB \cdot CD = AC \cdot BD$.",
        r"Let $z\in\mathbb{C}$. Then $|z|^2=z^2$.",
        r"For complex $x$, $x^2\ge0$.",
    ],
)
def test_a_letter_that_is_no_real_constant_proves_nothing(text):
    assert last(text).status == "skipped"


def test_a_whole_mean_that_is_wrong_is_a_mistake():
    assert last(r"Let $X\sim B(10,1/2)$. Then $E(X)=4$.").status == "refuted"


def test_a_product_of_numbers_may_face_a_side_in_letters():
    assert last(r"Here $3x^2 = 3\cdot4$.").status == "skipped"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("$-2x>6$. Dividing by $-2$ gives $x>-3$.", "refuted"),
        ("$-2x>6$. Dividing by $-2$ gives $x<-3$.", "proved"),
        ("$-2x>5$. Dividing both sides by $-2$, we obtain $x>-2.5$.", "refuted"),
        ("$-2x>6$. Dividing by $-2$ without reversing the sign gives $x>-3$.", "skipped"),
        ("$2x+3=7$. Subtract $3$ from both sides: $2x=10$.", "refuted"),
        ("$3(x+2)=15$. Expanding gives $3x+2=15$.", "refuted"),
        ("$0.5x+1.5=4$. So $0.5x=5.5$.", "refuted"),
        ("$0.2x-0.3=0.1$. Adding $0.3$ gives $0.2x=-0.2$.", "refuted"),
        ("$x+0.02=2.98$. So $x=3.0$.", "skipped"),
        ("$-2x>6$. Dividing by $-2$ gives $x>-3$? No!", "skipped"),
        ("$2.4x=7$. So $x=2.9$.", "skipped"),
        ("Solve $2x+3=7$. Replacing $3$ by $-3$ gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Changing the 7 to 13 gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. With $13$ in place of $7$ we get $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Adding 6 to the right side only gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Forgetting to change the sign gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Now try $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Now try solving $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Now take $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Then do $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. We next look at $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. This is not the same as $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. This is very different from $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Now swap the plus for a minus to get $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Using $13$ for $7$ gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Adding 3 by accident gives $2x=10$.", "skipped"),
        ("Solve $2x+3=7$. Then $2x=10$.", "refuted"),
        ("Solve $2x+3=7$. We then have $2x=10$.", "refuted"),
        ("Solve $2x+3=7$. This simplifies to $2x=10$.", "refuted"),
        ("Solve $2x+3=7$. Now collect the terms to get $2x=10$.", "refuted"),
        ("Solve $2x+3=7$. Isolating $x$, we get $2x=10$.", "refuted"),
        ("Solve $2x+3=7$. Doing the same for the second equation gives $2x=10$.", "skipped"),
    ],
)
def test_a_slip_is_a_mistake_only_in_a_step_of_solving(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("If $x$ is not positive, then $|x|=-x$.", "skipped"),
        ("In the third quadrant, $|x|+|y|=-x-y$.", "skipped"),
        (r"Here $\sqrt{(x-20000)^2}=x-20000$.", "skipped"),
        (r"Near the origin $|x^2-\frac1{100}|=\frac1{100}-x^2$.", "skipped"),
        (r"We expand: $\sqrt{x^2+9}=x+3$.", "refuted"),
        ("Far enough right, $|x-50|=x-50$.", "skipped"),
        (r"Let $x$ be negative. Then $\sqrt{x^2} = x$.", "refuted"),
    ],
)
def test_what_holds_on_a_half_line_fails_only_outside_a_stated_one(text, status):
    assert last(text).status == status


@pytest.mark.parametrize("text", [r"$P(|X|>1)=0.3$", r"$P(|X-\mu|\ge k\sigma)\le 1/k^2$"])
def test_bars_in_a_chance_are_no_condition(text):
    assert last(text).status == "skipped"


@pytest.mark.parametrize("opening", ["\n\nSolve", " Solve", "\n\nNext,"])
def test_an_old_root_proves_no_step_of_a_new_problem(opening):
    text = f"Solve $2x+3=13$. Then $2x=10$, so $x=5$.{opening} $3x-4=19$. Then $3x=15$."
    assert last(text).status == "refuted"
