"""The laws that only such variables need, and the methods that use them. They are trusted as `chance.laws` are.

A moment that is not stated gets a letter.
"""

import itertools
from collections.abc import Iterable

from symbolic.chance import means
from symbolic.chance.laws import (
    Combination,
    Hypotheses,
    always,
    is_combination,
    is_line,
    require_question,
)
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.chance.unknown.variable import (
    Unknown,
    conditions,
    is_monomial,
    normal,
    unknowns,
    values,
)
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.step import Step
from symbolic.expr import tree
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import FALSE, ONE, TRUE, TWO, ZERO, Expr, Head, Sym, relation
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import Fact, Unsettled, require
from symbolic.notation.prose import listed


def _stated(model: Model, q: Question, move: Move) -> Hypotheses:
    require(
        values(model).get(normal(model, q.head)) == move.line, "a value is the one that is stated"
    )
    yield from ()


def _within_bounds(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "P")
    require(move.line in (ZERO, ONE), "an event never happens, or always")
    truth = FALSE if move.line == ZERO else TRUE
    ends = (r for x in unknowns(model, q.subject) for r in x.around(x.letter))
    yield Hypothesis(relation(q.subject, SAME, truth), model.support(q.subject).given(*ends))


def _square(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "Var", True)
    yield is_line(move, q.ask("SD", q.subject) ** 2)


def _from_correlation(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "Cov")
    require(normal(model, ask("Corr", *q.args)) in values(model), "a correlation is stated")
    yield is_line(move, tree.product((ask("Corr", *q.args), *(ask("SD", e) for e in q.args))))


def _rescaled(model: Model, q: Question, move: Move) -> Hypotheses:
    """Corr(aX + b, cY + d) is Corr(X, Y) times the sign of ac."""
    require_question(q, "Corr")
    lines: tuple[Combination, ...] = move.certificate
    require([len(each.multiples) for each in lines] == [1, 1], "each is linear in one quantity")
    yield from (is_combination(model, g, each) for g, each in zip(q.args, lines, strict=True))
    (x, a), (y, c) = (pair for each in lines for pair in each.multiples.items())
    yield Hypothesis(relation(a * c, "!=", 0))
    yield is_line(move, a * c / tree.call("abs", a * c) * ask("Corr", x, y))


