"""The warnings of a tally, and which of them are gaps: something that a figure leaves out, or that puts it in doubt."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Literal, get_args

import numpy as np

from ..core.geometry import Mask
from ..core.messages import Message, Notice
from ..rules.trades import conflicts
from ..rules.units import Units
from ..survey.record import FRAME_SIDES, IN_FRAME
from .totals import GradedBatch, Totals

Evidence = Literal["count", "sizes", "sample", "face", "entered"]
"""What a figure rests on: the objects, all their sizes, the usual size, the stack's face, or a typed weight or load."""
ALL_SEEN: tuple[Evidence, ...] = ("count", "sizes", "face")
SCALED: tuple[Evidence, ...] = ("sizes", "sample", "face")
GAPS: dict[str, tuple[Evidence, ...]] = {
    "log_damaged": get_args(Evidence),
    **dict.fromkeys(("photo_failed", "corrections_stranded", "sweep_gap"), ALL_SEEN),
    **dict.fromkeys(("leaves_frame", "no_objects", "sides_differ"), ALL_SEEN),
    **dict.fromkeys(("objects_missed", "marker_hides_objects", "heaped"), ("count", "sizes")),
    **dict.fromkeys(("no_scale", "scale_stops_at_gap", "scales_disagree", "tape_disagrees"), SCALED),
    **dict.fromkeys(("implausible_size", "panorama"), SCALED),
    "implausible_weight": ("sizes", "sample"),
    "under_snow": ("count", "sizes"),
    **dict.fromkeys(("unsized", "outside_table", "mass_unknown", "mass_law_incomplete"), ("sizes",)),
    **dict.fromkeys(("bark_unknown", "mixed_ends", "species_unknown", "length_outside_rule"), ("sizes",)),
}
MIN_CUT_ON_A_SIDE = 2
SIDES_MAY_DIFFER = 0.03
TAPE_MAY_DIFFER = 0.03


def gaps_in(evidence: Evidence, warnings: Iterable[Notice]) -> tuple[Notice, ...]:
    return tuple(notice for notice in warnings if evidence in GAPS.get(notice.code, ()))


def warnings_of(graded: GradedBatch, totals: Totals, scale_in_question: bool) -> Iterator[Notice]:
    yield from (notice for notice in _about_photos(graded) if not (scale_in_question and notice.code == "no_scale"))
    yield from conflicts(graded.terms, graded.kind.trade)
    yield from graded.grading.warnings
    yield from _about_totals(graded, totals)


def _about_photos(graded: GradedBatch) -> Iterator[Notice]:
    survey = graded.inventory.survey
    any_scale = any(camera.scale for camera in survey.cameras)
    refused = any(notice.code == "panorama" for notices in survey.notices for notice in notices)
    if not (any_scale or refused) and graded.kind.trade != "plain":
        yield Notice("no_scale")
    faces = graded.inventory.by_camera(lambda camera: camera.face)

    def place_of(photo: int) -> Message:
        return Message("place.photo", number=photo + 1, name=PurePath(survey.cameras[photo].photo.name).name)

    for face, notices in enumerate(survey.notices):
        cameras = {photo: camera for photo, camera in enumerate(survey.cameras) if camera.face == face}
        first, several = min(cameras), len(survey.cameras) > 1
        on_back = cameras[first].role == "back" and face > 0
        for photo, camera in cameras.items():
            # Format 1 stored a verdict on heaps with the detections.
            own = (notice for notice in camera.notices if notice.code != "heaped")
            yield from (notice.about(place_of(photo)) if several else notice for notice in own)
        place = place_of(first) if several and len(cameras) == 1 else Message("place.back") if on_back else None
        taped = any(camera.scale and camera.scale.source == "stack_length" for camera in cameras.values())
        for notice in (
            *notices,
            *_about_extent(
                graded, graded.inventory.counted & (faces == face), survey.given_mm[face] if taped else None
            ),
        ):
            yield notice.about(place) if place else notice
        if any_scale and not any(camera.scale for camera in cameras.values()):
            yield Notice("no_scale.back" if on_back else "no_scale.photo", place=place_of(first))


def _about_extent(graded: GradedBatch, counted: Mask, taped_mm: float | None) -> Iterator[Notice]:
    """Of one face. In a sweep, an object is cut only if no photo shows it whole."""
    seen, objects = graded.inventory.measured[counted], graded.inventory.survey.objects[counted]
    cuts = Counter(seen[seen["cut_at"] != IN_FRAME][["photo", "cut_at"]].tolist())
    sides = sorted({side for (_, side), count in cuts.items() if count >= MIN_CUT_ON_A_SIDE})
    if sides and graded.kind.trade == "timber":
        yield Notice("leaves_frame", sides=[Message(f"side.{FRAME_SIDES[side]}") for side in sides])
    if taped_mm and len(objects):
        x, radius = objects["place"][:, 0], objects["radius"]
        span_mm = float((x + radius).max() - (x - radius).min())
        if abs(span_mm - taped_mm) > np.median(radius):
            unit = Units.of(graded.terms.units, graded.kind.trade).length
            yield Notice(
                "taped_other_ends", taped=unit.of(taped_mm / 1000), span=unit.of(span_mm / 1000), unit=unit.name
            )


def _about_totals(graded: GradedBatch, totals: Totals) -> Iterator[Notice]:
    things, count, terms = graded.kind.named(), int(graded.front.sum()), graded.terms
    if not count:
        yield Notice("no_objects", things=things)
    if patches := len(graded.inventory.missed_patches):
        yield Notice("objects_missed", count=patches, things=things)
    if set_aside := int(graded.inventory.set_aside.sum()):
        yield Notice("set_aside", count=set_aside, things=graded.kind.named(set_aside))
    if terms.snow_m and totals.volume_unit:
        yield Notice("under_snow")
    if totals.heap:
        yield Notice("heaped")
    summed = totals.volume_unit or (graded.grading.mass_g is not None and not (totals.heap or terms.weight_kg))
    if summed and totals.unsized and any(camera.scale for camera in graded.inventory.survey.cameras):
        yield Notice(
            "unsized.volume" if totals.volume_unit else "unsized.mass", unsized=totals.unsized, all=count, things=things
        )
    if totals.back_count and abs(totals.back_count - count) > max(1, SIDES_MAY_DIFFER * count):
        yield Notice("sides_differ", front=count, back=totals.back_count, things=things)
    if any((marks.cull or marks.grade) and not graded.front[at] for at, marks in graded.marks.items()):
        yield Notice("marked_on_back")
    if totals.sizes and abs(difference := totals.tape_difference or 0) > TAPE_MAY_DIFFER + totals.sizes.uncertainty:
        yield Notice(
            "tape_disagrees.larger" if difference > 0 else "tape_disagrees.smaller",
            things=things,
            share=abs(difference),
        )
