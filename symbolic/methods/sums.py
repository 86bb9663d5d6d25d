"""A sum that is part of a longer calculation."""

import itertools
from dataclasses import replace

from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, having
from symbolic.methods import laws
from symbolic.methods.forms import merged, put
from symbolic.methods.sum_closed import route
from symbolic.methods.sum_rules import write_out
from symbolic.notation.prose import listed
from symbolic.search import propose
from symbolic.search.closed import candidates, closed_forms

MAX_SIDE_BY_SIDE = 2


def _moving_powers(e: Expr, k: str) -> list[tree.Pow]:
    return [each for each in e.find(tree.Pow) if k in each.exponent.free]


def are_many_series(line: Expr) -> bool:
    """Too many to work within one line."""
    parts = set(tree.outermost(line, tree.Binder))
    are_series = all(isinstance(e, tree.Sum) and e.high == tree.INFINITY for e in parts)
    return are_series and len(parts) > MAX_SIDE_BY_SIDE


def by_rules(w: Working, e: tree.Sum | tree.Product, domain: Domain) -> None:
    """The classroom rules, if they remove this sum. A short sum is written out."""
    if not isinstance(e, tree.Sum) or e.body.has(tree.Binder):
        raise NotApplicable("no rule fits")
    joined_up = merged(tidy(propose.rewritten("powsimp", e.body, domain.inside(e)[1])))
    if len(_moving_powers(joined_up, e.var)) < len(
        _moving_powers(e.body, e.var)
    ) - 1 and not _moving_powers(joined_up, e.var):
        return put(w, {e: replace(e, body=joined_up)}, "collect the powers")
    count = rational(e.high - e.low) if e.high != tree.INFINITY else None
    found = [(write_out, e)] if count is not None and count < 4 else route(e)
    if found is None or not e.free and count is not None and len(found) > 3:
        raise NotApplicable("no rule fits")
    part: Expr = e
    around = tree.replaced(w.line, {e: tree.Words("#")})
    for rule, _ in found:
        move = rule(part)
        part = move.line
        if rule is write_out and count and not part.has(tree.Add):  # they have been collected
            move = Move(part, "add up the terms")
        w.write(tidy(tree.replaced(around, {tree.Words("#"): part})), move.law, *move.bindings)
        if are_many_series(w.line):
            break  # they are then taken one at a time
    return None


def by_exponents(w: Working, e: tree.Sum | tree.Product, domain: Domain) -> None:
    if (
        isinstance(e, tree.Product)
        and isinstance(e.body, tree.Pow)
        and e.var not in e.body.base.free
    ):
        exponent = tree.Sum(e.body.exponent, e.var, e.low, e.high)
        put(
            w, {e: e.body.base ** next(candidates(exponent, domain), exponent)}, "add the exponents"
        )


def _method(w: Working, e: Expr, value: Expr, domain: Domain) -> Move:
    used = list(w.prover.prove(having(e, value, domain)).rules())
    # An expansion only takes the limit of the partial sums, and is not how they were found.
    finding = [rule for rule in used if not isinstance(rule, rules.Expand)]
    if cited := dict.fromkeys(name for rule in finding for name in rule.cited()):
        return Move(value, listed(cited))
    letters = [rule.name for rule in used if isinstance(rule, rules.Induct)]
    if letters and isinstance(e, tree.Ranged) and tree.is_infinite(e.high):
        kind = "sums" if isinstance(e, tree.Sum) else "products"
        return Move(value, f"the limit of the partial {kind}, whose formula holds by induction")
    if letters:
        return Move(value, laws.INDUCTION, tree.Sym(letters[0]))
    telescopes = any(isinstance(r, rules.Telescope) for r in used)
    if not telescopes and len(finding) < len(used):
        return Move(
            value,
            "the limit of the partial sums"
            if isinstance(e, tree.Sum)
            else "the limit of the partial products",
        )
    return Move(value, laws.TELESCOPE if telescopes else laws.ADD_UP)


def _by_partial_sums(w: Working, e: Expr, value: Expr) -> bool:
    """A series of terms g(k) - g(k + 1) shows what is left of its partial sum."""
    terms = tree.terms_of(e.children[0])
    if not isinstance(e, tree.Sum) or e.high != tree.INFINITY or len(terms) != 2:
        return False
    first, second = (replace(e, body=term) for term in terms)
    last = w.letter("NMK", w.line)
    ends = computed(first.at(e.low)) + second.at(last)
    limit = tree.Limit(ends, last.name, tree.INFINITY, "", True)
    with w.trial():
        put(w, {e: limit}, "the partial sums telescope")
        put(w, {limit: value}, "take the limit")
        return True
    return False


def by_value(w: Working, e: Expr, domain: Domain, *known: Expr) -> None:
    """In one step, with the kind of its proof as the reason."""
    if (number := rational(e, terms=20_000)) is not None:
        return put(
            w, {e: tree.lift(number)}, laws.ADD_UP if isinstance(e, tree.Sum) else "multiply"
        )
    found = itertools.chain(candidates(e, domain, quick=True), closed_forms(e, domain))
    for value in known or itertools.islice(found, 4):
        if not value.has(tree.Ranged) and not uses(value, "rho"):
            with w.trial():
                move = _method(w, e, value, domain)
                if move.law is laws.TELESCOPE and _by_partial_sums(w, e, value):
                    return None
                return put(w, {e: value}, move.law, *move.bindings)
    raise NotApplicable(f"no closed form of {e} was found")


METHODS = (by_rules, by_exponents, by_value)
