"""The line that a book writes before a sum or an integral: the event, solved for its variable."""

from dataclasses import replace

from symbolic.chance.definition import Partition, Span
from symbolic.chance.laws import DEFINITION
from symbolic.chance.model import Model
from symbolic.chance.question import Question, ask
from symbolic.derivation.law import Law, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.tidy import computed
from symbolic.expr.tree import INFINITY, Expr, Rel, relation
from symbolic.kernel.logic.condition import SAME, atoms
from symbolic.methods.optimum import Range
from symbolic.notation.prose import prose

MAX_RANGES = 3
SAME_EVENT = Law("the same event{}{}", DEFINITION.name, defines=True)


def _range(span: Span, is_closed: bool) -> list[Rel]:
    """Without an end that the variable never passes."""
    x, low, high = span.variable, computed(span.low), computed(span.high)
    if low == high:
        return [relation(x.letter, "=", low)]
    low, high = -INFINITY if low == x.low else low, INFINITY if high == x.high else high
    return Range(low, high, (is_closed, is_closed)).of(x.letter)


def _links(event: Expr) -> list[Rel]:
    return [link for atom in atoms(event) for link in atom.links()]


def insert(w: Working, model: Model, q: Question, partition: Partition) -> None:
    """Before the definition just written, whose hypotheses show that the cells make up the event."""
    variables, old = model.with_parents(q.head.free), _links(q.subject)
    if len(variables) != 1 or not 0 < len(partition.cells) <= MAX_RANGES:
        return
    (x,), spans = variables, [cell.spans[0] for cell in partition.cells]
    is_closed = x.is_discrete or any(link.ops[0] in ("<=", ">=") for link in old)
    ranges = [_range(span, is_closed) for span in spans]
    if not all(ranges) or any(span.stride > 1 for span in spans):
        return
    event = tree.joined("or", (each for found in ranges for each in found))
    is_solved = all(x.letter in link.sides for link in old)
    if is_solved and len(old) <= len(_links(event)):
        return
    with w.assuming(model.support(q.head)):
        is_exact = x.is_discrete or w.holds(relation(q.subject, SAME, event))
    how = "" if is_solved else prose(", solved for {}", x.letter)
    move = Move(ask("P", event), SAME_EVENT, how, "" if is_exact else ", but for single points")
    step = w.steps[-1]
    w.entries[-1:] = [
        replace(step, relation=relation(q.head, "=", move.line), move=move),
        replace(step, relation=relation(move.line, "=", step.move.line), left=None),
    ]
