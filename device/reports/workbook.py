"""An .xlsx with real numbers and dates. Text is always written as text, so it never becomes a formula or a link."""

import io
import itertools
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

import xlsxwriter

from ...pipeline import summary
from ...pipeline.summary import Column, Table
from ...pipeline.summary.tables import Cell
from . import Report
from .register import COLUMNS, exact, register_row

MAX_ROWS = 1_048_576
TALLY_COLUMN = Column("Tally")
WIDE_COLUMNS = {"Name": 26, "Tally": 26, "Taken": 17, "Class": 20, "Basis": 32, "Remarks": 28, "Warnings": 40}


def workbook(reports: Iterable[Report]) -> bytes:
    """One tally gets a summary and its tables. Several share their sheets, with the tally's name on every row."""
    reports = iter(reports)
    first = list(itertools.islice(reports, 2))
    book = _Book(content := io.BytesIO())
    if len(first) == 1:
        book.add_summary(first[0])
    book.append(Table("Tallies", list(COLUMNS.values()), []))
    for report in itertools.chain(first, reports):
        result = report.result
        book.append(Table("Tallies", list(COLUMNS.values()), [register_row(report)]))
        tables = [summary.objects_table(result), summary.objects_table(result, back=True)]
        for table in (
            *tables,
            summary.classes_table(result),
            summary.parts_table(result),
            summary.sections_table(result),
        ):
            if table.rows:
                book.append(table.trimmed() if len(first) == 1 else _named(table, report.title))
    book.close()
    return content.getvalue()


def _named(table: Table, name: str) -> Table:
    return Table(table.title, [TALLY_COLUMN, *table.columns], [(name, *row) for row in table.rows])


class _Book:
    """Rows go straight to temporary files, so memory does not grow with the tallies."""

    def __init__(self, content: io.BytesIO) -> None:
        self._book = xlsxwriter.Workbook(content, {"constant_memory": True, "remove_timezone": True})
        self._bold = self._book.add_format({"bold": True})
        self._head = self._book.add_format({"bold": True, "bg_color": "#e4ede6", "bottom": 1})
        self._date = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm", "align": "left"})
        self._numbers = [self._book.add_format({"num_format": f"{0:.{decimals}f}"}) for decimals in range(7)]
        self._open: dict[tuple[str, tuple[Column, ...]], tuple[Any, int]] = {}

    def append(self, table: Table) -> None:
        """To the sheet of the tables with the same title and columns."""
        key = (table.title, tuple(table.columns))
        if key not in self._open or self._open[key][1] + len(table.rows) > MAX_ROWS:
            self._open[key] = self._new_sheet(table), 1
        sheet, filled = self._open[key]
        for number, row in enumerate(table.rows, filled):
            for place, (cell, column) in enumerate(zip(row, table.columns, strict=True)):
                self._write(sheet, number, place, exact(cell, column), column.decimals or 0)
        self._open[key] = sheet, filled + len(table.rows)

    def add_summary(self, report: Report) -> None:
        result, details, sheet = report.result, report.details, self._book.add_worksheet("Summary")
        for place, width in enumerate((24, 17, 7, 9, 60)):
            sheet.set_column(place, place, width)
        about: list[Sequence[Cell]] = [("Lot", details.lot), ("Owner", details.owner), ("Taken", details.time)]
        about += [("Goods", summary.terms_line(result)), ("Notes", details.notes)]
        sections = {report.title: [(row, 0) for row in about if row[1]]}
        for title, figures in {"Totals": list(summary.headline(result)), **summary.figure_groups(result)}.items():
            sections[f"{title} "] = [
                (
                    (each.label, round(each.value, each.decimals + 2), each.unit, each.plus_minus, each.note),
                    each.decimals,
                )
                for each in figures
            ]
        sections["Method "] = [(line, 0) for line in summary.method_lines(result)]
        sections["Method "] += [(("Warning", notice.message), 0) for notice in result.warnings]
        numbers = itertools.count()
        for title, rows in sections.items():
            sheet.write_string(next(numbers), 0, title.strip(), self._bold)
            for (row, decimals), number in zip(rows, numbers, strict=False):
                for place, cell in enumerate(row):
                    self._write(sheet, number, place, cell, decimals)
            next(numbers)

    def close(self) -> None:
        for (_, columns), (sheet, filled) in self._open.items():
            sheet.autofilter(0, 0, filled - 1, len(columns) - 1)
        self._book.close()

    def _new_sheet(self, table: Table) -> Any:
        stem = re.sub(r"[^\w -]", " ", table.title)[:26].strip() or "Objects"
        taken = {sheet.name.lower() for sheet in self._book.worksheets()} | {"history"}
        names = itertools.chain([stem], (f"{stem} {number}" for number in itertools.count(2)))
        sheet = self._book.add_worksheet(next(name for name in names if name.lower() not in taken))
        sheet.freeze_panes(1, 1)
        for place, column in enumerate(table.columns):
            sheet.set_column(place, place, WIDE_COLUMNS.get(column.label, len(column.heading) + 5))
            sheet.write_string(0, place, column.heading, self._head)
        return sheet

    def _write(self, sheet: Any, row: int, place: int, cell: Cell, decimals: int) -> None:
        if isinstance(cell, datetime):
            sheet.write_datetime(row, place, cell, self._date)
        elif isinstance(cell, int | float):
            sheet.write_number(row, place, cell, self._numbers[decimals])
        elif cell:
            # xlsxwriter takes text between <r> and </r> for its own markup, unless something follows it.
            sheet.write_string(row, place, cell.encode(errors="replace").decode() + " " * cell.endswith("</r>"))
