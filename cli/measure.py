"""`tallycam measure`: photos in, counts and sizes out."""

import os
import sys
from typing import TYPE_CHECKING, Any

import click

from ..pipeline.core.errors import TallyError
from .measuring.options import SECTIONS, SectionedCommand

if TYPE_CHECKING:
    from ..pipeline.survey.camera import Role

EXAMPLES = """\b
Examples:
  tallycam measure stack.jpg --length 4 --out reports
  tallycam measure walk.mp4 --length 4
  tallycam measure walk/ --sweep --stack-length 38,5 --length 3 --species spruce --bark deduct
  tallycam measure crates/ --kind apples --json --jobs 4"""


@click.command(
    cls=SectionedCommand, params=[option for options in SECTIONS.values() for option in options], epilog=EXAMPLES
)
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO_OR_FOLDER...")
def command(photos: tuple[str, ...], **given: Any) -> None:
    """Count and measure the objects in photos, or in a video of a walk along a stack.

    Points are pixels of the upright, full-size photo. Numbers may have a decimal point or comma, and lengths and masses
    a unit, as in 16ft. Without one, a SIZE is in cm for logs and fish and in mm otherwise; with --units imperial, M is
    in feet, SIZE in inches and KG in pounds.
    """
    # The matrices here are tiny, so a pool of threads would only cost time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from .measuring import run
    from .measuring.files import make_folder
    from .measuring.order import Order, is_video, photos_in, unused_flags

    fronts, backs = list(photos_in(photos)), list(photos_in(given["back"]))
    try:
        order = Order.of(given)
        _check_grouping(given, len(fronts), len(backs), any(map(is_video, fronts + backs)))
    except TallyError as error:
        raise click.UsageError(error.message) from error
    if unused := unused_flags(given, order.kind):
        click.echo(f"Not used for {order.kind.plural}: {', '.join(unused)}.", err=True)
    for folder in filter(None, (given["out"], given["stages"])):
        make_folder(folder)

    if given["sweep"] or given["samples"] or backs:
        role: Role = "sample" if given["samples"] else "along"
        roles: list[tuple[str, Role]] = [(photo, role) for photo in fronts]
        roles += [(photo, "back") for photo in backs]
        all_measured = run.together(roles, given["on_photo"] - 1, order, given["jobs"])
    else:
        stills = [name for name in fronts if not is_video(name)]
        outcomes = [run.together([(name, "along")], 0, order, given["jobs"]) for name in filter(is_video, fronts)]
        all_measured = (not stills or run.one_by_one(stills, order, given["jobs"])) and all(outcomes)
    if not all_measured:
        sys.exit(1)


def _check_grouping(given: dict[str, Any], fronts: int, backs: int, filmed: bool) -> None:
    from ..pipeline.survey.sweep import MAX_PHOTOS

    joined = given["sweep"] or given["samples"] or backs
    pointed = any(given[name] for name in ("ruler", "crate", "known_object", "add", "example", "not_example"))
    faults = (
        (filmed and given["samples"], "A video is a walk along one stack, and cannot be a sample."),
        (filmed and pointed, "A point is in one photo, and a video has many. Use the sheet or --stack-length."),
        (given["samples"] and (given["sweep"] or backs), "--samples does not go with --sweep or --back."),
        (backs and fronts > 1 and not given["sweep"], "With --back, give one photo of the front, or add --sweep."),
        (given["on_photo"] > (fronts + backs if joined else 1), "--on-photo must be one of the photos of one result."),
        (given["sweep"] and max(fronts, backs) > MAX_PHOTOS, f"A sweep may have {MAX_PHOTOS} photos. Split it."),
        (
            joined and fronts + backs > 1 and (given["example"] or given["not_example"]),
            "An example is a point in one photo. For several photos, save a kind from examples on the page.",
        ),
    )
    for faulty, message in faults:
        if faulty:
            raise click.UsageError(message)
