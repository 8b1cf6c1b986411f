"""How true a survey is: python -m tests.bench.sweeps [PART...] [--labels]"""

import itertools
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tallycam.models import load_kind
from tallycam.pipeline.core.geometry import stacked
from tallycam.pipeline.evaluate import evaluate
from tallycam.pipeline.find.circles import paired
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.video import write_stills
from tallycam.pipeline.render import Pinhole, Shot, long_stack, photograph_apples
from tallycam.pipeline.rules import Terms
from tallycam.pipeline.scale import ScaleSources
from tallycam.pipeline.survey.record import COUNTED
from tallycam.pipeline.survey.surveyor import surveyed
from tallycam.pipeline.survey.sweep import join
from tallycam.pipeline.take import Take
from tests.bench import scale_cases as cases
from tests.bench.scale import LOGS, main
from tests.pipeline.filmed import film
from tests.pipeline.survey import field

VIEWS = 4
APPLES = load_kind("apples")


def found(shots, options, seed, kind=LOGS):
    """The focal length is known in every other scene."""
    return [cases.found_in(shot, kind, options, 100 * seed + n, focal=seed % 2 == 0) for n, shot in enumerate(shots)]


def judged(shots, findings, sources=None):
    result = evaluate([Take(each, sources or ScaleSources()) for each in findings], LOGS, Terms(length_m=1))
    return against(result, np.array(list(field.in_sight(shots).values())))


def against(result, true_mm):
    """The volume's error, its stated uncertainty, and the count's error."""
    return (
        (result.totals.volume or 0) / (np.pi / 4e6 * (true_mm**2).sum()) - 1,
        result.totals.uncertainty or 0,
        result.count / len(true_mm) - 1,
    )


def row(name, outcomes):
    errors, stated, counts = np.transpose(outcomes)
    covered = f"{np.mean(np.abs(errors) <= stated):.0%}"
    return (
        name,
        len(errors),
        cases.percentiles(errors),
        f"{errors.mean():+.1%}",
        cases.percentiles(stated),
        covered,
        cases.percentiles(counts),
    )


HEADS = "Case", "Scenes", "Error", "Bias", "Stated", "Covered", "Count error"


