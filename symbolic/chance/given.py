"""From what a user assumes to a model. Whatever is taken of a letter is stated with the problem."""

import itertools
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from symbolic.chance import bound, outcomes, roles, unused
from symbolic.chance.model import Model
from symbolic.chance.question import NAMES, Question, ask, questions
from symbolic.chance.tables import has_letters_fixed
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.chance.wellformed import (
    check_inner_conditions,
    check_no_event_is_a_number,
    check_primes,
    check_unequal,
    checked,
    differences,
    event_names,
    relations_in,
)
from symbolic.derivation.context import Context
from symbolic.derivation.wording import solved
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tidy import computed
from symbolic.expr.tree import SEQUENCE_LETTERS, ZERO, Expr, Head, Rel, Sym, relation
from symbolic.kernel.logic.condition import necessities
from symbolic.kernel.logic.domain import Fact, Rejected
from symbolic.kernel.logic.linear import linear
from symbolic.notation.printing.text import text
from symbolic.notation.prose import prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.givens import Variable
from symbolic.notation.reading.setting import facts, setting
from symbolic.search.tactics import is_defined, is_true


def _differ(a: Expr, b: Expr) -> bool:
    return not (a - b).free and Context().holds(relation(a, "!=", b))


def letter_values(assumed: Assumptions, random: set[str]) -> tuple[dict[str, Expr], Assumptions]:
    """What equations give their letters, and the other assumptions with that put in."""
    values: dict[str, Expr] = {}
    others = []
    for each in assumed.relations:
        letter, value = each.sides[0], tree.substitute(each.sides[-1], values)
        name = str(letter)
        is_new = isinstance(letter, Sym) and name not in value.free.union(random, values)
        stays_whole = not dict(assumed.kinds).get(name) or Context(assumed).is_whole(value)
        if each.ops == ("=",) and is_new and stays_whole:
            values = {x: tree.substitute(e, {name: value}) for x, e in values.items()}
            values[name] = value
        elif each.ops == ("=",) and is_new and not value.free:
            raise InputError(f"{name} is declared whole, but {text(each)}")
        elif each.ops == ("=",) and name in values and _differ(values[name], value):
            raise InputError(f"{name} is given as both {text(values[name])} and {text(value)}")
        else:
            others.append(each)
    put = (Rel(r.ops, tuple(tree.substitute(e, values) for e in r.sides)) for r in others)
    kinds = tuple((name, whole) for name, whole in assumed.kinds if name not in values)
    return values, assumed._replace(kinds=kinds, relations=tuple(put), variables=())


def _compared(model: Model, asked: Expr) -> Iterator[tuple[str, frozenset[str]]]:
    """Each sign that compares counts with letters, and those letters."""
    for head in (each for each in asked.find(Head) if each.name in NAMES):
        question = Question.of(head)
        parts = [question.given, question.subject if question.name == "P" else None]
        for atom in (each for event in filter(None, parts) for each in relations_in(event)):
            form, variables = linear(atom.sides[0] - atom.sides[1]), model.among(atom)
            whole = form is not None and all(c.q == 1 for c in form.values())
            if whole and variables and all(x.is_discrete for x in variables):
                for side in (side for side in atom.sides if not side.has(tree.Mul)):
                    yield atom.ops[0], side.free.difference(model.variables)


def _wanted(model: Model, asked: Expr, *more: Expr) -> frozenset[str]:
    """The letters in the problem, and any variable of the teacher's own whose constant is among them.

    A claim takes in every law that shares a letter, since a point against it must be in their ranges.
    """
    names = tree.Add((asked, *more, *model.stated)).free
    needed = (arg for x in model.with_parents(names) if x.law for arg in x.args)
    letters = names.union(*(arg.free for arg in needed)).difference(model.variables)
    others = (x for x in model.variables.values() if x.name not in names and not x.is_statistic)
    near = [x for x in others if tree.Add(x.args).free & letters]
    if near and isinstance(asked, Rel):
        return _wanted(model, asked, *more, *(x.letter for x in near))
    return names.union(x.name for x in near if x.law is None)


