"""The refine stage of the default method."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...core.errors import TallyError
from ...core.geometry import Floats, Points, directions
from ...imaging.photo import Photo
from ..drawing import outlines_picture
from ..litert import Graph
from ..scene import Scene
from ..stars import ANGLES, OUTWARDS, batches, parted, stars_of, with_stars, zooms_for
from .unrolling import STEPS, WRAP, as_input, unrolled

OBJECT_PX = 80
"""The size at which an object is sampled, or up to twice that, where the photo has the pixels."""
BATCH = 32
FAR_OFF = 0.03
"""An outline that moves by more than this share of its radius is looked at again."""
RAY_GAP_PX, MAX_ROUNDS = 12, 4
"""A large end gets further rounds of rays between the first."""
LEAST_BARK_PX, MAX_WOOD_SD = 36, 0.025
"""How wide an end must show, and how sure in radii the net must be of its wood's edge, for its bark to be measured."""

SAME_AREA = np.sinc(2 / ANGLES) ** -0.5
"""A polygon whose corners lie on a circle is smaller than the circle."""

# A second thread gains nothing on so small a net, and goes on spinning while the next stage runs.
_graph = cache(partial(Graph, max_threads=1))


def refine(scene: Scene) -> Scene:
    if not scene.objects:
        return scene
    if scene.kind.rim_net is None:
        raise TallyError("bad_model.none", kind=scene.kind.name)
    net, photo, (centres, rough) = _graph(scene.kind.rim_net), scene.photo, stars_of(scene.objects)
    zooms = zooms_for(photo, rough, OBJECT_PX)
    edges = _edges(net, photo, zooms, centres, rough)
    again = np.abs(edges[0] / rough - 1).mean(axis=1) > FAR_OFF
    edges[:, again] = _edges(net, photo, zooms[again], centres[again], edges[0, again])
    outer, wood, wood_sd = edges * SAME_AREA
    radii = parted(centres, outer)
    objects = list(with_stars(scene.objects, centres, radii))
    rounds = np.minimum(MAX_ROUNDS, 2 * np.pi * radii.mean(axis=1) / (ANGLES * RAY_GAP_PX)).astype(int)
    for index in np.flatnonzero(rounds > 1):
        ring, found = _finer(net, photo, zooms[index], centres[index], radii[index], rounds[index]), objects[index]
        objects[index] = replace(found, pieces=(ring,), whole=ring if found.whole is found.outline else found.whole)
    if scene.kind.trade == "timber":
        seen = (2 * outer.mean(axis=1) * zooms > LEAST_BARK_PX) & (wood_sd.mean(axis=1) < MAX_WOOD_SD)
        shares = (1 - np.sqrt((np.minimum(wood, radii) ** 2).sum(axis=1) / (radii**2).sum(axis=1))).tolist()
        # One stack is mostly of one sort, so its other ends tell more than a table does.
        usual = float(np.median(np.compress(seen, shares))) if seen.mean() >= 0.5 else None
        objects = [replace(found, bark_share=shares[n] if seen[n] else usual) for n, found in enumerate(objects)]
    scene.show("rim", lambda: outlines_picture(photo, objects))
    return replace(scene, objects=tuple(objects))


def _edges(net: Graph, photo: Photo, zooms: Floats, centres: Points, radii: Floats, ways: Points = OUTWARDS) -> Floats:
    """By object and ray: the outer radius, the wood's, and the standard deviation of the wood's over the radius."""
    edges = np.zeros((3, *radii.shape))
    for view, part in batches(photo, zooms, BATCH):
        chances = net(tones=as_input(unrolled(view, centres[part], radii[part], ways)))["chances"][:, WRAP:-WRAP]
        means, squares = (np.einsum("ores,s->eor", chances, STEPS**power) for power in (1, 2))
        edges[:, part] = *(means * radii[part]), np.sqrt((squares[1] - means[1] ** 2).clip(0))
    ends = centres[:, None] + radii[..., None] * ways
    beyond_frame = ((ends < 1) | (ends > photo.size - 1)).any(axis=2)
    edges[:2] *= np.where(beyond_frame, radii / edges[0], 1)
    return edges


def _finer(net: Graph, photo: Photo, zoom: float, centre: Points, radii: Floats, rounds: int) -> Points:
    ways, places = directions(rounds * ANGLES), np.arange(rounds * ANGLES) / rounds
    finer = np.interp(places, np.arange(ANGLES), radii, period=ANGLES)
    for first in range(1, rounds):
        part = slice(first, None, rounds)
        finer[part] = _edges(net, photo, np.array([zoom]), centre[None], finer[None, part], ways[part])[0, 0]
    return np.asarray(centre + (np.roll(finer, 1) + 2 * finer + np.roll(finer, -1))[:, None] / 4 * ways)
