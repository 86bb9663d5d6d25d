"""`bounds(P(...))`: each bound is proved, and a case shows that none is better."""

from dataclasses import replace

from symbolic.chance.question import Question, ask, questions
from symbolic.chance.venn import examples, laws, pictures, signs
from symbolic.chance.venn.answers import cite, go_on, work_out
from symbolic.chance.venn.examples import Case
from symbolic.chance.venn.regions import both, leaves, negated, parts
from symbolic.chance.venn.signs import Sign
from symbolic.chance.venn.study import Study, solved
from symbolic.chance.venn.system import System
from symbolic.chance.venn.words import has_decimals, number
from symbolic.derivation import results
from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.step import Answer
from symbolic.expr import tree
from symbolic.expr.tree import ONE, TRUE, ZERO, Expr, Head, Sym, Words, relation
from symbolic.notation.reading.assumptions import Assumptions

_REASONS = {
    ("or", ">="): "a union holds each of its parts",
    ("or", "<="): "Boole’s inequality",
    ("and", ">="): "Bonferroni’s inequality",
    ("and", "<="): "an intersection lies in each of its parts",
}
_NEARLY = Sym("#t")


def _has_only_single_chances(study: Study, q: Question) -> bool:
    word, sides = parts(q.subject)
    if q.given or word not in ("and", "or") or not study.is_whole or study.about_variables:
        return False
    if any(leaves(side)[1:] for side in sides) or len(study.own) < len(sides):
        return False
    is_tied = any(len(set(s.args) & set(study.own)) > 1 for s in study.givens.sentences)
    if is_tied or len(study.group) > len(study.own) or not sides[1:]:
        return False
    are_alone = all((e,) in study.groups for e in study.own)
    return are_alone and all(study.system_of((e,)).value(ask("P", e)) for e in study.own)


def _by_frechet(study: Study, q: Question) -> list[Expr]:
    w, solver, found = study.w, study.solver, []
    for op, line in zip((">=", "<="), laws.frechet(q.subject), strict=True):
        for part in questions(line):
            given = (r.sides[1] for r in study.givens.relations if r.sides[0] == part)
            value = next(
                (e for e in given if relation(part, "=", e) in study.givens.relations), None
            )
            solver.remember(part, value if value and not questions(value) else solver.answer(part))
        move = Move(line, laws.FRECHET, _REASONS[parts(q.subject)[0], op], certificate=op)
        assert move.law.hypotheses is not None
        w.cite(q.head, move, move.law.hypotheses(solver.model, q, move), op)
        solver.put_in()
        work_out(w, has_decimals(*study.givens.relations))
        found.append(w.line)
    w.say("Only the chances of the single events are given, so each bound can be reached.")
    return found


def _nearly(study: Study, q: Question, bound: Expr, edge: Sign, unit: Sign) -> Case | None:
    """A case on the edge of what is allowed, which real cases come as near to as we like."""
    system = study.system()
    corner = signs.least(-unit.value, [*system.signs(), edge])
    inner = next(study.cases(), None)
    if corner is None or inner is None:
        return None
    case = examples.at(system, corner.point)
    between: Case = {x: tree.Add((case[x], _NEARLY * tree.Add((inner[x], -case[x])))) for x in case}
    where = Assumptions(((_NEARLY.name, False),), (relation(0, "<", _NEARLY, "<", 1),))
    is_reached = study.w.holds(relation(study.at(case, q.head), "=", bound))
    return case if is_reached and study.is_real(system, between, where) else None


def _reason(system: System, label: Expr, line: Expr) -> str:
    """It names what the equation needs besides the regions."""
    givens = system.givens
    shapes = tuple(each for each in givens.sentences if each.name != "independent")
    fewer = {
        "the regions of the Venn diagram": replace(givens, sentences=shapes, relations=()),
        "the regions of the Venn diagram, and the givens": replace(givens, sentences=shapes),
    }
    for reason, each in fewer.items():
        gap = solved(each, system.space.events, system.assumed).reduced(label - line)
        if each == givens or (gap is not None and gap.top.is_zero()):
            return reason
    return "the regions of the Venn diagram, the givens and independence"


def _bound(study: Study, q: Question, op: str) -> tuple[Expr, str, Case]:
    """The upper bound is 1 less the lower bound of the complement."""
    w, system, given = study.w, study.system(), q.given or TRUE
    event = q.subject if op == ">=" else negated(q.subject)
    top, unit = (system.reduced(ask("P", e)) for e in (both(event, given), given))
    if top is None or unit is None or not (top.bottom * unit.bottom).is_one():
        raise NotApplicable("the givens are not linear")
    if (least := signs.least(top.top, system.signs(), unit.top)) is None:
        raise NotApplicable("no bound was found")
    as_decimal = has_decimals(*study.givens.relations)
    bound = number(least.bound if op == ">=" else 1 - least.bound, as_decimal)
    rest = signs.total(least.terms)
    if q.given and rest != ZERO:
        rest /= ask("P", given)
    line = tree.total((bound, rest if op == ">=" or rest == ZERO else -rest))
    if line != q.head:
        cite(study, system, q.head, line, _reason(system, q.head, line))
    if rest != ZERO:
        plan = system.plan(study.asked)
        reason = "what is dropped is not negative" if line != q.head else "it is a chance"
        move = Move(bound, laws.FROM_GIVENS, reason, certificate=plan)
        w.cite(line, move, laws.follows(study.solver.model, plan, relation(rest, ">=", 0)), op)
        if line != q.head:
            go_on(w)
    if (case := next(study.cases(relation(q.head, "=", bound)), None)) is not None:
        return bound, "reached", case
    edge = Sign(ZERO, unit.top * least.bound - top.top, False)
    if (case := _nearly(study, q, bound, edge, Sign(ONE, unit.top, True))) is None:
        raise NotApplicable("no case was found that reaches a bound")
    return bound, "in the limit", case


def _by_regions(study: Study, q: Question) -> list[Expr]:
    w = study.w
    for need in study.check_conditions():
        w.say("The question has a meaning only if {}, so take that to hold.", need)
    if study.system().domain.names:
        raise NotApplicable("these bounds are found only from numbers")
    study.work_cells(study.system())
    lower, how, least = _bound(study, q, ">=")
    start, first = len(w.entries), w.steps[-1].relation
    upper, its_how, most = _bound(study, q, "<=")
    if w.steps[-1].relation == first:  # the givens fix it
        w.hide(start)
    w.say("No bounds are better, as these cases show.")
    cases = {f"Least, {how}": least, f"Greatest, {its_how}": most}
    w.entries.append(pictures.table_of_cases(study, cases, [q.head]))
    return [lower, upper]


def solve(study: Study, head: Head) -> None:
    w, q = study.w, Question.of(head)
    found = (_by_frechet if _has_only_single_chances(study, q) else _by_regions)(study, q)
    for name, value in zip(("lower", "upper"), found, strict=True):
        results.keep(w, name, value)
    labels = (Words("lower bound"), Words("upper bound"))
    w.entries.append(Answer(tuple(zip(labels, found, strict=True)), w.context))
