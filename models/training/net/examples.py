"""One training crop with its labels, and how one is cut from a labelled photo."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Points, areas, resampled
from ....pipeline.find.net.layout import PADDING_GREY
from ....pipeline.imaging.photo import Photo, Pixels
from ..data.canvas import Canvas
from ..data.cutouts import misfit
from ..data.labels import Label, LabelledPhoto
from ..data.scenes import log_uniform

CROP_PX = 160
RING_POINTS = 32
ROUGH, EXACT = 0.25, 2.0


@dataclass(frozen=True, eq=False)
class Thing:
    group: str
    visible: Points
    whole: Points | None
    doubtful: bool = False
    precision: float = 1.0
    """How much its outline counts: ROUGH for a box, EXACT for a rendered object."""

    @classmethod
    def labelled(cls, label: Label, group: str) -> "Thing":
        """A label shows only what is visible. An unbroken log end is whole, but half-hidden fruit looks round too."""
        ring = resampled(label.ring, RING_POINTS)
        unbroken = not label.is_box and misfit(ring) < (0.05 if group == "logs" else 0.02)
        return cls(group, ring, ring if unbroken else None, label.doubtful, ROUGH if label.is_box else 1)


@dataclass(frozen=True, eq=False)
class Example:
    rgb: Pixels
    things: Sequence[Thing]
    trust: Mapping[str, float] = field(default_factory=dict)
    """By head: how far the lack of a label means that nothing is there. 1 where it is not given."""

    @classmethod
    def pasted(cls, canvas: Canvas, trust: Mapping[str, float]) -> "Example":
        things = [
            Thing(pasted.group, resampled(ring, RING_POINTS), resampled(pasted.whole, RING_POINTS), share < 0.35)
            for pasted, (ring, share) in zip(canvas.objects, canvas.visible(), strict=True)
            if share > 0.08
        ]
        return cls(canvas.rgb, things, trust)


Lesson = Callable[[Generator], Example]
Lessons = Sequence[tuple[float, Lesson]]
"""Each with its share of the examples."""


@dataclass(frozen=True, eq=False)
class Source:
    """A whole photo to cut examples from."""

    photo: Photo
    things: Sequence[Thing]
    trust: Mapping[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, photo: LabelledPhoto, group: str, trust: Mapping[str, float]) -> "Source":
        # Through the first decode only, so that a few hundred large photos fit in memory.
        read = Photo.read(photo.path)
        return cls(Photo(read.info, read.decoded), [Thing.labelled(label, group) for label in photo.labels], trust)

    @cached_property
    def rings(self) -> Points:
        return np.reshape([resampled(thing.visible, RING_POINTS) for thing in self.things], (-1, RING_POINTS, 2))

    def crop(self, rng: Generator) -> Example:
        size = np.array([self.photo.info.width, self.photo.info.height])
        middle, zoom = rng.uniform(0.1, 0.9, 2) * size, log_uniform(rng, 0.5, 1.5)
        if self.things:
            ring = self.rings[rng.integers(len(self.rings))]
            zoom = min(3.0, usual_diameter_px(rng) / (2 * np.sqrt(areas(ring) / np.pi)))
            if rng.random() < 0.75:
                middle = ring.mean(axis=0) + rng.uniform(-0.35, 0.35, 2) * CROP_PX / zoom
        return self.crop_at(rng, middle, zoom)

    def crop_at(self, rng: Generator, middle: Points, zoom: float) -> Example:
        size = np.array([self.photo.info.width, self.photo.info.height])
        reach = np.minimum(0.4 * CROP_PX / zoom, size / 2)
        rgb, to_crop = warped(rng, self.photo, np.clip(middle, reach, size - reach), zoom)

        def moved(points: Points) -> Points:
            return np.asarray(points @ to_crop[:, :2].T + to_crop[:, 2])

        rings = moved(self.rings)
        near = np.flatnonzero((rings.max(axis=1) > 0).all(axis=1) & (rings.min(axis=1) < CROP_PX).all(axis=1))
        things = [
            Thing(
                old.group,
                moved(old.visible),
                None if old.whole is None else moved(old.whole),
                old.doubtful,
                old.precision,
            )
            for old in (self.things[index] for index in near.tolist())
        ]
        return Example(rgb, things, self.trust)


def usual_diameter_px(rng: Generator) -> float:
    """Mostly the sizes that the detector aims for, sometimes its whole range, and now and then beyond it."""
    return log_uniform(rng, *rng.choice([(18, 56), (10, 100), (90, 240), (4, 10)], p=[0.56, 0.37, 0.05, 0.02]))


def warped(rng: Generator, photo: Photo, middle: Points, zoom: float) -> tuple[Pixels, Points]:
    """A crop that is turned, mirrored and squashed as by a slanted view, and the 2×3 map from the photo to it."""

    def turn(angle_rad: float) -> Points:
        return np.array([[np.cos(angle_rad), -np.sin(angle_rad)], [np.sin(angle_rad), np.cos(angle_rad)]])

    squash = rng.uniform(0.55, 1) if rng.random() < 0.25 else rng.uniform(0.88, 1)
    angle_rad = rng.uniform(-np.pi, np.pi) if rng.random() < 0.4 else rng.normal(0, 0.05)
    axis = turn(rng.uniform(0, np.pi))
    linear = zoom * turn(angle_rad) @ axis @ np.diag([squash, 1]) @ axis.T @ np.diag([rng.choice([-1, 1]), 1])
    to_crop = np.c_[linear, CROP_PX / 2 - linear @ middle]
    view = photo.at_least(zoom)
    on_view = linear / view.zoom
    matrix = np.c_[on_view, to_crop[:, 2] + on_view @ (0.5, 0.5) - 0.5]
    return cv2.warpAffine(view.pixels, matrix, (CROP_PX, CROP_PX), borderValue=(PADDING_GREY,) * 3), to_crop
