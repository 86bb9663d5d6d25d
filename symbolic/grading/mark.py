"""`mark`: is a student's answer right?"""

import itertools
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from symbolic.chance.problems import is_of_chance
from symbolic.expr import tree
from symbolic.expr.errors import InputError, Unsure
from symbolic.expr.functions import exp
from symbolic.expr.tree import Expr
from symbolic.grading import chains, solution_sets, typed
from symbolic.grading.doubts import other_meanings
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG, Finding
from symbolic.grading.judge import SECONDS, Key
from symbolic.grading.lines import Judged, judged_lines
from symbolic.grading.reading_lines import grouped, is_note
from symbolic.grading.shapes import is_solved
from symbolic.grading.statements import FAILURES
from symbolic.grading.threads import SECONDS as LINE_SECONDS
from symbolic.kernel import PROVED
from symbolic.methods.marking import following
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions, sympy_assumptions
from symbolic.notation.reading.from_sympy import is_sympy
from symbolic.notation.reading.scope import Scope
from symbolic.notation.reading.setting import setting
from symbolic.notation.reading.tokens import NAMES, ReadError
from symbolic.pages import model as m
from symbolic.pages.printable import Printable
from symbolic.solutions.solve import is_solve
from symbolic.solutions.steps import steps
from symbolic.workers import pool

MAX_SIDES, MAX_LINES, BATCH = 8, 60, 40
_CHECK_LINES = 4  # that may come after the answer
_NOT_LAST = "The answer does not stand on the last line alone."
BOUNDS = ("markov", "chebyshev")  # whose chance does not equal them
KEY_SECONDS = 20  # to work out a key such as P(X > 3)


@dataclass(frozen=True)
class Mark(Printable):
    """`status` is "right", "rounded", "wrong" or "unclear", which is for the teacher to look at."""

    status: str
    feedback: str
    reading: Expr | None = field(default=None, repr=False, compare=False)
    has_value: bool = field(default=True, repr=False, compare=False)
    lines: tuple[Finding, ...] = field(default=(), repr=False, compare=False)  # of any working
    has_one_slip: bool = field(default=False, repr=False, compare=False)  # and the rest follows

    def document(self) -> m.Document:
        shown = [m.Display(self.reading)] if self.reading is not None else []
        said = "" if self.status == RIGHT else self.feedback
        return m.Document("", (*shown, m.Paragraph((said,), self.status.capitalize())))

    def data(self) -> dict[str, object]:
        return {"status": self.status, "feedback": self.feedback}


def _unreadable(error: InputError) -> Mark:
    cause = str(error)
    if isinstance(error, ReadError):
        word = re.match(r"[A-Za-z]{3,}\b(?!\s*\()", error.text[error.position :])
        cause = f"it has the word '{word[0]}'" if word and word[0] not in NAMES else error.cause
    return Mark(UNCLEAR, f"It could not be read: {cause[:200]}.")


def _mark(finding: Finding, reading: Expr) -> Mark:
    return Mark(finding.status, finding.feedback, reading, finding.has_value)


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
            if key.judge(typed.Reading(meant)).status in (RIGHT, ROUNDED):
                return Mark(UNCLEAR, f"It has two readings, and is right if {supposed}.")
    return _mark(first, e)


_RANKS = {RIGHT: 0, ROUNDED: 1, UNCLEAR: 2, WRONG: 3}


def _of_set(answer: str, solutions: tree.Solutions, key: Key) -> Mark:
    try:
        finding, reading = solution_sets.judge(answer, solutions, key.assumed)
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
        if isinstance(named, tree.Head) and named != key.question:
            return key.judge(typed.Reading(_worked_out(named, key.assumed).expr)).status == WRONG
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
    answer = marked(last, key)
    if answer.status == WRONG and earlier and isinstance(key.expr, tree.Solutions):
        # The set may be given a piece to a line.
        lists = (word.join((*earlier, last)) for word in (", ", " or ", " and "))
        if any(marked(text, key).status in (RIGHT, ROUNDED) for text in lists):
            return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    if answer.status != WRONG or not found or any(each.is_fault for each in found):
        return answer
    # Working with no fault that has reached the key may go on to a check, in any layout.
    if any(marked(text, key).status in (RIGHT, ROUNDED) for text in earlier[-_CHECK_LINES:]):
        return replace(answer, status=UNCLEAR, feedback=_NOT_LAST)
    return answer


