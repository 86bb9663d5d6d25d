"""Formulas in the size of a game, and derivations that answer what was asked."""

from fractions import Fraction

import pytest
import sympy

from symbolic import InputError, generalise, solve, solve_process

n, p = sympy.symbols("n p")


def coupons(size):
    return solve_process(lambda g, k: k + (g.die(size) > k), 0, until=lambda k: k == size)


def ruin(start, goal, win):
    return solve_process(
        lambda g, x: x + 1 if g.flip(win) else x - 1, start, until=lambda x: x in (0, goal)
    )


def bridge(size):
    return solve_process(lambda g, alive: alive - (alive > 0 and g.flip()), size, rounds=size + 2)


def text(d):
    return " ".join(str(d).split())


@pytest.mark.parametrize(
    "game, start, formula",
    [
        (lambda m: coupons(m).expected_steps(), 1, "n*harmonic(n)"),
        (lambda m: bridge(m).mean(), 1, "n/2 - 1 + (n + 4)/2**(n + 2)"),
        (lambda m: ruin(1, m, Fraction(1, 2)).probability(m), 2, "1/n"),
        (lambda m: ruin(m, 2 * m, Fraction(1, 2)).expected_steps(), 1, "n**2"),
        (lambda m: ruin(1, m, Fraction(1, 3)).expected_steps(), 2, "3 - 3*n/(2**n - 1)"),
        (lambda m: ruin(1, m, p).probability(m), 2, "((1 - p)/p - 1)/(((1 - p)/p)**n - 1)"),
        (lambda m: sympy.binomial(2 * m, m) / 4**m, 0, "binomial(2*n, n)/4**n"),
    ],
)
def test_a_formula_is_guessed_and_printed_as_a_conjecture(game, start, formula):
    d = generalise(game, "n", start=start)
    at = {n: 31, p: sympy.Rational(2, 7)}
    assert d.results["value"].subs(at) == sympy.sympify(formula).subs(at)
    assert [step.status for step in d.steps if step.shown] == [
        "conjectured"
    ] and "confirmed at n =" in text(d)


@pytest.mark.parametrize("game", [sympy.prime, lambda m: m if m < 8 else m * m % 11])
def test_where_there_is_no_formula_none_is_given(game):
    d = generalise(game, "n", timeout=1)
    assert not d.results and "No formula was found" in text(d)


@pytest.mark.parametrize(
    "game",
    [
        lambda: coupons(n),
        lambda: bridge(n),
        lambda: ruin(1, n, Fraction(1, 2)),
        lambda: ruin(n, 0, Fraction(1, 2)),
        lambda: solve(lambda g: g.dice(n)),
    ],
)
def test_a_letter_as_a_size_is_refused(game):
    with pytest.raises(InputError, match="generalise"):
        game()


def test_a_conditional_mean_is_labelled_so():
    def game(g):
        x, y = g.dice(2)
        g.observe(x + y == 9)
        return x

    assert "E[X | observed] = 9/2" in text(solve(game).derivation(mean=True))
    assert "E[X | X + Y = 9] = 9/2" in text(solve(game).derivation(mean=True, given="X + Y = 9"))


def test_the_coupon_collector_ends_with_its_length():
    d = coupons(6).derivation(quantity="packets", states=lambda k: f"{k} held")
    assert text(d).rstrip("│└─┘ ").endswith("E[packets] = 147/10 = 14.7") and "t(5 held)" in text(d)
    assert d.simulate(3000, seed=1).results["expected_steps"].estimate == pytest.approx(
        14.7, abs=0.6
    )


def test_a_mean_is_not_buried_under_equations_for_the_length():
    def step(g, state):
        fell = g.flip()
        return state[0] - fell, (*state[1], fell)

    result = solve_process(step, (3, ()), until=lambda s: not s[0] or len(s[1]) == 7)
    page = text(result.derivation(mean=lambda s: s[0], quantity="survivors"))
    assert "E[survivors] = 19/64" in page and "steps" not in page


def test_the_birthday_problem_is_one_minus_a_product():
    def step(g, k):
        return "shared" if k == "shared" or g.flip(Fraction(k, 365)) else k + 1

    d = solve_process(step, 0, rounds=23).derivation("shared")
    assert "1 − ∏[k=0..22] (365 − k)/365 ≈ 0.507297" in text(d)
    assert d.results["probability"] == 1 - sympy.ff(365, 23) / 365**23


def test_the_ruin_has_its_ends_its_equations_in_order_and_its_solving():
    page = text(ruin(2, 4, p).derivation(4))
    places = [
        page.index(part)
        for part in ("u(0) = 0 and u(4) = 1", "u(1) =", "u(2) =", "u(3) =", "Solving")
    ]
    assert places == sorted(places)
