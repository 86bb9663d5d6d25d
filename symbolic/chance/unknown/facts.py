"""What is stated must be possible. Each fact that settles no moment by itself is solved for a letter."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from symbolic.chance import constants
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given, Topic
from symbolic.chance.unknown import laws, variable
from symbolic.chance.unknown.variable import Unknown, unknowns
from symbolic.derivation.law import NotApplicable
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.domain import Fact, Unsettled
from symbolic.methods.cases import Impossible, NoAnswer
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose, words

MAX_VARIABLES = 12


def _answers(solver: Solver, question: Head) -> Expr | None:
    model = solver.model
    if question.name not in NAMES or inner_questions(question) or not unknowns(model, question):
        return None
    q = Question.of(question)
    if q.name == "P":
        return _chance(solver, question)
    if q.given is not None and model.among(q.given):
        raise NotFixed(question)
    try:
        return solver.by_methods(question, laws.METHODS)
    except Unsettled as unsettled:
        doubt = unsettled.question
        if question == solver.boxed and isinstance(doubt, Fact) and open_letters(model, doubt.expr):
            raise Open(prose("{} turns on a moment that is not given", question)) from None
        raise


def _chance(solver: Solver, question: Head) -> Expr:
    """It is known only if the given bounds rule the event out, or make it sure."""
    with suppress(NotApplicable):
        return solver.by_methods(question, [laws.ruled_out, laws.sure])
    asked = solver.boxed
    if isinstance(asked, Head) and asked.name in NAMES and asked.name != "P":
        raise Open(prose("{} turns on {}, which was not found from the moments", asked, question))
    raise NotFixed(question)


class NotFixed(NotApplicable):
    """It claims no more than that none was found: a variance of 0, say, does fix a chance."""

    def __init__(self, question: Head) -> None:
        can_bound = Question.of(question).is_plain("P")
        hint = "; markov(...) or chebyshev(...) may bound a chance" if can_bound else ""
        super().__init__(f"{text(question)} was not found from the moments{hint}")


class Open(NotFixed):
    """What is given leaves the answer open, as these words explain."""

    def __init__(self, said: Prose) -> None:
        NotApplicable.__init__(self, words(said))


def _of_parts(model: Model, x: Unknown) -> Iterator[Rel]:
    """A mean lies among those on the parts of a partition, and its variance is at least their spread."""
    stated = variable.values(model)
    facts = {each for fact in model.stated for each in questions(fact)}
    mean, parts = ask("E", x.letter), list(laws.partition(model, x.letter))
    means = [ask("E", x.letter, given=event) for event in parts]
    numbers = [stated.get(variable.normal(model, each)) for each in means]
    if parts and mean in facts and all(e is not None and not e.free for e in numbers):
        yield relation(tree.call("min", *means), "<=", mean, "<=", tree.call("max", *means))
    if parts and not facts.isdisjoint(ask(name, x.letter) for name in ("Var", "SD")):
        gaps = (ask("P", event) * (e - mean) ** 2 for event, e in zip(parts, means, strict=True))
        yield relation(ask("Var", x.letter), ">=", tree.total(gaps))


def _needs(model: Model, wanted: Expr) -> Iterator[Rel]:
    """What the moments of any variables meet, for those that are stated or wanted."""
    asked = [
        Question.of(x)
        for each in model.stated
        if unknowns(model, each)
        for x in questions(each)
        if x.name in NAMES
    ]
    asked = [q for q in asked if q.name != "P"]
    variables = (x.letter for x in model.among(wanted))
    spread = [Question("Var", (tree.total(variables),))] if unknowns(model, wanted) else []
    for q in asked:
        g = q.subject
        if q.is_plain("E") and isinstance(g, tree.Mul) and len(g.factors) == 2:
            squares = [ask("E", x**2) for x in g.factors]
            if all(Question.of(each) in asked for each in squares):
                yield relation(q.head**2, "<=", tree.Mul(tuple(squares)))
        if q.name in ("SD", "Var") or (q.name == "E" and model.surely(q.subject, ">=")):
            yield relation(q.head, ">=", 0)
        if q.name == "Corr":
            yield from (relation(q.ask("SD", e), ">", 0) for e in q.args)
            yield relation(-1, "<=", q.head, "<=", 1)
        if q.given is not None:
            yield relation(ask("P", q.given), ">", 0)
        if (
            q.name == "E"
            and isinstance(g, tree.Pow)
            and isinstance(g.exponent, tree.Num)
            and g.exponent.digits % 2 == 0
            and not g.exponent.places
        ):
            yield relation(
                q.head, ">=", q.ask("E", computed(g.base ** (g.exponent.digits // 2))) ** 2
            )
    for x, given in dict.fromkeys(
        (x, q.given) for q in (*asked, *spread) for x in unknowns(model, tree.Add(q.args))
    ):
        mean, variance = (ask(name, x.letter, given=given) for name in ("E", "Var"))
        yield relation(variance, ">=", 0)
        yield from x.around(mean)
        for event in laws.partition(model, x.letter):  # the mean on one may follow from the others
            yield from x.around(ask("E", x.letter, given=event))
        if given is None:
            yield from _of_parts(model, x)
        if x.is_bounded:
            op = "<" if len(x.strict) == 2 else "<="
            yield relation(variance, op, (mean - x.low) * (x.high - mean))
        if variable.values(model).get(variable.normal(model, mean)) in (x.low, x.high):
            yield relation(variance, "<=", 0)  # its mean is at an end, so it never leaves it
    groups = (model.among(tree.Add(q.args)) for q in (*asked, *spread) if q.given is None)
    pairs = {
        tuple(x.letter for x in pair) for each in groups for pair in itertools.combinations(each, 2)
    }
    for a, b in sorted(pairs, key=str):
        if not model.are_independent(a, b):
            yield relation(ask("Cov", a, b) ** 2, "<=", ask("Var", a) * ask("Var", b))
    tied = sorted({x for pair in pairs for x in pair}, key=str)
    for a, b, c in itertools.combinations(tied[:5], 3):
        u, v, w = (ask("Var", x) for x in (a, b, c))
        p, q_, r = ask("Cov", b, c), ask("Cov", a, c), ask("Cov", a, b)
        yield relation(u * v * w + 2 * p * q_ * r, ">=", u * p**2 + v * q_**2 + w * r**2)


def check_range(solver: Solver, question: Head) -> None:
    """`_needs` does not find every contradiction, but none may lead to a value that cannot be."""
    model = solver.model
    if question.name not in NAMES or inner_questions(question) or not unknowns(model, question):
        return
    q, value = Question.of(question), solver.w.context.expanded(question)
    absurd = []
    if q.name == "Var" or (q.name == "E" and model.surely(q.subject, ">=")):
        absurd.append(relation(value, "<", 0))
    if q.name == "E" and model.surely(q.subject, "<="):
        absurd.append(relation(value, ">", 0))
    if q.name == "Corr":
        absurd.append(relation(value**2, ">", 1))
    if not value.free and any(map(solver.w.holds, absurd)):
        found = relation(question, "=", value)
        raise Impossible(
            prose(
                "what is given cannot all be true: {} would make {}", listed(_causes(model)), found
            )
        )


def _worked(solver: Solver, fact: Rel) -> list[Rel]:
    found = {each: solver.answer(each) for each in questions(fact)}
    return Rel(fact.ops, tuple(computed(tree.replaced(e, found)) for e in fact.sides)).links()


def _squared(link: Rel) -> Iterator[Rel]:
    """A variance is positive if its root is."""
    root = link.sides[0]
    if isinstance(root, tree.Call) and root.name == "sqrt" and link == relation(root, ">", 0):
        yield relation(root.args[0], ">", 0)


def _forget(model: Model, values: Mapping[str, Expr]) -> None:
    """Letters that have been found stand for no moment any more."""
    model.lettered.update(
        {x: computed(tree.substitute(e, values)) for x, e in model.lettered.items()}
    )


def _fixed_by(w: Working, model: Model, link: Rel) -> dict[str, Expr] | None:
    """A moment that is not given, or else a number for one of the teacher's letters."""
    if link.ops != ("=",):
        return None
    if moments := open_letters(model, link):
        choices = sorted(moments, key=lambda name: (name[0] != "c", name[0] != "v", name))
        return constants.solution(w, [link], choices)
    return constants.solution(w, [link], sorted(link.free)) if len(link.free) == 1 else None


