"""Stacks of log ends whose bark and wood edges are known exactly. They share no code with `pipeline/render`."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, directions, turning
from ....pipeline.imaging.photo import Pixels
from ..data import props
from ..data.canvas import NOTHING
from ..data.cutouts import Cutout, cutouts
from ..data.scenes import log_uniform, pick, spots
from ..data.weather import clouds, recolouring

RAYS = 192
WAYS = directions(RAYS)
TURNS = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
BARK_COLOURS = (95, 70, 52), (125, 75, 48), (60, 50, 45), (115, 108, 98), (150, 110, 70), (75, 75, 55)
WOOD_COLOURS = (228, 198, 150), (215, 160, 100), (235, 222, 195), (170, 155, 135), (180, 115, 80), (120, 105, 90)


@dataclass(frozen=True, eq=False)
class Rimmed:
    """A picture and the edges of its objects."""

    rgb: Pixels
    owner: Pixels
    """The index of the object that shows at each pixel."""
    outer: list[Points]
    wood: list[Points] | None = None
    exact: bool = True


@dataclass(frozen=True, eq=False)
class Timber:
    """What the logs of one stack have in common."""

    bark_share: float
    raggedness: float
    stripped: float
    """How much of the bark is torn off."""
    bark: Floats
    bast: Floats
    """The colour of the bark's inner layer."""
    wood: Floats
    real_faces: list[Cutout]

    @classmethod
    def any(cls, rng: Generator, data: Path) -> "Timber":
        bark, wood = (
            np.array(pick(rng, colours)) * np.exp(rng.normal(0, 0.05, 3)) for colours in (BARK_COLOURS, WOOD_COLOURS)
        )
        bark *= log_uniform(rng, 0.45, 1.3)
        bast = pick(rng, [bark, bark, bark * (1.35, 1.15, 1), (bark + wood) / 2 * (1, 0.85, 0.7), bark * 0.7])
        share = 0 if rng.random() < 0.17 else log_uniform(rng, 0.02, 0.2)
        faces = cutouts(data, "logs") if rng.random() < 0.55 else []
        return cls(share, rng.uniform(0.05, 0.5), rng.choice([0, 0, rng.uniform(0, 0.6)]), bark, bast, wood, faces)


def stacked_ends(rng: Generator, data: Path) -> Rimmed:
    width_px, timber = log_uniform(rng, 20, 130), Timber.any(rng, data)
    size = (int(4.6 * width_px),) * 2
    rgb, owner = _behind(rng, data, size), np.full(size, NOTHING, np.int16)
    widths_px = np.sort(width_px * np.exp(rng.normal(0, 0.22, 45) - np.arange(45) / 90))[::-1]
    closeness = pick(rng, [0.97, 1, 1, 1.03, 0.85, 1.3])
    places = np.array(spots(rng, size, widths_px[: rng.choice([45, 45, 45, 8])].tolist(), closeness))
    slant = turning(angle_rad := rng.uniform(0, 7)) * (rng.choice([1, 1, rng.uniform(0.5, 1)]), 1) @ turning(-angle_rad)
    middles = (places[:, :2] - size[0] / 2) @ slant + size[0] / 2
    edges = [_edges(rng, timber) * width / 2 for width in places[:, 2]]
    outer, wood = (
        [middle + (radii[edge, :, None] * WAYS) @ slant for middle, radii in zip(middles, edges, strict=True)]
        for edge in (0, 1)
    )
    away, lit = rng.normal(0, 0.2 * width_px, 2) * rng.choice([0, 1, 1, 2.5]), log_uniform(rng, 0.15, 1.1)
    for ring in outer:
        side = timber.bark if timber.bark_share else timber.wood * 0.75
        _paint_side(rng, rgb, ring, away * rng.uniform(0.3, 1.3), side * lit * rng.uniform(0.6, 1.2))
    for index, (middle, radii) in enumerate(zip(middles, edges, strict=True)):
        low, high = np.maximum(0, outer[index].min(axis=0) - 2).astype(int), (outer[index].max(axis=0) + 3).astype(int)
        window = np.s_[low[1] : high[1], low[0] : high[0]]
        grid = _places(owner[window]) + (low + 0.5 - middle)
        face, cover = _end(rng, timber, (grid @ np.linalg.inv(slant)).astype(np.float32), radii)
        rgb[window] += (face - rgb[window]) * cover[..., None]
        owner[window][cover > 0.5] = index
    return Rimmed(rgb.clip(0, 255).astype(np.uint8), owner, outer, wood)


def _places(picture: Pixels) -> Points:
    return np.asarray(np.indices(picture.shape)[::-1].transpose(1, 2, 0), float)


def _behind(rng: Generator, data: Path, size: tuple[int, int]) -> Pixels:
    """The dark of the gaps and, beyond the stack's edge, anything."""
    anything = props.ground(rng, data, size).astype(np.float32)
    dark = anything * log_uniform(rng, 0.02, 0.35) + rng.uniform(0, 22)
    outside = (3 * (clouds(rng, size, 3) - rng.uniform(-0.7, 2.5))).clip(0, 1)[..., None]
    return np.asarray(dark + (anything - dark) * outside, np.float32)


