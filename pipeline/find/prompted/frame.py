"""The part of a photo that the net is shown, and the way between the two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ...core.detections import PhotoInfo
from ...core.geometry import Mask, Points, areas, turning
from ...imaging.photo import Photo, Pixels
from .layout import CLOSE, MASK_PX, MEAN_RGB, STRIP, WIDE, Format

MAX_ZOOM = 5.0
CLOSE_FILL = 0.85
STRIP_FILL = np.array([0.84, 0.8])


@dataclass(frozen=True, eq=False)
class Frame:
    format: Format
    middle: Points
    """In the photo."""
    linear: Points
    """An offset in the photo, times this, is one in the frame."""

    @classmethod
    def upright(cls, format: Format, middle: Points, zoom: float) -> "Frame":
        return cls(format, middle, zoom * np.eye(2))

    @classmethod
    def on_all(cls, photo: Photo) -> "Frame":
        format = wide_format(photo.size)
        return cls.upright(format, photo.size / 2, min(MAX_ZOOM, float((format.size / photo.size).min())))

    @classmethod
    def close_to(cls, pieces: Sequence[Points], width_px: float) -> "Frame":
        """With the object as large as a square of this width, or as large as fits."""
        edge = np.vstack(pieces)
        extent = np.maximum(1, np.ptp(edge, axis=0))
        side_px = np.sqrt(max(1, sum(float(areas(piece)) for piece in pieces)))
        zoom = min(width_px / side_px, CLOSE_FILL * CLOSE.width / extent.max())
        return cls.upright(CLOSE, edge.min(axis=0) + extent / 2, zoom)

    @classmethod
    def along(cls, points: Points) -> "Frame":
        """A strip that a long object fills. A stout one is squeezed to fit."""
        middle, (width, height), angle_deg = cv2.minAreaRect(points.astype(np.float32))
        zooms = STRIP_FILL * STRIP.size / np.maximum(1, sorted((width, height), reverse=True))
        angle_rad = np.radians(angle_deg + 90 * (height > width))
        return cls(STRIP, np.array(middle), turning(-angle_rad) * np.minimum(zooms, zooms[0]))

    @cached_property
    def zoom(self) -> float:
        return float(np.sqrt(abs(np.linalg.det(self.linear))))

    def to_frame(self, points: Points) -> Points:
        return np.asarray((points - self.middle) @ self.linear + self.format.size / 2)

    def to_photo(self, points: Points) -> Points:
        return np.asarray((points - self.format.size / 2) @ np.linalg.inv(self.linear) + self.middle)

    def shown(self, photo: PhotoInfo) -> Mask:
        """The pixels of a mask that lie in the photo."""
        rows, columns = self.format.height // MASK_PX, self.format.width // MASK_PX
        points = self.to_photo((np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))) + 0.5) * MASK_PX)
        return np.asarray(((points > 0) & (points < (photo.width, photo.height))).all(axis=2))

    def pixels(self, photo: Photo) -> Pixels:
        """From what is decoded already, since decoding again would take longer than the look."""
        view = photo.at_least(min(self.zoom, photo.decoded.zoom))
        return self.warped(view.pixels, view.zoom, cv2.INTER_LINEAR, MEAN_RGB)

    def warped(self, picture: Pixels, zoom: float, interpolation: int, outside: tuple[int, ...]) -> Pixels:
        """From a picture of the whole photo at this zoom."""
        steps, first = np.linalg.inv(self.linear) * zoom, self.to_photo(np.array([0.5, 0.5])) * zoom - 0.5
        size, flags = (self.format.width, self.format.height), interpolation | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(picture, np.c_[steps.T, first], size, flags=flags, borderValue=outside)


def wide_format(size: Points) -> Format:
    return WIDE if size[0] >= size[1] else WIDE.turned


def tiles(low: Points, high: Points, zoom: float, overlap_px: float) -> list[Frame]:
    """The fewest wide frames that cover a box at this zoom or a little closer, and overlap by so much of a frame."""
    size = np.maximum(high - low, 1)
    format = wide_format(size)
    steps = format.size - overlap_px
    counts = np.maximum(1, np.ceil((size * zoom - overlap_px) / steps - 0.05)).astype(int)
    zoom = float(((counts * steps + overlap_px) / size).min())
    reach = np.minimum(format.size / zoom, size) / 2
    xs, ys = map(np.linspace, low + reach, high - reach, counts)
    return [Frame.upright(format, np.array([x, y]), zoom) for y in ys for x in xs]
