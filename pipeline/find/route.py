"""The one function that runs the stages. A method is a recipe for it."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

from ..core.detections import Detections
from ..core.errors import TallyError
from ..core.kind import Kind, Recipe
from ..imaging.photo import Photo
from .markers.behind import clear_of_markers
from .markers.paper import as_printed
from .markers.search import find_markers, first_search
from .missed import missed_patches
from .options import FindOptions
from .quality import warnings_for
from .scene import Scene, Stage
from .taps import add_tapped
from .whole import completed

MAX_OBJECTS = 20_000


# Step, then stage, then the module and function. They load on use, so that `classic` never loads LiteRT.
STAGES = {
    "detect": {
        "haar": "classic.haar.detect",
        "net": "net.detector.detect",
        "edges": "sbgc.edge_detector.detect",
        "fish": "prompted.fish.detect",
        "likeness": "prompted.examples.detect",
    },
    "verify": {"colour": "classic.verify.by_colour_and_overlap", "size": "net.size_fit.weigh_sizes"},
    "segment": {"graphcut": "classic.segment.by_graph_cut", "bp": "classic.segment.by_belief_propagation"},
    "separate": {"gmcg": "classic.gmcg.separate"},
    "refine": {"rim": "rim.stage.refine", "band": "band_cut.refine", "sbgc": "sbgc.outlining.refine"},
    "select": {"stack": "select.keep_main_stack", "foreground": "select.keep_foreground"},
}


def find(source: Photo | Path | str, kind: Kind, options: FindOptions | None = None) -> Detections:
    """Outline every object of this kind in the photo."""
    options = options or FindOptions()
    recipe = _recipe(kind, options)
    seconds: dict[str, float] = {}
    with _timed(seconds, "total"), ThreadPoolExecutor(1) as aside:
        with _timed(seconds, "read"):
            photo = source if isinstance(source, Photo) else Photo.read(source)
        scene, squares = Scene(photo, kind, options), aside.submit(first_search(photo, options.marker))
        for step, name in asdict(recipe).items():
            if name != "none":
                with _timed(seconds, step):
                    scene = _stage(step, name)(scene)
            if len(scene.objects) > MAX_OBJECTS:
                raise TallyError("too_many_objects", most=MAX_OBJECTS, things=kind.named())
        with _timed(seconds, "markers"):
            markers, unread = find_markers(photo, options.marker, scene.objects, squares.result())
            printed = [as_printed(photo, marker) for marker in markers]
            markers, unread = tuple(each for each, _ in printed), sum((told for _, told in printed), unread)
            objects, hiding = clear_of_markers(photo, scene.objects, markers, kind)
        with _timed(seconds, "finish"):
            scene = add_tapped(replace(scene, objects=completed(objects, kind, photo.info)))
            objects = tuple(found.as_stored() for found in scene.objects)
            markers = tuple(replace(marker, corners=marker.corners.round(2)) for marker in markers)
            warnings = scene.warnings + warnings_for(scene) + unread + hiding
            missed = missed_patches(scene, markers if hiding else ())
    info = replace(photo.info, focal_px=options.focal_px or photo.info.focal_px)
    return Detections(
        info, kind.name, options.method, objects, markers, warnings, kind.version, seconds, missed, recipe.refine
    )


def _recipe(kind: Kind, options: FindOptions) -> Recipe:
    if options.method not in kind.recipes:
        raise TallyError("no_such_method", kind=kind.name, method=options.method, known=list(kind.recipes))
    recipe = kind.recipes[options.method]
    if (options.examples or options.counter_examples) and recipe.detect != "likeness":
        raise TallyError("examples_unused", kind=kind.name)
    if options.segmenter:
        recipe = replace(recipe, segment=options.segmenter, separate="gmcg")
    return replace(recipe, detect=options.detector or recipe.detect, refine=options.refine or recipe.refine)


def _stage(step: str, name: str) -> Stage:
    if name not in STAGES[step]:
        raise TallyError("no_such_stage", step=step, stage=name, known=list(STAGES[step]))
    module, function = STAGES[step][name].rsplit(".", 1)
    stage: Stage = getattr(import_module(f".{module}", __package__), function)
    return stage


@contextmanager
def _timed(seconds: dict[str, float], name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[name] = round(time.perf_counter() - started, 4)
