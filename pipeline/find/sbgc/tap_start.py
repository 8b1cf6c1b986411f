"""The shape that a tap starts from: the model's examples are tried at every size and place that holds the point."""

import math
from functools import cache

import cv2
import numpy as np

from ...core.geometry import Floats, Indices, Points, contains, directions, moments
from ...core.kind import Kind
from ...imaging.patch import Patch
from ...imaging.photo import Photo
from ..neighbours import Neighbours
from .fragments import gradient_tensor
from .profiles import lab_of, lengths, normals_of, radii_of, snapped
from .shapes import ShapeModel, shape_model
from .tap_cues import Tap, merits

SEARCH_RADIUS_PX = 9
"""Each size is searched in a patch where the shape has this radius."""
SIZE_STEP = 1.2
MIN_RADIUS_PX = 4.0
SIZE_RANGE = 5.0
"""How many times larger or smaller than its neighbours an object may be."""
EXAMPLES_TRIED = 4
ORIENTATIONS = 8
PLACE_STEP_PX = 1.5
POSES_A_SIZE = 8
POSES_KEPT = 128
SNAPS = ((0.25, 0.1), (0.2, 0.05), (0.12, 0.02))
"""The reach and the stiffness of each move of a pose towards the edges."""


def start_at(photo: Photo, kind: Kind, point: Points, neighbours: Neighbours) -> Points:
    """The likeliest pose of the model round the point."""
    tap = tap_at(photo, shape_model(kind), point, neighbours)
    rings = candidates(tap)
    merit = merits(tap, rings, kind.tap_weights)
    merit -= merit.max()
    # The ring that is likest to all the likely ones is safer than the likeliest alone.
    votes = np.exp(-_unlikeness(rings) / 0.4**2) @ np.exp(merit) * np.exp(0.05 * merit)
    return np.asarray(rings[votes.argmax()])


def _unlikeness(rings: Points) -> Floats:
    """For each two rings, the squared differences of place, in radii, and of log size."""
    centres, radii = moments(rings)[0], radii_of(rings)[:, None] + 1e-9
    return np.asarray((lengths(centres[:, None] - centres) / radii) ** 2 + np.log(radii / radii.T) ** 2)


def tap_at(photo: Photo, model: ShapeModel, point: Points, neighbours: Neighbours) -> Tap:
    under = neighbours.holding(point)
    nearest = [found for found in neighbours.nearest(point, 8) if found not in under and found.radius_px > 0]
    long_px = max(photo.info.width, photo.info.height)
    least_px = max(MIN_RADIUS_PX / photo.decoded.zoom, long_px / 250)
    fits_px = min(0.55 * min(photo.info.width, photo.info.height), 1.2 * long_px / np.ptp(model.examples[0]))
    most_px = max(fits_px, least_px)
    if len(nearest) >= 4:
        usual_px = np.median([found.radius_px for found in nearest])
        least_px, most_px = np.clip([usual_px / SIZE_RANGE, usual_px * SIZE_RANGE], least_px, most_px)
    radii_px = least_px * SIZE_STEP ** np.arange(1 + round(math.log(most_px / least_px, SIZE_STEP)))
    reach_px = min(3 * most_px, long_px)
    field = Patch.around(point[None], reach_px, min(1, 400 / reach_px))
    return Tap(photo, model, point, radii_px, nearest, field, neighbours.taken(field, but=under))


def candidates(tap: Tap) -> Points:
    """The poses that have most edge along them at each size, laid onto those edges."""
    poses, lookups, reach_px = _poses(tap.model)
    side = 2 * reach_px + 1
    patches = [Patch(tap.point - side / 2 / zoom, side, side, zoom) for zoom in SEARCH_RADIUS_PX / tap.radii_px]
    evidence = np.stack([_evidence(tap, patch) for patch in patches], axis=-1).reshape(-1, len(patches))
    scores = np.transpose(sum(evidence[column] for column in lookups.T)) / lookups.shape[1]
    x, y = poses.mean(axis=1).T.astype(np.float32)
    sizes, chosen, merit = np.arange(len(patches)), [], []
    for rank in range(POSES_A_SIZE):
        best = scores.argmax(axis=1)
        chosen.append(poses[best] * tap.radii_px[:, None, None] / SEARCH_RADIUS_PX + tap.point)
        merit.append(scores[sizes, best] - 0.02 * rank)
        scores[(x - x[best, None]) ** 2 + (y - y[best, None]) ** 2 < (0.3 * SEARCH_RADIUS_PX) ** 2] = -np.inf
    rings = np.concatenate(chosen)[np.argsort(-np.concatenate(merit))[:POSES_KEPT]]
    for reach, stiffness in SNAPS:
        rings = snapped(tap.photo, rings, reach, stiffness, supple=tap.model.supple)
    return rings


@cache
def _poses(model: ShapeModel) -> tuple[Points, Indices, int]:
    """Rings round the origin; the cell of the evidence that each of their points reads; and how far they reach."""
    poses = []
    for example in model.examples[:EXAMPLES_TRIED] * SEARCH_RADIUS_PX:
        span = np.arange(-4 * SEARCH_RADIUS_PX, 4 * SEARCH_RADIUS_PX, PLACE_STEP_PX * (1 + model.supple / 2))
        places = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 2)
        places = places[contains(example, places)]
        poses += [(example[::2] - places[:, None]) @ turn for turn in _turns(example)]
    rings = np.concatenate(poses)
    reach = math.ceil(np.abs(rings).max())
    x, y = np.moveaxis(np.round(rings).astype(np.intp) + reach, -1, 0)
    normals = normals_of(rings)
    facing = np.round(np.arctan2(normals[..., 1], normals[..., 0]) / np.pi * ORIENTATIONS).astype(np.intp)
    side = 2 * reach + 1
    return rings, np.asfortranarray((facing % ORIENTATIONS * side + y) * side + x), reach


def _turns(example: Points) -> list[Floats]:
    """As many turns as give rings that differ by a pixel or two: one for a circle, 24 for a fish."""
    reach = np.hypot(*example.T)
    count = 2 * min(12, math.ceil(np.ptp(reach) * 1.2 - 0.1))
    symmetric = np.allclose(example, -np.roll(example, len(example) // 2, axis=0), atol=0.1)
    return [
        np.array([[cos, sin], [-sin, cos]])
        for cos, sin in directions(max(count, 2))[: max(1, count // (1 + symmetric))]
    ]


def _evidence(tap: Tap, patch: Patch) -> Floats:
    """How well each pixel serves as the outline, for each way that the outline may face: (ORIENTATIONS, H, W)."""
    tensor = gradient_tensor(lab_of(patch.pixels(tap.photo)))
    strength = np.sqrt(tensor[..., 0])
    strength /= strength + 0.5 * cv2.blur(strength, (9, 9)) + 4
    facing = directions(ORIENTATIONS).astype(np.float32) @ (tensor[..., 1:] / tensor[..., :1]).reshape(-1, 2).T
    taken = cv2.erode(tap.field.look_up(tap.taken, patch.grid()).view(np.uint8), np.ones((3, 3), np.uint8))
    return np.asarray(np.maximum(facing, 0) * strength.ravel() - 0.5 * taken.ravel().astype(np.float32))
