"""What a page prints, where a right line could be written in a way that no book would."""

import pytest

import symbolic

NORMAL = "X[1..n] ~ Normal(m, s^2); s > 0"
COUNTS = "K ~ PoissonProcess(3.5); x integer; z integer; 0 <= x <= z"
LONG_GIVEN = "P(A) = C(22, 12)/(C(22, 12) + C(22, 11)); P(W | A) = 1; P(W | not A) = 1/2"
CHAIN = "X ~ Chain([[1/2, 1/2], [1/4, 3/4]])"
SUCCESSION = "U ~ Uniform(0, 1); X ~ Binomial(n, U); n integer; k integer; n >= 1; 0 <= k <= n"
MIXTURE = "W ~ Table(p: 1/2, q: 1/2); X ~ Binomial(n, W); n positive integer; 0 < p < 1; 0 < q < 1"
TRIANGLE = "(X, Y) ~ Density(8x*y, 0 < y < x < 1); 0 < x < 1"
ALIKE = "P(A) = P(B); A, B disjoint; P(A) > 0"
TIED = "Corr(X, Y) = r; -1 <= r <= 1; SD(X) > 0; SD(Y) > 0"
KINDS = "(R, B, G) ~ Multinomial(20, 18/38, 18/38, 2/38)"
WAITS = "X[1..n] ~ Exponential(a); a > 0; n positive integer"
RETURN = "E(time(X = 1) | X[0] = 1)"


