"""`simulate` for an exercise: estimate each mean and chance from many draws."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from symbolic.chance.model import Model
from symbolic.chance.question import Question, questions
from symbolic.chance.sampling import FEW, MAX_CELLS, Draws, draw, may_miss, values_of, width
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Head
from symbolic.numeric import agreement
from symbolic.numeric.agreement import Estimate
from symbolic.numeric.progress import progress

BATCHES, MAX_SAMPLED = 40, 2 * 10**9


class _Centres:
    """A typical value of each quantity, from its first draws, and how many draws had another."""

    def __init__(self) -> None:
        self.values: dict[Expr, float] = {}
        self.others: Counter[Expr] = Counter()

    def departures(self, e: Expr, drawn: Any) -> Any:
        if not drawn.size:
            return drawn
        if e not in self.values:
            self.values[e] = float(np.median(drawn))
        self.others[e] += int(np.count_nonzero(drawn != self.values[e]))
        return drawn - self.values[e]

    @property
    def has_rare_value(self) -> bool:
        return any(count < FEW for count in self.others.values())


def _sums(question: Head, draws: Draws, size: int, centres: _Centres) -> Any:
    """The count of draws that meet the condition, and their totals of g, h, gh, g^2 and h^2."""
    name, args, given = Question.of(question)
    kept = np.broadcast_to(given is None or values_of(given, draws) == 1, size)
    g, h = (
        np.broadcast_to(values_of(e, draws), size)[kept].astype(float) for e in (args[0], args[-1])
    )
    moved = centres.departures(args[0], g), centres.departures(args[-1], h)
    if name not in ("P", "E"):  # squares of values far from 0 would round the spread away
        g, h = moved
    return np.array([kept.sum(), g.sum(), h.sum(), g @ h, g @ g, h @ h])


def _estimate(question: Head, sums: Any) -> Any:
    with np.errstate(all="ignore"):
        g, h, gh, gg, hh = sums[1:] / sums[0]
        spread = {"Var": gg - g * g, "Cov": gh - g * h}
        spread |= {
            "SD": np.sqrt(spread["Var"]),
            "Corr": spread["Cov"] / np.sqrt(spread["Var"] * (hh - h * h)),
        }
    return spread.get(question.name, g)


@np.errstate(all="ignore")
def estimate(
    model: Model, e: Expr, exact: float, letters: Mapping[str, float], trials: int, seed: int
) -> Estimate:
    """A chance has the usual bound. Anything else is judged by how much its batches differ."""
    rng, asked = np.random.default_rng(seed), questions(e)
    cells = trials * width(model, e, letters)
    if cells > max(trials, MAX_SAMPLED):
        raise InputError(f"that would draw more than {MAX_SAMPLED:,} members: ask for fewer trials")
    count = min(max(BATCHES, -(-cells // MAX_CELLS)), trials)
    totals = np.zeros((min(count, BATCHES), len(asked), 6))
    centres = _Centres()
    with progress("Drawing", count) as update:
        for i in range(count):
            size = trials // count + (i < trials % count)
            draws = draw(model, e, rng, letters, size)
            totals[i % BATCHES] += [_sums(question, draws, size, centres) for question in asked]
            for x in model.among(e):
                centres.departures(tree.Sym(x.name), np.asarray(draws.get(x.name, ()), float))
            update(i + 1)
    level, whole = agreement.level(1), totals.sum(axis=0)
    if not whole[:, 0].all():
        raise InputError("no draw met the condition, so there is nothing to estimate from")
    if asked == [e] and asked[0].name == "P":
        return agreement.of_chance(int(whole[0, 1]), int(whole[0, 0]), exact, level)
    named = tree.replaced(e, {q: tree.Sym(f"#{i}") for i, q in enumerate(asked)})

    def combined(sums: Any) -> float:
        found = {f"#{i}": _estimate(q, sums[i]) for i, q in enumerate(asked)}
        return float(values_of(named, {**letters, **found}))

    batches = [x for x in map(combined, totals) if math.isfinite(x)]
    error = float(np.std(batches)) / math.sqrt(len(batches)) if len(batches) > 9 else math.inf
    value, resolution = combined(whole), 1.3 * math.sqrt(2 * level) * error + 1e-9 * abs(exact)
    if not math.isfinite(value):
        raise InputError(f"{trials:,} trials gave no estimate, as when it is 0/0: ask for more")
    agrees = not abs(value - exact) > resolution
    is_alike = len(set(batches)) == 1 or centres.has_rare_value
    if not agrees and (is_alike or may_miss(model, letters, trials)):
        # The mean of a lottery rests on a prize that these draws may never have met.
        raise InputError(f"{trials:,} trials may miss a rare value that matters: ask for more")
    return Estimate(value, resolution, exact, agrees)
