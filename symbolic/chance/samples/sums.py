"""Means, variances and covariances of totals and members, from those of one member. This is trusted."""

from symbolic.chance import events, laws
from symbolic.chance.laws import require_question
from symbolic.chance.means import combination
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask
from symbolic.chance.samples.formula import Derived, Formula
from symbolic.chance.samples.statistic import (
    PLACED,
    RANKED,
    TOTALS,
    Statistic,
    apart,
    compared,
    conjuncts,
    require_plain,
    statistic,
    statistics,
    the_statistic,
)
from symbolic.chance.samples.urn import ONLY_ONE, unless_single
from symbolic.derivation.law import Hypothesis
from symbolic.expr import tree
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Rel, relation
from symbolic.kernel.logic.domain import require
from symbolic.notation.prose import prose

LINEAR = (*TOTALS, "member")


def _mean(body: Expr) -> Expr:
    return ask("P" if isinstance(body, Rel) else "E", body)


def _covariance(f: Expr, g: Expr) -> Expr:
    """An event stands for its indicator."""
    require(isinstance(f, Rel) == isinstance(g, Rel), "both are events, or neither is")
    if not isinstance(f, Rel):
        return ask("Var", f) if f == g else ask("Cov", f, g)
    if f == g:
        return _mean(f) * (1 - _mean(f))
    return _mean(events.both(f, g)) - _mean(f) * _mean(g)


def _require_alike(model: Model, members: Expr, e: Expr) -> None:
    """Where a law is missing, another variable in e may be tied to one member more than to the rest."""
    beside = (x for x in model.among(e) if not x.is_statistic and x.name not in members.free)
    others = tree.total(x.letter for x in beside)
    have_laws = all(x.has_law for x in model.with_parents(members.free | others.free))
    require(have_laws or model.are_independent(members, others), "the members play one part")


def _mean_of_total(model: Model, q: Question) -> Derived:
    require_question(q, "E")
    s = the_statistic(model, q.subject, *TOTALS)
    require(not model.among(s.size), "the size is not random")
    _require_alike(model, tree.total(x.letter for x in s.members), s.body)
    body, firsts = s.body, list[Statistic]()
    reason = prose("linearity: the {} terms have one mean", s.size)
    if s.kind == "count":
        reason = prose("{} is a sum of {} indicators", s.letter, s.size)
    if inner := statistics(model, body):
        behind = model.with_parents(x.name for x in inner)
        is_placed = any(isinstance(x, Statistic) and x.kind in PLACED for x in behind)
        require(not is_placed and not s.members[2:], "each member plays the same part")
        for x in s.members:
            firsts.append(statistic(model, "member", x.letter, [x], s.size))
            model = model.with_variables([*model.variables.values(), firsts[-1]])
            body = tree.substitute(body, {x.name: firsts[-1].letter})
    count = ONE if s.kind == "mean" else s.size
    line = tree.product((count, _mean(body)))
    return Derived(line, unless_single(s.size, reason), new=tuple(firsts))


def _random_total(model: Model, q: Question) -> Derived:
    """The size is random, and independent of the members."""
    require_question(q, "E Var")
    s = the_statistic(model, q.subject, "sum", "count")
    require(model.among(s.size) and model.are_independent(s.size, s.body), "the size is apart")
    require(model.with_parents(s.body.free) == [model.variables[s.members[0].name]], "one sample")
    if q.name == "E":
        return Derived(ask("E", s.size) * _mean(s.body), prose("the tower rule, given {}", s.size))
    line = ask("E", s.size) * _covariance(s.body, s.body) + ask("Var", s.size) * _mean(s.body) ** 2
    return Derived(line, prose("the law of total variance, given {}", s.size))


def _of_two_members(model: Model, s: Statistic, t: Statistic) -> Derived:
    hypotheses = tuple(apart([s, t]))
    if (items := s.population) is None:
        means = tuple(laws.has_mean(model, s.body))
        return Derived(ZERO, "different members are independent", hypotheses + means)
    line = -(ask("Var", s.body) / computed(items - 1))
    reason = prose("the total of all {} items is fixed, and any two draws are alike", items)
    return Derived(line, reason, (*hypotheses, Hypothesis(relation(items, ">", 1))))


