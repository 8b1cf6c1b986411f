"""Running the net over a photo at one zoom, in tiles, so that memory does not grow with the photo."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...core.errors import TallyError
from ...core.geometry import Floats, sigmoid
from ...core.kind import Kind
from ...imaging.photo import Photo, Pixels
from ...imaging.tiling import Span, spans
from ..litert import Graph
from .layout import INPUT_STD, OUTPUTS, PADDING_GREY, SIDE_MULTIPLE_PX

MAX_TILE_PX = 672
MARGIN_PX = 64
"""Tiles overlap by this on either side of a seam: more than the radius of the largest object that the net reports."""


@dataclass(frozen=True, eq=False)
class Output:
    """One of the net's maps (rows, columns, channels). It stays in int8 until a part of it is wanted."""

    codes: Pixels
    step: float
    zero: int

    def __getitem__(self, part: Any) -> Floats:
        return np.asarray((self.codes[part].astype(np.float32) - self.zero) * np.float32(self.step))

    def chances(self) -> Pixels:
        """Of logits, from 0 to 255."""
        logits = (np.arange(256, dtype=np.uint8).view(np.int8) - float(self.zero)) * self.step
        return cv2.LUT(self.codes.view(np.uint8), np.round(255 * sigmoid(logits)).astype(np.uint8))


@dataclass(frozen=True, eq=False)
class Tile:
    across: Span
    down: Span
    outputs: dict[str, Output]


class Net:
    def __init__(self, file: Path) -> None:
        self._graph = Graph(file)
        try:
            ((self._input_name, details),) = self._graph.inputs.items()
            # A net that was trained with format 1 has no maps.
            names = [name for name in OUTPUTS if name != "maps" or name in self._graph.outputs]
            self._quantisation = {name: self._graph.outputs[name]["quantization"] for name in names}
        except (KeyError, ValueError) as error:
            raise TallyError("bad_model.damaged", file=str(file)) from error
        step, zero = details["quantization"]
        self._input_codes = np.round((np.arange(256) - 128) / INPUT_STD / step + zero).clip(-128, 127).astype(np.int8)

    def run(self, rgb: Pixels) -> dict[str, Output]:
        below, right = (-side % SIDE_MULTIPLE_PX for side in rgb.shape[:2])
        padded = cv2.copyMakeBorder(rgb, 0, below, 0, right, cv2.BORDER_CONSTANT, value=(PADDING_GREY,) * 3)
        codes = self._graph(**{self._input_name: cv2.LUT(padded, self._input_codes)[None]})
        return {name: Output(codes[name][0], *steps) for name, steps in self._quantisation.items()}

    def tiles(self, photo: Photo, zoom: float) -> Iterator[Tile]:
        width, height = (max(1, round(side * zoom)) for side in (photo.info.width, photo.info.height))
        for down in spans(height, MAX_TILE_PX, MARGIN_PX, SIDE_MULTIPLE_PX):
            for across in spans(width, MAX_TILE_PX, MARGIN_PX, SIDE_MULTIPLE_PX):
                rgb = photo.window(across.start / zoom, down.start / zoom, across.size, down.size, zoom)
                yield Tile(across, down, self.run(rgb))


def net_of(kind: Kind) -> Net:
    if kind.net is None:
        raise TallyError("bad_model.none", kind=kind.name)
    return _loaded(kind.net, kind.version)


@lru_cache(maxsize=1)
def _loaded(file: Path, _version: str) -> Net:
    return Net(file)
