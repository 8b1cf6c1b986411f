"""The photos along a stack as one picture, with what is counted, what is missed, and the gaps between photos."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ..core.geometry import Floats, Indices
from ..core.homography import mapped
from ..imaging.markup import hatch
from ..imaging.overview import PlacedPhoto, fitting, mosaic
from ..survey.record import COUNTED
from ..tally.statement import Statement
from .pictures import MISSED_COLOUR

COUNTED_COLOUR, GAP_COLOUR = "#3cff78", "#ffb020"


@dataclass(frozen=True, eq=False)
class Overview:
    """Where things lie in the picture follows from the survey alone, so no correction moves them."""

    statement: Statement

    @classmethod
    def of(cls, statement: Statement) -> "Overview | None":
        several = sum(camera.face == 0 for camera in statement.cameras) > 1
        return overview if several and len((overview := cls(statement))._surveyed) else None

    @cached_property
    def _front(self) -> Indices:
        return np.flatnonzero(self.statement.inventory.by_camera(lambda camera: camera.face) == 0)

    @cached_property
    def _surveyed(self) -> Indices:
        return np.asarray(self._front[self.statement.inventory.survey.objects["standing"][self._front] == COUNTED])

    @cached_property
    def layout(self) -> tuple[Floats, tuple[int, int]]:
        circles = self._shadows(self._surveyed)
        return fitting(np.r_[circles[:, :2] - circles[:, 2:], circles[:, :2] + circles[:, 2:]])

    @cached_property
    def counted(self) -> Indices:
        """Rows of the survey's objects."""
        return np.asarray(self._front[self.statement.inventory.counted[self._front]])

    @property
    def circles_px(self) -> Floats:
        """Of those that are counted."""
        return self._in_picture(self._shadows(self.counted))

    @property
    def missed_px(self) -> Floats:
        missed = self.statement.inventory.survey.missed
        return self._in_picture(missed["disc"][[self.statement.cameras[photo].face == 0 for photo in missed["photo"]]])

    @property
    def gaps_px(self) -> list[tuple[float, float]]:
        """From where to where no photo joins the stretches."""
        circles = self._in_picture(self._shadows(self._surveyed))
        stretches = self.statement.inventory.by_camera(lambda camera: camera.stretch)[self._surveyed]
        parts = (circles[stretches == stretch] for stretch in np.unique(stretches))
        spans = sorted(
            (float((x - radius).min()), float((x + radius).max())) for x, _, radius in map(np.transpose, parts)
        )
        return [(before[1], after[0]) for before, after in itertools.pairwise(spans)]

    def placed(self, paths: Sequence[Path]) -> list[PlacedPhoto]:
        """Those that the survey has found a place for."""
        survey = self.statement.inventory.survey
        used = np.unique(survey.sightings["photo"][np.isin(survey.sightings["object"], self._surveyed)]).tolist()
        return [
            PlacedPhoto(paths[n], survey.cameras[n].vantage.homography, survey.cameras[n].vantage.lens) for n in used
        ]

    def picture(self, paths: Sequence[Path]) -> Image.Image:
        picture = mosaic(self.placed(paths), *self.layout)
        pen = ImageDraw.Draw(picture, "RGBA")
        for left, right in self.gaps_px:
            pen.rectangle((left, 0, max(left, right), picture.height), GAP_COLOUR + "90")
        for x, y, radius in self.circles_px.tolist():
            pen.circle((x, y), radius, outline=COUNTED_COLOUR, width=1 + int(radius > 15))
        if len(missed_px := self.missed_px):
            hatch(picture, missed_px, MISSED_COLOUR)
        return picture

    def _shadows(self, rows: Indices) -> Floats:
        """Each object where the photo that measures it shows it."""
        inventory = self.statement.inventory
        objects, photos = inventory.survey.objects[rows], inventory.measured["photo"][rows]
        circles = np.c_[objects["place"][:, :2], objects["radius"]]
        for photo in np.unique(photos):
            own = photos == photo
            circles[own] = self.statement.cameras[photo].vantage.shadows(circles[own], objects["place"][own, 2])
        return np.asarray(circles)

    def _in_picture(self, circles: Floats) -> Floats:
        to_picture = self.layout[0]
        return np.asarray(np.c_[mapped(to_picture, circles[:, :2]), circles[:, 2] * to_picture[0, 0]])
