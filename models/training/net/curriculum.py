"""What the shipped net learns from, and in what shares."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.detections import Detection
from ....pipeline.core.geometry import areas, resampled
from ....pipeline.find.circles import circles_of, pairs_within
from ....pipeline.imaging.photo import Photo
from ....pipeline.render import Shot, photograph_apples, photograph_stack
from ..data import woodpile
from ..data.canvas import Canvas
from ..data.cutouts import labelled_set, misfit
from ..data.light import recolouring
from ..data.scenes import log_uniform, pick
from . import pasted_examples
from .company import in_company
from .examples import EXACT, RING_POINTS, ROUGH, Crops, Example, Lesson, Lessons, Source, Thing, things_on, widened

RENDER_SEEDS, FINISHING_SEEDS = range(1000, 1030), range(2000, 2150)  # Tests and benchmarks use low seeds.
MADE_STACKS, MADE_LOOSE_LOGS, MADE_SIDES = 600, 1800, 80


def curriculum(data: Path, seed: int) -> Lessons:
    def photos(name: str, group: str, **trust: float) -> list[Source]:
        return [Source.of(photo, group, trust) for photo in labelled_set(data, name) if not photo.held_out]

    def made(scene: Callable[[Generator, Path], Canvas], count: int) -> list[Source]:
        canvases = (scene(np.random.default_rng([seed, count, number]), data) for number in range(count))
        return [Source(Photo.of(canvas.rgb), things_on(canvas, EXACT), {"any": 0}) for canvas in canvases]

    mill = [_weeded(photo) for photo in photos("logs-mill", "logs")]
    # Bundles far behind have no labels.
    poles = [_weeded(photo) for photo in photos("logs-poles", "logs", face=0.06, logs=0.6)]
    # To the net a pear is one more fruit among leaves.
    in_a_tree = Crops([tree for fruit in ("apples", "pears") for tree in _trees(photos(f"{fruit}-orchard", "apples"))])
    stacks = [_rendered(_stack(seed), "logs") for seed in RENDER_SEEDS]
    heaps = [
        _rendered(photograph_apples(150, heap=True, seed=seed, size=(800, 600)), "apples") for seed in RENDER_SEEDS[:14]
    ]
    return [
        (2.0, Crops(mill)),
        (1.4, Crops(poles)),
        (0.4, lambda rng: _surroundings(rng, pick(rng, mill + poles))),
        (0.4, Crops(stacks)),
        (3.0, Crops(made(woodpile.stack, MADE_STACKS))),
        (1.3, Crops(made(woodpile.loose_logs, MADE_LOOSE_LOGS))),
        (0.15, Crops(made(woodpile.logs_from_the_side, MADE_SIDES))),
        (0.35, Crops(heaps)),
        (2.4, in_a_tree),
        (1.0, partial(pasted_examples.behind_leaves, foliage=in_a_tree)),
        (0.35, partial(pasted_examples.among_leaves, data=data, foliage=in_a_tree)),
        (0.25, partial(pasted_examples.bare, data=data)),
        (0.8, Crops(photos("apples-bins", "apples", potatoes=0.3))),
        (0.9, Crops(photos("potatoes-bins", "potatoes", apples=0.3))),
        (0.1, Crops(photos("potatoes-table", "potatoes"))),
        (0.4, Crops(photos("produce-bins", "produce", apples=0, potatoes=0))),
        (0.25, Crops(photos("pebbles", "pebbles"))),
        (0.45, Crops(photos("ground", "", any=0.3))),
        (0.15, Crops(photos("surfaces", "", any=0.3))),
        (1.8, partial(_recoloured, lesson=Crops(photos("clutter", "", any=0)))),
        (0.15, Crops(photos("pipes", "", any=0))),
        (0.3, partial(pasted_examples.round_things, data=data, group="logs")),
        (0.7, partial(pasted_examples.round_things, data=data, group="apples")),
        (0.7, partial(pasted_examples.round_things, data=data, group="potatoes")),
        (0.7, partial(pasted_examples.round_things, data=data, group=pasted_examples.MADE_UP)),
        (1.0, partial(pasted_examples.served, data=data)),
    ]


def finishing(lessons: Lessons, data: Path) -> tuple[Lessons, Lessons]:
    """The lessons of the second stage, with more rendered scenes; and those whose crops are wide."""
    heaps, stacks = [], [_rendered(_stack(seed), "logs") for seed in FINISHING_SEEDS[::3]]
    for seed in FINISHING_SEEDS:
        rng = np.random.default_rng(seed)
        count, slant_deg, layers = int(rng.integers(25, 110)), tuple(rng.normal(0, 10, 2)), rng.uniform(1.2, 3)
        shot = photograph_apples(count, seed, (560, 420), slant_deg, marker=False, heap=True, layers=layers)
        heaps.append(_rendered(shot, "apples"))
    lessons = [*lessons, (1.2, Crops(heaps)), (0.5, Crops(stacks))]
    return in_company(lessons, data), in_company(widened(lessons), data)


def _weeded(photo: Source) -> Source:
    """Among model labels of logs, the ragged and the lonely are mostly false, and lopsided ones take in the side."""
    circles = circles_of([Detection.outlined(thing.visible) for thing in photo.things])
    company = np.bincount(pairs_within(circles[:, :2], 3.5 * circles[:, 2], circles[:, :2])[0], minlength=len(circles))
    things = [
        replace(thing, doubtful=thing.doubtful or off > 0.11 or near < 2, precision=ROUGH if off > 0.06 else 1)
        for thing, near, off in zip(photo.things, company, (misfit(t.visible) for t in photo.things), strict=True)
    ]
    return replace(photo, things=things, steep_share=0.15)


def _trees(photos: Sequence[Source]) -> list[Source]:
    """Only the nearest row has labels. The photos of one orchard are from much the same distance."""
    widths_px = [2 * np.sqrt(areas(photo.rings) / np.pi) for photo in photos]
    usual_px = np.median(np.concatenate(widths_px))
    return [
        replace(photo, near_fruit_px=float(np.median([*own_px, usual_px, usual_px])))
        for photo, own_px in zip(photos, widths_px, strict=True)
    ]


def _recoloured(rng: Generator, lesson: Lesson) -> Example:
    """So that a few photos show things of every colour."""
    example = lesson(rng)
    return replace(example, rgb=cv2.transform(example.rgb, recolouring(rng, rng.choice([0, 1, 3]) / 2)))


def _surroundings(rng: Generator, photo: Source) -> Example:
    """A close look at the gravel, litter, trees or sky round a stack."""
    size = np.array([photo.photo.info.width, photo.photo.info.height])
    places = rng.uniform(0.05, 0.95, (6, 2)) * size
    clearance = np.linalg.norm(places[:, None] - photo.rings[:, 0], axis=2).min(axis=1)
    return photo.crop_at(rng, places[clearance.argmax()], log_uniform(rng, 0.4, 1.6))


def _stack(seed: int) -> Shot:
    rng = np.random.default_rng(seed)
    slant_deg = (rng.uniform(-35, 35), rng.uniform(-12, 12))
    return photograph_stack(int(rng.integers(15, 130)), seed=seed, size=(1000, 750), slant_deg=slant_deg)


def _rendered(shot: Shot, group: str) -> Source:
    things = []
    for found in shot.finding.objects:
        whole = None if found.whole is None else resampled(found.whole, RING_POINTS)
        things.append(Thing(group, resampled(found.outline, RING_POINTS), whole, whole is None, EXACT))
    return Source(Photo.of(shot.pixels), things)
