"""A kind from a user's labelled photos: examples for the prompted net or a small net of its own, and a cascade."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ...pipeline.core.detections import Detection
from ...pipeline.core.errors import TallyError
from ...pipeline.core.kind import Kind, Recipe
from ...pipeline.find.net.detector import calibrated
from ...pipeline.find.net.layout import HEADS
from ...pipeline.find.prompted.look import net_of
from ...pipeline.find.prompted.readings import PART, in_box
from ...pipeline.find.route import find
from ...pipeline.imaging.photo import Photo
from ..kinds import CASCADE, MODEL_CARD, NET_WEIGHTS, SILHOUETTES, load_kind
from ..saving import write_settings, write_taught
from ..teaching import Lesson, Teacher
from .cascade import train_cascade
from .classic import cascade_windows
from .data.labels import Label, LabelledPhoto
from .net.examples import Crops, Source
from .scoring import Score, compared, score_kind

MIN_PHOTOS = 3
HELD_OUT_ONE_IN = 5
MAX_PHOTOS_TO_SET_SCORE, MAX_PHOTOS_TO_TEACH = 40, 16
LOWEST_SCORE = 0.2
CASCADE_STAGES, CASCADE_WINDOWS = 8, 1000
CLASSIC = Recipe("haar", "colour", "graphcut", "gmcg")


BY_EXAMPLES, SMALL_NET, FISH_NET = (
    "examples for the prompted net",
    "a small net of its own",
    "the prompted net for fish",
)

Report = Callable[[str, float], None]
"""It is told what is being done, and what share of it is done."""


@dataclass(frozen=True)
class TrainingReport:
    trained_on: int
    held_out: int
    before: Score
    tried: dict[str, Score]
    """By way of finding, the one that was kept first."""
    notes: list[str]
    """What could not be made, and why."""


def split(photos: Sequence[LabelledPhoto]) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    """The photos to learn from, and those held out to score on."""
    if (labelled := sum(bool(photo.labels) for photo in photos)) < MIN_PHOTOS:
        raise TallyError(
            "bad_labels",
            "Training needs {least} photos with labels or more, and there are {labelled}.",
            least=MIN_PHOTOS,
            labelled=labelled,
        )
    ordered = sorted(photos, key=lambda photo: (not photo.labels, photo.path.name))
    held_out = ordered[1::HELD_OUT_ONE_IN]
    return [photo for photo in ordered if photo not in held_out], held_out


def train_kind(
    photos: Sequence[LabelledPhoto], start: Kind, name: str, folder: Path, steps: int, report: Report
) -> TrainingReport:
    """Of the ways to find the objects, the one that does best on the photos held out is kept."""
    training, held_out = split(photos)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        ways, notes = {way: Path(scratch, str(number)) for number, way in enumerate((BY_EXAMPLES, SMALL_NET))}, []
        write_taught(ways[BY_EXAMPLES], name, start, _taught(training, start, report))
        ways[SMALL_NET].mkdir()
        if start.recipes["auto"].detect == "fish":
            ways = {FISH_NET: ways.pop(SMALL_NET)} | ways
            write_settings(ways[FISH_NET], name, start, {"auto": start.recipes["auto"]}, start.min_score)
        elif steps and not (no_net := _train_net(training, start, ways[SMALL_NET], folder, steps, report)):
            recipes = {"auto": replace(start.recipes["auto"], detect="net", refine="band")}
            write_settings(ways[SMALL_NET], name, start, recipes, LOWEST_SCORE)
            write_settings(ways[SMALL_NET], name, start, recipes, _best_min_score(load_kind(ways[SMALL_NET]), training))
        else:
            notes += [no_net] if steps else []
            del ways[SMALL_NET]
        report("Scoring", 0)
        scores = {way: score_kind(load_kind(made), held_out) for way, made in ways.items()}
        tried = dict(sorted(scores.items(), key=lambda each: -each[1].f1))
        best = load_kind(made := ways[next(iter(tried))])
        shutil.copytree(made, folder, ignore=shutil.ignore_patterns("kind.toml"), dirs_exist_ok=True)
    if start.silhouettes:
        shutil.copyfile(start.silhouettes, folder / SILHOUETTES)
    report("Training the cascade", 0)
    if no_cascade := _train_cascade(training, folder):
        notes.append(f"It has no classic method: {no_cascade}")
    outcome = TrainingReport(len(training), len(held_out), score_kind(start, held_out), tried, notes)
    (folder / MODEL_CARD).write_text(_card(name, start, outcome), encoding="utf-8")
    write_settings(
        folder, name, start, {**best.recipes, **({} if no_cascade else {"classic": CLASSIC})}, best.min_score
    )
    return outcome


def _taught(photos: list[LabelledPhoto], start: Kind, report: Report) -> Teacher:
    teacher, lessons = Teacher(net_of(start, PART)), []
    for labelled in photos[:: len(photos) // MAX_PHOTOS_TO_TEACH + 1]:
        photo = Photo.read(labelled.path)

        def outlined(label: Label, photo: Photo = photo) -> Detection:
            pieces = in_box(teacher.net, photo, label.ring).pieces if label.is_box else ()
            return Detection(pieces or (label.ring,), None, 1.0)

        sure, doubtful = (
            [outlined(label) for label in labelled.labels if label.doubtful == side] for side in (False, True)
        )
        lessons.append(Lesson(partial(Photo.read, labelled.path), sure, doubtful))
    teacher.teach(lessons, partial(report, "Choosing examples"))
    return teacher


def _train_net(photos: list[LabelledPhoto], start: Kind, folder: Path, work: Path, steps: int, report: Report) -> str:
    """Why no net was trained, if none was."""
    try:
        from .net.architecture import load_weights
        from .net.export import write_net
        from .net.fit import fit
    except ImportError as error:
        return f"No small net was tried, as that needs {error.name}. In tallycam's folder, run: pip install '.[train]'"
    weights = start.net.with_name(NET_WEIGHTS) if start.net else None
    if not (weights and weights.is_file()):
        return f"No small net was tried, as the kind {start.name} has no {NET_WEIGHTS} to train on from."
    others = {head: 0.0 for head in HEADS if head != start.head} | {"tree": 0.0}
    sources = [Source.of(photo, start.head, others) for photo in photos]
    lessons = [(1.0, Crops(sources))]
    # The name ties the checkpoint to this job, so that only a run with the same input goes on from it.
    job = repr((start.version, steps, [(photo.path.name, len(photo.labels)) for photo in photos]))
    checkpoint = work / f"unfinished-{hashlib.sha256(job.encode()).hexdigest()[:8]}.pt"
    net = load_weights(weights)
    for step, _ in fit(net, lessons, steps, checkpoint, rate_share=0.4):
        report("Training the net", step / steps)
    report("Converting the net", 0)
    write_net(net, lessons, folder)
    checkpoint.unlink()
    return ""


def _train_cascade(photos: list[LabelledPhoto], folder: Path) -> str:
    examples = [cascade_windows.CascadeExample.of(photo.pixels(), photo.labels) for photo in photos]
    try:
        train_cascade(examples, folder / CASCADE, stages=CASCADE_STAGES, windows=CASCADE_WINDOWS, report=lambda _: None)
    except TallyError as error:
        return error.message
    return ""


def _best_min_score(lenient: Kind, photos: list[LabelledPhoto]) -> float:
    photos = photos[:: len(photos) // MAX_PHOTOS_TO_SET_SCORE + 1]
    findings = [find(photo.path, lenient).objects for photo in photos]

    def f1(min_score: float) -> float:
        least = calibrated(np.array(min_score), lenient.min_score)
        kept = ([found for found in objects if found.confidence >= least] for objects in findings)
        return sum(map(compared, kept, photos), Score()).f1

    return max((hundredths / 100 for hundredths in range(25, 61, 5)), key=f1)


def _card(name: str, start: Kind, outcome: TrainingReport) -> str:
    way, score = next(iter(outcome.tried.items()))
    return (
        f"# {name}\n\n"
        f"Made by `tallycam train` from the kind {start.name} ({start.version}) and {outcome.trained_on} photos. "
        f"It uses {way}. On {outcome.held_out} other photos, by which that was chosen, its F1 is {score.f1:.3f}, "
        f"and that of {start.name} is {outcome.before.f1:.3f}.\n"
    )
