"""Methods for means, variances and covariances. Each turns a question into simpler ones."""

import itertools
from collections import Counter
from dataclasses import replace

from symbolic.chance import laws
from symbolic.chance.laws import Combination
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.derivation.law import Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import binomial, sqrt
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, relation
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.forms import degree, powers
from symbolic.notation.prose import prose
from symbolic.search import propose


def _parted(model: Model, term: Expr) -> tuple[Expr, Expr]:
    """A constant, and the random factors."""
    scale, *sides = split(term)
    fixed = ([f for f in side if not model.among(f)] for side in sides)
    moving = ([f for f in side if model.among(f)] for side in sides)
    return joined(scale, *fixed), joined(ONE.value, *moving)


def _is_polynomial(model: Model, g: Expr) -> bool:
    return all(degree(g, x.name, Domain(g.free)) is not None for x in model.among(g))


def combination(model: Model, g: Expr) -> Combination:
    """With a polynomial multiplied out."""
    is_flat = all(not term.has(tree.Add) for term in tree.terms_of(g))
    if not is_flat and _is_polynomial(model, g):
        g = propose.rewritten("expand", g, Domain(g.free))
    found: dict[Expr, Expr] = {}
    for c, rest in (_parted(model, term) for term in tree.terms_of(tidy(g))):
        found[rest] = tidy(found.get(rest, ZERO) + c)
    constant = found.pop(ONE, ZERO)
    return Combination({term: c for term, c in found.items() if c != ZERO}, constant)


def groups(model: Model, parts: list[Expr]) -> list[list[Expr]]:
    """The parts in groups that are independent of each other."""
    found: list[list[Expr]] = []
    for part in parts:
        tied = [g for g in found if not model.are_independent(part, tree.Add(tuple(g)))]
        found = [*(g for g in found if g not in tied), [*(x for g in tied for x in g), part]]
    return found


def constant(model: Model, q: Question) -> Move | None:
    if q.name not in ("E", "Var") or q.given or model.among(q.subject):
        return None
    return Move(q.subject if q.name == "E" else ZERO, laws.CONSTANT)


def likewise(model: Model, q: Question) -> Move | None:
    """The same question has been answered for another variable with this distribution."""
    for x, y in itertools.permutations(model.variables.values(), 2):
        if x.law and (x.law, x.args) == (y.law, y.args) and model.among(q.head) == [x]:
            value = model.context.found.get(tree.substitute(q.head, {x.name: y.letter}))
            if value is not None:
                return Move(value, laws.LIKEWISE, x.letter, y.letter, certificate=(x, y))
    return None


def quoted(model: Model, q: Question) -> Move | None:
    x = model.variable(q.subject)
    if (
        model.derives
        or q.name not in ("E", "Var")
        or q.given
        or not x
        or not x.law
        or x.law.order
        or model.parents(x)
    ):
        return None
    word, value = ("mean", x.mean) if q.name == "E" else ("variance", x.variance)
    general = tree.Head(x.law.name, tuple(map(tree.Sym, x.law.parameters.split())))
    return Move(value, laws.QUOTED, word, general, x.law.formula(getattr(x.law, word)))


def by_definition_of_spread(model: Model, q: Question) -> Move | None:
    if q.name == "SD":
        return Move(sqrt(q.ask("Var", q.subject)), laws.DEVIATION)
    if q.name == "Corr":
        spreads = tree.product(q.ask("Var", e) for e in q.args)
        return Move(q.ask("Cov", *q.args) / sqrt(spreads), laws.CORRELATION)
    return None


def mean_square(model: Model, q: Question) -> Move | None:
    g = q.subject
    if not q.is_plain("E") or not isinstance(g, tree.Pow) or g.exponent != tree.TWO:
        return None
    if quoted(model, Question("Var", (g.base,))) is None:
        return None
    return Move(ask("Var", g.base) + ask("E", g.base) ** 2, laws.MEAN_SQUARE, certificate=g.base)


def _is_sum_of_variables(model: Model, g: Expr) -> bool:
    """On a condition, anything else is quicker from the definition."""
    return all(map(model.variable, combination(model, g).multiples)) or not model.has_masses(g)


