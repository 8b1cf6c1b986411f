"""Results as text for people."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from ...device.reports import Report
from ...pipeline.core import parsing
from ...pipeline.core.messages import Message, Notice
from ...pipeline.rules.timber.logs import deducts_bark
from ...pipeline.summary.figures import Figure, figure_groups, headline, lot_gaps, quantity
from ...pipeline.summary.language import tr
from ...pipeline.summary.method import hints, scale_line, terms_line
from ...pipeline.summary.tables import Table, classes_table, objects_table, parts_table
from ...pipeline.tally.lot import Lot
from ...pipeline.tally.statement import Statement

HINT_FLAGS = {
    "no_scale": Message("Put the sheet of `tallycam marker` in the photo, or give --ruler or --stack-length."),
    "second_photo": Message("Give both with --sweep. If the sheet is flush with the ends, give --level middle."),
    "set_aside": Message("Give --keep-strays to count them."),
    "length_m": Message("Give --length."),
    "weight_kg": Message("Give --weight."),
    "species": Message("Give --species."),
}
NAME_WIDTH = 34


def page(report: Report, files: Sequence[str], listed: bool) -> str:
    """All of one result."""
    console = Console(highlight=False, markup=False, emoji=False)
    with console.capture() as capture:
        for part in _parts(report, files, listed):
            console.print(part)
            console.line()
    return "\n".join(line.rstrip() for line in capture.get().rstrip().splitlines())


def headings() -> str:
    """Rows are printed as they come, so the columns are fixed."""
    return _row(tr("Photo"), tr("Count"), tr("Mean size"), tr("Total"), "±", tr("Warnings"))


def line(statement: Statement) -> str:
    sizes, name = statement.totals.sizes, statement.cameras[0].photo.name
    name = parsing.text(name if len(name) <= NAME_WIDTH else Path(name).name)
    name = name if len(name) <= NAME_WIDTH else f"…{name[1 - NAME_WIDTH :]}"
    warnings = ", ".join(dict.fromkeys(notice.code.replace("_", " ") for notice in statement.warnings))
    count, total, doubt = _cells(headline(statement))
    return _row(name, count, quantity(statement.units.size, sizes.mean_mm) if sizes else "–", total, doubt, warnings)


def sums(lot: Lot, measured: int) -> str:
    figures = list(map(Figure.of_amount, lot.amounts))
    count, total, doubt = _cells(figures)
    lines = [
        _row(tr("{measured} of {given} photos", measured=measured, given=lot.tallies), count, "", total, doubt, "")
    ]
    return "\n".join(
        [*lines, *(f"{each.label}: {each.text}, {each.note}" for each in figures[1:]), *map(str, lot_gaps(lot))]
    )


def _cells(figures: Sequence[Figure]) -> tuple[str, str, str]:
    count, *others = figures
    return (
        (count.number, others[0].text, others[0].plus_minus.removeprefix("± ")) if others else (count.number, "–", "")
    )


def _row(name: str, count: str, mean: str, total: str, doubt: str, warnings: str) -> str:
    return f"{name:<{NAME_WIDTH}} {count:>6} {mean:>10} {total:>14} {doubt:>6}  {warnings}".rstrip()


def _parts(report: Report, files: Sequence[str], listed: bool) -> Iterator[RenderableType]:
    statement, name = report.statement, parsing.text(report.result.photo)
    others = len(statement.cameras) - 1
    title = Text(tr("{photo} and {count} more", photo=name, count=others) if others else name, "bold")
    yield title + Text(f"\n{goods}", "dim") if (goods := terms_line(statement)) else title
    yield _figures("", headline(statement), "bold green")
    for table in (classes_table(statement), parts_table(statement)):
        if table.rows:
            yield _table(table.trimmed())
    for heading, figures in figure_groups(statement).items():
        yield _figures(heading, figures, "")
    if listed and statement.count:
        table = objects_table(statement, statement.front)
        # Eighty columns have no room for a diameter that the volume does not rest on.
        unused = "" if deducts_bark(statement.terms) else "under_bark_mm"
        yield _table(table.only([at for at, column in enumerate(table.columns) if column.key != unused]).trimmed())
    notes = [Text(scale_line(statement), "dim")] if statement.scale else []
    notes += [Text(tr("Warning: {what}", what=_with_flags(notice)), "yellow") for notice in statement.warnings]
    notes += [Text(_with_flags(hint)) for hint in hints(statement)]
    notes += [Text(tr("Wrote {file}", file=parsing.text(file))) for file in files]
    yield Text("\n").join(notes)


def _with_flags(notice: Notice) -> str:
    return parsing.text(f"{notice} {HINT_FLAGS.get(notice.code, '')}")


def _figures(title: str, figures: Sequence[Figure], style: str) -> RichTable:
    grid = RichTable(title=title, title_justify="left", title_style="bold", box=None, show_header=False, pad_edge=False)
    grid.add_column(no_wrap=True, min_width=18)
    grid.add_column(justify="right", no_wrap=True, style=style, min_width=12)
    grid.add_column(no_wrap=True, style="dim")
    grid.add_column(style="dim")
    for figure in figures:
        grid.add_row(figure.label, figure.text, figure.plus_minus, figure.note)
    return grid


def _table(table: Table) -> RichTable:
    grid = RichTable(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=bool(table.total))
    grid.caption, grid.caption_justify = table.note, "left"
    for at, column in enumerate(table.columns):
        footer = column.text(table.total[at]) if table.total else ""
        grid.add_column(
            f"{column.label}\n{column.unit}", footer, justify="left" if column.decimals is None else "right"
        )
    for row in table.rows:
        grid.add_row(*(column.text(cell) for column, cell in zip(table.columns, row, strict=True)))
    return grid
