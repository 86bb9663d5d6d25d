"""The question as the page puts it: in the letters that the problem has given to its statistics."""

from symbolic.chance import approximations
from symbolic.chance.chains.chain import Arrival
from symbolic.chance.model import Model
from symbolic.chance.process import Part
from symbolic.chance.question import PHRASES
from symbolic.chance.samples.statistic import Statistic
from symbolic.expr import tree
from symbolic.expr.tree import Expr, Head, Rel
from symbolic.notation.prose import Prose, prose

_WITHOUT_NOTATION = ("sum", "count", "distinct", "time")
_COUNTS = {
    "ways": "Find {}, the number of outcomes with {} when order counts",
    "hands": "Find {}, the number of unordered selections with {}",
}


def _is_put_in_words(x: Statistic) -> bool:
    return x.kind in _WITHOUT_NOTATION or (x.kind in ("min", "max") and x.is_of_members)


def letters_of_statistics(model: Model) -> dict[Expr, Expr]:
    found = (x for x in model.variables.values() if isinstance(x, Statistic))
    return {model.as_typed(x.letter): x.letter for x in found if _is_put_in_words(x)}


def lettered(model: Model, e: Expr) -> Expr:
    """With N for count(X = ace)."""
    arrivals = (x.letter for x in model.variables.values() if isinstance(x, Arrival))
    letters: dict[Expr, Expr] = {model.as_typed(x): x for x in arrivals}
    return tree.replaced(e, letters | letters_of_statistics(model))


def label(model: Model, e: Expr) -> Expr:
    """For the box: the density of an arrival goes by the letter that the working gave it."""
    e = lettered(model, e)
    if isinstance(e, Head) and e.name in ("pdf", "cdf", "pmf", "mgf"):
        letters = {x.meaning: x.letter for x in model.variables.values() if isinstance(x, Part)}
        return Head(e.name, (letters.get(e.args[0], e.args[0]), *e.args[1:]))
    return e


def request(model: Model, typed: Expr) -> Prose:
    """Nothing, where the question reads well as it was typed."""
    e = lettered(model, typed)
    if isinstance(e, Head) and e.name in _COUNTS and isinstance(e.args[0], Rel):
        return prose(_COUNTS[e.name], e, e.args[0])
    if e == typed or (isinstance(e, Head) and e.name in ("maximise", "minimise")):
        return ()
    if isinstance(e, Head) and e.name == "approx":
        return approximations.phrase(e)
    if isinstance(e, Head) and PHRASES.get(e.name, "").count("{}") == len(e.args):
        return prose(PHRASES[e.name], *e.args)
    return prose("Prove that {}" if isinstance(e, Rel) else "Find {}", e)
