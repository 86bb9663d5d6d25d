"""The Poisson process. A question is put in independent counts, or in independent waits. This is trusted."""

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from symbolic.chance import events
from symbolic.chance.distributions import BINOMIAL, BY_SPELLING
from symbolic.chance.model import Model
from symbolic.chance.multivariate import multinomial
from symbolic.chance.question import questions
from symbolic.chance.restating import equated, restate, unconditioned
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.derivation.context import Context
from symbolic.derivation.law import Hypothesis, Law, Move
from symbolic.derivation.working import Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import SIGNS, integer
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import INFINITY, ONE, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.methods.forms import forms
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose
from symbolic.notation.reading.givens import Variable

COUNTS = Law("counts over separate times are independent, with mean rate × length")
WAITS = Law("the waits between arrivals are independent and exponential")
AFRESH = Law("the process starts afresh")
SCATTERED = Law("given their number, the arrivals are independent and uniform")


@dataclass(frozen=True, eq=False)
class Process(Random):
    has_mass: ClassVar[bool] = False

    def statement(self) -> Prose:
        return prose("Let {} be a Poisson process of rate {}. ", self.letter, self.args[0])


@dataclass(frozen=True, eq=False)
class Part(Random):
    """A count or a wait. The conditions on its times imply those on its parameters."""

    meaning: Expr = ZERO
    why: Law = COUNTS
    conditions: tuple[Rel, ...] = ()
    ranks: tuple[Expr, ...] = ()

    @property
    def counts(self) -> list[Expr]:
        return list(self.ranks)

    @property
    def as_typed(self) -> Expr:
        return self.meaning.sides[0] if isinstance(self.meaning, Rel) else self.meaning

    def needs(self) -> list[Rel]:
        return list(self.conditions)


def read(v: Variable) -> Random | None:
    if v.law.lower() != "poissonprocess":
        return None
    if len(v.args) != 1 or v.size is not None or v.joint:
        raise InputError("PoissonProcess takes its rate, as in N ~ PoissonProcess(3)")
    return Process(v.name, None, v.args, True, ONE, ZERO, INFINITY)


def _heads(e: Expr, name: str, x: Process) -> list[Head]:
    return list(dict.fromkeys(h for h in e.find(Head) if (h.name, h.args[0]) == (name, x.letter)))


def _is_atom(e: Expr) -> bool:
    return isinstance(e, Rel) and set(e.ops) <= set(SIGNS)


def _tidied(e: Expr) -> Expr:
    """N(5) - N(3) is one count."""
    return tidy(e) if isinstance(e, tree.Add) else e.map(_tidied)