def _kinds(model: Model, asked: Expr) -> Assumptions:
    """Every letter gets its kind here, so that no later line can change it.

    One is whole if it is a count in a distribution. So is a letter such as k that is compared with a
    count, and in an exercise any that a count is to equal. A real parameter never is.
    """
    assumed = model.context.assumed
    used = model.with_parents(_wanted(model, asked))
    whole = {name for x in used for count in x.counts for name in count.free}
    parameters = {name for x in used if x.law for arg in x.args for name in arg.free}
    real = parameters - whole
    for op, letters in _compared(model, asked):
        is_value = op in ("=", "!=") and not isinstance(asked, Rel)
        whole |= (letters if is_value else letters & SEQUENCE_LETTERS) - real
    own = (x.letter for x in used if x.law is None)
    undeclared = model.letters(tree.Add((asked, *model.stated, *own))) - assumed.names
    found = Assumptions(
        tuple((name, name in whole) for name in sorted(undeclared & (whole | real)))
    )
    if isinstance(asked, Rel):  # the k of C(n, k) is whole and not negative, as in any claim
        found = Assumptions(
            tuple(x for x in found.kinds if x[0] in parameters or x[0] not in _counting(asked))
        )
    outside = tree.substitute(asked, dict.fromkeys((*model.variables, *model.events), ZERO))
    context = Context(assumed | found).settled(outside)
    rest = Assumptions(tuple((name, False) for name in sorted(undeclared)))
    return rest | context.assumed


def _counting(claim: Expr) -> frozenset[str]:
    return setting(claim, Assumptions()).domain.integers


def _out_of_range(x: Random, need: Rel) -> InputError:
    if x.law is None:
        return InputError(f"the distribution of {text(x.as_typed)} needs {text(need)}, which fails")
    pairs = zip(x.law.parameters.split(), x.args, strict=True)
    has = ", ".join(f"{name} = {text(value)}" for name, value in pairs)
    return InputError(
        f"a parameter of {x.name} is out of range: {x.law.name} needs {x.law.needs}, but here {has}"
    )


def _by_numerator(model: Model, need: Rel) -> Rel:
    """The sign of a/n is that of a, if n is positive."""
    if ZERO not in need.sides or model.among(need):
        return need

    def top(e: Expr) -> Expr:
        is_ratio = isinstance(e, tree.Div) and model.surely(e.children[1], ">")
        return e.children[0] if is_ratio and e.children[0].free else e

    return Rel(need.ops, tuple(map(top, need.sides)))


def _conditions(model: Model, x: Random) -> Iterator[Rel]:
    """What its parameters need. A letter keeps off the ends, where many formulas divide by 0."""
    if x.law is None and (x.low == tree.INFINITY or x.high == -tree.INFINITY):
        raise InputError(f"the range of {x.name} is empty")
    if x.law is not None and any(map(tree.is_infinite, x.args)):
        raise InputError(f"a parameter of {x.name} is infinite")
    for count in x.counts:
        known = Context(model.context.assumed | model.support(count))
        if not (is_defined(count, model.domain(count)) and known.is_whole(count)):
            if x.is_statistic:
                raise InputError(f"{text(count)} counts members of a sample, but may not be whole")
            kind = x.law.name if x.law else "Mass"
            raise InputError(f"{x.name} ~ {kind} needs a whole number, but has {text(count)}")
    so_far, is_fixed = model, has_letters_fixed(model, x)
    for each in x.needs():
        need = _by_numerator(so_far, each)
        (fact,), domain = facts(need), model.domain(need)
        if is_true(fact, domain) or _is_proved(model, need):
            continue
        if model.among(need) or not need.free or is_true(fact.negated(), domain):
            raise _out_of_range(x, need)
        is_count = ZERO in need.sides and need.sides[0] in x.counts
        is_end = is_count or not need.free & domain.integers
        if is_end and not is_fixed and not is_true(Fact(-fact.expr, ">="), domain):
            need = Rel((need.ops[0].rstrip("="),), need.sides)
        if need.ops == (">",) and need.free <= domain.integers and need.sides[0] in x.counts:
            need = relation(need.sides[0], ">=", computed(need.sides[1] + 1))
        yield need
        so_far = replace(so_far, context=Context(so_far.context.assumed.given(need)))


def _with_letters_for(model: Model, e: Expr) -> Model:
    """With what its letters must meet for it to have a value, such as c ≠ 0 for x/c."""
    for need in () if is_defined(e, model.domain(e)) else necessities(e):
        is_free = need.expr.free and not model.among(need.expr)
        if is_free and not any(is_true(f, model.domain(e)) for f in (need, need.negated())):
            model = replace(model, context=Context(model.context.assumed.given(solved(need))))
    return model


