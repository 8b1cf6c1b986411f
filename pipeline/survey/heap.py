"""How high thick objects lie against the scale's plane: on it, or in a heap under or beside it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.detections import Detection, PhotoInfo
from ..core.geometry import Floats, Indices, Points, areas, stacked, surrounded
from ..core.kind import Form
from .camera import Z_90, Level, Scale
from .clues import Ellipses
from .matching import nearest
from .references import Reference
from .slant import KNOWN_LOG_FOCAL_SD, UNKNOWN_LOG_FOCAL_SD
from .solids import lift

MIN_HIDDEN, MIN_HIDDEN_SHARE = 3, 0.1
MIN_TOUCHING_IN_A_HEAP = 1.8
MIN_PACKED = 8
MAX_PROBES = 100
TOUCHING, OVERLAPPING = 1.2, 0.88
"""The distance between two centres over the sum of their radii."""
MAX_LAYERS = 4
HEIGHT_SD, HEAP_HEIGHT_SD, UNSEEN_LAYERS_SD = 0.15, 0.6, 1.3
"""In half-thicknesses, as is the next."""
SUNK_UNDER_SHEET = 0.3
"""A sheet rests on the highest of a heap."""


def is_heap(objects: Sequence[Detection], form: Form) -> bool:
    """With so many of them partly under others, there are more that do not show at all. Fruit on a tree hangs apart."""
    hidden = sum(found.hidden for found in objects)
    if not form.thickness_per_width or hidden < MIN_HIDDEN or hidden <= MIN_HIDDEN_SHARE * len(objects):
        return False
    rings = stacked([found.outline for found in objects])
    return form.bends or _touching(rings.mean(axis=1), np.sqrt(areas(rings) / np.pi)).mean() >= MIN_TOUCHING_IN_A_HEAP


def _touching(centres: Points, radii: Floats) -> Indices:
    """How many others each of a sample of them touches."""
    probes = slice(None, None, len(radii) // MAX_PROBES + 1)
    apart = np.linalg.norm(centres[probes, None] - centres, axis=-1) / (radii[probes, None] + radii)
    return np.asarray((apart < TOUCHING).sum(axis=1) - 1)


def _is_packed(seen: Ellipses) -> bool:
    """Most objects touch three others."""
    return len(seen.radii) >= MIN_PACKED and bool(np.median(_touching(seen.centres, seen.radii)) >= 3)


def judge_level(seen: Ellipses, heap: bool, reference: Reference, form: Form) -> Level:
    """A marker or ruler with objects packed all round it lies on top, and a heap fills its crate to about the rim."""
    if reference.place_px is None:
        return "middle"
    if not form.thickness_per_width or not _is_packed(seen):
        return "under"
    if reference.source == "crate":
        return "middle" if heap else "under"
    return "top" if surrounded(reference.place_px, seen.centres, sectors=6) else "under"


def allowing_for_height(scale: Scale, seen: Ellipses, heap: bool, form: Form, photo: PhotoInfo) -> Scale:
    """The scale with the lift of a heap, and less sure by how little is known of the objects' height."""
    if not form.thickness_per_width or not len(seen.radii):
        return scale
    heap_lift, height_sd = 0.0, HEIGHT_SD
    if heap:
        heap_lift = {"under": _piled_height(seen), "middle": 0.0, "top": -SUNK_UNDER_SHEET}[scale.level]
        # The deeper a heap, the less likely that its bottom shows at all.
        height_sd = math.hypot(HEAP_HEIGHT_SD, heap_lift**3 / 4, UNSEEN_LAYERS_SD * (scale.level == "under"))
    scale = replace(scale, heap_lift=heap_lift)
    half_thickness_mm = form.thickness_per_width * float(np.median(seen.radii)) * scale.mm_per_px
    focal_sd = KNOWN_LOG_FOCAL_SD if photo.focal_px else UNKNOWN_LOG_FOCAL_SD
    error = half_thickness_mm / scale.lens_mm[2] * math.hypot(height_sd, focal_sd * lift(scale))
    return replace(scale, uncertainty=math.hypot(scale.uncertainty, Z_90 * error))


def _piled_height(seen: Ellipses) -> float:
    """How far, at the least, the objects in full view lie above the lowest in sight, in half-thicknesses.

    Two solids cannot share a space, so the more one outline overlaps another, the further in front of it it is.
    """
    order = np.argsort(seen.shares_in_sight, kind="stable")
    centres, radii, heights = seen.centres[order], seen.radii[order], np.zeros(len(order))
    neighbours = nearest(centres, centres, min(MIN_PACKED, len(centres)))
    apart = np.linalg.norm(centres[neighbours] - centres[:, None], axis=-1) / (radii[neighbours] + radii[:, None])
    beneath = (neighbours < np.arange(len(order))[:, None]) & (seen.shares_in_sight[order][neighbours] < 1)
    rises = np.where(beneath & (apart < OVERLAPPING), 2 * np.sqrt((1 - apart**2).clip(0)), -np.inf)
    for _ in range(MAX_LAYERS):
        heights = (heights[neighbours] + rises).max(axis=1, initial=0)
    return float(heights[seen.clear[order]].mean()) if seen.clear.any() else 0.0
