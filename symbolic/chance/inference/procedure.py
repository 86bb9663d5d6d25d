"""Which interval or test for means or proportions is asked, and its standard error."""

from collections.abc import Mapping
from typing import NamedTuple

from flint import fmpq

from symbolic.chance.inference.data import Mean, Proportion, Sample, number, symbol, written
from symbolic.chance.inference.sheet import Sheet
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.functions import sqrt
from symbolic.expr.tree import Expr, Head, Sym, lift, relation
from symbolic.kernel.logic.linear import linear
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose

ERROR = Sym("SE")
FEW, SMALL = 10, 30  # successes or failures; members of a sample


class Procedure(NamedTuple):
    """About `quantity`: one letter or the difference of two, perhaps with a constant."""

    quantity: Expr
    samples: tuple[Sample, ...]
    null: fmpq  # the letter, or the first less the second, where the quantity is 0
    sign: int  # of the first letter in the quantity
    is_test: bool
    options: Mapping[str, Expr]

    @property
    def means(self) -> list[Mean]:
        return [each for each in self.samples if isinstance(each, Mean)]

    @property
    def nu(self) -> Sym:
        """For the degrees of freedom."""
        return symbol("nu", self.quantity)

    @property
    def uses_t(self) -> bool:
        return bool(self.means) and not self.means[0].is_known

    @property
    def is_pooled(self) -> bool:
        if self.means:
            return "pooled" in self.options
        return self.is_test and len(self.samples) == 2 and self.null == 0

    @property
    def is_exact(self) -> bool:
        """Has the statistic just the law that is used, if the conditions hold?"""
        is_welch = self.uses_t and len(self.samples) == 2 and not self.is_pooled
        return bool(self.means) and not is_welch and "df" not in self.options

    @property
    def shares(self) -> list[fmpq]:
        """The proportion that the standard error takes for each sample."""
        own = [number(each.estimate, "") for each in self.samples]
        if self.is_pooled:
            sizes = [each.size for each in self.samples]
            return [(own[0] * sizes[0] + own[1] * sizes[1]) / sum(sizes)] * 2
        return [self.null] if self.is_test and len(own) == 1 else own


def _check_means(p: Procedure) -> None:
    if len({each.is_known for each in p.means}) > 1:
        raise InputError("sigma must be known for both samples or for neither")
    if not p.uses_t and (word := next((x for x in ("pooled", "df") if x in p.options), None)):
        raise InputError(f"{word} is for t, but sigma is known here")
    if "exact" in p.options:
        raise InputError("exact is for a test of one proportion")
    if p.uses_t and (single := next((x for x in p.means if x.size < 2), None)):
        raise InputError(
            f"one value shows no spread: the sample for {single.letter} needs two, or sigma"
        )
    if not any(each.has_spread for each in p.means):
        raise InputError(
            "the data have no spread, so the standard error is 0: there is no test and no interval"
        )


def _check_proportions(p: Procedure) -> None:
    if "df" in p.options:
        raise InputError("df is for t and chi-squared, and a proportion uses neither")
    if "exact" in p.options and p.samples[1:]:
        raise InputError("exact is for a test of one proportion")
    if "pooled" in p.options and not p.is_pooled:
        raise InputError("proportions are pooled only in a test of whether they are equal")
    if p.is_test and not (-1 if p.samples[1:] else 0) < p.null < 1:
        bounds = "−1 and 1" if p.samples[1:] else "0 and 1"
        raise InputError(f"the null value {text(lift(p.null))} must lie strictly between {bounds}")
    if all(share in (0, 1) for share in p.shares):
        raise InputError(
            "the data have no spread, so the standard error is 0: the normal approximation fails"
        )


def procedure(
    quantity: Expr, known: Mapping[str, Sample], is_test: bool, options: Mapping[str, Expr]
) -> Procedure:
    if missing := sorted(quantity.free - set(known)):
        raise InputError(f'{missing[0]} has no data: assume "{missing[0]}: Sample(n = ..., ...)"')
    form = linear(quantity) or {}
    names = sorted(quantity.free, key=lambda name: -form.get(name, fmpq(0)))
    if [form.get(name) for name in names] not in ([1], [-1], [1, -1]):
        raise InputError(
            "an interval or a test is about one letter, or the difference of two,"
            f" but this is about {text(quantity)}"
        )
    sign = int(form[names[0]].p)
    null = -form.get("", fmpq(0)) * sign
    p = Procedure(quantity, tuple(known[name] for name in names), null, sign, is_test, options)
    if len({type(each) for each in p.samples}) > 1:
        raise InputError("a mean cannot be compared with a proportion")
    if "pooled" in options and not names[1:]:
        raise InputError("pooled needs two samples")
    (_check_means if p.means else _check_proportions)(p)
    return p


def conditions(p: Procedure) -> Prose:
    """What the data cannot show, and any sign that it fails."""
    if p.samples[1:]:
        said = "We take on trust that the samples are random, and independent of each other."
    else:
        said = "We take on trust that the sample is random, with independent members."
    if p.means:
        said += (
            " We also take each population to be normal"
            if p.samples[1:]
            else " We also take the population to be normal"
        )
        said += "."
        if all(each.size >= SMALL for each in p.samples):
            said += " With so many values, that matters little unless there is strong skew."
        if p.is_pooled:
            said += " Pooling takes their variances to be equal."
        return prose(said)
    pairs = zip(p.samples, p.shares, strict=True)
    least = min(each.size * min(share, 1 - share) for each, share in pairs)
    said += f" The normal approximation usually needs at least {FEW} successes and {FEW} failures"
    said += " to be expected" if p.is_test and (p.is_pooled or not p.samples[1:]) else ""
    if least >= FEW:
        return prose(f"{said}. That holds here.")
    return prose(f"{said}. That fails here, so the result is only rough.")


