"""Each side condition of the kernel has a forgery that only it stops.

The condition is cut out of the compiled code, and the outcome must change.
"""

import ast
import contextlib
import importlib
import inspect
import types
from dataclasses import dataclass

import pytest
from flint import fmpq
from symbolic.kernel.rewriting import Rewriting

from symbolic import read
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.kernel import Certificate, Counterexample, rules
from symbolic.kernel import verdict as kernel
from symbolic.kernel.logic.domain import Fact, Rejected, Remainders
from symbolic.kernel.logic.statement import Condition
from symbolic.kernel.rules import Cite, Cut, Induct, Lemma, Proof, Reindex, Split, Swap, Telescope
from symbolic.search.prover import Prover, Stop
from tests.support import ROOT, claim

MODULES = [
    importlib.import_module(f"symbolic.kernel.{path.stem}")
    for path in sorted((ROOT / "symbolic/kernel").glob("[a-z]*.py"))
]


def message(node):
    call = getattr(node, "value", None) if isinstance(node, ast.Expr) else None
    return (
        call.args[1].value if getattr(getattr(call, "func", None), "id", "") == "require" else None
    )


HOMES = {
    message(node): module
    for module in MODULES
    for node in ast.walk(ast.parse(inspect.getsource(module)))
    if message(node)
}


def forget():
    for module in MODULES:
        for value in vars(module).values():
            getattr(value, "cache_clear", lambda: None)()


def code_objects(code):
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield each
            yield from code_objects(each)


@contextlib.contextmanager
def without(condition):
    class Remove(ast.NodeTransformer):
        def visit_Expr(self, node):
            return ast.copy_location(ast.Pass(), node) if message(node) == condition else node

    module, originals = HOMES[condition], {}
    mutant = compile(Remove().visit(ast.parse(inspect.getsource(module))), module.__file__, "exec")
    for code in code_objects(mutant):
        if "<" not in code.co_qualname:
            owner = module
            for name in code.co_qualname.split("."):
                owner = inspect.unwrap(inspect.getattr_static(owner, name))
            if (
                isinstance(owner, types.FunctionType)
                and owner.__code__.co_freevars == code.co_freevars
            ):
                originals[owner], owner.__code__ = owner.__code__, code
    forget()
    try:
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code
        forget()


def forged(text, *steps, assume=(), **parts):
    """The verdict on a certificate that starts with these rules, completed by the search."""

    def attempt():
        stated = claim(text, *assume)
        given = {name: part(stated) if callable(part) else part for name, part in parts.items()}
        if "proof" not in given:
            goal = kernel.opening(stated, Certificate(**given))[0]
            plan = [
                step(stated) if isinstance(step, types.FunctionType) else step for step in steps
            ]
            prover = Prover()
            given["proof"] = prover.follow(plan, goal, 1) if plan else prover.prove(goal, 1)
        return kernel.prove(stated, Certificate(**given)).status

    return attempt


def refuted(text, point, assume=(), **parts):
    values = {name: fmpq(x) for name, x in point.items()}
    return lambda: kernel.refute(claim(text, *assume), Counterexample(values, **parts)).status


def outcome(attempt):
    try:
        return attempt()
    except (Rejected, Unsure, Stop):
        return "undecided"
    except Exception as error:
        return type(error).__name__


def telescope(g, rest="0", index="k", multiplier="1"):
    return lambda c: Telescope(((read(multiplier), c.left),), index, read(g), read(rest))


def induct(*coefficients, guards=()):
    return Induct("n", tuple(map(read, coefficients)), guards)


@dataclass(frozen=True)
class Axiom:
    def subgoals(self, goal):
        return []


ZERO, ROOT_SUM = Proof(rules.Zero()), "sum(sqrt(k), k, 1, n)"
WRONG_SERIES = (read("sum(1/2^k, k, 0, oo)"), read("3"), Certificate(ZERO))

