"""A first guess at the cameras of photos that hang together, as if all their objects lay in one plane.

Chained homographies soon diverge, since each adds a little false perspective. So each photo is given a camera's
pose instead, and all poses are fitted at once, such that between neighbours only a shift, turn and zoom is left.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.geometry import Floats, Indices, Points
from ..core.homography import mapped, similarity
from .clues import CELLS_A_SIDE, Complexes, to_frame
from .linking import Joint
from .matching import Constellation
from .single_view import SingleView
from .slant import (
    CAMERA_NUMBERS,
    KNOWN_LOG_FOCAL_SD,
    LOG_Q,
    SLANTED_TILT_SD,
    STRETCH,
    TILT,
    UNKNOWN_LOG_FOCAL_SD,
    USUAL_FOCAL,
    ovalness_of_circles,
    plane_homographies,
)
from .vantage import Vantage

SAMPLES = 24
"""Of the objects that two photos share."""
STRETCH_SD = 0.004
OVAL_CELL_SD = 0.05
"""Large, because every photo sees the same logs, with the same bias."""
LEAST_PLACE_ERROR = 0.001
ROUNDS = 6


def _laid_out(joints: Sequence[Joint], shared: Complexes) -> Floats:
    """From each photo's own plane to the common one. `shared` has each joint's points in both of its photos' planes."""
    factors, shifts = np.ones(len(joints) + 1, complex), np.zeros(len(joints) + 1, complex)
    for number, here, there, side in _outwards(joints):
        known, new = factors[here] * shared[number, side] + shifts[here], shared[number, 1 - side]
        factors[there] = known.std() / new.std() * np.exp(1j * np.angle(_similarities(known, new)[0]))
        shifts[there] = known.mean() - factors[there] * new.mean()
    level = np.exp(-1j * np.angle(np.sum(factors / np.abs(factors))))
    return np.stack([similarity(level * a, level * b) for a, b in zip(factors, shifts, strict=True)])


def _outwards(joints: Sequence[Joint]) -> Iterator[tuple[int, int, int, int]]:
    """From photo 0: each joint's number, the photo it leaves, the one it reaches, and 1 if that is backwards."""
    reached = [0]
    for here in reached:
        for number, joint in enumerate(joints):
            for side, (one, other) in enumerate([(joint.first, joint.second), (joint.second, joint.first)]):
                if one == here and other not in reached:
                    reached.append(other)
                    yield number, here, other, side


