"""The default method on the test sets, beside classic and beside itself with each stage taken out or put in.

python -m tests.bench.accuracy writes the tables of docs/results/accuracy.md.
"""

import json
import sys
from dataclasses import replace
from functools import cache

import numpy as np

from tallycam.models import load_kind
from tallycam.models.training.data.labels import Label, LabelledPhoto
from tallycam.models.training.data.scenes import on_the_ground
from tallycam.models.training.scoring import Score, compared
from tallycam.pipeline.core.detections import Detection
from tallycam.pipeline.core.geometry import path_length
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.photo import Photo
from tests.bench.figures import DOCS, SHARED, scorer, write_table

PAGE, DATA = DOCS / "results" / "accuracy.md", SHARED / "data"
SETS = {
    "logs-roadside": "logs",
    "logs-picamera": "logs",
    "logs-lone": "logs",
    "apples-bins": "apples",
    "apples-orchard": "apples",
    "apples-weighed": "apples",
    "potatoes-bins": "potatoes",
    "fish-single": "fish",
    "fish-deck": "fish",
    "fish-crates": "fish",
}
VARIANTS = {
    "auto": {},
    "No size check": {"verify": "none"},
    "No rim net": {"refine": "none"},
    "Band cut for the rim net": {"refine": "band"},
    "No selection": {"select": "none"},
    "Haar for the net": {"detect": "haar"},
    "With colour verification": {"verify": "colour"},
    "With graph cut and GMC-G": {"segment": "graphcut", "separate": "gmcg"},
    "classic": None,
}


def photos_of(name):
    folder = DATA / "test" / name
    return [folder / image["file_name"] for image in json.loads((folder / "labels.json").read_text())["images"]]


def counted(photo, kind, options=None):
    return [found for found in find(photo, kind, options).objects if not found.stray]


def scored(name, objects_by_photo):
    """What score.py says of them."""
    results = [
        {"photo": str(photo), "objects": [{"outline": found.outline, "pieces": found.pieces} for found in objects]}
        for photo, objects in objects_by_photo.items()
    ]
    return scorer()["score"](DATA / "test" / name, results)


@cache
def run(name, variant="auto"):
    """The objects of each photo, or None where the variant is the kind's own recipe."""
    kind, changes = load_kind(SETS[name]), VARIANTS[variant]
    recipe = kind.recipes["classic"] if changes is None else replace(kind.recipes["auto"], **changes)
    if variant != "auto" and recipe == kind.recipes["auto"]:
        return None
    return {photo: counted(photo, replace(kind, recipes={"auto": recipe})) for photo in photos_of(name)}


@cache
def figures(name, variant="auto"):
    return (objects := run(name, variant)) and scored(name, objects)


def cell(scores, key, form):
    return (
        format(scores[key], form)
        if key in scores and (key not in ("found", "missed", "extra") or "f1" in scores)
        else ""
    )


def default_table():
    columns = {
        "Found": ("found", "d"),
        "Missed": ("missed", "d"),
        "Extra": ("extra", "d"),
        "F1": ("f1", ".3f"),
        "Count error": ("count_error", ".1%"),
        "IoU": ("iou", ".3f"),
        "Diameter error": ("diameter_error", ".1%"),
        "Bias": ("diameter_bias", "+.1%"),
    }
    return [("Set", *columns), *((name, *(cell(figures(name), *how) for how in columns.values())) for name in SETS)]


def variants_table():
    def brief(scores):
        if scores is None:
            return "–"
        if "f1" not in scores:
            return f"{scores['count_error']:.1%}"
        return f"{scores['f1']:.3f}" + (f" / {scores['iou']:.3f}" if "iou" in scores else "")

    return [("Set", *VARIANTS), *((name, *(brief(figures(name, variant)) for variant in VARIANTS)) for name in SETS)]


def paired(objects, truths):
    """Each true object with the found one nearest its centre, if that is near."""
    for truth in truths:
        nearest = min(objects, key=lambda found: np.hypot(*(found.centre - truth.centre)), default=None)
        if nearest and np.hypot(*(nearest.centre - truth.centre)) < 0.5 * truth.radius_px:
            yield truth, nearest


