"""Play a game at random without solving it, so that its runs need never be listed."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from symbolic.expr.errors import InputError
from symbolic.games.chooser import Discard, pointing_at_user_code
from symbolic.games.simulate import MAX_CHECKED, Sampler
from symbolic.notation.prose import Figures
from symbolic.numeric import agreement
from symbolic.numeric.progress import progress
from symbolic.numeric.weights import Field
from symbolic.pages.model import Document, Paragraph, Table
from symbolic.pages.printable import Printable

Game = Callable[[Any], object]


def outcomes(game: Game, trials: int, seed: int) -> Counter[Any]:
    """How often each came up among the runs that were kept. A dict is kept as its items."""
    g, seen = Sampler(Field(), seed, {}), Counter[Any]()
    with pointing_at_user_code(), progress("Playing", trials) as update:
        for done in range(trials):
            if done % 256 == 0:
                update(done)
            try:
                outcome = game(g)
            except Discard:
                continue
            seen[frozenset(outcome.items()) if isinstance(outcome, Mapping) else outcome] += 1
    return seen


def _totals(seen: Counter[Any], name: str) -> tuple[float, ...]:
    """A mean has no known bounds, so the spread and the range that were seen stand in for them."""
    games = seen.total()
    if all(isinstance(x, bool) for x in seen):
        return seen[True], games
    try:
        values = [(float(x), count) for x, count in seen.items()]
    except (TypeError, ValueError):
        raise InputError(f"the game must return True, False or a number for '{name}'") from None
    for x in (x for x, _ in values if not math.isfinite(x)):
        raise InputError(f"the game must return a finite number for '{name}', not {x}")
    total = sum(x * count for x, count in values)
    variance = sum(count * (x - total / games) ** 2 for x, count in values) / games
    return total, games, variance, 2 * max(max(abs(x) for x, _ in values), 1)


def tally(game: Game, names: list[str], trials: int, seed: int) -> dict[str, tuple[float, ...]]:
    """The totals of the results that a game returns: one value, or a dict of them by name."""
    seen: dict[str, Counter[Any]] = defaultdict(Counter)
    for outcome, count in outcomes(game, trials, seed).items():
        if not isinstance(outcome, frozenset) and len(names) != 1:
            raise InputError(f"the game must return a dict, with keys among {', '.join(names)}")
        for name, value in outcome if isinstance(outcome, frozenset) else [(names[0], outcome)]:
            seen[name][value] += count
    if not seen:
        raise InputError(f"none of {trials:,} games matched the observations")
    return {name: _totals(seen[name], name) for name in sorted(seen, key=str)}


@dataclass(frozen=True)
class Frequencies(Printable):
    """What came up, where there is no exact value to compare it with."""

    trials: int
    seed: int
    games: int
    results: Mapping[str, float]

    @classmethod
    def of(cls, game: Game, trials: object, seed: object) -> "Frequencies":
        count, start = agreement.settings(trials, seed)
        seen = outcomes(game, count, start)
        if not (games := seen.total()):
            raise InputError(f"none of {count:,} games matched the observations")
        commonest = seen.most_common(MAX_CHECKED)
        results = {f"P({x!r:.60})": n / games for x, n in commonest}
        if others := games - sum(n for _, n in commonest):
            results["P(other)"] = others / games
        return cls(count, start, games, results)

    @property
    def resolution(self) -> float:
        """By Hoeffding's bound."""
        return math.sqrt(agreement.level(len(self.results)) / (2 * self.games))

    def data(self) -> dict[str, object]:
        results = {
            k: {"estimate": x, "resolution": self.resolution} for k, x in self.results.items()
        }
        return {"agrees": None, "trials": self.trials, "seed": self.seed, "results": results}

    def document(self) -> Document:
        said = Figures(
            "The game has too many runs to list, so it has no exact value here. It was played"
            f" {self.trials:,} times, with seed {self.seed}."
        )
        spread = f"±{self.resolution:.2g}"
        rows = tuple(((name,), (f"{x:.7g}",), (spread,)) for name, x in self.results.items())
        table = Table((("Result",), ("Simulated",), ("Resolution",)), rows)
        return Document("", (Paragraph((said,)), table))
