"""What the prompted net learns whole objects from, and which of them are alike."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, turning
from ....pipeline.find.prompted.layout import Format
from ....pipeline.imaging.photo import Pixels
from ..data import props
from ..data.canvas import NOTHING, Pose
from ..data.cutouts import HELD_OUT_KINDS, LABELLED_SETS, backgrounds, cutouts, labelled_set
from ..data.fish_sprites import fish_sprite, skins, species
from ..data.heap import DOUBTFUL, Heap, Labelled, Solid
from ..data.labels import read_labels
from ..data.light import recolouring
from ..data.scenes import Size, log_uniform, patch_of, pick, spots
from .views import Lesson, Lessons, any_frame, framed, from_photo, unlabelled

ORCHARDS = ("apples-orchard", "pears-orchard")
MADE_UP_KINDS = 1000
TWIG_COLOURS = (85, 120, 50), (120, 150, 70), (50, 75, 40), (95, 75, 50)

Maker = Callable[[Generator, float], Solid]
"""Makes one object of a kind, this many pixels wide."""


def kind_number(name: str) -> int:
    """Pears of all sorts are one kind, and so are oranges and satsumas."""
    alike = {"Anjou": "pears", "Conference": "pears", "Kaiser": "pears", "Satsumas": "Orange"}
    return MADE_UP_KINDS + zlib.crc32(alike.get(name, name).encode()) % 10_000


def _kind_in(group: str, file_name: str) -> str:
    return file_name.split("_")[1] if group == "produce" else group


def lessons(data: Path, format: Format) -> Lessons:
    def crops(name: str, group: str) -> Lesson:
        photos = read_labels(data / name) if name in ORCHARDS else labelled_set(data, name)
        kinds = {photo: _kind_in(group, photo.path.name) for photo in photos if photo.labels and not photo.held_out}
        chosen = [photo for photo, kind in kinds.items() if kind not in HELD_OUT_KINDS]

        def scene(rng: Generator) -> Labelled:
            photo = pick(rng, chosen)
            return replace(from_photo(photo, kind_number(kinds[photo])), boxed=np.array(name in ORCHARDS))

        crop, chance = partial(_crop, scene=scene, format=format), 0 if name in ORCHARDS else 0.25
        return lambda rng: _crossed(rng, _overgrown(rng, data, crop(rng), chance), chance)

    size = format.width, format.height
    shares = {"logs": 0.045, "apples": 0.05, "potatoes": 0.025, "produce": 0.1, "pebbles": 0.02}
    return [
        *((shares[group], crops(name, group)) for group, names in LABELLED_SETS.items() for name in names),
        (0.2, crops(ORCHARDS[0], "apples")),
        (0.12, crops(ORCHARDS[1], "pears")),
        (0.06, lambda rng: _anything(rng, data, size)),
        (0.05, lambda rng: unlabelled(patch_of(rng, pick(rng, backgrounds(data)), size, log_uniform(rng, 0.5, 1.5)))),
        (0.36, lambda rng: _crossed(rng, pasted(rng, data, size), 0.3)),
        (0.34, lambda rng: _crossed(rng, _overgrown(rng, data, _bunch(rng, data, size), 0.65), 0.6)),
    ]


def _width_px(rng: Generator, size: Size) -> float:
    """Now and then too small to outline, or so large that its pattern could pass for objects."""
    spans = (7, 14), (14, min(size) / 1.3), (min(size) / 1.3, 1.4 * min(size))
    return log_uniform(rng, *spans[rng.choice(3, p=[0.1, 0.84, 0.06])])


def _crop(rng: Generator, scene: Callable[[Generator], Labelled], format: Format) -> Labelled:
    whole = scene(rng)
    pixels = np.argwhere(whole.owner == rng.integers(len(whole.kinds)))[:, ::-1]
    if not len(pixels):
        return _crop(rng, scene, format)
    size = np.array(whole.owner.shape[::-1])
    zoom = np.clip(
        _width_px(rng, (format.width, format.height)) / np.sqrt(len(pixels)), 0.8 * min(format.size) / min(size), 3
    )
    reach = np.minimum(0.45 * format.size / zoom, size / 2)
    middle = np.clip(pixels.mean(axis=0) + rng.uniform(-0.6, 0.6, 2) * reach, reach, size - reach)
    view = framed(whole, any_frame(rng, middle, float(zoom), format))
    return replace(view, rgb=cv2.transform(view.rgb, recolouring(rng, rng.choice([0, 1]))))


def _overgrown(rng: Generator, data: Path, view: Labelled, chance: float) -> Labelled:
    """Behind real stalks and leaves: the lit parts of a photo of plants. They part nothing, so the labels stay."""
    width_px, size = np.sqrt(view.areas_px2.sum() / max(1, len(view.kinds))), view.owner.shape[::-1]
    if rng.random() >= chance or width_px < 22:
        return view
    source = pick(rng, _foliage(data) if rng.random() < 0.4 else _weeds(data))
    plants = patch_of(rng, source, size, float(np.clip(width_px / log_uniform(rng, 14, 45), 0.7, 4)))
    green = plants[..., 1] - np.float32(0.5) * plants[..., 2]
    lit = cv2.GaussianBlur(green, (0, 0), 0.5 + width_px / 60) - cv2.GaussianBlur(green, (0, 0), 2 + width_px / 3)
    cover = ((lit - np.quantile(lit, rng.uniform(0.68, 0.9))) * 0.4 + 0.5).clip(0, 1).astype(np.float32)
    shadow = np.roll(cv2.GaussianBlur(cover, (0, 0), 1 + width_px / 25), rng.integers(-3, 4, 2), (0, 1))
    shaded = (view.rgb * (1 - rng.uniform(0.2, 0.8) * shadow[..., None])).astype(np.uint8)
    plants = cv2.transform(plants, recolouring(rng, 0.4) * log_uniform(rng, 0.4, 1))
    return replace(view, rgb=cv2.blendLinear(plants, shaded, cover, 1 - cover))


@cache
def _weeds(data: Path) -> list[Pixels]:
    """The greenest ground."""
    return sorted(backgrounds(data), key=lambda rgb: np.dot(cv2.mean(rgb)[:3], (1, -2, 1)))[:250]


def _crossed(rng: Generator, view: Labelled, chance: float) -> Labelled:
    """With twigs, scrawls, stickers and small leaves on the objects. They part nothing, so the labels stay."""
    if rng.random() >= chance:
        return view
    paint = pick(rng, list(np.array([*TWIG_COLOURS, props.colour(rng)])))
    rgb, owners = view.rgb.copy(), np.unique(view.owner[view.owner >= 0])
    for index in owners[rng.random(len(owners)) < rng.uniform(0.3, 1)]:
        pixels = np.argwhere(view.owner == index)[:, ::-1]
        width_px = np.sqrt(len(pixels))
        for _ in range(rng.choice([0, 0, 1, 3])):
            half_size = width_px * log_uniform(rng, 0.12, 0.35) * np.array([1, rng.uniform(0.2, 0.8)])
            ring = (props.silhouette(rng) * half_size) @ turning(rng.uniform(0, 7)) + pixels[rng.integers(len(pixels))]
            colour = (paint * rng.uniform(0.5, 1.4)).tolist()
            cv2.fillPoly(rgb, [np.round(ring * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)
        for _ in range(rng.integers(4)):
            angles_rad = rng.uniform(0, 7) + np.cumsum(rng.normal(0, rng.choice([0.1, 0.5]), 8))
            path = (
                np.cumsum(np.c_[np.cos(angles_rad), np.sin(angles_rad)], axis=0)
                * width_px
                * log_uniform(rng, 0.07, 0.45)
            )
            path += pixels[rng.integers(len(pixels))] - path[rng.integers(4)]
            _stroke(rgb, path, width_px * log_uniform(rng, 0.03, 0.2), paint * rng.uniform(0.6, 1.3))
    return replace(view, rgb=rgb)


def _stroke(rgb: Pixels, path: Points, width_px: float, paint: Floats) -> None:
    """Round, with a dark side and a light one."""
    for share, light, shift in ((1, 0.6, 0), (0.65, 1, 0.12), (0.25, 1.3, 0.2)):
        line = np.round((path - shift * width_px) * 16).astype(np.int32)
        cv2.polylines(rgb, [line], False, (paint * light).tolist(), max(1, round(share * width_px)), cv2.LINE_AA, 4)


@cache
def _foliage(data: Path) -> list[Pixels]:
    """The trees with the fewest fruit, and those covered with other leaves."""
    photos = (photo for name in ORCHARDS for photo in read_labels(data / name) if not photo.held_out)
    trees = [from_photo(photo, 0) for photo in sorted(photos, key=lambda photo: len(photo.labels))[:60]]
    fruit = (cv2.blur((tree.owner != NOTHING) * np.float32(4), (15, 15)).clip(0, 1) for tree in trees)
    return [
        cv2.blendLinear(cv2.flip(tree.rgb, 1), tree.rgb, cover, 1 - cover)
        for tree, cover in zip(trees, fruit, strict=True)
    ]


def _bunch(rng: Generator, data: Path, size: Size) -> Labelled:
    """Objects of one kind, close together among leaves and often in their shade."""
    leaves, width_px = pick(rng, _foliage(data)), log_uniform(rng, 10, min(size) / 1.8)
    behind = leaves if rng.random() < 0.6 else pick(rng, backgrounds(data))
    heap = Heap(rng, patch_of(rng, behind, size, log_uniform(rng, 0.7, 3)))
    kind, maker = _cut_out(rng, data, rng.choice(["apples", "apples", "produce", "potatoes"]))
    green, shade = pick(rng, list(np.array(TWIG_COLOURS[:3]))) * rng.uniform(0.6, 1.4), log_uniform(rng, 0.4, 1.15)
    widths_px, unripe = width_px * np.exp(rng.normal(0, 0.2, rng.integers(2, 14))), rng.choice([0, 0.5, 1])
    room = np.minimum(0.75 * np.array(size), width_px * rng.uniform(2, 7, 2)).astype(int)
    corner = rng.uniform(0.1, 0.9, 2) * (size - room)
    for x, y, width in spots(rng, tuple(room), widths_px.tolist(), rng.uniform(0.55, 0.95)):
        fruit = maker(rng, width)
        rgb = cv2.transform(fruit.rgb, recolouring(rng, 0.6) * shade)
        if rng.random() < unripe:
            rgb = (rgb + 20) / (rgb.mean(axis=(0, 1)) + 20) * (green * rng.uniform(0.9, 1.4)).astype(np.float32)
        pose, rest_px = Pose.at(corner + (x, y), 1, rng.uniform(0, 7)), 2 + width_px * rng.uniform(0, 0.8)
        heap.lay(replace(fruit, rgb=rgb), pose, kind, (rest_px, rest_px))
    for _ in range(rng.integers(16)):
        leaf = props.leaf(rng, green, width_px * log_uniform(rng, 0.8, 3))
        heap.lay(leaf, Pose.at(rng.uniform(0, size), 1, rng.uniform(0, 7)), None, (1, 1), flat=True)
    return heap.labelled()


def _anything(rng: Generator, data: Path, size: Size) -> Labelled:
    return unlabelled(patch_of(rng, pick(rng, props.clutter(data)), size, log_uniform(rng, 0.55, 1.3)), DOUBTFUL)


def pasted(rng: Generator, data: Path, size: Size) -> Labelled:
    """Up to three kinds, strewn or packed."""
    width_px, cluttered = _width_px(rng, size), rng.random() < 0.25
    heap = Heap(rng, _anything(rng, data, size).rgb if cluttered else props.texture(rng, data, size))
    kinds = [_any_kind(rng, data) for _ in range(rng.choice([1, 2, 2, 3]))]
    count = min(40, 1 + int(size[0] * size[1] / width_px**2 * log_uniform(rng, 0.08, 0.9)))
    widths_px = (width_px * np.exp(rng.normal(0, rng.choice([0.05, 0.25]), count))).tolist()
    angle_rad, spread_rad, colours = rng.uniform(0, 7), rng.choice([0.05, 3]), rng.choice([0.15, 0.4, 1.1])
    margin_px = int(0.4 * min(width_px, *size))
    places = spots(rng, (size[0] - 2 * margin_px, size[1] - 2 * margin_px), widths_px, rng.uniform(0.7, 1.5))
    for number, (x, y, width) in enumerate(np.array(places) + (margin_px, margin_px, 0)):
        kind, maker = kinds[number % len(kinds)]
        sprite = maker(rng, width)
        sprite = replace(sprite, rgb=cv2.transform(sprite.rgb, recolouring(rng, colours)))
        rests_px = (2 + width_px * rng.uniform(0, 0.3),) * 2
        heap.lay(sprite, Pose(x, y, 1, rng.normal(angle_rad, spread_rad), rng.choice([-1, 1])), kind, rests_px)
    scene = heap.labelled()
    # Clutter holds objects of its own, which have no labels.
    scene.owner[(scene.owner < 0) & cluttered] = DOUBTFUL
    return scene


def _any_kind(rng: Generator, data: Path) -> tuple[int, Maker]:
    if (choice := rng.random()) < 0.68:
        number = int(rng.integers(MADE_UP_KINDS))
        return number, _made_up(data, number)
    if choice < 0.73:
        fish = species(rng, skins(data))
        return kind_number("fish"), lambda rng, width_px: fish_sprite(rng, fish, max(30, 2 * width_px))
    return _cut_out(rng, data, rng.choice(["apples", "apples", "logs", "potatoes", "produce", "produce", "pebbles"]))


def _cut_out(rng: Generator, data: Path, group: str) -> tuple[int, Maker]:
    pieces = [piece for piece in cutouts(data, group) if _kind_in(group, piece.source) not in HELD_OUT_KINDS]
    name = _kind_in(group, pick(rng, pieces).source)
    pieces = [piece for piece in pieces if _kind_in(group, piece.source) == name]

    def cut_out(rng: Generator, width_px: float) -> Solid:
        piece = pick(rng, pieces)
        return props.solid_of(piece, (int(width_px * piece.rgb.shape[1] / len(piece.rgb)), int(width_px)))

    return kind_number(name), cut_out


@cache
def _made_up(data: Path, number: int) -> Maker:
    rng = np.random.default_rng(number)
    skin, ring = props.made_up_skin(rng, data, 160).astype(np.float32), props.silhouette(rng)
    slenderness, natural = rng.choice([1, 1, rng.uniform(1, 1.6), log_uniform(rng, 1.5, 9)]), rng.random() < 0.6
    if slenderness > 1.3 and rng.random() < 0.6:
        for start in rng.integers(0, 140, rng.integers(1, 3)):
            band = np.s_[:, start : start + rng.integers(15, 70)]
            skin[band] = props.made_up_skin(rng, data, 160)[band] if rng.random() < 0.5 else props.colour(rng)
    thickness, bumps = rng.choice([0.08, 0.6, 1]), rng.choice([0, rng.uniform(0, 0.02)])
    unit = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 128)] * 2))
    out = np.linalg.norm(unit, axis=2, keepdims=True).clip(1e-3, 1)
    # A pattern on a ball crowds towards its edge.
    wrapped = unit * np.arcsin(out * 0.97) / out * 0.75 if thickness > 0.5 else unit

    def made(rng: Generator, width_px: float) -> Solid:
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360) * (slenderness < 1.3), 1)[:, :2]
        places = (wrapped @ turn * 79 + 79.5 + natural * rng.normal(0, 5, 2)).astype(np.float32)
        own = cv2.remap(skin, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        waves = np.cos(np.outer(np.arctan2(*ring.T), [2, 3, 5]) + rng.uniform(0, 7, 3)) @ rng.normal(0, 0.025, 3)
        bent = ring * (1 + natural * waves[:, None])
        size = int(width_px * slenderness**0.7), int(width_px / slenderness**0.3 * rng.uniform(0.85, 1))
        sprite = props.solid(own, bent / np.abs(bent).max(axis=0), size, thickness)
        grey = cv2.GaussianBlur(sprite.rgb[..., 1], (0, 0), 1)
        return replace(
            sprite, height_px=sprite.height_px + (grey - grey.min()) / (grey.std() + 5) * float(bumps * width_px)
        )

    return made
