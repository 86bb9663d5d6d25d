"""What the text has defined, assumed and found so far, and for how long each holds."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.tree import Expr, Head, Rel, Sym, Words
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.scope import Definition
from symbolic.notes import events, premises
from symbolic.notes.formulas import Formula
from symbolic.notes.premises import Premise

MAX_FACTS = 24  # for one relation
RANGES = "<>!"  # the kinds of fact that limit a letter
Key = tuple[str, object]  # a kind of fact, and what it is about


class Known(NamedTuple):
    """`name` is a letter, a phrase, or a mean such as E[X]."""

    name: Expr
    value: Expr
    premise: Premise  # as the text gave it
    firm: bool  # may a refutation rest on it?
    rests_on: frozenset[Premise] = frozenset()  # the facts that went into the value


class Given(NamedTuple):
    """All that bears on one relation."""

    values: tuple[Known, ...] = ()
    ranges: tuple[tuple[Rel, int], ...] = ()  # the oldest first
    kinds: tuple[tuple[str, bool], ...] = ()
    variables: tuple[tuple[Variable, int], ...] = ()
    independent: int = 0  # the line that says so
    before: "Given | None" = None  # with the facts that seem to have lapsed, if there are any


class Entry(NamedTuple):
    content: Expr | Variable | Definition | bool | None  # None forgets what came before
    formula: Formula
    line: int
    lasts: str = "section"  # or "paragraph"
    explicit: bool = False  # the text said "let"
    is_guess: bool = False  # it is only the solution of some equation
    order: int = 0
    is_lapsed: bool = False  # its case seems to be over
    is_mask: bool = False  # it is no fact, but makes those before it seem over
    rests_on: frozenset[Premise] = frozenset()  # the definitions that were written out in it

    def is_visible(self, at: Formula) -> bool:
        own = self.formula
        return at.place[: len(own.place)] == own.place and (
            self.lasts == "section" or at.paragraph == own.paragraph
        )

    def is_off_panel(self, at: Formula) -> bool:
        own = self.formula.panel
        return at.panel[: len(own)] != own

    def is_firm(self, at: Formula) -> bool:
        """A number is soon out of date, since the next example may give its own in words."""
        is_number = isinstance(self.content, Expr) and not self.content.free
        is_near = at.paragraph - self.formula.paragraph <= 1 - is_number
        return not self.is_guess and (is_near or (self.explicit and not is_number))


def names_in(e: Expr) -> Iterator[Expr]:
    """The letters, phrases and unknown values of an expression."""
    yield from map(Sym, sorted(e.free))
    yield from (each for each in e.walk() if isinstance(each, Words | Head))


class Memory:
    def __init__(self) -> None:
        self.entries: dict[Key, list[Entry]] = defaultdict(list)
        self.moments: dict[str, dict[Expr, None]] = defaultdict(
            dict
        )  # the means that hold each letter
        self.functions: set[str] = set()
        self.count = itertools.count()

    def add(self, kind: str, name: object, entry: Entry) -> None:
        self.entries[kind, name].append(entry._replace(order=next(self.count)))
        if kind == "function":
            self.functions.add(str(name))
        for letter in (
            name.free
            if isinstance(name, Head)
            else events.names(name)
            if isinstance(name, Words)
            else ()
        ):
            assert isinstance(name, Expr)
            self.moments[letter][name] = None

    def find(self, kind: str, name: object, at: Formula, past: bool = False) -> Entry | None:
        """The fact in force. With `past`, also one that seems to have lapsed."""
        entries = self.entries.get((kind, name), [])
        while entries and not entries[-1].is_visible(at):
            entries.pop()
        standing = (
            x
            for x in reversed(entries)
            if x.is_visible(at) and not (x.is_mask if past else x.is_lapsed)
        )
        entry = next(standing, None)
        return entry if entry and entry.content is not None else None

    def forget(self, letter: str, at: Formula) -> None:
        """The letter is introduced afresh."""
        keys = [(kind, letter) for kind in ("function", "law", "kind", *RANGES)]
        for key in (*keys, *(("value", name) for name in (Sym(letter), *self.moments[letter]))):
            if self.find(*key, at, past=True):
                self.entries[key].append(Entry(None, at, 0))
        self.hide([("independent", letter)], at)

    def forget_range(self, letter: str, at: Formula) -> None:
        """For the rest of this paragraph."""
        for side in RANGES:
            self.add(side, letter, Entry(None, at, 0, "paragraph"))

    def keys(self, *kinds: str) -> list[Key]:
        return [key for key, entries in self.entries.items() if entries and key[0] in kinds]

    def hide(
        self,
        keys: Iterable[Key],
        at: Formula,
        lasts: str = "section",
        only: Callable[[Entry], bool] = bool,
    ) -> None:
        """Set aside those of these facts that an earlier sentence gave."""
        for key in keys:
            entry = self.find(*key, at)
            if entry and entry.formula.sentence != at.sentence and only(entry):
                self.entries[key].append(Entry(None, at, 0, lasts, is_mask=True))

    def end_cases(self, keys: Iterable[Key], at: Formula) -> None:
        """End what earlier sentences said only in passing, so that what held before holds again."""
        for key in keys:
            for i, entry in reversed(list(enumerate(self.entries.get(key, [])))):
                if entry.lasts != "paragraph" or entry.formula.paragraph != at.paragraph:
                    break
                if entry.content is not None and entry.formula.sentence != at.sentence:
                    self.entries[key][i] = entry._replace(is_lapsed=True)

    def definitions(self, at: Formula) -> dict[str, Entry]:
        return {
            name: entry for name in self.functions if (entry := self.find("function", name, at))
        }

    def given(self, sides: Iterable[Expr], at: Formula, past: bool = False) -> Given:
        """Each fact about these sides, then each about what those facts hold, and so on."""
        waiting = list(dict.fromkeys(name for e in sides for name in names_in(e)))
        values, variables = list[Known](), list[tuple[Variable, int]]()
        for name in waiting:
            later: list[Expr] = []
            if (entry := self.find("value", name, at, past)) and isinstance(entry.content, Expr):
                premise = premises.value(name, entry.content, entry.line)
                values.append(
                    Known(name, entry.content, premise, entry.is_firm(at), entry.rests_on)
                )
                later += names_in(entry.content)
            for event in sorted(events.names(name)):
                later += list(self.moments[event])[-MAX_FACTS:]
            if isinstance(name, Sym):
                later += (
                    list(self.moments[name.name])[-MAX_FACTS:] if name.name[0].isupper() else []
                )
                if (law := self.find("law", name.name, at, past)) and isinstance(
                    law.content, Variable
                ):
                    variables.append((law.content, law.line))
                    later += names_in(tree.Add(law.content.args))
            waiting += [
                each
                for each in dict.fromkeys(later)
                if each not in waiting and len(values) < MAX_FACTS
            ]
        letters = [name.name for name in waiting if isinstance(name, Sym)]
        found = (self.find(side, name, at, past) for name in letters for side in RANGES)
        ranges = sorted(filter(None, found), key=lambda entry: entry.order)
        kinds = {name: self.find("kind", name, at, past) for name in letters}
        return Given(
            tuple(values),
            tuple(dict.fromkeys((e.content, e.line) for e in ranges if isinstance(e.content, Rel))),
            tuple((name, bool(entry.content)) for name, entry in kinds.items() if entry),
            tuple(variables),
            self.independence(waiting, at, past),
        )

    def independence(self, names: Iterable[Expr], at: Formula, past: bool) -> int:
        """The line that calls all the variables and events in these names independent, or 0."""
        letters: set[str] = set()
        for name in names:
            inside = name.free if isinstance(name, Head) else events.names(name)
            letters |= {each for each in inside if each[0].isupper()}
        found = [self.independent(letter, at, past) for letter in letters]
        sentences = {entry and entry.formula.sentence for entry in found}
        return found[0].line if len(sentences) == 1 and found[0] else 0

    def independent(self, letter: str, at: Formula, past: bool) -> Entry | None:
        """One that is made of others, as X_3 = X_1 + X_2 is, is not independent of them."""
        made = self.find("value", Sym(letter), at)
        if made and isinstance(made.content, Expr) and made.content.free:
            return None
        found = (self.find("independent", name, at, past) for name in (letter, letter[:2]))
        return next(filter(None, found), None)
