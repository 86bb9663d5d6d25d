"""Faster players of the three puzzles, for long runs. The tests hold them to those in `stories`.

In the escape and on the bridge, each bit of a 64-bit word is one game.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from symbolic.expr.errors import InputError
from symbolic.numeric.progress import progress

Bits: TypeAlias = NDArray[np.uint64]
Play: TypeAlias = Callable[[Generator, int], list[int]]  # so many games -> their tallies
CHUNK = 2**21
MAX_MOVES = 5 * 10**11
THIN_MOVES = 3 * 10**7  # up to this much work, the story itself is played


def tally(play: Play, trials: int, seed: int, moves: int) -> list[int]:
    """Add up the tallies of all the games, in constant memory. `moves` is the length of one game."""
    if max(trials, 1000) * moves > MAX_MOVES:
        raise InputError(f"{trials:,} games of this size would take too long: ask for fewer trials")
    # Smaller for long games, to stay in cache.
    chunk = min(CHUNK, max(2**14, 2**27 // max(moves, 1)))
    # Freeing one large block makes glibc keep its heap, and not fault it in again for each chunk.
    np.empty(2**24, np.uint8)
    rng, totals = Generator(np.random.SFC64(seed)), list[int]()
    with progress("Playing", trials) as update:
        for done in range(0, trials, chunk):
            counts = play(rng, min(chunk, trials - done))
            totals = [a + b for a, b in zip(totals or [0] * len(counts), counts, strict=True)]
            update(done)
    return totals


def _everyone(games: int) -> Bits:
    mask = np.full(-(-games // 64), 2**64 - 1, np.uint64)
    mask[-1] >>= np.uint64(-games % 64)
    return mask


def _count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum(dtype=np.uint32))


def _flips(rng: Generator, among: Bits, p: float) -> Bits:
    """Each chosen bit is 1 with chance p: a uniform number is compared with p, digit by digit."""
    if p == 0.5:
        fair = rng.bit_generator.random_raw(len(among))
        return np.bitwise_and(fair, among, out=fair)
    result, tied = np.zeros_like(among), among.copy()
    while 0 < p < 1 and tied.any():
        digit, p = divmod(2 * p, 1)
        parted = tied & rng.bit_generator.random_raw(len(among))
        tied ^= parted
        if digit:
            result |= parted
    return tied if p == 1 else result


def escape(prisoners: int, heads: float, p: float) -> Play:
    def play(rng: Generator, games: int) -> list[int]:
        everyone = _everyone(games)
        someone_tossed, someone_had_tails = np.zeros_like(everyone), np.zeros_like(everyone)
        for _ in range(prisoners):
            tosses = _flips(rng, everyone, p)
            someone_tossed |= tosses
            someone_had_tails |= tosses ^ _flips(rng, tosses, heads)
        return [_count(someone_tossed & ~someone_had_tails)]

    return play


def _add_up(columns: list[list[Bits]], bits: Bits, place: int = 0) -> None:
    """Add one bit to each game's count. Three bits of one place make a bit there and a carry."""
    if place == len(columns):
        columns.append([])
    column = columns[place]
    column.append(bits)
    if len(column) == 3:
        a, b, c = column
        odd = a ^ b
        a &= b
        a |= odd & c
        odd ^= c
        column[:] = [odd]
        _add_up(columns, a, place + 1)


def _survivors(rng: Generator, everyone: Bits, players: int, steps: int, fall: float) -> list[Bits]:
    """The binary digits of the number of players left in each game."""
    wrong: list[list[Bits]] = []
    raw = rng.bit_generator.random_raw  # spare bits have no players to lose, so need no mask
    for _ in range(steps):
        _add_up(wrong, raw(len(everyone)) if fall == 0.5 else _flips(rng, everyone, fall))
    left = [everyone * np.uint64(players >> i & 1) for i in range(players.bit_length())]
    over = np.zeros_like(everyone)
    for place, column in enumerate(wrong):  # each wrong guess takes a player, while any are left
        for borrow in column:
            for digit in left[place:]:
                digit ^= borrow
                borrow &= digit
            over |= borrow
    return [digit & ~over for digit in left]


def bridge(players: int, steps: int, fall: float) -> Play:
    def play(rng: Generator, games: int) -> list[int]:
        everyone = _everyone(games)
        left = _survivors(rng, everyone, players, steps, fall)
        anyone = np.bitwise_or.reduce([np.zeros_like(everyone), *left])
        return [sum(_count(digit) << i for i, digit in enumerate(left)), games - _count(anyone)]

    return play


def _below(rng: Generator, bound: int, games: int) -> NDArray[np.uint8 | np.uint32]:
    """Uniform whole numbers below a bound. A small one takes a random byte, redrawn if it is biased."""
    if bound > 16:
        return rng.integers(bound, size=games, dtype=np.uint32)
    if bound == 1:
        return np.zeros(games, np.uint8)
    share, raw = 256 // bound, rng.bit_generator.random_raw(-(-games // 8)).view(np.uint8)[:games]
    drawn = raw // np.uint8(share)
    if 256 % bound:
        again = np.flatnonzero(drawn >= bound)
        drawn[again] = rng.integers(bound, size=len(again), dtype=np.uint8)
    return drawn


def _monty_games(
    rng: Generator, games: int, doors: int, cars: int, opened: int, host: str, bias: float
) -> tuple[NDArray[np.bool_], ...]:
    """For each game: does it match what was seen, does staying win, and does switching win?"""
    kind: Any = np.uint8 if doors < 2**8 else np.uint32
    unplaced = np.full(games, cars, kind)

    def next_door(remaining: int) -> NDArray[np.bool_]:
        """Place the cars at random, door by door. The first door is the player's."""
        has_car: NDArray[np.bool_] = _below(rng, remaining, games) < unplaced
        np.subtract(unplaced, has_car, out=unplaced)
        return has_car

    stay = next_door(doors)
    if host == "biased":
        second, third = next_door(2), next_door(1)
        return ~third & (second | (rng.random(games) < bias)), stay, second
    choice = _below(rng, doors - 1 - opened, games)
    closed, seen, switch = np.zeros(games, kind), np.ones(games, bool), np.zeros(games, bool)
    for passed in range(doors - 1):
        has_car = next_door(doors - 1 - passed)
        opens = passed - closed < opened
        if host == "knows":
            opens &= ~has_car
        seen &= ~(opens & has_car)
        switch |= ~opens & has_car & (closed == choice)
        closed += ~opens
    return seen, stay, switch


def monty_hall(doors: int, cars: int, opened: int, host: str, bias: float) -> Play:
    def play(rng: Generator, games: int) -> list[int]:
        seen, stay, switch = _monty_games(rng, games, doors, cars, opened, host, bias)
        return [int(np.count_nonzero(each)) for each in (seen, seen & stay, seen & switch)]

    return play
