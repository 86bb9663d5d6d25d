"""The form in which a book would print an answer, and a product taken apart."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symbolic.derivation.algebra import polished
from symbolic.derivation.context import Context
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, Expr
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.search import propose
from symbolic.search.written import neat, size

WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
MAX_PLAIN_BITS = 64  # a longer fraction is left in powers


def cost(e: Expr) -> float:
    """Size, and a little more for what books avoid."""
    stacked = sum(each.bottom.has(tree.Div) + each.top.has(tree.Div) for each in e.find(tree.Div))
    surds = sum(uses(each.bottom, "sqrt") and not each.bottom.free for each in e.find(tree.Div))
    return size(e) + 2 * stacked + surds / 2 + 20 * uses(e, "rho") - len(e.find(tree.Neg)) * 0.6


def _candidates(e: Expr, domain: Domain) -> Iterator[Expr]:
    hows = ["factor", "expand"] if e.has(tree.Add) and size(e) < 150 else []
    hows += ["logcombine"] * (sum(c.name == "log" for c in e.find(tree.Call)) > 1)
    hows += ["powsimp"] * (
        len([p for p in e.find(tree.Pow) if p.exponent.free]) > 1 or uses(e, "exp")
    )
    hows += ["trigsimp"] * (sum(c.name in WAVES and bool(c.free) for c in e.find(tree.Call)) > 1)
    with suppress(Unsure):
        yield (first := propose.evaluated(e, domain))
        hows = hows if first.children else []
    for how in hows:
        with suppress(Unsure):
            yield propose.rewritten(how, e, domain)
    with suppress(Rejected, Unsure, ZeroDivisionError):
        yield (own := neat(e, domain))
        if own.free and uses(own, "exp", "log") or any(p.exponent.free for p in own.find(tree.Pow)):
            yield propose.rewritten("powsimp", own, domain)


def forms(e: Expr, context: Context) -> list[Expr]:
    """The best first. None has been checked."""
    number = rational(e, terms=2000)
    if number is not None:
        exact = tree.lift(number)
        short = number.height_bits() <= MAX_PLAIN_BITS or size(exact) < size(e)
        return [exact if short else computed(e)]
    found = [e] if e == computed(e) else [computed(e)]
    for each in _candidates(e, context.domain(e)):
        with suppress(InputError):
            found.append(tidy(polished(each, context)))
    if not e.free:  # a number is always worked out, even if that is longer
        found.append(found.pop(0))
        found = found[:-1] or found
    return sorted(dict.fromkeys(found), key=cost)[:3]


def constant_factor(e: Expr, x: str) -> tuple[Expr, Expr]:
    """c and f, where e is c f and c is free of x."""
    scale, *sides = split(e)
    fixed, moving = (
        [[f for f in side if (x in f.free) == moves] for side in sides] for moves in (False, True)
    )
    return joined(scale, *fixed), joined(fmpq(1), *moving)


def powers(e: Expr) -> list[tuple[Expr, Expr]]:
    """A product without its number, as bases and exponents."""

    def raised(factor: Expr) -> tuple[Expr, Expr]:
        match factor:
            case tree.Pow(base, exponent):
                return base, exponent
            case tree.Call("sqrt", (base,)):
                return base, ONE / 2
            case tree.Call("root", (base, n)):
                return base, ONE / n
        return factor, ONE

    _, above, below = split(e)
    return [*map(raised, above), *((base, tidy(-n)) for base, n in map(raised, below))]


def polynomial(e: Expr, x: str, domain: Domain) -> tuple[Expr, ...] | None:
    """The coefficients from the constant one up, if this is a polynomial in x."""
    for node in e.walk():
        if x in node.free and not isinstance(node, tree.Add | tree.Mul | tree.Neg | tree.Sym):
            power = isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Num)
            whole = power and not node.exponent.places and node.exponent.digits < 200  # type: ignore[attr-defined]
            if not whole and not (isinstance(node, tree.Div) and x not in node.bottom.free):
                return None
    return propose.coefficients(e, x, domain)


def degree(e: Expr, x: str, domain: Domain) -> int | None:
    found = polynomial(e, x, domain)
    return None if found is None else len(found) - 1


def times(c: Expr, e: Expr) -> Expr:
    """c e, with the constant in front and left whole."""
    if isinstance(c, tree.Neg):
        return -times(c.arg, e)
    return tree.product((*tree.factors_of(c), e))
