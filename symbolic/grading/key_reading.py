"""A key as a teacher types it: a formula, a set of solutions, or a question to be worked out."""

from functools import lru_cache

from symbolic.chance.problems import is_of_chance
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.grading import solution_sets
from symbolic.grading.judge import Key
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions, sympy_assumptions
from symbolic.notation.reading.scope import Scope
from symbolic.notation.reading.setting import setting
from symbolic.solutions.solve import is_solve
from symbolic.solutions.steps import steps

KEY_SECONDS = 20  # to work out a key such as P(X > 3)


def key_of(key: object, assume: object = (), question: str | None = None) -> Key:
    assumed = sympy_assumptions(key) | assumptions(assume)
    try:
        e = reader.problem(key, assumed.scope._replace(events=True)).expr
        e = e if is_solve(e) else reader.expression(e)
    except InputError as error:
        if (solutions := solution_sets.key_in(key, assumed)) is None:
            raise InputError(f"in the key: {error}") from None
        return _of_solutions(solutions, assumed)
    setting(e, assumed)  # assumptions that cannot hold are the teacher's error, not the student's
    if e.has(tree.Head) or is_of_chance(e, assumed):
        return worked_out(e, assumed)
    return Key(e, assumed, _question(question))


def _of_solutions(solutions: tree.Solutions, assumed: Assumptions) -> Key:
    """A key such as x = 2 is the number 2."""
    condition = solutions.condition
    if isinstance(condition, tree.Rel) and condition.ops == ("=",) and condition != tree.TRUE:
        if not solution_sets.is_solved(condition, (str(condition.sides[0]),)) or not isinstance(
            condition.sides[0], tree.Sym
        ):
            raise InputError(
                f"in the key: {condition} is not solved: write solve({condition}, x), or its solutions"
            )
        return Key(condition.sides[1], assumed)
    return Key(solutions, assumed)


@lru_cache(maxsize=1000)
def worked_out(question: Expr, assumed: Assumptions) -> Key:
    """A key such as P(X > 3) stands for its value."""
    try:
        working = steps(question, assumed, KEY_SECONDS).working
    except InputError as error:
        raise InputError(f"in the key: {error}") from None
    if working.outcome == "no value" and not working.results:
        raise InputError(f"in the key: what is given leaves {question} with no value")
    value = working.results.get("value") or working.results.get("solutions", question)
    return Key(value, assumed | assumptions(working.domain), question)


@lru_cache(maxsize=1000)
def _question(text: str | None) -> Expr | None:
    """One that needs the set's own names cannot be read, and nor can a copy of it."""
    try:
        return reader.expression(text, Scope(chance=True)) if text else None
    except InputError:
        return None
