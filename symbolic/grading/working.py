"""`mark_working`: a student's working, line by line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.tree import FALSE, TRUE, Expr
from symbolic.grading.findings import RIGHT, UNCLEAR
from symbolic.grading.key_reading import key_of
from symbolic.grading.one_answer import Mark
from symbolic.grading.outcome import MAX_LINES, last_answer, with_answer
from symbolic.grading.reading_lines import is_rounded
from symbolic.grading.remarks import has_remark
from symbolic.grading.rereading import judged_lines
from symbolic.grading.threads import SECONDS
from symbolic.grading.typed import with_plain_signs
from symbolic.notation.reading.assumptions import assumptions
from symbolic.pages import model as m
from symbolic.pages.printable import Printable
from symbolic.workers import pool


@dataclass(frozen=True)
class MarkedLine:
    """`status` is "right", "wrong", "widens" or "unclear"."""

    text: str
    status: str
    feedback: str
    reading: Expr | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class MarkedWorking(Printable):
    lines: list[MarkedLine]
    first_wrong: int | None  # counted from 1
    answer: Mark | None = None

    def document(self) -> m.Document:
        header = tuple((name,) for name in ("Line", "Working", "Mark", "Feedback"))
        rows = tuple(
            (
                (str(at),),
                (line.text,),
                (line.status,),
                (line.feedback if line.feedback != "Right." else "",),
            )
            for at, line in enumerate(self.lines, 1)
        )
        blocks: list[m.Block] = [m.Table(header, rows)]
        if self.answer is not None:
            said = "" if self.answer.status == RIGHT else f" {self.answer.feedback}"
            blocks.append(m.Paragraph((f"It is {self.answer.status}.{said}",), "Answer"))
        return m.Document("", tuple(blocks))

    def data(self) -> dict[str, object]:
        lines = [{"text": x.text, "status": x.status, "feedback": x.feedback} for x in self.lines]
        return {
            "lines": lines,
            "first_wrong": self.first_wrong,
            "answer": self.answer and self.answer.data(),
        }


def _texts(lines: object) -> list[str]:
    given = [lines] if isinstance(lines, str) else lines
    if not isinstance(given, Iterable) or isinstance(given, bytes):
        raise InputError(f"the working is a list of lines, or one text, not {type(lines).__name__}")
    texts = [
        part.strip() for each in given for part in re.split(r"[\r\n]+", str(each).lstrip("\ufeff"))
    ]
    texts = [text for text in texts if text]
    if not texts or len(texts) > MAX_LINES:
        raise InputError(f"the working must have from 1 to {MAX_LINES} lines, not {len(texts):,}")
    return texts


def _shown(text: str, reading: Expr | None) -> Expr | None:
    """None if it would misquote the student: "no solution" is read as 0 ≠ 0, and ≈ as =."""
    is_altered = reading in (TRUE, FALSE) or is_rounded(text) or has_remark(text)
    return None if is_altered else reading


def mark_working(lines: object, assume: object = (), key: object = None) -> MarkedWorking:
    """Mark each line against the student's own line before it, and the last against a key if there is one."""
    texts, assumed = _texts(lines), assumptions(assume)
    plain = [with_plain_signs(text) for text in texts]
    wanted = None if key is None else key_of(key, assumed)
    try:
        found = pool.bounded((SECONDS + 1) * len(texts), judged_lines, plain, assumed, wanted)
    except Unsure:
        unclear = [
            MarkedLine(text, UNCLEAR, "It is too large or too hard to check.") for text in texts
        ]
        return MarkedWorking(
            unclear, None, None if wanted is None else last_answer(plain, [], wanted)
        )
    answer = None
    if wanted is not None:
        found, answer = with_answer(plain, found, wanted)
    marked = [
        MarkedLine(text, *each.finding[:2], _shown(text, each.reading))
        for text, each in zip(texts, found, strict=True)
    ]
    first = next((at for at, each in enumerate(found, 1) if each.is_fault), None)
    return MarkedWorking(marked, first, answer)