def by_linearity(model: Model, q: Question) -> Move | None:
    g, variables = q.subject, model.among(q.subject)
    if q.name != "E" or not variables or (q.given and not _is_sum_of_variables(model, g)):
        return None
    x = variables[0]
    if g == x.letter * (x.letter - 1) and x.is_discrete and not model.parents(x):
        return None  # a factorial moment is summed as it stands
    parts = combination(model, g)
    is_one_curve = len(variables) == 1 and not _is_polynomial(model, g)
    if parts == Combination({g: ONE}) or (is_one_curve and len(parts.multiples) > 1):
        return None
    means = (tree.Mul((c, q.ask("E", term))) for term, c in parts.multiples.items())
    return Move(tidy(tree.total((*means, parts.constant))), laws.LINEARITY, certificate=parts)


def _raised(base: Expr, n: Expr) -> list[Expr]:
    """A whole power of a product, factor by factor."""
    parts = tree.factors_of(base) if integer(n) is not None else (base,)
    return [tidy(part**n) for part in parts]


def by_independence(model: Model, q: Question) -> Move | None:
    g = q.subject
    if not q.is_plain("E") or len(model.among(g)) < 2 or split(g)[0] != 1:
        return None
    factors = [factor for base, n in powers(g) for factor in _raised(base, n)]
    if isinstance(g, tree.Call) and g.name == "exp":
        exponent = propose.rewritten("expand", g.args[0], Domain(g.free))
        factors = [tree.call("exp", term) for term in tree.terms_of(exponent)]
    scale = tree.product(f for f in factors if not model.among(f))
    parts = list(map(tree.product, groups(model, [f for f in factors if model.among(f)])))
    if len(parts) < 2:
        return None
    line = tree.product((scale, *(ask("E", part) for part in parts)))
    return Move(line, laws.PRODUCT_OF_MEANS, certificate=(scale, parts))


def by_tails(model: Model, q: Question) -> Move | None:
    """A power of the least or greatest of some continuous variables that start at 0."""
    g, variables = q.subject, model.among(q.subject)
    m, n = g.children if isinstance(g, tree.Pow) and isinstance(g.exponent, tree.Num) else (g, ONE)
    if not q.is_plain("E") or not isinstance(m, tree.Call) or m.name not in ("min", "max"):
        return None
    plain = all(not x.is_discrete and not model.parents(x) and x.low == ZERO for x in variables)
    tops = {x.high for x in variables}
    if not plain or len(tops) > 1 or set(m.args) != {x.letter for x in variables}:
        return None
    parts = (m, n, model.new_letter("tsu"), tops.pop())
    return Move(laws.tail_integral(*parts), laws.TAILS, certificate=parts)


def variance_of_sum(model: Model, q: Question) -> Move | None:
    if not q.is_plain("Var"):
        return None
    parts = combination(model, q.subject)
    if list(parts.multiples) == [q.subject] or not model.are_independent(*parts.multiples):
        return None
    sizes = ((c.arg if isinstance(c, tree.Neg) else c, term) for term, c in parts.multiples.items())
    line = tidy(tree.total(tree.Mul((computed(c**2), ask("Var", term))) for c, term in sizes))
    said = {
        "variances of independent terms add": len(parts.multiples) > 1,
        "a constant factor comes out squared": any(c != ONE for c in parts.multiples.values()),
        "an added constant changes nothing": computed(parts.constant) != ZERO,
    }
    why = "; ".join(reason for reason, applies in said.items() if applies) or "collect the terms"
    return Move(line, laws.VARIANCE_OF_SUM, why, certificate=parts)


def by_factorial_moment(model: Model, q: Question) -> Move | None:
    g, x = q.subject, model.variable(q.subject)
    if not q.is_plain("Var") or not x or not x.law or not x.is_discrete:
        return None
    if x.law.name in ("Bernoulli", "DiscreteUniform"):
        return None
    line = ask("E", g * (g - 1)) + ask("E", g) - ask("E", g) ** 2
    return Move(line, laws.FACTORIAL_MOMENT, relation(g**2, "=", g * (g - 1) + g))


