"""The chance of an event: by named rules, or else by solving the givens, or else two cases that differ."""

from collections import Counter
from dataclasses import replace
from functools import partial

from symbolic.chance import shown
from symbolic.chance.defined import check_defined
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, questions
from symbolic.chance.solver import Solver
from symbolic.chance.venn import laws, pictures, playing
from symbolic.chance.venn.examples import Case
from symbolic.chance.venn.givens import TOTAL, is_of_events
from symbolic.chance.venn.regions import events_in, leaves
from symbolic.chance.venn.routes import Routes
from symbolic.chance.venn.study import Study
from symbolic.chance.venn.system import System
from symbolic.chance.venn.words import has_decimals, is_long, with_numbers
from symbolic.derivation.context import PATIENCE
from symbolic.derivation.driver import advance
from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.step import Step
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tree import Expr, Head, Rel, relation
from symbolic.methods.cases import LeftOpen
from symbolic.methods.laws import SIMPLIFY
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search import propose

MAX_SHOWN = 12  # equations


def _with_powers(e: Expr) -> Expr:
    if isinstance(e, tree.Mul):
        counts = Counter(with_numbers(factor, has_decimals(e)) for factor in e.factors)
        return tree.product(x if n == 1 else x**n for x, n in counts.items())
    return e.map(_with_powers)


def work_out(w: Working, as_decimal: bool) -> None:
    """Decimals stay decimals, and a long number stays as it is written."""
    value = None if w.line.free else rational(w.line)
    if value is None:
        shown.simplest(w)
    elif is_long(value):
        w.write(_with_powers(w.line), SIMPLIFY)
    else:
        if isinstance(w.line, tree.Div) and as_decimal:
            w.write(w.line.map(lambda e: with_numbers(e, True)), "work out the top and the bottom")
        w.write(with_numbers(propose.simplest(w.line, w.where()), as_decimal), SIMPLIFY)


def _is_plain(value: Expr) -> bool:
    """A given that is itself a calculation is worked out once, and not in each line."""
    is_calculation = value.has(tree.Call, tree.Add) and not value.free
    number = rational(value) if is_calculation and not questions(value) else None
    return not questions(value) and (number is None or is_long(number))


def _along(route: dict[Head, Move], as_decimal: bool, solver: Solver, head: Head) -> Expr | None:
    if (move := route.get(head)) is None:
        return None
    for part in questions(move.line):  # a given value needs no line of its own
        if part in route and route[part].law is laws.GIVEN and _is_plain(route[part].line):
            solver.remember(part, route[part].line)
    assert move.law.hypotheses is not None
    q = Question.of(head)
    solver.prepare(q, move, list(move.law.hypotheses(solver.model, q, move)))
    work_out(solver.w, as_decimal)
    shown.simplify_once(solver.w)
    return solver.w.line


def _by_rules(study: Study, head: Head) -> Expr | None:
    givens, model = study.givens, study.solver.model
    route = Routes(givens, givens.space(study.group) if study.is_small else None).to(head)
    if route is None:
        return None
    along = partial(_along, route, has_decimals(*givens.relations))
    solver, w = Solver(study.w, replace(model, topics=(along, *model.topics))), study.w

    def follow() -> None:
        try:
            solver.answer(head)
        except LeftOpen:  # a rule needs a condition to be possible, though not its chance
            raise NotApplicable("a chance on the route is not fixed") from None

    return w.line if advance(w, [follow]) else None


def cite(study: Study, system: System, label: Expr, line: Expr, reason: str | Prose) -> None:
    """A step that holds wherever the givens do."""
    move = Move(line, laws.FROM_GIVENS, reason, certificate=system.plan(study.asked))
    assert move.law.hypotheses is not None
    study.w.cite(label, move, move.law.hypotheses(study.solver.model, label, move))