def _starts_right(found: list[Judged], key: Key) -> bool:
    """Would the working have led to the key, but for its slip? Its first line is only taken as given."""
    first, wanted = found[0].reading, key.expr
    sides = first.sides if isinstance(first, tree.Rel) else ()
    if first == wanted or (sides[1:] == (wanted,) and isinstance(sides[0], tree.Sym)):
        return False  # the answer and then another is two guesses
    with suppress(*FAILURES):
        if first is None or first.has(tree.Head):
            subjects = (each.reading.children[:1] for each in found if each.reading is not None)
            return first == key.question or any(each == (key.question,) for each in subjects)
        if isinstance(first, tree.Rel) and first.free - wanted.free:
            letter = min(first.free - wanted.free)
            condition = tree.relation(tree.Sym(letter), "=", wanted)
            if isinstance(wanted, tree.Solutions):
                named = {"x": tree.Sym(letter)} if wanted.unknowns == ("",) else {}
                condition = tree.substitute(wanted.condition, named)  # type: ignore[assignment]
            domain = setting(first + condition, key.assumed).domain
            return following.same(first, condition, domain, SECONDS / 2).status == PROVED
        start = first.sides[0] if isinstance(first, tree.Rel) else first
        return start == key.question or key.holds(start, "=", wanted)
    return False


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
    return all(marked(text, key).status == WRONG for text in (texts[0], texts[-1]))


def with_answer(texts: Sequence[str], found: list[Judged], key: Key) -> tuple[list[Judged], Mark]:
    """The lines as they stand in view of the key, and the answer that they come to."""
    answer = in_view_of(found, last_answer(texts, found, key))
    if not _is_a_list(texts, found, key):
        return found, answer
    piece = Finding(UNCLEAR, "It may be one more piece of the answer, and not a step.")
    if answer.status == WRONG:  # what the last line leaves out may stand on another
        answer = replace(answer, feedback="These are not the solutions.")
    return [Judged(piece, x.reading) if x.is_fault else x for x in found], answer


def _of_working(texts: list[str], key: Key) -> Mark:
    found = judged_lines(texts, key.assumed)
    if all(each.reading is None for each in found[:-1]):  # words, and then an answer
        return marked(" ".join(texts), key)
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
    is_clear = all(each.finding.status != UNCLEAR for each in found)
    has_one_slip = (
        answer.status == WRONG and len(faults) == 1 and is_clear and _starts_right(found, key)
    )
    return replace(answer, feedback=f"{answer.feedback} {said}", has_one_slip=has_one_slip)


def marked(answer: str | Expr, key: Key) -> Mark:
    if isinstance(answer, str) and len(answer) > typed.MAX_LENGTH:
        return Mark(UNCLEAR, f"It is longer than {typed.MAX_LENGTH:,} characters.")
    if isinstance(answer, str) and typed.is_date(answer):
        return Mark(
            UNCLEAR,
            "It is a date: a spreadsheet may have made one of a fraction. Ask what was typed.",
        )
    texts = lines_of(answer) if isinstance(answer, str) else []
    if len(texts) > MAX_LINES:
        return Mark(UNCLEAR, f"It has more than {MAX_LINES} lines.")
    try:
        if texts[1:]:
            return pool.bounded(2 * SECONDS + LINE_SECONDS * len(texts), _of_working, texts, key)
        return pool.bounded(1.5 * SECONDS, _with_either_e, answer, key)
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
        e = reader.problem(key, assumed.scope._replace(events=True)).expr
        e = e if is_solve(e) else reader.expression(e)
    except InputError as error:
        if (solutions := solution_sets.key_in(key, assumed)) is None:
            raise InputError(f"in the key: {error}") from None
        return _of_solutions(solutions, assumed)
    setting(e, assumed)  # assumptions that cannot hold are the teacher's error, not the student's
    if e.has(tree.Head) or is_of_chance(e, assumed):
        return _worked_out(e, assumed)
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
def _worked_out(question: Expr, assumed: Assumptions) -> Key:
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


def mark(answer: object, key: object, assume: object = ()) -> Mark:
    """Mark an answer, as a student types it, against the right one."""
    if is_sympy(answer) or isinstance(answer, Expr):
        return marked(reader.expression(answer), key_of(key, assume))
    return marked("" if answer is None else str(answer), key_of(key, assume))
