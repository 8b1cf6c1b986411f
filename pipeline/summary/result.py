"""A statement for programs: with its outlines, in words, and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, is_dataclass, replace
from functools import cache, cached_property
from typing import Any, TypeVar, cast

from ..core.detections import Detection, Detections
from ..core.geometry import Indices, Points
from ..core.kind import Kind
from ..core.messages import Message, Notice
from ..core.serial import Json, points_to_json
from ..rules import Terms
from ..rules.bands import Bin
from ..rules.terms import NO_MARKS
from ..rules.units import rounded
from ..survey.camera import Scale
from ..tally.amounts import Amount, AmountName
from ..tally.statement import Statement, TalliedObject
from ..tally.totals import SizeClass, Totals

Worded = TypeVar("Worded")
COMMON_FIGURES = (("diameter_mm", 2), ("length_mm", 2), ("width_mm", 2), ("size_mm", 2), ("uncertainty", 4))
TRADE_FIGURES = {
    "timber": (("under_bark_mm", 2), ("volume", 6)),
    **dict.fromkeys(("fruit", "potatoes"), (("mass_g", 1),)),
    "fish": (("fork_length_mm", 2), ("mass_g", 1)),
    "plain": (),
}
OBJECTS_AT_ONCE = 500


@dataclass(frozen=True, kw_only=True)
class OutlinedObject(TalliedObject):
    detection: Detection

    @property
    def outline(self) -> Points:
        return self.detection.outline

    @property
    def class_label(self) -> str | None:
        return str(self.band.label) if self.band else None


@dataclass(frozen=True, eq=False)
class Result:
    statement: Statement
    detections: Callable[[int], Detections]
    """Of one photo. They are asked for only when outlines are wanted, so they may be on a disk."""
    spent: Sequence[Mapping[str, float]] = ()
    """Seconds by step, besides those of the detections."""

    @property
    def kind(self) -> Kind:
        return self.statement.kind

    @property
    def terms(self) -> Terms:
        return self.statement.terms

    @property
    def count(self) -> int:
        return self.statement.count

    @property
    def photo(self) -> str:
        return self.statement.cameras[0].photo.name

    @property
    def width(self) -> int:
        return self.statement.cameras[0].photo.width

    @property
    def height(self) -> int:
        return self.statement.cameras[0].photo.height

    @property
    def scale(self) -> Scale | None:
        return self.statement.scale

    @property
    def totals(self) -> Totals:
        return _worded(self.statement.totals)

    @property
    def amounts(self) -> dict[AmountName, Amount]:
        return {name: _worded(amount) for name, amount in self.statement.amounts.items()}

    @property
    def classes(self) -> tuple[SizeClass, ...]:
        return _worded(self.statement.classes)

    @property
    def histogram(self) -> tuple[Bin, ...]:
        return self.statement.histogram

    @property
    def warnings(self) -> tuple[Notice, ...]:
        return self.statement.warnings

    @cached_property
    def objects(self) -> tuple[OutlinedObject, ...]:
        return tuple(self.outlined(self.statement.front))

    @cached_property
    def back(self) -> tuple[OutlinedObject, ...]:
        return tuple(self.outlined(self.statement.back))

    @cached_property
    def strays(self) -> tuple[OutlinedObject, ...]:
        return tuple(self.outlined(self.statement.left_out))

    @cached_property
    def seconds(self) -> dict[str, float]:
        seconds = Counter[str]()
        for steps in (*(camera.seconds for camera in self.statement.cameras), *self.spent):
            seconds.update(steps)
        return {step: round(seconds[step], 4) for step in sorted(seconds, key=lambda step: step == "total")}

    def outlined(self, rows: Indices) -> Iterator[OutlinedObject]:
        inventory, words = self.statement.inventory, cache(_worded)
        for start in range(0, len(rows), OBJECTS_AT_ONCE):
            for each in self.statement.objects(rows[start : start + OBJECTS_AT_ONCE]):
                found = inventory.outline(each.photo, each.name, self.detections(each.photo))
                yield OutlinedObject(
                    **vars(each) | {"band": words(each.band), "standard": words(each.standard)}, detection=found
                )

    def to_json(self, *, as_sweep: bool = False, more: Callable[[OutlinedObject], Json] = lambda _: {}) -> Json:
        """As docs/reference/command-line.md describes it. `more` gives further members for each object."""
        members = self.streamed(as_sweep, more).items()
        return {key: list(value) if isinstance(value, Iterator) else value for key, value in members}

    def streamed(self, as_sweep: bool, more: Callable[[OutlinedObject], Json]) -> Json:
        """The same, with iterators for the long lists, so that a whole sweep need never be in memory at once."""
        statement, totals, first = self.statement, self.totals, self.statement.cameras[0]
        names = [camera.photo.name for camera in statement.cameras]
        several = as_sweep or len(names) > 1

        def listed(rows: Indices) -> Iterator[Json]:
            for each in self.outlined(rows):
                place = {"photo": names[each.photo], "photo_index": each.photo} if several else {}
                yield {"id": each.id} | place | self._object_json(each) | more(each)

        sold_by = statement.headline.amount or (None if statement.headline.needs_amount else statement.headline.count)
        verdict = {"sold_by": sold_by and sold_by.name, "gaps": [gap.to_json() for gap in statement.headline.gaps]}
        return ({"photos": names} if several else {"photo": self.photo}) | {
            "width": self.width,
            "height": self.height,
            "kind": self.kind.name,
            "count": self.count,
            "scale": _scale_json(self.scale),
            "objects": listed(statement.front),
            **({"back": listed(statement.back)} if totals.back_count else {}),
            "strays": listed(statement.left_out),
            "totals": _tidied({"volume_m3": totals.volume_m3} | asdict(totals)) | verdict,
            "amounts": {name: amount_json(amount) for name, amount in statement.amounts.items()},
            "classes": _tidied([asdict(each.band) | _without(vars(each), "band") for each in self.classes]),
            "histogram": _tidied([asdict(each) for each in self.histogram]),
            "warnings": [notice.to_json() for notice in self.warnings],
            "views": map(self._view_json, range(len(names))),
            "terms": self.terms.to_json(),
            "method": first.method,
            "model_version": first.model_version,
            "seconds": self.seconds,
        }

    def _object_json(self, each: OutlinedObject) -> Json:
        found = each.detection
        told: Json = {"outline": points_to_json(found.outline)}
        if len(found.pieces) > 1:
            told["pieces"] = [points_to_json(piece) for piece in found.pieces]
        if found.midline is not None:
            told["midline"] = points_to_json(found.midline)
        if found.midline is not None and found.fork is not None:
            places = {"snout": found.midline[0], "fork": found.fork, "tail_tip": found.midline[-1]}
            told |= {name: points_to_json(point) for name, point in places.items()}
        told |= {"confidence": round(each.confidence, 3), "cut_off": each.cut_off, "hidden": each.hidden}
        for name, decimals in (*COMMON_FIGURES, *TRADE_FIGURES[self.kind.trade]):
            told[name] = None if (value := getattr(each, name)) is None else round(value, decimals)
        if "volume" in told:
            told["volume_m3"] = told["volume"] if self.statement.totals.volume_unit == "m³" else None
        told |= {"class": each.class_label, "undersized": each.undersized}
        if each.standard:
            told["standard"] = each.standard
        return told if each.marks is NO_MARKS else told | each.marks.to_json()

    def _view_json(self, photo: int) -> Json:
        camera = self.statement.cameras[photo]
        drawn = {
            "scale": _scale_json(camera.scale),
            "stack_outline": points_to_json(self.statement.stack_outline(photo)),
            "missed": [points_to_json(patch.discs_px) for patch in self.statement.missed_in(photo)],
        }
        return {"photo": camera.photo.name, "role": camera.role} | _without(vars(camera.photo), "name") | drawn


def amount_json(amount: Amount) -> Json:
    return {
        "value": amount.value,
        "unit": str(amount.unit),
        "basis": str(amount.basis),
        "uncertainty": _tidied(amount.uncertainty),
        "gaps": list(dict.fromkeys(gap.code for gap in amount.gaps)),
    }


def _worded(value: Worded) -> Worded:
    """With its messages as text. A notice stays as it is, for its code."""
    held: Any = value
    if isinstance(held, Message):
        held = held if isinstance(held, Notice) else str(held)
    elif isinstance(held, tuple):
        held = tuple(map(_worded, held))
    elif is_dataclass(type(held)):
        held = replace(held, **{name: _worded(each) for name, each in vars(held).items()})
    return cast(Worded, held)


def _scale_json(scale: Scale | None) -> Json | None:
    if not scale:
        return None
    return {
        "source": scale.source,
        "mm_per_px": float(f"{scale.mm_per_px:.6g}"),
        "uncertainty": round(scale.uncertainty, 4),
        "slant_deg": round(scale.slant_deg, 1),
    }


def _without(values: Json, name: str) -> Json:
    return {key: value for key, value in values.items() if key != name}


def _tidied(value: Any) -> Any:
    """With lists for tuples, and without the digits that are only float error."""
    if isinstance(value, dict):
        return {key: _tidied(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_tidied(each) for each in value]
    return rounded(value, 6) if isinstance(value, float) else value
