"""Questions of chance made at random, each with its value by listing or by scipy.stats.

    python -m tests.chance.generated COUNT [FIRST_SEED]

Events land on roots, on the ends of the support and on factors that are 0. The second opinion is heard
and not obeyed, so a wrong value shows even where it would have been stopped.
"""

import itertools
import math
import random
import re
import sys
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple
from unittest import mock

import sympy
from flint import fmpq
from scipy import integrate, stats

from symbolic import InputError
from symbolic.chance import opinion, problems
from symbolic.expr.errors import Unsure
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions
from symbolic.search.tactics import approximately
from symbolic.workers import clock

NAMES = {"F": Fraction, "Mod": lambda a, b: a % b, "floor": math.floor, "ceiling": math.ceil}
CUTS = sorted(
    {k / 12 for k in range(-240, 481)} | {s * math.sqrt(k / 4) for k in range(401) for s in (1, -1)}
)
NO_CHANCE = "the condition has chance 0"


class Case(NamedTuple):
    question: str
    assume: list
    letters: dict
    expected: object


def count(rng):
    p, n = Fraction(rng.randint(1, 5), 6), rng.randint(1, 8)
    low, r = rng.randint(-4, 2), rng.randint(1, 3)
    return rng.choice(
        [
            ("Bernoulli", (p,), stats.bernoulli(float(p))),
            ("Binomial", (n, p), stats.binom(n, float(p))),
            ("DiscreteUniform", (low, low + n), stats.randint(low, low + n + 1)),
            ("DiscreteUniform", (1, 6), stats.randint(1, 7)),
            ("Hypergeometric", (n + 3, r, n), stats.hypergeom(n + 3, r, n)),
            ("Poisson", (3 * p,), stats.poisson(float(3 * p))),
            ("Geometric", (p,), stats.geom(float(p))),
            ("NegativeBinomial", (r, p), stats.nbinom(r, float(p), loc=r)),
        ]
    )


def continuous(rng):
    low, n, r = rng.randint(-3, 1), rng.randint(1, 5), rng.randint(1, 3)
    return rng.choice(
        [
            ("Uniform", (low, low + n), stats.uniform(low, n)),
            ("Uniform", (0, n), stats.uniform(0, n)),
            ("Exponential", (r,), stats.expon(scale=1 / r)),
            ("Normal", (low, n), stats.norm(low, math.sqrt(n))),
            ("Gamma", (r, n), stats.gamma(r, scale=1 / n)),
            ("Beta", (r, n), stats.beta(r, n)),
        ]
    )


def mark(rng, law):
    """Often an end of the support."""
    ends = [int(x) for x in law.support() if math.isfinite(x)]
    return rng.choice(
        [*ends, *ends, 0, 1, 2, 3, rng.randint(-3, 7), Fraction(rng.randint(-3, 9), 2)]
    )


def atom(rng, law, is_whole):
    a, b, c = (f"({mark(rng, law)})" for _ in range(3))
    op = rng.choice(["<", "<=", ">", ">=", "<=", ">=", "==", "!="])
    shapes = [
        f"X {op} {a}",
        f"{a} {rng.choice(['<', '<='])} X {rng.choice(['<', '<='])} {b}",
        f"X**2 {op} {a}**2",
        f"X**2 {op} {rng.randint(0, 12)}",
        f"(X - {a})**2 {op} 0",
        f"(X - {a})*(X - {b}) {op} 0",
        f"(X - {a})**2*(X - {b}) {op} 0",
        f"X*(X - {a})*({b} - X) {op} 0",
        f"abs(X - {a}) {op} {b}",
        f"{rng.choice([-3, -2, -1, 2, 3])}*X + {a} {op} {b}",
        f"{rng.choice(['floor', 'ceiling'])}(X/{rng.randint(1, 2)}) {op} {a}",
        f"{rng.choice(['min', 'max'])}(X, {a}) {op} {b}",
        f"(X - {a})/(X - (1/4)) {op} 0",
        f"0*X + {a} {op} {c}",
    ]
    if is_whole:
        shapes.append(f"Mod(X + {a}, {rng.randint(2, 4)}) {op} {rng.choice(['0', '1', '(1/2)'])}")
    return rng.choice(shapes)


def event(rng, law, is_whole):
    first, second = atom(rng, law, is_whole), atom(rng, law, is_whole)
    return rng.choice([first, first, first, f"{first} and {second}", f"{first} or {second}"])


def quantity(rng, law):
    a = f"({mark(rng, law)})"
    shapes = ["X", "X**2", f"3 - 2*X + {a}", f"(X - {a})**2", f"abs(X - {a})", f"X*(X - {a})"]
    return rng.choice([*shapes, f"min(X, {a})", f"max(X - {a}, 0)"])


def function(text):
    """Exact for fractions."""
    exact = sympy.parsing.sympy_parser.stringify_expr(
        text, {}, {}, (sympy.parsing.sympy_parser.auto_number,)
    )
    return eval(f"lambda X, Y=0: {exact}", {**NAMES, "Integer": Fraction})


def outcomes(law):
    low, high = law.support()
    values = range(int(low), int(min(high, 400)) + 1)
    return [(Fraction(k), mass) for k, mass in zip(values, law.pmf(values), strict=True) if mass]


def mean_by_listing(laws):
    each = itertools.product(*map(outcomes, laws))
    space = [([x for x, _ in o], math.prod(mass for _, mass in o)) for o in each]
    return lambda g, holds: math.fsum(mass * g(*x) for x, mass in space if holds(*x))


