"""What each of the net's outputs should be for an example, and how much each cell counts."""

import cv2
import numpy as np

from ....pipeline.core.geometry import Floats, Mask, Points, areas, moments, ray_lengths
from ....pipeline.find.net.layout import (
    HEADS,
    MAPS,
    MAX_DIAMETER_PX,
    MIN_DIAMETER_PX,
    NEAR_FRUIT_PX,
    RAY_UNIT_PX,
    RAYS,
    STRIDE_PX,
)
from ....pipeline.imaging.photo import Pixels
from .examples import EXACT, Example

CROPS = ("apples", "potatoes")
GAP_RADII, UNLABELLED_RADII = 0.9, 2.2
"""A gap narrower than the first is part of the face. One up to the second may hold an end that has no label."""
UNLABELLED_TRUST = 0.15
NEAR_FRUIT_WEIGHT = 3


def targets(example: Example) -> dict[str, Floats]:
    """Each is (channels, rows, columns)."""
    side_px, cell_centres = len(example.rgb), _cell_centres(example)
    cells = len(cell_centres)
    centres = np.zeros((len(HEADS), cells, cells), np.float32)
    trust = np.ones_like(centres) * np.array([example.trust.get(head, 1) for head in HEADS], np.float32)[:, None, None]
    rays, ray_weights = np.zeros((cells, cells, 2 * RAYS), np.float32), np.zeros((cells, cells, 2), np.float32)
    maps, map_weights, unlabelled = _maps(example)
    trust[HEADS.index("logs")][unlabelled] *= UNLABELLED_TRUST
    things = example.things
    if things:
        uncut = np.array([thing.visible for thing in things], np.float32)
        rings = uncut.clip(0, side_px)
        diameters = 2 * np.sqrt(areas(uncut) / np.pi)
        doubtful = np.array([thing.doubtful or thing.buried for thing in things])
        doubtful |= areas(rings) < 0.35 * areas(uncut)
        doubtful |= (diameters < MIN_DIAMETER_PX) | (diameters > MAX_DIAMETER_PX)
        in_reach = (diameters > 0.55 * MIN_DIAMETER_PX) & (diameters < 1.35 * MAX_DIAMETER_PX)
        sure, groups = np.flatnonzero(~doubtful), np.array([thing.group for thing in things])
        peaks = _peaks(rings[sure], cell_centres)
        for index, head in enumerate(HEADS):
            own = (groups == head) | (head == "any")
            # The user says what the crop is, so one sort of produce is not taught against another.
            other_crop = np.isin(groups, CROPS) & (head in CROPS) | (groups == "produce")
            unsure = np.where(own, doubtful, other_crop)
            for ring in rings[unsure & in_reach]:
                cv2.fillPoly(trust[index], [np.round(ring / STRIDE_PX - 0.5).astype(np.int32)], 0)
            centres[index] = peaks[own[sure]].max(axis=0, initial=0)
            if example.trust.get(head, 1):
                trust[index][centres[index] > 0.1] = 1
        if len(sure):
            near = peaks.max(axis=0) > 0.3
            nearest, closeness = peaks.argmax(axis=0)[near], peaks.max(axis=0)[near]
            weights = closeness / np.bincount(nearest, closeness)[nearest]
            owner = sure[nearest]
            wholes = np.array([thing.visible if thing.whole is None else thing.whole for thing in things], np.float32)
            lengths = [ray_lengths(shapes[owner], cell_centres[near], RAYS) for shapes in (rings, wholes)]
            rays[near] = np.log(np.maximum(np.hstack(lengths), 1.5) / RAY_UNIT_PX)
            # Half-hidden objects are few, and are all that the whole shape's rays are for.
            of_whole = np.where(areas(uncut) < 0.92 * areas(wholes), 1.5, 0.5)
            of_whole *= [thing.whole is not None for thing in things]
            known = np.c_[np.ones(len(things)), of_whole] * [[thing.precision] for thing in things]
            ray_weights[near] = known[owner] * weights[:, None]
    # Without this, crops of many small objects would drown those of a few.
    crowding = np.float32((len(things) + 4) ** -0.5)
    return {
        "centres": centres,
        "centre_weights": trust * crowding,
        "rays": rays.transpose(2, 0, 1),
        "ray_weights": ray_weights.transpose(2, 0, 1) * crowding,
        "maps": maps,
        "map_weights": map_weights,
    }


