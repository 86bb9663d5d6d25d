"""Candidates for the closed form of a sum. The caller proves one before it is used."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import binomial, factorial, sqrt
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Sum, Sym, lift, substitute
from symbolic.kernel import rules
from symbolic.kernel.logic import linear as lin
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected, Unsettled
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import holds
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio, coefficients
from symbolic.kernel.rules.core import can_be_generic
from symbolic.search import ranges, zeilberger
from symbolic.search.antidifference import shift
from symbolic.search.classical import citations, differences
from symbolic.search.gosper import gosper_form
from symbolic.search.guess import guesses, waves
from symbolic.search.ranges import Plan, Shape
from symbolic.search.written import neat, polynomial, written


def candidates(e: Expr, domain: Domain, quick: bool = False, depth: int = 3) -> Iterator[Expr]:
    """Each is right in the main case; a few small values of the letters may be exceptions."""
    with suppress(Rejected, Unsure):
        goal = reduced(Goal(e, domain))
        shape = Shape.of(goal)
        if not shape.ranged:
            yield neat(goal.expr, goal.domain)
        elif depth:
            for value in _by_parts(goal, shape, quick, depth):
                with suppress(Rejected, Unsure):
                    value = neat(value, goal.domain)
                yield value


def closed_forms(e: Expr, domain: Domain) -> Iterator[Expr]:
    """Candidates by every method, for a user's sum."""
    generic = frozenset(x for x in e.free if can_be_generic(e, x, domain))
    exact = candidates(e, replace(domain, generic=generic))
    first = list(itertools.islice(exact, 1))
    # The normal form answers in powers of the golden ratio, where a person would write F_n.
    golden = any(sqrt(5) in each.walk() for each in first)
    guessed = itertools.chain(guesses(e, domain), waves(e))
    exact = itertools.chain(first, exact)
    yield from itertools.chain(*((guessed, exact) if golden else (exact, guessed)))


def _by_parts(goal: Goal, shape: Shape, quick: bool, depth: int) -> Iterator[Expr]:
    domain, first = goal.domain, shape.ranged[0]
    k, inside = domain.inside(first)
    values: Iterator[Expr]
    if inner := first.at(k).find(Sum):
        bodies = candidates(inner[0], inside, quick, depth - 1)
        values = (
            replace(first, body=tree.swapped(first.at(k), inner[0], b), var=k.name) for b in bodies
        )
    elif isinstance(first.body, tree.Call) and first.body.name == "log" and isinstance(first, Sum):
        inside_log = tree.Product(first.body.args[0], first.var, first.low, first.high)
        values = (tree.call("log", x) for x in candidates(inside_log, domain, quick, depth - 1))
    elif isinstance(first, Sum):
        values = _by_recurrence(first, domain, quick, depth)
    elif first.high != INFINITY:
        g = replace(first, body=_partial_product(first, domain))
        values = iter([g.at(first.high + 1)])
    else:
        values = iter(())
    for value in values:
        yield from candidates(tree.swapped(goal.expr, first, value), domain, quick, depth - 1)
    for plan in ranges.swapping(first, domain) if isinstance(first, Sum) and depth > 2 else ():
        with suppress(Rejected):
            yield from candidates(_main(plan, goal).expr, domain, quick, depth - 1)


def _main(plan: Plan, goal: Goal) -> Goal:
    """The goal after a plan, in the widest case of each question, or else the one that is not 0."""
    for rule in plan:
        if isinstance(rule, rules.Split):
            if not isinstance(rule.question, Fact):
                raise Rejected("the answer depends on a remainder")
            cases = [goal.domain.given(f) for f in (rule.question, rule.question.negated())]
            narrow = cases[0].is_empty() or (cases[0].forced() and not cases[1].forced())
            if not narrow and not cases[1].forced() and not cases[1].is_empty():
                narrow = not goal.expr.has(tree.Ranged) and holds(Fact(goal.expr, "="), cases[0])
            goal = Goal(goal.expr, cases[bool(narrow)])
        else:
            goal = rules.subgoals(rule, goal)[-1]
    return goal


def _next_plan(goal: Goal, shape: Shape) -> Plan | None:
    domain = goal.domain
    if plan := ranges.cut_to_match(shape, domain, same_body=True) or ranges.smooth(shape, domain):
        return plan
    for family in shape.families:
        if plan := next(ranges.telescoping(family, domain), None):
            return plan
        if family.high != INFINITY and (rule := next(differences(family, domain), None)):
            return [rule]
        if family.high == INFINITY and family.low.free:
            return [rules.Reindex(each, family.low) for _, each in family.members]
        if family.high == INFINITY and (plan := citations(family, domain)):
            return plan
    return None


def reduced(goal: Goal) -> Goal:
    """Remove every sum that telescopes or is classical."""
    for _ in range(40):
        try:
            goal = rules.subgoals(rules.Simplify(), goal)[0]
            plan = _next_plan(goal, Shape.of(goal))
        except Unsettled as open_:
            plan = [rules.Split(open_.question)]
        if plan is None:
            return goal
        goal = _main(plan, goal)
    raise Rejected("the sums do not reduce")


def _lowest(domain: Domain, n: str) -> Expr | None:
    for row in sorted(domain.rows, key=lambda row: (-len(row.terms), row.constant)):
        if dict(row.terms).get(n) == 1:
            rest = {
                name: fmpq(-c) for name, c in (*row.terms, ("", row.constant)) if name != n and c
            }
            return lin.written(rest)
    return None