def _with_parameters_defined(model: Model, x: Random) -> Model:
    if x.law is None and x.has_mass:  # its formula is checked later, with its total
        return _with_letters_for(model, x.mass)
    values = (e for row in x.outcomes() for e in row.values() if not e.has(tree.Words))
    for arg in x.args if x.law else dict.fromkeys(values):
        model = _with_letters_for(model, arg)
        if not is_defined(arg, model.domain(arg)) and not _is_proved(
            model, relation(arg, "=", arg)
        ):
            kind = "parameter" if x.law else "value"
            raise InputError(f"the {kind} {text(arg)} of {x.name} may be undefined")
    return model


def _is_proved(model: Model, need: Rel) -> bool:
    """Only for a parameter that is random, which cannot be helped by assuming more."""
    try:
        known = Context(model.context.assumed | model.support(need))
        each = itertools.product(*(x.outcomes() for x in model.among(need)))
        put = (tree.substitute(need, dict(ChainMap(*map(dict, at)))) for at in each)
        return bool(model.among(need)) and all(isinstance(r, Rel) and known.holds(r) for r in put)
    except Rejected:
        return False


def _is_standard_result(model: Model, asked: Expr) -> bool:
    """Is the question itself a standard result, for any parameters?"""
    heads, used = questions(asked), model.with_parents(asked.free)
    if len(heads) != 1 or not used or not (asked == heads[0] or isinstance(asked, Rel)):
        return False
    q = Question.of(heads[0])
    if used[1:]:  # the law of a sum
        is_mass = q.is_plain("P") and isinstance(q.subject, Rel) and q.subject.ops == ("=",)
        return is_mass and isinstance(q.subject.children[1], Sym) and len(used) == 2
    if isinstance(q.subject, tree.Call) and q.subject.name == "exp":
        return bool(model.letters(q.subject) - model.letters(used[0].letter))
    x = used[0].letter
    standard = (ask("E", x), ask("Var", x), ask("E", x**2), ask("E", x * (x - 1)))
    return heads[0] in standard and bool(model.letters(x))


def topics() -> tuple[Topic, ...]:
    """Loaded at first use, since a problem of calculus needs none of them."""
    from symbolic.chance.topics import TOPICS

    return TOPICS


def _read(v: Variable) -> Random:
    own = (topic.reads(v) for topic in topics() if topic.reads)
    found = next((each for each in own if each is not None), None)
    if found is None and v.size is not None:
        return _read(v._replace(size=None))
    if found is None and v.joint:
        raise InputError(f"{v.law} cannot be the law of several variables here")
    return found or Random.of(v)


def _prepared(assumed: Assumptions, asked: Expr) -> Given:
    """With the values of letters put in, and whatever each topic makes of the problem."""
    stated = Model({v.name: _read(v) for v in assumed.variables}, Context())
    random = set(stated.variables)
    meant = differences(tree.Add((asked, *assumed.stated)), random | assumed.names)
    asked = tree.replaced(asked, meant)
    assumed = assumed._replace(stated=tuple(tree.replaced(e, meant) for e in assumed.stated))
    named = event_names(tree.Add((asked, *assumed.stated)), random)
    check_primes(assumed.stated, named)
    roles.check_events(tree.Add((asked, *assumed.stated)), named)
    roles.check_powers(tree.Add((asked, *assumed.stated)), assumed.scope.letters)
    values, others = letter_values(assumed, random | named)
    roles.check_subscripts(assumed.stated, named, values)
    roles.check_trials(assumed, named)
    for binder in bound.binders(stated, asked):
        if binder.var in values or any(binder.var in e.free for e in values.values()):
            raise InputError(f"{binder.var} varies in {text(binder)}, so no equation may hold it")
    whole, *facts = (tree.substitute(e, values) for e in (asked, *assumed.stated))
    if both := sorted(named & (random | assumed.scope.random)):
        raise InputError(f"{both[0]} is no event: write one such as {both[0]} > 2")
    model = replace(stated.at(values), context=Context(others), stated=tuple(facts), events=named)
    answers = tuple(topic.answers for topic in topics() if topic.answers)
    mentioned = (
        asked,
        *assumed.stated,
        *assumed.relations,
        *(a for x in stated.variables.values() for a in x.args),
        *(v.size for v in assumed.variables if v.size),
    )
    taken = frozenset(s.name for e in mentioned for s in e.find(Sym)) | assumed.names
    sizes = {v.name: tree.substitute(v.size, values) for v in assumed.variables if v.size}
    counts = (size for name, size in sizes.items() if name in whole.free)
    written = stated.with_parents(_wanted(model, whole, *counts))
    letters = tree.Add((asked, *assumed.stated)).free.union(
        *(a.free for x in written for a in x.args),
        *(v.size.free for v in assumed.variables if v.size),
    )
    shown = letters.union(*(values[name].free for name in letters & values.keys()))
    letters |= {name for name, e in values.items() if e.free and e.free <= shown}  # as q = 1 - p
    said = tuple(relation(Sym(name), "=", e) for name, e in values.items() if name in letters)
    model = replace(model, topics=answers, taken=taken)
    read = (prose("{} means {}. ", *pair) for pair in meant.items())
    problem = Given(model, whole, written, said, sum(read, ()), sizes)
    for topic in topics():
        problem = (topic.prepares and topic.prepares(problem)) or problem
    return problem


