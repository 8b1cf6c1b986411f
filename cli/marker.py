"""`tallycam marker`: the sheet that gives photos their scale."""

from pathlib import Path

import click


@click.command()
@click.option(
    "--paper", type=click.Choice(["A4", "A3", "Letter"], case_sensitive=False), default="A4", show_default=True
)
@click.option(
    "--out",
    "-o",
    type=click.Path(allow_dash=True, path_type=Path),
    help="The PDF file, a folder for it, or - for standard output.  [default: tallycam-marker-PAPER.pdf]",
)
def command(paper: str, out: Path | None) -> None:
    """Write the marker sheet as a PDF.

    Print it at 100%, check its line with a tape, and fix it flush with the log ends. `tallycam measure` then finds it
    with no option. A3 reads from further away.
    """
    from ..device.reports.marker_sheet import marker_pdf

    sheet, out = marker_pdf(paper), out or Path()
    if str(out) == "-":
        click.echo(sheet, nl=False)
        return
    path = out if out.suffix.lower() == ".pdf" else out / f"tallycam-marker-{paper}.pdf"
    if out != path and out.is_file():
        raise click.UsageError(f"{out} is another file. Give a name that ends in .pdf, or a folder.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(sheet)
    except OSError as error:
        raise click.ClickException(f"{path} cannot be written: {error.strerror}.") from error
    click.echo(f"Wrote {path}. Print it at 100%, and check its line with a tape.")
