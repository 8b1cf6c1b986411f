"""From what the user asks for to the values that go in the log."""

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from ....pipeline.core import parsing
from ....pipeline.core.detections import Detection
from ....pipeline.core.errors import TallyError
from ....pipeline.core.geometry import Point, Points, contains, resampled
from ....pipeline.core.kind import Kind
from ....pipeline.core.messages import Message
from ....pipeline.core.serial import Json, points_to_json
from ....pipeline.rules import Marks
from ....pipeline.rules.terms import MARK_FIELDS, known_settings
from ....pipeline.summary.forms import read_field
from ....pipeline.tally.edits import Added, Judged, Marked, State
from .. import inputs
from ..limits import MAX_EXAMPLES_IN_A_PHOTO
from ..presets import Preset
from .corrections import edits_in
from .photos import TallyPhoto
from .scaling import check_usable, scale_values
from .tally import Tally, no_figures, setup_values

MIN_RADIUS_PX = 1.0


@dataclass(frozen=True)
class Change:
    action: str
    values: Json = field(default_factory=dict)
    target: str | None = None
    check: Callable[[Tally], None] | None = None
    """Raises if the tally, as the change would leave it, shows the change to be a mistake."""


def requested(tally: Tally, action: str, request: Json, by: str) -> Change:
    """For a request of the API, other than `add` and `terms`, which need more than the tally."""
    if action == "scale":
        photo = tally.photo(request.get("photo"))
        values = scale_values(tally, photo, inputs.table(request.get("values"), Message("The scale")))
        return Change(action, values, check=lambda after: check_usable(tally, after, photo.id))
    if action in READERS:
        return Change(action, READERS[action](tally, request))
    if action == "undo" and not (entry := tally.log.to_undo(by)):
        raise TallyError("nothing_to_undo", "This phone has nothing to undo in this tally.")
    if action == "redo" and not (entry := tally.log.to_redo(by)):
        raise TallyError("nothing_to_redo", "This phone has nothing to redo in this tally.")
    return Change(action, target=entry.id if entry else None)


def added_under(tally: Tally, photo: TallyPhoto, point: Point) -> str | None:
    """The name of the counted outline at this point that an earlier tap added."""
    outlines, counted = tally.outlines(photo), tally.counted_names(photo)
    names = (edit.name for edit in edits_in(tally.log, [photo]) if isinstance(edit, Added) and edit.name in counted)
    return next((name for name in names if _holds(outlines[name], point)), None)


def tapped(tally: Tally, photo: TallyPhoto, point: Point) -> Change | None:
    """A tap on an outline that is not counted brings its object back. None where there is no outline."""
    outlines = tally.outlines(photo)
    under = [name for name in outlines if _holds(outlines[name], point)]
    if tally.counted_names(photo) & set(under):
        raise TallyError("already_counted", "That {thing} is counted already.", thing=tally.kind.named(1))
    return Change("restore", {photo.log_key(under[-1], "state"): "counted"}) if under else None


def _holds(found: Detection, point: Point) -> bool:
    near = (piece for piece in found.pieces if piece[:, 0].min() <= point[0] <= piece[:, 0].max())
    return any(contains(piece, np.array(point)) for piece in near)


def added(tally: Tally, photo_id: str, point: Point, found: Detection) -> Change:
    """Nothing, if another phone has added it while it was being outlined."""
    photo = tally.photo(photo_id)
    if photo.state != "done" or added_under(tally, photo, point):
        return Change("add")
    return Change("add", {photo.log_key(f"a{secrets.token_hex(4)}", "added"): found.to_json()})


def read_again(photo: TallyPhoto, name: str, found: Detection) -> Change:
    return Change("resize", {photo.log_key(name, "shape"): found.to_json()})


def with_terms(tally: Tally, preset: Preset, kind: Kind) -> Change:
    old, new = setup_values(tally.preset, tally.kind), setup_values(preset, kind)
    return Change("terms", {key: new.get(key) for key in old | new if old.get(key) != new.get(key)})


