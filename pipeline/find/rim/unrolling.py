"""The band round an outline, unrolled, as the rim net sees it in training and in use."""

import cv2
import numpy as np

from ...core.geometry import Floats, Points
from ...imaging.photo import Pixels, View
from ..stars import ANGLES, OUTWARDS

STEPS = np.linspace(0.64, 1.26, 32, dtype=np.float32)
"""Along each ray, in that ray's own length."""
WRAP = 4
"""Rays that are repeated at each end, since the net does not know that the band is a ring."""
WRAPPED = np.arange(-WRAP, ANGLES + WRAP) % ANGLES
FACE_STEPS = 6
TONES = 2 * np.log(np.arange(256, dtype=np.float32) + 12)
"""Contrast is a ratio, so that dark bark against a darker gap is as much an edge as wood against bark."""


def unrolled(view: View, centres: Points, radii: Floats, outwards: Points = OUTWARDS) -> Pixels:
    """By object, ray and step."""
    reach = (radii * view.zoom).astype(np.float32)[..., None] * STEPS
    starts, ways = (centres * view.zoom - 0.5).astype(np.float32), outwards.astype(np.float32)
    x, y = ((reach * ways[:, axis, None] + starts[:, axis, None, None]).reshape(len(radii), -1) for axis in (0, 1))
    return cv2.remap(view.pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(*reach.shape, 3)


def as_input(bands: Pixels) -> Floats:
    """Tones against the face's own."""
    tones = cv2.LUT(bands[:, WRAPPED].reshape(len(bands), -1), TONES).reshape(len(bands), len(WRAPPED), -1)
    face = tones[..., : 3 * FACE_STEPS].mean(axis=1).reshape(-1, FACE_STEPS, 3).mean(axis=1)
    tones -= np.tile(face, len(STEPS))[:, None]
    return np.asarray(tones.reshape(len(bands), len(WRAPPED), -1, 3), np.float32)
