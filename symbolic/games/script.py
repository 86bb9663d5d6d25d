"""Run a user's Python file, and find the game or derivation in it."""

import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from symbolic.expr.errors import InputError
from symbolic.games.chooser import pointing_at_user_code
from symbolic.games.distribution import Distribution
from symbolic.games.solution import EVERYTHING
from symbolic.games.solve import solve, solve_process
from symbolic.pages.derivation import Derivation


def _distribution(path: str, names: dict[str, Any]) -> Distribution:
    if solved := [each for each in names.values() if isinstance(each, Distribution)]:
        return solved[-1]
    if "game" in names:
        return solve(names["game"])
    if "step" in names and "start" in names:
        return solve_process(names["step"], names["start"], names.get("until"), names.get("rounds"))
    raise InputError(
        f"{path} must define game(g), or step(g, state) with start and until or rounds"
    )


def derivation_of(path: str) -> Derivation:
    if not Path(path).is_file():
        raise InputError(f"there is no file '{path}'")
    sys.path.insert(0, folder := str(Path(path).resolve().parent))  # as Python does for a script
    try:
        with (
            redirect_stdout(sys.stderr),
            pointing_at_user_code(),
        ):  # the results own standard output
            names = runpy.run_path(path, run_name="game")
            if written := [each for each in names.values() if isinstance(each, Derivation)]:
                return written[-1]
            title = str(names.get("title", Path(path).stem.replace("_", " ").capitalize()))
            texts: dict[str, Any] = {
                key: x for key in ("quantity", "given") if isinstance(x := names.get(key), str)
            }
            named = {
                key: x
                for key, own in (("mean", "mean_of"), ("states", "state_name"))
                if (x := names.get(own))
            }
            d = _distribution(path, names).derivation(
                names.get("event", EVERYTHING), title=title, **texts, **named
            )
    except SystemExit:
        raise InputError(f"{path} called exit() before its game could be read") from None
    finally:
        sys.path.remove(folder)
    if names.get("__doc__"):
        problem = Derivation().say(" ".join(names["__doc__"].split()), lead="Problem")
        d.working.entries[:0] = problem.working.entries
    return d
