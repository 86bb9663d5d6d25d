"""Where a density changes its formula. Any value would do there, so none is judged."""

from collections import defaultdict

from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.tree import Call, Expr, Head, Rel, Sym, call, relation


def place_of(question: Expr | None) -> Expr | None:
    """The y of pdf(g, y)."""
    return question.args[1] if isinstance(question, Head) and question.name == "pdf" else None


def _ends(condition: Expr, place: Expr) -> list[Expr]:
    links = (link for part in condition.find(Rel) for link in part.links())
    sides = (side for link in links if place in link.sides for side in link.sides)
    return [side for side in sides if side != place and side.free.isdisjoint(place.free)]


def cuts(e: Expr, place: Expr) -> dict[Expr, list[Expr]]:
    """Each value of the place at which a case ends, with the formulas that meet there."""
    found = defaultdict[Expr, list[Expr]](list)
    for cases in e.find(tree.Cases):
        own = defaultdict(list)
        for value, condition in cases.pairs():
            for end in _ends(condition, place) if condition else ():
                own[end].append(value)
        for end, values in own.items():
            found[end] += values if values[1:] else [*values, cases.pairs()[-1][0]]
    return found


def stairs(e: Expr, place: Expr) -> list[Call]:
    """A count in a sum leaves floors in the density, which changes its formula at each step."""
    found = (x for x in e.find(Call) if x.name in ("floor", "ceiling"))
    return list(dict.fromkeys(x for x in found if x.free & place.free))


def off_jumps(context: Context, density: Expr, place: Expr) -> list[Rel]:
    """What must be assumed, for the place to be at no jump of the density."""

    def is_smooth(cut: Expr, formulas: list[Expr]) -> bool:
        if not isinstance(place, Sym):
            return False
        first, *others = (tree.substitute(f, {place.name: cut}) for f in formulas)
        return all(context.holds(relation(first, "=", other)) for other in others)

    jumps = (cut for cut, formulas in cuts(density, place).items() if not is_smooth(cut, formulas))
    needs = [relation(place, "!=", cut) for cut in jumps]
    insides = (x.args[0] for x in stairs(density, place))
    needs += [relation(e, "!=", call("floor", e)) for e in insides if not context.is_whole(e)]
    return [need for need in dict.fromkeys(needs) if not context.holds(need)]
