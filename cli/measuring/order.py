"""What the user asked for, read from the options and checked before any photo is opened."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from ...device.reports import Details
from ...models import load_kind
from ...pipeline.core import parsing
from ...pipeline.core.errors import TallyError
from ...pipeline.core.geometry import Point
from ...pipeline.core.kind import Kind
from ...pipeline.find.markers.sheet import checked_marker
from ...pipeline.find.options import FindOptions, Mark
from ...pipeline.imaging.header import SUFFIXES, VIDEO_SUFFIXES
from ...pipeline.rules import Terms
from ...pipeline.rules.fields import Number
from ...pipeline.rules.terms import FIELDS
from ...pipeline.rules.trades import conflicts
from ...pipeline.rules.units import Units
from ...pipeline.scale import Crate, KnownObject, Ruler, ScaleSources
from ...pipeline.summary.forms import filled_in
from ...pipeline.survey.sources import MAX_LENGTH_MM
from .options import flag_of

Given = dict[str, Any]
Read = TypeVar("Read")

PICTURE_ENDING = ".marked.jpg"


@dataclass(frozen=True)
class Order:
    kind: Kind
    options: FindOptions
    sources: ScaleSources
    terms: Terms
    details: Details
    out: Path | None
    as_json: bool
    listed: bool

    @classmethod
    def of(cls, given: Given) -> "Order":
        kind = load_kind(given["kind"])
        if given["method"] not in kind.recipes:
            raise TallyError("no_such_method", kind=kind.name, method=given["method"], known=list(kind.recipes))
        terms = _terms(given, kind)
        name, lot, owner = (parsing.text(given[detail]) for detail in ("name", "lot", "owner"))
        details = Details(name, lot=lot, owner=owner, notes=given["notes"])
        sources = _sources(given, Units.of(terms.units, kind.trade))
        return cls(kind, _options(given), sources, terms, details, given["out"], given["as_json"], given["listed"])


def unused_flags(given: Given, kind: Kind) -> list[str]:
    unused = [name for name, field in FIELDS.items() if given[name] is not None and kind.trade not in field.trades]
    return list(map(flag_of, unused))


def photos_in(names: Sequence[str]) -> Iterator[str]:
    """Files as they were given, and folders' photos in the order of their numbers. A folder with none stays itself."""
    for name in names:
        try:
            photos = [path for path in Path(name).iterdir() if _is_photo(path)] if name else []
        except (OSError, ValueError):
            photos = []
        yield from map(str, sorted(photos, key=_by_number)) if photos else [name]


def is_video(name: str) -> bool:
    """Only a file that is named is taken as one, since the folders of iPhones have a short film beside each photo."""
    return Path(name).suffix.lower() in VIDEO_SUFFIXES


def _is_photo(path: Path) -> bool:
    ours_or_hidden = path.name.endswith(PICTURE_ENDING) or path.name.startswith(".")
    return path.suffix.lower() in SUFFIXES and not ours_or_hidden and not path.is_dir()


def _by_number(path: Path) -> tuple[list[str | int], str]:
    """IMG_9 comes before IMG_10."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], path.name


def _terms(given: Given, kind: Kind) -> Terms:
    terms = Terms(units=given["units"])
    for name, field in FIELDS.items():
        if given[name] is not None and kind.trade in field.trades:
            terms = filled_in(terms, {name: given[name]}, kind.trade, flag_of(name))
    if clashes := conflicts(terms, kind.trade):
        raise TallyError.of(clashes[0])
    return terms


def _options(given: Given) -> FindOptions:
    def points(name: str) -> tuple[Point, ...]:
        return tuple(_points(parsing.numbers(text, flag_of(name), 2))[0] for text in given[name])

    def marks(name: str) -> tuple[Mark, ...]:
        return tuple(parsing.numbers(text, flag_of(name), 4 if _is_box(text) else 2) for text in given[name])

    return FindOptions(
        method=given["method"],
        detector=given["detector"],
        segmenter=given["segmenter"],
        refine=given["refine"],
        examples=marks("example"),
        counter_examples=marks("not_example"),
        add=points("add"),
        keep_strays=given["keep_strays"],
        marker=_if_given(given["marker"], _marker),
        focal_px=_if_given(given["focal_px"], lambda text: parsing.number(text, "--focal-px", 50, 1e6, "px")),
        stages_dir=given["stages"],
    )


def _is_box(text: str) -> bool:
    """Four numbers, unless they are two with decimal commas."""
    return len(parsing.listed(text, "")) > 2


def _marker(text: str) -> tuple[str, float]:
    dictionary, colon, side = text.partition(":")
    if not colon:
        raise TallyError("bad_marker", "--marker takes a dictionary and a side in mm, as in 5X5_50:190.")
    return checked_marker(dictionary, _length(side, "The marker's side", "mm", 5))


def _sources(given: Given, units: Units) -> ScaleSources:
    def drawn(name: str, points: int, lengths: int, make: Callable[..., Read]) -> Read | None:
        if given[name] is None:
            return None
        parts = parsing.listed(given[name], flag := flag_of(name), 2 * points + lengths)
        lengths_mm = (_length(str(part), flag, "mm", 0.1, MAX_LENGTH_MM) for part in parts[-lengths:])
        return make(*_points(parsing.numbers(parts[:-lengths], flag)), *lengths_mm)

    return ScaleSources(
        crate=drawn("crate", 4, 2, lambda *values: Crate(values[:4], *values[4:])),
        ruler=drawn("ruler", 2, 1, Ruler),
        known_object=drawn("known_object", 1, 1, KnownObject),
        stack_length_mm=_if_given(
            given["stack_length"], lambda text: 1000 * _length(text, "--stack-length", "m", 0.1, 1000, units)
        ),
        marker_side_mm=_if_given(given["printed_marker"], lambda text: _length(text, "--printed-marker", "mm", 20)),
        distance_mm=_if_given(given["distance"], lambda text: _length(text, "--distance", "mm", 30, 2e6)),
        level=given["level"],
    )


def _length(text: str, what: str, unit: str, least: float, most: float = 5000, units: Units | None = None) -> float:
    return float(Number(least=least, most=most, unit=unit).read(text, what, units))


def _points(values: Sequence[float]) -> tuple[Point, ...]:
    return tuple(zip(values[::2], values[1::2], strict=True))


def _if_given(text: str | None, read: Callable[[str], Read]) -> Read | None:
    return None if text is None else read(text)
