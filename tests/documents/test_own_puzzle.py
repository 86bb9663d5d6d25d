import pytest

from symbolic import Derivation, InputError, attach, fill
from symbolic.cli.main import main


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


IMPORTS = [
    ("from params import N", {}, "params.py"),
    ("import params; N = params.N", {}, "params.py"),
    ("from common import N", {"common.py": "from params import N"}, "params.py"),
    ("from course import N", {"course/__init__.py": "from .week import N"}, "course/week.py"),
    ("from course import week; N = week.N", {"course/__init__.py": ""}, "course/week.py"),
    ("from course.week import N", {}, "course/week.py"),
]


def _week(folder, line, others, module, sides):
    script = f"""{line}
from symbolic import Derivation
d = Derivation("A die")
d.model("p", f"1/{{N}}", "count")
d.result("p", "p")
"""
    files = {"die.py": script, module: f"N = {sides}", "a.md": "<!-- symbolic: derive die.py -->\n"}
    for name, text in (files | others).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "a.md"


@pytest.mark.parametrize("layout", IMPORTS)
def test_each_puzzle_imports_from_its_own_folder(tmp_path, layout):
    first, second = (_week(tmp_path / str(n), *layout, n) for n in (6, 20))
    assert fill(first, second, run_python=True).ok
    assert r"\frac{1}{6}" in first.read_text()
    assert r"\frac{1}{20}" in second.read_text()


@pytest.mark.parametrize("layout", IMPORTS)
def test_a_change_to_an_imported_module_outdates_the_block(tmp_path, layout):
    page = _week(tmp_path, *layout, 6)
    fill(page, run_python=True)
    (tmp_path / "unused.py").write_text("N = 8")
    assert fill(page, check=True).ok
    (tmp_path / layout[-1]).write_text("N = 100")
    assert fill(page, check=True).blocks[0].status == "outdated"
    fill(page, run_python=True)
    assert r"\frac{1}{100}" in page.read_text()


def test_a_game_that_fails_is_warned_of(caplog):
    assert "Playing" not in attach(puzzle(S="7"), lambda g: None).markdown()
    assert "the game was not played" in caplog.text


def test_a_truth_value_is_no_text(tmp_path, capsys):
    script = tmp_path / "p.py"
    script.write_text(
        "from symbolic import Derivation\n"
        "def puzzle(big=True):\n"
        "    return Derivation().model('y', '1000' if big else '17').result('y')\n"
    )
    assert main(["derive", str(script), "--big", "False"]) == 0
    assert "17" in capsys.readouterr().out
