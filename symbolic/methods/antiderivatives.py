"""Choose the textbook's method for an antiderivative. SymPy does each piece of algebra.

SymPy's own `manualintegrate` gives the standard integrals, and is the last resort for the rest: it tries
every alternative, which is slow, and it has no route for x 5^x or for most substitutions x = a sin t.
"""

import itertools
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic.derivation.law import Law, Move
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import sqrt, uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sym, call
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.methods import integral_moves as moves
from symbolic.methods import laws, rational_integrals, surds, wave_substitutions, waves
from symbolic.methods.by_parts import by_parts, cyclic, repeatedly, simple
from symbolic.methods.forms import WAVES, constant_factor, degree, merged, polynomial, powers
from symbolic.methods.integral_moves import integral, line_of
from symbolic.methods.rational_integrals import is_rational
from symbolic.methods.standard_integrals import is_inverse_hyperbolic, standard
from symbolic.search import propose
from symbolic.search.tactics import is_true
from symbolic.search.written import size

MAX_DEPTH = 11
_INVERSE = ("log", "atan", "asin", "acos", "asinh", "erf")


class Planner:
    """With `deriving` the integral is the whole question, so the rarer formulas are not quoted for it."""

    def __init__(self, taken: frozenset[str], deadline: float, deriving: bool = False) -> None:
        self.taken, self.deadline, self.deriving = taken, deadline, deriving
        self.open: list[tuple[Expr, str]] = []

    def plan(self, f: Expr, x: str, domain: Domain) -> Move | None:
        if (f, x) in self.open or len(self.open) > MAX_DEPTH or time.monotonic() > self.deadline:
            return None
        self.open.append((f, x))
        try:
            with suppress(Unsure):
                for move in _Moves(f, x, domain, self).all():
                    if (found := self.followed(move, f, x, domain)) is not None:
                        return found
            return None
        finally:
            self.open.pop()

    def followed(self, move: Move, f: Expr, x: str, domain: Domain) -> Move | None:
        rest, submoves, taken = [], [], self.taken
        for c, part in moves.later(move):
            scale, body = constant_factor(tidy(part.body), part.var)
            inside = domain if part.var == x else _changed(domain, part.var, part.point)
            if (found := self.plan(body, part.var, inside)) is None:
                self.taken = taken
                return None
            self.taken |= {part.var}  # the next integral of the line needs another letter
            rest.append((tidy(c * scale), replace(part, body=body)))
            submoves.append(found)
        return move.but(
            line=line_of(moves.outside(move), rest), part=integral(f, x), submoves=submoves
        )

    def letter(self, choices: str) -> Sym:
        used = self.taken | {x for _, x in self.open}
        names = ({"θ": "theta", "φ": "phi"}.get(c, c) for c in choices + "wtzysvr")
        return Sym(next((c for c in names if c not in used), tree.fresh("u", used)))


def _changed(domain: Domain, letter: str, value: Expr) -> Domain:
    t, line = domain.with_name(letter, integer=False)
    root = isinstance(value, tree.Call) and value.name == "sqrt"
    root |= isinstance(value, tree.Pow) and integer(value.exponent) is None
    return line.given(Fact(t, ">")) if root or is_true(Fact(value, ">"), domain) else line


