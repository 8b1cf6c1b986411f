"""Fish of species that no training photo shows: real skins on other bodies, with other fins, seen from any side."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, resampled
from ....pipeline.imaging.photo import Pixels
from .cutouts import Cutout, cutouts, raggedness, ring_of
from .heap import Solid
from .light import LUMA, clouds, recolouring
from .props import cells
from .scenes import log_uniform, pick

COLUMNS, ROWS = 384, 96
ALONG = np.linspace(0, 1, COLUMNS, dtype=np.float32)
ROOM = 2.0
"""A sprite is this many times as high as its body, to hold the fins."""
FORKED_SHARE = 0.015
POINTED_FIN = (0, 0.2, 0.9, 1), (0, 1, 0.4, 0)


@dataclass(frozen=True, eq=False)
class Skin:
    """A real fish made straight, with its snout to the left and its back up, in COLUMNS by ROWS."""

    rgba: Floats
    half_widths: Floats
    """Of the body in each column, from 0 to 1."""
    peduncle: float
    """Where along it the tail fin starts."""
    width_share: float
    source: str


@dataclass(frozen=True)
class Fin:
    start: float
    end: float
    """Of its base, as shares of the fish's length."""
    side: int
    """The back is −1 and the belly 1. A pair, 0, shows on both sides of a fish that is seen from above."""
    height: float
    """In half widths of the body."""
    sweep: float
    """How far its rays lean back, as a share of the length for each half width."""
    rounded: bool


@dataclass(frozen=True, eq=False)
class Anatomy:
    skin: Skin
    width_share: float
    thickness: float
    girth: Floats
    """A factor on the skin's width in each column."""
    fins: tuple[Fin, ...]
    tail_notch: float | None
    """The depth of a made-up tail's fork; a negative one is rounded."""
    fin_opacity: float
    fin_colour: Floats


def tail_is_right(ring: Points) -> bool:
    """Of a level outline. A fish is narrowest just before its tail, and widens steadily from its snout."""
    widths = _widths(ring)
    return bool(widths[38:46].min() < widths[4:12].mean() - 2 * _waist(widths[::-1]) + 2 * _waist(widths))


def _waist(widths: Floats) -> float:
    return float((np.maximum.accumulate(widths[::-1])[::-1] - widths)[35:].max())


def _widths(ring: Points) -> Floats:
    x, y = resampled(ring, 1000).T
    columns = ((x - x.min()) / np.ptp(x) * 49.99).astype(int)
    return np.array([np.ptp(y[columns == column]) for column in range(50)])


def landmarks(ring: Points) -> Points:
    """The snout, fork and tail tip of a level outline with its snout to the left."""
    ring = resampled(ring, 600)
    ring = np.roll(ring, -int(ring[:, 0].argmin()), axis=0)
    share = (ring[:, 0] - ring[0, 0]) / np.ptp(ring[:, 0])
    tail = ring[np.flatnonzero(share > 0.8)[0] : np.flatnonzero(share > 0.8)[-1]]
    first, last = sorted(int((tail @ (1, side * 0.6)).argmax()) for side in (-1, 1))
    between, lobes = tail[first : last + 1], tail[[first, last]]
    chord = np.interp(between[:, 1], *lobes[lobes[:, 1].argsort()].T[::-1])
    depths, tip = chord - between[:, 0], np.array([between[:, 0].max(), lobes[:, 1].mean()])
    fork = between[depths.argmax()] if depths.max() > FORKED_SHARE * np.ptp(ring[:, 0]) else tip
    return np.array([(ring[0, 0], ring[share < 0.015, 1].mean()), fork, tip])


@cache
def skins(data: Path, *, held_out: bool = False) -> list[Skin]:
    """Cutting a fish off black takes bites out of a dark back, which lengthen its outline."""
    pieces = cutouts(data, "fish", held_out=held_out)
    return [_skin(piece) for piece in pieces if raggedness(resampled(piece.ring, 80)) < 1.2]


