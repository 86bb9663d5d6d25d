"""Ordinary typing is read as it was meant, or refused with its cause."""

import pytest

import symbolic
from symbolic import InputError, read, steps, verify
from symbolic.notation.reading.files import as_text

COIN = ["X ~ Binomial(3, 1/2)"]


@pytest.mark.parametrize(
    "typed, meant",
    [
        (r"\int_0^\pi x cos x \,dx", "integral(x*cos(x), x, 0, pi)"),
        (r"\lim_{x \to +0} 1/x", r"\lim_{x \to 0^+} 1/x"),
        ("limit(1/x, x, +0)", r"\lim_{x \to 0^+} 1/x"),
        (r"\lim_{x \to -0} 1/x", r"\lim_{x \to 0^-} 1/x"),
        (r"\lim_{x\to 0-} 1/x", r"\lim_{x \to 0^-} 1/x"),
        (r"\lim_{x\to \frac{\pi}{2}+} \tan x", r"\lim_{x \to \frac{\pi}{2}^+} \tan x"),
        ("limit(1/x, x, -1+)", r"\lim_{x \to -1^+} 1/x"),
        (r"\frac{sqrt(x)}{2}", "sqrt(x)/2"),
        (r"\frac{d(x^2)}{dx}", "diff(x^2, x)"),
        (r"\frac{d^2(x^3)}{dx^2}", "diff(x^3, x, 2)"),
        ("d/dx(x^2)", "diff(x^2, x)"),
        (r"\begin{equation} x + 1 \label{a} \end{equation}", "x + 1"),
        (r"\int_0^1 x \mathrm dx", "integral(x, x, 0, 1)"),
        (r"\int_0^1 x {\rm d}x", "integral(x, x, 0, 1)"),
        (r"\int_0^1 x \dd{x}", "integral(x, x, 0, 1)"),
        ("∫2^x dx", "integral(2^x, x)"),
        (r"\int_0^1\pi(1 - x^2)\,dx", "integral(pi*(1 - x^2), x, 0, 1)"),
        (r"[x^2]_0^1\pi", r"[x^2]_0^1 \cdot \pi"),
        (r"\int_0^\frac12\pi x^2\,dx", "integral(pi*x^2, x, 0, 1/2)"),
        ("e^2(x - 1)", "e^2*(x - 1)"),
        ("3^2π", "3^2*pi"),
        (r"\int_0^2\pi x^2 \,dx", "integral(pi*x^2, x, 0, 2)"),
        (r"\sum_{n=1}^5n \cdot 2^n", "sum(n*2^n, n, 1, 5)"),
        ("∫a^2 x dx", "integral(a^2*x, x)"),
        ("∫(2^3 x) dx", "integral(2^3*x, x)"),
        (r"\int 1 \cdot \ln x \,dx", "integral(1*log(x), x)"),
        (r"\tan^{-1} x", "atan(x)"),
        (r"\sec^{-1} x", "asec(x)"),
        (r"\coth^{-1} x", "acoth(x)"),
        (r"ar\sin x", "a*r*sin(x)"),
        (r"\sin 30^o", "sin(30°)"),
        (r"\lim_{x \to 1-0} x", r"\lim_{x \to 1^-} x"),
        (r"\lim_{x \to a+0} x", r"\lim_{x \to a^+} x"),
        ("3 !| 4", r"3 \nmid 4"),
        ("x~=~3", "x = 3"),
        (r"\max(A,~B)~=~(~C~)", "max(A, B) = (C)"),
        (r"\cos x \frac{1}{x}", "cos(x)*(1/x)"),
        (r"\sin{\left(2 \right)} x", "sin(2)*x"),
    ],
)
def test_a_spelling_is_read_as_meant(typed, meant):
    assert read(typed) == read(meant)


