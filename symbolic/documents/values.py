"""Put assumed numbers, such as a = 3, into a plain formula, as they are put into a law."""

from symbolic.chance.given import letter_values
from symbolic.chance.problems import is_of_chance
from symbolic.expr import tree
from symbolic.expr.tree import Expr, Rel, Sym
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.solutions import solve


def _varying(e: Expr) -> set[str]:
    """The x of d/dx, of a series or of solve is no parameter, whatever is assumed of it."""
    names = {x.var for x in e.find(tree.Pointed) if x.children[1] == Sym(x.var)}
    for head in e.find(tree.Head):
        named = head.args[1:] if solve.is_solve(head) else head.args[1:2]
        names.update(x.name for x in named if isinstance(x, Sym) and x.name in head.args[0].free)
    return names


def with_values(problem: str, entries: tuple[str, ...]) -> tuple[str | Expr, Assumptions]:
    """The problem stays as it was typed if there is nothing to put in."""
    assumed = assumptions(entries)
    scope = assumed.scope._replace(events=True, conditions=True)
    e = reader.problem(problem, scope).expr
    if is_of_chance(e, assumed) or assumed.equations:
        return problem, assumed
    kept = _varying(e) | assumed.scope.random
    open_to = tuple(x for x in assumed.relations if kept.isdisjoint(x.free))
    values = letter_values(assumed._replace(relations=open_to), set())[0]
    numbers = {name: x for name, x in values.items() if not x.free}
    if e.free.isdisjoint(numbers):
        return problem, assumed
    reader.check_reach(problem, e, scope)
    put = (tree.substitute(x, numbers) for x in assumed.relations)
    also = (x for x in put if isinstance(x, Rel) and x.free)  # x > a now says x > 3
    return tree.substitute(e, numbers), assumed.given(*also)
