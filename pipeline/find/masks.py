"""Long objects from the net's masks: each core is an object or part of one, and the body is shared out among them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry import Floats, Points, areas
from ..objects import Found
from ..photo import Photo, Pixels
from .net import Net, Tile, chance
from .net_layout import CORE_DEPTH, STRIDE_PX, VOTE_UNIT_PX

HEAD = "fish"
MASK_STRIDE_PX = STRIDE_PX // 2
FIRST_SIDE_PX, LAST_SIDE_PX = 200, 1400
ZOOM_STEP = 1.5
KEENNESS = {30: 0.0, 70: 0.75, 120: 1.0, 210: 1.0, 300: 0.9, 500: 0.0}
"""How well the net sees an object, by its length in the view."""
COMFORTABLE_LENGTH_PX, COMFORTABLE_WIDTH_PX = 110, 20
CORE_LEVELS = (0.0, 0.8, 1.6)
FLOOD_LEVELS = (0.4, -0.6, -np.inf)
MAX_VOTE_SCATTER = 0.4
MAX_JOINING_RATIO = 0.4
MIN_CORE_CELLS = 12
MIN_PIECE_SHARE = 0.06
SAME_OBJECT_OVERLAP = 0.4


@dataclass(frozen=True, eq=False)
class Sighting:
    pieces: tuple[Points, ...]
    score: float
    zoom: float
    length_px: float
    area_px2: float

    @property
    def keenness(self) -> float:
        return float(np.interp(self.length_px * self.zoom, list(KEENNESS), list(KEENNESS.values())))


def outline_all(net: Net, photo: Photo, min_score: float) -> tuple[Found, ...]:
    """Look closer and closer, until the objects found are large enough to be seen well."""
    side_px = max(photo.info.width, photo.info.height)
    zoom, sightings = FIRST_SIDE_PX / side_px, []
    while True:
        sightings += sightings_at(net, photo, zoom)
        best = _best(sightings, photo, min_score)
        seen_well = bool(best) and all(
            seen.length_px * zoom > COMFORTABLE_LENGTH_PX
            and seen.area_px2 / seen.length_px * zoom > 0.6 * COMFORTABLE_WIDTH_PX
            for seen in best
        )
        zoom *= ZOOM_STEP
        if (seen_well and zoom * side_px > 500) or zoom * side_px > min(LAST_SIDE_PX, 2.5 * side_px):
            return tuple(Found(seen.pieces, seen.pieces[0], seen.score) for seen in best)


def _best(sightings: list[Sighting], photo: Photo, min_score: float) -> list[Sighting]:
    """The surest sightings, without those that lie mostly on a surer one."""
    zoom = 512 / max(photo.info.width, photo.info.height)
    taken = np.zeros((math.ceil(photo.info.height * zoom), math.ceil(photo.info.width * zoom)), bool)
    kept = []
    for seen in sorted(sightings, key=lambda seen: -seen.score * seen.keenness):
        if seen.score * seen.keenness < min_score:
            break
        rings = [(piece * zoom).astype(np.int32) for piece in seen.pieces]
        own = cv2.fillPoly(np.zeros(taken.shape, np.uint8), rings, 1) > 0
        if taken[own].mean() < SAME_OBJECT_OVERLAP:
            taken |= own
            kept.append(seen)
    return kept


def sightings_at(net: Net, photo: Photo, zoom: float) -> list[Sighting]:
    """Rival readings of one view: a higher level parts fish that touch, and a lower one keeps a faint fish whole."""
    body, core, votes = _maps(net, photo, zoom)
    sightings, seen_before = [], set()
    for level in CORE_LEVELS:
        owner = _shared_out(_joined_cores(core > level, votes), body, core)
        for number in np.flatnonzero(np.bincount(owner.ravel())[1:]) + 1:
            own = owner == number
            left, top, width, height = box = cv2.boundingRect(own.view(np.uint8))
            window = np.s_[max(0, top - 2) : top + height + 2, max(0, left - 2) : left + width + 2]
            own, corner = own[window], np.array([window[1].start, window[0].start])
            if (likeness := (box, own.sum() // 8)) in seen_before:
                continue
            seen_before.add(likeness)
            if rings := _rings(np.where((owner[window] == 0) | own, body[window], -3), own):
                pieces = tuple((ring + corner) * MASK_STRIDE_PX / zoom for ring in rings)
                length_px = 2 * cv2.minEnclosingCircle(np.vstack(pieces).astype(np.float32))[1]
                score = _score(body[window], core[window], votes[window] - corner, own)
                sightings.append(Sighting(pieces, score, zoom, length_px, sum(float(areas(ring)) for ring in pieces)))
    return sightings


def _maps(net: Net, photo: Photo, zoom: float) -> tuple[Floats, Floats, Floats]:
    """Logits of body and core, and the point that each cell takes for its object's middle, in cells."""
    width, height = (math.ceil(side * zoom / MASK_STRIDE_PX) for side in (photo.info.width, photo.info.height))
    maps = np.full((height, width, 4), -6, np.float32)
    for tile in net.tiles(photo, zoom):
        left, top = tile.across.start // MASK_STRIDE_PX, tile.down.start // MASK_STRIDE_PX
        from_x, from_y = (
            int(max(0, span.own_start - span.start)) // MASK_STRIDE_PX for span in (tile.across, tile.down)
        )
        part = _tile_maps(tile)[from_y : height - top, from_x : width - left]
        maps[top + from_y :, left + from_x :][: part.shape[0], : part.shape[1]] = part
    cells = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1)
    return maps[..., 0], maps[..., 1], maps[..., 2:] * (VOTE_UNIT_PX / MASK_STRIDE_PX) + cells


