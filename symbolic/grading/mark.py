"""`mark`: is a student's answer right?"""

import itertools
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import Expr
from symbolic.grading import typed
from symbolic.grading.findings import UNCLEAR, WRONG
from symbolic.grading.judge import SECONDS, Key
from symbolic.grading.key_reading import key_of
from symbolic.grading.one_answer import TOO_HARD, Mark, of_answer
from symbolic.grading.outcome import MAX_LINES, if_derived, lines_of, of_working
from symbolic.grading.threads import SECONDS as LINE_SECONDS
from symbolic.notation.reading import reader
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.workers import pool

__all__ = ["key_of", "mark", "marked", "marked_all"]

BATCH = 40


def marked(answer: str | Expr, key: Key) -> Mark:
    found = _of_lines(typed.with_plain_signs(answer) if isinstance(answer, str) else answer, key)
    if found.status == WRONG and isinstance(answer, str) and _ends_under_a_bar(answer):
        return Mark(UNCLEAR, "It may be a fraction typed over several lines.")
    return found


def _ends_under_a_bar(answer: str) -> bool:
    lines = [line.strip() for line in answer.splitlines() if line.strip()]
    return len(lines) > 2 and not lines[-2].strip("-_−–—─ ")


def _of_lines(answer: str | Expr, key: Key) -> Mark:
    """An answer of several lines is working."""
    is_readable = isinstance(answer, str) and len(answer) <= typed.MAX_LENGTH
    texts = lines_of(str(answer)) if is_readable else []
    if not texts[1:]:
        return if_derived(of_answer(answer, key), key)
    if len(texts) > MAX_LINES:
        return Mark(UNCLEAR, f"It has more than {MAX_LINES} lines.")
    try:
        return pool.bounded(2 * SECONDS + LINE_SECONDS * len(texts), of_working, texts, key)
    except (Unsure, InputError):
        return TOO_HARD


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


def mark(answer: object, key: object, assume: object = ()) -> Mark:
    """Mark an answer, as a student types it, against the right one."""
    if is_sympy(answer) or isinstance(answer, Expr):
        return marked(reader.expression(answer), key_of(key, assume))
    return marked("" if answer is None else str(answer), key_of(key, assume))
