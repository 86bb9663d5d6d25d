"""The value at a point: an exact rational where possible, and otherwise a ball that holds it."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpq_poly, fmpz

from symbolic.expr import tree
from symbolic.expr.binomial_sums import binomial_sum
from symbolic.expr.errors import TooLarge, Undefined, Unsure
from symbolic.expr.functions import unfolded
from symbolic.expr.quadrature import integral
from symbolic.expr.tree import Call, Expr, Ranged

Value: TypeAlias = fmpq | arb
Point: TypeAlias = Mapping[str, Value]

MAX_BITS = 40_000_000  # of one exact number
MAX_TERMS = 1_000_000  # of all the sums and products in one evaluation
_precision_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT's working precision is global, so it is locked, set and put back."""
    with _precision_lock, ctx.workprec(bits):
        yield


def sign(x: Value) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Unsure("a value is too close to 0 to tell its sign")


def whole(x: Value) -> int | None:
    """The value as an integer, or None if it certainly is not one."""
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    if x.contains_integer():
        raise Unsure("a value is too close to a whole number to tell")
    return None


def ends(x: Value) -> tuple[fmpq, fmpq]:
    """Rational bounds on a value."""
    if isinstance(x, fmpq):
        return x, x
    if not x.is_finite() or max(abs(part.man_exp()[1]) for part in (x.mid(), x.rad())) > MAX_BITS:
        raise Unsure("a value is out of range")
    middle, radius = x.mid().fmpq(), x.rad().fmpq()
    return middle - radius, middle + radius


def afford(bits: float) -> None:
    if bits > MAX_BITS:
        raise TooLarge("a number would have more than 12 million digits")


def _integer(x: Value, what: str) -> int:
    n = whole(x)
    if n is None:
        raise Undefined(f"{what} is not a whole number")
    return n


def _divide(top: Value, bottom: Value) -> Value:
    if sign(bottom) == 0:
        raise Undefined("division by zero")
    return top / bottom


def _power(base: Value, exponent: Value) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        n = int(exponent.p)
        if isinstance(base, fmpq):
            if base.height_bits() <= 1:  # 0, 1 and -1 are cheap to any power
                n = (2 - n % 2) * ((n > 0) - (n < 0))
            if abs(n) * (base.height_bits() - 1) > MAX_BITS:
                base = arb(base)  # too long to write, but a ball will do
        return base**n if n >= 0 else _divide(fmpq(1), base**-n)
    if sign(base) == 0:
        return _power(fmpq(0), fmpq(sign(exponent)))
    if base < 0:
        _integer(exponent, "the exponent of a negative number")
    if isinstance(exponent, fmpq) and exponent.q < 2**20:
        index = int(exponent.q)
        if isinstance(base, fmpq):
            root = fmpq(base.p.root(index), base.q.root(index))
            if root**index == base:
                return _power(root, fmpq(exponent.p))
        return _power(arb(base).root(index), fmpq(exponent.p))
    return base if isinstance(base, fmpq) and base == 1 else arb(base) ** arb(exponent)


def _factorial(x: Value) -> Value:
    if isinstance(x, arb) and x > -1:
        return (x + 1).gamma()
    n = whole(x)
    if n is None:
        return arb(x + 1).gamma()
    if n < 0:
        raise Undefined("factorial of a negative integer")
    if n * n.bit_length() > MAX_BITS:
        return arb(n + 1).gamma()
    return fmpq(fmpz.fac_ui(n))  # type: ignore[arg-type]


def _rho(x: Value) -> Value:
    if isinstance(x, fmpq) and x.q == 1:
        return fmpq(0) if x < 0 else 1 / _factorial(x)
    return arb(x + 1).rgamma()


def _binomial(top: Value, bottom: Value) -> Value:
    k = whole(bottom)
    if k is None:
        return _factorial(top) * _rho(bottom) * _rho(top - bottom)
    if k < 0:
        return fmpq(0)
    if isinstance(top, fmpq) and top.q == 1:
        n = int(top.p)
        if n < 0:
            return (1 - 2 * (k % 2)) * _binomial(fmpq(k - n - 1), bottom)
        k = min(k, n - k)
        if k < 0:
            return fmpq(0)
        afford(min(n, k * n.bit_length()))
        if n < 2**62:
            return fmpq(fmpz.bin_uiui(n, k))
    return _falling(top, fmpq(k)) / _factorial(fmpq(k))


