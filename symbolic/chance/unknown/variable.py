"""Such a variable, and which stated fact gives which of its moments."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, questions
from symbolic.chance.tables import said_independent
from symbolic.chance.topic import Given
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, TWO, Expr, Head, Rel, Sym
from symbolic.methods.forms import merged
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import UNKNOWN, Variable


@dataclass(frozen=True, eq=False)
class Unknown(Random):
    """The laws allow for the value at either end."""

    strict: tuple[str, ...] = ()  # "low" or "high", if it is said never to reach that end

    has_mass: ClassVar[bool] = False
    has_law: ClassVar[bool] = False

    @staticmethod
    def called(name: str) -> "Unknown":
        return Unknown(name, None, (), False, ONE, -INFINITY, INFINITY)

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        return [Rel(("<=",), each.sides) for each in super().between(low, high, letter)]

    def around(self, e: Expr) -> Iterator[Rel]:
        """Its ends as they were given, said of itself or of a mean of it."""
        for end, a, b in (("low", self.low, e), ("high", e, self.high)):
            if not tree.is_infinite(getattr(self, end)):
                yield tree.relation(a, "<" if end in self.strict else "<=", b)

    def needs(self) -> list[Rel]:
        return [tree.relation(self.low, "<=", self.high)] if self.is_bounded else []

    def statement(self) -> Prose:
        return ()

    def scales(self) -> list[Expr]:
        return []


def read(v: Variable) -> Random | None:
    return Unknown.called(v.name) if v.law == UNKNOWN and v.size is None else None


def unknowns(model: Model, e: Expr) -> list[Unknown]:
    return [x for x in model.with_parents(e.free) if isinstance(x, Unknown)]


def _said(model: Model, *words: str) -> list[Head]:
    return [x for x in model.stated if isinstance(x, Head) and x.name in words]


# What is given


def _bounded(x: Unknown, link: Rel) -> Unknown | None:
    """With the end that a relation such as X >= 0 gives it."""
    (op,), (a, b) = link.ops, link.sides
    if b == x.letter:
        op, a, b = op.translate(str.maketrans("<>", "><")), b, a
    if a != x.letter or op[0] not in "<>":
        return None
    end = "low" if op[0] == ">" else "high"
    if not tree.is_infinite(getattr(x, end)):
        raise InputError(f"{x.name} is given two {end}er bounds")
    strict = x.strict if "=" in op else (*x.strict, end)
    return replace(x, args=(*x.args, b), strict=strict, **{end: b})  # type: ignore[arg-type]


def _with_ends(model: Model) -> tuple[Model, list[Rel]]:
    variables, assumed, kept, used = dict(model.variables), model.context.assumed, [], []
    for each in assumed.relations:
        found = model.among(each)
        only = variables[found[0].name] if len(found) == 1 else None
        x = only if isinstance(only, Unknown) else None
        for link in each.links():
            x = x and _bounded(x, link)
        if x is None or x.name in tree.Add(x.args).free:
            kept.append(each)
        else:
            variables[x.name] = x
            used.append(each)
    context = Context(assumed._replace(relations=tuple(kept)))
    return replace(model, variables=variables, context=context), used


def _shape(x: Random) -> object:
    """The same for two variables that were given one distribution."""
    return x.law, tuple(computed(tree.substitute(e, {x.name: Sym("#")})) for e in x.args)


def _with_copies(model: Model) -> Model:
    """Variables that are said to be iid share whatever law or ends one of them has."""
    variables = dict(model.variables)
    for group in _said(model, "iid"):
        members = [variables[name] for name in sorted(group.free)]
        told = [x for x in members if not isinstance(x, Unknown) or x.args]
        others = [x for x in members if x not in told]
        cannot_copy = others and any(x.has_law and not x.law for x in told)
        if len(set(map(_shape, told))) > 1 or cannot_copy:
            raise InputError(
                f"give {', '.join(sorted(group.free))} one distribution, as in X, Y ~ ..."
            )
        if any(map(model.parents, told)):
            raise InputError("variables that depend on another are not independent")
        for x in others if told else ():
            law = told[0].law
            variables[x.name] = (
                Random.named(x.name, law, told[0].args) if law else replace(told[0], name=x.name)
            )
    return replace(model, variables=variables)


def _check_untied(model: Model) -> None:
    """Whether those of a two-way table are independent is seen from its chances."""
    tables = [set(x.names) for x in said_independent(model)]
    for group in _said(model, "independent"):
        for x, y in itertools.combinations(model.among(group), 2):
            shared = set(model.with_parents([x.name])) & set(model.with_parents([y.name]))
            if shared and {x.name, y.name} not in tables:
                raise InputError(
                    f"{x.name}, {y.name} are said to be independent, but their laws settle that,"
                    " and may tie them: leave it out"
                )


def is_low(model: Model, q: Question) -> bool:
    """Is it no moment of the third order or above?"""

    def order(e: Expr) -> int:
        if isinstance(e, tree.Head) or not model.among(e):
            return 0
        if isinstance(e, tree.Pow):
            return order(e.base) * (2 if e.exponent == tree.TWO else 3)
        if isinstance(e, tree.Mul):
            return sum(map(order, e.factors))
        is_plain = isinstance(e, Sym | tree.Add | tree.Neg) or (
            isinstance(e, tree.Div) and not order(e.bottom)
        )
        return max(map(order, e.children), default=1) if is_plain else 3

    return q.given is None and max(map(order, q.args)) <= (2 if q.name == "E" else 1)


def _are_known_to_exist(model: Model, asked: Expr, letters: list[Sym]) -> bool:
    """A variance that is stated exists, and so do the moments of the first two orders."""
    moments = [Question.of(x) for x in asked.find(Head) if x.name in NAMES and x.name != "P"]
    stated = {place for _, place in _sorted(model)}
    needed = "Var" if moments else "E"
    has_each = all(normal(model, ask(needed, x)) in stated for x in letters)
    return has_each and all(is_low(model, q) for q in moments)


def prepare(problem: Given) -> Given | None:
    model = problem.model
    moments = (x for x in problem.asked.find(Head) if x.name in NAMES)
    asked = frozenset[str]().union(*(x.free for x in moments)) - model.events
    groups = (x.free for x in _said(model, "independent") if x.free & asked.union(model.variables))
    new = sorted(frozenset[str]().union(*groups) - model.events - set(model.variables))
    model = model.with_variables([*model.variables.values(), *map(Unknown.called, new)])
    _check_untied(model)
    has_unknowns = any(isinstance(x, Unknown) for x in model.variables.values())
    model, ends = _with_ends(model)
    model = _with_copies(model)
    if not has_unknowns:
        return None
    facts = [x for x in model.stated if isinstance(x, Rel) and unknowns(model, x)]
    letters = [x.letter for x in model.variables.values() if isinstance(x, Unknown)]
    said: Prose = ()
    if letters:
        kind = "be random variables" if letters[1:] else "be a random variable"
        known = prose(", with {}", listed([*ends, *facts])) if ends or facts else ()
        said = prose(f"Let {{}} {kind}{{}}. ", listed(letters), known)
        if not _are_known_to_exist(model, problem.asked, letters):
            said += ("Assume that the moments used exist. ",)
    for group in _said(model, "independent", "iid"):
        if group.free <= set(model.variables) and unknowns(model, group):
            how = (
                "independent"
                if group.name == "independent"
                else "independent, with one distribution"
            )
            said += prose(f"{{}} are {how}. ", listed(group.args))
    stated = [
        model.variables.get(x.name, x) if isinstance(x, Unknown) else x for x in problem.stated
    ]
    return problem._replace(model=model, stated=stated, said=problem.said + said)


# Which moment a question is


def twin(model: Model, x: Random) -> Sym:
    """The first of the variables that have its distribution."""
    names = {x.name}
    for group in _said(model, "iid") * 3:
        names |= group.free if names & group.free else set()
    return Sym(min(names))


def normal(model: Model, question: Head) -> Head:
    """One spelling for each moment."""
    name, args, given = Question.of(question)
    found = model.among(question)
    if len(found) == 1 and isinstance(found[0], Unknown) and given is None:
        args = tuple(tree.substitute(e, {found[0].name: twin(model, found[0])}) for e in args)
    args = tuple(merged(tidy(e)) for e in args) if name != "P" else args
    if isinstance(args[0], tree.Mul):
        args = (tree.Mul(tuple(sorted(args[0].factors, key=str))), *args[1:])
    return ask(name, *sorted(args, key=str), given=given)


def slot(model: Model, question: Head) -> Head | None:
    """The mean, variance or covariance that a stated value settles. A higher moment settles itself."""
    name, args, given = Question.of(normal(model, question))
    g = args[0]
    if name == "P" or questions(tree.Add(args)):
        return None
    if name == "E" and isinstance(g, tree.Pow) and g.exponent == TWO:
        name, args = "Var", (g.base,)
    elif (
        name == "E"
        and isinstance(g, tree.Mul)
        and len(g.factors) == 2
        and all(map(model.variable, g.factors))
    ):
        name, args = "Cov", g.factors
    elif name == "E" and is_monomial(model, g):
        return ask(name, g, given=given) if not _is_split(model, g, given) else None
    if not all(map(model.variable, args)) or len(set(args)) < len(args):
        return None
    if args[1:] and (given is not None or model.are_independent(*args)):
        return None
    if _is_split(model, args[0], given):
        return None
    return ask({"SD": "Var", "Corr": "Cov"}.get(name, name), *args, given=given)


def is_monomial(model: Model, g: Expr) -> bool:
    """A product of powers of variables that cannot be taken apart."""
    factors = tree.factors_of(g)
    bases = [
        x.base
        if isinstance(x, tree.Pow) and isinstance(x.exponent, tree.Num) and not x.exponent.places
        else x
        for x in factors
    ]
    return all(map(model.variable, bases)) and not (bases[1:] and model.are_independent(*bases))


def conditions(model: Model, g: Expr) -> list[Expr]:
    """Those on which something is stated of its variables."""
    asked = (Question.of(x) for each in model.stated for x in questions(each) if x.name in NAMES)
    own = (
        q.given
        for q in asked
        if q.name != "P" and q.given and q.subject.free & g.free & set(model.variables)
    )
    return list(dict.fromkeys(own))


def _is_split(model: Model, g: Expr, given: Expr | None) -> bool:
    """Does it follow from the moments on each condition?"""
    return given is None and bool(conditions(model, g))


def _sorted(model: Model) -> Iterator[tuple[Rel, Head | None]]:
    taken: set[Head] = set()
    for fact in (x for x in model.stated if isinstance(x, Rel) and unknowns(model, x)):
        left, right = fact.sides[0], fact.sides[-1]
        is_value = (
            fact.ops == ("=",)
            and isinstance(left, Head)
            and left.name in NAMES
            and not questions(right)
        )
        place = slot(model, left) if is_value and isinstance(left, Head) else None
        yield fact, None if place in taken else place
        taken |= {place} if place else set()


def values(model: Model) -> dict[Head, Expr]:
    """The stated values that each settle a moment of their own."""
    pairs = (fact.sides for fact, place in _sorted(model) if place)
    return {normal(model, left): right for left, right in pairs if isinstance(left, Head)}


def others(model: Model) -> list[Rel]:
    return [fact for fact, place in _sorted(model) if place is None]
