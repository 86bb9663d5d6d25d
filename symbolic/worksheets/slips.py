"""Plant a realistic slip in one step, and carry it through the lines that follow."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.derivation.moves import Contextual
from symbolic.derivation.working import Step
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Expr, relation
from symbolic.kernel import PROVED, Verdict
from symbolic.notation.reading.reader import expression
from symbolic.notation.reading.setting import claim_of
from symbolic.search.decide import FOREVER
from symbolic.search.hunt import Hunt

TRIES = 12  # for one step


class Slip(NamedTuple):
    lines: list[Expr]  # the wrong line, and those that follow from it correctly
    name: str
    verdict: Verdict  # the kernel's refutation of the wrong step


def _changes(e: Expr) -> Iterator[tuple[Expr, str]]:
    match e:
        case tree.Add((first, *others)):
            last = others[-1]
            yield (
                tree.Add((first, *others[:-1], last.arg if isinstance(last, tree.Neg) else -last)),
                "a sign is wrong",
            )
            yield tree.total((first, *others[:-1])), "a term is lost"
        case tree.Sum(_, _, low, high):
            yield replace(e, low=tidy(low + 1)), "a limit is off by one"
            if high != tree.INFINITY:
                yield replace(e, high=tidy(high - 1)), "a limit is off by one"
        case tree.Pow(base, exponent):
            yield from (
                (tidy(base ** (exponent + s)), "an exponent is off by one") for s in (1, -1)
            )
        case tree.Mul((_, *others)):
            yield tree.product(others), "a factor is lost"
        case tree.Call("binomial", (u, v)):
            yield tree.call("binomial", tidy(u + 1), v), "a binomial coefficient is off by one"
        case tree.Div(top, bottom) if top != tree.ONE and e.free:
            yield bottom / top, "a fraction is upside down"
        case tree.Num(digits, 0) if digits > 1:
            yield tree.Num(digits + (10 if digits > 30 else 1)), "the arithmetic is wrong"


def _options(nodes: list[Expr]) -> list[tuple[Expr, Expr, str]]:
    return [(node, *change) for node in nodes for change in _changes(node)]


def _refutation(step: Step, before: Expr, after: Expr) -> Verdict | None:
    """Only where both sides have values, so that a student can see the difference."""
    stated = relation(before, "=", after)
    claim = claim_of(step.context.expanded(stated), step.context.setting(stated).domain)
    return Hunt(claim, (), FOREVER).quick()


def _carried(step: Step, line: Expr, old: Expr, new: Expr) -> Expr | None:
    """The next line of someone who makes no further slip."""
    right = step.relation.sides[1]
    options = [tree.swapped(right, old, new)]
    with suppress(InputError, AssertionError):
        if rule := step.rule:
            move = rule.apply(line, step.context) if isinstance(rule, Contextual) else rule(line)
            options.insert(0, expression(move[0]))
    if (
        not right.find(tree.Pow)
        and rational(right) is not None
        and (value := rational(line)) is not None
    ):
        options.append(tree.lift(value))
    for option in options:
        if option in (right, line) or _refutation(step, line, option):
            continue
        if step.context.check(relation(line, "=", option), conditional=False).status == PROVED:
            return option
    return None


def planted(steps: Sequence[Step], rng: random.Random) -> Slip | None:
    """A slip in the first of a run of steps."""
    step, (before, after) = steps[0], steps[0].relation.sides
    kept = set(before.walk())  # slips happen in what a step changes
    nodes = [node for node in dict.fromkeys(after.walk()) if node not in kept]
    options = _options(nodes) or _options(list(dict.fromkeys(after.walk())))
    for old, new, name in rng.sample(options, min(TRIES, len(options))):
        wrong = _first_swapped(after, old, new)
        verdict = _refutation(step, before, wrong)
        if verdict and not any(
            isinstance(x, str) and x.startswith("undefined") for x in verdict.values
        ):
            lines = [wrong]
            for later in steps[1:]:
                if (line := _carried(later, lines[-1], old, new)) is None:
                    break
                lines.append(line)
            return Slip(lines, name, verdict)
    return None


def _first_swapped(e: Expr, old: Expr, new: Expr) -> Expr:
    if e == old:
        return new
    children = list(e.children)
    at = next(i for i, child in enumerate(children) if old in child.walk())
    children[at] = _first_swapped(children[at], old, new)
    return e.rebuilt(tuple(children))
