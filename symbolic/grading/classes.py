"""`mark_class`: the marks of a whole class, and a summary of each part."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path
from string import ascii_lowercase

from symbolic.expr.errors import InputError
from symbolic.grading import matching, precision, several, sheets, units
from symbolic.grading.answers import Script, quoted, scripts_in
from symbolic.grading.feedback import Feedback, Result
from symbolic.grading.findings import RIGHT, ROUNDED, UNCLEAR, WRONG
from symbolic.grading.judge import Key
from symbolic.grading.key_reading import key_of
from symbolic.grading.keys import Papers, Part, papers_in
from symbolic.grading.mark import marked_all
from symbolic.grading.one_answer import Mark
from symbolic.grading.typed import is_date
from symbolic.grading.worked import Extras, extras_in
from symbolic.notation.prose import words
from symbolic.notation.reading.files import as_text, read_bytes
from symbolic.numeric.progress import progress
from symbolic.pages import files
from symbolic.pages import model as m
from symbolic.pages.printable import Printable
from symbolic.pages.style import Styled

BLANK, BY_HAND = Mark("blank", "No answer."), Mark("by hand", "To be marked by hand.")
ASKEW = Mark(UNCLEAR, "Its row has too many cells.")
COMMONEST, MAX_LISTED = 3, 20
Source = files.PathLike | tuple[str, bytes | str]  # a file, or its name and contents


def _number(x: float) -> float:
    return int(x) if x == int(x) else round(x, 6)


@dataclass(frozen=True, repr=False)
class Marks(Printable):
    """Prints as the summary. `rows` is the sheet of marks, with None where the teacher must look."""

    papers: Papers
    scripts: list[Script]
    found: list[dict[str, Mark]]
    rounded: float
    inputs: tuple[files.PathLike, ...]
    columns: dict[str, str]
    warnings: list[str]
    extras: Extras
    method: float

    @cached_property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(name for paper in self.papers.values() for name in paper))

    @cached_property
    def _has_ids(self) -> bool:
        return any(script.id for script in self.scripts)

    def _earned(self, script: Script, found: dict[str, Mark]) -> dict[str, float]:
        shares = {RIGHT: 1, ROUNDED: self.rounded, WRONG: 0, BLANK.status: 0}
        marks = {}
        for name, mark in found.items():
            if mark.status in shares:
                share = self.method if mark.earns_method else shares[mark.status]
                marks[name] = _number(share * self.papers[script.paper][name].marks)
        return marks

    def _row(self, script: Script, found: dict[str, Mark]) -> list[sheets.Cell]:
        marks = self._earned(script, found)
        said = [
            f"{name}: unclear, please check '{quoted(script.answers[name])}'. {mark.feedback}"
            if mark.status == UNCLEAR
            else f"{name}: {mark.feedback}"
            for name, mark in found.items()
            if mark.status != RIGHT
        ]
        if script.shares_only:
            said.insert(0, f"The same {script.shares_only} as row {script.earlier} of the answers.")
        elif script.earlier:
            said.insert(0, f"A second attempt, after row {script.earlier} of the answers.")
        total = _number(sum(marks.values())) if found else None
        feedback = " | ".join(said) if found else "No paper and no answers."
        who = [script.student, script.id] if self._has_ids else [script.student]
        return [*who, script.paper or None, *map(marks.get, self.parts), total, feedback]

    @property
    def rows(self) -> list[list[sheets.Cell]]:
        who = ["student", "id"] if self._has_ids else ["student"]
        header: list[sheets.Cell] = [*who, "paper", *self.parts, "total", "feedback"]
        return [header, *map(self._row, self.scripts, self.found)]

    @cached_property
    def _feedback(self) -> Feedback:
        pairs = zip(self.scripts, self.found, strict=True)
        results = [Result(s, found, self._earned(s, found)) for s, found in pairs if found]
        return Feedback(self.papers, results, self.extras, self.inputs)

    def feedback_contents(
        self, path: files.PathLike, paper: str = "a4", style: Styled = None
    ) -> dict[Path, bytes]:
        """A name that a PDF cannot show adds to `warnings`."""
        contents = self._feedback.contents(path, None, paper, style)
        self.warnings[:0] = [x for x in self._feedback.warnings(path) if x not in self.warnings]
        return contents

    def save_feedback(self, path: files.PathLike, paper: str = "a4", style: Styled = None) -> None:
        """A page for each student, as .pdf, .docx or .html; or a PDF for each, in a .zip."""
        files.write(self.feedback_contents(path, paper, style))

    def _reading(self) -> Iterator[m.Block]:
        """How the file was understood."""
        if all(label == cell for label, cell in self.columns.items()):
            yield m.Paragraph(("Each part was read from the column of its name.",))
        else:
            rows = tuple(((label,), (quoted(cell, 70),)) for label, cell in self.columns.items())
            yield m.Table((("Part",), ("Read from the column",)), rows)
        yield from (m.Paragraph((each,), "Warning") for each in self.warnings[:MAX_LISTED])
        if more := len(self.warnings[MAX_LISTED:]):
            yield m.Paragraph((f"There are {more:,} more warnings, which the JSON lists.",))

    def _marks_of(self, part: str) -> Iterator[tuple[Script, Mark]]:
        pairs = zip(self.scripts, self.found, strict=True)
        return ((script, found[part]) for script, found in pairs if part in found)

    def _commonest(self, part: str) -> list[tuple[str, int]]:
        wrong = (s.answers[part] for s, mark in self._marks_of(part) if mark.status == WRONG)
        return Counter(map(quoted, wrong)).most_common(COMMONEST)

    def _unclear(self) -> list[tuple[Script, str, Mark]]:
        found = [(s, part, mark) for part in self.parts for s, mark in self._marks_of(part)]
        unclear = [each for each in found if each[2].status == UNCLEAR]
        return sorted(
            unclear, key=lambda each: (not is_date(each[0].answers[each[1]]), each[0].row)
        )

    def document(self) -> m.Document:
        statuses = (RIGHT, ROUNDED, WRONG, UNCLEAR, BLANK.status)
        rows = [("Part", *map(str.capitalize, statuses), "Commonest wrong answers")]
        for part in self.parts:
            counts = Counter(mark.status for _, mark in self._marks_of(part))
            common = "; ".join(f"{text} ({count}×)" for text, count in self._commonest(part))
            if counts[BY_HAND.status]:
                rows.append((part, *"-" * len(statuses), "to be marked by hand"))
            else:
                rows.append((part, *(str(counts[each]) for each in statuses), common))
        header, *cells = (tuple((cell,) for cell in row) for row in rows)
        count, unclear = len(self.scripts), self._unclear()
        blocks: list[m.Block] = [
            m.Paragraph((f"{count:,} student{'s' * (count > 1)}.",)),
            m.Table(header, tuple(cells)),
            *self._reading(),
        ]
        if unclear:
            blocks.append(
                m.Paragraph((f"Unclear, and left empty for you to mark: {len(unclear):,}.",))
            )
        for script, part, mark in unclear[:MAX_LISTED]:
            text = f"Row {script.row}, {quoted(script.student)}, {part}: '{quoted(script.answers[part])}'."
            blocks.append(m.Paragraph((f"{text} {mark.feedback}",)))
        if unclear[MAX_LISTED:]:
            blocks.append(m.Paragraph(("The others are named in the column of feedback.",)))
        return m.Document("", tuple(blocks))

    def data(self) -> dict[str, object]:
        header, *rows = self.rows
        parts = {
            part: {
                **Counter(mark.status for _, mark in self._marks_of(part)),
                "commonest_wrong": self._commonest(part),
            }
            for part in self.parts
        }
        marks = [dict(zip(header, row, strict=True)) for row in rows]
        return {"marks": marks, "parts": parts, "columns": self.columns, "warnings": self.warnings}

    def contents(
        self,
        path: files.PathLike,
        format: str | None = None,
        paper: str = "a4",
        style: Styled = None,
    ) -> dict[Path, bytes]:
        """As .csv or .xlsx, the marks; in any other format, the summary."""
        files.refuse_overwriting(path, *self.inputs)
        format = format or files.format_of(path, sheets.SUFFIXES | files.SUFFIXES)
        if format in sheets.SUFFIXES.values():
            start = 3 if self._has_ids else 2
            summed = range(start, start + len(self.parts))
            return {Path(path): sheets.written(self.rows, format, summed)}
        return super().contents(path, format, paper, style)


def _opened(source: Source) -> tuple[str, bytes | str]:
    return source if isinstance(source, tuple) else (str(source), read_bytes(Path(source)))


def _unit(papers: Papers, extras: Extras, paper: int, label: str) -> units.Unit:
    """A part's unit may be given with an earlier part of its question."""

    def said(name: str) -> str:
        blocks = extras.parts[paper, name].text if (paper, name) in extras.parts else []
        return " ".join(words(each.text) for each in blocks if isinstance(each, m.Paragraph))

    number = label.rstrip(ascii_lowercase)
    question = (x for x in papers[paper] if x.rstrip(ascii_lowercase) == number)
    own = "as a percentage" if (papers[paper][label].answer or "").endswith("%") else said(label)
    return units.unit_in(own, " ".join(map(said, question)))


