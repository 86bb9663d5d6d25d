"""What the pages of chains and inference must say, beyond their values."""

import pytest
import sympy

from symbolic import steps, verify

SHARE = "p: Sample(n = 100, count = 30)"


def flat(page):
    return " ".join(str(page).split())


def test_a_proof_states_what_was_taken_of_a_letter_that_drops_out():
    claim = "P(time(X = 2) < oo | X[0] = 1) = 1"  # false at a = 0
    assert "a > 0" in flat(verify(claim, ["X ~ Chain([[1 - a, a], [0, 1]])"]))


def test_a_limit_that_exists_at_one_point_keeps_its_condition():
    d = steps("limit(P(X[n] = 1), n, oo)", ["X ~ Chain([[0, 1], [1, 0]], start = [a, 1 - a])"])
    value, half = d.results["value"], sympy.Rational(1, 2)
    (a,) = value.free_symbols
    assert value.subs(a, half) == half
    assert value.subs(a, half / 2) is sympy.nan


@pytest.mark.parametrize(
    "question, given, words",
    [
        ("interval(p, 5%)", [SHARE], "ask for 0.95"),
        ("test(p < 0.4, level = 95%)", [SHARE], "ask for the level 0.05"),
        ("test(n > 0.4)", ["n: Sample(n = 100, count = 30)"], "For n, n′ = 100"),
        ("test(m > u, pooled)", ["m: Sample([1, 2])", "u: Sample([0, 3])"], "to be equal"),
        ("P(X[n + 1] = 1 | X[n] = 2)", ["X ~ Chain([[0, 1], [1, 0]])"], "X_(n+1) = 1 | X_n = 2) ="),
    ],
)
def test_the_page_says(question, given, words):
    assert words in flat(steps(question, given))


def test_a_given_that_is_not_used_is_named():
    law = steps("E(X)", ["X[1..2] ~ Poisson(a)", "X observed [1, 3]"])
    assert "not conditional on the observed values" in " ".join(str(law).split())
    ranged = steps("interval(m, 0.95)", ["m: Sample([-1, 2, 3])", "m > 0"])
    assert "makes no use of m > 0" in " ".join(str(ranged).split())


def test_a_quantile_that_is_missed_is_not_said_to_be_found():
    assert "is below" not in str(steps("median(X/2)", ["X ~ Poisson(1)"]))


MEANS = ["m: Sample(n = 12, mean = 85, sd = 4)", "u: Sample(n = 10, mean = 81, sd = 5)"]
COUNTS = ["X[1..4] ~ Poisson(a)", "X observed [2, 3, 0, 1]"]


@pytest.mark.parametrize(
    "question, given, words",
    [
        ("mle(a)", COUNTS, "For a > 0 the likelihood is positive"),
        ("mle(a)", COUNTS, "ln(L(a)) = 6 ln a − 4a − ln 12"),
        ("mle(a)", ["X[1..2] ~ Exponential(a)"], "ln(L(a)) = 2 ln a − aS"),
        ("test(m > u)", MEANS, "│ p-value ≈"),
        ("test(m > 83)", MEANS[:1], "│ p-value ="),
        ("interval(m - u, 0.95, df = 9)", MEANS, "85 − 81 + 2.2622·1.9579"),
        ("solve(P(X > c) = 0.1, c)", ["X ~ Normal(5261, 807^2)"], "(0.9) ≈ 1.2816"),
        ("P(X = k)", ["X ~ Binomial(30, 0.95)", "0 <= k <= 30", "k integer"], "0.05^(30−k) │"),
        ("integral(sin(x)^3*sqrt(cos(x)), x)", [], "2(cos x)^(3/2)/3 + C"),
        ("ways(X)", ["X[1..3] ~ Draw(1..10)"], "10·9·8"),
        ("P(K(5) - K(3) = 0 | K(3) = 4)", ["K ~ PoissonProcess(a)"], "want P(K_2 = 0 | K_1 = 4)"),
    ],
)
def test_the_working_shows(question, given, words):
    assert words in flat(steps(question, given))


