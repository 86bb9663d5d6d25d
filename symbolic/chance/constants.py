"""Letters that are fixed by the total of a law, or by a mean or a chance that is stated. They are found first."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from symbolic.chance.cumulative import Cumulative, ends
from symbolic.chance.defined import check_defined
from symbolic.chance.joint.density import write_total
from symbolic.chance.joint.variable import Jointly
from symbolic.chance.model import Model
from symbolic.chance.question import questions
from symbolic.chance.solver import Solver
from symbolic.chance.tables import Tabled, products_of_margins, said_independent
from symbolic.chance.topic import Given, Topic
from symbolic.chance.variable import Random
from symbolic.derivation.working import FAILURES, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.evaluate import rational
from symbolic.expr.tidy import computed, tidy
from symbolic.expr.tree import FALSE, ONE, ZERO, Expr, Rel, Sym, relation
from symbolic.kernel.logic.condition import SAME
from symbolic.methods.cases import NoAnswer
from symbolic.methods.solver import work_out
from symbolic.notation.printing.text import text
from symbolic.notation.prose import listed, prose
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.from_sympy import from_sympy
from symbolic.search import propose

_USUAL = "ckCKA"  # for a constant, where one equation could fix any of several letters


class Contradiction(InputError):
    """No values of the letters, within their ranges, meet what is given."""


def _is_about_laws(model: Model, fact: Expr) -> bool:
    variables = model.with_parents(fact.free)
    is_lawful = all(x.has_law for x in variables) and model.events.isdisjoint(fact.free)
    return isinstance(fact, Rel) and bool(variables) and is_lawful


def _own(model: Model) -> list[Random]:
    is_own = (x for x in model.variables.values() if x.law is None and not model.parents(x))
    return [
        x
        for x in is_own
        if (x.has_mass or isinstance(x, Tabled | Jointly)) and model.letters(x.letter)
    ]


def letters(model: Model) -> frozenset[str]:
    """Those that may turn out to be fixed."""
    facts = (each for each in model.stated if _is_about_laws(model, each))
    parts = (*(x.letter for x in _own(model)), *facts)
    return replace(model, stated=()).letters(tree.Add(parts))


def _totals(model: Model, x: Random) -> list[Rel]:
    if isinstance(x, Tabled):
        return [relation(x.total, "=", 1)]
    if isinstance(x, Cumulative):
        return ends(x)
    index = model.new_letter("kji" if x.is_discrete else x.name[0].lower() + "xtu")
    body = tree.substitute(x.mass, {x.name: index})
    return [
        relation(
            (tree.Sum if x.is_discrete else tree.Integral)(body, index.name, x.low, x.high),
            "=",
            ONE,
        )
    ]


def _terms(e: Expr) -> Counter[object]:
    """In any order, and with 0.3 the same as 3/10."""
    terms = e.children if isinstance(e, tree.Add) else (e,)
    return Counter(x if (number := rational(x)) is None else number for x in terms)


def _from_totals(w: Working, model: Model, x: Random) -> Iterator[Rel]:
    has_chances = x.is_discrete or isinstance(x, Tabled)  # whose values need not be whole
    for each in _totals(model, x):
        before, equation = w.copy(), each
        with w.trial():
            w.say(
                "At an end of its range the distribution function is {}."
                if isinstance(x, Cumulative)
                else f"The {'chances have' if has_chances else 'density has'} total {{}}.",
                each.sides[1],
            )
            start = len(w.entries)
            if isinstance(x, Jointly):
                write_total(w, model, x)
            else:
                w.start(each.sides[0])
            work_out(w)
            if _terms(w.line) == _terms(each.sides[0]):  # a + b + 0.3 has nothing to work out
                w.hide(start)
            if not w.holds(equation := relation(w.line, "=", each.sides[1])) and equation.free:
                yield equation
                continue
        w.restore(before)  # it needs no help, or `problems` will say what is wrong
        if equation.sides == (ZERO, ONE) and not isinstance(x, Cumulative | Tabled | Jointly):
            kind = "mass" if x.is_discrete else "density"
            raise InputError(
                f"a {kind} has total 1, but that of {x.name} has total 0 whatever its letters are"
            )


def _from_fact(w: Working, model: Model, fact: Rel) -> Rel:
    solver = Solver(w, replace(model, derives=False, stated=()))
    try:
        for each in questions(fact):
            check_defined(solver, each)
        values = {each: solver.answer(each) for each in questions(fact)}
    except (*FAILURES, NoAnswer):
        raise InputError(
            f"{text(fact)} could not be worked out from the distribution: assume more of its letters"
        ) from None
    return Rel(fact.ops, tuple(tree.replaced(side, values) for side in fact.sides))


def _proposals(w: Working, equations: Sequence[Rel], names: Sequence[str]) -> list[dict[str, Expr]]:
    def work(s: propose.Session) -> Any:
        found = s.sympy.solve(
            [s(a - b) for a, b in (x.sides for x in equations)], list(map(s, names)), dict=True
        )
        return [{x.name: from_sympy(value) for x, value in each.items()} for each in found]

    with suppress(*FAILURES):
        found: list[dict[str, Expr]] = propose.asked(w.where(tree.Add(tuple(equations))), work)
        return [each for each in found if len(each) == len(names)]
    return []


def solution(
    w: Working, equations: Sequence[Rel], choices: Sequence[str]
) -> dict[str, Expr] | None:
    """Values for as few of these letters as will do, which the kernel proves to be the only ones."""
    whole = tree.joined("and", equations)
    for count in range(1, min(len(equations), len(choices)) + 1):
        for names in itertools.islice(itertools.combinations(choices, count), 6):
            for values in _proposals(w, equations, names):
                solved = [relation(Sym(name), "=", values[name]) for name in names]
                with w.trial():
                    w.fact(relation(whole, SAME, tree.joined("and", solved)))
                    return values
    return None


def check_possible(
    w: Working,
    relations: Sequence[Rel],
    sources: Sequence[Expr | str],
    unseen: frozenset[str] = frozenset(),
) -> None:
    """The error names no letter in `unseen`, as it comes without the page that defines them."""
    if w.holds(relation(tree.joined("and", relations), SAME, FALSE)):
        named = "; ".join(x if isinstance(x, str) else text(x) for x in sources)
        used = tree.Add(tuple(relations)).free - unseen
        ranges = [text(r) for r in w.context.assumed.relations if r.free and r.free <= used]
        where = f", where {', '.join(ranges)}" if ranges else ""
        raise Contradiction(f"what is given cannot all be true: {named}{where}")


def put(
    w: Working, problem: Given, values: Mapping[str, Expr], sources: Sequence[Expr | str]
) -> Given:
    """What was assumed of the letters is now said of their values."""
    assumed = w.context.assumed
    kinds = tuple((name, whole) for name, whole in assumed.kinds if name not in values)
    moved = {
        r: Rel(r.ops, tuple(computed(tree.substitute(e, values)) for e in r.sides))
        for r in assumed.relations
        if r.free & set(values)
    }
    kept = tuple(r for r in assumed.relations if r.free.isdisjoint(values))
    found = {q: computed(tree.substitute(e, values)) for q, e in w.context.found.items()}
    found = {q: e for q, e in found.items() if q.free.isdisjoint(values)}
    w.context = replace(
        w.context, assumed=assumed._replace(kinds=kinds, relations=kept), found=found
    )
    for name, whole in assumed.kinds:
        if whole and name in values and not w.context.is_whole(values[name]):
            raise InputError(
                f"{name} must be whole, but what is given makes it {text(values[name])}"
            )
    for typed, each in moved.items():
        if not w.holds(each):
            check_possible(w, each.links(), [*sources, typed])
            w.assume(each)
    # A key keeps these, since a student may answer in the letters that were solved for.
    w.domain = [*w.domain, *(text(relation(Sym(name), "=", e)) for name, e in values.items())]
    model = problem.model.at(values)
    return problem._replace(
        model=replace(model, context=w.context), asked=tree.substitute(problem.asked, values)
    )


def solved_in(domain: Assumptions) -> dict[str, Expr]:
    """The values that `put` left in the domain of a solution."""
    equations = (r.sides for r in domain.relations if r.ops == ("=",))
    return {letter.name: value for letter, value in equations if isinstance(letter, Sym)}


def _independence(model: Model, facts: Sequence[Rel]) -> Iterator[str]:
    """Where that is not said, it may be why a fact fails."""
    for found in dict.fromkeys(tuple(model.among(fact)) for fact in facts):
        if found[1:] and model.are_independent(*(x.letter for x in found)):
            yield f"{' and '.join(x.name for x in found)} have separate laws, so are independent"


def _found(w: Working, problem: Given) -> Given | None:
    model = problem.model
    facts = [x for x in model.stated if _is_about_laws(model, x) and isinstance(x, Rel)]
    stated = (x.name for x in problem.stated)
    wanted = model.with_parents(tree.Add((problem.asked, *model.stated)).free.union(stated))
    own = [x for x in _own(model) if x in wanted]
    equations = [each for x in own for each in _from_totals(w, model, x)]
    sources: list[Expr | str] = [*(f"the total of {x.name} is 1" for x in own if equations)]
    sources += map(model.as_typed, facts)
    sources += _independence(model, facts)
    for table in said_independent(model):
        said = f"{' and '.join(table.names)} are independent"
        sources += ["the chances in the table", said]
        w.say(f"As {said}, each chance is the product of its margins.")
        equations += [each for each in products_of_margins(table) if not w.holds(each)]
    if not sources:
        return None
    found = [link for fact in facts for link in _from_fact(w, model, fact).links()]
    if facts:  # totals alone nearly always have a solution, which is quicker to find
        check_possible(w, [*equations, *found], sources)
    bounds = [x for x in found if x.ops != ("=",) and not w.holds(x)]
    w.assume(*bounds)
    equations += [x for x in found if x.ops == ("=",) and not w.holds(x)]
    rest = tuple(x for x in model.stated if x not in facts)
    problem = problem._replace(model=replace(model, stated=rest, context=w.context))
    if not equations:
        return problem
    parameters = replace(model, stated=()).letters(
        tree.Add(tuple(x.letter for x in model.variables.values()))
    )
    names = tree.Add(tuple(equations)).free

    def rank(name: str) -> tuple[bool, bool, bool, str]:
        return name not in parameters, Sym(name) != problem.asked, name not in _USUAL, name

    if (values := solution(w, equations, sorted(names, key=rank))) is None:
        check_possible(w, equations, sources)
        raise InputError(
            f"no single value of the letters was shown to meet {', '.join(map(text, equations))}: assume more of them"
        )
    solved = [relation(Sym(name), "=", e) for name, e in values.items()]
    is_news = solved != list(map(tidy, equations)) and solved != equations
    gives = prose(", which gives {}", listed(solved)) if is_news else ()
    w.say("So {}{}.", listed(equations), gives)
    return put(w, problem, values, sources)


def _ends(model: Model) -> dict[Rel, Rel]:
    """Each strict range of a parameter whose law would allow its end, and the range with that end."""
    needs = {need for x in model.variables.values() for need in x.needs()}
    strict = (r for r in model.context.assumed.relations if r.ops in (("<",), (">",)))
    closed = {r: Rel((r.ops[0] + "=",), r.sides) for r in strict}
    return {r: wider for r, wider in closed.items() if wider in needs}


def _begins(w: Working, problem: Given) -> Given | None:
    """Letters are kept off the ends of their ranges, and that alone makes no contradiction."""
    aside, ends_left_out = w.copy(), _ends(problem.model)
    try:
        return _found(w, problem)
    except Contradiction:
        if not ends_left_out:
            raise
    assumed = aside.context.assumed
    wider = tuple(ends_left_out.get(r, r) for r in assumed.relations)
    aside.context = replace(aside.context, assumed=assumed._replace(relations=wider))
    try:
        _found(aside, problem._replace(model=replace(problem.model, context=aside.context)))
    except Contradiction:
        raise
    except InputError:
        pass  # the ends are not ruled out
    strict, closed = (", ".join(map(text, x)) for x in (ends_left_out, ends_left_out.values()))
    raise InputError(
        f"what is given is not met where {strict}: to allow the ends too, assume {closed}"
    )


TOPIC = Topic(begins=_begins)
