"""Write out a plan for an integral: a line for each move, and then each new letter put back."""

import math
from dataclasses import replace

from symbolic.derivation.law import Move
from symbolic.derivation.working import Reason, Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import sqrt, uses
from symbolic.expr.tidy import joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Bar, Expr, Indefinite, Integral, Limit, Sym, relation
from symbolic.kernel import rules
from symbolic.kernel.logic.domain import Domain
from symbolic.methods import integral_moves as moves
from symbolic.methods.forms import WAVES, merged, put, times
from symbolic.methods.integral_moves import Change, antiderivative, integral, later, outside
from symbolic.notation.prose import listed, prose
from symbolic.search import propose
from symbolic.search.tactics import is_defined
from symbolic.search.written import size

Part = Integral | Indefinite


class Presenter:
    """Writes out a plan. `waiting` has the integrals of the line, each with its plan."""

    def __init__(self, w: Working, domain: Domain) -> None:
        self.w, self.domain = w, domain
        self.waiting: dict[Expr, Move] = {}
        self.changes: list[tuple[Indefinite, Change]] = []

    def wait(self, like: Part, plan: Move) -> Part:
        part = replace(like, body=(plan.part or like).children[0])
        self.waiting[part] = plan
        if isinstance(part, Integral):
            self.w.hint(
                *(rules.Antiderivative(part, antiderivative(plan), closed=c) for c in (True, False))
            )
        return part

    def changed(self, e: Part, new: Indefinite, change: Change) -> Part:
        if isinstance(e, Indefinite):
            if not self.changes:
                self.w.context = replace(self.w.context, variable=e.var)
            self.w.let(Sym(new.var), new.point, provided=True)
            self.changes.append((new, change))
            return integral(ZERO, new.var)
        ends = [
            self.end(Limit(new.point, e.var, to), side)
            for to, side in ((e.low, "+"), (e.high, "-"))
        ]
        if change.back is not None:
            self.w.hint(rules.Substitute(e, Integral(change.back, new.var, *ends)))
        return Integral(ZERO, new.var, *ends)

    def needed(self, change: Change) -> list[Expr]:
        """What a substitution needs is assumed from here on."""
        context = self.w.current
        needs = [each for each in change.needs if not context.holds(each)]
        self.w.assume(*(r for r in map(context.expanded, needs) if isinstance(r, tree.Rel)))
        return list(needs)

    def end(self, e: Limit, side: str) -> Expr:
        if not tree.is_infinite(e.to) and is_defined(e.at(e.to), self.domain):
            return propose.evaluated(e.at(e.to), self.domain)
        return propose.limit(replace(e, side=side), self.domain)

    def outside(self, e: Part, g: Expr) -> Expr:
        return g if isinstance(e, Indefinite) or g == ZERO else Bar(g, e.var, e.low, e.high)

    def moved(self, e: Part, plan: Move) -> Move:
        like, reason, rest = e, plan.reason, later(plan)
        if plan.law is moves.SUBSTITUTION:
            like = self.changed(e, rest[0][1], plan.certificate)
            if isinstance(like, Integral):
                reason += prose("; {} runs from {} to {}", Sym(like.var), like.low, like.high)
            elif needs := self.needed(plan.certificate):
                reason += prose("; take {}", listed(needs))
        pairs = zip(rest, plan.submoves, strict=True)
        terms = (times(c, self.wait(like, each)) for (c, _), each in pairs)
        return Move(tree.total((self.outside(e, outside(plan)), *terms)), reason)

    def write(self, line: Expr, reason: Reason) -> None:
        line = _without_repeats(tidy(line))
        if (shorter := _in_one_bar(line)) != line:
            with self.w.trial():
                return self.w.write(shorter, reason)
        return self.w.write(line, reason)

    def run(self, e: Part, c: Expr, plan: Move) -> None:
        w = self.w
        if isinstance(e, Integral):
            w.hint(
                *(
                    rules.Antiderivative(e, c * antiderivative(plan), closed=each)
                    for each in (True, False)
                )
            )
        if plan.submoves or c == ONE:
            first = self.moved(self.wait(e, plan), plan)
            self.write(_spread(tree.replaced(w.line, {e: times(c, first.line)})), first.reason)
        else:
            put(w, {e: self.outside(e, tidy(c * antiderivative(plan)))}, plan.law, *plan.bindings)
        while parts := [
            p for p in dict.fromkeys(w.line.walk()) if p in self.waiting and isinstance(p, Part)
        ]:
            first_plan = self.waiting[parts[0]]
            if first_plan.part == plan.part and w.calculation.first == e:
                return self.come_back(e, c, first_plan)
            unfinished = [p for p in parts if self.waiting[p].submoves]
            chosen = unfinished[:1] or parts
            if unfinished and (why := self.waiting[chosen[0]]).law is not moves.SUBSTITUTION:
                chosen = [p for p in unfinished if self.waiting[p].reason == why.reason]
            made = {p: self.moved(p, self.waiting.pop(p)) for p in chosen}
            line = tree.replaced(w.line, {p: each.line for p, each in made.items()})
            line = _spread(line)
            if isinstance(e, Indefinite):
                line = multiplied_through(line, {e.var, *(new.var for new, _ in self.changes)})
            self.write(line, listed(dict.fromkeys(x.reason for x in made.values())))
        return self.put_back()

    def come_back(self, e: Part, c: Expr, plan: Move) -> None:
        self.w.say(
            "The integral that we started with has come back. Take it to the left side, and divide:"
        )
        self.w.start(e)
        put(self.w, {e: self.outside(e, tidy(c * antiderivative(plan)))}, "solve for the integral")

    def put_back(self) -> None:
        w = self.w
        for new, change in reversed(self.changes):
            letter = Sym(new.var)
            e = _single_angles(w.line, letter) if change.ratios else w.line
            values = {**change.ratios, letter: new.point}
            rest = tree.replaced(e, dict.fromkeys(change.ratios, ZERO))
            used = [part for part in change.ratios if part in set(e.walk())]
            used += [letter] if new.var in rest.free else []
            if used:
                w.write(e, "the double-angle formulas")
                said = listed(relation(part, "=", values[part]) for part in used)
                w.write(_squared_out(merged(tidy(_put_in(e, values)))), "put back {}", said)
            w.forget(new.var)


