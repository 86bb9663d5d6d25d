"""The methods for linear, quadratic, polynomial and rational relations. Each may treat a part as the unknown."""

import itertools
import math
from dataclasses import replace
from functools import cmp_to_key, partial

from symbolic.derivation.law import Move
from symbolic.expr import tree
from symbolic.expr.evaluate import SIGNS, integer, rational
from symbolic.expr.tidy import joined, split, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, call, relation
from symbolic.methods import laws
from symbolic.methods.solving import sets
from symbolic.methods.solving.sets import Piece
from symbolic.methods.solving.unknown import Atom, Unknown, both, either, truth, turned
from symbolic.notation.prose import Prose, listed, prose
from symbolic.pages.model import Table


def without_unknown(x: Unknown, atom: Atom) -> Move | None:
    if x.is_in(atom.gap):
        return None
    is_true = x.holds(atom.gap, atom.op)
    return Move(truth(is_true), "{} is {}", relation(*atom), "true" if is_true else "false")


def swap_sides(x: Unknown, atom: Atom) -> Move | None:
    if x.is_in(atom.left):
        return None
    return Move(relation(atom.right, turned(atom.op), atom.left), "read it from the other side")


def _moved(e: Expr) -> Prose:
    if isinstance(e, tree.Neg):
        return prose("add {}", e.arg)
    return prose("subtract {}", e)


def move_constants(x: Unknown, atom: Atom) -> Move | None:
    moving = [term for term in tree.terms_of(atom.left) if x.is_in(term)]
    if x.is_in(atom.right) or not isinstance(atom.left, tree.Add) or len(moving) != 1:
        return None
    if any(isinstance(part, tree.Mul) for part in x.outer_parts(moving[0])):
        return None
    rest = x.simple(tree.total(term for term in atom.left.terms if not x.is_in(term)))
    return Move(relation(moving[0], atom.op, x.simple(atom.right - rest)), _moved(rest))


def divide(x: Unknown, atom: Atom) -> Move | None:
    scale, above, below = split(atom.left)
    moving = [[f for f in side if x.is_in(f)] for side in (above, below)]
    factor = joined(scale, *([f for f in side if not x.is_in(f)] for side in (above, below)))
    is_single = len(moving[0]) == 1 and not moving[1]
    if x.is_in(atom.right) or factor == ONE or not (is_single or atom.right == ZERO):
        return None
    if not (sign := x.divisor_sign(factor, atom)):
        return Move(relation(0, atom.op, atom.right), "here {}", relation(factor, "=", 0))
    rest = (
        tree.product(moving[0]) / tree.product(moving[1]) if moving[1] else tree.product(moving[0])
    )
    line = relation(rest, turned(atom.op, sign), x.simple(atom.right / factor))
    reason = prose("divide by {}", x.written(factor))
    if isinstance(factor, tree.Div) and factor.top == ONE:
        reason = prose("multiply by {}", factor.bottom)
    if sign < 0:
        reason += prose(", which is negative, so the sign turns")
    return Move(line, reason)


def _has_brackets(x: Unknown, side: Expr, part: Expr) -> bool:
    masked = tree.replaced(side, {part: x.letter})
    return any(x.is_in(e) for term in tree.terms_of(masked) for e in term.find(tree.Add))


def collect(x: Unknown, atom: Atom) -> Move | None:
    """For a relation that is linear in a part that stands in it more than once."""
    parts = x.outer_parts(atom.gap)
    if len(parts) != 1 or (atom.left == parts[0] and not x.is_in(atom.right)):
        return None
    (part,) = parts
    left, right = x.coefficients(atom.left, part), x.coefficients(atom.right, part)
    if left is None or right is None or isinstance(part, tree.Mul):
        return None
    if any(_has_brackets(x, side, part) for side in (atom.left, atom.right)):
        line = relation(x.polynomial(left, part), atom.op, x.polynomial(right, part))
        if line != relation(*atom):
            return Move(line, laws.MULTIPLY_OUT)
    (b, a, *_), (d, c, *_) = [*left, ZERO], [*right, ZERO]
    line = relation(tidy(x.simple(a - c) * part), atom.op, x.simple(d - b))
    return Move(line, "collect the terms")


def _powers(e: Expr) -> list[tuple[Expr, int]]:
    """The factors of a product or a quotient. A divisor has a negative power."""
    scale, above, below = split(e)
    found: dict[Expr, int] = {} if scale == 1 else {tree.lift(scale): 1}
    for side, factors in ((1, above), (-1, below)):
        for f in factors:
            n = integer(f.exponent) if isinstance(f, tree.Pow) else None
            base = f.children[0] if n else f
            if base in found and (found[base] > 0) != (side * (n or 1) > 0):
                return [(e, 1)]  # it cancels, which is for another method
            found[base] = found.get(base, 0) + side * (n or 1)
    return list(found.items())


