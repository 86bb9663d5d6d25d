"""Linear inequalities, by Fourier-Motzkin elimination with rounding over the integers."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from symbolic.expr import tree
from symbolic.expr.errors import TooLarge, Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, rational
from symbolic.expr.tree import Expr
from symbolic.expr.values import ends, precision

Linear = Mapping[str, fmpq]  # name -> coefficient; the constant is under ""
_TARGET = "#target"
_MAX_ROWS = 2000


class Row(NamedTuple):
    """sum(coefficient * name) + constant >= 0, or > 0 if strict."""

    terms: tuple[tuple[str, int], ...]
    constant: int
    strict: bool


class Interval(NamedTuple):
    """None is an end at infinity."""

    low: fmpq | None = None
    high: fmpq | None = None
    open_low: bool = False
    open_high: bool = False

    def signs(self) -> frozenset[int]:
        low, high = self.low, self.high
        reaches_down = low is None or low < 0 or (low == 0 and not self.open_low)
        reaches_up = high is None or high > 0 or (high == 0 and not self.open_high)
        possible = (low is None or low < 0, reaches_down and reaches_up, high is None or high > 0)
        return frozenset(s for s, ok in zip((-1, 0, 1), possible, strict=True) if ok)


def combined(parts: Iterable[tuple[fmpq | int, Linear]]) -> Linear:
    result: dict[str, fmpq] = {}
    for scale, form in parts:
        for name, coefficient in form.items():
            result[name] = result.get(name, 0) + scale * coefficient
    return {name: coefficient for name, coefficient in result.items() if coefficient}


@lru_cache(maxsize=20_000)
def linear(e: Expr) -> Linear | None:
    """The coefficients of an expression that is linear as written."""
    if not e.free:
        number = rational(e, terms=100)
        return None if number is None else {"": number} if number else {}
    if isinstance(e, tree.Sym):
        return {e.name: fmpq(1)}
    if isinstance(e, tree.Poly):
        return linear(e.written()) if all(sum(powers) <= 1 for powers, _ in e.terms) else None
    if not isinstance(e, tree.Add | tree.Neg | tree.Mul | tree.Div):
        return None
    parts = [part for part in map(linear, e.children) if part is not None]
    if len(parts) < len(e.children):
        return None
    if isinstance(e, tree.Add | tree.Neg):
        return combined((-1 if isinstance(e, tree.Neg) else 1, part) for part in parts)
    if isinstance(e, tree.Div):
        return combined([(1 / parts[1][""], parts[0])]) if set(parts[1]) == {""} else None
    *scales, last = sorted(parts, key=lambda part: any(part))
    if any(any(scale) for scale in scales):
        return None
    return combined([(math.prod((s.get("", fmpq(0)) for s in scales), start=fmpq(1)), last)])


def _parted(e: Expr, moves: Callable[[Expr], bool]) -> tuple[Linear, list[Expr]] | None:
    """A linear form in the terms that move, and the other terms."""
    if not moves(e):
        return {}, [e]
    if (form := linear(e)) is not None:
        return form, []
    if not isinstance(e, tree.Add | tree.Neg):
        return None
    parts = [part for child in e.children if (part := _parted(child, moves))]
    if len(parts) < len(e.children):
        return None
    minus = isinstance(e, tree.Neg)
    rest = [-term if minus else term for _, terms in parts for term in terms]
    return combined((-1 if minus else 1, form) for form, _ in parts), rest


def root(e: Expr, name: str) -> Expr | None:
    """The value of a letter that makes the expression 0, if it stands there with a rational slope."""
    form, rest = _parted(e, lambda part: name in part.free) or ({}, [])
    if name not in form:
        return None
    others = tree.total([written({n: c for n, c in form.items() if n != name}), *rest])
    if form[name] == 1 and isinstance(others, tree.Neg):
        return others.arg
    return tree.product((tree.lift(-1 / form[name]), others))


@lru_cache(maxsize=5000)
def relaxed(e: Expr, op: str) -> tuple[Linear, ...]:
    """Forms that are at least 0 where `e op 0`: x <= pi gives x <= 3.15."""
    form, rest = _parted(e, lambda part: bool(part.free)) or ({}, [])
    if not rest or op == "!=":
        return ()
    try:
        with precision(64):
            low, high = ends(Evaluator(100).value(tree.total(rest), {}))
    except (Unsure, Undefined):
        return ()
    bounds = ((1, high), (-1, low))[: 1 + (op == "=")]
    return tuple(
        combined([(side, form), (1, {"": fmpq((side * end * 2**20).ceil(), 2**20)})])
        for side, end in bounds
    )


def written(form: Linear) -> Expr:
    def term(name: str) -> Expr:
        size = tree.product((tree.lift(abs(form[name])), tree.Sym(name) if name else tree.ONE))
        return -size if form[name] < 0 else size

    return tree.total(map(term, sorted(form, key=lambda name: (form[name] < 0, not name, name))))


@lru_cache(maxsize=4096)
def collected_terms(e: Expr) -> Expr:
    """With each linear bracket in one standard form."""
    form = linear(e) if isinstance(e, tree.Add) else None
    return e.map(collected_terms) if form is None else written(form)


def row(form: Linear, strict: bool, integers: frozenset[str]) -> Row:
    scale = math.lcm(*(int(c.q) for c in form.values()))
    terms = {name: int((c * scale).p) for name, c in form.items()}
    return _reduced(terms, terms.pop("", 0), strict, integers)


def _reduced(terms: dict[str, int], constant: int, strict: bool, integers: frozenset[str]) -> Row:
    terms = {name: c for name, c in terms.items() if c}
    if terms and integers.issuperset(terms):
        constant, strict, divisor = constant - strict, False, math.gcd(*terms.values())
    else:
        divisor = math.gcd(constant, *terms.values()) or 1
    scaled = tuple(sorted((name, c // divisor) for name, c in terms.items()))
    return Row(scaled, constant // divisor, strict)


def _eliminate(rows: Iterable[Row], integers: frozenset[str]) -> list[Row] | None:
    """Consequences that mention only the target, or None if the rows contradict each other."""
    while True:
        tightest: dict[tuple[tuple[str, int], ...], Row] = {}
        for each in rows:
            if not each.terms:
                if each.constant < each.strict:
                    return None
                continue
            best = tightest.setdefault(each.terms, each)
            if (each.constant, not each.strict) < (best.constant, not best.strict):
                tightest[each.terms] = each
        rows = list(tightest.values())
        sides: dict[str, tuple[list[Row], list[Row]]] = {}
        for each in rows:
            for name, c in each.terms:
                sides.setdefault(name, ([], []))[c < 0].append(each)
        sides.pop(_TARGET, None)
        if not sides:
            return rows
        name = min(sorted(sides), key=lambda n: len(sides[n][0]) * len(sides[n][1]))
        lower, upper = sides[name]
        if len(lower) * len(upper) > _MAX_ROWS:
            raise TooLarge("too many inequalities")
        rows = [each for each in rows if each not in lower and each not in upper]
        rows += [_cancel(name, a, b, integers) for a in lower for b in upper]


def _cancel(name: str, a: Row, b: Row, integers: frozenset[str]) -> Row:
    first, second = dict(a.terms), dict(b.terms)
    s, t = -second[name], first[name]
    terms = {n: s * first.get(n, 0) + t * second.get(n, 0) for n in first | second}
    return _reduced(terms, s * a.constant + t * b.constant, a.strict or b.strict, integers)


@lru_cache(maxsize=20_000)
def is_empty(rows: frozenset[Row], integers: frozenset[str]) -> bool:
    return _eliminate(sorted(rows), integers) is None


def bounds(form: Linear, rows: frozenset[Row], integers: frozenset[str]) -> Interval:
    """An interval that holds the linear form wherever the rows hold."""
    constant = form.get("", fmpq(0))
    slopes = {name: c for name, c in form.items() if name}
    if not slopes:
        return Interval(constant, constant)
    terms = row(slopes, False, frozenset()).terms
    scale = slopes[terms[0][0]] / terms[0][1]
    found = _bounds(terms, rows, integers)
    low, high = (None if end is None else end * scale + constant for end in found[:2])
    return Interval(low, high, found.open_low, found.open_high)


@lru_cache(maxsize=50_000)
def _bounds(
    terms: tuple[tuple[str, int], ...], rows: frozenset[Row], integers: frozenset[str]
) -> Interval:
    if integers.issuperset(name for name, _ in terms):
        integers |= {_TARGET}
    equation = [
        Row(tuple((name, s * c) for name, c in (*terms, (_TARGET, -1))), 0, False) for s in (1, -1)
    ]
    lows, highs = [], []
    for each in _eliminate([*sorted(rows), *equation], integers) or ():
        slope = each.terms[0][1]
        if slope > 0:
            lows.append((fmpq(-each.constant, slope), each.strict))
        else:
            highs.append((fmpq(each.constant, -slope), not each.strict))
    low, open_low = max(lows) if lows else (None, False)
    high, closed_high = min(highs) if highs else (None, True)
    return Interval(low, high, open_low, not closed_high)
