"""Means and chances from a joint density, also given the value of a continuous quantity.

The laws are trusted as those of `laws` are.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce

from symbolic.chance import conditioning, means
from symbolic.chance.defined import check_defined
from symbolic.chance.definition import Partition
from symbolic.chance.joint.variable import Jointly, read
from symbolic.chance.joint.weighted import Weighted
from symbolic.chance.laws import Hypotheses, as_mean, is_positive, require_question
from symbolic.chance.model import Model
from symbolic.chance.moments import has_moments
from symbolic.chance.question import NAMES, Question, ask, inner_questions
from symbolic.chance.restating import equated
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.derivation import wording
from symbolic.derivation.driver import advance
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import INFINITY, ONE, TRUE, Expr, Head, Words, call, relation
from symbolic.kernel import PROVED, REFUTED
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import require
from symbolic.methods.forms import degree, put
from symbolic.methods.parts import places
from symbolic.methods.solver import work_out
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of
from symbolic.search import propose
from symbolic.search.decide import decide


class _Brief(Solver):
    """An inner integral of a polynomial takes one line."""

    @staticmethod
    def like(solver: Solver) -> "_Brief":
        other = _Brief(solver.w, solver.model, solver.boxed)
        other.open = solver.open
        return other

    def finish(self, mean: Question | None = None) -> None:
        w, values = self.w, dict[Expr, Expr]()
        outer = list(tree.outermost(w.line, tree.Integral))
        with w.trial():
            for e, domain in places(w.line, w.where()):
                if (
                    isinstance(e, tree.Integral)
                    and e not in outer
                    and degree(e.body, e.var, domain)
                ):
                    values[e] = propose.rewritten("expand", w.value(e, domain) or e, domain)
            if values:
                put(w, values, "the inner integral")
        super().finish(mean)


# The definition


def _over_region(model: Model, q: Question, cells: Partition) -> tuple[Expr, list[Hypothesis]]:
    require_question(q, "E P", q.name == "E")
    weighted, (g, event) = Weighted.of(model, q.head), as_mean(q)
    require(weighted, "each variable has a mass or a density")
    assert weighted is not None
    weighted = weighted.polar(q.head) or weighted
    definition, hypotheses = weighted.integral(cells, g, event)
    if not (definition.is_signed or model.surely(g, ">=") or has_moments(model, g)):
        hypotheses.append(Hypothesis(relation(q.ask("E", call("abs", g)), "<", INFINITY)))
    if q.given is None:
        return definition.line, hypotheses
    chance = ask("P", q.given)
    return tree.Mul((1 / chance, definition.line)), [is_positive(chance), *hypotheses]


def _region(model: Model, q: Question, move: Move) -> Hypotheses:
    line, hypotheses = _over_region(model, q, move.certificate)
    require(move.line == line, "a definition is written as it stands")
    yield from hypotheses


_IN_RINGS = ", in polar coordinates"
REGION = Law("definition{}", "the definition of a mean or a chance", _region, defines=True)
TOTAL = Law("definition{}", "the total of a joint density", defines=True)
MARGIN = Law("the density of {}: integrate out {}", "a marginal density")
CONDITIONAL = Law("definition: divide by the density of {}", "a conditional density", defines=True)


def by_region(order: int, model: Model, q: Question) -> Move | None:
    weighted = Weighted.of(model, q.head)
    if weighted is None or (q.name == "P" and q.given):
        return None
    polar = weighted.polar(q.head)
    ranges = (x for i, x in enumerate((polar or weighted).ranges(*as_mean(q))) if i == order)
    if (cells := next(ranges, None)) is None:
        return None
    return Move(
        _over_region(model, q, cells)[0], REGION, _IN_RINGS if polar else "", certificate=cells
    )


# On a condition of chance 0


def integrate(
    solver: Solver,
    label: Expr,
    weighted: Weighted,
    move: Callable[[Expr], Move],
    g: Expr = ONE,
    event: Expr = TRUE,
) -> Expr:
    """A calculation that begins with a move to an integral, in whichever order it can be done."""
    w = solver.w

    def work(cells: Partition) -> None:
        definition, hypotheses = weighted.integral(cells, g, event)
        if not (definition.is_signed or solver.model.surely(g, ">=")):
            raise NotApplicable("an integrand changes sign")
        w.cite(label, move(definition.line), hypotheses)
        _Brief.like(solver).finish()

    if not advance(w, (partial(work, cells) for cells in weighted.ranges(g, event))):
        raise NotApplicable("the integral could not be worked out")
    return w.line


def slice_of(model: Model, given: Expr | None, about: Expr) -> Weighted | None:
    """If the condition gives a value to a continuous variable, or to a sum with one in it."""
    weighted, found = Weighted.of(model, about), equated(model, given)
    line = weighted and found and weighted.line(found[0])
    if weighted is None or found is None or not line or model.among(line.slope):
        return None
    return weighted.sliced(*found)


def density_at(solver: Solver, given: Expr) -> Expr:
    """That of the condition's quantity at its value, which must be positive."""
    model, key = solver.model, Head("density", (given,))
    if key not in solver.w.context.found:
        found, weighted = equated(model, given), slice_of(model, given, given)
        assert found is not None and weighted is not None
        others = listed(x.letter for x in weighted.variables) or "nothing"
        value = integrate(
            solver, Head("pdf", found), weighted, lambda e: Move(e, MARGIN, found[0], others)
        )
        cause = prose("the condition {} has density 0, or is at an end of its range", given)
        solver.require(relation(value, ">", 0), cause)
        solver.remember(key, value)
    return solver.w.context.found[key]


