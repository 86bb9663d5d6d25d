"""The textbook's route: which law turns a question into simpler ones, if any does."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symbolic.chance import events
from symbolic.chance.model import Model, Random
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import sqrt
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.domain import Domain
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search import propose
from symbolic.worked.forms import degree, merged, polynomial, powers

MAX_COMPLEMENT = 5  # terms


class Route(NamedTuple):
    """The question equals `new`, which holds simpler questions, by the law in `reason`."""

    new: Expr
    reason: Prose


def ask(name: str, *args: Expr, given: Expr | None = None) -> Head:
    *first, last = args
    return Head(name, (*first, Rel(("|",), (last, given)) if given else last))


class Routes:
    def __init__(self, model: Model) -> None:
        self.model = model

    def line(self, e: Expr) -> Domain:
        return Domain(e.free)

    def parted(self, term: Expr) -> tuple[Expr, Expr]:
        """A constant, and the random factors."""
        scale, *sides = split(term)
        fixed, moving = (
            [[f for f in side if bool(self.model.among(f)) == kind] for side in sides]
            for kind in (False, True)
        )
        return joined(scale, *fixed), joined(ONE.value, *moving)

    def terms(self, g: Expr) -> dict[Expr, Expr]:
        """The multiple of each random term, with a polynomial multiplied out."""
        found: dict[Expr, Expr] = {}
        is_polynomial = all(
            degree(g, x.name, self.line(g)) is not None for x in self.model.among(g)
        )
        expanded = (
            propose.rewritten("expand", g, self.line(g))
            if is_polynomial and g.has(tree.Add)
            else tidy(g)
        )
        for c, rest in map(self.parted, tree.terms_of(expanded)):
            found[rest] = tidy(found.get(rest, ZERO) + c)
        return found

    def groups(self, parts: list[Expr]) -> list[list[Expr]]:
        """The parts in groups that are independent of each other."""
        found: list[list[Expr]] = []
        for part in parts:
            tied = [g for g in found if not self.model.are_independent(part, tree.Add(tuple(g)))]
            found = [*(g for g in found if g not in tied), [*(x for g in tied for x in g), part]]
        return found

    def leaf(self, g: Expr) -> Random | None:
        """A variable with parents, on which no other in g depends."""
        variables = self.model.among(g)
        above = {y for x in variables for y in self.model.with_parents(self.model.parents(x))}
        return next(
            (x for x in variables if x.law and self.model.parents(x) and x not in above), None
        )

    def mean(self, g: Expr) -> Iterator[Route]:
        variables = self.model.among(g)
        if g in (falling(x) for x in variables if x.is_discrete and not self.model.parents(x)):
            return
        terms = self.terms(g)
        one_curve = len(variables) == 1 and any(
            degree(t, variables[0].name, self.line(t)) is None for t in terms
        )
        if (len(terms) > 1 and not one_curve) or (
            len(terms) == 1 and list(terms.values()) != [ONE]
        ):
            parts = (
                c if term == ONE else tree.Mul((c, ask("E", term))) for term, c in terms.items()
            )
            yield Route(tidy(tree.total(parts)), prose("linearity"))
        factors = [tidy(b**n) for b, n in powers(g)]
        if isinstance(g, tree.Call) and g.name == "exp":
            factors = [
                tree.call("exp", t)
                for t in tree.terms_of(propose.rewritten("expand", g.args[0], self.line(g)))
            ]
        if len(groups := self.groups(factors)) > 1 and split(g)[0] == 1:
            means = (tree.product(each) for each in groups)
            yield Route(
                tree.product(ask("E", m) if self.model.among(m) else m for m in means),
                prose("independence"),
            )
        x = self.leaf(g)
        if x and (found := polynomial(g, x.name, self.line(g))) and len(found) <= 3:
            mean, variance = x.moment("mean") or ZERO, x.moment("variance") or ZERO
            inner = _simple(
                tree.total(
                    c * m for c, m in zip(found, (ONE, mean, variance + mean**2), strict=False)
                )
            )
            yield Route(
                ask("E", inner),
                prose("the tower rule: given {}, the mean of {} is {}", self.given(x), g, inner),
            )

    def given(self, x: Random) -> Prose:
        return listed(map(Sym, sorted(self.model.parents(x))))

    def variance(self, g: Expr) -> Iterator[Route]:
        terms = {term: c for term, c in self.terms(g).items() if term != ONE}
        if len(self.groups(list(terms))) == len(terms) and list(terms) != [g]:
            parts = (
                tree.Mul((computed((c.arg if isinstance(c, tree.Neg) else c) ** 2), ask("Var", t)))
                for t, c in terms.items()
            )
            why = (
                "variances of independent terms add"
                if len(terms) > 1
                else "a shift changes nothing, and a factor is squared"
            )
            yield Route(tidy(tree.total(parts)), prose(why))
        x = self.model.variables.get(str(g))
        if x and self.leaf(g):
            within, between = x.moment("variance") or ZERO, x.moment("mean") or ZERO
            yield Route(
                tree.total([ask("E", within), ask("Var", between)]),
                prose("the law of total variance, given {}", self.given(x)),
            )
        if x and x.law and x.is_discrete and x.law.name not in ("Bernoulli", "DiscreteUniform"):
            mean = ask("E", g)
            yield Route(
                ask("E", falling(x)) + mean - mean**2,
                prose("since {}", relation(g**2, "=", falling(x) + g)),
            )
        square = propose.evaluated(g**2, self.line(g)) if isinstance(g, tree.Pow) else g**2
        yield Route(ask("E", square) - ask("E", g) ** 2, prose("the formula for a variance"))

    def covariance(self, g: Expr, h: Expr) -> Iterator[Route]:
        if self.model.are_independent(g, h):
            yield Route(ZERO, prose("independence"))
        if g == h:
            yield Route(ask("Var", g), prose("the definition of a variance"))
        left, right = ({t: c for t, c in self.terms(e).items() if t != ONE} for e in (g, h))
        if (list(left), list(right)) != ([g], [h]):
            pairs = [(a, b) for a in left for b in right if not self.model.are_independent(a, b)]
            parts = (
                left[a] * right[b] * (ask("Var", a) if a == b else ask("Cov", a, b))
                for a, b in pairs
            )
            yield Route(
                tidy(tree.total(parts)),
                prose("it is linear in each place, and 0 for independent terms"),
            )
        product = propose.evaluated(g * h, self.line(g * h))
        yield Route(
            ask("E", product) - ask("E", g) * ask("E", h), prose("the formula for a covariance")
        )

    def chance(self, event: Expr) -> Iterator[Route]:
        spelled = events.spelled_out(event)
        if len(groups := self.groups(events.conjuncts(spelled))) > 1:
            yield Route(
                tree.product(ask("P", events.both(*each)) for each in groups), prose("independence")
            )
        if (
            spelled.ops[0] == "or"
            and len(self.groups(list(spelled.sides))) > 1
            or self.has_short_complement(spelled)
        ):
            yield Route(1 - ask("P", events.negated(spelled)), prose("the complement"))

    def has_short_complement(self, event: Rel) -> bool:
        (op, *more), (a, b, *_) = event.ops, event.sides
        x = self.model.variables.get(str(a))
        if (
            more
            or x is None
            or not x.is_discrete
            or op not in (">", ">=", "!=")
            or self.model.among(b)
        ):
            return False
        if op == "!=":
            return True
        below, above = integer(b - x.low), None if x.high == INFINITY else integer(x.high - b)
        geometric = x.law is not None and x.law.name == "Geometric"
        endless = x.high == INFINITY and x.law is not None
        return not geometric and (
            endless
            or below is not None
            and (below < MAX_COMPLEMENT if above is None else below < above)
        )

    def conditional(self, name: str, args: tuple[Expr, ...], given: Expr) -> Iterator[Route]:
        g = args[0]
        if self.model.are_independent(tree.Add(args), given):
            yield Route(Head(name, args), prose("the condition is independent of it"))
        if name == "P":
            causes = set(self.model.with_parents(given.free)) - set(self.model.among(given))
            rule = (
                "Bayes’ rule"
                if causes & set(self.model.among(g))
                else "the definition of conditional probability"
            )
            yield Route(ask("P", events.both(g, given)) / ask("P", given), prose(rule))
        elif name == "Var":
            yield Route(
                ask("E", g**2, given=given) - ask("E", g, given=given) ** 2,
                prose("the formula for a variance"),
            )
        elif name == "Cov":
            means = (ask("E", e, given=given) for e in args)
            yield Route(
                ask("E", g * args[1], given=given) - tree.product(means),
                prose("the formula for a covariance"),
            )

    def of(self, question: Head) -> Iterator[Route]:
        last, given = events.condition(question.args[-1])
        name, args = question.name, (*question.args[:-1], last)
        with suppress(Unsure):
            if name == "SD":
                yield Route(
                    sqrt(ask("Var", *args, given=given)),
                    prose("the definition of a standard deviation"),
                )
            elif name == "Corr":
                spreads = tree.product(ask("Var", e, given=given) for e in args)
                yield Route(
                    ask("Cov", *args, given=given) / sqrt(spreads),
                    prose("the definition of a correlation"),
                )
            elif given is not None:
                yield from self.conditional(name, args, given)
            elif name != "P" and not self.model.among(args[0]):
                yield Route(args[0] if name == "E" else ZERO, prose("it is a constant"))
            else:
                yield from {
                    "E": self.mean,
                    "Var": self.variance,
                    "Cov": self.covariance,
                    "P": self.chance,
                }[name](*args)  # type: ignore[operator]


def _simple(e: Expr) -> Expr:
    return merged(tidy(e))


def falling(x: Random) -> Expr:
    return x.letter * (x.letter - 1)
