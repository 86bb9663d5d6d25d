"""Lines that fail as arithmetic, but are not meant as that. The rows are model-labelled."""

import pytest

from symbolic import check


@pytest.mark.parametrize(
    ("text", "is_mistake"),
    [
        (r"The price is $80 + 25\% = 100$.", False),
        (r"The Legendre symbol $\left(\frac{2}{7}\right) = 1$.", False),
        (r"$\frac{\pi}{3} \times \frac{180}{\pi} = 60^\circ$", False),
        (r"$60^\circ \times \frac{\pi}{180} = \frac{\pi}{3}$", False),
        (r"$\frac{\pi}{3} \times \frac{180^\circ}{\pi} = 50^\circ$", True),
        ("- [ ] $2 + 2 = 5$", False),
        (r"So $2\binom31 = \binom62$.", False),
        (r"So $\binom31 \cdot \binom24 = 10$.", False),
        (r"The vector has length $|\binom43| = 5$.", False),
        (r"So $\binom52 + \binom53 = \binom62$.", True),
        (r"So $12 \times \phantom{1}2 = 144$.", False),
        (r"$$3 \times 5 = 15 \; (2)$$", False),
        (r"$$3 \times 5 = 15 \hspace{1cm} (2)$$", False),
        (r"$$3 \times 5 = 15(2)$$", True),
        (r"Then $3 + 4 = 7 \times 2 = 14$ is bad notation.", False),
        (r"A common misconception is that $(a+b)^2 = a^2+b^2$.", False),
        (r"Many pupils believe that $0.1 \times 0.1 = 0.1$.", False),
        (r"Rather than $2^3 = 6$, we have 8.", False),
        (r"So $2^2 + 1 = 6$ fails.", False),
        (r"| $2^3 = 6$ | no |", False),
        (r"Could $2^5 = 10$?", False),
        (r"Testing $(0,0)$ gives $0 + 0 > 3$.", False),
        (r"The cost is $3 \times 50 = 1.50$ pounds.", False),
        (r"We have $3 \times 4 = 1$ dozen.", False),
        (r"The speed is $100/20 = 18$ km/h.", False),
        (r"The speed is $100/20 = 6$ km/h.", True),
        (r"The area is $200 \times 300 = 6$ m$^2$.", False),
        (r"The area is $200 \times 300 = 6$ square metres.", False),
        (r"The area is $20 \times 3 = 6$ m$^2$.", True),
        (r"The volume is $20 \times 10 \times 10 = 2$ cm$^3$.", False),
        (r"The area is $2 \times 50 = 1$ m$^2$.", False),
        (r"The angle is $\pi/3 = 60$ degrees.", False),
        (r"The angle is $\pi/3 = 60$°.", False),
        (r"The angle is $180/3 = \pi/3$ radians.", False),
        (r"The angle is $180/3 = 50$ degrees.", True),
        (r"The rate is £$1 = 1.2$ euros.", False),
        (r"The length is $3 \times 40 = 130$ m.", True),
        (r"If it does not rain, $0.3 \times 0.5 = 0.25$.", True),
        (r"$3^2 = 6$. No other case arises.", True),
        (r"What is the mean, if $2 + 3 = 6$?", True),
        (r"The test statistic is $2.1 + 1 < 1.96$.", True),
        (r"So $1 - 25\% = 0.65$.", True),
        (r"So $2^{20} \approx 1$ million.", False),
        (r"So $2^{20} \approx 2$ million.", True),
        (r"So $\frac1{15} \approx 7$\%.", False),
        (r"So $\frac1{15} \approx 9$\%.", True),
        (r"So $\sqrt{-1} \cdot \sqrt{-1} = -1$.", False),
        (r"So $(\sqrt{-4})^2 = -4$.", False),
        (r"So $\sqrt{-4} = -2$.", True),
        (r"So $80\% + 25\% = 100\%$.", True),
        (r"So $\left(\frac{2}{7}\right) = 1$.", True),
        ("$(x+1)^3 = x^3 + 3x^2$ $+ 3x + 1$", False),
        ("$$(x-1)^3 = x^3$$\n\n$$- 3x^2 + 3x - 1$$", False),
        ("Let $f(x) = x^2$ $+ 1$. Then $f(2) = 5$.", False),
        ("$1 + 2 +$ $3 + 4 = 10$", False),
        ("$$1 + 2$$\n\n$$+ 3 + 4 = 10$$", False),
        ("$$2 + 2 = 5$$\n\n$$-x = 3$$", True),
        (r"So 3$\frac12 = \frac72$.", False),
        (r"So $\frac{22}{7} = 3$ $\frac17$.", False),
        (r"So $3$ $\frac17 = \frac{22}{7}$.", False),
        (r"So $\frac72 = 3$½.", False),
        (r"So $\frac72 = 3$ 1/2.", False),
        ("So $2^{10} = 1$,024.", False),
        (r"So 0.$5 = \frac12$.", False),
        (r"So $\frac18 = 125$ ‰.", False),
        ("1.$2 + 2 = 5$", True),
        ("So $2 + 2 = 5$, 3 times.", True),
        (r"So $2 + 2 = 5$ $\frac12 = 0.5$.", True),
        (r"So sin $\pi/2 = 1$.", False),
        (r"So $10 \times 10 = 10$<sup>2</sup>.", False),
        ("In Example 3 $2 + 2 = 5$.", True),
        (r"So $\binom52 = \frac{5.4}{2.1} = 10$.", False),
        (r"So $\frac{5.4}{2.1} = 12$.", True),
        (r"$\int 2(x+1)\,dx = (x+1)^2 + c = x^2 + 2x + c$", False),
        (r"$\int \frac{dx}{2x} = \frac12\ln|2x| + C = \frac12\ln|x| + C$", False),
        (r"$\int 2\sin x\cos x\,dx = \sin^2 x + C = -\cos^2 x + C$", False),
        (r"$\int 2(x+1)\,dx = (x+1)^2 + C = x^2 + x + C$", True),
        ("- [x] $2 + 2 = 5$", True),
    ],
)
def test_alarm(text, is_mistake):
    assert bool(check("notes.md", text=text, timeout=20).mistakes) == is_mistake


