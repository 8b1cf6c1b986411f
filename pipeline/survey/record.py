"""The survey: a tally's cameras and physical objects. It holds no outlines, so a long sweep's stays small."""

import base64
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..core.messages import Notice
from ..core.serial import Json
from .camera import Camera

Rows = NDArray[np.void]
SIGHTING = np.dtype(
    [
        ("photo", "<i4"),
        ("object", "<i4"),
        ("centre_px", "<f4", 2),
        ("confidence", "<f8"),
        ("hidden", "?"),
        ("cut_at", "i1"),
    ]
)
"""One detection. `cut_at` is the one of FRAME_SIDES that cuts it, or IN_FRAME."""
OBJECT = np.dtype(
    [
        ("measured_in", "<i4"),
        ("standing", "i1"),
        ("place", "<f8", 3),
        ("radius", "<f8"),
        ("diameter_mm", "<f8"),
        ("length_mm", "<f8"),
        ("width_mm", "<f8"),
        ("fork_share", "<f8"),
        ("bark_share", "<f8"),
    ]
)
"""One physical object, sized from the sighting that it is `measured_in`. Sizes are NaN where they are not known.

`place` and `radius` are in the space of its cameras' vantages.
`fork_share` is a fish's fork length over its total length, and `bark_share` the part of a log's diameter that is bark.
"""
MISSED = np.dtype([("photo", "<i4"), ("patch", "<i4"), ("disc_px", "<f4", 3), ("disc", "<f8", 3)])
"""One disc of a patch of face that no outline in any photo explains: x, y and radius, in pixels and in the plane."""
FRAME_SIDES = ("left", "top", "right", "bottom")
IN_FRAME = -1
MAX_OFFSET_RADII = 1.0
"""How far apart the places of one object's sightings may lie."""
COUNTED, STRAY, UNCONFIRMED = range(3)
"""An object's standing: of the group that is meant; not of it; or missed by most of the photos that show its place."""


@dataclass(frozen=True, eq=False)
class Survey:
    cameras: tuple[Camera, ...]
    """One for each photo."""
    sightings: Rows
    """The detections of all photos, in their order."""
    objects: Rows
    """An object's id is its row, counted from 1."""
    notices: tuple[tuple[Notice, ...], ...]
    """Of each face as a whole."""
    given_mm: tuple[float | None, ...]
    """The typed length that gave each face its scale, if one did."""
    missed: Rows

    @cached_property
    def first_sightings(self) -> list[int]:
        """The row at which each photo's sightings start, and then their number."""
        return list(np.searchsorted(self.sightings["photo"], np.arange(len(self.cameras) + 1)).tolist())

    def to_json(self) -> Json:
        return {
            "cameras": [camera.to_json() for camera in self.cameras],
            "sightings": base64.b64encode(self.sightings.tobytes()).decode(),
            "objects": base64.b64encode(self.objects.tobytes()).decode(),
            "notices": [[notice.stored() for notice in notices] for notices in self.notices],
            "given_mm": self.given_mm,
            "missed": base64.b64encode(self.missed.tobytes()).decode(),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Survey":
        return cls(
            tuple(map(Camera.from_json, stored["cameras"])),
            np.frombuffer(base64.b64decode(stored["sightings"]), SIGHTING),
            np.frombuffer(base64.b64decode(stored["objects"]), OBJECT),
            tuple(tuple(map(Notice.from_stored, notices)) for notices in stored["notices"]),
            tuple(stored["given_mm"]),
            np.frombuffer(base64.b64decode(stored["missed"]), MISSED),
        )
