"""How a table joins the course: it is shown, and its sum over the rows is a definition."""

from collections.abc import Sequence
from dataclasses import replace

from symbolic.chance import conditioning
from symbolic.chance.laws import Hypotheses, as_mean, is_line, is_positive, require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, inner_questions
from symbolic.chance.solver import Solver
from symbolic.chance.tables import Row, Tabled, read
from symbolic.chance.topic import Given, Topic
from symbolic.derivation.law import Law, Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import FALSE, ONE, TRUE, ZERO, Expr, Head, Rel, Sym, Words, relation
from symbolic.kernel.logic.condition import atoms, fact_of, folded
from symbolic.kernel.logic.domain import Unsettled, require
from symbolic.methods.cases import NoValue
from symbolic.notation.prose import Prose, listed
from symbolic.pages.model import Table

# Showing


def _margin(w: Working, rows: Sequence[Row]) -> Prose:
    total = tree.Add(tuple(row.chance for row in rows))
    return (w.fact(relation(total, "=", computed(total))).sides[1],)


def block(w: Working, x: Tabled) -> Table:
    """With its margins. They are checked, and their evidence is not kept."""
    if not x.names[1:]:
        header = ((x.letter,), *((row.values[x.name],) for row in x.rows))
        return Table(header, ((("Chance",), *((row.chance,) for row in x.rows)),))
    (a, b), rows, aside = x.names, x.rows, w.copy()
    downs, overs = (list(dict.fromkeys(row.values[name] for row in rows)) for name in x.names)
    lines = []
    for value in downs:
        own = [row for row in rows if row.values[a] == value]
        lines.append(
            ((relation(Sym(a), "=", value),), *((row.chance,) for row in own), _margin(aside, own))
        )
    totals = (_margin(aside, [row for row in rows if row.values[b] == value]) for value in overs)
    lines.append((("Total",), *totals, (ONE,)))
    return Table(
        ((), *((relation(Sym(b), "=", value),) for value in overs), ("Total",)), tuple(lines)
    )


def _used(problem: Given) -> list[Tabled]:
    names = {x.name for x in problem.stated}
    found = problem.model.with_parents(problem.asked.free | names)
    return [x for x in found if isinstance(x, Tabled) and x.name == x.names[0]]


def _show(w: Working, problem: Given) -> None:
    w.entries += [block(w, x) for x in _used(problem)]


def _check(w: Working, problem: Given) -> None:
    for x in _used(problem):
        if problem.model.parents(x):
            raise InputError(f"the table of {x.name} cannot depend on another variable")
        if not w.holds(relation(x.total, "=", 1)):
            total = computed(x.total)
            raise InputError(f"the chances in a table total 1, but those of {x.name} total {total}")


# The definition


def _table(model: Model, e: Expr) -> Tabled | None:
    return next((x for x in model.with_parents(e.free) if isinstance(x, Tabled)), None)


def _has_children(model: Model, x: Tabled, e: Expr) -> bool:
    others = (y for y in model.with_parents(e.free) if y.name not in x.names)
    return any(model.parents(y) & set(x.names) for y in others)


def _may_be_tied(model: Model, x: Tabled, e: Expr) -> bool:
    """A variable with no law may depend on the table, unless it is said not to."""
    if all(y.has_law for y in model.with_parents(e.free)):
        return False
    own = tree.total(y.letter for y in model.among(e) if y.name in x.names)
    others = tree.total(y.letter for y in model.among(e) if y.name not in x.names)
    return not own.free or not model.are_independent(own, others)


def _is_true(model: Model, atom: Rel) -> bool:
    (op,), (a, b) = atom.ops, atom.sides
    if atom.has(Words):
        if op not in ("=", "!=") or not all(
            isinstance(x, Words) or not x.children and not x.free for x in (a, b)
        ):
            raise NotApplicable("a word can only be compared with another")
        return (a == b) == (op == "=")
    fact = fact_of(atom)
    for truth, each in ((True, fact), (False, fact.negated())):
        if model.context.holds(relation(each.expr, each.op, 0)):
            return truth
    if not fact.expr.free and not model.context.holds(relation(fact.expr, "=", fact.expr)):
        return False  # it is undefined, which `defined` allows only beside a guard
    raise Unsettled(fact)


def _in_row(model: Model, event: Expr, row: Row) -> Expr:
    """What is left of an event. Its atoms are settled in order, so that one may guard the next."""
    left = tree.substitute(event, row.values)
    while atom := next((each for each in atoms(left) if not model.among(each)), None):
        left = folded(left, {atom: _is_true(model, atom)})
    return folded(left, {})