class _Rewriting:
    """Each question has its own parts, and those are independent given the rate."""

    def __init__(self, model: Model) -> None:
        self.model, self.parts = model, dict[Expr, Part]()

    def holds(self, claim: Rel, known: Iterable[Rel] = ()) -> bool:
        known = [each for each in known if each.free]
        support = self.model.support(tree.Add((claim, *known))).given(*known)
        return Context(self.model.context.assumed | support).holds(claim)

    def require(self, need: Rel, cause: str) -> None:
        """A condition on letters is taken, and stated with the problem."""
        if not self.holds(need) and (
            self.model.among(need) or not need.free or self.holds(events.negated(need))  # type: ignore[arg-type]
        ):
            raise InputError(f"{cause}, but {text(need)} fails")

    def part(self, stem: str, law: str, args: tuple[Expr, ...], like: Part) -> Sym:
        if like.meaning not in self.parts:
            used = self.model.taken.union(self.model.variables)
            names = (f"{stem}_{i}" for i in range(1, len(used) + 2))
            x = Random.named(next(n for n in names if n not in used), BY_SPELLING[law], args)
            self.parts[like.meaning] = new = replace(like, **vars(x))
            self.model = self.model.with_variables([*self.model.variables.values(), new])
        return self.parts[like.meaning].letter

    def in_order(self, heads: Sequence[Head], least: Expr) -> list[tuple[Head, bool]]:
        """By their times or ranks, each with whether that is the same as the one before."""
        known = [relation(each.args[1], ">=", least) for each in heads]

        def compare(a: Head, b: Head) -> int:
            below, above = (
                self.holds(relation(a.args[1], op, b.args[1]), known) for op in ("<=", ">=")
            )
            if not below and not above:
                example = text(relation(a.args[1], "<", b.args[1]))
                raise InputError(
                    f"say which of {text(a)} and {text(b)} comes first, as in {example}"
                )
            return above - below

        found = sorted(heads, key=functools.cmp_to_key(compare))
        return [(b, i > 0 and not compare(found[i - 1], b)) for i, b in enumerate(found)]

    def counts(self, x: Process, heads: Sequence[Head]) -> dict[Expr, Expr]:
        rate, values, terms = x.args[0], dict[Expr, Expr](), list[Expr]()
        before: Head | None = None
        for head, is_same in self.in_order(heads, ZERO):
            t = head.args[1]
            self.require(need := relation(t, ">=", 0), "a time is never negative")
            if not is_same and computed(t) != ZERO:
                length = computed(t - before.args[1]) if before else t
                mean = computed(rate * length)
                if not self.holds(relation(mean, "=", rate * length)):
                    mean = rate * length
                like = _like(head - before if before else head, COUNTS, rate, (need,))
                terms.append(self.part(x.name[0], "poisson", (mean,), like))
                before = head
            values[head] = tree.total(terms)
        return values

    def waits(
        self, x: Process, heads: Sequence[Head], count: Rel | None = None
    ) -> dict[Expr, Expr]:
        """From time 0, or from the time of a count that is given."""
        rate, values = x.args[0], dict[Expr, Expr]()
        start, done = (count.sides[0].children[1], count.sides[1]) if count else (ZERO, ZERO)
        terms, before = [start], start
        for head, is_same in self.in_order(heads, ONE):
            k = head.args[1]
            if not is_same:
                gap, meaning = (
                    computed(k - done),
                    tree.total((head, -before)) if before != ZERO else head,
                )
                need = relation(k, ">", done) if done != ZERO else relation(k, ">=", 1)
                if need.free and done != ZERO and not self.holds(need):
                    raise InputError(f"say whether {text(need)}")
                like = _like(
                    _given(meaning, count), AFRESH if count else WAITS, rate, (need,), (k,)
                )
                law, args = ("exponential", (rate,)) if gap == ONE else ("gamma", (gap, rate))
                terms.append(self.part("W", law, args, like))
                before, done = head, k
            values[head] = tree.total(terms)
        return values

    def given_count(self, x: Process, heads: Sequence[Head], count: Rel) -> dict[Expr, Expr]:
        t, n = count.sides[0].children[1], count.sides[1]
        early = [each for each in heads if self.holds(relation(each.args[1], "<=", n))]
        values = self.waits(x, [each for each in heads if each not in early], count)
        if early[1:]:
            raise InputError(
                f"given {text(count)}, ask about one of the earlier arrivals at a time"
            )
        for head in early:
            k = head.args[1]
            needs = (relation(k, ">=", 1), relation(t, ">", 0))
            like = _like(_given(tidy(head / t), count), SCATTERED, x.args[0], needs, (k, n))
            values[head] = tidy(t * self.part("B", "beta", (k, computed(n - k + 1)), like))
        return values

    def by_counts(self, x: Process, e: Expr) -> Expr:
        """The k-th arrival is by time t just if N(t) >= k. It is at t with chance 0."""
        if not isinstance(e, Rel) or not _is_atom(e):
            return e.map(lambda child: self.by_counts(x, child))
        if e.ops[1:] and _heads(e, "arrival", x):
            return events.both(*(self.by_counts(x, link) for link in e.links()))
        for head in (each for each in _heads(e, "arrival", x) if each in e.sides):
            is_left = head == e.sides[0]
            t, op = e.sides[is_left], e.ops[0][0]
            if op in "<>" and not self.model.among(t) and self.holds(relation(t, ">=", 0)):
                is_by_then = (op == "<") == is_left
                return relation(
                    Head("arrivals", (x.letter, t)), ">=" if is_by_then else "<", head.args[1]
                )
        return e

    def check(self, x: Process, question: Expr) -> None:
        self.require(relation(x.args[0], ">", 0), "a Poisson process has a positive rate")
        for head in (*_heads(question, "arrivals", x), *_heads(question, "arrival", x)):
            at = head.args[1]
            if x.name in at.free or not at.free <= question.free or tree.is_infinite(at):
                raise InputError(f"{text(head)} is not supported: give it a fixed time or rank")
            if head.name == "arrival":
                self.require(relation(at, ">=", 1), "arrivals are numbered from 1")
                if self.model.among(at) or not (at.free or integer(at)):
                    raise InputError(f"{text(head)} needs a whole number that is not random")

    def of_process(self, x: Process, question: Expr) -> Expr:
        self.check(x, question)
        ranks = (each.args[1] for each in _heads(question, "arrival", x))
        is_plain = not _heads(question, "arrivals", x) and any(k.free for k in ranks)
        if not is_plain and not _heads(counted := self.by_counts(x, question), "arrival", x):
            question = counted
        assert isinstance(question, Head)
        counts, arrivals = (_heads(question, name, x) for name in ("arrivals", "arrival"))
        values = self.counts(x, counts)
        plain, given = unconditioned(question)
        fixed = equated(self.model, given)
        if not counts:
            values = self.waits(x, arrivals)
        elif arrivals and fixed and [fixed[0]] == counts and not _heads(plain, "arrivals", x):
            values |= self.given_count(x, arrivals, relation(fixed[0], "=", fixed[1]))
        elif arrivals:
            raise InputError(
                f"beside a count, an arrival is compared with a time that is known to be positive,"
                f" or is asked about given one count, as in E(arrival({x.name}, 3) | {x.name}(1) = 1)"
            )
        question = _tidied(tree.replaced(question, values))
        if x.name in question.free:
            raise InputError(f"{x.name} is a process: write {x.name}(t) or arrival({x.name}, k)")
        return question

    def rewritten(self, e: Expr) -> Expr:
        e = e.map(self.rewritten)
        if questions(e) != [e]:
            return e
        found = [x for x in self.model.among(e) if isinstance(x, Process)]
        for x in sorted(
            found, key=lambda x: any(h.args[1].has(Head) for h in _heads(e, "arrivals", x))
        ):
            e = self.of_process(x, e)
        return e


