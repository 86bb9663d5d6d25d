"""The answer that several lines come to, and its mark."""

import re
from collections.abc import Sequence
from dataclasses import replace

from symbolic.expr import tree
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG, Finding
from symbolic.grading.judge import Key
from symbolic.grading.lines import Judged, judged_lines
from symbolic.grading.method import earns_method
from symbolic.grading.one_answer import Mark, of_answer
from symbolic.grading.reading_lines import grouped, is_note
from symbolic.grading.shapes import is_solved

MAX_LINES = 60
_CHECK_LINES = 4  # that may come after the answer
_NOT_LAST = "The answer does not stand on the last line alone."


def lines_of(text: str) -> list[str]:
    """A line that breaks off at a sign is one with the next."""
    parts = [line.strip() for line in text.splitlines() if line.strip()]
    lines = parts[:1]
    for at, part in enumerate(parts[1:], 1):
        is_rest = part[0] in "+*/^)×·" and not is_note(lines[-1], part, parts[at + 1 :])
        if is_rest or lines[-1][-1] in "-+*/^=(,×·":
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines


def last_answer(texts: Sequence[str], found: list[Judged], key: Key) -> Mark:
    """The last line, unless that only puts the answer back in to check it."""
    checks = re.compile(r"(?i)\s*(?:check|test)\b")
    kept = [text for at, text in enumerate(texts) if not (found and found[at].is_check)]
    kept = [text for text in kept if not checks.match(text)] or [texts[-1]]
    kept = [" ".join(group) for group in grouped(kept)]
    *earlier, last = (
        re.sub(r"(?i)^(?:so|hence|thus|therefore)\b[,:]?", "", x).strip() for x in kept
    )
    answer = of_answer(last, key)
    if answer.status == WRONG and earlier and isinstance(key.expr, tree.Solutions):
        # The set may be given a piece to a line.
        lists = (word.join((*earlier, last)) for word in (", ", " or ", " and "))
        if any(of_answer(text, key).status in (RIGHT, ROUNDED) for text in lists):
            return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    if answer.status != WRONG or not found or any(each.is_fault for each in found):
        return answer
    # Working with no fault that has reached the key may go on to a check, in any layout.
    if any(of_answer(text, key).status in (RIGHT, ROUNDED) for text in earlier[-_CHECK_LINES:]):
        return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    return answer


def in_view_of(found: list[Judged], answer: Mark) -> Mark:
    """The last line is not the whole answer, if the working went case by case or ends in a check."""
    if answer.status != WRONG or not found[-1].is_one_case or any(x.is_fault for x in found):
        return answer
    return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)


def _is_a_list(texts: Sequence[str], found: list[Judged], key: Key) -> bool:
    """Bare answers, of which neither the first nor the last is the whole set, may be its pieces."""
    if not isinstance(key.expr, tree.Solutions) or not any(each.is_fault for each in found):
        return False
    for text, e in zip(texts, (each.reading for each in found), strict=True):
        if e is None or text.startswith("="):
            return False
        if not (is_solved(e) if isinstance(e, tree.Rel) else not e.free):
            return False
    return all(of_answer(text, key).status == WRONG for text in (texts[0], texts[-1]))


def with_answer(texts: Sequence[str], found: list[Judged], key: Key) -> tuple[list[Judged], Mark]:
    """The lines as they stand in view of the key, and the answer that they come to."""
    answer = in_view_of(found, last_answer(texts, found, key))
    if not _is_a_list(texts, found, key):
        return found, answer
    piece = Finding(UNCLEAR, "It may be one more piece of the answer, and not a step.")
    if answer.status == WRONG:  # what the last line leaves out may stand on another
        answer = replace(answer, feedback="These are not the solutions.")
    return [Judged(piece, x.reading) if x.is_fault else x for x in found], answer


def of_working(texts: list[str], key: Key) -> Mark:
    found = judged_lines(texts, key.assumed)
    if all(each.reading is None for each in found[:-1]):  # words, and then an answer
        return of_answer(" ".join(texts), key)
    found, answer = with_answer(texts, found, key)
    answer = replace(answer, lines=tuple(each.finding for each in found))
    faults = [at for at, each in enumerate(found) if each.is_fault]
    if not faults:
        return answer
    said = f"Line {faults[0] + 1}: {found[faults[0]].finding.feedback}"
    if answer.status in (RIGHT, ROUNDED):
        return replace(
            answer, status=UNCLEAR, feedback=f"The answer is right, but the working is not. {said}"
        )
    earns = answer.status == WRONG and earns_method(found, key)
    return replace(answer, feedback=f"{answer.feedback} {said}", earns_method=earns)
