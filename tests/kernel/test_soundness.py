"""Nothing false is proved, with the counterexample hunt off so that it cannot hide a fault."""

import itertools
import os
import random
import re
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from symbolic import read
from symbolic.expr import tree
from symbolic.kernel.logic import linear
from symbolic.kernel.logic.domain import Fact
from symbolic.kernel.normal.defined import holds
from symbolic.kernel.rules import Induct
from symbolic.search.decide import decide
from tests.support import FUNCTIONS, brute_force, claim, rows

CASES = rows("claims.jsonl")
TRAPS = [
    ("sum(C(2k-1,k)/4^k, k, 0, n) = 2(n+1)*C(2n+1,n+1)/4^(n+1)",),
    ("sum(1/((k-50)(k-49)), k, 0, n) = (n+1)/(50(49-n))",),
    ("sum(C(2n,k), k, 0, n) = 4^n",),
    ("sum(C(n,2k), k, 0, n) = 2^(n-1)",),
    ("sum(C(n-k,k), k, 0, n) = ((1+sqrt(5))/2)^n",),
    ("sum(C(n,k)*C(k,50), k, 0, n) = 0",),
    ("sum(C(n,k)*C(k,m), k, 0, n) = 2^(n-m+1)*C(n,m)", "m >= 1"),
    ("sum(1, k, m, n) = n - m + 1",),
    ("sum(x^k, k, 0, n) = (1-x^(n+1))/(1-x)",),
    ("(n^2-61m^2-1)/(n^2-61m^2-1) = 1", "n natural", "m positive integer"),
    ("sum(2^k, k, 0, oo) = -1",),
    ("exp(pi*sqrt(163)) = 262537412640768744",),
    ("sqrt(x*y) = sqrt(x)*sqrt(y)",),
    ("(x^2)^(1/2) = x",),
    ("log(x^2) = 2*log(x)", "x != 0"),
    ("((-1)^n)^(1/3) = (-1)^(n/3)", "n natural"),
    ("sum(1/k, k, 1, oo) = sum(1/k, k, 1, oo)",),
    ("sum((-1)^k*k/(k+1), k, 0, oo) = sum((-1)^k*k/(k+1), k, 0, oo)",),
    ("sum(x^k/k, k, 1, oo) = -log(1-x)", "-2 < x < 1"),
    ("sum(k!/2^(k^2) + 1, k, 0, oo) = 0",),
    ("limit((-1)^n, n, oo) = 1",),
    ("limit(x^n, n, oo) = 0", "0 <= x <= 1"),
    ("limit(sum(1/n, k, 1, n), n, oo) = 0",),
    ("limit(sin(1/x), x, 0) = 0",),
    ("limit(n!/(n/e)^n, n, oo) = sqrt(2*pi)",),
    ("integral(1/x^2, x, -1, 1) = -2",),
    ("diff(abs(x), x) = 1", "x >= 0"),
    ("sqrt(2) + 10^(-60) = sqrt(2)",),
    ("cos(pi/7) = 9009688679024191/10^16",),
    ("0^n = 0", "n natural"),
]


@pytest.mark.parametrize(
    "case", TRAPS + [(r["claim"], *r["assume"]) for r in CASES if not r["true"]], ids=lambda c: c[0]
)
def test_no_false_claim_is_proved(case):
    verdict = decide(claim(*case), 1.5, hunting=False, conditional=False).verdict
    assert verdict.status == "undecided"


def perturbed(e, rng):
    """One small change somewhere. Some changes leave the claim true."""
    nodes = list(e.walk())
    target, count = rng.randrange(1, len(nodes)), itertools.count()

    def change(node):
        if next(count) != target:
            return node.map(change)
        return rng.choice(
            [node + 1, node - 1, -node, 2 * node, node * 1, node + 0, tree.ZERO, tree.ONE]
        )

    return change(e)


def points(row, rng):
    kinds = dict(a.split() for a in row["assume"] if a.endswith(("integer", "real")))
    relations = [a for a in row["assume"] if not a.endswith(("integer", "real"))]
    reals = [Fraction(x) for x in ("0", "1", "-1", "1/2", "1/3", "2", "-5/2")]
    grid = list(
        itertools.product(*(range(-2, 7) if k == "integer" else reals for k in kinds.values()))
    )
    every = (dict(zip(kinds, values, strict=True)) for values in rng.sample(grid, len(grid)))
    inside = (p for p in every if all(eval(r.replace("1/2", "0.5"), {}, p) for r in relations))
    return list(itertools.islice(inside, 60))


def differs(text, point):
    try:
        left, right = (brute_force(side, point) for side in text.split(" = "))
    except ArithmeticError:
        return True
    return left != right