def _given(e: Expr, count: Rel | None) -> Expr:
    return Rel(("|",), (e, count)) if count else e


def _like(
    meaning: Expr, why: Law, rate: Expr, needs: tuple[Rel, ...], ranks: tuple[Expr, ...] = ()
) -> Part:
    """A part that has no name or law yet."""
    conditions = (relation(rate, ">", 0), *needs)
    return Part("", None, (), True, ONE, ZERO, ZERO, meaning, why, conditions, ranks)


def _prepare(problem: Given) -> Given | None:
    model = problem.model
    for head in (each for each in problem.asked.find(Head) if each.name == "arrival"):
        if not isinstance(model.variable(head.args[0]), Process):
            raise InputError(f"{text(head)} needs a process, as in N ~ PoissonProcess(3)")
    if not any(isinstance(x, Process) for x in model.variables.values()):
        return None
    used = model.with_parents(problem.asked.free)
    sizes = (problem.sizes[x.name] for x in used if x.name in problem.sizes)
    for x in model.among(tree.Add((*sizes, *(arg for y in used for arg in y.args)))):
        if isinstance(x, Process):
            raise InputError(
                f"a parameter or a sample size cannot depend on the process {x.name}:"
                " give the count a name and a Poisson law of its own"
            )
    rewriting = _Rewriting(model)
    asked, *stated = map(rewriting.rewritten, (problem.asked, *model.stated))
    return problem._replace(model=replace(rewriting.model, stated=tuple(stated)), asked=asked)


def _begins(w: Working, problem: Given) -> None:
    model = problem.model
    used = model.with_parents(tree.Add((problem.asked, *model.stated)).free)
    if parts := [x for x in used if isinstance(x, Part)]:
        w.say("Write {}.", listed(map(_named, parts)))
    for x in parts:
        needs = (Hypothesis(need, model.support(need)) for need in x.conditions)
        w.cite(x.letter, Move(x.described, x.why), needs, "~")
    if parts:
        if isinstance(problem.asked, Head) and problem.asked.name in ("P", "E", "Var", "Cov"):
            w.say("In these letters, we want {}.", problem.asked)
        else:
            w.say("From here on we work in these letters.")
        w.calculations = ()


def _named(x: Part) -> Prose:
    if isinstance(x.meaning, Rel):
        return prose("{} for {}, given {}", x.letter, *x.meaning.sides)
    if isinstance(x.meaning, Head) and x.meaning.name == "arrival":
        return prose(
            "{} for {}, the time of arrival number {}", x.letter, x.meaning, x.meaning.args[1]
        )
    return prose("{} for {}", x.letter, x.meaning)


def _answers(solver: Solver, question: Head) -> Expr | None:
    """Given a count, each arrival falls in a part of its time by the length of that part."""
    model, (plain, given) = solver.model, unconditioned(question)
    total, n = equated(model, given) or (ZERO, ZERO)
    terms = tree.terms_of(total)
    parts = [x for x in map(model.variable, set(terms)) if isinstance(x, Part) and x.why == COUNTS]
    if not len(parts) == len(terms) > 1 or any(map(model.parents, parts)):
        return None
    parts.sort(key=lambda x: (x.name not in plain.free, x.name))
    mean, w = tree.total(x.args[0] for x in parts), solver.w
    needs = [relation(n, ">=", 0), relation(mean, ">", 0)]
    if plain.free.isdisjoint(total.free) or not (
        w.context.is_whole(n) and all(map(w.holds, needs))
    ):
        return None
    chances = tuple(forms(x.args[0] / mean, w.context)[0] for x in parts)
    needs += [relation(x.args[0] / mean, "=", p) for x, p in zip(parts, chances, strict=True)]
    names, last = tuple(x.name for x in parts), dict[str, Expr]()
    new: list[Random] = [multinomial.Category.among(name, names, (n, *chances)) for name in names]
    said = prose("{} have the law {}", listed(map(Sym, names)), Head("Multinomial", (n, *chances)))
    if len(parts) == 2:
        new, last = (
            [Random.named(names[0], BINOMIAL, (n, chances[0]))],
            {names[1]: n - parts[0].letter},
        )
        said = prose(relation(new[0].letter, "~", new[0].described))
    w.say("Given {}, {}.", relation(total, "=", n), said)
    others = (x for x in model.variables.values() if x not in parts)
    after = model.with_variables([*new, *others]).at(last)
    move = Move(_tidied(tree.substitute(plain, last)), SCATTERED)
    return restate(solver, question, after, move, map(Hypothesis, needs))


TOPIC = Topic(reads=read, prepares=_prepare, begins=_begins, answers=_answers)
