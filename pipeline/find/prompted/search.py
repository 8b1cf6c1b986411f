"""Searching a photo for the like of some objects: the whole of it first, then closer wherever some may show small."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from ...core.geometry import Points
from ...imaging.photo import Photo
from .cover import covering
from .frame import Frame, tiles
from .judging import ground_cost, judged
from .layout import MASK_PX
from .likeness import Described, cosines, metric_in, unit
from .look import Answer, Look, PromptedNet, Prompter

TINY_PX, SMALL_PX, COMFORTABLE_PX = 9, 28, 42
"""In a look, a tiny object may leave no trace, and a small one is outlined roughly."""
LEAST_SHARE = 0.25
"""Of the usual width. No closer look is taken for what is smaller."""
ZOOM_STEPS, MAX_ZOOM = (2.0, 3.0), 2.0
MAX_TILES = 36
SAMPLE = 24
"""Prompts in a first look that closer ones are sure to follow."""
OVERLAP_PX = 64, 150
NEARBY_PX = 100
LEAST_HOPE, MIDDLE_WEIGHT = 0.15, 0.6
TRACE = 0.25
"""Of objectness."""
MARGIN = 1
LEAST_RATING, SURE = 0.5, 0.8


def candidates(
    net: PromptedNet, photo: Photo, wanted: Sequence[Described], unwanted: Sequence[Described] = ()
) -> list[Described]:
    """With nothing wanted, all the objects that show in a look at the whole photo."""
    whole = Frame.on_all(photo)
    tapped_px = np.exp([each.log_width for each in wanted if each.pieces]) * whole.zoom
    will_zoom = len(tapped_px) and tapped_px.max() < SMALL_PX / 1.2 and whole.zoom * ZOOM_STEPS[0] < MAX_ZOOM
    pool, traces = _in_look(net.kept_look(photo, whole), photo, wanted, most=SAMPLE if will_zoom else None)
    zoom = whole.zoom
    while wanted:
        known = [each for each, _ in judged(pool, wanted, unwanted)]
        least_px, usual_px = np.exp(np.quantile([each.log_width for each in known] or [0], [0.1, 0.5])) * zoom
        length_px = np.median([np.ptp(np.vstack(each.pieces), axis=0).max() for each in known] or [0])
        # Tiny objects leave no trace, and nor do those that the net takes for ground.
        blind = usual_px < TINY_PX or np.mean([each.objectness for each in wanted]) < 2 * TRACE
        may_be_smaller = zoom == whole.zoom and not blind and usual_px * LEAST_SHARE < SMALL_PX
        if not (may_be_smaller or (least_px < SMALL_PX if known else zoom == whole.zoom)):
            break
        closer = min(MAX_ZOOM, zoom * np.clip(COMFORTABLE_PX / usual_px, *ZOOM_STEPS))
        frames = _closer(photo, closer, length_px, None if blind else traces)
        if not frames or frames[0].zoom < 1.25 * zoom:
            break
        zoom, nearby = frames[0].zoom, 0 < length_px * frames[0].zoom < NEARBY_PX
        looked = [_in_look(net.kept_look(photo, frame), photo, wanted, nearby=nearby) for frame in frames]
        pool, traces = pool + [each for seen, _ in looked for each in seen], np.vstack([left for _, left in looked])
    return pool


def _closer(photo: Photo, zoom: float, length_px: float, traces: Points | None) -> list[Frame]:
    """The tiles nearest to these points, or all. They overlap by an object's length, so each is whole in one."""
    while True:
        frames = tiles(np.zeros(2), photo.size, zoom, np.clip(1.2 * length_px * zoom, *OVERLAP_PX))
        if traces is not None:
            away = np.abs(traces[:, None] - [frame.middle for frame in frames]).sum(axis=2)
            frames = [frames[number] for number in np.unique(away.argmin(axis=1))]
        if len(frames) <= MAX_TILES:
            return frames
        zoom /= 1.1


def _in_look(
    look: Look, photo: Photo, wanted: Sequence[Described], *, nearby: bool = False, most: int | None = None
) -> tuple[list[Described], Points]:
    """Candidates, and the places in the photo where there is a trace of an object that was not seen well."""
    vectors, prompter = metric_in(look.net.folder).vectors(look.grids), Prompter(look)
    objectness, hopes = look.objectness, MIDDLE_WEIGHT * (look.middleness - TRACE)
    if wanted:
        around = unit(np.asarray(cv2.GaussianBlur(vectors, (3, 3), 0.7)))
        alike = cosines(around, np.array([each.vector for each in wanted])).max(axis=2)
        hopes = hopes + cv2.resize(alike, hopes.shape[::-1]) - ground_cost(objectness, wanted)

    def ask(point: Points) -> Answer:
        answer = prompter.ask(point, nearby=nearby)
        cramped = nearby and answer.reading().runs_out(photo.size)
        return prompter.ask(point) if cramped else answer

    seen, settled = [], np.zeros_like(look.shown)
    readings = covering(np.where(look.shown, hopes, -1).astype(np.float32), LEAST_HOPE, ask, SURE, MARGIN)
    for reading in islice(readings, most):
        if reading.width_px >= SMALL_PX and reading.rating > SURE:
            settled |= reading.mask
        if reading.width_px >= TINY_PX and reading.rating > LEAST_RATING and reading.is_whole_in(photo.size):
            found = Described.of(vectors, objectness, reading.mask, reading.pieces)
            seen.append(replace(found, rating=reading.rating))
    open_ = cv2.dilate(settled.view(np.uint8), np.ones((2 * MARGIN + 1,) * 2, np.uint8)) == 0
    peaks = (objectness > TRACE) & (objectness == cv2.dilate(objectness, np.ones((3, 3), np.uint8))) & open_
    return seen, look.frame.to_photo((np.argwhere(peaks)[:, ::-1] + 0.5) * MASK_PX)