def test_perturbed_claims_agree_with_brute_force():
    """PERTURBED=10000 runs the long version."""
    rng, tally = random.Random(int(os.environ.get("PERTURBED_SEED", 1))), {}
    allowed = {*FUNCTIONS, "Sum", "Product", "mu"}
    exact = [
        r for r in CASES if r["true"] and set(re.findall(r"[A-Za-z]\w+", r["claim"])) <= allowed
    ]
    exact = [r for r in exact if "(N-1))" not in r["claim"] and "(1/3)-" not in r["claim"]]
    for _ in range(int(os.environ.get("PERTURBED", 60))):
        row = rng.choice(exact)
        text = str(perturbed(read(row["claim"]), rng))
        stated = claim(text, *row["assume"])
        grid = points(row, rng)
        alone = decide(stated, 0.6, hunting=False, conditional=False).verdict
        if alone.status == "proved":
            assert not any(differs(text, point) for point in grid), text
            status = "proved"
        else:
            verdict = decide(stated, 0.6, conditional=False).verdict
            status = verdict.status
            if status == "refuted":
                at = {name: Fraction(int(x.p), int(x.q)) for name, x in verdict.point.items()}
                assert differs(text, at), (text, at)
        tally[status] = tally.get(status, 0) + 1
    print(tally)
    assert tally["proved"] and tally["refuted"]


FORMS = st.tuples(*[st.integers(-4, 4)] * 3)


@given(st.lists(FORMS, max_size=4), FORMS)
def test_linear_bounds_hold_at_every_integer_point(constraints, target):
    def form(t):
        return {name: fmpq(c) for name, c in zip(("x", "y", ""), t, strict=True) if c}

    whole = frozenset("xy")
    found = frozenset(linear.row(form(each), False, whole) for each in constraints)
    low, high, *_ = linear.bounds(form(target), found, whole)
    for x, y in itertools.product(range(-8, 9), repeat=2):
        if all(a * x + b * y + c >= 0 for a, b, c in constraints):
            value = target[0] * x + target[1] * y + target[2]
            assert not linear.is_empty(found, whole)
            assert (low is None or low <= value) and (high is None or value <= high)


def test_signs_are_never_too_few():
    rng, proved = random.Random(2), 0
    atoms = [
        "n",
        "p",
        "x",
        "2**n",
        "p**n",
        "factorial(n)",
        "(-1)**n",
        "harmonic(n)",
        "(1-p)**n",
        "1",
        "3",
    ]
    stated = ["n natural", "0 < p <= 1", "x >= -1"]
    values = [
        {"n": n, "p": p, "x": x}
        for n in range(5)
        for p in (Fraction(1, 9), Fraction(1, 2), 1)
        for x in (-1, 0, Fraction(1, 2), 7)
    ]
    for _ in range(400):
        text = " + ".join(
            f"({rng.randint(-2, 3)})*{rng.choice(atoms)}*{rng.choice(atoms)}"
            for _ in range(rng.randint(1, 3))
        )
        domain = claim("n + p + x = 0", *stated).domain
        for op, test in (
            (">", lambda v: v > 0),
            (">=", lambda v: v >= 0),
            ("!=", lambda v: v != 0),
        ):
            if holds(Fact(read(text), op), domain):
                proved += 1
                assert all(test(brute_force(text, point)) for point in values), (text, op)
    assert proved > 100


def test_no_false_inequality_is_proved_by_induction():
    rng, inductions = random.Random(5), 0
    terms = ["2**n", "3**n", "n**2", "n**3", "n", "1", "factorial(n)", "binomial(2*n, n)"]
    terms += ["harmonic(n)", "fibonacci(n)", "Sum(1/k**2, (k, 1, n))", "(-2)**n", "1/(n + 1)"]
    for _ in range(int(os.environ.get("PERTURBED", 600)) // 10):
        left, right = (
            f"{rng.randint(1, 4)}*{rng.choice(terms)} + {rng.randint(0, 3)}*{rng.choice(terms)}"
            for _ in range(2)
        )
        op, start = rng.choice((">", ">=")), rng.randint(0, 6)
        stated = claim(f"{left} {op} {right}", "n integer", f"n >= {start}")
        verdict = decide(stated, 0.6, hunting=False).verdict
        if verdict.status == "proved":
            inductions += any(isinstance(r, Induct) for r in verdict.certificate.proof.rules())
            gaps = [brute_force(f"{left} - ({right})", {"n": n}) for n in range(start, 40)]
            assert min(gaps) > 0 or (op == ">=" and min(gaps) == 0), stated.statement
    assert inductions
