"""From a problem to its worked solution: its conditions, its cases, and what to say if none is found."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.derivation import results, wording
from symbolic.derivation.context import Context
from symbolic.derivation.step import Answer
from symbolic.derivation.working import FAILURES, OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import InputError
from symbolic.expr.tree import INFINITY, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Claim
from symbolic.kernel.logic.domain import Domain, Fact, Unsettled
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Condition
from symbolic.methods import (
    boundaries,
    cases,
    divergence,
    indefinite,
    induction,
    laws,
    sequences,
    sums,
    undefined,
)
from symbolic.methods.forms import degree, forms
from symbolic.methods.optimum import NoOptimum, Range, optimum
from symbolic.methods.solver import Stuck, work_out
from symbolic.methods.squeezing import tendency
from symbolic.methods.sum_closed import find_sum
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.numeric import digits
from symbolic.search import propose
from symbolic.search.decide import needed_conditions, without_implied
from symbolic.search.tactics import edges, has_calculus, is_defined, is_true
from symbolic.search.written import size


def _formal(e: Expr) -> Expr:
    """The formulas that must be defined: an integrand, and a function with its derivative."""
    e = e if isinstance(e, tree.Ranged | tree.Limit) else e.map(_formal)
    if isinstance(e, tree.Pointed):
        rate = differentiate(e.body, e.var) if isinstance(e, tree.Derivative) else ZERO
        return replace(e, body=e.body + rate).at(e.point)
    return e


def _solved(fact: Fact, domain: Domain) -> list[Fact]:
    """-2 < x < 2, and not 4 - x^2 > 0."""
    with suppress(*FAILURES):
        if len(fact.expr.free) == 1 and not fact.expr.has(tree.Call) and linear(fact.expr) is None:
            if fact.op == "!=":
                return [Fact(propose.rewritten("factor", fact.expr, domain), "!=")]
            x = Sym(min(fact.expr.free))
            low, high = (
                propose.zeros(fact.expr, x.name, -INFINITY, INFINITY)[:3]
                if degree(fact.expr, x.name, domain) == 2
                and propose.zeros(fact.expr, x.name, -INFINITY, INFINITY)[1:]
                else (ZERO, ZERO)
            )
            between = [Fact.of(x, fact.op, low), Fact.of(high, fact.op, x)]
            if low != high and is_true(fact, domain.given(*between)):
                return between
    return [fact]


def conditions(w: Working, e: Expr) -> list[Rel]:
    """What the problem needs to make sense. A variable of calculus keeps off the edge of a root."""
    with suppress(*FAILURES):
        domain = w.context.setting(e).domain
        found = needed_conditions(Claim(_formal(e), "=", ZERO, domain))
        moving = {each.var for each in e.find(tree.Pointed)}
        plain = [
            c._replace(fact=Fact(c.fact.expr, ">"))
            if c.fact.op == ">=" and moving & c.fact.expr.free
            else c
            for c in found
            if not c.ranges
        ]
        solved = [part for c in without_implied(plain, domain) for part in _solved(c.fact, domain)]
        return [each for each, _ in wording.condition_words(list(map(Condition, solved)), domain)]
    return []


def _follows(unequal: Rel, relations: list[Rel], context: Context) -> bool:
    """Is this a condition such as a^2 + x^2 != 0, which the inequalities among the others give?"""
    if unequal.ops != ("!=",):
        return False
    orders = (fact for r in relations if r.ops != ("!=",) for fact in Fact.each(r))
    domain = replace(context.domain(tree.Add(tuple(relations))), facts=tuple(orders))
    return is_true(Fact.each(unequal)[0], domain)


def conclude(
    w: Working, label: Expr, value: Expr, stated: Assumptions, constant: Expr = ZERO
) -> None:
    shown = label.free | w.current.expanded(value).free
    given = tree.Add(stated.relations).free  # a law's letter may be in neither, and still matter
    added = [
        r
        for r in w.current.assumed.relations
        if r not in stated.relations and (r.free & shown or (r.free and r.free <= given))
    ]
    context = w.current
    added = wording.essential(added, context.setting(tree.Add((value, *added))).domain)
    added = [r for r in added if not _follows(r, added, context)]
    results.keep(w, "value", value)
    added = wording.chained(added)
    if added:
        w.say("For {},", listed(added))
    w.entries.append(Answer(((label, tree.total((*tree.terms_of(value), constant))),), context))


def stopped(w: Working, e: Expr, error: BaseException) -> None:
    """Only our own account of the cause is for a reader."""
    if isinstance(error, cases.LeftOpen) and not error.is_part:
        w.say("So {}.", error.said(e), lead="Not fixed")
        w.outcome, w.is_open = "no value", True
        return
    if w.seconds < 0:
        cause = prose("the time ran out")
    elif isinstance(error, cases.LeftOpen):
        cause = error.said(e)
    elif isinstance(error, Stuck):
        cause = prose("we know no method for {}", error.part)
    elif isinstance(error, Unsettled):
        cause = prose("it has too many cases, so assume more of its letters")
    else:
        cause = prose(str(error) if isinstance(error, NoOptimum) else "no method applies")
    opening = "The working stops here" if w.steps else "No solution was found"
    w.say("{}: {}.", opening, cause, lead="Not solved")
    if not e.free and not e.has(tree.Head):
        with suppress(*FAILURES):
            number, is_sure = digits.numerically(e, 10)
            doubt = "" if is_sure else ", but this estimate has no proved bound on its error"
            w.say("Numerically, {}{}.", relation(e, "~=", number), doubt)


def _calculation(w: Working, e: Expr, values: Mapping[str, Expr]) -> Expr:
    if e in boundaries.unknowns(e, w.context.assumed):
        return boundaries.with_ends_solved(w, e, values)
    e = boundaries.with_ends_solved(w, e, values)
    domain = w.start(e).where()
    end = tendency(e, domain) if isinstance(e, tree.Limit) and not e.body.has(tree.Binder) else None
    w.end = end if end is not None and tree.is_infinite(end) else None
    if isinstance(e, tree.Indefinite) and e.point == Sym(e.var):
        indefinite.solve(w, e)
    else:
        work_out(w)
    if not w.steps:
        w.fact(relation(e, "=", e))
        w.say("This is already as simple as it can be.")
    return w.line


def _sum(w: Working, e: Expr) -> bool:
    """As `closed_form` does it, but with an induction in place of a certificate where there is one."""
    found = find_sum(e, w.context.assumed, 0.8 * w.seconds)
    if "sum" not in found.results:
        return False
    stated, plain = w.context.assumed, found.results["sum"]
    clumsy = max(size(step.relation) for step in found.steps) > 30 + 4 * size(e + plain)
    if clumsy or any(step.move.law is laws.CERTIFICATE for step in found.steps):
        with w.trial():
            w.assume(*found.steps[0].context.assumed.relations)
            best = forms(plain, w.context)[0]
            if INFINITY in e.walk():
                w.start(e)
                sums.by_value(w, e, w.where(), best)
            else:
                w.say("The first values suggest a formula, which we prove.")
                induction.prove(w, relation(e, "=", best))
            conclude(w, e, best, stated)
            return True
    found.results = {"value": plain}
    w.restore(found)
    return True


def value(w: Working, e: Expr) -> None:
    w.context = replace(w.context, assumed=boundaries.with_ranges(e, w.context.assumed)).settled(e)
    stated, domain = w.context.assumed, w.context.setting(e).domain
    if undefined.show(w, e):
        return
    if divergence.seems_divergent(e, domain) and divergence.show(w, e, domain):
        return
    is_sum = isinstance(e, tree.Sum | tree.Product) and not has_calculus(e)
    if is_sum and _sum(w, e):
        return
    if isinstance(e, tree.Term):
        with w.trial():
            conclude(w, e, sequences.solve(w, e), stated)
            return
    w.assume(*conditions(w, e))
    has_constant = e.has(tree.Indefinite)
    w.context = replace(w.context, provisional=has_constant)
    constant = w.letter("CK", e) if has_constant else ZERO
    letters = e.free.union(*(r.free for r in (*stated.relations, *stated.equations)))
    found = cases.in_cases(w, cases.Task(partial(_calculation, w, e), letters))
    if any(case.is_solved for case in found):
        answer, remarks = cases.present(w, e, found)
        assert answer is not None
        conclude(w, e, answer, stated, constant)
        if remarks:
            w.say(remarks)
        return
    w.end = None
    if len(found) == 1:
        w.restore(found[0].working)
    if is_defined(e, domain) or w.seconds < 0 or not divergence.show(w, e, domain):
        assert isinstance(found[0].value, Exception)
        stopped(w, e, found[0].value)


def _range(w: Working, x: Sym, f: Expr) -> Range:
    """The interval that the assumptions give x, which then leaves them."""
    domain = w.context.setting(f + x).domain
    ends: list[tuple[Expr, bool]] = []
    for op, far in ((">", -INFINITY), ("<", INFINITY)):
        bounds = [m for m in edges(domain, x.name) if is_true(Fact.of(x, op + "=", m), domain)]
        tight = (m for m in bounds if all(is_true(Fact.of(m, op + "=", o), domain) for o in bounds))
        end = next(tight, far)
        ends.append((end, end != far and not is_true(Fact.of(x, op, end), domain)))
    (low, has_low), (high, has_high) = ends
    own = [r for r in w.context.assumed.relations if x.name in r.free]
    others = [r for r in w.context.assumed.relations if r not in own]
    if (low + high).free and not tree.is_infinite(low) and not tree.is_infinite(high):
        others.append(relation(low, "<", high))
    w.context = replace(w.context, assumed=w.context.assumed._replace(relations=tuple(others)))
    span = Range(low, high, (has_low, has_high))
    with w.given(*span.of(x)):
        if x.name in domain.integers or not all(map(w.holds, own)):
            raise InputError(
                f"an optimum is found over one interval of a real {x}, such as 0 < {x} < 5"
            )
    return span


def extremum(w: Working, e: Head) -> None:
    f, x = e.args
    assert isinstance(x, Sym)
    w.assume(
        *conditions(w, f) if not any(x.name in r.free for r in w.context.assumed.relations) else ()
    )
    span = _range(w, x, f)
    try:
        w.start(f).then(optimum(x, span, 1 if e.name == "maximise" else -1))
    except (*FAILURES, OutOfTime) as error:
        stopped(w, e, error)
        return
    at = w.context.definitions[f"{x.name}*"]
    results.keep(w, "value", w.line)
    results.keep(w, "at", at)
    w.entries.append(Answer(((x, at), (w.calculation.label, w.line)), w.context))
