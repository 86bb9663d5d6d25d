"""The statistics that have a law of their own. This is trusted, and the tests list or simulate each."""

from dataclasses import replace
from typing import NamedTuple

from symbolic.chance import laws
from symbolic.chance.distributions import BY_SPELLING
from symbolic.chance.laws import require_question
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.chance.samples.classes import how_many
from symbolic.chance.samples.formula import Derived, Formula
from symbolic.chance.samples.statistic import (
    RANKED,
    Statistic,
    apart,
    compared,
    conjuncts,
    new_capital,
    require_plain,
    statistic,
    statistics,
    the_statistic,
)
from symbolic.chance.samples.sums import about_the_mean, scaled_square
from symbolic.chance.samples.urn import Item, so_many, unless_single
from symbolic.chance.variable import Random
from symbolic.derivation.law import Hypothesis
from symbolic.expr import tree
from symbolic.expr.functions import binomial
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Rel, Sym, call, relation
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.domain import Rejected, require
from symbolic.notation.prose import Prose, prose


class Family(NamedTuple):
    """The law of a variable. Its parameters or its mass may hold chances about one member."""

    random: Random
    reason: str | Prose
    hypotheses: tuple[Hypothesis, ...] = ()
    letter: Sym | None = None  # those chances are in this letter, which stands for the variable


def _named(name: str, law: str, *args: Expr) -> Random:
    return Random.named(name, BY_SPELLING[law.lower()], args)


def _own(name: str, is_discrete: bool, mass: Expr, low: Expr, high: Expr) -> Random:
    return Random(name, None, (mass, low, high), is_discrete, mass, low, high)


def _in_range(model: Model, x: Random) -> tuple[Hypothesis, ...]:
    return tuple(Hypothesis(need, model.support(need)) for need in x.needs())


def _law_name(x: Random) -> str:
    return x.law.name if x.law else ""


def member_of(model: Model, s: Statistic) -> Random:
    """One member, under a named law where it has one."""
    x = model.variables[s.members[0].name]
    return (x.as_uniform() if isinstance(x, Item) else None) or x


def _total(x: Random, name: str, n: Expr) -> Random:
    """Of n independent variables like x."""

    def times(e: Expr) -> Expr:
        return computed(n * e)

    match _law_name(x), x.args:
        case "Bernoulli", (p,):
            return _named(name, "Binomial", n, p)
        case "Geometric", (p,):
            return _named(name, "NegativeBinomial", n, p)
        case "Exponential", (rate,):
            return _named(name, "Gamma", n, rate)
        case "Binomial" | "NegativeBinomial" | "Gamma" as law, (count, other):
            return _named(name, law, times(count), other)
        case "Poisson" | "ChiSquared" | "Normal" as law, args:
            return _named(name, law, *map(times, args))
    raise Rejected("the sum has no named law")


def _squares(model: Model, s: Statistic, x: Random) -> Family:
    """Of normal members, about their own mean or the sample's."""
    found = scaled_square(model, s.body)
    require(found and found[1] == x.letter, "it is a sum of squares")
    require(_law_name(x) == "Normal" and not model.parents(x), "the members are normal")
    assert found is not None
    c, _, centre = found
    if model.among(centre):
        c, count = about_the_mean(model, s)[0], computed(s.size - 1)
    else:
        require(computed(centre) == computed(x.mean), "the squares are about the mean")
        require_plain(model, s)
        c, count = c / s.size if s.kind == "mean" else c, s.size
    scale = computed(c * x.variance)
    new = _named(s.name, "Gamma", computed(count / 2), computed(1 / (2 * scale)))
    if scale == ONE:
        new = _named(s.name, "ChiSquared", count)
    reason = prose("these squares, over the variance, total {}", tree.Head("ChiSquared", (count,)))
    return Family(new, reason, _in_range(model, new))


