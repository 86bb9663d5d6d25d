"""What a page prints, where a right line could be written in a way that no book would."""

import pytest

import symbolic

NORMAL = "X[1..n] ~ Normal(m, s^2); s > 0"
COUNTS = "K ~ PoissonProcess(3.5); x integer; z integer; 0 <= x <= z"
LONG_GIVEN = "P(A) = C(22, 12)/(C(22, 12) + C(22, 11)); P(W | A) = 1; P(W | not A) = 1/2"
CHAIN = "X ~ Chain([[1/2, 1/2], [1/4, 3/4]])"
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
        ("P(A and B) = P(A)*P(B | A)", "P(A) > 0", "p_AB = P(A ∩ B)", "x_1"),
        ("test(independent([[154, 132], [180, 126], [104, 131]]))", "", "/151.4728", "/827"),
        ("solve(P(sum(X)^2 >= 1) >= 0.99, n)", "X[1..n] ~ Bernoulli(1/6)", "(ΣX)^2", "sum("),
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
