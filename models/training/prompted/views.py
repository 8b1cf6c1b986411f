"""Labelled pictures as the net sees them, and a folder of their features, so that each is encoded once."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from torch.utils.data import DataLoader

from ....pipeline.core.geometry import Points, turning
from ....pipeline.find.prompted.encoder import FEATURES, Encoder, Features
from ....pipeline.find.prompted.frame import Frame
from ....pipeline.find.prompted.layout import WIDE, Format
from ....pipeline.imaging.photo import Photo, Pixels
from ..data.canvas import NOTHING
from ..data.cutouts import grown
from ..data.heap import DOUBTFUL, Labelled
from ..data.labels import LabelledPhoto
from ..data.light import photographed

Lesson = Callable[[Generator], Labelled]
Lessons = Sequence[tuple[float, Lesson]]
"""Each with its share of the views."""


def unlabelled(rgb: Pixels, owner: int = NOTHING) -> Labelled:
    empty = np.zeros(rgb.shape[:2], np.float32)
    return Labelled(rgb, empty.astype(np.int16) + owner, empty, np.zeros(0), np.zeros((0, 3, 2)), np.zeros(0, int))


def from_photo(photo: LabelledPhoto, kind: int) -> Labelled:
    blank, count = unlabelled(photo.pixels()), len(photo.labels)
    for index, label in enumerate(photo.labels):
        corners = np.round((grown(label.ring, -0.3) - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(blank.owner, [corners], DOUBTFUL if label.doubtful else index, shift=4)
    areas_px2 = np.bincount(blank.owner[blank.owner >= 0], minlength=count).astype(float)
    return replace(blank, areas_px2=areas_px2, landmarks=np.zeros((count, 3, 2)), kinds=np.full(count, kind))


def framed(scene: Labelled, frame: Frame) -> Labelled:
    owner, along = (frame.warped(layer, 1, cv2.INTER_NEAREST, (NOTHING,)) for layer in (scene.owner, scene.along))
    rgb = frame.pixels(Photo.of(scene.rgb))
    areas_px2, landmarks = scene.areas_px2 * frame.zoom**2, frame.to_frame(scene.landmarks)
    return replace(scene, rgb=rgb, owner=owner, along=along, areas_px2=areas_px2, landmarks=landmarks)


def any_frame(rng: Generator, middle: Points, zoom: float, format: Format = WIDE) -> Frame:
    """Turned, mirrored and a little squashed."""
    angle_rad = rng.uniform(0, 2 * np.pi) if rng.random() < 0.3 else rng.integers(4) * np.pi / 2
    return Frame(format, middle, zoom * turning(angle_rad) * (rng.choice([-1, 1]), rng.uniform(0.87, 1.15)))


@dataclass(frozen=True)
class Views:
    """A map-style dataset. Each view follows from the seed and its own number alone."""

    lessons: Lessons
    count: int
    seed: int
    folder: Path
    encoder_file: Path

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> int:
        if not (file := self.folder / f"{number}.npz").exists():
            view = self.drawn(number)
            arrays = vars(view) | vars(_encoder(self.encoder_file)(view.rgb))
            small = {
                name: array.astype(np.float16) if array.dtype == np.float32 else array for name, array in arrays.items()
            }
            np.savez(unfinished := file.with_suffix(".part.npz"), **small)
            unfinished.replace(file)
        return number

    def drawn(self, number: int) -> Labelled:
        rng, shares = np.random.default_rng([self.seed, number]), np.array([share for share, _ in self.lessons])
        view = self.lessons[rng.choice(len(shares), p=shares / shares.sum())][1](rng)
        return replace(view, rgb=photographed(rng, view.rgb))

    def encode(self) -> DataLoader:
        """Going through it encodes what is not in the folder yet."""
        self.folder.mkdir(parents=True, exist_ok=True)
        cv2.setNumThreads(1)  # A worker that is forked from OpenCV's threads hangs.
        return DataLoader(self, None, num_workers=os.cpu_count())

    def load(self, number: int) -> tuple[Labelled, Features]:
        with np.load(self.folder / f"{number}.npz") as arrays:
            view = Labelled(**{name: arrays[name] for name in arrays if name not in FEATURES})
            return view, Features(*(arrays[name] for name in FEATURES))


@cache
def _encoder(file: Path) -> Encoder:
    return Encoder(file)
