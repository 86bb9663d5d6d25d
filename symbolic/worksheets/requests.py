"""Signs in a part's words that its key answers less than is asked, or in another unit."""

import re
from collections.abc import Iterator
from contextlib import suppress

from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Call, Expr, Num
from symbolic.grading.doubts import in_degrees
from symbolic.kernel import REFUTED
from symbolic.notation.reading.assumptions import Assumptions
from symbolic.pages import model as m
from symbolic.solutions.verify import verify
from symbolic.worksheets import phrases
from symbolic.worksheets.posed import written
from symbolic.worksheets.printed import inline
from symbolic.worksheets.readback import SECONDS
from symbolic.worksheets.solving import Solution

_DEGREES = re.compile(r"°(?!\s?[CF]\b)|\\circ\b|\d\$? degrees\b")
_TENS = re.compile(r"10+|0\.0*1")


def _count(asked: Expr, solution: Solution) -> int:
    """Of the things that a key may answer."""
    if isinstance(asked, tree.Rel):
        return len(asked.sides) if is_joined(asked) else len(asked.ops)
    if isinstance(asked, tree.Head) and asked.name == "solve":
        return len(asked.args) - 1
    is_optimum = isinstance(asked, tree.Head) and asked.name in ("maximise", "minimise")
    return (
        max(len(solution.results), 1 + is_optimum) if solution.answer is None or is_optimum else 1
    )


def _unanswered(words: str, asked: Expr, solution: Solution) -> Iterator[str]:
    count = phrases.requested(words)
    if count > _count(asked, solution):
        yield (
            f"the paper seems to ask for {count} things, but the key is only for {written(asked)};"
            " give each a part of its own"
        )


def _unsolved(words: str, solution: Solution, given: Assumptions) -> Iterator[str]:
    """The key to a system has a value for each letter, and these meet each printed equation."""
    equations, values = phrases.equations(words, given), dict(solution.results)
    letters = tree.Add(tuple(equations)).free
    if not all(isinstance(e, tree.Rel) and e.ops == ("=",) for e in equations) or len(letters) < 2:
        return
    if solution.answer is not None and not solution.answer.free:
        yield "the paper seems to ask for several unknowns, but the key has one number"
    for each in equations if letters <= values.keys() else ():
        with suppress(InputError):
            if verify(tree.substitute(each, values), given, SECONDS).status == REFUTED:
                yield f"the paper seems to ask about {written(each)}, which the key does not meet"


def _in_other_unit(story: str, words: str, asked: Expr) -> Iterator[str]:
    if "radian" in story or asked.has(tree.Binder):
        return
    if _DEGREES.search(story) and in_degrees(asked) != asked:
        yield f"the paper has degrees, but the key takes {written(asked)} in radians: put ° after the angle"
    is_angle = isinstance(asked, Call) and asked.name in ("asin", "acos", "atan")
    if is_angle and re.search(r"\b(?:in degrees|nearest degree)\b", words):
        yield f"the paper asks for degrees, but {written(asked)} is in radians: multiply it by 180/pi"


def _to_other_base(story: str, words: str, asked: Expr) -> Iterator[str]:
    """Of a power of 10, a log or lg with no base is hardly natural or binary."""
    if not re.search(r"(?<![A-Za-z])(?:log|lg)(?![A-Za-z_₀-₉])", words):
        return
    if re.search(r"\b(?:natural|base|binary)\b", story):
        return
    for each in asked.find(Call):
        match each:
            case Call("log", (Num() as x,) | (Num() as x, Num(2, 0))) if _TENS.fullmatch(x.text):
                base = "2" if each.args[1:] else "e"
                yield f"the paper may mean base 10, but the key has base {base}: print the base"


def doubts(
    lead: list[m.Block], text: list[m.Block], asked: Expr, solution: Solution, given: Assumptions
) -> Iterator[str]:
    words, story = inline(text), inline([*lead, *text])
    yield from _unanswered(words, asked, solution)
    yield from _unsolved(words, solution, given)
    yield from _in_other_unit(story, words, asked)
    yield from _to_other_base(story, words, asked)
