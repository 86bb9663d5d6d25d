"""A classroom proof of a claim that the kernel has proved: by induction, by calculation, or by a sign."""

import itertools
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.derivation.driver import advance
from symbolic.derivation.law import Law, NotApplicable
from symbolic.derivation.wording import condition_words, solved
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Verdict, rules
from symbolic.kernel.logic.domain import Fact, Goal, Unsettled
from symbolic.methods import induction, laws
from symbolic.methods.forms import WAVES, forms, simplify
from symbolic.methods.signs import evident
from symbolic.methods.solver import work_out
from symbolic.methods.squeezing import tendency
from symbolic.notation.prose import prose
from symbolic.search import order, propose
from symbolic.search.written import size


def _by_induction(w: Working, claim: Rel, _: Verdict) -> None:
    induction.prove(w, claim)


def _by_calculation(w: Working, claim: Rel, _: Verdict) -> None:
    """Work out the side that has calculus or a sum in it, and arrive at the other."""
    left, right = sorted(claim.sides, key=lambda side: not side.has(tree.Binder))
    if claim.ops != ("=",) or not left.has(tree.Binder) or right.has(tree.Binder):
        raise NotApplicable("this is no calculation")
    w.end = right if tree.is_infinite(right) else None
    w.start(left)
    work_out(w)
    if any(step.move.law is laws.INDUCTION for step in w.steps) and not left.has(tree.Integral):
        raise NotApplicable("the certificate says more")
    if not left.has(tree.Indefinite):
        w.write(right, "the same, in the form claimed")


def _by_algebra(w: Working, claim: Rel, _: Verdict) -> None:
    """Bring both sides to one form."""
    if (
        claim.ops != ("=",)
        or claim.has(tree.Binder)
        or not claim.free
        or uses(claim, "mod", "floor", "abs")
    ):
        raise NotApplicable("this is no identity of algebra")
    domain = w.where(claim)

    def lines(e: Expr) -> list[tuple[Expr, Law]]:
        found = [(e, laws.SIMPLIFY)]
        hows = [
            (
                "by_definition",
                Law(
                    "write it with sines and cosines"
                    if uses(e, *WAVES)
                    else "write it with factorials"
                ),
            )
        ]
        hows += [
            ("expand_trig", Law("the addition formulas")),
            ("expand_log", Law("the laws of logarithms")),
        ]
        for how, reason in (
            *hows,
            ("together", laws.COMMON_DENOMINATOR),
            ("expand", laws.MULTIPLY_OUT),
        ):
            divides = any(each.bottom.free for each in found[-1][0].find(tree.Div))
            if how not in ("together", "expand") or divides == (how == "together"):
                with suppress(*FAILURES):
                    new = (
                        propose.by_definition(found[-1][0], domain)
                        if how == "by_definition"
                        else propose.rewritten(how, found[-1][0], domain)
                    )
                    plain = propose.evaluated(found[-1][0], domain)
                    found += [(new, reason)] * (new != plain and size(new) < 80)
        return found

    left, right = sorted(claim.sides, key=size, reverse=True)
    down, up = lines(left), lines(right)
    if len(down) + len(up) == 2 and size(left) > 12:
        raise NotApplicable("no steps were found")
    met = next(
        (
            (i, j)
            for i, a in enumerate(down)
            for j, b in enumerate(up)
            if propose.evaluated(a[0], domain) == propose.evaluated(b[0], domain)
        ),
        None,
    )
    down, up = (down[: met[0] + 1], up[: met[1] + 1]) if met else (down, up)
    if len(down) == 1 < len(up):
        (left, down), up = (right, up), down
    w.start(left)
    for line, reason in down[1:]:
        w.write(line, reason)
    waves = uses(claim, *WAVES)
    if not met or len(up) == 1:
        x = next((c.args[0] for c in claim.find(tree.Call) if c.name in WAVES), ZERO)
        unit = relation(tree.call("sin", x) ** 2 + tree.call("cos", x) ** 2, "=", 1)
        squares = waves and any(
            isinstance(p.base, tree.Call) for p in (w.line + up[-1][0]).find(tree.Pow)
        )
        w.write(up[-1][0], prose("since {}", unit) if squares else prose("simplify"))
    for earlier, later in zip(up[-2::-1], up[:0:-1], strict=True):
        w.write(earlier[0], "{}, backwards", later[1].wording)