# Without its condition, each of these gets a verdict that is wrong.
WRONG = {
    "the terms cancel": forged("n = 1", proof=ZERO),
    "every subgoal has a proof": forged("n = 1", proof=Proof(rules.Simplify())),
    "a rule is one of the kernel's": forged("n = 1", proof=Proof(Axiom())),
    "both sides are defined": forged("x/x = 1"),
    "a denominator is never zero": forged("x/x = 1"),
    "0 is not raised to a negative power": forged("x^(-1)*x = 1"),
    "a root or real power has no negative base": forged("0*sum(sqrt(k - 5), k, 0, n) = 0"),
    "a logarithm has a positive argument": forged("log(x) = log(x)"),
    "no factorial is of a negative integer": forged("(n - 1)! = (n - 1)!"),
    "a binomial is defined": forged("C(x, 1/2) = C(x, 1/2)", assume=["x real"]),
    "the index of a sequence is an integer": forged("H_x = H_x", assume=["x real", "x > 0"]),
    "the index of a sequence is in its range": forged("H_{n-1} = H_{n-1}"),
    "the limits of a sum or product are integers": forged(
        "sum(k, k, 0, x) = sum(k, k, 0, x)", assume=["x real"]
    ),
    "a series converges": forged("sum(2^k, k, 0, oo) = sum(2^k, k, 0, oo)"),
    "a term has a known degree": forged("0*sum(1/(x*k^2 + 1), k, 0, oo) = 0", assume=["x >= 0"]),
    "each side is a real number": forged("0*sum(oo, k, 0, n) = 0", proof=ZERO),
    "a condition only makes the claim defined": forged(
        "sum((-1)^k*C(n,k), k, 0, n) = 0", conditions=(Condition(Fact(read("n"), "!=")),)
    ),
    "a generic letter is rational": forged("0^(x^2) = 0", generic=frozenset("x")),
    "an inequality is shown at every point": forged("x != 0", generic=frozenset("x")),
    "the relation holds": forged("x > 0", proof=ZERO),
    "a step keeps the sign": forged("1 - n >= 0", induct("1", "0", "-1"), assume=["n natural"]),
    "remainders are of an integer": forged("n! = 1", Split(Remainders("n", 0))),
    "a cut is not before the range": forged(
        "sum(k, k, 3, n) = sum(k, k, 1, n)", lambda c: Cut(c.left, read("0")), assume=["n >= 3"]
    ),
    "a cut is not after the range": forged(
        "sum(k, k, 1, n) = sum(k, k, 1, n + 1)", lambda c: Cut(c.left, read("n + 1"))
    ),
    "a swap keeps the summand": forged(
        "sum(sum(sqrt(j+k), j, 1, n), k, 1, n) = sum(sum(1, k, 1, n), j, 1, n)",
        lambda c: Swap(c.left, c.right),
    ),
    "a swap keeps the points summed over": forged(
        "sum(sum(j, j, 1, k), k, 1, n) = sum(sum(j, k, 1, n), j, 1, n)",
        lambda c: Swap(c.left, c.right),
    ),
    "the telescoped sums share their range": forged(
        "sum(k^2, k, 1, n) = sum(k^2, k, 1, 2n)",
        lambda c: Telescope(((tree.ONE, c.left), (-tree.ONE, c.right)), "k", tree.ZERO),
    ),
    "the range is not reversed": forged("sum(1, k, m, n) = n - m + 1", telescope("k")),
    "the certificate tends to 0": forged("sum(1/2^k, k, 0, oo) = 1", telescope("1 - 2/2^k")),
    "the variable of induction is bounded below": forged(
        "0*n = 1", induct("-1", "1"), assume=["n integer"]
    ),
    "the leading coefficient is never zero": forged("C(n,1) = 0", induct("0", "0")),
    "a derivative is with respect to a real letter": forged(
        "diff(n^2, n) = 2n", assume=["n integer"]
    ),
    "a function is differentiable": forged("diff(x^(3/2), x) = 3*sqrt(x)/2", assume=["x >= 0"]),
    "an antiderivative has the right derivative": forged(
        "integral(x, x, 0, 2) = 4", antiderivatives=lambda c: {c.left: read("x^2")}
    ),
    "a rewritten body is defined": forged(
        "limit(0*harmonic(-n), n, oo) = 0", rewritings=lambda c: (Rewriting(c.left),)
    ),
    "a rewritten body has a new whole index": forged(
        "limit(sin(pi*x), x, oo) = 0", rewritings=lambda c: (Rewriting(c.left),)
    ),
    "an integral is of a known kind": forged("integral(e^(-x), x, 1, oo) = 1"),
    "a beta integral converges": forged("integral(x^(-3/2), x, 0, 1) = -2"),
    "a gamma integral converges": forged("integral(e^x, x, 0, oo) = -1"),
    "an integral has a finite value": forged("0*integral(1/x, x, -1, 1) = 0"),
    "a leading coefficient is a constant": forged("limit(exp(2*sqrt(log(n)^2 + 1))/n, n, oo) = 0"),
    "a harmonic number has a large whole index": forged(
        "limit(harmonic(x) - harmonic(x), x, oo) = 0"
    ),
    "a limit is finite": forged("limit(n, n, oo) = 1"),
    "a limit is the same from both sides": forged("limit(sqrt(x^2)/x, x, 0) = 1"),
    "a base keeps its sign near the limit": forged(
        "limit(0*(y + 1/n)^(-1) + y/(y + 1/n), n, oo) = 1"
    ),
    "a logarithm has a positive limit": forged(
        "limit(log(y + 1/n), n, oo) = log(-y)", assume=["y < 0"]
    ),
    "a counterexample is in the domain": refuted("sqrt(x^2) = x", {"x": -1}, ["x > 0"]),
    "the claim fails at the point": refuted("x = x", {"x": 1}),
    "a series has the value given for it": refuted(
        "sum(1/2^k, k, 0, oo) = 2", {}, series=(WRONG_SERIES,)
    ),
    "a counterexample meets the added conditions": refuted(
        "x/x = 1", {"x": 0}, conditions=(Condition(Fact(read("x"), "!=")),)
    ),
}
# These keep every goal defined, or the bookkeeping straight. Without them a bad step gets through.
ONE_STEP = {
    "every letter is one of the claim's": ("sum(k^2, k, 1, n) = 0", induct("sum(k, j, 0, n)", "1")),
    "a case rests on known letters": ("n! = 1", Fact(read("z"), ">")),
    "a case distinction is defined": ("n! = 1", Split(Fact(read("1/n"), ">"))),
    "a lemma is defined": ("n! = 1", Lemma(read("n!"), read("n!*n/n"))),
    "a cut is at an integer": (f"{ROOT_SUM} = 0", Cut(read(ROOT_SUM), read("n/2"))),
    "a shift is an integer": (f"{ROOT_SUM} = 0", Reindex(read(ROOT_SUM), read("1/2"))),
    "a reversed range is finite": (
        "sum(1/2^k, k, 0, oo) = 0",
        Reindex(read("sum(1/2^k, k, 0, oo)"), tree.ZERO, True),
    ),
    "a swapped sum is defined": (
        "sum(sum(j, j, 1, n), k, 1, n) = 0",
        Swap(read("sum(sum(j, j, 1, n), k, 1, n)"), read("sum(sum(j, k, 1/2, n), j, 1, n)")),
    ),
    "the index of a certificate is a new letter": (f"{ROOT_SUM} = 0", telescope("0", index="n")),
    "the telescoped sums are defined": (f"{ROOT_SUM} = 0", telescope("0", multiplier="1/n")),
    "the remaining sum is defined": (f"{ROOT_SUM} = 0", telescope("0", rest="1/(k - 3)")),
    "the certificate has no pole in the range": (f"{ROOT_SUM} = 0", telescope("1/(k - 50)")),
    "a theorem is applied to defined values": (
        "n! = 1",
        Cite("the exponential series", (read("1/n"),)),
    ),
    "a theorem's hypotheses hold": ("n! = 1", Cite("the logarithmic series", (read("2"),))),
    "the recurrence is defined": ("n! = 1", induct("1/n", "1")),
    "the range of the recurrence is defined": (
        "n! = 1",
        induct("1", "1", guards=(Fact(read("1/(n - 5)"), ">"),)),
    ),
}
OPENINGS = {
    "induction is on an integer": lambda: rules.subgoals(
        induct("-1", "1"), kernel.opening(claim("n = 1", "n real", "n >= 0"), Certificate())[0]
    ),
    "both sides are defined for generic values": lambda: kernel.opening(
        claim("1/(n - 1) + x = 0", "n integer", "n > x + 1", "x > 0"),
        Certificate(generic=frozenset("x")),
    ),
    "an index is not also a free letter": lambda: kernel.opening(
        claim("sum(limit(k, y, 0), k, 0, 3) = k"), Certificate()
    ),
    "the limits of an integral keep their order": lambda: kernel.opening(
        stated := claim("integral(x, x, 0, y) = 0"),
        Certificate(antiderivatives={stated.left: read("x^2/2")}),
    ),
}


