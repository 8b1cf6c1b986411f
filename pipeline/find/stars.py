"""Round outlines as stars: a centre, and a radius at each of ANGLES equal angles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..core.detections import Detection
from ..core.geometry import Floats, Indices, Points, directions, moments, ray_lengths, stacked
from ..imaging.photo import Photo, View
from .circles import pairs_within

ANGLES = 48
OUTWARDS = directions(ANGLES)
BATCH = 128
"""Objects worked on at once, which bounds the memory."""
LEAST_RADIUS_PX = 12.8
YIELDING = (0.5, 0.6, 1.0, 1.3, 2.0)
"""In each round, the share of its depth inside a neighbour by which a point falls back."""


def stars_of(objects: Sequence[Detection]) -> tuple[Points, Floats]:
    centres, radii = np.zeros((len(objects), 2)), np.zeros((len(objects), ANGLES))
    for start in range(0, len(objects), BATCH):
        part = slice(start, start + BATCH)
        rings = stacked([found.outline for found in objects[part]])
        centres[part] = moments(rings)[0]
        around = (rings - centres[part, None]).astype(np.float32)
        radii[part] = ray_lengths(around, np.zeros(2, np.float32), ANGLES)
    return centres, np.maximum(radii, 0.5)


def zooms_for(photo: Photo, radii: Floats, width_px: float) -> Floats:
    """For each star, the halving of the photo that shows it this wide or up to twice that, if there are the pixels."""
    sizes_px = radii.mean(axis=1)
    # A second, finer decode costs more than all the rest, so it is only made for objects that need it badly.
    finest = photo.at_least(max(photo.decoded.zoom, LEAST_RADIUS_PX / float(np.median(sizes_px)))).zoom
    return np.asarray(np.minimum(finest, 2 ** np.ceil(np.log2(width_px / (2 * sizes_px)))))


def with_stars(objects: Sequence[Detection], centres: Points, radii: Floats) -> tuple[Detection, ...]:
    """The objects with these outlines. The fitted whole shape of a partly hidden one stays as it was."""
    rings = centres[:, None] + radii[..., None] * OUTWARDS
    return tuple(
        replace(found, pieces=(ring,), whole=ring if found.whole is found.outline else found.whole)
        for found, ring in zip(objects, rings, strict=True)
    )


def depths(centres: Points, radii: Floats, stars: Indices, points: Points) -> Floats:
    """How far each point lies inside its star, along the ray that it is on."""
    x, y = np.moveaxis(points - centres[stars], -1, 0)
    count = radii.shape[1]
    turn = np.arctan2(y, x) / (2 * np.pi) * count
    before, between = np.floor(turn).astype(int), turn % 1
    edge = radii[stars, before % count] * (1 - between) + radii[stars, (before + 1) % count] * between
    return np.asarray(edge - np.hypot(x, y))


def parted(centres: Points, radii: Floats) -> Floats:
    """The radii, drawn back to the middle of each overlap, so that no pixel lies in two objects."""
    radii, reach = radii.copy(), radii.max(axis=1)
    own, other = pairs_within(centres, 2 * reach, centres)
    own, other = np.unique(np.c_[np.r_[own, other], np.r_[other, own]], axis=0).T
    apart = centres[other] - centres[own]
    distance = np.hypot(*apart.T)
    meet = (own != other) & (distance < reach[own] + reach[other])
    own, other, apart, distance = own[meet], other[meet], apart[meet], distance[meet]
    # Only the points that come within the neighbour's reach can lie inside it.
    ahead = apart @ OUTWARDS.T
    pair, angle = np.nonzero(radii[own] * (radii[own] - 2 * ahead) < (reach[other] ** 2 - distance**2)[:, None])
    own, other = own[pair], other[pair]
    for share in YIELDING:
        depth = depths(centres, radii, other, centres[own] + radii[own, angle, None] * OUTWARDS[angle])
        own, other, angle, depth = own[depth > 0], other[depth > 0], angle[depth > 0], depth[depth > 0]
        np.minimum.at(radii, (own, angle), np.maximum(radii[own, angle] - share * depth, 0.15 * reach[own]))
    return radii


def batches(photo: Photo, zooms: Floats, size: int) -> Iterator[tuple[View, Indices]]:
    """Objects that share a zoom, at most `size` at a time, with the view to sample them in."""
    for zoom in np.unique(zooms):
        view, alike = photo.at_least(zoom), np.flatnonzero(zooms == zoom)
        for part in np.split(alike, range(size, len(alike), size)):
            yield view, part
