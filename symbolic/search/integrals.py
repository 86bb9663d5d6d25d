"""Tactics for a definite integral: an antiderivative on each piece, or a way into the table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ONE, PI, ZERO, Expr, Integral, Sym, call, substitute
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, Unsettled
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import at_most, is_same, span
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio
from symbolic.search import limits, propose, table
from symbolic.search.corners import corners
from symbolic.search.gosper import is_plain
from symbolic.search.tactics import Guide, is_defined, is_true
from symbolic.search.written import neat, size


def real_logarithms(g: Expr, x: str, inside: Domain) -> Expr:
    """SymPy's log u is meant as log |u|."""
    g = g.map(lambda child: real_logarithms(child, x, inside))
    match g:
        case tree.Call("log", (u,)) if x in u.free and not is_true(Fact(u, ">"), inside):
            return g if uses(u, "abs") else call("log", call("abs", u))
        case tree.Call(
            "floor"
        ):  # SymPy's joins the pieces of an antiderivative, which we take apart
            return ZERO
        case tree.Call("atanh", (u,)) if not is_defined(g, inside):
            return call("log", call("abs", (1 + u) / (1 - u))) / 2
    return g


def loose(x: Sym, inside: Domain, domain: Domain) -> Domain:
    """For SymPy, all that matters of a range is the sign of its variable."""
    signs = inside.bounds({x.name: ONE.value}).signs()
    line = domain.with_name(x.name, integer=False)[1]
    return line if {-1, 1} <= signs else line.given(Fact(-x if -1 in signs else x, ">"))


def with_antiderivative(e: Integral, domain: Domain, g: Expr) -> Iterator[Rule]:
    """`g` is in the integral's own variable."""
    yield from (rules.Antiderivative(e, g, closed=closed) for closed in (True, False))
    if not at_most(e.low, e.high, domain, "<"):
        if at_most(e.low, e.high, domain):
            raise Unsettled(Fact.of(e.low, "!=", e.high))
        raise Unsettled(Fact.of(e.low, "<=", e.high))
    for at in corners(e, domain, g, e.body)[:1]:
        yield _broken(e, at, domain)


def _broken(e: Integral, at: Expr, domain: Domain) -> Rule:
    for low, high in ((e.low, at), (at, e.high)):
        if not at_most(low, high, domain, "<"):
            raise Unsettled(Fact.of(low, "<", high))
    return rules.Break(e, at)


def _by_sympy(e: Integral, domain: Domain, by_hand: bool) -> Iterator[Rule]:
    x, inside = span(e, domain, closed=False)
    try:
        g = propose.antiderivative(e.at(x), x.name, loose(x, inside, domain), by_hand)
    except Unsure:
        return
    g = real_logarithms(g, x.name, inside)
    if x.name == e.var or e.var not in g.free:
        _ask_divisors(g, x.name, domain)
        yield from with_antiderivative(e, domain, substitute(g, {x.name: Sym(e.var)}))


def _ask_divisors(g: Expr, x: str, domain: Domain) -> None:
    """x^(n + 1)/(n + 1) leaves out the case n = -1."""
    for each in g.find(tree.Div):
        for below in tree.factors_of(each.bottom):
            if below.free and x not in below.free and is_defined(below, domain):
                run(domain, lambda alg: alg.decide(alg.of(below), "!="))  # noqa: B023 (called at once)


def _polynomial(e: Integral, domain: Domain) -> Iterator[Rule]:
    """The commonest integrand needs no search."""
    x, inside = span(e, domain, closed=False)

    def task(alg: Algebra) -> Expr | None:
        value = alg.of(e.at(x))
        if not is_plain(alg, value, x.name) or x.name in alg.names(Ratio(value.den)):
            return None
        return alg.expr(Ratio(value.num.integral(alg.index(x.name))) / Ratio(value.den))

    with suppress(Rejected, Unsure):
        if x.name == e.var and (g := run(inside, task)) is not None:
            yield rules.Antiderivative(e, g, closed=True)


def _moves(e: Integral, domain: Domain) -> Iterator[Rule]:
    """Changes of variable that lead to a range of the table."""
    t = domain.with_name("t", integer=False)[0]

    def put(value: Expr, high: Expr, rising: bool = True) -> Rule:
        return rules.Substitute(e, Integral(value, t.name, ZERO, high), rising)

    waves = uses(e.body, "sin", "cos")
    if e.low == -INFINITY:
        yield rules.Break(e, ZERO) if e.high == INFINITY else put(tidy(e.high - t), INFINITY, False)
    elif e.high == INFINITY:
        yield from [put(t + e.low, INFINITY)] if e.low != ZERO else []
        yield from [put(e.low / t, ONE, rising=False)] if e.low != ZERO else []
    elif waves and (turns := integer(neat(2 * (e.high - e.low) / PI, domain))) in (1, 2, 4):
        if turns != 1:
            yield rules.Break(e, neat((e.low + e.high) / 2, domain))
        elif e.low != ZERO:
            yield put(t + e.low, PI / 2)
    elif (e.low, e.high) != (ZERO, ONE):
        yield from [rules.Break(e, ZERO)] if is_same(e.low, -e.high, domain) else []
        yield put(tidy(e.low + tidy(e.high - e.low) * t), ONE)
    elif uses(e.body, "log"):
        yield put(call("exp", -t), INFINITY, rising=False)
        if not any(c.name == "log" and c.args[0] == Sym(e.var) for c in e.body.find(tree.Call)):
            yield put(1 - t, ONE, rising=False)