def _of_total(model: Model, s: Statistic, x: Random) -> Family:
    if not s.is_of_members:
        return _squares(model, s, x)
    if isinstance(x, Item):
        keys = {computed(kind.key) for kind in x.kinds}
        require(s.kind == "sum" and keys <= {ZERO, ONE}, "the total counts the ones")
        return _of_count(model, replace(s, args=(relation(x.letter, "=", 1), *s.args[1:])))
    new = _total(x, s.name, s.size)
    if s.kind == "mean":
        require(not new.is_discrete, "a mean is in the family of its sum")
        if _law_name(x) == "Normal":
            new = _named(s.name, "Normal", x.args[0], computed(x.args[1] / s.size))
        elif _law_name(x) == "ChiSquared":
            new = _named(s.name, "Gamma", computed(new.args[0] / 2), computed(s.size / 2))
        else:
            new = _named(s.name, "Gamma", new.args[0], computed(s.size * new.args[1]))
    reason = prose("the {} of {} independent {} variables", s.kind, s.size, _law_name(x))
    return Family(new, unless_single(s.size, reason), _in_range(model, new))


def _of_count(model: Model, s: Statistic) -> Family:
    require_plain(model, replace(s, args=(s.body, ONE, ONE)))
    require(model.are_independent(s.size, s.body), "the size is independent of the members")
    if (items := s.population) is None:
        new = _named(s.name, "Binomial", s.size, ask("P", s.body))
        reason = prose("each of {} independent trials has {} or not", s.size, s.body)
        return Family(new, unless_single(s.size, reason))
    good = how_many(model, s.members[0], s.body)
    said = "a hand of {} from {} takes some of the {} with {}, and the rest from the others"
    new = _named(s.name, "Hypergeometric", items, good, s.size)
    return Family(new, prose(said, s.size, so_many(items, "item"), good, s.body))


def _place(name: str, items: Expr, marked: Expr, k: Expr, before: Expr = ZERO) -> Random:
    """The place of the k-th of some marked items, in a row whose first place is `before` + 1."""
    t = tidy(Sym(name) - before)
    ways = binomial(tidy(t - 1), computed(k - 1)) * binomial(tidy(items - t), computed(marked - k))
    ends = (computed(before + end) for end in (k, items - marked + k))
    return _own(name, True, ways / binomial(items, marked), *ends)


def _of_time(model: Model, s: Statistic) -> Family:
    """As if the draws went on to the end."""
    require_plain(model, s)
    if (items := s.population) is None:
        p = ask("P", s.body)
        new = _named(s.name, "NegativeBinomial", s.rank, p)
        if s.rank == ONE:
            new = _named(s.name, "Geometric", p)
        reason = prose("each draw has {} with the same chance", s.body)
        if s.size != tree.INFINITY:
            reason += prose(
                "; this law holds up to draw {}, and any later value counts as ∞", s.size
            )
        return Family(new, reason, (Hypothesis(relation(p, ">", 0)),))
    good = how_many(model, s.members[0], s.body)
    reason = prose(
        "of the {} items with {}, place {} before it and {} after it, out of all their placings",
        *(good, s.body, computed(s.rank - 1), computed(good - s.rank)),
    )
    if good == ONE:
        reason = prose("the only item with {} is equally likely to be in each place", s.body)
    if s.size != items:
        reason += prose("; this holds up to draw {}, and any later value counts as ∞", s.size)
    enough = Hypothesis(relation(good, ">=", s.rank))
    return Family(_place(s.name, items, good, s.rank), reason, (enough,))


def _is_one_of_each(s: Statistic) -> bool:
    x = s.members[0]
    return isinstance(x, Item) and x.as_uniform() is not None and x.kinds[0].copies == ONE


