"""One look of the prompted net at a part of a photo, and the readings that prompts on it give."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from ...core.errors import TallyError
from ...core.geometry import Floats, Mask, Points, areas, sigmoid
from ...core.kind import Kind
from ...imaging.photo import Photo, Pixels
from ..litert import Graph
from .encoder import Encoder
from .frame import Frame
from .layout import CELL_PX, CLOSE, ENCODER, MASK_PX, POINT, WIDE, cell_centres, spread

OUTSIDE_LOGIT = -8.0
MIN_PIECE_SHARE = 0.05
SUBPIXELS = 6
MAX_KEPT_LOOKS = 12
"""Of the wide format, at 1.2 MB each."""

Grids = dict[str, Floats]
"""What the encoder and the head gave, by row and column of cells."""

_kept = WeakKeyDictionary[Photo, dict[object, "Look"]]()


class PromptedNet:
    """The encoder with one of its parts, `fish` or `objects`."""

    def __init__(self, folder: Path, part: str) -> None:
        self.folder, self.encoder = folder, _encoder(folder)
        self.head, self.decoder = (Graph(folder / f"{part}-{name}.tflite") for name in ("head", "decoder"))

    def look(self, photo: Photo, frame: Frame) -> "Look":
        return Look(self, frame, frame.shown(photo.info), self.grids(frame.pixels(photo)))

    def grids(self, rgb: Pixels) -> Grids:
        features = self.encoder(rgb)
        given = self.head(coarse=features.coarse[None], middle=features.middle[None])
        grids = vars(features) | {name: grid[0] for name, grid in given.items()}
        return {name: grid.astype(np.float16) for name, grid in grids.items()}

    def kept_look(self, photo: Photo, frame: Frame) -> "Look":
        """Kept for as long as the photo is, so that further taps are quick."""
        kept, key = _kept.setdefault(photo, {}), (self, frame.format, frame.middle.tobytes(), frame.linear.tobytes())
        look = kept.get(key) or self.look(photo, frame)
        if sum(each.shown.size for each in kept.values()) < MAX_KEPT_LOOKS * WIDE.size.prod() / MASK_PX**2:
            kept[key] = look
        return look


def net_of(kind: Kind, part: str) -> PromptedNet:
    if kind.prompted is None:
        raise TallyError("bad_model.none", kind=kind.name)
    return _net(kind.prompted, part)


_encoder = cache(lambda folder: Encoder(folder / ENCODER))
_net = cache(PromptedNet)


@dataclass(frozen=True, eq=False)
class Look:
    net: PromptedNet
    frame: Frame
    shown: Mask
    """The pixels of a mask that lie in the photo."""
    grids: Grids

    @cached_property
    def objectness(self) -> Floats:
        return np.asarray(seeds_in(self.grids)[0] * self.shown)

    @property
    def middleness(self) -> Floats:
        return np.asarray(seeds_in(self.grids)[1] * self.shown)


def seeds_in(grids: Grids) -> list[Floats]:
    """For each pixel of a mask: the chance that it shows an object, and how near it is to that object's middle."""
    halves = np.split(grids["seeds"].astype(np.float32), 2, axis=2)
    return [sigmoid(np.asarray(cv2.resize(spread(half), None, None, 2, 2))) for half in halves]


class Prompter:
    """Prompts on one look. It holds the look's features at full precision, which a kept look does not."""

    def __init__(self, look: Look) -> None:
        self.look, self._centres = look, cell_centres(*look.frame.format.cells).astype(np.float32)
        self._grids = {name: look.grids[name].astype(np.float32) for name in ("embedding", "middle", "fine")}

    def ask(self, point: Points, prompt: Floats = POINT, *, nearby: bool = False) -> "Answer":
        """About a point of the frame. With `nearby` only the cells round it are read, in a third of the time."""
        cells = np.array(self._centres.shape[:2])
        size = np.minimum(cells, CLOSE.cells) if nearby else cells
        start = np.clip(np.round(point[::-1] / CELL_PX - size / 2), 0, cells - size).astype(int)
        window = tuple(map(slice, start, start + size))
        grids = self._grids | {"offsets": self._centres - point.astype(np.float32)}
        inputs = {name: grid[window].reshape(1, size.prod(), -1) for name, grid in grids.items()}
        given = self.look.net.decoder(**inputs, prompt=prompt[None])
        maps, side = np.full((4, *self.look.shown.shape), OUTSIDE_LOGIT, np.float32), CELL_PX // MASK_PX
        maps[:, *map(slice, side * start, side * (start + size))] = spread(given["maps"].reshape(4, *size, -1))
        return Answer(
            self.look, point, maps, sigmoid(given["ratings"][0]), (CELL_PX * start[::-1], CELL_PX * size[::-1])
        )


