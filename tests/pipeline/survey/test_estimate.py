import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.pipeline.core.detections import Detection, Detections, Marker, PhotoInfo
from tallycam.pipeline.core.geometry import Ellipse
from tallycam.pipeline.core.homography import SQUARE, mapped
from tallycam.pipeline.render import Pinhole, Placard, build_stack, photograph, photograph_stack
from tallycam.pipeline.scale import Crate, KnownObject, Ruler, Scale, ScaleSources, find_scale
from tests.pipeline.survey.truth import diameters_mm, roughened

LOGS = load_kind("logs")
STACK = build_stack(200, 1)
SLANTS = [(0, 0), (28, 0), (-20, 15), (0, -25)]


def view(slant_deg=(0, 0), placards=(), focal_mm=26, fill=0.92):
    camera = Pinhole((3000, 2000), (3000, -1000), 9000, slant_deg, focal_mm)
    return photograph(STACK, camera.framing(STACK.rings_mm.reshape(-1, 3), fill), placards)


def pixel(shot, x_mm, y_mm):
    return tuple(shot.camera.project(np.array([x_mm, y_mm, 0])))


def ruler(shot, length_mm=3000):
    return Ruler(pixel(shot, 1000, -500), pixel(shot, 4000, -500), length_mm)


def codes(warnings):
    return {notice.code for notice in warnings}


def errors_by_third(shot, finding, scale):
    measured = diameters_mm(finding.objects, scale)
    by_axis = np.argsort(STACK.patches[shot.ids, 2, :2], axis=0).T
    return [
        measured[each].sum() / shot.diameters_mm[each].sum() - 1 for row in by_axis for each in np.array_split(row, 3)
    ]


@pytest.mark.parametrize("slant_deg", SLANTS)
@pytest.mark.parametrize("source", ["marker", "ruler", "stack_length", "crate", "distance", "object"])
def test_each_source_gives_true_sizes_near_and_far(source, slant_deg):
    shot = view(slant_deg, [Placard((2500, -900, 0))] * (source == "marker"))
    finding = shot.finding if source == "object" else roughened(shot.finding)
    flush = np.abs(STACK.patches[shot.ids, 2, 2]).argmin()
    corners = tuple(pixel(shot, x, y) for x, y in [(1000, 0), (4000, -1500), (4000, 0), (1000, -1500)])
    sources = {
        "marker": ScaleSources(),
        "ruler": ScaleSources(ruler=ruler(shot)),
        "stack_length": ScaleSources(stack_length_mm=STACK.length_mm),
        "crate": ScaleSources(crate=Crate(corners, 1500, 3000)),
        "distance": ScaleSources(distance_mm=shot.camera.distance_mm),
        "object": ScaleSources(
            known_object=KnownObject(tuple(finding.objects[flush].centre), shot.diameters_mm[flush])
        ),
    }
    scale, warnings = find_scale(finding, LOGS, sources[source])
    assert (scale.source, warnings) == (source, ())
    assert scale.slant_deg == pytest.approx(np.hypot(*slant_deg), abs=3)
    assert np.abs(errors_by_third(shot, finding, scale)).max() < 0.02


@pytest.mark.parametrize("focal_mm", [15, 26, 50])
def test_a_slant_is_corrected_without_the_focal_length(focal_mm):
    shot = view((25, 0), focal_mm=focal_mm)
    finding = roughened(shot.finding, focal=False)
    scale, _ = find_scale(finding, LOGS, ScaleSources(ruler=ruler(shot)))
    assert np.abs(errors_by_third(shot, finding, scale)).max() < 0.02


def test_the_plane_is_upright():
    shot = view((25, 15), [Placard((2500, -900, 0))])
    scale, _ = find_scale(shot.finding, LOGS)
    start, end = scale.to_mm(np.array([pixel(shot, 0, 0), pixel(shot, 5000, 0)]))
    assert end - start == pytest.approx([5000, 0], abs=50)
    assert scale.to_px(start) == pytest.approx(pixel(shot, 0, 0))


def test_the_uncertainty_covers_the_truth_when_markers_stand_off_and_lean():
    rng, covered = np.random.default_rng(0), 0
    for seed in range(20):
        placard = Placard((rng.uniform(1000, 4000), -600, rng.normal(0, 15)), lean=tuple(rng.normal(0, 0.04, 2)))
        shot = view(tuple(rng.uniform(-20, 20, 2)), [placard])
        finding = roughened(shot.finding, seed)
        scale, _ = find_scale(finding, LOGS, ScaleSources(level="middle"))
        assert scale.uncertainty < 0.035
        covered += abs(np.mean(errors_by_third(shot, finding, scale))) < scale.uncertainty
    assert covered >= 18


def test_a_marker_that_leans_far_does_not_tilt_the_stack():
    shot = view((0, 0), [Placard((1500, -400, 0), lean=(0.1, -0.35))])
    finding = roughened(shot.finding)
    assert np.abs(errors_by_third(shot, finding, find_scale(finding, LOGS)[0])).max() < 0.015


