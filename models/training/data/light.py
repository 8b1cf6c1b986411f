"""What bad light and a cheap camera do to a photo."""

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.imaging.photo import Pixels
from .scenes import log_uniform

LUMA = np.array([0.3, 0.59, 0.11])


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
