"""From a problem to its worked solution: its conditions, its cases, and what to say if none is found."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from symbolic.derivation import wording
from symbolic.derivation.optimum import Range, optimum
from symbolic.derivation.working import Answer
from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import InputError
from symbolic.expr.tree import INFINITY, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Claim
from symbolic.kernel.logic.domain import Fact, Unsettled
from symbolic.notation.prose import listed
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.numeric import digits
from symbolic.search.decide import needed_conditions
from symbolic.search.tactics import edges, is_defined, is_true
from symbolic.worked import divergence, sequences
from symbolic.worked.board import FAILURES, Board, OutOfTime
from symbolic.worked.closed import find_sum
from symbolic.worked.limits import tendency
from symbolic.worked.solver import work_out

MAX_CASES = 3  # questions asked, one inside another


def _formal(e: Expr) -> Expr:
    """The formulas that must be defined: an integrand, and a function with its derivative."""
    e = e if isinstance(e, tree.Ranged | tree.Limit) else e.map(_formal)
    if isinstance(e, tree.Pointed):
        rate = differentiate(e.body, e.var) if isinstance(e, tree.Derivative) else ZERO
        return replace(e, body=e.body + rate).at(e.point)
    return e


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
        return [each for each, _ in wording.condition_words(plain, domain)]
    return []


def in_cases(board: Board, work: Callable[[], Expr], depth: int = MAX_CASES) -> Expr:
    """The value that `work` finds. Where that turns on a question, each answer is worked in turn."""
    w, before = board.w, board.w.copy()
    try:
        return work()
    except Unsettled as open_:
        question = open_.question
        if not isinstance(question, Fact) or not depth or not question.expr.free:
            raise
    sides = [question, question.negated()]
    if question.op in ("=", "!="):
        sides = [Fact(question.expr, "!=")]
    found: list[tuple[Expr, Rel]] = []
    for fact in sides:
        w.restore(before.copy())
        with board.trial():
            board.assume(wording.solved(fact))
            found.append((in_cases(board, work, depth - 1), wording.solved(fact)))
            last = w.copy()
    if not found:
        raise InputError("no case could be worked out")
    if len(found) == 1:
        w.restore(last)
        return found[0][0]
    w.restore(before)
    for _, case in found:
        with w.given(case):
            w.say("Suppose that {}.", case, lead="Case")
            in_cases(board, work, depth - 1)
    w.start(ZERO)
    (first, case), (second, _) = found
    if isinstance(first, tree.Cases):
        (second, _), (first, case) = found
    rest = second.parts if isinstance(second, tree.Cases) else (second,)
    return first if first == second else tree.Cases((first, case, *rest))


def conclude(
    board: Board, label: Expr, value: Expr, stated: Assumptions, constant: Expr = ZERO
) -> None:
    w = board.w
    added = [
        r
        for r in w.current.assumed.relations
        if r not in stated.relations and r.free & (label.free | value.free)
    ]
    context = w.current
    added = wording.essential(added, context.setting(tree.Add((value, *added))).domain)
    w.keep("value", value)
    if added:
        w.say("For {},", listed(added))
    w.entries.append(Answer(((label, tree.total((*tree.terms_of(value), constant))),), context))


def stopped(board: Board, e: Expr, cause: str) -> None:
    w = board.w
    w.say(
        f"{'The working stops here' if w.steps else 'No solution was found'}: {{}}.",
        cause,
        lead="Not solved",
    )
    with suppress(*FAILURES):
        if not e.free and not e.has(tree.Head):
            w.say("Numerically, {}.", relation(e, "~=", digits.enclosed(e, 10)))


def _calculation(board: Board, e: Expr) -> Expr:
    w, domain = board.w.start(e), board.domain()
    end = tendency(e, domain) if isinstance(e, tree.Limit) and not e.body.has(tree.Binder) else None
    board.end = end if end is not None and tree.is_infinite(end) else None
    work_out(board)
    if not w.steps:
        board.claim(relation(e, "=", e), "this is already as simple as it can be")
    return w.line


def _sum(board: Board, e: Expr) -> bool:
    found = find_sum(e, board.w.context.assumed, board.seconds)
    if "sum" in found.results or not e.has(tree.Limit, tree.Integral):
        found.results = {"value": found.results["sum"]} if found.results else {}
        board.w.restore(found)
        if not found.results:
            stopped(board, e, "the sum has no closed form that we know")
        return True
    return False


def value(board: Board, e: Expr) -> None:
    w, stated = board.w, board.w.context.assumed
    w.context = w.context.knowing(e)
    stated = w.context.assumed
    domain = w.context.setting(e).domain
    if divergence.seems_divergent(e, domain) and divergence.show(board, e, domain):
        return None
    if (
        isinstance(e, tree.Sum | tree.Product)
        and not e.body.has(tree.Pointed, tree.Limit, tree.Integral)
        and _sum(board, e)
    ):
        return None
    if isinstance(e, tree.Term):
        with board.trial():
            return conclude(board, e, sequences.solve(board, e), stated)
    board.assume(*conditions(board, e))
    indefinite = e.has(tree.Indefinite)
    w.context = replace(w.context, provisional=indefinite)
    constant = board.letter("CK", e) if indefinite else ZERO
    try:
        found = in_cases(board, lambda: _calculation(board, e))
    except (*FAILURES, OutOfTime) as error:
        board.end = None
        if is_defined(e, domain) or board.seconds < 0 or not divergence.show(board, e, domain):
            stopped(board, e, "the time ran out" if board.seconds < 0 else str(error))
        return None
    conclude(board, e, found, stated, constant)


def _range(board: Board, x: Sym, f: Expr) -> Range:
    domain = board.w.context.setting(f + x).domain
    marks = edges(domain, x.name)
    ends: list[tuple[Expr, bool]] = []
    for op, far in ((">", -INFINITY), ("<", INFINITY)):
        bounds = [m for m in marks if is_true(Fact.of(x, op + "=", m), domain)]
        tight = (m for m in bounds if all(is_true(Fact.of(m, op + "=", o), domain) for o in bounds))
        end = next(tight, far)
        ends.append((end, end != far and not is_true(Fact.of(x, op, end), domain)))
    span = Range(ends[0][0], ends[1][0], (ends[0][1], ends[1][1]))
    own = [r for r in board.w.context.assumed.relations if x.name in r.free]
    others = tuple(r for r in board.w.context.assumed.relations if r not in own)
    board.w.context = replace(
        board.w.context, assumed=board.w.context.assumed._replace(relations=others)
    )
    board.assume(
        *(relation(span.low, "<", span.high),)
        * bool(
            (span.low + span.high).free
            and not tree.is_infinite(span.low)
            and not tree.is_infinite(span.high)
        )
    )
    with board.w.given(*span.of(x)):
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
        return stopped(board, e, str(error))
    at = w.context.definitions[f"{x.name}*"]
    w.keep("value", w.line)
    w.keep("at", at)
    w.box((x, at), (w.label or f, w.line))
    return None