def zero_product(x: Unknown, atom: Atom) -> Move | None:
    powers = _powers(atom.left)
    if atom.right != ZERO or atom.is_order or powers == [(atom.left, 1)]:
        return None
    each = [relation(f, atom.op, 0) for f, n in powers if n > 0]
    line = either(*each) if atom.op == "=" else both(*each)
    if any(n < 0 for _, n in powers):
        return Move(line, "a fraction is 0 only if its top is")
    return Move(line, "a product is 0 only if a factor is")


def _discriminant(x: Unknown, coefficients: list[Expr]) -> Expr:
    c, b, a = coefficients
    return x.simple(b**2 - (4 * a**2 if a == c else 4 * a * c))


def _has_real_roots(x: Unknown, discriminant: Expr) -> bool:
    """One such as k² - 16 is taken a stretch at a time: k >= 4, k <= -4, and between."""
    if len(discriminant.free) == 1:
        other = replace(x, letter=tree.Sym(min(discriminant.free)))
        found = other.coefficients(discriminant, other.letter) or []
        ends = _real_roots(other, found) if len(found) == 3 else []
        if len(set(ends)) == 2 and all(rational(end) is not None for end in ends):
            sign = x.sign(found[-1])
            low, high = ends[::sign]
            beyond = ">=" if sign > 0 else ">"  # the ends themselves give a repeated root
            is_outside = x.holds(other.letter - high, beyond) or x.holds(low - other.letter, beyond)
            return is_outside == (sign > 0)
    return x.holds(discriminant, ">=")


def _real_roots(x: Unknown, coefficients: list[Expr]) -> list[Expr]:
    """Of a polynomial of degree at most 2."""
    if len(coefficients) < 3:
        return [x.simple(-coefficients[0] / a) for a in coefficients[1:]]
    (_, b, a), discriminant = coefficients, _discriminant(x, coefficients)
    if not _has_real_roots(x, discriminant):
        return []
    spread = call("sqrt", discriminant)
    if discriminant.free:
        return [tree.total((tidy(-b), each)) / tidy(2 * a) for each in (-spread, spread)]
    return [x.simple((-b + each) / (2 * a)) for each in (-spread, spread)]


def _table(part: Expr, roots: list[Expr], rows: list[tuple[Expr, list[int]]]) -> Table:
    ends = [-INFINITY, *roots, INFINITY]
    header = (prose(Piece(a, b).condition(part)) for a, b in itertools.pairwise(ends))
    cells = (((e,), *(("+" if s > 0 else "−",) for s in signs)) for e, signs in rows)
    return Table((("Sign of",), *header), tuple(cells))


def _sign_table(x: Unknown, atom: Atom) -> Move | None:
    """For a product or a quotient of linear and quadratic factors."""
    parts, powers = x.inner_parts(atom.left), _powers(atom.left)
    if atom.right != ZERO or not atom.is_order or len(parts) != 1:
        return None
    (part,) = parts
    factors = [(f, n, x.coefficients(f, part) or []) for f, n in powers]
    if any(not 0 < len(c) <= 3 for *_, c in factors):
        return None
    if any(not x.sign(c[-1]) for *_, c in factors):
        return None
    zeros = [(f, n, x.sign(c[-1]), _real_roots(x, c)) for f, n, c in factors]
    order = cmp_to_key(partial(sets.compare, x))
    every = sorted((r for *_, own in zeros for r in own), key=order)
    roots = [next(group) for _, group in itertools.groupby(every, order)]
    rows, poles = [], set[int]()
    for f, n, lead, own in zeros:
        places = [next(i for i, r in enumerate(roots) if order(r) == order(z)) for z in own]
        passed = (sum(place >= i for place in places) for i in range(len(roots) + 1))
        rows.append((tidy(f ** abs(n)), [(lead * (-1) ** k) ** abs(n) for k in passed]))
        poles.update(places if n < 0 else ())
    signs = [math.prod(column) for column in zip(*(row for _, row in rows), strict=True)]
    spans = itertools.pairwise([-INFINITY, *roots, INFINITY])
    pieces = [Piece(*span) for span, s in zip(spans, signs, strict=True) if s in SIGNS[atom.op]]
    pieces += [Piece.point(r) for i, r in enumerate(roots) if "=" in atom.op and i not in poles]
    line = sets.condition_of(sets.union(x, pieces), part)
    if not roots:
        return Move(line, "it has no real root, so its sign never changes")
    if len(roots) == len(rows) == 2 and not poles and all(n == 1 for _, n in powers):
        return Move(line, "a quadratic changes sign at its roots, {}", listed(roots))
    table = _table(part, roots, [*rows, (atom.left, signs)])
    return Move(line, "by the table of signs", certificate=table)


def _signs_of_factors(x: Unknown, atom: Atom) -> Move | None:
    powers = _powers(atom.left)
    if atom.right != ZERO or not atom.is_order or len(powers) < 2:
        return None
    (f, n), rest = powers[0], tidy(tree.product(g ** tree.lift(m) for g, m in powers[1:]))
    for g, _ in powers:
        if x.surely(g, ">"):
            others = (h if k == 1 else h ** tree.lift(k) for h, k in powers if h != g)
            return Move(relation(tree.product(others), atom.op, 0), "{} is positive", g)
    first = tidy(f ** tree.lift(n))
    above = ">=" if "=" in atom.op else ">"
    line = either(
        both(relation(first, above, 0), relation(rest, atom.op, 0)),
        both(relation(first, turned(above), 0), relation(rest, turned(atom.op), 0)),
    )
    return Move(line, "the signs of the two factors")


