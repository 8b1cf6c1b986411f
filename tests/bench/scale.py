"""How true the millimetres of one photo are: python -m tests.bench.scale [PART...] [--labels]"""

import argparse
import json
import time
from dataclasses import replace

import cv2
import numpy as np

from tallycam.models import load_kind
from tallycam.pipeline.core.detections import Detection, Detections, PhotoInfo
from tallycam.pipeline.core.geometry import Ellipse, areas, stacked
from tallycam.pipeline.core.homography import local_zoom
from tallycam.pipeline.find.markers.search import find_markers
from tallycam.pipeline.find.options import FindOptions
from tallycam.pipeline.find.route import find
from tallycam.pipeline.imaging.photo import Photo
from tallycam.pipeline.render import Pinhole, Placard, Shot, build_stack, photograph, photograph_apples, photograph_walk
from tallycam.pipeline.scale import KnownObject, Ruler, ScaleSources, find_scale
from tallycam.pipeline.survey.matching import Constellation, overlay
from tallycam.pipeline.survey.sweep import join
from tests.bench import scale_cases as cases
from tests.bench.figures import DOCS, write_table
from tests.pipeline.survey.truth import diameters_mm

LOGS, APPLES = load_kind("logs"), load_kind("apples")
SIZE = (2000, 1500)
ROWS = [(False, "marker", True), (True, "marker", True), (True, "marker", False)]
ROWS += [(slanted, "ruler", focal) for slanted, _, focal in ROWS]
PAGE = DOCS / "results" / "scale.md"


def camera_for(points_mm, slanted, rng):
    """Lenses from 16 to 35 mm, at a slant of 10° to 30° in any direction."""
    slant = slanted * rng.uniform(10, 30) * np.exp(2j * np.pi * rng.random())
    middle = tuple(points_mm.mean(axis=0)[:2])
    lens_mm = int(rng.choice([16, 24, 26, 28, 35]))
    return Pinhole(SIZE, middle, 2 * np.ptp(points_mm), (slant.real, slant.imag), lens_mm).framing(points_mm)


def reference_for(source, camera, points_mm, rng):
    """A marker of 40 to 80 px anywhere on the face, or a ruler across half of it."""
    low, high = np.quantile(points_mm[:, :2], [0.15, 0.85], axis=0)
    ends = np.c_[[low[0], high[0]], rng.uniform(low[1], high[1], 2), [0, 0]]
    if source == "ruler":
        return [], ScaleSources(
            ruler=Ruler(*map(tuple, camera.project(ends)), float(np.linalg.norm(ends[0] - ends[1]))), level="middle"
        )
    place = np.r_[rng.uniform(low, high), 0]
    px_per_mm = local_zoom(camera.view_of(np.diag([1.0, 1, 0])), place[None, :2])[0]
    placard = Placard(tuple(place), rng.choice([40, 40, 60, 80]) / px_per_mm)
    return [placard], ScaleSources(marker_side_mm=placard.side_mm, level="middle")


def errors_of(shot, finding, sources):
    """Of the mean diameter, the worse third's mean diameter and the volume, and the stated uncertainty."""
    scale, _ = find_scale(finding, LOGS, sources)
    objects, partners = cases.paired(cases.in_full_view(finding), shot.finding.objects)
    if scale is None or len(objects) < 3:
        return 1, 1, 1, 0
    measured, true = diameters_mm(objects, scale), shot.diameters_mm[partners]
    centres = np.array([found.centre for found in objects])
    farness = np.c_[centres, np.ones(len(centres))] @ np.linalg.inv(shot.camera.view_of(np.diag([1.0, 1, 0])))[2]
    near, _, far = np.array_split(np.argsort(farness if any(shot.camera.slant_deg) else centres[:, 0]), 3)
    worse = max((measured[third].sum() / true[third].sum() - 1 for third in (near, far)), key=abs)
    return measured.sum() / true.sum() - 1, worse, measured @ measured / (true @ true) - 1, scale.uncertainty


