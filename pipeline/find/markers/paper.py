"""The paper's own edges are a second ruler: A4 is 210 mm wide however the printer shrank the square."""

from dataclasses import replace

import cv2
import numpy as np

from ...core.detections import Marker
from ...core.homography import SQUARE, fitted, mapped
from ...core.messages import Notice
from ...imaging.photo import Photo
from .sheet import SHEETS, sheet_of

SMALLEST_PRINT, LEAST_SHRINKAGE = 0.8, 0.03
"""A sheet in a laminating pouch on a white backing would pass for one that is shrunk by a little less."""
MAX_DISAGREEMENT = 0.012
LEAST_DROP = 0.15
STEPS, LINES = 96, 15
EDGE_SD = 0.003


def as_printed(photo: Photo, marker: Marker) -> tuple[Marker, tuple[Notice, ...]]:
    """With its true side, if the width and the height of its paper both say that it was shrunk."""
    if not (sheet := sheet_of(marker)) or marker.side_mm != sheet.side_mm:
        return marker, ()
    spans = [
        sum(_edge(photo, marker, axis, side, paper_mm / sheet.side_mm) for side in (-1, 1)) / 2
        for axis, paper_mm in enumerate(sheet.paper_mm)
    ]
    # A sheet for A4 is often printed on Letter, and the other way round.
    papers_mm = np.array([each.paper_mm for each in SHEETS.values() if each.side_mm == sheet.side_mm])
    sides_mm = min(papers_mm / spans, key=np.ptp)
    side_mm = float(np.average(sides_mm, weights=np.square(spans)))
    if not (np.ptp(sides_mm) < MAX_DISAGREEMENT * side_mm and side_mm < (1 - LEAST_SHRINKAGE) * sheet.side_mm):
        return marker, ()
    error_px = EDGE_SD * float(np.linalg.norm(marker.corners[0] - marker.corners[2]))
    shrunk = replace(marker, side_mm=round(side_mm, 1), corner_sd_px=max(marker.corner_sd_px, error_px))
    return shrunk, (Notice("sheet_shrunk", share=side_mm / sheet.side_mm, side_mm=side_mm),)


def _edge(photo: Photo, marker: Marker, axis: int, side: int, usual: float) -> float:
    """How many half sides from the marker's middle the white ends, or NaN where it does not end clearly."""
    view, out = photo.decoded, np.linspace(0.92 * usual, 1.06 * usual / SMALLEST_PRINT, STEPS)
    grid = np.dstack(np.meshgrid(side * out, np.linspace(-0.9, 0.9, LINES)))[..., :: -1 if axis else 1]
    x, y = np.moveaxis(mapped(fitted(SQUARE, marker.corners), grid) * view.zoom - 0.5, -1, 0).astype(np.float32)
    # Wood is dark in blue, and the brighter lines pass between the words that are printed on the sheet.
    blues = cv2.remap(view.pixels, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).min(axis=2)
    profile = np.quantile(blues, 0.6, axis=0)
    white = np.maximum.accumulate(profile)
    if not len(darker := np.flatnonzero(profile < (1 - LEAST_DROP) * white)):
        return np.nan
    blur_steps = int(2 / (np.hypot(x[0, 1] - x[0, 0], y[0, 1] - y[0, 0]) + 1e-3)) + 2
    brightest = int(profile[: darker[0]].argmax())
    falling = slice(max(darker[0] - blur_steps, brightest), darker[0] + blur_steps)
    levels = np.minimum.accumulate(profile[falling])
    return float(np.interp(-(levels[0] + levels[-1]) / 2, -levels, out[falling]))
