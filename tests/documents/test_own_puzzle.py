import pytest

from symbolic import Derivation, InputError, attach


def puzzle(**results):
    d = Derivation("Two dice")
    for name, value in results.items():
        d.model(f"E[{name}]", value, "count")
        d.result(name, f"E[{name}]")
    return d


@pytest.mark.parametrize(
    "tally",
    [
        lambda trials, seed: 5,
        lambda trials, seed: {},
        lambda trials, seed: {"S": 5},
        lambda trials, seed: {"S": (5, trials, 1)},
        lambda trials, seed: {"S": (7 * trials, trials)},
        lambda trials, seed: 1 / 0,
    ],
)
def test_a_faulty_tally_is_refused(tally):
    with pytest.raises(InputError):
        attach(puzzle(S="7"), tally=tally).simulate(100)


def test_plots_need_their_kinds():
    with pytest.raises(InputError, match="dict"):
        attach(puzzle(S="7"), plots=[print])


def test_the_checks_come_once_and_quote_the_result_that_disagrees():
    d = puzzle(S="7", T="9")
    for _ in range(2):
        attach(d, lambda g: {"S": 7, "T": 8})
    assert d.markdown().count("Checks") == 1
    assert "gave 8 for “T”, which DISAGREES" in d.markdown()


def test_a_mean_that_disagrees_may_rest_on_a_rare_outcome():
    d = attach(puzzle(S="-1/2"), lambda g: 499_999 if g.dice(1, 10**6)[0] == 1 else -1)
    assert "too rare to have come up" in d.simulate(500, 1).note
    assert "too rare to have come up" in d.markdown()


def _chance_and_mean():
    d = Derivation("Dice")
    for name, value in (("p", "1/6"), ("m", "7")):
        d.model(name, value, "count")
        d.result(name, name)
    return d


def test_a_result_that_only_some_games_give_is_counted_apart():
    d = attach(_chance_and_mean(), tally=lambda n, _: {"p": (100, n), "m": (700, 100, 1, 5)})
    assert "600 for “p”, 100 for “m”" in d.simulate(600, seed=0).note


@pytest.mark.parametrize("value", [float("nan"), float("inf")])
def test_a_game_must_give_a_finite_number(value):
    d = attach(_chance_and_mean(), lambda g: {"m": value})
    with pytest.raises(InputError, match="finite number"):
        d.simulate(10, seed=0)