def planar_vantages(
    views: Sequence[SingleView], constellations: Sequence[Constellation], joints: Sequence[Joint]
) -> list[Vantage]:
    """Gauss-Newton over all poses."""
    focals = np.array([view.clues.focal or USUAL_FOCAL for view in views])
    pairs = np.array([(joint.first, joint.second) for joint in joints], int).reshape(-1, 2)
    samples = [_shared_points(joint, views, constellations) for joint in joints]
    points, errors = (
        np.reshape([each for each, _ in samples], (-1, 2, SAMPLES, 2)),
        np.array([each for _, each in samples]),
    )
    places, ovals, oval_weights = _padded_ovals(views)
    slots, spreads = _slots(views)

    def flats(poses: Floats, focal: Floats) -> Floats:
        return plane_homographies(poses[..., TILT], np.exp(poses[..., LOG_Q]) / focal, poses[..., STRETCH])

    def shared(both: Floats) -> Complexes:
        homographies = flats(both.reshape(*both.shape[:-1], 2, CAMERA_NUMBERS), focals[pairs])
        return np.asarray(mapped(homographies, points) @ (1, 1j))

    def joint_misfits(both: Floats) -> Complexes:
        first, second = np.moveaxis(shared(both), -2, 0)
        # In units of the overlap's size, or shrinking the plane would pass for a better fit.
        return np.asarray(_similarities(first, second)[1] / (first.std(axis=-1) * errors)[..., None])

    def oval_misfits(poses: Floats) -> Complexes:
        return (ovals - ovalness_of_circles(flats(poses, focals), places)) * oval_weights

    numbers, joint_slots = np.zeros(len(spreads)), slots[pairs].reshape(-1, 2 * CAMERA_NUMBERS)
    for _ in range(ROUNDS):
        curvature, slope = np.diag(spreads**-2), numbers / spreads**2
        for misfits_of, used in ((joint_misfits, joint_slots), (oval_misfits, slots)):
            misfits = misfits_of(numbers[used] + 1e-6 * np.eye(used.shape[1] + 1, used.shape[1], -1)[:, None])
            changes = (misfits[1:] - misfits[0]).swapaxes(0, 1) / 1e-6
            np.add.at(curvature, (used[:, :, None], used[:, None]), (changes.conj() @ changes.swapaxes(1, 2)).real)
            np.add.at(slope, used, (changes.conj() @ misfits[0][..., None]).real[..., 0])
        step = np.linalg.solve(curvature, slope)
        numbers -= step / max(1, 3 * np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    to_plane = _laid_out(joints, shared(numbers[joint_slots])) @ flats(numbers[slots], focals)
    placed = zip(views, to_plane, numbers[slots], strict=True)
    vantages = [view.placed(homography, pose, "saved", "middle").vantage for view, homography, pose in placed]
    return [vantage.moved(1 / vantages[0].place[2]) for vantage in vantages]


def _slots(views: Sequence[SingleView]) -> tuple[Indices, Floats]:
    """Where each photo's numbers stand among all that are fitted, and the prior standard deviation of those."""
    slots = np.arange(len(views) * CAMERA_NUMBERS).reshape(-1, CAMERA_NUMBERS)
    spreads = np.full(slots.shape, STRETCH_SD)
    spreads[:, TILT] = SLANTED_TILT_SD
    lenses: dict[tuple[int, float | None], int] = {}
    for index, view in enumerate(views):
        photo = view.detections.photo
        spreads[index, LOG_Q] = KNOWN_LOG_FOCAL_SD if photo.focal_px else UNKNOWN_LOG_FOCAL_SD
        slots[index, LOG_Q] = lenses.setdefault(view.lens_name, slots[index, LOG_Q])
    return slots, spreads.ravel()


def _shared_points(
    joint: Joint, views: Sequence[SingleView], constellations: Sequence[Constellation]
) -> tuple[Points, float]:
    """Points of the overlap in both photos' frame units, and the error of each as a share of the overlap's size."""
    first, second = constellations[joint.first], constellations[joint.second]
    inside = first.within(joint.homography, second)
    if len(inside) < 4:
        inside = np.argsort(np.linalg.norm(mapped(joint.homography, first.centres) - second.size / 2, axis=1))[:8]
    misfit = float(np.median(first.misfits(inside, joint.homography, second)[1])) if len(second.radii) else 1.0
    points = first.centres[inside[np.linspace(0, len(inside) - 1, SAMPLES).astype(int)]]
    error = misfit * first.radii[inside].mean() / np.linalg.norm(points.std(axis=0)) * (SAMPLES / len(inside)) ** 0.5
    frames = [to_frame(views[photo].detections.photo) for photo in (joint.first, joint.second)]
    return mapped(np.stack([frames[0], frames[1] @ joint.homography]), points), max(float(error), LEAST_PLACE_ERROR)


def _padded_ovals(views: Sequence[SingleView]) -> tuple[Points, Complexes, Floats]:
    shape = (len(views), CELLS_A_SIDE**2)
    places, means, weights = np.zeros((*shape, 2)), np.zeros(shape, complex), np.zeros(shape)
    for index, view in enumerate(views):
        clue = view.clues.ovals
        filled = index, slice(len(clue.places))
        places[filled], means[filled], weights[filled] = (
            clue.places,
            clue.means,
            1 / np.hypot(clue.errors, OVAL_CELL_SD),
        )
    return places, means, weights


def _similarities(target: Complexes, source: Complexes) -> tuple[Complexes, Complexes]:
    """The turn and zoom that best takes each row of points to its target, and what is then left over."""
    target, source = (points - points.mean(axis=-1, keepdims=True) for points in (target, source))
    factors = (target * source.conj()).sum(axis=-1) / (np.abs(source) ** 2).sum(axis=-1)
    return factors, target - factors[..., None] * source
