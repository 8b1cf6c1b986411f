"""What is still missed, when the user has added objects, drawn an area or said that nothing is there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.geometry import Floats, Mask, contains
from ..survey.missed import stretches_of, unexplained
from ..survey.record import Rows, Survey
from .edits import Area, Dismissed, Edit


class MissedPatch(NamedTuple):
    photo: int
    number: int
    """Its place among the photo's `Detections.missed`."""
    discs_px: Floats


def still_missed(survey: Survey, edits: Sequence[Edit], confirmed: Mask) -> Rows:
    discs = survey.missed
    if not len(discs):
        return discs
    dismissed, outside = np.zeros((2, len(discs)), bool)
    for edit in edits:
        if isinstance(edit, Dismissed):
            dismissed |= (discs["photo"] == edit.photo) & (discs["patch"] == edit.patch)
        elif isinstance(edit, Area):
            camera = survey.cameras[edit.photo]
            reached = np.isin(discs["photo"], [n for n in edit.among if survey.cameras[n].face == camera.face])
            outside[reached] = False if edit.ring is None else _outside(edit.ring, edit.photo, discs[reached], survey)
    added = survey.objects[confirmed]
    left = unexplained(discs, survey.cameras, added, survey.sightings["photo"][added["measured_in"]])
    return np.asarray(discs[left & ~dismissed & ~outside])


def _outside(ring_px: Floats, photo: int, discs: Rows, survey: Survey) -> Mask:
    camera = survey.cameras[photo]
    inside = contains(camera.vantage.on_plane(ring_px), discs["disc"][:, :2])
    return np.asarray(~inside | (stretches_of(survey.cameras)[discs["photo"]] != camera.stretch))


def patches_of(discs: Rows) -> list[MissedPatch]:
    return [
        MissedPatch(photo, patch, discs["disc_px"][(discs["photo"] == photo) & (discs["patch"] == patch)].astype(float))
        for photo, patch in dict.fromkeys(discs[["photo", "patch"]].tolist())
    ]
