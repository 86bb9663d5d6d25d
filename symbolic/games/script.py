"""Run a user's Python file, and find the game or derivation in it."""

import inspect
import re
import runpy
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from symbolic.expr.errors import InputError
from symbolic.games.attach import attach
from symbolic.games.chooser import TooManyRuns, pointing_at_user_code
from symbolic.games.distribution import Distribution
from symbolic.games.solution import EVERYTHING
from symbolic.games.solve import solve, solve_process
from symbolic.pages.derivation import Derivation
from symbolic.pages.printable import Printable

_neighbours: set[str] = set()  # the modules that the last file imported from its own folder


def _distribution(path: str, names: dict[str, Any]) -> Distribution:
    if solved := [each for each in names.values() if isinstance(each, Distribution)]:
        return solved[-1]
    if "game" in names:
        return solve(names["game"])
    if "step" in names and "start" in names:
        return solve_process(names["step"], names["start"], names.get("until"), names.get("rounds"))
    raise InputError(
        f"{path} must define puzzle(), game(g), or step(g, state) with start and until or rounds"
    )


def _is_from(folder: str, name: str) -> bool:
    spec = getattr(sys.modules[name], "__spec__", None)
    places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return any(each and Path(each).parent == Path(folder) for each in places)


def _forget_neighbours() -> None:
    """Python keeps a module by its name, but the next file's params.py may be another, or edited."""
    for name in [x for x in sys.modules if x.partition(".")[0] in _neighbours]:
        del sys.modules[name]
    _neighbours.clear()


@contextmanager
def _running(path: str) -> Iterator[dict[str, Any]]:
    """The names that the file defines."""
    if not Path(path).is_file():
        raise InputError(f"there is no file '{path}'")
    _forget_neighbours()
    loaded = set(sys.modules)
    sys.path.insert(0, folder := str(Path(path).resolve().parent))  # as Python does for a script
    try:
        with (
            redirect_stdout(sys.stderr),
            pointing_at_user_code(),
        ):  # the results own standard output
            yield runpy.run_path(path, run_name="game")
    except SystemExit:
        raise InputError(f"{path} called exit() before its game could be read") from None
    finally:
        new = (x for x in sys.modules.keys() - loaded if "." not in x)
        _neighbours.update(x for x in new if _is_from(folder, x))
        sys.path.remove(folder)


def _arguments(
    path: str, puzzle: Callable[..., object] | None, given: Mapping[str, str]
) -> dict[str, object]:
    """A parameter whose default is a whole number or a truth value takes one. Any other is passed as it was typed."""
    parameters = inspect.signature(puzzle).parameters if puzzle else {}
    found: dict[str, object] = {}
    for name, text in given.items():
        if name not in parameters:
            known = "".join(
                f", which has --{x}" if not i else f", --{x}" for i, x in enumerate(parameters)
            )
            raise InputError(f"--{name} is not a parameter of {path}{known}")
        found[name] = text
        if type(parameters[name].default) is int:
            if not re.fullmatch(r"-?[0-9]{1,100}", text):
                raise InputError(f"--{name} must be a whole number, not '{text}'")
            found[name] = int(text)
        elif type(parameters[name].default) is bool:
            if text.lower() not in ("true", "false"):
                raise InputError(f"--{name} must be true or false, not '{text}'")
            found[name] = text.lower() == "true"
    return found


def _derivation(path: str, names: dict[str, Any], given: Mapping[str, str]) -> Derivation:
    puzzle = names["puzzle"] if inspect.isfunction(names.get("puzzle")) else None
    arguments = _arguments(path, puzzle, given)
    written = [each for each in names.values() if isinstance(each, Derivation)]
    if puzzle and (given or not written):
        written = [puzzle(**arguments)]
        if not isinstance(written[0], Derivation):
            raise InputError(f"puzzle() in {path} must return a Derivation")
    if written:
        d = written[-1]
        if d.simulator is None and callable(names.get("game")) and not puzzle:
            attach(d, names["game"])
        return d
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
    if names.get("__doc__"):
        problem = Derivation().say(" ".join(names["__doc__"].split()), lead="Problem")
        d.working.entries[:0] = problem.working.entries
    return d


def derivation_of(path: str, given: Mapping[str, str] | None = None) -> Derivation:
    with _running(path) as names:
        return _derivation(path, names, given or {})


def simulation_of(path: str, given: Mapping[str, str], trials: int, seed: int | None) -> Printable:
    """A game that is too large to solve is played all the same."""
    from symbolic.games.playing import Frequencies

    with _running(path) as names:
        try:
            d = _derivation(path, names, given)
        except TooManyRuns:
            if "game" not in names:
                raise
            return Frequencies.of(names["game"], trials, seed)
        return d.simulate(trials, seed)
