"""Odd company for the objects of any lesson. Without it, the net takes a log beside a marker sheet for clutter."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import areas, resampled
from ....pipeline.core.homography import SQUARE
from ....pipeline.find.markers.sheet import SHEETS
from ....pipeline.imaging.photo import Pixels
from ..data import props
from ..data.canvas import Canvas, Pose
from ..data.cutouts import Cutout
from ..data.scenes import log_uniform, patch_of, pick
from .examples import CROP_PX, RING_POINTS, Example, Lesson, Lessons
from .weather import with_buried

SHEET_SHARE, SCRAP_SHARE = 0.25, 0.25
PLACES_TRIED = 10


def in_company(lessons: Lessons, data: Path) -> Lessons:
    return [(share, partial(_accompanied, lesson=lesson, data=data)) for share, lesson in lessons]


def _accompanied(rng: Generator, lesson: Lesson, data: Path) -> Example:
    example, choice = lesson(rng), rng.random()
    # Lessons without objects get less, since it is beside objects that the net has seen none.
    if choice > (SHEET_SHARE + SCRAP_SHARE) * (1 if example.things else 0.5) or example.near_fruit_px:
        return example
    rings = np.reshape([thing.visible for thing in example.things], (-1, RING_POINTS, 2))
    radii = np.sqrt(areas(rings) / np.pi)
    usual_px, canvas = float(np.median(radii)) if len(radii) else 18, Canvas(example.rgb, rng.uniform(0, 0.4))
    is_sheet = rng.random() < SHEET_SHARE / (SHEET_SHARE + SCRAP_SHARE)
    for _ in range(1 if is_sheet else rng.integers(1, 4)):
        length_px = float(np.clip(usual_px * log_uniform(rng, 1.6, 7), 14, 150))
        places = rng.uniform(0, len(example.rgb), (PLACES_TRIED, 2))
        room_px = (np.linalg.norm(places[:, None] - rings.mean(axis=1), axis=2) - radii).min(axis=1, initial=CROP_PX)
        rgb = (
            _sheet(rng)
            if is_sheet
            else patch_of(rng, pick(rng, props.clutter(data)), (96, 68), log_uniform(rng, 0.15, 1))
        )
        ring = resampled((SQUARE + 1) / 2 * rgb.shape[1::-1], 48)
        angle_rad = rng.normal(np.pi / 2, 0.1) if rng.random() < 0.6 else rng.uniform(0, 7)
        pose = Pose.at(places[np.abs(room_px - 0.42 * length_px).argmin()], length_px, angle_rad, rng.uniform(0.7, 1))
        canvas.paste(Cutout(rgb, ring, "company"), pose, "cover")
    return with_buried(replace(example, rgb=canvas.rgb), canvas.covered.astype(np.float32))


def _sheet(rng: Generator) -> Pixels:
    """On its side."""
    cells = np.rot90(pick(rng, list(SHEETS.values())).white_cells, int(rng.integers(4))).astype(np.float32)
    white = np.pad(cv2.resize(cells, (70, 70), interpolation=cv2.INTER_NEAREST), ((7, 7), (24, 24)), constant_values=1)
    black, paper = rng.uniform(10, 50), rng.uniform(190, 255)
    return np.dstack([(black + (paper - black) * white).astype(np.uint8)] * 3)