def given(assumed: Assumptions, asked: Expr, derives: bool | None = None) -> Given:
    assumed, asked = outcomes.named(assumed, asked)
    roles.check_labels(asked, assumed)
    roles.check_listed(assumed)
    roles.check_stated_values(assumed)
    check_unequal(tree.Add((asked, *assumed.stated, *assumed.relations)), assumed.scope.random)
    problem = _prepared(assumed, asked)
    unused.check(problem)
    model, others = problem.model, problem.model.context.assumed
    random = set(model.variables) | model.events
    for each in others.relations:
        if questions(each):
            raise InputError(f"{text(each)} cannot be given: find a letter from it with solve")
        if named := sorted(each.free & random):
            raise InputError(
                f"{named[0]} is random, so {text(each)} is an event: write it after | in the question"
            )
    for name, is_whole in assumed.kinds:
        x = model.variables.get(name)
        if is_whole and x and (not x.has_law or (x.has_mass and not x.is_discrete)):
            raise InputError(
                f"{name} is random, so it cannot be assumed whole: only its distribution can say that"
            )
    if model.events and not model.variables:
        roles.check_capitals(tree.Add((problem.asked, *model.stated)), model, others.names)
    whole = checked(problem.asked, random)
    model = replace(model, stated=tuple(checked(each, random) for each in model.stated))
    outside = tree.replaced(whole, dict.fromkeys(questions(whole), ZERO)).free
    if named := sorted(outside & random):
        raise InputError(f"{named[0]} is random, so it stands only inside E, Var, Cov or P")
    if model.events:
        args = (arg for x in model.variables.values() for arg in x.args)
        check_no_event_is_a_number(tree.Add((whole, *model.stated, *args)), model.events)
        check_inner_conditions(tree.Add((whole, *model.stated)), model.events)
    for binder in whole.find(tree.Binder):
        if any(binder.var in head.free for head in questions(binder.body)):
            raise InputError(
                f"E, Var and P cannot yet stand in a sum or limit over their letter {binder.var}"
            )
    used = model.with_parents(_wanted(model, whole))
    mentioned = (*(arg for x in used for arg in x.args), *others.relations)
    roles.check_capitals(whole, model, others.names | tree.Add(mentioned).free)
    model = replace(model, context=Context(_kinds(model, whole)))
    for x in used:
        for need in _conditions(model, x):
            model = replace(model, context=Context(model.context.assumed.given(need)))
    for x in used:
        model = _with_parameters_defined(model, x)
    for binder in bound.binders(model, whole):
        bound.check(model, binder)
    derives = _is_standard_result(model, whole) if derives is None else derives
    model = replace(model, derives=derives)
    return problem._replace(model=model, asked=whole)


@lru_cache(maxsize=16)
def stated_problem(assumed: Assumptions, asked: Expr) -> Given:
    """For a page that only states the problem, and asks several times. Solving changes a model."""
    from symbolic.chance.asking import request  # it loads the topics

    problem = given(assumed, asked)
    return problem._replace(request=problem.request or request(problem.model, asked))
