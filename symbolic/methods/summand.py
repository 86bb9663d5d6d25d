"""A summand taken apart, for the rules about sums to match."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps

from symbolic.derivation.law import Move, NotApplicable
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import exp
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Sum, Sym, substitute


def open_sums(e: Expr) -> Iterator[Sum]:
    """The sums of a line, innermost first, leaving out those that are written term by term."""
    if not (isinstance(e, tree.Shown) and not e.label):
        for child in e.children:
            yield from open_sums(child)
        if isinstance(e, Sum):
            yield e


def _replace(e: Expr, changes: dict[Expr, Expr]) -> Expr:
    if isinstance(e, tree.Shown) and not e.label:
        return e
    return changes[e] if e in changes else e.map(lambda child: _replace(child, changes))


def on_sums(change: Callable[["Summand"], Move | None]) -> Callable[[Expr], Move]:
    """Make a rule that changes the first sum it fits, and any other for the same reason."""

    @wraps(change)
    def rule(line: Expr) -> Move:
        moves = {each: move for each in open_sums(line) if (move := change(Summand(each)))}
        if not moves:
            raise NotApplicable(f"the rule '{change.__name__}' fits no sum in {line}")
        first = next(iter(moves.values()))
        alike = ((old, move.line) for old, move in moves.items() if move.reason == first.reason)
        return first.but(line=_with_powers(tidy(_replace(line, dict(alike)))))

    return rule


def _with_powers(e: Expr) -> Expr:
    """n^2 for n n, where a constant factor meets a limit of its sum."""
    e = e.map(_with_powers)
    if not isinstance(e, tree.Mul):
        return e
    counts = Counter(e.factors)
    return tree.product(f if n == 1 else f**n for f, n in counts.items())


def gap(a: Expr, b: Expr) -> int | None:
    """a - b, if it is a whole number."""
    return None if tree.INFINITY in (a, b) else integer(tidy(a - b))


class Summand:
    """constant * polynomial * binomials * powers / (divisors * factorials) * others"""

    def __init__(self, whole: Sum) -> None:
        self.whole, self.k, self.low, self.high = whole, Sym(whole.var), whole.low, whole.high
        scale, above, below = split(tidy(whole.body))
        self.above, self.below = ([f for f in side if self.moves(f)] for side in (above, below))
        self.constant = joined(
            scale, *([f for f in side if not self.moves(f)] for side in (above, below))
        )
        self.polynomial: list[Expr] = []
        self.divisors: list[Expr] = []
        self.binomials: list[tuple[Expr, ...]] = []
        self.factorials: list[Expr] = []
        self.powers: list[tuple[Expr, Expr, bool]] = []  # base, exponent, is it below the line?
        self.others: list[Expr] = []
        for factor, is_below in [(f, False) for f in self.above] + [(f, True) for f in self.below]:
            self._sort(factor, is_below)

    def moves(self, e: Expr) -> bool:
        return self.k.name in e.free

    def at(self, e: Expr, k: Expr | int) -> Expr:
        return tidy(substitute(e, {self.k.name: tree.lift(k)}))

    def slope(self, e: Expr) -> Expr | None:
        first, second = (tidy(self.at(e, k + 1) - self.at(e, k)) for k in (0, 7))
        return first if first == second and self._is_polynomial(e) else None

    def _is_polynomial(self, e: Expr) -> bool:
        if isinstance(e, tree.Pow | tree.Div) and self.moves(e):
            top, other = e.children
            whole = not self.moves(other) and (isinstance(e, tree.Div) or (integer(other) or 0) > 0)
            return whole and self._is_polynomial(top)
        if isinstance(e, tree.Add | tree.Mul | tree.Neg):
            return all(map(self._is_polynomial, e.children))
        return not self.moves(e) or e == self.k

    def _sort(self, e: Expr, below: bool) -> None:
        match e:
            case _ if self._is_polynomial(e):
                (self.divisors if below else self.polynomial).append(e)
            case tree.Call("binomial", args) if not below:
                self.binomials.append(args)
            case tree.Pow(tree.Call("binomial", args), tree.Num(2, 0)) if not below:
                self.binomials += [args, args]
            case tree.Call("factorial", (x,)) if below:
                self.factorials.append(x)
            case tree.Pow(base, exponent) if not self.moves(base) and self.slope(exponent):
                self.powers.append((base, exponent, below))
            case tree.Call("exp", (exponent,)) if self.slope(exponent):
                self.powers.append((exp(1), exponent, below))
            case _:
                self.others.append(e)

    def has_only(self, *kinds: str) -> bool:
        every = ("polynomial", "divisors", "binomials", "factorials", "powers", "others")
        return not any(getattr(self, kind) for kind in every if kind not in kinds)

    def raised(self, exponent_of: Callable[[Expr], Expr], falling: bool | None = None) -> Expr:
        """The product of the bases, each to a function of its exponent."""
        sides: tuple[list[Expr], list[Expr]] = ([], [])
        for base, exponent, below in self.powers:
            if falling in (None, self.falls(exponent)):
                x = tidy(exponent_of(exponent))
                if isinstance(x, tree.Neg):
                    x, below = x.arg, not below
                sides[below].append(exp(x) if base == exp(1) and x != ZERO else base**x)
        return computed(tree.product(sides[0]) / tree.product(sides[1]), most=1000)

    def falls(self, exponent: Expr) -> bool:
        return isinstance(self.slope(exponent), tree.Neg)

    def ratio(self) -> Expr:
        return self.raised(lambda exponent: self.slope(exponent) or ONE)

    def first_power(self, k: Expr) -> Expr:
        return self.raised(lambda exponent: self.at(exponent, k))

    def with_factors(self, above: list[Expr], below: list[Expr], low: Expr | None = None) -> Sum:
        body = joined(ONE.value, above, below)
        return replace(self.whole, body=body, low=low or self.low)
