"""`mark`: is a student's answer right?"""

import itertools
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr
from symbolic.grading import typed
from symbolic.grading.doubts import other_meanings
from symbolic.grading.judge import RIGHT, ROUNDED, SECONDS, UNCLEAR, WRONG, Finding, Key
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import assumptions, sympy_assumptions
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.notation.reading.setting import setting
from symbolic.notation.reading.tokens import ReadError
from symbolic.pages import model as m
from symbolic.pages.printable import Printable
from symbolic.workers import pool

MAX_SIDES, BATCH = 8, 40
TURNED_INTO_A_DATE = (
    "It is a date: a spreadsheet may have made one of a fraction. Ask what was typed."
)


@dataclass(frozen=True)
class Mark(Printable):
    """`status` is "right", "rounded", "wrong" or "unclear", which is for the teacher to look at."""

    status: str
    feedback: str
    reading: Expr | None = field(default=None, repr=False, compare=False)

    def document(self) -> m.Document:
        shown = [m.Display(self.reading)] if self.reading is not None else []
        said = self.feedback.removeprefix("Right.")
        return m.Document("", (*shown, m.Paragraph((said,), self.status.capitalize())))

    def data(self) -> dict[str, object]:
        return {"status": self.status, "feedback": self.feedback}


def _of_side(text: str, key: Key) -> Mark:
    try:
        readings = typed.readings(text, key.assumed.scope, key.expr.free)
        found = {each: key.judge(each) for each in readings}
    except InputError as error:
        cause = error.cause if isinstance(error, ReadError) else str(error).partition("\n")[0]
        return Mark(
            UNCLEAR, f"It could not be read: {cause.partition(': write a product')[0][:200]}."
        )
    best: dict[str, tuple[Finding, Expr]] = {}
    for reading, finding in sorted(found.items(), key=lambda each: _RANKS[each[1][0]]):
        best.setdefault(reading.if_, (finding, reading.expr))
    (supposed, (first, e)), *others = best.items()
    if any(status != first[0] for (status, _), _ in dict(others).values()):
        return Mark(UNCLEAR, f"It has two readings, and is {first[0]} if {supposed}.")
    for supposed, meant in other_meanings(text, e, key.expr.free) if first[0] == WRONG else ():
        if key.judge(typed.Reading(meant))[0] in (RIGHT, ROUNDED):
            return Mark(UNCLEAR, f"It has two readings, and is right if {supposed}.")
    return Mark(*first, e)


_RANKS = {RIGHT: 0, ROUNDED: 1, UNCLEAR: 2, WRONG: 3}


def judged(answer: str | Expr, key: Key) -> Mark:
    """In a chain such as 5/36 = 0.139 every side counts, but working may come first."""
    if isinstance(answer, Expr):
        return Mark(*key.judge(typed.Reading(answer)), answer)
    sides = typed.sides(answer)
    if not sides or len(sides) > MAX_SIDES:
        return Mark(UNCLEAR, "It is a long calculation." if sides else "There is no answer.")
    *working, last = (_of_side(side, key) for side in sides)
    unread = (side for side, each in zip(sides, working, strict=False) if each.reading is None)
    if any(
        re.search(r"\b(or|and)\b|[,;±]", re.sub(r"[(\[{].*[)\]}]", "", side)) for side in unread
    ):
        return Mark(UNCLEAR, "It may give more than one answer.")
    values = (x for x in working if x.reading is not None and x.reading.free <= key.expr.free)
    marks = [each for each in values if each.status != UNCLEAR] + [last]  # np = 5 only names it
    statuses = {each.status for each in marks}
    if statuses <= {RIGHT, ROUNDED}:
        return min(marks, key=lambda each: _RANKS[each.status])
    if last.status == UNCLEAR or statuses == {WRONG}:
        return last
    return Mark(UNCLEAR, "One side of its equals sign is right, and another is wrong.")


def marked(answer: str | Expr, key: Key) -> Mark:
    if isinstance(answer, str) and len(answer) > typed.MAX_LENGTH:
        return Mark(UNCLEAR, f"It is longer than {typed.MAX_LENGTH:,} characters.")
    if isinstance(answer, str) and typed.is_date(answer):
        return Mark(UNCLEAR, TURNED_INTO_A_DATE)
    try:
        return pool.bounded(1.5 * SECONDS, judged, answer, key)
    except (Unsure, InputError):
        return Mark(UNCLEAR, "It is too large or too hard to check.")


def _for_a_while(pairs: Sequence[tuple[str, Key]]) -> list[Mark]:
    """In a child: the first few, as many as take a moment."""
    end = time.monotonic() + SECONDS / 8
    return [marked(*pair) for i, pair in enumerate(pairs) if not i or time.monotonic() < end]


def _batch(pairs: Sequence[tuple[str, Key]]) -> list[Mark]:
    marks: list[Mark] = []
    with suppress(Unsure):
        while rest := pairs[len(marks) :]:
            marks += pool.bounded(1.7 * SECONDS, _for_a_while, rest)
    return marks + [marked(*pair) for pair in pairs[len(marks) :]]


def marked_all(pairs: Sequence[tuple[str, Key]]) -> Iterator[Mark]:
    """On every core. An answer that stops its batch is then found, and spoils no other."""
    batches = (pairs[at : at + BATCH] for at in range(0, len(pairs), BATCH))
    return itertools.chain.from_iterable(pool.each(_batch, batches))


def key_of(key: object, assume: object = (), question: str | None = None) -> Key:
    assumed = sympy_assumptions(key) | assumptions(assume)
    try:
        e = reader.expression(key, assumed.scope)
    except InputError as error:
        raise InputError(f"in the key: {error}") from None
    setting(e, assumed)  # assumptions that cannot hold are the teacher's error, not the student's
    return Key(e, assumed, _question(question))


@lru_cache(maxsize=1000)
def _question(text: str | None) -> Expr | None:
    """One with E or P cannot be read without its model, and nor can a copy of it."""
    try:
        return reader.expression(text) if text else None
    except InputError:
        return None


def mark(answer: object, key: object, assume: object = ()) -> Mark:
    """Mark an answer, as a student types it, against the right one."""
    if is_sympy(answer) or isinstance(answer, Expr):
        return marked(reader.expression(answer), key_of(key, assume))
    return marked("" if answer is None else str(answer), key_of(key, assume))
