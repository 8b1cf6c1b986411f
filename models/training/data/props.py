"""What lies under and among the objects in a made scene: ice, tapes, labels, crates, and things of no known kind."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, directions
from ....pipeline.imaging.photo import Photo, Pixels
from .cutouts import Cutout, backgrounds
from .heap import Solid, domed
from .labels import read_labels
from .light import clouds
from .scenes import Size, log_uniform, patch_of, pick

SUBPIXELS = 3


def texture(rng: Generator, data: Path, size: Size) -> Pixels:
    """Ground, a surface, or something plainer such as steel, a table or a plastic crate."""
    grounds = backgrounds(data)
    patch = patch_of(rng, pick(rng, grounds), size, log_uniform(rng, 0.45, 1.6))
    if rng.random() < 0.6:
        return patch
    sheen = np.exp(clouds(rng, patch.shape, int(rng.integers(2, 7))) * rng.uniform(0, 0.25))[..., None]
    plain = (colour(rng) + (patch - patch.mean()) * rng.uniform(0, 0.4)) * sheen
    return np.asarray(plain.clip(0, 255).astype(np.uint8))


def colour(rng: Generator) -> Floats:
    return np.asarray(rng.uniform(25, 245) * np.exp(rng.normal(0, rng.choice([0.04, 0.45]), 3)))


@cache
def clutter(data: Path) -> list[Pixels]:
    return [Photo.read(photo.path).decoded.pixels for photo in read_labels(data / "clutter") if not photo.held_out]


def ground(rng: Generator, data: Path, size: Size) -> Pixels:
    """A texture, ice, or a photo of anything."""
    if (choice := rng.random()) < 0.3:
        return patch_of(rng, pick(rng, clutter(data)), size, log_uniform(rng, 0.8, 2.5))
    if choice < 0.4:
        tone, inside = cells(rng, size, rng.uniform(4, 18))
        light = rng.uniform(150, 225) + rng.uniform(10, 35) * (tone - inside + clouds(rng, tone.shape, 50) / 2)
        return np.asarray((light[..., None] * (0.95, 1, 1.05)).clip(0, 255).astype(np.uint8))
    return texture(rng, data, size)


def cells(rng: Generator, size: Size, across_px: float, disorder: float = 0.5) -> tuple[Floats, Floats]:
    """A mosaic: a tone for each piece, and how far each pixel is from its piece's middle, which is about 1 at most."""
    rows, columns = np.mgrid[: size[1] // across_px + 2, : size[0] // across_px + 2]
    middles = (
        np.dstack([columns + rows % 2 / 2, rows]) + rng.uniform(-disorder, disorder, (*rows.shape, 2))
    ) * across_px
    away = np.ones(size[::-1], np.uint8)
    away[tuple(middles.clip(0, np.subtract(size, 1)).astype(int).T[::-1])] = 0
    distance, piece = cv2.distanceTransformWithLabels(away, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
    return rng.standard_normal(piece.max() + 1, np.float32)[piece], distance / np.float32(0.6 * across_px)


def slab(rgb: Pixels, opacity: float = 1.0) -> Solid:
    ones = np.ones(rgb.shape[:2], np.float32)
    return Solid(rgb.astype(np.float32), ones, ones, ones * opacity)


def tape(rng: Generator, length_px: int, width_px: int) -> Solid:
    paint = pick(rng, np.array([(235, 205, 40), (235, 235, 230), colour(rng)]).tolist())
    rgb = np.full((SUBPIXELS * width_px, SUBPIXELS * length_px, 3), np.clip(paint, 0, 255), np.uint8)
    for number, x in enumerate(range(0, rgb.shape[1], max(4, len(rgb) // 5))):
        cv2.line(rgb, (x, 0), (x, len(rgb) // (2 if number % 5 == 0 else 4)), (20, 20, 20), 2)
        if number % 10 == 0:
            cv2.putText(rgb, str(number // 10), (x, len(rgb) - 2), 0, len(rgb) / 55, (20, 20, 20), 2)
    return slab(cv2.resize(rgb, (length_px, width_px), interpolation=cv2.INTER_AREA))


def label(rng: Generator, length_px: float) -> Solid:
    """Wet paper lets the fish show through."""
    paper = np.full((120, 240, 3), rng.uniform(170, 250), np.uint8)
    for _ in range(rng.integers(2, 12)):
        corner, ink = rng.integers(0, (180, 120)).tolist(), (rng.uniform(20, 170),) * 3
        cv2.putText(paper, str(rng.integers(10**8)), corner, 0, rng.uniform(0.3, 0.9), ink, int(rng.integers(1, 4)))
    creased = paper * (1 + 0.06 * clouds(rng, paper.shape, 6))[..., None]
    size = round(length_px), round(length_px * rng.uniform(0.35, 0.7))
    return slab(cv2.resize(creased, size, interpolation=cv2.INTER_AREA), rng.uniform(0.75, 1))


def crate(rng: Generator, size: Size) -> Solid:
    """Its floor is dim, and its walls have a rim, ribs and highlights."""
    x, y = (np.minimum(np.arange(side), np.arange(side)[::-1]) / (0.13 * min(size)) for side in size)
    inwards = np.minimum(x, y[:, None])
    light = np.interp(
        inwards, [*np.sort(rng.random(7)), 1.1], [*np.exp(rng.normal(0, 0.3, 7)), log_uniform(rng, 0.12, 0.9)]
    )
    light *= np.exp(0.15 * clouds(rng, light.shape, int(rng.integers(4, 30))))
    return slab(light[..., None] * pick(rng, [colour(rng), colour(rng), np.array([40, 90, 190])]))


def silhouette(rng: Generator) -> Floats:
    """The ring of a lump, slab, leaf or bottle, from −1 to 1 both ways."""
    unit, power = directions(96), rng.choice([2, 2, 2, 2.5, 5, 20, 1.4])
    reach = (np.abs(unit) ** power).sum(axis=1) ** (-1 / power)
    waves = np.cos(np.outer(np.arctan2(*unit.T), [2, 3, 4, 7]) + rng.uniform(0, 7, 4))
    ring = unit * (reach * (1 + waves @ rng.normal(0, 0.05, 4) * rng.choice([0, 0.2, 1, 1.8])))[:, None]
    if rng.random() < 0.25:
        ring[:, 1] *= np.interp(ring[:, 0], np.sort(rng.uniform(-1, 1, 2)), [1, rng.uniform(0.3, 0.8)])
    return np.asarray((ring - ring.min(axis=0)) / np.ptp(ring, axis=0) * 2 - 1)


def leaf(rng: Generator, green: Floats, length_px: float) -> Solid:
    x, y = np.meshgrid(*[np.linspace(-1, 1, 96)] * 2)
    veins = np.maximum(np.sin((x - 0.5 * np.abs(y)) * rng.uniform(9, 20)).clip(0) ** 20, np.exp(-((y * 25) ** 2)))
    light = np.exp(0.15 * clouds(rng, x.shape, 5) + 0.05 * clouds(rng, x.shape, 30) + rng.normal(0, 0.15) * np.sign(y))
    along, around = directions(96).T
    edge = around * np.abs(around) ** 0.7 * (0.8 - 0.25 * along) * (1 + rng.normal(0, rng.choice([0.01, 0.07]), 96))
    rgb = (light * (1 + rng.uniform(-0.2, 0.4) * veins))[..., None] * green * rng.uniform(0.6, 1.4)
    return solid(rgb, np.c_[along, edge], (int(length_px), int(length_px * rng.uniform(0.4, 0.9))), 0.1)


def made_up_skin(rng: Generator, data: Path, side_px: int) -> Pixels:
    """Plain, grained, cut from a photo, scaly, striped or ringed."""
    size, choice = (side_px, side_px), rng.random()
    if choice < 0.2:
        return patch_of(rng, pick(rng, clutter(data)), size, log_uniform(rng, 0.4, 2) * side_px / 100)
    rgb = texture(rng, data, size).astype(np.float32)
    if choice < 0.45:
        return rgb
    rgb = colour(rng) + (rgb - rgb.mean()) * rng.uniform(0, 0.4)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side_px)] * 2)
    if choice < 0.75:
        tone, out = cells(rng, size, max(3.0, side_px / rng.uniform(4, 18)), rng.uniform(0.05, 0.4))
        marks = out ** rng.uniform(1, 4) + tone * rng.uniform(0, 0.2)
        marks = marks if rng.random() < 0.7 else 1 - marks
    elif choice < 0.85:
        marks = np.sin(pick(rng, [x, y]) * rng.uniform(3, 25) + clouds(rng, x.shape, 6) * rng.uniform(0, 2))
    else:
        marks = (rng.uniform(0.3, 0.9) - np.hypot(x, y)) * 20
    other = colour(rng) if rng.random() < 0.4 else rgb.mean(axis=(0, 1)) * rng.uniform(0.1, 0.7)
    return np.asarray(rgb + (other - rgb) * marks.clip(0, 1)[..., None], np.float32)


def solid(rgb: Pixels, ring: Floats, size: Size, thickness_per_width: float) -> Solid:
    """A skin that is stretched to this size, and cut to a ring from −1 to 1."""
    size = max(3, size[0]), max(3, size[1])
    fine = np.zeros((size[1] * SUBPIXELS, size[0] * SUBPIXELS), np.uint8)
    cv2.fillPoly(fine, [np.round(((ring + 1) / 2 * fine.shape[::-1] - 0.5) * 16).astype(np.int32)], 255, shift=4)
    skin, cover = (cv2.resize(layer, size, interpolation=cv2.INTER_AREA).astype(np.float32) for layer in (rgb, fine))
    return Solid(skin, cover / 255, domed(cover / 255, thickness_per_width))


def solid_of(cutout: Cutout, size: Size) -> Solid:
    return solid(cutout.rgb, cutout.ring / cutout.rgb.shape[1::-1] * 2 - 1, size, 0.6)
