"""Where a photo was taken from: the map from its pixels to the objects' plane, in millimetres if there is a scale."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Literal, get_args

import numpy as np

from ..core.detections import PhotoInfo
from ..core.errors import TallyError
from ..core.geometry import Floats, Points
from ..core.homography import local_zoom
from ..core.lens import NO_BARREL, Barrel, Lens
from ..core.messages import Notice
from ..core.serial import Json, points_from_json, points_to_json
from .vantage import Vantage

Source = Literal["crate", "stack_length", "ruler", "object", "marker", "saved", "distance"]
BY_TRUST: tuple[Source, ...] = get_args(Source)
Level = Literal["under", "middle", "top"]
"""Where the scale's plane meets thick objects: the table under them, their middles, or a sheet lying on top."""

Role = Literal["along", "back", "sample"]
"""The photos `along` a stack are one sweep, and those of its `back` another. Each `sample` shows other objects."""
Z_90 = 1.645
"""Standard errors in the half-width of a 90% interval."""


@dataclass(frozen=True, eq=False)
class Scale:
    """In the plane, x runs right and y down, as in the photo."""

    homography: Floats
    """3×3, from the pixels of a photo of `photo_size` to millimetres."""
    photo_size: tuple[int, int]
    source: Source
    uncertainty: float
    """The relative half-width of a 90% interval of a length. That of an area or a stack's volume is twice this."""
    lens_mm: tuple[float, float, float]
    """The point of the plane that is nearest the lens, and the lens's distance from it."""
    slant_deg: float = 0.0
    level: Level = "under"
    heap_lift: float = 0.0
    """How many half-thicknesses higher than `level` says the measured objects lie, because they are heaped."""
    barrel: Barrel = NO_BARREL
    """Of the lens. The homography is from pixels that have been straightened for it."""
    depth_guessed: bool = False
    """The sheet may hang in front of the objects, which a second photo would show."""

    @classmethod
    def of(cls, vantage: Vantage, source: Source, uncertainty: float, *, depth_guessed: bool = False) -> "Scale":
        """Where the vantage's plane runs through the objects' middles."""
        size, barrel = vantage.lens
        aside = math.dist(vantage.on_plane(np.divide(size, 2)), vantage.place[:2])
        slant_deg = math.degrees(math.atan2(aside, vantage.place[2]))
        return cls(
            vantage.homography, size, source, uncertainty, vantage.place, slant_deg, "middle", 0, barrel, depth_guessed
        )

    @property
    def vantage(self) -> Vantage:
        return Vantage(self.homography, Lens(self.photo_size, self.barrel), self.lens_mm)

    @classmethod
    def square_on(cls, mm_per_px: float, photo_size: tuple[int, int], uncertainty: float = 0.01) -> "Scale":
        """One scale for the whole photo, as from so far away that thick objects need no correction."""
        homography = np.diag([mm_per_px, mm_per_px, 1.0])
        return cls(homography, photo_size, "saved", uncertainty, (0.0, 0.0, 1e12), level="middle")

    @property
    def mm_per_px(self) -> float:
        """At the photo's centre. On a slant, it is the geometric mean of the values along and across the slant."""
        return float(local_zoom(self.homography, np.array([self.photo_size]) / 2)[0])

    def to_mm(self, points_px: Points) -> Points:
        """Where points (..., 2) of the photo lie in the plane. For the sizes of objects, see `true_rings`."""
        return self.vantage.on_plane(points_px)

    def to_px(self, points_mm: Points) -> Points:
        return self.vantage.in_photo(points_mm)

    def resized(self, photo_size: tuple[int, int]) -> "Scale | None":
        """The scale of the same view at another resolution. None if the shape differs, as it is then another view."""
        across, down = np.divide(self.photo_size, photo_size)
        if abs(across / down - 1) > 0.005:
            return None
        return replace(self, homography=self.homography @ np.diag([across, down, 1]), photo_size=photo_size)

    def to_json(self) -> Json:
        summary = {
            "mm_per_px": self.mm_per_px,
            "photo_size": list(self.photo_size),
            "lens_mm": list(self.lens_mm),
            "barrel": list(self.barrel),
        }
        return asdict(self) | summary | {"homography": self.homography.tolist()}

    @classmethod
    def from_json(cls, stored: Json) -> "Scale":
        try:
            homography = np.array(stored["homography"], np.float64).reshape(3, 3)
            width, height = map(int, stored["photo_size"])
            x, y, distance = map(float, stored["lens_mm"])
            uncertainty, slant_deg, lift = (
                float(stored.get(name, 0)) for name in ("uncertainty", "slant_deg", "heap_lift")
            )
            source, level = stored["source"], stored["level"]
            k1, k2 = map(float, stored.get("barrel", NO_BARREL))
            finite = np.isfinite([*np.linalg.inv(homography).ravel(), x, y, uncertainty, slant_deg, lift, k1, k2]).all()
            if not (finite and min(width, height, distance) > 0 and source in BY_TRUST and level in get_args(Level)):
                raise ValueError("not a scale")
            return cls(
                homography,
                (width, height),
                source,
                uncertainty,
                (x, y, distance),
                slant_deg,
                level,
                lift,
                (k1, k2),
                bool(stored.get("depth_guessed")),
            )
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise TallyError("bad_scale.saved") from error


@dataclass(frozen=True, eq=False)
class Camera:
    """One photo, as the survey has placed it."""

    photo: PhotoInfo
    role: Role
    face: int
    """The front of a stack, its back and each sample are a face."""
    stretch: int
    """The photos of a face that hang together. Places can be compared only within one stretch."""
    vantage: Vantage
    scale: Scale | None
    references_px: tuple[Points, ...]
    """The markers, ruler and crate in the photo, as lines to draw."""
    heap: bool
    """It shows objects that lie on each other."""
    method: str
    model_version: str
    seconds: Mapping[str, float]
    notices: tuple[Notice, ...]

    def to_json(self) -> Json:
        return vars(self) | {
            "photo": asdict(self.photo),
            "vantage": self.vantage.to_json(),
            "scale": self.scale and self.scale.to_json(),
            "references_px": list(map(points_to_json, self.references_px)),
            "notices": [notice.stored() for notice in self.notices],
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Camera":
        read: Json = {
            "photo": PhotoInfo(**stored["photo"]),
            "vantage": Vantage.from_json(stored["vantage"]),
            "scale": stored["scale"] and Scale.from_json(stored["scale"]),
            "references_px": tuple(map(points_from_json, stored["references_px"])),
            "notices": tuple(map(Notice.from_stored, stored["notices"])),
        }
        return cls(**stored | read)
