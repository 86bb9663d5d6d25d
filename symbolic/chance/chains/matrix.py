"""A chain's chances as exact weights, where it may start, and linear equations on its graph."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from flint import fmpq

from symbolic.chance.chains.chain import Chain, State, at_start, happens
from symbolic.chance.inference.data import written
from symbolic.chance.question import Question
from symbolic.chance.solver import Solver
from symbolic.chance.unknown.facts import Open
from symbolic.derivation.law import Hypothesis, Law, Move, NotApplicable
from symbolic.derivation.step import Model
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import computed
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Rel, lift, relation
from symbolic.kernel.logic.condition import fact_of
from symbolic.kernel.logic.domain import Unsettled
from symbolic.kernel.normal.ratio import Ratio
from symbolic.methods.cases import Impossible
from symbolic.notation.printing.to_sympy import to_sympy
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.numeric import equations
from symbolic.numeric.weights import Field, Weight, divided

Node = TypeVar("Node", bound=Hashable)
MAX_NODES, MAX_SHOWN = 3000, 9


class Matrix:
    """`edges` has only the moves whose chance is proved positive. The others are proved to have chance 0."""

    def __init__(self, solver: Solver, chain: Chain) -> None:
        self.solver, self.w, self.chain, self.field = solver, solver.w, chain, Field()
        self.states, self.rows = chain.states, chain.rows
        self.has_decimals = any(x.places for x in chain.args[0].find(tree.Num))
        self.edges = [self.vector(row) for row in self.rows]

    def is_positive(self, chance: Expr) -> bool:
        if (x := rational(chance)) is not None:
            return bool(x > 0)
        if self.w.holds(need := relation(chance, "!=", 0)):
            return True
        if self.w.holds(relation(chance, "=", 0)):
            return False
        raise Unsettled(fact_of(need))

    def signs(self) -> list[Rel]:
        """Of the chances that have letters. The graph is this one only where they hold."""
        chances = dict.fromkeys(p for row in self.rows for p in row if p.free)
        return [relation(p, ">" if self.is_positive(p) else "=", 0) for p in chances]

    def vector(self, chances: Sequence[Expr]) -> dict[int, Weight]:
        return {j: self.weight(p) for j, p in enumerate(chances) if self.is_positive(p)}

    def weight(self, e: Expr) -> Weight:
        return self.field.of(to_sympy(e)) if (x := rational(e)) is None else x

    def expr(self, x: Weight) -> Expr:
        if isinstance(x, Ratio) and x.constant() is None:
            return from_sympy(self.field.sympy(x))
        number = fmpq((x.constant() or 0) if isinstance(x, Ratio) else x)
        return written(number) if self.has_decimals else lift(number)

    def stepped(self, law: dict[int, Weight], edges: equations.Edges) -> dict[int, Weight]:
        after: dict[int, Weight] = {}
        for i, mass in law.items():
            for j, p in edges[i].items():
                after[j] = after.get(j, 0) + mass * p
        return after

    def short(self, terms: Sequence[Expr]) -> Expr:
        """A sum, which is worked out if it is too long to read."""
        is_long = len(terms) > 2 * MAX_SHOWN or any(
            len(x.text) > 12 for e in terms for x in e.find(tree.Num)
        )
        return self.expr(sum(map(self.weight, terms))) if is_long else tree.total(terms)

    def worth(self, q: Question, values: dict[str, Expr]) -> Expr:
        """The quantity, or 1 if the event happens, with a state for each letter."""
        if q.name == "P":
            return ONE if self.holds(q.subject, values) else ZERO
        e = tree.substitute(q.subject, values)
        if e.has(tree.Words):
            raise Impossible(prose("{} needs states that are numbers", q.head))
        return computed(e)

    def letter(self, choices: str) -> str:
        """For the unknowns of some equations."""
        used = (e.name.rstrip("_") for e in self.w.context.found if isinstance(e, Head))
        return self.solver.model.new_letter(choices, *used).name

    def reached(self, sources: Iterable[int]) -> list[int]:
        return sorted(Graph(sources, self.edges.__getitem__).nodes)

    def holds(self, event: Expr, values: dict[str, Expr]) -> bool:
        if (found := happens(event, values)) is None:
            raise NotApplicable("an event is not settled by the states")
        return found

    def split(self, given: Expr | None, time: Expr = ZERO) -> tuple[list[int], list[Expr]]:
        """The states that a condition allows at one time, and the rest of it."""
        model, allowed, rest = self.solver.model, list(range(len(self.states))), []
        for part in tree.parted("and", given) if given else ():
            x = model.variables.get(min(part.free, default=""))
            if isinstance(x, State) and x.time == time and len(part.free) == 1:
                allowed = [i for i in allowed if self.holds(part, {x.name: self.states[i]})]
            else:
                rest.append(part)
        return allowed, rest

    def starts(self, q: Question) -> dict[int, Weight | None]:
        """For a condition on time 0 alone: the chance of each start, or None if that is not given."""
        allowed, rest = self.split(q.given)
        if rest:
            raise NotApplicable("the condition is about more than the start")
        known = self.vector(self.chain.start)
        possible = [i for i in allowed if i in known or not self.chain.start]
        if not possible:
            raise impossible(q)
        if len(possible) == 1:
            return {possible[0]: fmpq(1)}
        total = sum(known.get(i, 0) for i in possible)
        return {i: divided(known[i], total) if known else None for i in possible}

    def mixed(self, starts: Mapping[int, Weight | None], values: Mapping[int, Expr]) -> Expr:
        """The answer, from its value for each start."""
        if None not in starts.values():
            return self.combined((starts[i], values[i]) for i in starts)
        first, *others = starts
        for i in others:
            if not self.w.holds(relation(values[first], "=", values[i])):
                raise self.needs_start(
                    *((j, self.w.context.expanded(values[j])) for j in (first, i))
                )
        self.w.say("The start is not given, but the value is the same from each.")
        return values[first]

    def combined(self, pairs: Iterable[tuple[Weight, Expr]]) -> Expr:
        return tree.total(times(self.expr(weight), e) for weight, e in pairs if weight)

    def needs_start(self, *cases: tuple[int, Prose | Expr]) -> Open:
        said = (prose("from {} it is {}", at_start(self.chain, i), value) for i, value in cases)
        return Open(
            prose(
                "The answer depends on the start, which is not given: {}."
                " Give start = [...], or a condition on the state at time 0",
                listed(said, ", but "),
            )
        )

    def solved(
        self, system: Sequence[Rel], values: Mapping[Expr, Expr], law: Law, unique: Law
    ) -> None:
        """Show the equations, and the solution once the kernel has put it back into each."""
        w = self.w
        w.context = replace(w.context, found={**w.context.found, **values})
        for each in system[: MAX_SHOWN if len(system) <= MAX_SHOWN else 3]:
            w.trust(each.sides[0], Move(each.sides[1], law), Model())
            law = replace(law, wording="")  # it is said once
        if len(system) > MAX_SHOWN:
            w.say(f"There are {len(system)} such equations.")
        names, found = (Head("list", tuple(each)) for each in (values, values.values()))
        if len(values) == 1:
            w.cite(names.args[0], Move(found.args[0], unique), map(Hypothesis, system))
            return
        start = len(w.entries)
        w.cite(names, Move(found, unique), map(Hypothesis, system))
        w.hide(start)
        said = listed(relation(name, "=", e) for name, e in list(values.items())[: 2 * MAX_SHOWN])
        w.say("The solution has {}. It is {}.", said, prose(unique.wording))


def times(a: Expr, b: Expr) -> Expr:
    if ZERO in (a, b):
        return ZERO
    return b if a == ONE else a if b == ONE else tree.Mul((a, b))


def impossible(q: Question) -> Impossible:
    return Impossible(prose("the condition {} has chance 0", q.given or tree.TRUE))


class Graph(Generic[Node]):
    """The nodes that can be reached from some sources, which come first. A node is a state, with what is remembered."""

    def __init__(
        self, sources: Iterable[Node], moves: Callable[[Node], Mapping[Node, Weight]]
    ) -> None:
        self.nodes = list(dict.fromkeys(sources))
        self.place = {node: at for at, node in enumerate(self.nodes)}
        self.edges: list[dict[int, Weight]] = []
        for node in self.nodes:  # the list grows as nodes are found
            self.edges.append({self.number(after): p for after, p in moves(node).items()})

    def number(self, node: Node) -> int:
        if node not in self.place:
            if len(self.nodes) == MAX_NODES:
                raise NotApplicable("too much of the path must be remembered")
            self.place[node] = len(self.nodes)
            self.nodes.append(node)
        return self.place[node]

    def closed(self) -> list[list[int]]:
        """The classes that cannot be left. A path ends in one of them for certain."""
        parts = equations.components(self.edges)
        return [part for part in parts if all(set(part).issuperset(self.edges[i]) for i in part)]

    def leading_to(self, ends: Iterable[int]) -> set[int]:
        return set(Graph(ends, equations.transposed(self.edges).__getitem__).nodes)


def first_steps(edges: Sequence[dict[int, Weight]], gains: Sequence[Weight]) -> list[Weight]:
    """x(i) = gain(i) + the sum of p(i, j) x(j), where every path comes to a node with no edges."""
    return equations.solve(
        equations.transposed(edges), gains, list(equations.components(edges))[::-1]
    )
