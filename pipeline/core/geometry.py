"""Plane geometry of outlines, in numpy alone so that the web server can use it without OpenCV.

A ring is (N, 2) x, y points, without the first repeated. Functions that take `rings` also take a stack (..., N, 2).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Points = NDArray[np.floating[Any]]
Point = tuple[float, float]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sigmoid(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def directions(count: int) -> Points:
    """Unit vectors at equal angles, starting along x."""
    angles_rad = np.arange(count) * 2 * np.pi / count
    return np.stack([np.cos(angles_rad), np.sin(angles_rad)], axis=-1)


def turning(angle_rad: float) -> Points:
    """Points times this are turned from x towards y."""
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    return np.array([[cos, sin], [-sin, cos]])


def stacked(rings: Sequence[Points]) -> Points:
    """Rings of any lengths as one array. The short ones repeat their last point, which leaves their shape as it is."""
    if not len(rings):
        return np.zeros((0, 1, 2))
    lengths = np.array([len(ring) for ring in rings])
    starts = np.cumsum(lengths) - lengths
    places = starts[:, None] + np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
    return np.asarray(np.concatenate(rings)[places])


def _edges(rings: Points) -> tuple[Points, Points, Floats]:
    """Each edge's ends, relative to its ring's first point, and twice the signed area that it sweeps."""
    start = rings - rings[..., :1, :]
    end = np.roll(start, -1, axis=-2)
    return start, end, start[..., 0] * end[..., 1] - start[..., 1] * end[..., 0]


def areas(rings: Points) -> Floats:
    """Enclosed area, by the shoelace formula."""
    return np.asarray(np.abs(_edges(rings)[2].sum(axis=-1)) / 2)


def moments(rings: Points) -> tuple[Points, Floats]:
    """The centroid (..., 2) and covariance (..., 2, 2) of the enclosed area."""
    start, end, swept = _edges(rings)
    total = swept.sum(axis=-1, keepdims=True)
    share = (swept / np.where(total == 0, 1, total))[..., None]
    both = start + end
    centre = (share * both).sum(axis=-2) / 3
    second = sum(np.swapaxes(share * corner, -1, -2) @ corner for corner in (start, end, both)) / 12
    return centre + rings[..., 0, :], second - centre[..., :, None] * centre[..., None, :]


def contains(ring: Points, points: Points) -> NDArray[np.bool_]:
    """Which points lie inside the ring, by the even-odd rule."""
    x, y = points[..., 0, None], points[..., 1, None]
    (x0, y0), (x1, y1) = ring.T, np.roll(ring, -1, axis=0).T
    crossed = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / np.where(y1 == y0, 1, y1 - y0))
    return np.asarray(crossed.sum(axis=-1) % 2 == 1)


def surrounded(place: Points, centres: Points, sectors: int) -> bool:
    """There are centres in at least this many of the eight directions from the place."""
    return len(np.unique(np.floor(np.angle((centres - place) @ (1, 1j)) / (np.pi / 4)) % 8)) >= sectors


def closed(ring: Points) -> Points:
    """As a path to draw. It goes on to the second point, so that the first is a corner like the others."""
    return np.vstack([ring, ring[:2]])


def path_length(path: Points) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def resampled(path: Points, count: int, *, closed: bool = True) -> Points:
    """`count` points at equal steps along a ring or an open path."""
    if closed:
        path = np.vstack([path, path[:1]])
    walked = np.r_[0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))]
    stops = np.linspace(0, walked[-1], count, endpoint=not closed)
    return np.stack([np.interp(stops, walked, path[:, axis]) for axis in (0, 1)], axis=-1)


def ray_lengths(rings: Points, origins: Points, count: int) -> Floats:
    """How far each of `count` rays from an origin (..., 2) runs before it last leaves its ring (..., N, 2)."""
    along = directions(count).T.astype(rings.dtype)
    corners = rings - origins[..., None, :]
    ahead, aside = corners @ along, corners @ np.stack([-along[1], along[0]])
    next_ahead, next_aside = np.roll(ahead, -1, axis=-2), np.roll(aside, -1, axis=-2)
    crossed = (aside > 0) != (next_aside > 0)
    hit = ahead + (next_ahead - ahead) * aside / np.where(crossed, aside - next_aside, 1)
    return np.asarray(np.where(crossed, hit, 0).max(axis=-2, initial=0))


@dataclass(frozen=True)
class Ellipse:
    """`major` and `minor` are half-axes; `angle_rad` turns the major one from x towards y."""

    x: float
    y: float
    major: float
    minor: float
    angle_rad: float = 0.0

    @classmethod
    def like(cls, ring: Points) -> "Ellipse":
        """The ellipse with the ring's centroid and second moments."""
        (x, y), covariance = moments(ring)
        variances, axes = np.linalg.eigh(covariance)
        minor, major = 2 * np.sqrt(np.maximum(variances, 0))
        return cls(float(x), float(y), float(major), float(minor), float(np.arctan2(axes[1, 1], axes[0, 1])))

    def ring(self, count: int = 48) -> Points:
        return np.asarray(directions(count) * (self.major, self.minor) @ turning(self.angle_rad) + (self.x, self.y))
