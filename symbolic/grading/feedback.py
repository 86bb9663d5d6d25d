"""A page for each student: their answers, what is wrong with them, and the worked solutions."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symbolic.derivation.step import CITED, MODEL
from symbolic.expr import tree
from symbolic.expr.errors import InputError
from symbolic.expr.tree import Expr
from symbolic.grading import precision
from symbolic.grading.answers import Script, quoted
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG
from symbolic.grading.key_reading import KEY_SECONDS, key_of
from symbolic.grading.keys import Papers, Part
from symbolic.grading.mark import marked
from symbolic.grading.one_answer import Mark
from symbolic.grading.outcome import lines_of
from symbolic.grading.several import described
from symbolic.grading.worked import Extras, Worked, derived
from symbolic.kernel import PROVED
from symbolic.notation.prose import Strong, listed, prose
from symbolic.notation.reading import reader
from symbolic.notation.reading.assumptions import Assumptions, assumptions
from symbolic.numeric.progress import progress
from symbolic.pages import files, pdf
from symbolic.pages import model as m
from symbolic.pages.derivation import Derivation
from symbolic.pages.handout import with_decimal
from symbolic.pages.printable import Printable
from symbolic.pages.style import Style, Styled
from symbolic.pages.styling import styled_blocks
from symbolic.solutions.steps import worked
from symbolic.workers import pool

SUFFIXES = {x: name for x, name in files.SUFFIXES.items() if name != "json"} | {".zip": "zip"}
MOST_SHOWN = 2000  # characters of an answer
Problem = tuple[Part, tuple[str, ...]]  # with what is given


class Result(NamedTuple):
    """One student's."""

    script: Script
    found: dict[str, Mark]
    earned: dict[str, float]  # without the parts that wait for the teacher


def _agrees(d: Derivation, part: Part) -> bool:
    """A key may have been edited, and then the working is not that of its answer."""
    if any(step.status not in (PROVED, MODEL, CITED) for step in d.steps):
        return False
    wanted = dict(part.results) or ({"value": part.answer} if part.answer else {})
    for name, answer in wanted.items():
        names = (name, "least", "solutions") if name == "value" else (name,)
        values = [e for each, e in d.working.results.items() if each in names]
        key = key_of(answer, part.assume, part.question)
        if not any(str(e) == answer or marked(e, key).status == RIGHT for e in values):
            return False
    return bool(d.steps)


def _working(problem: Problem, style: Style) -> list[m.Block]:
    """It is derived again, and so checked again."""
    part, given = problem
    try:
        d = worked(part.question or part.answer, given, KEY_SECONDS, style.detail)
        if (part.question or d.steps[1:]) and _agrees(d, part):
            return styled_blocks(derived(d.working, assumptions(given)), style, d.handout.exercise)
    except InputError:  # a key that was written by hand need not say what is given
        pass
    return []


def _value(answer: str, part: Part) -> Expr:
    e = key_of(answer, part.assume).expr
    if not precision.is_number(e):
        return e
    if part.precision and part.precision != precision.EXACTLY:
        return precision.rounding(e, part.precision).shown
    line = with_decimal(e, e, e)
    if part.rounding and line.ops[-1] == "~=":
        return tree.relation(e, "~=", precision.rounding(e, part.rounding).shown)
    return tree.relation(e, line.ops[-1], line.sides[-1]) if line.ops[1:] else e


def _right_answer(part: Part) -> m.Paragraph:
    named = (prose("{} is {}", described(x), _value(text, part)) for x, text in part.results)
    values = (_value(part.answer, part),) if part.answer else listed(named)
    manner = f", {part.precision.words}" if part.precision else ""
    if part.precision == precision.EXACTLY:  # which the decimal beside it is not
        manner = ". The exact value was asked for"
    return m.Paragraph((*values, f"{manner}."), "The right answer")


