"""Work out every derivative, integral, limit and sum of a line, from the inside out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic.derivation.moves import NotApplicable
from symbolic.derivation.wording import solved
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Unsettled, claiming
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import at_most, span
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import integers, propose
from symbolic.search.integrals import is_piecewise, pieces
from symbolic.search.prover import MAX_GOALS
from symbolic.search.tactics import Hints, has_calculus
from symbolic.search.written import neat, size
from symbolic.worked import derivatives, integrals, limits, series
from symbolic.worked.board import FAILURES, Board
from symbolic.worked.forms import cost, degree, forms
from symbolic.worked.limit_methods import tendency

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


class Stuck(NotApplicable):
    def __init__(self, part: Expr) -> None:
        super().__init__(f"no method finds {part}")
        self.part = part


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
        path = tidy(
            rule.path.at(Sym(new.var)) if isinstance(new, tree.Integral) else rule.path.body
        )
        return prose("substitute {}", relation(Sym(rule.whole.var), "=", path))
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
    if isinstance(rule, rules.Classical) and any(
        name.endswith("gamma integral") and args[-1] == tree.TWO for _, name, args in rule.terms
    ):
        return prose("the Gaussian integral")
    return listed(dict.fromkeys(rule.cited())) or prose(_REASONS.get(type(rule), "simplify"))


def follow(board: Board, e: tree.Binder, domain: Domain, rule: Rule) -> None:
    """One rule of the kernel as one step."""
    new = rules.subgoals(rule, claiming(e, "=", domain))[-1].expr
    if isinstance(rule, rules.Antiderivative) and not rule.rest:
        new = tree.Bar(tidy(rule.g), e.var, *e.children[1:])
    elif isinstance(rule, rules.Substitute | rules.Average) and isinstance(new, tree.Integral):
        with suppress(*FAILURES):
            new = replace(new, body=neat(new.body, span(new, domain, closed=False)[1]))
        if new.var == e.var:
            t = board.letter("uwz", board.line)
            new = replace(new, body=new.at(t), var=t.name)
    elif not has_calculus(new):
        new = forms(new, board.w.current)[0]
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
        if not isinstance(rule, rules.Under):
            return follow(board, e, domain, rule)
        news: dict[Expr, Expr] = {}
        for part, there in places(board.line, board.domain()):
            with suppress(*FAILURES):
                if (
                    isinstance(part, tree.Integral)
                    and is_piecewise(part)
                    and not part.body.has(tree.Binder)
                ):
                    inside = span(part, there, closed=False)[1]
                    plain = neat(part.body, inside)
                    body = min(plain, propose.rewritten("expand", plain, inside), key=cost)
                    board.hint(rules.Under(part, body))
                    news[part] = replace(part, body=body)
        return board.put(news, "in each range the formula is simpler")
    raise NotApplicable(f"{e} is in one piece")


def _sequence(board: Board, e: tree.Term, domain: Domain) -> None:
    for rule in integers.for_term(e, domain):
        with board.trial():
            return follow(board, e, domain, rule)
    raise NotApplicable(f"no formula for {e} was found")


def _methods(board: Board, e: tree.Binder, domain: Domain) -> list[Callable[[], None]]:
    alike: list[Any] = [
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
            ]
        case tree.Bar():
            return [partial(integrals.put_in_limits, board, alike, domain)]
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
            last = board.w.steps[-1].reason if board.w.steps and board.line != e else ""
            found = [*[_ends] * ("improper" in last), limits.take_limit, by_prover]
        case tree.Term():
            found = [_sequence]
        case _:
            found = [series.by_rules, series.by_exponents, series.by_value, by_prover]
    return [partial(method, board, e, domain) for method in found]


def _ends(board: Board, e: tree.Limit, domain: Domain) -> None:
    """The limits at the ends of an integral take one step."""
    parts = [
        part
        for part, there in places(board.line, board.domain())
        if isinstance(part, tree.Limit) and there == domain
    ]
    values = {part: tendency(part, domain) or board.value(part, domain) for part in parts}
    known: dict[Expr, Expr] = {part: value for part, value in values.items() if value is not None}
    board.put(known, "take the limit" + "s" * (len(parts) > 1))


def _one_by_one(board: Board) -> None:
    """Several integrals that each need a method are worked apart, and then put in."""
    parts = list(dict.fromkeys(tree.outermost(board.line, tree.Integral)))
    hard = [
        p
        for p in parts
        if (p.body.has(tree.Call) or p.body.has(tree.Binder) and size(p.body) > 25)
        and isinstance(tidy(p.body), tree.Mul | tree.Div)
    ]
    if len(hard) < 2 or any(map(is_piecewise, parts)):
        return
    values: dict[Expr, Expr] = {}
    with board.aside():
        board.w.say("Take the integrals one at a time.")
        for part in hard:
            board.w.start(part)
            work_out(board)
            values[part] = board.line
        board.w.say("So")
    board.put(values, "put in their values")


def _inner_first(board: Board, e: tree.Binder, domain: Domain) -> bool:
    """What stands inside another sum, integral or derivative is a calculation of its own."""
    outer = [b for b in board.line.find(tree.Binder) if e in set(b.body.walk())]
    if not outer or isinstance(outer[-1], tree.Limit | tree.Term):
        return False
    body, known = outer[-1].body, board.domain()
    if isinstance(e, tree.Integral) and degree(e.body, e.var, domain) in (0, 1):
        with board.trial():
            value = propose.rewritten("expand", board.value(e, domain) or e, domain)
            board.put({e: value}, "the inner integral")
            return True
    kinds = tuple((name, name in domain.integers) for name in domain.names - known.names)
    ranges = tuple(solved(fact) for fact in domain.facts if fact not in known.facts)
    with board.aside(), board.w.assuming(Assumptions(kinds, ranges)):
        board.w.say("Work out the inside first.").start(body)
        work_out(board)
        value = board.line
    board.w.say("So")
    board.equals(tree.replaced(board.line, {body: value}), "put in the inside")
    return True


def _next(board: Board) -> tuple[tree.Binder, Domain] | None:
    """A bar waits for the integrals beside it, and all are cut into pieces before any is worked."""
    found = list(places(board.line, board.domain()))
    found.sort(
        key=lambda each: (
            not (
                isinstance(each[0], tree.Integral)
                and is_piecewise(each[0])
                and not each[0].body.has(tree.Binder)
            )
        )
    )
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
        _one_by_one(board)
        if (place := _next(board)) is None:
            return board.simplify()
        line, question = board.line, None
        if _inner_first(board, *place):
            continue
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
            raise question or Stuck(place[0])
    raise NotApplicable("the working grew too long")
