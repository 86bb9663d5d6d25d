"""A whole exercise: what its variables are, the checks on what was asked, and the answer."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from symbolic.chance import approximations, bound, constants, inequalities
from symbolic.chance.asking import label, lettered, letters_of_statistics
from symbolic.chance.defined import check_defined
from symbolic.chance.distributions import NORMAL
from symbolic.chance.given import given, topics
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, inner_questions, questions
from symbolic.chance.restating import Disputed
from symbolic.chance.samples.naming import COUNTED
from symbolic.chance.samples.ways import as_chances
from symbolic.chance.solver import Solver
from symbolic.chance.topic import Given
from symbolic.chance.transforms import cuts
from symbolic.chance.unknown import facts, gaps
from symbolic.chance.unknown.facts import NotFixed, open_letters
from symbolic.chance.variable import Random
from symbolic.chance.venn import topic as venn
from symbolic.derivation import wording
from symbolic.derivation.step import Checked, Spelling
from symbolic.derivation.working import OutOfTime, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tidy import computed
from symbolic.expr.tree import Expr, Head, Rel, Sym, relation
from symbolic.kernel import PROVED, REFUTED, Claim
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import Fact, Unsettled
from symbolic.methods import cases, problems
from symbolic.methods.cases import NoValue
from symbolic.methods.optimum import Range
from symbolic.methods.resolved import Resolved, check_possible, resolve
from symbolic.methods.solver import Stuck
from symbolic.notation.printing.text import text
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.pages.handout import with_decimal
from symbolic.pages.model import Result
from symbolic.search.decide import decide
from symbolic.search.points import points
from symbolic.search.tactics import approximately


class Disagreement(Unsure):
    """The simulator is against an answer that the laws gave."""


def _index(x: Random) -> Sym:
    choices = "kjil" if x.is_discrete else x.name[0].lower() + "xtuv"
    used = tree.Add((x.mass, x.low, x.high)).free | {x.name, "e"}
    return Sym(next((c for c in choices if c not in used), tree.fresh(choices[0], used)))


def _as_stated(mass: Expr) -> Expr:
    """A count of ways stays in front of the chances that it multiplies."""
    first, *others = tree.factors_of(mass)
    if others and isinstance(first, tree.Call) and first.name == "binomial":
        parts = (_with_power_kept(e) for e in (first, *others))
        return tree.product(e for e in parts if e != tree.ONE)
    return computed(mass, 1000)


def _with_power_kept(e: Expr) -> Expr:
    if isinstance(e, tree.Pow) and e.exponent != tree.ONE:
        return e.map(computed)
    return computed(e, 1000)


def _formula(x: Random) -> Prose:
    index = _index(x)
    name = ask("P", relation(x.letter, "=", index)) if x.is_discrete else Head("f", (index,))
    mass = tree.substitute(x.mass, {x.name: index})
    formula = relation(name, "=", _as_stated(mass) if x.law else mass)
    span = Range(x.low, x.high, (x.is_discrete, x.is_discrete)).of(index)
    return prose(
        "{}{}{}",
        "" if x.is_discrete else "density ",
        formula,
        prose(" for {}", *span) if span else "",
    )


def introduction(problem: Given) -> Prose:
    """Such as "Let X, Y ~ Poisson(a). X and Y are independent."."""
    said: Prose = ()
    model = problem.model
    for _, group in itertools.groupby(problem.stated, lambda x: (type(x), x.law, x.args)):
        *others, x = group
        first = (*others, x)[0]
        names = listed((y.letter for y in (*others, x)), ", ")
        if x.statement() is not None:
            sentences = dict.fromkeys(y.statement() or () for y in (*others, x))
            said += tuple(part for each in sentences for part in each)
            continue
        parents = sorted(model.parents(model.variables.get(x.name, x)))
        said += prose("Given {}, let ", listed(map(Sym, parents))) if parents else ("Let ",)
        if x.law is None:
            said += prose("{} have {}. ", names, _formula(first))
        else:
            stated = prose(", with {}", _formula(first)) if x.law.varies else ()
            if x.law is NORMAL:
                stated = prose(", with mean {} and variance {}", *x.args)
            said += (*names[:-1], relation(x.letter, "~", x.described), *stated, ". ")
    roots = [x.letter for x in problem.stated if not model.parents(model.variables.get(x.name, x))]
    if roots[1:] and all(x.has_law for x in problem.stated) and model.are_independent(*roots):
        said += prose("{} are independent. ", listed(roots))
    said += problem.said
    return said + (prose("Take {}. ", listed(problem.values)) if problem.values else ())


def _check_own(w: Working, model: Model, x: Random) -> None:
    """The teacher's formula must be a mass or a density."""
    kind, index = "mass" if x.is_discrete else "density", _index(x)
    body = tree.substitute(x.mass, {x.name: index})
    whole = (tree.Sum if x.is_discrete else tree.Integral)(body, index.name, x.low, x.high)
    claims = {
        "is never negative": relation(x.mass, ">=", 0),
        "has total 1": relation(whole, "=", 1),
    }
    for what, claim in claims.items():
        support = model.support(
            claim + x.letter
            if claim.ops == (">=",)
            else tree.Add(tuple(map(Sym, model.parents(x))))
        )
        stated = claim_of(claim, model.domain(claim, support))
        verdict = decide(stated, w.seconds / 3, conditional=False).verdict
        place = f" at {words(wording.place(verdict))}" if verdict.point else ""
        if verdict.status == REFUTED and claim.ops == ("=",):
            raise InputError(
                f"a {kind} has total 1, but{place} that of {x.name} has total {verdict.values[0]}"
            )
        if verdict.status == REFUTED:
            how = "negative" if approximately(x.mass, verdict.point) is not None else "undefined"
            mend = ": assume more of its letters" if x.mass.free - set(model.variables) else ""
            raise InputError(f"a {kind} {what}, but that of {x.name} is {how}{place}{mend}")
        if verdict.status != PROVED:
            raise InputError(
                f"it could not be shown that the {kind} of {x.name} {what}: assume more of its letters"
            )
    if not w.steps:  # or the total has just been worked out
        total = verdict.claim.statement
        w.say(f"The {kind} is never negative, and its total is {{}}.", total, lead="Check")
    w.record(verdict, "", shown=False)


