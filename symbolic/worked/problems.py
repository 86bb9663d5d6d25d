"""From a problem to its worked solution: its conditions, its cases, and what to say if none is found."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.derivation import wording
from symbolic.derivation.moves import NotApplicable
from symbolic.derivation.optimum import Range, optimum
from symbolic.derivation.working import Answer, Working
from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import InputError
from symbolic.expr.tree import INFINITY, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Claim
from symbolic.kernel.logic.domain import Domain, Fact, Unsettled
from symbolic.kernel.logic.linear import linear
from symbolic.kernel.logic.statement import Condition
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.numeric import digits
from symbolic.search import propose
from symbolic.search.decide import needed_conditions
from symbolic.search.tactics import edges, has_calculus, is_defined, is_true
from symbolic.search.written import size
from symbolic.worked import boundaries, divergence, induction, sequences, series
from symbolic.worked.board import FAILURES, Board, OutOfTime
from symbolic.worked.closed import find_sum
from symbolic.worked.forms import degree, forms
from symbolic.worked.limit_methods import tendency
from symbolic.worked.solver import Stuck, work_out

MAX_CASES = 3  # questions asked, one inside another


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


def conditions(board: Board, e: Expr) -> list[Rel]:
    """What the problem needs to make sense. A variable of calculus keeps off the edge of a root."""
    with suppress(*FAILURES):
        domain = board.w.context.setting(e).domain
        found = needed_conditions(Claim(_formal(e), "=", ZERO, domain))
        moving = {each.var for each in e.find(tree.Pointed)}
        plain = [
            c._replace(fact=Fact(c.fact.expr, ">"))
            if c.fact.op == ">=" and moving & c.fact.expr.free
            else c
            for c in found
            if not c.ranges
        ]
        solved = [part for c in plain for part in _solved(c.fact, domain)]
        return [each for each, _ in wording.condition_words(list(map(Condition, solved)), domain)]
    return []


class NoAnswer(Exception):
    """There is no value to find, so no other method is to be tried. In one case of several, that case is left out."""


class _Case(NamedTuple):
    conditions: tuple[Rel, ...]
    value: Expr
    working: Working


def _cases(board: Board, work: Callable[[], Expr], asked: tuple[Fact, ...]) -> Iterator[_Case]:
    """Each case that can be worked out. A value that a formula leaves out is only excluded."""
    w, before = board.w, board.w.copy()
    conditions = (
        (
            r
            for r, _ in wording.condition_words(
                [Condition(f) for f in asked], board.domain(tree.total(f.expr for f in asked))
            )
        )
        if asked
        else ()
    )
    stated = tuple(conditions)
    board.assume(*stated)
    try:
        yield _Case(stated, work(), w.copy())
    except Unsettled as open_:
        question = open_.question
        if not isinstance(question, Fact) or len(asked) == MAX_CASES or not question.expr.free:
            raise
        sides = (
            [Fact(question.expr, "!=")]
            if question.op in ("=", "!=")
            else [question, question.negated()]
        )
        for fact in sides:
            w.restore(before.copy())
            with suppress(*FAILURES, NoAnswer):
                yield from _cases(board, work, (*asked, fact))


def _joined(conditions: Sequence[Rel]) -> Rel:
    first, *others = wording.chained(conditions)
    if others:
        raise NotApplicable("the answer has too many cases")
    return first


def in_cases(board: Board, work: Callable[[], Expr]) -> Expr:
    """The value that `work` finds. Where that turns on a question, each answer is worked in turn."""
    w, before = board.w, board.w.copy()
    found = list(_cases(board, work, ()))
    if not found:
        raise NotApplicable("no case could be worked out")
    if len(found) == 1:
        w.restore(found[0].working)
        return found[0].value
    w.restore(before.copy())
    parts: list[Expr] = []
    found.sort(key=lambda each: sum(1 if ">" in r.ops[0] else -1 for r in each.conditions))
    for conditions, value, working in found:
        case = _joined(
            tuple(
                wording.essential(conditions, working.context.setting(tree.Add(conditions)).domain)
            )
        )
        w.say("Suppose that {}.", case, lead="Case")
        w.entries += working.entries[len(before.entries) :]
        parts += [value, case]
    return tree.Cases(tuple(parts))


def conclude(
    board: Board, label: Expr, value: Expr, stated: Assumptions, constant: Expr = ZERO
) -> None:
    w = board.w
    added = [
        r
        for r in w.current.assumed.relations
        if r not in stated.relations and r.free & (label.free | w.current.expanded(value).free)
    ]
    context = w.current
    added = wording.essential(added, context.setting(tree.Add((value, *added))).domain)
    w.keep("value", value)
    added = wording.chained(added)
    if added:
        w.say("For {},", listed(added))
    w.entries.append(Answer(((label, tree.total((*tree.terms_of(value), constant))),), context))


def stopped(board: Board, e: Expr, error: BaseException) -> None:
    w, cause = board.w, prose("the time ran out" if board.seconds < 0 else str(error))
    if isinstance(error, Stuck):
        cause = prose("we know no method for {}", error.part)
    w.say(
        f"{'The working stops here' if w.steps else 'No solution was found'}: {{}}.",
        cause,
        lead="Not solved",
    )
    if not e.free and not e.has(tree.Head):
        with suppress(*FAILURES):
            number, is_sure = digits.numerically(e, 10)
            doubt = "" if is_sure else ", but this estimate has no proved bound on its error"
            w.say("Numerically, {}{}.", relation(e, "~=", number), doubt)


def _calculation(board: Board, e: Expr) -> Expr:
    if e in boundaries.unknowns(e, board.w.context.assumed):
        return boundaries.with_ends_solved(board, e)
    e = boundaries.with_ends_solved(board, e)
    w, domain = board.w.start(e), board.domain()
    end = tendency(e, domain) if isinstance(e, tree.Limit) and not e.body.has(tree.Binder) else None
    board.end = end if end is not None and tree.is_infinite(end) else None
    work_out(board)
    if not w.steps:
        board.claim(relation(e, "=", e), "this is already as simple as it can be")
    return w.line


def _sum(board: Board, e: Expr) -> bool:
    """As `closed_form` does it, but with an induction in place of a certificate where there is one."""
    w, found = board.w, find_sum(e, board.w.context.assumed, 0.8 * board.seconds)
    if "sum" not in found.results:
        return False
    stated, plain = w.context.assumed, found.results["sum"]
    clumsy = max(size(step.relation) for step in found.steps) > 30 + 4 * size(e + plain)
    if clumsy or any(step.reason.startswith("proved below") for step in found.steps):
        with board.trial():
            board.assume(*found.steps[0].context.assumed.relations)
            best = forms(plain, w.context)[0]
            if INFINITY in e.walk():
                w.start(e)
                series.by_value(board, e, board.domain(), best)
            else:
                w.say("The first values suggest a formula, which we prove.")
                induction.prove(board, relation(e, "=", best))
            conclude(board, e, best, stated)
            return True
    found.results = {"value": plain}
    w.restore(found)
    return True


def value(board: Board, e: Expr) -> None:
    w = board.w
    w.context = w.context.knowing(e)
    stated, domain = w.context.assumed, w.context.setting(e).domain
    if divergence.seems_divergent(e, domain) and divergence.show(board, e, domain):
        return
    is_sum = isinstance(e, tree.Sum | tree.Product) and not has_calculus(e)
    if is_sum and _sum(board, e):
        return
    if isinstance(e, tree.Term):
        with board.trial():
            conclude(board, e, sequences.solve(board, e), stated)
            return
    board.assume(*conditions(board, e))
    indefinite = e.has(tree.Indefinite)
    w.context = replace(w.context, provisional=indefinite)
    constant = board.letter("CK", e) if indefinite else ZERO
    try:
        found = in_cases(board, lambda: _calculation(board, e))
    except (*FAILURES, OutOfTime) as error:
        board.end = None
        if is_defined(e, domain) or board.seconds < 0 or not divergence.show(board, e, domain):
            stopped(board, e, error)
    else:
        conclude(board, e, found, stated, constant)


def _range(board: Board, x: Sym, f: Expr) -> Range:
    """The interval that the assumptions give x, which then leaves them."""
    w, domain = board.w, board.w.context.setting(f + x).domain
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
        if x.name in domain.integers or not all(map(board.holds, own)):
            raise InputError(
                f"an optimum is found over one interval of a real {x}, such as 0 < {x} < 5"
            )
    return span


def extremum(board: Board, e: Head) -> None:
    f, x = e.args
    assert isinstance(x, Sym)
    w = board.w
    board.assume(
        *conditions(board, f)
        if not any(x.name in r.free for r in w.context.assumed.relations)
        else ()
    )
    span = _range(board, x, f)
    try:
        w.start(f).then(optimum(x, span, 1 if e.name == "maximise" else -1))
    except (*FAILURES, OutOfTime) as error:
        stopped(board, e, error)
        return
    at = w.context.definitions[f"{x.name}*"]
    w.keep("value", w.line)
    w.keep("at", at)
    w.box((x, at), (w.label or f, w.line))
