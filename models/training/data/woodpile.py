"""A made photo of logs in perspective: stacks, firewood, loose logs and lone ends, at any slant, with exact labels."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, turning
from ....pipeline.imaging.photo import Pixels
from . import props
from .canvas import NOTHING, Canvas, Pasted, Pose
from .cutouts import backgrounds
from .light import clouds, recolouring
from .log_ends import TURNS, Timber, end_colours, waves
from .piles import ROUND, SPLIT, SQUARED, Billet, billet, dropped, open_to_the_air
from .scenes import Size, log_uniform, patch_of, pick

SNOW = np.array([225, 230, 240])
MIN_SQUASH = 0.16
"""An end that shows narrower than this is seen edge-on."""


@dataclass(frozen=True, eq=False)
class PiledLog:
    billet: Billet
    middle: Floats
    """In space, where z counts into the stack."""
    axis: Floats
    """From this end to the other."""
    in_the_open: bool

    def placed(self, points: Points) -> Floats:
        return np.asarray(np.c_[points, np.zeros(len(points))] + self.middle)


@dataclass(frozen=True, eq=False)
class Viewpoint:
    turn: Floats
    place: Floats
    focal_px: float
    size: Size

    def seen(self, points: Floats) -> Points:
        ahead = (points - self.place) @ self.turn
        return np.asarray(self.focal_px * ahead[:, :2] / ahead[:, 2:].clip(0.3) + np.divide(self.size, 2))


def stack(rng: Generator, data: Path) -> Canvas:
    shape = rng.choice([ROUND, SPLIT, SQUARED], p=[0.71, 0.24, 0.05])
    timber, count = _timber(rng, data), int(log_uniform(rng, 14, 220))
    diameters = np.exp(rng.normal(0, pick(rng, [0.12, 0.22, 0.3, 0.45 if shape == ROUND else 0.2]), count))
    if shape == ROUND and rng.random() < 0.4:
        diameters[rng.integers(count, size=rng.integers(1, 5))] = rng.uniform(2.2, 6.5)
    billets = [billet(rng, timber, shape if rng.random() < 0.9 else ROUND, each) for each in diameters]
    length = float(np.sqrt((diameters**2).sum() * rng.uniform(1.3, 4)))
    middles = dropped(rng, billets, length, pick(rng, [0.02, 0.3, 0.6]))
    juts = rng.normal(0, pick(rng, [0.05, 0.15, 0.4]), count) + (rng.random(count) < 0.04) * rng.uniform(0.5, 1.5)
    juts *= 0.4 if shape == SPLIT else 1
    depth, exposed = 2 if shape == SPLIT else rng.uniform(8, 20), open_to_the_air(middles, diameters) > 0.2
    logs = [
        PiledLog(each, np.r_[middle, jut], depth * np.r_[rng.normal(0, 0.02, 2), 1], bool(outer))
        for each, middle, jut, outer in zip(billets, middles, juts, exposed, strict=True)
    ]
    for x in rng.uniform(-0.7, 0.7, rng.integers(0, 4)) * length:
        bearer = billet(rng, timber, ROUND, log_uniform(rng, 0.7, 1.5))
        logs.append(PiledLog(bearer, np.array([x, rng.uniform(0.2, 1.5), -rng.uniform(0.5, 3)]), _lying(rng, 4), True))
    yaw_deg = rng.uniform(38, 72) if rng.random() < 0.33 else rng.uniform(0, 30)
    width_px = float(np.clip(620 / length * rng.uniform(0.8, 1.6), 24, 80))
    target = np.r_[middles.mean(axis=0), 0]
    view = _viewpoint(rng, target, length * rng.uniform(0.8, 2), yaw_deg, width_px, (736, 512))
    return _photo(rng, data, timber, logs, view)


def loose_logs(rng: Generator, data: Path) -> Canvas:
    """One log or a few, on the ground or held up in front of anything."""
    timber, count = _timber(rng, data), pick(rng, [1, 1, 1, 2, 3, 6])
    billets = [billet(rng, timber, ROUND, log_uniform(rng, 0.8, 1.25)) for _ in range(count)]
    middles = dropped(rng, billets, count**0.6, 0.3) * rng.uniform(1, (1.5, 1.1))
    logs = [
        PiledLog(each, np.r_[middle, rng.normal(0, 0.3)], _lying(rng, 8), True)
        for each, middle in zip(billets, middles, strict=True)
    ]
    yaw_deg = pick(rng, [0, 0, 20, 45, 65]) * rng.uniform(0.5, 1)
    width_px = rng.uniform(55, 100)
    height_px = int(width_px * (pick(rng, [rng.uniform(1.05, 1.8), 3.5]) if count == 1 else 3.5))
    size = int(height_px * rng.uniform(1, 1.5)), height_px
    view = _viewpoint(rng, logs[0].middle, log_uniform(rng, 2.5, 12), yaw_deg, width_px, size)
    return _photo(rng, data, timber, logs, view)


def logs_from_the_side(rng: Generator, data: Path) -> Canvas:
    timber, canvas = _timber(rng, data), Canvas(props.ground(rng, data, (384, 384)))
    rgb, bark, width_px = canvas.rgb.astype(np.float32), _bark(rng, data), log_uniform(rng, 12, 60)
    for y in np.arange(rng.uniform(0, 120), rng.uniform(260, 400), 0.9 * width_px):
        ring = billet(rng, timber, ROUND, width_px * rng.uniform(0.7, 1.3)).ring * (0.1, 1)
        near, far = (ring + (x + rng.normal(0, 25), y + rng.normal(0, 3)) for x in (30, 350))
        _paint_side(rng, rgb, canvas.owner, near, far, bark * timber.bark * rng.uniform(0.7, 1.6), 0)
    return Canvas(rgb.clip(0, 255).astype(np.uint8))


def _timber(rng: Generator, data: Path) -> Timber:
    timber = Timber.any(rng, data)
    return replace(timber, wood=recolouring(rng, 0.25) @ timber.wood, bark=timber.bark * rng.uniform(1, 1.5))


def _lying(rng: Generator, length: float) -> Floats:
    return np.asarray(length * rng.uniform(0.4, 1.5) * np.r_[rng.normal(0, (0.2, 0.08)), 1])


def _viewpoint(
    rng: Generator, target: Floats, distance: float, yaw_deg: float, width_px: float, size: Size
) -> Viewpoint:
    yaw, pitch = np.radians([yaw_deg * rng.choice([-1, 1]), rng.normal(6, 11)])
    turn = cv2.Rodrigues(np.array([0, yaw, 0]))[0] @ cv2.Rodrigues(np.array([-pitch, 0, 0]))[0]
    return Viewpoint(turn, target - distance * turn[:, 2], width_px * distance, size)


def _photo(rng: Generator, data: Path, timber: Timber, logs: list[PiledLog], view: Viewpoint) -> Canvas:
    snowy, bark = rng.random() < 0.12, _bark(rng, data)
    canvas = Canvas(_surroundings(rng, data, view, bark * timber.bark, snowy=snowy))
    rgb, side = canvas.rgb.astype(np.float32), bark * (timber.bark if timber.bark_share else 0.8 * timber.wood)
    # Parallel logs hide one another in the order of their distance from the line that runs through the camera.
    logs = sorted(logs, key=lambda log: -float(np.hypot(*(log.middle - view.place)[:2])))
    rings = [log.placed(log.billet.ring) for log in logs]
    for log, ring in zip(logs, rings, strict=True):
        if log.in_the_open:
            _paint_side(rng, rgb, canvas.owner, view.seen(ring), view.seen(ring + log.axis), side, 0)
    for log, ring in zip(logs, rings, strict=True):
        if log.in_the_open and snowy and rng.random() < 0.8:
            cap = ring + (0, -rng.uniform(0.15, 0.5), 0.1)
            _paint_side(rng, rgb, canvas.owner, view.seen(cap), view.seen(cap + log.axis), bark**0.15 * SNOW, 0)
    _darken_gaps(rng, rgb, [view.seen(ring) for log, ring in zip(logs, rings, strict=True) if not log.in_the_open])
    marks, gloom = rng.random(4) * (rng.random(4) < 0.55), log_uniform(rng, 1, 5)
    for log, ring in zip(logs, rings, strict=True):
        near, far = view.seen(ring), view.seen(ring + 2 * log.axis / log.axis[2])
        fading = 0 if log.in_the_open else gloom
        _paint_side(rng, rgb, canvas.owner, near, far, side * rng.uniform(0.75, 1.2), fading)
        own = replace(timber, wood=timber.wood * np.exp(rng.normal(0, 0.04) + rng.normal(0, 0.025, 3)))
        _paint_end(rng, rgb, canvas, own, log, view, marks)
    canvas.rgb = rgb.clip(0, 255).astype(np.uint8)
    return canvas


def _bark(rng: Generator, data: Path) -> Floats:
    """How light a log's side is, across and along it. A photo of the ground, drawn out, passes for furrows."""
    patch = patch_of(rng, pick(rng, backgrounds(data)), (128, 128), log_uniform(rng, 0.3, 1)).astype(np.float32) + 8
    grey = patch.mean(axis=2, keepdims=True)
    furrows = np.exp((grey - grey.mean()) / (grey.std() + 1) * rng.uniform(0.1, 0.4))
    peeled = ((clouds(rng, grey.shape, 9) - rng.uniform(0.5, 3)) * 5).clip(0, 1)[..., None]
    return np.asarray(furrows * (patch / patch.mean(axis=(0, 1))) ** 0.2 * (1 + peeled), np.float32)


