"""Where no classroom method applies, a rule of the kernel makes the step."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.derivation.driver import advance
from symbolic.derivation.law import Law, Move
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr, Sym, relation
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, claiming
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.defined import span
from symbolic.kernel.rules.theorems import GAMMA_INTEGRAL, GAUSSIAN_INTEGRAL
from symbolic.methods import laws
from symbolic.methods.forms import forms, polynomial, put
from symbolic.notation.prose import listed
from symbolic.search import integers
from symbolic.search.prover import MAX_GOALS
from symbolic.search.tactics import Hints, has_calculus
from symbolic.search.written import neat

BETA_INTEGRAL = "Euler’s beta integral"
_LAWS: dict[type[Rule], Law | str] = {
    rules.Riemann: "these are Riemann sums",
    rules.Reverse: "exchange the limits",
    rules.Unfold: "by definition",
    rules.Laws: "the laws of limits",
    rules.Decay: "its size tends to 0",
    rules.Parities: "the even and the odd terms have the same limit",
    rules.Interleave: "group the terms by the remainder of the index",
    rules.Unroll: laws.RECURRENCE,
    rules.Solve: "this formula has the initial values, and obeys the recurrence",
    rules.Continuous: "it is continuous",
    rules.Differentiate: laws.DIFFERENTIATE,
}


def _move(rule: Rule, new: Expr) -> Move:
    if isinstance(rule, rules.Break):
        return Move(new, "split the range at {}", rule.at)
    if isinstance(rule, rules.Substitute):
        path = rule.path.at(Sym(new.var)) if isinstance(new, tree.Integral) else rule.path.body
        return Move(new, laws.SUBSTITUTE, relation(Sym(rule.whole.var), "=", tidy(path)))
    if isinstance(rule, rules.Average) and isinstance(new, tree.Integral):
        mirror = relation(Sym(rule.whole.var), "=", tidy(rule.path.at(Sym(new.var))))
        return Move(new, "substitute {}, and take the mean of the two integrands", mirror)
    if isinstance(rule, rules.Under) and rule.whole.body.has(tree.Binder):
        return Move(new, "work out the inside")
    if isinstance(rule, rules.Under) and isinstance(rule.whole, tree.Integral):
        return Move(new, "in this range the formula is simpler")
    if isinstance(rule, rules.Expand):
        return Move(new, _expansion(rule.whole))
    if isinstance(rule, rules.Squeeze):
        return Move(new, "it is squeezed between {} and {}", tidy(rule.lower), tidy(rule.upper))
    if isinstance(rule, rules.Classical) and _is_odd(rule):
        return Move(new, "the integral converges, and the integrand is odd about its centre")
    if isinstance(rule, rules.Classical) and any(map(_is_gaussian, rule.terms)):
        return Move(new, "the Gaussian integral")
    return Move(new, listed(dict.fromkeys(rule.cited())) or _LAWS.get(type(rule), laws.SIMPLIFY))


def _expansion(e: Expr) -> str:
    if uses(e, "factorial", "binomial"):
        return "Stirling’s formula"
    if isinstance(e, tree.Limit) and tree.is_infinite(e.to):
        return "compare the orders of growth"
    if uses(e, "floor", "ceiling", "abs", "min", "max", "mod") or e.has(tree.Cases):
        return "its values near the point"
    return "compare the leading terms near the point"


def _is_gaussian(term: tuple[Expr, str, tuple[Expr, ...]]) -> bool:
    _, theorem, args = term
    power = integer(args[0]) if theorem == GAMMA_INTEGRAL else None
    return power is not None and power % 2 == 0 and args[-1] == tree.TWO


def _is_odd(rule: rules.Classical) -> bool:
    """Only odd powers of the distance from the centre stand under a bell curve on the whole line."""
    terms = [(theorem, args) for weight, theorem, args in rule.terms if weight != tree.ZERO]
    has_centre = rule.whole.low == -tree.INFINITY and len({args[-1] for _, args in terms}) == 1
    return has_centre and all(
        theorem == GAUSSIAN_INTEGRAL and (integer(args[0]) or 0) % 2 for theorem, args in terms
    )


def is_elementary(rule: Rule) -> bool:
    """x under a bell curve, for which a book substitutes."""
    terms = rule.terms if isinstance(rule, rules.Classical) else ()
    return bool(terms) and all(
        theorem == GAMMA_INTEGRAL and args[-1] == tree.TWO and args[0] == tree.ONE
        for _, theorem, args in terms
    )


def _is_beta(rule: Rule) -> bool:
    return isinstance(rule, rules.Classical) and all(x[1] == BETA_INTEGRAL for x in rule.terms)


def _as_factorials(e: Expr) -> Expr:
    """As the theorem gives it, with nothing cancelled."""
    if isinstance(e, tree.Call) and e.name in ("rho", "factorial"):
        terms = sorted(tree.terms_of(computed(e.args[0])), key=lambda term: not term.free)
        whole = tree.call("factorial", tree.total(terms))
        return whole if e.name == "factorial" else tree.ONE / whole
    return e.map(_as_factorials)


def _power_by_power(w: Working, e: tree.Integral, domain: Domain, rule: Rule) -> bool:
    """A polynomial under a bell curve: the constant in front cancels the roots of each term."""
    *front, last = tree.factors_of(w.line)
    *rest, bell = tree.factors_of(e.body)
    parts = polynomial(tree.product(rest), e.var, domain) or ()
    is_bell = isinstance(rule, rules.Classical) and e.low == -tree.INFINITY and uses(bell, "exp")
    if not is_bell or last != e or not front or sum(c != tree.ZERO for c in parts) < 2:
        return False
    with w.trial():
        terms = []
        for j, c in enumerate(parts):
            own = replace(e, body=tidy(Sym(e.var) ** j * bell))
            value = forms(tree.product((*front, w.value(own, domain) or own)), w.current)[0]
            terms += [tree.product((*tree.factors_of(c), value))] * (c != tree.ZERO)
        w.hint(rule)
        w.write(tree.total(terms), "the Gaussian integral, for each power of {}", Sym(e.var))
        return True
    return False


def follow(w: Working, e: tree.Binder, domain: Domain, rule: Rule) -> None:
    """One rule of the kernel as one step."""
    new = rules.subgoals(rule, claiming(e, "=", domain))[-1].expr
    if isinstance(rule, rules.Antiderivative) and not rule.rest:
        new = tree.Bar(tidy(rule.g), e.var, *e.children[1:])
    elif isinstance(rule, rules.Substitute | rules.Average) and isinstance(new, tree.Integral):
        with suppress(*FAILURES):
            new = replace(new, body=neat(new.body, span(new, domain, closed=False)[1]))
        if new.var == e.var:
            t = w.letter("uwz", w.line)
            new = replace(new, body=new.at(t), var=t.name)
    elif isinstance(e, tree.Integral) and _power_by_power(w, e, domain, rule):
        return
    elif not has_calculus(new) and _is_beta(rule) and new.free and new.free <= domain.integers:
        new = _as_factorials(computed(new))
    elif not has_calculus(new):
        new = forms(new, w.current)[0]
    w.hint(rule)
    move = _move(rule, new)
    put(w, {e: new}, move.law, *move.bindings)


def by_prover(w: Working, e: tree.Binder, domain: Domain) -> None:
    """The first rule of the prover's own route."""
    w.prover.hints, w.prover.goals_left = Hints(w.hints), MAX_GOALS
    route = w.prover.route(e, domain)[0]
    if route:
        follow(w, e, domain, route[0][0])


def by_recurrence(w: Working, e: tree.Term, domain: Domain) -> None:
    methods = (partial(follow, w, e, domain, rule) for rule in integers.for_term(e, domain))
    advance(w, methods)
