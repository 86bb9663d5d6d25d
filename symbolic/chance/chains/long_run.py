"""Stationary laws and limits. The convergence theorem is trusted; each law is put back into its equations."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from symbolic.chance.chains import absorption
from symbolic.chance.chains.chain import State, is_same
from symbolic.chance.chains.matrix import Graph, Matrix, times
from symbolic.chance.question import Question
from symbolic.chance.unknown.facts import Open
from symbolic.derivation.law import Law, Move, NotApplicable
from symbolic.expr import tree
from symbolic.expr.tree import ZERO, Expr, Head, Sym, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Unsettled
from symbolic.methods.cases import NoValue
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric import equations
from symbolic.numeric.weights import Weight, divided

MAX_PERIOD = 60
BALANCE = Law("definition of a stationary law", "the definition of a stationary law", defines=True)
UNIQUE = Law(
    "the only solution, since these states all lead to each other",
    "a closed class has one stationary law",
)
TRANSIENT = Law(
    "the chain leaves this state for good, in the end",
    "a stationary law is 0 outside the closed classes",
)
STATIONARY = Law("the stationary law", UNIQUE.name)
CONVERGES = Law("{}", "the convergence of a finite chain")


class Class(NamedTuple):
    """States that lead to each other and to no others. Each step adds 1 to the phase, modulo the period."""

    states: list[int]
    period: int
    phase: dict[int, int]
    law: dict[int, Weight]


def _class(m: Matrix, states: list[int]) -> Class:
    """The stationary law is in proportion to the mean visits between two visits to the first state."""
    first, order = states[0], [states[0]]
    depth = {first: 0}
    for i in order:
        order += (new := [j for j in m.edges[i] if j not in depth])
        depth |= dict.fromkeys(new, depth[i] + 1)
    period = math.gcd(*(depth[i] + 1 - depth[j] for i in states for j in m.edges[i]))
    cut = [
        {j: p for j, p in row.items() if j != first and i in depth} for i, row in enumerate(m.edges)
    ]
    start = [fmpq(int(i == first)) for i in range(len(cut))]
    visits = equations.solve(cut, start, list(equations.components(cut)))
    total = sum(visits[i] for i in states)
    return Class(states, period, depth, {i: divided(visits[i], total) for i in states})


def _classes(m: Matrix, sources: Sequence[int]) -> list[Class]:
    graph = Graph(sources, m.edges.__getitem__)
    parts = sorted(sorted(graph.nodes[i] for i in part) for part in graph.closed())
    return [_class(m, part) for part in parts]


def _named(m: Matrix, c: Class) -> Prose:
    return ("{", *listed((m.states[i] for i in c.states), ", "), "}")


def _pi(m: Matrix, i: int) -> Head:
    return Head("π_", (m.states[i],))


def _balance(m: Matrix, c: Class) -> None:
    """One equation for each state, and the total."""
    where = prose(" on {}", _named(m, c)) if len(c.states) < len(m.states) else ()
    m.w.say("A stationary law{} is the same after one more step.", where, lead="Balance equations")
    system = []
    for j in c.states:
        inflow = (times(m.rows[i][j], _pi(m, i)) for i in c.states if j in m.edges[i])
        system.append(relation(_pi(m, j), "=", tree.total(inflow)))
    system.append(relation(tree.ONE, "=", tree.total(_pi(m, i) for i in c.states)))
    m.solved(system, {_pi(m, i): m.expr(c.law[i]) for i in c.states}, BALANCE, UNIQUE)


def _describe(m: Matrix, classes: Sequence[Class]) -> None:
    def one(c: Class) -> Prose:
        if not c.states[1:]:
            return prose("the absorbing state {}", m.states[c.states[0]])
        return prose("the class {} of period {}", _named(m, c), c.period)

    if len(classes[0].states) == len(m.states):
        said = "every state leads to every other, and the period is {}."
        part = prose("{}", classes[0].period)
    else:
        said = "the chain ends in {}, and never leaves it."
        part = listed(map(one, classes), " or in ")
    # Cases that share a value are printed as one, with no heading, though their classes may differ.
    if signs := m.signs():
        m.w.say("When {}, " + said, listed(signs), part)
    else:
        m.w.say(said.capitalize(), part)


def stationary(m: Matrix, question: Head) -> None:
    i = next(i for i, state in enumerate(m.states) if is_same(state, question.args[1]))
    classes = _classes(m, range(len(m.states)))
    own = next((c for c in classes if i in c.states), None)
    _describe(m, classes)
    if own is None:
        m.w.cite(question, Move(ZERO, TRANSIENT), ())
        return
    if other := next((c for c in classes if c is not own), None):
        said = "There are many stationary laws. That on {} gives this state {},"
        said += " and that on {} gives it 0. Ask for a limit from a given start"
        raise Open(prose(said, _named(m, own), m.expr(own.law[i]), _named(m, other)))
    _balance(m, own)
    if own.period > 1:
        m.w.say("With this period it is the long-run share of the time, and need not be a limit.")
    m.w.cite(question, Move(m.expr(own.law[i]), STATIONARY), ())


def _in_phase(m: Matrix, c: Class, worth: Sequence[Expr], phase: int) -> Weight:
    """The mean in the long run, at the times when the chain is in this phase."""
    states = (i for i in c.states if (c.phase[i] - phase) % c.period == 0)
    return sum(c.law[i] * m.weight(worth[i]) for i in states) * c.period


def _along(
    m: Matrix,
    classes: Sequence[Class],
    worth: Sequence[Expr],
    starts: dict[int, Weight | None],
    cycle: int,
    r: int,
) -> dict[int, Expr]:
    """From each start, the limit over the times that leave remainder r on dividing by the cycle."""

    def moves(node: tuple[int, int]) -> dict[tuple[int, int], Weight]:
        return {(j, (node[1] + 1) % cycle): p for j, p in m.edges[node[0]].items()}

    def value(node: tuple[int, int]) -> Weight:
        c = next(c for c in classes if node[0] in c.states)
        return _in_phase(m, c, worth, c.phase[node[0]] + r - node[1])

    found = absorption.at_the_end(
        m, Graph(((i, 0) for i in starts), moves), value, prose("the limit")
    )
    return {i: found[i, 0] for i in starts}


def _swings(m: Matrix, c: Class, worth: Sequence[Expr]) -> bool:
    return len({m.expr(_in_phase(m, c, worth, phase)) for phase in range(c.period)}) > 1


def _periodic(
    m: Matrix,
    question: Head,
    starts: dict[int, Weight | None],
    cycle: int,
    along: partial[dict[int, Expr]],
) -> Expr:
    """The limit, if it is the same along each remainder."""
    w, n, before = m.w, Sym(str(question.args[1])), len(m.w.entries)
    if cycle > MAX_PERIOD:
        raise NotApplicable("the period is too long")
    if None in starts.values():
        raise Open(
            prose(
                "The chain is periodic, so the limit may not exist:"
                " give start = [...], or a condition on the state at time 0"
            )
        )
    lines = [m.mixed(starts, along(r)) for r in range(cycle)]
    found = [m.expr(m.weight(w.context.expanded(line))) for line in lines]
    w.hide(before)
    for r, value in enumerate(found):
        if w.holds(relation(found[0], "=", value)):
            continue
        if not w.holds(differs := relation(found[0], "!=", value)):
            raise Unsettled(fact_of(differs))
        for at in (0, r):
            which = tree.Rel(("==", "mod"), (n, tree.lift(at), tree.lift(cycle)))
            w.cite(
                question.args[0],
                Move(found[at], CONVERGES, prose("over the times {}", which)),
                (),
                "->",
            )
        raise NoValue(question, None)
    w.say("The limit is the same over the times with each remainder on dividing by {}.", cycle)
    return found[0]


def limit(m: Matrix, question: Head) -> None:
    assert isinstance(question.args[0], Head)
    q, model = Question.of(question.args[0]), m.solver.model
    late = model.among(q.subject)
    if len(late) != 1 or not isinstance(late[0], State):
        raise NotApplicable("a limit is about the state at one time")
    worth = [m.worth(q, {late[0].name: state}) for state in m.states]
    if not all(m.w.holds(relation(e, "=", e)) for e in worth):
        raise NotApplicable("the quantity may be undefined in some state")
    starts = m.starts(q)
    classes = _classes(m, list(starts))
    _describe(m, classes)
    mixed = [c for c in classes if len({worth[i] for i in c.states}) > 1]
    for c in mixed:
        _balance(m, c)
    cycle = math.lcm(*(c.period for c in mixed if _swings(m, c, worth)))
    along = partial(_along, m, classes, worth, starts, cycle)
    if cycle > 1:
        line = _periodic(m, question, starts, cycle, along)
        reason = "each remainder gives this limit"
    elif classes[1:] or not mixed:
        line = m.mixed(starts, along(0))
        if not any(c.states[1:] for c in classes):
            reason = "in the end, the chain is absorbed"
        elif all(c.period == 1 for c in classes):
            reason = "the chain settles into the stationary law of the class that it ends in"
        else:  # the law itself may go round for ever
            reason = "in the class that the chain ends in, each phase gives the same value"
    else:
        line = tree.total(times(worth[i], _pi(m, i)) for i in classes[0].states)
        start = "any start" if len(m.reached(starts)) == len(m.states) else "this start"
        reason = (
            f"from {start}, the law tends to the stationary one"
            if classes[0].period == 1
            else "each phase gives the same value"
        )
    m.w.cite(question, Move(line, CONVERGES, reason), ())