def right_side(whole: Expr, domain: Domain, rule: rules.Induct) -> Expr:
    """What the recurrence makes of the sum: its boundary terms."""
    n, order = rule.name, len(rule.coefficients) - 1
    left = tree.total(c * shift(whole, n, j) for j, c in enumerate(rule.coefficients))
    goal = reduced(Goal(left, zeilberger.stepping(domain, n, order)))
    if goal.expr.find(Sum):
        raise Rejected("the boundary terms are sums themselves")
    return neat(goal.expr, goal.domain)


def _by_recurrence(whole: Sum, domain: Domain, quick: bool, depth: int) -> Iterator[Expr]:
    goal = Goal(whole, domain)
    family = ranges.Family(((ONE, whole),), whole.low, whole.high)
    names = zeilberger.variables(goal, (whole,))
    for order in (1,) if quick else (1, 2):
        for n in list(names):
            rule, start = zeilberger.for_sums(family, domain, n, order), _lowest(domain, n)
            if rule is None or start is None:
                continue
            names.remove(n)
            for later in range(3):
                with suppress(Rejected, Unsure):
                    first = tidy(start + later)
                    wide = domain.given(Fact.of(Sym(n), ">=", first))
                    solve = _first_order if order == 1 else _second_order
                    value = reduced(Goal(solve(whole, wide, rule, first, depth), wide)).expr
                    if not value.find(Sum):
                        yield value


def _initial(whole: Sum, domain: Domain, n: str, at: Expr, depth: int) -> Expr:
    there = replace(domain.at({n: at}), names=domain.names - {n}, integers=domain.integers - {n})
    for value in candidates(substitute(whole, {n: at}), there, quick=True, depth=depth - 1):
        return value
    raise Rejected("an initial value has no closed form")


def _first_order(whole: Sum, domain: Domain, rule: rules.Induct, start: Expr, depth: int) -> Expr:
    n, (c0, c1) = rule.name, rule.coefficients
    h = run(domain, lambda alg: _term_with_ratio(alg, -alg.of(c0) / alg.of(c1), n, start))
    value = _initial(whole, domain, n, start, depth) / substitute(h, {n: start})
    extra = right_side(whole, domain, rule)
    if extra != ZERO:
        j = domain.with_name("j", integer=True)[0]
        step = substitute(extra / (c1 * shift(h, n, 1)), {n: j})
        value += Sum(step, j.name, start, Sym(n) - 1)
    return h * value


def _partial_product(whole: tree.Product, domain: Domain) -> Expr:
    """The product of the factors before the index."""
    k, inside = domain.inside(whole)
    h = run(inside, lambda alg: _term_with_ratio(alg, alg.of(whole.at(k)), k.name, whole.low))
    return substitute(h, {k.name: Sym(whole.var)}) / substitute(h, {k.name: whole.low})


def _term_with_ratio(alg: Algebra, ratio: Ratio, n: str, start: Expr) -> Expr:
    """A term h with h(n+1)/h(n) = ratio, built from factorials, binomials and a power."""
    i = alg.index(n)
    above, below, rational_part = gosper_form(ratio, i)
    ratio, parts = Ratio(above) / Ratio(below), [polynomial(alg, rational_part)]
    count = tidy(Sym(n) - start)
    for _ in range(24):
        factors = [(Ratio(f), m) for f, m in ratio.factors()[1] if f.degrees()[i] > 0]
        if not factors:
            return tree.product([written(alg, ratio) ** count, *parts])
        x, m = max(factors, key=lambda f: abs(coefficients(f[0].num, i)[-1].leading_coefficient()))
        line = coefficients(x.num, i)
        slope = Ratio(line[-1]).constant()
        if len(line) != 2 or slope is None:
            break
        x, slope = (x, slope) if slope > 0 else (-x, -slope)
        if alg.holds(x, ">") and (alg.is_integer(x) or slope == 1):
            part = factorial(polynomial(alg, (x - 1).num))
            step = math.prod((x + j for j in range(int(slope))), start=alg.one)
        elif slope == 1:  # a falling factorial, which may reach 0
            top = tidy(substitute(polynomial(alg, (-x).num), {n: start}))
            part, step = binomial(top, count) * factorial(count), -x
        else:
            break
        parts.append(part**m)
        ratio /= step**m
    raise Rejected("the recurrence has no solution in factorials")


def _second_order(whole: Sum, domain: Domain, rule: rules.Induct, start: Expr, depth: int) -> Expr:
    """Constant coefficients, with rational roots or those of the Fibonacci numbers."""
    c, b, a = (rational(each) for each in rule.coefficients)
    n = rule.name
    if a is None or b is None or c is None or right_side(whole, domain, rule) != ZERO:
        raise Rejected("the recurrence is not one with constant coefficients")
    count = tidy(Sym(n) - start)
    discriminant = (b * b - 4 * a * c) / (a * a)
    if discriminant >= 0 and (discriminant.p * discriminant.q).is_square():
        r, s = (lift((-b / a + side * discriminant.sqrt()) / 2) for side in (1, -1))
        basis = [r**count, count * r**count if r == s else s**count]
    else:
        steps = {(1, -1): 1, (3, 1): 2, (4, -1): 3, (7, 1): 4}  # Lucas numbers and (-1)^m
        m = next((m for (p, q), m in steps.items() if -b / a == p and c / a == q), None)
        if m is None:
            raise Rejected("the roots of the recurrence are not known")
        basis = [tree.call("fibonacci", m * count + j) for j in (0, 1)]
    at = [tidy(start + j) for j in (0, 1)]
    u, v = (_initial(whole, domain, n, x, depth) for x in at)
    (p, q), (r, s) = ([substitute(each, {n: x}) for each in basis] for x in at)
    weights = [neat(w / (p * s - q * r), domain) for w in (u * s - v * q, v * p - u * r)]
    return tidy(weights[0] * basis[0] + weights[1] * basis[1])
