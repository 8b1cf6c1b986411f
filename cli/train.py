"""`tallycam train`: a new kind from labelled photos."""

import tempfile
from pathlib import Path

import click

from ..pipeline.core.errors import TallyError
from ..pipeline.core.parsing import text


@click.command()
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The new kind's folder.")
@click.option("--name", help="What the objects are called, as in onions.  [default: the folder's name]")
@click.option("--start-from", default="any", show_default=True, help="The likest kind, by name or folder.")
@click.option("--only", default="", metavar="KIND", help="Of an archive, take only the tallies of this kind.")
@click.option(
    "--steps", type=click.IntRange(0, 100_000), default=1000, show_default=True, help="For the small net; 0 tries none."
)
def command(labels: Path, out: Path, name: str | None, start_from: str, only: str, steps: int) -> None:
    """Train a new kind on a laptop.

    LABELS is a COCO file, a folder of COCO or YOLO labels with their photos, or a tallycam archive.
    """
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table

    from ..device.store.archive.labels import coco_from_archive
    from ..models.kinds import MAX_NAME_CHARACTERS, load_kind
    from ..models.training.data.labels import read_labels
    from ..models.training.new_kind import train_kind

    start, name = load_kind(start_from), text(name or out.resolve().name)
    if not 0 < len(name) <= MAX_NAME_CHARACTERS:
        raise TallyError("bad_value", "The name must have 1 to {most} characters.", most=MAX_NAME_CHARACTERS)
    if (out / "kind.toml").exists():
        raise TallyError("exists", "{out} holds a kind already. Choose another folder.", out=str(out))
    with tempfile.TemporaryDirectory() as scratch, Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Reading the labels", total=1)
        if labels.suffix.lower() == ".zip":
            labels = coco_from_archive(labels, Path(scratch), only)
        outcome = train_kind(
            read_labels(labels),
            start,
            name,
            out,
            steps,
            lambda doing, share: progress.update(task, description=doing, completed=share),
        )
    table = Table("Kind", "F1", "Found", "Missed", "Extra", title=f"On {outcome.held_out} photos held out")
    for kind_name, score in (
        (start.name, outcome.before),
        *((f"{name}, by {way}", s) for way, s in outcome.tried.items()),
    ):
        table.add_row(kind_name, f"{score.f1:.3f}", str(score.found), str(score.missed), str(score.extra))
    Console(markup=False).print(table)
    for note in outcome.notes:
        click.echo(note)
    click.echo(f"The kind is in {out}, and uses {next(iter(outcome.tried))}.")
    click.echo("Give that folder to --kind, or zip it and upload it on the page.")
