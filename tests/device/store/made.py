"""Tallies whose automatic result is a rendered scene's truth, so that no worker and no net are needed."""

import io
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from PIL import Image

from tallycam.device import durable
from tallycam.device.store import Preset, Store, Upload
from tallycam.device.store.archive.transfer import exported, import_archive
from tallycam.device.store.tally import changes
from tallycam.pipeline.core.errors import TallyError
from tallycam.pipeline.find.circles import circles_of
from tallycam.pipeline.render import photograph_stack
from tallycam.pipeline.rules import Terms

FOUR_METRES = Preset("Spruce 4 m", terms=Terms(length_m=4, species="spruce", price=80, currency="EUR"))


@cache
def stack(count=30, seed=0, marker=True, size=(1600, 1200)):
    return photograph_stack(count, seed, size, marker=marker)


@cache
def blank_jpeg(size=(1600, 1200), taken_at=None):
    exif = Image.Exif()
    if taken_at:
        exif.get_ifd(0x8769)[0x9003] = taken_at
    Image.new("L", size, 128).save(jpeg := io.BytesIO(), "JPEG", exif=exif)
    return jpeg.getvalue()


def upload(content=None, name="stack.jpg", **more):
    return Upload(io.BytesIO(content or blank_jpeg()), name, **more)


def as_found(finding, doubtful=0):
    """The truth as a detector would give it: less than sure, and of the first few not sure at all."""
    objects = (replace(found, confidence=0.5 if i < doubtful else 0.9) for i, found in enumerate(finding.objects))
    return replace(finding, objects=tuple(objects))


def missing(finding, *patches):
    """As if the objects with these indices had been marked in the stack's face, but not outlined."""
    circles, gone = circles_of(finding.objects), {index for patch in patches for index in patch}
    objects = tuple(found for index, found in enumerate(finding.objects) if index not in gone)
    return replace(finding, objects=objects, missed=tuple(circles[patch].round(1) for patch in patches))


def answer(store, tally_id, finding):
    """Do the worker's part for the next queued photo."""
    store.save_outcome(tally_id, store.next_search(tally_id), durable.encoded(finding.to_json()))
    return store.get(tally_id)


def measured(store, finding=None, preset=FOUR_METRES, content=None, **details):
    finding = finding or as_found(stack().finding)
    photo = upload(content or blank_jpeg((finding.photo.width, finding.photo.height)), focal_px=finding.photo.focal_px)
    return answer(store, store.add_tally(photo, preset, details=details), finding)


def edit(store, tally, action, by="api", seen_revision=None, **request):
    return store.edit(
        tally.id, lambda now: changes.requested(now, action, request, by), by, seen_revision=seen_revision
    )


def walked(store, findings, preset=FOUR_METRES, **details):
    tally = measured(store, findings[0], preset, **details)
    for finding in findings[1:]:
        tally = with_photo(store, tally, finding)
    return tally


def with_photo(store, tally, finding, role=None):
    photo = blank_jpeg((finding.photo.width, finding.photo.height))
    store.add_photo(tally.id, upload(photo, finding.photo.name, focal_px=finding.photo.focal_px), role)
    return answer(store, tally.id, finding)


def outlines(tally, photo=0):
    return tally.outlines(tally.photos[photo])


def object_ids(tally, *names, photo=0):
    return [tally.photos[photo].object_key(str(name)) for name in names]


def files_of(store):
    """Every byte that is not derived."""
    kept = (path for path in store.tallies_dir.rglob("*") if path.is_file() and path.parent.name != "pictures")
    return {str(path.relative_to(store.tallies_dir)): path.read_bytes() for path in kept}


def refused(action, *arguments, **more):
    """The code of the error that it must raise."""
    with pytest.raises(TallyError) as caught:
        action(*arguments, **more)
    return caught.value.code


@cache
def painted(count=30, seed=0, marker=True):
    with tempfile.TemporaryDirectory() as folder:
        stack(count, seed, marker).save(path := Path(folder) / "stack.jpg")
        return path.read_bytes()


def measured_elsewhere(store, without=(), doubtful=0, marker=True, objects=None, patches=(), **more):
    """A painted stack, for a store whose own worker is running and would measure it first."""
    finding = as_found(stack(marker=marker).finding, doubtful)
    finding = replace(
        finding, objects=tuple(found for i, found in enumerate(objects or finding.objects) if i not in without)
    )
    finding = missing(finding, *patches)
    with tempfile.TemporaryDirectory() as folder, closing(Store(Path(folder))) as other:
        tally = measured(other, finding, content=painted(marker=marker), **more)
        import_archive(store, io.BytesIO(b"".join(exported(other, [tally.id]))))
    return store.get(tally.id)
