import pytest
import sympy

from symbolic import Derivation, InputError, StepError, read, rules


def test_a_wrong_step_is_named_with_a_counterexample():
    d = Derivation().start("(x + 1)^2").equals("(x + 1)(x + 1)")
    with pytest.raises(StepError, match=r"step 2, .* is false: at x = 1 the left side is 4"):
        d.equals("x^2 + 1", "expand")
    assert len(d.steps) == 1 and d.line == read("(x + 1)(x + 1)")


def test_without_strict_a_failed_step_is_marked():
    d = Derivation(strict=False).start("x").equals("x + 1")
    assert d.steps[0].status == "refuted" and "FALSE" in d.latex()


def test_a_users_own_rule_is_checked_like_any_other():
    def factor(line):
        return sympy.factor(sympy.sympify(line)), "factorise"

    assert Derivation().start("x^2 - 1").then(factor).steps[0].reason == "factorise"
    with pytest.raises(StepError):
        Derivation().start("x").then(lambda line: (line + 1, "add one"))


@pytest.mark.parametrize(
    "line, rule, after",
    [
        ("sum(i*2^i, i, 1, n)", rules.shift_index(2), "Sum((j - 2)*2**(j - 2), (j, 3, n + 2))"),
        ("sum(k^2 + 3k, k, 1, n)", rules.split_sum, "Sum(k**2, (k, 1, n)) + 3*Sum(k, (k, 1, n))"),
        (
            "sum(C(n,k), k, 1, n)",
            rules.complete_range(start=0),
            "Sum(binomial(n, k), (k, 0, n)) - 1",
        ),
        ("sum(k*C(n,k), k, 0, n)", rules.binomial_derivative, "n*2**(n - 1)"),
        ("diff(x^3, x)", rules.differentiate, "3*x**2"),
        ("limit((1 + 1/n)^n, n, oo)", rules.take_limit, "exp(1)"),
        ("sum(3^k, k, 0, n)", rules.geometric_series, "(3**(n + 1) - 1)/2"),
    ],
)
def test_rules_compute_the_next_line(line, rule, after):
    assert str(Derivation().start(line).then(rule).line) == after


def test_a_rule_that_does_not_fit_says_so():
    with pytest.raises(InputError, match="vandermonde"):
        Derivation().start("sum(k, k, 0, n)").then(rules.vandermonde)


def test_added_conditions_are_printed():
    assert (
        Derivation().start("(x^2 - 1)/(x - 1)").equals("x + 1").steps[0].reason == "provided x ≠ 1"
    )


def test_a_value_must_meet_what_was_assumed():
    d = Derivation(assume=["n integer", "n >= 2"])
    for value in (1, "5/2"):
        with pytest.raises(InputError):
            d.let("n", value)


def test_assumptions_end_with_their_block():
    d = Derivation()
    with d.assuming("x > 0"):
        d.claim("abs(x) = x")
    with pytest.raises(StepError):
        d.claim("abs(x) = x")


def test_a_cited_theorem_needs_its_hypotheses():
    with pytest.raises(StepError):
        Derivation().cite("a theorem", "x <= x^2", "x >= 1")


def test_results_keep_the_users_symbols():
    y = sympy.Symbol("y", positive=True)
    assert Derivation().start((y + 1) ** 2).equals(y**2 + 2 * y + 1).result("square").results == {
        "square": y**2 + 2 * y + 1
    }
