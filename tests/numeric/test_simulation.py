import pytest

import symbolic
from symbolic.numeric import agreement, progress

GAMES = [
    ("escape", ()),
    ("escape", (1,)),
    ("escape", (7, "1/3")),
    ("escape", (3, 0)),
    ("escape", (3, 1)),
    ("bridge", ()),
    ("bridge", (5, 30, "1/7")),
    ("bridge", (0, 3)),
    ("bridge", (4, 0)),
    ("bridge", (4, 9, 1)),
    ("bridge", (300, 610)),
    ("monty_hall", ()),
    ("monty_hall", (7, 2, 3)),
    ("monty_hall", (30, 4, 9, "ignorant")),
    ("monty_hall", (300, 100, 150)),
    ("monty_hall", (3, 1, 1, "biased", "3/4")),
]


@pytest.mark.parametrize("name, parameters", GAMES)
def test_playing_the_rules_agrees(name, parameters):
    assert getattr(symbolic, name)(*parameters).simulate(100_003, seed=1).agrees


@pytest.mark.parametrize(
    "name, result, wrong",
    [
        ("escape", "best_chance", "0.27"),
        ("bridge", "expected_survivors", "7.1"),
        ("monty_hall", "switch", "1/2"),
    ],
)
def test_a_wrong_model_disagrees(name, result, wrong):
    d = getattr(symbolic, name)()
    d.working.results[result] = symbolic.read(wrong)
    assert not d.simulate(10**6, seed=1).agrees


def test_a_seed_repeats_and_the_resolution_is_bernsteins():
    d = symbolic.bridge()
    first = d.simulate(10**6, seed=5)
    assert first == d.simulate(1e6, seed=5) != d.simulate(10**6, seed=6)
    assert first.results["expected_survivors"].resolution == pytest.approx(0.011, abs=0.001)


def test_a_rare_outcome_raises_no_false_alarm():
    level = agreement.level(1)
    assert agreement.of_chance(0, 10**5, 2**-18, level).agrees
    assert not agreement.of_chance(20, 10**5, 2**-18, level).agrees
    assert not agreement.of_chance(1, 10**5, 0, level).agrees


def test_long_runs_show_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    symbolic.monty_hall().simulate(1000, seed=1)
    assert "Playing" in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [(0,), (1.5,), (10, -1), (10**13,)])
def test_bad_settings(arguments):
    with pytest.raises(symbolic.InputError):
        symbolic.monty_hall().simulate(*arguments)


def test_letters_cannot_be_played():
    with pytest.raises(symbolic.InputError, match="n has no value"):
        symbolic.bridge("n").simulate()
