"""A class's answers, found in a table as teachers really keep one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import multimode
from typing import NamedTuple

from symbolic.expr.errors import InputError
from symbolic.grading.columns import FIELD, Column, Columns, Header
from symbolic.grading.headings import CLASS, PERSONAL, heading, meaning
from symbolic.grading.keys import Papers
from symbolic.grading.sheets import MAX_ROWS, Table
from symbolic.grading.typed import FUNCTIONS

_FOR_WORDS = re.compile(r"(?:note|comment|remark|feedback)s?|")
_NO_STUDENT = re.compile(
    r"(?:class|grand|overall|group|column)? ?(?:totals?|averages?|avg|mean|median|mode|sum|count)"
    r"(?: (?:marks?|points|scores?))?"
    r"|(?:(?:total|max|maximum|full|available|possible) )+(?:marks?|points|pts|scores?)(?: \w+ble)?"
    r"|(?:marks?|points|pts) ?(?:available|possible|out of|per \w+)|marks|points|out of|weight(?:ing)?"
    r"|maximum|minimum|highest|lowest|standard deviation|st ?dev|(?:number |percent |total )?correct"
    r"|(?:correct|right|model|expected) answers?|answers?(?: key)?|mark ?scheme|solutions?"
)
_MAY_BE_NO_STUDENT = ("", "max", "mark", "max mark")
_OF_SUMMARY = re.compile(
    r"\b(?:totals?|averages?|mean|median|correct|wrong|scores?|answers?|facility)\b|^key$"
    r"|^(?:s ?d|std|iqr|range|variance)$|\b(?:std? ?dev|deviation|quartile)\b"
)
_NO_ID = ("", "0", "na", "none", "unknown")
_TOO_LONG = "has more cells than the header: an answer with a separator in it needs quotes"


class Script(NamedTuple):
    """One student's row."""

    student: str
    paper: int
    answers: dict[str, str]
    row: int
    id: str
    others: dict[str, str]  # the cells that match no part, by their headings
    is_askew: bool = False  # it has too many cells, so which is which is not known
    earlier: int = 0  # the row of this student's first attempt
    shares_only: str = ""  # "ID" or "name", where that row may be another student's
    group: tuple[str, ...] = ()  # the class, teacher and the like, which tell namesakes apart


class Scripts(NamedTuple):
    scripts: list[Script]
    columns: dict[str, str]  # the heading that each part was read from
    warnings: list[str]
    suggested: list[str]  # the parts whose headings are more than their names
    unsure: list[str]  # those that have only their place, or a form's number, to go by
    is_canvas: bool


def quoted(text: str, most: int = 40) -> str:
    line = " ".join(text[: 2 * most].split())
    return line if len(text) <= most else f"{line[:most]}..."


def _paper(cell: str, papers: Papers, place: str) -> int:
    found = re.fullmatch(r"(?:paper\s*|#)?(\d{1,9})(?:[.,]0*)?", cell.casefold())
    if not cell and len(papers) == 1:
        return min(papers)
    if not found or int(found[1]) not in papers:
        known = f"{min(papers)} to {max(papers)}" if len(papers) > 1 else f"only {min(papers)}"
        cause = f"there is no paper '{cell[:30]}'" if cell else "the paper's number is missing"
        raise InputError(f"{place}: {cause}; the key has {known}")
    return int(found[1])


def _headed(tables: Iterable[Table], papers: Papers) -> Iterator[tuple[Table, int, Header]]:
    """The header is the first row that names the students beside another of our headings."""
    for table in tables:
        for at, row in enumerate(table.rows[:200]):
            if row[1:] and (header := Header(row, papers)).is_likely:
                yield table, at, header
                break


def scripts_in(tables: Iterable[Table], papers: Papers, name: object) -> Scripts:
    headed = _headed(tables, papers)
    if (first := next(headed, None)) is None:
        wanted = ", ".join(("student", "paper", *next(iter(papers.values()))))
        raise InputError(f"{name}: no row has the headings {wanted}")
    read = _scripts(*first, name)
    if not (title := first[0].title):  # the other tables are the same text, cut in other ways
        return read
    unread = [
        f"Only the sheet '{title}' is marked. To mark '{other.title}', save it as a file of its own."
        for other, _, _ in headed
    ]
    return read._replace(warnings=[*unread, *read.warnings])


def _heads_again(row: list[str], titles: set[str]) -> bool:
    """A second class may be pasted in with its own headings. `titles` are those of the answers."""
    return titles <= set(map(heading, row)) and any(meaning(cell) in PERSONAL for cell in row)


