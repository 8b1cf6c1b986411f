"""What the field does to an example: paint, mud, snow, grass, posts, and a flash at night."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, directions
from ....pipeline.imaging.photo import Pixels
from ..data.light import clouds, photographed
from ..data.scenes import log_uniform, patch_of, pick
from .examples import EXACT, Example

PAINTS = ((220, 30, 30), (250, 110, 20), (30, 80, 210), (40, 190, 80), (250, 70, 160), (240, 240, 240), (25, 25, 25))
BARK_SUBPIXELS = 4
BURIED_SHARE = 0.62
"""An end with more of it under cover cannot be outlined, but it still belongs to the face of the stack."""


def weathered(rng: Generator, example: Example) -> Example:
    rgb, logs = example.rgb.copy(), any(thing.group == "logs" for thing in example.things)
    if rng.random() < 0.4:
        _add_bark(rng, rgb, example)
    if rng.random() < 0.3:
        _paint_logs(rng, rgb, example)
    if rng.random() < 0.05:
        _spatter(rng, rgb, (240, 243, 250) if rng.random() < 0.3 else (70, 55, 40))
    if rng.random() < (0.16 if logs else 0.03):
        cover, colours = pick(rng, [_snow_patches, _snow_patches, _snow_caps, _post, _paper])(rng, example)
        rgb = (rgb + (colours.clip(0, 255) - rgb) * cover[..., None]).astype(np.uint8)
        example = with_buried(example, cover)
    if rng.random() < 0.08:
        _grow_grass(rng, rgb)
    if rng.random() < (0.07 if logs else 0.02):
        rgb = _flashed(rng, rgb)
    return replace(example, rgb=photographed(rng, rgb))


def expanse(rng: Generator, side_px: int) -> Pixels:
    """Sky, night, snow or a wall."""
    colour = pick(rng, [(120, 170, 235), (8, 8, 8), (235, 235, 240), rng.uniform(30, 230, 3).tolist()])
    shape, tint = (side_px, side_px), rng.uniform(0, 0.5) * (np.array([240, 240, 240]) - colour) * rng.choice([0.1, 1])
    cloud = (clouds(rng, shape, 4) + 0.3 * clouds(rng, shape, 20)).clip(0)
    return photographed(rng, (colour + cloud[..., None] * tint).clip(0, 255).astype(np.uint8))


def with_buried(example: Example, cover: Floats) -> Example:
    things = []
    for thing in example.things:
        middle = thing.visible.mean(axis=0)
        spots = middle + (thing.visible - middle) * np.resize([0.35, 0.61, 0.79, 0.94], len(thing.visible))[:, None]
        x, y = spots.clip(0, len(cover) - 1).astype(int).T
        things.append(replace(thing, buried=True) if cover[y, x].mean() > BURIED_SHARE else thing)
    return replace(example, things=things)


def _snow(rng: Generator, shape: tuple[int, ...]) -> Floats:
    light = rng.uniform(195, 255) * (1 + rng.choice([0, 0.03, 0.07]) * clouds(rng, shape, int(rng.integers(4, 40))))
    return np.asarray(light[..., None] * (1 + rng.uniform(-0.01, 0.07) * np.array([-1, 0, 1])))


def _snow_patches(rng: Generator, example: Example) -> tuple[Floats, Floats]:
    shape = example.rgb.shape
    noise = clouds(rng, shape, int(log_uniform(rng, 4, 18))) + rng.uniform(0, 0.25) * clouds(rng, shape, 40)
    return ((noise - rng.uniform(0.1, 0.9)) * log_uniform(rng, 4, 30)).clip(0, 1), _snow(rng, shape)


def _snow_caps(rng: Generator, example: Example) -> tuple[Floats, Floats]:
    cover, share = np.zeros(example.rgb.shape[:2], np.uint8), rng.uniform(0.2, 0.9)
    for thing in example.things:
        if rng.random() < share:
            top, size = thing.visible[thing.visible[:, 1].argmin()], np.ptp(thing.visible, axis=0)
            cap = top + directions(14) * size * rng.uniform((0.3, 0.1), (0.7, 0.3)) * rng.uniform(0.85, 1.15, (14, 1))
            cv2.fillPoly(cover, [cap.astype(np.int32)], 255, cv2.LINE_AA)
    return cover / np.float32(255), _snow(rng, cover.shape)


def _post(rng: Generator, example: Example) -> tuple[Floats, Floats]:
    """Or a stake, or a strap."""
    side_px = len(example.rgb)
    x, y = np.meshgrid(*[np.arange(side_px, dtype=np.float32)] * 2)
    aside, half_px = x - rng.uniform(0, side_px) + rng.normal(0, 0.15) * y, log_uniform(rng, 1.5, 18)
    grain = cv2.resize(rng.standard_normal((6, 70), np.float32), (side_px, side_px))
    colour = pick(rng, PAINTS) if rng.random() < 0.25 else rng.uniform(40, 220) * np.array([1, 0.9, 0.78])
    light = 1 + rng.uniform(0, 0.15) * grain + rng.normal(0, 0.15) * aside / half_px
    return (half_px - np.abs(aside)).clip(0, 1), light[..., None] * colour


def _paper(rng: Generator, example: Example) -> tuple[Floats, Floats]:
    """A sheet with a pattern on it."""
    sheet = np.zeros((60, 60, 2), np.float32)
    sheet[22:39, 24:36] = 1
    sheet[25:35, 25:35, 1] = np.pad(rng.random((8, 8)) < 0.5, 1)
    sharp = cv2.resize(sheet, None, None, 4, 4, cv2.INTER_NEAREST)
    cover, white = patch_of(rng, sharp, example.rgb.shape[:2], log_uniform(rng, 0.35, 1)).transpose(2, 0, 1)
    return cover, 15 + white[..., None] * _snow(rng, cover.shape)


def _flashed(rng: Generator, rgb: Pixels) -> Pixels:
    """Part of a beam, from its burnt-out middle to the dark beyond it."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, len(rgb), dtype=np.float32)] * 2)
    stops = rng.uniform(-3.6, 0.9) + rng.normal(0, 0.5) * x + rng.normal(0, 0.5) * y
    return np.asarray((rgb * 2 ** stops.clip(-4.3, 1)[..., None] + rng.uniform(0, 4)).clip(0, 255).astype(np.uint8))


