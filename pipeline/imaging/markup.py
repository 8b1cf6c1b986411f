"""Outlines, numbers and a legend on a photo. It needs Pillow, and not OpenCV."""

import textwrap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..core.detections import Detection, PhotoInfo
from ..core.geometry import Floats, Points, closed
from .picture import BOLD_FONT, FONT, upright_copy

LONG_SIDE_RANGE_PX = (1600, 3600)
LEGIBLE_RADIUS_PX = 22
TINT_ALPHA = "58"
SHADE = "#000000"


class Shape(NamedTuple):
    found: Detection
    colour: str
    number: str
    crossed: bool


class Line(NamedTuple):
    points: Points
    colour: str
    weight: Literal["hair", "thin", "full"]


def drawn_on(
    path: Path, photo: PhotoInfo, shapes: Sequence[Shape], lines: Sequence[Line], long_side_px: int | None
) -> Image.Image:
    """The file may be a smaller copy of the photo. Unless a size is given, it is the one that makes numbers legible."""
    usual_px = float(np.median([shape.found.radius_px for shape in shapes])) if shapes else np.inf
    full_px = max(photo.width, photo.height)
    long_side_px = long_side_px or round(np.clip(full_px * LEGIBLE_RADIUS_PX / max(usual_px, 1), *LONG_SIDE_RANGE_PX))
    zoom = long_side_px / full_px
    size = (max(1, round(photo.width * zoom)), max(1, round(photo.height * zoom)))
    picture = upright_copy(path, long_side_px)
    picture = picture if picture.size == size else picture.resize(size, Image.Resampling.BICUBIC)

    pen, line_px = ImageDraw.Draw(picture, "RGBA"), int(np.clip(usual_px * zoom / 9, 2, long_side_px / 400 + 2))
    for shape in shapes:
        for piece in shape.found.pieces:
            pen.polygon((piece * zoom - 0.5).ravel().tolist(), shape.colour + TINT_ALPHA)
    all_lines = [*(Line(points, shape.colour, "full") for shape in shapes for points in _lines_of(shape)), *lines]
    for weight, width_px in (("thin", max(2, line_px - 1)), ("hair", 1), ("full", line_px)):
        paths = [
            ((line.points * zoom - 0.5).ravel().tolist(), line.colour) for line in all_lines if line.weight == weight
        ]
        for points, _ in paths:  # Each on a dark edge, so that it shows on snow and on fresh wood alike.
            pen.line(points, SHADE, width_px + 2)
        for points, colour in paths:
            pen.line(points, colour, width_px)
    for found, _, number, _ in shapes:
        font_px = int(np.clip(found.radius_px * zoom * min(0.75, 2 / len(number)), 8, long_side_px / 45))
        x, y = (found.centre * zoom).tolist()
        pen.text(
            (x, y), number, "white", _font(BOLD_FONT, font_px), "mm", stroke_width=1 + font_px // 14, stroke_fill=SHADE
        )
    return picture


def hatch(picture: Image.Image, discs: Floats, colour: str) -> None:
    """Shade these discs, which are in the picture's pixels. Stripes tell them from any class's colour."""
    left, top = np.floor((discs[:, :2] - discs[:, 2:]).min(axis=0)).astype(int).tolist()
    right, bottom = np.ceil((discs[:, :2] + discs[:, 2:]).max(axis=0)).astype(int).tolist()
    inside = Image.new("L", (right - left, bottom - top))
    pen, stripe_px = ImageDraw.Draw(inside), max(2, max(picture.size) // 400)
    for x, y, radius in (discs - (left, top, 0)).tolist():
        pen.circle((x, y), radius, 255)
    picture.paste(SHADE, (left, top), inside.point(lambda value: value // 3))
    for x in range(-stripe_px, inside.width + inside.height, 3 * stripe_px):
        pen.line((x, -1, x - inside.height, inside.height), 0, round(1.4 * stripe_px))
    picture.paste(colour, (left, top), inside)


def cropped(picture: Image.Image, points: Points) -> Image.Image:
    """Round these points of it."""
    margin = 0.05 * max(picture.size)
    left, top = (points.min(axis=0) - margin).clip(0, np.subtract(picture.size, 1)).astype(int).tolist()
    right, bottom = (points.max(axis=0) + margin).clip((left + 1, top + 1), picture.size).astype(int).tolist()
    return picture.crop((left, top, right, bottom))


def captioned(picture: Image.Image, title: str, entries: Sequence[tuple[str, str]]) -> Image.Image:
    """An entry is a colour, which may be empty, and its text."""
    em = max(12, picture.width // 80)
    texts = [("", line, _font(BOLD_FONT, em)) for line in textwrap.wrap(title, max(20, int(1.5 * picture.width / em)))]
    texts += [(colour, text, _font(FONT, em)) for colour, text in entries]
    places, x, y = [], em, picture.height + em
    for colour, text, font in texts:
        width = font.getlength(text) + 1.4 * em * bool(colour)
        if x > em and x + width > picture.width - em:
            x, y = em, y + round(1.7 * em)
        places.append((x, y))
        x += round(width + 1.6 * em)
    sheet = Image.new("RGB", (picture.width, y + 2 * em), "#202020")
    sheet.paste(picture)
    pen = ImageDraw.Draw(sheet)
    for (colour, text, font), (x, y) in zip(texts, places, strict=True):
        if colour:
            pen.ellipse((x, y, x + em, y + em), outline=colour, width=em // 4)
        pen.text((x + 1.4 * em * bool(colour), y + em / 2), text, "white", font, "lm")
    return sheet


def _lines_of(shape: Shape) -> list[Points]:
    found = shape.found
    lines = [*map(closed, found.pieces), *([] if found.midline is None else [found.midline])]
    if found.fork is not None and found.midline is not None:
        across = (found.midline[-1] - found.midline[-2])[::-1] * (0.5, -0.5)
        lines.append(np.array([found.fork - across, found.fork + across]))
    if shape.crossed:
        lines += [found.centre + 0.7 * found.radius_px * np.array([[-1, -s], [1, s]]) for s in (1, -1)]
    return lines


@cache
def _font(path: Path, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)
