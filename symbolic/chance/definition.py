"""The definition of a mean: the sum or integral of g times the mass, over the outcomes of an event.

A method proposes cells. The kernel proves that they do not meet and that, but for outcomes of chance 0,
they make up the event. This file is trusted to turn a cell into its sum or integral.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from symbolic.chance.distributions import BINOMIAL
from symbolic.chance.model import Model
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.derivation.law import Hypothesis
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import FALSE, ONE, ZERO, Expr, Rel, call, relation
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import Fact, require
from symbolic.methods.forms import merged, powers
from symbolic.methods.summand import gap
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.tactics import is_true

MAX_WRITTEN = 3  # values of a count that are written as terms


class Span(NamedTuple):
    """An index runs from `low` to `high`, and the variable is stride * index + offset."""

    variable: Random
    low: Expr
    high: Expr
    stride: int = 1
    offset: int = 0

    def value(self, index: Expr) -> Expr:
        if (self.stride, self.offset) == (1, 0) or tree.is_infinite(index):
            return index
        return tree.total((self.stride * index, tree.lift(self.offset)))

    def conditions(self) -> list[Rel]:
        x = self.variable
        found = x.between(self.value(self.low), self.value(self.high))
        if self.stride > 1:
            found.append(relation(call("mod", x.letter, self.stride), "=", self.offset))
        return found


class Cell(NamedTuple):
    spans: tuple[Span, ...]  # the outermost first
    form: Expr = ONE  # of the quantity whose mean is taken

    def condition(self) -> Expr:
        return tree.joined("and", (each for span in self.spans for each in span.conditions()))


class Partition(NamedTuple):
    cells: tuple[Cell, ...]
    nulls: tuple[Rel, ...] = ()  # events of chance 0


def _is_null(model: Model, event: Rel) -> bool:
    """A continuous variable takes one value, or a binomial one passes its end, where its formula is 0."""
    x, value = model.variable(event.sides[0]), event.sides[-1]
    if x is None or x.name in value.free:
        return False
    if x.is_discrete:
        return x.law is BINOMIAL and event == relation(x.letter, ">", x.high)
    return event.ops == ("=",)


def _is_nested(model: Model, cell: Cell, variables: Sequence[Random]) -> bool:
    """Each variable comes once, after its parents and after those in its ends."""
    outer: set[str] = set()
    for x, low, high, stride, offset in cell.spans:
        inner = (low + high).free.intersection(model.variables) | model.parents(x)
        steps = 0 <= offset < stride and (x.is_discrete or stride == 1)
        if x not in variables or x.name in outer or not inner <= outer or not steps:
            return False
        if low == tree.INFINITY or high == -tree.INFINITY:
            return False
        outer.add(x.name)
    return len(outer) == len(variables)


def makes_up(model: Model, partition: Partition, event: Expr, about: Expr) -> Iterator[Hypothesis]:
    """The cells, in the variables behind `about`, do not meet, and together are the event."""
    (cells, nulls), variables = partition, model.with_parents(about.free)
    require(all(_is_null(model, each) for each in nulls), "what is left out has chance 0")
    require(
        all(_is_nested(model, cell, variables) for cell in cells),
        "a cell has a range for each variable",
    )
    inside = [cell.condition() for cell in cells]
    support = [each for x in variables for each in x.support()]
    possible = tree.joined("and", support if event == tree.TRUE else [*support, event])
    if inside != [possible]:
        left, right = (tree.joined("or", [*nulls, *each]) for each in ([possible], inside))
        yield Hypothesis(relation(left, SAME, right), model.kinds(about))
    for a, b in itertools.combinations(inside, 2):
        yield Hypothesis(relation(tree.joined("and", (a, b)), SAME, FALSE), model.kinds(about))


class Definition:
    """`line` is the sum over the cells. `hypotheses` show each of its tidied parts to be the literal one."""

    def __init__(self, model: Model, g: Expr, cells: Sequence[Cell]) -> None:
        self.model, self.g = model, g
        self.hypotheses: list[Hypothesis] = []
        self.is_signed = True  # g has one sign in each cell
        self.line = tree.total(self.nested(cell, {}, Assumptions()) for cell in cells)

    def tidied(self, literal: Expr, shown: Expr, where: Assumptions) -> Expr:
        if shown != literal:
            self.hypotheses.append(Hypothesis(relation(literal, "=", shown), where))
        return shown

    def end(self, x: Random, e: Expr, where: Assumptions) -> Expr:
        if tree.is_infinite(e):
            return e
        if x.is_discrete:
            context = Context(self.model.context.assumed | where)
            require(context.is_whole(e), "a count runs between whole numbers")
        return self.tidied(e, computed(e, 1000), where)

    def nested(self, cell: Cell, values: Mapping[str, Expr], where: Assumptions) -> Expr:
        if not cell.spans:
            return self.term(cell, None, values, where)
        span, x = cell.spans[0], cell.spans[0].variable
        low, high = (self.end(x, tree.substitute(e, values), where) for e in span[1:3])
        rest, count = cell._replace(spans=cell.spans[1:]), None
        if x.is_discrete and not tree.is_infinite(low) and not tree.is_infinite(high):
            count = gap(high + 1, low)
        if count is not None and count <= (1 if rest.spans else MAX_WRITTEN):
            self.tidied(high + 1 - low, tree.lift(count), where)
            places = (span.value(low + i if i else low) for i in range(count))
            shown = [self.tidied(e, computed(e), where) for e in places]
            return tree.total(self.term(rest, x, {**values, x.name: e}, where) for e in shown)
        spare = "".join(c for c in "xyzuvw" if c.upper() not in self.model.taken)
        choices = "kjil" if x.is_discrete else x.name[0].lower() + spare  # dy would mislead for X
        index = self.model.new_letter(choices, *where.names)
        if not x.is_discrete and not tree.is_infinite(low) and not tree.is_infinite(high):
            self.hypotheses.append(Hypothesis(relation(low, "<=", high), where))
        inside = where | Assumptions(
            ((index.name, x.is_discrete),), tuple(x.between(low, high, index))
        )
        body = self.term(rest, x, {**values, x.name: span.value(index)}, inside)
        if body == ZERO:
            return ZERO
        return (tree.Sum if x.is_discrete else tree.Integral)(body, index.name, low, high)

    def term(
        self, rest: Cell, x: Random | None, values: Mapping[str, Expr], where: Assumptions
    ) -> Expr:
        """The mass of x at its value, times what is inside."""
        mass = tree.substitute(x.mass, values) if x else ONE
        if rest.spans:
            shown = self.tidied(mass, computed(mass, 1000), where)
            return tree.product((*tree.factors_of(shown), self.nested(rest, values, where)))
        g, form = (tree.substitute(e, values) for e in (self.g, rest.form))
        if g.free:
            domain = self.model.domain(g, where)
            self.is_signed &= any(is_true(Fact(e, ">="), domain) for e in (g, -g))
        shown = _share(form, mass, is_summed=bool(x and values[x.name].free & where.names))
        if x and not x.is_discrete:
            shown = merged(shown)
        self.hypotheses.append(Hypothesis(relation(g * mass, "=", shown), where))
        return shown


def _share(form: Expr, mass: Expr, is_summed: bool) -> Expr:
    if form == ZERO:
        return ZERO
    if is_summed:
        return _in_order(tidy(tree.Mul((form, computed(mass, 1000)))))
    has_form = uses(mass, "binomial", "factorial") or len(mass.find(tree.Pow)) == 1
    if form == ONE and not mass.free and has_form:
        return with_sums_worked(mass)  # a lone binomial coefficient or power is left to be seen
    factors = [computed(each, 1000) for each in (*tree.factors_of(form), mass)]
    if uses(factors[-1], "binomial") and mass.free:  # a formula, and no single chance
        factors[-1:] = tree.factors_of(factors[-1])
    return ZERO if ZERO in factors else tree.product(factors)


def _in_order(e: Expr) -> Expr:
    """k^3 and not k k^2; ax and not xa."""
    bases = [base for base, n in powers(e) if isinstance(base, tree.Sym) and not n.free]
    if len(set(bases)) < len(bases):
        return merged(e)
    match e:
        case tree.Mul((tree.Sym(x) | tree.Pow(tree.Sym(x), tree.Num()), tree.Sym(a), *rest)):
            if a < x:
                return tree.Mul((e.factors[1], e.factors[0], *rest))
    return e


def with_sums_worked(e: Expr) -> Expr:
    return computed(e) if isinstance(e, tree.Add) else e.map(with_sums_worked)