def _add_bark(rng: Generator, rgb: Pixels, example: Example) -> None:
    """The training photos show thin bark or none. A dark rim inside each label teaches that bark is part of the end."""
    rings = [thing.visible for thing in example.things if thing.group == "logs" and thing.precision != EXACT]
    if not rings:
        return
    share, side_px = rng.uniform(0.04, 0.13), len(rgb)
    fine = np.zeros((BARK_SUBPIXELS * side_px,) * 2, np.uint8)
    for ring in rings:
        inner = ring + (ring.mean(axis=0) - ring) * share * rng.uniform(0.6, 1.4, (len(ring), 1))
        for edge, value in ((ring, 255), (inner, 0)):
            cv2.fillPoly(fine, [np.round(edge * BARK_SUBPIXELS - 0.5).astype(np.int32)], value)
    cover = cv2.resize(fine, (side_px, side_px), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    rgb[:] = rgb * (1 - cover * (1 - rng.uniform(0.2, 0.55) * np.array([1, 0.85, 0.8], np.float32)))


def _paint_logs(rng: Generator, rgb: Pixels, example: Example) -> None:
    painted, paint, share = rgb.copy(), PAINTS[rng.integers(len(PAINTS))], rng.uniform(0.1, 0.7)
    for thing in example.things:
        if thing.group != "logs" or rng.random() > share:
            continue
        centre, radius = thing.visible.mean(axis=0), float(np.ptp(thing.visible, axis=0).min()) / 2
        style, stroke = rng.random(), max(1, round(radius * rng.uniform(0.1, 0.3)))
        if style < 0.3:
            spot = (centre + rng.normal(0, radius / 6, 2)).astype(int).tolist()
            cv2.circle(painted, spot, int(radius * rng.uniform(0.2, 0.8)), paint, -1, cv2.LINE_AA)
        elif style < 0.5:
            corner, figures = (centre + radius * np.array([-0.85, 0.35])).astype(int).tolist(), rng.integers(10, 999)
            cv2.putText(painted, str(figures), corner, 6, radius / 32, paint, max(1, stroke // 2), cv2.LINE_AA)
        elif style < 0.7:
            scrawl = (centre + rng.uniform(-0.75, 0.75, (rng.integers(2, 6), 2)) * radius).astype(np.int32)
            cv2.polylines(painted, [scrawl], False, paint, stroke, cv2.LINE_AA)
        else:
            stain = paint if style < 0.8 else (rng.uniform(30, 150) * np.array([1, 0.93, 0.85])).tolist()
            cv2.fillPoly(painted, [(centre + (thing.visible - centre) * 0.93 - 0.5).round().astype(np.int32)], stain)
    opacity = rng.uniform(0.45, 0.85)
    cv2.addWeighted(painted, opacity, rgb, 1 - opacity, 0, rgb)


def _spatter(rng: Generator, rgb: Pixels, colour: tuple[int, int, int]) -> None:
    noise = clouds(rng, rgb.shape, int(rng.integers(8, 24))) + 0.5 * clouds(rng, rgb.shape, 60)
    cover = np.clip((noise - rng.uniform(0.9, 1.6)) * 3, 0, rng.uniform(0.6, 1))[..., None]
    rgb[:] = rgb * (1 - cover) + cover * colour


def _grow_grass(rng: Generator, rgb: Pixels) -> None:
    colour = np.array([70, 120, 40] if rng.random() < 0.6 else [170, 150, 100])
    for _ in range(rng.integers(4, 30)):
        steps = rng.normal((0, -18), 7, 2) + np.cumsum(rng.normal(0, 3, (4, 2)), axis=0)
        blade = (rng.uniform(0, len(rgb), 2) + np.cumsum(steps, axis=0)).astype(np.int32)
        cv2.polylines(
            rgb, [blade], False, (colour * rng.uniform(0.5, 1.4)).tolist(), int(rng.choice([1, 1, 2])), cv2.LINE_AA
        )
