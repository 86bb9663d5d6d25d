"""The form in which a book would print an answer, and a product taken apart."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from symbolic.derivation.context import Context
from symbolic.derivation.law import Binding
from symbolic.derivation.working import Reason, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import FUNCTIONS, uses
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, Expr
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.methods import laws
from symbolic.methods.algebra import polished
from symbolic.search import propose
from symbolic.search.written import neat, size

WAVES = ("sin", "cos", "tan", "cot", "sec", "csc")
MAX_HALF = 40
MAX_PLAIN_BITS = 64  # a longer fraction is left in powers


def cost(e: Expr) -> float:
    """Size, and more for what books avoid."""
    quotients, calls = e.find(tree.Div), e.find(tree.Call)
    stacked = sum(each.bottom.has(tree.Div) + each.top.has(tree.Div) for each in quotients)
    surds = sum(uses(each.bottom, "sqrt") and not each.bottom.free for each in quotients)
    repeated = sum(len(each.factors) - len(set(each.factors)) for each in e.find(tree.Mul))
    undone = sum(not each.free and known(each) != each for each in calls)
    masked = sum(not m.free and m.has(tree.Add) and uses(m, "exp", "log") for m in e.find(tree.Mul))
    apart = sum(
        sum(isinstance(f, tree.Call) and f.name == "exp" for f in m.factors) > 1
        for m in e.find(tree.Mul)
    )
    flaws = (
        2 * apart
        + 2 * stacked
        + surds / 2
        + 3 * repeated
        + 5 * undone
        + 3 * masked
        + 20 * uses(e, "rho")
    )
    factored = sum(
        bool(m.free) and any(isinstance(f, tree.Add) for f in m.factors) for m in e.find(tree.Mul)
    )
    return size(e) + flaws - 0.6 * len(e.find(tree.Neg)) - 0.4 * min(factored, 1)


@lru_cache(maxsize=2000)
def known(e: Expr) -> Expr:
    """With each well-known value of a function put in, such as sin 0 and arctan 1."""
    e = e if isinstance(e, tree.Binder) else e.map(known)
    if (
        isinstance(e, tree.Call)
        and not e.free
        and not e.has(tree.Binder)
        and e.name not in ("factorial", "binomial", "Phi")
    ):
        with suppress(Unsure):
            value = propose.evaluated(e, Domain())
            return e if uses(value, e.name) or size(value) > size(e) + 6 else value
    return e


def with_root_pi(e: Expr) -> Expr:
    """√π/2, and not (1/2)!."""
    e = e.map(with_root_pi)
    if isinstance(e, tree.Call) and e.name in ("factorial", "gamma", "rho"):
        number = rational(e.args[0])
        if number is not None and number.q == 2 and abs(number) < MAX_HALF:
            gamma = tree.call("gamma", number if e.name == "gamma" else number + 1)
            return propose.evaluated(1 / gamma if e.name == "rho" else gamma, Domain())
    return e


def without_ones(e: Expr) -> Expr:
    """With no factor or divisor 1, and nothing else changed."""
    e = e.map(without_ones)
    if isinstance(e, tree.Div) and e.bottom == ONE:
        return e.top
    return tree.product(e.factors) if isinstance(e, tree.Mul) else e


def _letter(factor: Expr) -> str | None:
    """That of x or of x^3."""
    base = factor.base if isinstance(factor, tree.Pow) and not factor.exponent.free else factor
    return base.name if isinstance(base, tree.Sym) else None


def lettered_like(e: Expr, question: Expr) -> Expr:
    """With the letters of each product in the order that the question has: 2xy^3 from x^2 y^3."""
    products = ([x for x in map(_letter, m.factors) if x] for m in question.find(tree.Mul))
    order = list(dict.fromkeys(x for letters in products if letters[1:] for x in letters))

    def arranged(part: Expr) -> Expr:
        part = part.map(arranged)
        if not isinstance(part, tree.Mul):
            return part
        moving = [f for f in part.factors if _letter(f) in order]
        queue = iter(sorted(moving, key=lambda f: order.index(_letter(f) or "")))
        return tree.Mul(tuple(next(queue) if f in moving else f for f in part.factors))

    return arranged(e) if order else e


def _candidates(e: Expr, domain: Domain) -> Iterator[Expr]:
    hows = ["factor", "expand", "factor_terms"] if e.has(tree.Add) and size(e) < 150 else []
    hows += ["logcombine"] * (sum(c.name == "log" for c in e.find(tree.Call)) > 1)
    hows += ["powsimp"] * (
        len([p for p in e.find(tree.Pow) if p.exponent.free]) > 1 or uses(e, "exp")
    )
    hows += ["trigsimp"] * (sum(c.name in WAVES and bool(c.free) for c in e.find(tree.Call)) > 1)
    with suppress(Unsure):
        yield (first := propose.evaluated(e, domain))
        hows = hows if first.children else []
    for how in hows:
        with suppress(Unsure):
            if how == "logcombine" and e.free:
                yield propose.expanded_logarithm(e, domain)
        with suppress(Unsure):
            yield propose.rewritten(how, e, domain)
    with suppress(Unsure):
        if e.free and sum(c.name == "exp" for c in e.find(tree.Call)) > 1:
            yield propose.rewritten("factor_terms", propose.rewritten("powsimp", e, domain), domain)
    with suppress(Rejected, Unsure, ZeroDivisionError):
        yield (own := neat(e, domain))
        if own.free and uses(own, "exp", "log") or any(p.exponent.free for p in own.find(tree.Pow)):
            yield propose.rewritten("powsimp", own, domain)


def forms(e: Expr, context: Context) -> list[Expr]:
    """The best first. None has been checked."""
    number = propose.arithmetic(e, terms=2000)
    if number is not None:
        exact = tree.lift(number)
        short = number.height_bits() <= MAX_PLAIN_BITS or size(exact) < size(e)
        return [exact if short else computed(e)]
    found, e = [], with_root_pi(e)
    for each in _candidates(e, context.domain(e)):
        with suppress(InputError):
            found.append(_bookish(merged(tidy(polished(with_root_pi(each), context)))))
    return sorted(dict.fromkeys([*found, merged(computed(e))]), key=cost)[:3]


def merged(e: Expr) -> Expr:
    """With the powers of one base joined in each product, and the functions last: 2x^3 e^x sin x."""
    e = e.map(merged)
    if not isinstance(e, tree.Mul | tree.Div) or e.has(tree.Binder, tree.Head):
        return e
    scale, *sides = split(e)
    for factor in list(sides[0]):
        if isinstance(factor, tree.Pow) and isinstance(factor.exponent, tree.Neg) and sides[0][1:]:
            sides[0].remove(factor)
            sides[1].append(factor.base**factor.exponent.arg)
    counts: dict[Expr, int] = {}
    for side, sign in zip(sides, (1, -1), strict=True):
        for factor in side:
            whole = isinstance(factor, tree.Pow) and factor.base.free and integer(factor.exponent)
            base = factor.children[0] if whole else factor
            counts[base] = counts.get(base, 0) + sign * (whole or 1)

    def rank(base: Expr) -> int:
        name = base.name if isinstance(base, tree.Call) and base.free else ""
        if name == "sqrt" and isinstance(base.children[0], tree.Add):
            return 2
        return 3 if name and FUNCTIONS[name].short else name == "exp"

    ordered = sorted(counts, key=rank)
    above, below = (
        [tidy(b ** abs(counts[b])) for b in ordered if counts[b] * sign > 0] for sign in (1, -1)
    )
    return joined(scale, above, below)


def _with_root_two_pi(e: Expr) -> Expr:
    """1/√(2π), and neither 1/(√π √2) nor √2/(2√π)."""
    root_two, root_pi = tree.call("sqrt", 2), tree.call("sqrt", tree.PI)
    scale, above, below = split(e) if isinstance(e, tree.Div) else (fmpq(1), [], [])
    if root_pi not in below:
        return e
    if root_two in above and scale.q % 2 == 0:
        scale, above = 2 * scale, [f for f in above if f != root_two]
    elif root_two not in below:
        return e
    rest = [f for f in below if f not in (root_two, root_pi)]
    return joined(scale, above, [*rest, tree.call("sqrt", 2 * tree.PI)])


def _bookish(e: Expr) -> Expr:
    """1/e, and not e^(-1); cosh x, and not its definition."""
    e = _with_root_two_pi(e.map(_bookish))
    if isinstance(e, tree.Mul | tree.Div | tree.Call) and tree.call("exp", -ONE) in (
        e,
        *split(e)[1],
    ):
        scale, above, below = split(e)
        return joined(
            scale, [f for f in above if f != tree.call("exp", -ONE)], [*below, tree.call("exp", 1)]
        )
    match e:
        case tree.Pow(base, tree.Div(tree.Num(1, 0), tree.Num(2, 0))):
            return tree.call("sqrt", base)
        case tree.Add((tree.Div(tree.Call("exp", (x,)), tree.Num(2, 0)), other)):
            half = tree.call("exp", tidy(-x)) / 2
            return {half: tree.call("cosh", x), -half: tree.call("sinh", x)}.get(other, e)
    return e


def constant_factor(e: Expr, x: str) -> tuple[Expr, Expr]:
    """c and f, where e is c f and c is free of x."""
    scale, *sides = split(e)
    fixed, moving = (
        [[f for f in side if (x in f.free) == moves] for side in sides] for moves in (False, True)
    )
    return joined(scale, *fixed), joined(fmpq(1), *moving)


def powers(e: Expr) -> list[tuple[Expr, Expr]]:
    """A product without its number, as bases and exponents."""

    def raised(factor: Expr) -> tuple[Expr, Expr]:
        match factor:
            case tree.Pow(base, exponent):
                return base, exponent
            case tree.Call("sqrt", (base,)):
                return base, ONE / 2
            case tree.Call("root", (base, n)):
                return base, ONE / n
        return factor, ONE

    _, above, below = split(e)
    return [*map(raised, above), *((base, tidy(-n)) for base, n in map(raised, below))]


def polynomial(e: Expr, x: str, domain: Domain) -> tuple[Expr, ...] | None:
    """The coefficients from the constant one up, if this is a polynomial in x."""
    for node in e.walk():
        if x in node.free and not isinstance(node, tree.Add | tree.Mul | tree.Neg | tree.Sym):
            power = isinstance(node, tree.Pow) and isinstance(node.exponent, tree.Num)
            whole = power and not node.exponent.places and node.exponent.digits < 200  # type: ignore[attr-defined]
            if not whole and not (isinstance(node, tree.Div) and x not in node.bottom.free):
                return None
    return propose.coefficients(e, x, domain)


def degree(e: Expr, x: str, domain: Domain) -> int | None:
    found = polynomial(e, x, domain)
    return None if found is None else len(found) - 1


def times(c: Expr, e: Expr) -> Expr:
    """c e, with the constant in front and left whole."""
    if isinstance(c, tree.Neg):
        return -times(c.arg, e)
    return tree.product((*tree.factors_of(c), e))


def unordered(e: Expr) -> object:
    """The same for two expressions that differ only in the order of terms and factors."""
    parts = list(map(unordered, e.children))
    if isinstance(e, tree.Add | tree.Mul):
        return type(e), frozenset(Counter(parts).items())
    return (e.rebuilt((ONE,) * len(parts)), *parts)


def put(w: Working, parts: dict[Expr, Expr], law: Reason, *bindings: Binding) -> None:
    """The next line: these parts replaced, and the whole tidied."""
    line = merged(tidy(with_root_pi(tree.replaced(w.line, parts))))
    w.write(
        line if line.has(tree.Binder) else lettered_like(line, w.calculation.first), law, *bindings
    )


def _spoils_binomial(line: Expr, form: Expr) -> bool:
    """C(n, k) p^k q^(n - k) stays as it is, unless its powers can be joined."""
    factors = tree.factors_of(line)
    counts = [f for f in factors if isinstance(f, tree.Call) and f.name == "binomial" and f.free]
    powers = [f for f in factors if isinstance(f, tree.Pow) and f.exponent.free]
    if (len(factors), len(counts), len(powers)) != (3, 1, 2):
        return False
    p, q = (rational(power.base) for power in powers)
    left = [power for power in form.find(tree.Pow) if power.exponent.free]
    return p is not None and q is not None and p != q and p + q == 1 and len(left) >= 2


def _bases(e: Expr) -> list[fmpq]:
    """The numbers that are raised to a power with a letter."""
    found = (rational(power.base) for power in e.find(tree.Pow) if power.exponent.free)
    return [x for x in found if x is not None]


def _scatters_powers(line: Expr, form: Expr) -> bool:
    """7^x 3.5^(z - x) gains nothing by becoming 2^(x - z) 7^z."""
    old, new = _bases(line), _bases(form)
    return isinstance(line, tree.Mul) and len(new) >= len(old) > 1 and not set(new) <= set(old)


def _around_powers(line: Expr, w: Working) -> Expr:
    """The product simplified, with the powers of numbers as they stand."""
    scale, above, below = split(line)
    kept = [f for f in above if isinstance(f, tree.Pow) and _bases(f)]
    rest = forms(joined(scale, [f for f in above if f not in kept], below), w.current)[0]
    top, bottom = rest.children if isinstance(rest, tree.Div) else (rest, ONE)
    return without_ones(tree.Div(tree.product((*tree.factors_of(top), *kept)), bottom))


def simplify(w: Working) -> None:
    line = tree.bare(w.line)
    found = forms(line, w.current)
    if found[0].free and _scatters_powers(line, found[0]) and not _spoils_binomial(line, found[0]):
        found.insert(0, _around_powers(line, w))
    for form in found:
        form = lettered_like(form, w.calculation.first)
        if unordered(form) == unordered(w.line) or str(form) == str(w.line):
            return  # only the order differs
        if _spoils_binomial(w.line, form):
            return
        with w.trial():
            w.write(form, laws.SIMPLIFY)
            return
