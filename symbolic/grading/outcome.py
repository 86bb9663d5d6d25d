"""The answer that several lines come to, and its mark."""

import itertools
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbolic.expr import tree
from symbolic.expr.plain import is_joined
from symbolic.expr.tree import Expr
from symbolic.grading import products, remarks, solution_sets
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG, Finding
from symbolic.grading.judge import Key
from symbolic.grading.lines import Judged
from symbolic.grading.method import earns_method
from symbolic.grading.one_answer import Mark, of_answer
from symbolic.grading.reading_lines import CHECK, grouped, is_note, values_in
from symbolic.grading.rereading import judged_lines
from symbolic.grading.shapes import divisors, is_bare_answer, is_equation, is_solved
from symbolic.grading.statements import FAILURES

MAX_LINES = 60
_GOOD = (RIGHT, ROUNDED)
_VALUE = re.compile(r"[A-Za-z](?:_?\d)?\s*[=<>≤≥≈]")  # how a piece of an answer begins
_IN_WORDS = (tree.TRUE, tree.FALSE)  # "every x" and "no solution"
_CHECK_LINES = 4  # that may come after the answer
_NOT_LAST = "The answer does not stand on the last line alone."
_NOT_THEM = "These are not the solutions."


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


def _may_use_answer(found: list[Judged]) -> bool:
    """3(2) + 1 = 7 under x = 2 may find what was asked, unless it comes to a side of the problem."""
    problem, last = found[0].reading, found[-1].reading
    if not found[-1].is_check or problem is None or last is None:
        return False
    return last.children[-1] not in problem.children


def last_answer(texts: Sequence[str], found: list[Judged], key: Key) -> Mark:
    """The last line, unless that only puts the answer back in to check it."""
    is_solving = isinstance(key.expr, tree.Solutions) or not key.expr.free
    sides = remarks.about_sides(texts) if found and is_solving else set()
    if not sides or 0 in sides:
        return _last_line(texts, found, key)
    # RHS = 2 is the value of a side, and not of the unknown.
    rest = [at for at in range(len(texts)) if at not in sides]
    answer = _last_line([texts[at] for at in rest], [found[at] for at in rest], key)
    is_confirmed = all(each.finding.status == RIGHT for each in found[rest[-1] + 1 :])
    if is_confirmed or (answer.status == WRONG and any(each.is_fault for each in found)):
        return answer
    return Mark(UNCLEAR, "It ends with a check that could not be confirmed.")


def _last_line(texts: Sequence[str], found: list[Judged], key: Key) -> Mark:
    kept = [text for at, text in enumerate(texts) if not (found and found[at].is_check)]
    kept = [text for text in kept if not CHECK.match(text)] or [texts[-1]]
    kept = [" ".join(group) for group in grouped(kept)]
    *earlier, last = (
        re.sub(r"(?i)^(?:so|hence|thus|therefore)\b[,:]?", "", x).strip() for x in kept
    )
    answer = of_answer(last, key)
    if answer.status == WRONG and earlier and isinstance(key.expr, tree.Solutions):
        # The set may be given a piece to a line.
        lists = (word.join((*earlier, last)) for word in (", ", " or ", " and "))
        if any(of_answer(text, key).status in _GOOD for text in lists):
            return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    if answer.status != WRONG or not found or any(each.is_fault for each in found):
        return answer
    # Working with no fault that has reached the key may go on to a check, in any layout.
    others = [*earlier[-_CHECK_LINES:], *(texts[-1:] if _may_use_answer(found) else ())]
    if any(of_answer(text, key).status in _GOOD for text in others):
        return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    return answer


def in_view_of(found: list[Judged], answer: Mark) -> Mark:
    """The last line is not the whole answer, if the working went case by case or ends in a check."""
    if answer.status != WRONG or not found[-1].is_one_case or any(x.is_fault for x in found):
        return answer
    return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)


def _is_answer(text: str, e: Expr | None) -> bool:
    """Of the shape of an answer, as x = 1 + √2 is, whether or not it is bare."""
    if e is None or text.startswith("="):
        return False
    return is_solved(e) if isinstance(e, tree.Rel) else not e.free


