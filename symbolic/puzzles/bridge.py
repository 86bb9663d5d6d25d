"""The glass bridge: the expected number of survivors, by the A - B route and in general."""

from typing import NamedTuple

from flint import fmpq

from symbolic import rules
from symbolic.derivation.moves import Move
from symbolic.derivation.steps import Derivation
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer, rational
from symbolic.expr.functions import binomial
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Num, Shown, Sum, Sym, call, lift, relation
from symbolic.notation.prose import Prose, listed, prose
from symbolic.numeric.digits import fixed
from symbolic.pages.model import Table
from symbolic.puzzles import bridge_checks
from symbolic.puzzles.parameters import (
    Letters,
    chance,
    chance_of,
    closing,
    count,
    instance,
    plural,
    puzzle,
    whole,
)

MAX_SIZE = 1_000_000
MAX_BITS = 4_000_000  # of the common denominator
MAX_WRITTEN_BITS = 330  # a longer number is left as the sum that gives it
MAX_TABULATED = 1000  # steps
X, W = Sym("X"), Sym("W")
MEAN, NOBODY = Head("E", (X,)), chance_of(relation(X, "=", 0))


class Bridge(NamedTuple):
    n: Sym
    m: Sym
    q: Sym
    w: Sym

    def wrong(self, w: Expr) -> Expr:
        """The chance of w wrong guesses."""
        return binomial(self.m, w) * self.q**w * (1 - self.q) ** tidy(self.m - w)

    def between(self, low: Expr, high: Expr, *weight: Expr) -> Sum:
        return Sum(
            tree.Mul((*weight, *tree.factors_of(self.wrong(self.w)))), self.w.name, low, high
        )


def bridge(players: object = 16, steps: object = 18, fall: object = "1/2") -> Derivation:
    """Players cross a bridge of glass steps in turn; a wrong guess, with chance `fall`, is fatal."""
    sizes = count("players", players, 0, MAX_SIZE), count("steps", steps, 0, MAX_SIZE)
    risk = chance("fall", fall)
    if risk.free & (sizes[0].free | sizes[1].free):
        raise InputError("fall needs a letter of its own")
    n, m, q = integer(sizes[0]), integer(sizes[1]), rational(risk)
    if m is not None and q is not None and m * (q.height_bits() - 1) > MAX_BITS:
        raise InputError("the exact answer would have more than 1.2 million digits")
    letters = Letters([*sizes, risk])
    b = Bridge(
        letters.of("n", sizes[0]),
        letters.of("m", sizes[1]),
        letters.of("q", risk),
        letters.new("w"),
    )
    d = puzzle("The glass bridge")
    _story(d, *sizes, risk)
    short = n and m and q and n < m and q < 1 and m * q.q.bit_length() <= MAX_WRITTEN_BITS
    if short and n and m and q:
        _by_completing_sums(d, n, m, q)
    bounds = relation(b.n, ">=", 0), relation(b.m, ">=", 0), relation(0, "<=", b.q, "<=", 1)
    with d.assuming(*whole(b.n, b.m, *sizes), *bounds, show=False):
        mean = _in_general(d, b, letters.new("R"))
        if not short:
            _particular(d, b, letters, "expected_survivors", MEAN, mean)
        if short and n and m and q and m <= 30:
            _other_lengths(d, b, mean, n, m, q)
        _other_chances(d, b, letters)
        if n is not None and m is not None and m <= MAX_TABULATED and not risk.free:
            _table(d, b, n, m, risk)
    bridge_checks.attach(d, *sizes, risk)
    closing(d)
    return d


