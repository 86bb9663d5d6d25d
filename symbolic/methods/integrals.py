"""An integral worked out as a book does it: a method at a time, and then the limits put in."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.functions import exp
from symbolic.expr.tidy import computed, tidy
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
from symbolic.kernel.normal.defined import at_most, span
from symbolic.methods import integral_moves as moves
from symbolic.methods import laws, waves
from symbolic.methods.antiderivatives import Planner
from symbolic.methods.by_parts import by_parts, cyclic
from symbolic.methods.forms import (
    constant_factor,
    cost,
    degree,
    known,
    merged,
    polynomial,
    powers,
    put,
    simplify,
    times,
)
from symbolic.methods.integral_lines import Part, Presenter
from symbolic.methods.integral_moves import antiderivative, integral, later, outside
from symbolic.methods.parts import alike, places
from symbolic.methods.prover_steps import follow, is_elementary
from symbolic.notation.prose import listed
from symbolic.search import propose, table
from symbolic.search.integrals import is_piecewise, loose, pieces, real_logarithms
from symbolic.search.tactics import is_defined
from symbolic.search.written import neat


def _inside(e: Part, domain: Domain) -> Domain:
    if isinstance(e, Indefinite):
        return replace(domain, names=domain.names | {e.var})
    x, inside = span(e, replace(domain, names=domain.names - {e.var}), closed=False)
    return inside


def _plans(w: Working, e: Part, domain: Domain) -> Iterator[tuple[Expr, Move]]:
    """A constant, and a plan for the rest of the integrand."""
    inside, x = _inside(e, domain), e.var
    c, f = constant_factor(tidy(e.body), x)
    taken = frozenset(s.name for s in w.line.find(tree.Sym)) | domain.names
    with suppress(Unsure):
        planner = Planner(taken, w.deadline - 0.6 * w.seconds, deriving=w.line == integral(f, x))
        if found := cyclic(f, x, inside) or planner.plan(f, x, inside):
            yield c, found


def by_sympy(e: Part, domain: Domain) -> Iterator[tuple[Expr, Move]]:
    inside, x = _inside(e, domain), e.var
    c, f = constant_factor(tidy(e.body), x)
    line = loose(Sym(x), inside, replace(domain, names=domain.names - {x}))
    for by_hand in (True, False):
        with suppress(Unsure):
            g = real_logarithms(propose.antiderivative(f, x, line, by_hand), x, inside)
            found = moves.finished(g, "an antiderivative, as differentiating it shows")
            yield c, found.but(part=integral(f, x))


def _is_valid(w: Working, e: Part, domain: Domain, plan: Move) -> bool:
    """Does the antiderivative serve the whole range?"""
    if isinstance(e, Indefinite):
        return True
    return (
        is_defined(antiderivative(plan), _inside(e, domain))
        and w.value(Bar(antiderivative(plan), e.var, e.low, e.high).limits(), domain) is not None
    )


def integrate(w: Working, e: Part, domain: Domain, last_resort: bool = False) -> None:
    """Leaves an antiderivative or a bar in place of the integral."""
    for c, plan in by_sympy(e, domain) if last_resort else _plans(w, e, domain):
        if _is_valid(w, e, domain, plan):
            whole = (
                isinstance(e, Indefinite) or is_defined(e, domain) or _converge(w, e, domain, plan)
            )
            with w.trial():
                if whole:
                    return Presenter(w, domain).run(e, c, plan)
            with w.trial():
                if isinstance(e, Integral):
                    return antiderivative_first(w, e, domain, c, plan)
    raise NotApplicable(f"no method finds {e}")


def _converge(w: Working, e: Integral, domain: Domain, plan: Move) -> bool:
    """Does each piece of an improper integral have a value of its own?"""
    own = (p for p in plan.walk() if isinstance(p.part, Indefinite) and p.part.var == e.var)
    pieces = {antiderivative(p) for p in own} - {antiderivative(plan)}
    return all(w.value(Bar(g, e.var, e.low, e.high).limits(), domain) is not None for g in pieces)


def show_antiderivative(w: Working, e: Integral, domain: Domain, c: Expr, plan: Move) -> Expr:
    """As a calculation of its own, for x inside the range."""
    x = Sym(e.var)
    ends = [(e.low, "<", x), (x, "<", e.high)]
    inside = (
        relation(*each) for each in ends if not any(tree.is_infinite(end) for end in each[::2])
    )
    with w.aside(), w.given(*inside):
        w.say("First find an antiderivative.")
        w.start(whole := Indefinite(e.body, e.var, x))
        Presenter(w, w.where()).run(whole, c, plan)
        simplify(w)
        return w.line


def antiderivative_first(w: Working, e: Integral, domain: Domain, c: Expr, plan: Move) -> None:
    g = show_antiderivative(w, e, domain, c, plan)
    w.say("So")
    w.hint(*(rules.Antiderivative(e, g, closed=each) for each in (True, False)))
    put(w, {e: Bar(g, e.var, e.low, e.high)}, laws.FUNDAMENTAL_THEOREM)


def antiderivative_of(w: Working, e: Integral, domain: Domain) -> Expr | None:
    """For an integral that diverges: shown, if one is found."""
    for c, plan in _plans(w, e, domain):
        with w.trial():
            return show_antiderivative(w, e, domain, c, plan)
    return None


def put_in_limits(w: Working, bar: Bar, domain: Domain) -> None:
    """An end at which the formula has no value is approached instead."""

    def end(e: Bar, to: Expr, side: str) -> Expr:
        if tree.is_infinite(to) or not is_defined(e.at(to), domain):
            return Limit(e.body, e.var, to, "" if tree.is_infinite(to) else side)
        value = _worked(e.at(to))
        has_zero = any(power.base == ZERO for power in value.find(tree.Pow))
        return ZERO if has_zero and w.holds(relation(value, "=", 0)) else value

    def difference(e: Bar) -> Expr:
        upper, lower = end(e, e.high, "-"), end(e, e.low, "+")
        return upper if lower == ZERO != upper else tree.Add((upper, -lower))

    bars = [e for e in alike(w, bar, domain) if isinstance(e, Bar)]
    news: dict[Expr, Expr] = {e: difference(e) for e in bars}
    new = tree.replaced(w.line, news)
    improper = any(each.has(Limit) for each in news.values())
    w.write(_without_zeros(new), laws.IMPROPER_END if improper else "put in the limits")


def _worked(e: Expr) -> Expr:
    return merged(computed(known(computed(e))))


def _without_zeros(e: Expr) -> Expr:
    e = e if isinstance(e, tree.Binder) else e.map(_without_zeros)
    if isinstance(e, tree.Add) and isinstance(e.terms[0], tree.Add):
        return tree.Add((*e.terms[0].terms, *e.terms[1:]))
    return e


def complete_square(w: Working, e: Integral, domain: Domain) -> None:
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
        put(
            w,
            {e: times(tidy(front), Integral(rest * bell(tidy(x - peak)), x.name, e.low, e.high))},
            laws.COMPLETE_THE_SQUARE,
        )
    u, old = w.letter("uwz", w.line), w.line.find(Integral)[0]
    body = propose.rewritten("expand", tree.substitute(rest, {x.name: u + peak}), domain) * bell(u)
    new = Integral(tidy(body), u.name, e.low, e.high)
    put(
        w,
        {old: new if old != e else times(c, new)},
        laws.SUBSTITUTE,
        relation(u, "=", tidy(x - peak)),
    )


def reduction(w: Working, e: Integral, domain: Domain) -> Move | None:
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
        return waves.reduction(base.name, x, Sym(x), n, ONE)
    scale, rest = constant_factor(dv, x)
    found = Planner(domain.names, w.deadline).plan(rest, x, inside)
    return (
        by_parts(base**n, dv, tidy(scale * antiderivative(found)), x, inside)
        if found and not found.submoves
        else None
    )


def by_reduction(w: Working, e: Integral, domain: Domain) -> None:
    """Show the reduction formula and the first values, and then the result that they give."""
    move, value = reduction(w, e, domain), w.value(e, domain)
    letters = sorted(e.free & domain.integers)
    if (
        move is None
        or value is None
        or len(letters) != 1
        or constant_factor(e.body, e.var)[0] != ONE
    ):
        raise NotApplicable("there is no reduction formula")
    n = Sym(letters[0])
    ((share, part),) = later(move)
    c, lower = constant_factor(tidy(share * part.body), e.var)
    inside = _inside(e, domain).given(Fact.of(n, ">=", 3))
    shares = {j: neat(c * lower / tree.substitute(e.body, {n.name: n - j}), inside) for j in (1, 2)}
    drop = next((j for j, share in shares.items() if e.var not in share.free), None)
    if drop is None:
        raise NotApplicable("the integral does not come back")

    def at(index: Expr) -> Expr:
        return computed(tree.substitute(e, {n.name: index}))

    with w.aside():
        with w.given(least := relation(n, ">=", drop)):
            w.say("For {},", least, lead="Reduction").start(e)
            new = Bar(outside(move), e.var, e.low, e.high) + times(c, replace(e, body=lower))
            w.write(tidy(new), move.law, *move.bindings)
            w.write(tidy(times(shares[drop], at(n - drop))), "the bracket is {}", 0)
        starts = [at(tree.lift(j)) for j in range(drop)]
        firsts = [w.fact(relation(s, "=", neat(w.value(s, domain) or s, domain))) for s in starts]
        w.say("Go down to {}. Then", listed(firsts))
    put(w, {e: neat(value, domain)}, laws.INDUCTION, n)


def by_table(w: Working, e: Integral, domain: Domain) -> None:
    """A Gaussian or a gamma integral is quoted, where its antiderivative would need Φ."""
    if e.high != INFINITY or not table.is_standard(e, domain):
        return
    exponents = [c.args[0] for c in e.body.find(tree.Call) if c.name == "exp" and e.var in c.free]
    is_bell = any(degree(each, e.var, domain) == 2 for each in exponents)
    has_root = exponents and tree.call("sqrt", Sym(e.var)) in e.body.walk()
    rule = next(table.classical(e, domain), None) if is_bell or has_root else None
    if rule and not is_elementary(rule):
        follow(w, e, domain, rule)


def in_pieces(w: Working, e: tree.Integral, domain: Domain) -> None:
    if at_most(e.high, e.low, domain) and at_most(e.low, e.high, domain):
        return follow(w, e, domain, rules.Reverse(e))
    for rule in pieces(e, domain) if is_piecewise(e) else ():
        if not isinstance(rule, rules.Under):
            return follow(w, e, domain, rule)
        news: dict[Expr, Expr] = {}
        for part, there in places(w.line, w.where()):
            with suppress(*FAILURES):
                if (
                    isinstance(part, tree.Integral)
                    and is_piecewise(part)
                    and not part.body.has(tree.Binder)
                ):
                    inside = span(part, there, closed=False)[1]
                    plain = neat(part.body, inside)
                    body = min(plain, propose.rewritten("expand", plain, inside), key=cost)
                    w.hint(rules.Under(part, body))
                    news[part] = replace(part, body=body)
        return put(w, news, "in each range the formula is simpler")
    raise NotApplicable(f"{e} is in one piece")


METHODS = (in_pieces, complete_square, by_table, integrate, by_reduction)
INDEFINITE_METHODS = (integrate, partial(integrate, last_resort=True))
