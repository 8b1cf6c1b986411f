"""Tap to add: outlining the object under a point."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.detections import Detection
from ..core.errors import TallyError
from ..core.geometry import Point, Points, contains
from ..core.kind import Kind
from ..core.messages import Notice
from ..imaging.photo import Photo
from .neighbours import Neighbours
from .sbgc.edge_detector import outermost_ellipses
from .sbgc.outlining import cut_from
from .sbgc.profiles import in_frame
from .sbgc.tap_start import start_at
from .scene import Scene
from .whole import completed


def checked(photo: Photo, point: Sequence[float]) -> Points:
    if not in_frame(photo, seed := np.array(point, np.float64)):
        raise TallyError("outside_photo", x=point[0], y=point[1], width=photo.info.width, height=photo.info.height)
    return seed


def outline_at(
    photo: Photo,
    kind: Kind,
    point: Point,
    neighbours: Sequence[Detection] = (),
    *,
    use_net: bool = True,
    shown: Detection | None = None,
) -> tuple[Detection, tuple[Notice, ...]]:
    """The object and doubts about it. `shown` is what an earlier tap here gave: the net steps to its next reading."""
    found, doubts = _outlined(photo, kind, checked(photo, point), Neighbours(neighbours), use_net, shown)
    shares = [other.bark_share for other in neighbours if other.bark_share is not None]
    found = replace(found, by_user=True, bark_share=float(np.median(shares)) if shares else None)
    return completed([found], kind, photo.info, neighbours)[0], doubts


def _outlined(
    photo: Photo, kind: Kind, seed: Points, others: Neighbours, use_net: bool, shown: Detection | None
) -> tuple[Detection, tuple[Notice, ...]]:
    start = None
    if kind.recipes["auto"].detect == "edges":
        # Close up, the food is often the better object. Only the whole photo's edges show that a plate is meant.
        under = [dish for dish in outermost_ellipses(photo) if contains(dish.outline, seed)]
        start = max(under, key=lambda dish: dish.confidence).outline if under else None
    elif use_net and kind.prompted:
        from .prompted.tapping import tapped  # Here, so that plates and the classic method never load LiteRT.

        return tapped(photo, kind, seed, others, shown)
    return cut_from(photo, kind, start_at(photo, kind, seed, others) if start is None else start, seed, others), ()


def add_tapped(scene: Scene) -> Scene:
    """A point on a detected object adds none, and brings a stray back. On an added one it steps to another reading."""
    objects, tapped = list(scene.objects), dict[Detection, tuple[Notice, ...]]()
    for point in scene.options.add:
        shown = next(iter(Neighbours(list(tapped)).holding(np.array(point))), None)
        if not shown and (under := Neighbours(objects).holding(np.array(point))):
            objects[objects.index(under[0])] = replace(under[0], stray=False, by_user=True)
            continue
        tapped = {found: doubts for found, doubts in tapped.items() if found is not shown}
        counted = [found for found in (*objects, *tapped) if not found.stray]
        use_net = scene.options.method != "classic"
        found, tapped[found] = outline_at(scene.photo, scene.kind, point, counted, use_net=use_net, shown=shown)
    return replace(scene, objects=(*objects, *tapped), warnings=sum(tapped.values(), scene.warnings))
