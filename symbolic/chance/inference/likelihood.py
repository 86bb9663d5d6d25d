"""What a maximum likelihood question gives: the samples, their values, and where the parameter may lie."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from symbolic.chance.inference import observed
from symbolic.chance.model import Model
from symbolic.chance.tables import Tabled
from symbolic.chance.topic import Given
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, Expr, Head, Rel, Sym, relation
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose

MAX_VALUES = 200


class Observed(NamedTuple):
    x: Random
    size: Expr
    values: tuple[Expr, ...]  # none, for an estimator

    def factor(self, value: Expr) -> Expr:
        """The mass or density at a value in the range."""
        x = self.x
        if not isinstance(x, Tabled):
            return tree.substitute(x.mass, {x.name: value})
        key = rational(value)
        rows = (
            r
            for r in x.rows
            if r.values[x.name] == value or (key is not None and rational(r.values[x.name]) == key)
        )
        return tree.total(row.chance for row in rows)

    def bounds(self, value: Expr) -> list[Rel]:
        """A value at an end of the range counts as inside it."""
        x = self.x
        if isinstance(x, Tabled):
            return []
        pairs = ((x.low, value), (value, x.high))
        return [
            relation(a, "<=", b)
            for a, b in pairs
            if not tree.is_infinite(a) and not tree.is_infinite(b)
        ]


def samples(model: Model, a: str) -> list[Observed]:
    """Those whose law holds the parameter."""
    heads = (e for e in model.stated if isinstance(e, Head) and e.name == "sampled")
    found = (
        Observed(model.variables[str(e.args[0])], e.args[1], e.args[2].children) for e in heads
    )
    if not (holding := [each for each in found if a in tree.Add(each.x.args).free]):
        raise InputError("what is given fixes the parameter, so there is nothing to estimate")
    return holding


def _check(model: Model, sample: Observed, a: str) -> None:
    x, size = sample.x, integer(sample.size)
    is_table = isinstance(x, Tabled) and len(x.names) == 1 and bool(sample.values)
    if model.parents(x) or not (x.has_mass or is_table):
        raise InputError(f"a likelihood needs a formula for the mass or density of {x.name} alone")
    if isinstance(x, Tabled) and any(row.values[x.name].free for row in x.rows):
        raise InputError(f"a likelihood needs the values in the table of {x.name} to be known")
    if a in sample.size.free or model.among(sample.size) or tree.is_infinite(sample.size):
        raise InputError(f"a likelihood needs the size of {x.name} to be fixed")
    if (size or 0) > MAX_VALUES:
        raise InputError(f"a likelihood takes at most {MAX_VALUES} values")
    if sample.values and size != len(sample.values):
        raise InputError(f"{x.name} has size {size}, but {len(sample.values)} values are observed")
    for value in sample.values:
        if a in value.free or model.among(value):
            raise InputError(f"the observed value {text(value)} must be a constant")
        is_whole = isinstance(x, Tabled) or not x.is_discrete or model.context.is_whole(value)
        fails = (r for r in sample.bounds(value) if a not in r.free)
        is_outside = any(model.context.holds(Rel((">",), r.sides)) for r in fails)
        if not is_whole or is_outside or sample.factor(value) == tree.ZERO:
            raise InputError(f"{x.name} cannot take the observed value {text(value)}")


def _sampled(problem: Given, a: str) -> Iterator[Observed]:
    model, values = problem.model, observed.values(problem.model)
    holding = [x for x in model.variables.values() if a in tree.Add(x.args).free]
    if not holding:
        raise InputError(f"{a} is not an unknown parameter of any law that is given")
    # An observed value also tells of the parameters of the variables behind it.
    seen = (model.variables[name] for name in values)
    telling = [x for x in seen if any(y in holding for y in model.with_parents([x.name]))]
    for x in telling or holding:
        size = problem.sizes.get(x.name, ONE)
        if x.name in values:
            size = observed.size_of(problem, x.name, values)
        _check(model, found := Observed(x, size, values.get(x.name, ())), a)
        yield found


def prepares(problem: Given) -> Given | None:
    model, asked = problem.model, problem.asked
    wanted = [e.args[0] for e in asked.find(Head) if e.name == "mle"]
    if not wanted:
        return problem._replace(said=problem.said + observed.unused(problem))
    if not all(isinstance(a, Sym) and a.name not in model.variables for a in wanted):
        raise InputError("mle takes the letter of an unknown parameter, as in mle(p)")
    found = {s.x.name: s for a in wanted for s in _sampled(problem, str(a))}.values()
    is_alone = isinstance(asked, Head) and asked.name == "mle"
    if not all(s.values for s in found) and not (is_alone and len(found) == 1):
        raise InputError("without observed values, mle stands alone and is for one sample")
    names = tree.Add(tuple(wanted)).free
    for s in found:
        if len(both := sorted(names & tree.Add(s.x.args).free)) > 1:
            raise InputError(
                f"mle finds one parameter of {s.x.name} and takes the others as known,"
                f" so {both[0]} and {both[1]} cannot be estimated together"
            )
    # A law that is not observed restricts the parameter too.
    named = (x for x in model.variables.values() if x.law and not model.parents(x))
    laws = [*(s.x for s in found), *(x for x in named if names & tree.Add(x.args).free)]
    # The maximum may be at an end of the parameter's range, so the ends are kept.
    needs = (need for x in laws for need in x.needs() if need.free & names)
    # With the law's arguments, so that its other letters count among those of the problem.
    heads = (
        Head("sampled", (s.x.letter, s.size, Head("list", s.values), *s.x.args)) for s in found
    )
    model = replace(
        model,
        stated=(*model.stated, *heads),
        context=Context(model.context.assumed.given(*map(_tidied, needs))),
    )
    said: Prose = ()
    for s in found:
        if len(s.values) == 1:
            said += prose("The value {} of {} is observed. ", *s.values, s.x.letter)
        elif s.values:
            said += prose(
                "The independent values {} of {} are observed. ", listed(s.values), s.x.letter
            )
        else:
            said += prose("A sample has {} independent values of {}. ", s.size, s.x.letter)
    said += observed.unused(problem)
    word = "estimate" if all(s.values for s in found) else "estimator"
    request = prose(f"Find the maximum likelihood {word} of {{}}", wanted[0]) if is_alone else ()
    stated = list(dict.fromkeys([*problem.stated, *laws]))
    return problem._replace(model=model, stated=stated, said=problem.said + said, request=request)


def _tidied(need: Rel) -> Rel:
    return Rel(need.ops, tuple(map(computed, need.sides)))