def _surroundings(rng: Generator, data: Path, view: Viewpoint, trunk: Floats, *, snowy: bool) -> Pixels:
    (width, height), behind = view.size, rng.random()
    rgb: Floats = patch_of(rng, pick(rng, props.clutter(data)), view.size, log_uniform(rng, 0.7, 2.2)).astype(
        np.float32
    )
    if behind < 0.4:
        return cv2.GaussianBlur(rgb, (0, 0), log_uniform(rng, 0.3, 3)).astype(np.uint8)
    if behind < 0.55:
        rgb = np.linspace(pick(rng, [(90, 150, 230), (235, 238, 245)]), (225, 230, 240), height)[:, None] + 0 * rgb
    else:
        rgb = props.texture(rng, data, view.size) * np.float32(rng.uniform(0.3, 1))
    for x in rng.uniform(0, width, rng.choice([0, 6, 25])):
        foot = np.array([(x, height), (x + log_uniform(rng, 3, 45), height)])
        top = foot + (rng.normal(0, 15), -height)
        _paint_side(rng, rgb, np.zeros((height, width)), foot, top, trunk * rng.uniform(0.5, 1.6), 0)
    floor = patch_of(rng, pick(rng, backgrounds(data)), view.size, log_uniform(rng, 0.3, 1.2))
    if snowy:
        floor = floor + (SNOW - floor) * (2 + 2 * clouds(rng, floor.shape, 30)).clip(0, 0.95)[..., None]
    horizon = rng.uniform(0, 0.7) * height + 12 * clouds(rng, floor.shape, 14)
    rgb += (floor - rgb) * ((np.arange(height)[:, None] - horizon) / 6).clip(0, 1)[..., None]
    return np.asarray(rgb.clip(0, 255).astype(np.uint8))