def _in_one_bar(line: Expr) -> Expr:
    """Bars with the same ends are joined, and a constant that cancels is taken inside."""
    groups: dict[Expr, list[tuple[Expr, Expr]]] = {}
    for term in tree.terms_of(line):
        scale, above, below = split(term)
        bar = next((f for f in above if isinstance(f, Bar)), None)
        c = joined(scale, [f for f in above if f is not bar], below)
        if bar is None or bar.var in c.free or c.has(tree.Binder):
            groups.setdefault(term, []).append((term, term))
        else:
            inside = tree.total(merged(tidy(c * each)) for each in tree.terms_of(bar.body))
            groups.setdefault(replace(bar, body=ZERO), []).append((term, inside))
    terms: list[Expr] = []
    for ends, members in groups.items():
        old, bodies = zip(*members, strict=True)
        if isinstance(ends, Bar) and old != bodies:
            new = replace(ends, body=tidy(tree.total(bodies)))
            cancels = size(new) < size(old[0].find(Bar)[0])
            old = (new,) if old[1:] or cancels else old
        terms += old
    return tree.total(terms) if set(terms) != set(tree.terms_of(line)) else line


def _single_angles(e: Expr, angle: Sym) -> Expr:
    multiples = [c for c in e.find(tree.Call) if c.name in WAVES and c.args != (angle,)]
    opened: dict[Expr, Expr] = {
        each: propose.rewritten("expand_trig", each, Domain(each.free))
        for each in multiples
        if each.free == angle.free
    }
    return tidy(tree.replaced(e, opened)) if opened else e


def _squared_out(e: Expr) -> Expr:
    match e := e.map(_squared_out):
        case tree.Pow(tree.Call("sqrt", (base,)), tree.Num(2, 0)):
            return base
        case tree.Pow(tree.Call("root", (base, tree.Num(n, 0))), tree.Num(k, 0)):
            if (common := math.gcd(n, k)) > 1:
                n, k = n // common, k // common
                root = {1: base, 2: sqrt(base)}.get(n, tree.call("root", base, n))
                return tidy(root**k)
    return e


def _is_wave(e: Expr) -> bool:
    return isinstance(e, tree.Call) and e.name in WAVES


def _put_in(e: Expr, values: dict[Expr, Expr]) -> Expr:
    """With each power of a root as one power."""
    if e in values:
        return values[e]
    new = e.map(lambda child: _put_in(child, values))
    if isinstance(e, tree.Pow) and e.base in values and integer(e.exponent) is not None:
        is_nested = (
            values[e.base].has(tree.Pow, tree.Call)
            and not uses(new, "root")
            and not _is_wave(values[e.base])
        )
        if is_nested or isinstance(values[e.base], tree.Div):
            return propose.evaluated(new, Domain(new.free))
    return new


def _spread(e: Expr) -> Expr:
    """With constants multiplied through each bracket that holds integrals."""
    if isinstance(e, tree.Add):
        return tree.total(term for each in e.terms for term in tree.terms_of(_spread(each)))
    scale, above, below = split(e)
    for i, factor in enumerate(above):
        if (
            isinstance(factor, tree.Add)
            and factor.has(Integral, Indefinite)
            and not any(f.has(tree.Binder) for f in above[:i] + above[i + 1 :])
        ):
            c = joined(scale, above[:i] + above[i + 1 :], below)
            return _spread(tree.total(tidy(_merged(c, term)) for term in factor.terms))
    return e


def multiplied_through(e: Expr, letters: set[str]) -> Expr:
    """A constant times a sum of terms in these letters, as a sum."""
    terms: list[Expr] = []
    for term in tree.terms_of(e):
        scale, above, below = split(term)
        moving = [f for f in (*above, *below) if letters & f.free]
        if len(moving) == 1 and isinstance(moving[0], tree.Add) and moving[0] in above:
            c = joined(scale, [f for f in above if f != moving[0]], below)
            inner = tree.total(merged(tidy(c * each)) for each in moving[0].terms)
            terms += tree.terms_of(multiplied_through(inner, letters))
        else:
            terms.append(term)
    return tree.total(terms)


def _merged(c: Expr, term: Expr) -> Expr:
    scale, above, below = split(term)
    parts = [f for f in above if f.has(tree.Binder)]
    front = c * joined(scale, [f for f in above if f not in parts], below)
    if not any(each.free for each in front.find(tree.Add)):  # SymPy would multiply a bracket out
        front = propose.evaluated(front, Domain(front.free))
    return times(tidy(front), tree.product(parts))


def _without_repeats(e: Expr) -> Expr:
    """b^3 for b b^2, among the constants that have been taken outside."""
    if isinstance(e, tree.Binder):
        return e
    bases = [f.base if isinstance(f, tree.Pow) else f for f in tree.factors_of(e)]
    return merged(e) if len(set(bases)) < len(bases) else e.map(_without_repeats)