def _confirm(solver: Solver, question: Head) -> None:
    """A deviation or a correlation is judged by the variances and the covariance that it is made of."""
    from symbolic.chance.opinion import agrees

    if question.name in COUNTED:
        chance, outcomes = as_chances(solver.model, question).children
        assert isinstance(chance, Head)
        if not agrees(solver.model, chance, solver.w.context.expanded(question) / outcomes):
            raise Disputed(question)
    if question.name not in NAMES or question.free & solver.model.events:
        return  # its topic asks for an opinion where there can be one
    context = solver.w.context
    q = Question.of(question)
    for inner in inner_questions(question):
        _confirm(solver, inner)
    value = context.expanded(question)
    if q.name == "SD":
        q, value = q._replace(name="Var"), value**2
    played = Head(q.name, q.head.map(context.expanded).children)
    if q.name == "Corr":
        parts = (q.ask("Cov", *q.args), *(q.ask("Var", e) for e in q.args))
        for part in (each for each in parts if each in context.found):
            _confirm(solver, part)
    elif not agrees(solver.model, played, value):
        raise Disputed(question)


def _answer(solver: Solver, question: Head) -> Expr:
    check_defined(solver, question)
    value = solver.answer(question)
    facts.check_range(solver, question)
    _confirm(solver, question)
    return value


def _calculation(w: Working, problem: Given, values: Mapping[str, Expr]) -> Expr:
    e = tree.substitute(problem.asked, values)
    solver = Solver(w, problem.model.at(values), e)
    for question in questions(e):
        value = _answer(solver, question)
    bound.check_again(solver.model, solver.model, e)
    if e in questions(e):
        if not any(isinstance(step.evidence, Checked) for step in w.steps):
            w.fact(relation(e, "=", value))
        return value
    for need in necessities(w.context.expanded(e)):
        solver.require(relation(need.expr, need.op, 0), prose("{} is undefined", e))
    w.start(e)
    if questions(e):
        solver.put_in()
    solver.finish()
    return w.line


