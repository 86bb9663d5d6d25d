"""Random nested formulas, and their values by mpmath. This shares no code with the package.

A formula is a nested tuple: its first item names the operation.
"""

from fractions import Fraction

from mpmath import mp, mpf

DOMAINS = {  # the assumption, and values that include its edges
    "x": [
        ("x real", "0 1 -1 1/2 -2 3"),
        ("x > 0", "1 1/2 2 1/1000"),
        ("x >= 0", "0 1 1/2 2"),
        ("x < 0", "-1 -1/2 -2"),
        ("0 <= x <= 1", "0 1 1/2 1/3"),
        ("-1 < x < 1", "0 1/2 -1/2 -9/10"),
        ("x = 0", "0"),
        ("x = 1", "1"),
        ("x != 0", "1 -1 1/2 -3"),
    ],
    "n": [
        ("n natural", "0 1 2 3 6"),
        ("n positive integer", "1 2 3 5"),
        ("n integer", "0 1 -1 2 -2 -3"),
        ("n even", "0 2 -2 4"),
        ("n odd", "1 -1 3"),
        ("n real", "0 1 1/2 -1 -3/2 2"),
    ],
}
NUMBERS = ["0", "1", "1", "2", "-1", "1/2", "3"]
UNARY = [
    "abs",
    "abs",
    "sqrt",
    "sqrt",
    "exp",
    "log",
    "floor",
    "sin",
    "cos",
    "atan",
    "sinpi",
    "factorial",
    "square",
    "square",
    "inverse",
]
BINARY = ["+", "+", "-", "-", "*", "*", "/", "/", "^", "max", "binomial"]


def leaf(rng, letters):
    if letters and rng.random() < 0.7:
        return ("letter", rng.choice([*letters, letters[-1]]))
    return ("number", rng.choice(NUMBERS))


def formula(rng, depth, letters, binders):
    """`binders` is how many sums, limits, derivatives and integrals may still be nested."""
    if depth <= 0:
        return leaf(rng, letters)
    if binders and rng.random() < 0.62:
        return bound(rng, depth, letters, binders)
    if rng.random() < 0.45:
        return (rng.choice(UNARY), formula(rng, depth - 1, letters, binders))
    parts = [formula(rng, depth - 1, letters, binders), formula(rng, depth - 2, letters, 0)]
    rng.shuffle(parts)
    return (rng.choice(BINARY), *parts)


def bound(rng, depth, letters, binders):
    kind = rng.choice(
        [
            "sum",
            "sum",
            "product",
            "limit",
            "limit",
            "far",
            "sequence",
            "diff",
            "diff",
            "integral",
            "integral",
        ]
    )
    if kind == "diff":
        real = [each for each in letters if each in "xtu"]
        inner = formula(rng, depth - 1, [*letters, *real[-1:]], binders - 1)
        return ("diff", inner, real[-1]) if real else inner
    names = "kj" if kind in ("sum", "product", "sequence") else "tu"
    var = next(name for name in names if name not in letters)
    body = formula(rng, depth - 1, [*letters, var], binders - 1)
    if kind in ("sum", "product"):
        ends = [("number", c) for c in ("0", "1", "2", "-1")]
        ends += [("letter", each) for each in letters if each in "nkj"] * 3
        return (kind, body, var, rng.choice(ends[:4] * 2 + ends), rng.choice(ends))
    if kind == "integral":
        return (kind, body, var, leaf(rng, letters[:1]), leaf(rng, letters[:1]))
    if kind == "limit":
        return (kind, body, var, leaf(rng, letters[:1]), rng.choice(["", "", "+", "-"]))
    return (kind, body, var)


def text(e):
    op, *args = e
    if op in ("letter", "number"):
        return f"({args[0]})"
    a, *rest = (x if isinstance(x, str) else text(x) for x in args)
    if op in "+-*/^":
        return f"({a} {op} {rest[0]})"
    if op == "limit" and rest[-1]:
        return f"limit({a}, {rest[0]}, {rest[1]}, '{rest[2]}')"
    special = {"sinpi": f"sin(pi*{a})", "square": f"({a}^2)", "inverse": f"(1/{a})"}
    if op in ("far", "sequence"):
        return f"limit({a}, {rest[0]}, oo)"
    return special.get(op) or f"{op}({', '.join(filter(None, [a, *rest]))})"


