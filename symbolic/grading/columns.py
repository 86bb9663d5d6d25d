"""Which column holds what, in a teacher's own sheet or in the export of a quiz."""

import re
from typing import NamedTuple

from symbolic.expr.errors import InputError
from symbolic.grading import headings as h
from symbolic.grading.headings import heading
from symbolic.grading.keys import Papers

_OF_FORMS = ("timestamp", "starttime")
_ASIDE = re.compile(
    r"\[(?:score|feedback)\]$|^(?:points|feedback) - |^(?:grade|q\. ?\d+ ?)/|^right answer \d",
    re.IGNORECASE,
)
_USUAL = re.compile(
    r"quizfeedback|(?:total)?(?:score|points|marks)?|total|timestamp"
    r"|(?:start|completion|lastmodified)time|stat(?:us|e)|started(?:on)?|completed|duration|timetaken"
    r"|section(?:id|sisid)|submitted|attempt|n(?:in)?correct|institution|department"
)
_TITLED = re.compile(
    r"(?:q(?:uestion)?|part)?\.?\s*(\d{1,3})\.?\s*(?:\(([a-z])\)|([a-z])(?=[.):\s]))?\s*[.):–-]?\s+\S",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(
    r"\d+\s*(?:[+−×÷*/^=<>≤≥]|[–-]\s*(?:\d+|[a-z]|\d+[a-z])\s*[-+−×÷*/^=<>≤≥])"
)
FIELD = re.compile(r"(?:^|; )part (\d+):")
_CANVAS = re.compile(r"\d+: (.*)", re.DOTALL)


class Column(NamedTuple):
    at: int
    field: int = 0  # Moodle puts the parts of a cloze question in one cell, counted from 1


Match = tuple[str, Column]  # with the part that it answers


class Columns(NamedTuple):
    names: list[list[int]]  # each together is a student's name: a row has the first that it fills
    id: int | None
    paper: int | None
    parts: dict[str, list[Column]]  # a quiz has a box for each end of an interval
    unmatched: list[int]
    is_moodle: bool
    is_by_order: bool  # no heading names a part


def labels_of(papers: Papers) -> list[str]:
    return list(dict.fromkeys(label for paper in papers.values() for label in paper))


def _label_in(title: str, labels: list[str]) -> str | None:
    """Of "1a. Find the mean", but not of "2 coins are tossed" or "2 + x = 4"."""
    found = _TITLED.match(title.strip())
    if found is None or _ARITHMETIC.match(title.strip()):
        return None
    if re.fullmatch(r"\d+\s+\S", found[0]) and found[0][-1].islower():
        return None
    named = {heading(label): label for label in labels}
    return named.get(found[1] + (found[2] or found[3] or "").lower()) or named.get(found[1])


def _boxes(labels: list[str], papers: Papers) -> list[str]:
    """Our quizzes ask once for each of a part's several values."""
    parts = {label: part for paper in papers.values() for label, part in paper.items()}
    return [label for label in labels for _ in range(len(parts[label].results) or 1)]


def _in_order(places: list[int], papers: Papers) -> list[Match]:
    """Only where there is one column for each part or box, or for each part that we can mark."""
    labels = labels_of(papers)
    marked = [x for x in labels if any(x in p and p[x].is_marked for p in papers.values())]
    for each in (labels, _boxes(labels, papers), marked):
        if len(each) == len(places):
            return list(zip(each, map(Column, places), strict=True))
    return []


def _of_moodle(places: list[int], cloze: set[int], papers: Papers) -> list[Match]:
    """A question is one response with a field for each box, or else a response for each."""
    questions: dict[str, list[str]] = {}
    for label in _boxes(labels_of(papers), papers):
        questions.setdefault(label.rstrip("abcdefghijklmnopqrstuvwxyz"), []).append(label)
    is_one_each = len(places) == len(questions)
    if not cloze and (not is_one_each or len(places) == len(labels_of(papers))):
        return _in_order(places, papers)
    matches, left = list[Match](), places
    for boxes in questions.values():
        if left and boxes[1:] and (is_one_each or left[0] in cloze):
            matches += ((x, Column(left[0], i)) for i, x in enumerate(boxes, 1))
            left = left[1:]
        elif len(left) >= len(boxes) and cloze.isdisjoint(left[: len(boxes)]):
            matches += zip(boxes, map(Column, left), strict=False)
            left = left[len(boxes) :]
        else:
            return []
    return [] if left else matches


def _holds(rows: list[list[str]], whole: int, half: int) -> bool:
    """One column has the whole of each name, and the other repeats a part of it."""
    filled = (row for row in rows if row[max(whole, half) :] and row[whole] and row[half])
    found = [heading(row[half]) in heading(row[whole]) for row in filled]
    return 2 * sum(found) > len(found)


class Header:
    """A row that may be the headings."""

    def __init__(self, cells: list[str], papers: Papers) -> None:
        self.cells, self.papers = [cell.strip() for cell in cells], papers
        self.headings = list(map(h.meaning, cells))
        self.responses = [i for i, x in enumerate(self.headings) if re.fullmatch(r"response\d+", x)]
        self.items = [  # Canvas follows each question with its points
            i
            for i, (cell, after) in enumerate(zip(self.cells, self.cells[1:], strict=False))
            if _CANVAS.match(cell)
            and re.fullmatch(r"\d+[.,]\d+", after)
            and "attempt" in self.headings
        ]
        for at in self.items:  # whose headings begin with Canvas's number for the question
            self.headings[at] = h.meaning(self._title(at))
        self.is_form = any(each in self.headings for each in _OF_FORMS)

    def _title(self, at: int) -> str:
        return self.cells[at].partition(": ")[2] if at in self.items else self.cells[at]

    def _headed(self, *names: str) -> list[int]:
        return [self.headings.index(name) for name in names if name in self.headings]

    @property
    def _personal(self) -> list[int]:
        return [at for at, each in enumerate(self.headings) if each in h.PERSONAL]

    @property
    def _about_student(self) -> list[int]:
        own = set(map(heading, labels_of(self.papers)))
        known = (*h.PERSONAL, *h.PAPERS, h.CLASS)
        return [
            at
            for at, each in enumerate(self.headings)
            if each in known and heading(self.cells[at]) not in own
        ]

    @property
    def _open(self) -> list[int]:
        """The columns that may hold answers."""
        known = {*self._about_student, *(at + 1 for at in self.items)}
        return [
            at
            for at, cell in enumerate(self.cells)
            if at not in known
            and not _ASIDE.search(cell)
            and not h.is_remark(self._title(at))
            and (at in self.items or not _USUAL.fullmatch(self.headings[at]))
            and not (self.responses and re.fullmatch(r"question \d+", cell.lower()))
        ]

    @property
    def _questions(self) -> list[int]:
        return [at for at in self._open if at in self.items or not self.items]

    @property
    def _has_own_numbers(self) -> bool:
        """A form that asks "1. Class" before its problems does not number them as the paper does."""
        numbered = (at for at in self._about_student if h.is_numbered(self._title(at)))
        return any(at < max(self._questions, default=0) for at in numbered)

    def _named(self) -> list[Match]:
        """The columns whose headings name their parts."""
        labels = labels_of(self.papers)
        own = {heading(label): label for label in labels}
        exact = {at: own.get(heading(self._title(at))) for at in range(len(self.cells))}
        named = [
            (x, Column(at)) for at, x in exact.items() if x and (at in self.items or not self.items)
        ]
        titled = [
            (label, Column(at))
            for at in self._questions
            if (label := _label_in(self._title(at), labels)) and label not in dict(named)
        ]
        if self._has_own_numbers and any(label.isdecimal() for label, _ in titled):
            return []
        return named + titled

    def _matches(self) -> list[Match]:
        is_export = self.items or self.is_form or self._has_own_numbers
        return self._named() or (_in_order(self._questions, self.papers) if is_export else [])

    @property
    def is_likely(self) -> bool:
        is_export = bool(self.responses or self.items or self.is_form)
        return is_export or bool(self._personal and (self._headed(*h.PAPERS) or self._matches()))

    def _parts(self, cloze: set[int], place: str) -> dict[str, list[Column]]:
        labels, parts = labels_of(self.papers), {}
        matches = (
            _of_moodle(self.responses, cloze, self.papers) if self.responses else self._matches()
        )
        for label in labels:
            found = [column for each, column in matches if each == label]
            is_needed = any(label in p and p[label].is_marked for p in self.papers.values())
            if len(found) not in (0, 1, len(_boxes([label], self.papers))):
                raise InputError(f"{place}: {len(found)} columns are headed '{label}'")
            if found:
                parts[label] = found
            elif is_needed:
                raise self._missing(label, place)
        return parts

    def _missing(self, name: str, place: str) -> InputError:
        parts = ", ".join(labels_of(self.papers))
        message = f"{place}: no column is headed '{name}'; the key has {parts}"
        numbered = [at for at in self._about_student if h.is_numbered(self._title(at))]
        for places, what in (
            (self._questions, "may hold answers"),
            (numbered, "are about the student"),
        ):
            if titles := [f"'{self.cells[at][:30]}'" for at in places if self.cells[at]]:
                message += f". These {what}: {', '.join(titles[:12])}"
        return InputError(f"{message}. Head each column of answers with only its part's name")

    def columns(self, rows: list[list[str]], place: str) -> Columns:
        """A form may have a column of names that it leaves empty, beside a question that asks for one."""

        def held(at: int) -> list[str]:
            cells = (row[at].strip() for row in rows if at < len(row))
            return [cell for cell in cells if cell.casefold() not in ("", "anonymous")]

        def filled(*headings: str) -> list[int]:
            places = (at for x in headings for at, each in enumerate(self.headings) if each == x)
            return list(filter(held, places))

        for name in ("student", "paper"):
            if (count := list(map(heading, self.cells)).count(name)) > 1:
                raise InputError(f"{place}: {count} columns are headed '{name}'")
        paper = next(iter(self._headed(*h.PAPERS)), None)
        if paper is None and len(self.papers) > 1:
            raise self._missing("paper", place)
        parts = self._parts({x for x in self.responses if any(map(FIELD.match, held(x)))}, place)
        given, surname = filled(*h.GIVEN_NAMES)[:1], filled(*h.SURNAMES)[:1]
        # An aside may make it another's, as in "Name (parent)".
        names = [[at] for at in sorted(filled(*h.NAMES), key=lambda at: "(" in self.cells[at])]
        if names and len(half := given + surname) == 1 and not _holds(rows, names[0][0], half[0]):
            names[0] = [*given, *names[0], *surname]
        names += [[*given, *surname]] if given or surname else []
        ids = filled(*h.IDS[:-1]) if self.is_form else filled(*h.IDS)  # a form's ID counts its rows
        ids += [
            x for x in filled(*h.ADDRESSES) if self.headings[x] == "username" or "@" in held(x)[0]
        ]
        id = ids[0] if names and ids else None
        names += ([at] for at in ids)
        used = {column.at for each in parts.values() for column in each}
        unmatched = [at for at in self._open if at not in used and held(at)]
        is_moodle = bool(self.responses)
        return Columns(
            names, id, paper, parts, unmatched, is_moodle, is_moodle or not self._named()
        )