def _is_a_list(texts: Sequence[str], found: list[Judged], key: Key) -> bool:
    """Answers, of which neither the first nor the last is the whole set, may be its pieces."""
    if not isinstance(key.expr, tree.Solutions):
        return False
    if not all(_is_answer(text, each.reading) for text, each in zip(texts, found, strict=True)):
        return False
    return all(of_answer(text, key).status not in _GOOD for text in (texts[0], texts[-1]))


def _gathered(texts: Sequence[str], found: list[Judged], key: Key) -> Mark | None:
    """Roots that are given one to a line are right if together they are the key, and none is taken back."""
    if not isinstance(key.expr, tree.Solutions):
        return None
    # After a fault a value may replace the one before, but a system's letters each keep their own.
    has_fault = any(x.is_fault and not x.is_check for x in found)
    if has_fault and not key.expr.unknowns[1:]:
        return None
    lines = [(t, x.reading) for t, x in zip(texts, found, strict=True) if not x.is_check]
    lines = list(itertools.dropwhile(lambda line: not _is_root(line[1]), lines))
    if not all(isinstance(e, tree.Rel) and _is_plain_equation(e) for _, e in lines):
        return None
    roots = [(text, e) for text, e in lines if _is_root(e)]
    if has_fault:
        roots = [x for at, x in enumerate(roots) if not _is_replaced(x[1], roots[at + 1 :])]
    if len(roots) < 2 or roots[-1] != lines[-1] or roots[-1][1] in (e for _, e in roots[:-1]):
        return None
    whole = of_answer(", ".join(solution_sets.bare(text) for text, _ in roots), key)
    return whole if whole.status in _GOOD else None


def _is_replaced(root: Expr | None, later: list[tuple[str, Expr | None]]) -> bool:
    return root is not None and any(e is not None and e.free == root.free for _, e in later)


def _is_plain_equation(e: Expr) -> bool:
    return not e.has(tree.Head, tree.Binder) and is_equation(e)


def _is_root(e: Expr | None) -> bool:
    return isinstance(e, tree.Rel) and _is_plain_equation(e) and is_solved(e)


def _missing(answer: Mark, key: Key) -> list[str]:
    if answer.status != WRONG or answer.reading is None or not isinstance(key.expr, tree.Solutions):
        return []
    return solution_sets.missing(answer.reading, key.expr)


def _is_never_found(name: str, found: list[Judged]) -> bool:
    """Every line is an equation in letters, and none is solved for this one or has it alone."""
    return all(
        isinstance(e := each.reading, tree.Rel)
        and bool(e.free - {name})
        and not any(name in values_in(part) for part in tree.parted("or", e))
        and not (name in e.free and is_solved(e))
        for each in found
    )


def _last_in_view(texts: Sequence[str], found: list[Judged], key: Key) -> Mark:
    """A letter that the last line lacks is missing only if no other line gives it."""
    answer = last_answer(texts, found, key)
    if names := _missing(answer, key):
        if all(_is_never_found(name, found) for name in names):
            return answer
        answer = replace(answer, feedback=_NOT_THEM)
    return in_view_of(found, answer)


def _are_guesses(texts: Sequence[str], found: list[Judged], key: Key) -> bool:
    """Bare answers with no working, of which one is right and another wrong."""
    if not all(each.reading is not None and is_bare_answer(each.reading) for each in found):
        return False
    statuses = {of_answer(" ".join(group), key).status for group in grouped(list(texts))}
    return WRONG in statuses and not statuses.isdisjoint(_GOOD)


def _may_be_unread(texts: Sequence[str], found: list[Judged], key: Key) -> bool:
    """A line that could not be read may hold a piece of a set, or the value that the last one checks."""
    unread = [text for text, x in zip(texts[:-1], found, strict=False) if x.reading is None]
    if isinstance(key.expr, tree.Solutions) and any(map(_VALUE.match, unread)):
        return True
    last = found[-1].reading
    may_be_check = isinstance(last, tree.Rel) and not last.free and not last.has(tree.Head)
    return may_be_check and any(map(_VALUE.search, unread))


def _ends_in_a_test(found: Sequence[Judged]) -> bool:
    """|-4 + 1| = -3 under x = -4 is false, but the student does not say so, and may keep the root."""
    lines = (x.reading for x in found if isinstance(x.reading, tree.Rel))
    answers = [e for e in lines if e in _IN_WORDS or (e.free and is_solved(e))]
    return bool(answers) and answers[-1] not in _IN_WORDS


