"""Tallies as JSON: in full for programs, and lean for the page, which looks at one photo at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ..device.store.disk.index import LotSums
from ..device.store.tally.clashes import clash_in_words
from ..device.store.tally.corrections import upgrade_note
from ..device.store.tally.listing import Listing
from ..device.store.tally.photos import TallyPhoto
from ..device.store.tally.tally import Tally, facts_of
from ..pipeline.core.detections import Detection
from ..pipeline.core.errors import TallyError
from ..pipeline.core.messages import Message, Notice
from ..pipeline.core.serial import Json, points_to_json
from ..pipeline.rules.bands import UNSIZED_COLOUR
from ..pipeline.rules.terms import NO_MARKS
from ..pipeline.summary.figures import Figure, brief, figure_groups, gaps_line, headline, lot_gaps
from ..pipeline.summary.language import language, trn
from ..pipeline.summary.method import dotted, hints, method_lines, terms_line
from ..pipeline.summary.overview import Overview
from ..pipeline.summary.tables import classes_table, objects_table, parts_table, sections_table
from ..pipeline.survey.sources import PINNED
from ..pipeline.tally.edits import Area
from ..pipeline.tally.inventory import Inventory
from ..pipeline.tally.lot import Headline, Lot
from ..pipeline.tally.statement import Statement, TalliedObject

SHOWN_DETAILS = ("name", "lot", "owner", "notes", "time_is_guess", "place")


def _head(tally: Tally) -> Json:
    return {
        "id": tally.id,
        "state": tally.state,
        "count": tally.statement and tally.statement.count,
        "error": tally.error and tally.error.to_json(),
        "revision": tally.log.revision,
        "binned": tally.binned,
        "details": {name: getattr(tally.details, name) for name in SHOWN_DETAILS} | {"time": tally.time.isoformat()},
        "corrections": list(map(str, tally.details.corrections)),
    }


def record(tally: Tally) -> Json:
    """`photos` has each photo's own result, and `result` each object of several photos once. Long lists are lazy."""
    photos = (_own_result(tally, photo) for photo in tally.photos if photo.state != "queued")
    whole = {}
    if len(tally.photos) > 1 and (result := tally.result):
        whole["result"] = result.streamed(
            True, lambda each: {"key": tally.measured_photos[each.photo].object_key(each.name)}
        )
    return _head(tally) | {"kind": tally.kind.name, "photos": photos} | whole


def _own_result(tally: Tally, photo: TallyPhoto) -> Json:
    if error := photo.outcome if isinstance(photo.outcome, TallyError) else tally.problem:
        return {"photo": photo.info.name, "photo_id": photo.id, "error": error.to_json()}
    result = (len(tally.photos) == 1 and tally.result) or tally.result_of(photo)
    return result.to_json(more=lambda each: {"key": photo.object_key(each.name)}) | {"photo_id": photo.id}


def version(tally: Tally) -> str:
    return "-".join(map(str, (*tally.signature, tally.state)))


def view(tally: Tally, client: str, photo_id: object) -> Json:
    """Only the photo that is asked for, or else the first, comes with its objects."""
    statement = tally.statement
    shown = next((photo for photo in tally.photos if photo.id == photo_id), tally.photos[0])
    return _head(tally) | {
        "version": version(tally),
        "kind": facts_of(tally.kind) | {"noun": str(tally.kind.named(1)), "plural": str(tally.kind.named())},
        "preset": tally.preset.name,
        "form": tally.preset.form(tally.kind),
        "units": {"size": tally.units.size.name, "length": tally.units.length.name},
        "can_undo": bool(tally.log.to_undo(client)),
        "can_redo": bool(tally.log.to_redo(client)),
        "photos": [_photo(photo) | (_in_full(tally, photo) if photo is shown else {}) for photo in tally.photos],
        "shown": shown.id,
        "summary": statement and summary_json(statement),
        "doubtful": _doubtful(tally, statement.inventory) if statement else [],
        "has_overview": bool(statement and Overview.of(statement)),
        "complete": bool(statement and statement.totals.complete),
        "warnings": list(_merged(tally, statement.warnings)) if statement else [],
    }


