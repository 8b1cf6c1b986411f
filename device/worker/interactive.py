"""What a person asks of a photo's pixels, and waits for."""

from contextlib import suppress
from pathlib import Path
from typing import cast

import numpy as np

from ...models import BUILT_IN_KINDS
from ...pipeline.core.detections import Detection
from ...pipeline.core.errors import TallyError
from ...pipeline.core.geometry import Point, stacked
from ...pipeline.core.kind import Kind
from ...pipeline.summary.overview import Overview
from .. import durable
from ..store import Tally, TallyPhoto
from .supervisor import Worker

PICTURE_SIDES_PX = {"view": 2400, "thumbnail": 240}
NEIGHBOURS = 60


def outline_at(worker: Worker, tally: Tally, photo: TallyPhoto, point: Point, shown: str | None = None) -> Detection:
    """`shown` names the outline that an earlier tap added there."""
    outlines = tally.outlines(photo)
    counted = [outlines[name] for name in sorted(tally.counted_names(photo)) if name != shown]
    distances_px = np.linalg.norm(stacked([found.outline for found in counted]) - point, axis=-1).min(axis=-1)
    neighbours = [counted[place] for place in np.argsort(distances_px)[:NEIGHBOURS]]
    kind = worker.store.kinds.find(tally.kind.name)[1]
    use_net = tally.preset.method != "classic"
    earlier = outlines[shown] if shown else None
    return cast(Detection, worker.ask("outline_at", photo.search.path, kind, point, neighbours, use_net, earlier))


def picture(worker: Worker, tally: Tally, photo: TallyPhoto, size: str) -> bytes:
    kept = tally.folder.pictures / f"{photo.id}-{size}.jpg"
    with suppress(OSError):
        return kept.read_bytes()
    if isinstance(photo.outcome, TallyError) and photo.outcome.code == "worker_died":
        raise photo.outcome  # Looking at the history must not kill the worker again.
    jpeg = cast(bytes, worker.ask("picture", photo.search.path, PICTURE_SIDES_PX[size]))
    return _kept(worker, kept, jpeg)


def overview(worker: Worker, tally: Tally, joined: Overview) -> bytes:
    """Without its marks, so that it lasts as long as the survey."""
    kept = tally.folder.pictures / f"overview-{tally.survey_key}.jpg"
    with suppress(OSError):
        return kept.read_bytes()
    for old in kept.parent.glob("overview-*"):
        old.unlink(missing_ok=True)
    photos = joined.placed([photo.search.path for photo in tally.measured_photos])
    return _kept(worker, kept, cast(bytes, worker.ask("overview", photos, *joined.layout)))


def _kept(worker: Worker, file: Path, jpeg: bytes) -> bytes:
    with suppress(TallyError, OSError):
        worker.store.require_room()
        file.parent.mkdir(exist_ok=True)
        durable.write(file, jpeg)
    return jpeg


def save_as_kind(worker: Worker, tally: Tally, photo: TallyPhoto, name: str) -> Kind:
    """One that finds what is on the screen. Under the name of the tally's own saved kind, it improves that kind."""
    start, outlines, counted = (
        worker.store.kinds.find(tally.kind.name)[1],
        tally.outlines(photo),
        tally.counted_names(photo),
    )
    if not (start.by_example and (photo.search.options.examples or start.examples)):
        raise TallyError("no_examples", "Tap at least one example first.")
    inventory = tally.inventory_of(photo)
    wanted = [outlines[name] for name in sorted(counted)]
    # What is merely outside the Area is of the kind all the same.
    aside = [
        outlines[key]
        for key, row in inventory.objects_in(0).items()
        if key not in counted and not inventory.removed[row]
    ]

    def fill(folder: Path) -> None:
        worker.ask("save_as_kind", folder, name, photo.search.path, photo.search.options, start, wanted, aside)

    return worker.store.kinds.improve(start, fill) if improves(tally, name) else worker.store.kinds.add(fill)


def improves(tally: Tally, name: str) -> bool:
    return name.casefold() == tally.kind.name.casefold() and tally.kind.name not in BUILT_IN_KINDS