def in_space(options):
    yield HEADS
    pairs = [field.stepped(seed)[1] for seed in range(options.scenes)]
    findings = [found(shots, options, seed) for seed, shots in enumerate(pairs)]
    yield row("Two photos", [judged(*each) for each in zip(pairs, findings, strict=True)])
    yield row(
        "The first of them alone", [judged(shots[:1], own[:1]) for shots, own in zip(pairs, findings, strict=True)]
    )
    flush = [field.stepped(seed, proud_mm=0, slant_deg=30, jut_mm=25)[1][:1] for seed in range(options.scenes)]
    said = ScaleSources(level="middle")
    yield row(
        "One photo, a flush sheet",
        [judged(shots, found(shots, options, seed), said) for seed, shots in enumerate(flush)],
    )
    outcomes = []
    for seed in range(options.scenes // 2):
        shots = [photograph_apples(170, seed, heap=True, marker_on_top=False, step_mm=step_mm) for step_mm in (0, 200)]
        result = evaluate(list(map(Take, found(shots, options, seed, APPLES))), APPLES)
        outcomes.append((sample_error(result, shots), result.totals.sizes.uncertainty, 0))
    yield *row("Deep heaps of apples, two photos: the mean diameter", outcomes)[:-1], ""


def sample_error(result, shots):
    """Of the mean diameter of the objects that it is taken from."""
    sizes_mm = []
    for each in itertools.compress(result.objects, result.statement.graded.typical):
        truths = paired(shots[each.photo].finding.objects, [each.detection])
        sizes_mm += [(each.diameter_mm, shots[each.photo].diameters_mm[truth]) for truth in truths]
    return np.divide(*np.sum(sizes_mm, axis=0)) - 1


def long_walk(options):
    yield *HEADS, "Survey over finding"
    by_sheet, by_tape, ratios = [], [], []
    for seed in range(max(1, options.scenes // 4)):
        shots = field.walk(60, seed)
        np.random.default_rng(seed).shuffle(shots)
        findings, started = found(shots, options, seed), time.perf_counter()
        by_sheet.append(judged(shots, findings))
        ratios.append((time.perf_counter() - started) / sum(each.seconds.get("total", np.nan) for each in findings))
        by_tape.append(judged(shots, findings, ScaleSources(stack_length_mm=long_stack(60, seed).length_mm)))
    yield *row("Shuffled, one sheet", by_sheet), f"{np.median(ratios):.2f}"
    yield *row("Shuffled, a tape", by_tape), ""
    yield *row("A video, one sheet", [filmed(seed) for seed in range(max(1, options.scenes // 10))]), ""


def filmed(seed):
    with tempfile.TemporaryDirectory() as folder:
        stack = film(
            video := Path(folder, "walk.mp4"), 60, seed, rate=5, proud_mm=400 * np.random.default_rng(seed).random()
        )
        result = evaluate(
            [Take(find(still, LOGS)) for still in write_stills(video, Path(folder))], LOGS, Terms(length_m=1)
        )
    return against(result, stack.diameters_mm)


def cut_views(options):
    """Each photo is cut into four views that overlap by half, each turned, tilted and zoomed in its own way."""
    photos = [
        each for each in cases.real_photos("train/logs-mill", LOGS, options) if len(cases.in_full_view(each)) >= 100
    ]
    errors, gaps = [], 0
    for seed, whole in enumerate(photos[:: max(1, len(photos) // options.scenes)]):
        objects = [each for each in whole.objects if not each.stray]
        views = [
            cases.found_in(shot, LOGS, options, seed, focal=False)
            for shot in _views(whole, np.random.default_rng(seed))
        ]
        sweep = join(views, LOGS)
        gaps += len(sweep.stretches) > 1
        errors.append(sum(map(len, sweep.owned)) / len(cases.in_full_view(whole) if options.labels else objects) - 1)
    yield "Photos", "Difference in count", "Bias", "With a gap"
    yield len(errors), cases.percentiles(errors), f"{np.mean(errors):+.1%}", gaps


def _views(whole, rng):
    points = stacked([each.outline for each in whole.objects if not each.stray]).reshape(-1, 2)
    low, (width, height) = points.min(axis=0), np.ptp(points, axis=0)
    size = (round(width * 2.3 / (VIEWS + 1)), round(height * 1.3))
    for x in np.arange(1, VIEWS + 1) / (VIEWS + 1):
        camera = Pinhole(
            size,
            tuple(low + np.array([x * width, height / 2])),
            1,
            tuple(rng.uniform(-10, 10, 2)),
            35,
            rng.uniform(-3, 3),
        )
        camera = replace(camera, distance_mm=camera.focal_px * rng.uniform(1, 1.15))
        view = camera.view_of(np.diag([1.0, 1, 0]))
        truth, ids = cases.warped_truth(whole, view, size)
        yield Shot(truth, ids, ids, camera, lambda view=view: cases.warped_pixels(whole, view, size))


def real_walk(options):
    """Of the logs between the middles of the second photo and the last but one, by the survey of all.

    There is no scale, so the face is given in units of the stretch's length squared.
    """
    findings = list(cases.real_photos("train/logs-mill", LOGS, options, "mill_3_"))
    everything = surveyed(list(map(Take, findings)), LOGS)
    along = everything.objects["place"][everything.sightings["object"], 0]
    middles = (each.vantage.on_plane(np.divide(each.vantage.lens.photo_size, 2)) for each in everything.cameras)
    low, high = np.sort([x for x, _ in middles])[[1, -2]]
    yield "Photos", "Logs in the shared stretch", "Their face, relative", "Pairs in one place", "In all", "Gaps"
    whole_face = None
    for name, chosen in {"All 28": slice(None), "Odd": slice(0, None, 2), "Even": slice(1, None, 2)}.items():
        survey = surveyed(list(map(Take, findings[chosen])), LOGS)
        objects = survey.objects[survey.objects["standing"] == COUNTED]
        x = along[np.isin(everything.sightings["photo"], range(len(findings))[chosen])][objects["measured_in"]]
        inside = (x > low) & (x < high)
        own, radii = objects["place"][inside], objects["radius"][inside]
        face = (radii**2).sum() / np.polyfit(x[inside], own[:, 0], 1)[0] ** 2
        whole_face = whole_face or face
        apart = np.linalg.norm(own[:, None, :2] - own[:, :2], axis=2) / np.maximum(radii[:, None], radii)
        gaps = len({camera.stretch for camera in survey.cameras}) - 1
        yield name, inside.sum(), f"{face / whole_face:.3f}", np.triu(apart < 0.7, 1).sum(), len(objects), gaps


if __name__ == "__main__":
    main({part.__name__: part for part in (in_space, long_walk, cut_views, real_walk)})
