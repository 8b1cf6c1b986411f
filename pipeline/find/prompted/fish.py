"""Finding fish: a look at the whole photo, closer ones at a catch, and one along each fish that can be measured."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from ...core.detections import Detection
from ...core.geometry import Floats, Points, resampled
from ...imaging.photo import Photo
from ..drawing import outlines_picture
from ..midline import midline, through_landmarks
from ..scene import Scene
from .cover import apart, covering
from .frame import Frame, tiles
from .layout import MASK_PX
from .look import Look, PromptedNet, Prompter, Reading, net_of

PART = "fish"
LEAST_HOPE, FISHY = 0.05, 0.25
"""Of middleness. Between the two, only its peaks are asked about."""
FAINT = 0.4
"""Of objectness. Such a fish counts only if a close look finds its ends."""
SURE = 0.6
FAINT_SCORE_SHARE = 0.5
COMFORTABLE_LENGTH_PX = 110
FEW, MAX_PARTS, SAMPLE = 3, 6, 8
LEAST_AFAR_PX = 70
SIZE_BIAS = 0.2
MAX_TILES = 30
WORTH_A_LOOK = 1.2
END_SHOWS, FREE_TAIL_SHOWS = 0.85, 0.5
"""The chance that an end is where the net has it. A tail's tip is vaguer than a snout, even with nothing near it."""
MAY_BE_WHOLE = 0.6
CROWDED_LENGTHS = 0.05
CLOSE_LOOKS = 1, 1.15, 1.15
CLEARLY_BETTER = 1.05
PEAK_REACH = 2, 4
"""Along a strip and across it, in pixels of a mask."""
HIDDEN_SHARE = 0.9
TAP_LOOKS, TAP_ZOOM_STEP = 3, 2.0
TAPPED_SCORE = 0.2
"""A tap vouches for a fish, so a score too low to count one is enough."""


@dataclass(frozen=True, eq=False)
class Fish:
    pieces: tuple[Points, ...]
    area_px2: float
    point: Points
    """On it, in the photo."""
    rating: float
    objectness: float
    share_shown: float
    ends: tuple[float, float]
    """The chances of its snout and its tail tip."""
    landmarks: Points
    """Its snout, fork and tail tip."""

    @classmethod
    def read(cls, reading: Reading) -> "Fish":
        answer, to_photo = reading.answer, reading.answer.look.frame.to_photo
        places, (snout, _, tip) = zip(*map(_peak, answer.maps[1:]), strict=True)
        rating, share_shown = answer.ratings[:2].tolist()
        return cls(
            reading.pieces,
            reading.area_px2,
            to_photo(answer.point),
            rating,
            reading.objectness,
            share_shown,
            (snout, tip),
            to_photo(np.array(places)),
        )

    @property
    def merit(self) -> float:
        """A part of a fish is often rated as highly as the whole, so the larger has the benefit of the doubt."""
        return float(self.rating * self.area_px2**SIZE_BIAS)

    @property
    def length_px(self) -> float:
        return 2 * cv2.minEnclosingCircle(np.vstack(self.pieces).astype(np.float32))[1]


def detect(scene: Scene) -> Scene:
    photo, net, least = scene.photo, net_of(scene.kind, PART), scene.kind.min_score
    seen = _at_all_sizes(net, photo, FAINT_SCORE_SHARE * least)
    checked = [_checked(net, photo, fish, crowded=among) for fish, among in zip(seen, _crowded(seen), strict=True)]
    best = _best(checked, FAINT_SCORE_SHARE * least)
    objects = [as_detection(fish, least, crowded=among) for fish, among in zip(best, _crowded(best), strict=True)]
    scene.show("net", lambda: outlines_picture(photo, objects))
    return scene.with_judged(objects)


def _checked(net: PromptedNet, photo: Photo, fish: Fish, *, crowded: bool) -> Fish:
    close = close_up(net, photo, fish) if min(fish.ends) > MAY_BE_WHOLE or not crowded else replace(fish, ends=(0, 0))
    return replace(close, rating=close.rating / 2) if fish.objectness < FAINT and max(close.ends) < END_SHOWS else close


def _crowded(catch: list[Fish]) -> list[bool]:
    """Whether another fish lies at one of its ends, and so may hide it or pass for it."""
    edges = np.array([resampled(fish.pieces[0], 64) for fish in catch])
    gaps_px = (np.linalg.norm(edges[:, :, None] - fish.landmarks, axis=3).min(axis=(1, 2)) for fish in catch)
    return [
        bool((np.delete(gaps, own) < CROWDED_LENGTHS * catch[own].length_px).any()) for own, gaps in enumerate(gaps_px)
    ]


def _at_all_sizes(net: PromptedNet, photo: Photo, least: float) -> list[Fish]:
    frames, seen = [Frame.on_all(photo)], list[Fish]()
    while frames:
        zoom, fishy, rest = frames[0].zoom, [], iter(list[Fish]())
        for look in (net.look(photo, frame) for frame in frames):
            seen += rest
            # A few fish tell whether a closer look will follow, which saves asking about the others twice.
            seen += islice(rest := _in_look(look, photo, least), SAMPLE)
            fishy.append(look.frame.to_photo((np.argwhere(_hopes(look) > LEAST_HOPE)[:, ::-1] + 0.5) * MASK_PX))
        frames = _closer(_best(seen, least), np.vstack(fishy), zoom, photo.size) if seen else []
        if len(frames) != 1:
            seen += rest
    if 0 < len(best := _best(seen, least)) <= MAX_PARTS:
        # A large fish's head and flanks can each pass for a fish. From afar they cannot.
        afar = Frame.close_to([piece for fish in best for piece in fish.pieces], np.inf)
        if WORTH_A_LOOK * afar.zoom < zoom and max(fish.length_px for fish in best) * afar.zoom > LEAST_AFAR_PX:
            return _best([*seen, *_in_look(net.look(photo, afar), photo, least)], least)
    return best


