"""Stacks of log ends, seen from close by, for the rim net."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, turning
from ....pipeline.imaging.photo import Pixels
from ..data import props
from ..data.canvas import NOTHING
from ..data.light import clouds
from ..data.log_ends import WAYS, Timber, edge_radii, end_colours
from ..data.scenes import log_uniform, pick, spots


@dataclass(frozen=True, eq=False)
class Rimmed:
    """A picture and the edges of its objects."""

    rgb: Pixels
    owner: Pixels
    """The index of the object that shows at each pixel."""
    outer: list[Points]
    wood: list[Points] | None = None
    exact: bool = True


def stacked_ends(rng: Generator, data: Path) -> Rimmed:
    width_px, timber = log_uniform(rng, 20, 130), Timber.any(rng, data)
    size = (int(4.6 * width_px),) * 2
    rgb, owner = _behind(rng, data, size), np.full(size, NOTHING, np.int16)
    widths_px = np.sort(width_px * np.exp(rng.normal(0, 0.22, 45) - np.arange(45) / 90))[::-1]
    closeness = pick(rng, [0.97, 1, 1, 1.03, 0.85, 1.3])
    places = np.array(spots(rng, size, widths_px[: rng.choice([45, 45, 45, 8])].tolist(), closeness))
    slant = turning(angle_rad := rng.uniform(0, 7)) * (rng.choice([1, 1, rng.uniform(0.5, 1)]), 1) @ turning(-angle_rad)
    middles = (places[:, :2] - size[0] / 2) @ slant + size[0] / 2
    edges = [edge_radii(rng, timber) * width / 2 for width in places[:, 2]]
    outer, wood = (
        [middle + (radii[edge, :, None] * WAYS) @ slant for middle, radii in zip(middles, edges, strict=True)]
        for edge in (0, 1)
    )
    away, lit = rng.normal(0, 0.2 * width_px, 2) * rng.choice([0, 1, 1, 2.5]), log_uniform(rng, 0.15, 1.1)
    for ring in outer:
        side = timber.bark if timber.bark_share else timber.wood * 0.75
        _paint_side(rng, rgb, ring, away * rng.uniform(0.3, 1.3), side * lit * rng.uniform(0.6, 1.2))
    for index, (middle, radii) in enumerate(zip(middles, edges, strict=True)):
        low, high = np.maximum(0, outer[index].min(axis=0) - 2).astype(int), (outer[index].max(axis=0) + 3).astype(int)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        grid = _places(owner[window]) + (low + 0.5 - middle)
        face, cover = end_colours(rng, timber, (grid @ np.linalg.inv(slant)).astype(np.float32), radii)
        rgb[window] += (face - rgb[window]) * cover[..., None]
        owner[window][cover > 0.5] = index
    return Rimmed(rgb.clip(0, 255).astype(np.uint8), owner, outer, wood)


def _places(picture: Pixels) -> Points:
    return np.asarray(np.indices(picture.shape)[::-1].transpose(1, 2, 0), float)


def _behind(rng: Generator, data: Path, size: tuple[int, int]) -> Pixels:
    """The dark of the gaps and, beyond the stack's edge, anything."""
    anything = props.ground(rng, data, size).astype(np.float32)
    dark = anything * log_uniform(rng, 0.02, 0.35) + rng.uniform(0, 22)
    outside = (3 * (clouds(rng, size, 3) - rng.uniform(-0.7, 2.5))).clip(0, 1)[..., None]
    return np.asarray(dark + (anything - dark) * outside, np.float32)


def _paint_side(rng: Generator, rgb: Pixels, ring: Points, away: Points, colour: Floats) -> None:
    """The log behind its end, which fades into the stack."""
    hull = cv2.convexHull(np.vstack([ring, ring + away]).astype(np.float32))[:, 0] - 0.5
    left, top, width, height = cv2.boundingRect(hull.clip(0, len(rgb) - 1))
    window, corners = rgb[top : top + height, left : left + width], np.round((hull - (left, top)) * 16).astype(np.int32)
    cover = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners], 255, cv2.LINE_AA, 4)
    depth = (_places(cover) + (left, top) - ring.mean(axis=0)) @ away / (away @ away + 1)
    light = np.exp(0.25 * clouds(rng, cover.shape, int(rng.integers(6, 30))) - 0.3 * depth.clip(0))
    window += (colour * light[..., None] - window) * (cover[..., None] / 255) * min(1, float(np.hypot(*away)) / 2)
