"""Reading formulas, and printing them."""

from symbolic.expr.tree import Expr
from symbolic.notation.printing import mathml
from symbolic.notation.printing.latex import latex
from symbolic.notation.printing.to_sympy import to_sympy

# The hooks that sympify and Jupyter call. The tree itself knows no notation.
_HOOKS = {
    "_sympy_": to_sympy,
    "_repr_latex_": lambda e: f"$\\displaystyle {latex(e)}$",
    "_repr_html_": mathml.formula,
}
for _name, _hook in _HOOKS.items():
    setattr(Expr, _name, _hook)