def by_bilinearity(model: Model, q: Question) -> Move | None:
    if not q.is_plain("Cov"):
        return None
    g, h = q.args
    left, right, why = Combination({g: ONE}), Combination({h: ONE}), "independence"
    if g == h:
        why = "the definition of a variance"
    elif not model.are_independent(g, h):
        if (parts := (combination(model, g), combination(model, h))) == (left, right):
            return None
        (left, right), why = parts, "covariance is bilinear"
        pairs = itertools.product(left.multiples, right.multiples)
        if any(model.are_independent(*pair) for pair in pairs):
            why += ", and 0 for independent terms"
    line = tidy(laws.bilinear(model, left, right))
    return Move(line, laws.BILINEARITY, why, certificate=(left, right))


def by_products(model: Model, q: Question) -> Move | None:
    if q.name not in ("Var", "Cov"):
        return None
    g, h = q.args[0], q.args[-1]
    product = g**2 if g == h else g * h
    if q.given is None and (g != h or isinstance(g, tree.Pow)):
        product = propose.evaluated(product, model.domain(product))
    means = q.ask("E", g) ** 2 if g == h else q.ask("E", g) * q.ask("E", h)
    why = prose("the formula for a {}", "variance" if q.name == "Var" else "covariance")
    return Move(q.ask("E", product) - means, laws.BY_PRODUCTS, why, certificate=product)


def _join_factorial(w: Working, e: tree.Sum) -> None:
    """(k + 1) k! = (k + 1)!, below a Poisson mass."""
    k, (scale, above, below) = tree.Sym(e.var), split(e.body)
    old, new = (k + 1, tree.call("factorial", k)), tree.call("factorial", k + 1)
    if Counter(below) == Counter(old):
        said = relation(tree.Mul(old), "=", new)
        with w.trial():
            w.write(replace(e, body=joined(scale, above, [new])), "since {}", said)


def absorb(w: Working) -> None:
    """The step that a book shows in the mean of a negative binomial: k C(k - 1, r - 1) = r C(k, r)."""
    e = w.line
    if not isinstance(e, tree.Sum) or e.high != tree.INFINITY:
        return
    _join_factorial(w, e)
    if not e.low.free:
        return
    k, r, factors = tree.Sym(e.var), e.low, tree.factors_of(e.body)
    old, new = (k, binomial(k - 1, r - 1)), (r, binomial(k, r))
    if factors[:2] == old:
        said = relation(tree.Mul(old), "=", tree.Mul(new))
        with w.trial():
            w.write(replace(e, body=tree.Mul((*new, *factors[2:]))), "absorption: {}", said)
    elif factors[:3] == (k, k - 1, old[1]):
        with w.trial():
            _absorb_twice(w, e, factors[3:])


def _absorb_twice(w: Working, e: tree.Sum, rest: tuple[Expr, ...]) -> None:
    """For E[X(X - 1)]. After k, it is k + 1 that the coefficient takes in, and not k - 1."""
    k, r = tree.Sym(e.var), e.low
    once, twice = binomial(k, r), binomial(k + 1, computed(r + 1))

    def total(*factors: Expr) -> Expr:
        return replace(e, body=tree.Mul((*factors, *rest)))

    said = relation(k * binomial(k - 1, r - 1), "=", r * once)
    w.write(r * total(k - 1, once), "absorption: {}", said)
    parted = relation(k - 1, "=", tree.Add((k + 1, -tree.TWO)))
    said = relation((k + 1) * once, "=", (r + 1) * twice)
    line = tree.product((r, r + 1, total(twice))) - tree.product((tree.TWO, r, total(once)))
    w.write(line, "write {}; absorption: {}", parted, said)


KNOWN = (constant, quoted, likewise)  # these need no working of their own
METHODS = (
    by_definition_of_spread,
    by_tails,
    mean_square,
    by_linearity,
    by_independence,
    variance_of_sum,
    by_bilinearity,
)
FORMULAS = (by_factorial_moment, by_products)
