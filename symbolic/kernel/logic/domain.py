"""Where a claim is made: which letters are integers, and what is assumed about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import Expr, Sym, substitute
from symbolic.kernel.logic import linear as lin

ENDLESS = ("oo", "-oo", "no value", "no finite value")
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
    op: str  # > >= = or !=

    @staticmethod
    def of(left: tree.Operand, op: str, right: tree.Operand) -> Fact:
        a, b = tree.lift(left), tree.lift(right)
        if op in ("<", "<="):
            a, b, op = b, a, op.replace("<", ">")
        return Fact(a if b == tree.ZERO else tree.Add((a, -b)), op)

    @staticmethod
    def each(chain: tree.Rel) -> list[Fact]:
        return [Fact.of(link.sides[0], link.ops[0], link.sides[1]) for link in chain.links()]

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
                rows.update(lin.row(each, False, self.integers) for each in lin.relaxed(expr, op))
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

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.names, self.integers, self.facts, self.generic, self.large))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """A stored hash would be wrong in another process."""
        return Domain, (self.names, self.integers, self.facts, self.generic, self.large)

    def bounds(self, form: lin.Linear) -> lin.Interval:
        return lin.bounds(form, self.rows, self.integers)

    def given(self, *facts: Fact) -> Domain:
        return _narrowed(self, facts) if facts else self

    def with_name(self, name: str, integer: bool) -> tuple[Sym, Domain]:
        """A new variable, called `name` unless that is taken.

        It may move with the others. So none is large beside it, nor generic if it is real.
        """
        name = tree.fresh(name, self.names)
        if integer:
            integers, generic = self.integers | {name}, self.generic
        else:
            integers, generic = self.integers, frozenset()
        return Sym(name), Domain(self.names | {name}, integers, self.facts, generic)

    def between(self, name: str, low: Expr, high: Expr, closed: bool) -> tuple[Sym, Domain]:
        """A new real variable on an interval, whose ends may be infinite."""
        x, line = self.with_name(name, integer=False)
        sides = ((x, low, low != -tree.INFINITY), (high, x, high != tree.INFINITY))
        op = ">=" if closed else ">"
        return x, line.given(*(Fact.of(a, op, b) for a, b, finite in sides if finite))

    def inside(self, e: tree.Ranged) -> tuple[Sym, Domain]:
        """The index of a sum or product, and the domain of its body."""
        k, domain = self.with_name(e.var, integer=not isinstance(e, tree.Integral))
        if e.low != -tree.INFINITY:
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
        for expr, op in self.facts:
            for name in sorted(expr.free - self.integers) if op == "=" else ():
                if (root := lin.root(expr, name)) is not None:
                    return {name: root}
        return None

    def residue(self) -> dict[str, Expr] | None:
        """n as m n + r, where a fact gives its remainder."""
        for expr, op in self.facts:
            match tree.terms_of(expr):
                case (tree.Call("mod", (Sym(n), tree.Num(m, 0))), *rest) if op == "=" and m:
                    r = integer(-tree.total(rest))
                    if n in self.integers and r is not None:
                        return {n: tree.total((m * Sym(n), tree.lift(r)))}
        return None


@lru_cache(maxsize=4096)
def _narrowed(domain: Domain, facts: tuple[Fact, ...]) -> Domain:
    """Remembered, so that a case which comes again keeps its rows."""
    return replace(domain, facts=tuple(dict.fromkeys((*domain.facts, *facts))))


@dataclass(frozen=True)
class Goal:
    """At every point of the domain the expression is defined, and `expr op 0`.

    The op "whole" says that it is an integer. Those of ENDLESS speak of one limit, series or integral.
    The op "true" says that the expression is a condition, and holds.
    """

    expr: Expr
    domain: Domain
    op: str = "="
    case: tuple[tuple[str, Expr], ...] = ()  # substitutions just made, for the reader
    open: bool = False  # the expression is not yet known to be defined
    granted: frozenset[Expr] = frozenset()  # denominators that the claim assumes nonzero

    def rewritten(self, expr: Expr) -> Goal:
        return replace(self, expr=expr, case=())

    def evaluated(self, old: Expr, new: Expr) -> Goal:
        """For an `old` that equals `new` wherever `new` is defined."""
        return Goal(tree.swapped(self.expr, old, new), self.domain, self.op, open=True)

    def given(self, *facts: Fact) -> Goal:
        """The part where the facts hold, with every forced value put in."""
        expr, domain = self.expr, self.domain.given(*facts)
        case: dict[str, Expr] = {}
        while not self.granted and (value := domain.residue()):
            expr, domain, case = substitute(expr, value), domain.at(value), case | value
        while not domain.is_empty() and (value := domain.forced()):
            expr, domain = substitute(expr, value), domain.at(value)
            names = domain.names - set(value)
            integers, generic = domain.integers & names, domain.generic & names
            domain = replace(domain, names=names, integers=integers, generic=generic)
            case = {name: substitute(old, value) for name, old in case.items()} | value
        granted = frozenset() if case else self.granted
        return Goal(expr, domain, self.op, tuple(case.items()), self.open, granted)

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
            yield Goal(expr, self.domain.at(value), self.op, (*value.items(),), self.open)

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


def claiming(expr: Expr, op: str, domain: Domain) -> Goal:
    """A goal that has yet to show its expression defined."""
    return Goal(expr, domain, op, open=True)


def having(expr: Expr, value: Expr, domain: Domain) -> Goal:
    """The goal that an expression has a value. That may be infinite, or one of ENDLESS as Words."""
    if tree.is_infinite(value) or (isinstance(value, tree.Words) and value.text in ENDLESS):
        return claiming(expr, str(value), domain)
    return claiming(tree.Add((expr, -value)), "=", domain)
