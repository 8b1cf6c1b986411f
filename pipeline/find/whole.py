"""What all objects get last: whether the frame cuts them, their whole shape, and a midline if they are long."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from ..core.detections import Detection, PhotoInfo
from ..core.geometry import Points, areas, resampled, stacked
from ..core.kind import Kind
from ..imaging.patch import Patch
from .midline import midline
from .neighbours import Neighbours
from .sbgc.shapes import shape_model

SIZEABLE_SHARE = 0.45
"""With less of its whole shape in view than this, an object is counted but not sized."""
HIDDEN_SHARE = 0.93
"""With less of its whole shape in view than this, an object is partly hidden."""
AT_FRAME_RADII = 0.04
BURIED_EDGE_SHARE = 0.35


def completed(
    objects: Sequence[Detection], kind: Kind, photo: PhotoInfo, others: Sequence[Detection] = ()
) -> tuple[Detection, ...]:
    size = np.array([photo.width, photo.height])
    rings = stacked([found.outline for found in objects])
    slack_px = np.maximum(1, AT_FRAME_RADII * np.sqrt(areas(rings) / np.pi))
    at_frame = np.minimum(rings, size - rings).min(axis=(1, 2)) < slack_px
    done = [
        _cut_by_frame(found, kind, size, slack) if cut else found
        for found, cut, slack in zip(objects, at_frame, slack_px, strict=True)
    ]
    if kind.form.bends:
        neighbours = Neighbours([*done, *others])
        done = [found if found.midline is not None else _with_midline(found, neighbours) for found in done]
    return tuple(done)


def _cut_by_frame(found: Detection, kind: Kind, size: Points, slack_px: float) -> Detection:
    pieces = tuple(np.clip(piece, 0, size) for piece in found.pieces)
    whole = found.whole
    if found.fork is not None:  # Both its ends were seen, so the frame takes at most a fin.
        whole = pieces[0] if whole is found.outline else whole
    elif whole is found.outline:
        edge = resampled(pieces[0], 48)
        in_view = np.minimum(edge, size - edge).min(axis=1) >= slack_px
        # An outline that only brushes the frame is its own best guess.
        if in_view.mean() < 0.92:
            whole = shape_model(kind).closest(edge, in_view * 1.0) if in_view.mean() > 0.4 else None
    if whole is not None and areas(pieces[0]) < SIZEABLE_SHARE * areas(whole):
        whole = None
    return replace(found, pieces=pieces, whole=whole, cut_off=True)


def _with_midline(found: Detection, neighbours: Neighbours) -> Detection:
    """A fish that lies among others is hidden. If one of them covers an end, its length is unknown."""
    if found.whole is None:
        return replace(found, midline=midline(found.pieces))
    split = len(found.pieces) > 1
    line = midline(found.pieces if split or not found.cut_off else [found.whole])
    edge, length_px = resampled(found.outline, 64), float(np.linalg.norm(line[-1] - line[0]))
    patch = Patch.around(np.vstack(found.pieces), 0.1 * length_px, 100 / max(length_px, 1))
    near_another = cv2.dilate(neighbours.taken(patch, but=[found]).astype(np.uint8), np.ones((3, 3), np.uint8))
    hidden = found.hidden or split or bool(patch.look_up(near_another, edge).mean() > BURIED_EDGE_SHARE)
    if hidden and patch.look_up(near_another, line[[0, -1]]).any():
        return replace(found, midline=line, hidden=True, whole=None)
    whole = cv2.convexHull(np.vstack(found.pieces).astype(np.float32))[:, 0].astype(float) if split else found.whole
    return replace(found, midline=line, hidden=hidden, whole=whole)
