"""Pictures of objects, with their masks. A saved kind keeps exemplars, so it outlives any one net."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from ...core.errors import TallyError
from ...core.geometry import Mask, Points
from ...imaging.patch import Patch
from ...imaging.photo import Photo, Pixels
from .frame import Frame
from .layout import CLOSE

SIDE_PX, WIDTH_PX = CLOSE.width, 48
MAX_SAVED = 64
SURROUNDINGS_ALPHA = 96
FIRST_SIDE_PX, FIRST_RADIUS_PX, FIRST_GREY = 64, 22, 128
"""In format 1 an exemplar was a smaller picture with no mask: a round object, fading to grey."""


@dataclass(frozen=True, eq=False)
class Exemplar:
    rgb: Pixels
    mask: Mask

    @classmethod
    def of(cls, photo: Photo, pieces: Sequence[Points]) -> "Exemplar":
        frame = Frame.close_to(pieces, WIDTH_PX)
        return cls(frame.pixels(photo), Patch(frame.to_photo(np.zeros(2)), SIDE_PX, SIDE_PX, frame.zoom).filled(pieces))


def save_exemplars(exemplars: Sequence[Exemplar], file: Path) -> None:
    if exemplars:
        pictures = [np.dstack([each.rgb, np.where(each.mask, 255, SURROUNDINGS_ALPHA)]) for each in exemplars]
        Image.fromarray(np.hstack(pictures).astype(np.uint8)).save(file)


def load_exemplars(file: Path | None) -> list[Exemplar]:
    if file is None:
        return []
    try:
        with Image.open(file, formats=["PNG"]) as strip:
            count, rest = divmod(strip.width, strip.height)
            if strip.height not in (SIDE_PX, FIRST_SIDE_PX) or rest or count > MAX_SAVED:
                raise OSError
            pictures = np.hsplit(np.asarray(strip.convert("RGBA")), count)
        exemplars = [_exemplar(picture) for picture in pictures]
        if any(each.mask.sum() < WIDTH_PX or each.mask.all() for each in exemplars):
            raise OSError
    except OSError as error:
        raise TallyError("bad_kind.examples", file=str(file), most=MAX_SAVED, side_px=SIDE_PX) from error
    return exemplars


def _exemplar(rgba: Pixels) -> Exemplar:
    if len(rgba) == SIDE_PX:
        return Exemplar(np.ascontiguousarray(rgba[..., :3]), rgba[..., 3] > 2 * SURROUNDINGS_ALPHA)
    margins = [((SIDE_PX - FIRST_SIDE_PX) // 2,) * 2] * 2
    disc = cv2.circle(np.zeros((SIDE_PX, SIDE_PX), np.uint8), (SIDE_PX // 2,) * 2, FIRST_RADIUS_PX, 1, cv2.FILLED)
    return Exemplar(np.pad(rgba[..., :3], [*margins, (0, 0)], constant_values=FIRST_GREY), disc > 0)
