"""The known functions, and the definitions of those that rest on others."""

from collections.abc import Callable

from symbolic.expr.tree import ONE, PI, TWO, Call, Expr, Num, call

_UNARY = (
    "factorial factorial2 gamma rho fibonacci lucas catalan floor ceiling abs sqrt exp"
    " sin cos tan asin acos atan sinh cosh tanh"
)
ARITY: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_UNARY.split(), (1,)),
    **dict.fromkeys(("binomial", "rf", "ff", "root"), (2,)),
    **dict.fromkeys(("harmonic", "log"), (1, 2)),
    **dict.fromkeys(("min", "max"), tuple(range(2, 10))),
}
# A letter in an argument of one of these is a whole number unless the user says otherwise.
COUNTING = frozenset(
    ("factorial", "factorial2", "binomial", "harmonic", "fibonacci", "lucas", "catalan")
)


def binomial(n: Expr | int, k: Expr | int) -> Expr:
    return call("binomial", n, k)


def factorial(n: Expr | int) -> Expr:
    return call("factorial", n)


def exp(x: Expr | int) -> Expr:
    return call("exp", x)


def log(x: Expr | int) -> Expr:
    return call("log", x)


def sqrt(x: Expr | int) -> Expr:
    return call("sqrt", x)


def _extreme(name: str, sign: int) -> Callable[..., Expr]:
    def define(a: Expr, *others: Expr) -> Expr:
        b = others[0] if len(others) == 1 else Call(name, others)
        return (a + b + sign * call("abs", a - b)) / 2

    return define


_DEFINITIONS: dict[str, Callable[..., Expr]] = {
    "gamma": lambda x: factorial(x - 1),
    "catalan": lambda n: factorial(2 * n) / (factorial(n) * factorial(n + 1)),
    "lucas": lambda n: call("fibonacci", n - 1) + call("fibonacci", n + 1),
    "ff": lambda x, k: binomial(x, k) * factorial(k),
    "rf": lambda x, k: binomial(x + k - 1, k) * factorial(k),
    "ceiling": lambda x: -call("floor", -x),
    "sqrt": lambda x: x ** (ONE / TWO),
    "tan": lambda x: call("sin", x) / call("cos", x),
    "asin": lambda x: 2 * call("atan", x / (1 + sqrt(1 - x**2))),
    "acos": lambda x: PI / 2 - call("asin", x),
    "tanh": lambda x: call("sinh", x) / call("cosh", x),
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "min": _extreme("min", -1),
    "max": _extreme("max", 1),
}


def unfolded(e: Call) -> Expr | None:
    """The definition of a function in simpler ones, or None if it is primitive."""
    if e.name == "log" and len(e.args) == 2:
        return log(e.args[0]) / log(e.args[1])
    if e.name == "root" and not is_odd_root(e):
        return e.args[0] ** (1 / e.args[1])
    define = _DEFINITIONS.get(e.name)
    return define(*e.args) if define else None


def is_odd_root(e: Call) -> bool:
    """A root with an odd literal index is also defined for a negative radicand."""
    index = e.args[1]
    return isinstance(index, Num) and not index.places and index.digits % 2 == 1