@pytest.mark.parametrize(("unit", "status"), [("m", "skipped"), ("cm", "proved")])
def test_letters_in_different_units(unit, status):
    text = f"Let $x = 3$ cm and $y = 2$ {unit}. Then $x + y = 5$."
    assert check("notes.md", text=text, timeout=20).relations[-1].status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"$\binom12 + \binom34 = \binom47$", "skipped"),
        (r"${1 \choose -2} + {3 \choose -4} = {4 \choose -7}$", "skipped"),
        (r"$\binom35 = 0$", "proved"),
        (r"$\binom52 + \binom53 = \binom63$", "proved"),
        (r"$$3 \times 10 = 15 \; (2)$$", "skipped"),
    ],
)
def test_a_vector_or_a_label_proves_nothing(text, status):
    assert [each.status for each in check("notes.md", text=text).relations] == [status]


@pytest.mark.parametrize(
    "text",
    [
        r"By the trapezium rule with 4 strips, $\int_0^1 x^2\,dx \approx 0.344$.",
        r"By Stirling's formula, $5! \approx 118.02$.",
        r"Let $X\sim B(100,0.02)$. By the Poisson approximation, $P(X=0) \approx 0.1353$.",
        r"Let $X\sim B(5,1/2)$. Given that $X\ge1$, $P(X=1)=\frac{5}{31}$.",
    ],
)
def test_a_named_method_or_condition_raises_no_alarm(text):
    assert not check("notes.tex", text=text).mistakes


@pytest.mark.parametrize(
    "text, never",
    [
        ("Let $x>0$. Solve $x^2=9$. So $x=-3$.", "proved"),
        ("Solve $x^2=9$ for $x>0$. So $x=-3$.", "proved"),
        ("Solve $x^2=5x$. So $x=5$ is the only solution.", "proved"),
        ("We have $x^2=9$ iff $x=3$.", "proved"),
        ("Solve $x^2=9$. This holds if and only if $x=3$.", "proved"),
        ("Solve $x^2=9$. This is equivalent to $x=3$.", "proved"),
        (
            r"Solve $\sqrt{x+2}=x$. So $x+2=x^2$, so $(x-2)(x+1)=0$, so $x+1=0$, so $x=-1$.",
            "proved",
        ),
        ("Work modulo 7. Solve $3x=1$. So $x=5$.", "refuted"),
        (r"Work modulo 7. Then $3\cdot5=1$.", "refuted"),
    ],
)
def test_a_root_is_judged_with_what_the_text_has_said(text, never):
    assert check("notes.tex", text=text).relations[-1].status != never


@pytest.mark.parametrize(
    ("text", "mistakes"),
    [
        (r"Solve $\pi r^2 = 154$, so $r = 7$.", 0),
        (r"Solve $2\pi r = 314$, so $r = 50$.", 0),
        (r"Solve $2\pi r = 44$, so $r = 14$.", 1),
    ],
)
def test_a_book_may_take_pi_roughly(text, mistakes):
    assert len(check("notes.tex", text=text).mistakes) == mistakes


def _statuses(text):
    return [each.status for each in check("notes.tex", text=text, timeout=20).relations]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $u = t^3$. Then $\int u \, dv = uv + \int v \, du$.",
        r"Let $w = t^3$. Then $\int 2 \, ds = 2s + \int 7 \, dw$.",
        r"$\int u \, dv = uv$",
        r"Recall $i^2 = -1$. Then $(3 + i)^2 = 9 + 6i + i^2$.",
        r"$i^4 = 1$, so $i^2 = 1$.",
        r"For a complex number, $(2 + i)(2 - i) = 4 - i^2$.",
        r"\[ (ct + b)^2 = ct^2 + 2ctb + b^2 \] \[ (ct - b)^2 = ct^2 - 2ctb + b^2 \]",
        r"$S = a(b + c) = ab + h = ab + ac$",
    ],
)
def test_no_verdict_on_what_holds_only_in_another_sense(text):
    assert set(_statuses(text)) == {"skipped"}


@pytest.mark.parametrize(
    "again",
    [
        r"Now $u = t$, $v' = e^{2t}$.",
        r"Now $v' = e^{2t}$, $u = t$.",
        r"Now $u = t$. And $v' = e^{2t}$.",
    ],
)
def test_a_second_round_of_parts_has_its_own_letters(again):
    assert "refuted" not in _statuses(rf"Take $u = t^2$ and $v = e^{{2t}}/2 + t$. {again}")


def test_a_slip_in_one_round_of_parts_is_refuted():
    assert _statuses(r"Take $u = t^2$ and $v = e^{2t}$. Then $v' = e^{2t}$.")[-1] == "refuted"
