"""How high thick objects lie against the scale's plane: on it, or in a heap under or beside it."""

import math

import numpy as np

from ..geometry import Points
from ..kind import Form
from ..objects import PhotoInfo
from .clues import Ellipses
from .references import Reference
from .scale import Level, Scale
from .slant import KNOWN_LOG_FOCAL_SD, UNKNOWN_LOG_FOCAL_SD
from .solids import HALF_THICKNESSES_ABOVE_PLANE, THICKNESS_PER_WIDTH

MIN_HEAP = 8
MAX_PROBES = 100
HEIGHT_SD = 0.15
"""In half-thicknesses, for objects that rest on the plane. The next two are for heaps."""
HEAP_HEIGHT_SD, HEAP_ON_PLANE_HEIGHT_SD = 0.5, 1.5


def is_heap(seen: Ellipses) -> bool:
    """Most objects touch three others, and some lie under others."""
    if len(seen.radii) < MIN_HEAP:
        return False
    probes = slice(None, None, len(seen.radii) // MAX_PROBES + 1)
    apart = np.linalg.norm(seen.centres[probes, None] - seen.centres, axis=-1) / (seen.radii[probes, None] + seen.radii)
    touching, overlapping = (apart < 1.15).sum(axis=1) - 1, (apart < 0.85).sum(axis=1) - 1
    return bool(np.median(touching) >= 3 and np.mean(overlapping > 0) > 0.2)


def judge_level(seen: Ellipses, reference: Reference, form: Form) -> Level:
    """A marker or ruler with a heap all round it lies on top, and a heap fills its crate to about the rim."""
    if reference.place_px is None:
        return "middle"
    if not THICKNESS_PER_WIDTH[form] or not is_heap(seen):
        return "under"
    if reference.source == "crate":
        return "middle"
    return "top" if surrounded(reference.place_px, seen.centres, sectors=6) else "under"


def surrounded(place: Points, centres: Points, sectors: int) -> bool:
    """There are centres in at least this many of the eight directions from the place."""
    return len(np.unique(np.floor(np.angle((centres - place) @ (1, 1j)) / (np.pi / 4)) % 8)) >= sectors


def height_error(seen: Ellipses, scale: Scale, form: Form, photo: PhotoInfo) -> float:
    """The relative standard error of a size that comes from not knowing how near the lens the objects are."""
    if not THICKNESS_PER_WIDTH[form] or not len(seen.radii):
        return 0.0
    half_thickness_mm = THICKNESS_PER_WIDTH[form] * float(np.median(seen.radii)) * scale.mm_per_px
    height_sd = HEIGHT_SD
    if is_heap(seen):
        height_sd = HEAP_ON_PLANE_HEIGHT_SD if scale.level == "under" else HEAP_HEIGHT_SD
    focal_sd = KNOWN_LOG_FOCAL_SD if photo.focal_px else UNKNOWN_LOG_FOCAL_SD
    return (
        half_thickness_mm
        / scale.lens_mm[2]
        * math.hypot(height_sd, focal_sd * HALF_THICKNESSES_ABOVE_PLANE[scale.level])
    )