@pytest.mark.parametrize(
    "typed, cause",
    [
        (r"\int_0^2\pi \sin x \,dx", "upper limit"),
        ("∫_0^2π r dθ", "upper limit"),
        (r"\int_0^2\pi x \,dx", "upper limit"),
        (r"\int_0^2a x \,dx", "upper limit"),
        (r"\int_1^2e \frac1x dx", "upper limit"),
        ("∫_0^2√2 x dx", "upper limit"),
        ("∫_0^10π sin x dx", "upper limit"),
        (r"\int_0^2\ln2 \exp(x)\,dx", "upper limit"),
        ("e^πx", "part of the exponent"),
        ("e^π√163", "part of the exponent"),
        ("∫_0^0.5π sin x dx", "upper limit"),
        ("∫_0^½π sin x dx", "upper limit"),
        (r"\int_0^\frac12\pi \sin x\,dx", "upper limit"),
        (r"\int_0^\frac{3}{2}\pi \sin x\,dx", "upper limit"),
        ("e^2π", "part of the exponent"),
        ("∫₀²π sin x dx", "upper limit"),
        ("∫π^2π sin x dx", "limits of the integral"),
        (r"[x^2]_0^2\pi", "part of the limit"),
        (r"[\sin x]_0^\pi/2", "part of the limit"),
        (r"\sum_{k=1}^2n k", "upper limit"),
        (r"\sum_{k=1}^2n(k+1)", "upper limit"),
        (r"\sum_{k=1}^2n{k}", "upper limit"),
        (r"\int_0^ 2\pi \sin x \,dx", "upper limit"),
        (r"\sum_{i=1}^2k i", "upper limit"),
        ("sin2 x + cos2 x", "a power of sin"),
        ("diff(log10 x, x)", "base of the logarithm"),
        (r"\log2 x", "base of the logarithm"),
        ("∫0^1 x dx = 7", "limits"),
        ("∫2^3 x dx", "limits"),
        ("∫a^b x dx", "limits"),
        ("∫-a^a x^2 dx", "limits"),
        ("∫0^x t dt", "limits"),
        ("∫01 x dx", "limits"),
        ("∫0π sin x dx", "limits"),
        ("∫1e ln x dx", "limits"),
        (r"\int 1^e \frac{1}{x} dx", "limits"),
        (r"\int{0}^{1} x dx", "limits"),
        (r"\int{1}{2} x dx", "limits"),
        (r"\Gamma^{-1}(0.9)", "inverse function of Gamma"),
        (r"\ln^{-1} x", "inverse function or a reciprocal"),
        (r"\sqrt{2} sinx", "spell sin"),
        (r"lim_{x \to 0} x", "lost its backslash"),
        (r"arc\sin x", "write arcsin as one word"),
        ("ar sinh x", "write arsinh as one word"),
        ("co sec x", "write cosec as one word"),
        (r"\frac{d}{dx} x^2 \cdot e^x = 2x e^x", "ends at the sign for times"),
        (r"\cos{2}x", "where does the argument of cos end"),
        (r"\sin n\frac{\pi}{2}", "where does the argument of sin end"),
        (r"\sin 2\cdot 30^\circ", "where does the argument of sin end"),
        (r"\ln 2\sqrt{x} = \ln 2 + \frac{\ln x}{2}", "takes in the next factor"),
        ("√x^2", "power under the root"),
        ("0.1(6) = 1/6", "digits in brackets recur"),
        (r"1e3 \cdot 2", "is 1e3 one number"),
        ("max(1,000, 2)", "may mark thousands"),
        ("5 C 2", r"write C\(n, k\)"),
        (r"\{2.5\}", "fractional part"),
        (r"\int_0^1 x dx^2", "a power of dx"),
        (r"\int_1^2 dx/x", "inside the integral"),
        (r"\int_0^1 x\,dx/(1 + x^2)", "inside the integral"),
        ("x2 + x", r"write x\^2"),
        ("3 x 4", "a letter or a cross"),
        ("(x + 1", r"this '\(' is never closed"),
        (r"\frac{1}{2", "this '{' is never closed"),
        ("sin(x))", "closes nothing"),
    ],
)
def test_a_slip_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read(typed)


def test_a_derivative_is_not_a_quotient():
    assert verify(r"\frac{d(x^2)}{dx} = x").status == "refuted"


