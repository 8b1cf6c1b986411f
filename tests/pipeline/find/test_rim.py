"""The rim net, on stacks that are drawn by code that it did not learn from."""

from dataclasses import replace

import numpy as np
import pytest

from tallycam.models import load_kind
from tallycam.pipeline import measure
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import directions
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.rim.stage import refine
from tallycam.pipeline.find.scene import Scene
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import photograph_stack
from tallycam.pipeline.rules import Terms
from tallycam.pipeline.scale import Ruler, ScaleSources
from tests.pipeline.barked import BARKS, area_errors, barked_stack, inside

LOGS = load_kind("logs")


def refined(photo, rough, kind=LOGS):
    return refine(Scene(photo, kind, FindOptions(), tuple(rough))).objects


def grown(ends, factor):
    return [Detection.outlined(end.centre + factor * (end.outline - end.centre)) for end in ends]


@pytest.mark.parametrize("start", [0.92, 1.08])
@pytest.mark.parametrize("bark", BARKS)
def test_both_edges_are_found_from_an_outline_whose_area_is_a_sixth_off(bark, start):
    photo, ends, woods = barked_stack(bark, 0, width_px=120, size=(620, 420))
    assert area_errors(refined(photo, grown(ends, start)), ends, woods) == pytest.approx((0, 0), abs=0.035)


def test_a_volume_under_bark_is_measured_unless_the_user_gives_the_bark():
    photo, ends, woods = barked_stack("thick", 1, width_px=120)
    ruler = ScaleSources(ruler=Ruler((0, 310), (900, 310), 2700))

    def under_bark(**terms):
        return measure(photo, LOGS, sources=ruler, terms=Terms(length_m=1, bark="deduct", **terms))

    def true_m3(rings, less_mm=0):
        return sum(np.pi * (3 * Detection.outlined(ring).radius_px - less_mm / 2) ** 2 for ring in rings) / 1e6

    assert under_bark(species="beech").totals.volume == pytest.approx(true_m3(woods), rel=0.02)
    assert "bark_unknown" not in [warning.code for warning in under_bark().warnings]
    assert under_bark(bark_mm=6).totals.volume == pytest.approx(true_m3([end.whole for end in ends], 6), rel=0.02)


def test_bark_is_not_measured_on_ends_that_show_too_small_or_on_fruit():
    photo, ends, _ = barked_stack("thick", 0, width_px=28, size=(200, 150))
    assert {found.bark_share for found in refined(photo, ends)} == {None}
    photo, ends, _ = barked_stack("thick", 0, size=(300, 200))
    assert {found.bark_share for found in refined(photo, ends, load_kind("apples"))} == {None}


def test_a_tapped_end_takes_its_neighbours_bark_and_keeps_it_when_stored():
    photo, ends, _ = barked_stack("thick", 0, size=(400, 300))
    others = [replace(end, bark_share=0.125) for end in ends[1:]]
    found, _ = outline_at(photo, LOGS, tuple(ends[0].centre), others)
    assert Detection.from_json(found.as_stored().to_json()).bark_share == 0.125


def test_a_large_end_gets_more_points_which_follow_its_lobes():
    ring = 400 + directions(720) * (300 + 12 * np.sin(np.linspace(0, 18 * np.pi, 720)))[:, None]
    photo = Photo.of(np.where(inside(ring, 800)[..., None], (220, 185, 135), (60, 110, 170)).astype(np.uint8))
    (found,) = refined(photo, [Detection.circle(400, 400, 300)])
    assert len(found.outline) > 100
    assert (inside(found.outline, 800) != inside(ring, 800)).sum() < 0.02 * inside(ring, 800).sum()


def test_the_renderer_says_where_its_bark_begins():
    shot = photograph_stack(6, seed=2, size=(1200, 900), marker=False)
    for found, wood in zip(shot.finding.objects, shot.trace_wood(), strict=True):
        places = ((found.centre + share * (wood - found.centre)).astype(int) for share in (0.97, 1.03))
        within, beyond = (np.median(shot.pixels[y, x, 0]) for x, y in (each.T for each in places))
        assert within > 1.5 * beyond
