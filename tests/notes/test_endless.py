"""Decimals that go on, and marks inside a number. The rows are model-labelled."""

import pytest

from symbolic import check


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"$0.\overline{45} = 0.45$", "skipped"),
        (r"$0.45 = 0.\overline{45}$", "skipped"),
        (r"$0.\dot{4}\dot{5} = 0.45$", "skipped"),
        (r"$0{,}\overline{45} = 0{,}45$", "skipped"),
        (r"$1.\overline{27} - 1 = 0.27$", "skipped"),
        (r"$1.\overline{27} - 1 \approx 0.27$", "proved"),
        (r"$0.\overline{3} + 0.\overline{6} = 1$", "proved"),
        (r"$0.\overline{3} + 1 = 1.5$", "refuted"),
        (r"$0,(3) = \frac13$", "skipped"),
        (r"$\frac13 = 0,(3)$", "skipped"),
        (r"$1 + 1,(27) = \frac{25}{11}$", "skipped"),
        (r"$0{,}1(6) = \frac16$", "skipped"),
        (r"$0.333\ldots = 0.333$", "skipped"),
        (r"$0.\overline{45} \approx 0.45$", "proved"),
        (r"$0.\overline{6} = 0.67$ to 2 decimal places", "proved"),
        (r"$0.333\ldots = \frac{333}{1000}$", "skipped"),
        (r"$3.14\ldots = \frac{314}{100}$", "skipped"),
        (r"$0.999\ldots < 1$", "skipped"),
        (r"$0.99\ldots < 1$", "skipped"),
        (r"$0.999\ldots \ne 1$", "skipped"),
        (r"$0.999\ldots = 1$", "proved"),
        (r"$\frac23 = 0.666\ldots$", "proved"),
        (r"$\sqrt2 = 1.414\ldots$", "proved"),
        (r"$3.14\ldots < 4$", "proved"),
        (r"$1\text{,}000 + 1 = 1001$", "proved"),
        (r"$1\text{,}000 + 1 = 2001$", "refuted"),
        (r"$2\text{.}5 + 1 = 3.5$", "proved"),
        (r"$10^{-3} = 1\mathrm{e}{-3}$", "skipped"),
    ],
)
def test_verdict(text, status):
    assert [each.status for each in check("notes.tex", text=text, timeout=20).relations] == [status]
