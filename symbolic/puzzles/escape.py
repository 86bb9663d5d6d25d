"""The prisoners' escape: the chance, its optimum in p, and what happens for many prisoners."""

from typing import NamedTuple

from symbolic import rules
from symbolic.derivation.algebra import simplified
from symbolic.derivation.steps import Derivation
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import binomial, log
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Limit, Sum, Sym, lift, relation
from symbolic.notation.prose import Prose, prose
from symbolic.numeric.digits import fixed
from symbolic.pages.model import Table
from symbolic.puzzles import escape_checks
from symbolic.puzzles.parameters import (
    Letters,
    chance,
    closing,
    count,
    instance,
    plural,
    puzzle,
    whole,
)

MAX_PRISONERS = 1_000_000
HALF = ONE / 2
p, best_p = Sym("p"), Sym("p*")


class Coin(NamedTuple):
    """The letters of the argument. A fair coin has numbers for `h` and `t`."""

    N: Sym
    h: Expr
    t: Expr
    k: Sym
    r: Sym

    def with_h(self, e: Expr) -> Expr:
        """Write 1 - t as h, and 1 - h as t."""
        swaps = {1 - self.t: self.h, 1 - self.h: self.t}
        return swaps.get(e) or e.map(self.with_h)

    @property
    def value(self) -> Sym:
        return Sym(f"V_{self.N.name}" if len(self.N.name) == 1 else "V")


def f(x: Expr, name: str = "f") -> Head:
    return Head(name, (x,))


def escape(prisoners: object = 4, heads: object = "1/2") -> Derivation:
    """N prisoners each toss a coin or pass; they go free if there are heads and no tails."""
    size, bias = count("prisoners", prisoners, 1, MAX_PRISONERS), chance("heads", heads)
    if p.name in size.free | bias.free:
        raise InputError("p is the chance of tossing, so choose another letter for the parameter")
    if size.free & bias.free:
        raise InputError("prisoners and heads need different letters")
    letters = Letters([size, bias, p])
    N = letters.of("N", size)
    h = HALF if bias == HALF else letters.of("h", bias)
    c = Coin(N, h, HALF if bias == HALF else letters.new("t"), letters.new("k"), letters.new("r"))
    d = puzzle("The prisoners’ coins")
    _story(d, c, size, bias)
    with d.assuming(
        *whole(N, size),
        relation(N, ">=", 1),
        *(relation(0, "<=", x, "<=", 1) for x in (p, h)),
        show=False,
    ):
        if isinstance(c.t, Sym):
            d.let(c.t, 1 - h, show=False)
        formula = _chance_of_escape(d, c)
        if size == ONE or bias in (ZERO, ONE):
            _endpoint(d, formula, letters)
        else:
            _optimum(d, c, formula, letters)
    escape_checks.attach(d, size, bias)
    closing(d)
    return d


def _story(d: Derivation, c: Coin, size: Expr, bias: Expr) -> None:
    coin = (
        prose("a fair coin")
        if bias == HALF
        else prose("a coin that shows heads with probability {}", bias)
    )
    d.say(
        "In a prison with {} in separate cells, nobody can communicate. Each prisoner may pass, or toss"
        " {} once. They all go free if at least one coin is tossed and no coin shows tails. What is"
        " their best chance of escape?",
        plural(size, "prisoner"),
        coin,
        lead="Problem",
    )
    names = (
        ()
        if bias == HALF
        else prose(" Heads has probability {} and tails {}.", c.h, relation(c.t, "=", 1 - c.h))
    )
    d.say(
        "Take {} prisoners. Since nothing tells them apart, we assume that they share one rule: each"
        " tosses with probability {}, independently of the rest. The number of coins tossed is then"
        " binomial. Let {} be the probability of escape.{}",
        relation(c.N, ">=", 1),
        p,
        f(p),
        names,
        lead="Model",
    )


def _chance_of_escape(d: Derivation, c: Coin) -> Expr:
    N, k = c.N, c.k
    total = Sum(binomial(N, k) * p**k * (1 - p) ** (N - k) * c.h**k, k.name, ONE, N)
    d.say("", lead="Step 1: find the probability of escape")
    d.model(f(p), total, prose("{} prisoners toss, and all {} coins show heads", k, k))
    d.then(rules.complete_range(start=0)).then(rules.binomial_theorem)
    if isinstance(c.t, Sym):
        d.equals((1 - c.t * p) ** N - (1 - p) ** N, prose("since {}", relation(c.t, "=", 1 - c.h)))
    d.say("This is the chance that nobody gets tails, less the chance that nobody tosses.")
    return d.line