def tempting(e, rng):
    """The same with a simplification that is valid only sometimes."""
    match e:
        case ("abs" | "floor", a) | ("sqrt", ("square", a)) | ("square", ("sqrt", a)):
            return a
        case ("exp", ("log", a)) | ("inverse", ("inverse", a)):
            return a
        case ("/", a, b) if a == b:
            return ("number", "1")
        case ("^", _, ("number", "0")):
            return ("number", "1")
        case ("sinpi", _) | ("*", ("number", "0"), _) | ("^", ("number", "0"), _):
            return ("number", "0")
        case ("limit", body, var, to, _) if rng.random() < 0.6:
            return put(body, var, to)
    return tuple(tempting(x, rng) if isinstance(x, tuple) else x for x in e)


def put(e, var, value):
    if e == ("letter", var):
        return value
    if e[0] == "diff" and e[2] == var:
        return ("number", "0")
    return tuple(put(x, var, value) if isinstance(x, tuple) else x for x in e)


class Undefined(Exception):
    pass


class Unclear(Exception):
    """Numbers cannot tell."""


def number(x):
    x = Fraction(x)
    return mpf(x.numerator) / x.denominator


def snapped(x, scale=1):
    """An integer, if only rounding keeps it from being one."""
    return mp.nint(x) if abs(x - mp.nint(x)) < scale * mp.eps * 10**6 else x


def is_whole(x):
    return mp.isint(snapped(x, abs(x)))


def need(condition):
    if not condition:
        raise Undefined


def power(a, b):
    if abs(b) > 1e4 and a and abs(b * mp.log(abs(a))) > 1e90:
        raise Unclear
    need((a >= 0 or is_whole(b)) and (a or b >= 0))
    return mp.power(a, mp.nint(b) if a < 0 else b)


def factorial(x):
    need(x >= 0 or not is_whole(x))
    return mp.gamma(x + 1)


def binomial(a, b):
    if is_whole(b) and abs(b) < 200:
        return mp.ff(a, int(mp.nint(b))) / mp.factorial(mp.nint(b)) if b >= 0 else mpf(0)
    if is_whole(b) and a < 0:
        raise Unclear
    return factorial(a) * mp.rgamma(b + 1) * mp.rgamma(snapped(a - b) + 1)


def added(a, b):
    if a and b and not mp.eps * 10**9 < abs(a / b) < 1 / (mp.eps * 10**9):
        raise Unclear  # the smaller one would be lost
    return mpf(0) if abs(a + b) < abs(a) * mp.eps * 10**6 else a + b


def wave(f, x):
    if abs(x) > 1e70:
        raise Unclear
    return snapped(f(x), 1 + abs(x)) if abs(x) > 1e-3 else f(x)


OPERATIONS = {
    "+": added,
    "-": lambda a, b: added(a, -b),
    "*": lambda a, b: a * b,
    "/": lambda a, b: need(b) or a / b,
    "^": power,
    "max": max,
    "binomial": binomial,
    "abs": abs,
    "sqrt": lambda a: power(a, mpf(0.5)),
    "exp": lambda a: power(mp.e, a),
    "log": lambda a: need(a > 0) or mp.log(snapped(a) if a > 0.5 else a),
    "floor": lambda a: mp.floor(snapped(a, abs(a))),
    "sin": lambda a: wave(mp.sin, a),
    "cos": lambda a: wave(mp.cos, a),
    "sinpi": lambda a: wave(mp.sin, mp.pi * a),
    "atan": mp.atan,
    "factorial": factorial,
    "square": lambda a: a * a,
    "inverse": lambda a: need(a) or 1 / a,
}


