"""A proof by induction as a student is asked to write it. The kernel checks every line."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from symbolic.derivation.law import Move, NotApplicable
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.evaluate import rational
from symbolic.expr.functions import uses
from symbolic.expr.tidy import tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Rel, Sym, call, lift, relation
from symbolic.kernel.logic.domain import Domain, Fact
from symbolic.methods import laws
from symbolic.methods.forms import forms
from symbolic.methods.recursions import HOLE, at_index, filled, order_of, recursions
from symbolic.methods.signs import evident
from symbolic.methods.summand import gap
from symbolic.notation.prose import Prose, listed, prose
from symbolic.search import integers, propose
from symbolic.search.tactics import is_true
from symbolic.search.written import neat, size

HYPOTHESIS = "the induction hypothesis"
_FLIPPED = {"=": "=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}


class _Induction:
    def __init__(self, w: Working, claim: Rel, n: Sym, start: Expr) -> None:
        self.w, self.claim, self.n, self.start = w, claim, n, start
        self.k = w.letter("kmjr", claim)

    def at(self, e: Expr, place: Expr) -> Expr:
        return at_index(e, self.n, place)

    def statement(self, place: Expr) -> Rel:
        return Rel(self.claim.ops, tuple(self.at(side, place) for side in self.claim.sides))

    def begin(self, order: int) -> None:
        """Everything before the step. After it, k is known to be in range."""
        w, n, k = self.w, self.n, self.k
        w.say(
            "We prove by induction that {} for every whole number {}.",
            self.claim,
            relation(n, ">=", self.start),
            lead="Statement",
        )
        places = [tidy(self.start + j) for j in range(order)]
        w.say(
            "For {},",
            listed(relation(n, "=", p) for p in places),
            lead="Base case" + "s" * (order > 1),
        )
        for place in places:
            self.base(place)
        assumed = w.context.assumed
        moved = (tree.substitute(r, {n.name: k}) for r in assumed.relations)
        relations = (*(r for r in moved if isinstance(r, Rel)), relation(k, ">=", places[-1]))
        w.context = replace(
            w.context,
            assumed=assumed._replace(kinds=(*assumed.kinds, (k.name, True)), relations=relations),
        )
        said = listed(self.statement(p) for p in (k - 1, k)[2 - order :])
        w.say(
            "Suppose that {} for some whole number {}.",
            said,
            relations[-1],
            lead="Induction hypothesis",
        )
        w.say("We must show that {}.", self.statement(k + 1), lead="Induction step")

    def base(self, place: Expr) -> None:
        op = self.claim.ops[0]
        left, right = (tree.substitute(side, {self.n.name: place}) for side in self.claim.sides)
        a, b = (self.worked(side) for side in (left, right))
        links = [("=", a), (op, b), ("=", right)]
        if op == "|":
            self.w.fact(relation(call("mod", right, left), "=", 0))
            left, links = right, [("=", b), ("=", tree.Mul((a, self.worked(b / a))))]
        ops: list[str] = []
        sides = [left]
        for sign, side in links:
            if side != sides[-1] or sign != "=":
                ops, sides = [*ops, sign], [*sides, side]
        empty = any(gap(each.high, each.low) == -1 for each in (left + right).find(tree.Ranged))
        chain = Rel(tuple(ops), tuple(sides)) if ops else relation(left, "=", left)
        self.w.chain(chain, "the range is empty" if empty else "")

    def worked(self, e: Expr) -> Expr:
        value = self.w.value(e, self.w.where(e)) or e
        return lift(x) if (x := rational(value)) is not None else neat(value, self.w.where(e))

    def lead_up(self, side: Expr, recursion: Move) -> None:
        self.w.start(self.at(side, self.k + 1))
        *first, last = recursion.walk()
        for move in first:
            self.w.write(move.line, move.law, *move.bindings)
        sides = (self.at(side, p) for p in (self.k, self.k - 1))
        self.w.write(filled(recursion, *sides), last.law, *last.bindings)

    def end(self, outer: tuple[Rel, ...]) -> None:
        w = self.w
        w.context = replace(w.context, assumed=w.context.assumed._replace(relations=outer))
        w.say(
            "So the statement holds for {} as well. By induction, it holds for every {}.",
            relation(self.n, "=", self.k + 1),
            relation(self.n, ">=", self.start),
            lead="Conclusion",
        )

    def compare(self, side: Expr, op: str, other: Expr, recursion: Move) -> None:
        w, k, outer = self.w, self.k, self.w.context.assumed.relations
        self.begin(order_of(recursion))
        bounds = [self.at(other, p) for p in (k, k - 1)]
        used, target = filled(recursion, *bounds), self.at(other, k + 1)
        weak = op[0] + "=" if op != "=" else op
        if op != "=":
            self.check_monotone(recursion, op, bounds)
        if not w.holds(relation(used, weak, target)):
            raise NotApplicable("the step does not go through")
        self.lead_up(side, recursion)
        self.w.equals(used, HYPOTHESIS, op=op)
        if op == "=" or w.holds(relation(used, "=", target)):
            self.algebra(target)
        else:
            big, small = (used, target) if ">" in op else (target, used)
            self.w.equals(target, self.since(big - small), op=weak)
        self.end(outer)

    def check_monotone(self, recursion: Move, op: str, bounds: list[Expr]) -> None:
        """The hypothesis may be put in only if a larger term gives a larger next one."""
        letters = [Sym("#y"), Sym("#z")][: order_of(recursion)]
        step, order = (
            filled(recursion, *letters),
            [relation(y, op, b) for y, b in zip(letters, bounds, strict=False)],
        )
        positive = [relation(y, ">", 0) for y in letters] * step.has(tree.Call, tree.Pow, tree.Div)
        now = self.at(self.claim.sides[0], self.k)
        for extra in ([], positive if self.w.holds(relation(now, ">", 0)) else []):
            with self.w.given(*order, *extra):
                if self.w.holds(relation(step, op, filled(recursion, *bounds))):
                    return
        raise NotApplicable("the step does not keep the order")

    def since(self, difference: Expr) -> Prose:
        """Why a difference is not negative: it is written so that its sign can be seen."""
        shown = forms(difference, self.w.current)[0]
        shown = evident(shown, self.w.where(difference)) or shown
        self.w.fact(relation(difference, "=", shown, ">=", 0))
        return prose("the difference is {}", relation(shown, ">=", 0))

    def algebra(self, target: Expr) -> None:
        w = self.w
        domain = w.where()
        if not w.line.has(tree.Binder) and not uses(w.line, "fibonacci"):
            with w.trial():
                over = tidy(propose.over_one_denominator(w.line, domain))
                if size(target) < size(over) < 1.3 * size(w.line) + 4 and not isinstance(
                    over, tree.Add
                ):
                    w.write(
                        over,
                        laws.COMMON_DENOMINATOR
                        if over.has(tree.Div)
                        else "take out the common factor",
                    )
        w.write(target, laws.RECURRENCE if uses(target, "fibonacci") else laws.SIMPLIFY)

    def divide(self, d: Expr, f: Expr, recursion: Move) -> None:
        w, k, outer = self.w, self.k, self.w.context.assumed.relations
        self.begin(1)
        now, m = self.at(f, k), w.letter("mqj", k)
        rest = propose.rewritten("factor", filled(recursion, ZERO) / d, w.where(now + d))
        quotient = tidy(
            propose.rewritten("expand", filled(recursion, d * m) / d - rest, w.where(now + m + d))
            + rest
        )
        w.fact(relation(call("mod", rest, 1), "=", 0))
        w.let(m, now / d)
        w.say("By the hypothesis, {} for a whole number {}. Then", relation(now, "=", d * m), m)
        self.lead_up(f, recursion)
        w.write(filled(recursion, d * m), HYPOTHESIS)
        w.write(tree.Mul((d, quotient)), laws.TAKE_OUT, d)
        if rest.has(tree.Div):
            w.say("Here {} is a whole number, as the remainders of {} show.", rest, k)
        self.end(outer)


def _multiples(d: Expr, f: Expr, n: Sym, k: Sym, domain: Domain) -> Iterator[Move]:
    """f(k + 1) as a multiple of f(k), and a multiple of d."""
    now, later = at_index(f, n, k), at_index(f, n, k + 1)
    if uses(f, "fibonacci") or f.has(tree.Sum):
        yield from recursions(f, n, k, domain)
        return
    for c in dict.fromkeys([*integers.growths(now, k.name, domain), ONE]):
        rest = neat(later - c * now, domain)
        rest = min(rest, propose.rewritten("expand", rest, domain), key=size)
        if not rest.has(tree.Div):
            yield Move(
                tree.total((tree.product((c, HOLE[0])), *tree.terms_of(rest))),
                "bring out the case {}",
                relation(n, "=", k),
            )


def _as_divisibility(claim: Rel) -> Rel:
    match claim.ops, claim.sides:
        case ("=",), (tree.Call("mod", (f, d)), r) if r == ZERO or is_true(
            Fact.of(call("mod", r, d), "=", r), Domain(claim.free, claim.free)
        ):
            return relation(d, "|", f if r == ZERO else f - r)
    return claim


def _stronger(w: Working, side: Expr, op: str, other: Expr, n: Sym) -> Iterator[tuple[str, Expr]]:
    """A constant bound leaves an induction no room, so try one that tends to it."""
    yield op, other
    if op != "=" and n.name not in other.free and isinstance(side, tree.Sum | tree.Product):
        for spare in (
            1 / n,
            1 / (n + 1),
            1 / 2**n,
            2 / n,
            1 / 2 ** (n - 1),
            1 / n**2,
            1 / (2 * n),
            1 / (2 * n**2),
            1 / call("factorial", n),
        ):
            yield op[0] + "=", other - spare if "<" in op else other + spare


def prove(w: Working, claim: Rel) -> None:
    """For a claim that is known to be true. Raises NotApplicable if no classroom induction reaches it."""
    claim, domain = _as_divisibility(claim), w.where(claim)
    for n in map(Sym, sorted(claim.free & domain.integers, key=lambda name: (name != "n", name))):
        low, high, *_ = domain.bounds({n.name: fmpq(1)})
        tied = any(
            n.name in fact.expr.free and (len(fact.expr.free) > 1 or fact.op in ("=", "!="))
            for fact in domain.facts
        )
        if low is None or high is not None or tied or claim.ops == ("!=",):
            continue
        k = w.letter("kmjr", claim)
        inside = domain.with_name(k.name, integer=True)[1].given(Fact.of(k, ">=", lift(low)))
        if claim.ops == ("|",):
            divisor, multiple = claim.sides
            if n.name in divisor.free:
                continue
            for recursion in _multiples(divisor, multiple, n, k, inside):
                with w.trial():
                    return _Induction(w, claim, n, lift(low)).divide(divisor, multiple, recursion)
            continue
        (left, right), op = claim.sides, claim.ops[0]
        ways = [(left, op, right), (right, _FLIPPED[op], left)]
        ways.sort(
            key=lambda way: (
                not way[0].has(tree.Binder),
                not uses(way[0], "fibonacci", "factorial"),
                not any(n.name in p.exponent.free for p in way[0].find(tree.Pow)),
            )
        )
        if op == "=" and not (claim.has(tree.Binder) or uses(claim, "fibonacci", "lucas")):
            continue
        for side, sign, other in ways:
            sums = other.find(tree.Ranged)
            if sums and (
                not side.has(tree.Ranged) or any(n.name in each.body.free for each in sums)
            ):
                continue  # the step would hide the whole proof
            for recursion in recursions(side, n, k, inside):
                for new_op, bound in _stronger(w, side, sign, other, n):
                    stated = claim if bound == other else relation(side, new_op, bound)
                    with w.trial():
                        if bound != other:
                            if not w.holds(stated):
                                continue
                            w.say(
                                "An induction needs a stronger statement, from which ours follows."
                            )
                        return _Induction(w, stated, n, lift(low)).compare(
                            side, new_op, bound, recursion
                        )
    raise NotApplicable("no classroom induction reaches this")
