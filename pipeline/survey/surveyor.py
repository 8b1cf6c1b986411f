"""Making a survey, from all of a tally's detections and its sources of scale. No correction enters it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import get_args

import numpy as np

from ..core.detections import Detection, Detections
from ..core.errors import TallyError
from ..core.geometry import Floats, Indices, closed
from ..core.kind import Kind
from ..core.messages import Notice
from .camera import Camera, Role, Scale
from .heap import is_heap
from .matching import Overlaps
from .missed import missed_in_all
from .record import COUNTED, STRAY, UNCONFIRMED, Rows, Survey
from .repeats import repeats_among
from .sizes import averaged, objects_of, sightings_of
from .sources import ScaleSources
from .sweep import join
from .vantage import Vantage

SLIGHTLY_HIDDEN = 0.03


@dataclass(frozen=True, eq=False)
class SurveyPhoto:
    detections: Detections
    sources: ScaleSources = field(default_factory=ScaleSources)
    role: Role = "along"


def surveyed(photos: Sequence[SurveyPhoto], kind: Kind, overlaps: Overlaps | None = None) -> Survey:
    """`overlaps` keeps what is found out about pairs of photos, which spares the next survey that work."""
    if not photos:
        raise TallyError("no_photos")
    cameras: dict[int, Camera] = {}
    sightings = [sightings_of(each.detections.objects, n, each.detections.photo) for n, each in enumerate(photos)]
    starts = np.cumsum([0, *map(len, sightings)])
    measured_in, objects, notices, given_mm = np.arange(starts[-1]), [], [], []
    repeats, (diameters_mm, weights) = _repeated_samples(photos), np.zeros((2, starts[-1]))
    for face, members in enumerate(_faces(photos)):
        sweep = join([photos[n].detections for n in members], kind, [photos[n].sources for n in members], overlaps)
        if members[0] in repeats:
            name, other = (PurePath(photos[n].detections.photo.name).name for n in (members[0], repeats[members[0]]))
            sweep = replace(sweep, owned=((),), warnings=(Notice("photo_repeated", name=name, other=other),))
        notices.append(sweep.warnings)
        lengths_mm = (photos[n].sources.length_mm(scale.source) for scale in sweep.scales[:1] if scale for n in members)
        given_mm.append(next(filter(None, lengths_mm), None))
        for place, number in enumerate(members):
            seen, best = photos[number].detections, sweep.best[place]
            stretch = members[next((group[0] for group in sweep.stretches if place in group), place)]
            cameras[number] = _camera(photos[number], kind, face, stretch, sweep.vantages[place], sweep.scales[place])
            sized = objects_of(seen.objects, cameras[number], kind.form, sweep.depths[place])
            rows = slice(starts[number], starts[number + 1])
            diameters_mm[rows] = sized["diameter_mm"] / np.sqrt(1 - sweep.lost_shares[place])
            weights[rows] = _weights(seen.objects, cameras[number], sweep.lost_shares[place])
            measured_in[rows] = starts[members][best[:, 0]] + best[:, 1]
            own = np.flatnonzero(best[:, 0] == place)
            objects.append(_measured(seen, own, sweep.owned[place], sized))
            objects[-1]["measured_in"] += starts[number]
    all_objects, all_sightings = np.concatenate(objects), np.concatenate(sightings)
    all_objects = all_objects[np.argsort(all_objects["standing"] != COUNTED, kind="stable")]
    object_of = np.zeros(starts[-1], int)
    object_of[all_objects["measured_in"]] = np.arange(len(all_objects))
    all_sightings["object"] = object_of[measured_in]
    averaged(all_objects, all_sightings["object"], diameters_mm, weights)
    in_order = tuple(cameras[number] for number in range(len(photos)))
    known = all_objects[all_objects["standing"] != UNCONFIRMED]
    patches = [() if number in repeats else photo.detections.missed for number, photo in enumerate(photos)]
    missed = missed_in_all(patches, in_order, known, all_sightings["photo"][known["measured_in"]])
    return Survey(in_order, all_sightings, all_objects, tuple(notices), tuple(given_mm), missed)


def _repeated_samples(photos: Sequence[SurveyPhoto]) -> dict[int, int]:
    """Within a sweep, a photo that comes twice adds nothing anyway."""
    if not any(photo.role == "sample" for photo in photos):
        return {}
    order = [n for role in ("along", "sample") for n, photo in enumerate(photos) if photo.role == role]
    repeats = repeats_among([photos[n].detections for n in order])
    return {order[later]: order[first] for later, first in repeats.items() if photos[order[later]].role == "sample"}


def _faces(photos: Sequence[SurveyPhoto]) -> list[list[int]]:
    """The photos of the front, of each sample and then of the back, as far as there are any."""
    numbers = {role: [n for n, photo in enumerate(photos) if photo.role == role] for role in get_args(Role)}
    return list(filter(None, [numbers["along"], *([number] for number in numbers["sample"]), numbers["back"]]))


def _camera(photo: SurveyPhoto, kind: Kind, face: int, stretch: int, vantage: Vantage, scale: Scale | None) -> Camera:
    seen, ruler, crate = photo.detections, photo.sources.ruler, photo.sources.crate
    rings = [*(marker.corners for marker in seen.markers), *([crate.ring] if crate else [])]
    lines = (*map(closed, rings), *([np.array([ruler.start, ruler.end], np.float64)] if ruler else []))
    heap = is_heap([found for found in seen.objects if not found.stray], kind.form)
    made_by = seen.method, seen.model_version, seen.seconds
    return Camera(seen.photo, photo.role, face, stretch, vantage, scale, lines, heap, *made_by, seen.warnings)


def _weights(objects: Sequence[Detection], camera: Camera, lost_shares: Floats) -> Floats:
    """A sighting counts by its pixels and by how much of it shows, and the user's outline before all others."""
    trust = [1e6 if found.by_user else 1e-3 if found.cut_off or found.hidden else 1 for found in objects]
    return np.asarray(
        trust / (1 + (lost_shares / SLIGHTLY_HIDDEN) ** 2) / (camera.scale.mm_per_px if camera.scale else 1) ** 2
    )


def _measured(seen: Detections, own: Indices, counted: Sequence[int], sized: Rows) -> Rows:
    """The objects that one photo shows best, with those that count in reading order."""
    order = [*_in_reading_order(seen.objects, counted), *np.setdiff1d(own, counted).tolist()]
    objects = sized[order]
    objects["measured_in"] = order
    objects["standing"][len(counted) :] = [
        STRAY if seen.objects[i].stray else UNCONFIRMED for i in order[len(counted) :]
    ]
    return objects


def _in_reading_order(objects: Sequence[Detection], chosen: Sequence[int]) -> list[int]:
    """Row by row, so that a number is easy to find in the picture."""
    if not chosen:
        return []
    outlines = [objects[index].outline for index in chosen]
    starts = np.cumsum([0, *map(len, outlines[:-1])])
    low, high = (extreme.reduceat(np.concatenate(outlines), starts) for extreme in (np.minimum, np.maximum))
    x, y = ((low + high) / 2).T
    row = np.round((y - y.min()) / max(float(np.median(high[:, 1] - low[:, 1])), 1))
    return [chosen[place] for place in np.lexsort((x, row))]