def _by_signs(g: Expr) -> Expr:
    """The same quantity, written so that its range is cut where its sign changes."""
    return tree.Cases((g, relation(g, ">=", 0), g))


def _on_slice(solver: Solver, q: Question, weighted: Weighted) -> Expr:
    assert q.given is not None
    model, below = solver.model, density_at(solver, q.given)
    g, event = (ONE, q.subject) if q.name == "P" else (q.subject, TRUE)
    if q.name == "P":  # the hypotheses of a mean show that it is defined
        check_defined(solver, ask("P", event))
        for e, op in necessities(tree.substitute(event, weighted.values)):
            if not model.among(e):
                solver.require(relation(e, op, 0), prose("{} is undefined", q.head))
    quantity = (equated(model, q.given) or (q.given,))[0]

    def move(integral: Expr) -> Move:
        return Move(tree.product((1 / below, integral)), CONDITIONAL, quantity)

    with solver.w.trial():
        return integrate(solver, q.head, weighted, move, g, event)
    return integrate(solver, q.head, weighted, move, g if g == ONE else _by_signs(g), event)


def _answers(solver: Solver, question: Head) -> Expr | None:
    if question.name not in NAMES or inner_questions(question):
        return None
    model, q = solver.model, Question.of(question)
    if q.given is not None and conditioning.fixed_value(model, q) is not None:
        return None
    if q.given is not None and (weighted := slice_of(model, q.given, question)) is not None:
        if q.name in ("E", "P"):
            return _on_slice(solver, q, weighted)
        return solver.by_methods(question, (means.by_definition_of_spread, means.by_products))
    behind = model.with_parents(question.free)
    if q.name not in ("E", "P"):
        return None
    own = (partial(by_region, 0), partial(by_region, 1))
    if not any(isinstance(x, Jointly) for x in behind):
        weighted = Weighted.of(model, question) if len(behind) == 2 else None
        if weighted is None or weighted.polar(question) is None:
            return None
        return solver.by_methods(question, (*means.METHODS, own[0], *solver.methods(q)))
    solver = _Brief.like(solver)
    if len({x.names if isinstance(x, Jointly) else x.name for x in behind}) == 1:
        return solver.by_methods(question, (conditioning.as_a_ratio, *own, means.by_linearity))
    return solver.by_methods(question, (*solver.methods(q), *own))


