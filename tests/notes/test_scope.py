"""What a heading, an equivalence or a stated range does to a claim. The rows are model-labelled."""

import pytest

from symbolic import check


def last(text):
    name = "notes.tex" if "\\section" in text else "notes.md"
    return check(name, text=text.replace("¶", "\n\n"), timeout=20).relations[-1].status


@pytest.mark.parametrize(
    "text",
    [
        r"$y = \ln x$ if and only if $x = e^y$. So $\frac{dy}{dx} = \frac1x$.",
        r"$x = e^y$ exactly when $y = \ln x$. So $\frac{dy}{dx} = \frac1x$.",
        r"$y = \ln x \iff x = e^y$. So $\frac{dy}{dx} = \frac1x$.",
        r"$t^3 \ge 0$ iff $t \ge 0$.¶Always $\sqrt{t^2} = t$.",
        "$X$ and $Y$ are independent if and only if the density factorises. Always $E(XY) = E(X)E(Y)$.",
        "If $X$ and $Y$ are independent then $E(XY) = E(X)E(Y)$."
        " For dependent variables $Var(X+Y) = Var(X) + Var(Y)$.",
        "We have $t^2 = 0$. We expand: $(t+3)^2 = 6t + 9 + 2t^2$.",
        r"$t^2 = 0 \iff t = 0$. Next, $(t+1)^2 = t^2 + 1$.",
    ],
)
def test_a_condition_proves_nothing_later(text):
    assert last(text) != "proved"


@pytest.mark.parametrize(
    ("heading", "claim", "plain"),
    [
        ("Complex numbers", "$|z|^2 = z^2$", "proved"),
        ("Matrices", "$AB = BA$", "proved"),
        ("Vectors", r"$a \times b = b \times a$", "proved"),
        ("Binary arithmetic", "$1 + 1 = 10$", "refuted"),
        ("Modular arithmetic", "$7 + 8 = 3$", "refuted"),
        ("Common algebra errors", "$2^3 = 6$", "refuted"),
        ("Mistakes to avoid", "$2^3 = 6$", "refuted"),
        ("The normal approximation", r"Let $X \sim Bin(100, 0.5)$. $P(X \le 55) \approx 0.841$", "refuted"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("form", ["\\section*{%s}", "## %s", "<h2>%s</h2>", "%s\n=="])
def test_a_heading_is_about_its_section_alone(form, heading, claim, plain):
    assert last(f"{form % heading}¶Read on.¶{claim}") == "skipped"
    assert last(f"{form % heading}¶Read on.¶{form % 'Next'}¶{claim}") == plain


def test_the_words_after_a_heading_are_no_part_of_it():
    assert last("\\section{Powers} This avoids mistakes.¶$2^3 = 6$") == "refuted"
    assert last("# Type I errors¶$2^3 = 6$") == "refuted"


def test_a_list_or_a_column_of_mistakes():
    assert last("**Common errors**¶- $2^3 = 6$") == "skipped"
    assert last("| Right | Wrong |\n|---|---|\n| $2^3 = 8$ | $2^3 = 6$ |") == "skipped"
    assert last("| Right | Wrong |\n|---|---|\n| $2^3 = 8$ | no |¶$2^3 = 6$") == "refuted"


@pytest.mark.parametrize(
    ("claim", "narrow", "wide"),
    [
        (r"$\ln(x^2) = 2\ln x$", "for all $x > 0$", r"for all $x \ne 0$"),
        (r"$\sqrt{a}\sqrt{b} = \sqrt{ab}$", "for $a, b > 0$", "for all real $a$, $b$"),
        (r"$\sum_{n=0}^\infty x^n = \frac{1}{1-x}$", "for $|x| < 1$", r"for $|x| \le 1$"),
        (r"$\sum_{n=0}^\infty x^n = \frac{1}{1-x}$", "for $-1 < x < 1$", "for all $x$"),
    ],
)
def test_a_proof_covers_the_range_of_its_sentence(claim, narrow, wide):
    def status(words):
        return check("notes.tex", text=f"{claim} {words}.", timeout=20).relations[0].status

    assert status(narrow) == "proved"
    assert status(wide) != "proved"


def test_a_heading_excuses_no_slip_in_rounding():
    assert last(r"\section{Linearization}¶$\frac{1}{8} \approx 0.22$") == "refuted"


def test_a_range_in_bars_does_not_prove_itself():
    assert last(r"$\lim_{n \to \infty} r^n = 0$ if $|r| < 1$.") == "skipped"
