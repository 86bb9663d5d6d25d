"""Why a formula has no value: it divides by 0, or leaves the domain of a function."""

from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import cos, sin
from symbolic.expr.tree import Expr, Rel, relation
from symbolic.notation.prose import prose
from symbolic.search.tactics import is_defined


def _fault(e: Expr) -> tuple[Rel, str] | None:
    """What would leave this operation without a value, and the rule that says so."""
    by_zero = "we cannot divide by 0"
    match e:
        case tree.Div(_, bottom):
            return relation(bottom, "=", 0), by_zero
        case tree.Pow(base, n) if (integer(n) or 0) < 0:
            return relation(base, "=", 0), by_zero
        case tree.Call("tan" | "sec", (x,)):
            return relation(cos(x), "=", 0), by_zero
        case tree.Call("cot" | "csc", (x,)):
            return relation(sin(x), "=", 0), by_zero
        case tree.Call("log", (x, *_)):
            return relation(x, "<=", 0), "only a positive number has a real logarithm"
        case tree.Call("sqrt", (x,)):
            return relation(x, "<", 0), "a negative number has no real square root"
        case tree.Call("asin" | "acos", (x,)):
            return relation(
                tree.call("abs", x), ">", 1
            ), "no sine or cosine is larger than 1 in size"
    return None


def show(w: Working, e: Expr) -> bool:
    """Only where the fault is proved. In a limit, a sum or a case, a part may never be reached."""
    if e.has(tree.Binder, tree.Cases, tree.Head) or is_defined(e, w.where(e)):
        return False
    for fault, rule in filter(None, map(_fault, e.walk())):
        if w.holds(fault):
            w.fact(fault)
            is_evident = fault.sides[0] == tree.ZERO
            cause = prose(rule) if is_evident else prose("{}, and " + rule, fault)
            w.say("{} is undefined: {}.", e, cause, lead="Answer")
            w.outcome = "no value"
            return True
    return False
