"""A Markov chain, and the variables that are read off its path: a state at a time, and a time of arrival."""

from dataclasses import dataclass
from typing import Any, ClassVar

from symbolic.chance.inference.data import items, options
from symbolic.chance.model import Model
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import SIGNS, integer, rational
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, Words, lift, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable

MAX_STATES = 60
NEVER = Words("∞")  # as a time. To the other laws every value is finite, so they are not shown oo.


@dataclass(frozen=True, eq=False)
class Path(Random):
    """What the three kinds share."""

    has_mass: ClassVar[bool] = False

    @property
    def counts(self) -> list[Expr]:
        return []

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        return [Rel(("<=",), each.sides) for each in super().between(low, high, letter)]

    def needs(self) -> list[Rel]:
        return []

    def statement(self) -> Prose:
        return ()


@dataclass(frozen=True, eq=False)
class Chain(Path):
    """`args` has the lists of rows, of states and of starting chances. The last may be empty."""

    @classmethod
    def made(
        cls, name: str, rows: list[Expr], states: tuple[Expr, ...], start: tuple[Expr, ...]
    ) -> "Chain":
        args = tuple(Head("list", tuple(each)) for each in (rows, states, start))
        values = [rational(x) for x in states]
        is_whole = all(integer(x) is not None for x in states)
        numbers = [x for x in values if x is not None]
        if len(numbers) < len(states):
            return cls(name, None, args, False, ONE, -INFINITY, INFINITY)
        return cls(name, None, args, is_whole, ONE, lift(min(numbers)), lift(max(numbers)))

    @property
    def rows(self) -> list[tuple[Expr, ...]]:
        return [row.children for row in self.args[0].children]

    @property
    def states(self) -> tuple[Expr, ...]:
        return self.args[1].children

    @property
    def start(self) -> tuple[Expr, ...]:
        return self.args[2].children

    def needs(self) -> list[Rel]:
        chances = dict.fromkeys(p for row in (*self.rows, self.start) for p in row)
        return [relation(p, ">=", 0) for p in chances if (x := rational(p)) is None or x < 0]

    def statement(self) -> Prose:
        rows = listed((Head("list", row) for row in self.rows), " and ")
        said = prose(
            "Let {} be a Markov chain on the states {}, whose transition matrix has the rows {}. ",
            self.letter,
            listed(self.states),
            rows,
        )
        if self.start:
            said += prose("At time 0 the states have the chances {}. ", listed(self.start))
        return said

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        from symbolic.chance.chains.walking import Walk

        walk = draws[f"#{self.name}"] = Walk(self, NEVER, rng, draws, size)
        return walk.state_at(0)


@dataclass(frozen=True, eq=False)
class State(Path):
    """`args` has the chain and the time. Inside a limit, the time is left out."""

    @property
    def time(self) -> Expr:
        return self.args[1] if self.args[1:] else INFINITY

    @property
    def counts(self) -> list[Expr]:
        return list(self.args[1:])

    def needs(self) -> list[Rel]:
        return [relation(time, ">=", 0) for time in self.counts]

    def scales(self) -> list[Expr]:
        return []

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        from symbolic.chance.sampling import values_of

        return draws[f"#{self.args[0]}"].state_at(float(values_of(self.time, draws)))[:size]


@dataclass(frozen=True, eq=False)
class Arrival(Path):
    """The time from 1 of visit number `visit` to some states. It may be infinite."""

    targets: frozenset[int] = frozenset()
    visit: int = 1
    typed: Expr | None = None

    @property
    def as_typed(self) -> Expr:
        return self.typed or self.letter

    def meaning(self) -> Prose:
        which = "the first time" if self.visit == 1 else f"time number {self.visit}"
        event = self.as_typed.children[0]
        return prose(f"Let {{}} be {which}, from 1 on, at which {{}}.", self.letter, event)

    def scales(self) -> None:
        return None

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        return draws[f"#{self.args[0]}"].arrival(self.targets, self.visit)[:size]


def read(v: Variable) -> Random | None:
    if v.law.lower() != "chain":
        return None
    if v.size is not None or v.joint:
        raise InputError("a chain has one letter and no size, as in X ~ Chain([[...], ...])")
    rows = [
        Head("list", items(row, "a row of a chain")) for row in items(v.args[0], "a chain’s matrix")
    ]
    said, size = options(v.args[1:], "states start", "a chain"), len(rows)
    if size > MAX_STATES:
        raise InputError(f"a chain may have at most {MAX_STATES} states")
    states = (
        items(said["states"], "states")
        if "states" in said
        else tuple(map(lift, range(1, size + 1)))
    )
    start = items(said["start"], "start") if "start" in said else ()
    for each in (*(row.args for row in rows), states, start or states):
        if len(each) != size:
            raise InputError(
                f"{v.name} has {size} rows, so {text(Head('list', each))} needs {size} entries"
            )
    keys = [x if isinstance(x, Words) else rational(x) for x in states]
    if any(key is None for key in keys) or len(set(keys)) < size:
        raise InputError(f"the states of {v.name} must be different numbers or words")
    if tree.Add((*rows, *start)).has(Words) or any(x.has(Head) for row in rows for x in row.args):
        raise InputError(f"each chance of {v.name} must be a number or a formula")
    return Chain.made(v.name, list(rows), states, start)


def chains(model: Model, e: Expr) -> list[Chain]:
    return [x for x in model.with_parents(e.free) if isinstance(x, Chain)]


def is_same(a: Expr, b: Expr) -> bool:
    """Of two states."""
    if isinstance(a, Words) or isinstance(b, Words):
        return a == b
    return rational(a) == rational(b)


def happens(event: Expr, values: dict[str, Expr]) -> bool | None:
    """With a state or a time for each letter. None if that does not settle it."""
    if not isinstance(event, Rel):
        return None
    if event.ops[0] in ("and", "or") or event.ops[1:]:
        parts = [
            happens(x, values)
            for x in (event.sides if event.ops[0] in ("and", "or") else event.links())
        ]
        return None if None in parts else (any if event.ops[0] == "or" else all)(parts)
    (op,), (a, b) = event.ops, (tree.substitute(side, values) for side in event.sides)
    if NEVER in (a, b):
        is_plain = all(x == NEVER or rational(x) is not None for x in (a, b))
        return _compares((a == NEVER) - (b == NEVER), op) if is_plain else None
    if isinstance(a, Words) or isinstance(b, Words):
        is_plain = all(isinstance(x, Words) or rational(x) is not None for x in (a, b))
        return _compares(int(a != b), op) if is_plain and op in ("=", "!=") else None
    gap = rational(tree.Add((a, tree.Neg(b))))
    return None if gap is None else _compares((gap > 0) - (gap < 0), op)


def _compares(sign: int, op: str) -> bool | None:
    return sign in SIGNS[op] if op in SIGNS else None


def at_start(x: Chain, i: int) -> Rel:
    return relation(Head("member", (Sym(x.name), ZERO)), "=", x.states[i])