def _waves(rng: Generator, lowest: int, falloff: float) -> Floats:
    """Round a ring, with a spread of 1."""
    orders = np.arange(RAYS // 2 + 1)
    wave = np.fft.irfft(rng.normal(size=(len(orders), 2)) @ (1, 1j) * (orders >= lowest) / orders.clip(1) ** falloff)
    return np.asarray(wave / wave.std())


def _edges(rng: Generator, timber: Timber) -> Floats:
    """The bark's and the wood's radius on each ray."""
    wood = 1 + log_uniform(rng, 0.012, 0.06) * _waves(rng, 2, rng.uniform(1.5, 2.5))
    bark = (1 + timber.raggedness * _waves(rng, 1, rng.uniform(0.3, 1))).clip(0.1) * rng.uniform(0.65, 1.3)
    bark *= timber.bark_share * (6 * (_waves(rng, 1, 1.6) + 3 - 5 * timber.stripped)).clip(0, 1)
    return np.asarray(np.array([wood + bark, wood]) / (wood + bark).mean())


def _paint_side(rng: Generator, rgb: Pixels, ring: Points, away: Points, colour: Floats) -> None:
    """The log behind its end, which fades into the stack."""
    hull = cv2.convexHull(np.vstack([ring, ring + away]).astype(np.float32))[:, 0] - 0.5
    left, top, width, height = cv2.boundingRect(hull.clip(0, len(rgb) - 1))
    window, corners = rgb[top : top + height, left : left + width], np.round((hull - (left, top)) * 16).astype(np.int32)
    cover = cv2.fillPoly(np.zeros((height, width), np.uint8), [corners], 255, cv2.LINE_AA, 4)
    depth = (_places(cover) + (left, top) - ring.mean(axis=0)) @ away / (away @ away + 1)
    light = np.exp(0.25 * clouds(rng, cover.shape, int(rng.integers(6, 30))) - 0.3 * depth.clip(0))
    window += (colour * light[..., None] - window) * (cover[..., None] / 255) * min(1, float(np.hypot(*away)) / 2)


def _end(rng: Generator, timber: Timber, grid: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """Its colours and what it covers, at these offsets from its middle."""
    out, turn = cv2.cartToPolar(grid[..., 0], grid[..., 1])
    outer, wood = (np.interp(turn, TURNS, edge, period=2 * np.pi) for edge in radii)
    face = _wood(rng, timber, grid / wood[..., None], out / wood)
    layer = (((out - wood) / (outer - wood + 1e-3) - rng.uniform(0.2, 0.6)) * 5).clip(0, 1)[..., None]
    cracks = np.interp(turn, TURNS, _waves(rng, 8, 0.2), period=2 * np.pi) * rng.uniform(0, 0.25)
    grain = np.exp(cracks + rng.uniform(0.05, 0.25) * clouds(rng, out.shape, int(rng.integers(8, 50))))
    bark = (timber.bast + (timber.bark - timber.bast) * layer) * (grain * rng.uniform(0.75, 1.25))[..., None]
    cover, bare = ((edge - out + 0.5).clip(0, 1) for edge in (outer, wood))
    colours = bark + (face - bark) * (bare / np.maximum(cover, 1e-3))[..., None]
    shade = np.exp(rng.normal(-0.08, 0.12) + rng.uniform(0, 0.12) * clouds(rng, out.shape, 3))
    if rng.random() < 0.15:
        reach = np.linalg.norm(grid / radii.mean() - rng.uniform(1, 1.7) * pick(rng, list(WAYS)), axis=2)
        shade *= 1 - rng.uniform(0.3, 0.7) * ((1 - reach) * log_uniform(rng, 3, 30)).clip(0, 1)
    return colours * shade[..., None], cover


def _wood(rng: Generator, timber: Timber, unit: Floats, out: Floats) -> Floats:
    """A real face without its rim, or a drawn one. Either may have a ring of sapwood that could pass for bark."""
    cloud = clouds(rng, out.shape, int(rng.integers(4, 14)))
    if timber.real_faces:
        real = pick(rng, timber.real_faces)
        at = (unit.clip(-1, 1) * 0.42 * np.ptp(real.ring, axis=0) + real.ring.mean(axis=0)).astype(np.float32)
        face = cv2.remap(real.rgb, at[..., 0], at[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        face = cv2.transform(face.astype(np.float32), recolouring(rng, 0.3))
    else:
        years = np.sin(np.abs(out + 0.015 * cloud) ** 0.8 * rng.uniform(30, 130)) * rng.uniform(0, 0.1)
        face = timber.wood * (1 + years + rng.uniform(0.02, 0.1) * cloud)[..., None]
    face = face * (1 + rng.uniform(0, 0.06) * clouds(rng, out.shape, max(2, len(out) // 2)))[..., None]
    if rng.random() < 0.45:
        sap = ((out - rng.uniform(0.5, 0.88) + rng.uniform(0.01, 0.06) * cloud) * log_uniform(rng, 4, 25)).clip(0, 1)
        face = face * (log_uniform(rng, 0.65, 1.35) * np.exp(rng.normal(0, 0.06, 3))) ** sap[..., None]
    if rng.random() < 0.3:
        dirt = (clouds(rng, out.shape, int(rng.integers(3, 12))) - rng.uniform(0.6, 1.6)).clip(0, 0.8)[..., None]
        face = face + (timber.bark - face) * dirt
    rounding = rng.choice([0, rng.uniform(0, 0.35)]) * np.exp((out - 1).clip(None, 0) * rng.uniform(12, 50))
    return np.asarray(face * (1 - rounding)[..., None])