def mean_by_quadrature(law):
    low, high = law.support()
    cuts = [low, *(x for x in CUTS if low < x < high), high]

    def inside(a, b):
        return Fraction(b - 1 if math.isinf(a) else a + 1 if math.isinf(b) else (a + b) / 2)

    def mean(g, holds):
        total = 0
        for is_in, run in itertools.groupby(itertools.pairwise(cuts), lambda x: holds(inside(*x))):
            ends = sorted({end for pair in run for end in pair})
            if is_in and g is one:
                a, b = ends[0], ends[-1]
                total += law.sf(a) - law.sf(b) if a > law.median() else law.cdf(b) - law.cdf(a)
            elif is_in:
                corners = [x for x in ends[1:-1] if 2 * x % 1 == 0 and -4 < x < 9]
                for a, b in itertools.pairwise([ends[0], *corners, ends[-1]]):
                    total += integrate.quad(lambda x: g(x) * law.pdf(x), a, b, epsabs=0)[0]
        return total

    return mean


def one(*_):
    return 1


def value(mean, name, texts, condition):
    given = function(condition) if condition else one
    if not (weight := mean(one, given)):
        return NO_CHANCE
    g, h = function(texts[0]), function(texts[-1])
    if name == "P":
        return mean(one, lambda *x: given(*x) and g(*x)) / weight
    centre = mean(g, given) / weight
    if name == "E":
        return centre
    other = mean(h, given) / weight
    return mean(lambda *x: (g(*x) - centre) * (h(*x) - other), given) / weight


def about_one(rng):
    is_whole = rng.random() < 0.55
    family, args, law = count(rng) if is_whole else continuous(rng)
    name = rng.choice(["P", "P", "P", "P", "E", "Var"])
    text = event(rng, law, is_whole) if name == "P" else quantity(rng, law)
    condition = atom(rng, law, is_whole) if rng.random() < 0.2 else ""
    if not is_whole and re.fullmatch(r"X == \S+", condition):
        condition = ""  # fixing a continuous variable has a meaning, which is no ratio of chances
    mean = mean_by_listing([law]) if is_whole else mean_by_quadrature(law)
    return name, [text], condition, {"X": (family, args)}, mean


def about_two(rng):
    (family, args, law), other = count(rng), count(rng)
    while math.isinf(other[2].support()[1]):
        other = count(rng)
    a, op = f"({mark(rng, law)})", rng.choice(["<", "<=", ">", ">=", "==", "!="])
    sums = ["X + Y", "X - Y", "X*Y", "max(X, Y)", "min(X, Y)", "abs(X - Y)", "X*(Y - 1)", "2*X - Y"]
    name = rng.choice(["P", "P", "P", "E", "Var", "Cov"])
    texts = rng.sample(sums, 2 if name == "Cov" else 1)
    texts = [f"{texts[0]} {op} {a}"] if name == "P" else texts
    condition = rng.choice(["", "", "", "", f"X + Y {op} {a}", f"Y {op} 1"])
    laws = {"X": (family, args), "Y": other[:2]}
    return name, texts, condition, laws, mean_by_listing([law, other[2]])


def case(seed):
    rng = random.Random(seed)
    name, texts, condition, laws, mean = (about_one if rng.random() < 0.8 else about_two)(rng)
    expected = value(mean, name, texts, condition)
    question = f"{name}({', '.join(texts)}{' | ' * bool(condition)}{condition})".replace("==", "=")
    letters, (family, args) = {}, laws["X"]
    ends_in_a_real = family in ("Bernoulli", "Binomial", "Poisson", "Geometric", "Exponential")
    if ends_in_a_real and rng.random() < 0.3:
        letters["p"], laws["X"] = args[-1], (family, (*args[:-1], "p"))
    if name == "P" and "(2)" in question and not condition and rng.random() < 0.5:
        letters["c"], question = 2, question.replace("(2)", "c")
    assume = [f"{x} ~ {family}({', '.join(map(str, args))})" for x, (family, args) in laws.items()]
    return Case(question, assume, letters, expected)


@contextmanager
def overheard(opinions):
    """The second opinion is noted, and stops nothing."""
    agrees = opinion.agrees

    def heard(*args):
        opinions.append(agrees(*args))
        return True

    with mock.patch.object(opinion, "agrees", heard):
        yield


def outcome(case, seconds=10):
    """One of right, unsolved, wrong and stopped. The last is a right value that would be withheld."""
    assumed, opinions = assumptions(case.assume), []
    try:
        with overheard(opinions):
            e = reader.problem(case.question, assumed.scope)[0]
            w = problems.solve(e, assumed, seconds)
    except Unsure:
        return "unsolved"
    except InputError as error:
        is_about_chance = "has chance 0" in str(error)
        if is_about_chance:
            return "right" if case.expected == NO_CHANCE else "wrong"
        return "unsolved"
    if "value" not in w.results:
        return "wrong" if w.outcome == "no value" else "unsolved"
    if case.expected == NO_CHANCE and case.letters:  # the value is of the other case
        fixed = [f"{name} = {x}" for name, x in case.letters.items()]
        return outcome(case._replace(assume=[*case.assume, *fixed], letters={}), seconds)
    at = {name: fmpq(x.numerator, x.denominator) for name, x in case.letters.items()}
    found = approximately(w.results["value"], at)
    if case.expected == NO_CHANCE or found is None:
        return "wrong"
    if not math.isclose(found, case.expected, rel_tol=1e-6, abs_tol=1e-9):
        return "wrong"
    return "right" if all(opinions) else "stopped"


if __name__ == "__main__":
    size, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    counts, clock.state.in_child = Counter(), True  # so that SymPy is held to its time
    for seed in range(first, first + size):
        each = case(seed)
        counts[found := outcome(each, 2)] += 1
        if found != "right":
            print(seed, found, each, flush=True)
    print(dict(counts))
    sys.exit(bool(counts["wrong"] or counts["stopped"]))
