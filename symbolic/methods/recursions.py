"""How one side of a claim at k + 1 is made of that side at k, as a step of induction needs."""

from collections.abc import Iterator
from contextlib import suppress

from symbolic.derivation.law import Move
from symbolic.derivation.working import FAILURES
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import ONE, Expr, Sym, call
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.kernel.logic.linear import linear
from symbolic.methods import laws
from symbolic.methods.summand import gap
from symbolic.search import propose
from symbolic.search.written import neat

HOLE = [Sym("#0"), Sym("#1")]  # where the side at k, and at k - 1, stands in the side at k + 1


def order_of(recursion: Move) -> int:
    return 1 + (HOLE[1].name in recursion.result().free)


def filled(recursion: Move, *values: Expr) -> Expr:
    """A recursion is a move from the side at k + 1 to a line with holes for the sides before it."""
    holes = {hole.name: x for hole, x in zip(HOLE, values, strict=False)}
    return tree.substitute(recursion.result(), holes)


def at_index(e: Expr, n: Sym, value: Expr) -> Expr:
    """With each index and bracket tidied, and the rest as it was written."""

    def neaten(part: Expr, is_index: bool) -> Expr:
        if part.free and linear(part) is not None and (is_index or isinstance(part, tree.Add)):
            return tidy(part + 0)
        indexes = isinstance(part, tree.Pow | tree.Call | tree.Binder)
        return part.map(lambda child: neaten(child, indexes))

    return neaten(tree.substitute(e, {n.name: value}), False)


def _ends(now: tree.Ranged, later: tree.Ranged) -> Move | None:
    """A range that gains terms at the top, and may lose some at the bottom."""
    gained, lost = gap(later.high, now.high), gap(later.low, now.low)
    if now.body != later.body or gained not in range(4) or lost not in range(3):
        return None
    index = Sym(now.var)
    new = [at_index(now.body, index, now.high + j) for j in range(1, (gained or 0) + 1)]
    old = [at_index(now.body, index, now.low + j) for j in range(lost or 0)]
    if isinstance(now, tree.Product):
        shape = (
            tree.product([HOLE[0], *new]) / tree.product(old)
            if old
            else tree.product([HOLE[0], *new])
        )
    else:
        shape = tree.total([HOLE[0], *new, *(-x for x in old)])
    word = "factor" if isinstance(now, tree.Product) else "term"
    return Move(
        shape,
        f"compare the {word}s at both ends" if old or new[1:] else f"split off the last {word}",
    )


def _fibonacci(now: Expr, later: Expr, k: Sym, domain: Domain) -> Iterator[Move]:
    if (
        isinstance(now, tree.Call)
        and now.name in ("fibonacci", "lucas")
        and gap(later.children[0], now.args[0]) == 1
    ):
        yield Move(HOLE[0] + HOLE[1], laws.RECURRENCE)
        return
    lower = {c for c in now.find(tree.Call) if c.name == "fibonacci"}
    pair = sorted(lower, key=lambda c: gap(c.args[0], k) or 0)[-2:]
    pair = pair if pair[1:] else [*pair, *(call("fibonacci", tidy(c.args[0] + 1)) for c in pair)]

    def in_pair(e: Expr) -> Expr:
        ahead = (
            gap(e.args[0], pair[0].args[0])
            if isinstance(e, tree.Call) and e.name == "fibonacci"
            else None
        )
        if ahead is None or e in pair:
            return e.map(in_pair)
        a, b = (computed(call("fibonacci", j)) for j in (ahead - 1, ahead))
        return tidy(a * pair[0] + b * pair[1])

    if len(pair) != 2 or gap(pair[1].args[0], pair[0].args[0]) != 1:
        return
    written = in_pair(later)
    expanded = propose.rewritten("expand", written, domain)
    for c in (1, -1, 2, 3, 5, 8):
        rest = propose.rewritten("expand", written - c * in_pair(now), domain)
        if not set(pair[:1]) & set(rest.walk()):
            again = "the recurrence again" if in_pair(now) != now else "rearrange"
            last = Move(tidy(c * HOLE[0] + rest), again, part=expanded)
            second = Move(expanded, laws.MULTIPLY_OUT, part=written, submoves=[last])
            yield Move(written, laws.RECURRENCE, submoves=[second])


def recursions(side: Expr, n: Sym, k: Sym, domain: Domain) -> Iterator[Move]:
    now, later = at_index(side, n, k), at_index(side, n, k + 1)
    if isinstance(now, tree.Sum | tree.Product) and isinstance(later, tree.Ranged):
        yield from filter(None, [_ends(now, later)])
    elif isinstance(now, tree.Term) and isinstance(later, tree.Term):
        if len(now.initial) <= 2 and gap(later.index, now.index) == 1:
            yield Move(
                at_index(now.step(later.index, lambda j: HOLE[j - 1]), k, k), laws.RECURRENCE
            )
    elif (
        isinstance(now, tree.Call)
        and now.name == "harmonic"
        and gap(later.children[0], now.args[0]) == 1
    ):
        yield Move(
            HOLE[0] + 1 / later.children[0] ** (*now.args, ONE)[1],
            "split off the last term",
        )
    elif uses(now, "fibonacci", "lucas"):
        yield from _fibonacci(now, later, k, domain)
    elif not now.has(tree.Binder):
        with suppress(*FAILURES):
            ratio = neat(later / now, domain.given(Fact(now, "!=")))
            grows = uses(now, "factorial", "binomial") or any(
                k.name in p.exponent.free for p in now.find(tree.Pow)
            )
            if (
                grows
                and not ratio.has(tree.Call)
                and not any(k.name in p.exponent.free for p in ratio.find(tree.Pow))
            ):
                yield Move(tree.product((*tree.factors_of(ratio), HOLE[0])), "take out one factor")
        if not now.has(tree.Call, tree.Div) and not any(
            p.exponent.free for p in now.find(tree.Pow)
        ):
            rest = propose.rewritten("expand", later - now, domain)
            yield Move(tree.total((HOLE[0], *tree.terms_of(rest))), laws.MULTIPLY_OUT)
