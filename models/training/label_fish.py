"""Outline the fish in the unlabelled training photos with SAM 2.1, and write them to fish_outlines.json.

python -m tallycam.models.training.label_fish ../shared/data/train
"""

import json
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from transformers import Sam2Model

from ...pipeline.core.geometry import Ellipse, Points, areas
from ...pipeline.find.prompted.layout import MEAN_RGB
from ...pipeline.imaging.photo import Pixels
from .data.cutouts import FISH_OUTLINES, ring_of
from .data.labels import read_labels
from .prompted.sam import SAM_PX, SPREAD_RGB, base_model

# SAM always works at 1024 px, so small photos share one pass, this many a side.
PHOTOS_A_SIDE = {"fish-board": 2, "fish-milkfish": 2, "fish-commons": 1}


def likely_point(rgb: Pixels) -> Points:
    """The middle of the patch that differs most from the background. Black is the padding of turned photos."""
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2LAB).astype(np.float32) * (0.5, 1, 1)
    shown = rgb.max(axis=2) > 12
    shown = shown if shown.mean() > 0.4 else np.ones_like(shown)
    difference = np.linalg.norm(lab - np.median(lab[shown], axis=0), axis=2) * shown
    central = np.outer(np.hanning(rgb.shape[0]), np.hanning(rgb.shape[1])) ** 0.6
    row, column = np.unravel_index(
        (cv2.GaussianBlur(difference, (0, 0), len(rgb) / 40) * central).argmax(), shown.shape
    )
    return np.array([column, row], float)


def is_fish_like(ring: Points, size: Points) -> bool:
    ellipse = Ellipse.like(ring)
    solidity = areas(ring) / cv2.contourArea(cv2.convexHull(ring.astype(np.float32)))
    in_frame = bool((ring > 2).all() and (ring < size - 2).all())
    return in_frame and ellipse.major > max(1.5 * ellipse.minor, size.max() / 8) and bool(0.62 < solidity < 0.93)


def outline_together(sam: Sam2Model, photos: list[Pixels], a_side: int) -> list[Points | None]:
    cell_px = SAM_PX // a_side
    sheet, places = np.zeros((SAM_PX, SAM_PX, 3), np.float32), []
    for number, rgb in enumerate(photos):
        zoom = cell_px / max(rgb.shape)
        small = cv2.resize(rgb, None, None, zoom, zoom, cv2.INTER_CUBIC)
        top, left = (cell_px * index for index in divmod(number, a_side))
        window = np.s_[top : top + small.shape[0], left : left + small.shape[1]]
        sheet[window] = small
        places.append((window, zoom, likely_point(small) + (left, top)))
    pixels = torch.tensor((sheet - MEAN_RGB) / SPREAD_RGB).permute(2, 0, 1)[None].float()
    points = torch.tensor(np.array([point for *_, point in places])).float()[None, :, None]
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        answer = sam(pixels, input_points=points, input_labels=torch.ones(points.shape[:3], dtype=torch.long))
    outlines = []
    for rgb, (window, zoom, _), masks, scores in zip(
        photos, places, answer.pred_masks[0], answer.iou_scores[0], strict=True
    ):
        logits = [cv2.resize(mask.float().numpy(), (SAM_PX, SAM_PX))[window] for mask in masks[scores > 0.8]]
        rings = [ring_of(logit > 0) / zoom for logit in logits if (logit > 0).sum() > 100]
        fish = [ring for ring in rings if is_fish_like(ring, np.array(rgb.shape[1::-1], float))]
        outlines.append(max(fish, key=lambda ring: float(areas(ring)), default=None))
    return outlines


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    sam = base_model()
    outlines = {}
    for name, a_side in PHOTOS_A_SIDE.items():
        photos = read_labels(data / name)
        for start in range(0, len(photos), a_side**2):
            batch = photos[start : start + a_side**2]
            for photo, ring in zip(batch, outline_together(sam, [p.pixels() for p in batch], a_side), strict=True):
                if ring is not None:
                    corners = cv2.approxPolyDP(ring.astype(np.float32), 0.7, True)
                    outlines[f"{name}/images/{photo.path.name}"] = corners.ravel().astype(float).round(1).tolist()
    FISH_OUTLINES.write_text(json.dumps(outlines, separators=(",", ":")))


if __name__ == "__main__":
    main()