def _of_ranked(model: Model, s: Statistic, x: Random) -> Family:
    require_plain(model, s)
    require(s.is_of_members and x.has_mass, "the members have a mass or a density")
    n, k = s.size, s.rank
    below, above = computed(k - 1), computed(n - k)
    if (items := s.population) is not None:
        require(_is_one_of_each(s), "the items are a range, each once")
        reason = prose("choose {} items below it and {} above it, out of all hands", below, above)
        return Family(_place(s.name, items, n, k, computed(x.low - 1)), reason)
    if below == ZERO and _law_name(x) == "Exponential":
        new = _named(s.name, "Exponential", computed(n * x.args[0]))
        return Family(new, "the rates of independent exponential variables add")
    if below == ZERO and _law_name(x) == "Geometric":
        new = _named(s.name, "Geometric", computed(1 - (1 - x.args[0]) ** n))
        return Family(new, prose("a round fails only if all {} fail", n))
    if _law_name(x) == "Uniform" and x.args == (ZERO, ONE):
        new = _named(s.name, "Beta", k, computed(above + 1))
        return Family(new, prose("an order statistic of {} uniform variables", n))
    t = model.new_letter("kji" if x.is_discrete else "xtu")
    f, within = tree.substitute(x.mass, {x.name: t}), ask("P", relation(x.letter, "<=", t))
    if x.is_discrete:
        require(ZERO in (below, above), "it is the least or the greatest")
        most = within if above == ZERO else 1 - within + f
        mass, reason = (
            most**n - (most - f) ** n,
            prose("all {} are within it, but not short of it", n),
        )
    else:
        mass = tree.product((n, binomial(n - 1, k - 1), within**below, (1 - within) ** above, f))
        mass = tree.replaced(mass, {binomial(n - 1, k - 1): ONE}) if above == ZERO else mass
        reason = prose("one member is there, with {} below it and {} above it", below, above)
    return Family(_own(s.name, x.is_discrete, mass, x.low, x.high), reason, letter=t)


def family(model: Model, s: Statistic) -> Family:
    """Raises Rejected if it has none. A time has this law only as far as `within_sample` allows."""
    if s.kind == "count":
        return _of_count(model, s)
    if s.kind == "time":
        return _of_time(model, s)
    require(not s.members[1:], "it is of one sample")
    x = member_of(model, s)
    if s.kind in RANKED:
        return _of_ranked(model, s, x)
    if s.kind == "member":
        require(x.has_mass, "a member has a mass or a density")
        new = replace(x.at({x.name: s.letter}), name=s.name)
        return Family(new, "each member has this distribution")
    require(s.kind in ("sum", "mean"), "it is a total")
    return _of_total(model, s, x)


def within_sample(model: Model, s: Statistic, last: Expr, q: Question | None) -> list[Hypothesis]:
    """A time, which would come by `last` if the draws went on, is asked about only within the sample."""
    if s.size == INFINITY or (last != INFINITY and model.surely(last, "<=", s.size)):
        return []
    require(q, "a time may never come")
    assert q is not None
    stops = (compared(model, part) for part in conjuncts(q.given or tree.TRUE))
    for t, op, c in filter(None, stops):
        if t == s and op in ("<", "<=", "=") and model.surely(c, "<=", s.size):
            return [Hypothesis(relation(c, "<=", s.size))]
    require(q.name == "P" or s.name not in tree.Add(q.args).free, "its size is not asked for")
    found = []
    for event in (e for e in (*q.args, q.given) if isinstance(e, Rel)):
        for atom in (each for each in atoms(event) if s.name in each.free):
            bound = compared(model, atom)
            require(bound, "a time is compared with a constant")
            assert bound is not None
            found.append(Hypothesis(relation(bound[2], "<=", s.size)))
    return found


def alone(model: Model, q: Question, s: Statistic) -> list[Statistic]:
    """The statistics in a question that share a sample with this one, if their laws are all that matters."""
    others = [x for x in model.among(q.head) if x != s]
    tied = [x for x in others if s.samples & {y.name for y in model.with_parents([x.name])}]
    members = [x for x in tied if isinstance(x, Statistic) and x.kind == "member"]
    are_apart = s.kind == "member" and s.population is None and members == tied
    require(not tied or are_apart, "nothing else in the question is of its sample")
    require(all(x.has_law for x in model.with_parents(q.head.free)), "each variable has a law")
    return sorted([s, *members], key=lambda x: x.name)


# A statistic as a function of other variables


def _rescaled(model: Model, q: Question) -> Derived:
    for s in statistics(model, q.head):
        x = member_of(model, s)
        if s.kind == "mean" and s.is_of_members and x.is_discrete:
            total = statistic(model, "sum", s.body, s.members, s.size)
            line = tree.substitute(q.head, {s.name: total.letter / s.size})
            return Derived(
                line, prose("where {} is {}", total.letter, total.meaning()), (), (total,)
            )
        if s.kind in RANKED and s.is_of_members and _law_name(x) == "Uniform":
            require_plain(model, s)
            require(alone(model, q, s) and x.args != (ZERO, ONE), "it is to be scaled")
            shape = s.rank, computed(s.size - s.rank + 1)
            new = _named(new_capital(model, "BUV"), "Beta", *shape)
            value = tidy(x.low + computed(x.high - x.low) * new.letter)
            law = relation(new.letter, "~", new.described)
            reason = prose("an order statistic of uniform variables: {}", law)
            return Derived(tree.substitute(q.head, {s.name: value}), reason, (), (new,))
    raise Rejected("no statistic is a multiple of a named variable")


