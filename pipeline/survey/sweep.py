"""Overlapping photos along one stack or table, as one: each object once, in one space, at one scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from ..core.detections import Detections
from ..core.errors import TallyError
from ..core.geometry import Floats, Indices
from ..core.kind import Kind
from ..core.messages import Notice
from .camera import Scale
from .linking import Joint, find_joints
from .matching import Constellation, Overlaps
from .planar import planar_vantages
from .single_view import SingleView
from .sources import ScaleSources
from .stretch import Stretch, of_one_photo
from .vantage import Vantage

MAX_PHOTOS = 400
GAP_SHARE = 0.15
"""The room that is left for a gap on the common plane, as a share of a stretch's height."""


@dataclass(frozen=True, eq=False)
class Sweep:
    """The first six have one entry a photo."""

    scales: tuple[Scale | None, ...]
    vantages: tuple[Vantage, ...]
    """Also where there is no scale. Stretches lie side by side."""
    depths: tuple[Floats, ...]
    """The z of each detection's object."""
    lost_shares: tuple[Floats, ...]
    """Of each detection's area, which its neighbours hide."""
    best: tuple[Indices, ...]
    """For each detection, the photo and the index of the one that shows its object best."""
    owned: tuple[tuple[int, ...], ...]
    """The detections that are the best of an object that counts."""
    stretches: tuple[tuple[int, ...], ...]
    """The photos that hang together. One that closed a gap need not follow its neighbours."""
    warnings: tuple[Notice, ...]


def join(
    photos: Sequence[Detections], kind: Kind, sources: Sequence[ScaleSources] = (), overlaps: Overlaps | None = None
) -> Sweep:
    """`sources` are those of the first photos, in turn."""
    if len(photos) > MAX_PHOTOS:
        raise TallyError("too_many_photos", most=MAX_PHOTOS, given=len(photos))
    sources = [*sources, *[ScaleSources()] * (len(photos) - len(sources))]
    length_mm = next((given.stack_length_mm for given in sources if given.stack_length_mm), None)
    best = [np.c_[np.full(len(each.objects), n), np.arange(len(each.objects))] for n, each in enumerate(photos)]
    views = _views(photos, kind, sources)
    if len(photos) == 1:
        alone = _alone(views[0], length_mm)
        own = (alone.vantages[0],), (alone.depths[0],), (alone.lost_shares[0],), (best[0],), (alone.owned[0],)
        return Sweep(alone.scales or (None,), *own, ((0,),), alone.warnings)
    views = _with_barrels(views)
    constellations = [Constellation.of(view.detections, view.lens) for view in views]
    joints, stretch_of = find_joints(constellations, {} if overlaps is None else overlaps)
    groups = [[i for i, stretch in enumerate(stretch_of) if stretch == first] for first in sorted(set(stretch_of))]
    spoilt = [group[0] for group in groups if _is_spoilt(group, stretch_of, views)]
    groups = [group for group in groups if group[0] not in spoilt]
    parts = [_part(group, views, constellations, joints, length_mm if len(groups) == 1 else None) for group in groups]

    names = [PurePath(each.photo.name).name for each in photos]
    warnings = [
        _gap(names[max(i for i in range(after[0]) if i not in spoilt)], names[after[0]], part)
        for after, part in zip(groups[1:], parts, strict=False)
    ]
    warnings += [Notice("photo_left_out", name=names[i]) for i in spoilt]
    warnings += {notice.code: notice for notice in _scale_warnings(parts, bool(length_mm))}.values()

    scales: list[Scale | None] = [None] * len(photos)
    vantages = [Vantage(np.eye(3), view.lens) for view in views]
    depths: list[Floats] = [np.zeros(len(each.objects)) for each in photos]
    lost = depths.copy()
    owned: list[tuple[int, ...]] = [()] * len(photos)
    for group, part in zip(groups, _side_by_side(parts), strict=True):
        for place, photo in enumerate(group):
            scales[photo] = part.scales[place] if part.scales else None
            vantages[photo], depths[photo], owned[photo] = part.vantages[place], part.depths[place], part.owned[place]
            lost[photo] = part.lost_shares[place]
            best[photo] = np.c_[np.array(group)[part.best[place][:, 0]], part.best[place][:, 1]]

    stretches = tuple(map(tuple, groups))
    return Sweep(
        tuple(scales),
        tuple(vantages),
        tuple(depths),
        tuple(lost),
        tuple(best),
        tuple(owned),
        stretches,
        tuple(warnings),
    )