def _chosen(tally: Tally, request: Json) -> list[tuple[TallyPhoto, str]]:
    if request.get("objects") == "set_aside":
        if not tally.statement:
            raise no_figures()
        inventory = tally.statement.inventory
        sightings = inventory.survey.objects["measured_in"][inventory.set_aside]
        photos = inventory.survey.sightings["photo"][sightings].tolist()
        return [
            (tally.measured_photos[photo], name) for photo, name in zip(photos, inventory.names(sightings), strict=True)
        ]
    return tally.located(inputs.several(request.get("objects"), "“objects”"))


def _details(tally: Tally, request: Json) -> Json:
    return {f"details/{name}": value for name, value in inputs.details(request.get("values")).items()}


def _judge(state: State, tally: Tally, request: Json) -> Json:
    return {photo.log_key(name, "state"): state for photo, name in _chosen(tally, request)}


def _dismiss(tally: Tally, request: Json) -> Json:
    photo, patch = tally.photo(request.get("photo")), request.get("patch")
    if photo.state != "done" or type(patch) is not int or patch not in range(len(photo.detections.missed)):
        raise TallyError("no_such_object", "The photo has no such shaded patch. Load the tally again.")
    return {photo.log_key(str(patch), "dismissed"): True}


def _region(tally: Tally, request: Json) -> Json:
    photo = tally.photo(request.get("photo"))
    is_reset = request.get("ring", ()) is None
    ring = None if is_reset else points_to_json(inputs.ring(request.get("ring"), photo.size))
    return {f"photos/{photo.id}/area": {"ring": ring, "among": [each.id for each in tally.photos]}}


def _mark(tally: Tally, request: Json) -> Json:
    given = known_settings(inputs.table(request.get("values"), Message("The marks")), [*MARK_FIELDS, "cull"])
    if "taped_mm" in given:
        given["taped_mm"] = read_field("taped_mm", MARK_FIELDS["taped_mm"], given["taped_mm"], tally.units)
    marks = vars(Marks.from_json(given))
    return {
        photo.log_key(name, f"marks/{mark}"): marks[mark] for photo, name in _chosen(tally, request) for mark in given
    }


def _resize(tally: Tally, request: Json) -> Json:
    """To a new centre and radius, keeping the shape."""
    ((photo, name),) = tally.located([request.get("object")])
    found = tally.outlines(photo)[name]
    centre = np.array(inputs.point(request["centre"], photo.size)) if "centre" in request else found.centre
    factor = parsing.number(request.get("factor", 1), Message("The factor"), 0.05, 20)
    if not MIN_RADIUS_PX <= found.radius_px * factor <= max(photo.size):
        raise TallyError("out_of_range", "An object must be larger than a pixel, and smaller than the photo.")

    def moved(points: Points) -> Points:
        return (points - found.centre) * factor + centre

    pieces = tuple(map(moved, found.pieces))
    whole = pieces[0] if found.whole is None or found.whole is found.outline else moved(found.whole)
    midline, fork = (None if points is None else moved(points) for points in (found.midline, found.fork))
    resized = replace(found, pieces=pieces, whole=whole, midline=midline, fork=fork)
    return {photo.log_key(name, "shape"): resized.to_json()}


def _ends(tally: Tally, request: Json) -> Json:
    """Moves a fish's snout and tail. The midline keeps its bend between them."""
    ((photo, name),) = tally.located([request.get("object")])
    found = tally.outlines(photo)[name]
    start, end = (np.array(inputs.point(request.get(key), photo.size)) for key in ("start", "end"))
    if np.linalg.norm(end - start) < 2 * MIN_RADIUS_PX:
        raise TallyError("out_of_range", "The snout and the tail cannot be in one place.")
    old = resampled(np.array([start, end]) if found.midline is None else found.midline, 32, closed=False)
    first, last = sorted(int(np.linalg.norm(old - tip, axis=1).argmin()) for tip in (start, end))
    if np.linalg.norm(old[first] - start) > np.linalg.norm(old[first] - end):
        start, end = end, start
    # The points next to a new end are left out, or an end moved sideways would make a hook that adds length.
    midline = resampled(np.vstack([start, old[first + 4 : max(last - 3, 0)], end]), 16, closed=False)
    whole = found.outline if found.whole is None else found.whole
    return {photo.log_key(name, "shape"): replace(found, whole=whole, midline=midline).to_json()}


