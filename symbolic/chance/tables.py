"""A law that is given by a table, in one variable or two. Its sum over the rows is a definition."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from symbolic.chance import conditioning
from symbolic.chance.laws import Hypotheses, as_mean, is_line, is_positive, require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask, inner_questions, questions
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.derivation.law import Law, Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import FALSE, ONE, TRUE, ZERO, Expr, Head, Rel, Sym, Words, call, relation
from symbolic.kernel.logic.condition import atoms, fact_of, folded
from symbolic.kernel.logic.domain import Unsettled, require
from symbolic.kernel.logic.linear import linear
from symbolic.methods.cases import NoValue
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable
from symbolic.pages.model import Table

MAX_ROWS = 400


class Row(NamedTuple):
    values: Mapping[str, Expr]
    chance: Expr


@dataclass(frozen=True, eq=False)
class Tabled(Random):
    """`args` has the values and then the chance of each row in turn. The second of two names has the
    first as a parent, which marks them as dependent."""

    names: tuple[str, ...] = ()
    has_mass: ClassVar[bool] = False

    @staticmethod
    def of_rows(name: str, rows: Sequence[Row]) -> "Tabled":
        names = tuple(rows[0].values)
        values = list(dict.fromkeys(row.values[name] for row in rows))
        args = tuple(e for row in rows for e in (*row.values.values(), row.chance))
        parent = () if name == names[0] else (Sym(names[0]),)
        is_whole = all(integer(x) is not None for x in values)
        return Tabled(name, None, (*args, *parent), is_whole, ONE, *_ends(values), names)

    @property
    def rows(self) -> list[Row]:
        width = len(self.names) + 1
        cells = (self.args[i : i + width] for i in range(0, len(self.args) - width + 1, width))
        return [Row(dict(zip(self.names, each, strict=False)), each[-1]) for each in cells]

    @property
    def total(self) -> Expr:
        return tree.Add(tuple(row.chance for row in self.rows))

    @property
    def counts(self) -> list[Expr]:
        return []

    def between(self, low: Expr, high: Expr, letter: Expr | None = None) -> list[Rel]:
        return [Rel(("<=",), each.sides) for each in super().between(low, high, letter)]

    def needs(self) -> list[Rel]:
        return [relation(row.chance, ">=", 0) for row in self.rows]

    def outcomes(self) -> list[Mapping[str, Expr]]:
        return [row.values for row in self.rows if rational(row.chance) != 0]

    def scales(self) -> list[Expr]:
        return []

    def statement(self) -> Prose:
        if self.name != self.names[0]:
            return ()
        names = listed(map(Sym, self.names))
        return prose(
            f"Let {{}} have the {'joint ' * (len(self.names) > 1)}distribution in the table. ",
            names,
        )

    def drawn(self, rng: Any, draws: dict[str, Any], size: int) -> Any:
        import numpy as np

        from symbolic.chance.sampling import values_of

        if (key := f"#{self.names[0]}") not in draws or self.name == self.names[0]:
            chances = np.array([float(values_of(row.chance, draws)) for row in self.rows])
            draws[key] = rng.choice(len(chances), size, p=chances / chances.sum())
        return np.array([float(values_of(row.values[self.name], draws)) for row in self.rows])[
            draws[key]
        ]


def _ends(values: list[Expr]) -> tuple[Expr, Expr]:
    if any(x.has(Words) for x in values):
        return -tree.INFINITY, tree.INFINITY
    numbers = {number: x for x in values if (number := rational(x)) is not None}
    if len(numbers) == len(values):
        return numbers[min(numbers)], numbers[max(numbers)]
    return (call("min", *values), call("max", *values)) if values[1:] else (values[0], values[0])


# Reading


def _items(e: Expr, what: str) -> tuple[Expr, ...]:
    if not isinstance(e, Head) or e.name != "list":
        raise InputError(f"{what} must be a list in square brackets, not {e}")
    return e.args


def _distinct(values: Sequence[Expr], name: str) -> None:
    keys = [x if (number := rational(x)) is None else number for x in values]
    if twice := next((x for x, key in zip(values, keys, strict=True) if keys.count(key) > 1), None):
        raise InputError(f"the table of {name} has the value {twice} twice")
    if any(x.has(Head) or tree.is_infinite(x) for x in values):
        raise InputError(f"each value of {name} is one number, letter or word")


def _one_way(v: Variable) -> list[Row]:
    if not all(isinstance(x, Head) and x.name == "pair" for x in v.args):
        raise InputError("Table takes each value with its chance, as in Table(0: 1/4, 1: 3/4)")
    _distinct([x.children[0] for x in v.args], v.name)
    return [Row({v.name: x.children[0]}, x.children[1]) for x in v.args]


def _two_way(v: Variable) -> list[Row]:
    grid = [_items(row, "each row of a table") for row in _items(v.args[0], "a two-way table")]
    options = {
        str(x.children[0]): x.children[1]
        for x in v.args[1:]
        if isinstance(x, Head) and x.name == "option"
    }
    if len(v.joint) != 2 or len(options) < len(v.args) - 1 or set(options) - {"rows", "columns"}:
        raise InputError(
            "a two-way table is like (X, Y) ~ Table([[...], [...]], rows = [...], columns = [...])"
        )
    if len({len(row) for row in grid}) > 1:
        raise InputError("the rows of the table differ in length")
    sides = []
    for name, key, count in zip(
        v.joint, ("rows", "columns"), (len(grid), len(grid[0])), strict=True
    ):
        values = (
            _items(options[key], key)
            if key in options
            else tuple(map(tree.lift, range(1, count + 1)))
        )
        if len(values) != count:
            raise InputError(
                f"the table has {count} {key}, but {name} is given {len(values)} values"
            )
        _distinct(values, name)
        sides.append(values)
    cells = zip(itertools.product(*sides), itertools.chain(*grid), strict=True)
    return [Row(dict(zip(v.joint, values, strict=True)), chance) for values, chance in cells]


def read(v: Variable) -> Random | None:
    if v.law.lower() != "table" or v.size is not None:
        return None
    rows = _two_way(v) if v.joint else _one_way(v)
    if len(rows) > MAX_ROWS:
        raise InputError(f"a table has at most {MAX_ROWS} chances")
    return Tabled.of_rows(v.name, rows)


def has_letters_fixed(model: Model, x: Random) -> bool:
    """Are its chances the unknowns of as many linear equations? Then one may well turn out to be 0."""
    if not isinstance(x, Tabled) or any(linear(row.chance) is None for row in x.rows):
        return False
    facts = [each for each in model.stated if isinstance(each, Rel) and each.free & set(x.names)]
    if not tree.Add(tuple(facts)).free <= x.total.free.union(x.names):
        return False  # they are only put in terms of other letters
    asked = (Question.of(head) for each in facts for head in questions(each))
    if not all(q.is_plain("E") or q.is_plain("P") for q in asked):
        return False
    equations = sum(each.ops.count("=") for each in facts) + bool(computed(x.total).free)
    return equations >= len(x.total.free)


# Independence


def said_independent(model: Model) -> list[Tabled]:
    """The two-way tables whose variables are said to be."""
    groups = [x.free for x in model.stated if isinstance(x, Head) and x.name == "independent"]
    joint = (x for x in model.variables.values() if isinstance(x, Tabled) and x.names[1:])
    return [x for x in joint if x.name == x.names[0] and any(set(x.names) <= g for g in groups)]


def products_of_margins(x: Tabled) -> list[Rel]:
    """What independence says of the chances. Those in the last row and column then follow."""
    rows, (a, b) = x.rows, x.names

    def margin(name: str, cell: Row) -> Expr:
        own = (row.chance for row in rows if row.values[name] == cell.values[name])
        return computed(tree.Add(tuple(own)))

    inner = (row for row in rows if all(row.values[n] != rows[-1].values[n] for n in x.names))
    return [relation(row.chance, "=", margin(a, row) * margin(b, row)) for row in inner]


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