def test_a_defined_letter_is_no_constant():
    assert verify("diff(y, x) = 2x", assume=["y = x^2"]).status == "proved"
    with pytest.raises(InputError, match="tie y to x"):
        verify("diff(y, x) = 0", assume=["x^2 + y^2 = 1"])


def test_a_named_problem_is_worked_out():
    assert steps(r"I = \int_0^1 x\,dx").data()["results"]["value"]["exact"] == "1/2"


@pytest.mark.parametrize("question, mend", [("Var(x)", "write X"), ("P(Y = 2)", "Y ~")])
def test_a_question_of_chance_needs_a_random_variable(question, mend):
    with pytest.raises(InputError, match=mend):
        steps(question, assume=COIN)


@pytest.mark.parametrize("text", ["−3", "name,1\nAnn,−3\n", "x²", "½", "é", "2 × 3 ≤ π", "£5"])
def test_valid_utf8_is_never_taken_for_a_code_page(text):
    assert as_text(text.encode(), "a.csv") == text


def test_a_western_code_page_is_still_read():
    assert as_text("Zoë – 2 × 3".encode("cp1252"), "a.csv") == "Zoë – 2 × 3"


@pytest.mark.parametrize("work", [symbolic.evaluate, symbolic.steps])
@pytest.mark.parametrize("text", ["6 ÷ 1/2", "3/4 / 1/2"])
def test_a_divisor_that_may_be_a_whole_fraction_needs_brackets(work, text):
    with pytest.raises(symbolic.InputError, match="whole fraction"):
        work(text)
    assert symbolic.evaluate("6/1/2", 2) == "3.0"


@pytest.mark.parametrize("text", ["x = 2\ny = 3", "solve(x + y = 3\nx - y = 1, x)"])
def test_two_lines_are_not_multiplied(text):
    with pytest.raises(symbolic.InputError, match="run together"):
        symbolic.steps(text)


@pytest.mark.parametrize(
    "work, text",
    [
        (symbolic.evaluate, "E(X - 1)^2"),
        (steps, "E[X - 1]^2"),
        (verify, "Var(X) = E(X - E(X))^2"),
    ],
)
def test_a_power_that_may_be_inside_a_mean_needs_brackets(work, text):
    with pytest.raises(InputError, match="inside the mean"):
        work(text, assume=COIN)


@pytest.mark.parametrize(
    "text, value", [("(E[X - 1])^2", "0.25"), ("E((X + 1)^2) - E(X + 1)^2", "0.75")]
)
def test_a_power_that_is_plainly_of_the_mean_is_read(text, value):
    assert symbolic.evaluate(text, 2, assume=COIN) == value


def test_a_base_that_may_come_first_gets_no_verdict():
    with pytest.raises(InputError, match="comes first"):
        verify("log(2, 8) = 3")
    assert symbolic.mark("log(2,8)", "3").status == "unclear"


@pytest.mark.parametrize(
    "text, status",
    [
        (r"\begin{align*} 3 + 4 &= 7 && -3 \end{align*}", "skipped"),
        (r"\[ 2 \cdot 2 = 4 \qquad \div 2 \]", "skipped"),
        (r"\begin{align*} 3 + 4 &= 5 \\ &\quad + 2 \end{align*}", "proved"),
        (r"Let $X \sim B(10, 0.3)$. Then $E[X - 3]^2 = 2.1$.", "proved"),
    ],
)
def test_notes_are_judged_as_they_are_meant(text, status):
    assert symbolic.check("notes.tex", text=text).relations[-1].status == status


@pytest.mark.parametrize(
    "typed, meant",
    [
        (r"0.\dot{1}4285\dot{7}", "142857/999999"),
        (r"0.1\dot6", "15/90"),
        ("0.16\u0307", "15/90"),
        ("0.1\u03052\u0305", "12/99"),
        (r"0{,}\overline{3}", "3/9"),
        ("0.(3)", "3/9"),
        ("2∛27", "2*root(27, 3)"),
        ("∜(16x)", "root(16x, 4)"),
        ("³√27", "root(27, 3)"),
        ("x in ]2,5]", "2 < x <= 5"),
        (r"x \in \left[2;5\right[", "2 <= x < 5"),
        ("x ∈ ]-∞, 5[", "x < 5"),
    ],
)
def test_the_spelling_of_another_country_is_read(typed, meant):
    assert read(typed) == read(meant)


