"""How events join the course."""

from collections.abc import Iterable
from dataclasses import replace

from symbolic.chance.constants import put
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, questions
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.venn import answers, bounds, claims
from symbolic.chance.venn.givens import Givens, conditions, is_of_events
from symbolic.chance.venn.regions import negated
from symbolic.chance.venn.study import Study
from symbolic.chance.venn.words import statement
from symbolic.derivation.context import Context
from symbolic.derivation.law import NotApplicable
from symbolic.derivation.working import FAILURES, OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ZERO, Expr, Head, Rel, relation
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import Fact
from symbolic.methods import problems
from symbolic.methods.cases import Impossible, LeftOpen
from symbolic.methods.resolved import Resolved
from symbolic.notation.prose import listed, prose, words
from symbolic.search.tactics import is_true


def _ranges(givens: Givens) -> list[Rel]:
    """Letters that stand for a chance keep it between 0 and 1, and a condition keeps it off an end."""
    positive, found = {each.sides[0] for each in conditions(*givens.relations)}, list[Rel]()
    for each in (r for r in givens.relations if r.ops == ("=",)):
        head, value = each.sides
        if isinstance(head, Head) and value.free and not questions(value):
            q = Question.of(head)
            is_short_of_one = ask("P", negated(q.subject), given=q.given) in positive
            found += (relation(e, op, 0) for e, op in necessities(value))
            found.append(relation(value, ">" if head in positive else ">=", 0))
            found.append(relation(value, "<" if is_short_of_one else "<=", 1))
    return found


def _prepares(problem: Given) -> Given | None:
    model = problem.model
    if not model.events:
        return None
    givens, assumed = Givens.of(model), model.context.assumed
    for need in _ranges(givens):
        is_plain = not need.free & (model.events | set(model.variables))
        if is_plain and not is_true(Fact.each(need)[0], Context(assumed).domain(need)):
            assumed = assumed.given(need)
    said = problem.said
    if chances := [e for e in model.stated if isinstance(e, Rel) and is_of_events(e, model.events)]:
        said += prose("Let {}. ", listed(chances))
    for each in givens.sentences:
        said += prose("{}. ", statement(each))
    return problem._replace(model=replace(model, context=Context(assumed)), said=said)


def _begins(w: Working, problem: Given) -> Given | None:
    """The givens are checked whatever is asked, and the letters that they fix are found."""
    model = problem.model
    givens, values = Givens.of(model), dict[str, Expr]()
    if not givens.relations and not givens.sentences:
        return None
    try:
        with w.trial():  # chances of variables may have cases, which wait for the question
            study = Study(Solver(w, model), ZERO)
            study.check()
            values = answers.fixed_letters(study)
            is_claim = isinstance(problem.asked, Rel) and not _is_ours(problem.asked, model)
            if (is_claim or problem.asked.has(tree.Binder)) and not values:
                study.assume_ranges()
    except Impossible as error:
        raise InputError(words(error.cause)) from None
    if not values:
        return problem
    found = put(w, problem, values, givens.relations)
    return found._replace(asked=computed(found.asked)) if str(problem.asked) in values else found


def letters(model: Model) -> frozenset[str]:
    """Those in the givens about events, and in the laws of the variables there."""
    return replace(model, stated=()).letters(tree.Add(Givens.of(model).relations))


def _is_ours(e: Expr, model: Model) -> bool:
    if questions(e):
        return is_of_events(e, model.events)
    return isinstance(e, Rel) and bool(e.free & letters(model))


def may_restrict(model: Model, claim: Expr, line: Expr, domain: Iterable[Rel]) -> bool:
    """May the givens about events rule out a point of the domain, for a claim that is not about them?"""
    near = line.free.union(*(r.free for r in domain if r.free & line.free))
    return not _is_ours(claim, model) and bool(near & letters(model))


def _as_a_whole(study: Study, e: Expr) -> Expr | None:
    """A formula may be fixed though the chances in it are not. None if they are."""
    if not study.is_small:
        return None
    study.check_conditions()
    if all(study.system().value(head) is not None for head in questions(e)):
        return None
    if (value := answers.by_equations(study, e)) is None:
        raise answers.not_fixed(study, e)
    return value


def _solve(w: Working, problem: Given) -> bool:
    e, solver, stated = problem.asked, Solver(w, problem.model), w.context.assumed
    if isinstance(e, Head) and e.name == "bounds":
        (head,) = e.args
        if not isinstance(head, Head) or head.name != "P":
            raise Impossible(prose("bounds takes one chance, as in bounds(P(A or B))"))
        bounds.solve(answers.studied(solver, head), head)
    elif (value := _as_a_whole(answers.studied(solver, e), e)) is not None:
        problems.conclude(w, e, value, stated)
    else:
        return False
    return True


def _solves(w: Working, problem: Given) -> bool:
    e, before = problem.asked, w.copy()
    is_bounds = isinstance(e, Head) and e.name == "bounds"
    inner = e.children[0] if is_bounds else e
    if not is_of_events(inner, problem.model.events) or (e in questions(e) and not is_bounds):
        return False
    try:
        if _solve(w, problem):
            return True
    except Impossible as error:
        raise InputError(words(error.cause)) from None
    except LeftOpen as error:
        problems.stopped(w, e, error)
        return True
    except (*FAILURES, OutOfTime) as error:
        if is_bounds:
            w.restore(before)
            cause = str(error) if isinstance(error, NotApplicable) else "no method applies"
            w.say("No best bounds were found: {}.", cause, lead="Not solved")
            return True
    w.restore(before)
    return False


def _resolves(w: Working, problem: Given) -> Resolved | None:
    e, before = problem.asked, w.copy()
    if not _is_ours(e, problem.model) or e in questions(e):
        return None
    try:
        study = answers.studied(Solver(w, problem.model), e)
        if isinstance(e, Rel):
            found = claims.resolved(study, e)
        else:
            value = _as_a_whole(study, e)
            found = None if value is None else Resolved(value, w.portable())
    except Impossible as error:
        raise InputError(words(error.cause)) from None
    except LeftOpen as error:
        raise Unsure(words(error.said(e))) from None
    except (*FAILURES, OutOfTime) as error:
        raise Unsure(str(error) if isinstance(error, Unsure) else "no method applies") from None
    if found is None:
        w.restore(before)
    return found


TOPIC = Topic(
    prepares=_prepares, begins=_begins, answers=answers.answer, solves=_solves, resolves=_resolves
)
