"""The sawn ends that the net marks in a stack's face, and that no outline explains."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...core.geometry import Floats, Indices, Point, Points, areas, moments
from ...imaging.photo import View
from ..circles import Circles, components, neighbours
from .layout import ENDS

OUTLINE_SLACK = 1.12
MOST_RADIUS_SHARE = 1.3
"""Of a disc, over that of the ends near it."""
LEAST_RADIUS_CELLS, BLIND_RADIUS_CELLS = 1.4, 4.0
NEAR_ENDS = 8
DISC_SPACING, PATCH_REACH = 1.6, 1.5


def patches_of(discs: Circles) -> list[Indices]:
    """The largest first."""
    patch = components(len(discs), *neighbours(discs, PATCH_REACH))
    sizes = np.bincount(patch, discs[:, 2] ** 2)
    return [np.flatnonzero(patch == each) for each in np.argsort(-sizes)[: np.count_nonzero(sizes)]]


def unexplained(
    maps: View, rings: Points, least_chance: float, least_share: float, covers: Sequence[Points] = ()
) -> Circles:
    """Discs of about the size of the outlined ends near them, which fill what the outlines and covers leave.

    None has less than `least_share` of the radius of those ends.
    """
    free, rings = (maps.pixels[..., ENDS] > 255 * least_chance).astype(np.uint8), rings * maps.zoom
    centres, radii = moments(rings)[0], np.sqrt(areas(rings) / np.pi)
    for ring in (
        *(centres[:, None] + OUTLINE_SLACK * (rings - centres[:, None])),
        *(each * maps.zoom for each in covers),
    ):
        cv2.fillConvexPoly(free, np.rint((ring - 0.5) * 16).astype(np.int32), (0,), shift=4)
    room = cv2.distanceTransform(np.pad(free, 1), cv2.DIST_L2, cv2.DIST_MASK_5)[1:-1, 1:-1]
    rows, columns = np.nonzero(room >= LEAST_RADIUS_CELLS)
    taken, discs = np.zeros_like(free), []
    for y, x in np.c_[rows, columns][np.argsort(-room[rows, columns], kind="stable")].tolist():
        if taken[y, x]:
            continue
        usual = _usual_radius(centres, radii, (x + 0.5, y + 0.5))
        radius = min(float(room[y, x]), max(LEAST_RADIUS_CELLS, MOST_RADIUS_SHARE * usual))
        cv2.circle(taken, (x, y), round(DISC_SPACING * radius), (1,), cv2.FILLED)
        if radius >= least_share * usual:
            discs.append((x + 0.5, y + 0.5, radius))
    return np.asarray(np.reshape(discs, (-1, 3)) / maps.zoom)


def _usual_radius(centres: Points, radii: Floats, place: Point) -> float:
    if not len(radii):
        return BLIND_RADIUS_CELLS
    nearest = np.sort(radii[np.argsort(np.hypot(*(centres - place).T))[:NEAR_ENDS]])
    return float(nearest[(len(nearest) - 1) // 2])