def _merged(tally: Tally, warnings: Sequence[Notice]) -> Iterator[Json]:
    """What is said alike of several photos is said once. Each names the first photo that it is about."""
    alike: dict[object, list[tuple[Notice, int | None]]] = {}
    for notice in warnings:
        number = _photo_number(notice)
        alike.setdefault(notice.key if number else notice, []).append((notice, number))
    for (first, number), *others in alike.values():
        told = first.to_json() | {"photo": number and tally.measured_photos[number - 1].id}
        if numbers := [other for _, other in others]:
            more = trn(
                "So it is with photo {numbers}.", "So it is with photos {numbers}.", len(numbers), numbers=numbers
            )
            told["message"] = f"{first} {more}"
        yield told


def _photo_number(message: Message) -> int | None:
    if message.key == "place.photo":
        return int(dict(message.params)["number"])
    inner = (_photo_number(value) for _, value in message.params if isinstance(value, Message))
    return next(filter(None, inner), None)


def summary_json(statement: Statement) -> Json:
    unit, groups = statement.units.size, figure_groups(statement).items()
    bins = [
        {"from": brief(unit, each.from_mm), "to": brief(unit, each.to_mm), "count": each.count}
        for each in statement.histogram
    ]
    return {
        "headline": [figure.to_json() for figure in headline(statement)],
        "terms_line": terms_line(statement),
        "hints": [hint.to_json() for hint in hints(statement)],
        "groups": [{"title": title, "figures": [each.to_json() for each in figures]} for title, figures in groups],
        "histogram": {"title": str(statement.graded.grading.size_name), "unit": unit.name, "bins": bins},
        "classes": classes_table(statement).to_json(),
        "parts": parts_table(statement).to_json(),
        "sections": sections_table(statement).to_json(),
        "method": [{"label": label, "text": text} for label, text in method_lines(statement)],
    }


def _doubtful(tally: Tally, inventory: Inventory) -> list[Json]:
    """The missed patches, and then the objects."""
    patches = [
        {"photo": tally.measured_photos[photo].id, "patch": number} for photo, number, _ in inventory.missed_patches
    ]
    sightings = inventory.survey.objects["measured_in"][inventory.doubtful]
    photos = (tally.measured_photos[place] for place in inventory.survey.sightings["photo"][sightings].tolist())
    return patches + [
        {"photo": photo.id, "id": photo.object_key(name)}
        for photo, name in zip(photos, inventory.names(sightings), strict=True)
    ]


def overview(tally: Tally, joined: Overview) -> Json:
    """An object is its x, y and radius in the picture, its photo's place among `photos`, and its x and y there."""
    seen = joined.statement.inventory.measured[joined.counted]
    return {
        "survey": tally.survey_key,
        "size": joined.layout[1],
        "photos": [photo.id for photo in tally.measured_photos],
        "objects": np.c_[joined.circles_px, seen["photo"], seen["centre_px"]].round().astype(int).tolist(),
        "missed": joined.missed_px.round(1).tolist(),
        "gaps": joined.gaps_px,
    }


def _photo(photo: TallyPhoto) -> Json:
    error = photo.outcome.to_json() if isinstance(photo.outcome, TallyError) else None
    return {
        "id": photo.id,
        "name": photo.info.name,
        "size": photo.size,
        "role": photo.role,
        "state": photo.state,
        "error": error,
    }


