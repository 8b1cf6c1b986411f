"""One row a tally, with the same columns and metric units whatever its kind, for spreadsheets and maps."""

from ...pipeline.summary import Column
from ...pipeline.summary.tables import Cell
from . import Report

COLUMNS = {
    "name": Column("Name"),
    "lot": Column("Lot"),
    "owner": Column("Owner"),
    "time": Column("Taken"),
    "kind": Column("Kind"),
    "species": Column("Species"),
    "count": Column("Count", "", 0),
    "culls": Column("Culls", "", 0),
    "complete": Column("Complete"),
    "length_m": Column("Log length", "m", 2),
    "volume": Column("Volume", "", 3),
    "volume_unit": Column("Volume unit"),
    "mass_kg": Column("Mass", "kg", 3),
    "basis": Column("Basis"),
    "uncertainty_percent": Column("Uncertainty", "%", 1),
    "gross_stacked_m3": Column("Gross stacked", "m³", 2),
    "net_stacked_m3": Column("Net stacked", "m³", 2),
    "solid_by_factor_m3": Column("Solid by factor", "m³", 2),
    "factor_basis": Column("Factor's basis"),
    "mean_mm": Column("Mean size", "mm", 1),
    "median_mm": Column("Median size", "mm", 1),
    "undersized": Column("Under the minimum", "", 0),
    "price": Column("Price", "", 2),
    "price_per": Column("Price per"),
    "value": Column("Value", "", 2),
    "currency": Column("Currency"),
    "scale": Column("Scale from"),
    "latitude": Column("Latitude", "°", 6),
    "longitude": Column("Longitude", "°", 6),
    "warnings": Column("Warnings"),
    "corrections": Column("Corrections"),
    "notes": Column("Notes"),
    "revision": Column("Revision", "", 0),
    "id": Column("Id"),
}


def register_row(report: Report) -> list[Cell]:
    result, details, totals = report.result, report.details, report.result.totals
    has_amount = totals.volume is not None or totals.mass_kg is not None
    cells: dict[str, Cell] = {
        "name": report.title,
        **{name: getattr(details, name) for name in ("lot", "owner", "time", "notes", "revision", "id")},
        **{name: getattr(totals, name) for name in ("culls", "volume", "mass_kg", "undersized")},
        "kind": result.kind.name,
        "species": result.terms.species,
        "count": result.count,
        "complete": "yes" if totals.complete else "no",
        "length_m": result.terms.length_m if totals.volume_unit else None,
        "volume_unit": totals.volume_unit if has_amount else None,
        "basis": totals.basis if has_amount else None,
        "uncertainty_percent": totals.uncertainty and 100 * totals.uncertainty if has_amount else None,
        "scale": result.scale.source if result.scale else None,
        "warnings": " ".join(notice.message for notice in result.warnings),
        "corrections": "; ".join(details.corrections),
    }
    if stack := totals.stack:
        cells |= {"gross_stacked_m3": stack.gross_m3, "net_stacked_m3": stack.net_m3}
        cells |= {"solid_by_factor_m3": stack.solid_by_factor_m3, "factor_basis": stack.factor_basis}
    if sizes := totals.sizes:
        cells |= {"mean_mm": sizes.mean_mm, "median_mm": sizes.median_mm}
    if value := totals.value:
        per = f"{value.per} ({value.basis})"
        cells |= {"price": value.price, "price_per": per, "value": value.amount, "currency": value.currency}
    if details.place:
        cells["latitude"], cells["longitude"] = details.place
    return [cells.get(name) for name in COLUMNS]


def exact(cell: Cell, column: Column) -> Cell:
    """With two more decimals than are shown, so that a sum of the cells agrees with the total."""
    return round(cell, (column.decimals or 0) + 2) if isinstance(cell, float) else cell
