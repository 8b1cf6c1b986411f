"""The options of `tallycam measure`, in the sections of its help. This module loads no numpy."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ...pipeline.rules.fields import Choice, Edges, Field, Number
from ...pipeline.rules.terms import FIELDS, TIMBER, Terms
from ...pipeline.summary.forms import hint_of, label_of

FLAGS = {"bark_mm": "--bark-thickness", "taper_cm_per_m": "--taper", "density_g_cm3": "--density"}
FOLDER = click.Path(file_okay=False, path_type=Path)


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([record for option in options if (record := option.get_help_record(ctx))])


def flag_of(term: str) -> str:
    return FLAGS.get(term) or "--" + re.sub("_(mm|m|kg|percent)$", "", term).replace("_", "-")


def _option(flag: str, metavar: str | None, text: str, **more: Any) -> click.Option:
    return click.Option(flag.split(), metavar=metavar, help=text, **more)


def _one_of(flag: str, choices: str, text: str, default: str | None = None) -> click.Option:
    return _option(flag, None, text, type=click.Choice(choices.split(), case_sensitive=False), default=default)


def _term_option(name: str, field: Field) -> click.Option:
    label = label_of(name)
    metavar, sentences, default = "TEXT", [f"{label}.", hint_of(name)], getattr(Terms, name)
    if isinstance(field, Choice):
        metavar = "NAME"
        sentences[0] = f"{label}: {', '.join(filter(None, field.choices))}."
    elif isinstance(field, Number):
        metavar = {"mm": "SIZE", "m": "M", "kg": "KG"}.get(field.unit, "N") + ",..." * isinstance(field, Edges)
        sentences[0] = f"{label}, in {field.unit}." if field.unit and metavar == "N" else sentences[0]
    sentences.append(f" [default: {default}]" if default else "")
    return _option(f"{flag_of(name)} {name}", metavar, " ".join(filter(None, sentences)))


def _term_options(*, timber: bool) -> Iterator[click.Option]:
    return (_term_option(name, field) for name, field in FIELDS.items() if (field.trades == TIMBER) == timber)


SECTIONS = {
    "What to find": [
        _option(
            "--kind",
            "NAME",
            "logs, apples, potatoes, fish, plates, any, or the folder of a trained kind.  [default: logs]",
            default="logs",
        ),
        _one_of("--method", "auto classic", "auto is the kind's best recipe; classic loads no net.", "auto"),
        _one_of("--detector", "net haar edges", "Replace the method's detector."),
        _one_of("--segmenter", "graphcut bp", "Replace the method's segmenter."),
        _one_of("--refine", "rim band sbgc none", "Replace the method's refinement of outlines."),
        _option(
            "--example",
            "X,Y",
            "A point on a wanted object, or X1,Y1,X2,Y2 for a box round it. With --kind any, finds all like it.",
            multiple=True,
        ),
        _option("--not-example", "X,Y", "The same, for an object whose like is not wanted.", multiple=True),
        _option(
            "--add",
            "X,Y",
            "Outline the object under this point too. Repeat it for a larger or smaller one.",
            multiple=True,
        ),
        _option("--keep-strays", None, "Count background stacks and outlying objects too.", is_flag=True),
    ],
    "Scale (tallycam's own marker sheet needs no option)": [
        _option("--marker", "DICT:MM", "Any ArUco marker and its side, as in 5X5_50:190."),
        _option("--printed-marker", "MM", "The side of tallycam's marker, if the printer changed it."),
        _option("--ruler", "X1,Y1,X2,Y2,MM", "Two points and the length between them."),
        _option("--stack-length", "M", "The taped length of the whole stack. The best scale for a sweep."),
        _option("--crate", "X1,Y1,...,Y4,MM,MM", "A crate's or board's four corners, then its two sides."),
        _option("--known-object", "X,Y,MM", "A point on one object, and its diameter or length."),
        _option("--distance", "MM", "From the lens to the objects. The focal length comes from EXIF."),
        _option("--focal-px", "PX", "The focal length in pixels, for a photo without one."),
        _one_of(
            "--level",
            "under middle top",
            "Where the marker, ruler or rim lies. For logs, middle is flush with the ends.",
        ),
    ],
    "Several photos as one result": [
        _option("--sweep", None, "They overlap along one stack or table: each object counts once.", is_flag=True),
        _option("--samples", None, "They show different parts of one lot: all objects count.", is_flag=True),
        _option("--back", "PHOTO", "The stack's back, averaged with the front. May repeat.", multiple=True),
        _option("--on-photo", "N", "The photo that points are in.  [default: 1]", type=click.IntRange(1), default=1),
    ],
    "Logs and stacks": list(_term_options(timber=True)),
    "Sizes, mass and price": list(_term_options(timber=False)),
    "Output": [
        _option("--json as_json", None, "JSON Lines, one line a photo, in the order given.", is_flag=True),
        _option("--list listed", None, "List every object under the table.", is_flag=True),
        _option("--out", "DIR", "Write the marked-up picture, CSV, workbook and PDF there.", type=FOLDER),
        _option("--stages", "DIR", "Write a picture of each step there.", type=FOLDER),
        _option("--name", "TEXT", "For the report and its files, in place of the photo's.", default=""),
        _option("--lot", "TEXT", "For the report.", default=""),
        _option("--owner", "TEXT", "For the report.", default=""),
        _option("--notes", "TEXT", "For the report.", default=""),
        _option("--jobs -j", "N", "Photos measured at once.  [default: 1]", type=click.IntRange(1, 256), default=1),
    ],
}
