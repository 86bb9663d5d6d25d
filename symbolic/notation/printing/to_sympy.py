"""A tree as a SymPy expression. SymPy is imported only when it is needed."""

from typing import Any

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import is_odd_root
from symbolic.expr.plain import SYMPY_NAMES
from symbolic.expr.tree import Expr

_RELATIONS = {"=": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}


def to_sympy(e: Expr) -> Any:
    import sympy

    if isinstance(e, tree.Num | tree.Sum) and (number := rational(e)) is not None:
        return sympy.Rational(int(number.p), int(number.q))
    if isinstance(e, tree.Poly):
        return to_sympy(e.written())
    args = [to_sympy(child) for child in e.children]
    match e:
        case tree.Sym(name) | tree.Words(name):
            return sympy.Symbol(name)
        case tree.Const(name):
            return getattr(sympy, name)
        case tree.Add() | tree.Mul() | tree.Pow():
            return getattr(sympy, type(e).__name__)(*args)
        case tree.Neg():
            return -args[0]
        case tree.Div():
            return args[0] / args[1]
        case tree.Call("rho"):
            return 1 / sympy.factorial(*args)
        case tree.Call("root") if is_odd_root(e) and not args[0].is_nonnegative:
            return sympy.real_root(*args)
        case tree.Call(name):
            return getattr(sympy, SYMPY_NAMES.get(name, name))(*args)
        case tree.Head(name):
            return sympy.Function(name)(*args)
        case tree.Ranged():
            return getattr(sympy, type(e).__name__)(args[0], (sympy.Symbol(e.var), *args[1:]))
        case tree.Limit():
            return sympy.Limit(args[0], sympy.Symbol(e.var), args[1], e.side or "+-")
        case tree.Derivative():
            return sympy.Derivative(args[0], sympy.Symbol(e.var))
        case tree.Rel(ops) if set(ops) <= set(_RELATIONS):
            links = zip(ops, args, args[1:], strict=False)
            return sympy.And(
                *(getattr(sympy, _RELATIONS[op])(a, b, evaluate=False) for op, a, b in links)
            )
        case tree.Shown():
            return args[0]
    raise InputError(f"{e} has no counterpart in SymPy")
