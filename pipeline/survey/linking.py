"""Which photos of a sweep hang together, in whatever order they come."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.geometry import Floats
from .matching import ATTEMPTS, MIN_SHARED, UPRIGHT_ATTEMPTS, Constellation, Overlaps, nearest, overlay

MAX_TRIES_A_PHOTO = 3
MAX_FAILURES_IN_A_ROW = 4
PROBES_A_PHOTO = 120
MAX_PROBES = 12_000
SHIFT_CELLS = 7


@dataclass(frozen=True, eq=False)
class Joint:
    """Two photos that overlap."""

    first: int
    second: int
    homography: Floats


def find_joints(constellations: Sequence[Constellation], known: Overlaps) -> tuple[list[Joint], list[int]]:
    """The joints, without loops, and for each photo the first photo of its stretch.

    Neighbours are tried first, then the photos that look most alike, and last the loose ends in every roll.
    """
    joints, stretch_of, count = list[Joint](), list(range(len(constellations))), len(constellations)

    def link(i: int, j: int, *, any_roll: bool) -> bool:
        if (key := (constellations[i].digest, constellations[j].digest, any_roll)) not in known:
            # Copies, so that what matching works out is not held for all the photos of a long sweep.
            attempts = ATTEMPTS[UPRIGHT_ATTEMPTS:] if any_roll else ATTEMPTS[:UPRIGHT_ATTEMPTS]
            known[key] = overlay(replace(constellations[i]), replace(constellations[j]), attempts)
        if (homography := known[key]) is not None:
            joints.append(Joint(i, j, homography))
            kept, merged = sorted((stretch_of[i], stretch_of[j]))
            stretch_of[:] = [kept if stretch == merged else stretch for stretch in stretch_of]
        return homography is not None

    def apart(pairs: Iterator[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        return itertools.islice(((i, j) for i, j in pairs if stretch_of[i] != stretch_of[j]), MAX_TRIES_A_PHOTO * count)

    failures = 0
    for photo in range(count - 1):
        if (failures := 0 if link(photo, photo + 1, any_roll=False) else failures + 1) == MAX_FAILURES_IN_A_ROW:
            break
    for pair in apart(_most_alike(constellations)) if any(stretch_of) else ():
        link(*pair, any_roll=False)
    ends = [n for n in range(count) if len(set(stretch_of[max(n - 1, 0) : n + 2])) > 1]
    for pair in apart(iter(sorted(itertools.combinations(ends, 2), key=lambda pair: pair[1] - pair[0]))):
        if not link(*pair, any_roll=False):
            link(*pair, any_roll=True)
    return joints, stretch_of


def _most_alike(constellations: Sequence[Constellation]) -> Iterator[tuple[int, int]]:
    """All pairs, by how many objects have a likeness in the other photo at much the same shift."""
    usable = [n for n, each in enumerate(constellations) if len(each.radii) >= MIN_SHARED]
    room, probes = min(PROBES_A_PHOTO, MAX_PROBES // len(constellations)), []
    for photo in usable:
        own, chosen = replace(constellations[photo]), slice(None, None, len(constellations[photo].radii) // room + 1)
        places = own.centres[chosen] / own.size
        probes.append(np.c_[np.full(len(places), photo), places, own.signatures[chosen]].astype(np.float32))
    if len(probes) < 2:
        return
    asked, votes = np.concatenate(probes), np.zeros((len(constellations),) * 2)
    for photo in usable:
        other = replace(constellations[photo])
        partners = nearest(asked[:, 3:], other.signatures.astype(np.float32))[:, 0]
        cells = ((other.centres[partners] / other.size - asked[:, 1:3] + 1) * (SHIFT_CELLS, 2 * SHIFT_CELLS)).astype(
            int
        )
        tally = np.zeros((len(constellations), 2 * SHIFT_CELLS + 2, 4 * SHIFT_CELLS + 2))
        np.add.at(tally, (asked[:, 0].astype(int), *cells.clip(0, np.array(tally.shape[1:]) - 1).T), 1)
        tally = tally[:, 1:, 1:] + tally[:, :-1, 1:] + tally[:, 1:, :-1] + tally[:, :-1, :-1]
        # Chance favours small shifts, as they leave the most room.
        by_chance = np.median(tally[usable], axis=0) + tally[usable].mean(axis=0) / 4 + 1
        votes[:, photo] = ((tally - by_chance) / np.sqrt(by_chance)).max(axis=(1, 2))
    first, second = np.triu_indices(len(constellations), 1)
    order = np.argsort(-(votes + votes.T)[first, second], kind="stable")
    yield from zip(first[order].tolist(), second[order].tolist(), strict=True)
