"""What the rim net learns from: bands round rough outlines, with the true edges in them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from ....pipeline.core.geometry import Floats, Points, areas, moments, ray_lengths, resampled
from ....pipeline.find.rim.unrolling import STEPS, unrolled
from ....pipeline.find.stars import ANGLES, OUTWARDS
from ....pipeline.imaging.photo import Pixels, View
from ....pipeline.render import photograph_stack
from ..data import props
from ..data.canvas import NOTHING, Pose
from ..data.cutouts import LABELLED_SETS, cutouts, labelled_set
from ..data.heap import Heap
from ..data.light import photographed, recolouring
from ..data.scenes import log_uniform, pick, spots
from .stacks import Rimmed, stacked_ends

BANDS_A_SCENE = 24
FIRST_STACK_SEED = 10_000
"""Tests and benchmarks use those below."""


@dataclass(frozen=True)
class Scenes:
    """A map-style dataset. Each scene's bands follow from the seed and its number alone."""

    data: Path
    count: int
    seed: int

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, number: int) -> dict[str, Pixels]:
        rng = np.random.default_rng([self.seed, number])
        lessons: dict[Callable[[Generator, Path], Rimmed], float] = {
            stacked_ends: 0.62,
            _rendered_stack: 0.08,
            _strewn_fruit: 0.08,
            partial(_photographed, group="logs"): 0.12,
            **{partial(_photographed, group=group): 0.1 / 3 for group in ("apples", "potatoes", "produce")},
        }
        scene = list(lessons)[rng.choice(len(lessons), p=list(lessons.values()))](rng, self.data)
        return bands_of(rng, replace(scene, rgb=photographed(rng, scene.rgb)) if rng.random() < 0.7 else scene)


def bands_of(rng: Generator, scene: Rimmed) -> dict[str, Pixels]:
    """`edges` are the outer one and the wood's, in STEPS' unit; the wood's is NaN where it is not known or hidden."""
    size = len(scene.rgb), scene.rgb.shape[1]
    inside = [index for index, ring in enumerate(scene.outer) if ((ring > 0) & (ring < size[::-1])).mean() > 0.97]
    chosen = np.resize(
        rng.permutation(inside), min(BANDS_A_SCENE if len(inside) < 40 else 3 * BANDS_A_SCENE, 2 * len(inside))
    ).astype(int)
    if not len(chosen):
        return {}
    outer, wood = (
        np.array([resampled(rings[i], 192) for i in chosen]) for rings in (scene.outer, scene.wood or scene.outer)
    )
    centres = moments(outer)[0] + rng.normal(0, 0.03, (len(chosen), 2)) * np.sqrt(areas(outer) / np.pi)[:, None]
    outer, wood = (ray_lengths(rings - centres[:, None], np.zeros(2), ANGLES) for rings in (outer, wood))
    outer = np.minimum(outer, _first_covered(scene.owner, chosen, centres, outer))
    starts = _roughly(rng, outer + (np.minimum(wood, outer) - outer) * rng.uniform(-0.6, 1, (len(chosen), 1)).clip(0))
    wood = np.where((wood <= outer + 1e-6) & bool(scene.wood), wood, np.nan)
    return {
        "bands": unrolled(View(scene.rgb, 1.0), centres, starts),
        "edges": (np.stack([outer, wood], axis=2) / starts[..., None]).clip(STEPS[0], STEPS[-1]).astype(np.float32),
        "exact": np.full(len(chosen), scene.exact),
    }


def _first_covered(owner: Pixels, objects: Pixels, centres: Points, radii: Floats) -> Floats:
    """Where each ray runs under another object, or infinity."""
    reach = (radii[..., None] - 1) * np.linspace(0.4, 1, 30)
    x, y = np.moveaxis(centres[:, None, None] + reach[..., None] * OUTWARDS[:, None], -1, 0).astype(int)
    shows = owner[y.clip(0, len(owner) - 1), x.clip(0, owner.shape[1] - 1)]
    return np.asarray(np.where((shows != objects[:, None, None]) & (shows != NOTHING), reach, np.inf).min(axis=2))


def _roughly(rng: Generator, radii: Floats) -> Floats:
    """As smooth, and as far off, as a detector's outline."""
    orders, count = np.arange(ANGLES // 2 + 1), len(radii)
    wrong = rng.normal(size=(count, len(orders), 2)) @ (1, 1j) * (orders > 0) / (1 + orders / 2) ** 1.3
    spectrum = np.fft.rfft(np.log(radii)) + wrong * ANGLES * rng.uniform(0.004, 0.03, (count, 1))
    smooth = np.fft.irfft(spectrum * np.exp(-((orders / rng.uniform(4, 11, (count, 1))) ** 2)))
    return np.asarray(np.exp(smooth + rng.normal(0, 0.045, (count, 1))))


def _photographed(rng: Generator, data: Path, group: str) -> Rimmed:
    photo = pick(rng, [each for name in LABELLED_SETS[group] for each in labelled_set(data, name) if not each.held_out])
    rings, rgb = [label.ring for label in photo.labels if not label.doubtful], photo.pixels()
    zoom = min(1, log_uniform(rng, 40, 130) / float(np.sqrt(np.median([float(areas(ring)) for ring in rings] or [1]))))
    small = cv2.resize(rgb, None, None, zoom, zoom, cv2.INTER_AREA)
    return Rimmed(small, np.full(small.shape[:2], NOTHING), [ring * zoom for ring in rings], exact=False)


def _rendered_stack(rng: Generator, _: Path) -> Rimmed:
    width, slant_deg = int(log_uniform(rng, 400, 1500)), tuple(rng.normal(0, (15, 6)))
    shot = photograph_stack(
        60, FIRST_STACK_SEED + int(rng.integers(10**6)), (width, width // 2), slant_deg, marker=False
    )
    outer, wood = [found.outline for found in shot.finding.objects], shot.trace_wood and list(shot.trace_wood())
    return Rimmed(shot.pixels, np.full(shot.pixels.shape[:2], NOTHING), outer, wood)


def _strewn_fruit(rng: Generator, data: Path) -> Rimmed:
    width_px, pieces = log_uniform(rng, 24, 120), cutouts(data, rng.choice(["apples", "apples", "potatoes", "produce"]))
    size = (int(4.4 * width_px),) * 2
    heap, rings = Heap(rng, props.ground(rng, data, size)), []
    for number, (x, y, width) in enumerate(spots(rng, size, [width_px] * 22, rng.uniform(0.8, 1.25))):
        piece = pick(rng, pieces)
        own_size = np.array([width, width * len(piece.rgb) / piece.rgb.shape[1]]).astype(int)
        fruit, pose = props.solid_of(piece, tuple(own_size)), Pose(x, y, 1, rng.uniform(0, 7))
        fruit = replace(fruit, rgb=cv2.transform(fruit.rgb, recolouring(rng, 0.4)))
        heap.lay(fruit, pose, 0, (2 + number * width_px / 40,) * 2)
        rings.append(pose.placed((piece.ring / piece.rgb.shape[1::-1] - 0.5) * own_size))
    scene = heap.labelled()
    return Rimmed(scene.rgb, scene.owner, rings)
