from dataclasses import replace

import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.pipeline.core.detections import Detection, Detections, PhotoInfo
from tallycam.pipeline.core.errors import TallyError
from tallycam.pipeline.core.homography import mapped
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.imaging.overview import BLANK
from tallycam.pipeline.render import Pinhole, Placard, build_stack, long_stack, photograph, photograph_walk
from tallycam.pipeline.scale import Ruler, ScaleSources
from tallycam.pipeline.summary.overview import Overview
from tallycam.pipeline.survey.matching import Constellation, overlay
from tallycam.pipeline.survey.sweep import join
from tallycam.pipeline.take import Take
from tests.pipeline.survey.truth import counted, face_mm2, roughened

LOGS = load_kind("logs")
STACK = long_stack(18)
TRUE_MM2 = np.pi / 4 * (STACK.diameters_mm**2).sum()
SHOTS = list(photograph_walk(18))


def findings_of(shots, **noise):
    rough = [roughened(shot.finding, seed, **noise) for seed, shot in enumerate(shots)]
    return [replace(each, photo=replace(each.photo, name=f"walk/{number}.jpg")) for number, each in enumerate(rough)]


def link(first, second):
    return overlay(Constellation.of(first), Constellation.of(second))


def counted_ids(sweep, shots):
    return sorted(int(shot.ids[index]) for shot, own in zip(shots, sweep.owned, strict=True) for index in own)


def all_ids(shots):
    return sorted({int(number) for shot in shots for number in shot.ids})


def codes(sweep):
    return [notice.code for notice in sweep.warnings]


@pytest.mark.parametrize(("direction", "focal"), [(1, True), (-1, False)])
@pytest.mark.parametrize("length_mm", [None, STACK.length_mm])
def test_each_log_counts_once_at_its_true_size(direction, focal, length_mm):
    shots = SHOTS[::direction]
    findings = findings_of(shots, focal=focal)
    sweep = join(findings, LOGS, [ScaleSources(stack_length_mm=length_mm)])
    assert (counted_ids(sweep, shots), sweep.warnings) == (all_ids(shots), ())
    assert {scale.source for scale in sweep.scales} == {"stack_length" if length_mm else "marker"}
    assert face_mm2(sweep, findings) == pytest.approx(TRUE_MM2, rel=0.02)
    assert not any(found.cut_off for objects in counted(sweep, findings) for found in objects)


def test_a_rough_face_neither_breaks_the_walk_nor_shrinks_it():
    shots, stack = list(photograph_walk(30, jut_mm=70)), long_stack(30, jut_mm=70)
    findings = findings_of(shots)
    sweep = join(findings, LOGS)
    assert sum(map(len, sweep.owned)) == pytest.approx(len(stack.looks), abs=3)
    assert face_mm2(sweep, findings) == pytest.approx(np.pi / 4 * (stack.diameters_mm**2).sum(), rel=0.025)


def test_the_doubt_grows_away_from_the_marker_and_a_second_one_ends_that():
    one = join(findings_of(SHOTS), LOGS).scales
    second = Placard((SHOTS[-2].camera.target_mm[0] + 900, -400, 0))
    two = join(
        findings_of([*SHOTS[:-2], *(photograph(STACK, shot.camera, [second]) for shot in SHOTS[-2:])]), LOGS
    ).scales
    assert one[0].uncertainty < one[-1].uncertainty > two[-1].uncertainty


def test_a_log_that_one_photo_missed_is_neither_lost_nor_doubled():
    assert sum(map(len, join(findings_of(SHOTS, missed=0.05), LOGS).owned)) == pytest.approx(
        len(STACK.looks), rel=0.015
    )


def test_a_correction_in_one_photo_holds_for_the_others():
    findings = findings_of(SHOTS)
    before = join(findings, LOGS)
    index = before.owned[3][40]
    objects = list(findings[3].objects)
    objects[index] = replace(objects[index], stray=True, confidence=1.0)
    findings[3] = replace(findings[3], objects=(*objects, Detection.circle(800, 60, 30, confidence=1.0)))
    after = join(findings, LOGS)
    assert set(after.owned[3]) == set(before.owned[3]) - {index} | {len(objects)}
    assert sum(map(len, after.owned)) == sum(map(len, before.owned))


def test_a_gap_is_reported_and_nothing_is_carried_across():
    sweep = join(findings_of([*SHOTS[:2], *SHOTS[5:]]), LOGS, [ScaleSources(stack_length_mm=STACK.length_mm)])
    assert (len(sweep.stretches), sweep.stretches[0]) == (2, (0, 1))
    assert codes(sweep)[:3] == ["sweep_gap", "stack_length_unused", "scale_stops_at_gap"]
    assert "between 1.jpg and 2.jpg, after " in sweep.warnings[0].message
    assert [scale is not None for scale in sweep.scales[:3]] == [True, True, False]


def test_photos_added_at_the_end_close_a_gap():
    shots = [*SHOTS[:2], *SHOTS[5:], *SHOTS[2:5]]
    sweep = join(findings_of(shots), LOGS)
    assert (counted_ids(sweep, shots), sweep.warnings) == (all_ids(shots), ())


