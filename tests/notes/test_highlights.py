"""Marks that may be brackets, fractions over 100, and headings that ask. The rows are model-labelled."""

import pytest

from symbolic import check


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"$2 \cdot \boxed{3 + 4} = 14$", "skipped"),
        (r"$2 \cdot \boxed{3 + 4} = 10$", "skipped"),
        (r"$\boxed{1 + 2}^2 = 5$", "skipped"),
        (r"$2 \times \textcolor{red}{3 + 4} = 10$", "skipped"),
        (r"$2 \times {\color{red} 3 + 4} = 14$", "skipped"),
        (r"$10 - \underbrace{3 + 4}_{7} = 11$", "skipped"),
        (r"$2 \cdot \boxed{(3 + 4)} = 14$", "proved"),
        (r"$1 + \underbrace{3 + 4}_{7} = 8$", "proved"),
        (r"$\boxed{3 + 4 = 8}$", "refuted"),
        (r"$2 \times {3 + 4} = 10$", "skipped"),
        (r"${1 + 2}^2 = 9$", "skipped"),
        (r"$2 \times {3 + 4 \over 7} = 2$", "proved"),
        (r"$2 \times \frac{3 + 4}{7} = 2$", "proved"),
        (r"$\frac13 = \frac{33}{100}$", "skipped"),
        (r"$0.\overline{45} = \frac{45}{100}$", "skipped"),
        (r"$\frac13 = 33\%$", "proved"),
        (r"$\frac13 \approx \frac{33}{100}$", "proved"),
        ("## Quiz: spot the slip\n\n$2 + 2 = 5$", "skipped"),
        ("## Warm-up - find the error\n\n$2 + 2 = 5$", "skipped"),
        ("## Warm-up: sums\n\n$2 + 2 = 5$", "refuted"),
    ],
)
def test_verdict(text, status):
    assert [each.status for each in check("notes.md", text=text, timeout=20).relations] == [status]
