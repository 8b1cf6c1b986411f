"""Photos of apples, loose on a table or in a heap."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..core.geometry import Floats, Point, directions
from ..imaging.photo import Pixels
from .backdrops import table
from .camera import Pinhole, on_patches
from .canvas import Sprite, blend, finish, noise, square_grid
from .cover import uncovered
from .placard import SHEET, Placard
from .shot import Shot, as_found

LOOKS = 16
REACH = 1.1
SKINS = (
    ((168, 26, 32), (214, 170, 70)),
    ((132, 20, 34), (190, 70, 48)),
    ((138, 178, 58), (190, 200, 90)),
    ((222, 190, 76), (208, 96, 52)),
)
"""Each variety's main and second colour."""


def photograph_apples(
    count: int = 30,
    seed: int = 0,
    size: tuple[int, int] = (1600, 1200),
    slant_deg: Point = (0, 0),
    marker: bool = True,
    *,
    heap: bool = False,
    layers: float = 2.5,
    marker_on_top: bool = True,
    focal_mm: int = 26,
    step_mm: float = 0,
) -> Shot:
    """Spheres of about 75 mm. Of a heap, only those that show are in the truth.

    The marker sheet lies on the table, or on top of a heap. `step_mm` moves the camera to the right, still facing them.
    """
    rng = np.random.default_rng([seed, 0])
    radii = rng.normal(37.5, 3.2, count).clip(28, 48)
    floor_mm2 = np.pi * (radii**2).sum() / (0.72 * layers if heap else 0.36)
    half_mm = np.array([4, 3]) * math.sqrt(floor_mm2 / 48)
    centres = _dropped(radii, half_mm, rng)
    placards = [Placard((-half_mm[0] - 60 - SHEET.paper_mm[0] / 2, 0, 0))] * marker
    if marker and heap and marker_on_top:
        beneath = (np.abs(centres[:, :2]) < np.array(SHEET.paper_mm) / 2).all(axis=1)
        placards = [Placard((0, 0, float(np.sort((centres[:, 2] - radii)[beneath])[:3].mean())))]
    bounds = [centres + side * radii[:, None] * (1, 1, 0) for side in (-1, 1)]
    everything = np.concatenate([*bounds, *(placard.paper_mm for placard in placards)])
    camera = Pinhole(size, (0, 0), 3 * float(np.ptp(everything)), slant_deg, focal_mm).framing(everything)
    yaw_deg = camera.slant_deg[0] - math.degrees(step_mm / camera.distance_mm)
    camera = replace(camera, slant_deg=(yaw_deg, camera.slant_deg[1]))

    order = np.argsort(-np.linalg.norm(centres - camera.position, axis=1))
    patches, radii = _silhouettes(centres[order], radii[order], camera), radii[order]
    rings = camera.project(on_patches(patches, directions(48)))
    papers = [placard.paper_px(camera) for placard in placards if placard.centre_mm[2]]
    seen = {
        index: as_found(ring, uncovered(ring, [*rings[index + 1 :], *papers]), size) for index, ring in enumerate(rings)
    }
    markers = [placard.marker(camera) for placard in placards]
    return Shot.of("apples", camera, seen, 2 * radii, markers, partial(_paint, patches, camera, placards, seed))


def _dropped(radii: Floats, half_mm: Floats, rng: np.random.Generator) -> Floats:
    """Each apple takes the lowest of many places where it could land, and then settles near it."""
    centres = np.zeros((len(radii), 3))
    for index, radius in enumerate(radii):
        placed, place = centres[:index], np.zeros(2)
        for reach_mm, tries in ((half_mm, 150), (radius / 2, 30), (radius / 8, 30)):
            places = np.r_[place[None], place + reach_mm * rng.uniform(-1, 1, (tries, 2))].clip(-half_mm, half_mm)
            apart = np.abs((places @ (1, 1j))[:, None] - placed[:, :2] @ (1, 1j))
            rises = np.sqrt(((radii[:index] + radius) ** 2 - apart**2).clip(0))
            heights = np.where(rises > 0, rises - placed[:, 2], 0).max(axis=1, initial=radius)
            place = places[heights.argmin()]
        centres[index] = *place, -heights.min()
    return centres


def _silhouettes(centres: Floats, radii: Floats, camera: Pinhole) -> Floats:
    """For each sphere, the patch across the line of sight whose unit circle is its outline."""
    sight = centres - camera.position
    distances = np.linalg.norm(sight, axis=1, keepdims=True)
    across = np.cross(camera.axes[1], sight)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    seeming = radii[:, None] / np.sqrt(1 - (radii[:, None] / distances) ** 2)
    return np.stack([across * seeming, np.cross(sight / distances, across) * seeming, centres], axis=1)


def _paint(patches: Floats, camera: Pinhole, placards: Sequence[Placard], seed: int) -> Pixels:
    rng = np.random.default_rng([seed, 1])
    canvas = table(camera, rng)
    apples = [_apple(SKINS[seed % len(SKINS)], rng) for _ in range(LOOKS)]
    x, y = square_grid(64, 1.7)
    shadow = Sprite.of(
        np.zeros((64, 64, 3)), 0.5 * ((1.45 - np.hypot(x - 0.12, y - 0.16)) / 0.6).clip(0, 1) ** 1.5, 1.7
    )
    depths_mm = patches[:, 2, 2] - patches[:, 2, 2].min()
    for view, depth_mm in zip(camera.view_of(patches), depths_mm, strict=True):
        shadow.paste(canvas, view)
        apples[rng.integers(LOOKS)].paste(canvas, view, rng.uniform(0.92, 1.08) * math.exp(-depth_mm / 400))
    for placard in placards:
        placard.paste(canvas, camera)
    return finish(canvas, rng)


def _apple(
    skin: tuple[tuple[int, int, int], tuple[int, int, int]], rng: np.random.Generator, side: int = 192
) -> Sprite:
    x, y = square_grid(side, REACH)
    outward = np.hypot(x, y)
    normals = np.dstack([x, y, np.sqrt((1 - outward**2).clip(0))])
    stalk, east, north = np.linalg.qr(rng.normal(size=(3, 3)))[0].T
    from_pole = np.arccos(np.abs(normals @ stalk).clip(0, 1))
    stripes = np.interp(
        np.arctan2(normals @ east, normals @ north), np.linspace(-np.pi, np.pi, 90), rng.normal(size=90)
    )
    blush = 0.25 + 0.4 * normals @ east + 0.14 * noise(rng, side, side, 3) + 0.1 * stripes
    colours = blend(*skin, blush) * (1 + 0.03 * noise(rng, side, side, 60, 1))[..., None]
    colours = blend(blend(colours, (120, 112, 48), 1.1 - from_pole / 0.3), (44, 30, 18), 2.2 - from_pole / 0.05)
    lit = (normals @ (-0.35, -0.45, 0.82)).clip(0)
    gloss = (normals @ (-0.26, -0.33, 0.907)).clip(0, 1) ** 60 * (1 + 0.2 * noise(rng, side, side, 20))
    colours = blend(colours * (0.42 + 0.68 * lit)[..., None], (255, 250, 244), 0.5 * gloss)
    return Sprite.of(colours, 0.5 + (1 - outward) * side / (2 * REACH), REACH)
