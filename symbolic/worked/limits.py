"""A limit by the first classroom method that reaches it."""

from contextlib import suppress
from dataclasses import replace

from symbolic.derivation.moves import NotApplicable
from symbolic.expr import tree
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Limit
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.prose import prose, words
from symbolic.search import propose
from symbolic.search.written import size
from symbolic.worked.board import FAILURES, Board
from symbolic.worked.limit_methods import Methods, Move

MAX_MOVES = 7


def _route(
    e: Limit, domain: Domain, seen: tuple[tuple[Limit, Move], ...]
) -> list[tuple[Limit, Move]] | None:
    if len(seen) > MAX_MOVES or e in dict(seen):
        return None
    tried = 0
    for move in Methods(e, domain, sum("Hôpital" in words(m.reason) for _, m in seen)).all():
        inner = next(tree.outermost(move.new, Limit), None)
        if inner is None:
            return [(e, move)]
        if (later := _after(inner, move, domain, (*seen, (e, move)))) is not None:
            return [(e, move), *later]
        if (tried := tried + 1) == 3:
            break
    return None


def _after(
    e: Limit, move: Move, domain: Domain, seen: tuple[tuple[Limit, Move], ...]
) -> list[tuple[Limit, Move]] | None:
    """After a derivative or a conjugate, what can be cancelled is."""
    line = Methods(e, domain, 0).line
    with suppress(*FAILURES):
        short = tidy(propose.rewritten("powsimp", tidy(e.body), line))
        if (
            size(short) < size(e.body) - 2
            and not Methods(e, domain, 0).is_determinate(e.body)
            and (later := _route(replace(e, body=short), domain, seen))
        ):
            return [
                (
                    e,
                    Move(
                        replace(e, body=short),
                        prose(
                            "cancel" if short.has(tree.Add) and e.body.has(tree.Mul) else "simplify"
                        ),
                    ),
                ),
                *later,
            ]
    return _route(e, domain, seen)


def take_limit(board: Board, e: Limit, domain: Domain) -> None:
    route = None if e.body.has(tree.Binder) else _route(e, domain, ())
    if route is None:
        raise NotApplicable(f"no classroom method finds {e}")
    for old, move in route:
        with board.w.given(*move.near):
            for fact in move.facts:
                board.fact(fact)
        if move.through:
            board.equals(tree.replaced(board.line, {old: move.through[0]}), move.through[1])
        board.equals(tree.replaced(board.line, {(move.through or [old])[0]: move.new}), move.reason)
