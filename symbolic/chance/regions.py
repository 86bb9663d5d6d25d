"""Turn an event into ranges for its variables, the innermost first, as one does for a double integral."""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.chance.model import Model, Random
from symbolic.derivation.moves import NotApplicable
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import sqrt, uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ZERO, Expr, Rel, call
from symbolic.kernel import PROVED, Claim
from symbolic.kernel.logic.domain import Domain, Fact, Rejected, Unsettled
from symbolic.kernel.normal.defined import is_integer
from symbolic.notation.reading.setting import facts
from symbolic.search import propose
from symbolic.search.decide import attempt
from symbolic.search.points import seems_false
from symbolic.search.prover import Prover
from symbolic.search.tactics import approximately, is_defined, is_true
from symbolic.search.written import neat
from symbolic.worked.forms import polynomial

MAX_CELLS = 24


class Span(NamedTuple):
    """A variable runs from `low` to `high`. With a stride, it is stride * index + offset."""

    variable: Random
    low: Expr
    high: Expr
    stride: int = 1
    offset: int = 0


class _Solved(NamedTuple):
    """What a relation says of one variable, and what it asks of the outer ones."""

    lows: tuple[Expr, ...] = ()
    highs: tuple[Expr, ...] = ()
    outer: tuple[Fact, ...] = ()
    residue: tuple[int, int] | None = None


