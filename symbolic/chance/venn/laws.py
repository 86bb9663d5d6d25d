"""The laws of events, which are trusted. Each has the kernel compare literal forms.

A rule such as total probability is an identity, so its name is only a label. What follows from the
givens alone comes with a plan: the eliminations that solve their equations, each checked in turn.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from symbolic.chance.laws import Hypotheses, always, is_positive, require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, questions
from symbolic.chance.venn.givens import Givens, conditions
from symbolic.chance.venn.regions import Space, both, events_in, leaves, negated, parts
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import FALSE, ONE, TRUE, ZERO, Expr, Rel, Sym, call, relation
from symbolic.kernel.logic.condition import SAME, necessities
from symbolic.kernel.logic.domain import Fact, require
from symbolic.notation.reading.assumptions import Assumptions

MAX_VALUES = 12


def _stated(fact: Fact) -> Rel:
    return relation(fact.expr, fact.op, 0)


def _where(space: Space, facts: list[Fact]) -> Assumptions:
    kinds = tuple((str(x), False) for x in space.letters[1:])
    return Assumptions(kinds, tuple(_stated(f) for f in dict.fromkeys(facts) if f.expr.free))


def _are_empty(model: Model, givens: Givens) -> Hypotheses:
    for event in givens.empty:
        yield always(model, event, SAME, FALSE)


# Rules with a name


def _identity(model: Model, q: Question, move: Move) -> Hypotheses:
    """The sides agree wherever both are defined. The line is, once its values have been put in."""
    require_question(q, "P", True)
    stated = Givens.of(model)
    givens = replace(stated, relations=(), empty=move.certificate or ())
    yield from _are_empty(model, givens)
    if q.given is not None and conditions(q.head)[0] not in conditions(*stated.relations):
        yield is_positive(ask("P", q.given))
    space = givens.space(events_in(q.head, move.line))
    claim = relation(space.literal(q.head), "=", space.literal(move.line))
    positive = [Fact(space.literal(each.sides[0]), ">") for each in conditions(q.head, move.line)]
    needs = [need for need in necessities(claim) if Fact(need.expr, ">") not in positive]
    yield Hypothesis(claim, _where(space, positive + needs))


def _given(model: Model, q: Question, move: Move) -> Hypotheses:
    ways = {relation(q.head, "=", move.line), relation(move.line, "=", q.head)}
    require(ways.intersection(Givens.of(model).relations), "an equation is given")
    yield from ()


def _product(model: Model, q: Question, move: Move) -> Hypotheses:
    """A factor is the chance of a part, or 1 less the chance of its complement."""
    require_question(q, "P")
    events, factors = move.certificate, tree.factors_of(move.line)
    same = set(tree.parted("and", both(*events))) == set(tree.parted("and", q.subject))
    require(same and len(events) == len(factors), "the parts make up the intersection")
    require(Givens.of(model).are_independent(*events), "the events are said to be independent")
    for event, factor in zip(events, factors, strict=True):
        require(factor in (ask("P", event), 1 - ask("P", negated(event))), "a factor is a chance")
    yield from ()


def _irrelevant(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "P", True)
    given = q.given or TRUE
    require(Givens.of(model).are_independent(q.subject, given), "a condition is independent")
    require(move.line == ask("P", q.subject), "only the condition is dropped")
    yield is_positive(ask("P", given))


def _rule(name: str) -> Law:
    return Law(name, "", _identity)


SAME_EVENT = Law("it is the same event", "the algebra of events", _identity)
NEVER = Law("it cannot happen", SAME_EVENT.name, _identity)
ALWAYS = Law("it is sure to happen", SAME_EVENT.name, _identity)
COMPLEMENT = _rule("the complement")
ADDITION = _rule("the chances of disjoint events add")
INCLUSION_EXCLUSION = _rule("inclusion and exclusion")
DIFFERENCE = _rule("the difference rule")
PARTITION = _rule("the chances of a partition total 1")
PRODUCT_RULE = _rule("the product rule")
TOTAL_PROBABILITY = _rule("total probability")
CONDITIONAL = _rule("the definition of conditional probability")
GIVEN = Law("given", "what is given", _given, is_premise=True)
INDEPENDENCE = Law("independence", "the chances of independent events multiply", _product)
IRRELEVANT = Law("independence", "a condition that is independent", _irrelevant)


# A mean on an event


def is_unaffected(model: Model, q: Question) -> bool:
    """Is the condition said to be independent of every event about these quantities?"""
    about = relation(tree.Add(q.args), ">", 0)
    return q.given is not None and Givens.of(model).are_independent(about, q.given)


def _unaffected(model: Model, q: Question, move: Move) -> Hypotheses:
    require(is_unaffected(model, q), "a condition is independent")
    require(move.line == ask(q.name, *q.args), "only the condition is dropped")
    possible = is_positive(ask("P", q.given or TRUE))
    if possible.relation not in Givens.of(model).relations:
        yield possible


UNAFFECTED = Law("independence", IRRELEVANT.name, _unaffected)


def few_values(model: Model, g: Expr) -> list[tuple[Sym, Expr]]:
    """Those of its only variable."""
    found = model.among(g)
    if len(found) != 1 or not found[0].has_law or g.free & model.events or questions(g):
        return []
    x = found[0]
    listed = [dict(each) for each in x.outcomes()]
    values = [each[x.name] for each in listed if x.name in each]
    if not values and (whole := x.values()) is not None:
        values = list(map(tree.lift, whole[: MAX_VALUES + 1]))
    different = {rational(value): value for value in values}
    if None in different or len(different) > MAX_VALUES:
        return []
    return [(x.letter, value) for value in different.values()]


def mean_by_values(q: Question, values: list[tuple[Sym, Expr]]) -> Expr:
    terms = (
        (tree.substitute(q.subject, {x.name: value}), q.ask("P", relation(x, "=", value)))
        for x, value in values
    )
    return tree.total(map(tree.Mul, terms))


def _mean_by_values(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E", True)
    values = few_values(model, q.subject)
    require(values and move.line == mean_by_values(q, values), "a mean is the sum over its values")
    yield from ()


MEAN_BY_VALUES = Law("definition", "the definition of a mean or a chance", _mean_by_values, True)


# Bounds from the chances of single events


def frechet(event: Expr) -> tuple[Expr, Expr]:
    """The bounds on a union or an intersection. With nothing else given, they are the best."""
    word, sides = parts(event)
    require(word in ("and", "or") and sides[1:], "an event is a union or an intersection")
    chances = [ask("P", side) for side in sides]
    if word == "or":
        return call("max", *chances), call("min", 1, tree.total(chances))
    return call("max", 0, tree.total(chances) - (len(sides) - 1)), call("min", *chances)


def _frechet(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "P")
    lower, upper = frechet(q.subject)
    require(move.line == {">=": lower, "<=": upper}[move.certificate], "a bound is as it stands")
    yield from ()


FRECHET = Law("{}", "the bounds of Boole and Fréchet", _frechet)


# What follows from the givens


class Solved(NamedTuple):
    """An equation, times `scale`, is cofactor (letter - value)^power, and the cofactor is not 0.

    With no letter it is the cofactor alone, which is a contradiction.
    """

    equation: Rel
    scale: Expr
    cofactor: Expr
    letter: str = ""
    value: Expr = ZERO
    power: int = 1


class Squeezed(NamedTuple):
    """Neither is negative and their sum is 0, so the first is 0."""

    zero: Expr
    rest: Expr


class Signed(NamedTuple):
    """A fact in letters, whose expression equals one that plainly has that sign."""

    fact: Fact
    plain: Expr


class Plan(NamedTuple):
    givens: Givens
    leaves: tuple[Expr, ...]
    steps: tuple[Solved | Squeezed | Signed, ...]
    asked: Expr = ZERO  # its conditions are taken to have positive chances


def by_signs(e: Expr, givens: Givens) -> tuple[Expr, Assumptions, dict[Expr, Expr]]:
    """With a new letter for each chance and each given difference, and the signs of those letters."""
    signs = [fact for fact in givens.signs() if questions(fact.expr)]
    signs += [Fact(head, ">=") for head in questions(e) if Question.of(head).given is None]
    known, letters = {fact.expr for fact in signs}, dict[Expr, Expr]()
    taken = givens.taken | e.free
    spare = (name for i in range(1, len(taken) + len(known) + 1) if (name := f"y_{i}") not in taken)

    def put(part: Expr) -> Expr:
        if part in known and part not in letters:
            letters[part] = Sym(next(spare))
        return letters.get(part) or part.map(put)

    line = put(e)
    facts = (relation(letters[x], op, 0) for x, op in dict.fromkeys(signs) if x in letters)
    return (
        line,
        Assumptions(tuple((str(x), False) for x in letters.values()), tuple(facts)),
        letters,
    )


def _require_given(model: Model, plan: Plan) -> None:
    """Besides what is stated, a plan may use the chances that were found for variables."""
    stated, givens = Givens.of(model), plan.givens
    found = (relation(head, "=", value) for head, value in model.context.found.items())
    known = {*stated.relations, *found, *conditions(plan.asked)}
    require(known.issuperset(givens.relations), "each relation is given")
    require(set(stated.sentences).issuperset(givens.sentences), "each sentence is given")
    is_same = (givens.names, givens.variables) == (stated.names, stated.variables)
    require(is_same and givens.taken >= stated.taken, "the names keep their meanings")
    require(plan.leaves == leaves(*plan.leaves), "the regions are made by single events")


class _Replay:
    """What a plan has shown so far: the values of some letters, and facts about the others."""

    def __init__(self, plan: Plan) -> None:
        self.givens, self.space = plan.givens, plan.givens.space(plan.leaves)
        self.equations = {
            TRUE,
            *(r for r in self.givens.spelled_out(self.space) if r.ops == ("=",)),
        }
        self.positive = conditions(*self.givens.relations, plan.asked)
        self.values: dict[str, Expr] = {}
        self.facts: list[Fact] = []

    def put(self, e: Expr) -> Expr:
        return tree.substitute(self.space.literal(e), self.values)

    def equal(self, left: Expr, right: Expr, defined: Expr = ZERO) -> Hypothesis:
        positive = (r.sides[0] for r in conditions(left, right) if r in self.positive)
        facts = [Fact(self.put(e), ">") for e in positive]
        facts += [f for f in necessities(self.put(defined)) if Fact(f.expr, ">") not in facts]
        claim = relation(self.put(left), "=", self.put(right))
        return Hypothesis(claim, _where(self.space, self.facts + facts))

    def sign(self, e: Expr, op: str) -> Hypothesis:
        line, signs, _ = by_signs(e, self.givens)
        return Hypothesis(relation(line, op, 0), _where(self.space, self.facts) | signs)

    def follow(self, step: Solved | Squeezed | Signed) -> Iterator[Hypothesis]:
        if isinstance(step, Signed):
            require(not questions(step.fact.expr), "a fact is in letters")
            yield from (self.equal(step.fact.expr, step.plain), self.sign(step.plain, step.fact.op))
            self.facts.append(step.fact)
        elif isinstance(step, Squeezed):
            yield self.equal(tree.Add(step), ZERO)
            yield from (self.sign(each, ">=") for each in step)
            self.equations.add(relation(step.zero, "=", 0))
        else:
            yield from self._solve(step)

    def _solve(self, step: Solved) -> Iterator[Hypothesis]:
        require(step.equation in self.equations, "an equation is known")
        (left, right), value = step.equation.sides, self.put(step.value)
        is_new = step.letter not in value.free and step.letter not in self.values
        require(is_new and step.power > 0, "a letter is solved for")
        root = (Sym(step.letter) - value) ** step.power if step.letter else ONE
        gap = tree.Mul((tree.Add((left, -right)), step.scale))
        yield self.sign(step.cofactor, "!=")
        yield self.equal(gap, tree.Mul((step.cofactor, root)), step.equation)
        if step.letter:
            at = {step.letter: value}
            self.values = {x: tree.substitute(e, at) for x, e in self.values.items()} | at
            self.facts = [fact.at(at) for fact in self.facts]


def _replayed(model: Model, plan: Plan, replay: _Replay) -> Hypotheses:
    _require_given(model, plan)
    yield from _are_empty(model, plan.givens)
    for step in plan.steps:
        yield from replay.follow(step)


def follows(model: Model, plan: Plan, *claims: Rel) -> Hypotheses:
    """Each equation holds wherever the givens do. Any other claim compares a plain sum with 0."""
    replay = _Replay(plan)
    yield from _replayed(model, plan, replay)
    for claim in claims:
        (op,), (left, right) = claim.ops, claim.sides
        require(op == "=" or right == ZERO, "a sign is that of one expression")
        yield replay.equal(left, right) if op == "=" else replay.sign(left, op)


def contradict(model: Model, plan: Plan) -> Hypotheses:
    """No chances meet the givens."""
    last = plan.steps[-1]
    require(isinstance(last, Solved) and not last.letter, "a plan ends in a contradiction")
    yield from follows(model, plan)


def _from_givens(model: Model, label: Expr, move: Move) -> Hypotheses:
    yield from follows(model, move.certificate, relation(label, "=", move.line))


FROM_GIVENS = Law("{}", "the addition of chances over the regions of a Venn diagram", _from_givens)


# One case that meets the givens


def is_case(
    model: Model, givens: Givens, space: Space, values: Mapping[str, Expr], where: Assumptions
) -> Hypotheses:
    """These values of the letters are the chances of a real space, in which all the givens hold."""
    require(set(givens.leaves()) <= set(space.events), "a case tells of every event")
    assumed = model.context.assumed
    claims = [relation(space.chance(1 << i), ">=", 0) for i in range(len(space.regions))]
    claims += map(space.literal, givens.spelled_out(space))  # type: ignore[arg-type]
    claims += (link for r in assumed.relations if r.free & set(values) for link in r.links())
    whole = (Sym(name) for name, is_whole in assumed.kinds if is_whole and name in values)
    claims += (relation(call("floor", x), "=", x) for x in whole)
    for claim in claims:
        put = Rel(claim.ops, tuple(tree.substitute(side, values) for side in claim.sides))
        require(put.free <= where.names, "a case gives every letter a value")
        yield Hypothesis(put, where)
