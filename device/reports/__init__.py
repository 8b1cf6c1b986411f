"""Files to hand over: `pdf`, `workbook`, `csv_files` and `geojson`. None of them loads OpenCV."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...pipeline.result import Result


@dataclass(frozen=True)
class Details:
    """What is known of a tally besides its figures."""

    name: str = ""
    id: str = ""
    lot: str = ""
    owner: str = ""
    notes: str = ""
    time: datetime | None = None
    """When it was photographed. It is printed as it is given, in its own time zone."""
    place: tuple[float, float] | None = None
    """Latitude and longitude."""
    revision: int = 1
    corrections: Sequence[str] = ()
    """A sentence for each kind of change to the automatic result, such as "3 logs added"."""


@dataclass(frozen=True, eq=False)
class Report:
    result: Result
    details: Details = field(default_factory=Details)
    photos: Sequence[Path] = ()
    """A file for each of the result's photos, at any size. Only a tally's PDF needs them."""
