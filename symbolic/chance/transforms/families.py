"""A quantity whose law is known at once: a variable itself, or a sum that stays in its family."""

from symbolic.chance import closure, generating, means
from symbolic.chance.distributions import NORMAL
from symbolic.chance.laws import is_combination
from symbolic.chance.model import Model
from symbolic.chance.solver import Solver
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.expr import tree
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Head, relation
from symbolic.notation.reading.assumptions import Assumptions

GENERATING = Law(
    "generating functions of independent terms multiply",
    "the generating function of a sum of independent variables",
)
SCALED = Law(
    "a multiple scales the argument, and a shift gives a factor",
    "the generating function of a linear function",
)
FAMILY = Law("{}", "a sum of independent variables stays in their family")


def _show_product(solver: Solver, g: Expr, new: Random) -> bool:
    w, model = solver.w, solver.model
    t, parts = model.new_letter("tsu"), means.combination(model, g)
    pairs = [(model.variables[str(x)], computed(c * t)) for x, c in parts.multiples.items()]
    factors = [generating.function(x, at) for x, at in pairs]
    if parts.constant != tree.ZERO:
        factors.insert(0, tree.call("exp", parts.constant * t))
    finite = [need for x, at in pairs for need in generating.finite(x, at)]
    with w.trial(), w.assuming(Assumptions(((t.name, False),), tuple(finite))):
        line = tree.product(map(computed, factors))
        w.cite(Head("mgf", (g, t)), Move(line, GENERATING), [is_combination(model, g, parts)])
        w.write(computed(generating.function(new, t)), "simplify")
        w.calculations = ()
        return True
    return False


def of_sum(model: Model, g: Expr) -> Random | None:
    """With its parameters as they come."""
    return closure.law_of_sum(model, means.combination(model, g), model.new_letter("WST").name)


def law_of(solver: Solver, g: Expr) -> Random | None:
    """A variable with the law of g. That of a sum is shown."""
    w, model = solver.w, solver.model
    if (x := model.variable(g)) is not None:
        return x if x.has_mass and not model.parents(x) else None
    if (literal := of_sum(model, g)) is None or literal.law is None:
        return None
    new = Random.named(literal.name, literal.law, tuple(map(computed, literal.args)))
    claims = [relation(a, "=", b) for a, b in zip(literal.args, new.args, strict=True)]
    if new.law is NORMAL:
        claims.append(relation(new.variance, ">", 0))
    if not all(map(w.holds, claims)):
        return None
    why = "a sum of independent variables stays in their family"
    if not model.among(g)[1:]:
        why = "a shift or a multiple of it stays in its family"
    elif _show_product(solver, g, new):
        why = "a generating function fixes the law"
    hypotheses = [is_combination(model, g, means.combination(model, g)), *map(Hypothesis, claims)]
    w.cite(g, Move(new.described, FAMILY, why), hypotheses, "~")
    w.calculations = ()
    return new
