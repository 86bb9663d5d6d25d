"""Every combination of values is tried before any is dealt, so that no later paper fails on one."""

import itertools
from collections.abc import Callable, Iterator
from functools import cache, partial

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Sym
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import UNKNOWN, Variable
from symbolic.notation.reading.scope import Role
from symbolic.notation.reading.setting import setting
from symbolic.search.tactics import approximately
from symbolic.solutions.steps import steps
from symbolic.worksheets.listing import has_value
from symbolic.worksheets.markup import at_line, blaming
from symbolic.worksheets.posed import written
from symbolic.worksheets.values import Settings, Values, holds

SECONDS = 10  # for one trial of a distribution
NEIGHBOURS = 12
_DROP = "drop such combinations with `require`"
Trial = Callable[[Values], str]  # what is wrong with these values, or ""


def _put(e: Expr, values: Values) -> Expr:
    return tree.substitute(e, dict(values))


def _lacks_value(e: Expr, values: Values) -> str:
    return "" if has_value(_put(e, values)) else f"{written(e)} has no value"


def _is_broken(said: Assumptions, values: Values) -> str:
    return "" if holds(said, values) else "what is given is false"


def _entries(args: tuple[Expr, ...]) -> Iterator[Expr]:
    """Those of a table too."""
    for arg in args:
        if isinstance(arg, tree.Head):
            yield from _entries(arg.args)
        elif not isinstance(arg, tree.Words):
            yield arg


def _has_mean_of_zero(x: Variable) -> bool:
    """Does E[0X] test its law? Any other is tried only for the values that are drawn."""
    return x.role is Role.VARIABLE and x.law != UNKNOWN and not x.labels


def _parameters(x: Variable, values: Values) -> Iterator[float]:
    """The numbers that a distribution may put bounds on: each parameter, and each gap between two."""
    args = list(_entries(x.args))
    numbers = [approximately(_put(arg, values)) or 0 for arg in args]
    for arg, number in zip(args, numbers, strict=True):
        yield from (number, number % 1)
        yield from (approximately(value) or 0 for name, value in values if name in arg.free)
    yield from (a - b for a, b in itertools.combinations(numbers, 2))


class Trials:
    def __init__(self, settings: Settings, combinations: list[Values]) -> None:
        self.settings, self.combinations = settings, combinations

    def _distinct(self, names: frozenset[str]) -> list[Values]:
        """One combination for each way that these letters can have their values."""
        found: dict[Values, Values] = {}
        names = self.settings.sources(names)
        for values in self.combinations:
            found.setdefault(tuple(pair for pair in values if pair[0] in names), values)
        return list(found.values())

    def _run(self, line: int, names: frozenset[str], trial: Trial, tried: list[Values]) -> None:
        """The fault is a `vary` line's if its letter is the only one whose change would mend it."""
        with blaming(line):
            failure = next((values for values in tried if trial(values)), None)
        if failure is None:
            return
        varied, cause = self.settings.sources(names), trial(failure)
        used = [(name, value) for name, value in failure if name in varied]
        menders = []
        for name, value in used:
            rest = set(used) - {(name, value)}
            others = [values for values in self._distinct(names) if rest <= set(values)]
            if not all(map(trial, others[:NEIGHBOURS] + others[-NEIGHBOURS:])):
                menders.append((name, value))
        if len(menders) == 1:
            ((name, value),) = menders
            cause = f"{name} = {written(value)} will not do for line {line}: {cause}"
            if used[1:]:
                cause += f"; change it, or {_DROP}"
            raise at_line(self.settings.lines[name], cause)
        at = ", ".join(f"{x} = {written(e)} (line {self.settings.lines[x]})" for x, e in used)
        advice = f"; {_DROP}" if menders else ""
        raise at_line(line, f"with {at}: {cause}{advice}" if at else cause)

    def formula(self, line: int, e: Expr) -> None:
        self._run(line, e.free, partial(_lacks_value, e), self._distinct(e.free))

    def _distribution(self, line: int, x: Variable) -> None:
        """Its bounds are intervals, so the extreme values stand for all."""
        question = tree.Head("E", (tree.ZERO * Sym(x.name),))

        @cache
        def trial(values: Values) -> str:
            try:
                steps(question, self._behind(x, self.settings.assumed(values)), SECONDS)
            except InputError as error:
                return str(error)
            return ""

        names = tree.Add(x.args).free
        distinct = self._distinct(names)
        columns = zip(*(_parameters(x, values) for values in distinct), strict=True)
        extremes = {column.index(end(column)) for column in columns for end in (min, max)}
        self._run(line, names, trial, [distinct[at] for at in sorted(extremes)])

    def _behind(self, x: Variable, assumed: Assumptions) -> Assumptions:
        """With no other variable than those that x depends on."""
        names = {x.name}
        for _ in assumed.variables:
            for each in assumed.variables:
                if each.name in names:
                    names |= tree.Add(each.args).free | set(each.joint)
        others = self.settings.of_chance - names
        return assumed._replace(
            variables=tuple(v for v in assumed.variables if v.name in names),
            relations=tuple(r for r in assumed.relations if r.free.isdisjoint(others)),
            stated=tuple(e for e in assumed.stated if e.free.isdisjoint(others)),
        )

    def block(self) -> None:
        """The lines of the `symbolic` block."""
        settings = self.settings
        for name, e in settings.derived.items():
            self.formula(settings.lines[name], e)
        known, numbers = Assumptions(), settings.declared.names
        for line, said in settings.statements:
            kinds = tuple(kind for kind in said.kinds if kind[0] in numbers)
            tested = tuple(r for r in said.relations if r.free <= numbers)
            closed = Assumptions(kinds, tested)
            names = tree.Add(tested).free | closed.names
            if not any(value.free for x, value in self.combinations[0] if x in names):
                self._run(line, names, partial(_is_broken, closed), self._distinct(names))
            known |= said
            with blaming(line):
                setting(tree.Add(known.relations), known)
        for line, said in settings.statements:
            for x in filter(_has_mean_of_zero, said.variables):
                self._distribution(line, x)