class _Moves:
    def __init__(self, f: Expr, x: str, domain: Domain, planner: Planner) -> None:
        self.f, self.x, self.domain, self.planner = f, x, domain, planner

    def by(self, how: str, e: Expr, *letters: str) -> Expr:
        return tidy(propose.rewritten(how, e, self.domain, *letters))

    def rewriting(self, new: Expr, law: Law | str) -> Iterator[Move]:
        if new != self.f:
            yield moves.rewriting(new, self.x, law)

    def all(self) -> Iterator[Move]:
        f, x, domain, letter = self.f, self.x, self.domain, self.planner.letter
        is_inner = len(self.planner.open) > 1
        yield from self.from_table(quoting=is_inner or not self.planner.deriving)
        yield from self.split()
        if size(merged(f)) < size(f):
            yield from self.rewriting(merged(f), laws.SIMPLIFY)
        if is_inner:
            yield from rational_integrals.over_its_derivative(f, x, domain)
            if (returning := cyclic(f, x, domain)) is not None:
                g = moves.outside(list(returning.walk())[-1])
                yield moves.finished(g, "by parts twice, and solving for the integral")
        changes = sorted(self.substitutions(), key=_oddness)
        direct = [move for move in changes if self.is_direct(move)]
        if {base for base, _ in surds.roots(f, x).values()} == {Sym(x)}:
            yield from self.expanded(easy=True)
        if degree(f, x, domain) not in range(6):
            yield from direct
        yield from self.gaussian()
        yield from self.expanded(easy=True)
        yield from (move for move in changes if self.halves_degree(move))
        yield from rational_integrals.ways(f, x, domain, quoting=is_inner)
        yield from waves.ways(f, x, domain, letter("u"))
        yield from surds.rationalising(f, x, domain, letter("w" if _is_mixed(f, Sym(x)) else "u"))
        others = [move for move in changes if move not in direct and _is_progress(f, move)]
        if (base := surds.quadratic_of(f, x, domain)) is not None:
            if (polynomial(base, x, domain) or (ZERO, ONE))[1] == ZERO:
                yield from self.expanded(easy=False)
            if base.free != {x} and (Sym(x), -ONE) in powers(f):
                yield from filter(_is_rationalising, others)  # shorter than a cosecant
            yield from surds.of_quadratic(f, x, domain, letter("u"), letter("θφ"))
        yield from filter(_is_rationalising, others)
        yield from self.parts()
        yield from itertools.filterfalse(_is_rationalising, others)
        yield from surds.by_conjugate(f, x, domain)
        if not any(
            x in each.bottom.free and each.bottom.has(tree.Add) for each in f.find(tree.Div)
        ):
            yield from self.expanded(easy=False)
        yield from wave_substitutions.ways(f, x, domain, letter("u"), letter("t"))
        yield from self.expanded(easy=False)
        yield from self.by_definition()

    def from_table(self, quoting: bool) -> Iterator[Move]:
        known = [standard(term, self.x, self.domain) for term in tree.terms_of(self.f)]
        g = tidy(tree.total(filter(None, known)))
        if None in known or (is_inverse_hyperbolic(g, self.x) and not quoting):
            return
        others = [c for c in g.find(tree.Call) if c.name != "sqrt" and self.x in c.free]
        is_power = not others and not any(self.x in p.exponent.free for p in g.find(tree.Pow))
        yield moves.finished(g, "the power rule" if is_power else "a standard integral")

    def split(self) -> Iterator[Move]:
        """The terms that are in the table stay together, and so do the multiples of one exponential."""
        x, terms = self.x, tree.terms_of(self.f)
        if not terms[1:]:
            return
        if all(uses(term, "exp") for term in terms):
            whole = self.by("factor_terms", self.f)
            front = tree.product(b**n for b, n in powers(whole) if not uses(b, "exp"))
            if (degree(tidy(front), x, self.domain) or 0) > 1:
                yield from self.rewriting(whole, laws.FACTORISE)
        easy = [term for term in terms if standard(term, x, self.domain) is not None]
        hard = [term for term in terms if term not in easy]
        groups = [tree.total(easy), *hard] if easy and hard else terms
        yield Move(line_of(ZERO, ((ONE, integral(g, x)) for g in groups)), "split the integral")

    def by_definition(self) -> Iterator[Move]:
        if uses(self.f, "sinh", "cosh", "tanh") and not uses(self.f, *WAVES):
            new = propose.by_definition(propose.by_definition(self.f, self.domain), self.domain)
            yield from self.rewriting(tidy(new), "write it with exponentials")

    def halves_degree(self, move: Move) -> bool:
        """u = x^k is shorter than partial fractions, where the denominator has a high degree."""
        f, point = self.f, moves.later(move)[0][1].point
        is_power = isinstance(point, tree.Pow) and point.base == Sym(self.x)
        if not is_power or not isinstance(f, tree.Div) or not is_rational(f, self.x):
            return False
        bottom = polynomial(f.bottom, self.x, self.domain) or ()
        new = moves.later(move)[0][1]
        return len(bottom) > 4 and bottom[0] != ZERO and is_rational(new.body, new.var)

    def gaussian(self) -> Iterator[Move]:
        """A polynomial times a bell curve comes down, by parts, to the curve itself."""
        x, domain = self.x, self.domain
        bells = [(b, n) for b, n in powers(self.f) if isinstance(b, tree.Call) and b.name == "exp"]
        exponent = tidy(tree.total(n * b.args[0] for b, n in bells))
        front = tidy(tree.product(b**n for b, n in powers(self.f) if (b, n) not in bells))
        quadratic, left = (list(polynomial(e, x, domain) or ()) for e in (exponent, front))
        if len(quadratic) != 3 or not left or not is_true(Fact(-quadratic[2], ">"), domain):
            return
        c, b, a = quadratic
        terms = []
        while left[1:]:  # the derivative of x^j e^(...) takes off the highest power
            share, j = left.pop() / (2 * a), len(left) - 1
            terms.append(share * Sym(x) ** j)
            left[j] -= share * b
            left[max(j - 1, 0)] -= share * j
        scale = propose.root_of(tidy(-2 * a), domain)
        height = left[0] * call("exp", c - b**2 / (4 * a)) * sqrt(2 * tree.PI) / scale
        area = call("Phi", self.by("factor", scale * (Sym(x) + b / (2 * a))))
        g = self.by("expand", tree.total(terms)) * call("exp", exponent)
        g = tidy(g + self.by("factor", height) * area)
        how = "by parts, down to the normal density" if terms else "the normal density"
        yield moves.finished(g, how if uses(g, "Phi") else "by parts, one power at a time")

    def is_direct(self, move: Move) -> bool:
        ((_, new),) = moves.later(move)
        was_plain = degree(self.f, self.x, self.domain) is not None
        is_plain = degree(new.body, new.var, self.domain) is not None
        inside = _changed(self.domain, new.var, new.point)
        return _is_easy(new.body, new.var, inside) or (is_plain and not was_plain)

    def expanded(self, easy: bool) -> Iterator[Move]:
        """Multiply out, but leave what is inside a function or a root."""
        new = tidy(propose.multiplied_out(self.f, self.x, self.domain))
        if _is_easy(new, self.x, self.domain) == easy and (easy or isinstance(new, tree.Add)):
            yield from self.rewriting(
                new, laws.MULTIPLY_OUT if isinstance(new, tree.Add) else laws.SIMPLIFY
            )

    def substitutions(self) -> Iterator[Move]:
        f, x = self.f, self.x
        inner = [
            child
            for node in f.walk()
            if isinstance(node, tree.Call | tree.Pow | tree.Div)
            for child in (
                *node.children[isinstance(node, tree.Div) :],
                *[node] * (not isinstance(node, tree.Div)),
            )
        ]
        inner += self.common_power()
        inner += [call("exp", Sym(x))] if uses(f, "exp") else []
        for u in dict.fromkeys(
            each for each in inner if x in each.free and each not in (Sym(x), f)
        ):
            if isinstance(u, tree.Pow) and isinstance(u.base, tree.Call) or self.is_scaling(u):
                continue
            t = self.planner.letter("w" if _is_mixed(f, u) else "u")
            with suppress(Unsure):
                new = propose.substituted(f, x, u, t.name, _changed(self.domain, t.name, u))
                if size(new) < 2 * size(f):
                    rate = tidy(propose.derivative(u, x, self.domain))
                    yield moves.substitution(tree.Indefinite(tidy(new), t.name, u), x, rate)

    def common_power(self) -> list[Expr]:
        """The x^k of which x f(x) may be a function."""
        x, factors = Sym(self.x), powers(self.f)
        outer = sum(integer(n) or 0 for base, n in factors if base == x)
        inside = tree.Add(tuple(part for pair in factors if pair[0] != x for part in pair))
        raised = [integer(p.exponent) or 1 for p in inside.find(tree.Pow) if p.base == x]
        k = math.gcd(outer + 1, *raised)
        return [x**k] if raised and k > 1 else []

    def is_scaling(self, u: Expr) -> bool:
        return constant_factor(u, self.x)[1] == Sym(self.x)

    def parts(self) -> Iterator[Move]:
        """u is a logarithm or an inverse function if there is one, and otherwise a polynomial."""
        x, factors = self.x, powers(self.f)
        inverses = [(b, n) for b, n in factors if isinstance(b, tree.Call) and b.name in _INVERSE]
        hard = [b**n for b, n in inverses if (rational(n) or 0) >= 0]
        plain = [b**n for b, n in factors if degree(b, x, self.domain) and (integer(n) or 0) > 0]
        choices = hard or ([tree.product(plain)] if plain else [])
        choices += [
            Sym(x) ** tidy(p.children[1] - 1)
            for p in plain
            if not hard and p.children[0] == Sym(x) and p.children[1] != ONE
        ]
        for u in map(tidy, choices):
            dv = simple(self.f / u, x, self.domain)
            if not hard and (move := repeatedly(u, dv, x, self.domain)) is not None:
                yield move
            scale, rest = constant_factor(dv, x)
            taken = self.planner.taken
            inner = self.planner.plan(rest, x, self.domain) if hard or rest != ONE else None
            self.planner.taken = taken  # v is only quoted
            if inner is not None and len(list(inner.walk())) <= 2:
                v = simple(scale * moves.antiderivative(inner), x, self.domain)
                if u not in hard or u not in set(v.walk()):
                    yield by_parts(u, dv, v, x, self.domain)