def _reflections(e: Integral, domain: Domain) -> Iterator[Rule]:
    """Add the integral to its mirror image, where that makes the integrand simpler."""
    t, inside = span(e, domain, closed=False)
    mirrors = [tidy(e.low + e.high - t), *[(1 - t) / (1 + t)] * ((e.low, e.high) == (ZERO, ONE))]
    for mirror in mirrors if is_defined(e, domain) else ():
        with suppress(Rejected, Unsure):
            mean = neat(e.at(t) - e.at(mirror) * differentiate(mirror, t.name), inside)
            before, after = (
                {c for c in f.find(tree.Call) if t.name in c.free}
                for f in (neat(e.at(t), inside), mean)
            )
            if len(after) < len(before) or size(mean) < size(neat(2 * e.at(t), inside)):
                yield rules.Average(e, replace(e, body=mirror, var=t.name))


def _trigonometric(e: Integral, domain: Domain) -> Iterator[Rule]:
    """x = a sin t clears a root of a^2 - x^2 whose zeros or centre end the range."""
    t = domain.with_name("t", integer=False)[0]
    for radius in dict.fromkeys(x for x in (e.high, tidy(-e.low)) if not tree.is_infinite(x)):
        under = (c.args[0] for c in e.body.find(tree.Call) if c.name == "sqrt")
        roots = [u for u in under if not u.has(tree.Call) and Sym(e.var) ** 2 in u.walk()]
        if any(is_same(replace(e, body=u).at(radius), ZERO, domain) for u in roots):
            ends = (neat(call("asin", end / radius), domain) for end in (e.low, e.high))
            yield rules.Substitute(e, Integral(radius * call("sin", t), t.name, *ends))


def _by_tangent(e: Integral, domain: Domain) -> Iterator[Rule]:
    """t = tan x, or t = tan(x/2), makes a quotient of sines and cosines rational."""
    x, inside = span(e, domain, closed=False)
    calls = {c for c in e.at(x).find(tree.Call) if x.name in c.free}
    if (
        not e.body.has(tree.Div)
        or not calls
        or any(c.name not in ("sin", "cos", "tan") for c in calls)
    ):
        return
    t = domain.with_name("t", integer=False)[0]
    even = is_true(Fact.of(e.at(x + PI), "=", e.at(x)), inside)
    scale = ONE if even else tree.TWO
    edges = {-INFINITY: -PI * scale / 2, INFINITY: PI * scale / 2}
    with suppress(Rejected, Unsure):
        ends = [
            next((far for far, edge in edges.items() if is_same(end, edge, domain)), None)
            or neat(call("tan", end / scale), domain)
            for end in (e.low, e.high)
        ]
        yield rules.Substitute(e, Integral(tidy(scale * call("atan", t)), t.name, *ends))


def is_piecewise(e: Integral) -> bool:
    return e.body.has(tree.Cases) or uses(e.body, "abs", "min", "max", "floor", "ceiling")


def pieces(e: Integral, domain: Domain) -> Iterator[Rule]:
    """Where the normal form of the integrand asks for cases, cut the range or take them."""
    x, inside = span(e, domain, closed=False)
    if not at_most(e.low, e.high, domain):
        raise Unsettled(Fact.of(e.low, "<=", e.high))
    try:
        run(inside, lambda alg: alg.of(e.at(x)))
    except Unsettled as open_:
        if x.name not in open_.names:
            raise
    for at in corners(e, domain)[:1]:
        yield _broken(e, at, domain)
        return
    yield from limits.rewritings(e, domain, limits.plainer)


def for_integral(e: Integral, domain: Domain, guide: Guide) -> Iterator[Rule]:
    if at_most(e.high, e.low, domain):
        yield rules.Reverse(e)
        return
    if e.body.has(tree.Binder):
        yield from limits.inner(e, domain, guide)
        return
    x, inside = span(e, domain, closed=False)
    try:
        simpler = size(limits.plainer(e.at(x), inside)) / size(e.body)
    except Unsettled as open_:
        simpler = 0 if x.name in open_.names and uses(e.body, "sqrt") else 1
    except (Rejected, Unsure):
        simpler = 1
    if is_piecewise(e) or not simpler:
        yield from pieces(e, domain)
    yield from _polynomial(e, domain)
    if 0 < simpler < 0.65:
        yield from limits.rewritings(e, domain, limits.plainer)
    if at_most(e.low, e.high, domain, "<") and not is_defined(e.at(x), inside):
        for at in corners(e, domain)[:1]:
            yield _broken(e, at, domain)
            return
    yield from table.classical(e, domain)
    raised = any(p.exponent.free - {e.var} for p in e.body.find(tree.Pow) if e.var in p.base.free)
    if raised or (e.low == -INFINITY and e.high == INFINITY):
        yield from _moves(e, domain)
    mixed = uses(e.body, "log") and e.body.has(tree.Div)  # SymPy is slow to give up on these
    yield from _reflections(e, domain) if mixed else ()
    # For a rational function, partial fractions always work, and the hand methods may wander.
    is_rational = not e.body.has(tree.Call) and e.body.free == {e.var}
    is_rational &= all(integer(each.exponent) is not None for each in e.body.find(tree.Pow))
    yield from _by_sympy(e, domain, by_hand=False) if is_rational else ()
    yield from _by_sympy(e, domain, by_hand=True)
    guide.check_budget()
    yield from () if mixed else _reflections(e, domain)
    yield from _trigonometric(e, domain)
    yield from _by_tangent(e, domain)
    if not table.is_standard(e, domain) and tree.is_infinite(e.low):
        yield from _moves(e, domain)
    if 0.65 <= simpler < 1:
        yield from limits.rewritings(e, domain, limits.plainer)
    yield from _by_sympy(e, domain, by_hand=False)
    yield from _moves(e, domain)