def table(make_case, count, options):
    yield "View", "Source", "Focal length", "Mean diameter", "Bias", "Worse third", "Volume", "Covered", "Stated"
    for slanted, source, focal in ROWS:
        results = []
        for seed in range(count):
            shot, sources = make_case(seed, slanted, source, np.random.default_rng([seed, slanted]))
            results.append(errors_of(shot, cases.found_in(shot, LOGS, options, seed, focal), sources))
        mean, third, volume, stated = np.array(results).T
        names = ("10–30°" if slanted else "Square-on", source, "known" if focal else "unknown")
        yield *names, *_summary(mean), cases.percentiles(third), cases.percentiles(volume), *_honesty(mean, stated)


def _summary(errors):
    return cases.percentiles(errors), f"{np.median(errors):+.1%}"


def _honesty(errors, stated):
    return f"{np.mean(np.abs(errors) <= stated):.0%}", f"{np.median(stated):.1%}"


def rendered(options):
    def case(seed, slanted, source, rng):
        stack = build_stack(int(rng.integers(60, 300)), seed)
        points = stack.rings_mm[:, ::6].reshape(-1, 3)
        camera = camera_for(points, slanted, rng)
        placards, sources = reference_for(source, camera, stack.patches[:, 2], rng)
        return photograph(stack, camera, placards), sources

    return table(case, options.scenes, options)


def pasted(options):
    """A real photo as a flat poster. The truth is what is found in it before the warp, at one scale throughout."""
    photos = [
        each for each in cases.real_photos("train/logs-mill", LOGS, options) if len(cases.in_full_view(each)) >= 40
    ]
    photos = [photos[index] for index in np.linspace(0, len(photos) - 1, options.scenes).astype(int)]

    def case(seed, slanted, source, rng):
        objects = cases.in_full_view(photos[seed])
        mm_per_px = 110 / np.median([found.radius_px for found in objects])
        points = np.pad(np.concatenate([found.whole[::6] for found in objects]) * mm_per_px, ((0, 0), (0, 1)))
        camera = camera_for(points, slanted, rng)
        placards, sources = reference_for(source, camera, points, rng)
        view = camera.view_of(np.diag([mm_per_px, mm_per_px, 0]))
        truth, ids = cases.warped_truth(photos[seed], view, SIZE, camera.focal_px)
        true_mm = 2 * np.sqrt(areas(stacked([found.whole for found in objects])) / np.pi) * mm_per_px

        def paint():
            pixels = cases.warped_pixels(photos[seed], view, SIZE)
            for placard in placards:
                placard.paste(pixels, camera)
            return pixels

        truth = replace(truth, markers=tuple(placard.marker(camera) for placard in placards))
        return Shot(truth, true_mm[ids], ids, camera, paint), sources

    return table(case, len(photos), options)


