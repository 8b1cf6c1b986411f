"""A result's photos, with its objects outlined, numbered and coloured by class."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from ..core.geometry import closed
from ..imaging.markup import Line, Shape, captioned, cropped, drawn_on, hatch
from ..rules.bands import COLOURS, UNSIZED_COLOUR
from ..tally.statement import Statement
from .figures import gaps_line, headline
from .language import tr
from .method import dotted
from .result import OutlinedObject, Result

STACK_COLOUR, SCALE_COLOUR, MISSED_COLOUR = "#ffffff", "#ff4fd8", "#ff3b30"


def marked_up(
    result: Result, photo: int, path: Path, long_side_px: int | None = None, *, close: bool = False
) -> Image.Image:
    """`close` leaves out the sky and ground that are far from all that is marked."""
    statement, inventory = result.statement, result.statement.inventory
    camera, objects = statement.cameras[photo], list(_measured_in(result, photo))
    shown = [inventory.outline(photo, name, result.detections(photo)) for name in inventory.objects_in(photo)]
    numbered = {each.detection for each in objects}
    lines = [Line(closed(found.outline), UNSIZED_COLOUR, "hair") for found in shown if found not in numbered]
    if (stack_outline := statement.stack_outline(photo)) is not None:
        lines.insert(0, Line(closed(stack_outline), STACK_COLOUR, "thin"))
    lines += [Line(points, SCALE_COLOUR, "full") for points in camera.references_px]
    plain = UNSIZED_COLOUR if statement.classes else COLOURS[0]
    shapes = [
        Shape(each.detection, each.band.colour if each.band else plain, str(each.id), each.marks.cull)
        for each in objects
    ]
    picture = drawn_on(path, camera.photo, shapes, lines, long_side_px)
    missed = [patch.discs_px for patch in statement.missed_in(photo)]
    for discs_px in missed:
        hatch(picture, discs_px * picture.width / camera.photo.width, MISSED_COLOUR)
    marked = [*(found.outline for found in shown), *camera.references_px, *(discs_px[:, :2] for discs_px in missed)]
    return (
        cropped(picture, np.concatenate(marked) * picture.width / camera.photo.width) if close and marked else picture
    )


def with_legend(picture: Image.Image, statement: Statement) -> Image.Image:
    """With the totals and the classes' colours underneath, for a picture that is sent on its own."""
    totals = [f"{figure.text} {figure.plus_minus}".strip() for figure in headline(statement)]
    entries = [(each.band.colour, f"{each.band.label}: {each.count}") for each in statement.classes]
    if statement.inventory.missed_patches:
        entries.append(("", missed_note()))
    if len(statement.left_out) or len(statement.cameras) > 1:
        entries.append(("", no_number_note(statement)))
    return captioned(picture, dotted(filter(None, (*totals, gaps_line(statement.headline.gaps)))), entries)


def missed_note() -> str:
    return tr("Red stripes show where some may have been missed.")


def no_number_note(statement: Statement) -> str:
    if len(statement.cameras) > 1:
        return tr("What has no number is left out, or counted in another photo.")
    return tr("Grey outlines with no number are left out.")


def _measured_in(result: Result, photo: int) -> Iterator[OutlinedObject]:
    inventory = result.statement.inventory
    return result.outlined(np.flatnonzero(inventory.counted & (inventory.measured["photo"] == photo)))
