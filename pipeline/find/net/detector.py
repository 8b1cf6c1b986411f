"""The detect stage of the default method."""

from dataclasses import replace

import numpy as np

from ...core.detections import Detection, PhotoInfo
from ...core.errors import TallyError
from ...core.geometry import Floats, Points, areas
from ..drawing import outlines_picture
from ..scene import Scene
from ..stars import ANGLES
from ..whole import HIDDEN_SHARE, SIZEABLE_SHARE
from .layout import HEADS, RAYS
from .model import net_of
from .peaks import Peaks
from .pyramid import scan, with_further
from .second_look import second_look

CALIBRATION_SLOPE = 3.2
"""Of the log odds of being real against those of the score, fitted on held-out training photos."""
FAINT_SCORE_SHARE = 0.4


def detect(scene: Scene) -> Scene:
    if (kind := scene.kind).head not in HEADS:
        raise TallyError("bad_kind.head", head=kind.head, known=list(HEADS))
    peaks, maps, near_fruit_px = scan(net := net_of(kind), scene.photo, kind.head)
    if kind.head == "logs":
        further = second_look(net, scene.photo, kind.head, maps, peaks[peaks.scores >= kind.min_score])
        peaks = with_further(peaks, further, kind.min_score)
    peaks = peaks[peaks.scores >= FAINT_SCORE_SHARE * kind.min_score]
    objects = as_objects(peaks, calibrated(peaks.scores, kind.min_score), scene.photo.info)
    scene.show("net", lambda: outlines_picture(scene.photo, objects))
    return replace(scene, maps=maps, near_fruit_px=near_fruit_px).with_judged(objects)


def calibrated(scores: Floats, min_score: float) -> Floats:
    """The chance that a detection with this score is real."""
    odds = scores / (1 - scores + 1e-6) * (1 - min_score) / min_score
    return np.asarray(1 - 1 / (1 + odds**CALIBRATION_SLOPE))


def as_objects(peaks: Peaks, confidences: Floats, photo: PhotoInfo) -> tuple[Detection, ...]:
    visible, whole = _rounded(peaks.visible), _rounded(peaks.whole)
    seen_px2, whole_px2 = areas(visible), areas(whole)
    hidden = seen_px2 < HIDDEN_SHARE * areas(whole.clip(0, (photo.width, photo.height)))
    objects = []
    for index, (ring, confidence) in enumerate(zip(visible, confidences.tolist(), strict=True)):
        share = seen_px2[index] / whole_px2[index]
        sized_by = ring if share >= HIDDEN_SHARE else whole[index] if share >= SIZEABLE_SHARE else None
        objects.append(Detection((ring,), sized_by, confidence, hidden=bool(hidden[index])))
    return tuple(objects)


def _rounded(rings: Points) -> Points:
    """The smooth curves through the rays' ends."""
    return np.fft.irfft(np.fft.rfft(rings, axis=1)[:, : RAYS // 2], ANGLES, axis=1) * ANGLES / RAYS
