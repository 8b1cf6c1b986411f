"""Training crops pasted together from cut-outs: heaps, stacks, and objects of no known kind."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import directions
from ....pipeline.imaging.photo import Pixels
from ..data.canvas import Canvas, Pose
from ..data.cutouts import Cutout, cutouts
from ..data.light import recolouring
from ..data.props import ground, texture
from ..data.scenes import log_uniform, new_canvas, patch_of, pick, spots
from .examples import CROP_PX, RING_POINTS, Example, Lesson, Thing, things_on, usual_diameter_px

CROP = (CROP_PX, CROP_PX)
MADE_UP = "made-up"
LEAF = directions(24) * np.c_[np.ones(24), 0.8 * np.abs(directions(24)[:, 1]) ** 0.6]


def made_up(rng: Generator, data: Path, *, boxy: bool = False) -> Cutout:
    """A lump, slab, tube or dish of no known kind."""
    unit = directions(48)
    power = 8 if boxy else rng.choice([2, 2, 2, 2.5, 5])
    reach = (np.abs(unit) ** power).sum(axis=1) ** (-1 / power)
    waves = np.cos(np.outer(np.arctan2(*unit.T), [2, 3, 4, 7]) + rng.uniform(0, 7, 4))
    reach *= 1 + waves @ rng.normal(0, 0.05, 4) * rng.choice([0.1, 1])
    ring = 32 + 30 * unit * (reach / reach.max())[:, None]
    x, y = np.meshgrid(*[(np.arange(64) - 31.5) / 30] * 2)
    out = np.hypot(x, y) / np.interp(
        np.arctan2(y, x), np.arctan2(unit[:, 1], unit[:, 0]), reach / reach.max(), period=2 * np.pi
    )
    light = 1 - rng.choice([0.1, 0.7]) * rng.random() * out.clip(0, 1) ** 3 + rng.normal(0, 0.15) * x
    if rng.random() < 0.3:
        light = np.where(out < rng.uniform(0.55, 0.9), light * rng.uniform(0.1, 1.3), light)
    if rng.random() < 0.4:
        light += rng.uniform(0.3, 1.5) * np.exp(-((np.hypot(x - 0.3, y - 0.2) / rng.uniform(0.1, 0.4)) ** 2))
    return Cutout((texture(rng, data, (64, 64)) * light[..., None]).clip(0, 255).astype(np.uint8), ring, MADE_UP)


def _cluttered(rng: Generator, data: Path) -> Pixels:
    """A background with boards, trays, dishes and the walls of boxes."""
    canvas = new_canvas(rng, texture(rng, data, CROP))
    for _ in range(rng.integers(1, CROP_PX // 40)):
        stoutness = log_uniform(rng, 0.04, 1) if rng.random() < 0.5 else 1
        x, y = rng.uniform(20, CROP_PX - 20, 2)
        pose = Pose(x, y, log_uniform(rng, 60, 2 * CROP_PX), rng.uniform(0, 7), stoutness)
        canvas.paste(made_up(rng, data, boxy=stoutness < 1 or rng.random() < 0.4), pose, MADE_UP)
    return canvas.rgb


def round_things(rng: Generator, data: Path, group: str) -> Example:
    cluttered = group != MADE_UP and rng.random() < 0.3
    background = pick(rng, [_cluttered(rng, data), ground(rng, data, CROP)]) if cluttered else texture(rng, data, CROP)
    diameter_px, packed = usual_diameter_px(rng), rng.random() < 0.5
    diameter_px = max(diameter_px, 18 if packed else 11)
    if packed and group == "logs":
        background = (background * rng.uniform(0.1, 0.7)).astype(np.uint8)
    canvas = new_canvas(rng, background)
    if group == MADE_UP:
        known = cutouts(data, rng.choice(["logs", "pebbles", "potatoes", "produce"]))
        family = [made_up(rng, data) if rng.random() < 0.7 else pick(rng, known) for _ in range(2)]
        group = MADE_UP if all(piece.source == MADE_UP for piece in family) else "produce"
    else:
        pieces = cutouts(data, group)
        start = rng.integers(len(pieces))
        family = pieces[start : start + 10] if rng.random() < 0.6 else pieces
    colours = recolouring(rng, {"apples": 0.3, "logs": 0.6, "potatoes": 0.6}.get(group, 1.1))
    spread = rng.choice([0.12, 0.5 if group == "logs" else 0.25])
    count = min(45, int(1.3 * (CROP_PX / diameter_px) ** 2) + 1) if packed else rng.integers(1, 9)
    diameters_px = np.sort(diameter_px * np.exp(rng.normal(0, spread, count)))[::-1].tolist()
    places = spots(rng, CROP, diameters_px, 0.92 if group == "logs" else rng.uniform(0.55, 1.05))
    if not packed and rng.random() < 0.5:
        places = [(*rng.uniform(10, 150, 2), diameter) for diameter in diameters_px[: rng.integers(1, 4)]]
    stoutness = log_uniform(rng, 0.45, 1) if group == MADE_UP and rng.random() < 0.4 else 1
    for x, y, diameter in rng.permutation(places):
        pose = Pose(x, y, diameter * 1.08, rng.uniform(0, 7), stoutness * rng.uniform(0.85, 1.05))
        canvas.paste(pick(rng, family), pose, group, colours @ recolouring(rng, 0.3))
    for _ in range(rng.choice([0, 0, 1, 2])):
        x, y = rng.uniform(0, CROP_PX, 2)
        pose = Pose(x, y, diameter_px * log_uniform(rng, 0.35, 1.1), rng.uniform(0, 7))
        canvas.paste(made_up(rng, data), pose, MADE_UP)
    return Example.pasted(canvas, {"any": 0} if cluttered else {})


def served(rng: Generator, data: Path) -> Example:
    """One large apple or potato, of any ripeness, on a dish or a bare table."""
    canvas = new_canvas(rng, pick(rng, [ground, texture])(rng, data, CROP))
    group = rng.choice(["apples", "apples", "apples", "potatoes"])
    (x, y), diameter_px = rng.uniform(50, 110, 2), log_uniform(rng, 26, 90)
    if rng.random() < 0.7:
        out = np.hypot(*np.meshgrid(*[np.linspace(-1.07, 1.07, 64)] * 2))
        well = np.interp(out, [0.55, 0.68, 0.75], [rng.uniform(0.85, 1), rng.uniform(0.75, 1), 1])
        glaze = well[..., None] * rng.uniform(170, 250) * np.exp(rng.normal(0, 0.04, 3))
        dish = Cutout(glaze.clip(0, 255).astype(np.uint8), 32 + 30 * directions(48), MADE_UP)
        # Seen from the side, the dish is flat and under the fruit's foot.
        flat = pick(rng, [1, log_uniform(rng, 0.12, 1)])
        middle = rng.normal((x, y + 0.45 * diameter_px * (1 - flat)), (8, 2 + 4 * flat))
        pose = Pose.at(middle, diameter_px * rng.uniform(1.5, 3), 0, flat)
        canvas.paste(dish, pose, MADE_UP)
        canvas = Canvas(
            canvas.rgb, rng.uniform(0.1, 0.6), (rng.normal(0, diameter_px / 12), rng.normal(0, diameter_px / 12))
        )
    paler = rng.uniform(0, 0.35)
    colours = np.c_[recolouring(rng, 0.4) * (1 - paler), paler * rng.uniform((230, 170, 150), (250, 210, 235))]
    canvas.paste(
        pick(rng, cutouts(data, group)),
        Pose(x, y, diameter_px, rng.uniform(0, 7), rng.uniform(0.85, 1.1)),
        group,
        colours,
    )
    return Example.pasted(canvas, {"any": 0})


def among_leaves(rng: Generator, data: Path, foliage: Lesson) -> Example:
    """A bunch of fruit of any colour, often in deep shade, in a real tree and with twigs across it."""
    tree = foliage(rng)
    canvas, pieces = new_canvas(rng, tree.rgb), cutouts(data, "apples")
    start, diameter_px = rng.integers(len(pieces)), float(np.clip(tree.near_fruit_px or 30, 12, 90))
    colours = recolouring(rng, 0.5) * log_uniform(rng, 0.5, 1.1)
    reach = int(min(CROP_PX, diameter_px * rng.uniform(2, 6)))
    corner = rng.uniform(0, CROP_PX - reach, 2)
    diameters_px = (diameter_px * np.exp(rng.normal(0, 0.15, rng.integers(2, 12)))).tolist()
    places = np.array(spots(rng, (reach, reach), diameters_px, rng.uniform(0.55, 1))) + (*corner, 0)
    for x, y, diameter in places:
        piece = pick(rng, pieces[start : start + 10])
        canvas.paste(piece, Pose(x, y, diameter, rng.uniform(0, 7)), "apples", colours @ recolouring(rng, 0.3))
    for _ in range(rng.integers(0, 8)):
        x, y = corner + rng.uniform(0, reach, 2)
        length_px, stoutness = diameter_px * log_uniform(rng, 0.5, 3), log_uniform(rng, 0.03, 0.3)
        leaf = Cutout(patch_of(rng, tree.rgb, (64, 64), rng.uniform(1, 4)), 32 + 30 * directions(24), MADE_UP)
        canvas.paste(leaf, Pose(x, y, length_px, rng.uniform(0, 7), stoutness), "cover")

    def covered(thing: Thing) -> bool:
        gaps = np.linalg.norm(thing.visible[:, None] - places[:, :2], axis=2) - places[:, 2] / 2
        return bool((gaps.min(axis=1) < 0).mean() > 0.15)

    own = [replace(thing, doubtful=thing.doubtful or covered(thing)) for thing in tree.things]
    return replace(tree, rgb=canvas.rgb, things=[*own, *things_on(canvas)])


def behind_leaves(rng: Generator, foliage: Lesson) -> Example:
    """Photographed fruit with more leaves in front of it, which are cut from the same tree."""
    tree = foliage(rng)
    canvas = Canvas(tree.rgb, rng.uniform(0, 0.4))
    rings = np.reshape([thing.visible for thing in tree.things], (-1, RING_POINTS, 2))
    for ring in rings[:8]:
        width_px = float(np.ptp(ring, axis=0).max())
        reach = int(np.clip(0.6 * width_px, 4, CROP_PX / 4))
        for _ in range(rng.integers(0, 4)):
            places = rng.integers(reach, CROP_PX - reach, (8, 2))
            x, y = places[np.linalg.norm(places[:, None] - rings.mean(axis=1), axis=2).min(axis=1).argmax()]
            leaf = Cutout(tree.rgb[y - reach : y + reach, x - reach : x + reach], reach * (1 + LEAF), MADE_UP)
            middle = ring[rng.integers(RING_POINTS)] + rng.normal(0, 0.1 * width_px, 2)
            length_px, stoutness = width_px * rng.uniform(0.9, 1.6), rng.uniform(0.2, 0.8)
            canvas.paste(leaf, Pose.at(middle, length_px, rng.uniform(0, 7), stoutness), "cover")
    return replace(tree, rgb=canvas.rgb)


def bare(rng: Generator, data: Path) -> Example:
    cluttered = rng.random() < 0.3
    return Example(
        _cluttered(rng, data) if cluttered else texture(rng, data, CROP), [], {"any": 0 if cluttered else 0.3}
    )
