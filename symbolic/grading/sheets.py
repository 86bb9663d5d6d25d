"""Rows of cells, from and to CSV and Excel."""

import csv
import datetime
import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from symbolic.expr.errors import InputError
from symbolic.notation.printing.omml import xml_safe
from symbolic.notation.reading.files import as_text

SUFFIXES = {".csv": "csv", ".xlsx": "excel"}
READABLE = SUFFIXES | {".tsv": "csv", ".txt": "csv"}
MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED = 100_000, 500, 200 * 2**20
MAX_DENOMINATOR = 100_000
Cell = str | float | None


class Table(NamedTuple):
    rows: list[list[str]]
    separator: str = ""  # a workbook has none
    title: str = ""  # of a workbook's sheet


def _formatted(number: float, format: str) -> str:
    """A spreadsheet keeps a typed 1 1/3, or the zeros of an ID such as 007, only in its format."""
    if re.search(r"[?#]/[?#\d]", format):
        fraction = Fraction(number).limit_denominator(MAX_DENOMINATOR)
        return str(fraction) if math.isclose(fraction, number, rel_tol=1e-14) else ""
    if re.fullmatch("00+", format) and number >= 0 and number == int(number):
        return str(int(number)).zfill(len(format))
    return ""


def _cell(cell: Any, typed: Any) -> str:
    value, formula = cell.value, typed.value
    if isinstance(formula, str) and (value is None or not re.search("[A-Za-z]", formula)):
        value = re.sub(r"\b([A-Z]+\d+)\b", r"cell \1", formula) if formula[:1] == "=" else formula
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return (
            f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else f"1900-01-01 {value}"[:19]
        )
    if type(value) in (int, float) and (text := _formatted(value, cell.number_format)):
        return text
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else f"{value:.15g}"
    return "" if value is None else str(value)


def _excel(data: bytes, name: object) -> Iterator[Table]:
    import openpyxl

    try:
        if (
            sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MAX_UNPACKED
        ):
            raise ValueError("it unpacks to more than 200 MB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            books = [
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only)
                for only in (True, False)
            ]
        for sheets in zip(*(book.worksheets for book in books), strict=True):
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state them wrongly
            rows = zip(*(sheet.iter_rows() for sheet in sheets), strict=True)
            cells = [
                list(map(_cell, values[:MAX_COLUMNS], formulas))
                for (values, formulas), _ in zip(rows, range(MAX_ROWS + 1), strict=False)
            ]
            yield Table(cells, title=sheets[0].title)
    except Exception as error:  # openpyxl raises whatever its XML parser does
        raise InputError(f"cannot read '{name}' as an Excel workbook: {error}") from None


def _csv(data: bytes | str, name: object) -> Iterator[Table]:
    text, failures = as_text(data, name), []
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    for delimiter in ",;\t|":
        table: list[list[str]] = []
        try:  # strictly, or one open quote would swallow the students after it
            table.extend(
                csv.reader(
                    io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
                )
            )
            yield Table(table, delimiter)
        except csv.Error:
            failures.append(len(table) + 1)
    if failures:
        raise InputError(
            f"{name}, row {max(failures)}: a quotation mark is not closed at the end of its cell"
        )


def tables(data: bytes | str, format: str, name: object) -> Iterator[Table]:
    """Each sheet of a workbook, or the text as each separator would cut it."""
    return _excel(data, name) if format == "excel" and isinstance(data, bytes) else _csv(data, name)


def _as_csv(rows: Sequence[Sequence[Cell]]) -> bytes:
    def safe(cell: Cell) -> Cell:
        is_formula = isinstance(cell, str) and cell.lstrip()[:1] in tuple("=+-@")
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows(map(safe, row) for row in rows)
    # Excel takes UTF-8 for its own code page unless it is marked.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _as_excel(rows: Sequence[Sequence[Cell]], summed: range) -> bytes:
    import xlsxwriter
    from xlsxwriter.utility import xl_range

    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Marks")
        bold, waiting = book.add_format({"bold": True}), book.add_format({"bg_color": "#FFE699"})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, summed.start - 2, 24)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(i, j, xml_safe(value), None if i else bold)
                elif j == summed.stop:
                    span = xl_range(i, summed.start, i, summed.stop - 1)
                    formula = (
                        f'=IF(COUNT({span}),SUM({span}),"")' if value is None else f"=SUM({span})"
                    )
                    sheet.write_formula(i, j, formula, None, "" if value is None else value)
                elif value is None:
                    sheet.write_blank(i, j, None, waiting if j in summed else None)
                else:
                    sheet.write_number(i, j, value)
    return data.getvalue()


def written(rows: Sequence[Sequence[Cell]], format: str, summed: range) -> bytes:
    """Text stays text. An empty cell is one that waits for the teacher.

    The column after those that are `summed` is their total: in Excel, a formula that holds its value.
    """
    return _as_excel(rows, summed) if format == "excel" else _as_csv(rows)
