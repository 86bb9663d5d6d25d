"""Letters that the givens fix, in a key and in an answer."""

import pytest

from symbolic import mark

DENSITY, TABLE = "X ~ Density(c x^2, x, 0, 3)", "X ~ Table(0: q, 1: p)"
EVENTS = "P(A) = p; P(B) = 3p; A, B partition"


@pytest.mark.parametrize(
    "answer, key, given, status",
    [
        ("1/9", "c", DENSITY, "right"),
        ("1/3", "c", DENSITY, "wrong"),
        ("c", "c", DENSITY, "unclear"),
        ("8c/3", "P(X < 2)", DENSITY, "right"),
        ("p", "E(X)", TABLE, "right"),
        ("1 - q", "E(X)", TABLE, "right"),
        ("q", "E(X)", TABLE, "wrong"),
        ("p q", "Var(X)", TABLE, "right"),
        ("1/4", "p", EVENTS, "right"),
        ("3*p", "P(B)", EVENTS, "right"),
        ("2", "m", "E(X) = m; E(2X + 1) = 5", "right"),
        ("P(X > 1) = 4/9", "P(X < 1)", "X ~ Binomial(2, 1/3)", "unclear"),
        ("P(X = 0) = 4/9", "P(X < 1)", "X ~ Binomial(2, 1/3)", "right"),
        ("P(none) = 4/9", "P(X < 1)", "X ~ Binomial(2, 1/3)", "right"),
        ("P(B|A) = 1/3", "P(A | B)", "P(A) = 0.5; P(B) = 0.3; P(B | A) = 0.2", "unclear"),
        ("Var(X) = 2", "SD(X)", "Var(X) = 4", "unclear"),
        ("P(40<X<80) = 3/4", "chebyshev(P(40 < X < 80))", "E(X) = 60; SD(X) = 10", "unclear"),
        ("3/4", "chebyshev(P(40 < X < 80))", "E(X) = 60; SD(X) = 10", "right"),
        ("0", "chebyshev(P(55 < X < 65))", "E(X) = 60; SD(X) = 10", "unclear"),
        ("1", "chebyshev(P(55 < X < 65))", "E(X) = 60; SD(X) = 10", "wrong"),
        ("1", "markov(P(X >= 5))", "E(X) = 10; X >= 0", "unclear"),
        ("1", "markov(P(X >= 40))", "E(X) = 10; X >= 0", "wrong"),
        ("n p", "n*p", "X ~ Binomial(n, p)", "right"),
    ],
)
def test_a_letter_has_the_value_that_the_givens_fix(answer, key, given, status):
    assert mark(answer, key, given.split("; ")).status == status
