import json
import subprocess
import sys

import pytest
import sympy

from symbolic.cli.main import main
from tests.support import DATA, ROOT

GAME = str(ROOT / "docs/examples/screening.py")


def run(capsys, *arguments):
    try:
        code = main(arguments)
    except SystemExit as exit_:
        code = exit_.code
    return (code, *capsys.readouterr())


def as_json(capsys, *arguments):
    return json.loads(run(capsys, *arguments, "--format", "json")[1])


@pytest.mark.parametrize(
    "code, arguments",
    [
        (0, ["derive", "bridge", "--players", "n", "--format", "latex"]),
        (0, ["derive", GAME]),
        (0, ["simulate", GAME, "--trials", "1e3"]),
        (0, ["eval", "-1/2"]),
        (0, ["verify", "-x = 0 - x"]),
        (1, ["verify", "1 + 1 = 3"]),
        (1, ["check", str(DATA / "notes.tex")]),
        (
            3,
            [
                "verify",
                "sum(1/k^3, k, 1, oo) = 5/2*sum((-1)^(k-1)/(k^3*C(2k,k)), k, 1, oo)",
                "--timeout",
                "2",
            ],
        ),
        (3, ["sum", "sum(C(n,k)^3, k, 0, n)"]),
    ],
)
def test_exit_codes(capsys, code, arguments):
    got, out, _ = run(capsys, *arguments)
    assert got == code and out


@pytest.mark.parametrize(
    "arguments",
    [
        ["derive", "escape", "--prisoners", "0"],
        ["derive", "escape", "--steps", "3"],
        ["derive", "chess"],
        ["derive", "gone.py"],
        ["derive", "bridge", "-o", "a.xyz"],
        ["derive", "bridge", "-o", "gone/a.tex"],
        ["derive", "bridge", "--digits", "0"],
        ["simulate", "bridge", "--trials", "many"],
        ["plot", "bridge", "--kind", "pie", "-o", "a.png"],
        ["check", "gone.tex"],
        ["worksheet", "escape", "--variants", "400", "-o", "a.tex"],
        [],
    ],
)
def test_bad_input_is_one_line_and_exit_code_2(capsys, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code, out, err = run(capsys, *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1) and not list(tmp_path.iterdir())


def test_json_fields(capsys):
    derived = as_json(capsys, "derive", "bridge", "--digits", "12")
    assert derived["results"]["expected_survivors"] == {
        "exact": "7 + 20/2**18",
        "latex": r"7 + \frac{20}{2^{18}}",
        "decimal": "7.00007629395",
    }
    assert set(derived["steps"][0]) == {"latex", "reason", "status"}
    chance = as_json(capsys, "derive", "escape")["results"]["chance"]
    assert chance["decimal"] is None and sympy.sympify(chance["exact"]).subs(
        "p", 1
    ) == sympy.Rational(1, 16)
    played = as_json(capsys, "simulate", "monty-hall", "--seed", "3")
    assert (played["agrees"], played["trials"], played["seed"]) == (True, 10**6, 3)
    assert set(played["results"]["switch"]) == {"estimate", "resolution"}
    assert as_json(capsys, "verify", "2x = 1")["counterexample"] == {"x": "0"}
    assert set(as_json(capsys, "check", str(DATA / "notes.tex"))["relations"][0]) == {
        "file",
        "line",
        "latex",
        "reason",
        "status",
        "relies_on",
        "correct",
    }


def test_a_users_file_reports_its_own_line(capsys, tmp_path):
    (tmp_path / "game.py").write_text("print('hello')\ndef game(g):\n    return g.dye()\n")
    code, out, err = run(capsys, "derive", str(tmp_path / "game.py"))
    assert (code, out) == (2, "") and "game.py:3" in err and "Traceback" not in err


def test_files_are_written(capsys, tmp_path):
    for suffix, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        assert run(capsys, "plot", "escape", "-o", str(tmp_path / f"a.{suffix}"))[0] == 0
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)
    run(
        capsys,
        "worksheet",
        "sums",
        "--variants",
        "2",
        "-o",
        str(tmp_path / "s.html"),
        "--key",
        str(tmp_path / "k.tex"),
    )
    assert "\\begin{document}" in (tmp_path / "k.tex").read_text()


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "symbolic", "--help"],
        capture_output=True,
        text=True,
    )
    assert "derive" in result.stdout and not any(
        name in result.stderr for name in ("sympy", "flint", "numpy")
    )