def _may_cancel(e: Expr | None, key: Key) -> bool:
    """The letters of 2x + 6 = 2x + 5 cancel, and those of x/(x + 1) = 1. In x^2 + 4 = 0 they stay."""
    if not isinstance(e, tree.Rel) or not e.free:
        return False
    if is_joined(e):
        return True
    gap = e.sides[0] - e.sides[-1]
    with suppress(*FAILURES):
        return any(
            all(key.holds(tree.derivative(form, x), "=", tree.ZERO) for x in sorted(e.free))
            for form in dict.fromkeys((gap, math.prod(divisors(e), start=gap)))
        )
    return False


def _is_a_system(found: Sequence[Judged]) -> bool:
    """One equation may cancel the letters of another."""
    lines = (each.reading for each in found)
    return sum(isinstance(e, tree.Rel) and len(e.free) > 1 for e in lines) > 1


def if_derived(answer: Mark, key: Key, found: Sequence[Judged] = ()) -> Mark:
    """6 = 5 stands for "no solution" only where the equation has come to it."""
    e = answer.reading
    is_in_numbers = isinstance(e, tree.Rel) and not e.free and e not in _IN_WORDS
    if answer.status not in _GOOD or not is_in_numbers or not isinstance(key.expr, tree.Solutions):
        return answer
    is_derived = _is_a_system(found) or any(_may_cancel(each.reading, key) for each in found)
    if _ends_in_a_test(found):
        said = "It ends with a test, and does not say whether what was found is kept."
    elif not is_derived or found[-1].finding.status != RIGHT:
        said = "It is a statement about numbers, and does not say what the solutions are."
    else:
        return answer
    return replace(answer, status=UNCLEAR, feedback=said)


def with_answer(texts: Sequence[str], found: list[Judged], key: Key) -> tuple[list[Judged], Mark]:
    """The lines as they stand in view of the key, and the answer that they come to."""
    texts = products.spaced(list(texts), key.assumed.names)
    pairs = zip(texts, found, strict=True)
    texts = [text if x.reading is None else remarks.without_rejected(text) for text, x in pairs]
    answer = _last_in_view(texts, found, key)
    if _is_a_list(texts, found, key):
        piece = Finding(UNCLEAR, "It may be one more piece of the answer, and not a step.")
        if answer.status == WRONG:  # what the last line leaves out may stand on another
            answer = answer if _missing(answer, key) else replace(answer, feedback=_NOT_THEM)
            are_roots = all(_is_root(each.reading) for each in found)
            if are_roots and of_answer(", ".join(texts), key).status != WRONG:
                answer = replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
        found = [Judged(piece, x.reading) if x.is_fault else x for x in found]
    if answer.status == WRONG and _may_be_unread(texts, found, key):
        said = "A line that could not be read may hold some of the answer."
        answer = replace(answer, status=UNCLEAR, feedback=said)
    if answer.status not in _GOOD and (whole := _gathered(texts, found, key)):
        return found, whole
    if not any(each.is_fault for each in found) and _are_guesses(texts, found, key):
        return found, Mark(UNCLEAR, "It may give more than one answer.")
    return found, if_derived(answer, key, found)


def _is_arithmetic(text: str) -> bool:
    return "=" in text and not _VALUE.match(text) and not re.search("[A-Za-z]{2}", text)


def of_working(texts: list[str], key: Key) -> Mark:
    found = judged_lines(texts, key.assumed, key)
    is_worked = any(map(_is_arithmetic, texts[:-1]))
    if not is_worked and all(x.reading is None for x in found[:-1]):  # words, and then an answer
        return if_derived(of_answer(" ".join(texts), key), key)
    found, answer = with_answer(texts, found, key)
    answer = replace(answer, lines=tuple(each.finding for each in found))
    faults = [at for at, each in enumerate(found) if each.is_fault]
    if answer.status == WRONG:
        answer = replace(answer, earns_method=earns_method(found, key))
    if not faults:
        return answer
    said = f"Line {faults[0] + 1}: {found[faults[0]].finding.feedback}"
    if answer.status in _GOOD:
        return replace(
            answer, status=UNCLEAR, feedback=f"The answer is right, but the working is not. {said}"
        )
    return replace(answer, feedback=f"{answer.feedback} {said}")