def simplest(x, error):
    """A simple fraction within the error, so that what is 0 is seen to be."""
    exact = number(Fraction(float(x)).limit_denominator(60))
    return exact if abs(exact - x) <= error else x


def settled(f, places):
    """The limit of f along places that approach the target ever more closely."""
    values = []
    for x in places:
        try:
            values.append(f(x))
        except Undefined:
            values.append(None)
    if None in values[-2:]:
        raise Undefined
    if None in values:
        raise Unclear
    if all(abs(v - values[-1]) < 1e-5 * (1 + abs(v)) for v in values[-3:]):
        return simplest(values[-1], abs(values[-1] - values[-2]) + 1e-200)
    gaps = [abs(b - a) for a, b in zip(values, values[1:], strict=False)]
    if min(gaps[-3:]) > 1e3 or all(b > 0.999 * a > 1 for a, b in zip(gaps, gaps[1:], strict=False)):
        raise Undefined
    raise Unclear


def near(f, sides, level):
    """The limit of f(h) as h tends to 0. An inner limit takes far smaller steps than an outer one."""
    steps = [mp.sqrt(2) / mpf(10) ** (j * 5**level) for j in (8, 10, 12, 14)]
    found = [settled(f, [h if side == "+" else -h for h in steps]) for side in sides]
    if abs(found[0] - found[-1]) > 1e-3 * (1 + abs(found[0])):
        raise Undefined
    return found[0]


def area(f, low, high, level):
    if level:
        raise Unclear
    a, b = sorted((low, high))
    cuts = sorted({a, b, *(mpf(j) / 2 for j in range(-8, 9) if a < j / 2 < b)})

    def exactly(t):
        with mp.workdps(400):
            return f(t)

    with mp.workdps(12):
        for p, q in zip(cuts, cuts[1:], strict=False):
            exactly(p + (q - p) / mp.pi)
        try:
            total, error = mp.quad(exactly, cuts, error=True, maxdegree=3) if a < b else (0, 0)
        except Undefined:
            raise Unclear from None  # perhaps only at a point
    if error > 1e-5:
        for p, q in zip(cuts, cuts[1:], strict=False):
            for end, side in ((p, 1), (q, -1)):
                if all(abs(f(end + side * h) * h) > 0.01 for h in (mp.pi / 10**9, mp.e / 10**12)):
                    raise Undefined
        raise Unclear
    return simplest(total if low < high else -total, 1e-9 + error)


def value(e, point, level=0):
    op, *args = e
    if op == "number":
        return number(args[0])
    if op == "letter":
        return point[args[0]]
    if op in OPERATIONS:
        values = [value(x, point, level) for x in args]
        if any(x and abs(mp.mag(x)) > 10**6 for x in values):
            raise Unclear
        return OPERATIONS[op](*values)
    body, var, *rest = args
    ends = [value(x, point, level) for x in rest if isinstance(x, tuple)]

    def f(x, deeper=1):
        return value(body, {**point, var: x}, level + deeper)

    if op in ("sum", "product"):
        need(all(map(is_whole, ends)))
        if ends[1] - ends[0] > 50:
            raise Unclear
        terms = [f(mpf(k), 0) for k in range(int(ends[0]), int(ends[1]) + 1)]
        return snapped(mp.fsum(terms)) if op == "sum" else mp.fprod(terms)
    if op == "integral":
        return area(f, *ends, level)
    if op == "limit":
        return near(lambda h: f(ends[0] + h), rest[-1] or "+-", level)
    if op == "diff":
        here = f(point[var])
        return near(lambda h: (f(point[var] + h) - here) / h, "+-", level)
    if op == "far":
        return near(lambda h: f(1 / h), "+", level)
    even, odd = (near(lambda h: f(2 * mp.floor(1 / h) + r), "+", level) for r in (0, 1))  # noqa: B023
    need(abs(even - odd) < 1e-3 * (1 + abs(even)))
    return even


def evaluated(e, point):
    with mp.workdps(400):
        return mpf(value(e, {name: number(x) for name, x in point.items()}))