# What is given


def _limits(x: Jointly, cells: Partition) -> Iterator[Prose]:
    for cell in cells.cells:
        spans = ((span.variable.letter, span.low, span.high) for span in cell.spans)
        runs = (prose("{} runs from {} to {}", *map(x.in_small_letters, each)) for each in spans)
        yield listed(runs, " and, within that, ")


def _in_own_letters(e: Expr, names: list[str]) -> Expr:
    """Over the letters of the density, though the question has a use for them outside."""

    def renamed(part: Expr, letters: list[str]) -> Expr:
        if not isinstance(part, tree.Integral) or not letters:
            return part.map(lambda child: renamed(child, letters))
        body = renamed(part.at(tree.Sym(letters[0])), letters[1:])
        return tree.Integral(body, letters[0], part.low, part.high)

    return renamed(e, names) if e.free.isdisjoint(names) and len(set(names)) == len(names) else e


def write_total(w: Working, model: Model, x: Jointly) -> None:
    """Begin a calculation with the integral over the whole region."""
    weighted = Weighted.of(model, x.letter)
    assert weighted is not None
    polar = weighted.polar(ONE)
    cells = next((polar or weighted).ranges())
    definition, hypotheses = (polar or weighted).integral(cells)
    line = definition.line
    if cells.cells and not polar:
        line = _in_own_letters(line, [span.variable.name.lower() for span in cells.cells[0].spans])
        parts = reduce(lambda said, part: listed((said, part), "; or "), _limits(x, cells))
        w.say("In the region, {}.", parts)
    w.cite(Words("total"), Move(line, TOTAL, _IN_RINGS if polar else ""), hypotheses)


def _check_sign(w: Working, model: Model, x: Jointly) -> None:
    names, (density, _) = ", ".join(x.names), x.formulas
    weighted = Weighted.of(model, x.letter)
    assert weighted is not None
    is_plain = weighted.model.surely(density, ">=")
    for cell in () if is_plain else next(weighted.ranges()).cells:
        kinds = tuple((name, False) for name in x.names)
        inside = Assumptions(kinds, tuple(r for span in cell.spans for r in span.conditions()))
        claim = relation(density, ">=", 0)
        stated = claim_of(claim, model.domain(claim, inside))
        verdict = decide(stated, w.seconds / 3, conditional=False).verdict
        if verdict.status == REFUTED:
            place = words(wording.place(verdict))
            raise InputError(f"the density of {names} is negative or undefined at {place}")
        if verdict.status != PROVED:
            w.check_time()
            raise InputError(
                f"it could not be shown that the density of {names} is never negative:"
                " assume more of its letters"
            )
        w.record(verdict, "", shown=False)


def _check(w: Working, model: Model, x: Jointly) -> None:
    names, start, is_first = ", ".join(x.names), len(w.entries), not w.steps
    if model.parents(x):
        raise InputError(f"the joint density of {names} cannot depend on another variable")
    try:
        write_total(w, model, x)
        with w.trial():
            w.equals(ONE, "as it must be; and the density is never negative")
        if w.line != ONE:
            work_out(w)
    except FAILURES:
        w.check_time()
        advice = ": assume more of its letters" if x.args[0].free else ""
        raise InputError(
            f"the total of the density of {names} may be infinite, or could not be worked out{advice}"
        ) from None
    if not w.holds(relation(w.line, "=", 1)):
        raise InputError(f"a density has total 1, but that of {names} has total {text(w.line)}")
    _check_sign(w, model, x)
    if not is_first:  # the total has just been worked out, to find a constant
        w.hide(start)
    w.say("Then")


def _begins(w: Working, problem: Given) -> None:
    names = problem.asked.free.union(x.name for x in problem.stated)
    for x in problem.model.with_parents(names):
        if isinstance(x, Jointly) and x.name == x.names[0]:
            _check(w, problem.model, x)


TOPIC = Topic(reads=read, begins=_begins, answers=_answers)
