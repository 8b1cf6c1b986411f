"""How one photo looks at the objects' plane."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.geometry import Floats, Point, Points
from ..core.homography import local_zoom, mapped
from ..core.lens import Lens
from ..core.serial import Json

FAR_AWAY = (0.0, 0.0, 1e12)


@dataclass(frozen=True, eq=False)
class Vantage:
    """In the survey's space, x runs right, y down and z into the stack: in millimetres, if there is a scale."""

    homography: Floats
    """From straightened pixels to the plane."""
    lens: Lens
    place: tuple[float, float, float] = FAR_AWAY
    """The point of the plane that is nearest the lens, and the lens's distance from it."""
    plane_z: float = 0.0
    """Each photo has the plane of the objects that it shows, so that a stack may curve."""

    def on_plane(self, points_px: Points) -> Points:
        return mapped(self.homography, self.lens.straightened(points_px))

    def in_photo(self, points: Points) -> Points:
        return self.lens.bent(mapped(np.linalg.inv(self.homography), points))

    def circles_on_plane(self, circles_px: Floats) -> Floats:
        centres_px = circles_px[:, :2]
        zooms = local_zoom(self.homography, self.lens.straightened(centres_px)) * self.lens.zoom(centres_px)
        return np.asarray(np.c_[self.on_plane(centres_px), circles_px[:, 2] * zooms])

    def farness(self, z: Floats) -> Floats:
        """How many times as far off as the plane this depth is."""
        return np.asarray(1 + (z - self.plane_z) / self.place[2])

    def at_depth(self, circles: Floats, z: Floats) -> Floats:
        """What looks like these circles of the plane, if it lies at these depths."""
        foot = np.array([*self.place[:2], 0])
        return np.asarray(foot + (circles - foot) * self.farness(z)[:, None])

    def shadows(self, circles: Floats, z: Floats) -> Floats:
        """The other way round."""
        foot = np.array([*self.place[:2], 0])
        return np.asarray(foot + (circles - foot) / self.farness(z).clip(0.05)[:, None])

    def shows(self, circles: Floats) -> Floats:
        """How many of its radii each circle of the plane has between its centre and the photo's edge."""
        to_photo, places = np.linalg.inv(self.homography), circles[:, :2]
        centres_px, ahead = (
            self.in_photo(places),
            (places @ to_photo[2, :2] + to_photo[2, 2]) * np.linalg.det(to_photo) > 0,
        )
        room_px = np.minimum(centres_px, self.lens.photo_size - centres_px).min(axis=1)
        return np.where(ahead, room_px / (circles[:, 2] * local_zoom(to_photo, places) + 1e-9), -np.inf)

    def moved(self, zoom: float, shift: Points | Point = (0, 0)) -> "Vantage":
        x, y = (zoom * np.array(self.place[:2]) + shift).tolist()
        move = np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]], [0, 0, 1]])
        return Vantage(move @ self.homography, self.lens, (x, y, zoom * self.place[2]), zoom * self.plane_z)

    def with_plane_at(self, z: float) -> "Vantage":
        gain = float(self.farness(np.array(z)))
        return replace(self.moved(gain, (1 - gain) * np.array(self.place[:2])), plane_z=z)

    def to_json(self) -> Json:
        return vars(self) | {"homography": self.homography.tolist()}

    @classmethod
    def from_json(cls, stored: Json) -> "Vantage":
        lens = Lens(*map(tuple, stored["lens"]))
        return cls(np.array(stored["homography"], np.float64), lens, tuple(stored["place"]), stored["plane_z"])
