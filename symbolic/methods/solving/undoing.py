"""The methods that undo a power, a root, a size, an exponential, a logarithm or Φ."""

import itertools
import math
from contextlib import suppress

from flint import fmpq

from symbolic.derivation.law import Move
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import SIGNS, integer, rational
from symbolic.expr.functions import exp, log, unfolded
from symbolic.expr.tidy import split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Rel, call, lift, relation
from symbolic.kernel.logic.domain import Fact
from symbolic.kernel.logic.linear import linear
from symbolic.methods.solving.unknown import (
    Atom,
    Unknown,
    both,
    either,
    fact_as_atom,
    truth,
    turned,
)
from symbolic.notation.prose import Prose, prose
from symbolic.search import propose

E = exp(1)
_INVERSES = {"Phi": "Phiinv", "Phiinv": "Phi", "erf": "erfinv", "erfinv": "erf"}
_RANGES = {"Phi": (ZERO, ONE), "erf": (-ONE, ONE)}


def _called(e: Expr, *names: str) -> bool:
    return isinstance(e, tree.Call) and e.name in names


def _always(atom: Atom, side: int, reason: str | Prose) -> Move:
    """The left side is always above the right, or below it."""
    return Move(truth(side in SIGNS[atom.op]), reason)


def _of_size(u: Expr, op: str, bound: Expr, opposite: Expr) -> Expr:
    """|u| op bound, for a bound that is not negative."""
    above, below = relation(u, op, bound), relation(u, turned(op), opposite)
    return either(below, above) if op in ("=", ">", ">=") else both(below, above)


def _root(x: Unknown, e: Expr, n: int) -> Expr:
    root = call("sqrt", e) if n == 2 else call("root", e, n)
    if n == 2 and e.free:
        with suppress(Unsure):  # a square comes out from under the root, if its sign is known
            plain = propose.evaluated(root, x.domain(root))
            if not any(c.free for c in plain.find(tree.Call)):
                return x.written(plain)
    return x.simple(root)