def _typeset(text: str, assumed: Assumptions) -> str | Expr:
    """As it was read when it was marked, or else as it was typed."""
    with suppress(InputError):
        if len(text) <= MOST_SHOWN and not re.search(r"[A-Za-z]{4}|%|,\d|≈", text):
            return reader.shown(text, assumed.scope._replace(events=True))
    return quoted(text, MOST_SHOWN)


def _lines(text: str, mark: Mark, assumed: Assumptions) -> Iterator[m.Block]:
    for at, (line, found) in enumerate(zip(lines_of(text), mark.lines, strict=False), 1):
        start = "= " if line.startswith("=") else ""
        said = f"Line {at}: {start}", _typeset(line.lstrip("= "), assumed)
        fault = (Strong(" \u2003This line is wrong."),) if found.status == WRONG else ()
        yield m.Paragraph((*said, *fault))


def _own_answer(text: str, mark: Mark, assumed: Assumptions) -> Iterator[m.Block]:
    if not text:
        yield m.Paragraph(("None was given.",), "Your answer")
        return
    if mark.lines:
        yield m.Paragraph((), "Your working")
        yield from _lines(text, mark, assumed)
    elif mark.reading is not None and not re.search("[=%]", text):
        yield m.Paragraph((mark.reading,), "Your answer")
    elif mark.status in (RIGHT, ROUNDED, WRONG):
        yield m.Paragraph((_typeset(text, assumed),), "Your answer")
    else:  # it may be no formula: the date 2026-01-04 is not a subtraction
        yield m.Paragraph((quoted(text, MOST_SHOWN),), "Your answer")
    if mark.status == UNCLEAR:
        yield m.Paragraph((mark.feedback,), "For your teacher to look at")
    elif mark.feedback:
        yield m.Paragraph((mark.feedback,))


def _typed(result: Result) -> str:
    return "".join((result.script.student, result.script.id, *result.script.answers.values()))


def _spelled(result: Result, codes: dict[int, str]) -> Result:
    """With a code for each character that cannot be shown, and the row's number for such a name."""
    old = result.script
    student = old.student.translate(codes)
    script = old._replace(
        student=student if student == old.student else f"Row {old.row}: {student}",
        id=old.id.translate(codes),
        answers={label: text.translate(codes) for label, text in old.answers.items()},
    )
    found = {
        label: mark
        if old.answers.get(label) == script.answers.get(label)
        else Mark(mark.status, mark.feedback.translate(codes))
        for label, mark in result.found.items()
    }
    return Result(script, found, result.earned)


def _file_name(script: Script) -> str:
    """Only letters, their accents and digits of a name are kept. The row tells two of one name apart."""
    name = f"{script.student} {script.id}"[:60]
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in name).split()
    return "-".join([*(words or ["student"]), str(script.row)]) + ".pdf"


