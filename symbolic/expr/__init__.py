"""The written form of an expression, and its value."""

from symbolic.expr.plain import plain
from symbolic.expr.tree import Expr

Expr.__repr__ = plain  # type: ignore[method-assign, assignment]
