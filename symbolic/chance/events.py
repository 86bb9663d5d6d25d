"""An event as disjoint alternatives, each a list of plain relations that all hold."""

import itertools

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr, Rel, relation
from symbolic.notation.reading.assumptions import plainly

Alternatives = list[list[Rel]]
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRROR = str.maketrans("<>", "><")


def both(*events: Expr) -> Expr:
    parts = [part for each in events for part in conjuncts(each)]
    return Rel(("and",) * (len(parts) - 1), tuple(parts)) if parts[1:] else parts[0]


def conjuncts(event: Expr) -> list[Expr]:
    is_and = isinstance(event, Rel) and event.ops[0] == "and"
    return [part for side in event.children for part in conjuncts(side)] if is_and else [event]


def condition(e: Expr) -> tuple[Expr, Expr | None]:
    """A and B, from A | B."""
    return (e.sides[0], e.sides[1]) if isinstance(e, Rel) and e.ops == ("|",) else (e, None)


def negated(event: Expr) -> Expr:
    event = spelled_out(event)
    if event.ops[0] in ("and", "or"):
        word = "or" if event.ops[0] == "and" else "and"
        return Rel((word,) * len(event.ops), tuple(map(negated, event.sides)))
    return Rel((OPPOSITE[event.ops[0]],), event.sides)


def spelled_out(event: Expr) -> Rel:
    """With a chain, or a bound on a size, a least or a greatest value, as its parts."""
    if not isinstance(event, Rel):
        raise InputError(f"{event} is no event: write one such as X > 2")
    if event.ops[0] in ("and", "or"):
        return event
    event = plainly(event)
    if event.ops[1:]:
        return Rel(("and",) * (len(event.ops) - 1), tuple(event.links()))
    (op,), (a, b) = event.ops, event.sides
    for inner, sign, bound in ((a, op, b), (b, op.translate(MIRROR), a)):
        if isinstance(inner, tree.Call) and inner.name in ("abs", "min", "max") and sign[0] in "<>":
            parts = (inner.args[0], -inner.args[0]) if inner.name == "abs" else inner.args
            word = "and" if (inner.name == "min") == (sign[0] == ">") else "or"
            return Rel((word,) * (len(parts) - 1), tuple(relation(x, sign, bound) for x in parts))
    return event


def pieces(e: Expr, random: frozenset[str]) -> list[tuple[Expr, list[Rel]]]:
    """An expression without abs, min, max and cases: each form, with where it holds."""
    for part in e.walk():
        cases: list[tuple[Expr, list[Rel]]] = []
        if not part.free & random:
            continue
        if isinstance(part, tree.Call) and part.name == "abs":
            x = part.args[0]
            cases = [(x, [relation(x, ">=", 0)]), (-x, [relation(x, "<", 0)])]
        elif isinstance(part, tree.Call) and part.name in ("min", "max"):
            op, args = "<" if part.name == "min" else ">", part.args
            cases = [
                (x, [relation(x, op + "=" * (i < j), y) for j, y in enumerate(args) if j != i])
                for i, x in enumerate(args)
            ]
        elif isinstance(part, tree.Cases):
            earlier: list[Expr] = []
            for value, test in part.pairs():
                here = [*earlier, *filter(None, [test])]
                cases += [(value, each) for each in alternatives(both(*here), random)]
                earlier += [negated(test)] if test else []
        if cases:
            return [
                (form, [*there, *more])
                for value, where in cases
                for there in (alternatives(both(*where), random) if where else [[]])
                for form, more in pieces(tree.replaced(e, {part: value}), random)
            ]
    return [(e, [])]


def alternatives(event: Expr, random: frozenset[str]) -> Alternatives:
    event = spelled_out(event)
    if event.ops[0] == "and":
        each = (alternatives(side, random) for side in event.sides)
        return [list(itertools.chain(*choice)) for choice in itertools.product(*each)]
    if event.ops[0] == "or":
        first, *others = event.sides
        rest = Rel(event.ops[1:], tuple(others)) if others[1:] else others[0]
        return alternatives(first, random) + alternatives(both(negated(first), rest), random)
    return [[*where, form] for form, where in pieces(event, random) if isinstance(form, Rel)]
