"""A sawn log end whose bark and wood edges are known exactly. It shares no code with `pipeline/render`."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, directions
from .cutouts import Cutout, cutouts
from .light import clouds, recolouring
from .scenes import log_uniform, pick

RAYS = 192
WAYS = directions(RAYS)
TURNS = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
BARK_COLOURS = (95, 70, 52), (125, 75, 48), (60, 50, 45), (115, 108, 98), (150, 110, 70), (75, 75, 55)
WOOD_COLOURS = (228, 198, 150), (215, 160, 100), (235, 222, 195), (170, 155, 135), (180, 115, 80), (120, 105, 90)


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


def waves(rng: Generator, lowest: int, falloff: float) -> Floats:
    """Round a ring, with a spread of 1."""
    orders = np.arange(RAYS // 2 + 1)
    wave = np.fft.irfft(rng.normal(size=(len(orders), 2)) @ (1, 1j) * (orders >= lowest) / orders.clip(1) ** falloff)
    return np.asarray(wave / wave.std())


def edge_radii(rng: Generator, timber: Timber) -> Floats:
    """The bark's and the wood's radius on each ray."""
    wood = 1 + log_uniform(rng, 0.012, 0.06) * waves(rng, 2, rng.uniform(1.5, 2.5))
    bark = (1 + timber.raggedness * waves(rng, 1, rng.uniform(0.3, 1))).clip(0.1) * rng.uniform(0.65, 1.3)
    bark *= timber.bark_share * (6 * (waves(rng, 1, 1.6) + 3 - 5 * timber.stripped)).clip(0, 1)
    return np.asarray(np.array([wood + bark, wood]) / (wood + bark).mean())


def end_colours(rng: Generator, timber: Timber, grid: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """Its colours and what it covers, at these offsets from its middle."""
    out, turn = cv2.cartToPolar(grid[..., 0], grid[..., 1])
    outer, wood = (np.interp(turn, TURNS, edge, period=2 * np.pi) for edge in radii)
    face = _wood(rng, timber, grid / wood[..., None], out / wood)
    layer = (((out - wood) / (outer - wood + 1e-3) - rng.uniform(0.2, 0.6)) * 5).clip(0, 1)[..., None]
    cracks = np.interp(turn, TURNS, waves(rng, 8, 0.2), period=2 * np.pi) * rng.uniform(0, 0.25)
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
