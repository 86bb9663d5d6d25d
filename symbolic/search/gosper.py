"""Gosper's algorithm with parameters, which is also Zeilberger's (A = B, chapters 5 and 6).

Given similar hypergeometric terms t_j(k), find c_j free of k and G with sum c_j t_j = G(k+1) - G(k).
"""

import math
from functools import reduce

from flint import fmpq_poly, nmod_mat

from symbolic.expr.errors import TooLarge
from symbolic.kernel.logic.domain import Rejected
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.elementary import power
from symbolic.kernel.normal.growth import is_moving
from symbolic.kernel.normal.ratio import Polynomial, Ratio, coefficients, generators

MAX_DEGREE = 150
Vector = list[Ratio]


class NotHypergeometric(Rejected):
    pass


def moving_part(alg: Algebra, term: Ratio, k: str) -> dict[int, int]:
    """The power of each atom that depends on k, which must be a factor of the term."""
    powers = {}
    for i in term.generators():
        if is_moving(alg, i, k):
            above, below = (int(poly.degrees()[i]) for poly in (term.num, term.den))
            if (above, below) != tuple(p.term_content().degrees()[i] for p in (term.num, term.den)):
                raise NotHypergeometric
            powers[i] = above - below
    return powers


def monomial(alg: Algebra, powers: dict[int, int]) -> Ratio:
    return math.prod((alg.generator(i) ** n for i, n in powers.items()), start=alg.one)


def shifted(poly: Polynomial, i: int, by: int) -> Polynomial:
    values = list(poly.context().gens())
    values[i] += by
    return poly.compose(*values)


def _atom_ratio(alg: Algebra, i: int, k: str) -> Ratio:
    """atom(k+1) / atom(k)"""
    atom, at = alg.atoms[i], alg.index(k)
    if atom.arg is None or atom.kind not in ("rho", "power", "sign"):
        raise NotHypergeometric
    slope = Ratio(atom.arg.num.derivative(at)) / Ratio(atom.arg.den)
    if k in alg.names(slope) | alg.names(atom.arg - slope * alg.generator(at)):
        raise NotHypergeometric
    if atom.base is not None:
        if k in alg.names(atom.base):
            raise NotHypergeometric
        return power(alg, atom.base, slope)
    step = slope.constant()
    if step is None or step.q != 1 or abs(step) > 30:
        raise NotHypergeometric
    if step > 0:
        return math.prod((atom.arg + j + 1 for j in range(int(step))), start=alg.one) ** -1
    return math.prod((atom.arg - j for j in range(-int(step))), start=alg.one)


def term_ratio(alg: Algebra, powers: dict[int, int], k: str) -> Ratio:
    return math.prod((_atom_ratio(alg, i, k) ** n for i, n in powers.items()), start=alg.one)


def _gap(f: Polynomial, g: Polynomial, i: int) -> int | None:
    """The h >= 0 with f(k) = g(k + h), up to a constant."""
    a, b = coefficients(f, i), coefficients(g, i)
    if len(a) != len(b) or len(a) < 2:
        return None
    h = ((Ratio(a[-2]) / Ratio(a[-1]) - Ratio(b[-2]) / Ratio(b[-1])) / (len(a) - 1)).constant()
    if h is None or h.q != 1 or h < 0 or f * b[-1] != shifted(g, i, int(h)) * a[-1]:
        return None
    if h > MAX_DEGREE:
        raise TooLarge("two factors of a term are too far apart")
    return int(h)


