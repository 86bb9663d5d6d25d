"""Read 1 + 2 + ... + n as a sum, when the terms shown fix the pattern."""

from collections.abc import Iterator, Sequence

from flint import arb, fmpq

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator, rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, Sym, lift, substitute


def _same(a: Expr, b: Expr) -> bool:
    """Equal at two points. This only picks a reading, which is echoed; it proves nothing."""
    names = sorted(a.free | b.free)
    try:
        for start in (23, 40):
            point = {name: fmpq(start - 3 * i - i * i) for i, name in enumerate(names)}
            x, y = (Evaluator(500).value(e, point) for e in (a, b))
            if not abs(arb(x - y)) * 10**12 <= abs(arb(x)):
                return False
    except (Undefined, Unsure):
        return False
    return True


def _fits(whole: tree.Ranged, first: Sequence[Expr]) -> bool:
    return all(_same(whole.at(whole.low + i), term) for i, term in enumerate(first))


def _differences(a: Expr, b: Expr) -> Iterator[tuple[Expr, Expr]]:
    alike = type(a) is type(b) and not isinstance(a, tree.Add) and a.children
    if alike and len(a.children) == len(b.children) and a.rebuilt(b.children) == b:
        for pair in zip(a.children, b.children, strict=True):
            yield from _differences(*pair)
    elif a != b:
        yield a, b


def _progress(a: Expr, b: Expr, gap: Expr, steps: Expr) -> Expr:
    """The term `steps` after `a`, if every part that differs from `b` moves evenly."""
    if a == b:
        return a
    if next(_differences(a, b)) != (a, b):
        pairs = zip(a.children, b.children, strict=True)
        return a.rebuilt(tuple(_progress(x, y, gap, steps) for x, y in pairs))
    slope = next((d for d in range(-12, 13) if _same(b - a, d * gap)), 0)
    return tidy(a + slope * steps)


def _readings(
    kind: type[tree.Ranged], first: Sequence[Expr], last: Expr, k: Sym
) -> Iterator[tree.Ranged]:
    for name in sorted(last.free):  # the last term is the general one
        for start in (*range(12), -1, -2):
            yield kind(substitute(last, {name: k}), k.name, lift(start), Sym(name))
    for a, b in list(_differences(first[-1], last))[:1]:  # or its numbers count up or down
        for step in (*range(1, 13), *range(-1, -13, -1)):
            gap = tidy((b - a) / step)
            count = rational(gap)
            if gap.find(tree.Div) or (count is not None and count < 1):
                continue
            body = _progress(first[-1], last, gap, k - len(first))
            high = tidy(gap + len(first))
            if _same(substitute(body, {k.name: high}), last):
                yield kind(body, k.name, tree.ONE, high)


def _geometric(first: Sequence[Expr], last: Expr | None, k: Sym) -> tree.Ranged | None:
    ratio = tidy(first[1] / first[0])
    if (number := rational(ratio)) is not None:
        ratio = lift(number)
    body = tidy(first[0] * ratio**k)
    ends = [lift(n) for n in range(len(first), 100)] if last and not last.free else []
    for high in ends if last else [tree.INFINITY]:
        whole = tree.Sum(body, k.name, tree.ZERO, high)
        if (last is None or _same(whole.at(high), last)) and _fits(whole, first):
            return whole
    return None


def pattern(
    kind: type[tree.Ranged], before: Sequence[Expr], last: Expr | None, taken: set[str]
) -> Expr | None:
    """The sum or product whose first terms are `before`, or None if there is not exactly one."""
    k = Sym(tree.fresh("k", taken))
    if len(before) < 2:
        counting = isinstance(last, Sym) and list(before) == [tree.ONE]
        return kind(k, k.name, tree.ONE, last) if last and counting else None
    if len(before) > 12:
        return None
    geometric = _geometric(before, last, k) if kind is tree.Sum else None
    if last is None:
        return geometric if len(before) > 2 else None
    found = next((each for each in _readings(kind, before, last, k) if _fits(each, before)), None)
    if found and geometric and not _same(found, geometric):
        return None  # 1 + 2 + ... + 64
    return found or geometric
