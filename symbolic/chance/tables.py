"""A law that is given by a table, in one variable or two."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from symbolic.chance.model import Model
from symbolic.chance.question import Question, questions
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, Expr, Head, Rel, Sym, Words, call, relation
from symbolic.kernel.logic.linear import linear
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable

MAX_ROWS = 400


class Row(NamedTuple):
    values: Mapping[str, Expr]
    chance: Expr


@dataclass(frozen=True, eq=False)
class Tabled(Random):
    """`args` has the values and then the chance of each row in turn. The second of two names has the
    first as a parent, which marks them as dependent."""

    names: tuple[str, ...] = ()
    has_mass: ClassVar[bool] = False

    @staticmethod
    def of_rows(name: str, rows: Sequence[Row]) -> "Tabled":
        names = tuple(rows[0].values)
        values = list(dict.fromkeys(row.values[name] for row in rows))
        args = tuple(e for row in rows for e in (*row.values.values(), row.chance))
        parent = () if name == names[0] else (Sym(names[0]),)
        is_whole = all(integer(x) is not None for x in values)
        return Tabled(name, None, (*args, *parent), is_whole, ONE, *_ends(values), names)

    @property
    def rows(self) -> list[Row]:
        width = len(self.names) + 1
        cells = (self.args[i : i + width] for i in range(0, len(self.args) - width + 1, width))
        return [Row(dict(zip(self.names, each, strict=False)), each[-1]) for each in cells]

    @property
    def total(self) -> Expr:
        return tree.Add(tuple(row.chance for row in self.rows))

    @property
    def counts(self) -> list[Expr]:
        return []

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        return [Rel(("<=",), each.sides) for each in super().between(low, high, letter)]

    def needs(self) -> list[Rel]:
        return [relation(row.chance, ">=", 0) for row in self.rows]

    def shares(self) -> list[Expr]:
        return [row.chance for row in self.rows]

    def outcomes(self) -> list[Mapping[str, Expr]]:
        return [row.values for row in self.rows if rational(row.chance) != 0]

    def scales(self) -> list[Expr]:
        return []

    def statement(self) -> Prose:
        if self.name != self.names[0]:
            return ()
        names = listed(map(Sym, self.names))
        return prose(
            f"Let {{}} have the {'joint ' * (len(self.names) > 1)}distribution in the table. ",
            names,
        )

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        import numpy as np

        from symbolic.chance.sampling import values_of

        if (key := f"#{self.names[0]}") not in draws or self.name == self.names[0]:
            chances = np.array([float(values_of(row.chance, draws)) for row in self.rows])
            draws[key] = rng.choice(len(chances), size, p=chances / chances.sum())
        return np.array([float(values_of(row.values[self.name], draws)) for row in self.rows])[
            draws[key]
        ]


def _ends(values: list[Expr]) -> tuple[Expr, Expr]:
    if any(x.has(Words) for x in values):
        return -tree.INFINITY, tree.INFINITY
    numbers = {number: x for x in values if (number := rational(x)) is not None}
    if len(numbers) == len(values):
        return numbers[min(numbers)], numbers[max(numbers)]
    return (call("min", *values), call("max", *values)) if values[1:] else (values[0], values[0])


# Reading


def _items(e: Expr, what: str) -> tuple[Expr, ...]:
    if not isinstance(e, Head) or e.name != "list":
        raise InputError(f"{what} must be a list in square brackets, not {e}")
    return e.args


def _distinct(values: Sequence[Expr], name: str) -> None:
    keys = [x if (number := rational(x)) is None else number for x in values]
    if twice := next((x for x, key in zip(values, keys, strict=True) if keys.count(key) > 1), None):
        raise InputError(f"the table of {name} has the value {twice} twice")
    if any(x.has(Head) or tree.is_infinite(x) for x in values):
        raise InputError(f"each value of {name} is one number, letter or word")


def _one_way(v: Variable) -> list[Row]:
    if not all(isinstance(x, Head) and x.name == "pair" for x in v.args):
        raise InputError("Table takes each value with its chance, as in Table(0: 1/4, 1: 3/4)")
    if v.name in tree.Add(v.args).free:
        raise InputError(f"the distribution of {v.name} depends on {v.name} itself")
    _distinct([x.children[0] for x in v.args], v.name)
    return [Row({v.name: x.children[0]}, x.children[1]) for x in v.args]


def _two_way(v: Variable) -> list[Row]:
    grid = [_items(row, "each row of a table") for row in _items(v.args[0], "a two-way table")]
    options = {
        str(x.children[0]): x.children[1]
        for x in v.args[1:]
        if isinstance(x, Head) and x.name == "option"
    }
    if len(v.joint) != 2 or len(options) < len(v.args) - 1 or set(options) - {"rows", "columns"}:
        raise InputError(
            "a two-way table is like (X, Y) ~ Table([[...], [...]], rows = [...], columns = [...])"
        )
    if len({len(row) for row in grid}) > 1:
        raise InputError("the rows of the table differ in length")
    sides = []
    for name, key, count in zip(
        v.joint, ("rows", "columns"), (len(grid), len(grid[0])), strict=True
    ):
        values = (
            _items(options[key], key)
            if key in options
            else tuple(map(tree.lift, range(1, count + 1)))
        )
        if len(values) != count:
            raise InputError(
                f"the table has {count} {key}, but {name} is given {len(values)} values"
            )
        _distinct(values, name)
        sides.append(values)
    cells = zip(itertools.product(*sides), itertools.chain(*grid), strict=True)
    return [Row(dict(zip(v.joint, values, strict=True)), chance) for values, chance in cells]


def read(v: Variable) -> Random | None:
    if v.law.lower() != "table" or v.size is not None:
        return None
    rows = _two_way(v) if v.joint else _one_way(v)
    if len(rows) > MAX_ROWS:
        raise InputError(f"a table has at most {MAX_ROWS} chances")
    return Tabled.of_rows(v.name, rows)


def has_letters_fixed(model: Model, x: Random) -> bool:
    """Are its chances the unknowns of as many linear equations? Then one may well turn out to be 0."""
    if not isinstance(x, Tabled) or any(linear(row.chance) is None for row in x.rows):
        return False
    facts = [each for each in model.stated if isinstance(each, Rel) and each.free & set(x.names)]
    if not tree.Add(tuple(facts)).free <= x.total.free.union(x.names):
        return False  # they are only put in terms of other letters
    asked = (Question.of(head) for each in facts for head in questions(each))
    if not all(q.is_plain("E") or q.is_plain("P") for q in asked):
        return False
    equations = sum(each.ops.count("=") for each in facts) + bool(computed(x.total).free)
    return equations >= len(x.total.free)


# Independence


def said_independent(model: Model) -> list[Tabled]:
    """The two-way tables whose variables are said to be."""
    groups = [x.free for x in model.stated if isinstance(x, Head) and x.name == "independent"]
    joint = (x for x in model.variables.values() if isinstance(x, Tabled) and x.names[1:])
    return [x for x in joint if x.name == x.names[0] and any(set(x.names) <= g for g in groups)]


def products_of_margins(x: Tabled) -> list[Rel]:
    """What independence says of the chances. Those in the last row and column then follow."""
    rows, (a, b) = x.rows, x.names

    def margin(name: str, cell: Row) -> Expr:
        own = (row.chance for row in rows if row.values[name] == cell.values[name])
        return computed(tree.Add(tuple(own)))

    inner = (row for row in rows if all(row.values[n] != rows[-1].values[n] for n in x.names))
    return [relation(row.chance, "=", margin(a, row) * margin(b, row)) for row in inner]