def _tile_maps(tile: Tile) -> Floats:
    packed = tile.outputs["fish"][...]
    rows, columns = packed.shape[:2]
    logits = packed.reshape(rows, columns, 2, 2, 2).transpose(0, 3, 1, 4, 2).reshape(2 * rows, 2 * columns, 2)
    return np.dstack([logits, cv2.resize(tile.outputs["votes"][...], (2 * columns, 2 * rows))])


def _joined_cores(cores: Pixels, votes: Floats) -> Pixels:
    """The cores, numbered. Parts of one, which something lying across it has split, vote for the same middle."""
    count, numbers, stats, centres = cv2.connectedComponentsWithStats(cores.view(np.uint8), connectivity=4)
    sizes = stats[:, cv2.CC_STAT_AREA]
    middles = (
        np.stack([np.bincount(numbers.ravel(), votes[..., axis].ravel()) for axis in (0, 1)], -1)
        / sizes.clip(1)[:, None]
    )
    joined = np.zeros(count, np.uint16)
    kept: list[int] = []
    for number in 1 + np.argsort(-sizes[1:], kind="stable"):
        if sizes[number] < MIN_CORE_CELLS:
            break
        closer = np.linalg.norm(middles[kept] - middles[number], axis=1) / np.linalg.norm(
            centres[kept] - centres[number], axis=1
        ).clip(1)
        joined[number] = joined[kept[closer.argmin()]] if kept and closer.min() < MAX_JOINING_RATIO else number
        kept.append(number)
    return np.asarray(joined[numbers.astype(np.intp)])


def _shared_out(cores: Pixels, body: Floats, core: Floats) -> Pixels:
    """Flood the body from the cores, downhill, so that a tail goes to the fish that it is joined to."""
    owner, step = cores.copy(), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    for level in FLOOD_LEVELS:
        free = ((body > 0) | (core > 0)) & (core > level) & (owner == 0)
        while (reached := free & ((grown := cv2.dilate(owner, step)) > 0)).any():
            owner[reached] = grown[reached]
            free &= ~reached
    return np.where(body > 0, owner, 0)


def _rings(logits: Floats, own: Pixels) -> list[Points]:
    """The edges where the logits pass 0, to a quarter of a cell, largest first."""
    near = cv2.dilate(own.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    fine = cv2.resize(np.where(near, logits, -3).astype(np.float32), None, None, 4, 4, cv2.INTER_CUBIC)
    contours, _ = cv2.findContours((fine > -0.2).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    least_area = max(16.0 * MIN_CORE_CELLS, MIN_PIECE_SHARE * 16 * own.sum())
    large = sorted((c for c in contours if cv2.contourArea(c) > least_area), key=cv2.contourArea, reverse=True)
    return [(cv2.approxPolyDP(contour, 0.8, True)[:, 0] + 0.5) / 4 for contour in large]


def _score(body: Floats, core: Floats, votes: Floats, own: Pixels) -> float:
    """High where the net is sure of the body, its core is this shape's own, and all cells agree on the middle.

    None of that holds for a part of a fish, or for two taken as one.
    """
    solid = cv2.morphologyEx(
        (own | (core > 0) & (body < 0)).astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)
    )
    depth = cv2.distanceTransform(np.pad(solid | own, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    due, seen = (depth > max(1, CORE_DEPTH * depth.max()))[own], chance(core[own])
    fit = 2 * seen[due].sum() / (seen.sum() + due.sum())
    cells = np.argwhere(own)[:, ::-1]
    middle, size = (cells.min(axis=0) + cells.max(axis=0)) / 2, np.hypot(*np.ptp(cells, axis=0)) + 1
    scatter = np.linalg.norm(votes[own] - middle, axis=1).mean() / size
    return float(chance(body[own]).mean() * fit * np.exp(-((scatter / MAX_VOTE_SCATTER) ** 2)))
