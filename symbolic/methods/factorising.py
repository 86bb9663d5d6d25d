"""`factor`: a common factor, an identity, a quadratic, grouping, and then the factor theorem."""

import itertools
from collections.abc import Callable
from functools import reduce

from flint import fmpq, fmpz

from symbolic.derivation.law import Hypothesis, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.tidy import joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sym, relation
from symbolic.kernel.logic.domain import Domain
from symbolic.methods import laws
from symbolic.methods.expanding import in_order, signed, square
from symbolic.methods.forms import merged, polynomial, unordered
from symbolic.search import propose
from symbolic.search.written import size

MAX_ROUNDS = 30
Lines = list[Move]  # each rewrites the one before


def _expanded(e: Expr, domain: Domain) -> Expr:
    return tidy(propose.rewritten("expand", e, domain))


def _factors(e: Expr, domain: Domain) -> list[Expr]:
    """The brackets of SymPy's answer, with each repeat."""
    found: list[Expr] = []
    for factor in split(propose.rewritten("factor", e, domain))[1]:
        base, n = factor.children if isinstance(factor, tree.Pow) else (factor, ONE)
        found += [base] * (integer(n) or 1) if isinstance(base, tree.Add) else []
    return found


def _root(term: Expr, n: int) -> Expr | None:
    """Of a term that is a perfect square or cube."""
    scale, above, below = split(term)
    if scale < 0 or below:
        return None
    size = fmpq(scale.p.root(n), scale.q.root(n))
    pairs = [f.children if isinstance(f, tree.Pow) else (f, ONE) for f in above]
    counts = [integer(k) or 1 for _, k in pairs]
    if size**n != scale or any(k % n for k in counts):
        return None
    return joined(size, [tidy(b ** (k // n)) for (b, _), k in zip(pairs, counts, strict=True)], [])


def _shared(terms: tuple[Expr, ...], domain: Domain) -> tuple[Expr, Expr]:
    """The common factor, with the sign of the first term, and what it leaves."""
    names = {b: Sym(f"#{i}") for i, b in enumerate(tree.Add(terms).find(tree.Add)[1:])}
    masked = [tree.replaced(term, names) for term in terms]
    found = propose.rewritten("factor_terms", tree.total(masked), domain)
    _, above, below = split(found)
    scale = reduce(fmpq.gcd, (split(propose.evaluated(term, domain))[0] for term in masked))
    common = joined(
        abs(scale) or ONE.value, [f for f in above if not isinstance(f, tree.Add)], below
    )
    common = tidy(-common) if isinstance(terms[0], tree.Neg) else common
    rest = tree.total(propose.evaluated(term / common, domain) for term in masked)
    brackets = {name: b for b, name in names.items()}
    return tree.replaced(common, brackets), tree.replaced(rest, brackets)


def _common_factor(e: tree.Add, domain: Domain) -> Lines:
    common, rest = _shared(e.terms, domain)
    if common == ONE or (common == -ONE and len(e.terms) == 2):
        return []
    return [Move(_times(common, rest), laws.TAKE_OUT, common)]


def _times(c: Expr, bracket: Expr) -> Expr:
    sign, size = signed(c)
    whole = tree.product((*tree.factors_of(size), bracket))
    return whole if sign > 0 else -whole


def _identity(e: tree.Add, domain: Domain) -> Lines:
    if len(e.terms) != 2:
        return []
    first, second = sorted(e.terms, key=lambda term: isinstance(term, tree.Neg))
    sign, second = signed(second)
    a, b = _root(first, 2), _root(second, 2)
    if sign < 0 and a is not None and b is not None:
        new: Expr = tree.Mul((tidy(a - b), tidy(a + b)))
        return [
            Move(square(a) - square(b), "write each term as a square"),
            Move(new, "the difference of two squares"),
        ]
    a, b = _root(first, 3), _root(second, 3)
    if a is None or b is None:
        return []
    aa, ab, bb = (propose.evaluated(x, domain) for x in (a**2, a * b, b**2))
    if sign < 0:
        cubes, new, name = a**3 - b**3, (a - b) * (aa + ab + bb), "difference"
    else:
        cubes, new, name = a**3 + b**3, (a + b) * (aa - ab + bb), "sum"
    return [Move(cubes, "write each term as a cube"), Move(new, f"the {name} of two cubes")]


def _trinomial(e: tree.Add, domain: Domain) -> Lines:
    """(m + p)(n + q) has the terms mn, mq + pn and pq."""
    if len(e.terms) != 3:
        return []
    for first, middle, last in itertools.permutations(e.terms):
        unit = _root(joined(fmpq(1), *split(first)[1:]), 2)
        other = _root(joined(fmpq(1), *split(last)[1:]), 2)
        if unit is None or unit == ONE or other is None:
            continue
        a, c = split(first)[0], split(last)[0]
        b = rational(propose.evaluated(middle / (unit * other), domain))
        gap = None if b is None else _root(tree.lift(b**2 - 4 * a * c), 2)
        if b is not None and gap is not None and a > 0:
            return _quadratic(unit, other, (a, b, c), split(gap)[0], domain)
    return []


def _quadratic(u: Expr, v: Expr, numbers: tuple[fmpq, ...], gap: fmpq, domain: Domain) -> Lines:
    """a u^2 + b u v + c v^2, where the discriminant is the square of `gap`."""
    a, b, c = numbers
    p, q = (b + gap) / 2, (b - gap) / 2

    def term(number: fmpq, e: Expr) -> Expr:
        return tidy(tree.lift(number) * propose.evaluated(e, domain))

    def bracket(share: fmpq) -> Expr:
        return tree.Add((term(fmpq((share / a).q), u), term(fmpq((share / a).p), v)))

    if not gap:
        return [Move(bracket(p) ** 2, "a perfect square")]
    sums = relation(tree.lift(p) + tree.lift(q), "=", b)
    products = relation(tree.Mul((tree.lift(p), tree.lift(q))), "=", a * c)
    facts = tuple(map(Hypothesis, (sums, products)))
    said = tree.lift(p), tree.lift(q), tree.lift(b), tree.lift(a * c)
    why = "{} and {} have the sum {} and the product {}"
    if a == 1:
        return [Move(bracket(p) * bracket(q), why, *said, facts=facts)]
    parted = tree.Add((term(a, u**2), term(p, u * v), term(q, u * v), term(c, v**2)))
    return [
        Move(parted, f"split the middle term: {why}", *said, facts=facts),
        *_grouping(parted, domain),
    ]


def _completed_square(e: tree.Add, domain: Domain) -> Lines:
    """x^4 + 4 falls short of (x^2 + 2)^2 by a square."""
    for first, last in itertools.combinations(e.terms, 2) if len(e.terms) <= 3 else ():
        a, b = _root(first, 2), _root(last, 2)
        if a is None or b is None:
            continue
        for inside in (a + b, a - b):
            gap = _expanded(inside**2 - e, domain)
            if gap.free and not isinstance(gap, tree.Add) and (c := _root(gap, 2)) is not None:
                head, tail = tree.terms_of(inside)
                brackets = (tree.Add((head, middle, tail)) for middle in (-c, c))
                return [
                    Move(inside**2 - gap, "complete the square: add and subtract {}", gap),
                    Move(inside**2 - square(c), "write each term as a square"),
                    Move(tree.Mul(tuple(brackets)), "the difference of two squares"),
                ]
    return []


def _grouping(e: tree.Add, domain: Domain) -> Lines:
    if len(e.terms) != 4:
        return []
    first, *others = e.terms
    for i, partner in enumerate(others):
        pairs = (first, partner), (*others[:i], *others[i + 1 :])
        (a, left), (b, right) = (_shared(pair, domain) for pair in pairs)
        if unordered(left) == unordered(right):
            return [
                Move(tree.Add((_times(a, left), _times(b, left))), "group the terms in pairs"),
                Move(tree.Mul((left, tree.Add((a, b)))), laws.TAKE_OUT, left),
            ]
    return []


def _factor_theorem(e: tree.Add, domain: Domain) -> Lines:
    if len(e.free) != 1 or polynomial(e, x := min(e.free), domain) is None:
        return []
    lines = {f: polynomial(f, x, domain) or () for f in _factors(e, domain)}
    zeros = {f: rational(-c[0] / c[1]) or fmpq(0) for f, c in lines.items() if len(c) == 2}
    if not zeros:
        return []
    divisor = min(zeros, key=lambda f: (zeros[f].height_bits(), -zeros[f]))
    rest = in_order(propose.rewritten("cancel", e / divisor, domain), divisor)
    value = relation(tree.substitute(e, {x: tree.lift(zeros[divisor])}), "=", ZERO)
    why = "the factor theorem: it is {} at {}, so divide by {}"
    at = relation(Sym(x), "=", zeros[divisor])
    return [Move(tree.Mul((divisor, rest)), why, 0, at, divisor, facts=[Hypothesis(value)])]


def _multiplied_out(e: tree.Add, domain: Domain) -> Lines:
    new = _expanded(e, domain)
    if e.find(tree.Add)[1:] and not e.has(tree.Div) and unordered(new) != unordered(e):
        return [Move(in_order(new, new), laws.MULTIPLY_OUT)]
    return []


def _by_sympy(e: tree.Add, domain: Domain) -> Lines:
    return [Move(propose.rewritten("factor", e, domain), "as multiplying out confirms")]


_METHODS: tuple[Callable[[tree.Add, Domain], Lines], ...] = (
    _identity,
    _trinomial,
    _grouping,
    _multiplied_out,
    _factor_theorem,
    _completed_square,
    _by_sympy,
)


def _lines(e: tree.Add, domain: Domain) -> Lines:
    if any(each.bottom.free for each in e.find(tree.Div)):
        if not isinstance(new := propose.rewritten("together", e, domain), tree.Add):
            return [Move(new, laws.COMMON_DENOMINATOR)]
        return []
    if found := _common_factor(e, domain):
        return found
    if len(_factors(e, domain)) != 1 or not isinstance(_expanded(e, domain), tree.Add):
        for method in _METHODS:
            if (found := method(e, domain)) and found[-1].line != e:
                return found
    if len(tree.terms_of(new := _expanded(e, domain))) < len(e.terms) or _multiplied_out(e, domain):
        return [Move(new, "simplify the bracket")]
    return []


def _brackets(e: Expr) -> list[tree.Add]:
    if isinstance(e, tree.Add):
        return [e]
    if isinstance(e, tree.Mul | tree.Div | tree.Neg):
        return [found for child in e.children for found in _brackets(child)]
    return _brackets(e.base) if isinstance(e, tree.Pow) and integer(e.exponent) else []


def _flat(e: Expr) -> Expr:
    """One product for a product of products, with nothing cancelled."""
    if isinstance(e, tree.Div) and e.bottom.free:
        return _flat(e.top) / _flat(e.bottom)
    if isinstance(e, tree.Pow) and isinstance(e.base, tree.Mul) and integer(e.exponent):
        return _flat(tree.product(factor**e.exponent for factor in e.base.factors))
    if not isinstance(e, tree.Mul | tree.Neg | tree.Div):
        return e
    scale, above, below = split(e.map(_flat))
    return joined(scale, sorted(above, key=lambda f: f.has(tree.Add)), below)


def _primes(w: Working, n: int) -> None:
    if abs(n) > 1:
        primes = tree.product(tidy(tree.lift(int(p)) ** int(k)) for p, k in fmpz(n).factor())
        w.write(primes if n > 0 else -primes, "divide by each prime in turn")


def factor(w: Working) -> None:
    domain = w.where()
    if (n := integer(w.line)) is not None:
        return _primes(w, n)
    for _ in range(MAX_ROUNDS):
        found = ((each, _lines(each, domain)) for each in _brackets(w.line))
        part, moves = next((pair for pair in found if pair[1]), (ZERO, []))
        if not moves:
            break
        line = w.line
        for move in moves:
            w.check_time()
            if (new := _flat(tree.replaced(line, {part: move.line}))) != w.line:
                w.make(move.but(line=new))
    if (short := merged(w.line)) != w.line and size(short) < size(w.line):
        cancels = any(each.bottom.free for each in w.line.find(tree.Div))
        w.write(short, "cancel the common factor" if cancels else "gather the repeated factors")
    return None