def test_a_photo_of_something_else_is_left_out():
    shots = list(photograph_walk(8, overlap=0.75))
    findings = findings_of([*shots[:2], list(photograph_walk(8, seed=5))[1], *shots[2:]])
    sweep = join(findings, LOGS)
    assert (codes(sweep), sweep.owned[2], sum(map(len, sweep.owned))) == (["photo_left_out"], (), len(all_ids(shots)))


def test_the_same_photo_twice_adds_nothing():
    (finding,) = findings_of(SHOTS[:1])
    assert sum(map(len, join([finding, finding], LOGS).owned)) == len(finding.objects)


def test_a_ruler_in_a_later_photo_sets_the_scale_and_is_checked_by_the_marker():
    camera = SHOTS[4].camera
    ends = camera.project(np.array([[camera.target_mm[0] + aside, -900, 0] for aside in (-1000, 1000)]))
    findings = findings_of(SHOTS)
    sweep = join(findings, LOGS, [ScaleSources()] * 4 + [ScaleSources(ruler=Ruler(*map(tuple, ends), 2200))])
    assert face_mm2(sweep, findings) == pytest.approx(1.21 * TRUE_MM2, rel=0.02)
    assert codes(sweep) == ["scales_disagree"]


@pytest.mark.parametrize("roll_deg", [0, 25, 90, 180])
def test_a_link_is_true_under_roll_and_zoom(roll_deg):
    cameras = [
        Pinhole((1600, 1200), (6000, -1100), 4000),
        Pinhole((1600, 1200), (7200, -1000), 5500, (10, 5), 26, roll_deg),
    ]
    homography = link(*findings_of([photograph(STACK, camera) for camera in cameras]))
    here, there = (camera.project(np.array([6500.0, -800, 0])) for camera in cameras)
    assert mapped(homography, here) == pytest.approx(there, abs=3)


def test_different_stacks_never_link():
    others = findings_of(list(photograph_walk(10, seed=9)))
    assert all(link(one, other) is None for one in findings_of(SHOTS[1:5]) for other in others)


@pytest.mark.parametrize("seeds", [(8, 4), (15, 3), (18, 2), (20, 15)])
def test_small_stacks_of_even_logs_do_not_link_by_luck(seeds):
    cameras = [Pinhole((1600, 1200), (2500 if seed % 2 else 1000, -550), 1980) for seed in seeds]
    shots = [
        photograph(build_stack(165, seed, 1100, spread=0.1), camera)
        for seed, camera in zip(seeds, cameras, strict=True)
    ]
    assert link(*(roughened(shot.finding, seed) for shot, seed in zip(shots, seeds, strict=True))) is None


def honeycomb(left_px, jitter_px, noise_px):
    row, column = np.indices((8, 60)).reshape(2, -1)
    centres = np.c_[(column + row % 2 / 2) * 80, 60 + row * 69.3] + np.random.default_rng(0).normal(
        0, jitter_px, (480, 2)
    )
    centres += np.random.default_rng(left_px).normal((-left_px, 0), noise_px, (480, 2))
    objects = tuple(Detection.circle(x, y, 38, 0.9) for x, y in centres if 40 < x < 1160)
    return Detections(PhotoInfo("honeycomb", 1200, 700), "logs", "auto", objects)


@pytest.mark.parametrize("noise_px", [0, 0.5, 2])
def test_a_perfectly_regular_stack_gives_a_gap_instead_of_a_guess(noise_px):
    assert link(honeycomb(0, 0, noise_px), honeycomb(500, 0, noise_px)) is None


@pytest.mark.parametrize("jitter_px", [2, 5])
def test_a_nearly_regular_stack_links_only_where_it_overlaps(jitter_px):
    first, near, far = (honeycomb(left_px, jitter_px, 0.5) for left_px in (0, 500, 2000))
    assert mapped(link(first, near), np.array([900.0, 300])) == pytest.approx([400, 300], abs=1)
    assert link(first, far) is None


@pytest.mark.parametrize("counts", [(0,), (0, 0), (3, 0), (3, 3)])
def test_photos_with_hardly_anything_in_them(counts):
    circles = [tuple(Detection.circle(100 + 90 * index, 200, 40, 0.9) for index in range(count)) for count in counts]
    findings = [Detections(PhotoInfo("few", 640, 480), "logs", "auto", objects) for objects in circles]
    sweep = join(findings, LOGS, [ScaleSources(stack_length_mm=5000)])
    assert sum(map(len, sweep.owned)) == sum(counts)


def test_too_many_photos_are_refused():
    with pytest.raises(TallyError, match="400 photos"):
        join([SHOTS[0].finding] * 401, LOGS)


def test_the_overview_shows_the_whole_stack(tmp_path):
    shots = list(photograph_walk(7, size=(480, 360)))
    findings = findings_of(shots)
    paths = [shot.save(tmp_path / f"{number}.jpg") for number, shot in enumerate(shots)]
    picture = np.asarray(Overview.of(evaluate(list(map(Take, findings)), LOGS).statement).picture(paths)).astype(int)
    height, width, _ = picture.shape
    assert 2 < width / height < 3.5
    low_row = picture[int(0.75 * height), int(0.1 * width) : int(0.9 * width)]
    assert not (low_row == BLANK).all(axis=1).any()
    assert np.mean(low_row[:, 0] > 120) > 0.4
