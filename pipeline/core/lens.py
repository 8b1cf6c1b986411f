"""Barrel distortion. A point that shows d half diagonals from the centre belongs at d(1 + k₁d² + k₂d⁴)."""

from typing import NamedTuple

import numpy as np

from .geometry import Floats, Points

Barrel = tuple[float, float]
NO_BARREL: Barrel = (0.0, 0.0)
MAX_REACH = 1.15
"""Beyond the photo's corners nothing is known of the lens."""


def gains(squares: Floats, barrel: Floats | Barrel) -> tuple[Floats, Floats]:
    """At these d²: how much straightening stretches the picture round its centre, and away from it."""
    k1, k2 = np.moveaxis(np.asarray(barrel), -1, 0)
    squares = np.minimum(squares, MAX_REACH**2)
    return 1 + k1 * squares + k2 * squares**2, 1 + 3 * k1 * squares + 5 * k2 * squares**2


class Lens(NamedTuple):
    photo_size: tuple[int, int]
    barrel: Barrel = NO_BARREL

    def squares(self, points_px: Points) -> Floats:
        half = np.divide(self.photo_size, 2)
        return np.asarray(((points_px - half) ** 2).sum(axis=-1) / (half @ half))

    def straightened(self, points_px: Points) -> Points:
        if self.barrel == NO_BARREL:
            return points_px
        half = np.divide(self.photo_size, 2)
        return np.asarray(half + (points_px - half) * gains(self.squares(points_px), self.barrel)[0][..., None])

    def bent(self, straight_px: Points) -> Points:
        if self.barrel == NO_BARREL:
            return straight_px
        half, squares = np.divide(self.photo_size, 2), np.linspace(0, MAX_REACH**2, 200)
        stretches = gains(squares, self.barrel)[0]
        stretch = np.interp(self.squares(straight_px), squares * stretches**2, stretches)
        return np.asarray(half + (straight_px - half) / stretch[..., None])

    def zoom(self, points_px: Points) -> Floats:
        """How much straightening enlarges a small circle there."""
        return np.asarray(np.sqrt(np.multiply(*gains(self.squares(points_px), self.barrel))))