def _in_cases(w: Working, problem: Given) -> tuple[list[cases.Case], list[Rel]]:
    """A limit needs only the case that holds in the end. The conditions for that come back too."""
    task, taken = cases.Task(partial(_calculation, w, problem), _free(problem)), list[Rel]()
    while True:
        found = cases.in_cases(w, task)
        stop = found[0].value
        if found[1:] or not isinstance(stop, Unsettled) or not isinstance(stop.question, Fact):
            return found, taken
        model = replace(problem.model, context=w.context)
        need = bound.in_the_end(model, problem.asked, stop.question)
        if need is None or need in taken:
            return found, taken
        w.say("For the limit, it is enough to take {}.", need)
        w.assume(need)
        taken.append(need)


def _free(problem: Given) -> frozenset[str]:
    """The letters that an answer may have cases in."""
    model, asked = problem.model, problem.asked
    letters = model.known(asked).names
    letters -= open_letters(model, tree.total(map(Sym, letters)))
    return letters.difference(each.var for each in bound.binders(model, asked))


def _begin(problem: Given, seconds: float) -> tuple[Working, Given]:
    w = Working.searching(problem.model.context.assumed, seconds)
    named, first = {x.name for x in problem.stated}, problem
    for topic in topics():
        try:
            problem = (topic.begins and topic.begins(w, problem)) or problem
        except OutOfTime:
            raise Unsure("the time ran out") from None
    model = replace(problem.model, context=w.context)
    bound.check_again(first.model, model, first.asked)
    for x in model.with_parents(problem.asked.free | named):
        if x.law is None and x.has_mass:
            _check_own(w, model, x)
    return w, problem._replace(model=model)


def is_of_chance(e: Expr, assumed: Assumptions) -> bool:
    """Does it ask for a mean or a chance, or for a letter that what is given of them may fix?"""
    if questions(e) or not (assumed.variables or assumed.stated) or not e.free:
        return bool(questions(e))
    model = given(assumed, tree.ZERO).model
    letters = constants.letters(model) | venn.letters(model) | facts.letters(model)
    if isinstance(e, Rel):  # a law gives its parameters their ranges
        letters = letters.union(*(arg.free for x in model.variables.values() for arg in x.args))
    tied = e.free
    for _ in assumed.relations:  # q < p ties q to whatever fixes p
        tied = tied.union(*(r.free for r in assumed.relations if r.free & tied))
    return not tied.isdisjoint(letters)


def _disagreement(error: Disputed) -> Disagreement:
    return Disagreement(
        f"a simulation disagrees with the value derived for {text(error.args[0])}, so none is given;"
        " please report this input as a bug"
    )


def _without_value(w: Working, e: Expr, lacking: NoValue, is_asked: bool) -> None:
    w.outcome = "no value"
    if lacking.end is not None and is_asked:
        w.say(
            "So {}: it does not exist as a number.", NoValue(e, lacking.end).said(e), lead="Answer"
        )
        w.results["value"] = lacking.end
    else:
        w.say("So {} does not exist.", e, lead="Answer")