def _story(d: Derivation, n: Expr, m: Expr, q: Expr) -> None:
    d.say(
        "A bridge of {} is to be crossed by {}, one after another. At each step the player in front"
        " must guess which pane of glass will hold, and a wrong guess eliminates that player. How many"
        " survivors should we expect?",
        plural(m, "step"),
        plural(n, "player"),
        lead="Problem",
    )
    d.say(
        "Right or wrong, a guess shows everybody the safe pane, so no step is guessed twice. Each guess"
        " is wrong with probability {}, independently. Suppose that every guess is settled in advance,"
        " whether or not anybody is left to make it. Then the number of wrong guesses is {}, and the"
        " number of survivors is {}.",
        q,
        relation(W, "~", Head("Bin", (m, q))),
        relation(X, "=", call("max", n - W, 0)),
        lead="Model",
    )


def _mixed(whole_part: fmpq, top: fmpq, base: int, m: int) -> Expr:
    """Such as 7 + 20/2^18."""
    return tree.total((lift(whole_part), lift(top) / tidy(Num(base) ** m) if top else ZERO))


def _by_completing_sums(d: Derivation, n: int, m: int, q: fmpq) -> None:
    i, j, A, B = map(Sym, "ijAB")
    wrong, base, gap = int(q.p), int(q.q), m - n
    scale = 1 / Num(base) ** m

    def ways(lower: Expr) -> list[Expr]:
        weights = tidy(Num(wrong) ** (n - i) * Num(base - wrong) ** (i + gap))
        return [f for f in (binomial(m, lower), *tree.factors_of(weights)) if f != ONE]

    def collect(line: Expr) -> Move:
        """Write the line as a multiple of base^m, less the missing terms."""
        missing = next(iter(line.find(Shown)), None)
        full, value = (
            rational(tree.swapped(line, missing, ZERO) if missing else line),
            rational(line),
        )
        assert full is not None and value is not None
        return tree.product((lift(full / base**m), Num(base) ** m)) - lift(full - value), prose(
            "work out the numbers"
        )

    with d.assuming("i integer", relation(1, "<=", i, "<=", n), show=False):
        d.say("For {},", relation(1, "<=", i, "<=", n), lead="Step 1: find the distribution")
        d.model(
            chance_of(relation(X, "=", i)),
            tree.product([scale, *ways(n - i)]),
            prose("{} survivors means {} wrong guesses", i, n - i),
        )
        d.equals(tree.product([scale, *ways(i + gap)]), "symmetry of the binomial coefficients")
    d.say("Having no survivors is a different case, but it adds nothing to the expectation.")
    d.say("", lead="Step 2: split the expectation")
    d.model(
        MEAN,
        scale * Sum(tree.product([i, *ways(i + gap)]), i.name, ONE, Num(n)),
        "the definition of expectation",
    )
    first = Sum(tree.product([i + gap, *ways(i + gap)]), i.name, ONE, Num(n))
    second = tree.product([Num(gap), Sum(tree.product(ways(i + gap)), i.name, ONE, Num(n))])
    d.equals(
        scale * (Shown(first, "A") - Shown(second, "B")),
        prose("write {}", relation(i, "=", tree.Add((i + gap, -Num(gap))))),
    )
    _binomial_sums(d, fair=base == 2)
    at = [
        relation(Sym("x"), "=", base - wrong),
        *([relation(Sym("y"), "=", wrong)] if base > 2 else []),
    ]
    d.say(
        "Both {} and {} are such sums, at {}, with their first {} terms missing:",
        A,
        B,
        listed(at),
        gap + 1,
    )
    values = []
    for name, part, formula in (
        (A, first, rules.binomial_derivative),
        (B, second, rules.binomial_theorem),
    ):
        d.start(part, name).then(rules.shift_index(gap, j.name)).then(rules.complete_range(start=0))
        values.append(d.then(formula).then(collect).line)
    whole_part = n - m * q
    left_over = (rational(values[0] - values[1]) or 0) - whole_part * base**m
    d.say("Subtract, and divide by {}:", Num(base) ** m, lead="Result")
    d.start(scale * (first - second), MEAN).equals(
        tree.Add((values[0], -values[1])) / Num(base) ** m, prose("put in {} and {}", A, B)
    )
    d.equals(_mixed(whole_part, left_over, base, m), "collect the terms").result(
        "expected_survivors", MEAN
    )


