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
