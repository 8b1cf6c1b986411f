"""The band cut: a graph cut in a narrow band round each outline, unrolled, that moves it onto the photo's edges."""

from dataclasses import replace

import cv2
import numpy as np

from ..core.geometry import Floats, Points
from ..imaging.photo import View
from .drawing import outlines_picture
from .mincut import cut_grid
from .scene import Scene
from .stars import ANGLES, BATCH, OUTWARDS, batches, parted, stars_of, with_stars, zooms_for

OBJECT_PX = 48
"""The size at which an object is sampled, or up to twice that, where the photo has the pixels."""
STEPS = 9
HALF_WIDTH = 0.16
"""Of the band, in radii."""
OFFSETS = np.linspace(-HALF_WIDTH, HALF_WIDTH, STEPS + 1, dtype=np.float32)
CROSSINGS = (OFFSETS[1:] + OFFSETS[:-1]) / 2
PULL = 0.55
"""The cost of an outline at the band's rim, against 1 for crossing where there is no edge."""
STIFFNESS = 0.15
FAINTEST_EDGE = 6.0
"""In TONES a step."""
TONES = 80 * np.log(np.arange(256, dtype=np.float32) + 12)
"""Contrast is a ratio, so that dark bark against a darker gap is as much an edge as wood against bark."""
SIZE_SHARE = 0.25
"""How much of a change in mean radius is taken. The strongest edge is often bark's inner one, or a shadow's."""


def refine(scene: Scene) -> Scene:
    if not scene.objects:
        return scene
    centres, radii = stars_of(scene.objects)
    sizes_px, zooms = radii.mean(axis=1), zooms_for(scene.photo, radii, OBJECT_PX)
    for view, part in batches(scene.photo, zooms, BATCH):
        radii[part] += _shifts(view, centres[part], radii[part]) * sizes_px[part, None]
    objects = with_stars(scene.objects, centres, parted(centres, radii))
    scene.show("band-cut", lambda: outlines_picture(scene.photo, objects))
    return replace(scene, objects=objects)


def _shifts(view: View, centres: Points, radii: Floats) -> Floats:
    """How far each point should move outwards, in radii."""
    contrast = _contrast(view, centres, radii)
    usual = np.maximum(contrast.max(axis=2).mean(axis=1), FAINTEST_EDGE)[:, None, None]
    crossing = 1 / (1 + (contrast / (0.6 * usual)) ** 2) + PULL * (CROSSINGS / HALF_WIDTH) ** 2
    # The innermost and outermost samples are fixed, so their links are the terminal links of the samples between.
    preference = np.zeros((*radii.shape, STEPS - 1), np.float32)
    preference[..., 0], preference[..., -1] = crossing[..., 0], -crossing[..., -1]
    inside = cut_grid(preference, crossing[..., 1:-1], np.full_like(preference, STIFFNESS), wrap_rows=True)
    shifts = CROSSINGS[inside.sum(axis=2)]
    shifts = (np.roll(shifts, 1, axis=1) + 2 * shifts + np.roll(shifts, -1, axis=1)) / 4
    return np.asarray(shifts - (1 - SIZE_SHARE) * shifts.mean(axis=1, keepdims=True))


def _contrast(view: View, centres: Points, radii: Floats) -> Floats:
    """The change of colour at each step outwards: (objects, ANGLES, STEPS)."""
    reach = (radii[..., None] + radii.mean(axis=1)[:, None, None] * OFFSETS).astype(np.float32) * view.zoom
    x, y = (
        (reach * OUTWARDS[:, axis, None] + (centres[:, axis, None, None] * view.zoom - 0.5)).astype(np.float32)
        for axis in (0, 1)
    )
    flat = (len(radii), -1)
    samples = cv2.remap(
        view.pixels, x.reshape(flat), y.reshape(flat), cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    change = np.diff(cv2.LUT(samples, TONES).reshape(-1, ANGLES, STEPS + 1, 3), axis=2)
    return np.asarray(np.sqrt(np.einsum("...c,...c", change, change) / 3))
