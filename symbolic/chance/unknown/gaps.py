"""An answer that still has a letter for a moment that is not given."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, questions
from symbolic.chance.unknown import laws
from symbolic.chance.unknown.facts import impose, open_letters
from symbolic.chance.unknown.variable import Unknown, is_low, unknowns
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import sqrt
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Rel, Sym, lift, relation
from symbolic.kernel import in_domain
from symbolic.notation.prose import listed, prose
from symbolic.search.tactics import approximately

_TRIED = [fmpq(x) for x in (0, 1, 2, -1, 10, 100)] + [fmpq(1, 2), fmpq(1, 100)]


def can_all_happen(w: Working, model: Model) -> bool:
    """Do some variables have these moments, at every point of the domain? Normal ones do, if at most two
    are tied, none is bounded, and nothing is said of a higher moment or a condition."""
    found = [x for x in model.variables.values() if isinstance(x, Unknown)]
    if not found:
        return True
    plain = (x for x in model.variables.values() if not x.is_statistic)
    pairs = itertools.combinations(plain, 2)
    tied = [pair for pair in pairs if not model.are_independent(*(x.letter for x in pair))]
    stated = (x for each in model.stated if unknowns(model, each) for x in questions(each))
    used = (x for x in (*stated, *w.context.found) if isinstance(x, tree.Head) and x.name in NAMES)
    are_low = all(is_low(model, Question.of(x)) for x in used if unknowns(model, x))
    is_paired = len(tied) <= 1 and all(x in found for pair in tied for x in pair)
    return are_low and is_paired and not any(x.args for x in found)


def _cases(w: Working, value: Expr, open_: list[str]) -> Iterator[tuple[dict[str, fmpq], float]]:
    """Points of the domain that differ only in the open letters."""
    domain = w.context.setting(value).domain
    names, first = [*sorted(domain.names - set(open_)), *open_], None
    for values in itertools.islice(itertools.product(_TRIED, repeat=len(names)), 3000):
        point, rest = dict(zip(names, values, strict=True)), values[: len(names) - len(open_)]
        if in_domain(domain, point) and (number := approximately(value, point)) is not None:
            if rest != first:
                first = rest
                yield {}, 0  # what follows has other values of the letters that are given
            yield point, number


def _two_cases(w: Working, value: Expr, open_: list[str]) -> list[dict[str, fmpq]]:
    seen: list[tuple[dict[str, fmpq], float]] = []
    for point, number in _cases(w, value, open_):
        seen = [*seen, (point, number)] if point else []
        if seen and abs(seen[0][1] - number) > 1e-9:
            return [seen[0][0], point]
    return []


def meanings(w: Working, asked: Expr) -> tuple[tuple[Expr, Expr], ...]:
    """Of the letters for moments, which an answer that is free of them has no need of."""
    found = laws.letters_of_moments(w.steps)
    if not any(head.name == "SD" for head in asked.find(tree.Head)):
        return found
    variances = ((x, e) for x, e in found if isinstance(e, tree.Head) and e.name == "Var")
    return (*found, *((sqrt(x), tree.Head("SD", e.args)) for x, e in variances))


def say_open(w: Working, model: Model, label: Expr, value: Expr) -> None:
    open_ = sorted(open_letters(model, value))
    named = (step.relation for step in w.steps if step.move.law is laws.NAMED)
    lacking = (r.sides[0] for r in named if r.sides[1].free & set(open_))
    needed = questions(tree.Add(tuple(lacking)))
    missing, is_itself = listed(needed), needed == [label]
    impose(w, model, label)
    points = _two_cases(w, value, open_) if can_all_happen(w, model) else []
    if not points:
        why = () if is_itself else prose(": this working needs {}", missing)
        w.say("It was not found from what is given{}.", why, lead="Not solved")
        return
    w.outcome, w.is_open = "no value", True
    why = () if is_itself else prose(": {} would be needed too", missing)
    w.say("What is given does not fix {}{}.", label, why, lead="Not fixed")
    for point in points:
        at = {name: lift(x) for name, x in point.items()}
        there = tree.substitute(value, at)
        number = computed(there) if (exact := rational(there)) is None else lift(exact)
        w.fact(relation(there, "=", number))
        shown: list[Rel] = [
            relation(Sym(name), "=", x) for name, x in at.items() if name in value.free
        ]
        w.say("If {}, it is {}.", listed(shown), number)
