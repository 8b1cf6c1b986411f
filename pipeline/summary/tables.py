"""A statement's tables, in the user's units. Cells are numbers, text or None, so that a spreadsheet can take them."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from operator import attrgetter

from ..core.geometry import Indices
from ..core.kind import Trade
from ..core.messages import Message
from ..core.serial import Json
from ..rules.units import Unit, rounded
from ..tally.statement import Statement
from ..tally.totals import Part, SizeClass
from .figures import PERCENT, counted, volume_unit
from .language import shown, tr

Cell = float | str | datetime | None
DIAMETER, CLASS, MASS = ("diameter_mm", Message("Diameter")), ("band", Message("Class")), ("mass_g", Message("Mass"))
AXES = ("length_mm", Message("Long axis")), ("width_mm", Message("Short axis"))
EXTENTS = ("length_mm", Message("Length")), ("width_mm", Message("Width"))
OBJECT_COLUMNS: dict[Trade, tuple[tuple[str, Message], ...]] = {
    "timber": (DIAMETER, ("under_bark_mm", Message("Under bark")), *AXES, CLASS, ("volume", Message("Volume"))),
    "fruit": (DIAMETER, *AXES, CLASS, MASS, ("standard", Message("EU standard"))),
    "potatoes": (*EXTENTS, ("size_mm", Message("Mesh")), CLASS, MASS, ("standard", Message("US sizes"))),
    "fish": (*EXTENTS, CLASS, MASS),
    "plain": (DIAMETER, *EXTENTS, CLASS),
}
LAST_COLUMNS = {"fish": (("fork_length_mm", Message("Fork length")),)}
"""After the remarks, so that programs find the released columns in their places."""
MARK_COLUMNS = ("species", Message("Species")), ("marks.grade", Message("Grade")), ("marks.taped_mm", Message("Taped"))
REMARKS = {
    "marks.cull": Message("cull"),
    "undersized": Message("under the minimum"),
    "cut_off": Message("cut by the frame"),
    "hidden": Message("partly hidden"),
}


@dataclass(frozen=True)
class Column:
    key: str
    """For programs. The label is for people."""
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
        return shown(cell, self.decimals or 0) if isinstance(cell, int | float) else cell or ""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    colours: Sequence[str] = ()
    """One a row, where rows are classes."""
    total: Sequence[Cell] = ()
    note: str = ""

    @classmethod
    def of(cls, title: str, *columns: tuple[Column, Sequence[Cell]]) -> "Table":
        return cls(title, [column for column, _ in columns], list(zip(*(cells for _, cells in columns), strict=True)))

    def only(self, kept: Sequence[int]) -> "Table":
        return replace(
            self,
            columns=[self.columns[at] for at in kept],
            rows=[[row[at] for at in kept] for row in self.rows],
            total=self.total and [self.total[at] for at in kept],
        )

    def trimmed(self) -> "Table":
        """Without its empty columns, for people. Files for programs keep them, so that their layout is fixed."""
        return self.only(
            [at for at in range(len(self.columns)) if any(row[at] not in (None, "") for row in self.rows)] or [0]
        )

    def to_json(self) -> Json:
        """Numbers stay numbers, for sorting; a column's `decimals` say how to show them."""
        table = self.trimmed()

        def cells(row: Sequence[Cell]) -> list[Cell]:
            pairs = zip(row, table.columns, strict=False)
            return [rounded(cell, column.decimals or 0) if isinstance(cell, float) else cell for cell, column in pairs]

        columns = [vars(column) | {"heading": column.heading} for column in table.columns]
        return vars(table) | {"columns": columns, "rows": list(map(cells, table.rows)), "total": cells(table.total)}


def classes_table(statement: Statement) -> Table:
    totals, classes = statement.totals, statement.classes
    by_amount = tr("By volume") if totals.volume_unit else tr("By mass")
    table = Table.of(
        tr("Classes"),
        (Column("class", tr("Class")), [str(each.band.label) for each in classes]),
        (Column("count", tr("Count"), "", 0), [each.count for each in classes]),
        _percents("count_share", tr("By count"), [each.count_share for each in classes]),
        _amounts(statement, classes),
        _percents("amount_share", by_amount, [each.amount_share for each in classes]),
    )
    sums = [sum(cell for cell in cells if isinstance(cell, int | float)) for cells in zip(*table.rows, strict=True)]
    note = tr("By {size}.", size=statement.graded.grading.class_basis)
    if totals.heap and totals.sizes:
        these = counted(statement.kind, totals.sizes.count)
        note += " " + tr("Of a heap, only the {these} in full view are classed.", these=these)
    return replace(
        table, colours=[each.band.colour for each in classes], total=sums and [tr("All"), *sums[1:]], note=note
    )