def _in_look(look: Look, photo: Photo, least: float) -> Iterator[Fish]:
    readings = covering(_hopes(look), LEAST_HOPE, Prompter(look).ask, SURE)
    return (Fish.read(reading) for reading in readings if reading.rating > least and reading.is_whole_in(photo.size))


def _hopes(look: Look) -> Floats:
    middleness = look.middleness
    return np.where(middleness >= np.minimum(FISHY, cv2.dilate(middleness, np.ones((7, 7), np.uint8))), middleness, 0)


def _closer(seen: list[Fish], fishy: Points, zoom: float, size: Points) -> list[Frame]:
    """Frames on all that may be fish, if those would show it much better."""
    length_px = float(np.quantile([fish.length_px for fish in seen], 0.75))
    points = np.vstack([fishy, *(piece for fish in seen for piece in fish.pieces)])
    low, high = (
        np.maximum(0, points.min(axis=0) - 0.06 * length_px),
        np.minimum(size, points.max(axis=0) + 0.06 * length_px),
    )
    wanted = min(COMFORTABLE_LENGTH_PX / length_px, 2)
    if len(seen) <= FEW and wanted < zoom:
        return []
    while len(frames := tiles(low, high, wanted, COMFORTABLE_LENGTH_PX)) > MAX_TILES:
        wanted /= 1.1
    return frames if frames[0].zoom > WORTH_A_LOOK * zoom and (len(frames) == 1 or wanted > WORTH_A_LOOK * zoom) else []


def _best(seen: list[Fish], least: float) -> list[Fish]:
    likely = sorted((fish for fish in seen if fish.rating > least), key=lambda fish: -fish.merit)
    return apart(likely, lambda fish: fish.pieces)


def fish_at(net: PromptedNet, photo: Photo, point: Points) -> Fish | None:
    """The best rated of closer and closer looks, until one shows it large enough."""
    frame, seen = Frame.on_all(photo), []
    for _ in range(TAP_LOOKS):
        reading = Prompter(net.kept_look(photo, frame)).ask(frame.to_frame(point)).reading()
        if reading.is_whole_in(photo.size):
            seen.append(Fish.read(reading))
            if reading.rating > SURE and seen[-1].length_px * frame.zoom > COMFORTABLE_LENGTH_PX:
                break
        frame = Frame.upright(frame.format, point, TAP_ZOOM_STEP * frame.zoom)
    return next((close_up(net, photo, fish) for fish in _best(seen, TAPPED_SCORE)), None)


def close_up(net: PromptedNet, photo: Photo, fish: Fish) -> Fish:
    """With the ends that a look along it shows. If it turns out longer than the strip, it is looked at again."""
    close = fish
    for more_room in CLOSE_LOOKS:
        frame = Frame.along(np.vstack(close.pieces))
        frame = replace(frame, linear=frame.linear / more_room)
        reading = Prompter(net.look(photo, frame)).ask(frame.to_frame(fish.point)).reading()
        if not reading.pieces or reading.rating < SURE:
            return replace(fish, rating=(2 * fish.rating + reading.rating) / 3, ends=(0, 0))
        close = Fish.read(reading)
        if not reading.runs_out(photo.size):
            better = fish if fish.merit > CLEARLY_BETTER * close.merit else close
            return replace(better, ends=close.ends, landmarks=close.landmarks)
    return replace(close, ends=(0, 0))


def _peak(logits: Floats) -> tuple[Points, float]:
    """The mean of the chances round the highest, and their sum. That the landmark is hidden has a logit of 0."""
    _, highest, _, place = cv2.minMaxLoc(logits)
    chances = np.exp(logits - highest)
    left, top = np.maximum(0, np.subtract(place, PEAK_REACH))
    right, bottom = np.add(place, PEAK_REACH) + 1
    near = cv2.moments(chances[top:bottom, left:right])
    middle = np.array([near["m10"], near["m01"]]) / near["m00"] + (left, top)
    return (middle + 0.5) * MASK_PX, near["m00"] / (float(chances.sum()) + np.exp(-highest))


def as_detection(fish: Fish, min_score: float, *, crowded: bool) -> Detection:
    """Only a fish whose two ends show is sized."""
    confidence = float(np.interp(fish.rating, [0, min_score, 0.85], [0, 0.5, 1]))
    hidden = len(fish.pieces) > 1 or fish.share_shown < HIDDEN_SHARE
    if fish.ends[0] < END_SHOWS or fish.ends[1] < (END_SHOWS if crowded else FREE_TAIL_SHOWS):
        return Detection(fish.pieces, None, confidence, hidden=True)
    line, fork = through_landmarks(midline(fish.pieces), *fish.landmarks)
    whole = (
        fish.pieces[0]
        if len(fish.pieces) == 1
        else cv2.convexHull(np.vstack(fish.pieces).astype(np.float32))[:, 0].astype(float)
    )
    return Detection(fish.pieces, whole, confidence, line, hidden=hidden, fork=fork)
