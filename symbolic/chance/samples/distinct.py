"""How many different values a sample has: birthdays, and coupons. This is trusted."""

from collections import Counter

from flint import fmpq, fmpz

from symbolic.chance import laws
from symbolic.chance.laws import require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question
from symbolic.chance.samples.classes import listed_classes, weight_of_all
from symbolic.chance.samples.families import member_of
from symbolic.chance.samples.formula import Derived, Formula
from symbolic.chance.samples.statistic import Statistic, compared, require_plain, the_statistic
from symbolic.chance.samples.urn import unless_single
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import binomial
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, Expr, call, lift, relation
from symbolic.kernel.logic.condition import SAME
from symbolic.kernel.logic.domain import require
from symbolic.kernel.rules.conditions import holds_at
from symbolic.notation.prose import prose

MAX_DRAWS = 1000  # for each number of values to be tried
MAX_TERMS = 60


def _values(model: Model, s: Statistic) -> dict[Expr, Expr]:
    """For each weight that a value may have, how many values have it."""
    require_plain(model, s)
    require(not s.members[1:], "it is of one sample")
    x, whole = member_of(model, s), weight_of_all(s.members[0])
    if s.is_of_members and x.law is not None and x.law.name == "DiscreteUniform":
        count = computed(x.high - x.low + 1)
        return {computed(whole / count): count}
    weights = Counter(computed(c.weight) for c in listed_classes(s.members[0], (s.body,)))
    return {weight: lift(count) for weight, count in weights.items()}


def _missed(s: Statistic, weight: Expr) -> Expr:
    """The chance that no member is among some values."""
    if (items := s.population) is not None:
        return binomial(computed(items - weight), s.size) / binomial(items, s.size)
    return (1 - computed(weight / weight_of_all(s.members[0]))) ** s.size


def _by_indicators(model: Model, q: Question) -> Derived:
    require_question(q, "E Var")
    s = the_statistic(model, q.subject, "distinct")
    values = _values(model, s)
    require(len(values) <= MAX_TERMS, "the weights are few")
    if q.name == "E":
        terms = (tree.product((count, 1 - _missed(s, w))) for w, count in values.items())
        return Derived(
            tree.total(terms), "an indicator for each value, which is 0 if all draws miss it"
        )
    require(len(values) == 1, "the values are equally likely")
    ((weight, count),) = values.items()
    one, two = _missed(s, weight), _missed(s, 2 * weight)
    line = count * one + count * computed(count - 1) * two - (count * one) ** 2
    reason = "an indicator for each value that is missed, and for each pair"
    return Derived(line, reason, (laws.always(model, count, ">=", tree.TWO),))


def _equally_likely(model: Model, q: Question) -> tuple[Statistic, Expr]:
    """The statistic, and how many values each draw chooses from."""
    require_question(q, "P")
    first, *others = model.among(q.subject)
    s = the_statistic(model, first.letter, "distinct")
    require(not others and s.population is None, "it is about draws that are put back")
    count, *unlike = _values(model, s).values()
    require(not unlike, "the values are equally likely")
    return s, count


def _all_different(model: Model, q: Question) -> Derived:
    s, count = _equally_likely(model, q)
    bound = compared(model, q.subject)
    require(bound, "it is compared with a constant")
    assert bound is not None
    line = call("ff", count, s.size) / count**s.size
    reason = prose("{} choices for the first draw and one fewer for each next, out of all", count)
    reason = unless_single(s.size, reason)
    if model.surely(s.size, ">", count):
        line, reason = tree.ZERO, ("there are more draws than values, so some value comes twice",)
    if bound[1] in ("=", ">=", ">"):
        same = laws.always(model, q.subject, SAME, relation(s.letter, "=", s.size))
        return Derived(line, reason, (same,))
    same = laws.always(model, q.subject, SAME, relation(s.letter, "<", s.size))
    if line == tree.ZERO:
        return Derived(ONE, reason, (same,))
    return Derived(1 - line, prose("the complement, that all differ: {}", reason), (same,))


def _all_seen(model: Model, q: Question) -> Derived:
    s, count = _equally_likely(model, q)
    bound, values = compared(model, q.subject), integer(count)
    require(bound and computed(bound[2]) == count and bound[1] in ("=", ">=", "<", "!="), "all")
    require(values is not None and values <= MAX_TERMS, "the values are few")
    assert bound is not None and values is not None
    terms = [binomial(values, j) * (lift(values - j) / values) ** s.size for j in range(1, values)]
    is_seen = bound[1] in ("=", ">=")
    signed = (-term if (j % 2 == 1) == is_seen else term for j, term in enumerate(terms, 1))
    line = tree.total((ONE if is_seen else tree.ZERO, *signed))
    return Derived(line, "inclusion and exclusion, over the values that are missed")


def _by_groups(model: Model, q: Question) -> Derived:
    s, count = _equally_likely(model, q)
    n, values = integer(s.size), integer(count)
    require(n and values and n <= MAX_DRAWS and q.subject.free == {s.name}, "there are few draws")
    assert n is not None and values is not None
    possible = range(1, min(n, values) + 1)
    inside = [d for d in possible if holds_at(q.subject, {s.name: fmpq(d)})]
    outside = sorted(set(possible).difference(inside))
    if not inside or not outside:
        return Derived(
            lift(int(not outside)), f"{'every' if inside else 'no'} outcome is of this kind"
        )
    shown = outside if len(outside) < len(inside) else inside
    terms = (tree.product((lift(int(fmpz.stirling_s2(n, d))), call("ff", count, d))) for d in shown)
    line = tree.total(terms) / count**s.size
    reason = prose("split the {} draws into groups, and give each group a value of its own", n)
    reason = unless_single(s.size, reason)
    if shown is inside:
        return Derived(line, reason)
    return Derived(1 - line, prose("the complement: {}", reason))


BY_INDICATORS = Formula(_by_indicators, "the number of different values is a sum of indicators")
ALL_DIFFERENT = Formula(_all_different, "counting the draws that all differ")
ALL_SEEN = Formula(_all_seen, "inclusion and exclusion")
BY_GROUPS = Formula(_by_groups, "counting the draws by their different values")