def _cases_taken(model: Model, g: Expr) -> Expr:
    if isinstance(g, tree.Cases) and not model.among(g):
        pairs = (
            x for x, test in g.pairs() if test is None or _in_row(model, test, Row({}, ONE)) == TRUE
        )
        return _cases_taken(model, next(pairs, g.parts[0] / ZERO))
    return g.map(lambda child: _cases_taken(model, child))


def _shares(model: Model, q: Question, x: Tabled) -> list[tuple[Row, Expr]]:
    """Each row that counts, with the value or the question that is left in it."""
    (g, event), found = as_mean(q), list[tuple[Row, Expr]]()
    for row in (each for each in x.rows if rational(each.chance) != 0):
        if (left := _in_row(model, event, row)) == FALSE:
            continue
        value = _cases_taken(model, tree.substitute(g, row.values))
        if q.name == "P":
            found.append((row, ONE if left == TRUE else ask("P", left)))
        else:
            require(left == TRUE, "a condition is about the table alone")
            found.append((row, ask("E", value) if model.among(value) else value))
    return found


def _over_rows(q: Question, shares: Sequence[tuple[Row, Expr]]) -> Expr:
    def term(value: Expr, chance: Expr) -> Expr:
        """p(1/2) would read as a function, or as a mixed number."""
        is_plain = value.free and not chance.free and not value.has(tree.Head)
        return tree.product((chance, value) if is_plain else (value, chance))

    total = tree.total(term(value, row.chance) for row, value in shares if value != ZERO)
    return total if q.given is None else total / ask("P", q.given)


def _by_rows(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E P", q.name == "E")
    x = _table(model, q.head)
    require(
        x and not _has_children(model, x, q.head), "the other variables are independent of a table"
    )
    assert x is not None
    require(not _may_be_tied(model, x, q.head), "a variable with no law is said to be independent")
    if q.given is not None:
        yield is_positive(ask("P", q.given))
    yield is_line(move, _over_rows(q, _shares(model, q, x)))


ROWS = Law(
    "definition, from the table", "the definition of a mean or a chance", _by_rows, defines=True
)
EACH_ROW = Law("total probability, over the values of {}", "the law of total probability")


def by_rows(model: Model, q: Question) -> Move | None:
    x = _table(model, q.head)
    if x is None or q.name not in ("E", "P") or (q.name == "P" and q.given):
        return None
    shares = _shares(model, q, x)
    if q.name == "P":
        return Move(_over_rows(q, shares), ROWS)
    chances: dict[Expr, list[Expr]] = {}
    for row, value in shares:  # a book takes each value once
        chances.setdefault(
            value if value == row.values.get(str(q.subject)) else computed(value), []
        ).append(row.chance)
    masses = (
        (value, computed(tree.Add(tuple(each))) if each[1:] else each[0])
        for value, each in chances.items()
    )
    total = tree.total(map(tree.Mul, masses))
    return Move(total if q.given is None else total / ask("P", q.given), ROWS)


def _row_by_row(solver: Solver, q: Question, x: Tabled) -> Expr:
    """Other variables depend on the table, so what is left is asked afresh in each row."""
    w, model = solver.w, solver.model
    require_question(q, "E P", q.name == "E")
    hypotheses = [is_positive(ask("P", q.given))] if q.given else []
    for each in hypotheses:
        solver.look_into(each.relation, [ask("P", q.given or TRUE)])
    shares, known = [], w.context.found
    for row, left in _shares(model, q, x):
        if isinstance(left, Head):
            w.say(
                "Given {},", listed(relation(Sym(name), "=", e) for name, e in row.values.items())
            )
            w.context = replace(w.context, found={})
            try:
                left = Solver(w, replace(model.at(row.values), derives=False)).answer(left)
            except NoValue:
                raise NotApplicable("a part has no value") from None
            finally:
                w.context = replace(w.context, found=known)
        shares.append((row, left))
    move = Move(_over_rows(q, shares), EACH_ROW, listed(map(Sym, x.names)))
    w.say("So").cite(q.head, move, hypotheses)
    if q.given is not None:
        solver.put_in()
    solver.finish()
    return w.line


def _answers(solver: Solver, question: Head) -> Expr | None:
    model = solver.model
    x = _table(model, question)
    if x is None or question.name not in ("E", "P") or inner_questions(question):
        return None
    q = Question.of(question)
    if not model.events.isdisjoint(question.free) or _may_be_tied(model, x, question):
        return None
    if all(y.name in x.names for y in model.with_parents(question.free)):
        return solver.by_methods(question, (conditioning.as_a_ratio, by_rows))
    if not _has_children(model, x, question):
        return solver.by_methods(question, (*solver.methods(q), by_rows))
    try:
        return solver.by_methods(question)
    except Unsettled:
        raise
    except FAILURES:
        return _row_by_row(solver, q, x)


SHOWN = Topic(begins=_show)  # before any constant in it is found
TOPIC = Topic(reads=read, answers=_answers, begins=_check)
