"""From the counted objects to classes and totals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.geometry import Floats, Indices, Mask
from ..core.kind import Kind
from ..core.messages import Message, Words
from ..rules import Marks, Terms
from ..rules.bands import Band
from ..rules.grading import Batch, Grading
from ..rules.tables import LOG_RULES, table_name
from ..rules.terms import NO_MARKS
from ..rules.timber.stack import Stack
from ..rules.trades import GRADERS
from ..rules.units import Units
from ..survey.record import IN_FRAME
from .inventory import Inventory
from .piles import Pile, piles_of, stack_from

MIN_IN_FULL_VIEW = 5
HEAP_OUTWEIGHS = 1.5
"""Where the weighed mass is this many times that of the objects in the photo, the rest lies under them."""
SIDES: dict[float, Words] = {0.0: "", 0.5: Message("sides.mean"), 1.0: Message("sides.back")}


@dataclass(frozen=True)
class SizeClass:
    band: Band
    count: int
    count_share: float
    volume: float | None
    mass_kg: float | None
    amount_share: float | None
    """Of the volume or mass."""


@dataclass(frozen=True)
class Spread:
    """Of the objects in full view, where there are enough: a half-hidden one would pull the sizes down."""

    count: int
    mean_mm: float
    median_mm: float
    deviation_mm: float
    least_mm: float
    most_mm: float
    uncertainty: float


@dataclass(frozen=True)
class Part:
    """The objects of one species and grade, or the culls."""

    species: str
    grade: str
    cull: bool
    count: int
    volume: float | None
    mass_kg: float | None


@dataclass(frozen=True)
class Value:
    amount: float
    currency: str
    price: float
    per: Words
    quantity: float
    """Without culls, and rounded as it is printed, so that a buyer's own multiplication agrees."""
    decimals: int
    unit: Words
    basis: Words
    uncertainty: float | None


@dataclass(frozen=True, kw_only=True)
class Totals:
    complete: bool = False
    """The amount that the tally is sold by has no gap."""
    unsized: int
    volume: float | None
    """Of the logs, culls included, in the rule's own unit."""
    volume_unit: str | None
    mass_kg: float | None
    """For a heap, only from a typed weight."""
    basis: Words
    """Of the volume or mass."""
    sides: Words
    """How the back of the stack entered the volume."""
    uncertainty: float | None
    """Of the volume or mass, as far as it comes from the scale: the relative half-width of a 90% interval."""
    heap: bool
    seen_mass_kg: float | None
    estimated_count: int | None
    """Of a weighed heap."""
    culls: int
    minimum_mm: float | None
    """Where it is the same for all."""
    undersized: int | None
    undersized_share: float | None
    back_count: int | None
    tape_difference: float | None
    """How much larger the photo reads the objects that were also taped."""
    sizes: Spread | None
    parts: tuple[Part, ...]
    stack: Stack | None
    value: Value | None = None

    @property
    def volume_m3(self) -> float | None:
        """None for board feet, which estimate sawn yield, and for Hoppus feet."""
        return self.volume if self.volume_unit == "m³" else None


