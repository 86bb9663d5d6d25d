"""Punctuation and words that change what a line claims. The rows are model-labelled."""

import pytest

from symbolic import InputError, check, verify


def statuses(text, name="notes.md"):
    return [each.status for each in check(name, text=text, timeout=20).relations]


@pytest.mark.parametrize(
    "text",
    [
        "So it is $2+3 = 5!$",
        r"$1.000 \cdot 3 = 3000$",
        "$5 - 8 = (3)$ in accounting notation.",
        "Sam's answer was $2^3 = 6$.",
        "Wrong: $2^3 = 6$",
        "$2^3 = 6$ ✗",
        "❌ $2^3 = 6$",
        "$3 + 4 = 8$ (false)",
        "Is $2^3 = 6$ correct?",
        "Correct this: $2^3 = 6$.",
        "In GF(2), $1 + 1 = 0$.",
        "$45 + 30 = 1$ h $15$ min",
        "$7 + 8 = 1$ ten and $5$ ones",
        "Tom claims that $3^2 = 6$.",
        r"$17 \div 5 = 3$ R $2$",
        r"Take $\pi = \frac{22}{7}$.",
        "In Boolean algebra, $1 + 1 = 1$.",
        "$1500 + 500 = 2$k.",
        r"$x^2 = 9 \iff x = 3$",
    ],
)
def test_no_verdict_on_what_was_not_meant(text):
    assert set(statuses(text)) == {"skipped"}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"$4 \cdot 3 \cdot 2 = 5!$", "refuted"),
        (r"$4 \cdot 3 \cdot 2 = 4!$", "proved"),
        (r"$1.250 \cdot 2 = 2.5$", "proved"),
        (r"$1.250 \cdot 2 = 3.5$", "refuted"),
        ("$(-2)^3 = (8)$", "refuted"),
        ("$2^3 = 6$ ✗ $2^3 = 9$", "refuted"),
        ("This says $3^2 = 6$.", "refuted"),
        (r"$2x + 1 = 7 \iff x = 3$", "proved"),
    ],
)
def test_the_plain_meaning_keeps_its_verdict(text, status):
    assert statuses(text)[-1] == status


def test_what_is_struck_out_is_not_read():
    assert statuses("~~$2+2 = 5$~~ <del>$2+2 = 3$</del> $2+2 = 4$") == ["proved"]
    assert statuses(r"\sout{$2+2 = 5$} $2+2 = 4$", "notes.tex") == ["proved"]


@pytest.mark.parametrize(
    "claim",
    [
        "6 ÷ 1/2 = 12",
        "4*10^3 ÷ 2*10^2 = 20",
        "180^0 - 60^0 = 120^0",
        "1.000*3 = 3000",
        "2+3 = 5!",
        "(-8)^(1/3) = -2",
    ],
)
def test_verify_asks_which_is_meant(claim):
    with pytest.raises(InputError, match="seems to hold only if"):
        verify(claim)
