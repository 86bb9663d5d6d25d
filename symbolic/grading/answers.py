"""A class's answers, found in a table as teachers really keep one."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from symbolic.expr.errors import InputError
from symbolic.grading.keys import Papers
from symbolic.grading.sheets import MAX_ROWS, Table

_NAMES = {"name": "student", "studentname": "student", "studentid": "student"}
_NAMES |= {"papernumber": "paper", "paperno": "paper", "version": "paper"}


class Script(NamedTuple):
    """One student's row."""

    student: str
    paper: int
    answers: dict[str, str]
    row: int


def _heading(cell: str) -> str:
    """Q1 (a) and 1A are both 1a."""
    return re.sub(r"^(q|question|part)(?=\d)", "", re.sub(r"[\W_]", "", cell[:100].casefold()))


def _headings(row: list[str]) -> list[str]:
    found = list(map(_heading, row))
    for other, name in _NAMES.items():
        if other in found and name not in found:
            found[found.index(other)] = name
    return found


def _columns(headings: list[str], papers: Papers, place: str) -> dict[str, int]:
    parts = {name: part for paper in papers.values() for name, part in paper.items()}
    needed = [name for paper in papers.values() for name, part in paper.items() if part.answer]
    columns = {}
    for name in ("student", "paper", *parts):
        count = headings.count(_heading(name))
        if count > 1:
            raise InputError(f"{place}: {count} columns are headed '{name}'")
        if count:
            columns[name] = headings.index(_heading(name))
        elif name in needed or (name == "paper" and len(papers) > 1):
            raise InputError(
                f"{place}: no column is headed '{name}'; the key has {', '.join(parts)}"
            )
    return columns


def _paper(cell: str, papers: Papers, place: str) -> int:
    found = re.fullmatch(r"(?:paper\s*|#)?(\d{1,9})(?:[.,]0*)?", cell.casefold())
    if not cell and len(papers) == 1:
        return min(papers)
    if not found or int(found[1]) not in papers:
        known = f"{min(papers)} to {max(papers)}" if len(papers) > 1 else f"only {min(papers)}"
        cause = f"there is no paper '{cell[:30]}'" if cell else "the paper's number is missing"
        raise InputError(f"{place}: {cause}; the key has {known}")
    return int(found[1])


def scripts_in(tables: Iterable[Table], papers: Papers, name: object) -> list[Script]:
    """The header is the first row that has "student" beside another of our headings."""
    ours = {"paper", *(_heading(label) for paper in papers.values() for label in paper)}
    for table in tables:
        for at, headings in enumerate(map(_headings, table[:200])):
            if "student" in headings and ours.intersection(headings):
                return _scripts(table, at, papers, name)
    wanted = ", ".join(("student", "paper", *next(iter(papers.values()))))
    raise InputError(f"{name}: no row has the headings {wanted}")


def _scripts(table: Table, header: int, papers: Papers, name: object) -> list[Script]:
    if len(table) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows")
    columns = _columns(_headings(table[header]), papers, f"{name}, row {header + 1}")
    scripts = []
    for at, row in enumerate(table[header + 1 :], header + 2):
        cells = {label: "".join(row[i : i + 1]).strip() for label, i in columns.items()}
        if not any(cells.values()) or row == table[header]:
            continue
        place = f"{name}, row {at}"
        if any(cell.strip() for cell in row[len(table[header]) :]):
            raise InputError(
                f"{place} has more cells than the header: an answer with a separator in it needs quotes"
            )
        student, paper = cells.pop("student"), cells.pop("paper", "")
        is_absent = not paper and not any(cells.values())
        scripts.append(Script(student, 0 if is_absent else _paper(paper, papers, place), cells, at))
    if not scripts:
        raise InputError(f"{name} has headings, but no students")
    return scripts
