"""What a solution needs and SymPy lacks. Importing this imports SymPy."""

from typing import Any

import mpmath
import sympy


class BracketedRoot(sympy.Expr):  # type: ignore[misc]
    """BracketedRoot(f, low, high) is the only zero of f between two rationals."""

    is_real = is_number = is_commutative = True

    def _eval_evalf(self, prec: int) -> Any:
        f, *ends = self.args
        function = sympy.lambdify(f.variables, f.expr, "mpmath")
        with mpmath.workprec(prec + 30):
            bracket = [mpmath.mpf(end.p) / end.q for end in ends]
            root = mpmath.findroot(function, bracket, solver="anderson", verify=False, maxsteps=200)
            return sympy.Float(root, precision=prec)


class Provided(sympy.Set):  # type: ignore[misc]
    """A set where a condition on other letters holds, and elsewhere the empty one.

    SymPy's ConditionSet will not do, since `subs` may leave its condition as it was.
    """

    def __new__(cls, condition: Any, members: Any) -> Any:
        if condition in (sympy.true, sympy.false):
            return members if condition else sympy.S.EmptySet
        return sympy.Basic.__new__(cls, condition, members)

    def _contains(self, other: Any) -> Any:
        return sympy.And(self.args[0], self.args[1].contains(other))

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """Where the condition fails, the members may make no sense."""
        return sympy.S.EmptySet if self.args[0].subs(old, new) == sympy.false else None