def _maps(example: Example) -> tuple[Floats, Floats, Mask]:
    """The maps, their weights, and the cells in a photographed stack where the labels may have left an end out."""
    cells = len(example.rgb) // STRIDE_PX
    logs = [thing for thing in example.things if thing.group == "logs"]
    layers: Pixels = np.zeros((4, 2 * cells, 2 * cells), np.uint8)
    ends, face, unsure, unlabelled = layers
    if logs:
        rings = np.array([thing.visible for thing in logs]) * 2 / STRIDE_PX
        radii = np.sqrt(areas(rings) / np.pi)
        # fillPoly takes in every pixel that the edge touches.
        inset = (rings.mean(axis=1, keepdims=True) - rings) * (0.45 / radii.clip(0.6))[:, None, None]
        for thing, ring, radius in zip(logs, np.round((rings + inset - 0.5) * 16).astype(np.int32), radii, strict=True):
            cv2.fillPoly(ends, [ring], 1, shift=4)
            if (thing.doubtful and radius > 2) or radius * STRIDE_PX > 1.35 * MAX_DIAMETER_PX:
                cv2.fillPoly(unsure, [ring], 1, shift=4)
        face = _closed(ends, GAP_RADII * float(np.median(radii)) + 1)
        if logs[0].precision != EXACT:
            unlabelled = _closed(ends, UNLABELLED_RADII * float(np.median(radii))) & (1 - face)
    face, ends, unsure, unlabelled = (
        cv2.resize(layer.astype(np.float32), (cells, cells), interpolation=cv2.INTER_AREA)
        for layer in (face, ends, unsure, unlabelled)
    )
    known = (1 - np.maximum(unsure, unlabelled)) * np.maximum(face, example.trust.get("face", 1))
    maps = {"face": (face, known), "ends": (ends, known)}
    everywhere, in_a_tree = np.ones_like(face), example.near_fruit_px is not None
    maps["tree"] = (everywhere * in_a_tree, everywhere * 0.1 * example.trust.get("tree", 1))
    near_fruit = float(np.interp(np.log(example.near_fruit_px or 1), np.log(NEAR_FRUIT_PX), (0, 1)))
    maps["near_fruit"] = (everywhere * near_fruit, everywhere * NEAR_FRUIT_WEIGHT * in_a_tree)
    return np.array([maps[name][0] for name in MAPS]), np.array([maps[name][1] for name in MAPS]), unlabelled > 0.5


def _closed(mask: Pixels, radius_px: float) -> Pixels:
    grown = cv2.distanceTransform(1 - mask, cv2.DIST_L2, 3) <= radius_px
    return np.asarray(cv2.distanceTransform(grown.astype(np.uint8), cv2.DIST_L2, 3) > radius_px, np.uint8) | mask


def _cell_centres(example: Example) -> Points:
    places = (np.arange(len(example.rgb) // STRIDE_PX, dtype=np.float32) + 0.5) * STRIDE_PX
    return np.stack(np.meshgrid(places, places), axis=-1)


def _peaks(rings: Points, cell_centres: Points) -> Floats:
    """For each ring, a bell over the cells that is 1 at the one nearest its middle."""
    centres, covariances = moments(rings)
    variances, axes = np.linalg.eigh(covariances)
    widths_px = 2 + 0.28 * np.sqrt(np.maximum(variances, 0))
    offsets = (cell_centres.reshape(-1, 2) - centres[:, None]) @ (axes / widths_px[:, None])
    distances = offsets[..., 0] ** 2 + offsets[..., 1] ** 2
    bells = np.exp(np.maximum(distances.min(axis=1, keepdims=True) - distances, -30) / 2)
    return np.asarray(bells.reshape(-1, *cell_centres.shape[:2]))