def whole_power(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    n = integer(e.exponent) if isinstance(e, tree.Pow) else None
    if n is None or n < 2 or x.is_in(c):
        return None
    base = e.children[0]
    if n % 2:
        return Move(relation(base, op, _root(x, c, n)), "take the root, which keeps the order")
    if not x.holds(c, ">="):
        return _always(atom, 1, "an even power is never negative")
    root = _root(x, c, n)
    if root == ZERO:
        lines = {">": relation(base, "!=", 0), ">=": tree.TRUE, "<": tree.FALSE}
        line = lines.get(op, relation(base, op.replace("<=", "="), 0))
        return Move(line, "an even power is positive, unless it is a power of 0")
    return Move(_of_size(base, op, root, x.simple(-root)), "take the root, with either sign")


def absolute_value(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    if not _called(e, "abs"):
        return None
    u = e.children[0]
    if _called(c, "abs") and x.is_in(c):
        v = c.children[0]
        if atom.is_order:
            return Move(relation(u**2, op, v**2), "square both sides, which are not negative")
        return Move(_of_size(u, op, v, tidy(-v)), "the insides are equal or opposite")
    if x.is_in(c) and (op == "!=" or any(_called(part, "abs") for part in x.inner_parts(c))):
        return None
    if not x.is_in(c) and not x.holds(c, ">="):
        return _always(atom, 1, "an absolute value is never negative")
    line = _of_size(u, op, c, tidy(-c) if x.is_in(c) else x.simple(-c))
    needs = [relation(c, ">=", 0)] if x.is_in(c) and op == "=" else []
    return Move(line, "the inside has either sign", certificate=needs)


def _as_root(e: Expr) -> tuple[Expr, fmpq] | None:
    """A base and a fractional power."""
    if _called(e, "sqrt"):
        return e.children[0], fmpq(1, 2)
    if _called(e, "root") and (n := integer(e.children[1])) and n > 1:
        return e.children[0], fmpq(1, n)
    if isinstance(e, tree.Pow) and (power := rational(e.exponent)) is not None and power.q != 1:
        return e.base, power
    return None


def radical(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    if (found := _as_root(e)) is None:
        return None
    base, power = found
    n = int(power.q)
    reason = prose("square both sides") if n == 2 else prose("raise both sides to the power {}", n)
    left = tidy(base ** lift(int(power.p)))
    inner = _as_root(c)
    right = x.simple(c**n) if not x.is_in(c) else inner[0] if inner and inner[1] * n == 1 else c**n
    line = relation(left, op, right)
    if (_called(e, "root") and n % 2) or x.surely(c, ">="):
        return Move(line, reason)
    if not x.is_in(c):
        why = "a fractional power, whose base is at least 0," if n % 2 else "a root"
        return (
            Move(line, reason) if x.holds(c, ">=") else _always(atom, 1, f"{why} is never negative")
        )
    if op in ("=", "<", "<="):
        return Move(line, reason, certificate=[relation(c, ">=", 0)])
    return Move(either(relation(c, "<", 0), line), (*reason, ", unless the right side is negative"))


def _as_exponential(x: Unknown, e: Expr) -> tuple[Expr, Expr] | None:
    if _called(e, "exp"):
        return E, e.children[0]
    is_exponential = isinstance(e, tree.Pow) and x.is_in(e.exponent) and not x.is_in(e.base)
    return (e.children[0], e.children[1]) if is_exponential else None


def _log_of(x: Unknown, e: Expr) -> Expr:
    """That of a product of positive factors."""
    if not x.is_in(e):
        return x.simple(log(e))
    if (found := _as_exponential(x, e)) is not None:
        return found[1] if found[0] == E else tree.Mul((found[1], log(found[0])))
    scale, above, below = split(e)
    logs = [*(_log_of(x, f) for f in (lift(scale), *above)), *(-_log_of(x, f) for f in below)]
    return tree.total(logs)


def exponential(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    if (found := _as_exponential(x, e)) is None or x.is_in(c):
        return None
    base, exponent = found
    if not x.holds(base, ">"):
        return None
    if not x.holds(c, ">"):
        return _always(atom, 1, prose("{} is always positive", e))
    if not (sign := x.divisor_sign(base - 1, atom)):
        return Move(relation(1, op, c), "every power of 1 is 1")
    if base != E and rational(power := x.simple(log(c) / log(base))) is not None:
        reason = prose("since {}", relation(c, "=", base**power))
        falls = prose(", and these powers fall") if sign < 0 else ()
        return Move(relation(exponent, turned(op, sign), power), (*reason, *falls))
    reason = prose("take logarithms, which keep the order" if atom.is_order else "take logarithms")
    return Move(relation(_log_of(x, e), op, _log_of(x, c)), reason)


def real_power(x: Unknown, atom: Atom) -> Move | None:
    """x^p, for a letter p or an irrational one."""
    e, op, c = atom
    if not isinstance(e, tree.Pow) or x.is_in(e.exponent + c) or rational(e.exponent) is not None:
        return None
    if not x.surely(e.base, ">"):
        return None
    if not x.holds(c, ">"):
        return _always(atom, 1, prose("{} is positive", e))
    if not (sign := x.divisor_sign(e.exponent, atom)):
        return Move(relation(1, op, c), "here {}", relation(e.exponent, "=", 0))
    inverse = x.simple(1 / e.exponent)
    line = relation(e.base, turned(op, sign), c**inverse)
    turns = prose(", which is negative, so the sign turns") if sign < 0 else ()
    return Move(line, (*prose("raise both sides to the power {}", inverse), *turns))


def _base_of(e: Expr) -> Expr:
    return (*e.children, E)[1]


def logarithm(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    if not _called(e, "log") or x.is_in(base := _base_of(e)):
        return None
    sign = x.sign(base - 1) if atom.is_order else 1
    turns = prose("; the base is less than 1, so the sign turns") if sign < 0 else ()
    if _called(c, "log") and _base_of(c) == base:
        line = relation(e.children[0], turned(op, sign), c.children[0])
        return Move(line, ("take away the logarithms", *turns))
    if x.is_in(c):
        return None
    line = relation(e.children[0], turned(op, sign), x.simple(exp(c) if base == E else base**c))
    return Move(line, (*prose("raise {} to the power of each side", base), *turns))


def normal(x: Unknown, atom: Atom) -> Move | None:
    e, op, c = atom
    if not isinstance(e, tree.Call) or e.name not in _INVERSES or x.is_in(c):
        return None
    for end, side in zip(_RANGES.get(e.name, ()), (1, -1), strict=False):
        if not x.holds((c - end) * side, ">"):
            return _always(
                atom, side, prose("{} lies strictly between {} and {}", e, *_RANGES[e.name])
            )
    name = "Φ" if "Phi" in e.name else "erf"
    return Move(
        relation(e.args[0], op, x.simple(call(_INVERSES[e.name], c))), f"{name} is increasing"
    )


# Several parts


def _with(atom: Atom, new: dict[Expr, Expr]) -> Rel:
    return relation(tree.replaced(atom.left, new), atom.op, tree.replaced(atom.right, new))


def in_cases(x: Unknown, atom: Atom) -> Move | None:
    whole = next((each for each in atom.gap.find(tree.Cases)), None)
    if whole is None:
        return None
    options, earlier = [], list[Expr]()
    for value, condition in whole.pairs():
        links = condition.links() if condition else []
        own = _with(atom, {whole: value})
        options.append(both(*earlier, *links, own) if condition is None else both(*links, own))
        failures = (fact_as_atom(fact.negated()) for link in links for fact in Fact.each(link))
        earlier.append(either(*failures))
    return Move(either(*options), "take each case")


def _between_corners(x: Unknown, atom: Atom) -> Move | None:
    """For several absolute values of linear expressions, one case for each stretch."""
    corners: dict[Expr, tuple[fmpq, fmpq]] = {}
    for e in (c for c in atom.gap.find(tree.Call) if c.name == "abs" and x.is_in(c)):
        form = linear(e.args[0])
        if form is None or e.free != {x.letter.name} or x.letter.name not in form:
            return None
        corners[e] = form[x.letter.name], -form.get("", fmpq(0)) / form[x.letter.name]
    places, options = sorted({at for _, at in corners.values()}), []
    for low, high in itertools.pairwise([None, *places, None]):
        ends = [
            relation(x.letter, op, at) for op, at in ((">=", low), ("<", high)) if at is not None
        ]
        opened = {
            e: e.children[0] if (low is not None and low >= at) == (slope > 0) else -e.children[0]
            for e, (slope, at) in corners.items()
        }
        options.append(both(*ends, _with(atom, opened)))
    return Move(either(*options), "take cases, between the places where an inside is 0")


def open_bars(x: Unknown, atom: Atom) -> Move | None:
    sizes = (c for c in atom.gap.find(tree.Call) if c.name in ("abs", "min", "max") and x.is_in(c))
    if (e := next(sizes, None)) is None:
        return None
    if e.name != "abs":
        return Move(_with(atom, {e: unfolded(e) or e}), "write it with an absolute value")
    if (move := _between_corners(x, atom)) is not None:
        return move
    u = e.args[0]
    line = either(
        both(relation(u, ">=", 0), _with(atom, {e: u})),
        both(relation(u, "<", 0), _with(atom, {e: -u})),
    )
    return Move(line, "take cases on the sign of {}", u)


def symmetry(x: Unknown, atom: Atom) -> Move | None:
    parts = [part for part in x.inner_parts(atom.gap) if _called(part, "Phi")]
    if len(parts) != 2 or x.simple(parts[0].children[0] + parts[1].children[0]) != ZERO:
        return None
    first, second = sorted(parts, key=lambda part: part.has(tree.Neg))
    return Move(_with(atom, {second: 1 - first}), "since {}", relation(second, "=", 1 - first))


def _weights(x: Unknown, atom: Atom, parts: list[Expr]) -> tuple[list[Expr], Expr]:
    """The multiple of each outer part in the gap between the sides, and what is left."""
    rest = tree.replaced(atom.gap, dict.fromkeys(parts, ZERO))
    alone = ({other: ONE if other == part else ZERO for other in parts} for part in parts)
    return [x.simple(tree.replaced(atom.gap, each) - rest) for each in alone], x.simple(rest)


def one_logarithm(x: Unknown, atom: Atom) -> Move | None:
    parts = x.outer_parts(atom.gap)
    if len(parts) < 2 or not all(_called(part, "log") for part in parts):
        return None
    base = _base_of(parts[0])
    if any(_base_of(part) != base for part in parts):
        changed: dict[Expr, Expr] = {
            p: log(p.children[0]) / log(_base_of(p)) for p in parts if p.children[1:]
        }
        return Move(_with(atom, changed), "change the base")
    weights, rest = _weights(x, atom, parts)
    unit = x.simple(call("abs", weights[0]))
    ratios = [rational(x.simple(each / unit)) for each in weights] if unit != ZERO else [None]
    if not (known := [each for each in ratios if each is not None]) or None in ratios:
        return None
    common = math.lcm(*(int(each.q) for each in known))
    powers = [(part.children[0], int(r * common)) for part, r in zip(parts, known, strict=True)]
    above, below = (
        tree.product(tidy(u ** abs(n)) for u, n in powers if n * s > 0) for s in (1, -1)
    )
    others, right = parts[0].children[1:], x.simple(-rest * common / unit)
    if right == ZERO and ONE not in (above, below):
        line = relation(call("log", above, *others), atom.op, call("log", below, *others))
    else:
        inside = above if below == ONE else above / below
        line = relation(call("log", inside, *others), atom.op, right)
    return Move(line, "the laws of logarithms")


def one_exponential(x: Unknown, atom: Atom) -> Move | None:
    """4^x and 2^(x+1) are written with 2^x."""
    parts = x.inner_parts(atom.gap)
    found = [each for part in parts if (each := _as_exponential(x, part))]
    lines = [x.coefficients(exponent, x.letter) or [] for _, exponent in found]
    if len(parts) < 2 or len(found) < len(parts) or any(len(each) != 2 for each in lines):
        return None
    rates = [slope * log(base) for (base, _), (_, slope) in zip(found, lines, strict=True)]
    for (base, _), (_, slope), rate in zip(found, lines, rates, strict=True):
        sign = -1 if isinstance(slope, tree.Neg) else 1
        counts = [integer(x.simple(each * sign / rate)) for each in rates]
        if None not in counts:
            exponent = tidy(slope * sign * x.letter)
            t = exp(exponent) if base == E else base**exponent
            new = {}
            for part, (own, _), (start, _), n in zip(parts, found, lines, counts, strict=True):
                scale, power = (
                    x.simple(exp(start) if own == E else own**start),
                    tidy(t ** abs(n or 0)),
                )
                new[part] = tree.product((scale, power)) if (n or 0) > 0 else scale / power
            return Move(_with(atom, new), "write each power with {}", t)
    return None


def two_exponentials(x: Unknown, atom: Atom) -> Move | None:
    sides = (atom.left, atom.right)
    if not all(_as_exponential(x, part) for part in x.inner_parts(atom.gap)):
        return None
    factors = [f for side in sides for group in split(side)[1:] for f in group if x.is_in(f)]
    if not all(_as_exponential(x, f) for f in factors) or not all(x.surely(e, ">") for e in sides):
        return None
    return Move(relation(_log_of(x, atom.left), atom.op, _log_of(x, atom.right)), "take logarithms")


def isolate_root(x: Unknown, atom: Atom) -> Move | None:
    if not any(_as_root(part) for part in x.inner_parts(atom.gap)):
        return None
    parts = x.outer_parts(atom.gap)
    if any(not _as_root(part) and any(map(_as_root, x.inner_parts(part))) for part in parts):
        left, right = (x.by_sympy("expand", side) for side in (atom.left, atom.right))
        is_new = (left, right) != (atom.left, atom.right)
        return Move(relation(left, atom.op, right), "multiply out") if is_new else None
    root = next(part for part in parts if _as_root(part))
    weight = _weights(x, atom, parts)[0][parts.index(root)]
    if not (sign := x.divisor_sign(weight, atom)):
        return None
    rest = x.by_sympy("expand", -tree.replaced(atom.gap, {root: ZERO}) / weight)
    return Move(relation(root, turned(atom.op, sign), rest), "put a root on its own")
