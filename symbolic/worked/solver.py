"""Work out every derivative, integral, limit and sum of a line, from the inside out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.derivation.moves import NotApplicable
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Unsettled, claiming
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import at_most, span
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search import integers
from symbolic.search.integrals import is_piecewise, pieces
from symbolic.search.prover import MAX_GOALS
from symbolic.search.tactics import Hints, has_calculus
from symbolic.search.written import neat
from symbolic.worked import derivatives, integrals, limits, series
from symbolic.worked.board import FAILURES, Board

MAX_STEPS = 60
_REASONS: dict[type[Rule], str] = {
    rules.Reverse: "exchange the limits",
    rules.Average: "take the mean of the integrand and its reflection",
    rules.Unfold: "by definition",
    rules.Laws: "the laws of limits",
    rules.Decay: "its size tends to 0",
    rules.Parities: "the even and the odd terms have the same limit",
    rules.Interleave: "group the terms by the remainder of the index",
    rules.Unroll: "the recurrence",
    rules.Solve: "this formula has the initial values, and obeys the recurrence",
    rules.Continuous: "it is continuous",
    rules.Differentiate: "differentiate",
}


def places(e: Expr, domain: Domain) -> Iterator[tuple[tree.Binder, Domain]]:
    """The parts to work out, innermost first, each with what is known where it stands."""
    if not isinstance(e, tree.Binder):
        for child in e.children:
            yield from places(child, domain)
        return
    for end in e.children[1:]:
        yield from places(end, domain)
    free = replace(domain, names=domain.names - {e.var})
    if isinstance(e, tree.Integral | tree.Bar):
        yield from places(e.body, span(e, free, closed=False)[1])
    elif isinstance(e, tree.Ranged):
        yield from places(e.body, free.inside(e)[1])
    elif isinstance(e, tree.Derivative):
        yield from (
            each for each in places(e.body, domain) if not isinstance(each[0], tree.Integral)
        )
    yield e, domain


def _reason(rule: Rule, new: Expr) -> Prose:
    if isinstance(rule, rules.Break):
        return prose("split the range at {}", rule.at)
    if isinstance(rule, rules.Substitute):
        return prose("substitute {}", relation(Sym(rule.whole.var), "=", rule.path.body))
    if isinstance(rule, rules.Under):
        if rule.whole.body.has(tree.Binder):
            return prose("work out the inside")
        return prose(
            "in this range the formula is simpler"
            if isinstance(rule.whole, tree.Integral)
            else "simplify"
        )
    if isinstance(rule, rules.Expand):
        return prose(
            "Stirling’s formula"
            if uses(rule.whole, "factorial", "binomial")
            else "compare the orders of growth, by Taylor series"
        )
    if isinstance(rule, rules.Squeeze):
        return prose("it is squeezed between {} and {}", tidy(rule.lower), tidy(rule.upper))
    if isinstance(rule, rules.Riemann):
        return prose("these are Riemann sums")
    return listed(dict.fromkeys(rule.cited())) or prose(_REASONS.get(type(rule), "simplify"))


def follow(board: Board, e: tree.Binder, domain: Domain, rule: Rule) -> None:
    """One rule of the kernel as one step."""
    new = rules.subgoals(rule, claiming(e, "=", domain))[-1].expr
    if isinstance(rule, rules.Antiderivative) and not rule.rest:
        new = tree.Bar(tidy(rule.g), e.var, *e.children[1:])
    elif isinstance(rule, rules.Substitute | rules.Average) and isinstance(new, tree.Integral):
        with suppress(*FAILURES):
            new = replace(new, body=neat(new.body, span(new, domain, closed=False)[1]))
    elif not has_calculus(new):
        new = min(computed(new), neat(new, domain), key=lambda form: len(str(form)))
    board.hint(rule)
    board.put({e: new}, _reason(rule, new))


def by_prover(board: Board, e: tree.Binder, domain: Domain) -> None:
    """The first rule of the prover's own route."""
    board.prover.hints, board.prover.goals_left = Hints(board.hints), MAX_GOALS
    route = board.prover.route(e, domain)[0]
    if not route:
        raise NotApplicable(f"no method finds {e}")
    follow(board, e, domain, route[0][0])


def _in_pieces(board: Board, e: tree.Integral, domain: Domain) -> None:
    if at_most(e.high, e.low, domain) and at_most(e.low, e.high, domain):
        return follow(board, e, domain, rules.Reverse(e))
    for rule in pieces(e, domain) if is_piecewise(e) else ():
        return follow(board, e, domain, rule)
    raise NotApplicable(f"{e} is in one piece")


def _sequence(board: Board, e: tree.Term, domain: Domain) -> None:
    for rule in integers.for_term(e, domain):
        with board.trial():
            return follow(board, e, domain, rule)
    raise NotApplicable(f"no formula for {e} was found")


def _methods(board: Board, e: tree.Binder, domain: Domain) -> list[Callable[[], None]]:
    alike = [
        part
        for part, there in places(board.line, board.domain())
        if type(part) is type(e) and there == domain
    ]
    alike = [part for part in dict.fromkeys(alike) if part == e or not part.body.has(tree.Binder)]
    found: list[Callable[..., None]]
    match e:
        case tree.Derivative():
            return [
                partial(derivatives.differentiate, board, alike, domain),
                partial(by_prover, board, e, domain),
            ]  # type: ignore[arg-type]
        case tree.Bar():
            return [partial(integrals.put_in_limits, board, alike, domain)]  # type: ignore[arg-type]
        case tree.Integral():
            found = [
                _in_pieces,
                integrals.complete_square,
                integrals.integrate,
                integrals.by_reduction,
                by_prover,
            ]
        case tree.Indefinite():
            found = [integrals.integrate, partial(integrals.integrate, last_resort=True)]
        case tree.Limit():
            found = [limits.take_limit, by_prover]
            found = (
                [_ends, *found]
                if board.line != e and board.w.steps and "improper" in board.w.steps[-1].reason
                else found
            )
        case tree.Term():
            found = [_sequence]
        case _:
            found = [series.by_rules, series.by_value, by_prover]
    return [partial(method, board, e, domain) for method in found]


def _ends(board: Board, e: tree.Limit, domain: Domain) -> None:
    """The limits at the ends of an integral take one step."""
    parts = [
        part
        for part, there in places(board.line, board.domain())
        if isinstance(part, tree.Limit) and there == domain
    ]
    values = {part: limits.tendency(part, domain) for part in parts}
    known: dict[Expr, Expr] = {part: value for part, value in values.items() if value is not None}
    board.put(known, "take the limit" + "s" * (len(parts) > 1))


def _next(board: Board) -> tuple[tree.Binder, Domain] | None:
    """A bar waits for the integrals beside it."""
    found = [each for each in places(board.line, board.domain())]
    beside = (
        [each for each in found if each[1] == found[0][1] and not isinstance(each[0], tree.Bar)]
        if found
        else []
    )
    beside = [each for each in beside if not each[0].body.has(tree.Bar)]
    return next(iter(beside + found), None)


def work_out(board: Board) -> None:
    """Raises NotApplicable where no method is left, and Unsettled where the answer has cases."""
    for _ in range(MAX_STEPS):
        if (place := _next(board)) is None:
            return board.simplify()
        line, question = board.line, None
        for method in _methods(board, *place):
            with board.trial():
                try:
                    method()
                except Unsettled as open_:
                    question = question or open_
                    raise
            if board.line != line:
                break
        else:
            raise question or NotApplicable(f"no method finds {place[0]}")
    raise NotApplicable("the working grew too long")