def laid_out_fish(seeds=range(100, 160)):
    score, errors = Score(), []
    for seed in seeds:
        canvas = on_the_ground(DATA / "train", "fish", seed, held_out=True)
        objects = counted(Photo.of(canvas.rgb), load_kind("fish"))
        score += compared(objects, LabelledPhoto(None, tuple(Label(fish.whole) for fish in canvas.objects)))
        lengths_px = {Detection.outlined(fish.whole): fish.pose.length_px for fish in canvas.objects}
        sized = [(truth, found) for truth, found in paired(objects, lengths_px) if found.whole is not None]
        errors += [path_length(found.midline) / lengths_px[truth] - 1 for truth, found in sized]
    lengths = f"length error {np.mean(np.abs(errors)):.1%}, bias {np.mean(errors):+.1%}"
    return f"F1 {score.f1:.3f}; {len(errors) / score.found:.0%} sized; {lengths}"


def cod_lengths():
    objects = {photo: counted(photo, load_kind("fish")) for photo in photos_of("fish-cod")}
    true_mm = [image["length_mm"] for image in json.loads((DATA / "test/fish-cod/labels.json").read_text())["images"]]
    ratios = [path_length(each[0].midline) / mm for each, mm in zip(objects.values(), true_mm, strict=True)]
    by_outline, by_midline = scored("fish-cod", objects)["length_error"], np.abs(ratios / np.median(ratios) - 1).mean()
    return f"Error {by_outline:.1%} by the outline, and {by_midline:.1%} along the midline"


def false_objects():
    photos = [*photos_of("ground"), *photos_of("clutter"), DATA / "formats" / "stack-from-the-side.jpg"]
    kinds = map(load_kind, dict.fromkeys(SETS.values()))
    return ", ".join(f"{kind.name} {sum(len(counted(photo, kind)) for photo in photos)}" for kind in kinds)


def doubt(name):
    """How many of the false objects are among the least sure 5%."""
    objects = run(name)
    least = np.quantile([found.confidence for each in objects.values() for found in each], 0.05)
    left = scored(
        name, {photo: [found for found in each if found.confidence > least] for photo, each in objects.items()}
    )
    return f"{figures(name)['extra'] - left['extra']} of {figures(name)['extra']}"


@cache
def findings(name):
    return {photo: find(photo, load_kind("logs")) for photo in photos_of(name)}


def wild():
    """How many photos are right, told of and wrong."""
    results = [
        {
            "photo": str(photo),
            "objects": [{"outline": found.outline} for found in finding.objects if not found.stray],
            "warnings": [{"code": "objects_missed"}] * len(finding.missed),
        }
        for photo, finding in findings("logs-wild").items()
    ]
    scores = scorer()["score"](DATA / "test/logs-wild", results)
    return scores["right"], scores["told"], scores["wrong"]


def roadside_misses():
    """Their share of the labelled area, and how often photos with a miss and without one are warned of."""
    score, coco = scorer(), json.loads((DATA / "test/logs-roadside/labels.json").read_text())
    missed_px2 = all_px2 = 0
    warned = {True: [], False: []}
    for image, finding in zip(coco["images"], findings("logs-roadside").values(), strict=True):
        labels = [score["label_shape"](each) for each in coco["annotations"] if each["image_id"] == image["id"]]
        pairs, _ = score["match"](
            labels, [score["Shape"]([found.outline]) for found in finding.objects if not found.stray]
        )
        size = np.array([image["width"], image["height"]])
        required = {n: label.area for n, label in enumerate(labels) if not label.crowd and not label.is_cut(size)}
        all_px2 += sum(required.values())
        missed_px2 += sum(area for n, area in required.items() if n not in pairs)
        warned[bool(required.keys() - pairs.keys())].append(bool(finding.missed))
    told = (f"{sum(warned[misses])} of {len(warned[misses])}" for misses in (True, False))
    return "{:.2%} of the area; `objects_missed` on {} photos with a miss, and on {} without".format(
        missed_px2 / all_px2, *told
    )


def other_table():
    return [
        ("Case", "Result"),
        ("logs-wild: right, told of by `objects_missed`, and wrong", "{}, {} and {}".format(*wild())),
        ("The misses of logs-roadside", roadside_misses()),
        ("Fish laid out: 60 scenes of cut-outs and backgrounds that training never saw", laid_out_fish()),
        ("The lengths of fish-cod, against a ruler, with one scale fitted to all", cod_lengths()),
        ("False objects in all of ground, clutter and stack-from-the-side.jpg", false_objects()),
        ("False logs of logs-roadside that are among the least sure 5%", doubt("logs-roadside")),
    ]


if __name__ == "__main__":
    for table in (default_table, other_table, variants_table):
        if (name := table.__name__.removesuffix("_table")) in sys.argv[1:] or len(sys.argv) == 1:
            write_table(PAGE, name, table())