def _binomial_sums(d: Derivation, fair: bool) -> None:
    m, j, x, y = map(Sym, "mjxy")
    other = [] if fair else [y ** (m - j)]
    expansion = Sum(tree.product([binomial(m, j), x**j, *other]), j.name, ZERO, m)
    d.say(
        "The binomial theorem and its derivative give, for {}{},",
        relation(x, ">", 0),
        "" if fair else prose(" and {}", relation(y, ">", 0)),
        lead="Step 3: complete each sum",
    )
    with d.assuming("m natural", "x positive real", "y positive real", show=False):
        d.start(expansion).then(rules.binomial_theorem)
        weighted = Sum(tree.product([j, *tree.factors_of(expansion.body)]), j.name, ZERO, m)
        d.start(weighted).equals(
            rules.binomial_derivative(weighted)[0], prose("differentiate, and multiply by {}", x)
        )


def _in_general(d: Derivation, b: Bridge, R: Sym) -> Expr:
    n, m, q, w = b
    d.say(
        "Take {} players and {} steps, and let a guess be wrong with probability {}.",
        n,
        m,
        q,
        lead="General formula",
    )
    survivors = b.between(ZERO, m, call("max", n - w, 0))
    d.model(MEAN, survivors, prose("condition on {}", relation(W, "=", w)))
    uncapped, refund = b.between(ZERO, m, n - w), b.between(n + 1, m, w - n)
    d.equals(
        uncapped + Shown(refund, R.name),
        prose("{} cancels the terms with {}", R, relation(w, ">", n)),
    )
    d.let(R, refund, show=False)
    d.equals(rules.split_sum(uncapped)[0] + R, "split the first sum")
    d.then(rules.binomial_theorem).then(rules.binomial_derivative)
    mean = tree.swapped(d.line, R, refund)
    d._box((MEAN, mean))
    d.say(
        "The first part charges one player for each wrong guess. The sum refunds the wrong guesses that"
        " come after the last player has fallen, and it is empty if {}. For {} there is also a"
        " form in terms of the chance that somebody survives:",
        relation(m, "<=", n),
        relation(0, "<", q, "<", 1),
    )
    with d.assuming(relation(0, "<", q, "<", 1), show=False):
        boundary = n * binomial(m, n) * q**n * (1 - q) ** (m - n + 1)
        d.start(survivors, MEAN).equals(
            b.between(ZERO, n - 1, n - w), "leave out the terms that are 0"
        )
        reason = prose(
            "write {}; the second part telescopes",
            relation(n - w, "=", tree.Add((n - m * q, m * q - w))),
        )
        d.equals((n - m * q) * b.between(ZERO, n - 1) + boundary, reason)
    return mean


def _short_form(e: Expr, m: int | None, q: fmpq | None) -> Expr | None:
    """With the sum worked out over q's denominator to the power m, as in 7 + 20/2^18."""
    sums = e.find(Sum)
    if m is None or q is None or e.free or m * (q.q - 1).bit_length() > 13_000:
        return None
    value, part = rational(e) or fmpq(0), (rational(sums[0]) if sums else None) or fmpq(0)
    return lift(value) if value.q == 1 else _mixed(value - part, part * q.q**m, int(q.q), m)


def _spelled_out(e: Expr) -> Expr:
    """A sum of a few terms is written as those terms."""
    length = integer(tidy(e.high - e.low + 1)) if isinstance(e, Sum) else None
    if isinstance(e, Sum) and length is not None and length <= 4:
        return tree.total(computed(e.at(e.low + i), most=10**4) for i in range(length))
    return e.map(_spelled_out)


