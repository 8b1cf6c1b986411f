"""A camera. The world is in millimetres: x right, y down, and z away through the objects' plane, z = 0."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ..core.geometry import Floats, Point, Points
from ..imaging.header import equivalent_focal_px
from ..imaging.photo import Pixels


@dataclass(frozen=True)
class Pinhole:
    size: tuple[int, int]
    target_mm: Point
    """The point of the plane at the photo's centre."""
    distance_mm: float
    slant_deg: Point = (0.0, 0.0)
    """How far it is turned to the right, and down."""
    focal_mm: float = 26
    """The 35 mm equivalent."""
    roll_deg: float = 0.0
    barrel: float = 0.0
    """By what share the lens pulls the photo's corners in. Only `project` and `photographed` allow for it."""
    shake_px: float = 0.0
    """How far the picture moves while the shutter is open."""

    @property
    def focal_px(self) -> float:
        return equivalent_focal_px(self.focal_mm, *self.size)

    @cached_property
    def axes(self) -> Floats:
        """Its right, down and forward, as rows."""
        yaw, pitch, roll = np.radians([*self.slant_deg, self.roll_deg])
        forward = np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])
        right = np.array([math.cos(yaw), 0, -math.sin(yaw)])
        rolled = np.array([[math.cos(roll), math.sin(roll), 0], [-math.sin(roll), math.cos(roll), 0], [0, 0, 1]])
        return np.asarray(rolled @ np.stack([right, np.cross(forward, right), forward]))

    @cached_property
    def position(self) -> Floats:
        return np.asarray(np.r_[self.target_mm, 0] - self.distance_mm * self.axes[2])

    @cached_property
    def _projection(self) -> Floats:
        focal_px, (width, height) = self.focal_px, self.size
        return np.asarray(np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]]) @ self.axes)

    def project(self, points_mm: Floats) -> Points:
        """Points (..., 3) as pixels. Those behind the camera go far outside the photo."""
        seen = (points_mm - self.position) @ self._projection.T
        straight, half = seen[..., :2] / np.maximum(seen[..., 2:], 1), np.array(self.size) / 2
        if not self.barrel:
            return np.asarray(straight)
        out = np.linalg.norm(straight - half, axis=-1, keepdims=True) / np.linalg.norm(half)
        return np.asarray(half + (straight - half) * self._pull(out))

    def _pull(self, out: Floats) -> Floats:
        """Brown's model, in half diagonals. Far outside the photo it would fold back."""
        return np.asarray(1 - self.barrel * np.minimum(out * (1 - self.barrel), 1.2) ** 2)

    def photographed(self, paint: Callable[["Pinhole"], Pixels]) -> Pixels:
        """`paint` draws what a camera with a perfect lens would see."""
        if self.barrel:
            width, height = (2 * math.ceil(side / 2 / (1 - self.barrel)) for side in self.size)
            focal_mm = self.focal_px / equivalent_focal_px(1, width, height)
            wider = paint(replace(self, size=(width, height), focal_mm=focal_mm, barrel=0))
            x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) + 0.5 - side / 2 for side in self.size))
            out = np.linspace(0, 1 / (1 - self.barrel), 256)
            push = np.interp(np.hypot(x, y) * 2 / math.hypot(*self.size), out * self._pull(out), 1 / self._pull(out))
            x, y = ((way * push + side / 2 - 0.5).astype(np.float32) for way, side in ((x, width), (y, height)))
            pixels = cv2.remap(wider, x, y, cv2.INTER_LINEAR)
        else:
            pixels = paint(self)
        return cv2.blur(pixels, (2 * round(self.shake_px / 2) + 1, 1)) if self.shake_px else pixels

    def view_of(self, patches: Floats) -> Floats:
        """The homography from each flat patch to the photo. A patch's rows are its two axes and its origin."""
        return np.asarray(self._projection @ (patches - np.outer([0, 0, 1], self.position)).swapaxes(-1, -2))

    def rays(self, width: int, height: int) -> Floats:
        """The line of sight through each pixel of a copy of the photo at this size."""
        x, y = (np.arange(width) + 0.5) * self.size[0] / width, (np.arange(height) + 0.5) * self.size[1] / height
        back = np.linalg.inv(self._projection).astype(np.float32)
        return np.asarray(
            x[:, None].astype(np.float32) * back[:, 0] + (y[:, None, None] * back[:, 1] + back[:, 2]).astype(np.float32)
        )

    def framing(self, points_mm: Floats, fill: float = 0.92) -> "Pinhole":
        """The same camera, moved so that these points are centred and fill this share of the photo."""
        camera, half = self, np.array(self.size) / 2
        for _ in range(12):
            seen = camera.project(points_mm)
            low, high = seen.min(axis=0), seen.max(axis=0)
            shift_mm = ((low + high) / 2 - half) * camera.distance_mm / camera.focal_px
            x, y = camera.target_mm + 0.7 * shift_mm
            too_large = float(((high - low) / 2 / half).max()) / fill
            camera = replace(camera, target_mm=(x, y), distance_mm=camera.distance_mm * too_large**0.7)
        return camera


def on_patches(patches: Floats, points: Points) -> Floats:
    """Points (..., N, 2), given along the axes of their patch (..., 3, 3), in the world."""
    return np.asarray(points @ patches[..., :2, :] + patches[..., 2:, :])
