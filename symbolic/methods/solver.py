"""Work out every derivative, integral, limit and sum of a line, from the inside out."""

from collections.abc import Callable, Sequence
from functools import partial

from symbolic.derivation.driver import advance
from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.step import Step
from symbolic.derivation.wording import solved
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr
from symbolic.kernel.logic.domain import Domain
from symbolic.methods import derivatives, integrals, limits, sums
from symbolic.methods.forms import degree, put, simplify
from symbolic.methods.parts import places
from symbolic.methods.prover_steps import by_prover, by_recurrence
from symbolic.notation.printing.text import text
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import propose
from symbolic.search.integrals import is_piecewise
from symbolic.search.written import size

MAX_STEPS = 60
METHODS: dict[type[tree.Binder], tuple[Callable[..., Move | None], ...]] = {
    tree.Derivative: (*derivatives.METHODS, by_prover),
    tree.Integral: (*integrals.METHODS, by_prover),
    tree.Indefinite: integrals.INDEFINITE_METHODS,
    tree.Bar: (integrals.put_in_limits,),
    tree.Limit: (*limits.METHODS, by_prover),
    tree.Term: (by_recurrence,),
    tree.Sum: (*sums.METHODS, by_prover),
    tree.Product: (*sums.METHODS, by_prover),
}


class Stuck(NotApplicable):
    def __init__(self, part: Expr) -> None:
        super().__init__(f"we know no method for {text(part)}")
        self.part = part


def _one_by_one(w: Working) -> None:
    """Several integrals that each need a method are worked apart, and then put in."""
    parts = list(dict.fromkeys(tree.outermost(w.line, tree.Integral)))
    hard = [
        p
        for p in parts
        if (p.body.has(tree.Call) or p.body.has(tree.Binder) and size(p.body) > 25)
        and isinstance(tidy(p.body), tree.Mul | tree.Div | tree.Neg)
    ]
    if len(hard) < 2 or any(map(is_piecewise, parts)):
        return
    _apart(w, hard, "integrals")


def _series_apart(w: Working) -> None:
    """So are many series, or each line would repeat those that are waiting."""
    if sums.are_many_series(w.line) and w.end is None:
        with w.trial():
            _apart(w, list(dict.fromkeys(tree.outermost(w.line, tree.Sum))), "sums")


def _apart(w: Working, parts: Sequence[Expr], noun: str) -> None:
    values: dict[Expr, Expr] = {}
    with w.aside():
        w.say(f"Take the {noun} one at a time.")
        for part in parts:
            w.start(part)
            work_out(w)
            values[part] = w.line
        w.say("So")
    put(w, values, "put in their values")


def _is_linear(e: tree.Binder, domain: Domain) -> bool:
    is_innermost = isinstance(e, tree.Integral) and not e.body.has(tree.Integral)
    return is_innermost and degree(e.body, e.var, domain) in (0, 1)


def _inner_first(w: Working, e: tree.Binder, domain: Domain) -> bool:
    """What stands inside another sum, integral or derivative is a calculation of its own."""
    outer = [b for b in w.line.find(tree.Binder) if e in set(b.body.walk())]
    if not outer or isinstance(outer[-1], tree.Limit | tree.Term):
        return False
    body, known = outer[-1].body, w.where()
    if _is_linear(e, domain):
        easy = {x: there for x, there in places(w.line, known) if there != known}
        for parts in (easy | {e: domain}, {e: domain}):
            with w.trial():
                values: dict[Expr, Expr] = {
                    x: propose.rewritten("expand", w.value(x, there) or x, there)
                    for x, there in parts.items()
                    if _is_linear(x, there)
                }
                put(w, values, f"the inner integral{'s' * (len(values) > 1)}")
                return True
    kinds = tuple((name, name in domain.integers) for name in domain.names - known.names)
    ranges = tuple(solved(fact) for fact in domain.facts if fact not in known.facts)
    with w.aside(), w.assuming(Assumptions(kinds, ranges)):
        w.say("Work out the inside first.").start(body)
        work_out(w)
        value = w.line
    w.say("So")
    w.write(tree.replaced(w.line, {body: value}), "put in the inside")
    return True


def _next(w: Working) -> tuple[tree.Binder, Domain] | None:
    """A bar waits for the integrals beside it, and all are cut into pieces before any is worked."""
    found = list(places(w.line, w.where()))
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


def _make(w: Working, part: Expr, move: Move) -> None:
    for each in move.walk():
        put(w, {each.part or part: each.line}, each.law, *each.bindings)


def _side_by_side(w: Working, part: Expr) -> None:
    """One rule, used on two parts of a line, is one step."""
    match w.entries[-2:]:
        case [Step() as first, Step() as second] if first.move.reason == second.move.reason:
            if all(part in step.relation.sides[0].walk() for step in (first, second)):
                w.condense(len(w.entries) - 2, second.move.law, *second.move.bindings)


def work_out(w: Working, finish: Callable[[Working], None] = simplify) -> None:
    """Raises NotApplicable where no method is left, and Unsettled where the answer has cases."""
    for _ in range(MAX_STEPS):
        _one_by_one(w)
        _series_apart(w)
        if (place := _next(w)) is None:
            return finish(w)
        part, domain = place
        if _inner_first(w, part, domain):
            continue
        methods = (partial(method, w, part, domain) for method in METHODS[type(part)])
        if not advance(w, methods, partial(_make, w, part)):
            raise Stuck(part)
        _side_by_side(w, part)
    raise NotApplicable("the working grew too long")
