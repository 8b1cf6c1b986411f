"""Several photos surveyed together, so that each object and each sheet has its own distance."""

from collections.abc import Sequence

import numpy as np

from .bundle import Bundle
from .counting import share_out
from .occlusion import lost_shares
from .sheets import shared_sheets
from .single_view import SingleView
from .stretch import Stretch
from .stretch_scale import scaled
from .tracks import Tracks, sightings_in
from .vantage import Vantage

ROUNDS = 2
"""The first guesses are good enough to match most objects, and the first adjustment to match the rest."""


def of_several(views: Sequence[SingleView], guesses: Sequence[Vantage], length_mm: float | None) -> Stretch:
    photos = [view.detections for view in views]
    sightings = sightings_in(photos)
    tracks = Tracks(sightings, guesses)
    for _ in range(ROUNDS):
        adjusted = Bundle(views, tracks.vantages, tracks, shared_sheets(views, tracks.vantages)).adjusted()
        tracks = Tracks(sightings, _on_their_objects(Tracks(sightings, adjusted.vantages, tracks.numbers)))
    depths, circles = [], []
    for vantage, own in zip(tracks.vantages, tracks.by_photo, strict=True):
        depths.append(tracks.places[own, 2])
        circles.append(vantage.at_depth(tracks.shadows[own], depths[-1]))
    lost = np.zeros(len(sightings))
    if views[0].kind.trade == "timber":
        lost[:] = lost_shares([found for photo in photos for found in photo.objects], tracks, circles)
    best, owned = share_out(photos, tracks)
    unscaled = Stretch(views, tracks.vantages, best, owned, depths, circles, [lost[own] for own in tracks.by_photo])
    return scaled(unscaled, adjusted, length_mm)


def _on_their_objects(adjusted: Tracks) -> list[Vantage]:
    met = np.bincount(adjusted.numbers)[adjusted.numbers] > 1
    return [
        vantage.with_plane_at(float(np.median(adjusted.places[own[met[own]], 2]))) if met[own].any() else vantage
        for vantage, own in zip(adjusted.vantages, adjusted.by_photo, strict=True)
    ]