def _darken_gaps(rng: Generator, rgb: Floats, rings: list[Points]) -> None:
    inside = np.zeros(rgb.shape[:2], np.uint8)
    for ring in rings:
        cv2.fillPoly(inside, [(ring + 0.75 * (ring - ring.mean(axis=0))).astype(np.int32)], 255)
    rgb *= 1 - cv2.blur(inside, (7, 7))[..., None] * np.float32((1 - log_uniform(rng, 0.03, 0.45)) / 255)


def _covered(ring: Points, shape: tuple[int, ...]) -> tuple[tuple[slice, slice], Points, Floats]:
    """The window of a picture that holds a ring, its pixels' middles, and how much of each the ring covers."""
    size = shape[1::-1]
    low = np.clip(ring.min(axis=0) - 1, 0, np.subtract(size, 2)).astype(int)
    high = np.clip(ring.max(axis=0) + 2, low + 2, size).astype(int)
    fine = np.zeros(2 * (high - low)[::-1], np.uint8)
    cv2.fillPoly(fine, [np.round(((ring - low) * 2 - 0.5) * 16).astype(np.int32)], 255, shift=4)
    places = np.dstack(np.meshgrid(*(np.arange(*span, dtype=np.float32) + 0.5 for span in zip(low, high, strict=True))))
    cover = cv2.resize(fine, (high - low).tolist(), interpolation=cv2.INTER_AREA) / np.float32(255)
    return np.s_[low[1] : high[1], low[0] : high[0]], places, cover


def _paint_side(
    rng: Generator, rgb: Floats, owner: Pixels, near: Points, far: Points, bark: Floats, fading: float
) -> None:
    hull: Pixels = cv2.convexHull(np.vstack([near, far]).astype(np.float32))[:, 0]
    window, places, cover = _covered(hull, rgb.shape)
    away = far.mean(axis=0) - near.mean(axis=0) + 0.01
    frame = turning(float(np.arctan2(away[1], away[0]))).T.astype(np.float32)
    half_px = np.float32(np.ptp(near @ frame[:, 1]) / 2 + 0.1)
    along, across = cv2.split((places - near.mean(axis=0).astype(np.float32)) @ frame / half_px)
    start = rng.uniform(0, 128)
    colours = cv2.remap(bark.astype(np.float32), 9 * along + start, 22 * across + start, 1, None, cv2.BORDER_REFLECT)
    light = 1.1 - 0.45 * np.minimum(1, (across + 0.4 * frame[1, 1]) ** 2)
    light *= np.exp(-fading * (0.2 + along.clip(0) * half_px / np.float32(np.hypot(*away) + 0.3 * half_px)))
    rgb[window] += (colours * light[..., None] - rgb[window]) * cover[..., None]
    owner[window][cover > 0.5] = NOTHING


