"""Reading formulas, and printing them."""

from symbolic.expr.tree import Expr
from symbolic.notation.printing.to_sympy import to_sympy

Expr._sympy_ = to_sympy  # type: ignore[attr-defined]  # noqa: SLF001 (the hook that sympify calls)