def _solve(w: Working, problem: Given, fact: Rel) -> Given:
    model, start, sources = problem.model, len(w.entries), _causes(problem.model)
    try:
        links = _worked(Solver(w, model), fact)
    except (*FAILURES, NoAnswer):
        raise InputError(
            f"{text(fact)} could not be put in terms of means, variances and covariances"
        ) from None
    known: dict[str, Expr] = {}
    for each in links:
        link = Rel(each.ops, tuple(tree.substitute(e, known) for e in each.sides))
        if w.holds(link):
            continue
        constants.check_possible(w, [link], sources, open_letters(model, link))
        if (values := _fixed_by(w, model, link)) is None:
            w.assume(link, *_squared(link))
            continue
        solved = [relation(Sym(name), "=", e) for name, e in values.items()]
        gives = prose(", which gives {}", listed(solved)) if solved != [link] else ()
        w.say("Now {}, so {}{}.", fact, link, gives)
        _forget(model, values)
        if open_letters(model, link):
            found = {x: computed(tree.substitute(e, values)) for x, e in w.context.found.items()}
            w.context = replace(w.context, found=found)
            w.assume(*solved)
        else:
            problem, known = constants.put(w, problem, values, sources), known | values
        start = len(w.entries)
    w.hide(start)
    return problem