@pytest.mark.parametrize(
    ("ask", "assume", "printed", "absent"),
    [
        ("median(X)", "X ~ Exponential(2)", "median(X) = (ln 2)/2", "Case"),
        ("median(X)", "X ~ Density(2x, x, 0, 1)", "Only c = √2/2 lies in the range", "Case"),
        ("quantile(X, 0.9)", "X ~ Binomial(10, 0.3)", "q_0.9(X) = 5", "quantile("),
        ("mle(m)", NORMAL, "−n ln(√(2πs^2)) − (1/(2s^2)) ∑[i=1..n] (X_i − m)^2", "sum("),
        ("P(K(2) = x and K(3) = z)", COUNTS, "e^(−10.5)·7^x·3.5^(z−x)/(x! (z − x)!)", "2^(x−z)"),
        ("pdf(arrival(K, 1), t)", "K ~ PoissonProcess(10)", "│ f_(W_1)(t)", "f_arrival"),
        ("P(A | W)", LONG_GIVEN, "1 − 11/23", "1 − C(22, 12)"),
        ("E(X^3)", "X ~ Poisson(a); a > 0", "Take the sums one at a time", "+ 3e^(−a) ∑[j"),
        ("E(exp(t*X))", "X ~ Binomial(n, p)", "(1 − p + p e^t)^n", "e^t p"),
        ("P(A and B) = P(A)*P(B | A)", "P(A) > 0", "P(B | A) = P(A ∩ B)/P(A)", "p_AB"),
        ("test(independent([[154, 132], [180, 126], [104, 131]]))", "", "/151.4728", "/827"),
        ("solve(P(sum(X)^2 >= 1) >= 0.99, n)", "X[1..n] ~ Bernoulli(1/6)", "Solve P(S^2", "ΣX"),
        ("pmf(2X - 3, k)", "X ~ Binomial(3, 0.4)", "1 −1 C(3, 1)·0.4^1·0.6^2 = 0.432", "p_X"),
        ("E(U | X = k)", SUCCESSION, "(k + 1)! (n − k)!/(n + 2)! Euler’s beta", "u(C("),
        ("E(X^4)", "X ~ Normal(m, s^2); s > 0", "4m^3·0 + 6m^2 s^2 + 4m·0 + 3s^4", "√π"),
        ("P(T > 2)", "T ~ StudentT(7)", "│ P(T > 2) ≈ 0.042810", "T_7"),
        ("E((T - t)^2) = Var(T) + (E(T) - t)^2", "T random", "This proves the claim.", "μ"),
        ("Var(a*X + b) = a^2*Var(X)", "X random", "= a^2 Var(X) cited", "a^2 (a^2"),
        ("E(exp(t*X))", "X ~ Gamma(a, b); a > 0; b > 0; t < b", "Γ(a)/(b − t)^a", "cited"),
        ("Var(X)", MIXTURE, "│ Var(X) = n[p(1 − p) + q(1 − q)]/2 + n^2 (p − q)^2/4", "p − p^2"),
        ("Cov(X[1], mean(X))", "X[1..5] iid; Var(X) = 2", "Cov(X_1, X̅) = Var(X)/5", "M"),
        ("pdf(order(U, 2), x)", "U[1..5] ~ Uniform(0, 1)", "U_(2) ∼ Beta(2, 4)", "R"),
        ("stationary(X, 2)", CHAIN, "│ π_X(2) = 2/3", "stationary("),
        ("E(1/(X + 1))", "X ~ Poisson(a); a > 0", "a^k/(k + 1)!", "Not solved"),
        ("pdf(Y | X = x, y)", TRIANGLE, "∫[0..1] ∫[0..x] 8xy dy dx", "8zu"),
        ("P(A | A or B)", ALIKE, "P(B)/(P(B) + P(B))", "solve the given"),
        ("E((T - t)^2) = Var(T) + (E(T) - t)^2", "T random", "moments used exist", "E[T]t"),
        ("SD(SD(Y)*X/SD(X))/SD(Y)", TIED, "= SD(Y)/SD(Y)", "v_Y"),
        ("solve(E(c*min(X)) = 1/a, c)", WAITS, "Solve E[cL] = 1/a", "min(X)"),
        ("P(R > 0 and B > 0 and G > 0)", KINDS, "1 − P(R = 0) − P(B = 0)", "Not solved"),
        ("factor(x^4 + 4)", "", "(x^2 + 2)^2 − (2x)^2", "confirms"),
        ("factor(x^4 - 3x^2 + 1)", "", "(x^2 − 1)^2 − x^2", "confirms"),
        ("P(max(X) > SD(X))", "X[1..2] ~ Exponential(1)", "SD(X) is that of the law", "Not solved"),
        ("median(X)", "X ~ Table(1: 0.5, 3: 0.5)", "P(X < 1) = 0 is below", "0.0000"),
        ("P(X[1] = a)", "X[1..1] ~ Draw(a: 1)", "from 1 item (a)", "1 items"),
        ("markov(P(X >= 5))", "E(X) = 10; X >= 0", "says nothing new", "exist"),
        ("markov(P(X >= 40))", "E(X) = 10; X >= 0", "≤ 1/4", "says nothing new"),
        ("mle(a)", "X[1..n] ~ Geometric(a)", "n ln a + (S − n) ln(1 − a)", "Σ(X − 1)"),
        ("mle(a)", "X[1..n] ~ Geometric(a)", "(n − Sa)/(a(1 − a))", "(a − 1)"),
        ("P(X >= 1)", "X ~ Poisson(2)", "1 − P(X = 0)", "X < 1"),
        ("SD(X + 3)", "SD(X) = 2", "√Var(X + 3)", "factor"),
        ("100/3", "", "already as simple", "100/3 = 100/3"),
    ],
)
def test_form(ask, assume, printed, absent):
    page = " ".join(str(symbolic.steps(ask, assume=assume or [])).split())
    assert printed in page
    assert absent not in page


def test_a_time_is_defined_once_on_a_page_and_in_a_key(tmp_path):
    assert str(symbolic.steps(RETURN, assume=CHAIN)).count("the first time") == 1
    text = f"# Set\n\n## Return\n\n```symbolic\ngiven {CHAIN}\n```\n\nHow long? `find {RETURN}`\n"
    symbolic.worksheet(text=text, seed=1).save(tmp_path / "paper.md", tmp_path / "key.md")
    assert (tmp_path / "key.md").read_text().count("Let $T$ be the first time") == 1


def test_tiny_terms_are_not_said_to_have_four_places():
    assert "decimal places" not in str(symbolic.steps("P(X >= 8)", ["X ~ Binomial(12, 0.05)"]))


def test_terms_that_have_been_added_up_have_no_brace():
    d = symbolic.steps("P(X > 0 and X != 1)", ["X ~ Poisson(1)"])
    assert "underbrace" not in d.latex()


def test_the_powers_of_a_constant_are_joined():
    assert "bb^2" not in str(symbolic.steps("E(max(X))", ["X[1..3] ~ Uniform(0, b)"]))
