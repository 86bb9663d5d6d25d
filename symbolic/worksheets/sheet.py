"""`worksheet`: papers or exercises, repeatable from a seed, with a separate answer key."""

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from symbolic.expr.errors import InputError
from symbolic.notation.reading.files import as_text, read_text
from symbolic.numeric.agreement import checked_seed
from symbolic.pages import files, pdf
from symbolic.pages.handout import legend
from symbolic.pages.model import Document, Paragraph
from symbolic.pages.printable import Printable
from symbolic.pages.style import OURS, Styled
from symbolic.pages.styling import styled
from symbolic.worksheets import canvas, moodle, quiz
from symbolic.worksheets import papers as pages
from symbolic.worksheets import practice as practice_page
from symbolic.worksheets.built_in import Exercises, exercises
from symbolic.worksheets.markup import LineError
from symbolic.worksheets.posed import in_style
from symbolic.worksheets.problem_set import ProblemSet, problem_set

MAX_PAPERS = 1000
QUIZZES = {".xml": "moodle", ".zip": "canvas"}
SHEETS = {suffix: name for suffix, name in files.SUFFIXES.items() if name != "json"} | QUIZZES
PRACTICE = {".html": "html", ".htm": "html"}
Keys = files.PathLike | Sequence[files.PathLike] | None


class Edition(NamedTuple):
    """Everything that can be written, in one style."""

    title: str
    sheet: Callable[[], Document]
    key: Callable[[], Document]
    groups: list[quiz.Group]


@dataclass(frozen=True, repr=False)
class _Printed(Printable):
    edition: Callable[[Styled], Edition]

    def document(self) -> Document:
        return self._styled(None)


class Sheet(_Printed):
    def _styled(self, style: Styled) -> Document:
        return self.edition(style).sheet()

    def data(self) -> dict[str, object]:
        raise InputError("a worksheet cannot be written as JSON, though its key can")

    def contents(
        self,
        path: files.PathLike,
        format: str | None = None,
        paper: str = "a4",
        style: Styled = None,
    ) -> dict[Path, bytes]:
        format = format or files.format_of(path, SHEETS)
        if format not in QUIZZES.values():
            return super().contents(path, format, paper, style)
        write, made = moodle.whole if format == "moodle" else canvas.whole, self.edition(style)
        return {Path(path): write(made.title, made.groups)}


class Practice(Sheet):
    def printed(self, format: str, columns: int = 100, style: Styled = None) -> str:
        if format != "html":
            return super().printed(format, columns, style)
        made = self.edition(style)
        return practice_page.whole(made.title, made.groups)

    def contents(
        self,
        path: files.PathLike,
        format: str | None = None,
        paper: str = "a4",
        style: Styled = None,
    ) -> dict[Path, bytes]:
        files.format_of(path, PRACTICE)
        return {Path(path): self.printed("html", style=style).encode(errors="replace")}


@dataclass(frozen=True, repr=False)
class Key(_Printed):
    stored: dict[str, object]

    def _styled(self, style: Styled) -> Document:
        return self.edition(style).key()

    def data(self) -> dict[str, object]:
        return self.stored


def destinations(
    path: files.PathLike, key: Keys, *inputs: files.PathLike, practice: bool = False
) -> list[Path]:
    """The sheet's file and then its keys', checked. A quiz holds its own solutions, so needs no key."""
    sheet = Path(path)
    if practice and sheet.suffix.lower() not in PRACTICE:
        raise InputError(f"a page for practice is HTML: end '{sheet}' in .html")
    is_quiz = practice or files.format_of(sheet, SHEETS) in QUIZZES.values()
    default = [] if is_quiz else [sheet.with_stem(f"{sheet.stem}-key")]
    paths = [sheet, *map(Path, [key] if isinstance(key, str | os.PathLike) else key or default)]
    for each in paths[1:]:
        files.format_of(each)
    if len({each.resolve() for each in paths}) < len(paths):
        raise InputError("the sheet and its key need different files")
    for each in paths:
        files.refuse_overwriting(each, *inputs)
        if not each.parent.is_dir():
            raise InputError(f"cannot write '{each}': there is no folder '{each.parent}'")
    return paths


