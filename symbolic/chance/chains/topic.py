"""Which part of the theory of chains answers a question."""

from symbolic.chance import means
from symbolic.chance.chains import arrivals, chain, long_run, naming, pictures, remainders, steps
from symbolic.chance.chains.chain import Arrival, Chain, Path, State, chains
from symbolic.chance.chains.matrix import Matrix, impossible
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.unknown.facts import Open
from symbolic.derivation.law import Law, Move, NotApplicable
from symbolic.derivation.step import Reminder
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ZERO, Expr, Head, relation
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.cases import NoValue
from symbolic.methods.forms import polynomial
from symbolic.notation.printing.text import text
from symbolic.search import propose

LINEARITY = Law("linearity", "the linearity of expectation")
RATIO = Law("the definition of a conditional chance", "")


def _prepares(problem: Given) -> Given | None:
    return naming.prepares(remainders.prepares(problem) or problem)


def _check_total(w: Working, x: Chain, chances: tuple[Expr, ...]) -> None:
    total = tree.Add(chances)
    if rational(total) != 1 and not w.holds(relation(total, "=", 1)):
        advice = ": give the letters values that make it so, as in q = 1 - p" if total.free else ""
        raise InputError(
            f"in the chain {x.name}, {text(Head('list', chances))} adds up to {text(computed(total))}, not to 1{advice}"
        )


def _begins(w: Working, problem: Given) -> None:
    times = (x for x in problem.model.among(problem.asked) if isinstance(x, Arrival))
    w.entries += [Reminder(x.meaning()) for x in times]
    for x in chains(problem.model, problem.asked):
        for row in filter(None, (*x.rows, x.start)):
            _check_total(w, x, row)
        if table := pictures.matrix(x):
            w.say("Each row of the matrix of {} has total 1.", x.letter)
        w.entries += [*table, *pictures.diagram(x)]


def _of_a_time(m: Matrix, q: Question, t: Arrival) -> None:
    """The mean of a polynomial of degree 1 or 2."""
    powers = (t.letter, t.letter**2)
    if q.subject in powers:
        return arrivals.moment(m, q, t, 1 + powers.index(q.subject))
    c = polynomial(q.subject, t.name, Domain(q.subject.free)) or ()
    if len(c) not in (2, 3):
        raise NotApplicable("only the first two moments of a time are found")
    terms = [
        tree.product((k, q.ask("E", g))) for k, g in zip(c[1:], powers, strict=False) if k != ZERO
    ]
    try:
        for each in questions(tree.Add(tuple(terms))):
            m.solver.answer(each)
    except NoValue:
        raise NotApplicable("a part has no value") from None
    m.w.cite(q.head, Move(tree.total((*terms, c[0])), LINEARITY), ())
    return None


def _as_a_ratio(m: Matrix, q: Question, rest: list[Expr]) -> None:
    """The part of the condition that is about the start stays as a condition."""
    assert q.given is not None
    kept = [part for part in tree.parted("and", q.given) if part not in rest]
    start = tree.joined("and", kept) if kept else None
    above, below = (
        ask("P", tree.joined("and", parts), given=start) for parts in ([q.subject, *rest], rest)
    )
    try:
        if not m.is_positive(m.solver.answer(below)):
            raise impossible(q)
        m.solver.answer(above)
    except Open:
        raise NotApplicable("a part depends on the start") from None
    m.w.cite(q.head, Move(above / below, RATIO), ())


def _direct(m: Matrix, q: Question) -> None:
    model = m.solver.model
    named = model.among(q.head)
    states = [x for x in named if isinstance(x, State)]
    if len(states) == len(named):
        return steps.at_times(m, q, states)
    times = [x for x in model.among(q.subject) if isinstance(x, Arrival)]
    if q.name == "P" and (rest := m.split(q.given)[1]):
        return _as_a_ratio(m, q, rest)
    if len(times) < len(model.among(q.subject)) or not times or (q.name == "E" and times[1:]):
        raise NotApplicable("times are mixed with states")
    return arrivals.chance(m, q, times) if q.name == "P" else _of_a_time(m, q, times[0])


def _finish(m: Matrix) -> Expr:
    w = m.w
    w.write(
        w.context.expanded(w.line),
        "put in the values" if w.line.children[1:] else "put in the value",
    )
    if (exact := propose.arithmetic(w.line)) is not None:
        w.write(m.expr(exact), "work it out")
    else:
        m.solver.finish()
    return w.line


def _answers(solver: Solver, question: Head) -> Expr | None:
    model = solver.model
    if not (found := chains(model, question)):
        return None
    behind = model.with_parents(question.free)
    has_times = any(isinstance(x, Arrival) for x in behind)
    is_own = not found[1:] and all(isinstance(x, Path) for x in behind)
    if not is_own or question.name not in (*NAMES, "stationary", "longrun"):
        if has_times:  # the other laws take every value to be finite
            raise NotApplicable("a time of a chain is mixed with other variables")
        return None
    if question.name in NAMES and inner_questions(question):
        return solver.by_methods(question)
    if question.name in ("Var", "SD", "Cov", "Corr"):
        return solver.by_methods(question, [means.by_definition_of_spread, means.by_products])
    m = Matrix(solver, found[0])
    if question.name == "stationary":
        long_run.stationary(m, question)
    elif question.name == "longrun":
        long_run.limit(m, question)
    else:
        _direct(m, Question.of(question))
    return _finish(m)


TOPIC = Topic(chain.read, _prepares, _begins, _answers)