def _particular(
    d: Derivation, b: Bridge, letters: Letters, name: str, label: Expr, formula: Expr
) -> None:
    d._results[name] = formula
    if not formula.free & {letter.name for letter in letters.values}:
        return
    with d.assuming(show=False):
        letters.put_in(d)
        d.say("In our case,", lead="Result" if label == MEAN else "")
        d.start(formula, label).then(rules.substitute(*letters.values))
        short = _short_form(d.line, integer(letters.shown(b.m)), rational(letters.shown(b.q)))
        written = tidy(_spelled_out(d.line)) if short is None else short
        if written != d.line and all(
            each.digits.bit_length() <= MAX_WRITTEN_BITS for each in written.find(Num)
        ):
            d.equals(written, "add up the terms")
        d.result(name, label)
        if written != d.line:
            d._results[name] = instance(d, d.line, {}, written)


def _other_lengths(d: Derivation, b: Bridge, mean: Expr, n: int, m: int, q: fmpq) -> None:
    lengths, means = sorted({n, m - 1, m, m + 2}), []
    for length in lengths:
        values = {b.n: Num(n), b.m: Num(length), b.q: lift(q)}
        e = tree.substitute(mean, {letter.name: x for letter, x in values.items()})
        means.append(instance(d, e, {}, _short_form(e, length, q)))
    rows: tuple[tuple[Prose, ...], ...] = (
        ((MEAN, ", exact"), *((e,) for e in means)),
        (("rounded",), *((fixed(e),) for e in means)),
    )
    d._add(
        Table(
            (prose("Steps, for {}", plural(Num(n), "player")), *((Num(x),) for x in lengths)), rows
        )
    )


def _other_chances(d: Derivation, b: Bridge, letters: Letters) -> None:
    i, j = letters.new("i"), letters.new("j")
    d.say(
        "For {} and {},",
        relation(1, "<=", i, "<=", b.n),
        relation(1, "<=", j, "<=", b.n),
        lead="Other chances",
    )
    with d.assuming(*whole(i, j), show=False):
        d.model(
            chance_of(relation(X, "=", i)),
            b.wrong(tidy(b.n - i)),
            prose("{} wrong guesses", b.n - i),
        )
        survives = chance_of(tree.Words(f"player {j} survives"))
        d.model(
            survives,
            b.between(ZERO, call("min", j - 1, b.m)),
            prose("fewer than {} wrong guesses", j),
        )
    nobody = d.model(NOBODY, b.between(b.n, b.m), prose("at least {} wrong guesses", b.n)).line
    _particular(d, b, letters, "nobody_survives", NOBODY, nobody)


def _table(d: Derivation, b: Bridge, n: int, m: int, q: Expr) -> None:
    """Every player if they are few, and otherwise a spread of those whose fate is in doubt."""
    values, first = {b.m.name: Num(m), b.q.name: q}, min(n, m + 1)
    chosen = sorted({1 + (first - 1) * i // 19 for i in range(20)}) if n else []
    rows, risk = [], rational(q)
    is_short = risk is not None and m * (risk.q - 1).bit_length() < 40
    for j in chosen:
        exactly = tree.substitute(b.wrong(Num(j - 1)), values)
        at_least = tree.substitute(b.between(ZERO, Num(j - 1)), values)
        shown = (lift(rational(exactly) or 0),) if is_short else None
        rows.append(
            (
                (Num(j),),
                (fixed(at_least),),
                (Num(n - j + 1),),
                (fixed(exactly),),
                *filter(None, [shown]),
            )
        )
    if rows:
        player = Sym("j")
        i, exactly = Sym("i"), chance_of(relation(X, "=", Sym("i")))
        d.say(
            "Exactly {} players survive when player {} is the first to get across.",
            relation(i, "=", n + 1 - player),
            player,
        )
        header = (
            ("Player ", player),
            ("Survives, rounded",),
            (i,),
            (exactly, ", rounded"),
            ("exact",),
        )
        d._add(Table(header[: len(rows[0])], tuple(rows)))
