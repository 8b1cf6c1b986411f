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
from ..data.scenes import log_uniform, pick

CROP_PX = 160
RING_POINTS = 32
ROUGH, EXACT = 0.25, 1.4


@dataclass(frozen=True, eq=False)
class Thing:
    group: str
    visible: Points
    whole: Points | None
    doubtful: bool = False
    precision: float = 1.0
    """How much its outline counts: ROUGH for a box, EXACT for a rendered object."""
    buried: bool = False
    """It is surely there, but under snow or behind a post."""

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
    """By head or map: how far the lack of a label means that nothing is there. 1 where it is not given."""
    near_fruit_px: float | None = None
    """In a tree: how wide the fruit of the nearest row shows, whether or not any is in the crop."""

    @classmethod
    def pasted(cls, canvas: Canvas, trust: Mapping[str, float]) -> "Example":
        return cls(canvas.rgb, things_on(canvas), trust)


def things_on(canvas: Canvas, precision: float = 1) -> list[Thing]:
    things = []
    for pasted, (ring, share) in zip(canvas.objects, canvas.visible(), strict=True):
        visible, whole = (
            resampled(ring, RING_POINTS).clip(0, canvas.owner.shape[::-1]),
            resampled(pasted.whole, RING_POINTS),
        )
        if share > 0.08 and (shown := float(areas(visible) / areas(whole))) > 0.04:
            things.append(Thing(pasted.group, visible, whole, min(share, shown) < 0.3, precision))
    return things


Lesson = Callable[[Generator], Example]
Lessons = Sequence[tuple[float, Lesson]]
"""Each with its share of the examples."""


@dataclass(frozen=True, eq=False)
class Source:
    """A whole photo to cut examples from."""

    photo: Photo
    things: Sequence[Thing]
    trust: Mapping[str, float] = field(default_factory=dict)
    steep_share: float = 0
    """Of its crops, which are squashed as by a look along a stack."""
    near_fruit_px: float | None = None

    @classmethod
    def of(cls, photo: LabelledPhoto, group: str, trust: Mapping[str, float]) -> "Source":
        # Through the first decode only, so that a few hundred large photos fit in memory.
        read = Photo.read(photo.path)
        return cls(Photo(read.info, read.decoded), [Thing.labelled(label, group) for label in photo.labels], trust)

    @cached_property
    def rings(self) -> Points:
        return np.reshape([thing.visible for thing in self.things], (-1, RING_POINTS, 2))

    def crop(self, rng: Generator, side_px: int = CROP_PX) -> Example:
        size = np.array([self.photo.info.width, self.photo.info.height])
        middle, zoom = rng.uniform(0.1, 0.9, 2) * size, log_uniform(rng, min(1, 100 / size.max()), 2)
        if self.things:
            # Large ends are few, and hold most of the wood.
            chances = np.sqrt(areas(self.rings)) ** rng.choice([0, 3])
            ring = self.rings[rng.choice(len(chances), p=chances / chances.sum())]
            zoom = min(3.0, usual_diameter_px(rng) / (2 * np.sqrt(areas(ring) / np.pi)))
            zoom = max(zoom, rng.uniform(0.6, 1) * CROP_PX / size.max())
            if rng.random() < 0.75:
                middle = ring.mean(axis=0) + rng.uniform(-0.35, 0.35, 2) * side_px / zoom
        return self.crop_at(rng, middle, zoom, side_px)

    def crop_at(self, rng: Generator, middle: Points, zoom: float, side_px: int = CROP_PX) -> Example:
        size = np.array([self.photo.info.width, self.photo.info.height])
        reach = np.minimum(0.4 * side_px / zoom, size / 2)
        rgb, to_crop = warped(rng, self.photo, np.clip(middle, reach, size - reach), zoom, self.steep_share, side_px)

        def moved(points: Points) -> Points:
            return np.asarray(points @ to_crop[:, :2].T + to_crop[:, 2])

        rings = moved(self.rings)
        near = np.flatnonzero((rings.max(axis=1) > 0).all(axis=1) & (rings.min(axis=1) < side_px).all(axis=1))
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
        gain = abs(float(np.linalg.det(to_crop[:, :2]))) ** 0.5
        return Example(rgb, things, self.trust, self.near_fruit_px and self.near_fruit_px * gain)


@dataclass(frozen=True)
class Crops:
    """A lesson."""

    sources: Sequence[Source]
    side_px: int = CROP_PX

    def __call__(self, rng: Generator) -> Example:
        return pick(rng, self.sources).crop(rng, self.side_px)


def widened(lessons: Lessons) -> Lessons:
    """Those that can be cut twice as wide."""
    return [(share, Crops(lesson.sources, 2 * CROP_PX)) for share, lesson in lessons if isinstance(lesson, Crops)]


def usual_diameter_px(rng: Generator) -> float:
    """Mostly the sizes that the detector aims for, sometimes its whole range, and now and then beyond it."""
    return log_uniform(rng, *rng.choice([(18, 56), (10, 100), (90, 240), (3, 10)], p=[0.55, 0.37, 0.03, 0.05]))


def warped(
    rng: Generator, photo: Photo, middle: Points, zoom: float, steep_share: float, side_px: int
) -> tuple[Pixels, Points]:
    """A crop that is turned, mirrored and squashed as by a slanted view, and the 2×3 map from the photo to it."""

    def turn(angle_rad: float) -> Points:
        return np.array([[np.cos(angle_rad), -np.sin(angle_rad)], [np.sin(angle_rad), np.cos(angle_rad)]])

    steep = rng.random() < steep_share
    squash = rng.uniform(0.33, 0.7) if steep else rng.uniform(0.6 if rng.random() < 0.2 else 0.88, 1)
    angle_rad = rng.uniform(-np.pi, np.pi) if rng.random() < 0.3 else rng.normal(0, 0.05)
    axis = turn(rng.normal(0, 0.1) if steep else rng.uniform(0, np.pi))
    linear = zoom * turn(angle_rad) @ axis @ np.diag([squash, 1]) @ axis.T @ np.diag([rng.choice([-1, 1]), 1])
    to_crop = np.c_[linear, side_px / 2 - linear @ middle]
    view = photo.at_least(zoom)
    on_view = linear / view.zoom
    matrix = np.c_[on_view, to_crop[:, 2] + on_view @ (0.5, 0.5) - 0.5]
    return cv2.warpAffine(view.pixels, matrix, (side_px, side_px), borderValue=(PADDING_GREY,) * 3), to_crop