def gosper_form(ratio: Ratio, i: int) -> tuple[Polynomial, Polynomial, Polynomial]:
    """ratio = a(k)/b(k) * c(k+1)/c(k), where a(k) and b(k+h) share no factor for any h >= 0."""
    a, b, c = ratio.num, ratio.den, ratio.den**0
    above, below = ([f for f, m in p.factor()[1] for _ in range(m)] for p in (a, b))
    distinct = list({id(g): g for g in below}.values())
    known: dict[tuple[int, int], int | None] = {}  # a power repeats its factor
    for f in above:
        known |= {(id(f), id(g)): _gap(f, g, i) for g in distinct if (id(f), id(g)) not in known}
        gaps = [(h, j) for j, g in enumerate(below) if (h := known[id(f), id(g)]) is not None]
        if gaps:
            h, j = min(gaps)
            below.pop(j)
            a, b = a / f, b / shifted(f, i, -h)
            c = math.prod((shifted(f, i, -s) for s in range(1, h + 1)), start=c)
    return a, b, c


def _dependence(alg: Algebra, columns: list[Vector]) -> Vector | None:
    """Multipliers that make the columns add up to zero; the last is 1."""
    pivots: list[tuple[int, Vector, Vector]] = []
    for j, column in enumerate(columns):
        weights = [alg.one * int(m == j) for m in range(len(columns))]
        for at, other, other_weights in pivots:
            if column[at]:
                scale = column[at] / other[at]
                column = [x - y * scale for x, y in zip(column, other, strict=True)]
                weights = [x - y * scale for x, y in zip(weights, other_weights, strict=True)]
        column = [alg.reduced(x) for x in column]
        rows = [at for at, x in enumerate(column) if x]
        if rows:
            pivots.append((min(rows, key=lambda at: len(column[at].num)), column, weights))
        elif j == len(columns) - 1:
            return [alg.reduced(w) for w in weights]
    return None


def _common_denominator(values: Vector) -> Polynomial:
    return reduce(lambda x, y: x * (y / x.gcd(y)), (value.den for value in values))


class _Unsolvable(Exception):
    pass


def _are_independent(
    a: Polynomial, b: Polynomial, targets: list[Polynomial], i: int, degree: int, size: int
) -> bool:
    """With a number for each other letter, FLINT sees at once that most equations have no solution."""
    names = a.context().names()
    numbers: dict[str | int, int] = {name: 1009 + 6 * j for j, name in enumerate(names) if j != i}

    def single(poly: Polynomial) -> fmpq_poly:
        terms = {powers[i]: c for powers, c in poly.subs(numbers).terms()}
        return fmpq_poly([terms.get(d, 0) for d in range(max(terms, default=0) + 1)])

    k, up, down = fmpq_poly([0, 1]), single(a), single(b)
    columns = [*(up * (k + 1) ** d - down * k**d for d in range(degree + 1)), *map(single, targets)]
    rows = [[int(p.numer()[d]) for d in range(size)] for p in columns]
    return nmod_mat(rows, 2**61 - 1).rank() == len(rows)


