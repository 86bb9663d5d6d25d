"""An integral worked out as a book does it: a method at a time, and then the limits put in."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.derivation.moves import NotApplicable
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.functions import exp
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import (
    INFINITY,
    ONE,
    ZERO,
    Bar,
    Expr,
    Indefinite,
    Integral,
    Limit,
    Sym,
    relation,
)
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.kernel.normal.defined import span
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search import propose
from symbolic.search.integrals import loose, real_logarithms
from symbolic.search.tactics import is_defined
from symbolic.search.written import neat
from symbolic.worked import waves
from symbolic.worked.board import Board
from symbolic.worked.forms import constant_factor, known, merged, polynomial, powers, times
from symbolic.worked.idea import Change, Idea
from symbolic.worked.methods import Plan, Planner, by_parts

Part = Integral | Indefinite


def _inside(e: Part, domain: Domain) -> Domain:
    if isinstance(e, Indefinite):
        return replace(domain, names=domain.names | {e.var})
    x, inside = span(e, replace(domain, names=domain.names - {e.var}), closed=False)
    return inside


def _returning(f: Expr, x: str, domain: Domain) -> Idea | None:
    """An exponential times a wave: by parts twice, the integral comes back."""
    factors = [base**n for base, n in powers(f)]
    wave = next(
        (
            b
            for b, n in powers(f)
            if n == ONE and isinstance(b, tree.Call) and b.name in ("sin", "cos")
        ),
        None,
    )
    if wave is None or len(factors) != 2:
        return None
    dv = propose.rewritten("powsimp", f / wave, domain)
    rate = propose.evaluated(propose.derivative(dv, x, domain) / dv, domain)
    linear = len(polynomial(wave.args[0], x, domain) or ()) == 2
    return by_parts(wave, dv, dv / rate, x, domain) if linear and x not in rate.free else None


def _cyclic(f: Expr, x: str, domain: Domain) -> Plan | None:
    if (first := _returning(f, x, domain)) is None:
        return None
    a, middle = constant_factor(-first.rest[0][1], x)
    if (second := _returning(middle, x, domain)) is None:
        return None
    b = tidy(constant_factor(-second.rest[0][1], x)[0])
    weight = propose.rewritten("factor", 1 - a * b, domain)
    g = tidy(propose.rewritten("factor", (first.outside + a * second.outside) / weight, domain))
    back = Plan(f, x, g, Idea(prose("the integral has come back, so solve for it"), g))
    inner = Plan(middle, x, second.outside + b * g, second, ((b, back),))
    return Plan(f, x, g, first, ((tidy(a), inner),))


def _plans(board: Board, e: Part, domain: Domain) -> Iterator[tuple[Expr, Plan]]:
    """A constant, and a plan for the rest of the integrand."""
    inside, x = _inside(e, domain), e.var
    c, f = constant_factor(tidy(e.body), x)
    taken = frozenset(s.name for s in board.line.find(tree.Sym)) | domain.names
    with suppress(Unsure):
        if found := _cyclic(f, x, inside) or Planner(
            taken, board.deadline - 0.7 * board.seconds
        ).plan(f, x, inside):
            yield c, found


def by_sympy(e: Part, domain: Domain) -> Iterator[tuple[Expr, Plan]]:
    inside, x = _inside(e, domain), e.var
    c, f = constant_factor(tidy(e.body), x)
    line = loose(Sym(x), inside, replace(domain, names=domain.names - {x}))
    for by_hand in (True, False):
        with suppress(Unsure):
            g = real_logarithms(propose.antiderivative(f, x, line, by_hand), x, inside)
            yield c, Plan(f, x, g, Idea(prose("an antiderivative, as differentiating it shows"), g))


class _Presenter:
    """Writes out a plan. `waiting` has the integrals of the line, each with its plan."""

    def __init__(self, board: Board, domain: Domain) -> None:
        self.board, self.domain = board, domain
        self.waiting: dict[Expr, Plan] = {}
        self.changes: list[Change] = []

    def wait(self, like: Part, plan: Plan) -> Part:
        part = replace(like, body=plan.f)
        self.waiting[part] = plan
        if isinstance(part, Integral):
            self.board.hint(*(rules.Antiderivative(part, plan.g, closed=c) for c in (True, False)))
        return part

    def changed(self, e: Part, change: Change) -> Part:
        if isinstance(e, Indefinite):
            self.board.w.let(change.letter, change.forth, provided=True)
            self.changes.append(change)
            return Indefinite(ZERO, change.letter.name, change.letter)
        ends = [
            self.end(Limit(change.forth, e.var, to), side)
            for to, side in ((e.low, "+"), (e.high, "-"))
        ]
        if change.back is not None:
            self.board.hint(rules.Substitute(e, Integral(change.back, change.letter.name, *ends)))
        return Integral(ZERO, change.letter.name, *ends)

    def end(self, e: Limit, side: str) -> Expr:
        if not tree.is_infinite(e.to) and is_defined(e.at(e.to), self.domain):
            return propose.evaluated(e.at(e.to), self.domain)
        return propose.limit(replace(e, side=side), self.domain)

    def outside(self, e: Part, g: Expr) -> Expr:
        return g if isinstance(e, Indefinite) or g == ZERO else Bar(g, e.var, e.low, e.high)

    def moved(self, e: Part, plan: Plan) -> tuple[Expr, Prose]:
        like, reason = e, plan.idea.reason
        if plan.idea.change:
            like = self.changed(e, plan.idea.change)
            if isinstance(like, Integral):
                reason += prose("; {} runs from {} to {}", Sym(like.var), like.low, like.high)
        later = (times(c, self.wait(like, each)) for c, each in plan.later)
        return tree.total((self.outside(e, plan.idea.outside), *later)), reason

    def run(self, e: Part, c: Expr, plan: Plan) -> None:
        board = self.board
        if isinstance(e, Integral):
            board.hint(
                *(rules.Antiderivative(e, c * plan.g, closed=each) for each in (True, False))
            )
        if plan.later or c == ONE:
            first, reason = self.moved(self.wait(e, plan), plan)
            board.equals(tidy(_spread(tree.replaced(board.line, {e: times(c, first)}))), reason)
        else:
            board.put({e: self.outside(e, tidy(c * plan.g))}, plan.idea.reason)
        while parts := [
            p for p in dict.fromkeys(board.line.walk()) if p in self.waiting and isinstance(p, Part)
        ]:
            if (
                self.waiting[parts[0]].f == plan.f
                and self.waiting[parts[0]].x == plan.x
                and board.w.first == e
            ):
                return self.come_back(e, c, plan)
            unfinished = [p for p in parts if self.waiting[p].later]
            moves = {p: self.moved(p, self.waiting.pop(p)) for p in unfinished[:1] or parts}
            reasons = dict.fromkeys(reason for _, reason in moves.values())
            line = tree.replaced(board.line, {p: new for p, (new, _) in moves.items()})
            board.equals(tidy(_spread(line)), listed(reasons))
        return self.put_back()

    def come_back(self, e: Part, c: Expr, plan: Plan) -> None:
        label = self.board.w.label
        self.board.w.say(
            "The integral that we started with has come back. Take it to the left side, and divide:"
        )
        self.board.w.start(e)
        self.board.put({e: self.outside(e, tidy(c * plan.g))}, "solve for the integral")
        self.board.w.label = label

    def put_back(self) -> None:
        board = self.board
        for change in reversed(self.changes):
            t = change.letter
            e = tree.substitute(board.line, {t.name: change.forth})
            if change.back is not None:
                e = propose.rewritten("expand_trig", e, board.domain(e))
            board.equals(tidy(e), "put back {}", relation(t, "=", change.forth))
            board.w.forget(t.name)


def _is_valid(board: Board, e: Part, domain: Domain, plan: Plan) -> bool:
    """Does the antiderivative serve the whole range?"""
    if isinstance(e, Indefinite):
        return True
    return (
        is_defined(plan.g, _inside(e, domain))
        and board.value(Bar(plan.g, e.var, e.low, e.high).limits(), domain) is not None
    )


def integrate(board: Board, e: Part, domain: Domain, last_resort: bool = False) -> None:
    """Leaves an antiderivative or a bar in place of the integral."""
    for c, plan in by_sympy(e, domain) if last_resort else _plans(board, e, domain):
        if _is_valid(board, e, domain, plan):
            whole = (
                isinstance(e, Indefinite)
                or is_defined(e, domain)
                or _converge(board, e, domain, plan)
            )
            with board.trial():
                if whole:
                    return _Presenter(board, domain).run(e, c, plan)
            with board.trial():
                if isinstance(e, Integral):
                    return antiderivative_first(board, e, domain, c, plan)
    raise NotApplicable(f"no method finds {e}")


def _converge(board: Board, e: Integral, domain: Domain, plan: Plan) -> bool:
    """Does each piece of an improper integral have a value of its own?"""
    pieces = (p.g for p in plan.plans() if p.x == e.var and p.g != plan.g)
    return all(
        board.value(Bar(g, e.var, e.low, e.high).limits(), domain) is not None for g in pieces
    )


def show_antiderivative(board: Board, e: Integral, domain: Domain, c: Expr, plan: Plan) -> Expr:
    """As a calculation of its own, for x inside the range."""
    x, w = Sym(e.var), board.w
    ends = [(e.low, "<", x), (x, "<", e.high)]
    inside = (
        relation(*each) for each in ends if not any(tree.is_infinite(end) for end in each[::2])
    )
    with board.aside(), w.given(*inside):
        w.say("First find an antiderivative.")
        w.start(whole := Indefinite(e.body, e.var, x))
        _Presenter(board, board.domain()).run(whole, c, plan)
        board.simplify()
        return board.line


def antiderivative_first(board: Board, e: Integral, domain: Domain, c: Expr, plan: Plan) -> None:
    g = show_antiderivative(board, e, domain, c, plan)
    board.w.say("So")
    board.hint(*(rules.Antiderivative(e, g, closed=each) for each in (True, False)))
    board.put({e: Bar(g, e.var, e.low, e.high)}, "the fundamental theorem of calculus")


def antiderivative_of(board: Board, e: Integral, domain: Domain) -> Expr | None:
    """For an integral that diverges: shown, if one is found."""
    for c, plan in _plans(board, e, domain):
        with board.trial():
            return show_antiderivative(board, e, domain, c, plan)
    return None


def put_in_limits(board: Board, bars: list[Bar], domain: Domain) -> None:
    """An end at which the formula has no value is approached instead."""

    def end(e: Bar, to: Expr, side: str) -> Expr:
        if tree.is_infinite(to) or not is_defined(e.at(to), domain):
            return Limit(e.body, e.var, to, "" if tree.is_infinite(to) else side)
        return _worked(e.at(to))

    news: dict[Expr, Expr] = {e: tree.Add((end(e, e.high, "-"), -end(e, e.low, "+"))) for e in bars}
    new = tree.replaced(board.line, news)
    improper = any(each.has(Limit) for each in news.values())
    board.equals(
        _without_zeros(new), "an improper end is a limit" if improper else "put in the limits"
    )


def _worked(e: Expr) -> Expr:
    return merged(computed(known(computed(e))))


def _spread(e: Expr) -> Expr:
    """With constants multiplied through each bracket that holds integrals."""
    if isinstance(e, tree.Add):
        return tree.total(term for each in e.terms for term in tree.terms_of(_spread(each)))
    scale, above, below = split(e)
    for i, factor in enumerate(above):
        if (
            isinstance(factor, tree.Add)
            and factor.has(Integral, Indefinite)
            and not any(f.has(tree.Binder) for f in above[:i] + above[i + 1 :])
        ):
            c = joined(scale, above[:i] + above[i + 1 :], below)
            return _spread(tree.total(tidy(_merged(c, term)) for term in factor.terms))
    return e


def _merged(c: Expr, term: Expr) -> Expr:
    scale, above, below = split(term)
    parts = [f for f in above if f.has(tree.Binder)]
    front = c * joined(scale, [f for f in above if f not in parts], below)
    return times(propose.evaluated(front, Domain(front.free)), tree.product(parts))


def _without_zeros(e: Expr) -> Expr:
    e = e if isinstance(e, tree.Binder) else e.map(_without_zeros)
    if isinstance(e, tree.Add) and isinstance(e.terms[0], tree.Add):
        return tree.Add((*e.terms[0].terms, *e.terms[1:]))
    return e


def complete_square(board: Board, e: Integral, domain: Domain) -> None:
    """A polynomial times e^(quadratic), over the whole line: move the peak to 0."""
    x, inside = span(e, domain, closed=False)
    c, f = constant_factor(tidy(e.at(x)), x.name)
    exponents = [
        tidy(n * b.args[0]) for b, n in powers(f) if isinstance(b, tree.Call) and b.name == "exp"
    ]
    found = polynomial(tree.total(exponents), x.name, inside) or ()
    if len(found) != 3 or found[1] == ZERO or (e.low, e.high) != (-INFINITY, INFINITY):
        raise NotApplicable("this is no shifted Gaussian")
    rest = tidy(
        tree.product(
            b**n for b, n in powers(f) if not (isinstance(b, tree.Call) and b.name == "exp")
        )
    )
    peak = propose.rewritten("factor", -found[1] / (2 * found[2]), domain)
    height = propose.rewritten("expand", found[0] - found[1] ** 2 / (4 * found[2]), domain)
    front = c * exp(height) if height != ZERO else c

    def bell(at: Expr) -> Expr:
        return exp(tidy(found[2] * at**2))

    if len(exponents) > 1 or height != ZERO:
        board.put(
            {e: times(tidy(front), Integral(rest * bell(tidy(x - peak)), x.name, e.low, e.high))},
            "complete the square",
        )
    u, old = board.letter("uwz", board.line), board.line.find(Integral)[0]
    body = propose.rewritten("expand", tree.substitute(rest, {x.name: u + peak}), domain) * bell(u)
    new = Integral(tidy(body), u.name, e.low, e.high)
    board.put(
        {old: new if old != e else times(c, new)}, "substitute {}", relation(u, "=", tidy(x - peak))
    )


def reduction(board: Board, e: Integral, domain: Domain) -> Idea | None:
    """For an integrand with a whole letter in one exponent: one step down in that letter."""
    inside, x = _inside(e, domain), e.var
    f = constant_factor(tidy(e.body), x)[1]
    raised = [(b, n) for b, n in powers(f) if n.free and n.free <= domain.integers and x in b.free]
    if len(raised) != 1:
        return None
    (base, n), dv = (
        raised[0],
        propose.rewritten("powsimp", f / raised[0][0] ** raised[0][1], inside),
    )
    if (
        dv == ONE
        and isinstance(base, tree.Call)
        and base.name in ("sin", "cos")
        and base.args == (Sym(x),)
    ):
        return waves.reduction(base.name, Sym(x), n, ONE)
    scale, rest = constant_factor(dv, x)
    found = Planner(domain.names, board.deadline).plan(rest, x, inside)
    return (
        by_parts(base**n, dv, tidy(scale * found.g), x, inside)
        if found and not found.later
        else None
    )


def by_reduction(board: Board, e: Integral, domain: Domain) -> None:
    """Show the reduction formula and the first values, and then the result that they give."""
    idea, value = reduction(board, e, domain), board.value(e, domain)
    letters = sorted(e.free & domain.integers)
    if (
        idea is None
        or value is None
        or len(letters) != 1
        or constant_factor(e.body, e.var)[0] != ONE
    ):
        raise NotApplicable("there is no reduction formula")
    n, w = Sym(letters[0]), board.w
    c, lower = constant_factor(tidy(idea.rest[0][0] * idea.rest[0][1]), e.var)
    inside = _inside(e, domain).given(Fact.of(n, ">=", 3))
    shares = {j: neat(c * lower / tree.substitute(e.body, {n.name: n - j}), inside) for j in (1, 2)}
    drop = next((j for j, share in shares.items() if e.var not in share.free), None)
    if drop is None:
        raise NotApplicable("the integral does not come back")

    def at(index: Expr) -> Expr:
        return computed(tree.substitute(e, {n.name: index}))

    with board.aside():
        with w.given(least := relation(n, ">=", drop)):
            w.say("For {},", least, lead="Reduction").start(e)
            new = Bar(idea.outside, e.var, e.low, e.high) + times(c, replace(e, body=lower))
            board.equals(tidy(new), idea.reason)
            board.equals(tidy(times(shares[drop], at(n - drop))), "the bracket is {}", 0)
        starts = [at(tree.lift(j)) for j in range(drop)]
        firsts = [
            board.fact(relation(s, "=", neat(board.value(s, domain) or s, domain))) for s in starts
        ]
        w.say("Go down to {}. Then", listed(firsts))
    board.put({e: neat(value, domain)}, "by induction on {}", n)