class Regions:
    def __init__(self, model: Model, variables: Sequence[Random], known: Domain) -> None:
        """`known` is about the letters that are not random."""
        self.model, self.variables, self.known = model, variables, known

    def domain(self, depth: int, given: Sequence[Fact] = ()) -> Domain:
        outer = self.variables[:depth]
        whole = self.known.integers | {x.name for x in outer if x.is_discrete}
        ranges = (fact for x in outer for each in x.range() for fact in facts(each))
        names = self.known.names | {x.name for x in outer}
        plain = (f for f in given if f.expr.free <= names and not f.expr.has(tree.Call))
        return Domain(names, whole, (*self.known.facts, *ranges, *plain))

    def cells(self, event: Sequence[Rel]) -> list[tuple[Span, ...]]:
        given = [fact for each in event for fact in Fact.each(each)]
        found = list(itertools.islice(self._cells(given, len(self.variables)), MAX_CELLS + 1))
        if len(found) > MAX_CELLS:
            raise NotApplicable("the event has too many pieces")
        return found

    def _cells(self, given: list[Fact], depth: int) -> Iterator[tuple[Span, ...]]:
        if not depth:
            if not any(is_true(fact.negated(), self.known) for fact in given):
                for fact in given:
                    if not is_true(fact, self.known):
                        raise Unsettled(fact)
                yield ()
            return
        x = self.variables[depth - 1]
        own, others = (
            [f for f in given if (x.name in f.expr.free) == side] for side in (True, False)
        )
        domain = self.domain(depth - 1, others)
        if domain.is_empty():
            return
        for choice in itertools.product(*(self.solve(fact, x, depth, others) for fact in own)):
            residues = {each.residue for each in choice} - {None}
            if len(residues) > 1:
                raise NotApplicable("an event may ask for only one remainder")
            lows = [*(e for each in choice for e in each.lows), x.low]
            highs = [e for each in choice for e in each.highs]
            # Beyond a letter n the binomial coefficient is 0, so that end needs no cases.
            vanishes = (
                x.law is not None
                and x.law.name == "Binomial"
                and x.high.free <= self.known.names
                and x.high.free
            )
            highs += [] if highs and vanishes and all(e.free for e in highs) else [x.high]
            outer = [*others, *(fact for each in choice for fact in each.outer)]
            for (low, above), (high, below) in itertools.product(
                _tightest(lows, 1, domain), _tightest(highs, -1, domain)
            ):
                is_open = not (tree.is_infinite(low) or tree.is_infinite(high))
                needs = [
                    *above,
                    *below,
                    *[Fact.of(high, ">=" if x.is_discrete else ">", low)] * is_open,
                ]
                needs = [
                    Fact(tidy(e), op)
                    for e, op in needs
                    if not is_true(Fact(e, op if x.is_discrete else ">="), domain)
                ]
                empty = is_open and not x.is_discrete and is_true(Fact.of(low, ">=", high), domain)
                if not empty and not any(is_true(fact.negated(), domain) for fact in needs):
                    span = _strided(Span(x, low, high), next(iter(residues), None), domain)
                    yield from ((*cell, span) for cell in self._cells([*outer, *needs], depth - 1))

    def solve(self, fact: Fact, x: Random, depth: int, others: list[Fact]) -> list[_Solved]:
        e, op = fact
        domain, inside = self.domain(depth - 1, others), self.domain(depth, others)
        if is_true(fact, inside) or (op == "!=" and not x.is_discrete):
            return [_Solved()]
        if is_true(fact.negated(), inside) or (op == "=" and not x.is_discrete):
            return []
        if uses(e, "mod"):
            return _remainders(fact, x)
        if op == "!=":
            return [
                each for side in (e, -e) for each in self.solve(Fact(side, ">"), x, depth, others)
            ]
        found = polynomial(e, x.name, inside)
        if found is not None and len(found) == 2:
            return self.by_slope(found, op, x, domain)
        if found is not None and len(found) == 3 and not e.free <= self.known.names | {x.name}:
            return self.by_discriminant(found, op, x, domain)
        return self.by_roots(fact, x, domain, inside)

    def by_slope(self, line: Sequence[Expr], op: str, x: Random, domain: Domain) -> list[_Solved]:
        constant, slope = line
        root = propose.rewritten(
            "expand" if not slope.free else "factor", -constant / slope, domain
        )
        if op == "=":
            return _point(root, domain)
        found = []
        for sign in (1, -1):
            need = Fact(tidy(sign * slope), ">")
            if not is_true(need.negated(), domain):
                outer = () if is_true(need, domain) else (need,)
                ends = (root, INFINITY) if sign > 0 else (-INFINITY, root)
                found.append(_between(*ends, op, x, domain)._replace(outer=outer))
        return found

    def by_discriminant(
        self, quadratic: Sequence[Expr], op: str, x: Random, domain: Domain
    ) -> list[_Solved]:
        c, b, a = quadratic
        if a.free or op == "=":
            raise NotApplicable("the edge of the event could not be solved for")
        centre, square = (
            propose.rewritten("expand", e, domain)
            for e in (-b / (2 * a), (b / (2 * a)) ** 2 - c / a)
        )
        ends, real = (tidy(centre - sqrt(square)), tidy(centre + sqrt(square))), Fact(square, ">=")
        if (approximately(a) or 0) < 0:
            return [_between(*ends, op, x, domain)._replace(outer=(real,))]
        sides = [(-INFINITY, ends[0]), (ends[1], INFINITY)]
        return [
            *(_between(*each, op, x, domain)._replace(outer=(real,)) for each in sides),
            _Solved(outer=(real.negated(),)),
        ]

    def by_roots(self, fact: Fact, x: Random, domain: Domain, inside: Domain) -> list[_Solved]:
        """Between neighbouring zeros and poles the sign is constant, which the kernel must confirm."""
        e, op = fact
        line = replace(domain, names=domain.names | {x.name})
        parts = [e, *(each.bottom for each in e.find(tree.Div) if x.name in each.bottom.free)]
        roots = [root for part in parts for root in propose.roots(part, x.name, line)]
        for root in roots:
            for under in (
                c.args[0] for c in root.find(tree.Call) if c.name in ("sqrt", "log") and c.free
            ):
                if not is_defined(root, domain) and not is_true(Fact(-under, ">="), domain):
                    raise Unsettled(Fact(under, ">"))
        roots = [root for root in dict.fromkeys(roots) if is_defined(root, domain)]
        if op == "=":
            return [each for root in roots for each in _point(root, domain)]
        below = {a: sum(is_true(Fact.of(b, "<", a), domain) for b in roots) for a in roots}
        roots.sort(key=below.__getitem__)
        found, real = [], replace(inside, integers=inside.integers - {x.name})
        for low, high in itertools.pairwise([-INFINITY, *roots, INFINITY]):
            ends = ((x.letter, low), (high, x.letter))
            there = real.given(
                *(
                    Fact.of(a, ">", b)
                    for a, b in ends
                    if not tree.is_infinite(a) and not tree.is_infinite(b)
                )
            )
            if there.is_empty() or self.has_sign(Fact(-e, ">="), there):
                continue
            if not self.has_sign(Fact(e, ">="), there):
                raise NotApplicable(f"the event could not be solved for {x.name}")
            found.append(_between(low, high, op, x, domain))
        return found

    def has_sign(self, fact: Fact, domain: Domain) -> bool:
        if is_true(fact, domain):
            return True
        claim = Claim(fact.expr, fact.op, ZERO, domain)
        return (
            not seems_false(claim.goal)
            and attempt(claim, (), Prover(time.monotonic() + 1)).status == PROVED
        )


