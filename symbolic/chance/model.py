"""The random variables of a problem: each with its mass or density, its range and its conditions."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from symbolic.chance import events
from symbolic.chance.laws import BY_SPELLING, LAWS, OWN, Law
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.kernel.normal.defined import is_integer
from symbolic.notation.reading.assumptions import Assumptions, Variable
from symbolic.notation.reading.setting import facts, setting
from symbolic.search.tactics import is_defined, is_true

QUESTIONS = ("E", "Var", "SD", "Cov", "Corr", "P")


def questions(e: Expr) -> list[Head]:
    """The outermost E, Var, Cov and P."""
    if isinstance(e, Head) and e.name in QUESTIONS:
        return [e]
    return list(dict.fromkeys(each for child in e.children for each in questions(child)))


@dataclass(frozen=True)
class Random:
    """`mass` is in the variable's own letter, and may hold those of its parents."""

    name: str
    law: Law | None  # None for the teacher's own
    args: tuple[Expr, ...]
    is_discrete: bool
    mass: Expr
    low: Expr
    high: Expr

    @property
    def letter(self) -> Sym:
        return Sym(self.name)

    def formula(self, text: str) -> Expr:
        assert self.law is not None
        values = dict(zip(self.law.parameters.split(), self.args, strict=True))
        value = {"k" if self.is_discrete else "x": self.letter}
        return tree.substitute(self.law.formula(text), values | value)

    def moment(self, which: str) -> Expr | None:
        """The mean or variance that books list."""
        return computed(self.formula(getattr(self.law, which)), 10**6) if self.law else None

    def at(self, values: Mapping[str, Expr]) -> "Random":
        args, (mass, low, high) = (
            [computed(tree.substitute(e, values), 1000) for e in each]
            for each in (self.args, (self.mass, self.low, self.high))
        )
        return replace(self, args=tuple(args), mass=mass, low=low, high=high)

    def with_args(self, name: str, args: tuple[Expr, ...]) -> "Random":
        assert self.law is not None
        return _random(Variable(name, self.law.name, args))

    def range(self) -> list[Rel]:
        op = "<=" if self.is_discrete else "<"
        ends = [(self.low, op, self.letter), (self.letter, op, self.high)]
        return [relation(*each) for each in ends if not any(tree.is_infinite(x) for x in each[::2])]


def _random(v: Variable) -> Random:
    spelled = v.law.lower()
    if spelled in OWN:
        if len(v.args) != 4 or not isinstance(index := v.args[1], Sym):
            raise InputError(
                f"{v.law} takes a formula, its letter and two ends, as in {v.law}(2x, x, 0, 1)"
            )
        mass = tree.substitute(v.args[0], {index.name: Sym(v.name)})
        return Random(v.name, None, (mass, *v.args[2:]), OWN[spelled], mass, *v.args[2:])
    if spelled not in BY_SPELLING:
        known = ", ".join([*(law.name for law in LAWS), "Mass", "Density"])
        raise InputError(f"the distribution {v.law} is not known: choose from {known}")
    law = BY_SPELLING[spelled]
    if len(v.args) != len(names := law.parameters.split()):
        raise InputError(
            f"{law.name} takes {len(names)} parameter{'s' * (len(names) > 1)}, but {v.name} is given {len(v.args)}"
        )
    made = Random(v.name, law, v.args, law.is_discrete, tree.ONE, tree.ONE, tree.ONE)
    mass, low, high = (computed(made.formula(text), 1000) for text in (law.mass, law.low, law.high))
    return replace(made, mass=mass, low=low, high=high)