def test_an_open_interval_can_be_assumed():
    assert verify("x*y > 0", assume="x in ]0, 1[, y > 0").status == "proved"
    assert verify("x > 0", assume="x in [0, 1[").status == "refuted"


@pytest.mark.parametrize(
    "text, cause",
    [
        ("A_5^2 = 20", "two indices"),
        ("V_{10}^{3} > 100", "two indices"),
        ("A^2_5 = 20", "varies by country"),
        ("P_5 = 120", "if it is a count"),
        ("5*P_4 = P_5", "if it is a count"),
        ("5c2 = 10", "if it is a count"),
        ("nC2 = n(n-1)/2", "is this a count"),
        ("2nCn = (2n)!/(n!)^2", "part of the top"),
        ("C(2, 5) = 10", "chosen comes first"),
        ("root(3, 8) = 2", "root comes first"),
        ("ch^2 x - sh^2 x = 1", "hyperbolic"),
        ("sin 30o = 1/2", "degree sign"),
        ("7 ÷ 2 = 3 r 1", "remainder"),
        ("0.3r = 1/3", "recur"),
        ("20°C = 68°F", "units"),
        ("e^2ln(x) = x^2", "exponent goes on"),
        ("log 100 < 3", "base 10"),
        ("sin 30 < sin 20", "degrees"),
        ("∛27x = 3x", "under the root"),
        ("x=>3", "write >="),
        ("3 =/= 4", "write !="),
        ("6 : 2 = 3", "write /"),
        ("]2,5]", "needs its letter"),
        ("3 ~= 4", "'about' or 'not'"),
        (r"\pi ~= 3.14", "'about' or 'not'"),
        ("3 =! 4", "write !="),
        ("3 !< 2", "not less"),
        ("3 +- 2 = 5", "the sign ±"),
        ("a2 + b2 = c2", "may be any"),
    ],
)
def test_a_claim_in_doubt_gets_no_verdict(text, cause):
    with pytest.raises(InputError, match=cause):
        verify(text)


@pytest.mark.parametrize(
    "text, assume, status",
    [
        ("A_5^2 = 20", "A_5 real", "refuted"),
        ("V_2^2 - V_1^2 = (V_2 - V_1)(V_2 + V_1)", (), "proved"),
        ("a_1^2 + a_2^2 = (a_1 + a_2)^2", (), "refuted"),
        ("sin(30)^2 + cos(30)^2 = 1", (), "proved"),
        ("log 100 < 2", (), "refuted"),
        ("√2/2 < 0.9", (), "proved"),
        ("x+-3 = x - 3", (), "proved"),
        ("a2*a3 = a3*a2", (), "proved"),
    ],
)
def test_a_claim_in_no_doubt_gets_its_verdict(text, assume, status):
    assert verify(text, assume=assume).status == status


@pytest.mark.parametrize(
    "text, cause",
    [
        ("sin 30", "degrees"),
        ("solve(x÷2/3 = 6, x)", "whole fraction"),
        ("5 sin 36.9", "degrees"),
        (r"\cos(-390)", "degrees"),
        (r"\int_0^{00} e^{-x} dx", "infinity"),
        ("solve(t2 = 4)", "may be any"),
        ("expand((x+1)4)", "is a power"),
        ("lg 100", "base 10"),
        ("√4/9", "whole fraction"),
        ("diff(√2x, x)", "next factor"),
        ("diff(sqrt 2x, x)", "only the number"),
        ("4×10^3 ÷ 2×10^2", "part of the divisor"),
        ("expand((x+1)2)", "is a power"),
        ("solve(x2 = 4)", "may be any"),
        ("integral([x], x, 0, 3)", "whole part"),
        ("0.1(6)", "recur"),
        ("3(1/2)", "mixed number"),
        ("2³√8", "index of the root"),
        ("(2+3i)(2-3i)", "imaginary"),
        ("solve(A_n^2 = 20)", "two indices"),
    ],
)
def test_a_problem_that_speaks_for_another_reading_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        steps(text)


