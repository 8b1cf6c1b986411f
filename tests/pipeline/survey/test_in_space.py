"""Sizes from two photos or more, where ends are uneven and the sheet hangs in front; and what one photo can say."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.pipeline.core.lens import Lens
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import Pinhole, Placard, build_stack, long_stack, photograph, photograph_apples
from tallycam.pipeline.rules import Terms
from tallycam.pipeline.scale import ScaleSources
from tallycam.pipeline.summary.method import hints
from tallycam.pipeline.take import Take
from tests.pipeline import made
from tests.pipeline.survey import field
from tests.pipeline.survey.truth import roughened

LOGS = load_kind("logs")


def measured(shots, focal=True, kind=LOGS, **sources):
    findings = [replace(roughened(shot.finding, n, focal=focal), refined_by="rim") for n, shot in enumerate(shots)]
    return evaluate([Take(each, ScaleSources(**sources)) for each in findings], kind, Terms(length_m=1))


def error(result, shots):
    return result.totals.volume / (np.pi / 4e6 * sum(mm**2 for mm in field.in_sight(shots).values())) - 1


def hinted(result):
    return [hint.code for hint in hints(result.statement)]


@pytest.mark.parametrize("seed", range(6))
def test_two_photos_give_the_volume_whatever_the_sheet_and_the_lens(seed):
    _, shots = field.stepped(seed)
    result = measured(shots, focal=seed % 2 == 0)
    assert result.count == pytest.approx(len(field.in_sight(shots)), abs=1)
    assert abs(error(result, shots)) < min(0.025, result.totals.uncertainty)
    assert hinted(result) == []


def test_each_log_is_sized_at_its_own_distance():
    stack, shots = field.stepped(6, barrel=0)
    result = measured(shots)
    true_mm = np.array([stack.diameters_mm[shots[each.photo].ids[int(each.name)]] for each in result.objects])
    errors = np.array([each.diameter_mm for each in result.objects]) / true_mm - 1
    depths = result.statement.inventory.survey.objects["place"][result.statement.front, 2]
    assert np.ptp(depths) > 500
    assert np.abs(errors).max() < 0.06
    assert abs(np.polyfit(depths / 1000, errors, 1)[0]) < 0.06, "On one plane, it would be −0.26 a metre"


@pytest.mark.parametrize("proud_mm", [0, 150, 330])
def test_one_photo_allows_for_a_proud_sheet_and_asks_for_another(proud_mm):
    _, shots = field.stepped(8, proud_mm=proud_mm)
    one, two = measured(shots[:1]), measured(shots)
    assert abs(error(one, shots[:1])) < one.totals.uncertainty
    assert hinted(one) == ["second_photo"]
    assert two.totals.uncertainty < one.totals.uncertainty / 5


def test_the_user_may_say_that_the_sheet_is_flush():
    _, shots = field.stepped(8, proud_mm=0, jut_mm=25)
    result = measured(shots[:1], level="middle")
    assert abs(error(result, shots[:1])) < result.totals.uncertainty < 0.05
    assert hinted(result) == []


def test_two_photos_from_one_spot_are_no_surer_than_one():
    _, shots = field.stepped(8, proud_mm=300, step_mm=0)
    result = measured(shots)
    assert made.codes(result) == {"no_parallax"}
    assert abs(error(result, shots)) < result.totals.uncertainty


def test_a_sheet_that_is_carried_along_is_not_taken_for_one_that_hangs_still():
    stack, (first, second) = field.stepped(8, proud_mm=200)
    shots = [first, photograph(stack, second.camera, [Placard((stack.length_mm, -150, -200))])]
    result = measured(shots)
    assert "no_parallax" in made.codes(result)
    assert abs(error(result, shots)) < result.totals.uncertainty


@pytest.mark.parametrize("taped", [False, True])
def test_a_shuffled_walk_counts_each_log_once(taped):
    shots = field.walk(22, 1)
    np.random.default_rng(0).shuffle(shots)
    result = measured(shots, focal=False, stack_length_mm=long_stack(22, 1).length_mm if taped else None)
    assert result.count == pytest.approx(len(field.in_sight(shots)), rel=0.003)
    assert abs(error(result, shots)) < min(0.02, result.totals.uncertainty)


def test_two_photos_size_the_top_of_a_deep_heap():
    shots = [photograph_apples(170, 1, heap=True, marker_on_top=False, step_mm=step_mm) for step_mm in (0, 200)]
    result = measured(shots, kind=load_kind("apples"))
    clear = [each for each in result.objects if not each.hidden]
    true_mm = np.mean([shots[each.photo].diameters_mm[int(each.name)] for each in clear])
    assert np.mean([each.diameter_mm for each in clear]) == pytest.approx(true_mm, rel=0.01)
    assert "heap_above_scale" not in made.codes(result)


@pytest.mark.parametrize("barrel", [0.06, 0.15])
def test_one_photo_is_corrected_for_a_wide_lens(barrel):
    stack = build_stack(200, 2)
    camera = Pinhole((2000, 1500), (stack.length_mm / 2, -1300), 3000, (5, 0), 15, barrel=barrel)
    shots = [photograph(stack, camera, [Placard((stack.length_mm / 2, -3200, 0))])]
    assert abs(error(measured(shots, level="middle"), shots)) < 0.02


@pytest.mark.parametrize("seed", range(5))
def test_straightening_and_bending_undo_each_other(seed):
    rng = np.random.default_rng(seed)
    lens, points = Lens((1600, 900), (rng.uniform(-0.05, 0.3), rng.uniform(0, 0.1))), rng.random((50, 2)) * (1600, 900)
    assert lens.bent(lens.straightened(points)) == pytest.approx(points, abs=0.02)


@pytest.mark.parametrize("cylindrical", [False, True])
def test_a_panorama_is_refused_and_a_plain_strip_is_not(cylindrical):
    stack = long_stack(12)
    camera = Pinhole((2600, 700), (stack.length_mm / 2, -1100), 6000, focal_mm=16)
    finding, middle = photograph(stack, camera, [Placard((6000, -2600, 0))]).finding, np.array([1300, 350])

    def swept(points):
        x, y = (points - middle).T
        return middle + camera.focal_px * np.c_[np.arctan(x / camera.focal_px), y / np.hypot(x, camera.focal_px)]

    if cylindrical:
        objects = tuple(type(each).outlined(swept(each.whole)) for each in finding.objects)
        finding = replace(
            finding, objects=objects, markers=tuple(replace(m, corners=swept(m.corners)) for m in finding.markers)
        )
    result = evaluate([Take(finding)], LOGS, Terms(length_m=1))
    assert ("panorama" in made.codes(result), result.totals.volume is None) == (cylindrical, cylindrical)


@pytest.mark.parametrize(("share", "turn"), [(1, None), (0.94, None), (0.9, cv2.ROTATE_90_CLOCKWISE), (0.96, None)])
def test_a_shrunken_print_is_known_by_its_paper(share, turn):
    stack = build_stack(30, 1)
    camera = Pinhole((1200, 900), (stack.length_mm / 2, -600), 2500, (12, 4))
    rgb = photograph(stack, camera, [Placard((stack.length_mm / 2, -600, -80), printed_share=share)]).pixels
    finding = find(Photo.of(rgb if turn is None else cv2.rotate(rgb, turn)), LOGS)
    assert finding.markers[0].side_mm == pytest.approx(175 * share, rel=0.006)
    assert ("sheet_shrunk" in {notice.code for notice in finding.warnings}) == (share < 1)


@pytest.mark.parametrize(("name", "true_m3"), [("panorama", 87.24), ("barrel", 19.27), ("printed-94", 19.27)])
def test_a_misleading_photo_is_right_within_its_doubt_or_not_complete(shared, name, true_m3):
    totals = evaluate([Take(find(shared / f"data/cases/{name}.jpg", LOGS))], LOGS, Terms(length_m=4)).totals
    assert not totals.complete or abs(totals.volume / true_m3 - 1) < totals.uncertainty
