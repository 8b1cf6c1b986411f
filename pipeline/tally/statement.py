"""The statement: all that a tally comes to. Every page, file and report prints this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..core.geometry import Indices, Mask, Points
from ..core.kind import Kind
from ..core.messages import Notice, Words
from ..rules import Marks, Terms
from ..rules.bands import Band, Bin, histogram
from ..rules.terms import NO_MARKS
from ..rules.units import Units
from ..survey.camera import Camera, Scale
from ..survey.record import IN_FRAME
from .amounts import Amount, AmountName, amounts_of
from .gaps import gaps_in, warnings_of
from .inventory import Inventory
from .lot import Headline
from .missed import MissedPatch
from .questions import about_sizes, about_weight
from .totals import GradedBatch, SizeClass, Totals
from .value import sold_by, units_for, value_of


@dataclass(frozen=True)
class TalliedObject:
    """Sizes are None where there is no scale, or too little of it shows, or it is not counted."""

    id: int
    photo: int
    """With `name`: the sighting that it is measured in."""
    name: str
    confidence: float
    cut_off: bool
    hidden: bool
    marks: Marks
    species: str = ""
    diameter_mm: float | None = None
    """Of the circle with the same area, as outlined."""
    length_mm: float | None = None
    width_mm: float | None = None
    fork_length_mm: float | None = None
    """From a fish's snout to the fork of its tail. Its `length_mm` is the total length."""
    uncertainty: float | None = None
    """The relative half-width of a 90% interval of each of its sizes."""
    size_mm: float | None = None
    """The size that the trade sorts by."""
    under_bark_mm: float | None = None
    volume: float | None = None
    """In the totals' `volume_unit`."""
    mass_g: float | None = None
    band: Band | None = None
    undersized: bool | None = None
    standard: Words = ""
    """What the EU standard says of an apple's diameter, or the US sizes and grades that a potato's width fits."""


@dataclass(frozen=True, eq=False)
class Statement:
    graded: GradedBatch
    totals: Totals
    amounts: Mapping[AmountName, Amount]
    headline: Headline
    classes: tuple[SizeClass, ...]
    histogram: tuple[Bin, ...]
    warnings: tuple[Notice, ...]
    """The gaps are among them."""

    @property
    def inventory(self) -> Inventory:
        return self.graded.inventory

    @property
    def cameras(self) -> Sequence[Camera]:
        return self.inventory.survey.cameras

    @property
    def kind(self) -> Kind:
        return self.graded.kind

    @property
    def terms(self) -> Terms:
        return self.graded.terms

    @property
    def units(self) -> Units:
        """The user's."""
        return Units.of(self.terms.units, self.kind.trade)

    @property
    def count(self) -> int:
        return int(self.headline.count.exact)

    @property
    def scale(self) -> Scale | None:
        """The first photo's, or that of the first that has one."""
        return next((camera.scale for camera in self.cameras if camera.scale), None)

    @property
    def front(self) -> Indices:
        """With `back` and `left_out`: rows of the survey's objects, in the order of their ids."""
        return self.graded.rows[self.graded.front]

    @property
    def back(self) -> Indices:
        """The same logs' other ends, which only enter the averages."""
        return self.graded.rows[~self.graded.front]

    @property
    def left_out(self) -> Indices:
        return np.flatnonzero(~self.inventory.counted)

    def stack_outline(self, photo: int) -> Points | None:
        """In pixels. In a sweep, the part of it that this photo shows best."""
        front, back = self.graded.piles
        return next((pile.outline_px(photo) for pile in front + back if photo in pile.photos), None)

    def missed_in(self, photo: int) -> list[MissedPatch]:
        return [patch for patch in self.inventory.missed_patches if patch.photo == photo]

    def objects(self, rows: Indices) -> list[TalliedObject]:
        """Of rows that are all counted, or all not."""
        inventory = self.inventory
        seen = inventory.measured[rows]
        columns = [
            inventory.ids[rows].tolist(),
            seen["photo"].tolist(),
            inventory.names(inventory.survey.objects["measured_in"][rows]),
            *(values.tolist() for values in (seen["confidence"], seen["cut_at"] != IN_FRAME, seen["hidden"])),
            [inventory.marks.get(row, NO_MARKS) for row in rows.tolist()],
        ]
        figures = self._figures(np.searchsorted(self.graded.rows, rows)) if inventory.counted[rows].all() else []
        return list(map(TalliedObject, *columns, *figures))

    def _figures(self, at: Indices) -> list[list[Any]]:
        graded, batch, grading = self.graded, self.graded.batch, self.graded.grading

        def listed(values: NDArray[Any] | None, unknown: Mask | None = None) -> list[Any]:
            if values is None:
                return [None] * len(at)
            return list(np.where(np.isnan(values[at]) if unknown is None else unknown[at], cast(Any, None), values[at]))

        unclassed = ~graded.sampled & graded.heap
        fork_length_mm = batch.length_mm * self.inventory.survey.objects["fork_share"][graded.rows]
        sizes = batch.diameter_mm, batch.length_mm, batch.width_mm, fork_length_mm, graded.uncertainty, grading.size_mm
        return [
            [batch.species_names[index] for index in batch.species[at].tolist()],
            *map(listed, (*sizes, grading.under_bark_mm, grading.volume, grading.mass_g)),
            list(map(grading.banded.bands.get, listed(grading.banded.numbers, unclassed))),
            listed(grading.undersized, unclassed | np.isnan(grading.size_mm + grading.minimum_mm)),
            [grading.standards[place] if grading.standards and not unclassed[place] else "" for place in at.tolist()],
        ]


def stated(inventory: Inventory, kind: Kind, terms: Terms, notices: Sequence[Notice] = ()) -> Statement:
    """A pure function. `notices` tell what the survey cannot, such as that a photo is missing from it."""
    inventory, questions = about_sizes(inventory, kind, terms)
    graded = GradedBatch(inventory, kind, terms)
    totals, grading = graded.totals(), graded.grading
    warnings = tuple(dict.fromkeys((*questions, *notices, *warnings_of(graded, totals, bool(questions)))))
    if question := about_weight(graded):
        warnings, totals = (question, *warnings), replace(totals, mass_kg=None, estimated_count=None)
    amounts = amounts_of(totals, int(graded.front.sum()), kind, terms, warnings, units_for(terms, kind.trade))
    if priced := value_of(graded, amounts):
        totals, amounts["value"] = replace(totals, value=priced[0]), priced[1]
    name = sold_by(terms, kind.trade)
    gaps = amounts[name].gaps if name in amounts else gaps_in("sizes", warnings)
    headline = Headline(
        kind.name,
        amounts["count"],
        None if name == "count" else amounts.get(name),
        amounts.get("value"),
        gaps,
        name != "count",
        inventory.probes,
    )
    bins = histogram(grading.size_mm[graded.typical], graded.batch.size_unit, grading.least_bin_mm)
    return Statement(
        graded, replace(totals, complete=not gaps), amounts, headline, tuple(graded.classes()), bins, warnings
    )