def one_step(text, step):
    def attempt():
        stated = claim(text)
        goal = kernel.opening(stated, Certificate())[0]
        rule = step(stated) if isinstance(step, types.FunctionType) else step
        return bool(
            list(goal.cases(rule)) if isinstance(rule, Fact) else rules.subgoals(rule, goal)
        )

    return attempt


def test_every_condition_has_a_forgery():
    assert set(HOMES) == {*WRONG, *ONE_STEP, *OPENINGS}


@pytest.mark.parametrize("condition", WRONG)
def test_removing_the_condition_gives_a_wrong_verdict(condition):
    assert outcome(WRONG[condition]) == "undecided"
    with without(condition):
        assert outcome(WRONG[condition]) in ("proved", "refuted")


@pytest.mark.parametrize("condition", [*ONE_STEP, *OPENINGS])
def test_removing_the_condition_lets_a_bad_step_through(condition):
    attempt = OPENINGS.get(condition) or one_step(*ONE_STEP[condition])
    assert outcome(attempt) == "undecided"
    with without(condition):
        assert outcome(attempt) != "undecided"


@pytest.mark.parametrize(
    "attempt",
    [
        forged("sum(C(n,k), k, 0, n) = 3^n", induct("0", "0")),
        forged("sum(C(n,k), k, 0, n) = 2^n", induct("-2k", "k")),
        forged("sum(C(n,k)*C(k,50), k, 0, n) = 0", induct("-2(n+1)", "n-49")),
        forged("sum(C(n,k), k, 0, n) = 2^(n+1)", proof=Proof(induct("-2", "1"), (ZERO,))),
    ],
    ids=[
        "all coefficients zero",
        "the index in a coefficient",
        "a missing hyperplane",
        "no base case",
    ],
)
def test_forged_recurrences_are_rejected(attempt):
    assert outcome(attempt) == "undecided"
