"""A patch of a stack's face that no outline explains is told of until it is dealt with, and stays in the face."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tallycam.device.store.tally import changes
from tallycam.pipeline.render.logs import photograph_walk
from tests.device.store.made import as_found, edit, measured, missing, refused, stack, walked

TRUTH = as_found(stack(60).finding)
TOP = np.argsort([found.centre[1] for found in TRUTH.objects])[:8].tolist()


def patches(tally):
    return [(patch.photo, patch.number) for patch in tally.statement.inventory.missed_patches]


def gaps(tally, amount):
    return {gap.code for gap in tally.statement.amounts[amount].gaps}


def test_it_is_a_gap_in_the_count_and_the_logs_volume_while_the_stacked_volume_holds(store):
    whole, short = measured(store, TRUTH), measured(store, missing(TRUTH, TOP))
    blind = measured(store, replace(missing(TRUTH, TOP), missed=()))
    assert gaps(short, "count") == gaps(short, "volume") == {"objects_missed"}
    assert (short.statement.totals.complete, gaps(short, "gross")) == (False, set())
    true, told, untold = (each.statement.amounts["gross"] for each in (whole, short, blind))
    assert told.exact == pytest.approx(true.exact, rel=0.005)
    assert untold.exact < 0.9 * true.exact
    assert told.uncertainty**2 - true.uncertainty**2 == pytest.approx(
        ((1 - untold.exact / told.exact) / 2) ** 2, rel=0.1
    )
    assert len(short.result.to_json()["views"][0]["missed"][0]) == len(TOP)


def test_it_goes_when_its_logs_are_added(store):
    tally = measured(store, missing(TRUTH, [20, 21]))
    for index, left in ((20, 1), (21, 0)):
        log = TRUTH.objects[index]
        tally = store.edit(tally.id, lambda now, log=log: changes.added(now, now.photos[0].id, log.centre, log), "api")
        assert len(tally.statement.inventory.survey.missed) == left
    assert tally.statement.totals.complete


def test_the_user_may_say_that_nothing_is_there_and_the_report_says_so(store):
    tally = measured(store, missing(TRUTH, [5], [40]))
    dismissed = edit(store, tally, "dismiss", patch=0)
    assert patches(dismissed) == [(0, 1)]
    assert "shaded patches found to miss nothing: 1" in map(str, dismissed.details.corrections)
    assert patches(edit(store, tally, "undo")) == [(0, 0), (0, 1)]


@pytest.mark.parametrize("patch", [None, -1, 2, True, "0", [0]])
def test_only_a_patch_that_is_there_can_be_dismissed(store, patch):
    assert refused(edit, store, measured(store, missing(TRUTH, [5], [40])), "dismiss", patch=patch) == "no_such_object"


def test_one_outside_the_area_is_not_missed(store):
    left, *_, right = np.argsort([found.centre[0] for found in TRUTH.objects]).tolist()
    tally = measured(store, missing(TRUTH, [left], [right]))
    assert patches(edit(store, tally, "region", ring=[[800, 0], [1600, 0], [1600, 1200], [800, 1200]])) == [(0, 1)]
    assert patches(edit(store, tally, "region", ring=None)) == [(0, 0), (0, 1)]


@cache
def walk():
    """Two photos, and the index in each of a log that both show."""
    shots = list(photograph_walk(7, seed=1))[:2]
    whole = (shot.ids[[not found.cut_off for found in shot.finding.objects]] for shot in shots)
    shared = np.intersect1d(*whole)
    return [(as_found(shot.finding), shot.ids.tolist().index(shared[len(shared) // 2])) for shot in shots]


@pytest.mark.parametrize(
    ("marks_it", "outlines_it", "told"), [(False, True, []), (True, False, [(0, 0)]), (False, False, [(0, 0)])]
)
def test_in_a_sweep_it_is_told_once_unless_another_photo_outlines_it(store, marks_it, outlines_it, told):
    (first, here), (second, there) = walk()
    if not outlines_it:
        second = missing(second, [there])
    tally = walked(store, [missing(first, [here]), second if marks_it else replace(second, missed=())])
    assert patches(tally) == told
