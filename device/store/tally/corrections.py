"""The log's corrections as the pipeline's edits, and in words for a report."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ....pipeline.core.detections import Detection
from ....pipeline.core.kind import Kind
from ....pipeline.core.messages import Message
from ....pipeline.core.serial import Json, points_from_json
from ....pipeline.survey.record import COUNTED
from ....pipeline.tally.edits import Added, Area, Dismissed, Edit, Judged, Marked, Reshaped, StackOutline
from ....pipeline.tally.inventory import Inventory
from ..disk.log import Entry, Log
from .photos import TallyPhoto


def edits_in(log: Log, photos: Sequence[TallyPhoto]) -> Iterator[Edit]:
    """In their order. Those of a photo that is left out, or of another search of it, are passed over."""
    by_result = {photo.result_key: place for place, photo in enumerate(photos)}
    by_id = {photo.id: place for place, photo in enumerate(photos)}
    for entry in log.standing:
        for key, value in entry.values.items():
            match key.split("/"):
                case ["objects", result, name, "state"] if result in by_result:
                    yield Judged(by_result[result], name, value)
                case ["objects", result, name, "dismissed"] if result in by_result:
                    yield Dismissed(by_result[result], int(name))
                case ["objects", result, name, "marks", mark] if result in by_result:
                    yield Marked(by_result[result], name, mark, value)
                case ["objects", result, name, "added" | "shape" as aspect] if result in by_result:
                    yield (Added if aspect == "added" else Reshaped)(by_result[result], name, _outline(entry, key))
                case ["photos", photo, "stack_outline"] if photo in by_id:
                    yield StackOutline(by_id[photo], points_from_json(value))
                case ["photos", photo, "area"] if photo in by_id:
                    among = {by_id[each] for each in value["among"] if each in by_id}
                    yield Area(by_id[photo], points_from_json(value["ring"]), among)


@lru_cache(4096)
def _outline(entry: Entry, key: str) -> Detection:
    """The same object each time, so that the pipeline need not size it again."""
    return Detection.from_json(entry.values[key])


def corrections_of(
    log: Log, photos: Sequence[TallyPhoto], kind: Kind, inventory: Inventory | None
) -> Iterator[Message]:
    """How the tally differs from its automatic result."""
    if inventory:
        yield from _of_objects(inventory, kind)
    if examples := sum(len(photo.values.get("examples", ())) for photo in photos):
        yield Message("examples pointed out: {count}", count=examples)
    if any(photo.values.get("stack_outline") for photo in photos):
        yield Message("stack outline redrawn")
    spoken_of = (log.values.get("objects", {}).get(photo.result_key, {}).values() for photo in photos)
    if dismissed := sum("dismissed" in said for each in spoken_of for said in each):
        yield Message("shaded patches found to miss nothing: {count}", count=dismissed)
    if left_out := len(log.values["photos"]) - len(photos):
        yield Message("photos left out: {count}", count=left_out)
    given = log.values.get("details", {})
    yield from (
        said
        for name, said in (("time", Message("time typed in")), ("place", Message("place typed in")))
        if given.get(name)
    )
    yield from (upgrade_note(entry, kind) for entry in log.standing if entry.action == "upgrade")


def _of_objects(inventory: Inventory, kind: Kind) -> Iterator[Message]:
    counted, automatic = inventory.counted, inventory.survey.objects["standing"] == COUNTED
    added, reshaped = np.zeros((2, len(counted)), bool)
    added[inventory.survey.sightings["object"][list(inventory.added_names)]] = True
    rows = [inventory.first_sightings[photo] + int(name) for photo, name in inventory.shapes if name.isdecimal()]
    reshaped[inventory.survey.sightings["object"][rows]] = True
    for sentence, members in (
        (Message("{count} {things} added"), counted & ~automatic & added),
        (Message("{count} {things} brought into the count"), counted & ~automatic & ~added),
        (Message("{count} {things} removed"), automatic & inventory.removed),
        (Message("{count} {things} outside the area"), automatic & ~counted & ~inventory.removed),
        (Message("{count} {things} resized"), counted & (reshaped | (added & automatic))),
    ):
        if count := int(members.sum()):
            yield sentence.given(count=count, things=kind.named(count))


def upgrade_note(entry: Entry, kind: Kind) -> Message:
    def total(figures: Json) -> tuple[Message, ...]:
        parts = {
            "count": Message("{count} {things}", things=kind.named(figures["count"])),
            "amount": Message("{amount:.3f} {unit}"),
            "gross": Message("{gross:.2f} m³ gross"),
            "value": Message("a value of {value:.2f}"),
        }
        return tuple(part.given(**figures) for name, part in parts.items() if figures[name] is not None)

    before, after = (
        figures and total(figures) for figures in map(entry.values.get, ("upgrade/before", "upgrade/after"))
    )
    if not before:
        return Message("worked out anew at an upgrade of tallycam, by a corrected rule, to {after}", after=after)
    return Message("worked out anew at an upgrade of tallycam, from {before} to {after}", before=before, after=after)