def _layout(row: list[str]) -> dict[int, str]:
    return {at: meaning(cell) for at, cell in enumerate(row) if cell.strip()}


def _usual_length(rows: list[list[str]]) -> int:
    """A program writes every row as long as the others. One that is typed may not be."""
    return min(multimode(len(row) for row in rows if any(row[1:])), default=0)


def _split_number(row: list[str], answers: list[int]) -> str:
    """Two cells that may be one unquoted 0,25."""
    cells = row[min(answers) : max(answers) + 2] if answers else []
    # The likeliest first: 0,25 before 3,0, and that before -3/4,2.4.
    for left, right in sorted(pairwise(cells), key=lambda x: (not "".join(x).isdecimal(), x)):
        if left[-1:].isdecimal() and right[:1].isdecimal():
            return f"{left[-20:]},{right[:20]}"
    return ""


def _spill(row: list[str], header: list[str], answers: list[int], is_long: bool) -> str:
    """If the last answer may have been pushed into the next column: what to do if it was not."""
    if (spare := max(answers) + 1) >= min(len(row), len(header)):
        return ""
    if not re.search(r"\d", row[spare]) or re.search(rf"\b(?!{FUNCTIONS})[^\W\d]{{3}}", row[spare]):
        return ""
    if _FOR_WORDS.fullmatch(heading(header[spare])):
        return "head the column after the answers with what it holds"
    return "give every row as many cells as the headings" if is_long else ""


def _cell(row: list[str], at: int | None) -> str:
    return row[at].strip() if at is not None and at < len(row) else ""


def _box(row: list[str], column: Column, is_moodle: bool) -> str:
    text = re.sub(r"^'(?=[-+=@])", "", _cell(row, column.at))  # which kept it from being a formula
    if column.field and FIELD.match(text):
        fields = FIELD.split(text)[1:]
        text = dict(zip(fields[::2], fields[1::2], strict=True)).get(str(column.field), "").strip()
    return "" if is_moodle and text == "-" else text


def _answer(row: list[str], boxes: list[Column], is_moodle: bool) -> str:
    if boxes[0].field and not FIELD.match(_cell(row, boxes[0].at)):
        boxes = boxes[:1]  # the cell is all one answer
    texts = [_box(row, each, is_moodle) for each in boxes]
    return "; ".join(texts) if any(texts) else ""


def _source(boxes: list[Column], header: Header) -> str:
    named = (header.cells[at] + (f", part {field}" if field else "") for at, field in boxes)
    return "; ".join(named)


def _personal(row: list[str], at: int | None) -> str:
    return "" if _cell(row, at).casefold() == "anonymous" else _cell(row, at)


def _student(row: list[str], columns: Columns) -> str:
    names = (" ".join(filter(None, (_personal(row, at) for at in each))) for each in columns.names)
    return next(filter(None, names), "")


def _answers(row: list[str], columns: Columns) -> dict[str, str]:
    return {x: _answer(row, each, columns.is_moodle) for x, each in columns.parts.items()}


def _holds_marks(row: list[str], columns: Columns, papers: Papers) -> bool:
    """Each cell is what its part is worth."""
    parts, answers = next(iter(papers.values())), _answers(row, columns)
    return len(answers) > 1 and all(
        x in parts and text.replace(",", ".") in (f"{parts[x].marks:g}", f"{parts[x].marks:.1f}")
        for x, text in answers.items()
    )


def _script(row: list[str], at: int, columns: Columns, header: Header, place: str) -> Script:
    answers, paper = _answers(row, columns), _cell(row, columns.paper)
    is_absent = not paper and not any(answers.values())
    number = 0 if is_absent else _paper(paper, header.papers, place)
    others = {header.cells[each]: _cell(row, each) for each in columns.unmatched}
    group = tuple(heading(_cell(row, i)) for i, x in enumerate(header.headings) if x == CLASS)
    student, id = _student(row, columns), _personal(row, columns.id)
    return Script(student, number, answers, at, id, others, group=group)


def _askew(row: list[str], at: int, columns: Columns, header: Header, place: str) -> Script:
    """The separator may have been in the name, and so have moved the paper's number too."""
    try:
        return _script(row, at, columns, header, place)._replace(is_askew=True)
    except InputError:
        raise InputError(f"{place} {_TOO_LONG}") from None


def _details_differ(one: Script, other: Script) -> bool:
    """A column that matches no part may hold an initial, or the rest of a name."""
    pairs = zip(one.others.values(), other.others.values(), strict=True)
    return one.group != other.group or any(a and b and heading(a) != heading(b) for a, b in pairs)


