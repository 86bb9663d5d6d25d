"""A checked certificate as a proof for a reader: the recurrence, the certificate, the base cases."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from symbolic.derivation.wording import solved
from symbolic.expr import tree
from symbolic.expr.errors import Unsure
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import INFINITY, ZERO, Expr, Head, Sym, relation, substitute
from symbolic.kernel import Certificate, Verdict, opening, rules
from symbolic.kernel.logic.domain import Domain, Fact, Goal, Rejected, claiming
from symbolic.kernel.logic.rule import ORDERS, Proof, Rule
from symbolic.kernel.normal.defined import holds
from symbolic.kernel.rules.theorems import SERIES
from symbolic.notation.prose import Prose, listed, prose
from symbolic.pages.model import Block, Equations, Line, Paragraph
from symbolic.search.tactics import has_calculus, is_true
from symbolic.search.written import neat, size

MAX_SHOWN = 1200  # nodes of a certificate
_AT_ONCE = {
    "=": "Worked out and put over a common denominator, the two sides are the same.",
    "whole": "It is made of whole numbers in a way that keeps it whole.",
}
_SIGN = "follows from its factors, its real roots, and standard bounds on its terms."
_NUMBERS = (
    "Worked out to enough digits, with a bound on the error, the two sides are in this order."
)
_CONDITIONS = (
    "Solve each relation, and cut the domain at the values found. On every piece each relation is"
    " true throughout or false throughout, and there the claim holds."
)
_METHODS = {
    rules.Termwise: "Compare the two sides term by term.",
    rules.Unbounded: "Towards one end it is at least as large as a standard one that diverges.",
    rules.Ways: "Two ways of approach lead to different values.",
    rules.TermTest: "Its terms do not tend to 0.",
    rules.Invariant: "Each step of the recurrence keeps the bounds that the first terms meet.",
    rules.Put: "Change the variable.",
}
_NAMES = ("D", "U", "V", "W", "Y", "Z")


def recurrence_side(name: str, n: str, coefficients: tuple[Expr, ...]) -> Expr:
    terms = []
    for j, c in reversed(list(enumerate(coefficients))):
        factors = tree.factors_of(c.arg if isinstance(c, tree.Neg) else c)
        term = tree.product([*factors, Head(name, (tidy(Sym(n) + j),))])
        terms += [] if c == ZERO else [-term if isinstance(c, tree.Neg) else term]
    return tree.total(terms)


def has_rho(e: Expr) -> bool:
    return any(call.name == "rho" for call in e.find(tree.Call))


def _as_fraction(e: Expr) -> Expr:
    """rho(m) is written 1/m!"""
    base, *power = e.children if isinstance(e, tree.Pow) else (e,)
    if isinstance(base, tree.Call) and base.name == "rho":
        below = tree.Call("factorial", base.args)
        return 1 / (below ** power[0] if power else below)
    return e.map(_as_fraction)


def _display(left: Expr, right: Expr, op: str = "=") -> Block:
    return Equations((Line(left, op, right),))


def _say(text: str, *values: Prose | Expr | str | int, lead: str = "") -> Block:
    return Paragraph(prose(text, *values), lead)


def _method(proof: Proof) -> Prose:
    used = list(proof.rules())
    names = dict.fromkeys(rule.name for rule in used if isinstance(rule, rules.Induct))
    if names:
        return prose("by induction on {}", listed(map(Sym, names)))
    return (
        ("by telescoping",)
        if any(isinstance(r, rules.Telescope) for r in used)
        else ("by algebra",)
    )


def _analysis(rule: Rule, goal: Goal, subgoals: tuple[Goal, ...]) -> Iterator[Block]:
    """The rules of calculus and of order, in a line or two each."""
    if type(rule) in _METHODS:
        yield _say(_METHODS[type(rule)])
    elif isinstance(rule, rules.Generic):
        letters = listed(map(Sym, sorted(rule.names)))
        yield _say(
            "Both sides are rational functions of {}, so special values need no separate proof.",
            letters,
        )
    elif isinstance(rule, rules.Terms | rules.Factors):
        parts = rule.terms if isinstance(rule, rules.Terms) else rule.factors
        kind = "term" if isinstance(rule, rules.Terms) else "factor"
        yield _say(f"It is enough to look at each {kind} of")
        whole = (tree.total if isinstance(rule, rules.Terms) else tree.product)(map(tidy, parts))
        yield _display(tidy(goal.expr), whole)
    elif isinstance(rule, rules.Powers):
        yield _say(
            "The larger base has the larger power, so compare {} with {}.",
            tidy(rule.a),
            tidy(rule.b),
        )
    elif isinstance(rule, rules.MeanValue) and _is_absurd(subgoals[0]):
        yield _say("The assumptions rule this case out.")
    elif isinstance(rule, rules.MeanValue):
        start = relation(Sym(rule.name), "=" if rule.closed else "->", tidy(rule.anchor))
        yield _say(
            "The claim holds at {}. By {}, the sign of the derivative carries it on from there.",
            start,
            *rule.cited(),
        )
    elif isinstance(rule, rules.Floor):
        yield _say("It is enough to show that {} is a whole number.", tidy(rule.value))
    elif isinstance(rule, rules.Solve):
        yield _say("This formula has the initial values and obeys the recurrence:")
        yield _display(replace(rule.whole, index=Sym(rule.whole.var)), rule.formula)
    elif rule.opens and isinstance(part := getattr(rule, "whole", None), Expr):
        value = (
            rules.subgoals(rule, claiming(part, "=", goal.domain))[-1].expr if subgoals else None
        )
        if value is not None and size(value) < MAX_SHOWN:
            shown = tidy(value)
            if not has_calculus(value):
                with suppress(Rejected, Unsure):  # a neater form may need cases
                    shown = neat(value, goal.domain)
            yield (
                _say("By {},", listed(dict.fromkeys(rule.cited()))) if rule.cited() else _say("Now")
            )
            yield _display(part, shown)


class _Writer:
    def __init__(self, verdict: Verdict) -> None:
        self.claim = verdict.claim
        self.inductions = 0

    def main(self, proof: Proof, goal: Goal, depth: int = 0) -> Iterator[Block]:
        rule, subgoals = proof.rule, rules.subgoals(proof.rule, goal)
        pairs = list(zip(proof.parts, subgoals, strict=True))
        if isinstance(rule, rules.Zero) and goal.op == "whole":
            yield _say("Here {} is a whole number.", neat(goal.expr, goal.domain))
        elif isinstance(rule, rules.Zero) and goal.op != "=":
            yield _say("This comes down to")
            yield _display(neat(goal.expr, goal.domain), ZERO, goal.op)
            yield _say(f"whose sign {_SIGN}")
        elif isinstance(rule, rules.Zero):
            yield _say("What is left cancels when it is put over a common denominator.")
        elif isinstance(rule, rules.Induct):
            yield from self._induction(rule, goal, pairs, depth)
        elif isinstance(rule, rules.Split):
            yield from self._cases(rule, pairs, depth)
        else:
            yield from self._rewriting(rule)
            yield from _analysis(rule, goal, subgoals)
            main = -2 if isinstance(rule, rules.Floor) else -1
            yield from self.main(*pairs[main], depth) if pairs else ()

    def _cases(
        self, rule: rules.Split, pairs: list[tuple[Proof, Goal]], depth: int
    ) -> Iterator[Block]:
        question = rule.question
        if isinstance(question, Fact):
            names = [prose(solved(fact)) for fact in (question, question.negated())]
        else:
            names = [prose("{} of the form {}", Sym(question.name), g.case[0][1]) for _, g in pairs]
        live = [
            (name, *pair)
            for name, pair in zip(names, pairs, strict=True)
            if not pair[1].domain.is_empty()
        ]
        ruled_out = [case for case in live if _is_ruled_out(*case[1:])]
        live = [case for case in live if case not in ruled_out]
        for name, _, _ in ruled_out if not depth else ():
            yield _say("The assumptions rule out the case {}.", name)
        live.sort(key=lambda each: (len(each[2].domain.names), len(list(each[1].rules()))))
        for name, proof, _ in live[:-1] if not depth else ():
            yield _say("The case {} is checked on its own, {}.", name, _method(proof))
        if live:
            if (live[1:] or ruled_out) and not depth:
                yield _say("Now take {}.", live[-1][0])
            yield from self.main(*live[-1][1:], depth)

    def _induction(
        self, rule: rules.Induct, goal: Goal, pairs: list[tuple[Proof, Goal]], depth: int
    ) -> Iterator[Block]:
        name, n = _NAMES[min(self.inductions, 5)], Sym(rule.name)
        sides = ("right", "left") if "<" in self.claim.op else ("left", "right")
        subject = "the {} side minus the {} side".format(*sides)
        subject = "what is left" if self.inductions else subject
        self.inductions += 1
        op = goal.op
        if op == "whole":
            name_n, step = Head(name, (n,)), recurrence_side(name, n.name, rule.coefficients)
            yield _say(
                "Let {}. Then {} is whole, and so is each first value.",
                relation(name_n, "=", tidy(goal.expr)),
                step,
                lead="Induction",
            )
            return
        lead = "Recurrence" if op == "=" else "Induction step"
        guards = [solved(each) for each in rule.guards if not holds(each, goal.domain)]
        where = prose(", for {},", listed(guards)) if guards else ()
        yield _say("Let {} be {}. We show that{}", Head(name, (n,)), subject, where, lead=lead)
        yield _display(recurrence_side(name, n.name, rule.coefficients), ZERO, pairs[0][1].op)
        yield from self.main(*pairs[0], depth + 1)
        cases = [case for proof, goal in pairs[1:] for case in self._base(proof, goal, {}, depth)]
        start = (
            tuple(x for case in cases for x in (". ", *case))[1:]
            if len(cases) <= 8
            else (f"{len(cases)} cases are checked",)
        )
        why = (
            prose("Everywhere else the leading coefficient of the recurrence is not {}", 0)
            if op == "="
            else ("The step carries the sign on from there",)
        )
        conclusion = relation(Head(name, (n,)), op, 0)
        yield _say("{}. {}, so {} by induction.", start, why, conclusion, lead="Base cases")

    def _base(
        self, proof: Proof, goal: Goal, values: Mapping[str, Expr], depth: int
    ) -> Iterator[Prose]:
        new = dict(goal.case)
        values = {name: tidy(substitute(e, new)) for name, e in values.items()} | new
        if goal.domain.is_empty():
            return
        if isinstance(proof.rule, rules.Split) and not values:
            for part, case in zip(proof.parts, rules.subgoals(proof.rule, goal), strict=True):
                yield from self._base(part, case, values, depth)
            return
        where = listed(relation(Sym(name), "=", e) for name, e in values.items()) or ("the rest",)
        left, right = (
            None if depth or self.inductions > 3 else rational(substitute(e, values))
            for e in self.claim.sides
        )
        if self.claim.op == "=" and left is not None and left.height_bits() < 200:
            yield prose("For {} both sides are {}", where, tree.lift(left))
        elif left is not None and right is not None and (left * right).height_bits() < 200:
            yield prose("For {} it says {}", where, relation(left, self.claim.op, right))
        else:
            yield prose("For {} it holds {}", where, _method(proof))

    def _rewriting(self, rule: Rule) -> Iterator[Block]:
        if isinstance(rule, rules.Cite):
            term, value, _, high = SERIES[rule.theorem](
                k := Sym(tree.fresh("k", tree.Add(rule.args).free)), *rule.args
            )
            yield _say("By {},", rule.theorem)
            yield _display(tidy(tree.Sum(term, k.name, ZERO, high)), tidy(value))
        elif isinstance(rule, rules.Swap):
            yield _say("Change the order of summation.")
        elif isinstance(rule, rules.Lemma):
            yield _say("The same rules show that")
            yield _display(rule.old, rule.new)
        elif isinstance(rule, rules.Telescope):
            yield from self._telescoping(rule)

    def _telescoping(self, rule: rules.Telescope) -> Iterator[Block]:
        k, first, g = Sym(rule.index), rule.sums[0][1], rule.antidifference
        span = tidy(
            relation(first.low, "<=", k, "<" if first.high == INFINITY else "<=", first.high)
        )
        summand = tidy(tree.total(m * each.at(k) for m, each in rule.sums))
        if max(size(g), size(rule.rest), size(summand)) > MAX_SHOWN:
            yield _say("For {} the summands telescope, by a certificate too long to print.", span)
            return
        difference = ZERO if g == ZERO else Head("G", (k + 1,)) - Head("G", (k,))
        yield _say("For {},", span, lead="Certificate" if g != ZERO else "")
        yield _display(summand, tree.total([*tree.terms_of(difference), rule.rest]))
        if g != ZERO:
            yield _say("where")
            yield _display(Head("G", (k,)), tidy(_as_fraction(g)))
            rho = has_rho(g)
            note = prose(
                " Here {} is {} for {}.",
                1 / tree.call("factorial", Sym("m")),
                0,
                relation(Sym("m"), "<", 0),
            )
            ends = ", and it tends to 0" if first.high == INFINITY else ""
            yield _say(
                "The sum of these differences telescopes. {} is defined throughout{}.{}",
                Sym("G"),
                ends,
                note if rho else "",
            )


def _argument(verdict: Verdict, certificate: Certificate) -> Iterator[Block]:
    goal = opening(verdict.claim, certificate.conditions)
    has_infinity = verdict.claim.op != "=" and any(map(tree.is_infinite, verdict.claim.sides))
    if verdict.claim.op == "<=>":
        yield _say(_CONDITIONS)
    elif certificate.proof == rules.AT_ONCE and has_infinity:
        yield _say("Every number lies between the two infinities.")
    elif certificate.proof == rules.AT_ONCE:
        numbers = goal.op in ORDERS and not goal.expr.free
        yield _say(
            _NUMBERS if numbers else _AT_ONCE.get(goal.op, f"The sign of the difference {_SIGN}")
        )
    else:
        yield from _Writer(verdict).main(certificate.proof, goal)


def explanation(verdict: Verdict) -> list[Block]:
    assert verdict.certificate is not None
    blocks: list[Block] = []
    with suppress(Rejected, Unsure):
        blocks.extend(_argument(verdict, verdict.certificate))
    return blocks + unnamed_theorems(verdict, blocks)


def unnamed_theorems(verdict: Verdict, blocks: list[Block]) -> list[Block]:
    """Side proofs are only summarised, but every theorem taken on trust is named."""
    texts = [block.text for block in blocks if isinstance(block, Paragraph)]
    texts += [
        line.reason for block in blocks if isinstance(block, Equations) for line in block.lines
    ]
    said = {part for text in texts for part in text}
    unnamed = [theorem for theorem in verdict.cited if theorem not in said]
    return [_say("The proof also uses {}.", listed(unnamed))] if unnamed else []


def _is_absurd(goal: Goal) -> bool:
    """A false statement about numbers is proved only where the domain is empty."""
    return not goal.expr.free and is_true(Fact(goal.expr, goal.op).negated(), Domain())


def _is_ruled_out(proof: Proof, goal: Goal) -> bool:
    """Does the proof of a case show that it has no points?"""
    if goal.op not in ORDERS:
        return False
    if goal.domain.is_empty() or _is_absurd(goal):
        return True
    pairs = zip(proof.parts, rules.subgoals(proof.rule, goal), strict=True)
    if isinstance(proof.rule, rules.Split):
        return all(_is_ruled_out(*pair) for pair in pairs)
    return any(_is_ruled_out(part, each) for part, each in pairs if each.domain == goal.domain)