def _sign(w: Working, name: Expr, e: Expr, op: str, depth: int = 0) -> None:
    """Show that `e op 0`: it is evident in some form, or follows from the derivative."""
    domain = w.where(e)
    shown = evident(e if ">" in op else tidy(-e), domain) if op != "=" else None
    if shown is not None or e == ZERO:
        if not depth or w.line != e:
            w.start(e, name) if isinstance(name, Head) else w.start(e)
        shown = ZERO if shown is None else shown if ">" in op else tidy(-shown)
        w.write(shown, laws.COMPLETE_THE_SQUARE if isinstance(shown, tree.Add) else laws.FACTORISE)
        squares = any(isinstance(p.base, tree.Add) for p in shown.find(tree.Pow))
        if shown != ZERO:
            is_difference = any(isinstance(x, tree.Neg) for x in tree.terms_of(shown)[1:])
            why = (
                "by the known bounds on its parts"
                if is_difference
                else "each part has a known sign"
            )
            w.equals(ZERO, "a square is never negative" if squares else why, op=op)
        return None
    if not isinstance(name, Head) or depth > 2:
        raise NotApplicable("the sign is not evident")
    goal = Goal(tidy(-e) if "<" in op else e, domain, op.replace("<", ">"))
    for rule in itertools.islice(order.by_derivative(goal), 6):
        with w.trial():
            if isinstance(rule, rules.MeanValue) and name.args == (Sym(rule.name),):
                return _by_slope(w, name, e, op, rule, depth)
            if isinstance(rule, rules.Split) and isinstance(rule.question, Fact) and not depth:
                for fact in (rule.question, rule.question.negated()):
                    with w.given(solved(fact)):
                        w.say("Take {}.", solved(fact)).start(e)
                        _sign(w, name, e, op, depth)
                return None
    raise NotApplicable("the derivative does not settle the sign")


def _by_slope(w: Working, name: Head, e: Expr, op: str, rule: rules.MeanValue, depth: int) -> None:
    x, a = Sym(rule.name), tidy(rule.anchor)
    start: Expr = tree.substitute(e, {x.name: a})
    first: Expr
    if rule.closed:
        value, first = forms(start, w.current)[0], Head(name.name, (a,))
    else:
        start = tree.Limit(e, x.name, a, "" if tree.is_infinite(a) else "+" if rule.upward else "-")
        value, first = tendency(start, w.where(e)) or ZERO, replace(start, body=name)
    weak = op[0] + "=" if op != "=" else op
    w.fact(relation(start, "=", value, weak, 0))
    w.fact(relation(e, op, 0))
    slope, sign = (
        Head(name.name + "'", (x,)),
        weak if rule.upward else weak.translate(str.maketrans("<>", "><")),
    )
    with w.given(*[relation(x, ">" if rule.upward else "<", a)] * (not tree.is_infinite(a))):
        w.start(tree.derivative(e, x.name), slope)
        w.write(tidy(propose.derivative(e, x.name, w.where())), laws.DIFFERENTIATE)
        simplify(w)
        _sign(w, slope, w.line, sign, depth + 1)
    moves = "is constant" if op == "=" else "rises" if ">" in sign else "falls"
    w.say(
        f"So {{}} {moves} there. Since {{}}, we have {{}}.",
        Sym(name.name),
        relation(first, "=", value),
        relation(name, op, 0),
    )


def _by_sign(w: Working, claim: Rel, verdict: Verdict) -> None:
    e, op = tidy(verdict.claim.fact.expr), verdict.claim.fact.op
    curved = e.has(tree.Call) or op != "="
    if (
        claim.has(tree.Binder)
        or not claim.free
        or op == "!="
        or not curved
        or op == "="
        and not uses(e, "asin", "acos", "atan")
    ):
        raise NotApplicable("this is no inequality between functions")
    with w.trial():
        w.say("It is enough to show that {}.", relation(e, op, 0))
        return _sign(w, e, e, op)
    for x in sorted(e.free - verdict.claim.domain.integers):
        with w.trial():
            name = Head(w.letter("fgh", claim).name, (Sym(x),))
            w.say("Let {}. We show that {}.", relation(name, "=", e), relation(name, op, 0))
            return _sign(w, name, e, op)
    raise NotApplicable("the sign was not shown")


METHODS = (_by_induction, _by_calculation, _by_sign, _by_algebra)


def classroom(w: Working, verdict: Verdict) -> bool:
    """False if only the certificate can be shown."""
    claim = verdict.claim.statement
    if claim.ops == ("<=>",):
        return False
    w.context = w.context.knowing(claim)
    w.assume(*(r for r, at in condition_words(verdict.conditions, verdict.claim.domain) if not at))
    with suppress(Unsettled):
        return advance(w, (partial(method, w, claim, verdict) for method in METHODS))
    return False
