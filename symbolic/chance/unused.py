"""What is stated, and that no topic would use, is refused: to pass over it could change the answer."""

from symbolic.chance.model import Model
from symbolic.chance.question import questions
from symbolic.chance.topic import Given
from symbolic.chance.unknown.variable import unknowns
from symbolic.chance.venn.givens import is_of_events
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Head, Rel
from symbolic.notation.printing.text import text


def _check_relation(model: Model, fact: Rel) -> None:
    if model.events.isdisjoint(fact.free) or is_of_events(fact, model.events):
        return
    if not unknowns(model, fact):
        raise InputError(
            f"{text(fact)} cannot be given: tie an event to a variable that has a distribution"
            " by chances, as in P(X = 1 | A) = 1/4"
        )
    groups = [x.free for x in model.stated if isinstance(x, Head) and x.name == "independent"]
    for moment in (x for x in questions(fact) if x.name != "P" and x.free & model.events):
        if any(moment.free <= group for group in groups):
            raise InputError(
                f"{text(moment)} has a condition that is said to be independent: give it without"
            )


def _check_events_of_members(problem: Given) -> None:
    """An event that is tied to any one member says nothing of how it falls with the whole sample."""
    model, asked = problem.model, problem.asked
    if model.events.isdisjoint(asked.free):
        return
    statistics = (x.name for x in model.among(asked) if x.is_statistic)
    samples = {x.name for x in model.with_parents(statistics)}.intersection(problem.sizes)
    for fact in (x for x in model.stated if isinstance(x, Rel) and x.free & model.events):
        if both := sorted(fact.free & samples):
            raise InputError(
                f"{text(fact)} speaks of any one member of {both[0]},"
                " so it does not tie an event to the whole sample or to a numbered member"
            )


def check(problem: Given) -> None:
    model = problem.model
    for fact in model.stated:
        if isinstance(fact, Rel):
            _check_relation(model, fact)
    _check_events_of_members(problem)
