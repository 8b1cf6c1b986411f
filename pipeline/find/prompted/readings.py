"""What a tap or a drawn box may mean: the whole object first, then larger and smaller readings."""

from collections.abc import Sequence

import numpy as np

from ...core.geometry import Points, areas
from ...imaging.photo import Photo
from .frame import MAX_ZOOM, Frame
from .layout import CLOSE, box_prompt
from .look import PromptedNet, Prompter, Reading

PART = "objects"
LOOKS, ZOOM_STEP = 4, 3.0
SEEN_WELL_PX, SHARP_PX = 20, 72
"""How wide an object must show for its reading to be believed, and for its outline to be drawn."""
SURE, PLAUSIBLE = 0.7, 0.4
SIZE_BIAS, GROUND_COST = 0.12, 0.4
DISTINCT_AREAS = 1.35
BOX_ROOM = 1.12
"""From afar, thin ends are lost."""


def readings_at(net: PromptedNet, photo: Photo, point: Points, usual_px: float | None = None) -> list[Reading]:
    """The likeliest first. Looks start from afar, where a pattern is no object, or at the neighbours' size."""
    frame, wholes = Frame.on_all(photo), []
    if usual_px and usual_px * frame.zoom < 2 * SEEN_WELL_PX:
        frame = Frame.upright(CLOSE, point, 2 * SEEN_WELL_PX / usual_px)
    for _ in range(LOOKS):
        whole = Prompter(net.kept_look(photo, frame)).ask(frame.to_frame(point)).reading()
        wholes.append(whole)
        if whole.runs_out(photo.size):
            if len(wholes) > 1:
                break
            frame = Frame.on_all(photo)
        elif _belief(whole) > SURE or frame.zoom * ZOOM_STEP > MAX_ZOOM:
            break
        else:
            frame = Frame.upright(CLOSE, point, frame.zoom * ZOOM_STEP)
    others = sorted((whole.answer.reading(n) for whole in wholes for n in (1, 2, 3)), key=lambda other: -other.rating)
    # From close by, a part is rated as highly as a whole, so the larger reading is given the benefit of the doubt.
    wholes.sort(key=lambda whole: -_belief(whole) * whole.area_px2**SIZE_BIAS)
    distinct: list[Reading] = []
    for reading in (*wholes, *others):
        usable = reading.is_whole_in(photo.size) and (not distinct or reading.rating > PLAUSIBLE)
        if usable and all(_differ(reading.area_px2, other.area_px2) for other in distinct):
            distinct.append(reading)
    return distinct


def _belief(reading: Reading) -> float:
    return reading.rating * min(1, reading.width_px / SEEN_WELL_PX) * (1 - GROUND_COST * (1 - reading.objectness))


def _differ(area_px2: float, other_px2: float) -> bool:
    return not 1 / DISTINCT_AREAS < area_px2 / other_px2 < DISTINCT_AREAS


def after(readings: Sequence[Reading], shown: Sequence[Points]) -> Reading:
    """The next larger than the outline that is shown or, after the largest, the smallest."""
    shown_px2, by_size = sum(float(areas(piece)) for piece in shown), sorted(readings, key=lambda each: each.area_px2)
    return next((each for each in by_size if each.area_px2 > DISTINCT_AREAS**0.5 * shown_px2), by_size[0])


def may_be_a_part(readings: Sequence[Reading]) -> bool:
    first = readings[0]
    return any(other.area_px2 > 3 * first.area_px2 and other.rating > first.rating for other in readings)


def sharpened(net: PromptedNet, photo: Photo, rough: Reading) -> Reading:
    """Drawn again from close by. It is asked for by its box, so that a part cannot take its place."""
    frame = Frame.close_to(rough.pieces, SHARP_PX)
    if frame.zoom < 1.2 * rough.answer.look.frame.zoom:
        return rough
    edge = np.vstack(rough.pieces)
    sharp = in_box(net, photo, frame.middle + BOX_ROOM * (edge - frame.middle), frame)
    return sharp if sharp.pieces and 0.5 < sharp.area_px2 / rough.area_px2 < 2 else rough


def in_box(net: PromptedNet, photo: Photo, points: Points, frame: Frame | None = None) -> Reading:
    """The object that fills the upright box round these points."""
    low, high = points.min(axis=0), points.max(axis=0)
    frame = frame or Frame.close_to([np.array([low, (high[0], low[1]), high, (low[0], high[1])])], 1.2 * SHARP_PX)
    prompter = Prompter(net.kept_look(photo, frame))
    return prompter.ask(frame.to_frame((low + high) / 2), box_prompt((high - low) * frame.zoom)).reading()