def test_several_markers_are_surer_than_one():
    placards = [Placard(place) for place in [(900, -400, 0), (4300, -400, 0), (2500, -1900, 0)]]
    one, three = (find_scale(view((15, 0), placards[:count]).finding, LOGS)[0] for count in (1, 3))
    assert three.uncertainty < one.uncertainty


def test_a_shrunken_print_is_put_right_by_its_measured_side():
    finding = view(placards=[Placard((2500, -900, 0))]).finding
    designed, shrunken = (find_scale(finding, LOGS, ScaleSources(marker_side_mm=side))[0] for side in (None, 168))
    assert shrunken.mm_per_px / designed.mm_per_px == pytest.approx(168 / 175)


def test_oval_objects_that_all_lie_one_way_are_no_slant():
    objects = tuple(
        Detection.outlined(Ellipse(x, y, 40, 28).ring()) for x in range(100, 2000, 150) for y in range(100, 1500, 150)
    )
    finding = Detections(PhotoInfo("pills", 2000, 1500, 1600), "any", "auto", objects)
    scale, _ = find_scale(finding, load_kind("any"), ScaleSources(ruler=Ruler((0, 0), (0, 1000), 100)))
    assert scale.mm_per_px == pytest.approx(0.1, rel=0.005)


def test_a_crate_is_exact_even_in_a_warped_photo():
    warp = np.array([[1.3, 0.3, 900], [0.05, 0.9, 700], [2e-4, 3e-4, 1]])
    corners = tuple(map(tuple, mapped(warp, SQUARE * (300, 200))))
    coin = Detection.outlined(mapped(warp, Ellipse(100, 50, 20, 20).ring(200)))
    finding = Detections(PhotoInfo("crate", 2000, 1500), "any", "auto", (coin,))
    scale, _ = find_scale(finding, load_kind("any"), ScaleSources(crate=Crate(corners, 400, 600)))
    assert diameters_mm([coin], scale) == pytest.approx([40], rel=0.001)


def test_a_saved_scale_serves_at_another_resolution_but_not_another_shape():
    saved = Scale.from_json(find_scale(view((10, 0), [Placard((2500, -900, 0))]).finding, LOGS)[0].to_json())
    half, square = (Detections(PhotoInfo("later", *size), "logs", "auto", ()) for size in [(1500, 1000), (1000, 1000)])
    scale, _ = find_scale(half, LOGS, ScaleSources(saved=saved))
    assert (scale.source, scale.mm_per_px) == ("saved", pytest.approx(2 * saved.mm_per_px))
    scale, warnings = find_scale(square, LOGS, ScaleSources(saved=saved))
    assert (scale, codes(warnings)) == (None, {"saved_scale_unfit"})


@pytest.mark.parametrize(
    ("sources", "code"),
    [
        (ScaleSources(distance_mm=4000), "no_focal_length"),
        (ScaleSources(known_object=KnownObject((5, 5), 200)), "no_known_object"),
        (ScaleSources(stack_length_mm=5000), "stack_length_unused"),
    ],
)
def test_no_scale_is_made_up(sources, code):
    scale, warnings = find_scale(roughened(view(fill=1.5).finding, focal=False), LOGS, sources)
    assert scale is None
    assert code in codes(warnings)


def test_warnings():
    steep, flush = view((45, 0)), Placard((2500, -900, 0))
    assert codes(find_scale(steep.finding, LOGS, ScaleSources(ruler=ruler(steep)))[1]) == {"steep_slant"}
    assert "small_marker" in codes(find_scale(photograph_stack(size=(800, 600)).finding, LOGS)[1])
    assert codes(find_scale(view(placards=[flush, Placard((2900, -900, -600))]).finding, LOGS)[1]) == {
        "scales_disagree"
    }
    shot = view(placards=[flush])
    scale, (notice,) = find_scale(shot.finding, LOGS, ScaleSources(ruler=ruler(shot, 3300), level="middle"))
    assert scale.source == "ruler"
    assert "the marker would make them 9% smaller" in notice.message


@pytest.mark.parametrize("kind", ["logs", "apples", "fish"])
@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_odd_findings_still_give_a_finite_scale(kind, count):
    in_a_row = tuple(Detection.circle(20 + 30 * index, 300, 0 if index == 1 else 10) for index in range(count))
    marker = Marker("4X4_50", 0, 500 + 30 * SQUARE, 60)
    finding = Detections(PhotoInfo("odd", 1000, 600), kind, "auto", in_a_row)
    for each, sources in [
        (finding, ScaleSources(ruler=Ruler((0, 0), (500, 0), 500))),
        (replace(finding, markers=(marker,)), None),
    ]:
        scale, _ = find_scale(each, load_kind(kind), sources)
        assert scale.mm_per_px == pytest.approx(1, rel=0.01)
        assert 0 < scale.uncertainty < 1


def test_scales_and_sweeps_need_no_opencv():
    check = "import sys, tallycam.pipeline.imaging.overview; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
