"""The written form in SymPy's syntax, such as 7 + 20/2**18."""

from symbolic.expr import tree
from symbolic.expr.tree import Expr

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
SYMPY_NAMES = {"abs": "Abs", "min": "Min", "max": "Max"}


def plain(e: Expr) -> str:
    return _print(e)[0]


def _at_least(level: int, e: Expr) -> str:
    text, binding = _print(e)
    return text if binding >= level else f"({text})"


def _print(e: Expr) -> tuple[str, int]:
    match e:
        case tree.Add((first, *others)):
            text = plain(first) if isinstance(first, tree.Neg) else _at_least(_PRODUCT, first)
            for term in others:
                if isinstance(term, tree.Neg):
                    text += f" - {_at_least(_PRODUCT, term.arg)}"
                else:
                    text += f" + {_at_least(_PRODUCT, term)}"
            return text, _SUM
        case tree.Neg(arg):
            return f"-{_at_least(_PRODUCT, arg)}", _SUM
        case tree.Mul(factors):
            return "*".join(_at_least(_POWER, factor) for factor in factors), _PRODUCT
        case tree.Div(top, bottom):
            return f"{_at_least(_PRODUCT, top)}/{_at_least(_POWER, bottom)}", _PRODUCT
        case tree.Pow(base, exponent):
            return f"{_at_least(_ATOM, base)}**{_at_least(_ATOM, exponent)}", _POWER
        case tree.Rel(ops, (first, *others)):
            links = (f" {op} {plain(side)}" for op, side in zip(ops, others, strict=True))
            return plain(first) + "".join(links), _SUM
        case tree.Poly():
            return _print(e.written())
        case tree.Shown(body):
            return _print(body)
    return _atom(e), _ATOM


def _atom(e: Expr) -> str:
    match e:
        case tree.Num():
            return e.text
        case tree.Sym(name) | tree.Const(name) | tree.Words(name):
            return name
        case tree.Call(name, args) | tree.Head(name, args):
            return f"{SYMPY_NAMES.get(name, name)}({', '.join(map(plain, args))})"
        case tree.Ranged(body, var, low, high):
            return f"{type(e).__name__}({plain(body)}, ({var}, {plain(low)}, {plain(high)}))"
        case tree.Limit(body, var, to, side):
            direction = f", '{side}'" if side else ""
            return f"Limit({plain(body)}, {var}, {plain(to)}{direction})"
        case tree.Derivative(body, var):
            return f"Derivative({plain(body)}, {var})"
    raise TypeError(type(e))
