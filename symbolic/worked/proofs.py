"""A classroom proof of a claim that the kernel has proved: by induction, by calculation, or by a sign."""

from contextlib import suppress

from symbolic.derivation.moves import NotApplicable
from symbolic.derivation.wording import condition_words, solved
from symbolic.expr import tree
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel import Verdict, opening, rules
from symbolic.kernel.logic.domain import Fact, Goal
from symbolic.kernel.logic.rule import Proof
from symbolic.notation.prose import prose
from symbolic.search import propose
from symbolic.search.written import neat, size
from symbolic.worked import induction
from symbolic.worked.board import FAILURES, Board
from symbolic.worked.forms import WAVES, forms
from symbolic.worked.limits import tendency
from symbolic.worked.solver import work_out


def _by_calculation(board: Board, claim: Rel, _: Verdict) -> None:
    """Work out the side that has calculus or a sum in it, and arrive at the other."""
    left, right = sorted(claim.sides, key=lambda side: not side.has(tree.Binder))
    if claim.ops != ("=",) or not left.has(tree.Binder) or right.has(tree.Binder):
        raise NotApplicable("this is no calculation")
    board.end = right if tree.is_infinite(right) else None
    board.w.start(left)
    work_out(board)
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
            if how != "expand" or not found[-1][0].has(tree.Div):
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
    board.w.start(left)
    for line, reason in down[1:]:
        board.equals(line, reason)
    waves = uses(claim, *WAVES)
    if (
        propose.evaluated(board.line, domain) != propose.evaluated(up[-1][0], domain)
        or len(up) == 1
    ):
        x = next((c.args[0] for c in claim.find(tree.Call) if c.name in WAVES), ZERO)
        unit = relation(tree.call("sin", x) ** 2 + tree.call("cos", x) ** 2, "=", 1)
        squares = waves and any(
            isinstance(p.base, tree.Call) for p in (board.line + up[-1][0]).find(tree.Pow)
        )
        board.equals(up[-1][0], prose("since {}", unit) if squares else prose("simplify"))
    for (line, _), (_, reason) in zip(up[-2::-1], up[:0:-1], strict=True):
        board.equals(line, f"{reason}, backwards")


def _sign(board: Board, name: Expr, e: Expr, proof: Proof, goal: Goal, depth: int = 0) -> None:
    """Show why `e`, which is the goal's expression and is called `name`, has its sign."""
    w, rule = board.w, proof.rule
    pairs = list(zip(proof.parts, rules.subgoals(rule, goal), strict=True))
    zero = relation(name, goal.op, 0)
    if isinstance(rule, rules.Split) and isinstance(rule.question, Fact):
        for fact, (part, case) in zip((rule.question, rule.question.negated()), pairs, strict=True):
            with w.given(solved(fact)):
                if case.case:
                    w.say("For {}, {}.", solved(fact), zero)
                    board.fact(relation(e, goal.op, 0))
                elif not case.domain.is_empty():
                    w.say("Suppose that {}.", solved(fact))
                    _sign(board, name, e, part, case, depth)
    elif isinstance(rule, rules.MeanValue) and isinstance(name, Head):
        _by_slope(board, name, e, rule, pairs[-1], goal, depth)
    elif isinstance(rule, rules.Terms | rules.Factors | rules.Zero):
        w.start(e, name) if isinstance(name, Head) else w.start(e)
        if isinstance(rule, rules.Terms) and not depth:
            board.equals(
                tidy(tree.total(_squares(proof, goal))),
                "complete the square" if e.has(tree.Pow) else "rearrange",
            )
        else:
            with board.trial():
                factored = propose.rewritten("factor", e, board.domain())
                board.equals(
                    factored
                    if isinstance(factored, tree.Mul | tree.Div | tree.Pow)
                    else board.line,
                    "factorise",
                )
        squares = any(isinstance(p.base, tree.Add) for p in board.line.find(tree.Pow))
        why = "a square is never negative" if squares else "each part has a known sign"
        w.equals(ZERO, why, op=goal.op)
    else:
        raise NotApplicable("this proof is no classroom one")


def _squares(proof: Proof, goal: Goal) -> list[Expr]:
    if not isinstance(proof.rule, rules.Terms):
        return [
            goal.expr
            if isinstance(goal.expr, tree.Mul | tree.Pow)
            else neat(goal.expr, goal.domain)
        ]
    pairs = list(zip(proof.parts, rules.subgoals(proof.rule, goal), strict=True))[1:]
    return [term for pair in pairs for term in _squares(*pair)]


def _by_slope(
    board: Board,
    name: Head,
    e: Expr,
    rule: rules.MeanValue,
    later: tuple[Proof, Goal],
    goal: Goal,
    depth: int,
) -> None:
    w, x, a = board.w, Sym(rule.name), tidy(rule.anchor)
    if name.args != (x,) or depth > 2:
        raise NotApplicable("the derivative is in another letter")
    start = (
        tree.substitute(e, {x.name: a})
        if rule.closed
        else tree.Limit(e, x.name, a, "" if tree.is_infinite(a) else "+" if rule.upward else "-")
    )
    value = forms(start, w.current)[0] if rule.closed else tendency(start, goal.domain)  # type: ignore[arg-type]
    board.fact(relation(start, "=", value or ZERO))
    slope, op = Head(name.name + "'", (x,)), later[1].op
    op = op if rule.upward else op.replace(">", "<")
    with w.given(*[relation(x, ">" if rule.upward else "<", a)] * (not tree.is_infinite(a))):
        w.start(tree.derivative(e, x.name), slope)
        board.equals(tidy(propose.derivative(e, x.name, board.domain())), "differentiate")
        board.simplify()
        rate = board.line
        if isinstance(later[0].rule, rules.MeanValue) and rule.upward:
            inner = board.prover.prove(Goal(rate, board.domain(), op))
            _sign(board, slope, rate, inner, Goal(rate, board.domain(), op), depth + 1)
        else:
            w.equals(ZERO, op=op)
    moves = "is constant" if op == "=" else ("rises from" if rule.upward else "falls to")
    first = relation(Head(name.name, (a,)), "=", value or ZERO)
    w.say(
        f"So {{}} {moves}{', and' * (op == '=')} {{}}, and {{}}.",
        Sym(name.name),
        first,
        relation(name, goal.op, 0),
    )


def _by_sign(board: Board, claim: Rel, verdict: Verdict) -> None:
    assert verdict.certificate is not None
    proof, goal = verdict.certificate.proof, opening(verdict.claim, verdict.conditions)
    if claim.has(tree.Binder) or not claim.free or goal.op not in ("=", ">", ">=") or goal.case:
        raise NotApplicable("this is no inequality between functions")
    e = tidy(verdict.claim.fact.expr)
    slopes = [rule for rule in proof.rules() if isinstance(rule, rules.MeanValue)]
    if goal.op == "=" and not slopes:
        raise NotApplicable("an identity needs its steps")
    name = Head(board.letter("fgh", claim).name, (Sym(slopes[0].name),)) if slopes else e
    board.w.say(
        "It is enough to show that {}{}.",
        relation(name, goal.op, 0),
        prose(", where {}", relation(name, "=", e)) if slopes else "",
    )
    _sign(board, name, e, proof, goal)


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
