"""`attach`: give a derivation a game to play and plots to draw."""

import logging
import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import Any, TypeVar

from symbolic.derivation.step import Remark
from symbolic.expr.errors import InputError
from symbolic.games.chooser import pointing_at_user_code
from symbolic.notation.prose import Figures
from symbolic.numeric import agreement
from symbolic.numeric.digits import approximate
from symbolic.pages.charts import Chart
from symbolic.pages.derivation import Derivation
from symbolic.pages.handout import legend
from symbolic.pages.simulation import Simulation

Tally = Callable[[int, int], Mapping[str, tuple[float, ...]]]
T = TypeVar("T")
_RARE = "Either the mean is wrong, or it rests on a large outcome too rare to have come up."
_MEAN = "(total, games, variance, greatest distance from the mean)"


def attach(
    d: Derivation,
    game: Callable[[Any], object] | None = None,
    *,
    tally: Tally | None = None,
    plots: Mapping[str, Callable[[], Chart]] | None = None,
    games: int = 2000,
    note: str = "",
) -> Derivation:
    """Finish a puzzle: `simulate` and `plot` then work, and its handout ends with its checks.

    `game(g)` plays once, and returns the one result or a dict of them. A faster `tally(trials, seed)`
    may play in its place. `games` are played for the handout, and `note` is said of each simulation.
    """
    if not isinstance(d, Derivation) or (game and tally):
        raise InputError("attach takes a Derivation, and either a game or a tally")
    if not isinstance(plots or {}, Mapping):
        raise InputError("plots must be a dict of functions, each under the name of its kind")
    if not all(map(callable, [*filter(None, (game, tally)), *(plots or {}).values()])):
        raise InputError("a game, a tally and each plot must be a function")
    if game is not None:
        tally = partial(_played, d, game)
    if tally is not None:
        d.simulator = partial(_simulate, d, tally, note, game is None)
        entries = d.working.entries  # a notebook's cell may be run twice
        entries[:] = [x for x in entries if not (isinstance(x, partial) and x.func is _checks)]
        entries.append(partial(_checks, d, games))
    d.handout.charts |= {kind: partial(_chart, make) for kind, make in (plots or {}).items()}
    return d


def _played(
    d: Derivation, game: Callable[[Any], object], trials: int, seed: int
) -> Mapping[str, tuple[float, ...]]:
    from symbolic.games.playing import tally

    if not d.working.results:
        raise InputError("the derivation has no result to compare the game with")
    return tally(game, list(d.working.results), trials, seed)


def _called(function: Callable[..., T], *arguments: int) -> T:
    try:
        return function(*arguments)
    except InputError:
        raise
    except Exception:
        with pointing_at_user_code():
            raise


def _chart(make: Callable[[], Chart]) -> Chart:
    chart = _called(make)
    if not isinstance(chart, Chart):
        raise InputError(f"a plot must return a symbolic.Chart, not {type(chart).__name__}")
    return chart


def _exact(d: Derivation, name: str) -> float:
    results = d.working.results
    if name not in results:
        raise InputError(f"the game returns {name!r}, but the results are {', '.join(results)}")
    if letters := ", ".join(sorted(results[name].free)):
        raise InputError(f"a simulation needs numbers, but {letters} has no value")
    return approximate(results[name])


def _is_row(row: object) -> bool:
    if not isinstance(row, tuple | list) or len(row) not in (2, 4):
        return False
    return all(isinstance(x, Real) and math.isfinite(x) for x in row) and min(row[1:]) >= 0


def _counted(games: Mapping[str, int], trials: int) -> str:
    """An observation discards a game for all results. A game may also leave out just some."""
    kept = max(games.values())
    if min(games.values()) < kept:
        counts = ", ".join(f"{count:,} for “{name}”" for name, count in games.items())
        return f"Not every game counted for every result: {counts}."
    said = f"Only the {kept:,} games that matched what you saw were counted."
    return said if kept < trials else ""


def _simulate(
    d: Derivation, tally: Tally, note: str, has_bounds: bool, trials: int, seed: int, _: object
) -> Simulation:
    totals, results = _called(tally, trials, seed), {}
    if not isinstance(totals, Mapping) or not totals or not all(map(_is_row, totals.values())):
        raise InputError(f"a tally must return a dict: for each result, (wins, games) or {_MEAN}")
    level = agreement.level(len(totals))
    for name, (total, games, *spread) in totals.items():
        exact = _exact(d, name)
        if spread:
            variance, reach = spread
            results[name] = agreement.of_mean(total, int(games), exact, variance, reach, level)
        elif not 0 <= total <= games or total != int(total):
            raise InputError(f"the tally of {name!r} is no count of wins: a mean needs {_MEAN}")
        elif 0 <= exact <= 1:
            results[name] = agreement.of_chance(int(total), int(games), exact, level)
        else:
            results[name] = agreement.Estimate(total / max(games, 1), 0, exact, agrees=False)
    note = f"{note} {_counted({name: int(x[1]) for name, x in totals.items()}, trials)}".strip()
    if not has_bounds and any(totals[name][2:] and not x.agrees for name, x in results.items()):
        note = f"{note} {_RARE}".strip()
    return Simulation(trials, seed, results, note)


def _short_run(d: Derivation, games: int) -> Simulation | None:
    try:
        return d.simulate(games, seed=0)
    except InputError as error:
        if not any(each.free for each in d.working.results.values()):  # letters cannot be played
            logging.getLogger("symbolic").warning("warning: the game was not played: %s", error)
        return None


def _checks(d: Derivation, games: int) -> Remark:
    """A short run of the game, and what has been checked."""
    said = legend(d.steps) + " Rounded values carry ≈ or say so."
    if games and (run := _short_run(d, games)):
        name, found = min(run.results.items(), key=lambda x: bool(x[1].agrees))
        word = "agrees" if run.agrees else "DISAGREES"
        which = "" if run.agrees or len(run.results) == 1 else f" for “{name}”"
        missed = f"Such a run would miss an error below {found.resolution:.2g}, so it is no proof."
        said = (
            f"Playing the game {run.trials:,} times gave {found.estimate:.4g}{which}, which {word}."
            f" {missed if run.agrees else run.note} {said}"
        ).replace("  ", " ")
    return Remark((Figures(said),), "Checks")
