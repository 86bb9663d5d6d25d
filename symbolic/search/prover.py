"""The search for a proof: try each plan in turn, and let the kernel's rules say what is left."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import Undefined, Unsure
from symbolic.expr.evaluate import Evaluator
from symbolic.expr.functions import uses
from symbolic.expr.tree import Expr, Product, Sum, Sym, swapped
from symbolic.expr.values import precision, sign
from symbolic.kernel import rules
from symbolic.kernel.logic.condition import TRUTH
from symbolic.kernel.logic.domain import ENDLESS, Domain, Goal, Rejected, Unsettled, claiming
from symbolic.kernel.logic.rule import ORDERS, Proof, Rule
from symbolic.kernel.normal.defined import defined
from symbolic.kernel.rules.core import can_be_generic
from symbolic.notation.printing.text import text
from symbolic.search import conditions, integers, integrals, limits, order, sums
from symbolic.search.points import seems_false
from symbolic.search.ranges import Plan, Shape
from symbolic.search.sums import CREDIT
from symbolic.search.tactics import Hints, is_defined, main_case, pending
from symbolic.workers import clock

MAX_GOALS = 6000
MAX_DEPTH = 120
GAMBLE_SECONDS = 1.5
MAX_NESTED = 7  # parts being worked out inside one another
MAX_GAMBLES = 6  # nested plans whose subgoals may be false
Route = list[tuple[Rule, tuple[Proof, ...]]]  # rules, each with the proofs of its side goals


class Stop(Exception):
    """The search is over: the budget is spent, or a goal is false, and then so is the claim."""


class _False(Stop):
    pass


class Prover:
    def __init__(self, deadline: float = float("inf"), hints: Hints | None = None) -> None:
        self.deadline, self.hints = deadline, hints or Hints()
        self.goals_left = MAX_GOALS
        self.open: list[Goal] = []
        self.gambles = self.nested = 0
        self.proved: dict[Goal, Proof] = {}
        self.worked: dict[tuple[Expr, Domain], tuple[Route, Expr] | Exception] = {}

    def prove(self, goal: Goal, credit: int = CREDIT) -> Proof:
        """`credit` limits how many plans that may make a goal larger are nested."""
        if goal in self.proved:
            return self.proved[goal]
        self.goals_left -= 1
        self.check_budget()
        if goal in self.open or len(self.open) > MAX_DEPTH:
            raise Rejected("the search went round in a circle")
        self.open.append(goal)
        try:
            self.proved[goal] = self._in_cases(goal, credit)
            return self.proved[goal]
        finally:
            self.open.pop()

    def forget_failures(self) -> None:
        """For when there are new hints."""
        self.worked = {key: x for key, x in self.worked.items() if not isinstance(x, Exception)}

    def check_budget(self) -> None:
        if self.goals_left < 0 or clock.is_past(self.deadline):
            raise Stop("the search for a proof ran out of time or steps")

    def _in_cases(self, goal: Goal, credit: int) -> Proof:
        if goal.domain.is_empty():
            return Proof(rules.Empty())
        try:
            if goal.op == TRUTH:
                return conditions.prove(goal, self, credit)
            if goal.op in ENDLESS:
                return self._first(([r] for r in limits.for_endless(goal, self)), goal, credit)
            return self._opened(goal, credit) if goal.open else self._closed(goal, credit)
        except Unsettled as open_:
            if open_.question in goal.domain.facts:
                raise Rejected("a case distinction did not help") from None
            return self.follow([rules.Split(open_.question)], goal, credit)
        except Rejected:
            if _applies(rules.Empty(), goal):
                return Proof(rules.Empty())
            raise

    def follow(self, plan: Plan, goal: Goal, credit: int) -> Proof:
        rule, *later = plan
        subgoals = rules.subgoals(rule, goal)
        if self.gambles and not isinstance(rule, rules.Split) and any(map(seems_false, subgoals)):
            raise _False("a step would need something false")
        main = 0 if isinstance(rule, rules.Split) else len(subgoals) - 1
        parts: dict[int, Proof] = {}
        # Base cases are cheap, and a false one ends the search.
        places = range(len(subgoals))
        for i in reversed(places) if isinstance(rule, rules.Induct) else places:
            if i == main and later and not subgoals[i].case and not subgoals[i].domain.is_empty():
                parts[i] = self.follow(later, subgoals[i], credit)
            else:
                parts[i] = self.prove(subgoals[i], credit)
        return Proof(rule, tuple(parts[i] for i in sorted(parts)))

    def _first(self, plans: Iterable[Plan], goal: Goal, credit: int, cost: int = 1) -> Proof:
        """The first gamble that pays."""
        if self.gambles + cost > MAX_GAMBLES:
            raise Rejected("no method applies")
        self.gambles += cost
        try:
            for plan in plans:
                with suppress(Rejected, Unsure, _False):
                    return self.follow(plan, goal, credit)
        finally:
            self.gambles -= cost
        raise Rejected("no method applies")

    def gamble(self, plans: list[Plan], goal: Goal) -> Proof | None:
        """For a goal that may be false. An empty plan leaves it to the usual search."""
        for plan in plans:
            aside = Prover(min(self.deadline, time.monotonic() + GAMBLE_SECONDS))
            aside.gambles = int(bool(plan))
            with suppress(Rejected, Unsure, Stop):
                return aside.follow(plan, goal, CREDIT) if plan else aside.prove(goal)
            self.check_budget()
        return None

    # Working out limits, derivatives and integrals

    def _tactics(self, e: tree.Binder, domain: Domain) -> Iterator[Rule]:
        yield from (rule for rule in self.hints.rules if getattr(rule, "whole", None) == e)
        if isinstance(e, tree.Limit):
            yield from limits.for_limit(e, domain, self)
        elif isinstance(e, tree.Derivative):
            yield from limits.for_derivative(e, domain, self)
        elif isinstance(e, tree.Integral):
            yield from integrals.for_integral(e, domain, self)
        elif isinstance(e, tree.Sum | tree.Product):
            yield from limits.for_series(e, domain, self)
        elif isinstance(e, tree.Term):
            yield from integers.for_term(e, domain)

    def _work_out(self, e: tree.Binder, domain: Domain) -> tuple[Route, Expr]:
        reason: Exception = Rejected(f"no method finds {text(e)}")
        for rule in self._tactics(e, domain):
            self.check_budget()
            try:
                *sides, main = rules.subgoals(rule, claiming(e, "=", domain))
                proofs = tuple(map(self.prove, sides))
                later, value = self.route(main.expr, domain)
                defined(value, domain)
                return [(rule, proofs), *later], value
            except Unsettled as open_:
                if set(open_.names) <= domain.names and open_.question not in domain.facts:
                    if isinstance(e, tree.Integral):
                        raise
                    reason = reason if isinstance(reason, Unsettled) else open_
            except (Rejected, Unsure, _False):
                continue
        raise reason

    def route(self, e: Expr, domain: Domain) -> tuple[Route, Expr]:
        """The rules that take the calculus out of an expression, and what they leave."""
        route: Route = []
        while (part := next(pending(e, domain), None)) is not None:
            key = (part, domain)
            if key not in self.worked:
                if self.nested == MAX_NESTED:
                    raise Rejected("the search went too deep")
                self.worked[key] = Rejected("the search went round in a circle")
                self.nested += 1
                try:
                    self.worked[key] = self._work_out(part, domain)
                except (Rejected, Unsure) as error:
                    self.worked[key] = error
                finally:
                    self.nested -= 1
            found = self.worked[key]
            if isinstance(found, Exception):
                raise found
            route, e = route + found[0], swapped(e, part, found[1])
        return route, e

    def value(self, e: Expr, domain: Domain) -> Expr:
        for _ in range(8):
            try:
                return self.route(e, domain)[1]
            except Unsettled as open_:
                domain = main_case(domain, open_.question)
        raise Rejected("there are too many cases")

    def _along(self, route: Route, goal: Goal, credit: int) -> Proof:
        for rule, _ in route:
            goal = rules.subgoals(rule, goal)[-1]
        proof = self.prove(goal, credit)
        for rule, sides in reversed(route):
            proof = Proof(rule, (*sides, proof))
        return proof

    def _hinted(self, goal: Goal, credit: int) -> Proof | None:
        """A hint may turn one side into the other, with nothing worked out."""
        parts = set(tree.outermost(goal.expr, tree.Binder))
        for rule in self.hints.rules:
            if getattr(rule, "whole", None) in parts:
                with suppress(Rejected, Unsure, _False):
                    *sides, main = rules.subgoals(rule, goal)
                    if _applies(rules.Zero(), main):
                        return Proof(rule, (*map(self.prove, sides), rules.AT_ONCE))
        return None

    def _opened(self, goal: Goal, credit: int) -> Proof:
        e, domain = goal.expr, goal.domain
        parts = list(pending(e, domain))
        if parts and _applies(rules.Zero(), goal):
            return rules.AT_ONCE
        if proof := self._hinted(goal, credit):
            return proof
        stuck: Exception | None = None
        for part in parts:
            try:
                route = self.route(part, domain)[0]
            except Unsettled:
                raise
            except (Rejected, Unsure) as error:
                stuck = error
            else:
                return self._along(route, goal, credit)
        if stuck and any(isinstance(part, tree.Term) for part in parts):
            with suppress(Rejected):
                return self._first(integers.invariants(goal), goal, credit)
        if stuck and not is_defined(e, domain):
            raise stuck
        if goal.op == "=" and not domain.generic and (goal.granted or _counts(e)):
            generic = frozenset(x for x in e.free if can_be_generic(e, x, domain))
            with suppress(Rejected, Unsure):
                if generic:
                    return self.follow([rules.Generic(generic)], goal, credit)
        defined(e, domain)
        return self._closed(goal, credit)

    # Algebra, sums and inequalities

    def _closed(self, goal: Goal, credit: int) -> Proof:
        if uses(goal.expr, "mod"):
            with suppress(Rejected):
                return self._first(([r] for r in integers.remainders(goal)), goal, credit)
        if _is_plain(goal):
            return rules.AT_ONCE
        _stop_if_false(goal)
        if goal.op == "whole":
            if plan := sums.enumerated(goal, 8):
                return self.follow(plan, goal, credit)
            return self._first(([r] for r in integers.for_whole(goal)), goal, credit)
        first = len(goal.domain.names) <= len(
            (self.open or [goal])[0].domain.names
        )  # no derivative yet
        if self.hints.letter in goal.expr.free and first and goal.op in ORDERS:
            with suppress(Rejected):
                slopes = order.from_anchors(goal, Sym(self.hints.letter), self.hints.anchors)
                return self._first(([r] for r in slopes), goal, credit)
        shape = Shape.of(goal)
        if set(shape.ranged) != set(tree.outermost(goal.expr, Sum, Product)):
            return self.follow([rules.Simplify()], goal, credit)
        if plan := sums.certain(goal, shape):
            return self.follow(plan, goal, credit)
        real = goal.expr.free - goal.domain.integers
        early = bool(real) and not shape.ranged and real == goal.expr.free
        if real and self.gambles and not shape.ranged:
            return self._gamble(goal, shape, credit)
        with suppress(Rejected):
            if early:
                return self._gamble(goal, shape, credit)
        for plan, cost in sums.plans(goal, shape, credit, self):
            with suppress(Rejected, Unsure, *[_False] * (goal.op != "=")):
                return self.follow(plan, goal, credit - cost)
        if early:
            raise Rejected("no method applies")
        return self._gamble(goal, shape, credit)

    def _gamble(self, goal: Goal, shape: Shape, credit: int) -> Proof:
        if goal.op == "!=":
            return self._first(([rules.Signed(side)] for side in (True, False)), goal, credit)
        if seems_false(goal):
            raise Rejected("the claim seems to be false")
        methods: list[tuple[Iterable[Rule | Plan], int]] = []
        if goal.op == "=":
            if uses(goal.expr, "atan", "asin", "acos", "log") or goal.expr.has(tree.Integral):
                methods = [(order.by_derivative(goal), 3)] * (not shape.ranged)
        elif shape.ranged or goal.expr.has(tree.Integral):
            methods = [(order.termwise(goal), 1)]
            methods += [(order.strengthened(goal), MAX_GAMBLES - 2)] * (credit == CREDIT)
        else:
            ways = (order.algebraic, order.ordered, order.by_derivative, order.halved)
            methods = [(way(goal), 1) for way in ways]
        for found, cost in methods:
            with suppress(Rejected, Unsure):
                plans = ([each] if isinstance(each, Rule) else each for each in found)
                return self._first(plans, goal, credit, cost)
        raise Rejected("no method applies")


def _counts(e: Expr) -> bool:
    """Do special values of a real letter bring cases?"""
    powers = any(each.exponent.free for each in e.find(tree.Pow))
    return powers or e.has(Sum, Product) or uses(e, "binomial", "rf", "ff")


def _applies(rule: Rule, goal: Goal) -> bool:
    with suppress(Rejected, Unsure):
        return not rules.subgoals(rule, goal)
    return False


def _is_plain(goal: Goal) -> bool:
    try:
        return not rules.subgoals(rules.Zero(), goal)
    except Unsettled:
        raise
    except Rejected:
        return False


def _stop_if_false(goal: Goal) -> None:
    if goal.op == "=" and not goal.expr.free and not goal.domain.names:
        with suppress(Unsure, Undefined), precision(128):
            if sign(Evaluator(2000).value(goal.expr, {})):
                raise _False("a special case of the claim is false")