def go_on(w: Working) -> None:
    """The last step is printed as part of the calculation before it."""
    step = w.entries[-1]
    assert isinstance(step, Step)
    w.entries[-1] = replace(step, left=None)
    w.resume(w.calculations[-2]._replace(line=w.line), afresh=False)


def say_equations(study: Study, system: System) -> None:
    """The givens in the chances of intersections, as far as that is news."""
    space = system.space
    stated = [r for r in system.givens.spelled_out(space) if r != TOTAL and r.ops == ("=",)]
    spelled = [space.spelled(space.literal(r)) for r in stated]
    news = [r for r in spelled if r not in system.givens.relations and len(set(r.children)) > 1]
    values = {r.sides[0]: r.sides[1] for r in stated if not questions(r.sides[1])}
    values = {head: e for head, e in values.items() if isinstance(head, Head)}
    news = [tree.replaced(r, values) for r in news]
    news = [r for r in news if r.free]
    if 0 < len(news) <= MAX_SHOWN:
        study.w.say("As equations, the givens include {}.", listed(news))


def _in_one_chance(study: Study, system: System, label: Expr, line: Expr) -> Prose:
    """Put in the givens, if that leaves one open chance. Returns the reason for the value."""
    asked = questions(line)
    used = [r for r in system.givens.relations if r.ops == ("=",) and r.sides[0] in asked]
    new = tree.replaced(line, {r.sides[0]: r.sides[1] for r in used})
    left = questions(new)
    if new == line or len(left) != 1 or system.value(left[0]) is not None:
        is_bare = not study.givens_of(study.group).relations and not system.givens.said(
            "independent"
        )
        return ("cancel" if is_bare else "solve the given equations",)
    cite(study, system, label, new, prose("it is given that {}", listed(used)))
    go_on(study.w)
    return prose("{} cancels", left[0])


def by_equations(study: Study, label: Expr) -> Expr | None:
    """Write it in the chances of intersections, and solve the givens for those."""
    w, doubtful, system = study.w, study.check_conditions(), study.system()
    as_decimal = has_decimals(*system.givens.relations)
    line = system.space.spelled(system.space.literal(label))
    values = {head: system.value(head) for head in questions(line)}
    known = {head: with_numbers(e, as_decimal) for head, e in values.items() if e is not None}
    value = tree.replaced(line, known) if len(known) == len(values) else system.value(label)
    if value is None:
        study.ask_of_letters(system)
        return None
    for need in doubtful:
        if (chance := system.value(need.sides[0])) is not None:
            cause = ("the condition ", need.sides[0].children[0], " has chance 0")
            study.solver.require(relation(chance, ">", 0), cause)
        else:
            w.say("The question has a meaning only if {}, so take that to hold.", need)
    study.work_cells(system)
    say_equations(study, system)
    if line != label and questions(line):
        cite(study, system, label, line, "the regions of the Venn diagram")
        cite(study, system, label, value, _in_one_chance(study, system, label, line))
        go_on(w)
    else:
        reason = "solve the given equations" if line == label else "the regions of the Venn diagram"
        cite(study, system, label, value, reason)
    work_out(w, as_decimal)
    return w.line


def _two_cases(study: Study, label: Expr) -> tuple[Case, Case] | None:
    system = study.system()
    for first in study.cases(tries=4):
        known = {name: first[name] for name in system.domain.names}
        value = study.at(first, label)
        ways: list[tuple[Rel, ...]] = [(), *((relation(label, op, value),) for op in "<>")]
        for more in ways:
            for second in study.cases(*more, known=known, tries=4):
                if study.w.holds(relation(value, "!=", study.at(second, label))):
                    return first, second
    return None


def _missing(study: Study, label: Expr) -> list[Expr]:
    """Chances that would fix it, if they were given too."""
    system, found = study.system(), list[Expr]()
    whole = system.reduced(label)  # a chance that cancels is not missing
    heads = questions(system.space.spelled(system.space.literal(label)))
    for value in map(system.reduced, heads) if whole is None else [whole]:
        free = [system.ring.atoms[i] for i in value.letters() if i < system.count] if value else []
        found += map(system.space.spelled, free)
    return list(dict.fromkeys(found))