def apples(options):
    yield "Apples", "Mean diameter", "Bias", "Covered", "Stated"
    scenes = {
        "Loose on a table": {"count": 30},
        "Heap, sheet on top": {"count": 250, "heap": True},
        "Shallow heap, sheet beside": {"count": 120, "heap": True, "layers": 1.6, "marker_on_top": False},
        "Deep heap, sheet beside": {"count": 250, "heap": True, "marker_on_top": False},
    }
    for name, scene in scenes.items():
        results = []
        for seed in range(options.scenes // 2):
            slant = np.random.default_rng(seed).uniform(-15, 15, 2) * (seed % 2)
            shot = photograph_apples(seed=seed, size=SIZE, slant_deg=tuple(slant), **scene)
            finding = cases.found_in(shot, APPLES, options, seed)
            scale, _ = find_scale(finding, APPLES)
            measured = diameters_mm(cases.in_full_view(finding), scale, "sphere")
            results.append((measured.mean() / shot.diameters_mm.mean() - 1, scale.uncertainty))
        error, stated = np.array(results).T
        yield name, *_summary(error), *_honesty(error, stated)


def _annotated(name):
    coco = json.loads((cases.DATA / name / "labels.json").read_text())
    for image in coco["images"]:
        notes = [note for note in coco["annotations"] if note["image_id"] == image["id"]]
        objects = tuple(
            Detection.outlined(Ellipse(x + w / 2, y + h / 2, w / 2, h / 2).ring())
            for x, y, w, h in (note["bbox"] for note in notes)
        )
        info = PhotoInfo(str(cases.DATA / name / image["file_name"]), image["width"], image["height"])
        yield image, notes, Detections(info, "", "labels", objects)


def coins(options):
    """Each coin in turn is the known object."""
    kind, errors, label_errors = load_kind("any"), [], []
    for _, notes, labelled in _annotated("test/coins"):
        examples = FindOptions(examples=(tuple(labelled.objects[0].centre),))
        finding = labelled if options.labels else find(labelled.photo.name, kind, examples)
        objects, partners = cases.paired(cases.in_full_view(finding), labelled.objects)
        true = np.array([notes[index]["diameter_mm"] for index in partners])
        label_px = np.array([labelled.objects[index].radius_px for index in partners])
        for index, known in enumerate(objects):
            scale, _ = find_scale(
                finding, kind, ScaleSources(known_object=KnownObject(tuple(known.centre), true[index]))
            )
            errors += np.delete(diameters_mm(objects, scale) / true - 1, index).tolist()
            label_errors += np.delete(label_px / label_px[index] * true[index] / true - 1, index).tolist()
    yield "Coins sized by", "Pairs", "Mean error", "Error"
    for name, each in (("tallycam", errors), ("Their labels, at one scale", label_errors)):
        yield name, len(each), f"{np.abs(each).mean():.1%}", cases.percentiles(each)


def weighed(options):
    """The coin is the ruler, and an apple is a sphere of 0.81 g/cm³."""
    errors = {"top": [], "side": []}
    for image, (note,), labelled in _annotated("test/apples-weighed"):
        finding = labelled if options.labels else find(labelled.photo.name, APPLES)
        left, top, right, bottom = image["coin_xyxy"]
        coin = Ruler((left, (top + bottom) / 2), (right, (top + bottom) / 2), image["coin_mm"])
        scale, _ = find_scale(
            finding, APPLES, ScaleSources(ruler=coin, level="under" if image["view"] == "top" else "middle")
        )
        for diameter_mm in diameters_mm(
            cases.paired(cases.in_full_view(finding), labelled.objects)[0], scale, "sphere"
        ):
            errors[image["view"]].append(0.81 * np.pi * diameter_mm**3 / 6000 / note["mass_g"] - 1)
    yield "Apples seen from the", "Sized", "Mean error of the mass", "Bias"
    for view, each in errors.items():
        yield view, f"{len(each)} of 9", f"{np.abs(each).mean():.0%}", f"{np.mean(each):+.0%}"


def speed(_):
    def seconds(work):
        return min(-time.process_time() + (work(), time.process_time())[1] for _ in range(7))

    path = cases.DATA / "test/logs-picamera/images/picamera_3240x2464_8_100.jpg"
    photo, unit = Photo.read(path), seconds(lambda: cv2.imread(str(path)))
    stack = build_stack(1000, 0)
    finding = photograph(
        stack, camera_for(stack.patches[:, 2], True, np.random.default_rng(0)), [Placard((4000, -900, 0))]
    ).finding
    neighbours = [shot.finding for shot in photograph_walk(15)]
    join(neighbours, LOGS, (), overlaps := {})
    yield "Step", "CPU time over that of `cv2.imread` on a 6 MP photo"
    yield "Marker search in that photo", f"{seconds(lambda: find_markers(photo)) / unit:.2f}"
    yield "Scale of 1,000 logs", f"{seconds(lambda: find_scale(finding, LOGS)) / unit:.2f}"
    yield (
        "Linking two photos of 250 logs",
        f"{seconds(lambda: overlay(*map(Constellation.of, neighbours[2:4]))) / unit:.2f}",
    )
    yield (
        "Joining, for each photo",
        f"{seconds(lambda: join(neighbours, LOGS, (), overlaps)) / unit / len(neighbours):.2f}",
    )


def main(parts):
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--labels", action="store_true", help="take true outlines or labels in place of found ones")
    parser.add_argument("--scenes", type=int, default=20)
    options = parser.parse_args()
    for name in options.parts or parts:
        write_table(PAGE, name + "-labels" * options.labels, parts[name](options))


if __name__ == "__main__":
    main({part.__name__: part for part in (rendered, pasted, apples, coins, weighed, speed)})