def _skin(cutout: Cutout) -> Skin:
    (left, _), (right, _) = cutout.ring.min(axis=0), cutout.ring.max(axis=0)
    corners = np.round((cutout.ring - 0.5) * 16).astype(np.int32)
    cover = cv2.fillPoly(np.zeros(cutout.rgb.shape[:2], np.uint8), [corners], 255, shift=4)
    x = left + (right - left) * (ALONG if tail_is_right(cutout.ring) else ALONG[::-1]) - 0.5
    columns = cover[:, x.round().astype(int).clip(0, cover.shape[1] - 1)] / 255
    widths = columns.sum(axis=0)
    middles = np.arange(len(cover)) @ columns / widths.clip(1)
    spine = np.polyval(np.polyfit(ALONG, middles, 3, w=np.minimum(widths, widths.max() / 4)), ALONG)
    reach = float((np.abs(np.arange(len(cover))[:, None] - spine) * columns).max()) + 1
    y = spine + np.linspace(-reach, reach, ROWS)[:, None]
    at = np.broadcast_to(x, y.shape).astype(np.float32), y.astype(np.float32)
    straight = cv2.remap(np.dstack([cutout.rgb, cover]), *at, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rgba: Pixels = straight.astype(np.float32) / np.array([1, 1, 1, 255], np.float32)
    upper, lower = (np.average(half[..., 1], weights=half[..., 3]) for half in np.vsplit(rgba, 2))
    widths = cv2.GaussianBlur(widths[None], (0, 0), 5)[0]
    peduncle = 0.72 + 0.2 * float(widths[(ALONG > 0.72) & (ALONG < 0.92)].argmin()) / (0.2 * COLUMNS)
    back_up = rgba if upper < lower else rgba[::-1].copy()
    return Skin(back_up, widths / (2 * reach), peduncle, 2 * reach / (right - left), cutout.source)


def species(rng: Generator, known: list[Skin]) -> Anatomy:
    # The few photos from Commons hold the only flatfish, and most of the species.
    rare = [skin for skin in known if not skin.source[-5].isdigit()]
    skin = pick(rng, rare if rare and rng.random() < 0.15 else known)
    colours = recolouring(rng, 0.6)
    if rng.random() < 0.5:
        colours = colours * 0.25 + 0.75 * np.outer(np.exp(rng.normal(0, 0.05, 3)), LUMA)
    rgb = _patterned(rng, cv2.transform(skin.rgba[..., :3], colours), skin)
    head = np.interp(ALONG, [0, 0.08, 0.3, 0.6, 1], [1.3, 1.35, 1.05, 0.8, 0.9]) ** rng.choice([0, rng.random()])
    girth = head * np.exp(0.08 * cv2.resize(rng.normal(size=(1, 5)), (COLUMNS, 1), interpolation=cv2.INTER_CUBIC)[0])
    return Anatomy(
        Skin(np.dstack([rgb, skin.rgba[..., 3]]), skin.half_widths, skin.peduncle, skin.width_share, skin.source),
        float(np.clip(skin.width_share * log_uniform(rng, 0.65, 1.4), 0.1, 0.7)),
        rng.uniform(0.45, 0.95),
        girth,
        _spread_fins(rng, skin.peduncle) if rng.random() < 0.75 else (),
        rng.uniform(-0.3, 0.6) if rng.random() < 0.45 else None,
        rng.choice([1, rng.uniform(0.45, 1), rng.uniform(0.45, 1)]),
        np.exp(rng.normal(0, rng.choice([0.03, 0.2]), 3)) * log_uniform(rng, 0.25, 1.25),
    )


def _spread_fins(rng: Generator, peduncle: float) -> tuple[Fin, ...]:
    """Some of two dorsal fins, an anal fin, and the pelvic and pectoral pairs."""
    places = (
        (0.3, 0.1, 0.24, -1),
        (0.55, 0.08, 0.22, -1),
        (0.58, 0.08, 0.25, 1),
        (0.36, 0.04, 0.08, 1),
        (0.22, 0.04, 0.08, 0),
    )
    fins = []
    for usual_start, shortest, longest, side in places:
        start = rng.normal(usual_start, 0.04)
        end = min(peduncle - 0.02, start + rng.uniform(shortest, longest))
        fins.append(Fin(start, end, side, rng.uniform(0.3, 1.1), rng.uniform(0.01, 0.11), rng.random() < 0.4))
    return tuple(fin for fin in fins if rng.random() < 0.8)


def _patterned(rng: Generator, rgb: Pixels, skin: Skin) -> Floats:
    across = np.linspace(-1, 1, ROWS)[:, None] / skin.half_widths.clip(0.15)
    mean = float(np.average(rgb[..., 1], weights=skin.rgba[..., 3]))
    rgb = (mean + (rgb - mean) * rng.uniform(0.5, 1.1)) * rng.triangular(60, 185, 225) / mean
    light = np.ones((ROWS, COLUMNS))
    if rng.random() < 0.65:
        edge = across + rng.uniform(0.1, 0.3) * clouds(rng, light.shape, 8) - rng.uniform(-0.7, 0.3)
        back = (0.5 - 0.5 * np.tanh(edge * log_uniform(rng, 1.5, 9)))[..., None]
        rgb = rgb * (1.15 + back * (rng.uniform(0.15, 0.8) * np.exp(rng.normal(0, 0.12, 3)) - 1.15))
    if rng.random() < 0.22:
        stripes = across * rng.uniform(5, 32) if rng.random() < 0.7 else ALONG * rng.uniform(25, 120)
        waves = np.sin(stripes + rng.uniform(0.1, 0.6) * clouds(rng, light.shape, 12)).clip(0) ** 3
        light *= 1 - rng.uniform(0.2, 0.75) * waves * (rng.choice([0, 0.24]) < ALONG)
    if rng.random() < 0.4:
        light *= np.exp(rng.uniform(0.05, 0.35) * clouds(rng, light.shape, int(log_uniform(rng, 3, 60))))
    if rng.random() < 0.35:
        tone, out = cells(rng, (COLUMNS, ROWS), rng.uniform(3, 8), 0.2)
        light *= 1 + rng.uniform(0.05, 0.3) * (0.5 * tone + 0.5 - out**2) * (ALONG > 0.22)
    if rng.random() < 0.35:
        gill = (ALONG - rng.uniform(0.18, 0.3) + 0.04 * across.clip(-1, 1) ** 2) * log_uniform(rng, 30, 200)
        light *= log_uniform(rng, 0.45, 1.3) ** (0.5 - 0.5 * np.tanh(gill)) * (1 - 0.4 * np.exp(-(gill**2)))
    if rng.random() < 0.15:
        blood = (clouds(rng, light.shape, int(rng.integers(5, 14))) - rng.uniform(0.7, 1.5)).clip(0, 1)[..., None]
        rgb = rgb * (1 - blood * (0.2, 0.65, 0.6))
    return np.asarray(rgb * light[..., None], np.float32)


def fish_sprite(rng: Generator, kind: Anatomy, length_px: float, roll_rad: float = 0.0) -> Solid:
    """At no roll it lies on its side, and at a quarter turn either way on its belly or its back."""
    skin, across = kind.skin, np.linspace(-ROOM, ROOM, int(ROOM * ROWS), dtype=np.float32)[:, None]
    in_tail = np.clip((ALONG - skin.peduncle + 0.1) / 0.12, 0, 1)
    body_seen = np.hypot(np.cos(roll_rad), kind.thickness * np.sin(roll_rad))
    tail_seen = max(abs(np.cos(roll_rad)), rng.uniform(0.25, 0.9)) * rng.uniform(0.7, 1.15)
    seen = (kind.girth * (body_seen + (tail_seen - body_seen) * in_tail)).astype(np.float32)
    half_widths = skin.half_widths.clip(0.02).astype(np.float32)
    out = across / seen / half_widths
    twist = 1 - np.maximum(in_tail, np.clip((ALONG - 0.25) * rng.uniform(0, 2), 0, 1))
    rolled = np.sin(np.arcsin(out.clip(-1, 1)) + roll_rad * twist) * 0.93
    rgb, cover = (
        cv2.remap(layer, *_at(place * half_widths), cv2.INTER_LINEAR, borderMode=border)
        for layer, place, border in (
            (skin.rgba[..., :3], rolled if roll_rad else out, cv2.BORDER_REPLICATE),
            (skin.rgba[..., 3], out, cv2.BORDER_CONSTANT),
        )
    )
    fins, rays = _fins(rng, kind, across / seen, roll_rad)
    if kind.tail_notch is not None:
        cover = cover * np.clip((skin.peduncle + 0.02 - ALONG) * 25, 0, 1)
    plain = np.multiply.outer(rays, np.array(cv2.mean(rgb, (cover > 0.5).view(np.uint8))[:3]), dtype=np.float32)
    made_up = (fins * (1 - cover)).astype(np.float32)
    finny = np.maximum(made_up, np.clip((ALONG - skin.peduncle) * 15, 0, 1), dtype=np.float32)
    rgb = cv2.blendLinear(plain, rgb, made_up, 1 - made_up)
    rgb = cv2.blendLinear(cv2.transform(rgb, np.diag(kind.fin_colour)), rgb, finny, 1 - finny)
    height = np.sqrt((1 - out**2).clip(0)) * half_widths * kind.girth * (1 - 0.8 * in_tail)
    half_px = kind.width_share * length_px / 2
    size = round(length_px), max(6, round(2 * ROOM * half_px))
    rgb, cover, height, opacity = (
        cv2.resize(layer.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        for layer in (rgb, np.maximum(cover, fins), height, 1 - finny * (1 - kind.fin_opacity) * (1.7 - rays))
    )
    height_px = cv2.GaussianBlur(height, (0, 0), 0.7) * half_px * kind.thickness / body_seen
    return Solid(rgb * rng.uniform(0.85, 1.12), cover, height_px, opacity, landmarks(ring_of(cover > 0.4)))


def _at(across: Floats) -> tuple[Floats, Floats]:
    columns = np.broadcast_to(np.arange(COLUMNS, dtype=np.float32), across.shape)
    return np.ascontiguousarray(columns), ((across + 1) * (ROWS - 1) / 2).astype(np.float32)


def _fins(rng: Generator, kind: Anatomy, across: Floats, roll_rad: float) -> tuple[Floats, Floats]:
    """What the made-up fins cover, and the light and dark of their rays."""
    skin, cover = kind.skin, np.zeros(across.shape, bool)
    beyond = (np.abs(across) - skin.half_widths) / skin.half_widths.max()
    for fin in kind.fins:
        place = (ALONG - fin.start - fin.sweep * beyond.clip(0)) / max(0.03, fin.end - fin.start)
        profile = np.sqrt((4 * place * (1 - place)).clip(0)) if fin.rounded else np.interp(place, *POINTED_FIN)
        seen = abs(np.cos(roll_rad) if fin.side else np.sin(roll_rad))
        edge = profile * fin.height * seen * rng.uniform(0.6, 1)
        cover |= (beyond < edge) & (edge > 0.02) & (beyond > -0.3) & (fin.side * across >= 0)
    phase = (ALONG - 0.06 * beyond) * rng.uniform(200, 450)
    if kind.tail_notch is not None:
        root, place = np.interp(skin.peduncle, ALONG, skin.half_widths), (ALONG - skin.peduncle) / (1 - skin.peduncle)
        span = max(1.2 * root, skin.half_widths.max() * rng.uniform(0.55, 1))
        fan = across / (root + (span - root) * place.clip(0, 1) ** 0.8)
        notch = kind.tail_notch
        end = 1 - notch * (1 - np.abs(fan)) if notch > 0 else 1 + notch * fan**2
        cover |= (np.abs(fan) < 1) & (place > -0.15) & (place < end)
        phase = np.where(place > 0, fan * 25, phase)
    return cover.astype(np.float32), 0.85 + rng.uniform(0.04, 0.25) * np.sin(phase)
