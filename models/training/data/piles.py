"""Where the logs of a made pile lie. The usual log's diameter is 1, and y counts down to the ground at 0."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, areas, directions, moments, resampled, turning
from .log_ends import WAYS, Timber, edge_radii, waves
from .scenes import log_uniform

RING_POINTS = 48
STEP = 0.04
ROUND, SPLIT, SQUARED = "round", "split", "squared"


@dataclass(frozen=True, eq=False)
class Billet:
    """A log, or a piece that was split or sawn from one."""

    ring: Points
    """Of its end, round its own middle."""
    pith: Points
    radii: Floats
    """Of the log's bark and wood, from the pith."""
    turn_rad: float


def billet(rng: Generator, timber: Timber, shape: str, diameter: float) -> Billet:
    """Its end has the area of a circle of this diameter."""
    radii = edge_radii(rng, timber)
    if rng.random() < 0.12:
        radii = radii * (1 + rng.uniform(0.03, 0.09) * waves(rng, 3, 2.2))
    ring: Points = radii[0, :, None] * WAYS
    if shape == SPLIT:
        ring = _cleft(rng, ring)
    elif shape == SQUARED:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.62, rng.choice([0.62, rng.uniform(0.25, 0.62)]))
        ring = corners + rng.normal(0, 0.12, 2)
    ring = resampled(ring, RING_POINTS)
    zoom = diameter / 2 / np.sqrt(areas(ring) / np.pi)
    middle, turn_rad = moments(ring)[0], rng.normal(0, 0.03) if shape == SQUARED else rng.uniform(0, 7)
    placed = zoom * turning(turn_rad)
    return Billet((ring - middle) @ placed, -middle @ placed, radii * zoom, turn_rad)


def _cleft(rng: Generator, ring: Points) -> Points:
    """A half, a quarter or a wedge, whose tip may be split off too."""
    share = rng.choice([0.5, 0.25, rng.uniform(0.12, 0.4), rng.uniform(0.12, 0.3)])
    arc = ring[: int(share * len(ring))]
    tips = arc[[-1, 0]] * rng.uniform(0.15, 0.6, (2, 1)) if rng.random() < 0.35 else rng.normal(0, 0.06, (1, 2))
    cleft = resampled(np.vstack([arc[-1:], tips, arc[:1]]), 14, closed=False)[1:-1]
    return np.vstack([arc, cleft + rng.normal(0, rng.uniform(0.005, 0.03), cleft.shape)])


def dropped(rng: Generator, billets: list[Billet], length: float, slope: float) -> Points:
    """The middle of each, when they are dropped in turn into the lowest hollow of a pile with sloping flanks."""
    x = np.arange(0, length + max(np.ptp(each.ring[:, 0]) for each in billets) + 3 * STEP, STEP)
    swell = 0.3 * np.sin(x * rng.uniform(0.2, 0.8) + rng.uniform(0, 7))
    penalty = swell + slope * np.abs(x - x.mean())
    skyline, middles, gap = np.zeros(len(x)), [], log_uniform(rng, 0.003, 0.07)
    for each in billets:
        corner = each.ring.min(axis=0)
        cells = np.round((each.ring - corner) / STEP).astype(np.int32)
        inside = cv2.fillPoly(np.zeros(cells.max(axis=0)[::-1] + 1, np.uint8), [cells], 1)
        above = -(corner[1] + STEP * inside.argmax(axis=0))
        below = corner[1] + STEP * (len(inside) - 1 - inside[::-1].argmax(axis=0))
        rests = (sliding_window_view(skyline, len(below)) + below).max(axis=1)
        left = int(np.argmin(rests + penalty[len(below) // 2 :][: len(rests)]))
        height = rests[left] + gap * rng.random()
        skyline[left : left + len(below)] = height + above
        middles.append((x[left] - corner[0] - x.mean(), -height))
    return np.array(middles)


def open_to_the_air(middles: Points, diameters: Floats) -> Floats:
    """For each log, the share of the ways up and sideways in which no other lies near."""
    ways = directions(12)[6:]
    probes = middles[:, None] + np.vstack([ways, [(1, 0)]]) * (diameters[:, None, None] / 2 + 0.6)
    gaps = np.linalg.norm(probes[:, :, None] - middles, axis=3) - diameters / 2
    return np.asarray((gaps.min(axis=2) > 0.3).mean(axis=1))