def _rest_of_total(model: Model, q: Question) -> Derived:
    """A total is some members, and the total of the others, which is independent of them."""
    found = statistics(model, q.head)
    members = [s for s in found if s.kind == "member"]
    require(members and len(found) == len(members) + 1, "there are members and one statistic")
    (s,) = (each for each in found if each not in members)
    require(
        s.kind in ("sum", "mean") and all(x.body == s.body for x in members), "it is their total"
    )
    require_plain(model, s)
    others = computed(s.size - len(members))
    rest = _total(model.variables[str(s.body)], new_capital(model, "RUV"), others)
    total = tree.total(x.letter for x in (*members, rest))
    line = tree.substitute(q.head, {s.name: total if s.kind == "sum" else total / s.size})
    reason = prose("the other members total {}", relation(rest.letter, "~", rest.described))
    return Derived(line, reason, (*apart(members), *_in_range(model, rest)), (rest,))


def _of_exponentials(q: Question, s: Statistic, rate: Expr) -> Derived:
    order = () if q.name == "E" else (2,)
    line: Expr = call("harmonic", s.size, *order)
    if s.kind != "max":
        line -= call("harmonic", computed(s.size - s.rank), *order)
    reason = prose(
        "the gaps are independent exponentials, whose rates fall from {}", tidy(s.size * rate)
    )
    return Derived(line / (rate if q.name == "E" else rate**2), reason)


def _by_gaps(model: Model, q: Question) -> Derived:
    """The marked items of a shuffled row cut the others into gaps that are alike."""
    require_question(q, "E Var")
    s = the_statistic(model, q.subject, "time", *RANKED)
    require_plain(model, s)
    x, items, k = member_of(model, s), s.population, s.rank
    if s.kind in ("max", "order") and s.is_of_members and _law_name(x) == "Exponential":
        return _of_exponentials(q, s, x.args[0])
    require(items, "the items are not put back")
    assert items is not None
    before: Expr = ZERO
    if s.kind == "time":
        marked = how_many(model, s.members[0], s.body)
        needs = [relation(marked, ">=", k), relation(items - marked + k, "<=", s.size)]
    else:
        require(s.is_of_members and _is_one_of_each(s), "the items are a range, each once")
        marked, before, needs = s.size, computed(x.low - 1), []
    gaps, places = tree.Add((marked, ONE)), tree.Add((items, ONE))
    line = tree.total((before, tree.product((k, places)) / gaps))
    if q.name == "Var":
        top = tree.product((k, places, items - marked, gaps - k))
        line = top / (gaps**2 * tree.Add((marked, tree.TWO)))
    cut = "cuts" if marked == ONE else "cut"
    reason = prose(
        "{} of the {} {} the rest into gaps that are alike", marked, so_many(items, "item"), cut
    )
    return Derived(line, reason, tuple(map(Hypothesis, needs)))


def never(model: Model, q: Question) -> Hypothesis:
    """If this holds, the mean of a time is infinite."""
    require_question(q, "E")
    s = the_statistic(model, q.subject, "time")
    require(s.size != INFINITY, "the sample ends")
    return laws.is_positive(ask("P", relation(s.letter, ">", s.size)))


def _rescaled_order(model: Model, q: Question) -> Derived:
    """Its own density would be a long way round."""
    require([s.kind for s in statistics(model, q.head)] == ["order"], "it is an order statistic")
    return _rescaled(model, q)


RESCALED_ORDER = Formula(_rescaled_order, "a statistic is a multiple of another")
RESCALED = Formula(_rescaled, "a statistic is a multiple of another")
REST_OF_TOTAL = Formula(_rest_of_total, "the law of a sum of independent members")
BY_GAPS = Formula(_by_gaps, "the mean and variance of an order statistic, by its gaps")
