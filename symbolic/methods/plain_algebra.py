"""The problems that ask for a form and not a value: expand, factor and series."""

from symbolic.derivation import results
from symbolic.derivation.step import Answer
from symbolic.derivation.working import FAILURES, OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Head, Sym, relation
from symbolic.methods import problems, undefined
from symbolic.methods.expanding import expand
from symbolic.methods.factorising import factor
from symbolic.methods.taylor import series
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.tokens import TASKS

MAX_DIGITS = 30  # of a whole number that is split into primes
MAX_ORDER = 20
USUAL_ORDER = 6


def is_task(e: Expr) -> bool:
    return isinstance(e, Head) and e.name in TASKS.values()


def check_alone(e: Expr) -> None:
    for part in e.find(Head):
        if is_task(part) and part is not e:
            raise InputError(f"{part.name}(...) must be the whole problem")


def _is_too_long(f: Expr) -> bool:
    if (n := integer(f)) is not None:
        return bool(abs(n) >= 10**MAX_DIGITS)
    # A whole power of a whole number lacks a value only if it is too large to work out.
    return isinstance(f, tree.Pow) and all((integer(each) or 0) > 1 for each in f.children)


def _formula(e: Head) -> Expr:
    f = e.args[0]
    if f.has(tree.Binder, tree.Rel, Head):
        raise InputError(f"{e.name} takes a formula with no sum, integral, limit or relation in it")
    if e.name != "series" and e.args[1:]:
        raise InputError(f"{e.name} takes one formula, as in {e.name}(x^2 - 1)")
    if e.name == "factor" and _is_too_long(f):
        raise InputError(f"factor takes a whole number of at most {MAX_DIGITS} digits")
    return f


def _series_arguments(e: Head) -> tuple[Sym, Expr, int]:
    if not 2 <= len(e.args) <= 4 or not isinstance(x := e.args[1], Sym):
        raise InputError("write series(f, x, a, n), for the powers of x − a below the nth")
    at = e.args[2] if e.args[2:] else ZERO
    order = integer(e.args[3]) if e.args[3:] else USUAL_ORDER
    if tree.is_infinite(at) or x.name in at.free or at.has(tree.Binder, tree.Rel, Head):
        raise InputError(f"a series is taken about a finite point that is free of {x}, not {at}")
    if order is None or not 1 <= order <= MAX_ORDER:
        raise InputError(f"the order of a series is a whole number from 1 to {MAX_ORDER}")
    return x, at, order


def asked(e: Head) -> Prose:
    f = _formula(e)
    if e.name != "series":
        return prose("Expand {}" if e.name == "expand" else "Factorise {}", f)
    x, at, order = _series_arguments(e)
    remainder = Head("O", (tidy(tidy(x - at) ** order),))
    return prose(
        "Find the series of {} about {}, with remainder {}", f, relation(x, "=", at), remainder
    )


def _why_unchanged(name: str, f: Expr) -> str:
    if name == "factor":
        return "we find no further factor with rational coefficients"
    if uses(f, "log"):
        return "a logarithm is split only into factors that are known to be positive"
    if any(term.has(tree.Add) for term in tree.terms_of(f)):
        return "a bracket in a function, an exponent or a divisor is left as it is"
    return "there is nothing to multiply out"


def _rewrite(w: Working, name: str, f: Expr) -> None:
    stated = w.context.assumed
    w.assume(*problems.conditions(w, f))
    (expand if name == "expand" else factor)(w.start(f))
    if not w.steps:
        w.claim(relation(f, "=", f), _why_unchanged(name, f))
    problems.conclude(w, f, w.line, stated)


def solve(w: Working, e: Head) -> None:
    f, before = _formula(e), w.copy()
    w.context = w.context.settled(f)
    if undefined.show(w, f):
        return None
    try:
        if e.name != "series":
            return _rewrite(w, e.name, f)
        terms, remainder = series(w, f, *_series_arguments(e))
    except (*FAILURES, OutOfTime) as error:
        w.restore(before)
        if e.name != "series" or w.seconds < 0:
            return problems.stopped(w, e, error)
        x, at, _ = _series_arguments(e)
        w.say("We find no series in whole powers of {}.", tidy(x - at), lead="Not solved")
        if letters := sorted((f.free | at.free) - {x.name}):
            w.say("It may help to assume the sign of {}.", listed(map(Sym, letters)))
        return None
    results.keep(w, "value", terms)
    w.entries.append(Answer(((f, tree.total((*tree.terms_of(terms), remainder))),), w.context))
    return None