def _is_mixed(f: Expr, u: Expr) -> bool:
    """Will parts follow this substitution, and need the letter u?"""
    left = {c.name for c in f.find(tree.Call) if c.free and c not in set(u.walk())}
    unwraps = isinstance(u, Sym) or uses(u, "sqrt", "log")
    return unwraps and not left.isdisjoint((*_INVERSE, "exp", *WAVES))


def _oddness(move: Move) -> tuple[bool, int]:
    """Books substitute for what is inside a function, and not for the function."""
    ((_, new),) = moves.later(move)
    return new.var not in new.body.free or uses(new.point, "sqrt"), size(new.body)


def _is_rationalising(move: Move) -> bool:
    ((_, new),) = moves.later(move)
    return is_rational(new.body, new.var)


def _is_easy(f: Expr, x: str, domain: Domain) -> bool:
    terms = tree.terms_of(constant_factor(f, x)[1])
    return all(standard(term, x, domain) is not None for term in terms)


def _is_progress(f: Expr, move: Move) -> bool:
    """Does a substitution leave fewer roots and functions, or simpler ones?"""

    def weight(e: Expr) -> tuple[int, int]:
        roots = [p for p in e.find(tree.Pow) if integer(p.exponent) is None]
        hard = [each for each in (*e.find(tree.Call), *roots) if each.free]
        return len(hard), sum(size(each.children[0]) for each in hard) or size(e)

    return weight(moves.later(move)[0][1].body) < weight(f)