@dataclass(frozen=True, eq=False)
class GradedBatch:
    """The counted objects, by id, with what the trade's rules make of them. The back of a stack is among them."""

    inventory: Inventory
    kind: Kind
    terms: Terms

    @cached_property
    def rows(self) -> Indices:
        """Among the survey's objects."""
        return np.flatnonzero(self.inventory.counted)

    @cached_property
    def marks(self) -> dict[int, Marks]:
        """By place among `rows`."""
        marked = [row for row in self.inventory.marks if self.inventory.counted[row]]
        return dict(
            zip(np.searchsorted(self.rows, marked).tolist(), map(self.inventory.marks.__getitem__, marked), strict=True)
        )

    @cached_property
    def on_back(self) -> Mask:
        """Of all the survey's objects. A back with no front is the front."""
        has_front = any(camera.role != "back" for camera in self.inventory.survey.cameras)
        return self.inventory.by_camera(lambda camera: has_front and camera.role == "back")

    @cached_property
    def batch(self) -> Batch:
        names, species = {self.terms.species: 0}, np.zeros(len(self.rows), int)
        for at, marks in self.marks.items():
            species[at] = names.setdefault(marks.species or self.terms.species, len(names))
        sizes_mm = (self.inventory.survey.objects[name][self.rows] for name in ("diameter_mm", "length_mm", "width_mm"))
        diameter_mm, length_mm, width_mm = sizes_mm
        unit = Units.of(self.terms.units, self.kind.trade).size
        on_back, bark_share = self.on_back[self.rows], self.inventory.survey.objects["bark_share"][self.rows]
        return Batch(diameter_mm, length_mm, width_mm, species, list(names), on_back, self.terms, unit, bark_share)

    @cached_property
    def grading(self) -> Grading:
        return GRADERS[self.kind.trade](self.batch)

    @cached_property
    def uncertainty(self) -> Floats:
        by_scale = self.inventory.by_camera(lambda camera: camera.scale.uncertainty if camera.scale else np.nan)
        return np.where(np.isnan(self.batch.diameter_mm), np.nan, by_scale[self.rows])

    @cached_property
    def front(self) -> Mask:
        return ~self.batch.on_back

    @cached_property
    def _sized(self) -> Mask:
        return self.front & ~np.isnan(self.grading.size_mm)

    @cached_property
    def culled(self) -> Mask:
        return self.front & np.isin(np.arange(len(self.rows)), [at for at, marks in self.marks.items() if marks.cull])

    @cached_property
    def typical(self) -> Mask:
        """Those whose sizes stand for all."""
        seen = self.inventory.measured[self.rows]
        clear = self._sized & ~seen["hidden"] & (seen["cut_at"] == IN_FRAME)
        return clear if clear.sum() >= MIN_IN_FULL_VIEW else self._sized

    @cached_property
    def heap(self) -> bool:
        """By the user's word, by the weight, or else by the photos."""
        if (mass_g := self.grading.mass_g) is None or self.terms.layout:
            return mass_g is not None and self.terms.layout == "heap"
        outweighs = (self.terms.weight_kg or 0) > HEAP_OUTWEIGHS * (_sum(mass_g / 1000) or np.inf)
        return outweighs or any(camera.heap for camera in self.inventory.survey.cameras)

    @cached_property
    def sampled(self) -> Mask:
        """Those that have a class, and that shares are taken of. What a heap half hides is too unsure for that."""
        return self.typical if self.heap else self._sized

    @cached_property
    def _back_weight(self) -> float:
        volume = self.grading.volume
        both_known = volume is not None and np.nansum(volume[self.front]) and np.nansum(volume[~self.front])
        return self.grading.back_weight if both_known else 0

    @cached_property
    def _amounts(self) -> Floats:
        """Each object's part of the total volume, or of the mass in kg that shares are taken of."""
        volume, mass_g = self.grading.volume, self.grading.mass_g
        if volume is None:
            return np.where(self.sampled, np.nan if mass_g is None else mass_g / 1000, np.nan)
        back_over_front = np.nansum(volume[~self.front]) / (np.nansum(volume[self.front]) or 1)
        return np.where(self.front, volume * (1 + self._back_weight * (back_over_front - 1)), np.nan)

    @cached_property
    def _amount(self) -> float | None:
        return _sum(self._amounts)

    @cached_property
    def _mass_kg(self) -> float | None:
        if self.grading.mass_g is None:
            return None
        return self.terms.weight_kg or (None if self.heap else self._amount)

    def culled_share(self, of_their_sum: bool) -> float:
        """Of a weight or a stack, a cull with no size of its own is taken to be of the usual size."""
        mass_g = self.grading.mass_g
        own = self._amounts if of_their_sum or mass_g is None else mass_g
        known = own[self.front & ~np.isnan(own)]
        amounts = np.nan_to_num(own, nan=0 if of_their_sum else known.mean() if len(known) else 1)
        return float(amounts[self.culled].sum() / (amounts[self.front].sum() or 1))

    def shares(self, members: Mask | Indices) -> tuple[float | None, float | None, float | None]:
        """Their volume, their mass in kg, and their share of either."""
        if not self._amount or (amount := _sum(self._amounts[members])) is None:
            return None, None, None
        share = amount / self._amount
        if self.grading.volume is not None:
            return amount, None, share
        return None, self._mass_kg and self._mass_kg * share, share

    def classes(self) -> Iterator[SizeClass]:
        for number, band in self.grading.banded.bands.items():
            if (members := self.sampled & (self.grading.banded.numbers == number)).any():
                yield SizeClass(band, int(members.sum()), float(members[self.sampled].mean()), *self.shares(members))

    @cached_property
    def piles(self) -> tuple[list[Pile], list[Pile]]:
        """Of the front and of the back, for a trade that stacks its goods."""
        stacks = self.grading.volume is not None
        return piles_of(self.inventory, ~self.on_back & stacks), piles_of(self.inventory, self.on_back & stacks)

    def totals(self) -> Totals:
        terms, grading = self.terms, self.grading
        has_volume, weighed = grading.volume is not None, grading.mass_g is not None and terms.weight_kg
        limited = self.sampled & ~np.isnan(grading.minimum_mm)
        minimums, undersized = set(grading.minimum_mm[limited].tolist()), grading.undersized
        mean_kg = self._amount and self._amount / int((~np.isnan(self._amounts)).sum())
        outlined_mm2 = float(np.nansum(self.batch.diameter_mm**2))
        wood_kept = float(np.nansum(grading.size_mm**2)) / outlined_mm2 if outlined_mm2 else 1.0
        return Totals(
            unsized=int((self.front & ~self._sized).sum()),
            volume=self._amount if has_volume else None,
            volume_unit=LOG_RULES[terms.rule].unit if has_volume else None,
            mass_kg=self._mass_kg,
            basis=Message("basis.weighed") if weighed else grading.basis,
            sides=SIDES[self._back_weight],
            uncertainty=None if weighed else self._total_uncertainty(),
            heap=self.heap,
            seen_mass_kg=None if grading.mass_g is None else _sum(grading.mass_g[self.front] / 1000),
            estimated_count=round(weighed / mean_kg) if weighed and mean_kg and self.heap else None,
            culls=int(self.culled.sum()),
            minimum_mm=minimums.pop() if len(minimums) == 1 else None,
            undersized=int(undersized[limited].sum()) if limited.any() else None,
            undersized_share=float(undersized[self.sampled].mean()) if limited.any() else None,
            back_count=int((~self.front).sum()) or None,
            tape_difference=self._tape_difference(),
            sizes=self._spread(),
            parts=tuple(self._parts()),
            stack=stack_from(*self.piles, terms, wood_kept) if has_volume else None,
        )

    def _total_uncertainty(self) -> float | None:
        """One scale errs alike for all its objects, so their errors add up and do not average out."""
        return (
            self.grading.power * float(np.nansum(self._amounts * self.uncertainty)) / self._amount
            if self._amount
            else None
        )

    def _spread(self) -> Spread | None:
        sizes = self.grading.size_mm[self.typical]
        if not len(sizes):
            return None
        deviation, uncertainty = sizes.std(ddof=1) if len(sizes) > 1 else 0, self.uncertainty[self.typical].mean()
        figures = sizes.mean(), np.median(sizes), deviation, sizes.min(), sizes.max(), uncertainty
        return Spread(len(sizes), *map(float, figures))

    def _tape_difference(self) -> float | None:
        read_mm = (self.batch.length_mm if self.kind.form.is_long else self.batch.diameter_mm)[list(self.marks)]
        taped_mm = np.array([marks.taped_mm for marks in self.marks.values()], np.float64)
        both = ~np.isnan(read_mm + taped_mm)
        return float(read_mm[both].sum() / taped_mm[both].sum() - 1) if both.any() else None

    def _parts(self) -> Iterator[Part]:
        """Nothing, unless the marks tell some objects from the others."""
        folded, groups = list(map(table_name, self.batch.species_names)), defaultdict(list)
        plain, plain_key = self.front.copy(), (False, folded[0], "")
        for at, marks in sorted(self.marks.items()):
            if plain[at] and (key := (marks.cull, folded[self.batch.species[at]], marks.grade.upper())) != plain_key:
                groups[key].append(at)
                plain[at] = False
        if groups and plain.any():
            groups[plain_key] = np.flatnonzero(plain).tolist()
        for _, members in sorted(groups.items()):
            marks, species = (
                self.marks.get(members[0], NO_MARKS),
                self.batch.species_names[self.batch.species[members[0]]],
            )
            yield Part(species, marks.grade, marks.cull, len(members), *self.shares(np.array(members))[:2])


def _sum(values: Floats) -> float | None:
    return None if np.isnan(values).all() else float(np.nansum(values))
