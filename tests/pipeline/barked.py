"""Stacks of round ends with known bark. None of this code is used in training."""

import cv2
import numpy as np

from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import areas, directions
from tallycam.pipeline.find.circles import paired
from tallycam.pipeline.imaging.photo import Photo

FINE = 3
BARKS = {
    "none": (0, (0, 0, 0), 0),
    "thin": (0.04, (105, 85, 65), 0.1),
    "thick": (0.13, (110, 72, 50), 0.1),
    "dark": (0.08, (52, 42, 36), 0.1),
    "ragged": (0.09, (98, 80, 62), 0.35),
}
"""Its share of the radius, its colour, and how much its thickness varies."""


def plain_face(rng, side):
    out = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, side) + rng.normal(0, 0.05)] * 2))
    light = rng.uniform(0.85, 1.05) + 0.05 * np.sin(out * rng.uniform(40, 70)) - 0.12 * np.exp(-3 * out**2)
    return light[..., None] * (222, 186, 136)


def barked_stack(bark, seed, face=plain_face, width_px=80, size=(900, 620)):
    """Gives the photo, the ends over bark, and their rings under bark."""
    rng, (share, colour, raggedness) = np.random.default_rng(seed), BARKS[bark]
    rgb = np.full((FINE * size[1], FINE * size[0], 3), rng.uniform(12, 30), np.uint8)
    mottle = cv2.resize(rng.uniform(0.7, 1.3, (size[1] // 2, size[0] // 2)).astype(np.float32), rgb.shape[1::-1])
    ends, woods, ways = [], [], directions(180)
    for row, y in enumerate(np.arange(0.7 * width_px, size[1] - 0.6 * width_px, 0.87 * width_px)):
        for x in np.arange((0.7 + row % 2 / 2) * width_px, size[0] - 0.6 * width_px, width_px):
            radius_px = width_px / 2 * rng.uniform(0.8, 0.97)
            bumps = np.interp(np.arange(180), np.arange(0, 180, 4), rng.uniform(-1, 1, 45), period=180)
            wood = (x, y) + radius_px * (1 - share) * ways * rng.uniform(0.97, 1.03, 2)
            outer = wood + radius_px * share * (1 + 1.7 * raggedness * bumps[:, None]) * ways
            left, top, side = (
                int(FINE * (x - 0.56 * width_px)),
                int(FINE * (y - 0.56 * width_px)),
                int(FINE * 1.12 * width_px),
            )
            window = np.s_[top : top + side, left : left + side]
            for ring, paint in ((outer, mottle[window][..., None] * colour), (wood, face(rng, side))):
                rgb[window][inside(FINE * ring - (left, top), side)] = paint.clip(0, 255)[
                    inside(FINE * ring - (left, top), side)
                ]
            ends.append(Detection.outlined(outer))
            woods.append(wood)
    rgb = cv2.GaussianBlur(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    return Photo.of((rgb + rng.normal(0, 2, rgb.shape)).clip(0, 255).astype(np.uint8)), ends, woods


def inside(ring, side):
    """The pixels whose centres lie in a ring that is star-shaped."""
    middle = ring.mean(axis=0)
    x, y = np.meshgrid(np.arange(side) + 0.5 - middle[0], np.arange(side) + 0.5 - middle[1])
    reach = np.interp(
        np.arctan2(y, x), np.arctan2(*(ring - middle).T[::-1]), np.hypot(*(ring - middle).T), period=2 * np.pi
    )
    return np.hypot(x, y) < reach


def area_errors(objects, ends, woods):
    """Of the face area of the ends that are found and sized: over bark, and under it."""
    pairs = [(ends[n], woods[n], objects[m]) for n, m in paired(ends, objects).items() if objects[m].whole is not None]
    over = sum(areas(found.whole) for *_, found in pairs) / sum(areas(end.whole) for end, *_ in pairs)
    bare = sum(areas(found.whole) * (1 - np.float64(found.bark_share)) ** 2 for *_, found in pairs)
    return over - 1, bare / sum(areas(wood) for _, wood, _ in pairs) - 1
