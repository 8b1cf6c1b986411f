"""What a trade's rules take in and give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.geometry import Floats, Indices, Mask
from ..core.messages import Notice, Words
from .bands import Banded, by_edges, evenly
from .rounding import FLOAT_GUARD
from .tables import table_name
from .terms import Terms
from .units import Unit


@dataclass(frozen=True, eq=False)
class Batch:
    """The counted objects of a tally, one value an object. Sizes are NaN where they are not known."""

    diameter_mm: Floats
    """Of the circle with the same area."""
    length_mm: Floats
    width_mm: Floats
    species: Indices
    """Into `species_names`."""
    species_names: Sequence[str]
    on_back: Mask
    """Seen from behind the stack."""
    terms: Terms
    size_unit: Unit
    bark_share: Floats | float = np.nan
    """The part of a log's diameter that is bark, where the photo shows it."""

    def by_species(self, value_of: Callable[[str], object]) -> Floats:
        """Each object's value for its species, which is handed over as the tables name it. None becomes NaN."""
        return np.array([value_of(table_name(name)) for name in self.species_names], np.float64)[self.species]

    def species_among(self, chosen: Mask) -> list[str]:
        return sorted(self.species_names[index] for index in set(self.species[chosen].tolist()))

    def users_bands(self, sizes_mm: Floats) -> Banded | None:
        if self.terms.bands_mm:
            return by_edges(sizes_mm, self.terms.bands_mm, self.size_unit)
        return evenly(sizes_mm, self.terms.band_width_mm, self.size_unit) if self.terms.band_width_mm else None

    def even_bands(self, sizes_mm: Floats, metric_mm: float, imperial_in: float) -> Banded:
        """The user's bands, or else even ones of the trade's usual width."""
        width_mm = imperial_in * 25.4 if self.terms.units == "imperial" else metric_mm
        return self.users_bands(sizes_mm) or evenly(sizes_mm, width_mm, self.size_unit)

    def minimum_mm(self, usual_mm: Floats | float = np.nan) -> Floats:
        return np.full(len(self.species), self.terms.minimum_mm or usual_mm, np.float64)


@dataclass(frozen=True, eq=False)
class Grading:
    """One value an object, NaN where it is not known."""

    size_name: Words
    size_mm: Floats
    """The size that the trade sorts by."""
    banded: Banded
    minimum_mm: Floats
    volume: Floats | None = None
    """In the rule's unit."""
    mass_g: Floats | None = None
    power: float = 1
    """The volume or mass goes with this power of the scale."""
    back_weight: float = 0.5
    """The back's part in the volume of a stack that was photographed from both sides."""
    basis: Words = ""
    """What the volume or mass is of."""
    class_basis: Words = ""
    under_bark_mm: Floats | None = None
    standards: Sequence[Words] | None = None
    """What a marketing standard says of each."""
    least_bin_mm: float = 0
    warnings: tuple[Notice, ...] = ()

    @property
    def undersized(self) -> Mask:
        return self.size_mm + FLOAT_GUARD < self.minimum_mm
