"""A claim about chances of events: proved from the givens, or refuted by a case that meets them."""

from collections.abc import Iterator
from dataclasses import replace

from symbolic.chance import events
from symbolic.chance.question import Question, ask, questions
from symbolic.chance.venn import laws, pictures, signs
from symbolic.chance.venn.answers import cite
from symbolic.chance.venn.examples import Case
from symbolic.chance.venn.givens import conditions
from symbolic.chance.venn.study import Study
from symbolic.chance.venn.words import has_decimals, with_numbers
from symbolic.derivation.law import Move
from symbolic.derivation.step import Spelling
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, Expr, Rel, relation
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.domain import Fact
from symbolic.methods.resolved import Resolved
from symbolic.notation.prose import listed
from symbolic.notation.reading.assumptions import Assumptions

MAX_FACTS = 20  # that are handed to the kernel as they stand
REGIONS = "the regions of the Venn diagram"


def _suppose(study: Study, more: Assumptions) -> None:
    study.w.context = replace(study.w.context, assumed=study.assumed | more)


def _by_letters(study: Study, claim: Rel, with_signs: bool) -> Expr | None:
    """Each chance in the letters of the intersections that the givens leave free."""
    w, system = study.w, study.system()
    ratios = {head: system.reduced(head) for head in questions(claim)}
    values = {head: system.ring.written(x) for head, x in ratios.items() if x is not None}
    positive = [(each.sides[0], ">") for each in conditions(claim)]
    known = [(e, system.reduced(e), op) for e, op in positive]
    facts = [
        laws.Signed(Fact(system.ring.written(x), op), e) for e, x, op in known if x is not None
    ]
    for sign in system.signs() if with_signs else ():
        fact = Fact(system.ring.written(sign.value), ">" if sign.is_strict else ">=")
        facts.append(laws.Signed(fact, sign.plain))
    facts = [each for each in facts if each.fact.expr.free]
    if len(values) < len(ratios) or len(facts) > MAX_FACTS:
        return None
    line = tree.replaced(claim, values)
    used = tree.Add((line, *(each.fact.expr for each in facts))).free
    letters = [x for x in system.space.letters if str(x) in used]
    stated = tuple(dict.fromkeys(relation(fact.expr, fact.op, 0) for fact, _ in facts))
    where = Assumptions(tuple((str(x), False) for x in letters), stated)
    with w.assuming(where):
        assert isinstance(line, Rel)
        if not w.holds(line):
            return None
    meanings = tuple((x, system.space.spelled(x)) for x in letters)
    if letters and with_signs:
        w.say("Write {}.", listed(relation(x, "=", e) for x, e in meanings))
    elif letters:  # an identity reads best in the chances themselves
        w.entries.append(Spelling(meanings))
    plan, model = system.plan(claim, *facts), study.solver.model
    reason = f"{REGIONS}, and what is given" if system.values else REGIONS
    for head, value in values.items():
        q, start = Question.of(head), len(w.entries)
        spelled = tree.replaced(value, dict(meanings))
        is_ratio = isinstance(spelled, tree.Div) and q.given and spelled.bottom == ask("P", q.given)
        why = (
            "the definition of conditional probability"
            if is_ratio and not system.values
            else reason
        )
        move = Move(value, laws.FROM_GIVENS, why, certificate=plan)
        w.cite(head, move, laws.follows(model, plan, relation(head, "=", value)))
        if spelled == head:  # it only brings in a letter
            w.hide(start)
    _suppose(study, where)
    return line


def _by_signs(study: Study, claim: Rel) -> Expr | None:
    """The difference of its sides is a sum of chances, and of products of them."""
    w, system = study.w, study.system()
    if claim.ops[1:] or claim.ops[0] in ("and", "or"):
        return None
    (fact,) = Fact.each(claim)
    if ">" not in fact.op or (gap := system.reduced(fact.expr)) is None:
        return None
    gap, scale = system.cleared(gap, system.signs())
    if not gap.bottom.is_one():
        return None
    sums = (signs.as_sum(gap.top, system.signs(), in_pairs) for in_pairs in (False, True))
    found = next((x for x in sums if x is not None and (x.is_strict or fact.op == ">=")), None)
    if found is None:
        return None
    plain = found.plain if scale.plain == ONE else found.plain / scale.plain
    line, where, letters = laws.by_signs(plain, system.givens)
    with w.assuming(where):
        if not w.holds(relation(line, fact.op, 0)):
            return None
    start = len(w.entries)
    cite(study, system, fact.expr, plain, REGIONS)
    if plain == fact.expr:
        w.hide(start)
    if letters:
        w.say("Write {}.", listed(relation(x, "=", e) for e, x in letters.items()))
    _suppose(study, where)
    return relation(line, fact.op, 0)


def _holds_at(study: Study, case: Case, claim: Expr) -> bool:
    assert isinstance(claim, Rel)
    if claim.ops[0] in ("and", "or"):
        parts = (_holds_at(study, case, side) for side in claim.sides)
        return all(parts) if claim.ops[0] == "and" else any(parts)
    return study.w.holds(Rel(claim.ops, tuple(study.at(case, e) for e in claim.sides)))


def _failing(study: Study, claim: Rel) -> Iterator[Case]:
    opposites = [events.negated(link) for link in claim.links()]
    aimed = [
        relation(each.sides[0], op, each.sides[1])
        for opposite in opposites
        for each in atoms(opposite)
        for op in (("<", ">") if each.ops == ("!=",) else each.ops)
    ]
    for more in ((), *((each,) for each in aimed)):
        for case in study.cases(*more, tries=30 if more else 3):
            if any(_holds_at(study, case, each) for each in opposites):
                yield case


def _refuted(study: Study, claim: Rel, case: Case) -> Resolved:
    w, system = study.w, study.system()
    as_decimal = has_decimals(claim, *study.givens.relations)
    w.say("This case meets all that is given." if system.givens.relations else "Take this case.")
    w.entries.append(pictures.table_of_cases(study, {"Value": case}, questions(claim)))
    values = {e: with_numbers(computed(study.at(case, e)), as_decimal) for e in questions(claim)}
    own = {name: case[name] for name in system.domain.names}
    regions = (ask("P", system.space.region(i)) for i in range(len(system.space.regions)))
    point = own | {str(e): computed(study.at(case, e)) for e in regions}
    line = tree.substitute(tree.replaced(claim, values), own)
    return Resolved(line, w.portable(), case=point)


def resolved(study: Study, claim: Rel) -> Resolved | None:
    """None if each of its chances is simply to be worked out."""
    w = study.w
    if not study.is_small and study.givens.are_independent(*study.own):
        return None
    provided, system = tuple(study.check_conditions()), study.system()
    are_fixed = all(system.value(head) is not None for head in questions(claim))
    if are_fixed and not provided and not system.domain.names:
        return None
    study.work_cells(system)
    is_equation = set(claim.ops) == {"="}
    line = _by_letters(study, claim, False) if is_equation else _by_signs(study, claim)
    if line is None and (case := next(_failing(study, claim), None)) is not None:
        return _refuted(study, claim, case)
    if (line := line or _by_letters(study, claim, True)) is None:
        raise Unsure("it does not plainly follow from the givens, and no case was found against it")
    return Resolved(line, w.portable(), provided)
