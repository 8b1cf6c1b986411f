"""Single objects cut from the training photos, and backgrounds to paste them on."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ....pipeline.core.geometry import Ellipse, Points, areas, resampled, turning
from ....pipeline.imaging.photo import Photo, Pixels
from .labels import Label, LabelledPhoto, read_labels

FISH_OUTLINES = Path(__file__).with_name("fish_outlines.json")
LABELLED_SETS = {
    "logs": ("logs-mill", "logs-poles"),
    "apples": ("apples-bins",),
    "potatoes": ("potatoes-bins", "potatoes-table"),
    "produce": ("produce-bins",),
    "pebbles": ("pebbles",),
}
HELD_OUT_KINDS = ("Avocado", "Kiwi", "Lime", "Yellow-Onion")
"""Of produce-bins. The prompted net never sees them, so that they can score it."""
MODEL_LABEL_INSET_PX = 0.5
MAX_CUTOUT_PX = 400
MAX_CUTOUTS_A_PHOTO = 20


@dataclass(frozen=True, eq=False)
class Cutout:
    """An object with its long axis along x."""

    rgb: Pixels
    ring: Points
    source: str

    @property
    def length_px(self) -> float:
        return float(np.ptp(self.ring[:, 0]))


def ring_of(mask: Pixels) -> Points:
    """The edge of a mask's largest piece."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    # A contour joins the centres of the outermost pixels.
    return grown(max(contours, key=cv2.contourArea)[:, 0] + 0.5, 0.45)


def grown(ring: Points, by_px: float) -> Points:
    """The ring moved outwards along its normals."""
    along = np.roll(ring, -1, axis=0) - np.roll(ring, 1, axis=0)
    outwards = along[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-9)
    return np.asarray(ring + outwards * by_px * np.sign(cv2.contourArea(ring.astype(np.float32), oriented=True)))


def raggedness(ring: Points) -> float:
    """How much longer round a ring is than its hull. A bite out of a mask makes it far longer."""
    corners = ring.astype(np.float32)
    return cv2.arcLength(corners, True) / cv2.arcLength(cv2.convexHull(corners), True)


def misfit(ring: Points) -> float:
    """How far a ring strays from its ellipse, as a share of the radius."""
    ellipse = Ellipse.like(ring)
    unit = (resampled(ring, 32) - (ellipse.x, ellipse.y)) @ turning(-ellipse.angle_rad) / (ellipse.major, ellipse.minor)
    return float(np.linalg.norm(unit, axis=1).std())


@cache
def labelled_set(data: Path, name: str) -> list[LabelledPhoto]:
    """A training set, its outlines of 32 points and moved out to the true edge."""
    inset_px = 0 if name in ("apples-orchard", "pears-orchard", "pebbles") else MODEL_LABEL_INSET_PX

    def tidy(label: Label) -> Label:
        return Label(grown(resampled(label.ring, 32), inset_px), label.is_box, label.doubtful)

    return [LabelledPhoto(photo.path, tuple(map(tidy, photo.labels))) for photo in read_labels(data / name)]


def fish_photos(data: Path) -> list[LabelledPhoto]:
    """The photos of one fish that label_fish.py could outline."""
    outlines = json.loads(FISH_OUTLINES.read_text())
    return [LabelledPhoto(data / name, (Label(np.reshape(ring, (-1, 2))),)) for name, ring in outlines.items()]


@cache
def cutouts(data: Path, group: str, *, held_out: bool = False) -> list[Cutout]:
    """Whole objects of a group: fish, or a key of LABELLED_SETS. `data` is the folder of training sets."""
    found = []
    for photo in (photo for name in LABELLED_SETS.get(group, ()) for photo in labelled_set(data, name)):
        if photo.held_out == held_out:
            rgb = photo.pixels()
            whole = [label.ring for label in photo.labels if _is_whole(label, rgb)]
            found += [cut(rgb, ring, photo.path.name) for ring in whole[:: len(whole) // MAX_CUTOUTS_A_PHOTO + 1]]
    if group == "fish":
        photos = [photo for photo in fish_photos(data) if photo.held_out == held_out]
        found += [cut(photo.pixels(), photo.labels[0].ring, photo.path.name) for photo in photos]
    if group in ("apples", "fish"):
        photos = [photo for photo in read_labels(data / f"{group}-cutouts") if photo.held_out == held_out]
        found += [_off_plain_ground(photo, white=group == "apples") for photo in photos]
    return found


@cache
def backgrounds(data: Path, *, held_out: bool = False) -> list[Pixels]:
    """Ground and surfaces, about equally many of each."""
    ground, surfaces = (
        [Photo.read(photo.path).decoded.pixels for photo in read_labels(data / name) if photo.held_out == held_out]
        for name in ("ground", "surfaces")
    )
    return ground + surfaces * (len(ground) // max(1, len(surfaces)))


def cut(rgb: Pixels, ring: Points, source: str) -> Cutout:
    ellipse = Ellipse.like(ring)
    turn = turning(ellipse.angle_rad)
    corner = (ring @ turn.T).min(axis=0) - 2
    level = ring @ turn.T - corner
    shift = turn @ (0.5, 0.5) - corner - 0.5
    size = np.ceil(level.max(axis=0) + 2).astype(int)
    patch = cv2.warpAffine(rgb, np.c_[turn, shift], size.tolist(), borderMode=cv2.BORDER_REPLICATE)
    zoom = min(1, MAX_CUTOUT_PX / size.max())
    patch, level = cv2.resize(patch, None, None, zoom, zoom, cv2.INTER_AREA), level * zoom
    # The old background is painted over, so that no halo of it gives the edge away in a pasted scene.
    inside = cv2.fillPoly(np.zeros(patch.shape[:2], np.uint8), [np.round(level - 0.5).astype(np.int32)], 1)
    inside = cv2.erode(inside, np.ones((3, 3), np.uint8)).astype(np.float32)
    spread = cv2.blur(patch * inside[..., None], (9, 9)) / np.maximum(cv2.blur(inside, (9, 9)), 1e-3)[..., None]
    keep = (inside > 0) | (cv2.blur(inside, (9, 9)) < 1e-3)
    return Cutout(np.where(keep[..., None], patch, spread.clip(0, 255).astype(np.uint8)), level, source)


def _is_whole(label: Label, rgb: Pixels) -> bool:
    in_frame = (label.ring > 2).all() and (label.ring < np.array(rgb.shape[1::-1]) - 2).all()
    return bool(not label.doubtful and in_frame and areas(label.ring) > 900 and misfit(label.ring) < 0.065)


def _off_plain_ground(photo: LabelledPhoto, *, white: bool) -> Cutout:
    rgb = np.pad(photo.pixels(), ((6, 6), (6, 6), (0, 0)), constant_values=255 * white)
    mask = (rgb.min(axis=2) < 232 if white else rgb.max(axis=2) > 14).astype(np.uint8)
    # Opening takes off an apple's stalk, and JPEG's speckle round a fish.
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15) if white else (3, 3))
    ring = ring_of(cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel))
    return cut(rgb, grown(resampled(ring, 48 if white else 160), -0.7), photo.path.name)
