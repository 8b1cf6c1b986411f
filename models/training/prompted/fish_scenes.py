"""What the prompted net learns fish from."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Ellipse, Points, turning
from ....pipeline.find.prompted.frame import Frame
from ....pipeline.find.prompted.layout import STRIP, WIDE
from ....pipeline.imaging.photo import Photo, Pixels
from ..data import props
from ..data.canvas import Pose
from ..data.cutouts import cutouts, fish_photos
from ..data.fish_sprites import Anatomy, Skin, fish_sprite, landmarks, skins, species, tail_is_right
from ..data.heap import Heap, Labelled, Solid
from ..data.labels import LabelledPhoto, read_labels
from ..data.scenes import Size, log_uniform, patch_of, pick
from .views import Lesson, Lessons, any_frame, framed, from_photo, unlabelled

SIZE, LARGER = (WIDE.width, WIDE.height), (512, 384)
FISHLESS_SETS = ("ground", "pipes", "logs-mill", "potatoes-bins", "pebbles", "pears-orchard")


def wide_lessons(data: Path) -> Lessons:
    known = skins(data)
    return [
        (0.24, partial(laid_out, data=data, known=known, size=SIZE)),
        (0.43, partial(crated, data=data, known=known, size=SIZE)),
        (0.13, partial(heaped, data=data, known=known, size=SIZE)),
        (0.07, partial(_real, data=data, lengths_px=(110, 300))),
        (0.13, partial(_fishless, data=data)),
    ]


def large_lessons(data: Path) -> Lessons:
    """A fish that fills the picture has parts as large as the fish of a catch, and must not be taken for several."""
    return [
        (0.72, partial(laid_out, data=data, known=skins(data), size=SIZE, large=True)),
        (0.12, partial(_real, data=data, lengths_px=(230, 360))),
        (0.16, partial(_fishless, data=data)),
    ]


def strip_lessons(data: Path) -> Lessons:
    known = skins(data)
    return [
        (0.47, partial(_strip, lesson=partial(laid_out, data=data, known=known, size=LARGER, large=True))),
        (0.2, partial(_strip, lesson=partial(crated, data=data, known=known, size=SIZE))),
        (0.08, partial(_strip, lesson=partial(heaped, data=data, known=known, size=LARGER))),
        (0.15, partial(_strip, lesson=lambda rng: pick(rng, _real_fish(data)))),
        (0.1, partial(_fishless_strip, data=data)),
    ]


def laid_out(rng: Generator, data: Path, known: list[Skin], size: Size, large: bool = False) -> Labelled:
    """One fish or several, apart or touching, among gear."""
    heap = _among_gear(rng, data, size)
    count = rng.choice([1, 1, 2] if large else [1, 1, 1, 2, 3, 6, 14])
    length_px = size[0] * log_uniform(rng, 0.55 if large else 0.22, 0.95) / (1 if large else count**0.33)
    kinds = [species(rng, known) for _ in range(rng.choice([1, count]))]
    angle_rad, spread_rad = rng.normal(0, rng.choice([0.15, 3])), rng.choice([0.15, 3])
    for _ in range(count):
        margin = np.minimum(0.47, length_px * (0.08 + 0.42 * np.abs(turning(angle_rad)[0])) / size)
        turn_rad = angle_rad + rng.normal(0, spread_rad) * (count > 1)
        middle, rest_px = rng.uniform(margin, 1 - margin) * size, 4 + rng.uniform(0, 0.06) * length_px
        _lay_fish(rng, heap, _fish(rng, pick(rng, kinds), length_px, 0.25), middle, turn_rad, rest_px)
    if rng.random() < 0.12:
        _cover(rng, heap, size, length_px)
    return heap.labelled()


def crated(rng: Generator, data: Path, known: list[Skin], size: Size) -> Labelled:
    """One species, side by side and head to tail, in layers."""
    heap, middle = Heap(rng, props.ground(rng, data, size)), np.array(size) * rng.normal(0.5, 0.02, 2)
    angle_rad = rng.normal(0, 0.05) if rng.random() < 0.75 else rng.uniform(0, np.pi)
    floor = np.array(size) * rng.uniform(0.58, 1) * (1, rng.uniform(0.8, 1.05))
    if rng.random() < 0.8:
        box = props.crate(rng, tuple((floor + 0.24 * floor[1]).astype(int)))
        heap.lay(box, Pose.at(middle, floor[0], angle_rad), None)
    ranks = rng.choice([1, 2, 3], p=[0.75, 0.17, 0.08])
    length_px = floor[0] * rng.uniform(0.75, 0.98) / ranks**0.85
    kind = species(rng, known)
    body_share = log_uniform(rng, 0.07, 0.17) * ranks**0.5 if rng.random() < 0.92 else rng.uniform(0.2, 0.35)
    kind = replace(kind, width_share=body_share / kind.skin.half_widths.max(), fins=kind.fins[:1])
    width_px, rolling, disorder = body_share * length_px, rng.choice([0.1, 0.5, 0.9]), log_uniform(rng, 0.03, 0.16)
    bend_rad, school = rng.normal(0, 0.15), [_fish(rng, kind, length_px, rolling) for _ in range(7)]
    for layer in range(rng.choice([1, 2, 2])):
        step_px = width_px * rng.uniform(0.5, 0.9) * (1 + layer * rng.uniform(0.3, 2.5)) * ranks**0.3
        for y in np.arange((width_px - floor[1]) / 2, floor[1] / 2 - width_px / 3, step_px):
            for x in (np.arange(ranks) - (ranks - 1) / 2) * floor[0] / ranks:
                offset = (x, y) + rng.normal(0, (0.06 * length_px, 0.15 * width_px))
                rest_px = width_px * (0.3 + 0.45 * layer + rng.uniform(0, 0.35))
                turn_rad, bend = angle_rad + rng.normal(0, disorder), bend_rad - y / floor[1] * 0.5
                _lay_fish(rng, heap, pick(rng, school), middle + offset @ turning(angle_rad), turn_rad, rest_px, bend)
    if rng.random() < 0.7:
        _cover(rng, heap, size, floor[0])
    return heap.labelled()


def heaped(rng: Generator, data: Path, known: list[Skin], size: Size) -> Labelled:
    """A catch as it was tipped out, its fish across each other."""
    heap, length_px = _among_gear(rng, data, size), size[0] * log_uniform(rng, 0.2, 0.7)
    kinds = [species(rng, known) for _ in range(rng.choice([1, 1, 4]))]
    count = min(36, int(rng.uniform(1, 4) * (size[0] / length_px) ** 1.6))
    angle_rad, spread_rad, reach = rng.uniform(0, np.pi), rng.choice([0.3, 3]), rng.uniform(0.2, 0.45)
    school = [_fish(rng, pick(rng, kinds), length_px, 0.3) for _ in range(min(count, 7))]
    for number in range(count):
        middle, turn_rad = rng.uniform(0.5 - reach, 0.5 + reach, 2) * size, rng.normal(angle_rad, spread_rad)
        _lay_fish(rng, heap, pick(rng, school), middle, turn_rad, 5 + length_px * 0.2 * number / count)
    if rng.random() < 0.25:
        _cover(rng, heap, size, length_px)
    return heap.labelled()


def _fish(rng: Generator, kind: Anatomy, length_px: float, rolling: float) -> Solid:
    """`rolling` is the chance that it does not lie flat on its side."""
    roll_rad = rng.uniform(-1.8, 1.3) if rng.random() < rolling and kind.width_share < 0.45 else 0
    return fish_sprite(rng, kind, length_px * rng.uniform(0.82, 1.1), roll_rad)


def _lay_fish(
    rng: Generator, heap: Heap, fish: Solid, middle: Points, angle_rad: float, rest_px: float, bend_rad: float = 0.0
) -> None:
    way, length_px = rng.choice([-1, 1]), fish.cover.shape[1]
    bend_rad = way * bend_rad + rng.normal(0, rng.choice([0.1, 0.25, 0.6]))
    pose = Pose.at(middle, length_px, angle_rad + np.pi * (way < 0), rng.choice([-1, 1]), bend_rad)
    rests_px = rest_px, rest_px * rng.uniform(0.75, 1.3)
    heap.lay(fish, pose, 0, rests_px, rng.normal(0, 0.008) * length_px)


def _cover(rng: Generator, heap: Heap, size: Size, length_px: float) -> None:
    """With a label or lumps of ice."""
    high_px = (0.3 * length_px,) * 2
    if rng.random() < 0.8:
        sprite = props.label(rng, max(12, length_px * rng.uniform(0.25, 0.5)))
        heap.lay(
            sprite, Pose.at(rng.normal(0.5, 0.1, 2) * size, 1, rng.normal(np.pi / 2, 0.6)), None, high_px, flat=True
        )
        return
    for _ in range(rng.integers(5, 40)):
        rgb = rng.uniform(170, 250) + 15 * rng.standard_normal((5, 5, 1)) + (-8, 0, 8)
        lump = props.solid(rgb, props.silhouette(rng), tuple((rng.uniform(0.02, 0.09, 2) * length_px).astype(int)), 0.6)
        heap.lay(lump, Pose.at(rng.uniform(0.1, 0.9, 2) * size, 1, rng.uniform(0, 7)), None, high_px, flat=True)


def _among_gear(rng: Generator, data: Path, size: Size) -> Heap:
    """Boards, tapes and long things that are pasted as the fish are, so that the pasting gives no fish away."""
    heap = Heap(rng, props.ground(rng, data, size))
    for number in range(rng.choice([0, 1, 2, 4])):
        length_px = int(size[0] * log_uniform(rng, 0.15, 0.9))
        if (choice := rng.random()) < 0.25:
            sprite = props.tape(rng, 2 * length_px, max(4, length_px // int(rng.integers(8, 25))))
        elif choice < 0.5 and not number:
            sprite = props.slab(props.texture(rng, data, (size[0], int(size[1] * rng.uniform(0.3, 0.9)))))
        else:
            sprite = _no_fish(rng, data, length_px)
        pose = Pose.at(rng.uniform(0.1, 0.9, 2) * size, length_px, rng.normal(0, rng.choice([0.1, 3])))
        heap.lay(sprite, pose, None, (3, 3), flat=True)
    return heap


def _no_fish(rng: Generator, data: Path, length_px: int) -> Solid:
    size = length_px, int(length_px * log_uniform(rng, 0.08, 0.5))
    if rng.random() < 0.2:
        return props.solid_of(pick(rng, cutouts(data, rng.choice(["potatoes", "pebbles"]))), size)
    return props.solid(props.made_up_skin(rng, data, 128), props.silhouette(rng), size, rng.uniform(0.1, 1))


@cache
def _real_fish(data: Path) -> list[Labelled]:
    return [_with_landmarks(photo) for photo in fish_photos(data) if not photo.held_out]


def _with_landmarks(photo: LabelledPhoto) -> Labelled:
    ring = photo.labels[0].ring
    level = turning(-Ellipse.like(ring).angle_rad)
    level = level if tail_is_right(ring @ level) else -level
    scene, x = from_photo(photo, 0), ring @ level[:, 0]
    rows, columns = np.indices(scene.owner.shape, np.float32) + 0.5
    along = ((columns * level[0, 0] + rows * level[1, 0] - x.min()) / np.ptp(x)).astype(np.float32)
    return replace(scene, along=along, landmarks=(landmarks(ring @ level) @ level.T)[None])


def _real(rng: Generator, data: Path, lengths_px: tuple[float, float]) -> Labelled:
    scene = pick(rng, _real_fish(data))
    snout, _, tip = scene.landmarks[0]
    zoom = log_uniform(rng, *lengths_px) / float(np.linalg.norm(tip - snout))
    return framed(scene, any_frame(rng, (snout + tip) / 2 + rng.normal(0, 25, 2) / zoom, zoom))


@cache
def _fishless_photos(data: Path) -> list[Pixels]:
    sets = (read_labels(data / name) for name in FISHLESS_SETS)
    chosen = [photo for photos in sets for photo in photos[:: len(photos) // 15 + 1] if not photo.held_out]
    return props.clutter(data) + [Photo.read(photo.path).fitted(640).pixels for photo in chosen]


def _fishless(rng: Generator, data: Path) -> Labelled:
    if rng.random() < 0.15:
        return _among_gear(rng, data, SIZE).labelled()
    rgb = pick(rng, _fishless_photos(data))
    zoom = WIDE.height / len(rgb) * log_uniform(rng, 1, 2)
    return framed(unlabelled(rgb), any_frame(rng, np.array(rgb.shape[1::-1]) * rng.uniform(0.42, 0.58, 2), zoom))


def _fishless_strip(rng: Generator, data: Path) -> Labelled:
    size = STRIP.width, STRIP.height
    heap = Heap(rng, patch_of(rng, pick(rng, _fishless_photos(data)), size, log_uniform(rng, 1, 4)))
    if rng.random() < 0.4:
        heap.lay(_no_fish(rng, data, int(0.85 * size[0])), Pose(size[0] / 2, size[1] / 2, 1), None)
    return heap.labelled()


def _strip(rng: Generator, lesson: Lesson) -> Labelled:
    """Along one of the fish that show best, as roughly as a first look outlines it. That fish becomes the first."""
    scene = lesson(rng)
    shown = np.bincount(scene.owner[scene.owner >= 0], minlength=len(scene.kinds)) / scene.areas_px2
    chosen = int((shown + rng.uniform(0, 0.7, len(shown))).argmax())
    head_missed, tail_missed = rng.uniform(0, 0.2, 2) * (rng.random(2) < (0.12, 0.3))
    rough = (scene.owner == chosen) & (scene.along >= head_missed) & (scene.along <= 1 - tail_missed)
    frame = Frame.along(np.argwhere(rough if rough.sum() > 20 else scene.owner >= 0)[:, ::-1] + 0.5)
    linear = frame.linear @ turning(rng.normal(0, 0.012)) * rng.choice([-1, 1], 2) * rng.uniform(0.93, 1.05)
    order = np.arange(len(shown))
    order[[0, chosen]] = chosen, 0
    owner = np.where(scene.owner >= 0, order[scene.owner.clip(0)], scene.owner).astype(np.int16)
    scene = replace(scene, owner=owner, areas_px2=scene.areas_px2[order], landmarks=scene.landmarks[order])
    return framed(scene, replace(frame, linear=linear))