def _endpoint(d: Derivation, formula: Expr, letters: Letters) -> None:
    """With one prisoner, or a coin that is certain, f never decreases."""
    letters.put_in(d)
    d.say(
        "Here the probability is greatest at the end of the range:",
        lead="Step 2: find the best rule",
    )
    d.start(formula, f(p)).equals(computed(d._context.expanded(formula)), "put in the numbers")
    d._results["chance"] = formula = d.line
    d.start(tree.substitute(formula, {p.name: ONE}), f(ONE)).then(
        simplified(prose("put {}", relation(p, "=", 1)))
    )
    best = d.line
    d.say("and {} for every {}.", relation(f(p), "<=", f(ONE)), p)
    d.fact(relation(formula, "<=", best))
    d.say("No rule succeeds." if best == ZERO else "Everybody should toss.", lead="Result")
    d._results |= {"threshold": ONE, "best_chance": best}
    d._box((best_p, ONE), (f(best_p), best))


def _best_rule(d: Derivation, c: Coin, formula: Expr) -> Expr:
    N, t, r = c.N, c.t, c.r
    root = d.let(r, computed(1 / t) ** (1 / (N - 1)), show=False)
    d.say(
        "Let {}{} and put {}, so that {} and {}. Then",
        relation(N, ">=", 2),
        prose(", {},", relation(0, "<", c.h, "<", 1)) if t.free else "",
        root,
        d.fact(relation(r, ">", 1)),
        d.fact(relation(r ** (N - 1), "=", computed(1 / t))),
        lead="Step 2: find the best rule",
    )
    a, b = r * (1 - p), tidy(1 - t * p)
    d.start(tree.Derivative(formula, p.name), f(p, "f'")).then(rules.differentiate)
    d.equals(
        tidy(N * t) * (a ** (N - 1) - b ** (N - 1)),
        prose("take out {}, and use the value of {}", tidy(N * t), r ** (N - 1)),
    )
    threshold = _neat(d, c, rules.solve(relation(a, "=", b), p))
    d.let(best_p, threshold, show=False)
    d.say(
        "For {} neither base is negative, so the larger base has the larger power, and {} has the sign of",
        relation(0, "<=", p, "<=", 1),
        f(p, "f'"),
    )
    d.claim(
        relation(a - b, "=", (r - t) * (best_p - p)),
        prose("solve for {}, and call the solution {}", p, relation(best_p, "=", threshold)),
    )
    d.say(
        "Now {} and {}. So {} rises up to {} and falls after it, and its only maximum is there:",
        d.fact(relation(r - t, ">", 0)),
        d.fact(relation(0, "<", best_p, "<", 1)),
        Sym("f"),
        best_p,
    )
    d.cite(
        prose("the first derivative test, on all of {}", relation(0, "<=", p, "<=", 1)),
        relation(f(p), "<=", f(best_p)),
        relation(a, ">=", 0),
        relation(b, ">=", 0),
    )
    return threshold


def _neat(d: Derivation, c: Coin, e: Expr) -> Expr:
    """Simplified, with each bracket written so that it is positive."""
    with d.assuming(relation(c.r, ">", 1), relation(0, "<", c.t, "<", 1), show=False):
        return c.with_h(rules.simplify.apply(e, d._context)[0])


def _best_chance(d: Derivation, c: Coin, formula: Expr, threshold: Expr) -> Expr:
    N, r = c.N, c.r
    a, b = (
        _neat(d, c, tree.substitute(e.base, {p.name: threshold})) for e in formula.find(tree.Pow)
    )
    top, bottom = b.children
    d.say(
        "Write {} for the best chance.", relation(c.value, "=", f(best_p)), lead="Step 3: evaluate"
    )
    d.start(tree.substitute(formula, {p.name: best_p}), c.value)
    d.equals(a**N - b**N, prose("put in {}, and simplify each base", best_p))
    power = tidy(r / c.t)
    d.equals(tidy((power - 1) * top**N / bottom**N), prose("since {}", relation(r**N, "=", power)))
    rest = 1 / bottom ** (N - 1) if top == ONE else b ** (N - 1)
    return d.equals(tidy(_neat(d, c, (power - 1) * b) * rest), prose("cancel {}", bottom)).line


