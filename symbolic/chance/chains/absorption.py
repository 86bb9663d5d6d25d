"""The mean of what a path ends in, from first-step equations. This is trusted, but for the solving."""

from collections.abc import Callable, Mapping, Sequence

from symbolic.chance.chains.matrix import Graph, Matrix, Node, first_steps, times
from symbolic.derivation.law import Law
from symbolic.expr import tree
from symbolic.expr.tree import Expr, Head, lift, relation
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric.weights import Weight

FIRST_STEP = Law(
    "definition, by the first step", "conditioning on the first step of a chain", defines=True
)
UNIQUE = Law(
    "the only solution, since the chain leaves these states for certain",
    "first-step equations have one solution",
)
UNIQUE_MEANS = Law(
    "the only solution, since the steps that are counted are certain to end", UNIQUE.name
)


def names(m: Matrix, letter: str, places: Sequence[tuple[int, object]]) -> list[Head]:
    """For nodes, each a state and what is remembered. If a state stands twice, they are told apart by a stage."""
    if len({i for i, _ in places}) == len(places):
        return [Head(f"{letter}_", (m.states[i],)) for i, _ in places]
    stages = list(dict.fromkeys(memory for _, memory in places))
    m.w.say(
        "What has happened so far matters too, so we write {} for the state {} at stage {} of the path.",
        Head(letter, (tree.Sym("i"), tree.Sym("k"))),
        tree.Sym("i"),
        tree.Sym("k"),
    )
    return [Head(letter, (m.states[i], lift(stages.index(memory)))) for i, memory in places]


def _settled(graph: Graph[Node], ends: Mapping[int, Weight], m: Matrix) -> dict[int, Weight]:
    """The nodes from which only one value can be reached."""
    groups: dict[Expr, list[int]] = {}
    for i, value in ends.items():
        groups.setdefault(m.expr(value), []).append(i)
    reaching = [(graph.leading_to(group), ends[group[0]]) for group in groups.values()]
    found = ([x for nodes, x in reaching if i in nodes] for i in range(len(graph.nodes)))
    return {i: values[0] for i, values in enumerate(found) if len(values) == 1}


def at_the_end(
    m: Matrix,
    graph: Graph[tuple[int, Node]],
    worth: Callable[[tuple[int, Node]], Weight],
    meaning: Prose,
) -> dict[tuple[int, Node], Expr]:
    """From each node, as a number or the name of one. `worth` is the same throughout a closed class."""
    ends = {i: worth(graph.nodes[i]) for part in graph.closed() for i in part}
    settled = _settled(graph, ends, m)
    live = sorted(set(range(len(graph.nodes))) - set(settled), key=lambda i: graph.nodes[i][0])
    values = {i: m.expr(x) for i, x in settled.items()}
    if live:
        letter = m.letter("hgfu")
        next_to = sorted(
            {j for i in live for j in graph.edges[i] if j in settled},
            key=lambda j: graph.nodes[j][0],
        )
        known = dict.fromkeys(
            prose("{} on reaching {}", values[j], m.states[graph.nodes[j][0]]) for j in next_to
        )
        m.w.say(
            "Let {} be {} from the state {}. It is settled as {}.",
            Head(f"{letter}_", (tree.Sym("i"),)),
            meaning,
            tree.Sym("i"),
            listed(known),
            lead="First-step equations",
        )
        unknowns = dict(zip(live, names(m, letter, [graph.nodes[i] for i in live]), strict=True))
        values |= unknowns
        edges = [{} if i in settled else each for i, each in enumerate(graph.edges)]
        x = first_steps(edges, [settled.get(i, 0) for i in range(len(edges))])
        system = [
            relation(
                values[i], "=", tree.total(times(m.expr(p), values[j]) for j, p in edges[i].items())
            )
            for i in live
        ]
        m.solved(system, {name: m.expr(x[i]) for i, name in unknowns.items()}, FIRST_STEP, UNIQUE)
    return {node: values[i] for i, node in enumerate(graph.nodes)}
