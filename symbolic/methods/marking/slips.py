"""The usual slips. Each gives the line that a student who made it would write."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from symbolic.expr import tree
from symbolic.expr.differentiate import differentiate
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import integer
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr, Head, Rel, Sym, call, relation, substitute
from symbolic.kernel.logic.condition import atoms
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.ratio import Ratio
from symbolic.kernel.rules.restating import with_atoms
from symbolic.notation.prose import Prose, prose
from symbolic.search.written import polynomial

MAX_SLIPS = 200


class Slip(NamedTuple):
    line: Expr
    said: Prose
    loses_root: bool = False  # which a text may do on purpose, where a letter is positive
    is_unlikely: bool = False  # so it is named only if the student wrote this very line
    crosses: bool = False  # a term went to the other side
    keeps: Expr | None = None  # a part that the line still shows, unless it is worked right out


def _without(parts: tuple[Expr, ...], at: int) -> Expr:
    return tree.product((*parts[:at], *parts[at + 1 :]))


def _brackets(e: Expr) -> Iterator[Slip]:
    said = prose("A bracket was not multiplied through: in {} every term is multiplied.", e)
    match e:
        case tree.Mul(factors):
            for at, factor in enumerate(factors):
                if isinstance(factor, tree.Add):
                    first, *rest = factor.terms
                    yield Slip(tree.Add((_without(factors, at) * first, *rest)), said)
        case tree.Neg(tree.Add((first, *rest))):
            said = prose(
                "A sign was not changed: in {} the minus changes the sign of every term.", e
            )
            yield Slip(tree.Add((-first, *rest)), said)
        case tree.Neg(tree.Mul((*outside, tree.Add((first, *rest))))):
            scale = tree.product(outside)
            yield Slip(tree.Add((-(scale * first), *rest)), said)
            said = prose(
                "A sign was not changed: in {} the minus changes the sign of every term.", e
            )
            yield Slip(tree.Add((-(scale * first), *(scale * term for term in rest))), said)
        case tree.Div(tree.Add(terms), bottom):
            for at, term in enumerate(terms):
                line = tree.Add((*terms[:at], term / bottom, *terms[at + 1 :]))
                yield Slip(line, prose("Only one term was divided: in {} every term is.", e))


def _size(term: Expr) -> Expr:
    return term.arg if isinstance(term, tree.Neg) else term


def _opened(term: Expr) -> tuple[Expr, Expr, Callable[[Expr], Expr]] | None:
    """The number that a product or a quotient opens with, its last part, and it with another number."""
    if isinstance(term, tree.Div) and not term.free:
        return term.top, term.bottom, lambda top: top / term.bottom
    first, *rest = tree.factors_of(term)
    if first.free or not rest or (rest[0].free and not isinstance(rest[0], tree.Add)):
        return None
    return first, rest[-1], lambda other: tree.Mul((other, *rest))


def _added_first(e: Expr) -> Iterator[Slip]:
    """2 + 3·4 as 5·4, 20 - 8/4 as 12/4, and 5 - 2(x + 1) as 3(x + 1)."""
    terms = tree.terms_of(e)
    for at, term in enumerate(terms[1:], 1):
        if (found := _opened(_size(term))) is None:
            continue
        (first, last, opening_with), is_quotient = found, isinstance(_size(term), tree.Div)
        said = prose(
            "{} comes before {}: work out {} first.",
            "Dividing" if is_quotient else "Multiplying",
            "subtracting" if isinstance(term, tree.Neg) else "adding",
            _size(term),
        )
        for start in dict.fromkeys((at - 1, 0)):
            added = tree.Add((*terms[start:at], -first if isinstance(term, tree.Neg) else first))
            if not added.free and not (is_quotient and added.has(tree.Div)):
                line = tree.total((*terms[:start], opening_with(added), *terms[at + 1 :]))
                yield Slip(line, said, is_unlikely=True, keeps=last)


def _multiplied_first(e: Expr) -> Iterator[Slip]:
    """2·3² as 6²."""
    match e:
        case tree.Mul((tree.Num() as scale, tree.Pow(tree.Num() as base, exponent))):
            said = prose("A power comes before multiplying: in {} only {} is raised.", e, base)
            line = tree.Mul((scale, base)) ** exponent
            yield Slip(line, said, is_unlikely=True, keeps=exponent)


def _from_the_right(e: Expr) -> Iterator[Slip]:
    """10 - 4 + 2 as 10 - 6."""
    terms = tree.terms_of(e)
    for at, (taken, added) in enumerate(itertools.pairwise(terms[1:]), 1):
        if isinstance(taken, tree.Neg) and all(isinstance(x, tree.Num) for x in (taken.arg, added)):
            said = prose(
                "Adding does not come before subtracting: work from the left, so that {} is added.",
                added,
            )
            line = tree.Add((*terms[:at], -tree.Add((taken.arg, added)), *terms[at + 2 :]))
            yield Slip(line, said, is_unlikely=True, keeps=_size(terms[at - 1]))


def _counted(term: Expr) -> tuple[Expr, Expr]:
    """A term as its coefficient and the rest."""
    first, *rest = tree.factors_of(term)
    return (first, tree.product(rest)) if isinstance(first, tree.Num) else (tree.ONE, term)


def _cancelled_letters(e: Expr) -> Iterator[Slip]:
    """3x - x as 3, and 7y - 2y as 5."""
    terms = tree.terms_of(e)
    for (i, first), (j, second) in itertools.combinations(enumerate(terms), 2):
        (a, letter), (b, other) = _counted(first), _counted(_size(second))
        if not isinstance(second, tree.Neg) or letter != other or not letter.free or a == b:
            continue
        said = prose(
            "A letter does not cancel in a difference: {} is {}.",
            tree.Add((first, second)),
            tidy(computed(a - b) * letter),
        )
        others = tuple(term for at, term in enumerate(terms) if at not in (i, j))
        for left in (a, a - b) if b == tree.ONE else (a - b,):
            yield Slip(tree.total((*others, left)), said, is_unlikely=True)


def _termwise(e: Expr) -> Iterator[Slip]:
    """It is several steps from an answer, which may as well have come another way."""
    return (slip._replace(is_unlikely=True) for slip in _of_each_term(e))


def _of_each_term(e: Expr) -> Iterator[Slip]:
    """A function taken of each term of a sum."""
    match e:
        case tree.Pow(tree.Add(terms), exponent) if (integer(exponent) or 0) > 1:
            signed = tuple(
                -(t.arg**exponent) if isinstance(t, tree.Neg) else t**exponent for t in terms
            )
            for line in dict.fromkeys(
                (tree.Add(signed), tree.Add(tuple(_size(t) ** exponent for t in terms)))
            ):
                yield Slip(line, prose("{} is not {}: the cross terms are missing.", e, line))
        case tree.Call("sqrt" | "log" | "sin" | "cos" | "exp" as name, (tree.Add(terms),)):
            each = (-call(name, t.arg) if isinstance(t, tree.Neg) else call(name, t) for t in terms)
            line = tree.Add(tuple(each))
            yield Slip(line, prose("{} is not {}: it cannot be taken term by term.", e, line))
        case tree.Div(top, tree.Add(terms)):
            line = tree.Add(tuple(top / term for term in terms))
            yield Slip(line, prose("{} is not {}: a denominator cannot be split.", e, line))
        case tree.Add((tree.Div(a, b), tree.Div(c, d))):
            yield Slip(
                (a + c) / (b + d), prose("Fractions are not added by adding tops and bottoms.")
            )


def _insides(e: Expr, x: str) -> Iterator[Expr]:
    for part in e.walk():
        inner = part.children if isinstance(part, tree.Call | tree.Pow) else ()
        yield from (each for each in inner if x in each.free and each != Sym(x))


def _calculus(e: Expr) -> Iterator[Slip]:
    if not isinstance(e, tree.Derivative):
        return
    x, rest = Sym(e.var), Sym("#")
    for inner in dict.fromkeys(_insides(e.body, e.var)):
        with suppress(Unsure):  # the inside is treated as if it moved like x
            rate = differentiate(tree.replaced(e.body, {inner: x + rest}), e.var)
            line = substitute(tree.replaced(rate, {x + rest: inner}), {e.var: e.point})
            said = prose("The chain rule was forgotten: multiply by the derivative of {}.", inner)
            yield Slip(line, said)
    moving = [f for f in tree.factors_of(e.body) if e.var in f.free]
    if len(moving) == 2:
        each = (replace(e, body=f) if f in moving else f for f in tree.factors_of(e.body))
        said = prose(
            "The derivative of a product is not the product of the derivatives: use the product rule."
        )
        yield Slip(tree.product(each), said)
    if isinstance(e.body, tree.Div) and all(e.var in part.free for part in e.body.children):
        said = prose(
            "The derivative of a quotient is not the quotient of the derivatives: use the quotient rule."
        )
        yield Slip(e.body.map(lambda part: replace(e, body=part)), said)


def _is_random(e: Expr) -> bool:
    return any(name[0].isupper() for name in e.free)


def scaled(term: Expr) -> tuple[Expr, Expr]:
    """A term as a constant times what is random."""
    if isinstance(term, tree.Neg):
        scale, rest = scaled(term.arg)
        return -scale, rest
    if isinstance(term, tree.Div) and not _is_random(term.bottom):
        scale, rest = scaled(term.top)
        return scale / term.bottom, rest
    factors = tree.factors_of(term)
    fixed = tree.product(f for f in factors if not _is_random(f))
    return fixed, tree.product(filter(_is_random, factors))


def _variance(e: Head, g: Expr) -> Iterator[Slip]:
    terms = [scaled(term) for term in tree.terms_of(g) if _is_random(term)]
    constant = tree.total(term for term in tree.terms_of(g) if not _is_random(term))
    a, x = Sym("a"), Sym("X")
    rule = relation(Head("Var", (a * x,)), "=", a**2 * Head("Var", (x,)))
    if any(scale != tree.ONE for scale, _ in terms):
        unsquared = tree.total(scale * Head("Var", (y,)) for scale, y in terms)
        for line in dict.fromkeys((unsquared, tree.total((unsquared, constant)))):
            yield Slip(line, prose("A constant comes out of a variance squared: {}.", rule))
    if constant != tree.ZERO:
        line = tree.total((*(scale**2 * Head("Var", (y,)) for scale, y in terms), constant))
        yield Slip(line, prose("Adding a constant does not change a variance."))
    formula = relation(e, "=", Head("E", (g**2,)) - Head("E", (g,)) ** 2)
    yield Slip(
        Head("E", (g**2,)) - Head("E", (g,)), prose("The mean was not squared: {}.", formula)
    )
    yield Slip(Head("E", (g**2,)), prose("The square of the mean was not taken away: {}.", formula))


def _chance(e: Expr) -> Iterator[Slip]:
    match e:
        case Head("Var", (g,)) if not isinstance(g, Rel):
            yield from _variance(e, g)
        case Head("E", (tree.Pow(base, exponent),)):
            line = Head("E", (base,)) ** exponent
            yield Slip(line, prose("{} is not {}.", e, line))
        case Head("P", (Rel(("|",), (a, b)),)):
            other = Head("P", (Rel(("|",), (b, a)),))
            said = prose("The conditional is reversed: {} is not {}.", e, other)
            yield Slip(other, said)
            joint = Head("P", (tree.joined("and", (a, b)),))
            yield Slip(joint, prose("This is {}: divide by {}.", joint, Head("P", (b,))))
        case Head("P", (Rel(("or",), (a, b)),)):
            yield Slip(Head("P", (a,)) + Head("P", (b,)), prose("The overlap is counted twice."))
        case Head("P", (Rel(("<" | "<=" | ">" | ">=" as op,), (a, b)),)):
            other = Head("P", (relation(a, op[0] if "=" in op else op + "=", b),))
            yield Slip(
                other, prose("This is {}: look again at the case {}.", other, relation(a, "=", b))
            )
            yield Slip(1 - e, prose("This is the complement, {}.", 1 - e))


_OF_A_PART: tuple[Callable[[Expr], Iterator[Slip]], ...] = (
    _brackets,
    _added_first,
    _multiplied_first,
    _from_the_right,
    _cancelled_letters,
    _termwise,
    _calculus,
    _chance,
)


def _anywhere(e: Expr) -> Iterator[Slip]:
    for kind in _OF_A_PART:
        yield from kind(e)
    for at, child in enumerate(() if isinstance(e, Head) else e.children):
        for slip in _anywhere(child):
            yield slip._replace(
                line=e.rebuilt((*e.children[:at], slip.line, *e.children[at + 1 :]))
            )


def of_expression(e: Expr) -> Iterator[Slip]:
    return itertools.islice(_anywhere(e), MAX_SLIPS)


def _moved_terms(atom: Rel) -> Iterator[Slip]:
    for side in (0, 1):
        terms, other = tree.terms_of(atom.sides[side]), atom.sides[1 - side]
        # Terms that already stand where they belong are collected, and have no need to cross.
        if terms[1:] and not atom.sides[side].free:
            continue
        shared = atom.free.intersection(*(term.free for term in terms)) - other.free
        is_gathered = not terms[1:] or bool(shared)
        for at, term in enumerate(terms):
            if term != tree.ZERO:
                sides = tree.total((*terms[:at], *terms[at + 1 :])), tree.Add((other, term))
                said = prose(
                    "A sign was not changed: {} changes sign when it crosses to the other side.",
                    term,
                )
                line = Rel(atom.ops, sides[:: 1 - 2 * side])
                yield Slip(line, said, is_unlikely=is_gathered, crosses=True)


def _lost_roots(atom: Rel, domain: Domain) -> Iterator[Slip]:
    left, right = atom.sides

    def divided(alg: Algebra) -> list[Slip]:
        a, b, found = alg.of(left), alg.of(right), []
        for factor, _ in Ratio(a.num.gcd(b.num)).factors()[1]:
            f, sides = polynomial(alg, factor), (alg.expr(x / Ratio(factor)) for x in (a, b))
            if right == tree.ZERO and isinstance(left, tree.Add) and isinstance(f, tree.Add):
                continue  # no one divides by a factor that is not in sight
            said = prose("A root was lost by dividing by {}, which may be 0.", f)
            found.append(Slip(Rel(("=",), tuple(sides)), said, loses_root=True))
        return found

    for square, other in (atom.sides, atom.sides[::-1]):
        if isinstance(square, tree.Pow) and square.exponent == tree.TWO:
            is_square = isinstance(other, tree.Pow) and other.exponent == tree.TWO
            line = relation(
                square.base, "=", other.children[0] if is_square else call("sqrt", other)
            )
            yield Slip(line, prose("A root was lost: a square root may have either sign."), True)
    with suppress(Rejected, Unsure):
        yield from run(domain, divided)


def _of_atom(atom: Rel, domain: Domain) -> Iterator[Slip]:
    if atom.ops == ("=",):
        yield from _lost_roots(atom, domain)
    yield from _anywhere(atom)
    yield from _moved_terms(atom)
    if atom.ops[0] not in ("=", "!="):
        said = prose(
            "The inequality was not turned: it turns when both sides are multiplied or divided by a negative number."
        )
        yield Slip(Rel(atom.ops, tuple(-side for side in atom.sides)), said)


def of_condition(condition: Expr, domain: Domain) -> Iterator[Slip]:
    slips = (
        slip._replace(line=with_atoms(condition, {atom: slip.line}))
        for atom in dict.fromkeys(atoms(condition))
        for slip in _of_atom(atom, domain)
        # To leave out the x = 0 of "x = 0 or x = 5" is not to divide it by x.
        if not slip.loses_root or slip.line.free or atom == condition
    )
    return itertools.islice(slips, MAX_SLIPS)
