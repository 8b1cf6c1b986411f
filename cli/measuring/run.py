"""A run of `tallycam measure`: many photos each on its own, or all as one result."""

import json
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from ...pipeline.core import parsing
from ...pipeline.core.messages import Notice
from ...pipeline.survey.camera import Role
from ...pipeline.take import Take
from ...pipeline.tally.lot import Lot
from . import work
from .files import Stems, write_new
from .order import Order, is_video
from .pool import in_order
from .work import Failure, Printout, Task

if TYPE_CHECKING:
    from rich.progress import Progress

Answer = TypeVar("Answer")


def one_by_one(photos: Sequence[str], order: Order, jobs: int) -> bool:
    """Whether every photo was measured."""
    brief, stems = len(photos) > 1 and not (order.as_json or order.listed), Stems(order.out)
    tasks = []
    for photo, own in zip(photos, _with_own_stages(photos, order), strict=True):
        name = " ".join(filter(None, (order.details.name, Path(photo).stem * (len(photos) > 1))))
        own = replace(own, details=replace(order.details, name=name))
        tasks.append(Task(photo, own, stems.new(name or Path(photo).stem), brief))
    if brief:
        from .terminal import headings

        click.secho(headings(), bold=True)
    rows, lot = [], Lot()
    for output in _with_progress(in_order(work.measured, tasks, jobs, work.died), len(tasks)):
        _show(output, order)
        lot.add(output.headline if isinstance(output, Printout) else None)
        rows += [output.row] if isinstance(output, Printout) else []
    if brief and rows:
        from .terminal import sums

        click.secho(sums(lot, len(rows)), bold=True)
    if order.out and len(rows) > 1:
        from ...device.reports.csv_files import register_csv

        register = write_new(order.out / f"{stems.new('all-photos')}.csv", register_csv(rows))
        if not order.as_json:
            click.echo(f"Wrote each photo's files, and {register}")
    return len(rows) == len(tasks)


def together(photos: Sequence[tuple[str, Role]], on_photo: int, order: Order, jobs: int) -> bool:
    """Whether every photo or video was used. One that fails is reported, and the result is made of the others."""
    with tempfile.TemporaryDirectory() as scratch:
        stills, failures = list[tuple[str, Role]](), []
        for number, (name, role) in enumerate(photos):
            parts = (
                work.guarded(name, partial(_stills_of, name, Path(scratch, str(number)))) if is_video(name) else [name]
            )
            if isinstance(parts, Failure):
                _show(parts, order)
                failures.append(Notice("photo_failed", name=Path(name).name, reason=parts.error.notice))
            else:
                stills += [(part, role) for part in parts]
        return _joined(stills, on_photo, order, jobs, failures, Path(photos[0][0]).stem) and not failures


def _stills_of(video: str, folder: Path) -> list[str]:
    from ...pipeline.imaging.video import write_stills

    folder.mkdir()
    with _progress() as progress:
        task = progress.add_task("Picking frames", total=100)
        return list(
            map(str, write_stills(Path(video), folder, lambda done: progress.update(task, completed=int(100 * done))))
        )


def _joined(
    photos: Sequence[tuple[str, Role]], on_photo: int, order: Order, jobs: int, failures: list[Notice], stem: str
) -> bool:
    from ...pipeline.evaluate import evaluate

    names = [photo for photo, _ in photos]
    tasks = [
        Task(photo, own if index == on_photo else _elsewhere(own, role))
        for index, ((photo, role), own) in enumerate(zip(photos, _with_own_stages(names, order), strict=True))
    ]
    takes = []
    searched = _with_progress(in_order(work.found, tasks, jobs, work.died), len(tasks))
    for detections, task, (_, role) in zip(searched, tasks, photos, strict=True):
        if isinstance(detections, Failure):
            _show(detections, order)
            failures.append(Notice("photo_failed", name=Path(detections.photo).name, reason=detections.error.notice))
        else:
            takes.append(Take(detections, task.order.sources, role))
    if not takes:
        return False

    def conclude() -> Printout:
        result = evaluate(takes, order.kind, order.terms, notices=failures)
        task = Task(result.photo, order, Stems(order.out).new(order.details.name or stem))
        return work.output_of(result, task, as_sweep=True)

    _show(output := work.guarded(names[0], conclude), order)
    return isinstance(output, Printout)


def _elsewhere(order: Order, role: Role) -> Order:
    """For a photo that the user's points are not in. Samples share a distance; a stack's photos share its length."""
    sources = replace(order.sources, crate=None, ruler=None, known_object=None)
    sources = replace(sources, stack_length_mm=None) if role == "sample" else replace(sources, distance_mm=None)
    return replace(order, sources=sources, options=replace(order.options, add=()))


def _with_own_stages(photos: Sequence[str], order: Order) -> Iterator[Order]:
    """Stage pictures are named after their photo, so a second photo of one name gets a folder for them."""
    stems, folder = Stems(None), order.options.stages_dir
    for photo in photos:
        stem = stems.new(Path(photo).stem)
        own = folder / stem if folder and stem != Path(photo).stem else folder
        yield replace(order, options=replace(order.options, stages_dir=own))


def _with_progress(answers: Iterable[Answer], count: int) -> Iterator[Answer]:
    if count < 2 or not sys.stderr.isatty():
        yield from answers
        return
    with _progress() as progress:
        yield from progress.track(answers, count, description="Measuring")


def _progress() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console, hidden = Console(stderr=True, soft_wrap=True), not sys.stderr.isatty()
    return Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty(), disable=hidden)


def _show(output: Printout | Failure, order: Order) -> None:
    if isinstance(output, Printout):
        print(output.text, flush=True)
    elif order.as_json:
        print(json.dumps({"photo": output.photo, "error": output.error.to_json()}), flush=True)
    else:
        print(parsing.text(f"{output.photo}: {output.error.message}"), file=sys.stderr, flush=True)