@dataclass(frozen=True, eq=False)
class Answer:
    look: Look
    point: Points
    maps: Floats
    ratings: Floats
    window: tuple[Points, Points]
    """The corner and the size of what was read, in the frame."""

    def reading(self, number: int = 0) -> "Reading":
        return Reading(self, self.maps[number], float(self.ratings[number]))


@dataclass(frozen=True, eq=False)
class Reading:
    """What the net takes the prompted object to be."""

    answer: Answer
    logits: Floats
    rating: float
    """The IoU that the net expects of it."""

    @cached_property
    def mask(self) -> Mask:
        return np.asarray((self.logits > 0) & self.answer.look.shown)

    @cached_property
    def pieces(self) -> tuple[Points, ...]:
        """In the photo, largest first and without crumbs."""
        if not self.mask.any():
            return ()
        left, top, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        near = np.pad(self.logits, 1, "edge")[top : top + height + 2, left : left + width + 2].clip(
            OUTSIDE_LOGIT, -OUTSIDE_LOGIT
        )
        fine = cv2.resize(near, None, None, SUBPIXELS, SUBPIXELS, cv2.INTER_CUBIC) > 0
        # Grown by one pixel to the right and down, a contour runs through the corners of the mask's pixels.
        corners = cv2.dilate(fine.view(np.uint8), np.ones((2, 2), np.uint8))
        contours, _ = cv2.findContours(corners, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        rings = [(_smoothed(contour[:, 0]) / SUBPIXELS + (left - 1, top - 1)) * MASK_PX for contour in contours]
        rings = sorted((ring for ring in rings if len(ring) > 2), key=lambda ring: -areas(ring))
        kept = (ring for ring in rings if areas(ring) > MIN_PIECE_SHARE * areas(rings[0]))
        return tuple(map(self.answer.look.frame.to_photo, kept))

    @cached_property
    def objectness(self) -> float:
        return float(self.answer.look.objectness[self.mask].sum() / max(1, self.mask.sum()))

    @property
    def width_px(self) -> float:
        """In the frame: that of the square with its area."""
        return MASK_PX * float(np.sqrt(self.mask.sum()))

    @cached_property
    def area_px2(self) -> float:
        """In the photo."""
        return sum(float(areas(piece)) for piece in self.pieces)

    def runs_out(self, size: Points) -> bool:
        """It reaches the edge of what was read, where a photo of this size goes on."""
        frame, (corner, span) = self.answer.look.frame, self.answer.window
        (top, bottom), (left, right) = (np.c_[corner, corner + span - 1][::-1] // MASK_PX).astype(int)
        rim = np.zeros_like(self.mask)
        rim[[top, bottom]] = rim[:, [left, right]] = True
        points = frame.to_photo((np.argwhere(rim & self.mask)[:, ::-1] + 0.5) * MASK_PX)
        return bool((np.minimum(points, size - points).min(axis=1) > 1.5 * MASK_PX / frame.zoom).any())

    def is_whole_in(self, size: Points) -> bool:
        return not self.runs_out(size) and bool(self.pieces)


def _smoothed(contour: Pixels) -> Points:
    """Without the steps of the pixels, and with as many points as its shape needs."""
    mean = sum(np.roll(contour, shift, axis=0) for shift in range(-2, 3)) / 5
    return np.asarray(cv2.approxPolyDP(np.asarray(mean, np.float32), 0.25, True)[:, 0], np.float64)