class Symbols(NamedTuple):
    size: Expr
    estimate: Expr
    spread: Expr


def _summarise(s: Sheet, sample: Mean, symbols: Symbols) -> None:
    """From the values themselves."""
    xs = [number(x, "") for x in sample.values]
    total = written(sum(xs, fmpq(0)))
    s.define(symbols.estimate, total / sample.size, "the total over the size")
    if not sample.is_known:
        squares = written(sum((x * x for x in xs), fmpq(0)))
        spread = (squares - tree.Pow(total, tree.TWO) / sample.size) / (lift(sample.size) - 1)
        s.define(symbols.spread**2, spread, "the sample variance, from the total of the squares")


def _symbols(s: Sheet, p: Procedure) -> list[Symbols]:
    found, said = [], list[str | Expr]()
    for i, sample in enumerate(p.samples, 1):
        mark = f"_{i}" if p.samples[1:] else ""
        size = symbol(f"n{mark}", p.quantity)
        named = [relation(s.name(size, lift(sample.size)), "=", sample.size)]
        if isinstance(sample, Proportion):
            symbols = Symbols(size, Head("hat", (sample.letter,)), tree.ZERO)
            named.append(relation(symbols.estimate, "=", sample.estimate))
        else:
            spread = symbol(("sigma" if sample.is_known else "s") + mark, p.quantity)
            symbols = Symbols(size, Head("bar", (Sym(f"x{mark}"),)), spread)
            s.name(spread, sample.spread)
            if not sample.values:
                named.append(relation(symbols.estimate, "=", sample.estimate))
            if sample.is_known or not sample.values:
                named.append(relation(spread, "=", s.value(spread)))
        s.name(symbols.estimate, sample.estimate)
        found.append(symbols)
        said += prose(" For {}, {}.", sample.letter, listed(named))
    s.w.say((str(said[0]).lstrip(), *said[1:]), lead="Data")
    for sample, symbols in zip(p.samples, found, strict=True):
        if isinstance(sample, Mean) and sample.values:
            _summarise(s, sample, symbols)
    return found


def _of_proportions(s: Sheet, p: Procedure, symbols: list[Symbols]) -> None:
    first, last = symbols[0], symbols[-1]
    if p.is_pooled:
        successes = tree.total(x.size * x.estimate for x in symbols)
        share = Head("bar", (Sym("p"),))
        s.define(share, successes / (first.size + last.size), "the pooled proportion")
        variance = share * (1 - share) * (1 / first.size + 1 / last.size)
        s.define(ERROR, sqrt(variance), "the standard error, if they are equal")
    elif p.is_test and not p.samples[1:]:
        null = written(p.null)
        s.define(
            ERROR, sqrt(null * (1 - null) / first.size), "the standard error at the null value"
        )
    else:
        variance = tree.total(x.estimate * (1 - x.estimate) / x.size for x in symbols)
        s.define(ERROR, sqrt(variance), "the standard error")


def _of_means(s: Sheet, p: Procedure, symbols: list[Symbols]) -> None:
    first, last = symbols[0], symbols[-1]
    parts = [x.spread**2 / x.size for x in symbols]
    if p.is_pooled:
        freedom, meaning = first.size + last.size - 2, "the degrees of freedom"
        pooled = tree.total((x.size - 1) * x.spread**2 for x in symbols) / freedom
        s.define(Sym("s_p") ** 2, pooled, "the pooled variance")
        s.name(Sym("s_p"), sqrt(s.w.line))
        variance = Sym("s_p") ** 2 * (1 / first.size + 1 / last.size)
        s.define(ERROR, sqrt(variance), "the standard error")
    elif symbols[1:]:
        below = (part**2 / (x.size - 1) for part, x in zip(parts, symbols, strict=True))
        freedom, meaning = tree.total(parts) ** 2 / tree.total(below), "Welch’s degrees of freedom"
        s.define(ERROR, sqrt(tree.total(parts)), "the standard error")
    else:
        freedom, meaning = first.size - 1, "the degrees of freedom"
        s.define(ERROR, first.spread / sqrt(first.size), "the standard error")
    if "df" in p.options:
        s.w.say(
            "The number of degrees of freedom is {}, as asked.",
            s.value(s.name(p.nu, p.options["df"])),
        )
    elif p.uses_t:
        s.define(p.nu, freedom, meaning)


def estimate(s: Sheet, p: Procedure) -> Expr:
    """The estimate of the quantity, in symbols. The standard error and the degrees of freedom get their values."""
    s.w.say(conditions(p), lead="Conditions")
    symbols = _symbols(s, p)
    (_of_means if p.means else _of_proportions)(s, p, symbols)
    values = {x.letter.name: y.estimate for x, y in zip(p.samples, symbols, strict=True)}
    return tree.substitute(p.quantity, values)


def freedom(s: Sheet, p: Procedure) -> Expr:
    """The number if it is short, and otherwise its letter."""
    return s.value(p.nu) if isinstance(s.value(p.nu), tree.Num) else p.nu
