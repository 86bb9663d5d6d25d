"""What the form of a condition shows, with no proof."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterator

from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.tree import Expr, Rel, relation
from symbolic.grading import solution_sets
from symbolic.kernel.logic.condition import atoms
from symbolic.search.tactics import approximately

_MAX_BARS = 3  # absolute values, each of which doubles the cases


def both(*conditions: Expr) -> Expr:
    return tree.joined("and", dict.fromkeys(conditions))


def either(*conditions: Expr) -> Expr:
    return tree.joined("or", dict.fromkeys(conditions))


def signs(e: Expr) -> set[str]:
    return {atom.ops[0] for atom in atoms(e)}


def is_equation(e: Expr) -> bool:
    return bool(e.free) and signs(e) == {"="}


def is_inequality(e: Expr) -> bool:
    return bool(e.free) and "=" not in signs(e)


def is_solved(e: Expr) -> bool:
    return solution_sets.is_solved(e, tuple(e.free))


def is_number(e: Expr) -> bool:
    """One with nothing left to work out: a decimal, or a fraction in its lowest terms."""
    match e:
        case tree.Neg(size):
            return is_number(size)
        case tree.Div(tree.Neg(top), bottom):
            return is_number(top / bottom)
        case tree.Div(tree.Num(top, 0), tree.Num(bottom, 0)):
            return bottom > 1 and math.gcd(top, bottom) == 1
    return isinstance(e, tree.Num)


def rounds_to_whole(old: Expr, new: Expr) -> bool:
    """16 full buses for 16.67: the question may ask for a whole number, up or down."""
    size, is_decimal = integer(new), is_number(old) and not old.has(tree.Div)
    exact = approximately(old) if is_decimal and integer(old) is None else None
    return size is not None and exact is not None and is_number(new) and abs(exact - size) < 1


def is_bare_answer(e: Expr) -> bool:
    """7, x = 2 or x > 3: it shows no working, and leaves none to do."""
    if not isinstance(e, Rel):
        return is_number(e)
    if not e.free or e.has(tree.Head, tree.Binder):
        return False
    sides = (a.sides if isinstance(a.sides[0], tree.Sym) else a.sides[::-1] for a in atoms(e))
    return all(isinstance(letter, tree.Sym) and is_number(value) for letter, value in sides)


def finished(word: str, line: Expr) -> list[Expr]:
    """The x = 0 of "x = 0 or x - 5 = 0", which need not be copied while the rest is worked on."""
    parts = tree.parted(word, line)
    return [] if all(map(is_solved, parts)) else [*filter(is_solved, parts)]


def wording(e: Expr) -> Hashable:
    """What stays the same when a line is copied with its terms, factors or sides in another order."""
    if not e.children:
        return e
    if isinstance(e, tree.Add | tree.Mul | tree.Rel):
        return type(e).__name__, frozenset(Counter(map(wording, e.children)).items())
    return type(e).__name__, *map(wording, e.children)


def is_exchange(old: Expr, new: Expr) -> bool:
    """x = 2y + 1 after y = 2x + 1."""
    if len(old.free) != 2 or not is_equation(old):
        return False
    a, b = old.free
    return tree.substitute(old, {a: tree.Sym(b), b: tree.Sym(a)}) == new


def divisors(e: Expr) -> list[Expr]:
    return list(dict.fromkeys(each.bottom for each in e.find(tree.Div) if each.bottom.free))


def is_linear(e: Expr) -> bool:
    """One relation, in which letters are only scaled and added."""
    products = (sum(bool(f.free) for f in each.factors) for each in e.find(tree.Mul))
    is_curved = any(each.free for each in (*e.find(tree.Pow), *e.find(tree.Call), *divisors(e)))
    return len(list(atoms(e))) == 1 and not is_curved and all(count < 2 for count in products)


def _bars(e: Expr) -> list[tree.Call]:
    return list(dict.fromkeys(f for f in e.find(tree.Call) if f.name == "abs" and f.free))


def suppositions(e: Expr) -> Iterator[Expr]:
    """Each sign of a denominator, or of the inside of |...|."""
    for each in divisors(e):
        yield from (relation(each, op, tree.ZERO) for op in (">", "<"))
    for bar in _bars(e):
        yield from (relation(bar.args[0], op, tree.ZERO) for op in (">", "<", ">=", "<="))


def boundary(e: Expr) -> Expr:
    """Where the sides of an inequality meet."""
    return either(*(relation(a.sides[0], "=", a.sides[1]) for a in atoms(e)))


def with_ends(e: Expr) -> Expr:
    """An inequality with each < as <=, and each > as >=."""
    if not isinstance(e, Rel):
        return e
    ops = tuple({"<": "<=", ">": ">="}.get(op, op) for op in e.ops)
    return Rel(ops, tuple(map(with_ends, e.sides)))


def critical(e: Expr) -> Expr:
    """Where an inequality may change from true to false."""
    return either(boundary(e), *(relation(each, "=", tree.ZERO) for each in divisors(e)))


def branches(e: Expr) -> Iterator[Expr]:
    """The cases that it is written in: its alternatives, its factors, or each sign of |...|."""
    if (options := tree.parted("or", e))[1:]:
        for option in options:
            yield from (option, *branches(option))
        return
    if isinstance(e, Rel) and e.ops == ("=",) and e.sides[1] == tree.ZERO:
        factors = [each for each in tree.factors_of(e.sides[0]) if each.free]
        yield from (relation(each, "=", tree.ZERO) for each in factors if factors[1:])
    bars = _bars(e)
    if 0 < len(bars) <= _MAX_BARS:
        for insides in itertools.product(*((f.args[0], -f.args[0]) for f in bars)):
            yield tree.replaced(e, dict(zip(bars, insides, strict=True)))


def with_piece(e: Expr, piece: Expr, form: Expr) -> Expr:
    """With a piece rewritten, which may be only some terms of a sum, as 4x + 2x is of 4x + 1 + 2x."""
    if e == piece:
        return form
    if isinstance(e, tree.Add) and isinstance(piece, tree.Add):
        terms, taken = Counter(e.terms), Counter(piece.terms)
        if taken < terms:
            return tree.Add((form, *(terms - taken).elements()))
    return e.map(lambda child: with_piece(child, piece, form))