def _mean_product(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E", True)
    g, h = move.certificate
    yield always(model, q.subject, "=", g * h)
    yield is_line(move, _product_line(q, g, h))


def _product_line(q: Question, g: Expr, h: Expr) -> Expr:
    if g == h:
        return q.ask("Var", g) + q.ask("E", g) ** 2
    return q.ask("Cov", g, h) + q.ask("E", g) * q.ask("E", h)


def _spread(model: Model, q: Question, parts: Combination) -> Expr:
    terms = list(parts.multiples.items())
    own = (tree.Mul((computed(c**2), q.ask("Var", x))) for x, c in terms)
    pairs = (
        pair
        for pair in itertools.combinations(terms, 2)
        if q.given or not model.are_independent(pair[0][0], pair[1][0])
    )
    shared = (tree.Mul((computed(2 * c * d), q.ask("Cov", x, y))) for (x, c), (y, d) in pairs)
    return tree.total((*own, *shared))


def _variance_of_any_sum(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "Var", True)
    yield is_combination(model, q.subject, move.certificate)
    yield is_line(move, _spread(model, q, move.certificate))


def partition(model: Model, g: Expr) -> list[Expr]:
    """Events of which exactly one happens: a declared partition, or an event and its complement."""
    found = conditions(model, g)
    for group in (x for x in model.stated if isinstance(x, Head) and x.name == "partition"):
        if found and set(found) <= set(group.args):
            return list(group.args)
    plain = {e.args[0] if isinstance(e, Head) and e.name == "not" else e for e in found}
    if len(plain) == 1 and isinstance(event := plain.pop(), Sym):
        return [event, Head("not", (event,))]
    return []


def _total_line(model: Model, g: Expr) -> Expr:
    return tree.total(ask("E", g, given=e) * ask("P", e) for e in partition(model, g))


def _total_mean(model: Model, q: Question, move: Move) -> Hypotheses:
    require_question(q, "E")
    require(partition(model, q.subject), "exactly one of the conditions happens")
    yield is_line(move, _total_line(model, q.subject))


def _lettered(model: Model, moment: Head, name: str) -> Expr:
    while moment not in model.lettered and (
        name in model.taken or Sym(name) in model.lettered.values()
    ):
        name += "'"
    return model.lettered.setdefault(moment, Sym(name))


def placeholder(model: Model, q: Question) -> Expr | None:
    name, args, given = Question.of(normal(model, q.head))
    own = [x.name for x in map(model.variable, args) if isinstance(x, Unknown)]
    moment = ask(name, *args, given=given)
    if given is None and name in ("E", "Var") and own:
        return _lettered(model, moment, f"{'mu' if name == 'E' else 'v'}_{own[0]}")
    if given is None and name == "Cov" and own and all(map(model.variable, args)):
        return _lettered(model, moment, "c_" + "".join(map(str, args)).replace("_", ""))
    is_mean = name == "E" and is_monomial(model, args[0])
    if not is_mean and not (name == "Var" and own):
        return None
    return _lettered(model, moment, f"m_{len(model.lettered) + 1}")


def _named(model: Model, q: Question, move: Move) -> Hypotheses:
    require(move.line == placeholder(model, q), "a moment has a letter of its own")
    yield from ()


STATED = Law("given", "the moments that are given", _stated, defines=True)
WITHIN_BOUNDS = Law("{}", "the bounds that are given", _within_bounds)
SQUARE = Law("the definition of a standard deviation", "", _square)
FROM_CORRELATION = Law("the definition of a correlation", "", _from_correlation)
RESCALED = Law(
    "a change of scale and origin changes at most the sign of a correlation",
    "the correlation of linear functions",
    _rescaled,
)
MEAN_PRODUCT = Law(
    "the formula for a {}", "the formula for a variance or a covariance", _mean_product
)
VARIANCE_OF_ANY_SUM = Law("the variance of a sum", "", _variance_of_any_sum)
TOTAL_MEAN = Law("total expectation, over {}", "the law of total expectation", _total_mean)
NAMED = Law(
    "{}",
    "a letter for a moment that is not given",
    _named,
    defines=True,
)


def stated(model: Model, q: Question) -> Move | None:
    value = values(model).get(normal(model, q.head))
    return None if value is None else Move(value, STATED)


def ruled_out(model: Model, q: Question) -> Move | None:
    return Move(ZERO, WITHIN_BOUNDS, "it cannot happen") if q.is_plain("P") else None


def sure(model: Model, q: Question) -> Move | None:
    return Move(ONE, WITHIN_BOUNDS, "it is sure to happen") if q.is_plain("P") else None


def _has(model: Model, question: Head) -> bool:
    return normal(model, question) in values(model)


def from_stated(model: Model, q: Question) -> Move | None:
    g, h = q.args[0], q.args[-1]
    if q.name == "Var" and _has(model, q.ask("SD", g)):
        return Move(q.ask("SD", g) ** 2, SQUARE)
    if q.is_plain("Cov") and _has(model, ask("Corr", g, h)):
        return Move(tree.product((ask("Corr", g, h), ask("SD", g), ask("SD", h))), FROM_CORRELATION)
    is_split = q.given is None and conditions(model, g)
    if q.name in ("Var", "Cov") and (
        is_split or _has(model, q.ask("E", g**2 if g == h else g * h))
    ):
        return means.by_products(model, q)
    return None


def by_conditions(model: Model, q: Question) -> Move | None:
    events = partition(model, q.subject)
    if not q.is_plain("E") or not events or not is_monomial(model, q.subject):
        return None
    over = listed(events)
    if not set(events) <= set(conditions(model, q.subject)):  # a given mean has a positive chance
        over += ("; a part of chance 0 adds nothing, whatever mean it is given",)
    return Move(_total_line(model, q.subject), TOTAL_MEAN, over)


def rescaled(model: Model, q: Question) -> Move | None:
    if not q.is_plain("Corr"):
        return None
    lines = tuple(means.combination(model, g) for g in q.args)
    if any(len(each.multiples) != 1 for each in lines):
        return None
    (x, a), (y, c) = (pair for each in lines for pair in each.multiples.items())
    if (x, y) == q.args:
        return None
    if doubtful := [e for e in (a, c) if not model.surely(e, "!=")]:
        raise Unsettled(Fact(doubtful[0], "!="))
    slope, plain = computed(a * c), ask("Corr", x, y)
    known = (line for op, line in ((">", plain), ("<", -plain)) if model.surely(slope, op))
    return Move(next(known, slope / tree.call("abs", slope) * plain), RESCALED, certificate=lines)


def mean_product(model: Model, q: Question) -> Move | None:
    e = q.subject
    pair = (e.base,) * 2 if isinstance(e, tree.Pow) and e.exponent == TWO else tree.factors_of(e)
    if q.name != "E" or len(pair) != 2 or not all(map(model.variable, pair)):
        return None
    if pair[0] != pair[1] and (q.given or model.are_independent(*pair)):
        return None
    word = "variance" if pair[0] == pair[1] else "covariance"
    return Move(_product_line(q, *pair), MEAN_PRODUCT, word, certificate=pair)


def variance_of_any_sum(model: Model, q: Question) -> Move | None:
    if q.name != "Var" or list((parts := means.combination(model, q.subject)).multiples) == [
        q.subject
    ]:
        return None
    return Move(tidy(_spread(model, q, parts)), VARIANCE_OF_ANY_SUM, certificate=parts)


def named(model: Model, q: Question) -> Move | None:
    found = placeholder(model, q)
    if found is None:
        return None
    is_letter = isinstance(found, Sym) and found.name not in model.taken
    reason = "definition: a letter for what is not given" if is_letter else "found above"
    return Move(found, NAMED, reason, certificate=q.head)


def letters_of_moments(steps: Iterable[Step]) -> tuple[tuple[Expr, Expr], ...]:
    """Each with its moment, unless one letter serves two moments."""
    pairs = dict.fromkeys(
        (step.move.line, step.move.certificate) for step in steps if step.move.law is NAMED
    )
    letters = {letter for letter, _ in pairs if isinstance(letter, Sym)}
    return tuple(pairs) if len(letters) == len(pairs) else ()


METHODS = (
    means.constant,
    stated,
    from_stated,
    by_conditions,
    rescaled,
    means.by_definition_of_spread,
    mean_product,
    means.by_linearity,
    means.by_independence,
    means.variance_of_sum,
    variance_of_any_sum,
    means.by_bilinearity,
    named,
    means.by_products,
)