class _Equation:
    """a x(k+1) - b x(k) = sum of c_j target_j, for a polynomial x, solved from the top degree down."""

    def __init__(self, alg: Algebra, terms: Vector, k: str, hasty: bool = False) -> None:
        self.alg, self.i = alg, alg.index(k)
        powers = moving_part(alg, terms[-1], k)
        if any(term and moving_part(alg, term, k) != powers for term in terms):
            raise NotHypergeometric
        parts = [term / monomial(alg, powers) for term in terms]
        q = _common_denominator(parts)
        ratio = term_ratio(alg, powers, k) * (Ratio(q) / Ratio(shifted(q, self.i, 1)))
        a, b, c = gosper_form(ratio, self.i)
        b = shifted(b, self.i, -1)
        targets = [part.num * (q / part.den) * c for part in parts]
        self._eliminate(a, b, targets, hasty)
        self.to_g = Ratio(b) / Ratio(c * q) * monomial(alg, powers)  # G = x * to_g

    def _eliminate(
        self, a: Polynomial, b: Polynomial, targets: list[Polynomial], hasty: bool
    ) -> None:
        alg, i = self.alg, self.i
        upper, lower = coefficients(a, i), coefficients(b, i)
        lift = max(len(upper), len(lower)) - 1  # how much the left side raises the degree of x
        self.special = -1  # a degree of x whose image falls short
        if len(upper) == len(lower) and upper[-1] == lower[-1]:
            lift -= 1
            root = (Ratio(lower[-2] - upper[-2]) / Ratio(upper[-1])).constant() if lift >= 0 else 0
            if root is not None and root >= 0 and root == int(root):
                self.special = int(root)
        degree = max(self.special, *(int(t.degrees()[i]) - lift for t in targets))
        if degree > MAX_DEGREE:
            raise TooLarge("a certificate would have too high a degree")
        size = max(degree + lift + 1, 1, *(int(t.degrees()[i]) + 1 for t in targets))

        if hasty and _are_independent(a, b, targets, i, degree, size):
            raise _Unsolvable

        def vector(poly: Polynomial) -> Vector:
            parts = [Ratio(part) for part in coefficients(poly, i)]
            return parts + [alg.zero] * (size - len(parts))

        k = alg.context.gen(i)
        images = [vector(a * (k + 1) ** d - b * k**d) for d in range(degree + 1)]

        def remainder(rest: Vector, x: Vector) -> tuple[Vector, Vector]:
            for d in reversed(range(degree + 1)):
                if d != self.special and rest[d + lift]:
                    x[d] = rest[d + lift] / images[d][d + lift]
                    rest = [r - y * x[d] if y else r for r, y in zip(rest, images[d], strict=True)]
            return rest, x

        # The multiple of k^special is one more unknown, and it comes first.
        free = [-y for y in images[self.special]] if self.special >= 0 else [alg.zero] * size
        self.columns = [
            remainder(free, [alg.one * int(d == self.special) for d in range(degree + 1)])
        ]
        self.columns += [remainder(vector(t), [alg.zero] * (degree + 1)) for t in targets]

    def g(self, weights: Vector) -> Ratio:
        x = self.alg.zero
        for parts in reversed(list(zip(*(each for _, each in self.columns), strict=True))):
            x = sum(map(Ratio.__mul__, weights, parts), x * self.alg.generator(self.i))
        return x * self.to_g


def telescope(alg: Algebra, terms: Vector, k: str) -> tuple[Vector, Ratio] | None:
    """The c_j, of which the last is 1, and G; or None if there are none."""
    try:
        equation = _Equation(
            alg, terms, k, hasty=len(terms) > 1 and not any(x.relation for x in alg.atoms)
        )
    except _Unsolvable:
        return None
    weights = _dependence(alg, [rest for rest, _ in equation.columns])
    return None if weights is None else (weights[1:], equation.g(weights))


def telescope_all(alg: Algebra, classes: list[Vector], k: str) -> Vector | None:
    """The c_j that serve several classes of similar terms at once."""
    blocks = [[rest for rest, _ in _Equation(alg, terms, k).columns] for terms in classes]
    own = [[x * int(block is mine) for block in blocks for x in block[0]] for mine in blocks]
    shared = [[x for block in blocks for x in block[j]] for j in range(1, len(blocks[0]))]
    weights = _dependence(alg, own + shared)
    return None if weights is None else weights[len(own) :]


def cleared(weights: Vector) -> Vector:
    """The same proportions, as polynomials with integer coefficients."""
    scale = Ratio(_common_denominator(weights))
    scale /= Ratio(reduce(lambda x, y: x.gcd(y), ((w * scale).num for w in weights)))
    numbers = [c for w in weights for c in (w * scale).num.coeffs()]
    scale = scale * math.lcm(*(int(c.q) for c in numbers)) / math.gcd(*(int(c.p) for c in numbers))
    if (weights[-1] * scale).num.leading_coefficient() < 0:
        scale = -scale
    return [w * scale for w in weights]


def is_plain(alg: Algebra, value: Ratio, k: str) -> bool:
    """Is this a rational function of k?"""
    return not any(is_moving(alg, i, k) for i in (*generators(value.num), *generators(value.den)))
