"""Turn the means, chances and unknown functions of a relation into plain letters, by the laws that they obey."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.chance.problems import without_questions
from symbolic.chance.question import questions
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import sqrt
from symbolic.expr.tidy import joined, split, tidy
from symbolic.expr.tree import ONE, Expr, Head, Sym, Words
from symbolic.kernel.logic.domain import Domain
from symbolic.methods.forms import constant_factor
from symbolic.notation.printing.text import text
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import Variable
from symbolic.notes import events
from symbolic.search import propose

MARK = "\u2063"  # invisible; it starts the name of a letter that stands for something else


def is_random(name: str) -> bool:
    return name[0].isupper() and name[1:2] in ("", "_")


def random_letters(e: Expr) -> frozenset[str]:
    return frozenset(name for q in questions(e) for name in q.free if is_random(name))


def letter_for(e: Expr) -> Sym:
    return Sym(MARK + text(e).replace("_", "ˍ"))


def _mean(g: Expr, independent: bool) -> Expr:
    """By linearity. The mean of a product of powers is one unknown."""
    terms = []
    for term in tree.terms_of(propose.rewritten("expand", g, Domain(g.free))):
        scale, *sides = split(term)
        fixed, moving = (
            [[f for f in side if any(map(is_random, f.free)) == kind] for side in sides]
            for kind in (False, True)
        )
        rest = joined(ONE.value, *moving)
        apart = (
            independent
            and not moving[1]
            and all(len(f.free) == 1 for f in moving[0])
            and len(rest.free) == len(moving[0])
        )
        means = (Head("E", (each,)) for each in (moving[0] if apart else [rest]) if each != ONE)
        terms.append(tree.product((joined(scale, *fixed), *map(letter_for, means))))
    return tree.total(terms)


def by_laws(e: Expr, independent: bool) -> Expr:
    """With each E, Var and Cov in terms of E[X], E[X^2] and so on."""
    e = e.map(lambda child: by_laws(child, independent))
    if not isinstance(e, Head) or e.name not in ("E", "Var", "SD", "Cov"):
        return events.chance(e, independent)
    g, h = e.args[0], e.args[-1]
    if e.name == "E":
        return _mean(g, independent)
    spread = _mean(g * h, independent) - _mean(g, independent) * _mean(h, independent)
    return sqrt(spread) if e.name == "SD" else spread


def _is_unknown(e: Expr) -> bool:
    return isinstance(e, Head | Words)


def as_letters(e: Expr) -> Expr:
    """An integral of an unknown function is a difference of two values of its antiderivative."""
    if isinstance(e, tree.Integral) and isinstance(e.body, Head) and e.body.args == (Sym(e.var),):
        high, low = (as_letters(Head(f"∫{e.body.name}", (end,))) for end in (e.high, e.low))
        return tree.Add((high, -low))
    if isinstance(e, tree.Sum | tree.Integral) and any(
        _is_unknown(x) and e.var in x.free for x in e.body.walk()
    ):
        if isinstance(e.body, tree.Add):
            return tree.Add(tuple(as_letters(replace(e, body=term)) for term in e.body.children))
        c, rest = constant_factor(e.body, e.var)
        plain = (
            tree.renamed(replace(e, body=rest), {e.var: Sym("t")})
            if "t" not in e.free
            else replace(e, body=rest)
        )
        return as_letters(c) * (
            letter_for(plain) if c == ONE else as_letters(replace(e, body=rest))
        )
    if isinstance(e, tree.Binder) and any(
        _is_unknown(x) and e.var in x.free for x in e.body.walk()
    ):
        return letter_for(e)
    return letter_for(e.map(tidy)) if _is_unknown(e) else e.map(as_letters)


class Rival(NamedTuple):
    """Another thing that books mean by the name of a distribution."""

    variable: Variable
    usual: str  # what we take the name to mean
    words: str  # a pattern for those that speak for this one
    shift: int = 0


def rivals(v: Variable) -> list[Rival] | None:
    """None if there are too many."""
    name, args = v.law.lower(), v.args
    if name.startswith("exp"):
        return [Rival(v._replace(args=(1 / args[0],)), "the parameter is the rate", "mean|scale")]
    if name.startswith("gam") and len(args) == 2:
        scaled = v._replace(args=(args[0], 1 / args[1]))
        return [Rival(scaled, "the second parameter is the rate", "scale")]
    if name in ("n", "norm", "normal") and len(args) == 2:
        wider = v._replace(args=(args[0], args[1] ** 2))
        rival = Rival(wider, "the second parameter is the variance", r"standard deviation|s\.?d")
        return [] if isinstance(args[1], tree.Pow) else [rival]
    if name.startswith("geo"):
        return [Rival(v, "it counts the trials", "failures?", shift=1)]
    if name in ("u", "unif", "uniform") and all(integer(end) is not None for end in args):
        words = "die|dice|discrete|integers?|whole|spinner"
        return [Rival(v._replace(law="DiscreteUniform"), "it is continuous", words)]
    return None if name.startswith(("n", "h")) else []


def by_distributions(
    e: Expr, variables: Iterable[Variable], assumed: Assumptions, seconds: float
) -> tuple[Expr, Assumptions] | None:
    with suppress(InputError, Unsure):
        found = without_questions(e, assumed | Assumptions(variables=tuple(variables)), seconds)
        if found.is_complete and not found.provided:
            return found.expr, found.working.context.assumed
    return None
