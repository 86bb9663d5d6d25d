"""Rules of algebra, calculus and probability."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from symbolic.derivation.context import Context
from symbolic.derivation.moves import Contextual, Move, NotApplicable
from symbolic.expr import differentiate as formal
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import Expr, Rel, Sym, relation
from symbolic.kernel.calculus import Calculus
from symbolic.kernel.logic.domain import Domain, Rejected
from symbolic.kernel.normal.algebra import Algebra, run
from symbolic.kernel.normal.ratio import Ratio, coefficients
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading import reader
from symbolic.search.written import neat, written


def _attempt(what: str, line: Expr, work: Callable[[], Expr]) -> Expr:
    try:
        return work()
    except (Rejected, Unsure) as error:
        raise NotApplicable(f"cannot {what} {line}: {error}") from None


def simplified(reason: str | Prose = "simplify") -> Contextual:
    def apply(line: Expr, context: Context) -> Move:
        domain = context.domain(line)
        generic = Domain(
            domain.names, domain.integers, domain.facts, domain.names - domain.integers
        )
        with suppress(Rejected, Unsure):
            return neat(tree.bare(line), domain), prose(reason)
        return _attempt("simplify", line, lambda: neat(tree.bare(line), generic)), prose(reason)

    return Contextual(apply)


simplify = simplified()


def differentiate(line: Expr) -> Move:
    """Carry out each derivative in the line."""

    def work(e: Expr) -> Expr:
        e = e.map(work)
        return (
            formal.differentiate(tree.bare(e.body), e.var) if isinstance(e, tree.Derivative) else e
        )

    if not line.find(tree.Derivative):
        raise NotApplicable(f"there is no derivative in {line}")
    return tidy(_attempt("differentiate", line, lambda: work(line))), prose("differentiate")


def substitute(*letters: str | Sym) -> Contextual:
    """Put in the values that `let` gave to these letters, or to all of them."""

    def apply(line: Expr, context: Context) -> Move:
        names = [str(each) for each in letters] or sorted(line.free & set(context.definitions))
        if not names or not set(names) <= set(context.definitions):
            raise NotApplicable("give each letter a value with let(...) before substituting for it")
        values = {name: context.definitions[name] for name in names}
        put = listed(
            relation(Sym(name), "=", value) for name, value in values.items() if name in line.free
        )
        return computed(tree.substitute(line, values), most=1000), prose("put {}", put)

    return Contextual(apply)


def _take_limit(line: Expr, context: Context) -> Move:
    e, domain = tree.bare(context.expanded(line)), context.setting(line).domain
    value = _attempt(
        "take the limit in", line, lambda: neat(Calculus().eliminate(e, domain), domain)
    )
    return value, prose("expand in a Taylor series, and take the limit")


take_limit = Contextual(_take_limit)


def solve(equation: object, letter: str | Sym) -> Expr:
    """The solution of an equation that is linear in the letter. Check it with `claim`."""
    e, name = reader.reading(equation).expr, str(letter)
    if not isinstance(e, Rel) or e.ops != ("=",) or name not in e.free:
        raise NotApplicable(f"{e} is not an equation in {name}")

    def task(alg: Algebra) -> Expr:
        parts = [
            Ratio(p) for p in coefficients(alg.of(e.sides[0] - e.sides[1]).num, alg.index(name))
        ]
        if len(parts) != 2 or any(name in alg.names(part) for part in parts):
            raise NotApplicable(f"{e} is not linear in {name}")
        return written(alg, -parts[0] / parts[1])

    return _attempt("solve", e, lambda: run(Domain(e.free), task))


def _path(chances: Iterable[object]) -> Expr:
    return tree.Mul(tuple(map(reader.expression, chances)))


def total_probability(*cases: tuple[object, object]) -> Expr:
    """The chance of an event, from (chance of a case, chance of the event in that case) pairs."""
    return tree.total(map(_path, cases))


def bayes(case: tuple[object, object], *others: tuple[object, object]) -> Expr:
    """The chance of the first case given the evidence, from (prior, likelihood) pairs."""
    return _path(case) / total_probability(case, *others)
