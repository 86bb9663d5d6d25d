"""Where a claim is made: which letters are integers, and what is assumed about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.tree import Expr, Sym, substitute
from symbolic.kernel.logic import linear as lin

SIGNS = {">": {1}, ">=": {0, 1}, "=": {0}, "!=": {-1, 1}}
MAX_CASES = 300


class Rejected(Exception):
    """A side condition could not be established. This refutes nothing."""


def require(condition: object, what: str) -> None:
    """Every side condition passes through here, so the tests can switch each one off."""
    if not condition:
        raise Rejected(f"could not show that {what}")


class Fact(NamedTuple):
    """`expr op 0`. Where a fact holds, its expression is defined."""

    expr: Expr
    op: str  # a key of SIGNS

    @staticmethod
    def of(left: tree.Operand, op: str, right: tree.Operand) -> Fact:
        a, b = tree.lift(left), tree.lift(right)
        if op in ("<", "<="):
            a, b, op = b, a, op.replace("<", ">")
        return Fact(a if b == tree.ZERO else tree.Add((a, -b)), op)

    def negated(self) -> Fact:
        opposite = {">": ">=", ">=": ">", "=": "!=", "!=": "="}[self.op]
        return Fact(-self.expr if ">" in self.op else self.expr, opposite)

    def at(self, values: Mapping[str, Expr]) -> Fact:
        return Fact(substitute(self.expr, values), self.op)


class Remainders(NamedTuple):
    """The cases name = modulus * name + r."""

    name: str
    modulus: int


class Unsettled(Rejected):
    """The form of an expression depends on a question that the domain leaves open."""

    def __init__(self, question: Fact | Remainders) -> None:
        super().__init__("a case distinction is needed")
        self.question = question
        self.names = question.expr.free if isinstance(question, Fact) else {question.name}


@dataclass(frozen=True)
class Domain:
    names: frozenset[str] = frozenset()
    integers: frozenset[str] = frozenset()  # the other names are real
    facts: tuple[Fact, ...] = ()
    generic: frozenset[str] = frozenset()  # transcendental over each other and everything else
    large: str | None = None  # statements are needed only for large enough values of this name

    @cached_property
    def rows(self) -> frozenset[lin.Row]:
        rows: set[lin.Row] = set()
        unequal = []
        for expr, op in self.facts:
            form = lin.linear(expr)
            if form is None:
                continue
            if op == "!=":
                unequal.append(form)
                continue
            rows.add(lin.row(form, op == ">", self.integers))
            if op == "=":
                rows.add(lin.row(lin.combined([(-1, form)]), False, self.integers))
        for form in unequal * len(unequal):  # n >= 0 and n != 0 give n > 0
            signs = lin.bounds(form, frozenset(rows), self.integers).signs()
            for s in (1, -1):
                if -s not in signs:
                    rows.add(lin.row(lin.combined([(s, form)]), True, self.integers))
        return frozenset(rows)

    def is_empty(self) -> bool:
        return lin.is_empty(self.rows, self.integers)

    def bounds(self, form: lin.Linear) -> lin.Interval:
        return lin.bounds(form, self.rows, self.integers)

    def given(self, *facts: Fact) -> Domain:
        return replace(self, facts=tuple(dict.fromkeys((*self.facts, *facts))))

    def with_name(self, name: str, integer: bool) -> tuple[Sym, Domain]:
        """A new variable, called `name` unless that is taken."""
        name = tree.fresh(name, self.names)
        integers = self.integers | {name} if integer else self.integers
        return Sym(name), replace(self, names=self.names | {name}, integers=integers)

    def inside(self, e: tree.Ranged) -> tuple[Sym, Domain]:
        """The index of a sum or product, and the domain of its body."""
        k, domain = self.with_name(e.var, integer=not isinstance(e, tree.Integral))
        domain = domain.given(Fact.of(k, ">=", e.low))
        return k, domain if e.high == tree.INFINITY else domain.given(Fact.of(k, "<=", e.high))

    def eventually(self, name: str, integer: bool = True) -> tuple[Sym, Domain]:
        k, domain = self.with_name(name, integer)
        return k, replace(domain.given(Fact.of(k, ">=", 1000)), large=k.name)

    def at(self, values: Mapping[str, Expr]) -> Domain:
        return replace(self, facts=tuple(fact.at(values) for fact in self.facts))

    def forced(self) -> dict[str, Expr] | None:
        """A value that the inequalities force on one variable."""
        singles = [lin.Row(((name, 1),), 0, False) for name in sorted(self.names)]
        for each in (*singles, *sorted(r for r in self.rows if len(r.terms) > 1)):
            form = lin.combined((c, {name: tree.ONE.value}) for name, c in each.terms)
            low, high, *_ = self.bounds(form)
            if low is None or low != high:
                continue
            whole = self.integers.issuperset(form)
            for name, slope in form.items():
                value = lin.combined([(-1 / slope, {**form, name: 0 * slope, "": -low})])
                if name not in self.integers or (whole and all(c.q == 1 for c in value.values())):
                    return {name: lin.written(value)}
        return None


@dataclass(frozen=True)
class Goal:
    """An expression and a domain on which it is defined. As a goal, it says `expr op 0`."""

    expr: Expr
    domain: Domain
    op: str = "="
    case: tuple[tuple[str, Expr], ...] = ()  # substitutions just made, for the reader

    def rewritten(self, expr: Expr) -> Goal:
        return Goal(expr, self.domain, self.op)

    def given(self, *facts: Fact) -> Goal:
        """The part where the facts hold, with every forced value put in."""
        expr, domain = self.expr, self.domain.given(*facts)
        case: dict[str, Expr] = {}
        while not domain.is_empty() and (value := domain.forced()):
            expr, domain = substitute(expr, value), domain.at(value)
            names = domain.names - set(value)
            integers, generic = domain.integers & names, domain.generic & names
            domain = replace(domain, names=names, integers=integers, generic=generic)
            case = {name: substitute(old, value) for name, old in case.items()} | value
        return Goal(expr, domain, self.op, tuple(case.items()))

    def cases(self, question: Fact | Remainders) -> Iterator[Goal]:
        if isinstance(question, Fact):
            require(question.expr.free <= self.domain.names, "a case rests on known letters")
            yield from (self.given(question), self.given(question.negated()))
            return
        name, modulus = question
        require(name in self.domain.integers and modulus > 0, "remainders are of an integer")
        for r in range(modulus):
            value = {name: tree.total((modulus * Sym(name), tree.Num(r)))}
            expr = substitute(self.expr, value)
            yield Goal(expr, self.domain.at(value), self.op, (*value.items(),))

    def everywhere(self, test: Callable[[Expr, Domain], bool]) -> bool:
        """Does the test pass in each of the cases that it asks for?"""
        pending = [self]
        for _ in range(MAX_CASES):
            if not pending:
                return True
            goal = pending.pop()
            try:
                if not goal.domain.is_empty() and not test(goal.expr, goal.domain):
                    return False
            except Unsettled as unsettled:
                if unsettled.question in goal.domain.facts:
                    return False
                pending.extend(goal.cases(unsettled.question))
        raise TooLarge("too many cases")