def _spread_of_totals(model: Model, q: Question) -> Derived:
    require_question(q, "Var Cov")
    s, t = (the_statistic(model, e, *LINEAR) for e in (q.args[0], q.args[-1]))
    require_plain(model, s, t)
    require(s.samples <= t.samples or t.samples <= s.samples, "they are of one sample")
    placed = [x for x in (s, t) if x.kind == "member"]
    if placed[1:]:
        require(s != t, "the members differ")
        return _of_two_members(model, s, t)
    n, one = s.size, _covariance(s.body, t.body)
    power = (not placed) - sum(x.kind == "mean" for x in (s, t))
    line = {1: tree.product((n, *tree.factors_of(one))), 0: one, -1: one / n}[power]
    if n == ONE:
        return Derived(one, ONLY_ONE)
    if (items := s.population) is not None:
        line *= (items - n) / (items - 1)
        reason = prose("{} draws from {} items, with the correction for no replacement", n, items)
        return Derived(line, reason, (Hypothesis(relation(items, ">", 1)),))
    if s != t:
        return Derived(line, "covariance is bilinear, and 0 for different members")
    terms = "indicators" if s.kind == "count" else "terms"
    scaled = prose(", and the factor {} is squared", 1 / n) if s.kind == "mean" else ""
    return Derived(line, prose("the variances of {} independent {} add{}", n, terms, scaled))


def _variance_with_covariances(model: Model, q: Question) -> Derived:
    require_question(q, "Var")
    parts = combination(model, q.subject)
    terms = list(parts.multiples.items())
    require(terms[1:] and all(model.variable(x) for x, _ in terms), "it is a sum of variables")
    found = [computed(c**2) * ask("Var", x) for x, c in terms]
    for i, (x, c) in enumerate(terms):
        tied = ((y, d) for y, d in terms[i + 1 :] if not model.are_independent(x, y))
        found += [computed(2 * c * d) * ask("Cov", x, y) for y, d in tied]
    hypothesis = laws.is_combination(model, q.subject, parts)
    return Derived(tidy(tree.total(found)), "the variance of a sum", (hypothesis,))


def _mean_of_product(model: Model, q: Question) -> Derived:
    require_question(q, "E")
    g = q.subject
    is_square = isinstance(g, tree.Pow) and g.exponent == tree.TWO
    factors = (g.children[0], g.children[0]) if is_square else tree.factors_of(g)
    require(len(factors) == 2, "there are two factors")
    s, t = (the_statistic(model, e, *LINEAR).letter for e in factors)
    if s == t:
        return Derived(ask("Var", s) + ask("E", s) ** 2, "the formula for a variance")
    return Derived(ask("Cov", s, t) + ask("E", s) * ask("E", t), "the formula for a covariance")


def scaled_square(model: Model, body: Expr) -> tuple[Expr, Expr, Expr] | None:
    """c, f and g, if it is c (f - g)^2 for a constant c."""
    scale, above, below = split(body)
    squares = [x for x in above if model.among(x)]
    if len(squares) != 1 or any(map(model.among, below)):
        return None
    c = joined(scale, [x for x in above if x not in squares], below)
    match squares[0]:
        case tree.Pow(tree.Add((f, tree.Neg(g))), tree.TWO):
            return c, f, g
        case tree.Pow(f, tree.TWO):
            return c, f, ZERO
    return None


def about_the_mean(model: Model, s: Statistic) -> tuple[Expr, Statistic]:
    """c and the mean M of some f, where the statistic is c times the sum of (f - M)^2."""
    found = scaled_square(model, s.body) if s.kind in ("sum", "mean") else None
    require(found, "it is a sum of squares")
    assert found is not None
    c, f, g = found
    mean = the_statistic(model, g, "mean")
    require(mean.body == f, "the squares are about the mean")
    require_plain(model, mean)
    return tidy(c / s.size) if s.kind == "mean" else c, mean


