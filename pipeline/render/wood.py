"""Pictures of sawn ends and of bark."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..core.geometry import Points, areas, directions
from ..imaging.patch import values_at
from .canvas import Sprite, blend, noise, square_grid

REACH = 1.15
RING_POINTS = 48
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Species:
    sapwood: Colour
    heartwood: Colour
    bark: Colour
    bark_share: float
    """Of the radius."""


SPECIES = (
    Species((226, 196, 146), (214, 176, 122), (92, 70, 54), 0.06),  # spruce
    Species((228, 190, 130), (196, 132, 78), (104, 68, 46), 0.08),  # pine
    Species((218, 184, 140), (186, 112, 72), (86, 60, 48), 0.09),  # larch
    Species((222, 188, 150), (198, 152, 112), (112, 106, 96), 0.04),  # beech
    Species((182, 166, 142), (150, 130, 106), (78, 68, 60), 0.06),  # weathered
)


def end_outline(rng: np.random.Generator) -> Points:
    """A lumpy ring with the area of the unit circle."""
    waves = np.arange(3, 10)[:, None]
    angles = np.arange(RING_POINTS) * 2 * np.pi / RING_POINTS
    lumps = rng.normal(0, 0.09, waves.shape) / waves**1.7 * np.cos(waves * angles + rng.uniform(0, 7, waves.shape))
    ring = directions(RING_POINTS) * (1 + lumps.sum(axis=0))[:, None]
    return np.asarray(ring * np.sqrt(np.pi / areas(ring)))


def end_sprite(outline: Points, species: Species, side: int, rng: np.random.Generator) -> tuple[Sprite, Points]:
    """The picture, and the ring at which its bark begins."""
    x, y = square_grid(side, REACH)
    angles = np.arctan2(outline[:, 1], outline[:, 0])
    edge = np.interp(np.arctan2(y, x), angles, np.linalg.norm(outline, axis=1), period=2 * np.pi)
    outward = (np.hypot(x, y) / edge).astype(np.float32)
    cloud, fine = noise(rng, side, side, 3, 0.55), noise(rng, side, side, 24, 0.9)
    pith_x, pith_y = rng.normal(0, 0.09, 2).tolist()
    x, y = x - pith_x * (1 - outward), y - pith_y * (1 - outward)
    age, turn = np.hypot(x, y) / edge.astype(np.float32) + 0.008 * cloud, np.arctan2(y, x)

    wood = blend(species.heartwood, species.sapwood, (age - rng.uniform(0.35, 0.75) + 0.02 * cloud) * 9)
    years = np.cumsum(rng.uniform(0.4, 1.6, 32)) * rng.uniform(0.45, 0.9)
    latewood = (np.interp(age, np.linspace(0, 1.2, 32) ** 0.85, years) % 1) ** 3
    saw_marks = np.interp(x + 0.12 * y**2, np.linspace(-1.4, 1.4, 60), rng.normal(0, rng.uniform(0.01, 0.05), 60))
    light = 1.03 - rng.uniform(0.1, 0.26) * latewood + saw_marks + 0.04 * cloud + 0.03 * fine
    light *= 1 - 0.5 * np.exp(-((age / 0.035) ** 2))
    for direction, length, width in rng.uniform((0, 0.3, 0.004), (7, 1.05, 0.018), (rng.poisson(1.8), 3)).tolist():
        aside = np.abs((turn - direction + 0.025 * cloud + np.pi) % (2 * np.pi) - np.pi) * age
        opening = width * np.sin(np.pi * np.minimum(age / length, 1)).clip(0)
        light *= 1 - 0.8 * np.minimum(opening - aside + 1 / side, 2 * opening).clip(0, 2 / side) * side / 2
    wood = blend(
        wood * light[..., None].astype(np.float32),
        (104, 88, 70),
        (np.roll(cloud, side // 3, 0).T - rng.uniform(0.6, 3.5)) * 0.3,
    )

    bark = (0.9 + 0.22 * fine)[..., None] * species.bark
    bark_from = 1 - species.bark_share * (rng.uniform(0.6, 1.2) + 0.25 * cloud + 0.12 * fine)
    face = blend(
        wood * (1 - 0.2 * np.exp(-np.abs(outward - bark_from) * 25))[..., None], bark, (outward - bark_from) * side / 3
    )
    near_ring = (outline * (1 - species.bark_share) / REACH + 1) * side / 2
    # The bark fades in over 3 / side, and so has half of its colour a little further out.
    wood_ring = outline * (values_at(bark_from, near_ring) + 1.5 / side)[:, None]
    return Sprite.of(face, 0.5 + (1 - outward) * side / (2 * REACH), REACH), wood_ring


def side_sprites(species: Species, rng: np.random.Generator) -> tuple[Sprite, Sprite, Sprite]:
    """A log from the side, sawn end at the top: all of it; its near part in daylight; that part within the stack."""
    furrows = cv2.resize(noise(rng, 64, 256, 10, 0.9), (64, 512))
    bark = ((1 + 0.2 * furrows) * (0.45 + 0.75 * np.sqrt(1 - np.linspace(-1, 1, 64) ** 2)))[..., None] * species.bark
    along = np.linspace(0, 1, 64)[:, None] * np.ones(64)
    shaded = bark[:64] * (0.1 + 0.7 * np.exp(-5 * along))[..., None]
    return (
        Sprite.of(bark, np.ones((512, 64))),
        Sprite.of(bark[:64], 1.6 - 1.6 * along),
        Sprite.of(shaded, np.ones((64, 64))),
    )
