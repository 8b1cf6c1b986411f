"""Objects that have a height, laid on and among each other, and lit as one scene."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, turning
from ....pipeline.imaging.photo import Pixels
from .canvas import NOTHING, Pose
from .light import clouds
from .scenes import log_uniform

DOUBTFUL = -2


@dataclass(frozen=True, eq=False)
class Solid:
    """An object at the size at which it will be laid, its length along x."""

    rgb: Pixels
    cover: Pixels
    """From 0 to 1."""
    height_px: Floats
    opacity: Pixels | float = 1.0
    landmarks: Points = field(default_factory=lambda: np.zeros((3, 2)))
    """A fish's snout, fork and tail tip."""


@dataclass(frozen=True, eq=False)
class Labelled:
    """A picture, and what shows at each of its pixels."""

    rgb: Pixels
    owner: Pixels
    """The object's index, or NOTHING or DOUBTFUL."""
    along: Floats
    """How far along its owner the pixel lies, from 0 to 1."""
    areas_px2: Floats
    """With `landmarks` and `kinds`, by object: of the whole of it, seen or not."""
    landmarks: Points
    kinds: Pixels
    boxed: Pixels = field(default_factory=lambda: np.array(False))
    """The objects are only the ellipses in their boxes."""


class Heap:
    def __init__(self, rng: Generator, ground: Pixels) -> None:
        self._rng, self._rgb = rng, ground.astype(np.float32)
        self._top_px = np.zeros(ground.shape[:2], np.float32)
        self._owner, self._along = np.full(ground.shape[:2], NOTHING, np.int16), np.zeros_like(self._top_px)
        self._objects: list[tuple[float, Points, int]] = []
        self._light, self._relief = rng.normal(0, 0.45, 2), rng.uniform(0.15, 0.8)
        self._gloss = rng.choice([0, rng.uniform(20, 170)])

    def lay(
        self,
        sprite: Solid,
        pose: Pose,
        kind: int | None,
        rests_px: tuple[float, float] = (0, 0),
        wave_px: float = 0.0,
        *,
        flat: bool = False,
    ) -> None:
        """Its two ends rest at these heights, and `wave_px` bends it into an S. Without a kind it gets no label.

        A `flat` one adds next to nothing to the height of what it covers.
        """
        size, mirror = np.array(sprite.cover.shape[::-1]), float(np.sign(pose.stoutness))

        def placed(points: Points) -> Points:
            x, y = (points - size / 2).T
            return pose.placed(np.c_[x, y * mirror + wave_px * np.sin(2 * np.pi * x / size[0])])

        edge = placed(np.array([(x, y) for x in np.linspace(0, size[0], 13) for y in (0, size[1])]))
        left, top = np.maximum(0, edge.min(axis=0) - 1).astype(int)
        right, bottom = np.minimum(self._owner.shape[::-1], edge.max(axis=0) + 2).astype(int)
        if right - left < 2 or bottom - top < 2:
            return
        window = np.s_[top:bottom, left:right]
        grid = np.dstack(np.meshgrid(*(np.arange(*span, dtype=np.float32) for span in ((left, right), (top, bottom)))))
        x, y = pose.unplaced(grid + 0.5).transpose(2, 0, 1)
        along = x / float(size[0]) + 0.5
        y = (y - float(wave_px) * np.sin(2 * np.pi * (along - 0.5))) * mirror

        def drawn(layer: Floats, border: int = cv2.BORDER_REPLICATE) -> Pixels:
            at = x + float(size[0] - 1) / 2, y + float(size[1] - 1) / 2
            return cv2.remap(layer.astype(np.float32), *at, cv2.INTER_LINEAR, borderMode=border)

        top_px = drawn(sprite.height_px) + float(rests_px[0]) + along * float(rests_px[1] - rests_px[0])
        shows = drawn(sprite.cover, cv2.BORDER_CONSTANT) * np.clip(top_px - self._top_px[window] + 1, 0, 1)
        paint = shows if isinstance(sprite.opacity, float) else shows * drawn(sprite.opacity)
        self._rgb[window] = cv2.blendLinear(drawn(self._lit(sprite, pose)), self._rgb[window], paint, 1 - paint)
        own = shows > 0.5
        np.copyto(self._top_px[window], self._top_px[window] + 1 if flat else top_px, where=own)
        np.copyto(self._along[window], along, where=own)
        self._owner[window][own] = NOTHING if kind is None else len(self._objects)
        if kind is not None:
            self._objects.append((float(sprite.cover.sum()), placed(sprite.landmarks), kind))

    def _lit(self, sprite: Solid, pose: Pose) -> Floats:
        light = self._light @ turning(-pose.angle_rad) * (1, np.sign(pose.stoutness))
        down, across = np.gradient(sprite.height_px)
        facing = (1 - float(light[0]) * across - float(light[1]) * down) / np.sqrt(1 + across**2 + down**2)
        facing = (facing / float(np.hypot(1, np.linalg.norm(light)))).clip(0, 1)
        glints = facing**30 * (0.6 + 0.7 * clouds(self._rng, facing.shape, int(self._rng.integers(5, 40)))).clip(0)
        return np.asarray(
            sprite.rgb * (1 + self._relief * (facing - 0.75))[..., None] + self._gloss * glints[..., None]
        )

    def labelled(self) -> Labelled:
        """With shadows in the gaps and beside whatever stands higher."""
        rng, reach_px = self._rng, max(2.0, float(self._top_px.max()) * log_uniform(self._rng, 0.1, 0.45))
        moved = np.c_[np.eye(2), -self._light * reach_px * rng.uniform(0, 2.5)]
        around = cv2.GaussianBlur(cv2.warpAffine(self._top_px, moved, self._top_px.shape[::-1]), (0, 0), reach_px)
        sunk = (around - self._top_px).clip(0) / reach_px
        shade = 1 - rng.uniform(0.2, 0.92) * np.tanh(sunk * log_uniform(rng, 0.5, 2.5))
        rgb = (self._rgb * shade[..., None]).clip(0, 255).astype(np.uint8)
        areas_px2, landmarks, kinds = (np.array([each[part] for each in self._objects]) for part in range(3))
        return Labelled(rgb, self._owner, self._along, areas_px2, landmarks.reshape(-1, 3, 2), kinds)


def domed(cover: Floats, thickness_per_width: float) -> Floats:
    """The height of a rounded body with this outline."""
    depth = cv2.distanceTransform(np.pad(cover > 0.5, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    depth = cv2.GaussianBlur(depth, (0, 0), max(0.6, float(depth.max()) / 6))
    return np.asarray(np.sqrt(depth * (2 * depth.max() - depth)) * np.float32(thickness_per_width))