def _falling(x: Value, count: Value) -> Value:
    k = _integer(count, "the number of factors")
    if k < 0:
        return _divide(fmpq(1), _falling(x - k, fmpq(-k)))
    if k > 20_000:
        raise TooLarge("a product has more than 20,000 factors")
    afford(k * x.height_bits() if isinstance(x, fmpq) else 0)
    result: Value = fmpq(1)
    for i in range(k):
        result = result * (x - i)
    return result


def _double_factorial(x: Value) -> Value:
    n = _integer(x, "the argument of a double factorial")
    if n < -1:
        raise Undefined("double factorial below -1")
    half = fmpq((n + 1) // 2)
    even = _power(fmpq(2), half) * _factorial(half)
    return _factorial(2 * half) / even if n % 2 else even


def _harmonic(x: Value, order: Value | None = None) -> Value:
    n = _integer(x, "the index of a harmonic number")
    m = 1 if order is None else _integer(order, "the order of a harmonic number")
    if n < 0:
        raise Undefined("harmonic number of a negative index")
    afford(n * abs(m) * (20 if m == 1 else 2000))
    return fmpq.harmonic(n) if m == 1 else sum((fmpq(k) ** -m for k in range(1, n + 1)), fmpq(0))


def _fibonacci(x: Value) -> Value:
    n = _integer(x, "the index of a Fibonacci number")
    afford(abs(n))
    size = fmpq(fmpz.fib_ui(abs(n)))  # type: ignore[arg-type]
    return -size if n < 0 and n % 2 == 0 else size


def _floor(x: Value) -> Value:
    low, high = ends(x)
    if low.floor() != high.floor():
        raise Unsure("a value is too close to a whole number to round")
    return fmpq(low.floor())


def _log(x: Value) -> Value:
    if sign(x) <= 0:
        raise Undefined("logarithm of a number that is not positive")
    return fmpq(0) if x == 1 else arb(x).log()


def _exact_at_zero(function: Callable[[arb], arb], at_zero: int) -> Callable[[Value], Value]:
    return lambda x: fmpq(at_zero) if x == 0 else function(arb(x))


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "factorial": _factorial,
    "factorial2": _double_factorial,
    "rho": _rho,
    "binomial": _binomial,
    "ff": _falling,
    "rf": lambda x, k: _falling(x + k - 1, k),
    "harmonic": _harmonic,
    "fibonacci": _fibonacci,
    "floor": _floor,
    "abs": abs,
    "root": lambda x, n: sign(x) * _power(abs(x), 1 / n),
    "log": _log,
    "exp": _exact_at_zero(arb.exp, 1),
    "sin": _exact_at_zero(arb.sin, 0),
    "atan": _exact_at_zero(arb.atan, 0),
    "cos": _exact_at_zero(arb.cos, 1),
}