@dataclass(frozen=True)
class Worksheet:
    sheet: Printable
    key: Printable
    seed: int
    inputs: tuple[files.PathLike, ...] = field(default=(), repr=False)

    def save(
        self, path: files.PathLike, key: Keys = None, paper: str = "a4", style: Styled = None
    ) -> None:
        """Write the sheet and its keys, by default NAME-key beside it. All are written or none."""
        first, *others = destinations(
            path, key, *self.inputs, practice=isinstance(self.sheet, Practice)
        )
        with pdf.warning_once():
            contents = self.sheet.contents(first, paper=paper, style=style)
            for each in others:
                contents |= self.key.contents(each, paper=paper, style=style)
        files.write(contents)

    def _repr_markdown_(self) -> str:
        return self.sheet.markdown()


def is_set(topic: object) -> bool:
    names = isinstance(topic, str) and topic.lower().endswith((".md", ".markdown", ".txt"))
    return names or isinstance(topic, os.PathLike)


def _of_set(
    name: str, text: str | None, count: object, seed: int, title: str | None, kind: type[Sheet]
) -> Worksheet:
    if isinstance(count, bool) or not isinstance(count, int) or not 1 <= count <= MAX_PAPERS:
        raise InputError(f"papers must be a whole number from 1 to {MAX_PAPERS:,}, not {count!r}")
    markdown = read_text(Path(name)) if text is None else as_text(text, name)
    folder = Path(name).parent if text is None else None

    @cache
    def solved(detail: str) -> ProblemSet:
        try:
            return problem_set(markdown, count, seed, folder, detail)
        except LineError as error:
            named = InputError(f"{name}, {error}")
            vars(named)["line"] = error.line  # for an editor to mark
            raise named from None

    made = solved("")
    heading, own = title or made.title or "Problem set", OURS.updated(made.style)

    def edition(settings: Styled) -> Edition:
        style = own.under(settings)
        found = made if style.detail == own.detail else solved(style.detail)
        papers = in_style(found.papers, style)
        key = partial(pages.key, papers, heading, pages.opening(found, seed), style)
        return Edition(
            heading, partial(pages.sheet, papers, heading, style), key, quiz.groups(papers)
        )

    stored = pages.stored(made.papers, seed)
    stored |= {"title": heading, "style": made.style, **pages.for_feedback(made.papers)}
    return Worksheet(kind(edition), Key(edition, stored), seed, (name,) * (text is None))


def _of_topics(made: Exercises, seed: int, title: str, kind: type[Sheet]) -> Worksheet:
    opening = Paragraph((f"Made with seed {seed}. {legend(made.steps)}",))
    sheet = Document(title, tuple(made.questions))
    key = Document(f"{title}: answer key", (opening, *made.answers))

    def edition(settings: Styled) -> Edition:
        style = OURS.updated(settings)
        (posed,) = in_style([made.posed], style)
        names = dict.fromkeys(each.title for each in posed)
        groups = [quiz.Group(name, [x for x in posed if x.title == name]) for name in names]
        return Edition(title, partial(styled, sheet, style), partial(styled, key, style), groups)

    return Worksheet(kind(edition), Key(edition, pages.stored([made.posed], seed)), seed)


def worksheet(
    *topics: object,
    variants: int | None = None,
    seed: int | None = None,
    kinds: Sequence[str] | None = None,
    parameters: Mapping[str, Iterable[object]] | None = None,
    title: str | None = None,
    papers: int | None = None,
    text: str | None = None,
    practice: bool = False,
) -> Worksheet:
    """Papers from a problem set, which is a Markdown file or its `text`; or exercises on topics.

    A topic is a puzzle's name, "sums", a sum, a derivation, a solved game, or a function that
    returns one of the last two for each combination of `parameters`. With `practice`, the sheet is one
    HTML page that checks a student's answers.
    """
    start, kind = checked_seed(seed), Practice if practice else Sheet
    if text is not None or any(map(is_set, topics)):
        if topics[1:] or variants is not None or kinds or parameters:
            raise InputError(
                "a problem set stands alone, and takes papers in place of variants and kinds"
            )
        name = str(topics[0]) if topics else "the problem set"
        return _of_set(name, text, 1 if papers is None else papers, start, title, kind)
    if papers is not None:
        raise InputError(
            "papers are made from a problem set, such as set.md; a topic takes variants"
        )
    made = exercises(topics, variants, kinds, parameters or {}, random.Random(start))
    return _of_topics(made, start, "Worksheet" if title is None else str(title), kind)