def parts_table(statement: Statement) -> Table:
    parts = statement.totals.parts
    grades = [" ".join(filter(None, (tr("Cull") * each.cull, each.grade))) or "–" for each in parts]
    return Table.of(
        tr("Grades and species"),
        (Column("grade", tr("Grade")), grades),
        (Column("species", tr("Species")), [each.species for each in parts]),
        (Column("count", tr("Count"), "", 0), [each.count for each in parts]),
        _amounts(statement, parts),
    )


def sections_table(statement: Statement) -> Table:
    stack, unit = statement.totals.stack, statement.units.length
    front, back = (stack.sections, stack.back_sections) if stack and not stack.taped else ((), ())
    sides = {tr("front") * bool(back): front, tr("back"): back}
    listed = [(side, n, section) for side, sections in sides.items() for n, section in enumerate(sections, 1)]
    table = Table.of(
        tr("Sections"),
        (Column("number", tr("Section"), "", 0), [number for _, number, _ in listed]),
        (Column("side", tr("Side")), [side for side, _, _ in listed]),
        _measures("width", tr("Width"), unit, [section.width_m for _, _, section in listed]),
        _measures("height", tr("Height"), unit, [section.height_m for _, _, section in listed]),
    )
    if statement.terms.section_height == "middle":
        return replace(table, note=tr("From left to right. A section's height is that at its middle."))
    return replace(table, note=tr("From left to right. A section's height is its mean."))


def objects_table(statement: Statement, rows: Indices, signs: Mapping[str, str] | None = None) -> Table:
    """Of some of the counted objects. `signs` stand in for the words of the remarks."""
    objects, units, several = statement.objects(rows), statement.units, len(statement.cameras) > 1
    measured_in = {"volume": volume_unit(statement), "mass_g": units.piece_mass}
    words = cache(str)

    def column(key: str, label: Message) -> tuple[Column, list[Cell]]:
        cells = list(map(attrgetter(key), objects))
        if unit := units.size if key.endswith("_mm") else measured_in.get(key):
            return _measures(key, str(label), unit, cells)
        return Column(key, str(label)), [cell and words(cell.label if key == "band" else cell) for cell in cells]

    remarks, holding = [(signs or REMARKS)[key] for key in REMARKS], attrgetter(*REMARKS)
    remarked = cache(lambda flags: (" " if signs else ", ").join(map(str, itertools.compress(remarks, flags))))
    things = str(statement.kind.named()).capitalize()
    return Table.of(
        tr("{things} from the back", things=things) if len(rows) and statement.graded.on_back[rows].all() else things,
        (Column("id", tr("No."), "", 0), [each.id for each in objects]),
        (Column("photo", tr("Photo"), "", 0), [each.photo + 1 if several else None for each in objects]),
        *itertools.starmap(column, (*OBJECT_COLUMNS[statement.kind.trade], *MARK_COLUMNS)),
        (Column("remarks", tr("Note") if signs else tr("Remarks")), [remarked(holding(each)) for each in objects]),
        *itertools.starmap(column, LAST_COLUMNS.get(statement.kind.trade, ())),
    )


def _measures(key: str, label: str, unit: Unit, held: Iterable[float | None]) -> tuple[Column, list[Cell]]:
    factor = unit.of(1)
    return Column(key, label, unit.name, unit.decimals), [None if value is None else value * factor for value in held]


def _percents(key: str, label: str, shares: Iterable[float | None]) -> tuple[Column, list[Cell]]:
    return Column(key, label, PERCENT, 1), [None if share is None else 100 * share for share in shares]


def _amounts(statement: Statement, groups: Sequence[SizeClass | Part]) -> tuple[Column, list[Cell]]:
    if statement.totals.volume_unit:
        return _measures("volume", tr("Volume"), volume_unit(statement), [each.volume for each in groups])
    return _measures("mass", tr("Mass"), statement.units.mass, [each.mass_kg for each in groups])
