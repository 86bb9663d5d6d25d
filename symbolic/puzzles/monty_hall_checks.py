"""The simulation and the plots of Monty Hall."""

from functools import partial

from symbolic.derivation.steps import Derivation
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.numeric import agreement
from symbolic.numeric.agreement import Simulation
from symbolic.pages import drawing
from symbolic.pages.charts import Chart, Series
from symbolic.pages.model import Tree
from symbolic.puzzles.parameters import numbers

Game = tuple[tuple[Expr, ...], str, Expr]


def attach(d: Derivation, sizes: tuple[Expr, ...], host: str, favour: Expr) -> None:
    game = (sizes, host, favour)
    d._simulator = partial(_simulate, d, game)
    d._charts = {"convergence": partial(_convergence, d, game), "tree": partial(_tree, d)}


def _rules(purpose: str, game: Game) -> tuple[int, int, int, str, float]:
    n, c, k, bias = numbers(purpose, *game[0], game[2])
    return int(n), int(c), int(k), game[1], bias


def _simulate(d: Derivation, game: Game, trials: int, seed: int) -> Simulation:
    from symbolic.numeric import players

    rules = _rules("a simulation", game)
    seen, stay, switch = players.tally(
        players.monty_hall(*rules), trials, seed, moves=100 * rules[0]
    )
    results = {
        name: agreement.of_chance(wins, seen, numbers("", d._results[name])[0], agreement.level(2))
        for name, wins in (("switch", switch), ("stay", stay))
    }
    note = (
        f"Only the {seen:,} games that matched what you saw were counted." if seen < trials else ""
    )
    return Simulation(trials, seed, results, note)


def _convergence(d: Derivation, game: Game) -> Chart:
    import numpy as np

    from symbolic.numeric import players

    seen, *wins = players.monty_games(np.random.default_rng(1), 5000, *_rules("a plot", game))
    if not seen.any():
        raise InputError("none of 5,000 games showed only goats, so there is nothing to plot")
    played = range(1, int(seen.sum()) + 1)
    stay, switch = numbers("a plot", d._results["stay"], d._results["switch"])
    rates = [[float(x) for x in np.cumsum(each[seen]) / played] for each in wins]
    series = (
        Series("switch", played, rates[1]),
        Series("stay", played, rates[0]),
        Series(f"exact: {d._results['switch']}", [1, len(played)], [switch] * 2, "guide"),
        Series(f"exact: {d._results['stay']}", [1, len(played)], [stay] * 2, "guide"),
    )
    alt = (
        f"The running win rates settle near {switch:.3f} for switching and {stay:.3f} for staying."
    )
    return Chart(
        "Monty Hall, played", "games played", "share of games won", series, alt, log_x=True
    )


def _tree(d: Derivation) -> Chart:
    for block in d._blocks:
        if isinstance(block, Tree):
            return drawing.chart(block, "The Monty Hall tree")
    raise InputError("the tree is drawn for three doors, one car and one door opened")
