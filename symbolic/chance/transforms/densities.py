"""The density or the distribution function of a continuous quantity. The laws are trusted."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from symbolic.chance.distributions import BY_SPELLING
from symbolic.chance.joint import density as joint
from symbolic.chance.joint.weighted import Weighted
from symbolic.chance.laws import always
from symbolic.chance.question import ask
from symbolic.chance.restating import confirm
from symbolic.chance.solver import Solver
from symbolic.chance.transforms import pieces
from symbolic.chance.transforms.pieces import Piece
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import ONE, TRUE, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.domain import Domain, Unsettled
from symbolic.methods.cases import Impossible
from symbolic.methods.forms import forms
from symbolic.methods.solver import work_out
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.search import propose

DERIVATIVE = Law(
    "the distribution function has no jump, so its derivative is the density",
    "a density is the derivative of a continuous distribution function",
)
FROM_THE_RIGHT = Law("a distribution function is continuous from the right")
CONVOLUTION = Law("{}", "the density of a quantity that is linear in a continuous variable")
MONOTONE = Law("change of variable, with {}", "the density of a monotone function of a variable")
TOGETHER = Law("the cases together", "a density is fixed but for single points", defines=True)
_NO_FORMULA = [BY_SPELLING[name] for name in ("gamma", "beta", "chisquared")]  # for F, as a rule


class Asked(NamedTuple):
    g: Expr
    given: Expr | None
    y: Sym

    @property
    def subject(self) -> Expr:
        return self.g if self.given is None else Rel(("|",), (self.g, self.given))

    @property
    def density(self) -> Head:
        return Head("pdf", (self.subject, self.y))

    @property
    def below(self) -> Head:
        return ask("P", relation(self.g, "<=", self.y), given=self.given)


class Found(NamedTuple):
    pieces: list[Piece]
    law: Law = TOGETHER
    hypotheses: Sequence[Hypothesis] = ()


# By the distribution function


def distribution_function(solver: Solver, asked: Asked) -> tuple[Expr, list[Hypothesis]]:
    w, y = solver.w, asked.y

    def work() -> Expr:
        value = solver.answer(asked.below)
        confirm(solver.model, asked.below, value)
        return value

    found = pieces.joined(w, pieces.in_pieces(w, asked.below, y, work), y)
    owners, hypotheses = [], []
    for i, (left, right) in enumerate(itertools.pairwise(found)):
        limit = pieces.limit_at(w, right, y, right.low)
        if not isinstance(limit, tree.Limit):
            owners.append(i + 1)
        elif (value := pieces.value_at(w, left, y, left.high)) is not None:
            owners.append(i)
            hypotheses.append(Hypothesis(relation(limit, "=", value)))
        else:
            raise NotApplicable("no formula has a value at a cut")
    return pieces.in_cases(found, y, owners), hypotheses


def _differentiate(w: Working, function: Expr, asked: Asked) -> Expr:
    w.start(tree.derivative(function, asked.y.name), asked.density)
    with w.trial():
        slope = propose.derivative(function, asked.y.name, w.where())
        w.equals(forms(slope, w.context)[0], "differentiate")
        return w.line
    work_out(w)
    return w.line


def _without_jumps(w: Working, functions: Sequence[Piece], asked: Asked) -> Iterator[Hypothesis]:
    for pair in itertools.pairwise(functions):
        left, right = (pieces.limit_at(w, piece, asked.y, pair[0].high) for piece in pair)
        if not w.holds(same := relation(left, "=", right)) and w.holds(relation(left, "<", right)):
            cause = "{} has no density, as it takes the value {} with a positive chance: ask for its cdf"
            raise Impossible(prose(cause, asked.g, pair[0].high))
        yield Hypothesis(same)


def by_distribution_function(solver: Solver, asked: Asked) -> Found:
    w = solver.w
    functions = pieces.in_pieces(w, asked.below, asked.y, partial(solver.answer, asked.below))
    hypotheses, found = list(_without_jumps(w, functions, asked)), []
    for piece in functions:
        with pieces.within(w, piece.links(asked.y)):
            if asked.y.name not in piece.value.free:
                found.append(piece._replace(value=ZERO))
                continue
            w.say(
                prose("For {}, the density is", *piece.range(asked.y))
                if functions[1:]
                else "The density is"
            )
            found.append(piece._replace(value=_differentiate(w, piece.value, asked)))
    return Found(found, DERIVATIVE, hypotheses)


# By one variable


def by_convolution(solver: Solver, asked: Asked) -> Found | None:
    """Given the other variables, the quantity is a line in a continuous one. A margin is such a case."""
    model, (g, given, y) = solver.model, asked
    about = tree.Add((g, given or TRUE))

    def weighted() -> tuple[Weighted | None, bool]:
        sliced = joint.slice_of(solver.model, given, about)
        return sliced or Weighted.of(solver.model, about), sliced is not None

    whole, is_sliced = weighted()
    if whole is None or (line := whole.line(g)) is None:
        return None
    below: Expr = ONE
    if given is not None and is_sliced:
        below = joint.density_at(solver, given)
    elif given is not None:
        below = solver.answer(ask("P", given))
    others = listed(x.letter for x in whole.variables if x != line.variable)
    why = prose("change of variable")
    if given is not None:
        why = prose("divide by the {} of the condition", "density" if is_sliced else "chance")
    elif model.variable(g):
        why = prose("the marginal density: integrate out {}", others)
    elif others:
        is_apart = model.are_independent(*(x.letter for x in whole.variables))
        is_convolution = is_apart and not model.among(line.slope)
        why = prose(
            "{}, over {}", "convolution" if is_convolution else "change of variable", others
        )

    def move(integral: Expr) -> Move:
        return Move(
            integral if below == ONE or integral == ZERO else integral / below, CONVOLUTION, why
        )

    def work() -> Expr:
        sliced = (weighted()[0] or whole).sliced(g, y)
        event = TRUE if is_sliced else given or TRUE
        return joint.integrate(solver, asked.density, sliced, move, ONE, event)

    return Found(pieces.in_pieces(solver.w, asked.density, y, work))


def by_inverse(solver: Solver, asked: Asked) -> Found | None:
    """For a function of one variable whose derivative has one sign."""
    w, model, (g, given, y) = solver.w, solver.model, asked
    x, *others = model.with_parents(g.free)
    if others or given is not None or not x.has_mass or x.is_discrete:
        return None
    slope, domain = tree.derivative(g, x.name), model.domain(g)
    with w.assuming(model.support(g)):
        op = next((op for op in "><" if w.holds(relation(slope, op, 0))), None)
    if op is None:
        return None
    sides = ((x.low, "+"), (x.high, "-"))[:: 1 if op == ">" else -1]
    limits = (tree.Limit(g, x.name, to, "" if tree.is_infinite(to) else side) for to, side in sides)
    low, high = (propose.limit(each, model.known(g)) for each in limits)
    span = Piece(low, high, ZERO)
    covered = [always(model, r.sides[0], r.ops[0], r.sides[1]) for r in span.links(g)]
    names = Domain(domain.names | {y.name})
    with pieces.within(w, span.links(y)):
        for root in propose.roots(g - y, x.name, names):
            claims = [
                *x.between(x.low, x.high, root),
                relation(tree.substitute(g, {x.name: root}), "=", y),
            ]
            if not all(map(w.holds, claims)):
                continue
            rate = tree.derivative(root, y.name)
            line = tree.substitute(x.mass, {x.name: root}) * (rate if op == ">" else -rate)
            for each in span.range(y):
                w.say("For {},", each)
            inside = Assumptions((), tuple(span.links(y)))
            facts = [
                always(model, slope, op, ZERO),
                *covered,
                *(Hypothesis(c, inside) for c in claims),
            ]
            w.cite(asked.density, Move(line, MONOTONE, relation(x.letter, "=", root)), facts)
            work_out(w)
            return Found(pieces.alone(low, high, w.line))
    return None


def find(solver: Solver, asked: Asked) -> Found:
    w, variables = solver.w, solver.model.with_parents(asked.g.free)
    methods: list[Callable[[Solver, Asked], Found | None]]
    methods = [by_convolution, by_distribution_function, by_inverse]
    if any(x.law in _NO_FORMULA and integer(x.args[0]) is None for x in variables):
        methods = [by_convolution, by_inverse, by_distribution_function]
    failure: Exception = NotApplicable("no method applies")
    for method in methods:
        before = w.copy()
        try:
            if (found := method(solver, asked)) is not None:
                return found
        except Unsettled:
            raise
        except FAILURES as error:
            failure = error
        w.restore(before)
    raise failure
