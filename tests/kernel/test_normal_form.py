"""Rewriting keeps the value, on random expressions. NORMAL_FORMS=20000 runs the long version."""

import itertools
import math
import os
import random
from contextlib import suppress

import mpmath
import sympy
from flint import arb, fmpq

from symbolic import read
from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator
from symbolic.expr.values import precision
from symbolic.kernel import in_domain
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.normal.defined import defined, holds, simplified
from symbolic.kernel.normal.growth import decays
from symbolic.kernel.rules import Expand
from tests.support import claim

COUNT = int(os.environ.get("NORMAL_FORMS", 400))
LEAVES = [
    "n",
    "m",
    "x",
    "y",
    "1",
    "2",
    "3",
    "-1",
    "1/2",
    "n - m",
    "n - 2",
    "1 - x",
    "2*n",
    "pi",
    "n/2",
]
UNARY = (
    "sqrt exp log abs floor factorial factorial2 harmonic fibonacci sin cos gamma catalan atan asin"
)
DOMAINS = [
    ("n natural", "m natural", "0 < x < 1", "y > 0"),
    ("n integer", "m positive integer", "m <= n", "x < 0", "y != 0"),
    ("n integer", "n <= -1", "m natural", "x >= 0", "-1 <= y <= 1"),
]


def expression(rng, depth, leaves=LEAVES, unary=UNARY):
    if depth == 0 or rng.random() < 0.15:
        return read(rng.choice(leaves))
    a, b = (expression(rng, depth - 1, leaves, unary) for _ in range(2))
    named = tree.call(rng.choice(unary.split()), a)
    return rng.choice(
        [a + b, a - b, a * b, a / b, a**b, a**b, named, named, tree.call("binomial", a, b)]
    )


def value(e, point, bits=200):
    with precision(bits):
        return arb(Evaluator(2000).value(e, point))


def test_what_is_called_defined_is_defined_and_keeps_its_value():
    rng, compared = random.Random(3), 0
    reals = [fmpq(*x) for x in ((0, 1), (1, 1), (-1, 1), (1, 3), (-5, 2), (2, 1), (-2, 1))]
    for _ in range(COUNT):
        e, domain = expression(rng, 3), claim("n + m + x + y = 0", *rng.choice(DOMAINS)).domain
        try:
            other = defined(e, domain) and simplified(e, domain)
        except (Rejected, Unsure):
            continue
        for _ in range(40):
            point = {c: fmpq(rng.randint(-4, 5)) for c in "nm"} | {
                c: rng.choice(reals) for c in "xy"
            }
            with suppress(Unsure):
                if in_domain(domain, point):
                    assert value(e, point).overlaps(value(other, point)), (e, other, point)
                    compared += 1
    assert compared > COUNT // 2


def test_limits_and_decay_agree_with_far_terms():
    rng, compared = random.Random(4), 0
    leaves = ["n", "n", "1/n", "n + 1", "2*n", "1", "2", "1/2", "-1", "1 + 1/n"]
    for _ in range(COUNT // 2):
        e = expression(
            rng, 2 + rng.randint(0, 1), leaves, "sqrt exp log log sin factorial atan harmonic"
        )
        with suppress(Rejected, Unsure):
            target = Expand(tree.Limit(e, "n", tree.INFINITY, "", True), 4).value(Domain())
            with suppress(Undefined):
                target = value(target, {})
                near, far = (abs(value(e, {"n": fmpq(n)}, 2000) - target) for n in (2000, 40001))
                assert not (far > near * 0.999 and far > 0.02), e
                compared += 1
        with suppress(Rejected, Unsure):
            if defined(e, Domain().eventually("n")[1]) and decays(e, "n", Domain(), summable=True):
                pair = sum(value(e, {"n": fmpq(n)}, 2000) for n in (10**6, 10**6 + 1))
                assert not abs(pair) * 10**6 > 0.5, e  # two terms, since they may alternate
    assert compared > COUNT // 20


def test_arctangents_cancel_exactly_when_their_angles_do():
    equal = 0
    for a, b, c in itertools.combinations((-3, -2, -1, fmpq(1, 3), fmpq(1, 2), 1, 2, 3), 3):
        angle = sum(math.atan(float(x)) for x in (a, b, c))
        for quarters in range(-4, 5):
            gap = tree.total(tree.call("atan", x) for x in (a, b, c)) - quarters * tree.PI / 4
            expected = math.isclose(angle, quarters * math.pi / 4, abs_tol=1e-12)
            assert holds(Fact(gap, "="), Domain()) == expected, gap
            equal += expected
    assert equal > 5


def test_quadrature_encloses_what_mpmath_finds():
    rng, compared = random.Random(6), 0
    for _ in range(COUNT // 8):
        e = expression(
            rng, 2, ["x", "x", "x + 2", "1 - x", "2", "1/2"], "sqrt exp log sin atan tan"
        )
        with suppress(Unsure, Undefined):
            ball = value(tree.Integral(e, "x", tree.lift(fmpq(1, 4)), tree.TWO), {}, 64)
            f = sympy.lambdify(sympy.Symbol("x"), sympy.sympify(e), "mpmath")
            expected, error = mpmath.quad(f, mpmath.linspace(0.25, 2, 9), error=True)
            assert ball.overlaps(
                arb(float(expected), 1e-9 * (1 + abs(float(expected))) + 100 * float(error))
            ), e
            compared += 1
    assert compared > COUNT // 40