@pytest.mark.parametrize(
    "text, value",
    [
        ("sin(30.0)", "-0.988"),
        ("sin 1", "0.841"),
        ("lg 8", "3.00"),
        ("(8^2)/3", "21.3"),
        ("2^3/3 - 1^3/3", "2.33"),
        ("log(5, 10)", "0.699"),
        ("log_8(2)", "0.333"),
        ("√3/2", "0.866"),
        ("√2/2", "0.707"),
        ("2√3/3", "1.15"),
        ("sin 22.50", "-0.487"),
        ("1.645 * 2", "3.29"),
    ],
)
def test_a_problem_with_nothing_against_it_is_read_as_usual(text, value):
    assert symbolic.evaluate(text, 3) == value


@pytest.mark.parametrize(
    "text, value, cause",
    [
        ("sin(30)", "-0.988", "degrees"),
        ("sin(-30)", "0.988", "degrees"),
        ("(-3 +- sqrt(25))/2", "-4.00", "the sign ±"),
        ("8^2/3", "21.3", "exponent goes on"),
        ("log(2, 8)", "0.333", "comes first"),
        ("root(3, 27)", "1.04", "comes first"),
        ("1.500 * 3", "4.50", "thousands"),
        ("min(1,5, 2)", "1.00", "decimal point"),
    ],
)
def test_a_formula_as_a_program_writes_it_keeps_its_value(text, value, cause, caplog):
    assert symbolic.evaluate(text, 3) == value
    assert cause in caplog.text


EVENTS = ["P(A) = 0.5", "P(B) = 0.4", "P(A and B) = 0.1"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("P(~A)", "write not A"),
        ("P(A | ~B)", "write not A"),
        ("P(A~B)", "write not A"),
        ("P(~(A or B))", "write not A"),
        (r"P(A \cap ~B)", "write not A"),
        (r"P(A \ B)", "a difference"),
        ("P(A U B)", "a union"),
    ],
)
def test_a_sign_between_events_is_not_passed_over(text, cause):
    with pytest.raises(InputError, match=cause):
        steps(text, assume=EVENTS)


@pytest.mark.parametrize("text", [r"\Pr(A~|~B)", r"P(A\ |\ B)", r"P(A~\cap~B)/P(B)"])
def test_spaces_round_a_sign_between_events_are_spaces(text):
    assert symbolic.evaluate(text, 2, assume=EVENTS) == "0.25"


def test_advice_parts_two_letters_that_run_together():
    with pytest.raises(InputError, match=r"write \(v/b\)\*t or v/\(b\*t\)"):
        symbolic.read("v/bt")


@pytest.mark.parametrize("claim", ["e^2(x+1) = e^(2x+2)", "e^2√x = e^(2√x)"])
def test_a_claim_that_holds_with_a_longer_exponent_is_not_refuted(claim):
    with pytest.raises(InputError, match="the exponent goes on"):
        verify(claim)


@pytest.mark.parametrize(
    "text, value, cause",
    [
        (r"\log_{2}{8}^2", "9.00", "inside the function"),
        (r"\ln{2}^2", "0.480", "inside the function"),
        ("4^1·5", "20.0", "raised dot"),
        ("9^0·5 + 1", "6.00", "raised dot"),
        ("1·5^2", "25.0", "raised dot"),
        ("sqrt(6·25)", "12.2", "raised dot"),
        ("4·5%", "0.200", "raised dot"),
        ("2 ½^2", "0.500", "mixed number"),
        (r"2\frac12^2", "0.500", "mixed number"),
        ("√2¼", "0.354", "mixed number"),
    ],
)
def test_a_spelling_that_may_be_sound_is_warned_of(text, value, cause, caplog):
    assert symbolic.evaluate(text, 3) == value
    assert cause in caplog.text


