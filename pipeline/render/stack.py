"""A stack of logs, built as a crane builds it: each log dropped into the lowest hollow."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core.geometry import Floats, Indices, Mask, Points
from .camera import on_patches
from .wood import end_outline

LOOKS = 20
PACKING = 0.74
END_SLOPE = 1.4
OVALNESS_SD = 0.022
CUT_TILT_SD = 0.025
SET_BACK_MM = 500


@dataclass(frozen=True, eq=False)
class Woodpile:
    """It stands on y = 0, with its ends about the plane z = 0."""

    seed: int
    patches: Floats
    """Each end as a patch, on which its outline has the area of the unit circle."""
    diameters_mm: Floats
    looks: Indices
    """Which of `outlines` each end has."""
    outlines: Points
    outer: Mask
    """Open to the sky."""

    @cached_property
    def rings_mm(self) -> Floats:
        return on_patches(self.patches, self.outlines[self.looks])

    @property
    def length_mm(self) -> float:
        """As a tape gives it, from the first end's outer edge to the last one's."""
        return float(np.ptp(self.rings_mm[..., 0]))


def build_stack(
    count: int,
    seed: int,
    height_mm: float | None = None,
    *,
    diameter_mm: float = 220,
    spread: float = 0.24,
    jut_mm: float = 25,
    set_back_share: float = 0,
) -> Woodpile:
    """`spread` is the standard deviation of the log of a diameter, and `jut_mm` that of how far an end stands out.

    Without a height, the stack is shaped to fill a photo.
    """
    rng = np.random.default_rng([seed, 0])
    radii = diameter_mm / 2 * np.exp(spread * rng.standard_normal(count).clip(-2.2, 2.5))
    stretch, shear = rng.normal(0, OVALNESS_SD * min(1, spread * 5), (2, count))
    ovals = np.moveaxis(np.array([[1 + stretch, shear], [shear, 1 - stretch]]), -1, 0)
    ovals *= (radii / np.sqrt(np.linalg.det(ovals)))[:, None, None]
    face_mm2 = np.pi * (radii**2).sum() / PACKING
    height_mm = height_mm or math.sqrt(face_mm2 / 1.5)
    centres, outer = _dropped(ovals, face_mm2 / height_mm + height_mm / END_SLOPE, height_mm, rng)
    turns = np.exp(2j * np.pi * rng.random(count))
    axes = np.stack([np.c_[turns.real, turns.imag], np.c_[-turns.imag, turns.real]], axis=1) @ ovals
    tilted = np.concatenate([axes, axes @ rng.normal(0, CUT_TILT_SD, (count, 2, 1))], axis=2)
    origins = np.c_[centres, rng.normal(0, jut_mm, count)]
    origins[np.random.default_rng([seed, 4]).random(count) < set_back_share, 2] = SET_BACK_MM
    outlines = np.stack([end_outline(rng) for _ in range(LOOKS)])
    return Woodpile(
        seed,
        np.concatenate([tilted, origins[:, None]], axis=1),
        2 * radii,
        rng.integers(LOOKS, size=count),
        outlines,
        outer,
    )


def _dropped(ovals: Floats, length_mm: float, height_mm: float, rng: np.random.Generator) -> tuple[Points, Mask]:
    """Where each oval comes to rest, and which lie on top at the end. Heights are counted upwards here."""
    shapes = ovals @ ovals
    half_widths = np.sqrt(shapes[:, 0, 0])
    step_mm = float(np.median(half_widths)) / 14
    margin = 4 * math.ceil(half_widths.max() / step_mm)
    x = np.arange(-margin, length_mm / step_mm + margin) * step_mm
    swell = 1 + 0.05 * np.sin(x / height_mm * 1.3 + rng.uniform(0, 7)) + 0.03 * np.sin(x / height_mm * 3.1)
    wanted = np.minimum(height_mm * swell, END_SLOPE * np.minimum(x, length_mm - x))
    skyline, top_log = np.zeros(len(x)), np.full(len(x), -1)
    centres = np.zeros((len(ovals), 2))
    for index, (shape, half_width) in enumerate(zip(shapes, half_widths, strict=True)):
        half = int(half_width / step_mm)
        aside = np.arange(-half, half + 1) * step_mm
        middle = -aside * shape[0, 1] / shape[0, 0]
        rise = np.sqrt(np.linalg.det(shape) * np.maximum(shape[0, 0] - aside**2, 0)) / shape[0, 0]
        lowest = margin + int(np.argmin((skyline - wanted)[margin:-margin]))
        rests = (
            sliding_window_view(skyline[lowest - 3 * half : lowest + 3 * half + 1], len(aside)) + rise - middle
        ).max(axis=1)
        best = int(np.argmin(rests - 0.5 * wanted[lowest - 2 * half : lowest + 2 * half + 1]))
        under = slice(lowest - 3 * half + best, lowest - half + best + 1)
        skyline[under], top_log[under] = rests[best] + middle + rise, index
        centres[index] = x[under][half], -rests[best]
    return centres, np.isin(np.arange(len(ovals)), top_log)