def _optimum(d: Derivation, c: Coin, formula: Expr, letters: Letters) -> None:
    N = c.N
    biased = [relation(0, "<", c.h, "<", 1)] if c.h.free else []
    with d.assuming(relation(N, ">=", 2), *biased, show=False):
        threshold = _best_rule(d, c, formula)
        best = _best_chance(d, c, formula, threshold)
        general = [
            tree.substitute(e, {c.r.name: d._context.definitions[c.r.name]})
            for e in (threshold, best)
        ]
        if letters.values:
            _particular(d, c, letters, threshold, best, formula)
        else:
            d._results |= {"chance": d._context.expanded(formula)}
            d._results |= {
                "threshold": d._context.expanded(threshold),
                "best_chance": d._context.expanded(best),
            }
        d.say("For any {},", relation(N, ">=", 2), lead="General formula")
        d._box((best_p, general[0]), (c.value, general[1]))
        limit = _many_prisoners(d, c, best)
        _table(d, c, letters, threshold, best, limit)
    with d.assuming(*biased, show=False):
        d.say(
            "The formula fails for {}, where {} is undefined. There {} increases, so the prisoner should"
            " always toss, and escapes with probability {}.",
            relation(N, "=", 1),
            c.r,
            relation(f(p), "=", instance(d, formula, {N: ONE}, tidy(c.h * p))),
            c.h,
            lead="One prisoner",
        )
    if c.h == HALF:
        _any_coin(d, c, letters)


def _any_coin(d: Derivation, fair: Coin, letters: Letters) -> None:
    """The same argument, made off the page. Its steps are all checked, and its results quoted."""
    c, aside = fair._replace(h=letters.new("h"), t=letters.new("t")), puzzle("")
    between = relation(0, "<", c.h, "<", 1)
    with aside.assuming(
        *whole(c.N), relation(c.N, ">=", 2), relation(0, "<=", p, "<=", 1), between
    ):
        tails = aside.let(c.t, 1 - c.h)
        formula = _chance_of_escape(aside, c)
        threshold = _best_rule(aside, c, formula)
        best = _best_chance(aside, c, formula, threshold)
        root = relation(c.r, "=", aside._context.definitions[c.r.name])
    d.say(
        "If heads has probability {}, where {} and {}, then {}. Steps 2 and 3 go through with {}, and give",
        c.h,
        between,
        tails,
        relation(f(p), "=", formula),
        root,
        lead="Any coin",
    )
    d._box((best_p, threshold), (c.value, best))


def _particular(
    d: Derivation, c: Coin, letters: Letters, threshold: Expr, best: Expr, formula: Expr
) -> None:
    with d.assuming(show=False):
        letters.put_in(d)
        given = [relation(letter, "=", value) for letter, value in letters.values.items()]
        d.say(
            "With " + " and ".join(["{}"] * len(given)) + ", the best rule and its chance are",
            *given,
            lead="Result",
        )
        for name, e in (("chance", formula), ("threshold", threshold), ("best_chance", best)):
            d._results[name] = computed(d._context.expanded(e), most=10**4)
            d.fact(relation(e, "=", d._results[name]))
        d._box((best_p, d._results["threshold"]), (f(best_p), d._results["best_chance"]))


def _many_prisoners(d: Derivation, c: Coin, best: Expr) -> Expr:
    N = c.N

    def limit(e: Expr, shown: Expr, reason: str | tuple[str | Expr, ...]) -> Expr:
        d.start(Limit(e, N.name, INFINITY), Limit(shown, N.name, INFINITY))
        return d.equals(c.with_h(rules.take_limit.apply(d.line, d._context)[0]), reason).line

    d.say(
        "As {} grows, {} tends to {}, and its Taylor series in {} gives",
        N,
        c.r,
        1,
        1 / N,
        lead="Many prisoners",
    )
    limit(N * (c.r - 1), N * (c.r - 1), "the derivative of a power")
    limit(N * best_p, N * best_p, "the expected number of tosses settles")
    limit(log(best), log(c.value), "expand the logarithm")
    value = limit(best, c.value, "take the exponential")
    correction = limit(N * (best - value), N * (c.value - value), "one more term of the series")
    d.say("So for large {} the best chance is close to {}.", N, value + tidy(correction / N))
    return value


def _table(
    d: Derivation, c: Coin, letters: Letters, threshold: Expr, best: Expr, limit: Expr
) -> None:
    coin = {c.h: letters.shown(c.h)} if isinstance(c.h, Sym) else {}
    if any(value.free for value in coin.values()):
        return
    pairs: list[tuple[Prose, Expr, Expr]] = [(prose(ONE), ONE, instance(d, c.h, coin))]
    for n in (2, 3, 4, 10, 100):
        values = {c.N: lift(n), **coin}
        pairs.append((prose(lift(n)), instance(d, threshold, values), instance(d, best, values)))
    pairs.append((("limit",), ZERO, instance(d, limit, coin)))
    rows = [(name, (x,), (fixed(x),), (v,), (fixed(v),)) for name, x, v in pairs]
    header = ((c.N,), (best_p, ", exact"), ("rounded",), (c.value, ", exact"), ("rounded",))
    d._add(Table(header, tuple(rows)))
