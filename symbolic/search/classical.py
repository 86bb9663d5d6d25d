"""Match a sum or series against the kernel's table of classical ones."""

import itertools
from collections.abc import Iterator

from flint import fmpq

from symbolic.expr.functions import sqrt
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import Call, Expr, Pow, Sym, lift, substitute
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain, Fact, Rejected
from symbolic.kernel.logic.rule import Rule
from symbolic.kernel.normal.algebra import Algebra
from symbolic.kernel.normal.defined import holds
from symbolic.kernel.normal.form import run
from symbolic.kernel.normal.growth import groups
from symbolic.kernel.normal.ratio import Ratio, coefficients
from symbolic.kernel.rules.theorems import SERIES
from symbolic.search.gosper import NotHypergeometric, is_plain, moving_part, telescope, term_ratio
from symbolic.search.ranges import Family
from symbolic.search.written import neat, written

Instance = tuple[str, tuple[Expr, ...]]


def _instances(alg: Algebra, term: Ratio, k: str) -> Iterator[Instance]:
    """The theorems that the ratio of consecutive terms suggests."""
    powers = moving_part(alg, term, k)
    ratio = term_ratio(alg, powers, k)
    top, bottom = (coefficients(poly, alg.index(k)) for poly in (ratio.num, ratio.den))
    rate = Ratio(top[-1]) / Ratio(bottom[-1])
    x = written(alg, rate)
    negative = alg.holds(-rate, ">=")

    def root(value: Ratio) -> Expr:
        unit, factors = value.factors()
        if any(m % 2 for _, m in factors):
            return sqrt(written(alg, value))
        result = alg.of(sqrt(lift(abs(unit))))
        for factor, m in factors:
            result *= Ratio(factor) ** (m // 2)
        return written(alg, result)

    if len(bottom) - len(top) == 1:
        yield "the exponential series", (x,)
    elif len(bottom) - len(top) == 2:
        for name in ("cos", "sin") if negative else ("cosh", "sinh"):
            yield f"the series of {name}", (root(rate * (-4 if negative else 4)),)
    elif any(alg.atoms[i].kind == "rho" for i in powers):
        yield "the central binomial series", (x,)
        for i, count in powers.items():
            if (arg := alg.atoms[i].arg) is not None and alg.atoms[i].kind == "rho":
                a = arg - alg.of(Sym(k)) + 1 if count < 0 else -arg - alg.of(Sym(k))
                if k not in alg.names(a):
                    yield "Newton’s binomial series", (written(alg, a), x)
                    yield "the binomial series", (written(alg, -a), written(alg, -rate))
    elif rate.constant() in (1, -1):
        yield from _zetas(alg, term, k)
        yield from _rational(alg, term, k, ", alternating" * negative)
    else:
        yield "the logarithmic series", (x,)
        yield (
            f"the series of {'arctan' if negative else 'artanh'}",
            (root(-rate if negative else rate),),
        )


def _zetas(alg: Algebra, term: Ratio, k: str) -> Iterator[Instance]:
    for factor, multiplicity in term.den.factor()[1]:
        parts = coefficients(factor, alg.index(k))
        if len(parts) == 3 and not parts[1]:
            a = sqrt(written(alg, Ratio(parts[0]) / Ratio(parts[2])))
            yield "the partial fractions of coth", (a,)
        for s in range(3, int(multiplicity) + 1, 2):
            yield from (
                (name, (lift(s),))
                for name in SERIES
                if "odd powers" in name or name.endswith("of zeta")
            )


def _rational(alg: Algebra, term: Ratio, k: str, variant: str) -> Iterator[Instance]:
    for factor, multiplicity in term.den.factor()[1]:
        parts = coefficients(factor, alg.index(k))
        a = (Ratio(parts[0]) / Ratio(parts[-1])).constant()
        if len(parts) != 2 or a is None:
            continue
        a -= a.ceil() - 1
        if variant or a != 1:
            yield f"Gauss’s digamma theorem{variant}", (lift(a),)
        for s in range(2, int(multiplicity) + 1, 2):
            odd = ", odd terms" * (a == fmpq(1, 2))
            yield f"Euler’s formula for zeta(2m){variant or odd}", (lift(s),)


def citations(family: Family, domain: Domain) -> list[Rule]:
    """Theorems to subtract so that the rest of a series that starts near 0 telescopes."""
    k, inside = family.inside(domain)

    def task(alg: Algebra) -> list[Rule]:
        plan: list[Rule] = []
        for term in groups(alg, alg.of(family.summand(k)), k.name):
            usable = {}
            for name, args in dict.fromkeys(_instances(alg, term, k.name)):
                try:
                    series = SERIES[name](k, *args)
                    other = alg.of(series.term)
                except Rejected:
                    continue
                similar = other and is_plain(alg, other / term, k.name)
                if similar and all(holds(fact, domain) for fact in series.hypotheses):
                    usable[name, args] = other
            found = telescope(alg, [*usable.values(), term], k.name)
            for (name, args), weight in zip(usable, found[0] if found else (), strict=False):
                if weight:
                    plan.append(rules.Cite(name, args, written(alg, -weight)))
        return plan

    try:
        return run(inside, task)
    except NotHypergeometric:
        return []


def differences(family: Family, domain: Domain) -> Iterator[rules.Cite]:
    """The theorem for a sum of (-1)^k C(n, k) (a + bk)^m, whose exponent is a letter."""
    k, inside = family.inside(domain)
    summand = family.summand(k)
    tops = [c.args[0] for c in summand.find(Call) if c.name == "binomial"]
    powers = [
        p for p in summand.find(Pow) if k.name in p.base.free - p.exponent.free and p.exponent.free
    ]
    names = [name for name in SERIES if name.startswith("the nth difference")]
    for n, power, extra, name in itertools.product(tops[:1], powers[:1], range(3), names):
        a, further = (substitute(power.base, {k.name: lift(i)}) for i in (0, 1))
        args = (n, tidy(power.exponent + extra), neat(a, domain), neat(further - a, domain))
        series = SERIES[name](k, *args)
        if k.name not in n.free and all(holds(fact, domain) for fact in series.hypotheses):
            weight = neat(summand / series.term, inside.given(Fact(power.base, "!=")))
            if k.name not in weight.free:
                yield rules.Cite(name, args, weight)
