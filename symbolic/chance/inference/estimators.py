"""Maximum likelihood: the estimate from observed values, or the estimator in the members of a sample."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from symbolic.chance.inference import likelihood, maximum
from symbolic.chance.inference.likelihood import Observed
from symbolic.chance.inference.maximum import Slope
from symbolic.chance.model import Model
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.unknown.facts import Open
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.step import Answer
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.evaluate import integer
from symbolic.expr.functions import uses
from symbolic.expr.tidy import computed, joined, split, tidy
from symbolic.expr.tree import ONE, ZERO, Expr, Head, Rel, Sym, call, lift, relation
from symbolic.kernel.logic.domain import require
from symbolic.kernel.normal.defined import is_continuous
from symbolic.methods import problems
from symbolic.methods.cases import Impossible, NoValue
from symbolic.methods.expanding import signed
from symbolic.methods.forms import constant_factor, merged, unordered
from symbolic.methods.optimum import Range
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.search import propose

LIKELIHOOD = Law(
    "definition: the product over the sample", "the definition of a likelihood", defines=True
)
SCORE = Law(
    "differentiate the logarithm of each factor",
    "the logarithm of a product is the sum of the logarithms",
)
LOGARITHM = Law("add the logarithms of the factors", SCORE.name)
COLLECTED = Law("collect the factors", SCORE.name)


def _is_difference(e: Expr) -> bool:
    return isinstance(e, tree.Add) and isinstance(e.terms[-1], tree.Neg)


def _sign_inside(e: Expr) -> Expr:
    """(2 - Sa)/a, and not -(Sa - 2)/a. A divisor is 1 - a, and not a - 1."""
    scale, above, below = split(e)
    for i, factor in enumerate(below if scale > 0 and any(map(_is_difference, above)) else ()):
        if isinstance(factor, tree.Add) and factor.terms[1:] == (-ONE,):
            scale, below = -scale, [*below[:i], ONE - factor.terms[0], *below[i + 1 :]]
            break
    for i, factor in enumerate(above):
        if scale < 0 and _is_difference(factor):
            turned = tree.Add(tuple(tidy(-term) for term in reversed(factor.children)))
            return joined(-scale, [*above[:i], turned, *above[i + 1 :]], below)
    return e


def _over_sample(term: Expr, x: Sym, product: tree.Product, sample: Sym) -> Expr:
    """The sum of a term over the members that the product runs through."""
    terms = [each for part in tree.terms_of(term) for each in tree.terms_of(part)]
    fixed = tree.total(e for e in terms if x.name not in e.free)
    c, moving = constant_factor(tree.total(e for e in terms if x.name in e.free), x.name)
    body = tree.substitute(moving, {x.name: Head("member", (sample, Sym(product.var)))})
    sign, c = signed(c)
    rest = tree.product((c, tree.Sum(body, product.var, product.low, product.high)))
    return tree.total((computed(product.high * fixed), rest if sign > 0 else -rest))


def _exponential(term: Expr) -> Expr:
    """a^n, for n ln a."""
    sign, size = signed(term)
    *others, last = tree.factors_of(size)
    if isinstance(last, tree.Call) and last.name == "log":
        n = tree.product(others)
        return last.args[0] ** (n if sign > 0 else -n)
    return call("exp", term)


class Work:
    """For one parameter. What is assumed of it is set aside in `space`, and it is taken as real."""

    def __init__(self, w: Working, model: Model, question: Head) -> None:
        self.w, self.model, self.question, self.a = w, model, question, Sym(str(question.args[0]))
        assumed, name = w.context.assumed, self.a.name
        self.is_whole = bool(dict(assumed.kinds).get(name))
        self.space = [r for r in assumed.relations if name in r.free]
        self.samples = likelihood.samples(model, name)

    @contextmanager
    def aside(self) -> Iterator[None]:
        w, outer, name = self.w, self.w.context, self.a.name
        kinds = (*(each for each in outer.assumed.kinds if each[0] != name), (name, False))
        others = tuple(r for r in outer.assumed.relations if r not in self.space)
        w.context = replace(outer, assumed=outer.assumed._replace(kinds=kinds, relations=others))
        laws = tree.Add(tuple(arg for s in self.samples for arg in s.x.args))
        if known := sorted(laws.free - {name} - set(self.model.variables)):
            w.say("We take {} as known.", listed(map(Sym, known)))
        try:
            yield
        finally:
            w.context = outer
            w.calculations = tuple(each._replace(kept=None) for each in w.calculations)

    def rate(self, f: Expr, span: Range, member: Assumptions) -> tuple[Expr, list[Hypothesis]]:
        """The derivative of the logarithm of one factor, and what shows that it is that."""
        w, a = self.w, self.a
        inside, closed = (member.given(*each.of(a)) for each in (span.inside(), span))
        with w.assuming(closed):
            is_sound = w.holds(relation(f, "=", f)) and is_continuous(
                f, a.name, w.context.domain(f + a)
            )
            require(is_sound, "a likelihood is continuous, also at the ends of its range")
        with w.assuming(inside):

            def work(s: propose.Session) -> Any:
                logarithm = s.sympy.expand_log(s.sympy.log(s(f)), force=True)
                return from_sympy(s.sympy.diff(logarithm, s(a)))

            rate: Expr = propose.asked(w.context.domain(f + a), work)
        claims = (relation(f, ">", 0), relation(tree.derivative(f, a.name), "=", rate * f))
        return rate, [Hypothesis(each, inside) for each in claims]

    def logarithm(self, f: Expr) -> Expr:
        """Only a proposal: the kernel checks it where it is used."""

        def work(s: propose.Session) -> Any:
            return from_sympy(s.sympy.expand_log(s.sympy.log(s(f)), force=True))

        found: Expr = propose.asked(self.w.context.domain(f + self.a), work)
        return found

    def collect(self) -> None:
        w = self.w
        if not w.line.has(tree.Binder):
            with w.trial():
                found = propose.asked(w.context.domain(w.line), lambda s: from_sympy(s(w.line)))
                if unordered(found) != unordered(w.line):
                    w.write(found, "collect the factors")

    def collect_with_total(self, name: Head, logarithm: Expr, grounds: list[Hypothesis]) -> None:
        """The product over a sample, as the one expression whose logarithm that is."""
        w, sums = self.w, logarithm.find(tree.Sum)
        if any(uses(each, "log") for each in sums):
            return  # it would be no plainer than the product
        letters: dict[Expr, Expr] = {each: w.letter("QRV", logarithm) for each in sums}
        logarithm = tree.replaced(logarithm, letters)

        def work(s: propose.Session) -> Any:
            rest, factors = s.sympy.expand_mul(s(logarithm)), []
            for each in sorted(rest.atoms(s.sympy.log), key=s.sympy.count_ops):
                factors.append(each.args[0] ** rest.coeff(each))
                rest = rest.subs(each, 0)
            return from_sympy(s.sympy.Mul(*factors, s.sympy.exp(rest)))

        with w.trial():
            if sums:
                line = tree.product(map(_exponential, tree.terms_of(logarithm)))
            else:
                line = propose.asked(w.context.domain(logarithm), work)
            same = Hypothesis(relation(call("log", line), "=", logarithm))
            line = tree.replaced(line, {letter: each for each, letter in letters.items()})
            w.cite(name, Move(line, COLLECTED), [*grounds, same])

    def conclude(
        self,
        product: Expr,
        span: Range,
        score: Expr,
        grounds: list[Hypothesis],
        logarithm: Callable[[Expr], tuple[Expr, Hypothesis]],
    ) -> Expr:
        """`logarithm` gives that of the likelihood, and what shows that it is that."""
        w, a = self.w, self.a
        name = Head(self.model.new_letter("LK").name, (a,))
        if ends := span.of(a):
            w.say("The parameter and the data allow {}.", *ends)
        with w.given(*ends):
            w.cite(name, Move(product, LIKELIHOOD), ())
            self.collect()
            product = w.line
        inside = span.inside().of(a)
        with w.given(*inside):
            is_plain = not product.has(tree.Binder)
            is_positive = not is_plain or w.holds(relation(product, ">", 0))
            if not is_positive and w.holds(relation(product, "=", 0)):
                raise Impossible(prose("no value of {} allows what was observed", a))
        if inside and is_positive:
            w.say("For {} the likelihood is positive, so it has a logarithm.", *inside)
        with w.given(*inside):
            with w.trial():
                line, ground = logarithm(product)
                if product.has(tree.Binder):
                    self.collect_with_total(name, line, [*grounds, ground])
                w.cite(call("log", name), Move(line, LOGARITHM), [*grounds, ground])
            w.cite(tree.derivative(call("log", name), a.name), Move(score, SCORE), grounds)
            with w.trial():
                factored = merged(propose.rewritten("factor", score, w.context.domain(score + a)))
                if unordered(factored) != unordered(score):
                    w.write(_sign_inside(factored), "simplify")
            score, is_flat = w.line, w.holds(relation(w.line, "=", 0))
        w.calculations = tuple(each._replace(kept=None) for each in w.calculations)
        if is_flat:
            raise Open(
                prose(
                    "The likelihood is the same throughout that range, so no one value of {} is the estimate",
                    a,
                )
            )
        is_estimator = not self.samples[0].values
        return maximum.peak(w, self.question, Slope(a, span, score, self.is_whole, is_estimator))

    def estimate(self) -> Expr:
        bounds = [r for s in self.samples for value in s.values for r in s.bounds(value)]
        known = [Hypothesis(r) for r in bounds if self.a.name not in r.free and r.free]
        span = maximum.span_of(self.w, self.a, [*self.space, *dict.fromkeys(bounds)])
        factors = Counter(computed(s.factor(value)) for s in self.samples for value in s.values)
        terms, grounds = [], known
        for f, times in factors.items():
            rate, shown = self.rate(f, span, Assumptions())
            terms.append(tree.product((lift(times), rate)))
            grounds += shown
        product = tree.product(f**times if times > 1 else f for f, times in factors.items())

        def logarithm(whole: Expr) -> tuple[Expr, Hypothesis]:
            line = self.logarithm(whole)
            return line, Hypothesis(relation(call("log", whole), "=", line))

        return self.conclude(product, span, tidy(tree.total(terms)), grounds, logarithm)

    # The estimator

    def members(self, sample: Observed, kind: str, g: Expr, x: Sym) -> Expr:
        """The sum, the greatest or the least of a function of the members."""
        if (n := integer(sample.size)) is None:
            return Head(kind, (tree.substitute(g, {x.name: sample.x.letter}),))
        parts = [tree.substitute(g, {x.name: Sym(f"{sample.x.name}_{i + 1}")}) for i in range(n)]
        return tree.total(parts) if kind == "sum" or n == 1 else tree.Call(kind, tuple(parts))

    def statistic(
        self, sample: Observed, kind: str, g: Expr, x: Sym, letters: str
    ) -> tuple[Sym, Expr]:
        """A letter for it. A bound on each member, which holds whatever the parameter, is one on the statistic."""
        w, law = self.w, sample.x
        letter, value = self.model.new_letter(letters, x.name), self.members(sample, kind, g, x)
        scale, found = sample.size if kind == "sum" else ONE, []
        ends = (
            e
            for e in (ZERO, law.low, law.high)
            if not tree.is_infinite(e) and self.a.name not in e.free
        )
        member = Assumptions(
            ((x.name, law.is_discrete),), (*self.space, *law.between(law.low, law.high, x))
        )
        for end in dict.fromkeys(ends):
            with w.assuming(member):
                op = next(
                    (op for op in (">", "<", ">=", "<=") if w.holds(relation(g, op, end))), None
                )
            found += [relation(letter, op, computed(scale * end))] if op else []
        proviso = ""
        if not law.is_discrete and (weak := relation(letter, ">=", 0)) in found:
            found[found.index(weak)], proviso = (
                relation(letter, ">", 0),
                ", unless it is 0, which we set aside",
            )
        w.context = replace(
            w.context,
            assumed=w.context.assumed
            | Assumptions(((letter.name, law.is_discrete and g == x),), tuple(found)),
        )
        w.say(
            "Let {}.{}",
            relation(letter, "=", value),
            prose(f" Then {{}}{proviso}.", listed(found)) if found else "",
        )
        return letter, value

    def ends(self, sample: Observed, x: Sym, values: dict[str, Expr]) -> list[Rel]:
        """Where the parameter is in an end of the range, it must allow the extreme member."""
        found = [
            maximum.bound(self.w, self.a, r) for r in sample.bounds(x) if self.a.name in r.free
        ]
        relations = []
        for is_lower, kind, op, letters in (
            (True, "max", ">=", "MGW"),
            (False, "min", "<=", "KJQ"),
        ):
            if ends := [end for end, side in found if side == is_lower]:
                is_size = len(ends) == 2 and computed(tree.Add(tuple(ends))) == ZERO and is_lower
                g = (
                    call("abs", max(ends, key=lambda e: not e.has(tree.Neg)))
                    if is_size
                    else ends[0]
                )
                require(
                    is_size or not ends[1:], "one end of the range bounds the parameter on a side"
                )
                letter, values[letter.name] = self.statistic(sample, kind, g, x, letters)
                relations.append(relation(self.a, op, letter))
        return relations

    def separated(self, rate: Expr, x: Sym) -> tuple[Expr, Expr, Expr]:
        """A, B and g, so that the rate is A + B g(x)."""

        def work(s: propose.Session) -> Any:
            a, value = s(self.a), s(x)
            groups: dict[Any, Any] = {}
            for term in s.sympy.Add.make_args(
                s.sympy.expand(s.sympy.expand_log(s(rate), force=True))
            ):
                weight, part = term.as_independent(value, as_Add=False)
                groups[part] = groups.get(part, 0) + weight
            whole = groups.pop(s.sympy.S.One, s.sympy.S.Zero)
            rest = s.sympy.factor(sum((part * c for part, c in groups.items()), s.sympy.S.Zero))
            weight, part = rest.as_independent(value, as_Add=False)
            typed = (t.as_independent(value, as_Add=False) for t in s.sympy.Add.make_args(s(rate)))
            if len(found := [(c, g) for c, g in typed if g.has(value)]) == 1 and not found[0][
                1
            ].has(a):
                weight, part = found[0]
                whole = s(rate) - weight * part
            return tuple(map(from_sympy, (whole, weight, part)))

        found: tuple[Expr, Expr, Expr] = propose.asked(
            self.w.context.domain(rate + x + self.a), work
        )
        require(
            self.a.name not in found[2].free and x.name not in (found[0] + found[1]).free,
            "one total holds the data",
        )
        return found

    def estimator(self) -> Expr:
        (sample,), w, a = self.samples, self.w, self.a
        law, x, values = sample.x, self.model.new_letter("xyuv"), dict[str, Expr]()
        if sample.size.free:
            w.assume(relation(sample.size, ">=", 1))
        span = maximum.span_of(w, a, [*self.space, *self.ends(sample, x, values)])
        fixed = (r for r in law.between(law.low, law.high, x) if a.name not in r.free)
        moving = (r for r in sample.bounds(x) if a.name in r.free)
        member = Assumptions(((x.name, law.is_discrete),), (*fixed, *moving))
        rate, grounds = self.rate(sample.factor(x), span, member)
        constant, weight, g = self.separated(rate, x)
        grounds.append(Hypothesis(relation(rate, "=", constant + weight * g), grounds[0].given))
        total = sample.size
        if x.name in g.free:
            shift = computed(g - x)  # a book totals X, and not X - 1
            is_shifted = integer(shift) not in (None, 0)
            letter, values[letter.name] = self.statistic(
                sample, "sum", x if is_shifted else g, x, "STW"
            )
            total = computed(letter + shift * sample.size) if is_shifted else letter
        i = self.model.new_letter("ijl")
        product = tree.Product(
            sample.factor(Head("member", (law.letter, i))), i.name, ONE, sample.size
        )

        def logarithm(_: Expr) -> tuple[Expr, Hypothesis]:
            f = sample.factor(x)
            each = self.logarithm(f)
            with suppress(*FAILURES):
                fixed, slope, h = self.separated(each, x)
                require(h == g, "the same total holds the data")
                claim = relation(call("log", f), "=", fixed + slope * g)
                moving = total * slope if uses(slope, "log") else slope * total
                line = computed(sample.size * fixed + moving)
                return line, Hypothesis(claim, grounds[0].given)
            c, rest = constant_factor(f, x.name)
            if isinstance(c, tree.Div) and c.top == ONE:  # a normalising constant stays whole
                each = -call("log", c.bottom) + self.logarithm(rest)
            claim = relation(call("log", f), "=", each)
            return _over_sample(each, x, product, law.letter), Hypothesis(claim, grounds[0].given)

        score = computed(sample.size * constant + weight * total)
        found = self.conclude(product, span, score, grounds, logarithm)
        return tree.substitute(found, values)


def _answers(solver: Solver, question: Head) -> Expr | None:
    if question.name != "mle":
        return None
    work = Work(solver.w, solver.model, question)
    with work.aside():
        return work.estimate()


def _solves(w: Working, problem: Given) -> bool:
    """An estimator is in random letters, which no other answer may hold."""
    e = problem.asked
    if not isinstance(e, Head) or e.name != "mle":
        return False
    work = Work(w, replace(problem.model, context=w.context), e)
    if work.samples[0].values:
        return False
    try:
        with work.aside():
            value = work.estimator()
    except NoValue:
        w.say("So {} does not exist.", e, lead="Answer").outcome = "no value"
    except Open as error:
        w.say("{}.", str(error), lead="Not solved")
    except FAILURES as error:
        problems.stopped(w, e, error)
    else:
        w.results["value"] = value
        w.entries.append(Answer(((e, value),), w.context))
    return True


TOPIC = Topic(prepares=likelihood.prepares, answers=_answers, solves=_solves)