@dataclass(frozen=True, repr=False)
class Feedback(Printable):
    """`save` also takes a .zip, which holds a PDF for each student."""

    papers: Papers
    results: list[Result]
    extras: Extras
    inputs: tuple[files.PathLike, ...]
    _workings: dict[Style, dict[Problem, list[m.Block]]] = field(default_factory=dict)

    def _worked(self, paper: int, label: str) -> Worked:
        plain = Worked(self.papers[paper][label].assume, [], [])
        return self.extras.parts.get((paper, label), plain)

    def _problem(self, paper: int, label: str) -> Problem:
        return self.papers[paper][label], self._worked(paper, label).given

    @cached_property
    def _problems(self) -> list[Problem]:
        """Those that someone has not got right."""
        missed = (
            self._problem(each.script.paper, label)
            for each in self.results
            for label, mark in each.found.items()
            if mark.status != RIGHT
        )
        return [each for each in dict.fromkeys(missed) if each[0].question or each[0].answer]

    def _solved(self, style: Style) -> dict[Problem, list[m.Block]]:
        if style not in self._workings:
            found, problems = {}, self._problems
            with progress("Solving", len(problems)) as update:
                for problem, blocks in zip(
                    problems, pool.each(lambda each: _working(each, style), problems), strict=True
                ):
                    found[problem] = blocks
                    update(len(found))
            self._workings[style] = found
        return self._workings[style]

    def _part(self, result: Result, label: str, style: Style) -> list[m.Block]:
        script, mark = result.script, result.found[label]
        part, own = self.papers[script.paper][label], self._worked(script.paper, label)
        score = f"{result.earned[label]:g} of {part.marks:g}" if label in result.earned else ""
        blocks: list[m.Block] = [m.Heading(f"{label}: {score or 'still to be marked'}"), *own.text]
        if label in script.answers:
            blocks += _own_answer(script.answers[label], mark, assumptions(own.given))
        if mark.status == RIGHT:
            return styled_blocks(blocks, style)
        if part.is_marked:
            blocks.append(_right_answer(part))
        working = self._solved(style).get(self._problem(script.paper, label), [])
        if own.solution or working:
            blocks += [m.Paragraph((), "Worked solution"), *own.solution]
        return [*styled_blocks(blocks, style), *working]

    def _page(self, result: Result, style: Style) -> list[m.Block]:
        script = result.script
        name = quoted(script.student, 100) or f"Row {script.row}"
        blocks: list[m.Block] = [m.Section(quoted(name)), m.Heading(name, 1)]
        facts = [self.extras.title, script.id and f"ID {quoted(script.id)}"]
        if len(self.papers) > 1:
            facts.append(f"Paper {script.paper}")
        most = sum(part.marks for part in self.papers[script.paper].values())
        so_far = " so far" if result.earned.keys() != result.found.keys() else ""
        facts.append(f"Total{so_far}: {sum(result.earned.values()):g} of {most:g}")
        blocks.append(m.Paragraph((". ".join(filter(None, facts)) + ".",)))
        return blocks + [each for x in result.found for each in self._part(result, x, style)]

    def _styled(self, style: Styled) -> m.Document:
        chosen = self.extras.style.under(style)
        blocks = (block for each in self.results for block in self._page(each, chosen))
        return m.Document("", tuple(blocks), style=chosen)

    @cached_property
    def _codes(self) -> dict[int, str]:
        missing = pdf.unprintable("".join(map(_typed, self.results)))
        return {ord(each): pdf.code(each) for each in missing}

    def warnings(self, path: files.PathLike) -> Iterator[str]:
        if files.format_of(path, SUFFIXES) not in ("pdf", "zip"):
            return
        for each in self.results:
            if missing := "".join(c for c in dict.fromkeys(_typed(each)) if ord(c) in self._codes):
                yield (
                    f"Row {each.script.row}: no installed font has '{quoted(missing)}', so the PDF"
                    " shows codes. Install one that does, such as Noto, or write .docx or .html."
                )

    def document(self) -> m.Document:
        return self._styled(None)

    def data(self) -> dict[str, object]:
        raise InputError("feedback cannot be written as JSON")

    def contents(
        self,
        path: files.PathLike,
        format: str | None = None,
        paper: str = "a4",
        style: Styled = None,
    ) -> dict[Path, bytes]:
        files.refuse_overwriting(path, *self.inputs)
        if not self.results:
            raise InputError("no student has given an answer, so there is no feedback")
        format = format or files.format_of(path, SUFFIXES)
        if format == "pdf" and self._codes:
            spelled = replace(self, results=[_spelled(each, self._codes) for each in self.results])
            return spelled.contents(path, format, paper, style)
        if format != "zip":
            return super().contents(path, format, paper, style)
        chosen, data = self.extras.style.under(style), io.BytesIO()
        self._solved(chosen)
        with (
            zipfile.ZipFile(data, "w") as folder,
            pdf.warning_once(),
            progress("Typesetting", len(self.results)) as update,
        ):
            for done, own in enumerate(self.results, 1):
                page = replace(self, results=[own])  # which shares the workings
                (one,) = page.contents(path, "pdf", paper, chosen).values()
                folder.writestr(zipfile.ZipInfo(_file_name(own.script)), one)
                update(done)
        return {Path(path): data.getvalue()}
