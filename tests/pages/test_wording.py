"""Solutions read as a book writes them."""

import pytest

import symbolic

CASES = [
    ("(1/2)^2000", "", "│ (1/2)^2000 ≈ 8.710·10^(−603) │"),
    ("diff(x^2 y^3, x)", "", "= 2xy^3 │"),
    ("P(A)", "P(A) = 0.3", "P(A) = 0.3    given"),
    ("E(A) + E(A^2)", "A ~ Exponential(3)", "the mean of Exponential(a) is 1/a"),
    ("pdf(X^2, y)", "X ~ Uniform(-1, 1)", "P(X^2 ≤ y) = P(−√y ≤ X ≤ √y) the same event"),
    ("P(X^2 > 1 and X <= 3)", "X ~ Uniform(0, 4)", "solved for X, but for single points"),
    ("P(X > 2)", "X ~ Uniform(0, 5)", "= (1/5) (5 − 2) height × width"),
    ("P(X > 3 | X > 1)", "X ~ Exponential(2)", "= e^(−2) integrate"),
    ("P(X Y <= 1/2)", "X, Y ~ Uniform(0, 1)", "the inner integrals"),
    ("E(X^n)", "X ~ Uniform(0, 1); n > 0", "= 1/(n + 1) put in the limits"),
    ("E(min(X, Y))", "X ~ Exponential(a); Y ~ Exponential(b)", "[−e^(−t(a+b))/(a + b)]"),
    ("E(X | X < 1)", "X ~ Exponential(1)", "∫[0..1] x e^(−x) dx = [−x e^(−x)]"),
    ("E(X)", "X ~ Mass(k^2/30, k, 1, 4)", "k^3/30"),
    ("E(B + C | A + B + C = 2)", "A, B, C ~ Bernoulli(1/2)", "= 2/3 + 2/3 cited: symmetry"),
    ("P(X = 1)", "Z ~ Bernoulli(1/4); X ~ Bernoulli((1 + Z)/3)", "(3/4)·(1/3) + (1/4)·(2/3)"),
    ("mgf(X, t)", "X ~ Poisson(a)", "M_X(t) = E[e^(tX)] definition"),
    ("P(X > 16)", "X ~ Geometric(0.2)", "│ P(X > 16) ≈ 0.028147 │"),
    ("P(count(X = ace) = 1)", "X[1..2] ~ Draw(ace: 4, other: 48)", "│ P(N = 1) = 32/221"),
    ("P(distinct(X) < 23)", "X[1..23] ~ Choice(1..365)", "1 − 365·364⋯343/365^23"),
    ("P(T > 2)", "T ~ StudentT(7)", "≈ 0.0428 from tables"),
    ("mle(p)", "X[1..n] ~ Bernoulli(p)", "L(p) = p^S (1 − p)^("),
    ("E(exp(t X))", "X ~ Normal(m, s^2); s > 0", "= e^(mt+s^2 t^2/2) │"),
    ("pdf(X^2, y)", "X ~ Uniform(-1, 1); 0 < y < 1", "│ f_(X^2)(y) = 1/(2√y) │"),
    ("P(X = 7)", "X ~ NegativeBinomial(3, 1/3)", "C(k − 1, 2) (1/3)^3 (2/3)^(k−3)"),
    ("P(K | R)", "P(K) = 18/25; P(R | K) = 1; P(R | not K) = 1/2", "1·(18/25)/(43/50)"),
    ("approx(P(45 <= X <= 55), corrected)", "X ~ Binomial(100, 1/2)", "Φ((55.5 − 50)/5)"),
    ("integral(2/(x - 1), x, 0, 3)", "", "An antiderivative is 2 ln|x − 1|"),
    ("sum(cos(1/n) - cos(1/(n+1)), n, 1, oo)", "", "lim[N→∞] [cos 1 − cos(1/(N + 1))]"),
    (
        "solve(chebyshev(P(abs(X - 7) >= c)) = 1/4, c)",
        "E(X) = 7; SD(X) = 3; c > 0",
        "Find c so that Chebyshev’s bound on P(|X − 7| ≥ c) is 1/4",
    ),
]


@pytest.mark.parametrize(("problem", "given", "expected"), CASES)
def test_the_page_says(problem, given, expected):
    page = str(symbolic.steps(problem, given.split("; ") if given else ()))
    assert " ".join(expected.split()) in " ".join(page.split())