def _in_full(tally: Tally, photo: TallyPhoto) -> Json:
    told: Json = {
        "result_key": photo.result_key,
        "sources": {name: value for name, value in photo.sources.items() if name not in ("saved", *PINNED)},
        "examples": list(photo.values.get("examples", {}).values()),
        "is_corrected": photo.result_key in tally.log.values.get("objects", ()),
        "outline_is_drawn": bool(photo.values.get("stack_outline")),
        "shapes": {},
        "objects": {},
        "missed": {},
    }
    if not (statement := tally.statement) or photo.state != "done":
        return told
    place, inventory = tally.measured_photos.index(photo), statement.inventory
    rows, camera = inventory.objects_in(place), statement.cameras[place]
    counted = np.unique([row for row in rows.values() if inventory.counted[row]]).astype(int)
    objects = dict(zip(counted.tolist(), map(_object, statement.objects(counted)), strict=True))
    areas = [
        edit for edit in tally.edits if isinstance(edit, Area) and statement.cameras[edit.photo].face == camera.face
    ]
    return told | {
        "stack_outline": points_to_json(statement.stack_outline(place)),
        "missed": {patch.number: patch.discs_px.round(1).tolist() for patch in statement.missed_in(place)},
        "has_scale": bool(camera.scale),
        "has_area": bool(areas) and areas[-1].ring is not None,
        "shapes": {name: shape(found) for (own, name), found in inventory.shapes.items() if own == place},
        "objects": {name: objects.get(row, {"counted": False}) for name, row in rows.items()},
        "table": objects_table(statement, counted).to_json(),
    }


def _object(each: TalliedObject) -> Json:
    told: Json = {"number": each.id, "colour": each.band.colour if each.band else UNSIZED_COLOUR}
    told |= {"undersized": True} if each.undersized else {}
    return told if each.marks is NO_MARKS else told | {"marks": vars(each.marks)}


def shape(found: Detection) -> Json:
    rings = {"rings": [piece.round(1).tolist() for piece in found.pieces]}
    return rings if found.midline is None else rings | {"midline": found.midline.round(1).tolist()}


def audit_trail(tally: Tally) -> Json:
    log = tally.log
    entries = [
        {"id": entry.id, "time": log.time_of(entry).wall, "by": entry.by, "action": entry.action}
        | {"values": entry.values, "target": entry.target}
        | ({"note": str(upgrade_note(entry, tally.kind))} if entry.action == "upgrade" else {})
        | ({"note": str(clash_in_words(entry, log))} if entry.action == "clash" else {})
        for entry in log.by_id.values()
        if entry.action != "mend"
    ]
    return {"id": tally.id, "entries": entries}


def history_line(listing: Listing) -> Json:
    line = {
        name: value for name, value in vars(listing).items() if name not in ("things", "words", "headline", "terms")
    }
    figures = listing.headline
    amount = figures and figures.amount and Figure.of_amount(figures.amount)
    return line | _bare(figures) | {
        "plural": str(listing.things),
        "incomplete": not figures or bool(figures.gaps),
        "gaps": gaps_line(figures.gaps) if figures else "",
        "amount_text": amount.text if amount else "",
        "terms_line": dotted(listing.terms),
    }  # fmt: skip


def lot_line(sums: LotSums) -> Json:
    return _lot_line(sums, language.get())


@lru_cache(1024)
def _lot_line(sums: LotSums, _language: str) -> Json:
    """Most lots are as they were when the history was last opened."""
    name, groups, repeats = sums
    lot = Lot(repeats)
    for figures, tallies in groups:
        lot.add(figures, tallies)
    return {
        "lot": name,
        "tallies": lot.tallies,
        "incomplete": lot.incomplete,
        "figures": [Figure.of_amount(amount).to_json() for amount in lot.amounts],
        "gaps": [notice.to_json() for notice in lot_gaps(lot)],
        "totals": [{"kind": figures.kind} | _bare(figures) for figures, _ in groups if figures],
    }


def _bare(figures: Headline | None) -> Json:
    amount, value = (figures.amount, figures.value) if figures else (None, None)
    return {
        "count": figures and int(figures.count.value),
        "amount": amount and amount.value,
        "unit": str(amount.unit) if amount else "",
        "basis": str(amount.basis) if amount else "",
        "value": value and value.value,
        "currency": value.unit if value else "",
    }
