"""Drawn scenes of kinds that no net has learnt. None of this code is used in training."""

import cv2
import numpy as np

from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import directions, turning
from tallycam.pipeline.imaging.photo import Photo

SIDE = 400
X, Y = np.meshgrid(*[np.linspace(-1, 1, SIDE)] * 2)
OUT = np.hypot(X, Y)
BALL = np.sqrt((1 - OUT**2).clip(0))
CIRCLE = directions(64)


def grain(rng, rows, columns):
    return cv2.resize(rng.normal(size=(rows, columns)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)


def lit(colour, light):
    return np.asarray(colour) * light[..., None]


def scales(rng, count):
    """Domes all over a ball: from 1 at the top of each to 0 in the grooves, and which way each faces."""
    height = np.linspace(-1, 1, count)
    around = np.arange(count) * 2.39996
    tops = np.c_[np.sqrt(1 - height**2) * np.cos(around), np.sqrt(1 - height**2) * np.sin(around), height]
    tops = (tops + rng.normal(0, 0.02, tops.shape)) @ cv2.Rodrigues(rng.normal(size=3))[0]
    tops = tops[tops[:, 2] > -0.2]
    away = np.sort(np.linalg.norm(np.dstack([X, Y, BALL])[::2, ::2, None] - tops, axis=3), axis=2)
    dome = cv2.resize(np.sqrt(1 - away[..., 0] / away[..., 1]), (SIDE, SIDE))
    return dome, np.gradient(dome, axis=0) * 8


def sugar_apple(rng):
    dome, slope = scales(rng, 70)
    return lit((135, 175, 85), (0.45 + 0.65 * dome + 0.3 * slope) * (0.6 + 0.5 * BALL)), CIRCLE, 1.08


def pineapple(rng):
    dome, slope = scales(rng, 150)
    rgb = lit((205, 150, 45), dome + 0.3 * slope) + lit((60, 75, 25), 1 - dome) - lit((90, 80, 20), dome > 0.9)
    return rgb * (0.55 + 0.55 * BALL)[..., None], CIRCLE, 1.45


def pipe(rng):
    bore = 0.12 + 0.3 * (np.hypot(X, Y + 0.5) - 0.9).clip(0)
    return lit((175, 180, 190), np.where(OUT > 0.8, 1 + 0.05 * grain(rng, 20, 20), bore)), CIRCLE, 1


def board(rng):
    rings = np.sin(np.hypot(X * 3 - rng.normal(), Y + 3) * 14 + grain(rng, 5, 5))
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.99
    return lit((215, 175, 120), 0.92 + 0.08 * rings + 0.03 * grain(rng, 60, 60)), corners, 4


def bottle(rng):
    along = np.linspace(-1, 1, 32)
    half = np.interp(along, [-1, -0.95, 0.2, 0.55, 1], [0.8, 0.98, 0.98, 0.36, 0.32])
    across = Y / np.interp(X, along, half)
    light = 0.5 + 0.5 * np.sqrt((1 - across**2).clip(0)) + 1.5 * np.exp(-(((across + 0.4) / 0.1) ** 2))
    rgb = np.where(
        (np.abs(X + 0.35) < 0.28)[..., None], lit((225, 215, 180), light.clip(0, 1)), lit((35, 105, 50), light)
    )
    return rgb + 4 * grain(rng, 9, 9)[..., None], np.vstack([np.c_[along, -half], np.c_[along, half][::-1]]), 3.8


def egg(rng):
    shell = lit((225, 175, 130), (0.6 + 0.42 * BALL - 0.1 * Y) * (1 + 0.015 * grain(rng, 70, 70)))
    return shell, CIRCLE * np.c_[np.ones(64), 0.92 - 0.1 * CIRCLE[:, 0]], 1.22


def cherry(rng):
    x, y = rng.normal(-0.3, 0.08, 2)
    glint = np.exp(-((np.hypot(X - x, Y - y) / 0.16) ** 2))
    return lit((135, 15, 30), 0.45 + 0.7 * BALL) + lit((160, 200, 190), glint), CIRCLE, 1.05


KINDS = {
    "sugar apples": (sugar_apple, 260, 5),
    "pineapples": (pineapple, 230, 4),
    "pipes": (pipe, 52, 90),
    "boards": (board, 52, 18),
    "bottles": (bottle, 70, 8),
    "eggs": (egg, 95, 14),
    "cherries": (cherry, 42, 45),
}
"""What draws one, its width in pixels and how many there are."""


def table_of(name, seed, others=(), zoom=1.0, light=1.0, size=(1280, 960)):
    """Objects on a table, with three of each of the `others` among them. Gives the photo and the outlines by kind."""
    rng = np.random.default_rng(seed)
    wood = cv2.resize(0.04 * grain(rng, 90, 6) + 0.06 * grain(rng, 4, 4), size)
    rgb = lit(rng.uniform(70, 190) * rng.uniform(0.85, 1.1, 3), 1 + wood).astype(np.float32)
    taken, outlines = np.zeros(size[::-1], np.uint8), {}
    for kind, count in ((name, KINDS[name][2]), *((other, 3) for other in others)):
        draw, width_px, _ = KINDS[kind]
        sorts, outlines[kind] = [draw(rng) for _ in range(3)], []
        for attempt in range(60 * count):
            skin, ring, slenderness = sorts[attempt % 3]
            half = zoom * width_px * rng.uniform(0.45, 0.55) * np.array([slenderness, 1])
            linear, middle = half[:, None] * turning(rng.uniform(0, 7) * (slenderness > 1.1)), rng.uniform(0, size)
            outline = ring @ linear + middle
            if (outline < 6).any() or (outline > np.subtract(size, 6)).any():
                continue
            cover = cv2.fillPoly(
                np.zeros_like(taken), [np.round((outline - 0.5) * 16).astype(np.int32)], 255, cv2.LINE_AA, 4
            )
            if cv2.countNonZero(cover & taken):
                continue
            pixels = np.ceil(2 * half).astype(int)
            skin = cv2.resize(skin.astype(np.float32), pixels.tolist(), interpolation=cv2.INTER_AREA)
            steps = linear * (2 / pixels)[:, None]
            placed = cv2.warpAffine(skin, np.c_[steps.T, middle - 0.5 - (pixels - 1) / 2 @ steps], size, borderMode=1)
            left, top, width, height = cv2.boundingRect(cover)
            near = np.s_[max(0, top - 20) : top + height + 30, max(0, left - 20) : left + width + 30]
            shadow = cv2.blur(np.roll(cover[near], (5, 3), (0, 1)), (11, 11)) * (taken[near] == 0) / 255
            alpha = cover[near][..., None] / 255
            rgb[near] = rgb[near] * (1 - 0.5 * shadow[..., None]) * (1 - alpha) + placed[near] * alpha * rng.uniform(
                0.88, 1.1
            )
            taken |= cover
            outlines[kind].append(Detection.outlined(outline))
            if len(outlines[kind]) == count:
                break
    rgb = cv2.GaussianBlur(rgb, (0, 0), 0.7) * light + 2.5 * rng.standard_normal(rgb.shape, np.float32)
    return Photo.of(rgb.clip(0, 255).astype(np.uint8)), outlines
