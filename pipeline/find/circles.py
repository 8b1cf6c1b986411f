"""Sets of circles, as arrays (N, 3) of x, y and radius."""

from collections.abc import Sequence

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Indices, Mask, Points, areas, directions, moments, stacked

Circles = Floats


BATCH = 256
SAME_OBJECT_IOU = 0.5
RIM = directions(24)
DISC = np.vstack([np.sqrt((ring + 0.5) / 4) * RIM[ring % 2 :: 2] for ring in range(4)])
"""Points that share out the unit disc evenly."""


def circles_of(objects: Sequence[Detection]) -> Circles:
    """The circles with the objects' centres and areas."""
    circles = np.zeros((len(objects), 3))
    for start in range(0, len(objects), BATCH):
        rings = stacked([found.outline for found in objects[start : start + BATCH]])
        circles[start : start + BATCH] = np.c_[moments(rings)[0], np.sqrt(areas(rings) / np.pi)]
    for index, found in enumerate(objects):
        if len(found.pieces) > 1:
            circles[index, 2] = found.radius_px
    return circles


def spots(circles: Circles, size: float = 1.0, pattern: Points = DISC) -> Points:
    """The pattern's points (N, K, 2) in each circle, scaled by `size`."""
    return circles[:, None, :2] + circles[:, None, 2:] * size * pattern


def _ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """All the ranges end to end: which range each number comes from, and the numbers."""
    lengths = stops - starts
    source = np.repeat(np.arange(len(starts)), lengths)
    return source, np.arange(len(source)) + (stops - np.cumsum(lengths))[source]


def pairs_within(centres: Points, reach: Floats, points: Points) -> tuple[Indices, Indices]:
    """Each (i, j) for which points[j] lies within reach[i] of centres[i], in time that follows their number."""
    if not len(centres) or not len(points):
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    # Sorted by horizontal band and then by x, the candidates in each band are one run.
    band_px = max(float(np.median(reach)), 1.0)
    stride = 2 * (np.abs(np.r_[centres[:, 0], points[:, 0]]).max() + reach.max()) + 1
    keys = points[:, 1] // band_px * stride + points[:, 0]
    order = np.argsort(keys)
    top, bottom = (((centres[:, 1] + side * reach) // band_px).astype(np.intp) for side in (-1, 1))
    asker, band = _ranges(top, bottom + 1)
    middle = band * stride + centres[asker, 0]
    run, rank = _ranges(*np.searchsorted(keys[order], [middle - reach[asker], middle + reach[asker]]))
    i, j = asker[run], order[rank]
    near = np.hypot(*(centres[i] - points[j]).T) <= reach[i]
    return i[near], j[near]


def overlap(first: Circles, second: Circles) -> Floats:
    """The share of the smaller circle of each pair that lies in the other."""
    a, b = first[:, 2], second[:, 2]
    apart = np.clip(np.hypot(*(first - second)[:, :2].T), np.abs(a - b) + 1e-6, a + b)
    lens = np.zeros(len(apart))
    for own, other in ((a, b), (b, a)):
        angle_rad = np.arccos(np.clip((apart**2 + own**2 - other**2) / (2 * apart * own), -1, 1))
        lens += own**2 * (angle_rad - np.sin(2 * angle_rad) / 2)
    return np.asarray(lens / (np.pi * np.minimum(a, b) ** 2))


def circle_iou(first: Circles, second: Circles) -> Floats:
    common = overlap(first, second) * np.minimum(first[:, 2], second[:, 2]) ** 2
    return np.asarray(common / (first[:, 2] ** 2 + second[:, 2] ** 2 - common))


def overlapping(circles: Circles, max_overlap: float) -> tuple[Indices, Indices]:
    """The pairs that overlap by more than this share, the larger circle first."""
    centres, radii = circles[:, :2], circles[:, 2]
    i, j = pairs_within(centres, 2 * radii, centres)
    once = (radii[i] > radii[j]) | ((radii[i] == radii[j]) & (i < j))
    i, j = i[once], j[once]
    clash = overlap(circles[i], circles[j]) > max_overlap
    return i[clash], j[clash]


def neighbours(circles: Circles, reach: float) -> tuple[Indices, Indices]:
    """The pairs within `reach` times the sum of their radii: both ways round, and each circle with itself."""
    centres, radii = circles[:, :2], circles[:, 2]
    one, other = pairs_within(centres, 2 * reach * radii, centres)
    apart = np.hypot(*(centres[one] - centres[other]).T)
    keep = (radii[one] >= radii[other]) & (apart <= reach * (radii[one] + radii[other]))
    return np.r_[one[keep], other[keep]], np.r_[other[keep], one[keep]]


def components(count: int, one: Indices, other: Indices) -> Indices:
    """For each item, the lowest index that links lead to."""
    lowest = np.arange(count)
    while (lowest[one] != lowest[other]).any():
        np.minimum.at(lowest, lowest[one], lowest[other])
        lowest = lowest[lowest[lowest]]
    return lowest


def non_maximum_suppression(merit: Floats, first: Indices, second: Indices) -> Mask:
    """What is left when each item, best first, removes its rivals. first[k] and second[k] are rivals."""
    rank = np.argsort(np.argsort(-merit, kind="stable"))
    better, worse = np.where(rank[first] < rank[second], [first, second], [second, first])
    kept = np.ones(len(merit), bool)
    while len(better):
        threatened = np.zeros(len(merit), bool)
        threatened[worse] = True
        kept[worse[~threatened[better]]] = False
        undecided = kept[better] & kept[worse]
        better, worse = better[undecided], worse[undecided]
    return kept


def paired(truths: Sequence[Detection], found: Sequence[Detection]) -> dict[int, int]:
    """From a truth's index to its object's, one to one, by the overlap of their circles of equal area, best first."""
    ours, theirs = circles_of(found), circles_of(truths)
    one, other = pairs_within(ours[:, :2], ours[:, 2], theirs[:, :2])
    iou = circle_iou(ours[one], theirs[other])
    pairs: dict[int, int] = {}
    for best in np.argsort(-iou)[: np.count_nonzero(iou >= SAME_OBJECT_IOU)]:
        if one[best] not in pairs.values():
            pairs.setdefault(int(other[best]), int(one[best]))
    return pairs
