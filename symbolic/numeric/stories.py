"""The three puzzles, played as they are told. Nothing here knows of a model or a formula."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray


def escape(rng: Generator, games: int, prisoners: int, heads: float, p: float) -> NDArray[np.bool_]:
    """For each game: do they go free?"""
    tosses = rng.random((games, prisoners)) < p
    shows_heads = rng.random((games, prisoners)) < heads
    somebody_tossed = tosses.any(axis=1)
    somebody_had_tails = (tosses & ~shows_heads).any(axis=1)
    return np.asarray(somebody_tossed & ~somebody_had_tails)


def bridge(rng: Generator, games: int, players: int, steps: int, fall: float) -> NDArray[np.int64]:
    """For each game: how many get across?"""
    known = np.zeros(games, np.int64)  # the steps whose safe pane everybody has seen
    across = np.zeros(games, np.int64)
    for _ in range(players):
        standing = np.ones(games, bool)
        while (guessing := standing & (known < steps)).any():
            pane_breaks = rng.random(games) < fall
            standing &= ~(guessing & pane_breaks)
            known += guessing
        across += standing
    return across


def monty_hall(
    rng: Generator, games: int, doors: int, cars: int, opened: int, host: str, bias: float
) -> tuple[NDArray[np.bool_], ...]:
    """For each game: does it match what was seen, does staying win, and does switching win?"""
    has_car = rng.permuted(np.tile(np.arange(doors) < cars, (games, 1)), axis=1)
    yours, others = has_car[:, 0], has_car[:, 1:]
    reluctance = rng.random(others.shape)
    if host == "biased":
        reluctance[:, -1] = rng.random(games) >= bias
    reluctance += 2 * others * (host != "ignorant")  # a host who knows never shows a car
    is_open = reluctance.argsort(axis=1).argsort(axis=1) < opened
    new_pick = (rng.random(others.shape) - is_open).argmax(axis=1)
    seen = ~(is_open & others).any(axis=1) & (is_open[:, -1] | (host != "biased"))
    return seen, yours, others[np.arange(games), new_pick]
