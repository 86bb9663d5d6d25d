"""Tactics for divisibility, and for sequences that a recurrence defines."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import fmpq, fmpq_mat

from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sym, lift, substitute, swapped
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import simplified
from symbolic.search import propose, zeilberger
from symbolic.search.antidifference import shift
from symbolic.search.guess import formula, guesses
from symbolic.search.tactics import approximately
from symbolic.search.written import neat, size

MAX_ORDER = 6


def remainders(goal: Goal) -> Iterator[Rule]:
    """Read the remainder off the equation, and show the quotient whole."""
    for each in goal.expr.find(tree.Call):
        if each.name == "mod" and each.free and each.free <= goal.domain.names:
            a, m = each.args
            rest = tidy(-swapped(goal.expr, each, ZERO))
            for r in (rest, tidy(-rest)) if goal.op == "=" and not uses(rest, "mod") else ():
                yield rules.Floor(a / m, tree.total((a, -r if r != ZERO else ZERO)) / m)
            for other in (c for c in goal.expr.find(tree.Call) if c.name == "mod" and c != each):
                b = other.args[0]
                yield rules.Floor(a / m, (a - b) / m + tree.call("floor", b / m))
            return


def _values(e: Expr, n: str, domain: Domain, count: int) -> list[fmpq] | None:
    start = domain.bounds({n: ONE.value}).low
    if e.free != {n} or start is None:
        return None
    found = [rational(substitute(e, {n: lift(start + i)}), 5000) for i in range(count)]
    known = [x for x in found if x is not None]
    return known if len(known) == count else None


def _whole_combination(columns: list[list[fmpq]], target: list[fmpq]) -> list[fmpq] | None:
    rows, rank = fmpq_mat([*columns, target]).transpose().rref()
    weights = [rows[i, len(columns)] for i in range(len(columns))]
    solved = rank == len(columns) and rows[rank - 1, rank - 1] == 1
    return weights if solved and all(w.q == 1 for w in weights) else None


def growths(e: Expr, n: str, domain: Domain) -> Iterator[Expr]:
    """The factor by which each power in an expression grows with n."""
    for power in dict.fromkeys(p for p in e.find(tree.Pow) if n in p.exponent.free - p.base.free):
        with suppress(Rejected, Unsure):
            factor = neat(power.base ** (shift(power.exponent, n, 1) - power.exponent), domain)
            yield from [factor] if n not in factor.free else []


def for_whole(goal: Goal) -> Iterator[Rule]:
    e, domain = goal.expr, goal.domain
    for n in zeilberger.variables(goal, ()):
        with suppress(Rejected, Unsure):
            ratio = simplified(shift(e, n, 1) / e, domain.given(Fact(e, "!=")))
            if not any(each.bottom.free for each in ratio.find(tree.Div)):
                yield rules.Induct(n, (-ratio, ONE))
        if not uses(e, "fibonacci", "lucas", "binomial") and not e.has(tree.Term):
            for c in dict.fromkeys([*growths(e, n, domain), ONE]):
                yield rules.Induct(n, (tidy(-c), ONE))
        values = None if uses(e, "binomial") else _values(e, n, domain, 2 * MAX_ORDER + 2)
        for order in range(2, MAX_ORDER + 1) if values else ():
            columns = [(values or [])[j : j + MAX_ORDER + 2] for j in range(order + 1)]
            if weights := _whole_combination(columns[:-1], columns[-1]):
                yield rules.Induct(n, (*(lift(-w) for w in weights), ONE))
                break
        for each in (c for c in e.find(tree.Call) if c.name == "binomial"):
            (u, v), target = each.args, _values(e, n, domain, 8)
            near = [tree.call("binomial", u + i, v + j) for i in (0, 1) for j in (0, 1, -1)]
            for pair in itertools.combinations(near, 2):
                found = [x for b in pair if (x := _values(b, n, domain, 8))]
                if target and len(found) == 2 and (weights := _whole_combination(found, target)):
                    yield rules.Terms(
                        tuple(lift(w) * b for w, b in zip(weights, pair, strict=True))
                    )


def formulas(e: tree.Term, domain: Domain) -> Iterator[Expr]:
    """Closed forms of a sequence, in its own letter."""
    n, line = domain.with_name(e.var, integer=True)
    line = line.given(Fact.of(n, ">=", e.start))
    with suppress(Unsure):
        yield propose.solution(e, domain)
    general = replace(e, index=n)
    for guess in itertools.chain(guesses(general, line), fitted(general, line)):
        yield substitute(guess, {n.name: Sym(e.var)})


def fitted(e: Expr, domain: Domain) -> Iterator[Expr]:
    for n in e.free if len(e.free) == 1 else ():
        start = domain.bounds({n: ONE.value}).low
        values = _values(e, n, domain, 14)
        if values and start is not None and (found := formula(values, int(start), Sym(n))):
            yield found


def for_term(e: tree.Term, domain: Domain) -> Iterator[Rule]:
    if not e.index.free and (place := integer(e.index)) is not None and place < e.start + 12:
        yield rules.Unroll(e)
    yield from (rules.Solve(e, each) for each in formulas(e, domain))


def invariants(goal: Goal) -> Iterator[list[Rule]]:
    """For a sequence with no formula: take the goal itself as what each step keeps."""
    terms = list(dict.fromkeys(tree.outermost(goal.expr, tree.Term)))
    first = min(terms, key=lambda term: size(term.index))
    if len(terms) > 1:
        yield [rules.Unroll(max(terms, key=lambda term: size(term.index)))]
    elif isinstance(first.index, Sym):
        y = tree.earlier(0)
        stated = substitute(swapped(goal.expr, first, y), {first.index.name: Sym(first.var)})
        own = Fact(stated, goal.op)
        numbers = [x for e in (*first.initial, goal.expr, first.body) for x in e.find(tree.Num)]
        bounds = [Fact.of(y, op, x) for x in dict.fromkeys([ZERO, *numbers]) for op in (">=", "<")]
        sure = [fact for fact in (Fact(y, ">"), *bounds) if _seems_kept(first, fact)]
        for facts in ([own], [*sure[:1], own], sure, [*sure, own]):
            yield [rules.Invariant(first, tuple(facts))]


def _seems_kept(e: tree.Term, fact: Fact) -> bool:
    terms = (replace(e, index=lift(e.start + i)) for i in range(8))
    values = [approximately(swapped(fact.expr, tree.earlier(0), term)) for term in terms]
    return all(x is not None and (x > 0 or (x == 0 and fact.op == ">=")) for x in values)
