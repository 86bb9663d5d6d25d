"""The mark for an answer that stands on one line."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symbolic.chance.constants import solved_in
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr
from symbolic.grading import chains, solution_sets, typed
from symbolic.grading.doubts import REAL_ROOT, UNIT_SIGN, other_meanings, with_real_roots
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG, Finding
from symbolic.grading.judge import BOUNDS, SECONDS, Key
from symbolic.grading.key_reading import worked_out
from symbolic.grading.reading_lines import without_note, without_precision
from symbolic.notation.reading import reader
from symbolic.notation.reading.tokens import NAMES, ReadError
from symbolic.pages import model as m
from symbolic.pages.printable import Printable
from symbolic.search.tactics import approximately
from symbolic.solutions.solve import is_solve
from symbolic.workers import clock, pool

MAX_SIDES = 8
_OTHER_PRECISION = "It is a right rounding, but not to the precision that it states."
_ROUGH = "It is a right rounding, but to only one significant digit."


@dataclass(frozen=True)
class Mark(Printable):
    """`status` is "right", "rounded", "wrong" or "unclear", which is for the teacher to look at."""

    status: str
    feedback: str
    reading: Expr | None = field(default=None, repr=False, compare=False)
    has_value: bool = field(default=True, repr=False, compare=False)
    lines: tuple[Finding, ...] = field(default=(), repr=False, compare=False)  # of any working
    earns_method: bool | None = field(default=False, repr=False, compare=False)  # None: in doubt

    def document(self) -> m.Document:
        shown = [m.Display(self.reading)] if self.reading is not None else []
        said = "" if self.status == RIGHT else self.feedback
        return m.Document("", (*shown, m.Paragraph((said,), self.status.capitalize())))

    def data(self) -> dict[str, object]:
        return {"status": self.status, "feedback": self.feedback}


TOO_HARD = Mark(UNCLEAR, "It is too large or too hard to check.")


def _unreadable(error: InputError) -> Mark:
    cause = str(error)
    if isinstance(error, ReadError):
        word = re.match(r"[A-Za-z]{3,}\b(?!\s*\()", error.text[error.position :])
        cause = f"it has the word '{word[0]}'" if word and word[0] not in NAMES else error.cause
    return Mark(UNCLEAR, f"It could not be read: {cause[:200]}.")


def _mark(finding: Finding, reading: Expr) -> Mark:
    return Mark(finding.status, finding.feedback, reading, finding.has_value)


def _is_other_way_without_sign(side: str, e: Expr, key: Key) -> bool:
    """110° is less than 70, and 40% less than 25, but a student who is told so is misled."""
    number = re.fullmatch(r"[-−]?\d+(?:\.\d+)?", re.sub(*UNIT_SIGN, side))
    if number is None or number[0] == side or key.expr.free or tree.PI in key.expr.walk():
        return False
    got, wanted = approximately(e), approximately(key.expr)
    if got is None or wanted is None or abs(wanted) <= 1:  # a chance is meant as it is read
        return False
    return (got > wanted) != (float(number[0].replace("−", "-")) > wanted)


def _of_side(side: str, key: Key) -> Mark:
    letters = key.expr.free
    try:
        readings = typed.readings(side, key.assumed.scope, letters)
        found = {each: key.judge(each) for each in readings}
    except InputError as error:
        return _unreadable(error)
    best: dict[str, tuple[Finding, Expr]] = {}
    for reading, finding in sorted(found.items(), key=lambda each: _RANKS[each[1].status]):
        best.setdefault(reading.if_, (finding, reading.expr))
    (supposed, (first, e)), *others = best.items()
    if any(other.status != first.status for other, _ in dict(others).values()):
        return Mark(UNCLEAR, f"It has two readings, and is {first.status} if {supposed}.")
    for supposed, meant in (
        other_meanings(side, e, key.assumed.scope, letters) if first.status == WRONG else ()
    ):
        with suppress(InputError):
            overruns, status = clock.state.overruns, key.judge(typed.Reading(meant)).status
            if status in (RIGHT, ROUNDED):
                return Mark(UNCLEAR, f"It has two readings, and is right if {supposed}.")
            if status == UNCLEAR and clock.state.overruns > overruns:
                return Mark(UNCLEAR, f"It has two readings, and may be right if {supposed}.")
    if first.status == WRONG and _is_other_way_without_sign(side, e, key):
        first = first._replace(feedback="It is not the answer.")
    return _mark(first, e)


_RANKS = {RIGHT: 0, ROUNDED: 1, UNCLEAR: 2, WRONG: 3}


def _of_set(answer: str, solutions: tree.Solutions, key: Key) -> Mark:
    """A note such as (2 d.p.) is held to, but does not make a right rounding wrong."""
    text = solution_sets.bare(answer)
    full, has_note = without_precision(text)
    try:
        finding, reading = solution_sets.judge(full if has_note else answer, solutions, key.assumed)
        if has_note and finding.status == WRONG:
            finding, reading = solution_sets.judge(without_note(text), solutions, key.assumed, True)
            if finding.status in (RIGHT, ROUNDED):
                finding = Finding(
                    UNCLEAR, _OTHER_PRECISION if full != without_note(text) else _ROUGH
                )
    except InputError as error:
        return _unreadable(error)
    return Mark(finding.status, finding.feedback, reading)


def _names_another(name: str, key: Key) -> bool:
    """Such as P(B | A) for P(A | B), where what is given shows that the two differ."""
    if key.question is None or not (key.assumed.variables or key.assumed.stated):
        return False
    with suppress(InputError, Unsure):
        named = reader.expression(name, key.assumed.scope._replace(events=True))
        if isinstance(named, tree.Head) and named in key.question.children:
            return isinstance(key.question, tree.Head) and key.question.name in BOUNDS
        is_constant = isinstance(named, tree.Sym) and named.name in solved_in(key.assumed)
        if is_constant and named != key.question:
            return key.judge(typed.Reading(named)).status == WRONG
        if isinstance(named, tree.Head) and named != key.question:
            return key.judge(typed.Reading(worked_out(named, key.assumed).expr)).status == WRONG
    return False


def judged(answer: str | Expr, key: Key) -> Mark:
    """In a chain such as x = 5/36 = 0.139 every value counts, but a name and working may come first."""
    if isinstance(key.expr, tree.Solutions):
        return _of_set(str(answer), key.expr, key)
    if isinstance(answer, Expr):
        return _mark(key.judge(typed.Reading(answer)), answer)
    sides, letters = chains.sides(answer), key.expr.free
    if not sides or len(sides) > MAX_SIDES:
        return Mark(UNCLEAR, "It is a long calculation." if sides else "There is no answer.")
    if chains.is_denial(answer):
        return Mark(UNCLEAR, "It says only what the answer is not.")
    if len(sides) == 2 and sides[1].isalpha() and len(sides[1]) == 1 and not letters:
        sides.sort(key=chains.is_name, reverse=True)  # 5 = x
    name = sides.pop(0) if sides[1:] and chains.is_name(sides[0]) else ""
    if name and _names_another(name, key):
        return Mark(UNCLEAR, f"It is about '{name[:40]}', which is not what was asked.")
    marks = []
    for side in sides[:-1]:
        if chains.is_list(side, name):
            return Mark(UNCLEAR, "It may give more than one answer.")
        each = _of_side(side, key)
        if each.reading is None or not each.reading.free <= letters:
            if not chains.is_working(side, letters, bool(name)):
                return Mark(UNCLEAR, f"It is about '{side[:40]}', which may not be what was asked.")
        elif each.status != UNCLEAR:
            marks.append(each)
    last = _of_side(sides[-1], key)
    if (
        sides[1:]
        and last.reading is not None
        and last.status == WRONG
        and last.reading.free - letters
    ):
        return Mark(UNCLEAR, "It is an equation, and is not solved.")
    marks.append(last)
    statuses = {each.status for each in marks}
    if statuses <= {RIGHT, ROUNDED}:
        return min(marks, key=lambda each: _RANKS[each.status])
    if last.status == UNCLEAR or statuses == {WRONG}:
        return last
    return Mark(UNCLEAR, "One side of its equals sign is right, and another is wrong.")


def _with_either_e(answer: str | Expr, key: Key) -> Mark:
    """SymPy writes e as E, so a key copied from it may hold no letter E."""
    found = judged(answer, key)
    if found.status == WRONG and "E" in key.expr.free - key.assumed.names:
        other = replace(key, expr=tree.substitute(key.expr, {"E": exp(1)}))
        if judged(answer, other).status != WRONG:
            return Mark(UNCLEAR, "It may be right if the key's E is Euler's number.")
    return found


def _with_either_root(answer: str | Expr, key: Key) -> Mark:
    """Many books solve x^(1/3) = -2 by x = -8, though here the power needs a base of at least 0."""
    found = _with_either_e(answer, key)
    asked = key.question if key.question is not None and is_solve(key.question) else key.expr
    if found.status != WRONG or (meant := with_real_roots(asked)) == asked:
        return found
    if is_solve(meant):
        other = worked_out(meant, key.assumed)
    elif meant.free:  # a formula is compared only where it has a value
        return found
    else:
        other = replace(key, expr=meant)
    if judged(answer, other).status == WRONG:
        return found
    return Mark(UNCLEAR, f"It may be right if {REAL_ROOT}.")


def _as_stated(answer: str | Expr, key: Key) -> Mark:
    """3.3 rounds 10/3, but not to the 2 d.p. that it may claim."""
    found = _with_either_root(answer, key)
    if found.status != ROUNDED or not isinstance(answer, str):
        return found
    full = typed.to_stated_precision(answer.strip())
    if full != answer.strip() and judged(full, key).status not in (RIGHT, ROUNDED):
        return replace(found, status=UNCLEAR, feedback=_OTHER_PRECISION)
    return found


def of_answer(answer: str | Expr, key: Key) -> Mark:
    if isinstance(answer, str) and len(answer) > typed.MAX_LENGTH:
        return Mark(UNCLEAR, f"It is longer than {typed.MAX_LENGTH:,} characters.")
    if isinstance(answer, str) and typed.is_date(answer):
        return Mark(
            UNCLEAR,
            "It is a date: a spreadsheet may have made one of a fraction. Ask what was typed.",
        )
    try:
        return pool.bounded(1.5 * SECONDS, _as_stated, answer, key)
    except (Unsure, InputError):
        return TOO_HARD
