"""Firewood, lone ends, posts, snow and night: counted, or told of."""

import cv2
import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find.circles import circles_of, paired
from tallycam.pipeline.find.net.face import unexplained
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.select import belonging, in_nearest_row
from tallycam.pipeline.imaging.photo import Photo, View
from tallycam.pipeline.render import photograph_stack
from tallycam.pipeline.rules import Terms
from tallycam.pipeline.take import Take
from tests.pipeline import made

LOGS = load_kind("logs")


def result_of(photo):
    return evaluate([Take(find(photo, LOGS))], LOGS, Terms(length_m=4))


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_stack_in_plain_sight_misses_nothing(seed):
    shot = photograph_stack(90, seed, (1200, 900), (10 * seed, 0))
    assert find(shot.photo, LOGS).missed == ()


@pytest.mark.parametrize("seed", range(3))
def test_snow_on_the_face_is_shaded_and_stays_in_the_stacked_volume(seed):
    shot = photograph_stack(120, seed, (1400, 1050))
    rgb, circles = shot.pixels.copy(), circles_of(shot.finding.objects)
    middle = circles[np.hypot(*(circles[:, :2] - circles[:, :2].mean(axis=0)).T).argmin(), :2]
    cv2.ellipse(rgb, middle.astype(int).tolist(), (160, 90), 20, 0, 360, (236, 238, 244), -1, cv2.LINE_AA)
    clear, snowy = result_of(shot.photo), result_of(Photo.of(rgb, focal_px=shot.camera.focal_px))
    assert "objects_missed" in made.codes(snowy)
    assert np.hypot(*(snowy.statement.missed_in(0)[0].discs_px[:, :2].mean(axis=0) - middle)) < 100
    assert snowy.totals.stack.gross_m3 == pytest.approx(clear.totals.stack.gross_m3, rel=0.02)


@pytest.mark.parametrize("seed", [1, 2, 10, 28])
def test_the_log_beside_the_sheet_is_counted(seed):
    shot = photograph_stack(60, seed, (1200, 900), (10, 0))
    beside = min(shot.finding.objects, key=lambda found: found.centre[0])
    assert paired([beside], [found for found in find(shot.photo, LOGS).objects if not found.stray])


def test_the_discs_fill_what_the_outlines_leave():
    ends = np.zeros((60, 100, 4), np.uint8)
    rings = np.array([made.oval(40 + 80 * n, 120, 72).outline for n in range(5)])
    for ring in rings:
        cv2.fillPoly(ends, [(ring / 4 - 0.5).round().astype(np.int32)], (255, 255, 0, 0))
    assert len(unexplained(View(ends, 0.25), rings, 0.5, 0.5)) == 0
    assert unexplained(View(ends, 0.25), np.delete(rings, 2, 0), 0.5, 0.5) == pytest.approx(
        np.array([[200, 120, 36]]), abs=4
    )


def receding(left, right):
    """Rows of touching ends that shrink to a third along 1,500 px."""
    x, columns = 0.0, []
    while x < right:
        radius = 30 * (1 - x / 2250)
        columns += [(x, 2 * radius * row, radius) for row in range(-3, 4)] * (x >= left)
        x += 2 * radius
    return columns


def test_posts_do_not_split_a_stack_that_runs_into_the_distance():
    circles = np.array([*receding(0, 450), *receding(650, 950), *receding(1100, 1300), *receding(1380, 1500)])
    assert belonging(circles, np.full(len(circles), 0.95)).all()


def test_fruit_that_is_small_for_the_leaves_is_of_the_next_row():
    circles = np.array([(100 * n, 50, radius) for n, radius in enumerate((24, 22, 10, 11))], float)
    assert in_nearest_row(circles, np.full(4, 0.95), 46).tolist() == [True, True, False, False]
    assert not in_nearest_row(circles[2:], np.full(2, 0.95), 46).any()
    assert in_nearest_row(circles[2:], np.full(2, 0.95), 21).all()


@pytest.mark.parametrize("name", ["snow", "night-flash"])
def test_snow_and_night_give_every_log_or_say_that_some_are_missed(shared, name):
    result = result_of(shared / f"data/cases/{name}.jpg")
    assert result.count == 120 or "objects_missed" in made.codes(result)