def sign_of_product(x: Unknown, atom: Atom) -> Move | None:
    if len(powers := _powers(atom.left)) < 2:
        return None
    is_rational = len(parts := x.inner_parts(atom.left)) == 1
    if is_rational and any(x.coefficients(f, parts[0]) is None for f, _ in powers):
        return None  # a fraction within a fraction is cleared first
    return _sign_table(x, atom) or _signs_of_factors(x, atom)


def _divisors(x: Unknown, e: Expr) -> list[Expr]:
    found = [each.bottom for each in e.find(tree.Div)]
    found += [p.base for p in e.find(tree.Pow) if (integer(p.exponent) or 0) < 0]
    hidden = {each for part in x.inner_parts(e) for each in part.walk() if each != part}
    return [each for each in found if x.is_in(each) and (each == x.letter or each not in hidden)]


def clear_fractions(x: Unknown, atom: Atom) -> Move | None:
    if not (divisors := _divisors(x, atom.gap)):
        return None
    powers: dict[Expr, int] = {}
    for side in (atom.left, atom.right):
        for term in tree.terms_of(side):
            for f, n in _powers(x.by_sympy("factor", term)):
                if n < 0 and x.is_in(f):
                    powers[f] = max(powers.get(f, 0), -n)
    if not powers:
        sides = (x.by_sympy("cancel", side) for side in (atom.left, atom.right))
        return Move(relation(next(sides), atom.op, next(sides)), "cancel") if divisors else None
    common = tree.product(tidy(f**n) for f, n in powers.items())
    if atom.is_order and not x.surely(common, ">"):
        return Move(relation(x.by_sympy("factor", atom.gap), atom.op, 0), "make it one fraction")

    def cleared(side: Expr) -> Expr:
        terms = (x.by_sympy("factor", term * common) for term in tree.terms_of(side))
        return tree.total(terms)

    line = relation(cleared(atom.left), atom.op, cleared(atom.right))
    return Move(line, "multiply by {}{}", common, ", which is positive" if atom.is_order else "")


def standard_form(x: Unknown, atom: Atom) -> Move | None:
    parts = x.inner_parts(atom.gap)
    if len(parts) != 1 or not (found := x.coefficients(atom.gap, parts[0])):
        return None
    if x.is_in(found[-1]):
        return None
    if found[1:] and not x.holds(found[-1], "!="):
        line = relation(x.polynomial(found[:-1], parts[0]), atom.op, 0)
        return Move(line, "here {}", relation(found[-1], "=", 0))
    sign = -1 if isinstance(found[-1], tree.Neg) and found[2:] else 1
    found = [x.simple(-c) if sign < 0 else c for c in found]
    line = relation(x.polynomial(found, parts[0]), turned(atom.op, sign), 0)
    if line == relation(*atom):
        return None
    if atom.right != ZERO or sign < 0:
        return Move(line, "bring everything to one side")
    return Move(
        line,
        laws.MULTIPLY_OUT if _has_brackets(x, atom.left, parts[0]) else "put the terms in order",
    )


def factorise(x: Unknown, atom: Atom) -> Move | None:
    factored = x.by_sympy("factor", atom.gap)
    if sum(abs(n) for f, n in _powers(factored) if x.is_in(f)) < 2:
        return None
    return Move(relation(factored, atom.op, 0), laws.FACTORISE) if factored != atom.left else None


def quadratic_formula(x: Unknown, atom: Atom) -> Move | None:
    """Also for a quadratic in a power, such as x^4 - 2x^2 - 1."""
    parts = x.inner_parts(atom.left)
    if atom.right != ZERO or len(parts) != 1:
        return None
    found = x.coefficients(atom.left, parts[0]) or []
    step = math.gcd(*(n for n, c in enumerate(found) if rational(c) != 0))
    if not step or len(found) != 2 * step + 1:
        return None
    part, found = tidy(parts[0] ** step), found[::step]
    roots, discriminant = _real_roots(x, found), _discriminant(x, found)
    if not roots:
        value = atom.op == "!=" or (atom.is_order and x.sign(found[-1]) in SIGNS[atom.op])
        return Move(truth(value), "the discriminant is {}, which is negative", discriminant)
    reason = prose("the quadratic formula, with discriminant {}", discriminant)
    if not atom.is_order:
        each = (relation(part, atom.op, root) for root in roots)
        return Move(either(*each) if atom.op == "=" else both(*each), reason)
    sign = x.sign(found[-1])
    (low, high), op = roots[::sign], turned(atom.op, sign)
    above, below = relation(part, op, high), relation(part, turned(op), low)
    return Move(either(below, above) if ">" in op else both(below, above), reason)
