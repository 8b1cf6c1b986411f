"""The survey's objects as the user's edits leave them. No edit changes the size of any object but its own."""

import hashlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.detections import Detection, Detections
from ..core.geometry import Indices, Mask, Points, contains
from ..core.kind import Form
from ..core.serial import Json
from ..rules import Marks
from ..survey.camera import Camera
from ..survey.record import COUNTED, MAX_OFFSET_RADII, OBJECT, SIGHTING, STRAY, UNCONFIRMED, Rows, Survey
from ..survey.sizes import objects_of, sightings_of
from .edits import Added, Area, Dismissed, Edit, Judged, Marked, Reshaped, StackOutline
from .missed import MissedPatch, patches_of, still_missed

SAME_IN_ONE_PHOTO_RADII = 0.3
"""Two outlines that were added this near each other are one object, as when two boxes were corrected apart."""
DOUBT_BELOW, DOUBT_HIDDEN_BELOW = 0.8, 0.9
PROBES_A_PHOTO = 4


@dataclass(frozen=True, eq=False)
class Inventory:
    """Arrays have one value for each of the survey's objects."""

    survey: Survey
    """With what the user added after the last rows, reshaped objects sized anew, and only what is still missed."""
    ids: Indices
    first_sightings: Sequence[int]
    added_names: Mapping[int, str]
    """By row of the sightings."""
    shapes: Mapping[tuple[int, str], Detection]
    """The outlines that the user added or reshaped, by photo and name."""
    counted: Mask
    removed: Mask
    confirmed: Mask
    """The user has added it, reshaped it, or said that it counts."""
    set_aside: Mask
    """It is left out as background, and the user has said nothing of it."""
    marks: Mapping[int, Marks]
    stack_outlines: Mapping[int, tuple[Points, Mask]]
    """By photo: the user's ring, and what was counted when it was drawn."""

    @cached_property
    def measured(self) -> Rows:
        """Each object's best sighting."""
        return self.survey.sightings.take(self.survey.objects["measured_in"])

    @cached_property
    def doubtful(self) -> Mask:
        unsure = self.measured["confidence"] < np.where(self.measured["hidden"], DOUBT_HIDDEN_BELOW, DOUBT_BELOW)
        return np.asarray(self.counted & ~self.confirmed & unsure)

    @cached_property
    def missed_patches(self) -> list[MissedPatch]:
        return patches_of(self.survey.missed)

    @cached_property
    def probes(self) -> tuple[int, ...]:
        """Digests of a few counted sightings of each photo, by which a lot knows a photo that is in two tallies."""
        spans = itertools.pairwise(self.first_sightings)
        rows = (row for start, end in spans for row in range(start, end, (end - start) // PROBES_A_PHOTO + 1))
        sightings = self.survey.sightings[list(rows)]
        counted = sightings[self.counted[sightings["object"]]]
        told = np.c_[counted["centre_px"], counted["confidence"]]
        return tuple(int.from_bytes(hashlib.blake2s(row.tobytes(), digest_size=7).digest()) for row in told)

    def by_camera(self, value_of: Callable[[Camera], object]) -> NDArray[Any]:
        """For each object, a value of the camera that measured it."""
        return np.array(list(map(value_of, self.survey.cameras))).take(self.measured["photo"])

    def names(self, sightings: Indices) -> list[str]:
        indices = sightings - np.array(self.first_sightings)[self.survey.sightings["photo"][sightings]]
        return [
            self.added_names.get(row) or str(n) for row, n in zip(sightings.tolist(), indices.tolist(), strict=True)
        ]

    def objects_in(self, photo: int) -> dict[str, int]:
        """The row of each object that the photo shows, by its name there."""
        sightings = np.flatnonzero(self.survey.sightings["photo"] == photo)
        return dict(zip(self.names(sightings), self.survey.sightings["object"][sightings].tolist(), strict=True))

    def outline(self, photo: int, name: str, detections: Detections) -> Detection:
        return self.shapes.get((photo, name)) or detections.objects[int(name)]

    def seen_in(self, photo: int) -> "Inventory":
        """As if there were only this photo, but with each object's id and size as they are."""
        chosen = np.flatnonzero(self.survey.sightings["photo"] == photo)
        sightings = self.survey.sightings[chosen]
        rows, measured_in, sightings["object"] = np.unique(sightings["object"], return_index=True, return_inverse=True)
        objects, camera = self.survey.objects[rows], self.survey.cameras[photo]
        objects["measured_in"], sightings["photo"] = measured_in, 0
        about_scale = self.survey.notices[camera.face]
        alone = sum(other.face == camera.face for other in self.survey.cameras) == 1
        missed = self.survey.missed[self.survey.missed["photo"] == photo]
        missed["photo"] = 0
        return Inventory(
            Survey((replace(camera, face=0),), sightings, objects, (about_scale if alone else (),), (None,), missed),
            self.ids[rows],
            [0, 0],
            {new: self.added_names[old] for new, old in enumerate(chosen.tolist()) if old in self.added_names},
            {(0, name): shape for (own, name), shape in self.shapes.items() if own == photo},
            self.counted[rows],
            self.removed[rows],
            self.confirmed[rows],
            self.set_aside[rows],
            {new: self.marks[old] for new, old in enumerate(rows.tolist()) if old in self.marks},
            {0: (drawn[0], drawn[1][rows])} if (drawn := self.stack_outlines.get(photo)) else {},
        )


def edited(survey: Survey, edits: Sequence[Edit], form: Form) -> Inventory:
    """An edit of an outline whose adding was undone has nothing to stand on, and is passed over."""
    starts = survey.first_sightings
    added = [edit for edit in edits if isinstance(edit, Added)]
    rows = {(edit.photo, edit.name): row for row, edit in enumerate(added, starts[-1])}
    survey = _with_added(survey, added, form)
    automatic = survey.objects["standing"] == COUNTED
    counted, removed, confirmed = automatic.copy(), np.zeros_like(automatic), np.zeros_like(automatic)
    under_an_area = np.zeros_like(automatic)
    shapes, stack_outlines, marks = {}, {}, defaultdict[int, Json](dict)
    for edit in edits:
        if isinstance(edit, StackOutline):
            stack_outlines[edit.photo] = edit.ring, counted.copy()
        elif isinstance(edit, Area):
            reached, inside = _reach_of(edit, survey)
            eligible = automatic if edit.ring is None else inside & (survey.objects["standing"] != UNCONFIRMED)
            counted[reached] = ((eligible | (confirmed & inside)) & ~removed)[reached]
            under_an_area[reached] = edit.ring is not None
        elif isinstance(edit, Dismissed):
            continue
        elif (sighting := rows.get(edit[:2], _automatic_row(edit.photo, edit.name, starts))) is not None:
            row = int(survey.sightings["object"][sighting])
            if isinstance(edit, Marked):
                marks[row][edit.mark] = edit.value
                # What the user has graded is there, even if the photos added since have all missed it.
                if survey.objects["standing"][row] == UNCONFIRMED:
                    counted[row] = confirmed[row] = not removed[row]
                continue
            if not isinstance(edit, Judged):
                shapes[edit[:2]] = edit.detection
                _reshape(survey, sighting, edit.detection, form)
            if not isinstance(edit, Reshaped):
                state = edit.state if isinstance(edit, Judged) else "counted"
                counted[row], removed[row] = state == "counted", state == "removed"
            confirmed[row] = counted[row]
    return Inventory(
        replace(survey, missed=still_missed(survey, edits, confirmed)),
        np.arange(1, len(counted) + 1),
        starts,
        {row: name for (_, name), row in rows.items()},
        shapes,
        counted,
        removed,
        confirmed,
        (survey.objects["standing"] == STRAY) & ~(counted | removed | under_an_area),
        {row: _checked_marks(tuple(given.items())) for row, given in marks.items()},
        {photo: (ring, then) for photo, (ring, then) in stack_outlines.items() if ring is not None},
    )


def _automatic_row(photo: int, name: str, starts: Sequence[int]) -> int | None:
    return starts[photo] + int(name) if name.isdecimal() and starts[photo] + int(name) < starts[photo + 1] else None


@lru_cache(4096)
def _measured(found: Detection, photo: int, camera: Camera, form: Form, z: float) -> tuple[Rows, Rows]:
    return sightings_of([found], photo, camera.photo), objects_of([found], camera, form, np.array([z]))


def _reshape(survey: Survey, sighting: int, found: Detection, form: Form) -> None:
    """The user's outline sizes its object, whichever photo did before."""
    photo, row = (int(survey.sightings[name][sighting]) for name in ("photo", "object"))
    standing, z = survey.objects["standing"][row], float(survey.objects["place"][row, 2])
    (survey.sightings[sighting],), (survey.objects[row],) = _measured(found, photo, survey.cameras[photo], form, z)
    survey.sightings["object"][sighting] = row
    survey.objects["measured_in"][row], survey.objects["standing"][row] = sighting, standing


def _with_added(survey: Survey, added: Sequence[Added], form: Form) -> Survey:
    """A copy with a sighting for each: of the object that another photo shows in its place, or else of a new one."""
    stretches = np.array([camera.stretch for camera in survey.cameras])
    sightings = np.concatenate([survey.sightings, np.zeros(len(added), SIGHTING)])
    objects = np.concatenate([survey.objects, np.zeros(len(added), OBJECT)])
    automatic = count = len(survey.objects)
    for sighting, edit in enumerate(added, len(survey.sightings)):
        camera = survey.cameras[edit.photo]
        (sightings[sighting],), (objects[count],) = _measured(
            edit.detection, edit.photo, camera, form, camera.vantage.plane_z
        )
        objects["measured_in"][count], objects["standing"][count] = sighting, UNCONFIRMED
        known = objects[: count + 1]
        shadows = camera.vantage.shadows(np.c_[known["place"][:, :2], known["radius"]], known["place"][:, 2])
        radii_apart = np.hypot(*(shadows[:-1] - shadows[-1])[:, :2].T) / np.maximum(
            shadows[:-1, 2], shadows[-1, 2] + 1e-9
        )
        near = np.flatnonzero(radii_apart < MAX_OFFSET_RADII)
        near = near[stretches[sightings["photo"][objects["measured_in"][near]]] == stretches[edit.photo]]
        shown_here = np.isin(near, sightings["object"][:sighting][sightings["photo"][:sighting] == edit.photo])
        twice = (near >= automatic) & (radii_apart[near] < SAME_IN_ONE_PHOTO_RADII) & (not form.bends)
        same = near[~shown_here | twice]
        sightings["object"][sighting] = same[radii_apart[same].argmin()] if len(same) else count
        count += not len(same)
    return replace(survey, sightings=sightings, objects=objects[:count])


def _reach_of(area: Area, survey: Survey) -> tuple[Mask, Mask]:
    """The objects that an Area speaks of, and those that its photo shows inside it."""
    face, sightings = survey.cameras[area.photo].face, survey.sightings
    spoken_of = [n in area.among and other.face == face for n, other in enumerate(survey.cameras)]
    reached, inside = np.zeros((2, len(survey.objects)), bool)
    reached[sightings["object"][np.array(spoken_of)[sightings["photo"]]]] = True
    if area.ring is None:
        return reached, reached
    shown = sightings[sightings["photo"] == area.photo]
    inside[shown["object"]] = contains(area.ring, shown["centre_px"])
    return reached, inside


@lru_cache(256)
def _checked_marks(given: tuple[tuple[str, object], ...]) -> Marks:
    """A thousand logs may carry the same grade, and checking each afresh would slow every correction."""
    return Marks.from_json(dict(given))
