"""The marker sheet in a scene."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.detections import Marker
from ..core.geometry import Floats, Points
from ..core.homography import SQUARE
from ..find.markers.sheet import SHEET_DICTIONARY, SHEETS
from ..imaging.photo import Pixels
from .camera import Pinhole, on_patches
from .canvas import Sprite

SHEET = SHEETS["A4"]
CELL_PX = 80
PAPER = np.divide(SHEET.paper_mm, SHEET.side_mm)
"""The paper's size in marker sides."""


@cache
def sheet_sprite(printed_share: float = 1) -> Sprite:
    """The marker runs from −1 to 1."""
    black = np.kron([[cell == "#" for cell in row] for row in SHEET.rows], np.ones((CELL_PX, CELL_PX)))
    margin = (round(1024 / printed_share) - len(black)) // 2
    grey = 236 - 210 * np.pad(black, margin)
    reach = len(grey) / len(black)
    steps = np.abs(np.linspace(-reach, reach, len(grey))) * printed_share
    return Sprite.of(
        np.dstack([grey.astype(np.float32)] * 3), np.outer(steps < PAPER[1], steps < PAPER[0]).astype(np.float32), reach
    )


@dataclass(frozen=True)
class Placard:
    centre_mm: tuple[float, float, float]
    side_mm: float = SHEET.side_mm
    lean: tuple[float, float] = (0.0, 0.0)
    """How much z grows along x and along y."""
    printed_share: float = 1.0
    """How much a printer has shrunk the marker on its paper."""

    @property
    def _patch(self) -> Floats:
        across = np.array([1, 0, self.lean[0]]) / np.hypot(1, self.lean[0])
        down = np.array([0, 1, self.lean[1]]) - across * across[2] * self.lean[1]
        return np.stack([across * self.side_mm / 2, down / np.linalg.norm(down) * self.side_mm / 2, self.centre_mm])

    @property
    def paper_mm(self) -> Floats:
        return on_patches(self._patch, SQUARE * PAPER)

    def marker(self, camera: Pinhole) -> Marker:
        return Marker(
            SHEET_DICTIONARY,
            SHEET.id,
            camera.project(on_patches(self._patch, SQUARE * self.printed_share)),
            self.side_mm,
        )

    def paper_px(self, camera: Pinhole) -> Points:
        return camera.project(self.paper_mm)

    def paste(self, canvas: Pixels, camera: Pinhole) -> None:
        sheet_sprite(self.printed_share).paste(
            canvas, camera.view_of(self._patch * [[self.printed_share], [self.printed_share], [1]])
        )
