"""The outline of a stack's face, and its heights. All is in millimetres of the scale's plane, with y running down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..geometry import Floats, Points

COLUMNS_PER_RADIUS = 4
MAX_COLUMNS = 8000
TOP_BALL_RADII = 2
"""The top line is the path of a ball of this many log radii. It evens out tops and crevices, as a scaler's eye does."""
GROUND_BALL_RADII = 8
CORNER_SPACING_RADII = 2.5


@dataclass(frozen=True, eq=False)
class Profile:
    """A face's height in columns of equal width."""

    heights_mm: Floats
    column_mm: float

    @property
    def width_mm(self) -> float:
        """Without the ground between separate piles."""
        return int((self.heights_mm > 1).sum()) * self.column_mm

    @property
    def area_mm2(self) -> float:
        return float(self.heights_mm.sum()) * self.column_mm


def outline_of(circles_mm: Floats) -> Points:
    """The ring round these log ends: along the top from left to right, and back along the ground."""
    x, y, radius = circles_mm.T
    left, right, usual = (x - radius).min(), (x + radius).max(), max(float(np.median(radius)), 1.0)
    corners = int(np.clip(round((right - left) / usual / CORNER_SPACING_RADII), 1, MAX_COLUMNS // 10))
    per_corner = round(CORNER_SPACING_RADII * COLUMNS_PER_RADIUS)
    column_mm = (right - left) / (corners * per_corner)
    first = ((x - radius - left) / column_mm).astype(int)
    spans = np.maximum(np.ceil((x + radius - left) / column_mm - 1e-6).astype(int) - first, 0)
    log = np.repeat(np.arange(len(x)), spans)
    column = first[log] + np.arange(len(log)) - np.searchsorted(log, log)
    half_chord = np.sqrt(np.maximum(radius[log] ** 2 - (left + (column + 0.5) * column_mm - x[log]) ** 2, 0))
    up, down = np.full((2, corners * per_corner), -np.inf)
    np.maximum.at(up, column, half_chord - y[log])
    np.maximum.at(down, column, half_chord + y[log])
    top = -_rolled_over(up, TOP_BALL_RADII * usual, column_mm)
    ground = _rolled_over(down, GROUND_BALL_RADII * usual, column_mm)
    wood = np.isfinite(top)
    ground = np.interp(np.arange(len(wood)), np.flatnonzero(wood), ground[wood])
    # Corners in the middles of equal steps, at each step's mean level, keep the area as it is.
    stops = np.r_[left, left + (np.arange(corners) + 0.5) * per_corner * column_mm, right]
    lines = [line.reshape(corners, -1).mean(axis=1) for line in (np.where(wood, top, ground), ground)]
    upper, lower = (np.c_[stops, np.pad(line, 1, "edge")] for line in lines)
    return np.asarray(np.r_[upper, lower[::-1]])


def part_of(outline: Points, left_mm: float, right_mm: float) -> Points:
    """What lies between two verticals, of a ring from `outline_of`."""
    upper, lower = np.split(outline, 2)
    left_mm, right_mm = max(left_mm, upper[0, 0]), min(right_mm, upper[-1, 0])
    stops = np.r_[left_mm, upper[(upper[:, 0] > left_mm) & (upper[:, 0] < right_mm), 0], right_mm]
    top, ground = (np.c_[stops, np.interp(stops, *line.T)] for line in (upper, lower[::-1]))
    return np.asarray(np.r_[top, ground[::-1]])


@dataclass(frozen=True, eq=False)
class Redrawn:
    """The user's ring in place of the part of the outline that they were shown."""

    shown: Points
    ring: Points


def profile_of(outline: Points, redrawn: Sequence[Redrawn] = (), columns: int = 2000) -> Profile:
    """A ring that was drawn at an end of the stack also moves that end."""
    all_x = np.concatenate([outline[:, 0], *(change.ring[:, 0] for change in redrawn)])
    column_mm = float(np.ptp(all_x)) / columns
    x = all_x.min() + (np.arange(columns) + 0.5) * column_mm
    upper, lower = np.split(outline, 2)
    heights_mm = np.interp(x, upper[:, 0], lower[::-1, 1] - upper[:, 1], 0, 0)
    for change in redrawn:
        from_left = change.shown[:, 0].min() <= upper[0, 0] or x >= change.ring[:, 0].min()
        to_right = change.shown[:, 0].max() >= upper[-1, 0] or x <= change.ring[:, 0].max()
        heights_mm = np.where(from_left & to_right, _chords(change.ring, x), heights_mm)
    return Profile(np.trim_zeros(heights_mm), column_mm)


def _chords(ring: Points, x: Floats) -> Floats:
    """How much of each vertical lies inside the ring, by the even-odd rule."""
    (x0, y0), (x1, y1) = ring.T, np.roll(ring, -1, axis=0).T
    crossed = (x0 > x[:, None]) != (x1 > x[:, None])
    y = np.where(crossed, y0 + (x[:, None] - x0) * (y1 - y0) / np.where(x1 == x0, 1, x1 - x0), np.nan)
    return np.asarray(np.nansum(np.diff(np.sort(y, axis=1), axis=1)[:, ::2], axis=1))


def _rolled_over(levels: Floats, ball_mm: float, column_mm: float) -> Floats:
    """The lowest that a ball gets when it rolls over these levels: a morphological closing. −inf is no ground."""
    reach = min(int(ball_mm / column_mm), len(levels))
    ball = np.sqrt(np.maximum(ball_mm**2 - (np.arange(-reach, reach + 1) * column_mm) ** 2, 0))
    centres = (sliding_window_view(np.pad(levels, 2 * reach, constant_values=-np.inf), len(ball)) + ball).max(axis=1)
    return np.asarray((sliding_window_view(centres, len(ball)) - ball).min(axis=1))
