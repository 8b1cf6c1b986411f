"""Photos of stacks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from ..core.geometry import Floats, Indices, Point, Points
from ..imaging.photo import Pixels
from .backdrops import forest_road
from .camera import Pinhole, on_patches
from .canvas import Sprite, finish
from .cover import uncovered
from .placard import PAPER, SHEET, Placard
from .shot import Shot, as_found
from .stack import PACKING, SET_BACK_MM, Woodpile, build_stack
from .wood import SPECIES, Species, end_sprite, side_sprites

LOG_LENGTH_MM = 3000
LIT_DEPTH_MM = 400
DARK = (14, 11, 9)


def photograph_stack(
    count: int = 120,
    seed: int = 0,
    size: tuple[int, int] = (1600, 1200),
    slant_deg: Point = (0, 0),
    marker: bool | Sequence[Point] = True,
    *,
    focal_mm: int = 26,
    fill: float = 0.92,
) -> Shot:
    """A whole stack, which spans `fill` of the photo.

    The marker sheet stands beside it, where it hides nothing. Or sheets are fixed to the face, at places given as
    shares of its length and height from the top left.
    """
    stack = build_stack(count, seed)
    low, high = stack.rings_mm.min(axis=(0, 1)), stack.rings_mm.max(axis=(0, 1))
    if isinstance(marker, bool):
        half_width, half_height = PAPER * SHEET.side_mm / 2
        placards = [Placard((low[0] - half_width - 30, -half_height, 0))] * marker
    else:
        placards = [Placard((low[0] + x * (high - low)[0], low[1] * (1 - y), 0)) for x, y in marker]
    everything = np.concatenate([*stack.rings_mm[:, ::6], *(placard.paper_mm for placard in placards)])
    x, y, _ = (low + high) / 2
    camera = Pinhole(size, (x, y), 2 * float(np.ptp(everything)), slant_deg, focal_mm).framing(everything, fill)
    return photograph(stack, camera, placards)


def long_stack(length_m: float, seed: int = 0, jut_mm: float = 25, set_back_share: float = 0) -> Woodpile:
    height_mm, mean_end_mm2 = 2200, math.pi * 110**2 * 1.12
    count = round((length_m * 1000 - height_mm) * height_mm * PACKING / mean_end_mm2)
    return build_stack(count, seed, height_mm, jut_mm=jut_mm, set_back_share=set_back_share)


def photograph_walk(
    length_m: float = 15,
    seed: int = 0,
    size: tuple[int, int] = (1600, 1200),
    marker: bool = True,
    *,
    overlap: float = 0.6,
    jut_mm: float = 25,
    set_back_share: float = 0,
    proud_mm: float = 0,
    barrel: float = 0,
) -> Iterator[Shot]:
    """Photos along `long_stack(length_m, seed)` from left to right, by a hand that wavers. The first has the marker."""
    stack, rng = long_stack(length_m, seed, jut_mm, set_back_share), np.random.default_rng([seed, 1])
    low, high = stack.rings_mm.min(axis=(0, 1)), stack.rings_mm.max(axis=(0, 1))
    placards = [Placard((low[0] + 1500, -500, -proud_mm))] * marker
    x, phase = low[0] + 1200, rng.uniform(0, 7)
    while True:
        distance_mm = 4000 + 700 * math.sin(x / 2500 + phase) + rng.normal(0, 120)
        yaw_deg, pitch_deg, roll_deg = rng.normal((0, 5, 0), (5, 2, 1.2)).tolist()
        camera = Pinhole(size, (x, low[1] / 2 + rng.normal(0, 50)), distance_mm, (yaw_deg, pitch_deg), 26, roll_deg)
        yield photograph(stack, replace(camera, barrel=barrel), placards)
        if x > high[0] - 1300:
            return
        x += (1 - overlap) * size[0] * distance_mm / camera.focal_px * rng.uniform(0.8, 1.2)


def photograph(stack: Woodpile, camera: Pinhole, placards: Sequence[Placard] = ()) -> Shot:
    """Any view of a stack. Neighbours hide an end that is set far back; a sliver that they hide of another stays."""
    centres = camera.project(stack.patches[:, 2])
    near = np.flatnonzero((np.abs(centres / camera.size - 0.5) < 0.9).all(axis=1))
    papers = [placard.paper_px(camera) for placard in placards]
    rings = camera.project(stack.rings_mm[near])
    seen = {
        int(index): as_found(ring, uncovered(ring, [*papers, *_in_the_way(stack, camera, int(index))]), camera.size)
        for index, ring in zip(near, rings, strict=True)
    }
    markers = [placard.marker(camera) for placard in placards]
    paint = partial(camera.photographed, partial(_paint, stack, placards=placards))
    shot = Shot.of("logs", camera, seen, stack.diameters_mm, markers, paint)
    return replace(shot, trace_wood=partial(_wood_rings, stack, camera, shot.ids))


def _in_the_way(stack: Woodpile, camera: Pinhole, index: int) -> list[Points]:
    """The sides of the logs round this one, as far back as its end."""
    origins = stack.patches[:, 2]
    if origins[index, 2] < SET_BACK_MM:
        return []
    near = (np.abs(origins - origins[index])[:, :2].max(axis=1) < 2 * SET_BACK_MM) & (origins[:, 2] < SET_BACK_MM)
    fronts = stack.rings_mm[near]
    sides = camera.project(np.concatenate([fronts, fronts * (1, 1, 0) + (0, 0, SET_BACK_MM)], axis=1))
    return [cv2.convexHull(side.astype(np.float32))[:, 0].astype(np.float64) for side in sides]


def _wood_rings(stack: Woodpile, camera: Pinhole, ids: Indices) -> Points:
    rings = np.array([ring for _, ring in _end_sprites(stack, camera)])
    return camera.project(on_patches(stack.patches[ids], rings[stack.looks[ids]]))


def _paint(stack: Woodpile, camera: Pinhole, placards: Sequence[Placard]) -> Pixels:
    rng = np.random.default_rng([stack.seed, 2])
    canvas = forest_road(camera, rng)
    tints, ends = _tints(stack, rng), [sprite for sprite, _ in _end_sprites(stack, camera)]
    long_side, lit_side, shaded_side = side_sprites(_species(stack), rng)

    # Parallel logs hide each other in the order of their distance from the lens's own line through the stack.
    order = np.argsort(-np.linalg.norm(stack.patches[:, 2, :2] - camera.position[:2], axis=1))
    long_views = camera.view_of(_sides(stack, camera, LOG_LENGTH_MM))
    for index in order[stack.outer[order]]:
        long_side.paste(canvas, long_views[index], tints[index])
    _darken_gaps(canvas, stack, camera)
    side_views, end_views = camera.view_of(_sides(stack, camera, LIT_DEPTH_MM)), camera.view_of(stack.patches)
    for index in order:
        (lit_side if stack.outer[index] else shaded_side).paste(canvas, side_views[index], tints[index])
        ends[stack.looks[index]].paste(canvas, end_views[index], tints[index])
    for placard in placards:
        placard.paste(canvas, camera)
    return finish(canvas, rng)


def _tints(stack: Woodpile, rng: np.random.Generator) -> Floats:
    """What each end's red, green and blue are multiplied by. One that lies back is in its neighbours' shade."""
    column = (len(stack.looks), 1)
    light = rng.uniform(0.9, 1.08) * (1.06 - rng.gamma(2, 0.06, column))
    greyness = 1 + rng.normal(0, 0.03, column) * (-0.5, 0.3, 2)
    return np.asarray(light * greyness * (1 - stack.patches[:, 2, 2:] / 500).clip(0.6, 1.05))


def _species(stack: Woodpile) -> Species:
    return SPECIES[stack.seed % len(SPECIES)]


def _end_sprites(stack: Woodpile, camera: Pinhole) -> list[tuple[Sprite, Points]]:
    usual_px = np.median(stack.diameters_mm) * camera.focal_px / camera.distance_mm
    side_px = int(np.clip(2 ** math.ceil(math.log2(1.3 * usual_px)), 64, 512))
    return [
        end_sprite(outline, _species(stack), side_px, np.random.default_rng([stack.seed, 3, look]))
        for look, outline in enumerate(stack.outlines[: stack.looks.max() + 1])
    ]


def _sides(stack: Woodpile, camera: Pinhole, depth_mm: float) -> Floats:
    """For each log, the flat strip between the two lines along which the lens sees its sides."""
    origins, radii = stack.patches[:, 2], 0.97 * stack.diameters_mm[:, None] / 2
    towards = (camera.position - origins) * (1, 1, 0)
    towards /= np.linalg.norm(towards, axis=1, keepdims=True) + 1e-9
    along = np.broadcast_to([0, 0, depth_mm / 2], origins.shape)
    return np.stack([np.cross(towards, (0, 0, 1)) * radii, along, origins + along], axis=1)


def _darken_gaps(canvas: Pixels, stack: Woodpile, camera: Pinhole) -> None:
    """Fill the face, from the ground to the middles of the top logs, strip by strip."""
    tops = stack.patches[stack.outer, 2] * (1, 1, 0)
    tops = tops[np.argsort(tops[:, 0])]
    feet = tops * (1, 0, 0)
    for strip in camera.project(np.stack([tops[:-1], tops[1:], feet[1:], feet[:-1]], axis=1)):
        if np.abs(strip).max() < 10 * max(camera.size):
            cv2.fillConvexPoly(canvas, strip.round().astype(np.int32), DARK)