def not_fixed(study: Study, label: Expr, is_part: bool = False) -> Exception:
    """Show two cases that meet the givens and differ, if there are any."""
    w = study.w
    if (pair := _two_cases(study, label)) is None:
        return NotApplicable("no method applies")
    missing = [e for e in _missing(study, label) if e != label]
    if 0 < len(missing) <= 4:
        w.say("It turns on {}, which the givens leave open.", listed(missing), lead="Missing")
    else:
        w.say("The givens do not say enough about {}.", listed(study.own), lead="Missing")
    w.say("Each of these cases meets all that is given.")
    w.entries.append(
        pictures.table_of_cases(study, {"One case": pair[0], "Another": pair[1]}, [label])
    )
    w.fact(relation(study.at(pair[0], label), "!=", study.at(pair[1], label)))
    return LeftOpen(label, is_part)


def studied(solver: Solver, asked: Expr) -> Study:
    """With its givens checked."""
    study = Study(solver, asked)
    study.check()
    study.assume_ranges()
    return study


def fixed_letters(study: Study) -> dict[str, Expr]:
    """Find the letters whose values the givens fix."""
    found: dict[str, Expr] = {}
    for letter, value, system in study.fixed_letters():
        if not value.free:
            value = with_numbers(value, has_decimals(*system.givens.relations))
            with study.w.trial():
                study.work_cells(system)
                if not found:
                    say_equations(study, system)
                cite(study, system, letter, value, "solve the given equations")
                found[letter.name] = value
    return found


def derive(w: Working, stated: list[Expr], asked: list[Head]) -> list[Expr]:
    """Within a longer derivation: these chances by named rules, from what is stated of the events."""
    own = Working.searching(w.context.assumed, PATIENCE)
    names = frozenset(str(x) for x in leaves(*events_in(*stated)))
    model = Model({}, own.context, tree.Add(tuple(stated)).free, False, tuple(stated), names)
    values = [_by_rules(Study(Solver(own, model), head), head) for head in asked]
    if None in values:
        raise NotApplicable("no rule leads to these chances")
    w.entries += own.portable().entries
    w.calculations += own.calculations
    return list(filter(None, values))


def _mean(solver: Solver, head: Head) -> Expr | None:
    """Of a variable with few values, given an event."""
    q = Question.of(head)
    if not (values := laws.few_values(solver.model, q.subject)):
        return None
    move = Move(laws.mean_by_values(q, values), laws.MEAN_BY_VALUES)
    return solver.by_methods(head, [lambda *_: move])


def _without_condition(solver: Solver, head: Head) -> Expr | None:
    """A moment on an event that is independent of its variables."""
    q, before = Question.of(head), solver.w.copy()
    if not laws.is_unaffected(solver.model, q):
        return None
    check_defined(solver, plain := ask(q.name, *q.args))
    try:
        return solver.by_methods(head, [lambda *_: Move(plain, laws.UNAFFECTED)])
    except LeftOpen:  # the chance of the condition is not fixed, which a sum over values allows
        solver.w.restore(before)
        return None


def answer(solver: Solver, head: Head) -> Expr | None:
    is_moment = head.name in NAMES and head.name != "P" and head.free & solver.model.events
    if is_moment and (value := _without_condition(solver, head)) is not None:
        return value
    if head.name == "E" and head.free & solver.model.events:
        return _mean(solver, head)
    if not is_of_events(head, solver.model.events) or head.name != "P":
        return None
    study, start = studied(solver, head), len(solver.w.entries)
    value = _by_rules(study, head) or by_equations(study, head)
    if value is None:
        raise not_fixed(study, head, solver.open != [solver.boxed])
    playing.confirm(study, head, value)
    if len(solver.open) == 1:
        pictures.add(study, start)
    return value
