"""What topics share when they ask a question afresh, about other variables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from symbolic.chance.model import Model
from symbolic.chance.solver import Solver
from symbolic.derivation.law import Hypothesis, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Unsettled
from symbolic.methods.cases import NoValue
from symbolic.search.written import size


class Disputed(Exception):
    """The simulator is against the value of a question. This passes all methods on its way out."""


def confirm(model: Model, question: Head, value: Expr) -> None:
    from symbolic.chance.opinion import agrees

    if not agrees(model, question, value):
        raise Disputed(question)


def unconditioned(question: Head) -> tuple[Head, Expr | None]:
    """The question without its condition, and that condition."""
    for i, arg in enumerate(question.args):
        if isinstance(arg, Rel) and arg.ops == ("|",):
            args = (*question.args[:i], arg.sides[0], *question.args[i + 1 :])
            return Head(question.name, args), arg.sides[1]
    return question, None


def equated(model: Model, event: Expr | None) -> tuple[Expr, Expr] | None:
    """The quantity and the constant, if an event says that these are equal."""
    if isinstance(event, Rel) and event.ops == ("=",):
        for quantity, value in (event.sides, event.sides[::-1]):
            if model.among(quantity) and not model.among(value):
                return quantity, value
    return None


def settled(w: Working, claim: Rel) -> bool:
    """Is a relation between the letters true? If it may be either, the problem has cases."""
    if w.holds(claim):
        return True
    opposite = fact_of(claim).negated()
    if w.holds(relation(opposite.expr, opposite.op, 0)):
        return False
    raise Unsettled(fact_of(claim))


def restate(
    solver: Solver,
    question: Head,
    model: Model,
    move: Move,
    hypotheses: Iterable[Hypothesis] = (),
) -> Expr:
    """By the law of a move, the question has the value that its line has in another model."""
    w, known = solver.w, solver.w.context.found
    assert isinstance(move.line, Head)
    w.context = replace(w.context, found={})
    if (given := unconditioned(question)[1]) and not unconditioned(move.line)[1]:
        w.say("We leave the condition {} unwritten until the last line.", given)
    boxed = move.line if solver.open == [solver.boxed] else None
    try:
        value = Solver(w, replace(model, derives=False), boxed).answer(move.line)
    except NoValue as lacking:
        raise NoValue(question, lacking.end if lacking.question == move.line else None) from None
    finally:
        w.context = replace(w.context, found=known)
    start = len(w.entries)
    w.say("So").cite(question, move.but(line=value), hypotheses)
    if question == move.line:
        w.hide(start)
    return value


def _random_terms(model: Model, e: Expr) -> Expr:
    return tree.total(x for x in tree.terms_of(e) if model.among(x))


def with_letter(model: Model, e: Expr, g: Expr, letter: Sym) -> Expr:
    """With a letter for the quantity g, also where that is some of the terms of a sum."""
    if e == g:
        return letter
    if isinstance(e, tree.Add) and _random_terms(model, e) == g:
        return tree.Add((letter, *(x for x in e.terms if not model.among(x))))
    return e.map(lambda child: with_letter(model, child, g, letter))


def _sums(model: Model, e: Expr) -> Iterator[Expr]:
    parts = (x for x in e.walk() if isinstance(x, Sym | tree.Add) and model.among(x))
    return (_random_terms(model, x) for x in parts)


def _on_one_side(model: Model, e: Expr) -> Expr:
    is_atom = isinstance(e, Rel) and len(e.ops) == 1 and e.ops[0] in SIGNS
    if isinstance(e, Rel) and is_atom and all(map(model.among, e.sides)):
        return relation(tidy(e.sides[0] - e.sides[1]), e.ops[0], 0)
    return e.map(lambda child: _on_one_side(model, child))


def one_quantity(model: Model, e: Expr, letter: Sym) -> tuple[Expr, Expr] | None:
    """The least variable or sum through which all that is random enters, and e with a letter for it."""
    for form in (e, _on_one_side(model, e)):
        for g in sorted(_sums(model, form), key=size):
            if not model.among(rest := with_letter(model, form, g, letter)):
                return g, rest
    return None