def _alone(view: SingleView, length_mm: float | None) -> Stretch:
    return of_one_photo(replace(view, sources=replace(view.sources, stack_length_mm=length_mm)))


def _views(photos: Sequence[Detections], kind: Kind, sources: Sequence[ScaleSources]) -> list[SingleView]:
    side_mm = next((given.marker_side_mm for given in sources if given.marker_side_mm), None)
    level = next((given.level for given in sources if given.level), None)
    views = []
    for photo, given in zip(photos, sources, strict=True):
        given.check_within(photo.photo)
        views.append(SingleView(photo, kind, replace(given, stack_length_mm=None, marker_side_mm=side_mm, level=level)))
    return views


def _with_barrels(views: Sequence[SingleView]) -> list[SingleView]:
    """The first photo of each lens tells its barrel well enough for the photos to be matched."""
    firsts = {view.lens_name: view for view in reversed(views)}
    barrels = {name: view.with_own_barrel().barrel for name, view in firsts.items()}
    return [replace(view, barrel=barrels[view.lens_name]) for view in views]


def _is_spoilt(group: list[int], stretch_of: list[int], views: Sequence[SingleView]) -> bool:
    """A photo on its own that adds nothing: those before and after it overlap each other, or it is an empty end."""
    photo = group[0]
    if len(group) > 1:
        return False
    if 0 < photo < len(views) - 1 and stretch_of[photo - 1] == stretch_of[photo + 1]:
        return True
    return not views[photo].objects and any(view.objects for view in views)


def _part(
    group: list[int],
    views: Sequence[SingleView],
    constellations: Sequence[Constellation],
    joints: list[Joint],
    length_mm: float | None,
) -> Stretch:
    if len(group) == 1:
        return _alone(views[group[0]], length_mm)
    from .in_space import of_several  # With SciPy, which one photo need not load.

    own = [
        Joint(group.index(each.first), group.index(each.second), each.homography)
        for each in joints
        if each.first in group
    ]
    members = [views[photo] for photo in group]
    part = of_several(members, planar_vantages(members, [constellations[photo] for photo in group], own), length_mm)
    return (
        replace(part, scales=(), warnings=(Notice("panorama"),)) if any(view.is_panorama for view in members) else part
    )


def _gap(before: str, after: str, part: Stretch) -> Notice:
    if part.scales:
        return Notice("sweep_gap.after", before=before, after=after, length_m=part.length / 1000)
    return Notice("sweep_gap", before=before, after=after)


def _scale_warnings(parts: list[Stretch], taped: bool) -> Iterator[Notice]:
    if taped and len(parts) > 1:
        yield Notice("stack_length_unused.gap")
    if len({bool(part.scales) for part in parts}) > 1:
        yield Notice("scale_stops_at_gap")
    for part in parts:
        yield from part.warnings


def _side_by_side(parts: list[Stretch]) -> Iterator[Stretch]:
    """The stretches in the direction of the walk, level at the bottom. One with no scale is sized like the rest."""
    usual_size = next((part for part in parts if part.scales), parts[0]).object_size
    leftwards = sum(part.advance for part in parts) < 0
    edge = 0.0
    for part in parts:
        zoom = 1.0 if part.scales else usual_size / part.object_size
        (left, top), (right, bottom) = part.bounds * zoom
        yield part.moved(zoom, (-edge - right if leftwards else edge - left, -bottom))
        edge += right - left + GAP_SHARE * (bottom - top)
