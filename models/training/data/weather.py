"""What the field does to a photo: paint, mud, snow, grass, shadow, bad light and a cheap camera."""

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.imaging.photo import Pixels
from ..net.examples import EXACT, Example
from .scenes import log_uniform

PAINTS = ((220, 30, 30), (250, 110, 20), (30, 80, 210), (40, 190, 80), (250, 70, 160), (240, 240, 240), (25, 25, 25))
BARK_SUBPIXELS = 4
LUMA = np.array([0.3, 0.59, 0.11])


def weathered(rng: Generator, example: Example) -> Pixels:
    rgb = example.rgb.copy()
    if rng.random() < 0.45:
        _add_bark(rng, rgb, example)
    if rng.random() < 0.3:
        _paint_logs(rng, rgb, example)
    if rng.random() < 0.06:
        _spatter(rng, rgb, (240, 243, 250) if rng.random() < 0.5 else (70, 55, 40))
    if rng.random() < 0.08:
        _grow_grass(rng, rgb)
    return photographed(rng, rgb)


def recolouring(rng: Generator, strength: float) -> Pixels:
    """A colour matrix that changes hue, saturation and brightness."""
    grey = np.tile(LUMA, (3, 1))
    hue_turn = cv2.Rodrigues(np.ones(3) * rng.normal(0, 0.25 * strength))[0]
    gains = np.exp(rng.normal(-0.05, 0.25) * strength + rng.normal(0, 0.1 * strength, 3))
    return np.asarray(
        gains[:, None] * hue_turn @ (grey + (np.eye(3) - grey) * np.exp(rng.normal(-0.1, 0.7) * strength))
    )


def clouds(rng: Generator, shape: tuple[int, ...], cells: int) -> Pixels:
    """Smooth noise of about unit spread."""
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), shape[1::-1], interpolation=cv2.INTER_CUBIC)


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


def _lit(rng: Generator, rgb: Pixels) -> Pixels:
    light = np.exp(clouds(rng, rgb.shape, 3) * rng.uniform(0, 0.18))
    if rng.random() < 0.12:
        light *= 1 - rng.uniform(0.3, 0.72) * np.clip(clouds(rng, rgb.shape, int(rng.integers(2, 9))) * 8, 0, 1)
    exposure = rng.choice([1, rng.uniform(0.3, 0.6), rng.uniform(1.2, 1.5)], p=[0.84, 0.1, 0.06])
    lit = cv2.transform(rgb.astype(np.float32), recolouring(rng, rng.uniform(0.1, 0.5)) * exposure) * light[..., None]
    if rng.random() < 0.1:
        haze = rng.uniform(0.1, 0.45)
        lit = lit * (1 - haze) + haze * rng.uniform(120, 240)
    curve = (255 * np.linspace(0, 1, 256) ** log_uniform(rng, 0.75, 1.33)).astype(np.uint8)
    return cv2.LUT(lit.clip(0, 255).astype(np.uint8), curve)


def photographed(rng: Generator, rgb: Pixels) -> Pixels:
    rgb = _lit(rng, rgb)
    if (focus := rng.random()) < 0.3:
        soft = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.4, 1.3))
        rgb = soft if focus < 0.18 else cv2.addWeighted(rgb, 2, soft, -1, 0)
    if rng.random() < 0.2:
        rgb = (rgb + rng.standard_normal(rgb.shape, np.float32) * rng.uniform(2, 8)).clip(0, 255).astype(np.uint8)
    if rng.random() < 0.3:
        packed = cv2.imencode(".jpg", rgb, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])[1]
        rgb = np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
    return rgb
