"""A chance for normal variables: combine them into one, standardise it, and use Φ."""

from symbolic.chance.model import Model, Random
from symbolic.expr import tree
from symbolic.expr.functions import exp, sqrt
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, PI, ZERO, Expr, Integral, Rel, Sym, call, relation
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.search import propose
from symbolic.search.tactics import is_true
from symbolic.worked.board import Board
from symbolic.worked.forms import polynomial


def is_normal(x: Random, model: Model) -> bool:
    return x.law is not None and x.law.name == "Normal" and not model.parents(x)


def combination(event: Expr, model: Model) -> tuple[Expr, Expr, Expr, Expr] | None:
    """If the event is about one linear combination W of several normals: the event in #W, W, its mean and variance."""
    variables, hole = model.among(event), Sym("#W")
    if (
        len(variables) < 2
        or not all(is_normal(x, model) for x in variables)
        or not isinstance(event, Rel)
    ):
        return None
    if (
        len(event.ops) == 1
        and all(map(model.among, event.sides))
        and event.ops[0] not in ("and", "or")
    ):
        event = relation(tidy(event.sides[0] - event.sides[1]), event.ops[0], 0)
    for w in event.walk():
        lines = (
            [] if isinstance(w, Rel) else [polynomial(w, x.name, Domain(w.free)) for x in variables]
        )
        slopes = [line[1] for line in lines if line and len(line) == 2 and not model.among(line[1])]
        if len(slopes) == len(variables) and not model.among(
            rest := tree.replaced(event, {w: hole})
        ):
            mean = tree.substitute(w, {x.name: x.args[0] for x in variables})
            variance = tree.total(c**2 * x.args[1] for c, x in zip(slopes, variables, strict=True))
            return rest, w, computed(mean), computed(variance)
    return None


def standardise(board: Board, x: Random) -> None:
    """The line is made of integrals of the density of x."""
    domain, z = board.domain(), board.letter("zu", board.line)
    mean, spread = x.args[0], propose.evaluated(sqrt(x.args[1]), domain)
    parts = list(dict.fromkeys(tree.outermost(board.line, Integral)))
    news: dict[Expr, Expr] = {}
    values: dict[Expr, Expr] = {}
    for e in parts:
        ends = [
            end
            if tree.is_infinite(end)
            else propose.rewritten("factor", (end - mean) / spread, domain)
            for end in (e.low, e.high)
        ]
        news[e] = new = Integral(exp(-(z**2 / 2)) / sqrt(2 * PI), z.name, *ends)
        for part, at in ((e, (Sym(e.var) - mean) / spread), (new, z)):
            board.hint(
                *(
                    rules.Antiderivative(part, call("Phi", at), closed=each)
                    for each in (True, False)
                )
            )
        low, high = (
            ZERO if end == -INFINITY else ONE if end == INFINITY else call("Phi", end)
            for end in ends
        )
        values[new] = high - low
    if (mean, spread) != (ZERO, ONE):
        board.put(
            news,
            "standardise, with {}",
            relation(z, "=", tidy((Sym(parts[0].var) - mean) / spread)),
        )
    else:
        values = {e: values[new] for e, new in news.items()}
    board.put(values, "{} is the standard normal distribution function", Sym("Phi"))
    negative = [
        c
        for c in board.line.find(tree.Call)
        if c.name == "Phi" and is_true(Fact(-c.args[0], ">="), domain)
    ]
    mirrored: dict[Expr, Expr] = {
        c: ONE / 2 if c.args[0] == ZERO else 1 - call("Phi", tidy(-c.args[0])) for c in negative
    }
    board.put(mirrored, "the symmetry of the density")
