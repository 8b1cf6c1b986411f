from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.models.training.tap_weights import overlaps, point_on
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.errors import TallyError
from tallycam.pipeline.core.geometry import Ellipse, contains
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.sbgc.outlining import refine
from tallycam.pipeline.find.sbgc.shapes import shape_model
from tallycam.pipeline.find.scene import Scene
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.patch import Patch
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import photograph_stack
from tests.bench.shape_bias_pictures import poorly_started
from tests.pipeline.find.meals import meal

LOGS, FISH = (replace(load_kind(name), prompted=None) for name in ("logs", "fish"))


@pytest.fixture(scope="module")
def stack():
    return photograph_stack(count=40, seed=0, size=(800, 600), marker=False)


def painted(*rings, size=(400, 300)):
    """Pale things on a dark, grainy ground."""
    rgb = np.random.default_rng(0).normal((60, 70, 50), 6, (*size[::-1], 3)).astype(np.uint8)
    for ring in rings:
        cv2.fillPoly(rgb, [np.round((ring - 0.5) * 16).astype(np.int32)], (200, 170, 120), cv2.LINE_AA, 4)
    return Photo.of(rgb)


def share_taken(found, other):
    patch = Patch.around(other.outline, 1, 200 / other.radius_px)
    return patch.filled(found.pieces)[patch.filled(other.pieces)].mean()


@pytest.mark.parametrize("kind", [LOGS, load_kind("logs")], ids=["search alone", "with the net"])
@pytest.mark.parametrize("among_others", [True, False])
def test_a_tap_outlines_the_log_under_it(stack, kind, among_others):
    rng, photo, logs, ious = np.random.default_rng(0), stack.photo, stack.finding.objects, []
    for log in logs[::4]:
        others = [other for other in logs if other is not log and among_others]
        found, _ = outline_at(photo, kind, point_on(rng, log, 0.9), others)
        ious.append(overlaps(log, [found.outline])[0])
        assert all(share_taken(found, other) < 0.01 for other in others if np.hypot(*(other.centre - log.centre)) < 99)
    assert np.mean(ious) > 0.8


@pytest.mark.parametrize("radius_px", [7, 30, 130])
@pytest.mark.parametrize("off_centre", [0, 0.9])
def test_any_size_from_anywhere_on_it(radius_px, off_centre):
    wanted = Detection.outlined(Ellipse(200, 150, 1.15 * radius_px, radius_px).ring())
    found, _ = outline_at(painted(wanted.outline), LOGS, (200, 150 + off_centre * radius_px))
    assert found.centre == pytest.approx(wanted.centre, abs=1)
    assert found.radius_px == pytest.approx(wanted.radius_px, abs=1.2)
    assert found.whole is found.outline


def test_a_neighbour_of_the_same_colour_is_not_eaten_into():
    wanted, in_front = Detection.circle(170, 150, 50), Detection.circle(235, 150, 50)
    found, _ = outline_at(painted(wanted.outline, in_front.outline), LOGS, (160, 150), [in_front])
    assert share_taken(found, in_front) < 0.005
    assert found.hidden
    assert overlaps(wanted, [found.whole])[0] > 0.9


def test_an_object_cut_by_the_frame_is_completed():
    wanted = Detection.circle(20, 150, 60)
    found, _ = outline_at(painted(wanted.outline), LOGS, (30, 150))
    assert found.cut_off
    assert found.outline[:, 0].min() == 0
    assert overlaps(wanted, [found.whole])[0] > 0.9


def test_a_tap_in_a_chink_between_others_stays_in_it():
    others = [Detection.circle(x, y, 42) for x, y in ((160, 120), (240, 120), (200, 189))]
    found, _ = outline_at(painted(*(other.outline for other in others)), LOGS, (200, 143), others)
    assert contains(found.outline, np.array([200, 143]))
    assert max(share_taken(found, other) for other in others) < 0.005


@pytest.mark.parametrize("kind", [load_kind(name) for name in ("logs", "fish", "plates")], ids=lambda kind: kind.name)
@pytest.mark.parametrize("size", [(1, 1), (500, 2), (200, 150)])
def test_a_tap_on_nothing_still_gives_an_outline_in_the_photo(kind, size):
    photo = Photo.of(np.zeros((*size[::-1], 3), np.uint8))
    for point in ((0, 0), (size[0] / 2, size[1] / 2), size):
        found, _ = outline_at(photo, kind, point)
        assert found.radius_px > 0
        assert ((found.outline >= 0) & (found.outline <= size)).all()


@pytest.mark.parametrize("point", [(-1, 5), (5, 301), (np.nan, 5), (np.inf, 5)])
def test_a_point_outside_the_photo_is_refused(point):
    with pytest.raises(TallyError, match="outside the photo, which is 400×300"):
        outline_at(painted(), LOGS, point)


@pytest.mark.parametrize(("example", "angle_rad", "mirror"), [(0, 0.4, 1), (6, 2.0, -1), (3, 4.0, -1)])
def test_a_tap_outlines_a_fish_however_it_lies(example, angle_rad, mirror):
    turn = np.array([[np.cos(angle_rad), np.sin(angle_rad)], [-np.sin(angle_rad), np.cos(angle_rad)]])
    fish = Detection.outlined(shape_model(FISH).examples[example] * (45, 45 * mirror) @ turn + (200, 150))
    found, _ = outline_at(painted(fish.outline), FISH, fish.centre + 30 * turn[0])
    assert overlaps(fish, [found.outline])[0] > 0.85


def test_rough_detections_are_refined_and_kept_apart(stack):
    rng, logs = np.random.default_rng(0), stack.finding.objects
    rough = tuple(
        Detection.circle(*(log.centre + rng.normal(0, 0.1 * log.radius_px, 2)), 1.1 * log.radius_px, rng.random())
        for log in logs
    )
    refined = refine(Scene(stack.photo, LOGS, FindOptions(), rough)).objects
    before, after = (
        np.mean([overlaps(log, [found.outline]) for log, found in zip(logs, objects, strict=True)])
        for objects in (rough, refined)
    )
    assert after > before + 0.05
    assert [found.confidence for found in refined] == [found.confidence for found in rough]
    touching = [(a, b) for a, b in combinations(refined, 2) if np.hypot(*(a.centre - b.centre)) < 2.5 * a.radius_px]
    assert max(share_taken(a, b) for a, b in touching) < 0.01


def test_outline_and_shape_come_to_agree_while_the_energy_falls():
    photo, plates = meal(1)
    rounds = list(poorly_started(photo, max(plates, key=lambda plate: plate.radius_px)).rounds())
    assert rounds[-1].distance < rounds[0].distance / 2
    assert (np.diff([each.energy for each in rounds]) < 0).all()
