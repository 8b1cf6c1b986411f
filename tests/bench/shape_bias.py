"""The figures of shape-bias.md: python -m tests.bench.shape_bias [plates] [baselines] [taps] [pictures]"""

import sys
import time
from functools import partial

import numpy as np

from tallycam.models import load_kind
from tallycam.models.training.data.labels import read_labels
from tallycam.models.training.tap_weights import point_on
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.find.route import find
from tallycam.pipeline.find.taps import outline_at
from tallycam.pipeline.imaging.patch import Patch
from tallycam.pipeline.imaging.photo import Photo
from tests.bench import shape_bias_baselines as baselines
from tests.bench.figures import DOCS, SHARED, scorer, write_table
from tests.bench.shape_bias_pictures import write_pictures

PAGE = DOCS / "reference" / "shape-bias.md"
BASELINE_PX = 400
TAP_SETS = {"logs-roadside": "logs", "tomatoes": "any", "fish-single": "fish", "fish-crates": "fish"}
TAP_CONDITIONS = ((True, True), (False, True), (True, False))
"""Whether the other labels are given as neighbours, and whether the net proposes starts."""
MAX_TAPS = 320


def iou(label, pieces):
    shape = scorer()["Shape"]
    return scorer()["overlap"](shape(list(label.pieces)), shape(list(pieces)))[0]


def labelled(name):
    """Each photo, its sure polygons, and all its labels."""
    for entry in read_labels(SHARED / "data" / "test" / name):
        objects = {label: Detection.outlined(label.ring) for label in entry.labels}
        if sure := [found for label, found in objects.items() if not label.is_box and not label.doubtful]:
            yield Photo.read(entry.path), sure, list(objects.values())


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - started)


def plates():
    folder, kind = SHARED / "data" / "test" / "plates", load_kind("plates")
    findings = [find(path, kind) for path in sorted((folder / "images").iterdir())]
    results = [{"photo": each.photo.name, "objects": [found.to_json() for found in each.objects]} for each in findings]
    scores = scorer()["score"](folder, results)
    yield "Photos", "Found", "Missed", "Extra", "F1", "Mean IoU"
    yield (
        *(scores[name] for name in ("photos", "found", "missed", "extra")),
        f"{scores['f1']:.3f}",
        f"{scores['iou']:.3f}",
    )


def against_baselines():
    rng, kind = np.random.default_rng(0), load_kind("plates")
    one_point, seeded, boxed = [], [], []
    for photo, sure, _ in labelled("plates"):
        view = photo.fitted(BASELINE_PX)
        patch = Patch(np.zeros(2), *view.pixels.shape[1::-1], view.zoom)
        for plate in sure:
            for _ in range(5):
                (found, _), spent_ms = timed(outline_at, photo, kind, point_on(rng, plate, 1))
                one_point.append((iou(plate, found.pieces), spent_ms))
            truth = patch.filled(plate.pieces)
            seeds = (baselines.random_seeds(rng, side, 50) for side in (truth, ~truth))
            for scores, (mask, spent_ms) in (
                (seeded, timed(baselines.seeded_graph_cut, view.pixels, *seeds)),
                (boxed, timed(baselines.grab_cut, view.pixels, truth)),
            ):
                scores.append((iou(plate, [patch.to_photo(baselines.likest_piece(mask, truth))]), spent_ms))
    yield "Method", "Given", "Mean IoU", "Worst IoU", "Time, SBGC = 1"
    for *names, scores in (
        ("Seeded graph cut", "50 + 50 points", seeded),
        ("GrabCut", "A box", boxed),
        ("SBGC", "One point", one_point),
    ):
        ious, spent_ms = np.transpose(scores)
        yield (
            *names,
            f"{ious.mean():.3f}",
            f"{ious.min():.3f}",
            f"{spent_ms.mean() / np.mean(one_point, axis=0)[1]:.1f}",
        )


def taps():
    yield "Set", "Taps", "Neighbours", "Net", "Mean IoU", "IoU ≥ 0.5", "Median ms", "95th percentile ms"
    for name, kind_name in TAP_SETS.items():
        rng, kind, scores = np.random.default_rng(0), load_kind(kind_name), {each: [] for each in TAP_CONDITIONS}
        share = MAX_TAPS / sum(len(sure) for _, sure, _ in labelled(name))
        for photo, sure, objects in labelled(name):
            for wanted in (found for found in sure if rng.random() < share):
                point, others = point_on(rng, wanted, 2 / 3), [found for found in objects if found is not wanted]
                for (among_others, use_net), given in scores.items():
                    tap = partial(outline_at, use_net=use_net)
                    (found, _), spent_ms = timed(tap, photo, kind, point, others if among_others else [])
                    given.append((iou(wanted, found.pieces), spent_ms))
        for conditions, given in scores.items():
            ious, spent_ms = np.transpose(given)
            flags, times = ("yes" if on else "no" for on in conditions), np.percentile(spent_ms, (50, 95)).round()
            yield name, len(ious), *flags, f"{ious.mean():.3f}", f"{(ious >= 0.5).mean():.1%}", *times.astype(int)


if __name__ == "__main__":
    tables = {"plates": plates, "baselines": against_baselines, "taps": taps}
    for part in sys.argv[1:] or [*tables, "pictures"]:
        if part == "pictures":
            write_pictures(DOCS / "pictures")
        else:
            write_table(PAGE, part, tables[part]())