def _paint_end(
    rng: Generator, rgb: Floats, canvas: Canvas, timber: Timber, log: PiledLog, view: Viewpoint, marks: Floats
) -> None:
    ring, size = view.seen(log.placed(log.billet.ring)), np.array(view.size)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    corners = view.seen(log.placed(square @ turning(log.billet.turn_rad) + log.billet.pith)).astype(np.float32)
    stretches = np.linalg.svd(corners[[1, 3]] - corners[0], compute_uv=False)
    outside = (ring.max(axis=0) < 2).any() or (ring.min(axis=0) > size - 2).any()
    if outside or stretches[1] < MIN_SQUASH * stretches[0]:
        return
    window, places, cover = _covered(ring, rgb.shape)
    grid = cv2.perspectiveTransform(places, cv2.getPerspectiveTransform(corners, square)) * stretches[0]
    radii = log.billet.radii * stretches[0]
    sharp_enough = [real for real in timber.real_faces[rng.integers(8) :: 8] if len(real.rgb) > radii[1, 0]]
    if sharp_enough:
        real = pick(rng, sharp_enough)
        tint = (timber.wood / real.rgb.mean(axis=(0, 1)).clip(20)) ** 0.8
        sharp_enough = [replace(real, rgb=(real.rgb * tint).clip(0, 255).astype(np.uint8))]
    colours = end_colours(rng, replace(timber, real_faces=sharp_enough), grid, radii + np.array([[1.5], [0]]))[0]
    colours = _marked(rng, colours, timber, grid, radii, marks)
    if not log.in_the_open:
        colours *= np.exp(-rng.uniform(0.2, 1.2) * max(0, log.middle[2] - 0.2))
    rgb[window] += (colours - rgb[window]) * cover[..., None]
    canvas.owner[window][cover > 0.5] = len(canvas.objects)
    canvas.objects.append(Pasted("logs", ring, Pose.at(ring.mean(axis=0), float(np.ptp(ring)))))


def _marked(rng: Generator, colours: Floats, timber: Timber, grid: Floats, radii: Floats, marks: Floats) -> Floats:
    """`marks` are how much this pile's logs are cracked, scored by the saw, dark at heart, and torn at the edge."""
    cracked, scored, stained, torn = marks * rng.uniform(0.3, 1.3, 4)
    (out, turn), cloud = cv2.cartToPolar(grid[..., 0], grid[..., 1]), clouds(rng, grid.shape, int(rng.integers(4, 12)))
    radius_px, light = radii[1].mean(), np.ones_like(out)
    for way in rng.uniform(0, 2 * np.pi, rng.poisson(3 * cracked)):
        aside_px = np.abs((turn - way + 0.03 * cloud + np.pi) % (2 * np.pi) - np.pi) * out
        light *= 1 - 0.7 * (0.5 + 0.015 * radius_px - aside_px).clip(0, 1) * (out < rng.uniform(0.4, 1.2) * radius_px)
    way = rng.uniform(0, 7)
    kerfs = rng.normal(0, 0.06 * scored, 30) + (np.arange(30) > rng.integers(60)) * rng.normal(0, 0.2 * scored)
    light *= 1 + np.interp(grid @ (np.cos(way), np.sin(way)) / radius_px, np.linspace(-1, 1, 30), kerfs)
    light *= 1 - rng.uniform(0, 0.5) * np.exp(-((out / (0.05 * radius_px + 0.3)) ** 2))
    reach, wander, sharpness = (
        (rng.uniform(0.2, 0.85), 0.12, 5) if marks[2] < 0.7 else (rng.uniform(0.65, 0.88), 0.03, 20)
    )
    heart = ((reach - out / radius_px + wander * cloud) * sharpness).clip(0, 1)
    darkening = min(stained, 1) * (rng.uniform(0.1, 0.5) + rng.uniform(0.3, 1) * np.array([0, 0.17, 0.27]))
    colours = colours * light[..., None] * (1 - heart[..., None] * darkening)
    ragged = np.interp(turn, TURNS, waves(rng, 4, 0.7), period=2 * np.pi)
    bare = ((out / radius_px - 1.02 + 0.14 * torn * ragged) * 20).clip(0, 1) * (ragged > 1.6 - 2 * torn)
    return np.asarray(colours + (timber.wood * 1.1 + 30 - colours) * bare[..., None])
