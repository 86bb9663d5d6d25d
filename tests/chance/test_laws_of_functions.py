"""Transformations, joint laws, processes and approximations: their pages, plots and forgeries."""

import pytest

from symbolic import InputError, mark, steps, verify
from symbolic.chance.definition import Cell, Partition, Span
from symbolic.chance.joint import density
from symbolic.chance.joint.weighted import Weighted
from symbolic.chance.multivariate import bivariate, multinomial
from symbolic.grading.mark import key_of, marked
from tests.chance.generated_laws import case, outcome
from tests.chance.test_laws import e, takes

TRIANGLE = "(X, Y) ~ Density(2, 0 < y < x < 1)"
PAIR, TRIALS = "(X, Y) ~ BivariateNormal(0, 0, 1, 4, 1/2)", "(X, Y) ~ Multinomial(4, 1/2, 1/2)"


def test_generated_questions_get_the_value_of_an_independent_route():
    found = {seed: outcome(case(seed)) for seed in range(25)}
    assert set(found.values()) <= {"right", "unsolved"}, found
    assert list(found.values()).count("right") >= 22


@pytest.mark.parametrize(
    "question, given, law",
    [
        ("pdf(X^2, y)", ["X ~ Normal(0, 1)"], "ChiSquared(1)"),
        ("pdf(X + Y, y)", ["X, Y ~ Exponential(3)"], "Gamma(2, 3)"),
        ("pmf(Y, k)", ["N ~ Poisson(6)", "Y ~ Binomial(N, 1/3)"], "Poisson(2)"),
    ],
)
def test_a_standard_law_is_named(question, given, law):
    assert f"∼ {law}" in str(steps(question, given, timeout=30))


def test_an_approximation_is_cited_and_has_the_exact_value_beside_it():
    d = steps("approx(P(X > 120), corrected)", "X ~ Poisson(100)")
    assert [step.status for step in d.steps if "approximation" in step.reason] == ["cited"]
    assert "P(X > 120) ≈ 1 − Φ" in str(d) and "exact chance is 0.0227" in str(d)
    with pytest.raises(InputError, match="cannot be simulated"):
        d.simulate()


@pytest.mark.parametrize(
    "event, value, said",
    [
        ("X = 20.5", 0, "holds for no value of X"),
        ("20 < X < 21", 0, "holds for no value of X"),
        ("X != 20.5", 1, "holds for every value of X"),
    ],
)
def test_a_correction_with_no_end_to_move(event, value, said):
    d = steps(f"approx(P({event}), corrected)", "X ~ Binomial(100, 1/2)", timeout=30)
    assert d.results["value"] == value
    assert said in " ".join(str(d).split()) and "P(0" not in str(d)


def test_a_tiny_exact_chance_is_given_to_significant_figures():
    d = steps("approx(P(X = 0), corrected)", "X ~ Binomial(100, 1/2)", timeout=30)
    assert "7.889·10^(−31) to four significant figures" in str(d)


def test_a_region_is_drawn_and_simulated():
    d = steps("P(X + Y < 1)", TRIANGLE, timeout=30)
    assert "0 < y < x < 1" in d.handout.chart("region").alt
    assert d.handout.chart("region").image("png")
    assert d.simulate(20_000).agrees


def test_a_density_is_plotted():
    (series,) = steps("pdf(2X, y)", "X ~ Uniform(0, 1)").handout.chart(None).series
    assert {y for x, y in zip(series.x, series.y, strict=True) if 0 < x < 2} == {0.5}


def test_a_claim_about_a_density_names_the_jumps_that_it_leaves_out():
    found = verify("pdf(X, y) = exp(-y)", ["X ~ Exponential(1)", "y >= 0"], timeout=30)
    assert (found.status, found.conditions) == ("proved", ["y != 0"])


def in_cases(value, where):
    return rf"\begin{{cases}} {value} & {where} \\ 0 & \text{{otherwise}} \end{{cases}}"


@pytest.mark.parametrize(
    "where, status",
    [("0 <= y <= 2", "right"), ("0 < y <= 2", "right"), ("0 <= y <= 3", "wrong")],
)
def test_a_density_is_marked_whatever_it_is_at_its_ends(where, status):
    answer = in_cases("1/2", where)
    assert mark(answer, "pdf(2X, y)", "X ~ Uniform(0, 1)").status == status
    stored = key_of(in_cases("1/2", "0 < y < 2"), question="pdf(2X, y)")
    assert marked(answer, stored).status == status


def test_a_distribution_function_is_marked_at_its_jump():
    assert mark(in_cases("1", "y > 1"), "cdf(X, y)", "X ~ Bernoulli(1)").status == "wrong"


def test_the_poisson_approximation_says_that_it_takes_a_count():
    assert "whole values" in str(steps("approx(P(X <= 1), Poisson)", ["E(X) = 2", "X >= 0"]))


@pytest.mark.parametrize(
    "question, given, reason",
    [
        ("P(X > 0 and Y > 0)", PAIR, "Corr(X, Y)"),
        ("P(X > 0 and Y < 0)", PAIR, "Corr(X, −Y)"),
        ("P(X > 1 and X + Y > 3)", "(X, Y) ~ BivariateNormal(1, 2, 1, 4, 1/2)", "Corr(X, X + Y)"),
        ("pdf(X + Y, y)", "X, Y ~ Uniform(0, 1)", "convolution, over"),
        ("pdf(X - Y, y)", TRIANGLE, "change of variable, over"),
    ],
)
def test_a_cited_rule_is_the_one_that_applies(question, given, reason):
    assert reason in " ".join(str(steps(question, [given], timeout=30)).split())


def up_to(top):
    def made(model):
        x, y = Weighted.of(model, e("X")).variables
        return Partition((Cell((Span(x, e("0"), e("1")), Span(y, e("0"), e(top))), e("2")),))

    return made


def integral(model, q, cells):
    return Weighted.of(model, q.head).integral(cells, event=q.subject)[0].line


def test_a_region_takes_only_its_own_ranges():
    assert takes(density.REGION, "P(X > 0)", [TRIANGLE], integral, up_to("X"))
    assert not takes(density.REGION, "P(X > 0)", [TRIANGLE], integral, up_to("1"))


@pytest.mark.parametrize(
    "law, given, line, other",
    [
        (bivariate.QUOTED, PAIR, "1", "X, Y ~ Normal(0, 1)"),
        (multinomial.QUOTED, TRIALS, "-1", "X, Y ~ Binomial(4, 1/2)"),
    ],
)
def test_a_covariance_is_quoted_only_of_its_law(law, given, line, other):
    assert takes(law, "Cov(X, Y)", [given], line)
    assert not takes(law, "Cov(X, Y)", [given], "1/2")
    assert not takes(law, "Cov(X, Y)", [other], line)


def test_a_claim_is_not_refuted_at_a_jump_inside_a_floor():
    given = ["X ~ Bernoulli(1/3)", "Y ~ Uniform(0, 2)", "1 < y <= 2"]
    found = verify("pdf(X + Y, y) = 1/2", given, timeout=30)
    assert (found.status, found.conditions) == ("proved", ["y != 2"])
    assert mark("1/2", "pdf(X + Y, y)", given).status == "right"
