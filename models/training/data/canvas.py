"""A picture that cut-outs are pasted on, which knows what shows of each."""

from dataclasses import dataclass

import cv2
import numpy as np

from ....pipeline.core.geometry import Points, areas, turning
from ....pipeline.imaging.photo import Pixels
from .cutouts import Cutout, grown, ring_of

NOTHING, COVER = -1, -2
SUBPIXELS = 4
MARGIN_PX = 6


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    length_px: float
    angle_rad: float = 0.0
    stoutness: float = 1.0
    """Widens the cut-out across its length. A negative one mirrors it."""
    bend_rad: float = 0.0
    """How far the long axis turns from end to end, along an arc of the same length."""

    @classmethod
    def at(cls, middle: Points, *rest: float) -> "Pose":
        return cls(middle[0], middle[1], *rest)

    def placed(self, points: Points) -> Points:
        """From along and across the object, counted from its middle, to the picture."""
        if self.bend_rad:
            radius = self.length_px / self.bend_rad
            angle, reach = points[..., 0] / radius, radius - points[..., 1]
            points = np.stack([reach * np.sin(angle), radius - reach * np.cos(angle)], axis=-1)
        return points @ turning(self.angle_rad) + (self.x, self.y)

    def unplaced(self, points: Points) -> Points:
        points = (points - np.array([self.x, self.y], points.dtype)) @ turning(-self.angle_rad).astype(points.dtype)
        if not self.bend_rad:
            return points
        radius = float(self.length_px / self.bend_rad)
        along, across = points[..., 0] / radius, 1 - points[..., 1] / radius
        return np.stack([radius * np.arctan2(along, across), radius * (1 - np.hypot(along, across))], axis=-1)


@dataclass(frozen=True, eq=False)
class Pasted:
    group: str
    whole: Points
    pose: Pose


class Canvas:
    def __init__(self, background: Pixels, shadow: float = 0.5, shadow_shift: tuple[float, float] = (1, 2)) -> None:
        self.rgb = background.copy()
        self.owner = np.full(background.shape[:2], NOTHING, np.int16)
        """The index in `objects` of what shows at each pixel."""
        self.covered = np.zeros(background.shape[:2], bool)
        """Where a cover, such as a label on a crate, lies over the owner."""
        self.objects: list[Pasted] = []
        self._shadow, self._shadow_shift = shadow, shadow_shift

    def paste(self, cutout: Cutout, pose: Pose, group: str, colours: Pixels | None = None) -> None:
        """`colours` is a 3×3 or 3×4 matrix to recolour it by. The group "cover" hides objects without being one."""
        zoom = pose.length_px / cutout.length_px
        zooms = np.array([zoom, zoom * abs(pose.stoutness)])
        size = np.maximum(2, np.round(np.array(cutout.rgb.shape[1::-1]) * zooms)).astype(int)
        zooms = size / cutout.rgb.shape[1::-1]
        sprite = cv2.resize(cutout.rgb, size.tolist(), interpolation=cv2.INTER_AREA if zoom < 0.6 else cv2.INTER_LINEAR)
        sprite = sprite if colours is None else cv2.transform(sprite, colours)
        middle = (cutout.ring.min(axis=0) + cutout.ring.max(axis=0)) / 2 * zooms
        mirror = (1, np.sign(pose.stoutness))
        whole = pose.placed((cutout.ring * zooms - middle) * mirror)
        left, top = np.maximum(0, whole.min(axis=0) - MARGIN_PX).astype(int)
        right, bottom = np.minimum(self.owner.shape[::-1], whole.max(axis=0) + MARGIN_PX).astype(int)
        if right - left < 2 or bottom - top < 2:
            return
        window = np.s_[top:bottom, left:right]
        grid = np.stack(np.meshgrid(np.arange(left, right), np.arange(top, bottom)), axis=-1) + 0.5
        source = (pose.unplaced(grid) * mirror + middle - 0.5).astype(np.float32)
        sprite = cv2.remap(sprite, source[..., 0], source[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        alpha = _coverage(whole - (left, top), bottom - top, right - left)
        shift = np.array([[1.0, 0, self._shadow_shift[0]], [0, 1, self._shadow_shift[1]]])
        shade = 1 - self._shadow * cv2.blur(cv2.warpAffine(alpha, shift, alpha.shape[::-1]), (5, 5))
        self.rgb[window] = self.rgb[window] * (shade * (1 - alpha))[..., None] + sprite * alpha[..., None]
        if group == "cover":
            self.covered[window] |= alpha > 0.5
        else:
            self.owner[window][alpha > 0.5] = len(self.objects)
            self.objects.append(Pasted(group, whole, pose))

    def visible(self) -> list[tuple[Points, float]]:
        """For each object, the ring of its largest piece in view, and the share of it that shows."""
        owner = np.where(self.covered, COVER, self.owner)
        shown_px = np.bincount(owner[owner >= 0], minlength=len(self.objects))
        rings = []
        for index, pasted in enumerate(self.objects):
            in_frame = np.clip(pasted.whole, 0, owner.shape[::-1])
            share = shown_px[index] / max(1.0, float(areas(in_frame)))
            if share > 0.95 or shown_px[index] < 12:
                rings.append((pasted.whole, share))
            else:
                (left, top), (right, bottom) = in_frame.min(axis=0).astype(int), in_frame.max(axis=0).astype(int) + 1
                rings.append((ring_of(owner[top:bottom, left:right] == index) + (left, top), share))
        return rings


def _coverage(ring: Points, height: int, width: int) -> Pixels:
    # fillPoly takes in every pixel that the edge touches, which would add half of one all round.
    corners = np.round((grown(ring * SUBPIXELS, -0.5) - 0.5) * 16).astype(np.int32)
    fine = cv2.fillPoly(np.zeros((height * SUBPIXELS, width * SUBPIXELS), np.uint8), [corners], 255, shift=4)
    return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