class Model:
    """`assumed` is about the other letters, with the conditions that the distributions bring."""

    def __init__(self, assumed: Assumptions, asked: Expr) -> None:
        self.variables = {v.name: _random(v) for v in assumed.variables}
        self.order = self.with_parents(self.variables)
        self.assumed = assumed._replace(variables=())
        self.used = self.with_parents(asked.free & set(self.variables))
        for each in self.assumed.relations:
            if named := sorted(each.free & set(self.variables)):
                raise InputError(
                    f"{named[0]} is random, so {each} is an event: write it after | in the question"
                )
        outside = tree.replaced(asked, dict.fromkeys(questions(asked), tree.ZERO)).free
        if named := sorted(outside & set(self.variables)):
            raise InputError(f"{named[0]} is random, so it stands only inside E, Var, Cov or P")
        for question in (each for each in asked.find(Head) if each.name in QUESTIONS):
            inner, given = events.condition(question.args[-1])
            for event in filter(None, (given, inner if question.name == "P" else None)):
                events.negated(event)  # this says if it is no event
            if question.name != "P" and isinstance(inner, Rel):
                raise InputError(f"{question.name} takes a quantity, but {inner} is an event")
        for x in self.used:
            self._declare_counts(x, asked)
        for x in self.used:
            self._require(x)

    def with_variables(self, variables: Iterable[Random], asked: Expr) -> "Model":
        other = copy.copy(self)
        other.variables = {x.name: x for x in variables}
        other.order, other.used = (
            other.with_parents(other.variables),
            other.with_parents(asked.free),
        )
        return other

    def parents(self, x: Random) -> frozenset[str]:
        return tree.Add(x.args).free.intersection(self.variables) - (
            {x.name} if x.law is None else set()
        )

    def with_parents(self, names: Iterable[str], below: tuple[str, ...] = ()) -> list[Random]:
        """Each after those that it depends on."""
        found: list[Random] = []
        for x in (each for name, each in self.variables.items() if name in names):
            if x.name in below:
                raise InputError(f"the distribution of {x.name} depends on {x.name} itself")
            found += [*self.with_parents(self.parents(x), (*below, x.name)), x]
        return list(dict.fromkeys(found))

    def letters(self, e: Expr) -> frozenset[str]:
        """Those that are not random, in an expression or in the distributions behind it."""
        args = (arg for x in self.with_parents(e.free) for arg in x.args)
        return tree.Add((e, *args)).free - set(self.variables)

    def among(self, e: Expr) -> list[Random]:
        return [x for x in self.order if x.name in e.free]

    def are_independent(self, a: Expr, b: Expr) -> bool:
        return not set(self.with_parents(a.free)) & set(self.with_parents(b.free))

    def within(self, variables: Iterable[Random]) -> Assumptions:
        """With these variables as letters that lie in their ranges."""
        listed = list(variables)
        kinds = tuple((x.name, x.is_discrete) for x in listed)
        return self.assumed | Assumptions(kinds, tuple(r for x in listed for r in x.range()))

    def domain(self, e: Expr, variables: Iterable[Random] = ()) -> Domain:
        return setting(e, self.within(variables)).domain

    def _declare_counts(self, x: Random, asked: Expr) -> None:
        """A letter is whole if it is a count, or is compared with one, unless it is declared real."""
        names = x.law.parameters.split() if x.law else []
        counts = [
            arg for name, arg in zip(names, x.args, strict=False) if x.law and name in x.law.whole
        ]
        counts += [x.low, x.high] * x.is_discrete
        for each in (
            link
            for r in asked.find(Rel)
            if r.ops[0] not in ("and", "or", "|")
            for link in r.links()
        ):
            if (
                x.name in each.free
                and all(y.is_discrete for y in self.among(each))
                and not each.has(tree.Div, tree.Call)
            ):
                counts += [
                    side for side in each.sides if not self.among(side) and not side.has(tree.Mul)
                ]
        letters = tree.total(counts).free - set(self.variables) - self.assumed.names
        self.assumed |= Assumptions(tuple((name, True) for name in sorted(letters)))

    def _require(self, x: Random) -> None:
        if x.law is None:
            needs = [relation(x.low, "<=" if x.is_discrete else "<", x.high)]
            needs = [] if any(map(tree.is_infinite, (x.low, x.high))) else needs
        else:
            needs = [link for text in x.law.needs.split(",") for link in _links(x.formula(text))]
        parents = self.with_parents(self.parents(x))
        for name, arg in zip(x.law.parameters.split() if x.law else (), x.args, strict=False):
            domain = self.domain(arg, parents)
            if (
                x.law
                and name in x.law.whole
                and not (is_defined(arg, domain) and is_integer(arg, domain))
            ):
                raise InputError(f"{x.name} ~ {x.law.name} needs a whole number, but has {arg}")
        for need in needs:
            (fact,) = facts(need)
            if is_true(fact, domain := self.domain(need, parents)):
                continue
            if self.among(need) or not need.free or is_true(fact.negated(), domain):
                if x.law:
                    has = ", ".join(
                        f"{a} = {b}" for a, b in zip(x.law.parameters.split(), x.args, strict=True)
                    )
                    raise InputError(
                        f"a parameter of {x.name} is out of range: {x.law.name} needs {x.law.needs}, but here {has}"
                    )
                raise InputError(f"the range of {x.name} is empty: it needs {need}")
            # A letter keeps off the ends, where many formulas divide by 0.
            strict = Rel((need.ops[0].rstrip("="),), need.sides)
            is_end = (
                need.sides[0] == tree.ZERO
                or not need.free & domain.integers
                or need.sides[1] == tree.ZERO
            )
            narrower = (
                strict
                if is_end
                and not is_true(Fact(fact.expr, "="), domain)
                and not is_true(Fact(-fact.expr, ">="), domain)
                else need
            )
            if narrower.ops == (">",) and narrower.free <= domain.integers:
                narrower = relation(narrower.sides[0], ">=", computed(narrower.sides[1] + 1))
            self.assumed = self.assumed.given(narrower)


def _links(e: Expr) -> list[Rel]:
    assert isinstance(e, Rel)
    return e.links()
