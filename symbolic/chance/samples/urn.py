"""Draw and Choice: items of several kinds, which are drawn without or with replacement."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from symbolic.chance.distributions import BY_SPELLING
from symbolic.chance.variable import Random
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ONE, Expr, Head, Rel, Sym, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable

ONLY_ONE = "the sample has only one member"


class Kind(NamedTuple):
    """So many copies of a name, of a number, or of each whole number in a range."""

    key: Expr
    copies: Expr

    @property
    def ends(self) -> tuple[Expr, ...]:
        return self.key.children if isinstance(self.key, Head) else ()

    @property
    def length(self) -> Expr:
        return computed(self.ends[1] - self.ends[0] + 1) if self.ends else ONE


@dataclass(frozen=True, eq=False)
class Item(Random):
    """Any one of the draws. `args` has how many there are, and then a pair for each kind."""

    is_replaced: bool = True

    has_mass: ClassVar[bool] = False

    @property
    def size(self) -> Expr:
        return self.args[0]

    @property
    def kinds(self) -> list[Kind]:
        return [Kind(*pair.children) for pair in self.args[1:]]

    @property
    def total(self) -> Expr:
        return computed(tree.total(kind.length * kind.copies for kind in self.kinds))

    @property
    def counts(self) -> list[Expr]:
        every = (self.size, *(e for kind in self.kinds for e in (kind.copies, *kind.ends)))
        return [e for e in every if e != INFINITY]

    def as_uniform(self) -> Random | None:
        """Its named law, if the items are one range."""
        first, *others = self.kinds
        if others or not first.ends:
            return None
        return Random.named(self.name, BY_SPELLING["discreteuniform"], first.ends)

    def needs(self) -> list[Rel]:
        found = [relation(kind.copies, ">=", 0) for kind in self.kinds]
        found += [relation(k.ends[1], ">=", k.ends[0]) for k in self.kinds if k.ends]
        if self.size != INFINITY:
            found.append(relation(self.size, ">=", 1))
        if self.total.free and not self.is_replaced:  # a variance divides by one less
            found.append(relation(self.total, ">=", 2))
        return [*found, relation(self.total, ">=", ONE if self.is_replaced else self.size)]

    def check(self) -> None:
        """What is plainly wrong with its numbers."""
        for kind in self.kinds:
            for e in (kind.copies, *kind.ends):
                if not e.free and integer(e) is None:
                    raise InputError(f"the items of {self.name} need a whole number, not {text(e)}")
            if (rational(kind.copies) or 0) < 0:
                raise InputError(f"there cannot be {text(kind.copies)} of {text(kind.key)}")
            if (length := rational(kind.length)) is not None and length < 1:
                raise InputError(f"the range {text(kind.key)} of {self.name} is empty")
        if rational(self.total) == 0:
            raise InputError(f"there are no items for {self.name} to be drawn from")
        is_short = self.size == INFINITY or (rational(self.total - self.size) or 0) < 0
        if is_short and not self.is_replaced:
            raise InputError(
                f"{text(self.size)} items cannot be drawn from {text(self.total)} without"
                " replacement: Choice puts each one back"
            )

    def statement(self) -> Prose:
        are_single = all(kind.copies == ONE for kind in self.kinds)
        kinds = (kind.key if are_single else _described(kind) for kind in self.kinds)
        items = prose("{} ({})", so_many(self.total, "item"), listed(kinds, ", "))
        if self.size == ONE:
            return prose("{} is drawn at random from {}. ", self.letter, items)
        how = "with" if self.is_replaced else "without"
        draws = spelled(self.name, self.size)
        return prose("{} are drawn {} replacement from {}. ", draws, how, items)

    def shares(self) -> list[Expr]:
        numbers = (kind for kind in self.kinds if not kind.key.has(tree.Words))
        return [kind.length * kind.copies / self.total for kind in numbers]

    def scales(self) -> list[Expr]:
        return []

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        return self.sample(rng, draws, size, 1)[:, 0]

    def sample(self, rng: Any, draws: dict[str, Any], rows: int, width: int) -> Any:
        """So many draws in each row."""
        from symbolic.chance.samples.drawing import items

        kinds = [(k.ends[0] if k.ends else k.key, k.copies, k.length) for k in self.kinds]
        return items(kinds, self.is_replaced, rng, draws, (rows, width))


def _described(kind: Kind) -> Expr | Prose:
    """1: 5 would read as a ratio."""
    if kind.copies == ONE and kind.ends:
        return kind.key
    if isinstance(kind.key, tree.Words) or kind.ends:
        return Head("pair", kind)
    return prose("{} marked {}", kind.copies, kind.key)


def so_many(count: Expr, noun: str) -> Prose:
    return prose("{} {}", count, noun if count == ONE else f"{noun}s")


def unless_single(size: Expr, reason: Prose) -> Prose:
    """A reason that speaks of several members makes no sense of one."""
    return (ONLY_ONE,) if size == ONE else reason


def spelled(name: str, size: Expr) -> Prose:
    """X_1, …, X_n"""
    first, second, last = (Head("member", (Sym(name), i)) for i in (ONE, tree.TWO, size))
    if size == INFINITY:
        return prose("{}, {}, …", first, second)
    if (n := integer(size)) is not None and 1 <= n <= 3:
        return listed(Head("member", (Sym(name), tree.lift(i + 1))) for i in range(n))
    return prose("{}, …, {}", first, last)


def population(x: Random) -> Expr | None:
    """How many items there are, if they are not put back."""
    return x.total if isinstance(x, Item) and not x.is_replaced else None


def _pair(arg: Expr, v: Variable) -> Expr:
    key, copies = arg.children if isinstance(arg, Head) and arg.name == "pair" else (arg, ONE)
    parts = key.children if isinstance(key, Head) and key.name == "range" else (key,)
    if any(e.has(Head, Rel) or tree.is_infinite(e) for e in (*parts, copies)):
        example = f"{v.law}(red: 3, blue: 5) or {v.law}(1..6)"
        raise InputError(f"{text(arg)} is no kind of item: write {example}")
    return Head("pair", (key, copies))


def _check_lone(arg: Expr, v: Variable) -> None:
    """Choice(365) and Choice(1:6) would have one value, but are how programs write a range."""
    match arg:
        case Head("range"):
            return
        case Head("pair", (low, high)):
            if integer(low) is None or (not high.free and (integer(high - low) or 0) <= 0):
                return
        case _:
            low, high = ONE, arg
    ends = f"{text(low)}..{text(high)}" if high.free or (integer(high) or 0) > 1 else "1..n"
    raise InputError(
        f"every item of {v.name} would be the same: for a range of numbers write {v.law}({ends})"
    )


def reads(v: Variable) -> Random | None:
    law = v.law.lower()
    if law not in ("draw", "choice") or v.joint:
        return None
    pairs = tuple(_pair(arg, v) for arg in v.args)
    if len(v.args) == 1:
        _check_lone(v.args[0], v)
    keys = (pair.children[0] for pair in pairs)
    is_whole = all(isinstance(key, Head) or integer(key) is not None for key in keys)
    args = (v.size or ONE, *pairs)
    return Item(v.name, None, args, is_whole, ONE, -INFINITY, INFINITY, law == "choice")
