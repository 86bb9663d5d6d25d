"""A classroom proof of a claim that the kernel has proved: by induction, by calculation, or by a sign."""

import itertools
from contextlib import suppress
from dataclasses import replace

from symbolic.derivation.moves import NotApplicable
from symbolic.derivation.wording import condition_words, solved
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Verdict, rules
from symbolic.kernel.logic.domain import Fact, Goal
from symbolic.notation.prose import prose
from symbolic.search import order, propose
from symbolic.search.written import size
from symbolic.worked import induction
from symbolic.worked.board import FAILURES, Board
from symbolic.worked.forms import WAVES, forms
from symbolic.worked.limit_methods import tendency
from symbolic.worked.signs import evident
from symbolic.worked.solver import work_out


def _by_calculation(board: Board, claim: Rel, _: Verdict) -> None:
    """Work out the side that has calculus or a sum in it, and arrive at the other."""
    left, right = sorted(claim.sides, key=lambda side: not side.has(tree.Binder))
    if claim.ops != ("=",) or not left.has(tree.Binder) or right.has(tree.Binder):
        raise NotApplicable("this is no calculation")
    board.end = right if tree.is_infinite(right) else None
    board.w.start(left)
    work_out(board)
    if any(step.reason.startswith("by induction") for step in board.w.steps) and not left.has(
        tree.Integral
    ):
        raise NotApplicable("the certificate says more")
    if not left.has(tree.Indefinite):
        board.equals(right, "the same, in the form claimed")


def _by_algebra(board: Board, claim: Rel, _: Verdict) -> None:
    """Bring both sides to one form."""
    if (
        claim.ops != ("=",)
        or claim.has(tree.Binder)
        or not claim.free
        or uses(claim, "mod", "floor", "abs")
    ):
        raise NotApplicable("this is no identity of algebra")
    domain = board.domain(claim)

    def lines(e: Expr) -> list[tuple[Expr, str]]:
        found = [(e, "")]
        hows = [
            (
                "by_definition",
                "write it with sines and cosines"
                if uses(e, *WAVES)
                else "write it with factorials",
            )
        ]
        hows += [("expand_trig", "the addition formulas"), ("expand_log", "the laws of logarithms")]
        for how, reason in (
            *hows,
            ("together", "put it over a common denominator"),
            ("expand", "multiply out"),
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
    board.w.start(left)
    for line, reason in down[1:]:
        board.equals(line, reason)
    waves = uses(claim, *WAVES)
    if not met or len(up) == 1:
        x = next((c.args[0] for c in claim.find(tree.Call) if c.name in WAVES), ZERO)
        unit = relation(tree.call("sin", x) ** 2 + tree.call("cos", x) ** 2, "=", 1)
        squares = waves and any(
            isinstance(p.base, tree.Call) for p in (board.line + up[-1][0]).find(tree.Pow)
        )
        board.equals(up[-1][0], prose("since {}", unit) if squares else prose("simplify"))
    for earlier, later in zip(up[-2::-1], up[:0:-1], strict=True):
        board.equals(earlier[0], f"{later[1]}, backwards")


def _sign(board: Board, name: Expr, e: Expr, op: str, depth: int = 0) -> None:
    """Show that `e op 0`: it is evident in some form, or follows from the derivative."""
    w, domain = board.w, board.domain(e)
    shown = evident(e if ">" in op else tidy(-e), domain) if op != "=" else None
    if shown is not None or e == ZERO:
        if not depth or board.line != e:
            w.start(e, name) if isinstance(name, Head) else w.start(e)
        shown = ZERO if shown is None else shown if ">" in op else tidy(-shown)
        board.equals(shown, "complete the square" if isinstance(shown, tree.Add) else "factorise")
        squares = any(isinstance(p.base, tree.Add) for p in shown.find(tree.Pow))
        if shown != ZERO:
            w.equals(
                ZERO,
                "a square is never negative" if squares else "each part has a known sign",
                op=op,
            )
        return None
    if not isinstance(name, Head) or depth > 2:
        raise NotApplicable("the sign is not evident")
    goal = Goal(tidy(-e) if "<" in op else e, domain, op.replace("<", ">"))
    for rule in itertools.islice(order.by_derivative(goal), 6):
        with board.trial():
            if isinstance(rule, rules.MeanValue) and name.args == (Sym(rule.name),):
                return _by_slope(board, name, e, op, rule, depth)
            if isinstance(rule, rules.Split) and isinstance(rule.question, Fact) and not depth:
                for fact in (rule.question, rule.question.negated()):
                    with w.given(solved(fact)):
                        w.say("Take {}.", solved(fact)).start(e)
                        _sign(board, name, e, op, depth)
                return None
    raise NotApplicable("the derivative does not settle the sign")


def _by_slope(
    board: Board, name: Head, e: Expr, op: str, rule: rules.MeanValue, depth: int
) -> None:
    w, x, a = board.w, Sym(rule.name), tidy(rule.anchor)
    start: Expr = tree.substitute(e, {x.name: a})
    first: Expr
    if rule.closed:
        value, first = forms(start, w.current)[0], Head(name.name, (a,))
    else:
        start = tree.Limit(e, x.name, a, "" if tree.is_infinite(a) else "+" if rule.upward else "-")
        value, first = tendency(start, board.domain(e)) or ZERO, replace(start, body=name)
    weak = op[0] + "=" if op != "=" else op
    board.fact(relation(start, "=", value, weak, 0))
    board.fact(relation(e, op, 0))
    slope, sign = (
        Head(name.name + "'", (x,)),
        weak if rule.upward else weak.translate(str.maketrans("<>", "><")),
    )
    with w.given(*[relation(x, ">" if rule.upward else "<", a)] * (not tree.is_infinite(a))):
        w.start(tree.derivative(e, x.name), slope)
        board.equals(tidy(propose.derivative(e, x.name, board.domain())), "differentiate")
        board.simplify()
        _sign(board, slope, board.line, sign, depth + 1)
    moves = "is constant" if op == "=" else "rises" if ">" in sign else "falls"
    w.say(
        f"So {{}} {moves} there. Since {{}}, we have {{}}.",
        Sym(name.name),
        relation(first, "=", value),
        relation(name, op, 0),
    )


def _by_sign(board: Board, claim: Rel, verdict: Verdict) -> None:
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
    with board.trial():
        board.w.say("It is enough to show that {}.", relation(e, op, 0))
        return _sign(board, e, e, op)
    for x in sorted(e.free - verdict.claim.domain.integers):
        with board.trial():
            name = Head(board.letter("fgh", claim).name, (Sym(x),))
            board.w.say("Let {}. We show that {}.", relation(name, "=", e), relation(name, op, 0))
            return _sign(board, name, e, op)
    raise NotApplicable("the sign was not shown")


def classroom(board: Board, verdict: Verdict) -> bool:
    """False if only the certificate can be shown."""
    claim = verdict.claim.statement
    board.w.context = board.w.context.knowing(claim)
    board.assume(
        *(r for r, at in condition_words(verdict.conditions, verdict.claim.domain) if not at)
    )
    methods = [lambda *_: induction.prove(board, claim), _by_calculation, _by_sign, _by_algebra]
    for method in methods:
        with board.trial():
            method(board, claim, verdict)
            if board.w.steps:
                return True
    return False
