"""The user's word. An edit names a sighting by its photo and its name there, and holds for its object.

A detection's name is its index in the photo, and an added outline has one of its own. A later edit goes first.
"""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

import numpy as np

from ..core.detections import Detection
from ..core.errors import TallyError
from ..core.geometry import Points, areas

MAX_RING_POINTS = 1000
State = Literal["counted", "removed", "outside"]
"""What was `removed` is no object at all, so no Area brings it back. What is `outside` is merely not meant."""


class Added(NamedTuple):
    photo: int
    name: str
    detection: Detection


class Reshaped(NamedTuple):
    photo: int
    name: str
    detection: Detection


class Judged(NamedTuple):
    photo: int
    name: str
    state: State


class Marked(NamedTuple):
    photo: int
    name: str
    mark: str
    value: Any


class Area(NamedTuple):
    """Of the objects of this photo's face, only those inside the ring count. None undoes all Areas of the face."""

    photo: int
    ring: Points | None
    among: Collection[int]
    """The photos that the tally had then. What only a later one shows was never drawn round, nor left out."""


class StackOutline(NamedTuple):
    photo: int
    ring: Points | None
    """None brings back the automatic one."""


class Dismissed(NamedTuple):
    """Nothing is missing in this one of the photo's missed patches."""

    photo: int
    patch: int


Edit = Added | Reshaped | Judged | Marked | Area | StackOutline | Dismissed


def checked_ring(ring: Points) -> Points:
    if len(ring) > MAX_RING_POINTS:
        raise TallyError("too_large.outline", most=MAX_RING_POINTS)
    if ring.ndim != 2 or ring.shape[1] != 2 or not np.isfinite(ring).all() or areas(ring) < 1:
        raise TallyError("bad_outline")
    return ring
