"""How pictures go into the prompted net, and what comes out. Training and finding both read it from here.

The net takes a list of patches, ordered so that each of its windows and poolings is a run of them. One graph then
serves pictures of any size.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.geometry import Floats, Indices, Points
from ...imaging.photo import Pixels

ENCODER = "encoder.tflite"
CELL_PX = 16
MASK_PX = 4
"""The side of a pixel of a mask."""
PATCH_PX = 7
"""The side of a patch. There is one round each pixel of a mask."""
MEAN_RGB = (124, 116, 104)
PANE_CELLS = 144
"""Cells attend to those of their own pane in some layers, and to the whole picture in others."""


@dataclass(frozen=True)
class Format:
    """The size of a picture, which is a whole number of panes."""

    width: int
    height: int
    pane_width: int
    pane_height: int

    @property
    def size(self) -> Points:
        return np.array([self.width, self.height], float)

    @property
    def cells(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.height // CELL_PX, self.width // CELL_PX

    @cached_property
    def turned(self) -> "Format":
        return Format(self.height, self.width, self.pane_height, self.pane_width)

    def patches(self, rgb: Pixels) -> Floats:
        rim_px = PATCH_PX // 2
        padded = cv2.copyMakeBorder(rgb, rim_px, rim_px, rim_px, rim_px, cv2.BORDER_CONSTANT, value=MEAN_RGB)
        windows = sliding_window_view(padded.reshape(len(padded), -1), (PATCH_PX, 3 * PATCH_PX))
        return windows[::MASK_PX, :: 3 * MASK_PX][self._patch_order].reshape(-1, 3 * PATCH_PX**2).astype(np.float32)

    @cached_property
    def _patch_order(self) -> tuple[Indices, Indices]:
        return np.divmod(self._order(MASK_PX, 3), self.width // MASK_PX)

    @cached_property
    def cell_places(self) -> Indices:
        """Where each cell comes in the encoder's output."""
        return np.argsort(self._order(CELL_PX, 1)).reshape(self.cells)

    def _order(self, step_px: int, halvings: int) -> Indices:
        """Pane by pane, in each by blocks of 32 px, and in each block quarter by quarter."""
        down, across = (
            (side // pane, pane // (2 * CELL_PX), *[2] * halvings)
            for side, pane in ((self.height, self.pane_height), (self.width, self.pane_width))
        )
        places = np.arange(self.width * self.height // step_px**2).reshape(*down, *across)
        return places.transpose(np.arange(2 * len(down)).reshape(2, -1).T.ravel()).ravel()


WIDE = Format(384, 288, 128, 288)
CLOSE = Format(192, 192, 192, 192)
STRIP = Format(384, 96, 384, 96)
FORMATS = {(each.width, each.height): each for each in (WIDE, WIDE.turned, CLOSE, STRIP)}


POINT = np.array([[0, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 0], [0, 0, 1, 0, 0, 0]], np.float32)
"""A prompt's rows: an offset from its middle, then one-hot for nothing, a point, a top left and a bottom right."""


def box_prompt(size: Points) -> Floats:
    return np.array([[*-size / 2, 0, 0, 1, 0], [*size / 2, 0, 0, 0, 1], POINT[2]], np.float32)


def spread(quarters: Floats) -> Floats:
    """Values by row, column and the cell's 4 or 16 parts, as a picture with that many pixels a cell."""
    rows, columns, parts = quarters.shape[-3:]
    side = 2 if parts == 4 else 4
    split = quarters.reshape(-1, rows, columns, 2, 2, side // 2, side // 2)
    return split.transpose(0, 1, 3, 5, 2, 4, 6).reshape(*quarters.shape[:-3], rows * side, columns * side)


def quartered(picture: Floats, side: int = 4) -> Floats:
    """The inverse of `spread`."""
    rows, columns = (length // side for length in picture.shape[-2:])
    split = picture.reshape(-1, rows, 2, side // 2, columns, 2, side // 2)
    return split.transpose(0, 1, 4, 2, 5, 3, 6).reshape(*picture.shape[:-2], rows, columns, side**2)


def cell_centres(rows: int, columns: int) -> Points:
    return (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) + 0.5) * CELL_PX