def _mean_of_squares(model: Model, q: Question) -> Derived:
    require_question(q, "E")
    s = the_statistic(model, q.subject, "sum", "mean")
    c, mean = about_the_mean(model, s)
    f, m, n = mean.body, mean.letter, s.size
    line = n * ask("Var", f) - n * ask("Var", m)
    mu = ask("E", f)
    squares = Head("sum", ((f - m) ** 2,)), Head("sum", ((f - mu) ** 2,)) - n * (m - mu) ** 2
    reason = prose("since {}", relation(squares[0], "=", squares[1]))
    return Derived(tree.product((c, line)), reason)


def _share_of_total(model: Model, q: Question) -> Derived:
    require_question(q, "E", True)
    x = the_statistic(model, q.subject, "member")
    found = compared(model, q.given or tree.TRUE)
    require(found and found[1] == "=", "the condition gives a statistic a value")
    assert found is not None and q.given is not None
    s, _, value = found
    require(s.kind in ("sum", "mean") and s.body == x.body, "it is the total of the members")
    require_plain(model, s)
    hypotheses = (laws.is_positive(ask("P", q.given)), *laws.has_mean(model, x.body))
    line = value / s.size if s.kind == "sum" else value
    return Derived(line, "the members are alike, so each has an equal share", hypotheses)


def _one_member(model: Model, q: Question) -> Derived:
    """Of each sample in the question there is only one member."""
    require(q.name in NAMES, "it is no number of ways, in which the other members count too")
    found = statistics(model, q.head)
    require(found and all(s.kind == "member" for s in found), "it is about members")
    require(len({s.body for s in found}) == len(found), "no two are of one sample")
    require(model.are_independent(*(s.body for s in found)), "the samples are independent")
    _require_alike(model, tree.total(s.body for s in found), q.head)
    line = tree.substitute(q.head, {s.name: s.body for s in found})
    return Derived(line, "each member has the same distribution")


def _only_member(model: Model, q: Question) -> Derived:
    """The total, the mean and each extreme of a sample of one are its member."""
    require(q.name in NAMES, "it is no number of ways")
    found = statistics(model, q.head)
    require(any(s.kind != "member" for s in found), "there is a statistic")
    kinds = ("sum", "mean", "member", *RANKED)
    require(all(s.size == ONE and s.kind in kinds for s in found), "each is of a sample of one")
    require(not any(statistics(model, s.body) for s in found), "none holds another")
    return Derived(tree.substitute(q.head, {s.name: s.body for s in found}), ONLY_ONE)


def _independent_members(model: Model, q: Question) -> Derived:
    require_question(q, "E P")
    found = statistics(model, q.head)
    require(found[1:] and len(found) == len(model.among(q.head)), "it is about several members")
    require(all(s.kind == "member" and s.population is None for s in found), "they are put back")
    require_plain(model, *found)
    require(model.are_independent(*{s.body for s in found}), "the samples are independent")
    parts = conjuncts(q.subject) if q.name == "P" else tree.factors_of(q.subject)
    require(all(len(model.among(part)) == 1 for part in parts), "each part is about one member")
    factors = []
    for s in found:
        own = [tree.substitute(part, {s.name: s.body}) for part in parts if s.name in part.free]
        factors.append(ask(q.name, events.both(*own) if q.name == "P" else tree.product(own)))
    return Derived(tree.product(factors), "the members are independent", tuple(apart(found)))


MEAN_OF_TOTAL = Formula(_mean_of_total, "the linearity of expectation")
RANDOM_TOTAL = Formula(_random_total, "the mean and variance of a sum of random length")
SPREAD_OF_TOTALS = Formula(_spread_of_totals, "the variance and covariance of totals of a sample")
VARIANCE_WITH_COVARIANCES = Formula(_variance_with_covariances, "the variance of a sum")
MEAN_OF_PRODUCT = Formula(_mean_of_product, laws.BY_PRODUCTS.name)
MEAN_OF_SQUARES = Formula(_mean_of_squares, "the mean of the squares about a sample's mean")
SHARE_OF_TOTAL = Formula(_share_of_total, "the symmetry of the members of a sample")
ONLY_MEMBER = Formula(_only_member, "a sample of one is its member")
ONE_MEMBER = Formula(_one_member, "the members of a sample have one distribution")
INDEPENDENT_MEMBERS = Formula(_independent_members, "the members of a sample are independent")