def _is_whole(e: Expr, domain: Domain) -> bool:
    with suppress(Rejected, Unsure):
        return is_defined(e, domain) and is_integer(e, domain)
    return False


def _point(root: Expr, domain: Domain) -> list[_Solved]:
    if _is_whole(root, domain):
        return [_Solved((root,), (root,))]
    return (
        [_Solved((computed(call("ceiling", root)),), (computed(call("floor", root)),))]
        if root.free
        else []
    )


def _between(low: Expr, high: Expr, op: str, x: Random, domain: Domain) -> _Solved:
    def end(e: Expr, inward: int) -> tuple[Expr, ...]:
        if tree.is_infinite(e) or not x.is_discrete:
            return () if tree.is_infinite(e) else (e,)
        strict = op == ">"
        if not _is_whole(e, domain):
            e = call("floor" if (inward > 0) == strict else "ceiling", e)
        return (neat(e + inward * strict, domain) if not e.free else tidy(e + inward * strict),)

    return _Solved(end(low, 1), end(high, -1))


def _remainders(fact: Fact, x: Random) -> list[_Solved]:
    calls = [c for c in fact.expr.find(tree.Call) if c.name == "mod"]
    modulus = integer(calls[0].args[1]) or 0
    periodic = (
        tree.replaced(fact.expr, {calls[0]: ZERO}).free
        or polynomial(calls[0].args[0], x.name, Domain(fact.expr.free)) is None
    )
    if (
        fact.expr.free != {x.name}
        or not 0 < modulus <= MAX_CELLS
        or periodic
        or not x.is_discrete
        or calls[0].has(tree.Div)
    ):
        raise NotApplicable("a remainder is taken of one whole variable, by a small number")
    return [
        _Solved(residue=(modulus, r))
        for r in range(modulus)
        if is_true(fact.at({x.name: tree.lift(r)}), Domain())
    ]


def _strided(span: Span, residue: tuple[int, int] | None, domain: Domain) -> Span:
    if residue is None:
        return span
    m, r = residue
    low, high = (
        end if tree.is_infinite(end) else computed(call(name, (end - r) / m))
        for name, end in (("ceiling", span.low), ("floor", span.high))
    )
    return Span(span.variable, low, high, m, r)


def _tightest(bounds: list[Expr], sign: int, domain: Domain) -> Iterator[tuple[Expr, list[Fact]]]:
    """Each bound that may be the one that counts, with where it is. Ties go to the first."""
    finite = [each for each in dict.fromkeys(bounds) if not tree.is_infinite(each)]

    def beats(a: Expr, b: Expr, op: str) -> Fact:
        return Fact.of(a, op, b) if sign > 0 else Fact.of(b, op, a)

    for each in list(finite):
        if any(other != each and is_true(beats(other, each, ">="), domain) for other in finite):
            finite.remove(each)
    for i, a in enumerate(finite):
        yield a, [beats(a, b, ">" if j < i else ">=") for j, b in enumerate(finite) if j != i]
    if not finite:
        yield (-INFINITY if sign > 0 else INFINITY), []
