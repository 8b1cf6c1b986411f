"""The line along the middle of a long object, from end to end, also where it is bent."""

from collections.abc import Sequence

import numpy as np
from numpy.polynomial import polynomial

from ..core.geometry import Ellipse, Floats, Points, path_length, resampled
from ..imaging.patch import Patch

MIDLINE_POINTS = 17
RASTER_PX = 96
CURVE_POINTS = 48
ROUNDS = 4
BODY = 0.8
"""The curve is fitted to this share of the length, and runs straight on from there, so a tail's fork cannot turn it."""


def midline(pieces: Sequence[Points]) -> Points:
    """A principal curve of the enclosed area, run out as far as the outline's furthest points along it."""
    edge = np.vstack(pieces)
    patch = Patch.around(edge, 1, RASTER_PX / float(np.ptp(edge, axis=0).max()))
    inside = patch.grid()[patch.filled(pieces)]
    middle = inside.mean(axis=0)
    axis = np.linalg.eigh(np.cov(inside.T))[1][:, 1]
    curve = middle + np.linspace(-1, 1, CURVE_POINTS)[:, None] * axis * Ellipse.like(pieces[0]).major
    for _ in range(ROUNDS):
        along = _along(curve, inside)
        along = (along - along.min()) / np.ptp(along) * 2 - 1
        fitted = polynomial.polyval(np.linspace(-BODY, BODY, CURVE_POINTS), polynomial.polyfit(along, inside, 3)).T
        curve = resampled(fitted, CURVE_POINTS, closed=False)
    edge = np.vstack([resampled(piece, 256) for piece in pieces])
    return resampled(np.vstack([_tip(curve[::-1], edge), curve, _tip(curve, edge)]), MIDLINE_POINTS, closed=False)


def through_landmarks(line: Points, snout: Points, fork: Points, tip: Points) -> tuple[Points, Points]:
    """A fish's midline from its snout to its tail's tip, and its fork, which is no further along than the tip."""
    line = line if np.linalg.norm(line[0] - snout) < np.linalg.norm(line[-1] - snout) else line[::-1]
    # The points next to each end are left out, or an end that lies to one side would make a hook that adds length.
    line = resampled(np.vstack([snout, line[2:-3], tip]), MIDLINE_POINTS, closed=False)
    return line, fork if (fork - tip) @ (line[-2] - tip) > 0 else tip


def _tip(curve: Points, edge: Points) -> Points:
    """Where the curve's end runs out to. Its two sides count alike, since a bend pushes one lobe of a tail ahead."""
    heading = (curve[-1] - curve[-2]) / np.linalg.norm(curve[-1] - curve[-2])
    beyond = _along(curve, edge) - path_length(curve)
    aside = (edge - curve[-1]) @ (heading[1], -heading[0])
    sides = np.array([beyond[side * aside > 0].max(initial=0) for side in (-1, 1)])
    # At a slender snout that the curve just misses, one side falls far short, and only the other one is the tip.
    width = np.ptp(aside[beyond > 0.6 * sides.max()]) if sides.max() > 0 else 0
    return np.asarray(curve[-1] + heading * (sides.max() - min(np.ptp(sides), 0.3 * width) / 2))


def _along(curve: Points, points: Points) -> Floats:
    """How far along a curve of equal steps each point lies; the curve runs straight on at both ends."""
    step = np.linalg.norm(curve[1] - curve[0])
    nearest = ((curve**2).sum(axis=1) - 2 * points @ curve.T).argmin(axis=1)
    heading = np.gradient(curve, axis=0)[nearest] / step
    return np.asarray(nearest * step + ((points - curve[nearest]) * heading).sum(axis=1))
