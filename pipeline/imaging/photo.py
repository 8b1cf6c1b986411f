"""A photo's pixels: upright, 8-bit RGB, and decoded no larger than they are needed."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ..core.detections import PhotoInfo
from .header import load, opened, orientation, read_info
from .picture import as_rgb

Pixels = NDArray[Any]

FIRST_DECODE_PIXELS = 3_300_000
MAX_WHOLE_PIXELS = 6_500_000
"""A larger photo is never decoded at full size, which would not fit in a small box's memory."""
MAX_DECODE_PIXELS = 13_000_000
STRIP_ROWS = 64


@dataclass(frozen=True, eq=False)
class View:
    """A picture of the whole photo. A point of the photo, times `zoom`, is a point of the picture.

    Both count from the top left corner, so OpenCV, which counts from the first pixel's centre, reads 0.5 less.
    """

    pixels: Pixels
    zoom: float


class Photo:
    def __init__(self, info: PhotoInfo, first: View, path: Path | None = None) -> None:
        self.info = info
        self._path = path
        self._halvings = [first]

    @classmethod
    def read(cls, path: Path | str) -> "Photo":
        path = Path(path)
        info = read_info(path)
        return cls(info, _decode(path, _reduction(info, FIRST_DECODE_PIXELS)), path)

    @classmethod
    def of(cls, rgb: Pixels, name: str = "", focal_px: float | None = None) -> "Photo":
        return cls(PhotoInfo(name, rgb.shape[1], rgb.shape[0], focal_px), View(rgb, 1.0))

    @property
    def size(self) -> NDArray[np.float64]:
        """Its width and height."""
        return np.array([self.info.width, self.info.height], np.float64)

    @property
    def decoded(self) -> View:
        """The finest view so far, which costs nothing more."""
        return self._halvings[0]

    def at_least(self, zoom: float) -> View:
        """The coarsest view at 1, 1/2, 1/4... that has this zoom, as far as the photo and the memory allow."""
        if self._path and zoom > self.decoded.zoom:
            least = max(_reduction(self.info, MAX_DECODE_PIXELS), min(2, _reduction(self.info, MAX_WHOLE_PIXELS)))
            reduction = max(least, 2 ** math.floor(-math.log2(zoom)))
            if self.decoded.zoom * reduction < 1:
                del self._halvings[:-1]  # The old pixels need not be held while the new ones are decoded.
                self._halvings = [_decode(self._path, reduction)]
        while (last := self._halvings[-1]).zoom / 2 >= zoom and min(last.pixels.shape[:2]) > 1:
            height, width = last.pixels.shape[:2]
            even = last.pixels[: height - height % 2, : width - width % 2]
            self._halvings.append(View(cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA), last.zoom / 2))
        return next((view for view in reversed(self._halvings) if view.zoom >= zoom), self.decoded)

    def at(self, zoom: float) -> View:
        """A view at this zoom."""
        source = self.at_least(zoom)
        factor = max(zoom / source.zoom, 1 / min(source.pixels.shape[:2]))
        if factor == 1:
            return source
        return View(cv2.resize(source.pixels, None, None, factor, factor, cv2.INTER_LINEAR), source.zoom * factor)

    def fitted(self, long_side_px: int) -> View:
        """A view that is at most this long, and never enlarged."""
        return self.at(min(1.0, long_side_px / max(self.info.width, self.info.height)))

    def window(
        self, left_px: float, top_px: float, width: int, height: int, zoom: float, *, decode: bool = True
    ) -> Pixels:
        """`width` by `height` pixels at `zoom`, from a corner given in the photo's pixels. The border is repeated.

        Without `decode`, it makes do with the pixels that are decoded already.
        """
        source = self.at_least(zoom if decode else min(zoom, self.decoded.zoom))
        step = source.zoom / zoom
        x, y = (np.array([left_px, top_px]) * source.zoom + step / 2 - 0.5).tolist()
        to_source = np.array([[step, 0, x], [0, step, y]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(source.pixels, to_source, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _reduction(info: PhotoInfo, max_pixels: int) -> int:
    return int(2 ** max(0, math.ceil(math.log(info.width * info.height / max_pixels, 4))))


def _decode(path: Path, reduction: int) -> View:
    with opened(path) as image:
        turn, full_width = orientation(image), image.width
        image.draft(None, (max(1, image.width // reduction), max(1, image.height // reduction)))
        load(image)
        rest = max(1, reduction // round(full_width / image.width))
        height, width = -(-image.height // rest), -(-image.width // rest)
        upright = np.empty((width, height, 3) if turn in (5, 6, 7, 8) else (height, width, 3), np.uint8)
        as_stored = _as_stored(upright, turn)
        # In strips, because each conversion of the whole picture would hold one more copy of it.
        for top in range(0, height, STRIP_ROWS):
            strip = as_rgb(image.crop((0, top * rest, image.width, min(image.height, (top + STRIP_ROWS) * rest))))
            as_stored[top : top + STRIP_ROWS] = np.asarray(strip.reduce(rest) if rest > 1 else strip)
    return View(upright, 1 / reduction)


def _as_stored(upright: Pixels, turn: int) -> Pixels:
    """A view of the upright array in the order in which the file holds it."""
    rows = slice(None, None, -1 if turn in (3, 4, 7, 8) else 1)
    columns = slice(None, None, -1 if turn in (2, 3, 6, 7) else 1)
    return upright[rows, columns].swapaxes(0, 1) if turn in (5, 6, 7, 8) else upright[rows, columns]
