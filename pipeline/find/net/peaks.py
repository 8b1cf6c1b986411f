"""Round objects as the net sees them at one zoom: each peak of a head's map is one, outlined by its rays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from ...core.geometry import Floats, Points, areas, directions, moments, sigmoid
from ...imaging.photo import Photo, View
from ..circles import Circles
from .layout import HEADS, MAPS, RAY_UNIT_PX, RAYS, STRIDE_PX
from .model import Net, Tile

FAINTEST_LOGIT = -1.9
AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])


@dataclass(frozen=True, eq=False)
class Peaks:
    """In the photo's pixels."""

    origins: Points
    rays: Floats
    """From the origins to the visible edge, (N, RAYS); and `whole_rays` to that of the whole shape."""
    whole_rays: Floats
    scores: Floats
    zooms: Floats

    @cached_property
    def visible(self) -> Points:
        return self._rings(self.rays)

    @property
    def whole(self) -> Points:
        return self._rings(self.whole_rays)

    def _rings(self, rays: Floats) -> Points:
        return np.asarray(self.origins[:, None] + rays[..., None] * directions(RAYS))

    @cached_property
    def circles(self) -> Circles:
        return np.column_stack([moments(self.visible)[0], np.sqrt(areas(self.visible) / np.pi)])

    @property
    def diameters_px(self) -> Floats:
        return 2 * self.circles[:, 2]

    def scaled(self, factors: Floats) -> "Peaks":
        """With x and y each multiplied by its own factor."""
        angles = np.arctan2(*(directions(RAYS) / factors).T[::-1]) / (2 * np.pi) * RAYS
        before, between = np.floor(angles).astype(int), angles % 1
        gains = 1 / np.hypot(*(directions(RAYS) / factors).T)
        rays, whole_rays = (
            (old[:, before % RAYS] * (1 - between) + old[:, (before + 1) % RAYS] * between) * gains
            for old in (self.rays, self.whole_rays)
        )
        return Peaks(self.origins * factors, rays, whole_rays, self.scores, self.zooms)

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: Any) -> "Peaks":
        return Peaks(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @staticmethod
    def joined(parts: Sequence["Peaks"]) -> "Peaks":
        return Peaks(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Peaks)))


@dataclass(frozen=True, eq=False)
class Glance:
    zoom: float
    peaks: Peaks
    maps: View
    """The chance of each of MAPS, from 0 to 255."""


def look_at(net: Net, photo: Photo, head: str, zoom: float) -> Glance:
    columns, rows = np.ceil(np.maximum(1, np.round(photo.size * zoom)) / STRIDE_PX).astype(int)
    parts, maps = [], np.zeros((rows, columns, len(MAPS)), np.uint8)
    for tile in net.tiles(photo, zoom):
        parts.append(_peaks_in(tile, HEADS.index(head), zoom))
        if "maps" in tile.outputs:
            down, across = tile.down.coarser(STRIDE_PX), tile.across.coarser(STRIDE_PX)
            maps[down.seen, across.seen][down.owned, across.owned] = tile.outputs["maps"].chances()[
                down.owned, across.owned
            ]
    return Glance(zoom, Peaks.joined(parts), View(maps, zoom / STRIDE_PX))


def _peaks_in(tile: Tile, head: int, zoom: float) -> Peaks:
    logits = tile.outputs["centres"][..., head]
    rows, columns = np.nonzero((logits > FAINTEST_LOGIT) & (logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8))))
    cells, origin = np.c_[columns, rows], np.array([tile.across.start, tile.down.start])
    x, y = ((cells + 0.5) * STRIDE_PX + origin).T
    in_photo = (cells * STRIDE_PX < (tile.across.size, tile.down.size)).all(axis=1)
    cells = cells[tile.across.owns(x) & tile.down.owns(y) & in_photo]
    # The cells round a peak outline the same object, and their mean is steadier than any one of them.
    near = np.clip(cells[:, None] + AROUND, 0, np.array(logits.shape[::-1]) - 1)
    chances = sigmoid(logits[near[..., 1], near[..., 0]])
    weights = chances**4 / (chances**4).sum(axis=1, keepdims=True)
    origins = (near + 0.5) * STRIDE_PX + origin
    middles = (origins * weights[..., None]).sum(axis=1)
    rays = RAY_UNIT_PX * (np.exp(tile.outputs["rays"][near[..., 1], near[..., 0]]) * weights[..., None]).sum(axis=1)
    # A ray that starts to one side meets a round edge sooner, which would make every object read small.
    aside_px2 = (((origins - middles[:, None]) ** 2).sum(axis=2) * weights).sum(axis=1, keepdims=True) / 2
    rays = np.sqrt(rays**2 + aside_px2)
    visible, whole = np.split(rays / zoom, 2, axis=1)
    return Peaks(middles / zoom, visible, whole, chances.max(axis=1), np.full(len(cells), zoom))