def letters(model: Model) -> frozenset[str]:
    """Those in what is stated of such variables."""
    return replace(model, stated=()).letters(tree.Add(tuple(_sources(model))))


def open_letters(model: Model, e: Expr) -> frozenset[str]:
    """Those for moments that are not given."""
    return e.free - model.taken - set(model.variables)


def _begins(w: Working, problem: Given) -> Given | None:
    model = problem.model
    count = sum(isinstance(x, Unknown) for x in model.variables.values())
    if not count:
        return None
    if count > MAX_VARIABLES:
        raise InputError(f"at most {MAX_VARIABLES} variables can be known by their moments alone")
    model = replace(model, known_values=(*model.known_values, laws.stated))
    problem = problem._replace(model=model)
    for x in (each for each in model.variables.values() if isinstance(each, Unknown)):
        w.assume(relation(laws.placeholder(model, Question("Var", (x.letter,))) or 0, ">=", 0))
    for i in [model.stated.index(fact) for fact in variable.others(model)]:
        fact = problem.model.stated[i]  # with the letters that have been found
        assert isinstance(fact, Rel)
        problem = _solve(w, problem, fact)
    model = problem.model
    impose(w, model, problem.asked if isinstance(problem.asked, Rel) else None)
    return problem._replace(model=replace(model, context=w.context))


def _sources(model: Model) -> list[Rel]:
    found = (x for x in model.variables.values() if isinstance(x, Unknown))
    ends = (r for x in found for r in x.around(x.letter))
    return [*ends, *(x for x in model.stated if isinstance(x, Rel) and unknowns(model, x))]


def _causes(model: Model) -> list[Expr | str]:
    """For an error: the sources, with whatever else is said of their variables and events."""
    sources = _sources(model)
    about = tree.Add(tuple(sources)).free
    others = (x for x in model.stated if x not in sources and x.free & about)
    said = (
        f"{', '.join(map(text, x.args))} {x.name}" if isinstance(x, Head) else x for x in others
    )
    return [*sources, *said]


def impose(w: Working, model: Model, wanted: Expr | None) -> None:
    """Each need is true, or an error, or a condition on the letters. Its working is not kept.

    A condition on the letter of a moment that is not given only slows a calculation, so it is
    kept only for a claim or for cases, where `wanted` is what they are about.
    """
    aside, with_open = w.copy(), wanted is not None
    for need in dict.fromkeys(_needs(model, wanted or tree.ZERO)):
        links: list[Rel] = []
        with suppress(NotApplicable, NoAnswer):
            links = _worked(Solver(aside, model), need)
        if not with_open:  # nor can one that has other letters too be seen to fail
            links = [x for x in links if open_letters(model, x) in (x.free, frozenset())]
        for link in (each for each in links if not aside.holds(each)):
            constants.check_possible(aside, [link], _causes(model), open_letters(model, link))
            aside.assume(link)
            if with_open or not open_letters(model, link):
                w.assume(link)


TOPIC = Topic(reads=variable.read, prepares=variable.prepare, begins=_begins, answers=_answers)