def _with_attempts(scripts: list[Script]) -> Iterator[Script]:
    first: dict[str, Script] = {}
    for script in scripts:
        has_id = heading(script.id) not in _NO_ID
        who = " ".join((script.id if has_id else script.student).casefold().split())
        other = first.setdefault(who, script) if who else script
        if other is script:
            yield script
        elif heading(other.student) != heading(script.student):
            yield script._replace(earlier=other.row, shares_only="ID")
        elif not has_id and _details_differ(script, other):
            yield script._replace(earlier=other.row, shares_only="name")
        else:
            yield script._replace(earlier=other.row)


def _warnings(scripts: list[Script], header: Header, columns: Columns) -> Iterator[str]:
    if not columns.names:
        yield "No column holds the students' names, so the marks are in the order of the rows."
    for at in columns.unmatched:
        yield f"The column '{quoted(header.cells[at])}' matches no part, and is not marked."
    for each in scripts:
        if columns.names and not each.student:
            yield f"Row {each.row} has no name."
        if each.is_askew:
            yield f"Row {each.row} {_TOO_LONG}. It is left for you to mark."
        if each.shares_only:
            other = "under another name" if each.shares_only == "ID" else "with other details"
            yield (
                f"Row {each.row} has the {each.shares_only} of row {each.earlier} {other}, and may"
                " be a second attempt. Both are marked."
            )
        elif each.earlier:
            yield (
                f"Row {each.row} is a second attempt by {quoted(each.student)}, after row"
                f" {each.earlier}. Both are marked: delete the one that does not count."
            )


def _scripts(sheet: Table, start: int, header: Header, name: object) -> Scripts:
    if len(sheet.rows) > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows")
    papers, headings, rows = header.papers, sheet.rows[start], sheet.rows[start + 1 :]
    columns = header.columns(rows, f"{name}, row {start + 1}")
    answers = [each.at for boxes in columns.parts.values() for each in boxes]
    ours = [*chain(*columns.names), columns.id, columns.paper, *answers]
    titles = {heading(headings[each]) for each in answers}
    length = _usual_length(rows)
    scripts, notes = [], []
    for at, row in enumerate(rows, start + 2):
        if row == headings or not any(_cell(row, each) for each in ours):
            continue
        place = f"{name}, row {at}"
        if titles and _heads_again(row, titles):
            if _layout(row) == _layout(headings):
                continue
            raise InputError(
                f"{place} has other headings than row {start + 1}: make the columns the same,"
                " or mark each table as a file of its own"
            )
        label = _student(row, columns) or (_cell(row, 0) if 0 not in answers else "")
        said = " ".join(re.findall(r"[^\W_]+", label[:100].casefold()))
        holds_marks = bool(columns.names) and _holds_marks(row, columns, papers)
        number = _split_number(row, answers) if sheet.separator == "," else ""
        # What a split number pushes past the headings may be an empty cell.
        is_pushed = number and len(row) > max(length, len(headings))
        if holds_marks if said in _MAY_BE_NO_STUDENT else _NO_STUDENT.fullmatch(said):
            notes.append(f"Row {at}, '{quoted(label)}', is no student, and is skipped.")
        elif is_pushed or any(cell.strip() for cell in row[len(headings) :]):
            scripts.append(_askew(row, at, columns, header, place))
        elif number and (remedy := _spill(row, headings, answers, len(row) > length)):
            raise InputError(
                f"{place}: {number} may be one answer, which needs quotes; if not, {remedy}"
            )
        else:
            scripts.append(_script(row, at, columns, header, place))
            if holds_marks and answers[2:]:
                notes.append(
                    f"Row {at}, '{quoted(label)}', holds what each part is worth, and may be no student."
                )
            elif _OF_SUMMARY.search(said):
                notes.append(f"Row {at}, '{quoted(label)}', is marked, but may be no student.")
    if not scripts:
        raise InputError(f"{name} has headings, but no students")
    scripts = list(_with_attempts(scripts))
    matched = {label: _source(boxes, header) for label, boxes in columns.parts.items()}
    suggested = [x for x, cell in matched.items() if heading(cell) != heading(x)]
    by_hand = {x for paper in papers.values() for x, part in paper.items() if not part.is_marked}
    if columns.is_by_order:  # Moodle's responses are all answers, so an essay is no stray column
        unsure = [x for x in matched if not (columns.is_moodle and x in by_hand)]
    else:
        unsure = [x for x in suggested if x.isdecimal() and x not in by_hand]
    warnings = [*_warnings(scripts, header, columns), *notes]
    return Scripts(scripts, matched, warnings, suggested, unsure, bool(header.items))
