"""A result's tables, in the user's units. Cells are numbers, text or None, so that a spreadsheet can take them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from ..result import Measured, Result
from ..rules.units import Unit, shown
from .figures import PERCENT, counted, units_of, volume_unit

Cell = float | str | datetime | None
Row = TypeVar("Row")


@dataclass(frozen=True)
class Column:
    label: str
    unit: str = ""
    decimals: int | None = None
    """None for text."""

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def text(self, cell: Cell) -> str:
        if isinstance(cell, datetime):
            return f"{cell:%Y-%m-%d %H:%M}"
        return cell or "" if cell is None or isinstance(cell, str) else shown(cell, self.decimals or 0)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    colours: Sequence[str] = field(default_factory=tuple)
    """One a row, where rows are classes."""
    total: Sequence[Cell] = ()
    note: str = ""


def filled(columns: Iterable[tuple[Column, Sequence[Cell]]]) -> tuple[list[Column], list[tuple[Cell, ...]]]:
    """The columns that hold anything, and their rows. The first column always stays."""
    kept = [
        (column, cells)
        for place, (column, cells) in enumerate(columns)
        if not place or any(cell is not None and cell != "" for cell in cells)
    ]
    return [column for column, _ in kept], list(zip(*(cells for _, cells in kept), strict=True))


def measures(label: str, unit: Unit, held: Iterable[float | None]) -> tuple[Column, list[Cell]]:
    factor = unit.of(1)
    return Column(label, unit.name, unit.decimals), [None if value is None else value * factor for value in held]


def percents(label: str, shares: Iterable[float | None]) -> tuple[Column, list[Cell]]:
    return Column(label, PERCENT, 1), [None if share is None else 100 * share for share in shares]


def classes_table(result: Result) -> Table:
    totals, classes = result.totals, result.classes
    amount = "volume" if totals.volume_unit else "mass"
    columns, rows = filled(
        [
            (Column("Class"), [each.band.label for each in classes] + ["All"]),
            (Column("Count", "", 0), [each.count for each in classes] + [sum(each.count for each in classes)]),
            percents("By count", _summed([each.count_share for each in classes])),
            measures("Volume", volume_unit(result), _summed([each.volume for each in classes])),
            measures("Mass", units_of(result).mass, _summed([each.mass_kg for each in classes])),
            percents(f"By {amount}", _summed([each.amount_share for each in classes])),
        ]
    )
    note = f"By {result.class_basis}."
    if totals.heap and totals.sizes:
        note += f" Shares are of the {counted(result, totals.sizes.count)} in full view on top of the heap."
    return Table("Classes", columns, rows[:-1], [each.band.colour for each in classes], rows[-1], note)


def parts_table(result: Result) -> Table:
    parts = result.totals.parts
    columns, rows = filled(
        [
            (Column("Grade"), [" ".join(filter(None, ("Cull" * each.cull, each.grade))) or "–" for each in parts]),
            (Column("Species"), [each.species for each in parts]),
            (Column("Count", "", 0), [each.count for each in parts]),
            measures("Volume", volume_unit(result), [each.volume for each in parts]),
            measures("Mass", units_of(result).mass, [each.mass_kg for each in parts]),
        ]
    )
    return Table("Grades and species", columns, rows)


def sections_table(result: Result) -> Table:
    stack, unit = result.totals.stack, units_of(result).length
    sides = {"front": stack.sections, "back": stack.back_sections} if stack and not stack.taped else {}
    listed = [(side, n, section) for side, sections in sides.items() for n, section in enumerate(sections, 1)]
    columns, rows = filled(
        [
            (Column("Section", "", 0), [number for _, number, _ in listed]),
            (Column("Side"), [side if sides["back"] else "" for side, _, _ in listed]),
            measures("Width", unit, [section.width_m for _, _, section in listed]),
            measures("Height", unit, [section.height_m for _, _, section in listed]),
        ]
    )
    height = "at its middle" if result.terms.section_height == "middle" else "its mean"
    return Table("Sections", columns, rows, note=f"From left to right. A section's height is {height}.")


def objects_table(result: Result, objects: Sequence[Measured] | None = None) -> Table:
    """One row for each counted object, in the result's order."""
    objects, units = result.objects if objects is None else objects, units_of(result)

    def each(value_of: Callable[[Measured], Row]) -> list[Row]:
        return list(map(value_of, objects))

    long, several = result.kind.form in ("tuber", "fish"), len(result.photos) > 1
    columns, rows = filled(
        [
            (Column("No.", "", 0), each(lambda one: one.id)),
            (Column("Photo", "", 0), each(lambda one: one.photo + 1 if several else None)),
            measures("Diameter", units.size, each(lambda one: None if long else one.diameter_mm)),
            measures("Under bark", units.size, each(lambda one: one.under_bark_mm)),
            measures("Length" if long else "Long axis", units.size, each(lambda one: one.length_mm)),
            measures("Width" if long else "Short axis", units.size, each(lambda one: one.width_mm)),
            measures("Mesh", units.size, each(lambda one: one.size_mm if result.kind.trade == "potatoes" else None)),
            (Column("Class"), each(lambda one: one.band.label if one.band else "")),
            measures("Volume", volume_unit(result), each(lambda one: one.volume)),
            measures("Mass", units.piece_mass, each(lambda one: one.mass_g)),
            (Column("Species"), each(lambda one: one.species)),
            (Column("Grade"), each(lambda one: one.marks.grade)),
            (Column("Standard"), each(lambda one: one.standard)),
            measures("Taped", units.size, each(lambda one: one.marks.taped_mm)),
            (Column("Remarks"), each(remarks)),
        ]
    )
    return Table(result.kind.plural.capitalize(), columns, rows)


def remarks(each: Measured) -> str:
    said = (
        ("cull", each.marks.cull),
        ("under the minimum", each.undersized),
        ("cut by the frame", each.found.cut_off),
        ("partly hidden", each.found.hidden),
    )
    return ", ".join(remark for remark, holds in said if holds)


def _summed(values: list[float | None]) -> list[float | None]:
    known = [value for value in values if value is not None]
    return [*values, sum(known) if known else None]
