"""The generating functions of the named laws. They are trusted as the means and variances are."""

from dataclasses import replace

from symbolic.chance.distributions import BY_SPELLING, NORMAL, Distribution
from symbolic.chance.laws import Hypotheses, always, is_line, require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, ZERO, Expr, Rel, Sym, call
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Domain, Unsettled, require
from symbolic.kernel.rules.theorems import GAMMA_INTEGRAL
from symbolic.methods.cases import NoValue
from symbolic.methods.forms import polynomial
from symbolic.methods.laws import COMPLETE_THE_SQUARE, SIMPLIFY

# E[exp(tX)] in the letters of `distributions`, and where it is finite. Elsewhere it is infinite.
MGF = {
    "Bernoulli": ("1 - p + p exp(t)", ""),
    "Binomial": ("(1 - p + p exp(t))^n", ""),
    "Poisson": ("exp(a*(exp(t) - 1))", ""),
    "Geometric": ("p exp(t)/(1 - (1-p) exp(t))", "(1-p) exp(t) < 1"),
    "NegativeBinomial": ("(p exp(t)/(1 - (1-p) exp(t)))^r", "(1-p) exp(t) < 1"),
    "Exponential": ("a/(a - t)", "t < a"),
    "Gamma": ("(b/(b - t))^a", "t < b"),
    "ChiSquared": ("(1 - 2t)^(-r/2)", "t < 1/2"),
    "Normal": ("exp(m t + v t^2/2)", ""),
}
# The others need an integral or a series that a first course quotes in any case.
_DERIVED = ("Bernoulli", "Binomial", "Poisson", "Geometric", "Exponential", "Gamma", "Normal")


def _at(x: Random, text: str, t: Expr) -> Expr:
    assert x.law is not None
    values = dict(zip(x.law.parameters.split(), x.args, strict=True))
    return tree.substitute(x.law.formula(text), values | {"t": t})


def function(x: Random, t: Expr) -> Expr:
    assert x.law is not None
    return _at(x, MGF[x.law.name][0], t)


def finite(x: Random, t: Expr) -> list[Rel]:
    """Where the function is finite."""
    assert x.law is not None
    need = MGF[x.law.name][1]
    return [found] if need and isinstance(found := _at(x, need, t), Rel) else []


def _generating(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E")
    t, x = move.certificate
    is_named = model.variable(x.letter) == x and x.law and not model.parents(x)
    require(is_named and not model.among(t), "a generating function is of one named distribution")
    yield always(model, q.subject, "=", call("exp", t * x.letter))
    yield from map(Hypothesis, finite(x, t))
    yield is_line(move, function(x, t))


GENERATING = Law("the generating function of {} is {}", "", _generating)
INFINITE = Law("the generating function of {} is finite only for {}")


def _general(law: Distribution) -> Expr:
    return tree.Head(law.name, tuple(map(Sym, law.parameters.split())))


def rate(model: Model, q: Question) -> tuple[Expr, Random] | None:
    """t and X, if the question is E[exp(tX)] for a law of the table."""
    g, variables = q.subject, model.among(q.subject)
    if (
        not q.is_plain("E")
        or len(variables) != 1
        or not isinstance(g, tree.Call)
        or g.name != "exp"
    ):
        return None
    (x,) = variables
    line = polynomial(g.args[0], x.name, Domain(g.free)) or ()
    is_named = x.law is not None and x.law.name in MGF and not model.parents(x)
    return (line[1], x) if is_named and len(line) == 2 and line[0] == ZERO else None


def require_finite(w: Working, model: Model, q: Question) -> None:
    """The range of t is settled before any method is tried."""
    if (found := rate(model, q)) is None or (law := found[1].law) is None or not MGF[law.name][1]:
        return
    need = computed(_at(found[1], MGF[law.name][1], found[0]))
    assert isinstance(need, Rel)
    if model.context.holds(outside := tree.relation(need.sides[0], ">=", need.sides[1])):
        move = Move(INFINITY, INFINITE, _general(law), law.formula(MGF[law.name][1]))
        w.cite(q.head, move, [Hypothesis(outside)])
        raise NoValue(q.head, INFINITY)
    if not model.context.holds(need):
        raise Unsettled(fact_of(need))


def derive(w: Working, model: Model, q: Question) -> bool:
    """After the definition, for a normal or a gamma variable. Is the line now as a book leaves it?"""
    found, e = rate(model, q), w.line
    if found is None or not isinstance(e, tree.Integral):
        return False
    if found[1].law is BY_SPELLING["gamma"]:
        return _gamma_integral(w, e, *found)
    return found[1].law is NORMAL and _complete_square(w, e, *found)


def _gamma_integral(w: Working, e: tree.Integral, t: Expr, x: Random) -> bool:
    (a, b), u = x.args, Sym(e.var)
    front, slower = b**a / call("gamma", a), computed(b - t)
    body = computed(u ** (a - 1) * call("exp", -(slower * u)))
    with w.trial():
        w.write(front * replace(e, body=body), "collect the exponents")
        w.write(front * (call("gamma", a) / slower**a), GAMMA_INTEGRAL)
        w.write(computed(function(x, t)), SIMPLIFY)
        return True
    return False


def _complete_square(w: Working, e: tree.Integral, t: Expr, x: Random) -> bool:
    front = computed(_at(x, MGF["Normal"][0], t))
    moved = Random.named(e.var, NORMAL, (computed(x.mean + x.variance * t), x.variance))
    with w.trial():
        w.write(front * replace(e, body=computed(moved.mass)), COMPLETE_THE_SQUARE)
        w.write(front, "a density has total {}", 1)
    return w.line == front


def quoted(model: Model, q: Question) -> Move | None:
    if (found := rate(model, q)) is None:
        return None
    t, x = found
    assert x.law is not None
    formula = MGF[x.law.name][0]
    if model.derives and x.law.name in _DERIVED:
        return None
    line = _at(x, formula, t)
    return Move(line, GENERATING, _general(x.law), x.law.formula(formula), certificate=found)
