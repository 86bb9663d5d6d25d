"""The paths of a game without rounds, as a labelled tree or in groups."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from symbolic.expr.tree import ONE, Expr, lift, product
from symbolic.games.chooser import BOTH, DISCARDED, Explorer
from symbolic.games.solution import Solution
from symbolic.games.weights import Field, Odds, Weight, divided
from symbolic.notation.prose import Prose
from symbolic.notation.reading.from_sympy import from_sympy, is_sympy
from symbolic.pages.model import Branch, Tree

T = TypeVar("T")
MAX_LEAVES, MAX_LEVELS, MAX_LISTED = 16, 4, 50_000


def expr(field: Field, weight: Weight) -> Expr:
    return lift(weight) if hasattr(weight, "denominator") else from_sympy(field.sympy(weight))


def shown(outcome: Any) -> Prose:
    """A number as mathematics, and anything else as text."""
    if is_sympy(outcome) and getattr(outcome, "is_number", False):
        return (from_sympy(outcome),)
    if hasattr(outcome, "denominator") and not isinstance(outcome, bool):
        return (lift(outcome),)
    text = str(set(outcome) or "{}") if isinstance(outcome, frozenset) else str(outcome) or "empty"
    return (text if len(text) <= 40 else text[:39] + "…",)


class Choice(NamedTuple):
    name: str
    option: int
    label: Prose
    chance: Expr


class Path(NamedTuple):
    choices: tuple[Choice, ...]
    state: int | None  # None if an observation rules it out
    chance: Expr


class _Recorder(Explorer):
    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.rechecks = 0
        self.made: list[Choice] = []

    def _pick(self, options: Sequence[T], odds: Odds | None, name: str | None) -> T:
        at, known = self.at, self.at < len(self.frames) - 1
        option = super()._pick(options, odds, name)
        if not known:
            index = self.frames[at][0]
            chance = divided(odds[0][index], odds[1]) if odds else divided(1, len(options))
            label = ("yes" if option else "no",) if options is BOTH else shown(option)
            self.made[at:] = [Choice(str(name or ""), index, label, expr(self.field, chance))]
        return option


def paths(s: Solution) -> list[Path] | None:
    """Every path, unless there are too many."""
    assert s.game is not None
    g, found = _Recorder(s.chain.field), list[Path]()
    for outcome, weight, den in g.runs(s.game):
        state = None if outcome is DISCARDED else s.chain.number(outcome)
        found.append(Path(tuple(g.made), state, expr(g.field, divided(weight, den))))
        if len(found) > MAX_LISTED:
            return None
    return found


def is_small(found: list[Path]) -> bool:
    return 1 < len(found) <= MAX_LEAVES and all(len(path.choices) <= MAX_LEVELS for path in found)


def tree(s: Solution, found: list[Path], wanted: set[int]) -> Tree:
    depth = max(len(path.choices) for path in found)
    names = [{p.choices[i].name for p in found if len(p.choices) > i} for i in range(depth)]

    def branches(group: list[Path], level: int) -> tuple[Branch, ...]:
        result = []
        for index in dict.fromkeys(path.choices[level].option for path in group):
            own = [path for path in group if path.choices[level].option == index]
            name, _, label, chance = own[0].choices[level]
            label = (f"{name}: ", *label) if name and len(names[level]) > 1 else label
            heavy = any(path.state in wanted for path in own)
            if len(own[0].choices) > level + 1:
                result.append(Branch(label, chance, branches(own, level + 1), heavy=heavy))
            else:
                outcome = (
                    ("ruled out",) if own[0].state is None else shown(s.chain.states[own[0].state])
                )
                result.append(Branch(label, chance, (), ((own[0].chance,), outcome), heavy))
        return tuple(result)

    levels = [
        (len(each) == 1 and next(iter(each))) or f"Choice {i + 1}" for i, each in enumerate(names)
    ]
    return Tree(tuple(levels), ("Probability", "Outcome"), branches(found, 0))


def terms(found: list[Path], wanted: set[int]) -> list[Expr]:
    """The chances of the wanted paths: as products if they are few, and otherwise counted."""
    own = [path for path in found if path.state in wanted]
    if is_small(found) and len(own) <= 4:
        return [product(choice.chance for choice in path.choices) for path in own]
    return [
        chance if n == 1 else lift(n) if chance == ONE else n * chance
        for chance, n in Counter(p.chance for p in own).items()
    ]