@pytest.mark.parametrize(
    "question, given, words",
    [
        ("mle(m)", "X[1..2] ~ Normal(c m, 1); X observed [1, 3]", "For c ≠ 0"),
        ("mle(p)", "X[1..n] ~ Bernoulli(p); 0 < p < 1", "We set aside a sample"),
        (
            "limit(P(X[n] = 1 | X[0] = 1), n, oo)",
            "X ~ Chain([[1/2, 1/2, 0], [1/4, 3/4, 0], [0, 0, 1]])",
            "from this start",
        ),
        (
            "limit(P(X[n] = 1 | X[0] = 1), n, oo)",
            "X ~ Chain([[1 - a, a], [a, 1 - a]]); 0 < a <= 1",
            "For a ≠ 1, ┌",
        ),
        ("P(K(1) = 5 | K(2) = 12)", "K ~ PoissonProcess(6)", "= 12 unwritten until the last line"),
        ("mgf(2X, t)", "X ~ Exponential(1)", "scales the argument"),
        ("test(m > 0, level = 0.05)", "m: Sample(n = 1, mean = 1.6448, sigma = 1)", "0.05001"),
    ],
)
def test_a_solution_claims_no_more_than_holds(question, given, words):
    assert words in flat(steps(question, given.split("; ")))


@pytest.mark.parametrize(
    ("event", "chain", "settles"),
    [
        ("X[n] = 1 | X[0] = 1", "[[0,1,0],[0,0,1],[0,1,0]]", False),
        ("X[n] = 4 | X[0] = 1", "[[0,1/2,0,1/2],[0,0,1,0],[0,1,0,0],[0,0,0,1]]", False),
        ("X[n] <= 2", "[[0,1,0,0],[0,0,1,0],[0,0,0,1],[1,0,0,0]], start = [1/2,0,1/2,0]", False),
        ("X[n] = 4 | X[0] = 1", "[[0,1/2,0,1/2],[0,0,1,0],[0,1/2,1/2,0],[0,0,0,1]]", True),
    ],
)
def test_a_periodic_chain_is_not_said_to_settle(event, chain, settles):
    solution = steps(f"limit(P({event}), n, oo)", [f"X ~ Chain({chain})"])
    assert "value" in solution.results
    assert ("settles" in str(solution)) == settles


@pytest.mark.parametrize(
    ("question", "law", "said"),
    [
        ("median(X)", "Table(0: 0.49999, 1: 0.50001)", "P(X < 1) ≈ 0.49999 is below"),
        ("quantile(X, 0.9999)", "Poisson(1/10)", "P(X < 3) ≈ 0.9998 is below"),
        ("quantile(X, 0.99999)", "Poisson(1)", "P(X < 8) ≈ 0.9999898 is below"),
        ("quantile(X, 1/3)", "DiscreteUniform(1, 6)", "P(X ≤ 2) = 1/3 is not"),
    ],
)
def test_a_rounded_chance_is_on_the_side_of_the_level_that_is_said(question, law, said):
    assert said in flat(steps(question, [f"X ~ {law}"]))


def test_assumptions_that_share_a_factor_do_not_exhaust_the_search():
    given = ["X[1..4] ~ Table(0: p^2, 1: 2p(1 - p), 2: (1 - p)^2)", "X observed [0, 0, 0, 0]"]
    assert "memory" not in flat(steps("mle(p)", given))


@pytest.mark.parametrize("question", ["stationary(X, 2)", "limit(P(X[n] = 2 | X[0] = 2), n, oo)"])
@pytest.mark.parametrize(
    "rows, said",
    [
        ("[1 - a, a], [a, 1 - a]", "When 1 − a > 0 and a > 0, every state leads to every other"),
        ("[0, 1, 0], [0, 1 - a, a], [0, 1, 0]", "When 1 − a > 0 and a > 0, the chain ends in"),
        ("[1/2, 1/2], [1, 0]", "Every state leads to every other, and the period is 1."),
    ],
)
def test_the_classes_of_a_chain_are_stated_with_what_they_need(question, rows, said):
    given = [f"X ~ Chain([{rows}])", "0 < a <= 1"]  # at a = 1 the period is 2
    assert said in flat(steps(question, given, timeout=30))


@pytest.mark.parametrize(
    "data, ends",
    [
        ("[1.00001, 1.00002, 1.00003]", "from 0.999995 to 1.000045."),
        ("[-1.00001, -1.00002, -1.00003]", "from −1.000045 to −0.999995."),
        ("n = 4, mean = 0.00002, sigma = 0.000000001", "from 0.0000199990 to 0.0000200010."),
        ("[1, 2, 3]", "from −0.4841 to 4.4841."),
    ],
)
def test_the_ends_of_a_narrow_interval_are_told_apart(data, ends):
    assert ends in flat(steps("interval(m, 0.95)", [f"m: Sample({data})"]))