def _outline(tally: Tally, request: Json) -> Json:
    photo = tally.photo(request.get("photo"))
    ring = None if request.get("ring") is None else inputs.ring(request["ring"], photo.size)
    return {f"photos/{photo.id}/stack_outline": points_to_json(ring)}


def _example(tally: Tally, request: Json) -> Json:
    photo = tally.photo(request.get("photo"))
    if len(photo.values.get("examples", ())) >= MAX_EXAMPLES_IN_A_PHOTO:
        raise TallyError("too_many", "A photo may have {most} examples. Undo some.", most=MAX_EXAMPLES_IN_A_PHOTO)
    x, y = inputs.point(request.get("point"), photo.size)
    corner = inputs.point(request["corner"], photo.size) if request.get("corner") is not None else ()
    # The number keeps a second tap on the same pixel from replacing the first, whose reading it steps on from.
    key = f"photos/{photo.id}/examples/{x:.0f},{y:.0f},{len(photo.values.get('examples', ()))}"
    return {key: [x, y, request.get("wanted") is not False, *corner]}


def _role(tally: Tally, request: Json) -> Json:
    return {f"photos/{tally.photo(request.get('photo')).id}/role": inputs.role(request.get("role"))}


def _order(tally: Tally, request: Json) -> Json:
    order = [tally.photo(photo_id).id for photo_id in inputs.several(request.get("photos"), "“photos”")]
    return {"order": list(dict.fromkeys(order))}


def _leave_out(tally: Tally, request: Json) -> Json:
    photo = tally.photo(request.get("photo"))
    if len(tally.photos) == 1:
        raise TallyError("last_photo", "A tally needs a photo. Move the whole tally to the bin instead.")
    return {f"photos/{photo.id}/left_out": True} | dict(_handed_on(tally, photo))


def _handed_on(tally: Tally, photo: TallyPhoto) -> Iterator[tuple[str, object]]:
    """What was said of an object through this photo, said again through each other one that shows it."""
    if not tally.statement or photo.state != "done":
        return
    inventory, place = tally.statement.inventory, tally.measured_photos.index(photo)
    rows, sightings = inventory.objects_in(place), inventory.survey.sightings
    spoken = {edit.name for edit in tally.edits if isinstance(edit, Added | Judged | Marked) and edit.photo == place}
    others = np.flatnonzero(
        np.isin(sightings["object"], [rows[name] for name in spoken & rows.keys()]) & (sightings["photo"] != place)
    )
    for name, (other, row) in zip(
        inventory.names(others), sightings[others][["photo", "object"]].tolist(), strict=True
    ):
        log_key = partial(tally.measured_photos[other].log_key, name)
        if inventory.removed[row] or inventory.confirmed[row]:
            yield log_key("state"), "removed" if inventory.removed[row] else "counted"
        if row in inventory.marks:
            yield from ((log_key(f"marks/{mark}"), value) for mark, value in vars(inventory.marks[row]).items())


def _bin(tally: Tally, request: Json) -> Json:
    return {"binned": request.get("binned") is not False}


READERS: dict[str, Callable[[Tally, Json], Json]] = {
    "details": _details,
    "remove": partial(_judge, "removed"),
    "restore": partial(_judge, "counted"),
    "dismiss": _dismiss,
    "region": _region,
    "mark": _mark,
    "resize": _resize,
    "ends": _ends,
    "outline": _outline,
    "example": _example,
    "role": _role,
    "order": _order,
    "leave_out": _leave_out,
    "bin": _bin,
}
ACTIONS = ("add", "terms", "scale", "undo", "redo", *READERS)