def solve(e: Expr, assumed: Assumptions, seconds: float, derives: bool | None = None) -> Working:
    problem = given(assumed, e, derives)
    known = problem.model.context.assumed
    w, problem = _begin(problem, seconds)
    unseen = (r for r in w.context.assumed.relations if open_letters(problem.model, r))
    stated = known.given(*unseen)  # a condition that the givens lead to is printed with the answer
    if any(topic.solves and topic.solves(w, problem) for topic in topics()):
        return w.portable()
    try:
        found, taken = _in_cases(w, problem)
    except Disputed as error:
        raise _disagreement(error) from None
    check_possible(found)
    first = found[0].value
    if len(found) == 1 and isinstance(first, Exception):
        w.restore(found[0].working)
        if isinstance(first, NoValue):
            _without_value(w, e, first, first.question == problem.asked)
        elif isinstance(first, NotFixed):
            w.say("{}.", str(first), lead="Not solved")
        else:
            problems.stopped(w, e, first)
    elif any(case.is_open and not case.is_point for case in found):
        cases.present_all(w, e, found)
        w.say(
            "So there is no answer for every value of the letters: assume more of them.",
            lead="Not solved",
        )
    else:
        value, remarks = cases.present(w, e, found)
        if value is not None and open_letters(problem.model, value):
            gaps.say_open(w, problem.model, e, value)
            return w.portable()
        if isinstance(e, tree.Sym) and value == e:
            w.say("No single value of {} was found from what is given.", e, lead="Not solved")
            return w.portable()
        if value is not None:
            problems.conclude(w, label(problem.model, e), value, stated.given(*taken))
            if (inequality := inequalities.boxed(w, problem.asked, value)) is not None:
                exact = with_decimal(inequality.sides[0], value, value)
                w.entries[-1] = Result((Rel((*inequality.ops, *exact.ops[1:]), exact.sides),))
                inequalities.say_if_empty(w, inequality)
            elif (near := approximations.boxed(lettered(problem.model, e), value)) is not None:
                sides = with_decimal(near.sides[0], value, value).sides
                w.entries[-1] = Result((Rel(("~=",) * (len(sides) - 1), sides),))
            if meanings := gaps.meanings(w, problem.asked):
                w.entries.insert(0, Spelling(meanings))
        if remarks:
            w.say(remarks)
        w.outcome = "no value" if value is None else ""
    letters = tree.total(map(Sym, sorted(problem.model.letters(problem.asked))))
    w.domain = list(
        dict.fromkeys([*wording.domain_texts(setting(letters, w.context.assumed)), *w.domain])
    )
    return w.portable()


def _value(w: Working, model: Model, question: Head, values: Mapping[str, Expr]) -> Expr:
    """For a claim, a sum or an integral that we cannot work out will do: the kernel may yet compare it."""
    asked = tree.substitute(question, values)
    assert isinstance(asked, Head)
    try:
        return _answer(Solver(w, model.at(values)), asked)
    except Stuck:
        if w.calculation.label != asked or questions(w.line):
            raise
        return w.line


def as_a_whole(
    e: Expr, assumed: Assumptions, seconds: float, derives: bool | None = None
) -> Resolved:
    """To be judged or evaluated. A false claim may come back as the numbers of one case against it."""
    w, problem = _begin(given(assumed, e, derives), seconds)
    own = (topic.resolves(w, problem) for topic in topics() if topic.resolves)
    return next(filter(None, own), None) or _with_values(w, problem, isinstance(e, Rel))


def without_questions(
    e: Expr, assumed: Assumptions, seconds: float, derives: bool | None = None
) -> Resolved:
    """With the value of each E, Var and P put in."""
    w, problem = _begin(given(assumed, e, derives), seconds)
    found = _with_values(w, problem)
    if letters := letters_of_statistics(problem.model):  # the question is put as the working is
        found.working.entries.append(Spelling(tuple(letters.items())))
    return found


def _with_values(w: Working, problem: Given, is_claim: bool = False) -> Resolved:
    """A claim about a density is judged away from its jumps."""
    apart: list[Rel] = []

    def work(question: Head, values: Mapping[str, Expr]) -> Expr:
        value = _value(w, problem.model, question, values)
        if is_claim and (place := cuts.place_of(tree.substitute(question, values))) is not None:
            apart.extend(cuts.off_jumps(w.context, value, place))
        return value

    works = {each: partial(work, each) for each in questions(problem.asked)}
    try:
        found = resolve(w, problem.asked, works, _free(problem))
    except Disputed as error:
        raise _disagreement(error) from None
    if apart:
        w.say("A density has no one value where it jumps, so such points are left out.")
        w.context = replace(w.context, assumed=w.context.assumed.given(*apart))
        rest = Claim(tree.ZERO, "=", tree.ZERO, w.context.domain(tree.Add(tuple(apart))))
        if next(points(rest, most=60), None) is None:  # anything would be proved of no points
            raise Unsure("no point was found but those where the density jumps")
        found = found._replace(provided=tuple(dict.fromkeys((*found.provided, *apart))))
    is_open = bool(open_letters(problem.model, found.expr))
    domain = w.context.assumed.relations
    is_restricted = venn.may_restrict(problem.model, problem.asked, found.expr, domain)
    may_refute = gaps.can_all_happen(w, problem.model) and not is_restricted
    return found._replace(is_open=is_open, may_refute=may_refute)
