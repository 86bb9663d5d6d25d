"""A SymPy expression as a tree. SymPy is imported only when it is needed."""

from fractions import Fraction
from typing import Any

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import FUNCTIONS
from symbolic.expr.tree import Expr, lift

_FROM_SYMPY = {each.sympy: name for name, each in FUNCTIONS.items() if each.sympy} | {
    "RisingFactorial": "rf",
    "FallingFactorial": "ff",
}


def is_sympy(value: object) -> bool:
    return any(kind.__module__ == "sympy.core.basic" for kind in type(value).__mro__)


def simple_fraction(x: float) -> Fraction:
    """The fraction that a float was typed as: 0.3 is 3/10, and 1/3 is 1/3."""
    if x == x and abs(x) < 1e15:
        fraction = Fraction(x).limit_denominator(10**6)
        if float(fraction) == x:
            return fraction
        if len(f"{x:.12g}") >= len(repr(float(x))):
            return Fraction(repr(float(x)))
    raise InputError(
        f"the float {x!r} is no simple fraction; give it exactly, as Fraction(a, b) or with SymPy"
    )


def from_sympy(x: Any) -> Expr:
    import sympy

    if x.is_Rational:
        return lift(Fraction(int(x.p), int(x.q)))
    if x.is_Float:
        return lift(simple_fraction(float(x)))
    if x.is_Symbol:
        return tree.Sym(_name(x))
    constants = {
        sympy.pi: tree.PI,
        sympy.oo: tree.INFINITY,
        -sympy.oo: -tree.INFINITY,
        sympy.EulerGamma: tree.EULER,
        sympy.GoldenRatio: (1 + tree.call("sqrt", 5)) / 2,
        sympy.E: tree.call("exp", 1),
    }
    if x in constants:
        return constants[x]
    if x.is_Add:
        terms = x.as_ordered_terms()
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        terms.insert(0, terms.pop(terms.index(first)))  # n - k, not -k + n
        return tree.Add(tuple(map(from_sympy, terms)))
    if x.is_Mul or x.is_Pow:
        return _from_product(x)
    kind = type(x).__name__
    if kind in ("Sum", "Product", "Integral") and all(len(each) != 2 for each in x.limits):
        result = from_sympy(x.function)
        for var, *ends in x.limits:
            make = getattr(tree, kind) if ends else tree.Indefinite
            result = make(result, _name(var), *map(from_sympy, ends or [var]))
        return result
    if kind == "Limit":
        body, var, to, side = x.args
        side = "" if to.is_infinite or str(side) == "+-" else str(side)
        counts = var.is_integer or (var.is_real is None and var.name in tree.SEQUENCE_LETTERS)
        whole = bool(to == sympy.oo and counts)
        return tree.Limit(from_sympy(body), _name(var), from_sympy(to), side, whole)
    if kind == "Derivative":
        result = from_sympy(x.expr)
        for var in x.variables:
            result = tree.derivative(result, _name(var))
        return result
    if x.is_Relational:
        return tree.relation(from_sympy(x.lhs), x.rel_op.replace("==", "="), from_sympy(x.rhs))
    if kind == "Piecewise":
        parts = (part for pair in x.args for part in pair if part is not sympy.true)
        return tree.Cases(tuple(map(from_sympy, parts)))
    if kind == "sign":
        return from_sympy(x.args[0]) / tree.call("abs", from_sympy(x.args[0]))
    if kind in ("acot", "acoth", "acsc"):
        inverse = {"acot": "atan", "acoth": "atanh", "acsc": "asin"}[kind]
        return tree.call(inverse, 1 / from_sympy(x.args[0]))
    name = _FROM_SYMPY.get(kind, kind)
    if (
        name in FUNCTIONS
        and len(x.args) in FUNCTIONS[name].arity
        and not isinstance(x, sympy.core.function.AppliedUndef)
    ):
        return tree.Call(name, tuple(map(from_sympy, x.args)))
    if kind in ("BooleanTrue", "BooleanFalse"):
        raise InputError(f"SymPy has already reduced this to {x}; use Eq(a, b, evaluate=False)")
    raise InputError(f"{kind} is not supported (in {x})")


def _name(symbol: Any) -> str:
    return "lamda" if symbol.name == "lambda" else str(symbol.name)


def _from_product(x: Any) -> Expr:
    above: list[Expr] = []
    below: list[Expr] = []
    negative = False
    for factor in x.as_ordered_factors():
        if factor.is_Rational:
            negative ^= factor.p < 0
            above.append(tree.Num(abs(int(factor.p))))
            below.append(tree.Num(int(factor.q)))
        elif not factor.is_Pow:
            above.append(from_sympy(factor))
        elif factor.exp.is_Rational:
            size, base = abs(factor.exp), from_sympy(factor.base)
            if size != 1:
                base = tree.call("sqrt", base) if 2 * size == 1 else base ** from_sympy(size)
            (below if factor.exp < 0 else above).append(base)
        elif factor.exp.is_Mul and factor.exp.could_extract_minus_sign() and factor.base.is_Number:
            below.append(from_sympy(factor.base) ** from_sympy(-factor.exp))
        else:
            above.append(from_sympy(factor.base) ** from_sympy(factor.exp))
    top, bottom = tree.product(above), tree.product(below)
    result = top if bottom == tree.ONE else top / bottom
    return -result if negative else result
