"""Claims from a grammar, judged by an evaluator of their own. GENERATED=100000 runs the long version."""

import itertools
import os
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import symbolic
from tests.kernel import grammar
from tests.kernel.grammar import Unclear, Undefined, evaluated, text

OPS = {"=": {0}, ">=": {0, 1}, ">": {1}, "!=": {-1, 1}}


def nodes(e):
    yield e
    for part in e:
        yield from nodes(part) if isinstance(part, tuple) else ()


def is_exact(e):
    return not any(part[0] in ("limit", "far", "sequence", "diff", "integral") for part in nodes(e))


def holds(left, op, right, point):
    """Raises Unclear where digits cannot tell."""
    try:
        a, b = evaluated(left, point), evaluated(right, point)
    except Undefined:
        if (
            any(part[0] in ("limit", "far", "sequence", "integral") for part in (left, right))
            and op != "="
        ):
            raise Unclear from None  # it may be infinite, and so have an order
        return False
    exact = is_exact(left) and is_exact(right)
    if abs(a - b) > (1e-60 if exact else 1e-3) * (1 + abs(a)):
        return (1 if a > b else -1) in OPS[op]
    if (not exact and op != "=") or abs(a - b) > (1e-150 if exact else 1e-7) * abs(a):
        raise Unclear
    return 0 in OPS[op]


def generated(rng):
    """A claim that is often true, or true but for an edge, and points of its domain."""
    letters = rng.choice([[], ["x"], ["x"], ["n"], ["n"], ["x", "n"]])
    left = grammar.formula(rng, rng.randint(2, 4), letters, 2)
    used = [
        x
        for x in letters
        if ("letter", x) in nodes(left) or any(e[::2] == ("diff", x) for e in nodes(left))
    ]
    domains = {name: rng.choice(grammar.DOMAINS[name]) for name in used}
    grid = itertools.product(*(values.split() for _, values in domains.values()))
    points = [dict(zip(domains, values, strict=True)) for values in grid]
    points = rng.sample(points, min(len(points), 8))
    op, right = rng.choice(["="] * 6 + [">=", ">=", ">", "!="]), ("number", "0")
    if op == "=":
        right = grammar.tempting(left, rng)
        if right == left or rng.random() < 0.4:
            right = rng.choice([left, grammar.leaf(rng, used)])
            with suppress(Unclear, Undefined, OverflowError):
                x = float(evaluated(left, points[0]))
                if abs((near := Fraction(x).limit_denominator(12)) - x) < 1e-5 and abs(x) < 1e6:
                    right = ("number", str(near))
    return left, op, right, [assumption for assumption, _ in domains.values()], points


def meets(conditions, point):
    """The conditions are in the package's words, so it reads them; it decides nothing else here."""
    given = [f"{name} real, {name} = {x}" for name, x in point.items()]
    return all(
        " for " not in c and symbolic.verify(c, given).status == "proved" for c in conditions
    )


def judged(seed):
    """The verdict, and whether the evaluator found it right, found it wrong or could not tell."""
    left, op, right, assume, points = generated(random.Random(seed))
    claim = f"{text(left)} {op} {text(right)}"
    real = [f"{each} real" for each in "xtu"]
    try:
        v = symbolic.verify(claim, assume + real, timeout=1.5)
    except symbolic.InputError:
        return "refused", ""
    if v.status == "undecided":
        return v.status, ""
    if v.status == "refuted":
        points = [{**points[0], **{name: str(x) for name, x in v.counterexample.items()}}]
    seen = "unclear"
    for point in points:
        with suppress(Unclear, OverflowError):
            if holds(left, op, right, point) == (v.status == "proved"):
                seen = "right"
            elif v.status == "refuted" or meets(v.conditions, point):
                print("WRONG", seed, v.status, claim, assume, point, v.conditions, flush=True)
                return v.status, "wrong"
    return v.status, seen


def test_no_generated_claim_gets_a_wrong_verdict():
    start = int(os.environ.get("GENERATED_FROM", 0))
    tally = Counter(map(judged, range(start, start + int(os.environ.get("GENERATED", 250)))))
    print(tally)
    assert not tally["proved", "wrong"] and not tally["refuted", "wrong"]
    assert min(tally["proved", "right"], tally["refuted", "right"]) > tally.total() // 8