class Evaluator:
    """One evaluation, with a budget of terms. The kernel's subclass adds infinite series."""

    def __init__(self, terms: int = MAX_TERMS) -> None:
        self.terms_left = terms

    def value(self, e: Expr, point: Point) -> Value:
        result = self._value(e, point)
        if isinstance(result, arb) and not result.is_finite():
            raise Unsure("a value is out of range")
        return result

    def _value(self, e: Expr, point: Point) -> Value:
        if isinstance(e, tree.Sym):
            return point[e.name]
        if isinstance(e, tree.Num):
            return e.value
        if isinstance(e, tree.Add):
            return _add([self.value(term, point) for term in e.terms])
        if isinstance(e, tree.Mul):
            return _multiply([self.value(factor, point) for factor in e.factors])
        if isinstance(e, tree.Neg):
            return -self.value(e.arg, point)
        if isinstance(e, tree.Div):
            return _divide(self.value(e.top, point), self.value(e.bottom, point))
        if isinstance(e, tree.Pow):
            return _power(self.value(e.base, point), self.value(e.exponent, point))
        if isinstance(e, Call):
            definition = None if e.name in ("ff", "rf") else unfolded(e)
            if definition is not None:
                return self.value(definition, point)
            return _FUNCTIONS[e.name](*[self.value(arg, point) for arg in e.args])
        if isinstance(e, tree.Sum | tree.Product):
            return self.series(e, point) if e.high == tree.INFINITY else self._fold(e, point)
        if isinstance(e, tree.Integral):
            return integral(e, lambda part: self.value(part, point))
        if isinstance(e, tree.Poly):
            args = [self.value(arg, point) for arg in e.args]
            return _add(
                [
                    _multiply([fmpq(c), *(a**m for a, m in zip(args, powers, strict=True))])
                    for powers, c in e.terms
                ]
            )
        if isinstance(e, tree.Shown):
            return self.value(e.body, point)
        if e == tree.PI:
            return arb.pi()
        raise Unsure(f"{e} has no direct numerical value")

    def series(self, e: Ranged, point: Point) -> Value:
        raise Unsure("an infinite series needs a bound on its tail")

    def _fold(self, e: Ranged, point: Point) -> Value:
        low, high = (_integer(self.value(end, point), "a limit") for end in (e.low, e.high))
        if high - low > 200 and isinstance(e, tree.Sum) and self.terms_left >= 10**5:
            fast = self._binomial_sum(e, point, low, high)
            if fast is not None:
                return fast
        self.terms_left -= max(0, high - low + 1)
        if self.terms_left < 0:
            raise TooLarge("the sums and products have too many terms to evaluate")
        inner = dict(point)
        combine = _add if isinstance(e, tree.Sum) else _multiply
        values: list[Value] = []
        for k in range(low, high + 1):
            inner[e.var] = fmpq(k)
            values.append(self.value(e.body, inner))
            if len(values) == 64:
                values = [combine(values)]
        return combine(values)

    def _polynomial(self, e: Expr, k: str, point: Point) -> fmpq_poly | None:
        if k not in e.free:
            value = self.value(e, point)
            return fmpq_poly([value]) if isinstance(value, fmpq) else None
        if isinstance(e, tree.Sym):
            return fmpq_poly([0, 1])
        if not isinstance(e, tree.Add | tree.Neg):
            return None
        parts = [part for c in e.children if (part := self._polynomial(c, k, point)) is not None]
        total = sum(parts, fmpq_poly([0]))
        return (
            None if len(parts) < len(e.children) else -total if isinstance(e, tree.Neg) else total
        )

    def _binomial_sum(self, e: Ranged, point: Point, low: int, high: int) -> fmpq | None:
        """Recognise a product of linear factors, one C(n, k) and powers of nonzero rationals."""
        weight, ratio, scale, tops = fmpq_poly([1]), fmpq(1), fmpq(1), []
        for factor in tree.factors_of(e.body):
            parts = [self._polynomial(c, e.var, point) for c in factor.children]
            if (line := self._polynomial(factor, e.var, point)) is not None:
                weight *= line
                continue
            if len(parts) != 2 or parts[0] is None or parts[1] is None or parts[0].degree() != 0:
                return None
            x, line = parts[0][0], parts[1]
            if isinstance(factor, tree.Pow) and line.denom() == 1:
                afford(x.height_bits() * (abs(int(line[0])) + abs(int(line[1])) * (high + 1)))
                ratio, scale = ratio * x ** int(line[1]), scale * x ** int(line[0])
            elif isinstance(factor, Call) and factor.name == "binomial" and line.coeffs() == [0, 1]:
                tops.append(x)
            else:
                return None
        if len(tops) != 1 or tops[0].q != 1 or not 0 <= tops[0] <= MAX_TERMS:
            return None
        return scale * binomial_sum(int(tops[0]), ratio, tuple(weight.coeffs()), low, high)


def _add(values: list[Value]) -> Value:
    result: Value = fmpq(0)
    for each in values:
        result = result + each
    return result


def _multiply(values: list[Value]) -> Value:
    exact = [each for each in values if isinstance(each, fmpq)]
    afford(sum([each.height_bits() for each in exact]))
    result: Value = math.prod(exact, start=fmpq(1))
    if len(exact) < len(values) and result != 0:
        for each in values:
            if isinstance(each, arb):
                result = result * each
    return result


def rational(e: Expr, terms: int = MAX_TERMS) -> fmpq | None:
    """The exact value of an expression without letters, if it is plainly a rational number."""
    if e.free:
        return None
    try:
        result = Evaluator(terms).value(e, {})
    except (Unsure, Undefined):
        return None
    return result if isinstance(result, fmpq) else None


def integer(e: Expr) -> int | None:
    result = rational(e)
    return None if result is None else whole(result)
