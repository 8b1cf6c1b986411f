"""Cutting a length into overlapping tiles, so that memory does not grow with the photo."""

import math
from dataclasses import dataclass

from ..core.geometry import Floats, Mask


@dataclass(frozen=True)
class Span:
    """A tile's extent along one axis, and the part of it that this tile alone answers for."""

    start: int
    size: int
    own_start: float
    own_stop: float

    def owns(self, positions: Floats) -> Mask:
        return (positions >= self.own_start) & (positions < self.own_stop)

    def coarser(self, stride: int) -> "Span":
        """In cells of this many pixels, on whose grid it starts."""
        return Span(self.start // stride, -(-self.size // stride), self.own_start / stride, self.own_stop / stride)

    @property
    def seen(self) -> slice:
        return slice(self.start, self.start + self.size)

    @property
    def owned(self) -> slice:
        """Within the tile."""
        return slice(int(max(self.own_start - self.start, 0)), int(min(self.own_stop - self.start, self.size)))


def spans(length_px: int, max_tile_px: int, margin_px: int, grid_px: int = 1) -> list[Span]:
    """The fewest tiles of nearly equal size that start on the grid, and see `margin_px` beyond each seam."""
    count = max(1, math.ceil((length_px - 2 * margin_px) / (max_tile_px - 2 * margin_px)))
    step = max(1, math.ceil((length_px - 2 * margin_px) / count / grid_px)) * grid_px
    seams = [-math.inf, *(index * step + margin_px for index in range(1, count)), math.inf]
    return [
        Span(index * step, min(step + 2 * margin_px, length_px - index * step), seams[index], seams[index + 1])
        for index in range(count)
    ]
