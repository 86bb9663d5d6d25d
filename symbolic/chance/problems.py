"""A whole exercise: what its variables are, the check of a teacher's own distribution, and the answer."""

import itertools
from functools import partial

from symbolic.chance.model import Model, Random, questions
from symbolic.chance.solver import Impossible, NoValue, Solver, described
from symbolic.derivation import wording
from symbolic.derivation.optimum import Range
from symbolic.derivation.working import MODEL, Working
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr, Head, Sym, relation
from symbolic.kernel import PROVED, REFUTED
from symbolic.notation.prose import Prose, listed, prose, words
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.notation.reading.setting import claim_of, setting
from symbolic.search.decide import decide
from symbolic.worked import problems
from symbolic.worked.board import FAILURES, Board, OutOfTime


def _index(x: Random, model: Model) -> Sym:
    taken = x.mass.free | {x.name}
    return Sym(
        next(
            c
            for c in ("kjil" if x.is_discrete else x.name.lower() + "xtuv")
            if c not in taken | {"e"}
        )
    )


def _formula(x: Random, model: Model) -> Prose:
    index = _index(x, model)
    name = Head("P", (relation(x.letter, "=", index),)) if x.is_discrete else Head("f", (index,))
    formula = prose("" if x.is_discrete else "density ") + (
        relation(name, "=", tree.substitute(x.mass, {x.name: index})),
    )
    span = Range(x.low, x.high, (x.is_discrete, x.is_discrete)).of(index)
    return formula + (prose(" for {}", *span) if span else ())


def introduction(model: Model) -> Prose:
    """Such as "Let X, Y ~ Poisson(a). X and Y are independent."."""
    said: Prose = ()
    for _, group in itertools.groupby(model.used, lambda x: (x.law, x.args)):
        x, *others = group
        names, parents = listed((y.letter for y in (x, *others)), ", "), sorted(model.parents(x))
        said += prose("Given {}, let ", listed(map(Sym, parents))) if parents else ("Let ",)
        if x.law is None:
            said += prose("{} have {}. ", names, _formula(x, model))
        else:
            stated = prose(", with {}", _formula(x, model)) if x.law.varies else ()
            said += (
                *names[:-1],
                relation((x, *others)[-1].letter, "~", described(x)),
                *stated,
                ". ",
            )
    roots = [x.letter for x in model.used if not model.parents(x)]
    return said + (prose("{} are independent. ", listed(roots)) if roots[1:] else ())


def _check_own(board: Board, model: Model, x: Random) -> None:
    """The teacher's formula must be a mass or a density."""
    kind, index = "mass" if x.is_discrete else "density", _index(x, model)
    whole = (tree.Sum if x.is_discrete else tree.Integral)(
        tree.substitute(x.mass, {x.name: index}), index.name, x.low, x.high
    )
    parents = model.with_parents(model.parents(x))
    claims = [
        (relation(x.mass, ">=", 0), [*parents, x], "is never negative"),
        (relation(whole, "=", 1), parents, "has total 1"),
    ]
    for claim, variables, what in claims:
        verdict = decide(
            claim_of(claim, model.domain(claim, variables)), board.seconds / 3, conditional=False
        ).verdict
        if verdict.status == REFUTED and claim.ops == ("=",):
            place = f" at {words(wording.place(verdict))}" * bool(verdict.point)
            raise Impossible(
                f"a {kind} has total 1, but{place} that of {x.name} has total {verdict.values[0]}"
            )
        if verdict.status == REFUTED:
            raise Impossible(
                f"a {kind} {what}, but that of {x.name} is at {words(wording.place(verdict))}"
            )
        if verdict.status != PROVED:
            raise Impossible(
                f"it could not be shown that the {kind} of {x.name} {what}: assume more of its letters"
            )
    board.w.say(f"The {kind} is never negative, and its total is {{}}:", 1, lead="Check")
    board.w.proved(verdict, ())


def begin(e: Expr, assumed: Assumptions, seconds: float) -> tuple[Board, Solver]:
    model = Model(assumed, e)
    board = Board(model.assumed, seconds)
    try:
        for x in model.used:
            if x.law is None:
                _check_own(board, model, x)
    except Impossible as error:
        raise InputError(str(error)) from None
    return board, Solver(board, model, e)


def _calculation(solver: Solver, e: Expr) -> Expr:
    for question in questions(e):
        value = solver.answer(question)
    if e in questions(e):
        if not any(step.status == PROVED for step in solver.w.steps):
            solver.board.fact(relation(e, "=", value))
        return value
    solver.w.start(e)
    return solver.put_in()


def solve(e: Expr, assumed: Assumptions, seconds: float) -> Working:
    board, solver = begin(e, assumed, seconds)
    w, stated = board.w, board.w.context.assumed
    try:
        value = problems.in_cases(board, lambda: _calculation(solver, e))
    except Impossible as error:
        raise InputError(str(error)) from None
    except NoValue as lacking:
        if lacking.end is not None and lacking.question == e:
            w.say("So {} is infinite: it does not exist as a number.", e, lead="Answer")
            w.results["value"] = lacking.end
        else:
            w.say("So {} does not exist.", e, lead="Answer")
        w.outcome = "no value"
    except (*FAILURES, OutOfTime) as error:
        problems.stopped(board, e, error)
    else:
        problems.conclude(board, e, value, stated)
    letters = tree.total(map(Sym, sorted(solver.model.letters(e))))
    w.domain = list(
        dict.fromkeys([*wording.domain_texts(setting(letters, w.context.assumed)), *w.domain])
    )
    return w.portable()


def without_questions(e: Expr, assumed: Assumptions, seconds: float) -> tuple[Expr, Working]:
    """With the value of each E, Var and P put in, or else its definition; and the working."""
    board, solver = begin(e, assumed, seconds)
    values: dict[Expr, Expr] = {}
    for question in questions(e):
        try:
            values[question] = problems.in_cases(board, partial(solver.answer, question))
        except Impossible as error:
            raise InputError(str(error)) from None
        except NoValue as lacking:
            values[question] = (
                lacking.end
                if lacking.end and lacking.question == question
                else tree.ONE / tree.ZERO
            )
        except (*FAILURES, OutOfTime) as error:
            definitions = [
                s for s in board.w.steps if s.status == MODEL and s.relation.sides[0] == question
            ]
            if not definitions:
                raise Unsure(f"{question} was not found: {error}") from None
            values[question] = board.w.context.expanded(definitions[-1].relation.sides[1])
    return tree.replaced(e, values), board.w.portable()