@pytest.mark.parametrize("text", ["2^3·5", "1·2·3", "1·2 + 2·3", r"\log{\left(2 \right)}^{2}"])
def test_a_plain_product_or_power_is_not_warned_of(text, caplog):
    symbolic.evaluate(text, 3)
    assert not caplog.text


@pytest.mark.parametrize("text", [r"\int_0^infty e^{-x} dx", r"\sum_{n=1}^oo 2^{-n}"])
def test_infinity_in_letters_is_not_cut_to_its_first(text):
    with pytest.raises(symbolic.InputError, match="infinity"):
        symbolic.steps(text)


def test_a_whole_power_may_stand_between_raised_decimals():
    assert symbolic.mark("0·6^2·0·4", "0.144").status in ("right", "unclear")


@pytest.mark.parametrize(
    "claim",
    [
        "(a) 3 + 4 = 7",
        "(2) 3 + 4 = 7",
        r"(b)\ \frac12 + \frac12 = 1",
        "3 + 4 = 7   (2)",
        "(j) 6 * 7 = 42",
        "(a)3 + 4 = 7",
        "(a)x + x = 2x",
        "(vi) 3 + 4 = 7",
        "12 + 9 = 21 [2]",
        "(A) 8 + 7 = 15",
        "[a] 7*8 = 56",
        "(a)(i) 9 + 4 = 13",
        "3 (b) (ii) 9 + 4 = 13",
        "2(a) 5 + 8 = 13",
        "2(i) 5 + 8 = 13",
        r"4(iii) 5 \times 8 = 40",
        "2(a) -5 + 8 = 3",
        "9 + 4 = 13 (b)",
        "9 + 4 = 13[2]",
        "(c)√49 = 7",
        "(xi) 9 * 9 = 81",
        "(1.2) 5 + 6 = 11",
        "[3] 14 - 5 = 9",
        "(c)-3 + 8 = 5",
        "6*4 = 24 (2a)",
        "(b)(x+2)(x-2) = x^2-4",
    ],
)
def test_a_claim_that_holds_without_its_label_is_not_refuted(claim):
    with pytest.raises(InputError, match="a label"):
        verify(claim)


@pytest.mark.parametrize(
    "problem",
    [
        "(a) 1/2 + 1/3",
        r"(3) \int_0^1 x dx",
        "(iv) 1/2 + 1/4",
        "(k) 2 + 3",
        "(b)2 + 3",
        "(B) 2/3 + 1/6",
        "[3] 2 + 5",
        "3 + 4 [2]",
        "3 + 4   (2)",
    ],
)
def test_a_problem_that_may_have_a_label_is_warned_of(problem, caplog):
    steps(problem)
    assert "a label" in caplog.text


@pytest.mark.parametrize(
    "claim",
    [
        "(a) (b + c) = ab + ac",
        "(2) (3) = 6",
        "10 = 5 (2)",
        "(2)3 = 6",
        "(a)x = ax",
        "(p) (1 - q) = p - pq",
        "(x) 2x = 2x^2",
        "(1.5) 4 = 6",
        "(a)(b + c) = ab + ac",
        "(A) (B + 1) = A*B + A",
        "6a = 3 (2a)",
        "2(a) + 3 = 2a + 3",
        "2(a) (b + 1) = 2ab + 2a",
        "3b = 3 (b)",
        "2(a) -5 = 2a - 5",
        "(c)√49 = 7c",
    ],
)
def test_a_factor_in_brackets_is_no_label(claim, caplog):
    assert verify(claim).status == "proved"
    assert not caplog.text


@pytest.mark.parametrize(
    "claim", ["(x) (x + 1) = x + 1", "(3) (4) = 4", "(x) (y) = y", "(a)(a + 1) = a + 1"]
)
def test_a_factor_that_is_lost_is_still_refuted(claim):
    assert verify(claim).status == "refuted"