def _in_view_of_method(mark: Mark) -> Mark:
    """No method mark is refused for a line or a start that could not be judged."""
    if mark.status != WRONG or mark.earns_method is not None:
        return mark
    said = "The answer is wrong, but the working may earn method marks."
    return replace(mark, status=UNCLEAR, feedback=f"{said} {mark.feedback}")


def mark_class(answers: Source, key: Source, rounded: float = 1, method: float = 0) -> Marks:
    """Mark a CSV or Excel file with a JSON key. A rounded answer earns that share of its marks.

    Working with one wrong line, from which the rest follows, earns the share `method`.
    """
    for what, share in (("rounded", rounded), ("method", method)):
        if not isinstance(share, int | float) or not 0 <= share <= 1:
            raise InputError(f"{what} is a share of the marks from 0 to 1, not {share!r}")
    (name, data), (key_name, key_data) = _opened(answers), _opened(key)
    stored = as_text(key_data, key_name), key_name
    papers, extras = papers_in(*stored), extras_in(*stored)
    tables = sheets.tables(data, files.format_of(name, sheets.READABLE), name)
    read = scripts_in(tables, papers, name)
    scripts, unit_of = read.scripts, cache(partial(_unit, papers, extras))

    @cache
    def keys_for(paper: int, label: str, is_working: bool) -> list[Key]:
        """Working may speak of what the question gives."""
        part, worked = papers[paper][label], extras.parts.get((paper, label))
        assume = (*worked.given, *part.assume) if worked and is_working else part.assume
        answers = [part.answer] if part.answer is not None else dict(part.results).values()
        try:
            return [key_of(each, assume, part.question) for each in answers]
        except InputError as error:
            raise InputError(f"{key_name}: paper {paper}, part {label}: {error}") from None

    def questions(script: Script, label: str, part: Part) -> list[tuple[str, Key]] | Mark:
        """Each value of an answer with its key; or the mark, where there is nothing to compare."""
        if not part.is_marked:
            return BY_HAND
        text, names = script.answers[label], [name for name, _ in part.results]
        if script.is_askew or not text:
            return ASKEW if script.is_askew else BLANK
        values = several.values_in(text, names) if names else [text]
        if values is None:
            return several.unreadable(names)
        values = list(map(unit_of(script.paper, label).bare, values))
        return list(zip(values, keys_for(script.paper, label, "\n" in text), strict=True))

    asked = [
        {label: questions(s, label, p) for label, p in papers.get(s.paper, {}).items()}
        for s in scripts
    ]
    pairs = (x for each in asked for q in each.values() if not isinstance(q, Mark) for x in q)
    distinct = list(dict.fromkeys(pairs))
    known: dict[tuple[str, Key], Mark] = {}
    with progress("Marking", len(distinct)) as update:
        for pair, mark in zip(distinct, marked_all(distinct), strict=True):
            known[pair] = mark
            update(len(known))

    @cache
    def obeying(pair: tuple[str, Key], part: Part, unit: units.Unit) -> Mark:
        if part.precision:
            mark = precision.obeying(known[pair], pair[1], part.precision)
        else:
            mark = precision.allowing(known[pair], pair[1], part.rounding)
            mark = precision.doubting(mark, pair[1], part.mentioned)
        if read.is_canvas:
            mark = units.doubting_scale(mark, pair[1])
        if "%" in pair[0]:  # whose places are not those of the key
            return replace(mark, feedback="Right.") if mark.status == RIGHT else mark
        return units.doubting(mark, pair[1], unit, part.precision or part.rounding)

    def mark_of(paper: int, label: str, question: list[tuple[str, Key]] | Mark) -> Mark:
        if isinstance(question, Mark):
            return question
        part = papers[paper][label]
        marks = [obeying(pair, part, unit_of(paper, label)) for pair in question]
        mark = several.together(list(dict(part.results)), marks) if part.results else marks[0]
        return _in_view_of_method(mark) if method else mark

    def only_key(paper: int, label: str) -> Key | None:
        has_one = label in papers[paper] and papers[paper][label].answer is not None
        return keys_for(paper, label, False)[0] if has_one else None

    found = [
        {label: mark_of(script.paper, label, q) for label, q in each.items()}
        for script, each in zip(scripts, asked, strict=True)
    ]
    marked = list(zip(scripts, found, strict=True))
    matching.check(read, marked, only_key, name)
    warnings = [*matching.warnings(read, marked), *read.warnings]
    inputs = tuple(each for each in (answers, key) if not isinstance(each, tuple))
    return Marks(papers, scripts, found, rounded, inputs, read.columns, warnings, extras, method)
