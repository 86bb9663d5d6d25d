"""The bounds of Markov and Chebyshev. The two laws are trusted as those of `laws` are."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbolic.chance import events
from symbolic.chance.defined import check_defined
from symbolic.chance.laws import always
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, inner_questions
from symbolic.chance.restating import with_letter
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Topic
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import computed
from symbolic.expr.tree import FALSE, ZERO, Expr, Head, Rel, Sym, call, relation
from symbolic.kernel.logic.condition import SAME, atoms, fact_of
from symbolic.kernel.logic.linear import root
from symbolic.methods.cases import Impossible, NoValue
from symbolic.notation.prose import prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search.tactics import approximately

MARKOV = Law("Markov’s inequality, as {} is never negative", "Markov’s inequality")
CHEBYSHEV = Law(
    "Chebyshev’s inequality, at the distance {} from the mean", "Chebyshev’s inequality"
)


def _quantity(model: Model, event: Expr, keeps_size: bool) -> Expr:
    """What the event compares with constants."""
    sides = {side for atom in atoms(event) for side in atom.sides if model.among(side)}
    if len(sides) != 1:
        raise Impossible(
            prose("a bound needs one quantity compared with constants, but this is {}", event)
        )
    g = sides.pop()
    g = g.args[0] if isinstance(g, tree.Call) and g.name == "abs" and not keeps_size else g
    return g if keeps_size else tree.total(x for x in tree.terms_of(g) if model.among(x))


def _thresholds(event: Expr, y: Sym) -> list[Expr]:
    spelled = (each for atom in atoms(event) for each in atoms(events.spelled_out(atom)))
    found = (root(fact_of(atom).expr, y.name) for atom in spelled)
    return list(dict.fromkeys(computed(x) for x in found if x is not None))


def _largest_first(levels: Iterable[Expr]) -> list[Expr]:
    """The largest that will do gives the best bound."""
    return sorted(levels, key=lambda e: 0 if e.free else -(approximately(e) or 0))


def _excludes(event: Expr, other: Expr, y: Sym, *known: Rel) -> Hypothesis:
    both = tree.joined("and", (event, other))
    return Hypothesis(relation(both, SAME, FALSE), Assumptions(((y.name, False),), known))


def _markov(g: Expr, y: Sym, event: Expr, model: Model) -> Iterator[tuple[Move, list[Hypothesis]]]:
    """Each bound for an event that lies at a or beyond."""
    for a in _largest_first(_thresholds(event, y)):
        beyond = _excludes(event, relation(y, "<", a), y, relation(y, ">=", 0))
        hypotheses = [Hypothesis(relation(a, ">", 0)), always(model, g, ">=", ZERO), beyond]
        yield Move(ask("E", g) / a, MARKOV, g), hypotheses


def _chebyshev(g: Expr, y: Sym, event: Expr, mean: Expr) -> Iterator[tuple[Move, list[Hypothesis]]]:
    distances = (computed(k) for at in _thresholds(event, y) for k in (at - mean, mean - at))
    for k in _largest_first(distances):
        near = relation(call("abs", y - mean), "<", k)
        hypotheses = [
            Hypothesis(relation(k, ">", 0)),
            _excludes(event, events.spelled_out(near), y),
        ]
        yield Move(ask("Var", g) / k**2, CHEBYSHEV, k), hypotheses


def bound(solver: Solver, question: Head) -> Rel:
    """An upper bound or, from that of the complement, a lower one."""
    w, chance = solver.w, question.args[0]
    if not isinstance(chance, Head) or chance.name != "P" or Question.of(chance).given is not None:
        raise InputError(f"{question.name} takes a chance with no condition, such as P(X >= 40)")
    check_defined(solver, chance)
    values = {each: solver.answer(each) for each in inner_questions(chance)}
    whole, model, is_markov = (
        tree.replaced(chance.args[0], values),
        solver.model,
        question.name == "markov",
    )
    g, y = _quantity(model, whole, is_markov), model.new_letter("yzu")
    event = with_letter(model, whole, g, y)
    try:
        mean = solver.answer(ask("E", g))
        if not is_markov:
            solver.answer(ask("Var", g))
    except NoValue:
        raise Impossible(
            prose("the inequality needs a moment of {} that does not exist", g)
        ) from None
    for op, each in (("<=", event), (">=", events.negated(event))):
        for move, hypotheses in (
            _markov(g, y, each, model) if is_markov else _chebyshev(g, y, each, mean)
        ):
            if all(w.context.holds(x.relation) for x in hypotheses[:1]):
                with suppress(NotApplicable):
                    w.cite(
                        chance, move if op == "<=" else move.but(line=1 - move.line), hypotheses, op
                    )
                    solver.put_in()
                    solver.finish()
                    return relation(chance, op, w.line)
    need = (
        "a quantity that is never negative, and a positive level"
        if is_markov
        else "an event that ends away from its mean"
    )
    mend = ": assume more of its letters" if whole.free.difference(model.variables) else ""
    raise Impossible(
        prose(f"this inequality needs {need}; that was not shown of {{}}{mend}", whole)
    )


def _answers(solver: Solver, question: Head) -> Expr | None:
    if question.name not in ("markov", "chebyshev"):
        return None
    return bound(solver, question).sides[1]


def boxed(w: Working, asked: Expr, value: Expr) -> Rel | None:
    """A bound is boxed as the inequality that it is."""
    cited = (x.relation for x in reversed(w.steps) if x.move.law in (MARKOV, CHEBYSHEV))
    if (
        not isinstance(asked, Head)
        or asked.name not in ("markov", "chebyshev")
        or value.has(tree.Cases)
    ):
        return None
    found = next(cited)
    return Rel(found.ops, (found.sides[0], value))


def say_if_empty(w: Working, found: Rel) -> None:
    """A bound that every chance meets."""
    op, end = (">=", 1) if found.ops == ("<=",) else ("<=", 0)
    if w.holds(relation(found.sides[1], op, end)):
        w.say("This bound says nothing new, since every chance lies between {} and {}.", 0, 1)


TOPIC = Topic(answers=_answers)
